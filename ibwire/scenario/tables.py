"""The results in tables, shared by the text and the HTML report."""

from collections import Counter
from typing import Any

from ibwire._table import Table
from ibwire._units import time_text
from ibwire._words import counted

MOST_ROWS = 12

_SHOWN_AS_STALLS = ("CreditStalls", "CreditStallPs")
_OF_CREDITS = (*_SHOWN_AS_STALLS, "PortXmitFlowPkts", "PortRcvFlowPkts")
_RECOVERY = {
    "retransmitted_packets": "Resent packets",
    "timeouts": "Timeouts",
    "sequence_naks": "NAKs: sequence",
    "implicit_naks": "implicit",
    "rnr_naks": "RNR",
}


def traffic(results: dict[str, Any]) -> list[Table]:
    """All of it, and then the flows of patterns and the queue pairs if there are any."""
    collectives = [_sizes(entry) for entry in results["traffic"] if "sizes" in entry]
    tables = (_messages(results), *collectives, _storage(results), _flows(results), _queue_pairs(results))
    return [table for table in tables if table.rows]


def _sizes(entry: dict[str, Any]) -> Table:
    """In the units of nccl-tests."""
    ranks = f"{entry['groups']:,} groups of " * (entry["groups"] > 1) + counted(entry["ranks"], "rank")
    what = ", ".join(filter(None, (entry["algorithm"], entry["op"], ranks)))
    rows = [
        [
            "" if at else what,
            str(row["size"]),
            str(row["count"]),
            row["type"],
            f"{row['time_ns'] / 1000:.2f}" if row["operations"] else "-",
            *("-" if row[key] is None else f"{row[key]:.2f}" for key in ("algbw", "busbw")),
            str(row["wrong"]) if row["operations"] else "-",
        ]
        for at, row in enumerate(entry["sizes"])
    ]
    return Table(
        [entry["name"], "size (B)", "count", "type", "time (us)", "algbw (GB/s)", "busbw (GB/s)", "wrong"], rows
    )


def _storage(results: dict[str, Any]) -> Table:
    rows = [
        [
            entry["name"],
            kind,
            f"{of['commands']:,}",
            f"{of['iops']:,.0f}",
            gbps(of["goodput_gbps"]),
            *(time(of["latency_ns"][key]) for key in ("p50", "p90", "p99", "p99.9", "max")),
        ]
        for entry in results["traffic"]
        for kind in ("read", "write")
        if (of := entry.get(kind)) and of["commands"]
    ]
    return Table(["Storage", "", "Commands", "IOPS", "Gb/s", "Latency p50", "p90", "p99", "p99.9", "max"], rows, 2)


def _flows(results: dict[str, Any]) -> Table:
    rows = [
        [
            entry["name"],
            path(entry["kind"], entry["slowest_flows"][0]),
            *(gbps(rate) for rate in entry["per_flow"]["goodput_gbps"].values()),
            *(time(time_ns) for time_ns in entry["per_flow"]["duration_ns"].values()),
            "-" if entry["fairness"] is None else f"{entry['fairness']:.3f}",
        ]
        for entry in results["traffic"]
        if "per_flow" in entry and entry["kind"] != "ping" and "sizes" not in entry
    ]
    return Table(
        ["Each flow", "Slowest", "Gb/s: least", "median", "most", "Duration: least", "median", "most", "Fairness"],
        rows,
        2,
    )


def _queue_pairs(results: dict[str, Any]) -> Table:
    rows = [
        [
            entry["name"],
            entry["failure"]["status"] if entry["failure"] else "ok",
            f"{entry['depth']:,}" if entry["depth"] else "-",
            str(entry["mtu"]),
            time(entry["timeout_ns"]) if entry["timeout_ns"] else "never",
            *(f"{entry[key]:,}" for key in _RECOVERY),
        ]
        for entry in results["traffic"]
        if "failure" in entry
    ]
    return Table(["Queue pair", "Status", "Depth", "MTU", "Timeout", *_RECOVERY.values()], rows, 2)


def _messages(results: dict[str, Any]) -> Table:
    header = ["Traffic", "Path", "Sent", "Delivered", "Dropped", "Gb/s", "Latency p50", "p99", "max"]
    rows = [
        [
            entry["name"],
            f"{entry['pattern']}, {counted(entry['flows'], 'flow')}"
            if entry["pattern"]
            else path(entry["kind"], entry),
            *(f"{entry[key]:,}" for key in ("sent", "delivered", "dropped")),
            gbps(entry["goodput_gbps"]),
            *(time(entry["latency_ns"][key]) if entry["latency_ns"] else "-" for key in ("p50", "p99", "max")),
        ]
        for entry in results["traffic"]
    ]
    return Table(header, rows, 2)


def counters(results: dict[str, Any]) -> Table:
    """Those that are zero at every port are left out."""
    if "counters" in results:
        rows = [
            [name, of["port"], f"{of['max']:,}", f"{of['total']:,}"]
            for name, of in results["counters"].items()
            if of["total"] and not (results["protocol"] == "roce" and name in _OF_CREDITS)
        ]
        return Table(["Counter", "Highest at", "There", "All ports"], rows, 2)
    ports = list(results["ports"].values())
    rows = [
        ["Credit stalls", *(f"{port['credit_stalls']:,}" for port in ports)],
        ["Time without credit", *(time(port["credit_stall_ns"]) for port in ports)],
    ]
    for name in ports[0]["counters"]:
        values = [port["counters"][name] for port in ports]
        if any(values) and name not in _SHOWN_AS_STALLS:
            rows.append([name, *(f"{value:,}" for value in values)])
    return Table(["Counter", *results["ports"]], rows)


def incidents(results: dict[str, Any]) -> list[Table]:
    """Those of the tables of drops and of faults that have rows."""
    faults = [[f"{fault['kind']} {index}", f"{fault['uses']:,}"] for index, fault in enumerate(results["faults"])]
    tables = [
        Table(["Dropped for", "At", "Packets"], _drops(results["drops"], results["drops_by_reason"]), 2),
        Table(["Refused by host for", "At", "Packets"], _drops(results.get("host_drops", [])[:MOST_ROWS], {}), 2),
        Table(["Fault", "Frames"], faults),
    ]
    return [table for table in tables if table.rows]


def _drops(drops: list[dict[str, Any]], by_reason: dict[str, int]) -> list[list[str]]:
    """The ports with the most, and then what is left of each reason."""
    shown = drops if len(drops) <= MOST_ROWS else sorted(drops, key=lambda drop: -drop["count"])[:MOST_ROWS]
    left = Counter(by_reason)
    for drop in shown:
        left[drop["reason"]] -= drop["count"]
    rows = [[drop["reason"], drop["port"], f"{drop['count']:,}"] for drop in shown]
    return rows + [[reason, "other ports", f"{count:,}"] for reason, count in left.items() if count > 0]


def latest_drops(results: dict[str, Any], most: int) -> Table:
    rows = [
        [f"{drop['time_ns']:,.3f} ns", drop["port"], drop["reason"], drop["packet"]]
        for drop in results["drop_records"][-most:]
    ]
    return Table(["Latest drops", "At", "Reason", "Packet"], rows, 4)


def path(kind: str, flow: dict[str, Any]) -> str:
    return f"{flow['from']} {'<' if kind == 'read' else '>'} {flow['to']}" if flow["from"] else "-"


def gbps(rate: float) -> str:
    return f"{rate:,.2f}" if rate >= 1 else f"{rate:.3g}"


def time(time_ns: float) -> str:
    return time_text(time_ns * 1000) if time_ns else "0"

"""The results in words and tables, shared by the text and the HTML report."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ibwire._units import time_text

_ENDINGS = {
    "finished": "Finished after",
    "stalled": "Stalled after",
    "failed": "Failed after",
    "time-limit": "Stopped at the time limit of",
}
_SHOWN_AS_STALLS = ("CreditStalls", "CreditStallPs")
_RECOVERY = {
    "retransmitted_packets": "Resent packets",
    "timeouts": "Timeouts",
    "sequence_naks": "NAKs: sequence",
    "implicit_naks": "implicit",
    "rnr_naks": "RNR",
}
_MEANINGS = {
    "RETRY_EXC_ERR": "its retries ran out (retry_cnt)",
    "RNR_RETRY_EXC_ERR": "the peer had no receive, and its retries ran out (rnr_retry)",
}


class Table(NamedTuple):
    header: list[str]  # Its first cell is the title.
    rows: list[list[str]]
    text_columns: int = 1  # Numbers follow them, and are set to the right.


def headline(results: dict[str, Any]) -> list[str]:
    lines = [
        f"{' - '.join(link['ports'])}: {link['width']}x {link['speed']}, {link['rate_gbps']:.4g} Gb/s, "
        f"MTU {link['mtu']}, {link['lanes']} lane{'s' * (link['lanes'] > 1)}, "
        f"{_time(link['propagation_ns'])} of cable, retry {'on' if link['retry'] else 'off'}"
        for link in results["links"]
    ]
    return [*lines, f"{_ENDINGS[results['outcome']]} {_time(results['time_ns'])}, with seed {results['seed']}"]


def failures(results: dict[str, Any]) -> Iterator[str]:
    for entry in results["traffic"]:
        if failure := entry.get("failure"):
            yield (
                f"{entry['name']}: the queue pair at {entry['from']} failed with {failure['status']} "
                f"after {_time(failure['time_ns'])}, on message {failure['message']:,} of {entry['count']:,}"
                + (f": {_MEANINGS[failure['status']]}" if failure["status"] in _MEANINGS else "")
            )
        if entry.get("corrupted"):
            yield f"{entry['name']}: {entry['corrupted']:,} of its messages arrived with the wrong data"


def warnings(results: dict[str, Any]) -> Iterator[str]:
    yield from failures(results)
    if results["outcome"] == "stalled":
        yield f"the run stalled after {_time(results['time_ns'])}: {'; '.join(results['waits'])}"
    for index, fault in enumerate(results["faults"]):
        if not fault["uses"]:
            yield f"fault[{index}] acted on no frame"


def traffic(results: dict[str, Any]) -> list[Table]:
    """All of it, and then the queue pairs if there are any."""
    return [table for table in (_messages(results), _queue_pairs(results)) if table.rows]


def _queue_pairs(results: dict[str, Any]) -> Table:
    rows = [
        [
            entry["name"],
            entry["failure"]["status"] if entry["failure"] else "ok",
            f"{entry['depth']:,}",
            str(entry["mtu"]),
            _time(entry["timeout_ns"]) if entry["timeout_ns"] else "never",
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
            f"{entry['from']} {'<' if entry['kind'] == 'read' else '>'} {entry['to']}",
            *(f"{entry[key]:,}" for key in ("sent", "delivered", "dropped")),
            f"{entry['goodput_gbps']:.2f}" if entry["goodput_gbps"] >= 1 else f"{entry['goodput_gbps']:.3g}",
            *(_time(entry["latency_ns"][key]) if entry["latency_ns"] else "-" for key in ("p50", "p99", "max")),
        ]
        for entry in results["traffic"]
    ]
    return Table(header, rows, 2)


def counters(results: dict[str, Any]) -> Table:
    """Those that are zero at every port are left out."""
    ports = list(results["ports"].values())
    rows = [
        ["Credit stalls", *(f"{port['credit_stalls']:,}" for port in ports)],
        ["Time without credit", *(_time(port["credit_stall_ns"]) for port in ports)],
    ]
    for name in ports[0]["counters"]:
        values = [port["counters"][name] for port in ports]
        if any(values) and name not in _SHOWN_AS_STALLS:
            rows.append([name, *(f"{value:,}" for value in values)])
    return Table(["Counter", *results["ports"]], rows)


def incidents(results: dict[str, Any]) -> list[Table]:
    """Those of the tables of drops and of faults that have rows."""
    drops = [[drop["reason"], drop["port"], f"{drop['count']:,}"] for drop in results["drops"]]
    faults = [[f"{fault['kind']} {index}", f"{fault['uses']:,}"] for index, fault in enumerate(results["faults"])]
    tables = [Table(["Dropped for", "At", "Packets"], drops, 2), Table(["Fault", "Frames"], faults)]
    return [table for table in tables if table.rows]


def latest_drops(results: dict[str, Any], most: int) -> Table:
    rows = [
        [f"{drop['time_ns']:,.3f} ns", drop["port"], drop["reason"], drop["packet"]]
        for drop in results["drop_records"][-most:]
    ]
    return Table(["Latest drops", "At", "Reason", "Packet"], rows, 4)


def _time(time_ns: float) -> str:
    return time_text(time_ns * 1000) if time_ns else "0"

"""The results in words and tables, shared by the text and the HTML report."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ibwire._table import Table
from ibwire._units import time_text
from ibwire._words import counted
from ibwire.scenario.congestion_words import losses, mechanisms, words

MOST_ROWS = 12

_MOST_KINDS_OF_LINK = 4
_MOST_DEADLOCKS = 3
_MOST_CREDIT_BITS = 2048 * 64 * 8
_ROUTED_BY = {"direct": "installed directly", "managers": "managed in-band", "outside": "managed from outside"}
_ENDINGS = {
    "finished": "Finished after",
    "stalled": "Stalled after",
    "deadlocked": "Deadlocked after",
    "failed": "Failed after",
    "time-limit": "Stopped at the time limit of",
}
_SHOWN_AS_STALLS = ("CreditStalls", "CreditStallPs")
_OF_CREDITS = (*_SHOWN_AS_STALLS, "PortXmitFlowPkts", "PortRcvFlowPkts")
_RECOVERY = {
    "retransmitted_packets": "Resent packets",
    "timeouts": "Timeouts",
    "sequence_naks": "NAKs: sequence",
    "implicit_naks": "implicit",
    "rnr_naks": "RNR",
}
_MEANINGS = {
    "RETRY_EXC_ERR": "its retries ran out (retry_cnt)",
    "CM_TIMED_OUT": "its request for a connection had no answer",
    "RNR_RETRY_EXC_ERR": "the peer had no receive, and its retries ran out (rnr_retry)",
}


def headline(results: dict[str, Any]) -> list[str]:
    is_cluster = "topology" in results
    lines = [_shape(results)] if is_cluster else []
    for link in results["links"][:_MOST_KINDS_OF_LINK]:
        which = counted(link["count"], "link") if link["count"] > 1 else " - ".join(link["ports"])
        rate, mtu = f"{link['rate_gbps']:.4g} Gb/s", f"MTU {link['mtu']}"
        native = f"{link['width']}x {link['speed']}, {rate}, {mtu}, {counted(link['lanes'], 'lane')}"
        kind = f"RoCEv2 on {rate} Ethernet, {mtu}" if results["protocol"] == "roce" else native
        lines.append(
            f"{which}: {kind}, {time(link['propagation_ns'])} of cable, retry {'on' if link['retry'] else 'off'}"
        )
    if others := sum(link["count"] for link in results["links"][_MOST_KINDS_OF_LINK:]):
        lines.append(f"{counted(others, 'link')} of other kinds")
    lines += mechanisms(results)
    began = f"; the bring-up took {time(results['start_ns'])} of that" if results.get("start_ns") else ""
    return [*lines, f"{_ENDINGS[results['outcome']]} {time(results['time_ns'])}, with seed {results['seed']}{began}"]


def _shape(results: dict[str, Any]) -> str:
    topology, routing = results["topology"], results["routing"]
    nouns = {"hosts": "host", "switches": "switch", "routers": "router", "cables": "cable"}
    parts = ", ".join(counted(topology[key], noun) for key, noun in nouns.items() if topology[key])
    engines = f"{' and '.join(routing['engines'])} routing, " * bool(routing["engines"])
    if results["protocol"] == "roce" and engines:
        engines = f"ECMP over {engines}"
    return f"{topology['kind']}: {parts}; {engines}{_ROUTED_BY[routing['by']]}"


def deadlocks(results: dict[str, Any]) -> Iterator[str]:
    for deadlock in results.get("deadlocks", ())[:_MOST_DEADLOCKS]:
        steps = [f"{step['port']} {words(results).lane} {step['lane']}" for step in deadlock["cycle"]]
        yield f"deadlock, found after {time(deadlock['time_ns'])}: {' -> '.join([*steps, steps[0]])}"


def waits(results: dict[str, Any]) -> list[str]:
    shown: list[str] = results["waits"][:MOST_ROWS]
    return shown + ["and more, which the JSON lists"] * (len(results["waits"]) > len(shown))


def failures(results: dict[str, Any]) -> Iterator[str]:
    for entry in results["traffic"]:
        if failure := entry.get("failure"):
            yield f"{entry['name']}: {_failure(entry, failure)}"
        if entry.get("wrong"):
            yield f"{entry['name']}: its results differ from numpy's in {counted(entry['wrong'], 'element')}"
        if entry.get("first_loss"):
            yield f"{entry['name']}: {counted(entry['dropped'], 'request')} had no answer; {entry['first_loss']}"
        if entry.get("corrupted"):
            yield f"{entry['name']}: {entry['corrupted']:,} of its messages arrived with the wrong data"


def _failure(entry: dict[str, Any], failure: dict[str, Any]) -> str:
    what = f"failed with {failure['status']} after {time(failure['time_ns'])}"
    meaning = f": {_MEANINGS[failure['status']]}" if failure["status"] in _MEANINGS else ""
    if ranks := failure.get("ranks"):
        ends = f"from rank {ranks[0]} ({failure['from']}) to rank {ranks[1]} ({failure['to']})"
        return f"the queue pair {ends} {what}{meaning}"
    others = f"; {entry['failed_flows']:,} of the {entry['flows']:,} flows failed" * (entry["flows"] > 1)
    message = f"on message {failure['message']:,} of {entry['count']:,}"
    return f"the queue pair at {failure['from']} {what}, {message}{meaning}{others}"


def warnings(results: dict[str, Any]) -> Iterator[str]:
    yield from failures(results)
    yield from deadlocks(results)
    yield from losses(results)
    if results["outcome"] == "stalled":
        yield f"the run stalled after {time(results['time_ns'])}: {'; '.join(waits(results))}"
    if (strays := results.get("strays")) and strays["count"]:
        yield f"{counted(strays['count'], 'packet')} reached the wrong host"
    for manager in results.get("managers", ()):
        if manager["state"] in ("master", "discovering") and not manager["is_up"]:
            yield f"the manager on {manager['host']} did not have its subnet up when the run ended"
    yield from results.get("routing", {}).get("notes", ())[:MOST_ROWS]
    for event in results["events"]:
        if not event["had_effect"]:
            yield f"{event['kind']} after {time(event['time_ns'])} changed nothing"
    for index, fault in enumerate(results["faults"]):
        if not fault["uses"]:
            yield f"fault[{index}] acted on no frame"


def notes(results: dict[str, Any]) -> Iterator[str]:
    for link in results["links"][:_MOST_KINDS_OF_LINK] if results["protocol"] == "infiniband" else ():
        if (round_trip_ns := 2 * link["propagation_ns"]) * link["rate_gbps"] > _MOST_CREDIT_BITS:
            yield (
                f"Credits limit a lane on {time(link['propagation_ns'])} of cable to under "
                f"{_MOST_CREDIT_BITS / round_trip_ns:,.4g} Gb/s, whatever its buffer: 128 KiB for each round trip"
            )
    for entry in results["traffic"]:
        if entry.get("data_checked") is False:
            yield f"{entry['name']}: its flows share their buffers, so CRCs are checked but data are not compared"
    if (strays := results.get("strays")) and not strays["count"]:
        yield f"None of the {counted(strays['watched'], 'packet')} that reached a host was meant for another"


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

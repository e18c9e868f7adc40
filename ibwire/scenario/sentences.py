"""The results in words, shared by the text and the HTML report."""

from collections.abc import Iterator
from typing import Any

from ibwire._words import counted
from ibwire.scenario.congestion_words import losses, mechanisms, words
from ibwire.scenario.tables import MOST_ROWS, time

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

"""What goes on the page, within its limits, and the words for what does not."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import msgspec

from ibwire._words import counted
from ibwire.analysis.connections.model import Finding, Report
from ibwire.analysis.connections.text import MILD, PAIRING_DOUBTS
from ibwire.analysis.page.tracing import Tracer
from ibwire.capture.series import Series
from ibwire.query.filter import Filter
from ibwire.wire.generated.constants import Opcode

_VERSION = 1
MOST_TRACED, MOST_WITH_GOODPUT, MOST_LISTED = 200, 2_000, 20_000


def _by_interest(report: Report) -> list[int]:
    """Each kind of finding takes a turn, so that a common one cannot crowd out a rare one. So do the busiest."""
    connections = report.connections
    by_kind: dict[str, list[int]] = defaultdict(list)
    for index, connection in enumerate(connections):
        for finding in connection.findings:
            by_kind[finding.kind].append(index)
    busiest = sorted(range(len(connections)), key=lambda index: -connections[index].total("packets"))
    turns = zip_longest(*by_kind.values(), busiest[: MOST_TRACED // 10])
    return list(dict.fromkeys([*(index for turn in turns for index in turn if index is not None), *busiest]))


def _omissions(report: Report, is_whole: bool) -> Iterator[str]:
    count = len(report.connections)
    if count > MOST_TRACED:
        yield (
            f"To keep this page small, {MOST_TRACED:,} of the {count:,} connections have PSN plots and ladders: the "
            "worst for each kind of finding, and the busiest."
            + f" {MOST_WITH_GOODPUT:,} have goodput plots."
            * (count > MOST_WITH_GOODPUT)
        )
    if count > MOST_LISTED:
        yield f"{counted(count - MOST_LISTED, 'connection')} could not be listed; --format json has every one."
    if len(report.findings) > MOST_TRACED:
        yield f"Only the first {MOST_TRACED:,} findings of the link have ladders."
    if not is_whole:
        yield "The capture changed while it was being read, so plots and ladders lack some of its packets."


def contents_of(report: Report, series: Series, selection: Filter) -> tuple[dict[str, Any], list[str]]:
    """The data that the script draws, and what was left out. Times count from the start, to fit its numbers."""
    order, origin = _by_interest(report), report.totals.first_ns
    link_frames = (frame for finding in report.findings[:MOST_TRACED] for frame in finding.frames)
    tracer = Tracer(report, order[:MOST_TRACED], link_frames)
    is_whole = tracer.read(series, selection)
    traces, with_goodput = tracer.traces(), set(order[:MOST_WITH_GOODPUT])
    places = {id(report.connections[index]): place for place, index in enumerate(sorted(order[:MOST_LISTED]))}

    def connection_at(index: int) -> dict[str, Any]:
        connection: dict[str, Any] = msgspec.to_builtins(report.connections[index])
        for way in connection["directions"]:
            way["first_ns"] -= origin
            way["last_ns"] -= origin
            if index not in with_goodput:
                way["slice_bytes"] = None
        return connection | {"findings": [], "trace": traces.get(index)}

    def shown(finding: Finding, place: int | None) -> dict[str, Any]:
        return {**msgspec.to_builtins(finding), "time_ns": finding.time_ns - origin, "connection": place}

    data = {
        "version": _VERSION,
        "by_frame": tracer.by_frame,
        "connections": [connection_at(index) for index in sorted(order[:MOST_LISTED])],
        "findings": [shown(f, places.get(id(c))) for c, f in report.all_findings() if c is None or id(c) in places],
        "described": tracer.described,
        "pauses": report.pauses,
        "lanes": report.lanes,
        "link_gbps": report.link_gbps,
        "span_ns": report.totals.last_ns - origin,
        "opcodes": {opcode.value: opcode.name for opcode in Opcode},
        "mild": MILD,
        "doubts": PAIRING_DOUBTS,
    }
    return data, list(_omissions(report, is_whole))

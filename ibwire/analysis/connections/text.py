"""A report for a terminal: the trouble first, then the figures."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ibwire._colours import ALARM, BOLD, PLAIN, WARNING
from ibwire._table import Table
from ibwire._units import time_text
from ibwire._words import counted
from ibwire.analysis.connections.model import Connection, Direction, File, Finding, Report, Spread

_WIDTH = 110  # Never the terminal's, so that the bytes do not depend on the window.
_FIRST_FEW = 10
MILD = ("reordered", "duplicate", "ecn-marked", "capture-gap")
PAIRING_DOUBTS = {
    "timing": "paired only by timing, since several connections have the same PSNs",
    "only-candidate": "paired only because nothing else goes the other way",
    "one-sided": "only one direction was captured",
}


def duration_text(time_ns: float) -> str:
    return time_text(1000 * time_ns) if time_ns else "0"


def size_text(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int) -> Table:
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    return Table(list(header), cells, text_columns)


def headline(report: Report) -> str:
    totals, others = report.totals, len(report.files) - 1
    name = report.files[0].name + (f" and {counted(others, 'more file')}" if others else "")
    if not totals.packets and not report.pauses and not report.lanes:
        wanted = "InfiniBand or RoCE packet" + " that matches the filter" * bool(report.where)
        return f"{name}: no {wanted} among {counted(totals.frames, 'frame')}"
    troubled = sum(any(f.kind != "capture-gap" for f in connection.findings) for connection in report.connections)
    amount = counted(totals.packets, "packet") if totals.packets else counted(totals.frames, "frame")
    span_ns = totals.last_ns - totals.first_ns
    parts = [f"{amount} in {duration_text(span_ns)}" if span_ns else amount]
    if report.findings:
        parts.append(counted(len(report.findings), "pause storm"))
    parts.append(counted(len(report.connections), "connection") if report.connections else "no connection")
    if troubled:
        parts.append(f"{troubled:,} in trouble")
    elif not report.findings:
        parts.append("none in trouble" if report.all_findings() else "nothing wrong")
    return f"{name}: {', '.join(parts)}"


def _overlap_in_time(files: Sequence[File]) -> bool:
    """By most of the shorter one: the files that a capture rotates through may overlap a little."""
    spans = sorted((f.first_ns, f.last_ns) for f in files if f.first_ns is not None and f.last_ns is not None)
    return any(
        2 * (min(end, next_end) - next_start) > min(end - start, next_end - next_start) >= 0
        for (start, end), (next_start, next_end) in pairwise(spans)
    )


def remarks(report: Report) -> Iterator[str]:
    totals = report.totals
    if totals.mirror_copies:
        yield f"{counted(totals.mirror_copies, 'packet')} came twice, as from a mirror; the copies are left out."
    if totals.packets_without_icrc:
        yield f"{counted(totals.packets_without_icrc, 'packet')} had no ICRC in the capture, so damage cannot show."
    if totals.cnps:
        yield f"{counted(totals.cnps, 'CNP')} asked senders to slow down, for congestion."
    if totals.packets > 1 and totals.first_ns == totals.last_ns:
        yield "The frames have no times that differ, so timeouts, latency and goodput cannot show."
    if unsure := sum(not connection.pairing_is_sure for connection in report.connections):
        yield f"In {counted(unsure, 'connection')}, marked ?, the pairing of the two directions is a guess."
    if report.where and totals.packets:
        yield "Only the packets that match the filter were analysed; others of a connection look like gaps."
    if report.files[1:]:
        yield "Frames are numbered on through the files."
    if _overlap_in_time(report.files):
        yield "The files overlap in time. If they are different taps, one hides the other's faults: give --separately."


def _place_of(finding: Finding, report: Report) -> str:
    """Where to open a capture of several files."""
    frame = min(finding.frames, default=0)
    holders = [file for file in report.files if file.first_frame <= frame < file.first_frame + file.frames]
    if not report.files[1:] or not holders:
        return ""
    return f"Frame {frame} is frame {frame - holders[0].first_frame + 1} of {holders[0].name}."


def _finding(finding: Finding, report: Report, colour: bool) -> Iterator[str]:
    paint, plain = (WARNING if finding.kind in MILD else ALARM, PLAIN) if colour else ("", "")
    label = f"{finding.kind}{'' if finding.certain else '?'}"
    text = f"{label}: {finding.message} Frame{'s' * (len(finding.frames) > 1)} {', '.join(map(str, finding.frames))}."
    first, *rest = textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
    yield first.replace(label, f"{paint}{label}{plain}", 1)
    yield from rest
    if place := _place_of(finding, report):
        yield f"    {place}"


def _findings(report: Report, limit: int, colour: bool) -> Iterator[str]:
    troubled = [connection for connection in report.connections if connection.findings]
    if len(troubled) > limit or len(report.findings) > limit:
        kinds: dict[str, list[int]] = {}
        for _, finding in report.all_findings():
            kinds.setdefault(finding.kind, []).append(finding.count)
        table = _table(("finding", "connections", "cases"), ((k, len(c), sum(c)) for k, c in kinds.items()), 1)
        yield from ("", *table.lines(colour), "", "The worst follow; --all lists every one.")
    for finding in report.findings[:limit]:
        yield from ("", "The link", *_finding(finding, report, colour))
    for connection in troubled[:limit]:
        notes = [connection.transport, connection.service, PAIRING_DOUBTS.get(connection.pairing)]
        title = f"{BOLD * colour}{connection}{PLAIN * colour}"
        yield from ("", f"{title} ({', '.join(filter(None, notes))})")
        for finding in connection.findings:
            yield from _finding(finding, report, colour)


def _mean(spread: Spread | None) -> str:
    return duration_text(spread.mean) if spread else "-"


def _goodput(way: Direction) -> str:
    if not way.payload_bytes or way.goodput_gbps is None:
        return "-"
    return size_text(8e9 * way.payload_bytes / (way.last_ns - way.first_ns)).replace("B", "b/s")


def operations_text(direction: Direction) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in direction.operations.items()) or "-"


def _rows(connection: Connection) -> Iterator[Sequence[object]]:
    for index, way in enumerate(connection.directions):
        transport = "" if index else connection.transport + "?" * (not connection.pairing_is_sure)
        sizes = way.message_sizes
        yield (
            transport, f"{way.source} > {way.destination}", operations_text(way), way.packets,
            size_text(sizes.mean) if sizes else "-", _goodput(way), _mean(way.ack_latency_ns),
            _mean(way.read_latency_ns), size_text(way.retransmitted_bytes), duration_text(way.recovery_ns),
            sum(way.naks.values()), way.ecn_marks, way.cnps,
        )  # fmt: skip


def _figures(report: Report, limit: int, colour: bool) -> Iterator[str]:
    header: tuple[str, ...]
    if rows := [row for connection in report.connections[:limit] for row in _rows(connection)]:
        header = (
            "", "direction", "operations", "packets", "mean size", "goodput", "ACK time", "READ time", "resent",
            "recovery", "NAKs", "ECN", "CNPs",
        )  # fmt: skip
        yield from ("", *_table(header, rows, 3).lines(colour))
        if len(report.connections) > limit:
            yield f"and {counted(len(report.connections) - limit, 'more connection')}; --all lists them"
    if report.pauses:
        header = ("PFC from", "priority", "pauses", "resumes", f"paused, at {report.link_gbps:g} Gb/s")
        pauses = (
            (p.source, p.priority, p.pauses, p.resumes, duration_text(p.paused_ns)) for p in report.pauses[: 8 * limit]
        )
        yield from ("", *_table(header, pauses, 1).lines(colour))
    if report.lanes:
        header = ("interface", "lane", "data packets", "flow control", "least credit", "mean credit", "starved")
        lanes = (
            (
                lane.interface, lane.lane, lane.data_packets, lane.flow_control_packets,
                *((lane.credits.min, round(lane.credits.mean)) if lane.credits else "--"), lane.starved,
            )
            for lane in report.lanes
        )  # fmt: skip
        yield from ("", *_table(header, lanes, 0).lines(colour))


def render(report: Report, *, everything: bool = False, colour: bool = False) -> str:
    limit = len(report.connections) + len(report.findings) + len(report.pauses) if everything else _FIRST_FEW
    lines = [headline(report), *remarks(report), *_findings(report, limit, colour), *_figures(report, limit, colour)]
    return "\n".join(lines) + "\n"

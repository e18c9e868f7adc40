"""Setting what the analyzer says of a capture beside the truth."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchmarks.accuracy.captures import Capture, captures_of
from benchmarks.accuracy.records import Record, Run
from benchmarks.accuracy.runs import run_for
from benchmarks.accuracy.truth import Case, cases_in, totals_of
from ibwire.analysis import Connection, Finding, Report, analyze, check_sequences

_PLACE = re.compile(r"(before|after) the tap")
_PLACED = ("packet-lost", "response-lost", "ack-lost", "reordered", "duplicate")
_SAME_KIND = {"bad-vcrc": "bad-icrc"}


class Mark(NamedTuple):
    """The answer to one question about one capture."""

    seed: int
    tap: int
    form: str
    question: str
    kind: str
    is_right: bool
    note: str = ""


_Answer = tuple[str, str, bool, str]


def _pairs_of(connection: Connection, frames: list[Record]) -> set[int | None]:
    return {frames[direction.first_frame - 1].sent.pair for direction in connection.directions}


def _judge_findings(run: Run, capture: Capture, report: Report) -> Iterator[_Answer]:
    frames, cases = capture.frames(), cases_in(run, capture)
    truth: dict[tuple[int | None, str], list[Case]] = defaultdict(list)
    for case in cases:
        truth[case.pair, case.kind].append(case)
    found: dict[tuple[int | None, str], list[Finding]] = defaultdict(list)
    for _, finding in report.all_findings():
        kind = _SAME_KIND.get(finding.kind, finding.kind)
        cited = [frames[number - 1].sent.pair for number in finding.frames]
        pairs = dict.fromkeys(pair for pair in cited if pair is not None)
        pair = next((pair for pair in reversed(pairs) if (pair, kind) in truth), next(iter(pairs), None))
        found[pair, kind].append(finding)
        yield "confident" if finding.certain else "hedged", kind, (pair, kind) in truth, finding.message
        if kind in _PLACED and finding.certain and (pair, kind) in truth and (place := _PLACE.search(finding.message)):
            yield "place", kind, place[1] in {case.place for case in truth[pair, kind]}, finding.message
    for (pair, kind), group in truth.items():
        shown, findings = sum(case.is_shown for case in group), found.get((pair, kind), [])
        if shown:
            yield "recall", kind, bool(findings), f"connection {pair}"
            yield "confident recall", kind, any(finding.certain for finding in findings), f"connection {pair}"
        if findings and kind != "capture-gap":
            count = sum(finding.count for finding in findings)
            yield "count", kind, min(shown, 1) <= count <= len(group), f"{count} for {shown} shown of {len(group)}"
    if all(case.kind == "capture-gap" for case in cases):
        alarms = [f.message for (_, kind), group in found.items() for f in group if kind != "capture-gap" or not cases]
        yield "clean", "", not alarms, " ".join(alarms)


def _judge_connections(capture: Capture, report: Report) -> Iterator[_Answer]:
    frames = capture.frames()
    true_count = len({record.sent.pair for record in frames} - {None})
    count = sum(bool(connection.directions) for connection in report.connections)
    yield "connections", "", count == true_count, f"{count} for {true_count}"
    for connection in report.connections:
        if len(connection.directions) == 2:
            question = "sure pairing" if connection.pairing_is_sure else "unsure pairing"
            yield question, "", len(_pairs_of(connection, frames)) == 1, f"{connection} by {connection.pairing}"


def marks_for(run: Run, capture: Capture) -> Iterator[Mark]:
    pcap = capture.pcap()
    report, totals = analyze(io.BytesIO(pcap)), totals_of(capture)
    answers = [*_judge_findings(run, capture, report), *_judge_connections(capture, report)]
    for name in ("repeated_requests", "naks"):
        total = getattr(report.totals, name)
        answers.append((name, "", total == totals[name], f"{total} for {totals[name]}"))
    broken = [rule for rule, verdict in check_sequences(io.BytesIO(pcap)).items() if verdict.violations]
    # Without its CRC, a damaged header cannot be told from one that was sent so.
    if not any(record.is_damaged and len(record.wire) > capture.snap_length for record in capture.records):
        answers.append(("rules", "", not broken, " ".join(broken)))
    return (Mark(run.plan.seed, capture.tap, capture.form, *answer) for answer in answers)


def marks_of(seeds: Iterable[int], taps: tuple[int, ...] = (0, 1)) -> list[Mark]:
    runs = map(run_for, seeds)
    return [mark for run in runs for capture in captures_of(run, taps) for mark in marks_for(run, capture)]

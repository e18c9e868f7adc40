"""What happened to each connection, and how much of it a capture shows. Nothing here asks the analyzer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.accuracy.captures import Capture
from benchmarks.accuracy.plans import PSNS
from benchmarks.accuracy.records import SEQUENCE_NAK, Record, Run, Sent

_LOSSES = {"request": "packet-lost", "data": "response-lost", "ack": "ack-lost"}
_REFUSALS = {0x61: "invalid-request", 0x62: "remote-access-error"}
_CM_BYTES = 256


class Case(NamedTuple):
    """One thing that happened."""

    pair: int | None
    kind: str
    is_shown: bool
    place: str = ""  # Before the tap, or after.


class _Stream:
    """What a capture has of one requester's PSNs, in the order of the tap."""

    def __init__(self, records: list[Record]) -> None:
        self.packets = [record.sent for record in records if not record.is_damaged]
        self.requests = [sent for sent in self.packets if sent.role == "request"]

    def steps_back(self, after_ns: int, fits: Callable[[Sent], bool] = lambda _: True) -> Sent | None:
        """The first request sent after that time which fits, if it is at or behind one that was sent before."""
        first = next((sent for sent in self.requests if sent.time_ns >= after_ns and fits(sent)), None)
        earlier = (sent for sent in self.requests if sent.time_ns < after_ns)
        return first if first and any(sent.ahead_of(first.psn) + sent.span > 0 for sent in earlier) else None

    def shows_loss(self, lost: Sent, was_nak_heeded: bool) -> bool:
        again = self.steps_back(lost.time_ns + 1, lambda sent: sent.psn == lost.psn)
        if lost.role == "ack":
            return lost in self.packets and bool(
                self.steps_back(lost.time_ns, lambda sent: sent.ahead_of(lost.psn) <= 0)
            )
        if lost.role == "data":
            # With no response at all, it might have been the request that was lost.
            answers = (
                sent for sent in self.packets if sent.role != "request" and again and sent.time_ns < again.time_ns
            )
            is_resumed = any(
                sent.ahead_of(lost.psn) < 0 < sent.ahead_of(lost.psn) + sent.span for sent in self.requests
            )
            return bool(again) and (is_resumed or any(sent.ahead_of(lost.psn) >= 0 for sent in answers))
        if any(s.syndrome == SEQUENCE_NAK and s.psn == lost.psn and s.time_ns > lost.time_ns for s in self.packets):
            return True
        repeat = next((s for s in self.requests if s.psn == lost.psn and s.time_ns > lost.time_ns), None)
        return was_nak_heeded and bool(repeat and self.steps_back(repeat.time_ns))

    def shows_overtaking(self, late: Sent) -> bool:
        before = self.packets[: self.packets.index(late)] if late in self.packets else []
        return any(sent.role == late.role and sent.time_ns > late.time_ns for sent in before)


def _streams(records: list[Record]) -> dict[tuple[int | None, int], _Stream]:
    groups = defaultdict(list)
    for record in records:
        groups[record.sent.stream].append(record)
    return defaultdict(lambda: _Stream([]), {key: _Stream(group) for key, group in groups.items()})


def _from_blows(run: Run, capture: Capture, streams: dict[tuple[int | None, int], _Stream]) -> Iterator[Case]:
    is_damage_shown = any(r.is_damaged and len(r.wire) <= capture.snap_length for r in capture.records)
    for sent, blow in run.blows:
        stream, place = streams[sent.stream], "after" if sent.sender == capture.tap else "before"
        if blow.action == "corrupt":
            yield Case(sent.pair, "bad-icrc", is_damage_shown, place)
        if blow.action in ("drop", "corrupt") and sent.role in _LOSSES:
            # The requester's own tap shows which NAKs reached it.
            was_nak_heeded = any(
                r.sent.syndrome == SEQUENCE_NAK and (r.sent.stream, r.sent.psn) == (sent.stream, sent.psn)
                for r in run.traces[sent.sender]
            )
            is_shown = run.plan.is_reliable and not is_damage_shown and stream.shows_loss(sent, was_nak_heeded)
            yield Case(sent.pair, _LOSSES[sent.role], is_shown, place)
        elif blow.action == "delay":
            yield Case(sent.pair, "reordered", stream.shows_overtaking(sent), place)
        elif blow.action == "duplicate":
            yield Case(sent.pair, "duplicate", stream.packets.count(sent) > 1, place)


def _from_queue_pairs(run: Run, capture: Capture, streams: dict[tuple[int | None, int], _Stream]) -> Iterator[Case]:
    captured = {record.sent for record in capture.records}
    for index, pair in enumerate(run.pairs):
        shown = [(side, bool(streams[index, side].steps_back(time_ns))) for side, time_ns in pair.timeouts]
        yield from (Case(index, "timeout", is_shown) for _, is_shown in shown)
        naks = [sent for sent in run.sent if sent.pair == index and sent.role == "nak"]
        waits = [sent for sent in naks if sent.syndrome >> 5 == 1]
        assert len(waits) == pair.rnr_naks
        yield from (Case(index, "receiver-not-ready", sent in captured) for sent in waits)
        yield from (Case(index, _REFUSALS[s.syndrome], s in captured) for s in naks if s.syndrome in _REFUSALS)
        for side, status in pair.statuses:
            if status == "RETRY_EXC_ERR":
                yield Case(index, "retries-exhausted", shown.count((side, True)) >= 2)
            elif status == "RNR_RETRY_EXC_ERR":
                yield Case(index, "retries-exhausted", waits[-1] in captured and bool(streams[index, side].requests))
        if pair.has_wrong_start:
            exchange = [sent for sent in run.sent if sent.role == "cm" and sent.time_ns >= pair.began_ns][:2]
            is_agreed = captured.issuperset(exchange) and capture.snap_length > _CM_BYTES
            yield Case(index, "wrong-start-psn", is_agreed and bool(streams[index, 0].requests))


def _from_thinning(capture: Capture, streams: dict[tuple[int | None, int], _Stream]) -> Iterator[Case]:
    for lost in (record.sent for record in capture.missed):
        alike = [sent.ahead_of(lost.psn) for sent in streams[lost.stream].packets if sent.role == lost.role]
        is_shown = lost.role in ("request", "data") and 0 not in alike and min(alike, default=0) < 0 < max(alike)
        yield from [Case(lost.pair, "capture-gap", is_shown)] * lost.span


def cases_in(run: Run, capture: Capture) -> list[Case]:
    streams = _streams(capture.records)
    sources = _from_blows(run, capture, streams), _from_queue_pairs(run, capture, streams)
    return [*sources[0], *sources[1], *_from_thinning(capture, streams)]


def totals_of(capture: Capture) -> Counter[str]:
    totals: Counter[str] = Counter()
    used: dict[tuple[int | None, int], set[int]] = defaultdict(set)
    for sent in (record.sent for record in capture.records):
        totals["naks"] += sent.role == "nak"
        if sent.role == "request":
            totals["repeated_requests"] += sent.psn in used[sent.stream]
            used[sent.stream].update((sent.psn + step) % PSNS for step in range(sent.span))
    return totals

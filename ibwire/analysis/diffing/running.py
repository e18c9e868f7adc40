"""A device's trace against a good one."""

from collections.abc import Iterable

from ibwire._errors import CaptureError
from ibwire.analysis.diffing.fields import Policy
from ibwire.analysis.diffing.judge import Judge
from ibwire.analysis.diffing.lanes import Lane
from ibwire.analysis.diffing.model import Comparison, Difference
from ibwire.analysis.diffing.pairs import Matchmaker
from ibwire.analysis.diffing.traces import Stream, Trace
from ibwire.analysis.frame_rows import rows_of
from ibwire.capture.series import Series, Sources
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName

_TURN = 4096  # Frames read of one trace before the other.
_TURNS_A_ROUND = 2  # New streams are paired once a round.
_MOST_SUSPECTS = 8


def diff(
    good: Sources,
    bad: Sources,
    *,
    where: str | None = None,
    ignore: Iterable[str] | str = (),
    compare: Iterable[str] | str = (),
    link: LinkName | None = None,
) -> Comparison:
    """Finds the first packet of `bad` that differs from `good` in more than timing, addresses and start PSNs.

    `ignore` names more fields or headers to leave out, and `compare` those that must be exactly equal.
    """
    policy, selection = Policy(ignore, compare), Filter(where, rdma_only=True)
    with Series(good, link) as ours, Series(bad, link) as theirs:
        return compare_series(ours, theirs, selection, policy)


def compare_series(good: Series, bad: Series, selection: Filter, policy: Policy) -> Comparison:
    traces = Trace(rows_of(good, selection), policy), Trace(rows_of(bad, selection), policy)
    comparison = _Run(*traces, policy).finish()
    if not traces[0].count:
        raise CaptureError(f"{good.name}: there is no InfiniBand or RoCE packet to compare with")
    return comparison


class _Run:
    def __init__(self, good: Trace, bad: Trace, policy: Policy) -> None:
        self._good, self._bad, self._policy = good, bad, policy
        self._judge = Judge(policy, good, bad)
        self._matchmaker = Matchmaker(good, bad, self._judge)
        self._lanes: dict[Stream, Lane] = {}  # By either of its streams.

    def finish(self) -> Comparison:
        while not self._round():
            pass
        lanes = list(dict.fromkeys(self._lanes.values()))
        return Comparison(self._first(lanes), sum(lane.agreed for lane in lanes), sum(lane.cut for lane in lanes))

    def _round(self) -> bool:
        """Returns whether the answer is known."""
        good, bad, lanes = self._good, self._bad, self._lanes
        for _ in range(_TURNS_A_ROUND):
            for stream in good.read(_TURN) | bad.read(_TURN):
                if stream.partner:
                    lanes[stream].advance()
        has_ended = good.has_ended and bad.has_ended
        for ours, theirs in self._matchmaker.pairs(has_ended):
            lanes[ours] = lanes[theirs] = lane = Lane(ours, theirs, self._judge, self._policy)
            lane.advance()
        for stream, lane in lanes.items():
            stream.has_parted = lane.has_parted
        first = min((lane for lane in lanes.values() if lane.has_parted), key=lambda lane: lane.place, default=None)
        if has_ended or first is None:
            return has_ended
        # Reading goes on while an earlier packet has no counterpart yet.
        waiting = [s for trace in (good, bad) for s in trace.streams.values() if s.items and not s.has_parted]
        return first.can_explain and all(stream.items[0].place > first.place for stream in waiting)

    def _first(self, lanes: list[Lane]) -> Difference | None:
        lanes = [lane for lane in lanes if lane.good or lane.bad]
        lanes += [Lane(stream, None, self._judge, self._policy) for stream in self._good.unpaired]
        lanes += [Lane(None, stream, self._judge, self._policy) for stream in self._bad.unpaired]
        if not lanes:
            return None
        lanes.sort(key=_earliest)
        strays = [lane.bad[0] for lane in lanes[:_MOST_SUSPECTS] if lane.bad]
        first = lanes[0].explain(strays)
        if first.kind == "extra" and first.bad is not None:  # It may be another lane's packet, gone astray.
            for lane in lanes[1:_MOST_SUSPECTS]:
                other = lane.explain(strays) if lane.good else None
                if other and other.bad is not None and other.bad.frame.number == first.bad.frame.number:
                    return other
        return first


def _earliest(lane: Lane) -> tuple[int, bool]:
    """A missing packet has a place only in GOOD."""
    return min(items[0].place for items in (lane.good, lane.bad) if items), not lane.good

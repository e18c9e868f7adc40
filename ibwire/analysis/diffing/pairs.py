"""Which stream of one trace is which of the other. Addresses and order may differ, so content decides."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ibwire.analysis.diffing.judge import Judge
from ibwire.analysis.diffing.traces import Role, Stream, Trace

# Each role settles numbers that help to pair the next.
_ORDER: tuple[Role, ...] = ("management", "datagrams", "requests", "responses", "other")
_SETTLED = 4096  # Packets of the trace after a stream's first, by when its rivals have appeared too.
_OVERDUE = 1 << 15  # And by when no exact counterpart is to be expected.
_BLOCK = 64


class Matchmaker:
    def __init__(self, good: Trace, bad: Trace, judge: Judge) -> None:
        self._good, self._bad, self._judge = good, bad, judge
        self._hosts: dict[bytes, bytes] = {}

    def pairs(self, is_final: bool) -> Iterator[tuple[Stream, Stream]]:
        if not self._hosts:
            self._orient()
        for role in _ORDER:
            ours, theirs = (
                _ranked([stream for stream in trace.unpaired if stream.key.role == role])
                for trace in (self._good, self._bad)
            )
            forms = {stream: [hash(item.form) for item in stream.ahead()] for stream in (*ours, *theirs)}
            ours = [stream for stream in ours if is_final or self._good.count - stream.first_place > _SETTLED]
            yield from self._equal(ours, theirs, forms, is_final)
            ours = [s for s in ours if not s.partner and (is_final or self._good.count - s.first_place > _OVERDUE)]
            yield from self._similar(ours, [stream for stream in theirs if not stream.partner], forms, is_final)

    def _orient(self) -> None:
        """Where two hosts send much the same, a faulty one must not pass for its peer."""
        ours, theirs = (
            [*dict.fromkeys(host for key in trace.streams for host in key[1:3] if host)]
            for trace in (self._good, self._bad)
        )
        if len(ours) != 2 or len(theirs) != 2:
            return
        theirs = ours if theirs[::-1] == ours else theirs
        streams = [*self._good.unpaired][:_BLOCK], [*self._bad.unpaired][:_BLOCK]
        counts = {stream: Counter(item.form for item in stream.ahead()) for stream in chain(*streams)}

        def likeness(hosts: dict[bytes, bytes]) -> int:
            return sum(
                max(
                    (
                        (counts[good] & counts[bad]).total()
                        for bad in streams[1]
                        if (bad.key.role, bad.key.src) == (good.key.role, hosts.get(good.key.src))
                    ),
                    default=0,
                )
                for good in streams[0]
            )

        straight, crossed = (dict(zip(ours, hosts, strict=True)) for hosts in (theirs, theirs[::-1]))
        self._hosts = straight if likeness(straight) >= likeness(crossed) else crossed

    def _equal(
        self, ours: list[Stream], theirs: list[Stream], forms: dict[Stream, list[int]], is_final: bool
    ) -> Iterator[tuple[Stream, Stream]]:
        by_start: dict[int, dict[Stream, None]] = {}
        for stream in theirs:
            by_start.setdefault(forms[stream][0], {})[stream] = None
        # The likeliest pairs come first, or one faulty stream among many alike would shift all that follow it.
        for likeliest in (dict(self._likeliest(ours, theirs)), None):
            for good in (stream for stream in ours if not stream.partner):
                rivals, wanted = by_start.get(forms[good][0], {}), forms[good]
                for bad in rivals if likeliest is None else [likeliest[good]] if likeliest.get(good) in rivals else []:
                    size = len(wanted) if is_final else min(len(wanted), len(forms[bad]))
                    is_equal = forms[bad] == wanted if is_final else forms[bad][:size] == wanted[:size]
                    if is_equal and self._fits(good, bad):
                        del rivals[bad]
                        yield self._join(good, bad)
                        break

    def _likeliest(self, ours: list[Stream], theirs: list[Stream]) -> Iterator[tuple[Stream, Stream]]:
        """By a QP number that is known to correspond, or else by the same number, or else by rank."""
        named = {}
        for good in ours:
            src, dst = (self._hosts.get(host, host) for host in (good.key.src, good.key.dst))
            if bad := self._bad.streams.get((good.key.role, src, dst, self._judge.counterpart_qp(good))):
                named[good] = bad
        # QP numbers are trusted to be the same only if all of one trace's are in the other.
        is_alike = len(named) >= min(len(ours), len(theirs))
        for rank, good in enumerate(ours):
            if good in named and (is_alike or named[good].key.number != good.key.number):
                yield good, named[good]
            elif len(ours) == len(theirs):
                yield good, theirs[rank]

    def _similar(
        self, ours: list[Stream], theirs: list[Stream], forms: dict[Stream, list[int]], is_final: bool
    ) -> Iterator[tuple[Stream, Stream]]:
        """The best matches first, a block at a time so that the work stays in proportion."""
        while ours and theirs:
            rivals = theirs[: 2 * _BLOCK]
            block, ours = ours[:_BLOCK], ours[_BLOCK:]
            counts = {stream: Counter(forms[stream]) for stream in (*block, *rivals)}
            sizes = {stream: [item.row.payload_len for item in stream.ahead()] for stream in counts}
            scored = []
            for good in block:
                for bad in rivals:
                    likeness = (counts[good] & counts[bad]).total() / max(len(forms[good]), len(forms[bad]))
                    # A fault in every packet leaves only their sizes alike.
                    if is_final or likeness >= 0.5 or sizes[good] == sizes[bad]:
                        fit = self._hosts_fit(good, bad) + 2 * likeness, sizes[good] == sizes[bad]
                        scored.append(((*fit, self._fits(good, bad)), good, bad))
            for score, good, bad in sorted(scored, key=lambda entry: entry[0], reverse=True):
                if not good.partner and not bad.partner and (score[0] > 1 or self._hosts_fit(good, bad)):
                    yield self._join(good, bad)
            theirs = [stream for stream in theirs if not stream.partner]

    def _hosts_fit(self, good: Stream, bad: Stream) -> bool:
        pairs = (good.key.src, bad.key.src), (good.key.dst, bad.key.dst)
        return all(self._hosts.get(ours, theirs) == theirs for ours, theirs in pairs)

    def _fits(self, good: Stream, bad: Stream) -> bool:
        if not self._hosts_fit(good, bad):
            return False
        ours, theirs = good.items[0], bad.items[0]
        if ours.plan.names != theirs.plan.names or self._judge.inconsistencies(ours, theirs):
            return False
        shift = self._judge.first_shift(good, bad) if self._judge.checks_psns(good) else None
        return shift is None or (ours.psn + shift - theirs.psn) % 2**24 == 0

    def _join(self, good: Stream, bad: Stream) -> tuple[Stream, Stream]:
        good.partner, bad.partner = bad, good
        del self._good.unpaired[good], self._bad.unpaired[bad]
        self._hosts.setdefault(good.key.src, bad.key.src)
        self._hosts.setdefault(good.key.dst, bad.key.dst)
        return good, bad


def _ranked(streams: list[Stream]) -> list[Stream]:
    """Hosts by who spoke first. A program's QPs are numbered in the order of making, whichever sends first."""
    turns = {hosts: turn for turn, hosts in enumerate(dict.fromkeys(stream.key[1:3] for stream in streams))}
    return sorted(streams, key=lambda s: (turns[s.key[1:3]], b"" if s.key.role == "management" else s.key.number))

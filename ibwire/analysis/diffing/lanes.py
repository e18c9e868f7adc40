"""A stream of each trace, compared in step; and what went wrong, once they part."""

from collections import deque
from typing import Any

from ibwire.analysis.diffing.fields import Policy
from ibwire.analysis.diffing.judge import FieldDifference, Judge
from ibwire.analysis.diffing.model import Difference
from ibwire.analysis.diffing.traces import LOOKAHEAD, Item, Stream
from ibwire.analysis.frame_rows import address_text
from ibwire.wire.numbers import PSN_MASK

_CONTEXT = 2
_PROOF = 8  # Packets that must agree after a gap.


class Lane:
    """Either stream is None if the other has no counterpart."""

    def __init__(self, good: Stream | None, bad: Stream | None, judge: Judge, policy: Policy) -> None:
        self._judge, self._policy, self._stream = judge, policy, good
        self.good: deque[Item] = good.items if good else deque()
        self.bad: deque[Item] = bad.items if bad else deque()
        self.agreed = self.cut = 0
        self.has_parted = False
        self._before: deque[tuple[Item, Item]] = deque(maxlen=_CONTEXT)
        self._shift: int | None = None  # BAD's lead in PSNs, unless they are left out.
        self._shift_is_own = False
        if good and bad and judge.checks_psns(good):
            self._shift = judge.first_shift(good, bad)
            if self._shift is None:
                self._shift, self._shift_is_own = (bad.first_psn - good.first_psn) & PSN_MASK, True

    def advance(self) -> None:
        ours, theirs, judge, shift, needs_fields = (
            self.good,
            self.bad,
            self._judge,
            self._shift,
            self._policy.needs_fields,
        )
        while ours and theirs and not self.has_parted:
            good, bad = ours[0], theirs[0]
            good_row, bad_row = good.row, bad.row
            is_plainly_equal = (
                good.form == bad.form
                and (shift is None or (good.psn + shift) & PSN_MASK == bad.psn)
                and good_row.payload_len == bad_row.payload_len
                and not (good_row.problems or bad_row.problems or needs_fields)
            )
            if not is_plainly_equal:
                self.has_parted, shift = not self._agree_after_all(good, bad), self._shift
            if not self.has_parted and (good.plan.changing or not self.agreed) and good.plan.names == bad.plan.names:
                self.has_parted = bool(judge.inconsistencies(good, bad, every=not self.agreed, learn=True))
            if not self.has_parted:
                self._before.append((ours.popleft(), theirs.popleft()))
                self.agreed += 1
                if good_row.uncaptured or bad_row.uncaptured:
                    self.cut += 1

    def _agree_after_all(self, good: Item, bad: Item) -> bool:
        if self._shift is not None and self._stream and self._before and (good.psn + self._shift) & PSN_MASK != bad.psn:
            shift = self._judge.new_shift(self._stream, self._before[-1][0].psn, good, bad)
            self._shift = self._shift if shift is None else shift
        return not self._judge.mismatches(good, bad, self._shift)

    @property
    def place(self) -> int:
        """Of the first packet left, in BAD if it has one."""
        return (self.bad or self.good)[0].place

    @property
    def can_explain(self) -> bool:
        return min(len(self.good), len(self.bad)) >= LOOKAHEAD

    def explain(self, strays: list[Item]) -> Difference:
        """`strays` are the packets at the head of BAD's streams that have no counterpart or have parted from it."""
        good, bad = [*self.good][:LOOKAHEAD], [*self.bad][:LOOKAHEAD]
        missing = max(range(1, len(good) + 1), key=lambda count: self._run(good[count:], bad), default=0)
        extra = max(range(1, len(bad) + 1), key=lambda count: self._run(good, bad[count:]), default=0)
        run_if_missing, run_if_extra = self._run(good[missing:], bad), self._run(good, bad[extra:])
        if late := self._place_if_reordered(good, bad):
            message = f"out of order: GOOD's frame {good[0].row.number} is BAD's frame {bad[late].row.number}"
            return self._result("order", f"{message}, after its frame {bad[0].row.number}", good[0], bad[0])
        # A wrong field leaves the packets after it in step.
        run_if_changed = self._run(good[1:], bad[1:], is_start=False) + (len(good) == len(bad)) / 2
        if good and bad and (run_if_changed > max(run_if_missing, run_if_extra) or not run_if_missing + run_if_extra):
            return self._changed(good[0], bad[0], self._judge.mismatches(good[0], bad[0], self._shift))
        if good and (not bad or run_if_missing >= run_if_extra):
            for stray in strays if self._stream and (self.agreed or bad) else ():
                if stray not in bad[:1] and (astray := self._misdirection(good[0], stray, bad)):
                    return self._changed(good[0], stray, astray)
            more = f", and the {_packets(missing - 1)} after it" * (missing > 1) if bad else _rest(good)
            return self._result(
                "missing", f"missing packet: BAD lacks GOOD's frame {good[0].row.number}{more}", good[0]
            )
        more = (
            f", nor the {_packets(extra - 1)} after it" * (extra > 1) if good else _rest(bad).replace("and", "nor", 1)
        )
        return self._result(
            "extra", f"extra packet: GOOD does not have BAD's frame {bad[0].row.number}{more}", None, bad[0]
        )

    def _place_if_reordered(self, good: list[Item], bad: list[Item]) -> int:
        """Where GOOD's next packet is in BAD, if both have the same few packets and then go on in step. Else 0."""
        late = next((place for place, item in enumerate(bad) if self._run(good[:1], [item], is_start=False)), 0)
        early = next((place for place, item in enumerate(good) if self._run([item], bad[:1], is_start=False)), 0)
        end = max(late, early) + 1
        is_in_step = self._run(good[end:], bad[end:], is_start=False) or len(good) == len(bad) == end
        is_same = sorted(item.form for item in good[:end]) == sorted(item.form for item in bad[:end])
        return late if early and is_same and is_in_step else 0

    def _run(self, good: list[Item], bad: list[Item], is_start: bool = True) -> int:
        """How many packets agree from here. If the very first is missing or extra, the start PSNs were misread."""
        shift, count = self._shift, 0
        if good and bad and is_start and self._shift_is_own and not self.agreed:
            shift = (bad[0].psn - good[0].psn) & PSN_MASK
        for ours, theirs in zip(good[:_PROOF], bad, strict=False):
            if self._judge.mismatches(ours, theirs, shift):
                break
            count += 1
        return count

    def _misdirection(self, good: Item, stray: Item, bad: list[Item]) -> list[FieldDifference]:
        """What is wrong with `stray`, if it is `good` sent to another QP or host."""
        found = self._judge.mismatches(good, stray, self._shift)
        if any(mismatch.field not in ("bth.dest_qp", "deth.src_qp", "icrc.ok", "vcrc.ok") for mismatch in found):
            return []
        usual, addresses = bad[0] if bad else self._before[-1][1], []
        for side, names in (("src", ("lrh.slid", "grh.sgid", "ip.src")), ("dst", ("lrh.dlid", "grh.dgid", "ip.dst"))):
            values = [address_text(item.row.wire[getattr(item.plan, side)]) for item in (good, stray, usual)]
            if values[1] != values[2]:
                name = names[1] if "grh" in good.plan.names else names[0] if "lrh" in good.plan.names else names[2]
                addresses.append(
                    FieldDifference(name, values[0], values[1], None if values[2] == values[0] else values[2])
                )
        return addresses + found

    def _changed(self, good: Item, bad: Item, found: list[FieldDifference]) -> Difference:
        message = f"GOOD's frame {good.row.number} and BAD's frame {bad.row.number} differ: {found[0]}"
        return self._result("field", message, good, bad, tuple(found))

    def _result(
        self,
        kind: Any,
        message: str,
        good: Item | None,
        bad: Item | None = None,
        fields: tuple[FieldDifference, ...] = (),
    ) -> Difference:
        contexts = []
        for side, (own, left) in enumerate(((good, self.good), (bad, self.bad))):
            items = [*(pair[side] for pair in self._before), *[*left][: _CONTEXT + bool(own)], *filter(None, [own])]
            contexts.append(tuple(row.packet() for _, row in sorted({i.row.number: i.row for i in items}.items())))
        packets = [item.row.packet() if item else None for item in (good, bad)]
        return Difference(kind, message, packets[0], packets[1], fields, contexts[0], contexts[1])


def _packets(count: int) -> str:
    return "packet" if count == 1 else f"{count} packets"


def _rest(items: list[Item]) -> str:
    return ", and all that follows it that way" if len(items) > 1 else ""

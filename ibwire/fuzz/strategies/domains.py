"""Sets of whole numbers, too large to list, in order from the simplest."""

from collections.abc import Iterable
from functools import cached_property


class Domain:
    """Ranges that rise and do not overlap. The simplest value comes first, and the rest in rising order."""

    def __init__(self, *spans: range, simplest: int = 0, notable: Iterable[int] = ()) -> None:
        self.spans = tuple(span for span in spans if span)
        self.size = sum(map(_size, self.spans))
        self.simplest = simplest if simplest in self or not self.size else self.spans[0].start
        self._notable = tuple(notable)

    @classmethod
    def of(cls, *values: int, simplest: int = 0) -> "Domain":
        return cls(*(range(value, value + 1) for value in sorted(values)), simplest=simplest)

    def __bool__(self) -> bool:
        return bool(self.size)

    def __contains__(self, value: int) -> bool:
        return any(value in span for span in self.spans)

    def within(self, low: int, high: int) -> "Domain":
        """The values from `low` to `high`, inclusive."""
        spans = (span[_count_below(span, low) : _count_below(span, high + 1)] for span in self.spans)
        return Domain(*spans, simplest=self.simplest, notable=self._notable)

    def congruent(self, residue: int, modulus: int) -> "Domain":
        """The values that leave this remainder. The spans' steps must be 1, or multiples of `modulus`."""
        spans = [span[(residue - span.start) % modulus :: modulus] if span.step == 1 else span for span in self.spans]
        kept = (span for span in spans if (span.start - residue) % modulus == 0)
        return Domain(*kept, simplest=self.simplest, notable=self._notable)

    def _rank(self, value: int) -> int:
        return sum(_count_below(span, value) for span in self.spans)

    def value_at(self, index: int) -> int:
        if index == 0:
            return self.simplest
        rank = index - (index <= self._rank(self.simplest))
        for span in self.spans:
            if rank < _size(span):
                return span.start + rank * span.step
            rank -= _size(span)
        raise IndexError(index)

    @cached_property
    def edges(self) -> tuple[int, ...]:
        """The indexes of the values where mistakes hide: the ends of each range, and where a sign or a word ends."""
        values = {value for span in self.spans for value in (*span[:2], *span[-2:])} | set(self._notable)
        for bits in {self.spans[-1][-1].bit_length() - 1, 16, 32} - {-1}:
            values |= {(1 << bits) - self.spans[-1].step, 1 << bits}
        others = (value for value in sorted(values) if value in self and value != self.simplest)
        return (0, *(self._rank(value) + (value < self.simplest) for value in others))


def _size(span: range) -> int:
    """len() cannot count past 63 bits."""
    return (span[-1] - span.start) // span.step + 1 if span else 0


def _count_below(span: range, value: int) -> int:
    return min(max(-((span.start - value) // span.step), 0), _size(span))

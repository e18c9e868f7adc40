"""The order in which a campaign tries its cases. Even a slow target should soon meet every kind."""

import pickle
from collections import Counter
from functools import lru_cache

from ibwire.fuzz.case import Case
from ibwire.fuzz.mutator import Mutator


class Order:
    """Every valid opcode and one case of each rule. Then mutations alternate with the rest of the sweep."""

    def __init__(self, mutator: Mutator) -> None:
        turns: Counter[tuple[str, ...]] = Counter()

        def turn(case: Case) -> int:
            turns[case.rules] += bool(case.rules)
            return turns[case.rules]

        # RC is what most targets have, and a small packet needs the least minimising.
        plainest_first = sorted(mutator.sweep(), key=lambda case: ((case.opcode or 0) >> 5, len(case.data)))
        self.sweep = sorted(plainest_first, key=turn)
        self._mutator = mutator
        self._lead = sum(not case.rules for case in self.sweep) + sum(map(bool, turns))

    def case(self, position: int) -> Case:
        """`Case.number` is None for one from the sweep."""
        if position < self._lead:
            return self.sweep[position]
        pair, is_swept = divmod(position - self._lead, 2)
        if self._lead + pair >= len(self.sweep):
            return self._mutator.case(position - len(self.sweep))
        return self.sweep[self._lead + pair] if is_swept else self._mutator.case(pair)


def order_of(mutator: Mutator) -> Order:
    """An executor's process gets a new copy of the mutator with every chunk, and a sweep is slow to make."""
    return _remembered(pickle.dumps(mutator))


@lru_cache(maxsize=2)
def _remembered(mutator: bytes) -> Order:
    return Order(pickle.loads(mutator))

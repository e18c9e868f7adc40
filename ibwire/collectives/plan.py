"""An operation apart from its data: who talks to whom, what that costs, and how it starts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.collectives import algorithms
from ibwire.collectives.exchange import Array, Exchange, bounds
from ibwire.collectives.trees import trees_of

OPS: dict[str, np.ufunc] = {"sum": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum}
ALGORITHMS = {  # The first is the default.
    "all-reduce": ("ring", "tree", "double-tree"),
    "reduce-scatter": ("ring",),
    "all-gather": ("ring",),
    "broadcast": ("tree", "ring"),
    "gather": ("direct",),
    "all-to-all": ("direct",),
}
REDUCING, ROOTED, GATHERING = ("all-reduce", "reduce-scatter"), ("broadcast", "gather"), ("all-gather", "gather")
BYTES_A_CHANNEL = 30_000
_BYTES_A_MESSAGE = 1000  # While it waits, apart from its first and last packets.
_LONGEST_PACKET = 4200


@dataclass(frozen=True)
class Plan:
    kind: str
    ranks: int
    algorithm: str
    op: str = "sum"
    root: int = 0

    def __post_init__(self) -> None:
        _require_one_of("algorithm", self.algorithm, ALGORITHMS[self.kind])
        _require_one_of("op", self.op, OPS)
        units.whole_number("root", self.root, 0, self.ranks - 1)

    @property
    def bus_factor(self) -> float:
        """From algbw to busbw, as in nccl-tests."""
        others = (self.ranks - 1) / self.ranks
        return {"all-reduce": 2 * others, "broadcast": 1}.get(self.kind, others)

    @property
    def pair_count(self) -> int:
        return self.ranks * (self.ranks - 1) if self.kind == "all-to-all" else sum(1 for _ in self.pairs())

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Each sender with each of its receivers, once."""
        ranks = range(self.ranks)
        if self.kind == "all-to-all":
            return ((one, other) for one in ranks for other in ranks if one != other)
        if self.kind == "gather":
            return ((rank, self.root) for rank in ranks if rank != self.root)
        if self.algorithm == "ring" and self.kind != "broadcast":
            return ((rank, (rank + 1) % self.ranks) for rank in ranks if self.ranks > 1)
        down = [edge for tree in trees_of(self.algorithm, self.ranks, self.root) for edge in tree.edges()]
        return iter(dict.fromkeys(down + [(child, parent) for parent, child in down if self.kind == "all-reduce"]))

    def messages(self, size: int, width: int, piece: int) -> int:
        """Exact when the size divides evenly, and otherwise about right."""
        parts, hops = self._traffic()
        return parts * hops * width * -(-size // (parts * width * piece))

    def memory(self, size: int, width: int, piece: int) -> int:
        """For the results, what lands on the way, and the messages that wait. The inputs are the caller's."""
        copies = 1 if self.kind == "gather" else self.ranks
        if self.kind == "all-reduce" and self.algorithm != "ring":
            copies *= 2
        at_once = self.messages(size, width, piece) // (self._traffic()[1] if self.algorithm == "ring" else 1)
        return copies * size + at_once * (_BYTES_A_MESSAGE + min(piece, size, 2 * _LONGEST_PACKET))

    def _traffic(self) -> tuple[int, int]:
        """Into how many parts the size is cut, and how many messages each part makes."""
        if self.kind == "gather":
            return self.ranks, 1
        parts = {"tree": 1, "double-tree": 2}.get(self.algorithm, 1 if self.kind == "broadcast" else self.ranks)
        times = {"all-reduce": 2}.get(self.kind, 1)
        return parts, max(times * (self.ranks - 1), 1)

    def start(self, exchange: Exchange, arrays: Sequence[Array]) -> list[Array]:
        """Returns the flat arrays that will hold the results."""
        if self.ranks == 1:
            return [arrays[0].flatten()]
        if self.kind == "broadcast":
            [tree] = trees_of(self.algorithm, self.ranks, self.root)
            return algorithms.broadcast(exchange, arrays[0].reshape(-1), tree)
        inputs, op = [exchange.source(rank, array) for rank, array in enumerate(arrays)], OPS[self.op]
        match self.kind, self.algorithm:
            case "all-reduce", "ring":
                return algorithms.ring_all_reduce(exchange, inputs, op)
            case "all-reduce", _:
                return algorithms.tree_all_reduce(exchange, inputs, op, trees_of(self.algorithm, self.ranks))
            case "all-gather", _:
                return algorithms.all_gather(exchange, inputs)
            case "gather", _:
                return algorithms.gather(exchange, inputs, self.root)
        rows, *row = arrays[0].shape
        cuts = [cut * prod(row) for cut in bounds(rows, self.ranks)]
        if self.kind == "reduce-scatter":
            return algorithms.reduce_scatter(exchange, inputs, op, cuts)
        return algorithms.all_to_all(exchange, inputs, cuts)

    def shaped(self, results: Sequence[Array], arrays: Sequence[Array]) -> list[Array]:
        """Only the first axis is cut or joined."""
        rows, *row = arrays[0].shape
        counts = [rows] * self.ranks
        if self.kind in GATHERING:
            total = sum(map(len, arrays))
            counts = [total * (self.kind == "all-gather" or rank == self.root) for rank in range(self.ranks)]
        elif self.kind in ("reduce-scatter", "all-to-all"):
            counts = [*np.diff(bounds(rows, self.ranks)) * (self.ranks if self.kind == "all-to-all" else 1)]
        shaped = [result.reshape(count, *row) for result, count in zip(results, counts, strict=True)]
        # A chunk would keep the whole of its rank's working array alive.
        return [chunk.copy() for chunk in shaped] if self.kind == "reduce-scatter" else shaped


def _require_one_of(key: str, value: object, choices: Iterable[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise SettingError(key, f"it must be one of {', '.join(choices)}; not {quoted(value)}")

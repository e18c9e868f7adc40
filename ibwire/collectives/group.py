"""Ranks on the hosts of a cluster, and the operations that they do together."""

from collections.abc import Iterable
from typing import Unpack

from numpy.typing import ArrayLike

from ibwire._units import Quantity
from ibwire.cluster import Cluster
from ibwire.collectives.plan import Plan
from ibwire.collectives.runner import Result, Runner
from ibwire.subnet.pending import Pending
from ibwire.topology.graph import Place
from ibwire.transport.attributes import Changes


class Group:
    """Rank r is on `hosts[r]`; by default all hosts take part, rail by rail. `attributes` are for the queue pairs.

    Two ranks use `channels` queue pairs at once, and no message is longer than `piece`. An operation takes an array for
    each rank, and leaves them unchanged. It starts when the group's previous one has ended on all ranks.
    """

    def __init__(
        self,
        cluster: Cluster,
        hosts: Iterable[Place] | None = None,
        *,
        sl: int = 0,
        channels: int = 1,
        piece: Quantity | None = None,
        **attributes: Unpack[Changes],
    ) -> None:
        self._runner = Runner(cluster, hosts, sl, channels, piece, attributes)
        self.cluster = cluster
        self.hosts = self._runner.hosts

    def __len__(self) -> int:
        return len(self.hosts)

    def __repr__(self) -> str:
        return f"<Group of {len(self):,}{', failed' if self._runner.failure else ''}>"

    def all_reduce(self, arrays: Iterable[ArrayLike], op: str = "sum", *, algorithm: str = "ring") -> Pending[Result]:
        """`op` is "sum", "prod", "min" or "max"; `algorithm` is "ring", "tree" (binomial) or "double-tree"."""
        return self._runner.submit(Plan("all-reduce", len(self), algorithm, op), arrays)

    def reduce_scatter(self, arrays: Iterable[ArrayLike], op: str = "sum") -> Pending[Result]:
        """Rank r gets part r of the reduction, cut as by `numpy.array_split`."""
        return self._runner.submit(Plan("reduce-scatter", len(self), "ring", op), arrays)

    def all_gather(self, arrays: Iterable[ArrayLike]) -> Pending[Result]:
        """Every rank gets `numpy.concatenate(arrays)`."""
        return self._runner.submit(Plan("all-gather", len(self), "ring"), arrays)

    def broadcast(self, array: ArrayLike, root: int = 0, *, algorithm: str = "tree") -> Pending[Result]:
        """Every rank gets the root's array, down a binomial "tree" or along a "ring"."""
        return self._runner.submit(Plan("broadcast", len(self), algorithm, root=root), [array])

    def gather(self, arrays: Iterable[ArrayLike], root: int = 0) -> Pending[Result]:
        """The root gets `numpy.concatenate(arrays)`, and the others an empty array."""
        return self._runner.submit(Plan("gather", len(self), "direct", root=root), arrays)

    def all_to_all(self, arrays: Iterable[ArrayLike]) -> Pending[Result]:
        """Rank r gets part r of every rank's array, joined in the order of the ranks."""
        return self._runner.submit(Plan("all-to-all", len(self), "direct"), arrays)

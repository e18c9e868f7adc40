"""The queue pairs between some ranks, and the operations that wait to use them."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ibwire import _units as units
from ibwire._arguments import require_kind
from ibwire._errors import CollectiveError, Error, SettingError
from ibwire._units import Quantity
from ibwire.cluster import Cluster
from ibwire.cluster.footprint import memory_limit
from ibwire.cluster.internal import host_end
from ibwire.cluster.services import run_until
from ibwire.collectives.channel import Action, Channel
from ibwire.collectives.exchange import Array, Exchange
from ibwire.collectives.inputs import checked_arrays
from ibwire.collectives.placement import by_rail
from ibwire.collectives.plan import BYTES_A_CHANNEL, GATHERING, Plan
from ibwire.subnet.internal import end_pending
from ibwire.subnet.pending import Pending
from ibwire.topology.graph import Place
from ibwire.transport import Attributes, QPState, RCQueuePair, WcStatus
from ibwire.transport.attributes import Changes, changed

_LONGEST_PIECE = 2**30
_MOST_CHANNELS = 64


@dataclass(frozen=True)
class Result:
    """`size` is in bytes, and the bandwidths in GB/s, all as nccl-tests counts them."""

    arrays: list[Array] = field(repr=False, compare=False)  # By rank.
    size: int
    time_ps: int
    algbw: float
    busbw: float


class _Operation(NamedTuple):
    plan: Plan
    arrays: list[Array]
    size: int
    pending: Pending[Result]


class Runner:
    """It does the work of a Group, and has the same arguments."""

    def __init__(
        self,
        cluster: Cluster,
        hosts: Iterable[Place] | None,
        sl: int,
        channels: int,
        piece: Quantity | None,
        attributes: Changes,
    ) -> None:
        require_kind("cluster", cluster, Cluster)
        if isinstance(hosts, str):
            raise SettingError("hosts", "give a list of hosts, not one name")
        self.cluster = cluster
        places = by_rail(cluster.topology) if hosts is None else hosts
        self.hosts = tuple(host_end(cluster, place) for place in places)
        if not self.hosts or len(set(self.hosts)) < len(self.hosts):
            raise SettingError("hosts", "a group needs at least one, and each can have only one rank")
        self._sl = units.whole_number("sl", sl, 0, 15)
        self.width = units.whole_number("channels", channels, 1, _MOST_CHANNELS)
        self.piece = _LONGEST_PIECE
        if piece is not None:
            self.piece = units.whole_number("piece", units.byte_count("piece", piece), 1, _LONGEST_PIECE)
        changed(Attributes(), QPState.RESET, attributes)
        self._attributes = attributes
        self.channels: dict[tuple[int, int], list[Channel]] = {}
        self._queue: deque[_Operation] = deque()
        self._exchange: Exchange | None = None  # Of the first in the queue, once it has begun.
        self._results: list[Array] = []
        self._began_ps = 0
        self.failure: CollectiveError | None = None

    def submit(self, plan: Plan, given: Iterable[ArrayLike]) -> Pending[Result]:
        arrays, pending = checked_arrays(plan, given), Pending[Result](self._run_until)
        if self.failure:
            end_pending(pending, error=self.failure)
            return pending
        size = sum(array.nbytes for array in arrays) if plan.kind in GATHERING else arrays[0].nbytes
        needed = plan.memory(size, self.width, self.piece) + plan.pair_count * self.width * BYTES_A_CHANNEL
        if needed > (limit := memory_limit()):
            cause = f"{plan.kind} of {size:,} bytes among {len(self.hosts):,} ranks needs about {needed / 1e9:,.1f} GB"
            raise SettingError("arrays", f"{cause} of memory, and this process may have {limit / 1e9:.1f} GB")
        for ranks in plan.pairs():
            while len(self.channels.get(ranks, ())) < self.width:
                sender, receiver = (self.hosts[rank] for rank in ranks)
                self.adopt(ranks, self.cluster.connect(sender, receiver, sl=self._sl, **self._attributes))
        self._queue.append(_Operation(plan, arrays, size, pending))
        self._begin()
        return pending

    def adopt(self, ranks: tuple[int, int], pair: tuple[RCQueuePair, RCQueuePair]) -> Channel:
        self.channels.setdefault(ranks, []).append(channel := Channel(ranks, pair, self._step, self._fail))
        return channel

    def _begin(self) -> None:
        """One that has nothing to send ends at once."""
        while self._queue and self._exchange is None:
            plan, arrays, _, _ = self._queue[0]
            hosts = [self.cluster.host(end) for end in self.hosts]
            self._exchange = Exchange(hosts, self.channels, self.width, self.piece, arrays[0].dtype)
            self._began_ps, self._results = self.cluster.fabric.now_ps, plan.start(self._exchange, arrays)
            if not self._exchange.awaited:
                self._end()

    def _step(self, action: Action | None) -> None:
        if (exchange := self._exchange) is not None:
            if action:
                action()
            exchange.awaited -= 1
            if not exchange.awaited:
                self._end()
                self._begin()

    def _end(self) -> None:
        plan, arrays, size, pending = self._queue.popleft()
        time_ps = self.cluster.fabric.now_ps - self._began_ps
        algbw = 1000 * size / time_ps if time_ps else 0.0
        result = Result(plan.shaped(self._results, arrays), size, time_ps, algbw, algbw * plan.bus_factor)
        self._release()
        end_pending(pending, result)

    def _release(self) -> None:
        if self._exchange is not None:
            self._exchange.close()
        self._exchange, self._results = None, []

    def _fail(self, channel: Channel, status: WcStatus) -> None:
        """The first failure ends the group: its other queue pairs are flushed, and every operation gets the error."""
        if self.failure:
            return
        now_ps = self.cluster.fabric.now_ps
        self.failure = failure = CollectiveError(
            f"the queue pair {self._between(channel)} failed with {status.name} after {units.time_text(now_ps)}"
        )
        (failure.sender, failure.receiver), failure.status, failure.time_ps = channel.ranks, status, now_ps
        for each in self._all_channels():
            each.forget()
            for queue_pair in (each.requester, each.responder):
                if queue_pair.state is not QPState.RESET:
                    queue_pair.modify(QPState.ERR)
        self._release()
        while self._queue:
            end_pending(self._queue.popleft().pending, error=failure)

    def _all_channels(self) -> Iterator[Channel]:
        return (channel for channels in self.channels.values() for channel in channels)

    def _between(self, channel: Channel) -> str:
        sender, receiver = (f"rank {rank} ({self.hosts[rank].node})" for rank in channel.ranks)
        return f"from {sender} to {receiver}"

    def waits(self) -> Iterator[str]:
        for channel in self._all_channels():
            if channel.is_waiting:
                never = ", and with timeout 0 is never sent again" * (not channel.requester.attributes.timeout)
                yield f"a message {self._between(channel)} has had no answer{never}"

    def _run_until(self, pending: Pending[Any]) -> None:
        run_until(self.cluster.fabric, pending)
        if not pending.is_done:
            raise Error(f"the {self._queue[0].plan.kind} cannot end: {next(self.waits(), 'nothing is left to do')}")

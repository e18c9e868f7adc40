"""One entry of a scenario's traffic: its flows, and the figures that every kind has."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._words import quoted, suggestion
from ibwire.cluster.footprint import memory_limit
from ibwire.fabric import Port
from ibwire.scenario import schema
from ibwire.scenario.ethernet_pings import EchoPort
from ibwire.scenario.keys import time_ps
from ibwire.scenario.networks import Network
from ibwire.scenario.patterns import Pairs, pairs_of
from ibwire.subnet.policy import DEFAULT_PARTITION, FULL_MEMBER
from ibwire.topology import End
from ibwire.transport import ConnectionManager, ConnectionRequest

_FIRST_QP = 2  # 0 and 1 are for management.


class Figures(NamedTuple):
    """Of one flow, or of many. The counts are of messages."""

    sent: int
    delivered: int
    dropped: int
    first_ps: int
    last_ps: int  # Of the latest delivery.
    volume: int | None = None  # The bytes delivered, if its messages differ in size.

    @property
    def duration_ps(self) -> int:
        return self.last_ps - self.first_ps

    def delivered_bytes(self, size: int) -> int:
        return size * self.delivered if self.volume is None else self.volume

    def goodput_gbps(self, size: int) -> float:
        return 8000 * self.delivered_bytes(size) / (self.duration_ps or 1)


def total_of(flows: list[Figures]) -> Figures:
    if not flows:
        return Figures(0, 0, 0, 0, 0)
    sent, delivered, dropped, firsts, _, volumes = zip(*flows, strict=True)
    if not any(delivered):
        return Figures(sum(sent), 0, sum(dropped), 0, 0)
    first_ps = min(time_ps for time_ps, count in zip(firsts, sent, strict=True) if count)
    last_ps, volume = max(f.last_ps for f in flows if f.delivered), None if volumes[0] is None else sum(volumes)
    return Figures(sum(sent), sum(delivered), sum(dropped), first_ps, last_ps, volume)


class Flow(NamedTuple):
    sender: End  # Of the requests.
    receiver: End


class Context:
    """What the entries of one scenario share."""

    def __init__(self, scenario: schema.Scenario, network: Network) -> None:
        self.network, self.seed = network, scenario.seed
        self.message_bytes = 0  # Of one message of each entry that has queue pairs.
        self.connection_managers: dict[End, ConnectionManager] = {}
        # Who answers each request that is yet to come, by its sender's GUID and queue pair.
        self.expected_requests: dict[tuple[int, int], Callable[[ConnectionRequest], None]] = {}
        self.echo_ports: dict[End, EchoPort] = {}
        self._reserved_bytes = 0
        self._first_free_qp = _FIRST_QP + len(scenario.traffic)
        self._numbered: Counter[End] = Counter()
        self._called: Counter[End] = Counter()

    def reserve(self, key: str, count: int, bytes_each: int, what: str) -> None:
        """Refuses, before they are made, what the process could not hold."""
        self._reserved_bytes += count * bytes_each
        if self._reserved_bytes > (limit := memory_limit()):
            needed = f"the traffic needs about {self._reserved_bytes / 1e9:,.1f} GB of memory"
            raise SettingError(key, f"with {count:,} {what}, {needed}, and this process may have {limit / 1e9:.1f} GB")

    def next_qp(self, end: End, requester: End | None = None) -> int:
        """For the flows of patterns, each host counts on from the numbers that single flows have.

        No two responders of one `requester` get the same, since a fault knows a flow by that host and this number.
        """
        self._numbered[end] += 1
        if requester:
            self._numbered[end] = self._called[requester] = max(self._numbered[end], self._called[requester] + 1)
        return self._first_free_qp + self._numbered[end] - 1


class Workload:
    """Making one checks its keys. `start` connects its flows, and needs the hosts to have their LIDs."""

    def __init__(self, traffic: schema.DataTraffic | schema.PingTraffic, index: int, context: Context) -> None:
        if traffic.name and not traffic.name.isprintable():
            raise SettingError("name", f"it must be printable, not {quoted(traffic.name)}")
        self.name, self.kind = traffic.name or f"{traffic.kind} {index}", traffic.kind
        self.context, self.network = context, context.network
        self.pattern, self.flow_count, self._pairs = self._pairs_of(traffic, f"{context.seed} {index}")
        self.size = units.byte_count("size", traffic.size)
        self.count = units.whole_number("count", traffic.count, 0, 2**63)
        self.message_count = self.count * self.flow_count
        self.qpn = _FIRST_QP + index
        self.lane = 0  # Of the first flow's data, where they enter the network.
        self.flows: list[Flow] = []
        self.unreachable: list[str] = []  # Why each of the other flows could not start.
        self._delay_ps = time_ps("start", traffic.start)
        self._partition = self._find_partition(traffic.partition)

    def start(self) -> None:
        network, start_ps = self.network, self.network.fabric.now_ps + self._delay_ps
        for ends in self._pairs:
            if obstacle := network.obstacle(*ends):
                self.unreachable.append(f"{self.name} cannot start, since {obstacle}")
            else:
                self._add(flow := Flow(*ends), start_ps)
                self.flows.append(flow)

    def figures(self) -> list[Figures]:
        """Of each flow, so far."""
        raise NotImplementedError

    def latency_ps(self, percentile: float) -> int | None:
        """Over all its flows. None until there is one."""
        raise NotImplementedError

    def details(self) -> dict[str, Any]:
        """What its kind adds to the results."""
        return {}

    def repairs(self) -> tuple[int, int]:
        """The NAKs and the timeouts so far."""
        return 0, 0

    def waits(self) -> Iterator[str]:
        """What is unfinished, in a run that can go no further."""
        return iter(dict.fromkeys(self.unreachable))

    @property
    def has_failed(self) -> bool:
        return False

    def _pairs_of(self, traffic: schema.Traffic, seed: str) -> Pairs:
        return pairs_of(traffic, self.network.places, seed)

    def _add(self, flow: Flow, start_ps: int) -> None:
        raise NotImplementedError

    def _find_partition(self, wanted: str | int | None) -> int | None:
        partitions = self.network.policy.partitions
        if wanted is None:
            return None
        if isinstance(wanted, int):
            return units.whole_number("partition", wanted, 1, 0xFFFF) & ~FULL_MEMBER
        names = {"default": DEFAULT_PARTITION} | {one.name.casefold(): one.pkey for one in partitions if one.name}
        if (pkey := names.get(wanted.strip().casefold())) is None:
            hint = suggestion(wanted, names) or f"; the names are {quoted(list(names))}, or give a P_Key"
            raise SettingError("partition", f"there is no partition {quoted(wanted)}{hint}")
        return pkey

    def _pkeys(self, sender: Port, receiver: Port) -> tuple[int, int]:
        """Each port's key for the flow: by default, of the first partition in which they may talk.

        If they may not, the flow still starts, and the results show where its packets were stopped.
        """
        near, far = sender.tables.pkeys, receiver.tables.pkeys
        if (partition := self._partition) is None:
            # Otherwise a flow to or from a manager's host, which is a full member of the default, would go its own way.
            if (listed := self.network.policy.partitions) and all(one.pkey != DEFAULT_PARTITION for one in listed):
                near = tuple(sorted(near, key=lambda key: key & ~FULL_MEMBER == DEFAULT_PARTITION))
            usable = (
                key for key in near if key | FULL_MEMBER in far or (key & FULL_MEMBER and key ^ FULL_MEMBER in far)
            )
            fallback = [key for key in sender.tables.pkeys if key & ~FULL_MEMBER][-1:] or [DEFAULT_PARTITION]
            partition = next(usable, fallback[0]) & ~FULL_MEMBER
        full = partition | FULL_MEMBER
        own, other = (partition if partition in keys and full not in keys else full for keys in (near, far))
        return own, other

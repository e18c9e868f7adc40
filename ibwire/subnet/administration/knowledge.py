"""What the administrator knows of its subnet, indexed for its questions."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from ibwire.subnet.administration.messages import GBPS
from ibwire.subnet.mads import MTUS, PORT_INFO
from ibwire.subnet.policy import FULL_MEMBER
from ibwire.subnet.view import SubnetView
from ibwire.topology import End
from ibwire.wire.numbers import LINK_LOCAL_PREFIX

LinkOf: TypeAlias = Callable[[End], Mapping[str, Any] | None]  # The speed, width, mtu and lanes of a port's cable.
Recall: TypeAlias = Callable[[int, int], bytes | None]  # An attribute, by a port's GUID and the attribute's ID.

# As rate codes count them: before EDR, with the line code's overhead.
_LANE_GBPS = {
    "SDR": 2.5, "DDR": 5, "QDR": 10, "FDR10": 10, "FDR": 14, "EDR": 25, "HDR": 50, "NDR": 100, "XDR": 200, "GDR": 400,
}  # fmt: skip
_MTU_CODES = {size: code for code, size in MTUS.items()}
_FASTEST = max(GBPS.values())


class Capacity(NamedTuple):
    mtu: int  # A code.
    gbps: float

    def within(self, other: "Capacity") -> "Capacity":
        return Capacity(min(self.mtu, other.mtu), min(self.gbps, other.gbps))


UNLIMITED = Capacity(5, _FASTEST)


class Knowledge:
    def __init__(self, view: SubnetView, link_of: LinkOf | None = None, recall: Recall | None = None) -> None:
        self.recall = recall
        self.view, self.plan = view, view.plan
        self.topology, self.prefix = self.plan.topology, self.plan.policy.gid_prefix
        self.link_of: LinkOf = link_of or self._cable_settings
        self._capacities: dict[End, Capacity] = {}

    @cached_property
    def ends(self) -> list[End]:
        """Those with a LID, in its order."""
        return sorted(self.plan.lids, key=self.plan.lids.__getitem__)

    @cached_property
    def by_lid(self) -> dict[int, End]:
        return {lid: end for end in self.ends for lid in self.lids(end)}

    @cached_property
    def by_guid(self) -> dict[int, End]:
        return {self.topology.port_guid(end): end for end in self.ends}

    @cached_property
    def narrowest(self) -> Capacity:
        """What every cable can carry."""
        capacities = [self.capacity(cable.a) for cable in self.topology.cables]
        return Capacity(*map(min, zip(UNLIMITED, *capacities, strict=True))) if capacities else UNLIMITED

    def lids(self, end: End) -> range:
        first = self.plan.lids[end]
        return range(first, first + (1 << self.plan.lmc(end)))

    def gid(self, end: End) -> int:
        return self.prefix << 64 | self.topology.port_guid(end)

    def is_local(self, gid: int) -> bool:
        return gid >> 64 in (self.prefix, LINK_LOCAL_PREFIX)

    def by_gid(self, gid: int) -> End | None:
        return self.by_guid.get(gid % 2**64) if self.is_local(gid) else None

    def pkeys(self, end: End) -> tuple[int, ...]:
        return self.plan.pkeys(end)

    def is_member(self, end: End, pkey: int) -> bool:
        return any(own | FULL_MEMBER == pkey | FULL_MEMBER for own in self.pkeys(end))

    def shared_pkeys(self, one: End, other: End) -> Iterator[int]:
        """Those of `one` by which the two can talk: at least one of them is a full member."""
        theirs = self.pkeys(other)
        for pkey in self.pkeys(one):
            if pkey | FULL_MEMBER in theirs or (pkey & FULL_MEMBER and pkey ^ FULL_MEMBER in theirs):
                yield pkey

    def may_know(self, asker: End, end: End) -> bool:
        """A port learns nothing of those that it shares no partition with."""
        return asker == end or any(self.shared_pkeys(asker, end))

    def service_level(self, pkey: int) -> int:
        return next((each.sl for each in self.plan.policy.partitions if each.pkey == pkey & ~FULL_MEMBER), 0)

    def capacity(self, end: End) -> Capacity:
        """Port 0 of a switch has an MTU, but no cable to limit its rate."""
        if end not in self._capacities:
            if (link := self.link_of(end)) is None:
                code = PORT_INFO.read(self.view.port_info(end))["mtu_cap"]
                self._capacities[end] = Capacity(code if code in MTUS else 1, _FASTEST)
            else:
                self._capacities[end] = Capacity(_MTU_CODES[link["mtu"]], _LANE_GBPS[link["speed"]] * link["width"])
        return self._capacities[end]

    def along(self, source: End, lid: int) -> Capacity | None:
        """The least on the way that the switches' tables give. None if that does not lead to the LID."""
        dest, tables, peer = self.by_lid[lid], self.plan.routes.tables, self.topology.peer
        least, here = self.capacity(source).within(self.capacity(dest)), source
        for _ in range(len(tables) + 2):
            if (table := tables.get(here.node)) is not None:
                here = End(here.node, table[lid] if lid < len(table) else 255)
            if here == dest:
                return least
            if (there := peer(here)) is None or (here != source and table is None):
                break
            least, here = least.within(self.capacity(here)), there
        return None

    def _cable_settings(self, end: End) -> Mapping[str, Any] | None:
        cable = self.topology.cable(end)
        return None if cable is None else cable.settings

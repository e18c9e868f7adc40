"""Gives each end port its LIDs."""

from collections.abc import Iterator, Mapping

from ibwire._arguments import require_kind, require_optional
from ibwire._units import whole_number
from ibwire.topology import End, Topology, TopologyError
from ibwire.wire.numbers import LAST_UNICAST_LID

_FREE, _HELD, _TAKEN = range(3)
_KINDS = ("host", "router", "switch")


def checked_lmc(lmc: int) -> int:
    return whole_number("lmc", lmc, 0, 7)


def lid_count(end: End, lmc: int) -> int:
    """A switch has one LID, whatever the LMC."""
    return 1 << lmc if end.port else 1


def is_base_lid(lid: object, count: int) -> bool:
    return isinstance(lid, int) and 0 < lid <= LAST_UNICAST_LID and lid % count == 0


def recorded_lids(topology: Topology) -> dict[End, int]:
    """Those that were read with it."""
    return {end: lid for end in topology.end_ports() if (lid := topology.nodes[end.node].lids.get(end.port))}


def recorded_lmc(topology: Topology) -> int:
    return max((node.lmc for node in (*topology.hosts, *topology.routers)), default=0)


def assign_lids(topology: Topology, *, lmc: int = 0, keep: Mapping[End, int] | None = None) -> dict[End, int]:
    """The base LID of each end port: hosts first, then routers and switches, each in the order of their GUIDs.

    A port has its LID in `keep` if that is aligned and no port before it has it. The LIDs there of ports that are
    gone are given to others only when nothing else is left.
    """
    require_kind("topology", topology, Topology)
    require_optional("keep", keep, Mapping)
    lmc, keep = checked_lmc(lmc), keep or {}
    nodes = topology.nodes
    ends = sorted(topology.end_ports(), key=lambda end: (_KINDS.index(nodes[end.node].kind), topology.port_guid(end)))
    states = bytearray(LAST_UNICAST_LID + 1)
    states[0] = _TAKEN
    lids: dict[End, int] = {}

    def mark(lid: int, count: int, state: int) -> bool:
        if not is_base_lid(lid, count) or max(states[lid : lid + count]) >= state:
            return False
        states[lid : lid + count] = bytes([state]) * count
        return True

    def vacancies(count: int) -> Iterator[int]:
        for most in (_FREE, _HELD):
            yield from (lid for lid in range(0, len(states), count) if max(states[lid : lid + count]) <= most)

    for end in ends:
        if end in keep and mark(keep[end], lid_count(end, lmc), _TAKEN):
            lids[end] = keep[end]
    for end in keep.keys() - set(ends):
        mark(keep[end], lid_count(End(*end), lmc), _HELD)
    vacant = {count: vacancies(count) for count in (1, 1 << lmc)}
    for end in ends:
        if end not in lids:
            count = lid_count(end, lmc)
            lids[end] = next(vacant[count], 0)
            if not mark(lids[end], count, _TAKEN):
                if keep:  # Those that were kept may have split the room.
                    return assign_lids(topology, lmc=lmc)
                raise TopologyError(_shortage(ends, lmc, end))
    return {end: lids[end] for end in ends}


def _shortage(ends: list[End], lmc: int, end: End) -> str:
    switches = sum(not port for _, port in ends)
    ports = len(ends) - switches
    return (
        f"there is no LID left for {end}: {ports:,} ports{f' with LMC {lmc}' * bool(lmc)} and {switches:,} switches "
        f"need {(ports << lmc) + switches:,}{' in aligned blocks' * bool(lmc)}, and a subnet has {LAST_UNICAST_LID:,}"
    )

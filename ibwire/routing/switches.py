"""A topology as routing sees it: switches, numbered in the order of their GUIDs, so that names play no part."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from ibwire._kernel import ffi, lib
from ibwire.routing.lids import lid_count
from ibwire.topology import End, Topology, TopologyError
from ibwire.wire.numbers import LAST_UNICAST_LID

NO_ROUTE: int = lib.IBW_GRAPH_NO_ROUTE
_MOST_TABLE_BYTES = 512 << 20


def numbers(values: Iterable[int] | None, kind: str = "uint32_t") -> Any:
    """An array for the kernel, of a type that is made of 32-bit numbers."""
    return ffi.NULL if values is None else ffi.from_buffer(f"{kind}[]", array("I", values))


def require_allocated(result: object) -> None:
    if not result:
        raise MemoryError


class Switches:
    def __init__(self, topology: Topology) -> None:
        if len(topology.switches) > LAST_UNICAST_LID:
            raise TopologyError(f"{len(topology.switches):,} switches need more LIDs than a subnet has")
        self.topology = topology
        self.names = [node.name for node in sorted(topology.switches, key=lambda node: node.guid)]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.arcs: list[tuple[int, int, int, int]] = []  # Switch and port, and those at the far end.
        self.hosts: list[dict[int, End]] = [{} for _ in self.names]  # By port. Routers count as hosts here.
        self.neighbours: list[dict[int, tuple[int, int]]] = [{} for _ in self.names]  # The first cable's two ports.
        for at, name in enumerate(self.names):
            for port, peer in topology.peers(name).items():
                if (other := self.numbers.get(peer.node)) is None:
                    self.hosts[at][port] = peer
                else:
                    self.arcs.append((at, port, other, peer.port))
                    self.neighbours[at].setdefault(other, (port, peer.port))
        # Those with hosts, in the order of their hosts.
        self.leaves = sorted(
            (at for at, hosts in enumerate(self.hosts) if hosts),
            key=lambda at: min(map(topology.port_guid, self.hosts[at].values())),
        )

    def __len__(self) -> int:
        return len(self.names)

    def distances(self, starts: Iterable[int]) -> dict[int, int]:
        """From the nearest of `starts` to each switch that they reach, nearest first."""
        distances = dict.fromkeys(starts, 0)
        waiting = list(distances)
        for at in waiting:
            for other in self.neighbours[at]:
                if other not in distances:
                    distances[other] = distances[at] + 1
                    waiting.append(other)
        return distances

    def parts(self, among: Iterable[int]) -> dict[int, int]:
        """For each of some switches, the first of them that it reaches through them alone."""
        firsts = dict.fromkeys(among, -1)
        for first in firsts:
            if firsts[first] < 0:
                firsts[first] = first
                waiting = [first]
                while waiting:
                    for other in self.neighbours[waiting.pop()]:
                        if firsts.get(other, 0) < 0:
                            firsts[other] = first
                            waiting.append(other)
        return firsts

    def end_ports(self, leaves: Sequence[int]) -> list[tuple[int, int, End]]:
        """Each with the switch and port that it hangs from: the hosts of `leaves`, and then the switches."""
        hosts = [(at, port, end) for at in leaves for port, end in self.hosts[at].items()]
        return hosts + [(at, 0, End(name, 0)) for at, name in enumerate(self.names)]

    def compiled(self, ends: Sequence[tuple[int, int, End]], lids: Mapping[End, int], lmc: int) -> Any:
        """An ibw_graph."""
        rows = ((at, port, lids.get(end, 0), lid_count(end, lmc)) for at, port, end in ends)
        arcs, ports = numbers(chain.from_iterable(self.arcs), "ibw_arc"), numbers(chain(*rows), "ibw_end_port")
        graph = lib.ibw_graph_new(len(self), arcs, len(arcs), ports, len(ports))
        require_allocated(graph)
        return ffi.gc(graph, lib.ibw_graph_free)

    def table_width(self, lids: Mapping[End, int], lmc: int) -> int:
        width = max((lid + lid_count(end, lmc) for end, lid in lids.items()), default=1)
        require_table_room(len(self), width)
        return width


def require_table_room(switches: int, width: int) -> None:
    if width * switches > _MOST_TABLE_BYTES:
        raise TopologyError(
            f"{switches:,} switches with {width - 1:,} LIDs each need {width * switches >> 20:,} MiB of tables; "
            f"the limit is {_MOST_TABLE_BYTES >> 20} MiB"
        )


def joined(tables: Iterable[bytes], width: int) -> bytes:
    """Tables as the kernel takes them."""
    return b"".join(table[:width].ljust(width, bytes([NO_ROUTE])) for table in tables)

"""Which host has which rank, in a cluster whose servers have an adapter on each rail."""

from collections.abc import Iterable
from itertools import groupby

from ibwire._arguments import require_kind
from ibwire.topology import End, Topology
from ibwire.topology.graph import Place


def by_rail(topology: Topology, hosts: Iterable[Place] | None = None) -> list[End]:
    """One rail after another, each in the order of its servers. Hosts that have no rail keep their order."""
    return [end for rail in rails(topology, hosts) for end in rail]


def rails(topology: Topology, hosts: Iterable[Place] | None = None) -> list[list[End]]:
    """The hosts of each rail, for a group each. Those that have none come first, as if they shared one."""
    require_kind("topology", topology, Topology)

    def position(end: End) -> tuple[int, int]:
        node = topology.nodes[end.node]
        return (-1, 0) if node.rail is None else (node.rail, node.server or 0)

    if hosts is None:
        ends = [end for node in topology.hosts if topology.cable(end := topology.end(node))]
    else:
        ends = [topology.end(place) for place in hosts]
    return [list(rail) for _, rail in groupby(sorted(ends, key=position), lambda end: position(end)[0])]

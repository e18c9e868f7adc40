"""The groups of ports among which ECMP and adaptive routing choose. No mix of choices adds a loop of either kind."""

from typing import Any, NamedTuple

from ibwire._kernel import ffi, lib
from ibwire.routing.routes import Routes
from ibwire.routing.survey import Survey
from ibwire.routing.switches import Switches, numbers, require_allocated
from ibwire.topology import Topology

_RISES, _CROSSES, _DESCENDS = range(3)


class Spread(NamedTuple):
    """Of one switch. Every group has a near port other than the one that a host's packet came in by.

    With detours, a packet is fresh if it came in by a port that descends and is still on its first lane. Only fresh
    packets may take far ports, and with `far_only` they take no others. A packet moves to a second lane when its next
    hop has a lower slope than its last, or both cross. Between hosts that happens at most once.
    """

    # A native uint16 by LID: 0 for the static table, or the number of a group, from 1.
    index: bytes  # type: ignore[assignment]
    groups: bytes  # For each: near_count, far_count, far_only, the near ports and the far ports.
    slopes: bytes  # By port from 0, only with detours: 0 rises, 1 crosses to another group, 2 descends.


def spreads(routes: Routes, detours: bool = False) -> dict[str, Spread]:
    """By switch name. Where `has_detours` is false, asking for them changes nothing."""
    switches, survey = routes._switches, routes._survey
    tables = survey.joined_tables()
    if detours and (spines := _spines(switches, survey.graph)):
        found = _groups(survey, tables, spines=ffi.from_buffer("uint8_t[]", spines))
        return {name: Spread(*found[at], _slopes(switches, spines, at)) for at, name in enumerate(switches.names)}
    if routes._ranks is not None:
        found = _groups(survey, tables, ranks=numbers(routes._ranks))
    elif _answer(lib.ibw_graph_is_shortest(survey.graph, tables, survey.width)) and _adds_no_loop(
        routes, lib.ibw_graph_add_shortest_turns
    ):
        found = _groups(survey, tables)
    elif _adds_no_loop(routes, lib.ibw_graph_merge_parallel_turns):
        found = _groups(survey, tables, parallel_only=True)
    else:  # The tables avoid a credit loop only by keeping parallel cables apart.
        found = [(bytes(2 * survey.width), b"")] * len(switches)
    return {name: Spread(*found[at], b"") for at, name in enumerate(switches.names)}


def has_detours(topology: Topology) -> bool:
    """Whether it is a dragonfly+, and whole enough that two lanes serve all the hosts that are still connected."""
    switches = Switches(topology)
    return bool(_spines(switches, switches.compiled(switches.end_ports(switches.leaves), {}, 0)))


def _answer(result: int) -> bool:
    require_allocated(result >= 0)
    return bool(result)


def _adds_no_loop(routes: Routes, add_turns: Any) -> bool:
    """Nor with multicast, where that was safe. Also true if the tables have a credit loop already."""
    survey, multicast = routes._survey, routes._multicast
    followed = survey.follow()
    if survey.credit_loops([followed], [], 1):
        return True
    require_allocated(add_turns(survey.graph, followed.turns))
    trees = [multicast.tree.cut(end for _, port, end in survey.ends if port)] if multicast.is_safe else []
    return not survey.credit_loops([followed], trees, 1)


def _groups(survey: Survey, tables: bytes, **rule: Any) -> list[tuple[bytes, bytes]]:
    """Each switch's index and groups."""
    count, width = len(survey.switches), survey.width
    index, groups = ffi.new("uint16_t[]", count * width), ffi.new("ibw_port_groups[]", count)
    shared: dict[bytes, bytes] = {}  # Most switches of a level have the same index.
    try:
        spreading = ffi.new("ibw_spreading *", rule)
        require_allocated(lib.ibw_graph_spread(survey.graph, spreading, tables, width, index, groups))
        rows = (ffi.buffer(index + at * width, 2 * width)[:] for at in range(count))
        return [
            (shared.setdefault(row, row), ffi.buffer(own.bytes, own.size)[:] if own.size else b"")
            for row, own in zip(rows, groups, strict=True)
        ]
    finally:
        lib.ibw_port_groups_release(groups, count)


def _spines(switches: Switches, graph: Any) -> bytes:
    """Whether each switch is a spine of a dragonfly+. Empty if there are no detours."""
    leaves, neighbours = set(switches.leaves), switches.neighbours
    spines = {other for at in leaves for other in neighbours[at]}
    if spines & leaves:
        return b""
    groups: dict[int, int] = {}  # By spine: the first of those that it reaches through leaves.
    for first in spines:
        waiting = [] if first in groups else [first]
        for at in waiting:
            if at not in groups:
                groups[at] = first
                waiting += {other for leaf in leaves & neighbours[at].keys() for other in neighbours[leaf]}
    joined = {(groups[at], groups[other]) for at in spines for other in spines & neighbours[at].keys()}
    count = len(set(groups.values()))
    if not joined or any(one == other for one, other in joined) or 2 * len(joined) < count * (count - 1):
        return b""
    for at, near in enumerate(neighbours):  # A leaf may have lost its hosts, or a spine its leaves.
        if at not in spines and near.keys() <= spines and len({groups[other] for other in near}) == 1:
            leaves.add(at)
    flags = bytes(at not in leaves for at in range(len(switches)))
    return flags if _answer(lib.ibw_graph_has_detours(graph, flags)) else b""


def _slopes(switches: Switches, spines: bytes, at: int) -> bytes:
    """Port 0, and those without a cable, count as descending."""
    topology, name = switches.topology, switches.names[at]
    slopes = bytearray([_DESCENDS]) * (topology.nodes[name].ports + 1)
    for port, peer in topology.peers(name).items():
        if peer.node in switches.numbers and spines[switches.numbers[peer.node]]:
            slopes[port] = _CROSSES if spines[at] else _RISES
    return bytes(slopes)

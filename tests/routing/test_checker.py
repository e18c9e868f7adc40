"""The checker against a slow one, on sound tables and on damaged ones."""

import random
from collections import Counter
from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibwire._errors import SettingError
from ibwire.routing import Routes, route
from ibwire.topology import End, Topology, TopologyError, ring, single_switch
from tests.routing.slow import Slow, graphs, has_cycle


def edited(routes, *entries):
    tables = {name: bytearray(table) for name, table in routes.tables.items()}
    for switch, lid, port in entries:
        tables[switch][lid] = port
    return Routes(routes.topology, routes.lids, tables, lmc=routes.lmc)


@given(graphs(connected=False), st.integers(0, 1), st.booleans(), st.integers(1, 2), st.integers(0, 2**32))
def test_the_checker_agrees_with_a_slow_one(topology, lmc, strict, lanes, seed):
    dice, sound = random.Random(seed), route(topology, "min-hop", lmc=lmc)
    # Loops are sought only for the LIDs of switches and of the ports that hang from them.
    apart = {lid >> lmc for end, lid in sound.lids.items() if end.node in ("alone", "with it")}
    damage = [
        (name, lid, dice.choice([0, 255, 200, *list(topology.peers(name)) * 3]))
        for name, table in sound.tables.items()
        for lid in range(len(table))
        if lid >> lmc not in apart and dice.random() < seed % 3 / 6
    ]
    routes = edited(sound, *damage)

    def lane(switch, in_port, out_port):
        return (int(switch[1:]) * seed + in_port + out_port // 2) % lanes

    slow = Slow(routes, strict, lane)
    check = routes.check(
        strict=strict, limit=10_000, sl_to_vl=(lambda *turn: [lane(*turn)] * 16) if lanes > 1 else None
    )
    assert (check.routes, check.unreachable_count) == (slow.count, len(slow.lost))
    assert {(trace.source, trace.lid) for trace in check.unreachable if trace.problem} == slow.lost
    assert {(loop.lid, frozenset(loop.ports)) for loop in check.forwarding_loops} == slow.loops
    assert check.forwarding_loop_count == len(slow.loops)
    assert check.lengths == slow.lengths
    assert {port: load for port, load in check.loads.items() if load} == slow.loads
    for (channels,) in check.credit_loops:
        assert all(after in slow.edges[one] for one, after in pairwise([*channels, channels[0]]))
        for channel in channels:
            del slow.edges[channel]
    assert not has_cycle(slow.edges)


def test_a_ring_of_five_has_a_credit_loop_each_way_under_min_hop_only():
    clockwise, other = route(ring(5), "min-hop").check().credit_loops
    assert clockwise.channels == tuple((End(f"s{number}", 2), 0) for number in range(5))
    assert {channel.port.port for channel in other.channels} == {3}
    assert route(ring(5), "up-down").check().ok
    assert route(ring(5)).engine == "up-down"


def test_a_dateline_breaks_the_loop_only_for_the_levels_that_use_it():
    def dateline(switch, in_port, out_port):
        return [int(switch == "s0" and in_port > 1)] + [0] * 15

    routes = route(ring(5), "min-hop")
    assert routes.check(sl_to_vl=dateline, service_levels=[0]).ok
    assert len(routes.check(sl_to_vl=dateline, service_levels=[0, 1]).credit_loops) == 2


def test_a_multicast_tree_can_close_a_credit_loop():
    routes = route(ring(5), "up-down", roots=["s0"])
    all_but_the_root = {"s1": {1, 2}, "s2": {1, 2, 3}, "s3": {1, 2, 3}, "s4": {1, 3}}
    assert routes.check(multicast=[all_but_the_root]).credit_loops
    assert routes.check(multicast=[routes.multicast_tree(routes.topology.hosts)]).ok


@pytest.mark.parametrize(
    ("port", "problem"),
    [
        (255, "s1 has no route to LID 3"),
        (0, "s1 takes LID 3 for its own"),
        (1, "LID 3 is delivered to h1:1"),
        (3, "LID 3 is in a forwarding loop, back to s0"),
        (9, "s1:9 has no cable"),
    ],
)
def test_a_trace_says_why_it_does_not_arrive(port, problem):
    routes = route(ring(5), "min-hop")
    assert str(routes.trace("h0", "h2")) == "h0:1 -> [1] s0 [2] -> [3] s1 [2] -> [3] s2 [1] -> h2:1"
    assert edited(routes, ("s1", 3, port)).trace("h0", 3).problem == problem


def test_a_port_without_a_lid_is_unreachable():
    check = route(single_switch(2), lids={End("h0", 1): 1, End("s0", 0): 2}).check()
    assert [trace.problem for trace in check.unreachable] == ["h1:1 has no LID"] * 2


def test_bad_arguments_are_named():
    routes = route(ring(3))
    with pytest.raises(SettingError, match="sl_to_vl: s0, from port 0 to 1"):
        routes.check(sl_to_vl=lambda *_: [16] * 16)
    with pytest.raises(TopologyError, match="no port has LID 99"):
        routes.trace("h0", 99)
    with pytest.raises(SettingError, match="tables: h0 is no switch"):
        Routes(routes.topology, routes.lids, {"h0": b""})


def test_a_check_that_would_fill_memory_is_refused():
    topology = Topology()
    for number in range(8400):
        topology.add_switch(f"s{number}", 254)
        topology.connect(f"s{number}:253", f"s{number}:254")
    with pytest.raises(TopologyError, match="the turns of 8,400 switches need 2,083 MiB"):
        Routes(topology, {}, {}).check()


@given(graphs(), st.booleans(), st.sampled_from([[0], [0, 1], range(16)]), st.integers(0, 2**32))
def test_a_route_is_unreachable_if_lane_15_discards_all_its_levels(topology, strict, levels, seed):
    routes, lost, lengths, loads = route(topology, "min-hop"), set(), Counter(), Counter()

    def lanes(*turn):
        dice = random.Random(f"{seed} {turn}")
        return [15 * (dice.random() < 0.3 and turn[2] != 0) for _ in range(2)] + [15 * (turn[2] != 0)] * 14

    slow = Slow(routes)
    for source, destination in permutations(topology.end_ports(), 2):
        hops, _ = slow.walk(source, routes.lids[destination])
        if all(any(lanes(*hop)[level] == 15 for hop in hops) for level in levels):
            lost |= {(source, destination)} if source.port or destination.port or strict else set()
        elif source.port and destination.port:
            lengths[len(hops)] += 1
            loads.update(End(switch, out) for switch, _, out in hops[:-1])
    check = routes.check(sl_to_vl=lanes, service_levels=levels, strict=strict, limit=10_000)
    assert {(trace.source, trace.destination) for trace in check.unreachable if "lane 15" in trace.problem} == lost
    assert (check.unreachable_count, check.lengths, +Counter(check.loads)) == (len(lost), lengths, loads)

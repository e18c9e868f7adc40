import random
from array import array
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibwire.routing import ENGINES, Routes, assign_lids, route
from ibwire.routing.spreading import has_detours, spreads
from ibwire.topology import End, Topology, dragonfly_plus, fat_tree, pair, rail_optimized, ring, single_switch
from tests.routing.choices import Choices, Group, parsed
from tests.routing.slow import Slow, distances, graphs, has_cycle

TREES = {
    "two levels": fat_tree(6, 2),
    "three levels": fat_tree(4, 3),
    "parallel cables": fat_tree(8, 2, hosts=16, parallel=2),
    "oversubscribed": fat_tree(6, 2, oversubscription=2),
    "rails": rail_optimized(8, 2, 8),
}
DRAGONFLIES = {
    "full": dragonfly_plus(4),
    "two groups": dragonfly_plus(4, 2),
    "parallel globals": dragonfly_plus(6, 2),
    "some spines direct": dragonfly_plus(6, 4, global_links=2),
    "spines without globals": dragonfly_plus(6, 3, global_links=1),
}
SHAPES = TREES | DRAGONFLIES | {"ring of 4": ring(4), "ring of 7": ring(7, 2), "one switch": single_switch(3)}


def trunks(topology):
    return [c for c in topology.cables if topology.nodes[c.a.node].kind == topology.nodes[c.b.node].kind == "switch"]


def damaged(topology, count, seed):
    cables = trunks(topology)
    return topology.without(random.Random(seed).sample(cables, min(count, len(cables))))


def checked(routes, detours=False):
    """What holds for any routes."""
    found = spreads(routes, detours)
    choices = Choices(routes, found)
    assert found.keys() == routes.tables.keys()
    for name, groups in choices.groups.items():
        index = choices.index[name]
        assert len(index) == len(routes.tables[name])
        assert len(set(groups)) == len(groups)
        assert set(index) == set(range(len(groups) + 1))
        assert all(group.near and (group.far or not group.far_only) for group in groups)
        assert not any(index[lid] for end, lid in routes.lids.items() if not end.port)
        assert all(choices.group(name, lid) != Group((routes.tables[name][lid],)) for lid, n in enumerate(index) if n)
    if detours:
        assert choices.lanes <= {0, 1}
        assert not choices.has_credit_loop
        assert all(max(lengths) <= 7 for lengths in choices.lengths.values())
        return choices
    assert not any(spread.slopes for spread in found.values())
    assert all(len(group.near) > 1 and not group.far for groups in choices.groups.values() for group in groups)
    assert choices.has_credit_loop == has_cycle(Slow(routes).edges)
    for (source, destination), lengths in choices.lengths.items():
        assert lengths == {len(routes.trace(source, destination).hops)}
    return choices


def shortest_ports(routes):
    topology = routes.topology
    for host in topology.hosts:
        away = distances(topology, host.name)
        for name in routes.tables.keys() & away.keys():
            ports = tuple(port for port, peer in topology.peers(name).items() if away[peer.node] < away[name])
            yield name, routes.lids[End(host.name, 1)], ports


def multiplied_ring(count, cables):
    """Port 1 has a host, and then come the clockwise ports and the others."""
    topology = Topology()
    for at in range(count):
        topology.connect(topology.add_host(f"h{at}"), topology.add_switch(f"s{at}", 1 + 2 * cables))
    for at in range(count):
        for cable in range(cables):
            topology.connect(f"s{at}:{2 + cable}", f"s{(at + 1) % count}:{2 + cables + cable}")
    return topology


@pytest.mark.parametrize("engine", ["auto", "min-hop"])
@pytest.mark.parametrize("shape", TREES | DRAGONFLIES)
def test_whole_shapes_use_every_shortest_port(shape, engine):
    routes = route(SHAPES[shape], engine)
    choices = checked(routes)
    assert not choices.has_credit_loop
    for name, lid, ports in shortest_ports(routes):
        if SHAPES[shape].nodes[name].level < 2 or engine == "min-hop":
            assert choices.group(name, lid).near == ports


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("shape", SHAPES)
def test_pulled_cables(shape, engine):
    for count in (0, 1, 2, 5):
        checked(route(damaged(SHAPES[shape], count, count), engine))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(graphs(connected=False), st.sampled_from(ENGINES), st.integers(0, 1), st.booleans())
def test_any_graph(topology, engine, lmc, is_foreign):
    routes = route(topology, engine, lmc=lmc)
    checked(Routes(topology, routes.lids, routes.tables, lmc=lmc) if is_foreign else routes)
    if has_detours(topology):
        checked(routes, detours=True)


def test_a_damaged_tree_keeps_the_spines_that_still_lead_there():
    routes = route(fat_tree(8, 2).without("leaf3:5"))
    choices = checked(routes)
    assert choices.group("leaf1", routes.lids["h12", 1]).near == (6, 7, 8)
    assert choices.group("leaf1", routes.lids["h8", 1]).near == (5, 6, 7, 8)


def test_given_roots_and_kept_routes():
    before = route(fat_tree(4, 3), "up-down", roots=["spine0"])
    checked(before)
    checked(route(damaged(before.topology, 2, 1), previous=before))


def test_only_parallel_ports_where_all_the_shortest_would_close_a_loop():
    topology = multiplied_ring(4, 2)
    routes = route(topology, "up-down")
    routes = Routes(topology, routes.lids, routes.tables, engine="min-hop")
    choices = checked(routes)
    assert not choices.has_credit_loop
    assert choices.group("s0", routes.lids["h2", 1]).near in {(2, 3), (4, 5)}


def test_every_shortest_port_where_there_is_a_loop_anyway():
    routes = route(ring(6), "min-hop")
    choices = checked(routes)
    assert choices.has_credit_loop
    assert all(choices.group(name, lid).near == ports for name, lid, ports in shortest_ports(routes))


def test_parallel_cables_stay_apart_if_that_is_what_breaks_the_loop():
    topology = multiplied_ring(4, 2)
    lids = assign_lids(topology)
    tables = {f"s{at}": bytes([255, *(1 if to == at else 2 + (to < at) for to in range(4))]) for at in range(4)}
    routes = Routes(topology, lids, tables)
    choices = Choices(routes, spreads(routes))
    assert not choices.has_credit_loop
    assert not any(choices.groups.values())


def test_choices_close_no_loop_with_the_multicast_tree():
    """Here all the shortest paths are safe, but only by themselves."""
    topology = damaged(DRAGONFLIES["full"], 5, 10)
    routes = route(topology, "min-hop")
    edges = checked(routes).edges
    for name, ports in routes.multicast_tree(topology.hosts).items():
        for one, other in permutations(ports, 2):
            edges[topology.peer(End(name, one)), 0].add((End(name, other), 0))
    assert not has_cycle(edges)


def test_a_missing_route_stays_missing():
    whole = route(fat_tree(8, 2, hosts=16, parallel=2))
    table, lid = bytearray(whole.tables["leaf0"]), whole.lids["h15", 1]
    table[lid] = 255
    index = array("H", spreads(Routes(whole.topology, whole.lids, whole.tables | {"leaf0": table}))["leaf0"].index)
    assert (index[lid], bool(index[lid - 1])) == (0, True)


def test_without_switches():
    assert spreads(route(pair())) == spreads(route(pair()), detours=True) == {}


def test_equal_groups_share_one_entry():
    found = spreads(route(fat_tree(16, 3)))
    assert parsed(found["leaf5"]) == [Group(tuple(range(9, 17)))]
    assert max(len(parsed(spread)) for spread in found.values()) == 1


@pytest.mark.parametrize("shape", DRAGONFLIES)
def test_the_groups_and_slopes_of_a_whole_dragonfly(shape):
    topology = SHAPES[shape]
    routes, nodes = route(topology, lmc=1), topology.nodes
    choices = checked(routes, detours=True)

    def ports(name, test):
        return tuple(port for port, peer in topology.peers(name).items() if test(nodes[peer.node]))

    def globals_of(node, groups):
        return ports(node.name, lambda peer: node.level == peer.level == 1 and peer.group in groups)

    everywhere = {node.group for node in topology.switches}
    for node in topology.switches:
        for port, peer in topology.peers(node.name).items():
            assert choices.spreads[node.name].slopes[port] == (node.level if nodes[peer.node].level == 1 else 2)
        for host in topology.hosts:
            leaf = nodes[topology.peer(End(host.name, 1)).node]
            home, found = {leaf.group}, choices.group(node.name, routes.lids[host.name, 1] + 1)
            if node.group in home:
                assert not found.far
            elif node.level:
                direct, others = globals_of(node, home), globals_of(node, everywhere - home)
                down = ports(node.name, lambda peer: peer.level == 0)
                assert found == (direct or down, others, bool(others and not direct))
            else:
                near = ports(node.name, lambda peer, home=home: globals_of(peer, home))
                outward = ports(node.name, lambda peer: globals_of(peer, everywhere))
                assert found == (near, tuple(port for port in outward if port not in near), False)


def test_the_paths_of_a_full_dragonfly():
    """Minimal, through one spine of another group, and through two of its spines and a leaf."""
    lengths = checked(route(dragonfly_plus(4)), detours=True).lengths
    assert set().union(*(lengths["h0", f"h{other}"] for other in range(4, 20))) == {4, 5, 7}


@pytest.mark.parametrize("shape", ["full", "two groups"])
def test_detours_survive_any_one_cable(shape):
    for cable in SHAPES[shape].cables:
        topology = SHAPES[shape].without(cable)
        assert has_detours(topology)
        checked(route(topology), detours=True)


@pytest.mark.parametrize("shape", DRAGONFLIES)
def test_detours_with_more_cables_pulled(shape):
    kept = 0
    for seed in range(20):
        routes = route(damaged(SHAPES[shape], 2 + seed // 2, seed), ENGINES[seed % 3])
        if has_detours(routes.topology):
            kept += 1
            checked(routes, detours=True)
        else:
            assert spreads(routes, detours=True) == spreads(routes)
    assert kept >= 5


@pytest.mark.parametrize("lost", ["hosts of a leaf", "leaves of a spine", "spines of a leaf"])
def test_detours_round_a_switch_that_lost_one_side(lost):
    name, ports = {"h": ("leaf0", (1, 2, 3)), "l": ("spine0", (1, 2, 3)), "s": ("leaf0", (4, 5, 6))}[lost[0]]
    topology = dragonfly_plus(6, 4).without([End(name, port) for port in ports])
    assert has_detours(topology)
    assert checked(route(topology), detours=True).lanes == {0, 1}


@pytest.mark.parametrize("shape", [name for name in SHAPES if name not in DRAGONFLIES])
def test_other_shapes_have_no_detours(shape):
    for count in range(4):
        routes = route(damaged(SHAPES[shape], count, count))
        assert not has_detours(routes.topology)
        assert spreads(routes, detours=True) == spreads(routes)

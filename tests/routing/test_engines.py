"""What each engine promises."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibwire._errors import SettingError
from ibwire.routing import ENGINES, assign_lids, route
from ibwire.topology import End, Topology, TopologyError, dragonfly_plus, fat_tree, rail_optimized, ring, single_switch
from tests.routing.slow import Slow, graphs, has_cycle, shortest_lengths


def links(routes, source, destination):
    trace = routes.trace(source, destination)
    assert trace.arrives
    return [End(hop.switch, hop.out_port) for hop in trace.hops]


def most_flows_on_a_link_in_a_shift(routes, offset=0):
    order = routes.host_order
    return max(
        max(
            Counter(
                link
                for source, destination in zip(order, order[shift:] + order[:shift], strict=True)
                for link in links(routes, source, routes.lids[destination] + offset)
            ).values()
        )
        for shift in range(1, len(order))
    )


def is_safe_with_multicast(routes):
    return routes.check(multicast=[routes.multicast_tree(routes.topology.hosts)]).ok


@given(graphs(), st.sampled_from(ENGINES), st.integers(0, 1))
def test_any_graph_is_routed(topology, engine, lmc):
    routes = route(topology, engine, lmc=lmc)
    slow = Slow(routes)
    assert not slow.lost
    if engine == "min-hop":
        assert slow.lengths == {length: count << lmc for length, count in shortest_lengths(topology).items()}
    else:
        assert not has_cycle(slow.edges)
        assert is_safe_with_multicast(routes)


@given(graphs(), st.data())
def test_any_roots_give_routes_without_credit_loops(topology, data):
    roots = data.draw(st.lists(st.sampled_from([switch.name for switch in topology.switches]), min_size=1))
    routes = route(topology, "up-down", roots=roots)
    slow = Slow(routes)
    assert not slow.lost and not has_cycle(slow.edges)
    assert set(routes.roots) == set(roots) or routes.notes


@given(graphs(connected=False), st.sampled_from(ENGINES))
def test_each_island_is_routed(topology, engine):
    check = route(topology, engine).check()
    assert sum(check.lengths.values()) == shortest_lengths(topology).total()


@pytest.mark.parametrize(
    "tree",
    [fat_tree(8), fat_tree(4, 3), fat_tree(6, 3), fat_tree(8, hosts=16, parallel=2), rail_optimized(8, 2, 16)],
    ids=repr,
)
def test_no_shift_shares_a_link_on_a_full_tree(tree):
    routes = route(tree, "fat-tree")
    assert len(routes.host_order) == len(tree.hosts)
    assert most_flows_on_a_link_in_a_shift(routes) == 1


def test_a_tree_is_found_whatever_its_ports_and_guids():
    plain, scrambled = fat_tree(6, 3), Topology()
    for number, node in enumerate(plain.nodes.values(), 1):
        guid = number * 7919 % 1009 << 8
        (scrambled.add_host if node.kind == "host" else scrambled.add_switch)(node.name, node.ports, guid)
    for number in sorted(range(len(plain.cables)), key=lambda number: number * 7919 % 1009):
        scrambled.connect(plain.cables[number].a.node, plain.cables[number].b.node)
    assert most_flows_on_a_link_in_a_shift(route(scrambled)) == 1


@pytest.mark.parametrize(("radix", "levels", "ratio"), [(8, 2, 3), (6, 3, 2)])
def test_a_shift_shares_a_link_as_often_as_the_tree_is_oversubscribed(radix, levels, ratio):
    assert most_flows_on_a_link_in_a_shift(route(fat_tree(radix, levels, oversubscription=ratio))) == ratio


def test_one_rail_of_a_unit_crosses_one_switch():
    routes = route(rail_optimized(8, 2, 8))
    for one, other in permutations(routes.topology.hosts, 2):
        assert len(links(routes, one, other)) == (1 if (one.group, one.rail) == (other.group, other.rail) else 3)


@pytest.mark.parametrize("arguments", [(4,), (6,), (6, 3), (8, 5), (4, 2)])
def test_dragonfly_routes_are_minimal_and_free_of_deadlock(arguments):
    routes = route(dragonfly_plus(*arguments))
    slow = Slow(routes)
    assert slow.lengths == shortest_lengths(routes.topology) and max(slow.lengths) == 4
    assert not has_cycle(slow.edges) and is_safe_with_multicast(routes)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_ports_lids_take_different_spines(engine):
    routes = route(fat_tree(8), engine, lmc=2)
    for host in routes.host_order[4:]:
        assert routes.lids[host] % 4 == 0
        assert len({links(routes, "h0", routes.lids[host] + offset)[1].node for offset in range(4)}) == 4


def test_each_set_of_lids_is_as_good_for_shifts_as_the_first():
    routes = route(fat_tree(4, 3), lmc=2)
    assert [most_flows_on_a_link_in_a_shift(routes, offset) for offset in range(4)] == [1] * 4


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("levels", "port"), [(2, "leaf0:4"), (2, "leaf3:5"), (3, "leaf0:4"), (3, "spine4:5")])
def test_only_routes_over_a_pulled_cable_move(engine, levels, port):
    tree = fat_tree(6, levels)
    before, cable = route(tree, engine), tree.cable(tree.end(port))
    after = route(tree.without(port), engine, previous=before)
    assert after.lids == before.lids and after.check().ok
    assert after.check().lengths == before.check().lengths
    for one, other in permutations(tree.hosts, 2):
        was = links(before, one, other)
        assert was == links(after, one, other) or {cable.a, cable.b} & set(was)
    assert route(tree, engine, previous=after).tables == before.tables


@settings(max_examples=50)
@given(st.data())
def test_a_tree_that_loses_cables_stays_free_of_credit_loops(data):
    tree = fat_tree(4, 3)
    routes = route(tree)
    for cable in data.draw(st.lists(st.sampled_from(tree.cables), max_size=8, unique=True)):
        routes = route(routes.topology.without(cable), previous=routes)
        check = routes.check(multicast=[routes.multicast_tree(routes.topology.hosts)])
        assert not check.credit_loops and not check.forwarding_loops
    assert sum(routes.check().lengths.values()) == shortest_lengths(routes.topology).total()


def test_the_largest_tree_of_radix_36():
    routes = route(fat_tree(36, 3))
    check, hosts = routes.check(), 11_664
    assert check.ok and routes.engine == "fat-tree"
    assert check.lengths == {1: hosts * 17, 3: hosts * (324 - 18), 5: hosts * (hosts - 324)}
    assert set(check.loads.values()) == {hosts - 18, hosts - 324}


def test_lids_are_kept_where_they_can_be():
    keep = {End("h0", 1): 8, End("h1", 1): 8, End("h2", 1): 5, End("gone", 1): 2}
    lids = assign_lids(single_switch(3), lmc=1, keep=keep)
    assert lids == {End("h0", 1): 8, End("h1", 1): 4, End("h2", 1): 6, End("s0", 0): 1}


def test_what_is_no_fat_tree_is_routed_with_a_note():
    routes = route(ring(5), "ftree")
    assert routes.engine == "up-down" and "this is no fat tree" in routes.notes[0]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"lmc": 7}, "no LID left for h383:1: 392 ports with LMC 7 and 42 switches need 50,218"),
        ({"engine": "lash"}, "engine: it must be one of"),
        ({"roots": ["spine99"]}, "roots: there is no switch 'spine99'"),
        ({"roots": ["spine0"], "engine": "min-hop"}, "roots: they are for up-down"),
        ({"lids": {End("h0", 1): 7, End("h1", 1): 7}}, "h0:1 and h1:1 both have LID 7"),
        ({"lids": {End("h0", 1): 7}, "lmc": 1}, "a multiple of 2, not 7"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises((SettingError, TopologyError), match=message):
        route(fat_tree(28), **keywords)


def test_tables_that_would_fill_memory_are_refused():
    topology = Topology()
    for number in range(11_000):
        topology.add_switch(f"s{number}", 1)
    with pytest.raises(TopologyError, match="need 515 MiB of tables; the limit is 512 MiB"):
        route(topology, lids={End("s0", 0): 0xBFFF})

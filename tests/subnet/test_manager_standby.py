"""Several managers in one subnet: election, handover and takeover."""

import random
from itertools import permutations

import pytest

from ibwire.cluster import Cluster
from ibwire.fabric import Drop, PortState
from ibwire.management import SMState
from ibwire.subnet import Policy, SubnetManager
from ibwire.topology import End, fat_tree, ring
from ibwire.transport import WcStatus
from ibwire.transport.internal import observe_arrivals
from tests.subnet.managed import TREE, Flow, brought_up, kinds, lids_of, log_of, state_of
from tests.support import THOROUGH

MASTER, STANDBY = SMState.MASTER, SMState.STANDBY


def master_lids(cluster):
    return {cluster.nodes[name].address(port).sm_lid for name, port in cluster.topology.end_ports()}


def assert_master_is(cluster, managers, place):
    logs = "\n\n".join(map(log_of, managers.values()))
    assert {at: one.state for at, one in managers.items()} == dict.fromkeys(managers, STANDBY) | {place: MASTER}, logs
    assert managers[place].is_up and master_lids(cluster) == {cluster.lid(place)}, logs
    assert len(set(lids_of(cluster).values())) == len(cluster.nodes)


@pytest.mark.parametrize("gap", ["0ps", "3us", "20us", "45us", "1s"])
@pytest.mark.parametrize("order", list(permutations(["h0", "h3", "h7"])), ids="-".join)
def test_the_highest_priority_wins_and_then_the_lowest_guid_whenever_each_starts(order, gap):
    cluster = Cluster(TREE, managed=True)
    managers = {place: SubnetManager(priority=1 if place == "h0" else 7) for place in order}
    for place, manager in managers.items():
        cluster.attach(place, manager)
        cluster.run(gap)
    cluster.run()
    assert_master_is(cluster, managers, "h3")
    assert Flow(cluster, "h1", "h6").works()


def test_a_handover_changes_no_lid_or_route_and_loses_no_packet():
    cluster, old = brought_up()
    before, flow = state_of(cluster), Flow(cluster, "h1", "h6", size=10_000_000)
    flow.post()
    cluster.attach("h7", new := SubnetManager(priority=9))
    cluster.run()
    assert_master_is(cluster, {"h0": old, "h7": new}, "h7")
    assert kinds(new) == ["became-standby", "became-master", "subnet-up"]
    assert kinds(old)[-3:] == ["handed-over", "became-standby", "acknowledged"]
    assert state_of(cluster) == before
    assert flow.has_arrived() and not flow.qp.counters["retransmitted"]


@pytest.mark.parametrize("seed", range(8))
def test_lost_smps_leave_one_master_in_the_end(seed):
    cluster = Cluster(TREE, managed=True, seed=seed)
    rules = [cluster.link(cable.a).inject(Drop(), probability=0.1) for cable in TREE.cables]
    managers = {place: SubnetManager(priority=n) for n, place in enumerate(["h0", "h3", "h7"])}
    for place, manager in managers.items():
        cluster.attach(place, manager)
        cluster.run("3s")
    cluster.run("60s")
    for rule in rules:
        rule.remove()
    cluster.run("100s")
    assert_master_is(cluster, managers, "h7")


def test_the_best_standby_takes_over_after_its_polls_and_data_flows_meanwhile():
    cluster, master = brought_up(priority=9)
    standbys = {"h3": SubnetManager(priority=2), "h7": SubnetManager(priority=5)}
    for place, standby in standbys.items():
        cluster.attach(place, standby)
    cluster.run("105s")
    before, flow = state_of(cluster), Flow(cluster, "h1", "h6")
    cluster.detach(master)
    cluster.run("44s")
    assert {standby.state for standby in standbys.values()} == {STANDBY} and flow.works()
    cluster.run("10s")  # The last answer came at 100 s. Five polls, each of 10 s and four timeouts, end at 154 s.
    assert_master_is(cluster, standbys, "h7")
    assert round(standbys["h7"].events.of("master-lost")[0].time_ps / 1e12) == 154
    assert state_of(cluster) == before and flow.works()


def test_a_subnet_that_is_cut_in_two_gets_two_masters_and_then_one_again():
    cluster, first = brought_up(ring(4), priority=9)
    cluster.attach("h2", second := SubnetManager())
    cluster.run()
    before, links = lids_of(cluster), [cluster.link("s0:2"), cluster.link("s2:2")]
    for link in links:
        link.unplug()
    cluster.run("70s")
    assert first.is_up and second.is_up and master_lids(cluster) == {cluster.lid("h0"), cluster.lid("h2")}
    for link in links:
        link.plug()
    cluster.run()
    assert_master_is(cluster, {"h0": first, "h2": second}, "h0")
    assert lids_of(cluster) == before and Flow(cluster, "h0", "h2").works()


@pytest.mark.parametrize("seed", range(100 if THOROUGH else 6))
def test_after_any_run_of_faults_the_best_manager_has_the_whole_subnet(seed):
    choose = random.Random(seed).choice
    topology, policy = choose([TREE, ring(5), fat_tree(4, 3)]), Policy(lmc=choose([0, 1]))
    cluster, managers, pulled = Cluster(topology, managed=True), {}, set()
    places = [choose(sorted(topology.nodes)) for _ in range(3)]
    for _ in range(25):
        action, place = choose(["manager", "unplug", "unplug", "plug", "plug"]), choose(places)
        if action == "manager" and place in managers:
            cluster.detach(managers.pop(place))
        elif action == "manager":
            managers[place] = SubnetManager(policy, priority=choose([0, 1, 2]), synchronized=choose([False, True]))
            cluster.attach(place, managers[place])
        elif action == "unplug":
            pulled.add(end := choose(topology.cables).a)
            cluster.link(end).unplug()
        elif pulled:
            pulled.remove(end := choose(sorted(pulled)))
            cluster.link(end).plug()
        cluster.run(choose(["1us", "10us", "50us", "200us", "300ms", "15s", "70s"]))
    for end in sorted(pulled):
        cluster.link(end).plug()
    if not managers:
        cluster.attach("h0", managers.setdefault("h0", SubnetManager(policy)))
    cluster.run("150s")
    assert_master_is(cluster, managers, max(managers, key=lambda at: (managers[at].priority, -managers[at].guid)))
    assert {port.state for node in cluster.nodes.values() for port in node.ports.values()} == {PortState.ACTIVE}
    assert not (check := cluster.routes.check()).unreachable_count and not check.credit_loops


def test_a_manager_with_another_key_is_never_obeyed():
    cluster, old = brought_up()
    cluster.attach("h7", new := SubnetManager(priority=9, sm_key=2))
    assert cluster.run()
    assert (old.state, new.state) == (MASTER, STANDBY) and old.is_up


def write_after_takeover(synchronized, other_sender):
    """The standby's map has h4 and h6 the other way round. Each has a connection, with the same QPN, PSN and key."""
    cluster, master = brought_up(priority=9)
    h4, h6 = (TREE.port_guid(End(name, 1)) for name in ("h4", "h6"))
    stale = master.lid_map | {h4: master.lid_map[h6], h6: master.lid_map[h4]}
    cluster.attach("h7", standby := SubnetManager(lid_map=stale, synchronized=synchronized))
    flow, other = Flow(cluster, "h1", "h4"), Flow(cluster, other_sender, "h6")
    assert flow.works() and other.works()
    fates = []
    observe_arrivals(cluster.host("h6"), lambda fate: fates.append((fate.outcome, fate.reason)))
    cluster.detach(master)
    cluster.run("70s")
    assert standby.is_up
    assert {event.guid for event in standby.events.of("lid-changed")} == (set() if synchronized else {h4, h6})
    flow.post()
    cluster.run()
    return flow, other, fates


def test_a_stale_lid_map_puts_a_write_into_the_memory_of_the_wrong_host():
    flow, other, fates = write_after_takeover(False, "h1")
    assert other.target.buffer == flow.data != flow.target.buffer
    assert fates[:5] == [("accepted", "memory")] * 5


def test_the_wrong_host_drops_it_if_its_queue_pair_has_another_peer():
    flow, other, fates = write_after_takeover(False, "h2")
    assert set(fates) == {("dropped", "other-peer")} and other.target.buffer == other.data
    assert flow.qp.send_cq.poll()[0].status == WcStatus.RETRY_EXC_ERR


def test_synchronised_state_prevents_that():
    flow, other, fates = write_after_takeover(True, "h1")
    assert flow.has_arrived() and not fates and other.target.buffer == other.data


def test_an_unsynchronised_standby_without_a_map_keeps_what_it_saw_when_it_began():
    cluster, master = brought_up(priority=9)
    cluster.attach("h7", standby := SubnetManager(synchronized=False))
    cluster.run()
    old = cluster.lid("h4")
    master.lid_map[TREE.port_guid(End("h4", 1))] = 500
    master.sweep()
    cluster.run()
    assert cluster.lid("h4") == 500
    cluster.detach(master)
    cluster.run("70s")
    assert standby.is_up and cluster.lid("h4") == old

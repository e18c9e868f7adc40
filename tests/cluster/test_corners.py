"""Rare ways through a switch."""

import pytest

from ibwire import BTH, LRH, MAD
from ibwire.cluster import Cluster
from ibwire.management import DirectedPaths, DirectedSMP, NodeInfo
from ibwire.topology import Topology, single_switch
from tests.subnet.asking import Asker


def test_a_group_s_packet_does_not_leave_by_a_fast_port_before_it_has_come_in_by_a_slow_one():
    topology = Topology()
    topology.add_switch("s", 2)
    topology.connect(topology.add_host("slow"), "s", speed="SDR")
    topology.connect(topology.add_host("fast"), "s")
    cluster = Cluster(topology)
    cluster.nodes["s"].set_multicast(0xC000, 0b110)
    events = cluster.fabric.trace()
    cluster.port("slow").send(LRH(dlid=0xC000) / BTH(dest_qp=5) / bytes(4096))
    cluster.run()
    (arrival,) = [event for event in events if event.what == "delivered"]
    assert arrival.time_ps > 4096 * 1000  # A byte takes 1 ns on 4x SDR.


def test_a_switch_s_own_mad_has_a_lifetime_like_the_packets_behind_it():
    cluster = Cluster(single_switch(2), link={"buffer": "4224B"})
    cluster.port("h1").stall()
    cluster.port("s0:2").set_tables(hoq_life=0)
    cluster.stream("h0", "h1", 1)
    cluster.run("10us")
    cluster.nodes["s0"].send_mad(0, bytes(256), cluster.lid("h1"), qp=1)
    cluster.stream("h0", "h1", 1)
    cluster.run("50us")
    assert cluster.fabric.drop_counts == {("s0:2", "lifetime"): 2}


def test_a_link_at_rest_puts_right_the_credit_that_a_packet_on_the_wrong_lane_upset():
    """It leaves on VL15 and arrives on lane 0, so the other end offers more than the 2,048 blocks that make sense."""
    cluster = Cluster(single_switch(2), link={"buffer": "256KiB"})
    cluster.run("1ms")
    cluster.port("h0").send(LRH(dlid=cluster.lid("h1")) / BTH(dest_qp=5) / bytes(256), lane=15)
    cluster.run("1ms")
    stream = cluster.stream("h0", "h1", 1, size=0)
    cluster.run()
    assert stream.delivered == 1


@pytest.mark.parametrize("is_stream", [False, True])
def test_what_a_switch_s_port_is_given_by_hand_has_a_lifetime_too(is_stream):
    cluster = Cluster(single_switch(2), link={"buffer": "4224B"})
    cluster.port("h1").stall()
    (output := cluster.port("s0:2")).set_tables(hoq_life=0)
    cluster.stream("h0", "h1", 1)
    cluster.run("10us")
    packet = LRH(dlid=cluster.lid("h1")) / BTH(dest_qp=5) / bytes(256)
    stream = output.stream(packet, 2) if is_stream else output.send([packet] * 2)
    cluster.stream("h0", "h1", 1)
    cluster.run("4us")  # A lifetime is 4.096 us.
    assert not cluster.fabric.drop_counts
    cluster.run("9us")
    assert cluster.fabric.drop_counts == {("s0:2", "lifetime"): 3}
    assert not stream or stream.dropped == 2


def test_a_stalled_lane_discards_what_it_was_given_by_hand():
    cluster = Cluster(single_switch(2), link={"buffer": "4224B"})
    cluster.port("h1").stall()
    (output := cluster.port("s0:2")).set_tables(hoq_life=0, stall_count=7)
    output.send([LRH(dlid=cluster.lid("h1")) / BTH(dest_qp=5) / bytes(4096)] * 20)
    cluster.run("50us")
    assert cluster.fabric.drop_counts == {("s0:2", "lifetime"): 7, ("s0:2", "lane-stalled"): 12}


@pytest.mark.parametrize(
    ("source", "by_lid_to", "path", "then_to"),
    [
        ("h0", None, [1], "h1"),
        ("h0", None, [1], "s0"),
        ("h0", "s0", [], "s0"),
        ("h0", "s0", [2], None),
        ("s0", "s0", [2], None),
        ("s0", "s0", [], "h1"),
        ("s0", "s0", [], "s0"),
    ],
)
def test_a_directed_route_may_begin_and_end_by_lid_even_at_the_switch_itself(source, by_lid_to, path, then_to):
    asker = Asker(cluster := Cluster(single_switch(2)), source)
    ends = DirectedSMP(
        slid=cluster.lid(source) if by_lid_to else 0xFFFF, dlid=cluster.lid(then_to) if then_to else 0xFFFF
    )
    query = MAD() / ends / NodeInfo() / DirectedPaths(initial_path=[0, *path])
    answer = asker.send(query, cluster.lid(by_lid_to) if by_lid_to else 0xFFFF)
    assert not cluster.fabric.drop_counts
    assert answer.node_info.node_guid == cluster.topology.nodes[then_to or "h1"].guid

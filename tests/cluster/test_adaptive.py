"""Adaptive routing, and receivers that take requests out of order."""

from collections import Counter
from random import Random
from statistics import mean

import pytest

from ibwire.cluster import AdaptiveRouting, Cluster
from ibwire.fabric import Delay, Drop, SettingError
from ibwire.topology import dragonfly_plus, fat_tree, single_switch
from ibwire.transport import Access, MemoryRegion, QPState, WcStatus, WrOpcode
from tests.cluster.flows import Writer, total
from tests.cluster.test_formulas import NDR_GOODPUT, rates


def pairing(seed, count):
    hosts = Random(seed).sample(range(count), count)
    return [(f"h{a}", f"h{b}") for a, b in zip(hosts[::2], hosts[1::2], strict=True)]


def share_by_busiest_link(routes, flows):
    ways = [[(hop.switch, hop.out_port) for hop in routes.trace(*flow).hops] for flow in flows]
    loads = Counter(link for way in ways for link in way)
    return mean(1 / max(loads[link] for link in way) for way in ways)


@pytest.mark.parametrize(("is_both_ways", "computed"), [(False, 0.81), (True, 0.66)])
def test_on_648_hosts_static_routes_lose_what_is_computed_and_adaptive_ones_win_it_back(is_both_ways, computed):
    def flows(seed):
        return pairing(seed, 648) + [(b, a) for a, b in pairing(seed, 648)] * is_both_ways

    def measured(cluster):
        return mean(rates(cluster, [cluster.stream(*flow, 10**6) for flow in flows(0)], "15us", "15us")) / NDR_GOODPUT

    static = Cluster(topology := fat_tree(36, 2))
    routes = static.routes
    assert mean(share_by_busiest_link(routes, flows(seed)) for seed in range(20)) == pytest.approx(computed, abs=0.01)
    assert measured(static) == pytest.approx(share_by_busiest_link(routes, flows(0)), rel=0.03)
    assert measured(Cluster(topology, adaptive_routing=True)) > 0.97


@pytest.mark.parametrize("protocol", ["infiniband", "roce"])
def test_writes_arrive_out_of_order_and_nothing_is_sent_twice(protocol):
    cluster = Cluster(fat_tree(6, 3), protocol=protocol, adaptive_routing=True)
    writers = [Writer(cluster, *flow, 300_000, 3) for a, b in pairing(1, 54) for flow in ((a, b), (b, a))]
    cluster.run()
    assert all(writer.is_intact and not writer.here.counters["retransmitted"] for writer in writers)
    assert total(cluster, "RcvEarlyPkts") > 500 and not cluster.fabric.drop_counts
    assert cluster.fabric.now_ps < 10**8


def test_a_payload_that_comes_early_is_in_memory_before_the_one_before_it():
    cluster = Cluster(single_switch(2), adaptive_routing=True)
    writer = Writer(cluster, "h0", "h1", 8 * 4096, 1)
    cluster.port("h0").inject(Delay("4us"), qp=writer.here, packet=3)
    cluster.run("3us")
    placed = [
        writer.target.buffer[at : at + 4096] == writer.source.buffer[at : at + 4096] for at in range(0, 2**15, 4096)
    ]
    assert placed == [True, True, False, True, True, True, True, False] and not writer.statuses
    cluster.run()
    assert writer.is_intact and not writer.there.counters["sequence-naks-sent"]


def test_a_gap_that_lasts_is_taken_for_a_loss():
    cluster = Cluster(single_switch(2), adaptive_routing=AdaptiveRouting(reorder_timeout="30us"))
    writer = Writer(cluster, "h0", "h1", 8 * 4096, 1)
    cluster.port("h0").inject(Drop(), qp=writer.here, packet=3)
    cluster.run()
    assert writer.is_intact and writer.there.counters["sequence-naks-sent"] == 1
    assert 30 * 10**6 < writer.done_ps < 33 * 10**6


@pytest.mark.parametrize("seed", range(6))
def test_every_operation_keeps_its_order_under_reordering_loss_and_missing_receives(seed):
    random = Random(seed)
    protocol = ["infiniband", "roce"][seed % 2]
    cluster = Cluster(fat_tree(4, 2), protocol=protocol, adaptive_routing=True, congestion_control=seed > 3, seed=seed)
    for port in cluster.nodes["leaf0"].ports.values():
        port.inject(Delay("1us"), probability=0.2)
        port.inject(Drop(), probability=0.01)
    here, there = cluster.connect("h0", "h7", timeout=7, min_rnr_timer=1, sq_psn=2**24 - 50, path_mtu=1024)
    remote = MemoryRegion(there.pd, bytearray(20_000), Access.ALL)
    model, checks = bytearray(20_000), []
    for _ in range(60):
        size, kind = (
            random.randrange(1, 20_000),
            random.choice([WrOpcode.RDMA_WRITE, WrOpcode.RDMA_READ, WrOpcode.SEND]),
        )
        local = MemoryRegion(here.pd, bytearray(random.randbytes(size)))
        if kind is WrOpcode.RDMA_WRITE:
            model[:size] = local.buffer
        elif kind is WrOpcode.RDMA_READ:
            checks.append((local, bytes(model[:size])))
        else:
            checks.append((inbox := MemoryRegion(there.pd, bytearray(size)), bytes(local.buffer)))
            cluster.fabric.at(f"{len(checks) * 30}us", lambda inbox=inbox: there.post_recv(inbox))
        here.post_send(kind, local, remote_addr=remote.addr, rkey=remote.rkey, fence=kind is WrOpcode.RDMA_WRITE)
    cluster.run()
    assert [each.status for each in here.send_cq.poll()] == [WcStatus.SUCCESS] * 60
    assert remote.buffer == model and all(region.buffer == wanted for region, wanted in checks)


def group_to_group(adaptive):
    cluster = Cluster(dragonfly_plus(6), adaptive_routing=adaptive)
    count = len(cluster.topology.hosts)
    streams = [cluster.stream(f"h{at}", f"h{(at + 9) % count}", 1500) for at in range(count)]
    share = mean(rates(cluster, streams, "60us", "40us")) / NDR_GOODPUT
    cluster.run()
    assert {stream.delivered for stream in streams} == {1500}
    return cluster, share


def test_detours_free_a_dragonfly_from_its_one_direct_link():
    assert group_to_group(AdaptiveRouting(detours=False))[1] == pytest.approx(1 / 9, rel=0.02)
    cluster, share = group_to_group(True)
    assert share > 0.45 and total(cluster, "Detours") and cluster.link("h0").lanes == 2


def test_an_idle_dragonfly_takes_no_detour():
    cluster = Cluster(dragonfly_plus(6), adaptive_routing=True)
    stream = cluster.stream("h0", "h80", 100, rate="50Gb/s")
    cluster.run()
    assert stream.delivered == 100 and not total(cluster, "Detours")


def test_a_pulled_cable_is_avoided_at_once_and_other_levels_keep_their_route():
    cluster = Cluster(fat_tree(4, 2), adaptive_routing=AdaptiveRouting(levels=[1]))
    hop = cluster.routes.trace("h0", "h7").hops[0]
    cluster.link(f"{hop.switch}:{hop.out_port}").unplug()
    streams = [cluster.stream("h0", "h7", 20, sl=level) for level in (0, 1)]
    cluster.run()
    assert [stream.delivered for stream in streams] == [0, 20]


def test_mistakes_are_named():
    with pytest.raises(SettingError, match="detours need 2, 4 or 8 lanes"):
        Cluster(dragonfly_plus(4), adaptive_routing=True, link={"lanes": 1})
    with pytest.raises(SettingError, match="only be installed directly"):
        Cluster(fat_tree(4, 2), adaptive_routing=True, managed=True)


def test_an_early_packet_of_the_next_send_stays_out_of_this_ones_buffer():
    cluster = Cluster(single_switch(2), adaptive_routing=True)
    here, there = cluster.connect("h0", "h1")
    inboxes = [MemoryRegion(there.pd, bytearray(10 * 4096)) for _ in "ab"]
    for inbox, letter in zip(inboxes, [b"a", b"b"], strict=True):
        there.post_recv(inbox)
        here.post_send(WrOpcode.SEND, letter * 3 * 4096)
    cluster.port("h0").inject(Delay("4us"), qp=here, packet=2)
    cluster.run()
    assert [inbox.buffer.rstrip(b"\0") for inbox in inboxes] == [b"a" * 3 * 4096, b"b" * 3 * 4096]


def written_after_a_reset(cluster, pause, resets_both):
    """Two WRITEs are cut short by a reset, and two more use their PSNs. Returns what memory then holds."""
    here, there = cluster.connect("h0", "h1")
    target = MemoryRegion(there.pd, bytearray(3), Access.ALL)
    peers = {end: end.attributes for end in (here, there)[: 1 + resets_both]}
    cluster.port("h0").inject(Drop(), qp=here, packet=1, attempt=1)

    def write(*messages):
        for data in messages:
            here.post_send(WrOpcode.RDMA_WRITE, data, remote_addr=target.addr, rkey=target.rkey)

    write(b"old", b"old")
    cluster.run("2us")
    for end in peers:
        end.modify(QPState.RESET)
    cluster.run(pause)
    for end, peer in peers.items():
        end.ready(dest=peer.dest, dest_qp=peer.dest_qp)
    write(b"one", b"two")
    cluster.run()
    return target.buffer


@pytest.mark.parametrize(
    ("pause", "resets_both", "written"), [("21us", False, b"two"), ("1us", True, b"two"), ("1us", False, b"old")]
)
def test_a_held_request_lasts_for_two_timeouts_or_until_its_receiver_is_reset(pause, resets_both, written):
    """In the last case the receiver cannot tell the new first WRITE from a late copy of the old one."""
    cluster = Cluster(single_switch(2), adaptive_routing=AdaptiveRouting(reorder_timeout="10us"))
    assert written_after_a_reset(cluster, pause, resets_both) == written


def test_a_port_is_used_again_when_its_pause_has_lapsed():
    cluster = Cluster(fat_tree(4, 2), protocol="roce", adaptive_routing=True)
    hop = cluster.routes.trace("h0", "h7").hops[0]
    uplink = cluster.port(f"{hop.switch}:{hop.out_port}")
    uplink.peer.send(bytes.fromhex("0180c2000001 020100000000 8808 0101 0001 0010").ljust(60, b"\0"))
    cluster.stream("h0", "h7", 100, start="5us")
    cluster.run()
    assert uplink.counters()["RcvPauses"] == 1 and uplink.counters()["PortXmitPkts"] > 25


def test_by_default_a_loss_in_an_idle_fabric_is_soon_found():
    cluster = Cluster(single_switch(2), adaptive_routing=True)
    writer = Writer(cluster, "h0", "h1", 8 * 4096, 1)
    cluster.port("h0").inject(Drop(), qp=writer.here, packet=3)
    cluster.run()
    assert writer.is_intact and 10 * 10**6 < writer.done_ps < 16 * 10**6


@pytest.mark.parametrize(("timeout", "has_naks"), [(None, False), ("20us", True)])
def test_by_default_full_queues_are_not_taken_for_losses(timeout, has_naks):
    cluster = Cluster(fat_tree(4, 3), link={"speed": "EDR"}, adaptive_routing=AdaptiveRouting(reorder_timeout=timeout))
    writers = [Writer(cluster, f"h{host}", "h0", 2**19, 1) for host in range(1, 16)]
    cluster.run()
    assert all(writer.is_intact for writer in writers)
    assert any(writer.there.counters["sequence-naks-sent"] for writer in writers) == has_naks

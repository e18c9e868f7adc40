import subprocess
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ibwire
from ibwire.cluster import Cluster
from ibwire.subnet.administration import AdministrationError
from ibwire.subnet.ipoib import frames
from ibwire.subnet.ipoib.link import Outgoing
from ibwire.subnet.manager import SubnetManager
from ibwire.subnet.policy import Partition, Policy
from ibwire.topology import fat_tree, pair, single_switch
from ibwire.transport import MemoryRegion, RCQueuePair, UDQueuePair, WrOpcode
from ibwire.transport.internal import observe_arrivals
from tests.subnet.administration.test_recorded import payload
from tests.support import program

TENANTS = Policy(partitions=[Partition(0x10, ["h0"], ["h2", "h4"], sl=1), Partition(0x20, ["h1", "h5"])])
HOSTS = [f"h{n}" for n in range(8)]


@pytest.fixture(params=["installed", "managed"])
def make(request):
    def make(topology, policy=None, **options):
        cluster = Cluster(topology, policy, managed=request.param == "managed", **options)
        if request.param == "managed":
            for part in topology.subnets() if topology.routers else [topology]:
                place = part.hosts[-1].name
                cluster.attach(place, SubnetManager(cluster.policy_at(place)))
        return cluster

    return make


def managed(topology):
    cluster = Cluster(topology, managed=True)
    cluster.attach("h7", manager := SubnetManager(priority=5))
    return cluster, manager


def test_every_host_pings_every_other_at_once(make):
    cluster = make(fat_tree(4), Policy(lmc=1))
    pings = [cluster.ping(a, b, 2) for a, b in permutations(HOSTS, 2)]
    cluster.run()
    assert [ping.result().received for ping in pings] == [2] * 56
    assert cluster.fabric.drop_counts == {}
    assert cluster.fabric.now_ps < 2 * 10**9  # Nothing was sent twice, and no timer is left.
    assert cluster.ipoib("h0").neighbours["10.0.0.8"] == (cluster.gid("h7"), cluster.ipoib("h7")._link.qp.qpn)


def test_a_round_trip_is_the_sum_of_its_parts(make):
    def round_trip_ps(latency, size):
        cluster = make(single_switch(2), switch_latency=latency, link={"speed": "EDR"})
        return cluster.ping("h0", "h1", 2, size=size).result().round_trips_ps[1]

    assert round_trip_ps("300ns", 56) - round_trip_ps("100ns", 56) == 2 * 200_000
    assert round_trip_ps("100ns", 1056) - round_trip_ps("100ns", 56) == 2 * 1000 * 80  # A byte takes 80 ps.


def test_two_hosts_on_one_cable(make):
    assert make(pair()).ping("h0", "h1").result().received == 1


def test_no_ping_or_broadcast_leaves_its_partition(make):
    cluster, keys = make(fat_tree(4), TENANTS, link={"lanes": 2}), (0x10, 0x20, 0x7FFF)
    pings = {(a, b, key): cluster.ping(a, b, pkey=key) for a, b in permutations(HOSTS[:6], 2) for key in keys}
    seen = {name: set() for name in HOSTS[:6]}
    for name, found in seen.items():
        observe_arrivals(
            cluster.host(name), lambda fate, to=found: to.add(ibwire.decode(fate.packet).bth.pkey & 0x7FFF)
        )
    cluster.run()
    pairs = [("h0", "h2", 0x10), ("h0", "h4", 0x10), ("h1", "h5", 0x20)]
    assert {key for key, ping in pings.items() if ping.result().received} == {*pairs, *((b, a, k) for a, b, k in pairs)}
    assert [keys - {0x7FFF} for keys in seen.values()] == [{0x10}, {0x20}, {0x10}, set(), {0x10}, {0x20}]
    assert "limited member of partition 0x0010" in pings["h2", "h4", 0x10].result().failure
    assert "do not fit the group and its partition" in pings["h3", "h0", 0x10].result().failure


def test_a_group_reaches_its_members_and_nobody_else(make):
    cluster = make(fat_tree(4))
    group = cluster.administration("h0").create("ff12::7").result()
    for name in ("h3", "h4"):
        cluster.administration(name).join("ff12::7").result()

    def receivers():
        before = {name: cluster.port(name).counters()["PortRcvPkts"] for name in HOSTS}
        qp = UDQueuePair(cluster.host("h0"))
        qp.ready(**group.attributes)
        qp.post_send(WrOpcode.SEND, b"hi", dest_qp=0xFFFFFF)
        cluster.run()
        return [name for name in HOSTS if cluster.port(name).counters()["PortRcvPkts"] > before[name]]

    cluster.run()
    assert receivers() == ["h3", "h4"]
    cluster.administration("h3").leave("ff12::7").result()
    cluster.run()
    assert receivers() == ["h4"]


def test_groups_that_are_added_directly_get_other_lids():
    cluster = Cluster(single_switch(2))
    lids = []
    for n in range(2):
        lids.append(cluster.add_group(f"ff12::{n}", ["h0"]).lid)
        lids.append(cluster.administration("h0").create().result().address.lid)
    lids += [cluster.ipoib("h0").joined.result().address.lid]
    assert sorted(lids) == list(range(0xC000, 0xC005))


def routed():
    topology = single_switch(2, radix=4)
    topology.add_switch("far", 4)
    for name in ("h2", "h3"):
        topology.connect(topology.add_host(name), "far")
    topology.add_router("r")
    topology.connect("r:1", "s0")
    topology.connect("r:2", "far")
    return topology


def test_a_path_record_readies_a_connection_even_through_a_router(make):
    cluster = make(routed(), link={"mtu": 1024})
    cluster.run()
    one, other = RCQueuePair(cluster.host("h0")), RCQueuePair(cluster.host("h2"))
    for qp, peer, here, there in ((one, other, "h0", "h2"), (other, one, "h2", "h0")):
        qp.ready(dest_qp=peer.qpn, **cluster.administration(here).path(cluster.gid(there)).result().attributes)
    other.post_recv(MemoryRegion(other.pd, inbox := bytearray(3000)))
    one.post_send(WrOpcode.SEND, b"x" * 3000)
    cluster.run()
    assert (inbox, one.attributes.path_mtu) == (b"x" * 3000, 1024)
    assert cluster.ping("h2", "h3").result().received == 1
    with pytest.raises(ibwire.Error, match="different subnets"):
        cluster.ping("h0", "h2")


@pytest.mark.parametrize("is_managed", [False, True])
def test_a_host_answers_again_when_its_cable_is_back(is_managed):
    cluster = managed(fat_tree(4))[0] if is_managed else Cluster(fat_tree(4))
    answered = [cluster.ping("h0", "h4").result().received]
    for change in (cluster.link("h4").unplug, cluster.link("h4").plug):
        change()
        cluster.run()
        if not is_managed:
            cluster.install()
        cluster.run()
        answered.append(cluster.ping("h0", "h4").result().received)
    assert answered == [1, 0, 1]


@pytest.mark.parametrize("place", ["h7", "h6"])
def test_hosts_join_again_for_a_new_manager(place):
    cluster, manager = managed(fat_tree(4))
    cluster.ping("h0", "h4").result()
    cluster.ipoib("h2").joined.result()
    cluster.detach(manager)
    cluster.attach(place, successor := SubnetManager())
    cluster.run()
    assert {end.node for end in successor._administrator.groups[0xC000]} == {"h0", "h2", "h4"}
    assert cluster.ping("h2", "h4").result().received == 1


def test_timers_count_from_a_late_join():
    cluster = Cluster(single_switch(2), managed=True)
    ping = cluster.ipoib("h0").ping("10.9.9.9")
    cluster.run("500ms")
    cluster.attach("h1", SubnetManager())
    assert ping.result().failure == "10.9.9.9 does not answer ARP"
    assert 800 * 10**9 < cluster.fabric.now_ps < 801 * 10**9


def test_without_a_manager_the_failure_says_so():
    cluster = Cluster(pair(), managed=True)
    assert "no subnet manager has made it active" in str(cluster.ping("h0", "h1").result())
    with pytest.raises(AdministrationError, match="no subnet manager"):
        cluster.administration("h0").nodes().result()


def test_the_largest_ping_fills_the_groups_mtu():
    cluster = Cluster(single_switch(2))
    fits, too_long = (cluster.ping("h0", "h1", size=size).result() for size in (2016, 2017))
    assert (fits.received, too_long.failure) == (1, "the packet does not fit the group's MTU of 2048")


def test_each_reply_and_loss_is_reported():
    cluster, replies = Cluster(single_switch(2)), []
    cluster.fabric.at("1500us", cluster.ipoib("h1").close)
    result = cluster.ping("h0", "h1", 3, timeout="5ms", on_reply=lambda *reply: replies.append(reply)).result()
    assert replies == list(enumerate(result.round_trips_ps, 1))
    assert (result.received, result.round_trips_ps[2], result.failure) == (2, None, "no reply in time")


def test_an_address_can_be_chosen_once_for_each_interface():
    cluster = Cluster(single_switch(2))
    first = cluster.ipoib("h1", "10.1.2.3/8")
    assert cluster.ipoib("h1") is first
    with pytest.raises(ibwire.Error, match="close that interface first"):
        cluster.ipoib("h1", "10.1.2.4/8")
    first.close()
    cluster.ipoib("h1", "10.1.2.4/8").joined.result()
    assert [cluster.ipoib("h0").ping(ip).result().received for ip in ("10.1.2.3", "10.1.2.4", "10.0.0.1")] == [0, 1, 1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda c: c.ping("h0", "s0"), "s0 is a switch"),
        (lambda c: c.ping("h0", "h9"), "h9"),
        (lambda c: c.ping("h0", "h1", 0), "count"),
        (lambda c: c.ping("h0", "h1", size=5000), "size"),
        (lambda c: c.ping("h0", "h1", pkey=0x8000), "invalid key"),
        (lambda c: c.ping("h0", "h1", interval="soon"), "interval"),
        (lambda c: c.ipoib("h0", "10.0.0"), "IPv4 address"),
        (lambda c: c.ipoib("h0", 7), "IPv4 address"),
        (lambda c: c.ipoib("h0").ping("192.168.0.1"), "not the address of one host in 10.0.0.0/8"),
        (lambda c: c.ipoib("h0").ping("10.255.255.255"), "not the address of one host"),
        (lambda c: c.administration("h0").join("fe80::1"), "starts with ff"),
        (lambda c: c.administration("h0").leave("ff12::1"), "has not joined"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(ibwire.Error, match=words):
        call(Cluster(single_switch(2)))


def test_a_real_hosts_arp_request_gets_the_real_answer():
    cluster = Cluster(single_switch(2))
    interface, sent = cluster.ipoib("h0", "10.0.0.58/16"), []
    interface._link.send = lambda outgoing, to: sent.append((outgoing.frame, to))
    interface._on_frame(payload(5, 68))
    real = frames.read(payload(6))
    assert sent == [(real._replace(sender=interface._link.address).frame(), real.target)]


@given(st.data())
def test_no_frame_stops_an_interface(data):
    cluster = Cluster(single_switch(2))
    one, other = cluster.ipoib("h0"), cluster.ipoib("h1")
    echo = frames.IpPacket(one._ip, other._ip, frames.ICMP, frames.Echo(8, 1, 1, b"abc").message())
    arp = frames.Arp(frames.REQUEST, one._link.address, one._ip, frames.LinkAddress(), other._ip)
    frame = bytearray(data.draw(st.sampled_from([echo, arp])).frame())
    for at, value in data.draw(st.lists(st.tuples(st.integers(0, len(frame) - 1), st.integers(0, 255)), max_size=3)):
        frame[at] = value
    other.joined.result()
    one._link.send(Outgoing(bytes(frame[: data.draw(st.sampled_from([None, None, 0, 3, 23, 30]))])))
    cluster.run()
    assert other.counters["received"] >= 1
    assert cluster.ping("h0", "h1").result().received == 1


def test_tshark_follows_a_join_a_long_table_and_a_ping(tmp_path):
    cluster, _ = managed(fat_tree(4))
    cluster.run()
    with cluster.port("h0").tap(path := tmp_path / "h0.pcap"):
        cluster.ping("h0", "h4", 2).result()
        cluster.administration("h0").nodes().result()
        cluster.run()
    fields = ["_ws.col.Info", "ip.checksum.status", "icmp.checksum.status", "infiniband.pathrecord.dlid"]
    fields += ["_ws.malformed"]
    command = [program("tshark"), "-r", path, "-o", "ip.check_checksum:TRUE", "-T", "fields"]
    output = subprocess.check_output([*command, *(f"-e{name}" for name in fields)], text=True)
    rows = [line.split("\t") for line in output.splitlines()]
    expected = [
        "SubnAdmSet(MCMemberRecord)", "SubnAdmGetResp(MCMemberRecord)", "Who has 10.0.0.5? Tell 10.0.0.1",
        "10.0.0.5 is at", "SubnAdmGet(PathRecord)", "SubnAdmGetResp(PathRecord)",
        *["Echo (ping) request", "Echo (ping) reply"] * 2, "SubnAdmGetTable(NodeRecord)",
    ]  # fmt: skip
    assert [text for text, row in zip(expected, rows, strict=False) if text in row[0]] == expected
    assert int(rows[5][3], 16) == cluster.lid("h4")
    assert [row[1:3] for row in rows[6:10]] == [["1", "1"]] * 4
    assert sum("SubnAdmGetTableResp" in row[0] for row in rows) == 8  # 14 records of 112 bytes, 200 to a segment.
    assert not any(row[4] for row in rows)


def test_joins_of_one_instant_install_the_tree_once(monkeypatch):
    cluster, installs = Cluster(fat_tree(4)), []
    install = cluster._subnets[0].install_group
    monkeypatch.setattr(cluster._subnets[0], "install_group", lambda mlid: installs.append(install(mlid)))
    interfaces = [cluster.ipoib(name) for name in HOSTS]
    assert {one.joined.result().mtu for one in interfaces} == {2048}
    assert len(installs) == 1


def test_a_long_table_needs_no_time_without_a_manager():
    cluster = Cluster(fat_tree(16))
    assert (len(cluster.administration("h0").nodes().result()), cluster.fabric.now_ps) == (152, 0)


def test_a_ping_says_that_its_peer_could_not_join(make):
    failure = make(fat_tree(4), TENANTS).ping("h0", "h1", pkey=0x10).result().failure
    assert failure.startswith("10.0.0.2 does not answer ARP; it could not join the broadcast group: ")


def test_a_broadcast_during_a_join_finds_the_new_branch_ready():
    cluster, _ = managed(fat_tree(4, 3))
    cluster.ping("h6", "h7").result()
    for newcomer in ("h15", "h0", "h9"):
        joined = cluster.ipoib(newcomer).joined
        for unknown in range(100, 200):
            cluster.ipoib("h6").ping(f"10.0.{newcomer[1:]}.{unknown}")
            cluster.run("200ns")
        assert joined.is_done
    assert cluster.fabric.drop_counts == {}

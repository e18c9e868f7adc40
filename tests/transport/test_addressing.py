"""LIDs that come late, change or are several, and what a host tells of the packets that reach it."""

import pytest

import ibwire
from ibwire import GRH
from ibwire._errors import SettingError
from ibwire.fabric import Link
from ibwire.transport import (
    Access,
    Address,
    ConnectionManager,
    Host,
    MemoryRegion,
    RCQueuePair,
    UCQueuePair,
    UDQueuePair,
    Wire,
    WrOpcode,
    connect,
)
from ibwire.transport.internal import observe_arrivals
from tests.transport.pairs import Pair, dropping, noise, statuses


def host_at(lid, lmc=0, gid=None):
    host = Host(Address._without_lid(gid))
    host._readdress(Address(lid=lid, gid=gid), lmc)
    return host


def datagram_qp(host, receives=4):
    qp = UDQueuePair(host)
    qp.ready()
    for _ in range(receives):
        qp.post_recv(MemoryRegion(host.pd, bytearray(4200), Access.LOCAL_WRITE))
    return qp


def lids(wire):
    return [(packet.lrh.slid, packet.lrh.dlid) for packet in wire.packets]


def write(a, b, size=8):
    far = MemoryRegion(b.pd, bytearray(size), Access.ALL)
    a.post_send(WrOpcode.RDMA_WRITE, bytes(noise(size)), remote_addr=far.addr, rkey=far.rkey)
    return far


def test_a_host_without_a_lid_is_deaf_and_unheard_until_it_gets_one():
    a, b = datagram_qp(Host(Address._without_lid("fe80::1"))), datagram_qp(Host(lid=2, gid="fe80::2"))
    wire = Wire(a.host, b.host)
    with pytest.raises(SettingError, match="no LID yet"):
        b.post_send(WrOpcode.SEND, dest=a.host.address, dest_qp=a.qpn)
    for _ in range(2):
        a.post_send(WrOpcode.SEND, dest=b.host.address, dest_qp=b.qpn, signaled=False)
        b.post_send(WrOpcode.SEND, dest=Address(lid=1, gid="fe80::1"), dest_qp=a.qpn, signaled=False)
        wire.run()
        a.host._readdress(Address(lid=1, gid="fe80::1"))
    assert (a.host.counters, b.host.counters) == ({"other-address": 1}, {"bad-slid": 1})
    assert [c.source.lid for qp in (a, b) for c in qp.recv_cq.poll()] == [2, 1]


@pytest.mark.parametrize("kind", [RCQueuePair, UCQueuePair, UDQueuePair])
def test_what_waits_at_the_port_leaves_from_the_new_lid(kind, tmp_path):
    link, a, b = Link(), kind(Host(lid=1)), kind(Host(lid=2))
    link.a.attach(a.host)
    link.b.attach(b.host)
    connect(a, b, retry_cnt=0)
    for _ in range(50):
        b.post_recv(MemoryRegion(b.pd, bytearray(4200), Access.LOCAL_WRITE))
        a.post_send(WrOpcode.SEND, bytes(4096))
    link.run("1us")
    a.host._readdress(Address(lid=7))
    with link.a.tap(tmp_path / "after.pcap"):
        link.run()
    sent = [(p.lrh.slid, p.lrh.dlid) for p in ibwire.read(tmp_path / "after.pcap") if p.lrh.slid != 2]
    assert len(sent) > 30 and set(sent[2:]) == {(7, 2)}  # The port had already taken two.
    if kind is UDQueuePair:
        assert len(b.recv_cq) == 50
    else:
        assert b.counters["dropped-other-peer"] > 30


@pytest.mark.parametrize("size", [8, 400_000])
def test_no_fast_path_outlives_the_lid(size):
    link, a, b = Link(), RCQueuePair(Host(lid=1)), RCQueuePair(Host(lid=2))
    link.a.attach(a.host)
    link.b.attach(b.host)
    connect(a, b, retry_cnt=0)
    write(a, b)
    link.run()
    far = write(a, b, size)
    link.run("1us" if size > 8 else "1ps")
    b.host._readdress(Address(lid=3))
    before = bytes(far.buffer)
    link.run()
    assert far.buffer == before and statuses(a) == ["SUCCESS", "RETRY_EXC_ERR"]
    assert b.host.counters["other-address"]


def test_a_host_has_every_lid_of_its_lmc_and_a_datagram_is_answered_from_the_one_it_came_to():
    a, b = datagram_qp(host_at(4, 2)), datagram_qp(host_at(8, 2))
    wire = Wire(a.host, b.host, record=True)
    for lid in (7, 8, 11, 12):
        a.post_send(WrOpcode.SEND, dest=Address(lid=lid, path_bits=lid % 8 + 1), dest_qp=b.qpn)
    wire.run()
    for completion in b.recv_cq.poll():
        b.post_send(WrOpcode.SEND, dest=completion.source, dest_qp=a.qpn)
    wire.run()
    assert lids(wire) == [(4, 7), (5, 8), (4, 11), (5, 12), (8, 5), (11, 4)]
    assert b.host.counters == {"other-address": 2}


@pytest.mark.parametrize(
    ("to_b", "to_a", "seen"),
    [
        (Address(lid=10), Address(lid=4), [(4, 10), (10, 4)]),
        (Address(lid=10), Address(lid=5), [(4, 10), (10, 5)]),
        (Address(lid=10, path_bits=3), Address(lid=7, path_bits=2), [(7, 10), (10, 7)]),
        (Address(lid=10, path_bits=3), Address(lid=4, path_bits=2), [(7, 10)]),
    ],
)
def test_a_connection_over_other_lids(to_b, to_a, seen):
    a, b = RCQueuePair(host_at(4, 2)), RCQueuePair(host_at(8, 2))
    a.ready(dest=to_b, dest_qp=b.qpn, retry_cnt=0)
    b.ready(dest=to_a, dest_qp=a.qpn)
    write(a, b)
    (wire := Wire(a.host, b.host, record=True)).run()
    assert lids(wire) == seen and statuses(a) == ["SUCCESS" if len(seen) == 2 else "RETRY_EXC_ERR"]


def test_the_connection_manager_keeps_to_the_lids_of_its_path():
    a, b = ConnectionManager(host_at(4, 2)), ConnectionManager(host_at(8, 2))
    b.listen(7)
    connection = a.connect(Address(lid=9, path_bits=2), 7)
    (wire := Wire(a.host, b.host, record=True)).run()
    write(connection.qp, b.connections[0].qp)
    wire.run()
    assert set(lids(wire)) == {(6, 9), (9, 6)} and statuses(connection.qp) == ["SUCCESS"]
    assert wire.packets[0].cm_req.local_lid == 6


@pytest.mark.parametrize("gids", [(None, None), ("fec0::2", "fec0::1"), ("fec0::2", None), ("fe80::2", None)])
def test_a_host_with_a_gid_talks_with_and_without_a_grh(gids):
    a, b = RCQueuePair(host_at(1, gid="fec0::1")), RCQueuePair(host_at(2, gid="fec0::2"))
    a.ready(dest=Address(lid=2, gid=gids[0]), dest_qp=b.qpn)
    b.ready(dest=Address(lid=1, gid=gids[1]), dest_qp=a.qpn)
    write(a, b)
    (wire := Wire(a.host, b.host, record=True)).run()
    assert [GRH in packet for packet in wire.packets] == [gid is not None for gid in gids]
    assert statuses(a) == ["SUCCESS"]


def fates_at(host):
    fates = []
    observe_arrivals(host, lambda fate: fates.append((fate.outcome, fate.reason, fate.syndrome)))
    return fates


MEMORY, RESPONSE = ("accepted", "memory", None), ("accepted", "response", None)


def test_fates_of_requests_and_responses():
    pair = Pair(fault=dropping("WRITE_MIDDLE 1", "ACKNOWLEDGE 3"), rnr_retry=0)
    near, far = fates_at(pair.a.host), fates_at(pair.b.host)
    pair.post("RDMA_WRITE", 4096)
    pair.run()
    assert far[:6] == [MEMORY, ("naked", "out-of-sequence", 0x60), ("dropped", "out-of-sequence", None), *[MEMORY] * 3]
    assert set(far[6:]) == {("duplicate", "duplicate", None)} and near[:2] == [RESPONSE] * 2
    assert set(near[2:]) == {("dropped", "unawaited", None)}
    far.clear()
    pair.b.post_recv(pair.far)
    for opcode in ("RDMA_READ", "ATOMIC_FETCH_AND_ADD", "SEND", "SEND"):
        pair.post(opcode, 8)
    pair.run()
    assert [reason for _, reason, _ in far] == ["read", "atomic", "receive", "receiver-not-ready"]


@pytest.mark.parametrize(
    ("field", "value", "fate"),
    [
        ("lrh.dlid", 9, ("dropped", "other-address", None)),
        ("lrh.slid", 9, ("dropped", "other-peer", None)),
        ("bth.dest_qp", 9, ("dropped", "no-such-qp", None)),
        ("bth.pkey", 0x8009, ("dropped", "pkey", None)),
        ("reth.rkey", 9, ("naked", "remote-access-error", 0x62)),
    ],
)
def test_fates_of_strays(field, value, fate):
    def change(packet):
        header, name = field.split(".")
        if packet.lrh.slid == 1:
            setattr(getattr(packet, header), name, value)
        return [packet]

    pair = Pair(fault=change, retry_cnt=0)
    fates = fates_at(pair.b.host)
    pair.post("RDMA_WRITE", 8)
    pair.run()
    assert fates == [fate]


def test_fates_of_a_uc_message_that_loses_a_packet_and_of_the_next():
    pair = Pair(UCQueuePair, fault=dropping("WRITE_MIDDLE 1", "WRITE_LAST 5"))
    fates = fates_at(pair.b.host)
    for size in (4096, 2048, 8):
        pair.post("RDMA_WRITE", size)
    pair.run()
    assert fates == [MEMORY, *[("dropped", "out-of-sequence", None)] * 2, MEMORY, MEMORY]


def test_an_observer_that_comes_late_sees_every_packet_on_a_link():
    link, a, b = Link(), RCQueuePair(Host(lid=1)), RCQueuePair(Host(lid=2))
    link.a.attach(a.host)
    link.b.attach(b.host)
    connect(a, b)
    write(a, b)
    link.run()
    fates = fates_at(b.host)
    write(a, b)
    write(a, b, 100 * 4096)
    link.run()
    assert fates == [MEMORY] * 101

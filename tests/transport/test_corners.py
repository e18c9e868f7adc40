"""Changes of state and of port at awkward moments, and a caller's mistakes."""

import asyncio
import gc
import weakref

import numpy as np
import pytest

import ibwire
from ibwire import BTH, LRH, RETH
from ibwire.fabric import Link
from ibwire.transport import (
    Access,
    CompletionQueue,
    ConnectionManager,
    Host,
    MemoryRegion,
    ProtectionDomain,
    QPState,
    QueuePair,
    RCQueuePair,
    Sge,
    SharedReceiveQueue,
    UCQueuePair,
    Wire,
    WrOpcode,
    connect,
)
from tests.transport.pairs import MS, US, Pair, brief, dropping, statuses
from tests.transport.test_on_link import writer


@pytest.mark.parametrize(("psn", "reply"), [(2**23 - 1, "ACKNOWLEDGE 0 0x60"), (2**23, "ACKNOWLEDGE 16777215")])
def test_half_way_round_the_psns_a_request_is_a_duplicate(psn, reply):
    pair = Pair()
    head = LRH(slid=1, dlid=2) / BTH(dest_qp=pair.b.qpn, psn=psn, ack_req=True)
    pair.b.host.receive(head / RETH(va=pair.far.addr, rkey=pair.far.rkey) / b"late", 0)
    pair.run()
    assert (pair.trace(), any(pair.far.buffer)) == ([reply], False)


@pytest.mark.parametrize("pkey", [0, 0x8000])
def test_the_invalid_partition_does_not_match_itself(pkey):
    pair = Pair(pkey=pkey, retry_cnt=0)
    pair.post("RDMA_WRITE", 8)
    assert pair.run() == (["RETRY_EXC_ERR"], [])


@pytest.mark.parametrize("before", [0, 31])
def test_a_new_timeout_applies_to_what_is_outstanding(before):
    pair = Pair(timeout=before, fault=dropping("WRITE_ONLY 0"))
    pair.post("RDMA_WRITE", 8)
    assert pair.run("1ms") == ([], [])
    pair.a.modify(timeout=10)
    assert pair.run("10ms") == (["SUCCESS"], [])


def test_a_queue_pair_that_fails_while_draining_is_not_drained():
    pair = Pair(timeout=0, fault=dropping("WRITE_ONLY 0"))
    pair.post("RDMA_WRITE", 8)
    pair.run()
    pair.a.modify(QPState.SQD)
    pair.a.modify(QPState.ERR)
    assert (pair.run()[0], list(pair.a.host.events)) == (["WR_FLUSH_ERR"], [])


def test_a_shared_receive_queue_never_counts_credits():
    a, far_host = RCQueuePair(Host(lid=1)), Host(lid=2)
    connect(a, RCQueuePair(far_host, srq=SharedReceiveQueue(far_host.pd)), credits=True, ack_delay_ps=MS)
    a.post_send(WrOpcode.RDMA_WRITE)
    a.post_send(WrOpcode.RDMA_READ)
    (wire := Wire(a.host, far_host, record=True)).run()
    assert [brief(packet) for packet in wire.packets[2:]] == ["ACKNOWLEDGE 0", "READ_RESPONSE_ONLY 1"]


def test_invalidating_a_region_that_has_gone_fails_in_its_turn():
    pair = Pair()
    spare = MemoryRegion(pair.a.pd, bytearray(8))
    pair.post("RDMA_WRITE", 8)
    pair.post("LOCAL_INV", invalidate_rkey=spare.rkey)
    pair.post("RDMA_WRITE", 8)
    pair.run("1ns")
    spare.deregister()
    assert pair.run()[0] == ["SUCCESS", "LOC_QP_OP_ERR", "WR_FLUSH_ERR"]


def test_alarms_do_not_pile_up_behind_an_earlier_one():
    pair = Pair(timeout=31, min_rnr_timer=1)
    pair.a.host.at(1000 * MS, list)
    pair.post("SEND")
    for _ in range(1000):
        pair.a.host.at(2000 * MS, list).cancel()
    pair.run("12ms")
    assert pair.a.counters["rnr-naks-received"] == 1000
    assert len(pair.a.host._alarms.heap) < 200
    pair.b.post_recv()
    assert pair.run() == (["SUCCESS"], ["SUCCESS"])
    assert pair.wire.now_ps == 1000 * MS


@pytest.mark.parametrize("kind", [RCQueuePair, UCQueuePair])
def test_counters_outlast_the_port_and_the_queue_pair(kind):
    link = Link()
    a, *_ = writer(link, 3 * 4096, kind)
    link.run()
    link.a.attach(None)
    assert a.counters["sent"] == 3
    link.a.attach(a.host)
    a.post_send(WrOpcode.RDMA_WRITE)
    link.run()
    a.destroy()
    assert a.counters["sent"] == 4


def test_a_host_that_its_handler_detaches_is_left_alone():
    link = Link()
    a, *_ = writer(link, 64)

    def leave(_):
        a.send_cq.handler = None
        a.post_send(WrOpcode.RDMA_WRITE)
        link.a.attach(None)

    a.send_cq.handler = leave
    link.run()
    assert (a.state, a.counters["timeouts"]) == (QPState.RTS, 0)
    link.a.attach(a.host)
    link.run()
    assert statuses(a) == ["SUCCESS"]


@pytest.mark.parametrize("act", ["error", "detach"])
def test_what_completes_from_outside_has_the_link_s_time(act):
    link = Link()
    a, *_ = writer(link, 1 << 18, UCQueuePair)
    link.run("5us")
    a.modify(QPState.ERR) if act == "error" else link.a.attach(None)
    assert [completion.time_ps for completion in a.send_cq.poll()] == [5 * US]


def test_attaching_again_or_in_vain_loses_nothing():
    link = Link()
    a, b, near, far = writer(link, 1 << 18, UCQueuePair)
    link.run("5us")
    link.a.attach(a.host)
    for refused in (b.host, Host(ip="192.0.2.1")):
        with pytest.raises(ibwire.Error):
            link.a.attach(refused)
    with pytest.raises(ibwire.Error, match="attached"):
        Wire(a.host, b.host)
    link.run()
    assert far.buffer == near.buffer


ACTS = {
    "reset": lambda link, qp, region: qp.modify(QPState.RESET),
    "error": lambda link, qp, region: qp.modify(QPState.ERR),
    "destroy": lambda link, qp, region: qp.destroy(),
    "deregister": lambda link, qp, region: region.deregister(),
    "detach": lambda link, qp, region: link.b.attach(None),
    "replace": lambda link, qp, region: link.b.attach(Host(lid=2)),
}


@pytest.mark.parametrize("act", ACTS)
def test_nothing_is_placed_after_a_handler_has_stopped_it(act):
    link, seen = Link(), []
    a, b, _, far = writer(link, 1 << 20, timeout=8)

    def stop(_):
        if not seen:
            ACTS[act](link, b, far)
            seen.append(bytes(far.buffer))

    b.send_cq.handler = stop
    b.host.at(10 * US, lambda: b.post_send(WrOpcode.RDMA_WRITE))
    link.run()
    assert any(seen[0]) and not any(seen[0][-4096:]) and far.buffer == seen[0]
    assert statuses(a) == ["REM_ACCESS_ERR" if act == "deregister" else "RETRY_EXC_ERR"]


def test_the_engine_keeps_the_memory_that_it_reads_and_no_longer():
    link = Link()
    a, _, _, far = writer(link, 1 << 17)
    link.run()
    source = MemoryRegion(a.pd, data := np.full(1 << 17, 7, np.uint8))
    a.post_send(WrOpcode.RDMA_WRITE, source, remote_addr=far.addr, rkey=far.rkey)
    link.run("1us")
    source.deregister()
    watch = weakref.ref(data)
    del source, data
    gc.collect()
    assert watch() is not None
    link.run()
    assert far.buffer == bytes([7]) * (1 << 17)
    a.destroy()
    gc.collect()
    assert watch() is None


@pytest.mark.parametrize("name", ["remote_addr", "rkey", "imm_data", "invalidate_rkey", "compare_add", "swap"])
@pytest.mark.parametrize("value", [1.5, 2.0**60, "16"])
def test_only_whole_numbers_are_numbers(name, value):
    pair = Pair()
    with pytest.raises(TypeError, match="integer"):
        pair.post("SEND_WITH_INV" if name == "invalidate_rkey" else "SEND_WITH_IMM", **{name: value})
    assert (pair.run(), pair.trace()) == (([], []), [])


def test_numpy_integers_are_numbers():
    pair = Pair()
    local = Sge(np.uint64(pair.near.addr), np.uint8(200), np.uint32(pair.near.lkey))
    pair.a.post_send(WrOpcode.RDMA_WRITE, local, remote_addr=np.uint64(pair.far.addr), rkey=np.int32(pair.far.rkey))
    assert (pair.run()[0], pair.far.buffer[:200]) == (["SUCCESS"], pair.near.buffer[:200])


MISTAKES = {
    "where must be a Host or a ProtectionDomain": lambda p: RCQueuePair(p.a.host.address),
    "send_cq must be a CompletionQueue": lambda p: RCQueuePair(p.a.host, print),
    "recv_cq must be a CompletionQueue": lambda p: RCQueuePair(p.a.host, None, 16),
    "srq must be a SharedReceiveQueue": lambda p: RCQueuePair(p.a.host, srq=True),
    "RCQueuePair, UCQueuePair or UDQueuePair": lambda p: QueuePair(p.a.host),
    "handler must be a function": lambda p: CompletionQueue(16),
    "handler must be a plain function": lambda p: CompletionQueue(asyncio.sleep),
    "count: ": lambda p: p.a.send_cq.poll(-1),
    "pd must be a ProtectionDomain": lambda p: SharedReceiveQueue(p.a.host),
    "host must be a Host, not RCQueuePair": lambda p: ConnectionManager(p.a),
    "host must be a Host, not NoneType": lambda p: ProtectionDomain(None),
    "each end must be a Host": lambda p: Wire(p.a, p.b),
    "each end must be a QueuePair": lambda p: connect(p.a.host, p.b.host),
    "fault must be a function": lambda p: Wire(p.a.host, p.b.host, fault=0.1),
    "action must be a function": lambda p: p.a.host.at(0, None),
    "on_request must be a function": lambda p: ConnectionManager(p.a.host).listen(7, 16),
    "on_event must be a function": lambda p: ConnectionManager(p.a.host, 7174),
    "state: ": lambda p: p.a.modify("RTS"),
    "'float' object cannot be interpreted as an integer": lambda p: p.a.host.to_send(1.5),
    "'str' object cannot be interpreted as an integer": lambda p: Sge("16", 8, 1),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_refused_where_it_is_made(message):
    with pytest.raises((TypeError, ibwire.Error), match=message):
        MISTAKES[message](Pair())


@pytest.mark.parametrize(
    "fault", [lambda p: None, lambda p: p, lambda p: [5], lambda p: [(p, -1)], lambda p: [(p, 0.5)]]
)
def test_a_fault_must_return_a_list_of_packets(fault):
    pair = Pair(fault=fault)
    pair.post("RDMA_WRITE")
    with pytest.raises(ibwire.Error, match="fault"):
        pair.run()


def test_connect_changes_neither_end_if_one_cannot_be_used():
    pair = Pair()
    fresh = RCQueuePair(pair.a.host)
    with pytest.raises(ibwire.Error, match="past INIT"):
        connect(fresh, pair.b)
    assert fresh.state is QPState.RESET


@pytest.mark.parametrize("name", ["length", "addr", "access", "rkey"])
def test_a_region_cannot_be_changed(name):
    with pytest.raises(AttributeError, match="register another"):
        setattr(Pair(size=16).near, name, 1024)


def test_a_read_only_region_can_be_read():
    pair = Pair()
    constant = MemoryRegion(pair.b.pd, b"constant", Access.REMOTE_READ)
    pair.post("RDMA_READ", 8, remote_addr=constant.addr, rkey=constant.rkey)
    assert (pair.run()[0], pair.near.buffer[:8]) == (["SUCCESS"], b"constant")

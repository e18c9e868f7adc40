"""Two connection managers, with messages lost, repeated, delayed and damaged."""

import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibwire import (
    BTH,
    DETH,
    LRH,
    MAD,
    CMDisconnectReply,
    CMDisconnectRequest,
    CMReadyToUse,
    CMReceipt,
    CMReject,
    CMReply,
    CMRequest,
    Error,
    RejectReason,
    SIDRRequest,
    decode,
)
from ibwire.analysis import violations
from ibwire.fabric import Link
from ibwire.transport import (
    Access,
    Address,
    CompletionQueue,
    Connection,
    ConnectionManager,
    Host,
    MemoryRegion,
    QPState,
    QueuePair,
    RCQueuePair,
    UCQueuePair,
    UDQueuePair,
    WcStatus,
    Wire,
    WrOpcode,
)
from ibwire.transport import ConnectionState as State

FRAMINGS = {
    "local": lambda n: Host(lid=n),
    "global": lambda n: Host(lid=n, gid=f"fe80::{n}"),
    "rocev1": lambda n: Host(gid=f"fe80::{n}"),
    "ipv4": lambda n: Host(ip=f"192.0.2.{n}"),
    "ipv6": lambda n: Host(ip=f"2001:db8::{n}", vlan=5),
}
HANDSHAKE = [CMRequest, CMReply, CMReadyToUse]
FAREWELL = [CMDisconnectRequest, CMDisconnectReply]
PORT = 7174


class Pair:
    """The server keeps each request, and accepts it unless told otherwise."""

    def __init__(self, framing="local", fault=None, answer=lambda request: request.accept(), record=True, **options):
        self.a, self.b = FRAMINGS[framing](1), FRAMINGS[framing](2)
        self.wire = Wire(self.a, self.b, fault=fault, record=record)
        self.events, self.requests, self.accepted = {self.a: [], self.b: []}, [], []
        self.client = ConnectionManager(self.a, lambda c: self.events[self.a].append(c.state), **options)
        self.server = ConnectionManager(self.b, lambda c: self.events[self.b].append(c.state), **options)
        self.server.listen(PORT, lambda request: (self.requests.append(request), self.accepted.append(answer(request))))

    def connect(self, *arguments, **options):
        connection = self.client.connect(self.b.address, PORT, *arguments, **options)
        self.wire.run()
        return connection

    def messages(self):
        return [type(packet.payload_headers[1]) for packet in self.wire.packets if MAD in packet]


def dropping(kind, times=1):
    left = [times]

    def fault(packet):
        left[0] -= kind in packet
        return [] if kind in packet and left[0] >= 0 else [packet]

    return fault


def delivers(wire, sender, receiver):
    region = MemoryRegion(receiver.pd, buffer := bytearray(5000), Access.ALL)
    receiver.post_recv(region)
    sender.post_send(WrOpcode.SEND, b"x" * 5000)
    wire.run()
    return buffer == b"x" * 5000


@pytest.mark.parametrize("transport", [RCQueuePair, UCQueuePair])
@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_connection_from_start_to_end(framing, transport):
    pair = Pair(framing, answer=lambda request: request.accept(private_data=b"welcome"))
    near = pair.connect(transport(pair.a), b"hello")
    [far] = pair.accepted
    assert (far.private_data, near.private_data) == (b"hello".ljust(56, b"\0"), b"welcome".ljust(196, b"\0"))
    assert type(far.qp) is transport and (pair.client.connections, pair.server.connections) == ([near], [far])
    assert delivers(pair.wire, near.qp, far.qp) and delivers(pair.wire, far.qp, near.qp)
    near.qp.send_cq.poll()
    near.qp.post_recv()
    far.disconnect()
    pair.wire.run()
    assert [completion.status for completion in near.qp.recv_cq.poll()] == [WcStatus.WR_FLUSH_ERR]
    assert pair.messages() == HANDSHAKE + FAREWELL
    assert [*pair.events.values()] == [[State.ESTABLISHED, State.DISCONNECTED]] * 2
    assert near.qp.state is far.qp.state is QPState.ERR
    assert not any(violations(packet) for packet in pair.wire.packets)


def test_on_the_emulated_link_by_service_id():
    link, a, b = Link(), Host(lid=1), Host(lid=2)
    link.a.attach(a)
    link.b.attach(b)
    server = ConnectionManager(b)
    server.listen(service_id=2**60 + 4)
    near = ConnectionManager(a).connect(b.address, service_id=2**60 + 4, private_data=bytes(range(92)))
    link.run()
    [far] = server.connections
    assert (near.state, far.state, far.private_data) == (State.ESTABLISHED, State.ESTABLISHED, bytes(range(92)))


def test_attributes_are_negotiated():
    theirs = {"rq_psn": 7, "rnr_retry": 2, "max_rd_atomic": 9, "max_dest_rd_atomic": 3, "ack_delay_ps": 10**10}
    pair = Pair(answer=lambda request: request.accept(**theirs))
    ours = {"rq_psn": 0xFFFFFF, "rnr_retry": 5, "max_rd_atomic": 8, "max_dest_rd_atomic": 0, "retry_cnt": 4}
    qp = RCQueuePair(pair.a)
    qp.modify(QPState.INIT, timeout=11)
    near, far = pair.connect(qp, path_mtu=512, pkey=0x8005, **ours).qp.attributes, pair.accepted[0].qp.attributes
    expected = {
        "sq_psn": (7, 0xFFFFFF), "rnr_retry": (2, 5), "max_rd_atomic": (3, 0), "max_dest_rd_atomic": (0, 3),
        "retry_cnt": (4, 4), "path_mtu": (512, 512), "pkey": (0x8005, 0x8005), "timeout": (13, 11),
        "access": (Access.LOCAL_WRITE | Access.REMOTE_WRITE, Access.ALL),
    }  # fmt: skip
    assert {name: (getattr(near, name), getattr(far, name)) for name in expected} == expected


@pytest.mark.parametrize("is_first_lost", [False, True])
def test_a_refusal_brings_its_reason_and_private_data(is_first_lost):
    pair = Pair(fault=dropping(CMReject, is_first_lost), answer=lambda request: request.reject(private_data=b"busy"))
    near = pair.connect()
    assert (near.state, near.reason, near.private_data[:5]) == (State.REJECTED, 28, b"busy\0")
    assert (near.error, len(pair.requests)) == ("rejected by the peer: REFUSED_BY_APPLICATION", 1)
    with pytest.raises(Error, match="already"):
        pair.requests[0].accept()


def test_nobody_listens():
    pair = Pair()
    pair.server.stop_listening(PORT)
    near = pair.connect()
    assert near.reason is RejectReason.INVALID_SERVICE_ID and "nothing listens" in near.error
    assert (pair.events[pair.a], near.qp.state) == ([State.REJECTED], QPState.ERR)


def test_an_mtu_that_is_too_large_is_rejected():
    pair = Pair(answer=lambda request: request.accept(path_mtu=1024))
    assert pair.connect().reason is pair.accepted[0].reason is RejectReason.INVALID_MTU
    assert pair.wire.packets[-1].cm_rej.info[:2] == b"\x30\0"


def test_an_unanswered_request_times_out():
    pair = Pair(fault=lambda packet: [], timeout=10, retries=3)
    pair.wire.now_ps = start_ps = 10**15  # The host has not been told this time yet.
    near = pair.connect()
    assert (near.state, near.error) == (State.TIMED_OUT, "no answer to the REQ in 4 tries")
    assert pair.messages() == [CMRequest] * 4 + [CMReject]
    assert [packet.frame.time_ns - start_ps // 1000 for packet in pair.wire.packets] == [n << 22 for n in range(5)]


def test_an_unanswered_reply_times_out():
    pair = Pair(fault=lambda packet: [] if CMReadyToUse in packet else [packet], retries=2)
    near = pair.connect()
    assert (pair.accepted[0].error, near.reason) == ("no answer to the REP in 3 tries", RejectReason.TIMEOUT)


@pytest.mark.parametrize("kind", HANDSHAKE + FAREWELL)
@pytest.mark.parametrize("mishap", ["lost", "repeated", "repeated late"])
def test_any_one_message_may_be_lost_or_repeated(mishap, kind):
    delay_ps = 10**13 if mishap == "repeated late" else 0
    fault = dropping(kind, 2) if mishap == "lost" else lambda p: [p, (p, delay_ps)] if kind in p else [p]
    pair = Pair(fault=fault)
    near = pair.client.connect(pair.b.address, PORT)
    pair.wire.run(until=lambda: pair.events[pair.b])
    near.disconnect()
    pair.wire.run()
    assert [*pair.events.values()] == [[State.ESTABLISHED, State.DISCONNECTED]] * 2
    assert len(pair.requests) == 1


def test_data_establishes_a_connection_whose_rtu_was_lost():
    def answer(request):
        qp = RCQueuePair(pair.b, recv_cq=CompletionQueue(lambda _: qp.post_send(WrOpcode.SEND)))
        connection = request.accept(qp)
        qp.post_recv()
        return connection

    pair = Pair(fault=dropping(CMReadyToUse, 99), answer=answer)
    near = pair.client.connect(pair.b.address, PORT)
    near.qp.post_recv()
    near.on_event = lambda connection: connection.qp.post_send(WrOpcode.SEND)
    pair.wire.run()
    assert (pair.messages(), pair.events[pair.b]) == (HANDSHAKE, [State.ESTABLISHED])
    assert [completion.status for completion in near.qp.send_cq.poll()] == [WcStatus.SUCCESS] * 2


def test_a_slow_listener_asks_for_time():
    pair = Pair(answer=lambda request: None, timeout=8, retries=1)
    near = pair.client.connect(pair.b.address, PORT)
    pair.wire.run("30s")
    pair.requests[0].accept()
    pair.wire.run()
    assert (near.state, pair.messages()) == (State.ESTABLISHED, [CMRequest, CMRequest, CMReceipt, *HANDSHAKE[1:]])


def test_a_request_that_is_withdrawn_or_never_answered_ends():
    pair = Pair(answer=lambda request: None)
    near = pair.client.connect(pair.b.address, PORT)
    pair.wire.run("1ms")
    near.disconnect()
    pair.wire.run("1ms")
    assert (near.state, pair.requests[0].accept().state) == (State.DISCONNECTED, State.REJECTED)
    assert pair.connect().reason is RejectReason.TIMEOUT
    assert pair.requests[1].accept().state in (State.REJECTED, State.TIMED_OUT)


@pytest.mark.parametrize("is_cut", [False, True])
def test_both_sides_disconnect_at_once(is_cut):
    pair = Pair()
    near = pair.connect()
    pair.wire.fault = lambda packet: [] if is_cut else [packet]
    for connection in (near, pair.accepted[0]) * 2:
        connection.disconnect()
    pair.wire.run()
    assert [*pair.events.values()] == [[State.ESTABLISHED, State.DISCONNECTED]] * 2


def test_the_last_message_is_acknowledged_before_its_receiver_disconnects():
    pair = Pair(
        answer=lambda r: r.accept(RCQueuePair(pair.b, CompletionQueue(lambda _: pair.accepted[0].disconnect())))
    )
    near = pair.connect()
    assert delivers(pair.wire, near.qp, pair.accepted[0].qp)
    assert (near.state, near.qp.send_cq.poll()[0].status) == (State.DISCONNECTED, WcStatus.SUCCESS)


def test_a_queue_pair_destroyed_while_connecting_refuses_the_reply():
    pair = Pair()
    near = pair.client.connect(pair.b.address, PORT)
    near.qp.destroy()
    pair.wire.run()
    assert near.reason is pair.accepted[0].reason is RejectReason.NO_QP_AVAILABLE


def test_a_queue_pair_can_be_reset_and_connected_again():
    pair = Pair()
    first = pair.connect(qp := RCQueuePair(pair.a))
    qp.modify(QPState.RESET)
    first.disconnect()
    qp.modify(QPState.INIT)
    second = pair.connect(qp)
    assert (first.state, second.state) == (State.DISCONNECTED, State.ESTABLISHED)
    assert delivers(pair.wire, qp, pair.accepted[1].qp)


@given(st.lists(st.lists(st.sampled_from([0, 10**7, 10**10, 10**12]), max_size=3), max_size=14), st.data())
def test_under_any_faults_both_sides_end_once(fates, data):
    pair = Pair(fault=lambda p: [(p, delay) for delay in fates.pop(0)] if fates else [p], timeout=8)
    near = pair.client.connect(pair.b.address, PORT)
    pair.wire.run(data.draw(st.sampled_from(["1us", "3us", "2ms", "10s"])))
    data.draw(st.sampled_from([near, *pair.accepted])).disconnect()
    pair.wire.run()
    assert pair.client.connections == pair.server.connections == []
    assert len([state for state in pair.events[pair.a] if state is not State.ESTABLISHED]) == 1
    assert all(connection.qp.state is QPState.ERR for connection in (near, *pair.accepted))


def test_closed_connections_leave_a_bounded_state():
    a, b = Host(lid=1), Host(lid=2)
    wire, client = Wire(a, b), ConnectionManager(a, Connection.disconnect)
    ConnectionManager(b).listen(PORT)

    def objects_after(count):
        for _ in range(count):
            client.connect(b.address, PORT)
            wire.run()
        gc.collect()
        return sum(isinstance(item, Connection | QueuePair) for item in gc.get_objects())

    assert objects_after(300) == objects_after(100)


def test_malformed_messages_and_those_of_strangers_are_ignored():
    pair = Pair()
    pair.connect()
    request, reply, ready = (packet.copy() for packet in pair.wire.packets)
    request.cm_req.local_comm_id ^= 1
    mad = request.payload
    damaged = [mad[:255], mad + bytes(4), b"", *(mad[:at] + b"\x55" + mad[at + 1 :] for at in (0, 1, 2, 3, 17))]
    frames = [LRH() / BTH(dest_qp=1) / DETH(qkey=0x80010000) / payload for payload in damaged]
    ids = {"local_comm_id": ready.cm_rtu.local_comm_id, "remote_comm_id": reply.cm_rep.local_comm_id}
    frames += [
        LRH(slid=9) / BTH() / DETH() / MAD() / CMReject(**ids),
        LRH() / BTH() / DETH() / MAD() / CMReject(**ids | {"local_comm_id": 1}),
        LRH() / BTH() / DETH() / MAD() / CMDisconnectRequest(**ids, remote_qpn=0x999),
    ]
    for frame in frames:
        pair.b.receive(frame, pair.wire.now_ps)
    assert (pair.b.to_send(pair.wire.now_ps), pair.b.counters["ignored-mad"]) == ([], 7)
    assert (pair.accepted[0].state, len(pair.requests)) == (State.ESTABLISHED, 1)
    assert pair.connect().state is State.ESTABLISHED


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 170), st.integers(0, 255)), max_size=6))
def test_damage_within_a_message_never_raises(edits):
    def fault(packet):
        for number, at, value in edits:
            if len(pair.wire.packets) == number + 1:
                packet.payload = packet.payload[:at] + bytes([value]) + packet.payload[at + 1 :]
        return [packet]

    pair = Pair("ipv4", fault, retries=2)
    pair.connect().disconnect()
    pair.wire.run()
    assert pair.client.connections == []


@pytest.mark.parametrize(("fields", "reason"), [({"transport": 2}, 9), ({"path_mtu": 0}, 26), ({"path_mtu": 6}, 26)])
def test_a_request_for_what_we_cannot_do_is_rejected(fields, reason):
    pair = Pair()
    pair.b.receive(LRH() / BTH() / DETH() / MAD() / CMRequest(service_id=0x01060000 + PORT, **fields), 0)
    assert [decode(frame).cm_rej.reason for frame in pair.b.to_send(0)] == [reason]


def test_there_are_no_datagram_services():
    pair = Pair()
    pair.b.receive(LRH() / BTH() / DETH() / MAD() / SIDRRequest(request_id=5), 0)
    [answer] = [decode(frame).cm_sidr_rep for frame in pair.b.to_send(0)]
    assert (answer.request_id, answer.status) == (5, 1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda p: p.client.connect(p.b.address), "a port or a service_id"),
        (lambda p: p.client.connect(p.b.address, 70000), "port"),
        (lambda p: p.client.connect("192.0.2.2", PORT), "must be an Address"),
        (lambda p: p.client.connect(Address(ip="192.0.2.2"), PORT), "the host is InfiniBand"),
        (lambda p: p.client.connect(p.b.address, PORT, private_data=bytes(57)), "room for 56 bytes"),
        (lambda p: p.client.connect(p.b.address, PORT, UDQueuePair(p.a)), "RC or UC"),
        (lambda p: p.client.connect(p.b.address, PORT, RCQueuePair(p.b)), "of this host"),
        (lambda p: p.client.connect(p.b.address, PORT, sq_psn=1), "comes from the peer"),
        (lambda p: p.client.connect(p.b.address, PORT, path_mtu=7), "MTU"),
        (lambda p: p.server.listen(PORT), "already"),
        (lambda p: ConnectionManager(p.a), "already has QP 0x1"),
    ],
)
def test_mistakes_are_refused_and_send_nothing(call, words):
    pair = Pair()
    with pytest.raises(Error, match=words):
        call(pair)
    assert pair.client.connections == pair.a.to_send(0) == []

"""Our CM messages beside those that Linux sent, in each role."""

import pytest

import ibwire
from ibwire import BTH, MAD, CMDisconnectRequest, CMReadyToUse, CMReply, CMRequest, IPv4, decode
from ibwire.transport import (
    Access,
    Address,
    ConnectionManager,
    ConnectionState,
    Host,
    MemoryRegion,
    RCQueuePair,
)
from tests.support import outside

CAPTURES = [
    "soft-roce/rping_cm.pcap", "soft-roce/rping_cm_ipv6.pcap", "public/rxe-rping-cm.pcap",
    "public/rxe-cm-write-read.pcap",
]  # fmt: skip
# What each side picks for itself. Everything else must be as Linux has it.
CHOSEN = {"mad.tid", "rdma_cm.sport", "cm_req.flow_label", "cm_rep.target_ack_delay"}


def sender_of(packet):
    return Address(ip=(packet.get(IPv4) or packet.ipv6).src, mac=packet.eth.src)


def differences(ours, theirs):
    assert [*map(type, ours.payload_headers)] == [*map(type, theirs.payload_headers)]
    assert (ours.bth.dest_qp, ours.bth.pkey, ours.deth) == (theirs.bth.dest_qp, theirs.bth.pkey, theirs.deth)
    assert (ours.eth.dst, sender_of(ours)) == (theirs.eth.dst, sender_of(theirs))
    end = sum(map(len, ours.payload_headers))
    assert ours.payload[end:] == theirs.payload[end:]
    pairs = zip(ours.payload_headers, theirs.payload_headers, strict=True)
    return {f.name for a, b in pairs for (f, x), (_, y) in zip(a._values(), b._values(), strict=True) if x != y}


def sent_by(host):
    return [decode(frame, "ethernet") for frame in host.to_send(0)]


def recorded(name):
    packets = [packet for packet in ibwire.read(outside(name)) if BTH in packet]
    return packets, *(next(p for p in packets if kind in p) for kind in (CMRequest, CMReply, CMReadyToUse))


def wishes_of(message):
    return {
        "rq_psn": message.starting_psn,
        "max_rd_atomic": message.initiator_depth,
        "max_dest_rd_atomic": message.responder_resources,
        "rnr_retry": message.rnr_retry_count,
        "credits": message.flow_control,
    }


def manager_numbering_from(host, comm_id):
    manager = ConnectionManager(host)
    manager._last_id = comm_id - 1
    return manager


@pytest.mark.parametrize("name", CAPTURES)
def test_as_the_client(name):
    packets, request, reply, ready = recorded(name)
    host, asked = Host(sender_of(request)), request.cm_req
    connection = manager_numbering_from(host, asked.local_comm_id).connect(
        sender_of(reply),
        asked.service_id & 0xFFFF,
        RCQueuePair(host, qpn=asked.local_qpn),
        request.rdma_cm.private_data,
        path_mtu=128 << asked.path_mtu,
        retry_cnt=asked.retry_count,
        timeout=asked.ack_timeout,
        **wishes_of(asked),
    )
    [ours] = sent_by(host)
    assert differences(ours, request) <= CHOSEN
    host.receive(reply, 0)
    [ours] = sent_by(host)
    assert differences(ours, ready) <= CHOSEN
    first = next(p for p in packets if MAD not in p and p.bth.dest_qp == reply.cm_rep.local_qpn)
    assert (connection.state, connection.qp.attributes.sq_psn) == (ConnectionState.ESTABLISHED, first.bth.psn)
    for farewell in [p for p in packets if CMDisconnectRequest in p and sender_of(p) == host.address][:1]:
        connection.disconnect()
        [ours] = sent_by(host)
        assert differences(ours, farewell) <= CHOSEN


@pytest.mark.parametrize("name", CAPTURES)
def test_as_the_server(name):
    packets, request, reply, ready = recorded(name)
    host, given = Host(sender_of(reply)), reply.cm_rep
    manager, qp = manager_numbering_from(host, given.local_comm_id), RCQueuePair(host, qpn=given.local_qpn)
    manager.listen(request.cm_req.service_id & 0xFFFF, lambda r: r.accept(qp, given.private_data, **wishes_of(given)))
    host.receive(request, 0)
    [ours] = sent_by(host)
    assert differences(ours, reply) == {"cm_rep.target_ack_delay"}
    host.receive(ready, 0)
    [connection] = manager.connections
    assert connection.state is ConnectionState.ESTABLISHED

    qp.post_recv(MemoryRegion(host.pd, bytearray(4096), Access.ALL))
    host.receive(first := next(p for p in packets if MAD not in p and p.bth.dest_qp == qp.qpn), 0)
    [answer] = sent_by(host)
    assert (answer.bth.dest_qp, answer.bth.psn) == (request.cm_req.local_qpn, first.bth.psn)
    for farewell in [p for p in packets if CMDisconnectRequest in p and sender_of(p) != host.address][:1]:
        host.receive(farewell, 0)
        [ours] = sent_by(host)
        assert differences(ours, next(p for p in packets if ibwire.CMDisconnectReply in p)) == set()
        assert connection.state is ConnectionState.DISCONNECTED


def test_a_native_request_from_a_real_adapter_is_answered():
    _, request, reply, _ = recorded("public/ib-erf-ipoib-cm-sm.pcap")
    host = Host(lid=request.lrh.dlid)
    ConnectionManager(host).listen(service_id=request.cm_req.service_id)
    host.receive(request, 0)
    [ours] = map(decode, host.to_send(0))
    assert (ours.lrh.dlid, ours.mad, ours.deth) == (reply.lrh.dlid, reply.mad, reply.deth)
    assert ours.cm_rep.remote_comm_id == reply.cm_rep.remote_comm_id

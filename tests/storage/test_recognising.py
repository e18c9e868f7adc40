"""What a payload holds is known from the CM, from IPoIB's groups or from the user, and is never guessed."""

import pytest

import ibwire
import ibwire.analysis.storage
from ibwire import BTH, DETH, GRH, LRH, UDP, VLAN, VXLAN, CMReject, CMReply, CMRequest, Ethernet, IPv4, IPv6
from ibwire.payloads import (
    IPoIB,
    IPoIBConnection,
    NVMeCommand,
    NVMeQueueReject,
    NVMeQueueRequest,
    NVMeResponse,
    SRPCommand,
    SRPLogin,
    SRPLoginResponse,
    SRPShortLogin,
)
from tests.storage.samples import CM, NVME, SRP, TARGET_QP, TO_HOST, capture, disconnected, exchange, to_host, to_target
from tests.support import outside, run_ibwire

COMMAND, RESPONSE, SCSI = to_target(1, NVMeCommand()), to_host(1, NVMeResponse()), to_target(1, SRPCommand())


def firsts(packets, **options):
    """For each frame but those of the CM, the name of the first header in its payload."""
    found = ibwire.read(capture(packets), where="not mad", **options)
    return [packet.payload_headers[0]._NAME if packet.payload_headers else None for packet in found]


def test_nothing_is_guessed():
    for path in (NVME, SRP):
        assert set(firsts(ibwire.read(path, where="not mad"))) == {None}
    assert firsts([*exchange(port=4421), COMMAND, RESPONSE]) == [None, None]
    for path in [*outside("soft-roce").glob("*.pcap"), *outside("public").glob("r*.pcap*")]:
        assert not any(packet._shape.cargo for packet in ibwire.read(path)), path


def test_the_queue_id_tells_admin_from_io():
    assert firsts([*exchange(), COMMAND, RESPONSE]) == ["nvme", "nvme_rsp"]
    assert firsts([*exchange(NVMeQueueRequest(qid=0)), COMMAND, RESPONSE], payload="nvme") == ["nvme_admin", "nvme_rsp"]


def test_only_those_queue_pairs_at_those_addresses():
    elsewhere = COMMAND.copy()
    elsewhere.ipv4.dst = "192.0.2.3"
    others = [elsewhere, to_target(1, NVMeCommand(), qp=0x21), to_host(1, NVMeResponse(), qp=TARGET_QP)]
    assert firsts([COMMAND, *exchange(), *others]) == [None] * 4


def test_a_queue_pair_is_forgotten_when_its_connection_ends():
    refusal = TO_HOST / CM / CMReject(remote_comm_id=1, reason=28) / NVMeQueueReject()
    for ending in ([disconnected()], exchange(b"", b"", port=7174, comm_id=2)):
        assert firsts([*exchange(), COMMAND, *ending, COMMAND, RESPONSE]) == ["nvme", None, None]
    assert firsts([exchange()[0], refusal, RESPONSE]) == [None]
    assert list(ibwire.read(capture([exchange()[0], refusal]), where="nvme_cm_rej.status == no_resources"))


def test_repeated_cm_messages_change_nothing():
    assert firsts([*exchange(), disconnected(), *exchange(comm_id=2), disconnected(), COMMAND]) == ["nvme"]
    request, reply = exchange(SRPShortLogin(), SRPLoginResponse(), port=5555)
    assert firsts([request, reply, request, SCSI, reply, SCSI]) == ["srp_cmd"] * 2


def test_a_corrupt_cm_message_teaches_nothing():
    ending = disconnected()
    ending.icrc ^= 1
    assert firsts([*exchange(), ending, COMMAND]) == ["nvme"]


def test_srp_needs_a_login_and_its_answer():
    def recognised(login, answer):
        return firsts([*exchange(login, answer, port=5555), SCSI]) == ["srp_cmd"]

    assert recognised(SRPShortLogin(tag=5), SRPLoginResponse(tag=5))
    assert not recognised(SRPShortLogin(tag=5), SRPLoginResponse(tag=6))
    assert not recognised(SRPShortLogin(), b"")
    assert not recognised(b"", SRPLoginResponse())


@pytest.mark.parametrize(
    "framing",
    [
        lambda a, b: LRH(slid=a, dlid=b),
        lambda a, b: LRH(slid=a, dlid=b) / GRH(),
        lambda a, b: Ethernet() / GRH(sgid=a, dgid=b),
        lambda a, b: Ethernet() / VLAN() / IPv4(src=a, dst=b) / UDP(),
        lambda a, b: Ethernet() / VLAN() / IPv6(src=a, dst=b) / UDP(),
        lambda a, b: Ethernet() / IPv4(src=a, dst=b, options=bytes(4)) / UDP(),
        lambda a, b: Ethernet() / IPv4() / UDP() / VXLAN() / Ethernet() / IPv6(src=a, dst=b) / UDP(),
    ],
)
def test_every_framing(framing):
    packets = [
        framing(1, 2) / CM / CMRequest(local_qpn=5, service_id=0x0002C903) / SRPLogin(),
        framing(2, 1) / CM / CMReply(local_qpn=6) / SRPLoginResponse(),
        *(framing(1, to) / BTH(dest_qp=6) / SRPCommand() for to in (2, 3)),
    ]
    assert firsts(packets) == ["srp_cmd", None]
    [command] = ibwire.analysis.storage.commands(capture(packets))
    assert command.connection.host_qp == 5


def datagram(source, destination, gid=None):
    route = LRH(slid=source, dlid=destination & 0xFFFF) / (GRH(dgid=gid) / BTH() if gid else BTH())
    packet = route / DETH(src_qp=0x100 + source) / IPoIB()
    packet.bth.dest_qp = 0xFFFFFF if gid else 0x100 + destination
    return packet


def test_ipoib_spreads_from_its_groups_and_its_connections():
    assert firsts([datagram(1, 0xC000, "ff12:1234::1"), datagram(2, 1)]) == [None, None]
    for gid in ("ff12:401b:ffff::ffff:ffff", "ff15:601b:8001::1"):
        packets = [datagram(2, 1), datagram(1, 0xC000, gid), datagram(2, 1), datagram(2, 3), datagram(4, 5)]
        assert firsts(packets) == [None, "ipoib", "ipoib", "ipoib", None]
    request = LRH(slid=1, dlid=2) / CM / CMRequest(service_id=1 << 60 | 0x102) / IPoIBConnection(qpn=0x101)
    assert firsts([request, datagram(7, 1), datagram(8, 2), datagram(4, 5)]) == ["ipoib", "ipoib", None]


def test_hints():
    other = to_target(1, NVMeCommand(), qp=7)
    assert firsts([COMMAND, RESPONSE, other], payload="nvme") == ["nvme", "nvme_rsp", "nvme"]
    assert firsts([COMMAND, RESPONSE, other], payload="NVMe:qp=0x42, 33") == ["nvme", "nvme_rsp", None]
    assert firsts([COMMAND, other], payload=["nvme", "nvme-admin:qp=7"]) == ["nvme", "nvme_admin"]
    assert firsts([*exchange(port=4421), COMMAND, other], payload="nvme:port=4421") == ["nvme", None]


@pytest.mark.parametrize("payload", ["", "iser", "nvme:", "nvme:qp=", "nvme:qp=1,x", "nvme:port=65536", "srp:lid=1"])
def test_a_bad_hint_is_refused_at_once(payload):
    with pytest.raises(ibwire.Error, match="payload"):
        ibwire.read(NVME, payload=payload)


def test_hints_at_the_command_line():
    result = run_ibwire("dissect", NVME, "--payload", "nvme", "--payload", "srp")
    assert (result.returncode, result.stderr) == (2, b"ibwire: the payload 'srp' contradicts one given before it\n")
    result = run_ibwire("dissect", "-", "--payload", "nvme", "--fields", "nvme.nsid", stdin=capture([COMMAND]).read())
    assert result.stdout.split() == [b"nvme.nsid", b"1"]


def test_a_filter_does_not_hide_the_cm_from_the_reader():
    for where in ("nvme.opcode == write", "nvme_rw.slba >= frame.number and nvme.opcode == write"):
        numbers = ibwire.read_columns(NVME, "frame.number", where=where)["frame.number"].tolist()
        assert numbers == [packet.frame.number for packet in ibwire.read(NVME, where=where)] != []


def test_ten_thousand_connections_at_once():
    numbers = list(range(2, 10_002))
    request, reply = exchange()
    changes = [
        (request, {"cm_req.local_comm_id": numbers, "cm_req.local_qpn": numbers}),
        (reply, {"cm_rep.remote_comm_id": numbers, "cm_rep.local_comm_id": numbers, "cm_rep.local_qpn": numbers}),
        (COMMAND, {"bth.dest_qp": numbers}),
        (RESPONSE, {"bth.dest_qp": numbers}),
    ]
    rows = (row for model, columns in changes for row in ibwire.encode_columns(model, columns))
    file = capture(ibwire.decode(row, "ethernet") for row in rows)
    assert len(ibwire.read_columns(file, "bth.psn", where="nvme or nvme_rsp")["bth.psn"]) == 20_000

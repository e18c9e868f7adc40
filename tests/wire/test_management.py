"""MADs and the CM messages: crafted, decoded, and compared with tshark on real ones."""

import io
import ipaddress
import subprocess

import pytest

import ibwire
from ibwire import (
    BTH,
    DETH,
    LRH,
    MAD,
    CMReceipt,
    CMReject,
    CMReply,
    CMRequest,
    Error,
    FieldError,
    Packet,
    RdmaCM,
    RejectReason,
    SIDRRequest,
    decode,
    decode_mad,
)
from ibwire.fuzz import Mutator
from ibwire.spec import HEADERS
from ibwire.spec.cm import CM_SUCCESSIONS
from tests.support import SAMPLES, outside, program, run_ibwire
from tests.wire.samples import FRAMES, FRAMINGS, again

CAPTURES = {
    "soft-roce/rping_cm.pcap": 5, "soft-roce/rping_cm_ipv6.pcap": 5, "soft-roce/ud_cm_sidr.pcap": 2,
    "public/rxe-rping-cm.pcap": 3, "public/rxe-cm-write-read.pcap": 3, "public/ib-erf-ipoib-cm-sm.pcap": 17,
}  # fmt: skip
# Ours and Wireshark's. It misreads the flow label and the rate, and knows neither MRA nor SIDR.
TSHARK = {
    ("mad", "mad"): "base_version:.baseversion mgmt_class:.mgmtclass class_version:.classversion method:.method "
    "status:.status tid:.transactionid attr_id:.attributeid attr_mod:.attributemodifier",
    ("cm_req", "cm.req"): "local_comm_id: service_id:.serviceid local_ca_guid:.localcaguid local_qkey:.localqkey "
    "local_qpn:.localqpn responder_resources:.responderres local_eecn:.localeecn initiator_depth:.initdepth "
    "remote_eecn:.remoteeecn remote_cm_timeout:.remoteresptout transport:.transpsvctype flow_control:.e2eflowctrl "
    "starting_psn:.startpsn local_cm_timeout:.localresptout retry_count:.retrcount pkey:.pkey path_mtu:.pppmtu "
    "rdc_exists:.rdcexist rnr_retry_count:.rnrretrcount max_cm_retries:.maxcmretr srq:.srq "
    "extended_transport:.ext_transport local_lid:.prim_locallid remote_lid:.prim_remotelid "
    "local_gid:.prim_localgid remote_gid:.prim_remotegid tclass:.prim_tfcclass hop_limit:.prim_hoplim sl:.prim_sl "
    "subnet_local:.prim_subnetlocal ack_timeout:.prim_localacktout alt_local_lid:.alt_locallid "
    "alt_remote_lid:.alt_remotelid alt_tclass:.alt_tfcclass alt_hop_limit:.alt_hoplim alt_sl:.alt_sl "
    "alt_ack_timeout:.alt_localacktout",
    ("rdma_cm", "cm.req.ip_cm"): "ip_version:.ipv sport:.sport src:.sip4 dst:.dip4 src:.sip6 dst:.dip6",
    ("cm_rep", "cm.rep"): "local_comm_id: remote_comm_id:.remotecommid local_qkey:.localqkey local_qpn:.localqpn "
    "local_eecn:.localeecn starting_psn:.startpsn responder_resources:.respres initiator_depth:.initdepth "
    "target_ack_delay:.tgtackdelay failover:.failoveracc flow_control:.e2eflowctrl rnr_retry_count:.rnrretrcount "
    "srq:.srq local_ca_guid:.localcaguid private_data:.private",
    ("cm_rej", "cm.rej"): "local_comm_id:.localcommid remote_comm_id:.remotecommid message:.msgrej "
    "info_len:.rejinfolen reason:.reason private_data:.private",
    ("cm_rtu", "cm.rtu"): "local_comm_id:.localcommid remote_comm_id:.remotecommid private_data:.private",
    (
        "cm_dreq",
        "cm",
    ): "local_comm_id:.dreq.localcommid remote_comm_id:.dreq.remotecommid remote_qpn:.req.remoteqpneecn",
    ("cm_drep", "cm.drsp"): "local_comm_id:.localcommid remote_comm_id:.remotecommid private_data:.private",
}
PAIRS = [
    (header, pair.split(":")[0], f"infiniband.{prefix}{pair.split(':')[1]}")
    for (header, prefix), pairs in TSHARK.items()
    for pair in pairs.split()
]
MESSAGES = [getattr(ibwire, row.after.class_name) for row in CM_SUCCESSIONS if row.before.name == "mad"]
TO_QP1 = LRH() / BTH() / DETH()


def capture_of(packets):
    capture = io.BytesIO()
    ibwire.write(capture, packets)
    return io.BytesIO(capture.getvalue())


def compare_with_tshark(path):
    """Returns how many values were compared."""
    options = [word for *_, theirs in PAIRS for word in ("-e", theirs)]
    command = [program("tshark"), "-r", path, "-Y", "infiniband.mad", "-T", "fields", "-E", "occurrence=f", *options]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    compared = 0
    for packet, row in zip([p for p in ibwire.read(path) if MAD in p], rows, strict=True):
        for (header, name, _), theirs in zip(PAIRS, row.split("\t"), strict=True):
            if not theirs:
                continue
            ours = getattr(getattr(packet, header), name)
            if (header, name) == ("mad", "status"):
                ours |= packet.mad.returning << 15
            if isinstance(ours, str):
                assert ipaddress.ip_address(ours) == ipaddress.ip_address(theirs), (header, name)
            else:
                assert ours == (bytes.fromhex(theirs) if isinstance(ours, bytes) else int(theirs, 0)), (header, name)
            compared += 1
    return compared


@pytest.mark.parametrize("name", CAPTURES)
def test_real_mads_read_as_in_tshark(name):
    assert compare_with_tshark(outside(name)) >= 8 * CAPTURES[name]


def test_crafted_messages_with_every_field_in_use_read_as_in_tshark(tmp_path):
    noise = bytes((37 * n + 11) % 251 for n in range(300))
    packets = [
        FRAMINGS["ipv6"] / BTH() / DETH() / MAD(mgmt_class=7, attr_id=attr_id) / noise[shift:][:232]
        for attr_id in (0x10, 0x12, 0x13, 0x14, 0x15, 0x16)
        for shift in range(8)
    ]
    ibwire.write(tmp_path / "cm.pcap", packets)
    assert compare_with_tshark(tmp_path / "cm.pcap") > 800


@pytest.mark.parametrize("name", CAPTURES)
def test_real_mads_are_built_again_from_their_fields(name):
    packets = [packet for packet in ibwire.read(outside(name)) if MAD in packet]
    assert len(packets) >= CAPTURES[name]
    for packet in packets:
        assert len(packet.payload_headers) > 1
        specs = [(type(header), HEADERS[header._NAME], header) for header in packet.payload_headers]
        built = [kind(**{name: getattr(header, name) for name in spec.members}) for kind, spec, header in specs]
        rest = packet.payload[sum(map(len, built)) :]
        assert bytes(Packet(*built, rest)) == packet.payload == bytes(decode_mad(packet.payload))
        assert bytes(Packet(*packet.headers, *built, rest)) == bytes(packet)[: len(packet) - len(packet.trailer)]


def test_a_real_service_lookup():
    request, reply = (packet for packet in ibwire.read(outside("soft-roce/ud_cm_sidr.pcap")) if MAD in packet)
    assert (request.cm_sidr_req.pkey, request.cm_sidr_req.service_id) == (0xFFFF, 0x01110000 + 7174)
    assert (request.rdma_cm.src, request.rdma_cm.dst) == (request.ipv4.src, request.ipv4.dst)
    answer = reply.cm_sidr_rep
    assert (answer.request_id, answer.status) == (request.cm_sidr_req.request_id, 0)
    data = next(packet for packet in ibwire.read(outside("soft-roce/ud_cm_sidr.pcap")) if MAD not in packet)
    assert (answer.qpn, answer.qkey) == (data.bth.dest_qp, data.deth.qkey)


@pytest.mark.parametrize("message", MESSAGES)
@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_crafted_message_is_a_valid_mad(framing, message):
    crafted = FRAMINGS[framing] / BTH() / DETH() / MAD() / message() / b"hello"
    for packet in (
        crafted,
        again(crafted),
        eval(repr(crafted), vars(ibwire) | {n: getattr(ibwire, n) for n in ibwire.__all__}),
    ):
        assert (packet.bth.opcode, packet.bth.dest_qp, packet.deth.src_qp, packet.deth.qkey) == (0x64, 1, 1, 0x80010000)
        assert packet.payload[:4] == bytes([1, 7, 2, 3]) and len(packet.payload) == 256
        assert packet.mad.attr_id == 0x10 + MESSAGES.index(message)
        assert packet.get(message).private_data.rstrip(b"\0") == b"hello"
        assert Packet(*packet.headers, packet.payload) == packet == crafted
    assert not ibwire.analysis.violations(crafted)


def test_the_class_decides_the_queue_pair():
    packet = LRH(vl=15) / BTH() / DETH() / MAD(mgmt_class=0x81)
    assert (packet.bth.dest_qp, packet.deth.src_qp, packet.deth.qkey, packet.mad.class_version) == (0, 0, 0, 1)


def test_what_is_assigned_stays():
    packet = (
        LRH() / BTH(dest_qp=2) / DETH(qkey=0, src_qp=2) / MAD(method=1, attr_id=9) / CMRequest(service_id=5) / RdmaCM()
    )
    assert (packet.bth.dest_qp, packet.deth.qkey, packet.deth.src_qp) == (2, 0, 2)
    assert (packet.mad.method, packet.mad.attr_id, packet.cm_req.service_id) == (1, 9, 5)
    assert MAD not in again(packet)


@pytest.mark.parametrize(("src", "version"), [("10.0.0.1", 4), ("2001:db8::1", 6), ("::1", 6)])
@pytest.mark.parametrize("message", [CMRequest, SIDRRequest])
def test_rdma_cm_addresses(message, src, version):
    packet = again(TO_QP1 / MAD() / message() / RdmaCM(src=src, dst=src))
    assert (packet.rdma_cm.src, packet.rdma_cm.ip_version) == (src, version)
    assert bytes(packet.rdma_cm)[4:20] == ipaddress.ip_address(src).packed.rjust(16, b"\0")


def test_private_data_and_payload_can_be_replaced():
    packet = again(TO_QP1 / MAD(tid=3) / CMReply(local_qpn=4) / b"a long greeting")
    packet.cm_rep.private_data = b"hi"
    assert packet == TO_QP1 / MAD(tid=3) / CMReply(local_qpn=4) / b"hi"
    packet.payload = bytes(MAD() / CMReject(reason=8, info=b"x"))
    assert CMReply not in packet and packet.cm_rej.info == b"x".ljust(72, b"\0")
    assert packet == TO_QP1 / MAD() / CMReject(reason=8, info=b"x")
    with pytest.raises(FieldError, match=r"cm_rej\.info has 72 bytes"):
        packet.cm_rej.info = bytes(73)
    with pytest.raises(Error, match="in no packet"):
        CMReceipt().private_data = b"x"


@pytest.mark.parametrize("size", [0, 23, 24, 100, 255])
def test_a_short_mad_is_plain_payload(size):
    packet = FRAMES["cm-req"].copy()
    packet.payload = short = packet.payload[:size]
    for seen in (packet, again(packet)):
        assert (seen.payload, seen.payload_headers, seen.bth.dest_qp, seen.problems) == (short, (), 1, [])
    assert (bytes(decode_mad(short)), decode_mad(short).payload_headers) == (short, ())


def test_a_cut_mad_has_the_headers_that_were_captured():
    wire = bytes(FRAMES["cm-req"])
    for size in range(62, len(wire)):
        packet = decode(wire[:size], "ethernet", wire_len=len(wire))
        assert len(packet.payload_headers) == sum(size >= 62 + end for end in (24, 164, 200))
        assert (packet.payload, packet.problems) == (wire[62:-4][: size - 62], [])


def test_columns_and_filters():
    refusal = TO_QP1 / MAD() / CMReject(reason=RejectReason.INVALID_SERVICE_ID)
    packets = [FRAMES["cm-req"], refusal, FRAMES["ack"]]
    columns = ibwire.read_columns(capture_of(packets), "payload.len mad.attr_id", where="mad.mgmt_class == cm")
    assert [column.tolist() for column in columns.values()] == [[256, 256], [0x10, 0x12]]
    for where, number in [("cm_rej.reason == invalid_service_id", 2), ("rdma_cm.src == 192.0.2.1", 1), ("not mad", 3)]:
        assert ibwire.read_columns(capture_of(packets), "frame.number", where=where)["frame.number"].tolist() == [
            number
        ]
    assert "CM REJ local_comm_id=0x0 remote_comm_id=0x0 reason=8 (invalid service ID)" in refusal.summary()


def test_the_command_lists_and_rewrites_cm_messages(tmp_path):
    out = tmp_path / "out.pcap"
    edits = ["--map", "cm_req.local_qpn:0x16=0x99", "--set", "rdma_cm.src=10.1.2.3"]
    assert run_ibwire("rewrite", SAMPLES / "rping_cm.pcap", out, *edits).returncode == 0
    line = run_ibwire("dissect", out, "--where", "cm_req").stdout
    assert line.endswith(b"CM REQ local_comm_id=0x1f3672d3 local_qpn=0x99 starting_psn=16044527 port=7174 icrc=ok\n")
    row = run_ibwire("dissect", out, "--where", "cm_req", "--fields", "rdma_cm.src", "--format", "jsonl").stdout
    assert row == b'{"rdma_cm.src":"10.1.2.3"}\n'


def test_the_mutator_changes_the_fields_of_a_mad():
    mutator = Mutator([FRAMES["cm-req"]], seed=1, keep=["mad.tid"])
    cases = [mutator.case(number) for number in range(600)]
    for header in ("mad.", "cm_req.", "rdma_cm."):
        assert any(header in str(case) for case in cases)
    assert {case.packet.mad.tid for case in cases if MAD in case.packet} == {0}

"""`/`, and the opcode that a stack implies."""

import pytest

import ibwire
from ibwire import AETH, BTH, CNP, DETH, GRE, LRH, RETH, RWH, UDP, VXLAN, Ethernet, ImmDt, IPv4, Opcode, Packet, decode
from ibwire.spec import OPCODES
from tests.wire.samples import FRAMES, FRAMINGS, WRITE, again, classes_of


def test_stacking_copies():
    lrh, bth, payload = LRH(), BTH(psn=1), bytearray(b"data")
    first = lrh / bth / payload
    second = first / b""
    bth.psn, lrh.dlid, payload[0] = 2, 9, 0
    second.bth.psn = 3
    assert (first.bth.psn, first.lrh.dlid, first.payload, bth.psn) == (1, 2, b"data", 2)


def test_grouping_does_not_matter():
    a, b, c, d = LRH(), BTH(), RETH(), b"hello"
    assert a / b / c / d == a / (b / (c / d)) == (a / b) / (c / d) == Packet(a, b, c, d) == Packet() / (a / b / c / d)
    assert Packet() / again(a / b / c / d) == a / b / c / d
    assert (Packet() / again(a / b / c / d)).payload == d


def test_what_follows_a_payload_is_more_payload():
    assert (BTH() / b"ab" / memoryview(b"cd") / ImmDt(value=1)).payload == b"abcd\0\0\0\1"


@pytest.mark.parametrize(("layer", "hint"), [("text", "encode"), (RETH, r"RETH\(\)"), (5, "not int"), (None, "None")])
def test_what_cannot_be_stacked(layer, hint):
    with pytest.raises(TypeError, match=hint):
        BTH() / layer


@pytest.mark.parametrize("name", [name for name in FRAMES if name not in ("fcs", "inner-fcs", "padded")])
def test_decoded_headers_restack_to_the_same_bytes(name):
    packet = again(FRAMES[name])
    assert Packet(*packet.headers, packet.payload) == packet


@pytest.mark.parametrize("framing", FRAMINGS)
def test_decoded_headers_move_to_another_framing(framing):
    packet = again(FRAMES["ipv4"])
    assert FRAMINGS[framing] / packet.bth / packet.reth / packet.payload == FRAMES[framing]


def test_a_bad_icrc_stays_bad_in_a_tunnel():
    inner = FRAMES["ipv4"].copy()
    inner.icrc = 1
    assert again(Ethernet() / IPv4() / GRE() / again(inner)).icrc == 1


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        (Ethernet() / IPv4() / UDP(dport=9), FRAMES["local"]),
        (LRH() / RWH(type=0x1123), FRAMES["global"]),
        (LRH() / BTH() / DETH(), IPv4() / UDP() / WRITE),
        (FRAMINGS["ipv6"] / BTH(), FRAMES["ipv4"]),
    ],
)
def test_a_packet_carried_by_another_keeps_its_own_crcs(outer, inner):
    assert outer / inner == outer / again(inner) == outer / bytes(inner)


def test_a_stack_that_starts_with_no_link_header_has_no_link():
    packet = VXLAN() / again(FRAMES["ipv4"])
    assert (packet.link, packet.problems) == ("unknown", [])
    assert packet == VXLAN() / FRAMES["ipv4"]


def test_the_nesting_limit():
    packet = Packet(*[IPv4()] * 29, UDP(), BTH())
    assert again(packet).icrc_ok and len(again(packet).headers) == 31
    with pytest.raises(ibwire.Error, match="at most 31 headers"):
        IPv4() / packet
    deeper = decode(bytes(IPv4(protocol=4) / bytes(packet)), "ip")
    assert [problem.kind for problem in deeper.problems] == ["too-deep"]


@pytest.mark.parametrize("tags", [26, 27])
def test_extension_headers_that_are_too_deep_are_payload(tags):
    roce = Ethernet() / IPv4() / UDP() / BTH() / RETH(rkey=7) / ImmDt(value=9) / b"data"
    packet = decode(bytes(12) + b"\x81\0\0\0" * tags + bytes(roce)[12:], "ethernet")
    unread = b"".join(map(bytes, roce.headers[31 - tags :])) + b"data"
    assert packet.payload == unread
    packet.bth.psn += 1
    assert packet.payload == unread


@pytest.mark.parametrize(
    ("headers", "payload", "opcode"),
    [
        ("", b"", Opcode.RC_SEND_ONLY),
        ("ImmDt", b"x", Opcode.RC_SEND_ONLY_WITH_IMMEDIATE),
        ("IETH", b"x", Opcode.RC_SEND_ONLY_WITH_INVALIDATE),
        ("RETH", b"x", Opcode.RC_RDMA_WRITE_ONLY),
        ("RETH", b"", Opcode.RC_RDMA_READ_REQUEST),
        ("RETH ImmDt", b"", Opcode.RC_RDMA_WRITE_ONLY_WITH_IMMEDIATE),
        ("AETH", b"", Opcode.RC_ACKNOWLEDGE),
        ("AETH", b"x", Opcode.RC_RDMA_READ_RESPONSE_ONLY),
        ("AETH AtomicAckETH", b"", Opcode.RC_ATOMIC_ACKNOWLEDGE),
        ("AtomicETH", b"", Opcode.RC_COMPARE_SWAP),
        ("FETH RETH", b"", Opcode.RC_FLUSH),
        ("DETH", b"", Opcode.UD_SEND_ONLY),
        ("DETH ImmDt", b"x", Opcode.UD_SEND_ONLY_WITH_IMMEDIATE),
        ("RDETH DETH", b"x", Opcode.RD_SEND_ONLY),
        ("RDETH AETH", b"", Opcode.RD_ACKNOWLEDGE),
        ("XRCETH RETH", b"x", Opcode.XRC_RDMA_WRITE_ONLY),
    ],
)
def test_the_opcode_is_inferred(headers, payload, opcode):
    packet = Packet(LRH(), BTH(), *(getattr(ibwire, name)() for name in headers.split()), payload)
    assert packet.bth.opcode is opcode
    assert classes_of(again(packet)) == classes_of(packet)


def test_an_assigned_opcode_stays_whatever_follows():
    assert again(LRH() / BTH(opcode=Opcode.RC_SEND_FIRST) / AETH()).payload == bytes(AETH())


def test_every_opcode_can_be_crafted_on_every_framing():
    for spec in OPCODES.values():
        chain = [getattr(ibwire, header.class_name)() for header in spec.headers]
        for framing in FRAMINGS.values():
            packet = Packet(framing, BTH(opcode=spec.value), *chain, b"12345678" * spec.has_payload)
            assert again(packet).headers == packet.headers and packet.icrc_ok and not packet.problems


def test_congestion_notifications():
    assert (len(FRAMES["cnp"]), FRAMES["cnp"].bth.opcode, FRAMES["cnp"].bth.becn) == (74, Opcode.CNP, True)
    assert (LRH() / BTH() / CNP()).bth.opcode is Opcode.IB_CNP


@pytest.mark.parametrize("inner", [lambda p: p / ibwire.ERSPAN2(), lambda p: p / ibwire.Packet(ibwire.ERSPAN2())])
def test_erspan2_gets_the_gre_sequence_number_that_tells_it_from_type_one(inner):
    spelled_out = ibwire.IPv4() / ibwire.GRE(has_sequence=True, options=bytes(4)) / ibwire.ERSPAN2()
    assert inner(ibwire.IPv4() / ibwire.GRE()) == spelled_out

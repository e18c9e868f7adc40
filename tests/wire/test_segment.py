"""A message as packets, for every transport and against real ones."""

import pytest

import ibwire
from ibwire import BTH, DETH, LRH, RETH, IPv4, Opcode, Packet, decode, segment
from ibwire.spec import OPCODES
from tests.support import outside
from tests.wire.samples import FRAMES, FRAMINGS, again

ONLY = [spec for spec in OPCODES.values() if "_ONLY" in spec.name]
DATA = bytes(range(251)) * 40


@pytest.mark.parametrize("spec", ONLY, ids=lambda spec: spec.name)
@pytest.mark.parametrize("framing", ["local", "ipv4"])
def test_every_transport_and_operation(spec, framing):
    operation, _, closing = spec.name.partition("_ONLY")
    first, middle, last = f"{operation}_FIRST", f"{operation}_MIDDLE", f"{operation}_LAST{closing}"
    cases = {0: [spec.name], 1: [spec.name], 256: [spec.name]}
    if not spec.name.startswith("UD"):
        cases |= {257: [first, last], 512: [first, last], 771: [first, middle, middle, last]}
    chain = [getattr(ibwire, header.class_name)() for header in spec.headers]
    bth = BTH(opcode=spec.value, psn=0xFFFFFE, ack_req=True, solicited=True)
    for size, names in cases.items():
        crafted = segment(Packet(FRAMINGS[framing], bth, *chain, DATA[:size]), 256)
        packets = [*map(again, crafted)]
        assert [packet.headers for packet in packets] == [packet.headers for packet in crafted]
        assert [packet.bth.opcode.name for packet in packets] == names
        assert [packet.bth.psn for packet in packets] == [0xFFFFFE, 0xFFFFFF, 0, 1][: len(names)]
        assert [packet.payload for packet in packets] == [DATA[:size][at : at + 256] for at in range(0, size or 1, 256)]
        flags = [(packet.bth.ack_req, packet.bth.solicited, packet.bth.pad_count) for packet in packets]
        assert flags == [(False, False, 0)] * (len(names) - 1) + [(True, True, -size % 4)]
        assert all(packet.icrc_ok and not packet.problems for packet in packets)
        assert RETH not in packets[0] or packets[0].reth.dma_len == size


def messages_in(path):
    packets = []
    for packet in ibwire.read(path, where="bth and not bth.opcode in {ack, read_request}"):
        packets.append(packet)
        if "LAST" in packet.bth.opcode.name or "ONLY" in packet.bth.opcode.name:
            yield packets
            packets = []


@pytest.mark.parametrize(
    ("name", "mtu"),
    [
        ("rc_write", 1024),
        ("rc_write_imm_mtu4096", 4096),
        ("rc_write_long", 256),
        ("rc_send_imm", 1024),
        ("rc_send_empty", 1024),
        ("rc_read", 1024),
        ("rc_pingpong_ipv6", 1024),
        ("uc_write_imm", 1024),
        ("ud_pingpong", 1024),
        ("psn_wrap", 1024),
    ],
)
def test_real_messages(name, mtu):
    messages = list(messages_in(outside(f"soft-roce/{name}.pcap")))
    assert messages
    for real in messages:
        first, last = real[0], real[-1]
        closing = [header for header in last.headers[4:] if type(header) not in map(type, first.headers)]
        message = Packet(*first.headers, *closing, b"".join(packet.payload for packet in real))
        message.bth.opcode = last.bth.opcode.name.replace("LAST", "ONLY")
        message.bth.ack_req, message.bth.solicited = last.bth.ack_req, last.bth.solicited
        for ours, theirs in zip(segment(message, mtu), real, strict=True):
            # What is the sender's choice: the IP identification, and extra ACKs within a long message.
            if IPv4 in theirs:
                ours.ipv4.id = theirs.ipv4.id
            if len(real) > 64:
                ours.bth.ack_req = theirs.bth.ack_req
            assert ours == theirs


def test_a_decoded_write_with_a_longer_payload_gets_its_length():
    message = again(FRAMES["ipv4"])
    message.payload = DATA
    assert segment(message, 1024)[0].reth.dma_len == len(DATA)


def test_an_assigned_length_stays():
    assert segment(LRH() / BTH() / RETH(dma_len=3) / DATA)[0].reth.dma_len == 3


def test_a_message_longer_than_any_length_field_is_left_as_it_was():
    message = LRH() / BTH() / RETH() / bytes(1 << 20)
    message.frame.time_ns = 5
    before = repr(message)
    packets = segment(message)
    assert (len(packets), packets[0].reth.dma_len, packets[-1].frame.time_ns) == (256, 1 << 20, 5)
    assert repr(message) == before


@pytest.mark.parametrize(
    ("message", "mtu", "words"),
    [
        (LRH() / BTH() / DATA, 1500, "MTU must be one of"),
        (LRH() / BTH() / DETH() / DATA, 4096, "UD message is one packet"),
        (LRH() / BTH(opcode=Opcode.RC_SEND_FIRST), 256, "not RC_SEND_FIRST"),
        (LRH() / BTH(opcode=0xC0), 256, "not 0xc0"),
        (LRH() / BTH() / IPv4() / DATA, 256, "IPv4 after the BTH"),
        (decode(bytes(FRAMES["local"])[:38], wire_len=50), 256, "not all there"),
    ],
)
def test_what_cannot_be_segmented(message, mtu, words):
    with pytest.raises(ibwire.Error, match=words):
        segment(message, mtu)

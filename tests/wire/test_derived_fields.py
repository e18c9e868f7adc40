"""A derived field that was right, or never set, follows edits; one that was wrong, or assigned, stays."""

import pytest

from ibwire import BTH, LRH, UDP, FieldError, IPv4, MissingHeaderError, decode
from tests.wire.samples import FRAMES, FRAMINGS, again, kinds_of, with_fcs

DERIVED = [
    ("local", "lrh", "pkt_len"),
    ("local", "bth", "pad_count"),
    ("local", "reth", "dma_len"),
    ("global", "grh", "pay_len"),
    ("ipv4", "ipv4", "total_len"),
    ("ipv4", "ipv4", "checksum"),
    ("ipv4", "udp", "length"),
    ("ipv6", "ipv6", "payload_len"),
    ("ip", "udp", "checksum"),
    ("ipv4", None, "icrc"),
    ("local", None, "icrc"),
    ("local", None, "vcrc"),
]
LONGER = b"a longer payload.."


@pytest.mark.parametrize(("frame", "header", "name"), DERIVED)
class TestDerivedField:
    @staticmethod
    def owner(packet, header):
        return getattr(packet, header) if header else packet

    def test_follows_an_edit(self, frame, header, name):
        for packet in (FRAMES[frame].copy(), again(FRAMES[frame])):
            before = getattr(self.owner(packet, header), name)
            packet.payload = LONGER
            assert getattr(self.owner(packet, header), name) != before
            assert again(packet).problems == [] and again(packet).payload == LONGER

    def test_stays_once_assigned_and_follows_again_after_none(self, frame, header, name):
        packet = FRAMES[frame].copy()
        owner = self.owner(packet, header)
        before = getattr(owner, name)
        setattr(owner, name, before)
        packet.payload = LONGER
        assert getattr(owner, name) == before
        setattr(owner, name, None)
        assert getattr(owner, name) != before
        packet.payload = b"hello"
        assert packet == FRAMES[frame]

    def test_stays_if_wrong_on_the_wire_until_recomputed(self, frame, header, name):
        packet = FRAMES[frame].copy()
        wrong = getattr(self.owner(packet, header), name) ^ 1
        setattr(self.owner(packet, header), name, wrong)
        packet = again(packet)
        packet.bth.psn += 1
        assert getattr(self.owner(packet, header), name) == wrong
        packet.payload = b"hello"
        packet.bth.psn -= 1
        assert packet.recompute() == FRAMES[frame]


def test_next_header_fields_follow_the_stack_unless_assigned():
    assert [FRAMES[name].lrh.lnh for name in ("raw", "raw-ipv6", "local", "global")] == [0, 1, 2, 3]
    assert [FRAMES[name].eth.type for name in ("rocev1", "ipv6", "qinq", "pfc")] == [0x8915, 0x86DD, 0x88A8, 0x8808]
    assert (LRH(lnh=3) / BTH()).lrh.lnh == 3
    assert (IPv4() / UDP(dport=1) / BTH()).udp.dport == 1


def test_a_udp_checksum_of_zero_stays_zero():
    packet = again(FRAMES["ipv4"])
    packet.bth.psn += 1
    assert packet.recompute().udp.checksum == 0


def test_a_decoded_opcode_is_never_inferred_again():
    packet = again(FRAMES["ack"]) / b"data"
    assert packet.recompute().bth.opcode == 0x11
    packet.bth.opcode = None
    assert packet.bth.opcode == 0x10


@pytest.mark.parametrize("length", range(9))
def test_pad(length):
    packet = again(LRH() / BTH() / (b"\xff" * length))
    assert (packet.bth.pad_count, packet.pad, len(packet.payload)) == (-length % 4, bytes(-length % 4), length)
    assert len(packet) == 4 * packet.lrh.pkt_len + 2


def test_assigned_pad_is_data_under_the_icrc():
    packet = FRAMES["ipv4"].copy()
    packet.pad = b"xyz"
    assert (again(packet).pad, packet.icrc_ok) == (b"xyz", True)
    packet.pad = b""
    assert (packet.bth.pad_count, len(packet), packet.icrc_ok) == (0, len(FRAMES["ipv4"]) - 3, True)
    packet.pad = None
    assert packet == FRAMES["ipv4"]


def test_a_trailer_is_outside_the_packet_and_survives_edits():
    packet = FRAMES["ipv4"].copy()
    packet.trailer = b"tail"
    assert bytes(packet) == bytes(FRAMES["ipv4"]) + b"tail"
    packet = again(packet)
    packet.payload = LONGER
    assert (again(packet).trailer, packet.problems) == (b"tail", [])


def test_a_good_fcs_follows_and_a_bad_one_stays():
    wire = with_fcs(bytes(FRAMES["ipv4"]))
    good, bad = decode(wire, "ethernet"), decode(wire[:-4] + b"nope", "ethernet")
    good.payload = bad.payload = LONGER
    assert bytes(good) == with_fcs(bytes(bad)[:-4])
    assert bad.trailer == b"nope"


def test_the_fcs_of_a_mirrored_frame_follows():
    packet = again(FRAMES["inner-fcs"])
    packet.payload = LONGER
    assert bytes(packet)[38:] == with_fcs(bytes(packet)[38:-4])
    assert packet.headers[1].total_len == len(packet) - 14


def test_the_vcrc_covers_an_assigned_icrc():
    packet = FRAMES["local"].copy()
    packet.icrc = 0x01020304
    assert bytes(packet)[-6:-2] == b"\1\2\3\4"
    assert kinds_of(packet) == ["bad-icrc"]


def test_a_crc_that_is_not_there_cannot_be_assigned():
    with pytest.raises(MissingHeaderError, match="no VCRC"):
        FRAMES["ipv4"].copy().vcrc = 1
    with pytest.raises(MissingHeaderError, match="no ICRC"):
        FRAMES["raw"].copy().icrc = 1


@pytest.mark.parametrize(("framing", "field"), [("local", "lrh.pkt_len"), ("rocev1", "grh.pay_len")])
def test_a_length_too_wide_for_its_field_names_it(framing, field):
    packet = FRAMINGS[framing] / BTH(psn=5) / bytes(70_000)
    with pytest.raises(FieldError, match=f"{field} has .* bits.*segment"):
        bytes(packet)
    assert packet.bth.psn == 5 and "70000 bytes" in repr(packet)


def test_the_other_zero_of_a_checksum_is_kept():
    wire = bytes(IPv4(id=0xB6BD, checksum=0xFFFF) / UDP() / BTH())
    packet = decode(wire, "ip")
    packet.bth.psn = packet.bth.psn
    assert packet.problems == [] and bytes(packet) == wire


def test_a_good_vcrc_shows_where_a_packet_with_a_wrong_length_and_icrc_ends():
    packet = LRH(pkt_len=99) / BTH() / b"hi"
    packet.icrc ^= 1
    assert again(packet).payload == b"hi"
    assert kinds_of(packet) == ["wrong-length", "bad-icrc"]


def test_tcp_left_to_the_nic_to_segment_is_no_problem():
    assert (IPv4(total_len=0, protocol=6) / bytes(3000)).problems == []

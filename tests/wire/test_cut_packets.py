"""A packet cut by a snap length or a mirror is never called corrupt."""

import pytest

from ibwire import BTH, GRE, Error, Ethernet, IPv4, decode
from tests.wire.samples import FRAMES, kinds_of


@pytest.mark.parametrize("name", FRAMES)
def test_a_cut_at_any_length_is_no_problem(name):
    whole = FRAMES[name]
    wire = bytes(whole)
    icrc_end = len(wire) - len(whole.trailer) - (2 if whole.link == "infiniband" else 0)
    for length in range(len(wire)):
        packet = decode(wire[:length], whole.link, wire_len=len(wire))
        assert packet.problems == [], length
        assert packet.icrc_ok is (whole.icrc_ok if length >= icrc_end else None)
        assert packet.vcrc_ok is None and "BAD" not in packet.summary()
        assert (packet.frame.cap_len, packet.frame.len) == (length, len(wire))
        assert bytes(packet.recompute()) == wire[:length]


@pytest.mark.parametrize("name", ["local", "ipv4", "ipv6"])
def test_an_edit_to_a_cut_packet_makes_up_no_crc(name):
    whole, wire = FRAMES[name].copy(), bytes(FRAMES[name])
    icrc_at = len(wire) - (6 if name == "local" else 4)
    packet = decode(wire[: icrc_at + 2], whole.link, wire_len=len(wire))
    packet.bth.psn = whole.bth.psn = 99
    assert bytes(packet) == bytes(whole)[:icrc_at] + wire[icrc_at : icrc_at + 2]
    assert (packet.icrc, packet.payload, packet.frame.len) == (None, b"hello", len(wire))


def test_the_ip_checksum_of_a_cut_packet_follows():
    whole = FRAMES["ipv4"].copy()
    packet = decode(bytes(whole)[:60], "ethernet", wire_len=len(whole))
    packet.ipv4.ttl = whole.ipv4.ttl = 3
    assert bytes(packet) == bytes(whole)[:60]


def test_a_new_payload_makes_a_cut_packet_whole():
    packet = decode(bytes(FRAMES["ipv4"])[:72], "ethernet", wire_len=len(FRAMES["ipv4"]))
    assert packet.payload == b"he"
    packet.payload = b"hello"
    assert packet == FRAMES["ipv4"] and packet.frame.len == len(packet)


@pytest.mark.parametrize("part", ["pad", "trailer"])
def test_what_follows_a_cut_payload_cannot_be_assigned(part):
    wire = bytes(FRAMES["ipv4"])
    packet = decode(wire[:72], "ethernet", wire_len=len(wire))
    with pytest.raises(Error, match="not captured"):
        setattr(packet, part, b"")
    assert (bytes(packet), packet.icrc_ok) == (wire[:72], None)


def test_a_mirror_may_cut_the_frame_that_it_carries():
    inner = bytes(FRAMES["ipv4"])
    for length in range(54, len(inner)):
        packet = decode(bytes(Ethernet() / IPv4() / GRE(type=0x88BE) / inner[:length]), "ethernet")
        assert (BTH in packet, packet.icrc_ok, packet.problems) == (True, None, [])


@pytest.mark.parametrize(("missing", "icrc_ok"), [(2, True), (6, None)])
def test_a_native_packet_may_come_without_its_crcs(missing, icrc_ok):
    packet = decode(bytes(FRAMES["local"])[:-missing])
    assert (packet.payload, packet.icrc_ok, packet.vcrc_ok, kinds_of(packet)) == (b"hello", icrc_ok, None, [])
    assert packet.recompute() == FRAMES["local"]

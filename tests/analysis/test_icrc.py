"""Wrong ICRCs, made here by offset and with zlib alone, and what they are put down to."""

import random
import zlib

import pytest

import ibwire
from ibwire import BTH, GRH, LRH, RETH, UDP, VLAN, Ethernet, IPv4, IPv6, decode
from ibwire.analysis import explain_icrc
from tests.support import outside

WRITE = BTH(psn=77, ack_req=True) / RETH(va=0x1000, rkey=5) / b"hello"
ONES = b"\xff" * 8
# The packet, where the summed bytes start, what comes before them, and the masks by offset from there.
FORMS = {
    "ipv4": (Ethernet() / VLAN() / IPv4(id=0x1235, dscp=26, ecn=2) / UDP() / WRITE, 18, ONES,
             {1: 0xFF, 8: 0xFF, 10: 0xFF, 11: 0xFF, 26: 0xFF, 27: 0xFF, 32: 0xFF}),
    "ipv6": (Ethernet() / IPv6() / UDP() / WRITE, 14, ONES,
             {0: 0x0F, 1: 0xFF, 2: 0xFF, 3: 0xFF, 7: 0xFF, 46: 0xFF, 47: 0xFF, 52: 0xFF}),
    "global": (LRH() / GRH() / WRITE, 8, ONES, {0: 0x0F, 1: 0xFF, 2: 0xFF, 3: 0xFF, 7: 0xFF, 44: 0xFF}),
    "local": (LRH(vl=1) / WRITE, 0, b"", {0: 0xF0, 12: 0xFF}),
}  # fmt: skip


def castagnoli(data, _):
    register = 0xFFFFFFFF
    for bit in (byte >> place & 1 for byte in data for place in range(8)):
        register = register >> 1 ^ (0x82F63B78 if (register ^ bit) & 1 else 0)
    return register ^ 0xFFFFFFFF


def with_icrc(form, prefix=None, masks=None, summed=None, drop=0, start=0, invert=0, order="little", crc=zlib.crc32):
    packet, at, right_prefix, right_masks = FORMS[form]
    data = bytearray(bytes(packet)[at : -6 if LRH in packet else -4])
    for offset, mask in (right_masks | (masks or {})).items():
        data[offset] |= mask
    for offset, value in (summed or {}).items():
        data[offset] = value
    value = crc((right_prefix if prefix is None else prefix) + data[: len(data) - drop], start) ^ invert
    packet = packet.copy()
    packet.icrc = int.from_bytes(value.to_bytes(4, order))
    return packet


@pytest.mark.parametrize("form", FORMS)
def test_a_right_icrc(form):
    explanation = explain_icrc(with_icrc(form))
    assert (explanation.found, explanation.mistakes) == (explanation.expected, ())
    assert str(explanation).startswith("the ICRC is right")


@pytest.mark.parametrize(
    ("form", "mistake", "words"),
    [
        ("ipv4", {"prefix": b""}, ["eight leading 0xFF bytes were left out"]),
        ("ipv6", {"prefix": bytes(8)}, ["were zeros"]),
        ("ipv4", {"masks": {8: 0}}, ["TTL was not masked"]),
        ("ipv4", {"masks": {1: 0}}, ["type-of-service"]),
        ("ipv4", {"masks": {1: 0xFC}}, ["ECN field was not masked"]),
        ("ipv4", {"masks": {10: 0, 11: 0}}, ["IPv4 checksum was not masked"]),
        ("ipv4", {"masks": {26: 0, 27: 0}}, ["UDP checksum was not masked"]),
        ("ipv4", {"masks": {32: 0}}, ["BTH byte 4"]),
        ("ipv4", {"masks": {32: 0x3F}}, ["FECN and BECN were not masked"]),
        ("ipv4", {"masks": {4: 0xFF, 5: 0xFF}}, ["IP id should not have been masked"]),
        ("ipv4", {"masks": dict.fromkeys(range(40), 0)}, ["no field was masked"]),
        ("ipv6", {"masks": {7: 0}}, ["hop limit was not masked"]),
        ("ipv6", {"masks": {0: 0xFF}}, ["IP version should not"]),
        ("ipv4", {"order": "big"}, ["bytes are swapped"]),
        ("ipv4", {"invert": 0xFFFFFFFF}, ["final inversion is missing"]),
        ("ipv4", {"start": 0xFFFFFFFF}, ["started at zero"]),
        ("ipv4", {"drop": 3}, ["pad bytes were left out"]),
        ("ipv4", {"summed": {4: 0, 5: 0}}, ["stale IP id, 0x0, but the packet has 0x1235"]),
        ("ipv4", {"summed": {5: 0x34}}, ["stale IP id, 0x1234"]),
        ("ipv4", {"summed": {4: 0xAB, 5: 0xCD}, "order": "big"}, ["stale IP id, 0xabcd", "swapped"]),
        ("ipv4", {"summed": {20: 0x12, 21: 0xB7}}, ["stale UDP source port, 0x12b7"]),
        ("ipv4", {"summed": {39: 76}}, ["bit 0 of byte 57, in bth.psn, was flipped"]),
        ("ipv4", {"summed": {56: ord("H")}}, ["bit 5 of byte 74, in the payload, was flipped"]),
        ("ipv4", {"prefix": b"", "masks": {8: 0}, "order": "big"}, ["left out", "TTL", "swapped"]),
        ("ipv4", {"crc": castagnoli, "order": "big"}, ["CRC-32C", "swapped"]),
        ("ipv4", {"drop": 8}, ["payload was left out"]),
        ("ipv4", {"drop": 4}, ["last four bytes"]),
        ("ipv4", {"crc": lambda data, _: zlib.crc32(data[36:])}, ["began at the BTH"]),
        ("ipv6", {"crc": lambda data, _: zlib.crc32(ONES + data[56:])}, ["headers before the BTH"]),
        ("ipv4", {"crc": lambda data, _: zlib.crc32(data + ONES[:4])}, ["as ones"]),
        ("ipv4", {"crc": lambda data, _: zlib.crc32(data.ljust(128, b"\0"))}, ["512-bit bus was summed whole"]),
        ("ipv4", {"drop": 18}, ["bus, which is not full"]),
        ("global", {"prefix": b""}, ["LRH was left out"]),
        ("global", {"prefix": b"\xf0" + bytes(FORMS["global"][0])[1:8]}, ["only the virtual lane"]),
        ("local", {"masks": {0: 0}}, ["virtual lane was not masked"]),
        ("local", {"masks": dict.fromkeys(range(8), 0xFF)}, ["whole LRH was masked"]),
        ("local", {"prefix": ONES}, ["put first"]),
    ],
)
def test_mistake(form, mistake, words):
    found = explain_icrc(with_icrc(form, **mistake)).mistakes
    assert len(found) == len(words) and all(word in text for word, text in zip(words, found, strict=True)), found


def test_random_values_are_not_explained_away():
    packet, rng = FORMS["ipv4"][0].copy(), random.Random(1)
    for _ in range(30):
        packet.icrc = rng.getrandbits(32)
        assert "no usual mistake" in explain_icrc(packet).diagnosis
    packet.icrc = 0
    assert "never filled in" in explain_icrc(packet).diagnosis


def test_the_bytes_shown_give_the_icrc_of_real_packets():
    names = ("ib-erf-ipoib-cm-sm", "roce-cnp-and-v1", "rocev2-huawei-send-imm", "rocev2-ipv6-ud")
    packets = [packet for name in names for packet in ibwire.read(outside(f"public/{name}.pcap"), where="bth")]
    assert len(packets) == 351
    for packet in packets:
        assert zlib.crc32(explain_icrc(packet).summed).to_bytes(4, "little") == packet.icrc.to_bytes(4)


def test_a_packet_without_its_end_is_refused():
    wire = bytes(FORMS["local"][0])
    with pytest.raises(ibwire.Error, match="no ICRC"):
        explain_icrc(decode(wire[:30], wire_len=len(wire)))

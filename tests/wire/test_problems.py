"""Each kind of problem, with its place."""

import pytest

from ibwire import BTH, LRH, UDP, Ethernet, FlowControl, IPv4, Opcode, decode
from tests.wire.samples import FRAMES, WRITE, again, kinds_of

LOCAL, ROCE = bytes(FRAMES["local"]), bytes(FRAMES["ipv4"])


def with_crc(name, **crcs):
    packet = FRAMES[name].copy()
    for crc, value in crcs.items():
        setattr(packet, crc, value)
    return packet


@pytest.mark.parametrize(
    ("packet", "kind", "header", "offset", "words"),
    [
        (decode(b"\0\2\0"), "truncated-header", "lrh", 0, "has 3 of its 8 bytes"),
        (LRH() / BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY) / b"four", "truncated-header", "reth", 20, "4 of its 16"),
        (decode(ROCE[:-1], "ethernet"), "truncated-packet", "ipv4", 14, "says 68 bytes"),
        (IPv4() / UDP() / bytes(BTH()), "truncated-packet", "bth", 40, "ICRC"),
        (LRH(pkt_len=11) / WRITE, "wrong-length", "lrh", 0, "lrh.pkt_len says 44"),
        (Ethernet() / IPv4() / UDP(length=9) / WRITE, "wrong-length", "udp", 34, "udp.length says 9"),
        (decode(LOCAL + b"extra"), "wrong-length", "lrh", 0, "the frame has 55"),
        (IPv4(ihl=4) / UDP() / WRITE, "wrong-length", "ipv4", 0, "ipv4.ihl"),
        (LRH() / BTH(pad_count=3), "pad-too-long", "bth", 8, "is 3"),
        (LRH() / BTH(opcode=0x1F), "undefined-opcode", "bth", 8, "0x1f"),
        (decode(bytes(12) + b"\x81\0\0\0" * 1000, "ethernet"), "too-deep", "vlan", 134, "31 headers"),
        (with_crc("ipv4", icrc=1), "bad-icrc", "bth", 78, f"it is 0x1 and should be {FRAMES['ipv4'].icrc:#x}"),
        (with_crc("local", vcrc=1), "bad-vcrc", "lrh", 48, "it is 0x1"),
        (FlowControl(lpcrc=1) / b"", "bad-lpcrc", "flow_control", 4, "it is 0x1"),
        (IPv4(checksum=1) / UDP() / WRITE, "bad-ip-checksum", "ipv4", 0, "ipv4.checksum"),
        (IPv4() / UDP(checksum=1) / WRITE, "bad-udp-checksum", "udp", 20, "udp.checksum"),
    ],
)
def test_problem(packet, kind, header, offset, words):
    [problem] = packet.problems
    assert (problem.kind, problem.header, problem.offset) == (kind, header, offset)
    assert words in str(problem)
    assert again(packet).problems == [problem]


def test_a_good_icrc_shows_which_length_lies():
    packet = again(Ethernet() / IPv4(total_len=60) / UDP() / WRITE)
    assert (kinds_of(packet), packet.payload, packet.icrc_ok) == (["wrong-length"], b"hello", True)


def test_checksums_of_other_traffic_are_not_judged():
    assert (IPv4(checksum=1) / UDP(dport=53, checksum=1) / b"query").problems == []

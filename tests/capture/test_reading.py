"""Every container and time format, from files that ibwire did not write."""

import io
import struct

import pytest

import ibwire
from tests.capture import files, wireshark
from tests.capture.samples import ARP, FLOW_CONTROL, NATIVE, ROCE, read_bytes, roce
from tests.support import SAMPLES

in_both_orders = pytest.mark.parametrize("order", "<>")


@in_both_orders
@pytest.mark.parametrize(("nanoseconds", "tick"), [(False, 1000), (True, 1)])
def test_pcap(order, nanoseconds, tick):
    records = files.record(ROCE, 0xFFFFFFFF, 999_999, order) + files.record(ARP[:20], 1, 2, order, len(ARP))
    first, second = read_bytes(files.pcap_header(1, order, nanoseconds) + records)
    assert (bytes(first), first.icrc_ok, first.frame.time_ns) == (ROCE, True, 0xFFFFFFFF * 10**9 + 999_999 * tick)
    assert (second.frame.number, second.frame.len, second.frame.cap_len) == (2, len(ARP), 20)


@pytest.mark.parametrize("link_type", [files.INFINIBAND, files.USER0])
def test_link_types_of_bare_infiniband(link_type):
    pcapng = files.section() + files.interface(link_type) + files.enhanced(NATIVE)
    for data in (files.pcap([NATIVE], link_type), pcapng):
        [packet] = read_bytes(data)
        assert (bytes(packet), packet.bth.psn, packet.icrc_ok, packet.vcrc_ok) == (NATIVE, 0xD40A55, True, True)


@pytest.mark.parametrize("link_type", [12, 14, 101, 228])
def test_link_types_of_raw_ip(link_type):
    assert [packet.icrc_ok for packet in read_bytes(files.pcap([ROCE[14:]], link_type))] == [True]


def test_an_unknown_link_type_keeps_its_bytes():
    [packet] = read_bytes(files.pcap([ROCE], 105))
    assert (bytes(packet), packet.headers, packet.link) == (ROCE, (), "unknown")


def test_a_record_of_no_bytes_is_a_frame():
    assert [bytes(packet) for packet in read_bytes(files.pcap([b"", ROCE]))] == [b"", ROCE]


def test_each_section_has_its_own_byte_order_and_interfaces():
    data = files.section() + files.interface(1) + files.interface(247)
    data += files.enhanced(NATIVE, 1, 1) + files.enhanced(ROCE, 2, 0)
    data += files.section(">") + files.interface(247, ">", [(9, b"\x09")]) + files.enhanced(NATIVE, 3, 0, ">")
    seen = [(p.frame.number, p.frame.interface, p.frame.time_ns, p.link, p.icrc_ok) for p in read_bytes(data)]
    assert seen == [(1, 1, 1000, "infiniband", True), (2, 0, 2000, "ethernet", True), (3, 0, 3, "infiniband", True)]


def test_many_interfaces():
    interfaces = b"".join(files.interface(options=[(14, struct.pack("<q", n))]) for n in range(100))
    data = files.section() + interfaces + b"".join(files.enhanced(ROCE, 0, n) for n in range(100))
    assert [packet.frame.time_ns for packet in read_bytes(data)] == [n * 10**9 for n in range(100)]


@pytest.mark.parametrize("ticks", [0, 1, 1_234_567_891, 2**64 - 1])
def test_every_time_resolution(ticks):
    blocks = (files.interface(options=[(9, bytes([n]))]) + files.enhanced(ROCE, ticks, n) for n in range(256))
    exact = [ticks * 10**9 // (2 ** (n - 128) if n >= 128 else 10**n) for n in range(256)]
    times = [packet.frame.time_ns for packet in read_bytes(files.section() + b"".join(blocks))]
    assert times == [time if time < 2**63 else None for time in exact]


@in_both_orders
@pytest.mark.parametrize(("offset", "time_ns"), [(10, 15 * 10**9), (-2, 3 * 10**9), (-6, None), (2**62, None)])
def test_time_offset(order, offset, time_ns):
    data = files.section(order) + files.interface(1, order, [(2, b"eth0x"), (14, struct.pack(f"{order}q", offset))])
    assert read_bytes(data + files.enhanced(ROCE, 5 * 10**6, 0, order))[0].frame.time_ns == time_ns


@in_both_orders
def test_simple_and_obsolete_packet_blocks(order):
    data = files.section(order) + files.interface(1, order, snap=61) + files.interface(247, order)
    data += files.simple(ARP, order) + files.simple(ROCE, order, 61) + files.obsolete(NATIVE, 7, 1, order)
    seen = [(bytes(p), p.frame.len, p.frame.time_ns, p.icrc_ok) for p in read_bytes(data)]
    assert seen == [(ARP, 42, None, None), (ROCE[:61], len(ROCE), None, None), (NATIVE, 30, 7000, True)]


def test_other_blocks_are_skipped_and_not_numbered():
    others = [files.block(kind, bytes(size)) for kind, size in [(0xBAD, 8), (0x40000BAD, 4), (0x7777, 0), (4, 2 << 20)]]
    data = files.section() + files.interface() + b"".join(other + files.enhanced(ROCE) for other in others)
    assert [(p.frame.number, bytes(p)) for p in read_bytes(data)] == [(n, ROCE) for n in (1, 2, 3, 4)]


ERF_CONTAINERS = {
    "bare": b"".join,
    "pcap": lambda records: files.pcap(records, files.ERF),
    "pcapng": lambda records: files.section() + files.interface(files.ERF) + b"".join(map(files.enhanced, records)),
}


@pytest.mark.parametrize("container", ERF_CONTAINERS)
@pytest.mark.parametrize("extensions", [0, 1, 3])
@pytest.mark.parametrize("padding", [0, 2, 100])
def test_erf(container, extensions, padding):
    contents = [(NATIVE, 21), (FLOW_CONTROL, 25), (ROCE, 2), (ROCE[14:], 22)]
    records = [files.erf(frame, kind, 9, 1 << 31, 4, extensions, padding) for frame, kind in contents]
    packets = read_bytes(ERF_CONTAINERS[container](records))
    assert [(bytes(p), p.frame.len, p.frame.time_ns) for p in packets] == [
        (frame, len(frame), 9_500_000_000) for frame, _ in contents
    ]
    assert [p.icrc_ok or p.lpcrc_ok for p in packets] == [True] * 4


def test_erf_ports_padding_records_and_metadata():
    metadata = files.erf(bytes(8), 27)
    data = metadata + files.erf(NATIVE, flags=5) + files.erf(bytes(24), 48) + files.erf(NATIVE[:20], wire_len=30)
    seen = [(bytes(p), p.frame.interface, p.frame.len, p.icrc_ok, p.problems) for p in read_bytes(data)]
    assert seen == [(metadata, 0, 24, None, []), (NATIVE, 1, 30, True, []), (NATIVE[:20], 0, 30, None, [])]


def test_erf_of_fixed_length_whose_header_looks_like_utf16():
    frame = bytes(roce(bytes(452))) + bytes(2)
    record = files.erf(frame[:238], 2, 1_700_000_000, flags=0, wire_len=len(frame))
    assert record[9:16:2] == bytes(4)
    assert [bytes(packet) for packet in read_bytes(record * 3)] == [frame[:238]] * 3


@pytest.mark.parametrize("format", ["pcapng", "nsecpcap"])
def test_what_editcap_converts_to(format, tmp_path):
    wireshark.run("editcap", "-F", format, SAMPLES / "rping_cm.pcap", tmp_path / "converted")

    def essentials(path):
        return [(p.frame.time_ns, p.icrc, p.icrc_ok, p.payload) for p in ibwire.read(path, where="bth")]

    assert essentials(tmp_path / "converted") == essentials(SAMPLES / "rping_cm.pcap") != []


@pytest.mark.parametrize("name", ["x.pcapng", "x.erf", "x.gz", "x.zst", "x.txt", "x"])
def test_the_name_does_not_matter(name, tmp_path):
    (tmp_path / name).write_bytes(files.pcap([ROCE]))
    assert [bytes(packet) for packet in ibwire.read(tmp_path / name)] == [ROCE]


@pytest.mark.parametrize("container", ERF_CONTAINERS)
def test_a_byte_at_a_time(container):
    data = ERF_CONTAINERS[container]([files.erf(NATIVE), files.erf(ROCE, 2, extensions=1)])
    assert [bytes(packet) for packet in ibwire.read(files.Trickle(data))] == [NATIVE, ROCE]


def test_records_across_many_reads_and_batches():
    frames = [n.to_bytes(4) * (1 + n % 37) for n in range(20_000)] + [bytes(262_144)] * 3
    assert [bytes(packet) for packet in read_bytes(files.pcap(frames, 105))] == frames


def test_a_filter_keeps_the_frame_numbers():
    data = io.BytesIO(files.pcap([ARP, roce(psn=1), roce(psn=2)]))
    assert [packet.frame.number for packet in ibwire.read(data, where="bth.psn == 2")] == [3]
    assert not data.closed


def test_bytes_are_no_source():
    with pytest.raises(TypeError, match="BytesIO"):
        ibwire.read(files.pcap([ROCE]))

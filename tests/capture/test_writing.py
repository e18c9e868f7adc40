"""What ibwire writes, as tshark, capinfos and scapy read it."""

import io
import os
import random

import pytest

import ibwire
from ibwire import BTH, GRH, LRH, PFC, RWH, UDP, Ethernet, FlowControl, IPv4, IPv6, Packet
from tests.capture import files, wireshark
from tests.capture.samples import CARRIERS, NATIVE, ROCE, read_bytes, roce

in_both_formats = pytest.mark.parametrize("format", ["pcap", "pcapng"])
# RC, UC and UD. Wireshark 4.0 misreads RD, and stops at the BTH of XRC, FLUSH, ATOMIC WRITE and CNP.
TRUSTED_OPCODES = [*range(0x15), 0x16, 0x17, *range(0x20, 0x2C), 0x64, 0x65]
_OWN_HEADERS = {
    ibwire.DETH: (0x64, 0x65),
    ibwire.RETH: (0x06, 0x0A, 0x0B, 0x0C, 0x26, 0x2A, 0x2B),
    ibwire.AtomicETH: (0x13, 0x14),
    ibwire.AETH: (0x0D, 0x0F, 0x10, 0x11, 0x12),
    ibwire.AtomicAckETH: (0x12,),
    ibwire.ImmDt: (0x03, 0x05, 0x09, 0x0B, 0x23, 0x25, 0x29, 0x2B, 0x65),
    ibwire.IETH: (0x16, 0x17),
}
_NO_PAYLOAD = (0x0C, 0x11, 0x12, 0x13, 0x14)


def scrambled(header, noise):
    chosen = (field for field in header._FIELDS if not field.pin or field.name.endswith(("_qp", "qkey")))
    fields = (field for field in chosen if "reserved" not in field.name)
    return header(**{field.name.partition(".")[2]: noise.randrange(field.max + 1) for field in fields})


def every_opcode(*carriers):
    noise, packets = random.Random(1), []
    for carrier in carriers:
        for opcode in TRUSTED_OPCODES:
            bth = BTH(opcode=opcode, dest_qp=noise.randrange(2, 1 << 24), psn=noise.randrange(1 << 24), solicited=1)
            chain = [scrambled(header, noise) for header, opcodes in _OWN_HEADERS.items() if opcode in opcodes]
            packet = Packet(carrier, bth, *chain, b"" if opcode in _NO_PAYLOAD else b"\x5a" * noise.randrange(40, 48))
            packet.frame.time_ns = 1_700_000_000 * 10**9 + noise.randrange(10**9)
            packets.append(packet)
    return packets


def assert_tshark_agrees(path, packets):
    ibwire.write(path, packets)
    for number, (packet, theirs) in enumerate(zip(packets, wireshark.dissect(path), strict=True), 1):
        assert theirs == wireshark.of_packet(packet) | {"frame.number": number, "malformed": False}, repr(packet)
    again = list(ibwire.read(path))
    assert again == packets
    assert [p.frame.time_ns for p in again] == [p.frame.time_ns for p in packets]


def test_tshark_reads_every_framing_in_one_pcapng(tmp_path):
    assert_tshark_agrees(tmp_path / "out.pcapng", every_opcode(*CARRIERS.values(), LRH(sl=3, vl=2), LRH() / GRH()))


@pytest.mark.parametrize(
    "carriers",
    [
        [carrier for carrier in CARRIERS.values() if carrier.link == "ethernet"],
        [LRH(), LRH() / GRH(tclass=5, flow_label=6)],
        [CARRIERS["ipv4"], LRH(), CARRIERS["rocev1"], CARRIERS["raw-ipv4"], CARRIERS["raw-ipv6"]],
        [CARRIERS["sll"]],
    ],
    ids=["ethernet", "native", "mixed", "sll"],
)
def test_tshark_reads_pcap(carriers, tmp_path):
    assert_tshark_agrees(tmp_path / "out.pcap", every_opcode(*carriers))


def test_tshark_reads_packets_without_a_transport(tmp_path):
    packets = [Ethernet() / PFC(time3=77), LRH() / RWH(type=0x88B5) / b"data", FlowControl(fctbs=5, vl=2, fccl=9)]
    ibwire.write(tmp_path / "out.pcapng", packets)
    names = ["macc.cbfc.pause_time.c3", "infiniband.rwh.etype", "erf.types.type", "frame.len"]
    seen = [list(row.values()) for row in wireshark.fields(tmp_path / "out.pcapng", names)]
    assert [row[0] for row in seen] == ["77", "", ""]
    assert [int(seen[1][1], 0), *seen[2][2:]] == [0x88B5, "25", "6"]
    assert list(ibwire.read(tmp_path / "out.pcapng")) == [Packet(packet) for packet in packets]


def test_scapy_agrees_on_rocev2_icrcs(tmp_path):
    scapy = pytest.importorskip("scapy.contrib.roce")
    from scapy.utils import rdpcap

    packets = every_opcode(Ethernet() / IPv4(id=7, dscp=26, ecn=2) / UDP(), Ethernet() / IPv6(flow_label=9) / UDP())
    ibwire.write(tmp_path / "out.pcap", packets)
    for packet, theirs in zip(packets, rdpcap(str(tmp_path / "out.pcap")), strict=True):
        assert int(theirs.time * 10**9) == packet.frame.time_ns
        theirs[scapy.BTH].icrc = None
        assert bytes(theirs) == bytes(packet)


@in_both_formats
@pytest.mark.parametrize("time_ns", [0, 1, 999_999_999, 2**32 * 10**9 - 1])
def test_times_keep_their_nanoseconds(format, time_ns):
    for packet in (roce(), ibwire.decode(NATIVE)):
        packet.frame.time_ns, file = time_ns, io.BytesIO()
        assert ibwire.write(file, packet, format=format) == 1
        assert read_bytes(file.getvalue())[0].frame.time_ns == time_ns


@in_both_formats
def test_no_packets_make_a_valid_capture(format, tmp_path):
    assert ibwire.write(tmp_path / "out", [], format=format) == 0
    assert wireshark.run("capinfos", "-Trc", tmp_path / "out").split()[1] == "0"


@in_both_formats
def test_cut_and_unknown_frames_are_written_as_read(format):
    for link_type in (1, 105, 247):
        packets, file = read_bytes(files.pcap([ROCE], link_type, snap=50)), io.BytesIO()
        ibwire.write(file, packets, format=format)
        [again] = read_bytes(file.getvalue())
        assert (again, again.frame.len) == (packets[0], len(ROCE))


def test_pcapng_keeps_interface_numbers():
    packets, file = [roce(), roce(), roce()], io.BytesIO()
    for packet, interface in zip(packets, (5, 0, 2), strict=True):
        packet.frame.interface = interface
    ibwire.write(file, packets, format="pcapng")
    assert [packet.frame.interface for packet in read_bytes(file.getvalue())] == [5, 0, 2]


@in_both_formats
def test_more_packets_than_the_buffer_holds(format):
    packets, file = [roce(bytes(4096), psn=psn) for psn in range(400)], io.BytesIO()
    assert ibwire.write(file, iter(packets), format=format) == 400
    assert read_bytes(file.getvalue()) == packets


def test_a_raw_file_that_takes_part_of_each_write_gets_everything():
    class Narrow(io.RawIOBase):
        taken = b""

        def writable(self):
            return True

        def write(self, data):
            self.taken += bytes(data[:10])
            return min(len(data), 10)

    file = Narrow()
    ibwire.write(file, [roce()] * 3)
    assert read_bytes(file.taken) == [roce()] * 3
    assert not file.closed


def too_late():
    packet = roce()
    packet.frame.time_ns = 2**32 * 10**9
    return packet


@pytest.mark.parametrize(
    ("second", "error", "cause"),
    [
        (LRH() / BTH(), ibwire.CaptureError, "packet 2 has another link type.*write pcapng"),
        (BTH(), ibwire.CaptureError, "packet 2 starts with BTH"),
        (too_late(), ibwire.CaptureError, "packet 2 has a time after the year 2106"),
        (ibwire.decode(bytes(262145), "ethernet"), ibwire.CaptureError, "packet 2 is too long"),
        (ROCE, TypeError, "decode"),
    ],
    ids=["mixed", "no link", "late", "long", "bytes"],
)
def test_a_failure_leaves_the_old_file(second, error, cause, tmp_path):
    (tmp_path / "out.pcap").write_text("old")
    with pytest.raises(error, match=cause):
        ibwire.write(tmp_path / "out.pcap", iter([roce(), second]))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.pcap", "old")]


def test_replacing_keeps_the_mode_and_the_symlink(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    ibwire.write(tmp_path / "link", roce())
    assert (tmp_path / "link").is_symlink()
    assert (os.stat(tmp_path / "real").st_mode & 0o777, list(ibwire.read(tmp_path / "real"))) == (0o600, [roce()])


def test_a_file_that_is_being_read_is_not_replaced(tmp_path):
    path = tmp_path / "x.pcap"
    ibwire.write(path, roce())
    packets = ibwire.read(path)
    with pytest.raises(ibwire.CaptureError, match="both the input and the output"):
        ibwire.write(path, packets)
    assert ibwire.write(path, list(packets) * 2) == 2


def test_formats_that_are_not_written(tmp_path):
    with pytest.raises(ibwire.CaptureError, match="bare ERF"):
        ibwire.write(tmp_path / "x.erf", roce())
    with pytest.raises(ibwire.CaptureError, match="pcap or pcapng"):
        ibwire.write(tmp_path / "x", roce(), format="snoop")


def test_wireshark_takes_the_shortest_sends_for_malformed_as_the_docs_say(tmp_path):
    ibwire.write(path := tmp_path / "sends.pcap", [LRH() / BTH() / (b"a" * size) for size in range(20)])
    frames = wireshark.run("tshark", "-r", path, "-Y_ws.malformed", "-Tfields", "-eframe.number").split()
    if " 4.0." in wireshark.run("tshark", "--version").partition("\n")[0]:  # The version that the docs describe.
        assert [int(number) - 1 for number in frames] == list(range(13))
    assert not any(frame["malformed"] for frame in wireshark.dissect(path))


@pytest.mark.parametrize("missing", ["O_TMPFILE", "link"])
def test_an_output_is_whole_or_absent_without_unnamed_files_too(tmp_path, monkeypatch, missing):
    def forbidden(*_, **__):
        raise PermissionError

    def interrupted():
        yield from ibwire.read(path)
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "link", forbidden) if missing == "link" else monkeypatch.delattr(os, missing, False)
    (path := tmp_path / "out.pcap").touch(0o640)
    ibwire.write(path, [ibwire.decode(ROCE, "ethernet")] * 3)
    with pytest.raises(KeyboardInterrupt):
        ibwire.write(tmp_path / "other.pcap", interrupted())
    assert (os.listdir(tmp_path), path.stat().st_mode & 0o777) == (["out.pcap"], 0o640)
    assert list(map(bytes, ibwire.read(path))) == [ROCE] * 3

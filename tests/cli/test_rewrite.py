"""ibwire rewrite: what it copies, filters and converts."""

import struct

import pytest

import ibwire
from tests.capture import files, wireshark
from tests.capture.samples import ARP, FLOW_CONTROL, NATIVE, ROCE, read_bytes, roce, with_fcs
from tests.cli.running import invoke, output_of, refusal
from tests.support import outside


def rewritten(capture, *options):
    return output_of("rewrite", "-", "-", *options, stdin=capture)


@pytest.mark.parametrize("folder", ["public", "soft-roce"])
def test_doing_nothing_changes_no_byte(folder):
    paths = sorted(outside(folder).glob("*.pcap*"))
    assert len(paths) > 10
    assert [path.name for path in paths if rewritten(path.read_bytes()) != path.read_bytes()] == []


def test_an_edit_and_its_inverse_change_no_byte():
    for name, field in (("public/ib-erf-ipoib-cm-sm.pcap", "lrh.lid:1=4,4=1"), ("soft-roce/bad_icrc.B.pcap", "")):
        original, swap = outside(name).read_bytes(), field or "bth.dest_qp:0x31=0x49,0x49=0x31"
        once = rewritten(original, "--map", swap)
        assert once != original and rewritten(once, "--map", swap) == original
        assert [(p.icrc_ok, p.vcrc_ok) for p in read_bytes(once)] == [
            (p.icrc_ok, p.vcrc_ok) for p in read_bytes(original)
        ]


def commented(order, *frames):
    start = files.section(order, [(1, b"section")]) + files.interface(1, order, [(2, b"eth0"), (9, b"\x0c")])
    blocks = (files.enhanced(bytes(f), 123_456_789, 0, order, [(1, b"note")]) for f in frames)
    return start + b"".join(blocks) + files.block(0xBAD, b"custom", order) + files.block(5, bytes(12), order)


@pytest.mark.parametrize("order", "<>")
def test_all_that_is_not_edited_stays(order):
    before = commented(order, ARP, bytes(roce(psn=1)) + b"\xaa\xbb\xcc", roce(psn=2), roce(psn=3))
    after = commented(order, ARP, bytes(roce(psn=1, pkey=5)) + b"\xaa\xbb\xcc", roce(psn=3, pkey=5))
    assert rewritten(before, "--where", "frame.number != 3", "--set", "bth.pkey=5") == after


def test_a_big_endian_pcap_stays_one():
    def capture(*frames):
        return files.pcap_header(order=">") + b"".join(files.record(bytes(f), 1, 2, ">") for f in frames)

    assert rewritten(capture(ARP, ROCE), "--where", "bth", "--set", "bth.psn=9") == capture(roce(psn=9))


def test_a_stated_section_length_is_not_left_wrong():
    body = files.interface() + files.enhanced(ROCE)
    stated = files.section(length=len(body + files.enhanced(ARP))) + body + files.enhanced(ARP)
    assert rewritten(stated, "--where", "bth") == files.section() + body


def test_a_filter_across_many_batches():
    frames = [bytes(roce(psn=psn)) for psn in range(3)] * 5000
    for format in ("pcap", "pcapng"):
        kept = read_bytes(rewritten(files.pcap(frames), "--where", "bth.psn == 1", "--format", format))
        assert [(bytes(p), p.frame.time_ns) for p in kept] == [
            (frames[1], 10**11 + n * 1000) for n in range(1, 15000, 3)
        ]


_BARE_BLOCKS = files.enhanced(NATIVE, 7, 1, ">", [(1, b"note")]) + files.enhanced(ROCE, 8, 0, ">")
SOURCES = {
    "247": files.pcap([NATIVE], 247),
    "user0": files.pcap([NATIVE], 147),
    "erf": files.erf(NATIVE, seconds=5, fraction=99, extensions=1, padding=2) + files.erf(ROCE, 2, 6),
    "pcapng": files.section(">") + files.interface(1, ">") + files.interface(247, ">") + _BARE_BLOCKS,
    "ethernet": files.pcap([ROCE, ROCE]),
}


def test_tshark_opens_every_conversion(tmp_path):
    outputs, originals = [], []
    for name, source in SOURCES.items():
        for format in ("pcap", "pcapng"):
            outputs.append(tmp_path / f"{name}.{format}")
            output_of("rewrite", "-", outputs[-1], stdin=source)
            originals += read_bytes(source)
    types = [line.split("\t")[1] for line in wireshark.run("capinfos", "-Trt", *outputs).splitlines()]
    assert [kind.removeprefix("nsec") for kind in types] == ["pcap", "pcapng"] * len(SOURCES)
    assert [packet for path in outputs for packet in ibwire.read(path)] == originals
    wireshark.run("mergecap", "-a", "-w", tmp_path / "all", *outputs)
    names = {name: wireshark.NAMES[name] for name in ("frame.time_ns", "frame.len", "bth.psn", "icrc.value")}
    expected = [wireshark.of_packet(packet, names) | {"malformed": False} for packet in originals]
    assert wireshark.dissect(tmp_path / "all", names) == expected


def test_bare_infiniband_in_pcapng_keeps_its_comment():
    assert struct.pack(">HH", 1, 4) + b"note" in rewritten(SOURCES["pcapng"])


def test_bare_infiniband_in_simple_and_obsolete_blocks():
    source = files.section() + files.interface(247) + files.simple(NATIVE) + files.obsolete(NATIVE, 9)
    assert [(bytes(p), p.frame.time_ns) for p in read_bytes(rewritten(source))] == [(NATIVE, 0), (NATIVE, 9000)]


def test_erf_records_keep_their_headers():
    records = [files.erf(NATIVE, flags=0x15, extensions=2), files.erf(FLOW_CONTROL, 25), files.erf(bytes(8), 27)]
    assert files.frames_in_pcap(rewritten(b"".join(records))) == records


def test_a_declared_fcs_survives_conversion(tmp_path):
    source = files.pcap([with_fcs(ROCE)], 0x24000001)
    (tmp_path / "out").write_bytes(rewritten(source, "--format", "pcapng"))
    assert wireshark.fields(tmp_path / "out", ["eth.fcs.status"], "-oeth.check_fcs:TRUE") == [{"eth.fcs.status": "1"}]
    assert rewritten((tmp_path / "out").read_bytes(), "--format", "pcap")[20:24] == source[20:24]


def test_links_that_pcap_cannot_mix():
    source = (
        files.section() + files.interface(1) + files.interface(113) + files.enhanced(ROCE) + files.enhanced(ARP, 0, 1)
    )
    assert "frame 2 has another link type" in refusal("rewrite", "-", "-", "--format", "pcap", stdin=source)


def test_a_filter_that_matches_nothing_is_remarked():
    result = invoke("rewrite", "-", "-", "--where", "lrh", stdin=files.pcap([ROCE]))
    assert (result.exit_code, result.stdout_bytes) == (0, files.pcap([])) and "no frame matches" in result.stderr

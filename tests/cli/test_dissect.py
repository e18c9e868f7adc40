"""ibwire dissect as text, and ibwire fields."""

import gzip

import pytest

from ibwire import AETH, BTH, LRH, UDP, Ethernet, IPv4
from ibwire.query.fields import FIELDS
from tests.capture import files
from tests.capture.samples import ARP, NATIVE, ROCE, roce
from tests.cli.running import invoke, output_of, refusal
from tests.support import SAMPLES

BAD_ICRC = SAMPLES / "bad_icrc.B.pcap"


def lines(*arguments, stdin=b""):
    return output_of("dissect", *arguments, stdin=stdin).decode().splitlines()


def test_one_line_a_packet_and_the_bad_crc_stands_out():
    listing = lines(BAD_ICRC)
    assert [int(line.split()[0]) for line in listing] == list(range(1, 20))
    assert [line for line in listing if not line.endswith("icrc=ok")] == [
        "    3  0.000255000  192.0.2.1 > 192.0.2.2  RC_RDMA_WRITE_MIDDLE qp=0x49 psn=4098 len=1024 BAD ICRC"
    ]


@pytest.mark.parametrize(
    ("syndrome", "words"),
    [
        (0x1F, " ACK "),
        (0x60, " NAK (PSN sequence error)"),
        (0x61, " NAK (invalid request)"),
        (0x62, " NAK (remote access error)"),
        (0x63, " NAK (remote operational error)"),
        (0x21, " RNR NAK (receiver not ready"),
    ],
)
def test_a_nak_reads_as_a_nak(syndrome, words):
    packet = Ethernet() / IPv4() / UDP() / BTH(opcode=0x11) / AETH(syndrome=syndrome)
    assert words in lines("-", stdin=files.pcap([packet]))[0]


def test_native_packets_show_both_verdicts():
    good, bad = lines("-", stdin=files.pcap([NATIVE, NATIVE[:-1] + b"\0"], 247))
    assert "icrc=ok" in good and "vcrc=ok" in good
    assert "icrc=ok" in bad and "BAD VCRC" in bad


def test_a_cut_packet_is_not_called_bad():
    for options in ([], ["-v"]):
        text = "\n".join(lines("-", *options, stdin=files.pcap([ROCE], snap=56)))
        assert "RC_SEND_ONLY" in text and "BAD" not in text and "Problem" not in text


def test_other_traffic_needs_all():
    capture = files.pcap([ARP, ROCE])
    assert [line.split()[:2] for line in lines("-", stdin=capture)] == [["2", "0.000001000"]]
    assert len(lines("-", "--all", stdin=capture)) == 2


def test_time_may_run_backwards():
    capture = files.pcap_header() + files.record(ROCE, 5) + files.record(ROCE, 3, 500_000)
    assert lines("-", stdin=capture)[1].split()[1] == "-1.500000000"


def test_verbose_is_a_field_tree():
    tree = [line.split() for line in lines(BAD_ICRC, "--verbose", "--where", "not icrc.ok")]
    assert tree[0][:4] == ["Frame", "3:", "1082", "bytes,"]
    assert ["bth.psn", "4098"] in tree and ["ICRC", "0x73bf24c3", "BAD"] in tree


def test_payloads_cannot_drive_the_terminal():
    assert b"\x1b" not in output_of("dissect", "-", "-v", stdin=files.pcap([roce(b"\x1b[2J")]))


def test_fields_as_text():
    table = lines("-", "--fields", "bth.opcode,bth.dest_qp", "--fields", "lrh.vl", stdin=files.pcap([ROCE]))
    assert table == ["bth.opcode\tbth.dest_qp\tlrh.vl", "RC_SEND_ONLY\t0x2\t-"]


def test_the_output_file_holds_what_standard_output_would(tmp_path):
    for name in ("out", "out.gz"):
        assert lines(BAD_ICRC, "-o", tmp_path / name) == []
    assert (tmp_path / "out").read_bytes() == output_of("dissect", BAD_ICRC)
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == output_of("dissect", BAD_ICRC)


@pytest.mark.parametrize(
    ("frames", "options", "why"),
    [
        ([], [], "has no frames"),
        ([ARP], [], "--all takes in other traffic"),
        ([ROCE], ["--all", "--where", "bth.psn == 9"], "no frame matches"),
    ],
)
def test_an_empty_listing_is_explained(frames, options, why):
    result = invoke("dissect", "-", *options, stdin=files.pcap(frames))
    assert (result.exit_code, result.stdout) == (0, "") and why in result.stderr


@pytest.mark.parametrize("option", ["--fields", "--where"])
@pytest.mark.parametrize(
    ("typed", "meant"), [("bth.pns", "bth.psn"), ("psn", "bth.psn"), ("infiniband.bth.destqp", "bth.dest_qp")]
)
def test_a_mistyped_field_gets_a_suggestion(option, typed, meant):
    result = invoke("dissect", BAD_ICRC, option, typed)
    assert (result.exit_code, result.stdout) == (2, "") and f"did you mean {meant}?" in result.stderr


@pytest.mark.parametrize(
    "options", [["-v", "--format", "csv"], ["-v", "--fields", "bth.psn"], ["-o", "x.pcap"], ["--format", "xml"]]
)
def test_bad_usage(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = invoke("dissect", BAD_ICRC, *options)
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])


def test_many_lines_come_through_whole():
    capture = files.pcap([LRH() / BTH(psn=psn) for psn in range(100)] * 100, 247)
    assert [line.split("psn=")[1].split()[0] for line in lines("-", stdin=capture)] == [*map(str, range(100))] * 100


def test_fields_are_listed():
    listed = {line.split()[0] for line in output_of("fields").decode().splitlines()}
    assert {name.rstrip("0123456789") + "0" for name in set(FIELDS) - listed} <= listed  # A table has one row.
    assert output_of("fields", "lft.port63").startswith(b"lft.port63 ")
    assert [line.split()[:3] for line in output_of("fields", "H.PSN").decode().splitlines()] == [
        ["bth.psn", "24", "bits"]
    ]
    assert "did you mean bth.psn?" in refusal("fields", "bth.pns")

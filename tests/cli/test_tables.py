"""CSV, JSON Lines and Parquet, as other people's readers see them."""

import csv
import io
import ipaddress
import json

import pytest

import ibwire
from ibwire import BTH, CNP, GRH, LRH, RETH, UDP, Ethernet, IPv6
from ibwire.query.fields import FIELDS
from tests.capture import files, wireshark
from tests.capture.samples import ARP, CARRIERS, ROCE, roce
from tests.cli.running import invoke, output_of
from tests.support import SAMPLES, run_ibwire

NAMES = ["frame.number", "eth.src", "ip.dst", "bth.opcode", "reth.va", "icrc.ok"]
_WRITE = Ethernet() / IPv6(dst="2001:db8::") / UDP() / BTH(opcode=10) / RETH(va=2**64 - 1)
CAPTURE = files.pcap([ROCE[:-1] + b"\0", ARP, _WRITE])
ROWS = [
    dict(zip(NAMES, [1, "02:00:00:00:00:01", "192.0.2.2", 4, None, False], strict=True)),
    dict(zip(NAMES, [3, "02:00:00:00:00:01", "2001:db8::", 10, 2**64 - 1, True], strict=True)),
]


def table(format, names=NAMES, capture=CAPTURE):
    return output_of("dissect", "-", "--format", format, "--fields", ",".join(names), stdin=capture)


def parquet_rows(data):
    return pytest.importorskip("pyarrow.parquet").read_table(io.BytesIO(data), use_threads=False).to_pylist()


def test_csv():
    assert list(csv.reader(io.StringIO(table("csv").decode()))) == [
        NAMES,
        ["1", "02:00:00:00:00:01", "192.0.2.2", "4", "", "0"],
        ["3", "02:00:00:00:00:01", "2001:db8::", "10", str(2**64 - 1), "1"],
    ]


def test_csv_of_one_absent_field_still_has_its_rows():
    assert list(csv.DictReader(io.StringIO(table("csv", ["lrh.vl"]).decode()))) == [{"lrh.vl": ""}] * 2


def test_json_lines():
    assert table("jsonl").decode().splitlines() == [json.dumps(row, separators=(",", ":")) for row in ROWS]


def test_parquet():
    assert parquet_rows(table("parquet")) == ROWS


def test_parquet_goes_down_a_pipe():
    result = run_ibwire("dissect", "-", "--format", "parquet", "--fields", ",".join(NAMES), stdin=CAPTURE)
    assert parquet_rows(result.stdout) == ROWS


def test_no_rows():
    assert table("csv", capture=files.pcap([])).decode() == ",".join(NAMES) + "\n"
    assert table("jsonl", capture=files.pcap([])) == b""
    assert parquet_rows(table("parquet", capture=files.pcap([]))) == []


def test_parquet_of_many_row_groups():
    rows = parquet_rows(table("parquet", ["frame.number"], files.pcap_header() + files.record(ROCE) * 140_000))
    assert [row["frame.number"] for row in rows] == list(range(1, 140_001))


def as_number(value):
    if isinstance(value, bytes):
        return int.from_bytes(value)
    if not isinstance(value, str) or value.isdecimal():
        return int(value)
    if len(value) == 17 and value.count(":") == 5:
        return int(value.replace(":", ""), 16)
    return int(ipaddress.ip_address(value))


def test_every_field_is_the_same_in_every_format():
    file, names = io.BytesIO(), [name for name in FIELDS if name not in ("ip.src", "ip.dst")]
    packets = [
        carrier / BTH(opcode=10) / RETH(va=2**63) for carrier in (*CARRIERS.values(), LRH() / GRH(dgid="ff00::"))
    ]
    packets += [LRH() / BTH(opcode=0x81) / CNP(reserved=2**127 + 256), *ibwire.read(SAMPLES / "rnr_nak.pcap")]
    ibwire.write(file, packets, format="pcapng")
    capture = file.getvalue()
    expected = wireshark.of_columns(ibwire.read_columns(io.BytesIO(capture), names))
    for rows in (
        csv.DictReader(io.StringIO(table("csv", names, capture).decode())),
        map(json.loads, table("jsonl", names, capture).splitlines()),
        parquet_rows(table("parquet", names, capture)),
    ):
        assert [{k: as_number(v) for k, v in row.items() if v not in ("", None)} for row in rows] == expected


@pytest.mark.parametrize(("name", "start"), [("x.csv", b"frame.number,"), ("x.JSONL", b'{"'), ("x.parquet", b"PAR1")])
def test_the_name_of_the_output_gives_the_format(name, start, tmp_path):
    output_of("dissect", "-", "-o", tmp_path / name, stdin=CAPTURE)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_parquet_of_a_cut_capture_has_the_whole_packets():
    result = invoke("dissect", "-", "--format", "parquet", stdin=files.pcap([roce(psn=7), ROCE])[:-1])
    assert result.exit_code == 2
    assert [row["bth.psn"] for row in parquet_rows(result.stdout_bytes)] == [7]

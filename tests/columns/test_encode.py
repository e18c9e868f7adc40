"""encode_columns and write_columns."""

import io

import numpy as np
import pytest

import ibwire
from ibwire import BTH, GRH, LRH, RETH, UDP, Ethernet, FlowControl, IPv4
from tests.capture import wireshark
from tests.capture.samples import CARRIERS, ROCE, roce, with_fcs


def encoded(template, columns):
    return [row.tobytes() for row in ibwire.encode_columns(template, columns)]


@pytest.mark.parametrize("carrier", [*CARRIERS.values(), LRH(), LRH() / GRH()], ids=[*CARRIERS, "local", "global"])
@pytest.mark.parametrize("size", [0, 5, 4096])
def test_rows_equal_packets_crafted_one_by_one(carrier, size):
    noise, count = np.random.default_rng(1), 300 if size < 100 else 9
    psns, vas = noise.integers(1 << 24, size=count), noise.integers(1 << 64, size=count, dtype=np.uint64)
    flags, payloads = noise.random(count) < 0.5, noise.integers(256, size=(count, size), dtype=np.uint8)
    template = carrier / BTH(opcode=10) / RETH(rkey=3) / b"replaced"
    before = bytes(template)
    assert encoded(template, {"bth.psn": psns, "reth.va": vas, "bth.ack_req": flags, "payload": payloads}) == [
        bytes(carrier / BTH(opcode=10, psn=psn, ack_req=flag) / RETH(va=va, rkey=3) / payload.tobytes())
        for psn, va, flag, payload in zip(psns, vas, flags, payloads, strict=True)
    ]
    assert bytes(template) == before


@pytest.mark.parametrize(
    "column",
    [
        [0, 2, 4],
        range(0, 6, 2),
        np.arange(6)[::2],
        np.array([4, 2, 0], np.int8)[::-1],
        np.array([0, 2, 4], ">u4"),
        np.ma.array([0, 2, 4]),
        np.frombuffer(b"\0" + np.array([0, 2, 4], np.uint32).tobytes(), np.uint32, offset=1),
    ],
    ids=["list", "range", "strided", "reversed", "big-endian", "masked", "unaligned"],
)
def test_any_sequence_of_integers_is_a_column(column):
    assert encoded(roce(), {"bth.psn": column}) == [bytes(roce(psn=psn)) for psn in (0, 2, 4)]


def test_names_addresses_and_large_numbers():
    columns = {"ip.src": ["10.0.0.1", "10.0.0.2"], "bth.opcode": ["rc_write_only", 42], "reth.va": [1, 2**64 - 1]}
    assert encoded(CARRIERS["ipv4"] / BTH(opcode=10) / RETH(), columns) == [
        bytes(Ethernet() / IPv4(src=src) / UDP() / BTH(opcode=opcode) / RETH(va=va))
        for src, opcode, va in zip(columns["ip.src"], (10, 42), columns["reth.va"], strict=True)
    ]


def test_what_is_wrong_on_purpose_stays_wrong():
    template = roce()
    assert encoded(template, {"icrc.value": [1]}) == [ROCE[:-4] + b"\0\0\0\1"]
    assert encoded(template, {"ipv4.checksum": [1]}) == [ROCE[:24] + b"\0\1" + ROCE[26:]]
    template.icrc = 2
    assert encoded(template, {"bth.psn": [5]}) == [bytes(roce(psn=5))[:-4] + b"\0\0\0\2"]


def test_a_captured_template_keeps_its_fcs_right():
    assert encoded(ibwire.decode(with_fcs(ROCE), "ethernet"), {"bth.psn": [5]}) == [with_fcs(bytes(roce(psn=5)))]


def test_a_lone_header_is_a_template():
    assert encoded(FlowControl(), {"flow_control.fccl": [9]}) == [bytes(FlowControl(fccl=9))]


def test_no_rows():
    assert ibwire.encode_columns(roce(), {"bth.psn": [], "ip.src": []}).shape == (0, len(ROCE))


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({}, "at least one column"),
        ({"bth.psn": [1], "bth.pkey": [1, 2]}, "bth.psn has 1, bth.pkey has 2"),
        ({"bth.psn": np.array([0, 1 << 24])}, "row 1: bth.psn has 24 bits"),
        ({"bth.psn": np.array([0, 0, -1], np.int8)}, "row 2: bth.psn has 24 bits"),
        ({"bth.psn": [0, 2**80]}, "row 1: bth.psn has 24 bits"),
        ({"bth.psn": np.array([1.5])}, "whole number"),
        ({"bth.psn": 5}, "one dimension"),
        ({"bth.psn": np.ma.array([1, 2], mask=[0, 1])}, "masked"),
        ({"bth.pns": [1]}, "did you mean bth.psn"),
        ({"reth.va": [1]}, "the template has no reth.va"),
        ({"icrc.ok": [True]}, "cannot be set"),
        ({"ip.src": ["10.0.0.1", "::1"]}, "row 1: ip.src is not of the template's IP version"),
        ({"frame.time_ns": np.array([-1])}, "row 0: frame.time_ns"),
        ({"payload": [b"ab"]}, "two-dimensional uint8"),
        ({"payload": [[1], [1, 2]]}, "two-dimensional uint8"),
        ({"payload": np.ma.masked_all((1, 4), np.uint8)}, "masked"),
        ({"payload": np.zeros((1, 70_000), np.uint8)}, "has 16 bits|does not fit|too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_columns(columns, cause, tmp_path):
    with pytest.raises(ibwire.Error, match=cause):
        ibwire.write_columns(tmp_path / "out", roce(), columns)
    assert list(tmp_path.iterdir()) == []


def test_bad_templates():
    with pytest.raises(ibwire.Error, match="not a whole packet"):
        ibwire.encode_columns(ibwire.decode(ROCE[:56], "ethernet", wire_len=len(ROCE)), {"bth.psn": [1]})
    with pytest.raises(ibwire.Error, match="must start with LRH"):
        ibwire.write_columns(io.BytesIO(), BTH(), {"bth.psn": [1]})


@pytest.mark.parametrize("format", ["pcap", "pcapng"])
@pytest.mark.parametrize("template", [roce(), LRH() / GRH() / BTH()], ids=["roce", "native"])
def test_columns_survive_a_capture(format, template):
    file, rows = io.BytesIO(), np.arange(20_000)
    columns = {"bth.psn": rows, "frame.time_ns": 10**18 + 7 * rows}
    assert ibwire.write_columns(file, template, columns, format=format) == len(rows)
    read = ibwire.read_columns(io.BytesIO(file.getvalue()), [*columns, "icrc.ok"])
    assert all(np.array_equal(read[name], columns[name]) for name in columns)
    assert read.pop("icrc.ok").sum() == len(rows)
    again = io.BytesIO()
    ibwire.write_columns(again, template, read, format=format)
    assert again.getvalue() == file.getvalue()


def test_the_capture_is_the_one_that_write_makes():
    template, ours, theirs = LRH() / BTH(psn=1), io.BytesIO(), io.BytesIO()
    template.frame.time_ns, template.frame.interface = 12345, 1
    ibwire.write_columns(ours, template, {"bth.psn": [1, 1]}, format="pcapng")
    ibwire.write(theirs, [template] * 2, format="pcapng")
    assert ours.getvalue() == theirs.getvalue()


def test_tshark_reads_the_capture(tmp_path):
    columns = {"bth.psn": [5, 6], "grh.dgid": ["ff12::1", "fe80::"], "frame.time_ns": [1, 10**18 + 1]}
    ibwire.write_columns(tmp_path / "out.pcap", LRH() / GRH() / BTH(), columns)
    seen = [[frame[name] for name in columns] for frame in wireshark.dissect(tmp_path / "out.pcap")]
    assert seen == [[5, (0xFF12 << 112) + 1, 1], [6, 0xFE80 << 112, 10**18 + 1]]


@pytest.mark.parametrize(
    "times", [np.array([2], "M8[s]"), np.array([2000], "m8[ms]"), np.array([2 * 10**12 + 1], "m8[ps]")], ids=repr
)
def test_numpy_times_keep_their_unit(times, tmp_path):
    ibwire.write_columns(tmp_path / "out", LRH() / BTH(), {"frame.time_ns": times})
    assert [packet.frame.time_ns for packet in ibwire.read(tmp_path / "out")] == [2 * 10**9]


@pytest.mark.parametrize("time", ["NaT", "1960", "2600"])
def test_numpy_times_that_do_not_fit(time):
    with pytest.raises(ibwire.FieldError, match=r"row 1: frame\.time_ns"):
        ibwire.encode_columns(LRH() / BTH(), {"frame.time_ns": np.array(["2020", time], "M8[s]")})

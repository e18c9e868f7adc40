"""read_columns and iter_columns."""

import gzip
import io

import numpy as np
import pytest

import ibwire
from tests.capture import files
from tests.capture.samples import ARP, CARRIERS, ROCE, roce


def source(frames):
    return io.BytesIO(files.pcap(frames))


def test_dtypes_are_the_narrowest_that_fit():
    dtypes = {
        "icrc.ok": "bool", "bth.ack_req": "bool", "bth.opcode": "uint8", "bth.pkey": "uint16", "bth.psn": "uint32",
        "eth.src": "uint64", "reth.va": "uint64", "frame.time_ns": "int64", "frame.number": "int64", "ip.src": "V16",
    }  # fmt: skip
    for frames in ([], [ROCE]):
        columns = ibwire.read_columns(source(frames), dtypes)
        assert [(name, c.dtype, c.shape, c.mask.shape) for name, c in columns.items()] == [
            (name, np.dtype(dtype), (len(frames),), (len(frames),)) for name, dtype in dtypes.items()
        ]


def test_absent_values_are_masked():
    columns = ibwire.read_columns(source([roce(psn=7), ARP, ROCE[:-1] + b"\0"]), "bth.psn, icrc.ok, lrh.vl")
    assert {name: column.tolist() for name, column in columns.items()} == {
        "bth.psn": [7, None, 0],
        "icrc.ok": [True, None, False],
        "lrh.vl": [None] * 3,
    }
    assert columns["bth.psn"].data.tolist() == [7, 0, 0]


def test_a_tunnel_gives_inner_fields_unless_asked():
    columns = ibwire.read_columns(
        source([CARRIERS["vxlan"] / ibwire.BTH()]), ["udp.dport", "outer.udp.dport", "ip.src"]
    )
    assert (columns["udp.dport"][0], columns["outer.udp.dport"][0]) == (4791, 4789)
    assert columns["ip.src"].data.tobytes() == bytes(10) + bytes([255, 255, 192, 0, 2, 1])


@pytest.mark.parametrize("count", [16_383, 16_384, 16_385, 70_000])
@pytest.mark.parametrize("kind", ["file", "stream", "gzip"])
def test_columns_grow(count, kind, tmp_path):
    data = (
        files.pcap_header() + (files.record(ROCE) + files.record(ARP)) * (count // 2) + files.record(ROCE) * (count % 2)
    )
    (tmp_path / "x").write_bytes(gzip.compress(data, 1) if kind == "gzip" else data)
    columns = ibwire.read_columns(io.BytesIO(data) if kind == "stream" else tmp_path / "x", "frame.number bth.pkey")
    assert np.array_equal(columns["frame.number"], np.arange(1, count + 1))
    assert np.array_equal(columns["bth.pkey"].mask, np.arange(count) % 2)
    assert (columns["bth.pkey"].compressed() == 0xFFFF).all()


@pytest.mark.parametrize(
    ("count", "rows"), [(0, 5), (5, 1), (10, 5), (11, 5), (4, 2**70), (8192, 4096), (9000, 4097), (45_000, 20_000)]
)
def test_chunks_are_full_but_for_the_last(count, rows):
    data = files.pcap_header() + (files.record(ARP) + files.record(ROCE)) * count
    chunks = [c["frame.number"] for c in ibwire.iter_columns(io.BytesIO(data), "frame.number", where="bth", rows=rows)]
    assert [len(chunk) for chunk in chunks] == [min(rows, count - first) for first in range(0, count, rows)]
    assert [number for chunk in chunks for number in chunk.tolist()] == list(range(2, 2 * count + 1, 2))


def test_a_cut_capture_yields_its_whole_rows_first():
    data = files.pcap([ROCE] * 4)[:-1]
    chunks = ibwire.iter_columns(io.BytesIO(data), "frame.number", rows=2)
    assert [next(chunks)["frame.number"].tolist() for _ in range(2)] == [[1, 2], [3]]
    with pytest.raises(ibwire.CaptureError, match="after frame 3"):
        next(chunks)
    with pytest.raises(ibwire.CaptureError, match="after frame 3"):
        ibwire.read_columns(io.BytesIO(data), "frame.number")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"fields": ["bth.pns"]}, "did you mean bth.psn"),
        ({"fields": []}, "at least one field"),
        ({"fields": "bth.psn", "rows": 0}, "rows must be"),
        ({"fields": "bth.psn", "rows": 1e6}, "rows must be"),
        ({"fields": "bth.psn", "where": "bth.pns == 1"}, "did you mean bth.psn"),
    ],
)
def test_bad_arguments_fail_before_iterating(arguments, cause):
    with pytest.raises(ibwire.Error, match=cause):
        ibwire.iter_columns(source([ROCE]), **arguments)

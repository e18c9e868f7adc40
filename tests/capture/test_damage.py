"""Files that are cut short, lie about their lengths, or are not there."""

import contextlib
import errno
import io
import itertools
import struct
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ibwire
from ibwire import BTH, GRE, GRH, LRH, RETH, Ethernet, IPv4
from tests.capture import files
from tests.capture.samples import CARRIERS, NATIVE, ROCE, read_bytes, read_until_error
from tests.support import ROOT

# The pieces of a file, each with the frame that it holds.
PIECES = {
    "pcap": [(files.pcap_header(), None), *[(files.record(ROCE), ROCE)] * 3],
    "pcapng": [
        (files.section(), None),
        (files.interface(options=[(9, b"\x09")]), None),
        (files.enhanced(ROCE), ROCE),
        (files.block(0xBAD, bytes(8)), None),
        (files.section(">"), None),
        (files.interface(247, ">"), None),
        (files.simple(NATIVE, ">"), NATIVE),
    ],
    "erf": [(files.erf(NATIVE, extensions=1, padding=2), NATIVE)] * 3,
}
WHOLE = {name: b"".join(piece for piece, _ in pieces) for name, pieces in PIECES.items()}


@pytest.mark.parametrize(("container", "recognisable"), [("pcap", 24), ("pcapng", 12), ("erf", 16)])
def test_truncation_at_every_offset(container, recognisable):
    pieces = PIECES[container]
    ends = list(itertools.accumulate(len(piece) for piece, _ in pieces))
    for cut in range(recognisable, ends[-1] + 1):
        whole = [frame for (_, frame), end in zip(pieces, ends, strict=True) if frame and end <= cut]
        if cut in ends:
            assert [bytes(packet) for packet in read_bytes(WHOLE[container][:cut])] == whole
            continue
        frames, message = read_until_error(WHOLE[container][:cut])
        assert frames == whole
        assert f"at byte {max(end for end in [0, *ends] if end < cut)}" in message
        assert "cut short" in message


@pytest.mark.parametrize("cut", range(4, 24))
def test_truncation_in_the_pcap_header(cut):
    assert f"after {cut} of 24 bytes" in read_until_error(files.pcap_header()[:cut])[1]


def with_word(data, at, value):
    return data[:at] + struct.pack("<I", value) + data[at + 4 :]


class Endless(io.RawIOBase):
    """Fails the test if the reader waits for the bytes that an absurd length promises."""

    def __init__(self, start):
        self._start = io.BytesIO(start)

    def readinto(self, buffer):
        return self._start.readinto(buffer) or pytest.fail("read on past the absurd length")


PACKET_BLOCK = files.enhanced(ROCE)


@pytest.mark.parametrize(
    ("container", "damaged", "cause"),
    [
        ("pcap", with_word(files.record(ROCE), 8, 0xFFFFFFFF), "4294967295 bytes, and the limit is 262144"),
        ("pcap", with_word(files.record(ROCE), 8, 262145), "262145 bytes, and the limit is 262144"),
        ("pcapng", with_word(PACKET_BLOCK, 4, 0xFFFFFFFC), "the limit is 16777216"),
        ("pcapng", with_word(PACKET_BLOCK, 4, 0), "0 is an impossible length"),
        ("pcapng", with_word(PACKET_BLOCK, 4, 33), "33 is an impossible length"),
        ("pcapng", with_word(PACKET_BLOCK, len(PACKET_BLOCK) - 4, 12), "ends with another"),
        ("pcapng", with_word(PACKET_BLOCK, 20, 200), "200 bytes does not fit"),
        ("pcapng", with_word(PACKET_BLOCK, 20, 0xFFFFFFFF), "the limit is 262144"),
        ("pcapng", files.enhanced(ROCE, interface=1), "interface 1"),
        ("pcapng", files.block(6, bytes(4)), "impossible length"),
        ("pcapng", files.block(1, b""), "too short"),
        ("pcapng", files.block(1, bytes(8) + struct.pack("<HH", 9, 99)), "runs past the end"),
        ("pcapng", files.section(major=2), "version 2.0"),
        ("pcapng", with_word(files.section(), 8, 0), "byte-order mark"),
        ("erf", files.erf(NATIVE)[:10] + bytes(6), "0 is an impossible length"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_absurd_records_fail_at_once(container, damaged, cause):
    good = {"pcap": files.pcap([ROCE]), "pcapng": files.section() + files.interface() + PACKET_BLOCK}
    start = good.get(container, files.erf(ROCE, 2))
    frames, message = read_until_error(Endless(start + damaged))
    assert frames == [ROCE]
    assert f"at byte {len(start)}, after frame 1: " in message
    assert cause in message


_KEEPS_THE_ERROR = """
import gc, sys
import ibwire

def leave_in_a_cycle():
    try:
        list(ibwire.read(sys.stdin.buffer))
    except ibwire.CaptureError as error:
        kept = error

leave_in_a_cycle()
gc.collect()
"""


def test_collecting_a_failed_read_does_not_crash():
    command = [sys.executable, "-c", _KEEPS_THE_ERROR]
    result = subprocess.run(command, input=WHOLE["pcap"][:-1], capture_output=True, cwd=ROOT)
    assert (result.returncode, result.stderr) == (0, b"")


def test_interfaces_have_a_limit():
    assert "limit of 65536" in read_until_error(files.section() + files.interface() * 65537)[1]


def test_tunnel_nesting_has_a_limit():
    frame = ROCE[14:]
    for _ in range(200):
        frame = bytes(IPv4() / GRE(type=0x0800) / frame)
    [packet] = read_bytes(files.pcap([frame], 101))
    assert bytes(packet) == frame
    assert "limit" in str(packet.problems[0])


def test_missing_file_directory_and_empty_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        ibwire.read(tmp_path / "absent")
    with pytest.raises(IsADirectoryError):
        ibwire.read(tmp_path)
    (tmp_path / "empty").touch()
    with pytest.raises(ibwire.CaptureError, match="empty: it is empty"):
        ibwire.read(tmp_path / "empty")


def test_a_failed_read_is_not_blamed_on_the_output(tmp_path):
    class BadDisk(files.Trickle):
        name = "input.pcap"

        def readinto(self, buffer):
            if count := super().readinto(buffer):
                return count
            raise OSError(errno.EIO, "Input/output error")

    with pytest.raises(OSError) as caught:
        ibwire.write(tmp_path / "out.pcap", ibwire.read(BadDisk(files.pcap([ROCE]))))
    assert caught.value.filename == "input.pcap"


@pytest.mark.parametrize("carrier", [*CARRIERS.values(), LRH(), LRH() / GRH()], ids=[*CARRIERS, "local", "global"])
def test_a_snap_length_is_never_corruption(carrier):
    whole = carrier / BTH(opcode="RC_RDMA_WRITE_ONLY") / RETH() / b"hello"
    link_type = {"ethernet": 1, "ip": 101, "sll": 113, "sll2": 276, "infiniband": 247}[whole.link]
    wire = bytes(whole)
    cuts = (files.record(wire[:snap], wire_len=len(wire)) for snap in range(len(wire)))
    data = files.pcap_header(link_type) + b"".join(cuts)
    icrc_end = len(wire) - (2 if LRH in whole else 0)
    expected = [True if snap >= icrc_end else None for snap in range(len(wire))]
    assert [(p.icrc_ok, p.vcrc_ok, p.problems) for p in read_bytes(data)] == [(ok, None, []) for ok in expected]
    columns = ibwire.read_columns(io.BytesIO(data), "icrc.ok frame.problems")
    assert (columns["icrc.ok"].tolist(), columns["frame.problems"].sum()) == (expected, 0)


def test_a_frame_that_was_short_on_the_wire_is_a_problem():
    [packet] = read_bytes(files.pcap([ROCE[:-6]]))
    assert Ethernet in packet and packet.problems


@given(st.sampled_from(sorted(WHOLE)), st.lists(st.tuples(st.integers(16, 400), st.integers(0, 255)), max_size=6))
def test_damage_gives_frames_from_the_file_or_a_capture_error(container, changes):
    data = bytearray(WHOLE[container])
    for at, value in changes:
        data[16 + at % (len(data) - 16)] = value
    with contextlib.suppress(ibwire.CaptureError):
        for packet in ibwire.read(io.BytesIO(data)):
            assert bytes(packet) in data

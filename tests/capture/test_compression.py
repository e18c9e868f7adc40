"""gzip and zstd, in and out."""

import gzip
import io
import random
import struct
import sys
import zlib

import pytest

import ibwire
from tests.capture import files, wireshark
from tests.capture.samples import ROCE, read_bytes, read_until_error, roce

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

with_each = pytest.mark.parametrize("library", [gzip, zstd], ids=["gzip", "zstd"])
_NOISE = random.Random(1)
FRAMES = [bytes(roce(_NOISE.randbytes(1024), psn=psn)) for psn in range(600)]
CAPTURE = files.pcap(FRAMES)


@with_each
def test_members_may_end_anywhere(library):
    members = (CAPTURE[:3], b"", CAPTURE[3:5000], CAPTURE[5000:])
    assert [bytes(p) for p in read_bytes(b"".join(map(library.compress, members)))] == FRAMES


def test_zstd_may_start_with_a_skippable_frame():
    data = struct.pack("<II", 0x184D2A53, 3) + b"abc" + zstd.compress(files.pcap([ROCE]))
    assert [bytes(packet) for packet in read_bytes(data)] == [ROCE]


@with_each
def test_a_byte_at_a_time(library):
    assert [bytes(p) for p in ibwire.read(files.Trickle(library.compress(files.pcap([ROCE] * 3))))] == [ROCE] * 3


@with_each
def test_a_cut_file_yields_what_can_be_decompressed(library):
    compressed = library.compress(CAPTURE)
    frames, message = read_until_error(compressed[: len(compressed) * 3 // 4])
    assert len(frames) > 300 and frames == FRAMES[: len(frames)]
    assert "data is cut short, after byte" in message


@with_each
def test_no_cut_passes_for_a_whole_file(library):
    compressed = library.compress(files.pcap([ROCE] * 3))
    for cut in range(4, len(compressed)):
        frames, message = read_until_error(compressed[:cut])
        assert set(frames) <= {ROCE} and "cut short" in message


def test_gzip_may_be_padded_and_have_a_name():
    with gzip.GzipFile("x.pcap", "wb", fileobj=(named := io.BytesIO())) as file:
        file.write(CAPTURE[:999])
    data = named.getvalue() + bytes(300_000) + gzip.compress(CAPTURE[999:]) + bytes(512)
    assert [bytes(packet) for packet in read_bytes(data)] == FRAMES


@pytest.mark.parametrize("frames", [FRAMES, [ROCE] * 20_000], ids=["noise", "repetitive"])
def test_gzip_gives_every_frame_that_zlib_can_inflate_before_a_cut_or_damage(frames):
    capture, draw = files.pcap(frames), random.Random(2)
    for _ in range(8):
        packer = zlib.compressobj(wbits=31)
        start = packer.compress(capture[: (size := draw.randrange(999, len(capture)))]) + packer.flush(
            zlib.Z_SYNC_FLUSH
        )
        cut = start[: draw.randrange(len(start) // 2, len(start))]
        for data, whole, cause in (
            (start + b"\xff" * 99, size, "is damaged (invalid block type)"),
            (cut, len(zlib.decompressobj(31).decompress(cut)), "is cut short"),
        ):
            found, message = read_until_error(data)
            assert found == frames[: (whole - 24) // (16 + len(frames[0]))]
            assert f"{cause}, after byte {whole} " in message


def test_damage_is_reported():
    checked = {zstd.CompressionParameter.checksum_flag: 1}
    for compressed in (gzip.compress(CAPTURE), zstd.compress(CAPTURE, options=checked)):
        assert "is damaged" in read_until_error(compressed[:-1] + bytes([compressed[-1] ^ 1]))[1]
        frames, message = read_until_error(compressed + b"something else")
        assert frames == FRAMES and "is damaged" in message


@with_each
def test_offsets_are_said_to_be_of_the_decompressed_data(library):
    frames, message = read_until_error(library.compress(files.pcap([ROCE] * 2)[:-1]))
    assert frames == [ROCE] and f"at byte {40 + len(ROCE)} of the decompressed data" in message


@with_each
def test_compressed_nothing_is_empty(library):
    assert "empty" in read_until_error(library.compress(b""))[1]


@pytest.mark.parametrize(("library", "name"), [(gzip, "x.pcapng.gz"), (zstd, "x.pcapng.zst")])
def test_the_name_of_an_output_asks_for_compression(library, name, tmp_path):
    for path in (tmp_path / name, tmp_path / "plain.pcapng"):
        ibwire.write(path, [roce()] * 3)
    assert library.decompress((tmp_path / name).read_bytes()) == (tmp_path / "plain.pcapng").read_bytes()
    assert wireshark.run("capinfos", "-Trtc", tmp_path / name).split()[1:] == ["pcapng", "3"]

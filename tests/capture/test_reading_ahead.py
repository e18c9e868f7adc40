"""A large compressed file is decompressed by a second thread, and reads as it does from a stream, where it is not."""

import gzip
import os
import random
import subprocess
import sys
import threading

import pytest

import ibwire
from tests.capture import files
from tests.capture.samples import read_until_error, roce

_DRAW = random.Random(1)
FRAMES = [bytes(roce(bytes(_DRAW.randrange(8000)), psn=psn)) for psn in range(6000)]


def threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("ibwire-read")]


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("ibwire._parallel.spreading.cores", lambda: 2)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("ahead") / "large.pcap.gz"
    path.write_bytes(gzip.compress(files.pcap(FRAMES), 1))
    return path


def well_into(path):
    packets = ibwire.read(path)
    assert next(packet for packet in packets if packet.bth.psn == 3000) and threads()
    return packets


def test_every_frame_arrives_and_the_thread_ends(large):
    assert [bytes(packet) for packet in well_into(large)] == FRAMES[3001:]
    assert not threads()


def test_giving_up_ends_the_thread(large):
    well_into(large)
    assert not threads()


def test_a_stream_of_the_callers_is_never_read_by_another_thread(large):
    with large.open("rb") as file:
        assert not any(threads() for _ in ibwire.read(file))


def test_records_may_be_longer_than_a_block(tmp_path):
    frames = [_DRAW.randbytes(8) + bytes(_DRAW.randrange(200_000)) for _ in range(100)]
    records = [files.enhanced(frame) for frame in frames]
    records.insert(70, files.block(0x0BAD, bytes(3 << 20)))
    (path := tmp_path / "long.gz").write_bytes(
        gzip.compress(files.section() + files.interface() + b"".join(records), 1)
    )
    assert [bytes(packet) for packet in ibwire.read(path)] == frames


@pytest.mark.parametrize(
    "harm", [lambda data: data[:-20_000], lambda data: data[:-1] + b"\xff", lambda data: data + b"x"]
)
def test_damage_comes_after_the_same_frames_with_the_same_words(large, harm, tmp_path):
    (path := tmp_path / "harmed.gz").write_bytes(data := harm(large.read_bytes()))
    expected, words = read_until_error(data)
    frames = []
    with pytest.raises(ibwire.CaptureError) as error:
        frames.extend(map(bytes, ibwire.read(path)))
    assert len(frames) > 3000 and frames == expected and not threads()
    assert str(error.value).partition(": ")[2] == words.partition(": ")[2]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_is_refused_and_does_not_wait_for_ever(large):
    packets = well_into(large)
    if not (child := os.fork()):
        try:
            list(packets)
        except ibwire.CaptureError as error:
            os._exit("forked" not in str(error))
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert len(list(packets)) == 2999


@pytest.mark.parametrize(("ending", "output"), [("", b""), ("atexit.register(lambda: print(len(list(p))))", b"2999\n")])
def test_python_may_exit_in_mid_file(large, ending, output):
    code = f"import atexit, ibwire; p = ibwire.read({str(large)!r}); [next(p) for _ in range(3001)]; {ending}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, output, b"")

"""Several files as one capture."""

import io
import os

import pytest

import ibwire
from ibwire import BTH, LRH, CaptureError
from ibwire.capture.packets import packets_of
from ibwire.capture.series import Series
from ibwire.query.filter import Filter


def capture(path, psns):
    packets = [LRH() / BTH(psn=psn) for psn in psns]
    for packet in packets:
        packet.frame.time_ns = 10**18 + 1000 * packet.bth.psn
    ibwire.write(path, packets)
    return path


def listed(series, where=None):
    return [(packet.frame.number, packet.bth.psn) for packet in packets_of(series, Filter(where))]


@pytest.mark.parametrize("wrapped_at", [0, 5])
def test_a_rotated_set_is_read_in_order_of_time(tmp_path, wrapped_at):
    names = [f"cap{(n + wrapped_at) % 12 or ''}" for n in range(12)]
    for n, name in enumerate(names):
        capture(tmp_path / name, [2 * n + 1, 2 * n + 2])
    series = Series(sorted(tmp_path.iterdir()))
    assert listed(series) == [(n, n) for n in range(1, 25)]
    assert [part[:3] for part in series.parts] == [(str(tmp_path / name), 2 * n + 1, 2) for n, name in enumerate(names)]
    assert series.name == f"{tmp_path / names[0]} and 11 more files"
    assert series.frames_seen == 24
    assert series.bytes_read == series.size == sum(path.stat().st_size for path in tmp_path.iterdir())


def test_formats_mix_and_filters_see_the_running_number(tmp_path):
    files = [capture(tmp_path / "b.pcapng.gz", [3, 4]), capture(tmp_path / "a.pcap", [1, 2])]
    assert listed(Series(files), "frame.number == 3") == [(3, 3)]


def test_the_given_order_stands_where_time_cannot_decide(tmp_path):
    late, early = capture(tmp_path / "late", [9]), capture(tmp_path / "early", [1])
    (tmp_path / "hex").write_text(bytes(LRH() / BTH(psn=5)).hex())
    assert listed(Series([late, tmp_path / "hex", early])) == [(1, 9), (2, 5), (3, 1)]
    assert listed(Series([late, io.BytesIO(early.read_bytes())])) == [(1, 9), (2, 1)]
    assert listed(Series([capture(tmp_path / "tie", [1, 7]), early])) == [(1, 1), (2, 7), (3, 1)]


def test_empty_files_are_fine_in_a_set_but_not_alone(tmp_path):
    (tmp_path / "none").touch()
    files = [tmp_path / "none", capture(tmp_path / "header", []), capture(tmp_path / "b", [2])]
    series = Series([*files, capture(tmp_path / "a", [1])])
    assert listed(series) == [(1, 1), (2, 2)]
    assert [part.frames for part in series.parts] == [1, 1, 0, 0]
    with pytest.raises(CaptureError, match="none: it is empty"):
        Series(tmp_path / "none")


def test_damage_is_placed_in_its_own_file_after_all_that_is_whole(tmp_path):
    cut = capture(tmp_path / "cut", [3, 4])
    cut.write_bytes(cut.read_bytes()[:-1])
    series = Series([cut, capture(tmp_path / "whole", [1, 2])])
    with pytest.raises(CaptureError, match=r"cut: at byte \d+, after frame 1: "):
        listed(series)
    assert series.frames_seen == 3


@pytest.mark.parametrize(("sources", "cause"), [([], "at least one"), (["-", "-"], "only once")])
def test_impossible_sets_are_refused(sources, cause):
    with pytest.raises(CaptureError, match=cause):
        Series(sources)


def test_every_file_is_claimed_but_one_is_open(tmp_path):
    files = [capture(tmp_path / f"cap{n}", [n]) for n in range(20)]
    before, progress = len(os.listdir("/proc/self/fd")), []
    with Series(files) as series:
        series.on_progress = lambda: progress.append(series.bytes_read)
        for _ in series.batches():
            assert len(os.listdir("/proc/self/fd")) <= before + 1
            with pytest.raises(CaptureError, match="both the input and the output"):
                capture(files[10], [])
    assert progress == sorted(progress) and progress[-1] == series.size
    capture(files[10], [])

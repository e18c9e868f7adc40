"""Taps, and replaying captures."""

import io
import subprocess
import sys
from itertools import pairwise

import pytest

import ibwire
from ibwire import BTH, LRH, CaptureError
from ibwire.fabric import Corrupt, Drop, Link, StalledError
from tests.support import ROOT, SAMPLES, outside, program


def captured(link, port, **options):
    file = io.BytesIO()
    with port.tap(file, format="pcapng", **options):
        link.run()
    return list(ibwire.read(io.BytesIO(file.getvalue())))


def faulty_link(retry=False):
    link = Link(length="100m", retry=retry)
    link.a.inject(Corrupt(byte=20), nth=2)
    link.a.inject(Drop(), nth=3)
    link.a.send(LRH() / BTH(psn=psn) / b"data" for psn in range(1, 5))
    link.b.send(LRH() / BTH(psn=9))
    return link


@pytest.mark.parametrize(
    ("retry", "options", "expected"),
    [
        (False, {"faults": "before", "direction": "sent"}, "1 2 3 4"),
        (False, {"direction": "sent"}, "1 2! 4"),
        (False, {"direction": "received"}, "9"),
        (False, {}, "9 1 2! 4"),
        (True, {"faults": "before", "direction": "sent"}, "1 2 3 4"),
        (True, {"direction": "sent"}, "1 2 3 4"),
        (True, {"direction": "sent", "replays": True}, "1 2! 4 2 3 4"),
        (True, {"direction": "sent", "replays": True, "faults": "before"}, "1 2 3 4 2 3 4"),
    ],
)
def test_what_a_tap_sees(retry, options, expected):
    link = faulty_link(retry)
    packets = captured(link, link.a, **options)
    assert " ".join(f"{p.bth.psn}{'' if p.icrc_ok else '!'}" for p in packets) == expected
    assert [p.frame.interface for p in packets] == [p.bth.psn == 9 for p in packets]
    assert packets[0].frame.time_ns == (500 if options.get("faults") == "before" else 1001 if retry else 1000)


def test_flow_control_packets_are_real_and_frequent_enough_behind_long_packets():
    link = Link(speed="SDR", width=1, lanes=15)
    link.a.stream(LRH() / BTH() / bytes(4096), 200)
    packets = [p for p in captured(link, link.a, flow_control=True, direction="sent") if p.link == "flow-control"]
    assert all(p.lpcrc_ok for p in packets)
    for lane in range(15):
        times = [p.frame.time_ns for p in packets if p.flow_control.vl == lane]
        assert len(times) > 10 and max(b - a for a, b in pairwise(times)) <= 65536 * 4


def noisy_capture(path, seed):
    link = Link(length="30m", ber=1e-5, retry=True, seed=seed)
    link.a.stream(LRH() / BTH(opcode="uc_send_only") / bytes(1024), 1500)
    with link.b.tap(path, replays=True):
        link.run()
    return path.read_bytes()


@pytest.mark.parametrize("name", ["link.pcap", "link.pcapng"])
def test_the_same_seed_gives_the_same_capture_and_tshark_opens_it(tmp_path, name):
    path = tmp_path / name
    assert noisy_capture(path, 2) != noisy_capture(path, 1) == noisy_capture(path, 1)
    command = [program("tshark"), "-r", path, "-T", "fields", "-e", "frame.time_epoch", "-e", "infiniband.bth.psn"]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    packets = list(ibwire.read(path))
    good = [(row, p) for row, p in zip(rows, packets, strict=True) if p.vcrc_ok]
    assert 1500 < len(good) < len(packets)
    assert all(row == f"0.{p.frame.time_ns:09}\t{p.bth.psn}" for row, p in good)


def test_a_stall_keeps_the_capture_and_another_exception_leaves_none(tmp_path):
    link = faulty_link()
    link.b.stall()
    with pytest.raises(StalledError), link.a.tap(tmp_path / "stalled.pcap"):
        link.run()
    with pytest.raises(KeyboardInterrupt), link.a.tap(tmp_path / "interrupted.pcap"):
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.iterdir()] == ["stalled.pcap"]
    assert len(list(ibwire.read(tmp_path / "stalled.pcap"))) == 4


def test_a_tap_that_cannot_write_stops_the_run_and_then_is_gone():
    link = Link()
    stream = link.a.stream(LRH() / BTH() / bytes(4096), 1000)
    link.a.tap("/dev/full")
    with pytest.raises(OSError, match="No space"):
        link.run()
    link.run()
    assert stream.delivered == 1000


def test_a_tap_left_open_is_finished_at_exit(tmp_path):
    script = (
        "import sys; from ibwire import *; from ibwire.fabric import Link\n"
        "link = Link(); link.a.tap(sys.argv[1]); link.a.send(LRH() / BTH()); link.run()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "open.pcap"], check=True, cwd=ROOT)
    assert list(ibwire.read(tmp_path / "open.pcap")) == [LRH() / BTH()]


@pytest.mark.parametrize("retry", [False, True])
def test_a_real_capture_crosses_the_link_both_ways_with_its_timing(retry):
    path = outside("public/ib-erf-ipoib-cm-sm.pcap")
    link = Link(retry=retry)
    link.run("1us")
    link.replay(path)
    link.run()
    originals = list(ibwire.read(path))
    for interface, port in enumerate((link.b, link.a)):
        sent, arrived = [p for p in originals if p.frame.interface == interface], port.receive()
        assert arrived == sent and sent
        for before, after in zip(sent, arrived, strict=True):
            assert 5 <= after.frame.time_ns - 1000 - (before.frame.time_ns - originals[0].frame.time_ns) <= 13


def test_roce_cannot_be_replayed():
    with pytest.raises(CaptureError, match="frame 1 is not native InfiniBand"):
        Link().a.replay(SAMPLES / "rc_read.pcap")


def test_a_replay_carries_on_after_a_packet_is_refused(tmp_path):
    first, second = Link(), Link(buffer="1KiB")
    with first.a.tap(tmp_path / "link.pcap"):
        first.a.send(LRH() / BTH(psn=psn) / bytes(size) for psn, size in enumerate((8, 4096, 8)))
        first.run()
    second.a.replay(tmp_path / "link.pcap")
    with pytest.raises(ibwire.Error, match="too few for a packet"):
        second.run()
    second.run()
    assert [packet.bth.psn for packet in second.b.receive()] == [0, 2]

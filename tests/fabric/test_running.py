"""Running, stepping, timers, streams and devices."""

import signal
import subprocess
import sys

import pytest

from ibwire import BTH, LRH, Error, IPv4
from ibwire.fabric import Drop, Fabric, Link, SettingError, StalledError
from tests.support import ROOT


class Recorder:
    def __init__(self):
        self.seen = []

    def receive(self, packet, now_ps):
        self.seen.append((packet.bth.psn, now_ps))


def test_a_run_of_a_set_time_takes_exactly_that_and_includes_its_last_instant():
    link = Link(length=0)
    link.a.send(LRH() / BTH())
    assert link.run(8 * 20 + 28 * 20 - 1) is False and link.b.receive() == []
    link.run(1)
    assert len(link.b.receive()) == 1
    assert link.run("1s", stop_when_idle=True) is True and link.fabric.now_ps < 1000


def test_steps_give_the_same_events_as_a_trace():
    def prepared():
        link = Link(retry=True)
        link.inject(Drop(), nth=2)
        link.a.send(LRH() / BTH(psn=n) for n in range(3))
        return link

    traced, stepped = prepared(), prepared()
    trace = traced.fabric.trace()
    traced.run()
    assert [event for events in iter(stepped.step, []) for event in events] == trace
    assert "a  replay (nak)" in "\n".join(map(str, trace))


def test_timers_fire_in_order_and_keep_the_run_going():
    link, fired = Link(), []
    for name, time in (("late", "1ms"), ("first", "1us"), ("second", "1us")):
        link.fabric.at(time, lambda name=name: fired.append((name, link.fabric.now_ps)))
    link.run()
    assert fired == [("first", 10**6), ("second", 10**6), ("late", 10**9)]
    with pytest.raises(Error, match="has passed"):
        link.fabric.at("1us", print)


def test_a_stream_counts_psns_up_through_the_wrap_with_good_crcs():
    link, packets = Link(), []
    link.b.attach(type("Keeper", (), {"receive": lambda _, packet, now: packets.append(packet)})())
    link.a.stream(LRH() / BTH(psn=0xFFFFFE) / b"abc", 4)
    link.run()
    assert packets == [LRH() / BTH(psn=psn) / b"abc" for psn in (0xFFFFFE, 0xFFFFFF, 0, 1)]


def test_a_paced_stream_keeps_its_rate_and_start():
    link, device = Link(), Recorder()
    link.b.attach(device)
    link.a.stream(LRH() / BTH() / bytes(1000), 3, rate="8Gb/s", start="1ms")
    link.run()
    assert [time for _, time in device.seen] == [10**9 + n * 10**6 + 1028 * 20 + 5000 for n in range(3)]


def test_latency_percentiles_agree_with_those_of_every_packet():
    link = Link(b={"drain": "100Gb/s"})
    trace = link.fabric.trace()
    stream = link.a.stream(LRH() / BTH() / bytes(1024), 200)
    assert stream.latency_ps(50) is None
    link.run()
    sent, delivered = ([e.time_ps for e in trace if (e.what, e.frame) == (w, "data")] for w in ("sent", "delivered"))
    exact = sorted(end - start for start, end in zip(sent, delivered, strict=True))
    assert (stream.latency_ps(0), stream.latency_ps(100)) == (exact[0], exact[-1])
    for percentile in (10, 50, 99):
        assert exact[2 * percentile - 1] <= stream.latency_ps(percentile) <= exact[2 * percentile - 1] * 1.008


@pytest.mark.parametrize(
    ("packet", "words"),
    [
        (IPv4() / b"", "whole native packet"),
        (LRH() / BTH() / bytes(1025), "exceeds the link's MTU of 1024"),
        (LRH(vl=3) / BTH(), "no data lane for lane 3"),
        (LRH(pkt_len=99) / BTH(), "lrh.pkt_len"),
    ],
)
def test_a_stream_that_cannot_flow_is_refused(packet, words):
    with pytest.raises(SettingError, match=words):
        Link(mtu=1024).a.stream(packet, 1)


class Retransmitter:
    """Sends every microsecond until it is answered."""

    def __init__(self):
        self.deadline, self.attempts = 0, []

    def to_send(self, now_ps):
        if self.deadline is None or now_ps < self.deadline:
            return []
        self.deadline = now_ps + 10**6
        self.attempts.append(now_ps)
        return [LRH() / BTH()]

    def receive(self, packet, now_ps):
        self.deadline = None

    def next_deadline(self):
        return self.deadline


def test_a_device_is_woken_at_its_deadlines_until_it_withdraws_them():
    link, device = Link(), Retransmitter()
    link.a.attach(device)
    link.b.attach(type("Echo", (), {"receive": lambda _, packet, now: link.b.send(packet)})())
    link.a.inject(Drop(), nth=range(1, 3))
    link.run()
    assert device.attempts == [0, 10**6, 2 * 10**6] and device.deadline is None


def test_a_deadline_that_never_moves_is_an_error_and_not_a_hang():
    link, device = Link(), Recorder()
    device.next_deadline = lambda: 1000
    link.a.attach(device)
    with pytest.raises(Error, match="deadline of 1000 ps, but it is 1000 ps"):
        link.run()


@pytest.mark.parametrize("exception", [ZeroDivisionError, KeyboardInterrupt])
def test_a_run_carries_on_after_a_device_raises(exception):
    class Fussy(Recorder):
        def receive(self, packet, now_ps):
            super().receive(packet, now_ps)
            if packet.bth.psn == 1:
                raise exception

    link, device = Link(), Fussy()
    link.b.attach(device)
    link.a.stream(LRH() / BTH(), 4)
    with pytest.raises(exception):
        link.run()
    link.run()
    assert [psn for psn, _ in device.seen] == [0, 1, 2, 3]


def test_a_device_cannot_run_the_fabric_from_inside():
    link = Link()
    link.fabric.at(0, link.run)
    with pytest.raises(Error, match="already running"):
        link.run()


def test_flow_control_that_never_arrives_ends_the_run():
    link = Link()
    link.inject(Drop(), frames="flow-control")
    link.a.send(LRH() / BTH())
    with pytest.raises(StalledError) as caught:
        link.run()
    assert caught.value.waits == [
        "a has 1 packet to send on lane 0, and waits for credit: it needs 1 block and has 0, "
        "because flow-control packets are not getting through"
    ]


def test_but_a_long_outage_of_flow_control_is_waited_out():
    link = Link()
    link.inject(Drop(), frames="flow-control", stop="20ms")
    link.a.send(LRH() / BTH())
    link.run()
    assert 20_000_000 < link.b.receive()[0].frame.time_ns < 20_006_000


def test_only_the_latest_drops_are_kept_but_all_are_counted():
    link = Link(fabric=Fabric(keep_drops=3))
    link.inject(Drop())
    link.a.stream(LRH() / BTH() / bytes(1000), 5000)
    link.run()
    assert [(drop.packet.bth.psn, drop.packet.frame.len) for drop in link.fabric.drops] == [
        (psn, 1026) for psn in (4997, 4998, 4999)
    ]
    assert link.fabric.drop_counts == {("a", "fault"): 5000}


def test_ctrl_c_stops_a_run_that_would_never_need_python():
    script = """
from ibwire import BTH, LRH
from ibwire.fabric import Link
link = Link()
link.a.stream(LRH() / BTH(), 10**15)
link.fabric.at("1us", lambda: print(flush=True))
try:
    link.run()
except KeyboardInterrupt:
    link.run("1us")
    print("carried on")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0].strip() == b"carried on"
        finally:
            process.kill()


def test_ctrl_c_while_the_journal_is_read_loses_neither_packets_nor_drops():
    class Interrupting(list):
        def append(self, event):
            super().append(event)
            if len(self) == 50:
                raise KeyboardInterrupt

    link = Link()
    link.inject(Drop(), every=2)
    link.a.send(LRH() / BTH(psn=psn) for psn in range(100))
    link.fabric.trace()
    link.fabric._journal.traces[0] = Interrupting()
    with pytest.raises(KeyboardInterrupt):
        link.run()
    link.run()
    assert [packet.bth.psn for packet in link.b.receive()] == list(range(0, 100, 2))
    assert link.fabric.drop_counts == {("a", "fault"): 50}


@pytest.mark.parametrize("lanes", [2, 15])
def test_refreshes_do_not_pile_up_behind_replays_on_a_long_noisy_cable(lanes):
    link = Link(length="10km", lanes=lanes, buffer="8KiB", retry=True)
    link.inject(Drop(), frames="flow-control", probability=0.05)
    stream = link.a.stream(LRH() / BTH() / bytes(4096), 20)
    assert link.run("1s", stop_when_idle=True)
    assert stream.delivered == 20

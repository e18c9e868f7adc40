"""What holds on the data lanes whatever is done to a link, and however it is run."""

from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ibwire import BTH, LRH
from ibwire.fabric import BitErrors, Corrupt, Delay, Drop, Duplicate, Fabric, Link, PortState, StalledError

LINKS = st.fixed_dictionaries(
    {
        "retry": st.booleans(),
        "speed": st.sampled_from(["NDR", "FDR", "GDR"]),
        "width": st.sampled_from([4, 1, 12]),
        "lanes": st.sampled_from([2, 1, 4, 15]),
        "length": st.sampled_from([1, 0, 40, 230, 900]),
        "buffer": st.sampled_from([4160, 10_000, 2**17, 2**18]),
        "training": st.sampled_from([0, "2us"]),
        "retry_window": st.sampled_from([None, None, 1, 3000]),
    }
)
FAULTS = st.one_of(
    st.sampled_from([Drop(), Corrupt(), Duplicate()]),
    st.builds(Delay, st.sampled_from(["1ns", "150ns", "7us"])),
    # Short and rare enough that the 16-bit CRCs catch them all.
    st.builds(BitErrors, st.sampled_from([1e-6, 1e-5, 1e-4]), st.sampled_from([1, 5, 16])),
)
SELECTIONS = st.fixed_dictionaries(
    {
        "frames": st.sampled_from(["data", "all", "flow-control", "ack", "nak", "retry"]),
        "probability": st.sampled_from([0.3, 0.05, 1]),
        "nth": st.sampled_from([range(1, 4), range(2, 60), range(1, 10**9)]),
    }
)
ENDS = st.sampled_from("ab")
LANES = st.integers(0, 3)
SIZES = st.sampled_from([4096, 0, 36, 40, 1000])
DRAINS = st.sampled_from([None, "5Gb/s", "90Gb/s"])
DURATIONS = st.sampled_from([0, 1, 700, 90_000, 10**6, 6 * 10**6, 50 * 10**6])
# Every run here is over long before this; one that is not never will be.
ETERNITY = "200ms"


def run_until_idle(link):
    with suppress(StalledError):
        assert link.run(ETERNITY, stop_when_idle=True)


class LinkMachine(RuleBasedStateMachine):
    """Each packet has its own PSN. The lists are by sender and lane."""

    @initialize(options=LINKS, seed=st.integers(0, 9))
    def join(self, options, seed):
        self.link = Link(**options, fabric=Fabric(seed=seed, keep_drops=None))
        self.ports = {"a": self.link.a, "b": self.link.b}
        self.capacity = options["buffer"] // 64
        self.psns = count()
        self.sent, self.delivered = defaultdict(list), defaultdict(list)
        self.period_of = {}  # By PSN: how often the link had gone down before it was sent.
        self.rules, self.duplicators = [], []
        self.stalled = set()

    @property
    def duplicates(self):
        """Those that can get past the retry layer."""
        return 0 if self.link.retry else sum(one.uses for one in self.duplicators)

    def lanes(self):
        return [(port, lane) for port in self.ports.values() for lane in range(self.link.lanes)]

    @rule(end=ENDS, lanes=st.lists(LANES, min_size=1, max_size=3), size=SIZES, many=st.sampled_from([8, 1, 40]))
    def send(self, end, lanes, size, many):
        port = self.ports[end]
        period = port.counters()["LinkDownedCounter"] if port.state == PortState.ACTIVE else None
        for lane in [lane % self.link.lanes for lane in lanes] * many:
            psn = next(self.psns)
            port.send(LRH(sl=lane) / BTH(psn=psn) / bytes(size))
            self.sent[end, lane].append(psn)
            self.period_of[psn] = period

    @rule(end=ENDS, lane=LANES, size=SIZES, duration=DURATIONS)
    def send_and_run(self, end, lane, size, duration):
        self.send(end, [lane, 0], size, 10)
        self.link.run(duration)

    @rule(duration=DURATIONS)
    def run_for(self, duration):
        self.link.run(duration)

    @rule()
    def run_out(self):
        run_until_idle(self.link)

    @rule(end=ENDS, lane=LANES)
    def stall_or_resume(self, end, lane):
        key = end, lane % self.link.lanes
        (self.ports[end].resume if key in self.stalled else self.ports[end].stall)(key[1])
        self.stalled ^= {key}

    @rule(end=ENDS, rate=DRAINS)
    def drain(self, end, rate):
        self.ports[end].drain(rate)

    @precondition(lambda self: len(self.rules) < 3)
    @rule(end=st.sampled_from([None, "a", "b"]), fault=FAULTS, selection=SELECTIONS)
    def inject(self, end, fault, selection):
        self.rules.append(self.ports.get(end, self.link).inject(fault, **selection))
        if fault == Duplicate() and selection["frames"] in ("data", "all"):
            self.duplicators.append(self.rules[-1])

    @rule(duration=DURATIONS, replug=st.sampled_from([True, True, False]))
    def unplug(self, duration, replug):
        self.link.unplug()
        self.link.run(duration)
        if replug:
            self.link.plug()
            self.link.run("2us")

    @rule()
    def heal(self):
        """Without faults, all that is not stalled gets through, and its credits come back."""
        while self.rules:
            self.rules.pop().remove()
        for _ in range(2):  # Retries that had nearly run out may still take the link down.
            self.link.plug()
            run_until_idle(self.link)
        self.collect()
        for port, lane in self.lanes():
            ours, theirs = port.lane(lane), port.peer.lane(lane)
            assert ours.credits == min(self.capacity - theirs.buffered_blocks, 2048)
            assert ours.fctbs == theirs.abr
            if (port.peer.name, lane) not in self.stalled:
                assert (ours.queued_packets, theirs.buffered_packets, theirs.buffered_blocks) == (0, 0, 0)
        self.check_that_all_are_counted()

    def check_that_all_are_counted(self):
        sent = sum(map(len, self.sent.values()))
        delivered = sum(map(len, self.delivered.values()))
        waiting = sum(port.lane(lane).queued_packets + port.lane(lane).buffered_packets for port, lane in self.lanes())
        drops = Counter()
        for (_, reason), number in self.link.fabric.drop_counts.items():
            drops[reason] += number
        # A duplicate is never made if a later rule drops its frame, or leaves no trace if it is of flow control.
        assert sent <= delivered + waiting + drops.total() <= sent + self.duplicates
        counters = Counter(self.link.a.counters()) + Counter(self.link.b.counters())
        assert counters["DeliveredPkts"] == delivered
        assert counters["PortXmitDiscards"] == drops["link-down"]
        assert counters["BufferOverrunErrors"] == drops["buffer-overrun"]
        assert counters["PortRcvErrors"] >= drops["bad-vcrc"] + drops["buffer-overrun"]
        if self.link.retry:
            assert set(+drops) <= {"link-down"}

    def collect(self):
        for port in self.ports.values():
            for packet in port.receive():
                assert packet.icrc_ok
                self.delivered[port.peer.name, packet.lrh.vl].append(packet.bth.psn)

    @invariant()
    def only_a_duplicate_overruns_a_buffer(self):
        assert all(port.lane(lane).buffered_blocks <= self.capacity for port, lane in self.lanes())
        if not self.duplicates:
            assert [port.counters()["BufferOverrunErrors"] for port in self.ports.values()] == [0, 0]

    @invariant()
    def credits_never_exceed_the_room_for_them(self):
        for port, lane in self.lanes() if not self.duplicates else ():
            ours, theirs = port.lane(lane), port.peer.lane(lane)
            on_the_way = (ours.fctbs - theirs.abr) % 4096
            assert ours.credits + on_the_way <= min(self.capacity - theirs.buffered_blocks, 2048)

    @invariant()
    def what_is_delivered_was_sent(self):
        self.collect()
        for key, delivered in self.delivered.items():
            assert set(delivered) <= set(self.sent[key])
            assert len(delivered) - len(set(delivered)) <= self.duplicates
            if self.link.retry:
                assert delivered == sorted(delivered)
                for period in {self.period_of[psn] for psn in delivered}:
                    got = [psn for psn in delivered if self.period_of[psn] == period]
                    assert got == [psn for psn in self.sent[key] if self.period_of[psn] == period][: len(got)]

    def teardown(self):
        if hasattr(self, "link"):
            self.heal()
            self.stalled.clear()
            for port in self.ports.values():
                port.resume()
            self.heal()
            self.what_is_delivered_was_sent()
            # It has healed: a burst on every lane now loses nothing.
            drops = self.link.fabric.drop_counts
            for end in "ab":
                self.send(end, [0, 1], 4096, 3)
            self.heal()
            assert self.link.fabric.drop_counts == drops


TestLink = LinkMachine.TestCase
TestLink.settings = settings(max_examples=settings().max_examples * 3 // 5, stateful_step_count=25)


class Recorder:
    def __init__(self):
        self.deliveries = []

    def receive(self, packet, now_ps):
        self.deliveries.append((now_ps, bytes(packet)))


MICROSECONDS = st.sampled_from([0, 1, 17, 48, 96]).map(lambda number: number * 10**6)
TRAFFIC = st.tuples(ENDS, LANES, SIZES, st.integers(1, 6), MICROSECONDS, st.sampled_from([None, "1Gb/s"]))
SCENES = st.tuples(
    LINKS,
    DRAINS | st.just("300Mb/s"),
    st.lists(TRAFFIC, min_size=1, max_size=3),
    st.lists(st.tuples(FAULTS, SELECTIONS, st.sampled_from(["3us", "30us"])), max_size=2),
    st.lists(st.tuples(MICROSECONDS, st.sampled_from(["stall", "resume", "unplug", "plug"])), max_size=3),
)
END_PS = 160 * 10**6


def outcome(scenes, run):
    fabric, ports, recorders, streams = Fabric(), [], [], []
    Link(fabric=fabric, speed="EDR")  # Never down, so that no step is longer than one refresh.
    for options, drain, traffic, faults, changes in scenes:
        link = Link(**options, drain=drain, fabric=fabric)
        for port in link.a, link.b:
            ports.append(port)
            recorders.append(Recorder())
            port.attach(recorders[-1])
        for end, lane, size, many, start, rate in traffic:
            packet = LRH(sl=lane) / BTH() / bytes(size)
            streams.append(getattr(link, end).stream(packet, many, start=start, rate=rate if size else None))
        for fault, selection, stop in faults:
            link.inject(fault, **selection, stop=stop)
        for time_ps, name in changes:
            fabric.at(time_ps, getattr(link if "plug" in name else link.b, name))
    run(fabric)
    fabric.run(END_PS - fabric.now_ps)
    # What comes next shows the sequence numbers, and the phase of the refreshes.
    afterwards = fabric.trace()
    fabric.run("40us")
    return (
        [(port.counters(), [port.lane(lane) for lane in range(port.link.lanes)]) for port in ports],
        [recorder.deliveries for recorder in recorders],
        [(one.sent, one.delivered, one.dropped, one.duration_ps, one.latency_ps(50)) for one in streams],
        [(drop.time_ps, drop.port, drop.reason) for drop in fabric.drops],
        afterwards,
    )


@settings(max_examples=settings().max_examples * 2 // 5)
@given(st.lists(SCENES, min_size=1, max_size=2), st.lists(DURATIONS, min_size=1, max_size=3))
def test_a_run_is_the_same_traced_stepped_or_in_slices(scenes, slices):
    def stepped(fabric):
        for _ in range(300):
            if fabric.now_ps < END_PS // 2:
                with suppress(StalledError):
                    fabric.step()

    def sliced(fabric):
        for duration in slices:
            fabric.run(duration)

    plain = outcome(scenes, lambda fabric: None)
    assert outcome(scenes, Fabric.trace) == plain
    assert outcome(scenes, sliced) == plain
    assert outcome(scenes, stepped) == plain


@pytest.mark.parametrize("fault", [Drop(), Corrupt(), Duplicate(), Delay("30ns")])
@pytest.mark.parametrize("before_wrap", [1, 4, 9])
def test_retry_sequence_numbers_wrap(fault, before_wrap):
    link = Link(retry=True)
    # An idle link spends one number on each refresh, 4.8 us apart.
    link.run((2**24 - before_wrap - 1) * 4_800_000 + 10**6)
    trace = link.fabric.trace()
    link.inject(fault, frames="all", nth=range(2, 20, 5))
    link.a.send([LRH() / BTH(psn=psn) / bytes(256) for psn in range(20)])
    link.run()
    numbers = [event.sequence for event in trace if (event.port, event.what, event.frame) == ("a", "sent", "data")]
    assert numbers[0] == 2**24 - before_wrap
    assert numbers[-1] < 100
    assert [packet.bth.psn for packet in link.b.receive()] == [*range(20)]
    assert link.a.counters()["LinkErrorRecoveryCounter"] == 0


@pytest.mark.parametrize(("length", "lanes", "window"), [("1km", 1, 1), ("100m", 15, 28), ("100km", 15, 4096)])
def test_flow_control_cannot_keep_a_small_retry_window_full(length, lanes, window):
    link = Link(retry=True, length=length, lanes=lanes, retry_window=window)
    link.a.send([LRH() / BTH(psn=psn) for psn in range(3)])
    assert link.run("20ms", stop_when_idle=True)
    assert [packet.bth.psn for packet in link.b.receive()] == [0, 1, 2]

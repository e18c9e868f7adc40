"""The engine and the plain model give the same events at the same picoseconds."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibwire import BTH, LRH
from ibwire.fabric import Corrupt, Delay, Drop, Duplicate, Link, PortState
from tests.fabric import model

KINDS = ["data", "flow-control", "ack", "nak"]
FOREVER = 10**9
PORT = {
    "buffer": 2**17, "drain": None, "sl_to_vl": [0] * 4, "high_table": [(0, 4)], "low_table": [], "high_limit": 0,
}  # fmt: skip
LINK = {
    "speed": "FDR", "width": 12, "mtu": 4096, "lanes": 1, "length": 10, "retry": False, "retry_window": None,
    "training": 10**6, "activate": True, "a": PORT, "b": PORT,
}  # fmt: skip


@cache
def packet(words, level):
    return bytes((LRH(vl=15) if level is None else LRH(sl=level)) / BTH() / bytes(4 * words))


class Pair:
    """Does everything to both."""

    def __init__(self, settings):
        self.real, self.model = Link(**settings), model.Link(**settings)
        self.trace, self.compared = self.real.fabric.trace(), 0

    def ports(self, name):
        return getattr(self.real, name), getattr(self.model, name)

    def send(self, name, levels, words, count):
        real, plain = self.ports(name)
        for level in levels * count:
            wire = packet(min(words, self.real.mtu // 4), level)
            real.send(wire)
            plain.send(len(wire), level)

    def inject(self, action, amount, senders, kinds, nth):
        if action == "delay":
            amount = abs(amount) * self.model.round_trip_ps // 8
            fault = Delay(amount)
        else:
            fault = {"drop": Drop(), "duplicate": Duplicate(), "corrupt": Corrupt(amount, 1)}[action]
        (self.real if senders == "ab" else getattr(self.real, senders)).inject(fault, frames=kinds, nth=nth)
        self.model.rules.append(model.Rule(action, amount, senders, kinds, nth))

    def stall(self, name, lane):
        real, plain = self.ports(name)
        lane = lane if lane == model.VL15 else lane % self.real.lanes
        real.stall(lane)
        plain.stalled.add(lane)

    def resume(self, name):
        real, plain = self.ports(name)
        real.resume()
        plain.stalled.clear()

    def drain(self, name, share):
        real, plain = self.ports(name)
        plain.drain_bps = share and int(share * 8 * 10**12 / self.model.byte_ps)
        real.drain(plain.drain_bps)

    def promote(self, name):
        real, plain = self.ports(name)
        if state := {"init": "armed", "armed": "active"}.get(plain.state):
            real.state = PortState[state.upper()]
            plain.enter(state)

    def unplug(self):
        self.real.unplug()
        self.model.go_down()

    def plug(self):
        self.real.plug()
        self.model.plug()

    def replug(self):
        self.unplug()
        self.plug()

    def run(self, round_trips):
        duration = int(round_trips * self.model.round_trip_ps)
        self.real.run(duration)
        self.model.run(duration)
        for index in range(self.compared, min(len(self.trace), len(self.model.trace))):
            assert self.trace[index] == self.model.trace[index], "\n".join(map(str, self.trace[: index + 1][-20:]))
        assert self.trace[len(self.model.trace) :] == self.model.trace[len(self.trace) :] == []
        self.compared = len(self.trace)
        for real, plain in map(self.ports, "ab"):
            for number, lane in plain.lanes.items():
                found = real.lane(number)
                assert (found.fctbs, found.fccl, found.abr) == (lane.fctbs, lane.fccl, lane.abr)

    def count(self, what, detail=None):
        return sum((event.what, event.detail) == (what, detail) for event in self.trace)


@st.composite
def link_settings(draw):
    lanes, mtu = draw(st.sampled_from([2, 1, 4, 8, 15])), draw(st.sampled_from([256, 1024, 4096]))
    lane = st.integers(0, min(lanes, 3) - 1) | st.just(lanes - 1)
    table = st.lists(st.tuples(lane, st.sampled_from([1, 0, 2, 5, 64, 66, 255])), max_size=4)
    everyone = [(number, 3) for number in range(lanes)]
    port = st.fixed_dictionaries(
        {
            "buffer": st.sampled_from([mtu + 64, 3 * mtu, 2**17, 2**18]),
            "drain": st.none(),
            "sl_to_vl": st.tuples(st.just(0), st.just(1 % lanes), lane, lane | st.just(15)),
            "high_table": table,
            "low_table": table.map(lambda entries: entries + everyone) | table,
            "high_limit": st.sampled_from([0, 1, 2, 255]),
        }
    )
    retry = draw(st.booleans())
    return {
        "speed": draw(st.sampled_from(["FDR", *model.LANE_GBPS])),
        "width": draw(st.sampled_from([12, 1, 2, 4, 8])),
        "mtu": mtu,
        "lanes": lanes,
        "length": draw(st.sampled_from([1, 0, 7, 30, 200])),
        "retry": retry,
        "retry_window": draw(st.sampled_from([None, None, 1, 700, 5000])) if retry else None,
        "training": draw(st.sampled_from([10**5, 0, 10**6])),
        "activate": draw(st.sampled_from([True] * 5 + [False])),
        "a": draw(port),
        "b": draw(port),
    }


def call(name, *arguments):
    return st.tuples(st.just(name), *arguments)


PORTS = st.sampled_from("ab")
SEND = call(
    "send",
    PORTS,
    st.lists(st.sampled_from([0, 1, 2, 3, None]), min_size=1, max_size=4),
    st.sampled_from([1024, 0, 9, 10, 64]) | st.integers(0, 1024),
    st.integers(1, 12),
)
INJECT = call(
    "inject",
    st.sampled_from(["drop", "corrupt", "delay", "duplicate"]),
    st.integers(-3, 30),
    st.sampled_from(["ab", "a", "b"]),
    st.lists(st.sampled_from(KINDS), min_size=1, unique=True),
    st.builds(
        lambda first, count, step: range(first, first + count * step, step),
        st.integers(1, 10),
        st.sampled_from([1, 3, 20, 200]),
        st.sampled_from([1, 1, 2, 3, 7]),
    ),
)
CHANGE = st.one_of(
    call("stall", PORTS, st.sampled_from([0, 1, 2, 15])),
    call("resume", PORTS),
    call("drain", PORTS, st.sampled_from([0.1, 0.7, 1, None])),
    call("promote", PORTS),
    st.sampled_from([("replug",), ("unplug",), ("plug",)]),
)
STEP = st.tuples(st.lists(CHANGE, max_size=2), st.lists(INJECT, max_size=2), st.lists(SEND, min_size=1, max_size=2))


@given(link_settings(), st.lists(st.tuples(STEP, st.sampled_from([3, 0, 0.1, 0.6, 1, 12])), min_size=1, max_size=4))
def test_random_links_traffic_and_faults(settings, script):
    pair = Pair(settings)
    for name in "aab":
        pair.promote(name)
    for groups, round_trips in script:
        for name, *arguments in (one for group in groups for one in group):
            getattr(pair, name)(*arguments)
            pair.model.look_around()
        pair.run(round_trips)
    pair.resume("a")
    pair.resume("b")
    pair.run(40)
    assert pair.trace == pair.model.trace != []


@pytest.mark.parametrize("retry", [False, True])
@pytest.mark.parametrize("buffer", [8192, 2**17, 2**19])
def test_credit_counts_wrap_under_loss(retry, buffer):
    pair = Pair(LINK | {"retry": retry, "length": 700, "b": PORT | {"buffer": buffer}})
    pair.inject("drop", 0, "a", ["data"], range(5, 200, 67))
    pair.inject("duplicate", 0, "a", ["data"], range(30, 200, 41))
    pair.inject("corrupt", 2, "b", ["flow-control"], range(4, 200, 31))
    pair.drain("b", 0.3)
    pair.send("a", [0], 1024, 140)
    pair.run(200)
    assert pair.count("delivered") * 65 > 2 * 4096


@pytest.mark.parametrize("high_limit", [0, 1, 3, 254, 255])
def test_arbitration_under_load(high_limit):
    tables = {"high_table": [(0, 70), (1, 0), (1, 9), (0, 1)], "low_table": [(2, 12), (3, 255), (1, 5)]}
    pair = Pair(LINK | {"lanes": 4, "a": PORT | tables | {"sl_to_vl": [0, 1, 2, 3], "high_limit": high_limit}})
    pair.send("a", [0], 1024, 270)
    pair.send("a", [1, 2, 3], 70, 20)
    pair.run(200)
    assert pair.count("delivered") == 330


@pytest.mark.parametrize(
    ("kinds", "losses", "retrainings", "downs"),
    [(["data"], 7, 0, 0), (["data"], 8, 1, 0), (["data"], 15, 1, 0), (["data"], 16, 1, 1), (["ack"], FOREVER, 1, 1)],
)
def test_exhaustion_retrains_and_then_takes_the_link_down(kinds, losses, retrainings, downs):
    pair = Pair(LINK | {"retry": True, "speed": "SDR", "training": 1000, "mtu": 256})
    pair.run(3)
    pair.inject("drop", 0, "ab", kinds, range(1, 1 + losses))
    pair.send("a", [0], 8, 1)
    pair.run(60)
    assert (pair.count("retraining"), pair.count("state", "down")) == (2 * retrainings, 2 * downs)
    pair.plug()
    pair.run(1)
    pair.send("a", [0], 8, 1)
    pair.run(3)
    assert pair.real.a.state == PortState.ACTIVE


def test_a_duplicate_overruns_a_full_buffer_and_the_credits_heal():
    pair = Pair(LINK | {"b": PORT | {"buffer": 2 * 4160}})
    pair.inject("duplicate", 0, "a", ["data"], range(1, 2))
    pair.stall("b", 0)
    pair.send("a", [0], 1024, 5)
    pair.run(5)
    pair.resume("b")
    pair.run(100)
    assert (pair.count("dropped", "buffer-overrun"), pair.count("delivered"), pair.real.a.lane().credits) == (1, 5, 130)


@pytest.mark.parametrize("retry", [False, True])
def test_data_is_dropped_in_init_and_activates_an_armed_port(retry):
    pair = Pair(LINK | {"activate": False, "retry": retry})
    pair.promote("a")
    pair.promote("a")
    for _ in range(2):
        pair.send("a", [0, None], 16, 1)
        pair.run(3)
        pair.promote("b")
    assert (pair.count("dropped", "port-not-armed"), pair.count("delivered"), pair.count("state", "active")) == (
        1,
        3,
        2,
    )

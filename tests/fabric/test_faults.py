"""Rules: what they pick, and what they do."""

from random import Random

import pytest

import ibwire
from ibwire import AETH, BTH, LRH
from ibwire.fabric import BitErrors, Corrupt, Delay, Drop, Duplicate, Link, SettingError
from ibwire.transport import Access, Host, MemoryRegion, RCQueuePair, WcStatus, WrOpcode, connect


def numbered(count):
    return [LRH() / BTH(psn=psn) / bytes(72) for psn in range(1, count + 1)]  # 2 ns each.


def survivors(link, count=10):
    link.a.send(numbered(count))
    link.run()
    return [packet.bth.psn for packet in link.b.receive()]


@pytest.mark.parametrize(
    ("selection", "dropped"),
    [
        ({}, range(1, 11)),
        ({"nth": 3}, [3]),
        ({"nth": 3, "where": None}, [3]),
        ({"nth": range(2, 7, 2)}, [2, 4, 6]),
        ({"every": 4}, [4, 8]),
        ({"nth": 2, "every": 5}, [2, 7]),
        ({"where": "bth.psn > 5", "nth": 2}, [7]),
        ({"start": "9160ps", "stop": "13160ps"}, [3, 4]),
        ({"probability": 0}, []),
        ({"frames": "retry"}, []),
    ],
)
def test_selections(selection, dropped):
    link = Link()
    rule = link.inject(Drop(), **selection)
    assert survivors(link) == [psn for psn in range(1, 11) if psn not in dropped]
    assert rule.uses == len(dropped) == len(link.fabric.drops)


def test_rules_count_matches_whatever_earlier_rules_did():
    link = Link()
    link.inject(Drop(), nth=2)
    link.inject(Drop(), nth=4)
    assert survivors(link, 5) == [1, 3, 5]


def test_a_port_rule_has_one_direction_and_can_be_removed():
    link = Link()
    rule = link.b.inject(Drop())
    link.b.send(numbered(1))
    assert survivors(link, 2) == [1, 2] and link.a.receive() == []
    rule.remove()
    link.b.send(numbered(1))
    link.run()
    assert link.a.receive() == numbered(1)


def test_chance_follows_the_seed_and_not_the_other_rules():
    def lost(seed, with_another):
        link = Link(seed=seed)
        link.inject(Drop(), probability=0.25)
        if with_another:
            link.inject(Delay("1ps"), probability=0.5)
        return set(range(1, 2001)) - set(survivors(link, 2000))

    assert lost(1, False) == lost(1, True) != lost(2, False)
    assert 420 < len(lost(1, False)) < 580  # Four standard deviations.


def test_corruption_hits_the_named_bits_and_the_vcrc_catches_it():
    link = Link()
    link.inject(Corrupt(byte=19, mask=0x80), nth=2)
    assert survivors(link, 3) == [1, 3]
    [drop] = link.fabric.drops
    assert (drop.port, drop.reason, drop.packet.bth.psn, drop.time_ps) == ("b", "bad-vcrc", 0x82, 5160 + 4000 + 5000)
    assert link.b.counters()["SymbolErrorCounter"] == 1


def test_delay_reorders_and_duplicate_repeats_but_retry_hides_both():
    for retry, expected in ((False, [1, 3, 3, 4, 2]), (True, [1, 2, 3, 4])):
        link = Link(retry=retry)
        link.inject(Delay("100ns"), nth=2)
        link.inject(Duplicate(), nth=3)
        assert survivors(link, 4) == expected


def test_a_duplicate_overruns_a_full_buffer_and_the_credit_heals():
    link = Link(buffer=128)
    link.b.stall()
    link.inject(Duplicate())
    link.a.send(numbered(1))
    link.run("1us")
    assert link.b.counters()["BufferOverrunErrors"] == 1
    link.b.resume()
    link.run()
    assert len(link.b.receive()) == 1 and link.a.lane().credits == 2


def test_a_filter_on_flow_control_picks_those_packets():
    link = Link(lanes=2)
    link.b.inject(Corrupt(), where="flow_control.vl == 1", nth=1)
    link.run("1us")
    assert (link.a.lane(0).credits, link.a.lane(1).credits, link.a.counters()["PortRcvErrors"]) == (2048, 0, 1)
    link.run()
    assert link.a.lane(1).credits == 2048


def test_a_lost_nak_is_made_good_by_the_timer():
    link = Link(retry=True)
    link.inject(Drop(), nth=1)
    link.inject(Drop(), frames="nak")
    assert survivors(link, 3) == [1, 2, 3]
    assert (link.b.counters()["RetryNaksSent"], link.a.counters()["RetryTimeouts"]) == (1, 1)


def test_a_python_rule_sees_each_attempt():
    link, attempts = Link(retry=True), []

    def twice(frame):
        attempts.append((frame.sender, frame.kind, frame.packet.bth.psn, frame.sequence, frame.is_replay))
        return Drop() if len(attempts) <= 2 else None

    link.inject(twice, where="bth.psn == 2")
    assert survivors(link, 3) == [1, 2, 3]
    assert attempts == [("a", "data", 2, 2, is_replay) for is_replay in (False, True, True)]


def test_a_python_rule_that_raises_is_asked_again():
    link, answers = Link(), ["wrong", Drop(), None]
    link.inject(lambda frame: answers.pop(0))
    with pytest.raises(TypeError, match="a rule must return"):
        survivors(link, 2)
    link.run()
    assert [packet.bth.psn for packet in link.b.receive()] == [2]


def test_a_python_rule_can_pull_the_cable():
    link = Link()
    link.inject(lambda frame: link.unplug(), nth=2)
    assert survivors(link, 3) == []
    assert link.fabric.drop_counts == {("a", "link-down"): 3}


@pytest.mark.parametrize(
    ("fault", "selection", "key"),
    [
        (Drop(), {"nht": 1}, "nht"),
        (Drop(), {"nth": 0}, "nth"),
        (Drop(), {"nth": range(3)}, "nth"),
        (Drop(), {"where": "bth.pns == 1"}, "where"),
        (Drop(), {"frames": "acks"}, "frames"),
        (Drop(), {"frames": []}, "frames"),
        (Drop(), {"frames": None}, "frames"),
        (Drop(), {"start": "2us", "stop": "1us"}, "stop"),
        (Drop(), {"probability": 50}, "probability"),
        (Drop(), {"probability": 1 << 20000}, "probability"),
        (Drop(), {"frames": [1 << 20000]}, "frames"),
        (Drop(), {"nth": range(1 << 20000)}, "nth"),
        (Delay(1 << 20000), {}, "delay"),
        (Delay("2m"), {}, "delay"),
        (Corrupt(mask=256), {}, "mask"),
        (BitErrors(1e-6, burst=0), {}, "burst"),
    ],
)
def test_a_bad_rule_is_refused_by_name_and_leaves_no_trace(fault, selection, key):
    link = Link()
    with pytest.raises(SettingError) as caught:
        link.inject(fault, **selection)
    assert caught.value.key == key
    link.inject(lambda frame: Drop(), nth=1)
    assert survivors(link, 2) == [2]


def test_a_class_in_place_of_a_fault_is_refused():
    with pytest.raises(TypeError, match=r"Drop\(\)"):
        Link().inject(Drop)


def test_a_burst_keeps_to_its_direction_and_ends_while_the_wire_is_idle():
    link = Link()
    trace = link.fabric.trace()
    link.inject(BitErrors(1e-7, burst=40_000))  # 100 ns each, and nearly all start in the stream's frames.
    link.a.stream(LRH() / BTH() / bytes(4096), 5000)
    link.run()
    hit = [event.port for event in trace if event.what == "fault"]
    assert hit.count("a") > 15 and hit.count("b") == 0

    link = Link(ber=1e-4, burst=4000)  # Idle, so that there is one 48-bit packet every 4.8 us each way.
    link.run("100ms")
    for port in (link.a, link.b):
        assert 60 < port.counters()["PortRcvErrors"] < 140  # 100 bursts start, give or take four deviations.


class Connection:
    """Both queue pairs have the same number, as they do on fresh hosts."""

    def __init__(self, sq_psn=0, **settings):
        self.link, hosts = Link(**settings), (Host(lid=1), Host(lid=2))
        self.link.a.attach(hosts[0])
        self.link.b.attach(hosts[1])
        self.qp, self.peer = map(RCQueuePair, hosts)
        connect(self.qp, self.peer, sq_psn=sq_psn)
        self.here, self.there = (
            MemoryRegion(h.pd, bytearray(Random(i).randbytes(6 * 4096)), Access.ALL) for i, h in enumerate(hosts)
        )

    def move(self, opcode=WrOpcode.RDMA_WRITE, size=6 * 4096):
        self.qp.post_send(opcode, self.here[:size], remote_addr=self.there.addr, rkey=self.there.rkey)
        self.link.run()
        [completion] = self.qp.send_cq.poll()
        assert completion.status is not WcStatus.SUCCESS or self.here.buffer[:size] == self.there.buffer[:size]
        return completion.status

    def dropped(self):
        return [(drop.port, drop.packet.bth.opcode.name[3:], drop.packet.bth.psn) for drop in self.link.fabric.drops]


def test_a_write_that_loses_its_second_packet_once(tmp_path):
    pair = Connection()
    pair.link.inject(Drop(), qp=pair.qp, packet=2)
    with pair.link.b.tap(tmp_path / "b.pcap"):
        assert pair.move(size=12288) is WcStatus.SUCCESS
    packets = list(ibwire.read(tmp_path / "b.pcap"))
    assert [(p.bth.opcode.name[3:], p.bth.psn, p.aeth.syndrome if AETH in p else None) for p in packets] == [
        ("RDMA_WRITE_FIRST", 0, None),
        ("RDMA_WRITE_LAST", 2, None),
        ("ACKNOWLEDGE", 1, 0x60),
        ("RDMA_WRITE_MIDDLE", 1, None),
        ("RDMA_WRITE_LAST", 2, None),
        ("ACKNOWLEDGE", 2, 0x1F),
    ]


@pytest.mark.parametrize("sq_psn", [0, 77, 2**23, 2**24 - 4, 2**24 - 3, 2**24 - 1])
@pytest.mark.parametrize("by_number", [False, True])
def test_drop_the_fourth_packet_twice(sq_psn, by_number):
    pair = Connection(sq_psn)
    pair.link.inject(Drop(), qp=pair.peer.qpn if by_number else pair.qp, packet=4, attempt=[1, 2])
    assert pair.move() is WcStatus.SUCCESS
    assert pair.dropped() == [("a", "RDMA_WRITE_MIDDLE", (sq_psn + 3) % 2**24)] * 2


@pytest.mark.parametrize(
    ("opcode", "selection", "dropped"),
    [
        (WrOpcode.RDMA_WRITE, {"role": "response", "nth": 1}, [("b", "ACKNOWLEDGE", 4)]),
        (WrOpcode.RDMA_WRITE, {"packet": 6, "role": "any"}, [("a", "RDMA_WRITE_LAST", 4), ("b", "ACKNOWLEDGE", 4)]),
        (WrOpcode.RDMA_WRITE, {"packet": 6, "attempt": 2}, []),
        (WrOpcode.RDMA_WRITE, {"packet": 6, "nth": range(1, 4)}, [("a", "RDMA_WRITE_LAST", 4)] * 3),
        # The first retry gets the other five acknowledged, so the count of seven starts again.
        (WrOpcode.RDMA_WRITE, {"packet": 6, "attempt": "all"}, [("a", "RDMA_WRITE_LAST", 4)] * 9),
        (WrOpcode.RDMA_READ, {"role": "response", "packet": 2}, [("b", "RDMA_READ_RESPONSE_MIDDLE", 0)]),
        (WrOpcode.RDMA_READ, {"packet": 1}, [("a", "RDMA_READ_REQUEST", 2**24 - 1)]),
        (WrOpcode.RDMA_READ, {"packet": 2}, []),
    ],
)
def test_requests_and_responses_are_told_apart(opcode, selection, dropped):
    pair = Connection(2**24 - 1)
    pair.link.inject(Drop(), qp=pair.qp, **selection)
    others = pair.link.inject(Drop(), qp=pair.peer, role="any")
    assert pair.move(opcode) is (WcStatus.RETRY_EXC_ERR if len(dropped) == 9 else WcStatus.SUCCESS)
    assert (pair.dropped(), others.uses) == (dropped, 0)


def test_an_attempt_counts_even_if_an_earlier_rule_garbles_its_psn():
    pair = Connection()
    pair.link.inject(Corrupt(byte=17, mask=0x40), qp=pair.qp, packet=6)
    second = pair.link.inject(Drop(), qp=pair.qp, packet=6, attempt=2)
    assert (pair.move(), second.uses, pair.qp.counters["timeouts"]) == (WcStatus.SUCCESS, 1, 2)


def test_a_links_replay_is_an_attempt():
    pair = Connection(retry=True)
    rule = pair.link.inject(Drop(), qp=pair.qp, packet=4, attempt=range(1, 3))
    assert (pair.move(), rule.uses, pair.qp.counters["retransmitted"]) == (WcStatus.SUCCESS, 2, 0)


def test_packets_are_counted_on_past_a_whole_turn_of_the_psns():
    link = Link()
    first, later = (link.inject(Drop(), qp=2, packet=number, attempt="all") for number in (1, 2**24 + 1))
    link.a.send(LRH() / BTH(psn=(5 + step * 2**22) % 2**24) / bytes(4 * step) for step in range(10))
    link.run()
    assert ([len(drop.packet.payload) // 4 for drop in link.fabric.drops], first.uses, later.uses) == ([0, 4], 1, 1)


@pytest.mark.parametrize(
    ("selection", "key"),
    [
        ({"packet": 1}, "packet"),
        ({"qp": 2, "packet": 0}, "packet"),
        ({"qp": 2, "attempt": 1}, "attempt"),
        *(({"qp": 2, "packet": 1, "attempt": bad}, "attempt") for bad in (0, [], "twice", range(1, 10**18), 1.5)),
        ({"qp": 2**24}, "qp"),
        ({"qp": RCQueuePair(Host(lid=1))}, "qp"),
        ({"qp": 2, "packet": 1, "role": "response"}, "qp"),
        ({"role": "ack"}, "role"),
        ({"qp": 2, "frames": "ack"}, "frames"),
    ],
)
def test_a_name_that_fits_no_packet_is_refused(selection, key):
    with pytest.raises(SettingError) as caught:
        Link().inject(Drop(), **selection)
    assert caught.value.key == key

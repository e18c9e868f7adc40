"""The straight path for messages of one packet must do exactly what the full state machine does."""

import io
import random
from collections import Counter

import pytest

from ibwire import BTH, LRH, RETH, Opcode
from ibwire.fabric import Delay, Drop, Duplicate, Link
from ibwire.fabric.adapter import HostAdapter
from ibwire.transport import Access, Host, MemoryRegion, QPState, RCQueuePair, WrOpcode, connect
from ibwire.transport.straight import Straight
from tests.transport.pairs import noise, statuses
from tests.transport.test_on_link import hosts_on, writer

RARE = ["SEND", "SEND_WITH_IMM", "RDMA_WRITE_WITH_IMM", "RDMA_READ", "ATOMIC_FETCH_AND_ADD"]


def chatter(a, b, rng):
    """Mostly small WRITEs, each posted when another completes. Returns the memory, and a list for completions."""
    near, far = (MemoryRegion(qp.pd, noise(4096, rng.random()), Access.ALL) for qp in (a, b))
    left, done, unusual = [150], [], rng.choice([0, 0.1])

    def post():
        opcode = WrOpcode[rng.choice(RARE) if rng.random() < unusual else "RDMA_WRITE"]
        size = 8 if "ATOMIC" in opcode.name else 700 if rng.random() < unusual else rng.choice([0, 1, 64, 255, 256])
        at = 8 * rng.randrange(400)
        if "SEND" in opcode.name or "IMM" in opcode.name:
            b.host.at(b.host.now_ps + rng.choice([0, 0, 10**6]), lambda: b.post_recv(far[:700]))
        options = {"imm_data": at, "solicited": at % 3 == 0, "fence": at % 5 == 0, "wr_id": left[0]}
        a.post_send(opcode, near[at : at + size], remote_addr=far.addr + at, rkey=far.rkey, **options)

    def on_completion(completion):
        done.append(completion)
        if completion.opcode < 128 and left[0]:
            left[0] -= 1
            post()

    a.send_cq.handler = on_completion
    for _ in range(rng.choice([1, 8])):
        post()
    return near.buffer, far.buffer, done


def small_run(seed):
    rng = random.Random(seed)
    link = Link(length=rng.choice(["1m", "100m"]), seed=seed)
    for fault in (Drop(), Duplicate(), Delay("300ns")):
        link.inject(fault, probability=rng.choice([0.0001, 0.02]))
    hosts, queue_pairs, results = hosts_on(link, rng.choice(["local", "global"])), [], []
    for _ in range(2):
        a, b = map(RCQueuePair, hosts)
        options = {"window": rng.choice([3, 1024]), "ack_delay_ps": rng.choice([0, 0, 50_000]), "min_rnr_timer": 1}
        connect(a, b, path_mtu=256, timeout=2, sq_psn=2**24 - 50, credits=rng.random() < 0.2, **options)
        results += [chatter(*ends, rng) for ends in [(a, b), (b, a)][: rng.choice([1, 2])]]
        queue_pairs += a, b
    link.fabric.at("500ns", lambda: queue_pairs[seed % 2].modify(QPState.SQD))
    link.fabric.at("2us", lambda: queue_pairs[seed % 2].modify(QPState.RTS))
    with link.a.tap(capture := io.BytesIO()):
        link.run()
    ends = [(qp.send_cq.poll(), qp.counters, qp.state, qp.msn, list(qp.host.events)) for qp in queue_pairs]
    return capture.getvalue(), results, ends, link.fabric.now_ps


@pytest.fixture
def taken(monkeypatch):
    """How many WRITEs went the straight way (True), and how many it declined."""
    counts, take = Counter(), Straight._take_write

    def counting(*arguments):
        counts[result := take(*arguments)] += 1
        return result

    monkeypatch.setattr(Straight, "_take_write", counting)
    return counts


@pytest.mark.parametrize("seed", range(25))
def test_the_run_is_the_same_without_it(seed, taken, monkeypatch):
    straight = small_run(seed)
    assert taken.pop(True) > 50
    monkeypatch.setattr(HostAdapter, "takes_runs", False)
    assert [one == other for one, other in zip(straight, small_run(seed), strict=True)] == [True] * 4
    assert not taken[True]


def forged(b, far, *, slid=1, dlid=2, pkey=0xFFFF, at=0, rkey=None, size=8, dma_len=None, ack_req=True):
    bth = BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY, dest_qp=b.qpn, psn=b.expected_psn, pkey=pkey, ack_req=ack_req)
    reth = RETH(va=far.addr + at, rkey=rkey or far.rkey, dma_len=size if dma_len is None else dma_len)
    return LRH(slid=slid, dlid=dlid) / bth / reth / (b"x" * size)


ODDITIES = [
    {}, {"slid": 3}, {"dlid": 3}, {"pkey": 0x8001}, {"at": -1}, {"at": 505}, {"rkey": 99}, {"size": 260},
    {"dma_len": 9}, {"ack_req": False}, "no-region-rights", "no-qp-rights", "deregistered", "error", "reset",
    "within-a-message",
]  # fmt: skip


def odd_run(oddity):
    link = Link()
    a, b, _, far = writer(link, 512, path_mtu=256)
    link.run()
    if oddity == "no-region-rights":
        far = MemoryRegion(b.pd, bytearray(8), Access.REMOTE_READ)
    elif oddity == "no-qp-rights":
        b.modify(access=Access.REMOTE_READ)
    elif oddity == "deregistered":
        far.deregister()
    elif oddity in ("error", "reset"):
        b.modify(QPState.ERR if oddity == "error" else QPState.RESET)
    elif oddity == "within-a-message":
        first = forged(b, far, size=256, dma_len=512, ack_req=False)
        first.bth.opcode = Opcode.RC_RDMA_WRITE_FIRST
        link.a.send(first)
        link.run()
    link.a.send(forged(b, far, **(oddity if isinstance(oddity, dict) else {})))
    with link.a.tap(capture := io.BytesIO()):
        link.run()
    return capture.getvalue(), far.buffer, a.counters, b.counters, b.state, b.host.counters


@pytest.mark.parametrize("oddity", ODDITIES, ids=str)
def test_an_odd_write_is_left_to_the_state_machine(oddity, taken, monkeypatch):
    straight = odd_run(oddity)
    assert taken[True] == (oddity == {})
    monkeypatch.setattr(HostAdapter, "takes_runs", False)
    assert straight == odd_run(oddity)


@pytest.mark.parametrize("wrong", [{"lkey": 99}, {"addr": 0}, {"length": 9}, {"length": -1}])
def test_a_wrong_local_stretch_fails(wrong):
    link = Link()
    a, _, near, far = writer(link, 8)
    link.run()
    a.post_send(WrOpcode.RDMA_WRITE, near[:]._replace(**wrong), remote_addr=far.addr, rkey=far.rkey)
    link.run()
    assert statuses(a) == ["SUCCESS", "LOC_PROT_ERR"]


def test_a_subclass_sees_every_packet():
    seen = Counter()

    class Watchful(RCQueuePair):
        def on_request(self, request):
            seen["requests"] += 1
            super().on_request(request)

        def on_response(self, response):
            seen["responses"] += 1
            super().on_response(response)

    link = Link()
    a, _, near, far = writer(link, 8, Watchful)
    for _ in range(4):
        link.run()
        a.post_send(WrOpcode.RDMA_WRITE, near, remote_addr=far.addr, rkey=far.rkey)
    assert seen == {"requests": 4, "responses": 4}


def test_a_stream_does_not_reach_a_host():
    link, host = Link(), Host(lid=2)
    link.b.attach(host)
    packet = LRH(slid=1, dlid=2) / BTH(opcode=Opcode.RC_SEND_ONLY, dest_qp=7) / bytes(64)
    stream = link.a.stream(packet, 100)
    link.a.send(packet)
    link.run()
    assert (stream.delivered, host.counters) == (100, {"no-such-qp": 1})

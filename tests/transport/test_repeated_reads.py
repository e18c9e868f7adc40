"""A READ that is asked for again takes the place of its responses that have not left."""

import pytest

from ibwire import decode
from ibwire.fabric import Delay, Drop, Duplicate, Link
from ibwire.fabric.adapter import HostAdapter
from ibwire.transport import Access, MemoryRegion, RCQueuePair, WrOpcode, connect
from tests.transport.pairs import Pair, brief, noise, statuses
from tests.transport.test_on_link import hosts_on

PACKETS, MTU = 100, 1024
SIZE = PACKETS * MTU
MIXTURE = ["RDMA_READ", "ATOMIC_FETCH_AND_ADD", "RDMA_READ", "RDMA_WRITE", "RDMA_READ", "RDMA_WRITE"]


@pytest.fixture(params=[True, False], ids=["runs", "no-runs"], autouse=True)
def runs(request, monkeypatch):
    monkeypatch.setattr(HostAdapter, "takes_runs", request.param)


def transfer(link, opcodes):
    """Checks that all arrives and that each atomic runs once. Returns the counters of both ends."""
    a, b = map(RCQueuePair, hosts_on(link))
    connect(a, b, path_mtu=MTU, timeout=8, sq_psn=2**24 - 150)
    total, pairs = MemoryRegion(b.pd, bytearray(8), Access.ALL), []
    for index, opcode in enumerate(opcodes):
        size = SIZE if opcode == "RDMA_READ" else 8
        near, far = MemoryRegion(a.pd, bytearray(size)), MemoryRegion(b.pd, noise(size, index), Access.ALL)
        if "ATOMIC" in opcode:
            far = total
        else:
            pairs.append((near, far))
        a.post_send(WrOpcode[opcode], near, remote_addr=far.addr, rkey=far.rkey, compare_add=1)
    link.run()
    assert statuses(a) == ["SUCCESS"] * len(opcodes) and all(near.buffer == far.buffer for near, far in pairs)
    assert total.buffer[0] == len(opcodes) - len(pairs)
    return a.counters, b.counters


@pytest.mark.parametrize("opcodes", [["RDMA_READ"], ["RDMA_READ"] * 8, MIXTURE * 2], ids=["one", "eight", "mixed"])
@pytest.mark.parametrize("lost", [1, 50, 97])
def test_a_lost_response_costs_only_those_under_way(opcodes, lost):
    link = Link()
    link.b.inject(Drop(), nth=lost)
    asking, answering = transfer(link, opcodes)
    assert (asking["timeouts"], asking["implicit-naks"]) == (0, 1)
    assert answering["sent"] < opcodes.count("RDMA_READ") * PACKETS + 25


@pytest.mark.parametrize("delay_ns", [1, 300, 3000, 6000])
@pytest.mark.parametrize("nth", range(1, len(MIXTURE) + 1))
def test_the_network_s_duplicate_causes_no_retry(nth, delay_ns):
    link, requests = Link(), []

    def repeat_later(frame):
        requests.append(frame)
        if len(requests) == nth:
            link.fabric.at(link.fabric.now_ps + 1000 * delay_ns, lambda: link.a.send(frame.packet))

    link.a.inject(repeat_later)
    asking, answering = transfer(link, MIXTURE)
    assert (answering["duplicates"], asking["timeouts"], asking["retransmitted"]) == (1, 0, 0)


@pytest.mark.parametrize("seed", range(10))
def test_everything_arrives_over_a_bad_link(seed):
    link = Link(length="100m" if seed % 2 else "1m", seed=seed)
    for fault in (Drop(), Duplicate(), Delay("300ns")):
        link.inject(fault, probability=0.01)
    assert transfer(link, MIXTURE * 3)[1]["duplicates"]


def test_a_host_that_is_polled_withdraws_them_too():
    pair = Pair()
    pair.post("RDMA_READ", 2048)
    pair.post("ATOMIC_FETCH_AND_ADD", 8)
    pair.post("RDMA_READ", 8)
    read, atomic, other = pair.a.host.to_send(0)
    for frame in (read, atomic, other, read, atomic):
        pair.b.host.receive(frame, 0)
    assert [brief(decode(frame)) for frame in pair.b.host.to_send(0)] == [
        "READ_RESPONSE_FIRST 0", "READ_RESPONSE_LAST 1", "ATOMIC_ACKNOWLEDGE 2", "ATOMIC_ACKNOWLEDGE 2",
        "READ_RESPONSE_ONLY 3",
    ]  # fmt: skip

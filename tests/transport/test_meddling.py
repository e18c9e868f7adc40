"""Handlers and timers that do anything at all to the queue pairs, regions and ports of a running link."""

import random
from itertools import count

import pytest

from ibwire.fabric import Link
from ibwire.fabric.adapter import HostAdapter
from ibwire.transport import (
    Access,
    CompletionQueue,
    MemoryRegion,
    QPState,
    RCQueuePair,
    UCQueuePair,
    UDQueuePair,
    connect,
)
from tests.transport.pairs import US
from tests.transport.test_on_link import hosts_on

SETTINGS = {"path_mtu": 256, "timeout": 3, "rnr_retry": 2, "min_rnr_timer": 1, "max_rd_atomic": 2, "sq_psn": 2**24 - 9}


class Meddler:
    def __init__(self, kind, seed):
        self.kind, self.draw, self.link = kind, random.Random(seed), Link()
        self.settings = SETTINGS | {"credits": self.draw.random() < 0.5, "window": self.draw.choice([2, 1024])}
        self.hosts, self.cq = hosts_on(self.link), CompletionQueue(self.completed)
        self.regions = [MemoryRegion(host.pd, bytearray(20000), Access.ALL) for host in self.hosts]
        self.ends, self.ids, self.outstanding, self.log, self.moves_left = [], count(), set(), [], 40
        self.replace(0)

    def run(self):
        for _ in range(10):
            self.link.fabric.at(self.draw.randrange(3 * US), self.meddle)
        assert self.link.run("1s", stop_when_idle=True)
        assert not any(end._sends for end in self.ends)
        return self.log

    def completed(self, completion):
        self.outstanding.remove(completion.wr_id)  # So none completes twice.
        self.log.append(completion)
        self.meddle()

    def meddle(self):
        rare = [self.drain, self.fail, self.reset, self.replace, self.register_again, self.attach_again]
        for _ in range(min(2, self.moves_left)):
            self.moves_left -= 1
            self.draw.choice([self.send] * 12 + [self.receive] * 6 + rare)(self.draw.randrange(2))

    def new_id(self):
        self.outstanding.add(wr_id := next(self.ids))
        return wr_id

    def send(self, side):
        opcode, near, far = self.draw.choice(sorted(self.kind._OPERATIONS)), self.regions[side], self.regions[1 - side]
        size = 8 if "ATOMIC" in opcode.name else self.draw.choice([0, 64, 200 if self.kind is UDQueuePair else 15000])
        remote = {"remote_addr": far.addr, "rkey": far.rkey, "invalidate_rkey": self.regions[0].rkey}
        self.ends[side].post_send(opcode, near[:size], wr_id=self.new_id(), **remote)

    def receive(self, side):
        self.ends[side].post_recv(self.regions[side], wr_id=self.new_id())

    def drain(self, side):
        if (end := self.ends[side]).state is QPState.RTS:
            end.modify(QPState.SQD)
            end.host.at(self.link.fabric.now_ps + US, lambda: end.state is QPState.SQD and end.modify(QPState.RTS))

    def fail(self, side):
        self.ends[side].modify(QPState.ERR)

    def reset(self, _):
        for end in self.ends:
            end.modify(QPState.RESET)
        connect(*self.ends, **self.settings)

    def replace(self, _):
        for end in self.ends:
            end.destroy()
        self.ends = [self.kind(host, self.cq) for host in self.hosts]
        connect(*self.ends, **self.settings)

    def register_again(self, side):
        self.regions[side].deregister()
        self.regions[side] = MemoryRegion(self.hosts[side].pd, bytearray(20000), Access.ALL)

    def attach_again(self, side):
        port = (self.link.a, self.link.b)[side]
        port.attach(None)
        port.attach(self.hosts[side])


@pytest.mark.parametrize("kind", [RCQueuePair, UCQueuePair, UDQueuePair])
def test_work_completes_once_and_the_same_with_the_kernel_s_runs_off(kind, monkeypatch):
    logs = [Meddler(kind, seed).run() for seed in range(30)]
    assert sum(map(len, logs)) > 300
    monkeypatch.setattr(HostAdapter, "takes_runs", False)
    assert [Meddler(kind, seed).run() for seed in range(30)] == logs

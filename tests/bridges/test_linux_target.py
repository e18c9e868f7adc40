"""Soft-RoCE behind the conformance adapter, with one of our hosts as the tester."""

import pytest

import ibwire
from ibwire.bridges.linux import GuestError, SoftRoceTarget
from ibwire.conformance import Unsupported
from ibwire.conformance.target import Completion, Setup, Work
from ibwire.transport import (
    Access,
    Attributes,
    Host,
    MemoryRegion,
    RCQueuePair,
    UCQueuePair,
    UDQueuePair,
    WcOpcode,
    WcStatus,
    WrOpcode,
)

pytestmark = pytest.mark.linux
DATA = bytes(index % 251 for index in range(3001))
OK = WcStatus.SUCCESS


@pytest.fixture
def target(guest, request):
    with SoftRoceTarget(guest, ipv6=getattr(request, "param", False)) as target:
        yield target


class Pair:
    """Neither end has a timer, so nothing here depends on speed."""

    def __init__(self, target, service="RC", **setup):
        self.target, self.host = target, Host(target.tester)
        self.qp = {"RC": RCQueuePair, "UC": UCQueuePair, "UD": UDQueuePair}[service](self.host)
        self.memory = MemoryRegion(self.host.pd, bytearray(8192), Access.ALL)
        shared = {"path_mtu": 1024, "timeout": 0, "qkey": 0x1234}
        theirs = Attributes(dest=target.tester, dest_qp=self.qp.qpn, sq_psn=0xFFFFFE, rq_psn=77, **shared)
        self.far = target.open(Setup(service, theirs, **setup))
        self.qp.ready(dest=target.address, dest_qp=self.far.qpn, sq_psn=77, rq_psn=0xFFFFFE, **shared)

    def settle(self):
        while True:
            for frame in self.host.to_send(0):
                self.target.send(frame)
            if (arrival := self.target.receive(0)) is None:
                return [completion.status for completion in self.qp.send_cq.poll()]
            self.host.receive(arrival[0], 0)


@pytest.mark.parametrize("target", [False, True], ids=["IPv4", "IPv6"], indirect=True)
@pytest.mark.parametrize("service", ["RC", "UC", "UD"])
def test_sends_go_both_ways(target, service):
    pair, (skip, data) = Pair(target, service), (40, DATA[:1001]) if service == "UD" else (0, DATA)
    target.post_recv(2**63, 100, 4000)
    pair.qp.post_send(WrOpcode.SEND_WITH_IMM, data, imm_data=0x01020304)
    assert pair.settle() == [OK]
    assert target.poll() == [Completion(2**63, OK, WcOpcode.RECV, skip + len(data), 0x01020304)]
    assert target.read(100 + skip, len(data) + 1) == data + b"\0"

    target.write(5000, data[::-1])
    pair.qp.post_recv(pair.memory)
    target.post_send(Work(7, WrOpcode.SEND, offset=5000, length=len(data)))
    assert pair.settle() == [OK]
    assert pair.memory.buffer[skip : skip + len(data)] == data[::-1]
    assert [completion[:3] for completion in target.poll()] == [(7, OK, WcOpcode.SEND)]
    assert target.poll() == []


def test_linux_writes_reads_and_swaps(target):
    pair = Pair(target)
    there = {"remote_addr": pair.memory.addr, "rkey": pair.memory.rkey}
    target.write(0, DATA)
    target.post_send(Work(1, WrOpcode.RDMA_WRITE, offset=0, length=len(DATA), **there))
    target.post_send(Work(2, WrOpcode.RDMA_READ, offset=4096, length=len(DATA), **there))
    first = int.from_bytes(DATA[:8], "little")
    target.post_send(
        Work(3, WrOpcode.ATOMIC_CMP_AND_SWP, offset=8192, length=8, compare_add=first, swap=40, fence=True, **there)
    )
    target.post_send(Work(4, WrOpcode.ATOMIC_FETCH_AND_ADD, offset=8200, length=8, compare_add=2, **there))
    pair.settle()
    assert [completion[:2] for completion in target.poll()] == [(1, OK), (2, OK), (3, OK), (4, OK)]
    assert target.read(4096, len(DATA)) == DATA
    assert target.read(8192, 16) == DATA[:8] + (40).to_bytes(8, "little")
    assert pair.memory.buffer[: len(DATA)] == (42).to_bytes(8, "little") + DATA[8:]


@pytest.mark.parametrize(
    ("access", "status"), [(Access.REMOTE_WRITE, OK), (Access.REMOTE_READ, WcStatus.REM_ACCESS_ERR)]
)
def test_the_region_has_the_access_asked_for(target, access, status):
    pair = Pair(target, region_access=access)
    pair.qp.post_send(WrOpcode.RDMA_WRITE, b"hello", remote_addr=pair.far.addr + 65531, rkey=pair.far.rkey)
    assert pair.settle() == [status]
    assert target.read(0, 65536) == bytes(65531) + (b"hello" if status is OK else bytes(5))


def test_opening_forgets_frames_completions_and_memory(target):
    Pair(target, "UC")
    target.write(0, b"old")
    target.post_send(Work(1, WrOpcode.SEND, offset=0, length=3))
    Pair(target)
    assert (target.receive(0), target.poll(), target.read(0, 3)) == (None, [], bytes(3))


def test_refusals_name_their_cause_and_leave_it_usable(target):
    with pytest.raises(ibwire.Error, match="no queue pair is open"):
        target.poll()
    with pytest.raises(Unsupported, match="only the default partition"):
        target.open(Setup("RC", Attributes(pkey=0x8001)))
    with pytest.raises(ibwire.Error, match="ibv_modify_qp: Invalid argument"):
        target.open(Setup("RC", Attributes(max_rd_atomic=255)))
    Pair(target, region_size=16)
    for refused in (lambda: target.read(9, 8), lambda: target.write(2**64 - 1, b"ab")):
        with pytest.raises(ibwire.Error, match="outside the region"):
            refused()
    with pytest.raises(ibwire.Error, match="negative"):
        target.read(-1, 1)
    target.write(16, b"")
    assert (target.read(0, 16), target.read(16, 0)) == (bytes(16), b"")
    target.close()
    with pytest.raises(GuestError, match="closed"):
        target.poll()

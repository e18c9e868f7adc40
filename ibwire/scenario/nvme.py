"""The two ends of an NVMe over Fabrics I/O queue. Capsules are SENDs, and the target moves the data by RDMA."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple
from uuid import UUID

from ibwire.payloads import NVMeCommand, NVMeConnect, NVMeFabrics, NVMeOpcode, NVMeReadWrite, NVMeResponse
from ibwire.transport import (
    Access,
    CompletionQueue,
    MemoryRegion,
    RCQueuePair,
    WcOpcode,
    WcStatus,
    WorkCompletion,
    WrOpcode,
)
from ibwire.wire.internal import read_header

BLOCK_BYTES = 512
CONNECT_BYTES = 1024
EXTENTS_A_SLOT = 2
SHIFTS = 251  # Each write's data start at another place in the pattern, so that stale or misplaced data show.
QUEUE_ID = 1

_HEAD_BYTES, _COMMAND_BYTES, _RESPONSE_BYTES = 40, 64, 16
_FABRICS = NVMeFabrics().opcode
_SUBSYSTEM = b"nqn.2014-08.org.nvmexpress:uuid:" + str(UUID(int=1)).encode()

OnFailure = Callable[["QueueEnd", WcStatus], None]


@dataclass(frozen=True)
class Job:
    """What all the queues of an entry share."""

    size: int
    count: int
    depth: int
    read_share: float
    read_latency_ps: int
    write_latency_ps: int
    interval_ps: int  # 0 for as fast as `depth` allows.
    pattern: bytes
    on_done: Callable[[bool, int], None]  # Whether it was a read, and how long it took.

    @property
    def extents(self) -> int:
        return EXTENTS_A_SLOT * self.depth


class QueueEnd:
    """It keeps a receive posted for each capsule that may come."""

    def __init__(self, qp: RCQueuePair, job: Job, capsule_bytes: int, on_failure: OnFailure) -> None:
        self.qp, self._job, self._capsule_bytes, self._on_failure = qp, job, capsule_bytes, on_failure
        self._capsules = MemoryRegion(qp.pd, bytearray(job.depth * capsule_bytes))
        qp.send_cq = qp.recv_cq = CompletionQueue(self._on_completion)

    def offer_receives(self) -> None:
        for at in range(0, self._capsules.length, self._capsule_bytes):
            self._offer(at)

    def _offer(self, at: int) -> None:
        self.qp.post_recv(self._capsules[at : at + self._capsule_bytes], wr_id=at)

    def _on_completion(self, completion: WorkCompletion) -> None:
        if completion.status:
            self._on_failure(self, completion.status)
        elif completion.opcode is WcOpcode.RECV:
            capsule = bytes(self._capsules.buffer[completion.wr_id : completion.wr_id + completion.byte_len])
            self._offer(completion.wr_id)
            self._on_capsule(capsule)
        else:
            self._on_fetched(completion.wr_id)

    def _on_capsule(self, capsule: bytes) -> None:
        raise NotImplementedError

    def _on_fetched(self, cid: int) -> None:
        raise NotImplementedError


class Target(QueueEnd):
    """It knows only what the capsules say. Its namespace is real memory, and its device serves any number at once."""

    def __init__(self, qp: RCQueuePair, job: Job, contents: bytearray, on_failure: OnFailure) -> None:
        super().__init__(qp, job, _COMMAND_BYTES, on_failure)
        self.media, self._connect_data = MemoryRegion(qp.pd, contents), MemoryRegion(qp.pd, bytearray(CONNECT_BYTES))
        self._head, self._is_connected = 0, False

    def _on_capsule(self, capsule: bytes) -> None:
        command = read_header(NVMeCommand, capsule[:_HEAD_BYTES])
        self._head = (self._head + 1) % (self._job.depth + 1)
        if command.opcode == _FABRICS:
            local = self._connect_data[:]
        else:
            blocks = read_header(NVMeReadWrite, capsule[_HEAD_BYTES:])
            local = self.media[blocks.slba * BLOCK_BYTES : (blocks.slba + blocks.nlb + 1) * BLOCK_BYTES]
        cid, addr, key = command.cid, command.sgl_address, command.sgl_key
        if command.opcode != NVMeOpcode.READ:
            self.qp.post_send(WrOpcode.RDMA_READ, local, wr_id=cid, remote_addr=addr, rkey=key)
            return

        def deliver() -> None:
            self.qp.post_send(WrOpcode.RDMA_WRITE, local, remote_addr=addr, rkey=key, signaled=False)
            self._respond(cid)

        self.qp.host.at(self.qp.host.now_ps + self._job.read_latency_ps, deliver)

    def _on_fetched(self, cid: int) -> None:
        latency_ps, self._is_connected = self._job.write_latency_ps * self._is_connected, True
        self.qp.host.at(self.qp.host.now_ps + latency_ps, partial(self._respond, cid))

    def _respond(self, cid: int) -> None:
        response = NVMeResponse(cid=cid, sq_head=self._head, sq_id=QUEUE_ID)
        self.qp.post_send(WrOpcode.SEND, bytes(response), signaled=False)


class _Command(NamedTuple):
    is_read: bool
    extent: int
    sent_ps: int


class Initiator(QueueEnd):
    """It picks extents at random, never one that is busy, and compares each read with what was last written there."""

    def __init__(self, qp: RCQueuePair, job: Job, seed: str, on_failure: OnFailure) -> None:
        super().__init__(qp, job, _RESPONSE_BYTES, on_failure)
        self.sent = self.completed = self.corrupted = self.first_ps = self.last_ps = 0
        self.is_connected = self.is_stopped = self._is_waiting = False
        self._draw = Random(seed)
        self._shifts = [self._draw.randrange(SHIFTS) for _ in range(job.extents)]
        self._idle_extents, self._idle_cids = list(range(job.extents)), deque(range(job.depth))
        self._commands: dict[int, _Command] = {}
        self._source = MemoryRegion(qp.pd, job.pattern, Access.REMOTE_READ)
        self._landing = MemoryRegion(qp.pd, bytearray(job.depth * job.size), Access.REMOTE_WRITE)

    def first_contents(self) -> bytearray:
        return bytearray().join(self._job.pattern[shift : shift + self._job.size] for shift in self._shifts)

    def wrong_extents(self, contents: bytearray) -> int:
        """Of those that are idle. It finds the writes that no read has looked at since."""
        return sum(not self._holds(contents, extent, extent) for extent in self._idle_extents)

    def connect(self) -> None:
        identity = UUID(int=self._draw.getrandbits(128), version=4)
        name = b"nqn.2014-08.org.nvmexpress:uuid:" + str(identity).encode()
        data = (identity.bytes + b"\1").ljust(256, b"\0") + _SUBSYSTEM.ljust(256, b"\0") + name.ljust(512, b"\0")
        region = MemoryRegion(self.qp.pd, data, Access.REMOTE_READ)
        command = NVMeFabrics(sgl_address=region.addr, sgl_key=region.rkey, sgl_length=CONNECT_BYTES)
        capsule = command / NVMeConnect(qid=QUEUE_ID, sqsize=self._job.depth)
        self.qp.post_send(WrOpcode.SEND, bytes(capsule), signaled=False)

    def _holds(self, memory: bytearray, place: int, extent: int) -> bool:
        size = self._job.size
        return self._job.pattern.startswith(memoryview(memory)[place * size : (place + 1) * size], self._shifts[extent])

    def _on_capsule(self, capsule: bytes) -> None:
        now_ps, job, response = self.qp.host.now_ps, self._job, read_header(NVMeResponse, capsule)
        if not self.is_connected:
            self.is_connected, self.first_ps, self.last_ps = True, now_ps, now_ps
        else:
            is_read, extent, sent_ps = self._commands.pop(cid := response.cid)
            self.corrupted += bool(response.status or (is_read and not self._holds(self._landing.buffer, cid, extent)))
            if is_read:
                self._landing.buffer[cid * job.size : (cid + 1) * job.size] = bytes(job.size)
            self._idle_extents.append(extent)
            self._idle_cids.append(cid)
            self.completed, self.last_ps = self.completed + 1, now_ps
            job.on_done(is_read, now_ps - sent_ps)
        self._submit()

    def _on_due(self) -> None:
        self._is_waiting = False
        self._submit()

    def _submit(self) -> None:
        job, host, idle = self._job, self.qp.host, self._idle_extents
        while self.sent < job.count and self._idle_cids and not self.is_stopped and not self._is_waiting:
            if (due_ps := self.first_ps + self.sent * job.interval_ps) > host.now_ps:
                self._is_waiting = True
                host.at(due_ps, self._on_due)
                return
            cid, extent = self._idle_cids.popleft(), idle.pop(self._draw.randrange(len(idle)))
            if is_read := self._draw.random() < job.read_share:
                opcode, region, offset = NVMeOpcode.READ, self._landing, cid * job.size
            else:
                self._shifts[extent] = (self._shifts[extent] + self._draw.randrange(1, SHIFTS)) % SHIFTS
                opcode, region, offset = NVMeOpcode.WRITE, self._source, self._shifts[extent]
            command = NVMeCommand(
                opcode=opcode, cid=cid, sgl_address=region.addr + offset, sgl_key=region.rkey, sgl_length=job.size
            )
            blocks = job.size // BLOCK_BYTES
            capsule = command / NVMeReadWrite(slba=extent * blocks, nlb=blocks - 1)
            self.qp.post_send(WrOpcode.SEND, bytes(capsule), signaled=False)
            self._commands[cid] = _Command(is_read, extent, host.now_ps)
            self.sent += 1

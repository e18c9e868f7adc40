"""One flow of messages over a pair of RC queue pairs, each checked as it arrives."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from ibwire.scenario.latencies import Latencies
from ibwire.transport import (
    Access,
    CompletionQueue,
    MemoryRegion,
    RCQueuePair,
    WcStatus,
    WorkCompletion,
    WrOpcode,
)
from ibwire.transport.internal import event_counts, on_each_message, packets_resent

# Message n is the pattern from byte n % _SHIFTS on, so a stale, repeated or misplaced part shows.
_SHIFTS = 251
_PATTERN_PERIOD = 1_000_003  # A prime, so that no two packets of a long message are alike.
_MOST_OFFSETS = 4093  # Flows start at different places in the pattern, so that one's data do not pass for another's.

RECOVERY = ("retransmitted_packets", "timeouts", "sequence_naks", "implicit_naks", "rnr_naks")


def recovery_of(requester: RCQueuePair, responder: RCQueuePair) -> dict[str, int]:
    """What it took to repair the losses of one side's requests, and of the responses to its READs."""
    asking, answering = event_counts(requester), event_counts(responder)
    return {
        "retransmitted_packets": packets_resent(requester, responder),
        "timeouts": asking["timeouts"],
        "sequence_naks": answering["sequence-naks-sent"],
        "implicit_naks": asking["implicit-naks"],
        "rnr_naks": answering["rnr-naks-sent"],
    }


class Memory(NamedTuple):
    pattern: bytes
    offset: int
    arrived: bytearray
    is_checked: bool


class Buffers:
    """The flows of an entry all read from one buffer. Unless their data are to be checked, they write to one too."""

    def __init__(self, size: int, seed: int, flows: int, is_checked: bool) -> None:
        self._size, self._seed, self.is_checked = size, seed, is_checked
        self._offsets = min(flows, _MOST_OFFSETS) if is_checked else 1

    @cached_property
    def _pattern(self) -> bytes:
        length = self._size + _SHIFTS * self._offsets
        return Random(self._seed).randbytes(min(length, _PATTERN_PERIOD)) * -(-length // _PATTERN_PERIOD)

    @cached_property
    def _sink(self) -> bytearray:
        return bytearray(self._size)

    def of_flow(self, number: int) -> Memory:
        arrived = bytearray(self._size) if self.is_checked else self._sink
        return Memory(self._pattern, number % self._offsets * _SHIFTS, arrived, self.is_checked)


@dataclass(frozen=True)
class Plan:
    opcode: WrOpcode
    size: int
    count: int
    depth: int
    start_ps: int
    interval_ps: int  # 0 for as fast as `depth` allows.
    receives: int = 0
    repost_ps: int = 0


class Failure(NamedTuple):
    status: WcStatus
    time_ps: int
    message: int  # Counting from 1.


class Transfer:
    """All its messages land in one buffer, which is checked before the next packet is looked at. So memory
    depends on neither `depth` nor `count`.
    """

    def __init__(
        self, requester: RCQueuePair, responder: RCQueuePair, plan: Plan, memory: Memory, latencies: Latencies
    ) -> None:
        self.requester, self.responder, self.plan = requester, responder, plan
        self.size, self.count = plan.size, plan.count
        self.sent = self.completed = self.delivered = self.corrupted = 0
        self.failure: Failure | None = None
        self._latencies = latencies
        self.last_delivered_ps = plan.start_ps
        self._is_waiting = False  # For the next message to fall due.

        is_read = plan.opcode is WrOpcode.RDMA_READ
        origin, self._destination = (responder.host, requester.host) if is_read else (requester.host, responder.host)
        self._pattern, self._offset, self._arrived, self._is_checked = memory
        self._source = MemoryRegion(origin.pd, self._pattern, Access.REMOTE_READ)
        self._target = MemoryRegion(self._destination.pd, self._arrived, Access.REMOTE_WRITE)[:]
        shifts = range(self._offset, self._offset + min(plan.count, _SHIFTS))
        shifted = [self._source[shift : shift + plan.size] for shift in shifts]
        # The local and the remote stretch of each message.
        pairs = [(self._target, part) if is_read else (part, self._target) for part in shifted]
        self._stretches = [(local, remote.addr, remote.lkey) for local, remote in pairs]

        requester.send_cq = CompletionQueue(self._on_read if is_read else self._on_completion)
        responder.recv_cq = CompletionQueue(self._on_receive)
        if plan.opcode is WrOpcode.RDMA_WRITE:
            on_each_message(responder, self._check)
        for _ in range(plan.receives):
            self._post_receive()
        if plan.count:
            self._wait_until(plan.start_ps)

    @property
    def dropped(self) -> int:
        """Messages that were posted and, since the queue pair failed, not delivered."""
        return self.sent - self.delivered if self.failure else self.corrupted

    @property
    def has_had_trouble(self) -> bool:
        """Whether `recovery` may have anything to count. It is much cheaper."""
        requester, responder = self.requester, self.responder
        return bool(event_counts(requester) or event_counts(responder) or packets_resent(requester, responder))

    def recovery(self) -> dict[str, int]:
        """What it took to repair losses so far."""
        return recovery_of(self.requester, self.responder)

    def _wait_until(self, time_ps: int) -> None:
        if not self._is_waiting:
            self._is_waiting = True
            self.requester.host.at(time_ps, self._on_due)

    def _on_due(self) -> None:
        self._is_waiting = False
        self._post()

    def _post(self) -> None:
        plan, requester = self.plan, self.requester
        now_ps = requester.host.now_ps
        while self.sent < plan.count and self.sent - self.completed < plan.depth and self.failure is None:
            if plan.interval_ps and (due_ps := plan.start_ps + self.sent * plan.interval_ps) > now_ps:
                self._wait_until(due_ps)
                return
            local, remote_addr, rkey = self._stretches[self.sent % _SHIFTS]
            requester.post_send(plan.opcode, local, wr_id=now_ps, remote_addr=remote_addr, rkey=rkey)
            self.sent += 1

    def _on_completion(self, completion: WorkCompletion) -> None:
        if not completion.status:
            self.completed += 1
            self._latencies.add(completion.time_ps - completion.wr_id)
            self._post()
        elif self.failure is None:  # The rest are flushed.
            self.failure = Failure(completion.status, completion.time_ps, self.completed + 1)

    def _on_read(self, completion: WorkCompletion) -> None:
        if not completion.status:
            self._check(completion.byte_len == self.size)
        self._on_completion(completion)

    def _post_receive(self) -> None:
        self.responder.post_recv(self._target)

    def _on_receive(self, completion: WorkCompletion) -> None:
        if completion.status:
            return
        self._check(completion.byte_len == self.size)
        if not self.plan.repost_ps:
            self._post_receive()
        elif self.delivered + self.corrupted + self.plan.receives <= self.count:
            self.responder.host.at(completion.time_ps + self.plan.repost_ps, self._post_receive)

    def _check(self, has_right_length: bool = True) -> None:
        shift = self._offset + (self.delivered + self.corrupted) % _SHIFTS
        if has_right_length and (not self._is_checked or self._pattern.startswith(self._arrived, shift)):
            self.delivered += 1
            self.last_delivered_ps = self._destination.now_ps
        else:
            self.corrupted += 1

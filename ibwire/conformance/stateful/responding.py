"""The tester as a responder: the moves that try the target's requester.

Numbers are PSNs that do not wrap, as in the queue pair.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ibwire.conformance.notation import PSNS, pattern
from ibwire.conformance.stateful.moves import Move
from ibwire.conformance.stateful.oracle import RNR_WAIT_PS, Oracle, Outgoing
from ibwire.transport.internal import is_retrying, unanswered
from ibwire.wire.generated.constants import Opcode

_MOST_OUTSTANDING = 6
_OPCODES = {
    "write": "RDMA_WRITE", "write-imm": "RDMA_WRITE_WITH_IMM", "send": "SEND", "send-imm": "SEND_WITH_IMM",
    "read": "RDMA_READ", "fetch-add": "ATOMIC_FETCH_AND_ADD", "compare-swap": "ATOMIC_CMP_AND_SWP",
}  # fmt: skip


class _Posted(NamedTuple):
    operation: str
    length: int
    numbers: range
    msn: int  # Once it is complete.

    @property
    def is_answered(self) -> bool:
        return not self.operation.startswith(("send", "write"))


class Responding:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle, self._queue_pair = oracle, oracle.queue_pair
        self._posted: list[_Posted] = []
        self._next = self._start = self._queue_pair.attributes.sq_psn
        self._retried_from: int | None = None
        self._asked_from: set[int] = set()  # The PSNs of READ requests that were sent again.

    @property
    def _oldest(self) -> int:
        return unanswered(self._queue_pair).start

    def _outstanding(self) -> Iterator[tuple[int, _Posted]]:
        numbers = unanswered(self._queue_pair)
        return ((number, work) for work in self._posted for number in work.numbers if number in numbers)

    def _refusable(self) -> list[tuple[int, _Posted]]:
        """A NAK acknowledges all before it, so none comes from beyond a request that is owed data."""
        found = []
        for number, work in self._outstanding():
            found += [(number, work)] * (not work.is_answered or number == work.numbers.start)
            if work.is_answered:
                break
        return found

    def post(self, move: Move) -> None:
        if sum(work.numbers.stop > self._oldest for work in self._posted) >= _MOST_OUTSTANDING:
            return
        oracle, length = self._oracle, self._oracle.length_of(move)
        numbers = range(self._next, self._next + (-(-length // oracle.mtu) or 1))
        self._posted.append(posted := _Posted(move.operation, length, numbers, len(self._posted) + 1))
        self._next = numbers.stop
        work: dict[str, Any] = {"imm_data": 0x01020300 + move.pick} if "imm" in move.operation else {}
        work |= {"compare_add": move.way + 1} if move.operation in ("fetch-add", "compare-swap") else {}
        work |= {"swap": move.pick + 2} if move.operation == "compare-swap" else {}
        work |= {"fence": True} if move.way % 10 == 9 and "fence" not in oracle.avoid else {}
        offset = oracle.offset_of(move, posted.is_answered, length)
        oracle.post("post_send", _OPCODES[move.operation], offset=offset, length=length, **work)

    def ack(self, move: Move) -> None:
        if choices := [(number, work) for number, work in self._outstanding() if not work.is_answered]:
            number, work = choices[-1 - move.pick % len(choices)]
            fields = {"psn": number % PSNS, "msn": work.msn - (number != work.numbers[-1])}
            self._deliver([Outgoing("ACK", fields)], move)

    def respond(self, move: Move) -> None:
        """Answers the oldest READ or atomic, or now and then the one after it."""
        if not (works := list(dict.fromkeys(work for _, work in self._outstanding() if work.is_answered))):
            return
        work, mtu = works[move.way % 7 == 6 and len(works) > 1], self._oracle.mtu
        packets: list[Outgoing] = []
        for number in range(max(work.numbers.start, self._oldest), work.numbers.stop):
            at, psn = (number - work.numbers.start) * mtu, number % PSNS
            starts = not at or (not packets and psn in self._asked_from and move.way % 2 == 0)
            position = (("MIDDLE", "LAST"), ("FIRST", "ONLY"))[starts][number == work.numbers[-1]]
            fields: dict[str, Any] = {"psn": psn} | ({} if position == "MIDDLE" else {"msn": work.msn})
            if work.operation == "read":
                fields["payload"] = pattern(min(mtu, work.length - at), 50 + work.msn + at)
                packets.append(Outgoing(f"READ_RESPONSE_{position}", fields))
            else:
                packets.append(Outgoing("ATOMIC_ACKNOWLEDGE", fields | {"original": 0x0102030405060700 + work.msn}))
        is_whole = len(packets) > 1 and "response-gap" in self._oracle.avoid and move.mishap != "pause"
        self._deliver(packets, move._replace(mishap="") if is_whole else move)

    def nak(self, move: Move) -> None:
        """Not until a retry has made progress: requesters differ on whether that starts another."""
        if self._retried_from != self._oldest:
            self._refuse("NAK", 0x60, self._refusable(), move)

    def fatal_nak(self, move: Move) -> None:
        self._refuse("NAK", 0x61 + move.way % 3, self._refusable(), move)

    def rnr(self, move: Move) -> None:
        """Not at the end of a WRITE of several packets, since some requesters then send it all again."""
        choices = [
            (number, work)
            for number, work in self._refusable()
            if (work.operation.startswith("send") and number == work.numbers.start)
            or (work.operation == "write-imm" and len(work.numbers) == 1)
        ]
        self._refuse("RNR_NAK", 0x21, choices, move, RNR_WAIT_PS)

    def timeout(self, move: Move) -> None:
        if self._oracle.timeout_ps and any(self._outstanding()):
            self._observe(2 * self._oracle.timeout_ps)

    def stale(self, move: Move) -> None:
        if self._oldest > self._start:
            number = self._oldest - 1 - move.pick % (self._oldest - self._start)
            msn = sum(work.numbers.stop <= number + 1 for work in self._posted)
            self._deliver([Outgoing(("ACK", "NAK")[move.way % 2], {"psn": number % PSNS, "msn": msn})], move)

    def _refuse(self, name: str, syndrome: int, choices: list[tuple[int, _Posted]], move: Move, wait: int = 0) -> None:
        if choices:
            number, work = choices[move.pick % len(choices)]
            self._oracle.send(Outgoing(name, {"psn": number % PSNS, "syndrome": syndrome, "msn": work.msn - 1}))
            self._observe(wait)

    def _deliver(self, packets: list[Outgoing], move: Move) -> None:
        for packet in self._oracle.with_mishap(packets, move):
            if not self._oracle.has_failed:
                self._oracle.send(packet, move.way)
                self._observe()

    def _observe(self, wait_ps: int = 0) -> None:
        sent = self._oracle.observe(wait_ps)
        if is_retrying(self._queue_pair):
            self._retried_from = self._oldest
        self._asked_from |= {packet.bth.psn for packet in sent if packet.bth.opcode == Opcode.RC_RDMA_READ_REQUEST}

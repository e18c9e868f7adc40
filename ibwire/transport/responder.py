"""The half of an RC queue pair that executes the peer's requests."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ibwire.transport.answers import WaitingAnswers
from ibwire.transport.arrival import Arrival
from ibwire.transport.connected import (
    ACCESS_ERROR,
    DONE,
    INVALID_REQUEST,
    NOT_READY,
    OUT_OF_SEQUENCE,
    PARTS,
    REFUSED_FOR,
    Connected,
    build,
)
from ibwire.transport.memory import Buffer, Window
from ibwire.transport.queue_pair import ERR
from ibwire.transport.verbs import Access
from ibwire.transport.work import ATOMIC_BYTES, READ_RESPONSES, Work
from ibwire.wire.generated.constants import CREDITS, Opcode
from ibwire.wire.numbers import NO_CREDIT_COUNT, PSN_MASK

_READ, _COMPARE_SWAP = int(Opcode.RC_RDMA_READ_REQUEST), int(Opcode.RC_COMPARE_SWAP)
_ATOMICS = (_COMPARE_SWAP, int(Opcode.RC_FETCH_ADD))
_ACKNOWLEDGE, _ATOMIC_ACKNOWLEDGE = int(Opcode.RC_ACKNOWLEDGE), int(Opcode.RC_ATOMIC_ACKNOWLEDGE)


class _Answered(NamedTuple):
    """A READ or an atomic, kept in case the peer asks again."""

    request: Arrival
    psns: int
    original: int | None  # What an atomic returned.


class Responder(Connected):
    msn: int  # How many messages it has completed, modulo 2^24.
    _on_message: Callable[[], object] | None = None  # Called when a whole SEND or WRITE has been placed.
    _reads_end = 0  # Past the latest READ's responses: a PSN that never wraps, by which the outbox knows a repeat.

    def _reset(self) -> None:
        super()._reset()
        self.msn = 0
        self._is_nak_outstanding = False
        self._answered: deque[_Answered] = deque()
        self._ack_psn: int | None = None  # Of the ACK that waits to be sent or replaced.
        self._ack_msn = self._ack_due_ps = 0
        self._told_no_credit = False
        self._waiting_answers = WaitingAnswers(self._responses)

    def _change_port(self) -> None:
        super()._change_port()
        self._waiting_answers = WaitingAnswers(self._responses)

    def on_request(self, request: Arrival) -> None:
        """Every request packet that has passed the checks of address and P_Key."""
        distance = self.psn_distance(request.psn, self.expected_psn)
        if distance < 0:
            self._counts["duplicates"] += 1
            self.on_duplicate(request)
        elif distance:
            self._counts["out-of-sequence"] += 1
            self.on_out_of_sequence(request)
        elif (part := PARTS.get(request.opcode)) is None:
            self._refuse(request, self._answer(request))
        elif syndrome := self._place(request, part):
            self._refuse(request, syndrome)
        else:
            self._step_past(1)
            self.msn = self.msn + part.ends & PSN_MASK
            if part.ends and self._on_message is not None:
                self._on_message()
            if request.ack_req:
                self._acknowledge_soon(request.psn)

    def on_out_of_sequence(self, request: Arrival) -> None:
        """A request from beyond a gap. One NAK names the gap."""
        if not self._is_nak_outstanding:
            self._is_nak_outstanding = True
            self._counts["sequence-naks-sent"] += 1
            self.acknowledge(self.expected_psn, OUT_OF_SEQUENCE)

    def on_duplicate(self, request: Arrival) -> None:
        """A request that has been executed. A READ is read again, and nothing else happens twice."""
        if request.opcode in PARTS:
            self._acknowledge_soon(self.expected_psn - 1 & PSN_MASK)
            return
        saved = next((s for s in reversed(self._answered) if (request.psn - s.request.psn & PSN_MASK) < s.psns), None)
        if saved is None or saved.request.opcode != request.opcode or request.broken & REFUSED_FOR:
            return
        if saved.original is not None:
            start = self._begin_answer()
            self._send_atomic_acknowledgement(request.psn, saved.original)
            self._waiting_answers.note_repeat(start, request.psn + 1 & PSN_MASK, self.expected_psn, replaces=False)
            return
        first, psns_left = saved.request, saved.psns - (request.psn - saved.request.psn & PSN_MASK)
        is_within = first.va <= request.va <= first.va + first.dma_len - request.dma_len
        if is_within and request.key == first.key and self._psns_for(request.dma_len) <= psns_left:
            if (source := self._remote_window(request, request.dma_len, Access.REMOTE_READ)) is None:
                self._refuse(request, ACCESS_ERROR)
            else:
                start, end_psn = self._begin_answer(), request.psn + self._psns_for(source.size) & PSN_MASK
                self._send_read_responses(self._reads_end - (self._reads_end - request.psn & PSN_MASK), source)
                is_all_the_rest = self._psns_for(source.size) == psns_left
                self._waiting_answers.note_repeat(start, end_psn, self.expected_psn, replaces=is_all_the_rest)

    def execute_atomic(self, request: Arrival, original: int) -> int:
        """The value to store in place of `original`."""
        if request.opcode == _COMPARE_SWAP:
            return request.operand if original == request.compare else original
        return (original + request.operand) % 2**64

    def acknowledge(self, psn: int, syndrome: int) -> None:
        """Sends an ACK or a NAK now, after any ACK that is waiting."""
        self._send_waiting_ack()
        if syndrome >= NOT_READY:
            self._requests.expect(self.expected_psn)
        self.host._latest_nak = syndrome if syndrome >= NOT_READY else 0
        self._send_acknowledgement(_ACKNOWLEDGE, psn, syndrome << 24 | self.msn, 0)

    def _step_past(self, count: int) -> None:
        self.expected_psn = self.expected_psn + count & PSN_MASK
        self._is_nak_outstanding = False

    def _psns_for(self, length: int) -> int:
        return -(-length // self._mtu) or 1

    def _answer(self, request: Arrival) -> int:
        """Executes a READ or an atomic. Returns DONE, or why it did not."""
        is_read = request.opcode == _READ
        access = Access.REMOTE_READ if is_read else Access.REMOTE_ATOMIC
        is_known = is_read or request.opcode in _ATOMICS
        is_enabled = self._attributes.access & access and self._attributes.max_dest_rd_atomic
        if not is_known or not is_enabled or self._part is not None or request.broken & REFUSED_FOR:
            return INVALID_REQUEST
        window = self._remote_window(request, request.dma_len if is_read else ATOMIC_BYTES, access)
        if window is None:
            return ACCESS_ERROR
        psns, original = self._psns_for(window.size), None
        self._step_past(psns)
        self.msn = self.msn + 1 & PSN_MASK
        start = self._begin_answer()
        if is_read:
            self._reads_end += (request.psn - self._reads_end & PSN_MASK) + psns
            self._send_read_responses(self._reads_end - psns, window)
        else:
            assert isinstance(window, Window)
            # Memory holds the number as a little-endian host does.
            original = int.from_bytes(window.region._view[window.start : window.start + ATOMIC_BYTES], "little")
            window.write(0, self.execute_atomic(request, original).to_bytes(ATOMIC_BYTES, "little"))
            self._send_atomic_acknowledgement(request.psn, original)
        self._waiting_answers.note(start, self.expected_psn)
        self._answered.append(_Answered(request, psns, original))
        while len(self._answered) > self._attributes.max_dest_rd_atomic:
            self._answered.popleft()
        return DONE

    def _refuse(self, request: Arrival, syndrome: int) -> None:
        if syndrome == NOT_READY:
            # What follows is out of sequence, but the peer already knows where to start again.
            self._is_nak_outstanding = True
            self._counts["rnr-naks-sent"] += 1
            self.acknowledge(request.psn, NOT_READY | self._attributes.min_rnr_timer)
        elif syndrome != DONE:
            self._counts["fatal-naks-sent"] += 1
            self.acknowledge(request.psn, syndrome)
            if self._state is not ERR:  # Otherwise a receive has completed with the reason.
                self._announce("QP_ACCESS_ERR" if syndrome == ACCESS_ERROR else "QP_REQ_ERR")
                self._enter_error()

    def _credit_code(self) -> int:
        if not self._attributes.credits or self.srq is not None:
            return NO_CREDIT_COUNT
        self._told_no_credit = not self._receives
        return bisect_right(CREDITS, len(self._receives)) - 1

    def _acknowledge_soon(self, psn: int) -> None:
        if self._ack_psn is None:
            self._ack_due_ps = self.host.now_ps + self._attributes.ack_delay_ps
        self._ack_psn, self._ack_msn = psn, self.msn
        self.host._ready[self] = None

    def _send_waiting_ack(self) -> None:
        if (psn := self._ack_psn) is not None:
            self._ack_psn = None
            # Credits count from the latest message, so an ACK of an earlier one can give none.
            if (code := self._credit_code()) != NO_CREDIT_COUNT and self._ack_msn != self.msn:
                code = 0
            self._send_acknowledgement(_ACKNOWLEDGE, psn, code << 24 | self._ack_msn, 0)

    def _send_acknowledgement(self, opcode: int, psn: int, aeth: int, original: int) -> None:
        length = build(self._route, opcode, psn, 0, 0, 0, 0, aeth, original, 0, b"", 0, self.host._c_packet)
        self._emit(self._responses, length)

    def _begin_answer(self) -> int:
        """Returns where in the outbox the response to a READ or an atomic will start."""
        self._send_waiting_ack()
        return self._responses.total()

    def _send_atomic_acknowledgement(self, psn: int, original: int) -> None:
        self._send_acknowledgement(_ATOMIC_ACKNOWLEDGE, psn, self._credit_code() << 24 | self.msn, original)

    def _send_read_responses(self, psn: int, source: Buffer) -> None:
        answer = Work()
        answer.buffer, answer.first, answer.end = source, psn, psn + self._psns_for(source.size)
        answer.va, answer.key, answer.flags, answer.word = 0, 0, 0, self._credit_code() << 24 | self.msn
        self._send_packets(self._responses, READ_RESPONSES, answer, range(answer.end - psn))

    def _respond(self) -> None:
        """Sends the waiting ACK if it is due, or one that announces new receives."""
        if self._told_no_credit and self._receives and self._ack_psn is None and self._state is not ERR:
            self._ack_psn, self._ack_msn, self._ack_due_ps = self.expected_psn - 1 & PSN_MASK, self.msn, 0
        if self._ack_psn is not None:
            if self._ack_due_ps <= self.host.now_ps:
                self._send_waiting_ack()
            else:
                self.host._alarms.set(self)

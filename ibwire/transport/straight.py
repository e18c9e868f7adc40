"""A straight path through an RC queue pair for its commonest packets, on a port that takes runs.

Each step tests that nothing is unusual, and otherwise leaves the packet to the full state machine.
Subclasses never take it. A test holds the run to be the same without it.
"""

from ibwire._kernel import lib
from ibwire.transport.memory import Sge, Window, resolve
from ibwire.transport.queue_pair import RTS
from ibwire.transport.requester import Requester
from ibwire.transport.responder import Responder
from ibwire.transport.verbs import Access
from ibwire.transport.work import LOCAL_INV
from ibwire.wire.numbers import NO_CREDIT_COUNT, PSN_MASK

_REMOTE_WRITE, _ACK_REQ = int(Access.REMOTE_WRITE), lib.IBW_ACK_REQ


class Straight(Requester, Responder):
    def _send_straight(self) -> None:
        """Sends new SENDs and WRITEs of one packet, up to the first request that is anything else."""
        put, sends, host = self._requests.put_request, self._sends, self.host
        if self._state is not RTS or self._resume_ps is not None or self._receive_limit is not None:
            return
        while not self._awaiting_data and self._next - self._unacknowledged < self._attributes.window:
            work = sends[self._started]
            operation, local = work.operation, work.local
            if work.is_started or operation.is_answered or operation is LOCAL_INV or type(local) is not Sge:
                return
            if type(buffer := resolve(self.pd, local, 0)) is not Window or buffer.size > self._mtu:
                return
            work.buffer, work.is_started = buffer, True
            work.first = first = self._next
            work.end = self._next = self._highest = end = first + 1
            if operation.needs_receive:
                self._receives_used += 1
            work.receive_number = self._receives_used
            put(
                self._route, operation.opcodes.only, first & PSN_MASK, work.flags | _ACK_REQ, work.va, work.key,
                work.word, buffer.region._pointer + buffer.start, buffer.size, end,
            )  # fmt: skip
            if self._timer_ps is None:
                self._timer_ps, self._has_timer_moved = host.now_ps, False
                host._alarms.set(self)
            self._started += 1
            if self._started == len(sends):
                return

    def _take_write(self, psn: int, va: int, key: int, payload: bytes) -> bool:
        """For a WRITE ONLY from the peer that breaks no rule and asks for an ACK. False if it did nothing."""
        attributes, region, size = self._attributes, self.pd._regions.get(key), len(payload)
        if psn != self.expected_psn or region is None or size > self._mtu or self._part is not None:
            return False
        at = va - region.addr
        if not (attributes.access._value_ & region._rights & _REMOTE_WRITE and 0 <= at <= region.length - size):
            return False
        if self._state is not RTS or self._awaiting_data:
            return False
        region._view[at : at + size] = payload
        self._received += 1
        self.expected_psn, self._is_nak_outstanding = psn + 1 & PSN_MASK, False
        self.msn = self.msn + 1 & PSN_MASK
        if self._on_message is not None:
            self._on_message()
        self._acknowledge_straight(psn)
        return True

    def _acknowledge_straight(self, psn: int) -> None:
        """At once, if that is all that the host would do next."""
        attributes = self._attributes
        is_simple = not (attributes.ack_delay_ps or attributes.credits or self._told_no_credit or self.host._ready)
        if is_simple and self._ack_psn is None and self._started == len(self._sends) and not self._is_draining:
            self._responses.put_ack(self._route, psn, NO_CREDIT_COUNT << 24 | self.msn)
        else:
            self._acknowledge_soon(psn)

    def _take_ack(self, psn: int) -> bool:
        """For an ACK from the peer that breaks no rule and counts no credits. False if it did nothing."""
        limit = self._unacknowledged + (psn - self._unacknowledged & PSN_MASK) + 1
        if limit > self._highest or self._state is not RTS or self._receive_limit is not None:
            return False
        if self._awaiting_data or self._part is not None:
            return False
        self._received += 1
        self._acknowledge_up_to(limit)
        return True

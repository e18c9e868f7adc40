"""The half of an RC queue pair that sends requests, and sends them again until they are answered."""

from ibwire._kernel import lib
from ibwire.transport.arrival import Arrival
from ibwire.transport.connected import NOT_READY, OUT_OF_SEQUENCE, REFUSED_FOR, Connected, build
from ibwire.transport.memory import Window
from ibwire.transport.outbox import Inlet
from ibwire.transport.queue_pair import RTS, SQD, SUCCESS
from ibwire.transport.verbs import WcStatus
from ibwire.transport.work import ATOMIC_BYTES, HALF_THE_PSNS, LOCAL_INV, READ, READ_RESPONSES, Work
from ibwire.wire.generated.constants import CREDITS, RNR_TIMERS_US, Opcode
from ibwire.wire.numbers import PSN_MASK

_TIMEOUT_UNIT_PS = 4_096_000
_ENDLESS = 7
_MOST_PACKETS_WITHOUT_ACK = 64
_ACKNOWLEDGE, _ATOMIC_ACKNOWLEDGE = int(Opcode.RC_ACKNOWLEDGE), int(Opcode.RC_ATOMIC_ACKNOWLEDGE)
_FATAL = {
    0x61: WcStatus.REM_INV_REQ_ERR,
    0x62: WcStatus.REM_ACCESS_ERR,
    0x63: WcStatus.REM_OP_ERR,
    0x64: WcStatus.REM_INV_RD_REQ_ERR,
}


class Requester(Connected):
    __slots__ = (
        "_awaiting_data", "_has_timer_moved", "_highest", "_is_retrying", "_latest_response", "_receive_limit",
        "_receives_completed", "_receives_used", "_resume_ps", "_retries", "_rnr_retries", "_timer_ps",
        "_unacknowledged",
    )  # fmt: skip

    _response_inlet: Inlet | None = None

    def _reset(self) -> None:
        super()._reset()
        self._unacknowledged = self._highest = 0  # The oldest sequence number not answered, and the next never used.
        self._awaiting_data = 0  # READs and atomics.
        self._timer_ps: int | None = None  # When the wait for an answer began.
        self._has_timer_moved = False
        self._resume_ps: int | None = None  # The end of the wait after an RNR NAK.
        self._retries = self._rnr_retries = 0  # Since the last progress.
        self._is_retrying = False
        self._receives_used = self._receives_completed = 0
        self._receive_limit: int | None = None  # None until the peer counts its credits.
        self._latest_response = b""

    def _begin_sending(self) -> None:
        self._next = self._unacknowledged = self._highest = self._attributes.sq_psn

    # Sending.

    def _send_requests(self) -> None:
        sends, window = self._sends, self._attributes.window
        while self._started < len(sends) and self._resume_ps is None:
            work, oldest = sends[self._started], sends[0]
            # A READ holds its place in the window until it is complete.
            used = self._next - (oldest.first if self._started and oldest.operation is READ else self._unacknowledged)
            if used >= window or not (work.is_started or self._begin(work)):
                break
            if work.operation.is_answered:
                self._ask_for_data(work)
                self._next = work.end
            elif work.operation is LOCAL_INV:
                self.pd._regions[work.word].deregister()
                self._complete_send(SUCCESS)
                continue
            else:
                index, stop = self._next - work.first, min(work.end, self._next + window - used) - work.first
                ack_every = min(window // 2 or 1, _MOST_PACKETS_WITHOUT_ACK)
                if self._lacks_credit(work) and self._unacknowledged <= work.first:
                    if index or self._started:
                        break
                    stop = ack_every = 1  # One packet asks whether there is a receive by now.
                self._send_packets(self._requests, work.operation.opcodes, work, range(index, stop), ack_every)
                self._next = work.first + stop
            if self._next > self._highest:
                self._highest = self._next
            if self._timer_ps is None:
                self._timer_ps, self._has_timer_moved = self.host.now_ps, False
                self.host._alarms.set(self)
            if self._next < work.end:
                break
            self._started += 1

    def _lacks_credit(self, work: Work) -> bool:
        limit = self._receive_limit
        return limit is not None and work.operation.needs_receive and work.receive_number > limit

    def _begin(self, work: Work) -> bool:
        """Gives a request its PSNs, if it may start now."""
        operation, is_oldest = work.operation, not self._started
        if self._state is not RTS or (work.fence and self._awaiting_data) or (operation is LOCAL_INV and not is_oldest):
            return False
        status = self._start(work)
        if operation.is_answered and not self._attributes.max_rd_atomic:
            status = WcStatus.LOC_QP_OP_ERR
        if status:
            if is_oldest:  # Otherwise it waits its turn, since completions come in order.
                self._fail(status)
            return False
        psns = 0 if operation is LOCAL_INV else -(-work.buffer.size // self._mtu) or 1
        if operation.is_answered:
            is_too_far = self._next + psns - self._unacknowledged > HALF_THE_PSNS
            if is_too_far or self._awaiting_data >= self._attributes.max_rd_atomic:
                return False
            self._awaiting_data += 1
        work.first, work.end, work.is_started = self._next, self._next + psns, True
        work.receive_number = self._receives_used = self._receives_used + operation.needs_receive
        return True

    def _ask_for_data(self, work: Work) -> None:
        """A READ that is asked for again leaves out what has come."""
        done = (self._next - work.first) * self._mtu
        length = build(
            self._route, work.operation.opcodes.only, self._next & PSN_MASK, lib.IBW_ACK_REQ, (work.va + done) % 2**64,
            work.key, work.buffer.size - done, 0, work.operand, work.compare, b"", 0, self.host._c_packet,
        )  # fmt: skip
        self._emit(self._requests, length, work.end)

    def _fail(self, status: WcStatus) -> None:
        self._complete_send(status)
        self._enter_error()

    def _flush_sends(self) -> None:
        self._timer_ps = self._resume_ps = None
        super()._flush_sends()

    # Answers.

    def on_response(self, response: Arrival) -> None:
        """Every response packet that has passed the checks of address and P_Key."""
        number = self._unacknowledged + self.psn_distance(response.psn, self._unacknowledged & PSN_MASK)
        syndrome, is_acknowledgement = response.syndrome & 0x7F, response.opcode == _ACKNOWLEDGE
        if is_acknowledgement and response.broken & REFUSED_FOR:
            return
        if not self._unacknowledged <= number < self._highest:
            if number == self._unacknowledged - 1 and is_acknowledgement and syndrome < NOT_READY:
                self._take_credits(syndrome)
            return
        is_ack = is_acknowledgement and syndrome < NOT_READY
        if not self._acknowledge_up_to(number + is_ack):
            self._retry_once("implicit-naks")
        elif is_ack:
            self._take_credits(syndrome)
        elif not is_acknowledgement:
            self._take_data(response, self._sends[0])
        elif syndrome == OUT_OF_SEQUENCE:
            self._retry_once("sequence-naks-received")
        elif syndrome in _FATAL:
            self._fail(_FATAL[syndrome])
        elif self._resume_ps is None:
            self._wait_for_receiver(RNR_TIMERS_US[syndrome & 31] * 10**6)

    def _take_credits(self, code: int) -> None:
        if code < len(CREDITS):
            self._receive_limit = max(self._receives_completed + CREDITS[code], self._receive_limit or 0)
            self.host._ready[self] = None
        elif self._receive_limit is not None:
            self._receive_limit = None
            self.host._ready[self] = None

    def _acknowledge_up_to(self, limit: int) -> bool:
        """False if that would pass over a READ or an atomic, whose response must then have been lost."""
        sends, reached = self._sends, self._unacknowledged
        while reached < limit and not (oldest := sends[0]).operation.is_answered:
            if oldest.end > limit:
                reached = limit
            else:
                reached = oldest.end
                self._finish_oldest()
        if reached > self._unacknowledged:
            self._progress_to(reached, self.host.now_ps)
        return reached >= limit

    def _finish_oldest(self) -> None:
        self._receives_completed = self._sends[0].receive_number
        if self._started:
            self._started -= 1
        self._complete_send(SUCCESS)

    def _progress_to(self, number: int, time_ps: int) -> None:
        self._unacknowledged = number
        if self._next < number:  # A late answer has overtaken the retry.
            self._next = number
        self._retries = self._rnr_retries = 0
        self._is_retrying = self._has_timer_moved = False
        self._resume_ps = None
        self._timer_ps = time_ps if number < self._next else None
        if self._started < len(self._sends) or self._is_draining:
            self.host._ready[self] = None

    def _take_data(self, response: Arrival, work: Work) -> None:
        index, is_last = self._unacknowledged - work.first, self._unacknowledged + 1 == work.end
        offset, opcode = index * self._mtu, response.opcode
        if work.operation is READ:
            # After a resumed READ, some responders start again with FIRST, and others carry on.
            opening, continuing = READ_RESPONSES[::3] if is_last else READ_RESPONSES[1:3]
            is_expected = opcode == opening or (index and opcode == continuing)
            data, size = response.payload, work.buffer.size - offset if is_last else self._mtu
        else:
            is_expected = work.operation.is_answered and opcode == _ATOMIC_ACKNOWLEDGE
            data, size = response.operand.to_bytes(ATOMIC_BYTES, "little") + response.payload, ATOMIC_BYTES
        if not is_expected:
            self._fail(WcStatus.BAD_RESP_ERR)
        elif len(data) != size or response.broken & REFUSED_FOR:
            self._fail(WcStatus.LOC_LEN_ERR)
        elif size and not work.buffer.write(offset, data):
            self._fail(WcStatus.LOC_PROT_ERR)
        else:
            self._latest_response = response.data
            if is_last:
                self._awaiting_data -= 1
                self._finish_oldest()
            self._progress_to(self._unacknowledged + 1, self.host.now_ps)
            if is_last and opcode != READ_RESPONSES.last:
                self._take_credits(response.syndrome & 31)

    # Trying again.

    def on_timeout(self) -> None:
        """No answer came in time."""
        self._counts["timeouts"] += 1
        self._retry()

    def _retry_once(self, cause: str) -> None:
        """Responses that were already on their way report the same loss again."""
        self._counts[cause] += cause != "implicit-naks" or not self._is_retrying
        if not self._is_retrying and self._resume_ps is None:
            self._retry()

    def _retry(self) -> None:
        if self._retries >= self._attributes.retry_cnt:
            self._fail(WcStatus.RETRY_EXC_ERR)
        else:
            self._retries += 1
            self._is_retrying = True
            self._go_back()

    def _wait_for_receiver(self, wait_ps: int) -> None:
        self._counts["rnr-naks-received"] += 1
        if self._rnr_retries >= self._attributes.rnr_retry != _ENDLESS:
            self._fail(WcStatus.RNR_RETRY_EXC_ERR)
        else:
            self._rnr_retries += 1
            self._is_retrying, self._resume_ps = False, self.host.now_ps + wait_ps
            self._go_back()
            self.host._alarms.set(self)

    def _go_back(self) -> None:
        self._requests.cancel()
        self._next, self._started, self._timer_ps = self._unacknowledged, 0, None
        self.host._ready[self] = None

    def _retry_deadline(self) -> int | None:
        if self._timer_ps is None or not self._attributes.timeout:
            return self._resume_ps
        return self._timer_ps + (_TIMEOUT_UNIT_PS << self._attributes.timeout)

    def _on_retry_deadline(self) -> None:
        port = self._requests.status
        if self._timer_ps is None:
            self._resume_ps = None
            self.host._ready[self] = None
        elif port.last_sent_ps > self._timer_ps and (port.waiting or not self._has_timer_moved):
            # Time spent queueing at our own port is not the peer's. It moves only once for new requests,
            # or a steady trickle of them would put the timeout off for ever.
            self._timer_ps, self._has_timer_moved = port.last_sent_ps, not port.waiting
        else:
            self._timer_ps = None
            self.on_timeout()

    # Runs of READ responses, placed by the port.

    def _open_response_inlet(self) -> None:
        work, mtu = self._sends[0], self._mtu
        if work.operation is not READ or not self._started or not self._is_plain or self._state not in (RTS, SQD):
            return
        index, window = self._unacknowledged - work.first, work.buffer
        room = (work.end - 1 - self._unacknowledged) * mtu
        can_place = index and room and isinstance(window, Window) and window.region._is_valid
        if can_place and isinstance(window, Window) and (inlet := self.host._new_inlet()):
            psn = self._unacknowledged & PSN_MASK
            inlet.open(self._latest_response, READ_RESPONSES.middle, psn, mtu, window, index * mtu, room)
            self._response_inlet = inlet
            self.host._placing[self] = None

    def _close_inlets(self) -> None:
        super()._close_inlets()
        if self._response_inlet is not None:
            (count, time_ps), self._response_inlet = self._response_inlet.close(), None
            if count:
                self._received += count
                self._progress_to(self._unacknowledged + count, time_ps)

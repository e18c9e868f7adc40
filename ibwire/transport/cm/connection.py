"""One connection, from its REQ to its DREP."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING

from ibwire.transport.address import Address
from ibwire.transport.alarms import Timer
from ibwire.transport.attributes import Changes
from ibwire.transport.cm import terms
from ibwire.transport.queue_pair import ERR, INIT, RESET, RTR, RTS, QueuePair
from ibwire.wire.generated.constants import RejectReason
from ibwire.wire.generated.headers import (
    MAD,
    CMDisconnectReply,
    CMDisconnectRequest,
    CMReadyToUse,
    CMReceipt,
    CMReject,
    CMReply,
    RdmaCM,
)
from ibwire.wire.packet import Packet

if TYPE_CHECKING:
    from ibwire.transport.cm.manager import ConnectionManager

ABOUT_REQ, ABOUT_REP, ABOUT_NEITHER = range(3)  # The `message` of a REJ or an MRA.
SERVICE_TIMEOUT = 24  # What our MRA asks for, as that of Linux does: 69 s.


class ConnectionState(Enum):
    CONNECTING = auto()  # Our REQ awaits a REP.
    REQUESTED = auto()  # Their REQ awaits `accept` or `reject`.
    ACCEPTED = auto()  # Our REP awaits an RTU, or data.
    ESTABLISHED = auto()
    DISCONNECTING = auto()  # Our DREQ awaits a DREP.
    DISCONNECTED = auto()
    REJECTED = auto()  # By either side.
    TIMED_OUT = auto()


CONNECTING, REQUESTED, ACCEPTED, ESTABLISHED, DISCONNECTING, DISCONNECTED, REJECTED, TIMED_OUT = ConnectionState


class Connection:
    """`ConnectionManager.connect` and `ConnectionRequest.accept` make one.

    `on_event` is called with it when it is established, and when it has ended in whatever way.
    """

    qp: QueuePair

    def __init__(self, manager: "ConnectionManager", peer: Address, state: ConnectionState) -> None:
        self.peer, self.state = peer, state
        self.private_data = b""  # Of the peer's REQ, REP or REJ, with the zeros that fill the message.
        self.reason: RejectReason | int | None = None
        self.error: str | None = None  # Why it was rejected or timed out, in words.
        self.on_event: Callable[[Connection], object] | None = manager.on_event
        self._manager, self._host, self._port = manager, manager.host, manager._port
        self._id, self._peer_id, self._peer_qpn = manager._new_id(), 0, 0
        self._tid = self._id
        self._timeout_ps, self._retries = terms.duration_ps(manager._timeout), manager._retries
        self._overrides: Changes = {}
        self._made_qp = False
        self._refusal: Packet | None = None
        self._timer: Timer | None = None
        # The message that awaits an answer.
        self._pending: Packet | None = None
        self._retries_left = self._extra_ps = 0

    def __repr__(self) -> str:
        return f"<Connection to {self.peer!r}: {self.state.name}{f', {self.error}' if self.error else ''}>"

    def disconnect(self) -> None:
        """Flushes the queue pair and tells the peer. It withdraws a request that has had no answer yet."""
        if self.state is CONNECTING:
            self._give_up(DISCONNECTED, None)
        elif self.state in (ACCEPTED, ESTABLISHED):
            self.state, self._tid = DISCONNECTING, self._id
            self._stop_qp()
            ending = CMDisconnectRequest(
                local_comm_id=self._id, remote_comm_id=self._peer_id, remote_qpn=self._peer_qpn
            )
            self._send_until_answered(MAD(tid=self._tid) / ending)

    def _adopt(self, qp: QueuePair, is_ours: bool, attributes: Changes) -> None:
        self.qp, self._made_qp = qp, is_ours
        qp._on_established = self._on_data
        if "timeout" in attributes:
            self._overrides["timeout"] = attributes["timeout"]
        if "retry_cnt" in attributes:
            self._overrides["retry_cnt"] = attributes["retry_cnt"]

    def _has_qp(self) -> bool:
        """Its owner may have given it to another connection."""
        return hasattr(self, "qp") and self.qp._on_established == self._on_data

    def _stop_qp(self) -> None:
        if self._has_qp():
            self.qp._on_established = None
            if self.qp.state is not RESET:
                self.qp.modify(ERR)

    # Timers.

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _after(self, delay_ps: int, action: Callable[[], object]) -> None:
        """Counted from when the host is next told the time: a caller outside any handler may be long after the last."""

        def start() -> None:
            self._timer = self._host.at(self._host.now_ps + delay_ps, action)

        self._cancel_timer()
        self._timer = self._host.at(0, start)

    def _send_until_answered(self, mad: Packet) -> None:
        self._pending, self._retries_left, self._extra_ps = mad, self._retries, 0
        self._repeat()
        self._after(self._timeout_ps, self._on_timeout)

    def _repeat(self) -> None:
        assert self._pending is not None
        self._port.send(self._pending, self.peer)

    def _on_timeout(self) -> None:
        if self._retries_left:
            self._retries_left -= 1
            self._repeat()
            self._after(self._timeout_ps + self._extra_ps, self._on_timeout)
        elif self.state is DISCONNECTING:
            self._close(DISCONNECTED)
        else:
            self.reason = RejectReason.TIMEOUT
            unanswered = "REQ" if self.state is CONNECTING else "REP"
            self._give_up(TIMED_OUT, f"no answer to the {unanswered} in {self._retries + 1} tries")

    def _take_request(self, mad: Packet) -> None:
        """It is forgotten when its sender must have given up."""
        request = mad.cm_req
        self._tid, self._peer_id, self._peer_qpn = mad.mad.tid, request.local_comm_id, request.local_qpn
        self._timeout_ps, self._retries = terms.duration_ps(request.local_cm_timeout), request.max_cm_retries
        self.private_data = (mad.get(RdmaCM) or request).private_data

        def expire() -> None:
            self.reason = RejectReason.TIMEOUT
            self._give_up(TIMED_OUT, "the request was neither accepted nor rejected in time")

        self._after((self._retries + 1) * (self._timeout_ps + terms.duration_ps(SERVICE_TIMEOUT)), expire)

    # Changes of state.

    def _establish(self) -> None:
        self._cancel_timer()
        self.state = ESTABLISHED
        if self._has_qp() and self.qp.state is RTR:
            self.qp.modify(RTS)
        if self.on_event is not None:
            self.on_event(self)

    def _close(self, state: ConnectionState, error: str | None = None) -> None:
        self._cancel_timer()
        self._stop_qp()
        self.state, self.error, self._pending = state, error, None
        self._manager._retire(self)
        if self.on_event is not None and hasattr(self, "qp"):
            self.on_event(self)

    def _send_reject(self, about: int, reason: int, private_data: bytes = b"", info: bytes = b"") -> None:
        refusal = CMReject(local_comm_id=self._id, remote_comm_id=self._peer_id, message=about, reason=reason)
        refusal.info, refusal.info_len = info, len(info)
        self._refusal = MAD(tid=self._tid) / refusal / private_data
        self._port.send(self._refusal, self.peer)

    def _give_up(self, state: ConnectionState, error: str | None) -> None:
        # The peer finds the connection by our GUID, since we may not know its number for it.
        self._send_reject(ABOUT_NEITHER, RejectReason.TIMEOUT, info=terms.guid_of(self._host.address).to_bytes(8))
        self._close(state, error)

    def _reject(self, about: int, reason: int, private_data: bytes = b"", info: bytes = b"") -> None:
        self._send_reject(about, reason, private_data, info)
        self._close_rejected("this side", reason)

    def _close_rejected(self, by: str, reason: int) -> None:
        self.reason = known = next((member for member in RejectReason if member == reason), reason)
        words = known.name if isinstance(known, RejectReason) else f"reason {reason}"
        hint = " (nothing listens there)" if known is RejectReason.INVALID_SERVICE_ID else ""
        self._close(REJECTED, f"rejected by {by}: {words}{hint}")

    # What arrives.

    def _on_data(self, _: QueuePair) -> None:
        if self.state is ACCEPTED:
            self._establish()

    def _on_repeated_request(self) -> None:
        if self.state is ACCEPTED:
            self._repeat()
        elif self.state is REQUESTED:
            receipt = CMReceipt(local_comm_id=self._id, remote_comm_id=self._peer_id, service_timeout=SERVICE_TIMEOUT)
            self._port.send(MAD(tid=self._tid) / receipt, self.peer)

    def _on_reply(self, reply: CMReply) -> None:
        is_first = self.state is CONNECTING
        if is_first:
            self._peer_id, self._peer_qpn, self.private_data = reply.local_comm_id, reply.local_qpn, reply.private_data
            if not self._has_qp() or self.qp.state is not INIT:
                self._reject(ABOUT_REP, RejectReason.NO_QP_AVAILABLE)
                return
            self.qp.modify(RTR, **terms.agreed_with_reply(reply, self.qp.attributes, self.peer) | self._overrides)
        if is_first or self.state is ESTABLISHED:
            ready = CMReadyToUse(local_comm_id=self._id, remote_comm_id=self._peer_id)
            self._port.send(MAD(tid=self._tid) / ready, self.peer)
        if is_first:
            self._establish()

    def _on_receipt(self, receipt: CMReceipt) -> None:
        is_awaited = (self.state, receipt.message) in ((CONNECTING, ABOUT_REQ), (ACCEPTED, ABOUT_REP))
        if is_awaited and not self._extra_ps:  # Repeats of it must not put the timeout off for ever.
            self._extra_ps = terms.duration_ps(receipt.service_timeout)
            self._after(self._timeout_ps + self._extra_ps, self._on_timeout)

    def _on_reject(self, refusal: CMReject) -> None:
        if self.state is DISCONNECTING:
            self._close(DISCONNECTED)
        else:
            self.private_data = refusal.private_data
            self._close_rejected("the peer", refusal.reason)

    def _on_message(self, mad: Packet) -> None:
        match message := mad.payload_headers[1]:
            case CMReply():
                self._on_reply(message)
            case CMReceipt():
                self._on_receipt(message)
            case CMReject():
                self._on_reject(message)
            case CMReadyToUse() if self.state is ACCEPTED:
                self._establish()
            case CMDisconnectRequest() if self.state is not REQUESTED and message.remote_qpn == self.qp.qpn:
                self._stop_qp()  # First, so that its last ACK goes ahead of the DREP.
                self._manager._confirm_disconnect(mad, self.peer)
                self._close(DISCONNECTED)
            case CMDisconnectReply() if self.state is DISCONNECTING:
                self._close(DISCONNECTED)

"""A REQ that a listener has to answer."""

from typing import Unpack

from ibwire import _units as units
from ibwire._errors import Error, SettingError
from ibwire.transport.attributes import Changes
from ibwire.transport.cm import terms
from ibwire.transport.cm.connection import ABOUT_REQ, ACCEPTED, REQUESTED, Connection
from ibwire.transport.queue_pair import RTR, QueuePair
from ibwire.wire.generated.constants import RejectReason
from ibwire.wire.generated.headers import MAD, CMReject, CMReply
from ibwire.wire.header import Bytes
from ibwire.wire.packet import Packet


class ConnectionRequest:
    """Answer it at once or later. `mad` is the REQ itself, and `transport` the class of queue pair that it needs."""

    def __init__(self, connection: Connection, mad: Packet) -> None:
        self.mad, self.peer, self.private_data = mad, connection.peer, connection.private_data
        self.transport: type[QueuePair] = terms.TRANSPORTS[mad.cm_req.transport]
        self._connection, self._is_answered = connection, False

    def __repr__(self) -> str:
        return f"<ConnectionRequest from {self.peer!r} for service {self.mad.cm_req.service_id:#x}>"

    def _require_unanswered(self) -> None:
        if self._is_answered:
            raise Error("this request has been accepted or rejected already")

    def accept(
        self, qp: QueuePair | None = None, private_data: Bytes = b"", **attributes: Unpack[Changes]
    ) -> Connection:
        """Takes `qp`, or a new queue pair, to RTR, and sends the REP. RTS follows with the connection.

        The connection has ended already if the peer has withdrawn, or wants more than a `path_mtu` given here.
        """
        self._require_unanswered()
        connection, request = self._connection, self.mad.cm_req
        private_data = terms.checked_private_data(private_data, CMReply)
        if qp is not None and not isinstance(qp, self.transport):
            raise SettingError("qp", f"the request needs an {self.transport.__name__}, not {qp!r}")
        prepared = connection._manager._prepare(qp, self.transport, attributes)
        connection._adopt(prepared, qp is None, attributes)
        self._is_answered, own = True, prepared.attributes
        if connection.state is not REQUESTED:
            connection._stop_qp()
            connection._manager._retire_qp(connection)
        elif "path_mtu" in attributes and own.path_mtu < terms.MTU_OF_CODE[request.path_mtu]:
            code = next(code for code, mtu in terms.MTU_OF_CODE.items() if mtu == own.path_mtu)
            connection._reject(ABOUT_REQ, RejectReason.INVALID_MTU, info=bytes([code << 4]))
        else:
            prepared.modify(RTR, **terms.agreed_with_request(request, own, self.peer) | connection._overrides)
            reply = terms.reply_for(prepared, connection._id, request, own.rnr_retry)
            connection.state = ACCEPTED
            connection._send_until_answered(MAD(tid=connection._tid) / reply / private_data)
        return connection

    def reject(self, reason: int = RejectReason.REFUSED_BY_APPLICATION, private_data: Bytes = b"") -> None:
        self._require_unanswered()
        reason = units.whole_number("reason", reason, 0, 0xFFFF)
        private_data = terms.checked_private_data(private_data, CMReject)
        self._is_answered = True
        if self._connection.state is REQUESTED:
            self._connection._reject(ABOUT_REQ, reason, private_data)

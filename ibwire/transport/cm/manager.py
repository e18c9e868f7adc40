"""The connection manager: listening, connecting, and finding the connection that a message is for."""

from collections import deque
from collections.abc import Callable
from random import Random
from typing import NamedTuple, Unpack

from ibwire import _units as units
from ibwire._arguments import require_function, require_kind
from ibwire._errors import Error, SettingError
from ibwire._words import quoted
from ibwire.transport.address import LINK_LOCAL, Address, make_route
from ibwire.transport.attributes import Attributes, Changes, changed
from ibwire.transport.cm import terms
from ibwire.transport.cm.connection import ABOUT_REP, ABOUT_REQ, CONNECTING, REQUESTED, Connection
from ibwire.transport.cm.port import CMPort
from ibwire.transport.cm.request import ConnectionRequest
from ibwire.transport.host import Host
from ibwire.transport.queue_pair import ERR, INIT, RESET, QueuePair
from ibwire.transport.reliable import RCQueuePair
from ibwire.transport.unreliable import UCQueuePair
from ibwire.wire.generated.constants import RejectReason
from ibwire.wire.generated.headers import (
    MAD,
    CMDisconnectReply,
    CMDisconnectRequest,
    CMReadyToUse,
    CMReceipt,
    CMReject,
    CMReply,
    CMRequest,
    RdmaCM,
    SIDRReply,
    SIDRRequest,
)
from ibwire.wire.header import Bytes
from ibwire.wire.packet import Packet

# The port spaces of rdma_cm. That of TCP takes only RC.
_TCP_PORTS, _IB_PORTS = 0x0106_0000, 0x013F_0000
_EPHEMERAL_PORTS = range(32768, 61000)
_ETHERNET_MTU = 1024  # The largest that fits a frame of 1500 bytes.
_MOST_CLOSED = 256
_NO_SUCH_SERVICE = 1
_Key = tuple[int, int]  # A peer, and its number for a connection.


class _Closed(NamedTuple):
    until_ps: int
    refusal: Packet | None


def _key(peer: Address, comm_id: int) -> _Key:
    """All the peers beyond a router have its LID."""
    may_be_routed = peer._global >> 64 not in (0, LINK_LOCAL >> 64)
    return peer._global if may_be_routed else peer.lid or peer._global, comm_id


def _services(port: int | None, service_id: int | None) -> tuple[int, ...]:
    if (port is None) == (service_id is None):
        raise SettingError("port", "give a port or a service_id, and not both")
    if service_id is not None:
        return (units.whole_number("service_id", service_id, 0, 2**64 - 1),)
    return tuple(space + units.whole_number("port", port, 1, 0xFFFF) for space in (_TCP_PORTS, _IB_PORTS))


class ConnectionManager:
    """Makes and ends RC and UC connections through the host's QP1, as Linux's rdma_cm does.

    A message is sent again after 4.096 us x 2^`timeout`, `retries` times. `on_event` is the default for each
    connection. Starting PSNs and identifiers follow from `seed` and the host's address.
    """

    def __init__(
        self,
        host: Host,
        on_event: Callable[[Connection], object] | None = None,
        *,
        timeout: int = 20,
        retries: int = 15,
        seed: int = 0,
    ) -> None:
        require_kind("host", host, Host)
        if on_event is not None:
            require_function("on_event", on_event)
        self.host, self.on_event = host, on_event
        self._timeout = units.whole_number("timeout", timeout, 0, 31)
        self._retries = units.whole_number("retries", retries, 0, 15)
        self._random = Random(f"{seed} {host.address!r}")
        self._last_id = self._random.getrandbits(32)
        self._port = CMPort(host, self._on_message)
        self._listeners: dict[int, Callable[[ConnectionRequest], object]] = {}
        self._by_id: dict[int, Connection] = {}
        self._by_request: dict[_Key, Connection] = {}
        self._closed: dict[_Key, _Closed] = {}  # So that a late copy of a REQ makes no new connection.
        self._spent: deque[QueuePair] = deque()

    @property
    def connections(self) -> list[Connection]:
        """Those that have a queue pair and have not ended."""
        return [connection for connection in self._by_id.values() if connection.state is not REQUESTED]

    def listen(
        self,
        port: int | None = None,
        on_request: Callable[[ConnectionRequest], object] = ConnectionRequest.accept,
        *,
        service_id: int | None = None,
    ) -> None:
        """Calls `on_request` for each new request to an rdma_cm port, or to any service ID. The default accepts."""
        services = _services(port, service_id)
        require_function("on_request", on_request)
        if not self._listeners.keys().isdisjoint(services):
            raise SettingError("port" if service_id is None else "service_id", "something listens there already")
        self._listeners |= dict.fromkeys(services, on_request)

    def stop_listening(self, port: int | None = None, *, service_id: int | None = None) -> None:
        for service in _services(port, service_id):
            self._listeners.pop(service, None)

    def connect(
        self,
        dest: Address,
        /,
        port: int | None = None,
        qp: QueuePair | None = None,
        private_data: Bytes = b"",
        *,
        service_id: int | None = None,
        **attributes: Unpack[Changes],
    ) -> Connection:
        """Sends a REQ. `qp`, or a new RC queue pair, is in INIT on return, so receives can be posted."""
        service = _services(port, service_id)[-1 if isinstance(qp, UCQueuePair) else 0]
        private_data = terms.checked_private_data(private_data, CMRequest, *[RdmaCM] * (port is not None))
        if not isinstance(dest, Address):
            raise SettingError("dest", f"it must be an Address, not {quoted(dest)}")
        make_route(self.host.address, dest, 1, 1, 0)  # Refuses an address of another kind.
        prepared = self._prepare(qp, RCQueuePair, attributes)
        connection = Connection(self, dest, CONNECTING)
        connection._adopt(prepared, qp is None, attributes)
        self._by_id[connection._id] = connection
        request = terms.request_for(prepared, dest, connection._id, service)
        request.local_cm_timeout = request.remote_cm_timeout = self._timeout
        request.max_cm_retries = self._retries
        mad = MAD(tid=connection._tid) / request
        if port is not None:
            mad /= terms.ip_header(self.host.address, dest, self._random.choice(_EPHEMERAL_PORTS))
        connection._send_until_answered(mad / private_data)
        return connection

    def _new_id(self) -> int:
        while True:
            self._last_id = self._last_id % (2**32 - 1) + 1
            if self._last_id not in self._by_id:
                return self._last_id

    def _prepare(self, qp: QueuePair | None, transport: type[QueuePair], attributes: Changes) -> QueuePair:
        """A queue pair in INIT with these attributes. On an error, nothing has changed."""
        if given := {"dest", "dest_qp", "sq_psn"}.intersection(attributes):
            raise SettingError(min(given), "it comes from the peer; `rq_psn` is the PSN that this side chooses")
        if qp is not None and (not isinstance(qp, terms.TRANSPORTS) or qp.host is not self.host):
            raise SettingError("qp", f"it must be an RC or UC queue pair of this host, not {quoted(qp)}")
        if qp is not None and (qp.state > INIT or (qp.state is INIT and qp._on_established is not None)):
            raise Error(f"{qp!r} is in use; modify(QPState.RESET) starts afresh")
        changed(Attributes(), RESET, attributes)
        qp = qp or transport(self.host)
        defaults: Changes = {"rq_psn": self._random.getrandbits(24)}
        if self.host.link == "ethernet" and qp.attributes.path_mtu == Attributes.path_mtu:
            defaults["path_mtu"] = _ETHERNET_MTU
        qp.modify(INIT, **defaults | attributes)
        return qp

    def _retire(self, connection: Connection) -> None:
        del self._by_id[connection._id]
        self._retire_qp(connection)
        key = _key(connection.peer, connection._peer_id)
        if self._by_request.get(key) is connection:
            del self._by_request[key]
            until_ps = self.host.now_ps + (connection._retries + 1) * connection._timeout_ps
            self._closed[key] = _Closed(until_ps, connection._refusal)
            if len(self._closed) > _MOST_CLOSED:
                del self._closed[next(iter(self._closed))]

    def _retire_qp(self, connection: Connection) -> None:
        """One that we made is destroyed, but not at once: its last ACK must leave, and its user may still post."""
        if connection._made_qp:
            self._spent.append(connection.qp)
        if len(self._spent) > _MOST_CLOSED and (oldest := self._spent.popleft()).state is ERR:
            oldest.destroy()

    def _on_message(self, mad: Packet, source: Address) -> None:
        match message := mad.payload_headers[1]:
            case CMRequest():
                self._on_request(mad, source)
            case SIDRRequest():
                answer = SIDRReply(
                    request_id=message.request_id, service_id=message.service_id, status=_NO_SUCH_SERVICE
                )
                self._port.send(MAD(tid=mad.mad.tid) / answer, source)
            case CMReply() | CMReceipt() | CMReject() | CMReadyToUse() | CMDisconnectRequest() | CMDisconnectReply():
                if connection := self._find(source, message.remote_comm_id, message.local_comm_id):
                    connection._on_message(mad)
                elif isinstance(message, CMDisconnectRequest):  # Our DREP may have been lost.
                    self._confirm_disconnect(mad, source)
                elif isinstance(message, CMReply):
                    self._refuse(mad, source, RejectReason.INVALID_COMM_ID)

    def _find(self, source: Address, own_id: int, peer_id: int) -> Connection | None:
        key = _key(source, peer_id)
        # A peer that withdraws its REQ does not know our number.
        connection = self._by_id.get(own_id) if own_id else self._by_request.get(key)
        if connection is None:
            return None
        expected = _key(connection.peer, peer_id if connection.state is CONNECTING else connection._peer_id)
        return connection if key == expected else None

    def _confirm_disconnect(self, mad: Packet, source: Address) -> None:
        request = mad.cm_dreq
        reply = CMDisconnectReply(local_comm_id=request.remote_comm_id, remote_comm_id=request.local_comm_id)
        self._port.send(MAD(tid=mad.mad.tid) / reply, source)

    def _refuse(self, mad: Packet, source: Address, reason: RejectReason) -> None:
        """Rejects a REQ or a REP for which there is no connection."""
        if reply := mad.get(CMReply):
            refusal = CMReject(
                local_comm_id=reply.remote_comm_id, remote_comm_id=reply.local_comm_id, message=ABOUT_REP
            )
        else:
            refusal = CMReject(remote_comm_id=mad.cm_req.local_comm_id, message=ABOUT_REQ)
        refusal.reason = reason
        self._port.send(MAD(tid=mad.mad.tid) / refusal, source)

    def _on_request(self, mad: Packet, source: Address) -> None:
        request = mad.cm_req
        key = _key(source, request.local_comm_id)
        if key in self._closed and self._closed[key].until_ps < self.host.now_ps:
            del self._closed[key]
        if key in self._by_request:
            self._by_request[key]._on_repeated_request()
        elif (closed := self._closed.get(key)) and closed.refusal is not None:
            self._port.send(closed.refusal, source)
        elif closed:
            self._refuse(mad, source, RejectReason.STALE_CONNECTION)
        elif request.service_id not in self._listeners:
            self._refuse(mad, source, RejectReason.INVALID_SERVICE_ID)
        elif request.transport >= len(terms.TRANSPORTS):
            self._refuse(mad, source, RejectReason.INVALID_TRANSPORT)
        elif request.path_mtu not in terms.MTU_OF_CODE:
            self._refuse(mad, source, RejectReason.INVALID_MTU)
        else:
            connection = self._by_request[key] = Connection(self, source, REQUESTED)
            self._by_id[connection._id] = connection
            connection._take_request(mad)
            self._listeners[request.service_id](ConnectionRequest(connection, mad))

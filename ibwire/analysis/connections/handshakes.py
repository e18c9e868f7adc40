"""The CM exchanges of a capture: they pair queue pairs, and say why a connection was refused."""

from dataclasses import dataclass, field
from typing import Any

from ibwire._kernel import ffi, lib
from ibwire.analysis.connections.model import Connection, End, Finding
from ibwire.query.fields import FIELDS
from ibwire.wire.generated.constants import RejectReason
from ibwire.wire.generated.headers import BTH, GRH, LRH, UDP, CMReject, CMReply, CMRequest
from ibwire.wire.notation import ip_text, ipv6_text
from ibwire.wire.packet import Packet

TRANSPORTS = {0x00: "RC", 0x20: "UC", 0x40: "RD", 0x60: "UD", 0xA0: "XRC"}
_OPCODE_BITS = (0x00, 0x20, 0x40, 0xA0)  # By a REQ's transport.
_MOST_PENDING, _MOST_FRAMES = 65536, 12
_IP_SERVICES = 0x01  # The service IDs of rdma_cm have this above their protocol and port.
_HINTS = {
    RejectReason.INVALID_SERVICE_ID: " (nothing listens there)",
    RejectReason.STALE_CONNECTION: " (it still has an older connection to that queue pair)",
}


def address_text(number: int, icrc_form: int) -> str:
    """The form is that of csrc/wire/sums.h: 1 has only LIDs, and 2 a GRH."""
    return f"lid {number}" if icrc_form == 1 else ipv6_text(number) if icrc_form == 2 else ip_text(number)


def _ends_of(packet: Packet) -> tuple[int, int, int]:
    """The two addresses as the kernel numbers them, and their form."""
    headers = packet.headers
    before = headers[[*map(type, headers)].index(BTH) - 1]
    if isinstance(before, LRH):
        return before.slid, before.dlid, 1
    ip: Any = headers[[*map(type, headers)].index(BTH) - 2] if isinstance(before, UDP) else None
    source, destination = (ip.src, ip.dst) if ip else (packet.grh.sgid, packet.grh.dgid)
    number = FIELDS["ip.src"].checked
    return number(source), number(destination), 2 if isinstance(before, GRH) else 3


@dataclass
class _Attempt:
    request: Packet
    frames: list[int]
    last_ns: int
    is_answered: bool = False

    @property
    def service(self) -> str:
        service_id = self.request.cm_req.service_id
        return f"port {service_id & 0xFFFF}" if service_id >> 24 == _IP_SERVICES else f"service {service_id:#x}"


@dataclass
class _Failure:
    attempt: _Attempt
    kind: str
    words: str
    frames: list[int] = field(default_factory=list)
    count: int = 0


class Handshakes:
    def __init__(self, analysis: Any) -> None:
        self._analysis = analysis
        self._attempts: dict[tuple[int, int, int], _Attempt] = {}  # By client, server and the client's number for it.
        self._failures: dict[tuple[object, ...], _Failure] = {}
        # For each flow from a client, by its serial number: the service, and the form of the addresses.
        self.agreed: dict[int, tuple[str, int]] = {}

    def take(self, packet: Packet) -> None:
        source, destination, form = _ends_of(packet)
        number, time_ns = packet.frame.number or 0, packet.frame.time_ns or 0
        if CMRequest in packet:
            self._on_request((source, destination, packet.cm_req.local_comm_id), packet, number, time_ns)
        elif reply := packet.get(CMReply):
            attempt = self._attempts.get((destination, source, reply.remote_comm_id))
            if attempt and not attempt.is_answered:
                attempt.is_answered = True
                self._agree(attempt, packet, destination, source, form)
        elif reject := packet.get(CMReject):
            by_server = self._attempts.pop((destination, source, reject.remote_comm_id), None)
            own = source, destination, reject.local_comm_id
            if not by_server and own in self._attempts and reject.reason == RejectReason.TIMEOUT:
                self._forget(own)  # The client gives up waiting.
            elif attempt := by_server or self._attempts.pop(own, None):
                reason = next((member for member in RejectReason if member == reject.reason), None)
                why = f"{reason.name.lower().replace('_', ' ')}{_HINTS.get(reason, '')}" if reason else "unknown"
                words = f"{'the listener' if by_server else 'the client itself'} refused it with reason {reject.reason}"
                self._fail(attempt, "connection-refused", f"{words}, {why}", [attempt.frames[0], number])

    def _on_request(self, key: tuple[int, int, int], packet: Packet, number: int, time_ns: int) -> None:
        attempt = self._attempts.get(key)
        if attempt and attempt.request.payload == packet.payload and time_ns >= attempt.last_ns:
            # A copy that follows at once is a mirror's, and one that has been answered is a mere retry.
            if time_ns - attempt.last_ns > 10**6 and len(attempt.frames) < _MOST_FRAMES:
                attempt.frames.append(number)
            attempt.last_ns = time_ns
            if not attempt.is_answered or time_ns - (attempt.request.frame.time_ns or 0) < 30 * 10**9:
                return
        if attempt or len(self._attempts) >= _MOST_PENDING:
            self._forget(key if attempt else next(iter(self._attempts)))
        self._attempts[key] = _Attempt(packet, [number], time_ns)

    def _forget(self, key: tuple[int, int, int]) -> None:
        attempt = self._attempts.pop(key)
        if not attempt.is_answered and len(attempt.frames) > 2:
            words = "its request was sent again and again, and no answer is in the capture"
            self._fail(attempt, "connection-unanswered", words, attempt.frames)

    def _fail(self, attempt: _Attempt, kind: str, words: str, frames: list[int]) -> None:
        key = (*_ends_of(attempt.request), attempt.service, words)
        failure = self._failures.setdefault(key, _Failure(attempt, kind, words))
        failure.count += 1
        failure.frames += frames[: max(_MOST_FRAMES - len(failure.frames), 0)]

    def _agree(self, attempt: _Attempt, packet: Packet, client: int, server: int, form: int) -> None:
        request, reply = attempt.request.cm_req, packet.cm_rep
        # The PSN in a message is the first that its sender expects to receive. Timeouts are the server's here.
        timeout_ns = 4096 << request.ack_timeout if request.ack_timeout else 0
        ends = [
            ffi.new("ibw_agreed_end *", (address.to_bytes(16), qp, first_psn, timeout_ns // 2, request.retry_count))
            for address, qp, first_psn in (
                (client, request.local_qpn, reply.starting_psn),
                (server, reply.local_qpn, request.starting_psn),
            )
        ]
        mtu, frame = 128 << request.path_mtu, packet.frame.number or 0
        serial = lib.ibw_agree(self._analysis, *ends, _OPCODE_BITS[request.transport], mtu, frame)
        self.agreed[serial] = (attempt.service, form)

    def failed_connections(self) -> list[Connection]:
        """Attempts that failed alike are one."""
        for key in list(self._attempts):
            self._forget(key)
        connections = []
        for failure in self._failures.values():
            request, service = failure.attempt.request, failure.attempt.service
            client, server, form = _ends_of(request)
            ends = End(address_text(client, form), request.cm_req.local_qpn), End(address_text(server, form), None)
            times = f" {failure.count:,} times" if failure.count > 1 else ""
            message = f"{ends[0].address} failed{times} to connect to {service} on {ends[1]}: {failure.words}."
            is_certain, time_ns = failure.kind == "connection-refused", request.frame.time_ns or 0
            finding = Finding(failure.kind, tuple(failure.frames), message, failure.count, is_certain, time_ns)
            transport = TRANSPORTS[_OPCODE_BITS[request.cm_req.transport]]
            connections.append(Connection(ends, transport, "cm", True, None, service, (), (finding,)))
        return connections

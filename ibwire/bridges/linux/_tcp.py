"""Just enough TCP over IPv4 for the ping-pong programs to swap addresses: one connection, and no loss."""

import struct
from collections.abc import Callable

from ibwire.transport import Address
from ibwire.transport.internet import with_checksum
from ibwire.transport.neighbours import Identity
from ibwire.wire.generated.headers import Ethernet, IPv4
from ibwire.wire.packet import Packet

_TCP = 6
_HEADER = struct.Struct("!HHIIBBH4x")
_FIN, _SYN, _RESET, _PUSH, _ACK = 1, 2, 4, 8, 16


class TcpStream:
    """It listens on `port` unless told to `connect`, and closes when the peer does."""

    def __init__(self, peer: Address, own: Address, port: int, send: Callable[[Packet], None]) -> None:
        self._own, self._peer, self._send = own, peer, send
        self._port = self._peer_port = port
        self._next, self._expected = 0, 0
        self.is_open = False
        self.received = b""

    def connect(self) -> None:
        """A refusal is ignored, so call it again until the stream is open."""
        self._next = 0
        self._emit(_SYN)

    def write(self, data: bytes) -> None:
        self._emit(_PUSH | _ACK, data)

    def take(self, packet: Packet) -> None:
        segment = packet.payload
        if IPv4 not in packet or packet.ipv4.protocol != _TCP or len(segment) < _HEADER.size:
            return
        source, destination, sequence, _, words, flags, _ = _HEADER.unpack_from(segment)
        data = segment[4 * (words >> 4) :]
        if destination != self._port or flags & _RESET:
            return
        if flags & _SYN and not self.is_open:
            self._peer_port, self._expected, self.is_open = source, (sequence + 1) % 2**32, True
            self._emit(_ACK if flags & _ACK else _SYN | _ACK)
        elif self.is_open and sequence == self._expected and (data or flags & _FIN):
            self.received += data
            self._expected = (sequence + len(data) + (flags & _FIN)) % 2**32
            self._emit(_ACK | flags & _FIN)

    def _emit(self, flags: int, data: bytes = b"") -> None:
        own, peer = Identity.of(self._own).ip, Identity.of(self._peer).ip
        header = _HEADER.pack(self._port, self._peer_port, self._next, self._expected, 5 << 4, flags, 0xFFFF)
        self._next += len(data) + bool(flags & (_SYN | _FIN))
        segment = with_checksum(own, peer, _TCP, header + data, 16)
        self._send(Ethernet(src=self._own.mac, dst=self._peer.mac) / IPv4(src=own, dst=peer, protocol=_TCP) / segment)

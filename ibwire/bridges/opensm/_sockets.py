"""The Unix sockets that libumad2sim expects of a simulator: one for control, and one for each program's MADs.

They are abstract, so no file's mode guards them. Only messages from this user or root count.
"""

import os
import secrets
import selectors
import socket
import struct
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from ibwire._errors import Error
from ibwire.bridges.opensm._program import MESSAGE, InHand, Program
from ibwire.bridges.opensm._thought import Thought
from ibwire.cluster import Cluster
from ibwire.cluster.internal import management_of
from ibwire.subnet.mads import METHOD_AT, NODE_INFO, PKEY_TABLE, PORT_INFO, RESPONSE
from ibwire.topology import End
from ibwire.wire.numbers import MAD_SIZE

LONGEST_PLACE = 31  # Bytes of SIM_HOST that the library passes on.

_CONTROL = struct.Struct("=4I64s")  # A magic number, the program's number, the type, a length, and data.
_GREETING = struct.Struct("=3I32s")  # Its process, a queue pair, whether it is a manager, and SIM_HOST.
_CREDENTIALS = struct.Struct("=iII")
_CREDENTIALS_SPACE = socket.CMSG_SPACE(_CREDENTIALS.size)
_MAGIC = 0xDEADBEEF
_REFUSED, _CONNECT, _DISCONNECT, _VENDOR, _NODE_INFO, _PORT_INFO, _SET_MANAGER, _PKEYS = 0, 1, 2, 4, 7, 8, 9, 10
_MOST_PROGRAMS, _MOST_WAITING, _AT_A_TIME = 256, 4096, 64
_LEAST_PATIENCE_PS = 2 * 10**9
_METHOD_AT = MESSAGE.size - MAD_SIZE + METHOD_AT
_ANSWER_PS = 10 * 10**6  # Enough to cross a quiet fabric.
_LONGEST_ROUND_TRIP = 16  # In cables.


def _bound(name: str) -> socket.socket:
    bound = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
    try:
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        bound.bind(f"\0{name}\0")
    except OSError:
        bound.close()
        raise
    return bound


def _messages(source: socket.socket, size: int, uid: int) -> list[tuple[bytes, bytes]]:
    """Some of what waits, with the senders' addresses: only what has this size, and is from this user or root."""
    found = []
    with suppress(OSError):
        for _ in range(_AT_A_TIME):
            # Credentials come first and fill the space, so no descriptor that is sent along gets opened here.
            message, notes, _, sender = source.recvmsg(size + 1, _CREDENTIALS_SPACE)
            if len(message) == size and notes and _CREDENTIALS.unpack_from(notes[0][2])[1] in (uid, 0):
                found.append((message, sender))
    return found


class _Connection:
    def __init__(self, sockets: "Sockets", number: int, pid: int, end: End, control_address: bytes) -> None:
        self.number, self.pid, self.end, self.control_address = number, pid, end, control_address
        self._address, self._uid = f"\0{sockets.name}:in{pid}\0", sockets.uid
        self._sockets = sockets
        self.socket = _bound(f"{sockets.name}:out{number}")
        self._waiting: deque[bytes] = deque(maxlen=_MOST_WAITING)
        if not self.is_alive():
            self.socket.close()
            raise ConnectionRefusedError
        self.program = Program(self._deliver, sockets.report, sockets.patience_ps, sockets.in_hand)
        self.attachment = management_of(sockets.cluster).attach(end, self.program)

    def is_alive(self) -> bool:
        """Datagram sockets say nothing when their peer goes, but connecting to it again fails."""
        return self.socket.connect_ex(self._address) == 0

    def read(self) -> None:
        for message, _ in _messages(self.socket, MESSAGE.size, self._uid):
            self.program.put(message)
            if message[_METHOD_AT] & RESPONSE:
                self._sockets.note_answer()
        self._note_work()
        self.attachment.work()

    def _note_work(self) -> None:
        if self.program.is_manager:
            self._sockets.thought.begin(self.pid)

    def _deliver(self, message: bytes) -> None:
        self._note_work()
        self._waiting.append(message)
        self.flush()

    def flush(self) -> None:
        """What a program that does not read has no room for waits here, and the oldest of that is lost."""
        try:
            while self._waiting:
                self.socket.send(self._waiting[0])
                self._waiting.popleft()
        except BlockingIOError:
            pass
        except OSError:
            self._waiting.clear()


class Sockets:
    """A program that names no port is put on `default`."""

    def __init__(self, cluster: Cluster, default: End, report: Callable[[str], None]) -> None:
        self.cluster, self._default, self.report, self.uid = cluster, default, report, os.geteuid()
        self.name = f"ibwire-{secrets.token_hex(8)}"
        self.in_hand: dict[bytes, InHand] = {}
        self.thought = Thought()
        self.answers_arrive_ps = 0  # Time runs until then, even while a manager thinks.
        longest_ps = max((cluster.link(cable.a).propagation_ps for cable in cluster.topology.cables), default=0)
        self.patience_ps = _LEAST_PATIENCE_PS + _LONGEST_ROUND_TRIP * longest_ps
        self._connections: dict[int, _Connection] = {}
        self._numbers = count()
        self._control = _bound(f"{self.name}:ctl")
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._control, selectors.EVENT_READ, self._read_control)

    def close(self) -> None:
        for connection in list(self._connections.values()):
            self._drop(connection)
        self._selector.close()
        self._control.close()

    def exchange(self, timeout_s: float) -> bool:
        """Takes in what the programs have sent, waiting so long for something. Returns whether there was any."""
        ready = self._selector.select(timeout_s)
        for key, _ in ready:
            key.data()
        for connection in self._connections.values():
            connection.flush()
        return bool(ready)

    @property
    def has_requests(self) -> bool:
        return any(connection.program.next_deadline() is not None for connection in self._connections.values())

    def note_answer(self) -> None:
        self.answers_arrive_ps = self.cluster.fabric.now_ps + _ANSWER_PS

    def awaits_manager(self) -> bool:
        """Whether it is an outside manager's move, which takes no emulated time."""
        return self.thought.goes_on() and not self.has_requests

    def drop_the_dead(self) -> None:
        for connection in [connection for connection in self._connections.values() if not connection.is_alive()]:
            self._drop(connection)

    def _drop(self, connection: _Connection) -> None:
        del self._connections[connection.number]
        self._selector.unregister(connection.socket)
        connection.socket.close()
        self.cluster.detach(connection.program)

    def _read_control(self) -> None:
        for message, sender in _messages(self._control, _CONTROL.size, self.uid):
            magic, number, kind, length, data = _CONTROL.unpack(message)
            if magic != _MAGIC or not sender:
                continue
            connection = self._connections.get(number)
            if kind == _CONNECT:
                reply = self._connect(data, sender)
            elif connection is not None and connection.control_address == sender:
                reply = self._control_request(connection, kind, data)
            else:
                reply = None
            with suppress(OSError):
                kind = _REFUSED if reply is None else kind
                self._control.sendto(_CONTROL.pack(magic, number, kind, length, reply or b""), sender)

    def _connect(self, data: bytes, sender: bytes) -> bytes | None:
        pid, _, _, place = _GREETING.unpack_from(data)
        self.drop_the_dead()
        for earlier in [connection for connection in self._connections.values() if connection.pid == pid]:
            self._drop(earlier)  # Its process has executed another program.
        try:
            if len(self._connections) >= _MOST_PROGRAMS:
                raise Error(f"{_MOST_PROGRAMS} programs are connected already")
            end = self._end_named(place.partition(b"\0")[0].decode(errors="replace"))
            connection = _Connection(self, next(self._numbers), pid, end, sender)
        except (Error, OSError) as error:
            self.report(f"a program was turned away: {error}")
            return None
        self._connections[connection.number] = connection
        self._selector.register(connection.socket, selectors.EVENT_READ, connection.read)
        return _GREETING.pack(connection.number, 0, 0, place.strip(b"\0") or str(end).encode()[:LONGEST_PLACE])

    def _end_named(self, place: str) -> End:
        """By a node's name, with or without a port, or by a port's GUID."""
        topology = self.cluster.topology
        if not place.strip():
            return self._default
        if place.lower().startswith("0x") and place not in topology.nodes:
            with suppress(ValueError, StopIteration):
                return next(end for end in topology.end_ports() if topology.port_guid(end) == int(place, 16))
        try:
            return management_of(self.cluster).end_port(place)
        except Error as error:
            raise Error(f"SIM_HOST: {error}") from None

    def _control_request(self, connection: _Connection, kind: int, data: bytes) -> bytes | None:
        dispatcher, port = connection.attachment.dispatcher, connection.end.port
        if kind == _NODE_INFO:
            # The library takes the port's GUID to be the node's plus the port's number, which real ones need not be.
            info = NODE_INFO.read(dispatcher.agent.read(port, NODE_INFO.attr_id))
            return NODE_INFO.pack(**info | {"node_guid": (info["port_guid"] - port) % 2**64})
        if kind in (_PORT_INFO, _PKEYS):
            return dispatcher.agent.read(port, PORT_INFO.attr_id if kind == _PORT_INFO else PKEY_TABLE.attr_id)
        if kind == _SET_MANAGER:
            connection.program.is_manager = any(data[:4])
            dispatcher.review_managers(port)
            return data
        if kind == _DISCONNECT:
            connection.read()
            self._drop(connection)
        return b"" if kind in (_VENDOR, _DISCONNECT) else None

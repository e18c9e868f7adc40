"""The other end of rping.

In each round the client names a buffer, which the server READs, and then another, into which the server WRITEs the same
text. The server says "go ahead" after each. The client compares the two buffers.
"""

import string
import struct

from ibwire.bridges.linux._bench import Bench, Failure
from ibwire.transport import (
    Access,
    Connection,
    ConnectionManager,
    ConnectionState,
    MemoryRegion,
    RCQueuePair,
    WcOpcode,
    WcStatus,
    WrOpcode,
)

ROUNDS = 10
_SIZE = 9001
_BUFFER = struct.Struct("!QII")  # Address, R_Key and length. A "go ahead" is as long.
_GO_AHEAD = bytes(_BUFFER.size)


class Rping:
    def __init__(self, bench: Bench, is_client: bool) -> None:
        self._bench, self._is_client = bench, is_client
        self._manager = ConnectionManager(bench.host, timeout=bench.timeout + 1, seed=bench.random.getrandbits(32))
        self._qp = RCQueuePair(bench.host)
        self._inbox, self._source, self._sink = (
            MemoryRegion(bench.host.pd, bytearray(size), Access.ALL) for size in (_BUFFER.size, _SIZE, _SIZE)
        )

    def run(self) -> None:
        bench = self._bench
        port = bench.guest._fresh_port()
        role = f"-s -a {bench.peer.ip}" if self._is_client else f"-c -a {bench.host.address.ip}"
        bench.start(f"rping {role} -p {port} -V -C {ROUNDS} -S {_SIZE}")
        connection = self._connect(port) if self._is_client else self._accept(port)
        self._qp.post_recv(self._inbox)
        bench.wait("the connection", lambda: connection.state is ConnectionState.ESTABLISHED or connection.error)
        if connection.error:
            raise Failure(f"the connection failed: {connection.error}")
        for number in range(ROUNDS):
            (self._ping if self._is_client else self._pong)(number)
        if self._is_client:
            connection.disconnect()
        bench.wait("the disconnection", lambda: connection.state is ConnectionState.DISCONNECTED)
        bench.finish()

    def _connect(self, port: int) -> Connection:
        bench = self._bench
        bench.wait("rping to listen", lambda: "LISTEN" in bench.guest.run("rdma resource show cm_id").output)
        return self._manager.connect(bench.peer, port, self._qp, timeout=bench.timeout)

    def _accept(self, port: int) -> Connection:
        accepted: list[Connection] = []
        self._manager.listen(
            port, lambda request: accepted.append(request.accept(self._qp, timeout=self._bench.timeout))
        )
        self._bench.wait("a connection request", lambda: accepted)
        return accepted[0]

    def _ping(self, number: int) -> None:
        text = "".join(self._bench.random.choices(string.ascii_letters, k=_SIZE - 1))
        self._source.buffer[:] = text.encode() + b"\0"  # The server writes back as far as the first zero.
        for region in (self._source, self._sink):
            self._qp.post_send(WrOpcode.SEND, _BUFFER.pack(region.addr, region.rkey, region.length), signaled=False)
            self._receive()
        if self._sink.buffer != self._source.buffer:
            raise Failure(f"ping {number} came back changed")

    def _pong(self, number: int) -> None:
        for opcode, kind in ((WrOpcode.RDMA_READ, WcOpcode.RDMA_READ), (WrOpcode.RDMA_WRITE, WcOpcode.RDMA_WRITE)):
            addr, rkey, length = _BUFFER.unpack(self._receive())
            if length != _SIZE:
                raise Failure(f"rping named a buffer of {length} bytes, not {_SIZE}")
            self._qp.post_send(opcode, self._source, remote_addr=addr, rkey=rkey)
            self._next(kind)
            self._qp.post_send(WrOpcode.SEND, _GO_AHEAD, signaled=False)
        if not self._source.buffer.startswith(b"rdma-ping-%d: " % number):
            raise Failure(f"ping {number} does not start with its number")

    def _next(self, kind: WcOpcode) -> None:
        self._bench.wait(f"a completion of {kind.name}", lambda: len(self._qp.send_cq))
        (completion,) = self._qp.send_cq.poll(1)
        if completion.status is not WcStatus.SUCCESS:
            raise Failure(f"ibwire's queue pair failed with {completion.status.name}")
        if completion.opcode is not kind:
            raise Failure(f"{completion.opcode.name} completed where {kind.name} was due")

    def _receive(self) -> bytes:
        self._next(WcOpcode.RECV)
        message = bytes(self._inbox.buffer)
        self._qp.post_recv(self._inbox)
        return message

"""Our own queue pairs, or subclasses of them, as a target."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ibwire._arguments import require_kind, require_optional
from ibwire._errors import Error
from ibwire.conformance.target import Completion, Endpoint, Setup, Work
from ibwire.transport import Address, Host, MemoryRegion, QueuePair, RCQueuePair, UCQueuePair, UDQueuePair
from ibwire.transport.attributes import Changes

_SERVICES: dict[str, type[QueuePair]] = {"RC": RCQueuePair, "UC": UCQueuePair, "UD": UDQueuePair}
_ADDRESS, _TESTER = Address(ip="192.0.2.1"), Address(ip="192.0.2.2")


class InProcessTarget:
    """Each of `classes` stands in for the queue pair that it derives from. The addresses choose the framing.

    Time is virtual: it passes only while a script waits, and at no cost. `attributes` override every script's.
    """

    patience_ps = 1_000_000
    host: Host
    queue_pair: QueuePair
    region: MemoryRegion

    def __init__(
        self,
        *classes: type[QueuePair],
        address: Address = _ADDRESS,
        tester: Address = _TESTER,
        attributes: Changes | None = None,
    ) -> None:
        require_kind("address", address, Address)
        require_kind("tester", tester, Address)
        require_optional("attributes", attributes, Mapping)
        self.address, self.tester = address, tester
        self._classes, self._attributes = dict(_SERVICES), attributes or {}
        for given in classes:
            services = [name for name, base in _SERVICES.items() if isinstance(given, type) and issubclass(given, base)]
            if not services:
                raise Error(f"{given!r} is not a subclass of RCQueuePair, UCQueuePair or UDQueuePair")
            self._classes[services[0]] = given
        self.patience_ps += self._attributes.get("ack_delay_ps", 0)
        self._now_ps = 0
        self._sent: deque[tuple[bytes, int]] = deque()

    def open(self, setup: Setup) -> Endpoint:
        self._sent.clear()
        self.host = Host(self.address)
        self.host.to_send(self._now_ps)
        self.region = MemoryRegion(self.host.pd, bytearray(setup.region_size), setup.region_access)
        self.queue_pair = self._classes[setup.service](self.host)
        self.queue_pair.ready(**vars(replace(setup.attributes, **self._attributes)))
        return Endpoint(self.queue_pair.qpn, self.region.addr, self.region.rkey)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """A queue pair that raises has failed the step; it is no mistake of the script's."""
        try:
            yield
            self._sent.extend((frame, self._now_ps) for frame in self.host.to_send(self._now_ps))
        except Exception as error:
            raise AssertionError(f"the queue pair raised {error!r}") from error

    def post_send(self, work: Work) -> None:
        details: dict[str, Any] = vars(work) | {"invalidate_rkey": work.imm_data}
        opcode, offset, length = (details.pop(name) for name in ("opcode", "offset", "length"))
        self.queue_pair.post_send(opcode, self.region[offset : offset + length], **details)
        with self._running():
            pass

    def post_recv(self, wr_id: int, offset: int, length: int) -> None:
        with self._running():
            self.queue_pair.post_recv(self.region[offset : offset + length], wr_id=wr_id)

    def poll(self) -> list[Completion]:
        return [Completion(*done[:4], done.imm_data) for done in self.queue_pair.send_cq.poll()]

    def read(self, offset: int, length: int) -> bytes:
        return bytes(self.region.buffer[offset : offset + length])

    def write(self, offset: int, data: bytes) -> None:
        memoryview(self.region.buffer)[offset : offset + len(data)] = data

    def send(self, frame: bytes) -> None:
        with self._running():
            self.host.receive(frame, self._now_ps)

    def receive(self, timeout_ps: int) -> tuple[bytes, int] | None:
        end_ps = self._now_ps + timeout_ps
        while not self._sent:
            due_ps = self.host.next_deadline()
            if due_ps is None or due_ps > end_ps:
                self._now_ps = end_ps
                return None
            with self._running():
                self._now_ps = max(self._now_ps, due_ps)
        return self._sent.popleft()

    def now_ps(self) -> int:
        return self._now_ps

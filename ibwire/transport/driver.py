"""The base of a port that takes packets from a host's outboxes itself, so that `Host.to_send` has none to give."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ibwire.transport.outbox import Inlet, Outbox
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.numbers import NO_CREDIT_COUNT

if TYPE_CHECKING:
    from ibwire.transport.host import Host

_ACKNOWLEDGE, _WRITE_ONLY = int(Opcode.RC_ACKNOWLEDGE), int(Opcode.RC_RDMA_WRITE_ONLY)
_MIDDLES = frozenset({int(Opcode.RC_SEND_MIDDLE), int(Opcode.RC_RDMA_WRITE_MIDDLE)})


class Driver(ABC):
    """It is the only way into a host for a subclass, which brings the clock and the outboxes."""

    def __init__(self, host: "Host", place_glance: Callable[[], bool]) -> None:
        """`place_glance` offers the packet that has just arrived to the open inlets."""
        self.host, self._place_glance = host, place_glance
        self.alarms, self.run_host = host._alarms, host._work
        host._use(self)
        self.wake()

    @abstractmethod
    def new_outbox(self) -> Outbox: ...

    @abstractmethod
    def new_inlet(self) -> Inlet | None: ...

    @abstractmethod
    def wake(self) -> None:
        """The host has work to do, and nothing that arrives would make it do so."""

    @abstractmethod
    def work(self) -> None:
        """Tells the host the time, and then goes on as `work_now`."""

    @abstractmethod
    def work_now(self) -> None:
        """Calls `run_host`, and sees that `work` is called by the earliest of the `alarms`."""

    def detach(self) -> None:
        self.wake()  # For the time of what completes now.
        self.host._use(None)

    def deliver(self, wire: bytes, time_ps: int) -> None:
        host = self.host
        if time_ps > host.now_ps:
            host.now_ps = time_ps
        host._is_working = True
        try:
            host._take(wire)
        finally:
            self.work()

    def deliver_glance(self, glance: tuple[Any, ...], packet: Any) -> None:
        """A packet that has only just arrived, which its queue pair may be able to take by the straight path."""
        time_ps, va, length, dest_qp, psn, key, dma_len, at, size, _, opcode, ack_req, syndrome, envelope = glance
        host = self.host
        if time_ps > host.now_ps:
            host.now_ps = time_ps
        host._is_working = True
        try:
            queue_pair: Any = host._queue_pairs.get(dest_qp)
            if queue_pair is None or queue_pair._envelope != envelope:
                is_taken = False
            elif opcode == _ACKNOWLEDGE:
                is_taken = syndrome == NO_CREDIT_COUNT and queue_pair._take_ack(psn)
            elif opcode in _MIDDLES:
                # An inlet that is open stays so, and only the ACK is the queue pair's.
                if is_taken := ack_req and self._place_glance():
                    queue_pair._acknowledge_straight(psn)
            else:
                is_whole_write = opcode == _WRITE_ONLY and ack_req and size == dma_len
                is_taken = is_whole_write and queue_pair._take_write(psn, va, key, packet[at : at + size])
            if not is_taken:
                host._take(packet[:length])
        finally:
            self.work_now()


def driver_of(host: "Host") -> Driver | None:
    return host._driver

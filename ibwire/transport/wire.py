"""An ideal network between hosts, in this process."""

import heapq
from collections.abc import Callable, Iterable
from itertools import count
from typing import TypeAlias

from ibwire import _units as units
from ibwire._arguments import require_kind
from ibwire._errors import Error
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.transport.host import Host
from ibwire.wire.decode import decode
from ibwire.wire.packet import Packet

# What arrives in place of a packet: any number of packets, each perhaps with a further delay in picoseconds.
Fault: TypeAlias = Callable[[Packet], Iterable[Packet | tuple[Packet, int]]]


def _outcomes(returned: object) -> list[tuple[Packet | bytes, int]]:
    if isinstance(returned, Iterable) and not isinstance(returned, Packet):
        items = [item if isinstance(item, tuple) else (item, 0) for item in returned]
        if all(len(item) == 2 and isinstance(item[0], Packet | bytes) for item in items):
            return [(packet, units.whole_number("a fault's delay", delay_ps, 0, 2**128)) for packet, delay_ps in items]
    raise Error(f"a fault returns a list of what arrives, such as [packet] or []; not {quoted(returned)}")


class Wire:
    """Carries every frame to the other hosts after `delay`, at no limit of rate. It suits RoCE and native hosts alike.

    `fault` is given each packet, and returns what arrives: [] drops it, [packet, packet] repeats it, and
    [(packet, 5_000_000)] holds it back by 5 us. With `record`, `packets` lists all that was sent.
    """

    def __init__(self, *hosts: Host, delay: Quantity = "1us", fault: Fault | None = None, record: bool = False) -> None:
        for host in hosts:
            require_kind("each end", host, Host)
            if host._driver is not None:
                raise Error(f"{host!r} is attached to a port, which takes all that it sends")
        if fault is not None and not callable(fault):
            raise TypeError(f"fault must be a function, not {type(fault).__name__}")
        if len({host.link for host in hosts}) != 1 or len(set(hosts)) < 2:
            raise Error("a wire joins two or more hosts, all native or all RoCE")
        self.hosts, self.fault = hosts, fault
        self.packets: list[Packet] = []
        self.now_ps = max(host.now_ps for host in hosts)
        self._delay_ps, self._records = units.picoseconds("delay", delay), record
        self._in_flight: list[tuple[int, int, Host, bytes]] = []
        self._order = count()

    def _send(self, sender: Host) -> None:
        for frame in sender.to_send(self.now_ps):
            outcomes: list[tuple[Packet | bytes, int]] = [(frame, 0)]
            if self._records or self.fault is not None:
                packet = decode(frame, sender.link)
                packet.frame.time_ns = self.now_ps // 1000
                self.packets += [packet.copy()] * self._records
                if self.fault is not None:
                    outcomes = _outcomes(self.fault(packet))
            for arriving, extra_ps in outcomes:
                time_ps = self.now_ps + self._delay_ps + extra_ps
                heapq.heappush(self._in_flight, (time_ps, next(self._order), sender, bytes(arriving)))

    def run(self, duration: Quantity | None = None, *, until: Callable[[], object] | None = None) -> bool:
        """Runs for `duration`, or until nothing is left to do, or `until()` is true. False if the time ran out.

        A send that waits for a receive is retried without end by default, so give one of the two if that may happen.
        """
        end_ps = None if duration is None else self.now_ps + units.picoseconds("duration", duration)
        while True:
            for host in self.hosts:
                self._send(host)
            if until is not None and until():
                return True
            times = [time_ps for host in self.hosts if (time_ps := host.next_deadline()) is not None]
            times += [entry[0] for entry in self._in_flight[:1]]
            if end_ps is not None and (not times or min(times) > end_ps):
                self.now_ps = end_ps
                return False
            if not times:
                return True
            self.now_ps = max(self.now_ps, min(times))
            if self._in_flight and self._in_flight[0][0] <= self.now_ps:
                _, _, sender, frame = heapq.heappop(self._in_flight)
                for host in self.hosts:
                    if host is not sender:
                        host.receive(frame, self.now_ps)

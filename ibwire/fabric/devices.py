"""A user's own object on a port."""

from typing import TYPE_CHECKING, Any, Protocol

from ibwire import _units as units
from ibwire._errors import Error
from ibwire.fabric.clock import Timer, cancel_timer
from ibwire.wire.packet import Packet

if TYPE_CHECKING:
    from ibwire.fabric.port import Port


class Device(Protocol):
    """Anything with `receive`. It may also have `to_send(now_ps)`, which returns packets, and
    `next_deadline()`, which returns the time at which to call that next, or None."""

    def receive(self, packet: Packet, now_ps: int, /) -> object: ...


class AttachedDevice:
    """Asks a device what to send: as a run begins, after each packet, and at its deadlines."""

    def __init__(self, port: "Port", device: Device) -> None:
        self._port, self._fabric = port, port.link.fabric
        self.device: Any = device  # None once it is detached.
        self._deadline: Timer | None = None
        self._fabric._devices = [*self._fabric._devices, self]  # A new list, since a run may be going through the old.

    def detach(self) -> None:
        self._fabric._devices = [other for other in self._fabric._devices if other is not self]
        self.device = None
        self._set_deadline(None)

    def poll(self) -> None:
        now_ps = self._fabric._shared.now_ps
        if (to_send := getattr(self.device, "to_send", None)) and (packets := to_send(now_ps)):
            self._port.send(packets)
        if next_deadline := getattr(self.device, "next_deadline", None):
            deadline_ps = next_deadline()
            if deadline_ps is not None and (deadline_ps := units.picoseconds("next_deadline", deadline_ps)) <= now_ps:
                name = self._port.name
                raise Error(f"the device on {name} has a deadline of {deadline_ps} ps, but it is {now_ps} ps")
            self._set_deadline(deadline_ps)

    def _set_deadline(self, time_ps: int | None) -> None:
        if self._deadline is not None:
            if self._deadline[0] == time_ps:
                return
            cancel_timer(self._deadline)
        self._deadline = None if time_ps is None else self._fabric._set_timer(time_ps, self.poll)

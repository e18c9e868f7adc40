"""Captures of what crosses a link, in emulated time."""

import weakref
from contextlib import ExitStack
from types import TracebackType
from typing import TYPE_CHECKING, Literal, Self

from ibwire._errors import SettingError
from ibwire._kernel import ffi, lib
from ibwire._words import quoted
from ibwire.capture.target import Target
from ibwire.capture.writer import Format, open_writer
from ibwire.fabric.engine import checked
from ibwire.fabric.waits import StalledError

if TYPE_CHECKING:
    from ibwire.fabric.port import Port

Direction = Literal["both", "sent", "received"]
Faults = Literal["before", "after"]

_INTERFACES = {"sent": (0,), "received": (1,), "both": (0, 1)}


class Tap:
    """An open capture. The file appears when it is closed: by `with`, by `close()`, or at exit."""

    def __init__(
        self,
        port: "Port",
        target: Target,
        direction: Direction,
        faults: Faults,
        flow_control: bool,
        replays: bool,
        format: Format | None,
    ) -> None:
        if direction not in _INTERFACES:
            raise SettingError("direction", f"it must be both, sent or received; not {quoted(direction)}")
        if faults not in ("before", "after"):
            raise SettingError("faults", f"it must be before or after, not {quoted(faults)}")
        self._port = port
        self._output = ExitStack()
        self._writer = self._output.enter_context(open_writer(target, format))
        self._writer.begin(lib.IBW_TYPE_ETHERNET if port.link._design.packet_link == "ethernet" else lib.IBW_TYPE_ERF)
        self._finish = weakref.finalize(self, self._output.close)
        fabric, on_arrival = port.link.fabric, faults == "after"
        fabric._taps.append(self)  # First, since the engine writes to our buffer until it is told not to.
        for interface in _INTERFACES[direction]:
            sender = port.peer if interface else port
            tap = ffi.new("ibw_tap *", (self._writer.sink, on_arrival, bool(flow_control), bool(replays), interface))
            checked(lib.ibw_add_tap(fabric._engine, (sender.peer if on_arrival else sender)._number, tap))

    def _make_room(self) -> None:
        sink = self._writer.sink
        if sink.len + lib.IBW_TAP_HEADROOM > sink.capacity:
            try:
                self._writer.flush()
            except BaseException as error:  # The capture now has a hole, so it must never be finished.
                self.__exit__(type(error), error, error.__traceback__)
                raise

    def close(self) -> None:
        """Stops capturing and finishes the file."""
        self.__exit__(None, None, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        """A stalled run keeps its capture, which shows why. Any other exception leaves no file."""
        fabric = self._port.link.fabric
        for port in (self._port, self._port.peer):
            lib.ibw_remove_taps(fabric._engine, port._number, self._writer.sink)
        fabric._taps = [tap for tap in fabric._taps if tap is not self]
        if error is not None and not isinstance(error, StalledError):
            self._output.__exit__(kind, error, traceback)
        self._finish()

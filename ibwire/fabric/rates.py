"""Rate control that is written in Python."""

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ibwire import _units as units
from ibwire._errors import Error
from ibwire._kernel import ffi, lib
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.fabric.engine import checked

if TYPE_CHECKING:
    from ibwire.fabric.clock import Fabric, Timer


class RateControl:
    """One is made for each connected queue pair. Its methods set `rate_gbps`, which counts every byte on the wire.

    `on_timer` is called each `period`, from a notification until the rate is the line's again.
    """

    period: ClassVar[Quantity | None] = None

    def __init__(self, line_rate_gbps: float) -> None:
        self.line_rate_gbps = self.rate_gbps = line_rate_gbps
        self.sent_bytes = 0

    def on_notification(self, now_ps: int) -> None:
        """A CNP has come, or a packet with BECN."""

    def on_timer(self, now_ps: int) -> None:
        pass


class FlowStatus(NamedTuple):
    """Of a queue pair under congestion control."""

    rate_gbps: float
    notifications: int
    sent_bytes: int


def flow_status(engine: Any, flow: int) -> FlowStatus:
    status = ffi.new("ibw_flow_status *")
    checked(lib.ibw_get_flow(engine, flow, status))
    return FlowStatus(status.rate_bps / 1e9, status.notifications, status.sent_bytes)


class Governor:
    """Runs one RateControl, and gives its rate to the engine."""

    def __init__(self, fabric: "Fabric", flow: int, kind: type[RateControl], line_rate_gbps: float) -> None:
        self._fabric, self._flow, self._line_rate_gbps = fabric, flow, line_rate_gbps
        self._period_ps = period_of(kind)
        self._timer: Timer | None = None
        self._control = kind(line_rate_gbps)
        self._is_open = True
        self._apply()

    def notify(self, _: bytes, time_ps: int) -> None:
        if self._is_open:
            self._control.sent_bytes = flow_status(self._fabric._engine, self._flow).sent_bytes
            self._control.on_notification(time_ps)
            self._apply()

    def close(self) -> None:
        self._is_open = False

    def _tick(self) -> None:
        self._timer = None
        if self._is_open:
            self._control.sent_bytes = flow_status(self._fabric._engine, self._flow).sent_bytes
            self._control.on_timer(self._fabric.now_ps)
            self._apply()

    def _apply(self) -> None:
        control, fabric = self._control, self._fabric
        if not (isinstance(rate := control.rate_gbps, int | float) and rate >= 1e-6):
            raise Error(f"{type(control).__name__}.rate_gbps must be a number of at least 1e-6, not {quoted(rate)}")
        control.rate_gbps = rate = min(rate, self._line_rate_gbps)
        checked(lib.ibw_set_flow_rate(fabric._engine, self._flow, rate * 1e9))
        if self._period_ps and self._timer is None and rate < self._line_rate_gbps:
            self._timer = fabric._set_timer(fabric.now_ps + self._period_ps, self._tick, is_routine=True)


def period_of(kind: type[RateControl]) -> int:
    return 0 if kind.period is None else units.picoseconds(f"{kind.__name__}.period", kind.period)

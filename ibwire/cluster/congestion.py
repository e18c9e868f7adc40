"""The settings of congestion control and adaptive routing. docs/reference/scenario-keys.md explains each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._kernel import lib
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.fabric.rates import RateControl, period_of
from ibwire.fabric.tables import checked_switch

_TIMER_UNIT_PS = 1_024_000
_LONGEST_DELAY = 0x3FFF
_TIMER_IN_PACKETS = 150  # One notification in so many packet times holds a source's rate steady.
_USUAL_TABLE = tuple(1.035**index - 1 for index in range(lib.IBW_DELAY_ENTRIES))


def _size(key: str, value: Quantity, least: int = 0) -> int:
    if not least <= (size := units.byte_count(key, value)) <= 2**31:
        raise SettingError(key, f"it must be from {least} bytes to 2 GiB, not {size} bytes")
    return size


def _rate(key: str, value: Quantity) -> int:
    if (rate := units.bits_per_second(key, value)) < 10**6:
        raise SettingError(key, f"it must be at least 1 Mb/s, not {quoted(value)}")
    return rate


def _control(kind: type[RateControl] | None, built_in: int) -> int:
    if kind is None:
        return built_in
    if not is_rate_control(kind):
        raise SettingError("control", f"it must be a subclass of RateControl, not {quoted(kind)}")
    period_of(kind)
    return int(lib.IBW_CONTROL_BY_CALLER)


def is_rate_control(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, RateControl)


def _table_entry(key: str, delay: float) -> int:
    """With the largest shift that leaves room for the multiplier."""
    delay = units.number_within(key, delay, 0, _LONGEST_DELAY)
    shift = next(shift for shift in (3, 2, 1, 0) if round(delay * 2**shift) <= _LONGEST_DELAY)
    return shift << 14 | round(delay * 2.0**shift)


@dataclass(frozen=True, kw_only=True)
class InfiniBandCC:
    """Switches set FECN at the root of congestion, destinations answer with CNPs, and sources look up a delay."""

    threshold: int = 15
    hysteresis: Quantity | None = None
    marking_rate: int = 1
    packet_size: int = 8
    victim_mask: bool = True
    ccti_increase: int = 1
    ccti_limit: int = 127
    ccti_min: int = 0
    ccti_timer: int | None = None
    table: Sequence[float] | None = None  # For each index, the delay after a packet, in packet times.
    control: type[RateControl] | None = None

    def __post_init__(self) -> None:
        self._switch_policy(2**17, 4096)
        self._adapter_policy(400, 4096)

    def _switch_policy(self, buffer_bytes: int, mtu: int) -> dict[str, Any]:
        threshold = units.whole_number("threshold", self.threshold, 0, 15)
        high = buffer_bytes * (16 - threshold) // 16
        hysteresis = 2 * mtu if self.hysteresis is None else _size("hysteresis", self.hysteresis)
        return {
            "marking": lib.IBW_MARK_FECN if threshold else lib.IBW_MARK_NOTHING,
            "low_bytes": high,
            "high_bytes": high + hysteresis,
            "least_marked_blocks": units.whole_number("packet_size", self.packet_size, 0, 255),
            "chance": 1 / (1 + units.whole_number("marking_rate", self.marking_rate, 0, 0xFFFF)),
            "marks_victims_at_hosts": checked_switch("victim_mask", self.victim_mask),
        }

    def _adapter_policy(self, rate_gbps: float, mtu: int) -> dict[str, Any]:
        table = _USUAL_TABLE if self.table is None else self.table
        if not isinstance(table, list | tuple) or not 0 < len(table) <= lib.IBW_DELAY_ENTRIES:
            raise SettingError("table", f"it must be a list of 1 to {lib.IBW_DELAY_ENTRIES} delays, in packet times")
        limit = min(units.whole_number("ccti_limit", self.ccti_limit, 0, 255), len(table) - 1)
        usual_timer = max(round(_TIMER_IN_PACKETS * 8000 * mtu / rate_gbps / _TIMER_UNIT_PS), 1)
        timer = usual_timer if self.ccti_timer is None else self.ccti_timer
        return {
            "control": _control(self.control, lib.IBW_CONTROL_BY_TABLE),
            "period_ps": _TIMER_UNIT_PS * units.whole_number("ccti_timer", timer, 1, 0xFFFF),
            "index_increase": units.whole_number("ccti_increase", self.ccti_increase, 0, 255),
            "index_limit": limit,
            "index_min": units.whole_number("ccti_min", self.ccti_min, 0, limit),
            "delays": [_table_entry(f"table[{index}]", delay) for index, delay in enumerate(table)],
        }


@dataclass(frozen=True, kw_only=True)
class DCQCN:
    """Switches mark ECN by their queues, destinations answer with CNPs, and sources cut and regain their rate."""

    kmin: Quantity = "5kB"
    kmax: Quantity = "200kB"
    pmax: float = 0.01
    cnp_interval: Quantity = "50us"
    g: float = 1 / 256
    alpha_timer: Quantity = "55us"
    increase_timer: Quantity = "55us"
    byte_counter: Quantity = "10MB"
    fast_recovery: int = 5
    rai: Quantity = "40Mb/s"
    rhai: Quantity = "200Mb/s"
    min_rate: Quantity = "100Mb/s"
    control: type[RateControl] | None = None

    def __post_init__(self) -> None:
        self._switch_policy(0, 0)
        self._adapter_policy(0, 0)

    def _switch_policy(self, buffer_bytes: int, mtu: int) -> dict[str, Any]:
        low = _size("kmin", self.kmin)
        high, chance = _size("kmax", self.kmax, low), units.probability("pmax", self.pmax)
        return {"marking": lib.IBW_MARK_ECN, "low_bytes": low, "high_bytes": high, "chance": chance}

    def _adapter_policy(self, rate_gbps: float, mtu: int) -> dict[str, Any]:
        return {
            "control": _control(self.control, lib.IBW_CONTROL_BY_DCQCN),
            "notice_gap_ps": units.span("cnp_interval", self.cnp_interval, 0),
            "gain": units.number_within("g", self.g, 1e-9, 1),
            "alpha_period_ps": units.span("alpha_timer", self.alpha_timer),
            "period_ps": units.span("increase_timer", self.increase_timer),
            "period_bytes": _size("byte_counter", self.byte_counter, 1024),
            "fast_steps": units.whole_number("fast_recovery", self.fast_recovery, 0, 1000),
            "additive_bps": _rate("rai", self.rai),
            "hyper_bps": _rate("rhai", self.rhai),
            "least_bps": _rate("min_rate", self.min_rate),
        }


_LEAST_PATIENCE_PS, _PATIENCE_IN_TRANSITS = 10_000_000, 4


@dataclass(frozen=True, kw_only=True)
class AdaptiveRouting:
    """Each packet takes the least loaded of the ports that cannot deadlock. It is a model."""

    levels: Sequence[int] | None = None  # The service levels that it applies to; None is all.
    detours: bool = True
    reorder_timeout: Quantity | None = None  # None follows the load.

    def __post_init__(self) -> None:
        checked_switch("detours", self.detours)
        self._switch_policy()
        self._adapter_policy()

    def _switch_policy(self) -> dict[str, Any]:
        if not isinstance(levels := range(16) if self.levels is None else self.levels, list | tuple | range):
            raise SettingError("levels", f"it must be a list of service levels, not {quoted(levels)}")
        return {"adaptive_levels": sum({1 << units.whole_number("levels", level, 0, 15) for level in levels})}

    def _adapter_policy(self) -> dict[str, Any]:
        if self.reorder_timeout is None:
            return {"patience_ps": _LEAST_PATIENCE_PS, "patience_in_transits": _PATIENCE_IN_TRANSITS}
        return {"patience_ps": units.span("reorder_timeout", self.reorder_timeout)}


Control: TypeAlias = bool | InfiniBandCC | DCQCN | type[RateControl]


def control_of(given: Control, is_roce: bool) -> InfiniBandCC | DCQCN | None:
    """True, or a RateControl, takes the protocol's own marks and notifications."""
    kind: type[InfiniBandCC | DCQCN] = DCQCN if is_roce else InfiniBandCC
    if isinstance(given, kind):
        return given
    if isinstance(given, type) and is_rate_control(given):
        return kind(control=given)
    if not isinstance(given, bool):
        wanted = (
            f"{'RoCE' if is_roce else 'InfiniBand'} takes true, false, {kind.__name__}() or a subclass of RateControl"
        )
        raise SettingError("congestion_control", f"{wanted}; not {quoted(given)}")
    return kind() if given else None


def adaptive_of(given: bool | AdaptiveRouting) -> AdaptiveRouting | None:
    if isinstance(given, AdaptiveRouting):
        return given
    return AdaptiveRouting() if checked_switch("adaptive_routing", given) else None

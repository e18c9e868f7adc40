"""A manager's timers and limits. The defaults are OpenSM's."""

from dataclasses import dataclass
from typing import TypedDict

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._units import Quantity
from ibwire._words import suggestion

_SHORTEST_PS = 10**6


class ManagerOptions(TypedDict, total=False):
    """docs/reference/scenario-keys.md explains each."""

    window: int
    timeout: Quantity
    retries: int
    sweep_interval: Quantity | None
    poll_interval: Quantity
    poll_retries: int
    sm_key: int
    log_size: int


@dataclass(frozen=True)
class Settings:
    window: int
    timeout_ps: int
    retries: int
    sweep_interval_ps: int | None
    poll_interval_ps: int
    poll_retries: int
    sm_key: int
    log_size: int

    @classmethod
    def of(cls, options: ManagerOptions) -> "Settings":
        known = ManagerOptions.__annotations__
        for key in options.keys() - known.keys():
            hint = suggestion(key, [*known, "policy", "priority", "lid_map", "synchronized"])
            raise SettingError(key, f"there is no such setting{hint}")
        sweep_interval = options.get("sweep_interval", "10s")
        return cls(
            window=units.whole_number("window", options.get("window", 4), 1, 4096),
            timeout_ps=_interval("timeout", options.get("timeout", "200ms")),
            retries=units.whole_number("retries", options.get("retries", 3), 0, 100),
            sweep_interval_ps=None if sweep_interval is None else _interval("sweep_interval", sweep_interval),
            poll_interval_ps=_interval("poll_interval", options.get("poll_interval", "10s")),
            poll_retries=units.whole_number("poll_retries", options.get("poll_retries", 4), 0, 1000),
            sm_key=units.whole_number("sm_key", options.get("sm_key", 1), 0, 2**64 - 1),
            log_size=units.whole_number("log_size", options.get("log_size", 256), 1, 10**7),
        )


def _interval(key: str, value: Quantity) -> int:
    if (time_ps := units.picoseconds(key, value)) < _SHORTEST_PS:
        hint = "; a bare number is picoseconds" * (not isinstance(value, str))
        raise SettingError(key, f"it must be at least 1 us, not {units.time_text(time_ps)}{hint}")
    return time_ps

"""A queue pair's timers, which a scenario gives as the code of libibverbs or as a time."""

from collections.abc import Mapping

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.wire.generated.constants import RNR_TIMERS_US

TIMEOUTS_PS = {code: 4_096_000 << code for code in range(1, 32)}  # Code 0 is never.
RNR_TIMERS_PS = {code: wait_us * 10**6 for code, wait_us in enumerate(RNR_TIMERS_US)}


def timer_code(key: str, value: str | int, times_ps: Mapping[int, int]) -> int:
    """A time is rounded up to the next that has a code."""
    if isinstance(value, int):
        if not 0 <= value <= 31:
            raise SettingError(key, f"a bare number is a code from 0 to 31, not {value}; a time needs a unit")
        return value
    wanted_ps = units.picoseconds(key, value)
    if not (long_enough := [code for code, time_ps in times_ps.items() if time_ps >= wanted_ps]):
        raise SettingError(key, f"it can be at most {units.time_text(max(times_ps.values()))}, not {quoted(value)}")
    return min(long_enough, key=times_ps.__getitem__)

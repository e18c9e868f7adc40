"""Quantities with units. A bare number is in the base unit: picoseconds, metres, bytes or bits a second."""

import numbers
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from ibwire._errors import SettingError
from ibwire._kernel import lib
from ibwire._words import quoted

Quantity: TypeAlias = str | int | float

_TIMES = {"ps": 1, "ns": 10**3, "us": 10**6, "ms": 10**9, "s": 10**12}
_LENGTHS: dict[str, Fraction | int] = {"cm": Fraction(1, 100), "m": 1, "km": 1000}
_SIZES = {"B": 1, "kB": 10**3, "MB": 10**6, "GB": 10**9, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
_RATES = {"b/s": 1, "kb/s": 10**3, "Mb/s": 10**6, "Gb/s": 10**9, "Tb/s": 10**12}
FAMILIES = (_TIMES, _LENGTHS, _SIZES, _RATES)
_LONGEST_SPAN_PS = 100 * 10**12
_TOO_LARGE = 1e30  # For any setting. NaN is not below it either.
_NUMBER_AND_UNIT = re.compile(r"([0-9][0-9_]{0,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(e[-+]?[0-9]{1,2})?\s*(.*)", re.I)
# Letter case is free, except where it tells bits from bytes.
_BIT_PREFIXED = re.compile(r"[kKMGT]i?b")
_BYTE_RATE = re.compile(r"(?i:[kmgt]?i?)B(/s|ps)")


def _amount(key: str, value: Quantity, units: Mapping[str, Fraction | int], example: str) -> Fraction:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        if value < 0 or not value < _TOO_LARGE:
            raise SettingError(key, f"it cannot be {quoted(value)}")
        if isinstance(value, numbers.Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        return Fraction(str(value))
    match = _NUMBER_AND_UNIT.fullmatch(value.strip()) if isinstance(value, str) else None
    if match is None:
        raise SettingError(key, f"{quoted(value)} is not a number with a unit, such as {example!r}")
    digits, exponent, unit = match.groups("")
    spelling = unit.lower().replace("\u00b5", "u").replace("\u03bc", "u").replace("bps", "b/s").replace("bit/s", "b/s")
    scale = {name.lower(): scale for name, scale in units.items()}.get(spelling)
    is_other_unit = (units is _SIZES and _BIT_PREFIXED.fullmatch(unit)) or _BYTE_RATE.fullmatch(unit)
    if scale is None or is_other_unit:
        raise SettingError(key, f"{quoted(value)} needs one of the units {', '.join(units)}")
    return Fraction(digits.replace("_", "").rstrip(".") + exponent) * scale


def picoseconds(key: str, value: Quantity) -> int:
    if isinstance(value, float) and not value.is_integer():
        raise SettingError(key, f"a bare number is whole picoseconds, not {value}; give a unit, as in '2us'")
    time_ps = round(_amount(key, value, _TIMES, "2us"))
    if time_ps > lib.IBW_END_OF_TIME:
        raise SettingError(key, f"{quoted(value)} is beyond the emulator's limit of 13 days")
    return time_ps


def span(key: str, value: Quantity, least_ps: int = 1000) -> int:
    """A period or a timeout of the emulator's, in picoseconds."""
    if not least_ps <= (time_ps := picoseconds(key, value)) <= _LONGEST_SPAN_PS:
        raise SettingError(key, f"it must be from {time_text(least_ps)} to 100 s, not {time_text(time_ps)}")
    return time_ps


def metres(key: str, value: Quantity) -> Fraction:
    return _amount(key, value, _LENGTHS, "100m")


def byte_count(key: str, value: Quantity) -> int:
    return int(_amount(key, value, _SIZES, "128KiB"))


def bits_per_second(key: str, value: Quantity) -> int:
    rate = round(_amount(key, value, _RATES, "100Gb/s"))
    if not 1000 <= rate <= 10**15:
        raise SettingError(key, f"{quoted(value)} is outside 1 kb/s to 1000 Tb/s; a bare number is bits a second")
    return rate


def spelled(value: object) -> str:
    """For comparing with names. Empty for an integer with more digits than Python will print."""
    try:
        return str(value).strip()
    except ValueError:
        return ""


def whole_number(key: str, value: object, least: int, most: int) -> int:
    if type(value) is int and least <= value <= most:  # Asking an abstract class is slow.
        return value
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or not least <= int(value) <= most:
        raise SettingError(key, f"it must be a whole number from {least} to {most}, not {quoted(value)}")
    return int(value)


def number_within(key: str, value: object, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise SettingError(key, f"it must be a number from {least:g} to {most:g}, not {quoted(value)}")
    return float(value)


def probability(key: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or value < 0 or not value <= 1:
        raise SettingError(key, f"it must be a number from 0 to 1, not {quoted(value)}")
    return float(value)


def time_text(time_ps: float) -> str:
    unit = next((unit for unit in reversed(_TIMES) if time_ps >= _TIMES[unit]), "ps")
    return f"{time_ps / _TIMES[unit]:.4g} {unit}"

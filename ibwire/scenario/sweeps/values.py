"""The values that a key takes in a sweep: lists and ranges."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from ibwire._errors import SettingError
from ibwire._units import FAMILIES
from ibwire._words import quoted
from ibwire.scenario.overrides import parse_value

Cell: TypeAlias = str | int | float | bool | None
_Units: TypeAlias = Mapping[str, Fraction | int]

MOST_RUNS = 100_000

_MEASURE = re.compile(r"(-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:e[-+]?[0-9]{1,2})?) *([a-z/]*)", re.I | re.ASCII)
_RANGE = re.compile(r"(-?[0-9][\w./+-]*? *[a-z/]*) *\.\. *([^:]*?) *(?:: *(.*))?", re.I)
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|.""", re.S)
_NO_UNITS: _Units = {"": 1}
_LARGEST_EXACT = 2**64


def values_of(key: str, given: object) -> list[object]:
    """`given` is the values themselves, or text such as "1m,10m" or "1KiB..1MiB:x2"."""
    found: Iterable[object]
    if isinstance(given, str):
        found = (value for item in _items(key, given) for value in _expanded(key, item))
    elif isinstance(given, Iterable) and not isinstance(given, Mapping | bytes | set | frozenset):
        found = (value.item() if hasattr(value, "dtype") else value for value in given)  # numpy's are not int.
    else:
        raise SettingError(key, f'it needs a list of values, or a range such as "1..8"; not {quoted(given)}')
    values = list(islice(found, MOST_RUNS + 1))
    if not values:
        raise SettingError(key, "it has no values")
    if len(values) > MOST_RUNS:
        raise SettingError(key, f"it has over {MOST_RUNS:,} values, the most runs that a sweep can have")
    seen: set[str] = set()
    for value in values:
        if (text := repr(value)) in seen:
            raise SettingError(key, f"it has {quoted(value)} twice")
        seen.add(text)
    return values


def _items(key: str, text: str) -> Iterator[str]:
    """Splits at the commas that are outside quotes, brackets and braces."""
    items: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in "[{(") - (token in "]})")
        items.append([]) if token == "," and not depth else items[-1].append(token)
    for tokens in items:
        if not (item := "".join(tokens).strip()):
            raise SettingError(key, f"{quoted(text)} has an empty value")
        yield item


def _expanded(key: str, item: str) -> Iterator[object]:
    if len(item) > 200 or (match := _RANGE.fullmatch(item)) is None:
        yield parse_value(item)
        return
    step_text = match[3]
    is_factor = step_text is not None and step_text.lower().startswith(("x", "*"))
    start, stop = measure(match[1]), measure(match[2])
    step = measure((step_text or "1")[is_factor:].lstrip("+ "))
    if not start or not stop or not step:
        raise SettingError(key, f"{quoted(item)} is not a range, such as 1..8, 100m..1km:100m or 1KiB..1MiB:x2")
    units = stop[1] if start[0] == 0 else start[1]
    if stop[1] is not units or step[1] is not (_NO_UNITS if is_factor else units):
        cause = "needs the same kind of unit at both ends, and a step with one (:100m) or a factor (:x2)"
        raise SettingError(key, f"{quoted(item)} {cause}")
    if step_text is None and (start[0].denominator, stop[0].denominator) != (1, 1):
        raise SettingError(key, f"{quoted(item)} needs a step (:0.1) or a factor (:x10)")
    if stop[0] < start[0] or step[0] <= is_factor or (is_factor and start[0] <= 0):
        raise SettingError(key, f"{quoted(item)} never reaches its end; a range goes upwards")
    if not is_factor and (stop[0] - start[0]) / step[0] >= MOST_RUNS:
        raise SettingError(key, f"{quoted(item)} has over {MOST_RUNS:,} values, the most runs that a sweep can have")
    value = start[0]
    while value <= stop[0]:
        yield _written(value, units, is_binary="i" in item.lower())
        value = value * step[0] if is_factor else value + step[0]
        if value.denominator.bit_length() > 512:  # Or a factor near 1 would make ever longer fractions.
            value = Fraction(float(value))


def measure(text: str) -> tuple[Fraction, _Units] | None:
    """A number in its base unit, and the units of its kind."""
    if match := _MEASURE.fullmatch(text):
        for units in (_NO_UNITS, *FAMILIES):
            for name, scale in units.items():
                # Letter case is free, except where it tells bits from bytes.
                if name.lower() == match[2].lower() and ("B" in name) == ("B" in match[2]):
                    return Fraction(match[1]) * scale, units
    return None


def _written(value: Fraction, units: _Units, is_binary: bool) -> object:
    """In the largest unit that leaves a whole number."""
    if units is _NO_UNITS:
        return int(value) if value.denominator == 1 and abs(value) < _LARGEST_EXACT else float(value)
    names = [name for name in units if name == "B" or not name.endswith("B") or ("i" in name) == is_binary]
    name = next((name for name in reversed(names) if value and (value / units[name]).denominator == 1), None)
    name = name or next(name for name in names if units[name] == 1)
    return f"{_written(value / units[name], _NO_UNITS, False)}{name}"


def cell_of(value: object) -> Cell:
    """A list or a table is one cell, as JSON."""
    return value if value is None or isinstance(value, str | int | float) else json.dumps(value, default=str)

"""Which runs a sweep has. What is wrong with its keys is refused here, before any of them."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from ibwire._errors import Error, SettingError
from ibwire._units import whole_number
from ibwire._words import quoted
from ibwire.scenario.overrides import key_parts, override
from ibwire.scenario.rate_controls import AnyRateControl
from ibwire.scenario.source import Source
from ibwire.scenario.sweeps.values import MOST_RUNS, values_of
from ibwire.scenario.topologies import files_named
from ibwire.scenario.validation import validate

Settings = Iterable[tuple[str, object]]

_MOST_KEYS = 32
_MOST_NUMBERS_CHECKED = 16


class Run(NamedTuple):
    """All that a worker needs."""

    source: Source
    settings: list[tuple[str, object]]
    rate_control: AnyRateControl

    @property
    def weight(self) -> int:
        return len(self.source.text) + sum(map(len, (self.source.files or {}).values()))


class Plan:
    """The first key varies slowest, and the seed fastest."""

    def __init__(self, source: Source, vary: Settings = (), overrides: Settings = (), seeds: int | None = None) -> None:
        self.source, self.overrides = source, list(overrides)
        self._document = source.parse()
        for key, value in self.overrides:
            override(self._document, key, value)
        self.axes = self._axes(list(vary), seeds)
        self.count = math.prod(map(len, self.axes.values()))
        if self.count > MOST_RUNS:
            sizes = " x ".join(f"{len(values):,}" for values in self.axes.values())
            raise Error(f"the sweep has {sizes} = {self.count:,} runs, and the limit is {MOST_RUNS:,}")
        self.files: dict[str, bytes] = {}
        self.rate_control: AnyRateControl = None

    def _axes(self, vary: list[tuple[str, object]], seeds: int | None) -> dict[str, list[object]]:
        table = self._document.pop("sweep", {})
        if not isinstance(table, dict):
            raise SettingError("sweep", 'it must be a table, with lines such as link.length = ["1m", "1km"]')
        fixed = {_spelled(key) for key, _ in self.overrides}
        own = {key: given for key, given in _once_each(_leaves(table)).items() if key not in fixed}
        if seeds is not None:
            count, first = whole_number("seeds", seeds, 1, MOST_RUNS), self._document.get("seed", 0)
            first = whole_number("seed", first, 0, 2**64 - 1)
            vary, fixed = [*vary, ("seed", range(first, first + count))], fixed - {"seed"}
        asked = _once_each(vary)
        for key in asked.keys() & fixed:
            raise SettingError(key, "it is both set and varied")
        given = own | asked
        if len(given) > _MOST_KEYS:
            raise Error(f"a sweep can vary at most {_MOST_KEYS} keys")
        keys = sorted(given, key=lambda key: key == "seed")
        for index, key in enumerate(keys):
            if key.partition(".")[0] in ("sweep", "version"):
                raise SettingError(key, "it cannot be varied")
            for later in keys[index + 1 :]:
                if key.startswith(f"{later}."):
                    raise SettingError(key, f"{later} would replace it; vary {later} first")
        return {key: values_of(key, given[key]) for key in keys}

    def check(self) -> None:
        """Tries each value beside the first of the other keys, and reads the files that they name."""
        first = {key: values[0] for key, values in self.axes.items()}
        self._check(first)
        for key, values in self.axes.items():
            is_long = len(values) > _MOST_NUMBERS_CHECKED and all(type(value) in (int, float) for value in values)
            numbers: list[Any] = values
            for value in (min(numbers), max(numbers)) if is_long else values[1:]:
                self._check(first | {key: value})

    def _check(self, point: Mapping[str, object]) -> None:
        document = copy.deepcopy(self._document)
        for key, value in point.items():
            override(document, key, value)
        self.files |= files_named(validate(document).topology, self.source, self.files)

    def points(self) -> Iterator[dict[str, object]]:
        return (dict(zip(self.axes, values, strict=True)) for values in product(*self.axes.values()))

    def seed_of(self, point: Mapping[str, object]) -> object:
        return point.get("seed", self._document.get("seed", 0))

    def run_of(self, point: Mapping[str, object]) -> Run:
        return Run(
            self.source._replace(inputs=None, files=self.files), [*self.overrides, *point.items()], self.rate_control
        )


def _spelled(key: str) -> str:
    """One spelling for traffic[0].size and traffic.0.size."""
    parts = key_parts(key)
    return ".".join(part if _is_bare(part) else f"'{part}'" if '"' in part else f'"{part}"' for part in parts)


def _is_bare(part: str) -> bool:
    return part.isascii() and all(letter.isalnum() or letter in "_:-" for letter in part)


def _once_each(settings: Settings) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, given in settings:
        if not isinstance(key, str):
            raise Error(f"{quoted(key)} is not a key, such as link.length or traffic.0.count")
        if (key := _spelled(key)) in found:
            raise SettingError(key, "it is varied twice")
        found[key] = given
    return found


def _leaves(table: dict[str, Any], parent: str = "") -> Iterator[tuple[str, object]]:
    """TOML makes tables of link.length, and one key of "link.length". Both are meant alike."""
    for name, value in table.items():
        key = name if not parent else f"{parent}.{name}" if _is_bare(name) else f'{parent}."{name}"'
        if isinstance(value, dict) and value and key.count(".") < _MOST_KEYS:
            yield from _leaves(value, key)
        else:
            yield key, value

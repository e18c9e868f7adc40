"""What all the tables of a scenario share: their base classes, units, and the naming of a key that is refused."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from msgspec import Struct

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.topology import TopologyError

# A time, length or rate. Numbers pass here so that they can be refused with the units that fit.
Measure: TypeAlias = str | int | float
Size: TypeAlias = str | int
Timer: TypeAlias = str | int  # A time, or its code.
Names: TypeAlias = str | list[str]  # Each may have ranges, as in "h[0-7]".

_MEASURES = {
    "length", "drain", "retry_timeout", "training", "start", "stop", "hoq_life", "latency", "timeout",
    "sweep_interval", "poll_interval", "interval", "cnp_interval", "alpha_timer", "increase_timer", "rai", "rhai",
    "min_rate", "reorder_timeout",
}  # fmt: skip


class Table(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Kind(Table, kw_only=True, tag_field="kind"):
    """One of several tables that the key `kind` chooses among."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


def with_unit(measure: Measure) -> Measure:
    """The fabric takes a bare 5 for picoseconds, which no file means. As text, it is refused for lack of a unit."""
    return measure if measure == 0 else str(measure)


def time_ps(key: str, time: Measure) -> int:
    return units.picoseconds(key, with_unit(time))


def given(table: Table, keys: Iterable[str] | None = None) -> dict[str, Any]:
    """Those of its keys that the file has, as keywords for the library, which has the defaults."""
    values = {key: value for key in keys or table.__struct_fields__ if (value := getattr(table, key)) is not None}
    return {key: with_unit(value) if key in _MEASURES else value for key, value in values.items()}


def choice(key: str, value: str, choices: Iterable[str]) -> str:
    if (spelling := value.strip().lower().replace("_", "-")) not in choices:
        raise SettingError(key, f"it must be one of {', '.join(choices)}; not {quoted(value)}")
    return spelling


def child(key: str, name: str) -> str:
    """The key of a table's entry, safe to print."""
    return f"{key}.{name if name.isidentifier() and len(name) < 80 else quoted(name)}".removeprefix(".")


@contextmanager
def under(table: str) -> Iterator[None]:
    """What the library refuses within it is refused as a key of this table."""
    try:
        yield
    except SettingError as error:
        raise SettingError(f"{table}.{error.key}", error.cause) from None
    except TopologyError as error:
        raise SettingError(table, str(error)) from None

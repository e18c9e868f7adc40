"""What a subnet manager can write into a port: its lanes, their weights, its partitions and its lifetime."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._kernel import ffi, lib
from ibwire._words import quoted, suggestion

Weights = Sequence[tuple[int, int]]

BLOCK_BYTES = 64
LIFETIME_UNIT_PS = 4_096_000
LONGEST_LIFETIME = 19
NO_LIFETIME = 31  # Any code above the longest means that a packet may wait for ever.

_TABLE_ENTRIES = 64


class PortTables(NamedTuple):
    """The last five matter only on the port of a node."""

    sl_to_vl: tuple[int, ...]
    high_table: tuple[tuple[int, int], ...]
    low_table: tuple[tuple[int, int], ...]
    high_limit: int = 0
    pkeys: tuple[int, ...] = (0xFFFF,)
    enforce_inbound: bool = False
    enforce_outbound: bool = False
    hoq_life: int = NO_LIFETIME  # 4.096 us times 2 to this power.
    stall_count: int = 0


def checked_weights(key: str, table: Weights) -> list[tuple[int, int]]:
    is_pairs = isinstance(table, Sequence) and all(isinstance(row, list | tuple) and len(row) == 2 for row in table)
    if not is_pairs or len(table) > _TABLE_ENTRIES:
        raise SettingError(key, f"it must be a list of at most {_TABLE_ENTRIES} pairs of lane and weight")
    return [
        (
            units.whole_number(f"{key}[{index}] lane", lane, 0, 14),
            units.whole_number(f"{key}[{index}] weight", weight, 0, 255),
        )
        for index, (lane, weight) in enumerate(table)
    ]


def default_lane(level: int, lanes: int) -> int:
    return (7 if level == 15 else level) % lanes


def checked_lanes(key: str, given: Sequence[int], lanes: int) -> tuple[int, ...]:
    """A lane for each of the 16 service levels."""
    if not isinstance(given, Sequence) or len(given) > 16:
        raise SettingError(key, "it must be a list of at most 16 lanes, by service level")
    table = [default_lane(level, lanes) for level in range(16)]
    for level, lane in enumerate(given):
        table[level] = units.whole_number(f"{key}[{level}]", lane, 0, 15)
        if lanes <= lane < lib.IBW_MANAGEMENT_LANE:
            raise SettingError(f"{key}[{level}]", f"there is no lane {lane}, since `lanes` is {lanes}")
    return tuple(table)


def _pkeys(key: str, given: Sequence[int], _: int) -> tuple[int, ...]:
    if not isinstance(given, Sequence) or len(given) > lib.IBW_MOST_PKEYS:
        raise SettingError(key, f"a port's table is a list of at most {lib.IBW_MOST_PKEYS} keys")
    return tuple(units.whole_number(f"{key}[{index}]", pkey, 0, 0xFFFF) for index, pkey in enumerate(given))


def checked_switch(key: str, value: object, _: int = 0) -> bool:
    if value not in (True, False):
        raise SettingError(key, f"it must be true or false, not {quoted(value)}")
    return bool(value)


def _up_to(most: int) -> Callable[[str, Any, int], int]:
    return lambda key, value, _: units.whole_number(key, value, 0, most)


def _weights(key: str, table: Weights, _: int) -> tuple[tuple[int, int], ...]:
    return tuple(checked_weights(key, table))


_CHECKS: dict[str, Callable[[str, Any, int], Any]] = {
    "sl_to_vl": checked_lanes,
    "high_table": _weights,
    "low_table": _weights,
    "high_limit": _up_to(255),
    "pkeys": _pkeys,
    "enforce_inbound": checked_switch,
    "enforce_outbound": checked_switch,
    "hoq_life": _up_to(NO_LIFETIME),
    "stall_count": _up_to(7),
}


def default_tables(lanes: int) -> PortTables:
    return PortTables(checked_lanes("", (), lanes), ((0, 4),), tuple((lane, 4) for lane in range(1, lanes)))


def changed_tables(tables: PortTables, lanes: int, changes: dict[str, Any]) -> PortTables:
    """Thousands of ports get the same changes, which are checked once."""
    try:
        return _changed(tables, lanes, tuple(changes.items()))
    except TypeError:  # A list cannot be a key.
        return _changed.__wrapped__(tables, lanes, tuple(changes.items()))


@lru_cache(maxsize=1024)
def _changed(tables: PortTables, lanes: int, changes: tuple[tuple[str, Any], ...]) -> PortTables:
    for key, _ in changes:
        if key not in _CHECKS:
            raise SettingError(key, f"a port has no such table{suggestion(key, _CHECKS)}")
    return tables._replace(**{key: _CHECKS[key](key, value, lanes) for key, value in changes})


@lru_cache(maxsize=1024)
def port_settings(tables: PortTables, buffer_bytes: int) -> Any:
    """An ibw_port_settings, which is shared and must not be changed."""
    return ffi.new(
        "ibw_port_settings *",
        {
            "buffer_blocks": buffer_bytes // BLOCK_BYTES,
            "lane_of_level": tables.sl_to_vl,
            "high": (len(tables.high_table), tables.high_table),
            "low": (len(tables.low_table), tables.low_table),
            "high_limit": tables.high_limit,
            "pkey_count": len(tables.pkeys),
            "pkeys": tables.pkeys,
            "enforces_inbound": tables.enforce_inbound,
            "enforces_outbound": tables.enforce_outbound,
            "lifetime_ps": LIFETIME_UNIT_PS << tables.hoq_life if tables.hoq_life <= LONGEST_LIFETIME else 0,
            "stall_count": tables.stall_count,
        },
    )

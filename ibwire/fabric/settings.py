"""What each port can do, and what two of them agree on when they train."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypedDict, TypeVar

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._units import Quantity
from ibwire._words import quoted, suggestion
from ibwire.fabric.tables import Weights
from ibwire.wire.numbers import LANE_COUNTS, MTUS

Choice = TypeVar("Choice", str, int)

# Data bits a second on one physical lane, after coding and FEC.
LANE_RATES = {
    name: Fraction(gigabits) * 10**9
    for name, gigabits in {
        "SDR": "2", "DDR": "4", "QDR": "8", "FDR10": "10", "FDR": "150/11",
        "EDR": "25", "HDR": "50", "NDR": "100", "XDR": "200", "GDR": "400",
    }.items()
}  # fmt: skip
WIDTHS = (1, 2, 4, 8, 12)


class PortOptions(TypedDict, total=False):
    """The settings of one port. docs/reference/scenario-keys.md has their defaults."""

    name: str
    speed: str | Sequence[str]
    width: int | Sequence[int]
    mtu: Quantity
    lanes: int
    buffer: Quantity
    drain: Quantity | None
    sl_to_vl: Sequence[int]
    high_table: Weights
    low_table: Weights
    high_limit: int


class Trained(NamedTuple):
    speed: str
    width: int
    mtu: int
    lanes: int

    @property
    def rate_bps(self) -> Fraction:
        return LANE_RATES[self.speed] * self.width

    @property
    def symbol_ps(self) -> Fraction:
        return 8 * 10**12 / LANE_RATES[self.speed]


def refuse_unknown(options: Iterable[str], others: Iterable[str] = ()) -> None:
    for key in options:
        if key not in PortOptions.__annotations__:
            raise SettingError(
                key, f"there is no such setting{suggestion(key, [*PortOptions.__annotations__, *others])}"
            )


def _one_of(key: str, value: object, choices: Sequence[Choice]) -> Choice:
    spelling = units.spelled(value).upper()
    for choice in choices:
        if spelling in (str(choice), f"{choice}X" if key == "width" else None):
            return choice
    hint = _speed_with(spelling) if key == "speed" else ""
    raise SettingError(key, f"it must be one of {', '.join(map(str, choices))}; not {quoted(value)}{hint}")


def _speed_with(rate: str) -> str:
    """For those who write 100G."""
    gigabits = rate.partition("G")[0].strip()
    names = [name for name, lane in LANE_RATES.items() if str(4 * lane / 10**9) == gigabits]
    return f"; {gigabits} Gb/s is {names[0]}, at the usual width of 4" if names else ""


def _supported(key: str, value: object, choices: Sequence[Choice]) -> set[Choice]:
    """One value is the most that a port can do; a list is all that it can."""
    if isinstance(value, list | tuple | set):
        return {_one_of(key, one, choices) for one in value}
    return set(choices[: choices.index(_one_of(key, value, choices)) + 1])


def _best_common(key: str, default: Choice, choices: Sequence[Choice], ends: Sequence[PortOptions]) -> Choice:
    common = set.intersection(*(_supported(key, end.get(key, default), choices) for end in ends))
    if not common:
        raise SettingError(key, "the two ports have none in common, so the link cannot train")
    return max(common, key=choices.index)


def train(ends: Sequence[PortOptions]) -> Trained:
    return Trained(
        _best_common("speed", "NDR", list(LANE_RATES), ends),
        _best_common("width", 4, WIDTHS, ends),
        min(_one_of("mtu", units.byte_count("mtu", end.get("mtu", 4096)), MTUS) for end in ends),
        min(_one_of("lanes", end.get("lanes", 1), LANE_COUNTS) for end in ends),
    )

"""What an administrator wants of a subnet: its routing, partitions and quality of service."""

import ipaddress
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.fabric.tables import LIFETIME_UNIT_PS, LONGEST_LIFETIME, NO_LIFETIME, Weights, checked_weights, default_lane
from ibwire.routing.engines import engine_name
from ibwire.wire.numbers import DISCARDING_LANE, LINK_LOCAL_PREFIX

Member: TypeAlias = str | int  # A node's name or description, "name:port", a node's or port's GUID, or "all".

DEFAULT_PARTITION = 0x7FFF
FULL_MEMBER = 0x8000
EVERYONE = "all"


def _settle(settings: object, **values: object) -> None:
    for key, value in values.items():
        object.__setattr__(settings, key, value)


def _listed(key: str, value: Any, what: str) -> tuple[Any, ...]:
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        raise SettingError(key, f"it must be a list of {what}, not {quoted(value)}")
    return tuple(value)


def _members(key: str, value: Any) -> tuple[Member, ...]:
    members = (value,) if isinstance(value, str | int) else _listed(key, value, "names or GUIDs")
    for index, member in enumerate(members):
        if not isinstance(member, str) and not (type(member) is int and 0 < member < 1 << 64):
            raise SettingError(f"{key}[{index}]", f"it must be a name or a GUID, not {quoted(member)}")
    return members


@dataclass(frozen=True)
class Partition:
    """Ports that may talk: a full member to any member, a limited one only to full ones. One listed as both is full."""

    pkey: int
    full: Sequence[Member] = ()
    limited: Sequence[Member] = ()
    _: KW_ONLY
    name: str = ""
    sl: int = 0  # What its path records and its IPoIB group give.

    def __post_init__(self) -> None:
        pkey = units.whole_number("pkey", self.pkey, 1, 0xFFFF) & ~FULL_MEMBER
        if not pkey:
            raise SettingError("pkey", "0x8000 is the invalid key: its low 15 bits name the partition, and cannot be 0")
        if not isinstance(self.name, str):
            raise SettingError("name", f"it must be text, not {quoted(self.name)}")
        _settle(self, pkey=pkey, full=_members("full", self.full), limited=_members("limited", self.limited))
        _settle(self, sl=units.whole_number("sl", self.sl, 0, 15))


@dataclass(frozen=True, kw_only=True)
class QoS:
    """The lanes and their weights, for every port. On a link with fewer lanes, a lane's number wraps round."""

    sl_to_vl: Sequence[int] = ()
    high_table: Weights | None = None
    low_table: Weights | None = None
    high_limit: int = 0

    def __post_init__(self) -> None:
        lanes = _listed("sl_to_vl", self.sl_to_vl, "lanes, by service level")
        if len(lanes) > 16:
            raise SettingError("sl_to_vl", f"there are 16 service levels, not {len(lanes)}")
        _settle(
            self,
            sl_to_vl=tuple(
                units.whole_number(f"sl_to_vl[{sl}]", lane, 0, DISCARDING_LANE) for sl, lane in enumerate(lanes)
            ),
            high_limit=units.whole_number("high_limit", self.high_limit, 0, 255),
        )
        if self.high_table is not None or self.low_table is not None:
            for key in ("high_table", "low_table"):
                table = getattr(self, key)
                _settle(self, **{key: tuple(checked_weights(key, () if table is None else table))})
            if not any(weight for _, weight in (*(self.high_table or ()), *(self.low_table or ()))):
                raise SettingError("low_table", "no lane has a weight in either table, so nothing could be sent")

    def _on_lanes(self, lanes: int) -> "QoS":
        """With every table filled in, for a link of so many lanes."""
        given = [lane if lane == DISCARDING_LANE else lane % lanes for lane in self.sl_to_vl]
        high, low = self.high_table, self.low_table
        if high is None or low is None:
            high, low = [(0, 4)], [(lane, 4) for lane in range(1, lanes)]
        return QoS(
            sl_to_vl=given + [default_lane(level, lanes) for level in range(len(given), 16)],
            high_table=[(lane % lanes, weight) for lane, weight in high],
            low_table=[(lane % lanes, weight) for lane, weight in low],
            high_limit=self.high_limit,
        )


@dataclass(frozen=True)
class Policy:
    """docs/reference/scenario-keys.md explains each setting."""

    routing: str = "auto"
    _: KW_ONLY
    roots: Sequence[Member] | None = None
    lmc: int = 0
    partitions: Sequence[Partition] = ()
    qos: QoS | None = None
    hoq_life: Quantity | None = None
    prefix: int | str = LINK_LOCAL_PREFIX

    def __post_init__(self) -> None:
        _settle(self, routing=engine_name(self.routing, "routing"))
        if self.roots and self.routing not in ("auto", "up-down"):
            raise SettingError("roots", f"they are for up-down routing, not for {self.routing}")
        if self.qos is not None and not isinstance(self.qos, QoS):
            raise SettingError("qos", f"it must be a QoS, not {quoted(self.qos)}")
        if self._hoq_life_code != NO_LIFETIME and self._hoq_life_code > LONGEST_LIFETIME:
            raise SettingError("hoq_life", f"the longest that a port can count is 2.147 s, not {quoted(self.hoq_life)}")
        _settle(
            self,
            roots=None if self.roots is None else _members("roots", self.roots),
            lmc=units.whole_number("lmc", self.lmc, 0, 7),
            partitions=_partitions(self.partitions),
            prefix=_prefix(self.prefix),
        )

    @property
    def _hoq_life_code(self) -> int:
        """Of the shortest lifetime that is no less than `hoq_life`."""
        if self.hoq_life is None:
            return NO_LIFETIME
        whole_units = -(-units.picoseconds("hoq_life", self.hoq_life) // LIFETIME_UNIT_PS)
        return min(max(whole_units - 1, 0).bit_length(), LONGEST_LIFETIME + 1)

    @property
    def gid_prefix(self) -> int:
        """The top 64 bits of every GID."""
        return int(self.prefix)


def _partitions(value: Any) -> tuple[Partition, ...]:
    partitions = (value,) if isinstance(value, Partition) else _listed("partitions", value, "partitions")
    places: dict[int, int] = {}
    for index, partition in enumerate(partitions):
        if not isinstance(partition, Partition):
            raise SettingError(f"partitions[{index}]", f"it must be a Partition, not {quoted(partition)}")
        if (first := places.setdefault(partition.pkey, index)) != index:
            raise SettingError(f"partitions[{index}].pkey", f"partitions[{first}] already has {partition.pkey:#06x}")
    return partitions


def _prefix(value: object) -> int:
    if isinstance(value, str):
        try:
            prefix, rest = divmod(int(ipaddress.IPv6Address(value.removesuffix("/64"))), 1 << 64)
        except ValueError:
            rest = 1
        if rest:
            raise SettingError("prefix", f"it must be the top 64 bits of a GID, such as 'fec0::'; not {quoted(value)}")
    else:
        prefix = units.whole_number("prefix", value, 0, (1 << 64) - 1)
    if prefix >> 56 == 0xFF:
        raise SettingError("prefix", "GIDs that start with ff are for multicast")
    return prefix

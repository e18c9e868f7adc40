"""A port's PortInfo. What the data plane acts on is read from the port each time; the rest is only remembered."""

from functools import lru_cache
from typing import Any

from ibwire.fabric import EmulatedNode, Link, Port
from ibwire.fabric.nodes import PortAddress
from ibwire.fabric.tables import PortTables
from ibwire.subnet.agent.abilities import POLLING, port_info_at_reset
from ibwire.subnet.agent.refusal import InvalidRequest
from ibwire.subnet.mads import HAS_CLIENT_REREGISTER, HAS_EXTENDED_SPEEDS, PORT_INFO
from ibwire.wire.generated.constants import PortState
from ibwire.wire.numbers import LAST_UNICAST_LID, PERMISSIVE_LID

GUID_CAP = 32
DISABLED, LINK_UP = 3, 5  # Physical states.

_DOWN, _ARMED, _ACTIVE = int(PortState.DOWN), int(PortState.ARMED), int(PortState.ACTIVE)
# Traps, SL mapping, a system image GUID, the second mask, and a trap when the mask changes.
_CAPABILITIES = 1 << 3 | 1 << 6 | 1 << 11 | 1 << 15 | 1 << 22 | HAS_EXTENDED_SPEEDS
_CAPABILITIES2 = 1 << 4 | 1 << 5 | 1 << 10  # 2x, HDR and NDR.
_SWITCH_KEY_TRAPS, _CONNECTION_MANAGER = 1 << 12, 1 << 16
_SUBNET_TIMEOUT = 18

_AT = {name: field.shift for name, field in PORT_INFO.fields.items()}
_STATE, _PHYSICAL, _LOCAL_PORT = _AT["state"], _AT["physical_state"], _AT["local_port"]
_PREFIX, _LID, _LMC = _AT["gid_prefix"], _AT["lid"], _AT["lmc"]
_SM_LID, _SM_SL = _AT["master_sm_lid"], _AT["master_sm_sl"]
_HIGH_LIMIT, _HOQ_LIFE, _STALL_COUNT = _AT["vl_high_limit"], _AT["hoq_life"], _AT["vl_stall_count"]
_INBOUND, _OUTBOUND = _AT["partition_enforcement_inbound"], _AT["partition_enforcement_outbound"]

_ADDRESS = PORT_INFO.mask("gid_prefix", "lid", "lmc", "master_sm_lid", "master_sm_sl")
_QUEUES = PORT_INFO.mask("vl_high_limit", "hoq_life", "vl_stall_count")
_ENFORCEMENT = PORT_INFO.mask("partition_enforcement_inbound", "partition_enforcement_outbound")
_KEPT = PORT_INFO.mask("init_type_reply", "local_phy_errors", "overrun_errors")
_KEPT_BY_END_PORTS = PORT_INFO.mask(
    "m_key", "m_key_lease_period", "m_key_protect", "m_key_violations", "pkey_violations", "qkey_violations",
    "subnet_timeout",
)  # fmt: skip
# In a Set, 0 leaves each of these as it is. With each is the field that bounds it.
_MASKS = {f"link_{name}_enabled": f"link_{name}_supported" for name in ("width", "speed", "speed_ext")}
_CODES = {"neighbor_mtu": "mtu_cap", "operational_vls": "vl_cap"}
_CHOICES = PORT_INFO.mask(*_MASKS, *_CODES, "link_down_default_state")
_BOUNDS = PORT_INFO.mask(*_MASKS.values(), *_CODES.values())
_NO_EXTENDED_SPEEDS = 30


class PortRecord:
    """One port, with or without a cable. `typical` gives the abilities of one without."""

    __slots__ = ("_device", "_is_disabled", "_kept", "_spare", "_writable", "cabled", "guids", "info", "number")

    def __init__(self, device: EmulatedNode, number: int, kind: str, typical: Link | None, spare: PortTables) -> None:
        self._device, self.number, self._spare = device, number, spare
        self.cabled: Port | None = device.ports.get(number)
        self.guids: dict[int, bytes] = {}  # The blocks of GUIDInfo that have been set.
        self._is_disabled = False
        link = self.cabled.link if self.cabled else typical
        abilities = (link.speed, link.width, link.mtu, link.lanes) if link else ("SDR", 4, 4096, 1)
        self.info = port_info_at_reset(*abilities)
        self._kept, self._writable = _KEPT, _QUEUES | (_ENFORCEMENT if kind == "switch" and number else 0)
        if kind != "switch" or not number:
            self.info |= _END_PORTS[kind]
            if self.cabled or not number:
                self._writable |= _ADDRESS
            else:
                self._kept |= _ADDRESS
            self._kept |= _KEPT_BY_END_PORTS

    @property
    def tables(self) -> PortTables:
        return self.cabled.tables if self.cabled else self._spare

    def set_tables(self, **changes: Any) -> None:
        if self.cabled:
            self.cabled.set_tables(**changes)
        else:
            self._spare = self._spare._replace(**changes)

    @property
    def address(self) -> PortAddress | None:
        return self._device.address(self.number) if self._writable & _ADDRESS else None

    def field(self, name: str) -> int:
        """One of those that are only remembered."""
        return PORT_INFO.get(self.info, name)

    def set_field(self, name: str, value: int) -> None:
        field = PORT_INFO.fields[name]
        self.info = self.info & ~(field.max << field.shift) | min(value, field.max) << field.shift

    def read(self, local_port: int) -> int:
        return self.info | self._settings() | self._states(self._state()) | local_port << _LOCAL_PORT

    def write(self, wanted: int, local_port: int) -> tuple[int, int]:
        """Changes everything or nothing. Returns the new PortInfo, and the physical state to `restart` in, or 0."""
        state, wanted_state, physical = self._state(), wanted >> _STATE & 15, wanted >> _PHYSICAL & 15
        if not self.number:  # A base port 0 has no link, and so no state to change.
            wanted_state = physical = 0
        is_step = wanted_state == state + 1 and wanted_state in (_ARMED, _ACTIVE)
        if physical > DISABLED or not (is_step or wanted_state in (0, _DOWN, state)):
            raise InvalidRequest
        info = self.info
        if (wanted ^ info) & _CHOICES:
            info = _with_choices(info, wanted)
        settings = self._settings()
        changed = (wanted ^ settings) & self._writable
        if changed & _ADDRESS:
            self._readdress(wanted)
        if changed & ~_ADDRESS:
            self._set_queues(wanted)
        self.info = info = info & ~self._kept | wanted & self._kept
        if is_step and self.cabled:
            self.cabled.state = PortState(state := wanted_state)
        if changed:
            settings = self._settings()
        if physical or (wanted_state == _DOWN and state != _DOWN):
            physical = max(physical, POLLING)  # The other end polls, which would wake a sleeping port at once.
            states = _DOWN << _STATE | physical << _PHYSICAL
        else:
            states = self._states(state)
        return info | settings | states | local_port << _LOCAL_PORT, physical

    def restart(self, physical: int) -> None:
        """Takes the link down. Unless the port is now disabled, it trains again."""
        self._is_disabled = physical == DISABLED
        if port := self.cabled:
            port.is_enabled = not self._is_disabled
            if port.state != PortState.DOWN:
                port.state = PortState.DOWN

    def _state(self) -> int:
        return self.cabled.state if self.cabled else _DOWN if self.number else _ACTIVE

    def _states(self, state: int) -> int:
        if state != _DOWN:
            return state << _STATE | LINK_UP << _PHYSICAL
        is_disabled = not self.cabled.is_enabled if self.cabled else self._is_disabled
        return state << _STATE | (DISABLED if is_disabled else POLLING) << _PHYSICAL

    def _settings(self) -> int:
        tables = self.cabled.tables if self.cabled else self._spare
        bits = tables.high_limit << _HIGH_LIMIT | tables.hoq_life << _HOQ_LIFE | tables.stall_count << _STALL_COUNT
        if self._writable & _ADDRESS:
            lid, lmc, prefix, sm_lid, sm_sl = self._device.address(self.number)
            return bits | prefix << _PREFIX | lid << _LID | lmc << _LMC | sm_lid << _SM_LID | sm_sl << _SM_SL
        if self._writable & _ENFORCEMENT:
            bits |= tables.enforce_inbound << _INBOUND | tables.enforce_outbound << _OUTBOUND
        return bits

    def _readdress(self, wanted: int) -> None:
        lid, lmc, sm_lid = wanted >> _LID & 0xFFFF, wanted >> _LMC & 7, wanted >> _SM_LID & 0xFFFF
        prefix = wanted >> _PREFIX & (1 << 64) - 1
        is_multicast = lid > LAST_UNICAST_LID or LAST_UNICAST_LID < sm_lid < PERMISSIVE_LID or prefix >> 56 == 0xFF
        if is_multicast or lid % (1 << lmc):
            raise InvalidRequest
        self._device.set_address(
            self.number, lid=lid, lmc=lmc, prefix=prefix, sm_lid=sm_lid, sm_sl=wanted >> _SM_SL & 15
        )

    def _set_queues(self, wanted: int) -> None:
        changes: dict[str, Any] = {
            "high_limit": wanted >> _HIGH_LIMIT & 255,
            "hoq_life": wanted >> _HOQ_LIFE & 31,
            "stall_count": wanted >> _STALL_COUNT & 7,
        }
        if self._writable & _ENFORCEMENT:
            changes["enforce_inbound"] = bool(wanted >> _INBOUND & 1)
            changes["enforce_outbound"] = bool(wanted >> _OUTBOUND & 1)
        self.set_tables(**changes)


def _end_port(capabilities: int) -> int:
    return PORT_INFO.bits(
        capability_mask=_CAPABILITIES | capabilities,
        capability_mask2=_CAPABILITIES2,
        guid_cap=GUID_CAP,
        subnet_timeout=_SUBNET_TIMEOUT,
    )


_END_PORTS = {
    "host": _end_port(_CONNECTION_MANAGER | HAS_CLIENT_REREGISTER),
    "switch": _end_port(_SWITCH_KEY_TRAPS),
    "router": _end_port(0),
}


@lru_cache(maxsize=256)
def _chosen(abilities: int, wanted: int) -> tuple[int, int]:
    """The mask of the fields that change, and their new values."""
    get, chosen = PORT_INFO.get, {}
    for name, bound in _MASKS.items():
        value, supported = get(wanted, name), get(abilities, bound)
        if value == PORT_INFO.fields[name].max:
            chosen[name] = supported
        elif value == _NO_EXTENDED_SPEEDS and name == "link_speed_ext_enabled":
            chosen[name] = 0
        elif value & ~supported:
            raise InvalidRequest
        elif value:
            chosen[name] = value
    for name in (*_CODES, "link_down_default_state"):
        if value := get(wanted, name):
            if value > (get(abilities, _CODES[name]) if name in _CODES else POLLING):
                raise InvalidRequest
            chosen[name] = value
    return PORT_INFO.mask(*chosen), PORT_INFO.bits(**chosen)


def _with_choices(info: int, wanted: int) -> int:
    mask, values = _chosen(info & _BOUNDS, wanted & _CHOICES)
    return info & ~mask | values

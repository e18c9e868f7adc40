"""Adapters, switches and routers: what joins the ports of links. A Cluster makes them."""

import struct
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple, Protocol

from ibwire import _units as units
from ibwire._errors import Error, SettingError
from ibwire._kernel import ffi, lib
from ibwire._words import suggestion
from ibwire.fabric.clock import Fabric
from ibwire.fabric.engine import checked
from ibwire.fabric.port import Port
from ibwire.fabric.rates import RateControl
from ibwire.fabric.tables import checked_lanes
from ibwire.wire.numbers import FIRST_MLID, MAD_SIZE, PERMISSIVE_LID

_LRH = struct.Struct(">xBH2xH")
_BEFORE_MAD = struct.Struct(">2xH13x3s")  # The P_Key of a BTH, and the source QP of the DETH after it.
_CRC_BYTES = 6
_MAD = slice(-MAD_SIZE - _CRC_BYTES, -_CRC_BYTES)
_BTH_FROM_END = _BEFORE_MAD.size + MAD_SIZE + _CRC_BYTES
_MASK_BYTES = 32


class PortAddress(NamedTuple):
    """What a subnet manager has told an end port. A `lid` of 0 means that none has yet."""

    lid: int = 0
    lmc: int = 0
    prefix: int = 0xFE80 << 48
    sm_lid: int = 0
    sm_sl: int = 0


_NO_ADDRESS = PortAddress()
_LARGEST = {"lid": FIRST_MLID - 1, "lmc": 7, "prefix": 2**64 - 1, "sm_lid": PERMISSIVE_LID, "sm_sl": 15}


class Listener(Protocol):
    def on_mad(self, port: int, mad: bytes, slid: int, src_qp: int, sl: int, pkey: int, now_ps: int, /) -> bool:
        """Returns whether it took the MAD. If not, the port's host gets it."""
        ...

    def on_link(self, port: int, now_ps: int, /) -> None: ...
    def on_bad_pkey(self, port: int, packet_start: bytes, now_ps: int, /) -> None: ...


class EmulatedNode:
    """`ports` has those with a cable, by their numbers from 1."""

    _KIND: ClassVar[int]
    # Of an adapter with congestion control or adaptive routing.
    _keeps_flows = False
    _rate_control: type[RateControl] | None = None

    def __init__(
        self, fabric: Fabric, name: str, port_count: int, latency_ps: int = 0, cuts_through: bool = False
    ) -> None:
        self.fabric, self.name, self.port_count = fabric, name, port_count
        self.ports: dict[int, Port] = {}
        self._listener: Listener | None = None
        self._engine = fabric._engine
        self._addresses: dict[int, PortAddress] = {}
        self._on_address: Callable[[EmulatedNode, int], None] | None = None
        settings = ffi.new("ibw_node_settings *", (self._KIND, port_count, cuts_through, latency_ps))
        self._number = checked(lib.ibw_add_node(self._engine, settings))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {len(self.ports)} of {self.port_count} ports cabled>"

    def _join(self, number: int, port: Port) -> None:
        checked(lib.ibw_join_node(self._engine, self._number, number, port._number))
        self.ports[number] = port
        port.node, port.number = self, number

    def _end_port(self, port: int) -> int:
        return units.whole_number("port", port, 1, self.port_count)

    def address(self, port: int) -> PortAddress:
        return self._addresses.get(port) or self._addresses.get(self._end_port(port), _NO_ADDRESS)

    def set_address(self, port: int, **changes: int) -> None:
        """Takes the fields of PortAddress."""
        for key, value in changes.items():
            if key not in _LARGEST:
                raise SettingError(key, f"an address has no such field{suggestion(key, _LARGEST)}")
            units.whole_number(key, value, 0, _LARGEST[key])
        self._take_address(self._end_port(port), self.address(port)._replace(**changes))

    def _take_address(self, port: int, address: PortAddress) -> None:
        self._addresses[port] = address
        if self._on_address is not None:
            self._on_address(self, port)

    def send_mad(self, port: int, mad: bytes, lid: int, *, qp: int = 0, sl: int = 0, pkey: int = 0xFFFF) -> None:
        """From an end port, to a LID or along the MAD's directed route. One that has no way out is lost."""
        lid, qp = units.whole_number("lid", lid, 0, PERMISSIVE_LID), units.whole_number("qp", qp, 0, 1)
        sl, pkey = units.whole_number("sl", sl, 0, 15), units.whole_number("pkey", pkey, 0, 0xFFFF)
        own, lmc, _, _, _ = self.address(port)
        slid = lid if own and lid >> lmc == own >> lmc else own
        fate = lib.ibw_send_mad(self._engine, self._number, port, mad, len(mad), slid, lid, qp, sl, pkey)
        if fate == lib.IBW_MAD_IS_LOCAL:
            deliver = partial(self._take_own_mad, port, PERMISSIVE_LID if lid == PERMISSIVE_LID else own, qp, sl, pkey)
            self.fabric._journal.deliveries.append((deliver, mad, self.fabric._shared.now_ps))
        elif fate == lib.IBW_REFUSED:
            raise Error(f"a MAD has {MAD_SIZE} bytes, not {len(mad)}")
        elif fate:
            checked(fate)

    def _take_own_mad(self, port: int, slid: int, qp: int, sl: int, pkey: int, mad: bytes, time_ps: int) -> None:
        if self._listener is not None:
            self._listener.on_mad(port, mad, slid, qp, sl, pkey, time_ps)

    def _owns(self, port: int, lid: int) -> bool:
        address = self.address(port)
        return lid >> address.lmc == address.lid >> address.lmc

    def _take_mad(self, port: Port, wire: bytes, time_ps: int) -> None:
        level, dlid, slid = _LRH.unpack_from(wire)
        if self._listener is not None and (dlid == PERMISSIVE_LID or self._owns(port.number, dlid)):
            pkey, src_qp = _BEFORE_MAD.unpack_from(wire, len(wire) - _BTH_FROM_END)
            if self._listener.on_mad(port.number, wire[_MAD], slid, int.from_bytes(src_qp), level >> 4, pkey, time_ps):
                return
        if self._KIND == lib.IBW_ADAPTER:
            port._recipient()(wire, time_ps)

    def _link_changed(self, port: Port, _: bytes, time_ps: int) -> None:
        if self._listener is not None:
            self._listener.on_link(port.number, time_ps)

    def _bad_pkey(self, port: Port, packet_start: bytes, time_ps: int) -> None:
        if self._listener is not None:
            self._listener.on_bad_pkey(port.number, packet_start, time_ps)


class Adapter(EmulatedNode):
    """A host's channel adapter."""

    _KIND = lib.IBW_ADAPTER


class Switch(EmulatedNode):
    """It has one address, on port 0."""

    _KIND = lib.IBW_SWITCH

    def __init__(self, fabric: Fabric, name: str, port_count: int, latency_ps: int, cuts_through: bool) -> None:
        super().__init__(fabric, name, port_count, latency_ps, cuts_through)
        self._groups: dict[int, int] = {}
        self._spare_lanes: dict[tuple[int, int], tuple[int, ...]] = {}  # Towards ports without a cable.

    def _end_port(self, port: int) -> int:
        units.whole_number("port", port, 0, self.port_count)
        return 0

    def _take_address(self, port: int, address: PortAddress) -> None:
        checked(lib.ibw_set_switch_lid(self._engine, self._number, address.lid))
        super()._take_address(port, address)

    def _owns(self, port: int, lid: int) -> bool:
        return True  # Its table has said so.

    @property
    def table(self) -> bytes:
        """The port for each LID: 0 for the switch itself, and 255 for no route."""
        size = checked(lib.ibw_get_routes(self._engine, self._number, ffi.NULL, 0))
        table = ffi.new("uint8_t[]", size)
        lib.ibw_get_routes(self._engine, self._number, table, size)
        return bytes(ffi.buffer(table))

    def set_routes(self, first_lid: int, ports: bytes) -> None:
        """Writes part of `table`. Packets that are already queued keep their way."""
        first_lid = units.whole_number("first_lid", first_lid, 0, FIRST_MLID)
        if first_lid + len(ports) > FIRST_MLID:
            raise SettingError("ports", f"{len(ports)} entries from LID {first_lid} go past the last unicast LID")
        checked(lib.ibw_set_routes(self._engine, self._number, first_lid, bytes(ports), len(ports)))

    def multicast(self, mlid: int) -> int:
        """The ports that get a copy: port n is bit n."""
        return self._groups.get(mlid, 0)

    def set_multicast(self, mlid: int, mask: int) -> None:
        mlid = units.whole_number("mlid", mlid, FIRST_MLID, PERMISSIVE_LID - 1)
        mask = units.whole_number("mask", mask, 0, (2 << self.port_count) - 1)
        checked(
            lib.ibw_set_multicast(self._engine, self._number, mlid, mask.to_bytes(_MASK_BYTES, "little"), _MASK_BYTES)
        )
        self._groups[mlid] = mask

    def sl_to_vl(self, in_port: int, out_port: int) -> tuple[int, ...]:
        """The lane of each service level, for packets that take this way through the switch."""
        if (port := self.ports.get(out_port)) is None:
            return self._spare_lanes.get((in_port, out_port), (0,) * 16)
        return port._lanes_from.get(in_port, port.tables.sl_to_vl)

    def set_sl_to_vl(self, in_port: int, out_port: int, lanes: Sequence[int]) -> None:
        in_port = units.whole_number("in_port", in_port, 0, self.port_count)
        port = self.ports.get(units.whole_number("out_port", out_port, 0, self.port_count))
        if lanes == self.sl_to_vl(in_port, out_port):
            return
        if port is None:
            self._spare_lanes[in_port, out_port] = checked_lanes("lanes", lanes, 15)
        else:
            port._set_lanes_from(in_port, checked_lanes("lanes", lanes, port.link.lanes))


class GidRoute(NamedTuple):
    """A `guid` of 0 stands for all with the prefix that have no route of their own. Port 0 is the router itself."""

    prefix: int
    guid: int
    slid: int
    dlid: int
    port: int


class Router(EmulatedNode):
    """It stores and forwards between subnets, by GID."""

    _KIND = lib.IBW_ROUTER

    def _set_routes(self, routes: Iterable[GidRoute]) -> None:
        table = ffi.new("ibw_gid_route[]", list(routes))
        checked(lib.ibw_set_gid_routes(self._engine, self._number, table, len(table)))

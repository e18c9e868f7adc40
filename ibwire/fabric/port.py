"""One end of a link."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from ibwire import _units as units
from ibwire._errors import Error, SettingError
from ibwire._kernel import ffi, lib
from ibwire._units import Quantity
from ibwire.capture.source import Source
from ibwire.capture.target import Target
from ibwire.capture.writer import Format
from ibwire.fabric.adapter import HostAdapter, require_attachable
from ibwire.fabric.counters import named_counters
from ibwire.fabric.design import EndDesign
from ibwire.fabric.devices import AttachedDevice, Device
from ibwire.fabric.engine import checked
from ibwire.fabric.faults import Fault, FaultRule, Selection
from ibwire.fabric.journal import Recipient
from ibwire.fabric.replay import Replay
from ibwire.fabric.streams import Stream
from ibwire.fabric.tables import PortTables, changed_tables, checked_switch, port_settings
from ibwire.fabric.taps import Direction, Faults, Tap
from ibwire.transport.host import Host
from ibwire.wire.generated.constants import PortState
from ibwire.wire.header import Bytes, Header, as_bytes
from ibwire.wire.internal import arrived, has_vcrc, sealed
from ibwire.wire.packet import Packet

if TYPE_CHECKING:
    from ibwire.fabric.link import Link
    from ibwire.fabric.nodes import EmulatedNode

_CREDIT_MODULUS, _MOST_CREDITS = 4096, 2048


class LaneStatus(NamedTuple):
    """One virtual lane of a port. Credits and the three counts are in 64-byte blocks."""

    credits: int  # What the port may send now.
    fctbs: int
    fccl: int  # The latest limit from the other end.
    queued_packets: int
    abr: int
    buffered_packets: int
    buffered_blocks: int
    queued_bytes: int  # At a switch's output.
    is_paused: bool


class Port:
    """`Link` makes its two ports. In a cluster, each is port `number` of its `node`."""

    node: "EmulatedNode | None" = None
    number = 0

    # Most ports of a large fabric never change these.
    _is_enabled = True
    _stalled_lanes = 0
    _lanes_from: Mapping[int, tuple[int, ...]] = {}
    _streams: Sequence[Stream] = ()
    _device: AttachedDevice | None = None
    _adapter: HostAdapter | None = None

    def __init__(self, link: "Link", number: int, name: str, design: EndDesign) -> None:
        self.link = link
        self.name = name
        self._number = number
        self._engine = link.fabric._engine
        _, self._tables, self._buffer_bytes, self._drain_bps, _ = design
        self._inbox: list[tuple[bytes, int]] = []
        if self._drain_bps:
            self._configure_receiver()

    def __repr__(self) -> str:
        return f"<Port {self.name}: {self.state.name.title()}>"

    @property
    def peer(self) -> "Port":
        return self.link.b if self is self.link.a else self.link.a

    def _status(self) -> Any:
        status = ffi.new("ibw_port_status *")
        checked(lib.ibw_get_port(self._engine, self._number, status))
        return status

    @property
    def state(self) -> PortState:
        """Assign ARMED in Init, ACTIVE in Armed, or DOWN to make the link train again."""
        return PortState(self._status().state)

    @state.setter
    def state(self, state: PortState) -> None:
        result = lib.ibw_set_state(self._engine, self._number, PortState(state))
        if result == lib.IBW_REFUSED:
            raise Error(f"{self.name} cannot go from {self.state.name} to {PortState(state).name}")
        checked(result)

    @property
    def is_enabled(self) -> bool:
        """While either port is disabled, the link stays Down."""
        return self._is_enabled

    @is_enabled.setter
    def is_enabled(self, is_enabled: bool) -> None:
        self._is_enabled = checked_switch("is_enabled", is_enabled)
        self.link._connect()

    @property
    def tables(self) -> PortTables:
        return self._tables

    def set_tables(self, **changes: Any) -> None:
        """Takes the fields of PortTables. Packets that are already queued keep their lanes."""
        tables = changed_tables(self._tables, self.link.lanes, changes)
        if tables != self._tables:
            checked(lib.ibw_set_port(self._engine, self._number, port_settings(tables, self._buffer_bytes)))
            self._tables = tables
        if self._lanes_from and self.node and "sl_to_vl" in changes:
            for number in range(self.node.port_count + 1):
                self._set_lanes_from(number, tables.sl_to_vl)

    def _set_lanes_from(self, in_port: int, lanes: tuple[int, ...]) -> None:
        checked(lib.ibw_set_lanes_from(self._engine, self._number, in_port, bytes(lanes), len(lanes)))
        self._lanes_from = {**self._lanes_from, in_port: lanes}

    @property
    def _arbitrated_lanes(self) -> set[int]:
        return {lane for lane, weight in (*self._tables.high_table, *self._tables.low_table) if weight}

    def _lane_number(self, lane: int) -> int:
        if units.whole_number("lane", lane, 0, 15) != lib.IBW_MANAGEMENT_LANE and lane >= self.link.lanes:
            raise SettingError("lane", f"there is no lane {lane}, since `lanes` is {self.link.lanes}")
        return int(lane)

    def lane(self, lane: int = 0) -> LaneStatus:
        """The credits, queue and buffer of a virtual lane."""
        status = self._status()
        found = status.lanes[self._lane_number(lane)]
        credits = (found.fccl - found.fctbs) % _CREDIT_MODULUS
        return LaneStatus(
            credits if credits <= _MOST_CREDITS else 0,
            found.fctbs,
            found.fccl,
            found.queued_packets,
            found.abr,
            found.buffered_packets,
            found.buffered_blocks,
            found.relayed_bytes,
            found.is_paused,
        )

    def counters(self, *, saturate: bool = False) -> dict[str, int]:
        """By their perfquery names, then ibwire's own. `saturate` makes them stick at their standard widths."""
        status = self._status()
        return named_counters(status.counters, self.link._trained.symbol_ps, saturate)

    def _sendable(self, packet: Packet | Bytes, lane: int | None) -> bytes:
        is_native = self.link._design.packet_link == "infiniband"
        if isinstance(packet, Packet | Header):
            if not is_native and (not isinstance(packet, Packet) or packet.link != "ethernet"):
                raise Error(f"this link carries Ethernet frames, not {packet!r}")
            if not isinstance(packet, Packet) or (is_native and not has_vcrc(packet)):
                raise Error(f"a link carries native packets, such as LRH() / BTH() / payload; not {packet!r}")
            wire = sealed(packet)
        else:
            wire = as_bytes(packet)
        if not 0 < len(wire) <= lib.IBW_LONGEST_SEND:
            raise Error(f"a link takes 1 to {lib.IBW_LONGEST_SEND} bytes at a time, not {len(wire)}")
        needs_credit = is_native and (wire[0] >> 4 if lane is None else lane) != lib.IBW_MANAGEMENT_LANE
        if needs_credit and len(wire) > self.peer._buffer_bytes:
            cause = f"{self.peer.name} has {self.peer._buffer_bytes} bytes a lane, too few for a packet of {len(wire)}"
            raise SettingError("buffer", cause)
        return wire

    def send(self, packet: Packet | Bytes | Iterable[Packet | Bytes], *, lane: int | None = None) -> None:
        """Queues a native packet, or several. Invalid ones go as they are, for the other end to judge.

        A packet whose LRH says lane 0 goes on the lane of its service level, and gets that lane and a
        new VCRC. `lane` chooses the queue and the credits, and leaves the bytes alone.
        """
        forced = -1 if lane is None else self._lane_number(lane)
        is_one = isinstance(packet, (Packet, Header, bytes, bytearray, memoryview, str))
        for one in (packet,) if is_one else packet:  # type: ignore[union-attr]
            wire = self._sendable(one, lane)  # type: ignore[arg-type]
            if result := lib.ibw_send(self._engine, self._number, wire, len(wire), forced):
                checked(result)

    def stream(self, packet: Packet, count: int, *, rate: Quantity | None = None, start: Quantity = 0) -> Stream:
        """Sends `count` copies with rising PSNs, back to back or at a payload `rate`, without Python.

        They reach a device of your own at the other end, but not a Host or `receive`.
        """
        return Stream(self, packet, count, rate, start)

    def replay(self, source: Source, *, where: str | None = None) -> None:
        """Sends the native packets of a capture, starting now and keeping their spacing."""
        Replay([self], source, where)

    def receive(self) -> list[Packet]:
        """The packets delivered since the last call. Each has its time in `frame.time_ns`."""
        packets = [arrived(wire, self.link._design.packet_link, time_ps) for wire, time_ps in self._inbox]
        self._inbox.clear()
        return packets

    def _configure_receiver(self) -> None:
        delivery = lib.IBW_DELIVER_LATER if self._device is None else lib.IBW_DELIVER_AT_ONCE
        if self._adapter is not None:
            delivery = lib.IBW_DELIVER_TO_HOST
        checked(lib.ibw_set_receiver(self._engine, self._number, self._drain_bps, self._stalled_lanes, delivery))

    def drain(self, rate: Quantity | None) -> None:
        """Empties the receive buffers at this rate from now on. None is as fast as packets arrive."""
        self._drain_bps = 0 if rate is None else units.bits_per_second("drain", rate)
        self._configure_receiver()

    def stall(self, lane: int | None = None) -> None:
        """Stops emptying one receive buffer, or those of all data lanes."""
        self._stalled_lanes |= 0x7FFF if lane is None else 1 << self._lane_number(lane)
        self._configure_receiver()

    def resume(self, lane: int | None = None) -> None:
        """Undoes `stall`, for one lane or for all."""
        self._stalled_lanes &= 0 if lane is None else ~(1 << self._lane_number(lane))
        self._configure_receiver()

    def attach(self, device: Device | None) -> None:
        """Gives every packet delivered here to a transport Host or your own object, at once. None takes it away."""
        if device is not None and not callable(getattr(device, "receive", None)):
            raise TypeError(f"a device needs a method receive(packet, now_ps), and {type(device).__name__} has none")
        if isinstance(device, Host):
            if self._adapter is not None and self._adapter.host is device:
                return
            require_attachable(device, self.link._design.packet_link)
        for attached in (self._adapter, self._device):
            if attached is not None:
                attached.detach()
        self._adapter = self._device = None
        if isinstance(device, Host):
            self._adapter = HostAdapter(self, device)
        elif device is not None:
            self._device = AttachedDevice(self, device)
        self._configure_receiver()
        if self._device is not None and self.link.fabric._is_running:
            self._device.poll()

    def _recipient(self) -> Recipient:
        return self._deliver if self._adapter is None else self._adapter.deliver

    def _deliver(self, wire: bytes, time_ps: int) -> None:
        if (attached := self._device) is None:
            self._inbox.append((wire, time_ps))
        else:
            attached.device.receive(arrived(wire, self.link._design.packet_link, time_ps), time_ps)
            attached.poll()

    def inject(self, fault: Fault, **selection: Unpack[Selection]) -> FaultRule:
        """Like `Link.inject`, for the frames that this port sends."""
        return FaultRule(self.link, 1 << self._number % 2, fault, selection)

    def tap(
        self,
        target: Target,
        *,
        direction: Direction = "both",
        faults: Faults = "after",
        flow_control: bool = False,
        replays: bool = False,
        format: Format | None = None,
    ) -> Tap:
        """Captures what this port sends (as interface 0) and receives (as interface 1).

        Packets are recorded as they leave, before the faults, or as they arrive, after them. With
        retry each is recorded once, unless `replays` asks for every attempt, damaged ones too.
        """
        return Tap(self, target, direction, faults, flow_control, replays, format)

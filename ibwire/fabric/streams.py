"""Traffic that the engine makes by itself."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._kernel import ffi, lib
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.fabric.engine import checked
from ibwire.wire.packet import Packet

if TYPE_CHECKING:
    from ibwire.fabric.port import Port


class Stream:
    """Copies of one packet, with rising PSNs and their own CRCs. `Port.stream` makes one."""

    def __init__(self, port: "Port", packet: Packet, count: int, rate: Quantity | None, start: Quantity) -> None:
        self._engine = port.link.fabric._engine
        self.count = units.whole_number("count", count, 0, 2**63)
        if not isinstance(packet, Packet) or packet.link != port.link._design.packet_link or packet.icrc_ok is None:
            raise SettingError("packet", "a stream needs a whole native packet: LRH() / BTH() / payload")
        self.size = len(packet.payload)
        if self.size > port.link.mtu:
            raise SettingError("size", f"a payload of {self.size} bytes exceeds the link's MTU of {port.link.mtu}")
        if packet.problems:
            raise SettingError("packet", f"a stream's packets are valid ones, but: {packet.problems[0]}")
        wire = port._sendable(packet, None)
        interval_ps = 0
        if rate is not None:
            interval_ps = round(Fraction(8 * 10**12 * self.size, units.bits_per_second("rate", rate)))
            if not self.size:
                raise SettingError("rate", "it counts payload bits, and these packets have none")
        start_ps = units.picoseconds("start", start)
        number = lib.ibw_add_stream(self._engine, port._number, wire, len(wire), self.count, start_ps, interval_ps)
        if number == lib.IBW_REFUSED:
            lane = f"lane {packet.lrh.vl}" if packet.lrh.vl else f"service level {packet.lrh.sl}"
            raise SettingError("packet", f"{port.name} has no data lane for {lane}")
        self._number = checked(number)
        self.lane: int = self._status().lane
        port._streams = [*port._streams, self]

    def _status(self) -> Any:
        status = ffi.new("ibw_stream_status *")
        checked(lib.ibw_get_stream(self._engine, self._number, status))
        return status

    @property
    def sent(self) -> int:
        """Packets put on the wire, replays aside."""
        return int(self._status().sent)

    @property
    def delivered(self) -> int:
        """Packets taken out of the receiver's buffer, duplicates aside."""
        return int(self._status().delivered)

    @property
    def dropped(self) -> int:
        """Packets that were sent and will not be delivered."""
        return int(self._status().dropped)

    @property
    def duration_ps(self) -> int:
        """From the first bit sent to the latest delivery."""
        status = self._status()
        return int(status.last_delivered_ps - status.first_sent_ps) if status.delivered else 0

    @property
    def goodput_gbps(self) -> float:
        """Payload bits delivered over `duration_ps`."""
        return 8000 * self.size * self.delivered / (self.duration_ps or 1)

    def latency_ps(self, percentile: float) -> int | None:
        """From a packet's first bit on the wire to its delivery. None until one is delivered.

        Percentiles 0 and 100 are exact, and the others are at most 0.8 % high.
        """
        return latency_among([self], percentile)

    def __repr__(self) -> str:
        return f"<Stream: {self.sent} of {self.count} sent, {self.delivered} delivered, {self.goodput_gbps:.2f} Gb/s>"


def latency_among(streams: Sequence[Stream], percentile: float) -> int | None:
    """As `Stream.latency_ps`, over the packets of several streams of one fabric."""
    if not 0 <= percentile <= 100:
        raise SettingError("percentile", f"it must be from 0 to 100, not {quoted(percentile)}")
    if not (delivered := sum(stream.delivered for stream in streams)):
        return None
    rank, numbers = math.ceil(Fraction(str(percentile)) * delivered / 100), [stream._number for stream in streams]
    return checked(lib.ibw_latency_of_rank(streams[0]._engine, numbers, len(numbers), rank))

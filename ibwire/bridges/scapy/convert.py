"""Packets from ibwire to scapy and back, with the same bytes, link, time and length on the wire."""

from contextlib import suppress

from scapy.packet import Packet as ScapyPacket
from scapy.utils import EDecimal

from ibwire._errors import Error
from ibwire.bridges.scapy.erf import ERF, unwrap
from ibwire.bridges.scapy.links import NS_PER_S, Undissected, first_layer, link_of, nanoseconds, uncaptured_bytes
from ibwire.wire.decode import LinkName, decode
from ibwire.wire.packet import Packet

_NO_TIME = 0.0  # What scapy gives a layer that has none. A real time of 0 is a Decimal.


def to_scapy(packet: Packet) -> ScapyPacket:
    """The packet as scapy layers. `bytes()` of the result is always `bytes(packet)`."""
    if not isinstance(packet, Packet):
        raise TypeError(f"expected an ibwire Packet, not {type(packet).__module__}.{type(packet).__name__}")
    result = _dissected(bytes(packet), packet.link)
    time_ns = packet.frame.time_ns
    result.time = _NO_TIME if time_ns is None else EDecimal(time_ns) / NS_PER_S
    result.wirelen = packet.frame.len
    return result


def _dissected(frame: bytes, link: str) -> ScapyPacket:
    """Some of scapy's layers do not give malformed bytes back as they were. Those stay undissected."""
    layer = first_layer(link, frame)
    for stop in (None, layer) if frame else ():
        with suppress(Exception):  # scapy's layers raise whatever they run into.
            result = layer(frame, stop_dissection_after=stop)
            if link_of(result) == link and bytes(result) == frame:
                return result
    return Undissected(link=link, load=frame)


def from_scapy(packet: ScapyPacket, link: LinkName | str | None = None) -> Packet:
    """Builds a scapy packet of any layers, and decodes it. `link` is needed where the first layer does not tell."""
    if not isinstance(packet, ScapyPacket):
        raise TypeError(f"expected one scapy packet, not {type(packet).__module__}.{type(packet).__name__}")
    if isinstance(packet, ERF) and link is None:
        return unwrap(bytes(packet))[1]
    link = link or link_of(packet)
    if link is None:
        raise Error(
            f"no link starts with {type(packet).__name__}: put LRH(), Ether() or IP() first, or say which with `link=`"
        )
    frame = bytes(packet)
    result = decode(frame, link, wire_len=len(frame) + uncaptured_bytes(packet, len(frame)))
    if not (isinstance(packet.time, float) and packet.time == _NO_TIME):
        result.frame.time_ns = nanoseconds(packet.time)
    return result

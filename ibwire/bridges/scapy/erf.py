"""The ERF record header, inside which native packets lie in a pcap or pcapng file."""

import struct
from typing import Any

from scapy.fields import ByteEnumField, ShortField, StrLenField, XByteField, XLELongField
from scapy.layers.inet6 import IPv6
from scapy.packet import Packet as ScapyPacket

from ibwire._errors import Error
from ibwire._kernel import ffi, lib
from ibwire.bridges.scapy.links import NS_PER_S, first_layer, link_of, nanoseconds, uncaptured_bytes
from ibwire.wire.decode import decode
from ibwire.wire.packet import Packet
from ibwire.wire.shape import LINK_NAMES

_HEADER = struct.Struct(">8sBBHHH")
_TYPES = {2: "ethernet", 21: "infiniband", 22: "ip", 23: "ipv6", 25: "flow-control"}
_TYPE_OF = {link: number for number, link in _TYPES.items()}
_VARYING_LENGTH = 4
_INTERFACE = ffi.new("ibw_interface *", {"link_type": lib.IBW_TYPE_ERF})


def unwrap(record: bytes) -> tuple[int, Packet]:
    """The size of an ERF record's headers, and the packet after them, as ibwire reads it from a file."""
    in_pcap = ffi.new("uint8_t[]", struct.pack("<8xII", len(record), len(record)) + record)
    scanner = ffi.new("ibw_scanner *", {"container": lib.IBW_PCAP, "interfaces": _INTERFACE, "interface_count": 1})
    frame = ffi.new("ibw_frame *")
    lib.ibw_scan(scanner, in_pcap, len(in_pcap) - 1, frame, 1)
    if not frame.erf_before:
        return _HEADER.size, decode(record, "unknown")
    packet = decode(record[frame.erf_before :][: frame.cap_len], LINK_NAMES[frame.link], wire_len=frame.wire_len)
    packet.frame.time_ns, packet.frame.interface = frame.time_ns, frame.interface
    return frame.erf_before, packet


class ERF(ScapyPacket):
    """An ERF record. `extra` is its extension headers, and the two bytes that come before an Ethernet frame."""

    fields_desc = [  # noqa: RUF012
        XLELongField("timestamp", None),
        ByteEnumField("record_type", None, _TYPES),
        XByteField("record_flags", _VARYING_LENGTH),
        ShortField("rlen", None),
        ShortField("lctr", 0),
        ShortField("wlen", None),
        StrLenField("extra", b"", length_from=lambda erf: unwrap(erf.original)[0] - _HEADER.size),
    ]

    def extract_padding(self, s: bytes) -> tuple[bytes, bytes]:
        size = len(unwrap(self.original)[1])
        return s[:size], s[size:]

    def guess_payload_class(self, payload: bytes) -> type[ScapyPacket]:
        return first_layer(unwrap(self.original)[1].link, payload)

    def post_build(self, pkt: bytes, pay: bytes) -> bytes:
        timestamp, record_type, flags, rlen, lctr, wlen = _HEADER.unpack_from(pkt)
        extra = pkt[_HEADER.size :]
        if self.timestamp is None:
            timestamp = _ticks(self.time).to_bytes(8, "little")
        if self.record_type is None:
            record_type = _TYPE_OF.get("ipv6" if isinstance(self.payload, IPv6) else link_of(self.payload) or "", 0)
        if record_type == _TYPE_OF["ethernet"] and not extra:
            extra = bytes(2)
        size = len(pay) + len(self.payload.build_padding())
        if self.rlen is None:
            rlen = _HEADER.size + len(extra) + size
        if self.wlen is None:
            wlen = size + (uncaptured_bytes(self.payload, size) if self.payload else 0)
        if max(rlen, wlen) > 0xFFFF:
            raise Error(f"a packet of {wlen} bytes is too long for an ERF record")
        return _HEADER.pack(timestamp, record_type, flags, rlen, lctr, wlen) + extra + pay


def _ticks(time: Any) -> int:
    """Rounded up, so that a reader gets the same nanosecond whether it rounds or truncates."""
    return ((nanoseconds(time) << 32) + NS_PER_S - 1) // NS_PER_S


def wrapped(packet: ScapyPacket) -> ERF:
    """The packet in a record, with all that a capture file keeps of it."""
    frame = bytes(packet)
    record = ERF(wlen=len(frame) + uncaptured_bytes(packet, len(frame)), record_type=_TYPE_OF[link_of(packet) or ""])
    record.add_payload(frame)
    for name in ("time", "comments", "direction", "sniffed_on"):
        setattr(record, name, getattr(packet, name))
    record.wirelen = _HEADER.size + record.wlen
    return record

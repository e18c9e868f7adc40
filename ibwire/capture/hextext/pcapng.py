"""Packets to pcapng blocks."""

import struct
from collections.abc import Iterator

from ibwire.capture.hextext.model import Found

_SECTION, _INTERFACE, _SIMPLE_PACKET, _ENHANCED_PACKET = 0x0A0D0D0A, 1, 3, 6
_USER1 = 148  # Which nothing takes apart.
_LINK_TYPES = {"ethernet": 1, "ip": 101, "sll": 113, "flow-control": 197, "infiniband": 247, "sll2": 276}
_NANOSECONDS = struct.pack("<HHB3x4x", 9, 1, 9)
_ERF_LINK_PACKET, _ERF_VARYING_LENGTH, _ERF_LONGEST = 25, 4, 0xFFFF - 16


def _block(kind: int, body: bytes) -> bytes:
    padding = bytes(-len(body) % 4)
    size = 12 + len(body) + len(padding)
    return struct.pack("<II", kind, size) + body + padding + struct.pack("<I", size)


def _in_erf(data: bytes, time_ns: int) -> bytes:
    time = struct.pack("<Q", ((time_ns << 32) + 10**9 // 2) // 10**9)
    return time + struct.pack(">BBHHH", _ERF_LINK_PACKET, _ERF_VARYING_LENGTH, 16 + len(data), 0, len(data)) + data


def blocks(packets: Iterator[Found]) -> Iterator[bytes]:
    """Only a simple packet block has no time. It is always of interface 0, and is cut to that
    interface's snap length, so a change of link or of cut starts a section."""
    current = None
    for data, link, wire_len, time_ns in packets:
        link_type = _LINK_TYPES.get(link, _USER1)
        if link == "flow-control" and len(data) > _ERF_LONGEST:
            link_type = _USER1
        elif link == "flow-control":
            time_ns = time_ns or 0  # ERF always has a time, and Wireshark cannot read it in a simple block.
            data = _in_erf(data, time_ns)
            wire_len = len(data)
        interface = link_type, len(data) if time_ns is None and wire_len > len(data) else 0
        start = b""
        if interface != current:
            current = interface
            start = _block(_SECTION, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1))
            start += _block(_INTERFACE, struct.pack("<H2xI", *interface) + _NANOSECONDS)
        if time_ns is None:
            yield start + _block(_SIMPLE_PACKET, struct.pack("<I", wire_len) + data)
        else:
            header = struct.pack("<5I", 0, *divmod(time_ns, 1 << 32), len(data), wire_len)
            yield start + _block(_ENHANCED_PACKET, header + data)

"""Recognising a capture by its content, and reading the headers that say how to scan it."""

import struct
from typing import Literal, NamedTuple

from ibwire._kernel import lib

PCAP_HEADER_SIZE = 24
SECTION_BLOCK = b"\x0a\x0d\x0d\x0a"
_BYTE_ORDER_MAGIC = b"\x1a\x2b\x3c\x4d"
# Magic: big-endian, nanoseconds in a tick.
_PCAP_MAGICS = {
    b"\xd4\xc3\xb2\xa1": (False, 1000),
    b"\xa1\xb2\xc3\xd4": (True, 1000),
    b"\x4d\x3c\xb2\xa1": (False, 1),
    b"\xa1\xb2\x3c\x4d": (True, 1),
}
_OPTION_RESOLUTION, _OPTION_FCS_LENGTH, _OPTION_TIME_OFFSET = 9, 13, 14
_LINK_TYPE_HAS_FCS, _LINK_TYPE_FCS_SHIFT = 0x04000000, 28
_ERF_FIRST_TYPES = {2, 11, 16, 20, 21, 22, 23, 25, 27, 48}
_ERF_PADDING = 48
_ERF_USUAL_SLACK = 40  # A few extension headers, and padding to 8 bytes.
_INT64_MAX = (1 << 63) - 1

_PACKED = "unpack it first, or pipe it in"
_FOREIGN = "`editcap -F pcapng` converts it"
# Offset, magic, what it is, and what to do.
_UNREAD_FORMATS = (
    (0, b"\xfd7zXZ\0", "compressed with xz", _PACKED),
    (4, b"1AY&SY", "compressed with bzip2", _PACKED),
    (0, b"\x04\x22\x4d\x18", "compressed with lz4", _PACKED),
    (0, b"PK\3\4", "a zip archive", _PACKED),
    (257, b"ustar\0", "a tar archive", _PACKED),
    (257, b"ustar  \0", "a tar archive", _PACKED),
    (0, b"\x34\xcd\xb2\xa1", "a modified pcap", _FOREIGN),
    (0, b"snoop\0\0\0", "a snoop capture", _FOREIGN),
    (0, b"GMBU\0", "a Network Monitor capture", _FOREIGN),
)

Container = Literal["pcap", "pcapng", "erf"]


class Interface(NamedTuple):
    """An ibw_interface."""

    link_type: int
    snap_len: int
    multiplier: int
    divisor: int = 1
    shift: int = 0
    offset_ns: int = 0


class Malformed(Exception):
    """The reader adds the file's name and the offset."""


def recognise(start: bytes) -> Container | None:
    if start[:4] in _PCAP_MAGICS:
        return "pcap"
    # The block type alone is two line breaks, which hex text may start with.
    if start[:4] == SECTION_BLOCK and start[8:12] in (_BYTE_ORDER_MAGIC, _BYTE_ORDER_MAGIC[::-1]):
        return "pcapng"
    return "erf" if _is_erf(start) else None


def why_unread(start: bytes) -> str | None:
    """Advice on a format that captures come in, but that is not read here."""
    for offset, magic, what, advice in _UNREAD_FORMATS:
        if start.startswith(magic, offset):
            return f"it is {what}, which ibwire does not read; {advice}"
    return None


def _is_erf(start: bytes) -> bool:
    """ERF has no magic number. Either the first record fits its packet, or the first few follow one another."""
    if len(start) < 16 or start[8] & 0x7F not in _ERF_FIRST_TYPES or b"\0" not in start[8:16]:
        return False
    if start[3:16:2] == bytes(7):  # ASCII in UTF-16.
        return False
    at = 0
    for _ in range(3):
        if at + 16 > len(start):
            break
        kind, record_len, wire_len = struct.unpack_from(">BxHxxH", start, at + 8)
        if not 0 < kind & 0x7F <= _ERF_PADDING or record_len < 16:
            return False
        if kind & 0x7F != _ERF_PADDING and (not wire_len or record_len > wire_len + 2048):
            return False
        if not at and 0 <= record_len - 16 - wire_len <= _ERF_USUAL_SLACK:
            return True
        at += record_len
    return True


def parse_pcap_header(header: bytes) -> tuple[bool, Interface]:
    """Whether the file is big-endian, and its one interface."""
    if len(header) < PCAP_HEADER_SIZE:
        raise Malformed(f"the file ends inside its pcap header, after {len(header)} of {PCAP_HEADER_SIZE} bytes")
    big_endian, tick_ns = _PCAP_MAGICS[header[:4]]
    major, minor, snap_len, link_type = struct.unpack_from(">HH8xII" if big_endian else "<HH8xII", header, 4)
    if major != 2:
        raise Malformed(f"pcap version {major}.{minor} is not supported")
    return big_endian, Interface(link_type, snap_len, tick_ns)


def parse_section(block: bytes) -> bool:
    """Whether the section is big-endian."""
    big_endian = block[8:12] == _BYTE_ORDER_MAGIC
    if len(block) < 28:
        raise Malformed(f"a section header block of {len(block)} bytes is too short")
    major, minor = struct.unpack_from(">HH" if big_endian else "<HH", block, 12)
    if major != 1:
        raise Malformed(f"pcapng version {major}.{minor} is not supported")
    return big_endian


def parse_interface(block: bytes, big_endian: bool) -> Interface:
    order = ">" if big_endian else "<"
    if len(block) < 20:
        raise Malformed(f"an interface block of {len(block)} bytes is too short")
    link_type, snap_len = struct.unpack_from(f"{order}H2xI", block, 8)
    options = _parse_options(block[16:-4], order)
    if fcs_len := options.get(_OPTION_FCS_LENGTH, b"\0")[0]:
        words = fcs_len // 2 if fcs_len < 8 else fcs_len // 16  # Writers disagree on bytes or bits.
        link_type |= _LINK_TYPE_HAS_FCS | words << _LINK_TYPE_FCS_SHIFT
    offset = options.get(_OPTION_TIME_OFFSET, b"")
    offset_ns = 10**9 * struct.unpack(f"{order}q", offset)[0] if len(offset) == 8 else 0
    if abs(offset_ns) > _INT64_MAX:
        return Interface(link_type, snap_len, 0, 0)

    resolution = options.get(_OPTION_RESOLUTION, b"\6")[0]
    if resolution & 0x80:
        return Interface(link_type, snap_len, 10**9, 1, resolution & 0x7F, offset_ns)
    if resolution <= 9:
        return Interface(link_type, snap_len, 10 ** (9 - resolution), 1, 0, offset_ns)
    # Past 10^-28 seconds, no 64-bit count of ticks reaches a nanosecond.
    return Interface(link_type, snap_len, int(resolution <= 28), 10 ** min(resolution - 9, 19), 0, offset_ns)


def _parse_options(options: bytes, order: str) -> dict[int, bytes]:
    found, at = {}, 0
    while at + 4 <= len(options):
        code, length = struct.unpack_from(f"{order}HH", options, at)
        if code == 0:
            break
        if at + 4 + length > len(options):
            raise Malformed(f"option {code} of {length} bytes runs past the end of its interface block")
        if length:
            found[code] = options[at + 4 : at + 4 + length]
        at += 4 + length + -length % 4
    return found


def for_copying(block: bytes, big_endian: bool) -> bytes:
    """A section or interface block, made true of a copy whose packets may differ in number and form."""
    order = ">" if big_endian else "<"
    if block[:4] == SECTION_BLOCK:
        return block[:16] + b"\xff" * 8 + block[24:]  # The section's length becomes "not stated".
    if is_bare_infiniband(struct.unpack_from(f"{order}H", block, 8)[0]):
        return block[:8] + struct.pack(f"{order}H2xI", lib.IBW_TYPE_ERF, lib.IBW_MAX_FRAME_BYTES) + block[16:]
    return block


def is_bare_infiniband(link_type: int) -> bool:
    return bool(lib.ibw_link_of_type(link_type) == lib.IBW_LINK_INFINIBAND)

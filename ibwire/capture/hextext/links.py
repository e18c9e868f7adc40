"""What some bytes start with, and how long they say they are."""

import struct
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from ibwire.wire.decode import decode
from ibwire.wire.generated.constants import Opcode

HEAD_BYTES = 72  # Enough for any claim.

_VLAN_TYPES = (0x8100, 0x88A8, 0x9100)
# MAC control, slow protocols, LLDP, PTP, 802.1X, MPLS, MACsec, FCoE, FIP, RARP and loopback.
_OTHER_TYPES = {0x8808, 0x8809, 0x88CC, 0x88F7, 0x888E, 0x8847, 0x88E5, 0x8906, 0x8914, 0x8035, 0x9000}
_HARDWARE_TYPES = {1, 32, 512, 768, 772, 776, 778, 0xFFFE}
_IPV6_PROTOCOLS = {0, 6, 17, 43, 44, 47, 50, 58, 60, 132}
_OPCODES = frozenset(Opcode)
_ARP_START = b"\0\1\x08\0\6\4"


class Evidence(IntEnum):
    NONE = 0
    WEAK = 1  # Other data may look like this.
    STRONG = 2


class Claim(NamedTuple):
    evidence: Evidence = Evidence.NONE
    length: int = 0  # 0 if the headers do not say.
    link: str = ""


_NO_CLAIM = Claim()


def _u16(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2])


def _infiniband(data: bytes) -> Claim:
    if len(data) < 8:
        return _NO_CLAIM
    next_header, length = data[1] & 3, 4 * (_u16(data, 4) & 0x7FF) + 2
    if data[0] & 0x0F or data[1] & 0x0C or data[4] & 0xF8 or length < (14, 50, 26, 66)[next_header]:
        return _NO_CLAIM
    if next_header == 2:
        is_sound = len(data) >= 17 and data[8] in _OPCODES and not data[9] & 0x0F and not data[16] & 0x7F
        is_sound = is_sound and _u16(data, 10) != 0
    elif next_header == 0:
        is_sound = _u16(data, 8) == 0 and _u16(data, 10) in (0x0800, 0x0806, 0x86DD)
    else:
        is_sound = len(data) >= 14 and data[8] >> 4 == 6 and _u16(data, 12) + 50 == length
    return Claim(Evidence.STRONG if is_sound else Evidence.WEAK, length)


def _ip(data: bytes) -> Claim:
    if len(data) >= 20 and 0x45 <= data[0] <= 0x4F and (length := _u16(data, 2)) >= 20:
        words = min(2 * (data[0] & 0x0F), len(data) // 2)
        is_sound = sum(struct.unpack_from(f">{words}H", data)) % 0xFFFF == 0
        return Claim(Evidence.STRONG if is_sound else Evidence.WEAK, length)
    if len(data) >= 40 and data[0] >> 4 == 6 and data[6] in _IPV6_PROTOCOLS:
        is_roce = data[6] == 17 and _u16(data, 42) == 4791
        return Claim(Evidence.STRONG if is_roce else Evidence.WEAK, 40 + _u16(data, 4))
    return _NO_CLAIM


def _by_ethertype(data: bytes, ethertype: int, at: int) -> Claim:
    while ethertype in _VLAN_TYPES and at < HEAD_BYTES:
        ethertype, at = _u16(data, at + 2), at + 4
    inner = data[at:HEAD_BYTES]
    version = inner[0] >> 4 if inner else 0
    if ethertype == 0x0800 and version == 4:
        return Claim(Evidence.STRONG if inner[0] == 0x45 else Evidence.WEAK, at + _u16(inner, 2))
    if ethertype in (0x86DD, 0x8915) and version == 6:
        return Claim(Evidence.STRONG, at + 40 + _u16(inner, 4))
    if ethertype == 0x0806 and len(inner) >= 6 and _u16(inner, 2) == 0x0800:
        return Claim(Evidence.STRONG, at + 8 + 2 * (inner[4] + inner[5]))
    if ethertype == 0x8808 and data.startswith(b"\x01\x80\xc2"):
        return Claim(Evidence.STRONG, 60)
    if ethertype in _OTHER_TYPES:
        return Claim(Evidence.STRONG if data.startswith(b"\x01\x80\xc2") else Evidence.WEAK)
    if ethertype <= 1500 and inner.startswith((b"\x42\x42\x03", b"\xaa\xaa\x03")):  # Spanning tree, SNAP.
        return Claim(Evidence.STRONG, at + ethertype)
    return _NO_CLAIM


def _ethernet(data: bytes) -> Claim:
    return _by_ethertype(data, _u16(data, 12), 14)


def _sll(data: bytes) -> Claim:
    is_cooked = _u16(data, 0) <= 4 and _u16(data, 2) in _HARDWARE_TYPES and _u16(data, 4) <= 20
    return _by_ethertype(data, _u16(data, 14), 16) if is_cooked else _NO_CLAIM


def _sll2(data: bytes) -> Claim:
    is_cooked = _u16(data, 2) == 0 and _u16(data, 8) in _HARDWARE_TYPES
    return _by_ethertype(data, _u16(data, 0), 20) if is_cooked else _NO_CLAIM


def _flow_control(data: bytes) -> Claim:
    return Claim(Evidence.WEAK, 6) if len(data) >= 6 and data[0] >> 4 <= 1 else _NO_CLAIM


def _bare_arp(data: bytes) -> Claim:
    """tcpdump -x leaves the link header off every packet, IP or not."""
    return Claim(Evidence.STRONG, 28) if data.startswith(_ARP_START) else _NO_CLAIM


_CLAIMANTS: dict[str, Callable[[bytes], Claim]] = {
    "ethernet": _ethernet,
    "infiniband": _infiniband,
    "ip": _ip,
    "sll": _sll,
    "sll2": _sll2,
    "flow-control": _flow_control,
    "unknown": _bare_arp,
}


def _candidates(link: str | None) -> list[str]:
    return [link] if link else [*_CLAIMANTS]


def claims(head: bytes, link: str | None) -> list[Claim]:
    """Every link that these first bytes suit, or only the given one."""
    names = _candidates(link)
    return [Claim(c.evidence, c.length, name) for name in names if (c := _CLAIMANTS[name](head)).evidence]


def has_good_crc(data: bytes, link: str) -> bool:
    if link == "flow-control":
        return len(data) == 6 and bool(decode(data, link).lpcrc_ok)
    packet = decode(data, link)
    return bool(packet.icrc_ok or (link == "infiniband" and packet.vcrc_ok))


def vouched_link(data: bytes, link: str | None) -> str | None:
    """The link with which a CRC is good, however wrong the headers are."""
    names = (name for name in _candidates(link) if has_good_crc(data, name))
    return next(names, None)


def fits(claim: Claim, size: int) -> bool:
    """Whether a frame of this size is what the claim describes."""
    if claim.link == "infiniband":
        return claim.length - size in (0, 2, 6)  # Test benches leave off the VCRC, or both CRCs.
    if claim.link == "flow-control":
        return size == claim.length
    return not claim.length or claim.length <= size <= max(claim.length, 60) + 4


def is_whole(data: bytes) -> bool:
    return any(claim.length and fits(claim, len(data)) for claim in claims(data, None))

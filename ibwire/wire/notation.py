"""Addresses and names, to numbers and back."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeAlias

from ibwire._kernel import ffi, lib
from ibwire.wire.generated.constants import Opcode

if TYPE_CHECKING:
    from ipaddress import IPv4Address, IPv6Address

Address: TypeAlias = "str | int | bytes | IPv4Address | IPv6Address"

IPV4_MAPPED = 0xFFFF << 32


def mac_text(address: int) -> str:
    return address.to_bytes(6).hex(":")


def ipv4_text(address: int) -> str:
    return f"{address >> 24}.{address >> 16 & 0xFF}.{address >> 8 & 0xFF}.{address & 0xFF}"


@lru_cache(maxsize=1024)
def ipv6_text(address: int) -> str:
    chars = ffi.new("char[48]")
    length = lib.ibw_format_ipv6(*halves(address), chars, len(chars))
    text: bytes = ffi.unpack(chars, length)
    return text.decode()


def is_ipv4_mapped(address: int) -> bool:
    return address >> 32 == 0xFFFF


def ip_text(address: int) -> str:
    return ipv4_text(address ^ IPV4_MAPPED) if is_ipv4_mapped(address) else ipv6_text(address)


def padded_ip_text(address: int) -> str:
    """IPv4 after 12 zero bytes, or IPv6. What would be 0.x.y.z is IPv6, such as ::1."""
    return ipv4_text(address) if 1 << 24 <= address < 1 << 32 else ipv6_text(address)


ADDRESS_TEXT: dict[str, Callable[[int], str]] = {
    "mac": mac_text, "ipv4": ipv4_text, "ipv6": ipv6_text, "ip": ip_text, "padded_ip": padded_ip_text,
}  # fmt: skip


def halves(number: int) -> tuple[int, int]:
    """A number of up to 128 bits, as the kernel takes it."""
    return divmod(number, 1 << 64)


@lru_cache(maxsize=1024)
def parse_address(text: str, style: str) -> int | None:
    """An IPv4 address in a 128-bit field becomes ::ffff:a.b.c.d, as it does in a GID."""
    import ipaddress

    if style == "mac":
        pattern = r"[0-9a-f]{2}([:-][0-9a-f]{2}){5}|[0-9a-f]{4}(\.[0-9a-f]{4}){2}"
        return int(re.sub("[:.-]", "", text), 16) if re.fullmatch(pattern, text, re.IGNORECASE) else None
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    if style == "ipv4":
        return int(address) if address.version == 4 else None
    return int(address) | (IPV4_MAPPED if address.version == 4 and style != "padded_ip" else 0)


@cache
def opcodes_by_name() -> dict[str, tuple[Opcode, ...]]:
    """Lower-case names. The transport, "rdma_" and the ends of the longest words may be left out."""
    names: dict[str, tuple[Opcode, ...]] = {}
    for opcode in Opcode:
        spellings = {opcode.name.lower()}
        if opcode.name != "IB_CNP":
            spellings |= {re.sub("^(rc|uc|rd|ud|xrc)_", "", name) for name in spellings}
        for long, short in (("rdma_", ""), ("with_immediate", "imm"), ("acknowledge", "ack")):
            spellings |= {name.replace(long, short) for name in spellings}
        for name in spellings:
            names[name] = (*names.get(name, ()), opcode)
    return names

"""What other packages of ibwire need of this one, and users do not."""

from typing import Any, TypeVar

from ibwire._kernel import lib
from ibwire.wire.decode import decode
from ibwire.wire.field import Field
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet
from ibwire.wire.stack import LINK_TYPE, NO_ORIGIN

_Header = TypeVar("_Header", bound=Header)
_ORIGINS = {
    "infiniband": (NO_ORIGIN[LINK_TYPE], lib.IBW_LINK_INFINIBAND, 0),
    "ethernet": (NO_ORIGIN[LINK_TYPE], lib.IBW_LINK_ETHERNET, 0),
}

sealed = Packet._sealed


def has_vcrc(packet: Packet) -> bool:
    return packet._shape.has_vcrc


def arrived(wire: bytes, link: str, time_ps: int) -> Packet:
    """A packet that no file holds, with its time in `frame`."""
    packet = decode(wire, link)
    packet._origin = (0, time_ps // 1000, 0, *_ORIGINS[link])
    return packet


def head_of(packet: Packet) -> tuple[bytes, Any]:
    """The bytes of its headers, and their ibw_stack."""
    return bytes(packet)[: packet._shape.offsets[-1]], packet._shape.c_stack[0]


def read_header(kind: type[_Header], wire: bytes) -> _Header:
    return kind._restore(wire, 0)


def is_pinned(header: Header, field: Field) -> bool:
    return bool(header._own_pins() & field.pin)


def field_values(header: Header) -> list[tuple[Field, int]]:
    return header._values()

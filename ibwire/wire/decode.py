"""Bytes to a packet."""

import warnings
from typing import Literal

from ibwire._errors import Error
from ibwire._kernel import ffi, lib
from ibwire._words import quoted
from ibwire.wire.header import Bytes, as_bytes
from ibwire.wire.packet import Packet
from ibwire.wire.shape import CARGO_NAMES, LINK_NAMES, SHAPES
from ibwire.wire.stack import LINK, NO_ORIGIN, UNCAPTURED

LinkName = Literal["infiniband", "ethernet", "ip", "flow-control", "sll", "sll2", "unknown"]

_ORIGINS = {name: (*NO_ORIGIN[:LINK], link, 0) for link, name in enumerate(LINK_NAMES)}
_LAYOUT = ffi.typeof("ibw_layout *")
_STACK_SIZE = ffi.sizeof("ibw_stack")
_LONGEST = lib.IBW_MAX_PACKET_BYTES


class _Unstated(str):
    """The default link, which can be told from the same link given on purpose."""


_DEFAULT_LINK = _Unstated("infiniband")


def link_number(link: str) -> int:
    if link not in _ORIGINS:
        advice = "; RoCE starts with ethernet or ip" * str(link).lower().startswith("roce")
        raise Error(f"link must be one of {', '.join(LINK_NAMES[1:])}; not {quoted(link)}{advice}")
    return int(_ORIGINS[link][LINK])


def cargo_number(payload: str) -> int:
    if payload not in CARGO_NAMES[1:]:
        raise Error(f"payload must be one of {', '.join(map(str, CARGO_NAMES[1:]))}; not {quoted(payload)}")
    return CARGO_NAMES.index(payload)


def decode(
    data: Bytes, link: LinkName | str = _DEFAULT_LINK, *, wire_len: int | None = None, payload: str | None = None
) -> Packet:
    """Decodes any bytes: faults are in `packet.problems`, and `bytes(packet)` gives the same bytes back.

    `link` says what the bytes start with: RoCE needs "ethernet" or "ip". Give `wire_len` if they are only the
    start of a frame of that length, so that the rest counts as not captured and not as missing. `payload` says what
    a SEND, or the private data of a CM message, holds: "ipoib", "nvme", "nvme-admin" or "srp".
    """
    wire = as_bytes(data)
    size = len(wire)
    origin = _ORIGINS.get(link) or (link_number(link),)
    if wire_len is None:
        wire_len = size
    else:
        origin = (*origin[:UNCAPTURED], wire_len - size)
    if not size <= wire_len <= _LONGEST:
        raise Error(f"a frame of {size} captured bytes must be {size} to {_LONGEST} long, not {wire_len}")
    layout = ffi.new(_LAYOUT)
    walk_as = origin[LINK] if payload is None else origin[LINK] | cargo_number(payload) << lib.IBW_CARGO_SHIFT
    lib.ibw_walk(wire, size, wire_len, walk_as, layout)
    if link is _DEFAULT_LINK and layout.fault_count:
        _warn_if_roce(wire, wire_len)
    packet = object.__new__(Packet)
    packet._head = packet._wire = wire
    packet._shape = SHAPES[ffi.buffer(layout, _STACK_SIZE)[:]]
    packet._pins = None
    packet._origin = origin
    return packet


def _warn_if_roce(wire: bytes, wire_len: int) -> None:
    for link in ("ethernet", "ip"):
        layout = ffi.new(_LAYOUT)
        lib.ibw_walk(wire, len(wire), wire_len, link_number(link), layout)
        if layout.is_rdma:
            message = f'these bytes were decoded as native InfiniBand, but look like RoCE; pass link="{link}"'
            warnings.warn(message, stacklevel=3)
            return


def decode_mad(data: Bytes, *, payload: str | None = None) -> Packet:
    """Decodes a management datagram that has no packet around it. Fewer than 256 bytes are only a payload."""
    packet = Packet()
    packet._append_payload(as_bytes(data), True, lib.IBW_CARGO_NONE if payload is None else cargo_number(payload))
    return packet

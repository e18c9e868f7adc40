"""Choosing a mutator's seeds from a capture of any size."""

from collections.abc import Iterable
from typing import Any

from ibwire._errors import Error
from ibwire._kernel import ffi, lib
from ibwire.wire.decode import decode
from ibwire.wire.generated.constants import TRAITS
from ibwire.wire.generated.headers import BTH, HEADER_CLASSES, FlowControl
from ibwire.wire.packet import Packet
from ibwire.wire.shape import CARGO_NAMES

# A capture is mostly repeats. A few of each kind give its rare packets as much attention as its common ones.
_OF_EACH_KIND = 4
_MOST_KINDS = 1024


class Seeds:
    """`templates` has, for each kind of header, the bytes of the first such header, or else its defaults."""

    def __init__(self, packets: Iterable[Packet]) -> None:
        kinds: dict[object, dict[bytes, Packet]] = {}
        for packet in packets:
            if not isinstance(packet, Packet):
                raise TypeError(f"a seed is a Packet, not {type(packet).__name__}; ibwire.decode() makes one")
            kind = (packet._shape.kinds, packet.bth.opcode if BTH in packet else None)
            alike = kinds.get(kind, {})
            if len(alike) < _OF_EACH_KIND and (alike or len(kinds) < _MOST_KINDS) and (whole := _whole(packet)):
                kinds[kind] = alike | {bytes(whole): whole}
        chosen = [packet for alike in kinds.values() for packet in alike.values()]
        chosen = [packet for packet in chosen if BTH in packet] or chosen
        if not chosen:
            limit = lib.IBW_LONGEST_ORIGINAL
            raise Error(f"the seeds have no whole InfiniBand or RoCE packet of at most {limit} bytes")
        if len(links := sorted({packet.link for packet in chosen})) > 1:
            raise Error(f"the seeds mix {' and '.join(links)} frames, and a target takes one kind")

        self.link = links[0]
        self.packets = chosen
        self.wires = [bytes(packet) for packet in chosen]
        self._pointers = [ffi.from_buffer("uint8_t[]", wire) for wire in self.wires]
        self.cargoes = [packet._shape.cargo for packet in chosen]
        samples = zip(self._pointers, map(len, self.wires), self.cargoes, strict=True)
        self.c_samples: Any = ffi.new("ibw_sample[]", list(samples))
        self.templates = [
            bytes(next((header for packet in chosen if (header := packet.get(kind))), None) or kind())[: kind._SIZE]
            for kind in HEADER_CLASSES
        ]

    def by_framing(self) -> list[list[int]]:
        """The seeds' numbers, grouped by the headers before the BTH."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for number, packet in enumerate(self.packets):
            groups.setdefault(tuple(kind for kind in packet._shape.kinds if kind < BTH._KIND), []).append(number)
        return list(groups.values())

    def nearest(self, numbers: list[int], opcode: int) -> int:
        """The seed whose QP and addresses are likeliest to suit a packet with this opcode."""

        def likeness(number: int) -> tuple[bool, ...]:
            own = self.packets[number].bth.opcode
            same_way = own in TRAITS and TRAITS[own].is_response == TRAITS[opcode].is_response
            return own == opcode, own >> 5 == opcode >> 5, 1 < self.packets[number].bth.dest_qp < 0xFFFFFF, same_way

        return max(numbers, key=likeness)


def _whole(packet: Packet) -> Packet | None:
    """The packet as a receiver would see it. One that was captured without its CRCs gets them."""
    if packet.frame.len > min(packet.frame.cap_len, lib.IBW_LONGEST_ORIGINAL) or packet.link == "unknown":
        return None
    payload = CARGO_NAMES[packet._shape.cargo]
    seen = decode(bytes(packet), packet.link, payload=payload)
    if seen.link == "infiniband" and BTH in seen and seen.vcrc_ok is None and not seen.problems:
        seen = decode(bytes(seen.recompute()), seen.link, payload=payload)
    return seen if seen.icrc_ok is not None or seen.vcrc_ok is not None or FlowControl in seen else None

"""What goes into one packet's ICRC, part by part. The kernel has the same masks, in a form made for speed."""

from typing import NamedTuple

from ibwire.query.fields import FIELDS
from ibwire.wire.decode import decode
from ibwire.wire.generated.headers import BTH, LRH, UDP
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet

ONES = b"\xff" * 8
# The fields that a switch or a router may change, and that are summed as ones.
VARIANT_FIELDS = (
    "lrh.vl", "grh.tclass", "grh.flow_label", "grh.hop_limit", "ipv4.dscp", "ipv4.ecn", "ipv4.ttl", "ipv4.checksum",
    "ipv6.dscp", "ipv6.ecn", "ipv6.flow_label", "ipv6.hop_limit", "udp.checksum", "bth.fecn", "bth.becn",
    "bth.reserved1",
)  # fmt: skip


class Part(NamedTuple):
    name: str
    content: bytes
    mask: bytes

    @property
    def summed(self) -> bytes:
        return (int.from_bytes(self.content) | int.from_bytes(self.mask)).to_bytes(len(self.content))


class Recipe:
    """`head` is the covered headers as one number, and a mask is a number of the same size."""

    def __init__(self, packet: Packet) -> None:
        wire = bytes(packet)
        packet = decode(wire, packet.link, wire_len=packet.frame.len)
        headers, regions = packet.headers, packet._regions()
        bth = [*map(type, headers)].index(BTH)
        self._covered = headers[bth - (2 if isinstance(headers[bth - 1], UDP) else 1) :]
        start, self._end = self._covered[0]._at, headers[-1]._at + len(headers[-1])

        self.found = int.from_bytes(wire[regions.icrc_at : regions.icrc_at + 4])
        self.outside = wire[:start]  # The LRH before a GRH, or Ethernet.
        self.is_native = LRH in packet
        self.prefix = b"" if isinstance(self._covered[0], LRH) else ONES
        self.head, self.head_size = int.from_bytes(wire[start : self._end]), self._end - start
        self.bth_at = headers[bth]._at - start
        self.mask = self.mask_of(*VARIANT_FIELDS)
        self.body, self.pad_len = wire[self._end : regions.icrc_at], regions.pad_len

        masks, payload_len = self.mask.to_bytes(self.head_size), len(self.body) - self.pad_len
        parts = [
            Part("LRH" if self.is_native else "for the LRH", self.prefix, self.prefix),
            *(Part(type(h).__name__, bytes(h), masks[h._at - start :][: len(h)]) for h in self._covered),
            Part("payload", self.body[:payload_len], bytes(payload_len)),
            Part("pad", self.body[payload_len:], bytes(self.pad_len)),
        ]
        self.parts = tuple(part for part in parts if part.content)

    def _shift(self, header: Header, name: str) -> int:
        return 8 * (self._end - header._at - header._SIZE) + FIELDS[name].shift

    def mask_of(self, *names: str) -> int:
        """Fields that are not covered add nothing."""
        pairs = ((header, name) for header in self._covered for name in names if name.startswith(f"{header._NAME}."))
        return sum(FIELDS[name].max << self._shift(header, name) for header, name in pairs)

    def field_at(self, bit: int) -> str | None:
        """The field that a bit of `head` belongs to."""
        return next((f.name for h in self._covered for f in h._FIELDS if self.mask_of(f.name) >> bit & 1), None)

"""What the layers have in common, as far as building and dissecting need to know it."""

from collections.abc import Iterator
from typing import Any, ClassVar

from scapy.layers.inet import IP, UDP
from scapy.layers.inet6 import IPv6
from scapy.packet import Packet as ScapyPacket

from ibwire.bridges.scapy.fields import HeaderField
from ibwire.wire.header import Header

# What can come directly before each. Any other header follows the BTH, or another of its kind.
_COMES_AFTER = {"lrh": (), "flow_control": (), "grh": ("lrh",), "rwh": ("lrh",), "bth": ("lrh", "grh")}

LAYER_OF_HEADER: dict[type[Header], type["_HeaderLayer"]] = {}


class _HeaderLayer(ScapyPacket):  # scapy lists every layer whose name has no underscore before it.
    header_class: ClassVar[type[Header]]
    header_fields: ClassVar[list[HeaderField]]

    def init_fields(self, *arguments: Any, **options: Any) -> None:
        super().init_fields(*arguments, **options)
        # fuzz() passes over a field that is declared with None, and it should vary the opcode.
        self.default_fields = self.default_fields | {f.name: None for f in self.header_fields if f.source.pin}

    @property
    def header_name(self) -> str:
        return self.header_class._NAME

    def leads_to(self, inner: ScapyPacket) -> bool:
        """Whether `inner` is the next header of the same packet, rather than the start of its payload."""
        if not isinstance(inner, _HeaderLayer):
            return False
        if inner.header_name in _COMES_AFTER:
            return self.header_name in _COMES_AFTER[inner.header_name]
        return self.header_name == "bth" or self.header_name not in _COMES_AFTER

    def trailing(self, name: str) -> bytes | None:
        stored: bytes | None = self.get_field(name).i2m(self, self.getfieldval(name))
        return stored


def underlayers(layer: ScapyPacket) -> Iterator[ScapyPacket]:
    while layer.underlayer is not None:
        layer = layer.underlayer
        yield layer


def rocev2_carriers(bth: ScapyPacket) -> list[ScapyPacket]:
    """The UDP layer under a BTH, any IPv6 extension headers, and the IP layer. Empty if there are none."""
    carriers = []
    if isinstance(bth.underlayer, UDP):
        for layer in underlayers(bth):
            carriers.append(layer)
            if isinstance(layer, IP | IPv6):
                return carriers
    return []

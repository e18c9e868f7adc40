"""Which layer a frame of each link starts with, and what scapy keeps about a frame beside its bytes."""

from decimal import Decimal
from functools import partial
from typing import Any

from scapy.fields import StrField, StrFixedLenField
from scapy.layers.inet import IP
from scapy.layers.inet6 import IPv6
from scapy.layers.l2 import CookedLinux, CookedLinuxV2, Dot3, Ether
from scapy.packet import Packet as ScapyPacket
from scapy.packet import Raw

from ibwire.bridges.scapy.layers import LAYERS

NS_PER_S = 10**9

_FIRST_LAYERS: dict[str, tuple[type[ScapyPacket], ...]] = {
    "infiniband": (LAYERS["LRH"],),
    "flow-control": (LAYERS["FlowControl"],),
    "ethernet": (Ether, Dot3),
    "ip": (IP, IPv6),
    "sll2": (CookedLinuxV2,),  # Before its base class.
    "sll": (CookedLinux,),
}


class Undissected(Raw):
    """A frame that no layer can hold, such as one shorter than its first header. `link` is not among its bytes."""

    name = "Undissected"
    fields_desc = [StrFixedLenField("link", b"unknown", 0), StrField("load", b"")]  # noqa: RUF012

    def __reduce__(self) -> Any:
        """scapy pickles a packet as its bytes."""
        return partial(Undissected, **self.fields), (), super().__reduce__()[2]


def first_layer(link: str, frame: bytes) -> type[ScapyPacket]:
    if link == "ip" and frame[:1] and frame[0] >> 4 == 6:
        return IPv6
    return _FIRST_LAYERS.get(link, (Raw,))[0]


def link_of(packet: ScapyPacket) -> str | None:
    if isinstance(packet, Undissected):
        return str(packet.link.decode())
    return next((link for link, layers in _FIRST_LAYERS.items() if isinstance(packet, layers)), None)


def uncaptured_bytes(packet: ScapyPacket, size: int) -> int:
    """scapy leaves `wirelen` as it was when a payload changes size, so it is held to what was dissected."""
    return max(0, (packet.wirelen or 0) - (len(packet.original) or size))


def nanoseconds(time: Any) -> int:
    return round(Decimal(str(time)) * NS_PER_S)

"""IP over InfiniBand (RFC 4391 and RFC 4755)."""

from typing import Any

from ibwire.spec.cargo import Step
from ibwire.spec.cm import CMReply, CMRequest
from ibwire.spec.management import Match
from ibwire.spec.model import Bits, header, reserved

IPoIB = header(
    "IPoIB", "ipoib", "IP over InfiniBand. An IP packet after it is `data`, and has no fields",
    rest="data",
    type=Bits(16, "EtherType of what follows", 0x0800, style="hex", fill="inferred"),
    reserved=reserved(16),
)  # fmt: skip


def _party(name: str, number: int) -> dict[str, Any]:
    return {
        f"{name}_flags": Bits(8, f"Connected modes of the {name}: 0x80 RC, 0x40 UC", style="hex"),
        f"{name}_qpn": Bits(24, f"UD queue pair of the {name}", style="hex"),
        f"{name}_gid": Bits(128, f"GID of the {name}", 0xFE80 << 112 | number, style="ipv6"),
        f"{name}_ip": Bits(32, f"IPv4 address of the {name}", 0xC0000200 | number, style="ipv4"),
    }


IPoIBARP = header(
    "IPoIBARP", "ipoib_arp", "ARP with the 20-byte link addresses of InfiniBand",
    title="ARP",
    hw_type=Bits(16, "Kind of link address", 32),
    protocol=Bits(16, "EtherType of the address sought", 0x0800, style="hex"),
    hw_len=Bits(8, "Bytes in a link address", 20),
    protocol_len=Bits(8, "Bytes in a protocol address", 4),
    op=Bits(16, "1 request, 2 reply", 1),
    **_party("sender", 1),
    **_party("target", 2),
)  # fmt: skip

IPoIBConnection = header(
    "IPoIBConnection", "ipoib_cm", "The private data of a REQ or REP for IPoIB's connected mode",
    title="IPoIB", brief="qpn receive_size",
    reserved=reserved(8),
    qpn=Bits(24, "The sender's UD queue pair", style="hex"),
    receive_size=Bits(32, "Longest message that the sender can receive", 65524),
)  # fmt: skip

_IS_ARP = (Match("ipoib.type", 0x0806), Match("ipoib_arp.hw_len", 20), Match("ipoib_arp.protocol_len", 4))
IPOIB_STEPS = (
    Step(("ipoib",), None, IPoIB),
    Step(("ipoib",), IPoIB, IPoIBARP, _IS_ARP),
    *(Step(("ipoib",), message, IPoIBConnection) for message in (CMRequest, CMReply)),
)

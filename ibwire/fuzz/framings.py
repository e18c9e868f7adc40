"""The ways in which a transport packet travels, and the seeds that are used when the user gives none."""

from collections.abc import Callable
from typing import Literal

from ibwire._errors import Error
from ibwire._words import quoted
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import AETH, BTH, DETH, GRH, LRH, RETH, UDP, AtomicETH, Ethernet, ImmDt, IPv4, IPv6
from ibwire.wire.packet import Packet

Framing = Literal["ipv4", "ipv6", "rocev1", "local", "global"]

# The headers before the BTH.
FRAMINGS: dict[Framing, Callable[[], Packet]] = {
    "ipv4": lambda: Ethernet() / IPv4() / UDP(),
    "ipv6": lambda: Ethernet() / IPv6() / UDP(),
    "rocev1": lambda: Ethernet() / GRH(),
    "local": lambda: Packet(LRH()),
    "global": lambda: LRH() / GRH(),
}


def outer_headers(framing: Framing) -> Packet:
    if framing not in FRAMINGS:
        raise Error(f"the framing must be one of {', '.join(FRAMINGS)}; not {quoted(framing)}")
    return FRAMINGS[framing]()


def built_in_seeds(framing: Framing) -> list[Packet]:
    """A packet of each common kind, for QP 2 with PSN 0 and P_Key 0xFFFF."""
    data, va, rkey = bytes(range(16)), 0x10000, 0x1234
    transports = [
        BTH(opcode=Opcode.RC_SEND_ONLY, ack_req=True) / data,
        BTH(opcode=Opcode.RC_SEND_ONLY_WITH_IMMEDIATE, ack_req=True) / ImmDt(value=0x01020304) / data[:5],
        BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY, ack_req=True) / RETH(va=va, rkey=rkey) / data,
        BTH(opcode=Opcode.RC_RDMA_READ_REQUEST, ack_req=True) / RETH(va=va, rkey=rkey, dma_len=64),
        BTH(opcode=Opcode.RC_RDMA_READ_RESPONSE_ONLY) / AETH(msn=1) / data,
        BTH(opcode=Opcode.RC_ACKNOWLEDGE) / AETH(msn=1),
        BTH(opcode=Opcode.RC_FETCH_ADD, ack_req=True) / AtomicETH(va=va, rkey=rkey, swap_add=1),
        BTH(opcode=Opcode.UD_SEND_ONLY) / DETH(qkey=0x11111111) / data,
    ]
    return [outer_headers(framing) / transport for transport in transports]

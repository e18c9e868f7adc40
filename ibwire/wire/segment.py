"""A message as the packets that carry it."""

from copy import copy

from ibwire._errors import Error
from ibwire._kernel import lib
from ibwire.wire.field import named_opcode
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import AETH, BTH, IETH, RETH, ImmDt
from ibwire.wire.header import Header
from ibwire.wire.numbers import LONGEST_MESSAGE, MTUS, PSN_MODULUS
from ibwire.wire.packet import Packet, as_packet

# The other extension headers (RDETH, DETH, XRCETH) go on every packet.
_POSITIONS: dict[type[Header], tuple[str, ...]] = {
    RETH: ("FIRST", "ONLY"),
    AETH: ("FIRST", "LAST", "ONLY"),
    ImmDt: ("LAST", "ONLY"),
    IETH: ("LAST", "ONLY"),
}


def checked_mtu(mtu: int) -> int:
    if mtu not in MTUS:
        raise Error(f"the MTU must be one of {', '.join(map(str, MTUS))}; not {mtu!r}")
    return int(mtu)


def segment(message: Packet, mtu: int = 4096) -> list[Packet]:
    """Splits a SEND, an RDMA WRITE or a READ response into packets of at most `mtu` payload bytes.

    `message` is written as one ONLY packet, however long its payload. PSNs count up from its own and
    wrap; `ack_req` and `solicited` go on the last packet. A message that fits stays one packet.
    """
    checked_mtu(mtu)
    message = as_packet(message)
    payload = message.payload
    if len(payload) < message._regions().payload_len:
        raise Error("the message is not all there: its payload was cut short")
    if len(payload) > LONGEST_MESSAGE:
        raise Error(f"a message can have at most {LONGEST_MESSAGE} bytes, and this has {len(payload)}")
    # With a token payload, an automatic opcode is that of a message with data, and every length fits.
    model = message.copy()
    model.payload = bytes(4)
    only = named_opcode(model.bth.opcode)
    if not isinstance(only, Opcode) or "_ONLY" not in only.name:
        name = only.name if isinstance(only, Opcode) else hex(only)
        raise Error(f"segment() takes a SEND_ONLY, RDMA_WRITE_ONLY or RDMA_READ_RESPONSE_ONLY, not {name}")
    if len(payload) > mtu and only.name.startswith("UD_"):
        raise Error(f"a UD message is one packet, and {len(payload)} bytes exceed the MTU of {mtu}")
    if len(payload) > mtu:
        last = type(model.headers[-1])
        if last._KIND < BTH._KIND:
            raise Error(f"the {last.__name__} after the BTH would go on every packet; give it as bytes of the payload")
        if RETH in model and not model.reth._own_pins() & ~lib.IBW_PINS_INFERRED:
            model.reth.dma_len = len(payload)

    starts = range(0, len(payload) or 1, mtu)
    positions = ["FIRST", *["MIDDLE"] * (len(starts) - 2), "LAST"] if len(starts) > 1 else ["ONLY"]
    headers = {position: _headers_for(position, model, only) for position in set(positions)}
    packets = [headers[position] / payload[at : at + mtu] for position, at in zip(positions, starts, strict=True)]
    for psn, packet in enumerate(packets, model.bth.psn):
        packet.bth.psn = psn % PSN_MODULUS
    return packets


def _headers_for(position: str, model: Packet, only: Opcode) -> Packet:
    operation, _, closing = only.name.partition("_ONLY")
    is_final = position in ("LAST", "ONLY")
    headers = [copy(header) for header in model.headers if position in _POSITIONS.get(type(header), (position,))]
    for header in headers:
        if isinstance(header, BTH):
            header.opcode = Opcode[f"{operation}_{position}{closing if is_final else ''}"]
            if not is_final:
                header.ack_req = header.solicited = False
    packet = Packet(*headers)
    packet.frame.time_ns, packet.frame.interface = model.frame.time_ns, model.frame.interface
    return packet

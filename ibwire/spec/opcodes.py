"""Every BTH opcode, with the headers that follow it."""

from dataclasses import dataclass

from ibwire.spec.infiniband import (
    AETH,
    CNP,
    DETH,
    FETH,
    IETH,
    RDETH,
    RETH,
    XRCETH,
    AtomicAckETH,
    AtomicETH,
    ImmDt,
)
from ibwire.spec.model import HeaderSpec

Chain = tuple[HeaderSpec, ...]


@dataclass(frozen=True)
class OpcodeSpec:
    value: int
    name: str
    headers: Chain
    has_payload: bool
    is_response: bool

    @property
    def is_whole_message(self) -> bool:
        return not any(part in self.name for part in ("FIRST", "MIDDLE", "LAST"))

    @property
    def starts_message(self) -> bool:
        return self.is_whole_message or "FIRST" in self.name

    @property
    def ends_message(self) -> bool:
        return self.is_whole_message or "LAST" in self.name


# Transport: top three bits, headers before a request's own, headers before a response's own.
_TRANSPORTS: dict[str, tuple[int, Chain, Chain]] = {
    "RC": (0x00, (), ()),
    "UC": (0x20, (), ()),
    "RD": (0x40, (RDETH, DETH), (RDETH,)),
    "UD": (0x60, (DETH,), ()),
    "XRC": (0xA0, (XRCETH,), ()),
}
_RELIABLE = "RC RD XRC"
_SEGMENTED = "RC UC RD XRC"
_EVERY = "RC UC RD UD XRC"

# Low five bits, name, transports, own headers, has a payload, is a response.
_OPERATIONS: list[tuple[int, str, str, Chain, bool, bool]] = [
    (0x00, "SEND_FIRST", _SEGMENTED, (), True, False),
    (0x01, "SEND_MIDDLE", _SEGMENTED, (), True, False),
    (0x02, "SEND_LAST", _SEGMENTED, (), True, False),
    (0x03, "SEND_LAST_WITH_IMMEDIATE", _SEGMENTED, (ImmDt,), True, False),
    (0x04, "SEND_ONLY", _EVERY, (), True, False),
    (0x05, "SEND_ONLY_WITH_IMMEDIATE", _EVERY, (ImmDt,), True, False),
    (0x06, "RDMA_WRITE_FIRST", _SEGMENTED, (RETH,), True, False),
    (0x07, "RDMA_WRITE_MIDDLE", _SEGMENTED, (), True, False),
    (0x08, "RDMA_WRITE_LAST", _SEGMENTED, (), True, False),
    (0x09, "RDMA_WRITE_LAST_WITH_IMMEDIATE", _SEGMENTED, (ImmDt,), True, False),
    (0x0A, "RDMA_WRITE_ONLY", _SEGMENTED, (RETH,), True, False),
    (0x0B, "RDMA_WRITE_ONLY_WITH_IMMEDIATE", _SEGMENTED, (RETH, ImmDt), True, False),
    (0x0C, "RDMA_READ_REQUEST", _RELIABLE, (RETH,), False, False),
    (0x0D, "RDMA_READ_RESPONSE_FIRST", _RELIABLE, (AETH,), True, True),
    (0x0E, "RDMA_READ_RESPONSE_MIDDLE", _RELIABLE, (), True, True),
    (0x0F, "RDMA_READ_RESPONSE_LAST", _RELIABLE, (AETH,), True, True),
    (0x10, "RDMA_READ_RESPONSE_ONLY", _RELIABLE, (AETH,), True, True),
    (0x11, "ACKNOWLEDGE", _RELIABLE, (AETH,), False, True),
    (0x12, "ATOMIC_ACKNOWLEDGE", _RELIABLE, (AETH, AtomicAckETH), False, True),
    (0x13, "COMPARE_SWAP", _RELIABLE, (AtomicETH,), False, False),
    (0x14, "FETCH_ADD", _RELIABLE, (AtomicETH,), False, False),
    (0x15, "RESYNC", "RD", (), False, False),
    (0x16, "SEND_LAST_WITH_INVALIDATE", "RC XRC", (IETH,), True, False),
    (0x17, "SEND_ONLY_WITH_INVALIDATE", "RC XRC", (IETH,), True, False),
    (0x1C, "FLUSH", _RELIABLE, (FETH, RETH), False, False),
    (0x1D, "ATOMIC_WRITE", _RELIABLE, (RETH,), True, False),
]

_TRANSPORT_OPCODES = [
    OpcodeSpec(
        base | low,
        f"{transport}_{name}",
        (response_prefix if is_response else request_prefix) + own,
        has_payload,
        is_response,
    )
    for transport, (base, request_prefix, response_prefix) in _TRANSPORTS.items()
    for low, name, transports, own, has_payload, is_response in _OPERATIONS
    if transport in transports.split()
]
_CONGESTION_OPCODES = [
    # No native CNP has been seen on a wire, so its body stays an opaque payload.
    OpcodeSpec(0x80, "IB_CNP", (), True, False),
    OpcodeSpec(0x81, "CNP", (CNP,), False, False),
]

OPCODES: dict[int, OpcodeSpec] = {
    opcode.value: opcode for opcode in sorted(_TRANSPORT_OPCODES + _CONGESTION_OPCODES, key=lambda o: o.value)
}

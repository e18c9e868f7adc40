"""InfiniBand and RoCE at packet level: craft, decode, read and write, on a C kernel."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ibwire._errors import CaptureError, Error, FieldError, FilterError, MissingHeaderError
from ibwire.capture.packets import read, write
from ibwire.wire.decode import decode
from ibwire.wire.generated.constants import AckKind, NakCode, Opcode
from ibwire.wire.generated.headers import (
    AETH,
    BTH,
    CNP,
    DETH,
    ERSPAN2,
    ERSPAN3,
    FETH,
    GRE,
    GRH,
    IETH,
    LRH,
    PFC,
    RDETH,
    RETH,
    RWH,
    SLL,
    SLL2,
    UDP,
    VLAN,
    VXLAN,
    XRCETH,
    AtomicAckETH,
    AtomicETH,
    Ethernet,
    FlowControl,
    ImmDt,
    IPv4,
    IPv6,
)
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet
from ibwire.wire.problem import Problem
from ibwire.wire.segment import segment

if TYPE_CHECKING:
    from ibwire.columns.arrays import iter_columns, read_columns
    from ibwire.columns.encode import encode_columns, write_columns
else:
    # These need numpy, which takes longer to import than all the rest.
    _ON_FIRST_USE = {
        "iter_columns": "arrays",
        "read_columns": "arrays",
        "encode_columns": "encode",
        "write_columns": "encode",
    }

    def __getattr__(name: str) -> object:
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module 'ibwire' has no attribute {name!r}")
        return getattr(_import_module(f"ibwire.columns.{_ON_FIRST_USE[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_ON_FIRST_USE]


__all__ = [
    "AETH",
    "BTH",
    "CNP",
    "DETH",
    "ERSPAN2",
    "ERSPAN3",
    "FETH",
    "GRE",
    "GRH",
    "IETH",
    "LRH",
    "PFC",
    "RDETH",
    "RETH",
    "RWH",
    "SLL",
    "SLL2",
    "UDP",
    "VLAN",
    "VXLAN",
    "XRCETH",
    "AckKind",
    "AtomicAckETH",
    "AtomicETH",
    "CaptureError",
    "Error",
    "Ethernet",
    "FieldError",
    "FilterError",
    "FlowControl",
    "Header",
    "IPv4",
    "IPv6",
    "ImmDt",
    "MissingHeaderError",
    "NakCode",
    "Opcode",
    "Packet",
    "Problem",
    "decode",
    "encode_columns",
    "iter_columns",
    "read",
    "read_columns",
    "segment",
    "write",
    "write_columns",
]

"""InfiniBand and RoCE at packet level: craft, decode, read and write, on a C kernel."""

import sys as _sys
from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ibwire import (
    _kernel,  # noqa: F401  (A checkout that is not built says so at once.)
    _lazy,
)

if TYPE_CHECKING:
    from ibwire._errors import (
        AdministrationError,
        CaptureError,
        CarrierError,
        CollectiveError,
        Error,
        FieldError,
        FilterError,
        GuestError,
        MissingHeaderError,
        SettingError,
        ToolError,
        TopologyError,
        Unsupported,
    )
    from ibwire.capture.packets import read, write
    from ibwire.columns.arrays import iter_columns, read_columns
    from ibwire.columns.encode import encode_columns, write_columns
    from ibwire.fabric.waits import DeadlockError, StalledError
    from ibwire.wire.decode import decode, decode_mad
    from ibwire.wire.frame import FrameInfo
    from ibwire.wire.generated.constants import AckKind, MadClass, MadMethod, NakCode, Opcode, RejectReason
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
        MAD,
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
        CMDisconnectReply,
        CMDisconnectRequest,
        CMReadyToUse,
        CMReceipt,
        CMReject,
        CMReply,
        CMRequest,
        Ethernet,
        FlowControl,
        ImmDt,
        IPv4,
        IPv6,
        RdmaCM,
        SIDRReply,
        SIDRRequest,
    )
    from ibwire.wire.header import Header
    from ibwire.wire.packet import Packet
    from ibwire.wire.problem import Problem
    from ibwire.wire.segment import segment

    __version__: str
else:
    # Names are imported on first use, so that the command starts quickly and numpy loads only if needed.
    # Those not listed here are header classes.
    _HOMES = {
        "_errors": "AdministrationError CaptureError CarrierError CollectiveError Error FieldError FilterError "
        "GuestError MissingHeaderError SettingError ToolError TopologyError Unsupported",
        "capture.packets": "read write",
        "columns.arrays": "iter_columns read_columns",
        "columns.encode": "encode_columns write_columns",
        "fabric.waits": "DeadlockError StalledError",
        "wire.decode": "decode decode_mad",
        "wire.generated.constants": "AckKind MadClass MadMethod NakCode Opcode RejectReason",
        "wire.frame": "FrameInfo",
        "wire.header": "Header",
        "wire.packet": "Packet",
        "wire.problem": "Problem",
        "wire.segment": "segment",
    }
    _PUBLIC_PACKAGES = (
        "analysis", "cluster", "collectives", "conformance", "fabric", "fuzz", "management", "payloads", "routing",
        "scenario", "spec", "subnet", "topology", "transport", "typing",
    )  # fmt: skip
    _IN_PLACE_OF = {  # What newcomers, and users of scapy, try first.
        "Ether": "Ethernet", "IP": "IPv4", "Dot1Q": "VLAN", "Raw": "bytes", "rdpcap": "read", "wrpcap": "write",
        "ICRC": "packet.icrc, which can be assigned", "VCRC": "packet.vcrc, which can be assigned",
        "analyze": "ibwire.analysis.analyze", "check": "ibwire.analysis.check", "diff": "ibwire.analysis.diff",
    }  # fmt: skip

    def __getattr__(name: str) -> object:
        if name in _PUBLIC_PACKAGES:
            return _import_module(f"ibwire.{name}")
        if name in _IN_PLACE_OF:
            # `from ibwire import IP` would swallow an AttributeError's message.
            error = ImportError if _sys._getframe(1).f_code.co_name == "_handle_fromlist" else AttributeError
            raise error(f"module 'ibwire' has no attribute {name!r}; use {_IN_PLACE_OF[name]}")
        if name == "__version__":
            return _import_module("importlib.metadata").version("ibwire")
        return _lazy.load(__name__, name, _HOMES, "wire.generated.headers")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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
    "MAD",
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
    "AdministrationError",
    "AtomicAckETH",
    "AtomicETH",
    "CMDisconnectReply",
    "CMDisconnectRequest",
    "CMReadyToUse",
    "CMReceipt",
    "CMReject",
    "CMReply",
    "CMRequest",
    "CaptureError",
    "CarrierError",
    "CollectiveError",
    "DeadlockError",
    "Error",
    "Ethernet",
    "FieldError",
    "FilterError",
    "FlowControl",
    "FrameInfo",
    "GuestError",
    "Header",
    "IPv4",
    "IPv6",
    "ImmDt",
    "MadClass",
    "MadMethod",
    "MissingHeaderError",
    "NakCode",
    "Opcode",
    "Packet",
    "Problem",
    "RdmaCM",
    "RejectReason",
    "SIDRReply",
    "SIDRRequest",
    "SettingError",
    "StalledError",
    "ToolError",
    "TopologyError",
    "Unsupported",
    "decode",
    "decode_mad",
    "encode_columns",
    "iter_columns",
    "read",
    "read_columns",
    "segment",
    "write",
    "write_columns",
]

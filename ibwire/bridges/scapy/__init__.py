"""InfiniBand and RoCE layers for scapy, and conversion both ways. Importing this teaches scapy to dissect them."""

from typing import TYPE_CHECKING, Any

from ibwire._extras import needing

with needing("scapy", "the scapy bridge"):
    import scapy  # noqa: F401

from ibwire.bridges.scapy.bindings import bind_native, bind_roce, unbind_roce
from ibwire.bridges.scapy.convert import from_scapy, to_scapy
from ibwire.bridges.scapy.erf import ERF
from ibwire.bridges.scapy.layers import LAYERS as _LAYERS
from ibwire.bridges.scapy.links import Undissected

globals().update(_LAYERS)
__all__ = ["ERF", "Undissected", "bind_roce", "from_scapy", "to_scapy", "unbind_roce"]
__all__ += _LAYERS

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


bind_native()
bind_roce()

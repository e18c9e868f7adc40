"""Everything that the bridge changes in scapy."""

import functools
from typing import Any

import scapy.contrib.erspan  # These two bind the tunnels that mirrored RoCE comes in.
import scapy.layers.vxlan  # noqa: F401
from scapy.config import conf
from scapy.layers.inet import IP, UDP
from scapy.layers.inet6 import IPv6
from scapy.layers.l2 import ARP, CookedLinux, CookedLinuxV2, Dot1AD, Dot1Q, Ether
from scapy.packet import Packet as ScapyPacket
from scapy.packet import bind_layers, bind_top_down
from scapy.utils import GenericPcapWriter

from ibwire._kernel import lib
from ibwire.bridges.scapy.erf import ERF, wrapped
from ibwire.bridges.scapy.layers import LAYERS
from ibwire.wire.generated import headers

LRH, GRH, RWH, BTH, FlowControl = (LAYERS[name] for name in ("LRH", "GRH", "RWH", "BTH", "FlowControl"))

_ROCEV1_TYPE = (headers.Ethernet() / headers.GRH()).eth.type
_ROCEV2_UDP = (headers.IPv4() / headers.UDP() / headers.BTH()).udp
_ROCE: list[tuple[type[ScapyPacket], dict[str, int], type[ScapyPacket]]] = [
    (UDP, {"dport": _ROCEV2_UDP.dport}, BTH),
    *((lower, {"type": _ROCEV1_TYPE}, GRH) for lower in (Ether, Dot1Q, Dot1AD)),
    *((lower, {"proto": _ROCEV1_TYPE}, GRH) for lower in (CookedLinux, CookedLinuxV2)),
]


def bind_roce() -> None:
    """Makes scapy dissect RoCE with these layers, ahead of any others. Importing the bridge does this."""
    unbind_roce()
    for lower, values, upper in _ROCE:
        # scapy takes the first guess that fits, and adds new ones at the end.
        lower.payload_guess = [(values, upper), *lower.payload_guess]


def unbind_roce() -> None:
    """Leaves RoCE to be dissected as if the bridge had not been imported: by scapy.contrib.roce, if that was."""
    for lower, _, upper in _ROCE:
        lower.payload_guess = [guess for guess in lower.payload_guess if guess[1] is not upper]


def bind_native() -> None:
    """Stacking, and the link types. None of it bears on a packet that has no layer of ours."""
    for lower, values, upper in _ROCE:
        bind_top_down(lower, upper, values)
    bind_top_down(UDP, BTH, sport=_ROCEV2_UDP.sport, dport=_ROCEV2_UDP.dport, chksum=0)
    bind_layers(LRH, IPv6, lnh=(headers.LRH() / headers.IPv6()).lrh.lnh)
    for carried in (IP, IPv6, ARP):
        bind_top_down(RWH, carried, carried._overload_fields[Ether].copy())

    conf.l2types.register(lib.IBW_TYPE_ERF, ERF)
    conf.l2types.register_num2layer(lib.IBW_TYPE_INFINIBAND, LRH)
    for native in (LRH, FlowControl):
        conf.l2types.register_layer2num(lib.IBW_TYPE_ERF, native)
    _write_native_packets_as_erf()


def _write_native_packets_as_erf() -> None:
    """Wireshark opens native packets only in ERF records, and scapy's writers have no hook for a record header."""
    write_packet = GenericPcapWriter.write_packet

    @functools.wraps(write_packet)
    def write_wrapped(writer: GenericPcapWriter, packet: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(packet, LRH | FlowControl) and writer.linktype == lib.IBW_TYPE_ERF:
            packet = wrapped(packet)
        write_packet(writer, packet, *arguments, **options)

    GenericPcapWriter.write_packet = write_wrapped  # type: ignore[method-assign, assignment]

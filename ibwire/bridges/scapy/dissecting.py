"""Bytes to layers. ibwire's walker says which headers there are, and where the pad and the CRCs lie."""

from scapy.config import conf
from scapy.layers.inet import IP
from scapy.packet import Packet as ScapyPacket
from scapy.packet import Padding, Raw

from ibwire._errors import Error
from ibwire.bridges.scapy.base import LAYER_OF_HEADER, _HeaderLayer, rocev2_carriers
from ibwire.wire.decode import decode
from ibwire.wire.generated.headers import BTH, GRH, Ethernet, IPv4, IPv6
from ibwire.wire.packet import Packet

_ETHERNET_BEFORE = {header: bytes((Ethernet() / header()).eth) for header in (GRH, IPv4, IPv6)}
_VCRC_SIZE = 2


def dissect(first: _HeaderLayer, data: bytes) -> None:
    """Fills in an LRH, a GRH or a BTH from the bytes that start with it, and adds the layers that follow."""
    packet, start = _walk(first, data)
    headers = [header for header in packet.headers if header._at >= start]
    if not headers:
        raise Error(f"{len(data)} bytes are too few for the {first.name}")
    first.do_dissect(data[: len(headers[0])])
    layers, at = {first.header_name: first}, len(headers[0])
    last, stop = first, first.stop_dissection_after
    for header in headers[1:]:
        if type(header) not in LAYER_OF_HEADER or (stop and isinstance(last, stop)):
            break
        layer = LAYER_OF_HEADER[type(header)](_internal=1, stop_dissection_after=stop)
        layer.original = data[at:]
        layer.do_dissect(data[at : at + len(header)])
        last.add_payload(layer)
        last = layers[layer.header_name] = layer
        at += len(header)

    regions = packet._regions()
    end = max(at, (regions.vcrc_at or regions.packet_end) - start)
    payload_end = end
    if "bth" in layers:
        payload_end = max(at, regions.payload_at + regions.payload_len - start)
        pad_end = payload_end + regions.pad_len
        _set_trailing(layers["bth"], pad=data[payload_end:pad_end], icrc=data[pad_end:end])
    if regions.vcrc_at:
        _set_trailing(first, vcrc=data[end : end + _VCRC_SIZE])
        end += _VCRC_SIZE
    last.do_dissect_payload(data[at:payload_end])
    _keep_padding_inside(last)
    if data[end:] and conf.padding:
        first.add_payload(conf.padding_layer(data[end:]))


def _walk(first: _HeaderLayer, data: bytes) -> tuple[Packet, int]:
    """A decoded frame that has these bytes, and where they start in it."""
    if first.header_name == "lrh":
        return decode(data), 0
    if first.header_name == "grh":
        return decode(_ETHERNET_BEFORE[GRH] + data, "ethernet"), Ethernet._SIZE
    if carriers := rocev2_carriers(first):
        ip = carriers[-1]
        packet = decode(_ETHERNET_BEFORE[IPv4 if isinstance(ip, IP) else IPv6] + ip.original, "ethernet")
        if BTH in packet and bytes(packet).startswith(data, packet.bth._at):
            return packet, packet.bth._at
    # With no length field to go by, the ICRC is the last four bytes.
    before = _ETHERNET_BEFORE[GRH] + bytes(GRH(pay_len=len(data)))
    return decode(before + data, "ethernet"), len(before)


def _set_trailing(layer: _HeaderLayer, **stored: bytes) -> None:
    for name, value in stored.items():
        layer.fields[name] = layer.get_field(name).m2i(layer, value)


def _keep_padding_inside(layer: ScapyPacket) -> None:
    """scapy builds Padding at the very end of a frame, which would move a payload's own past the CRCs."""
    while layer.payload:
        if isinstance(layer.payload, Padding):
            rest = layer.payload.build_padding()
            layer.remove_payload()
            layer.add_payload(Raw(rest))
        layer = layer.payload

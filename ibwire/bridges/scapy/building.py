"""Layers to bytes. Whatever is None is filled in by ibwire's own sealing."""

from scapy.layers.inet import IP
from scapy.packet import Packet as ScapyPacket

from ibwire._kernel import lib
from ibwire.bridges.scapy.base import _HeaderLayer, rocev2_carriers
from ibwire.wire.generated.headers import UDP, Ethernet, IPv4, IPv6
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet

_EVERY_PIN = lib.IBW_PIN_TRAILING_CRC - 1
_ICRC_SIZE = 4
_TRAILING = {"pad": "bth", "icrc": "bth", "vcrc": "lrh"}  # In wire order, with the header that owns each.

Trailing = dict[str, bytes | None]


def build(layer: _HeaderLayer) -> bytes:
    """The bytes of a layer and all that it carries."""
    inner = [_with_fixed_values(layer)]
    while inner[-1].leads_to(inner[-1].payload):
        inner.append(_with_fixed_values(inner[-1].payload))
    layers = inner.copy()
    while isinstance(outer := layers[0].underlayer, _HeaderLayer) and outer.leads_to(layers[0]):
        layers.insert(0, outer)

    heads, payload = [_head_of(each) for each in layers], inner[-1].do_build_payload()
    if mads := [index for index, each in enumerate(layers) if each.header_name == "mad"]:
        payload = payload.ljust(lib.IBW_MAD_SIZE - sum(map(len, heads[mads[0] :])), b"\0")
    named = {each.header_name: each for each in layers}
    trailing = {name: named[owner].trailing(name) for name, owner in _TRAILING.items() if owner in named}
    if None in trailing.values() or any(
        each.getfieldval(f.name) is None for each in layers for f in each.header_fields
    ):
        heads, payload, trailing = _sealed(layers, heads, payload, trailing)
    own = {each.header_name for each in inner}
    ending = [stored or b"" for name, stored in trailing.items() if _TRAILING[name] in own]
    return b"".join([*heads[-len(inner) :], payload, *ending])


def _with_fixed_values(layer: ScapyPacket) -> _HeaderLayer:
    fixed = layer if layer.explicit else next(iter(layer))
    assert isinstance(fixed, _HeaderLayer)
    return fixed


def _head_of(layer: ScapyPacket) -> bytes:
    head = layer.self_build()
    for transform in layer.post_transforms:
        head = transform(head)
    return head


def _as_header(layer: _HeaderLayer, head: bytes) -> Header:
    pins = sum(field.source.pin for field in layer.header_fields if layer.getfieldval(field.name) is not None)
    return layer.header_class._restore(head, pins)


def _sealed(
    layers: list[_HeaderLayer], heads: list[bytes], payload: bytes, given: Trailing
) -> tuple[list[bytes], bytes, Trailing]:
    pad = given.get("pad")
    if pad is None and "pad" in given:
        pad = bytes(-len(payload) % 4)
    carriers = _carriers(layers[0], sum(map(len, heads)) + len(payload) + len(pad or b"") + _ICRC_SIZE)
    packet = Packet(*carriers, *map(_as_header, layers, heads), payload)
    if pad is not None:
        packet.pad = pad
    if len(icrc := given.get("icrc") or b"") == _ICRC_SIZE and packet.icrc is not None:
        packet.icrc = int.from_bytes(icrc)  # The VCRC covers it.
    found = {"pad": packet.pad, "icrc": (packet.icrc or 0).to_bytes(4), "vcrc": (packet.vcrc or 0).to_bytes(2)}
    if pad is None and layers[0].header_name == "lrh":
        payload += packet.pad  # A raw packet is whole words too.
    trailing: Trailing = {name: found[name] if stored is None else stored for name, stored in given.items()}
    headers = (packet.headers + packet.payload_headers)[len(carriers) :]
    return [bytes(header) for header in headers], payload, trailing


def _carriers(first: _HeaderLayer, size: int) -> list[Header]:
    """The headers that scapy is going to put before these `size` bytes, as far as the ICRC depends on them."""
    if first.header_name == "grh":
        return [Ethernet()]
    layers = rocev2_carriers(first) if first.header_name == "bth" else []
    if not layers:
        return []
    wire = bytes(size)
    for layer in layers:
        head = _head_of(layer)
        wire = layer.post_build(head, wire) if layer.raw_packet_cache is None else head + wire
    udp_at = len(wire) - size - UDP._SIZE
    ip_class = IPv4 if isinstance(layers[-1], IP) else IPv6
    return [ip_class._restore(wire[:udp_at], _EVERY_PIN), UDP._restore(wire[udp_at:-size], _EVERY_PIN)]

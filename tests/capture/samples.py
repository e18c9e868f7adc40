"""Packets that the capture tests put in their files."""

import io
import zlib

import pytest

import ibwire
from ibwire import BTH, ERSPAN2, ERSPAN3, GRE, GRH, SLL, SLL2, UDP, VLAN, VXLAN, Ethernet, IPv4, IPv6

NATIVE = bytes.fromhex("0002000400070001 1140ffff0087040800d40a55 1f000001 a8035550 3081")
FLOW_CONTROL = bytes.fromhex("010d521bf9c9")
ARP = bytes.fromhex("ffffffffffff 020000000001 0806 0001080006040001 020000000001 c0000201 000000000000 c0000202")


def roce(payload=b"hello", **bth):
    return Ethernet() / IPv4() / UDP() / BTH(**bth) / payload


ROCE = bytes(roce())
_OUTER = IPv4(src="198.51.100.1", dst="198.51.100.2")
_PLAIN = Ethernet() / IPv4() / UDP()
# Everything that can stand before a BTH, the LRH apart.
CARRIERS = {
    "ipv4": _PLAIN,
    "ipv6": Ethernet() / IPv6() / UDP(),
    "rocev1": Ethernet() / GRH(),
    "vlan": Ethernet() / VLAN(id=5, pcp=3) / IPv4() / UDP(),
    "qinq": Ethernet() / VLAN(id=5) / VLAN(id=6) / IPv4() / UDP(),
    "gre": Ethernet() / _OUTER / GRE() / IPv4() / UDP(),
    "erspan1": Ethernet() / _OUTER / GRE(type=0x88BE) / _PLAIN,
    "erspan2": Ethernet() / _OUTER / GRE(has_sequence=1, options=bytes(4)) / ERSPAN2(session=9) / _PLAIN,
    "erspan3": Ethernet() / _OUTER / GRE() / ERSPAN3(session=9) / _PLAIN,
    "vxlan": Ethernet() / _OUTER / UDP() / VXLAN(vni=7) / _PLAIN,
    "sll": SLL() / IPv4() / UDP(),
    "sll2": SLL2() / IPv6() / UDP(),
    "raw-ipv4": IPv4() / UDP(),
    "raw-ipv6": IPv6() / UDP(),
}


def with_fcs(frame):
    return frame + zlib.crc32(frame).to_bytes(4, "little")


def read_bytes(data):
    return list(ibwire.read(io.BytesIO(data)))


def read_until_error(source):
    """The frames that come before the error, and its message."""
    frames = []
    with pytest.raises(ibwire.CaptureError) as caught:
        for packet in ibwire.read(io.BytesIO(source) if isinstance(source, bytes) else source):
            frames.append(bytes(packet))
    return frames, str(caught.value)

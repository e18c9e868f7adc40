"""ARP and IPv6 neighbour discovery, without I/O."""

import struct
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from ibwire.transport.address import Address
from ibwire.transport.internet import IpAddress, checksum, with_checksum

_ARP, _IPV6 = b"\x08\x06", b"\x86\xdd"
_TAG_TYPES = (b"\x81\x00", b"\x88\xa8")
_ARP_BODY = struct.Struct("!6sH6s4s6s4s")
_ETHERNET_AND_IPV4 = b"\x00\x01\x08\x00\x06\x04"
_REQUEST, _REPLY = 1, 2
_IPV6_HEADER = struct.Struct("!IHBB16s16s")
_ICMPV6, _SOLICITATION, _ADVERTISEMENT = 58, 135, 136
_SOURCE_MAC, _TARGET_MAC = 1, 2  # Options.
_SOLICITED, _OVERRIDE = 0x40, 0x20
_ALL_NODES = IPv6Address("ff02::1")
_MOST_NEIGHBOURS = 4096


class Identity(NamedTuple):
    ip: IpAddress
    mac: bytes
    vlan: int | None = None

    @classmethod
    def of(cls, address: Address) -> "Identity":
        assert address.ip is not None and address.mac is not None
        return cls(ip_address(address.ip), bytes.fromhex(address.mac.replace(":", "")), address.vlan)


class Neighbours:
    """Answers for the addresses that it is given, and learns from what is said to them."""

    def __init__(self) -> None:
        self._ours: dict[tuple[IpAddress, int], Identity] = {}
        self._learnt: dict[tuple[IpAddress, int], bytes] = {}
        self.replies = 0  # How many questions of ours have been answered.

    def add(self, identity: Identity) -> None:
        self._ours[identity.ip, identity.vlan or 0] = identity

    def remove(self, identity: Identity) -> None:
        self._ours.pop((identity.ip, identity.vlan or 0), None)

    def mac_of(self, ip: IpAddress, vlan: int | None) -> bytes | None:
        return self._learnt.get((ip, vlan or 0))

    def question(self, asker: Identity, wanted: IpAddress) -> bytes:
        tag = b"" if asker.vlan is None else _TAG_TYPES[0] + asker.vlan.to_bytes(2)
        if isinstance(wanted, IPv4Address):
            body = _ARP_BODY.pack(_ETHERNET_AND_IPV4, _REQUEST, asker.mac, asker.ip.packed, bytes(6), wanted.packed)
            return _padded(b"\xff" * 6 + asker.mac + tag + _ARP + body)
        group = IPv6Address(int(IPv6Address("ff02::1:ff00:0")) | int(wanted) & 0xFFFFFF)
        message = struct.pack("!B7x16sBB6s", _SOLICITATION, wanted.packed, _SOURCE_MAC, 1, asker.mac)
        return _group_mac(group) + asker.mac + tag + _icmpv6(asker.ip, group, message)

    def answer(self, frame: bytes) -> bytes | None:
        """Takes any frame, and gives the reply if it asks for one of our addresses."""
        tag = frame[12:16] if frame[12:14] in _TAG_TYPES else b""
        start = 14 + len(tag)
        kind = frame[start - 2 : start]
        if kind == _ARP and len(frame) >= start + _ARP_BODY.size:
            return self._answer_arp(frame[start:], tag)
        if kind == _IPV6 and len(frame) >= start + _IPV6_HEADER.size + 24 and frame[start + 6] == _ICMPV6:
            return self._answer_icmpv6(frame[start:], tag, frame[6:12])
        return None

    def _learn(self, ip: IpAddress, tag: bytes, mac: bytes) -> None:
        if len(self._learnt) >= _MOST_NEIGHBOURS:
            del self._learnt[next(iter(self._learnt))]
        self._learnt[ip, _vlan(tag)] = mac

    def _answer_arp(self, body: bytes, tag: bytes) -> bytes | None:
        kinds, operation, their_mac, their_ip, _, our_ip = _ARP_BODY.unpack_from(body)
        ours = self._ours.get((IPv4Address(our_ip), _vlan(tag)))
        if kinds != _ETHERNET_AND_IPV4 or ours is None:
            return None
        self._learn(IPv4Address(their_ip), tag, their_mac)
        if operation != _REQUEST:
            self.replies += 1
            return None
        reply = _ARP_BODY.pack(kinds, _REPLY, ours.mac, our_ip, their_mac, their_ip)
        return _padded(their_mac + ours.mac + tag + _ARP + reply)

    def _answer_icmpv6(self, packet: bytes, tag: bytes, sender: bytes) -> bytes | None:
        _, length, _, hop_limit, *addresses = _IPV6_HEADER.unpack_from(packet)
        source, destination = map(IPv6Address, addresses)
        message = packet[_IPV6_HEADER.size :][:length]
        # A hop limit of 255 shows that no router passed it on.
        if hop_limit != 255 or len(message) < 24 or message[1] or checksum(source, destination, _ICMPV6, message):
            return None
        target = IPv6Address(message[8:24])
        if message[0] == _ADVERTISEMENT and (destination, _vlan(tag)) in self._ours:
            self._learn(target, tag, _option(message, _TARGET_MAC) or sender)
            self.replies += 1
        ours = self._ours.get((target, _vlan(tag)))
        if message[0] != _SOLICITATION or ours is None:
            return None
        if source.is_unspecified:  # Someone checks whether the address is free.
            source, their_mac, flags = _ALL_NODES, _group_mac(_ALL_NODES), _OVERRIDE
        else:
            their_mac, flags = _option(message, _SOURCE_MAC) or sender, _SOLICITED | _OVERRIDE
            self._learn(source, tag, their_mac)
        reply = struct.pack("!B3xB3x16sBB6s", _ADVERTISEMENT, flags, target.packed, _TARGET_MAC, 1, ours.mac)
        return their_mac + ours.mac + tag + _icmpv6(target, source, reply)


def _vlan(tag: bytes) -> int:
    return int.from_bytes(tag[2:]) & 0xFFF


def _padded(frame: bytes) -> bytes:
    return frame.ljust(60, b"\0")


def _group_mac(group: IPv6Address) -> bytes:
    return b"\x33\x33" + group.packed[-4:]


def _icmpv6(source: IpAddress, destination: IpAddress, message: bytes) -> bytes:
    header = _IPV6_HEADER.pack(6 << 28, len(message), _ICMPV6, 255, source.packed, destination.packed)
    return _IPV6 + header + with_checksum(source, destination, _ICMPV6, message, 2)


def _option(message: bytes, kind: int) -> bytes | None:
    options = message[24:]
    while len(options) >= 8 and options[1]:
        if options[0] == kind:
            return options[2:8]
        options = options[8 * options[1] :]
    return None

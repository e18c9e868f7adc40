"""Where a port is, and the headers that take a packet from one to another."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from ibwire import _units as units
from ibwire._errors import FieldError, SettingError
from ibwire._kernel import ffi, lib
from ibwire.query.fields import FIELDS
from ibwire.wire.generated.headers import BTH, GRH, LRH, UDP, VLAN, Ethernet, IPv4, IPv6
from ibwire.wire.internal import head_of
from ibwire.wire.notation import ip_text, ipv6_text, is_ipv4_mapped, mac_text
from ibwire.wire.numbers import LINK_LOCAL_PREFIX, MULTICAST_LIDS
from ibwire.wire.packet import Packet

_LOCAL_MAC = 0x0200 << 32
LINK_LOCAL = LINK_LOCAL_PREFIX << 64
_LIMITS = {
    "lid": (1, 0xFFFF), "vlan": (0, 4095), "sl": (0, 15), "traffic_class": (0, 255), "hop_limit": (0, 255),
    "path_bits": (0, 127),
}  # fmt: skip
_NOTATIONS: dict[str, tuple[str, Callable[[int], str]]] = {
    "gid": ("grh.dgid", ipv6_text),
    "ip": ("ip.dst", ip_text),
    "mac": ("eth.dst", mac_text),
}


@dataclass(frozen=True, repr=False, kw_only=True)
class Address:
    """A `lid` is native InfiniBand, with a GRH if there is a `gid` too; an `ip` is RoCEv2; a `gid` alone is RoCEv1.

    A RoCE address without a `mac` gets 02:00 and the last four bytes of the address, or its group's. The other
    fields apply to packets that are sent to it; `path_bits` says from which of the sender's LIDs, if it has several.
    """

    lid: int | None = None
    gid: str | None = None
    ip: str | None = None
    mac: str | None = None
    vlan: int | None = None
    sl: int = 0
    traffic_class: int = 0
    hop_limit: int = 64
    path_bits: int | None = None

    def __post_init__(self) -> None:
        for key, (least, most) in _LIMITS.items():
            if (value := getattr(self, key)) is not None:
                object.__setattr__(self, key, units.whole_number(key, value, least, most))
        for key, (field, text) in _NOTATIONS.items():
            try:
                if (value := getattr(self, key)) is not None:
                    object.__setattr__(self, key, text(FIELDS[field].checked(value)))
            except FieldError as error:
                raise SettingError(key, str(error).replace(field, "it", 1)) from None
        if (self.ip is None) == (self.lid is None and self.gid is None):
            raise SettingError("address", "give a lid for InfiniBand, an ip for RoCEv2, or a gid alone for RoCEv1")
        if self.lid is not None and (self.mac is not None or self.vlan is not None):
            raise SettingError("address", "native InfiniBand has neither a mac nor a vlan")
        if self.lid is None and self.mac is None:
            object.__setattr__(self, "mac", mac_text(self._default_mac()))

    @classmethod
    def _without_lid(cls, gid: str | None = None) -> "Address":
        """That of a native port which no manager has reached yet. Its `lid` is 0."""
        address = cls(lid=1, gid=gid)
        object.__setattr__(address, "lid", 0)
        return address

    def _default_mac(self) -> int:
        number = self._global
        if not self._is_multicast:
            return _LOCAL_MAC | number & 0xFFFFFFFF
        return 0x01005E << 24 | number & 0x7FFFFF if is_ipv4_mapped(number) else 0x3333 << 32 | number & 0xFFFFFFFF

    def __repr__(self) -> str:
        given = {key: value for key, value in asdict(self).items() if value != getattr(Address, key)}
        return f"Address({', '.join(f'{key}={value!r}' for key, value in given.items())})"

    @property
    def _global(self) -> int:
        """The GID, or 0 if there is none."""
        return FIELDS["ip.dst"].checked(self.ip or self.gid or 0)

    @cached_property
    def _is_multicast(self) -> bool:
        number = self._global
        return number >> 120 == 0xFF or number >> 28 == 0xFFFFE

    @property
    def _framing(self) -> str:
        if self.ip is None:
            return "RoCEv1" if self.lid is None else "InfiniBand"
        return "RoCEv2 over IPv4" if is_ipv4_mapped(self._global) else "RoCEv2 over IPv6"

    @property
    def _keys(self) -> tuple[bytes, ...]:
        """The forms in which an Arrival names it."""
        return tuple(number.to_bytes(16) for number in (self.lid, self._global) if number)


def source_of(packet: Packet, lmc: int = 0) -> Address:
    """The address at which a packet's sender can be answered, from the LID that it wrote to."""
    if lrh := packet.get(LRH):
        path_bits = lrh.dlid % (1 << lmc) if lmc and lrh.dlid < MULTICAST_LIDS.start else None
        sender = Address(lid=lrh.slid, gid=packet.grh.sgid if GRH in packet else None, sl=lrh.sl, path_bits=path_bits)
    else:
        ip = packet.get(IPv4) or packet.get(IPv6)
        sender = Address(ip=ip.src, mac=packet.eth.src) if ip else Address(gid=packet.grh.sgid, mac=packet.eth.src)
    return replace(sender, vlan=packet.vlan.id, sl=packet.vlan.pcp) if VLAN in packet else sender


def source_lid(source: Address, dest: Address, lmc: int) -> int:
    """As in an adapter, path bits beyond the LMC are ignored."""
    return (source.lid or 0) | (dest.path_bits or 0) % (1 << lmc)


def outer_headers(source: Any, dest: Any, entropy: int, lmc: int = 0) -> Packet:
    if source._framing != dest._framing:
        raise SettingError("dest", f"it is {dest._framing}, but the host is {source._framing}")
    if dest.gid is not None and source.gid is None:
        raise SettingError("dest", "it has a gid, so the host needs one too")
    if dest.lid == 0:
        raise SettingError("dest", "it has no LID yet; a subnet manager must bring its port up first")
    if dest.lid is not None:
        outer = Packet(LRH(sl=dest.sl, slid=source_lid(source, dest, lmc), dlid=dest.lid))
    else:
        outer = Packet(Ethernet(src=source.mac, dst=dest.mac))
        if (vlan := source.vlan if dest.vlan is None else dest.vlan) is not None:
            outer /= VLAN(id=vlan, pcp=dest.sl & 7)
    if dest.gid is not None:
        return outer / GRH(sgid=source.gid, dgid=dest.gid, tclass=dest.traffic_class, hop_limit=dest.hop_limit)
    if dest.ip is None:
        return outer
    dscp, ecn = divmod(dest.traffic_class, 4)
    if is_ipv4_mapped(dest._global):
        outer /= IPv4(src=source.ip, dst=dest.ip, dscp=dscp, ecn=ecn, ttl=dest.hop_limit)
    else:
        outer /= IPv6(src=source.ip, dst=dest.ip, dscp=dscp, ecn=ecn, hop_limit=dest.hop_limit)
    return outer / UDP(sport=0xC000 | entropy & 0x3FFF)


def make_route(source: Address, dest: Address, src_qp: int, dest_qp: int, pkey: int, lmc: int = 0) -> Any:
    """An ibw_route."""
    # The UDP source port that Linux derives for a connection: the same from both ends.
    product = src_qp * dest_qp
    product ^= product >> 20
    label = (product ^ product >> 40) & 0xFFFFF
    packet = outer_headers(source, dest, label ^ label >> 14, lmc) / BTH(dest_qp=dest_qp, pkey=pkey)
    if LRH in packet and not dest_qp:
        packet.lrh.vl = lib.IBW_MANAGEMENT_LANE
    head, stack = head_of(packet)
    return ffi.new("ibw_route *", {"stack": stack, "src_qp": src_qp, "head": head})

"""A cluster of Ethernet switches: its settings, its addresses, and what it cannot have."""

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._kernel import lib
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.fabric import Port
from ibwire.fabric.design import Ethernet
from ibwire.fabric.internal import index_of
from ibwire.fabric.tables import BLOCK_BYTES
from ibwire.subnet.policy import Policy
from ibwire.topology import Topology
from ibwire.transport import Address
from ibwire.wire.notation import mac_text

_ECN_CAPABLE = 2
_LARGEST_BUFFER = 2**31


@dataclass(frozen=True, kw_only=True)
class RoCE:
    """RoCEv2 over routed Ethernet. docs/reference/scenario-keys.md explains each setting."""

    pfc: bool | Sequence[int] = True  # Or the priorities that are lossless.
    headroom: Quantity | None = None
    shared_buffer: Quantity = "32MiB"
    alpha: float = 0.125

    def __post_init__(self) -> None:
        units.number_within("alpha", self.alpha, 1 / 1024, 1024)
        if not 16384 <= (size := units.byte_count("shared_buffer", self.shared_buffer)) <= _LARGEST_BUFFER:
            raise SettingError("shared_buffer", f"it must be from 16 KiB to 2 GiB, not {size} bytes")
        self._ethernet()

    def _ethernet(self) -> Ethernet:
        headroom = None if self.headroom is None else units.byte_count("headroom", self.headroom)
        if headroom is not None and headroom > _LARGEST_BUFFER:
            raise SettingError("headroom", "it can be at most 2 GiB")
        if isinstance(self.pfc, bool):
            return Ethernet(0xFF * self.pfc, headroom)
        if not isinstance(self.pfc, list | tuple):
            raise SettingError("pfc", f"it must be true, false or a list of priorities, not {quoted(self.pfc)}")
        return Ethernet(sum({1 << units.whole_number("pfc", priority, 0, 7) for priority in self.pfc}), headroom)

    def _switch_policy(self) -> dict[str, object]:
        return {
            "shared_blocks": units.byte_count("shared_buffer", self.shared_buffer) // BLOCK_BYTES,
            "share": self.alpha,
        }


def roce_of(protocol: str | RoCE) -> RoCE | None:
    if isinstance(protocol, RoCE):
        return protocol
    if (name := units.spelled(protocol).lower()) not in ("infiniband", "roce"):
        raise SettingError("protocol", f"it must be infiniband or roce, not {quoted(protocol)}")
    return RoCE() if name == "roce" else None


def refuse_native_features(topology: Topology, policy: Policy, is_managed: bool) -> None:
    for key, is_used, cause in (
        ("managed", is_managed, "RoCE has no subnet manager"),
        ("partitions", policy.partitions, "Ethernet switches do not look at P_Keys"),
        ("lmc", policy.lmc, "a RoCE host has one address, and ECMP spreads its flows"),
        ("qos.sl_to_vl", policy.qos and policy.qos.sl_to_vl, "on RoCE each priority has a queue of its own"),
        ("protocol", topology.routers, "the topology has InfiniBand routers, which cannot carry RoCE"),
    ):
        if is_used:
            raise SettingError(key, cause)


def ip_of(lid: int) -> str:
    return str(IPv4Address(lib.IBW_HOST_NETWORK << 16 | lid))


def mac_of(port: Port) -> str:
    return mac_text(lib.IBW_MAC_PREFIX << 32 | index_of(port))


def address_via(port: Port, lid: int, priority: int) -> Address:
    """A host sends everything to the MAC address at the other end of its cable."""
    priority = units.whole_number("sl", priority, 0, lib.IBW_PRIORITIES - 1)
    return Address(ip=ip_of(lid), mac=mac_of(port.peer), traffic_class=priority << 5 | _ECN_CAPABLE)

"""The Notice that a trap or a report carries, and the 54 bytes of details that follow it."""

from typing import Any

from ibwire.spec.management import Match, Succession
from ibwire.spec.model import Bits, HeaderSpec, Table, header, reserved, unused

Notice = header(
    "Notice", "notice", "An event. Its details follow", brief="trap_number issuer_lid", rest="details",
    is_generic=Bits(1, "The standard defines the event, and not a vendor", 1),
    type=Bits(7, "0 fatal, 1 urgent, 2 security, 3 subnet management, 4 information"),
    producer=Bits(24, "1 adapter, 2 switch, 3 router, 4 class manager; or the vendor's OUI"),
    trap_number=Bits(16, "Which event; or the vendor's device", fill="inferred"),
    issuer_lid=Bits(16, "LID of the port that saw the event"),
    toggle=Bits(1, "Alternates as notices are taken from a queue"),
    count=Bits(15, "Notices in the queue"),
)  # fmt: skip


def _details(class_name: str, name: str, doc: str, brief: str, **fields: Any) -> HeaderSpec:
    spare = 54 - sum(member.width for member in fields.values()) // 8
    padding = {"reserved": unused(spare)} if spare else {}
    return header(class_name, name, doc, brief=brief, **fields, **padding)


GIDTrap = _details(
    "GIDTrap", "trap_gid", "Traps 64 to 67: a port has come or gone, or a multicast group has", "gid",
    reserved1=reserved(48),
    gid=Bits(128, "GID of the port or group", style="ipv6"),
)  # fmt: skip

LinkStateTrap = _details(
    "LinkStateTrap", "trap_link", "Trap 128: a port of a switch has gone up or down", "lid",
    lid=Bits(16, "LID of the switch"),
)  # fmt: skip

PortErrorTrap = _details(
    "PortErrorTrap", "trap_port", "Traps 129 to 131: link errors, buffer overruns or no flow control", "lid port",
    reserved1=reserved(16),
    lid=Bits(16, "LID of the node"),
    port=Bits(8, "The port"),
)  # fmt: skip

CapabilityTrap = _details(
    "CapabilityTrap", "trap_capability", "Trap 144: a port's capabilities or settings have changed",
    "lid capability_mask change_flags?",
    reserved1=reserved(16),
    lid=Bits(16, "LID of the port"),
    reserved2=reserved(15),
    other_changes=Bits(1, "change_flags counts"),
    capability_mask=Bits(32, "The new capability mask", style="hex"),
    change_flags=Bits(16, "A mask of 1 node description, 2 widths allowed, 4 speeds allowed, and more", style="hex"),
    capability_mask2=Bits(16, "The new second capability mask", style="hex"),
)  # fmt: skip

SystemGUIDTrap = _details(
    "SystemGUIDTrap", "trap_system", "Trap 145: a node's system image GUID has changed", "lid system_image_guid",
    reserved1=reserved(16),
    lid=Bits(16, "LID of the node"),
    reserved2=reserved(16),
    system_image_guid=Bits(64, "The new GUID", style="hex"),
)  # fmt: skip

MKeyTrap = _details(
    "MKeyTrap", "trap_m_key", "Trap 256: an SMP had the wrong management key", "lid attr_id m_key",
    reserved1=reserved(16),
    lid=Bits(16, "Source LID of the SMP"),
    dr_slid=Bits(16, "LID at which its directed part started"),
    method=Bits(8, "Its method", style="hex"),
    reserved2=reserved(8),
    attr_id=Bits(16, "Its attribute", style="hex"),
    attr_mod=Bits(32, "Its modifier", style="hex"),
    m_key=Bits(64, "Its management key", style="hex"),
    reserved3=reserved(8),
    is_directed=Bits(1, "It had a directed route"),
    path_is_cut=Bits(1, "Its route was longer than return_path"),
    hop_count=Bits(6, "Hops in return_path"),
    return_path=Table(30, 8, "return", "The way back to its sender"),
)  # fmt: skip

KeyTrap = _details(
    "KeyTrap", "trap_key", "Traps 257 and 258: a packet had the wrong partition key or queue key", "slid dlid key",
    reserved1=reserved(16),
    slid=Bits(16, "Source LID of the packet"),
    dlid=Bits(16, "Its destination LID"),
    key=Bits(32, "Its key", style="hex"),
    sl=Bits(4, "Its service level"),
    reserved2=reserved(4),
    src_qp=Bits(24, "Its source queue pair", style="hex"),
    reserved3=reserved(8),
    dest_qp=Bits(24, "Its destination queue pair", style="hex"),
    sgid=Bits(128, "Its source GID", style="ipv6"),
    dgid=Bits(128, "Its destination GID", style="ipv6"),
)  # fmt: skip

TrapData = _details(
    "TrapData", "trap_data", "The details of a notice that have no class of their own", "",
    data=Table(54, 8, "byte", "The bytes of the details"),
)  # fmt: skip

_TRAPS = {
    GIDTrap: (64, 65, 66, 67), LinkStateTrap: (128,), PortErrorTrap: (129, 130, 131), CapabilityTrap: (144,),
    SystemGUIDTrap: (145,), MKeyTrap: (256,), KeyTrap: (257, 258),
}  # fmt: skip
DETAILS = (*_TRAPS, TrapData)
NOTICE_SUCCESSIONS = (
    *(
        Succession(Notice, details, (Match("notice.is_generic", 1), Match("notice.trap_number", number)))
        for details, numbers in _TRAPS.items()
        for number in numbers
    ),
    Succession(Notice, TrapData, ()),
)

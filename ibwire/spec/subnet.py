"""Subnet management packets (SMPs) and their attributes. Each attribute fills its 64 bytes, since paths may follow."""

from typing import Any

from ibwire.spec.management import MAD, Match, Succession, attributes
from ibwire.spec.model import Bits, HeaderSpec, Names, Table, Text, header, reserved, unused

_NODE_TYPES = Names("NodeType", "What a node is", {1: "ADAPTER", 2: "SWITCH", 3: "ROUTER"})
_PORT_STATES = Names(
    "PortState", "Values of `port_info.state`", {0: "NO_CHANGE", 1: "DOWN", 2: "INIT", 3: "ARMED", 4: "ACTIVE"}
)
_PHYSICAL_STATES = Names(
    "PhysicalState", "Values of `port_info.physical_state`",
    {
        0: "NO_CHANGE", 1: "SLEEP", 2: "POLLING", 3: "DISABLED", 4: "TRAINING", 5: "LINK_UP", 6: "ERROR_RECOVERY",
        7: "PHY_TEST",
    },
)  # fmt: skip
_SM_STATES = Names(
    "SMState", "Values of `sm_info.state`", {0: "NOT_ACTIVE", 1: "DISCOVERING", 2: "STANDBY", 3: "MASTER"}
)
_WIDTHS = "1 1x, 2 4x, 4 8x, 8 12x, 16 2x"
_SPEEDS = "1 SDR, 2 DDR, 4 QDR"
_EXTENDED_SPEEDS = "1 FDR, 2 EDR, 4 HDR, 8 NDR"
_LANES = "1 to 5, for 1, 2, 4, 8 or 15 data lanes"
_MTUS = "1 to 5, for 256 to 4096 bytes"
_M_KEY = Bits(64, "Management key", style="hex")

SMP = header(
    "SMP", "smp", "Header of a LID-routed subnet management packet", rest="data",
    m_key=_M_KEY,
    reserved=unused(32),
)  # fmt: skip

DirectedSMP = header(
    "DirectedSMP", "smp_dr", "Header of a directed-route subnet management packet", rest="data",
    m_key=_M_KEY,
    slid=Bits(16, "LID at which the directed part starts; 0xFFFF if that is the sender", 0xFFFF),
    dlid=Bits(16, "LID to go to after the directed part; 0xFFFF if that ends at the receiver", 0xFFFF),
    reserved=unused(28),
)  # fmt: skip

DirectedPaths = header(
    "DirectedPaths", "smp_paths", "The route of a DirectedSMP. It comes after the attribute",
    initial_path=Table(64, 8, "initial", "Port to leave by at each hop; entry 0 is unused"),
    return_path=Table(64, 8, "return", "Port that each hop was entered by; entry 0 is unused"),
)  # fmt: skip

SMPData = header(
    "SMPData", "smp_data", "An attribute of an SMP that has no class of its own",
    data=Table(64, 8, "byte", "The attribute's bytes"),
)  # fmt: skip

NodeDescription = header(
    "NodeDescription", "node_description", "A node's name", text=Text(64, "char", "The name, in UTF-8")
)

NODE_FIELDS: dict[str, Any] = {
    "base_version": Bits(8, "Version of the MAD format that the node supports"),
    "class_version": Bits(8, "Version of subnet management that it supports"),
    "node_type": Bits(8, "1 adapter, 2 switch, 3 router", names=_NODE_TYPES),
    "num_ports": Bits(8, "Physical ports"),
    "system_image_guid": Bits(64, "GUID that the nodes of one system share", style="hex"),
    "node_guid": Bits(64, "GUID of the node", style="hex"),
    "port_guid": Bits(64, "GUID of the port", style="hex"),
    "partition_cap": Bits(16, "Entries in the partition table"),
    "device_id": Bits(16, "The vendor's number for the device", style="hex"),
    "revision": Bits(32, "The vendor's revision of the device", style="hex"),
    "local_port": Bits(8, "Port that the request came in by"),
    "vendor_id": Bits(24, "The vendor's OUI", style="hex"),
}
NodeInfo = header(
    "NodeInfo", "node_info", "What a node is", brief="node_type num_ports node_guid local_port",
    **NODE_FIELDS,
    reserved=unused(24),
)  # fmt: skip

SwitchInfo = header(
    "SwitchInfo", "switch_info", "A switch's capacities and settings", brief="linear_fdb_top port_state_change?",
    linear_fdb_cap=Bits(16, "Entries that the linear forwarding table can have"),
    random_fdb_cap=Bits(16, "Entries that the random forwarding table can have"),
    multicast_fdb_cap=Bits(16, "Entries that the multicast forwarding table can have"),
    linear_fdb_top=Bits(16, "Highest LID in the linear forwarding table"),
    default_port=Bits(8, "Port for LIDs that the random forwarding table lacks"),
    default_multicast_primary_port=Bits(8, "Port for unknown multicast LIDs"),
    default_multicast_not_primary_port=Bits(8, "Port for unknown multicast LIDs that come from the primary port"),
    life_time=Bits(5, "Time that a packet may spend in the switch: 4.096 microseconds times 2 to this power"),
    port_state_change=Bits(1, "A port has gone up or down; writing 1 clears it"),
    optimized_sl_to_vl=Bits(2, "Ways in which one SMP can set the SL-to-VL tables of many ports"),
    lids_per_port=Bits(16, "LIDs for each port in the random forwarding table"),
    partition_enforcement_cap=Bits(16, "Entries in each port's partition table"),
    inbound_enforcement_cap=Bits(1, "It can enforce partitions on arrival"),
    outbound_enforcement_cap=Bits(1, "It can enforce partitions on departure"),
    filter_raw_inbound_cap=Bits(1, "It can drop raw packets on arrival"),
    filter_raw_outbound_cap=Bits(1, "It can drop raw packets on departure"),
    enhanced_port0=Bits(1, "Port 0 is a full end port"),
    reserved1=reserved(11),
    multicast_fdb_top=Bits(16, "Highest LID in the multicast forwarding table", style="hex"),
    reserved2=unused(44),
)  # fmt: skip

PortInfo = header(
    "PortInfo", "port_info", "A port's state and settings. The modifier is the port",
    brief="lid? master_sm_lid? state physical_state?",
    m_key=_M_KEY,
    gid_prefix=Bits(64, "Top half of the port's GIDs", style="hex"),
    lid=Bits(16, "The port's first LID"),
    master_sm_lid=Bits(16, "LID of the master subnet manager"),
    capability_mask=Bits(32, "What the port supports", style="hex"),
    diag_code=Bits(16, "Diagnostic code", style="hex"),
    m_key_lease_period=Bits(16, "Seconds that the management key outlasts a silent manager"),
    local_port=Bits(8, "Port that the request came in by"),
    link_width_enabled=Bits(8, f"Widths allowed: a mask of {_WIDTHS}"),
    link_width_supported=Bits(8, f"Widths possible: a mask of {_WIDTHS}"),
    link_width_active=Bits(8, f"Width in use: {_WIDTHS}"),
    link_speed_supported=Bits(4, f"Speeds possible: a mask of {_SPEEDS}"),
    state=Bits(4, "State of the link", names=_PORT_STATES),
    physical_state=Bits(4, "State of the physical layer", names=_PHYSICAL_STATES),
    link_down_default_state=Bits(4, "Physical state after the link goes down: 1 sleep, 2 polling"),
    m_key_protect=Bits(2, "How strictly the management key is checked"),
    reserved1=reserved(3),
    lmc=Bits(3, "The port has 2 to this power LIDs"),
    link_speed_active=Bits(4, f"Speed in use: {_SPEEDS}"),
    link_speed_enabled=Bits(4, f"Speeds allowed: a mask of {_SPEEDS}"),
    neighbor_mtu=Bits(4, f"MTU of the link: {_MTUS}"),
    master_sm_sl=Bits(4, "Service level towards the master subnet manager"),
    vl_cap=Bits(4, f"Lanes possible: {_LANES}"),
    init_type=Bits(4, "What the port asks to keep through initialisation", style="hex"),
    vl_high_limit=Bits(8, "High-priority data before a low-priority turn, in 4096 bytes; 255 has no limit"),
    vl_arbitration_high_cap=Bits(8, "Entries in the high-priority arbitration table"),
    vl_arbitration_low_cap=Bits(8, "Entries in the low-priority arbitration table"),
    init_type_reply=Bits(4, "The manager's answer to init_type", style="hex"),
    mtu_cap=Bits(4, f"Largest MTU possible: {_MTUS}"),
    vl_stall_count=Bits(3, "Packets that time out in a row before a lane counts as stalled"),
    hoq_life=Bits(5, "Time that a packet may head a queue: 4.096 microseconds times 2 to this power"),
    operational_vls=Bits(4, f"Lanes in use: {_LANES}"),
    partition_enforcement_inbound=Bits(1, "Partitions are enforced on arrival"),
    partition_enforcement_outbound=Bits(1, "Partitions are enforced on departure"),
    filter_raw_inbound=Bits(1, "Raw packets are dropped on arrival"),
    filter_raw_outbound=Bits(1, "Raw packets are dropped on departure"),
    m_key_violations=Bits(16, "SMPs with the wrong management key"),
    pkey_violations=Bits(16, "Packets with the wrong partition key"),
    qkey_violations=Bits(16, "Packets with the wrong queue key"),
    guid_cap=Bits(8, "GUIDs that the port can have"),
    client_reregister=Bits(1, "Clients are to register with the subnet administrator again"),
    multicast_pkey_trap_suppression=Bits(2, "Multicast packets with the wrong partition key cause no trap"),
    subnet_timeout=Bits(5, "Longest trip through the subnet: 4.096 microseconds times 2 to this power"),
    reserved2=reserved(3),
    response_time=Bits(5, "Longest time to answer an SMP: 4.096 microseconds times 2 to this power"),
    local_phy_errors=Bits(4, "Threshold of physical errors"),
    overrun_errors=Bits(4, "Threshold of buffer overruns"),
    max_credit_hint=Bits(16, "Credits that the port can give"),
    reserved3=reserved(8),
    link_round_trip_latency=Bits(24, "Round trip of the link, in 4 nanoseconds"),
    capability_mask2=Bits(16, "More of what the port supports", style="hex"),
    link_speed_ext_active=Bits(4, f"Extended speed in use: {_EXTENDED_SPEEDS}"),
    link_speed_ext_supported=Bits(4, f"Extended speeds possible: a mask of {_EXTENDED_SPEEDS}"),
    reserved4=reserved(3),
    link_speed_ext_enabled=Bits(5, f"Extended speeds allowed: a mask of {_EXTENDED_SPEEDS}"),
)  # fmt: skip

GUIDInfo = header(
    "GUIDInfo", "guid_info", "A block of a port's GUIDs. The modifier is the block", brief="guid0",
    guids=Table(8, 64, "guid", "The GUIDs", style="hex"),
)  # fmt: skip

PKeyTable = header(
    "PKeyTable", "pkey_table", "A block of partition keys. The modifier is a switch's port << 16 | the block",
    brief="pkey0 pkey1?",
    pkeys=Table(32, 16, "pkey", "The keys; the top bit marks a full member", style="hex"),
)  # fmt: skip

SLToVLTable = header(
    "SLToVLTable", "sl_to_vl", "Lanes by service level. A switch's modifier is the input port << 8 | the output port",
    vls=Table(16, 4, "vl", "The lane of each service level"),
    reserved=unused(56),
)  # fmt: skip

VLArbitrationTable = header(
    "VLArbitrationTable", "vl_arbitration",
    "A block of an arbitration table. The modifier is the block (1, 2 low priority; 3, 4 high) << 16 | the port",
    brief="vl0 weight0 vl1 weight1",
    entries=Table(32, 8, "vl weight", "A lane, and its weight in 64 bytes"),
)  # fmt: skip

LinearForwardingTable = header(
    "LinearForwardingTable", "lft", "Where a switch sends 64 LIDs, from 64 times the modifier",
    ports=Table(64, 8, "port", "The port for each LID; 255 is no route", 255),
)  # fmt: skip

MulticastForwardingTable = header(
    "MulticastForwardingTable", "mft",
    "Where a switch sends 32 multicast LIDs. The modifier is the group of 16 ports << 28 | the block",
    brief="mask0 mask1?",
    masks=Table(32, 16, "mask", "A bit for each port, for each LID from 0xC000 + 32 times the block", style="hex"),
)  # fmt: skip

SMInfo = header(
    "SMInfo", "sm_info", "A subnet manager's state", brief="guid priority state",
    guid=Bits(64, "GUID of the manager's port", style="hex"),
    sm_key=Bits(64, "Key that managers trust each other by", style="hex"),
    activity_count=Bits(32, "Goes up while the manager works"),
    priority=Bits(4, "The highest becomes master"),
    state=Bits(4, "State of the manager", names=_SM_STATES),
    reserved=unused(43),
)  # fmt: skip

_ATTRIBUTES = {
    0x10: NodeDescription, 0x11: NodeInfo, 0x12: SwitchInfo, 0x14: GUIDInfo, 0x15: PortInfo, 0x16: PKeyTable,
    0x17: SLToVLTable, 0x18: VLArbitrationTable, 0x19: LinearForwardingTable, 0x1B: MulticastForwardingTable,
    0x20: SMInfo,
}  # fmt: skip


def subnet_successions(notice: HeaderSpec, details: tuple[HeaderSpec, ...]) -> list[Succession]:
    """A notice is an attribute in two parts, and ends with one of `details`."""
    rows = []
    for mgmt_class, smp in ((0x01, SMP), (0x81, DirectedSMP)):
        rows.append(Succession(MAD, smp, (Match("mad.mgmt_class", mgmt_class),)))
        rows += [*attributes(smp, mgmt_class, _ATTRIBUTES | {0x02: notice}), Succession(smp, SMPData, ())]
    is_directed = (Match("mad.mgmt_class", 0x81),)
    return rows + [Succession(last, DirectedPaths, is_directed) for last in (*_ATTRIBUTES.values(), SMPData, *details)]

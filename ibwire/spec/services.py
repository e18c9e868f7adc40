"""Subnet administration (SA), the RMPP that carries its tables, and performance counters."""

from ibwire.spec.management import MAD, Match, Succession, attributes
from ibwire.spec.model import Bits, Names, Text, header, reserved, unused
from ibwire.spec.notices import Notice
from ibwire.spec.subnet import NODE_FIELDS

_RMPP_TYPES = Names("RMPPType", "Values of `rmpp.type`", {0: "NONE", 1: "DATA", 2: "ACK", 3: "STOP", 4: "ABORT"})
_TIME = "4.096 microseconds times 2 to this power"


def _selected(name: str, doc: str) -> dict[str, Bits]:
    selector = Bits(2, f"0 more than {name}, 1 less, 2 exactly, 3 the best there is")
    return {f"{name}_selector": selector, name: Bits(6, doc)}


_MTU = _selected("mtu", "1 to 5, for 256 to 4096 bytes")
_RATE = _selected("rate", "Rate code, such as 3 for 10 Gb/s and 16 for 100")
_LIFE_TIME = _selected("life_time", f"Longest trip of a packet: {_TIME}")

RMPP = header(
    "RMPP", "rmpp", "Makes one message of several MADs. All zeros where it is not in use", rest="data",
    brief="type segment length? status? first? last?",
    version=Bits(8, "1, where it is in use"),
    type=Bits(8, "What this MAD is", names=_RMPP_TYPES),
    response_time=Bits(5, f"Time to wait for an answer: {_TIME}; 31 gives none"),
    last=Bits(1, "This is the last segment"),
    first=Bits(1, "This is the first segment"),
    active=Bits(1, "RMPP is in use"),
    status=Bits(8, "Why a transfer is stopped or aborted"),
    segment=Bits(32, "Number of the segment, from 1; in an ACK, the last one received"),
    length=Bits(32, "Bytes after RMPP: of all segments in the first, its own in the last; in an ACK, the window's end"),
)  # fmt: skip

SA = header(
    "SA", "sa", "Header of subnet administration. It follows RMPP", rest="data", brief="component_mask?",
    sm_key=Bits(64, "Key of a trusted request", style="hex"),
    attr_offset=Bits(16, "From one record to the next, in 8 bytes"),
    reserved=reserved(16),
    component_mask=Bits(64, "The fields of the record that a query gives; bit 0 is the first", style="hex"),
)  # fmt: skip

NodeRecord = header(
    "NodeRecord", "node_record", "A port's LID, with the NodeInfo and NodeDescription of its node",
    brief="lid? node_type? node_guid?",
    lid=Bits(16, "The port's first LID"),
    reserved=reserved(16),
    **NODE_FIELDS,
    description=Text(64, "char", "The node's name, in UTF-8"),
)  # fmt: skip

PathRecord = header(
    "PathRecord", "path_record", "A way from one port to another", brief="sgid? dgid? slid? dlid? sl? mtu? rate?",
    service_id=Bits(64, "The service that the path is for", style="hex"),
    dgid=Bits(128, "Destination GID", style="ipv6"),
    sgid=Bits(128, "Source GID", style="ipv6"),
    dlid=Bits(16, "Destination LID"),
    slid=Bits(16, "Source LID"),
    raw_traffic=Bits(1, "The path is for raw packets"),
    reserved1=reserved(3),
    flow_label=Bits(20, "Flow label", style="hex"),
    hop_limit=Bits(8, "Hop limit"),
    tclass=Bits(8, "Traffic class"),
    reversible=Bits(1, "The path works in both directions"),
    num_paths=Bits(7, "Most paths that a query wants"),
    pkey=Bits(16, "Partition key", style="hex"),
    qos_class=Bits(12, "Quality-of-service class"),
    sl=Bits(4, "Service level"),
    **_MTU,
    **_RATE,
    **_LIFE_TIME,
    preference=Bits(8, "0 is the best path"),
    reserved2=reserved(48),
)  # fmt: skip

MCMemberRecord = header(
    "MCMemberRecord", "mc_member_record", "A multicast group, or a port's membership of one",
    brief="mgid? port_gid? mlid? join_state?",
    mgid=Bits(128, "GID of the group", style="ipv6"),
    port_gid=Bits(128, "GID of the member", style="ipv6"),
    qkey=Bits(32, "Queue key", style="hex"),
    mlid=Bits(16, "LID of the group", style="hex"),
    **_MTU,
    tclass=Bits(8, "Traffic class"),
    pkey=Bits(16, "Partition key", style="hex"),
    **_RATE,
    **_LIFE_TIME,
    sl=Bits(4, "Service level"),
    flow_label=Bits(20, "Flow label", style="hex"),
    hop_limit=Bits(8, "Hop limit"),
    scope=Bits(4, "Scope of the group's GID"),
    join_state=Bits(4, "A mask of 1 full member, 2 non-member, 4 send-only non-member, 8 send-only full member"),
    proxy_join=Bits(1, "Another port asks for the member"),
    reserved=reserved(23),
)  # fmt: skip


def _destination(prefix: str, what: str, before_qp: dict[str, Bits]) -> dict[str, Bits]:
    return {
        f"{prefix}_gid": Bits(128, f"GID for {what}", style="ipv6"),
        f"{prefix}_tclass": Bits(8, f"Traffic class for {what}"),
        f"{prefix}_sl": Bits(4, f"Service level for {what}"),
        f"{prefix}_flow_label": Bits(20, f"Flow label for {what}", style="hex"),
        f"{prefix}_lid": Bits(16, f"LID for {what}"),
        f"{prefix}_pkey": Bits(16, f"Partition key for {what}", style="hex"),
        **before_qp,
        f"{prefix}_qp": Bits(24, f"Queue pair for {what}", style="hex"),
        f"{prefix}_qkey": Bits(32, f"Queue key for {what}", style="hex"),
    }


ClassPortInfo = header(
    "ClassPortInfo", "class_port_info", "What a port supports of a class", brief="capability_mask? redirect_lid?",
    base_version=Bits(8, "Version of the MAD format that the port supports"),
    class_version=Bits(8, "Version of the class that it supports"),
    capability_mask=Bits(16, "What it supports", style="hex"),
    capability_mask2=Bits(27, "More of what it supports", style="hex"),
    response_time=Bits(5, f"Longest time to answer: {_TIME}"),
    **_destination("redirect", "redirected requests", {"reserved": reserved(8)}),
    **_destination("trap", "traps", {"trap_hop_limit": Bits(8, "Hop limit for traps")}),
)  # fmt: skip

Performance = header(
    "Performance", "performance", "Header of performance management, all of it reserved", rest="data",
    reserved1=reserved(64),
    reserved2=unused(32),
)  # fmt: skip

_SELECTION = {
    "reserved": reserved(8),
    "port_select": Bits(8, "The port; 255 is all of them"),
    "counter_select": Bits(16, "The counters that a Set clears", style="hex"),
}


def _traffic(width: int) -> dict[str, Bits]:
    return {
        "xmit_data": Bits(width, "4-byte words sent"),
        "rcv_data": Bits(width, "4-byte words received"),
        "xmit_packets": Bits(width, "Packets sent"),
        "rcv_packets": Bits(width, "Packets received"),
    }


PortCounters = header(
    "PortCounters", "port_counters", "A port's errors and traffic",
    brief="port_select xmit_packets? rcv_packets? symbol_errors? link_downed? rcv_errors? xmit_discards? xmit_wait?",
    **_SELECTION,
    symbol_errors=Bits(16, "Errors on the physical lanes"),
    link_error_recoveries=Bits(8, "Times that the link recovered from errors"),
    link_downed=Bits(8, "Times that it failed to, and went down"),
    rcv_errors=Bits(16, "Packets received with errors"),
    rcv_remote_physical_errors=Bits(16, "Packets received that were marked as bad"),
    rcv_switch_relay_errors=Bits(16, "Packets received that could not be forwarded"),
    xmit_discards=Bits(16, "Packets not sent because the port was down or congested"),
    xmit_constraint_errors=Bits(8, "Packets not sent because of a partition or the raw filter"),
    rcv_constraint_errors=Bits(8, "Packets dropped on arrival because of a partition or the raw filter"),
    counter_select2=Bits(8, "More counters that a Set clears", style="hex"),
    local_link_integrity_errors=Bits(4, "Times that physical errors passed their threshold"),
    excessive_buffer_overruns=Bits(4, "Times that buffer overruns passed their threshold"),
    qp1_dropped=Bits(16, "MADs for queue pair 1 dropped for lack of room"),
    vl15_dropped=Bits(16, "SMPs dropped for lack of room"),
    **_traffic(32),
    xmit_wait=Bits(32, "Ticks in which the port had data and sent none"),
)  # fmt: skip

PortCountersExtended = header(
    "PortCountersExtended", "port_counters_ext", "A port's traffic, in 64 bits",
    brief="port_select xmit_packets? rcv_packets?",
    **_SELECTION,
    reserved2=reserved(32),
    **_traffic(64),
    unicast_xmit_packets=Bits(64, "Unicast packets sent"),
    unicast_rcv_packets=Bits(64, "Unicast packets received"),
    multicast_xmit_packets=Bits(64, "Multicast packets sent"),
    multicast_rcv_packets=Bits(64, "Multicast packets received"),
)  # fmt: skip

_IS_SA = Match("mad.mgmt_class", 0x03)
# Later segments start in mid-record, and ACK, STOP and ABORT have no data.
_STARTS_DATA = (Match("rmpp.type", 0, 0xFE), Match("rmpp.segment", 0, 0xFFFFFFFE))
_RECORDS = {0x01: ClassPortInfo, 0x02: Notice, 0x11: NodeRecord, 0x35: PathRecord, 0x38: MCMemberRecord}
SERVICE_SUCCESSIONS = (
    Succession(MAD, RMPP, (_IS_SA,)),
    *(Succession(MAD, RMPP, (Match("mad.mgmt_class", vendor, 0xF0),)) for vendor in (0x30, 0x40)),
    Succession(RMPP, SA, (_IS_SA,)),
    *(Succession(SA, row.after, (*row.matches, *_STARTS_DATA)) for row in attributes(SA, 0x03, _RECORDS)),
    Succession(MAD, Performance, (Match("mad.mgmt_class", 0x04),)),
    *attributes(Performance, 0x04, {0x01: ClassPortInfo, 0x12: PortCounters, 0x1D: PortCountersExtended}),
)

"""The messages of the connection manager. In each, "local" means its sender."""

from typing import Any

from ibwire.spec.management import MAD, Match, Succession, attributes
from ibwire.spec.model import Bits, HeaderSpec, Names, Octets, header, reserved

_REJECT_REASONS = Names(
    "RejectReason", "Values of `cm_rej.reason`: why a connection was refused",
    {
        1: "NO_QP_AVAILABLE", 2: "NO_EEC_AVAILABLE", 3: "NO_RESOURCES", 4: "TIMEOUT", 5: "UNSUPPORTED_REQUEST",
        6: "INVALID_COMM_ID", 7: "INVALID_COMM_INSTANCE", 8: "INVALID_SERVICE_ID", 9: "INVALID_TRANSPORT",
        10: "STALE_CONNECTION", 11: "NO_SUCH_RDC", 12: "INVALID_GID", 13: "INVALID_LID", 14: "INVALID_SL",
        15: "INVALID_TRAFFIC_CLASS", 16: "INVALID_HOP_LIMIT", 17: "INVALID_RATE", 18: "INVALID_ALTERNATE_GID",
        19: "INVALID_ALTERNATE_LID", 20: "INVALID_ALTERNATE_SL", 21: "INVALID_ALTERNATE_TRAFFIC_CLASS",
        22: "INVALID_ALTERNATE_HOP_LIMIT", 23: "INVALID_ALTERNATE_RATE", 24: "PORT_AND_CM_REDIRECT",
        25: "PORT_REDIRECT", 26: "INVALID_MTU", 27: "TOO_FEW_RESPONDER_RESOURCES", 28: "REFUSED_BY_APPLICATION",
        29: "INVALID_RNR_RETRY", 30: "DUPLICATE_COMM_ID", 31: "INVALID_CLASS_VERSION", 32: "INVALID_FLOW_LABEL",
        33: "INVALID_ALTERNATE_FLOW_LABEL", 35: "UNSUPPORTED_VENDOR_OPTION",
    },
)  # fmt: skip
_TIME = "4.096 microseconds times 2 to this power"
_BOTH_IDS = "local_comm_id remote_comm_id"


def _message(class_name: str, title: str, doc: str, brief: str, **fields: Any) -> HeaderSpec:
    name = f"cm_{title.lower()}"
    return header(
        class_name, name, f"CM {title}: {doc}", title=f"CM {title}", brief=brief, rest="private_data", **fields
    )


def _identifiers() -> dict[str, Bits]:
    return {
        "local_comm_id": Bits(32, "The sender's number for the connection", style="hex"),
        "remote_comm_id": Bits(32, "The receiver's number for the connection", style="hex"),
    }


def _path(prefix: str, which: str) -> dict[str, Bits]:
    fields = {
        "local_lid": Bits(16, f"Sender's LID on the {which} path"),
        "remote_lid": Bits(16, f"Receiver's LID on the {which} path"),
        "local_gid": Bits(128, f"Sender's GID on the {which} path", style="ipv6"),
        "remote_gid": Bits(128, f"Receiver's GID on the {which} path", style="ipv6"),
        "flow_label": Bits(20, f"Flow label of the {which} path", style="hex"),
        f"reserved_{which}1": reserved(6),
        "rate": Bits(6, f"Rate code of the {which} path"),
        "tclass": Bits(8, f"Traffic class of the {which} path"),
        "hop_limit": Bits(8, f"Hop limit of the {which} path"),
        "sl": Bits(4, f"Service level of the {which} path"),
        "subnet_local": Bits(1, f"The {which} path stays within the subnet"),
        f"reserved_{which}2": reserved(3),
        "ack_timeout": Bits(5, f"ACK timeout for the receiver's QP on the {which} path: {_TIME}"),
        f"reserved_{which}3": reserved(3),
    }
    return {name if name.startswith("reserved") else prefix + name: bits for name, bits in fields.items()}


CMRequest = _message(
    "CMRequest", "REQ", "asks for a connection", "local_comm_id local_qpn starting_psn service_id",
    local_comm_id=_identifiers()["local_comm_id"],
    reserved1=reserved(8),
    vendor_id=Bits(24, "Vendor whose options are in use", style="hex"),
    service_id=Bits(64, "What to connect to; with rdma_cm, its low 16 bits are the port", style="hex", fill="inferred"),
    local_ca_guid=Bits(64, "GUID of the sender's adapter", style="hex"),
    reserved2=reserved(32),
    local_qkey=Bits(32, "Queue key, for RD", style="hex"),
    local_qpn=Bits(24, "The sender's queue pair", style="hex"),
    responder_resources=Bits(8, "READs and atomics that the sender can serve at once"),
    local_eecn=Bits(24, "The sender's end-to-end context, for RD", style="hex"),
    initiator_depth=Bits(8, "READs and atomics that the sender will have outstanding"),
    remote_eecn=Bits(24, "The receiver's end-to-end context, for RD", style="hex"),
    remote_cm_timeout=Bits(5, f"Time in which the receiver must answer: {_TIME}", 20),
    transport=Bits(2, "0 RC, 1 UC, 2 RD, 3 extended"),
    flow_control=Bits(1, "The sender gives end-to-end credits"),
    starting_psn=Bits(24, "First PSN that the sender expects to receive"),
    local_cm_timeout=Bits(5, f"Time in which the sender will answer: {_TIME}", 20),
    retry_count=Bits(3, "Retries after a timeout or a sequence error", 7),
    pkey=Bits(16, "Partition key", 0xFFFF, style="hex"),
    path_mtu=Bits(4, "1 to 5, for 256 to 4096 bytes", 3),
    rdc_exists=Bits(1, "The RD channel exists already"),
    rnr_retry_count=Bits(3, "Retries that the receiver makes after an RNR NAK; 7 has no limit", 7),
    max_cm_retries=Bits(4, "Times that either side may repeat a REQ, REP or DREQ", 15),
    srq=Bits(1, "The sender's QP uses a shared receive queue"),
    extended_transport=Bits(3, "1 XRC"),
    **_path("", "primary"),
    **_path("alt_", "alternate"),
)  # fmt: skip

CMReceipt = _message(
    "CMReceipt", "MRA", "a message has arrived, and its answer will take time", f"{_BOTH_IDS} service_timeout",
    **_identifiers(),
    message=Bits(2, "What has arrived: 0 REQ, 1 REP, 2 LAP"),
    reserved1=reserved(6),
    service_timeout=Bits(5, f"Time to wait for the answer: {_TIME}"),
    reserved2=reserved(3),
)  # fmt: skip

CMReject = _message(
    "CMReject", "REJ", "refuses a connection", f"{_BOTH_IDS} reason",
    **_identifiers(),
    message=Bits(2, "What is refused: 0 REQ, 1 REP, 2 neither"),
    reserved1=reserved(6),
    info_len=Bits(7, "Bytes of additional information that count"),
    reserved2=reserved(1),
    reason=Bits(16, "Why: 8 is nobody listening, 28 the application", 28, names=_REJECT_REASONS),
    info=Octets(72, "Additional information, which depends on the reason"),
)  # fmt: skip

CMReply = _message(
    "CMReply", "REP", "accepts a connection", f"{_BOTH_IDS} local_qpn starting_psn",
    **_identifiers(),
    local_qkey=Bits(32, "Queue key, for RD", style="hex"),
    local_qpn=Bits(24, "The sender's queue pair", style="hex"),
    vendor_id_high=Bits(8, "First byte of the vendor whose options are in use", style="hex"),
    local_eecn=Bits(24, "The sender's end-to-end context, for RD", style="hex"),
    vendor_id_middle=Bits(8, "Second byte of the vendor", style="hex"),
    starting_psn=Bits(24, "First PSN that the sender expects to receive"),
    vendor_id_low=Bits(8, "Third byte of the vendor", style="hex"),
    responder_resources=Bits(8, "READs and atomics that the sender can serve at once"),
    initiator_depth=Bits(8, "READs and atomics that the sender will have outstanding"),
    target_ack_delay=Bits(5, f"Longest time that the sender takes to acknowledge: {_TIME}"),
    failover=Bits(2, "The alternate path is 0 accepted, 1 not supported, 2 refused"),
    flow_control=Bits(1, "The sender gives end-to-end credits"),
    rnr_retry_count=Bits(3, "Retries that the receiver makes after an RNR NAK; 7 has no limit", 7),
    srq=Bits(1, "The sender's QP uses a shared receive queue"),
    reserved=reserved(4),
    local_ca_guid=Bits(64, "GUID of the sender's adapter", style="hex"),
)  # fmt: skip

CMReadyToUse = _message("CMReadyToUse", "RTU", "confirms a REP", _BOTH_IDS, **_identifiers())

CMDisconnectRequest = _message(
    "CMDisconnectRequest", "DREQ", "ends a connection", f"{_BOTH_IDS} remote_qpn",
    **_identifiers(),
    remote_qpn=Bits(24, "The receiver's queue pair", style="hex"),
    reserved=reserved(8),
)  # fmt: skip

CMDisconnectReply = _message("CMDisconnectReply", "DREP", "confirms a DREQ", _BOTH_IDS, **_identifiers())

SIDRRequest = _message(
    "SIDRRequest", "SIDR_REQ", "asks which UD queue pair has a service", "request_id service_id",
    request_id=Bits(32, "The sender's number for the request", style="hex"),
    pkey=Bits(16, "Partition key", 0xFFFF, style="hex"),
    reserved=reserved(16),
    service_id=Bits(64, "What to look up; with rdma_cm, its low 16 bits are the port", style="hex", fill="inferred"),
)  # fmt: skip

SIDRReply = _message(
    "SIDRReply", "SIDR_REP", "answers a SIDR_REQ", "request_id status? qpn qkey",
    request_id=Bits(32, "The number of the request", style="hex"),
    status=Bits(8, "0 found, 1 no such service, 2 refused, 3 no QP, 4 redirect, 5 bad class version"),
    info_len=Bits(8, "Bytes of additional information that count"),
    vendor_id_high=Bits(16, "First two bytes of the vendor whose options are in use", style="hex"),
    qpn=Bits(24, "The service's queue pair", style="hex"),
    vendor_id_low=Bits(8, "Third byte of the vendor", style="hex"),
    service_id=Bits(64, "What was looked up", style="hex"),
    qkey=Bits(32, "The service's queue key", style="hex"),
    info=Octets(72, "Additional information, which depends on the status"),
)  # fmt: skip

RdmaCM = header(
    "RdmaCM", "rdma_cm", "The IP addresses that rdma_cm puts first in the private data of a REQ or SIDR_REQ",
    rest="private_data",
    major_version=Bits(4, "Major version"),
    minor_version=Bits(4, "Minor version"),
    ip_version=Bits(4, "4 or 6; by default, that of the addresses", 4, fill="inferred"),
    reserved=reserved(4),
    sport=Bits(16, "Source port; the destination port is in the service ID"),
    src=Bits(128, "Source address; IPv4 has 12 zero bytes before it", 0xC0000201, style="padded_ip"),
    dst=Bits(128, "Destination address; IPv4 has 12 zero bytes before it", 0xC0000202, style="padded_ip"),
)  # fmt: skip

_MESSAGES = {
    0x10: CMRequest, 0x11: CMReceipt, 0x12: CMReject, 0x13: CMReply, 0x14: CMReadyToUse,
    0x15: CMDisconnectRequest, 0x16: CMDisconnectReply, 0x17: SIDRRequest, 0x18: SIDRReply,
}  # fmt: skip
# An IP service ID is 0x0000000001, the protocol (TCP for connections, UDP for datagrams) and the port.
_IP_PREFIX = 0xFFFFFFFFFF000000
CM_SUCCESSIONS = (
    *attributes(MAD, 0x07, _MESSAGES),
    Succession(CMRequest, RdmaCM, (Match("cm_req.service_id", 0x01060000, _IP_PREFIX),)),
    Succession(SIDRRequest, RdmaCM, (Match("cm_sidr_req.service_id", 0x01110000, _IP_PREFIX),)),
)

"""The InfiniBand headers. RoCE uses the same ones from the GRH or the BTH onwards."""

from ibwire.spec.model import Bits, header, reserved

_LINK_LOCAL = 0xFE80 << 112

LRH = header(
    "LRH", "lrh", "Local Route Header: the start of every native packet",
    vl=Bits(4, "Virtual lane"),
    lver=Bits(4, "Link version"),
    sl=Bits(4, "Service level"),
    reserved1=reserved(2),
    lnh=Bits(2, "Next header: 0 RWH, 1 IPv6, 2 BTH, 3 GRH", 2, fill="derived"),
    dlid=Bits(16, "Destination LID", 2),
    reserved2=reserved(5),
    pkt_len=Bits(11, "4-byte words from the LRH through the ICRC", fill="derived"),
    slid=Bits(16, "Source LID", 1),
)  # fmt: skip

GRH = header(
    "GRH", "grh", "Global Route Header",
    ip_version=Bits(4, "IP version", 6),
    tclass=Bits(8, "Traffic class"),
    flow_label=Bits(20, "Flow label", style="hex"),
    pay_len=Bits(16, "Bytes from the BTH through the ICRC", fill="derived"),
    next_header=Bits(8, "Next header: 0x1b is the BTH", 0x1B, style="hex"),
    hop_limit=Bits(8, "Hop limit", 64),
    sgid=Bits(128, "Source GID", _LINK_LOCAL | 1, style="ipv6"),
    dgid=Bits(128, "Destination GID", _LINK_LOCAL | 2, style="ipv6"),
)  # fmt: skip

RWH = header(
    "RWH", "rwh", "Raw Header: a native packet that carries another protocol, with no ICRC",
    reserved=reserved(16),
    type=Bits(16, "EtherType of the payload", style="hex", fill="derived"),
)  # fmt: skip

FlowControl = header(
    "FlowControl", "flow_control", "Link flow-control packet",
    op=Bits(4, "Operand: 0 normal, 1 init"),
    fctbs=Bits(12, "64-byte blocks sent, modulo 4096"),
    vl=Bits(4, "Virtual lane"),
    fccl=Bits(12, "Credit limit in 64-byte blocks, modulo 4096"),
    lpcrc=Bits(16, "Link packet CRC, its bytes read in wire order", style="hex", fill="derived"),
)  # fmt: skip

BTH = header(
    "BTH", "bth", "Base Transport Header",
    opcode=Bits(8, "Transport and operation", 0x04, style="opcode", fill="inferred"),
    solicited=Bits(1, "Solicited event"),
    mig_req=Bits(1, "Migration request"),
    pad_count=Bits(2, "Pad bytes after the payload", fill="derived"),
    tver=Bits(4, "Transport version"),
    pkey=Bits(16, "Partition key", 0xFFFF, style="hex"),
    fecn=Bits(1, "Forward explicit congestion notification"),
    becn=Bits(1, "Backward explicit congestion notification; set on a CNP", fill="inferred"),
    reserved1=reserved(6),
    dest_qp=Bits(24, "Destination queue pair", 2, style="hex", fill="inferred"),
    ack_req=Bits(1, "Acknowledge request"),
    reserved2=reserved(7),
    psn=Bits(24, "Packet sequence number"),
)  # fmt: skip

RDETH = header(
    "RDETH", "rdeth", "Reliable Datagram Extended Transport Header",
    reserved=reserved(8),
    ee_context=Bits(24, "End-to-end context", style="hex"),
)  # fmt: skip

DETH = header(
    "DETH", "deth", "Datagram Extended Transport Header",
    qkey=Bits(32, "Queue key", style="hex", fill="inferred"),
    reserved=reserved(8),
    src_qp=Bits(24, "Source queue pair", 2, style="hex", fill="inferred"),
)  # fmt: skip

XRCETH = header(
    "XRCETH", "xrceth", "XRC Extended Transport Header",
    reserved=reserved(8),
    srq=Bits(24, "XRC shared receive queue", style="hex"),
)  # fmt: skip

FETH = header(
    "FETH", "feth", "Flush Extended Transport Header",
    reserved=reserved(26),
    selectivity=Bits(2, "0 the range in the RETH, 1 the whole region"),
    placement=Bits(4, "Mask: 1 global visibility, 2 persistence", 1),
)  # fmt: skip

RETH = header(
    "RETH", "reth", "RDMA Extended Transport Header",
    va=Bits(64, "Virtual address", style="hex"),
    rkey=Bits(32, "Remote key", style="hex"),
    dma_len=Bits(32, "Bytes in the whole message; derived where that is this packet's payload", fill="derived"),
)  # fmt: skip

AtomicETH = header(
    "AtomicETH", "atomic_eth", "Atomic Extended Transport Header",
    va=Bits(64, "Virtual address", style="hex"),
    rkey=Bits(32, "Remote key", style="hex"),
    swap_add=Bits(64, "Value to swap in or to add"),
    compare=Bits(64, "Value to compare with"),
)  # fmt: skip

AETH = header(
    "AETH", "aeth", "ACK Extended Transport Header",
    syndrome=Bits(8, "ACK, RNR NAK or NAK, with its code", 0x1F, style="hex"),
    msn=Bits(24, "Message sequence number"),
)  # fmt: skip

AtomicAckETH = header(
    "AtomicAckETH", "atomic_ack_eth", "Atomic Acknowledge Extended Transport Header",
    original=Bits(64, "Remote data before the operation"),
)  # fmt: skip

ImmDt = header(
    "ImmDt", "immdt", "Immediate data",
    value=Bits(32, "The four bytes, read in wire order", style="hex"),
)  # fmt: skip

IETH = header(
    "IETH", "ieth", "Invalidate Extended Transport Header",
    rkey=Bits(32, "Remote key to invalidate", style="hex"),
)  # fmt: skip

CNP = header(
    "CNP", "cnp", "Body of a congestion notification packet",
    reserved=reserved(128),
)  # fmt: skip

ROUTING_HEADERS = (LRH, GRH, RWH, FlowControl)
EXTENSION_HEADERS = (RDETH, DETH, XRCETH, FETH, RETH, AtomicETH, AETH, AtomicAckETH, ImmDt, IETH, CNP)

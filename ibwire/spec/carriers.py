"""The headers that carry RoCE, and the tunnels and capture headers that wrap it."""

from ibwire.spec.model import Bits, header, reserved

_DOCUMENTATION_IPV4 = 0xC0000200
_DOCUMENTATION_IPV6 = 0x20010DB8 << 96
_LOCAL_MAC = 0x02 << 40


def _ethertype() -> Bits:
    return Bits(16, "EtherType of what follows", style="hex", fill="derived")


Ethernet = header(
    "Ethernet", "eth", "Ethernet II header",
    dst=Bits(48, "Destination address; the reserved group address on a PFC frame", _LOCAL_MAC | 2,
             style="mac", fill="inferred"),
    src=Bits(48, "Source address", _LOCAL_MAC | 1, style="mac"),
    type=_ethertype(),
)  # fmt: skip

VLAN = header(
    "VLAN", "vlan", "802.1Q or 802.1ad tag",
    pcp=Bits(3, "Priority"),
    dei=Bits(1, "Drop eligible"),
    id=Bits(12, "VLAN identifier"),
    type=_ethertype(),
)  # fmt: skip

PFC = header(
    "PFC", "pfc", "Priority flow control pause frame",
    opcode=Bits(16, "MAC control opcode", 0x0101, style="hex"),
    reserved=reserved(8),
    enable=Bits(8, "Mask of the priorities whose times count; by default, those not 0", style="hex",
                fill="inferred"),
    **{f"time{n}": Bits(16, f"Pause of priority {n} in 512-bit times; 0 resumes") for n in range(8)},
)  # fmt: skip

IPv4 = header(
    "IPv4", "ipv4", "IPv4 header",
    version=Bits(4, "IP version", 4),
    ihl=Bits(4, "4-byte words in the header", 5, fill="derived"),
    dscp=Bits(6, "Differentiated services code point"),
    ecn=Bits(2, "Explicit congestion notification: 3 is congestion experienced"),
    total_len=Bits(16, "Bytes in the packet, with this header", fill="derived"),
    id=Bits(16, "Identification", style="hex"),
    reserved=reserved(1),
    df=Bits(1, "Do not fragment", 1),
    mf=Bits(1, "More fragments"),
    frag_offset=Bits(13, "Fragment offset in 8-byte units"),
    ttl=Bits(8, "Time to live", 64),
    protocol=Bits(8, "Protocol that follows", 17, fill="derived"),
    checksum=Bits(16, "Header checksum", style="hex", fill="derived"),
    src=Bits(32, "Source address", _DOCUMENTATION_IPV4 | 1, style="ipv4"),
    dst=Bits(32, "Destination address", _DOCUMENTATION_IPV4 | 2, style="ipv4"),
    options="IP options",
)  # fmt: skip

IPv6 = header(
    "IPv6", "ipv6", "IPv6 header",
    version=Bits(4, "IP version", 6),
    dscp=Bits(6, "Differentiated services code point"),
    ecn=Bits(2, "Explicit congestion notification: 3 is congestion experienced"),
    flow_label=Bits(20, "Flow label", style="hex"),
    payload_len=Bits(16, "Bytes after the first 40", fill="derived"),
    next_header=Bits(8, "Protocol or extension header that follows", 17, fill="derived"),
    hop_limit=Bits(8, "Hop limit", 64),
    src=Bits(128, "Source address", _DOCUMENTATION_IPV6 | 1, style="ipv6"),
    dst=Bits(128, "Destination address", _DOCUMENTATION_IPV6 | 2, style="ipv6"),
    options="hop-by-hop, routing and destination extension headers",
)  # fmt: skip

UDP = header(
    "UDP", "udp", "UDP header",
    sport=Bits(16, "Source port", 0xC000),
    dport=Bits(16, "Destination port: 4791 is RoCEv2", 4791, fill="derived"),
    length=Bits(16, "Bytes in the datagram, with this header", fill="derived"),
    checksum=Bits(16, "Checksum; 0 means none, and stays 0", style="hex", fill="derived"),
)  # fmt: skip

GRE = header(
    "GRE", "gre", "Generic routing encapsulation",
    has_checksum=Bits(1, "The options hold a checksum"),
    has_routing=Bits(1, "Source routing follows (obsolete)"),
    has_key=Bits(1, "The options hold a key"),
    has_sequence=Bits(1, "The options hold a sequence number; ERSPAN II needs it"),
    reserved=reserved(9),
    version=Bits(3, "GRE version"),
    type=_ethertype(),
    options="the checksum, key and sequence number that are flagged",
)  # fmt: skip

ERSPAN2 = header(
    "ERSPAN2", "erspan2", "ERSPAN type II header",
    version=Bits(4, "Version", 1),
    vlan=Bits(12, "VLAN of the mirrored frame"),
    cos=Bits(3, "Class of service of the mirrored frame"),
    encap=Bits(2, "How the mirrored frame was tagged"),
    truncated=Bits(1, "The mirrored frame was cut"),
    session=Bits(10, "Mirror session"),
    reserved=reserved(12),
    index=Bits(20, "Port index"),
)  # fmt: skip

ERSPAN3 = header(
    "ERSPAN3", "erspan3", "ERSPAN type III header",
    version=Bits(4, "Version", 2),
    vlan=Bits(12, "VLAN of the mirrored frame"),
    cos=Bits(3, "Class of service of the mirrored frame"),
    bso=Bits(2, "Mirrored frame was 0 good, 1 short, 2 oversized, 3 bad"),
    truncated=Bits(1, "The mirrored frame was cut"),
    session=Bits(10, "Mirror session"),
    timestamp=Bits(32, "Switch time, in units of the granularity"),
    sgt=Bits(16, "Security group tag"),
    pdu=Bits(1, "The mirrored frame is an Ethernet protocol frame"),
    frame_type=Bits(5, "What follows: 0 Ethernet, 2 IP"),
    hardware_id=Bits(6, "Mirroring engine"),
    egress=Bits(1, "Mirrored on the way out"),
    granularity=Bits(2, "Timestamp unit"),
    has_subheader=Bits(1, "The options hold a platform subheader"),
    options="the 8-byte platform subheader",
)  # fmt: skip

VXLAN = header(
    "VXLAN", "vxlan", "VXLAN header",
    flags=Bits(8, "Flags: 0x08 marks the VNI as valid", 0x08, style="hex"),
    reserved1=reserved(24),
    vni=Bits(24, "Network identifier"),
    reserved2=reserved(8),
)  # fmt: skip

SLL = header(
    "SLL", "sll", "Linux cooked capture header, version 1",
    packet_type=Bits(16, "0 to this host, 4 from it"),
    hw_type=Bits(16, "Link-layer address type", 1),
    addr_len=Bits(16, "Bytes in the sender's address", 6),
    addr=Bits(64, "Sender's address, left-aligned", style="hex"),
    type=_ethertype(),
)  # fmt: skip

SLL2 = header(
    "SLL2", "sll2", "Linux cooked capture header, version 2",
    type=_ethertype(),
    reserved=reserved(16),
    if_index=Bits(32, "Interface index"),
    hw_type=Bits(16, "Link-layer address type", 1),
    packet_type=Bits(8, "0 to this host, 4 from it"),
    addr_len=Bits(8, "Bytes in the sender's address", 6),
    addr=Bits(64, "Sender's address, left-aligned", style="hex"),
)  # fmt: skip

CARRIER_HEADERS = (SLL, SLL2, Ethernet, VLAN, PFC, IPv4, IPv6, UDP, GRE, ERSPAN2, ERSPAN3, VXLAN)

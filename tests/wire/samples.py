"""Valid packets of every shape, and strategies that damage them."""

import zlib

from hypothesis import strategies as st

import ibwire
from ibwire import (
    AETH,
    BTH,
    CNP,
    DETH,
    ERSPAN2,
    ERSPAN3,
    GRE,
    GRH,
    LRH,
    MAD,
    PFC,
    RDETH,
    RETH,
    RWH,
    SLL,
    SLL2,
    UDP,
    VLAN,
    VXLAN,
    AtomicETH,
    CMReceipt,
    CMReject,
    CMRequest,
    Ethernet,
    FlowControl,
    ImmDt,
    IPv4,
    IPv6,
    Packet,
    RdmaCM,
    decode,
    payloads,
)
from ibwire import management as mgmt
from ibwire.spec import CARGO_HEADERS, MANAGEMENT_HEADERS, PAYLOAD_HEADERS, STEPS, SUCCESSIONS

LINKS = ["infiniband", "ethernet", "ip", "flow-control", "sll", "sll2", "unknown"]

FRAMINGS = {
    "local": Packet(LRH(vl=3)),
    "global": LRH(vl=3) / GRH(tclass=5, flow_label=6),
    "rocev1": Ethernet() / GRH(tclass=5, flow_label=6),
    "ipv4": Ethernet() / IPv4(dscp=26, ecn=2, id=7) / UDP(),
    "ipv6": Ethernet() / IPv6(dscp=26, ecn=2, flow_label=7) / UDP(),
}
WRITE = BTH(dest_qp=0x11, psn=1) / RETH(va=0x1000, rkey=0x1234) / b"hello"
HOP_BY_HOP = bytes([17, 0, 1, 4, 0, 0, 0, 0])


def checksummed_udp():
    """A checksum of 0 stays 0, so this starts from another."""
    udp = UDP(checksum=1)
    udp.checksum = None
    return udp


def with_fcs(wire):
    return wire + zlib.crc32(wire).to_bytes(4, "little")


def class_of(spec):
    home = mgmt if spec.name in MANAGEMENT_HEADERS else payloads if spec.name in CARGO_HEADERS else ibwire
    return getattr(home, spec.class_name)


def mad_with(name):
    """A MAD whose last header is the one of this name."""
    if name == "mad":
        return Packet(MAD())
    before = next(row.before for row in SUCCESSIONS if row.after.name == name)
    outer = MAD() / mgmt.DirectedSMP() / mgmt.NodeInfo() if name == "smp_paths" else mad_with(before.name)
    return outer / class_of(PAYLOAD_HEADERS[name])()


def cargo_with(name):
    """From the BTH on, a packet whose last header is the one of this name; and the `payload` to decode it with."""
    row = next(row for row in STEPS if row.after.name == name)
    if row.before is None:
        outer = Packet(BTH())
    elif row.before.name in CARGO_HEADERS:
        outer = cargo_with(row.before.name)[0]
    else:
        outer = BTH() / DETH() / mad_with(row.before.name)
        if CMReject in outer:
            outer.cm_rej.reason = 28
    return outer / class_of(row.after)(), row.cargoes[0]


def again(packet):
    return decode(bytes(packet), packet.link)


def kinds_of(packet):
    return [problem.kind for problem in packet.problems]


def classes_of(packet):
    return [type(header) for header in packet.headers]


_ROCE = FRAMINGS["ipv4"] / WRITE
_MIRROR = Ethernet() / IPv4(src="198.51.100.1")

TO_QP0 = LRH(vl=15) / BTH() / DETH()
ROUTE = mgmt.DirectedPaths(initial_path=[0, 1, 3])
FRAMES = {name: framing / WRITE for name, framing in FRAMINGS.items()} | {
    "ack": FRAMINGS["ipv4"] / BTH() / AETH(),
    "atomic": LRH() / BTH() / AtomicETH(),
    "rd": LRH() / BTH() / RDETH() / DETH() / RETH() / ImmDt() / b"abc",
    "cnp": FRAMINGS["ipv4"] / BTH() / CNP(),
    "vendor": FRAMINGS["ipv6"] / BTH(opcode=0xC1) / b"opaque",
    "raw": LRH() / RWH(type=0x0806) / b"raw bytes",
    "raw-ipv6": LRH() / IPv6(next_header=59) / b"rawbytes",
    "flow-control": Packet(FlowControl(fctbs=0x10D, vl=5, fccl=0x21B)),
    "pfc": Ethernet() / PFC(time3=100),
    "qinq": Ethernet() / VLAN(id=1) / VLAN(id=2) / IPv4() / UDP() / WRITE,
    "ip": IPv4() / checksummed_udp() / WRITE,
    "ipv4-options": Ethernet() / IPv4(options=b"\x01\x01\x01\x00") / UDP() / WRITE,
    "ipv6-options": IPv6(next_header=0, options=HOP_BY_HOP) / checksummed_udp() / WRITE,
    "sll": SLL() / IPv4() / UDP() / WRITE,
    "sll2": SLL2() / IPv6() / UDP() / WRITE,
    "gre": _MIRROR / GRE(has_checksum=True, options=bytes(4)) / IPv4() / UDP() / WRITE,
    "erspan1": _MIRROR / GRE(type=0x88BE) / _ROCE,
    "erspan2": _MIRROR / GRE(has_sequence=True, options=bytes(4)) / ERSPAN2() / _ROCE,
    "erspan3": _MIRROR / GRE() / ERSPAN3(has_subheader=True, options=bytes(8)) / _ROCE,
    "vxlan": _MIRROR / checksummed_udp() / VXLAN(vni=9) / _ROCE,
    "fcs": decode(with_fcs(bytes(_ROCE)), "ethernet"),
    "inner-fcs": _MIRROR / GRE() / decode(with_fcs(bytes(_ROCE)), "ethernet"),
    "padded": decode(bytes(FRAMINGS["ipv4"] / BTH()) + bytes(2), "ethernet"),
    "cm-req": FRAMINGS["ipv4"] / BTH() / DETH() / MAD() / CMRequest(local_qpn=5) / RdmaCM(sport=9) / b"private",
    "smp": TO_QP0 / MAD(method=0x81) / mgmt.SMP() / mgmt.NodeDescription(text="n\u00e9\x1b[2J"),
    "smp-directed": TO_QP0 / MAD() / mgmt.DirectedSMP() / mgmt.LinearForwardingTable(ports=[1, 2]) / ROUTE,
    "sa": LRH() / BTH() / DETH() / MAD() / mgmt.RMPP() / mgmt.SA() / mgmt.PathRecord(dlid=3),
    "cm-rej": LRH() / BTH() / DETH() / MAD() / CMReject(info=b"why"),
    "cm-mra": FRAMINGS["global"] / BTH() / DETH() / MAD() / CMReceipt() / b"odd",
    "tcp": Ethernet() / IPv4(protocol=6) / bytes(range(20)),
}


@st.composite
def _mutated(draw):
    packet = FRAMES[draw(st.sampled_from(list(FRAMES)))]
    wire = bytearray(bytes(packet))
    for at, flips in draw(st.lists(st.tuples(st.integers(0, len(wire) - 1), st.integers(1, 255)), max_size=3)):
        wire[at] ^= flips
    kept = draw(st.just(len(wire)) | st.integers(0, len(wire)))
    return bytes(wire[:kept]) + draw(st.just(b"") | st.binary(max_size=8)), packet.link


# The bytes, the link, and how many more bytes were not captured.
any_frames = st.tuples(
    st.one_of(_mutated(), st.tuples(st.binary(max_size=150), st.sampled_from(LINKS))),
    st.sampled_from([0, 0, 0, 0, 1, 2, 4, 100]),
).map(lambda drawn: (*drawn[0], drawn[1]))

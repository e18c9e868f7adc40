"""One packet at a time, beside scapy and dpkt."""

import struct
from collections.abc import Callable, Iterator
from pathlib import Path

import dpkt
from scapy.contrib import roce
from scapy.layers import inet, l2
from scapy.packet import fuzz
from scapy.utils import PcapReader

import ibwire
from benchmarks.measure import Comparison, Rate, best_of, require, timed
from benchmarks.workload import Workload
from ibwire import BTH, RETH, UDP, Ethernet, IPv4, Opcode
from ibwire.fuzz import Mutator


def _psn_sum_by_ibwire(path: Path) -> int:
    return sum(packet.bth.psn for packet in ibwire.read(path))


def _psn_sum_by_scapy(path: Path) -> int:
    with PcapReader(str(path)) as packets:
        return sum(packet[roce.BTH].psn for packet in packets)


def _psn_sum_by_dpkt(path: Path) -> int:
    word = struct.Struct(">I").unpack_from
    with path.open("rb") as file:
        frames = (dpkt.ethernet.Ethernet(frame) for _, frame in dpkt.pcap.Reader(file))
        return sum(word(frame.data.data.data, 8)[0] & 0xFFFFFF for frame in frames)


def read(load: Workload) -> Iterator[Comparison]:
    def contestant(psn_sum: Callable[[Path], int], count: int) -> Rate:
        count = min(count, load.count)
        path, expected = load.capture(count), int(load.columns["bth.psn"][:count].sum())
        return timed(count, lambda: require(psn_sum(path) == expected, psn_sum.__name__))

    ours, by_scapy, by_dpkt = best_of(
        5,
        contestant(_psn_sum_by_ibwire, 200_000),
        contestant(_psn_sum_by_scapy, 1000),
        contestant(_psn_sum_by_dpkt, 20_000),
    )
    yield Comparison("read(), one field", ours, "scapy", by_scapy, load.target(100))
    yield Comparison("read(), one field", ours, "dpkt + struct", by_dpkt, load.target(4))


def build(load: Workload) -> Iterator[Comparison]:
    payload = load.payload

    def by_ibwire(psn: int) -> bytes:
        return bytes(
            Ethernet(src="02:00:00:00:00:01", dst="02:00:00:00:00:02")
            / IPv4(src="192.0.2.1", dst="192.0.2.2")
            / UDP()
            / BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY, dest_qp=0x11, psn=psn)
            / RETH(va=0x1000, rkey=0x1234)
            / payload
        )

    def by_scapy(psn: int) -> bytes:
        return bytes(
            l2.Ether(src="02:00:00:00:00:01", dst="02:00:00:00:00:02")
            / inet.IP(src="192.0.2.1", dst="192.0.2.2", id=0, flags="DF")
            / inet.UDP(sport=0xC000, dport=4791, chksum=0)
            / roce.BTH(opcode=0x0A, dqpn=0x11, psn=psn)
            / (struct.pack(">QII", 0x1000, 0x1234, len(payload)) + payload)  # scapy has no RETH.
        )

    require(by_ibwire(7) == by_scapy(7), "ibwire and scapy build the same bytes")
    ours, theirs = best_of(
        7,
        timed(10_000, lambda: sum(len(by_ibwire(psn)) for psn in range(10_000))),
        timed(100, lambda: sum(len(by_scapy(psn)) for psn in range(100))),
    )
    yield Comparison("build one packet", ours, "scapy", theirs, load.target(100))


def mutate(load: Workload) -> Iterator[Comparison]:
    """scapy's template is made once, and each `bytes` of it draws new values and a new ICRC."""
    mutator = Mutator(load.template, keep=["bth.dest_qp", "bth.psn", "bth.pkey"])
    outer = l2.Ether(bytes(load.template.eth)) / inet.IP(src="192.0.2.1", dst="192.0.2.2") / inet.UDP(dport=4791)
    template = outer / fuzz(roce.BTH(dqpn=2, psn=0, pkey=0xFFFF)) / (bytes(load.template.reth) + load.payload)
    require(len({bytes(template) for _ in range(10)}) == 10, "scapy's packets differ")
    require(sum(case.packet.icrc_ok is True for case in mutator.cases(1000)) > 800, "our packets are resealed")
    ours, theirs = best_of(
        7,
        timed(50_000, lambda: sum(len(case.data) for case in mutator.cases(50_000))),
        timed(100, lambda: sum(len(bytes(template)) for _ in range(100))),
    )
    yield Comparison("mutate and reseal", ours, "scapy fuzz()", theirs, load.target(100))

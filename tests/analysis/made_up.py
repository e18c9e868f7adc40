"""Captures for the analyzer's tests: real ones bent, and made-up ones."""

import io

import ibwire
from ibwire import AETH, BTH, RETH, UDP, Ethernet, IPv4, Opcode
from ibwire.analysis import analyze
from tests.support import outside

US, MS = 1000, 10**6
A, B = "192.0.2.1", "192.0.2.2"


def real(name):
    return list(ibwire.read(outside(name if "/" in name else f"soft-roce/{name}.pcap")))


def capture(packets):
    file = io.BytesIO()
    ibwire.write(file, packets, format="pcapng")
    file.seek(0)
    return file


def report_of(packets, **options):
    return analyze(capture(packets), **options)


def kinds(report):
    return sorted(finding.kind for _, finding in report.all_findings())


def at(time_ns, packet):
    packet = packet.copy()
    packet.frame.time_ns = time_ns
    return packet


def timed(*steps, gap_ns=US):
    """A number among the packets is a wait."""
    packets, now_ns = [], 10**18
    for step in steps:
        now_ns += step if isinstance(step, int) else gap_ns
        packets += [] if isinstance(step, int) else [at(now_ns, step)]
    return packets


def request(name, psn, *rest, qp=0x20, src=A, dst=B, ack_req=None):
    """From A to B. Its last packet asks for an ACK, unless told otherwise."""
    asks = not name.endswith(("FIRST", "MIDDLE")) if ack_req is None else ack_req
    bth = BTH(opcode=Opcode[f"RC_{name}"], dest_qp=qp, psn=psn % 2**24, ack_req=asks)
    return ibwire.Packet(Ethernet(), IPv4(src=src, dst=dst), UDP(), bth, *rest)


def response(name, psn, *rest, qp=0x10, src=B, dst=A):
    return request(name, psn, *rest, qp=qp, src=src, dst=dst, ack_req=False)


def send(psn, size=8, **options):
    return request("SEND_ONLY", psn, bytes(size), **options)


def read(psn, size, va=0, **options):
    return request("RDMA_READ_REQUEST", psn, RETH(va=va, dma_len=size), **options)


def ack(psn, msn, syndrome=0x1F, **options):
    return response("ACKNOWLEDGE", psn, AETH(syndrome=syndrome, msn=msn), **options)

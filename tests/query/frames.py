"""A small capture for filters to choose from."""

import io

import ibwire
from ibwire import AETH, BTH, DETH, GRE, GRH, LRH, RETH, UDP, Ethernet, IPv4, IPv6, NakCode, decode


def _frames():
    def roce(src):
        return Ethernet() / IPv4(src=src) / UDP()

    bad = roce("10.0.1.1") / BTH(psn=2, dest_qp=2) / b"bad"
    bad.icrc = 0
    cut = bytes(roce("10.1.0.1") / BTH(psn=3, dest_qp=1, ack_req=True) / bytes(100))
    return {
        "write": roce("10.0.0.1") / BTH(psn=1, dest_qp=0x11, ack_req=True) / RETH(va=1 << 63) / b"hello",
        "bad": bad,
        "cut": decode(cut[:64], "ethernet", wire_len=len(cut)),
        "nak": Ethernet() / IPv6(src="2001:db8:1::1") / UDP() / BTH(psn=4) / AETH.nak(NakCode.INVALID_REQUEST),
        "ud": LRH(slid=7) / GRH(sgid="fe80::7") / BTH(psn=5) / DETH() / b"ud",
        "mirrored": Ethernet() / IPv4(src="198.51.100.1") / GRE() / roce("10.0.0.2") / BTH(psn=6) / AETH.ack(8),
        "tcp": Ethernet(src="02:aa:00:00:00:01") / IPv4(src="172.16.0.1", protocol=6) / bytes(20),
    }


FRAMES = _frames()
_capture = io.BytesIO()
ibwire.write(_capture, list(FRAMES.values()), format="pcapng")


def chosen(where):
    """The names of the frames that match, with spaces between."""
    packets = ibwire.read(io.BytesIO(_capture.getvalue()), where=where)
    return " ".join(list(FRAMES)[packet.frame.number - 1] for packet in packets)

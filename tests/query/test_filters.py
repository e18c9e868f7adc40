"""What filters match."""

import pytest

from tests.query.frames import chosen

EVERY = "write bad cut nak ud mirrored tcp"
CASES = {
    # Comparisons and numbers.
    " ": EVERY,
    "bth.psn == 2": "bad",
    "bth.psn=2": "bad",
    "BTH.PSN EQ 0b10": "bad",
    "bth.psn != 2": "write cut nak ud mirrored",
    "bth.psn < 2 or bth.psn > 5": "write mirrored",
    "bth.psn ge 2 && bth.psn <= 3": "bad cut",
    "bth.psn < 0": "",
    "bth.dest_qp == 0X11": "write",
    "bth.dest_qp == 017": "write",
    "reth.va == 0x8000_0000_0000_0000": "write",
    "bth.psn == bth.dest_qp": "bad",
    "frame.cap_len < frame.len": "cut",
    # Precedence.
    "bth.psn == 1 or bth.psn == 2 and bth.psn == 3": "write",
    "(bth.psn == 1 || bth.psn == 2) and bth.dest_qp == 2": "bad",
    "not bth.psn == 1 and ipv4": "bad cut mirrored tcp",
    "!(bth.psn == 1 or ipv4)": "nak ud",
    "not not reth": "write",
    # Names.
    "bth.opcode == RC_RDMA_WRITE_ONLY": "write",
    "bth.opcode == Opcode.rc_Write_only": "write",
    "bth.opcode == 'send_only'": "bad cut ud",
    'bth.opcode != "SEND_ONLY"': "write nak mirrored",
    "aeth.kind == NAK": "nak",
    "aeth.nak_code == invalid_request": "nak",
    "aeth.credits == 8": "mirrored",
    # Addresses.
    "ip.src == 10.0.0.1": "write",
    "ipv4.src == 10.0.0.0/16": "write bad mirrored",
    "ip.src in 10.0.0.9/24": "write mirrored",
    "ip.src == 0.0.0.0/0": "write bad cut mirrored tcp",
    "ip.src == 2001:DB8:1::/48": "nak",
    "ip.addr == 192.0.2.2": "write bad cut mirrored tcp",
    "ip.addr != 10.0.0.0/8": "nak tcp",
    "outer.ipv4.src == 198.51.100.1": "mirrored",
    "ipv4.src == 198.51.100.1": "",
    "grh.gid == fe80::7 and lrh.lid == 7": "ud",
    "eth.src == 02:AA:00:00:00:00/16": "tcp",
    "grh.sgid > ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff": "",
    # Sets and masks.
    "bth.psn in {1, 3..4}": "write cut nak",
    "bth.psn in [1 6]": "write mirrored",
    "bth.psn in 5..9": "ud mirrored",
    "bth.psn not in (1, 3..5)": "bad mirrored",
    "ip.src in {10.0.0.1..10.0.0.2, 172.16.0.0/12}": "write mirrored tcp",
    "bth.psn & 1": "write cut ud",
    "not bth.psn & 1": "bad nak mirrored tcp",
    "bth.psn & 6 == 2": "bad cut",
    "(bth.psn & 6) == 2": "bad cut",
    "(bth.psn & 6) not in {2, 4}": "write mirrored",
    # What is absent passes no test.
    "aeth": "nak mirrored",
    "aeth.msn": "nak mirrored",
    "aeth.msn != 1": "nak mirrored",
    "not aeth.msn == 0": "write bad cut ud tcp",
    "not ip": "ud",
    "gre": "mirrored",
    "not gre": "write bad cut nak ud tcp",
    "payload.len == 100": "cut",
    "frame.problems": "bad",
    "not frame.rdma": "tcp",
    # A flag alone, negated, is a flag that is there and is off.
    "icrc.ok": "write nak ud mirrored",
    "not icrc.ok": "bad",
    "!(icrc.ok)": "bad",
    "not not icrc.ok": "write nak ud mirrored",
    "icrc.ok == false": "bad",
    "not icrc.ok == true": "bad cut tcp",
    "not bth.ack_req": "bad nak ud mirrored",
}


@pytest.mark.parametrize("where", CASES)
def test_filter(where):
    assert chosen(where) == CASES[where]

"""The spec, and what is generated from it, against the wire format's tables written out again."""

import pytest

from ibwire import AETH, BTH, LRH, Opcode, decode
from ibwire.spec import CARGO_HEADERS, HEADERS, MANAGEMENT_HEADERS, OPCODES, syndromes

LAYOUTS = {
    "lrh": (8, "vl:4 lver:4 sl:4 r:2 lnh:2 dlid:16 r:5 pkt_len:11 slid:16"),
    "grh": (40, "ip_version:4 tclass:8 flow_label:20 pay_len:16 next_header:8 hop_limit:8 sgid:128 dgid:128"),
    "bth": (
        12,
        "opcode:8 solicited:1 mig_req:1 pad_count:2 tver:4 pkey:16 fecn:1 becn:1 r:6 dest_qp:24 ack_req:1 r:7 psn:24",
    ),
    "rdeth": (4, "r:8 ee_context:24"),
    "deth": (8, "qkey:32 r:8 src_qp:24"),
    "xrceth": (4, "r:8 srq:24"),
    "reth": (16, "va:64 rkey:32 dma_len:32"),
    "atomic_eth": (28, "va:64 rkey:32 swap_add:64 compare:64"),
    "aeth": (4, "syndrome:8 msn:24"),
    "atomic_ack_eth": (8, "original:64"),
    "immdt": (4, "value:32"),
    "ieth": (4, "rkey:32"),
    "feth": (4, "r:26 selectivity:2 placement:4"),
    "rwh": (4, "r:16 type:16"),
    "flow_control": (6, "op:4 fctbs:12 vl:4 fccl:12 lpcrc:16"),
    "cnp": (16, "r:128"),
}

# RC, UC, RD, UD, XRC, direction, payload, name, own headers.
OPERATIONS = """
00 20 40 -- A0 request  yes SEND_FIRST
01 21 41 -- A1 request  yes SEND_MIDDLE
02 22 42 -- A2 request  yes SEND_LAST
03 23 43 -- A3 request  yes SEND_LAST_WITH_IMMEDIATE ImmDt
04 24 44 64 A4 request  yes SEND_ONLY
05 25 45 65 A5 request  yes SEND_ONLY_WITH_IMMEDIATE ImmDt
06 26 46 -- A6 request  yes RDMA_WRITE_FIRST RETH
07 27 47 -- A7 request  yes RDMA_WRITE_MIDDLE
08 28 48 -- A8 request  yes RDMA_WRITE_LAST
09 29 49 -- A9 request  yes RDMA_WRITE_LAST_WITH_IMMEDIATE ImmDt
0A 2A 4A -- AA request  yes RDMA_WRITE_ONLY RETH
0B 2B 4B -- AB request  yes RDMA_WRITE_ONLY_WITH_IMMEDIATE RETH ImmDt
0C -- 4C -- AC request  no  RDMA_READ_REQUEST RETH
0D -- 4D -- AD response yes RDMA_READ_RESPONSE_FIRST AETH
0E -- 4E -- AE response yes RDMA_READ_RESPONSE_MIDDLE
0F -- 4F -- AF response yes RDMA_READ_RESPONSE_LAST AETH
10 -- 50 -- B0 response yes RDMA_READ_RESPONSE_ONLY AETH
11 -- 51 -- B1 response no  ACKNOWLEDGE AETH
12 -- 52 -- B2 response no  ATOMIC_ACKNOWLEDGE AETH AtomicAckETH
13 -- 53 -- B3 request  no  COMPARE_SWAP AtomicETH
14 -- 54 -- B4 request  no  FETCH_ADD AtomicETH
-- -- 55 -- -- request  no  RESYNC
16 -- -- -- B6 request  yes SEND_LAST_WITH_INVALIDATE IETH
17 -- -- -- B7 request  yes SEND_ONLY_WITH_INVALIDATE IETH
1C -- 5C -- BC request  no  FLUSH FETH RETH
1D -- 5D -- BD request  yes ATOMIC_WRITE RETH
"""
PREFIXES = {
    "request": {"RD": ["RDETH", "DETH"], "UD": ["DETH"], "XRC": ["XRCETH"]},
    "response": {"RD": ["RDETH"]},
}
CREDITS = [
    0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192,
    256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384, 24576, 32768,
]  # fmt: skip
RNR_MS = [
    655.36, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.12, 0.16, 0.24, 0.32, 0.48, 0.64, 0.96, 1.28, 1.92,
    2.56, 3.84, 5.12, 7.68, 10.24, 15.36, 20.48, 30.72, 40.96, 61.44, 81.92, 122.88, 163.84, 245.76, 327.68, 491.52,
]  # fmt: skip


def expected_opcodes():
    opcodes = {0x80: ("IB_CNP", [], True, False), 0x81: ("CNP", ["CNP"], False, False)}
    for row in map(str.split, OPERATIONS.strip().splitlines()):
        direction, payload, name, *own = row[5:]
        for transport, value in zip(("RC", "UC", "RD", "UD", "XRC"), row, strict=False):
            if value != "--":
                chain = PREFIXES[direction].get(transport, []) + own
                opcodes[int(value, 16)] = (f"{transport}_{name}", chain, payload == "yes", direction == "response")
    return opcodes


@pytest.mark.parametrize("name", LAYOUTS)
def test_header_layout(name):
    spec = HEADERS[name]
    fields = [f"{'r' if own.startswith('reserved') else own}:{bits.width}" for own, bits in spec.fields.items()]
    assert (spec.size, " ".join(fields)) == LAYOUTS[name]


def test_sizes_of_the_other_headers():
    elsewhere = LAYOUTS | MANAGEMENT_HEADERS | CARGO_HEADERS
    assert {name: spec.size for name, spec in HEADERS.items() if name not in elsewhere} == {
        "sll": 16, "sll2": 20, "eth": 14, "vlan": 4, "pfc": 20, "ipv4": 20, "ipv6": 40, "udp": 8,
        "gre": 4, "erspan2": 8, "erspan3": 12, "vxlan": 8, "mad": 24, "cm_req": 140, "cm_mra": 10, "cm_rej": 84,
        "cm_rep": 36, "cm_rtu": 8, "cm_dreq": 12, "cm_drep": 8, "cm_sidr_req": 16, "cm_sidr_rep": 96, "rdma_cm": 36,
    }  # fmt: skip


def test_opcode_table():
    found = {
        value: (opcode.name, [header.class_name for header in opcode.headers], opcode.has_payload, opcode.is_response)
        for value, opcode in OPCODES.items()
    }
    assert found == expected_opcodes()
    assert {opcode.value: opcode.name for opcode in Opcode} == {value: row[0] for value, row in found.items()}


def test_the_kernel_walks_the_chain_of_every_opcode():
    expected = expected_opcodes()
    for value in range(256):
        packet = decode(bytes(LRH() / BTH(opcode=value) / bytes(range(64))))
        chain = expected[value][1] if value in expected else []
        assert [type(header).__name__ for header in packet.headers] == ["LRH", "BTH", *chain]
        assert b"".join(map(bytes, packet.headers[2:])) + packet.payload == bytes(range(64))
        is_reserved = value not in expected and value < 0xC0
        assert [problem.kind for problem in packet.problems] == ["undefined-opcode"] * is_reserved


def test_credit_codes():
    assert list(syndromes.CREDITS) == CREDITS
    assert [AETH(syndrome=code).credits for code in range(32)] == [*CREDITS, None]


def test_rnr_timer_codes():
    microseconds = [round(1000 * ms) for ms in RNR_MS]
    assert list(syndromes.RNR_TIMERS_US) == microseconds
    assert [AETH(syndrome=0x20 | code).rnr_timer_us for code in range(32)] == microseconds

"""The RC requester: what it sends, and what completes it."""

from ibwire.conformance.cases import case
from ibwire.conformance.script import Script
from ibwire.conformance.suite.common import (
    ACCESS_ERROR,
    DATA,
    FIRST,
    INVALID_REQUEST,
    LAST,
    LAST_PSN,
    MIDDLE,
    MTU,
    OPERATIONAL_ERROR,
    word,
)


@case
def requester_send(s: Script) -> None:
    """A SEND is padded, asks for an ACK, and completes only when it has one."""
    s.write(0, b"hello")
    s.post_send(1, "SEND", length=5)
    s.expect("SEND_ONLY", psn=0, ack_req=True, solicited=False, pad_count=3, payload=b"hello")
    s.expect_no_completion()
    s.send("ACK", psn=0, msn=1)
    s.expect_completion(1, opcode="SEND")


@case
def requester_send_segments(s: Script) -> None:
    """A long SEND is split at the MTU; immediate data and the solicited bit go in the last packet."""
    s.write(0, DATA)
    s.post_send(1, "SEND_WITH_IMM", length=len(DATA), imm_data=0x01020304, solicited=True)
    s.expect("SEND_FIRST", psn=0, solicited=False, payload=FIRST)
    s.expect("SEND_MIDDLE", psn=1, solicited=False, payload=MIDDLE)
    s.expect("SEND_LAST_WITH_IMMEDIATE", psn=2, solicited=True, ack_req=True, imm_data=0x01020304, payload=LAST)


@case
def requester_send_invalidate(s: Script) -> None:
    """A SEND with invalidate names the key in an IETH."""
    s.post_send(1, "SEND_WITH_INV", length=4, imm_data=0x00ABCD01)
    s.expect("SEND_ONLY_WITH_INVALIDATE", psn=0, rkey=0x00ABCD01)


@case
def requester_boundaries(s: Script) -> None:
    """An empty message is one packet, and a whole number of MTUs has no empty packet after it."""
    s.write(0, DATA)
    s.post_send(1, "SEND", length=0)
    s.post_send(2, "SEND", length=MTU)
    s.post_send(3, "SEND", length=2 * MTU)
    s.expect("SEND_ONLY", psn=0, payload=b"")
    s.expect("SEND_ONLY", psn=1, payload=FIRST)
    s.expect("SEND_FIRST", psn=2, payload=FIRST)
    s.expect("SEND_LAST", psn=3, payload=MIDDLE)


@case
def requester_write(s: Script) -> None:
    """A WRITE's first packet gives the address, the key and the whole length."""
    s.write(0, DATA)
    s.post_send(1, "RDMA_WRITE", length=len(DATA), remote_addr=0x1122334455667788, rkey=0x99AABBCC)
    s.expect("WRITE_FIRST", psn=0, va=0x1122334455667788, rkey=0x99AABBCC, dma_len=len(DATA), payload=FIRST)
    s.expect("WRITE_MIDDLE", psn=1, payload=MIDDLE)
    s.expect("WRITE_LAST", psn=2, ack_req=True, payload=LAST)
    s.send("ACK", psn=2, msn=1)
    s.expect_completion(1, opcode="RDMA_WRITE")


@case
def requester_write_immediate(s: Script) -> None:
    """A WRITE with immediate data has both a RETH and the data."""
    s.post_send(1, "RDMA_WRITE_WITH_IMM", length=4, remote_addr=0x1000, imm_data=0x01020304)
    s.expect("WRITE_ONLY_WITH_IMMEDIATE", psn=0, va=0x1000, dma_len=4, imm_data=0x01020304)


@case
def requester_read(s: Script) -> None:
    """A READ leaves one PSN for each response, and joins them in its buffer."""
    s.post_send(1, "RDMA_READ", offset=5, length=len(DATA), remote_addr=0x1000)
    s.post_send(2, "SEND")
    s.expect("READ_REQUEST", psn=0, va=0x1000, dma_len=len(DATA))
    s.expect("SEND_ONLY", psn=3)
    s.send("READ_RESPONSE_FIRST", psn=0, msn=1, payload=FIRST)
    s.send("READ_RESPONSE_MIDDLE", psn=1, payload=MIDDLE)
    s.send("READ_RESPONSE_LAST", psn=2, msn=1, payload=LAST)
    s.expect_completion(1, opcode="RDMA_READ", byte_len=len(DATA))
    s.expect_memory(5, DATA)
    s.expect_rest_unchanged()


@case
def requester_atomics(s: Script) -> None:
    """Atomics carry their operands, and store the value that comes back."""
    s.post_send(1, "ATOMIC_FETCH_AND_ADD", offset=0, compare_add=5)
    s.post_send(2, "ATOMIC_CMP_AND_SWP", offset=8, compare_add=6, swap=7)
    s.expect("FETCH_ADD", psn=0, swap_add=5)
    s.expect("COMPARE_SWAP", psn=1, compare=6, swap_add=7)
    s.send("ATOMIC_ACKNOWLEDGE", psn=0, msn=1, original=0x0102030405060708)
    s.send("ATOMIC_ACKNOWLEDGE", psn=1, msn=2, original=6)
    s.expect_completion(1, opcode="FETCH_ADD")
    s.expect_completion(2, opcode="COMP_SWAP")
    s.expect_memory(0, word(0x0102030405060708) + word(6))


@case
def requester_psn_wrap(s: Script) -> None:
    """PSNs wrap, and an ACK from after the wrap covers what came before it."""
    s.open(sq_psn=LAST_PSN)
    s.post_send(1, "SEND")
    s.post_send(2, "SEND")
    s.expect("SEND_ONLY", psn=LAST_PSN)
    s.expect("SEND_ONLY", psn=0)
    s.send("ACK", psn=0, msn=2)
    s.expect_completion(1)
    s.expect_completion(2)


@case
def requester_coalesced_ack(s: Script) -> None:
    """One ACK completes, in order, the messages that end at or before it, and no others."""
    s.post_send(1, "SEND")
    s.post_send(2, "RDMA_WRITE")
    s.post_send(3, "SEND", length=2 * MTU)
    for psn, opcode in enumerate(["SEND_ONLY", "WRITE_ONLY", "SEND_FIRST", "SEND_LAST"]):
        s.expect(opcode, psn=psn)
    s.send("ACK", psn=2, msn=2)
    s.expect_completion(1)
    s.expect_completion(2)
    s.expect_no_completion()
    s.send("ACK", psn=3, msn=3)
    s.expect_completion(3)


@case
def requester_response_acknowledges(s: Script) -> None:
    """A READ response acknowledges the requests before it."""
    s.post_send(1, "RDMA_WRITE", length=4)
    s.post_send(2, "RDMA_READ", length=4)
    s.expect("WRITE_ONLY", psn=0)
    s.expect("READ_REQUEST", psn=1)
    s.send("READ_RESPONSE_ONLY", psn=1, msn=2, payload=b"data")
    s.expect_completion(1)
    s.expect_completion(2)


@case
def requester_stale_responses(s: Script) -> None:
    """ACKs and NAKs of what has been acknowledged are ignored."""
    s.post_send(1, "SEND")
    s.expect("SEND_ONLY", psn=0)
    s.send("ACK", psn=0, msn=1)
    s.expect_completion(1)
    s.post_send(2, "SEND")
    s.expect("SEND_ONLY", psn=1)
    s.send("ACK", psn=0, msn=1)
    s.send("NAK", psn=0, msn=0)
    s.expect_silence()
    s.expect_no_completion()


@case
def requester_read_limit(s: Script) -> None:
    """No more than max_rd_atomic READs and atomics are outstanding."""
    s.open(max_rd_atomic=2)
    s.post_send(1, "RDMA_READ", length=4)
    s.post_send(2, "ATOMIC_FETCH_AND_ADD", offset=8)
    s.post_send(3, "RDMA_READ", length=4)
    s.expect("READ_REQUEST", psn=0)
    s.expect("FETCH_ADD", psn=1)
    s.expect_silence()
    s.send("READ_RESPONSE_ONLY", psn=0, msn=1, payload=b"data")
    s.expect("READ_REQUEST", psn=2)


@case
def requester_fence(s: Script) -> None:
    """A fenced request waits for earlier READs, and so sends what they brought."""
    s.post_send(1, "RDMA_READ", length=4)
    s.post_send(2, "SEND", length=4, fence=True)
    s.expect("READ_REQUEST", psn=0)
    s.expect_silence()
    s.send("READ_RESPONSE_ONLY", psn=0, msn=1, payload=b"data")
    s.expect("SEND_ONLY", psn=1, payload=b"data")


@case
def requester_fatal_naks(s: Script) -> None:
    """NAKs 0x61, 0x62 and 0x63 each fail the request with their own status."""
    statuses = {INVALID_REQUEST: "REM_INV_REQ_ERR", ACCESS_ERROR: "REM_ACCESS_ERR", OPERATIONAL_ERROR: "REM_OP_ERR"}
    for syndrome, status in statuses.items():
        s.open()
        s.post_send(1, "RDMA_WRITE", length=4)
        s.expect("WRITE_ONLY", psn=0)
        s.send("NAK", psn=0, syndrome=syndrome)
        s.expect_completion(1, status)


@case
def requester_flush(s: Script) -> None:
    """A fatal NAK completes what came before it and flushes the rest, later posts too, with no retry."""
    s.post_recv(9)
    for psn in range(3):
        s.post_send(psn, "RDMA_WRITE", length=4)
        s.expect("WRITE_ONLY", psn=psn)
    s.send("NAK", psn=1, syndrome=ACCESS_ERROR, msn=1)
    s.expect_completion(0)
    s.expect_completion(1, "REM_ACCESS_ERR")
    s.expect_completion(2, "WR_FLUSH_ERR")
    s.expect_completion(9, "WR_FLUSH_ERR")
    s.post_send(3, "SEND")
    s.expect_completion(3, "WR_FLUSH_ERR")
    s.expect_silence()


@case
def requester_long_response(s: Script) -> None:
    """A READ response with too much data fails the READ, and stays within its buffer."""
    s.post_send(1, "RDMA_READ", length=4)
    s.expect("READ_REQUEST", psn=0)
    s.send("READ_RESPONSE_ONLY", psn=0, msn=1, payload=b"too much")
    s.note(s.expect_completion(1, {"LOC_LEN_ERR", "LOC_PROT_ERR", "BAD_RESP_ERR"}).status.name)
    s.expect_rest_unchanged(but=[range(4)])


@case
def requester_short_response(s: Script) -> None:
    """A READ response with too little data fails the READ."""
    s.post_send(1, "RDMA_READ", length=8)
    s.expect("READ_REQUEST", psn=0)
    s.send("READ_RESPONSE_ONLY", psn=0, msn=1, payload=b"half")
    s.expect_completion(1, {"LOC_LEN_ERR", "BAD_RESP_ERR"})


@case
def requester_wrong_response(s: Script) -> None:
    """A READ response to an atomic fails it."""
    s.post_send(1, "ATOMIC_FETCH_AND_ADD")
    s.expect("FETCH_ADD", psn=0)
    s.send("READ_RESPONSE_ONLY", psn=0, msn=1, payload=word(1))
    s.note(s.expect_completion(1, {"BAD_RESP_ERR", "FATAL_ERR"}).status.name)


@case
def requester_credits(s: Script) -> None:
    """A SEND that had no credit goes out once an ACK gives some."""
    s.post_send(1, "SEND")
    s.expect("SEND_ONLY", psn=0)
    s.send("ACK", psn=0, syndrome=0, msn=1)
    s.expect_completion(1)
    s.post_send(2, "SEND", length=2 * MTU)
    probe = s.maybe("SEND_FIRST", psn=1)
    rest = s.maybe("SEND_LAST", psn=2)
    s.send("ACK", psn=0, syndrome=1, msn=1)
    if not probe:
        s.expect("SEND_FIRST", psn=1)
    if not rest:
        s.send("ACK", psn=1, syndrome=1, msn=1)
        s.expect("SEND_LAST", psn=2)
    s.send("ACK", psn=2, syndrome=0, msn=2)
    s.expect_completion(2)
    s.note("ignores credits" if rest else "probes with one packet" if probe else "waits")

"""The RC responder: requests that it executes."""

from ibwire.conformance.cases import case
from ibwire.conformance.script import Script
from ibwire.conformance.suite.common import DATA, FIRST, LAST, MIDDLE, MTU, word


@case
def responder_send(s: Script) -> None:
    """A SEND fills the oldest receive, without its pad, and is acknowledged."""
    s.post_recv(1, offset=100, length=64)
    s.post_recv(2, offset=200, length=64)
    s.send("SEND_ONLY", psn=0, payload=b"hello")
    ack = s.expect("ACK", psn=0, msn=1)
    s.expect_completion(1, opcode="RECV", byte_len=5, imm_data=None)
    s.expect_memory(100, b"hello")
    s.expect_rest_unchanged()
    s.note("no credit count" if ack.aeth.credits is None else "counts credits")


@case
def responder_send_segments(s: Script) -> None:
    """The packets of a SEND are joined in one receive, which completes with the last."""
    s.post_recv(1)
    s.send("SEND_FIRST", psn=0, payload=FIRST)
    s.send("SEND_MIDDLE", psn=1, payload=MIDDLE)
    s.expect_no_completion()
    s.send("SEND_LAST", psn=2, payload=LAST)
    s.expect("ACK", psn=2, msn=1)
    s.expect_completion(1, byte_len=len(DATA))
    s.expect_memory(0, DATA)


@case
def responder_send_empty(s: Script) -> None:
    """An empty SEND uses a receive."""
    s.post_recv(1)
    s.send("SEND_ONLY", psn=0)
    s.expect("ACK", psn=0, msn=1)
    s.expect_completion(1, byte_len=0)


@case
def responder_send_immediate(s: Script) -> None:
    """A SEND's immediate data is in the completion."""
    s.post_recv(1)
    s.send("SEND_ONLY_WITH_IMMEDIATE", psn=0, imm_data=0x01020304, payload=b"data")
    s.expect("ACK", psn=0)
    s.expect_completion(1, byte_len=4, imm_data=0x01020304)
    s.expect_memory(0, b"data")


@case
def responder_write(s: Script) -> None:
    """A WRITE changes its own bytes only, and completes nothing."""
    s.post_recv(1)
    s.write(0, b"\xee" * 32)
    s.send("WRITE_ONLY", psn=0, offset=9, payload=b"hello")
    s.expect("ACK", psn=0, msn=1)
    s.expect_memory(9, b"hello")
    s.expect_rest_unchanged()
    s.expect_no_completion()


@case
def responder_write_segments(s: Script) -> None:
    """The packets of a WRITE land end to end, up to the region's last byte."""
    s.open(region_size=4096)
    s.send("WRITE_FIRST", psn=0, offset=4096 - len(DATA), dma_len=len(DATA), payload=FIRST)
    s.send("WRITE_MIDDLE", psn=1, payload=MIDDLE)
    s.send("WRITE_LAST", psn=2, payload=LAST)
    s.expect("ACK", psn=2, msn=1)
    s.expect_memory(4096 - len(DATA), DATA)
    s.expect_rest_unchanged()


@case
def responder_write_immediate(s: Script) -> None:
    """A WRITE with immediate data completes a receive with the WRITE's length, and leaves its buffer alone."""
    s.post_recv(1, offset=8192)
    s.send("WRITE_FIRST", psn=0, dma_len=MTU + len(LAST), payload=FIRST)
    s.send("WRITE_LAST_WITH_IMMEDIATE", psn=1, imm_data=0xA1B2C3D4, payload=LAST)
    s.expect("ACK", psn=1, msn=1)
    s.expect_completion(1, opcode="RECV_RDMA_WITH_IMM", byte_len=MTU + len(LAST), imm_data=0xA1B2C3D4)
    s.expect_memory(0, FIRST + LAST)
    s.expect_rest_unchanged()


@case
def responder_empty_needs_no_key(s: Script) -> None:
    """The key and address of an empty WRITE or READ are not checked."""
    s.send("WRITE_ONLY", psn=0, va=0, rkey=0)
    s.expect("ACK", psn=0, msn=1)
    s.send("READ_REQUEST", psn=1, va=0, rkey=0, dma_len=0)
    s.expect("READ_RESPONSE_ONLY", psn=1, payload=b"")


@case
def responder_read(s: Script) -> None:
    """A READ of one MTU is answered in one packet."""
    s.write(3, FIRST)
    s.send("READ_REQUEST", psn=0, offset=3, dma_len=MTU)
    response = s.expect("READ_RESPONSE_ONLY", psn=0, syndrome=range(32), msn={0, 1}, payload=FIRST)
    s.note("counted in its own MSN" if response.aeth.msn else "counted after its response")


@case
def responder_read_segments(s: Script) -> None:
    """A READ uses one PSN for each response, and counts as one message."""
    s.write(0, DATA)
    s.send("READ_REQUEST", psn=0, dma_len=len(DATA))
    s.expect("READ_RESPONSE_FIRST", psn=0, payload=FIRST)
    s.expect("READ_RESPONSE_MIDDLE", psn=1, payload=MIDDLE)
    s.expect("READ_RESPONSE_LAST", psn=2, payload=LAST)
    s.send("WRITE_ONLY", psn=3, payload=b"next")
    s.expect("ACK", psn=3, msn=2)


@case
def responder_fetch_add(s: Script) -> None:
    """Fetch-and-add returns the old value, and wraps at 64 bits."""
    s.write(8, word(2**64 - 2))
    s.send("FETCH_ADD", psn=0, offset=8, swap_add=5)
    s.expect("ATOMIC_ACKNOWLEDGE", psn=0, msn=1, original=2**64 - 2)
    s.expect_memory(8, word(3))
    s.expect_rest_unchanged()


@case
def responder_compare_swap(s: Script) -> None:
    """Compare-and-swap stores only if all 64 bits are equal, and returns the old value either way."""
    s.write(0, word(7))
    s.send("COMPARE_SWAP", psn=0, compare=7 + 2**32, swap_add=8)
    s.expect("ATOMIC_ACKNOWLEDGE", psn=0, original=7)
    s.send("COMPARE_SWAP", psn=1, compare=7, swap_add=9)
    s.expect("ATOMIC_ACKNOWLEDGE", psn=1, original=7)
    s.expect_memory(0, word(9))


@case
def responder_order(s: Script) -> None:
    """Requests are executed and answered in PSN order."""
    s.send("WRITE_ONLY", psn=0, payload=word(40), ack_req=False)
    s.send("FETCH_ADD", psn=1, swap_add=2)
    s.send("READ_REQUEST", psn=2, dma_len=8)
    s.expect("ATOMIC_ACKNOWLEDGE", psn=1, msn=2, original=40)
    s.expect("READ_RESPONSE_ONLY", psn=2, payload=word(42))


@case
def responder_ack_in_message(s: Script) -> None:
    """AckReq is answered within a message too, with the MSN unchanged."""
    s.send("WRITE_FIRST", psn=0, dma_len=len(DATA), payload=FIRST, ack_req=True)
    s.expect("ACK", psn=0, msn=0)

"""The RC responder: what it makes of gaps, duplicates and missing receives."""

from ibwire.conformance.cases import case
from ibwire.conformance.script import Script
from ibwire.conformance.suite.common import DATA, FIRST, LAST, LAST_PSN, MIDDLE, MTU, SEQUENCE_ERROR, word


@case
def responder_psn_wrap(s: Script) -> None:
    """PSNs wrap within a message, and what lies before the wrap is then a duplicate."""
    s.open(rq_psn=LAST_PSN)
    s.send("WRITE_FIRST", psn=LAST_PSN, dma_len=MTU + len(LAST), payload=FIRST)
    s.send("WRITE_LAST", psn=0, payload=LAST)
    s.expect("ACK", psn=0, msn=1)
    s.send("WRITE_FIRST", psn=LAST_PSN, dma_len=MTU + len(LAST), payload=FIRST, ack_req=True)
    s.expect("ACK", psn=0, msn=1)
    s.expect_memory(0, FIRST + LAST)


@case
def responder_psn_halves(s: Script) -> None:
    """A PSN less than 2^23 ahead is out of sequence, and one further ahead is a duplicate."""
    s.send("WRITE_ONLY", psn=0)
    s.expect("ACK", psn=0)
    s.send("WRITE_ONLY", psn=1 + 2**23)
    s.expect("ACK", psn=0)
    s.send("WRITE_ONLY", psn=2**23)
    s.expect("NAK", psn=1, syndrome=SEQUENCE_ERROR)


@case
def responder_gap(s: Script) -> None:
    """A gap draws a NAK that names the missing PSN, and the message goes on from there."""
    s.send("WRITE_FIRST", psn=0, dma_len=len(DATA), payload=FIRST)
    s.send("WRITE_LAST", psn=2, payload=LAST)
    s.expect("NAK", psn=1, syndrome=SEQUENCE_ERROR, msn=0)
    s.send("WRITE_MIDDLE", psn=1, payload=MIDDLE)
    s.send("WRITE_LAST", psn=2, payload=LAST)
    s.expect("ACK", psn=2, msn=1)
    s.expect_memory(0, DATA)


@case
def responder_one_nak_per_gap(s: Script) -> None:
    """Packets beyond a gap are not executed and draw one NAK in all; the next gap draws another."""
    s.send("WRITE_ONLY", psn=1, payload=b"early")
    s.expect("NAK", psn=0, syndrome=SEQUENCE_ERROR)
    s.send("WRITE_ONLY", psn=2, payload=b"early")
    s.expect_silence()
    s.send("WRITE_ONLY", psn=0)
    s.expect("ACK", psn=0)
    s.send("WRITE_ONLY", psn=2, payload=b"early")
    s.expect("NAK", psn=1, syndrome=SEQUENCE_ERROR)
    s.expect_rest_unchanged()


@case
def responder_duplicate_send(s: Script) -> None:
    """A duplicate SEND uses no receive, and is not counted in the MSN."""
    s.post_recv(1)
    s.post_recv(2)
    s.send("SEND_ONLY", psn=0, payload=b"once")
    s.expect("ACK", psn=0, msn=1)
    s.expect_completion(1)
    s.send("SEND_ONLY", psn=0, payload=b"once")
    s.expect("ACK", psn=0, msn=1)
    s.expect_no_completion()


@case
def responder_duplicate_write(s: Script) -> None:
    """A duplicate WRITE is not executed, and its ACK names the latest PSN that was."""
    s.send("WRITE_ONLY", psn=0, payload=b"old")
    s.send("WRITE_ONLY", psn=1, payload=b"new")
    s.expect("ACK", psn=1, msn=2)
    s.send("WRITE_ONLY", psn=0, payload=b"old")
    s.expect("ACK", psn=1, msn=2)
    s.expect_memory(0, b"new")


@case
def responder_duplicate_read(s: Script) -> None:
    """A duplicate READ reads memory again."""
    s.write(0, b"old")
    s.send("READ_REQUEST", psn=0, dma_len=3)
    s.expect("READ_RESPONSE_ONLY", psn=0, payload=b"old")
    s.write(0, b"new")
    s.send("READ_REQUEST", psn=0, dma_len=3)
    s.expect("READ_RESPONSE_ONLY", psn=0, payload=b"new")


@case
def responder_resumed_read(s: Script) -> None:
    """A READ that is asked for again from its middle is answered from there."""
    s.write(0, DATA)
    s.send("READ_REQUEST", psn=0, dma_len=len(DATA))
    s.expect("READ_RESPONSE_FIRST", psn=0)
    s.expect("READ_RESPONSE_MIDDLE", psn=1)
    s.expect("READ_RESPONSE_LAST", psn=2)
    s.send("READ_REQUEST", psn=1, offset=MTU, dma_len=len(DATA) - MTU)
    opening = s.expect({"READ_RESPONSE_FIRST", "READ_RESPONSE_MIDDLE"}, psn=1, payload=MIDDLE)
    s.expect("READ_RESPONSE_LAST", psn=2, payload=LAST)
    s.note("starts with FIRST" if "FIRST" in opening.summary() else "goes on with MIDDLE")
    s.send("WRITE_ONLY", psn=3)
    s.expect("ACK", psn=3, msn=2)


@case
def responder_duplicate_atomic(s: Script) -> None:
    """A duplicate atomic gets its first answer again, and never runs twice."""
    s.send("FETCH_ADD", psn=0, swap_add=5)
    s.expect("ATOMIC_ACKNOWLEDGE", psn=0, original=0)
    s.send("FETCH_ADD", psn=1, swap_add=2)
    s.expect("ATOMIC_ACKNOWLEDGE", psn=1, original=5)
    s.send("FETCH_ADD", psn=0, swap_add=5)
    s.expect("ATOMIC_ACKNOWLEDGE", psn=0, original=0)
    s.expect_memory(0, word(7))


@case
def responder_forgotten_atomic(s: Script) -> None:
    """A duplicate atomic whose answer need no longer be saved still does not run twice."""
    s.open(max_dest_rd_atomic=1)
    for psn in range(2):
        s.send("FETCH_ADD", psn=psn, swap_add=1)
        s.expect("ATOMIC_ACKNOWLEDGE", psn=psn, original=psn)
    s.send("FETCH_ADD", psn=0, swap_add=1)
    s.note("still answered" if s.maybe("ATOMIC_ACKNOWLEDGE", psn=0, original=0) else "dropped")
    s.expect_memory(0, word(2))


@case
def responder_rnr_send(s: Script) -> None:
    """A SEND with no receive draws an RNR NAK with the QP's timer, and is taken once there is one."""
    s.open(min_rnr_timer=14)
    s.send("SEND_ONLY", psn=0, payload=b"wait")
    s.expect("RNR_NAK", psn=0, syndrome=0x20 + 14, msn=0)
    s.post_recv(1)
    s.send("SEND_ONLY", psn=0, payload=b"wait")
    s.expect("ACK", psn=0, msn=1)
    s.expect_completion(1, byte_len=4)


@case
def responder_rnr_write_immediate(s: Script) -> None:
    """A WRITE with immediate data needs its receive only at the last packet."""
    s.send("WRITE_FIRST", psn=0, dma_len=MTU + len(LAST), payload=FIRST)
    s.send("WRITE_LAST_WITH_IMMEDIATE", psn=1, imm_data=7, payload=LAST)
    s.expect("RNR_NAK", psn=1)
    s.post_recv(1, offset=8192)
    s.send("WRITE_LAST_WITH_IMMEDIATE", psn=1, imm_data=7, payload=LAST)
    s.expect("ACK", psn=1, msn=1)
    s.expect_completion(1, imm_data=7)
    s.expect_memory(0, FIRST + LAST)


@case
def responder_after_rnr(s: Script) -> None:
    """Packets that follow an RNR NAK are not executed."""
    s.send("SEND_ONLY", psn=0)
    s.expect("RNR_NAK", psn=0)
    s.send("WRITE_ONLY", psn=1, payload=b"early")
    s.note("a sequence NAK" if s.maybe("NAK", psn=0, syndrome=SEQUENCE_ERROR) else "silence")
    s.expect_silence(0)
    s.expect_rest_unchanged()


@case
def responder_credits(s: Script) -> None:
    """An ACK counts no more receives than there are."""
    for wr_id in range(6):
        s.post_recv(wr_id)
    s.send("SEND_ONLY", psn=0)
    s.expect("ACK", psn=0, syndrome={0, 1, 2, 3, 4, 31})  # Five are left, and the next code means six.

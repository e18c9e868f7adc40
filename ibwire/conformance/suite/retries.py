"""The RC requester: NAKs, timers and retry counts."""

from ibwire.conformance.cases import case
from ibwire.conformance.script import Script
from ibwire.conformance.suite.common import DATA, FIRST, LAST, MIDDLE, MTU, SEQUENCE_ERROR, word
from ibwire.conformance.timers import timeout_code, timeout_ps

_SHORTEST_RNR = 0x21  # 10 us.


def _open_with_timer(s: Script, retry_cnt: int = 6, patiences: int = 8) -> tuple[int, int]:
    """The timer leaves the script time to answer. Returns the least and the most that it may take."""
    code = timeout_code(patiences * s.target.patience_ps)
    s.open(timeout=code, retry_cnt=retry_cnt)
    # Hardware may take four times the nominal wait. A coarse clock may take a little off it.
    return timeout_ps(code) * 9 // 10, 4 * timeout_ps(code) + s.target.patience_ps


def _after_shortest_rnr(s: Script) -> int:
    return 40_000_000 + s.target.patience_ps


@case
def requester_sequence_nak(s: Script) -> None:
    """A sequence NAK sends it back to that PSN, within a message."""
    s.write(0, DATA)
    s.post_send(1, "RDMA_WRITE", length=len(DATA))
    for psn, opcode in enumerate(["WRITE_FIRST", "WRITE_MIDDLE", "WRITE_LAST"]):
        s.expect(opcode, psn=psn)
    s.send("NAK", psn=1, syndrome=SEQUENCE_ERROR)
    s.expect("WRITE_MIDDLE", psn=1, payload=MIDDLE)
    s.expect("WRITE_LAST", psn=2, payload=LAST)
    s.send("ACK", psn=2, msn=1)
    s.expect_completion(1)


@case
def requester_nak_acknowledges(s: Script) -> None:
    """A sequence NAK completes what came before it, and all from it on is sent again."""
    for psn in range(3):
        s.post_send(psn, "SEND")
        s.expect("SEND_ONLY", psn=psn)
    s.send("NAK", psn=1, syndrome=SEQUENCE_ERROR, msn=1)
    s.expect_completion(0)
    s.expect("SEND_ONLY", psn=1)
    s.expect("SEND_ONLY", psn=2)
    s.expect_no_completion()


@case
def requester_implicit_nak(s: Script) -> None:
    """An ACK beyond an unanswered atomic means that its answer was lost, so it is asked for again."""
    s.post_send(1, "ATOMIC_FETCH_AND_ADD", compare_add=1)
    s.post_send(2, "SEND")
    s.expect("FETCH_ADD", psn=0)
    s.expect("SEND_ONLY", psn=1)
    s.send("ACK", psn=1, msn=2)
    s.expect("FETCH_ADD", psn=0, swap_add=1)
    s.expect("SEND_ONLY", psn=1)
    s.send("ATOMIC_ACKNOWLEDGE", psn=0, msn=1, original=9)
    s.expect_completion(1)
    s.expect_memory(0, word(9))


def _lose_middle_response(s: Script) -> None:
    _, most_ps = _open_with_timer(s)
    s.post_send(1, "RDMA_READ", length=len(DATA), remote_addr=0x1000)
    s.expect("READ_REQUEST", psn=0)
    s.send("READ_RESPONSE_FIRST", psn=0, payload=FIRST)
    s.send("READ_RESPONSE_LAST", psn=2, payload=LAST)
    s.expect("READ_REQUEST", psn=1, va=0x1000 + MTU, dma_len=len(DATA) - MTU, within=most_ps)


@case
def requester_resumed_read(s: Script) -> None:
    """After a lost READ response it asks for the rest only, and takes an answer that starts with FIRST."""
    _lose_middle_response(s)
    s.send("READ_RESPONSE_FIRST", psn=1, payload=MIDDLE)
    s.send("READ_RESPONSE_LAST", psn=2, msn=1, payload=LAST)
    s.expect_completion(1)
    s.expect_memory(0, DATA)


@case
def requester_resumed_read_middle(s: Script) -> None:
    """It also takes an answer to a resumed READ that goes on with MIDDLE."""
    _lose_middle_response(s)
    s.send("READ_RESPONSE_MIDDLE", psn=1, payload=MIDDLE)
    s.send("READ_RESPONSE_LAST", psn=2, msn=1, payload=LAST)
    s.expect_completion(1)
    s.expect_memory(0, DATA)


@case
def requester_timeout(s: Script) -> None:
    """With no answer, it sends again after one to four times its timeout."""
    least_ps, most_ps = _open_with_timer(s)
    s.write(0, b"again")
    s.post_send(1, "SEND", length=5)
    s.expect("SEND_ONLY", psn=0)
    s.expect("SEND_ONLY", psn=0, payload=b"again", after=least_ps, within=most_ps)
    s.send("ACK", psn=0, msn=1)
    s.expect_completion(1)


@case
def requester_timeout_resumes(s: Script) -> None:
    """A timeout sends again from the oldest packet that is not acknowledged."""
    _, most_ps = _open_with_timer(s)
    s.write(0, DATA)
    s.post_send(1, "SEND", length=len(DATA))
    for psn, opcode in enumerate(["SEND_FIRST", "SEND_MIDDLE", "SEND_LAST"]):
        s.expect(opcode, psn=psn)
    s.send("ACK", psn=0)
    s.expect("SEND_MIDDLE", psn=1, payload=MIDDLE, within=most_ps)
    s.expect("SEND_LAST", psn=2, payload=LAST)


@case
def requester_fenced_retry(s: Script) -> None:
    """A fenced READ is sent again like any other: it does not wait for itself."""
    _, most_ps = _open_with_timer(s, patiences=2)
    s.post_send(1, "RDMA_READ", length=4, fence=True)
    s.expect("READ_REQUEST", psn=0)
    s.expect("READ_REQUEST", psn=0, within=most_ps)


@case
def requester_retry_limit(s: Script) -> None:
    """With retry_cnt 2, three unanswered attempts end in RETRY_EXC_ERR."""
    _, most_ps = _open_with_timer(s, retry_cnt=2, patiences=2)
    s.post_send(1, "SEND")
    for _ in range(3):
        s.expect("SEND_ONLY", psn=0, within=most_ps)
    s.expect_completion(1, "RETRY_EXC_ERR", within=most_ps)
    s.expect_silence()


@case
def requester_retry_seven(s: Script) -> None:
    """With retry_cnt 7 there are at least eight attempts."""
    _, most_ps = _open_with_timer(s, retry_cnt=7, patiences=2)
    s.post_send(1, "SEND")
    for _ in range(8):
        s.expect("SEND_ONLY", psn=0, within=most_ps)
    if s.maybe("SEND_ONLY", psn=0, within=most_ps):
        s.note("goes on")
    else:
        s.expect_completion(1, "RETRY_EXC_ERR")
        s.note("gives up")


@case
def requester_retries_reload(s: Script) -> None:
    """Progress restores the retry count."""
    s.open(retry_cnt=1)
    for psn in range(3):
        s.post_send(psn, "SEND")
        s.expect("SEND_ONLY", psn=psn)
        s.send("NAK", psn=psn, syndrome=SEQUENCE_ERROR, msn=psn)
        s.expect("SEND_ONLY", psn=psn)
        s.send("ACK", psn=psn, msn=psn + 1)
        s.expect_completion(psn)


@case
def requester_rnr_wait(s: Script) -> None:
    """After an RNR NAK it waits at least the time that the NAK gives."""
    # A simulated clock is slow, and a real one is coarse.
    syndrome, wait_ps = (0x20 + 26, 81_920_000_000) if s.target.patience_ps > 10**9 else (0x20 + 4, 40_000_000)
    s.post_send(1, "SEND")
    s.expect("SEND_ONLY", psn=0)
    s.send("RNR_NAK", psn=0, syndrome=syndrome)
    s.expect("SEND_ONLY", psn=0, after=wait_ps * 9 // 10, within=4 * wait_ps + s.target.patience_ps)
    s.send("ACK", psn=0, msn=1)
    s.expect_completion(1)


@case
def requester_rnr_write_immediate(s: Script) -> None:
    """After an RNR NAK of a WRITE's last packet, that packet comes again."""
    s.write(0, DATA)
    s.post_send(1, "RDMA_WRITE_WITH_IMM", length=MTU + 4, imm_data=7)
    s.expect("WRITE_FIRST", psn=0)
    s.expect("WRITE_LAST_WITH_IMMEDIATE", psn=1)
    s.send("RNR_NAK", psn=1, syndrome=_SHORTEST_RNR)
    is_whole = s.maybe("WRITE_FIRST", psn=0, within=_after_shortest_rnr(s))
    s.expect("WRITE_LAST_WITH_IMMEDIATE", psn=1, imm_data=7, payload=MIDDLE[:4])
    s.note("the whole WRITE" if is_whole else "that packet only")


@case
def requester_rnr_limit(s: Script) -> None:
    """With rnr_retry 2, the third RNR NAK ends in RNR_RETRY_EXC_ERR."""
    s.open(rnr_retry=2, retry_cnt=0)
    s.post_send(1, "SEND")
    for _ in range(3):
        s.expect("SEND_ONLY", psn=0, within=_after_shortest_rnr(s))
        s.send("RNR_NAK", psn=0, syndrome=_SHORTEST_RNR)
    s.expect_completion(1, "RNR_RETRY_EXC_ERR")


@case
def requester_rnr_endless(s: Script) -> None:
    """With rnr_retry 7 it does not give up."""
    s.open(rnr_retry=7)
    s.post_send(1, "SEND")
    s.expect("SEND_ONLY", psn=0)
    for _ in range(10):
        s.send("RNR_NAK", psn=0, syndrome=_SHORTEST_RNR)
        s.expect("SEND_ONLY", psn=0, within=_after_shortest_rnr(s))
    s.send("ACK", psn=0, msn=1)
    s.expect_completion(1)

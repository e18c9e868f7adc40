"""UC and UD, in both directions."""

from ibwire.conformance.cases import case
from ibwire.conformance.script import Script
from ibwire.conformance.suite.common import DATA, FIRST, LAST, LAST_PSN, MIDDLE, MTU

_GRH = 40


@case
def uc_receive(s: Script) -> None:
    """A SEND and a WRITE are executed, and never acknowledged."""
    s.open("UC")
    s.post_recv(1, offset=4096)
    s.send("WRITE_ONLY", psn=0, payload=b"written", ack_req=True)
    s.send("SEND_FIRST", psn=1, payload=FIRST)
    s.send("SEND_LAST", psn=2, payload=LAST, ack_req=True)
    s.expect_completion(1, byte_len=MTU + len(LAST))
    s.expect_memory(0, b"written")
    s.expect_memory(4096, FIRST + LAST)
    s.expect_silence()


@case
def uc_any_first_psn(s: Script) -> None:
    """A message may start at any PSN."""
    s.open("UC")
    s.post_recv(1)
    s.send("SEND_FIRST", psn=500, payload=FIRST)
    s.send("SEND_LAST", psn=501, payload=LAST)
    s.expect_completion(1, byte_len=MTU + len(LAST))


@case
def uc_lost_packet(s: Script) -> None:
    """A message that loses a packet is dropped, and a later one gets its receive."""
    s.open("UC")
    s.post_recv(1)
    s.send("SEND_FIRST", psn=0, payload=FIRST)
    s.send("SEND_LAST", psn=2, payload=LAST)
    s.expect_no_completion()
    s.send("SEND_ONLY", psn=3, payload=b"next")
    s.send("SEND_ONLY", psn=4, payload=b"the next but one")
    is_next = s.expect_completion(1, byte_len={4, 16}).byte_len == 4
    s.expect_memory(0, b"next" if is_next else b"the next but one")
    s.note("delivers the next message" if is_next else "loses the next message too")


@case
def uc_no_receive(s: Script) -> None:
    """A SEND with no receive is dropped silently."""
    s.open("UC")
    s.send("SEND_ONLY", psn=0, payload=b"lost")
    s.expect_silence()
    s.post_recv(1)
    s.send("SEND_ONLY", psn=1, payload=b"found")
    s.expect_completion(1, byte_len=5)


@case
def uc_wrong_rkey(s: Script) -> None:
    """A WRITE with a wrong R_Key is dropped silently, and the queue pair goes on."""
    s.open("UC")
    s.send("WRITE_ONLY", psn=0, rkey=s.endpoint.rkey ^ 1, payload=b"evil")
    s.expect_silence()
    s.send("WRITE_ONLY", psn=1, offset=8, payload=b"good")
    s.expect_memory(8, b"good")
    s.expect_rest_unchanged()


@case
def uc_send(s: Script) -> None:
    """A message is split at the MTU, and completes with no ACK."""
    s.open("UC", sq_psn=LAST_PSN)
    s.write(0, DATA)
    s.post_send(1, "RDMA_WRITE_WITH_IMM", length=len(DATA), imm_data=7)
    s.expect("WRITE_FIRST", psn=LAST_PSN, dma_len=len(DATA), payload=FIRST)
    s.expect("WRITE_MIDDLE", psn=0, payload=MIDDLE)
    s.expect("WRITE_LAST_WITH_IMMEDIATE", psn=1, imm_data=7, payload=LAST)
    s.expect_completion(1, opcode="RDMA_WRITE")


@case
def ud_receive(s: Script) -> None:
    """A datagram lands after 40 bytes for the GRH, which count in its length; nothing answers it."""
    s.open("UD")
    s.post_recv(1)
    s.send("SEND_ONLY_WITH_IMMEDIATE", psn=0, imm_data=0x01020304, payload=b"hello")
    s.expect_completion(1, byte_len=_GRH + 5, imm_data=0x01020304)
    s.expect_memory(_GRH, b"hello")
    s.expect_rest_unchanged(but=[range(_GRH)])
    s.expect_silence()


@case
def ud_any_psn(s: Script) -> None:
    """A datagram's PSN is not checked."""
    s.open("UD")
    for wr_id, psn in enumerate([900, 900, 3]):
        s.post_recv(wr_id)
        s.send("SEND_ONLY", psn=psn, payload=b"data")
        s.expect_completion(wr_id)


@case
def ud_wrong_qkey(s: Script) -> None:
    """A datagram with a wrong Q_Key is dropped, and uses no receive."""
    s.open("UD", qkey=0x1234)
    s.post_recv(1)
    s.send("SEND_ONLY", psn=0, qkey=0x1235, payload=b"evil")
    s.send("SEND_ONLY", psn=1, qkey=0x1234, payload=b"right")
    s.expect_completion(1, byte_len=_GRH + 5)


@case
def ud_no_receive(s: Script) -> None:
    """A datagram with no receive is dropped, not kept."""
    s.open("UD")
    s.send("SEND_ONLY", psn=0, payload=b"lost")
    s.expect_silence()
    s.post_recv(1)
    s.send("SEND_ONLY", psn=1, payload=b"found")
    s.expect_completion(1, byte_len=_GRH + 5)


@case
def ud_send(s: Script) -> None:
    """Datagrams carry the Q_Key, the sender's QP number and rising PSNs, and complete at once."""
    s.open("UD", qkey=0x1234, sq_psn=7)
    s.write(0, b"hello")
    s.post_send(1, "SEND", length=5)
    s.post_send(2, "SEND_WITH_IMM", imm_data=9)
    s.expect("SEND_ONLY", psn=7, qkey=0x1234, src_qp=s.endpoint.qpn, payload=b"hello")
    s.expect("SEND_ONLY_WITH_IMMEDIATE", psn=8, imm_data=9)
    s.expect_completion(1)
    s.expect_completion(2)


@case
def ud_send_too_long(s: Script) -> None:
    """A message of more than the largest MTU is not sent."""
    s.open("UD")
    s.post_send(1, "SEND", length=4097)
    s.note(s.expect_completion(1, {"LOC_LEN_ERR", "SUCCESS"}).status.name)
    s.expect_silence()

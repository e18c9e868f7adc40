"""The RC responder: which packets it drops, and which requests it refuses."""

from ibwire.conformance.cases import case
from ibwire.conformance.script import Script
from ibwire.conformance.suite.common import (
    ACCESS_ERROR,
    ANY_ERROR,
    DATA,
    FIRST,
    INVALID_REQUEST,
    LAST,
    MTU,
    OPERATIONAL_ERROR,
)
from ibwire.transport import Access


def _expect_dropped(s: Script) -> None:
    """Nothing came of the last packet, so its PSN is still the next."""
    s.expect_silence()
    s.expect_rest_unchanged()
    s.send("WRITE_ONLY", psn=0, payload=b"good")
    s.expect("ACK", psn=0, msn=1)
    s.expect_memory(0, b"good")


@case
def responder_reserved_bits(s: Script) -> None:
    """Reserved bits in the BTH are ignored."""
    s.send("WRITE_ONLY", psn=0, reserved1=0x3F, reserved2=0x7F, payload=b"fine")
    s.expect("ACK", psn=0)
    s.expect_memory(0, b"fine")


@case
def responder_bad_icrc(s: Script) -> None:
    """A packet with a wrong ICRC is dropped silently."""
    s.send("WRITE_ONLY", psn=0, payload=b"evil", breaking="bad-icrc")
    _expect_dropped(s)


@case
def responder_bad_version(s: Script) -> None:
    """A packet of another transport version is dropped silently."""
    s.send("WRITE_ONLY", psn=0, payload=b"evil", tver=1)
    _expect_dropped(s)


@case
def responder_other_qp(s: Script) -> None:
    """A packet for another QP number is dropped silently."""
    s.send("WRITE_ONLY", psn=0, payload=b"evil", dest_qp=s.endpoint.qpn ^ 0x800000)
    _expect_dropped(s)


@case
def responder_other_service(s: Script) -> None:
    """A UC packet for an RC queue pair is dropped silently."""
    s.send("UC_RDMA_WRITE_ONLY", psn=0, payload=b"evil")
    _expect_dropped(s)


@case
def responder_other_partition(s: Script) -> None:
    """A packet with another partition's P_Key is dropped silently."""
    s.send("WRITE_ONLY", psn=0, payload=b"evil", pkey=0x8001)
    _expect_dropped(s)


@case
def responder_limited_member(s: Script) -> None:
    """A full member of a partition hears a limited one."""
    s.send("WRITE_ONLY", psn=0, payload=b"fine", pkey=0x7FFF)
    s.expect("ACK", psn=0)


@case
def responder_wrong_rkey(s: Script) -> None:
    """A WRITE, a READ or an atomic with a wrong R_Key draws NAK 0x62."""
    for request, fields in (("WRITE_ONLY", {"payload": b"evil"}), ("READ_REQUEST", {"dma_len": 4}), ("FETCH_ADD", {})):
        s.open()
        s.send(request, psn=0, rkey=s.endpoint.rkey ^ 1, **fields)
        s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)
        s.expect_rest_unchanged()


@case
def responder_past_the_end(s: Script) -> None:
    """A range that ends one byte past the region draws NAK 0x62 at its first packet."""
    s.open(region_size=4096)
    s.send("WRITE_FIRST", psn=0, offset=4097 - len(DATA), dma_len=len(DATA), payload=FIRST)
    s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)
    s.expect_rest_unchanged()


@case
def responder_before_the_start(s: Script) -> None:
    """A range that starts one byte before the region draws NAK 0x62."""
    s.send("READ_REQUEST", psn=0, offset=-1, dma_len=8)
    s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)


@case
def responder_address_overflow(s: Script) -> None:
    """A range that wraps past 2^64 draws NAK 0x62."""
    s.send("WRITE_ONLY", psn=0, va=2**64 - 4, payload=b"overflow")
    s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)
    s.expect_rest_unchanged()


@case
def responder_region_rights(s: Script) -> None:
    """A WRITE, a READ or an atomic on a region without that right draws NAK 0x62."""
    s.open(region_access=Access.ALL & ~Access.REMOTE_WRITE)
    s.send("WRITE_ONLY", psn=0, payload=b"evil")
    s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)
    s.open(region_access=Access.ALL & ~Access.REMOTE_READ)
    s.send("READ_REQUEST", psn=0, dma_len=4)
    s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)
    s.open(region_access=Access.ALL & ~Access.REMOTE_ATOMIC)
    s.send("FETCH_ADD", psn=0, swap_add=1)
    s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)


@case
def responder_qp_rights(s: Script) -> None:
    """An operation that the queue pair has not enabled draws NAK 0x61."""
    s.open(access=Access.REMOTE_READ)
    s.send("WRITE_ONLY", psn=0, payload=b"evil")
    s.expect("NAK", psn=0, syndrome=INVALID_REQUEST)
    s.expect_rest_unchanged()


@case
def responder_misaligned_atomic(s: Script) -> None:
    """An atomic at an address that is no multiple of 8 draws NAK 0x61."""
    s.send("FETCH_ADD", psn=0, offset=4, swap_add=1)
    s.expect("NAK", psn=0, syndrome=INVALID_REQUEST)
    s.expect_rest_unchanged()


@case
def responder_missing_first(s: Script) -> None:
    """A LAST packet outside a message draws NAK 0x61."""
    s.post_recv(1)
    s.send("SEND_LAST", psn=0, payload=LAST)
    s.expect("NAK", psn=0, syndrome=INVALID_REQUEST)


@case
def responder_missing_last(s: Script) -> None:
    """A new request within a message draws NAK 0x61."""
    s.send("WRITE_FIRST", psn=0, dma_len=len(DATA), payload=FIRST)
    s.send("WRITE_ONLY", psn=1, payload=b"evil")
    s.expect("NAK", psn=1, syndrome=INVALID_REQUEST)


@case
def responder_mixed_message(s: Script) -> None:
    """A SEND that ends as a WRITE draws NAK 0x61."""
    s.post_recv(1)
    s.send("SEND_FIRST", psn=0, payload=FIRST)
    s.send("WRITE_LAST", psn=1, payload=LAST)
    s.expect("NAK", psn=1, syndrome=INVALID_REQUEST)


@case
def responder_short_first(s: Script) -> None:
    """A FIRST packet of less than the MTU draws NAK 0x61."""
    s.send("WRITE_FIRST", psn=0, dma_len=len(DATA), payload=FIRST[: MTU // 2], ack_req=True)
    s.expect("NAK", psn=0, syndrome=INVALID_REQUEST)


@case
def responder_over_mtu(s: Script) -> None:
    """A packet of more than the MTU draws NAK 0x61."""
    s.post_recv(1)
    s.send("SEND_ONLY", psn=0, payload=DATA[: MTU + 4])
    s.expect("NAK", psn=0, syndrome=INVALID_REQUEST)


@case
def responder_unexpected_payload(s: Script) -> None:
    """An atomic with a payload draws NAK 0x61."""
    s.send("FETCH_ADD", psn=0, swap_add=1, payload=b"evil")
    s.expect("NAK", psn=0, syndrome=INVALID_REQUEST)


@case
def responder_write_length(s: Script) -> None:
    """A WRITE with more data than its RETH says draws NAK 0x61, and the excess is not written."""
    s.send("WRITE_FIRST", psn=0, dma_len=MTU + 4, payload=FIRST)
    s.send("WRITE_LAST", psn=1, payload=LAST)
    s.expect("NAK", psn=1, syndrome=INVALID_REQUEST)
    s.expect_rest_unchanged(but=[range(MTU + 4)])


@case
def responder_send_too_long(s: Script) -> None:
    """A SEND that is longer than its receive is refused, fails the receive, and stays within it."""
    s.post_recv(1, length=4)
    s.send("SEND_ONLY", psn=0, payload=b"hello")
    nak = s.expect("NAK", psn=0, syndrome={INVALID_REQUEST, OPERATIONAL_ERROR})
    failed = s.expect_completion(1, ANY_ERROR)
    s.expect_rest_unchanged(but=[range(4)])
    s.note(f"NAK {nak.aeth.syndrome:#x}, {failed.status.name}")


@case
def responder_error_state(s: Script) -> None:
    """After a fatal NAK, receives fail in order and nothing more is executed."""
    s.post_recv(1)
    s.post_recv(2)
    s.send("WRITE_ONLY", psn=0, rkey=s.endpoint.rkey ^ 1, payload=b"evil")
    s.expect("NAK", psn=0, syndrome=ACCESS_ERROR)
    s.expect_completion(1, ANY_ERROR)
    s.expect_completion(2, "WR_FLUSH_ERR")
    s.send("WRITE_ONLY", psn=0, payload=b"late")
    s.send("WRITE_ONLY", psn=1, payload=b"late")
    s.expect_silence()
    s.expect_rest_unchanged()

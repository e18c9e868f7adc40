"""A packet that has arrived, as the flat values that a queue pair decides by."""

import struct
from typing import NamedTuple

from ibwire._kernel import ffi

LAYOUT = struct.Struct("=4Q9I2HB??B16s16s")  # An ibw_arrival.
assert LAYOUT.size == ffi.offsetof("ibw_arrival", "destination") + 16


class Arrival(NamedTuple):
    """What the hooks of a queue pair are given. Fields of headers that the packet lacks are 0."""

    broken: int  # Non-zero if it breaks a rule.
    va: int
    operand: int  # What an atomic swaps in, adds or returns.
    compare: int
    dest_qp: int
    psn: int
    key: int  # The R_Key or Q_Key.
    dma_len: int
    immediate: int  # Or the R_Key to invalidate.
    msn: int
    src_qp: int
    payload_at: int
    size: int  # Of the payload.
    pkey: int
    dlid: int
    opcode: int
    ack_req: bool
    solicited: bool
    syndrome: int
    source: bytes
    destination: bytes
    data: bytes  # The whole frame.

    @property
    def payload(self) -> bytes:
        return self.data[self.payload_at : self.payload_at + self.size]


def envelope_of(arrival: Arrival) -> bytes:
    """As an ibw_glance has it."""
    return arrival.source + arrival.destination + arrival.dlid.to_bytes(2) + arrival.pkey.to_bytes(2)

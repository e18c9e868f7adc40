"""The same link as a SimPy model: real bytes, CRCs, credits, and retry with a replay buffer.

Where it differs from ibwire, it does less. It has one lane and so no arbitration, and no port states,
counters, latency statistics, periodic flow-control packets or retraining. Its CRC-16 is binascii's,
a table in C with another polynomial, since InfiniBand's would take a Python loop over every byte.
"""

import struct
from binascii import crc_hqx
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any
from zlib import crc32

import simpy

_DATA, _FLOW, _ACK, _NAK = range(4)
_SEQUENCE_MASK, _CREDIT_MASK, _MOST_CREDITS = 0xFFFFFF, 0xFFF, 2048
_DELIMITERS = 2
_PSN_AT = 17
_WORD = struct.Struct(">I")

Process = Generator[simpy.Event, Any, None]


def _icrc(packet: bytes) -> bytes:
    masked = b"%c%b\xff%b" % (packet[0] | 0xF0, packet[1:12], packet[13:])
    return crc32(masked).to_bytes(4, "little")


def _with_crc16(data: bytes) -> bytes:
    return data + crc_hqx(data, 0xFFFF).to_bytes(2)


def _frame(kind: int, sequence: int, packet: bytes = b"") -> bytes:
    covered = _WORD.pack(kind << 24 | sequence & _SEQUENCE_MASK) + packet
    return covered + crc32(covered).to_bytes(4, "little")


def _blocks(packet: bytes) -> int:
    return (len(packet) + 63) // 64


def packets(template: bytes, count: int) -> Iterator[bytes]:
    """Copies of a native packet without a GRH, with rising PSNs and their own CRCs."""
    head, tail = template[:_PSN_AT], template[_PSN_AT + 3 : -6]
    for psn in range(count):
        packet = head + (psn & _SEQUENCE_MASK).to_bytes(3) + tail
        yield _with_crc16(packet + _icrc(packet))


class Port:
    """Time is in picoseconds. The receive buffer empties as fast as it fills."""

    peer: "Port"

    def __init__(self, env: simpy.Environment, byte_ps: int, delay_ps: int, source: Iterator[bytes]) -> None:
        self.env, self.byte_ps, self.delay_ps, self.source = env, byte_ps, delay_ps, source
        self.timeout_ps = 2 * (2 * delay_ps + (2 * 4232 + 10) * byte_ps)
        self.window_bytes = self.timeout_ps // byte_ps
        self.waiting = next(source, None)
        self.fctbs = self.fccl = self.abr = 0
        self.flow_due = True
        self.held: deque[bytes] = deque()
        self.held_bytes = self.resend_at = self.next_sequence = self.expected = 0
        self.reply: int | None = None
        self.nak_sent = False
        self.deadline_ps: float = 0
        self.delivered = 0
        self.last_delivery_ps: float = 0
        self.has_work, self.has_held = env.event(), env.event()
        env.process(self.transmitter())
        env.process(self.replay_timer())

    def wake(self) -> None:
        if not self.has_work.triggered:
            self.has_work.succeed()

    def transmitter(self) -> Process:
        while True:
            if frame := self.next_frame():
                yield self.env.timeout((len(frame) + _DELIMITERS) * self.byte_ps)
                # A callback is cheaper than the usual process and Store for each frame on a cable.
                self.env.timeout(self.delay_ps, frame).callbacks.append(self.peer.arrive)
            else:
                self.has_work = self.env.event()
                yield self.has_work

    def replay_timer(self) -> Process:
        while True:
            if not self.held:
                self.has_held = self.env.event()
                yield self.has_held
            elif self.env.now < self.deadline_ps:
                yield self.env.timeout(self.deadline_ps - self.env.now)
            else:
                self.begin_replay()

    def begin_replay(self) -> None:
        self.resend_at, self.deadline_ps = 0, self.env.now + self.timeout_ps
        self.wake()

    def next_frame(self) -> bytes | None:
        if self.reply is not None:
            kind, self.reply = self.reply, None
            return _frame(kind, self.expected - 1)
        if self.resend_at < len(self.held):
            self.resend_at += 1
            return self.held[self.resend_at - 1]
        if self.held_bytes >= self.window_bytes:
            return None
        if self.flow_due:
            self.flow_due = False
            counts = _WORD.pack(self.fctbs << 16 | (self.abr + _MOST_CREDITS) & _CREDIT_MASK)
            return self.hold(_FLOW, _with_crc16(counts))
        if (packet := self.waiting) and (self.fccl - self.fctbs - _blocks(packet)) & _CREDIT_MASK <= _MOST_CREDITS:
            self.fctbs = (self.fctbs + _blocks(packet)) & _CREDIT_MASK
            self.waiting = next(self.source, None)
            return self.hold(_DATA, packet)
        return None

    def hold(self, kind: int, packet: bytes) -> bytes:
        frame = _frame(kind, self.next_sequence, packet)
        if not self.held:
            self.deadline_ps = self.env.now + self.timeout_ps
            if not self.has_held.triggered:
                self.has_held.succeed()
        self.held.append(frame)
        self.held_bytes += len(frame)
        self.next_sequence += 1
        self.resend_at += 1
        return frame

    def arrive(self, event: simpy.Event) -> None:
        frame: Any = event.value
        is_sound = crc32(frame[:-4]).to_bytes(4, "little") == frame[-4:]
        kind, sequence = frame[0], int.from_bytes(frame[1:4])
        ahead = (sequence - self.expected) & _SEQUENCE_MASK
        if is_sound and kind >= _ACK:
            self.acknowledged(sequence, kind == _NAK)
        elif is_sound and not ahead:
            self.expected += 1
            self.reply, self.nak_sent = self.reply or _ACK, False
            self.accept(kind, frame[4:-4])
        elif is_sound and ahead > _SEQUENCE_MASK // 2:
            self.reply = self.reply or _ACK
        elif not self.nak_sent:
            self.reply, self.nak_sent = _NAK, True
        self.wake()

    def acknowledged(self, sequence: int, is_nak: bool) -> None:
        freed = (sequence + 1 - self.next_sequence + len(self.held)) & _SEQUENCE_MASK
        if freed > len(self.held):
            return
        for _ in range(freed):
            self.held_bytes -= len(self.held.popleft())
            self.resend_at = max(self.resend_at - 1, 0)
            self.deadline_ps = self.env.now + self.timeout_ps
        if is_nak:
            self.begin_replay()

    def accept(self, kind: int, packet: bytes) -> None:
        if _with_crc16(packet[:-2]) != packet:
            return
        if kind == _FLOW:
            [counts] = _WORD.unpack_from(packet)
            self.flow_due |= self.abr != counts >> 16
            self.abr, self.fccl = counts >> 16, counts & _CREDIT_MASK
        elif _icrc(packet[:-6]) == packet[-6:-2]:
            self.abr = (self.abr + _blocks(packet)) & _CREDIT_MASK
            self.flow_due = True
            self.delivered += 1
            self.last_delivery_ps = self.env.now


def run(template: bytes, count: int, byte_ps: int, delay_ps: int) -> Port:
    """Sends `count` packets one way, and returns the port that received them."""
    env = simpy.Environment()
    a, b = Port(env, byte_ps, delay_ps, packets(template, count)), Port(env, byte_ps, delay_ps, iter(()))
    a.peer, b.peer = b, a
    env.run()
    return b

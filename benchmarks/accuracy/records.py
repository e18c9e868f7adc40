"""What is known of a run, from the inside."""

from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.accuracy.networks import Blow
from benchmarks.accuracy.plans import PSNS, Plan

SEQUENCE_NAK = 0x60


class Sent(NamedTuple):
    """A packet, as its sender made it."""

    time_ns: int
    sender: int
    pair: int | None  # Which connection; None for a CM message.
    role: str  # request, data (a READ or atomic response), ack, nak or cm.
    name: str  # The opcode's.
    psn: int
    span: int  # How many PSNs it uses.
    syndrome: int
    length: int

    @property
    def stream(self) -> tuple[int | None, int]:
        """The connection and the requester, which share one run of PSNs."""
        return self.pair, self.sender if self.role == "request" else 1 - self.sender

    def ahead_of(self, psn: int) -> int:
        return (self.psn - psn + PSNS // 2) % PSNS - PSNS // 2


class Record(NamedTuple):
    """A packet at a tap."""

    time_ns: int
    wire: bytes
    sent: Sent
    is_damaged: bool = False


@dataclass
class Pair:
    """A connection. The rest comes from its queue pairs and their completions."""

    qpns: tuple[int, int]
    began_ns: int
    timeouts: list[tuple[int, int]] = field(default_factory=list)  # The host and the time.
    statuses: list[tuple[int, str]] = field(default_factory=list)  # The host, and how a request failed.
    rnr_naks: int = 0
    naks_heeded: int = 0
    has_wrong_start: bool = False


@dataclass
class Run:
    plan: Plan
    pairs: list[Pair] = field(default_factory=list)
    sent: list[Sent] = field(default_factory=list)
    blows: list[tuple[Sent, Blow]] = field(default_factory=list)
    traces: list[list[Record]] = field(default_factory=list)  # At host 0 and at host 1.

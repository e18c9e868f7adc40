"""What `analyze` reports. The JSON has the same names. Times are nanoseconds."""

from dataclasses import dataclass, fields
from typing import Literal

from ibwire._errors import Error
from ibwire._words import quoted

_JSON_VERSION = 1
# Worst first.
KINDS = (
    "retries-exhausted", "remote-access-error", "invalid-request", "remote-operational-error", "connection-refused",
    "connection-unanswered", "wrong-start-psn", "pause-storm", "bad-icrc", "bad-vcrc", "packet-lost", "response-lost",
    "ack-lost", "timeout", "receiver-not-ready", "reordered", "duplicate", "ecn-marked", "capture-gap",
)  # fmt: skip

Pairing = Literal["cm", "psn", "udp-port", "datagram", "timing", "only-candidate", "one-sided"]


@dataclass(frozen=True)
class Finding:
    """All that one cause did to one connection. `frames` prove the first few of its `count` cases."""

    kind: str
    frames: tuple[int, ...]
    message: str
    count: int = 1
    certain: bool = True  # If not, the message says what else it could be.
    time_ns: int = 0  # Of the first case.

    @property
    def _rank(self) -> tuple[int, int]:
        return KINDS.index(self.kind), -self.count


@dataclass(frozen=True)
class Spread:
    count: int
    min: int
    mean: float
    max: int


@dataclass(frozen=True)
class End:
    address: str
    qp: int | None  # None if no packet was seen going to it.

    def __str__(self) -> str:
        return self.address if self.qp is None else f"{self.address} QP {self.qp:#x}"


@dataclass(frozen=True)
class Direction:
    """What went from one end to the other: its requests, and its answers to the other's."""

    source: End
    destination: End
    packets: int
    first_frame: int
    last_frame: int
    operations: dict[str, int]  # Messages that it asked for: send, write, read, atomic and other.
    message_sizes: Spread | None
    payload_bytes: int  # Without repeats.
    goodput_gbps: float | None
    slice_ns: int
    slice_bytes: tuple[int, ...]  # Payload bytes in each `slice_ns`, from `first_ns`.
    first_ns: int
    last_ns: int
    ack_latency_ns: Spread | None  # At the tap, for requests that were sent once.
    read_latency_ns: Spread | None  # Atomics too.
    repeated_requests: int
    retransmitted_bytes: int
    recovery_ns: int
    naks: dict[str, int]  # Those that it sent: sequence, rnr and other.
    ecn_marks: int
    cnps: int
    mirror_copies: int


_COUNTS = [one.name for one in fields(Direction) if one.type in (int, dict[str, int])]


@dataclass(frozen=True)
class Connection:
    ends: tuple[End, End]
    transport: str
    pairing: Pairing
    pairing_is_sure: bool
    mtu: int | None
    service: str | None  # From the CM exchange, such as "port 7174".
    directions: tuple[Direction, ...]
    findings: tuple[Finding, ...]

    def __str__(self) -> str:
        return f"{self.ends[0]} <> {self.ends[1]}"

    def total(self, name: str) -> int:
        """A count of `Direction`, over both."""
        if name not in _COUNTS:
            raise Error(f"there is no count {quoted(name)}; there are {', '.join(_COUNTS)}")
        values = [getattr(direction, name) for direction in self.directions]
        return sum(sum(value.values()) if isinstance(value, dict) else value for value in values)


@dataclass(frozen=True)
class Pauses:
    """The PFC frames that one port sent for one priority."""

    source: str
    priority: int
    pauses: int
    resumes: int
    paused_ns: int


@dataclass(frozen=True)
class Lane:
    """The credits of one virtual lane, for the data on one interface of the capture."""

    interface: int
    lane: int
    data_packets: int
    flow_control_packets: int
    credits: Spread | None  # 64-byte blocks that the sender had left, each time that it was given more.
    starved: int  # How often that was too few for its longest packet.


@dataclass(frozen=True)
class Totals:
    packets: int
    bad_icrc: int
    naks: int
    repeated_requests: int
    frames: int
    management_packets: int
    packets_without_icrc: int
    mirror_copies: int
    ecn_marks: int
    cnps: int
    first_ns: int
    last_ns: int


@dataclass(frozen=True)
class File:
    """Frames are numbered on through the files: this one's first has the number `first_frame`."""

    name: str
    first_frame: int
    frames: int
    first_ns: int | None  # Of its first frame and its last, if they have times.
    last_ns: int | None


@dataclass(frozen=True)
class Report:
    """Connections come worst first. `findings` has those that belong to none, such as a pause storm."""

    files: tuple[File, ...]
    totals: Totals
    connections: tuple[Connection, ...]
    findings: tuple[Finding, ...] = ()
    pauses: tuple[Pauses, ...] = ()
    lanes: tuple[Lane, ...] = ()
    link_gbps: float = 100  # The rate by which pause quanta became time.
    error: str | None = None  # Why the capture could not be read to its end.
    where: str | None = None  # The filter that chose the packets.

    def all_findings(self) -> list[tuple[Connection | None, Finding]]:
        """Worst first."""
        found: list[tuple[Connection | None, Finding]] = [(None, finding) for finding in self.findings]
        found += [(connection, finding) for connection in self.connections for finding in connection.findings]
        return sorted(found, key=lambda pair: pair[1]._rank)

    def to_json(self) -> str:
        """On one line."""
        import msgspec

        return msgspec.json.encode({"version": _JSON_VERSION, **vars(self)}).decode()

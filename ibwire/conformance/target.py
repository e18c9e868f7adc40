"""The one adapter behind which any implementation of the transport can be tested."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, Protocol

from ibwire.transport import Access, Address, Attributes, WcOpcode, WcStatus, WrOpcode

Service = Literal["RC", "UC", "UD"]


@dataclass(frozen=True)
class Setup:
    """One queue pair in RTS, and one zeroed memory region. `attributes.dest` is the tester."""

    service: Service
    attributes: Attributes
    _: KW_ONLY
    region_size: int = 65536
    region_access: Access = Access.ALL


class Endpoint(NamedTuple):
    """What the target chose."""

    qpn: int
    addr: int  # Of the region, and a multiple of 8.
    rkey: int


@dataclass(frozen=True)
class Work:
    """A signalled send. `offset` and `length` are within the region; a datagram goes to the setup's peer."""

    wr_id: int
    opcode: WrOpcode
    _: KW_ONLY
    offset: int = 0
    length: int = 0
    remote_addr: int = 0
    rkey: int = 0
    imm_data: int = 0  # Its four bytes in wire order; or the key to invalidate.
    compare_add: int = 0
    swap: int = 0
    solicited: bool = False
    fence: bool = False


class Completion(NamedTuple):
    """As in libibverbs, only the first two mean anything after an error."""

    wr_id: int
    status: WcStatus
    opcode: WcOpcode = WcOpcode.SEND
    byte_len: int = 0
    imm_data: int | None = None


class Target(Protocol):
    """An implementation under test. Times are picoseconds on the target's own clock, real or simulated."""

    address: Address
    tester: Address  # Where the tester is, as the target sees it.
    patience_ps: int  # How long an answer that needs no timer may take. Silence for this long counts as none.

    def open(self, setup: Setup) -> Endpoint:
        """Replaces the queue pair and the region. Frames and completions of the old one are forgotten."""

    def post_send(self, work: Work) -> None: ...

    def post_recv(self, wr_id: int, offset: int, length: int) -> None: ...

    def poll(self) -> list[Completion]:
        """The send and receive completions so far, each once."""

    def read(self, offset: int, length: int) -> bytes: ...

    def write(self, offset: int, data: bytes) -> None: ...

    def send(self, frame: bytes) -> None:
        """Gives the target a frame from the wire."""

    def receive(self, timeout_ps: int) -> tuple[bytes, int] | None:
        """The next RDMA frame that the target sent, and when. None if there is none after this long."""

    def now_ps(self) -> int: ...

"""One NVMe-oF or SRP connection: the commands that wait on it, and their RDMA transfers."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

from ibwire.analysis.storage.units import (
    Buffer,
    Command,
    Connection,
    Transfer,
)
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import (
    RETH,
)
from ibwire.wire.numbers import PSN_MODULUS
from ibwire.wire.packet import Packet

_FAR = range(PSN_MODULUS // 4, PSN_MODULUS * 3 // 4)
_SMALLEST_MTU = 256
_REMEMBERED_MESSAGES = 4096
MOST_WAITING = 65536  # Commands on one connection, or CM requests in all.


class Way(NamedTuple):
    """One direction of a connection. In a CM exchange, `number` is the receiver's communication ID, not its QP."""

    source: str
    destination: str
    number: int


class _Seen:
    """The PSNs of the latest messages. A first sighting can come late, if the original was lost before the tap."""

    def __init__(self) -> None:
        self.psns: OrderedDict[int, None] = OrderedDict()

    def is_new(self, psn: int) -> bool:
        if psn in self.psns:
            return False
        self.psns[psn] = None
        # The oldest goes too when it is a quarter of the way round, well before its PSN can come again.
        while len(self.psns) > _REMEMBERED_MESSAGES or (psn - next(iter(self.psns))) % PSN_MODULUS in _FAR:
            self.psns.popitem(last=False)
        return True


class _Pending(NamedTuple):
    command: Command
    buffers: tuple[Buffer, ...]
    psns: list[int]  # Of its transfers.


class Queue:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.cm_ways: tuple[Way, ...] = ()
        self.from_host, self.from_target = _Seen(), _Seen()
        self.pending: OrderedDict[int, _Pending] = OrderedDict()
        self._by_key: dict[int, dict[int, _Pending]] = {}
        self._unfinished: dict[int, Transfer] = {}  # By first PSN.

    def add(self, command: Command, buffers: tuple[Buffer, ...]) -> Iterator[Command]:
        """Yields a command that is given up: its identifier is in use again, or too many are waiting."""
        if command.id in self.pending or len(self.pending) == MOST_WAITING:
            yield self.remove(command.id if command.id in self.pending else next(iter(self.pending)))
        self.pending[command.id] = pending = _Pending(command, buffers, [])
        for buffer in buffers:
            self._by_key.setdefault(buffer.rkey, {})[command.id] = pending

    def remove(self, id: int) -> Command:
        pending = self.pending.pop(id)
        for key in {buffer.rkey for buffer in pending.buffers}:
            del self._by_key[key][id]
            if not self._by_key[key]:
                del self._by_key[key]
        for psn in pending.psns:
            self._unfinished.pop(psn, None)
        return pending.command

    def owner_of(self, reth: RETH) -> _Pending | None:
        """Of commands that share a buffer, the first that has not had all its data."""
        va, rkey, end = reth.va, reth.rkey, reth.va + reth.dma_len
        owners = (
            pending
            for pending in self._by_key.get(rkey, {}).values()
            if any(b.rkey == rkey and b.va <= va and end <= b.va + b.length for b in pending.buffers)
        )
        return min(owners, key=_has_its_data, default=None)

    def start_transfer(self, packet: Packet, opcode: int, psn: int) -> None:
        reth, frame = packet.reth, packet.frame.number or 0
        if not self.from_target.is_new(psn) or (owner := self.owner_of(reth)) is None:
            return
        is_read = opcode == Opcode.RC_RDMA_READ_REQUEST
        transfer = Transfer("read" if is_read else "write", reth.va, reth.rkey, reth.dma_len, frame)
        if is_read and self._resumes_a_read(transfer, psn):
            return
        owner.command.transfers.append(transfer)
        owner.psns.append(psn)
        if opcode == Opcode.RC_RDMA_WRITE_ONLY:
            transfer.last_frame = frame
        else:
            self._unfinished[psn] = transfer

    def _resumes_a_read(self, new: Transfer, psn: int) -> bool:
        """After a lost response, the target asks for the rest, with the PSN at which that starts."""
        end = new.va + new.length
        return any(
            old.kind == "read" and old.va < new.va and old.va + old.length == end and _spans(at, old, psn)
            for pending in self._by_key[new.rkey].values()
            for at, old in zip(pending.psns, pending.command.transfers, strict=True)
        )

    def end_transfer(self, kind: str, psn: int, frame: int | None) -> None:
        starts = [
            at for at, transfer in self._unfinished.items() if transfer.kind == kind and _spans(at, transfer, psn)
        ]
        if starts:
            self._unfinished.pop(min(starts, key=lambda at: (psn - at) % PSN_MODULUS)).last_frame = frame


def _spans(first_psn: int, transfer: Transfer, psn: int) -> bool:
    return (psn - first_psn) % PSN_MODULUS * _SMALLEST_MTU < max(transfer.length, 1)


def _has_its_data(pending: _Pending) -> bool:
    return sum(transfer.length for transfer in pending.command.transfers) >= pending.command.length

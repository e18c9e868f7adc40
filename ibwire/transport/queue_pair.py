"""What every queue pair has: states, attributes, posting and flushing."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from operator import index as _integer
from typing import Any, ClassVar, Unpack

from ibwire import _units as units
from ibwire._arguments import require_kind
from ibwire._errors import Error, SettingError
from ibwire._kernel import lib
from ibwire._words import quoted
from ibwire.transport.address import Address
from ibwire.transport.alarms import Alarmed
from ibwire.transport.arrival import Arrival
from ibwire.transport.attributes import Attributes, Changes, changed, require_move
from ibwire.transport.host import Host
from ibwire.transport.memory import Local, ProtectionDomain, Sge, named_by, resolve
from ibwire.transport.outbox import Mark, Outbox
from ibwire.transport.queues import CompletionQueue, Receive, SharedReceiveQueue
from ibwire.transport.verbs import AsyncEvent, EventKind, QPState, WcOpcode, WcStatus, WorkCompletion, WrOpcode
from ibwire.transport.work import ATOMIC_BYTES, LOCAL_INV, OPERATIONS, READ, Work
from ibwire.wire.decode import decode
from ibwire.wire.numbers import LONGEST_MESSAGE
from ibwire.wire.packet import Packet

RESET, INIT, RTR, RTS, SQD, SQE, ERR = QPState
SUCCESS, FLUSHED = WcStatus.SUCCESS, WcStatus.WR_FLUSH_ERR
_LOCAL_WRITE = 1
_COMPARE_SWAP = WrOpcode.ATOMIC_CMP_AND_SWP
_INVALIDATING = frozenset({WrOpcode.LOCAL_INV, WrOpcode.SEND_WITH_INV})
_new_tuple = tuple.__new__


class QueuePair(Alarmed):
    """The base of RCQueuePair, UCQueuePair and UDQueuePair. `where` is a host, or one of its protection domains.

    Without a `send_cq` it gets a new one, and without a `recv_cq` it uses that for receives too.
    """

    # CPython slows down on an object with over 30 attributes in its dictionary.
    __slots__ = (
        "_attributes", "_counts", "_envelope", "_filters_incoming", "_filters_outgoing", "_is_draining",
        "_is_established", "_is_plain", "_next", "_on_established", "_receive_in_hand", "_receive_pd", "_received",
        "_receives", "_requests", "_responses", "_sends", "_sends_datagrams", "_started", "_state", "host", "pd",
        "qpn", "recv_cq", "send_cq", "srq",
    )  # fmt: skip

    _TRANSPORT: ClassVar[int]  # The top bits of its opcodes.
    _OPERATIONS: ClassVar[frozenset[WrOpcode]]
    _is_draining: bool  # In SQD, until the event that says that it is drained.

    def __init__(
        self,
        where: Host | ProtectionDomain,
        send_cq: CompletionQueue | None = None,
        recv_cq: CompletionQueue | None = None,
        *,
        srq: SharedReceiveQueue | None = None,
        qpn: int | None = None,
    ) -> None:
        if type(self)._accept is QueuePair._accept:
            raise TypeError("QueuePair is only a base; make an RCQueuePair, UCQueuePair or UDQueuePair")
        require_kind("where", where, Host, ProtectionDomain)
        self.send_cq = CompletionQueue() if send_cq is None else send_cq
        self.recv_cq = self.send_cq if recv_cq is None else recv_cq
        require_kind("send_cq", self.send_cq, CompletionQueue)
        require_kind("recv_cq", self.recv_cq, CompletionQueue)
        if srq is not None:
            require_kind("srq", srq, SharedReceiveQueue)
        self.pd = where.pd if isinstance(where, Host) else where
        self.host = self.pd.host
        if srq is not None and srq.pd.host is not self.host:
            raise SettingError("srq", "it belongs to another host")
        if qpn in (0, 1) and WrOpcode.RDMA_WRITE in self._OPERATIONS:
            raise SettingError("qpn", "QP0 and QP1 are for management datagrams, so they are UD")
        self.srq = srq
        self.qpn = self.host._claim_qpn(qpn, self)
        self._state = RESET
        self._attributes = Attributes()
        self._counts: Counter[str] = Counter()
        self._received = 0
        self._sends: deque[Work] = deque()
        self._receives: deque[Receive] = deque() if srq is None else srq._receives
        self._receive_pd = self.pd if srq is None else srq.pd
        self._receive_in_hand: Receive | None = None
        self._on_established: Callable[[QueuePair], object] | None = None
        # A subclass may change anything, so each of its packets goes through Python.
        self._is_plain = type(self).__module__.startswith(f"{__package__}.")
        self._sends_datagrams = WrOpcode.RDMA_WRITE not in self._OPERATIONS
        self._filters_incoming = type(self).incoming is not QueuePair.incoming
        self._filters_outgoing = type(self).outgoing is not QueuePair.outgoing
        self._requests, self._responses = self.host._new_outbox(), self.host._new_outbox()
        self._reset()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.qpn:#x}: {self._state.name}>"

    @property
    def state(self) -> QPState:
        return self._state

    @property
    def attributes(self) -> Attributes:
        return self._attributes

    @property
    def counters(self) -> Counter[str]:
        """Packets sent, received and retransmitted, and more; docs/reference/transport.md has the names."""
        self.host._settle()
        requests, responses = self._requests.status, self._responses.status
        traffic = Counter(sent=requests.sent + responses.sent, received=self._received, retransmitted=requests.repeated)
        return traffic + self._counts

    def incoming(self, packet: Packet) -> Packet | None:
        """Override this to change a packet for this queue pair before it is looked at, or to drop it with None."""
        return packet

    def outgoing(self, packet: Packet) -> Iterable[Packet]:
        """Override this to send other packets, or none, in place of one."""
        return (packet,)

    def modify(self, state: QPState | None = None, **attributes: Unpack[Changes]) -> None:
        """Changes attributes and then the state, as `ibv_modify_qp` does. On an error, nothing changes."""
        old = self._state
        new = old if state is None else QPState(units.whole_number("state", state, RESET, ERR))
        if self.host._queue_pairs.get(self.qpn) is not self:
            raise Error(f"{self!r} has been destroyed")
        if state is not None:
            require_move(old, new)
        wanted = changed(self._attributes, RESET if new is RESET else old, attributes)
        self._close_inlets()
        if new is RTR and old is INIT:
            self._begin_receiving(wanted)
        self._attributes = wanted
        if new is RESET:
            self._state = RESET
            self._reset()
        elif new is ERR:
            self._enter_error()
        else:
            self._state = new
            if new is RTS and old is RTR:
                self._begin_sending()
            self._is_draining = new is SQD and (old is RTS or self._is_draining)
            self.host._alarms.set(self)  # The timeout may be shorter now.
            self._has_work()

    def ready(self, **attributes: Unpack[Changes]) -> None:
        """Takes the queue pair through INIT and RTR to RTS. RC and UC need `dest` and `dest_qp`."""
        self._require_unconnected()
        self.modify(INIT, **attributes)
        self.modify(RTR)
        self.modify(RTS)

    def destroy(self) -> None:
        """Outstanding work is discarded without completions, and the number becomes free."""
        if self.host._queue_pairs.get(self.qpn) is self:
            self.modify(RESET)
            self._close_port()
            del self.host._queue_pairs[self.qpn]

    def post_recv(self, local: Local = b"", *, wr_id: int = 0) -> None:
        """Offers a region, a slice of one or a list of them for the next message."""
        if self.srq is not None:
            raise Error(f"{self!r} takes its receives from a shared queue; post them there")
        if self._state is RESET:
            raise Error(f"{self!r} takes no receives before INIT; connect it, or modify(QPState.INIT)")
        self._receives.append((wr_id, named_by(local, True)))
        if self._state is ERR:
            self._flush_receives()
        elif self._attributes.credits:
            self._has_work()

    def post_send(
        self,
        opcode: WrOpcode,
        local: Local = b"",
        *,
        wr_id: int = 0,
        remote_addr: int = 0,
        rkey: int = 0,
        imm_data: int = 0,
        invalidate_rkey: int = 0,
        compare_add: int = 0,
        swap: int = 0,
        signaled: bool = True,
        solicited: bool = False,
        fence: bool = False,
        dest: Address | None = None,
        dest_qp: int | None = None,
        qkey: int | None = None,
    ) -> None:
        """Queues a work request. `local` is a region, a slice of one, a list of them, or bytes to copy now.

        `dest`, `dest_qp` and `qkey` are for UD. A wrong key or range is reported by the completion.
        """
        if opcode not in self._OPERATIONS:
            names = ", ".join(sorted(operation.name for operation in self._OPERATIONS))
            raise Error(f"{type(self).__name__} takes {names}; not {quoted(opcode)}")
        if self._state < RTS:
            raise Error(f"{self!r} takes no sends before RTS; connect it first")
        work = Work()
        work.va = va = remote_addr if type(remote_addr) is int else _integer(remote_addr)
        work.key = key = rkey if type(rkey) is int else _integer(rkey)
        work.word = work.operand = work.compare = excess = 0
        if imm_data or invalidate_rkey or compare_add or swap:
            work.word = _integer(invalidate_rkey if opcode in _INVALIDATING else imm_data)
            compare_add, swap = _integer(compare_add), _integer(swap)
            work.operand, work.compare = (swap, compare_add) if opcode == _COMPARE_SWAP else (compare_add, 0)
            excess = (compare_add | swap) >> 64 or work.word >> 32
        if excess or va >> 64 or key >> 32:
            raise Error("remote_addr, compare_add and swap have 64 bits, and keys and imm_data 32; none is negative")
        work.operation = operation = OPERATIONS[opcode]
        work.local = local if type(local) is Sge else named_by(local, operation.is_answered)
        work.wr_id, work.signaled, work.fence, work.is_started = wr_id, signaled, fence, False
        work.flags = lib.IBW_SOLICITED if solicited and operation.needs_receive else 0
        if dest is not None or dest_qp is not None or qkey is not None or self._sends_datagrams:
            self._address(work, dest, dest_qp, qkey)
        self._sends.append(work)
        if self._state >= SQE:
            self._flush_sends()
        else:
            self._has_work()

    # What each transport fills in.

    def _address(self, work: Work, dest: Address | None, dest_qp: int | None, qkey: int | None) -> None:
        raise NotImplementedError

    def _begin_receiving(self, attributes: Attributes) -> None:
        """May refuse the attributes."""

    def _begin_sending(self) -> None:
        self._next = self._attributes.sq_psn

    def _accept(self, arrival: Arrival) -> None:
        raise NotImplementedError

    def _work(self) -> None:
        raise NotImplementedError

    def _deadline(self) -> int | None:
        return None

    def _close_inlets(self) -> None:
        pass

    def _readdress(self) -> None:
        """The host's address has changed, so what waits at the port must be made again."""
        raise NotImplementedError

    def _reset(self) -> None:
        self._sends.clear()
        if self.srq is None:
            self._receives.clear()
        self._receive_in_hand = None
        self._requests.cancel()
        self._responses.cancel()
        self._requests.status.highest_end = 0
        self._next = 0  # The sequence number of the next request packet.
        self._started = 0  # How many of the sends, from the oldest, have been handed to the port.
        self._is_draining = self._is_established = False
        self._envelope = b""  # Of packets that may take the straight path, as in an ibw_glance.

    def _close_port(self) -> None:
        requests, responses = self._requests.status, self._responses.status
        self._counts += Counter(sent=requests.sent + responses.sent, retransmitted=requests.repeated)
        self._requests.close()
        self._responses.close()
        self._requests = self._responses = Outbox({})

    def _change_port(self) -> None:
        self._close_port()
        self._envelope = b""
        self._requests, self._responses = self.host._new_outbox(), self.host._new_outbox()

    # What they share.

    def _require_unconnected(self) -> None:
        if self._state not in (RESET, INIT):
            raise Error(f"{self!r} is past INIT; modify(QPState.RESET) starts afresh")

    def _has_work(self) -> None:
        host = self.host
        host._ready[self] = None
        if not host._is_working:
            host._wake()

    def _arrive(self, arrival: Arrival) -> None:
        if self._filters_incoming:
            packet = self.incoming(decode(arrival.data, self.host.link))
            if packet is None or (edited := self.host._read(bytes(packet))) is None:
                return
            arrival = edited
        own, theirs = self._attributes.pkey, arrival.pkey
        if not RTR <= self._state <= SQE:
            self._counts["dropped-in-state"] += 1
        elif arrival.opcode & 0xE0 != self._TRANSPORT:
            self._counts["dropped-other-transport"] += 1
        elif ((own ^ theirs) & 0x7FFF or not (own | theirs) & 0x8000) and self.qpn:
            self._counts["dropped-pkey"] += 1
        else:
            self._accept(arrival)

    def _emit(self, outbox: Outbox, length: int, end: int = 0, mark: Mark | None = None) -> None:
        """Hands over the packet that was just built, of this length."""
        wire = self.host._packet_bytes[:length]
        if not self._filters_outgoing:
            outbox.put(wire, end, mark)
            return
        wires = [*map(bytes, self.outgoing(decode(wire, self.host.link)))]
        for index, wire in enumerate(wires, 1):
            outbox.put(wire, end, mark if index == len(wires) else None)
        if mark is not None and not wires:
            self.host._calls.append((lambda _: mark(), None))

    def _start(self, work: Work) -> WcStatus:
        """Checks a send's keys and length."""
        operation = work.operation
        buffer = resolve(self.pd, work.local, _LOCAL_WRITE if operation.is_answered else 0)
        if buffer is None:
            return WcStatus.LOC_PROT_ERR
        work.buffer = buffer
        if buffer.size > LONGEST_MESSAGE or (
            operation.is_answered and operation is not READ and buffer.size != ATOMIC_BYTES
        ):
            return WcStatus.LOC_LEN_ERR
        return WcStatus.LOC_QP_OP_ERR if operation is LOCAL_INV and work.word not in self.pd._regions else SUCCESS

    def _report(self, queue: CompletionQueue, values: tuple[Any, ...]) -> None:
        completion = _new_tuple(WorkCompletion, values)
        if queue.handler is None:
            queue._completions.append(completion)
        else:
            self.host._calls.append((queue.handler, completion))

    def _complete_send(self, status: WcStatus) -> None:
        """Completes the oldest."""
        work = self._sends.popleft()
        if work.signaled or status:
            size, now_ps = 0 if status else work.buffer.size, self.host.now_ps
            kind = work.operation.completes_as
            self._report(
                self.send_cq, (work.wr_id, status, kind, size, self.qpn, now_ps, None, None, False, None, None)
            )

    def _complete_receive(self, status: WcStatus, kind: WcOpcode, size: int, *details: Any) -> None:
        """Completes the one in hand. `details` are the last five members of a WorkCompletion, if it has any."""
        assert self._receive_in_hand is not None
        wr_id, self._receive_in_hand = self._receive_in_hand[0], None
        details = details or (None, None, False, None, None)
        self._report(self.recv_cq, (wr_id, status, kind, size, self.qpn, self.host.now_ps, *details))

    def _announce(self, kind: EventKind) -> None:
        self.host.events.append(AsyncEvent(kind, self.qpn, self.host.now_ps))

    def _check_drained(self) -> None:
        if self._is_draining and not (self._sends and self._sends[0].is_started):
            self._is_draining = False
            self._announce("SQ_DRAINED")

    def _flush_sends(self) -> None:
        self.host._wake()  # First, since that also tells it the time.
        self._requests.cancel()
        self._started, self._is_draining = 0, False
        while self._sends:
            self._complete_send(FLUSHED)

    def _flush_receives(self) -> None:
        self.host._wake()
        while self._receive_in_hand is not None or (self._receives and self.srq is None):
            self._receive_in_hand = self._receive_in_hand or self._receives.popleft()
            self._complete_receive(FLUSHED, WcOpcode.RECV, 0)

    def _enter_error(self) -> None:
        """Responses that were handed over still leave, since one of them may say why."""
        is_new, self._state = self._state is not ERR, ERR
        self._flush_sends()
        self._flush_receives()
        if self.srq is not None and is_new:
            self._announce("QP_LAST_WQE_REACHED")

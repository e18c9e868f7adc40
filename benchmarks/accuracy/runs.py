"""Carrying out a plan with our own queue pairs."""

from collections import defaultdict, deque
from random import Random
from typing import Any

from benchmarks.accuracy.faults import AIMED, Fault, fault_for
from benchmarks.accuracy.networks import Blow, Native, Network, Passing, Roce
from benchmarks.accuracy.plans import ATOMICS, PSNS, READ, SEND, US, Plan, plan_for
from benchmarks.accuracy.records import Pair, Record, Run, Sent
from ibwire import AETH, Opcode, Packet
from ibwire.transport import (
    Access,
    CompletionQueue,
    ConnectionManager,
    MemoryRegion,
    RCQueuePair,
    UCQueuePair,
    WorkCompletion,
    connect,
)

_FIRST_QPNS = (0x11, 0x11), (0x11, 0x40)
_PORT = 7000
_ARRIVALS = {"drop": 0, "corrupt": 0, "delay": 1, "duplicate": 2}  # Of the packet as it was sent.


class _Watched(RCQueuePair):
    pair: Pair
    side: int
    psn_error = 0

    def on_timeout(self) -> None:
        self.pair.timeouts.append((self.side, self.host.now_ps // 1000))
        super().on_timeout()

    def _begin_sending(self) -> None:
        super()._begin_sending()
        self._next = self._unacknowledged = self._highest = (self._next + self.psn_error) % PSNS


class _Sender:
    """Keeps `depth` of the plan's messages outstanding."""

    def __init__(self, plan: Plan, pair: Pair, side: int) -> None:
        self._plan, self._pair, self._side = plan, pair, side
        self._left = deque(enumerate(plan.messages))
        self.queue = CompletionQueue(self._on_completion)
        self.bad_key_at: int | None = None

    def start(self, qp: Any, peer: Any) -> None:
        size = max(8, *(size for _, size in self._plan.messages))
        rights = Access.LOCAL_WRITE | Access.REMOTE_WRITE | Access.REMOTE_READ | Access.REMOTE_ATOMIC
        self._qp, self._own = qp, MemoryRegion(qp.pd, bytearray(size), rights)
        data = Random(f"{self._plan.seed} {self._pair.began_ns} {qp.qpn}").randbytes(size)
        self._data, self._remote = (MemoryRegion(pd, bytearray(data), rights) for pd in (qp.pd, peer.pd))
        for _ in range(self._plan.depth):
            self._post()

    def post_receives(self, peer: Any, count: int) -> None:
        for _ in range(count):
            peer.post_recv(self._remote)

    def _post(self) -> None:
        if self._left:
            index, (opcode, size) = self._left.popleft()
            key = self._remote.rkey ^ 0x5500 * (index == self.bad_key_at)
            local = self._own if opcode in (READ, *ATOMICS) else self._data
            self._qp.post_send(opcode, local[:size], remote_addr=self._remote.addr, rkey=key, compare_add=1)

    def _on_completion(self, completion: WorkCompletion) -> None:
        if completion.status:
            self._left.clear()
            self._pair.statuses.append((self._side, completion.status.name))
        elif self._plan.pause_ps:
            self._qp.host.at(self._qp.host.now_ps + self._plan.pause_ps, self._post)
        else:
            self._post()


class _Player:
    def __init__(self, plan: Plan, fault: Fault) -> None:
        self._plan, self._fault, self._random = plan, fault, Random(f"run {plan.seed}")
        self._network: Network = (Roce if plan.is_roce else Native)(plan, self._strike)
        self._managers = [ConnectionManager(host, seed=plan.seed) for host in self._network.hosts]
        self._pair_of: dict[tuple[int, int], int] = {}  # By sender and destination QP.
        self._by_wire: dict[bytes, list[Sent]] = defaultdict(list)
        self.run = Run(plan)

    def _strike(self, sender: int, time_ns: int, packet: Packet) -> Blow | None:
        bth, wire, aeth = packet.bth, bytes(packet), packet.get(AETH)
        name, syndrome = Opcode(bth.opcode).name, aeth.syndrome if aeth else 0
        role = "data" if "RESPONSE" in name or "ATOMIC_ACK" in name else "request"
        role = "cm" if bth.dest_qp == 1 else role if name != "RC_ACKNOWLEDGE" else "nak" if syndrome >> 5 else "ack"
        span = max(1, -(-packet.reth.dma_len // self._plan.mtu)) if "READ_REQUEST" in name else 1
        pair = self._pair_of.get((sender, bth.dest_qp))
        sent = Sent(time_ns, sender, pair, role, name, bth.psn, span, syndrome, len(wire))
        self.run.sent.append(sent)
        self._by_wire[wire].append(sent)
        if blow := self._fault(sent):
            self.run.blows.append((sent, blow))
        return blow

    def _connect(self, a: Any, b: Any, psn: int, rnr_retry: int) -> None:
        plan = self._plan
        settings: dict[str, Any] = {"path_mtu": plan.mtu}
        if plan.is_reliable:
            settings |= {"timeout": plan.timeout, "retry_cnt": plan.retry_count, "rnr_retry": rnr_retry}
            settings |= {"ack_delay_ps": plan.ack_delay_ps, "min_rnr_timer": self._random.choice([1, 8, 12, 20])}
        if not plan.uses_cm:
            connect(a, b, sq_psn=psn, **settings)
            return
        self._managers[1].listen(_PORT, lambda request: request.accept(b, rq_psn=psn, **settings))
        self._managers[0].connect(b.host.address, _PORT, a, rq_psn=psn, **settings)
        self._network.run()
        self._managers[1].stop_listening(_PORT)

    def _open(self, index: int, psn: int, fault: str) -> tuple[list[Any], list[_Sender]]:
        plan, random = self._plan, self._random
        first_a, first_b = _FIRST_QPNS[plan.seed // 7 % 2]
        pair = Pair((first_a + index, first_b + index), self._network.now_ps // 1000)
        senders, qps = [_Sender(plan, pair, side) for side in (0, 1)], []
        for side, host in enumerate(self._network.hosts):
            qp: Any = (_Watched if plan.is_reliable else UCQueuePair)(
                host, senders[side].queue, CompletionQueue(), qpn=pair.qpns[side]
            )
            if plan.is_reliable:
                qp.pair, qp.side = pair, side
            self._pair_of[1 - side, qp.qpn] = len(self.run.pairs)
            qps.append(qp)
        self.run.pairs.append(pair)
        if fault == "wrong-start":
            qps[0].psn_error = random.choice([1, 5, 1000, -5000, random.randrange(1 << 17, PSNS - (1 << 17))])
            pair.has_wrong_start = True
        keyed = [at for at, (opcode, size) in enumerate(plan.messages) if opcode != SEND and size]
        if fault == "access-error" and keyed:
            senders[0].bad_key_at = random.choice(keyed)
        self._connect(qps[0], qps[1], psn, random.choice([7, 7, 2]))
        return qps, senders

    def _start(self, qps: list[Any], senders: list[_Sender], fault: str) -> None:
        count = len(self._plan.messages)
        for side in range(1 + self._plan.is_two_way):
            sender, peer = senders[side], qps[1 - side]
            sender.start(qps[side], peer)
            if fault == "not-ready" and not side:
                sender.post_receives(peer, self._random.choice([0, 0, 1, 2]))
                late_ps = (
                    self._network.now_ps + self._random.choice([30, 300, 1500]) * US + 3 * self._plan.pause_ps // 200
                )
                peer.host.at(late_ps, lambda: senders[0].post_receives(qps[1], count))
            else:
                sender.post_receives(peer, count)

    def _records(self, passings: list[Passing]) -> list[Record]:
        damaged = [sent for sent, blow in self.run.blows if blow.action == "corrupt"]
        arrivals = {sent: _ARRIVALS[blow.action] for sent, blow in self.run.blows}
        queues: dict[bytes, deque[Sent]] = {}
        records = []
        for time_ns, sender, wire in passings:
            if wire not in self._by_wire:
                records.append(Record(time_ns, wire, damaged[0], True))
                continue
            if wire not in queues:
                is_upstream = sender == len(self.run.traces)
                queues[wire] = deque(
                    s for s in self._by_wire[wire] for _ in range(1 if is_upstream else arrivals.get(s, 1))
                )
            queue = queues[wire]
            # Packets with the same bytes keep their order, but one may come twice.
            records.append(Record(time_ns, wire, queue.popleft() if len(queue) > 1 else queue[0]))
        return records

    def play(self) -> Run:
        plan = self._plan
        victim = self._random.randrange(len(plan.first_psns)), self._random.randrange(len(plan.first_psns[0]))
        for generation, psns in enumerate(plan.first_psns):
            faults = [plan.fault if (generation, index) == victim else "" for index in range(len(psns))]
            opened = [self._open(index, psn, faults[index]) for index, psn in enumerate(psns)]
            for (qps, senders), fault in zip(opened, faults, strict=True):
                self._start(qps, senders, fault)
            self._network.run()
            for pair, (qps, _) in zip(self.run.pairs[-len(psns) :], opened, strict=True):
                pair.rnr_naks = sum(qp.counters["rnr-naks-sent"] for qp in qps)
                pair.naks_heeded = sum(qp.counters["sequence-naks-received"] for qp in qps)
            for connection in self._managers[0].connections:
                connection.disconnect()
            self._network.run()
            for qp in (qp for qps, _ in opened for qp in qps):
                qp.destroy()
            self._network.run(plan.idle_ps)
        for passings in self._network.traces():
            self.run.traces.append(self._records(passings))
        return self.run


def run_for(seed: int) -> Run:
    plan = plan_for(seed)
    rehearsal = _Player(plan, lambda _: None).play() if plan.fault != "random-loss" else Run(plan)
    if plan.fault not in (*AIMED, "random-loss"):
        return rehearsal
    return _Player(plan, fault_for(plan, rehearsal.sent)).play()

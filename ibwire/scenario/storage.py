"""Storage traffic: an NVMe over Fabrics I/O queue from each initiator to each target, connected through the CM."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from random import Random
from typing import Any

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.fabric.internal import set_timer
from ibwire.payloads import NVMeQueueReply, NVMeQueueRequest
from ibwire.scenario import schema
from ibwire.scenario.keys import time_ps
from ibwire.scenario.latencies import Latencies, percentiles_ns
from ibwire.scenario.nvme import BLOCK_BYTES, CONNECT_BYTES, QUEUE_ID, SHIFTS, Initiator, Job, QueueEnd, Target
from ibwire.scenario.paths import Path
from ibwire.scenario.patterns import Pairs, hosts_of, refuse_keys
from ibwire.scenario.queue_pairs import ConnectedWorkload
from ibwire.scenario.transfers import recovery_of
from ibwire.scenario.workload import Context, Figures, Flow, total_of
from ibwire.topology import End
from ibwire.transport import Connection, ConnectionManager, ConnectionRequest, QPState, WcStatus
from ibwire.transport.attributes import Attributes
from ibwire.transport.cm.terms import guid_of
from ibwire.transport.internal import set_manager_pkey

_PORT = 4420
_MOST_DEPTH, _MOST_BYTES = 1024, 2**23
_BYTES_A_QUEUE, _BYTES_A_SLOT = 80_000, 2000
_HEADER_BYTES = 42


@dataclass
class _Queue:
    flow: Flow
    initiator: Initiator = field(init=False)
    target: Target = field(init=False)
    failure: dict[str, Any] | None = None


class Storage(ConnectedWorkload):
    """A message is a command, and a flow is a queue."""

    def __init__(self, traffic: schema.StorageTraffic, index: int, context: Context) -> None:
        depth = units.whole_number("depth", traffic.depth, 1, _MOST_DEPTH)
        super().__init__(traffic, index, context, depth)
        if not 0 < self.size <= _MOST_BYTES or self.size % BLOCK_BYTES:
            raise SettingError("size", f"it must be a multiple of {BLOCK_BYTES} bytes, up to 8 MiB; not {self.size}")
        share, read_ps = units.probability("read_share", traffic.read_share), time_ps("latency", traffic.latency)
        write_ps = read_ps if traffic.write_latency is None else time_ps("write_latency", traffic.write_latency)
        pattern = Random(self.qpn).randbytes(self.size + SHIFTS)
        job = Job(self.size, self.count, depth, share, read_ps, write_ps, self._interval_ps, pattern, self._on_done)
        each = _BYTES_A_QUEUE + depth * _BYTES_A_SLOT + (depth + job.extents) * self.size
        context.reserve("depth", self.flow_count, each, f"queues of {depth:,} x {self.size:,} bytes")
        self._job = job
        self._queues: list[_Queue] = []
        self._latencies = Latencies()
        self._of_kind = {"write": Latencies(), "read": Latencies()}
        self._counts = dict.fromkeys(self._of_kind, 0)

    def figures(self) -> list[Figures]:
        return [_figures_of(queue.initiator) for queue in self._queues]

    def latency_ps(self, percentile: float) -> int | None:
        return self._latencies.percentile_ps(percentile)

    def waits(self) -> Iterator[str]:
        yield from super().waits()
        for queue in self._queues:
            if (left := self.count - queue.initiator.completed) and not queue.failure:
                initiator, target = map(self.network.label, queue.flow)
                never = ", and with timeout 0 nothing is sent again" * (not self._attributes.timeout)
                yield f"{self.name} at {initiator} waits for {target}, with {left:,} commands to go{never}"

    @property
    def has_failed(self) -> bool:
        return bool(self._failures() or self._corrupted())

    def _pairs_of(self, traffic: Any, seed: str) -> Pairs:
        why = "storage has initiators in `hosts`, and `targets`"
        refuse_keys(traffic, why, "source", "to", "pattern", "shift")
        places = self.network.places
        targets, initiators = hosts_of("targets", traffic.targets, places), hosts_of("hosts", traffic.hosts, places)
        if traffic.hosts is not None and (both := set(targets).intersection(initiators)):
            raise SettingError("hosts", f"{min(both).node} is a target, so it cannot be an initiator too")
        serving = set(targets)
        initiators = [end for end in initiators if end not in serving]
        if not targets or not initiators:
            raise SettingError("hosts" if targets else "targets", "storage needs an initiator and a target")
        self._seed = seed
        return Pairs("nvme-of", len(initiators) * len(targets), product(initiators, targets))

    def _add(self, flow: Flow, start_ps: int) -> None:
        longest = _HEADER_BYTES + min(max(self.size, CONNECT_BYTES), self._mtu)
        out, back = self._both_ways(flow, longest, longest)
        self.lane, queue = out.lane, _Queue(flow)
        on_failure, seed = partial(self._on_failure, queue), f"{self._seed} {len(self._queues)}"
        queue.initiator = Initiator(self._queue_pair(flow.sender), self._job, seed, on_failure)
        responder = self._queue_pair(flow.receiver, None, flow.sender)
        queue.target = Target(responder, self._job, queue.initiator.first_contents(), on_failure)
        self._queues.append(queue)
        self._manager(flow.receiver, back.pkey)
        caller = guid_of(queue.initiator.qp.host.address), queue.initiator.qp.qpn
        self.context.expected_requests[caller] = partial(self._accept, queue, back)
        set_timer(
            self.network.fabric, start_ps, partial(self._request, queue, out, self._manager(flow.sender, out.pkey))
        )

    def _manager(self, end: End, pkey: int) -> ConnectionManager:
        """A host has one, which all entries share. It talks in the partition of the first."""
        context = self.context
        if (manager := context.connection_managers.get(end)) is None:
            timeout = self._attributes.timeout or Attributes.timeout
            manager = ConnectionManager(self.network.host(end), timeout=timeout, seed=context.seed)
            set_manager_pkey(manager, pkey)
            manager.listen(_PORT, partial(_on_request, context))
            context.connection_managers[end] = manager
        return manager

    def _request(self, queue: _Queue, path: Path, manager: ConnectionManager) -> None:
        terms = NVMeQueueRequest(qid=QUEUE_ID, hrqsize=self._job.depth + 1, hsqsize=self._job.depth)
        qp, psn = queue.initiator.qp, self._attributes.rq_psn
        connection = manager.connect(
            path.dest,
            _PORT,
            qp,
            bytes(terms),
            pkey=path.pkey,
            path_mtu=self._mtu,
            rq_psn=psn,
            timeout=self._attributes.timeout,
        )
        connection.on_event = partial(self._on_event, queue)
        queue.initiator.offer_receives()

    def _accept(self, queue: _Queue, path: Path, request: ConnectionRequest) -> None:
        if queue.failure:
            request.reject()
            return
        request.mad.cm_req.pkey = path.pkey  # The target's membership may not be the initiator's.
        terms = NVMeQueueReply(crqsize=self._job.depth + 1)
        request.accept(queue.target.qp, bytes(terms), path_mtu=self._mtu, rq_psn=self._attributes.rq_psn)
        queue.target.offer_receives()

    def _on_event(self, queue: _Queue, connection: Connection) -> None:
        if connection.error:
            self._stop(queue, queue.flow, f"CM_{connection.state.name}")
        elif not queue.failure:
            queue.initiator.connect()

    def _on_failure(self, queue: _Queue, end: QueueEnd, status: WcStatus) -> None:
        if status is not WcStatus.WR_FLUSH_ERR:  # That only follows the cause.
            self._stop(queue, queue.flow if end is queue.initiator else Flow(*reversed(queue.flow)), status.name)

    def _stop(self, queue: _Queue, flow: Flow, status: str) -> None:
        if not queue.failure:
            queue.failure = self._failure(flow, status, self.network.fabric.now_ps, queue.initiator.completed + 1)
            queue.initiator.is_stopped = True
            for qp in (queue.initiator.qp, queue.target.qp):
                if qp.state is not QPState.RESET:
                    qp.modify(QPState.ERR)

    def _on_done(self, is_read: bool, latency_ps: int) -> None:
        kind = "read" if is_read else "write"
        self._counts[kind] += 1
        self._of_kind[kind].add(latency_ps)
        self._latencies.add(latency_ps)

    def _corrupted(self) -> int:
        ends = [(queue.initiator, queue.target.media.buffer) for queue in self._queues]
        return sum(initiator.corrupted + initiator.wrong_extents(contents) for initiator, contents in ends)

    def _findings(self) -> dict[str, Any]:
        seconds = (total_of(self.figures()).duration_ps or 1) / 1e12
        of_kind = {
            kind: {
                "commands": count,
                "iops": count / seconds,
                "goodput_gbps": 8e-9 * self.size * count / seconds,
                "latency_ns": percentiles_ns(self._of_kind[kind].percentile_ps),
            }
            for kind, count in sorted(self._counts.items())
        }
        completed = sum(self._counts.values())
        checked = {"completed": completed, "corrupted": self._corrupted(), "data_checked": True}
        return checked | {"iops": completed / seconds} | of_kind

    def _failures(self) -> list[dict[str, Any]]:
        return [queue.failure for queue in self._queues if queue.failure]

    def _recoveries(self) -> Iterator[dict[str, int]]:
        for queue in self._queues:
            yield recovery_of(queue.initiator.qp, queue.target.qp)
            yield recovery_of(queue.target.qp, queue.initiator.qp)


def _figures_of(one: Initiator) -> Figures:
    lost = one.corrupted + (one.sent - one.completed) * one.is_stopped
    return Figures(one.sent, one.completed - one.corrupted, lost, one.first_ps, one.last_ps)


def _on_request(context: Context, request: ConnectionRequest) -> None:
    caller = request.mad.cm_req.local_ca_guid, request.mad.cm_req.local_qpn
    context.expected_requests.pop(caller, ConnectionRequest.reject)(request)

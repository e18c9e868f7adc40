"""Follows NVMe-oF and SRP connections, and gives each command its response and its RDMA transfers."""

import itertools
from collections import OrderedDict
from collections.abc import Callable, Iterator

from ibwire.analysis.storage.queue import MOST_WAITING, Queue, Way
from ibwire.analysis.storage.units import (
    Command,
    Connection,
    Protocol,
    complete,
    id_answered_by,
    request_in,
)
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import (
    GRH,
    LRH,
    MAD,
    RETH,
    CMDisconnectReply,
    CMReject,
    CMReply,
    CMRequest,
    IPv4,
    IPv6,
)
from ibwire.wire.generated.payloads import NVMeConnect, NVMeQueueReply, NVMeQueueRequest, SRPLoginResponse
from ibwire.wire.packet import Packet

_READ_ENDS = (Opcode.RC_RDMA_READ_RESPONSE_LAST, Opcode.RC_RDMA_READ_RESPONSE_ONLY)
_STARTS = (Opcode.RC_RDMA_WRITE_FIRST, Opcode.RC_RDMA_WRITE_ONLY, Opcode.RC_RDMA_READ_REQUEST)
_OPCODES = ", ".join(str(int(op)) for op in (*_STARTS, *_READ_ENDS, Opcode.RC_RDMA_WRITE_LAST, Opcode.RC_ACKNOWLEDGE))
# The packets that matter. A receiver ignores one with a bad ICRC.
RELEVANT = (
    f"(bth.opcode in {{{_OPCODES}}} or nvme or nvme_admin or nvme_fabrics or nvme_rsp or srp_cmd or srp_task or srp_rsp"
    " or cm_req or cm_rep or cm_rej or cm_drep) and not (icrc.ok == 0)"
)


def _addresses(packet: Packet) -> tuple[str, str]:
    if LRH in packet:
        return f"lid {packet.lrh.slid}", f"lid {packet.lrh.dlid}"
    if GRH in packet:
        return packet.grh.sgid, packet.grh.dgid
    places = packet._shape.innermost
    ip = packet.ipv4 if places[IPv4._KIND] > places[IPv6._KIND] else packet.ipv6
    return ip.src, ip.dst


class Tracker:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._to_target: dict[Way, Queue] = {}
        self._to_host: dict[Way, Queue] = {}
        self._by_comm_id: dict[Way, Queue] = {}
        self._requests: OrderedDict[Way, tuple[int, int | None]] = OrderedDict()  # The QP, and NVMe's queue ID.
        self._unpaired: dict[tuple[str, str], list[Queue]] = {}  # By target and host.

    def see(self, packet: Packet) -> Iterator[Command]:
        """Yields the commands that this packet ends."""
        bth = packet.bth
        way, opcode, psn = Way(*_addresses(packet), bth.dest_qp), bth.opcode, bth.psn
        if MAD in packet:
            yield from self._see_cm(packet, way.source, way.destination)
        elif opcode == Opcode.RC_ACKNOWLEDGE:
            self._queue_back(way, lambda queue: psn in queue.from_host.psns)
        elif opcode in _STARTS:
            if RETH in packet and (queue := self._queue_back(way, lambda queue: bool(queue.owner_of(packet.reth)))):
                queue.start_transfer(packet, opcode, psn)
        elif opcode in _READ_ENDS or opcode == Opcode.RC_RDMA_WRITE_LAST:
            kind, queues = ("read", self._to_target) if opcode in _READ_ENDS else ("write", self._to_host)
            if way in queues:
                queues[way].end_transfer(kind, psn, packet.frame.number)
        elif (id := id_answered_by(packet)) is not None:
            queue = self._queue_back(way, lambda queue: id in queue.pending)
            if queue and queue.from_target.is_new(psn) and id in queue.pending:
                complete(command := queue.remove(id), packet)
                yield command
        elif request := request_in(packet):
            if (queue := self._to_target.get(way)) is None:
                connection = Connection(next(self._numbers), request.protocol, way.source, None, *way[1:])
                queue = self._to_target[way] = Queue(connection)
                self._unpaired.setdefault((way.destination, way.source), []).append(queue)
            if NVMeConnect in packet:
                queue.connection.queue = packet.nvme_connect.qid
            if queue.from_host.is_new(psn):
                frame = packet.frame
                command = Command(queue.connection, frame.number or 0, frame.time_ns, *request[1:-1])
                yield from queue.add(command, request.buffers)

    def finish(self) -> Iterator[Command]:
        """Yields the commands that are still waiting."""
        for queue in list(self._to_target.values()):
            yield from self._close(queue)

    def _queue_back(self, way: Way, fits: Callable[[Queue], bool]) -> Queue | None:
        """The queue that a target's packet belongs to. Without the CM, the first that alone fits a packet is paired."""
        if way not in self._to_host:
            unpaired = self._unpaired.get((way.source, way.destination), [])
            if len(fitting := list(filter(fits, unpaired))) == 1:
                queue = self._to_host[way] = fitting[0]
                queue.connection.host_qp = way.number
                unpaired.remove(queue)
        return self._to_host.get(way)

    def _see_cm(self, packet: Packet, source: str, destination: str) -> Iterator[Command]:
        if CMRequest in packet:
            queue_id = packet.nvme_cm_req.qid if NVMeQueueRequest in packet else None
            self._requests[Way(destination, source, packet.cm_req.local_comm_id)] = packet.cm_req.local_qpn, queue_id
            if len(self._requests) > MOST_WAITING:
                self._requests.popitem(last=False)
        elif CMReply in packet:
            yield from self._see_reply(packet, Way(source, destination, packet.cm_rep.remote_comm_id))
        elif ending := packet.get(CMDisconnectReply) or packet.get(CMReject):
            self._requests.pop(way := Way(source, destination, ending.remote_comm_id), None)
            yield from self._close(self._by_comm_id.get(way))

    def _see_reply(self, packet: Packet, way: Way) -> Iterator[Command]:
        request, (target, host, _) = self._requests.pop(way, None), way
        if request is None:
            return
        (host_qp, queue_id), target_qp = request, packet.cm_rep.local_qpn
        to_target, to_host = Way(host, target, target_qp), Way(target, host, host_qp)
        if way in self._by_comm_id and self._by_comm_id[way] is self._to_target.get(to_target):
            return  # The exchange is being repeated.
        yield from self._close(self._by_comm_id.get(way))
        yield from self._close(self._to_target.get(to_target))
        yield from self._close(self._to_host.get(to_host))
        if NVMeQueueReply in packet or SRPLoginResponse in packet:
            protocol: Protocol = "nvme" if NVMeQueueReply in packet else "srp"
            queue = Queue(Connection(next(self._numbers), protocol, host, host_qp, target, target_qp, queue_id))
            queue.cm_ways = way, Way(host, target, packet.cm_rep.local_comm_id)
            self._to_target[to_target] = self._to_host[to_host] = queue
            self._by_comm_id |= dict.fromkeys(queue.cm_ways, queue)

    def _close(self, queue: Queue | None) -> Iterator[Command]:
        if queue is None:
            return
        connection = queue.connection
        del self._to_target[Way(connection.host, connection.target, connection.target_qp)]
        if connection.host_qp is None:
            self._unpaired[connection.target, connection.host].remove(queue)
        else:
            del self._to_host[Way(connection.target, connection.host, connection.host_qp)]
        for way in queue.cm_ways:
            self._by_comm_id.pop(way, None)
        yield from (pending.command for pending in queue.pending.values())

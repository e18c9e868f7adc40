"""What a kernel's MAD layer does in each node: it shares the ports between the agent and the programs on them."""

from collections.abc import Callable, Mapping

from ibwire._errors import Error
from ibwire.fabric.clock import Fabric, Timer, cancel_timer
from ibwire.fabric.internal import before_each_run, set_listener, set_timer
from ibwire.fabric.nodes import EmulatedNode
from ibwire.subnet import mads
from ibwire.subnet.agent import Agent
from ibwire.subnet.datagram import Client, Datagram
from ibwire.subnet.mads import CLASS_AT, METHOD_AT, RESPONSE, SMP_CLASSES, TRAP_REPRESS
from ibwire.subnet.policy import FULL_MEMBER
from ibwire.topology import End, Topology, parts
from ibwire.topology.graph import Place
from ibwire.wire.generated.constants import MadClass
from ibwire.wire.numbers import MAD_SIZE

_CM, _SA = int(MadClass.CM), int(MadClass.SA)
_TID_AT = mads.COMMON.offset("tid")
_NUMBER = slice(_TID_AT, _TID_AT + 2)  # The part of a transaction ID that tells a node's programs apart.
_ATTRIBUTE = slice(mads.COMMON.offset("attr_id"), mads.COMMON.offset("attr_id") + 2)
_SM_INFO = mads.SM_INFO.attr_id.to_bytes(2)
_ASKS_FOR_A_MANAGER = mads.routed_smp(mads.GET, 0, mads.SM_INFO.attr_id)
_MOST_CLIENTS = 0xFFFF


class _Alarm:
    """One timer that is moved often. An earlier one will do for a later deadline, which spares the clock's heap."""

    def __init__(self, fabric: Fabric, action: Callable[[], None]) -> None:
        self._fabric, self._action = fabric, action
        self._timer: Timer | None = None
        self._time_ps, self._is_routine = 0, False

    def set(self, time_ps: int | None, is_routine: bool = False) -> None:
        if self._timer is not None:
            if time_ps is not None and self._time_ps <= time_ps and is_routine == self._is_routine:
                return
            cancel_timer(self._timer)
        self._timer = None
        if time_ps is not None:
            self._time_ps, self._is_routine = time_ps, is_routine
            self._timer = set_timer(self._fabric, time_ps, self._ring, is_routine)

    def _ring(self) -> None:
        self._timer = None
        self._action()


class Attachment:
    """A program on an end port."""

    def __init__(self, dispatcher: "Dispatcher", port: int, number: bytes, client: Client) -> None:
        self.dispatcher, self.port, self.number, self.client = dispatcher, port, number, client
        self._fabric = dispatcher.fabric
        self._alarm = _Alarm(self._fabric, self.work)
        self._is_attached = True

    def wake(self) -> None:
        """Has it asked what to send, as soon as the fabric runs."""
        if self._is_attached:
            self._alarm.set(self._fabric.now_ps)

    def work(self) -> None:
        if not self._is_attached:
            return
        client, now_ps, dispatcher = self.client, self._fabric.now_ps, self.dispatcher
        for mad, lid, qp, sl, pkey in client.to_send(now_ps):
            if len(mad) != MAD_SIZE:
                raise Error(f"a MAD has {MAD_SIZE} bytes, and {type(client).__name__} sends one of {len(mad)}")
            if not mad[METHOD_AT] & RESPONSE and mad[METHOD_AT] != TRAP_REPRESS:
                mad = mad[:_TID_AT] + self.number + mad[_TID_AT + 2 :]
            dispatcher.send(self.port, mad, lid, qp, sl, pkey)
        deadline_ps = client.next_deadline() if self._is_attached else None
        self._alarm.set(deadline_ps, deadline_ps is not None and client.is_idle)

    def end(self) -> None:
        self._is_attached = False
        self._alarm.set(None)


class Dispatcher:
    """The listener of one node. Until a MAD or a trap needs its agent, that is not made."""

    __slots__ = ("_agent", "_alarm", "_attached", "_count", "_described", "_is_switch", "_node", "fabric")

    def __init__(self, fabric: Fabric, described: parts.Node, node: EmulatedNode) -> None:
        self.fabric, self._described, self._node = fabric, described, node
        self._is_switch = described.kind == "switch"
        self._agent: Agent | None = None
        self._alarm: _Alarm | None = None
        self._attached: dict[bytes, Attachment] = {}
        self._count = 0

    @property
    def agent(self) -> Agent:
        if self._agent is None:
            self._agent = Agent(self._described, self._node)
        return self._agent

    def attach(self, port: int, client: Client) -> Attachment:
        if len(self._attached) == _MOST_CLIENTS:
            raise Error(f"{self._described.name} already has {_MOST_CLIENTS:,} programs")
        # Numbers go round, so that a late answer to one that has gone does not reach the next.
        while (number := (self._count % _MOST_CLIENTS + 1).to_bytes(2)) in self._attached:
            self._count += 1
        self._count += 1
        attachment = self._attached[number] = Attachment(self, port, number, client)
        self.review_managers(port)
        attachment.wake()
        return attachment

    def detach(self, attachment: Attachment) -> None:
        del self._attached[attachment.number]
        attachment.end()
        self.review_managers(attachment.port)

    def review_managers(self, port: int) -> None:
        """A port is a manager's while one of its programs answers for SMInfo."""
        self.agent.set_manager(port, self._taker(port, _ASKS_FOR_A_MANAGER) is not None, self.fabric.now_ps)
        if self.agent.has_work:
            self._agent_alarm().set(self.fabric.now_ps)

    def send(self, port: int, mad: bytes, lid: int, qp: int, sl: int, pkey: int) -> None:
        if qp:
            pkey = self._own_pkey(port, pkey | FULL_MEMBER if mad[METHOD_AT] & RESPONSE else pkey)
        self._node.send_mad(port, mad, lid, qp=qp, sl=sl, pkey=pkey)

    def on_mad(self, port: int, mad: bytes, slid: int, src_qp: int, sl: int, pkey: int, now_ps: int) -> bool:
        mgmt_class, end_port = mad[CLASS_AT], 0 if self._is_switch else port
        if (mgmt_class in SMP_CLASSES) != (not src_qp):  # Queue pair 0 has the SMPs, and nothing else.
            return True
        if self._attached:
            is_response = mad[METHOD_AT] & RESPONSE
            attachment = self._attached.get(mad[_NUMBER]) if is_response else self._taker(end_port, mad)
            if attachment is not None:
                attachment.client.receive(Datagram(mad, slid, src_qp, sl, pkey), now_ps)
                attachment.work()
                return True
        if mgmt_class == _CM:
            return False
        if mgmt_class == _SA or (not src_qp and mad[_ATTRIBUTE] == _SM_INFO):  # Only a manager may answer.
            return True
        agent = self._agent or self.agent
        if answer := agent.receive(port, mad, slid, now_ps):
            self.send(end_port, answer, slid, src_qp, sl, pkey)
        if agent.has_work:
            self._work()
        return True

    def on_link(self, port: int, now_ps: int) -> None:
        if self._is_switch:
            self.agent.on_link(now_ps)
            self._agent_alarm().set(now_ps)  # One trap tells of all that changes in one instant.

    def on_bad_pkey(self, port: int, packet_start: bytes, now_ps: int) -> None:
        self.agent.on_bad_pkey(port, packet_start, now_ps)
        if self.agent.has_work:
            self._work()

    def _taker(self, port: int, mad: bytes) -> Attachment | None:
        for attachment in self._attached.values():
            if attachment.port == port and attachment.client.takes(mad):
                return attachment
        return None

    def _own_pkey(self, port: int, pkey: int) -> int:
        """The port's own membership of that partition. If it has none, the key goes as it is, and is dropped."""
        keys = self.agent.pkeys(port)
        return pkey ^ FULL_MEMBER if pkey not in keys and pkey ^ FULL_MEMBER in keys else pkey

    def _agent_alarm(self) -> _Alarm:
        self._alarm = self._alarm or _Alarm(self.fabric, self._work)
        return self._alarm

    def _work(self) -> None:
        agent = self.agent
        for port, datagram in agent.to_send(self.fabric.now_ps):
            self.send(port, *datagram)
        self._agent_alarm().set(agent.next_deadline(), agent.is_idle)


class Management:
    """The dispatchers of a cluster's nodes, and the programs that are attached to them."""

    def __init__(self, fabric: Fabric, topology: Topology, nodes: Mapping[str, EmulatedNode]) -> None:
        self._topology = topology
        self._dispatchers: dict[str, Dispatcher] = {}
        self._attachments: dict[int, Attachment] = {}  # By the client's identity: it need not be hashable.
        for name, node in nodes.items():
            self._dispatchers[name] = Dispatcher(fabric, topology.nodes[name], node)
            set_listener(node, self._dispatchers[name])
        before_each_run(fabric, self._wake_all)

    def end_port(self, place: Place) -> End:
        end = self._topology.end(place)
        if self._topology.nodes[end.node].kind == "switch":
            if end.port:
                raise Error(f"{end}: a switch's programs are on its port 0, so give only its name")
        elif self._topology.peer(end) is None:
            raise Error(f"{end} has no cable, so a program there could reach nothing")
        return end

    def attach(self, place: Place, client: Client) -> Attachment:
        end = self.end_port(place)
        for name in ("takes", "receive", "to_send", "next_deadline", "is_idle"):
            if not hasattr(client, name):
                raise TypeError(f"a client needs `{name}`, and {type(client).__name__} has none")
        if id(client) in self._attachments:
            raise Error(f"this {type(client).__name__} is already attached to a port")
        attachment = self._attachments[id(client)] = self._dispatchers[end.node].attach(end.port, client)
        return attachment

    def detach(self, client: Client) -> None:
        attachment = self.attachment(client)
        del self._attachments[id(client)]
        attachment.dispatcher.detach(attachment)

    def attachment(self, client: Client) -> Attachment:
        if id(client) not in self._attachments:
            raise Error(f"this {type(client).__name__} is not attached to a port of the cluster")
        return self._attachments[id(client)]

    def _wake_all(self) -> None:
        """Their owner may have given them something to send since the last run."""
        for attachment in list(self._attachments.values()):
            attachment.work()

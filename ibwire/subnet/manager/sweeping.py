"""The steps of a heavy and a light sweep."""

from collections.abc import Iterator, Mapping

from ibwire._errors import Error
from ibwire.subnet.administration.administrator import Administrator
from ibwire.subnet.mads import PORT_INFO, SM_INFO, SWITCH_INFO
from ibwire.subnet.manager import forwarding, ports
from ibwire.subnet.manager.discovery import PORT_STATE_CHANGE, Discovery
from ibwire.subnet.manager.election import DISCOVERING, MASTER, STANDBY, Elector
from ibwire.subnet.manager.events import EventKind
from ibwire.subnet.manager.found import FoundPort, lid_of, master_lid_of, state_of
from ibwire.subnet.manager.lids import lids_to_keep
from ibwire.subnet.manager.requests import Request, get
from ibwire.subnet.manager.sequencer import Task
from ibwire.subnet.manager.settings import Settings
from ibwire.subnet.manager.survey import cables_by_guid, topology_of, view_of
from ibwire.subnet.manager.writer import Memory, Writer
from ibwire.subnet.members import by_guid
from ibwire.subnet.plan import Plan, plan
from ibwire.subnet.policy import Policy
from ibwire.subnet.view import SubnetView
from ibwire.topology import End, Topology
from ibwire.wire.generated.constants import SMState

_MOST_TRIES = 4  # Sweeps in a row that go wrong, before the next waits for the routine one.


class Sweeper(Elector):
    """The part of a manager that configures its subnet."""

    def __init__(
        self, settings: Settings, priority: int, policy: Policy, lid_map: dict[int, int], synchronized: bool
    ) -> None:
        super().__init__(settings, priority)
        self.policy, self.lid_map, self.synchronized = policy, lid_map, synchronized
        self.view: SubnetView | None = None
        self._administrator: Administrator | None = None
        self.routers: dict[int, int] = {}  # For path records: the port GUID of the router for each other prefix.
        self._memory = Memory()
        self._writer: Writer | None = None
        self._trees: dict[int, forwarding.Tree] = {}
        self._troubles: set[bytes] = set()
        self._second_looks = self._failures = 0
        self._has_deferred = self._has_changed = self._is_up = False

    @property
    def _writing(self) -> Writer:
        assert self._writer is not None
        return self._writer

    def _discover(self) -> Iterator[Request]:
        self._cancel(Task.LIGHT_SWEEP)
        self._found = Discovery(self._requests.follow_with, self.events, is_master=self.state == MASTER)
        self._others.clear()
        return self._found.begin()

    def _review_discovery(self) -> None:
        """Lost SMPs, or a cable that moves meanwhile, look like a dead node or a duplicate. So it looks again."""
        found = self._found
        found.finish()
        troubles, known = found.failed | found.duplicates.keys(), self._troubles
        self._troubles = troubles
        if troubles - known and self._second_looks < _MOST_TRIES:
            self._second_looks += 1
            self._steps.extendleft(("_review_discovery", "_discover"))
            return
        self._second_looks, self._is_whole = 0, not found.failed
        for guid, message in found.duplicates.values():
            self.events.add(EventKind.DUPLICATE_GUID, message, guid)
        if found.own is None or not found.own.node.ports:
            self.events.add(EventKind.PORT_DOWN, "its port leads to no node", self.guid)
            self._enter(DISCOVERING, "it is cut off")
            self._give_up()
        else:
            self.guid = found.own.guid

    def _make_plan(self) -> None:
        found, before = self._found, self.view
        assert found.own is not None
        if self._has_deferred and self.synchronized:
            self._learn_lids()
        self._has_deferred = False
        try:
            topology = topology_of(found)
            keep = lids_to_keep(found.end_ports, self.lid_map, self.policy.lmc)
            made = self.plan(topology, keep, before.plan if before else None, found.own.end)
        except Error as error:
            self.events.add(EventKind.POLICY_UNMET, f"the subnet cannot be configured: {error}")
            self._give_up()
            return
        if before is not None:
            self._report_cables(before.topology, topology)
        for note in made.routes.notes:
            self.events.add(EventKind.POLICY_UNMET, note)
        lids = {guid: made.lids[port.end] for guid, port in found.end_ports.items()}
        for guid, port in found.end_ports.items():
            if lid_of(port.info) not in (0, lids[guid]):
                self.events.add(EventKind.LID_CHANGED, f"{port} goes from {lid_of(port.info)} to {lids[guid]}", guid)
        self._store_lids(lids)
        self._writer = Writer(made, found, self._memory, self._requests.follow_with, self.events)

    def plan(self, topology: Topology, keep: Mapping[End, int], previous: Plan | None, manager: End) -> Plan:
        """Override this to choose other LIDs or routes."""
        return plan(topology, by_guid(self.policy, topology, is_partial=True), keep, previous, manager)

    def _write_partitions(self) -> Iterator[Request]:
        return ports.partitions(self._writing)

    def _write_addresses(self) -> Iterator[Request]:
        return ports.addresses(self._writing)

    def _write_lanes(self) -> Iterator[Request]:
        return ports.lanes(self._writing)

    def _arm_ports(self) -> Iterator[Request]:
        return ports.arming(self._writing)

    def _activate_trunks(self) -> Iterator[Request]:
        """Before the routes, so that running traffic is never sent to a link that is not ready."""
        return ports.activation(self._writing, only_trunks=True)

    def _write_routes(self) -> Iterator[Request]:
        return forwarding.unicast(self._writing)

    def _activate_end_ports(self) -> Iterator[Request]:
        return ports.activation(self._writing, only_trunks=False)

    def _publish(self) -> None:
        writer = self._writing
        if self.view is not None and (blocks := writer.route_blocks):
            self.events.add(EventKind.REROUTED, f"blocks written: {blocks.total()}, in switches: {len(blocks)}")
        self.view = view_of(self._found, writer.plan)
        assert self._administrator is not None
        self._administrator.update(self.view)
        self._trees = {}
        self._plant_trees(self._administrator.groups | self._administrator.take_changed_groups())

    def _write_new_branches(self) -> Iterator[Request]:
        """Before the switches that lead to them, so that a group's packets never come to one that lacks the group."""
        assert self._administrator is not None
        before = dict(self._trees)
        self._plant_trees(self._administrator.take_changed_groups())
        grown = {mlid: {**tree, **before.get(mlid, {})} for mlid, tree in self._trees.items()}
        return forwarding.multicast(self._writing, before | grown)

    def _write_multicast(self) -> Iterator[Request]:
        return forwarding.multicast(self._writing, self._trees)

    def _answer_joins(self) -> None:
        if self._administrator is not None:
            self._administrator.groups_programmed()
        if self._task == Task.MULTICAST and self._writing.failed and self._is_whole:
            self._schedule(Task.HEAVY_SWEEP)

    def _reregister_clients(self) -> Iterator[Request]:
        """Last, so that the administrator can be reached by the time that they ask."""
        return ports.reregistration(self._writing)

    def _look_for_changes(self) -> Iterator[Request]:
        """It ends a heavy sweep too, since traps are lost while the routes to the manager are wrong."""
        self._cancel(Task.LIGHT_SWEEP)
        self._has_changed = False
        if (own := self._found.own) is not None:
            yield get(own.path, PORT_INFO, own.number, self._on_own_port, own)
        for node in self._writing.switches:
            yield get(node.path, SWITCH_INFO, 0, self._on_switch, node)

    def _conclude_heavy_sweep(self) -> None:
        self._is_whole &= not self._writing.failed
        if not self._is_whole or self._has_changed:
            self._give_up(at_once=self._has_changed)
        else:
            self._failures = 0
            self._schedule_routine(Task.LIGHT_SWEEP)
        if not self._writing.failed and not self._has_changed:
            size = self._writing.plan.topology.size
            self.events.add(EventKind.SUBNET_UP, ", ".join(f"{key}: {n}" for key, n in size._asdict().items() if n))
        self._is_up = not self._writing.failed

    def _conclude_light_sweep(self) -> None:
        if self._has_changed:
            self._schedule(Task.HEAVY_SWEEP)
        else:
            self._schedule_routine(Task.LIGHT_SWEEP)

    def _on_own_port(self, own: FoundPort, status: int, data: bytes) -> None:
        info = int.from_bytes(data)
        self._has_changed |= bool(status) or any(of(info) != of(own.info) for of in (state_of, lid_of, master_lid_of))

    def _on_switch(self, _: object, status: int, data: bytes) -> None:
        self._has_changed |= bool(status or int.from_bytes(data) & PORT_STATE_CHANGE)

    def _give_up(self, *, at_once: bool = False) -> None:
        """A fault that lasts must not keep a run from ending."""
        self._steps.clear()
        self._failures += 1
        self._is_up = False
        if self._failures < _MOST_TRIES:
            self._schedule(Task.HEAVY_SWEEP, 0 if at_once else self._settings.timeout_ps)
        else:
            self._schedule_routine(Task.HEAVY_SWEEP)

    def _schedule_routine(self, task: Task) -> None:
        if self._settings.sweep_interval_ps is not None:
            self._schedule(task, self._settings.sweep_interval_ps, is_routine=True)

    def _enter(self, state: SMState, reason: str) -> None:
        if state != self.state:
            self.view = self._administrator = self._writer = None
            self._memory, self._is_up = Memory(), False
            self._cancel(Task.MULTICAST, Task.LIGHT_SWEEP)
            if state == MASTER:
                self._administrator = Administrator(sm_key=self._settings.sm_key, recall=self._recall)
                self._administrator.routers = self.routers
        if state == STANDBY:
            self._has_deferred, self._failures = True, 0
            if self.synchronized or not self.lid_map:
                self._learn_lids()
        super()._enter(state, reason)

    def _recall(self, guid: int, attr_id: int) -> bytes | None:
        if attr_id == SWITCH_INFO.attr_id:
            port = self._writing.found.end_ports.get(guid)
            return port.node.switch_info.to_bytes(SWITCH_INFO.size) if port and port.node.is_switch else None
        if guid == self.guid:
            return self._sm_info()
        return SM_INFO.pack(**self._others[guid]._asdict()) if guid in self._others else None

    def _learn_lids(self) -> None:
        self._store_lids({guid: lid for guid, port in self._found.end_ports.items() if (lid := lid_of(port.info))})

    def _store_lids(self, lids: Mapping[int, int]) -> None:
        used = set(lids.values())
        self.lid_map = {guid: lid for guid, lid in self.lid_map.items() if lid not in used} | dict(lids)

    def _plant_trees(self, groups: Mapping[int, frozenset[End]]) -> None:
        for mlid, members in groups.items():
            if members:
                self._trees[mlid] = self._writing.plan.routes.multicast_tree(members)
            else:
                self._trees.pop(mlid, None)

    def _report_cables(self, before: Topology, after: Topology) -> None:
        old, new = cables_by_guid(before), cables_by_guid(after)
        for kind, these, those in ((EventKind.LINK_DOWN, old, new), (EventKind.LINK_UP, new, old)):
            for key in sorted(these.keys() - those.keys()):
                self.events.add(kind, str(these[key]))

"""A scenario's subnet managers, which events can kill and start."""

from collections.abc import Container, Iterator
from typing import Any

from ibwire._errors import SettingError
from ibwire.cluster import Cluster
from ibwire.fabric import Port, Switch
from ibwire.fabric.internal import set_timer
from ibwire.scenario import network_schema
from ibwire.scenario.keys import child, given, under
from ibwire.scenario.networks import Network
from ibwire.subnet.internal import settings_of
from ibwire.subnet.manager import ManagerEvent, SubnetManager
from ibwire.subnet.members import by_guid
from ibwire.topology import End
from ibwire.wire.generated.constants import SMState
from ibwire.wire.numbers import LAST_UNICAST_LID

_NOT_OPTIONS = ("host", "running", "lid_map")


def is_silent(port: Port, managers: Container[End]) -> bool:
    """Whether no trap can tell the managers on those ports that this link has trained."""
    ends = (port, port.peer)
    return not any(isinstance(end.node, Switch) for end in ends) or any(
        end.node and End(end.node.name, end.number) in managers for end in ends
    )


class Managers:
    """A manager that is started again is a new one, and knows only what the scenario gives it."""

    def __init__(self, tables: list[network_schema.Manager], network: Network) -> None:
        self._network = network
        self._options: dict[End, dict[str, Any]] = {}
        self._at_first: list[End] = []
        self.running: dict[End, SubnetManager] = {}
        self.lives: list[tuple[End, SubnetManager]] = []
        for index, table in enumerate(tables):
            with under(f"manager[{index}]"):
                if (end := self._end_port("host", table.host)) in self._options:
                    raise SettingError("host", f"{end.node} already has a manager")
                options = {key: value for key, value in given(table).items() if key not in _NOT_OPTIONS}
                if str(options.get("sweep_interval")).strip().lower() == "never":
                    options["sweep_interval"] = None
                self._options[end] = options | {"lid_map": self._lid_map(table.lid_map)}
                SubnetManager(**self._options[end])
                self._at_first += [end] * table.running
        if tables and not self._at_first:
            raise SettingError("manager[0].running", "one manager must be running at first, to bring the subnet up")

    def place(self, key: str, name: str) -> End:
        if (end := self._end_port(key, name)) not in self._options:
            names = ", ".join(end.node for end in self._options)
            raise SettingError(key, f"{end.node} has no manager; they are on {names}")
        return end

    def start_first(self) -> None:
        for end in self._at_first:
            self.start(end)

    def start(self, end: End) -> bool:
        """Returns whether it was not running yet."""
        if end in self.running:
            return False
        policy = by_guid(self._cluster.policy_at(end), self._network.topology)
        manager = self.running[end] = SubnetManager(policy, **self._options[end])
        self.lives.append((end, manager))
        self._cluster.attach(end, manager)
        return True

    def kill(self, end: End | None) -> End | None:
        """The one there, or else the master. Returns where it was, or None if there was none."""
        end = end or next((end for end, one in self.running.items() if one.state == SMState.MASTER), None)
        if end is None or end not in self.running:
            return None
        self._cluster.detach(self.running.pop(end))
        self._await_takeover()
        return end

    def await_sweep(self, port: Port) -> None:
        """For a link that has just trained. If no trap can tell of it, the run is to last until a routine sweep."""
        fabric, waits = self._network.fabric, [settings_of(one).sweep_interval_ps or 0 for one in self.running.values()]
        if is_silent(port, self.running) and any(waits):
            set_timer(fabric, fabric.now_ps + max(waits), lambda: None)

    def events(self) -> Iterator[tuple[End, ManagerEvent]]:
        events = ((end, event) for end, manager in self.lives for event in manager.events)
        return iter(sorted(events, key=lambda pair: pair[1].time_ps))

    @property
    def _cluster(self) -> Cluster:
        assert self._network.cluster is not None
        return self._network.cluster

    def _await_takeover(self) -> None:
        """A run does not wait for a standby's polls, so this timer holds it until they have led to something."""
        managers, fabric = self.running.values(), self._network.fabric
        polls = [settings_of(one).poll_interval_ps for one in managers if one.state == SMState.STANDBY]
        if polls and not any(one.state == SMState.MASTER for one in managers):
            set_timer(fabric, fabric.now_ps + min(polls), self._await_takeover)

    def _end_port(self, key: str, name: str) -> End:
        end = self._network.places.end(key, name)
        is_switch = self._network.topology.nodes[end.node].kind == "switch"
        return End(end.node, 0) if is_switch else self._network.places.port(key, name)

    def _lid_map(self, lids: dict[str, int]) -> dict[int, int]:
        owners: dict[int, str] = {}
        for name, lid in lids.items():
            if not 0 < lid <= LAST_UNICAST_LID:
                raise SettingError(child("lid_map", name), f"a LID is from 1 to {LAST_UNICAST_LID}, not {lid}")
            if owners.setdefault(lid, name) != name:
                raise SettingError(child("lid_map", name), f"{owners[lid]} already has LID {lid}")
        port_guid = self._network.topology.port_guid
        return {port_guid(self._end_port(child("lid_map", name), name)): lid for name, lid in lids.items()}

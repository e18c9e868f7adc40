"""All that is to be written into a subnet's nodes, whether a manager sends it or a cluster installs it directly."""

from collections.abc import Mapping
from typing import Any

from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.fabric.tables import NO_LIFETIME
from ibwire.routing import Routes, assign_lids, route
from ibwire.subnet.members import Directory
from ibwire.subnet.policy import DEFAULT_PARTITION, FULL_MEMBER, Policy, QoS
from ibwire.topology import End, Topology

STALL_COUNT = 7  # OpenSM's.
_OPEN = (DEFAULT_PARTITION | FULL_MEMBER,)


class Plan:
    """Made by `plan`. It keeps nothing for a port that the policy does not name."""

    def __init__(self, topology: Topology, policy: Policy, routes: Routes, manager: End | None = None) -> None:
        self.topology, self.policy, self.routes, self.manager = topology, policy, routes, manager
        self._hoq_life_code = policy._hoq_life_code
        self._usual_keys = (DEFAULT_PARTITION,) if policy.partitions else _OPEN
        self._keys = _partition_tables(topology, policy, manager)
        self._qos: dict[int, QoS] = {}

    @property
    def lids(self) -> Mapping[End, int]:
        """The first LID of each end port."""
        return self.routes.lids

    def lmc(self, end: End) -> int:
        return 0 if self._is_switch(end) else self.policy.lmc

    def enforces(self, end: End) -> bool:
        """Whether it is a switch's port that faces a host or a router, and so checks their keys both ways."""
        peer = self.topology.peer(end)
        return peer is not None and self._is_switch(end) and not self._is_switch(peer)

    def pkeys(self, end: End) -> tuple[int, ...]:
        """The port's partition table, which starts with the default partition."""
        if self._is_switch(end):
            peer = self.topology.peer(end)
            if peer is None or self._is_switch(peer):
                return _OPEN
            end = peer
        return self._keys.get(end, self._usual_keys)

    def hoq_life(self, end: End) -> int:
        """A code, as in PortInfo. A host's packets wait for ever."""
        return NO_LIFETIME if self.topology.nodes[end.node].kind == "host" else self._hoq_life_code

    def qos(self, lanes: int) -> QoS | None:
        """The tables for a link of so many lanes; None if ports are to keep their own."""
        if self.policy.qos is not None and lanes not in self._qos:
            self._qos[lanes] = self.policy.qos._on_lanes(lanes)
        return self._qos.get(lanes)

    def port_tables(self, end: End, lanes: int) -> dict[str, Any]:
        """The keywords of `Port.set_tables` for a cabled port, whose link has so many lanes."""
        enforces = self.enforces(end)
        tables = {"pkeys": self.pkeys(end), "enforce_inbound": enforces, "enforce_outbound": enforces}
        if (hoq_life := self.hoq_life(end)) != NO_LIFETIME:
            return tables | {"hoq_life": hoq_life, "stall_count": STALL_COUNT} | self._lane_tables(lanes)
        return tables | self._lane_tables(lanes)

    def _lane_tables(self, lanes: int) -> dict[str, Any]:
        qos = self.qos(lanes)
        return {} if qos is None else vars(qos)

    def _is_switch(self, end: End) -> bool:
        return self.topology.nodes[end.node].kind == "switch"


def _partition_tables(topology: Topology, policy: Policy, manager: End | None) -> dict[End, tuple[int, ...]]:
    directory = Directory(topology)
    keys: dict[End, dict[int, int]] = {}
    for index, partition in enumerate(policy.partitions):
        for kind, membership in (("limited", 0), ("full", FULL_MEMBER)):
            for end in directory.members(f"partitions[{index}].{kind}", getattr(partition, kind)):
                keys.setdefault(end, {DEFAULT_PARTITION: 0})[partition.pkey] = membership
    if manager is not None:
        keys.setdefault(manager, {})[DEFAULT_PARTITION] = FULL_MEMBER
    return {end: tuple(pkey | membership for pkey, membership in table.items()) for end, table in keys.items()}


def plan(
    topology: Topology,
    policy: Policy | None = None,
    keep: Mapping[End, int] | None = None,
    previous: "Plan | Routes | None" = None,
    manager: End | None = None,
) -> Plan:
    """For one subnet. `keep` has LIDs that ports are to keep, and `previous` routes to keep where they are still good.

    The `manager`'s port is a full member of the default partition, so that every port can reach it.
    """
    policy = Policy() if policy is None else policy
    if not isinstance(policy, Policy):
        raise SettingError("policy", f"it must be a Policy, not {quoted(policy)}")
    roots = [end.node for end in Directory(topology).roots(policy.roots or ())]
    lids = assign_lids(topology, lmc=policy.lmc, keep=keep or {})
    kept = previous.routes if isinstance(previous, Plan) else previous
    routes = route(topology, policy.routing, lids=lids, lmc=policy.lmc, roots=roots or None, previous=kept)
    return Plan(topology, policy, routes, manager)

"""A cluster's subnets, and the tables that are written into their nodes without any packets."""

from collections.abc import Mapping
from dataclasses import replace

from ibwire.fabric import EmulatedNode, PortAddress, Switch
from ibwire.fabric.internal import is_connected, take_address
from ibwire.routing import Routes
from ibwire.subnet.members import by_guid
from ibwire.subnet.plan import Plan, plan
from ibwire.subnet.policy import Policy
from ibwire.topology import End, Topology
from ibwire.wire.numbers import LINK_LOCAL_PREFIX, NO_PORT

_SITE_LOCAL_PREFIX = 0xFEC0 << 48


class Subnet:
    def __init__(self, topology: Topology, policy: Policy, nodes: Mapping[str, EmulatedNode]) -> None:
        self.topology, self.policy, self._nodes = topology, policy, nodes
        self.plan: Plan | None = None
        self.groups: dict[int, list[End]] = {}  # By multicast LID.
        self._lids = {End(name, port): lid for name, node in topology.nodes.items() for port, lid in node.lids.items()}

    def install(self) -> Routes:
        """Ports keep their LIDs, and routes that are still good stay."""
        nodes = self._nodes
        topology = self._connected()
        self.plan = new = plan(topology, self.policy, self._lids, self.plan)
        self._lids |= new.lids
        prefix = self.policy.gid_prefix
        for end, lid in new.lids.items():
            take_address(nodes[end.node], end.port, PortAddress(lid, new.lmc(end), prefix))
        for cable in topology.cables:
            for end in (cable.a, cable.b):
                port = nodes[end.node].ports[end.port]
                port.set_tables(**new.port_tables(end, port.link.lanes))
        for name, switch in self._switches().items():
            switch.set_routes(0, new.routes.tables.get(name, b"").ljust(len(switch.table), NO_PORT))
        for mlid in self.groups:
            self.install_group(mlid)
        return new.routes

    def install_group(self, mlid: int) -> None:
        assert self.plan is not None
        tree = self.plan.routes.multicast_tree([end for end in self.groups[mlid] if end in self.plan.lids])
        for name, switch in self._switches().items():
            switch.set_multicast(mlid, sum(1 << port for port in tree.get(name, ())))

    def routes_held(self) -> Routes:
        topology, tables = self._connected(), {name: switch.table for name, switch in self._switches().items()}
        addresses = {end: self._nodes[end.node].address(end.port) for end in topology.end_ports()}
        lids = {end: address.lid for end, address in addresses.items() if address.lid}
        if self.plan and (self.plan.topology.cables, self.plan.lids, self.plan.routes.tables) == (
            topology.cables,
            lids,
            tables,
        ):
            return self.plan.routes  # Which also knows its engine.
        return Routes(topology, lids, tables, lmc=max((address.lmc for address in addresses.values()), default=0))

    def _connected(self) -> Topology:
        cables = self.topology.cables
        pulled = [c for c in cables if not is_connected(self._nodes[c.a.node].ports[c.a.port].link)]
        return self.topology.without(pulled) if pulled else self.topology

    def _switches(self) -> dict[str, Switch]:
        return {name: node for name in self.topology.nodes if isinstance(node := self._nodes[name], Switch)}


def subnets_of(topology: Topology, policy: Policy, nodes: Mapping[str, EmulatedNode]) -> list[Subnet]:
    """Without routers all is one subnet. With them, prefixes count up from the policy's, or from fec0::."""
    if not topology.routers:
        return [Subnet(topology, policy, nodes)]
    policy = by_guid(policy, topology)
    first = _SITE_LOCAL_PREFIX if policy.gid_prefix == LINK_LOCAL_PREFIX else policy.gid_prefix
    return [Subnet(part, replace(policy, prefix=first + at), nodes) for at, part in enumerate(topology.subnets())]

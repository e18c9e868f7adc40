"""The administrator of a subnet that has no manager. Like its tables, its answers need no packets and no time."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ibwire.cluster.management import Management
from ibwire.cluster.subnets import Subnet
from ibwire.fabric import EmulatedNode
from ibwire.fabric.internal import set_timer
from ibwire.subnet.administration.administrator import Administrator
from ibwire.subnet.datagram import Datagram
from ibwire.subnet.mads import NODE_INFO, PORT_INFO
from ibwire.subnet.plan import Plan
from ibwire.subnet.view import SubnetView
from ibwire.topology import End
from ibwire.wire.numbers import MULTICAST_LIDS


class _LiveView(SubnetView):
    def __init__(self, plan: Plan, management: Management) -> None:
        super().__init__(plan, {}, {})
        self._dispatchers = management._dispatchers

    def node_info(self, node: str, /) -> bytes:
        return self._dispatchers[node].agent.read(1, NODE_INFO.attr_id)

    def port_info(self, end: End, /) -> bytes:
        return self._dispatchers[end.node].agent.read(end.port, PORT_INFO.attr_id, end.port)


class _MulticastLids:
    """Taken from the subnet one at a time, since `Cluster.add_group` takes them too."""

    def __init__(self, subnet: Subnet) -> None:
        self._groups = subnet.groups
        self._taken: list[int] = []

    def __iter__(self) -> Iterator[int]:
        yield from self._taken
        for mlid in MULTICAST_LIDS[len(self._groups) :]:
            self._groups[mlid] = []
            self._taken.append(mlid)
            yield mlid


class InstalledAdministrator:
    def __init__(self, subnet: Subnet, nodes: Mapping[str, EmulatedNode], management: Management) -> None:
        self._subnet, self._nodes, self._management = subnet, nodes, management
        self._administrator = Administrator(mlids=_MulticastLids(subnet))
        self._fabric = next(iter(nodes.values())).fabric
        self._askers: dict[int, Callable[[Datagram, int], None]] = {}

    def update(self, routers: dict[int, int]) -> None:
        assert self._subnet.plan is not None
        self._administrator.routers = routers
        self._administrator.update(_LiveView(self._subnet.plan, self._management), self._link_of)
        self._install_groups()

    def ask(self, requests: list[Datagram], lid: int, on_answer: Callable[[Datagram, int], None]) -> None:
        """All the requests of one instant are answered together, so that a group's tree is made once."""
        if not self._askers:
            set_timer(self._fabric, self._fabric.now_ps, self._answer)
        self._askers[lid] = on_answer
        for request in requests:
            self._administrator.receive(request._replace(lid=lid), self._fabric.now_ps)

    def _answer(self) -> None:
        askers, self._askers, now_ps = self._askers, {}, self._fabric.now_ps
        self._install_groups()
        for answer in self._administrator.to_send(now_ps):
            if answer.lid in askers:
                askers[answer.lid](answer, now_ps)

    def _install_groups(self) -> None:
        for mlid, members in self._administrator.take_changed_groups().items():
            self._subnet.groups[mlid] = list(members)
            self._subnet.install_group(mlid)
        self._administrator.groups_programmed()

    def _link_of(self, end: End) -> dict[str, Any] | None:
        if (port := self._nodes[end.node].ports.get(end.port)) is None:
            return None
        return {name: getattr(port.link, name) for name in ("speed", "width", "mtu", "lanes")}

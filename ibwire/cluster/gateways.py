"""The ways between subnets: which router a host sends to, and what each router's table holds."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence

from ibwire.cluster.subnets import Subnet
from ibwire.fabric import EmulatedNode, PortAddress, Router
from ibwire.fabric.internal import is_connected, set_gid_routes, set_timer
from ibwire.fabric.nodes import GidRoute
from ibwire.topology import End

# A manager gives out LIDs one by one, so the routers wait this long for more before their tables are made again.
_SETTLING_PS = 5_000_000


class Gateways:
    """A model: routers know every port's address, and take the way through the fewest routers."""

    def __init__(self, subnets: Sequence[Subnet], nodes: Mapping[str, EmulatedNode]) -> None:
        self._subnets, self._nodes = subnets, nodes
        self._ends = [subnet.topology.end_ports() for subnet in subnets]
        self.subnet_of = {end: at for at, ends in enumerate(self._ends) for end in ends}
        self._router_ports: dict[str, list[End]] = defaultdict(list)
        for end in self.subnet_of:
            if isinstance(nodes[end.node], Router):
                self._router_ports[end.node].append(end)
        self._next: list[dict[int, End]] = []  # By the subnet to reach, and then by the one that a packet is in.
        self._is_due = False

    def gateway(self, source: End, destination: End) -> End | None:
        """The router's port in the source's subnet."""
        return self._next[self.subnet_of[destination]].get(self.subnet_of[source]) if self._next else None

    def notice_change(self) -> None:
        if not self._is_due:
            self._is_due, fabric = True, next(iter(self._nodes.values())).fabric
            set_timer(fabric, fabric.now_ps + _SETTLING_PS, self.install)

    def install(self) -> None:
        self._is_due = False
        ways = [self._ways_to(at) for at in range(len(self._subnets))]
        self._next = [entries for entries, _ in ways]
        for name in self._router_ports:
            router = self._nodes[name]
            assert isinstance(router, Router)
            own = ((at, exits[name]) for at, (_, exits) in enumerate(ways) if name in exits)
            set_gid_routes(router, (route for at, exit in own for route in self._routes(exit, at)))

    def _address(self, end: End) -> PortAddress:
        return self._nodes[end.node].address(end.port)

    def _live_ports(self, router: str) -> list[End]:
        ports = self._nodes[router].ports
        return [end for end in self._router_ports[router] if is_connected(ports[end.port].link)]

    def _ways_to(self, target: int) -> tuple[dict[int, End], dict[str, End]]:
        """The router's port to go to from each other subnet, and the port that each router sends by."""
        entries: dict[int, End] = {}
        exits: dict[str, End] = {}
        waiting = deque([target])
        while waiting:
            at = waiting.popleft()
            for router in self._subnets[at].topology.routers:
                ports = self._live_ports(router.name)
                near = [end for end in ports if self.subnet_of[end] == at]
                if near and router.name not in exits:
                    exits[router.name] = near[0]
                    for end in ports:
                        if (further := self.subnet_of[end]) != target and further not in entries:
                            entries[further] = end
                            waiting.append(further)
        return entries, exits

    def _routes(self, exit: End, target: int) -> Iterator[GidRoute]:
        own, subnet = self._address(exit), self._subnets[target]
        if self.subnet_of[exit] != target:
            gateway = self._next[target][self.subnet_of[exit]]
            yield GidRoute(
                self._address(self._ends[target][0]).prefix, 0, own.lid, self._address(gateway).lid, exit.port
            )
            return
        for end in self._ends[target]:
            if (address := self._address(end)).lid:
                port = 0 if end.node == exit.node else exit.port
                yield GidRoute(address.prefix, subnet.topology.port_guid(end), own.lid, address.lid, port)

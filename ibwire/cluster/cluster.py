"""The nodes and links of a topology on one clock, and the hosts on them."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Unpack

from ibwire import _units as units
from ibwire._arguments import require_kind
from ibwire._errors import Error, SettingError
from ibwire._units import Quantity
from ibwire.cluster.cabling import Cabling, make_nodes
from ibwire.cluster.congestion import AdaptiveRouting, Control, adaptive_of, control_of
from ibwire.cluster.footprint import require_memory
from ibwire.cluster.gateways import Gateways
from ibwire.cluster.management import Management
from ibwire.cluster.roce import RoCE, address_via, ip_of, mac_of, refuse_native_features, roce_of
from ibwire.cluster.services import Services
from ibwire.cluster.steering import Steering
from ibwire.cluster.subnets import Subnet, subnets_of
from ibwire.fabric import EmulatedNode, Fabric, FlowStatus, Link, Port, Stream
from ibwire.fabric.internal import flow_of, on_each_address
from ibwire.fabric.tables import checked_switch
from ibwire.routing import Routes
from ibwire.subnet.administration import AdministrationClient, Pending
from ibwire.subnet.datagram import Client
from ibwire.subnet.ipoib.interface import IPoIBInterface
from ibwire.subnet.ipoib.ping import PingOptions, PingResult
from ibwire.subnet.policy import Policy
from ibwire.topology import End, Topology, TopologyError
from ibwire.topology.graph import Place
from ibwire.transport import Address, Host, QueuePair, RCQueuePair
from ibwire.transport.address import outer_headers
from ibwire.transport.attributes import Changes
from ibwire.transport.internal import address_without_lid, is_multicast, readdress, set_path_finder
from ibwire.transport.peers import make_peers
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import BTH
from ibwire.wire.notation import ipv6_text
from ibwire.wire.numbers import MULTICAST_LIDS

_LONGEST_LATENCY_PS = 10**12
_STREAM_QP = 2  # 0 and 1 are for management.


class Cluster:
    """`link` has the keywords of Link, for every cable that does not say otherwise.

    LIDs and tables are installed directly, and every port is Active. In a `managed` cluster the ports wait in Init
    for a subnet manager. Wherever a place is asked for, it is a node's name or a port such as "leaf0:3".
    """

    def __init__(
        self,
        topology: Topology,
        policy: Policy | None = None,
        *,
        link: Mapping[str, Any] | None = None,
        protocol: str | RoCE = "infiniband",
        congestion_control: Control = False,
        adaptive_routing: bool | AdaptiveRouting = False,
        switch_latency: Quantity = "100ns",
        cut_through: bool = True,
        managed: bool = False,
        seed: int = 0,
        keep_drops: int | None = 10_000,
    ) -> None:
        self.topology, self.policy = topology, Policy() if policy is None else policy
        require_kind("topology", topology, Topology)
        require_kind("policy", self.policy, Policy)
        if (latency_ps := units.picoseconds("switch_latency", switch_latency)) > _LONGEST_LATENCY_PS:
            raise SettingError("switch_latency", "it can be at most 1 s")
        self._is_managed = checked_switch("managed", managed)
        self._roce = roce = roce_of(protocol)
        if roce:
            refuse_native_features(topology, self.policy, managed)
        if adaptive_routing and managed:
            raise SettingError(
                "adaptive_routing", "no standard MAD sets groups of ports, so they can only be installed directly"
            )
        require_memory(topology.size, self.policy.lmc)
        self._steering = Steering(
            topology, roce, control_of(congestion_control, bool(roce)), adaptive_of(adaptive_routing)
        )
        defaults = {**self._steering.link_defaults, **(link or {})}
        self._cabling = Cabling(defaults, latency_ps, not managed, roce._ethernet() if roce else None)
        self.fabric = Fabric(seed=seed, keep_drops=keep_drops)
        self.nodes = make_nodes(self.fabric, topology, latency_ps, checked_switch("cut_through", cut_through))
        for cable in topology.cables:
            self._cabling.lay(cable, self.nodes)
        self._steering.configure(self.nodes.values(), seed)
        self._hosts: dict[End, Host] = {}
        self._places: dict[Host, End] = {}
        self._subnets = subnets_of(topology, self.policy, self.nodes)
        self._gateways = Gateways(self._subnets, self.nodes) if topology.routers else None
        self._management = Management(self.fabric, topology, self.nodes)
        self._services = Services(topology, self.nodes, self._management, self._subnet_at, self._gateways)
        if not managed:
            self.install()
        follow = self._follow_address
        for node in self.nodes.values():
            on_each_address(node, follow)

    def __repr__(self) -> str:
        return repr(self.topology).replace("Topology", "Cluster")

    def run(self, duration: Quantity | None = None, *, stop_when_idle: bool = False) -> bool:
        """Runs the cluster's fabric: see `Fabric.run`."""
        return self.fabric.run(duration, stop_when_idle=stop_when_idle)

    def install(self) -> None:
        """Routes round the cables that are unplugged now, and writes all the tables directly."""
        if self._is_managed:
            raise Error("a managed cluster gets its tables from its subnet manager")
        for subnet in self._subnets:
            self._steering.follow(subnet.install(), self.nodes)
        if self._gateways:
            self._gateways.install()
        self._services.follow_install()

    def port(self, place: Place) -> Port:
        end = self.topology.end(place)
        if (port := self.nodes[end.node].ports.get(end.port)) is None:
            hint = "" if end.port else f"; name one of the switch's ports, as in {end.node}:1"
            raise TopologyError(f"{end} has no cable{hint}")
        return port

    def link(self, place: Place) -> Link:
        """The cable in this port."""
        return self.port(place).link

    def lid(self, place: Place) -> int:
        """The first LID of a host's or router's port, or of a switch. It is 0 until one is assigned."""
        end = self.topology.end(place)
        return self.nodes[end.node].address(end.port).lid

    def gid(self, place: Place) -> str:
        end = self.topology.end(place)
        if self._roce:
            return f"::ffff:{ip_of(self.lid(end))}"
        return ipv6_text(self.nodes[end.node].address(end.port).prefix << 64 | self.topology.port_guid(end))

    @property
    def routes(self) -> Routes:
        """The LIDs and forwarding tables that the nodes hold now, to trace or check. With routers, see `routes_at`."""
        if len(self._subnets) > 1:
            raise Error(f"there are {len(self._subnets)} subnets; routes_at(place) gives the routes of one")
        return self._subnets[0].routes_held()

    def routes_at(self, place: Place) -> Routes:
        return self._subnet_at(place).routes_held()

    def policy_at(self, place: Place) -> Policy:
        """The policy for a manager of this port's subnet: with routers, each subnet has a prefix of its own."""
        return self._subnet_at(place).policy

    def host(self, place: Place) -> Host:
        """The transport on a host's port. It is made on first use, and its address follows the port's."""
        end = self._host_end(place)
        if (host := self._hosts.get(end)) is None:
            host = self._hosts[end] = Host(self._own_address(end))
            set_path_finder(host, partial(self._path_to_host, end))
            self._places[host] = end
            readdress(host, host.address, self.nodes[end.node].address(end.port).lmc)
            self.port(end).attach(host)
        return host

    def path(self, source: Place, destination: Place, *, sl: int = 0) -> Address:
        """What one host must send to, to reach another: its LID, or a router's LID and its GID."""
        start, end = self._host_end(source), self._host_end(destination)
        if start == end:
            raise Error(f"{start.node} cannot send to itself")
        for each in (start, end):
            if not self.lid(each):
                raise Error(f"{each} has no LID yet; a subnet manager must bring its port up first")
        if self._roce:
            return address_via(self.port(start), self.lid(end), sl)
        if not self._gateways or self._subnet_at(start) is self._subnet_at(end):
            return Address(lid=self.lid(end), sl=sl)
        if (gateway := self._gateways.gateway(start, end)) is None or not self.lid(gateway):
            raise Error(f"no router that is up leads from the subnet of {start} to that of {end}")
        level = units.whole_number("sl", sl, 0, 15)  # Routers take the next subnet's from the traffic class.
        return Address(lid=self.lid(gateway), gid=self.gid(end), sl=level, traffic_class=level << 4)

    def connect(
        self, a: Place, b: Place, *, sl: int = 0, **attributes: Unpack[Changes]
    ) -> tuple[RCQueuePair, RCQueuePair]:
        """Two new RC queue pairs, each the other's peer. Their MTU is the smallest in the cluster."""
        paths = self.path(a, b, sl=sl), self.path(b, a, sl=sl)
        pair = RCQueuePair(self.host(a)), RCQueuePair(self.host(b))
        usual: Changes = {"path_mtu": self._cabling.least_mtu}
        make_peers(*pair, paths, usual | attributes)
        return pair

    def flow(self, queue_pair: QueuePair) -> FlowStatus:
        """The rate that congestion control allows a connected queue pair now."""
        require_kind("queue_pair", queue_pair, QueuePair)
        if (status := flow_of(queue_pair)) is None:
            raise Error(f"{queue_pair!r} is not connected on a host with congestion control")
        return status

    def stream(
        self,
        source: Place,
        destination: Place,
        count: int,
        *,
        size: Quantity | None = None,
        sl: int = 0,
        pkey: int = 0xFFFF,
        rate: Quantity | None = None,
        start: Quantity = 0,
    ) -> Stream:
        """Packets without a transport, by default of the MTU: see `Port.stream`."""
        dest, end = self.path(source, destination, sl=sl), self._host_end(source)
        payload = self._cabling.least_mtu if size is None else units.byte_count("size", size)
        if payload > (mtu := self.link(end).mtu):
            raise SettingError("size", f"a payload of {payload} bytes exceeds the link's MTU of {mtu}")
        bth = BTH(opcode=Opcode.UC_SEND_ONLY, dest_qp=_STREAM_QP, pkey=pkey)
        packet = outer_headers(self._own_address(end), dest, 0) / bth / bytes(payload)
        return self.port(end).stream(packet, count, rate=rate, start=start)

    def add_group(self, gid: str, members: Iterable[Place]) -> Address:
        """Installs a multicast group directly, and returns its address for `attach_mcast` and `post_send`."""
        self._require_native("multicast groups")
        ends = [self._host_end(member) for member in members]
        if self._is_managed:
            raise Error("in a managed cluster, ports join groups through the subnet administrator")
        if len(subnets := {self._subnet_at(end) for end in ends}) != 1:
            raise SettingError("members", "a group needs at least one, and all in one subnet")
        subnet = subnets.pop()
        if len(subnet.groups) == len(MULTICAST_LIDS):
            raise Error(f"the subnet already has a group for each of its {len(MULTICAST_LIDS):,} multicast LIDs")
        group = Address(lid=MULTICAST_LIDS[len(subnet.groups)], gid=gid)
        if not is_multicast(group):
            raise SettingError("gid", f"a multicast GID starts with ff, and {group.gid} does not")
        subnet.groups[group.lid or 0] = ends
        subnet.install_group(group.lid or 0)
        return group

    def attach(self, place: Place, client: Client) -> None:
        """Puts a management program, such as a SubnetManager, on a host's or router's port or on a switch."""
        self._require_native("management programs")
        self._management.attach(place, client)

    def detach(self, client: Client) -> None:
        """Takes a program away without notice, as if it had crashed."""
        self._management.detach(client)

    def wake(self, client: Client) -> None:
        """Asks a program what to send, when a timer or a handler has given it something during a run."""
        self._management.attachment(client).wake()

    def administration(self, place: Place) -> AdministrationClient:
        """A host's client of the subnet administrator, for paths and multicast groups. See docs/reference/ipoib.md."""
        self._require_native("subnet administrator")
        return self._services.client(self._host_end(place))

    def ipoib(self, place: Place, address: str | None = None, *, pkey: int = 0xFFFF) -> IPoIBInterface:
        """A host's IPoIB interface in a partition. Unless told, the hosts have 10.0.0.1/8, 10.0.0.2/8 and so on."""
        self._require_native("IPoIB")
        return self._services.interface(self._host_end(place), self.host(place), address, pkey)

    def ping(
        self, source: Place, destination: Place, count: int = 1, *, pkey: int = 0xFFFF, **options: Unpack[PingOptions]
    ) -> Pending[PingResult]:
        """From one host's IPoIB interface to another's. `.result()` runs the cluster until the ping has ended."""
        if self._subnet_at(source) is not self._subnet_at(destination):
            raise Error(f"{source} and {destination} are in different subnets, and an IPoIB link spans only one")
        return self.ipoib(source, pkey=pkey).ping(self.ipoib(destination, pkey=pkey), count, **options)

    def _require_native(self, feature: str) -> None:
        if self._roce:
            raise Error(f"a RoCE cluster has no {feature}")

    def _host_end(self, place: Place) -> End:
        end = self.topology.end(place)
        if (kind := self.topology.nodes[end.node].kind) != "host":
            raise TopologyError(f"{end.node} is a {kind}, not a host")
        self.port(end)
        return end

    def _subnet_at(self, place: Place) -> Subnet:
        end = self.topology.end(place)
        if self._gateways is None:
            return self._subnets[0]
        if self.topology.nodes[end.node].kind == "switch":
            return self._subnets[self._gateways.subnet_of[End(end.node, 0)]]
        self.port(end)
        return self._subnets[self._gateways.subnet_of[end]]

    def _own_address(self, end: End) -> Address:
        if self._roce:
            return Address(ip=ip_of(self.lid(end)), mac=mac_of(self.port(end)))
        lid, gid = self.lid(end), self.gid(end)
        return Address(lid=lid, gid=gid) if lid else address_without_lid(gid)

    def _path_to_host(self, source: End, other: Host) -> Address:
        return self.path(source, self._places[other]) if other in self._places else other.address

    def _follow_address(self, node: EmulatedNode, port: int) -> None:
        if host := self._hosts.get(end := End(node.name, port)):
            readdress(host, self._own_address(end), node.address(port).lmc)
        if self._gateways and self._is_managed:
            self._gateways.notice_change()

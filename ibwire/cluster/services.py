"""What a host's kernel runs on its port: a client of the subnet administrator, and IPoIB interfaces."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from ipaddress import IPv4Address
from typing import Any

from ibwire._errors import SettingError
from ibwire.cluster.gateways import Gateways
from ibwire.cluster.installed import InstalledAdministrator
from ibwire.cluster.management import Management
from ibwire.cluster.subnets import Subnet
from ibwire.fabric import EmulatedNode, Fabric, PortState
from ibwire.fabric.internal import run_until_filled
from ibwire.subnet.administration.asking import LocalPort
from ibwire.subnet.administration.client import AdministrationClient
from ibwire.subnet.datagram import Datagram
from ibwire.subnet.internal import is_open
from ibwire.subnet.ipoib.interface import IPoIBInterface, full_pkey
from ibwire.subnet.mads import DATA_AT, DIRECTED, HEADER, PORT_INFO, ROUTED, SET
from ibwire.subnet.pending import Pending
from ibwire.topology import End, Topology
from ibwire.transport import Host
from ibwire.wire.numbers import PERMISSIVE_LID

_FIRST_ADDRESS = IPv4Address("10.0.0.1")


class _PortClient(AdministrationClient):
    """Like Linux, it joins its groups again when the port comes up, gets another LID or manager, or is told to."""

    def __init__(self, node: EmulatedNode, number: int, guid: int, installed: InstalledAdministrator | None) -> None:
        super().__init__(self._local_port)
        self._node, self._number, self._guid, self._installed = node, number, guid, installed
        self._seen, self._was_told, self._is_stirred = self._standing(), False, False
        self._run_until = partial(run_until, node.fabric)

    def attach(self, management: Management, end: End) -> None:
        self._wake = management.attach(end, self).wake

    def takes(self, mad: bytes, /) -> bool:
        """It takes nothing, but sees here what the agent is about to be given."""
        _, mgmt_class, _, method, _, _, _, _, attr_id, _ = HEADER.unpack_from(mad)
        if mgmt_class in (ROUTED, DIRECTED) and (method, attr_id) == (SET, PORT_INFO.attr_id):
            self.stir(is_told=bool(PORT_INFO.read(mad, DATA_AT)["client_reregister"]))
        return False

    def stir(self, *, is_told: bool) -> None:
        self._is_stirred = True
        self._was_told |= is_told
        self._wake()

    def to_send(self, now_ps: int, /) -> list[Datagram]:
        if self._is_stirred:
            before, self._seen, self._is_stirred = self._seen, self._standing(), False
            if self._port().is_active and (self._was_told or before != self._seen):
                self._was_told = False
                self.reregister()
        datagrams, address = super().to_send(now_ps), self._node.address(self._number)
        if not datagrams or self._installed is None or address.sm_lid:
            return datagrams
        self._installed.ask(datagrams, address.lid, self._take_direct_answer)
        return []

    def _take_direct_answer(self, answer: Datagram, now_ps: int) -> None:
        self.receive(answer, now_ps)
        self._wake()

    def _standing(self) -> object:
        return self._node.address(self._number), self._node.ports[self._number].state

    def _local_port(self) -> LocalPort:
        port, (_, lmc, prefix, sm_lid, sm_sl) = self._node.ports[self._number], self._node.address(self._number)
        sm_lid = sm_lid or (PERMISSIVE_LID if self._installed else 0)
        is_active = port.state == PortState.ACTIVE
        return LocalPort(prefix << 64 | self._guid, sm_lid, is_active, sm_sl, lmc, tuple(port.tables.pkeys))


def run_until(fabric: Fabric, pending: Pending[Any]) -> None:
    outcome: list[Any] = []
    pending.when_done(outcome.append)
    run_until_filled(fabric, outcome)


class Services:
    """Each is made on first use."""

    def __init__(
        self,
        topology: Topology,
        nodes: Mapping[str, EmulatedNode],
        management: Management,
        subnet_at: Callable[[End], Subnet],
        gateways: Gateways | None,
    ) -> None:
        self._topology, self._nodes, self._management = topology, nodes, management
        self._subnet_at, self._gateways = subnet_at, gateways
        self._installed: dict[Subnet, InstalledAdministrator] = {}
        self._clients: dict[End, _PortClient] = {}
        self._interfaces: dict[tuple[End, int], IPoIBInterface] = {}

    def client(self, end: End) -> AdministrationClient:
        if end not in self._clients:
            if (subnet := self._subnet_at(end)).plan is not None and subnet not in self._installed:
                self._installed[subnet] = InstalledAdministrator(subnet, self._nodes, self._management)
                self._installed[subnet].update(self._routers(subnet))
            guid, installed = self._topology.port_guid(end), self._installed.get(subnet)
            client = self._clients[end] = _PortClient(self._nodes[end.node], end.port, guid, installed)
            client.attach(self._management, end)
        return self._clients[end]

    def interface(self, end: End, host: Host, address: str | None, pkey: int) -> IPoIBInterface:
        key = end, full_pkey(pkey)
        if (interface := self._interfaces.get(key)) is None or not is_open(interface):
            address = f"{_FIRST_ADDRESS + self._numbers[end]}/8" if address is None else address
            interface = self._interfaces[key] = IPoIBInterface(host, self.client(end), address, pkey=pkey)
        elif address is not None and str(address).partition("/")[0] != interface.ip:
            raise SettingError("address", f"{end} has {interface.ip} in this partition; close that interface first")
        return interface

    def follow_install(self) -> None:
        for subnet, administrator in self._installed.items():
            administrator.update(self._routers(subnet))
        for client in self._clients.values():
            client.stir(is_told=True)

    @cached_property
    def _numbers(self) -> dict[End, int]:
        topology = self._topology
        ends = (End(host.name, port) for host in topology.hosts for port in sorted(topology.peers(host.name)))
        return {end: number for number, end in enumerate(ends)}

    def _routers(self, subnet: Subnet) -> dict[int, int]:
        """The port GUID of the router for each other prefix."""
        if self._gateways is None:
            return {}
        ends = {self._subnet_at(end): end for end in self._gateways.subnet_of}
        ways = {other.policy.gid_prefix: self._gateways.gateway(ends[subnet], end) for other, end in ends.items()}
        return {prefix: self._topology.port_guid(way) if way else 0 for prefix, way in ways.items()}

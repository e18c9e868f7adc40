"""What a scenario runs on: one bare link between two hosts, or a cluster."""

from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from ibwire._errors import Error, SettingError
from ibwire.cluster import Cluster
from ibwire.cluster.cabling import CableError
from ibwire.cluster.internal import own_address
from ibwire.fabric import Fabric, Link, Port
from ibwire.fabric.internal import ports_of
from ibwire.scenario import network_schema, schema
from ibwire.scenario.cabling import Cabling
from ibwire.scenario.keys import given, time_ps, under
from ibwire.scenario.names import Places
from ibwire.scenario.policies import policy_of
from ibwire.scenario.protocols import Protocol
from ibwire.subnet.policy import Policy
from ibwire.topology import End, Topology, TopologyError
from ibwire.topology.internal import part_numbers
from ibwire.transport import Address, Host

_KEPT_DROPS = 1000
_KEYS_OF_KEYWORDS = {
    "managed": "protocol",
    "switch_latency": "switch.latency",
    "engine": "subnet.routing",
    "pkeys": "partition",
}


class Network:
    """Ports are named by their `End`. A port gets a host only when one is needed, since streams are faster without."""

    fabric: Fabric
    cluster: Cluster | None = None

    def __init__(self, scenario: schema.Scenario, topology: Topology, protocol: Protocol) -> None:
        self.protocol = protocol
        self.topology, self.places, self.policy = topology, Places(topology), Policy()
        self._at_lid = cache(lambda lid: Address(lid=lid))
        self.cabling = Cabling(scenario, topology, self.places)

    @property
    def ports(self) -> list[Port]:
        return ports_of(self.fabric)

    @cached_property
    def least_mtu(self) -> int:
        return min(port.link.mtu for port in self.ports[::2])

    def label(self, end: End) -> str:
        """A host with one port goes by its name alone."""
        return end.node if self.topology.nodes[end.node].ports == 1 else str(end)

    def port(self, end: End) -> Port:
        raise NotImplementedError

    def host(self, end: End) -> Host:
        raise NotImplementedError

    def lid(self, port: Port) -> int:
        """0 if it has none."""
        raise NotImplementedError

    def addresses(self, sender: End, receiver: End, level: int = 0) -> tuple[Address, Address]:
        """The sender's own, and the one to which it sends. `level` is what `Protocol.level` gives."""
        dest = self._at_lid(self.lid(self.port(receiver)))
        return self._at_lid(self.lid(self.port(sender))), replace(dest, sl=level) if level else dest

    def obstacle(self, sender: End, receiver: End) -> str | None:
        """Why one cannot even address the other."""
        return None


class BareLink(Network):
    """It needs no subnet: its ports are named h0 and h1, have LIDs 1 and 2, and become Active by themselves."""

    def __init__(self, scenario: schema.Scenario, topology: Topology, protocol: Protocol) -> None:
        super().__init__(scenario, topology, protocol)
        self.fabric = Fabric(seed=scenario.seed, keep_drops=_KEPT_DROPS)
        [cable] = topology.cables
        settings = self.cabling.shared | self.cabling.overrides(cable)
        for side, end in (("a", cable.a), ("b", cable.b)):
            settings[side] = settings.get(side, {}) | {"name": end.node}
        link = Link(**settings, fabric=self.fabric)
        self._ports = {cable.a: link.a, cable.b: link.b}
        self._hosts: dict[End, Host] = {}

    def port(self, end: End) -> Port:
        return self._ports[end]

    def host(self, end: End) -> Host:
        if end not in self._hosts:
            self._hosts[end] = Host(lid=self.lid(self._ports[end]))
            self._ports[end].attach(self._hosts[end])
        return self._hosts[end]

    def lid(self, port: Port) -> int:
        return self.ports.index(port) + 1


class Clustered(Network):
    cluster: Cluster

    def __init__(self, scenario: schema.Scenario, topology: Topology, protocol: Protocol, is_managed: bool) -> None:
        super().__init__(scenario, topology, protocol)
        self.policy = policy_of(scenario, topology, self.places)
        switch: dict[str, Any] = given(scenario.switch or network_schema.Switches())
        if "latency" in switch:
            with under("switch"):
                switch["switch_latency"] = time_ps("latency", switch.pop("latency"))
        try:
            self.cluster = Cluster(
                self._with_overrides(), self.policy, link=self.cabling.shared, managed=is_managed, seed=scenario.seed,
                keep_drops=_KEPT_DROPS, protocol=protocol.roce or protocol.name,
                congestion_control=protocol.control or False, adaptive_routing=protocol.adaptive or False, **switch,
            )  # fmt: skip
        except TopologyError as error:
            raise SettingError("subnet.lmc" if "with LMC" in str(error) else "topology", str(error)) from None
        except CableError as error:
            raise SettingError(self.cabling.key_of(error.key, (error.cable.a, error.cable.b)), error.cause) from None
        except SettingError as error:
            raise SettingError(_key_in_scenario(error.key), error.cause) from None
        self.fabric = self.cluster.fabric

    @cached_property
    def _parts(self) -> dict[End, int]:
        return part_numbers(self.topology)

    def _with_overrides(self) -> Topology:
        topology = self.topology
        overrides = [self.cabling.overrides(cable) for cable in topology.cables]
        if all(own == cable.settings for own, cable in zip(overrides, topology.cables, strict=True)):
            return topology
        copy = topology.without(topology.cables)
        for own, cable in zip(overrides, topology.cables, strict=True):
            copy.connect(cable.a, cable.b, **own)
        return copy

    def port(self, end: End) -> Port:
        return self.cluster.nodes[end.node].ports[end.port]

    def host(self, end: End) -> Host:
        return self.cluster.host(end)

    def lid(self, port: Port) -> int:
        return port.node.address(port.number).lid if port.node else 0

    def addresses(self, sender: End, receiver: End, level: int = 0) -> tuple[Address, Address]:
        if not (self.topology.routers or self.protocol.roce):
            return super().addresses(sender, receiver, level)
        return own_address(self.cluster, sender), self.cluster.path(sender, receiver, sl=level)

    def obstacle(self, sender: End, receiver: End) -> str | None:
        if not self.topology.routers and self._parts[sender] != self._parts[receiver]:
            return f"no cables and switches join {self.label(sender)} to {self.label(receiver)}"
        for end in (sender, receiver):
            if not self.lid(self.port(end)):
                return f"no manager has given {self.label(end)} a LID"
        try:
            if self.topology.routers:
                self.cluster.path(sender, receiver)
        except Error as error:
            return str(error)
        return None


def _key_in_scenario(keyword: str) -> str:
    if keyword in network_schema.Subnet.__struct_fields__:
        return f"subnet.{keyword}"
    if keyword in network_schema.LinkSettings.__struct_fields__:
        return f"link.{keyword}"
    return _KEYS_OF_KEYWORDS.get(keyword, keyword)


def network_of(scenario: schema.Scenario, topology: Topology, protocol: Protocol, is_managed: bool) -> Network:
    scenario = protocol.adapt(scenario)
    has_subnet = scenario.switch or scenario.subnet or scenario.partition or scenario.qos or scenario.manager
    needs_cluster = any(isinstance(one, schema.PingTraffic | schema.CollectiveTraffic) for one in scenario.traffic)
    if isinstance(scenario.topology, network_schema.Pair) and not (
        is_managed or has_subnet or needs_cluster or protocol.needs_cluster
    ):
        return BareLink(scenario, topology, protocol)
    return Clustered(scenario, topology, protocol, is_managed)

"""Makes a topology's nodes and links in a fabric."""

from collections.abc import Mapping
from typing import Any

from ibwire._errors import SettingError
from ibwire.fabric import Adapter, EmulatedNode, Fabric, Router, Switch
from ibwire.fabric.design import Design, Ethernet
from ibwire.fabric.internal import lay_link
from ibwire.topology import Cable, Topology

_NOT_FOR_CABLES = ("activate", "name", "seed", "fabric")


class CableError(SettingError):
    """One of a cable's own settings cannot be used."""

    def __init__(self, key: str, cause: str, cable: Cable) -> None:
        super().__init__(key, cause)
        self.args, self.cable = (key, cause, cable), cable

    def __str__(self) -> str:
        return f"the cable from {self.cable}: {super().__str__()}"


def make_nodes(fabric: Fabric, topology: Topology, latency_ps: int, cuts_through: bool) -> dict[str, EmulatedNode]:
    nodes: dict[str, EmulatedNode] = {}
    for name, node in topology.nodes.items():
        if node.kind == "switch":
            nodes[name] = Switch(fabric, name, node.ports, latency_ps, cuts_through)
        elif node.kind == "router":
            nodes[name] = Router(fabric, name, node.ports, latency_ps)
        else:
            nodes[name] = Adapter(fabric, name, node.ports)
    return nodes


class Cabling:
    def __init__(self, defaults: Mapping[str, Any], latency_ps: int, activate: bool, ethernet: Ethernet | None) -> None:
        self._ethernet = ethernet
        self._defaults, self._latency_ps, self._activate = defaults, latency_ps, activate
        self._designs: dict[tuple[str, int], Design] = {}
        self._design({}, 0)

    @property
    def least_mtu(self) -> int:
        return min((design.trained.mtu for design in self._designs.values()), default=4096)

    def lay(self, cable: Cable, nodes: Mapping[str, EmulatedNode]) -> None:
        a, b = nodes[cable.a.node], nodes[cable.b.node]
        key = (repr(cable.settings), (type(a) is not Adapter) + (type(b) is not Adapter))
        try:
            design = self._designs.get(key) or self._designs.setdefault(key, self._checked(cable.settings, key[1]))
        except SettingError as error:
            raise CableError(error.key, error.cause, cable) if cable.settings else error from None
        lay_link(design, (str(cable.a), str(cable.b)), a, cable.a.port, b, cable.b.port)

    def _design(self, settings: Mapping[str, Any], relays: int) -> Design:
        options = {**self._defaults, **settings}
        for key in _NOT_FOR_CABLES:
            if key in options:
                raise SettingError(key, "the cluster sets it for all its links")
        return Design(
            options | {"activate": self._activate},
            latency_ps=relays * self._latency_ps,
            rests=True,
            ethernet=self._ethernet,
        )

    def _checked(self, settings: Mapping[str, Any], relays: int) -> Design:
        design = self._design(settings, relays)
        if relays and (buffer := min(end.buffer_bytes for end in design.ends)) < design.longest_packet:
            cause = f"{buffer} bytes cannot hold a packet of the MTU, which needs {design.longest_packet}"
            raise SettingError("buffer", cause)
        return design

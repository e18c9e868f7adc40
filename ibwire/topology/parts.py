"""Nodes, the ends of cables, and cables."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple, TypedDict

Kind = Literal["host", "switch", "router"]

MOST_PORTS = 254


class End(NamedTuple):
    """A port of a node. Port 0 of a switch is the switch itself."""

    node: str
    port: int

    def __str__(self) -> str:
        return f"{self.node}:{self.port}"


class Details(TypedDict, total=False):
    """What else may be said of a node: see `Node`."""

    description: str
    level: int | None
    group: int | None
    server: int | None
    rail: int | None
    port_guids: Mapping[int, int]
    lids: Mapping[int, int]
    lmc: int
    system_guid: int | None
    vendor_id: int
    device_id: int


@dataclass(frozen=True, slots=True)
class Node:
    """A host (one adapter), a switch or a router. Its ports are numbered from 1 to `ports`."""

    name: str
    kind: Kind
    ports: int
    guid: int
    _: KW_ONLY
    description: str = ""

    # Hints for drawing and for placing traffic. Routing ignores them.
    level: int | None = None  # Of a switch: 0 for a leaf.
    group: int | None = None  # A pod, a unit or a dragonfly's group.
    server: int | None = None
    rail: int | None = None

    # What a file recorded. The mappings are by port.
    port_guids: Mapping[int, int] = field(default_factory=dict, hash=False)
    lids: Mapping[int, int] = field(default_factory=dict, hash=False)
    lmc: int = 0
    system_guid: int | None = None
    vendor_id: int = 0
    device_id: int = 0

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}: {self.ports} port{'s' * (self.ports != 1)}, GUID {self.guid:#018x}>"

    def port_guid(self, port: int) -> int:
        """All the ports of a switch have one GUID."""
        if self.kind == "switch":
            return self.port_guids.get(0, self.guid)
        return self.port_guids.get(port, (self.guid + port) % 2**64)


@dataclass(frozen=True, slots=True)
class Cable:
    """`settings` are keywords of `Link`, such as speed and length, that override the cluster's defaults."""

    a: End
    b: End
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return f"{self.a} to {self.b}"


class Size(NamedTuple):
    hosts: int
    switches: int
    routers: int
    cables: int

"""Nodes and ports as a manager has found them."""

from ibwire.subnet.mads import NODE_INFO, PORT_INFO
from ibwire.topology import End
from ibwire.topology.parts import Kind
from ibwire.wire.generated.constants import PortState

DOWN, INIT, ARMED, ACTIVE = map(int, (PortState.DOWN, PortState.INIT, PortState.ARMED, PortState.ACTIVE))
state_of = PORT_INFO.getter("state")
lid_of = PORT_INFO.getter("lid")
master_lid_of = PORT_INFO.getter("master_sm_lid")
capabilities_of = PORT_INFO.getter("capability_mask")


def route_text(path: bytes) -> str:
    """As the diagnostics take it."""
    return ",".join(map(str, b"\0" + path))


class FoundNode:
    __slots__ = ("description", "guid", "is_switch", "kind", "name", "path", "port_count", "ports", "switch_info")

    def __init__(self, guid: int, kind: Kind, port_count: int, path: bytes) -> None:
        self.guid, self.kind, self.port_count, self.path = guid, kind, port_count, path
        self.is_switch = kind == "switch"
        self.name = f"{kind[0].upper()}-{guid:016x}"  # Until its description is known to be a usable one.
        self.description = b""
        self.switch_info = 0
        self.ports: dict[int, FoundPort] = {}


class FoundPort:
    """An end port has a `guid` and a `node_info`. `info` is its latest PortInfo, or 0."""

    __slots__ = ("guid", "info", "leads_to", "node", "node_info", "number", "path", "peer")

    def __init__(self, node: FoundNode, number: int, path: bytes) -> None:
        self.node, self.number, self.path = node, number, path
        self.guid = self.info = 0
        self.node_info = b""
        self.leads_to: tuple[FoundNode, int] | None = None  # What answered through it, which the far end must confirm.
        self.peer: FoundPort | None = None

    def __str__(self) -> str:
        return str(self.end)

    @property
    def end(self) -> End:
        return End(self.node.name, self.number)

    @property
    def key(self) -> tuple[int, int]:
        """The same from one sweep to the next."""
        return self.node.guid, self.number

    def node_field(self, name: str) -> int:
        return NODE_INFO.get(int.from_bytes(self.node_info), name)

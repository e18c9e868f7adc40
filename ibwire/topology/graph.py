"""Nodes and the cables between them."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, Unpack, cast

from ibwire._arguments import require_kind
from ibwire._errors import TopologyError
from ibwire._words import quoted, suggestion
from ibwire.topology.parts import MOST_PORTS, Cable, Details, End, Kind, Node, Size

# Locally administered, and far enough apart for a GUID on every port.
_FIRST_GUID = {"host": 0x0200_0001_0000_0000, "switch": 0x0200_0002_0000_0000, "router": 0x0200_0003_0000_0000}
_GUID_STEP = 0x100
_DETAIL_BITS = {
    "level": 32, "group": 32, "server": 32, "rail": 32, "lmc": 3, "system_guid": 64, "vendor_id": 24, "device_id": 16,
}  # fmt: skip
_NEVER_NONE = ("lmc", "vendor_id", "device_id")
_LONGEST_NAME = 128
_WITH_PORT = re.compile(r"(.*\S)\s*:\s*([0-9]{1,9})")

Place = str | End | Node


class Topology:
    """A graph of hosts, switches and routers. It holds no state of a run, and can be used for many.

    Change it through its methods only: `nodes`, `cables`, `hosts`, `switches` and `routers` are for reading.
    """

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.cables: list[Cable] = []
        self.hosts: list[Node] = []
        self.switches: list[Node] = []
        self.routers: list[Node] = []
        self._of_kind = {"host": self.hosts, "switch": self.switches, "router": self.routers}
        self._plugged: dict[str, dict[int, Cable]] = {}
        self._node_guids: dict[int, str] = {}
        self._port_guids: dict[int, End] = {}

    def __repr__(self) -> str:
        return f"<Topology: {', '.join(f'{key}={count}' for key, count in self.size._asdict().items() if count)}>"

    @property
    def size(self) -> Size:
        return Size(len(self.hosts), len(self.switches), len(self.routers), len(self.cables))

    def add_host(self, name: str, ports: int = 1, guid: int | None = None, **details: Unpack[Details]) -> Node:
        return self._add("host", name, ports, guid, details)

    def add_switch(self, name: str, ports: int, guid: int | None = None, **details: Unpack[Details]) -> Node:
        return self._add("switch", name, ports, guid, details)

    def add_router(self, name: str, ports: int = 2, guid: int | None = None, **details: Unpack[Details]) -> Node:
        return self._add("router", name, ports, guid, details)

    def connect(self, a: Place, b: Place, /, **settings: Any) -> Cable:
        """Each end is "leaf0:3", an `End`, or a node or its name, which takes its lowest free port."""
        first = self._free_end(a, None)
        cable = Cable(first, self._free_end(b, first), settings)
        self._plug(cable)
        return cable

    def node(self, name: str) -> Node:
        if not isinstance(name, str) or name not in self.nodes:
            hint = suggestion(name, self.nodes) if isinstance(name, str) else ""
            raise TopologyError(f"there is no node named {quoted(name)}{hint}")
        return self.nodes[name]

    def end(self, place: Place) -> End:
        """Reads "leaf0:3". A bare name means port 0 of a switch, and the lowest cabled port of anything else."""
        node, port = self._locate(place)
        if port is None:
            port = 0 if node.kind == "switch" else min(self._plugged[node.name], default=1)
        return End(node.name, port)

    def cable(self, end: End) -> Cable | None:
        if not isinstance(end, tuple):
            raise TypeError(f"a port is an End, as `topology.end(place)` gives, not {quoted(end)}")
        plugged = self._plugged.get(end[0])
        return plugged.get(end[1]) if plugged else None

    def peer(self, end: End) -> End | None:
        """The other end of the cable in this port, if it has one."""
        cable = self.cable(end)
        return None if cable is None else cable.b if cable.a == end else cable.a

    def peers(self, name: str) -> dict[int, End]:
        """The other end of each of a node's cables, in the order of its ports."""
        plugged = sorted(self._plugged[self.node(name).name].items())
        return {port: cable.b if cable.a == (name, port) else cable.a for port, cable in plugged}

    def end_ports(self) -> list[End]:
        """The ports that get a LID: each cabled port of a host or router, and port 0 of each switch."""
        return [
            End(name, port)
            for name, node in self.nodes.items()
            for port in ((0,) if node.kind == "switch" else sorted(self._plugged[name]))
        ]

    def port_guid(self, end: End) -> int:
        require_kind("end", end, End, tuple)
        return self.node(end[0]).port_guid(end[1])

    def subnets(self) -> list["Topology"]:
        """The parts that switches hold together. A router or host is in each that it has a cable to."""
        numbers = self._part_numbers()
        parts = [Topology() for _ in set(numbers.values())]
        for end, number in numbers.items():
            if end.node not in parts[number].nodes:
                parts[number]._adopt(self.nodes[end.node])
        for cable in self.cables:
            parts[numbers[cable.a if cable.a in numbers else End(cable.a.node, 0)]]._plug(cable)
        return parts

    def _part_numbers(self) -> dict[End, int]:
        """For each end port, its place in `subnets()`."""
        part_of: dict[object, int] = {}  # By a switch's name, or by the End of anything else.
        count = 0

        def key(end: End) -> object:
            return end.node if self.nodes[end.node].kind == "switch" else end

        for start in sorted(self.end_ports(), key=lambda end: self.nodes[end.node].kind == "router"):
            if key(start) in part_of:
                continue
            part_of[key(start)] = count
            waiting = [start]
            while waiting:
                end = waiting.pop()
                for peer in (self.peer(end),) if key(end) is end else self.peers(end.node).values():
                    if peer and key(peer) not in part_of:
                        part_of[key(peer)] = count
                        waiting.append(peer)
            count += 1
        return {end: part_of[key(end)] for end in self.end_ports()}

    def without(self, cables: Iterable[Cable | Place]) -> "Topology":
        """A copy with some cables pulled, each given as itself or by one of its ends."""
        pulled = set()
        for given in [cables] if isinstance(cables, str | End | Cable) else cables:
            end = given.a if isinstance(given, Cable) else self.end(given)
            if (cable := self.cable(end)) is None:
                raise TopologyError(f"{end} has no cable")
            pulled.add(cable.a)
        copy = Topology()
        for node in self.nodes.values():
            copy._adopt(node)
        for cable in self.cables:
            if cable.a not in pulled:
                copy._plug(cable)
        return copy

    def _add(self, kind: Kind, name: str, ports: int, guid: int | None, details: Details) -> Node:
        if not is_name(name):
            raise TopologyError(
                f"{quoted(name)}: a name has 1 to {_LONGEST_NAME} printable characters, "
                "and cannot start or end with a space, or end like a port number"
            )
        if name in self.nodes:
            raise TopologyError(f"{name}: there is already a {self.nodes[name].kind} of that name")
        if not _is_within(ports, 1, MOST_PORTS):
            raise TopologyError(f"{name}: a {kind} has 1 to {MOST_PORTS} ports, not {quoted(ports)}")
        if guid is None:
            guid = _FIRST_GUID[kind] + _GUID_STEP * len(self._of_kind[kind])
            while guid in self._node_guids:
                guid += _GUID_STEP
        details = _checked_details(name, details)
        for number in (guid, *details.get("port_guids", {}).values()):
            if not _is_within(number, 1, 2**64 - 1):
                raise TopologyError(f"{name}: a GUID is a number from 1 to 2**64 - 1, not {quoted(number)}")
        if guid in self._node_guids:
            raise TopologyError(f"{name}: {self._node_guids[guid]} already has the GUID {guid:#018x}")
        details.setdefault("description", name)
        node = Node(name, kind, ports, guid, **details)
        self._adopt(node)
        return node

    def _adopt(self, node: Node) -> None:
        if node.kind == "switch":
            self._claim_guids([End(node.name, 0)], [node.port_guid(0)])
        self.nodes[node.name] = node
        self._of_kind[node.kind].append(node)
        self._plugged[node.name] = {}
        self._node_guids[node.guid] = node.name

    def _plug(self, cable: Cable) -> None:
        a, b = cable.a, cable.b
        if ends := [end for end in (a, b) if self.nodes[end.node].kind != "switch"]:
            self._claim_guids(ends, [self.nodes[name].port_guid(port) for name, port in ends])
        self._plugged[a.node][a.port] = self._plugged[b.node][b.port] = cable
        self.cables.append(cable)

    def _claim_guids(self, ends: list[End], guids: list[int]) -> None:
        claims: dict[int, End] = {}
        for end, guid in zip(ends, guids, strict=True):
            if owner := self._port_guids.get(guid) or claims.get(guid):
                raise TopologyError(f"{end}: {owner} already has the port GUID {guid:#018x}")
            claims[guid] = end
        self._port_guids.update(claims)

    def _locate(self, place: Place) -> tuple[Node, int | None]:
        if isinstance(place, tuple) and len(place) == 2:
            name, port = place
        elif not isinstance(place, str):
            return self.node(place.name if isinstance(place, Node) else place), None
        elif match := _WITH_PORT.fullmatch(place.strip()):
            name, port = match[1], int(match[2])
        else:
            return self.node(place.strip()), None
        node = self.node(name)
        if not _is_within(port, node.kind != "switch", node.ports):
            has = f"ports 1 to {node.ports}" if node.ports > 1 else "only port 1"
            raise TopologyError(f"{name}:{quoted(port)}: there is no such port, since {name} has {has}")
        return node, port

    def _free_end(self, place: Place, other: End | None) -> End:
        node, port = self._locate(place)
        name, plugged = node.name, self._plugged[node.name]
        if port is None:
            for port in range(1, node.ports + 1):
                if port not in plugged and (name, port) != other:
                    return End(name, port)
            raise TopologyError(f"{name} has no port left: it has {node.ports}, and each has a cable")
        end = End(name, port)
        if port == 0:
            raise TopologyError(f"{end}: port 0 is the switch itself, and takes no cable")
        if port in plugged:
            raise TopologyError(f"{end}: the port is used twice: it already has a cable to {self.peer(end)}")
        if end == other:
            raise TopologyError(f"{end}: the port is used twice: a cable cannot have both its ends there")
        return end


def is_name(text: object) -> bool:
    if not isinstance(text, str) or not 0 < len(text) <= _LONGEST_NAME:
        return False
    return text.isprintable() and text == text.strip() and not (":" in text and _WITH_PORT.fullmatch(text))


def _checked_details(name: str, details: Details) -> Details:
    """With numpy's integers as Python's."""
    plain: Any = {key: value if isinstance(value, int) else _as_int(value) for key, value in details.items()}
    for key, value in plain.items():
        if key not in Details.__annotations__:
            raise TopologyError(f"{name}: a node has no {quoted(key)}{suggestion(key, Details.__annotations__)}")
        if key not in _DETAIL_BITS:
            require_kind(f"{name}: {key}", value, str if key == "description" else Mapping)
        elif not _is_within(value, 0, most := 2 ** _DETAIL_BITS[key] - 1) and (value is not None or key in _NEVER_NONE):
            raise TopologyError(f"{name}: {key} is a number from 0 to {most}, not {quoted(value)}")
    return cast("Details", plain)


def _as_int(value: object) -> object:
    return int(value) if isinstance(value, Integral) else value


def _is_within(number: object, least: int, most: int) -> bool:
    return isinstance(number, int) and not isinstance(number, bool) and least <= number <= most

"""Forwarding tables as text: what ibroute and dump_fts print, and OpenSM's opensm-lfts.dump."""

import re
from contextlib import ExitStack

from ibwire._arguments import require_kind
from ibwire._words import quoted
from ibwire.capture.source import Input, Source
from ibwire.capture.target import Target, open_output
from ibwire.routing.lids import lid_count, recorded_lids, recorded_lmc
from ibwire.routing.routes import Routes
from ibwire.routing.switches import NO_ROUTE, require_table_room
from ibwire.topology import End, Topology, TopologyError
from ibwire.topology.text import description_of, feed_lines
from ibwire.wire.numbers import LAST_UNICAST_LID

_FLAGS = re.IGNORECASE | re.ASCII
_TABLE = re.compile(r"(uni|multi)cast\s+m?lids\s.*?\sguid\s+0x([0-9a-f]{1,16})\b", _FLAGS)
_ENTRY = re.compile(r"0x([0-9a-f]{1,8})\s+(\d{1,9})(?:\s*$|\s*[:#](?:[^']*?portguid\s+0x([0-9a-f]{1,16}))?)", _FLAGS)
_DECORATION = re.compile(r"$|#|lid\s+out\b|port\s+info\b|\d+\s+(valid\s+)?lids\s+dumped|ibwarn:|\*\*\* warning", _FLAGS)
_KIND_NAMES = {"host": "Channel Adapter", "switch": "Switch", "router": "Router"}
_MOST_LMC = 7
_MOST_REMEMBERED = 500_000
_MOST_LINES_WITHOUT_TABLE = 100_000


def read_routes(source: Source, topology: Topology) -> Routes:
    """Switches are known by their GUIDs. A port has the LIDs that the tables name it for, or else the topology's."""
    require_kind("topology", topology, Topology)
    with ExitStack() as cleanup:
        return routes_in(Input(source, cleanup), topology)


def routes_in(file: Input, topology: Topology) -> Routes:
    parser = _Parser(topology)
    feed_lines(file, parser.take)
    if not parser.tables:
        raise TopologyError(f"{file.name}: no line starts with 'Unicast lids', so this is not what ibroute prints")
    lids, lmc = _addresses(topology, parser.owners)
    routes = Routes(topology, lids, {name: bytes(table) for name, table in parser.tables.items()}, lmc=lmc)
    if missing := [node.name for node in topology.switches if node.name not in parser.tables]:
        routes.notes.append(f"{file.name} has no table for {missing[0]}{_others(len(missing))}")
    if strangers := sorted(parser.strangers):
        routes.notes.append(f"the topology has no port with the GUID {strangers[0]:#018x}{_others(len(strangers))}")
    return routes


def write_routes(target: Target, routes: Routes) -> None:
    """As ibroute prints them, which is also what OpenSM's `file` engine loads. "-" is standard output."""
    require_kind("routes", routes, Routes)
    topology, top = routes.topology, max(routes._owners, default=0)
    destinations = []
    for lid, end in sorted(routes._owners.items()):
        node = topology.nodes[end.node]
        owner = f"{_KIND_NAMES[node.kind]} portguid {node.port_guid(end.port):#018x}: '{description_of(node)}'"
        destinations.append((lid, f"{lid:#06x} ".encode(), f" : ({owner})\n".encode()))
    ports = [b"%03d" % port for port in range(NO_ROUTE)]
    with open_output(target) as out:
        for name, whole in routes.tables.items():
            node, table = topology.nodes[name], whole.ljust(top + 1, bytes([NO_ROUTE]))
            switch = f"Lid {routes.lids.get(End(name, 0), 0)} guid {node.guid:#018x} ({description_of(node)})"
            rows = [start + ports[table[lid]] + end for lid, start, end in destinations if table[lid] != NO_ROUTE]
            out.write(f"Unicast lids [0x0-{top:#x}] of switch {switch}:\n".encode())
            out.write(b"  Lid  Out   Destination\n       Port     Info \n")
            out.write(b"".join(rows) + b"%d valid lids dumped \n" % len(rows))


class _Parser:
    def __init__(self, topology: Topology) -> None:
        self.tables: dict[str, bytearray] = {}
        self.owners: dict[int, End] = {}  # By LID.
        self.strangers: set[int] = set()
        self._switches = {node.guid: node.name for node in topology.switches}
        self._ends = {topology.port_guid(end): end for end in topology.end_ports()}
        self._first_lids: dict[End, int] = {}
        self._table: bytearray | None = None
        self._table_line = 0
        self._width = 0
        self._entries: dict[str, tuple[int, int]] = {}  # Most lines come again in the next switch's table.

    def take(self, number: int, line: str) -> None:
        if self._table is not None and (entry := self._entries.get(line) or self._entry(line)):
            lid, port = entry
            if lid >= len(self._table):
                self._table += bytes([NO_ROUTE]) * (lid + 1 - len(self._table))
            elif self._table[lid] not in (NO_ROUTE, port):
                raise TopologyError(f"LID {lid} already goes to port {self._table[lid]}; is a heading missing?")
            self._table[lid] = port
        elif match := _TABLE.match(line):
            self._table = self._new_table(int(match[2], 16)) if match[1].lower() == "uni" else None
            self._table_line = number
        elif self._table is not None and not _DECORATION.match(line):
            raise TopologyError(f"expected a LID and a port, such as '0x0001 003', not {quoted(line)}")
        if number - self._table_line > _MOST_LINES_WITHOUT_TABLE:
            raise TopologyError(f"no table has begun in {_MOST_LINES_WITHOUT_TABLE:,} lines")

    def _new_table(self, guid: int) -> bytearray:
        if guid not in self._switches:
            raise TopologyError(f"the topology has no switch with the GUID {guid:#018x}")
        if (name := self._switches[guid]) in self.tables:
            raise TopologyError(f"{name} already has a table")
        require_table_room(len(self._switches), self._width)
        return self.tables.setdefault(name, bytearray())

    def _entry(self, line: str) -> tuple[int, int] | None:
        if (match := _ENTRY.match(line)) is None:
            return None
        lid, port, guid = int(match[1], 16), int(match[2]), int(match[3] or "0", 16)
        if lid > LAST_UNICAST_LID or port > NO_ROUTE:
            raise TopologyError(f"a LID is at most {LAST_UNICAST_LID:#x} and a port 255, not {lid:#x} and {port}")
        if lid and (end := self._ends.get(guid)):
            if self.owners.setdefault(lid, end) != end:
                raise TopologyError(f"LID {lid} belongs to {end} here, and to {self.owners[lid]} earlier")
            if (first := self._first_lids.setdefault(end, lid)) >> _MOST_LMC != lid >> _MOST_LMC:
                raise TopologyError(f"{end} has LID {lid} here, and LID {first} earlier")
        elif guid and len(self.strangers) < LAST_UNICAST_LID:
            self.strangers.add(guid)
        self._width = max(self._width, lid + 1)
        if len(self._entries) < _MOST_REMEMBERED and len(line) < 200:
            self._entries[line] = lid, port
        return lid, port


def _addresses(topology: Topology, owners: dict[int, End]) -> tuple[dict[End, int], int]:
    firsts = {end: lid for lid, end in sorted(owners.items(), reverse=True)}
    spans = ((lid ^ firsts[end]).bit_length() for lid, end in owners.items() if end.port)
    lmc = max(spans, default=recorded_lmc(topology))
    lids = {end: lid for end, lid in recorded_lids(topology).items() if lid not in owners}
    return lids | {end: lid - lid % lid_count(end, lmc) for end, lid in firsts.items()}, lmc


def _others(count: int) -> str:
    return f", nor for {count - 1:,} more" * (count > 1)

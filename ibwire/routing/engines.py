"""The routing engines. Each is a rule, which permits some ports, and a way of choosing among them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ibwire._arguments import require_kind, require_optional
from ibwire._errors import SettingError
from ibwire._kernel import ffi, lib
from ibwire._units import spelled
from ibwire._words import quoted, suggestion
from ibwire.routing import shapes
from ibwire.routing.lids import assign_lids, checked_lmc, is_base_lid, lid_count
from ibwire.routing.routes import Routes
from ibwire.routing.switches import Switches, joined, numbers, require_allocated
from ibwire.topology import End, Topology

ENGINES = ("auto", "min-hop", "up-down", "fat-tree")
_SPELLINGS = {name.replace("-", ""): name for name in ENGINES} | {"updn": "up-down", "ftree": "fat-tree"}


class _Score(NamedTuple):
    """Of a rule. Less is better."""

    stranded: int
    length: int
    lost_paths: float


def engine_name(engine: object, key: str = "engine") -> str:
    """One of ENGINES. OpenSM's names will do."""
    text = spelled(engine).lower()
    if (name := _SPELLINGS.get("".join(filter(str.isalnum, text)))) is None:
        raise SettingError(key, f"it must be one of {', '.join(ENGINES)}; not {quoted(engine)}")
    return name


def route(
    topology: Topology,
    engine: str = "auto",
    *,
    lids: Mapping[End, int] | None = None,
    lmc: int = 0,
    roots: Iterable[str | int] | None = None,
    previous: Routes | None = None,
) -> Routes:
    """Forwarding tables for one subnet. They depend on GUIDs, port numbers and cabling, and on nothing else.

    `roots` are for up-down: switches, by name or GUID. Routes of `previous` stay where the engine still permits them,
    unless there is a new cable between switches, which would then carry nothing.
    """
    require_kind("topology", topology, Topology)
    require_optional("lids", lids, Mapping)
    require_optional("previous", previous, Routes)
    engine, lmc = engine_name(engine), checked_lmc(lmc)
    if lids is None:
        lids = assign_lids(topology, lmc=lmc, keep=_carried_over(previous, topology) if previous else None)
    job = _Job(Switches(topology), _checked_lids(topology, lids, lmc), lmc, previous)
    if given := _root_numbers(job.switches, roots):
        if engine not in ("auto", "up-down"):
            raise SettingError("roots", f"they are for up-down routing, not for {engine}")
        return job.under_roots(given)
    if engine == "min-hop" or (engine == "auto" and not job.switches.arcs):
        return job.min_hop()
    if engine == "up-down":
        return job.up_down()
    try:
        return job.fat_tree()
    except shapes.NoFatTree as reason:
        shortest = job.min_hop()
        routes = shortest if shortest._multicast.is_safe else job.up_down()
        if engine == "fat-tree":
            routes.notes.append(f"this is no fat tree, so it has {routes.engine} routes: {reason}")
        return routes


class _Job:
    def __init__(self, switches: Switches, lids: dict[End, int], lmc: int, previous: Routes | None) -> None:
        self.switches, self.lids, self.lmc = switches, lids, lmc
        self.width = switches.table_width(lids, lmc)
        self.previous = previous and self._tables_to_keep(previous)
        self.bare_graph = switches.compiled([], {}, 0)

    def min_hop(self) -> Routes:
        return self._fill("min-hop", None, [])

    def under_roots(self, roots: list[int]) -> Routes:
        switches = self.switches
        islands = switches.parts(range(len(switches)))
        firsts = {islands[at]: at for at in [*shapes.anchors(switches), *reversed(roots)]}
        all_roots = list(dict.fromkeys([*roots, *firsts.values()]))
        ranks = shapes.ranks_under(switches, all_roots)
        if not self._score(ranks).stranded:
            return self._fill("up-down", ranks, all_roots)
        kept = sorted(firsts.values(), key=all_roots.index)
        routes = self._fill("up-down", shapes.ranks_under(switches, kept), kept)
        routes.notes.append(
            f"some hosts have no path up and then down under all the roots, so {routes.roots[0]} is the only one"
        )
        return routes

    def up_down(self, tree: shapes.Tree | None = None) -> Routes:
        """Under one root, unless ranking the switches by level gives shorter paths, or more of them."""
        engine, anchors = "fat-tree" if tree else "up-down", shapes.anchors(self.switches)
        anchored, by_level = shapes.ranks_under(self.switches, anchors), shapes.ranks_by_level(self.switches)
        score = self._score(by_level)
        if tree and score.stranded and self._score(by_level, tree.levels).stranded:
            raise shapes.NoFatTree("some leaves have no switch above them both")
        if score < self._score(anchored):
            routes = self._fill(engine, by_level, shapes.tops(self.switches), tree)
            if routes._multicast.is_safe:
                return routes
        return self._fill(engine, anchored, anchors, tree)

    def fat_tree(self) -> Routes:
        return self.up_down(shapes.find_tree(self.switches))

    def _score(self, ranks: list[int], levels: Sequence[int] | None = None) -> _Score:
        """Over all pairs of hosts, or with `levels` over those on leaves."""
        weights = (0 if levels and levels[at] else len(hosts) for at, hosts in enumerate(self.switches.hosts))
        score = ffi.new("ibw_rule_score *")
        require_allocated(lib.ibw_graph_score(self.bare_graph, numbers(ranks), numbers(weights), score))
        return _Score(score.stranded, score.length, -score.paths)

    def _fill(self, engine: str, ranks: list[int] | None, roots: list[int], tree: shapes.Tree | None = None) -> Routes:
        switches, width = self.switches, self.width
        ends = switches.end_ports(tree.order if tree else switches.leaves)
        arrays = [numbers(ranks), numbers(tree.levels if tree else None), numbers(tree.planes if tree else None)]
        arrays.append(ffi.from_buffer("uint8_t[]", self.previous) if self.previous else ffi.NULL)
        rows = ffi.new("uint8_t[]", len(switches) * width)
        graph = switches.compiled(ends, self.lids, self.lmc)
        require_allocated(lib.ibw_graph_route(graph, ffi.new("ibw_routing *", arrays), rows, width))
        buffer = ffi.buffer(rows)
        tables = {name: buffer[at * width : (at + 1) * width] for at, name in enumerate(switches.names)}
        routes = Routes(switches.topology, self.lids, tables, lmc=self.lmc, engine=engine)
        routes.roots = [switches.names[at] for at in roots]
        routes.host_order = [end for _, port, end in ends if port]
        routes._switches, routes._ranks = switches, ranks
        return routes

    def _tables_to_keep(self, previous: Routes) -> bytes | None:
        if not _cabling(self.switches) <= _cabling(previous._switches):
            return None
        tables = {previous.topology.nodes[name].guid: table for name, table in previous.tables.items()}
        nodes = self.switches.topology.nodes
        return joined((tables.get(nodes[name].guid, b"") for name in self.switches.names), self.width)


def _cabling(switches: Switches) -> set[tuple[int, int, int, int]]:
    guids = [switches.topology.nodes[name].guid for name in switches.names]
    return {(guids[at], port, guids[other], far_port) for at, port, other, far_port in switches.arcs}


def _carried_over(previous: Routes, topology: Topology) -> dict[End, int]:
    by_guid = {previous.topology.port_guid(end): lid for end, lid in previous.lids.items()}
    return {end: by_guid[guid] for end in topology.end_ports() if (guid := topology.port_guid(end)) in by_guid}


def _checked_lids(topology: Topology, lids: Mapping[End, int], lmc: int) -> dict[End, int]:
    """Those of the ports that are there. A port without one gets no routes."""
    present = {end: lids[end] for end in topology.end_ports() if lids.get(end)}
    owners: dict[int, End] = {}
    for end, base in present.items():
        count = lid_count(end, lmc)
        if not is_base_lid(base, count):
            aligned = f" that is a multiple of {count}" * (count > 1)
            raise SettingError("lids", f"{end} needs a unicast LID{aligned}, not {quoted(base)}")
        for lid in range(base, base + count):
            if owners.setdefault(lid, end) != end:
                raise SettingError("lids", f"{owners[lid]} and {end} both have LID {lid}")
    return present


def _root_numbers(switches: Switches, roots: Iterable[str | int] | None) -> list[int]:
    known: dict[object, int] = {node.guid: switches.numbers[node.name] for node in switches.topology.switches}
    known.update(switches.numbers.items())
    given = [roots] if isinstance(roots, str | int) else list(roots or ())
    for root in given:
        if not isinstance(root, str | int) or root not in known:
            hint = suggestion(root, switches.names) if isinstance(root, str) else ""
            raise SettingError(
                "roots", f"there is no switch {f'{root:#x}' if type(root) is int else quoted(root)}{hint}"
            )
    return sorted({known[root] for root in given})

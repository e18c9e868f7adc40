"""The LIDs and forwarding tables of a subnet, and what can be asked of them."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice

from ibwire._arguments import require_kind
from ibwire._errors import SettingError
from ibwire._units import whole_number
from ibwire._words import quoted
from ibwire.routing.findings import Check, ForwardingLoop, Hop, Trace
from ibwire.routing.lids import checked_lmc, lid_count
from ibwire.routing.multicast import Multicast
from ibwire.routing.survey import LANES, Followed, LaneMap, Survey, Tree
from ibwire.routing.switches import NO_ROUTE, Switches
from ibwire.topology import End, Topology, TopologyError
from ibwire.topology.graph import Place
from ibwire.wire.numbers import LAST_UNICAST_LID

_MOST_LISTED = 1_000_000


class Routes:
    """`tables` has each switch's port for each LID: 0 for the switch itself, and 255 for no route.

    The tables may come from anywhere and be wrong in any way. To change them, make another `Routes`.
    """

    def __init__(
        self,
        topology: Topology,
        lids: Mapping[End, int],
        tables: Mapping[str, bytes],
        *,
        lmc: int = 0,
        engine: str | None = None,
    ) -> None:
        require_kind("topology", topology, Topology)
        require_kind("lids", lids, Mapping)
        require_kind("tables", tables, Mapping)
        self.topology, self.lmc, self.engine = topology, checked_lmc(lmc), engine
        self.lids = {End(*end): lid for end, lid in lids.items() if lid}
        self.tables = {name: bytes(table) for name, table in tables.items()}
        self.roots: list[str] = []
        self.host_order: list[End] = []  # The order in which the engine dealt out paths.
        self.notes: list[str] = []  # Where the engine could not do as it was asked.
        self._ranks: list[int] | None = None  # By switch number, if the engine's rule was up and then down.
        for end, lid in self.lids.items():
            if not isinstance(lid, int) or not 0 < lid <= LAST_UNICAST_LID + 1 - lid_count(end, self.lmc):
                raise SettingError("lids", f"{end} needs a unicast LID, not {quoted(lid)}")
        for name in self.tables:
            if topology.node(name).kind != "switch":
                raise SettingError("tables", f"{name} is no switch")

    def __repr__(self) -> str:
        return (
            f"<Routes{f' by {self.engine}' * bool(self.engine)}: {len(self.tables)} switches, {len(self.lids)} ports>"
        )

    def trace(self, source: Place, destination: Place | int) -> Trace:
        """Follows a packet to a port's base LID, or to any LID that is given as a number."""
        start = self._end_port(source)
        if isinstance(destination, int):
            if destination not in self._owners:
                raise TopologyError(f"no port has LID {quoted(destination)}")
            return self._trace(start, self._owners[destination], destination)
        end = self._end_port(destination)
        return self._trace(start, end, self.lids.get(end, 0))

    def check(
        self,
        *,
        sl_to_vl: LaneMap | None = None,
        service_levels: Iterable[int] = range(LANES),
        multicast: Iterable[Tree] = (),
        strict: bool = False,
        limit: int = 20,
    ) -> Check:
        """Follows every route between two hosts, and between a host and a switch. Lists `limit` findings of each kind.

        Credit loops are sought among the routes between hosts and the `multicast` trees. All is on one lane, unless
        `sl_to_vl(switch, in_port, out_port)` gives the 16 lanes, and then any route may use any of `service_levels`.
        A route is unreachable if lane 15 discards each of those, somewhere on its way.
        With `strict`, switches must also reach each other, and routes to and from them can close a credit loop.
        """
        most = whole_number("limit", limit, 1, _MOST_LISTED)
        levels = [whole_number("service_levels", level, 0, LANES - 1) for level in islice(service_levels, 1000)]
        if not levels:
            raise SettingError("service_levels", "there must be at least one")
        survey, graph = self._survey, self._switches
        squares = survey.lane_squares(sl_to_vl, levels) if sl_to_vl else [b""]
        discards = survey.discards(squares)
        followed = [survey.follow(lanes, bool(strict), most, discards) for lanes in squares]
        first, counts = followed[0], followed[0].counts
        routes, arriving, strays = self._without_switches()
        lengths = {0: arriving} | dict(list(enumerate(first.lengths))[1:])
        return Check(
            routes=counts.routes + routes,
            unreachable_count=counts.lost_count + routes - arriving,
            unreachable=list(islice(chain(self._lost(first, strict, discards), strays), most)),
            forwarding_loop_count=counts.loop_count,
            forwarding_loops=[
                self._loop(row.end, row.lid, row.at) for row in counts.loops.kept[0 : counts.loops.count]
            ],
            credit_loops=survey.credit_loops(followed, multicast, most),
            lengths={length: count for length, count in lengths.items() if count},
            loads={End(graph.names[arc[0]], arc[1]): load for arc, load in zip(graph.arcs, first.loads, strict=True)},
        )

    def multicast_tree(self, members: Iterable[Place]) -> dict[str, set[int]]:
        """The ports of each switch that a group needs. With an engine that avoids credit loops, the trees add none."""
        return self._multicast.tree.cut(map(self.topology.end, members))

    @cached_property
    def _switches(self) -> Switches:
        return Switches(self.topology)

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self._switches, self.lids, self.lmc, self.tables)

    @cached_property
    def _multicast(self) -> Multicast:
        return Multicast(self._survey, [self._switches.numbers[name] for name in self.roots])

    @cached_property
    def _owners(self) -> dict[int, End]:
        return {lid: end for end in self.lids for lid in self._lids_of(end)}

    def _lids_of(self, end: End) -> range:
        base = self.lids.get(end, 0)
        return range(base, base + lid_count(end, self.lmc))

    def _end_port(self, place: Place) -> End:
        end = self.topology.end(place)
        return End(end.node, 0) if self.topology.nodes[end.node].kind == "switch" else end

    def _trace(self, source: End, destination: End, lid: int) -> Trace:
        hops: dict[str, Hop] = {}
        problem = (
            self._walk(source, destination, lid, hops) if destination in self.lids else f"{destination} has no LID"
        )
        return Trace(source, destination, lid, tuple(hops.values()), problem)

    def _walk(self, source: End, destination: End, lid: int, hops: dict[str, Hop]) -> str | None:
        if source == destination:
            return None
        left, at = source, self.topology.peer(source) if source.port else source
        while at and self.topology.nodes[at.node].kind == "switch":
            if at.node in hops:
                return f"LID {lid} is in a forwarding loop, back to {at.node}"
            table = self.tables.get(at.node, b"")
            port = table[lid] if lid < len(table) else NO_ROUTE
            hops[at.node] = Hop(at.node, at.port, None if port == NO_ROUTE else port)
            if port == NO_ROUTE:
                return f"{at.node} has no route to LID {lid}"
            left = End(at.node, port)
            if not port:
                return None if left == destination else f"{at.node} takes LID {lid} for its own"
            at = self.topology.peer(left)
        if at is None:
            return f"{left} has no cable"
        return None if at == destination else f"LID {lid} is delivered to {at}"

    def _lost(self, followed: Followed, with_switches: bool, discards: "array[int] | None") -> Iterator[Trace]:
        graph, lost = self._switches, followed.counts.lost
        for row in lost.kept[0 : lost.count]:
            destination = self._survey.ends[row.end][2]
            own = [End(graph.names[row.at], 0)] * bool(destination.port or with_switches)
            for source in (*graph.hosts[row.at].values(), *own):
                if source == destination:
                    continue
                if not (trace := self._trace(source, destination, row.lid)).arrives:
                    yield trace
                elif discards and (hop := self._survey.last_discard(trace.hops, discards)):
                    problem = f"{hop.switch} discards it on lane 15, and no service level is left"
                    yield Trace(source, destination, row.lid, trace.hops[: trace.hops.index(hop) + 1], problem)

    def _loop(self, end: int, lid: int, at: int) -> ForwardingLoop:
        destination, hops = self._survey.ends[end][2], dict[str, Hop]()
        self._walk(End(self._switches.names[at], 0), End("", 0), lid, hops)
        return ForwardingLoop(destination, lid, tuple(End(hop.switch, hop.out_port or 0) for hop in hops.values()))

    def _without_switches(self) -> tuple[int, int, Iterator[Trace]]:
        """The routes to and from ports that are cabled to no switch: how many, how many arrive, and the others."""
        topology, switched = self.topology, [end for _, _, end in self._survey.ends]
        numbers = self._switches.numbers
        direct = [(c.a, c.b) for c in topology.cables if c.a.node not in numbers and c.b.node not in numbers]
        loose = [end for cable in direct for end in cable]
        each = 1 << self.lmc
        routes = len(loose) * (each * (len(loose) - 1 + len(switched)) + sum(lid_count(e, self.lmc) for e in switched))
        pairs = chain(
            ((source, end) for end in loose for source in chain(loose, switched) if source != end),
            ((source, end) for source in loose for end in switched),
        )
        traces = (self._trace(source, end, lid) for source, end in pairs for lid in self._lids_of(end))
        return routes, each * sum(end in self.lids for end in loose), (trace for trace in traces if not trace.arrives)

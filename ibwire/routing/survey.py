"""Has the kernel follow every route, and look for credit loops among the turns that they take."""

from array import array
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import permutations
from typing import Any

from ibwire._arguments import require_kind
from ibwire._errors import SettingError
from ibwire._kernel import ffi, lib
from ibwire.routing.findings import Channel, CreditLoop, Hop
from ibwire.routing.switches import Switches, joined, require_allocated
from ibwire.topology import End, TopologyError

LaneMap = Callable[[str, int, int], Sequence[int]]
Tree = Mapping[str, Collection[int]]

LANES = 16
_DISCARDING_LANE = 15
_EVERY_LEVEL = 0xFFFF
_TURN_BYTES = 4  # Two copies of a mask of lanes.
_MOST_TURN_BYTES = 2 << 30


class Survey:
    """One set of tables, ready to be followed."""

    def __init__(self, switches: Switches, lids: Mapping[End, int], lmc: int, tables: Mapping[str, bytes]) -> None:
        self.switches = switches
        self.ends = switches.end_ports(switches.leaves)
        self.graph = switches.compiled(self.ends, lids, lmc)
        self.width = switches.table_width(lids, lmc)
        self._tables = [tables.get(name, b"") for name in switches.names]
        self._starts = [lib.ibw_graph_square_start(self.graph, at) for at in range(len(switches) + 1)]
        self._sides = [lib.ibw_graph_square_side(self.graph, at) for at in range(len(switches))]
        self._require_room(_TURN_BYTES)

    def _require_room(self, bytes_per_turn: int) -> None:
        if (size := self._starts[-1] * bytes_per_turn) > _MOST_TURN_BYTES:
            raise TopologyError(
                f"the turns of {len(self.switches):,} switches need {size >> 20:,} MiB to be checked; "
                f"the limit is {_MOST_TURN_BYTES >> 20:,} MiB"
            )

    def lane_squares(self, sl_to_vl: LaneMap, levels: Sequence[int]) -> list[bytes]:
        """The lane for each turn. Service levels that go alike have one between them."""
        self._require_room(LANES + len(set(levels)) * (_TURN_BYTES + 1))
        maps = bytearray(self._starts[-1] * LANES)
        for at, name in enumerate(self.switches.names):
            outs = list(self.switches.topology.peers(name))
            for in_port in (0, *outs):
                for out_port in outs:
                    lanes = sl_to_vl(name, in_port, out_port)
                    if len(lanes) != LANES or not 0 <= min(lanes) <= max(lanes) < LANES:
                        place = f"{name}, from port {in_port} to {out_port}"
                        raise SettingError("sl_to_vl", f"{place}: it must give {LANES} lanes, each from 0 to 15")
                    start = self._turn(at, in_port, out_port) * LANES
                    maps[start : start + LANES] = lanes
        return list(dict.fromkeys(bytes(maps[level::LANES]) for level in levels))

    def discards(self, squares: Sequence[bytes]) -> "array[int] | None":
        """For each turn, a bit for each of `squares` that discards it. The bits past those are all set."""
        if not all(_DISCARDING_LANE in lanes for lanes in squares):
            return None
        masks = array("H", [_EVERY_LEVEL << len(squares) & _EVERY_LEVEL]) * len(squares[0])
        for bit, lanes in enumerate(squares):
            turn = -1
            while (turn := lanes.find(_DISCARDING_LANE, turn + 1)) >= 0:
                masks[turn] |= 1 << bit
        return masks

    def last_discard(self, hops: Iterable[Hop], discards: "array[int]") -> Hop | None:
        """The hop after which a route has no service level left."""
        mask = 0
        for hop in hops:
            mask |= discards[self._turn(self.switches.numbers[hop.switch], hop.in_port, hop.out_port or 0)]
            if mask == _EVERY_LEVEL:
                return hop
        return None

    def follow(
        self,
        lanes: bytes | None = None,
        with_switches: bool = False,
        most: int = 0,
        discards: "array[int] | None" = None,
    ) -> "Followed":
        followed = Followed(self.switches, self._starts[-1], lanes, with_switches, most)
        followed.counts.discards = ffi.from_buffer("uint16_t[]", discards) if discards else ffi.NULL
        require_allocated(lib.ibw_graph_survey(self.graph, self.joined_tables(), self.width, followed.counts))
        return followed

    def joined_tables(self) -> bytes:
        return joined(self._tables, self.width)

    def credit_loops(self, levels: Sequence["Followed"], trees: Iterable[Tree], most: int) -> list[CreditLoop]:
        turns = [ffi.new("uint16_t[]", len(level.turns)) for level in levels]
        trees = list(trees)
        for tree in trees:
            require_kind("each multicast tree", tree, Mapping)
        for level, copy in zip(levels, turns, strict=True):
            ffi.memmove(copy, level.turns, ffi.sizeof(copy))
            for tree in trees:
                self._add_tree(copy, level.lanes, tree)
        rows = ffi.new("ibw_level_turns[]", [(copy, level.lanes) for level, copy in zip(levels, turns, strict=True)])
        found = ffi.new("uint32_t[]", len(self.switches.arcs) * (LANES if levels[0].lanes else 1) + most)
        used = lib.ibw_graph_credit_loops(self.graph, rows, len(rows), most, found, len(found))
        require_allocated(used >= 0)
        loops, place = [], 0
        while place < used:
            cycle = ffi.unpack(found + place + 1, found[place])
            first = cycle.index(min(cycle))
            loops.append(CreditLoop(tuple(map(self._channel, cycle[first:] + cycle[:first]))))
            place += len(cycle) + 1
        return loops

    def _turn(self, at: int, in_port: int, out_port: int) -> int:
        return int(self._starts[at] + in_port * self._sides[at] + out_port)

    def _channel(self, number: int) -> Channel:
        at, port, _, _ = self.switches.arcs[number // LANES]
        return Channel(End(self.switches.names[at], port), number % LANES)

    def _add_tree(self, turns: Any, lanes: Any, tree: Tree) -> None:
        """A multicast packet leaves by every port of the tree but the one that it came by."""
        topology, numbers = self.switches.topology, self.switches.numbers

        def lanes_out(end: End) -> int:
            ports = tree.get(end.node, ())
            feeders = [port for port in ports if port != end.port and (not port or topology.peer(End(end.node, port)))]
            used = {lanes[self._turn(numbers[end.node], port, end.port)] if lanes else 0 for port in feeders}
            return sum(1 << lane for lane in used - {_DISCARDING_LANE}) if end.port in ports else 0

        for name, ports in tree.items():
            if name not in numbers:
                raise SettingError("multicast", f"{topology.node(name).name} is no switch")
            peers = {port: peer for port, peer in topology.peers(name).items() if peer.node in numbers}
            arriving = {port: lanes_out(peer) for port, peer in peers.items()}
            for in_port, out_port in permutations([port for port in peers if port in ports or arriving[port]], 2):
                if out_port in ports:
                    turns[self._turn(numbers[name], in_port, out_port)] |= arriving[in_port]


class Followed:
    """An ibw_survey, and the memory that it points to."""

    def __init__(self, switches: Switches, squares: int, lanes: bytes | None, with_switches: bool, most: int) -> None:
        self.lanes = ffi.from_buffer("uint8_t[]", lanes) if lanes else ffi.NULL
        self.turns = ffi.new("uint16_t[]", squares)
        self.loads = ffi.new("uint64_t[]", len(switches.arcs))
        self.lengths = ffi.new("uint64_t[]", len(switches) + 1)
        self._lost, self._loops = (ffi.new("ibw_lost_route[]", most) for _ in range(2))
        self.counts = ffi.new("ibw_survey *", [with_switches, self.lanes, self.turns, self.loads, self.lengths])
        self.counts.lost, self.counts.loops = (self._lost, 0, most), (self._loops, 0, most)

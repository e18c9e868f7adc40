"""Fat trees, plain and rail-optimized."""

import re
from fractions import Fraction

from ibwire._errors import SettingError
from ibwire._units import spelled, whole_number
from ibwire._words import quoted
from ibwire.topology.blueprint import Blueprint, Builder
from ibwire.topology.graph import Topology
from ibwire.topology.parts import MOST_PORTS, End, Size
from ibwire.topology.simple import add_hosts

_MOST_COUNTED = 10**9
_RATIO = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,20})?)(?:\s*:\s*([1-9][0-9]{0,2}))?")


class _Switches:
    """The switches of a tree. Down ports come first, and cables to one switch are on neighbouring ports."""

    def __init__(self, radix: int, levels: int, oversubscription: float | str) -> None:
        self.radix = whole_number("radix", radix, 2, MOST_PORTS)
        self.levels = whole_number("levels", levels, 2, 3)
        self.down, self.up = _leaf_ports(self.radix, oversubscription)
        # The top switches join blocks: leaves on two levels, and pods on three.
        self.leaves_per_block = 1 if self.levels == 2 else self.radix // 2
        self.uplinks = self.up if self.levels == 2 else self.radix // 2  # Of each switch under the top.
        self.most_leaves = self.radix * self.leaves_per_block

    def blocks(self, leaves: int) -> int:
        return -(-leaves // self.leaves_per_block)

    def choices_of_parallel(self, leaves: int) -> list[int]:
        return [count for count in range(1, self.radix // self.blocks(leaves) + 1) if self.uplinks % count == 0]

    def checked_parallel(self, leaves: int, parallel: int) -> int:
        choices = self.choices_of_parallel(leaves)
        if whole_number("parallel", parallel, 1, MOST_PORTS) not in choices:
            raise SettingError(
                "parallel",
                f"it must divide the {self.uplinks} up ports of a switch, and leave a top switch enough ports: "
                f"{', '.join(map(str, choices))} would do; not {parallel}",
            )
        return int(parallel)

    def size(self, hosts: int, leaves: int, parallel: int) -> Size:
        tops, cables = self.uplinks // parallel, hosts + leaves * self.up
        if self.levels == 2:
            return Size(hosts, leaves + tops, 0, cables)
        spines = self.blocks(leaves) * self.up
        return Size(hosts, leaves + spines + self.up * tops, 0, cables + spines * self.uplinks)

    def add_above(self, topology: Topology, leaves: int, parallel: int) -> None:
        def join(lower: list[str], first_port: int, upper: list[str], cables: int) -> None:
            for row, below in enumerate(lower):
                for port in range(len(upper) * cables):
                    above = End(upper[port // cables], row * cables + port % cables + 1)
                    topology.connect(End(below, first_port + port), above)

        def add(stem: str, first: int, count: int, level: int, group: int | None = None) -> list[str]:
            names = [f"{stem}{index}" for index in range(first, first + count)]
            return [topology.add_switch(name, self.radix, level=level, group=group).name for name in names]

        names, tops = [f"leaf{index}" for index in range(leaves)], self.uplinks // parallel
        if self.levels == 2:
            join(names, self.down + 1, add("spine", 0, tops, 1), parallel)
            return
        width = self.leaves_per_block
        pods = [add("spine", pod * self.up, self.up, 1, pod) for pod in range(self.blocks(leaves))]
        for pod, spines in enumerate(pods):
            join(names[pod * width : (pod + 1) * width], self.down + 1, spines, 1)
        for plane in range(self.up):
            join([spines[plane] for spines in pods], width + 1, add("core", plane * tops, tops, 2), parallel)


def _leaf_ports(radix: int, oversubscription: float | str) -> tuple[int, int]:
    match = _RATIO.fullmatch(spelled(oversubscription))
    ratio = (Fraction(match[1]) / int(match[2] or 1)).limit_denominator(1000) if match else Fraction(0)
    if ratio < 1:
        raise SettingError(
            "oversubscription", f'it must be 1 or more, such as 2 or "3:2"; not {quoted(oversubscription)}'
        )
    down, up = ratio.as_integer_ratio()
    if down + up > radix:
        raise SettingError("oversubscription", f"{down}:{up} needs {down + up} ports on a leaf, which has {radix}")
    return radix // (down + up) * down, radix // (down + up) * up


@Builder
def fat_tree(
    radix: int, levels: int = 2, *, hosts: int | None = None, oversubscription: float | str = 1, parallel: int = 1
) -> Blueprint:
    """Leaves and spines, and on three levels cores, all with `radix` ports.

    With `hosts`, only the leaves and pods that they fill are built. `oversubscription` is a leaf's ports down to its
    ports up. `parallel` cables join a top switch to each switch under it, so that fewer top switches are needed.
    """
    tree = _Switches(radix, levels, oversubscription)
    room = tree.most_leaves * tree.down
    count = room if hosts is None else whole_number("hosts", hosts, 1, _MOST_COUNTED)
    if count > room:
        raise SettingError("hosts", f"{levels} levels of radix {radix} have room for {room:,}, not {count:,}")
    leaves = -(-count // tree.down)
    cables = tree.checked_parallel(leaves, parallel)

    def build(topology: Topology) -> None:
        for index in range(leaves):
            pod = index // tree.leaves_per_block if tree.levels == 3 else None
            leaf = topology.add_switch(f"leaf{index}", tree.radix, level=0, group=pod)
            add_hosts(topology, leaf.name, min(tree.down, count - index * tree.down))
        tree.add_above(topology, leaves, cables)

    return Blueprint(tree.size(count, leaves, cables), build)


@Builder
def rail_optimized(
    radix: int,
    rails: int,
    servers: int,
    *,
    levels: int = 2,
    oversubscription: float | str = 1,
    parallel: int | None = None,
) -> Blueprint:
    """A fat tree in which adapter i of each server is on leaf i of the server's unit.

    Each adapter is a host: server s has h(s * rails) and those after it. By default the top switches are the fewest.
    """
    tree = _Switches(radix, levels, oversubscription)
    rails = whole_number("rails", rails, 1, tree.most_leaves)
    servers = whole_number("servers", servers, 1, _MOST_COUNTED)
    room = tree.most_leaves // rails * tree.down
    if servers > room:
        raise SettingError(
            "servers", f"{levels} levels of radix {radix} have room for {room:,} with {rails} rails, not {servers:,}"
        )
    leaves = -(-servers // tree.down) * rails
    cables = tree.choices_of_parallel(leaves)[-1] if parallel is None else tree.checked_parallel(leaves, parallel)

    def build(topology: Topology) -> None:
        for index in range(leaves):
            topology.add_switch(f"leaf{index}", tree.radix, level=0, group=index // rails, rail=index % rails)
        for index in range(servers * rails):
            server, rail = divmod(index, rails)
            unit, place = divmod(server, tree.down)
            host = topology.add_host(f"h{index}", group=unit, server=server, rail=rail)
            topology.connect(End(host.name, 1), End(f"leaf{unit * rails + rail}", place + 1))
        tree.add_above(topology, leaves, cables)

    return Blueprint(tree.size(servers * rails, leaves, cables), build)

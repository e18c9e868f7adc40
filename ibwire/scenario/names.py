"""Names with ranges in them, as Slurm writes them, and the ports and cables that names stand for."""

import re
from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Any, TypeVar

from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.topology import Cable, End, Topology, TopologyError

Other = TypeVar("Other")

MOST_NAMES = 200_000
_RANGE = r"\s*[0-9]{1,9}\s*(?:-\s*[0-9]{1,9}\s*)?"
_RANGES = re.compile(rf"\[({_RANGE}(?:,{_RANGE})*)\]")


def expand(key: str, name: str) -> list[str]:
    """Turns "h[0-2,7]" into h0, h1, h2 and h7. A leading zero sets the width."""
    pieces = _RANGES.split(name)
    spans = [[_span(key, part) for part in ranges.split(",")] for ranges in pieces[1::2]]
    if prod(sum(len(numbers) for numbers, _ in group) for group in spans) > MOST_NAMES:
        raise SettingError(key, f"{quoted(name)} stands for more than {MOST_NAMES:,} names")
    choices = [[piece] for piece in pieces]
    choices[1::2] = [[f"{number:0{width}}" for numbers, width in group for number in numbers] for group in spans]
    return ["".join(parts) for parts in product(*choices)]


def _span(key: str, text: str) -> tuple[range, int]:
    first, _, last = (part.strip() for part in text.partition("-"))
    if int(last or first) < int(first):
        raise SettingError(key, f"the range {first}-{last} runs backwards")
    return range(int(first), int(last or first) + 1), len(first)


def listed(key: str, value: str | Other | Iterable[str | Other]) -> list[tuple[str, str | Other]]:
    """One name or a list, with each range expanded. Every name comes with its key."""
    items: list[tuple[str, Any]]
    items = [(f"{key}[{at}]", item) for at, item in enumerate(value)] if isinstance(value, list) else [(key, value)]
    names: list[tuple[str, str | Other]] = []
    for place, item in items:
        names += [(place, name) for name in expand(place, item)] if isinstance(item, str) else [(place, item)]
        if len(names) > MOST_NAMES:
            raise SettingError(key, f"it stands for more than {MOST_NAMES:,} names")
    return names


class Places:
    """Finds what a key names, or refuses the key."""

    def __init__(self, topology: Topology) -> None:
        self._topology = topology

    def end(self, key: str, place: str) -> End:
        try:
            return self._topology.end(place)
        except TopologyError as error:
            try:
                return self._topology.end(place.lower())
            except TopologyError:
                raise SettingError(key, f"{error}{self._hint(str(error))}") from None

    def port(self, key: str, place: str) -> End:
        """One that has a cable."""
        end = self.end(key, place)
        if not end.port:
            example = min(self._topology.peers(end.node), default=1)
            raise SettingError(key, f'{end.node} is a switch, so say which port, as in "{end.node}:{example}"')
        if self._topology.cable(end) is None:
            raise SettingError(key, f"{end} has no cable")
        return end

    def host(self, key: str, place: str) -> End:
        name = self.end(key, place).node
        if (kind := self._topology.nodes[name].kind) != "host":
            raise SettingError(key, f"{name} is a {kind}, and this needs a host")
        return self.port(key, place)

    def hosts(self) -> list[End]:
        """The first cabled port of each."""
        topology = self._topology
        return [end for node in topology.hosts if topology.cable(end := topology.end(node))]

    def cables(self, key: str, place: str | tuple[str, str] | None) -> list[Cable]:
        """The one in a port, all between two nodes, or the only one that there is."""
        topology = self._topology
        if place is None:
            if len(topology.cables) > 1:
                raise SettingError(key, f'it is missing; name a port of the cable, such as "{topology.cables[-1].a}"')
            return topology.cables
        if isinstance(place, str):
            return [cable for cable in [topology.cable(self.port(key, place))] if cable]
        ends = [self.end(f"{key}[{at}]", name) for at, name in enumerate(place)]

        def fits(end: End, at: int) -> bool:
            return end == ends[at] or (
                end.node == ends[at].node and not place[at].strip().endswith(f":{ends[at].port}")
            )

        near = [End(ends[0].node, port) for port, peer in topology.peers(ends[0].node).items() if fits(peer, 1)]
        if not (cables := [cable for end in near if fits(end, 0) and (cable := topology.cable(end))]):
            raise SettingError(key, f"no cable joins {place[0]} and {place[1]}")
        return cables

    def _hint(self, message: str) -> str:
        hosts = [node.name for node in self._topology.hosts]
        if "no node named" not in message or not hosts:
            return ""
        names = ", ".join(hosts) if len(hosts) < 5 else f"{hosts[0]} to {hosts[-1]}"
        return f" The hosts are {names}" if message.endswith("?") else f"; the hosts are {names}"

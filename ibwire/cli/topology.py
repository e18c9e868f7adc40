"""ibwire topology"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ibwire._errors import Error, SettingError
from ibwire._words import counted
from ibwire.cli.exits import show
from ibwire.cli.options import text_or_json_option

if TYPE_CHECKING:
    from ibwire.topology import Cable, Topology

Command = TypeVar("Command", bound=Callable[..., Any])

_VERSION = 1
_SHAPES = ("pair", "single-switch", "ring", "fat-tree", "rail-optimized", "dragonfly-plus")
_SIZES = {
    "radix": "The ports of each switch.",
    "levels": "Of a fat tree or a rail-optimized one: 2 or 3.",
    "hosts": "On a single switch, or in a fat tree that is not full.",
    "oversubscription": "A leaf's ports down to its ports up, such as 2 or 3:2.",
    "parallel": "The cables from a top switch to each switch under it.",
    "rails": "The adapters in each server of a rail-optimized tree.",
    "servers": "Of a rail-optimized tree.",
    "groups": "Of a dragonfly+.",
    "global-links": "The cables between each two groups of a dragonfly+.",
    "switches": "In a ring.",
    "hosts-per-switch": "In a ring.",
}


def shape_or_file(command: Command) -> Command:
    """The argument and the options that `open_topology` takes."""
    for name, sentence in reversed(_SIZES.items()):
        kind, metavar = (str, "RATIO") if name == "oversubscription" else (int, "N")
        command = click.option(f"--{name}", type=kind, metavar=metavar, help=sentence)(command)
    return click.argument("source", metavar="SHAPE|FILE")(command)


def open_topology(source: str, sizes: dict[str, Any], cleanup: ExitStack) -> "Topology":
    """A file stays claimed until `cleanup`, so that no output replaces it. It wins over a shape of the same name."""
    import os

    from ibwire.capture.claims import shown
    from ibwire.capture.source import Input
    from ibwire.topology.reading import topology_in
    from ibwire.wire.notation import suggestion

    given = {key: value for key, value in sizes.items() if value is not None}
    shape = source.lower().replace("_", "-").replace("+", "-plus")
    if shape in _SHAPES and (given or not os.path.isfile(source)):
        return _built(shape, given)
    if source != "-" and os.sep not in source and not os.path.lexists(source):
        hint = suggestion(shape, _SHAPES) or f"; the shapes are {', '.join(_SHAPES)}"
        raise Error(f"{shown(source)}: there is no such file or shape{hint}")
    if given:
        raise Error(f"{_option(next(iter(given)))} is for a shape, not for a file")
    return topology_in(Input(source, cleanup))


def _built(shape: str, given: dict[str, Any]) -> "Topology":
    import inspect

    import ibwire.topology

    builder: Callable[..., Topology] = getattr(ibwire.topology, shape.replace("-", "_"))
    parameters = inspect.signature(inspect.unwrap(builder)).parameters
    for key in given:
        if key not in parameters:
            raise Error(f"{shape} has no {_option(key)}; it takes {', '.join(map(_option, parameters)) or 'no sizes'}")
    if missing := [key for key, known in parameters.items() if known.default is known.empty and key not in given]:
        raise Error(f"{shape} needs {' and '.join(map(_option, missing))}")
    try:
        return builder(**given)
    except SettingError as error:
        raise Error(f"{_option(error.key)}: {error.cause}") from None


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def size_line(graph: "Topology") -> str:
    counts = zip(graph.size, ("host", "switch", "router", "cable"), strict=True)
    return ", ".join(counted(count, noun) for count, noun in counts if count)


@click.command(short_help="Build a topology, or read one from ibnetdiscover.")
@shape_or_file
@click.option("-o", "--output", metavar="OUT", help="Write it as ibnetdiscover would; - is standard output.")
@text_or_json_option
def topology(source: str, output: str | None, format: str, **sizes: Any) -> None:
    """Sum up a topology, and write it for ibsim or for other commands.

    SHAPE is pair, single-switch, ring, fat-tree, rail-optimized or dragonfly-plus. FILE is what ibnetdiscover prints
    or what ibsim reads; - is standard input.
    """
    import json

    from ibwire.topology import write_topology

    if output == "-" and format == "json":
        raise click.UsageError("Standard output can take the file or the JSON, but not both.")
    with ExitStack() as cleanup:
        graph = open_topology(source, sizes, cleanup)
        if output is not None:
            write_topology(output, graph)
    if output != "-":
        show(json.dumps(_described(graph)) if format == "json" else "\n".join(_summary(graph)))


def _summary(graph: "Topology") -> Iterator[str]:
    yield size_line(graph)
    if (subnets := len(graph.subnets())) > 1:
        yield f"{subnets:,} subnets"
    sorts: Counter[tuple[int, int, int]] = Counter()
    for switch in graph.switches:
        kinds = [graph.nodes[peer.node].kind for peer in graph.peers(switch.name).values()]
        sorts[len(kinds) - kinds.count("switch"), kinds.count("switch"), switch.ports] += 1
    for (down, across, ports), count in sorted(sorts.items(), reverse=True):
        uses = f"{down} to hosts{' or routers' * bool(graph.routers)}, {across} to switches"
        yield f"{counted(count, 'switch')} of {counted(ports, 'port')}: {uses}, {ports - down - across} free"
    rates: dict[str, list[Cable]] = {}
    for cable in graph.cables:
        width = f"{cable.settings['width']}x" if "width" in cable.settings else ""
        rates.setdefault(width + cable.settings.get("speed", ""), []).append(cable)
    for place, (rate, cables) in enumerate(sorted(rates.items(), key=lambda item: -len(item[1]))):
        if rate:  # A cable that is unlike most may have trained badly, so one is named.
            example = f"{', such as' if cables[1:] else ':'} {cables[0]}" if place else ""
            yield f"{counted(len(cables), 'cable')} at {rate}{example}"


def _described(graph: "Topology") -> dict[str, Any]:
    nodes = [
        {"name": node.name, "kind": node.kind, "ports": node.ports, "guid": f"{node.guid:#018x}"}
        | {"description": node.description, "lids": dict(node.lids), "lmc": node.lmc}
        for node in graph.nodes.values()
    ]
    cables = [{"a": str(cable.a), "b": str(cable.b), **cable.settings} for cable in graph.cables]
    size = graph.size._asdict() | {"subnets": len(graph.subnets())}
    return {"version": _VERSION, "size": size, "nodes": nodes, "cables": cables}

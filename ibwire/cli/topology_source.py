"""The topology that a command line names: a shape and its sizes, or a file."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ibwire._errors import Error, SettingError

if TYPE_CHECKING:
    from ibwire.topology import Topology

Command = TypeVar("Command", bound=Callable[..., Any])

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

    from ibwire._words import suggestion
    from ibwire.capture.claims import shown
    from ibwire.capture.source import Input
    from ibwire.topology.reading import topology_in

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

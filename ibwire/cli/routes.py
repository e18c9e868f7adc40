"""ibwire routes"""

import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

from ibwire._errors import Error, SettingError
from ibwire.cli.exits import FOUND_SOMETHING, show
from ibwire.cli.options import between, warn
from ibwire.cli.outputs import product_options
from ibwire.cli.topology_source import open_topology, shape_or_file

if TYPE_CHECKING:
    from ibwire.routing import Routes
    from ibwire.topology import Topology

_MOST_LISTED = 1_000_000


@click.command(short_help="Route a topology, check the routes, or trace one.")
@click.option("--engine", metavar="NAME", help="auto, unless given; min-hop, up-down or fat-tree.")
@click.option("--root", "roots", metavar="SWITCH", multiple=True, help="For up-down: a name or GUID. Can be repeated.")
@click.option("--lmc", type=click.IntRange(0, 7), metavar="N", help="Give each host 2^N LIDs.")
@click.option("--tables", metavar="FILE", help="Take the routes from dump_fts, ibroute or opensm-lfts.dump.")
@click.option("--pull", metavar="NODE:PORT", multiple=True, help="Take this cable out first. Can be repeated.")
@click.option("--subnet", type=click.IntRange(0), metavar="N", help="Which of several subnets, from 0.")
@click.option("--trace", nargs=2, metavar="FROM TO", help="Follow one route, and check no others. TO can be a LID.")
@click.option("--strict", is_flag=True, help="Check routes between switches too, and seek credit loops in theirs.")
@click.option(
    "--limit",
    metavar="N",
    type=between(0, _MOST_LISTED),
    default=20,
    help="List the first N findings of each kind: 20, unless given; 0 lists all, up to a million.",
)
@product_options("OUT", "Write the tables as ibroute would; - is standard output.", "text", "json")
@shape_or_file
def routes(
    source: str,
    engine: str | None,
    roots: tuple[str, ...],
    lmc: int | None,
    tables: str | None,
    pull: tuple[str, ...],
    subnet: int | None,
    trace: tuple[str, str] | None,
    strict: bool,
    limit: int,
    output: str | None,
    format: str,
    **sizes: Any,
) -> None:
    """Check every route for pairs that cannot reach each other, forwarding loops and credit loops.

    SHAPE and FILE are as for `ibwire topology`. The routes are an engine's, or with --tables those of a real subnet.
    The exit status is 1 if something is found, or if the route of --trace does not arrive.
    """
    from ibwire.cli import routes_report as report
    from ibwire.routing import write_routes

    if tables is not None and (engine is not None or roots or lmc is not None):
        raise click.UsageError("--tables gives the routes, so --engine, --root and --lmc have nothing to do.")
    if tables == source == "-":
        raise click.UsageError("Standard input can give the topology or the tables, but not both.")
    with ExitStack() as cleanup:
        graph = _subnet(open_topology(source, sizes, cleanup), subnet)
        found = _made(graph, pull, engine, roots, lmc) if tables is None else _read(graph, pull, tables, cleanup)
        for note in found.notes:
            warn(note)
        if trace:
            way = found.trace(trace[0], _name_or_number(trace[1], graph))
            is_ok, text = way.arrives, report.of_trace(way, format)
        else:
            limit = limit or _MOST_LISTED
            check = found.check(strict=strict, limit=limit)
            is_ok, text = check.ok, report.of_check(found, check, limit, format)
        if output is not None:
            write_routes(output, found)
    if output != "-":
        show(text)
    elif not is_ok:
        click.echo(text, err=True)
    sys.exit(0 if is_ok else FOUND_SOMETHING)


def _subnet(graph: "Topology", number: int | None) -> "Topology":
    """Parts that no router joins are checked as one, since a missing cable is the likely cause."""
    if number is None and not graph.routers:
        return graph
    parts = graph.subnets()
    if (number is None and len(parts) > 1) or (number or 0) >= len(parts):
        raise Error(f"each subnet has its own routes: choose one with --subnet, from 0 to {len(parts) - 1}")
    return parts[number or 0]


def _made(
    graph: "Topology", pull: tuple[str, ...], engine: str | None, roots: tuple[str, ...], lmc: int | None
) -> "Routes":
    from ibwire.routing import assign_lids, route
    from ibwire.routing.lids import recorded_lids, recorded_lmc

    lmc = recorded_lmc(graph) if lmc is None else lmc
    lids = assign_lids(graph, lmc=lmc, keep=recorded_lids(graph))
    try:
        given = [_name_or_number(root, graph) for root in roots]
        cut = graph.without(pull) if pull else graph
        return route(cut, "auto" if engine is None else engine, lids=lids, lmc=lmc, roots=given)
    except SettingError as error:
        raise Error(f"--{error.key.removesuffix('s')}: {error.cause}") from None


def _read(graph: "Topology", pull: tuple[str, ...], tables: str, cleanup: ExitStack) -> "Routes":
    from ibwire.capture.source import Input
    from ibwire.routing import Routes
    from ibwire.routing.dumps import routes_in

    whole = routes_in(Input(tables, cleanup), graph)
    cut = Routes(graph.without(pull) if pull else graph, whole.lids, whole.tables, lmc=whole.lmc)
    cut.notes = whole.notes
    return cut


def _name_or_number(text: str, graph: "Topology") -> str | int:
    try:
        return text if text in graph.nodes else int(text, 0)
    except ValueError:
        return text

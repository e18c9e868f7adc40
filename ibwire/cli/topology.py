"""ibwire topology"""

from contextlib import ExitStack
from typing import Any

import click

from ibwire.cli.exits import show
from ibwire.cli.outputs import product_options
from ibwire.cli.topology_source import open_topology, shape_or_file


@click.command(short_help="Build a topology, or read one from ibnetdiscover.")
@shape_or_file
@product_options("OUT", "Write it as ibnetdiscover would; - is standard output.", "text", "json")
def topology(source: str, output: str | None, format: str, **sizes: Any) -> None:
    """Sum up a topology, and write it for ibsim or for other commands.

    SHAPE is pair, single-switch, ring, fat-tree, rail-optimized or dragonfly-plus. FILE is what ibnetdiscover prints
    or what ibsim reads; - is standard input.
    """
    from ibwire.cli.topology_report import report_of
    from ibwire.topology import write_topology

    if output == "-" and format == "json":
        raise click.UsageError("Standard output can take the file or the JSON, but not both.")
    with ExitStack() as cleanup:
        graph = open_topology(source, sizes, cleanup)
        if output is not None:
            write_topology(output, graph)
    if output != "-":
        show(report_of(graph, format))

"""ibwire diff"""

import sys

import click

from ibwire.cli.exits import FOUND_SOMETHING
from ibwire.cli.options import link_option, where_option
from ibwire.cli.outputs import report_options, reporting


@click.command(short_help="Find where a trace first differs from a good one.")
@click.argument("good")
@click.argument("bad")
@click.option("--ignore", metavar="FIELD,FIELD", multiple=True, help="Leave out these fields or headers, or payload.")
@click.option("--compare", metavar="FIELD,FIELD", multiple=True, help="These must be exactly equal, addresses too.")
@where_option
@report_options("text", "json")
@link_option
def diff(
    good: str,
    bad: str,
    ignore: tuple[str, ...],
    compare: tuple[str, ...],
    where: str | None,
    format: str,
    output: str,
    link: str | None,
) -> None:
    """Name the first packet and field in which BAD differs from GOOD.

    Timing, addresses, start PSNs and the CRCs that follow from them are no difference. Each trace is a capture or hex
    text; one may be - for standard input. The exit status is 1 if they differ, and 2 if one could not be read.
    """
    import json

    from ibwire.analysis.diffing.fields import Policy
    from ibwire.analysis.diffing.model import as_json
    from ibwire.analysis.diffing.running import compare_series
    from ibwire.capture.series import Series
    from ibwire.cli.progress import progress_of
    from ibwire.query.filter import Filter

    if good == bad == "-":
        raise click.UsageError("only one of GOOD and BAD can be standard input")
    policy, selection = Policy(ignore, compare), Filter(where, rdma_only=True)
    with Series(good, link) as ours, Series(bad, link) as theirs, reporting(output) as show:
        with progress_of(theirs, ""):
            comparison = compare_series(ours, theirs, selection, policy)
        show(json.dumps(as_json(comparison), indent=2) if format == "json" else str(comparison))
    sys.exit(0 if comparison.same else FOUND_SOMETHING)

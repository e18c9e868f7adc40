"""ibwire fuzz stateful"""

import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from ibwire._errors import Error
from ibwire._words import names_in
from ibwire.cli.exits import FOUND_SOMETHING, show
from ibwire.cli.options import in_seconds, target_option
from ibwire.cli.outputs import product_options


@click.command(short_help="Fuzz an RC queue pair with random exchanges.")
@target_option
@click.option("--seed", type=int, metavar="N", default=0, help="The same number gives the same exchanges.")
@click.option("--runs", type=int, metavar="N", help="How many exchanges to try. By default 200, or --time.")
@click.option("--time", "seconds", type=in_seconds, metavar="SECONDS", help="How long to search.")
@click.option(
    "--shrink-time", type=in_seconds, default=120, metavar="SECONDS", help="The longest to shrink. By default 120."
)
@click.option("--avoid", metavar="NAME,...", multiple=True, help="Moves, operations, faults or rules to leave out.")
@product_options("FILE.py", "Save a finding, for `ibwire conform --suite`.", "text", "json")
def stateful(
    target_name: str | None,
    seed: int,
    runs: int | None,
    seconds: float | None,
    shrink_time: float,
    avoid: tuple[str, ...],
    output: str | None,
    format: str,
) -> None:
    """Try random operations with loss, duplication, reordering and broken packets, against ibwire's own queue pair.

    The first difference is shrunk to a short Python script. The exit status is then 1.
    """
    from ibwire.capture.claims import shown
    from ibwire.capture.target import open_output
    from ibwire.cli import conform_report as report
    from ibwire.cli.conform_target import opened_target
    from ibwire.conformance import explore

    # A script that is there may be the target's own source, or an earlier finding.
    if output is not None and (
        os.path.lexists(output) or not (output.endswith(".py") and Path(output).parent.is_dir())
    ):
        raise Error(f"{shown(output)}: a finding needs a new file in a folder that exists, with a name ending in .py")
    avoided, most = names_in(avoid), 200 if runs is None and seconds is None else runs
    with redirect_stdout(sys.stderr), opened_target(target_name) as target:
        outcome = explore(target, seed=seed, runs=most, seconds=seconds, shrink_seconds=shrink_time, avoid=avoided)
    if format == "json":
        show(
            json.dumps(
                {"version": report.VERSION, "target": target_name, "seed": seed} | report.found(outcome), indent=2
            )
        )
    else:
        show(report.story(outcome))
    if outcome.finding is not None and output is not None:
        with open_output(output) as file:
            file.write(outcome.finding.source.encode())
    sys.exit(0 if outcome.finding is None else FOUND_SOMETHING)

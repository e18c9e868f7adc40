"""ibwire conform, and ibwire fuzz stateful"""

import json
import os
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import click

from ibwire._errors import Error
from ibwire._words import names_in
from ibwire.cli.exits import FOUND_SOMETHING, explain_os_error, show
from ibwire.cli.options import in_seconds, text_or_json_option

_VERSION = 1
_TARGETS = "ibwire, soft-roce, or MODULE:FACTORY or FILE.py:FACTORY for a function or class that makes a Target."


@click.command(short_help="Test an implementation of the transport.")
@click.argument("names", metavar="[CASE]...", nargs=-1)
@click.option("--target", "target_name", metavar="TARGET", help=_TARGETS)
@click.option("--suite", "source", metavar="FILE.py", help="Run the cases of this file or module, not the suite.")
@click.option(
    "--captures",
    metavar="FOLDER",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Save each case's packets there, as CASE.pcap.",
)
@click.option("--list", "lists", is_flag=True, help="Describe the cases, and run nothing.")
@text_or_json_option
def conform(
    names: tuple[str, ...], target_name: str | None, source: str | None, captures: Path | None, lists: bool, format: str
) -> None:
    """Run scripted exchanges against an RC, UC and UD implementation.

    A CASE may have * in it, as in 'responder-*'; with none, all run. The exit status is 1 if one fails.
    """
    from ibwire.cli import conform_report as report
    from ibwire.cli.conform_target import cases_of, opened_target
    from ibwire.conformance.cases import chosen

    cases = chosen(cases_of(source), names)
    if lists:
        described = {"version": _VERSION, "cases": [{"name": case.name, "sentence": case.sentence} for case in cases]}
        show(json.dumps(described, indent=2) if format == "json" else report.listed(cases))
        return
    verdicts, entries = Counter({"pass": 0, "fail": 0, "skip": 0}), []
    if captures is not None:
        captures.mkdir(parents=True, exist_ok=True)
    report_stream = sys.stdout  # What the user's code prints goes to standard error.
    with redirect_stdout(sys.stderr), opened_target(target_name) as target:
        for case in cases:
            result = case.run(target)
            verdicts[result.verdict] += 1
            if captures is not None:
                try:
                    result.script.save(captures / f"{case.name}.pcap")
                except OSError as error:  # Or the target would get the blame.
                    raise Error(explain_os_error(error)) from None
            if format == "json":
                entries.append(report.entry(result))
            else:
                with redirect_stdout(report_stream):
                    show(report.lines(result))
    if format == "json":
        show(json.dumps({"version": _VERSION, "target": target_name, "cases": entries, "totals": verdicts}, indent=2))
    else:
        show("{pass} passed, {fail} failed, {skip} skipped".format_map(verdicts))
    sys.exit(FOUND_SOMETHING if verdicts["fail"] else 0)


@click.command(short_help="Fuzz an RC queue pair with random exchanges.")
@click.option("--target", "target_name", metavar="TARGET", help=_TARGETS)
@click.option("--seed", type=int, default=0, show_default=True, help="The same number gives the same exchanges.")
@click.option("--runs", type=int, help="How many exchanges to try. By default 200, or --time.")
@click.option("--time", "seconds", type=in_seconds, metavar="SECONDS", help="How long to search.")
@click.option(
    "--shrink-time", type=in_seconds, default=120, metavar="SECONDS", help="The longest to shrink. By default 120."
)
@click.option("--avoid", metavar="NAME,...", multiple=True, help="Moves, operations, faults or rules to leave out.")
@click.option("--output", "-o", metavar="FILE.py", help="Save a finding, for `ibwire conform --suite`.")
@text_or_json_option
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
        show(json.dumps({"version": _VERSION, "target": target_name, "seed": seed} | report.found(outcome), indent=2))
    else:
        show(report.story(outcome))
    if outcome.finding is not None and output is not None:
        with open_output(output) as file:
            file.write(outcome.finding.source.encode())
    sys.exit(0 if outcome.finding is None else FOUND_SOMETHING)

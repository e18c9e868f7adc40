"""ibwire emulate"""

import gc
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from ibwire._errors import Error, SettingError
from ibwire._table import listing
from ibwire.capture.target import STANDARD_OUTPUT
from ibwire.cli.options import is_terminal, wants_colour, warn
from ibwire.cli.workers import worker_options
from ibwire.wire.notation import quoted

if TYPE_CHECKING:
    from ibwire.fabric import RateControl
    from ibwire.scenario.source import Source

_FORMATS_BY_SUFFIX = {"json": "json", "html": "html", "htm": "html", "csv": "csv", "parquet": "parquet"}


@click.command(short_help="Run a scenario on an emulated link or cluster.")
@click.argument("scenario", required=False)
@click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    help="Change a key of the scenario, such as link.length=1km or traffic.0.count=10.",
)
@click.option(
    "--pcap", metavar="OUT", help="Capture the first host's link, or the one in [capture], as pcap or pcapng."
)
@click.option(
    "--tap",
    "taps",
    metavar="PORT=OUT",
    multiple=True,
    help="Capture the link in this port too, as in leaf0:9=up.pcap.",
)
@click.option(
    "--rate-control",
    metavar="FILE:CLASS",
    help="Run this Python file, and pace each queue pair by that subclass of RateControl.",
)
@click.option(
    "--format",
    type=click.Choice(["text", "json", "html", "csv", "parquet"], case_sensitive=False),
    help="By default, what the name of OUT suggests, or else text. html is one page, with plots.",
)
@click.option("-o", "--output", metavar="OUT", default="-", help="Write the results here and not to standard output.")
@click.option(
    "--vary",
    metavar="KEY=VALUES",
    multiple=True,
    help="Sweep a key over a list or a range: link.length=1m,1km or traffic.0.size=1KiB..1MiB:x2 or seed=1..10.",
)
@click.option("--seed", type=int, help="In place of the scenario's own. The same number gives the same run.")
@click.option("--seeds", type=int, metavar="N", help="Repeat each run with N seeds, from the scenario's own upwards.")
@click.option("--once", is_flag=True, help="Ignore the scenario's [sweep], and run it once.")
@click.option("--fields", metavar="A,B", multiple=True, help="The figures in a sweep's table and plots.")
@click.option("--plot", metavar="OUT", help="Write a sweep's page of plots too.")
@click.option("--record", metavar="FILE", help="Keep a sweep's runs here, and reuse those that are here already.")
@worker_options("Runs of a sweep")
@click.option("--list", "is_listing", is_flag=True, help="List the examples.")
@click.option("--show", is_flag=True, help="Print the scenario's file, to start your own from, and do not run it.")
def emulate(
    scenario: str | None,
    assignments: tuple[str, ...],
    pcap: str | None,
    taps: tuple[str, ...],
    format: str | None,
    output: str,
    is_listing: bool,
    show: bool,
    rate_control: str | None,
    seed: int | None,
    **sweep_options: Any,
) -> None:
    """Run SCENARIO, a TOML file or the name of an example, and report goodput, latency and counters.

    The same scenario and seed always give the same bytes. --set, --tap and --vary can be repeated. A sweep
    runs every combination and gives one table. If it is interrupted, the same command resumes it.
    """
    from ibwire.capture.target import format_suffix, open_output
    from ibwire.cli.rate_control import rate_control_file
    from ibwire.cli.sweep import Options, plan_for, sweep
    from ibwire.scenario.rate_controls import loaded
    from ibwire.scenario.source import examples, open_source

    assignments += (f"seed={seed}",) * (seed is not None)
    if is_listing:
        with open_output(output) as out:
            out.write("".join(f"{line}\n" for line in listing([*examples().items()])).encode())
        return
    if scenario is None:
        raise Error("name a scenario: a TOML file, or one of the examples that `ibwire emulate --list` shows")
    if show:
        if assignments or pcap or taps or format or rate_control or any(sweep_options.values()):
            raise Error("--show prints the file as it is, so it goes with no option but -o")
        with open_source(scenario) as source, open_output(output) as out:
            out.write(source.text.encode())
        return
    suffix = format_suffix(output)
    if not format and suffix in ("pcap", "pcapng"):
        raise Error("-o is for the results; --pcap writes a capture")
    format = format or _FORMATS_BY_SUFFIX.get(suffix, "text")
    captures = [_parse_tap(tap) for tap in taps]
    refuse_bad_outputs(output, format, [*([] if pcap is None else [pcap]), *(path for _, path in captures)])
    options = Options(**sweep_options)
    with open_source(scenario) as source, rate_control_file(rate_control) as own:
        try:
            plan = plan_for(source, assignments, options, format, has_captures=pcap is not None or bool(taps))
        except SettingError as error:
            raise Error(f"{source.name}: {error}") from None
        if plan is None:
            with loaded(own) as control:
                _run(source, assignments, pcap, captures, format, output, control)
            return
        with loaded(own):  # So that a mistake in the file is reported once, and not by every run.
            plan.rate_control = own
        outputs = [output, *(path for path in (options.plot, options.record) if path is not None)]
        if len(set(map(_identity, outputs))) < len(outputs):
            raise Error("-o, --plot and --record need a place each")
        sweep(plan, options, format, output)


def _parse_tap(text: str) -> tuple[str, str]:
    port, _, path = text.partition("=")
    if not port or not path:
        raise Error(f"--tap takes PORT=OUT, such as leaf0:9=up.pcap, not {quoted(text)}")
    return port, path


def _run(
    source: "Source",
    assignments: tuple[str, ...],
    pcap: str | None,
    taps: list[tuple[str, str]],
    format: str,
    output: str,
    rate_control: "type[RateControl] | None",
) -> None:
    from ibwire.capture.target import open_output
    from ibwire.cli.progress import progress_of_run
    from ibwire.scenario import running, tables
    from ibwire.scenario.collection import without_collection
    from ibwire.scenario.overrides import parse_assignment
    from ibwire.scenario.timeline import Timeline

    overrides = [parse_assignment(assignment) for assignment in assignments]
    try:
        with without_collection():
            emulation = running.prepare(source, overrides, rate_control=rate_control)
            gc.freeze()  # The cluster lasts as long as the process.
    except SettingError as error:
        raise Error(f"{source.name}: {error}") from None
    timeline = Timeline(emulation) if format == "html" else None
    with open_output(output) as out:  # Before the run, which may be long, in case it cannot be written.
        with progress_of_run(emulation) as on_progress:
            results = running.play(emulation, pcap, timeline, on_progress, taps)
        if timeline:
            from ibwire.scenario import page

            report = page.render(results, timeline, source, list(assignments))
        else:
            report = report_of(results, format, output)
        out.write(report.encode(errors="replace"))
    for warning in tables.warnings(results):
        warn(warning)


def report_of(results: dict[str, Any], format: str, output: str) -> str:
    """As JSON, or else as text."""
    import json

    from ibwire.scenario import text

    if format == "json":
        return json.dumps(results, indent=2) + "\n"
    return text.render(results, output == "-" and wants_colour(is_terminal(sys.stdout)))


def refuse_bad_outputs(output: str, format: str, captures: list[str]) -> None:
    if is_terminal(sys.stdout) and any(path in STANDARD_OUTPUT for path in captures):
        raise Error("a capture is not for a terminal; give --pcap a file")
    if is_terminal(sys.stdout) and output in STANDARD_OUTPUT and format == "html":
        raise Error("an HTML page is not for a terminal; give -o OUT")
    places = [_identity(path) for path in captures if path != os.devnull]
    if _identity(output) in places:
        raise Error("the capture and the results would go to the same place; give --pcap and -o one each")
    if len(set(places)) < len(places):
        raise Error("two captures would go to the same place; give each its own file")


def _identity(path: str) -> object:
    """Equal for two names of one file, whether or not it exists yet."""
    with suppress(AttributeError, OSError, ValueError):
        status = os.fstat(sys.stdout.fileno()) if path in STANDARD_OUTPUT else os.stat(path)
        return status.st_dev, status.st_ino
    return "-" if path in STANDARD_OUTPUT else os.path.realpath(path)

"""ibwire emulate"""

from typing import Any

import click

from ibwire._errors import Error
from ibwire._words import quoted
from ibwire.cli.options import pcap_option, set_option
from ibwire.cli.outputs import refuse_a_misnamed, report_options
from ibwire.cli.workers import worker_options


@click.command(short_help="Run a scenario on an emulated link or cluster.")
@click.argument("scenario", required=False)
@set_option
@pcap_option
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
@report_options("text", "json", "html", "csv", "parquet", for_captures="--pcap writes a capture")
@click.option(
    "--vary",
    metavar="KEY=VALUES",
    multiple=True,
    help="Sweep a key over a list or a range: link.length=1m,1km or traffic.0.size=1KiB..1MiB:x2 or seed=1..10.",
)
@click.option(
    "--seed", type=int, metavar="N", help="In place of the scenario's own. The same number gives the same run."
)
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
    format: str,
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
    from ibwire._table import listing
    from ibwire.capture.target import open_output
    from ibwire.scenario.source import examples, open_source

    assignments += (f"seed={seed}",) * (seed is not None)
    if is_listing:
        if format != "text":
            raise Error("--list is only text")
        with open_output(output) as out:
            out.write("".join(f"{line}\n" for line in listing([*examples().items()])).encode())
        return
    if scenario is None:
        raise Error("name a scenario: a TOML file, or one of the examples that `ibwire emulate --list` shows")
    if show:
        if assignments or pcap or taps or format != "text" or rate_control or any(sweep_options.values()):
            raise Error("--show prints the file as it is, so it goes with no option but -o")
        with open_source(scenario) as source, open_output(output) as out:
            out.write(source.text.encode())
        return
    _run_or_sweep(scenario, assignments, pcap, taps, format, output, rate_control, sweep_options)


def _run_or_sweep(
    scenario: str,
    assignments: tuple[str, ...],
    pcap: str | None,
    taps: tuple[str, ...],
    format: str,
    output: str,
    rate_control: str | None,
    sweep_options: dict[str, Any],
) -> None:
    from ibwire.cli.emulate_outputs import place_of, refuse_bad_outputs
    from ibwire.cli.emulate_run import naming, run
    from ibwire.cli.rate_control import rate_control_file
    from ibwire.cli.sweep_plan import Options, plan_for
    from ibwire.scenario.rate_controls import loaded
    from ibwire.scenario.source import open_source

    captures = [_parse_tap(tap) for tap in taps]
    refuse_bad_outputs(output, [*([] if pcap is None else [pcap]), *(path for _, path in captures)])
    options = Options(**sweep_options)
    refuse_a_misnamed("--plot", options.plot, "html")
    for option, path in [("--pcap", pcap), *(("--tap", path) for _, path in captures)]:
        refuse_a_misnamed(option, path, "pcap", "pcapng")
    with open_source(scenario) as source, rate_control_file(rate_control) as own:
        with naming(source):
            plan = plan_for(source, assignments, options, format, has_captures=pcap is not None or bool(taps))
        if plan is None:
            with loaded(own) as control:
                run(source, assignments, pcap, captures, format, output, control)
            return
        with loaded(own):  # So that a mistake in the file is reported once, and not by every run.
            plan.rate_control = own
        outputs = [output, *(path for path in (options.plot, options.record) if path is not None)]
        if len(set(map(place_of, outputs))) < len(outputs):
            raise Error("-o, --plot and --record need a place each")
        from ibwire.cli.sweep import sweep

        sweep(plan, options, format, output)


def _parse_tap(text: str) -> tuple[str, str]:
    port, _, path = text.partition("=")
    if not port or not path:
        raise Error(f"--tap takes PORT=OUT, such as leaf0:9=up.pcap, not {quoted(text)}")
    return port, path

"""ibwire check"""

import sys
from contextlib import ExitStack, suppress
from functools import partial

import click

from ibwire._words import names_in
from ibwire.cli.exits import BAD_INPUT, discard_output
from ibwire.cli.options import (
    between,
    link_option,
    mtu_option,
    warn,
    where_option,
)
from ibwire.cli.outputs import refuse_to_replace, report_options, wants_colour
from ibwire.cli.workers import failure_text, outcomes_for, worker_options


@click.command(short_help="Check the CRCs and the protocol's rules.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--explain", is_flag=True, help="For a bad ICRC, show the bytes summed and name the likely mistake.")
@click.option("-v", "--verbose", is_flag=True, help="Give the verdict of each rule that spans packets.")
@where_option
@mtu_option
@click.option("--ignore", metavar="RULE,RULE", multiple=True, help="Leave out these rules; see `ibwire rules`.")
@click.option(
    "--limit",
    metavar="N",
    type=between(0, 2**63),
    default=100,
    help="List the first N violations of each rule in a file: 100, unless given; 0 lists all. All are counted.",
)
@report_options("text", "json")
@link_option
@worker_options("Files")
def check(
    files: tuple[str, ...],
    explain: bool,
    verbose: bool,
    where: str | None,
    mtu: int | None,
    ignore: tuple[str, ...],
    limit: int,
    format: str,
    output: str,
    link: str | None,
    jobs: int | None,
    dask: str | None,
) -> None:
    """Check every InfiniBand and RoCE packet against the CRCs and the protocol's rules.

    FILE is pcap, pcapng, ERF or hex text, perhaps in gzip or zstd; - is standard input. The exit status is 1 if a
    rule is broken, and 2 if a file could not be read.
    """
    from ibwire.analysis.capture_checking import find_rule_name
    from ibwire.analysis.check_report import JsonReport, TextReport
    from ibwire.capture.target import open_output
    from ibwire.cli.check_task import ReportTo, Task
    from ibwire.query.filter import Filter

    Filter(where)
    task = Task(where, mtu, [find_rule_name(name) for name in names_in(ignore)], limit, link)
    text_report = partial(TextReport, explain=explain, colour=wants_colour(output), verbose=verbose)
    report_to: ReportTo = partial(JsonReport, explain=explain) if format == "json" else text_report
    if dask is not None and "-" in files:
        raise click.UsageError("--dask takes files by name.")
    # A worker holds a file's whole report, so one without a limit is left to stream unless workers are asked for.
    is_spread = dask is not None or (len(files) > 1 and "-" not in files and (jobs > 1 if jobs else limit > 0))
    statuses = [0]
    # The status says what was found, even if the reader of the report has gone.
    with suppress(BrokenPipeError), ExitStack() as cleanup:
        report = report_to(cleanup.enter_context(open_output(output)))
        refuse_to_replace(files)
        if is_spread:
            outcomes = cleanup.enter_context(outcomes_for(partial(task.apart, report_to), files, jobs, dask, output))
        report.open()
        for file in files:
            if not is_spread:
                problem = task.check(file, report, statuses, output)
            elif isinstance(outcome := next(outcomes), Exception):
                problem = failure_text(file, outcome)
            else:
                part, its_statuses, problem = outcome
                statuses += its_statuses
                report.paste(part)
            if problem:
                statuses.append(BAD_INPUT)
                warn(problem)
        report.close()
    discard_output()
    sys.exit(max(statuses))

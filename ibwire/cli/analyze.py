"""ibwire analyze"""

import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from ibwire.cli.exits import BAD_INPUT
from ibwire.cli.options import link_option, warn, where_option
from ibwire.cli.outputs import report_options, wants_colour
from ibwire.cli.workers import worker_options

if TYPE_CHECKING:
    from ibwire.query.filter import Filter


@click.command(short_help="Say which connections are in trouble, and why.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--all", "everything", is_flag=True, help="List every connection, not only the ten worst.")
@where_option
@click.option("--rate", default="100Gb/s", show_default=True, help="The link's, by which PFC quanta become time.")
@click.option("--separately", is_flag=True, help="The files are independent captures: analyse each, on all cores.")
@worker_options("With --separately, files")
@report_options("text", "json", "html")
@link_option
def analyze(
    files: tuple[str, ...],
    everything: bool,
    where: str | None,
    rate: str,
    separately: bool,
    jobs: int | None,
    dask: str | None,
    format: str,
    output: str,
    link: str | None,
) -> None:
    """Follow every connection of a capture, and say which are in trouble, the cause, and the frames that prove it.

    Several files, such as the set that `tcpdump -C` leaves, are read as one capture, in order of time.
    """
    from ibwire.analysis.connections.running import report_on
    from ibwire.capture.series import Series
    from ibwire.capture.target import open_output
    from ibwire.cli.analyze_task import Style, analysed, write_each
    from ibwire.cli.progress import progress_of
    from ibwire.query.filter import Filter

    if separately and (format == "html" or "-" in files):
        raise click.UsageError("--separately takes files by name, and writes text or JSON.")
    if not separately and (jobs or dask is not None):
        raise click.UsageError("One capture is read in order, on one core. --jobs and --dask need --separately.")
    selection, colour = Filter(where), wants_colour(output)
    if format == "html":
        _end([_write_page(files, selection, rate, link, output)])
        return
    style = Style(format, everything, colour)
    if separately:
        _end(write_each(files, partial(analysed, where, rate, link, style), jobs, dask, output))
        return
    with Series(files, link) as series, open_output(output) as out:
        with progress_of(series, output):
            report = report_on(series, selection, rate)
        out.write(style.render(report))
    _end([report.error])


def _write_page(files: tuple[str, ...], selection: "Filter", rate: str, link: str | None, output: str) -> str | None:
    """Returns why the capture could not be read to its end, if so."""
    from ibwire.analysis.connections.running import report_on
    from ibwire.analysis.page.rendering import page_of
    from ibwire.analysis.page.rereading import read_twice
    from ibwire.capture.target import open_output
    from ibwire.cli.progress import progress_of

    with read_twice(files, link) as (series, again), open_output(output) as out:
        with progress_of(series, output):
            report = report_on(series, selection, rate)
        with again() as second, progress_of(second, output):
            page = page_of(report, second, selection)
        out.write(page.encode(errors="backslashreplace"))
    return report.error


def _end(errors: list[str | None]) -> None:
    for error in filter(None, errors):
        warn(error)
    if any(errors):
        sys.exit(BAD_INPUT)

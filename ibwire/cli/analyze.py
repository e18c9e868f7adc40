"""ibwire analyze"""

import sys
from typing import IO, TYPE_CHECKING

import click

from ibwire.cli.exits import BAD_INPUT
from ibwire.cli.options import is_terminal, link_option, wants_colour, warn, where_option

if TYPE_CHECKING:
    from ibwire.analysis.connections.model import Report
    from ibwire.query.filter import Filter


@click.command(short_help="Say which connections are in trouble, and why.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--all", "everything", is_flag=True, help="List every connection, not only the ten worst.")
@where_option
@click.option("--rate", default="100Gb/s", show_default=True, help="The link's, by which PFC quanta become time.")
@click.option("--separately", is_flag=True, help="The files are independent captures: analyse each, on all cores.")
@click.option(
    "--format",
    type=click.Choice(["text", "json", "html"], case_sensitive=False),
    help="By default, what the name of OUT suggests, or else text. html is one page, with plots.",
)
@click.option("-o", "--output", metavar="OUT", default="-", help="Write to this file, not to standard output.")
@link_option
def analyze(
    files: tuple[str, ...],
    everything: bool,
    where: str | None,
    rate: str,
    separately: bool,
    format: str | None,
    output: str,
    link: str | None,
) -> None:
    """Follow every connection of a capture, and say which are in trouble, the cause, and the frames that prove it.

    Several files, such as the set that `tcpdump -C` leaves, are read as one capture, in order of time.
    """
    from ibwire.analysis.connections.running import analyze_each, report_on
    from ibwire.capture.series import Series
    from ibwire.capture.target import format_suffix, open_output
    from ibwire.cli.progress import progress_of
    from ibwire.query.filter import Filter

    format = format or {"json": "json", "html": "html", "htm": "html"}.get(format_suffix(output), "text")
    if separately and (format == "html" or "-" in files):
        raise click.UsageError("--separately takes files by name, and writes text or JSON.")
    selection, colour = Filter(where), output == "-" and wants_colour(is_terminal(sys.stdout))
    if format == "html":
        _end([_write_page(files, selection, rate, link, output)])
        return
    errors = []
    with Series(files, link) as series, open_output(output) as out:
        if separately:
            from concurrent.futures import ThreadPoolExecutor
            from os import cpu_count

            with ThreadPoolExecutor(cpu_count()) as pool:  # The kernel does the work, and holds no lock.
                for report in analyze_each(files, pool, where=where, rate=rate, link=link):  # type: ignore[arg-type]
                    _write(report, out, format, everything, colour)
                    errors.append(report.error)
        else:
            with progress_of(series, output):
                report = report_on(series, selection, rate)
            _write(report, out, format, everything, colour)
            errors.append(report.error)
    _end(errors)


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


def _write(report: "Report", out: IO[bytes], format: str, everything: bool, colour: bool) -> None:
    if format == "json":
        out.write(report.to_json().encode() + b"\n")
    else:
        from ibwire.analysis.connections.text import render

        out.write(render(report, everything=everything, colour=colour).encode(errors="backslashreplace"))

"""ibwire check"""

import sys
from contextlib import suppress

import click

from ibwire._errors import CaptureError
from ibwire.cli.exits import BAD_INPUT, FOUND_SOMETHING, discard_output, explain_os_error
from ibwire.cli.options import is_terminal, link_option, mtu_option, wants_colour, warn, where_option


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
    type=click.IntRange(0, 2**63),
    default=100,
    help="List the first N violations of each rule in a file: 100, unless given; 0 lists all. All are counted.",
)
@click.option("--format", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
@link_option
def check(
    files: tuple[str, ...],
    explain: bool,
    verbose: bool,
    where: str | None,
    mtu: int | None,
    ignore: tuple[str, ...],
    limit: int,
    format: str,
    link: str | None,
) -> None:
    """Check every InfiniBand and RoCE packet against the CRCs and the protocol's rules.

    FILE is pcap, pcapng, ERF or hex text, perhaps in gzip or zstd; - is standard input. The exit status is 1 if a
    rule is broken, and 2 if a file could not be read.
    """
    from ibwire.analysis.capture_checking import CaptureChecker, find_rule_name
    from ibwire.analysis.checking import NO_LIMIT
    from ibwire.analysis.report import JsonReport, TextReport
    from ibwire.capture.reader import Reader
    from ibwire.capture.target import open_output
    from ibwire.cli.progress import progress_of
    from ibwire.query.filter import Filter

    selection, status = Filter(where), 0
    ignored = [find_rule_name(name) for name in ",".join(ignore).replace(",", " ").split()]
    # The status says what was found, even if the reader of the report has gone.
    with suppress(BrokenPipeError), open_output("-") as out:
        colour = wants_colour(is_terminal(sys.stdout))
        report = JsonReport(out, explain) if format == "json" else TextReport(out, explain, colour, verbose)
        for file in files:
            checker = CaptureChecker(mtu, ignored, limit or NO_LIMIT, selection)
            try:
                with Reader(file, link) as reader, progress_of(reader, "-"):
                    report.add(reader.input.name, checker.everything_in(reader), checker)
            except BrokenPipeError:
                raise
            except (CaptureError, OSError) as error:
                warn(explain_os_error(error) if isinstance(error, OSError) else str(error))
                status = BAD_INPUT
            finally:
                status = status or (FOUND_SOMETHING if checker.has_found_something else 0)
        report.close()
    discard_output()
    sys.exit(status)

"""ibwire commands"""

from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

import click

from ibwire.cli.options import link_option, payload_option, warn
from ibwire.cli.outputs import report_options

if TYPE_CHECKING:
    from ibwire.analysis.storage import Command


@click.command(short_help="List the NVMe-oF and SRP commands in a capture.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--summary", "only_summary", is_flag=True, help="One line for each connection, and none for commands.")
@report_options("text", "csv", "jsonl")
@link_option
@payload_option
def commands(
    files: tuple[str, ...],
    only_summary: bool,
    format: str,
    output: str,
    link: str | None,
    payload: tuple[str, ...],
) -> None:
    """List the NVMe-oF and SRP commands in a capture, each with its status, latency and RDMA transfers.

    FILE is pcap, pcapng, ERF or hex text, perhaps in gzip or zstd; - is standard input. Several are read as one
    capture. Connections are known by their CM exchange. If the capture begins after that, give --payload.
    """
    from itertools import chain, islice

    from ibwire.analysis import storage
    from ibwire.analysis.storage import report, running
    from ibwire.capture.series import Series
    from ibwire.capture.target import open_output
    from ibwire.cli.progress import progress_of

    with Series(files, link, payload) as series, open_output(output) as out, progress_of(series, output):
        rest = running.commands_of(series)
        first = list(islice(rest, 1))
        found: Iterator[Command] = chain(first, rest)
        if format == "text":
            for summary in storage.summarize(found if only_summary else _listed(found, out)):
                out.write(f"{report.summary_line(summary)}\n".encode())
        elif format == "csv" and only_summary:
            report.write_csv(storage.summarize(found), storage.Summary, out)
        elif format == "csv":
            report.write_csv(found, storage.Command, out)
        else:
            report.write_json(storage.summarize(found) if only_summary else found, out)
    if not first:
        advice = "" if payload else "; if it lacks a whole CM exchange, give --payload nvme or --payload srp"
        warn(f"the capture has no NVMe-oF or SRP command{advice}")


def _listed(found: "Iterator[Command]", out: IO[bytes]) -> "Iterator[Command]":
    from ibwire.analysis.storage.report import command_line

    command = None
    for command in found:
        out.write(f"{command_line(command)}\n".encode())
        yield command
    if command:
        out.write(b"\n")

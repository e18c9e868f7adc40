"""ibwire dissect"""

import os
from typing import IO, TYPE_CHECKING, Literal

import click

from ibwire.cli.options import link_option, payload_option, warn, where_option
from ibwire.cli.outputs import report_options, wants_colour

if TYPE_CHECKING:
    from ibwire.capture.reader import Reader
    from ibwire.query.filter import Filter

Format = Literal["text", "csv", "jsonl", "parquet"]

_DEFAULT_FIELDS = (
    "frame.number,frame.time_ns,frame.len,lrh.slid,lrh.dlid,ip.src,ip.dst,"
    "bth.opcode,bth.dest_qp,bth.psn,aeth.syndrome,payload.len,icrc.ok,vcrc.ok"
)


@click.command(short_help="List the packets of a capture, with their CRCs checked.")
@click.argument("file")
@click.option("-v", "--verbose", is_flag=True, help="Show every field of every packet.")
@click.option("--all", "all_frames", is_flag=True, help="List other traffic too.")
@where_option
@click.option("--fields", "names", metavar="A,B", multiple=True, help="Show these fields; see `ibwire fields`.")
@report_options("text", "csv", "jsonl", "parquet", for_captures="`ibwire rewrite` writes captures")
@link_option
@payload_option
def dissect(
    file: str,
    verbose: bool,
    all_frames: bool,
    where: str | None,
    names: tuple[str, ...],
    format: Format,
    output: str,
    link: str | None,
    payload: tuple[str, ...],
) -> None:
    """List the InfiniBand and RoCE packets of a capture, with their CRCs checked.

    FILE is pcap, pcapng, ERF or hex text, perhaps in gzip or zstd; - is standard input.
    """
    from ibwire.capture.reader import Reader
    from ibwire.capture.target import open_output
    from ibwire.cli.progress import progress_of
    from ibwire.columns import rows
    from ibwire.query.fields import find_all
    from ibwire.query.filter import Filter

    if verbose and (names or format != "text"):
        raise click.UsageError("--verbose shows every field as text, so it goes with neither --fields nor --format.")
    found = find_all(",".join(names) if names else _DEFAULT_FIELDS, texts=format != "parquet")
    fields = list(dict.fromkeys(found.values()))
    selection = Filter(where, rdma_only=not all_frames)
    colour = wants_colour(output)

    with Reader(file, link, payload) as reader, open_output(output) as out, progress_of(reader, output):
        if format == "parquet":
            # Arrow's own allocator holds on to freed row groups, which costs about 35 MB.
            os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
            from ibwire.columns.parquet import write_parquet

            shown = write_parquet(reader, selection, out, fields)
        elif names or format != "text":
            shown = rows.write_rows(reader, selection, out, fields, format)
        elif verbose:
            shown = _write_trees(reader, selection, out, colour)
        else:
            shown = rows.write_summaries(reader, selection, out, colour)
    if not shown and format == "text":
        warn(_why_nothing(reader.frames_seen, where, all_frames))


def _write_trees(reader: "Reader", selection: "Filter", out: IO[bytes], colour: bool) -> int:
    from ibwire.capture.packets import packets_of
    from ibwire.wire import tree

    count = 0
    for count, packet in enumerate(packets_of(reader, selection), 1):  # noqa: B007
        out.write(f"{tree.render(packet, colour)}\n".encode())
        out.flush()
    return count


def _why_nothing(frames: int, where: str | None, all_frames: bool) -> str:
    if not frames:
        return "the capture has no frames"
    if all_frames:
        return f"no frame matches the filter (the capture has {frames})"
    cause = "no InfiniBand or RoCE frame matches the filter" if where else "no frame is InfiniBand or RoCE"
    return f"{cause} (the capture has {frames}); --all takes in other traffic"

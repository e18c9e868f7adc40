"""ibwire rewrite"""

from typing import Literal

import click

from ibwire.cli.options import link_option, payload_option, warn, where_option
from ibwire.cli.outputs import goes_to_terminal


@click.command(short_help="Filter, edit or convert a capture, keeping its CRCs right.")
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@where_option
@click.option("--set", "assignments", metavar="FIELD=VALUE", multiple=True, help="Give a field this value.")
@click.option(
    "--map",
    "maps",
    metavar="FIELD:OLD=NEW",
    multiple=True,
    help="Replace one value of a field. ip.addr, eth.addr, lrh.lid and grh.gid cover both directions. "
    "bth.dest_qp, ip.addr, lrh.lid and grh.gid are followed into the DETH, CM messages and other MADs.",
)
@click.option("--no-follow", is_flag=True, help="Let --map change only the fields that it names.")
@click.option(
    "--format",
    type=click.Choice(["pcap", "pcapng"], case_sensitive=False),
    help="By default, what the name of OUT suggests, or else the format of IN.",
)
@link_option
@payload_option
def rewrite(
    source: str,
    target: str,
    where: str | None,
    assignments: tuple[str, ...],
    maps: tuple[str, ...],
    no_follow: bool,
    format: Literal["pcap", "pcapng"] | None,
    link: str | None,
    payload: tuple[str, ...],
) -> None:
    """Copy a capture, keeping the frames that match and editing its InfiniBand and RoCE packets.

    Good CRCs and checksums stay good, and bad ones stay bad. Other traffic, padding and times come
    through unchanged. --set and --map can be repeated; - is standard input or output.
    """
    from ibwire.capture import rewrite
    from ibwire.capture.reader import Reader
    from ibwire.capture.suffixes import suggested_format
    from ibwire.cli.progress import progress_of
    from ibwire.cli.rewrite_edits import requested_edits
    from ibwire.query.filter import Filter

    if goes_to_terminal(target):
        raise click.UsageError("A capture is not for a terminal; name a file as OUT.")
    if format is None and suggested_format(target) not in (None, "pcap", "pcapng"):
        raise click.UsageError("rewrite writes captures; `ibwire dissect` writes text or tables.")
    selection = Filter(where)
    requests = requested_edits(assignments, maps, follows=not no_follow)
    edits = [edit for request in requests.values() for edit in request]

    with Reader(source, link, payload) as reader, progress_of(reader, target):
        outcome = rewrite.rewrite(reader, target, format, selection, edits)
    if reader.frames_seen and not outcome.frames_written:
        warn(f"no frame matches the filter (the capture has {reader.frames_seen}), so the output has none")
        return
    for text, request in requests.items():
        if not any(outcome.uses[edit] for edit in request):
            warn(f"{' '.join(text.split())} applied to no packet")

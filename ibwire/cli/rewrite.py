"""ibwire rewrite"""

import sys
from typing import TYPE_CHECKING, Literal

import click

from ibwire._errors import Error
from ibwire.cli.options import is_terminal, link_option, payload_option, warn, where_option

if TYPE_CHECKING:
    from ibwire.capture.rewrite import Edit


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
    from ibwire.capture.target import format_suffix
    from ibwire.cli.progress import progress_of
    from ibwire.query.filter import Filter

    if target == "-" and is_terminal(sys.stdout):
        raise click.UsageError("A capture is not for a terminal; name a file as OUT.")
    if format is None and format_suffix(target) in ("csv", "json", "jsonl", "ndjson", "parquet", "txt"):
        raise click.UsageError("rewrite writes captures; `ibwire dissect` writes text or tables.")
    selection = Filter(where)
    requests = {f"--map {text}": _parse_map(text) for text in maps}
    requests |= {f"--set {text}": _parse_assignment(text) for text in assignments}
    if not no_follow:
        _follow(requests, maps)
    edits = [edit for request in requests.values() for edit in request]
    _refuse_contradictions(edits)

    with Reader(source, link, payload) as reader, progress_of(reader, target):
        outcome = rewrite.rewrite(reader, target, format, selection, edits)
    if reader.frames_seen and not outcome.frames_written:
        warn(f"no frame matches the filter (the capture has {reader.frames_seen}), so the output has none")
        return
    for text, request in requests.items():
        if not any(outcome.uses[edit] for edit in request):
            warn(f"{' '.join(text.split())} applied to no packet")


def _parse_assignment(text: str) -> list["Edit"]:
    from ibwire.capture.rewrite import Edit
    from ibwire.query import fields
    from ibwire.wire.notation import quoted

    name, equals, value = text.partition("=")
    if not equals:
        raise Error(f"--set takes FIELD=VALUE, such as bth.pkey=0x8001, not {quoted(text)}")
    field = fields.stored(fields.find(name))
    return [Edit(field, field.parse(value.strip()))]


def _parse_map(text: str) -> list["Edit"]:
    from ibwire.capture.rewrite import Edit
    from ibwire.query import fields
    from ibwire.wire.notation import is_ipv4_mapped, quoted

    name, _, pairs = text.partition(":")
    edits = []
    for pair in pairs.split(","):
        old_text, equals, new_text = pair.partition("=")
        if not equals:
            raise Error(f"--map takes FIELD:OLD=NEW, such as bth.dest_qp:0x11=0x22, not {quoted(text)}")
        for field in map(fields.stored, fields.find_either(name)):
            old, new = field.parse(old_text.strip()), field.parse(new_text.strip())
            if field.style == "ip" and is_ipv4_mapped(old) != is_ipv4_mapped(new):
                raise Error(f"--map {quoted(text)}: an address cannot change its IP version")
            edits.append(Edit(field, new, old))
    return edits


def _follow(requests: dict[str, list["Edit"]], maps: tuple[str, ...]) -> None:
    """Adds to each map the other fields that name the same queue pair or address."""
    from ibwire.capture.following import followers, unless_asked_otherwise

    asked = [edit for request in requests.values() for edit in request]
    for text in dict.fromkeys(maps):
        request = requests[f"--map {text}"]
        pairs = dict.fromkeys((edit.old or 0, edit.new) for edit in request)
        request += unless_asked_otherwise(
            [e for pair in pairs for e in followers(text.partition(":")[0], *pair)], asked
        )


def _refuse_contradictions(edits: list["Edit"]) -> None:
    seen: dict[tuple[int, int | None], int] = {}
    for field, new, old in edits:
        if (first := seen.setdefault((field.number, old), new)) != new:
            subject = field.name if old is None else f"{field.name} {field.text(old)}"
            raise Error(f"{subject} is to become both {field.text(first)} and {field.text(new)}")

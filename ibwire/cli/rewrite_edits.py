"""The edits that --set and --map ask for."""

from ibwire._errors import Error
from ibwire._words import quoted
from ibwire.capture.following import followers, unless_asked_otherwise
from ibwire.capture.rewrite import Edit
from ibwire.query import fields
from ibwire.wire.notation import is_ipv4_mapped


def requested_edits(assignments: tuple[str, ...], maps: tuple[str, ...], *, follows: bool) -> dict[str, list[Edit]]:
    """By the option that asked for them."""
    requests = {f"--map {text}": _parse_map(text) for text in maps}
    requests |= {f"--set {text}": _parse_assignment(text) for text in assignments}
    if follows:
        _follow(requests, maps)
    _refuse_contradictions([edit for request in requests.values() for edit in request])
    return requests


def _parse_assignment(text: str) -> list[Edit]:
    name, equals, value = text.partition("=")
    if not equals:
        raise Error(f"--set takes FIELD=VALUE, such as bth.pkey=0x8001, not {quoted(text)}")
    field = fields.stored(fields.find(name))
    return [Edit(field, field.parse(value.strip()))]


def _parse_map(text: str) -> list[Edit]:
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


def _follow(requests: dict[str, list[Edit]], maps: tuple[str, ...]) -> None:
    """Adds to each map the other fields that name the same queue pair or address."""
    asked = [edit for request in requests.values() for edit in request]
    for text in dict.fromkeys(maps):
        request = requests[f"--map {text}"]
        pairs = dict.fromkeys((edit.old or 0, edit.new) for edit in request)
        request += unless_asked_otherwise(
            [e for pair in pairs for e in followers(text.partition(":")[0], *pair)], asked
        )


def _refuse_contradictions(edits: list[Edit]) -> None:
    seen: dict[tuple[int, int | None], int] = {}
    for field, new, old in edits:
        if (first := seen.setdefault((field.number, old), new)) != new:
            subject = field.name if old is None else f"{field.name} {field.text(old)}"
            raise Error(f"{subject} is to become both {field.text(first)} and {field.text(new)}")

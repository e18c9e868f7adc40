"""Marks, as Markdown tables."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.accuracy.captures import FORMS
from benchmarks.accuracy.scoring import Mark
from ibwire.analysis.connections.model import KINDS

_BY_KIND = {
    "confident": "Precision of confident findings",
    "hedged": "Hedged findings whose kind was the true one",
    "recall": "Recall, by any finding",
    "confident recall": "Recall, by a confident finding",
}
_OTHERS = {
    "clean": "No false alarm on a clean run",
    "rules": "No rule that spans packets is violated",
    "place": "Before or after the tap",
    "count": "A finding's count",
    "repeated_requests": "`repeated_requests`",
    "naks": "`naks`",
    "connections": "The number of connections",
    "sure pairing": "A pairing called sure",
    "unsure pairing": "A pairing called unsure",
}


def _row(name: str, marks: list[Mark]) -> str:
    asked, right = Counter(mark.form for mark in marks), Counter(mark.form for mark in marks if mark.is_right)
    return f"| {name} | {' | '.join(f'{right[form]}/{asked[form]}' if asked[form] else '' for form in FORMS)} |"


def _table(title: str, rows: dict[str, list[Mark]]) -> Iterator[str]:
    yield from (f"### {title}", "", f"| | {' | '.join(form.capitalize() for form in FORMS)} |")
    yield "|---" * (1 + len(FORMS)) + "|"
    yield from (_row(name, marks) for name, marks in rows.items() if marks)
    yield ""


def tables(marks: list[Mark]) -> Iterator[str]:
    """Each cell is how many were right, of how many."""
    yield from _table("Whole reports", {words: [m for m in marks if m.question == q] for q, words in _OTHERS.items()})
    for question, title in _BY_KIND.items():
        asked = [mark for mark in marks if mark.question == question]
        yield from _table(title, {f"`{kind}`": [mark for mark in asked if mark.kind == kind] for kind in KINDS})

"""The steps of a script as data, and as the Python that a person would have written."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from ibwire.conformance.notation import PERIOD, text_of

_SHORTEST_RUN = 6


class Step(NamedTuple):
    """A call of one of Script's methods."""

    method: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]

    def __str__(self) -> str:
        given = [_literal("", value) for value in self.arguments]
        given += [f"{name}={_literal(name, value)}" for name, value in self.keywords.items()]
        return f"s.{self.method}({', '.join(given)})"


def listing(name: str, sentence: str, steps: Iterable[Step]) -> str:
    head = ["from ibwire.conformance import case, pattern", "", "", "@case", f"def {name}(s):", f'    """{sentence}"""']
    return "\n".join([*head, *(f"    {step}" for step in steps), ""])


def _literal(name: str, value: Any) -> str:
    if isinstance(value, bytes):
        return _data(value)
    if isinstance(value, set):
        return "{" + ", ".join(_literal(name, one) for one in sorted(value)) + "}"
    if isinstance(value, str):
        return json.dumps(value)
    return text_of(name, value) if isinstance(value, int) else repr(value)


def _data(data: bytes) -> str:
    """Stretches of the pattern are named, and what lies between them is spelled out."""
    parts: list[str] = []
    at = spelled_from = 0
    while at <= len(data):
        run = 0
        while at + run < len(data) and data[at + run] == (data[at] - 1 + run) % PERIOD + 1:
            run += 1
        is_named = run >= _SHORTEST_RUN or 0 < run == len(data)
        if (is_named or at == len(data)) and spelled_from < at:
            parts.append(f'bytes.fromhex("{data[spelled_from:at].hex()}")')
        if is_named:
            parts.append(f"pattern({run}, {data[at] - 1})" if data[at] > 1 else f"pattern({run})")
            spelled_from = at + run
        at += run or 1
    return " + ".join(parts) or 'b""'

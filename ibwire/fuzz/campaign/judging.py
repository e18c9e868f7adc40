"""Whether what a target did with a packet is a fault."""

import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from ibwire._errors import Error, FieldError
from ibwire._kernel import ffi, lib
from ibwire._words import printable
from ibwire.analysis import RULES
from ibwire.fuzz.campaign.verdicts import Outcome
from ibwire.fuzz.case import Case
from ibwire.query import fields
from ibwire.query.filter import Filter
from ibwire.wire.decode import link_number
from ibwire.wire.field import Field

Kind = Literal["crash", "hang", "bad-accepted", "good-rejected", "misread"]

_NO_FILTER = Filter(None)
# Verilog's %d pads with spaces. A value is empty if the next word is itself a name and "=".
_CLAIM = re.compile(r"(?<![^\s,;=])([^\s,;=]++)\s*+=(?:\s*+([^\s,;=]++)(?!\s*+=))?")
_VERILOG_BASE = re.compile(r"^\d*'([hdb])", re.IGNORECASE)
_PREFIXES = {"h": "0x", "d": "", "b": "0b"}


class Fault(NamedTuple):
    kind: Kind
    subjects: tuple[str, ...]  # The rules let through, the fields misread, or the place of a crash.
    message: str
    output: str = ""


def broken_rules(case: Case) -> tuple[str, ...]:
    """Those for which a receiver must refuse the packet."""
    return tuple(name for name in case.rules if not RULES[name].is_note and RULES[name].reaction.action != "either")


class Judge:
    def __init__(self, supported: str | None) -> None:
        self._supported = Filter(supported)

    def fault(self, case: Case, outcome: Outcome) -> Fault | None:
        word = outcome.word
        if word == "hang":
            return Fault("hang", (), "no answer in time", outcome.output)
        if word == "crash":
            place = printable(outcome.place)
            message = printable(outcome.text) + f" at {place}" * bool(place)
            cause = printable(outcome.text.partition(":")[0])
            return Fault("crash", (cause, place) if place else (cause,), message, outcome.output)
        if word == "accept" and case.expected == "reject":
            return Fault("bad-accepted", broken_rules(case) or tuple(case.rules), "accepted")
        if word == "accept" and outcome.text and case.expected == "accept":
            wrong = _misread(case, outcome.text)
            return Fault("misread", tuple(wrong), "; ".join(wrong.values())) if wrong else None
        if word == "reject" and case.expected == "accept" and _values(case, (), self._supported) is not None:
            return Fault("good-rejected", (), "rejected" + f": {printable(outcome.text)}" * bool(outcome.text))
        return None


def _misread(case: Case, claims: str) -> dict[str, str]:
    claimed = [_claim(name, text) for name, text in _CLAIM.findall(claims)]
    values = _values(case, tuple(field for field, _, _ in claimed), _NO_FILTER) or []
    # A field that the packet lacks is passed over: an RTL port has some value whatever the packet.
    return {
        field.name: _misreading(field, claim, text, value)
        for (field, claim, text), value in zip(claimed, values, strict=True)
        if value is not None and claim != value
    }


def _misreading(field: Field, claim: int | None, text: str, value: int) -> str:
    shown = printable(text, 40) if claim is None else field.text(claim) if 0 <= claim <= field.max else f"{claim:#x}"
    advice = " (hex needs 0x before it)" * (text.lower().lstrip("0") == f"{value:x}")
    return f"read {field.name} as {shown or 'nothing'}, but it is {field.text(value)}{advice}"


@lru_cache(maxsize=4096)
def _claim(name: str, text: str) -> tuple[Field, int | None, str]:
    field, number = _field(name), _VERILOG_BASE.sub(lambda base: _PREFIXES[base[1].lower()], text)
    try:
        value = int(number, 0 if number[:2].lower() in ("0x", "0b") else 10) if len(text) < 200 else field.parse(text)
    except ValueError:
        try:
            value = field.parse(text)
        except FieldError:  # Such as a simulator's x.
            return field, None, text
    return field, value, text


@lru_cache(maxsize=1024)
def _field(name: str) -> Field:
    try:
        return fields.find(name)
    except FieldError as error:
        raise Error(f"in the target's verdict, {error}") from None


def _values(case: Case, wanted: tuple[Field, ...], selection: Filter) -> list[int | None] | None:
    """The fields' values, with None for an absent one. None if the filter does not match."""
    data, count, size = ffi.from_buffer("uint8_t[]", case.data), len(wanted), len(case.data)
    frame = ffi.new("ibw_frame *", {"bytes": data, "cap_len": size, "wire_len": size, "link": link_number(case.link)})
    values, absent, rows = ffi.new("uint8_t[]", 16 * count), ffi.new("bool[]", count), ffi.new("size_t *")
    columns: Any = [(field.number, 16, values + 16 * i, absent + i) for i, field in enumerate(wanted)]
    lib.ibw_gather(frame, 1, selection.c_filter, columns, count, rows, 1)
    if not rows[0]:
        return None
    raw = ffi.buffer(values)[:]
    return [None if absent[i] else int.from_bytes(raw[16 * i : 16 * i + 16]) for i in range(count)]

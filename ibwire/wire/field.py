"""A named value: its width, and the forms in which people give and read it."""

import operator
import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from ibwire._errors import FieldError
from ibwire._words import quoted, suggestion
from ibwire.wire.generated.constants import ENUM_OF_FIELD, AckKind, NakCode, Opcode
from ibwire.wire.notation import ADDRESS_TEXT, opcodes_by_name, parse_address

_OPCODES: tuple[int, ...] = tuple(Opcode._value2member_map_.get(value, value) for value in range(256))  # type: ignore[misc]
named_opcode = _OPCODES.__getitem__

_MOST_REMEMBERED = 4096
_ENUMS: dict[str, type[IntEnum]] = {"ack_kind": AckKind, "nak_code": NakCode}
_ADDRESS_NAMES = {"mac": "a MAC address", "ipv4": "an IPv4 address", "ipv6": "an IPv6 address or GID"}


class _Remembered(dict[str, int]):
    """Recent results of a function. A hit costs no call."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function

    def __missing__(self, text: str) -> int:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        result = self[text] = self._function(text)
        return result


class Field:
    __slots__ = ("default", "doc", "flips_for_text", "max", "name", "number", "pin", "shift", "start", "style", "width")

    def __init__(
        self, number: int, name: str, start: int, width: int, shift: int, style: str, default: int, pin: int, doc: str
    ) -> None:
        self.number = number  # What the kernel knows it by.
        self.name = name
        self.start = start  # Bits before it in its header.
        self.width = width
        self.shift = shift  # Bits below it, in the number that its header makes.
        self.style = style
        self.default = default
        self.pin = pin  # Its bit in the header's pins; 0 if it is never automatic.
        self.doc = doc
        self.max = (1 << width) - 1
        self.flips_for_text = _Remembered(self.flips)

    @classmethod
    def computed(cls, number: int, name: str, width: int, style: str, doc: str) -> "Field":
        """A value that is no part of a header."""
        return cls(number, name, 0, width, 0, style, 0, 0, doc)

    @property
    def is_address(self) -> bool:
        return self.style in ADDRESS_TEXT

    def flips(self, value: Any) -> int:
        """The bits to flip in a header of defaults, to give the field this value."""
        return (self.checked(value) ^ self.default) << self.shift

    def checked(self, value: Any) -> int:
        """The number that a Python value stands for. Raises FieldError unless it fits."""
        if value.__class__ is str and (self.is_address or self.style == "opcode"):
            return self.parse(value)
        try:
            number = operator.index(value)
        except TypeError:
            number = self._from_object(value)
        if not 0 <= number <= self.max:
            bits = "1 bit" if self.width == 1 else f"{self.width} bits"
            raise FieldError(f"{self.name} has {bits} (0 to {self.max:#x}), so {quoted(number)} does not fit")
        return int(number)

    def _from_object(self, value: Any) -> int:
        if str(getattr(value, "dtype", "")) == "|V16":  # A cell of a numpy column of 128-bit values.
            value = value.tobytes()
        takes_bytes = self.is_address or self.width == 128
        if takes_bytes and isinstance(value, bytes | bytearray) and 8 * len(value) == self.width:
            return int.from_bytes(value)
        if self.is_address and (hasattr(value, "packed") or isinstance(value, str)):
            return self.parse(str(value))
        if type(value).__name__ in ("bool", "bool_"):  # numpy's, which is not an index.
            return int(value)
        raise FieldError(f"{self.name} takes {self._what()}, not {quoted(value)}")

    def _what(self) -> str:
        return _ADDRESS_NAMES.get(self.style, "an IP address") if self.is_address else "a whole number"

    def _names(self) -> dict[str, tuple[int, ...]]:
        if self.style == "opcode":
            return dict(opcodes_by_name())
        if self.style == "flag":
            return {"true": (1,), "false": (0,)}
        return {member.name.lower(): (member,) for member in self._enum() or ()}

    def _enum(self) -> type[IntEnum] | None:
        return _ENUMS.get(self.style) or ENUM_OF_FIELD.get(self.name.removeprefix("outer."))

    def name_of(self, value: int) -> str | None:
        """The name that the value has in filters, if it has one."""
        return next((member.name.lower() for member in self._enum() or () if member == value), None)

    def meanings(self, text: str) -> tuple[int, ...]:
        """The values that typed text stands for: "send_only" is one opcode for each transport."""
        if self.is_address:
            address = parse_address(text, self.style)
            if address is None:
                raise FieldError(f"{self.name} takes {self._what()}, not {quoted(text)}")
            return (address,)
        number = parse_number(text)
        if number is not None:
            return (self.checked(number),)
        names = self._names()
        name = text.lower().removeprefix("opcode.")
        if name not in names:
            what = "a whole number or a name" if names else self._what()
            raise FieldError(f"{self.name} takes {what}, not {quoted(text)}{suggestion(name, names)}")
        return tuple(map(int, names[name]))

    def parse(self, text: str) -> int:
        value, *others = self.meanings(text)
        if others:
            choices = ", ".join(self.text(choice) for choice in (value, *others))
            raise FieldError(f"{quoted(text)} could be any of {choices}; {self.name} takes one")
        return value

    def text(self, value: int) -> str:
        """The form that reads best."""
        if self.is_address:
            return ADDRESS_TEXT[self.style](value)
        if self.style == "opcode" and isinstance(opcode := named_opcode(value), Opcode):
            return opcode.name
        return f"{value:#x}" if self.style in ("hex", "opcode") else str(value)


def parse_number(text: str) -> int | None:
    """Decimal, 0x or 0b. A leading zero does not make a number octal."""
    if not re.fullmatch(r"-?(0x[0-9a-f_]{1,64}|0b[01_]{1,160}|[0-9][0-9_]{0,63})", text, re.IGNORECASE):
        return None
    try:
        return int(text, 0 if "x" in text.lower() or "b" in text.lower() else 10)
    except ValueError:
        return None

"""Runs of bytes within a header, and the forms in which Python has them: bytes, tables of numbers, and text."""

import struct
from collections.abc import Iterable
from typing import Any

from ibwire._errors import FieldError
from ibwire._words import quoted
from ibwire.wire.field import Field

_CODES = {4: "B", 8: "B", 16: "H", 64: "Q"}


class Run:
    """Plain bytes. Fewer than there is room for are followed by the default's."""

    has_entries = False  # Whether its parts are fields too.

    def __init__(self, name: str, start: int, size: int, fill: int = 0) -> None:
        self.name, self.start, self.size = name, start, size
        self.default = bytes([fill]) * size

    def read(self, octets: bytes) -> Any:
        return octets

    def _encoded(self, value: Any) -> bytes:
        try:
            return memoryview(value).tobytes()
        except TypeError:
            raise FieldError(f"{self.name} takes bytes, not {quoted(value)}") from None

    def checked(self, value: Any) -> bytes:
        if len(octets := self._encoded(value)) > self.size:
            raise FieldError(f"{self.name} has {self.size} bytes, so {len(octets)} do not fit")
        return octets + self.default[len(octets) :]

    def flips(self, value: Any) -> int:
        """The bits to flip in the default, to give it this value."""
        return int.from_bytes(self.checked(value)) ^ int.from_bytes(self.default)

    def shortest(self, octets: bytes) -> Any:
        """The value, without an end that is the default."""
        return octets.rstrip(b"\0")

    def text(self, octets: bytes) -> str:
        """For a terminal."""
        return octets.rstrip(b"\0").hex()


class TextRun(Run):
    """Bytes that are not UTF-8 become lone surrogates, as in file names, so that they go back as they were."""

    has_entries = True

    def read(self, octets: bytes) -> str:
        return octets.rstrip(b"\0").decode(errors="surrogateescape")

    shortest = read

    def _encoded(self, value: Any) -> bytes:
        try:
            return str.encode(value, errors="surrogateescape")
        except (TypeError, UnicodeError):
            raise FieldError(f"{self.name} takes text, not {quoted(value)}") from None

    def text(self, octets: bytes) -> str:
        return ascii(self.read(octets))


class TableRun(Run):
    """A tuple of numbers of `width` bits, or of pairs of them."""

    has_entries = True

    def __init__(self, name: str, start: int, size: int, fill: int, width: int, *, pairs: bool, is_hex: bool) -> None:
        super().__init__(name, start, size, fill)
        self._width, self._pairs, self._is_hex = width, pairs, is_hex
        self._count = 8 * size // width
        self._unpack = struct.Struct(f">{8 * size // max(width, 8)}{_CODES[width]}").unpack

    def read(self, octets: bytes) -> tuple[Any, ...]:
        if self._pairs:
            return tuple(zip(octets[::2], octets[1::2], strict=True))
        if self._width == 4:
            return tuple([half for byte in octets for half in divmod(byte, 16)])
        return self._unpack(octets)

    def _encoded(self, value: Iterable[Any]) -> bytes:
        try:
            numbers = [number for first, second in value for number in (first, second)] if self._pairs else [*value]
            octets = struct.pack(f">{len(numbers)}{_CODES[self._width]}", *numbers)
            if self._width == 4:
                octets = _nibbles(octets)
        except (TypeError, ValueError, struct.error):
            what = "pairs of numbers" if self._pairs else "numbers"
            raise FieldError(f"{self.name} takes {what} of {self._width} bits, not {quoted(value)}") from None
        if len(numbers) > self._count:
            room, given = self._count >> self._pairs, len(numbers) >> self._pairs
            raise FieldError(f"{self.name} has {room} entries, so {given} do not fit")
        return octets

    def shortest(self, octets: bytes) -> tuple[Any, ...]:
        entries, default = list(self.read(octets)), self.read(self.default)[0]
        while entries and entries[-1] == default:
            entries.pop()
        return tuple(entries)

    def text(self, octets: bytes) -> str:
        form = "{0[0]}:{0[1]}" if self._pairs else "{:#x}" if self._is_hex else "{}"
        return ",".join(map(form.format, self.shortest(octets)))


def _nibbles(numbers: bytes) -> bytes:
    if max(numbers, default=0) > 15:
        raise ValueError
    return bytes.fromhex(numbers.hex()[1::2] + "0" * (len(numbers) % 2))


def entry_fields(first: Field, names: list[str], count: int) -> list[Field]:
    """A field for each number in a table. `first` stands for the first, and has the name of the table."""
    header, width = first.name.partition(".")[0], first.width
    return [
        Field(
            first.number + place, f"{header}.{names[place % len(names)]}{place // len(names)}",
            first.start + place * width, width, first.shift - place * width, first.style, first.default, 0,
            f"{first.doc} ({first.name}[{place // len(names)}])",
        )
        for place in range(count * len(names))
    ]  # fmt: skip

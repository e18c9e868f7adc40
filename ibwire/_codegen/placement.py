"""Where each field lies, and the numbers that Python and C both know it by."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, count

from ibwire.spec import HEADERS, HeaderSpec
from ibwire.spec.model import Bits, Table

NOTICE = "Generated from ibwire.spec by `make generate`. Do not edit."

# A header has one byte of pins, each marking a field that is no longer automatic. The two bits
# that are not here belong to the CRCs that follow the payload (csrc/wire/seal.h).
# A third inferred field borrows the last derived bit, which decoding leaves clear and `recompute` clears. Only
# bth.dest_qp needs it, and sealing leaves that alone wherever a decoded packet has a MAD.
_PIN_BITS = {"derived": (0x01, 0x02, 0x04, 0x08), "inferred": (0x10, 0x20, 0x08)}


@dataclass(frozen=True)
class PlacedField:
    number: int
    header: HeaderSpec
    name: str
    bits: Bits
    start: int  # Bits before it in the header.
    pin: int
    table: str | None = None  # The member that it is an entry of.

    @property
    def end(self) -> int:
        return self.start + self.bits.width

    @property
    def is_little(self) -> bool:
        return self.header.byte_order == "little"

    def shift_within(self, first: int, end: int) -> int:
        """The bits below the field, in the number that these bytes of its header make."""
        return self.start - 8 * first if self.is_little else 8 * end - self.end

    @property
    def constant(self) -> str:
        return f"{self.header.name}_{self.name}".upper()

    def window(self) -> tuple[int, int]:
        """Offset and size of the smallest machine word that holds the field and lies in the header."""
        for size in (1, 2, 4, 8, 16):
            at = min(self.start // 8, self.header.size - size)
            if at >= 0 and self.end <= 8 * (at + size):
                return at, size
        raise ValueError(f"{self.header.name}.{self.name} fits no machine word within its header")


def starts(spec: HeaderSpec) -> dict[str, int]:
    """The bits before each member of a header."""
    widths = (member.width for member in spec.members.values())
    return dict(zip(spec.members, accumulate(widths, initial=0), strict=False))


def _entries(spec: HeaderSpec, numbers: Iterator[int]) -> Iterator[PlacedField]:
    for name, table in spec.members.items():
        if isinstance(table, Table):
            names = (f"{entry}{index}" for index in range(table.count) for entry in table.entry_names)
            for entry, start in zip(names, count(starts(spec)[name], table.entry.width)):
                yield PlacedField(next(numbers), spec, entry, table.entry, start, 0, name)


def _place_all() -> dict[str, list[PlacedField]]:
    numbers = count()
    placed: dict[str, list[PlacedField]] = {}
    for spec in HEADERS.values():
        pins = {fill: iter(bits) for fill, bits in _PIN_BITS.items()}
        start_of = starts(spec)
        placed[spec.name] = []
        for name, bits in spec.fields.items():
            pin = next(pins[bits.fill]) if bits.fill in pins else 0
            placed[spec.name].append(PlacedField(next(numbers), spec, name, bits, start_of[name], pin))
        placed[spec.name] += _entries(spec, numbers)
        used = [field.pin for field in placed[spec.name] if field.pin]
        if len(set(used)) < len(used):
            raise ValueError(f"{spec.name} has more automatic fields than a byte of pins can mark")
    return placed


FIELDS_OF = _place_all()
FIELDS = [field for fields in FIELDS_OF.values() for field in fields]
FIELD_NAMED = {f"{field.header.name}.{field.name}": field for field in FIELDS}
KINDS = {name: kind for kind, name in enumerate(HEADERS)}

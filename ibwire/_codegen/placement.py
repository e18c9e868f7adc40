"""Where each field lies, and the numbers that Python and C both know it by."""

from dataclasses import dataclass
from itertools import count

from ibwire.spec import HEADERS, HeaderSpec
from ibwire.spec.model import Bits

NOTICE = "Generated from ibwire.spec by `make generate`. Do not edit."

# A header has one byte of pins, each marking a field that is no longer automatic. The two bits
# that are not here belong to the CRCs that follow the payload (csrc/wire/seal.h).
_PIN_BITS = {"derived": (0x01, 0x02, 0x04, 0x08), "inferred": (0x10, 0x20)}


@dataclass(frozen=True)
class PlacedField:
    number: int
    header: HeaderSpec
    name: str
    bits: Bits
    start: int  # Bits from the start of the header.
    pin: int

    @property
    def end(self) -> int:
        return self.start + self.bits.width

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


def _place_all() -> dict[str, list[PlacedField]]:
    numbers = count()
    placed: dict[str, list[PlacedField]] = {}
    for spec in HEADERS.values():
        pins = {fill: iter(bits) for fill, bits in _PIN_BITS.items()}
        start = 0
        for name, bits in spec.fields.items():
            pin = next(pins[bits.fill]) if bits.fill in pins else 0
            placed.setdefault(spec.name, []).append(PlacedField(next(numbers), spec, name, bits, start, pin))
            start += bits.width
    return placed


FIELDS_OF = _place_all()
FIELDS = [field for fields in FIELDS_OF.values() for field in fields]
KINDS = {name: kind for kind, name in enumerate(HEADERS)}

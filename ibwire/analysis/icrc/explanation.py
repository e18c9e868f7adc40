"""Why an ICRC is wrong: what should have been summed, and the mistake that gives the value seen."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from ibwire._errors import Error
from ibwire.analysis.icrc.mistakes import diagnose
from ibwire.analysis.icrc.recipe import Part, Recipe
from ibwire.wire.packet import Packet, as_packet

_ROW_BYTES = 16
_MOST_ROWS = 6


@dataclass(frozen=True)
class IcrcExplanation:
    """`found` and `expected` are as Wireshark shows them. `mistakes` is empty if none reproduces `found`."""

    found: int
    expected: int
    summed: bytes  # With the masks applied: `zlib.crc32` of it, least significant byte first, is the ICRC.
    mistakes: tuple[str, ...]
    _parts: tuple[Part, ...] = field(repr=False)

    @property
    def diagnosis(self) -> str:
        if self.found == self.expected:
            return "the ICRC is right"
        if self.mistakes:
            return f"likely cause: {', and '.join(self.mistakes)}"
        return "no usual mistake gives this value; the packet may have been damaged or rewritten on its way"

    def __str__(self) -> str:
        sent = self.expected.to_bytes(4).hex(" ")
        lines = [self.diagnosis, f"these {len(self.summed)} bytes are summed ([ ] marks those with masked bits):"]
        for part in self._parts:
            lines.extend(f"  {'' if index else part.name:<13}{row}".rstrip() for index, row in enumerate(_rows(part)))
        lines.append(f"their CRC-32 is {zlib.crc32(self.summed):#010x}, which is sent low byte first: {sent}")
        return "\n".join(lines)


def _rows(part: Part) -> Iterator[str]:
    cells = [f"[{byte:02x}]" if mask else f" {byte:02x} " for byte, mask in zip(part.summed, part.mask, strict=True)]
    rows = ["".join(cells[at : at + _ROW_BYTES]) for at in range(0, len(cells), _ROW_BYTES)]
    if len(rows) > _MOST_ROWS:
        rows[3:-2] = [f" ... {_ROW_BYTES * (len(rows) - 5)} more bytes, as they are"]
    return iter(rows)


def explain_icrc(packet: Packet) -> IcrcExplanation:
    """Shows what a packet's ICRC covers, and looks for the mistake behind a wrong one."""
    packet = as_packet(packet)
    if packet.icrc is None or packet.icrc_ok is None:
        raise Error("the packet has no ICRC to explain: it is of a kind without one, or its end was not captured")
    recipe = Recipe(packet)
    summed = b"".join(part.summed for part in recipe.parts)
    expected = int.from_bytes(zlib.crc32(summed).to_bytes(4, "little"))
    mistakes = () if recipe.found == expected else diagnose(recipe)
    return IcrcExplanation(recipe.found, expected, summed, mistakes, recipe.parts)

"""The vocabulary that headers are declared in: Construct, plus what the generator needs to know."""

from dataclasses import dataclass
from typing import Any, Literal

from construct import BitsInteger, BitStruct, Default

Style = Literal["decimal", "hex", "flag", "opcode", "mac", "ipv4", "ipv6"]
# given: the default, unless the user says otherwise.
# derived: computed from the rest of the packet, and kept right through edits.
# inferred: chosen to suit the stack when a packet is crafted, and never changed on a decoded one.
Fill = Literal["given", "derived", "inferred"]


class Bits(Default):  # type: ignore[misc]
    """An unsigned big-endian field of `width` bits."""

    def __init__(
        self, width: int, doc: str, default: int = 0, *, style: Style | None = None, fill: Fill = "given"
    ) -> None:
        super().__init__(BitsInteger(width), default)
        self.width = width
        self.default = default
        self.style: Style = style or ("flag" if width == 1 else "decimal")
        self.fill = fill
        self.docs = doc


def reserved(width: int) -> Bits:
    return Bits(width, "Reserved: sent as zero, kept as received", style="hex")


@dataclass(frozen=True)
class HeaderSpec:
    """One header. `struct` is a plain Construct that parses and builds it."""

    class_name: str
    name: str  # The `header` of `header.field`.
    doc: str
    struct: Any
    options: str | None = None  # What may follow the fixed part, for a header of varying size.

    @property
    def fields(self) -> dict[str, Bits]:
        return {member.name: member.subcon for member in self.struct.subcon.subcons}

    @property
    def size(self) -> int:
        return int(self.struct.sizeof())


def header(class_name: str, name: str, doc: str, /, *, options: str | None = None, **fields: Bits) -> HeaderSpec:
    return HeaderSpec(class_name, name, doc, BitStruct(**fields), options)

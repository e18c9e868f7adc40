"""The vocabulary that headers are declared in: Construct, plus what the generator needs to know."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from construct import Array, BitsInteger, BitStruct, Bytes, ByteSwapped, Bytewise, Default, ExprAdapter, Sequence

Style = Literal["decimal", "hex", "flag", "opcode", "mac", "ipv4", "ipv6", "padded_ip"]
# given: the default, unless the user says otherwise.
# derived: computed from the rest of the packet, and kept right through edits.
# inferred: chosen to suit the stack when a packet is crafted, and never changed on a decoded one.
Fill = Literal["given", "derived", "inferred"]


@dataclass(frozen=True)
class Names:
    """Names for a field's values. They become an enumeration, and words in filters and summaries."""

    class_name: str
    doc: str
    members: dict[int, str]


class Bits(Default):  # type: ignore[misc]
    """An unsigned field of `width` bits."""

    def __init__(
        self,
        width: int,
        doc: str,
        default: int = 0,
        *,
        style: Style | None = None,
        fill: Fill = "given",
        names: Names | None = None,
    ) -> None:
        super().__init__(BitsInteger(width), default)
        self.width = width
        self.default = default
        self.style: Style = style or ("flag" if width == 1 else "decimal")
        self.fill = fill
        self.names = names
        self.docs = doc


class Octets(Default):  # type: ignore[misc]
    """A run of `size` bytes in a MAD. Python reads and writes it; filters and columns do not know it."""

    def __init__(self, size: int, doc: str) -> None:
        super().__init__(Bytewise(Bytes(size)), bytes(size))
        self.width = 8 * size
        self.docs = doc


class Table(Octets):
    """`count` numbers of `width` bits, or pairs of them if `entry` has two names. Python has them as one tuple.

    To filters, columns and the mutator each number is a field, named by `entry` and its place: `lft.port5`.
    """

    def __init__(
        self, count: int, width: int, entry: str, doc: str, default: int = 0, *, style: Style | None = None
    ) -> None:
        self.count, self.entry_names = count, entry.split()
        self.entry = Bits(width, doc, default, style=style)
        super().__init__(count * width * len(self.entry_names) // 8, doc)
        number, is_pair = BitsInteger(width), len(self.entry_names) == 2
        self.subcon = Array(count, Sequence(number, number) if is_pair else number)
        self.value: Any = [(default, default) if is_pair else default] * count


class Text(Table):
    """UTF-8, with zeros after it if there is room. Python has it as a str."""

    def __init__(self, size: int, entry: str, doc: str) -> None:
        super().__init__(size, 8, entry, doc)
        self.value = ""
        self.subcon = ExprAdapter(
            Bytewise(Bytes(size)),
            lambda octets, _: octets.rstrip(b"\0").decode(errors="surrogateescape"),
            lambda text, _: text.encode(errors="surrogateescape").ljust(size, b"\0"),
        )


def unused(size: int) -> Octets:
    return Octets(size, "Reserved bytes: sent as zero, kept as received")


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
    # The other three are for the headers within a MAD.
    rest: str | None = None  # The name of the bytes from this header's end to the MAD's.
    title: str | None = None  # What a summary calls it, if not by its class.
    brief: str = ""  # The fields that a summary shows; those that end in "?", unless they are 0.
    # A little-endian header is one number, and its members run from the least significant bit.
    byte_order: Literal["big", "little"] = "big"

    @property
    def members(self) -> dict[str, Bits | Octets]:
        members = self.struct.subcon.subcons if self.byte_order == "big" else self.struct.subcon.subcon.subcons[::-1]
        return {member.name: member.subcon for member in members}

    @property
    def fields(self) -> dict[str, Bits]:
        return {name: member for name, member in self.members.items() if isinstance(member, Bits)}

    @property
    def size(self) -> int:
        return int(self.struct.sizeof())


def header(class_name: str, name: str, doc: str, /, **members: Bits | Octets | str | None) -> HeaderSpec:
    """The members, in the order of the wire. Keywords that give text are the options of HeaderSpec."""
    options: dict[str, Any] = {key: value for key, value in members.items() if isinstance(value, str)}
    fields = {key: value for key, value in members.items() if isinstance(value, Bits | Octets)}
    return HeaderSpec(class_name, name, doc, BitStruct(**fields), **options)


def little_endian(spec: HeaderSpec) -> HeaderSpec:
    """The same members, read from the least significant bit of the first byte. None may be Octets."""
    return replace(spec, struct=ByteSwapped(BitStruct(**dict(reversed(spec.members.items())))), byte_order="little")

"""One packet to try, with how it was made and what should become of it."""

import struct
from typing import Literal

from ibwire._kernel import ffi, lib
from ibwire.analysis.rules import RULES, mask_of, names_in
from ibwire.fuzz.differences import changes_in_words
from ibwire.wire.decode import decode
from ibwire.wire.field import named_opcode
from ibwire.wire.generated.headers import BTH, HEADER_CLASSES
from ibwire.wire.packet import Packet
from ibwire.wire.shape import CARGO_NAMES
from ibwire.wire.stack import FIELD_BY_NUMBER

Expected = Literal["accept", "reject", "either"]

CHANGE = struct.Struct("=BxH4xQQQQ")  # An ibw_change.
assert CHANGE.size == ffi.sizeof("ibw_change")
_MUST_REJECT = mask_of(rule for rule in RULES.values() if rule.reaction.action != "either")
_CRC_NAMES = {lib.IBW_BTH: "ICRC", lib.IBW_LRH: "VCRC", lib.IBW_IPV4: "IPv4 checksum", lib.IBW_FLOW_CONTROL: "LPCRC"}


class Case:
    """A Mutator makes these. `str(case)` says what was changed, and what a receiver should do."""

    __slots__ = ("_broken", "_cargo", "_changes", "_is_whole", "_opcode", "_original", "data", "link", "number")

    number: int | None  # `mutator.case(number)` makes it again. None if it was not made by number.
    data: bytes
    link: str
    _original: bytes
    _changes: "bytes | Case"  # The kernel's records, or the valid case in which a rule was broken.
    _broken: int
    _cargo: int
    _opcode: int
    _is_whole: bool

    def __bytes__(self) -> bytes:
        return self.data

    @property
    def packet(self) -> Packet:
        return decode(self.data, self.link, payload=CARGO_NAMES[self._cargo])

    @property
    def original(self) -> Packet:
        """The seed that it was made from."""
        return decode(self._original, self.link, payload=CARGO_NAMES[self._cargo])

    @property
    def opcode(self) -> int | None:
        return None if self._opcode < 0 else named_opcode(self._opcode)

    @property
    def changes(self) -> tuple[str, ...]:
        if isinstance(self._changes, Case):
            valid = self._changes
            return (*valid.changes, *changes_in_words(self.packet, valid.packet))
        records = CHANGE.iter_unpack(self._changes)
        return tuple(_describe(what, subject, a << 64 | b, c << 64 | d) for what, subject, a, b, c, d in records)

    @property
    def rules(self) -> tuple[str, ...]:
        """The names of the rules that it breaks, the one that a receiver would notice first at the front."""
        return names_in(self._broken)

    @property
    def expected(self) -> Expected:
        """It is "either" where receivers differ, and for what is no longer a whole RDMA packet but breaks no rule."""
        if self._broken & _MUST_REJECT:
            return "reject"
        return "accept" if self._is_whole and not self._broken else "either"

    def __str__(self) -> str:
        if self._broken:
            verdict = f"breaks {', '.join(self.rules)}: {RULES[self.rules[0]].reaction_to(self.packet)}"
        else:
            verdict = "valid" if self._is_whole else "not a whole RDMA transport packet"
        number = "" if self.number is None else f"case {self.number}: "
        return f"{number}{'; '.join((*self.changes, verdict))}"

    def __repr__(self) -> str:
        return f"<Case of {len(self.data)} bytes, {self}>"


def _describe(mutation: int, subject: int, before: int, after: int) -> str:
    match mutation:
        case lib.IBW_MUTATE_FIELD:
            field = FIELD_BY_NUMBER[subject]
            return f"{field.name} {field.text(before)} -> {field.text(after)}"
        case lib.IBW_MUTATE_OPCODE:
            text = BTH._FIELDS[0].text
            return f"bth.opcode {text(before)} -> {text(after)}, {'with its' if subject else 'over the same'} headers"
        case lib.IBW_MUTATE_SPLICE:
            return f"{'opcode and ' if subject else ''}all after the BTH taken from seed {after + 1}"
        case lib.IBW_MUTATE_ADD_HEADER:
            return f"{HEADER_CLASSES[subject].__name__}{' options' if after else ''} added"
        case lib.IBW_MUTATE_REMOVE_HEADER:
            return f"{HEADER_CLASSES[subject].__name__} removed"
        case lib.IBW_MUTATE_RESIZE:
            return f"payload {before} -> {after} bytes"
        case lib.IBW_MUTATE_TRUNCATE:
            return f"truncated to {after} of {before} bytes from the BTH on"
        case lib.IBW_MUTATE_PAD:
            return f"pad filled with {after:#x}" if subject else f"pad {before} -> {after} bytes"
        case lib.IBW_MUTATE_TRAILER:
            return f"trailer {before} -> {after} bytes"
        case lib.IBW_MUTATE_PAYLOAD:
            return f"payload byte {subject} {before:#x} -> {after:#x}"
        case lib.IBW_MUTATE_CRC:
            return f"{_CRC_NAMES[subject]} {before:#x} -> {after:#x}"
    return f"frame cut from {before} to {after} bytes, and not resealed"

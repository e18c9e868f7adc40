"""The result of comparing two traces, as text and as JSON."""

from dataclasses import dataclass
from typing import Any, Literal

from ibwire.analysis.diffing.judge import FieldDifference
from ibwire.wire.packet import Packet

_JSON_VERSION = 1


@dataclass(frozen=True)
class Difference:
    """`good` is None for an extra packet, and `bad` for a missing one."""

    kind: Literal["field", "missing", "extra", "order"]
    message: str
    good: Packet | None
    bad: Packet | None
    fields: tuple[FieldDifference, ...]  # All that differ between the two packets, the most telling first.
    # The packets around it that go the same way on the same connection, with itself.
    good_context: tuple[Packet, ...]
    bad_context: tuple[Packet, ...]

    def __str__(self) -> str:
        lines = [self.message, *(f"  also: {mismatch}" for mismatch in self.fields[1:])]
        for title, own, context in (("GOOD", self.good, self.good_context), ("BAD", self.bad, self.bad_context)):
            if context:
                lines.append(title)
            for packet in context:
                is_own = own is not None and packet.frame.number == own.frame.number
                lines.append(f"{'>' if is_own else ' '} {packet.frame.number:>6}  {packet.summary()}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Comparison:
    difference: Difference | None  # The first.
    packets: int  # Pairs that were found to agree.
    cut_packets: int  # Those of them that could be compared only as far as a snap length.

    @property
    def same(self) -> bool:
        return self.difference is None

    def __str__(self) -> str:
        if self.difference:
            return str(self.difference)
        cut = f", {self.cut_packets:,} of them only as far as captured" if self.cut_packets else ""
        return f"no difference in {self.packets:,} packet{'s' * (self.packets != 1)}{cut}"


def as_json(comparison: Comparison) -> dict[str, Any]:
    found = comparison.difference
    details = found and {
        "kind": found.kind, "message": found.message, "good": _brief(found.good), "bad": _brief(found.bad),
        "fields": [mismatch._asdict() for mismatch in found.fields],
        "good_context": [*map(_brief, found.good_context)], "bad_context": [*map(_brief, found.bad_context)],
    }  # fmt: skip
    counts = {"packets": comparison.packets, "cut_packets": comparison.cut_packets}
    return {"version": _JSON_VERSION, "same": comparison.same, **counts, "difference": details}


def _brief(packet: Packet | None) -> dict[str, Any] | None:
    return None if packet is None else {"frame": packet.frame.number, "summary": packet.summary()}

"""A finding, and how it is shown."""

from dataclasses import dataclass, field

from ibwire._words import printable
from ibwire.fuzz.campaign.judging import Kind
from ibwire.wire.decode import decode
from ibwire.wire.packet import Packet

_TITLES = {"bad-accepted": "bad packet accepted", "good-rejected": "good packet rejected", "misread": "field misread"}
_BYTES_ON_A_LINE = 32
_MOST_BYTES_SHOWN = 256


@dataclass
class Finding:
    """One way in which a target mishandles packets."""

    kind: Kind
    group: str  # What its cases have in common.
    happened: str
    expected: str
    rules: tuple[str, ...]  # That the minimal packet breaks.
    differences: tuple[str, ...]  # Between it and a valid one.
    link: str
    data: bytes  # The minimal packet.
    original: bytes  # The case that it was reduced from.
    seed_packet: bytes  # What that case was made from.
    seed: int
    case: int  # For `Mutator.case`, or else its place in the run, from 0.
    in_sweep: bool
    changes: tuple[str, ...]
    mtu: int | None
    supported: str | None
    timeout: float
    minimized: bool = False
    repeatable: bool = True  # Whether it happens to a target that has had no other packet.
    output: str = ""
    hits: int = 1
    opcodes: tuple[str, ...] = ()  # Of all its cases.
    path: str | None = field(default=None, compare=False)

    @property
    def packet(self) -> Packet:
        return decode(self.data, self.link)

    def __str__(self) -> str:
        lines = [("packet", self.packet.summary())]
        lines += [("differs", text) for text in self.differences or ["in nothing from a plain valid packet"]]
        lines += [("breaks", text) for text in map(_rule_text, self.rules)]
        lines += [("expected", self.expected), ("happened", self.happened)]
        if not self.repeatable:
            lines.append(("note", "it did not happen again with this packet alone, so earlier ones play a part"))
        elif not self.minimized:
            lines.append(("note", "the run ended before this packet was fully minimized"))
        opcodes = f" of {', '.join(self.opcodes[:4])}" * bool(self.opcodes)
        opcodes += f" and {len(self.opcodes) - 4} more" * (len(self.opcodes) > 4)
        lines.append(("seen", f"in {self.hits:,} case{'s' * (self.hits != 1)}{opcodes}"))
        shown_bytes = self.data[:_MOST_BYTES_SHOWN]
        for at in range(0, len(shown_bytes) or 1, _BYTES_ON_A_LINE):
            lines.append(("" if at else f"{len(self.data)} bytes", shown_bytes[at : at + _BYTES_ON_A_LINE].hex()))
        lines += [("", "...")] * (len(self.data) > _MOST_BYTES_SHOWN)
        title = f"{_TITLES.get(self.kind, self.kind)}: {printable(self.group)}"
        return "\n".join([title, *(f"  {label:<11}{printable(text, 400)}" for label, text in lines)])


def _rule_text(name: str) -> str:
    from ibwire.analysis import RULES

    return f"{name}: {RULES[name].sentence}" if name in RULES else name

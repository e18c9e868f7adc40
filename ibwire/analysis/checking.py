"""Packets and captures against the rules."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ibwire._kernel import ffi, lib
from ibwire.analysis.rules import RULES, find_rule, mask_of, rule_numbered
from ibwire.capture.reader import Reader
from ibwire.capture.source import Source
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName, decode
from ibwire.wire.packet import Packet
from ibwire.wire.segment import checked_mtu
from ibwire.wire.shape import LINK_NAMES
from ibwire.wire.stack import LINK

NO_LIMIT = 2**64 - 1
_NOTES = mask_of(rule for rule in RULES.values() if rule.is_note)
_EVERY_FRAME = Filter(None)


class Violation(NamedTuple):
    """One rule that one packet breaks. `rule` is a key of RULES, and `message` is for people."""

    rule: str
    header: str  # As in a field's name: "reth".
    offset: int  # Bytes from the start of the frame.
    message: str
    packet: Packet

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}"


class Checker:
    """Counts every violation, and yields the first `limit` of each rule."""

    def __init__(self, mtu: int | None, ignore: Iterable[str] = (), limit: int = NO_LIMIT, room: int = 512) -> None:
        self._found = ffi.new("ibw_violation[]", lib.IBW_RULE_COUNT + room)
        self.tally: Any = ffi.new("ibw_checker *", {"notes": _NOTES, "limit": limit, "capacity": len(self._found)})
        self.tally.violations = self._found
        self.tally.mtu = 0 if mtu is None else checked_mtu(mtu)
        self.tally.ignored = mask_of(map(find_rule, ignore.split(",") if isinstance(ignore, str) else ignore))

    def counts(self) -> dict[str, int]:
        return {name: count for name, count in zip(RULES, self.tally.counts, strict=True) if count}

    def _listed(self) -> Iterator[tuple[int, tuple[str, str, int, str]]]:
        for found in self._found[0 : self.tally.listed]:
            header, message = ffi.string(found.header).decode(), ffi.string(found.message).decode()
            yield found.index, (rule_numbered(found.rule).name, header, found.offset, message)

    def of_packet(self, packet: Packet) -> list[Violation]:
        wire, cap_len, wire_len, link = packet._as_frame(bytes(packet))
        start = ffi.from_buffer("uint8_t[]", wire)
        frame = ffi.new("ibw_frame *", {"bytes": start, "cap_len": cap_len, "wire_len": wire_len, "link": link})
        lib.ibw_check_frames(self.tally, frame, 1, _EVERY_FRAME.c_filter)
        return [Violation(*details, packet) for _, details in self._listed()]

    def of_capture(self, reader: Reader, selection: Filter) -> Iterator[Violation]:
        with reader:
            for batch in reader.batches(selection.fields):
                done = 0
                while done < batch.length:
                    frames = batch.frames + done
                    done += lib.ibw_check_frames(self.tally, frames, batch.length - done, selection.c_filter)
                    for index, details in self._listed():
                        yield Violation(*details, _packet_of(frames[index]))


def _packet_of(frame: Any) -> Packet:
    wire_len = min(max(frame.wire_len, frame.cap_len), lib.IBW_MAX_PACKET_BYTES)
    packet = decode(ffi.buffer(frame.bytes, frame.cap_len)[:], LINK_NAMES[frame.link], wire_len=wire_len)
    packet._origin = (frame.number, frame.time_ns, frame.interface, frame.link_type, *packet._origin[LINK:])
    return packet


def violations(packet: Packet, *, mtu: int | None = None) -> list[Violation]:
    """The rules that a packet breaks, in the order in which a receiver would notice. Without `mtu`, any will do."""
    return Checker(mtu, room=0).of_packet(packet)


def check(
    source: Source,
    *,
    where: str | None = None,
    mtu: int | None = None,
    ignore: Iterable[str] = (),
    link: LinkName | None = None,
) -> Iterator[Violation]:
    """Yields every violation in a capture or in hex text, but for the rules named in `ignore`."""
    checker, selection = Checker(mtu, ignore), Filter(where)
    return checker.of_capture(Reader(source, link), selection)

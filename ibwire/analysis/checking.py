"""Packets and captures against the rules."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ibwire._kernel import ffi, lib
from ibwire.analysis.rules import RULES, find_rule, mask_of, rule_numbered
from ibwire.capture.packets import packet_of
from ibwire.capture.reader import Batch, Reader
from ibwire.capture.source import Source
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName
from ibwire.wire.packet import Packet, as_packet
from ibwire.wire.segment import checked_mtu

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

    def _in_batch(self, batch: Batch, selection: Filter) -> Iterator[tuple[list[Violation], Any]]:
        """What each call of the kernel found, and the last frame that it took."""
        done = 0
        while done < batch.length:
            frames = batch.frames + done
            done += lib.ibw_check_frames(self.tally, frames, batch.length - done, selection.c_filter)
            yield [Violation(*details, packet_of(frames[i])) for i, details in self._listed()], batch.frames[done - 1]

    def of_capture(self, reader: Reader, selection: Filter) -> Iterator[Violation]:
        with reader:
            for batch in reader.batches(selection.fields):
                for found, _ in self._in_batch(batch, selection):
                    yield from found


def violations(packet: Packet, *, mtu: int | None = None) -> list[Violation]:
    """The rules that a packet breaks, in the order in which a receiver would notice. Without `mtu`, any will do."""
    return Checker(mtu, room=0).of_packet(as_packet(packet))


def check(
    source: Source,
    *,
    where: str | None = None,
    mtu: int | None = None,
    ignore: Iterable[str] = (),
    link: LinkName | None = None,
) -> Iterator[Violation]:
    """Yields every violation by a single packet in a capture or in hex text, but for the rules named in `ignore`."""
    checker, selection = Checker(mtu, ignore), Filter(where)
    return checker.of_capture(Reader(source, link), selection)

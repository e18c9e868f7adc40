"""Whether two packets agree, given what is known so far of how the traces' numbers correspond."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ibwire.analysis.diffing.fields import CHOSEN, HEADERS, Place, Policy
from ibwire.analysis.diffing.traces import Item, Stream, Trace, body_of
from ibwire.analysis.frame_rows import psn_step
from ibwire.wire.numbers import MULTICAST_QPN, PSN_MASK

_NEAR = 1 << 16  # In PSNs. A longer jump is a new connection.
_MOST_REMEMBERED = 1 << 18
_SHOWN_BYTES = 16
_SPECIAL_QPS = (0, 1, MULTICAST_QPN)
_VERDICTS = {True: "right", False: "wrong", None: "not captured"}


class FieldDifference(NamedTuple):
    """One field's values, as text."""

    field: str
    good: str
    bad: str
    expected: str | None = None  # What BAD should have had, if that is not GOOD's value.
    offset: int | None = None  # Within a payload.

    def __str__(self) -> str:
        where = "" if self.offset is None else f" from byte {self.offset}"
        expected = f", where {self.expected} would correspond" if self.expected else ""
        return f"{self.field}{where} is {self.good} in GOOD and {self.bad} in BAD{expected}"


class Judge:
    def __init__(self, policy: Policy, good: Trace, bad: Trace) -> None:
        self._policy, self._good, self._bad = policy, good, bad
        self._known: dict[tuple[Any, ...], int] = {}  # By kind, owner and value: the counterpart.
        # By owner and QP: the PSN that the connection manager announced in GOOD, and BAD's lead on it.
        self._announced: dict[tuple[bytes, bytes], tuple[int, int]] = {}

    def checks_psns(self, stream: Stream) -> bool:
        """The connection manager's PSNs run through all its connections, so they follow from timing."""
        return stream.key.role not in ("management", "other") and self._policy.is_relative("bth.psn")

    def first_shift(self, good: Stream, bad: Stream) -> int | None:
        """BAD's lead in PSNs, where something besides the streams' own first packets settles it."""
        own = (bad.first_psn - good.first_psn) & PSN_MASK
        if good.key.role != "responses":
            return self._announced_shift(good, good.first_psn)
        good_starts = self._good.starts.get((good.key.dst, good.key.src), ())
        bad_starts = self._bad.starts.get((bad.key.dst, bad.key.src), ())
        near = [start for start in good_starts if -1 <= psn_step(good.first_psn, start) < _NEAR]
        if not near or not bad_starts or any((start + own) & PSN_MASK in bad_starts for start in near):
            return None
        shifts = [(theirs - start) & PSN_MASK for start in near[:64] for theirs in bad_starts]
        return min(shifts, key=lambda shift: abs(psn_step(shift, own)))

    def new_shift(self, stream: Stream, last_psn: int, good: Item, bad: Item) -> int | None:
        """The lead from here on, if GOOD shows that the QP has begun another connection."""
        own = (bad.psn - good.psn) & PSN_MASK
        announced = self._announced.get((stream.key.dst, stream.key.number))
        if stream.key.role == "requests" and announced and announced[0] == good.psn:
            return announced[1]
        is_announced = stream.key.role == "responses" and any(own == lead for _, lead in self._announced.values())
        return own if is_announced or abs(psn_step(good.psn, last_psn)) > _NEAR else None

    def _announced_shift(self, stream: Stream, psn: int) -> int | None:
        announced = self._announced.get((stream.key.dst, stream.key.number))
        return announced[1] if announced and 0 <= psn_step(psn, announced[0]) < _NEAR else None

    def counterpart_qp(self, stream: Stream) -> bytes:
        qp = self._known.get(("qp", stream.key.dst, int.from_bytes(stream.key.number)))
        return stream.key.number if qp is None else qp.to_bytes(3)

    def inconsistencies(
        self, good: Item, bad: Item, *, every: bool = True, learn: bool = False
    ) -> list[FieldDifference]:
        """Of the numbers that hosts choose. The two packets must have the same headers."""
        found, news, wire, plan, last = [], {}, good.row.wire, good.plan, {}
        theirs = bad.plan.chosen if every else bad.plan.changing
        for place, their_place in zip(plan.chosen if every else plan.changing, theirs, strict=False):
            field, value, other = place.field, place.read(wire), their_place.read(bad.row.wire)
            kind, is_source = CHOSEN[field.name]
            owner = wire[plan.src if is_source else plan.dst]
            last[kind] = value
            if kind == "start":
                if learn:
                    self._announced[owner, last.get("qp", 0).to_bytes(3)] = value, (other - value) & PSN_MASK
                continue
            if kind == "tid":  # A response repeats it.
                owner = b"".join(sorted((wire[plan.src], wire[plan.dst]))) + bytes([plan.comm_id_at < 0])
            key, wanted = (kind, owner, value), None
            if kind == "va":
                key = (kind, owner, last.get("rkey", -1))
                if (lead := self._known.get(key)) is None:
                    news[key] = other - value
                    continue
                wanted = (value + lead) & field.max
            elif (kind == "qp" and value in _SPECIAL_QPS) or (kind == "qkey" and value >> 31):
                wanted = value
            elif (wanted := self._known.get(key)) is None:
                back = ("from " + kind, owner, other)
                # Ids are used again, and so are the numbers of QPs that the CM names as new.
                may_recur = kind in ("tid", "id", "qkey") or field.name.endswith("local_qpn")
                if (back in self._known and not may_recur) or (kind == "qp" and other in _SPECIAL_QPS):
                    found.append(FieldDifference(field.name, field.text(value), field.text(other), "an unused value"))
                news[key], news[back] = other, value
                continue
            elif field.name.endswith("local_qpn"):
                news[key], news["from qp", owner, other], wanted = other, value, other
            if other != wanted:
                expected = None if wanted == value else field.text(wanted)
                found.append(FieldDifference(field.name, field.text(value), field.text(other), expected))
        if learn and news and not found:
            if len(self._known) > _MOST_REMEMBERED:
                self._known = {key: value for key, value in self._known.items() if key[0].endswith("qp")}
            self._known.update(news)
        return found

    def mismatches(self, good: Item, bad: Item, shift: int | None) -> list[FieldDifference]:
        """The most telling first. With a `shift` of None, PSNs are left out."""
        exact: list[FieldDifference] = []
        lengths: list[FieldDifference] = []
        for mismatch in self._in_headers(good, bad, shift):
            is_length = mismatch.field.endswith(("_len", ".length", "pad_count")) and mismatch.field != "reth.dma_len"
            (lengths if is_length else exact).append(mismatch)
        exact.sort(key=lambda mismatch: mismatch.field != "bth.opcode")
        if good.plan.names == bad.plan.names:
            exact += self.inconsistencies(good, bad)
        elif not _is_cut_start(good, bad) and not _is_cut_start(bad, good):
            place = bool(exact) and exact[0].field in ("bth.opcode", "mad.attr_id")
            exact.insert(place, FieldDifference("headers", good.plan.names, bad.plan.names))
        return [*exact, *self._in_payload(good, bad), *lengths, *self._in_checks(good, bad)]

    def _in_headers(self, good: Item, bad: Item, shift: int | None) -> Iterator[FieldDifference]:
        theirs = list(bad.plan.headers)
        for name, places, span in reversed(good.plan.headers):  # Transport before carrier.
            match = next((header for header in reversed(theirs) if header[0] == name), None)
            if match is None:
                continue
            theirs.remove(match)
            for place, their_place in zip(places, match[1], strict=True):
                yield from self._in_field(place, place.read(good.row.wire), their_place.read(bad.row.wire), shift)
            ours, others = good.row.wire[span], bad.row.wire[match[2]]
            if ours != others:
                yield _in_bytes(f"{name}.options", ours, others)
            for run in (run.name.partition(".")[2] for run in HEADERS[name]._RUNS if not run.has_entries):
                ours, others = (getattr(item.row.packet().get(HEADERS[name]), run) for item in (good, bad))
                if ours != others:
                    yield _in_bytes(f"{name}.{run}", ours, others)

    def _in_field(self, place: Place, value: int, other: int, shift: int | None) -> Iterator[FieldDifference]:
        field, wanted = place.field, value
        if field.name == "bth.psn" and self._policy.is_relative(field.name):
            wanted = other if shift is None else (value + shift) & PSN_MASK
        elif field.name == "aeth.syndrome" and "aeth.credits" in self._policy.ignored and max(value, other) < 0x20:
            return
        if other != wanted:
            yield FieldDifference(
                field.name, field.text(value), field.text(other), field.text(wanted) * (wanted != value) or None
            )

    def _in_payload(self, good: Item, bad: Item) -> Iterator[FieldDifference]:
        sizes = good.row.payload_len, bad.row.payload_len
        if sizes[0] != sizes[1] and "payload.len" not in self._policy.ignored:
            yield FieldDifference("payload.len", str(sizes[0]), str(sizes[1]))
        if good.plan.names != bad.plan.names:
            return
        ours, theirs = body_of(good.row, good.plan), body_of(bad.row, bad.plan)
        common = min(len(ours), len(theirs))  # As far as both were captured.
        if self._policy.has_payload and ours[:common] != theirs[:common]:
            yield _in_bytes("payload", ours, theirs, good.plan.head_end - good.plan.payload_at)
        if good.plan.bth_at < 0 and len(ours) != len(theirs) and not (good.row.uncaptured or bad.row.uncaptured):
            yield FieldDifference("frame.len", str(len(good.row.wire)), str(len(bad.row.wire)))
        if self._policy.has_pad and sizes[0] == sizes[1]:
            ours, theirs = good.row.packet().pad, bad.row.packet().pad
            if len(ours) == len(theirs) and ours != theirs:
                yield FieldDifference("pad", ours.hex(), theirs.hex())

    def _in_checks(self, good: Item, bad: Item) -> Iterator[FieldDifference]:
        """A fault that both packets have is no difference."""
        if not (good.row.problems or bad.row.problems or self._policy.needs_fields):
            return
        packets, unwanted = (good.row.packet(), bad.row.packet()), self._policy.unwanted
        for crc in ("icrc", "vcrc", "lpcrc"):
            ours, theirs = (getattr(packet, f"{crc}_ok") for packet in packets)
            is_ignored = f"{crc}.ok" in unwanted or f"{crc}.value" in unwanted
            if not is_ignored and (theirs is False) != (ours is False) and theirs is not None:
                stored = getattr(packets[1], crc, None)
                value = "" if stored is None else f" ({stored:#x})"
                yield FieldDifference(f"{crc}.ok", _VERDICTS[ours], _VERDICTS[theirs] + value)
            if f"{crc}.value" in self._policy.exact:
                ours, theirs = (getattr(packet, crc) for packet in packets)
                if ours != theirs and None not in (ours, theirs):
                    yield FieldDifference(f"{crc}.value", f"{ours:#x}", f"{theirs:#x}")
        kinds = [{p.kind: p for p in packet.problems if not p.kind.endswith("crc")} for packet in packets]
        for kind in sorted(kinds[0].keys() ^ kinds[1].keys()):
            problem = kinds[0].get(kind) or kinds[1][kind]
            name = f"{problem.header}.checksum" if kind.endswith("checksum") else problem.header
            if name not in unwanted and (kind in kinds[1] or not bad.row.uncaptured):
                texts = [f"wrong ({problem.message})" if kind in found else "right" for found in kinds]
                yield FieldDifference(name, texts[0], texts[1])


def _is_cut_start(item: Item, other: Item) -> bool:
    return item.row.uncaptured > 0 and other.plan.names.startswith(item.plan.names)


def _in_bytes(name: str, ours: bytes, theirs: bytes, base: int = 0) -> FieldDifference:
    common = min(len(ours), len(theirs))
    at = next((index for index in range(common) if ours[index] != theirs[index]), common)
    shown = [data[at : at + _SHOWN_BYTES].hex() or "absent" for data in (ours, theirs)]
    return FieldDifference(name, shown[0], shown[1], offset=base + at)

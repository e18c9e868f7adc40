"""A message, and how one is put together from the packets that were seen of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ibwire._errors import Error
from ibwire.analysis.frame_rows import address_text
from ibwire.wire.numbers import PSN_MASK


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """A SEND, WRITE or READ. `src` is the requester, so the data of a READ came from `dst`."""

    transport: str  # "RC", "UC", "UD", "XRC" or "RD".
    operation: str  # "SEND", "WRITE" or "READ".
    src: str
    dst: str
    src_qp: int | None  # Where the packets tell: for UD, and for a READ that was answered.
    dest_qp: int | None  # None for a READ whose request was not seen.
    psn: int  # Of the packet that has byte 0.
    frames: tuple[int, ...]  # Those that were used, in the message's order.
    time_ns: int | None  # Of the last of them to be captured.
    length: int | None  # None if the start or the end cannot be placed.
    imm_data: int | None
    invalidate_rkey: int | None
    remote_addr: int | None
    rkey: int | None
    parts: tuple[tuple[int, bytes], ...] = field(repr=False)  # The bytes that were seen, each run with its offset.
    missing: tuple[tuple[int, int | None], ...]  # Start and stop; a stop of None is an end that was not seen.
    damaged: tuple[tuple[int, int], ...]  # Ranges of `parts` that were seen only in packets with a bad CRC.
    flaws: tuple[str, ...]  # Why it is incomplete, for people.
    request_is_guessed: bool  # Several READ requests fitted, so `dest_qp` and the RETH may be another's.

    @property
    def complete(self) -> bool:
        return not self.flaws

    @property
    def data(self) -> bytes:
        """The whole payload. Raises Error if the message is incomplete; `parts` has what there is."""
        if self.flaws:
            raise Error(f"the message at frame {self.frames[0]} is incomplete: {'; '.join(self.flaws)}")
        return self.parts[0][1] if self.parts else b""

    def __str__(self) -> str:
        words = [f"{self.src} > {self.dst}  {self.transport}_{self.operation}"]
        for name, value, style in (
            ("qp", self.dest_qp, "#x"), ("src_qp", self.src_qp, "#x"), ("psn", self.psn, "d"),
            ("va", self.remote_addr, "#x"), ("rkey", self.rkey, "#x"), ("imm", self.imm_data, "#x"),
            ("invalidate", self.invalidate_rkey, "#x"), ("len", self.length, "d"),
        ):  # fmt: skip
            if value is not None:
                words.append(f"{name}={value:{style}}")
        first, last = min(self.frames), max(self.frames)
        words.append(f"frame={first}" if first == last else f"frames={first}-{last}")
        if self.request_is_guessed:
            words.append("(request guessed)")
        if self.flaws:
            words.append(f"INCOMPLETE: {'; '.join(self.flaws)}")
        return " ".join(words)


class Reth(NamedTuple):
    va: int
    rkey: int
    length: int


class Piece(NamedTuple):
    """One packet's share of a message."""

    frame: int
    time_ns: int
    operation: str
    starts: bool
    ends: bool
    size: int  # On the wire.
    data: bytes
    is_damaged: bool
    is_cut: bool
    reth: Reth | None
    imm_data: int | None
    invalidate_rkey: int | None


class Ends(NamedTuple):
    service: str
    src: bytes
    dst: bytes
    src_qp: int | None
    dest_qp: int | None


def assemble(
    ends: Ends,
    pieces: list[tuple[int, Piece]],
    *,
    start: int | None,
    mtu: int,
    request: Piece | None = None,
    is_guessed: bool = False,
    doubt: str | None = None,
) -> Message:
    """`pieces` are in order, each with its PSN. `start` is the message's first PSN, if that is known."""
    seen = ([request] if request else []) + [piece for _, piece in pieces]
    reth = seen[0].reth
    first = expected = pieces[0][0] if start is None else start
    runs: list[tuple[int, list[bytes]]] = []
    missing: list[tuple[int, int]] = []
    damaged: list[tuple[int, int]] = []
    offset, run_end = 0, -1
    for psn, piece in pieces:
        if psn != expected:
            _extend(missing, offset, offset := offset + (psn - expected) * mtu)
        if piece.data:
            if offset != run_end:
                runs.append((offset, []))
            runs[-1][1].append(piece.data)
            run_end = offset + len(piece.data)
        if piece.is_damaged:
            _extend(damaged, offset, offset + len(piece.data))
        if piece.is_cut:
            _extend(missing, offset + len(piece.data), offset + piece.size)
        offset, expected = offset + piece.size, psn + 1

    has_end = bool(pieces) and pieces[-1][1].ends
    length = reth.length if reth else offset if has_end and start is not None else None
    flaws = ["its start was not seen, so offsets count from the first byte that was"] * (start is None)
    if reth and (offset > reth.length or (has_end and request is None and offset < reth.length)):
        flaws.append(f"its packets hold {offset} bytes, and its RETH says {reth.length}")
    if reth:
        _extend(missing, offset, reth.length)
    absent: list[tuple[int, int | None]] = [*missing, *[(offset, None)] * (not has_end and not reth)]
    if absent:
        flaws.append(f"bytes {_ranges(absent)} are missing")
    elif not has_end:
        flaws.append("its last packet was not seen")
    elif any(piece.is_cut for piece in seen):
        flaws.append("its headers were cut")
    if any(piece.is_damaged for piece in seen):
        flaws.append(f"{f'bytes {_ranges([*damaged])} were' if damaged else 'it was'} seen only in a damaged packet")
    time_ns = max(seen).time_ns
    return Message(
        transport=ends.service, operation=seen[0].operation, src=address_text(ends.src), dst=address_text(ends.dst),
        src_qp=ends.src_qp, dest_qp=ends.dest_qp, psn=first & PSN_MASK, frames=tuple([p.frame for p in seen]),
        time_ns=None if time_ns < 0 else time_ns, length=length, imm_data=seen[-1].imm_data,
        invalidate_rkey=seen[-1].invalidate_rkey, remote_addr=reth.va if reth else None,
        rkey=reth.rkey if reth else None, parts=tuple([(at, b"".join(run)) for at, run in runs]),
        missing=tuple(absent), damaged=tuple(damaged), flaws=(*flaws, doubt) if doubt else tuple(flaws),
        request_is_guessed=is_guessed,
    )  # fmt: skip


def _extend(ranges: list[tuple[int, int]], start: int, stop: int) -> None:
    if start < stop:
        ranges.append((ranges.pop()[0] if ranges and ranges[-1][1] == start else start, stop))


def _ranges(ranges: list[tuple[int, int | None]]) -> str:
    texts = [f"{start} onwards" if stop is None else f"{start}-{stop - 1}" for start, stop in ranges[:4]]
    return ", ".join(texts) + (f" and {len(ranges) - 4} more ranges" if len(ranges) > 4 else "")

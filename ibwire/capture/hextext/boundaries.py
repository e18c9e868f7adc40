"""Rows to packets: where each one ends, which way round its words are, and what it starts with."""

import re
import zlib
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from ibwire._errors import CaptureError
from ibwire._words import quoted
from ibwire.capture import containers
from ibwire.capture.hextext import links
from ibwire.capture.hextext.links import HEAD_BYTES, Claim, Evidence
from ibwire.capture.hextext.model import MAX_PACKET_BYTES, TOO_LONG, Found, Row, Unreadable
from ibwire.wire.decode import decode

_MOST_ROWS_BETWEEN = 64
_MOST_LABELS = 1024
_MOST_NUMBERS_BEFORE = 500  # Each address or digest is tried as a packet, which makes a list of them slow to refuse.
_SHORTEST_PACKET = 6
_WIDEST_NARROW_ROW = 16  # Lines no wider than this are too short to be a packet each.
_LONGEST_DIGEST = 32
_SHORTEST_FRAME = 60
_PACKET_WORD = re.compile(r"\b(rx|tx|pkt|packet|frame|sen[dt]|recv|received?)\b")


class _Queue:
    """Rows that have been read and not used. An error waits its turn behind them."""

    def __init__(self, rows: Iterator[Row]) -> None:
        self._source = rows
        self.rows: deque[Row] = deque()
        self.error: Callable[[], Exception] | None = None

    def at(self, index: int) -> Row | None:
        try:
            while index >= len(self.rows):
                self.rows.append(next(self._source))
        except StopIteration:
            return None
        except (Unreadable, CaptureError) as error:
            # Not the exception itself: its traceback would keep every caller's buffers in a cycle.
            self.error = partial(type(error), *error.args)
            return None
        return self.rows[index]


class _Run:
    """The first row of the queue and those that may continue it, read no further than is asked."""

    def __init__(self, queue: _Queue) -> None:
        self._queue = queue
        self.first = queue.rows[0]
        self.rows, self._places, self.ends = [self.first], [0], [len(self.first.data)]
        self._bytes = (bytearray(self.first.data), bytearray(self.first.reversed))
        self._is_over = self.first.is_dump
        self.fault: Callable[[], Exception] | None = None  # What ended the run, if not a boundary.

    @property
    def size(self) -> int:
        return self.ends[-1]

    def reach(self, size: int) -> bool:
        while self.size < size and not self._is_over:
            self._is_over = not self._extend()
        return self.size >= size

    def _extend(self) -> bool:
        start = self._places[-1] + 1
        for place in range(start, start + _MOST_ROWS_BETWEEN):
            row = self._queue.at(place)
            if row is None or row.is_boundary or row.is_dump:
                self.fault = self._queue.error if row is None else None
                return False
            # Rows with another label stay in the queue: they are remarks, or the other direction's words.
            if row.label == self.first.label or (place == start and not row.among_words):
                if row.fault:
                    self.fault = partial(Unreadable, row.line, row.fault)
                    return False
                self.rows.append(row)
                self._places.append(place)
                self.ends.append(self.size + len(row.data))
                self._bytes[0].extend(row.data)
                self._bytes[1].extend(row.reversed)
                return True
        return False

    def read(self, start: int, end: int, flipped: bool) -> bytes:
        self.reach(end)
        return bytes(self._bytes[flipped][start:end])

    def index_of(self, end: int) -> int:
        """Of the row that holds the last of so many bytes."""
        self.reach(end)
        return min(bisect_left(self.ends, end), len(self.ends) - 1)

    def consume(self, end: int) -> None:
        last, queued = self.index_of(end), self._queue.rows
        used = set(self._places[: last + 1])
        passed = [queued.popleft() for _ in range(self._places[last] + 1)]
        kept = [row for place, row in enumerate(passed) if place not in used]
        if (left := self.ends[last] - end) > 0:
            row = self.rows[last]
            kept.append(row._replace(data=row.data[-left:], reversed=row.reversed[-left:], start=""))
        queued.extendleft(reversed(kept))


class Splitter:
    def __init__(self, rows: Iterator[Row], link: str | None) -> None:
        self._queue = _Queue(rows)
        self._link = link
        self._last_link: str | None = None
        self._flipped = False  # As the last good CRC had it, for the packets whose CRC is bad.
        self._labels: set[str] = set()  # Of the lines that have held packets.
        self._numbers_passed = 0  # Before the first packet.

    def packets(self) -> Iterator[Found]:
        while (row := self._queue.at(0)) is not None:
            run = _Run(self._queue)
            if row.fault and not self._is_remark(row, len(row.data)):
                raise Unreadable(row.line, row.fault)
            if row.is_boundary or row.fault or not (found := self._by_crc(run) or self._by_headers(run)):
                self._pass_over(row)
                continue
            self._last_link = found.link
            if len(self._labels) < _MOST_LABELS:
                self._labels.add(row.label)
            yield found
        if self._queue.error:
            raise self._queue.error()

    def _pass_over(self, row: Row) -> None:
        self._queue.rows.popleft()
        if not (self._last_link or self._link) and len(row.data) >= _SHORTEST_PACKET and any(row.data):
            self._numbers_passed += 1
            if self._numbers_passed > _MOST_NUMBERS_BEFORE:
                raise Unreadable(row.line, "none of the numbers so far is a packet; to search further, give --link")
        # A mistyped bus word keeps its packet from being recognised, so that all its words look like remarks.
        other = self._queue.at(0) if len(row.data) >= 4 else None
        if other and (other.line, other.label) == (row.line + 1, row.label):
            for typo, sound in ((row, other), (other, row)):
                if typo.has_typo and not sound.fault and sound.word == len(sound.data) >= 4:
                    raise Unreadable(typo.line, typo.fault)

    def _is_remark(self, row: Row, size: int) -> bool:
        """Whether hex that is no known packet is an address, a count or a digest, and may be passed over."""
        if not row.among_words:
            return size < _SHORTEST_PACKET and not (self._last_link or self._link) and not row.is_dump and row.word < 4
        if row.label in self._labels and row.label:
            return size < 4
        if _PACKET_WORD.search(row.label):
            return len(row.data) < 12
        return len(row.data) <= _LONGEST_DIGEST

    def _orders(self, run: _Run) -> tuple[bool, ...]:
        return (False,) if run.first.word == 1 else (self._flipped, not self._flipped)

    def _by_crc(self, run: _Run) -> Found | None:
        if run.first.label and len(run.first.data) < _SHORTEST_PACKET and not run.reach(_SHORTEST_PACKET):
            return None
        # The first row is tried alone, so that one packet a line never waits for the next line.
        size = len(run.first.data)
        for head_size in (size, HEAD_BYTES) if size >= _SHORTEST_PACKET else (HEAD_BYTES,):
            for flipped in self._orders(run):
                head = run.read(0, head_size, flipped)
                for claim in links.claims(head, self._link):
                    may_read_on = head_size == HEAD_BYTES and (claim.evidence >= Evidence.STRONG or not run.first.label)
                    if claim.length <= len(head) or may_read_on:
                        data = run.read(0, claim.length, flipped)
                        if links.has_good_crc(data, claim.link) and (end := self._sound_end(run, claim, flipped)):
                            self._flipped = flipped
                            return self._take(run, *end, claim.link, flipped)
        return None

    def _sound_end(self, run: _Run, claim: Claim, flipped: bool) -> tuple[int, int] | None:
        """Where the frame of a packet with a good CRC ends, and where the next thing starts."""
        lacks_vcrc = claim.link == "infiniband" and (
            claim.length - 2 == run.ends[run.index_of(claim.length - 2)]
            and not decode(run.read(0, claim.length, flipped)).vcrc_ok
            and self._starts_packet(run, claim.length - 2, flipped)
        )
        end = self._end(run, claim.length - 2 if lacks_vcrc else claim.length, claim.link, flipped)
        # Sixteen bits match by chance now and then.
        return None if claim.link == "flow-control" and end[0] != claim.length else end

    def _starts_packet(self, run: _Run, at: int, flipped: bool, by_headers: bool = True) -> bool:
        for claim in links.claims(run.read(at, at + HEAD_BYTES, flipped), self._link):
            if by_headers and claim.evidence >= Evidence.STRONG:
                return True
            if links.has_good_crc(run.read(at, at + claim.length, flipped), claim.link):
                return True
        return False

    def _end(self, run: _Run, length: int, link: str, flipped: bool) -> tuple[int, int]:
        """Sorts what follows a packet into its trailer, the filling of a bus word, and the next packet."""
        if not run.reach(length):
            return run.size, run.size
        end = length
        if link == "ethernet" and length > len(run.first.data):
            padded = max(length, _SHORTEST_FRAME)
            frame = run.read(0, padded + 4, flipped)
            with_fcs = (
                n + 4 for n in (padded, length) if zlib.crc32(frame[:n]).to_bytes(4, "little") == frame[n : n + 4]
            )
            is_padded = len(frame) >= padded and not any(frame[length:padded])
            end = next(with_fcs, padded if is_padded and not self._starts_packet(run, length, flipped) else length)
        index = run.index_of(end)
        row, row_end = run.rows[index], run.ends[index]
        if end == row_end:
            return end, end
        is_bus_word = row.word >= 4 and row.word.bit_count() == 1 and row.word == run.first.word
        is_filling = is_bus_word and row_end - end < row.word
        if is_filling and row_end == row.word:  # A lone word may as well be a frame with its trailer.
            is_filling = (link != "ethernet" or flipped) and not any(run.read(end, row_end, flipped))
        # Zeros and the start of the next packet may pass for a header.
        is_settled = is_filling and self._starts_packet(run, row_end, flipped)
        if not is_settled and self._starts_packet(run, end, flipped):
            return end, end
        return end if is_filling else row_end, row_end

    def _by_headers(self, run: _Run) -> Found | None:
        first = run.first
        flipped = self._flipped and first.word != 1 and not first.is_sniffed
        head = run.read(0, HEAD_BYTES, flipped)
        claims = links.claims(head, self._link)
        is_strong = any(claim.evidence >= Evidence.STRONG for claim in claims)
        if not is_strong and self._is_remark(first, run.size) and (first.among_words or not run.fault):
            if first.among_words and not self._link and not run.fault:
                return self._by_late_crc(run, len(first.data))
            return None
        if not is_strong and not self._link and 4 <= first.word == len(first.data) <= 64 and not any(first.data):
            return None  # The bus is idle.
        limit = max((claim.length for claim in claims), default=0) if is_strong else 0
        size = self._extent(run, flipped, limit)
        if found := self._by_late_crc(run, len(first.data)) or self._by_late_crc(run, size):
            return found
        claim = self._choose(run, claims, size)
        if run.fault and size == run.size and not (claim and claim.length and size >= claim.length - 6):
            raise run.fault()
        if first.start and not (claim and claim.length and links.fits(claim, size)):
            raise Unreadable(first.line, f"the dump starts at offset {quoted(first.start)}; are lines missing?")
        if claim is None:
            return self._unrecognised(run, size, flipped)
        end = self._end(run, claim.length, claim.link, flipped) if 0 < claim.length < size else (size, size)
        return self._take(run, *end, claim.link, flipped, claim.length if first.is_sniffed else 0)

    def _by_late_crc(self, run: _Run, size: int) -> Found | None:
        """A packet with wrong lengths or reserved bits, whose CRC is good all the same."""
        for flipped in self._orders(run) if size >= _SHORTEST_PACKET else ():
            if link := links.vouched_link(run.read(0, size, flipped), self._link):
                return self._take(run, size, size, link, flipped)
        return None

    def _extent(self, run: _Run, flipped: bool, claimed: int) -> int:
        """Up to the next row that starts a packet. Only a good CRC counts in narrow rows, which may be payload."""
        index = 0
        while run.reach(run.ends[index] + 1):
            end, index = run.ends[index], index + 1
            by_headers = len(run.rows[index].data) > _WIDEST_NARROW_ROW or 0 < claimed <= end + 6
            if self._starts_packet(run, end, flipped, by_headers) or 0 < claimed < end - HEAD_BYTES:
                return end
            if end > (MAX_PACKET_BYTES if self._link or claimed else 1 << 14):
                return end
        return run.size

    def _choose(self, run: _Run, claims: list[Claim], size: int) -> Claim | None:
        def rank(claim: Claim) -> tuple[int, bool, bool]:
            return claim.evidence, links.fits(claim, size), claim.link == self._last_link

        def is_credible(claim: Claim) -> bool:
            if claim.evidence >= Evidence.STRONG:
                return True
            if claim.link == "flow-control":
                # Any six bytes would do, so only company or the user can vouch for them.
                is_expected = self._link or self._last_link in ("infiniband", "flow-control")
                return bool(is_expected) and (claim.length in run.ends and (size == 6 or bool(self._link)))
            return links.fits(claim, size) or (bool(self._link) and claim.length in run.ends)

        best, *others = sorted(filter(is_credible, claims), key=rank, reverse=True) or [Claim()]
        if others and rank(others[0]) == rank(best):
            cause = f"the packet may start with {best.link} or with {others[0].link}; say which with --link"
            raise Unreadable(run.first.line, cause)
        return best if best.evidence else None

    def _unrecognised(self, run: _Run, size: int, flipped: bool) -> Found:
        first = run.first
        head = run.read(0, 16, flipped)
        if containers.recognise(head) in ("pcap", "pcapng"):
            raise Unreadable(first.line, "this is a dump of a capture file, not of packets; read that file itself")
        link = self._link or (self._last_link if first.is_sniffed else None)
        if link is None:
            start = quoted(head[:8].hex())
            raise Unreadable(first.line, f"the bytes from {start} on are no known packet; if they are one, give --link")
        widths = [len(row.data) for row in run.rows[: run.index_of(size) + 1]]
        if max(widths) > _WIDEST_NARROW_ROW and len(widths) > 1:
            if all(a == b for a, b in pairwise(widths[:-1])) and widths[-1] <= widths[0]:
                cause = "the lengths do not tell whether the next line goes on with this packet"
                raise Unreadable(first.line, f"{cause}; put each packet on one line, with blank lines between")
            size = widths[0]
        return self._take(run, size, size, link, flipped)

    def _take(self, run: _Run, end: int, used: int, link: str, flipped: bool, wire_len: int = 0) -> Found:
        if end > MAX_PACKET_BYTES:
            raise Unreadable(run.first.line, TOO_LONG)
        data = run.read(0, end, flipped)
        run.consume(used)
        return Found(data, link, max(wire_len, len(data)), run.first.time_ns)

"""Lines to rows. The lines of a dump with offsets become one row, once the offsets are checked."""

import re
from collections.abc import Iterator

from ibwire._words import quoted
from ibwire.capture.hextext import links, syntax
from ibwire.capture.hextext.columns import split_columns
from ibwire.capture.hextext.model import MAX_PACKET_BYTES, TOO_LONG, Row, Unreadable
from ibwire.capture.hextext.times import Clock

_OFFSET = re.compile(
    r"(?<![0-9a-f:.])(?P<x>0x)?(?P<offset>[0-9a-f]{4,16}+)(?P<gap>:\s++|\s++)(?=(?:0x)?(?P<next>[0-9a-fxz]++)(?:\s|$))",
    re.I,
)
_ANY_OFFSET = re.compile(r"\s*+(?:0x)?(\w{4,16}+):?\s++\w?[0-9a-f]", re.I)
_LAST_OFFSET = re.compile(r"\s*([0-9a-f]{6,8})", re.I)
_SOURCE_TITLE = re.compile(r"(\S.*) \(\d+ bytes?\):")
_TREE_TITLE = re.compile(r"Frame \d+: (?:\w+, )?\d+ bytes? on wire")
_TREE_END = re.compile(r"(?:\s*0x0000:|(?:(?:[0\\]x)?[0-9a-f]{2}[\s,:-]*+){4})", re.I)
_TREE_TIME = re.compile(r"\s+Epoch (?:Arrival )?Time:(.*)")
_OPTION = "option"
_LONGEST_PREFIX = 300
_MOST_ROWS_WITHIN_DUMP = 64


class _Dump:
    def __init__(self, line: int, match: re.Match[str], label: str, time_ns: int | None) -> None:
        self.line, self.label, self.time_ns = line, label, time_ns
        self.first = match["offset"]
        self.has_colon = ":" in match["gap"]
        self.data, self.reversed = bytearray(), bytearray()
        self.word = self.width = self.last_size = 0
        self.has_column = self.repeats = False
        # od counts in octal, and od and xxd in decimal on request. Only later offsets tell.
        self.radixes = [16]
        if len(self.first) in (7, 8) and not int(self.first, 16):
            self.radixes += [10, 8] if len(self.first) == 7 else [10]

    def _distances(self, offset: str) -> dict[int, int]:
        usable = (radix for radix in self.radixes if all(int(digit, 16) < radix for digit in offset))
        return {radix: int(offset, radix) - int(self.first, radix) - len(self.data) for radix in usable}

    def goes_on_at(self, line: int, offset: str, is_last: bool = False) -> bool:
        """Also makes up the lines that a `*` stands for, and drops what filled the last word."""
        distances = self._distances(offset)
        if self.repeats:
            fitting = {radix: d for radix, d in distances.items() if d > 0 and not d % self.last_size}
        else:
            fitting = {radix: d for radix, d in distances.items() if d == 0 or (is_last and -self.word < d < 0)}
        if not fitting:
            return False
        distance = max(fitting.values())
        if self.repeats and len(set(fitting.values())) > 1:
            if len(offset) == 7:
                raise Unreadable(line, "the offsets may be octal or hex, so the '*' above is ambiguous; dump with -v")
            distance = fitting.get(16, distance)
        if len(self.data) + distance > MAX_PACKET_BYTES:
            raise Unreadable(line, TOO_LONG)
        self.radixes = [radix for radix in fitting if fitting[radix] == distance]
        for data in (self.data, self.reversed):
            if distance < 0:
                del data[distance:]
            else:
                data += data[-self.last_size :] * (distance // self.last_size)
        self.repeats = False
        return True

    def nearly_goes_on_in(self, text: str) -> bool:
        """Whether a line that is no line of a dump has the next offset, or that but for one character."""
        match, expected = _ANY_OFFSET.match(text), f"{int(self.first, 16) + len(self.data):0{len(self.first)}x}"
        if not match or len(match[1]) != len(expected) or self.last_size < self.width:
            return False
        return sum(a != b for a, b in zip(match[1].lower(), expected, strict=True)) <= (not match[1].isdecimal())

    def gap(self, line: int, offset: str) -> Unreadable:
        return Unreadable(
            line, f"offset {quoted(offset)} does not follow the {len(self.data)} bytes above; is a line missing?"
        )

    def add(self, line: int, text: str) -> None:
        words, has_column, stray = split_columns(text, self.has_column)
        if stray:
            is_unknown = re.fullmatch("[0-9a-f]*[xz][0-9a-fxz]*", stray, re.I)
            cause = "has unknown (x) or floating (z) digits" if is_unknown else "is not whole bytes in hex"
            raise Unreadable(line, f"{quoted(stray)} {cause}")
        row = syntax.row_of(line, words)
        self.word, self.width = self.word or len(words[0]), self.width or len(row.data)
        # hexdump and od print words as little-endian numbers.
        is_swapped = not self.has_colon and len(self.first) in (6, 7)
        self.data += row.reversed if is_swapped else row.data
        self.reversed += row.data if is_swapped else row.reversed
        self.last_size = len(row.data)
        self.has_column |= has_column
        if len(self.data) > MAX_PACKET_BYTES:
            raise Unreadable(line, TOO_LONG)

    def row(self) -> Row:
        if self.repeats:
            raise Unreadable(self.line, "the dump ends in '*', with no offset to say how long it is")
        return Row(
            self.line,
            bytes(self.data),
            bytes(self.reversed),
            label=self.label,
            among_words=bool(self.label),
            time_ns=self.time_ns,
            is_dump=True,
            is_sniffed=len(self.first) == 4 and not self.label,
            start=self.first if int(self.first, 16) else "",
        )


def _find_offset(text: str, dump: _Dump | None) -> re.Match[str] | None:
    """The first number that is an offset, as opposed to a word of data or a part of a log's prefix."""
    for match in _OFFSET.finditer(text[:_LONGEST_PREFIX]):
        offset, gap, following, prefix = match["offset"], match["gap"], match["next"], text[: match.start()]
        continues = dump is not None and len(offset) == len(dump.first) and dump.has_colon == (":" in gap)
        if ":" in gap:
            is_address = len(offset) >= 8 and not offset.isdecimal()
            if continues or match["x"] or offset[0] == "0" or is_address:
                return match
        elif len(offset) > 8:
            return None
        elif prefix.strip():
            if len(gap) > 1 and len(following) == 2 and (continues or offset[0] == "0"):
                return match
        elif len(following) != len(offset) or len(gap) > 1:
            is_first = not int(offset, 16) and len(following) <= 16
            if continues or is_first or (offset[0] == "0" and (len(following) == 2 or len(offset) == 7)):
                return match
    return None


class _Assembler:
    def __init__(self) -> None:
        self._clock = Clock()
        self._dump: _Dump | None = None
        self._held: list[Row] = []  # From other lines of a log, in the middle of the dump.
        self._time_ns: int | None = None  # Of the last line that had one, such as tcpdump's summary.
        self._time_line = 0
        self._in_comment = self._in_tree = self._has_sources = self._is_derived = False

    def close(self) -> Iterator[Row]:
        dump, held, self._dump, self._held = self._dump, self._held, None, []
        if dump and not self._is_derived:
            yield dump.row()
        yield from held

    def feed(self, line: int, text: str) -> Iterator[Row]:
        if self._is_tree(line, text):
            yield from self.close()
            return
        stripped, dump = text.lstrip(), self._dump
        if self._in_comment or stripped.startswith("/*"):
            _, end, text = text.partition("*/")
            self._in_comment = not end
            if not text:
                return
        time_ns, text = self._clock.split(text)
        if not stripped:
            if not dump or not self._held or not self._held[-1].is_boundary:
                yield from self._plain(Row(line))
        elif dump and stripped == "*":
            dump.repeats = True
        elif text == "*":
            yield Row(line, fault="without offsets, '*' does not say how many lines it stands for; dump with -v")
        elif dump and (last := _LAST_OFFSET.fullmatch(text)) and len(last[1]) == len(dump.first):
            if not dump.goes_on_at(line, last[1], is_last=True):
                raise dump.gap(line, last[1])
            yield from self.close()
        elif not stripped.startswith("//") and (match := _find_offset(text, dump)):
            yield from self._offset_line(line, text, match, time_ns)
        elif text.endswith("):") and (title := _SOURCE_TITLE.fullmatch(text)):
            # After a frame, Wireshark dumps what it reassembled or decompressed from it.
            yield from self.close()
            is_frame = title[1] in ("Frame", "Packet")
            self._has_sources |= is_frame
            self._is_derived = self._has_sources and not is_frame
            if time_ns is not None:
                self._time_ns, self._time_line = time_ns, line
        elif dump and dump.nearly_goes_on_in(text) and not links.is_whole(bytes(dump.data)):
            raise Unreadable(line, f"{quoted(' '.join(text.split()[:2]))} is not an offset and bytes in hex")
        else:
            yield from self._other_line(line, text, time_ns)

    def _is_tree(self, line: int, text: str) -> bool:
        """Wireshark's tree of fields, above a frame's dump, repeats parts of it in hex. Only its time is of use."""
        if not self._in_tree:
            self._in_tree = not self._in_comment and bool(_TREE_TITLE.match(text))
        elif not text or _TREE_END.match(text):
            self._in_tree = False
        elif time := _TREE_TIME.match(text):
            self._time_ns, self._time_line = self._clock.split(time[1])[0], line
        return self._in_tree

    def _other_line(self, line: int, text: str, time_ns: int | None) -> Iterator[Row]:
        if time_ns is not None:
            self._time_ns, self._time_line = time_ns, line
        for row in syntax.parse(line, text):
            if self._time_line == line or (self._time_line == line - 1 and not row.among_words):
                row = row._replace(time_ns=self._time_ns)
            yield from self._plain(row)

    def _plain(self, row: Row) -> Iterator[Row]:
        if self._dump and (row.among_words or row.is_boundary) and len(self._held) < _MOST_ROWS_WITHIN_DUMP:
            self._held.append(row)
        else:
            yield from self.close()
            yield row

    def _offset_line(self, line: int, text: str, match: re.Match[str], time_ns: int | None) -> Iterator[Row]:
        offset, label, dump = match["offset"], syntax.label_of(text[: match.start()]), self._dump
        if text.startswith("\t  ") and match["x"]:
            label = _OPTION  # tcpdump -vv dumps parts of a header, further in than the packet.
        if not dump or not dump.goes_on_at(line, offset):
            if dump and int(offset, 16) and not links.is_whole(bytes(dump.data)):
                raise dump.gap(line, offset)
            yield from self.close()
            self._is_derived &= dump is None
            dump = _Dump(line, match, label, self._time_ns if time_ns is None else time_ns)
            self._dump = dump
            if label != _OPTION:
                self._time_ns = None
        dump.add(line, text[match.end() :])
        # Not waiting for the next packet keeps a live tcpdump moving.
        if dump.has_colon and dump.last_size < dump.width and not self._is_derived and links.is_whole(bytes(dump.data)):
            yield from self.close()


def rows_of(lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    assembler = _Assembler()
    for line, text in lines:
        yield from assembler.feed(line, text)
    yield from assembler.close()

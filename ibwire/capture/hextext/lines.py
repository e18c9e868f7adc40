"""Bytes to numbered lines, whatever the editor or terminal did to them."""

import codecs
import re
from collections.abc import Iterator

from ibwire.capture.hextext.model import Unreadable
from ibwire.capture.source import Stream

MAX_LINE_CHARS = 1 << 21  # Room for the longest packet as "0x00, 0x00, ...".

_LINE_END = re.compile(r"\r{0,2}\n|\r")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")
_PLAIN = {
    **dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2007\u2009\u202f\u3000\f\v"), " "),
    **dict.fromkeys(map(ord, "\ufeff\u200b\x1a"), ""),
    **dict.fromkeys(map(ord, "\u2018\u2019"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d"), '"'),
}


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    """A byte that is not UTF-8 is most likely from Windows, where 0xA0 is the no-break space."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error("ibwire-latin-1", _as_latin_1)


def _decoder(start: bytes) -> codecs.IncrementalDecoder:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif start[1:4:2] == b"\0\0":
        encoding = "utf-16-le"
    elif start[0:4:2] == b"\0\0":
        encoding = "utf-16-be"
    else:
        return codecs.getincrementaldecoder("utf-8")("ibwire-latin-1")
    return codecs.getincrementaldecoder(encoding)("replace")


def lines_of(stream: Stream) -> Iterator[tuple[int, str]]:
    decoder = _decoder(stream.peek(4))
    number, unfinished, after_cr = 0, "", False
    while True:
        block = stream.read(1 << 16) or b""
        text = decoder.decode(block, final=not block)
        if text:
            text, after_cr = text.removeprefix("\n") if after_cr else text, text.endswith("\r")
        lines = _LINE_END.split(text.translate(_PLAIN))
        fresh = len(lines[-1])
        lines[0] = unfinished + lines[0]
        unfinished = lines.pop() if block else ""
        for line in lines:
            number += 1
            _check(number, line)
            yield number, _COLOUR.sub("", line).rstrip()
        _check(number + 1, unfinished, len(unfinished) - fresh)
        if not block:
            return


def _check(number: int, line: str, checked: int = 0) -> None:
    if len(line) > MAX_LINE_CHARS:
        raise Unreadable(number, f"the line is longer than the limit of {MAX_LINE_CHARS} characters")
    if _BINARY.search(line, checked):
        raise Unreadable(number, "this is binary data, not text")

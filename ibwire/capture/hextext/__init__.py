"""Packets written as hex text, turned into pcapng so that one scanner serves every input.

The stages, each lazy: lines -> syntax and dumps -> boundaries and links -> pcapng.
"""

import re
from collections.abc import Callable, Iterator

from ibwire._errors import CaptureError
from ibwire.capture.hextext import pcapng
from ibwire.capture.hextext.boundaries import Splitter
from ibwire.capture.hextext.dumps import rows_of
from ibwire.capture.hextext.lines import lines_of
from ibwire.capture.hextext.model import Found, Unreadable
from ibwire.capture.source import Stream

# These bound the time that it takes to refuse a large file of other text. Naming the link lifts them.
MAX_PREAMBLE_LINES = 10_000
MAX_PREAMBLE_CHARS = 1 << 17
# The first packet itself may be long, so its hex is not counted.
_LONG_HEX = re.compile(r"(?:(?:[0\\]x)?[0-9a-fA-F]{2}[\s,:-]{0,2}+){12,}+")


def as_pcapng(stream: Stream, name: str, link: str | None) -> Callable[[memoryview], int]:
    """A `fill` for a Stream. It gives one packet at a time, so that a live pipe is not held up."""
    blocks = pcapng.blocks(_packets(stream, name, link))
    pending = memoryview(b"")

    def fill(view: memoryview) -> int:
        nonlocal pending
        pending = pending or memoryview(next(blocks, b""))
        count = min(len(view), len(pending))
        view[:count], pending = pending[:count], pending[count:]
        return count

    return fill


def _other_chars(text: str) -> int:
    """How many are not in long runs of hex, counted no further than is needed to pass the limit."""
    count = 0
    for at in range(0, len(text), MAX_PREAMBLE_CHARS):
        count += len(_LONG_HEX.sub("", text[at : at + MAX_PREAMBLE_CHARS]))
        if count > MAX_PREAMBLE_CHARS:
            break
    return count


def _packets(stream: Stream, name: str, link: str | None) -> Iterator[Found]:
    no_capture = f"{name}: it is no capture: not pcap, pcapng or ERF, and"
    any_found = False

    def lines() -> Iterator[tuple[int, str]]:
        chars = 0
        for number, text in lines_of(stream):
            if not any_found and link is None:
                chars += _other_chars(text)
                if number > MAX_PREAMBLE_LINES or chars > MAX_PREAMBLE_CHARS:
                    cause = f"no packet in hex comes before line {number}; to search further, give --link"
                    raise CaptureError(f"{no_capture} {cause}")
            yield number, text

    try:
        for found in Splitter(rows_of(lines()), link).packets():
            any_found = True
            yield found
    except Unreadable as error:
        start = f"{name}:" if any_found else f"{no_capture} as hex text it fails at"
        raise CaptureError(f"{start} line {error.line}: {error.cause}") from None
    if not any_found:
        raise CaptureError(f"{no_capture} no line holds a packet in hex")

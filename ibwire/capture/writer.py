"""Drives the kernel's pcap and pcapng writer."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, Literal

from ibwire._errors import CaptureError
from ibwire._kernel import ffi, lib
from ibwire._words import quoted
from ibwire.capture.reader import Batch
from ibwire.capture.target import Target, format_suffix, open_output

Format = Literal["pcap", "pcapng"]

_CONTAINERS = {"pcap": lib.IBW_PCAP, "pcapng": lib.IBW_PCAPNG}
_SUFFIXES: dict[str, Format] = {"pcap": "pcap", "cap": "pcap", "pcapng": "pcapng", "ntar": "pcapng"}
_BUFFER_BYTES = 2 * lib.IBW_MAX_FRAME_BYTES
_LONGEST_COMMENT = 0xFFFC  # Its length has 16 bits, and so has the padded length in some readers.
_CAUSES = {
    lib.IBW_SINK_MIXED_LINKS: "has another link type than the first, and pcap holds only one; write pcapng",
    lib.IBW_SINK_FRAME_TOO_LONG: f"is too long: the limit is {lib.IBW_MAX_FRAME_BYTES} bytes, or 65517 in ERF",
    lib.IBW_SINK_TIME_TOO_LATE: "has a time after the year 2106, which pcap and ERF cannot hold",
    lib.IBW_SINK_TOO_MANY_INTERFACES: f"needs an interface beyond the limit of {lib.IBW_MAX_SINK_INTERFACES}",
    lib.IBW_SINK_NO_COMMENTS: "has a comment, which pcap cannot hold; write pcapng",
}


def format_named_by(target: Target) -> Format | None:
    suffix = format_suffix(target)
    if suffix == "erf":
        raise CaptureError("bare ERF files are not written; name a .pcap or .pcapng, which holds the same records")
    return _SUFFIXES.get(suffix)


class Writer:
    def __init__(self, file: IO[bytes], format: Format) -> None:
        self._file = file
        self.sink = ffi.new("ibw_sink *", {"container": _CONTAINERS[format]})
        self._allocate(_BUFFER_BYTES)

    def _allocate(self, size: int) -> None:
        self._buffer = ffi.new("uint8_t[]", size)
        self.sink.bytes, self.sink.capacity = self._buffer, size

    def flush(self) -> None:
        pending, self.sink.len = self.sink.len, 0
        self._file.write(ffi.buffer(self._buffer, pending))
        if isinstance(self._file, io.BufferedWriter):  # Someone may be watching the other end of a pipe.
            self._file.flush()

    def _make_room_or_fail(self, status: int, subject: str) -> None:
        if status != lib.IBW_SINK_FULL:
            raise CaptureError(f"{subject} {_CAUSES[status]}")
        self.flush()

    def begin(self, link_type: int) -> None:
        """Writes the file header for this link type, unless there already is one."""
        lib.ibw_sink_begin(self.sink, link_type)

    def packet(self, number: int, *frame: Any) -> None:
        """Takes the arguments of ibw_sink_packet."""
        while status := lib.ibw_sink_packet(self.sink, *frame):
            self._make_room_or_fail(status, f"packet {number}")

    def commented(self, number: int, comment: str, *frame: Any) -> None:
        """As `packet`. A comment that is too long is cut between two characters."""
        text = comment.encode(errors="backslashreplace")
        if len(text) > _LONGEST_COMMENT:
            text = text[:_LONGEST_COMMENT].decode(errors="ignore").encode()
        while status := lib.ibw_sink_commented(self.sink, text, len(text), *frame):
            self._make_room_or_fail(status, f"packet {number}")

    def frames(self, batch: Batch) -> None:
        done = 0
        while status := lib.ibw_sink_frames(self.sink, batch.frames + done, batch.length - done):
            done += self.sink.done
            self._make_room_or_fail(status, f"frame {batch.frames[done].number}")

    def rows(
        self, first_number: int, rows: Any, count: int, size: int, link: int, interface: int, times_ns: Any
    ) -> None:
        done = 0
        while status := lib.ibw_sink_rows(
            self.sink, rows + done * size, count - done, size, link, interface, times_ns + done
        ):
            done += self.sink.done
            self._make_room_or_fail(status, f"packet {first_number + done}")

    def copy(self, batch: Batch, big_endian: bool) -> None:
        """Copies a batch from a file of the same format, which must bring the file's headers too."""
        self.sink.begun = True
        size = len(batch.stretch)
        needed = size + lib.IBW_COPY_GROWTH * batch.length
        if needed > self.sink.capacity:
            self._allocate(needed)
        if status := lib.ibw_sink_copy(self.sink, batch.start, size, batch.frames, batch.length, big_endian):
            self._make_room_or_fail(status, f"frame {batch.frames[self.sink.done].number}")
        self.flush()


@contextmanager
def open_writer(target: Target, format: Format | None) -> Iterator[Writer]:
    format = format or format_named_by(target) or "pcap"
    if format not in _CONTAINERS:
        raise CaptureError(f"format must be pcap or pcapng, not {quoted(format)}")
    with open_output(target) as file:
        writer = Writer(file, format)
        try:
            yield writer
        except CaptureError:
            with suppress(OSError):
                writer.flush()  # A stream cannot be taken back, so it gets every whole packet.
            raise
        writer.begin(lib.IBW_TYPE_ETHERNET)
        writer.flush()

"""Several files read as one capture, such as the set that `tcpdump -C` leaves."""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple, Self, TypeAlias, cast

from ibwire._errors import CaptureError
from ibwire.capture.claims import claim, shown, standard_stream, status_of
from ibwire.capture.reader import Batch, Reader
from ibwire.capture.recognising import Payload, Recogniser
from ibwire.capture.source import Source
from ibwire.wire.decode import link_number
from ibwire.wire.field import Field

Sources: TypeAlias = "Source | Iterable[Source]"

_NO_FRAMES = 2**63  # Later than any time.


class Part(NamedTuple):
    """One file of a series. Its frame n is frame `first_frame + n - 1` of the whole."""

    name: str
    first_frame: int
    frames: int
    first_ns: int | None = None  # Of its first frame and its last, if they have times.
    last_ns: int | None = None


class _File(NamedTuple):
    source: Source
    name: str
    size: int | None  # None unless it is a regular file.
    can_reopen: bool


class Series:
    """Reads like a Reader. Files go by the time of their first frame, and frames are numbered on through them.

    The given order stands for ties, and for all if one file has no times or can be read only once.
    """

    def __init__(self, sources: Sources, link: str | None = None, payload: Payload = None) -> None:
        if link is not None:
            link_number(link)
        given = listed(sources)
        if not given:
            raise CaptureError("name at least one capture")
        self._link = link
        self.recogniser = Recogniser(payload)  # A connection may be made in one file and used in the next.
        self._reader: Reader | None = None
        self._bytes_before = 0
        self.parts: list[Part] = []  # Those opened so far.
        self.frames_seen = 0
        self.on_progress: Callable[[], None] = lambda: None
        with ExitStack() as cleanup:
            files = [_claimed(source, cleanup) for source in given]
            self._may_be_empty = any(file.size != 0 for file in files) and len(files) > 1
            self._files = self._in_order(files)
            self._reader = self._open(self._files[0])  # So that what is no capture is refused here, as by a Reader.
            self._cleanup = cleanup.pop_all()
        first, others = self._files[0].name, len(files) - 1
        self.name = f"{first} and {others} more {'file' if others == 1 else 'files'}" if others else first
        self.size = None if any(file.size is None for file in files) else sum(file.size or 0 for file in files)

    def _open(self, file: _File) -> Reader | None:
        """None for a file of no bytes, which is what tcpdump has just after it rotates."""
        return None if file.size == 0 and self._may_be_empty else Reader(file.source, self._link)

    def _in_order(self, files: list[_File]) -> list[_File]:
        if len(files) == 1:
            return files
        times = [self._first_time(file) if file.can_reopen else -1 for file in files]
        return files if min(times) < 0 else [files[i] for i in sorted(range(len(files)), key=times.__getitem__)]

    def _first_time(self, file: _File) -> int:
        """Negative if it has none. Damage is left for the reading proper, which first yields all that is whole."""
        if reader := self._open(file):
            with reader, suppress(CaptureError):
                return next((batch.frames[0].time_ns for batch in reader.batches([]) if batch.length), _NO_FRAMES)
        return _NO_FRAMES

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._reader is not None:
            self._reader.__exit__()
        self._cleanup.close()

    def __del__(self) -> None:
        if hasattr(self, "_cleanup"):
            self.__exit__()

    @property
    def input(self) -> Self:
        """As a Reader's, it has `name`, `size` and `bytes_read`."""
        return self

    @property
    def bytes_read(self) -> int:
        return self._bytes_before + (self._reader.input.bytes_read if self._reader else 0)

    def batches(self, only: Collection[Field] | None = None) -> Iterator[Batch]:
        for index, file in enumerate(self._files):
            if index:
                self._bytes_before, self._reader = self.bytes_read, None
                self._reader = self._open(file)
            before = self.frames_seen
            self.parts.append(Part(file.name, before + 1, 0))
            if self._reader is None:
                continue
            with self._reader as reader:
                reader.on_progress = lambda: self.on_progress()
                reader.recogniser = self.recogniser
                for batch in reader.batches(only, numbered_after=before):
                    self.frames_seen = before + reader.frames_seen
                    self.parts[-1] = _extended(self.parts[-1], batch, reader.frames_seen)
                    yield batch


def _extended(part: Part, batch: Batch, frames: int) -> Part:
    if batch.length and min(times := (batch.frames[0].time_ns, batch.frames[batch.length - 1].time_ns)) >= 0:
        part = part._replace(first_ns=times[0] if part.first_ns is None else part.first_ns, last_ns=times[1])
    return part._replace(frames=frames)


def listed(sources: Sources) -> list[Source]:
    is_one = isinstance(sources, str | bytes | os.PathLike) or hasattr(sources, "read")
    given = cast("list[Source]", [sources] if is_one else list(cast("Iterable[Source]", sources)))
    if given.count("-") > 1:
        raise CaptureError("standard input: it can be read only once")
    return given


def _claimed(source: Source, cleanup: ExitStack) -> _File:
    status: os.stat_result | None
    is_path = isinstance(source, str | os.PathLike) and source != "-"
    if isinstance(source, str | os.PathLike) and is_path:
        name, status = shown(source), os.stat(source)
    elif isinstance(source, str):
        name, file = standard_stream(writing=False)
        status = status_of(file)
    else:
        name, status = shown(getattr(source, "name", None)), status_of(source)
    cleanup.enter_context(claim(status, name, writing=False))
    size = status.st_size if status and stat.S_ISREG(status.st_mode) else None
    # Opening /dev/stdin again may share its place in the file.
    return _File(source, name, size, is_path and size is not None and not name.startswith(("/dev/std", "/dev/fd/")))

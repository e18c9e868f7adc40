"""Which files this process is reading and replacing, so that no output ever lands on an input."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ibwire._errors import CaptureError

_claims: list[tuple[int, int, bool]] = []


@contextmanager
def claim(status: os.stat_result | None, name: str, *, writing: bool) -> Iterator[None]:
    if status is None or not stat.S_ISREG(status.st_mode):
        yield
        return
    entry = (status.st_dev, status.st_ino, writing)
    if (status.st_dev, status.st_ino, not writing) in _claims:
        raise CaptureError(f"{name}: this is both the input and the output; write to another file")
    _claims.append(entry)
    try:
        yield
    finally:
        _claims.remove(entry)


def standard_stream(*, writing: bool) -> tuple[str, IO[bytes]]:
    """The name and the file that "-" stands for."""
    name, stream = ("standard output", sys.stdout) if writing else ("standard input", sys.stdin)
    if stream is None:
        raise CaptureError(f"{name}: it is closed")
    return name, stream.buffer


@contextmanager
def naming_errors(name: str) -> Iterator[None]:
    """A failed read or write does not say which file it was of."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename is None:
            error.filename = name
        raise


def status_of(stream: object) -> os.stat_result | None:
    """None for a stream that is no file of the operating system's."""
    try:
        return os.fstat(stream.fileno())  # type: ignore[attr-defined]
    except (AttributeError, OSError, ValueError):
        return None


def shown(name: object) -> str:
    """A file's name for a message, with nothing in it that a terminal would act on."""
    text = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "the stream"
    return text if text.isprintable() and text else repr(text)

"""Which files this process is reading and replacing, so that no output ever lands on an input."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager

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

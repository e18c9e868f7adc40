"""An output that appears whole or not at all."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, TypeAlias

from ibwire.capture import compression
from ibwire.capture.claims import claim, shown, status_of

Target: TypeAlias = "str | os.PathLike[str] | IO[bytes] | io.BufferedIOBase"


def format_suffix(target: Target) -> str:
    """The suffix that names an output's format: "pcapng" for out.pcapng.gz."""
    name = os.fspath(target) if isinstance(target, str | os.PathLike) else getattr(target, "name", "")
    return os.path.splitext(compression.split_suffix(str(name))[0])[1][1:].lower()


@contextmanager
def open_output(target: Target) -> Iterator[IO[bytes]]:
    """A path is written beside its place and moved there on success. "-" is standard output."""
    with ExitStack() as cleanup:
        file: Any
        if isinstance(target, str | os.PathLike) and target != "-":
            path = os.fspath(target)
            file = cleanup.enter_context(_replacing(path))
            if method := compression.split_suffix(path)[1]:
                file = cleanup.enter_context(compression.compressing(method, file))
        else:
            file = sys.stdout.buffer if target == "-" else target
            name = "standard output" if target == "-" else shown(getattr(file, "name", None))
            cleanup.enter_context(claim(status_of(file), name, writing=True))
            cleanup.callback(file.flush)
        yield file


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    try:
        existing = os.stat(path)
    except FileNotFoundError:
        existing = None
    if existing is not None and not stat.S_ISREG(existing.st_mode):
        with open(path, "wb") as device:  # A pipe or /dev/null is written, not replaced.
            yield device
        return
    if existing is not None and not os.access(path, os.W_OK):
        raise PermissionError(13, os.strerror(13), path)

    final = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(final), f".ibwire-{os.urandom(6).hex()}.part")
    with claim(existing, shown(path), writing=True):
        try:
            with open(draft, "xb") as file:
                if existing is not None:
                    os.chmod(draft, stat.S_IMODE(existing.st_mode))
                yield file
            os.replace(draft, final)
        except BaseException as error:
            with suppress(OSError):
                os.unlink(draft)
            if isinstance(error, OSError) and error.errno and error.filename in (draft, None):
                error.filename, error.filename2 = path, None
            raise

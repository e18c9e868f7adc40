"""An output that appears whole or not at all."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, TypeAlias

from ibwire._arguments import require_member
from ibwire.capture import compression
from ibwire.capture.claims import claim, naming_errors, shown, standard_stream, status_of

Target: TypeAlias = "str | os.PathLike[str] | IO[bytes] | io.BufferedIOBase | io.RawIOBase"

# By its path, a file that the shell opened for us would be replaced and not written to.
STANDARD_OUTPUT = ("-", "/dev/stdout")


def format_suffix(target: Target) -> str:
    """The suffix that names an output's format: "pcapng" for out.pcapng.gz."""
    name = os.fspath(target) if isinstance(target, str | os.PathLike) else getattr(target, "name", "")
    return os.path.splitext(compression.split_suffix(str(name))[0])[1][1:].lower()


DRAFT_NAMES = f".ibwire-{'[0-9a-f]' * 12}.part"  # For glob.


def draft_in(folder: str) -> str:
    """A new path. Its leading dot hides it from a shell's `*`, and from libFuzzer and AFL++."""
    return os.path.join(folder, f".ibwire-{os.urandom(6).hex()}.part")


@contextmanager
def open_output(target: Target) -> Iterator[IO[bytes]]:
    """A path is written beside its place and moved there on success. "-" is standard output."""
    if not isinstance(target, str | os.PathLike):
        require_member("target", target, "write", "a path or a binary file")
    with ExitStack() as cleanup:
        file: Any
        if isinstance(target, str | os.PathLike) and target not in STANDARD_OUTPUT:
            path = os.fspath(target)
            cleanup.enter_context(naming_errors(path))
            file = cleanup.enter_context(_replacing(path))
            if method := compression.split_suffix(path)[1]:
                file = cleanup.enter_context(compression.compressing(method, file))
        else:
            name, file = shown(getattr(target, "name", None)), target
            if isinstance(target, str):
                name, file = standard_stream(writing=True)
            cleanup.enter_context(naming_errors(name))
            cleanup.enter_context(claim(status_of(file), name, writing=True))
            if isinstance(file, io.RawIOBase):
                file = _WholeWrites(file)
            cleanup.callback(file.flush)
        yield file


class _WholeWrites(io.RawIOBase):
    """An unbuffered file, as standard output is under `python -u`, may take only part of a write."""

    def __init__(self, file: io.RawIOBase) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        whole, done = bytes(data), 0
        while done < len(whole):
            count = self._file.write(whole[done:])
            if count is None:
                raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
            done += count
        return done


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    try:
        existing = os.stat(path)
    except FileNotFoundError:
        if not os.path.basename(path):
            raise
        existing = None
    if existing is not None and not stat.S_ISREG(existing.st_mode):
        with open(path, "wb") as device:  # A pipe or /dev/null is written, not replaced.
            yield device
        return
    if existing is not None and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    final = os.path.realpath(path)
    draft = draft_in(os.path.dirname(final))
    with claim(existing, shown(path), writing=True):
        try:
            with _drafting(draft) as file:
                if existing is not None:
                    os.fchmod(file.fileno(), stat.S_IMODE(existing.st_mode))
                yield file
            os.replace(draft, final)
        except BaseException as error:
            with suppress(OSError):
                os.unlink(draft)
            if isinstance(error, OSError) and error.filename == draft:
                error.filename, error.filename2 = path, None
            raise


@contextmanager
def _drafting(draft: str) -> Iterator[IO[bytes]]:
    """Where Linux allows, the file gets its name only once it is whole, so that even a kill leaves nothing."""
    try:
        unnamed = os.open(os.path.dirname(draft), os.O_TMPFILE | os.O_RDWR, 0o666)
    except (AttributeError, OSError):
        unnamed = None
    with open(draft, "xb") if unnamed is None else open(unnamed, "wb") as file:
        yield file
        if unnamed is not None:
            file.flush()
            _give_name(unnamed, draft)


def _give_name(unnamed: int, path: str) -> None:
    try:
        # The folder's descriptor goes unused, but without one Python would not follow the link.
        os.link(f"/proc/self/fd/{unnamed}", path, src_dir_fd=unnamed)
    except OSError:  # There is no /proc, or links are forbidden.
        import shutil

        with open(unnamed, "rb", closefd=False) as whole, open(path, "xb") as copy:
            os.fchmod(copy.fileno(), stat.S_IMODE(os.fstat(unnamed).st_mode))
            whole.seek(0)
            shutil.copyfileobj(whole, copy)

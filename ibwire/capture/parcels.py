"""Files on their way to workers that may not see this machine's disks."""

import io
import os
import stat
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeVar

from ibwire._errors import CaptureError
from ibwire.capture.claims import shown

if TYPE_CHECKING:
    from concurrent.futures import Executor

Result = TypeVar("Result")

MOST_BYTES = 64 << 20


class _Named(io.BytesIO):
    name = ""


def named_file(name: str, content: bytes) -> IO[bytes]:
    file = _Named(content)
    file.name = name
    return file


class _Parcel(NamedTuple):
    """A file's content or, if that is too large to send, where it is."""

    name: str
    path: str = ""
    size: int = 0
    content: bytes | None = None
    error: OSError | None = None  # Raised where it is opened, so that it is this file's outcome alone.

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.error:
            raise self.error
        if self.content is not None:
            yield named_file(self.name, self.content)
            return
        if not os.path.isfile(self.path) or os.path.getsize(self.path) != self.size:
            cause = f"only a file of up to {MOST_BYTES >> 20} MiB is sent to a worker"
            raise CaptureError(f"{shown(self.name)}: {cause}, and the worker does not have this at {shown(self.path)}")
        with open(self.path, "rb", buffering=0) as file:
            file.name = self.name
            yield file


def _packed(source: Any) -> Any:
    if not isinstance(source, str | os.PathLike):
        return source
    name = os.fspath(source)
    try:
        with open(name, "rb") as file:
            status = os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode) and status.st_size > MOST_BYTES:
                return _Parcel(name, os.path.abspath(name), status.st_size)
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        return _Parcel(name, error=error)
    return _Parcel(name, name, -1) if len(content) > MOST_BYTES else _Parcel(name, content=content)


def _unpacked(function: Callable[[Any], Result], source: Any) -> Result:
    if not isinstance(source, _Parcel):
        return function(source)
    with source.open() as file:
        return function(file)


def _weight(source: object) -> int:
    return len(source.content or b"") if isinstance(source, _Parcel) else 0


def for_each_capture(
    function: Callable[[Any], Result], sources: Iterable[Any], jobs: int | None, executor: "Executor | None"
) -> Generator[Result | Exception, None, None]:
    """What the function returns or raises for each, in order."""
    # Here, since a scenario needs the rest of this module and no workers.
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

    from ibwire._parallel.spreading import as_finished, in_order

    if executor is not None and not isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor):
        sources = map(_packed, sources)
    return in_order(as_finished(partial(_unpacked, function), sources, jobs, executor, _weight))

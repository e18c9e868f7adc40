"""A capture that is read twice, even from a pipe."""

import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from ibwire.capture.claims import naming_errors, shown, standard_stream
from ibwire.capture.series import Series, Sources, listed
from ibwire.capture.source import Source


class _Spooled:
    """Copies what is read to a file that has no name, and so goes however the process ends."""

    def __init__(self, source: Any, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._path = self._file = None
        if source == "-":
            self.name, self._file = standard_stream(writing=False)
        elif isinstance(source, str | os.PathLike):
            self.name, self._path = shown(source), source  # Opening a named pipe waits, so that is left until its turn.
        else:
            self.name, self._file = shown(getattr(source, "name", None)), source
        self.copy: IO[bytes] = cleanup.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115

    def fileno(self) -> int:
        if self._file is None:
            raise io.UnsupportedOperation("fileno")
        return self._file.fileno()

    def read(self, size: int) -> bytes:
        if self._file is None:
            self._file = self._cleanup.enter_context(open(self._path or "", "rb"))  # noqa: SIM115
        block = self._file.read(size)
        block = left = block.encode() if isinstance(block, str) else block
        with naming_errors(f"the copy of {self.name} in {tempfile.gettempdir()}"):
            while left:
                left = left[self.copy.write(left) :]
        return block


def _is_read_once(source: Source) -> bool:
    if isinstance(source, str | os.PathLike):
        return source == "-" or (os.path.exists(source) and not os.path.isfile(source))
    return hasattr(source, "read")


@contextmanager
def read_twice(sources: Sources, link: str | None) -> Iterator[tuple[Series, Callable[[], Series]]]:
    """Gives the first reading, and a function that opens the second once that is over."""
    with ExitStack() as cleanup:
        first: list[Any] = [_Spooled(each, cleanup) if _is_read_once(each) else each for each in listed(sources)]

        def again() -> Series:
            for source in first:
                if isinstance(source, _Spooled):
                    source.copy.seek(0)
            return Series([source.copy if isinstance(source, _Spooled) else source for source in first], link)

        yield cleanup.enter_context(Series(first, link)), again

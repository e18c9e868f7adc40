"""An input as a stream of bytes: a file, a pipe or a file object, decompressed if need be."""

import io
import os
import stat
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import IO, Any, TypeAlias

from ibwire._errors import CaptureError
from ibwire.capture import compression
from ibwire.capture.claims import claim, naming_errors, shown, standard_stream, status_of

Source: TypeAlias = "str | os.PathLike[str] | IO[bytes] | io.BufferedIOBase | io.RawIOBase"

_PIPE_BYTES = 1 << 20


class Stream(io.RawIOBase):
    """Reads what is there without waiting for more, so that a live pipe is dissected as it arrives."""

    def __init__(self, fill: Callable[[memoryview], int]) -> None:
        self._fill = fill
        self._peeked = b""
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer)
        if self._peeked:
            count = min(len(view), len(self._peeked))
            view[:count], self._peeked = self._peeked[:count], self._peeked[count:]
        else:
            count = self._fill(view)
        self.position += count
        return count

    def peek(self, at_least: int) -> bytes:
        """The next bytes, left to be read again. Fewer than `at_least` only at the end."""
        while len(self._peeked) < at_least:
            block = bytearray(max(at_least, 1 << 16))
            count = self._fill(memoryview(block))
            if not count:
                break
            self._peeked += block[:count]
        return self._peeked

    def read_exactly(self, count: int) -> bytes:
        """Fewer only at the end."""
        self.peek(count)
        return self.read(count) or b""


def _filler(file: Any) -> Callable[[memoryview], int]:
    direct = getattr(file, "readinto1", None) or getattr(file, "readinto", None)
    if direct is not None and not isinstance(file, io.TextIOBase):
        return direct  # type: ignore[no-any-return]

    def by_copying(view: memoryview) -> int:
        block = file.read(len(view) // 4 or 1)  # A quarter, since text grows when it is encoded.
        block = block.encode() if isinstance(block, str) else block
        view[: len(block)] = block
        return len(block)

    return by_copying


class Input:
    """An open input. `stream` gives its bytes, and `cleanup` closes what was opened here."""

    def __init__(self, source: Source, cleanup: ExitStack) -> None:
        file: Any = source
        if isinstance(source, str) and source == "-":
            self.name, file = standard_stream(writing=False)
        elif isinstance(source, str | os.PathLike):
            self.name = shown(source)
            file = cleanup.enter_context(open(source, "rb", buffering=0))  # noqa: SIM115
        elif hasattr(source, "read"):
            self.name = shown(getattr(source, "name", None))
        else:
            is_bytes = isinstance(source, bytes | bytearray | memoryview)
            advice = "wrap bytes in io.BytesIO" if is_bytes else "ibwire.write makes a capture of packets"
            raise TypeError(f"expected a path or a binary file, not {type(source).__name__}; {advice}")
        status = status_of(file)
        cleanup.enter_context(claim(status, self.name, writing=False))
        self.size = status.st_size if status and stat.S_ISREG(status.st_mode) else None
        self.is_own_file = self.size is not None and file is not source and source != "-"
        if status and stat.S_ISFIFO(status.st_mode):
            _widen_pipe(file.fileno())
        self._stored = self.stream = Stream(naming_errors(self.name)(_filler(file)))
        self.compression = compression.recognise(self.stream.peek(4))
        if self.compression:
            self.stream = Stream(self._decompressor(self.compression))

    @property
    def bytes_read(self) -> int:
        """Of `size`, that is, before decompression."""
        return self._stored.position

    def _decompressor(self, method: str) -> Callable[[memoryview], int]:
        file, damage = compression.decompressing(method, io.BufferedReader(self._stored))

        def fill(view: memoryview) -> int:
            try:
                return int(file.readinto1(view))
            except EOFError:
                cause = "is cut short"
            except damage as error:
                cause = f"is damaged ({error})"
            raise CaptureError(
                f"{self.name}: the {method} data {cause}, after byte {self.stream.position} of the capture"
            )

        return fill


def _widen_pipe(descriptor: int) -> None:
    """With the default 64 KiB, most of the time goes in switching between the two processes."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

"""The blocks of bytes that a reader scans: read when they are needed, or ahead of that by another thread."""

import os
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ibwire._errors import CaptureError
from ibwire._kernel import ffi
from ibwire.capture.source import Stream

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

# A block and its frames should stay in the processor's cache between the read and the walk.
_BLOCK_BYTES = 1 << 19
_ROOM_BEFORE = 1 << 16  # In a block that is read ahead, for the record that the last one ended in.
_AHEAD_BYTES = _ROOM_BEFORE + (2 << 20)  # Larger, since each handing over may have to wake a core.
_BLOCKS_AHEAD = 3
_WORTH_A_THREAD = 4 << 20  # So that a small file, or a look at the start of a large one, needs none.


class Block(NamedTuple):
    view: memoryview
    base: Any  # The same bytes, as the kernel takes them.

    @classmethod
    def of_size(cls, size: int) -> "Block":
        """Never give ffi.from_buffer a memoryview: CPython crashes if it collects the two in a reference cycle."""
        storage = bytearray(size)
        return cls(memoryview(storage), ffi.from_buffer("uint8_t[]", storage))


class _Filled(NamedTuple):
    block: Block
    end: int
    error: Exception | None  # What came after these bytes.


def _fill(stream: Stream, block: Block) -> _Filled:
    end = _ROOM_BEFORE
    try:
        while end < len(block.view) and (count := stream.readinto(block.view[end:])):
            end += count
    except Exception as error:
        return _Filled(block, end, error)
    return _Filled(block, end, None)


class Blocks:
    """`may_read_ahead` only where no read waits for long and nothing else uses the stream: closing waits for it."""

    def __init__(self, stream: Stream, name: str, *, may_read_ahead: bool) -> None:
        self._stream, self._name, self._may_read_ahead = stream, name, may_read_ahead
        self._own = Block.of_size(0)
        self._pool: ThreadPoolExecutor | None = None
        self._pid = os.getpid()
        self._coming: deque[Future[_Filled]] = deque()
        self._last: _Filled | None = None

    def after(self, kept: bytes, needed: int) -> tuple[Block, int, int]:
        """A block, and where in it `kept` starts and the new bytes after that end. The last block is given up.

        `kept` is the start of a record of at least `needed` bytes. Only at the end are there no new bytes.
        """
        if self._may_read_ahead and self._stream.position >= _WORTH_A_THREAD:
            self._start_thread()
        if self._pool is None:
            block = self._own_with(kept, max(needed, _BLOCK_BYTES))
            return block, 0, len(kept) + self._stream.readinto(block.view[len(kept) :])
        block, end, _ = self._next_filled(self._pool)
        if len(kept) <= _ROOM_BEFORE:
            block.view[_ROOM_BEFORE - len(kept) : _ROOM_BEFORE] = kept
            return block, _ROOM_BEFORE - len(kept), end
        joined = kept + block.view[_ROOM_BEFORE:end]
        return self._own_with(joined, len(joined)), 0, len(joined)

    def _own_with(self, start: bytes, size: int) -> Block:
        if size > len(self._own.view):
            self._own = Block.of_size(size)
        self._own.view[: len(start)] = start
        return self._own

    def _start_thread(self) -> None:
        self._may_read_ahead = False
        with suppress(RuntimeError):  # No thread is to be had, or Python is exiting.
            from concurrent.futures import ThreadPoolExecutor

            from ibwire._parallel.spreading import cores

            if cores() == 1:
                return
            pool = ThreadPoolExecutor(1, "ibwire-read")
            pool.submit(int)
            self._pool, self._pid = pool, os.getpid()
            for _ in range(_BLOCKS_AHEAD):
                self._coming.append(pool.submit(_fill, self._stream, Block.of_size(_AHEAD_BYTES)))

    def _next_filled(self, pool: "ThreadPoolExecutor") -> _Filled:
        """An error is raised only when the bytes before it have been given."""
        if os.getpid() != self._pid:
            raise CaptureError(f"{self._name}: it was being read when this process was forked; open it again here")
        if self._last:
            if self._last.error:
                raise self._last.error
            with suppress(RuntimeError):  # Python is exiting.
                self._coming.append(pool.submit(_fill, self._stream, self._last.block))
        if self._coming:
            self._last = filled = self._coming.popleft().result()
        else:
            self._last = filled = _fill(self._stream, Block.of_size(_AHEAD_BYTES))
        if filled.error and filled.end == _ROOM_BEFORE:
            raise filled.error
        return filled

    def close(self) -> None:
        if self._pool is not None and os.getpid() == self._pid:
            # A collection of garbage may run this in any thread, even the pool's, which cannot wait for itself.
            with suppress(RuntimeError):
                self._pool.shutdown(cancel_futures=True)

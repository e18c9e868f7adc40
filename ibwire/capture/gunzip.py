"""A gzip file's bytes, inflated by zlib-ng.

Python's own reader takes up to three times as long, and zlib-ng's drops the last bytes before a cut or damage.
"""

import io
from contextlib import suppress
from typing import Any, cast

from zlib_ng import zlib_ng

Damage = cast("type[Exception]", zlib_ng.error)  # Its stub has it as an instance.

_WITH_GZIP_FRAMING = 16 + zlib_ng.MAX_WBITS
_INPUT_BYTES = 1 << 17


class Gunzip(io.BufferedIOBase):
    """Has only `read1`. It raises EOFError for a cut, and `Damage` otherwise, once all before has been given."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self._input = b""
        self._member: Any = None
        self._damage: Exception | None = None

    def read1(self, size: int | None = -1) -> bytes:
        size = _INPUT_BYTES if size is None or size < 0 else size
        while size:
            if self._damage:
                raise self._damage
            if self._member is None:
                self._input = self._input.lstrip(b"\0")  # Tapes and some tools pad a file.
                if self._input:
                    self._begin_member()
            if self._member and (inflated := self._inflate(size)):
                return inflated
            if not self._input and not self._damage:
                self._input = self._stream.read1(_INPUT_BYTES)
                if not self._input:
                    if self._member:
                        raise EOFError
                    break
        return b""

    def _begin_member(self) -> None:
        if self._input[0] != 0x1F:
            raise Damage("what follows its end is not gzip")
        self._member = zlib_ng.decompressobj(_WITH_GZIP_FRAMING)

    def _inflate(self, size: int) -> bytes:
        member, before = self._member, self._member.copy()
        try:
            inflated: bytes = member.decompress(self._input, size)
        except Damage as error:
            self._damage = Damage(str(error).rpartition(": ")[2])
            return _up_to_damage(before, self._input, size)
        self._input, self._member = (member.unused_data, None) if member.eof else (member.unconsumed_tail, member)
        return inflated


def _up_to_damage(member: Any, compressed: bytes, size: int) -> bytes:
    """A call that fails gives nothing, so it is made again a byte at a time."""
    inflated = bytearray()
    with suppress(Damage):
        inflated += member.decompress(b"")
        for at in range(len(compressed)):
            inflated += member.decompress(compressed[at : at + 1])
    return bytes(inflated[:size])

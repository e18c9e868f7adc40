"""gzip and zstd. Each library is imported only when a file needs it."""

import os
import sys
from typing import IO, Any

_MAGICS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}
_SUFFIXES = {".gz": "gzip", ".zst": "zstd", ".zstd": "zstd"}


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd


def recognise(start: bytes) -> str | None:
    """The compression that a file with these first four bytes uses."""
    is_skippable_zstd_frame = start[1:4] == b"\x2a\x4d\x18" and start[0] & 0xF0 == 0x50
    return _MAGICS.get(start[:2]) or _MAGICS.get(start[:4]) or ("zstd" if is_skippable_zstd_frame else None)


def split_suffix(name: str) -> tuple[str, str | None]:
    """An output's name without its compression suffix, and the compression that this asks for."""
    stem, suffix = os.path.splitext(name)
    method = _SUFFIXES.get(suffix.lower())
    return (stem if method else name), method


def decompressing(method: str, stream: Any) -> tuple[Any, tuple[type[Exception], ...]]:
    """A file of the original bytes, and the exceptions by which it reports damage."""
    if method == "zstd":
        return _zstd().ZstdFile(stream), (_zstd().ZstdError,)
    from ibwire.capture.gunzip import Damage, Gunzip

    return Gunzip(stream), (Damage,)


def compressing(method: str, stream: IO[bytes]) -> Any:
    if method == "zstd":
        return _zstd().ZstdFile(stream, "w")
    import gzip

    # No name and no time, so that the same packets give the same bytes.
    return gzip.GzipFile(filename="", fileobj=stream, mode="wb", compresslevel=3, mtime=0)

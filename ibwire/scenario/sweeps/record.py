"""The runs that are done, kept on disk so that an interrupted sweep resumes.

After a line with the version, each line is a run: a CRC-32, the digest of all that decides its results, and its rows.
"""

import errno
import fcntl
import hashlib
import json
import os
import re
import stat
import zlib
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from ibwire._errors import Error
from ibwire.capture.claims import claim, naming_errors, shown
from ibwire.scenario.sweeps.plan import Plan
from ibwire.scenario.sweeps.rows import Row

_VERSION = 1
_MARK = b'{"format": "ibwire-sweep-record", "version": '
_HEADER = _MARK + b"%d}\n" % _VERSION


@cache
def _code() -> bytes:
    """Another ibwire may give other results, even under the same version number."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted([*package.rglob("*.py"), *package.glob("*.so")]):
        digest.update(path.read_bytes())
    return digest.digest()


class Digests:
    """They cover the scenario's keys and files, but neither its comments nor its own list of runs."""

    def __init__(self, plan: Plan) -> None:
        document = {key: value for key, value in plan.source.parse().items() if key != "sweep"}
        files = {name: hashlib.sha256(content).hexdigest() for name, content in plan.files.items()}
        self._common = hashlib.sha256(_code() + ascii((document, plan.overrides, files, plan.rate_control)).encode())

    def of(self, settings: Mapping[str, object]) -> str:
        digest = self._common.copy()
        digest.update(ascii(settings).encode())
        return digest.hexdigest()[:32]


def usual_place(plan: Plan) -> Path:
    cache_folder = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(cache_folder, "ibwire", "sweeps")
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{Digests(plan).of(plan.axes)}.record"


def _is_newer(header: bytes) -> bool:
    match = re.match(re.escape(_MARK) + rb"(\d+)", header)
    return match is not None and int(match[1]) > _VERSION


class Record:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, self._name = os.fspath(path), shown(path)
        self.done: dict[str, list[Row]] = {}
        self._is_new_and_empty = not os.path.lexists(path)
        with ExitStack() as cleanup, naming_errors(self.path):
            self._file = cleanup.enter_context(open(path, "a+b", buffering=0))
            if not stat.S_ISREG((status := os.fstat(self._file.fileno())).st_mode):
                raise Error(f"{self._name}: a sweep's record must be an ordinary file")
            cleanup.enter_context(claim(status, self._name, writing=True))
            self._lock()
            cleanup.push(self._remove_if_useless)
            self._read()
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._cleanup.__exit__(*error)

    def _remove_if_useless(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure and self._is_new_and_empty:
            with suppress(OSError):
                os.unlink(self.path)

    def _lock(self) -> None:
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Unlike flock's, children do not inherit it.
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):  # Otherwise the file system has no locks.
                raise Error(f"{self._name}: another sweep is using this record") from None

    def _read(self) -> None:
        self._file.seek(0)
        with open(self._file.fileno(), "rb", closefd=False) as lines:
            header = lines.readline(2 * len(_HEADER))
            if not _HEADER.startswith(header):
                newer = f"record's version is newer than this ibwire reads ({_VERSION}); upgrade ibwire, or"
                cause = newer if _is_newer(header) else "is not a sweep's record, or an editor has changed it;"
                raise Error(f"{self._name}: this {cause} name another file")
            line = header
            for line in lines:
                crc, _, body = line.rstrip(b"\n").partition(b" ")
                if crc == b"%08x" % zlib.crc32(body) and body:  # Any other is torn or damaged, and is run again.
                    digest, rows = json.loads(body)
                    self.done[digest] = rows
        self._append(_HEADER[len(header) :] or b"\n" * (not line.endswith(b"\n")))

    def add(self, digest: str, rows: list[Row]) -> None:
        body = json.dumps([digest, rows], separators=(",", ":")).encode()
        with naming_errors(self.path):
            self._append(b"%08x %s\n" % (zlib.crc32(body), body))
        self._is_new_and_empty = False

    def _append(self, data: bytes) -> None:
        while data:
            data = data[self._file.write(data) :]

"""A finding's files."""

import hashlib
import json
import os
import re
from contextlib import suppress
from typing import Any

import msgspec

from ibwire._errors import Error, SettingError
from ibwire._words import printable
from ibwire.capture.claims import naming_errors, shown
from ibwire.capture.packets import write
from ibwire.capture.target import open_output
from ibwire.fuzz.campaign.findings import Finding
from ibwire.wire.decode import decode

_VERSION = 1
_LONGEST_FILE = 1 << 22
_HEX_MEMBERS = ("data", "original", "seed_packet")


def as_json(finding: Finding) -> dict[str, Any]:
    return {**vars(finding), **{name: getattr(finding, name).hex() for name in _HEX_MEMBERS}}


def load(path: str | os.PathLike[str]) -> Finding:
    with open(os.fspath(path), "rb") as file:
        text = file.read(_LONGEST_FILE)
    try:
        members = msgspec.convert(json.loads(text), dict[str, Any])  # json takes a BOM and UTF-16 too.
        if type(version := members.get("version")) is int and version > _VERSION:
            raise SettingError("version", f"it is newer than this ibwire reads ({_VERSION}); upgrade ibwire")
        if version != _VERSION:
            raise ValueError(f"its version is not {_VERSION}")
        members |= {name: bytes.fromhex(members[name]) for name in _HEX_MEMBERS if name in members}
        finding = msgspec.convert(members | {"path": os.fspath(path)}, Finding)
        decode(finding.data, finding.link)
    except SettingError as error:
        raise Error(f"{shown(path)}: {error}") from None
    except (msgspec.MsgspecError, ValueError, TypeError, RecursionError) as error:
        raise Error(f"{shown(path)} is not a finding's .json file: {printable(str(error))}") from None
    return finding


class Folder:
    """A file is named for its content, so a run never replaces or removes what another run wrote."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.fspath(path)
        self._ours: set[str] = set()
        existing = os.path.abspath(self._path)
        while not os.path.lexists(existing):
            existing = os.path.dirname(existing)
        if not self._path or not os.path.isdir(existing) or not os.access(existing, os.W_OK | os.X_OK):
            raise Error(f"{shown(self._path)} is not a folder that findings can be written to")

    def save(self, finding: Finding, earlier: str | None) -> None:
        """`earlier` is the path of the finding's last form, which this one replaces."""
        digest = hashlib.sha256(repr((finding.kind, finding.group, finding.link, finding.data)).encode()).hexdigest()
        words = re.sub(r"[^a-z0-9]+", "-", f"{finding.kind} {finding.group}".lower())[:60].strip("-")
        path = finding.path = os.path.join(self._path, f"{words}-{digest[:8]}.json")
        if path in self._ours or not os.path.exists(path):
            with naming_errors(self._path):
                os.makedirs(self._path, exist_ok=True)
            with open_output(path) as file:
                file.write(_file_text(finding))
                file.flush()  # So that a full disk leaves neither file.
                write(_capture_of(path), [finding.packet, decode(finding.original, finding.link)])
            self._ours.add(path)
        if earlier != path:
            self.discard(earlier)

    def update(self, findings: list[Finding]) -> None:
        """Stores the final tallies. On a full disk the files keep the earlier ones, and the report is still made."""
        for finding in findings:
            if finding.path is not None and finding.path in self._ours:
                with suppress(OSError), open_output(finding.path) as file:
                    file.write(_file_text(finding))

    def discard(self, path: str | None) -> None:
        if path in self._ours:
            self._ours.remove(path)
            for name in (path, _capture_of(path)):
                with suppress(FileNotFoundError):
                    os.unlink(name)


def _file_text(finding: Finding) -> bytes:
    members = {name: value for name, value in as_json(finding).items() if name != "path"}
    return msgspec.json.format(msgspec.json.encode({"version": _VERSION, **members})) + b"\n"


def _capture_of(path: str) -> str:
    return f"{path.removesuffix('.json')}.pcapng"

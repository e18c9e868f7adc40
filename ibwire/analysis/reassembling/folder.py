"""Messages as files: a folder that appears whole or not at all."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields

from ibwire._errors import Error
from ibwire.analysis.reassembling.model import Message
from ibwire.capture.claims import naming_errors, shown

_VERSION = 1
_INDEX = "index.jsonl"
_KEYS = [field.name for field in fields(Message) if field.name != "parts"]


def json_line(number: int, message: Message, **more: str) -> bytes:
    entry = {"version": _VERSION, "number": number, **more, "complete": message.complete}
    return json.dumps(entry | {key: getattr(message, key) for key in _KEYS}).encode() + b"\n"


@contextmanager
def open_folder(path: str) -> Iterator[Callable[[int, Message], None]]:
    """Gives a function that stores a message under its number. The folder must be new or empty."""
    exists = os.path.lexists(path) or not path
    if exists and os.listdir(path):
        raise Error(f"{shown(path)}: the folder is not empty; name a new or an empty one")
    parent = path if exists else os.path.dirname(path.rstrip(os.sep))
    draft = os.path.join(parent, f".ibwire-{os.urandom(6).hex()}.part")

    def store(number: int, message: Message) -> None:
        name = f"{number:06}-{message.operation.lower()}.{'bin' if message.complete else 'incomplete'}"
        with naming_errors(path), open(os.path.join(draft, name), "xb") as file:
            for offset, data in message.parts:
                file.seek(offset)
                file.write(data)
            index.write(json_line(number, message, file=name))

    try:
        os.mkdir(draft)
        with open(os.path.join(draft, _INDEX), "xb") as index:
            yield store
        if exists:  # It stays the same folder, since it may be a mount point or someone's working directory.
            _move_contents(draft, path)
        else:
            os.rename(draft, path)
    except OSError as error:
        if str(error.filename).startswith(draft):
            error.filename, error.filename2 = path, None
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _move_contents(draft: str, path: str) -> None:
    if len(os.listdir(path)) > 1:
        raise Error(f"{shown(path)}: something else has written to the folder meanwhile")
    names = sorted(os.listdir(draft))  # The index comes last.
    try:
        for name in names:
            os.rename(os.path.join(draft, name), os.path.join(path, name))
    except BaseException:
        for name in names:
            with suppress(OSError):
                os.unlink(os.path.join(path, name))
        raise

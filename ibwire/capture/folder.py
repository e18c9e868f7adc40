"""A folder that appears whole or not at all."""

import fcntl
import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from ibwire._errors import Error
from ibwire.capture.claims import shown
from ibwire.capture.target import DRAFT_NAMES, draft_in


@contextmanager
def open_folder(path: str) -> Iterator[str]:
    """Gives a hidden folder to fill, whose files are at `path` on success. That must be new or empty."""
    exists = os.path.lexists(path) or not path
    if exists:
        _remove_abandoned_drafts(path)
        _require_empty(path)
    draft = draft_in(path if exists else os.path.dirname(path.rstrip(os.sep)))
    cleanup = ExitStack()
    try:
        os.mkdir(draft)
        cleanup.enter_context(_locking(draft))
        yield draft
        if os.path.lexists(path):  # It stays the same folder: it may be a mount point or a working directory.
            _require_empty(path, but_for=os.path.basename(draft))
            _move_contents(draft, path)
        else:
            os.rename(draft, path)
    except OSError as error:
        if str(error.filename).startswith(draft):
            error.filename, error.filename2 = path, None
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        cleanup.close()


@contextmanager
def _locking(draft: str) -> Iterator[bool]:
    """Gives whether it got the lock. It does not if the draft is in use, or if the file system has no locks."""
    descriptor = os.open(draft, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        is_ours = False
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        yield is_ours
    finally:
        os.close(descriptor)


def _remove_abandoned_drafts(path: str) -> None:
    """A run that was killed leaves one, and the folder that looks empty would then be refused."""
    for draft in glob.glob(os.path.join(glob.escape(path), DRAFT_NAMES)) if path else ():
        with suppress(OSError), _locking(draft) as is_abandoned:
            if is_abandoned:
                shutil.rmtree(draft)


def _require_empty(path: str, but_for: str = "") -> None:
    with os.scandir(path) as entries:
        name = next((entry.name for entry in entries if entry.name != but_for), None)
    if name is not None:
        raise Error(f"{shown(path)}: the output needs a new or empty folder, and this one has {shown(name)} in it")


def _move_contents(draft: str, path: str) -> None:
    names = sorted(os.listdir(draft))  # An index comes after the numbered files that it lists.
    try:
        for name in names:
            os.rename(os.path.join(draft, name), os.path.join(path, name))
    except BaseException:
        for name in names:
            if not os.path.lexists(os.path.join(draft, name)):
                with suppress(OSError):
                    os.unlink(os.path.join(path, name))
        raise

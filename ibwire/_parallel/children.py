"""Work in a forked process, whose crash harms nothing else."""

import importlib
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Generic, TypeVar, cast

from ibwire._errors import Error
from ibwire._parallel.processes import Process

Result = TypeVar("Result")

# A pipe's writing end must not leak into another thread's child, or its reader would wait for both.
_forking = threading.Lock()


class LostError(Error):
    """The process that had the work ended without an answer."""


class Child(Generic[Result]):
    """One call in a process of its own. It starts with all that we have imported, and ends if we do."""

    def __init__(self, work: Callable[[], Result]) -> None:
        with _forking:
            ours, theirs = os.pipe()
            self._answers = open(ours, "rb")  # noqa: SIM115
            try:
                self._process = Process.forked(lambda: _answer(work, theirs))
            finally:
                os.close(theirs)

    def fileno(self) -> int:
        """It is readable once the work is over."""
        return self._answers.fileno()

    def outcome(self) -> Result | Exception:
        """Waits for what the call returned or raised."""
        try:
            data = self._answers.read()
        finally:
            status = self.end()
        try:
            outcome, modules = pickle.loads(data)
        except (EOFError, pickle.UnpicklingError):
            return LostError(_ending(status))
        with _forking:  # So that the next child need not import them again, and inherits no import half done.
            for module in modules:
                importlib.import_module(module)
        return cast("Result | Exception", outcome)

    def end(self) -> int:
        status = self._process.end()
        self._answers.close()
        return status


def _answer(work: Callable[[], object], pipe: int) -> None:
    known = set(sys.modules)
    try:
        data = pickle.dumps((work(), [name for name in sys.modules.keys() - known if name.startswith("ibwire.")]))
    except Exception as error:
        if not isinstance(error, Error | OSError | MemoryError):
            error.add_note(traceback.format_exc())  # A pickle has no traceback.
        data = pickle.dumps((error, []))
    with open(pipe, "wb") as file:
        file.write(data)


def _ending(status: int) -> str:
    if status == -signal.SIGKILL:
        return "its process was killed, perhaps for lack of memory"
    if status < 0:
        return f"its process ended with signal {-status} ({signal.strsignal(-status)})"
    return f"its process exited with status {status}"

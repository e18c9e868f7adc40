"""Starting, watching and ending a child process. It ends with us, even if we are killed."""

import fcntl
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NoReturn, Self

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_Start = Callable[[Callable[[], None]], "int | subprocess.Popen[bytes]"]

# Both ends of a pipe for each child. Nothing is ever written, but whichever end closes first signals the child's group.
# The child has neither, since it might close what it inherits.
_lifelines: set[tuple[int, int]] = set()
_starting = threading.Lock()  # Or two threads' children could each inherit the other's lifeline, and keep it open.


class Process:
    """A child and its process group, which the terminal's signals do not reach. `end` must be called."""

    def __init__(self, start: _Start, ending: int, has_group: bool) -> None:
        """`start` gets a function with which the child ties itself to us."""
        self._ending, self._has_group = ending, has_group
        self._status: int | None = None

        def tie(pid: int) -> None:
            for end in self._lifeline:
                _signal_on_hang_up(end, -pid if has_group else pid, ending)

        def tie_self() -> None:
            tie(os.getpid())
            _cut(self._lifeline)  # If we are dead already, this is the hang-up.

        with _starting:
            self._lifeline = os.pipe()
            try:
                self._child = start(tie_self)
                self.pid = self._child if isinstance(self._child, int) else self._child.pid
                tie(self.pid)
            except BaseException:
                _cut(self._lifeline)
                raise
            _lifelines.add(self._lifeline)

    @classmethod
    def forked(cls, work: Callable[[], object], ending: int = signal.SIGKILL) -> Self:
        """It does the work, and never returns here. `ending` is the signal that ends it."""

        def start(tie_self: Callable[[], None]) -> int:
            _flush_streams()
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # Our handlers must not run in the child.
            try:
                if not (pid := os.fork()):
                    _be_child(tie_self, blocked, work)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
            return pid

        return cls(start, ending, has_group=True)

    @classmethod
    def of_command(
        cls,
        arguments: Sequence[str],
        *,
        in_foreground: bool = False,
        in_haste: bool = False,
        **options: Any,
    ) -> Self:
        """The options are Popen's. In the foreground it stays in our group, and so keeps the terminal.

        In haste it starts by vfork, which runs no code of ours, so it is tied to us only a moment later.
        """

        def start(tie_self: Callable[[], None]) -> "subprocess.Popen[bytes]":
            return subprocess.Popen(
                arguments,
                start_new_session=not in_foreground,
                preexec_fn=None if in_haste else tie_self,
                **options,
            )

        return cls(start, signal.SIGKILL, has_group=not in_foreground)

    @property
    def has_exited(self) -> bool:
        # It is not reaped yet, so that its number still names its group and nothing else.
        return self._status is not None or bool(os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))

    def send_signal(self, number: int) -> None:
        if self._status is None:
            with suppress(ProcessLookupError, PermissionError):
                os.kill(self.pid, number)

    def end(self) -> int:
        """Ends the whole group. Returns the child's exit status, or minus its signal; its own, if it was exiting."""
        if self._status is None:
            self.send_signal(self._ending)  # A child that has only just been forked leads no group yet.
            if self._has_group:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, self._ending)
            if isinstance(self._child, int):
                self._status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            else:
                self._status = self._child.wait()
            if self._lifeline in _lifelines:
                _lifelines.remove(self._lifeline)
                _cut(self._lifeline)
        return self._status


def _signal_on_hang_up(pipe: int, owner: int, number: int) -> None:
    """Unlike a parent-death signal, this reaches grandchildren too, and does not come when a mere thread ends."""
    with suppress(AttributeError, OSError):  # Only Linux has F_SETSIG.
        fcntl.fcntl(pipe, fcntl.F_SETSIG, number)
        fcntl.fcntl(pipe, fcntl.F_SETOWN, owner)
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def _cut(lifeline: tuple[int, int]) -> None:
    for end in lifeline:
        os.close(end)


def _cut_inherited() -> None:
    global _starting
    _starting = threading.Lock()
    while _lifelines:
        _cut(_lifelines.pop())


os.register_at_fork(after_in_child=_cut_inherited)


def _be_child(tie_self: Callable[[], None], blocked: Iterable[int], work: Callable[[], object]) -> NoReturn:
    status = 1
    try:
        os.setsid()
        tie_self()
        signal.set_wakeup_fd(-1)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        work()
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)


def _flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()

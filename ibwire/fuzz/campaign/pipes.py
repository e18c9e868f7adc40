"""A target's process: feeding it and reading from it without ever blocking."""

import os
import resource
import select
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from ibwire._errors import Error
from ibwire._parallel.processes import Process
from ibwire.capture.claims import shown
from ibwire.fuzz.campaign.verdicts import Outcome, find_verdict

_MOST_OUTPUT = 1 << 16
_TICK_S = 0.05
# A sanitizer must stop at the packet that is at fault, and a leak at exit belongs to no packet.
_SANITIZER_DEFAULTS = {"UBSAN_OPTIONS": "halt_on_error=1", "ASAN_OPTIONS": "detect_leaks=0"}


class Stopped(Exception):
    """Raised by a `tick`, to give up whatever is being waited for."""


class PipedProcess:
    """A process with a pipe for packets, one for verdicts and one for its other output."""

    def __init__(self, start: Callable[[int, int, int], Process]) -> None:
        """`start` gets the child's end of each pipe."""
        (packets, self._packets), (self._answers, answers), (self._log, log) = os.pipe(), os.pipe(), os.pipe()
        self._open = {self._packets, self._answers, self._log}
        try:
            self._process = start(packets, answers, log)
        except BaseException:
            self._close(*self._open)
            raise
        finally:
            for descriptor in (packets, answers, log):
                os.close(descriptor)
        self._poll = select.poll()
        self._read = {self._answers: bytearray(), self._log: bytearray()}
        for descriptor in self._open:
            os.set_blocking(descriptor, False)
        for descriptor in self._read:
            self._poll.register(descriptor, select.POLLIN)
        with suppress(AttributeError, OSError):
            resource.prlimit(self._process.pid, resource.RLIMIT_CORE, (0, 0))

    @classmethod
    def of_command(cls, arguments: Sequence[str]) -> "PipedProcess":
        def start(packets: int, answers: int, log: int) -> Process:
            ours = {name: f"{value}:{os.environ.get(name, '')}" for name, value in _SANITIZER_DEFAULTS.items()}
            environment = {"PYTHONUNBUFFERED": "1", **os.environ, **ours}
            try:
                return Process.of_command(
                    arguments, in_haste=True, stdin=packets, stdout=answers, stderr=log, env=environment
                )
            except (OSError, ValueError) as error:
                cause = (getattr(error, "strerror", None) or str(error)).lower()
                raise Error(f"cannot start {shown(arguments[0])}: {cause}") from None

        return cls(start)

    @classmethod
    def of_function(cls, serve: Callable[[int, int, int], object]) -> "PipedProcess":
        process = cls.__new__(cls)

        def work(*pipes: int) -> None:
            process._close(*process._open)  # So that it sees the end of its input if we are killed.
            serve(*pipes)

        cls.__init__(process, lambda *pipes: Process.forked(lambda: work(*pipes)))
        return process

    def exchange(self, data: bytes, timeout: float, tick: Callable[[], None], *, last: bool) -> Outcome | None:
        """Sends the data and waits for a verdict or, if it is the `last`, for the end. None if there was no verdict."""
        self._read[self._log].clear()
        answers, unsent, verdict = self._read[self._answers], memoryview(data), None
        deadline, pause = time.monotonic() + timeout, 0.00005
        while True:
            if unsent or last:
                unsent = self._send(unsent, last)
            if self._answers in self._open:
                ready = self._poll.poll(1 if unsent else 1000 * min(_TICK_S, timeout))
            else:  # It is about to exit.
                ready = self._poll.poll(0)
                time.sleep(pause := min(2 * pause, _TICK_S / 10))
            for descriptor, _ in ready:
                self._receive(descriptor)
            if verdict is None and (found := find_verdict(answers)):
                verdict = found[0]
                del answers[: found[1]]
                if not last:
                    return verdict
            if self._process.has_exited:
                self.end()
                found = find_verdict(answers + b"\n")
                return verdict or (found[0] if found else None)
            if time.monotonic() > deadline:
                self.end()
                return Outcome("hang", "", "", self.output)
            tick()

    def _send(self, unsent: memoryview, last: bool) -> memoryview:
        try:
            if unsent:
                unsent = unsent[os.write(self._packets, unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            unsent = unsent[:0]
        if last and not unsent:
            self._close(self._packets)
        return unsent

    def _receive(self, descriptor: int) -> None:
        kept = self._read[descriptor]
        del kept[:-_MOST_OUTPUT]
        with suppress(BlockingIOError):
            if data := os.read(descriptor, _MOST_OUTPUT):
                kept += data
            else:
                self._poll.unregister(descriptor)
                self._close(descriptor)

    def _close(self, *descriptors: int) -> None:
        for descriptor in self._open.intersection(descriptors):
            self._open.remove(descriptor)
            os.close(descriptor)

    @property
    def output(self) -> str:
        """The end of what it printed since the last packet, apart from its verdict."""
        return (self._read[self._answers] + self._read[self._log]).decode(errors="replace")

    def end(self) -> int:
        """Kills the whole group, and returns the leader's exit status, or minus its signal."""
        status = self._process.end()
        for descriptor in self._open.intersection(self._read):
            self._receive(descriptor)
        self._close(*self._open)
        return status

"""The implementation under test: a function, or a command."""

import faulthandler
import fcntl
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import TypeAlias

from ibwire._closing import Closing
from ibwire._errors import Error
from ibwire._words import printable, quoted
from ibwire.fuzz.campaign.pipes import PipedProcess
from ibwire.fuzz.campaign.verdicts import Outcome, crash_of, verdict_line

_LONGEST_TIMEOUT_S = 86400
FIRST_START = 10  # Timeouts that a target may take to start, before we know how long it needs.
_FILE = "@@"
_RAISED = "done raised"  # An exception is a crash that needs no restart.


@dataclass(frozen=True)
class Command:
    """A program and its arguments. No shell reads them.

    It is run for each packet, which is on its standard input or in the file that `@@` stands for.
    If `persistent`, it is run once, and answers each line of hex with a verdict.
    """

    arguments: Sequence[str | os.PathLike[str]]
    _: KW_ONLY
    persistent: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.arguments, str | bytes | os.PathLike) or not self.arguments:
            raise Error('a command is a list of a program and its arguments, such as ["./parser", "@@"]')
        object.__setattr__(self, "arguments", tuple(map(os.fspath, self.arguments)))
        if self.persistent and any(_FILE in str(argument) for argument in self.arguments):
            raise Error(f"a persistent command reads its packets from standard input, so it cannot take {_FILE}")


@dataclass(frozen=True)
class Loaded:
    """A function that a worker gets by calling `load`, since it may not be able to import it by its name."""

    function: Callable[[bytes], object]
    load: Callable[[], object]

    def __call__(self, data: bytes) -> object:
        return self.function(data)

    def __reduce__(self) -> tuple[Callable[[], object], tuple[()]]:
        return self.load, ()


Target: TypeAlias = Command | Callable[[bytes], object]


def checked(target: Target) -> Target:
    if not isinstance(target, Command) and not callable(target):
        raise Error(f"a target is a function that takes bytes, or a Command([...]); not {type(target).__name__}")
    return target


def refusal_text(outcome: Outcome, target: Target) -> str:
    if outcome.word == "hang":
        is_persistent = isinstance(target, Command) and target.persistent
        return "it gives no answer in time" + "; does it print and flush a verdict for each line?" * is_persistent
    if outcome.word in ("reject", "ignore"):
        answer = printable(f"{outcome.word} {outcome.text}".strip())
        return f'it answers "{answer}"; give it seeds with the framing, addresses, QP and PSN that it expects'
    last_words = "" if outcome.place else printable(outcome.output.strip().rpartition("\n")[2])
    place = f" at {printable(outcome.place)}" * bool(outcome.place)
    return f"it fails with {printable(outcome.text)}{place}" + f" ({last_words})" * (last_words not in outcome.text)


def checked_timeout(timeout: float) -> float:
    if not 0 < timeout <= _LONGEST_TIMEOUT_S:
        raise Error(f"the timeout must be more than 0 seconds and at most a day, not {quoted(timeout)}")
    return timeout


class Runner(Closing):
    """Gives packets to a target, and starts it again whenever it has died."""

    def __init__(self, target: Target, timeout: float, startup: float, tick: Callable[[], None] = lambda: None) -> None:
        self.timeout = timeout
        self.startup = startup  # Added to the timeout for a process's first packet.
        self._target, self._tick = target, tick
        self._process: PipedProcess | None = None

    def close(self) -> None:
        """The next packet, if there is one, goes to a new process."""
        if self._process is not None:
            self._process.end()
            self._process = None

    def run(self, data: bytes, timeout: float | None = None) -> Outcome:
        self._tick()
        timeout = (timeout or self.timeout) + (self.startup if self._process is None else 0)
        try:
            if isinstance(self._target, Command) and not self._target.persistent:
                return self._run_once([*map(str, self._target.arguments)], data, timeout)
            return self._ask(data, timeout)
        except BaseException:
            self.close()
            raise

    def _ask(self, data: bytes, timeout: float) -> Outcome:
        process = self._process = self._process or self._start()
        outcome = process.exchange(f"{data.hex()}\n".encode(), timeout, self._tick, last=False)
        if outcome is None:
            status, output = process.end(), process.output
            outcome = crash_of(status, output) or Outcome("crash", f"exit status {status}", "", output)
        if outcome.is_fatal:
            self.close()
        elif outcome.word == "done" and outcome.text.startswith("raised ") and not isinstance(self._target, Command):
            return Outcome("crash", *bytes.fromhex(outcome.text.split()[1]).decode().split("\0", 2))
        return outcome

    def _start(self) -> PipedProcess:
        if isinstance(target := self._target, Command):
            return PipedProcess.of_command([*map(str, target.arguments)])
        # Unwrapped, so that a traceback is the same here as on a worker.
        return PipedProcess.of_function(partial(_serve, target.function if isinstance(target, Loaded) else target))

    def _run_once(self, arguments: list[str], data: bytes, timeout: float) -> Outcome:
        if not any(_FILE in argument for argument in arguments):
            return self._run_to_end(arguments, data, timeout)
        with tempfile.TemporaryDirectory(prefix="ibwire-") as folder:
            with open(path := os.path.join(folder, "packet"), "wb") as file:
                file.write(data)
            return self._run_to_end([argument.replace(_FILE, path) for argument in arguments], b"", timeout)

    def _run_to_end(self, arguments: list[str], data: bytes, timeout: float) -> Outcome:
        process = self._process = PipedProcess.of_command(arguments)
        outcome = process.exchange(data, timeout, self._tick, last=True)
        self.close()
        if outcome is not None and outcome.is_fatal:
            return outcome
        status, output = process.end(), process.output
        if status == 0:
            return outcome or Outcome("done")
        unexplained = Outcome("failed" if status == 1 else "crash", f"exit status {status}", "", output)
        return crash_of(status, output) or outcome or unexplained


def _serve(function: Callable[[bytes], object], packets: int, answers: int, log: int) -> None:
    """In a child process: makes the function a persistent target."""
    faulthandler.disable()
    packets, answers = (fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 3) for descriptor in (packets, answers))
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr = open(1, "w", buffering=1, errors="replace", closefd=False)  # noqa: SIM115
    with open(packets, "rb") as lines, open(answers, "wb") as verdicts, suppress(BrokenPipeError):
        for line in lines:
            try:
                answer = verdict_line(function(bytes.fromhex(line.decode())))
            except BaseException as error:
                answer = f"{_RAISED} {_described(error).encode(errors='replace').hex()}"
            verdicts.write(f"{answer}\n".encode(errors="replace"))
            verdicts.flush()


def _described(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    cause = traceback.format_exception_only(error)[-1].strip()[:1000].replace("\0", " ")
    place = f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
    return "\0".join([cause, place, "".join(traceback.format_list(frames[-8:]))[-4000:] + cause])

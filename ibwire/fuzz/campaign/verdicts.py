"""What a target did with a packet: its verdict, or how it failed."""

import operator
import re
import signal
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

# "done" is an answer without a verdict, and "failed" a command's exit status 1 without one.
Word = Literal["accept", "reject", "ignore", "done", "failed", "crash", "hang"]

# Not "Done" or "accepted": a log line may start so.
_VERDICT = re.compile(rb"^[ \t]*(accept|reject|ignore|done|ACCEPT|REJECT|IGNORE)(?:[ \t:]+(.*?))?\r?\n", re.MULTILINE)
_SANITIZER = re.compile(r"(?:ERROR|WARNING): (\w+Sanitizer): ([\w-]+)")
_UNDEFINED = re.compile(r"^(\S+?:\d+)(?::\d+)?: runtime error: (.*)", re.MULTILINE)
_FRAME = re.compile(r"^ *#\d+ 0x[0-9a-f]+ +(.*)", re.MULTILINE)
_RUNTIME_FRAME = re.compile(r"__interceptor|_[a-z]+san_|libsanitizer|compiler-rt|/lib[a-z]+san\.|/libc[.-]|sysdeps/")
_LIBRARY_CALL = re.compile(r"in (mem|str)[a-z]{2,6} \(")
_ASSERTION = re.compile(r"(\S+:\d+): .*(Assertion .* failed)")
_PANIC = re.compile(r"panicked at (\S+?:\d+)")
_TRACEBACK = re.compile(r'^  File "(.*)", line (\d+).*\n(?: {4}.*\n)*([A-Za-z_][\w.]*)(.*)', re.MULTILINE)


class Outcome(NamedTuple):
    word: Word
    text: str = ""  # The fields read, the reason for a rejection, or the cause of a crash.
    place: str = ""  # Of a crash, where the target's report names one.
    output: str = ""  # The end of what a target printed before it failed.

    @property
    def is_fatal(self) -> bool:
        return self.word in ("crash", "hang")


def find_verdict(lines: bytes | bytearray) -> tuple[Outcome, int] | None:
    """The first whole line that is a verdict, and where it ends. Other lines are the target's own business."""
    if (match := _VERDICT.search(lines)) is None:
        return None
    word: Any = match[1].decode().lower()
    return Outcome(word, (match[2] or b"").decode(errors="replace")), match.end()


def verdict_line(returned: object) -> str:
    """What a function's result means, as a command would print it."""
    if isinstance(returned, bool):
        return "accept" if returned else "reject"
    if isinstance(returned, Mapping):
        fields = [(str(name), value) for name, value in returned.items() if value is not None]
        if all("." in name for name, _ in fields):  # Any other mapping is the parser's own result.
            return " ".join(["accept", *(f"{name}={_value_text(value)}" for name, value in fields)])
    if isinstance(returned, str) and find_verdict(f"{' '.join(returned.split())}\n".encode(errors="replace")):
        return " ".join(returned.split())
    return "done"


def _value_text(value: Any) -> str:
    if isinstance(value, bytes | bytearray):
        return f"0x{value.hex()}"
    return f"{operator.index(value):#x}" if hasattr(value, "__index__") else "_".join(str(value).split())


def crash_of(status: int, output: str) -> Outcome | None:
    """The crash that a process's exit status and last words show, if they show one."""
    if status == 0:
        return None
    if match := _UNDEFINED.search(output):
        return Outcome("crash", f"undefined behaviour: {match[2]}", _without_folders(match[1]), output)
    if match := _SANITIZER.search(output):
        return Outcome("crash", f"{match[1]}: {match[2]}", _first_own_frame(output[match.end() :]), output)
    if match := _ASSERTION.search(output):
        return Outcome("crash", match[2], _without_folders(match[1]), output)
    if match := _PANIC.search(output):
        return Outcome("crash", "panic", _without_folders(match[1]), output)
    if tracebacks := _TRACEBACK.findall(output):
        file, line, exception, message = tracebacks[-1]
        return Outcome("crash", exception + message, f"{_without_folders(file)}:{line}", output)
    # A shell that wraps the target reports a signal as 128 more than its number.
    number = -status if status < 0 else status - 128
    if number in set(signal.Signals):
        return Outcome("crash", signal.Signals(number).name, "", output)
    return Outcome("crash", f"signal {number}", "", output) if status < 0 else None


def _first_own_frame(report: str) -> str:
    for frame in _FRAME.findall(report):
        if not _RUNTIME_FRAME.search(frame) and not _LIBRARY_CALL.match(frame):
            where = re.sub(r" \(BuildId: \w+\)|(?<=:\d):\d+$|(?<=\d\d):\d+$", "", frame).split()
            return _without_folders(where[-1].strip("()")) if where else ""
    return ""


def _without_folders(path: str) -> str:
    return path.rpartition("/")[2]

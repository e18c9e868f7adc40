"""The target that a command line names."""

import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial, reduce

from ibwire._errors import Error
from ibwire._words import printable, quoted
from ibwire.capture.claims import shown
from ibwire.cli.user_modules import found, imported
from ibwire.fuzz.campaign.targets import Command, Loaded, Target

_one_at_a_time = threading.Lock()  # A worker's threads share its modules.


def named_target(call: str | None, command: tuple[str, ...], persistent: bool) -> tuple[Target, list[str]]:
    """The target, and the arguments that name it again."""
    if (call is None) == (not command):
        raise Error("name one target: --call MODULE:FUNCTION, or a command after --")
    if call is None:
        if len(command) == 1 and ".py" in command[0] and not shutil.which(command[0]):
            file, _, name = shown(command[0]).partition(":")
            raise Error(f"{file} is not a program; give --call {file}:{name or 'FUNCTION'}, or -- python {file}")
        if os.path.isfile(command[0]) and os.sep not in command[0] and not shutil.which(command[0]):
            is_program, file = os.access(command[0], os.X_OK), shown(command[0])
            raise Error(f"{file} is not on the path; give ./{file}" if is_program else f"{file} is not a program")
        return Command(command, persistent=persistent), [*["--persistent"] * persistent, "--", *command]
    if persistent:
        raise Error("--persistent is for a command; a function always stays loaded")
    where, _, name = call.rpartition(":")
    if not where or not name:
        raise Error(f"--call takes MODULE:FUNCTION or FILE.py:FUNCTION, not {quoted(call)}")
    with _loading(call):
        load = partial(_function, call, *found(where))
    return Loaded(load(), load), ["--call", call]


@contextmanager
def _loading(call: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise Error(f"cannot load {quoted(call)}: {printable(f'{type(error).__name__}: {error}')}") from None


def _function(call: str, where: str, source: bytes | None) -> Callable[[bytes], object]:
    with _one_at_a_time, _loading(call), redirect_stdout(sys.stderr):
        function: object = reduce(getattr, call.rpartition(":")[2].split("."), imported(where, source))
    if not callable(function):
        raise Error(f"{quoted(call)} is not a function")
    return function

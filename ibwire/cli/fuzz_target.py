"""The target that a command line names."""

import importlib
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache, partial, reduce
from pathlib import Path
from types import ModuleType

from ibwire._errors import Error
from ibwire._words import printable
from ibwire.capture.claims import shown
from ibwire.fuzz.campaign.targets import Command, Loaded, Target
from ibwire.wire.notation import quoted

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
        load = partial(_function, call, *_found(where))
    return Loaded(load(), load), ["--call", call]


@contextmanager
def _loading(call: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise Error(f"cannot load {quoted(call)}: {printable(f'{type(error).__name__}: {error}')}") from None


def _function(call: str, where: str, source: bytes | None) -> Callable[[bytes], object]:
    with _one_at_a_time, _loading(call), redirect_stdout(sys.stderr):
        function: object = reduce(getattr, call.rpartition(":")[2].split("."), _imported(where, source))
    if not callable(function):
        raise Error(f"{quoted(call)} is not a function")
    return function


def named_module(where: str) -> ModuleType:
    return _imported(*_found(where))


def _found(where: str) -> tuple[str, bytes | None]:
    return (os.path.abspath(where), Path(where).read_bytes()) if where.endswith(".py") else (where, None)


def _imported(where: str, source: bytes | None) -> ModuleType:
    """Its neighbours can be imported, as they could if Python were running it. A file's source travels to workers."""
    if (folder := os.getcwd() if source is None else os.path.dirname(where)) not in sys.path[:1]:
        sys.path.insert(0, folder)
    return importlib.import_module(where) if source is None else _module_of(where, source)


@lru_cache(maxsize=1)  # A worker is given the target again with every chunk.
def _module_of(path: str, source: bytes) -> ModuleType:
    module = sys.modules["_ibwire_target"] = ModuleType("_ibwire_target")
    module.__file__ = path
    exec(compile(source, path, "exec"), vars(module))
    return module

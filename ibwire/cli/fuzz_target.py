"""The target that a command line names."""

import importlib
import importlib.util
import os
import sys
from contextlib import redirect_stdout
from functools import reduce
from types import ModuleType

from ibwire._errors import Error
from ibwire.fuzz.campaign.targets import Command, Target
from ibwire.fuzz.campaign.verdicts import printable
from ibwire.wire.notation import quoted


def named_target(call: str | None, command: tuple[str, ...], persistent: bool) -> tuple[Target, list[str]]:
    """The target, and the arguments that name it again."""
    if (call is None) == (not command):
        raise Error("name one target: --call MODULE:FUNCTION, or a command after --")
    if call is None:
        return Command(command, persistent), [*["--persistent"] * persistent, "--", *command]
    if persistent:
        raise Error("--persistent is for a command; a function always stays loaded")
    where, _, name = call.rpartition(":")
    if not where or not name:
        raise Error(f"--call takes MODULE:FUNCTION or FILE.py:FUNCTION, not {quoted(call)}")
    try:
        with redirect_stdout(sys.stderr):
            function: object = reduce(getattr, name.split("."), _module(where))
    except (Exception, SystemExit) as error:
        raise Error(f"cannot load {quoted(call)}: {printable(f'{type(error).__name__}: {error}')}") from None
    if not callable(function):
        raise Error(f"{quoted(call)} is not a function")
    return function, ["--call", call]


def _module(where: str) -> ModuleType:
    """Its neighbours can be imported, as they could if Python were running it."""
    is_file = where.endswith(".py")
    sys.path.insert(0, os.path.dirname(os.path.abspath(where)) if is_file else os.getcwd())
    if not is_file:
        return importlib.import_module(where)
    spec = importlib.util.spec_from_file_location("_ibwire_target", where)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

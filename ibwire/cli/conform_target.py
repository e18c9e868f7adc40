"""The target and the cases that a command line names."""

import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout
from functools import reduce
from typing import Any

from ibwire._errors import Error
from ibwire._words import printable, quoted
from ibwire.cli.options import warn
from ibwire.cli.user_modules import named_module
from ibwire.conformance import CASES, Case, InProcessTarget, Target
from ibwire.conformance.cases import cases_in

_MEMBERS = [*Target.__annotations__, *(name for name in vars(Target) if not name.startswith("_"))]


@contextmanager
def _explained(what: str, passing: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    """The user's own code may raise anything."""
    try:
        yield
    except passing:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and passing:
            raise  # A signal has ended the command.
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f" ({place.filename}:{place.lineno})" if passing else ""
        raise Error(f"{what}: {printable(f'{type(error).__name__}: {error}{where}', 400)}") from None


def cases_of(source: str | None) -> Mapping[str, Case]:
    if source is None:
        return CASES
    with _explained(f"cannot load {quoted(source)}"), redirect_stdout(sys.stderr):
        cases = cases_in(vars(named_module(source)))
    if not cases:
        raise Error(f"{quoted(source)} has no function that is marked @case")
    return cases


@contextmanager
def opened_target(name: str | None) -> Iterator[Target]:
    """What a factory makes is entered and left, if it is a context manager."""
    where, _, factory = (name or "").rpartition(":")
    if name not in ("ibwire", "soft-roce") and not (where and factory):
        given = "" if name is None else f", not {quoted(name)}"
        raise Error(f"name a --target: ibwire, soft-roce, MODULE:FACTORY or FILE.py:FACTORY{given}")
    with _explained("the target or a case raised", (Error, BrokenPipeError)), ExitStack() as cleanup:
        target: Any
        if name == "ibwire":
            target = InProcessTarget()
        elif name == "soft-roce":
            from ibwire.bridges.linux import Guest, SoftRoceTarget

            target = SoftRoceTarget(cleanup.enter_context(Guest(report=warn)))
        else:
            with _explained(f"cannot load {quoted(name)}"):
                make: Any = reduce(getattr, factory.split("."), named_module(where))
                target = make()
        if isinstance(target, AbstractContextManager):
            target = cleanup.enter_context(target) or target
        if missing := [member for member in _MEMBERS if not hasattr(target, member)]:
            raise Error(f"{quoted(name)} made a {type(target).__name__}, which is no Target: it has no {missing[0]}")
        yield target

"""A script with a name, and what came of running it."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from ibwire._arguments import require_function
from ibwire._errors import Error, Unsupported
from ibwire._words import quoted, suggestion
from ibwire.conformance.script import Script
from ibwire.conformance.target import Target


class Result(NamedTuple):
    """`script` has the notes and the packets. `skipped` says what the target does not support."""

    case: "Case"
    script: Script
    failure: AssertionError | None = None
    skipped: str | None = None

    @property
    def verdict(self) -> str:
        return "fail" if self.failure is not None else "pass" if self.skipped is None else "skip"


@dataclass(frozen=True)
class Case:
    """`case` makes one. Calling it with a target raises what its script raises, as a test wants."""

    name: str
    sentence: str
    steps: Callable[[Script], object] = field(repr=False)

    def __str__(self) -> str:
        return self.name

    def __call__(self, target: Target) -> Script:
        self.steps(script := Script(target))
        return script

    def run(self, target: Target) -> Result:
        script = Script(target)
        try:
            self.steps(script)
        except AssertionError as failure:
            return Result(self, script, failure)
        except Unsupported as reason:
            return Result(self, script, skipped=str(reason))
        return Result(self, script)


def case(steps: Callable[[Script], object]) -> Case:
    """Decorates a function of a Script. Its name, with dashes, and its docstring become the case's."""
    require_function("a case", steps)
    return Case(steps.__name__.replace("_", "-"), " ".join((inspect.getdoc(steps) or "").split()), steps)


def cases_in(namespace: Mapping[str, object]) -> dict[str, Case]:
    return {value.name: value for value in namespace.values() if isinstance(value, Case)}


def chosen(cases: Mapping[str, Case], patterns: Iterable[str]) -> list[Case]:
    """Those that match any of the names, which may have * and ?. With no names, all."""
    patterns = [pattern.lower().replace("_", "-") for pattern in patterns] or ["*"]
    for pattern in patterns:
        if not any(fnmatchcase(name.lower(), pattern) for name in cases):
            raise Error(f"there is no case {quoted(pattern)}{suggestion(pattern, cases) or '; --list names them'}")
    return [one for name, one in cases.items() if any(fnmatchcase(name.lower(), pattern) for pattern in patterns)]

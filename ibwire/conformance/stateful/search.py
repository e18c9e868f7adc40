"""Running plans against a target, and shrinking the first that it fails."""

import linecache
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, count
from random import Random
from typing import Any, NamedTuple

from ibwire import _units as units
from ibwire._arguments import require_member
from ibwire._errors import SettingError
from ibwire._words import quoted, suggestion
from ibwire.conformance.cases import Case
from ibwire.conformance.exchange import Mismatch
from ibwire.conformance.script import Script
from ibwire.conformance.stateful import moves
from ibwire.conformance.stateful.listing import Step, listing
from ibwire.conformance.stateful.moves import Plan
from ibwire.conformance.stateful.oracle import Oracle
from ibwire.conformance.stateful.requesting import Requesting
from ibwire.conformance.stateful.responding import Responding
from ibwire.conformance.target import Target

_MOVES_IN_A_RUN = 30


@dataclass(frozen=True)
class Finding:
    """`source` is a Python file that defines `case`. `failure` is what came of it; or, if it passed when it was
    tried again and so `repeatable` is false, what came of the same steps before.
    """

    source: str
    case: Case
    failure: AssertionError
    repeatable: bool

    def __str__(self) -> str:
        return f"{self.source}\n{self.failure}"


class Exploration(NamedTuple):
    """The counts are of the search, without the shrinking."""

    runs: int
    steps: int
    finding: Finding | None


class _Failure(NamedTuple):
    plan: Plan
    steps: list[Step]  # Up to the one that failed.
    error: AssertionError


def steps_of(plan: Plan, like: Target, avoid: frozenset[str] = frozenset()) -> list[Step]:
    oracle = Oracle(plan, like, avoid)
    requesting, responding = Requesting(oracle), Responding(oracle)
    for move in plan.moves:
        if not oracle.has_failed:
            getattr(requesting if move.kind in moves.RESPONDER_MOVES else responding, move.kind.replace("-", "_"))(move)
    oracle.finish()
    return oracle.steps


def _failure(plan: Plan, steps: list[Step], target: Target) -> _Failure | None:
    script = Script(target)
    for done, step in enumerate(steps, 1):
        try:
            getattr(script, step.method)(*step.arguments, **step.keywords)
        except AssertionError as error:
            return _Failure(plan, steps[:done], error)
    return None


def _shrunk(best: _Failure, target: Target, avoid: frozenset[str], is_over: Callable[[], bool]) -> _Failure:
    tried, passing = {best.plan}, set()
    while True:
        for plan in chain(moves.shorter(best.plan), moves.simpler(best.plan)):
            if is_over():
                return best
            if plan in tried:
                continue
            tried.add(plan)
            steps = steps_of(plan, target, avoid)
            # Many plans come to the same steps, and a real target takes its time over them.
            if (key := hash(repr(steps))) in passing:
                continue
            is_same = steps[: len(best.steps)] == best.steps
            failure = best._replace(plan=plan) if is_same else _failure(plan, steps, target)
            if failure is None:
                passing.add(key)
            elif len(failure.steps) <= len(best.steps):
                best = failure
                break
        else:
            return best


def _finding(failure: _Failure, target: Target, seed: int, run: int) -> Finding:
    name, error = f"seed_{seed}_run_{run}", failure.error
    subject = error.field if isinstance(error, Mismatch) else "an exception"
    source = listing(name, f"Found by stateful fuzzing. The last step failed, on {subject}.", failure.steps)
    # The text itself is run, so what the user gets is what failed, and a mismatch can quote its line.
    file, namespace = f"{name}.py", dict[str, Any]()
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    exec(compile(source, file, "exec"), namespace)
    again = namespace[name].run(target).failure
    return Finding(source, namespace[name], again or error, again is not None)


def explore(
    target: Target,
    *,
    seed: int = 0,
    runs: int | None = 200,
    seconds: float | None = None,
    shrink_seconds: float = 120,
    avoid: Iterable[str] = (),
) -> Exploration:
    """Tries random RC exchanges until one fails, and shrinks that. The same seed gives the same exchanges.

    It stops after `runs` or `seconds`. `avoid` names moves, operations, mishaps, faults and rules to leave out.
    """
    require_member("target", target, "tester", "a conformance Target")
    avoided = _checked(avoid)
    units.whole_number("seed", seed, 0, 2**64 - 1)
    for key, limit in (("seconds", seconds), ("shrink_seconds", shrink_seconds)):
        if limit is not None and not limit >= 0:
            raise SettingError(key, f"it cannot be {quoted(limit)}")
    numbers = count(1) if runs is None else range(1, units.whole_number("runs", runs, 1, 2**62) + 1)
    start, total = time.monotonic(), 0
    for run in numbers:
        plan = moves.draw(Random(f"{seed} {run}"), _MOVES_IN_A_RUN, avoided)
        steps = steps_of(plan, target, avoided)
        if failure := _failure(plan, steps, target):
            end, total = time.monotonic() + shrink_seconds, total + len(failure.steps)
            failure = _shrunk(failure, target, avoided, lambda: time.monotonic() >= end)  # noqa: B023
            return Exploration(run, total, _finding(failure, target, seed, run))
        total += len(steps)
        if seconds is not None and time.monotonic() - start >= seconds:
            break
    return Exploration(run, total, None)


def _checked(avoid: Iterable[str]) -> frozenset[str]:
    names = frozenset([avoid] if isinstance(avoid, str) else avoid)
    for name in sorted(names - moves.AVOIDABLE):
        raise SettingError("avoid", f"there is nothing called {quoted(name)}{suggestion(name, moves.AVOIDABLE)}")
    if names >= {"request", "post"} or names >= moves.OPERATIONS.keys():
        raise SettingError("avoid", "that leaves nothing to try")
    return names

"""Whether `ibwire emulate` has one run or many, and which."""

import re
from typing import NamedTuple

from ibwire._errors import Error
from ibwire._words import quoted
from ibwire.capture.claims import shown
from ibwire.scenario.overrides import parse_assignment
from ibwire.scenario.source import Source
from ibwire.scenario.sweeps.plan import Plan

_SEVERAL = re.compile(r"([0-9][\w.+-]{0,30}|true|false)(,|\.\.)[\w.,:+-]{1,200}", re.ASCII)


class Options(NamedTuple):
    vary: tuple[str, ...]
    seeds: int | None
    once: bool
    fields: tuple[str, ...]
    plot: str | None
    record: str | None
    jobs: int | None
    dask: str | None


def plan_for(
    source: Source, assignments: tuple[str, ...], options: Options, format: str, has_captures: bool
) -> Plan | None:
    """None if this is a single run, with its full report."""
    overrides = [parse_assignment(assignment) for assignment in assignments]
    for key, value in overrides:
        if isinstance(value, str) and _SEVERAL.fullmatch(value):
            raise Error(f"--set takes one value; to try several, give --vary {shown(key)}={value}")
    if options.once and (options.vary or options.seeds is not None):
        raise Error("--once goes with neither --vary nor --seeds")
    plan = Plan(source, map(_parse_vary, options.vary), overrides + [("sweep", {})] * options.once, options.seeds)
    if not plan.axes and format not in ("csv", "parquet"):
        for name in ("fields", "plot", "record", "dask"):
            if getattr(options, name) not in (None, ()):
                raise Error(f"--{name} is for a sweep; give --vary or --seeds")
        return None
    if has_captures:
        raise Error("a capture is of one run, with its own report; choose the run with --set and --once")
    plan.check()
    return plan


def _parse_vary(text: str) -> tuple[str, str]:
    key, equals, values = (part.strip() for part in text.partition("="))
    if not equals:
        raise Error(f"--vary takes KEY=VALUES, such as link.length=1m,1km or seed=1..10, not {quoted(text)}")
    return key, values

"""ibwire emulate, when it has many runs."""

import os
import re
import sys
from contextlib import ExitStack, suppress
from typing import NamedTuple

from ibwire._errors import Error
from ibwire._words import names_in
from ibwire.capture.claims import shown
from ibwire.capture.target import open_output
from ibwire.cli.exits import FOUND_SOMETHING, explain_os_error
from ibwire.cli.options import is_terminal, warn
from ibwire.cli.progress import progress_of_count
from ibwire.cli.workers import executor_for
from ibwire.scenario.overrides import parse_assignment
from ibwire.scenario.source import Source
from ibwire.scenario.sweeps.plan import Plan
from ibwire.scenario.sweeps.record import Record, usual_place
from ibwire.scenario.sweeps.running import carry_out
from ibwire.scenario.sweeps.table import Sweep
from ibwire.wire.notation import quoted

_MOST_WARNINGS = 5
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


def sweep(plan: Plan, options: Options, format: str, output: str) -> None:
    outputs = [(output, format), *([] if options.plot is None else [(options.plot, "html")])]
    for path, its_format in outputs:
        _try_output(path, its_format)
    fields = names_in(options.fields)
    with ExitStack() as cleanup:
        executor = cleanup.enter_context(executor_for(options.dask))
        if record := _open_record(plan, options.record):
            cleanup.enter_context(record)
        with progress_of_count("runs") as progress:
            counts: list[int] = []

            def report(done: int, total: int) -> None:
                if done and not counts and record:
                    warn(f"resuming: {done:,} of {total:,} runs are in {shown(record.path)}")
                counts[:] = [done]
                progress(done, total)

            table = carry_out(plan, options.jobs, executor, record, report)
        has_results = len(table.failures) < len(table.rows)
        can_gain = any(row["outcome"] == "crashed" for row in table.failures)
        if has_results or can_gain:
            for path, its_format in outputs:
                table.write(path, format=its_format, fields=fields if has_results else None)
        if record and options.record is None and not (has_results and can_gain):
            os.unlink(record.path)
    if not has_results and not can_gain:
        raise Error(f"{plan.source.name}: {table.failures[0]['error']}")
    _warn_of(table)
    if table.failures:
        sys.exit(FOUND_SOMETHING)


class _Tried(Exception):
    pass


def _try_output(path: str, format: str) -> None:
    """Before the runs, which may be long. It is not held open, or a kill would leave its draft behind."""
    if path in ("-", "/dev/stdout") and format in ("html", "parquet") and is_terminal(sys.stdout):
        raise Error(f"{'Parquet' if format == 'parquet' else 'an HTML page'} is not for a terminal; name a file")
    if format == "parquet":
        import ibwire.columns.parquet  # noqa: F401  (it says which extra is missing)
    if not os.path.exists(path) or os.path.isfile(path) or os.path.isdir(path):  # A pipe can be opened only once.
        with suppress(_Tried), open_output(path):
            raise _Tried


def _open_record(plan: Plan, path: str | None) -> Record | None:
    if path is not None:
        return Record(path)
    try:
        return Record(usual_place(plan))
    except (Error, OSError) as error:
        cause = explain_os_error(error) if isinstance(error, OSError) else error
        warn(f"this sweep cannot be resumed, unless it is given --record FILE: {cause}")
        return None


def _warn_of(table: Sweep) -> None:
    from ibwire.scenario.sweeps.summary import described, label, outcomes

    for row in table.failures[:_MOST_WARNINGS]:
        warn(f"{described(table.keys, row)}: {label(row['error'])}")
    if any(row["outcome"] != "finished" for row in table.rows):
        warn(outcomes(table.rows))

"""Takes a sweep from its plan to its table."""

import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing, nullcontext

from ibwire._arguments import require_optional
from ibwire._errors import Error
from ibwire._parallel.children import LostError
from ibwire._parallel.spreading import as_finished
from ibwire.fabric import RateControl
from ibwire.scenario.protocols import require_rate_control
from ibwire.scenario.rate_controls import loaded
from ibwire.scenario.running import play, prepare
from ibwire.scenario.source import open_source
from ibwire.scenario.sweeps.plan import Plan, Run
from ibwire.scenario.sweeps.record import Digests, Record
from ibwire.scenario.sweeps.rows import Row, rows_of
from ibwire.scenario.sweeps.table import Sweep
from ibwire.scenario.sweeps.values import cell_of

Progress = Callable[[int, int], None]


def sweep(
    scenario: str | os.PathLike[str],
    vary: Mapping[str, object] | None = None,
    overrides: Mapping[str, object] | None = None,
    *,
    seeds: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    record: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    rate_control: type[RateControl] | None = None,
) -> Sweep:
    """Runs a scenario for every combination of the values in `vary` and in its own [sweep], with `seeds` seeds each.

    `vary` is as in {"link.length": ["1m", "1km"], "link.ber": "1e-9..1e-6:x10"}. A bad key raises SettingError.
    The runs go to this machine's cores or to an `executor`, `jobs` at a time. Those in the file `record` are not run
    again, and the others are added to it. `progress` gets the number of runs that are done, and of all.
    `rate_control` is as in `run`.
    """
    require_optional("vary", vary, Mapping)
    require_optional("overrides", overrides, Mapping)
    require_rate_control(rate_control)
    if record is not None and rate_control is not None:
        raise Error("a record cannot tell whether a class of yours has changed, so it does not go with rate_control")
    with open_source(scenario) as source:
        plan = Plan(source, (vary or {}).items(), (overrides or {}).items(), seeds)
        plan.rate_control = rate_control
        plan.check()
        with nullcontext() if record is None else Record(record) as opened:
            return carry_out(plan, jobs, executor, opened, progress)


def carry_out(
    plan: Plan, jobs: int | None, executor: Executor | None, record: Record | None, progress: Progress | None
) -> Sweep:
    points = list(plan.points())
    digests = list(map(Digests(plan).of, points)) if record else []
    done = {index: record.done[digest] for index, digest in enumerate(digests) if record and digest in record.done}
    left = [index for index in range(len(points)) if index not in done]
    if progress:
        progress(len(done), len(points))
    runs = (plan.run_of(points[index]) for index in left)
    with closing(as_finished(_rows_of_run, runs, jobs, executor, lambda run: run.weight)) as finished:
        for place, outcome in finished:
            index = left[place]
            # A failure is not recorded: with more memory, say, the run may work next time.
            done[index] = [_failure(outcome)] if isinstance(outcome, Exception) else _compact(outcome)
            if record and not isinstance(outcome, Exception):
                record.add(digests[index], outcome)
            if progress:
                progress(len(done), len(points))
    rows = []
    for index, point in enumerate(points):
        cells = {key: cell_of(value) for key, value in point.items()}
        lead = {"run": index, **cells, "seed": cell_of(plan.seed_of(point))}
        rows += [lead | row | lead for row in done.pop(index)]
    return Sweep(plan, rows)


def _rows_of_run(run: Run) -> list[Row]:
    with loaded(run.rate_control) as control:
        return rows_of(play(prepare(run.source, run.settings, rate_control=control)))


def _compact(rows: list[Row]) -> list[Row]:
    """Each run brings its own copies of the columns' names."""
    return [{sys.intern(name): cell for name, cell in row.items()} for row in rows]


def _failure(error: Exception) -> Row:
    if isinstance(error, MemoryError):
        return {"outcome": "crashed", "error": "there is not enough memory"}
    if isinstance(error, Error):
        return {"outcome": "crashed" if isinstance(error, LostError) else "refused", "error": str(error)}
    return {"outcome": "crashed", "error": f"{type(error).__name__}: {error}"}

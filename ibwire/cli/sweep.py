"""ibwire emulate, when it has many runs."""

import os
import sys
from contextlib import ExitStack, suppress

from ibwire._errors import Error
from ibwire._words import names_in
from ibwire.capture.claims import shown
from ibwire.capture.target import open_output
from ibwire.cli.exits import FOUND_SOMETHING, explain_os_error
from ibwire.cli.options import warn
from ibwire.cli.outputs import refuse_a_terminal
from ibwire.cli.progress import progress_of_count
from ibwire.cli.sweep_plan import Options
from ibwire.cli.workers import executor_for
from ibwire.scenario.sweeps.plan import Plan
from ibwire.scenario.sweeps.record import Record, usual_place
from ibwire.scenario.sweeps.running import carry_out
from ibwire.scenario.sweeps.table import Sweep

_MOST_WARNINGS = 5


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
    refuse_a_terminal(path, format)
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

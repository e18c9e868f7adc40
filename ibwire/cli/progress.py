"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from ibwire.capture.reader import Reader
from ibwire.capture.series import Series
from ibwire.cli.options import is_terminal, warn
from ibwire.cli.outputs import goes_to_terminal

if TYPE_CHECKING:
    from rich.progress import Progress

    from ibwire.scenario.emulation import Emulation

_PATIENCE_S, _LOG_EVERY_S = 1.0, 10.0


@contextmanager
def late_bar(make_bar: Callable[[], "Progress"], status: Callable[[], dict[str, Any]]) -> Iterator[Callable[[], None]]:
    """Gives a function to call as the work goes on. The bar appears only once that has taken a while."""
    due = time.monotonic() + _PATIENCE_S
    bar: Progress | None = None

    def update() -> None:
        nonlocal bar
        if bar is None and time.monotonic() >= due:
            bar = cleanup.enter_context(make_bar())
        if bar is not None:
            bar.update(bar.task_ids[0], **status())

    with ExitStack() as cleanup:
        yield update


@contextmanager
def progress_of(reader: Reader | Series, output: str) -> Iterator[None]:
    """Shows nothing unless standard error is a terminal that the data is not going to."""
    if not is_terminal(sys.stderr) or goes_to_terminal(output):
        yield
        return

    def status() -> dict[str, Any]:
        return {"completed": reader.input.bytes_read, "frames": reader.frames_seen}

    with late_bar(lambda: _bar(reader), status) as update:
        reader.on_progress = update
        yield


def _bar(reader: Reader | Series) -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TextColumn("{task.fields[frames]:,} frames"),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=reader.input.size, completed=reader.input.bytes_read, frames=0)
    return bar


@contextmanager
def progress_of_run(emulation: "Emulation") -> Iterator[Callable[[], None] | None]:
    """Gives what the run is to call as it goes, or None unless standard error is a terminal."""
    if not is_terminal(sys.stderr):
        yield None
        return
    from ibwire._units import time_text

    workloads = emulation.workloads
    total = max(sum(one.message_count for one in workloads), 1)
    noun = "packets" if all(one.kind == "stream" for one in workloads) else "messages"

    def status() -> dict[str, Any]:
        sent, now_ps = sum(flow.sent for one in workloads for flow in one.figures()), emulation.fabric.now_ps
        done = max(sent / total, now_ps / emulation.limit_ps if emulation.limit_ps else 0)
        return {"completed": done, "description": f"{sent:,} {noun} in {time_text(now_ps)}"}

    with late_bar(run_bar, status) as update:
        yield update


@contextmanager
def progress_of_count(noun: str, output: str = "") -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes how many are done, and of how many. A log gets a line now and then."""
    state: dict[str, Any] = {}
    due = time.monotonic() + _LOG_EVERY_S
    has_bar = is_terminal(sys.stderr) and not goes_to_terminal(output)

    def report(done: int, total: int) -> None:
        nonlocal due
        state.update(completed=done, total=total, description=f"{done:,} of {total:,} {noun}")
        if has_bar:
            update()
        elif not is_terminal(sys.stderr) and time.monotonic() >= due:
            due = time.monotonic() + _LOG_EVERY_S
            warn(f"{state['description']} done")

    with late_bar(run_bar, lambda: state) as update:
        yield report


def run_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar

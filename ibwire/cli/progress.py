"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from ibwire.capture.reader import Reader
from ibwire.cli.options import is_terminal

if TYPE_CHECKING:
    from rich.progress import Progress

    from ibwire.scenario.emulation import Emulation

_PATIENCE_S = 1.0


@contextmanager
def progress_of(reader: Reader, output: str) -> Iterator[None]:
    """Shows nothing unless standard error is a terminal that the data is not going to."""
    if not is_terminal(sys.stderr) or (output == "-" and is_terminal(sys.stdout)):
        yield
        return
    due = time.monotonic() + _PATIENCE_S
    bar: Progress | None = None

    def update() -> None:
        nonlocal bar
        if bar is None and time.monotonic() >= due:
            bar = cleanup.enter_context(_bar(reader))
        if bar is not None:
            bar.update(bar.task_ids[0], completed=reader.input.bytes_read, frames=reader.frames_seen)

    with ExitStack() as cleanup:
        reader.on_progress = update
        yield


def _bar(reader: Reader) -> "Progress":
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
    from ibwire.fabric.units import time_text

    due = time.monotonic() + _PATIENCE_S
    bar: Progress | None = None
    total = max(sum(flow.stream.count for flow in emulation.flows), 1)

    def update() -> None:
        nonlocal bar
        if bar is None and time.monotonic() >= due:
            bar = cleanup.enter_context(_run_bar())
        if bar is not None:
            sent, now_ps = sum(flow.stream.sent for flow in emulation.flows), emulation.fabric.now_ps
            done = max(sent / total, now_ps / emulation.limit_ps if emulation.limit_ps else 0)
            bar.update(bar.task_ids[0], completed=done, description=f"{sent:,} packets in {time_text(now_ps)}")

    with ExitStack() as cleanup:
        yield update


def _run_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar

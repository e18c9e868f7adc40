"""Each command's CPU time and peak memory on a job, and on one ten times as large, under a memory cap."""

import contextlib
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.jobs import JOBS, Job
from benchmarks.measure import IBWIRE, installed, require
from benchmarks.workload import Setting

_CAP_BYTES = 2 << 30
_GROWTH = 10


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_CAP_BYTES, _CAP_BYTES))


def _cost(job: Job, size: int) -> tuple[float, float]:
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        # Through GNU time, since a child of this process would start with this process's peak.
        command = [installed("time"), "-qo", "cost", "-f", "%U %S %M", IBWIRE, *job.command.split()]
        done = subprocess.run(
            [*command, *job.arguments(size)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=_cap_memory
        )
        is_done = done.returncode in (0, 1) and b"Traceback" not in done.stderr
        require(is_done, f"{job.command} on {size:,} {job.unit}: {done.stderr.decode()[-400:]}")
        user, system, peak_kib = map(float, Path("cost").read_text().split())
    return user + system, peak_kib * 1024 / 1e6


def row(job: Job, scale: float) -> str:
    size = max(round(job.size * scale), min(job.size, 2))
    (time, memory), (more_time, more_memory) = _cost(job, size), _cost(job, _GROWTH * size)
    name = job.command.partition(" -")[0] + ", as a page" * ("html" in job.command)
    times = f"{time:.2f} s | {more_time:.2f} s | {more_time / time:.1f} x"
    return f"| {name} | {size:,} {job.unit} | {times} | {memory:.0f} MB | {more_memory:.0f} MB |"


def table(setting: Setting) -> Iterator[str]:
    yield "| Command | Job | CPU time | At 10 x | Growth | Peak memory | At 10 x |\n|---|---|---|---|---|---|---|"
    for job in JOBS:
        yield row(job, setting.scale)

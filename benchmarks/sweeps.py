"""A sweep on two cores, beside the same on one, and beside the most that this machine's two cores can give."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from benchmarks.measure import IBWIRE, Comparison, best_of, held_to, require, timed, two_cores
from benchmarks.workload import Setting

_SWEEP = "fat-tree --seeds 16 --set traffic.0.count=16 --format csv"
_LENGTHS = ("2m", "20m")
_TURNS, _TARGET = 5, 1.8


def _run(tables: set[bytes], *shares: tuple[list[int], str]) -> None:
    """A whole command for each share of cores and cable lengths, all at once. None is told how many cores it has."""
    with ExitStack() as cleanup:
        environment = os.environ | {"XDG_CACHE_HOME": cleanup.enter_context(tempfile.TemporaryDirectory())}
        started = []
        for cores, lengths in shares:
            command = [IBWIRE, "emulate", *_SWEEP.split(), "--vary", f"link.length={lengths}"]
            with held_to(cores):
                started.append(
                    cleanup.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, env=environment))
                )
        table = b"".join(process.communicate()[0] for process in started)
    require(not any(process.returncode for process in started), "a sweep failed")
    require(table.count(b",finished,") == 32, "a run did not finish")
    tables.add(table)


def on_two_cores(_: Setting) -> Iterator[Comparison]:
    cores, whole, tables = two_cores(), ",".join(_LENGTHS), set[bytes]()
    halves = [([core], length) for core, length in zip(cores, _LENGTHS, strict=True)]
    two, one, apart = best_of(
        _TURNS,
        timed(1, partial(_run, tables, (cores, whole))),
        timed(1, partial(_run, tables, (cores[:1], whole))),
        timed(1, partial(_run, set(), *halves)),
    )
    require(len(tables) == 1, "the tables differ")
    for peer, rate, target in (("one core", one, _TARGET), ("half on each core, apart", apart, None)):
        yield Comparison("sweep on two cores", two, peer, rate, target, "32 runs of 128 hosts", is_one_job=True)

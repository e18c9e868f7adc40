"""Timing, and the tools that peers need."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
IBWIRE = str(Path(sys.executable).with_name("ibwire"))

_PACKAGES = {"cc": "gcc", "c++": "g++"}

Rate = Callable[[], float]


class Unavailable(Exception):
    """A peer is not installed. The message says how to get it."""


class WrongResult(Exception):
    """A contestant did not do its work."""


class Comparison(NamedTuple):
    work: str
    ours: float  # Packets a second.
    peer: str
    theirs: float
    target: float | None  # The ratio to reach, if this size has one.
    case: str = ""
    is_one_job: bool = False  # The rates are jobs a second, and are shown as times.

    @classmethod
    def of_times(
        cls, work: str, case: str, our_s: float, peer: str, their_s: float, target: float | None = None
    ) -> "Comparison":
        return cls(work, 1 / our_s, peer, 1 / their_s, target, case, is_one_job=True)

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def is_missed(self) -> bool:
        return self.target is not None and self.ratio < self.target


def timed(count: int, work: Callable[[], object]) -> Rate:
    def rate() -> float:
        start = time.perf_counter()
        work()
        return count / (time.perf_counter() - start)

    return rate


def best_of(turns: int, *rates: Rate) -> list[float]:
    """The contestants take turns, so that a busy moment on the machine favours none of them."""
    return [max(column) for column in zip(*([rate() for rate in rates] for _ in range(turns)), strict=True)]


def two_cores() -> list[int]:
    if len(cores := sorted(os.sched_getaffinity(0))) < 2:
        raise Unavailable("it needs two cores")
    return cores[:2]


@contextmanager
def held_to(cores: list[int]) -> Iterator[None]:
    """Threads and processes that start meanwhile are held to them too."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def require(condition: bool, what: str) -> None:
    """A rate counts only if the work was done right."""
    if not condition:
        raise WrongResult(f"wrong result: {what}")


def installed(program: str) -> str:
    if (path := shutil.which(program)) is None:
        raise Unavailable(f"{program} is not installed (on Debian: apt install {_PACKAGES.get(program, program)})")
    return path


def compile_peer(name: str, folder: Path, package: str, *arguments: str | Path) -> Path:
    source = ROOT / "benchmarks" / "peers" / name
    binary = folder / source.stem
    compiler = installed("c++" if source.suffix == ".cc" else "cc")
    command = [compiler, "-O3", "-I", ROOT / "csrc", source, *arguments, "-o", binary]
    if not binary.exists():
        compiled = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if compiled.returncode:
            raise Unavailable(f"{source.name} does not compile (on Debian: apt install {package})\n{compiled.stderr}")
    return binary

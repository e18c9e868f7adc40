"""Calls a function for each of many items, side by side. One call's failure is only that call's outcome."""

import os
import selectors
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import closing
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from ibwire._arguments import require_member
from ibwire._errors import Error
from ibwire._parallel.children import Child, LostError, Result

Item = TypeVar("Item")

MOST_JOBS = 256
# What an executor may hold at once. We cannot ask how many workers it has.
_MOST_SUBMITTED, _MOST_BYTES_SUBMITTED = 2048, 256 << 20


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_jobs(jobs: object, executor: object = None) -> None:
    if executor is not None:
        require_member("executor", executor, "submit", "a concurrent.futures.Executor")
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MOST_JOBS):
        raise Error(f"jobs must be 1 to {MOST_JOBS}, not {jobs!r:.80}")


def as_finished(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    executor: Executor | None = None,
    weigh: Callable[[Item], int] = lambda _: 0,
) -> Generator[tuple[int, Result | Exception], None, None]:
    """Each item's index, and what its call returned or raised. Closing this stops the work.

    Every call gets a process of its own, on an executor too: so a crash reads the same everywhere and costs no worker,
    and a worker's threads do not share one interpreter lock. `weigh` gives the bytes that an item takes to send.
    """
    check_jobs(jobs, executor)
    if executor is None:
        return _on_cores(function, items, jobs or min(cores(), MOST_JOBS))
    return _on_executor(function, items, jobs or _MOST_SUBMITTED, executor, weigh)


def in_order(finished: Generator[tuple[int, Item], None, None]) -> Generator[Item, None, None]:
    early: dict[int, Item] = {}
    due = 0
    with closing(finished):
        for index, outcome in finished:
            early[index] = outcome
            while due in early:
                yield early.pop(due)
                due += 1


def _on_cores(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Generator[tuple[int, Result | Exception], None, None]:
    running: dict[int, Child[Result]] = {}

    def collect() -> tuple[int, Result | Exception]:
        key = selector.select()[0][0]
        selector.unregister(key.fileobj)
        return key.data, running.pop(key.data).outcome()

    with selectors.PollSelector() as selector:
        try:
            for index, item in enumerate(items):
                running[index] = Child(partial(function, item))
                selector.register(running[index], selectors.EVENT_READ, index)
                if len(running) == jobs:
                    yield collect()
            while running:
                yield collect()
        finally:
            for child in running.values():
                child.end()


def _in_child(function: Callable[[Item], Result], item: Item) -> Result | Exception:
    return Child(partial(function, item)).outcome()


def _on_executor(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    most: int,
    executor: Executor,
    weigh: Callable[[Item], int],
) -> Generator[tuple[int, Result | Exception], None, None]:
    submitted: dict[Future[Any], tuple[int, int]] = {}
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    load = 0

    def collect() -> tuple[int, Result | Exception]:
        nonlocal load
        index, weight = submitted.pop(future := finished.get())
        load -= weight
        try:
            return index, future.result()
        except Exception as error:
            if type(error).__name__ != "KilledWorker":  # Dask's, which has other workers to go on with.
                raise
            return index, LostError("every worker that took it died, perhaps for lack of memory")

    try:
        for index, item in enumerate(items):
            future, weight = executor.submit(_in_child, function, item), weigh(item)
            submitted[future], load = (index, weight), load + weight
            future.add_done_callback(finished.put)
            while len(submitted) >= most or load > _MOST_BYTES_SUBMITTED or not finished.empty():
                yield collect()
        while submitted:
            yield collect()
    except (BrokenExecutor, CancelledError) as error:
        raise Error(f"the executor has stopped working ({type(error).__name__})") from error
    finally:
        for future in submitted:
            future.cancel()

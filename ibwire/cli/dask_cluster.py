"""A Dask cluster as an executor."""

import logging
import os
import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from ibwire._errors import Error
from ibwire._extras import needing
from ibwire.capture.claims import shown
from ibwire.cli.options import warn

with needing("dask", "--dask"):
    import distributed

_CONNECT_S = 10
_LOGGERS = ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio")  # Of tracebacks.


class _Call:
    """Unpickling it makes the call."""

    def __init__(self, call: Callable[[], object]) -> None:
        self._call = call

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call, ()


class DaskCluster(Executor):
    def __init__(self, client: Any) -> None:
        self._executor: Executor = client.get_executor(pure=False)
        self.threads: int = sum(client.nthreads().values())

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        # A scheduler unpickles what it is given. As bytes, the work needs neither ibwire nor a fuzz target there.
        return self._executor.submit(pickle.loads, pickle.dumps(_Call(partial(function, *arguments, **keywords))))


@contextmanager
def connected(scheduler: str) -> Iterator[DaskCluster]:
    name = f"--dask {shown(scheduler)}"
    for logger in _LOGGERS:
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    is_file = os.path.isfile(scheduler)
    if not is_file and ":" not in scheduler:
        raise Error(f"{name}: this is neither an address, such as tcp://HOST:8786, nor a scheduler's file")
    try:
        place = {"scheduler_file" if is_file else "address": scheduler}
        client = distributed.Client(**place, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise Error(f"{name}: cannot reach the scheduler: {shown(str(error))}") from None
    with client:
        try:
            _check_workers(client, name)
            yield DaskCluster(client)
        except distributed.KilledWorker:
            raise Error(f"{name}: workers keep dying, perhaps for lack of memory") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error.__cause__ or error, CancelledError):
                raise
            raise Error(f"{name}: the connection to the scheduler was lost") from None


def _check_workers(client: Any, name: str) -> None:
    if not client.nthreads():
        warn(f"{name}: waiting for a worker")
        client.wait_for_workers(1)
    ours = version("ibwire")
    for worker, theirs in client.run(version, "ibwire", on_error="return").items():
        if theirs != ours:
            has = f"ibwire {shown(theirs)}" if isinstance(theirs, str) else "no ibwire"
            raise Error(f"{name}: the worker at {shown(worker)} has {has}; install ibwire {ours} there")

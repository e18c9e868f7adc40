"""Where chunks are run: in forked processes of our own, or by the user's executor."""

import signal
from collections import deque
from concurrent.futures import Executor, Future, wait
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from multiprocessing.connection import wait as wait_for_any
from typing import Protocol

from ibwire._errors import Error
from ibwire._parallel.processes import Process
from ibwire.fuzz.campaign.pipes import Stopped
from ibwire.fuzz.campaign.plan import Chunk, ChunkResult, Plan, run_chunk
from ibwire.fuzz.campaign.targets import Runner

_TICK_S = 0.05


class Workers(Protocol):
    def submit(self, chunk: Chunk, *, is_urgent: bool = False) -> Future[ChunkResult]: ...

    def attend(self, wanted: Future[ChunkResult] | None = None) -> None:
        """Keeps the work going. If a result is wanted, waits a moment for it."""

    def close(self) -> None: ...


class Borrowed:
    def __init__(self, plan: Plan, executor: Executor) -> None:
        self._plan, self._executor = plan, executor
        self._futures: list[Future[ChunkResult]] = []

    def submit(self, chunk: Chunk, *, is_urgent: bool = False) -> Future[ChunkResult]:
        self._futures = [future for future in self._futures if not future.done()]
        self._futures.append(self._executor.submit(run_chunk, self._plan, chunk))
        return self._futures[-1]

    def attend(self, wanted: Future[ChunkResult] | None = None) -> None:
        if wanted is not None:
            wait([wanted], _TICK_S)

    def close(self) -> None:
        wait([future for future in self._futures if not future.cancel()])


class Forked:
    """Unlike a process pool's, these need no pickle of the target, keep it running, and can be stopped at once."""

    def __init__(self, plan: Plan, count: int) -> None:
        self._processes: dict[Connection, Process] = {}
        self._busy: dict[Connection, Future[ChunkResult]] = {}
        self._waiting: deque[tuple[Chunk, Future[ChunkResult]]] = deque()
        try:
            for _ in range(count):
                self._add(plan)
        except BaseException:
            self.close()
            raise

    def _add(self, plan: Plan) -> None:
        ours, theirs = Pipe()

        def work() -> None:
            for connection in (ours, *self._processes):
                connection.close()
            _serve(plan, theirs)

        with theirs:  # Asked to end and not killed, it removes its target's files.
            self._processes[ours] = Process.forked(work, ending=signal.SIGTERM)

    def submit(self, chunk: Chunk, *, is_urgent: bool = False) -> Future[ChunkResult]:
        future: Future[ChunkResult] = Future()
        (self._waiting.appendleft if is_urgent else self._waiting.append)((chunk, future))
        self.attend()
        return future

    def attend(self, wanted: Future[ChunkResult] | None = None) -> None:
        try:
            ready = wait_for_any(list(self._busy), 0 if wanted is None else _TICK_S)
            for connection, process in self._processes.items():
                if connection in ready:
                    answer, future = connection.recv(), self._busy.pop(connection)
                    future.set_exception(answer) if isinstance(answer, Exception) else future.set_result(answer)
                elif process.has_exited:
                    raise EOFError
                if connection not in self._busy and self._waiting:
                    chunk, self._busy[connection] = self._waiting.popleft()
                    connection.send(chunk)
        except (EOFError, ConnectionError):
            raise Error("a worker process was killed, perhaps for lack of memory") from None

    def close(self) -> None:
        for connection, process in self._processes.items():
            connection.close()
            process.send_signal(signal.SIGTERM)
        while self._processes:
            self._processes.popitem()[1].end()


def _serve(plan: Plan, connection: Connection) -> None:
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))

    def tick() -> None:
        if signals:
            raise Stopped

    with Runner(plan.target, plan.timeout, plan.startup, tick) as runner, suppress(Stopped, EOFError, ConnectionError):
        while True:
            while not connection.poll(_TICK_S):
                tick()
            chunk = connection.recv()
            try:
                answer: ChunkResult | Exception = run_chunk(plan, chunk, runner)
            except (Error, OSError) as error:
                answer = error
            connection.send(answer)

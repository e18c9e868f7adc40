"""Running a campaign."""

import math
import os
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

from ibwire._arguments import require_optional
from ibwire._errors import Error
from ibwire._parallel.spreading import check_jobs, cores
from ibwire._words import quoted
from ibwire.fuzz.campaign.findings import Finding
from ibwire.fuzz.campaign.judging import Judge
from ibwire.fuzz.campaign.pipes import Stopped
from ibwire.fuzz.campaign.plan import Chunk, ChunkResult, Plan
from ibwire.fuzz.campaign.saving import Folder
from ibwire.fuzz.campaign.targets import FIRST_START, Runner, Target, checked, checked_timeout, refusal_text
from ibwire.fuzz.campaign.triage import Triage
from ibwire.fuzz.campaign.workers import Borrowed, Forked, Workers
from ibwire.fuzz.mutator import Mutator

DEFAULT_SECONDS = 30.0
_GRACE_S = 5.0  # To finish minimising, after the time is up.
_MOST_DEFAULT_JOBS = 8
_MOST_SEEDS_TRIED, _MOST_SEEDS_HUNG = 64, 2
_CHANCES_TO_REVIVE = 3
_CHUNK_S, _LARGEST_CHUNK = 0.2, 4096


@dataclass
class Coverage:
    """How many cases had an opcode or broke a rule, and how many of those the target accepted."""

    sent: int = 0
    accepted: int = 0


@dataclass
class Result:
    findings: list[Finding] = field(default_factory=list)
    cases: int = 0
    seconds: float = 0.0
    outcomes: Counter[str] = field(default_factory=Counter)  # Of verdicts, "crash", "hang", "failed" and "skipped".
    opcodes: dict[int, Coverage] = field(default_factory=dict)
    rules: dict[str, Coverage] = field(default_factory=dict)
    unrepeatable: int = 0  # Wrong verdicts and hangs that did not happen a second time.
    unexamined: int = 0  # Faults left when the budget for minimising was spent.
    interrupted: bool = False


class Campaign:
    """Gives a target the mutator's sweep and then its mutations, and finds the packets that it mishandles.

    A good packet may be rejected if it does not match the filter `supported`. Findings are saved in
    `folder`, if there is one. The work goes to `jobs` processes, or to an `executor`.
    """

    def __init__(
        self,
        target: Target,
        mutator: Mutator | None = None,
        *,
        supported: str | None = None,
        timeout: float = 1.0,
        folder: str | os.PathLike[str] | None = None,
        jobs: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        require_optional("mutator", mutator, Mutator)
        Judge(supported)
        check_jobs(jobs, executor)
        self._plan = Plan(checked(target), mutator or Mutator(), supported, checked_timeout(timeout))
        self._folder = None if folder is None else Folder(folder)
        self._jobs, self._executor = jobs or min(cores(), _MOST_DEFAULT_JOBS), executor
        self._must_stop = False
        self.result = Result()  # Up to date during a run, and after one that ended in an exception.

    def stop(self) -> None:
        """Makes `run` return soon. For a signal handler, another thread or `progress`."""
        self._must_stop = True

    def run(
        self,
        *,
        cases: int | None = None,
        seconds: float | None = None,
        progress: Callable[[Result], None] | None = None,
    ) -> Result:
        """Runs until either limit is reached, or for 30 seconds if there is none. `progress` is called often."""
        if cases is not None and not (isinstance(cases, int) and cases > 0):
            raise Error(f"the number of cases must be 1 or more, not {quoted(cases)}")
        if seconds is not None and not seconds > 0:
            raise Error(f"the time must be more than 0 seconds, not {quoted(seconds)}")
        self.result = Result()
        limit = seconds or (math.inf if cases else DEFAULT_SECONDS)
        run = _Run(self._plan, self.result, progress, lambda: self._must_stop)
        try:
            with suppress(Stopped):
                run.run(cases or 1 << 62, limit, self._folder, self._jobs, self._executor)
        except KeyboardInterrupt:
            self._must_stop = True
            raise
        finally:
            run.update()
            self.result.interrupted, self._must_stop = self._must_stop, False
            if self._folder is not None:
                self._folder.update(self.result.findings)
        if not (self.result.cases or self.result.interrupted):
            raise Error("the time was up before the first cases were done; give more time, or a shorter timeout")
        return self.result


class _Run:
    def __init__(
        self, plan: Plan, result: Result, progress: Callable[[Result], None] | None, must_stop: Callable[[], bool]
    ) -> None:
        self._plan, self._result, self._progress, self._must_stop = plan, result, progress, must_stop
        self._began = self._next_update = time.monotonic()
        self._deadline = math.inf
        self._triage: Triage | None = None
        self._workers: Workers | None = None

    def run(self, cases: int, seconds: float, folder: Folder | None, jobs: int, executor: Executor | None) -> None:
        plan = self._plan
        with ExitStack() as cleanup:
            runner = cleanup.enter_context(Runner(plan.target, plan.timeout, FIRST_START * plan.timeout, self._tick))
            seed, usual_seconds = self._try_seeds(runner)
            _ = plan.twins  # Made once, before the workers are forked.
            self._deadline = time.monotonic() + seconds
            self._triage = Triage(plan, runner, folder, usual_seconds, partial(self._check_alive, runner, seed))
            self._workers = Forked(plan, jobs) if executor is None else Borrowed(plan, executor)
            cleanup.callback(self._workers.close)
            self._search(self._workers, self._triage, cases, 2 * jobs, usual_seconds)

    def _try_seeds(self, runner: Runner) -> tuple[bytes, float]:
        """Refuses a target that handles none of them. Returns one that it handles, and the time that it takes."""
        plan, refusals = self._plan, []
        for data in map(bytes, plan.mutator.seeds[:_MOST_SEEDS_TRIED]):
            runner.close()
            began = time.monotonic()
            outcome = runner.run(data)
            if outcome.word in ("accept", "done"):
                answered = time.monotonic()
                plan.judge.fault(plan.mutator.judge(data), outcome)  # Refuses a field that does not exist.
                runner.startup = plan.startup = 2 * (answered - began)
                if runner.run(data)[:2] == ("crash", "exit status 0"):
                    raise Error("the target exits after one packet, so it cannot be persistent")
                runner.close()
                return data, time.monotonic() - answered
            refusals.append(outcome)
            if sum(refusal.word == "hang" for refusal in refusals) == _MOST_SEEDS_HUNG:
                break
        raise Error(f"the target handles none of its seeds: {refusal_text(refusals[0], plan.target)}")

    def _check_alive(self, runner: Runner, seed: bytes) -> None:
        for _ in range(_CHANCES_TO_REVIVE):
            runner.close()
            if not (outcome := runner.run(seed)).is_fatal:
                return
        raise Error(f"the target has stopped working, even for its seed: {refusal_text(outcome, self._plan.target)}")

    def _search(self, workers: Workers, triage: Triage, cases: int, window: int, seconds_each: float) -> None:
        pending: deque[tuple[Chunk, Future[ChunkResult]]] = deque()
        position, size = 0, 4
        while (pending or position < cases) and (time.monotonic() < self._deadline or not self._result.cases):
            while len(pending) < window and position < cases:
                size = max(min(int(_CHUNK_S / seconds_each), 2 * size, _LARGEST_CHUNK), 1)
                chunk = Chunk(position, position := min(position + size, cases), triage.fatal)
                pending.append((chunk, workers.submit(chunk)))
            self._tick()
            chunk, future = pending[0]
            if not future.done():
                workers.attend(future)
                continue
            pending.popleft()
            done = future.result()
            seconds_each = max(done.seconds / (done.end - chunk.start), 1e-6)
            self._tally(done)
            for suspect in done.suspects:
                triage.consider(*suspect)
            if done.end < chunk.end:
                rest = Chunk(done.end, chunk.end, triage.fatal)
                pending.appendleft((rest, workers.submit(rest, is_urgent=True)))

    def _tally(self, done: ChunkResult) -> None:
        result = self._result
        result.cases = done.end
        for (word, opcode, rules), count in done.tally.items():
            result.outcomes[word] += count
            covered = [result.rules.setdefault(rule, Coverage()) for rule in rules]
            for coverage in covered if opcode is None else [*covered, result.opcodes.setdefault(opcode, Coverage())]:
                coverage.sent += count
                coverage.accepted += count * (word == "accept")

    def _tick(self) -> None:
        now = time.monotonic()
        if self._must_stop() or now > self._deadline + _GRACE_S:
            raise Stopped
        if now >= self._next_update:
            self._next_update = now + 0.02
            if self._workers is not None:
                self._workers.attend()
            if self._progress is not None:
                self.update()
                self._progress(self._result)

    def update(self) -> None:
        result = self._result
        result.seconds = time.monotonic() - self._began
        if (triage := self._triage) is not None:
            result.findings = list(triage.findings.values())
            result.unrepeatable, result.unexamined = triage.unrepeatable, triage.unexamined

"""Runs tasks one at a time, each a list of steps, and each step a batch of SMPs."""

from collections import deque
from collections.abc import Mapping
from enum import StrEnum
from typing import ClassVar

from ibwire.subnet.datagram import Datagram
from ibwire.subnet.manager.events import EventKind, EventLog
from ibwire.subnet.manager.found import route_text
from ibwire.subnet.manager.requests import Request, Requests
from ibwire.subnet.manager.settings import Settings


class Task(StrEnum):
    """Of those that are due, the first goes first."""

    HEAVY_SWEEP = "heavy-sweep"
    MULTICAST = "multicast"
    LIGHT_SWEEP = "light-sweep"
    POLL = "poll"


class Sequencer:
    """A step is a method that returns its requests, or None. The next begins when each has had its outcome."""

    _STEPS: ClassVar[Mapping[Task, tuple[str, ...]]]

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.events = EventLog(settings.log_size)
        self._task: Task | None = None
        self._requests = Requests(settings.window, settings.timeout_ps, settings.retries, self._on_silence)
        self._steps: deque[str] = deque()
        self._due: dict[Task, int] = {}
        self._routine: dict[Task, int] = {}
        self._outbox: list[Datagram] = []

    @property
    def smps(self) -> dict[str, int]:
        """How many it has sent of each kind, such as "Set PortInfo". Repeats count."""
        return self._requests.sent()

    @property
    def smps_repeated(self) -> int:
        return self._requests.repeated

    @property
    def smps_unanswered(self) -> int:
        """Those that it gave up on."""
        return self._requests.unanswered

    @property
    def is_idle(self) -> bool:
        return self._task is None and not self._due and not self._outbox

    def next_deadline(self) -> int | None:
        if self._outbox:
            return self.events.now_ps
        if self._task is not None:
            return self._requests.next_deadline() or self.events.now_ps
        soonest = min((*self._due.values(), *self._routine.values()), default=None)
        return None if soonest is None else max(soonest, self.events.now_ps)

    def to_send(self, now_ps: int, /) -> list[Datagram]:
        self.events.now_ps = now_ps
        out = self._outbox
        while not self._requests.fill(now_ps, out) and (self._steps or self._begin_task(now_ps)):
            self._requests.start(getattr(self, self._steps.popleft())() or ())
        self._outbox = []
        return out

    def _schedule(self, task: Task, after_ps: int = 0, *, is_routine: bool = False) -> None:
        times, time_ps = self._routine if is_routine else self._due, self.events.now_ps + after_ps
        times[task] = min(time_ps, times.get(task, time_ps))

    def _cancel(self, *tasks: Task) -> None:
        for task in tasks:
            self._due.pop(task, None)
            self._routine.pop(task, None)

    def _abandon_task(self) -> None:
        self._steps.clear()
        self._requests.start(())

    def _begin_task(self, now_ps: int) -> bool:
        due = {task for task, time_ps in (*self._due.items(), *self._routine.items()) if time_ps <= now_ps}
        self._task = next((task for task in Task if task in due), None) if due else None
        if self._task is not None:
            self._cancel(self._task)
            self._steps.extend(self._STEPS[self._task])
        return self._task is not None

    def _on_silence(self, request: Request) -> None:
        self.events.add(EventKind.NO_ANSWER, f"route {route_text(request[0])} did not answer for {request[2].name}")

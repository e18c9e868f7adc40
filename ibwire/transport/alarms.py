"""The deadlines of a host's queue pairs and timers."""

import heapq
from collections.abc import Callable
from itertools import count

_SPARE = 64


class Alarmed:
    """Something with a deadline. A deadline that moves later keeps its old alarm, which then rings for nothing."""

    _alarm_ps: int | None = None

    def _deadline(self) -> int | None:
        raise NotImplementedError

    def _ring(self) -> None:
        raise NotImplementedError


class Timer(Alarmed):
    """`Host.at` makes one."""

    def __init__(self, time_ps: int, action: Callable[[], object]) -> None:
        self._time_ps: int | None = time_ps
        self._action = action

    def cancel(self) -> None:
        self._time_ps = None

    def _deadline(self) -> int | None:
        return self._time_ps

    def _ring(self) -> None:
        if self._time_ps is not None:
            self._time_ps = None
            self._action()


class Alarms:
    def __init__(self) -> None:
        self.heap: list[tuple[int, int, Alarmed]] = []
        self._order, self._most = count(), _SPARE

    def ring_first(self) -> None:
        time_ps, _, owner = heapq.heappop(self.heap)
        if owner._alarm_ps == time_ps:
            owner._alarm_ps = None
            owner._ring()
            self.set(owner)

    def next_deadline(self) -> int | None:
        """Exact, where `earliest` is only cheap."""
        while (time_ps := self.earliest()) is not None and (owner := self.heap[0][2])._deadline() != time_ps:
            heapq.heappop(self.heap)
            owner._alarm_ps = None
            self.set(owner)
        return time_ps

    def set(self, owner: Alarmed) -> None:
        time_ps = owner._deadline()
        if time_ps is not None and (owner._alarm_ps is None or time_ps < owner._alarm_ps):
            owner._alarm_ps = time_ps
            heapq.heappush(self.heap, (time_ps, next(self._order), owner))
            if len(self.heap) > self._most:
                self._drop_dead()

    def _drop_dead(self) -> None:
        """Those behind an earlier alarm would otherwise stay until their time, which may be hours away."""
        live: dict[Alarmed, tuple[int, int, Alarmed]] = {}
        for alarm in sorted(self.heap):
            time_ps, _, owner = alarm
            if owner._deadline() is None:
                owner._alarm_ps = None
            elif owner._alarm_ps == time_ps:
                live.setdefault(owner, alarm)
        self.heap[:] = live.values()
        self._most = 2 * len(live) + _SPARE

    def earliest(self) -> int | None:
        """No later than the next deadline, and None only if there is none."""
        while self.heap:
            time_ps, _, owner = self.heap[0]
            if owner._alarm_ps == time_ps:
                if owner._deadline() is not None:
                    return time_ps
                owner._alarm_ps = None
            heapq.heappop(self.heap)
        return None

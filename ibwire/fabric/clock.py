"""The clock that a set of links shares, and the loop that runs them."""

import heapq
import struct
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any

from ibwire import _units as units
from ibwire._arguments import require_function
from ibwire._errors import Error
from ibwire._kernel import ffi, lib
from ibwire._units import Quantity
from ibwire.fabric.deadlock import Channel, Deadlock, Search
from ibwire.fabric.engine import checked, new_engine
from ibwire.fabric.events import Dropped, Event, Pause
from ibwire.fabric.journal import Journal
from ibwire.fabric.waits import DeadlockError, StalledError, waits_of

if TYPE_CHECKING:
    from ibwire.fabric.devices import AttachedDevice
    from ibwire.fabric.port import Port
    from ibwire.fabric.taps import Tap

_GLANCE = struct.Struct("=qQ8IB?B36s")  # An ibw_glance, up to its packet.
_GLANCE_PORT = 9
assert _GLANCE.size == ffi.offsetof("ibw_glance", "packet")
# The engine returns this often, a few milliseconds apart, so that Ctrl-C is seen.
EVENTS_AT_A_TIME = 50_000
END_OF_TIME: int = lib.IBW_END_OF_TIME
_PAUSED, _HAS_ARRIVAL = lib.IBW_PAUSED, lib.IBW_HAS_ARRIVAL

# Time, order, callback. The callback is None once it is cancelled, and the order -1 once it has left the heap.
Timer = list[Any]


def cancel_timer(timer: Timer) -> None:
    timer[2] = None


class _Stop:
    """True when its function says so, but not at the first look, so that every run gets somewhere."""

    def __init__(self, should_stop: Callable[[], bool]) -> None:
        self._should_stop, self._has_begun = should_stop, False

    def __bool__(self) -> bool:
        has_begun, self._has_begun = self._has_begun, True
        return has_begun and self._should_stop()


class Fabric:
    """One clock and one seed for any number of links. A Link makes its own unless it is given one.

    The same links, traffic and seed give the same run. `keep_drops` is how many of the latest
    dropped packets `drops` holds, and of the latest pauses `pauses`; None keeps all.
    """

    def __init__(self, *, seed: int = 0, keep_drops: int | None = 10_000) -> None:
        self._seed = units.whole_number("seed", seed, 0, 2**64 - 1)
        self._engine = new_engine()
        self._shared = lib.ibw_shared_of(self._engine)
        self._glance = ffi.new("ibw_glance *")
        self._glanced_packet = ffi.buffer(self._glance.packet)
        self._ports: list[Port] = []
        self._port_names: set[str] = set()
        self._devices: list[AttachedDevice] = []
        self._taps: list[Tap] = []
        self._timers: list[Timer] = []
        self._routine_timers: list[Timer] = []  # A run does not wait for these.
        self._timer_order = count()
        self._before_run: list[Callable[[], None]] = []
        self._deadlocks: dict[object, Deadlock] = {}
        keep = None if keep_drops is None else units.whole_number("keep_drops", keep_drops, 0, 2**40)
        self._journal = Journal(self._engine, self._ports, keep)
        self._is_running = False

    @property
    def now_ps(self) -> int:
        """Emulated time, in picoseconds."""
        return int(self._shared.now_ps)

    @property
    def drops(self) -> list[Dropped]:
        """The latest dropped packets, oldest first."""
        return self._journal.dropped()

    @property
    def drop_counts(self) -> dict[tuple[str, str], int]:
        """How many packets were dropped in all, by port name and reason."""
        self._journal.read()
        return dict(self._journal.drop_counts)

    @property
    def pauses(self) -> list[Pause]:
        """The latest PFC pauses, in the order that they began."""
        return self._journal.pauses()

    @property
    def deadlocks(self) -> list[Deadlock]:
        """Each cycle of switches that has waited for itself, even if a packet's lifetime then broke it."""
        return list(self._deadlocks.values())

    def trace(self) -> list[Event]:
        """A list that every event is appended to from now on. It slows a run, and grows with it."""
        return self._journal.begin_trace()

    def at(self, time: Quantity, action: Callable[[], object]) -> None:
        """Calls `action` at this emulated time, before the links' own events of that instant."""
        require_function("action", action)
        time_ps = units.picoseconds("time", time)
        if time_ps < self.now_ps:
            raise Error(f"{units.time_text(time_ps)} has passed: it is {units.time_text(self.now_ps)}")
        self._set_timer(time_ps, action)

    def _set_timer(self, time_ps: int, action: Callable[[], object], is_routine: bool = False) -> Timer:
        timer = [min(max(time_ps, self._shared.now_ps), END_OF_TIME), next(self._timer_order), action]
        heapq.heappush(self._routine_timers if is_routine else self._timers, timer)
        return timer

    def run(self, duration: Quantity | None = None, *, stop_when_idle: bool = False) -> bool:
        """Runs for `duration`, or without one until nothing is left to do. Returns whether it stopped for that.

        Raises StalledError if it stops while packets are waiting for something that will not come.
        With `stop_when_idle`, `duration` is only a limit.
        """
        until_ps = END_OF_TIME if duration is None else self.now_ps + units.picoseconds("duration", duration)
        is_idle = self._run(min(until_ps, END_OF_TIME), duration is None or stop_when_idle, EVENTS_AT_A_TIME, None)
        if is_idle:
            self._refuse_stall()
        return is_idle

    def step(self) -> list[Event]:
        """Runs until something happens, and returns what did. The list is empty when nothing is left to do."""
        events = self.trace()
        try:
            if self._run(END_OF_TIME, True, 1, events) and not events:
                self._refuse_stall()
        finally:
            self._journal.end_trace(events)
        return events

    def _run_briefly(self, until_ps: int, should_stop: Callable[[], bool], stop_when_idle: bool) -> bool:
        """Asks often whether to stop. Returns whether it is idle, which may be a stall."""
        return self._run(min(until_ps, END_OF_TIME), stop_when_idle, EVENTS_AT_A_TIME // 10, _Stop(should_stop))

    def _refuse_stall(self) -> None:
        ports, number = [], -1
        while (number := lib.ibw_next_waiting_port(self._engine, number + 1)) >= 0:
            ports.append(self._ports[number])
        if waits := [wait for port in ports for wait in waits_of(port)]:
            if found := self._find_deadlocks([(port, lane) for port in ports for lane in range(port.link.lanes)]):
                raise DeadlockError(self.now_ps, waits, found[0])
            raise StalledError(self.now_ps, waits)

    def _find_deadlocks(self, starts: list[Channel]) -> list[Deadlock]:
        return [self._deadlocks.setdefault(cycle, Deadlock(self.now_ps, cycle)) for cycle in Search().cycles(starts)]

    def _run(self, until_ps: int, stop_when_idle: bool, most_events: int, awaited: object) -> bool:
        if self._is_running:
            raise Error("the fabric is already running; a device, rule or timer cannot run it again")
        self._is_running = True
        try:
            self._hand_over()
            for device in self._devices:
                device.poll()
            for prepare in self._before_run:
                prepare()
                self._hand_over()
            return self._loop(until_ps, stop_when_idle, most_events, awaited)
        finally:
            self._is_running = False
            self._journal.read()

    def _loop(self, until_ps: int, stop_when_idle: bool, most_events: int, awaited: object) -> bool:
        engine, timers, shared, run = self._engine, self._timers, self._shared, lib.ibw_run_to_arrival
        glance, glance_bytes, routine = self._glance, ffi.buffer(self._glance), self._routine_timers
        deliveries = self._journal.deliveries
        while not awaited:
            while timers and timers[0][2] is None:
                heapq.heappop(timers)[1] = -1
            heap = timers
            if routine:
                while routine and routine[0][2] is None:
                    heapq.heappop(routine)[1] = -1
                if routine and not (timers and timers[0] < routine[0]):
                    heap = routine
            timer = heap[0] if heap and heap[0][0] <= until_ps else None
            limit_ps = timer[0] - 1 if timer else until_ps
            result = run(engine, limit_ps, most_events, stop_when_idle and not timers, glance)
            if result == _HAS_ARRIVAL:
                values = _GLANCE.unpack_from(glance_bytes)
                adapter: Any = self._ports[values[_GLANCE_PORT]]._adapter
                adapter.deliver_glance(values, self._glanced_packet)
                if shared.journal_len or deliveries or self._taps:
                    self._hand_over()
                continue
            self._hand_over()
            if result == _PAUSED:
                continue
            if result == lib.IBW_HAS_QUESTION:
                self._ask_rule()
            elif checked(result) == lib.IBW_SETTLED:
                return True
            elif timer:
                # A host may have set another timer just now, or cancelled this one.
                if heap[0] is timer and timer[2] is not None and not (timers and timers[0] < timer):
                    lib.ibw_advance(engine, timer[0])
                    heapq.heappop(heap)[1] = -1
                    timer[2]()
                    self._hand_over()
            elif stop_when_idle and until_ps == END_OF_TIME:
                raise Error("the run has reached the emulator's limit of 13 days")
            else:
                lib.ibw_advance(engine, until_ps)
                break
        return False

    def _ask_rule(self) -> None:
        question = ffi.new("ibw_question *")
        checked(lib.ibw_get_question(self._engine, question))
        self._ports[question.port].link._rules[question.rule]._answer(question)

    def _hand_over(self) -> None:
        """A delivery leaves the queue just before its device is called, so an exception loses no other."""
        journal = self._journal
        journal.read()
        for tap in self._taps:
            tap._make_room()
        while journal.deliveries:
            recipient, wire, time_ps = journal.deliveries.popleft()
            recipient(wire, time_ps)
            if self._shared.journal_len:  # What a host sends to a link that is down is lost at once.
                journal.read()
        if journal.suspects:
            suspects, journal.suspects = journal.suspects, []
            self._find_deadlocks(suspects)

"""Runs a cluster no faster than the wall clock, and passes MADs between it and outside programs."""

import os
import tempfile
import time
import warnings
import weakref
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from ibwire import _units as units
from ibwire._closing import Closing
from ibwire._errors import Error, ToolError
from ibwire._units import Quantity
from ibwire.bridges.opensm._installed import find_library, find_program
from ibwire.bridges.opensm._options import write_options
from ibwire.bridges.opensm._processes import PATIENCE_S, OpenSM, Process, words_of
from ibwire.bridges.opensm._sockets import LONGEST_PLACE, Sockets
from ibwire.cluster import Cluster
from ibwire.cluster.internal import management_of, subnet_at
from ibwire.fabric.internal import refuse_stall, run_briefly
from ibwire.topology import End, Topology

_REST_S = 0.005  # The longest that it sleeps, and that it goes without asking whether to stop.
_TURN_S = 0.001  # The longest that a busy fabric keeps the programs waiting.
_ROLL_CALL_S = 0.25
_NEVER_PS = 2**63


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=1)


def first_place(topology: Topology) -> End:
    """For a program: the first host, or else any end port."""
    if not (ends := topology.end_ports()):
        raise Error("the cluster has no port that a program could use")
    return min(ends, key=lambda end: topology.nodes[end.node].kind != "host")


class Server(Closing):
    """Lets programs that load libumad2sim use a cluster's ports. A context manager, which ends those that it started.

    They are on `host`, by default the first, unless they name another. The cluster runs, and they get their answers,
    only during `serve` and the calls that wait for a program. `report` is told what the library cannot tell a program's
    user, such as why it was turned away; by default that is a warning.
    """

    def __init__(
        self, cluster: Cluster, host: str | End | None = None, *, report: Callable[[str], None] = _warn
    ) -> None:
        self.cluster = cluster
        self._library = find_library()
        self.host = first_place(cluster.topology) if host is None else management_of(cluster).end_port(host)
        self._cleanup = ExitStack()
        self._close = weakref.finalize(self, self._cleanup.close)
        self._folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="ibwire-")))
        self._sockets = Sockets(cluster, self.host, report)
        self._cleanup.callback(self._sockets.close)
        self._numbers = count()
        self._roll_call_s = time.monotonic()
        self._report, self._deadlocks_told = report, len(cluster.fabric.deadlocks)

    def close(self) -> None:
        """Kills the programs that it started, and removes their files. The cluster keeps its tables."""
        self._close()

    def environment(self, host: str | End | None = None) -> dict[str, str]:
        """The variables that join a program to this server."""
        end = self._end(host)
        place = end.node if self.cluster.topology.end(end.node) == end else str(end)
        if len(place.encode()) > LONGEST_PLACE:
            place = f"{self.cluster.topology.port_guid(end):#018x}"
        joining = {"LD_PRELOAD": self._library, "IBSIM_SOCKNAME": self._sockets.name, "SIM_HOST": place}
        # An OpenSM that the user starts would otherwise write over the LIDs that it has stored for a real subnet.
        return joining | dict.fromkeys(("OSM_CACHE_DIR", "OSM_TMP_DIR"), str(self._folder))

    def serve(self, seconds: float | None = None, *, until: Callable[[], object] | None = None) -> bool:
        """Serves for so long on the wall clock, or for ever. Returns True as soon as `until()` is true."""
        return self._serve(seconds, until or (lambda: False))

    def run_cluster(self, duration: Quantity | None = None) -> bool:
        """Serves until the cluster has nothing left to do, and returns True; or for `duration` of emulated time.

        Raises StalledError as `Cluster.run` does. It waits for a manager that is at work, but not for its next sweep.
        """
        fabric = self.cluster.fabric
        limit_ps = _NEVER_PS if duration is None else fabric.now_ps + units.picoseconds("duration", duration)
        if self._serve(None, lambda: fabric.now_ps >= limit_ps, limit_ps, stop_when_idle=True):
            return False
        refuse_stall(fabric)
        return True

    def _serve(
        self,
        seconds: float | None,
        until: Callable[[], object],
        limit_ps: int = _NEVER_PS,
        stop_when_idle: bool = False,
    ) -> bool:
        """Each turn gives the fabric as much time as the last one took. What it cannot use of that is not owed."""
        self._require_open()
        fabric, sockets, clock = self.cluster.fabric, self._sockets, time.monotonic
        turned_s = clock()
        end_s = float("inf") if seconds is None else turned_s + seconds
        asking_s, is_behind, has_heard, is_held = 0.0, True, False, False

        def is_turn_over() -> bool:
            return clock() > turned_s + _TURN_S or (not is_held and sockets.awaits_manager())

        while True:
            if not has_heard or turned_s >= asking_s:
                if until():
                    return True
                if turned_s >= end_s:
                    return False
                if turned_s >= self._roll_call_s:
                    self._notice_deaths()
                    self._notice_deadlocks()
                asking_s = turned_s + _REST_S
            has_heard = sockets.exchange(0 if is_behind else min(_REST_S, max(end_s - turned_s, 0)))
            before_s, turned_s = turned_s, clock()
            allowed_ps = round((turned_s - before_s) * 1e12)
            if is_held := sockets.awaits_manager():
                allowed_ps = min(allowed_ps, max(sockets.answers_arrive_ps - fabric.now_ps, 0))
            until_ps = min(fabric.now_ps + allowed_ps, limit_ps)
            if run_briefly(fabric, until_ps, is_turn_over, stop_when_idle and self._is_quiet) and self._is_quiet:
                return False
            is_behind = fabric.now_ps < until_ps

    def start(self, *command: str | int | os.PathLike[str], host: str | End | None = None) -> Process:
        """Starts a program in a folder of its own, and returns at once. One string is split as a shell would."""
        return self._own(Process(self, _words(command), self._whole_environment(host), self._new_folder()))

    def run(
        self, *command: str | int | os.PathLike[str], host: str | End | None = None, timeout: float = PATIENCE_S
    ) -> str:
        """Runs a program to its end, and returns its standard output. Raises ToolError if it fails."""
        process = self.start(*command, host=host)
        if status := process.wait(timeout):
            raise process._failure(f"failed with status {status}")
        return process.output

    def start_opensm(
        self,
        *arguments: str | int,
        host: str | End | None = None,
        options: Mapping[str, object] | None = None,
        partitions: str | None = None,
        wait: bool = True,
        timeout: float | None = PATIENCE_S,
    ) -> OpenSM:
        """Starts OpenSM with the cluster's policy, and serves until SUBNET UP. A standby never says that: pass `wait`.

        `options` are lines of its options file, and `partitions` is the text of its partitions file.
        """
        program, folder = find_program("opensm"), self._new_folder()
        subnet = subnet_at(self.cluster, self._end(host))
        config = write_options(folder, subnet.topology, subnet.policy, options or {}, partitions)
        command = [program, "--config", str(config), *map(str, arguments)]
        opensm = OpenSM(self, command, self._whole_environment(host), folder)
        self._own(opensm)
        self._sockets.thought.begin(opensm._process.pid)
        if wait:
            try:
                opensm.wait_until_up(timeout)
            except ToolError:
                opensm.stop()
                raise
        return opensm

    def _start_in_foreground(self, command: list[str]) -> Process:
        return self._own(Process(self, command, self._whole_environment(None), None))

    def _end(self, host: str | End | None) -> End:
        return self.host if host is None else management_of(self.cluster).end_port(host)

    def _own(self, process: Process) -> Process:
        self._cleanup.callback(process._process.end)
        return process

    def _whole_environment(self, host: str | End | None) -> dict[str, str]:
        # The first would make the library use UDP, and the second every program a manager.
        inherited = {
            name: text for name, text in os.environ.items() if name not in ("IBSIM_SERVER_NAME", "SIM_SET_ISSM")
        }
        return inherited | self.environment(host)

    def _new_folder(self) -> Path:
        self._require_open()
        (folder := self._folder / str(next(self._numbers))).mkdir()
        return folder

    def _require_open(self) -> None:
        if not self._close.alive:
            raise Error("the server is closed")

    def _notice_deaths(self) -> None:
        self._roll_call_s = time.monotonic() + _ROLL_CALL_S
        self._sockets.drop_the_dead()

    def _notice_deadlocks(self) -> None:
        """With OpenSM's usual lifetimes each costs a second of the wall clock, and would look like a hang."""
        for deadlock in self.cluster.fabric.deadlocks[self._deadlocks_told :]:
            self._deadlocks_told += 1
            self._report(str(deadlock))

    @property
    def _is_quiet(self) -> bool:
        """Whether no program waits for an answer, and no manager is at work."""
        return not self._sockets.has_requests and not self._sockets.thought.goes_on()


def _words(command: tuple[str | int | os.PathLike[str], ...]) -> list[str]:
    is_line = len(command) == 1 and isinstance(command[0], str)
    words = words_of(str(command[0])) if is_line else [str(word) for word in command]
    if not words:
        raise Error("name a program to run")
    return words

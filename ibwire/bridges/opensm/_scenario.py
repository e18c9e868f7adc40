"""A scenario that is served: a manager brings it up, its traffic runs, and the user's command is run."""

from collections.abc import Sequence
from typing import Any

from ibwire.bridges.opensm._processes import OpenSM, Process
from ibwire.bridges.opensm._server import Server, first_place
from ibwire.cluster.internal import subnet_at, subnets_in
from ibwire.fabric import Port, PortState, StalledError
from ibwire.fabric.internal import ports_of
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.managers import is_silent
from ibwire.scenario.results import results_of
from ibwire.topology import End

_WAITING = (PortState.INIT, PortState.ARMED)


class ServedScenario:
    """`command` may be empty. `managers` has each OpenSM that was started, even one that then failed."""

    def __init__(self, server: Server, emulation: Emulation, command: Sequence[str]) -> None:
        self._server, self._emulation, self._command = server, emulation, list(command)
        self._process: Process | None = None
        self.managers: list[OpenSM] = []
        self._places: list[End] = []  # Of each of those.

    def start_managers(self, arguments: Sequence[str]) -> None:
        """An OpenSM for each subnet. A large one may take long, so there is no timeout."""
        server = self._server
        own = subnet_at(server.cluster, server.host)
        for subnet in subnets_in(server.cluster):
            place = server.host if subnet is own else first_place(subnet.topology)
            self.managers.append(server.start_opensm(*arguments, host=place, wait=False))
            self._places.append(place)
            self.managers[-1].wait_until_up(None)
        self._emulation.events.on_trained = self._sweep_if_silent

    def _sweep_if_silent(self, port: Port) -> None:
        """OpenSM would find such a link only in its next routine sweep, seconds later on the wall clock."""
        if is_silent(port, self._places):
            for opensm in self.managers:
                opensm._begin_sweep()

    def await_manager(self) -> bool:
        """Starts the command, and serves until the ports are Active or it has ended. Returns whether they are."""
        server, process = self._server, self._started_command()

        def is_up() -> bool:
            ports = ports_of(server.cluster.fabric)
            return server.cluster.lid(server.host) != 0 and not any(port.state in _WAITING for port in ports)

        server.serve(until=lambda: (process and process.status is not None) or (server._is_quiet and is_up()))
        return is_up()

    def play(self) -> dict[str, Any]:
        """Runs the traffic, and returns the scenario's results."""
        emulation = self._emulation
        emulation.start()
        limit_ps = emulation.limit_ps
        try:
            has_finished = self._server.run_cluster(None if limit_ps is None else limit_ps - emulation.fabric.now_ps)
        except StalledError as error:
            return results_of(emulation, "stalled", error.waits)
        return results_of(emulation, "finished" if has_finished else "time-limit")

    def finish_command(self) -> int:
        """Its exit status, as a shell would give it."""
        process = self._started_command()
        status = process.wait(None) if process else 0
        return status if status >= 0 else 128 - status

    def _started_command(self) -> Process | None:
        if self._command and self._process is None:
            self._process = self._server._start_in_foreground(self._command)
        return self._process

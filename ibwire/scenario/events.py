"""A scenario's timed events, and the record of those that have happened."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.fabric import Port
from ibwire.fabric.design import LINK_DEFAULTS
from ibwire.fabric.internal import is_plugged, set_timer
from ibwire.scenario import schema
from ibwire.scenario.keys import time_ps, under, with_unit
from ibwire.scenario.managers import Managers
from ibwire.scenario.networks import Network
from ibwire.topology import Cable, End

_REROUTE_AFTER = "100us"


class Happened(NamedTuple):
    time_ps: int
    kind: str
    host: str | None = None
    cable: str | None = None
    had_effect: bool = True


class Events:
    """Where no manager is there to reroute when a cable moves, they do."""

    def __init__(self, scenario: schema.Scenario, network: Network, managers: Managers, is_managed: bool) -> None:
        self._network, self._managers, self._has_managers = network, managers, bool(scenario.manager)
        self.past: list[Happened] = []
        self.on_trained: Callable[[Port], None] | None = managers.await_sweep if scenario.manager else None
        self._reroute_ps = _reroute_delay(scenario)
        if is_managed or network.cluster is None:
            self._reroute_ps = None
        self._planned = []
        for index, event in enumerate(scenario.event):
            with under(f"event[{index}]"):
                self._planned.append((time_ps("at", event.at), self._action(event)))

    def start(self) -> None:
        for delay_ps, action in self._planned:
            self._after(delay_ps, action)

    def _after(self, delay_ps: int, action: Callable[[], None]) -> None:
        set_timer(self._network.fabric, self._network.fabric.now_ps + delay_ps, action)

    def _note(self, kind: str, host: End | None = None, cable: str | None = None, had_effect: bool = True) -> None:
        label = host and (self._network.label(host) if host.port else host.node)
        self.past.append(Happened(self._network.fabric.now_ps, kind, label, cable, had_effect))

    def _action(self, event: schema.AnyEvent) -> Callable[[], None]:
        places = self._network.places
        if isinstance(event, schema.Unplug | schema.Plug):
            return partial(self._move, event.kind, places.cables("cable", event.cable))
        if isinstance(event, schema.KillManager | schema.StartManager):
            if not self._has_managers:
                raise SettingError("kind", f"{event.kind} needs a [[manager]], and this run has none")
            return partial(self._manage, event.kind, (event.host and self._managers.place("host", event.host)) or None)
        port = self._network.port(end := places.host("host", event.host))
        if isinstance(event, schema.Drain):
            rate = None if event.rate is None else units.bits_per_second("rate", with_unit(event.rate))
            change = partial(port.drain, rate)
        else:
            port.lane(event.lane or 0)  # Refuses a lane that the link lacks now, and not in mid-run.
            change = partial(port.stall if isinstance(event, schema.Stall) else port.resume, event.lane)

        def happen() -> None:
            self._note(event.kind, end)
            change()

        return happen

    def _move(self, kind: str, cables: list[Cable]) -> None:
        cabling, is_plug = self._network.cabling, kind == "plug"
        for cable in cables:
            link = self._network.port(cable.a).link
            self._note(kind, None, str(cable) if self._network.cluster else None, is_plugged(link) != is_plug)
            link.plug() if is_plug else link.unplug()
            training = {**LINK_DEFAULTS, **cabling.shared, **cabling.overrides(cable)}["training"]
            settled_ps = is_plug * (units.picoseconds("training", training) + 1)
            if self._reroute_ps is not None:
                self._after(settled_ps + self._reroute_ps, self._reroute)
            elif is_plug and self.on_trained:
                self._after(settled_ps, partial(self.on_trained, link.a))

    def _reroute(self) -> None:
        assert self._network.cluster is not None
        if self.past[-1][:2] != (self._network.fabric.now_ps, "reroute"):
            self._note("reroute")
            self._network.cluster.install()

    def _manage(self, kind: str, end: End | None) -> None:
        if kind == "start-manager" and end:
            self._note(kind, end, had_effect=self._managers.start(end))
        else:
            killed = self._managers.kill(end)
            self._note(kind, killed or end, had_effect=killed is not None)


def _reroute_delay(scenario: schema.Scenario) -> int | None:
    delay = scenario.subnet.reroute_after if scenario.subnet else None
    if delay is not None and scenario.manager:
        raise SettingError(
            "subnet.reroute_after", "it is for tables that are installed directly; here managers reroute"
        )
    if str(delay).strip().lower() == "never":
        return None
    return time_ps("subnet.reroute_after", _REROUTE_AFTER if delay is None else delay)

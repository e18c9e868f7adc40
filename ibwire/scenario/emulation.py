"""Sets up a scenario's link, traffic, faults and events, refusing what cannot work before anything runs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.capture.target import Target
from ibwire.fabric import BitErrors, Corrupt, Delay, Drop, Duplicate, Fabric, Link, Port, Rule, Tap
from ibwire.fabric.faults import Fault, Selection
from ibwire.scenario import schema
from ibwire.scenario.flows import HOSTS, BufferTooSmall, Flow, Flows
from ibwire.scenario.schema import with_unit
from ibwire.scenario.transfers import Transfer
from ibwire.scenario.validation import child
from ibwire.wire.notation import quoted, suggestion

_KEPT_DROPS = 1000
_MEASURES = {"length", "drain", "retry_timeout", "training", "start", "stop"}


class Emulation:
    """A scenario that is ready to run."""

    def __init__(self, scenario: schema.Scenario) -> None:
        self.scenario = scenario
        self.fabric = Fabric(seed=scenario.seed, keep_drops=_KEPT_DROPS)
        self.limit_ps = None if scenario.duration is None else _time_ps("duration", scenario.duration)
        self._overrides = self._host_settings()
        self.link = self._join()
        self.ports = {port.name: port for port in (self.link.a, self.link.b)}
        self.flows = self._add_flows()
        self.rules = [self._add_rule(f"fault[{index}]", fault) for index, fault in enumerate(scenario.fault)]
        self.past_events: list[tuple[int, schema.AnyEvent]] = []
        for index, event in enumerate(scenario.event):
            with _under(f"event[{index}]"):
                self.fabric.at(_time_ps("at", event.at), partial(self._happen, event, self._action(event)))
        capture = scenario.capture
        with _under("capture"):
            self._tapped = self._port("host", capture.host)
            self._tap_options: dict[str, Any] = {
                "direction": _choice("direction", capture.direction, ("both", "sent", "received")),
                "faults": _choice("faults", capture.faults, ("before", "after")),
                "flow_control": capture.flow_control,
                "replays": capture.replays,
            }

    def tap(self, target: Target) -> Tap:
        return self._tapped.tap(target, **self._tap_options)

    def _port(self, key: str, host: str) -> Port:
        return self.ports[_choice(key, host, HOSTS)]

    def _host_settings(self) -> dict[str, dict[str, Any]]:
        overrides: dict[str, dict[str, Any]] = {host: {} for host in HOSTS}
        for name, settings in self.scenario.host.items():
            overrides[_choice(child("host", name), name, HOSTS)] |= _given(settings, settings.__struct_fields__)
        return overrides

    def _join(self) -> Link:
        shared = _given(self.scenario.link, self.scenario.link.__struct_fields__)
        ends: list[Any] = [{**self._overrides[host], "name": host} for host in HOSTS]
        try:
            return Link(**shared, a=ends[0], b=ends[1], fabric=self.fabric)
        except SettingError as error:
            # The fabric does not say which end it refuses, so each is tried against its own like.
            alone = [host for host in HOSTS if _refusal(shared | self._overrides[host]) == error.args]
            raise SettingError(self._key_of(error.key, alone[:1] or HOSTS), error.cause) from None

    def _key_of(self, setting: str, hosts: Iterable[str]) -> str:
        """Where the scenario gives a port's setting."""
        owners = [f"host.{host}" for host in hosts if setting.partition("[")[0] in self._overrides[host]]
        return f"{owners[0] if owners else 'link'}.{setting}"

    def _add_flows(self) -> list[Flow]:
        flows = Flows()
        for index, traffic in enumerate(self.scenario.traffic):
            key = f"traffic[{index}]"
            try:
                flows.add(traffic, self._port("from", traffic.source), self._port("to", traffic.to))
            except BufferTooSmall as error:
                raise SettingError(self._key_of("buffer", [error.key]), f"{error.cause} from {key}") from None
            except SettingError as error:
                raise SettingError(f"{key}.{error.key}", error.cause) from None
        return flows.all

    def _add_rule(self, key: str, fault: schema.AnyFault) -> Rule:
        with _under(key):
            place = self.link if fault.source is None else self._port("from", fault.source)
            selection = _given(fault, [name for name in Selection.__annotations__ if name != "qp"])
            if fault.traffic is not None or fault.packet is not None:
                flow = self._flow(fault.traffic)
                if isinstance(flow.messages, Transfer):
                    selection["qp"] = flow.messages.requester
                elif (fault.role or "").strip().lower() in ("response", "any"):
                    raise SettingError("role", f"{quoted(flow.name)} is a stream, which has only requests")
                else:
                    selection["qp"] = flow.qpn
            return place.inject(_effect(fault), **selection)

    def _flow(self, name: str | int | None) -> Flow:
        """By its name or its index. An only one needs neither."""
        names = [flow.name for flow in self.flows]
        found = [flow for index, flow in enumerate(self.flows) if name in (None, index, flow.name)]
        if isinstance(name, str) and not found:
            found = [flow for flow in self.flows if flow.name.strip().casefold() == name.strip().casefold()]
        if len(found) == 1:
            return found[0]
        if name is None:
            raise SettingError("traffic", "it is missing, and `packet` needs to know whose packets to count")
        if found:
            raise SettingError("traffic", f"{len(found)} entries are named {quoted(name)}; give each its own name")
        hint = suggestion(str(name), names) or f"; the names are {quoted(names)}, or give an index from 0"
        raise SettingError("traffic", f"there is no traffic {quoted(name)}{hint}")

    def _action(self, event: schema.AnyEvent) -> Callable[[], None]:
        if isinstance(event, schema.Unplug | schema.Plug):
            return self.link.plug if isinstance(event, schema.Plug) else self.link.unplug
        port = self._port("host", event.host)
        if isinstance(event, schema.Drain):
            rate = None if event.rate is None else units.bits_per_second("rate", with_unit(event.rate))
            return partial(port.drain, rate)
        port.lane(event.lane or 0)  # Refuses a lane that the link lacks now, and not in mid-run.
        return partial(port.stall if isinstance(event, schema.Stall) else port.resume, event.lane)

    def _happen(self, event: schema.AnyEvent, action: Callable[[], None]) -> None:
        self.past_events.append((self.fabric.now_ps, event))
        action()


def _effect(fault: schema.AnyFault) -> Fault:
    match fault:
        case schema.DropFault():
            return Drop()
        case schema.CorruptFault():
            return Corrupt(fault.byte, fault.mask)
        case schema.DelayFault():
            return Delay(with_unit(fault.delay))
        case schema.DuplicateFault():
            return Duplicate()
        case schema.BitErrorsFault():
            return BitErrors(fault.ber, fault.burst)


@contextmanager
def _under(table: str) -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        raise SettingError(f"{table}.{error.key}", error.cause) from None


def _refusal(settings: dict[str, Any]) -> tuple[str, ...] | None:
    try:
        Link(**settings)
    except SettingError as error:
        return error.args
    return None


def _given(table: schema.Table, keys: Iterable[str]) -> dict[str, Any]:
    values = {key: value for key in keys if (value := getattr(table, key)) is not None}
    return {key: with_unit(value) if key in _MEASURES else value for key, value in values.items()}


def _time_ps(key: str, time: schema.Measure) -> int:
    return units.picoseconds(key, with_unit(time))


def _choice(key: str, value: str, choices: tuple[str, ...]) -> str:
    if (spelling := value.strip().lower()) not in choices:
        raise SettingError(key, f"it must be one of {', '.join(choices)}; not {quoted(value)}")
    return spelling

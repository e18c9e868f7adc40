"""Sets up a scenario's link, traffic, faults and events, refusing what cannot work before anything runs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.capture.target import Target
from ibwire.fabric import BitErrors, Corrupt, Delay, Drop, Duplicate, Fabric, Link, Port, Rule, Stream, Tap
from ibwire.fabric.faults import Fault, Selection
from ibwire.scenario import schema
from ibwire.scenario.validation import child
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import BTH, LRH
from ibwire.wire.notation import quoted

_HOSTS = ("h0", "h1")
_KEPT_DROPS = 1000
_FIRST_QP = 2  # 0 and 1 are for management.
_MEASURES = {"length", "drain", "retry_timeout", "training", "start", "stop"}


class Flow(NamedTuple):
    name: str
    kind: str
    sender: Port
    receiver: Port
    stream: Stream


class Emulation:
    """A scenario that is ready to run."""

    def __init__(self, scenario: schema.Scenario) -> None:
        self.scenario = scenario
        self.fabric = Fabric(seed=scenario.seed, keep_drops=_KEPT_DROPS)
        self.limit_ps = None if scenario.duration is None else _time_ps("duration", scenario.duration)
        self._overrides = self._host_settings()
        self.link = self._join()
        self.ports = {port.name: port for port in (self.link.a, self.link.b)}
        self.flows = [self._add_flow(index, traffic) for index, traffic in enumerate(scenario.traffic)]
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
        return self.ports[_choice(key, host, _HOSTS)]

    def _host_settings(self) -> dict[str, dict[str, Any]]:
        overrides: dict[str, dict[str, Any]] = {host: {} for host in _HOSTS}
        for name, settings in self.scenario.host.items():
            overrides[_choice(child("host", name), name, _HOSTS)] |= _given(settings, settings.__struct_fields__)
        return overrides

    def _join(self) -> Link:
        shared = _given(self.scenario.link, self.scenario.link.__struct_fields__)
        ends: list[Any] = [{**self._overrides[host], "name": host} for host in _HOSTS]
        try:
            return Link(**shared, a=ends[0], b=ends[1], fabric=self.fabric)
        except SettingError as error:
            # The fabric does not say which end it refuses, so each is tried against its own like.
            alone = [host for host in _HOSTS if _refusal(shared | self._overrides[host]) == error.args]
            raise SettingError(self._key_of(error.key, alone[:1] or _HOSTS), error.cause) from None

    def _key_of(self, setting: str, hosts: Iterable[str]) -> str:
        """Where the scenario gives a port's setting."""
        owners = [f"host.{host}" for host in hosts if setting.partition("[")[0] in self._overrides[host]]
        return f"{owners[0] if owners else 'link'}.{setting}"

    def _add_flow(self, index: int, traffic: schema.StreamTraffic) -> Flow:
        key = f"traffic[{index}]"
        with _under(key):
            sender, receiver = self._port("from", traffic.source), self._port("to", traffic.to)
            if sender is receiver:
                raise SettingError("to", f"{sender.name} cannot send to itself")
            if traffic.name and not traffic.name.isprintable():
                raise SettingError("name", f"it must be printable, not {quoted(traffic.name)}")
            if (size := units.byte_count("size", traffic.size)) > self.link.mtu:
                cause = f"a stream's message is one packet, and {quoted(size)} bytes exceed the MTU of {self.link.mtu}"
                raise SettingError("size", cause)
        route = LRH(sl=traffic.sl, slid=lid_of(sender), dlid=lid_of(receiver))
        packet = route / BTH(opcode=Opcode.UC_SEND_ONLY, dest_qp=_FIRST_QP + index) / bytes(size)
        rate = None if traffic.rate is None else _with_unit(traffic.rate)
        try:
            stream = sender.stream(packet, traffic.count, rate=rate, start=_with_unit(traffic.start))
        except SettingError as error:
            if error.key == "buffer":
                raise SettingError(self._key_of("buffer", [receiver.name]), f"{error.cause} from {key}") from None
            raise SettingError(f"{key}.{'sl' if error.key == 'packet' else error.key}", error.cause) from None
        if stream.lane not in sender._arbitrated_lanes:
            cause = f"it goes on lane {stream.lane}, which has no weight in {sender.name}'s high_table or low_table"
            raise SettingError(f"{key}.sl", cause)
        return Flow(traffic.name or f"{traffic.kind} {index}", traffic.kind, sender, receiver, stream)

    def _add_rule(self, key: str, fault: schema.AnyFault) -> Rule:
        with _under(key):
            place = self.link if fault.source is None else self._port("from", fault.source)
            return place.inject(_effect(fault), **_given(fault, Selection.__annotations__))

    def _action(self, event: schema.AnyEvent) -> Callable[[], None]:
        if isinstance(event, schema.Unplug | schema.Plug):
            return self.link.plug if isinstance(event, schema.Plug) else self.link.unplug
        port = self._port("host", event.host)
        if isinstance(event, schema.Drain):
            rate = None if event.rate is None else units.bits_per_second("rate", _with_unit(event.rate))
            return partial(port.drain, rate)
        port.lane(event.lane or 0)  # Refuses a lane that the link lacks now, and not in mid-run.
        return partial(port.stall if isinstance(event, schema.Stall) else port.resume, event.lane)

    def _happen(self, event: schema.AnyEvent, action: Callable[[], None]) -> None:
        self.past_events.append((self.fabric.now_ps, event))
        action()


def lid_of(port: Port) -> int:
    return _HOSTS.index(port.name) + 1


def _effect(fault: schema.AnyFault) -> Fault:
    match fault:
        case schema.DropFault():
            return Drop()
        case schema.CorruptFault():
            return Corrupt(fault.byte, fault.mask)
        case schema.DelayFault():
            return Delay(_with_unit(fault.delay))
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
    return {key: _with_unit(value) if key in _MEASURES else value for key, value in values.items()}


def _with_unit(measure: schema.Measure) -> schema.Measure:
    """The fabric takes a bare 5 for picoseconds, which no file means. As text, it is refused for lack of a unit."""
    return measure if measure == 0 else str(measure)


def _time_ps(key: str, time: schema.Measure) -> int:
    return units.picoseconds(key, _with_unit(time))


def _choice(key: str, value: str, choices: tuple[str, ...]) -> str:
    if (spelling := value.strip().lower()) not in choices:
        raise SettingError(key, f"it must be one of {', '.join(choices)}; not {quoted(value)}")
    return spelling

"""Sets up a scenario's network, managers, traffic, faults and events."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ibwire._errors import SettingError
from ibwire.capture.target import Target
from ibwire.fabric import FaultRule, Port, RateControl, Tap
from ibwire.fabric.snapshot import Counters
from ibwire.scenario import schema
from ibwire.scenario.connections import Connections
from ibwire.scenario.events import Events
from ibwire.scenario.faults import add_rules, waits_for_traffic
from ibwire.scenario.keys import choice, time_ps, under
from ibwire.scenario.managers import Managers
from ibwire.scenario.networks import network_of
from ibwire.scenario.paths import BufferTooSmall
from ibwire.scenario.pings import Pings
from ibwire.scenario.protocols import Protocol
from ibwire.scenario.strays import Strays
from ibwire.scenario.streams import Streams
from ibwire.scenario.workload import Context, Workload
from ibwire.topology import Topology

_WORKLOADS: dict[str, Any] = {
    "stream": Streams,
    "write": Connections,
    "read": Connections,
    "send": Connections,
    "ping": Pings,
}


def _workload_class(traffic: schema.AnyTraffic) -> Any:
    """These two are imported only when they are used, since numpy and the payloads take long to load."""
    if isinstance(traffic, schema.CollectiveTraffic):
        from ibwire.scenario.collectives import Collectives

        return Collectives
    if isinstance(traffic, schema.StorageTraffic):
        from ibwire.scenario.storage import Storage

        return Storage
    return _WORKLOADS[traffic.kind]


class Emulation:
    """A scenario on its network. If that `is_managed`, its ports wait for a manager, and its traffic for `start`.

    The scenario's times count from `origin_ps`, when the traffic was started.
    """

    def __init__(
        self,
        scenario: schema.Scenario,
        topology: Topology,
        *,
        is_managed: bool = False,
        rate_control: type[RateControl] | None = None,
    ) -> None:
        self.scenario, self.is_managed = scenario, is_managed
        self._duration_ps = None if scenario.duration is None else time_ps("duration", scenario.duration)
        self.network = network = network_of(scenario, topology, Protocol(scenario, rate_control), is_managed)
        self.fabric, self.cluster = network.fabric, network.cluster
        if self.cluster is None and not scenario.traffic:
            raise SettingError("traffic", "it is missing, and a bare link has nothing else to show")
        self.managers = Managers(scenario.manager, network)
        self.workloads: list[Workload] = []
        context = Context(scenario, network)
        for index, traffic in enumerate(scenario.traffic):
            with _under_traffic(index):
                self._require_countable(traffic)
                self.workloads.append(_workload_class(traffic)(traffic, index, context))
        self.events = Events(scenario, network, self.managers, is_managed)
        self._read_capture(scenario.capture)
        self.origin_ps: int | None = None
        self.counters_at_origin: Counters | None = None
        self.strays: Strays | None = None
        self.rules: dict[int, list[FaultRule]] = {}  # By the fault's index.
        if is_managed:
            self._add_rules(only_early=True)
        else:
            self.start()

    @property
    def limit_ps(self) -> int | None:
        return None if self._duration_ps is None or self.origin_ps is None else self.origin_ps + self._duration_ps

    def start(self) -> None:
        """Connects the flows by the LIDs and partitions that the ports have now, and sets the events' clock going."""
        self.origin_ps = self.fabric.now_ps
        if self.origin_ps:
            self.counters_at_origin = Counters(self.network.ports)
        if self.is_managed and any(manager.lid_map for manager in self.scenario.manager):
            self.strays = Strays(self.network)
        for index, workload in enumerate(self.workloads):
            with _under_traffic(index):
                workload.start()
        self._add_rules(only_early=False)
        self.events.start()

    def tap(self, target: Target, port: Port | None = None) -> Tap:
        return (port or self._tapped).tap(target, **self._tap_options)

    def _require_countable(self, traffic: schema.AnyTraffic) -> None:
        managers = self.scenario.manager
        if traffic.kind == "stream" and len(managers) > 1 and any(manager.lid_map for manager in managers):
            cause = (
                "a stream counts as delivered wherever it arrives, so it cannot show what a lid_map does in a takeover"
            )
            raise SettingError("kind", f'{cause}; use "write" or "send"')

    def _add_rules(self, *, only_early: bool) -> None:
        for index, fault in enumerate(self.scenario.fault):
            if index not in self.rules and not (only_early and waits_for_traffic(fault)):
                with under(f"fault[{index}]"):
                    self.rules[index] = add_rules(fault, self.network, self.workloads)

    def _read_capture(self, capture: schema.Capture) -> None:
        places = self.network.places
        with under("capture"):
            if capture.port is not None and capture.host is not None:
                raise SettingError("port", "give `host` or `port`, not both")
            if capture.port is not None:
                end = places.port("port", capture.port)
            elif capture.host is not None:
                end = places.host("host", capture.host)
            else:
                end = [*places.hosts(), self.network.topology.cables[0].a][0]
            self._tapped = self.network.port(end)
            self._tap_options: dict[str, Any] = {
                "direction": choice("direction", capture.direction, ("both", "sent", "received")),
                "faults": choice("faults", capture.faults, ("before", "after")),
                "flow_control": capture.flow_control,
                "replays": capture.replays,
            }


@contextmanager
def _under_traffic(index: int) -> Iterator[None]:
    key = f"traffic[{index}]"
    try:
        yield
    except BufferTooSmall as error:
        raise SettingError(error.key, f"{error.cause} from {key}") from None
    except SettingError as error:
        raise SettingError(f"{key}.{error.key}", error.cause) from None

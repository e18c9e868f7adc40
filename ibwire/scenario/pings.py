"""Ping traffic: ICMP echoes over IPoIB, after joining the broadcast group and resolving the peer; or on RoCE."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.cluster import Cluster
from ibwire.cluster.internal import subnet_at
from ibwire.fabric.internal import set_timer
from ibwire.scenario import schema
from ibwire.scenario.ethernet_pings import EchoPort
from ibwire.scenario.keys import time_ps
from ibwire.scenario.latencies import Latencies
from ibwire.scenario.workload import Context, Figures, Flow, Workload
from ibwire.subnet.ipoib.interface import LARGEST_ECHO, MOST_REQUESTS
from ibwire.subnet.ipoib.ping import PingResult
from ibwire.subnet.pending import Pending
from ibwire.subnet.policy import FULL_MEMBER
from ibwire.topology import End

_BYTES_A_FLOW, _BYTES_A_REQUEST = 10_000, 50


@dataclass
class _Series:
    first_ps: int
    last_ps: int
    answered: int = 0
    lost: int = 0
    failure: str | None = None


class Pings(Workload):
    """A request counts as sent once it has been answered or given up."""

    def __init__(self, traffic: schema.PingTraffic, index: int, context: Context) -> None:
        super().__init__(traffic, index, context)
        units.whole_number("count", self.count, 1, MOST_REQUESTS)
        units.whole_number("size", self.size, 0, LARGEST_ECHO)
        self._interval_ps, self._timeout_ps = time_ps("interval", traffic.interval), time_ps("timeout", traffic.timeout)
        context.reserve("pattern", self.flow_count, _BYTES_A_FLOW + _BYTES_A_REQUEST * self.count, "flows")
        self._series: list[_Series] = []
        self._latencies = Latencies()

    def figures(self) -> list[Figures]:
        return [Figures(s.answered + s.lost, s.answered, s.lost, s.first_ps, s.last_ps) for s in self._series]

    def latency_ps(self, percentile: float) -> int | None:
        return self._latencies.percentile_ps(percentile)

    def details(self) -> dict[str, Any]:
        return {"first_loss": next(self._losses(), None)}

    def _losses(self) -> Iterator[str]:
        for series, flow in zip(self._series, self.flows, strict=True):
            if series.failure:
                yield f"{' > '.join(map(self.network.label, flow))}: {series.failure}"

    @property
    def _cluster(self) -> Cluster:
        assert self.network.cluster is not None
        return self.network.cluster

    def _add(self, flow: Flow, start_ps: int) -> None:
        if len({subnet_at(self._cluster, end) for end in flow}) > 1:
            cause = f"{' and '.join(map(self.network.label, flow))} are in different subnets, and IPoIB spans only one"
            raise SettingError("pattern" if self.pattern else "to", cause)
        self._series.append(series := _Series(start_ps, start_ps))
        pkey, fabric = self._pkeys(*map(self.network.port, flow))[0] | FULL_MEMBER, self.network.fabric
        # Not yet, since an interface takes a queue pair's number that other traffic may have been promised.
        set_timer(fabric, fabric.now_ps, lambda: [self._interface(end, pkey) for end in flow])
        set_timer(fabric, start_ps, partial(self._ping, flow, pkey, series))

    def _interface(self, end: End, pkey: int) -> Any:
        if not self.network.protocol.roce:
            return self._cluster.ipoib(end, pkey=pkey)
        if end not in (ports := self.context.echo_ports):
            ports[end] = EchoPort(self._cluster, end)
        return ports[end]

    def _ping(self, flow: Flow, pkey: int, series: _Series) -> None:
        def on_reply(_: int, round_trip_ps: int | None) -> None:
            if round_trip_ps is None:
                series.lost += 1
            else:
                series.answered, series.last_ps = series.answered + 1, self.network.fabric.now_ps
                self._latencies.add(round_trip_ps)

        def on_done(done: Pending[PingResult]) -> None:
            series.failure = done.result().failure

        near, far = (self._interface(end, pkey) for end in flow)
        timing = {"interval": self._interval_ps, "timeout": self._timeout_ps}
        near.ping(far, self.count, size=self.size, on_reply=on_reply, **timing).when_done(on_done)

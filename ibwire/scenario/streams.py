"""Stream traffic: UC SEND packets that the engine makes and counts by itself."""

from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.fabric import Stream
from ibwire.fabric.internal import stream_status
from ibwire.fabric.streams import latency_among
from ibwire.scenario import schema
from ibwire.scenario.paths import DataWorkload
from ibwire.scenario.workload import Context, Figures, Flow
from ibwire.transport.address import outer_headers
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import BTH

_BYTES_A_FLOW = 6_000  # Besides its packets.
_LARGEST_MTU = 4096
_HEADER_BYTES = 26  # The LRH, the BTH and both CRCs.


class Streams(DataWorkload):
    def __init__(self, traffic: schema.StreamTraffic, index: int, context: Context) -> None:
        super().__init__(traffic, index, context)
        self._streams: list[Stream] = []
        context.reserve(
            "pattern", self.flow_count, _BYTES_A_FLOW + 2 * self.size * (self.size <= _LARGEST_MTU), "flows"
        )

    def figures(self) -> list[Figures]:
        statuses = map(stream_status, self._streams)
        return [
            Figures(
                s.sent, s.delivered, s.dropped, s.first_sent_ps, s.last_delivered_ps if s.delivered else s.first_sent_ps
            )
            for s in statuses
        ]

    def latency_ps(self, percentile: float) -> int | None:
        return latency_among(self._streams, percentile)

    def _add(self, flow: Flow, start_ps: int) -> None:
        if self.size > (mtu := self._link_mtu(flow)):
            cause = f"a stream's message is one packet, and {quoted(self.size)} bytes exceed the MTU of {mtu}"
            raise SettingError("size", cause)
        sender, receiver = map(self.network.port, flow)
        path = self._path(*flow, self._pkeys(sender, receiver)[0], _HEADER_BYTES + self.size + -self.size % 4)
        outer = outer_headers(path.source, path.dest, self.qpn, self.network.policy.lmc)
        packet = outer / BTH(opcode=Opcode.UC_SEND_ONLY, pkey=path.pkey, dest_qp=self.qpn) / bytes(self.size)
        self._streams.append(sender.stream(packet, self.count, rate=self._rate, start=start_ps))
        self.lane = self._streams[0].lane

"""What all traffic over RC queue pairs shares: their attributes, their making, and what they did about losses."""

from collections.abc import Iterable
from typing import Any

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.scenario import schema
from ibwire.scenario.paths import DataWorkload, Path
from ibwire.scenario.timers import RNR_TIMERS_PS, TIMEOUTS_PS, timer_code
from ibwire.scenario.transfers import RECOVERY
from ibwire.scenario.workload import Context, Flow
from ibwire.topology import End
from ibwire.transport import QPState, RCQueuePair
from ibwire.transport.attributes import Attributes, Changes, changed
from ibwire.transport.internal import has_qpn, preset

_MOST_READS = 255


class ConnectedWorkload(DataWorkload):
    def __init__(self, traffic: schema.ConnectedTraffic, index: int, context: Context, depth: int | None) -> None:
        super().__init__(traffic, index, context)
        self._depth = depth
        self.requesters: list[tuple[End, RCQueuePair]] = []  # Those that are connected from the start.
        self._mtu = self.network.least_mtu if traffic.mtu is None else units.byte_count("mtu", traffic.mtu)
        self._require_mtu(max(port.link.mtu for port in self.network.ports[::2]))
        self._attributes = changed(Attributes(), QPState.RESET, _attributes(traffic, self._mtu, depth or 1))

    def details(self) -> dict[str, Any]:
        attributes, failures = self._attributes, self._failures()
        return {
            "depth": self._depth,
            "mtu": attributes.path_mtu,
            "timeout_ns": TIMEOUTS_PS[attributes.timeout] / 1000 if attributes.timeout else None,
            "rnr_timer_ns": RNR_TIMERS_PS[attributes.min_rnr_timer] / 1000,
            **self._findings(),
            **self._recovery(),
            "failed_flows": len(failures),
            "failure": min(failures, key=lambda failure: failure["time_ns"], default=None),
        }

    def repairs(self) -> tuple[int, int]:
        counts = self._recovery()
        return counts["sequence_naks"] + counts["implicit_naks"] + counts["rnr_naks"], counts["timeouts"]

    def _findings(self) -> dict[str, Any]:
        raise NotImplementedError

    def _failures(self) -> list[dict[str, Any]]:
        """Each as `_failure` gives it."""
        raise NotImplementedError

    def _recoveries(self) -> Iterable[dict[str, int]]:
        raise NotImplementedError

    def _recovery(self) -> dict[str, int]:
        each = list(self._recoveries())
        return {key: sum([counts[key] for counts in each]) for key in RECOVERY}

    def _failure(self, flow: Flow, status: str, time_ps: int, message: int) -> dict[str, Any]:
        ends = dict(zip(("from", "to"), map(self.network.label, flow), strict=True))
        return {"status": status, "time_ns": time_ps / 1000, "message": message} | ends

    def _both_ways(self, flow: Flow, longest_out: int, longest_back: int) -> tuple[Path, Path]:
        self._require_mtu(self._link_mtu(flow))
        pkeys = self._pkeys(*map(self.network.port, flow))
        out = self._path(flow.sender, flow.receiver, pkeys[0], longest_out)
        return out, self._path(flow.receiver, flow.sender, pkeys[1], longest_back)

    def _connect(
        self, flow: Flow, out: Path, back: Path, dest_qp: int | None = None
    ) -> tuple[RCQueuePair, RCQueuePair]:
        requester, responder = self._queue_pair(flow.sender), self._queue_pair(flow.receiver, dest_qp, flow.sender)
        for one, other, path in ((requester, responder, out), (responder, requester, back)):
            one.ready(dest=path.dest, dest_qp=other.qpn, pkey=path.pkey)
        self.requesters.append((flow.sender, requester))
        return requester, responder

    def _queue_pair(self, end: End, qpn: int | None = None, requester: End | None = None) -> RCQueuePair:
        host = self.network.host(end)
        qpn = qpn or (self.context.next_qp(end, requester) if self.pattern else self.qpn)
        if has_qpn(host, qpn):
            raise SettingError("dest_qp", f"two flows would use QP {qpn} of {self.network.label(end)}")
        queue_pair = RCQueuePair(host, qpn=qpn)
        preset(queue_pair, self._attributes)
        return queue_pair

    def _require_mtu(self, link_mtu: int) -> None:
        if (mtu := self._mtu) > link_mtu or mtu < 256 or mtu & mtu - 1:
            raise SettingError("mtu", f"it must be a power of two from 256 to the link's MTU of {link_mtu}, not {mtu}")


def _attributes(traffic: schema.ConnectedTraffic, mtu: int, depth: int) -> Changes:
    return {
        "path_mtu": mtu,
        "sq_psn": units.whole_number("sq_psn", traffic.sq_psn, 0, 2**24 - 1),
        "rq_psn": traffic.sq_psn,
        "timeout": timer_code("timeout", traffic.timeout, TIMEOUTS_PS),
        "retry_cnt": traffic.retry_cnt,
        "rnr_retry": traffic.rnr_retry,
        "min_rnr_timer": timer_code("min_rnr_timer", traffic.min_rnr_timer, RNR_TIMERS_PS),
        "max_rd_atomic": min(depth, _MOST_READS),
        "max_dest_rd_atomic": min(depth, _MOST_READS),
    }

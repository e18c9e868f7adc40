"""The results about pauses, headroom, marks and adaptive routing."""

from heapq import nlargest
from typing import Any

from ibwire._kernel import lib
from ibwire.cluster import DCQCN
from ibwire.fabric.internal import design_of, port_status
from ibwire.scenario.networks import Network
from ibwire.scenario.usage import Usage

_CONTROL_COUNTERS = {
    "marks": lib.IBW_MARKS,
    "marked_packets": lib.IBW_RCV_MARKED_PACKETS,
    "cnps_sent": lib.IBW_XMIT_CNPS,
    "cnps_received": lib.IBW_RCV_CNPS,
}
_ADAPTIVE_COUNTERS = {"early_packets": lib.IBW_RCV_EARLY_PACKETS, "detours": lib.IBW_DETOURS}


def congestion_results(network: Network, usage: Usage, most: int) -> dict[str, Any]:
    def totals(counters: dict[str, int]) -> dict[str, int]:
        return {name: sum(usage.counters[counter]) for name, counter in counters.items()}

    protocol = network.protocol
    control = protocol.control and {
        "kind": "dcqcn" if isinstance(protocol.control, DCQCN) else "infiniband",
        "rate_control": protocol.control.control and protocol.control.control.__name__,
        **totals(_CONTROL_COUNTERS),
    }
    return {
        "protocol": protocol.name,
        "congestion_control": control,
        "adaptive_routing": protocol.adaptive and totals(_ADAPTIVE_COUNTERS),
        "pfc": _pfc(network, usage, most) if protocol.roce else None,
    }


def _pfc(network: Network, usage: Usage, most: int) -> dict[str, Any]:
    lossless = design_of(network.ports[0].link).c_settings.lossless_lanes if network.ports else 0
    paused = [
        {"port": port.name, "priority": priority, "count": lane.pauses, "paused_ns": lane.paused_ps / 1000}
        for port, received in zip(network.ports, usage.counters[lib.IBW_RCV_PAUSES], strict=True)
        if received and (status := port_status(port))
        for priority, lane in enumerate(status.lanes)
        if lane.pauses
    ]
    return {
        "lossless_priorities": [priority for priority in range(lib.IBW_PRIORITIES) if lossless >> priority & 1],
        "pauses": sum(row["count"] for row in paused),
        "paused_ns": sum(usage.counters[lib.IBW_PAUSED_PS]) / 1000,
        "by_port": nlargest(most, paused, key=lambda row: row["paused_ns"]),
        "pause_records": [
            {
                "time_ns": pause.time_ps / 1000,
                "port": pause.port,
                "priority": pause.priority,
                "duration_ns": None if pause.duration_ps is None else pause.duration_ps / 1000,
            }
            for pause in network.fabric.pauses
        ],
        "headroom_drops": _headroom_drops(network, most),
    }


def _headroom_drops(network: Network, most: int) -> list[dict[str, Any]]:
    counts = network.fabric.drop_counts
    rows = [
        {
            "port": port.name,
            "count": count,
            "headroom_bytes": design_of(port.link).headroom_bytes,
            "enough_bytes": design_of(port.link).enough_headroom_bytes,
        }
        for port in network.ports
        if (count := counts.get((port.name, "no-headroom")))
    ]
    return nlargest(most, rows, key=lambda row: (row["enough_bytes"], row["count"]))

"""The results of a run as plain data: the JSON output, from which every table is made."""

from typing import Any

from ibwire.fabric import Port
from ibwire.scenario import schema
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.flows import Flow, lid_of
from ibwire.scenario.timers import RNR_TIMERS_PS, TIMEOUTS_PS
from ibwire.scenario.transfers import Transfer

_VERSION = 1
_PERCENTILES = {"min": 0, "p50": 50, "p90": 90, "p99": 99, "p99.9": 99.9, "max": 100}


def results_of(emulation: Emulation, outcome: str, waits: list[str]) -> dict[str, Any]:
    fabric, link = emulation.fabric, emulation.link
    return {
        "version": _VERSION,
        "seed": emulation.scenario.seed,
        "outcome": outcome,
        "time_ns": fabric.now_ps / 1000,
        "waits": waits,
        "traffic": [_traffic(flow) for flow in emulation.flows],
        "links": [
            {
                "ports": [link.a.name, link.b.name],
                "speed": link.speed,
                "width": link.width,
                "rate_gbps": link.rate_gbps,
                "mtu": link.mtu,
                "lanes": link.lanes,
                "propagation_ns": link.propagation_ps / 1000,
                "retry": link.retry,
            }
        ],
        "ports": {name: _port(port) for name, port in emulation.ports.items()},
        "faults": [
            {"kind": fault.kind, "uses": rule.uses}
            for fault, rule in zip(emulation.scenario.fault, emulation.rules, strict=True)
        ],
        "events": [_event(time_ps, event) for time_ps, event in emulation.past_events],
        "drops": [
            {"port": port, "reason": reason, "count": count}
            for (port, reason), count in sorted(fabric.drop_counts.items())
        ],
        "drop_records": [
            {"time_ns": drop.time_ps / 1000, "port": drop.port, "reason": drop.reason, "packet": drop.packet.summary()}
            for drop in fabric.drops
        ],
    }


def _traffic(flow: Flow) -> dict[str, Any]:
    messages = flow.messages
    latencies = {name: (messages.latency_ps(percentile) or 0) / 1000 for name, percentile in _PERCENTILES.items()}
    return {
        "name": flow.name,
        "kind": flow.kind,
        "from": flow.sender.name,
        "to": flow.receiver.name,
        "lane": messages.lane,
        "size": messages.size,
        "count": messages.count,
        "sent": messages.sent,
        "delivered": messages.delivered,
        "dropped": messages.dropped,
        "duration_ns": messages.duration_ps / 1000,
        "goodput_gbps": messages.goodput_gbps,
        "latency_ns": None if messages.latency_ps(0) is None else latencies,
        "qp": flow.qpn,
    } | (_transport(messages) if isinstance(messages, Transfer) else {})


def _transport(transfer: Transfer) -> dict[str, Any]:
    attributes, failure = transfer.requester.attributes, transfer.failure
    return {
        "depth": transfer.plan.depth,
        "mtu": attributes.path_mtu,
        "timeout_ns": TIMEOUTS_PS[attributes.timeout] / 1000 if attributes.timeout else None,
        "rnr_timer_ns": RNR_TIMERS_PS[attributes.min_rnr_timer] / 1000,
        "completed": transfer.completed,
        "corrupted": transfer.corrupted,
        **transfer.recovery(),
        "failure": None
        if failure is None
        else {"status": failure.status.name, "time_ns": failure.time_ps / 1000, "message": failure.message},
    }


def _port(port: Port) -> dict[str, Any]:
    counters = port.counters()
    return {
        "lid": lid_of(port),
        "state": port.state.name.lower(),
        "credit_stalls": counters["CreditStalls"],
        "credit_stall_ns": counters["CreditStallPs"] / 1000,
        "replays": counters["RetryReplays"],
        "resent_frames": counters["RetryResentFrames"],
        "counters": counters,
    }


def _event(time_ps: int, event: schema.AnyEvent) -> dict[str, Any]:
    host = None if isinstance(event, schema.Unplug | schema.Plug) else event.host.strip().lower()
    return {"time_ns": time_ps / 1000, "kind": event.kind, "host": host}

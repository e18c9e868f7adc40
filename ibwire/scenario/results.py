"""The results of a run as plain data: the JSON output, from which every table is made."""

from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest
from statistics import median
from typing import Any

from ibwire.fabric import Link
from ibwire.fabric.internal import design_of
from ibwire.scenario.cluster_results import cluster_results, port_results, usage_of
from ibwire.scenario.congestion_results import congestion_results
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.latencies import percentiles_ns
from ibwire.scenario.workload import Figures, Workload, total_of

_VERSION = 1


def results_of(emulation: Emulation, outcome: str = "time-limit", waits: Sequence[str] = ()) -> dict[str, Any]:
    """`outcome` and `waits` say how the fabric stopped. What the traffic has to add is added here."""
    fabric, workloads, most = emulation.fabric, emulation.workloads, emulation.scenario.report.rows
    if outcome != "time-limit":
        waits = [*waits, *(wait for workload in workloads for wait in workload.waits())]
        has_failed = any(workload.has_failed for workload in workloads)
        outcome = "stalled" if waits else "failed" if has_failed else outcome
        outcome = "deadlocked" if waits and fabric.deadlocks else outcome
    usage = usage_of(emulation)
    drops = Counter(dict(sorted(fabric.drop_counts.items())))
    by_reason = Counter[str]()
    for (_, reason), count in drops.items():
        by_reason[reason] += count
    return (
        {
            "version": _VERSION,
            "seed": emulation.scenario.seed,
            "outcome": outcome,
            "time_ns": fabric.now_ps / 1000,
            "waits": [*waits[:most], f"and {len(waits) - most:,} more"] if len(waits) > most else list(waits),
            "traffic": [_traffic(workload, most) for workload in workloads],
            "links": _links([port.link for port in emulation.network.ports[::2]]),
            "ports": port_results(emulation, usage),
            "faults": [
                {"kind": fault.kind, "uses": sum(rule.uses for rule in emulation.rules.get(index, ()))}
                for index, fault in enumerate(emulation.scenario.fault)
            ],
            "events": [
                {"time_ns": time_ps / 1000, "kind": kind, "host": host, "cable": cable, "had_effect": had_effect}
                for time_ps, kind, host, cable, had_effect in emulation.events.past
            ],
            "drops": [
                {"port": port, "reason": reason, "count": count}
                for (port, reason), count in sorted(drops.most_common(most))
            ],
            "drops_by_reason": dict(by_reason.most_common()),
            "drop_records": [
                {
                    "time_ns": drop.time_ps / 1000,
                    "port": drop.port,
                    "reason": drop.reason,
                    "packet": drop.packet.summary(),
                }
                for drop in fabric.drops
            ],
        }
        | cluster_results(emulation, usage)
        | congestion_results(emulation.network, usage, most)
    )


def _traffic(workload: Workload, most: int) -> dict[str, Any]:
    figures = workload.figures()
    ends = map(workload.network.label, workload.flows[0]) if workload.flows and not workload.pattern else (None, None)
    return {
        "name": workload.name,
        "kind": workload.kind,
        **dict(zip(("from", "to"), ends, strict=True)),
        "pattern": workload.pattern,
        "flows": workload.flow_count,
        "lane": workload.lane,
        "size": workload.size,
        "count": workload.count,
        **_figures(total_of(figures), workload.size),
        "latency_ns": percentiles_ns(workload.latency_ps),
        "qp": None if workload.pattern or workload.kind == "ping" else workload.qpn,
        **workload.details(),
    } | (_flows(workload, figures, most) if workload.pattern and figures else {})


def _figures(figures: Figures, size: int) -> dict[str, Any]:
    return {
        "sent": figures.sent,
        "delivered": figures.delivered,
        "dropped": figures.dropped,
        "duration_ns": figures.duration_ps / 1000,
        "goodput_gbps": figures.goodput_gbps(size),
    }


def _flows(workload: Workload, figures: list[Figures], most: int) -> dict[str, Any]:
    label, rates = workload.network.label, [flow.goodput_gbps(workload.size) for flow in figures]
    durations = [flow.duration_ps / 1000 for flow in figures if flow.delivered]
    spreads = {"goodput_gbps": rates, "duration_ns": durations or [0.0]}
    return {
        "per_flow": {name: {"min": min(of), "median": median(of), "max": max(of)} for name, of in spreads.items()},
        "fairness": sum(rates) ** 2 / len(rates) / sum(rate**2 for rate in rates) if any(rates) else None,  # Jain's.
        "slowest_flows": [
            {"from": label(workload.flows[at].sender), "to": label(workload.flows[at].receiver)}
            | _figures(figures[at], workload.size)
            for at in nsmallest(most, range(len(rates)), key=rates.__getitem__)
        ],
    }


def _links(links: list[Link]) -> list[dict[str, Any]]:
    """Links that are alike are one entry, with the ports of the first."""
    alike: dict[object, list[Link]] = {}
    for link in links:
        alike.setdefault((design_of(link).trained, link.propagation_ps, link.retry), []).append(link)
    return [
        {
            "ports": [link.a.name, link.b.name],
            "count": 1 + len(others),
            "speed": link.speed,
            "width": link.width,
            "rate_gbps": link.rate_gbps,
            "mtu": link.mtu,
            "lanes": link.lanes,
            "propagation_ns": link.propagation_ps / 1000,
            "retry": link.retry,
        }
        for link, *others in sorted(alike.values(), key=len, reverse=True)
    ]

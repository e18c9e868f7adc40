"""The results about ports, and those that only a cluster has. None of them grows with its size."""

from collections import Counter
from fractions import Fraction
from typing import Any

from ibwire._kernel import lib
from ibwire.cluster.internal import subnets_in
from ibwire.cluster.roce import ip_of
from ibwire.fabric import Adapter
from ibwire.fabric.counters import named_counters
from ibwire.fabric.internal import host_on
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.usage import Usage
from ibwire.subnet.manager import SubnetManager
from ibwire.transport.internal import drops_at

_DEPENDS_ON_SPEED = "PortXmitWait"


def usage_of(emulation: Emulation) -> Usage:
    span_ps = emulation.fabric.now_ps - (emulation.origin_ps or 0)
    return Usage.of(emulation.network.ports, span_ps, emulation.counters_at_origin)


def port_results(emulation: Emulation, usage: Usage) -> dict[str, Any]:
    network, ports = emulation.network, {}
    for number in usage.notable(emulation.scenario.report.rows):
        port = network.ports[number]
        counters, lid = port.counters(), network.lid(port)
        ports[port.name] = {
            "peer": port.peer.name,
            "lid": None if network.protocol.roce else lid,
            "address": ip_of(lid) if network.protocol.roce and lid and isinstance(port.node, Adapter) else None,
            "state": port.state.name.lower(),
            "load": usage.loads[number],
            "stalled": usage.stalls[number],
            "credit_stalls": counters["CreditStalls"],
            "credit_stall_ns": counters["CreditStallPs"] / 1000,
            "replays": counters["RetryReplays"],
            "resent_frames": counters["RetryResentFrames"],
            "counters": counters,
        }
    return ports


def cluster_results(emulation: Emulation, usage: Usage) -> dict[str, Any]:
    if emulation.cluster is None:
        return {}
    scenario, most, managers = emulation.scenario, emulation.scenario.report.rows, emulation.managers
    plans = [one.view.plan for one in managers.running.values() if one.view]
    plans += [subnet.plan for subnet in subnets_in(emulation.cluster) if subnet.plan]
    return {
        "start_ns": None if emulation.origin_ps is None else emulation.origin_ps / 1000,
        "topology": {"kind": scenario.topology.kind, **emulation.network.topology.size._asdict()},
        "routing": {
            "by": "managers" if scenario.manager else "outside" if emulation.is_managed else "direct",
            "engines": list(dict.fromkeys(plan.routes.engine for plan in plans if plan.routes.tables)),
            "notes": [note for plan in plans for note in plan.routes.notes][:most],
        },
        "counters": _totals(emulation, usage),
        "deadlocks": [
            {"time_ns": time_ps / 1000, "cycle": [{"port": port, "lane": lane} for port, lane in cycle]}
            for time_ps, cycle in emulation.fabric.deadlocks[:most]
        ],
        "host_drops": _host_drops(emulation, most),
        "managers": [_manager(end.node, one, managers.running.get(end) is one) for end, one in managers.lives],
        "manager_events": _manager_events(emulation, most),
        "strays": emulation.strays and emulation.strays.results(most),
    }


def _totals(emulation: Emulation, usage: Usage) -> dict[str, Any]:
    columns = [usage.counters[counter] for counter in range(lib.IBW_COUNTER_COUNT)]
    highest = [max(column) for column in columns]
    places = [column.index(value) for column, value in zip(columns, highest, strict=True)]
    totals, mosts, ats = (named_counters(row, Fraction(1), False) for row in ([*map(sum, columns)], highest, places))
    return {
        name: {"total": total, "max": mosts[name], "port": emulation.network.ports[ats[name]].name if total else None}
        for name, total in totals.items()
        if name != _DEPENDS_ON_SPEED
    }


def _host_drops(emulation: Emulation, most: int) -> list[dict[str, Any]]:
    """What a port delivered and its host would not take."""
    counts = Counter[tuple[str, str]]()
    for port in emulation.network.ports:
        if (host := host_on(port)) is not None:
            counts.update({(port.name, reason): count for reason, count in drops_at(host).items()})
    return [{"port": port, "reason": reason, "count": count} for (port, reason), count in counts.most_common(most)]


def _manager(host: str, manager: SubnetManager, is_running: bool) -> dict[str, Any]:
    return {
        "host": host,
        "priority": manager.priority,
        "state": manager.state.name.lower().replace("_", "-") if is_running else "killed",
        "is_up": is_running and manager.is_up,
        "smps": sum(manager.smps.values()),
        "events": {str(kind): count for kind, count in manager.events.counts.items()},
    }


def _manager_events(emulation: Emulation, most: int) -> list[dict[str, Any]]:
    """The first of each kind, so that a flood of one hides no other."""
    events, seen = [], Counter[str]()
    for end, event in emulation.managers.events():
        seen[event.kind] += 1
        if seen[event.kind] <= most:
            events.append(
                {"time_ns": event.time_ps / 1000, "host": end.node, "kind": str(event.kind), "message": event.message}
            )
    return events

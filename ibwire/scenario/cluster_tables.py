"""The tables that only a cluster's results have."""

from collections import Counter
from typing import Any

from ibwire._table import Table
from ibwire._words import escaped
from ibwire.scenario.congestion_words import words
from ibwire.scenario.tables import MOST_ROWS, time

_MOST_PORTS = 5
_MOST_OF_A_KIND = 6
_FATES = {
    ("accepted", "memory"): "written to its memory",
    ("accepted", "receive"): "delivered to a receive",
    ("accepted", "read"): "answered from its memory",
    ("accepted", "response"): "taken for its peer's answer",
    ("duplicate", "duplicate"): "taken for a duplicate, and acknowledged",
}


def happenings(results: dict[str, Any]) -> list[Table]:
    if "topology" not in results:
        return []
    return [table for table in (_strays(results), _managers(results), _events(results)) if table.rows]


def ports(results: dict[str, Any]) -> list[Table]:
    """The busiest, and then those that waited longest for credit or for a pause to end."""
    if "topology" not in results:
        return []
    chosen: dict[str, Any] = {}
    for key in ("load", "stalled"):
        ranked = sorted(results["ports"].items(), key=lambda item: -item[1][key])
        chosen |= {name: port for name, port in ranked[:_MOST_PORTS] if port[key]}
    rows = [
        [name, port["peer"], f"{port['counters']['PortXmitPkts']:,}", share(port["load"]), share(port["stalled"])]
        for name, port in chosen.items()
    ]
    header = ["Busiest and most stalled ports", "To", "Packets", "Load", words(results).held.capitalize()]
    return [Table(header, rows, 2)] if rows else []


def share(fraction: float) -> str:
    return f"{100 * fraction:.1f} %" if fraction >= 0.001 or not fraction else f"{100 * fraction:.1g} %"


def _strays(results: dict[str, Any]) -> Table:
    strays = results["strays"] or {"count": 0, "groups": []}
    groups = strays["groups"][:MOST_ROWS]
    rows = [
        [
            group["reached"],
            group["meant_for"],
            group["from"] or "?",
            _FATES.get((group["outcome"], group["reason"]))
            or f"{'NAKed' if group['outcome'] == 'naked' else group['outcome']}: {group['reason']}",
            time(group["time_ns"]),
            f"{group['count']:,}",
        ]
        for group in groups
    ]
    if others := strays["count"] - sum(group["count"] for group in groups):
        rows.append(["others", "", "", "", "", f"{others:,}"])
    return Table(["Wrong host", "Meant for", "From", "What became of them", "First", "Packets"], rows, 4)


def _managers(results: dict[str, Any]) -> Table:
    rows = [[one["host"], one["state"], str(one["priority"]), f"{one['smps']:,}"] for one in results["managers"]]
    return Table(["Manager", "State", "Priority", "SMPs sent"], rows, 2)


def _events(results: dict[str, Any]) -> Table:
    """The scenario's and the managers', with the first few of each kind."""
    events = [(e["time_ns"], e["host"] or "", e["kind"], e["cable"] or "") for e in results["events"]]
    totals = Counter(kind for _, _, kind, _ in events)
    for manager in results["managers"]:
        totals.update(manager["events"])
    events += [(e["time_ns"], e["host"], e["kind"], e["message"]) for e in results["manager_events"]]
    rows, shown = [], Counter[str]()
    for time_ns, host, kind, detail in sorted(events, key=lambda event: event[0]):
        if shown[kind] < _MOST_OF_A_KIND:
            shown[kind] += 1
            rows.append([time(time_ns), host, kind, escaped(detail)])
    rows += [["", "", kind, f"and {count:,} more"] for kind, count in (totals - shown).items()]
    return Table(["Time", "At", "Event", ""], rows, 4)

"""The tables of pauses, and of the shares of an incast's flows."""

from typing import Any

from ibwire._table import Table
from ibwire.scenario.tables import MOST_ROWS, gbps, path, time


def pauses(results: dict[str, Any]) -> list[Table]:
    """The ports and priorities that were paused longest, and then the rest together."""
    if not (pfc := results["pfc"]) or not pfc["pauses"]:
        return []
    shown = pfc["by_port"][:MOST_ROWS]
    totals = [(row["port"], str(row["priority"]), row["count"], row["paused_ns"]) for row in shown]
    if others := pfc["pauses"] - sum(row["count"] for row in shown):
        totals.append(("other ports", "", others, pfc["paused_ns"] - sum(row["paused_ns"] for row in shown)))
    rows = [[port, priority, f"{count:,}", time(ns), time(ns / count)] for port, priority, count, ns in totals]
    return [Table(["Paused port", "Priority", "Pauses", "In all", "Mean"], rows)]


def latest_pauses(results: dict[str, Any], most: int) -> Table:
    rows = [
        [
            f"{pause['time_ns']:,.3f} ns",
            pause["port"],
            str(pause["priority"]),
            "not over" if pause["duration_ns"] is None else time(pause["duration_ns"]),
        ]
        for pause in (results["pfc"]["pause_records"][-most:] if results["pfc"] else ())
    ]
    return Table(["Latest pauses", "Of", "Priority", "Duration"], rows, 2)


def shares(results: dict[str, Any]) -> list[Table]:
    """Each flow of an incast, if they are few enough to list."""
    rows = [
        [
            "" if at else entry["name"],
            path(entry["kind"], flow),
            gbps(flow["goodput_gbps"]),
            f"{100 * flow['goodput_gbps'] / total:.1f} %",
        ]
        for entry in results["traffic"]
        if entry["pattern"] == "incast" and entry["kind"] != "ping"
        if len(flows := entry.get("slowest_flows", ())) == entry["flows"] <= MOST_ROWS
        if (total := sum(flow["goodput_gbps"] for flow in flows))
        for at, flow in enumerate(flows)
    ]
    return [Table(["Shares", "Flow", "Gb/s", "Share"], rows, 2)] if rows else []

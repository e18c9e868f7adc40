"""The results as tables for a terminal."""

from typing import Any

from ibwire.scenario import cluster_tables, congestion_tables, sentences, tables
from ibwire.scenario.congestion_words import losses


def render(results: dict[str, Any], colour: bool) -> str:
    causes = (*sentences.failures(results), *sentences.deadlocks(results), *sentences.waits(results), *losses(results))
    lines = [*sentences.headline(results), *(f"  {cause}" for cause in causes), *sentences.notes(results)]
    counters = tables.counters(results)
    for table in (
        *tables.traffic(results),
        *congestion_tables.shares(results),
        *cluster_tables.happenings(results),
        *cluster_tables.ports(results),
        *congestion_tables.pauses(results),
        *tables.incidents(results),
        *[counters] * bool(counters.rows),
    ):
        lines += ["", *table.lines(colour)]
    return "\n".join(lines) + "\n"

"""The results as one HTML page that needs no network."""

import os
from typing import Any

import jinja2

from ibwire._units import time_text
from ibwire.scenario import cluster_tables, congestion_tables, drawing, plots, sentences, tables
from ibwire.scenario.congestion_words import losses, words
from ibwire.scenario.source import Source
from ibwire.scenario.timeline import Timeline

_DROPS_SHOWN = 10
TOOLBAR = {"displaylogo": False, "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d", "toImage"]]}


def template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(os.path.dirname(__file__))
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.get_template(name)


def render(results: dict[str, Any], timeline: Timeline, source: Source, assignments: list[str]) -> str:
    return template("page.html").render(
        name=os.path.basename(source.name),
        headline=sentences.headline(results),
        failures=list(sentences.failures(results)),
        waits=sentences.waits(results),
        deadlocks=list(sentences.deadlocks(results)),
        deadlock_title=words(results).deadlock,
        losses=list(losses(results)),
        notes=list(sentences.notes(results)),
        drawing=timeline.emulation.cluster and drawing.draw(timeline.emulation, results),
        happenings=cluster_tables.happenings(results),
        ports=cluster_tables.ports(results) + congestion_tables.pauses(results),
        traffic=tables.traffic(results) + congestion_tables.shares(results),
        # The id is random unless it is given.
        plot=plots.figure(timeline, results).to_html(full_html=False, div_id="plot", config=TOOLBAR),
        interval=time_text(timeline.interval_ps),
        counters=tables.counters(results),
        incidents=tables.incidents(results),
        latest_drops=tables.latest_drops(results, _DROPS_SHOWN),
        latest_pauses=congestion_tables.latest_pauses(results, _DROPS_SHOWN),
        scenario=source.text,
        assignments=assignments,
    )

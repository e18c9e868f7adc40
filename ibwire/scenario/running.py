"""Takes a scenario from its source to its results."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from typing import Any

from ibwire._errors import Error
from ibwire._kernel import lib
from ibwire.capture.target import Target
from ibwire.fabric import StalledError
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.overrides import override
from ibwire.scenario.results import results_of
from ibwire.scenario.source import Source, open_source
from ibwire.scenario.timeline import Timeline
from ibwire.scenario.transfers import Transfer
from ibwire.scenario.validation import validate

# Without a timeline to keep, steps serve only to report progress, and can grow with the run.
_STEPS_PER_DOUBLING = 200
_LEAST_STEP_PS = 10**6


def run(
    scenario: str | os.PathLike[str], overrides: Mapping[str, object] | None = None, *, pcap: "Target | None" = None
) -> dict[str, Any]:
    """Runs a scenario file, or an example by its name, and returns what `ibwire emulate --format json` prints.

    `overrides` replaces keys, as in {"link.ber": 1e-6, "traffic.0.count": 10}. A bad key raises SettingError.
    """
    with open_source(scenario) as source:
        return play(prepare(source, (overrides or {}).items()), pcap)


def prepare(source: Source, overrides: Iterable[tuple[str, object]]) -> Emulation:
    document = source.parse()
    for key, value in overrides:
        override(document, key, value)
    return Emulation(validate(document))


def play(
    emulation: Emulation,
    pcap: "Target | None" = None,
    timeline: Timeline | None = None,
    on_progress: Callable[[], None] | None = None,
) -> dict[str, Any]:
    fabric, limit_ps = emulation.fabric, emulation.limit_ps
    outcome: str | None = None
    waits: list[str] = []
    with nullcontext() if pcap is None else emulation.tap(pcap):
        while outcome is None:
            step_ps = timeline.interval_ps if timeline else max(_LEAST_STEP_PS, fabric.now_ps // _STEPS_PER_DOUBLING)
            if limit_ps is not None:
                step_ps = min(step_ps, limit_ps - fabric.now_ps)
            try:
                if fabric.run(step_ps, stop_when_idle=True):
                    outcome = "finished"
                elif limit_ps is not None and fabric.now_ps >= limit_ps:
                    outcome = "time-limit"
                elif fabric.now_ps >= lib.IBW_END_OF_TIME:
                    raise Error("the run has reached the emulator's limit of 13 days; give the scenario a `duration`")
            except StalledError as error:
                outcome, waits = "stalled", error.waits
            if timeline:
                timeline.sample()
            if on_progress:
                on_progress()
    transfers = [(flow, flow.messages) for flow in emulation.flows if isinstance(flow.messages, Transfer)]
    if outcome != "time-limit":
        waits += [
            f"{flow.name} waits for an answer to message {transfer.completed + 1:,}"
            + ", and with timeout 0 never asks again" * (not transfer.requester.attributes.timeout)
            for flow, transfer in transfers
            if transfer.completed < transfer.count and not transfer.failure
        ]
        outcome = "stalled" if waits else "failed" if any(t.failure or t.corrupted for _, t in transfers) else outcome
    return results_of(emulation, outcome, waits)

"""Takes a scenario from its source to its results."""

import gc
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import Any

from msgspec.structs import replace

from ibwire._arguments import require_kind, require_optional
from ibwire._errors import Error
from ibwire._kernel import lib
from ibwire.capture.target import Target
from ibwire.fabric import RateControl, StalledError
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.garbage import without_collection
from ibwire.scenario.overrides import override
from ibwire.scenario.results import results_of
from ibwire.scenario.source import Source, open_source
from ibwire.scenario.timeline import Timeline
from ibwire.scenario.topologies import build_topology
from ibwire.scenario.validation import validate

# Without a timeline to keep, steps serve only to report progress, and can grow with the run.
_STEPS_PER_DOUBLING = 200
_LEAST_STEP_PS = 10**6


def run(
    scenario: str | os.PathLike[str],
    overrides: Mapping[str, object] | None = None,
    *,
    pcap: "Target | None" = None,
    taps: "Mapping[str, Target] | None" = None,
    rate_control: type[RateControl] | None = None,
) -> dict[str, Any]:
    """Runs a scenario file, or an example by its name, and returns what `ibwire emulate --format json` prints.

    `overrides` replaces keys, as in {"link.ber": 1e-6, "traffic.0.count": 10}. A bad key raises SettingError.
    `taps` has further captures by their ports, as in {"leaf0:9": "up.pcap"}.
    `rate_control` turns congestion control on, with that class at each sender.
    """
    require_optional("overrides", overrides, Mapping)
    require_optional("taps", taps, Mapping)
    for port in taps or ():
        require_kind("a tap's port", port, str)
    with open_source(scenario) as source:
        return play(
            prepare(source, (overrides or {}).items(), rate_control=rate_control), pcap, taps=(taps or {}).items()
        )


def prepare(
    source: Source,
    overrides: Iterable[tuple[str, object]],
    *,
    is_served: bool = False,
    rate_control: type[RateControl] | None = None,
) -> Emulation:
    """Refuses what cannot work before anything runs.

    One that `is_served` is for a manager from outside, and leaves out its own. Its `cluster` waits in Init; call its
    `start` once the subnet is up, and `results_of` whenever.
    """
    document = source.parse()
    for key, value in overrides:
        override(document, key, value)
    scenario = validate(document)
    with without_collection():
        topology = build_topology(scenario.topology, source)
        if not scenario.manager and not is_served:
            return Emulation(scenario, topology, rate_control=rate_control)
        Emulation(scenario, topology)  # A rehearsal with the tables installed, since traffic is checked as it starts.
    gc.collect()
    if is_served:
        events = [event for event in scenario.event if not event.kind.endswith("-manager")]
        scenario = replace(scenario, manager=[], event=events)
    with without_collection():
        return Emulation(scenario, topology, is_managed=True, rate_control=rate_control)


def play(
    emulation: Emulation,
    pcap: "Target | None" = None,
    timeline: Timeline | None = None,
    on_progress: Callable[[], None] | None = None,
    taps: "Iterable[tuple[str, Target]]" = (),
) -> dict[str, Any]:
    network = emulation.network
    captures = [(target, network.port(network.places.port("--tap", place))) for place, target in taps]
    with ExitStack() as open_taps:
        for target, port in [*([] if pcap is None else [(pcap, None)]), *captures]:
            open_taps.enter_context(emulation.tap(target, port))
        if emulation.origin_ps is None:
            emulation.managers.start_first()
            with suppress(StalledError):  # The traffic then meets the same obstacle, and the results name it.
                _advance(emulation, None, on_progress)
            with without_collection():
                emulation.start()
        try:
            outcome, waits = _advance(emulation, timeline, on_progress), []
        except StalledError as error:
            outcome, waits = "stalled", error.waits
    return results_of(emulation, outcome, waits)


def _advance(emulation: Emulation, timeline: Timeline | None, on_progress: Callable[[], None] | None) -> str:
    fabric, limit_ps = emulation.fabric, emulation.limit_ps
    if timeline:
        timeline.sample()
    while True:
        step_ps = timeline.interval_ps if timeline else max(_LEAST_STEP_PS, fabric.now_ps // _STEPS_PER_DOUBLING)
        try:
            if fabric.run(step_ps if limit_ps is None else min(step_ps, limit_ps - fabric.now_ps), stop_when_idle=True):
                return "finished"
        finally:
            if timeline:
                timeline.sample()
        if limit_ps is not None and fabric.now_ps >= limit_ps:
            return "time-limit"
        if fabric.now_ps >= lib.IBW_END_OF_TIME:
            raise Error("the run has reached the emulator's limit of 13 days; give the scenario a `duration`")
        if on_progress:
            on_progress()

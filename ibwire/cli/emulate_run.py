"""One run of a scenario, for `ibwire emulate` and `ibwire serve`."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from ibwire._errors import Error, SettingError
from ibwire.capture.target import open_output
from ibwire.cli.options import warn
from ibwire.cli.outputs import wants_colour
from ibwire.cli.progress import progress_of_run
from ibwire.fabric import RateControl
from ibwire.scenario import running, sentences, text
from ibwire.scenario.garbage import without_collection
from ibwire.scenario.overrides import parse_assignment
from ibwire.scenario.source import Source
from ibwire.scenario.timeline import Timeline


def run(
    source: Source,
    assignments: tuple[str, ...],
    pcap: str | None,
    taps: list[tuple[str, str]],
    format: str,
    output: str,
    rate_control: type[RateControl] | None,
) -> None:
    overrides = [parse_assignment(assignment) for assignment in assignments]
    with naming(source), without_collection():
        emulation = running.prepare(source, overrides, rate_control=rate_control)
        gc.freeze()  # The cluster lasts as long as the process.
    timeline = Timeline(emulation) if format == "html" else None
    with open_output(output) as out:  # Before the run, which may be long, in case it cannot be written.
        with progress_of_run(emulation) as on_progress:
            results = running.play(emulation, pcap, timeline, on_progress, taps)
        if timeline:
            from ibwire.scenario import page

            out.write(page.render(results, timeline, source, list(assignments)).encode(errors="replace"))
        else:
            write_results(results, format, output, out)
    warn_of(results)


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Adds the scenario's name to a complaint about one of its keys."""
    try:
        yield
    except SettingError as error:
        raise Error(f"{source.name}: {error}") from None


def write_results(results: dict[str, Any], format: str, output: str, out: IO[bytes]) -> None:
    report = json.dumps(results, indent=2) + "\n" if format == "json" else text.render(results, wants_colour(output))
    out.write(report.encode(errors="replace"))


def warn_of(results: dict[str, Any]) -> None:
    for warning in sentences.warnings(results):
        warn(warning)

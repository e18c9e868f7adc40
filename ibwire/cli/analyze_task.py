"""What `ibwire analyze` does with each file."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple

from ibwire.analysis.connections import text
from ibwire.analysis.connections.model import Report
from ibwire.analysis.connections.running import analyze
from ibwire.capture.source import Source
from ibwire.capture.target import open_output
from ibwire.cli.outputs import refuse_to_replace
from ibwire.cli.workers import failure_text, outcomes_for


class Style(NamedTuple):
    format: str
    everything: bool
    colour: bool

    def render(self, report: Report) -> bytes:
        if self.format == "json":
            return report.to_json().encode() + b"\n"
        return text.render(report, everything=self.everything, colour=self.colour).encode(errors="backslashreplace")


def analysed(where: str | None, rate: str, link: Any, style: Style, source: Source) -> tuple[bytes, str | None]:
    report = analyze(source, where=where, rate=rate, link=link)
    return style.render(report), report.error


def write_each(
    files: tuple[str, ...],
    work: Callable[[Source], tuple[bytes, str | None]],
    jobs: int | None,
    dask: str | None,
    output: str,
) -> list[str | None]:
    """Returns what was wrong with the files. One that cannot be read does not lose the others."""
    errors: list[str | None] = []
    with ExitStack() as cleanup:
        out = cleanup.enter_context(open_output(output))
        refuse_to_replace(files)
        outcomes = cleanup.enter_context(outcomes_for(work, files, jobs, dask, output))
        for name, outcome in zip(files, outcomes, strict=True):
            part, error = (b"", failure_text(name, outcome)) if isinstance(outcome, Exception) else outcome
            out.write(part)
            errors.append(error)
    return errors

"""A capture's commands as a stream, and their sums for each connection."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ibwire._arguments import require_kind
from ibwire._errors import CaptureError
from ibwire.analysis.storage.tracking import RELEVANT, Tracker
from ibwire.analysis.storage.units import Command, Connection
from ibwire.capture.packets import packets_of
from ibwire.capture.recognising import Payload
from ibwire.capture.series import Series, Sources
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName


def commands(sources: Sources, *, link: LinkName | None = None, payload: Payload = None) -> Iterator[Command]:
    """Yields each command when its response comes, or when none can any more. The options are those of `read`.

    Several files are read as one capture. A damaged one yields the commands before the damage, then raises.
    """
    return commands_of(Series(sources, link, payload))


def commands_of(series: Series) -> Iterator[Command]:
    tracker = Tracker()
    try:
        for packet in packets_of(series, Filter(RELEVANT)):
            yield from tracker.see(packet)
    except CaptureError:
        yield from tracker.finish()
        raise
    yield from tracker.finish()


@dataclass
class Summary:
    """The commands of one connection. NVMe's requests for events wait on purpose, so only their errors count."""

    connection: Connection
    commands: int = 0
    errors: int = 0
    unanswered: int = 0
    first_error_frame: int | None = None
    min_latency_ns: int | None = None
    mean_latency_ns: int | None = None
    max_latency_ns: int | None = None


def summarize(commands: Iterable[Command]) -> list[Summary]:
    """One summary for each connection that has a command, in order of appearance."""
    summaries: dict[Connection, Summary] = {}
    sums: dict[Connection, tuple[int, int]] = {}
    for command in commands:
        require_kind("each command", command, Command)
        connection, latency = command.connection, command.latency_ns
        summary = summaries.get(connection) or summaries.setdefault(connection, Summary(connection))
        summary.commands += 1
        if command.ok is False:
            summary.errors += 1
            summary.first_error_frame = summary.first_error_frame or command.response_frame
        if command.operation == "async_event_request":
            continue
        summary.unanswered += command.ok is None
        if latency is not None:
            total, count = sums.get(connection, (0, 0))
            sums[connection] = total + latency, count + 1
            summary.mean_latency_ns = round((total + latency) / (count + 1))
            summary.min_latency_ns = min(latency, summary.min_latency_ns or 0) if count else latency
            summary.max_latency_ns = max(latency, summary.max_latency_ns or 0) if count else latency
    return sorted(summaries.values(), key=lambda summary: summary.connection.number)

"""A series of echo requests, and the time that each took to be answered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypedDict

from ibwire._units import Quantity
from ibwire.subnet.ipoib.frames import ECHO_REQUEST, Echo
from ibwire.subnet.pending import Pending
from ibwire.transport.alarms import Timer
from ibwire.transport.host import Host
from ibwire.transport.internal import wake

SEQUENCES = 1 << 16


@dataclass(frozen=True)
class PingResult:
    """A time is None for a request that was lost, and `failure` says why the first of those was."""

    dest: str
    round_trips_ps: tuple[int | None, ...]
    failure: str | None = None

    @property
    def sent(self) -> int:
        return len(self.round_trips_ps)

    @property
    def received(self) -> int:
        return self.sent - self.round_trips_ps.count(None)

    def __str__(self) -> str:
        text = f"{self.dest}: {self.received} of {self.sent} answered"
        if times := [time_ps / 1e6 for time_ps in self.round_trips_ps if time_ps is not None]:
            text += f", min/avg/max {min(times):.3f}/{sum(times) / len(times):.3f}/{max(times):.3f} us"
        return text if self.failure is None else f"{text}; {self.failure}"


class PingOptions(TypedDict, total=False):
    """The keywords of `IPoIBInterface.ping`."""

    size: int
    interval: Quantity
    timeout: Quantity
    on_reply: Callable[[int, int | None], object] | None


class Terms(NamedTuple):
    dest: str
    identifier: int
    requests: int
    size: int
    interval_ps: int
    timeout_ps: int


class Ping:
    """`send` takes a request, and what to call if it cannot leave. `on_reply` gets each one's number and time."""

    def __init__(
        self,
        host: Host,
        terms: Terms,
        send: Callable[[Echo, Callable[[str], object]], object],
        on_reply: Callable[[int, int | None], object],
        pending: Pending[PingResult],
    ) -> None:
        self.terms, self._host, self._send, self._on_reply, self._pending = terms, host, send, on_reply, pending
        self._data = bytes(at & 0xFF for at in range(terms.size))
        self._times: list[int | None] = []
        self._awaited: dict[int, tuple[int, Timer]] = {}  # When each was sent, by its number from 1.
        self._failure: str | None = None

    def start(self) -> None:
        self._host.at(0, self._send_next)

    def take(self, reply: Echo) -> None:
        number = len(self._times) - (len(self._times) - reply.sequence) % SEQUENCES
        if number in self._awaited and reply.data == self._data:
            self._settle(number, self._host.now_ps - self._awaited[number][0])

    def _send_next(self) -> None:
        host, terms = self._host, self.terms
        self._times.append(None)
        number = len(self._times)
        lose = partial(self._lose, number)
        self._awaited[number] = host.now_ps, host.at(host.now_ps + terms.timeout_ps, partial(lose, "no reply in time"))
        if number < terms.requests:
            host.at(host.now_ps + terms.interval_ps, self._send_next)
        self._send(Echo(ECHO_REQUEST, terms.identifier, number % SEQUENCES, self._data), lose)

    def _lose(self, number: int, reason: str) -> None:
        if number in self._awaited:
            self._failure = self._failure or reason
            self._settle(number, None)

    def _settle(self, number: int, time_ps: int | None) -> None:
        self._awaited.pop(number)[1].cancel()
        wake(self._host)  # So that a run does not wait for that timer.
        self._times[number - 1] = time_ps
        self._on_reply(number, time_ps)
        if not self._awaited and len(self._times) == self.terms.requests:
            self._pending._end(PingResult(self.terms.dest, tuple(self._times), self._failure))

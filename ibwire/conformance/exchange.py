"""The tester's end of the wire: what has passed, what waits to be looked at, and how a failure is told."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from ibwire._units import time_text
from ibwire.analysis.checking import Checker
from ibwire.analysis.rules import RULES
from ibwire.conformance.target import Target
from ibwire.wire.decode import decode
from ibwire.wire.generated.headers import BTH
from ibwire.wire.packet import Packet

_Found = TypeVar("_Found")
_MOST_EVENTS, _EVENTS_SHOWN = 100_000, 40
_LOOKS = 16  # At completions or memory, in one wait: neither can wake us as a frame does.
_HARMLESS = [rule.name for rule in RULES.values() if rule.is_note]


class Mismatch(AssertionError):
    """The target did not do what a step expected. `where` is the step's source line, and `exchange` what led to it."""

    def __init__(
        self, step: int, where: str, field: str, expected: str, seen: str, time_ps: int, exchange: str
    ) -> None:
        super().__init__(step, where, field, expected, seen, time_ps, exchange)
        self.step, self.where, self.field, self.expected, self.seen = step, where, field, expected, seen
        self.time_ps, self.exchange = time_ps, exchange

    @property
    def cause(self) -> str:
        return f"{self.field}: expected {self.expected}, got {self.seen}"

    def __str__(self) -> str:
        return f"step {self.step}, at {time_text(self.time_ps)}: {self.cause}\n  {self.where}\n{self.exchange}"


class _Event(NamedTuple):
    time_ps: int
    mark: str
    what: Packet | str

    def __str__(self) -> str:
        what = self.what
        if isinstance(what, Packet):  # Without the addresses, which are the same throughout.
            what = what.summary().split("  ", 1)[-1].replace(" icrc=ok", "").replace(" vcrc=ok", "")
        return f"  {time_text(self.time_ps):>10} {self.mark} {what}"


class Exchange:
    """Times in it count from its start."""

    def __init__(self, target: Target, locate: Callable[[], str]) -> None:
        self.target, self._locate = target, locate
        self.link = "ethernet" if target.address.lid is None else "infiniband"
        self.step = 0
        self.waiting: deque[tuple[Packet, int]] = deque(maxlen=_MOST_EVENTS)
        self.start_ps = self.acted_ps = target.now_ps()  # The second is when the tester last sent or posted.
        self._events: deque[_Event] = deque(maxlen=_MOST_EVENTS)
        self._checker = Checker(None, _HARMLESS, room=0)

    @property
    def packets(self) -> list[Packet]:
        return [event.what for event in self._events if isinstance(event.what, Packet)]

    def log(self, text: str) -> None:
        self._events.append(_Event(self.target.now_ps() - self.start_ps, " ", text))

    def _record(self, frame: bytes, mark: str, time_ps: int) -> Packet:
        packet, time_ps = decode(frame, self.link), max(time_ps - self.start_ps, 0)
        packet.frame.time_ns = time_ps // 1000
        self._events.append(_Event(time_ps, mark, packet))
        return packet

    def send(self, frame: bytes) -> None:
        self.acted_ps = self.target.now_ps()
        self._record(frame, ">", self.acted_ps)
        self.target.send(frame)

    def listen(self, until_ps: int) -> bool:
        """Waits for one more packet, which must keep the protocol's rules. False if the time came first."""
        if (arrived := self.target.receive(max(until_ps - self.target.now_ps(), 0))) is None:
            return False
        packet = self._record(arrived[0], "<", arrived[1])
        if BTH not in packet:
            self.fail("packet", "an RDMA packet", packet.summary())
        for violation in self._checker.of_packet(packet):
            self.fail("packet", "one that keeps the rules", str(violation))
        self.waiting.append((packet, arrived[1]))
        return True

    def watch(self, look: Callable[[], _Found], until_ps: int) -> _Found:
        """The first result of `look` that is true, or the last."""
        pause_ps = max((until_ps - self.target.now_ps()) // _LOOKS, 1)
        while True:
            now_ps = self.target.now_ps()
            if (found := look()) or now_ps >= until_ps:
                return found
            self.listen(min(now_ps + pause_ps, until_ps))

    def text(self) -> str:
        events = list(self._events)
        earlier = [f"  ({len(events) - _EVENTS_SHOWN} earlier lines)"] * (len(events) > _EVENTS_SHOWN)
        return "\n".join([*earlier, *map(str, events[-_EVENTS_SHOWN:])])

    def fail(self, field: str, expected: str, seen: str, time_ps: int | None = None) -> NoReturn:
        time_ps = max((self.target.now_ps() if time_ps is None else time_ps) - self.start_ps, 0)
        raise Mismatch(self.step, self._locate(), field, expected, seen, time_ps, self.text())

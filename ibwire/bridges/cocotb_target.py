"""A design in a simulator, as a conformance target."""

import inspect
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar

from ibwire import _units as units
from ibwire._errors import Error, Unsupported
from ibwire._extras import needing
from ibwire._units import Quantity
from ibwire.bridges import cocotb as streams
from ibwire.conformance.target import Completion, Endpoint, Setup, Work
from ibwire.transport import Address
from ibwire.transport.neighbours import Identity, Neighbours
from ibwire.wire.generated.headers import BTH

with needing("cocotb", "the cocotb bridge"):
    import cocotb
    from cocotb.simtime import get_sim_time
    from cocotb.task import bridge, resume
    from cocotb.triggers import Event, First, Timer
    from cocotbext.axi import AxiStreamMonitor, AxiStreamSource  # type: ignore[import-untyped]

__all__ = ["Design", "SimulatedTarget"]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_MOST_UNREAD = 65536  # Frames. Beyond that the oldest are lost.


class Design(ABC):
    """How the bench drives what is not on the wire. The methods are those of a Target, as coroutines."""

    @abstractmethod
    async def open(self, setup: Setup) -> Endpoint: ...

    async def post_send(self, work: Work) -> None:
        raise Unsupported("the design has no post_send")

    async def post_recv(self, wr_id: int, offset: int, length: int) -> None:
        raise Unsupported("the design has no post_recv")

    async def poll(self) -> list[Completion]:
        return []

    async def read(self, offset: int, length: int) -> bytes:
        raise Unsupported("the design has no read")

    async def write(self, offset: int, data: bytes) -> None:
        raise Unsupported("the design has no write")


class SimulatedTarget:
    """Frames go to the design from `source`, and come from it to `sink`. Make it within a cocotb test.

    A script blocks, so it needs a thread that takes turns with the simulator: `await target.run(case)`.
    """

    def __init__(
        self,
        design: Design,
        source: AxiStreamSource,
        sink: AxiStreamMonitor,
        *,
        address: Address,
        tester: Address,
        patience: Quantity = "2us",
    ) -> None:
        self.address, self.tester, self.patience_ps = address, tester, units.picoseconds("patience", patience)
        self._design, self._source, self._sink = design, source, sink
        self._neighbours = Neighbours()
        if tester.ip is not None:
            self._neighbours.add(Identity.of(tester))
        self._frames: deque[tuple[bytes, int]] = deque(maxlen=_MOST_UNREAD)
        self._arrived = Event()
        self._now_ps, self._is_running = _sim_time_ps(), False
        cocotb.start_soon(self._listen())

    async def run(self, function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> _Result:
        """Calls `function(target, ...)`: a case, a case's `run`, `explore`, or a function that makes a Script."""
        if inspect.iscoroutinefunction(function):
            raise Error("a script is a plain function, not an async one")
        if self._is_running:
            raise Error("the target runs one script at a time")
        self._now_ps, self._is_running = _sim_time_ps(), True

        def script() -> _Result:  # cocotb wants something with a name.
            return function(self, *arguments, **keywords)

        try:
            return await bridge(script)()
        finally:
            self._is_running = False

    async def _listen(self) -> None:
        while True:
            packet = await streams.receive(self._sink, "ethernet" if self.address.lid is None else "infiniband")
            if BTH in packet:
                self._frames.append((bytes(packet), _sim_time_ps()))
                self._arrived.set()
            elif self.tester.ip is not None and (reply := self._neighbours.answer(bytes(packet))):
                await streams.send(self._source, reply)

    def _in_simulator(
        self, work: Callable[_Arguments, Awaitable[_Result]], *arguments: _Arguments.args, **keywords: _Arguments.kwargs
    ) -> _Result:
        if not self._is_running:
            raise Error("a simulated target works only within `await target.run(...)`")

        async def timed() -> _Result:
            try:
                return await work(*arguments, **keywords)
            finally:
                self._now_ps = _sim_time_ps()

        return resume(timed)()

    def now_ps(self) -> int:
        return self._now_ps  # Time stands still while the script's thread runs.

    def open(self, setup: Setup) -> Endpoint:
        endpoint = self._in_simulator(self._design.open, setup)
        # What the old queue pair had sent may still be on its way out. One that never stops is the script's to find.
        end_ps = self._now_ps + 64 * self.patience_ps
        while self.receive(self.patience_ps) and self._now_ps < end_ps:
            pass
        return endpoint

    def post_send(self, work: Work) -> None:
        self._in_simulator(self._design.post_send, work)

    def post_recv(self, wr_id: int, offset: int, length: int) -> None:
        self._in_simulator(self._design.post_recv, wr_id, offset, length)

    def poll(self) -> list[Completion]:
        return self._in_simulator(self._design.poll)

    def read(self, offset: int, length: int) -> bytes:
        return self._in_simulator(self._design.read, offset, length)

    def write(self, offset: int, data: bytes) -> None:
        self._in_simulator(self._design.write, offset, data)

    def send(self, frame: bytes) -> None:
        self._in_simulator(self._send, frame)

    async def _send(self, frame: bytes) -> None:
        """Returns when the design has taken it all, so that patience counts from then."""
        await streams.send(self._source, frame)
        gone, limit = cocotb.start_soon(self._source.wait()), _timer(64 * self.patience_ps)
        if await First(gone.complete, limit) is limit:
            gone.cancel()
            raise AssertionError(f"the design took no whole frame in {units.time_text(64 * self.patience_ps)}")

    def receive(self, timeout_ps: int) -> tuple[bytes, int] | None:
        if not self._frames and timeout_ps > 0:
            self._in_simulator(self._wait, timeout_ps)
        return self._frames.popleft() if self._frames else None

    async def _wait(self, timeout_ps: int) -> None:
        self._arrived.clear()
        if not self._frames:
            await First(self._arrived.wait(), _timer(timeout_ps))


def _sim_time_ps() -> int:
    return round(get_sim_time("ps"))


def _timer(time_ps: int) -> Timer:
    return Timer(time_ps, "ps", round_mode="ceil")

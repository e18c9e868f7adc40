"""How a queue pair hands packets to its port. These are for a port that is only `Host.to_send`.

The emulated link has its own kinds, which segment and place runs of packets in C.
"""

from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

from ibwire.transport.memory import Inline, Window

Mark = Callable[[], None]


class Outbox:
    """Packets that have not left yet. `status` has the members of an ibw_outlet_status."""

    takes_runs = False
    # If it takes runs: ibw_put_request and ibw_put_ack, with their first two arguments given.
    put_request: Callable[..., int]
    put_ack: Callable[[Any, int, int], int]

    def __init__(self, busy: dict["Outbox", None]) -> None:
        self._busy = busy
        self._items: deque[tuple[bytes, int, Mark | None]] = deque()
        self.status: Any = _Status()

    def put(self, wire: bytes, end: int = 0, mark: Mark | None = None) -> None:
        """`end` is how many PSNs the requests have used, with this one. `mark` is called when it has left."""
        self._items.append((wire, end, mark))
        self._busy[self] = None
        self.status.waiting += 1

    def put_run(self, wire: bytes, end: int, buffer: Window | Inline, offset: int, size: int) -> None:
        """A middle packet, then one like it for each MTU in `size` bytes of the buffer. Only if `takes_runs`."""
        raise NotImplementedError

    def total(self) -> int:
        """How many packets have left or are waiting."""
        return int(self.status.sent + self.status.waiting)

    def splice(self, at: int, dropped: int, moved: int) -> None:
        """The last `moved` of the waiting packets take the place of `dropped` others, from position `at` on."""
        items = list(self._items)
        newest = len(items) - moved
        self._items = deque(items[:at] + items[newest:] + items[at + dropped : newest])
        self.status.waiting -= dropped
        if not self._items:
            self.cancel()

    def cancel(self) -> None:
        self._items.clear()
        self._busy.pop(self, None)
        self.status.waiting = 0

    def close(self) -> None:
        self.cancel()

    def open_flow(self, responses: "Outbox", qpn: int, route: Any, mtu: int, expected_psn: int) -> None:
        """Its queue pair is connected. A port may pace it, answer congestion marks, and put its requests in order."""

    def expect(self, psn: int) -> None:
        """Its queue pair has sent a NAK, and wants this request next."""

    def close_flow(self) -> None:
        pass

    def take(self, now_ps: int) -> tuple[bytes, Mark | None]:
        """The next packet. The outbox goes to the back of the line."""
        wire, end, mark = self._items.popleft()
        del self._busy[self]
        if self._items:
            self._busy[self] = None
        status = self.status
        status.waiting, status.sent, status.last_sent_ps = status.waiting - 1, status.sent + 1, now_ps
        status.repeated += 0 < end <= status.highest_end
        status.highest_end = max(status.highest_end, end)
        return wire, mark


class _Status:
    waiting = sent = repeated = highest_end = last_sent_ps = 0


class Inlet(Protocol):
    """Places middle packets in memory without the queue pair, which learns of them on closing it."""

    def open(self, model: bytes, opcode: int, psn: int, mtu: int, window: Window, offset: int, size: int) -> None: ...

    def close(self) -> tuple[int, int]:
        """How many packets were placed, and when the last was."""
        ...

"""Completion queues and receive queues."""

from collections import deque
from collections.abc import Callable

from ibwire import _units as units
from ibwire._arguments import require_function, require_kind
from ibwire.transport.memory import Local, Named, ProtectionDomain, named_by
from ibwire.transport.verbs import WorkCompletion

Receive = tuple[int, Named]  # The wr_id, and where the message goes.


class CompletionQueue:
    """It never overflows. With a `handler`, each completion goes to that in place of waiting for `poll`.

    The handler is called when the host has finished with the packet or timer in hand, and may post work.
    """

    def __init__(self, handler: Callable[[WorkCompletion], object] | None = None) -> None:
        if handler is not None:
            require_function("handler", handler)
        self.handler = handler
        self._completions: deque[WorkCompletion] = deque()

    def __len__(self) -> int:
        return len(self._completions)

    def __bool__(self) -> bool:
        return True

    def poll(self, count: int | None = None) -> list[WorkCompletion]:
        """Takes out the oldest `count` completions, or all."""
        waiting = self._completions
        most = len(waiting) if count is None else units.whole_number("count", count, 0, 2**63)
        return [waiting.popleft() for _ in range(min(most, len(waiting)))]


class SharedReceiveQueue:
    """Receives that any number of queue pairs draw on."""

    def __init__(self, pd: ProtectionDomain) -> None:
        require_kind("pd", pd, ProtectionDomain)
        self.pd = pd
        self._receives: deque[Receive] = deque()

    def post_recv(self, local: Local = b"", *, wr_id: int = 0) -> None:
        self._receives.append((wr_id, named_by(local, True)))

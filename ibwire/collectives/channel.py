"""One direction between two ranks: a pair of RC queue pairs that carries RDMA WRITEs with immediate data."""

from collections import deque
from collections.abc import Callable

from ibwire.transport import CompletionQueue, RCQueuePair, Sge, WcStatus, WorkCompletion, WrOpcode

Action = Callable[[], None]

_WRITE = WrOpcode.RDMA_WRITE_WITH_IMM


class Channel:
    """Messages arrive in order, so the receiver knows each by its place in the algorithm's schedule."""

    def __init__(
        self,
        ranks: tuple[int, int],
        pair: tuple[RCQueuePair, RCQueuePair],
        on_step: Callable[[Action | None], None],
        on_failure: Callable[["Channel", WcStatus], None],
    ) -> None:
        self.ranks, (self.requester, self.responder) = ranks, pair
        self.sent = self.delivered = self.delivered_bytes = self.first_ps = self.last_ps = 0
        self._on_step, self._on_failure = on_step, on_failure
        self._on_arrival: deque[Action | None] = deque()
        self._on_acknowledgement: deque[Action] = deque()
        self.requester.send_cq = CompletionQueue(self._completed)
        self.responder.recv_cq = CompletionQueue(self._received)
        self._receive = Sge(0, 0, 0)  # It takes only the immediate data, and is replaced before the next packet.
        self.responder.post_recv(self._receive)

    def write(self, local: Sge, addr: int, key: int, arrived: Action | None, acknowledged: Action | None) -> None:
        """The immediate data count the channel's messages."""
        self._on_arrival.append(arrived)
        if acknowledged:
            self._on_acknowledgement.append(acknowledged)
        self.requester.post_send(
            _WRITE, local, remote_addr=addr, rkey=key, imm_data=self.sent & 0xFFFFFFFF, signaled=bool(acknowledged)
        )
        if not self.sent:
            self.first_ps = self.last_ps = self.requester.host.now_ps
        self.sent += 1

    @property
    def under_way(self) -> int:
        return len(self._on_arrival)

    @property
    def is_waiting(self) -> bool:
        return bool(self._on_arrival or self._on_acknowledgement)

    def forget(self) -> None:
        """Lets go of the arrays that unfinished steps hold."""
        self._on_arrival.clear()
        self._on_acknowledgement.clear()

    def _received(self, completion: WorkCompletion) -> None:
        if completion.status:
            self._on_failure(self, completion.status)
        elif self._on_arrival:
            self.delivered += 1
            self.delivered_bytes += completion.byte_len
            self.last_ps = completion.time_ps
            self.responder.post_recv(self._receive)
            self._on_step(self._on_arrival.popleft())

    def _completed(self, completion: WorkCompletion) -> None:
        if completion.status:
            self._on_failure(self, completion.status)
        elif self._on_acknowledgement:
            self._on_step(self._on_acknowledgement.popleft())

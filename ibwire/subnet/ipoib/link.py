"""An IPoIB link: one UD queue pair, the partition's broadcast group, and paths to the other ports."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from ibwire.subnet.administration.client import AdministrationClient
from ibwire.subnet.administration.messages import broadcast_gid, gid_text
from ibwire.subnet.administration.records import MulticastGroup, Path
from ibwire.subnet.ipoib.frames import LinkAddress
from ibwire.subnet.pending import Pending
from ibwire.transport.address import Address
from ibwire.transport.host import Host
from ibwire.transport.internal import gid_number
from ibwire.transport.memory import MemoryRegion, ProtectionDomain
from ibwire.transport.queues import CompletionQueue
from ibwire.transport.unreliable import GRH_BYTES, UDQueuePair
from ibwire.transport.verbs import Access, QPState, WcOpcode, WorkCompletion, WrOpcode
from ibwire.wire.numbers import MULTICAST_QPN

T = TypeVar("T")
_SLOTS = 8  # Each is offered again as soon as it is filled.
_MOST_PATHS = 1 << 16
MOST_WAITING = 1 << 14


class Outgoing(NamedTuple):
    frame: bytes
    on_failure: Callable[[str], object] = lambda reason: None


class DatagramLink:
    """What is sent before the group is joined, or the path is known, waits for that."""

    def __init__(
        self, host: Host, client: AdministrationClient, pkey: int, on_frame: Callable[[bytes], object]
    ) -> None:
        self.counters: Counter[str] = Counter()
        self.group: MulticastGroup | None = None
        self._client, self._pkey, self._on_frame = client, pkey, on_frame
        self.qp = UDQueuePair(ProtectionDomain(host), CompletionQueue(self._on_completion))
        self._paths: dict[int, Pending[Path]] = {}
        self._region: MemoryRegion
        self._waiting, self.is_open = 0, True
        client._on_reregister.append(self._reregister)
        self._join()

    @property
    def address(self) -> LinkAddress:
        return LinkAddress(self.qp.qpn, gid_number(self.qp.host.address))

    def when_up(self, action: Callable[[], None], on_failure: Callable[[str], object]) -> None:
        """A join that has failed is tried again."""
        if self.group is not None:
            action()
        elif not self.is_open:
            on_failure("the interface is closed")
        else:
            if self.joined.is_done:
                self._join()
            self._after(self.joined, lambda _: action(), on_failure)

    def send(self, outgoing: Outgoing, to: LinkAddress | None = None) -> None:
        """To everyone, unless told."""
        self.when_up(partial(self._send, outgoing, to), partial(self.fail, outgoing, "unresolved"))

    def forget_path(self, to: LinkAddress) -> None:
        self._paths.pop(to.gid, None)

    def fail(self, outgoing: Outgoing, counter: str, reason: str) -> None:
        self.counters[counter] += 1
        outgoing.on_failure(reason)

    def close(self) -> None:
        self._client._on_reregister.remove(self._reregister)
        self.qp.destroy()
        self.group, self.is_open = None, False

    def _send(self, outgoing: Outgoing, to: LinkAddress | None) -> None:
        assert self.group is not None
        if to is None:
            self._post(outgoing, self.group.address, MULTICAST_QPN)
            return
        if to.gid not in self._paths or self._paths[to.gid].error is not None:
            if len(self._paths) >= _MOST_PATHS:
                del self._paths[next(iter(self._paths))]
            self._paths[to.gid] = self._client.path(gid_text(to.gid), pkey=self._pkey)
        on_failure = partial(self.fail, outgoing, "unresolved")
        self._after(self._paths[to.gid], lambda path: self._post(outgoing, path.address, to.qpn), on_failure)

    def _after(self, pending: Pending[T], action: Callable[[T], None], on_failure: Callable[[str], object]) -> None:
        def proceed() -> None:
            self._waiting -= 1
            if pending.error is None and self.is_open:
                action(pending.result())
            else:
                on_failure(str(pending.error or "the interface is closed"))

        if self._waiting >= MOST_WAITING and not pending.is_done:
            on_failure("too many packets wait for the subnet administrator")
            return
        self._waiting += 1
        if pending.is_done:
            proceed()
        else:  # By way of the host, whose clock has not moved with the client's.
            pending.when_done(lambda _: self.qp.host.at(0, proceed))

    def _post(self, outgoing: Outgoing, address: Address, qpn: int) -> None:
        if len(outgoing.frame) > self.qp.attributes.path_mtu:
            self.fail(outgoing, "too-long", f"the packet does not fit the group's MTU of {self.qp.attributes.path_mtu}")
        else:
            self.counters["sent"] += 1
            self.qp.post_send(WrOpcode.SEND, outgoing.frame, dest=address, dest_qp=qpn, signaled=False)

    def _reregister(self) -> None:
        """LIDs may have changed, the group's among them."""
        self._paths.clear()
        if self.joined.is_done:
            self._join()

    def _join(self) -> None:
        self.joined = self._client.join(gid_text(broadcast_gid(self._pkey))).when_done(self._on_joined)

    def _on_joined(self, joined: Pending[MulticastGroup]) -> None:
        if joined.error is not None or joined.result() == self.group or not self.is_open:
            return
        if self.group is not None:
            self.qp.detach_mcast(self.group.address)
            self._region.deregister()
        self.group = group = joined.result()
        self.qp.modify(QPState.RESET)
        self.qp.ready(**group.attributes)
        self.qp.attach_mcast(group.address)
        self._slot_bytes = GRH_BYTES + group.mtu
        self._slots = bytearray(_SLOTS * self._slot_bytes)
        self._region = MemoryRegion(self.qp.pd, self._slots, Access.LOCAL_WRITE)
        for at in range(0, len(self._slots), self._slot_bytes):
            self._offer(at)

    def _offer(self, at: int) -> None:
        self.qp.post_recv(self._region[at : at + self._slot_bytes], wr_id=at)

    def _on_completion(self, completion: WorkCompletion) -> None:
        if completion.status or completion.opcode is not WcOpcode.RECV or self.group is None:
            return
        at, source = completion.wr_id, completion.source
        frame = bytes(self._slots[at + GRH_BYTES : at + completion.byte_len])
        self._offer(at)
        is_own_broadcast = source and (source.gid, completion.src_qp) == (self.qp.host.address.gid, self.qp.qpn)
        if not is_own_broadcast:
            self.counters["received"] += 1
            self._on_frame(frame)

"""What other packages of ibwire need of this one, and users do not."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from ibwire.transport.address import Address
from ibwire.transport.attributes import Attributes
from ibwire.transport.cm.manager import ConnectionManager
from ibwire.transport.fate import Observer
from ibwire.transport.host import Host
from ibwire.transport.outbox import Outbox
from ibwire.transport.queue_pair import QueuePair
from ibwire.transport.reliable import RCQueuePair

address_without_lid = Address._without_lid
readdress = Host._readdress
wake = Host._wake


def gid_number(address: Address) -> int:
    """0 if it has no GID."""
    return address._global


def is_multicast(address: Address) -> bool:
    return address._is_multicast


def is_roce_over_ipv4(address: Address) -> bool:
    return address._framing == "RoCEv2 over IPv4"


def lmc_of(host: Host) -> int:
    return host._lmc


def has_qpn(host: Host, qpn: int) -> bool:
    return qpn in host._queue_pairs


def set_path_finder(host: Host, path_to: Callable[[Host], Address]) -> None:
    """For a network in which another host's own address is not the way to it."""
    host._path_finder = path_to


def take_other_frames(host: Host, take: Callable[[bytes], bool]) -> None:
    """`take` is offered each frame that is not RDMA, and says whether it took it."""
    host._takes_other = take


def drops_at(host: Host) -> Counter[str]:
    """By reason: the frames that reached no queue pair, and those that one would not take."""
    drops = host.counters.copy()
    for queue_pair in host._queue_pairs.values():
        for name, count in queue_pair._counts.items():
            if name.startswith("dropped-"):
                drops[name.removeprefix("dropped-")] += count
    return drops


def preset(queue_pair: QueuePair, attributes: Attributes) -> None:
    """Without the checks of `modify`, for attributes that many queue pairs share."""
    queue_pair._attributes = attributes


def set_manager_pkey(manager: ConnectionManager, pkey: int) -> None:
    queue_pair = manager._port._qp
    preset(queue_pair, replace(queue_pair.attributes, pkey=pkey))


def request_outbox(queue_pair: QueuePair) -> Outbox:
    return queue_pair._requests


def event_counts(queue_pair: QueuePair) -> Mapping[str, int]:
    """Its `counters` but those of packets, without the cost of a copy."""
    return queue_pair._counts


def packets_resent(requester: QueuePair, responder: QueuePair) -> int:
    """One side's requests, and the other's responses to its READs."""
    return int(requester._requests.status.repeated + responder._responses.status.repeated)


def on_each_message(responder: RCQueuePair, action: Callable[[], None]) -> None:
    """Even a WRITE, which completes nothing at its target. A subclass would lose the port's runs of packets."""
    responder._on_message = action


def unanswered(requester: RCQueuePair) -> range:
    """The sequence numbers that it has sent and still awaits. They do not wrap."""
    return range(requester._unacknowledged, requester._highest)


def is_retrying(requester: RCQueuePair) -> bool:
    return requester._is_retrying


def observe_arrivals(host: Host, observer: Observer | None) -> None:
    """`observer` is told the Fate of each packet. While there is one, no packet takes a fast path."""
    host._settle()
    host._observer = observer
    for queue_pair in host._queue_pairs.values():
        queue_pair._envelope = b""

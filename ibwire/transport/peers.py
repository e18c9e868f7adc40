"""Connects two queue pairs directly, without the connection manager."""

from typing import Unpack

from ibwire._arguments import require_kind
from ibwire._errors import Error, SettingError
from ibwire.transport.address import Address
from ibwire.transport.attributes import Changes
from ibwire.transport.queue_pair import QueuePair


def connect(a: QueuePair, b: QueuePair, **attributes: Unpack[Changes]) -> None:
    """Makes two queue pairs each other's peers, with the same attributes. Both start from `sq_psn`."""
    for end in (a, b):
        require_kind("each end", end, QueuePair)
        end._require_unconnected()
    if a._TRANSPORT != b._TRANSPORT:
        raise Error(f"{a!r} and {b!r} are of different transports")
    if given := {"dest", "dest_qp", "rq_psn"}.intersection(attributes):
        raise SettingError(min(given), "connect() sets it from the other end; use each queue pair's ready() instead")
    make_peers(a, b, (a.host._address_of(b.host), b.host._address_of(a.host)), attributes)


def make_peers(a: QueuePair, b: QueuePair, paths: tuple[Address, Address], attributes: Changes) -> None:
    """`paths` lead from `a` to `b`, and back."""
    for one, other, dest in zip((a, b), (b, a), paths, strict=True):
        ends: Changes = {"dest": dest, "dest_qp": other.qpn, "rq_psn": attributes.get("sq_psn", 0)}
        one.ready(**(ends | attributes))

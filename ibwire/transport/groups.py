"""Which of a host's queue pairs are attached to which multicast groups."""

from typing import TYPE_CHECKING

from ibwire._arguments import require_kind
from ibwire._errors import SettingError
from ibwire.transport.address import Address
from ibwire.transport.arrival import Arrival
from ibwire.wire.numbers import MULTICAST_LIDS

if TYPE_CHECKING:
    from ibwire.transport.queue_pair import QueuePair


def _key_of(group: Address) -> tuple[bytes, int]:
    return group._global.to_bytes(16), group.lid or 0


class Groups:
    def __init__(self) -> None:
        self._attached: dict[tuple[bytes, int], dict[QueuePair, None]] = {}

    def __contains__(self, group: Address) -> bool:
        return _key_of(group) in self._attached

    def attached_to(self, arrival: Arrival) -> "list[QueuePair]":
        return list(self._attached.get((arrival.destination, arrival.dlid), ()))

    def attach(self, queue_pair: "QueuePair", group: Address) -> None:
        """Attaching twice is as good as once."""
        require_kind("group", group, Address)
        if not group._is_multicast or (group.lid is not None and group.lid not in MULTICAST_LIDS):
            raise SettingError(
                "group", "it needs a multicast ip, or a gid in ff00::/8 with any lid from 0xC000 to 0xFFFE"
            )
        if group._framing != (own := queue_pair.host.address._framing):
            raise SettingError("group", f"it is {group._framing}, but the host is {own}")
        self._attached.setdefault(_key_of(group), {})[queue_pair] = None

    def detach(self, queue_pair: "QueuePair", group: Address) -> None:
        require_kind("group", group, Address)
        if queue_pair not in self._attached.get(key := _key_of(group), ()):
            raise SettingError("group", f"{queue_pair!r} is not attached to {group!r}")
        self._remove(queue_pair, key)

    def detach_from_all(self, queue_pair: "QueuePair") -> None:
        for key in list(self._attached):
            self._remove(queue_pair, key)

    def _remove(self, queue_pair: "QueuePair", key: tuple[bytes, int]) -> None:
        self._attached[key].pop(queue_pair, None)
        if not self._attached[key]:
            del self._attached[key]

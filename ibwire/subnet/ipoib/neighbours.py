"""ARP on an IPoIB link."""

from dataclasses import dataclass, field
from functools import partial
from ipaddress import IPv4Address

from ibwire.subnet.ipoib.frames import REPLY, REQUEST, Arp, LinkAddress
from ibwire.subnet.ipoib.link import MOST_WAITING, DatagramLink, Outgoing
from ibwire.subnet.policy import FULL_MEMBER
from ibwire.transport.alarms import Timer
from ibwire.wire.numbers import MULTICAST_QPN

_TRIES, _PAUSE_PS = 3, 10**11
_MOST_NEIGHBOURS = 1 << 16
_LIMITED = " (this port is a limited member of partition {:#06x}, so only full members hear it)"


@dataclass
class _Search:
    waiting: list[Outgoing] = field(default_factory=list)
    tries: int = 0
    timer: Timer | None = None


class Resolver:
    def __init__(self, link: DatagramLink, ip: IPv4Address) -> None:
        self.known: dict[IPv4Address, LinkAddress] = {}
        self._link, self._ip = link, ip
        self._searches: dict[IPv4Address, _Search] = {}

    def send(self, outgoing: Outgoing, dest: IPv4Address) -> None:
        if dest in self.known:
            self._link.send(outgoing, self.known[dest])
        elif dest not in self._searches:
            self._searches[dest] = _Search([outgoing])
            self._ask(dest)
        elif len(self._searches[dest].waiting) < MOST_WAITING:
            self._searches[dest].waiting.append(outgoing)
        else:
            self._link.fail(outgoing, "queue-full", f"too many packets wait for {dest} to answer ARP")

    def forget(self, ip: IPv4Address) -> None:
        """It has gone quiet, and may have moved."""
        if ip in self.known:
            self._link.forget_path(self.known.pop(ip))

    def take(self, arp: Arp) -> None:
        """As RFC 826 has it: any ARP renews an entry, and only one that is for us makes a new one."""
        sender, is_for_us = arp.sender_ip, arp.target_ip == self._ip
        if arp.op not in (REQUEST, REPLY) or not 1 < arp.sender.qpn < MULTICAST_QPN or sender == self._ip:
            return
        if (is_for_us or sender in self.known or sender in self._searches) and not sender.is_unspecified:
            if len(self.known) >= _MOST_NEIGHBOURS:
                del self.known[next(iter(self.known))]
            self.known[sender] = arp.sender
            for outgoing in self._end_search(sender):
                self._link.send(outgoing, arp.sender)
        if is_for_us and arp.op == REQUEST:
            self._link.forget_path(arp.sender)  # One who asks again may have another LID.
            self._link.send(Outgoing(Arp(REPLY, self._link.address, self._ip, arp.sender, sender).frame()), arp.sender)

    def _ask(self, dest: IPv4Address) -> None:
        if self._searches[dest].tries == _TRIES:
            group = self._link.group
            hint = _LIMITED.format(group.pkey) if group and group.pkey < FULL_MEMBER else ""
            self._give_up(dest, f"{dest} does not answer ARP{hint}")
        else:
            self._link.when_up(partial(self._broadcast_request, dest), partial(self._give_up, dest))

    def _broadcast_request(self, dest: IPv4Address) -> None:
        search, link, host = self._searches.get(dest), self._link, self._link.qp.host
        if search is None:
            return
        link.send(Outgoing(Arp(REQUEST, link.address, self._ip, LinkAddress(), dest).frame()))
        search.tries += 1
        search.timer = host.at(host.now_ps + _PAUSE_PS, partial(self._ask, dest))

    def _give_up(self, dest: IPv4Address, reason: str) -> None:
        for outgoing in self._end_search(dest):
            self._link.fail(outgoing, "unresolved", reason)

    def _end_search(self, ip: IPv4Address) -> list[Outgoing]:
        search = self._searches.pop(ip, _Search())
        if search.timer is not None:
            search.timer.cancel()
        return search.waiting

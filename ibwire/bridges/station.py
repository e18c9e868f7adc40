"""Hosts on a real wire, in real time."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from ipaddress import ip_address

from ibwire._closing import Closing
from ibwire._errors import Error, SettingError
from ibwire._kernel import lib
from ibwire.bridges.carriers import Carrier
from ibwire.capture.target import Target
from ibwire.capture.writer import open_writer
from ibwire.transport import Address, Host
from ibwire.transport.neighbours import Identity, Neighbours
from ibwire.wire.decode import decode
from ibwire.wire.header import Bytes
from ibwire.wire.notation import mac_text
from ibwire.wire.packet import Packet

__all__ = ["Station"]

_LONGEST_SLEEP = 0.01  # Seconds. A condition may depend on something other than frames.
_MOST_AT_ONCE = 256  # Frames taken before timers get a turn.
_ASK_AGAIN = 0.5  # Seconds.


class Station(Closing):
    """Joins RoCE hosts to a carrier, and answers ARP and neighbour discovery for them. A context manager.

    `drop(packet, outgoing)` says whether to lose a frame. `pcap` gets every frame that the hosts sent, lost
    or not, and every frame that reached them; it appears when the station is closed. The carrier stays open.
    """

    def __init__(
        self,
        carrier: Carrier,
        *hosts: Host,
        drop: Callable[[Packet, bool], object] | None = None,
        pcap: "Target | None" = None,
    ) -> None:
        self.carrier, self.hosts, self.drop = carrier, hosts, drop
        self._neighbours = Neighbours()
        self._by_mac: dict[bytes, list[Host]] = {}
        for host in hosts:
            if host.address.mac is None:
                raise SettingError("hosts", f"{host!r} is native InfiniBand, and a carrier is Ethernet")
            self._by_mac.setdefault(bytes.fromhex(host.address.mac.replace(":", "")), []).append(host)
            if host.address.ip is not None:
                self._neighbours.add(Identity.of(host.address))
        if not hosts:
            raise SettingError("hosts", "a station needs at least one")
        self._epoch_ps = time.monotonic_ns() * 1000 - max(host.now_ps for host in hosts)
        self._cleanup = ExitStack()
        self._writer = None if pcap is None else self._cleanup.enter_context(open_writer(pcap, None))

    @property
    def now_ps(self) -> int:
        """The hosts' clock, which goes on from the latest time that any of them had been told."""
        return time.monotonic_ns() * 1000 - self._epoch_ps

    def run_until(self, condition: Callable[[], object], timeout: float) -> bool:
        """Runs the hosts until `condition()` is true. False if that took more than `timeout` seconds."""
        end = time.monotonic() + timeout
        sleep = 0.0
        while True:
            # Frames come before timers, or a stall of this process would look like a loss.
            for _ in range(_MOST_AT_ONCE):
                if (frame := self.carrier.receive(sleep)) is None:
                    break
                self._arrive(frame)
                sleep = 0.0
            for host in self.hosts:
                for frame in host.to_send(self.now_ps):
                    self.send(frame)
            if condition():
                return True
            if (left := end - time.monotonic()) <= 0:
                return False
            deadlines = [time_ps for host in self.hosts if (time_ps := host.next_deadline()) is not None]
            sleep = max(0.0, min(left, _LONGEST_SLEEP, *((time_ps - self.now_ps) / 1e12 for time_ps in deadlines)))

    def resolve(self, ip: str, timeout: float = 5.0) -> Address:
        """Asks for the MAC of a peer on this network, on behalf of the first host with the same IP version."""
        wanted = ip_address(Address(ip=ip).ip or "")
        identities = [Identity.of(host.address) for host in self.hosts if host.address.ip is not None]
        asker = next((identity for identity in identities if identity.ip.version == wanted.version), None)
        if asker is None:
            raise SettingError("ip", f"no host of this station has an IPv{wanted.version} address")
        end = time.monotonic() + timeout
        while (mac := self._neighbours.mac_of(wanted, asker.vlan)) is None:
            if (left := end - time.monotonic()) < 0:
                raise Error(f"{wanted} did not give its MAC within {timeout:g} s")
            self.send(self._neighbours.question(asker, wanted))
            self.run_until(lambda: self._neighbours.mac_of(wanted, asker.vlan), min(left, _ASK_AGAIN))
        return Address(ip=str(wanted), mac=mac_text(int.from_bytes(mac)), vlan=asker.vlan)

    def send(self, frame: Packet | Bytes) -> None:
        """Sends a frame of your own, as if a host had."""
        wire = bytes(frame)
        self._record(wire)
        if self.drop is None or not self.drop(decode(wire, "ethernet"), True):
            self.carrier.send(wire)

    def _arrive(self, frame: bytes) -> None:
        if self.drop is None or not self.drop(decode(frame, "ethernet"), False):
            self._record(frame)
            self._deliver(frame)

    def _deliver(self, frame: bytes) -> None:
        if reply := self._neighbours.answer(frame):
            self.send(reply)
        else:
            for host in self.hosts if frame and frame[0] & 1 else self._by_mac.get(frame[:6], ()):
                host.receive(frame, self.now_ps)

    def _record(self, frame: bytes) -> None:
        if self._writer is not None:
            size = len(frame)
            link, link_type = lib.IBW_LINK_ETHERNET, lib.IBW_TYPE_ETHERNET
            try:
                self._writer.packet(0, frame, size, size, link, link_type, time.time_ns(), 0)
            except OSError as error:
                self._abandon_capture(error)
                raise

    def _abandon_capture(self, error: BaseException) -> None:
        self._writer = None
        self._cleanup.__exit__(type(error), error, error.__traceback__)

    def close(self) -> None:
        """Finishes the capture. A run that failed keeps its capture too, since that shows why."""
        self._writer = None
        self._cleanup.close()

"""An IPv4 address on an IPoIB link."""

from collections import Counter
from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Interface

from ibwire import _units as units
from ibwire._arguments import require_function, require_kind
from ibwire._errors import Error, SettingError
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.subnet.administration.client import AdministrationClient
from ibwire.subnet.administration.messages import gid_text
from ibwire.subnet.administration.records import MulticastGroup
from ibwire.subnet.ipoib import frames
from ibwire.subnet.ipoib.frames import ECHO_REPLY, ECHO_REQUEST, ICMP, Arp, Echo, IpPacket
from ibwire.subnet.ipoib.link import DatagramLink, Outgoing
from ibwire.subnet.ipoib.neighbours import Resolver
from ibwire.subnet.ipoib.ping import SEQUENCES, Ping, PingResult, Terms
from ibwire.subnet.pending import Pending
from ibwire.subnet.policy import FULL_MEMBER, Partition
from ibwire.transport.host import Host

LARGEST_ECHO = 4096 - frames.OVERHEAD - frames.IP_HEADER_BYTES - frames.ECHO_HEADER_BYTES
MOST_REQUESTS = 10**7


class IPoIBInterface:
    """It joins its partition's broadcast group at once, and answers ARP and echo requests for `address`.

    That is an IPv4 address with the length of its network, such as "10.0.0.1/24". Without one, any address is near.
    """

    def __init__(self, host: Host, client: AdministrationClient, address: str, *, pkey: int = 0xFFFF) -> None:
        require_kind("host", host, Host)
        require_kind("client", client, AdministrationClient)
        if host.link != "infiniband" or host.address.gid is None:
            raise SettingError("host", "IPoIB needs a native InfiniBand host with a gid")
        own = _parsed("address", address if "/" in str(address) else f"{address}/0", address)
        self._ip, self._network = own.ip, own.network
        self._require_unicast("address", own.ip)
        self.host, self.pkey = host, full_pkey(pkey)
        self._client = client
        self._link = DatagramLink(host, client, self.pkey, self._on_frame)
        self._resolver = Resolver(self._link, self._ip)
        self._pings: dict[int, Ping] = {}
        self._last_identifier = 0

    def __repr__(self) -> str:
        return f"<IPoIBInterface {self.ip} in partition {self.pkey:#06x}>"

    @property
    def ip(self) -> str:
        return str(self._ip)

    @property
    def joined(self) -> Pending[MulticastGroup]:
        """The latest attempt to join the broadcast group."""
        return self._link.joined

    @property
    def neighbours(self) -> dict[str, tuple[str, int]]:
        """The GID and the queue pair of each address that ARP has found."""
        return {str(ip): (gid_text(known.gid), known.qpn) for ip, known in self._resolver.known.items()}

    @property
    def counters(self) -> Counter[str]:
        return self._link.counters.copy()

    def ping(
        self,
        dest: "str | IPoIBInterface",
        count: int = 1,
        *,
        size: int = 56,
        interval: Quantity = "1ms",
        timeout: Quantity = "2s",
        on_reply: Callable[[int, int | None], object] | None = None,
    ) -> Pending[PingResult]:
        """`on_reply` gets each request's number, from 1, and its round trip in picoseconds, or None if it is lost."""
        ip = dest._ip if isinstance(dest, IPoIBInterface) else _parsed("dest", dest, dest).ip
        self._require_unicast("dest", ip)
        if on_reply is not None:
            require_function("on_reply", on_reply)
        if len(self._pings) == SEQUENCES:
            raise Error(f"{self!r} already has {SEQUENCES:,} pings under way")
        while (identifier := (self._last_identifier + 1) % SEQUENCES) in self._pings:
            self._last_identifier += 1
        terms = Terms(
            str(ip), identifier, units.whole_number("count", count, 1, MOST_REQUESTS),
            units.whole_number("size", size, 0, LARGEST_ECHO), units.picoseconds("interval", interval),
            units.picoseconds("timeout", timeout),
        )  # fmt: skip

        def note(number: int, time_ps: int | None) -> None:
            if time_ps is None:
                self._resolver.forget(ip)
            if on_reply is not None:
                on_reply(number, time_ps)

        peer = dest if isinstance(dest, IPoIBInterface) else self

        def send(echo: Echo, lose: Callable[[str], object]) -> None:
            def explain(reason: str) -> None:
                error = None if self.joined.error else peer.joined.error
                lose(f"{reason}; it could not join the broadcast group: {error}" if error else reason)

            self._send_echo(ip, echo, explain)

        pending: Pending[PingResult] = Pending(self._client._run_until)
        self._last_identifier = identifier
        self._pings[identifier] = ping = Ping(self.host, terms, send, note, pending)
        # A peer that is still joining would miss the first ARP request.
        self.joined.when_done(lambda _: peer.joined.when_done(lambda _: ping.start()))
        return pending.when_done(lambda _: self._pings.pop(identifier))

    def close(self) -> None:
        """It answers no more. The port stays in the group, which another interface may share."""
        if self._link.is_open:
            self._link.close()

    def _is_unicast(self, ip: IPv4Address) -> bool:
        is_broadcast = ip == self._network.broadcast_address and self._network.num_addresses > 2
        return ip in self._network and not (is_broadcast or ip.is_multicast or ip.is_unspecified)

    def _require_unicast(self, key: str, ip: IPv4Address) -> None:
        if not self._is_unicast(ip):
            raise SettingError(key, f"{ip} is not the address of one host in {self._network}")

    def _send_echo(self, dest: IPv4Address, echo: Echo, on_failure: Callable[[str], object] = lambda _: None) -> None:
        frame = IpPacket(self._ip, dest, ICMP, echo.message()).frame()
        if dest == self._ip:
            self._on_frame(frame)
        else:
            self._resolver.send(Outgoing(frame, on_failure), dest)

    def _on_frame(self, frame: bytes) -> None:
        packet = frames.read(frame)
        if isinstance(packet, Arp):
            self._resolver.take(packet)
        elif not (
            packet and packet.dest == self._ip and self._is_unicast(packet.source) and (echo := frames.echo_in(packet))
        ):
            self._link.counters["ignored"] += 1
        elif echo.kind == ECHO_REQUEST:
            self._send_echo(packet.source, echo._replace(kind=ECHO_REPLY))
        elif (ping := self._pings.get(echo.identifier)) and ping.terms.dest == str(packet.source):
            ping.take(echo)


def full_pkey(pkey: int) -> int:
    return Partition(pkey).pkey | FULL_MEMBER


def _parsed(key: str, text: object, given: object) -> IPv4Interface:
    try:
        return IPv4Interface(text if isinstance(text, str) else "")
    except ValueError:
        raise SettingError(key, f"it must be an IPv4 address, such as '10.0.0.1'; not {quoted(given)}") from None

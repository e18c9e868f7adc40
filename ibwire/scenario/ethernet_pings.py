"""ICMP echoes between the hosts of a RoCE cluster. Each host knows its switch's MAC address, so there is no ARP."""

from collections.abc import Callable
from functools import partial
from ipaddress import IPv4Address

from ibwire.cluster import Cluster
from ibwire.cluster.roce import mac_of
from ibwire.subnet.ipoib import frames
from ibwire.subnet.ipoib.frames import ECHO_REPLY, ECHO_REQUEST, ICMP, Echo, IpPacket
from ibwire.subnet.ipoib.ping import Ping, PingResult, Terms
from ibwire.subnet.pending import Pending
from ibwire.topology import End
from ibwire.transport.internal import take_other_frames

_TYPE_AT, _ETHERNET_BYTES, _SHORTEST_FRAME = 12, 14, 60


class EchoPort:
    """Answers the requests that reach one host, and sends its own."""

    def __init__(self, cluster: Cluster, end: End) -> None:
        self._host, self._port = cluster.host(end), cluster.port(end)
        self.ip = IPv4Address(self._host.address.ip)
        macs = map(mac_of, (self._port.peer, self._port))
        self._macs = bytes.fromhex("".join(macs).replace(":", ""))
        self._pings: list[Ping] = []
        take_other_frames(self._host, self._take)

    def ping(
        self,
        far: "EchoPort",
        count: int,
        *,
        size: int,
        interval: int,
        timeout: int,
        on_reply: Callable[[int, int | None], object],
    ) -> Pending[PingResult]:
        pending: Pending[PingResult] = Pending()
        terms = Terms(str(far.ip), len(self._pings), count, size, interval, timeout)
        self._pings.append(ping := Ping(self._host, terms, partial(self._send, far.ip), on_reply, pending))
        ping.start()
        return pending

    def _send(self, dest: IPv4Address, echo: Echo, _: object = None) -> None:
        typed = IpPacket(self.ip, dest, ICMP, echo.message()).frame()  # IPoIB's header is the type and two zeros.
        self._port.send((self._macs + typed[:2] + typed[frames.OVERHEAD :]).ljust(_SHORTEST_FRAME, b"\0"))

    def _take(self, wire: bytes) -> bool:
        packet = frames.read(wire[_TYPE_AT:_ETHERNET_BYTES].ljust(frames.OVERHEAD, b"\0") + wire[_ETHERNET_BYTES:])
        if not isinstance(packet, IpPacket) or packet.dest != self.ip or not (echo := frames.echo_in(packet)):
            return False
        if echo.kind == ECHO_REQUEST:
            self._send(packet.source, echo._replace(kind=ECHO_REPLY))
        elif echo.identifier < len(self._pings):
            self._pings[echo.identifier].take(echo)
        return True

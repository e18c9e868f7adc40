"""What every interoperation trial has: a host opposite the guest, seeded losses, and a check of what we send."""

import random
import time
from collections import Counter
from collections.abc import Callable, Hashable
from pathlib import Path

from ibwire.analysis import violations
from ibwire.bridges.linux._guest import PATIENCE, Guest, Job
from ibwire.bridges.linux._tcp import TcpStream
from ibwire.bridges.station import Station
from ibwire.transport import Host
from ibwire.wire.decode import decode
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import AETH, BTH, CMReadyToUse, CMReply, CMRequest
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet

_CM_SET_UP = (CMRequest, CMReply, CMReadyToUse)
_GRACE = 20.0  # Seconds.


class Failure(Exception):
    """Why a trial failed."""


class Losses:
    """Loses one in every `period` new RDMA packets of each direction, and one of the three CM set-up messages.

    No packet is lost twice, so losses alone cannot use up a queue pair's retries.
    """

    def __init__(self, seed: str, period: int) -> None:
        self._seed, self._period = seed, period
        self._seen: set[Hashable] = set()
        self._counts: Counter[bool] = Counter()
        self._cm_victim: type[Header] | None = random.Random(seed).choice(_CM_SET_UP)

    def __call__(self, packet: Packet, outgoing: bool) -> bool:
        bth = packet.bth
        if bth.dest_qp == 1:
            is_lost = self._cm_victim is not None and self._cm_victim in packet
            self._cm_victim = None if is_lost else self._cm_victim
            return is_lost
        key = outgoing, bth.psn, AETH in packet or bth.opcode == Opcode.RC_RDMA_READ_RESPONSE_MIDDLE
        if key in self._seen:
            return False
        self._seen.add(key)
        block, place = divmod(self._counts[outgoing], self._period)
        self._counts[outgoing] += 1
        return place == random.Random(f"{self._seed} {outgoing} {block}").randrange(self._period)


class Bench(Station):
    """`sent`, `received` and `dropped` count RDMA frames; the first two leave out those that were dropped."""

    def __init__(self, guest: Guest, ipv6: bool, seed: str, losses: Losses | None, capture: Path | None) -> None:
        self.guest, self.losses, self.random = guest, losses, random.Random(seed)
        self.peer, own = guest.addresses(ipv6=ipv6)
        self.gid_index = 2 if ipv6 else 1
        self.host = Host(own)
        # 537 ms where a loss must be waited out, and 17 s where only a stalled guest could cause a timeout.
        self.timeout = 22 if losses is None else 17
        self.tcp: TcpStream | None = None
        self.job: Job | None = None
        self.sent = self.received = self.dropped = 0
        while guest.carrier.receive(0) is not None:  # What an earlier trial left.
            pass
        # The ping-pong servers take TCP over IPv4 only, so that address is always answered for.
        hosts = [self.host, Host(guest.addresses()[1])] if ipv6 else [self.host]
        super().__init__(guest.carrier, *hosts, drop=self._judge, pcap=capture)

    def __exit__(self, *failure: object) -> None:
        if isinstance(error := failure[1], KeyboardInterrupt | SystemExit):  # Half a trial would pass for a whole one.
            self._abandon_capture(error)
        self.close()

    def _judge(self, packet: Packet, outgoing: bool) -> bool:
        if BTH not in packet:
            return False
        if outgoing and (broken := violations(packet)):
            raise Failure(f"ibwire sent a frame that breaks a rule: {broken[0]}")
        is_lost = self.losses is not None and self.losses(packet, outgoing)
        self.dropped += is_lost
        self.sent += outgoing and not is_lost
        self.received += not outgoing and not is_lost
        return is_lost

    def _deliver(self, frame: bytes) -> None:
        super()._deliver(frame)
        if self.tcp is not None:
            self.tcp.take(decode(frame, "ethernet"))

    def start(self, command: str) -> None:
        self.peer = self.resolve(self.peer.ip or "", PATIENCE)  # Linux learns our MAC from the question.
        self.job = self.guest.start(command)

    def wait(self, what: str, condition: Callable[[], object], nudge: Callable[[], object] = lambda: None) -> None:
        """Fails if Linux's program fails first, or the wait is too long. `nudge` is called ten times a second."""
        assert self.job is not None
        job, deadline = self.job, time.monotonic() + PATIENCE
        while not self.run_until(lambda: condition() or (job.done() and job.status), 0.1):
            if job.done():  # All that Linux will send is on its way.
                deadline = min(deadline, time.monotonic() + _GRACE)
            if time.monotonic() > deadline:
                raise Failure(f"waited in vain for {what}")
            nudge()
        if job.status:
            raise Failure(f"Linux's program ended with status {job.status}")

    def finish(self, nudge: Callable[[], object] = lambda: None) -> str:
        """Waits for Linux's program to succeed, and gives its output."""
        assert self.job is not None
        self.wait("Linux's program to end", self.job.done, nudge)
        return self.job.output

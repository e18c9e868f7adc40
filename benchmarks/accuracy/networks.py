"""Two hosts with a network between them, and a tap at each. Faults strike between the taps."""

import io
from collections.abc import Callable
from typing import NamedTuple, Protocol

import ibwire
from benchmarks.accuracy.plans import Plan
from ibwire import Packet
from ibwire.fabric import Corrupt, Delay, Drop, Duplicate, Frame, Link
from ibwire.transport import Host, Wire

_PS_PER_METRE = 5000
_PS_PER_BYTE = {"QDR": 250, "EDR": 80, "NDR": 20}


class Blow(NamedTuple):
    """What is done to one packet."""

    action: str  # drop, corrupt, delay or duplicate.
    amount: int = 0  # The bit to flip, or the delay in picoseconds.


class Passing(NamedTuple):
    time_ns: int
    sender: int  # Host 0 or 1.
    wire: bytes


Striker = Callable[[int, int, Packet], Blow | None]  # Given the sender, the time in ns and the packet.


class Network(Protocol):
    hosts: tuple[Host, Host]

    @property
    def now_ps(self) -> int: ...

    def run(self, duration_ps: int | None = None) -> None: ...

    def traces(self) -> list[list[Passing]]:
        """What each host's tap saw."""
        ...


def packet_time_ps(plan: Plan) -> int:
    return plan.mtu * _PS_PER_BYTE[plan.speed]


class Native:
    """The emulated link."""

    def __init__(self, plan: Plan, strike: Striker) -> None:
        self.hosts = Host(lid=1), Host(lid=2)
        self._link, self._strike = Link(speed=plan.speed, length=plan.metres), strike
        self._files = [(io.BytesIO(), io.BytesIO()), (io.BytesIO(), io.BytesIO())]
        self._taps = []
        for port, host, (sent, received) in zip((self._link.a, self._link.b), self.hosts, self._files, strict=True):
            port.attach(host)
            self._taps += [port.tap(sent, direction="sent", faults="before"), port.tap(received, direction="received")]
        self._link.inject(self._fault)

    def _fault(self, frame: Frame) -> Drop | Corrupt | Delay | Duplicate | None:
        assert frame.packet is not None
        match self._strike(int(frame.sender == "b"), frame.time_ps // 1000, frame.packet):
            case Blow("drop"):
                return Drop()
            case Blow("corrupt", bit):
                return Corrupt(byte=bit // 8, mask=1 << bit % 8)
            case Blow("delay", time_ps):
                return Delay(time_ps)
            case Blow("duplicate"):
                return Duplicate()
        return None

    @property
    def now_ps(self) -> int:
        return self._link.fabric.now_ps

    def run(self, duration_ps: int | None = None) -> None:
        self._link.run(duration_ps)

    def traces(self) -> list[list[Passing]]:
        for tap in self._taps:
            tap.close()
        traces = []
        for side, (sent, received) in enumerate(self._files):
            passings = [
                Passing(packet.frame.time_ns or 0, sender, bytes(packet))
                for sender, file in ((1 - side, received), (side, sent))
                for packet in ibwire.read(io.BytesIO(file.getvalue()))
            ]
            traces.append(sorted(passings, key=lambda passing: passing.time_ns))
        return traces


class Roce:
    """A wire, with a queue at each end that gives it a rate. Each tap is between that queue and the wire."""

    def __init__(self, plan: Plan, strike: Striker) -> None:
        self.hosts = Host(ip="192.0.2.1"), Host(ip="192.0.2.2")
        self._delay_ps, self._ps_per_byte = plan.metres * _PS_PER_METRE, _PS_PER_BYTE[plan.speed]
        self._wire, self._strike = Wire(*self.hosts, delay=self._delay_ps, fault=self._fault), strike
        self._busy_until_ps = [0, 0]
        self._traces: list[list[Passing]] = [[], []]

    def _fault(self, packet: Packet) -> list[tuple[Packet, int]]:
        sender, wire = int(packet.ipv4.src == "192.0.2.2"), bytes(packet)
        left_ps = max(self.now_ps, self._busy_until_ps[sender]) + len(wire) * self._ps_per_byte
        self._busy_until_ps[sender] = left_ps
        self._traces[sender].append(Passing(left_ps // 1000, sender, wire))
        delays_ps = [0]
        match self._strike(sender, left_ps // 1000, packet):
            case Blow("drop"):
                delays_ps = []
            case Blow("corrupt", bit):
                wire = wire[: bit // 8] + bytes([wire[bit // 8] ^ 1 << bit % 8]) + wire[bit // 8 + 1 :]
                packet = ibwire.decode(wire, "ethernet")
            case Blow("delay", time_ps):
                delays_ps = [time_ps]
            case Blow("duplicate"):
                delays_ps = [0, 1000]
        self._traces[1 - sender] += [Passing((left_ps + self._delay_ps + ps) // 1000, sender, wire) for ps in delays_ps]
        return [(packet, left_ps - self.now_ps + ps) for ps in delays_ps]

    @property
    def now_ps(self) -> int:
        return self._wire.now_ps

    def run(self, duration_ps: int | None = None) -> None:
        self._wire.run(duration_ps)

    def traces(self) -> list[list[Passing]]:
        return [sorted(trace, key=lambda passing: passing.time_ns) for trace in self._traces]

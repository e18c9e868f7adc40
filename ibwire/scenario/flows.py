"""Turns each entry of a scenario's traffic into a stream, or into a transfer between two hosts."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.fabric import Port, Stream
from ibwire.scenario import schema
from ibwire.scenario.timers import RNR_TIMERS_PS, TIMEOUTS_PS, timer_code
from ibwire.scenario.transfers import Plan, Transfer
from ibwire.transport import Host, RCQueuePair, WrOpcode
from ibwire.transport.attributes import Changes
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import AETH, BTH, LRH, RETH
from ibwire.wire.notation import quoted
from ibwire.wire.packet import Packet

HOSTS = ("h0", "h1")
_FIRST_QP = 2  # 0 and 1 are for management.
_MOST_BYTES = 2**31  # The longest message, and also the limit on one message of each transfer together.
_MOST_DEPTH = 2**16
_MOST_READS = 255
_OPCODES = {"write": WrOpcode.RDMA_WRITE, "read": WrOpcode.RDMA_READ, "send": WrOpcode.SEND}


class Flow(NamedTuple):
    name: str
    kind: str
    sender: Port  # Of the requests.
    receiver: Port
    qpn: int  # At both ends.
    messages: Stream | Transfer

    @property
    def data_sender(self) -> Port:
        return self.receiver if self.kind == "read" else self.sender


class BufferTooSmall(SettingError):
    """Its key is the name of the host."""


def lid_of(port: Port) -> int:
    return HOSTS.index(port.name) + 1


class Flows:
    """A port gets a host only when a transfer needs one, since streams are faster without."""

    def __init__(self) -> None:
        self.all: list[Flow] = []
        self._hosts: dict[Port, Host] = {}
        self._bytes = 0

    def add(self, traffic: schema.AnyTraffic, sender: Port, receiver: Port) -> None:
        if sender is receiver:
            raise SettingError("to", f"{sender.name} cannot send to itself")
        if traffic.name and not traffic.name.isprintable():
            raise SettingError("name", f"it must be printable, not {quoted(traffic.name)}")
        index, size = len(self.all), units.byte_count("size", traffic.size)
        qpn = _FIRST_QP + index
        messages: Stream | Transfer
        if isinstance(traffic, schema.StreamTraffic):
            if size > (mtu := sender.link.mtu):
                cause = f"a stream's message is one packet, and {quoted(size)} bytes exceed the MTU of {mtu}"
                raise SettingError("size", cause)
            packet = BTH(opcode=Opcode.UC_SEND_ONLY, dest_qp=qpn) / bytes(size)
            messages = _stream(sender, traffic.sl, packet, traffic.count, traffic.rate, traffic.start)
        else:
            messages = self._transfer(traffic, sender, qpn, size)
        self.all.append(Flow(traffic.name or f"{traffic.kind} {index}", traffic.kind, sender, receiver, qpn, messages))

    def _transfer(self, traffic: schema.ReliableTraffic, sender: Port, qpn: int, size: int) -> Transfer:
        self._bytes += size
        if self._bytes > _MOST_BYTES:
            raise SettingError("size", "the sizes of all write, read and send traffic can add up to at most 2 GiB")
        plan = _plan(traffic, size)
        attributes = _attributes(traffic, sender.link.mtu, plan.depth)
        # A stream of no packets checks the lane and the buffer of each direction, as it does for a real one.
        request, response = _longest_packets(traffic.kind, bytes(min(size, attributes["path_mtu"])))
        out, back = _stream(sender, traffic.sl, request), _stream(sender.peer, traffic.sl, response)
        requester, responder = (RCQueuePair(self._host(port), qpn=qpn) for port in (sender, sender.peer))
        for one, other in ((requester, responder), (responder, requester)):
            ends: Changes = {"dest": replace(other.host.address, sl=traffic.sl), "dest_qpn": qpn}
            one.ready(**(attributes | ends))
        try:
            return Transfer(requester, responder, plan, (back if traffic.kind == "read" else out).lane)
        except MemoryError:
            raise SettingError("size", f"there is no memory for two buffers of {size} bytes") from None

    def _host(self, port: Port) -> Host:
        if port not in self._hosts:
            self._hosts[port] = Host(lid=lid_of(port))
            port.attach(self._hosts[port])
        return self._hosts[port]


def _stream(
    port: Port,
    sl: int,
    transport: Packet,
    count: int = 0,
    rate: schema.Measure | None = None,
    start: schema.Measure = 0,
) -> Stream:
    packet = LRH(sl=sl, slid=lid_of(port), dlid=lid_of(port.peer)) / transport
    rate = None if rate is None else schema.with_unit(rate)
    try:
        stream = port.stream(packet, count, rate=rate, start=schema.with_unit(start))
    except SettingError as error:
        if error.key == "buffer":
            raise BufferTooSmall(port.peer.name, error.cause) from None
        raise SettingError("sl" if error.key == "packet" else error.key, error.cause) from None
    if stream.lane not in port._arbitrated_lanes:
        cause = f"it goes on lane {stream.lane}, which has no weight in {port.name}'s high_table or low_table"
        raise SettingError("sl", cause)
    return stream


def _longest_packets(kind: str, payload: bytes) -> tuple[Packet, Packet]:
    """A request and a response."""
    if kind == "read":
        answer = BTH(opcode=Opcode.RC_RDMA_READ_RESPONSE_ONLY) / AETH() / payload
        return BTH(opcode=Opcode.RC_RDMA_READ_REQUEST) / RETH(), answer
    head = BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY) / RETH() if kind == "write" else BTH(opcode=Opcode.RC_SEND_ONLY)
    return head / payload, BTH(opcode=Opcode.RC_ACKNOWLEDGE) / AETH()


def _plan(traffic: schema.ReliableTraffic, size: int) -> Plan:
    interval_ps = 0
    if traffic.rate is not None:
        interval_ps = round(Fraction(8 * 10**12 * size, units.bits_per_second("rate", schema.with_unit(traffic.rate))))
        if not size:
            raise SettingError("rate", "it counts payload bits, and these messages have none")
    count = units.whole_number("count", traffic.count, 0, 2**63)
    depth = units.whole_number("depth", traffic.depth, 1, _MOST_DEPTH)
    start_ps = units.picoseconds("start", schema.with_unit(traffic.start))
    plan = Plan(_OPCODES[traffic.kind], size, count, depth, start_ps, interval_ps)
    if not isinstance(traffic, schema.SendTraffic):
        return plan
    receives = units.whole_number("receives", depth if traffic.receives is None else traffic.receives, 1, _MOST_DEPTH)
    return replace(plan, receives=receives, repost_ps=units.picoseconds("repost", schema.with_unit(traffic.repost)))


def _attributes(traffic: schema.ReliableTraffic, link_mtu: int, depth: int) -> Changes:
    mtu = link_mtu if traffic.mtu is None else units.byte_count("mtu", traffic.mtu)
    if mtu > link_mtu or mtu < 256 or mtu & mtu - 1:
        raise SettingError("mtu", f"it must be a power of two from 256 to the link's MTU of {link_mtu}, not {mtu}")
    return {
        "path_mtu": mtu,
        "sq_psn": units.whole_number("sq_psn", traffic.sq_psn, 0, 2**24 - 1),
        "rq_psn": traffic.sq_psn,
        "timeout": timer_code("timeout", traffic.timeout, TIMEOUTS_PS),
        "retry_cnt": traffic.retry_cnt,
        "rnr_retry": traffic.rnr_retry,
        "min_rnr_timer": timer_code("min_rnr_timer", traffic.min_rnr_timer, RNR_TIMERS_PS),
        "max_rd_atomic": min(depth, _MOST_READS),
        "max_dest_rd_atomic": min(depth, _MOST_READS),
    }

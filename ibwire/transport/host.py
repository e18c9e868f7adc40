"""A channel adapter with one port: frames and times go in, and frames and deadlines come out."""

from collections import Counter, deque
from collections.abc import Callable
from operator import index
from typing import TYPE_CHECKING, Any

from ibwire import _units as units
from ibwire._arguments import require_function
from ibwire._errors import Error, SettingError
from ibwire._kernel import ffi, lib
from ibwire.analysis.rules import RULES, mask_of, names_in
from ibwire.transport.address import LINK_LOCAL, Address
from ibwire.transport.alarms import Alarms, Timer
from ibwire.transport.arrival import LAYOUT, Arrival
from ibwire.transport.driver import Driver
from ibwire.transport.fate import Observer, observe
from ibwire.transport.groups import Groups
from ibwire.transport.memory import ProtectionDomain
from ibwire.transport.neighbours import Identity, Neighbours
from ibwire.transport.outbox import Inlet, Outbox
from ibwire.transport.verbs import AsyncEvent
from ibwire.wire.header import Bytes, as_bytes
from ibwire.wire.numbers import MULTICAST_LIDS, MULTICAST_QPN
from ibwire.wire.packet import Packet

if TYPE_CHECKING:
    from ibwire.transport.queue_pair import QueuePair

# Linux starts at the same number, which keeps captures familiar.
_FIRST_QPN, _LAST_QPN = 0x11, 0xFFFFFE
_PERMISSIVE = (0xFFFF).to_bytes(16)
_MOST_EVENTS = 10_000
_DROPPED_FOR = mask_of(
    rule
    for rule in RULES.values()
    if rule.reaction.action == "drop" or rule.name in ("ip-fragment", "bad-udp-checksum")
)
_read_arrival, _unpack, _new_tuple = lib.ibw_read_arrival, LAYOUT.unpack_from, tuple.__new__


class Host:
    """It takes an Address, or the arguments of one. It reads no clock and opens no socket.

    Give it each frame with `receive`, then send what `to_send` returns, and call that again at
    `next_deadline` or after posting work. A Wire, the emulated link and the bridges do this for you.
    """

    # CPython slows down on an object with over 30 attributes in its dictionary.
    __slots__ = (
        "__dict__", "__weakref__", "_dlid", "_groups", "_latest_nak", "_lmc", "_observer", "_own_keys", "_path_finder",
    )  # fmt: skip

    _takes_other: Callable[[bytes], bool] | None = None

    def __init__(
        self,
        address: Address | None = None,
        *,
        lid: int | None = None,
        gid: str | None = None,
        ip: str | None = None,
        mac: str | None = None,
        vlan: int | None = None,
    ) -> None:
        if address is not None and (not isinstance(address, Address) or (lid, gid, ip, mac, vlan) != (None,) * 5):
            raise TypeError("give an Address, or else its parts by name, as in Host(lid=1)")
        self.address = address or Address(lid=lid, gid=gid, ip=ip, mac=mac, vlan=vlan)
        self.link = "ethernet" if self.address.lid is None else "infiniband"
        self.pd = ProtectionDomain(self)
        self.now_ps = 0  # The latest time that it was told.
        self.counters: Counter[str] = Counter()  # Frames that reached no queue pair, by the reason.
        self.events: deque[AsyncEvent] = deque(maxlen=_MOST_EVENTS)

        self._link = lib.IBW_LINK_ETHERNET if self.address.lid is None else lib.IBW_LINK_INFINIBAND
        self._take_address(self.address, 0)
        self._groups = Groups()
        self._observer: Observer | None = None
        self._latest_nak = 0
        self._path_finder: Callable[[Host], Address] | None = None
        self._queue_pairs: dict[int, QueuePair] = {}
        self._next_qpn, self._next_addr, self._next_key = _FIRST_QPN, 0x10000000, 0x100
        self._keys: set[int] = set()
        self._neighbours = Neighbours()
        if self.address.ip is not None:
            self._neighbours.add(Identity.of(self.address))
        self._driver: Driver | None = None
        self._busy_outboxes: dict[Outbox, None] = {}
        self._ready: dict[QueuePair, None] = {}
        self._placing: dict[QueuePair, None] = {}  # Those with an open inlet.
        self._calls: deque[tuple[Callable[[Any], object], Any]] = deque()
        self._alarms = Alarms()
        self._is_working = False
        self._c_arrival, self._c_packet = ffi.new("ibw_arrival *"), ffi.new("uint8_t[]", lib.IBW_LONGEST_BUILT)
        self._arrival_bytes, self._packet_bytes = ffi.buffer(self._c_arrival), ffi.buffer(self._c_packet)

    def __repr__(self) -> str:
        return f"Host({self.address!r})"

    def receive(self, frame: Packet | Bytes, now_ps: int, /) -> None:
        """Takes any bytes. What is damaged or is not for this host is counted and dropped."""
        self._advance(now_ps)
        self._take(bytes(frame) if isinstance(frame, Packet) else as_bytes(frame))
        self._make_calls()

    def to_send(self, now_ps: int, /) -> list[bytes]:
        """Does what is due by now, and returns the frames to send. Queue pairs take turns."""
        self._advance(now_ps)
        self._work()
        frames, busy = [], self._busy_outboxes
        while busy:
            frame, mark = next(iter(busy)).take(self.now_ps)
            frames.append(frame)
            if mark is not None:
                mark()
        # Work that a handler posts for these completions waits, or a stream of datagrams would never return.
        self._make_calls()
        return frames

    def next_deadline(self) -> int | None:
        """When to call `to_send` next, unless a frame arrives first. It is `now_ps` if work is waiting."""
        if self._ready or self._calls or self._busy_outboxes:
            return self.now_ps
        self._settle()
        time_ps = self._alarms.next_deadline()
        return None if time_ps is None else max(time_ps, self.now_ps)

    def at(self, time_ps: int, action: Callable[[], object]) -> Timer:
        """Calls `action` when the host is told that this time has come. With a time that has passed, that is soon."""
        require_function("action", action)
        timer = Timer(units.whole_number("time_ps", time_ps, 0, 2**128), action)
        self._alarms.set(timer)
        self._wake()
        return timer

    def _readdress(self, address: Address, lmc: int = 0) -> None:
        """Queue pairs keep their destinations, and all that has not left yet goes from the new address."""
        if (address, lmc) == (self.address, self._lmc):
            return
        if address._framing != self.address._framing or (address.gid is None) != (self.address.gid is None):
            raise SettingError("address", f"{address!r} is of another kind than {self.address!r}")
        self._wake()
        self._settle()
        self._take_address(address, units.whole_number("lmc", lmc, 0, 0 if address.lid is None else 7))
        for queue_pair in self._queue_pairs.values():
            queue_pair._readdress()

    def _take_address(self, address: Address, lmc: int) -> None:
        self.address, self._lmc, self._dlid, self._own_keys = address, lmc, address.lid or 0, address._keys
        if address.lid is not None and address.gid is not None:  # A port always answers to the default prefix too.
            self._own_keys += ((LINK_LOCAL | address._global % 2**64).to_bytes(16),)

    def _address_of(self, other: "Host") -> Address:
        return other.address if self._path_finder is None else self._path_finder(other)

    def _advance(self, now_ps: int) -> None:
        if self._is_working:
            raise Error("a handler or timer cannot give its own host a frame, or ask it for one")
        self.now_ps = max(self.now_ps, index(now_ps))

    def _take(self, wire: bytes) -> None:
        if self._observer is not None:
            observe(self, wire, self._observer)
        elif (arrival := self._read(wire)) is None:
            pass
        elif (queue_pair := self._queue_pairs.get(arrival.dest_qp)) is not None:
            queue_pair._arrive(arrival)
        else:
            for queue_pair in self._takers(arrival):
                queue_pair._arrive(arrival)

    def _takers(self, arrival: Arrival) -> "list[QueuePair]":
        if arrival.dest_qp == MULTICAST_QPN:
            return self._groups.attached_to(arrival)
        if arrival.dest_qp in self._queue_pairs:
            return [self._queue_pairs[arrival.dest_qp]]
        self.counters["no-such-qp"] += 1
        return []

    def _read(self, wire: bytes) -> Arrival | None:
        if not _read_arrival(wire, len(wire), self._link, self._c_arrival):
            if self.address.ip is not None and (reply := self._neighbours.answer(wire)):
                Outbox(self._busy_outboxes).put(reply)
            elif self._takes_other is None or not self._takes_other(wire):
                self.counters["not-rdma"] += 1
            return None
        arrival: Arrival = _new_tuple(Arrival, (*_unpack(self._arrival_bytes), wire))
        if arrival.broken & _DROPPED_FOR:
            self.counters[names_in(arrival.broken & _DROPPED_FOR)[0]] += 1
        elif (arrival.destination in self._own_keys and arrival.dlid == self._dlid) or self._also_owns(arrival):
            return arrival
        else:
            self.counters["other-address"] += 1
        return None

    def _also_owns(self, arrival: Arrival) -> bool:
        """Besides its address it has its groups, its other LIDs and the permissive LID."""
        if self.address.lid == 0:
            return False
        if arrival.dest_qp == MULTICAST_QPN:
            return bool(self._groups.attached_to(arrival))
        if not self._dlid or arrival.dlid >= MULTICAST_LIDS.start:
            return bool(self._dlid) and arrival.destination == _PERMISSIVE
        is_named = arrival.destination in self._own_keys or arrival.destination == arrival.dlid.to_bytes(16)
        return is_named and arrival.dlid >> self._lmc == self._dlid >> self._lmc

    def _make_calls(self) -> None:
        calls, was_working = self._calls, self._is_working
        self._is_working = True
        try:
            while calls:
                function, argument = calls.popleft()
                function(argument)
        finally:
            self._is_working = was_working

    def _work(self) -> None:
        calls, ready, alarms = self._calls, self._ready, self._alarms.heap
        self._is_working = True
        try:
            while True:
                if calls:
                    function, argument = calls.popleft()
                    function(argument)
                elif ready:
                    for queue_pair in ready:  # noqa: B007 - The cheapest way to the first.
                        break
                    del ready[queue_pair]
                    queue_pair._work()
                elif alarms and alarms[0][0] <= self.now_ps:
                    self._alarms.ring_first()
                else:
                    return
        finally:
            self._is_working = False

    def _wake(self) -> None:
        if self._driver is not None and not self._is_working:
            self._driver.wake()

    def _settle(self) -> None:
        """Brings every queue pair up to date with what its inlets have placed."""
        for queue_pair in list(self._placing):
            queue_pair._close_inlets()

    def _new_outbox(self) -> Outbox:
        return Outbox(self._busy_outboxes) if self._driver is None else self._driver.new_outbox()

    def _new_inlet(self) -> Inlet | None:
        return None if self._driver is None or self._observer is not None else self._driver.new_inlet()

    def _use(self, driver: Driver | None) -> None:
        """Packets that had not left the old port are lost."""
        self._settle()
        self._driver = driver
        for queue_pair in self._queue_pairs.values():
            queue_pair._change_port()

    def _claim_qpn(self, qpn: int | None, queue_pair: "QueuePair") -> int:
        if qpn is not None and units.whole_number("qpn", qpn, 0, _LAST_QPN) in self._queue_pairs:
            raise SettingError("qpn", f"the host already has QP {qpn:#x}")
        # Numbers are not reused soon, so that a stray packet does not find a new owner.
        while qpn is None or qpn in self._queue_pairs:
            qpn, self._next_qpn = self._next_qpn, self._next_qpn + 1 if self._next_qpn < _LAST_QPN else _FIRST_QPN
        self._queue_pairs[int(qpn)] = queue_pair
        return int(qpn)

    def _claim_key(self, key: int | None) -> int:
        if key is not None and units.whole_number("key", key, 0, 2**32 - 1) in self._keys:
            raise SettingError("key", f"the host already has a region with the key {key:#x}")
        while key is None or key in self._keys:
            key, self._next_key = self._next_key, (self._next_key + 0x101) % 2**32
        self._keys.add(int(key))
        return int(key)

"""A transport host on a port. The engine queues its packets, and segments and places runs of them itself."""

from collections import deque
from functools import partial
from typing import TYPE_CHECKING, Any

from ibwire._errors import Error
from ibwire._kernel import lib
from ibwire.fabric.clock import Timer
from ibwire.fabric.engine import checked
from ibwire.fabric.rates import FlowStatus, Governor, flow_status
from ibwire.transport.driver import Driver, driver_of
from ibwire.transport.host import Host
from ibwire.transport.internal import is_roce_over_ipv4
from ibwire.transport.memory import Inline, Window
from ibwire.transport.outbox import Mark, Outbox

if TYPE_CHECKING:
    from ibwire.fabric.port import Port

_put = lib.ibw_put_packet


class Outlet(Outbox):
    _is_flow = False
    _governor: Governor | None = None

    def __init__(self, adapter: "HostAdapter", number: int) -> None:
        self._adapter, self._engine, self._number = adapter, adapter.engine, number
        self._marks: deque[Mark] = deque()
        self._in_use: deque[tuple[int, Window | Inline]] = deque()  # The engine reads each until so many have left.
        self.takes_runs = adapter.takes_runs
        # These can fail only for lack of memory, which the engine then reports when it is next run.
        self.put_request = partial(lib.ibw_put_request, adapter.engine, number)
        self.put_ack = partial(lib.ibw_put_ack, adapter.engine, number)
        self.status: Any = lib.ibw_outlet_status_of(adapter.engine, number)
        self.status[0] = {}
        adapter.fabric._journal.outlets[number] = self._deliver

    def put(self, wire: bytes, end: int = 0, mark: Mark | None = None) -> None:
        if mark is not None:
            self._marks.append(mark)
        if result := _put(self._engine, self._number, wire, len(wire), end, mark is not None):
            if result == lib.IBW_REFUSED:
                raise Error(f"a link takes 1 to {lib.IBW_LONGEST_SEND} bytes at a time, not {len(wire)}")
            checked(result)

    def put_run(self, wire: bytes, end: int, buffer: Window | Inline, offset: int, size: int) -> None:
        status, in_use = self.status, self._in_use
        while in_use and in_use[0][0] <= status.sent:
            in_use.popleft()
        checked(lib.ibw_put_run(self._engine, self._number, wire, len(wire), end, buffer.pointer(offset, size), size))
        in_use.append((status.sent + status.waiting, buffer))

    def splice(self, at: int, dropped: int, moved: int) -> None:
        checked(lib.ibw_splice_outlet(self._engine, self._number, at, dropped, moved))
        # Any run may now be the last to leave. One window holds its whole region.
        held = {buffer.region if isinstance(buffer, Window) else buffer: buffer for _, buffer in self._in_use}
        total = self.total()
        self._in_use = deque((total, buffer) for buffer in held.values())

    def cancel(self) -> None:
        # Marks that the engine has already passed must not be taken for those of later packets.
        self._adapter.fabric._journal.forget_marks(self._deliver)
        lib.ibw_cancel_outlet(self._engine, self._number)
        self._marks.clear()
        self._in_use.clear()

    def open_flow(self, responses: Outbox, qpn: int, route: Any, mtu: int, expected_psn: int) -> None:
        port = self._adapter.port
        if port.node is None or not port.node._keeps_flows or not isinstance(responses, Outlet):
            return
        checked(lib.ibw_open_flow(self._engine, self._number, responses._number, qpn, route, mtu, expected_psn))
        self._is_flow = True
        if port.node._rate_control and self._governor is None:
            self._governor = Governor(port.link.fabric, self._number, port.node._rate_control, port.link.rate_gbps)
            port.link.fabric._journal.governors[self._number] = self._governor.notify

    def expect(self, psn: int) -> None:
        if self._is_flow:
            checked(lib.ibw_expect(self._engine, self._number, psn))

    def close_flow(self) -> None:
        if self._is_flow:
            lib.ibw_close_flow(self._engine, self._number)
            if self._governor is not None:
                self._governor.close()
            self._is_flow, self._governor = False, None

    def flow_status(self) -> FlowStatus | None:
        return flow_status(self._engine, self._number) if self._is_flow else None

    def close(self) -> None:
        self.cancel()
        self.close_flow()
        del self._adapter.fabric._journal.outlets[self._number]
        self._adapter.free_outlets.append(self._number)
        self.status = Outbox({}).status

    def _deliver(self, _: bytes, time_ps: int) -> None:
        """A marked packet has left."""
        self._adapter.host.now_ps = max(self._adapter.host.now_ps, time_ps)
        self._marks.popleft()()
        self._adapter.work()


class _Inlet:
    def __init__(self, adapter: "HostAdapter") -> None:
        self._adapter = adapter
        self._number = checked(lib.ibw_add_inlet(adapter.engine, adapter.port._number))
        self._window: Window | None = None  # Kept alive while the engine writes to it.

    def open(self, model: bytes, opcode: int, psn: int, mtu: int, window: Window, offset: int, size: int) -> None:
        self._window, memory = window, window.pointer(offset, size)
        checked(
            lib.ibw_open_inlet(self._adapter.engine, self._number, model, len(model), opcode, psn, mtu, memory, size)
        )

    def close(self) -> tuple[int, int]:
        status = lib.ibw_close_inlet(self._adapter.engine, self._number)
        self._window = None
        self._adapter.free_inlets.append(self)
        return status.placed, status.last_placed_ps


def require_attachable(host: Host, link: str) -> None:
    if link == "ethernet" and not is_roce_over_ipv4(host.address):
        raise Error("this link is Ethernet, so a host on it needs an IPv4 address")
    if host.link != link:
        raise Error("the emulated link is native InfiniBand, so a host on it needs a lid; a Wire joins RoCE hosts")
    if driver_of(host) is not None:
        raise Error(f"{host!r} is already attached to a port")


class HostAdapter(Driver):
    takes_runs = True  # Without this every packet goes the long way through Python, and the run is the same.

    def __init__(self, port: "Port", host: Host) -> None:
        self.port, self.fabric = port, port.link.fabric
        self.engine: Any = port._engine
        self.free_outlets: list[int] = []
        self.free_inlets: list[_Inlet] = []
        self._shared = self.fabric._shared
        self._timer: Timer = [0, -1, None]
        self._is_attached = True
        super().__init__(host, partial(lib.ibw_place_glance, self.engine, self.fabric._glance))

    def detach(self) -> None:
        super().detach()
        self._is_attached, self._timer[2] = False, None

    def new_outbox(self) -> Outbox:
        number = self.free_outlets.pop() if self.free_outlets else lib.ibw_add_outlet(self.engine, self.port._number)
        return Outlet(self, checked(number))

    def new_inlet(self) -> _Inlet | None:
        if not self.takes_runs:
            return None
        return self.free_inlets.pop() if self.free_inlets else _Inlet(self)

    def wake(self) -> None:
        self.host.now_ps = max(self.host.now_ps, self._shared.now_ps)
        self._wake_at(self._shared.now_ps)

    def _wake_at(self, time_ps: int) -> None:
        """An earlier timer will do, even a cancelled one, so the clock is not filled with them."""
        if not self._is_attached:  # One of its own handlers has taken it away.
            return
        timer = self._timer
        if timer[1] >= 0 and timer[0] <= time_ps:
            timer[2] = self.work
        else:
            timer[2] = None
            self._timer = self.fabric._set_timer(time_ps, self.work)

    def work(self) -> None:
        if (now_ps := self._shared.now_ps) > self.host.now_ps:
            self.host.now_ps = now_ps
        self.work_now()

    def work_now(self) -> None:
        try:
            self.run_host()
        except BaseException:
            self.wake()  # For the rest of its work, if the run is resumed.
            raise
        timer, alarms = self._timer, self.alarms
        if not alarms.heap or (time_ps := alarms.earliest()) is None:
            timer[2] = None
        elif timer[2] is None or timer[1] < 0 or timer[0] > time_ps:
            self._wake_at(time_ps)

"""What other packages of ibwire need of this one, and users do not."""

from collections.abc import Callable
from typing import Any

from ibwire._kernel import ffi, lib
from ibwire.fabric.adapter import Outlet
from ibwire.fabric.clock import END_OF_TIME, EVENTS_AT_A_TIME, Fabric
from ibwire.fabric.design import Design
from ibwire.fabric.engine import checked
from ibwire.fabric.link import Link
from ibwire.fabric.nodes import Adapter, EmulatedNode, Listener, PortAddress, Router, Switch
from ibwire.fabric.port import Port
from ibwire.fabric.rates import FlowStatus, RateControl
from ibwire.fabric.streams import Stream
from ibwire.transport.host import Host
from ibwire.transport.internal import request_outbox
from ibwire.transport.queue_pair import QueuePair

# Running.

set_timer = Fabric._set_timer
run_briefly = Fabric._run_briefly
refuse_stall = Fabric._refuse_stall


def run_until_filled(fabric: Fabric, outcome: list[Any]) -> None:
    """Or until nothing is left to do, which may raise StalledError."""
    if fabric._run(END_OF_TIME, True, EVENTS_AT_A_TIME, outcome) and not outcome:
        fabric._refuse_stall()


def before_each_run(fabric: Fabric, prepare: Callable[[], None]) -> None:
    fabric._before_run.append(prepare)


# Building a cluster.

set_gid_routes = Router._set_routes


def lay_link(design: Design, names: tuple[str, str], a: EmulatedNode, at_a: int, b: EmulatedNode, at_b: int) -> None:
    link = Link.__new__(Link)
    link._build(design, a.fabric, names)
    a._join(at_a, link.a)
    b._join(at_b, link.b)


def take_address(node: EmulatedNode, port: int, address: PortAddress) -> None:
    """Without the checks of `set_address`."""
    node._take_address(port, address)


def set_listener(node: EmulatedNode, listener: Listener) -> None:
    node._listener = listener


def on_each_address(node: EmulatedNode, action: Callable[[EmulatedNode, int], None]) -> None:
    node._on_address = action


def set_switch_policy(switch: Switch, policy: Any) -> None:
    checked(lib.ibw_set_switch_policy(switch._engine, switch._number, policy))


def set_adapter_policy(adapter: Adapter, policy: Any, rate_control: type[RateControl] | None) -> None:
    checked(lib.ibw_set_adapter_policy(adapter._engine, adapter._number, policy))
    adapter._keeps_flows, adapter._rate_control = True, rate_control


def set_spread(switch: EmulatedNode, index: Any, groups: bytes, slopes: bytes) -> None:
    numbers, engine = ffi.from_buffer("uint16_t[]", index), switch._engine
    checked(lib.ibw_set_spread(engine, switch._number, numbers, len(numbers), groups, len(groups), slopes, len(slopes)))


# Looking.

port_status = Port._status
stream_status = Stream._status


def ports_of(fabric: Fabric) -> list[Port]:
    """The two of each link stand together."""
    return fabric._ports


def index_of(port: Port) -> int:
    """Its place in `ports_of`."""
    return port._number


def design_of(link: Link) -> Design:
    return link._design


def is_plugged(link: Link) -> bool:
    return link._is_plugged


def is_connected(link: Link) -> bool:
    """It is plugged in, and neither port is disabled."""
    return link._is_connected


def buffer_bytes_of(port: Port) -> int:
    return port._buffer_bytes


def arbitrated_lanes(port: Port) -> set[int]:
    return port._arbitrated_lanes


def host_on(port: Port) -> Host | None:
    return None if port._adapter is None else port._adapter.host


def flow_of(queue_pair: QueuePair) -> FlowStatus | None:
    outlet = request_outbox(queue_pair)
    return outlet.flow_status() if isinstance(outlet, Outlet) else None

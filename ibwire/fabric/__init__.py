"""The emulated link: credits, virtual lanes, link-level retry, faults and taps. See docs/reference/link.md."""

from ibwire._errors import SettingError
from ibwire.fabric.clock import Fabric
from ibwire.fabric.deadlock import Deadlock
from ibwire.fabric.devices import Device
from ibwire.fabric.events import Dropped, Event, Pause
from ibwire.fabric.faults import BitErrors, Corrupt, Delay, Drop, Duplicate, FaultRule, Frame, Selection
from ibwire.fabric.link import Link
from ibwire.fabric.nodes import Adapter, EmulatedNode, PortAddress, Router, Switch
from ibwire.fabric.port import LaneStatus, Port
from ibwire.fabric.rates import FlowStatus, RateControl
from ibwire.fabric.settings import PortOptions
from ibwire.fabric.streams import Stream
from ibwire.fabric.tables import PortTables
from ibwire.fabric.taps import Tap
from ibwire.fabric.waits import DeadlockError, StalledError
from ibwire.wire.generated.constants import PortState

__all__ = [
    "Adapter",
    "BitErrors",
    "Corrupt",
    "Deadlock",
    "DeadlockError",
    "Delay",
    "Device",
    "Drop",
    "Dropped",
    "Duplicate",
    "EmulatedNode",
    "Event",
    "Fabric",
    "FaultRule",
    "FlowStatus",
    "Frame",
    "LaneStatus",
    "Link",
    "Pause",
    "Port",
    "PortAddress",
    "PortOptions",
    "PortState",
    "PortTables",
    "RateControl",
    "Router",
    "Selection",
    "SettingError",
    "StalledError",
    "Stream",
    "Switch",
    "Tap",
]

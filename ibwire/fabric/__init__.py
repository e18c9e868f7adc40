"""The emulated link: credits, virtual lanes, link-level retry, faults and taps. See docs/link.md."""

from ibwire._errors import SettingError
from ibwire.fabric.clock import Fabric
from ibwire.fabric.events import Dropped, Event
from ibwire.fabric.faults import BitErrors, Corrupt, Delay, Drop, Duplicate, Frame, Rule
from ibwire.fabric.link import Link
from ibwire.fabric.port import Device, LaneStatus, Port, PortState
from ibwire.fabric.settings import PortOptions
from ibwire.fabric.streams import Stream
from ibwire.fabric.taps import Tap
from ibwire.fabric.waits import StalledError

__all__ = [
    "BitErrors",
    "Corrupt",
    "Delay",
    "Device",
    "Drop",
    "Dropped",
    "Duplicate",
    "Event",
    "Fabric",
    "Frame",
    "LaneStatus",
    "Link",
    "Port",
    "PortOptions",
    "PortState",
    "Rule",
    "SettingError",
    "StalledError",
    "Stream",
    "Tap",
]

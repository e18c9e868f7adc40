"""RC, UC and UD queue pairs without I/O, behind an API shaped like libibverbs. See docs/reference/transport.md."""

from ibwire.transport.address import Address
from ibwire.transport.alarms import Timer
from ibwire.transport.arrival import Arrival
from ibwire.transport.attributes import Attributes, Changes
from ibwire.transport.cm.connection import Connection, ConnectionState
from ibwire.transport.cm.manager import ConnectionManager
from ibwire.transport.cm.request import ConnectionRequest
from ibwire.transport.host import Host
from ibwire.transport.memory import MemoryRegion, ProtectionDomain, Sge
from ibwire.transport.peers import connect
from ibwire.transport.queue_pair import QueuePair
from ibwire.transport.queues import CompletionQueue, SharedReceiveQueue
from ibwire.transport.reliable import RCQueuePair
from ibwire.transport.unreliable import UCQueuePair, UDQueuePair
from ibwire.transport.verbs import Access, AsyncEvent, QPState, WcOpcode, WcStatus, WorkCompletion, WrOpcode
from ibwire.transport.wire import Wire

__all__ = [
    "Access",
    "Address",
    "Arrival",
    "AsyncEvent",
    "Attributes",
    "Changes",
    "CompletionQueue",
    "Connection",
    "ConnectionManager",
    "ConnectionRequest",
    "ConnectionState",
    "Host",
    "MemoryRegion",
    "ProtectionDomain",
    "QPState",
    "QueuePair",
    "RCQueuePair",
    "Sge",
    "SharedReceiveQueue",
    "Timer",
    "UCQueuePair",
    "UDQueuePair",
    "WcOpcode",
    "WcStatus",
    "Wire",
    "WorkCompletion",
    "WrOpcode",
    "connect",
]

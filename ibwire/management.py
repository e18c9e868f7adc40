"""The headers of subnet management, subnet administration and performance management. They follow `ibwire.MAD`."""

from collections.abc import Iterable
from typing import TypeVar

from ibwire._errors import Error
from ibwire._kernel import lib
from ibwire.wire.generated.constants import NodeType, PhysicalState, PortState, RMPPType, SMState
from ibwire.wire.generated.management import (
    RMPP,
    SA,
    SMP,
    CapabilityTrap,
    ClassPortInfo,
    DirectedPaths,
    DirectedSMP,
    GIDTrap,
    GUIDInfo,
    KeyTrap,
    LinearForwardingTable,
    LinkStateTrap,
    MCMemberRecord,
    MKeyTrap,
    MulticastForwardingTable,
    NodeDescription,
    NodeInfo,
    NodeRecord,
    Notice,
    PathRecord,
    Performance,
    PKeyTable,
    PortCounters,
    PortCountersExtended,
    PortErrorTrap,
    PortInfo,
    SLToVLTable,
    SMInfo,
    SMPData,
    SwitchInfo,
    SystemGUIDTrap,
    TrapData,
    VLArbitrationTable,
)
from ibwire.wire.packet import Packet

__all__ = [
    "RMPP",
    "SA",
    "SMP",
    "CapabilityTrap",
    "ClassPortInfo",
    "DirectedPaths",
    "DirectedSMP",
    "GIDTrap",
    "GUIDInfo",
    "KeyTrap",
    "LinearForwardingTable",
    "LinkStateTrap",
    "MCMemberRecord",
    "MKeyTrap",
    "MulticastForwardingTable",
    "NodeDescription",
    "NodeInfo",
    "NodeRecord",
    "NodeType",
    "Notice",
    "PKeyTable",
    "PathRecord",
    "Performance",
    "PhysicalState",
    "PortCounters",
    "PortCountersExtended",
    "PortErrorTrap",
    "PortInfo",
    "PortState",
    "RMPPType",
    "SLToVLTable",
    "SMInfo",
    "SMPData",
    "SMState",
    "SwitchInfo",
    "SystemGUIDTrap",
    "TrapData",
    "VLArbitrationTable",
    "records",
]

_Record = TypeVar("_Record", NodeRecord, PathRecord, MCMemberRecord)


def records(record: type[_Record], mads: Packet | Iterable[Packet]) -> list[_Record]:
    """Every record of an SA answer: one MAD, or the MADs of one RMPP transfer in any order, ACKs and repeats too."""
    carriers = [mad for mad in ([mads] if isinstance(mads, Packet) else mads) if mad.rmpp.type <= RMPPType.DATA]
    segments = {mad.rmpp.segment if mad.rmpp.type else 1: mad for mad in carriers}
    if len({mad.mad.tid for mad in carriers}) > 1:
        raise Error("these MADs belong to more than one transaction")
    data = bytearray()
    for number in range(1, len(segments) + 2):
        if (mad := segments.get(number)) is None or len(mad.payload) < lib.IBW_MAD_SIZE:
            raise Error(f"segment {number} of the answer is missing, or was not captured whole")
        rmpp = mad.rmpp
        data += mad.sa.data[: max(rmpp.length - SA._SIZE, 0) if rmpp.type and rmpp.last else None]
        if rmpp.last or not rmpp.type:
            break
    first = segments[1]
    if record not in first:
        raise Error(f"the answer has no {record.__name__}: its attribute is {first.mad.attr_id:#x}")
    if not first.rmpp.type:  # Without RMPP there is one record, and the status says whether it counts.
        data = data[: 0 if first.mad.status else record._SIZE]
    stride = max(8 * first.sa.attr_offset, record._SIZE)
    starts = range(0, len(data) - record._SIZE + 1, stride)
    return [record._restore(bytes(data[at : at + record._SIZE]), 0) for at in starts]

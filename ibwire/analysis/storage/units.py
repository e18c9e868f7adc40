"""What an NVMe-oF capsule or an SRP information unit says, in terms that suit both."""

import struct
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ibwire.wire.generated.constants import ENUM_OF_FIELD, NVMeFabricsType, SCSIStatus
from ibwire.wire.generated.payloads import (
    NVMeAdmin,
    NVMeCommand,
    NVMeFabrics,
    NVMeReadWrite,
    NVMeResponse,
    SRPCommand,
    SRPDirect,
    SRPImmediate,
    SRPIndirect,
    SRPResponse,
    SRPTask,
)
from ibwire.wire.packet import Packet

Protocol = Literal["nvme", "srp"]

_KEYED_DATA_BLOCK = 4
_CONNECT_STATUSES = {
    0x180: "incompatible_format", 0x181: "controller_busy", 0x182: "invalid_parameters", 0x183: "restart_discovery",
    0x184: "invalid_host",
}  # fmt: skip
_DIRECT_DESCRIPTOR = struct.Struct(">QII")
# Where READ and WRITE have their first block and their count, after the operation code, by that code's top three bits.
_SCSI_BLOCKS = {
    0: (slice(0, 3), slice(3, 4)), 1: (slice(1, 5), slice(6, 8)), 4: (slice(1, 9), slice(9, 13)),
    5: (slice(1, 5), slice(5, 9)),
}  # fmt: skip


@dataclass(eq=False)
class Connection:
    """One queue pair's worth of commands. What the capture does not show is None."""

    number: int  # From 1, in order of appearance.
    protocol: Protocol
    host: str
    host_qp: int | None
    target: str
    target_qp: int
    queue: int | None = None  # NVMe's queue ID; 0 is the admin queue.


@dataclass
class Transfer:
    """An RDMA WRITE by which the target sends a command's data, or an RDMA READ by which it fetches them."""

    kind: Literal["write", "read"]
    va: int
    rkey: int
    length: int
    first_frame: int
    last_frame: int | None = None


@dataclass
class Command:
    """A command and what became of it. Without a response, the last five members are None."""

    connection: Connection
    frame: int
    time_ns: int | None
    id: int  # NVMe's command identifier, or SRP's tag.
    operation: str
    unit: int | None  # The namespace, or the logical unit.
    block: int | None
    blocks: int | None
    length: int  # Bytes of data that it offers or has room for, whether in the capsule or by RDMA.
    transfers: list[Transfer] = field(default_factory=list)
    response_frame: int | None = None
    latency_ns: int | None = None
    status: int | None = None
    outcome: str | None = None  # The status in words.
    ok: bool | None = None


class Buffer(NamedTuple):
    va: int
    rkey: int
    length: int


class Request(NamedTuple):
    protocol: Protocol
    id: int
    operation: str
    unit: int | None = None
    block: int | None = None
    blocks: int | None = None
    length: int = 0
    buffers: tuple[Buffer, ...] = ()


_NAMES = {name: {int(member): member.name.lower() for member in enum} for name, enum in ENUM_OF_FIELD.items()}


def _name(field_name: str, value: int) -> str:
    return _NAMES[field_name].get(value) or f"{value:#04x}"


def request_in(packet: Packet) -> Request | None:
    match packet.payload_headers:
        case (NVMeCommand() as first, NVMeReadWrite() as run):
            return _nvme(first, _name("nvme.opcode", first.opcode), first.nsid, run.slba, run.nlb + 1)
        case (NVMeCommand() as first, *_):
            return _nvme(first, _name("nvme.opcode", first.opcode), first.nsid)
        case (NVMeAdmin() as admin, *_):
            return _nvme(admin, _name("nvme_admin.opcode", admin.opcode), admin.nsid or None)
        case (NVMeFabrics() as fabrics, *_):
            return _nvme(fabrics, _name("nvme_fabrics.fctype", fabrics.fctype))
        case (SRPCommand() as scsi, *descriptors):
            operation = _name("srp_cmd.operation", scsi.operation)
            return Request("srp", scsi.tag, operation, scsi.lun, *_scsi_blocks(scsi), *_srp_data(*descriptors))
        case (SRPTask() as task,):
            return Request("srp", task.tag, _name("srp_task.function", task.function), task.lun)
    return None


def _nvme(
    first: NVMeCommand | NVMeAdmin | NVMeFabrics,
    operation: str,
    unit: int | None = None,
    block: int | None = None,
    blocks: int | None = None,
) -> Request:
    length = first.sgl_length
    is_keyed = length and first.sgl_type == _KEYED_DATA_BLOCK
    buffers = (Buffer(first.sgl_address, first.sgl_key, length),) if is_keyed else ()
    return Request("nvme", first.cid, operation, unit, block, blocks, length, buffers)


def _scsi_blocks(scsi: SRPCommand) -> tuple[int | None, int | None]:
    group = scsi.operation >> 5
    if scsi.operation & 0x1D != 0x08 or group not in _SCSI_BLOCKS:
        return None, None
    block, blocks = (int.from_bytes(scsi.parameters[where]) for where in _SCSI_BLOCKS[group])
    return (block, blocks) if group else (block & 0x1FFFFF, blocks or 256)


def _srp_data(descriptor: object = None) -> tuple[int, tuple[Buffer, ...]]:
    match descriptor:
        case SRPDirect():
            return descriptor.length, (Buffer(descriptor.va, descriptor.rkey, descriptor.length),)
        case SRPIndirect():
            listed, size = descriptor.data[: descriptor.length], _DIRECT_DESCRIPTOR.size
            entries = map(Buffer._make, _DIRECT_DESCRIPTOR.iter_unpack(listed[: len(listed) // size * size]))
            return descriptor.total_length, (Buffer(descriptor.va, descriptor.rkey, descriptor.length), *entries)
        case SRPImmediate():
            return descriptor.length, ()
    return 0, ()


def id_answered_by(packet: Packet) -> int | None:
    return packet.nvme_rsp.cid if NVMeResponse in packet else packet.srp_rsp.tag if SRPResponse in packet else None


def complete(command: Command, response: Packet) -> None:
    frame = response.frame
    command.response_frame = frame.number
    if frame.time_ns is not None and command.time_ns is not None:
        command.latency_ns = frame.time_ns - command.time_ns
    if NVMeResponse in response:
        command.status = status = response.nvme_rsp.status
        own_names = _CONNECT_STATUSES if command.operation == NVMeFabricsType.CONNECT.name.lower() else {}
        command.ok, command.outcome = status == 0, own_names.get(status) or _name("nvme_rsp.status", status)
    else:
        command.status = response.srp_rsp.status
        command.ok, command.outcome = _scsi_outcome(response.srp_rsp)


def _scsi_outcome(response: SRPResponse) -> tuple[bool, str]:
    data, words = response.data, _name("srp_rsp.status", response.status)
    own_len = response.response_len if response.has_response else 0
    if code := int.from_bytes(data[:own_len][3:4]):
        return False, f"response_code_{code}"
    sense = data[own_len:][: response.sense_len] if response.has_sense else b""
    # Sense data comes in two formats, which have the key and the additional code in different places.
    places = (1, 2, 3) if sense and sense[0] & 0x7E == 0x72 else (2, 12, 13)
    if len(sense) > places[-1]:
        words += f" {sense[places[0]] & 15:x}/{sense[places[1]]:02x}/{sense[places[2]]:02x}"
    return response.status in (SCSIStatus.GOOD, SCSIStatus.CONDITION_MET), words

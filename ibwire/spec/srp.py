"""The information units of the SCSI RDMA Protocol."""

from typing import Any

from ibwire.spec.cargo import BY_APPLICATION, Step
from ibwire.spec.cm import CMReject, CMReply, CMRequest, RdmaCM
from ibwire.spec.management import Match
from ibwire.spec.model import Bits, HeaderSpec, Names, Octets, header, reserved

_OPERATIONS = Names(
    "SCSIOperation", "Values of `srp_cmd.operation`",
    {
        0x00: "TEST_UNIT_READY", 0x03: "REQUEST_SENSE", 0x08: "READ_6", 0x0A: "WRITE_6", 0x12: "INQUIRY",
        0x15: "MODE_SELECT_6", 0x1A: "MODE_SENSE_6", 0x1B: "START_STOP_UNIT", 0x25: "READ_CAPACITY_10",
        0x28: "READ_10", 0x2A: "WRITE_10", 0x2F: "VERIFY_10", 0x35: "SYNCHRONIZE_CACHE_10", 0x41: "WRITE_SAME_10",
        0x42: "UNMAP", 0x4D: "LOG_SENSE", 0x55: "MODE_SELECT_10", 0x5A: "MODE_SENSE_10",
        0x5E: "PERSISTENT_RESERVE_IN", 0x5F: "PERSISTENT_RESERVE_OUT", 0x88: "READ_16", 0x89: "COMPARE_AND_WRITE",
        0x8A: "WRITE_16", 0x91: "SYNCHRONIZE_CACHE_16", 0x93: "WRITE_SAME_16", 0x9E: "SERVICE_ACTION_IN_16",
        0xA0: "REPORT_LUNS", 0xA3: "MAINTENANCE_IN", 0xA8: "READ_12", 0xAA: "WRITE_12",
    },
)  # fmt: skip
_STATUSES = Names(
    "SCSIStatus", "Values of `srp_rsp.status`",
    {
        0x00: "GOOD", 0x02: "CHECK_CONDITION", 0x04: "CONDITION_MET", 0x08: "BUSY", 0x18: "RESERVATION_CONFLICT",
        0x28: "TASK_SET_FULL", 0x30: "ACA_ACTIVE", 0x40: "TASK_ABORTED",
    },
)  # fmt: skip
_FUNCTIONS = Names(
    "SRPTaskFunction", "Values of `srp_task.function`",
    {0x01: "ABORT_TASK", 0x02: "ABORT_TASK_SET", 0x04: "CLEAR_TASK_SET", 0x08: "LOGICAL_UNIT_RESET", 0x40: "CLEAR_ACA"},
)  # fmt: skip
_REFUSALS = Names(
    "SRPRefusal", "Values of `srp_login_rej.reason`",
    {
        0: "UNABLE_TO_ESTABLISH_CHANNEL", 1: "INSUFFICIENT_RESOURCES", 2: "UNIT_TOO_LONG",
        3: "UNABLE_TO_ASSOCIATE_CHANNEL", 4: "UNSUPPORTED_DESCRIPTOR_FORMAT", 5: "MULTIPLE_CHANNELS_UNSUPPORTED",
        6: "CHANNEL_LIMIT_REACHED",
    },
)  # fmt: skip
_FORMAT = "0 none, 1 direct, 2 indirect, 3 immediate"


def _opcode(value: int) -> Bits:
    return Bits(8, f"Kind of information unit: {value:#04x}", value, style="hex")


def _tag() -> Bits:
    return Bits(64, "Chosen by the initiator, and repeated in the answer", style="hex")


def _formats() -> Bits:
    return Bits(16, "Mask of descriptor formats: 2 direct, 4 indirect", 6, style="hex")


def _ports() -> dict[str, Any]:
    return {f"{side}_port": Bits(128, f"Port of the {side}", style="ipv6") for side in ("initiator", "target")}


def _buffer(what: str) -> dict[str, Any]:
    return {
        "va": Bits(64, f"Virtual address of {what}", style="hex"),
        "rkey": Bits(32, f"R_Key of {what}", style="hex"),
        "length": Bits(32, f"Bytes in {what}"),
    }


SRPLogin = header(
    "SRPLogin", "srp_login", "SRP_LOGIN_REQ, the private data of a REQ",
    title="SRP login", brief="max_it_len",
    opcode=_opcode(0x00),
    reserved1=reserved(56),
    tag=_tag(),
    max_it_len=Bits(32, "Longest unit that the initiator would send", 260),
    reserved2=reserved(32),
    formats=_formats(),
    flags=Bits(8, "1 keeps other channels, 0x80 asks for immediate data", style="hex"),
    reserved3=reserved(8),
    immediate_offset=Bits(16, "Where immediate data starts in a command"),
    reserved4=reserved(16),
    **_ports(),
)  # fmt: skip

SRPShortLogin = header(
    "SRPShortLogin", "srp_short_login", "SRP_LOGIN_REQ in the 56 bytes that an RdmaCM leaves",
    title="SRP login", brief="max_it_len",
    tag=_tag(),
    formats=_formats(),
    flags=Bits(8, "1 keeps other channels, 0x80 asks for immediate data", style="hex"),
    opcode=_opcode(0x00),
    max_it_len=Bits(32, "Longest unit that the initiator would send", 260),
    **_ports(),
    immediate_offset=Bits(16, "Where immediate data starts in a command"),
    reserved=reserved(48),
)  # fmt: skip

SRPLoginResponse = header(
    "SRPLoginResponse", "srp_login_rsp", "SRP_LOGIN_RSP, the private data of a REP",
    title="SRP login accepted", brief="credits max_it_len",
    opcode=_opcode(0xC0),
    reserved1=reserved(24),
    credits=Bits(32, "Requests that the initiator may send", 1),
    tag=_tag(),
    max_it_len=Bits(32, "Longest unit that the initiator may send", 260),
    max_ti_len=Bits(32, "Longest unit that the target will send", 260),
    formats=_formats(),
    flags=Bits(8, "0x80 grants immediate data", style="hex"),
    reserved2=Octets(25, "Reserved"),
)  # fmt: skip

SRPLoginReject = header(
    "SRPLoginReject", "srp_login_rej", "SRP_LOGIN_REJ, the private data of a REJ",
    title="SRP login refused", brief="reason",
    opcode=_opcode(0xC2),
    reserved1=reserved(24),
    reason_class=Bits(16, "Upper half of the reason code: 1", 1),
    reason=Bits(16, "Lower half of the reason code", names=_REFUSALS),
    tag=_tag(),
    reserved2=reserved(64),
    formats=_formats(),
    reserved3=reserved(48),
)  # fmt: skip

SRPCommand = header(
    "SRPCommand", "srp_cmd", "SRP_CMD, with the first 16 bytes of its SCSI command",
    title="SRP", brief="tag lun?", rest="data",
    opcode=_opcode(0x02),
    notify=Bits(8, "When the response should be solicited", style="hex"),
    reserved1=reserved(24),
    out_format=Bits(4, f"Descriptor of the data for the target: {_FORMAT}", fill="inferred"),
    in_format=Bits(4, f"Descriptor of the data for the initiator: {_FORMAT}", fill="inferred"),
    out_count=Bits(8, "Entries listed in an indirect descriptor of data for the target"),
    in_count=Bits(8, "Entries listed in an indirect descriptor of data for the initiator"),
    tag=_tag(),
    reserved2=reserved(32),
    lun=Bits(64, "Logical unit", style="hex"),
    reserved3=reserved(13),
    task_attribute=Bits(3, "0 simple, 1 head of queue, 2 ordered, 4 ACA"),
    reserved4=reserved(8),
    more_cdb_words=Bits(6, "4-byte words of the SCSI command beyond its first 16 bytes"),
    reserved5=reserved(2),
    operation=Bits(8, "SCSI operation code", style="hex", names=_OPERATIONS),
    parameters=Octets(15, "The bytes of the SCSI command after its operation code"),
)  # fmt: skip

SRPDirect = header(
    "SRPDirect", "srp_direct", "A direct data descriptor", rest="data", brief="va rkey length", **_buffer("the data")
)

SRPIndirect = header(
    "SRPIndirect", "srp_indirect", "An indirect data descriptor. Its `data` lists some of the table's entries",
    rest="data", brief="total_length",
    **_buffer("a table of direct descriptors"),
    total_length=Bits(32, "Bytes of data"),
)  # fmt: skip

SRPImmediate = header(
    "SRPImmediate", "srp_immediate", "The descriptor of data that comes with the command",
    rest="data", brief="length", length=Bits(32, "Bytes of data"),
)  # fmt: skip

SRPTask = header(
    "SRPTask", "srp_task", "SRP_TSK_MGMT",
    title="SRP", brief="tag lun? task_tag?",
    opcode=_opcode(0x01),
    notify=Bits(8, "When the response should be solicited", style="hex"),
    reserved1=reserved(48),
    tag=_tag(),
    reserved2=reserved(32),
    lun=Bits(64, "Logical unit", style="hex"),
    reserved3=reserved(16),
    function=Bits(8, "What to do", 0x01, style="hex", names=_FUNCTIONS),
    reserved4=reserved(8),
    task_tag=Bits(64, "Tag of the command to abort", style="hex"),
    reserved5=reserved(64),
)  # fmt: skip

SRPResponse = header(
    "SRPResponse", "srp_rsp", "SRP_RSP. Its `data` is the response data, then the sense data",
    title="SRP response", brief="tag status out_residual? in_residual?", rest="data",
    opcode=_opcode(0xC1),
    notify=Bits(8, "Whether it is solicited", style="hex"),
    reserved1=reserved(16),
    credits=Bits(32, "Further requests that the initiator may send", 1),
    tag=_tag(),
    reserved2=reserved(18),
    in_under=Bits(1, "Less data went to the initiator than there was room for"),
    in_over=Bits(1, "There was more data for the initiator than room"),
    out_under=Bits(1, "The target took less data than was offered"),
    out_over=Bits(1, "The target wanted more data than was offered"),
    has_sense=Bits(1, "sense_len counts"),
    has_response=Bits(1, "response_len counts"),
    status=Bits(8, "SCSI status", style="hex", names=_STATUSES),
    out_residual=Bits(32, "Bytes under or over, to the target"),
    in_residual=Bits(32, "Bytes under or over, to the initiator"),
    sense_len=Bits(32, "Bytes of sense data"),
    response_len=Bits(32, "Bytes of response data"),
)  # fmt: skip


def _unit(before: HeaderSpec | None, unit: HeaderSpec, *matches: Match) -> Step:
    return Step(("srp",), before, unit, (Match(f"{unit.name}.opcode", unit.fields["opcode"].default), *matches))


def _descriptor(descriptor: HeaderSpec, **formats: int) -> Step:
    wanted = {"more_cdb_words": 0, **formats}
    return Step(("srp",), SRPCommand, descriptor, tuple(Match(f"srp_cmd.{n}", value) for n, value in wanted.items()))


SRP_STEPS = (
    *(_unit(None, unit) for unit in (SRPCommand, SRPResponse, SRPTask)),
    # Where data goes both ways, the descriptor of that for the target comes first.
    _descriptor(SRPDirect, out_format=0, in_format=1),
    _descriptor(SRPIndirect, out_format=0, in_format=2),
    _descriptor(SRPDirect, out_format=1),
    _descriptor(SRPIndirect, out_format=2),
    _descriptor(SRPImmediate, out_format=3),
    _unit(CMRequest, SRPLogin),
    _unit(RdmaCM, SRPShortLogin),
    _unit(CMReply, SRPLoginResponse),
    _unit(CMReject, SRPLoginReject, BY_APPLICATION),
)

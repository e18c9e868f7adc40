"""NVMe over Fabrics on RDMA. A command is two headers: 40 bytes that depend on its set, and 24 on its opcode."""

from typing import Any

from ibwire.spec.cargo import BY_APPLICATION, Cargo, Step
from ibwire.spec.cm import CMReject, CMReply, RdmaCM
from ibwire.spec.management import Match
from ibwire.spec.model import Bits, HeaderSpec, Names, header, little_endian, reserved

COMMAND_SIZE = 64
_FABRICS = 0x7F

_OPCODES = Names(
    "NVMeOpcode", "Values of `nvme.opcode`",
    {
        0x00: "FLUSH", 0x01: "WRITE", 0x02: "READ", 0x04: "WRITE_UNCORRECTABLE", 0x05: "COMPARE",
        0x08: "WRITE_ZEROES", 0x09: "DATASET_MANAGEMENT", 0x0C: "VERIFY", 0x0D: "RESERVATION_REGISTER",
        0x0E: "RESERVATION_REPORT", 0x11: "RESERVATION_ACQUIRE", 0x15: "RESERVATION_RELEASE",
        0x79: "ZONE_MANAGEMENT_SEND", 0x7A: "ZONE_MANAGEMENT_RECEIVE", 0x7D: "ZONE_APPEND",
    },
)  # fmt: skip
_ADMIN_OPCODES = Names(
    "NVMeAdminOpcode", "Values of `nvme_admin.opcode`",
    {
        0x02: "GET_LOG_PAGE", 0x06: "IDENTIFY", 0x08: "ABORT", 0x09: "SET_FEATURES", 0x0A: "GET_FEATURES",
        0x0C: "ASYNC_EVENT_REQUEST", 0x0D: "NAMESPACE_MANAGEMENT", 0x10: "FIRMWARE_COMMIT",
        0x11: "FIRMWARE_DOWNLOAD", 0x14: "SELF_TEST", 0x15: "NAMESPACE_ATTACHMENT", 0x18: "KEEP_ALIVE",
        0x80: "FORMAT", 0x81: "SECURITY_SEND", 0x82: "SECURITY_RECEIVE", 0x84: "SANITIZE",
    },
)  # fmt: skip
_FABRICS_TYPES = Names(
    "NVMeFabricsType", "Values of `nvme_fabrics.fctype`",
    {0: "PROPERTY_SET", 1: "CONNECT", 4: "PROPERTY_GET", 5: "AUTHENTICATION_SEND", 6: "AUTHENTICATION_RECEIVE"},
)  # fmt: skip
# Codes of type 1 depend on the command, so they have no names here.
_STATUSES = Names(
    "NVMeStatus", "Values of `nvme_rsp.status`",
    {
        0x000: "SUCCESS", 0x001: "INVALID_OPCODE", 0x002: "INVALID_FIELD", 0x003: "COMMAND_ID_CONFLICT",
        0x004: "DATA_TRANSFER_ERROR", 0x005: "POWER_LOSS", 0x006: "INTERNAL_ERROR", 0x007: "ABORT_REQUESTED",
        0x008: "QUEUE_DELETED", 0x00B: "INVALID_NAMESPACE", 0x00C: "COMMAND_SEQUENCE_ERROR",
        0x00F: "INVALID_DATA_LENGTH", 0x011: "INVALID_DESCRIPTOR_TYPE", 0x016: "INVALID_DATA_OFFSET",
        0x020: "WRITE_PROTECTED", 0x080: "BLOCK_OUT_OF_RANGE", 0x081: "CAPACITY_EXCEEDED",
        0x082: "NAMESPACE_NOT_READY", 0x083: "RESERVATION_CONFLICT", 0x280: "WRITE_FAULT", 0x281: "READ_ERROR",
        0x282: "GUARD_CHECK_ERROR", 0x285: "COMPARE_FAILURE", 0x286: "ACCESS_DENIED", 0x300: "INTERNAL_PATH_ERROR",
        0x301: "PATH_LOST", 0x302: "PATH_INACCESSIBLE", 0x303: "PATH_IN_TRANSITION",
    },
)  # fmt: skip
_REFUSALS = Names(
    "NVMeRefusal", "Values of `nvme_cm_rej.status`",
    {
        1: "INVALID_LENGTH", 2: "INVALID_RECORD_FORMAT", 3: "INVALID_QUEUE_ID", 4: "INVALID_SEND_QUEUE_SIZE",
        5: "INVALID_RECEIVE_QUEUE_SIZE", 6: "NO_RESOURCES", 7: "INVALID_READ_DEPTH", 8: "INVALID_INITIATOR_DEPTH",
    },
)  # fmt: skip


def _header(class_name: str, name: str, doc: str, /, **members: Any) -> HeaderSpec:
    return little_endian(header(class_name, name, doc, **members))


def _command(class_name: str, name: str, doc: str, brief: str, opcode: Bits, **middle: Bits) -> HeaderSpec:
    return _header(
        class_name, name, doc, title="NVMe", brief=brief,
        opcode=opcode,
        fuse=Bits(2, "1 and 2 mark the commands of a fused pair"),
        reserved=reserved(4),
        psdt=Bits(2, "Kind of data pointer; fabrics use 1, an SGL", 1),
        cid=Bits(16, "Command identifier, which the response repeats"),
        **middle,
        sgl_address=Bits(64, "Virtual address of the data, or its offset in the capsule", style="hex"),
        sgl_length=Bits(24, "Bytes of data"),
        sgl_key=Bits(32, "R_Key of the data; 0 for data in the capsule", style="hex"),
        sgl_subtype=Bits(4, "0 address, 1 offset, 15 address whose key the response should invalidate"),
        sgl_type=Bits(4, "4 keyed data block, 0 data block in the capsule", 4),
    )  # fmt: skip


def _namespace(default: int) -> dict[str, Bits]:
    return {
        "nsid": Bits(32, "Namespace", default),
        **_dwords(2, 3),
        "metadata": Bits(64, "Metadata pointer", style="hex"),
    }


def _dwords(*numbers: int) -> dict[str, Any]:
    return {f"cdw{n}": Bits(32, f"Command dword {n}", style="hex") for n in numbers}


NVMeCommand = _command(
    "NVMeCommand", "nvme", "The first 40 bytes of an NVMe command on an I/O queue", "cid nsid",
    Bits(8, "Operation; Read, if NVMeReadWrite follows", style="hex", fill="inferred", names=_OPCODES),
    **_namespace(1),
)  # fmt: skip

NVMeAdmin = _command(
    "NVMeAdmin", "nvme_admin", "The first 40 bytes of an NVMe command on the admin queue", "cid nsid?",
    Bits(8, "Operation", 0x18, style="hex", names=_ADMIN_OPCODES),
    **_namespace(0),
)  # fmt: skip

NVMeFabrics = _command(
    "NVMeFabrics", "nvme_fabrics", "The first 40 bytes of an NVMe fabrics command, on any queue", "cid",
    Bits(8, "Always 0x7f", _FABRICS, style="hex"),
    fctype=Bits(8, "Operation", 5, style="hex", fill="inferred", names=_FABRICS_TYPES),
    reserved1=reserved(24),
    reserved2=reserved(64),
    reserved3=reserved(64),
)  # fmt: skip

NVMeReadWrite = _header(
    "NVMeReadWrite", "nvme_rw", "The last 24 bytes of an NVMe command that names a run of blocks",
    rest="data", brief="slba",
    slba=Bits(64, "First block"),
    nlb=Bits(16, "Number of blocks, less one"),
    control=Bits(10, "Directive type, and other bits that depend on the opcode", style="hex"),
    protection=Bits(4, "Protection information to check or insert", style="hex"),
    fua=Bits(1, "Force unit access"),
    limited_retry=Bits(1, "Limited retry"),
    dsm=Bits(32, "Dataset management hints", style="hex"),
    ref_tag=Bits(32, "Reference tag of the first block", style="hex"),
    app_tag=Bits(16, "Application tag", style="hex"),
    app_mask=Bits(16, "Application tag mask", style="hex"),
)  # fmt: skip

NVMeConnect = _header(
    "NVMeConnect", "nvme_connect", "The last 24 bytes of a fabrics Connect",
    rest="data", brief="qid sqsize kato?",
    recfmt=Bits(16, "Record format"),
    qid=Bits(16, "Queue; 0 is the admin queue"),
    sqsize=Bits(16, "Entries in the submission queue, less one", 31),
    cattr=Bits(8, "Attributes", style="hex"),
    reserved1=reserved(8),
    kato=Bits(32, "Keep-alive timeout in milliseconds"),
    reserved2=reserved(32),
    reserved3=reserved(64),
)  # fmt: skip

NVMeProperty = _header(
    "NVMeProperty", "nvme_property", "The last 24 bytes of a fabrics Property Get or Property Set",
    brief="offset value?",
    size=Bits(3, "0 four bytes, 1 eight"),
    reserved1=reserved(29),
    offset=Bits(32, "Which property", style="hex"),
    value=Bits(64, "What to set it to", style="hex"),
    reserved2=reserved(64),
)  # fmt: skip

NVMeDwords = _header(
    "NVMeDwords", "nvme_dwords", "The last 24 bytes of any other NVMe command",
    rest="data", brief="cdw10? cdw11?", **_dwords(*range(10, 16)),
)  # fmt: skip

NVMeResponse = _header(
    "NVMeResponse", "nvme_rsp", "An NVMe response capsule",
    title="NVMe response", brief="cid status result?",
    result=Bits(64, "Depends on the command", style="hex"),
    sq_head=Bits(16, "Head of the submission queue"),
    sq_id=Bits(16, "Submission queue"),
    cid=Bits(16, "Identifier of the command"),
    phase=Bits(1, "Phase tag, which fabrics do not use"),
    status=Bits(11, "The status code's type, times 256, plus the code", style="hex", names=_STATUSES),
    retry_delay=Bits(2, "Which of the controller's delays to wait before a retry"),
    more=Bits(1, "The error log has more"),
    do_not_retry=Bits(1, "The same command would fail again"),
)  # fmt: skip

NVMeQueueRequest = _header(
    "NVMeQueueRequest", "nvme_cm_req", "NVMe's private data in a REQ, after the RdmaCM",
    title="NVMe", brief="qid hrqsize hsqsize",
    recfmt=Bits(16, "Record format"),
    qid=Bits(16, "Queue; 0 is the admin queue"),
    hrqsize=Bits(16, "Entries in the host's receive queue", 32),
    hsqsize=Bits(16, "Entries in the host's send queue, less one", 31),
)  # fmt: skip

NVMeQueueReply = _header(
    "NVMeQueueReply", "nvme_cm_rep", "NVMe's private data in a REP",
    title="NVMe", brief="crqsize",
    recfmt=Bits(16, "Record format"),
    crqsize=Bits(16, "Entries in the controller's receive queue", 32),
)  # fmt: skip

NVMeQueueReject = _header(
    "NVMeQueueReject", "nvme_cm_rej", "NVMe's private data in a REJ",
    title="NVMe", brief="status",
    recfmt=Bits(16, "Record format"),
    status=Bits(16, "Why the queue was refused", 6, names=_REFUSALS),
)  # fmt: skip

_ANY_QUEUE: tuple[Cargo, ...] = ("nvme", "nvme-admin")
_NAMING_BLOCKS = (0x02, 0x01, 0x04, 0x05, 0x08, 0x0C, 0x7D)
# A host sends only commands and a target only responses, and their sizes tell them apart.
NVME_STEPS = (
    Step(_ANY_QUEUE, None, NVMeFabrics, (Match("nvme_fabrics.opcode", _FABRICS),), shortest=COMMAND_SIZE),
    Step(("nvme",), None, NVMeCommand, shortest=COMMAND_SIZE),
    Step(("nvme-admin",), None, NVMeAdmin, shortest=COMMAND_SIZE),
    Step(_ANY_QUEUE, None, NVMeResponse, longest=NVMeResponse.size),
    *(Step(("nvme",), NVMeCommand, NVMeReadWrite, (Match("nvme.opcode", opcode),)) for opcode in _NAMING_BLOCKS),
    Step(_ANY_QUEUE, NVMeFabrics, NVMeConnect, (Match("nvme_fabrics.fctype", 1),)),
    *(Step(_ANY_QUEUE, NVMeFabrics, NVMeProperty, (Match("nvme_fabrics.fctype", fctype),)) for fctype in (4, 0)),
    *(Step(_ANY_QUEUE, first, NVMeDwords) for first in (NVMeCommand, NVMeAdmin, NVMeFabrics)),
    Step(_ANY_QUEUE, RdmaCM, NVMeQueueRequest),
    Step(_ANY_QUEUE, CMReply, NVMeQueueReply),
    Step(_ANY_QUEUE, CMReject, NVMeQueueReject, (BY_APPLICATION,)),
)

"""Generated from ibwire.spec by `make generate`. Do not edit."""

from enum import IntEnum
from typing import NamedTuple


class Opcode(IntEnum):
    """The defined values of `bth.opcode`."""

    RC_SEND_FIRST = 0x00
    RC_SEND_MIDDLE = 0x01
    RC_SEND_LAST = 0x02
    RC_SEND_LAST_WITH_IMMEDIATE = 0x03
    RC_SEND_ONLY = 0x04
    RC_SEND_ONLY_WITH_IMMEDIATE = 0x05
    RC_RDMA_WRITE_FIRST = 0x06
    RC_RDMA_WRITE_MIDDLE = 0x07
    RC_RDMA_WRITE_LAST = 0x08
    RC_RDMA_WRITE_LAST_WITH_IMMEDIATE = 0x09
    RC_RDMA_WRITE_ONLY = 0x0A
    RC_RDMA_WRITE_ONLY_WITH_IMMEDIATE = 0x0B
    RC_RDMA_READ_REQUEST = 0x0C
    RC_RDMA_READ_RESPONSE_FIRST = 0x0D
    RC_RDMA_READ_RESPONSE_MIDDLE = 0x0E
    RC_RDMA_READ_RESPONSE_LAST = 0x0F
    RC_RDMA_READ_RESPONSE_ONLY = 0x10
    RC_ACKNOWLEDGE = 0x11
    RC_ATOMIC_ACKNOWLEDGE = 0x12
    RC_COMPARE_SWAP = 0x13
    RC_FETCH_ADD = 0x14
    RC_SEND_LAST_WITH_INVALIDATE = 0x16
    RC_SEND_ONLY_WITH_INVALIDATE = 0x17
    RC_FLUSH = 0x1C
    RC_ATOMIC_WRITE = 0x1D
    UC_SEND_FIRST = 0x20
    UC_SEND_MIDDLE = 0x21
    UC_SEND_LAST = 0x22
    UC_SEND_LAST_WITH_IMMEDIATE = 0x23
    UC_SEND_ONLY = 0x24
    UC_SEND_ONLY_WITH_IMMEDIATE = 0x25
    UC_RDMA_WRITE_FIRST = 0x26
    UC_RDMA_WRITE_MIDDLE = 0x27
    UC_RDMA_WRITE_LAST = 0x28
    UC_RDMA_WRITE_LAST_WITH_IMMEDIATE = 0x29
    UC_RDMA_WRITE_ONLY = 0x2A
    UC_RDMA_WRITE_ONLY_WITH_IMMEDIATE = 0x2B
    RD_SEND_FIRST = 0x40
    RD_SEND_MIDDLE = 0x41
    RD_SEND_LAST = 0x42
    RD_SEND_LAST_WITH_IMMEDIATE = 0x43
    RD_SEND_ONLY = 0x44
    RD_SEND_ONLY_WITH_IMMEDIATE = 0x45
    RD_RDMA_WRITE_FIRST = 0x46
    RD_RDMA_WRITE_MIDDLE = 0x47
    RD_RDMA_WRITE_LAST = 0x48
    RD_RDMA_WRITE_LAST_WITH_IMMEDIATE = 0x49
    RD_RDMA_WRITE_ONLY = 0x4A
    RD_RDMA_WRITE_ONLY_WITH_IMMEDIATE = 0x4B
    RD_RDMA_READ_REQUEST = 0x4C
    RD_RDMA_READ_RESPONSE_FIRST = 0x4D
    RD_RDMA_READ_RESPONSE_MIDDLE = 0x4E
    RD_RDMA_READ_RESPONSE_LAST = 0x4F
    RD_RDMA_READ_RESPONSE_ONLY = 0x50
    RD_ACKNOWLEDGE = 0x51
    RD_ATOMIC_ACKNOWLEDGE = 0x52
    RD_COMPARE_SWAP = 0x53
    RD_FETCH_ADD = 0x54
    RD_RESYNC = 0x55
    RD_FLUSH = 0x5C
    RD_ATOMIC_WRITE = 0x5D
    UD_SEND_ONLY = 0x64
    UD_SEND_ONLY_WITH_IMMEDIATE = 0x65
    IB_CNP = 0x80
    CNP = 0x81
    XRC_SEND_FIRST = 0xA0
    XRC_SEND_MIDDLE = 0xA1
    XRC_SEND_LAST = 0xA2
    XRC_SEND_LAST_WITH_IMMEDIATE = 0xA3
    XRC_SEND_ONLY = 0xA4
    XRC_SEND_ONLY_WITH_IMMEDIATE = 0xA5
    XRC_RDMA_WRITE_FIRST = 0xA6
    XRC_RDMA_WRITE_MIDDLE = 0xA7
    XRC_RDMA_WRITE_LAST = 0xA8
    XRC_RDMA_WRITE_LAST_WITH_IMMEDIATE = 0xA9
    XRC_RDMA_WRITE_ONLY = 0xAA
    XRC_RDMA_WRITE_ONLY_WITH_IMMEDIATE = 0xAB
    XRC_RDMA_READ_REQUEST = 0xAC
    XRC_RDMA_READ_RESPONSE_FIRST = 0xAD
    XRC_RDMA_READ_RESPONSE_MIDDLE = 0xAE
    XRC_RDMA_READ_RESPONSE_LAST = 0xAF
    XRC_RDMA_READ_RESPONSE_ONLY = 0xB0
    XRC_ACKNOWLEDGE = 0xB1
    XRC_ATOMIC_ACKNOWLEDGE = 0xB2
    XRC_COMPARE_SWAP = 0xB3
    XRC_FETCH_ADD = 0xB4
    XRC_SEND_LAST_WITH_INVALIDATE = 0xB6
    XRC_SEND_ONLY_WITH_INVALIDATE = 0xB7
    XRC_FLUSH = 0xBC
    XRC_ATOMIC_WRITE = 0xBD


class AckKind(IntEnum):
    """What an AETH syndrome is."""

    ACK = 0x00
    RNR_NAK = 0x01
    RESERVED = 0x02
    NAK = 0x03


class NakCode(IntEnum):
    """Why a responder sent a NAK."""

    PSN_SEQUENCE_ERROR = 0x00
    INVALID_REQUEST = 0x01
    REMOTE_ACCESS_ERROR = 0x02
    REMOTE_OPERATIONAL_ERROR = 0x03
    INVALID_RD_REQUEST = 0x04


class MadClass(IntEnum):
    """Values of `mad.mgmt_class`."""

    SUBNET = 0x01
    SA = 0x03
    PERFORMANCE = 0x04
    BASEBOARD = 0x05
    DEVICE = 0x06
    CM = 0x07
    SNMP = 0x08
    DEVICE_ADMINISTRATION = 0x10
    BOOT = 0x12
    CONGESTION = 0x21
    SUBNET_DIRECTED = 0x81


class MadMethod(IntEnum):
    """Values of `mad.method`."""

    GET = 0x01
    SET = 0x02
    SEND = 0x03
    TRAP = 0x05
    REPORT = 0x06
    TRAP_REPRESS = 0x07
    GET_TABLE = 0x12
    GET_TRACE_TABLE = 0x13
    GET_MULTI = 0x14
    DELETE = 0x15
    GET_RESPONSE = 0x81
    REPORT_RESPONSE = 0x86
    GET_TABLE_RESPONSE = 0x92
    GET_MULTI_RESPONSE = 0x94
    DELETE_RESPONSE = 0x95


class RejectReason(IntEnum):
    """Values of `cm_rej.reason`: why a connection was refused."""

    NO_QP_AVAILABLE = 0x01
    NO_EEC_AVAILABLE = 0x02
    NO_RESOURCES = 0x03
    TIMEOUT = 0x04
    UNSUPPORTED_REQUEST = 0x05
    INVALID_COMM_ID = 0x06
    INVALID_COMM_INSTANCE = 0x07
    INVALID_SERVICE_ID = 0x08
    INVALID_TRANSPORT = 0x09
    STALE_CONNECTION = 0x0A
    NO_SUCH_RDC = 0x0B
    INVALID_GID = 0x0C
    INVALID_LID = 0x0D
    INVALID_SL = 0x0E
    INVALID_TRAFFIC_CLASS = 0x0F
    INVALID_HOP_LIMIT = 0x10
    INVALID_RATE = 0x11
    INVALID_ALTERNATE_GID = 0x12
    INVALID_ALTERNATE_LID = 0x13
    INVALID_ALTERNATE_SL = 0x14
    INVALID_ALTERNATE_TRAFFIC_CLASS = 0x15
    INVALID_ALTERNATE_HOP_LIMIT = 0x16
    INVALID_ALTERNATE_RATE = 0x17
    PORT_AND_CM_REDIRECT = 0x18
    PORT_REDIRECT = 0x19
    INVALID_MTU = 0x1A
    TOO_FEW_RESPONDER_RESOURCES = 0x1B
    REFUSED_BY_APPLICATION = 0x1C
    INVALID_RNR_RETRY = 0x1D
    DUPLICATE_COMM_ID = 0x1E
    INVALID_CLASS_VERSION = 0x1F
    INVALID_FLOW_LABEL = 0x20
    INVALID_ALTERNATE_FLOW_LABEL = 0x21
    UNSUPPORTED_VENDOR_OPTION = 0x23


class NodeType(IntEnum):
    """What a node is."""

    ADAPTER = 0x01
    SWITCH = 0x02
    ROUTER = 0x03


class PortState(IntEnum):
    """Values of `port_info.state`."""

    NO_CHANGE = 0x00
    DOWN = 0x01
    INIT = 0x02
    ARMED = 0x03
    ACTIVE = 0x04


class PhysicalState(IntEnum):
    """Values of `port_info.physical_state`."""

    NO_CHANGE = 0x00
    SLEEP = 0x01
    POLLING = 0x02
    DISABLED = 0x03
    TRAINING = 0x04
    LINK_UP = 0x05
    ERROR_RECOVERY = 0x06
    PHY_TEST = 0x07


class SMState(IntEnum):
    """Values of `sm_info.state`."""

    NOT_ACTIVE = 0x00
    DISCOVERING = 0x01
    STANDBY = 0x02
    MASTER = 0x03


class RMPPType(IntEnum):
    """Values of `rmpp.type`."""

    NONE = 0x00
    DATA = 0x01
    ACK = 0x02
    STOP = 0x03
    ABORT = 0x04


class NVMeFabricsType(IntEnum):
    """Values of `nvme_fabrics.fctype`."""

    PROPERTY_SET = 0x00
    CONNECT = 0x01
    PROPERTY_GET = 0x04
    AUTHENTICATION_SEND = 0x05
    AUTHENTICATION_RECEIVE = 0x06


class NVMeOpcode(IntEnum):
    """Values of `nvme.opcode`."""

    FLUSH = 0x00
    WRITE = 0x01
    READ = 0x02
    WRITE_UNCORRECTABLE = 0x04
    COMPARE = 0x05
    WRITE_ZEROES = 0x08
    DATASET_MANAGEMENT = 0x09
    VERIFY = 0x0C
    RESERVATION_REGISTER = 0x0D
    RESERVATION_REPORT = 0x0E
    RESERVATION_ACQUIRE = 0x11
    RESERVATION_RELEASE = 0x15
    ZONE_MANAGEMENT_SEND = 0x79
    ZONE_MANAGEMENT_RECEIVE = 0x7A
    ZONE_APPEND = 0x7D


class NVMeAdminOpcode(IntEnum):
    """Values of `nvme_admin.opcode`."""

    GET_LOG_PAGE = 0x02
    IDENTIFY = 0x06
    ABORT = 0x08
    SET_FEATURES = 0x09
    GET_FEATURES = 0x0A
    ASYNC_EVENT_REQUEST = 0x0C
    NAMESPACE_MANAGEMENT = 0x0D
    FIRMWARE_COMMIT = 0x10
    FIRMWARE_DOWNLOAD = 0x11
    SELF_TEST = 0x14
    NAMESPACE_ATTACHMENT = 0x15
    KEEP_ALIVE = 0x18
    FORMAT = 0x80
    SECURITY_SEND = 0x81
    SECURITY_RECEIVE = 0x82
    SANITIZE = 0x84


class NVMeStatus(IntEnum):
    """Values of `nvme_rsp.status`."""

    SUCCESS = 0x00
    INVALID_OPCODE = 0x01
    INVALID_FIELD = 0x02
    COMMAND_ID_CONFLICT = 0x03
    DATA_TRANSFER_ERROR = 0x04
    POWER_LOSS = 0x05
    INTERNAL_ERROR = 0x06
    ABORT_REQUESTED = 0x07
    QUEUE_DELETED = 0x08
    INVALID_NAMESPACE = 0x0B
    COMMAND_SEQUENCE_ERROR = 0x0C
    INVALID_DATA_LENGTH = 0x0F
    INVALID_DESCRIPTOR_TYPE = 0x11
    INVALID_DATA_OFFSET = 0x16
    WRITE_PROTECTED = 0x20
    BLOCK_OUT_OF_RANGE = 0x80
    CAPACITY_EXCEEDED = 0x81
    NAMESPACE_NOT_READY = 0x82
    RESERVATION_CONFLICT = 0x83
    WRITE_FAULT = 0x280
    READ_ERROR = 0x281
    GUARD_CHECK_ERROR = 0x282
    COMPARE_FAILURE = 0x285
    ACCESS_DENIED = 0x286
    INTERNAL_PATH_ERROR = 0x300
    PATH_LOST = 0x301
    PATH_INACCESSIBLE = 0x302
    PATH_IN_TRANSITION = 0x303


class NVMeRefusal(IntEnum):
    """Values of `nvme_cm_rej.status`."""

    INVALID_LENGTH = 0x01
    INVALID_RECORD_FORMAT = 0x02
    INVALID_QUEUE_ID = 0x03
    INVALID_SEND_QUEUE_SIZE = 0x04
    INVALID_RECEIVE_QUEUE_SIZE = 0x05
    NO_RESOURCES = 0x06
    INVALID_READ_DEPTH = 0x07
    INVALID_INITIATOR_DEPTH = 0x08


class SCSIOperation(IntEnum):
    """Values of `srp_cmd.operation`."""

    TEST_UNIT_READY = 0x00
    REQUEST_SENSE = 0x03
    READ_6 = 0x08
    WRITE_6 = 0x0A
    INQUIRY = 0x12
    MODE_SELECT_6 = 0x15
    MODE_SENSE_6 = 0x1A
    START_STOP_UNIT = 0x1B
    READ_CAPACITY_10 = 0x25
    READ_10 = 0x28
    WRITE_10 = 0x2A
    VERIFY_10 = 0x2F
    SYNCHRONIZE_CACHE_10 = 0x35
    WRITE_SAME_10 = 0x41
    UNMAP = 0x42
    LOG_SENSE = 0x4D
    MODE_SELECT_10 = 0x55
    MODE_SENSE_10 = 0x5A
    PERSISTENT_RESERVE_IN = 0x5E
    PERSISTENT_RESERVE_OUT = 0x5F
    READ_16 = 0x88
    COMPARE_AND_WRITE = 0x89
    WRITE_16 = 0x8A
    SYNCHRONIZE_CACHE_16 = 0x91
    WRITE_SAME_16 = 0x93
    SERVICE_ACTION_IN_16 = 0x9E
    REPORT_LUNS = 0xA0
    MAINTENANCE_IN = 0xA3
    READ_12 = 0xA8
    WRITE_12 = 0xAA


class SCSIStatus(IntEnum):
    """Values of `srp_rsp.status`."""

    GOOD = 0x00
    CHECK_CONDITION = 0x02
    CONDITION_MET = 0x04
    BUSY = 0x08
    RESERVATION_CONFLICT = 0x18
    TASK_SET_FULL = 0x28
    ACA_ACTIVE = 0x30
    TASK_ABORTED = 0x40


class SRPTaskFunction(IntEnum):
    """Values of `srp_task.function`."""

    ABORT_TASK = 0x01
    ABORT_TASK_SET = 0x02
    CLEAR_TASK_SET = 0x04
    LOGICAL_UNIT_RESET = 0x08
    CLEAR_ACA = 0x40


class SRPRefusal(IntEnum):
    """Values of `srp_login_rej.reason`."""

    UNABLE_TO_ESTABLISH_CHANNEL = 0x00
    INSUFFICIENT_RESOURCES = 0x01
    UNIT_TOO_LONG = 0x02
    UNABLE_TO_ASSOCIATE_CHANNEL = 0x03
    UNSUPPORTED_DESCRIPTOR_FORMAT = 0x04
    MULTIPLE_CHANNELS_UNSUPPORTED = 0x05
    CHANNEL_LIMIT_REACHED = 0x06


ENUM_OF_FIELD: dict[str, type[IntEnum]] = {
    "mad.mgmt_class": MadClass,
    "mad.method": MadMethod,
    "cm_rej.reason": RejectReason,
    "node_info.node_type": NodeType,
    "port_info.state": PortState,
    "port_info.physical_state": PhysicalState,
    "sm_info.state": SMState,
    "rmpp.type": RMPPType,
    "node_record.node_type": NodeType,
    "nvme_fabrics.fctype": NVMeFabricsType,
    "nvme.opcode": NVMeOpcode,
    "nvme_admin.opcode": NVMeAdminOpcode,
    "nvme_rsp.status": NVMeStatus,
    "nvme_cm_rej.status": NVMeRefusal,
    "srp_cmd.operation": SCSIOperation,
    "srp_rsp.status": SCSIStatus,
    "srp_task.function": SRPTaskFunction,
    "srp_login_rej.reason": SRPRefusal,
}


class Traits(NamedTuple):
    """What an opcode says about its packet. `headers` are the names of those after the BTH."""

    headers: tuple[str, ...]
    has_payload: bool
    is_response: bool
    starts_message: bool
    ends_message: bool


TRAITS: dict[int, Traits] = {
    Opcode.RC_SEND_FIRST: Traits((), True, False, True, False),
    Opcode.RC_SEND_MIDDLE: Traits((), True, False, False, False),
    Opcode.RC_SEND_LAST: Traits((), True, False, False, True),
    Opcode.RC_SEND_LAST_WITH_IMMEDIATE: Traits(('immdt',), True, False, False, True),
    Opcode.RC_SEND_ONLY: Traits((), True, False, True, True),
    Opcode.RC_SEND_ONLY_WITH_IMMEDIATE: Traits(('immdt',), True, False, True, True),
    Opcode.RC_RDMA_WRITE_FIRST: Traits(('reth',), True, False, True, False),
    Opcode.RC_RDMA_WRITE_MIDDLE: Traits((), True, False, False, False),
    Opcode.RC_RDMA_WRITE_LAST: Traits((), True, False, False, True),
    Opcode.RC_RDMA_WRITE_LAST_WITH_IMMEDIATE: Traits(('immdt',), True, False, False, True),
    Opcode.RC_RDMA_WRITE_ONLY: Traits(('reth',), True, False, True, True),
    Opcode.RC_RDMA_WRITE_ONLY_WITH_IMMEDIATE: Traits(('reth', 'immdt'), True, False, True, True),
    Opcode.RC_RDMA_READ_REQUEST: Traits(('reth',), False, False, True, True),
    Opcode.RC_RDMA_READ_RESPONSE_FIRST: Traits(('aeth',), True, True, True, False),
    Opcode.RC_RDMA_READ_RESPONSE_MIDDLE: Traits((), True, True, False, False),
    Opcode.RC_RDMA_READ_RESPONSE_LAST: Traits(('aeth',), True, True, False, True),
    Opcode.RC_RDMA_READ_RESPONSE_ONLY: Traits(('aeth',), True, True, True, True),
    Opcode.RC_ACKNOWLEDGE: Traits(('aeth',), False, True, True, True),
    Opcode.RC_ATOMIC_ACKNOWLEDGE: Traits(('aeth', 'atomic_ack_eth'), False, True, True, True),
    Opcode.RC_COMPARE_SWAP: Traits(('atomic_eth',), False, False, True, True),
    Opcode.RC_FETCH_ADD: Traits(('atomic_eth',), False, False, True, True),
    Opcode.RC_SEND_LAST_WITH_INVALIDATE: Traits(('ieth',), True, False, False, True),
    Opcode.RC_SEND_ONLY_WITH_INVALIDATE: Traits(('ieth',), True, False, True, True),
    Opcode.RC_FLUSH: Traits(('feth', 'reth'), False, False, True, True),
    Opcode.RC_ATOMIC_WRITE: Traits(('reth',), True, False, True, True),
    Opcode.UC_SEND_FIRST: Traits((), True, False, True, False),
    Opcode.UC_SEND_MIDDLE: Traits((), True, False, False, False),
    Opcode.UC_SEND_LAST: Traits((), True, False, False, True),
    Opcode.UC_SEND_LAST_WITH_IMMEDIATE: Traits(('immdt',), True, False, False, True),
    Opcode.UC_SEND_ONLY: Traits((), True, False, True, True),
    Opcode.UC_SEND_ONLY_WITH_IMMEDIATE: Traits(('immdt',), True, False, True, True),
    Opcode.UC_RDMA_WRITE_FIRST: Traits(('reth',), True, False, True, False),
    Opcode.UC_RDMA_WRITE_MIDDLE: Traits((), True, False, False, False),
    Opcode.UC_RDMA_WRITE_LAST: Traits((), True, False, False, True),
    Opcode.UC_RDMA_WRITE_LAST_WITH_IMMEDIATE: Traits(('immdt',), True, False, False, True),
    Opcode.UC_RDMA_WRITE_ONLY: Traits(('reth',), True, False, True, True),
    Opcode.UC_RDMA_WRITE_ONLY_WITH_IMMEDIATE: Traits(('reth', 'immdt'), True, False, True, True),
    Opcode.RD_SEND_FIRST: Traits(('rdeth', 'deth'), True, False, True, False),
    Opcode.RD_SEND_MIDDLE: Traits(('rdeth', 'deth'), True, False, False, False),
    Opcode.RD_SEND_LAST: Traits(('rdeth', 'deth'), True, False, False, True),
    Opcode.RD_SEND_LAST_WITH_IMMEDIATE: Traits(('rdeth', 'deth', 'immdt'), True, False, False, True),
    Opcode.RD_SEND_ONLY: Traits(('rdeth', 'deth'), True, False, True, True),
    Opcode.RD_SEND_ONLY_WITH_IMMEDIATE: Traits(('rdeth', 'deth', 'immdt'), True, False, True, True),
    Opcode.RD_RDMA_WRITE_FIRST: Traits(('rdeth', 'deth', 'reth'), True, False, True, False),
    Opcode.RD_RDMA_WRITE_MIDDLE: Traits(('rdeth', 'deth'), True, False, False, False),
    Opcode.RD_RDMA_WRITE_LAST: Traits(('rdeth', 'deth'), True, False, False, True),
    Opcode.RD_RDMA_WRITE_LAST_WITH_IMMEDIATE: Traits(('rdeth', 'deth', 'immdt'), True, False, False, True),
    Opcode.RD_RDMA_WRITE_ONLY: Traits(('rdeth', 'deth', 'reth'), True, False, True, True),
    Opcode.RD_RDMA_WRITE_ONLY_WITH_IMMEDIATE: Traits(('rdeth', 'deth', 'reth', 'immdt'), True, False, True, True),
    Opcode.RD_RDMA_READ_REQUEST: Traits(('rdeth', 'deth', 'reth'), False, False, True, True),
    Opcode.RD_RDMA_READ_RESPONSE_FIRST: Traits(('rdeth', 'aeth'), True, True, True, False),
    Opcode.RD_RDMA_READ_RESPONSE_MIDDLE: Traits(('rdeth',), True, True, False, False),
    Opcode.RD_RDMA_READ_RESPONSE_LAST: Traits(('rdeth', 'aeth'), True, True, False, True),
    Opcode.RD_RDMA_READ_RESPONSE_ONLY: Traits(('rdeth', 'aeth'), True, True, True, True),
    Opcode.RD_ACKNOWLEDGE: Traits(('rdeth', 'aeth'), False, True, True, True),
    Opcode.RD_ATOMIC_ACKNOWLEDGE: Traits(('rdeth', 'aeth', 'atomic_ack_eth'), False, True, True, True),
    Opcode.RD_COMPARE_SWAP: Traits(('rdeth', 'deth', 'atomic_eth'), False, False, True, True),
    Opcode.RD_FETCH_ADD: Traits(('rdeth', 'deth', 'atomic_eth'), False, False, True, True),
    Opcode.RD_RESYNC: Traits(('rdeth', 'deth'), False, False, True, True),
    Opcode.RD_FLUSH: Traits(('rdeth', 'deth', 'feth', 'reth'), False, False, True, True),
    Opcode.RD_ATOMIC_WRITE: Traits(('rdeth', 'deth', 'reth'), True, False, True, True),
    Opcode.UD_SEND_ONLY: Traits(('deth',), True, False, True, True),
    Opcode.UD_SEND_ONLY_WITH_IMMEDIATE: Traits(('deth', 'immdt'), True, False, True, True),
    Opcode.IB_CNP: Traits((), True, False, True, True),
    Opcode.CNP: Traits(('cnp',), False, False, True, True),
    Opcode.XRC_SEND_FIRST: Traits(('xrceth',), True, False, True, False),
    Opcode.XRC_SEND_MIDDLE: Traits(('xrceth',), True, False, False, False),
    Opcode.XRC_SEND_LAST: Traits(('xrceth',), True, False, False, True),
    Opcode.XRC_SEND_LAST_WITH_IMMEDIATE: Traits(('xrceth', 'immdt'), True, False, False, True),
    Opcode.XRC_SEND_ONLY: Traits(('xrceth',), True, False, True, True),
    Opcode.XRC_SEND_ONLY_WITH_IMMEDIATE: Traits(('xrceth', 'immdt'), True, False, True, True),
    Opcode.XRC_RDMA_WRITE_FIRST: Traits(('xrceth', 'reth'), True, False, True, False),
    Opcode.XRC_RDMA_WRITE_MIDDLE: Traits(('xrceth',), True, False, False, False),
    Opcode.XRC_RDMA_WRITE_LAST: Traits(('xrceth',), True, False, False, True),
    Opcode.XRC_RDMA_WRITE_LAST_WITH_IMMEDIATE: Traits(('xrceth', 'immdt'), True, False, False, True),
    Opcode.XRC_RDMA_WRITE_ONLY: Traits(('xrceth', 'reth'), True, False, True, True),
    Opcode.XRC_RDMA_WRITE_ONLY_WITH_IMMEDIATE: Traits(('xrceth', 'reth', 'immdt'), True, False, True, True),
    Opcode.XRC_RDMA_READ_REQUEST: Traits(('xrceth', 'reth'), False, False, True, True),
    Opcode.XRC_RDMA_READ_RESPONSE_FIRST: Traits(('aeth',), True, True, True, False),
    Opcode.XRC_RDMA_READ_RESPONSE_MIDDLE: Traits((), True, True, False, False),
    Opcode.XRC_RDMA_READ_RESPONSE_LAST: Traits(('aeth',), True, True, False, True),
    Opcode.XRC_RDMA_READ_RESPONSE_ONLY: Traits(('aeth',), True, True, True, True),
    Opcode.XRC_ACKNOWLEDGE: Traits(('aeth',), False, True, True, True),
    Opcode.XRC_ATOMIC_ACKNOWLEDGE: Traits(('aeth', 'atomic_ack_eth'), False, True, True, True),
    Opcode.XRC_COMPARE_SWAP: Traits(('xrceth', 'atomic_eth'), False, False, True, True),
    Opcode.XRC_FETCH_ADD: Traits(('xrceth', 'atomic_eth'), False, False, True, True),
    Opcode.XRC_SEND_LAST_WITH_INVALIDATE: Traits(('xrceth', 'ieth'), True, False, False, True),
    Opcode.XRC_SEND_ONLY_WITH_INVALIDATE: Traits(('xrceth', 'ieth'), True, False, True, True),
    Opcode.XRC_FLUSH: Traits(('xrceth', 'feth', 'reth'), False, False, True, True),
    Opcode.XRC_ATOMIC_WRITE: Traits(('xrceth', 'reth'), True, False, True, True),
}

CREDITS: tuple[int, ...] = (
    0,
    1,
    2,
    3,
    4,
    6,
    8,
    12,
    16,
    24,
    32,
    48,
    64,
    96,
    128,
    192,
    256,
    384,
    512,
    768,
    1024,
    1536,
    2048,
    3072,
    4096,
    6144,
    8192,
    12288,
    16384,
    24576,
    32768,
)

RNR_TIMERS_US: tuple[int, ...] = (
    655360,
    10,
    20,
    30,
    40,
    60,
    80,
    120,
    160,
    240,
    320,
    480,
    640,
    960,
    1280,
    1920,
    2560,
    3840,
    5120,
    7680,
    10240,
    15360,
    20480,
    30720,
    40960,
    61440,
    81920,
    122880,
    163840,
    245760,
    327680,
    491520,
)

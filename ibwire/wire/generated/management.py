"""Generated from ibwire.spec by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ibwire.wire.carried import PayloadHeader
from ibwire.wire.field import Field
from ibwire.wire.header import ONE_BYTE, Bytes
from ibwire.wire.notation import Address, ipv6_text
from ibwire.wire.runs import Run, TableRun, TextRun, entry_fields
from ibwire.wire.shape import Shape
from ibwire.wire.stack import NO_ORIGIN, Stack

_number = int.from_bytes


_SMP_M_KEY = Field(
    274, "smp.m_key", 0, 64, 256, "hex", 0x0, 0x00,
    "Management key",
)
_SMP_RESERVED = Run("smp.reserved", 8, 32)


class SMP(PayloadHeader):
    """Header of a LID-routed subnet management packet."""

    __slots__ = ()
    _NAME = "smp"
    _KIND = 39
    _SIZE = 40
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SMP_M_KEY,
    )
    _RUNS = (_SMP_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            m_key: int = 0x0,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            m_key: int = 0x0,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if m_key != 0x0:
                if isinstance(m_key, int) and 0 <= m_key <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= m_key << 256
                else:
                    bits ^= _SMP_M_KEY.flips(m_key)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _SMP_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(40)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def m_key(self) -> int:
        """Management key."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @m_key.setter
    def m_key(self, value: int) -> None:
        self._assign(_SMP_M_KEY, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 8 : self._at + 40]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_SMP_RESERVED, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_NODE_DESCRIPTION_TEXT = TextRun("node_description.text", 0, 64)
_NODE_DESCRIPTION_TEXT_ENTRIES = entry_fields(
    Field(
        275, "node_description.text", 0, 8, 504, "decimal", 0, 0,
        "The name, in UTF-8",
    ),
    ['char'], 64,
)


class NodeDescription(PayloadHeader):
    """A node's name."""

    __slots__ = ()
    _NAME = "node_description"
    _KIND = 40
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_NODE_DESCRIPTION_TEXT,)
    _ENTRIES = (*_NODE_DESCRIPTION_TEXT_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            text: str = "",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            text: str = "",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if text.__class__ is not str or text:
                bits ^= _NODE_DESCRIPTION_TEXT.flips(text)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def text(self) -> str:
        """The name, in UTF-8."""
        return _NODE_DESCRIPTION_TEXT.read(self._stack._head[self._at + 0 : self._at + 64])

    @text.setter
    def text(self, value: str) -> None:
        self._assign_run(_NODE_DESCRIPTION_TEXT, value)


_NODE_INFO_BASE_VERSION = Field(
    339, "node_info.base_version", 0, 8, 504, "decimal", 0x0, 0x00,
    "Version of the MAD format that the node supports",
)
_NODE_INFO_CLASS_VERSION = Field(
    340, "node_info.class_version", 8, 8, 496, "decimal", 0x0, 0x00,
    "Version of subnet management that it supports",
)
_NODE_INFO_NODE_TYPE = Field(
    341, "node_info.node_type", 16, 8, 488, "decimal", 0x0, 0x00,
    "1 adapter, 2 switch, 3 router",
)
_NODE_INFO_NUM_PORTS = Field(
    342, "node_info.num_ports", 24, 8, 480, "decimal", 0x0, 0x00,
    "Physical ports",
)
_NODE_INFO_SYSTEM_IMAGE_GUID = Field(
    343, "node_info.system_image_guid", 32, 64, 416, "hex", 0x0, 0x00,
    "GUID that the nodes of one system share",
)
_NODE_INFO_NODE_GUID = Field(
    344, "node_info.node_guid", 96, 64, 352, "hex", 0x0, 0x00,
    "GUID of the node",
)
_NODE_INFO_PORT_GUID = Field(
    345, "node_info.port_guid", 160, 64, 288, "hex", 0x0, 0x00,
    "GUID of the port",
)
_NODE_INFO_PARTITION_CAP = Field(
    346, "node_info.partition_cap", 224, 16, 272, "decimal", 0x0, 0x00,
    "Entries in the partition table",
)
_NODE_INFO_DEVICE_ID = Field(
    347, "node_info.device_id", 240, 16, 256, "hex", 0x0, 0x00,
    "The vendor's number for the device",
)
_NODE_INFO_REVISION = Field(
    348, "node_info.revision", 256, 32, 224, "hex", 0x0, 0x00,
    "The vendor's revision of the device",
)
_NODE_INFO_LOCAL_PORT = Field(
    349, "node_info.local_port", 288, 8, 216, "decimal", 0x0, 0x00,
    "Port that the request came in by",
)
_NODE_INFO_VENDOR_ID = Field(
    350, "node_info.vendor_id", 296, 24, 192, "hex", 0x0, 0x00,
    "The vendor's OUI",
)
_NODE_INFO_RESERVED = Run("node_info.reserved", 40, 24)


class NodeInfo(PayloadHeader):
    """What a node is."""

    __slots__ = ()
    _NAME = "node_info"
    _KIND = 41
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NODE_INFO_BASE_VERSION,
        _NODE_INFO_CLASS_VERSION,
        _NODE_INFO_NODE_TYPE,
        _NODE_INFO_NUM_PORTS,
        _NODE_INFO_SYSTEM_IMAGE_GUID,
        _NODE_INFO_NODE_GUID,
        _NODE_INFO_PORT_GUID,
        _NODE_INFO_PARTITION_CAP,
        _NODE_INFO_DEVICE_ID,
        _NODE_INFO_REVISION,
        _NODE_INFO_LOCAL_PORT,
        _NODE_INFO_VENDOR_ID,
    )
    _RUNS = (_NODE_INFO_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            base_version: int = 0,
            class_version: int = 0,
            node_type: int = 0,
            num_ports: int = 0,
            system_image_guid: int = 0x0,
            node_guid: int = 0x0,
            port_guid: int = 0x0,
            partition_cap: int = 0,
            device_id: int = 0x0,
            revision: int = 0x0,
            local_port: int = 0,
            vendor_id: int = 0x0,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            base_version: int = 0,
            class_version: int = 0,
            node_type: int = 0,
            num_ports: int = 0,
            system_image_guid: int = 0x0,
            node_guid: int = 0x0,
            port_guid: int = 0x0,
            partition_cap: int = 0,
            device_id: int = 0x0,
            revision: int = 0x0,
            local_port: int = 0,
            vendor_id: int = 0x0,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if base_version != 0x0:
                if isinstance(base_version, int) and 0 <= base_version <= 0xFF:
                    bits ^= base_version << 504
                else:
                    bits ^= _NODE_INFO_BASE_VERSION.flips(base_version)
            if class_version != 0x0:
                if isinstance(class_version, int) and 0 <= class_version <= 0xFF:
                    bits ^= class_version << 496
                else:
                    bits ^= _NODE_INFO_CLASS_VERSION.flips(class_version)
            if node_type != 0x0:
                if isinstance(node_type, int) and 0 <= node_type <= 0xFF:
                    bits ^= node_type << 488
                else:
                    bits ^= _NODE_INFO_NODE_TYPE.flips(node_type)
            if num_ports != 0x0:
                if isinstance(num_ports, int) and 0 <= num_ports <= 0xFF:
                    bits ^= num_ports << 480
                else:
                    bits ^= _NODE_INFO_NUM_PORTS.flips(num_ports)
            if system_image_guid != 0x0:
                if isinstance(system_image_guid, int) and 0 <= system_image_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= system_image_guid << 416
                else:
                    bits ^= _NODE_INFO_SYSTEM_IMAGE_GUID.flips(system_image_guid)
            if node_guid != 0x0:
                if isinstance(node_guid, int) and 0 <= node_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= node_guid << 352
                else:
                    bits ^= _NODE_INFO_NODE_GUID.flips(node_guid)
            if port_guid != 0x0:
                if isinstance(port_guid, int) and 0 <= port_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= port_guid << 288
                else:
                    bits ^= _NODE_INFO_PORT_GUID.flips(port_guid)
            if partition_cap != 0x0:
                if isinstance(partition_cap, int) and 0 <= partition_cap <= 0xFFFF:
                    bits ^= partition_cap << 272
                else:
                    bits ^= _NODE_INFO_PARTITION_CAP.flips(partition_cap)
            if device_id != 0x0:
                if isinstance(device_id, int) and 0 <= device_id <= 0xFFFF:
                    bits ^= device_id << 256
                else:
                    bits ^= _NODE_INFO_DEVICE_ID.flips(device_id)
            if revision != 0x0:
                if isinstance(revision, int) and 0 <= revision <= 0xFFFFFFFF:
                    bits ^= revision << 224
                else:
                    bits ^= _NODE_INFO_REVISION.flips(revision)
            if local_port != 0x0:
                if isinstance(local_port, int) and 0 <= local_port <= 0xFF:
                    bits ^= local_port << 216
                else:
                    bits ^= _NODE_INFO_LOCAL_PORT.flips(local_port)
            if vendor_id != 0x0:
                if isinstance(vendor_id, int) and 0 <= vendor_id <= 0xFFFFFF:
                    bits ^= vendor_id << 192
                else:
                    bits ^= _NODE_INFO_VENDOR_ID.flips(vendor_id)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _NODE_INFO_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def base_version(self) -> int:
        """Version of the MAD format that the node supports."""
        at = self._at
        return self._stack._head[at]

    @base_version.setter
    def base_version(self, value: int) -> None:
        self._assign(_NODE_INFO_BASE_VERSION, value)

    @property
    def class_version(self) -> int:
        """Version of subnet management that it supports."""
        at = self._at
        return self._stack._head[at + 1]

    @class_version.setter
    def class_version(self, value: int) -> None:
        self._assign(_NODE_INFO_CLASS_VERSION, value)

    @property
    def node_type(self) -> int:
        """1 adapter, 2 switch, 3 router."""
        at = self._at
        return self._stack._head[at + 2]

    @node_type.setter
    def node_type(self, value: int) -> None:
        self._assign(_NODE_INFO_NODE_TYPE, value)

    @property
    def num_ports(self) -> int:
        """Physical ports."""
        at = self._at
        return self._stack._head[at + 3]

    @num_ports.setter
    def num_ports(self, value: int) -> None:
        self._assign(_NODE_INFO_NUM_PORTS, value)

    @property
    def system_image_guid(self) -> int:
        """GUID that the nodes of one system share."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 12])

    @system_image_guid.setter
    def system_image_guid(self, value: int) -> None:
        self._assign(_NODE_INFO_SYSTEM_IMAGE_GUID, value)

    @property
    def node_guid(self) -> int:
        """GUID of the node."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 20])

    @node_guid.setter
    def node_guid(self, value: int) -> None:
        self._assign(_NODE_INFO_NODE_GUID, value)

    @property
    def port_guid(self) -> int:
        """GUID of the port."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 28])

    @port_guid.setter
    def port_guid(self, value: int) -> None:
        self._assign(_NODE_INFO_PORT_GUID, value)

    @property
    def partition_cap(self) -> int:
        """Entries in the partition table."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 30])

    @partition_cap.setter
    def partition_cap(self, value: int) -> None:
        self._assign(_NODE_INFO_PARTITION_CAP, value)

    @property
    def device_id(self) -> int:
        """The vendor's number for the device."""
        at = self._at
        return _number(self._stack._head[at + 30 : at + 32])

    @device_id.setter
    def device_id(self, value: int) -> None:
        self._assign(_NODE_INFO_DEVICE_ID, value)

    @property
    def revision(self) -> int:
        """The vendor's revision of the device."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 36])

    @revision.setter
    def revision(self, value: int) -> None:
        self._assign(_NODE_INFO_REVISION, value)

    @property
    def local_port(self) -> int:
        """Port that the request came in by."""
        at = self._at
        return self._stack._head[at + 36]

    @local_port.setter
    def local_port(self, value: int) -> None:
        self._assign(_NODE_INFO_LOCAL_PORT, value)

    @property
    def vendor_id(self) -> int:
        """The vendor's OUI."""
        at = self._at
        return _number(self._stack._head[at + 37 : at + 40])

    @vendor_id.setter
    def vendor_id(self, value: int) -> None:
        self._assign(_NODE_INFO_VENDOR_ID, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 40 : self._at + 64]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_NODE_INFO_RESERVED, value)


_SWITCH_INFO_LINEAR_FDB_CAP = Field(
    351, "switch_info.linear_fdb_cap", 0, 16, 496, "decimal", 0x0, 0x00,
    "Entries that the linear forwarding table can have",
)
_SWITCH_INFO_RANDOM_FDB_CAP = Field(
    352, "switch_info.random_fdb_cap", 16, 16, 480, "decimal", 0x0, 0x00,
    "Entries that the random forwarding table can have",
)
_SWITCH_INFO_MULTICAST_FDB_CAP = Field(
    353, "switch_info.multicast_fdb_cap", 32, 16, 464, "decimal", 0x0, 0x00,
    "Entries that the multicast forwarding table can have",
)
_SWITCH_INFO_LINEAR_FDB_TOP = Field(
    354, "switch_info.linear_fdb_top", 48, 16, 448, "decimal", 0x0, 0x00,
    "Highest LID in the linear forwarding table",
)
_SWITCH_INFO_DEFAULT_PORT = Field(
    355, "switch_info.default_port", 64, 8, 440, "decimal", 0x0, 0x00,
    "Port for LIDs that the random forwarding table lacks",
)
_SWITCH_INFO_DEFAULT_MULTICAST_PRIMARY_PORT = Field(
    356, "switch_info.default_multicast_primary_port", 72, 8, 432, "decimal", 0x0, 0x00,
    "Port for unknown multicast LIDs",
)
_SWITCH_INFO_DEFAULT_MULTICAST_NOT_PRIMARY_PORT = Field(
    357, "switch_info.default_multicast_not_primary_port", 80, 8, 424, "decimal", 0x0, 0x00,
    "Port for unknown multicast LIDs that come from the primary port",
)
_SWITCH_INFO_LIFE_TIME = Field(
    358, "switch_info.life_time", 88, 5, 419, "decimal", 0x0, 0x00,
    "Time that a packet may spend in the switch: 4.096 microseconds times 2 to this power",
)
_SWITCH_INFO_PORT_STATE_CHANGE = Field(
    359, "switch_info.port_state_change", 93, 1, 418, "flag", 0x0, 0x00,
    "A port has gone up or down; writing 1 clears it",
)
_SWITCH_INFO_OPTIMIZED_SL_TO_VL = Field(
    360, "switch_info.optimized_sl_to_vl", 94, 2, 416, "decimal", 0x0, 0x00,
    "Ways in which one SMP can set the SL-to-VL tables of many ports",
)
_SWITCH_INFO_LIDS_PER_PORT = Field(
    361, "switch_info.lids_per_port", 96, 16, 400, "decimal", 0x0, 0x00,
    "LIDs for each port in the random forwarding table",
)
_SWITCH_INFO_PARTITION_ENFORCEMENT_CAP = Field(
    362, "switch_info.partition_enforcement_cap", 112, 16, 384, "decimal", 0x0, 0x00,
    "Entries in each port's partition table",
)
_SWITCH_INFO_INBOUND_ENFORCEMENT_CAP = Field(
    363, "switch_info.inbound_enforcement_cap", 128, 1, 383, "flag", 0x0, 0x00,
    "It can enforce partitions on arrival",
)
_SWITCH_INFO_OUTBOUND_ENFORCEMENT_CAP = Field(
    364, "switch_info.outbound_enforcement_cap", 129, 1, 382, "flag", 0x0, 0x00,
    "It can enforce partitions on departure",
)
_SWITCH_INFO_FILTER_RAW_INBOUND_CAP = Field(
    365, "switch_info.filter_raw_inbound_cap", 130, 1, 381, "flag", 0x0, 0x00,
    "It can drop raw packets on arrival",
)
_SWITCH_INFO_FILTER_RAW_OUTBOUND_CAP = Field(
    366, "switch_info.filter_raw_outbound_cap", 131, 1, 380, "flag", 0x0, 0x00,
    "It can drop raw packets on departure",
)
_SWITCH_INFO_ENHANCED_PORT0 = Field(
    367, "switch_info.enhanced_port0", 132, 1, 379, "flag", 0x0, 0x00,
    "Port 0 is a full end port",
)
_SWITCH_INFO_RESERVED1 = Field(
    368, "switch_info.reserved1", 133, 11, 368, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SWITCH_INFO_MULTICAST_FDB_TOP = Field(
    369, "switch_info.multicast_fdb_top", 144, 16, 352, "hex", 0x0, 0x00,
    "Highest LID in the multicast forwarding table",
)
_SWITCH_INFO_RESERVED2 = Run("switch_info.reserved2", 20, 44)


class SwitchInfo(PayloadHeader):
    """A switch's capacities and settings."""

    __slots__ = ()
    _NAME = "switch_info"
    _KIND = 42
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SWITCH_INFO_LINEAR_FDB_CAP,
        _SWITCH_INFO_RANDOM_FDB_CAP,
        _SWITCH_INFO_MULTICAST_FDB_CAP,
        _SWITCH_INFO_LINEAR_FDB_TOP,
        _SWITCH_INFO_DEFAULT_PORT,
        _SWITCH_INFO_DEFAULT_MULTICAST_PRIMARY_PORT,
        _SWITCH_INFO_DEFAULT_MULTICAST_NOT_PRIMARY_PORT,
        _SWITCH_INFO_LIFE_TIME,
        _SWITCH_INFO_PORT_STATE_CHANGE,
        _SWITCH_INFO_OPTIMIZED_SL_TO_VL,
        _SWITCH_INFO_LIDS_PER_PORT,
        _SWITCH_INFO_PARTITION_ENFORCEMENT_CAP,
        _SWITCH_INFO_INBOUND_ENFORCEMENT_CAP,
        _SWITCH_INFO_OUTBOUND_ENFORCEMENT_CAP,
        _SWITCH_INFO_FILTER_RAW_INBOUND_CAP,
        _SWITCH_INFO_FILTER_RAW_OUTBOUND_CAP,
        _SWITCH_INFO_ENHANCED_PORT0,
        _SWITCH_INFO_RESERVED1,
        _SWITCH_INFO_MULTICAST_FDB_TOP,
    )
    _RUNS = (_SWITCH_INFO_RESERVED2,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            linear_fdb_cap: int = 0,
            random_fdb_cap: int = 0,
            multicast_fdb_cap: int = 0,
            linear_fdb_top: int = 0,
            default_port: int = 0,
            default_multicast_primary_port: int = 0,
            default_multicast_not_primary_port: int = 0,
            life_time: int = 0,
            port_state_change: int = False,
            optimized_sl_to_vl: int = 0,
            lids_per_port: int = 0,
            partition_enforcement_cap: int = 0,
            inbound_enforcement_cap: int = False,
            outbound_enforcement_cap: int = False,
            filter_raw_inbound_cap: int = False,
            filter_raw_outbound_cap: int = False,
            enhanced_port0: int = False,
            reserved1: int = 0x0,
            multicast_fdb_top: int = 0x0,
            reserved2: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            linear_fdb_cap: int = 0,
            random_fdb_cap: int = 0,
            multicast_fdb_cap: int = 0,
            linear_fdb_top: int = 0,
            default_port: int = 0,
            default_multicast_primary_port: int = 0,
            default_multicast_not_primary_port: int = 0,
            life_time: int = 0,
            port_state_change: int = False,
            optimized_sl_to_vl: int = 0,
            lids_per_port: int = 0,
            partition_enforcement_cap: int = 0,
            inbound_enforcement_cap: int = False,
            outbound_enforcement_cap: int = False,
            filter_raw_inbound_cap: int = False,
            filter_raw_outbound_cap: int = False,
            enhanced_port0: int = False,
            reserved1: int = 0x0,
            multicast_fdb_top: int = 0x0,
            reserved2: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if linear_fdb_cap != 0x0:
                if isinstance(linear_fdb_cap, int) and 0 <= linear_fdb_cap <= 0xFFFF:
                    bits ^= linear_fdb_cap << 496
                else:
                    bits ^= _SWITCH_INFO_LINEAR_FDB_CAP.flips(linear_fdb_cap)
            if random_fdb_cap != 0x0:
                if isinstance(random_fdb_cap, int) and 0 <= random_fdb_cap <= 0xFFFF:
                    bits ^= random_fdb_cap << 480
                else:
                    bits ^= _SWITCH_INFO_RANDOM_FDB_CAP.flips(random_fdb_cap)
            if multicast_fdb_cap != 0x0:
                if isinstance(multicast_fdb_cap, int) and 0 <= multicast_fdb_cap <= 0xFFFF:
                    bits ^= multicast_fdb_cap << 464
                else:
                    bits ^= _SWITCH_INFO_MULTICAST_FDB_CAP.flips(multicast_fdb_cap)
            if linear_fdb_top != 0x0:
                if isinstance(linear_fdb_top, int) and 0 <= linear_fdb_top <= 0xFFFF:
                    bits ^= linear_fdb_top << 448
                else:
                    bits ^= _SWITCH_INFO_LINEAR_FDB_TOP.flips(linear_fdb_top)
            if default_port != 0x0:
                if isinstance(default_port, int) and 0 <= default_port <= 0xFF:
                    bits ^= default_port << 440
                else:
                    bits ^= _SWITCH_INFO_DEFAULT_PORT.flips(default_port)
            if default_multicast_primary_port != 0x0:
                if isinstance(default_multicast_primary_port, int) and 0 <= default_multicast_primary_port <= 0xFF:
                    bits ^= default_multicast_primary_port << 432
                else:
                    bits ^= _SWITCH_INFO_DEFAULT_MULTICAST_PRIMARY_PORT.flips(default_multicast_primary_port)
            if default_multicast_not_primary_port != 0x0:
                if isinstance(default_multicast_not_primary_port, int) and 0 <= default_multicast_not_primary_port <= 0xFF:
                    bits ^= default_multicast_not_primary_port << 424
                else:
                    bits ^= _SWITCH_INFO_DEFAULT_MULTICAST_NOT_PRIMARY_PORT.flips(default_multicast_not_primary_port)
            if life_time != 0x0:
                if isinstance(life_time, int) and 0 <= life_time <= 0x1F:
                    bits ^= life_time << 419
                else:
                    bits ^= _SWITCH_INFO_LIFE_TIME.flips(life_time)
            if port_state_change != 0x0:
                if isinstance(port_state_change, int) and 0 <= port_state_change <= 0x1:
                    bits ^= port_state_change << 418
                else:
                    bits ^= _SWITCH_INFO_PORT_STATE_CHANGE.flips(port_state_change)
            if optimized_sl_to_vl != 0x0:
                if isinstance(optimized_sl_to_vl, int) and 0 <= optimized_sl_to_vl <= 0x3:
                    bits ^= optimized_sl_to_vl << 416
                else:
                    bits ^= _SWITCH_INFO_OPTIMIZED_SL_TO_VL.flips(optimized_sl_to_vl)
            if lids_per_port != 0x0:
                if isinstance(lids_per_port, int) and 0 <= lids_per_port <= 0xFFFF:
                    bits ^= lids_per_port << 400
                else:
                    bits ^= _SWITCH_INFO_LIDS_PER_PORT.flips(lids_per_port)
            if partition_enforcement_cap != 0x0:
                if isinstance(partition_enforcement_cap, int) and 0 <= partition_enforcement_cap <= 0xFFFF:
                    bits ^= partition_enforcement_cap << 384
                else:
                    bits ^= _SWITCH_INFO_PARTITION_ENFORCEMENT_CAP.flips(partition_enforcement_cap)
            if inbound_enforcement_cap != 0x0:
                if isinstance(inbound_enforcement_cap, int) and 0 <= inbound_enforcement_cap <= 0x1:
                    bits ^= inbound_enforcement_cap << 383
                else:
                    bits ^= _SWITCH_INFO_INBOUND_ENFORCEMENT_CAP.flips(inbound_enforcement_cap)
            if outbound_enforcement_cap != 0x0:
                if isinstance(outbound_enforcement_cap, int) and 0 <= outbound_enforcement_cap <= 0x1:
                    bits ^= outbound_enforcement_cap << 382
                else:
                    bits ^= _SWITCH_INFO_OUTBOUND_ENFORCEMENT_CAP.flips(outbound_enforcement_cap)
            if filter_raw_inbound_cap != 0x0:
                if isinstance(filter_raw_inbound_cap, int) and 0 <= filter_raw_inbound_cap <= 0x1:
                    bits ^= filter_raw_inbound_cap << 381
                else:
                    bits ^= _SWITCH_INFO_FILTER_RAW_INBOUND_CAP.flips(filter_raw_inbound_cap)
            if filter_raw_outbound_cap != 0x0:
                if isinstance(filter_raw_outbound_cap, int) and 0 <= filter_raw_outbound_cap <= 0x1:
                    bits ^= filter_raw_outbound_cap << 380
                else:
                    bits ^= _SWITCH_INFO_FILTER_RAW_OUTBOUND_CAP.flips(filter_raw_outbound_cap)
            if enhanced_port0 != 0x0:
                if isinstance(enhanced_port0, int) and 0 <= enhanced_port0 <= 0x1:
                    bits ^= enhanced_port0 << 379
                else:
                    bits ^= _SWITCH_INFO_ENHANCED_PORT0.flips(enhanced_port0)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0x7FF:
                    bits ^= reserved1 << 368
                else:
                    bits ^= _SWITCH_INFO_RESERVED1.flips(reserved1)
            if multicast_fdb_top != 0x0:
                if isinstance(multicast_fdb_top, int) and 0 <= multicast_fdb_top <= 0xFFFF:
                    bits ^= multicast_fdb_top << 352
                else:
                    bits ^= _SWITCH_INFO_MULTICAST_FDB_TOP.flips(multicast_fdb_top)
            if reserved2.__class__ is not bytes or reserved2:
                bits ^= _SWITCH_INFO_RESERVED2.flips(reserved2)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def linear_fdb_cap(self) -> int:
        """Entries that the linear forwarding table can have."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @linear_fdb_cap.setter
    def linear_fdb_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_LINEAR_FDB_CAP, value)

    @property
    def random_fdb_cap(self) -> int:
        """Entries that the random forwarding table can have."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @random_fdb_cap.setter
    def random_fdb_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_RANDOM_FDB_CAP, value)

    @property
    def multicast_fdb_cap(self) -> int:
        """Entries that the multicast forwarding table can have."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @multicast_fdb_cap.setter
    def multicast_fdb_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_MULTICAST_FDB_CAP, value)

    @property
    def linear_fdb_top(self) -> int:
        """Highest LID in the linear forwarding table."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @linear_fdb_top.setter
    def linear_fdb_top(self, value: int) -> None:
        self._assign(_SWITCH_INFO_LINEAR_FDB_TOP, value)

    @property
    def default_port(self) -> int:
        """Port for LIDs that the random forwarding table lacks."""
        at = self._at
        return self._stack._head[at + 8]

    @default_port.setter
    def default_port(self, value: int) -> None:
        self._assign(_SWITCH_INFO_DEFAULT_PORT, value)

    @property
    def default_multicast_primary_port(self) -> int:
        """Port for unknown multicast LIDs."""
        at = self._at
        return self._stack._head[at + 9]

    @default_multicast_primary_port.setter
    def default_multicast_primary_port(self, value: int) -> None:
        self._assign(_SWITCH_INFO_DEFAULT_MULTICAST_PRIMARY_PORT, value)

    @property
    def default_multicast_not_primary_port(self) -> int:
        """Port for unknown multicast LIDs that come from the primary port."""
        at = self._at
        return self._stack._head[at + 10]

    @default_multicast_not_primary_port.setter
    def default_multicast_not_primary_port(self, value: int) -> None:
        self._assign(_SWITCH_INFO_DEFAULT_MULTICAST_NOT_PRIMARY_PORT, value)

    @property
    def life_time(self) -> int:
        """Time that a packet may spend in the switch: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 11] >> 3

    @life_time.setter
    def life_time(self, value: int) -> None:
        self._assign(_SWITCH_INFO_LIFE_TIME, value)

    @property
    def port_state_change(self) -> bool:
        """A port has gone up or down; writing 1 clears it."""
        at = self._at
        return bool(self._stack._head[at + 11] >> 2 & 0x1)

    @port_state_change.setter
    def port_state_change(self, value: int) -> None:
        self._assign(_SWITCH_INFO_PORT_STATE_CHANGE, value)

    @property
    def optimized_sl_to_vl(self) -> int:
        """Ways in which one SMP can set the SL-to-VL tables of many ports."""
        at = self._at
        return self._stack._head[at + 11] & 0x3

    @optimized_sl_to_vl.setter
    def optimized_sl_to_vl(self, value: int) -> None:
        self._assign(_SWITCH_INFO_OPTIMIZED_SL_TO_VL, value)

    @property
    def lids_per_port(self) -> int:
        """LIDs for each port in the random forwarding table."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 14])

    @lids_per_port.setter
    def lids_per_port(self, value: int) -> None:
        self._assign(_SWITCH_INFO_LIDS_PER_PORT, value)

    @property
    def partition_enforcement_cap(self) -> int:
        """Entries in each port's partition table."""
        at = self._at
        return _number(self._stack._head[at + 14 : at + 16])

    @partition_enforcement_cap.setter
    def partition_enforcement_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_PARTITION_ENFORCEMENT_CAP, value)

    @property
    def inbound_enforcement_cap(self) -> bool:
        """It can enforce partitions on arrival."""
        at = self._at
        return bool(self._stack._head[at + 16] >> 7)

    @inbound_enforcement_cap.setter
    def inbound_enforcement_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_INBOUND_ENFORCEMENT_CAP, value)

    @property
    def outbound_enforcement_cap(self) -> bool:
        """It can enforce partitions on departure."""
        at = self._at
        return bool(self._stack._head[at + 16] >> 6 & 0x1)

    @outbound_enforcement_cap.setter
    def outbound_enforcement_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_OUTBOUND_ENFORCEMENT_CAP, value)

    @property
    def filter_raw_inbound_cap(self) -> bool:
        """It can drop raw packets on arrival."""
        at = self._at
        return bool(self._stack._head[at + 16] >> 5 & 0x1)

    @filter_raw_inbound_cap.setter
    def filter_raw_inbound_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_FILTER_RAW_INBOUND_CAP, value)

    @property
    def filter_raw_outbound_cap(self) -> bool:
        """It can drop raw packets on departure."""
        at = self._at
        return bool(self._stack._head[at + 16] >> 4 & 0x1)

    @filter_raw_outbound_cap.setter
    def filter_raw_outbound_cap(self, value: int) -> None:
        self._assign(_SWITCH_INFO_FILTER_RAW_OUTBOUND_CAP, value)

    @property
    def enhanced_port0(self) -> bool:
        """Port 0 is a full end port."""
        at = self._at
        return bool(self._stack._head[at + 16] >> 3 & 0x1)

    @enhanced_port0.setter
    def enhanced_port0(self, value: int) -> None:
        self._assign(_SWITCH_INFO_ENHANCED_PORT0, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 18]) & 0x7FF

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_SWITCH_INFO_RESERVED1, value)

    @property
    def multicast_fdb_top(self) -> int:
        """Highest LID in the multicast forwarding table."""
        at = self._at
        return _number(self._stack._head[at + 18 : at + 20])

    @multicast_fdb_top.setter
    def multicast_fdb_top(self, value: int) -> None:
        self._assign(_SWITCH_INFO_MULTICAST_FDB_TOP, value)

    @property
    def reserved2(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 20 : self._at + 64]

    @reserved2.setter
    def reserved2(self, value: Bytes) -> None:
        self._assign_run(_SWITCH_INFO_RESERVED2, value)


_GUID_INFO_GUIDS = TableRun("guid_info.guids", 0, 64, 0, 64, pairs=False, is_hex=True)
_GUID_INFO_GUIDS_ENTRIES = entry_fields(
    Field(
        370, "guid_info.guids", 0, 64, 448, "hex", 0, 0,
        "The GUIDs",
    ),
    ['guid'], 8,
)


class GUIDInfo(PayloadHeader):
    """A block of a port's GUIDs. The modifier is the block."""

    __slots__ = ()
    _NAME = "guid_info"
    _KIND = 43
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_GUID_INFO_GUIDS,)
    _ENTRIES = (*_GUID_INFO_GUIDS_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            guids: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            guids: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if guids.__class__ is not tuple or guids:
                bits ^= _GUID_INFO_GUIDS.flips(guids)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def guids(self) -> tuple[int, ...]:
        """The GUIDs."""
        return _GUID_INFO_GUIDS.read(self._stack._head[self._at + 0 : self._at + 64])

    @guids.setter
    def guids(self, value: Iterable[int]) -> None:
        self._assign_run(_GUID_INFO_GUIDS, value)


_PORT_INFO_M_KEY = Field(
    378, "port_info.m_key", 0, 64, 448, "hex", 0x0, 0x00,
    "Management key",
)
_PORT_INFO_GID_PREFIX = Field(
    379, "port_info.gid_prefix", 64, 64, 384, "hex", 0x0, 0x00,
    "Top half of the port's GIDs",
)
_PORT_INFO_LID = Field(
    380, "port_info.lid", 128, 16, 368, "decimal", 0x0, 0x00,
    "The port's first LID",
)
_PORT_INFO_MASTER_SM_LID = Field(
    381, "port_info.master_sm_lid", 144, 16, 352, "decimal", 0x0, 0x00,
    "LID of the master subnet manager",
)
_PORT_INFO_CAPABILITY_MASK = Field(
    382, "port_info.capability_mask", 160, 32, 320, "hex", 0x0, 0x00,
    "What the port supports",
)
_PORT_INFO_DIAG_CODE = Field(
    383, "port_info.diag_code", 192, 16, 304, "hex", 0x0, 0x00,
    "Diagnostic code",
)
_PORT_INFO_M_KEY_LEASE_PERIOD = Field(
    384, "port_info.m_key_lease_period", 208, 16, 288, "decimal", 0x0, 0x00,
    "Seconds that the management key outlasts a silent manager",
)
_PORT_INFO_LOCAL_PORT = Field(
    385, "port_info.local_port", 224, 8, 280, "decimal", 0x0, 0x00,
    "Port that the request came in by",
)
_PORT_INFO_LINK_WIDTH_ENABLED = Field(
    386, "port_info.link_width_enabled", 232, 8, 272, "decimal", 0x0, 0x00,
    "Widths allowed: a mask of 1 1x, 2 4x, 4 8x, 8 12x, 16 2x",
)
_PORT_INFO_LINK_WIDTH_SUPPORTED = Field(
    387, "port_info.link_width_supported", 240, 8, 264, "decimal", 0x0, 0x00,
    "Widths possible: a mask of 1 1x, 2 4x, 4 8x, 8 12x, 16 2x",
)
_PORT_INFO_LINK_WIDTH_ACTIVE = Field(
    388, "port_info.link_width_active", 248, 8, 256, "decimal", 0x0, 0x00,
    "Width in use: 1 1x, 2 4x, 4 8x, 8 12x, 16 2x",
)
_PORT_INFO_LINK_SPEED_SUPPORTED = Field(
    389, "port_info.link_speed_supported", 256, 4, 252, "decimal", 0x0, 0x00,
    "Speeds possible: a mask of 1 SDR, 2 DDR, 4 QDR",
)
_PORT_INFO_STATE = Field(
    390, "port_info.state", 260, 4, 248, "decimal", 0x0, 0x00,
    "State of the link",
)
_PORT_INFO_PHYSICAL_STATE = Field(
    391, "port_info.physical_state", 264, 4, 244, "decimal", 0x0, 0x00,
    "State of the physical layer",
)
_PORT_INFO_LINK_DOWN_DEFAULT_STATE = Field(
    392, "port_info.link_down_default_state", 268, 4, 240, "decimal", 0x0, 0x00,
    "Physical state after the link goes down: 1 sleep, 2 polling",
)
_PORT_INFO_M_KEY_PROTECT = Field(
    393, "port_info.m_key_protect", 272, 2, 238, "decimal", 0x0, 0x00,
    "How strictly the management key is checked",
)
_PORT_INFO_RESERVED1 = Field(
    394, "port_info.reserved1", 274, 3, 235, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PORT_INFO_LMC = Field(
    395, "port_info.lmc", 277, 3, 232, "decimal", 0x0, 0x00,
    "The port has 2 to this power LIDs",
)
_PORT_INFO_LINK_SPEED_ACTIVE = Field(
    396, "port_info.link_speed_active", 280, 4, 228, "decimal", 0x0, 0x00,
    "Speed in use: 1 SDR, 2 DDR, 4 QDR",
)
_PORT_INFO_LINK_SPEED_ENABLED = Field(
    397, "port_info.link_speed_enabled", 284, 4, 224, "decimal", 0x0, 0x00,
    "Speeds allowed: a mask of 1 SDR, 2 DDR, 4 QDR",
)
_PORT_INFO_NEIGHBOR_MTU = Field(
    398, "port_info.neighbor_mtu", 288, 4, 220, "decimal", 0x0, 0x00,
    "MTU of the link: 1 to 5, for 256 to 4096 bytes",
)
_PORT_INFO_MASTER_SM_SL = Field(
    399, "port_info.master_sm_sl", 292, 4, 216, "decimal", 0x0, 0x00,
    "Service level towards the master subnet manager",
)
_PORT_INFO_VL_CAP = Field(
    400, "port_info.vl_cap", 296, 4, 212, "decimal", 0x0, 0x00,
    "Lanes possible: 1 to 5, for 1, 2, 4, 8 or 15 data lanes",
)
_PORT_INFO_INIT_TYPE = Field(
    401, "port_info.init_type", 300, 4, 208, "hex", 0x0, 0x00,
    "What the port asks to keep through initialisation",
)
_PORT_INFO_VL_HIGH_LIMIT = Field(
    402, "port_info.vl_high_limit", 304, 8, 200, "decimal", 0x0, 0x00,
    "High-priority data before a low-priority turn, in 4096 bytes; 255 has no limit",
)
_PORT_INFO_VL_ARBITRATION_HIGH_CAP = Field(
    403, "port_info.vl_arbitration_high_cap", 312, 8, 192, "decimal", 0x0, 0x00,
    "Entries in the high-priority arbitration table",
)
_PORT_INFO_VL_ARBITRATION_LOW_CAP = Field(
    404, "port_info.vl_arbitration_low_cap", 320, 8, 184, "decimal", 0x0, 0x00,
    "Entries in the low-priority arbitration table",
)
_PORT_INFO_INIT_TYPE_REPLY = Field(
    405, "port_info.init_type_reply", 328, 4, 180, "hex", 0x0, 0x00,
    "The manager's answer to init_type",
)
_PORT_INFO_MTU_CAP = Field(
    406, "port_info.mtu_cap", 332, 4, 176, "decimal", 0x0, 0x00,
    "Largest MTU possible: 1 to 5, for 256 to 4096 bytes",
)
_PORT_INFO_VL_STALL_COUNT = Field(
    407, "port_info.vl_stall_count", 336, 3, 173, "decimal", 0x0, 0x00,
    "Packets that time out in a row before a lane counts as stalled",
)
_PORT_INFO_HOQ_LIFE = Field(
    408, "port_info.hoq_life", 339, 5, 168, "decimal", 0x0, 0x00,
    "Time that a packet may head a queue: 4.096 microseconds times 2 to this power",
)
_PORT_INFO_OPERATIONAL_VLS = Field(
    409, "port_info.operational_vls", 344, 4, 164, "decimal", 0x0, 0x00,
    "Lanes in use: 1 to 5, for 1, 2, 4, 8 or 15 data lanes",
)
_PORT_INFO_PARTITION_ENFORCEMENT_INBOUND = Field(
    410, "port_info.partition_enforcement_inbound", 348, 1, 163, "flag", 0x0, 0x00,
    "Partitions are enforced on arrival",
)
_PORT_INFO_PARTITION_ENFORCEMENT_OUTBOUND = Field(
    411, "port_info.partition_enforcement_outbound", 349, 1, 162, "flag", 0x0, 0x00,
    "Partitions are enforced on departure",
)
_PORT_INFO_FILTER_RAW_INBOUND = Field(
    412, "port_info.filter_raw_inbound", 350, 1, 161, "flag", 0x0, 0x00,
    "Raw packets are dropped on arrival",
)
_PORT_INFO_FILTER_RAW_OUTBOUND = Field(
    413, "port_info.filter_raw_outbound", 351, 1, 160, "flag", 0x0, 0x00,
    "Raw packets are dropped on departure",
)
_PORT_INFO_M_KEY_VIOLATIONS = Field(
    414, "port_info.m_key_violations", 352, 16, 144, "decimal", 0x0, 0x00,
    "SMPs with the wrong management key",
)
_PORT_INFO_PKEY_VIOLATIONS = Field(
    415, "port_info.pkey_violations", 368, 16, 128, "decimal", 0x0, 0x00,
    "Packets with the wrong partition key",
)
_PORT_INFO_QKEY_VIOLATIONS = Field(
    416, "port_info.qkey_violations", 384, 16, 112, "decimal", 0x0, 0x00,
    "Packets with the wrong queue key",
)
_PORT_INFO_GUID_CAP = Field(
    417, "port_info.guid_cap", 400, 8, 104, "decimal", 0x0, 0x00,
    "GUIDs that the port can have",
)
_PORT_INFO_CLIENT_REREGISTER = Field(
    418, "port_info.client_reregister", 408, 1, 103, "flag", 0x0, 0x00,
    "Clients are to register with the subnet administrator again",
)
_PORT_INFO_MULTICAST_PKEY_TRAP_SUPPRESSION = Field(
    419, "port_info.multicast_pkey_trap_suppression", 409, 2, 101, "decimal", 0x0, 0x00,
    "Multicast packets with the wrong partition key cause no trap",
)
_PORT_INFO_SUBNET_TIMEOUT = Field(
    420, "port_info.subnet_timeout", 411, 5, 96, "decimal", 0x0, 0x00,
    "Longest trip through the subnet: 4.096 microseconds times 2 to this power",
)
_PORT_INFO_RESERVED2 = Field(
    421, "port_info.reserved2", 416, 3, 93, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PORT_INFO_RESPONSE_TIME = Field(
    422, "port_info.response_time", 419, 5, 88, "decimal", 0x0, 0x00,
    "Longest time to answer an SMP: 4.096 microseconds times 2 to this power",
)
_PORT_INFO_LOCAL_PHY_ERRORS = Field(
    423, "port_info.local_phy_errors", 424, 4, 84, "decimal", 0x0, 0x00,
    "Threshold of physical errors",
)
_PORT_INFO_OVERRUN_ERRORS = Field(
    424, "port_info.overrun_errors", 428, 4, 80, "decimal", 0x0, 0x00,
    "Threshold of buffer overruns",
)
_PORT_INFO_MAX_CREDIT_HINT = Field(
    425, "port_info.max_credit_hint", 432, 16, 64, "decimal", 0x0, 0x00,
    "Credits that the port can give",
)
_PORT_INFO_RESERVED3 = Field(
    426, "port_info.reserved3", 448, 8, 56, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PORT_INFO_LINK_ROUND_TRIP_LATENCY = Field(
    427, "port_info.link_round_trip_latency", 456, 24, 32, "decimal", 0x0, 0x00,
    "Round trip of the link, in 4 nanoseconds",
)
_PORT_INFO_CAPABILITY_MASK2 = Field(
    428, "port_info.capability_mask2", 480, 16, 16, "hex", 0x0, 0x00,
    "More of what the port supports",
)
_PORT_INFO_LINK_SPEED_EXT_ACTIVE = Field(
    429, "port_info.link_speed_ext_active", 496, 4, 12, "decimal", 0x0, 0x00,
    "Extended speed in use: 1 FDR, 2 EDR, 4 HDR, 8 NDR",
)
_PORT_INFO_LINK_SPEED_EXT_SUPPORTED = Field(
    430, "port_info.link_speed_ext_supported", 500, 4, 8, "decimal", 0x0, 0x00,
    "Extended speeds possible: a mask of 1 FDR, 2 EDR, 4 HDR, 8 NDR",
)
_PORT_INFO_RESERVED4 = Field(
    431, "port_info.reserved4", 504, 3, 5, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PORT_INFO_LINK_SPEED_EXT_ENABLED = Field(
    432, "port_info.link_speed_ext_enabled", 507, 5, 0, "decimal", 0x0, 0x00,
    "Extended speeds allowed: a mask of 1 FDR, 2 EDR, 4 HDR, 8 NDR",
)


class PortInfo(PayloadHeader):
    """A port's state and settings. The modifier is the port."""

    __slots__ = ()
    _NAME = "port_info"
    _KIND = 44
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _PORT_INFO_M_KEY,
        _PORT_INFO_GID_PREFIX,
        _PORT_INFO_LID,
        _PORT_INFO_MASTER_SM_LID,
        _PORT_INFO_CAPABILITY_MASK,
        _PORT_INFO_DIAG_CODE,
        _PORT_INFO_M_KEY_LEASE_PERIOD,
        _PORT_INFO_LOCAL_PORT,
        _PORT_INFO_LINK_WIDTH_ENABLED,
        _PORT_INFO_LINK_WIDTH_SUPPORTED,
        _PORT_INFO_LINK_WIDTH_ACTIVE,
        _PORT_INFO_LINK_SPEED_SUPPORTED,
        _PORT_INFO_STATE,
        _PORT_INFO_PHYSICAL_STATE,
        _PORT_INFO_LINK_DOWN_DEFAULT_STATE,
        _PORT_INFO_M_KEY_PROTECT,
        _PORT_INFO_RESERVED1,
        _PORT_INFO_LMC,
        _PORT_INFO_LINK_SPEED_ACTIVE,
        _PORT_INFO_LINK_SPEED_ENABLED,
        _PORT_INFO_NEIGHBOR_MTU,
        _PORT_INFO_MASTER_SM_SL,
        _PORT_INFO_VL_CAP,
        _PORT_INFO_INIT_TYPE,
        _PORT_INFO_VL_HIGH_LIMIT,
        _PORT_INFO_VL_ARBITRATION_HIGH_CAP,
        _PORT_INFO_VL_ARBITRATION_LOW_CAP,
        _PORT_INFO_INIT_TYPE_REPLY,
        _PORT_INFO_MTU_CAP,
        _PORT_INFO_VL_STALL_COUNT,
        _PORT_INFO_HOQ_LIFE,
        _PORT_INFO_OPERATIONAL_VLS,
        _PORT_INFO_PARTITION_ENFORCEMENT_INBOUND,
        _PORT_INFO_PARTITION_ENFORCEMENT_OUTBOUND,
        _PORT_INFO_FILTER_RAW_INBOUND,
        _PORT_INFO_FILTER_RAW_OUTBOUND,
        _PORT_INFO_M_KEY_VIOLATIONS,
        _PORT_INFO_PKEY_VIOLATIONS,
        _PORT_INFO_QKEY_VIOLATIONS,
        _PORT_INFO_GUID_CAP,
        _PORT_INFO_CLIENT_REREGISTER,
        _PORT_INFO_MULTICAST_PKEY_TRAP_SUPPRESSION,
        _PORT_INFO_SUBNET_TIMEOUT,
        _PORT_INFO_RESERVED2,
        _PORT_INFO_RESPONSE_TIME,
        _PORT_INFO_LOCAL_PHY_ERRORS,
        _PORT_INFO_OVERRUN_ERRORS,
        _PORT_INFO_MAX_CREDIT_HINT,
        _PORT_INFO_RESERVED3,
        _PORT_INFO_LINK_ROUND_TRIP_LATENCY,
        _PORT_INFO_CAPABILITY_MASK2,
        _PORT_INFO_LINK_SPEED_EXT_ACTIVE,
        _PORT_INFO_LINK_SPEED_EXT_SUPPORTED,
        _PORT_INFO_RESERVED4,
        _PORT_INFO_LINK_SPEED_EXT_ENABLED,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            m_key: int = 0x0,
            gid_prefix: int = 0x0,
            lid: int = 0,
            master_sm_lid: int = 0,
            capability_mask: int = 0x0,
            diag_code: int = 0x0,
            m_key_lease_period: int = 0,
            local_port: int = 0,
            link_width_enabled: int = 0,
            link_width_supported: int = 0,
            link_width_active: int = 0,
            link_speed_supported: int = 0,
            state: int = 0,
            physical_state: int = 0,
            link_down_default_state: int = 0,
            m_key_protect: int = 0,
            reserved1: int = 0x0,
            lmc: int = 0,
            link_speed_active: int = 0,
            link_speed_enabled: int = 0,
            neighbor_mtu: int = 0,
            master_sm_sl: int = 0,
            vl_cap: int = 0,
            init_type: int = 0x0,
            vl_high_limit: int = 0,
            vl_arbitration_high_cap: int = 0,
            vl_arbitration_low_cap: int = 0,
            init_type_reply: int = 0x0,
            mtu_cap: int = 0,
            vl_stall_count: int = 0,
            hoq_life: int = 0,
            operational_vls: int = 0,
            partition_enforcement_inbound: int = False,
            partition_enforcement_outbound: int = False,
            filter_raw_inbound: int = False,
            filter_raw_outbound: int = False,
            m_key_violations: int = 0,
            pkey_violations: int = 0,
            qkey_violations: int = 0,
            guid_cap: int = 0,
            client_reregister: int = False,
            multicast_pkey_trap_suppression: int = 0,
            subnet_timeout: int = 0,
            reserved2: int = 0x0,
            response_time: int = 0,
            local_phy_errors: int = 0,
            overrun_errors: int = 0,
            max_credit_hint: int = 0,
            reserved3: int = 0x0,
            link_round_trip_latency: int = 0,
            capability_mask2: int = 0x0,
            link_speed_ext_active: int = 0,
            link_speed_ext_supported: int = 0,
            reserved4: int = 0x0,
            link_speed_ext_enabled: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            m_key: int = 0x0,
            gid_prefix: int = 0x0,
            lid: int = 0,
            master_sm_lid: int = 0,
            capability_mask: int = 0x0,
            diag_code: int = 0x0,
            m_key_lease_period: int = 0,
            local_port: int = 0,
            link_width_enabled: int = 0,
            link_width_supported: int = 0,
            link_width_active: int = 0,
            link_speed_supported: int = 0,
            state: int = 0,
            physical_state: int = 0,
            link_down_default_state: int = 0,
            m_key_protect: int = 0,
            reserved1: int = 0x0,
            lmc: int = 0,
            link_speed_active: int = 0,
            link_speed_enabled: int = 0,
            neighbor_mtu: int = 0,
            master_sm_sl: int = 0,
            vl_cap: int = 0,
            init_type: int = 0x0,
            vl_high_limit: int = 0,
            vl_arbitration_high_cap: int = 0,
            vl_arbitration_low_cap: int = 0,
            init_type_reply: int = 0x0,
            mtu_cap: int = 0,
            vl_stall_count: int = 0,
            hoq_life: int = 0,
            operational_vls: int = 0,
            partition_enforcement_inbound: int = False,
            partition_enforcement_outbound: int = False,
            filter_raw_inbound: int = False,
            filter_raw_outbound: int = False,
            m_key_violations: int = 0,
            pkey_violations: int = 0,
            qkey_violations: int = 0,
            guid_cap: int = 0,
            client_reregister: int = False,
            multicast_pkey_trap_suppression: int = 0,
            subnet_timeout: int = 0,
            reserved2: int = 0x0,
            response_time: int = 0,
            local_phy_errors: int = 0,
            overrun_errors: int = 0,
            max_credit_hint: int = 0,
            reserved3: int = 0x0,
            link_round_trip_latency: int = 0,
            capability_mask2: int = 0x0,
            link_speed_ext_active: int = 0,
            link_speed_ext_supported: int = 0,
            reserved4: int = 0x0,
            link_speed_ext_enabled: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if m_key != 0x0:
                if isinstance(m_key, int) and 0 <= m_key <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= m_key << 448
                else:
                    bits ^= _PORT_INFO_M_KEY.flips(m_key)
            if gid_prefix != 0x0:
                if isinstance(gid_prefix, int) and 0 <= gid_prefix <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= gid_prefix << 384
                else:
                    bits ^= _PORT_INFO_GID_PREFIX.flips(gid_prefix)
            if lid != 0x0:
                if isinstance(lid, int) and 0 <= lid <= 0xFFFF:
                    bits ^= lid << 368
                else:
                    bits ^= _PORT_INFO_LID.flips(lid)
            if master_sm_lid != 0x0:
                if isinstance(master_sm_lid, int) and 0 <= master_sm_lid <= 0xFFFF:
                    bits ^= master_sm_lid << 352
                else:
                    bits ^= _PORT_INFO_MASTER_SM_LID.flips(master_sm_lid)
            if capability_mask != 0x0:
                if isinstance(capability_mask, int) and 0 <= capability_mask <= 0xFFFFFFFF:
                    bits ^= capability_mask << 320
                else:
                    bits ^= _PORT_INFO_CAPABILITY_MASK.flips(capability_mask)
            if diag_code != 0x0:
                if isinstance(diag_code, int) and 0 <= diag_code <= 0xFFFF:
                    bits ^= diag_code << 304
                else:
                    bits ^= _PORT_INFO_DIAG_CODE.flips(diag_code)
            if m_key_lease_period != 0x0:
                if isinstance(m_key_lease_period, int) and 0 <= m_key_lease_period <= 0xFFFF:
                    bits ^= m_key_lease_period << 288
                else:
                    bits ^= _PORT_INFO_M_KEY_LEASE_PERIOD.flips(m_key_lease_period)
            if local_port != 0x0:
                if isinstance(local_port, int) and 0 <= local_port <= 0xFF:
                    bits ^= local_port << 280
                else:
                    bits ^= _PORT_INFO_LOCAL_PORT.flips(local_port)
            if link_width_enabled != 0x0:
                if isinstance(link_width_enabled, int) and 0 <= link_width_enabled <= 0xFF:
                    bits ^= link_width_enabled << 272
                else:
                    bits ^= _PORT_INFO_LINK_WIDTH_ENABLED.flips(link_width_enabled)
            if link_width_supported != 0x0:
                if isinstance(link_width_supported, int) and 0 <= link_width_supported <= 0xFF:
                    bits ^= link_width_supported << 264
                else:
                    bits ^= _PORT_INFO_LINK_WIDTH_SUPPORTED.flips(link_width_supported)
            if link_width_active != 0x0:
                if isinstance(link_width_active, int) and 0 <= link_width_active <= 0xFF:
                    bits ^= link_width_active << 256
                else:
                    bits ^= _PORT_INFO_LINK_WIDTH_ACTIVE.flips(link_width_active)
            if link_speed_supported != 0x0:
                if isinstance(link_speed_supported, int) and 0 <= link_speed_supported <= 0xF:
                    bits ^= link_speed_supported << 252
                else:
                    bits ^= _PORT_INFO_LINK_SPEED_SUPPORTED.flips(link_speed_supported)
            if state != 0x0:
                if isinstance(state, int) and 0 <= state <= 0xF:
                    bits ^= state << 248
                else:
                    bits ^= _PORT_INFO_STATE.flips(state)
            if physical_state != 0x0:
                if isinstance(physical_state, int) and 0 <= physical_state <= 0xF:
                    bits ^= physical_state << 244
                else:
                    bits ^= _PORT_INFO_PHYSICAL_STATE.flips(physical_state)
            if link_down_default_state != 0x0:
                if isinstance(link_down_default_state, int) and 0 <= link_down_default_state <= 0xF:
                    bits ^= link_down_default_state << 240
                else:
                    bits ^= _PORT_INFO_LINK_DOWN_DEFAULT_STATE.flips(link_down_default_state)
            if m_key_protect != 0x0:
                if isinstance(m_key_protect, int) and 0 <= m_key_protect <= 0x3:
                    bits ^= m_key_protect << 238
                else:
                    bits ^= _PORT_INFO_M_KEY_PROTECT.flips(m_key_protect)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0x7:
                    bits ^= reserved1 << 235
                else:
                    bits ^= _PORT_INFO_RESERVED1.flips(reserved1)
            if lmc != 0x0:
                if isinstance(lmc, int) and 0 <= lmc <= 0x7:
                    bits ^= lmc << 232
                else:
                    bits ^= _PORT_INFO_LMC.flips(lmc)
            if link_speed_active != 0x0:
                if isinstance(link_speed_active, int) and 0 <= link_speed_active <= 0xF:
                    bits ^= link_speed_active << 228
                else:
                    bits ^= _PORT_INFO_LINK_SPEED_ACTIVE.flips(link_speed_active)
            if link_speed_enabled != 0x0:
                if isinstance(link_speed_enabled, int) and 0 <= link_speed_enabled <= 0xF:
                    bits ^= link_speed_enabled << 224
                else:
                    bits ^= _PORT_INFO_LINK_SPEED_ENABLED.flips(link_speed_enabled)
            if neighbor_mtu != 0x0:
                if isinstance(neighbor_mtu, int) and 0 <= neighbor_mtu <= 0xF:
                    bits ^= neighbor_mtu << 220
                else:
                    bits ^= _PORT_INFO_NEIGHBOR_MTU.flips(neighbor_mtu)
            if master_sm_sl != 0x0:
                if isinstance(master_sm_sl, int) and 0 <= master_sm_sl <= 0xF:
                    bits ^= master_sm_sl << 216
                else:
                    bits ^= _PORT_INFO_MASTER_SM_SL.flips(master_sm_sl)
            if vl_cap != 0x0:
                if isinstance(vl_cap, int) and 0 <= vl_cap <= 0xF:
                    bits ^= vl_cap << 212
                else:
                    bits ^= _PORT_INFO_VL_CAP.flips(vl_cap)
            if init_type != 0x0:
                if isinstance(init_type, int) and 0 <= init_type <= 0xF:
                    bits ^= init_type << 208
                else:
                    bits ^= _PORT_INFO_INIT_TYPE.flips(init_type)
            if vl_high_limit != 0x0:
                if isinstance(vl_high_limit, int) and 0 <= vl_high_limit <= 0xFF:
                    bits ^= vl_high_limit << 200
                else:
                    bits ^= _PORT_INFO_VL_HIGH_LIMIT.flips(vl_high_limit)
            if vl_arbitration_high_cap != 0x0:
                if isinstance(vl_arbitration_high_cap, int) and 0 <= vl_arbitration_high_cap <= 0xFF:
                    bits ^= vl_arbitration_high_cap << 192
                else:
                    bits ^= _PORT_INFO_VL_ARBITRATION_HIGH_CAP.flips(vl_arbitration_high_cap)
            if vl_arbitration_low_cap != 0x0:
                if isinstance(vl_arbitration_low_cap, int) and 0 <= vl_arbitration_low_cap <= 0xFF:
                    bits ^= vl_arbitration_low_cap << 184
                else:
                    bits ^= _PORT_INFO_VL_ARBITRATION_LOW_CAP.flips(vl_arbitration_low_cap)
            if init_type_reply != 0x0:
                if isinstance(init_type_reply, int) and 0 <= init_type_reply <= 0xF:
                    bits ^= init_type_reply << 180
                else:
                    bits ^= _PORT_INFO_INIT_TYPE_REPLY.flips(init_type_reply)
            if mtu_cap != 0x0:
                if isinstance(mtu_cap, int) and 0 <= mtu_cap <= 0xF:
                    bits ^= mtu_cap << 176
                else:
                    bits ^= _PORT_INFO_MTU_CAP.flips(mtu_cap)
            if vl_stall_count != 0x0:
                if isinstance(vl_stall_count, int) and 0 <= vl_stall_count <= 0x7:
                    bits ^= vl_stall_count << 173
                else:
                    bits ^= _PORT_INFO_VL_STALL_COUNT.flips(vl_stall_count)
            if hoq_life != 0x0:
                if isinstance(hoq_life, int) and 0 <= hoq_life <= 0x1F:
                    bits ^= hoq_life << 168
                else:
                    bits ^= _PORT_INFO_HOQ_LIFE.flips(hoq_life)
            if operational_vls != 0x0:
                if isinstance(operational_vls, int) and 0 <= operational_vls <= 0xF:
                    bits ^= operational_vls << 164
                else:
                    bits ^= _PORT_INFO_OPERATIONAL_VLS.flips(operational_vls)
            if partition_enforcement_inbound != 0x0:
                if isinstance(partition_enforcement_inbound, int) and 0 <= partition_enforcement_inbound <= 0x1:
                    bits ^= partition_enforcement_inbound << 163
                else:
                    bits ^= _PORT_INFO_PARTITION_ENFORCEMENT_INBOUND.flips(partition_enforcement_inbound)
            if partition_enforcement_outbound != 0x0:
                if isinstance(partition_enforcement_outbound, int) and 0 <= partition_enforcement_outbound <= 0x1:
                    bits ^= partition_enforcement_outbound << 162
                else:
                    bits ^= _PORT_INFO_PARTITION_ENFORCEMENT_OUTBOUND.flips(partition_enforcement_outbound)
            if filter_raw_inbound != 0x0:
                if isinstance(filter_raw_inbound, int) and 0 <= filter_raw_inbound <= 0x1:
                    bits ^= filter_raw_inbound << 161
                else:
                    bits ^= _PORT_INFO_FILTER_RAW_INBOUND.flips(filter_raw_inbound)
            if filter_raw_outbound != 0x0:
                if isinstance(filter_raw_outbound, int) and 0 <= filter_raw_outbound <= 0x1:
                    bits ^= filter_raw_outbound << 160
                else:
                    bits ^= _PORT_INFO_FILTER_RAW_OUTBOUND.flips(filter_raw_outbound)
            if m_key_violations != 0x0:
                if isinstance(m_key_violations, int) and 0 <= m_key_violations <= 0xFFFF:
                    bits ^= m_key_violations << 144
                else:
                    bits ^= _PORT_INFO_M_KEY_VIOLATIONS.flips(m_key_violations)
            if pkey_violations != 0x0:
                if isinstance(pkey_violations, int) and 0 <= pkey_violations <= 0xFFFF:
                    bits ^= pkey_violations << 128
                else:
                    bits ^= _PORT_INFO_PKEY_VIOLATIONS.flips(pkey_violations)
            if qkey_violations != 0x0:
                if isinstance(qkey_violations, int) and 0 <= qkey_violations <= 0xFFFF:
                    bits ^= qkey_violations << 112
                else:
                    bits ^= _PORT_INFO_QKEY_VIOLATIONS.flips(qkey_violations)
            if guid_cap != 0x0:
                if isinstance(guid_cap, int) and 0 <= guid_cap <= 0xFF:
                    bits ^= guid_cap << 104
                else:
                    bits ^= _PORT_INFO_GUID_CAP.flips(guid_cap)
            if client_reregister != 0x0:
                if isinstance(client_reregister, int) and 0 <= client_reregister <= 0x1:
                    bits ^= client_reregister << 103
                else:
                    bits ^= _PORT_INFO_CLIENT_REREGISTER.flips(client_reregister)
            if multicast_pkey_trap_suppression != 0x0:
                if isinstance(multicast_pkey_trap_suppression, int) and 0 <= multicast_pkey_trap_suppression <= 0x3:
                    bits ^= multicast_pkey_trap_suppression << 101
                else:
                    bits ^= _PORT_INFO_MULTICAST_PKEY_TRAP_SUPPRESSION.flips(multicast_pkey_trap_suppression)
            if subnet_timeout != 0x0:
                if isinstance(subnet_timeout, int) and 0 <= subnet_timeout <= 0x1F:
                    bits ^= subnet_timeout << 96
                else:
                    bits ^= _PORT_INFO_SUBNET_TIMEOUT.flips(subnet_timeout)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0x7:
                    bits ^= reserved2 << 93
                else:
                    bits ^= _PORT_INFO_RESERVED2.flips(reserved2)
            if response_time != 0x0:
                if isinstance(response_time, int) and 0 <= response_time <= 0x1F:
                    bits ^= response_time << 88
                else:
                    bits ^= _PORT_INFO_RESPONSE_TIME.flips(response_time)
            if local_phy_errors != 0x0:
                if isinstance(local_phy_errors, int) and 0 <= local_phy_errors <= 0xF:
                    bits ^= local_phy_errors << 84
                else:
                    bits ^= _PORT_INFO_LOCAL_PHY_ERRORS.flips(local_phy_errors)
            if overrun_errors != 0x0:
                if isinstance(overrun_errors, int) and 0 <= overrun_errors <= 0xF:
                    bits ^= overrun_errors << 80
                else:
                    bits ^= _PORT_INFO_OVERRUN_ERRORS.flips(overrun_errors)
            if max_credit_hint != 0x0:
                if isinstance(max_credit_hint, int) and 0 <= max_credit_hint <= 0xFFFF:
                    bits ^= max_credit_hint << 64
                else:
                    bits ^= _PORT_INFO_MAX_CREDIT_HINT.flips(max_credit_hint)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFF:
                    bits ^= reserved3 << 56
                else:
                    bits ^= _PORT_INFO_RESERVED3.flips(reserved3)
            if link_round_trip_latency != 0x0:
                if isinstance(link_round_trip_latency, int) and 0 <= link_round_trip_latency <= 0xFFFFFF:
                    bits ^= link_round_trip_latency << 32
                else:
                    bits ^= _PORT_INFO_LINK_ROUND_TRIP_LATENCY.flips(link_round_trip_latency)
            if capability_mask2 != 0x0:
                if isinstance(capability_mask2, int) and 0 <= capability_mask2 <= 0xFFFF:
                    bits ^= capability_mask2 << 16
                else:
                    bits ^= _PORT_INFO_CAPABILITY_MASK2.flips(capability_mask2)
            if link_speed_ext_active != 0x0:
                if isinstance(link_speed_ext_active, int) and 0 <= link_speed_ext_active <= 0xF:
                    bits ^= link_speed_ext_active << 12
                else:
                    bits ^= _PORT_INFO_LINK_SPEED_EXT_ACTIVE.flips(link_speed_ext_active)
            if link_speed_ext_supported != 0x0:
                if isinstance(link_speed_ext_supported, int) and 0 <= link_speed_ext_supported <= 0xF:
                    bits ^= link_speed_ext_supported << 8
                else:
                    bits ^= _PORT_INFO_LINK_SPEED_EXT_SUPPORTED.flips(link_speed_ext_supported)
            if reserved4 != 0x0:
                if isinstance(reserved4, int) and 0 <= reserved4 <= 0x7:
                    bits ^= reserved4 << 5
                else:
                    bits ^= _PORT_INFO_RESERVED4.flips(reserved4)
            if link_speed_ext_enabled != 0x0:
                if isinstance(link_speed_ext_enabled, int) and 0 <= link_speed_ext_enabled <= 0x1F:
                    bits ^= link_speed_ext_enabled
                else:
                    bits ^= _PORT_INFO_LINK_SPEED_EXT_ENABLED.flips(link_speed_ext_enabled)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def m_key(self) -> int:
        """Management key."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @m_key.setter
    def m_key(self, value: int) -> None:
        self._assign(_PORT_INFO_M_KEY, value)

    @property
    def gid_prefix(self) -> int:
        """Top half of the port's GIDs."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @gid_prefix.setter
    def gid_prefix(self, value: int) -> None:
        self._assign(_PORT_INFO_GID_PREFIX, value)

    @property
    def lid(self) -> int:
        """The port's first LID."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 18])

    @lid.setter
    def lid(self, value: int) -> None:
        self._assign(_PORT_INFO_LID, value)

    @property
    def master_sm_lid(self) -> int:
        """LID of the master subnet manager."""
        at = self._at
        return _number(self._stack._head[at + 18 : at + 20])

    @master_sm_lid.setter
    def master_sm_lid(self, value: int) -> None:
        self._assign(_PORT_INFO_MASTER_SM_LID, value)

    @property
    def capability_mask(self) -> int:
        """What the port supports."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 24])

    @capability_mask.setter
    def capability_mask(self, value: int) -> None:
        self._assign(_PORT_INFO_CAPABILITY_MASK, value)

    @property
    def diag_code(self) -> int:
        """Diagnostic code."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 26])

    @diag_code.setter
    def diag_code(self, value: int) -> None:
        self._assign(_PORT_INFO_DIAG_CODE, value)

    @property
    def m_key_lease_period(self) -> int:
        """Seconds that the management key outlasts a silent manager."""
        at = self._at
        return _number(self._stack._head[at + 26 : at + 28])

    @m_key_lease_period.setter
    def m_key_lease_period(self, value: int) -> None:
        self._assign(_PORT_INFO_M_KEY_LEASE_PERIOD, value)

    @property
    def local_port(self) -> int:
        """Port that the request came in by."""
        at = self._at
        return self._stack._head[at + 28]

    @local_port.setter
    def local_port(self, value: int) -> None:
        self._assign(_PORT_INFO_LOCAL_PORT, value)

    @property
    def link_width_enabled(self) -> int:
        """Widths allowed: a mask of 1 1x, 2 4x, 4 8x, 8 12x, 16 2x."""
        at = self._at
        return self._stack._head[at + 29]

    @link_width_enabled.setter
    def link_width_enabled(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_WIDTH_ENABLED, value)

    @property
    def link_width_supported(self) -> int:
        """Widths possible: a mask of 1 1x, 2 4x, 4 8x, 8 12x, 16 2x."""
        at = self._at
        return self._stack._head[at + 30]

    @link_width_supported.setter
    def link_width_supported(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_WIDTH_SUPPORTED, value)

    @property
    def link_width_active(self) -> int:
        """Width in use: 1 1x, 2 4x, 4 8x, 8 12x, 16 2x."""
        at = self._at
        return self._stack._head[at + 31]

    @link_width_active.setter
    def link_width_active(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_WIDTH_ACTIVE, value)

    @property
    def link_speed_supported(self) -> int:
        """Speeds possible: a mask of 1 SDR, 2 DDR, 4 QDR."""
        at = self._at
        return self._stack._head[at + 32] >> 4

    @link_speed_supported.setter
    def link_speed_supported(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_SPEED_SUPPORTED, value)

    @property
    def state(self) -> int:
        """State of the link."""
        at = self._at
        return self._stack._head[at + 32] & 0xF

    @state.setter
    def state(self, value: int) -> None:
        self._assign(_PORT_INFO_STATE, value)

    @property
    def physical_state(self) -> int:
        """State of the physical layer."""
        at = self._at
        return self._stack._head[at + 33] >> 4

    @physical_state.setter
    def physical_state(self, value: int) -> None:
        self._assign(_PORT_INFO_PHYSICAL_STATE, value)

    @property
    def link_down_default_state(self) -> int:
        """Physical state after the link goes down: 1 sleep, 2 polling."""
        at = self._at
        return self._stack._head[at + 33] & 0xF

    @link_down_default_state.setter
    def link_down_default_state(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_DOWN_DEFAULT_STATE, value)

    @property
    def m_key_protect(self) -> int:
        """How strictly the management key is checked."""
        at = self._at
        return self._stack._head[at + 34] >> 6

    @m_key_protect.setter
    def m_key_protect(self, value: int) -> None:
        self._assign(_PORT_INFO_M_KEY_PROTECT, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 34] >> 3 & 0x7

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_PORT_INFO_RESERVED1, value)

    @property
    def lmc(self) -> int:
        """The port has 2 to this power LIDs."""
        at = self._at
        return self._stack._head[at + 34] & 0x7

    @lmc.setter
    def lmc(self, value: int) -> None:
        self._assign(_PORT_INFO_LMC, value)

    @property
    def link_speed_active(self) -> int:
        """Speed in use: 1 SDR, 2 DDR, 4 QDR."""
        at = self._at
        return self._stack._head[at + 35] >> 4

    @link_speed_active.setter
    def link_speed_active(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_SPEED_ACTIVE, value)

    @property
    def link_speed_enabled(self) -> int:
        """Speeds allowed: a mask of 1 SDR, 2 DDR, 4 QDR."""
        at = self._at
        return self._stack._head[at + 35] & 0xF

    @link_speed_enabled.setter
    def link_speed_enabled(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_SPEED_ENABLED, value)

    @property
    def neighbor_mtu(self) -> int:
        """MTU of the link: 1 to 5, for 256 to 4096 bytes."""
        at = self._at
        return self._stack._head[at + 36] >> 4

    @neighbor_mtu.setter
    def neighbor_mtu(self, value: int) -> None:
        self._assign(_PORT_INFO_NEIGHBOR_MTU, value)

    @property
    def master_sm_sl(self) -> int:
        """Service level towards the master subnet manager."""
        at = self._at
        return self._stack._head[at + 36] & 0xF

    @master_sm_sl.setter
    def master_sm_sl(self, value: int) -> None:
        self._assign(_PORT_INFO_MASTER_SM_SL, value)

    @property
    def vl_cap(self) -> int:
        """Lanes possible: 1 to 5, for 1, 2, 4, 8 or 15 data lanes."""
        at = self._at
        return self._stack._head[at + 37] >> 4

    @vl_cap.setter
    def vl_cap(self, value: int) -> None:
        self._assign(_PORT_INFO_VL_CAP, value)

    @property
    def init_type(self) -> int:
        """What the port asks to keep through initialisation."""
        at = self._at
        return self._stack._head[at + 37] & 0xF

    @init_type.setter
    def init_type(self, value: int) -> None:
        self._assign(_PORT_INFO_INIT_TYPE, value)

    @property
    def vl_high_limit(self) -> int:
        """High-priority data before a low-priority turn, in 4096 bytes; 255 has no limit."""
        at = self._at
        return self._stack._head[at + 38]

    @vl_high_limit.setter
    def vl_high_limit(self, value: int) -> None:
        self._assign(_PORT_INFO_VL_HIGH_LIMIT, value)

    @property
    def vl_arbitration_high_cap(self) -> int:
        """Entries in the high-priority arbitration table."""
        at = self._at
        return self._stack._head[at + 39]

    @vl_arbitration_high_cap.setter
    def vl_arbitration_high_cap(self, value: int) -> None:
        self._assign(_PORT_INFO_VL_ARBITRATION_HIGH_CAP, value)

    @property
    def vl_arbitration_low_cap(self) -> int:
        """Entries in the low-priority arbitration table."""
        at = self._at
        return self._stack._head[at + 40]

    @vl_arbitration_low_cap.setter
    def vl_arbitration_low_cap(self, value: int) -> None:
        self._assign(_PORT_INFO_VL_ARBITRATION_LOW_CAP, value)

    @property
    def init_type_reply(self) -> int:
        """The manager's answer to init_type."""
        at = self._at
        return self._stack._head[at + 41] >> 4

    @init_type_reply.setter
    def init_type_reply(self, value: int) -> None:
        self._assign(_PORT_INFO_INIT_TYPE_REPLY, value)

    @property
    def mtu_cap(self) -> int:
        """Largest MTU possible: 1 to 5, for 256 to 4096 bytes."""
        at = self._at
        return self._stack._head[at + 41] & 0xF

    @mtu_cap.setter
    def mtu_cap(self, value: int) -> None:
        self._assign(_PORT_INFO_MTU_CAP, value)

    @property
    def vl_stall_count(self) -> int:
        """Packets that time out in a row before a lane counts as stalled."""
        at = self._at
        return self._stack._head[at + 42] >> 5

    @vl_stall_count.setter
    def vl_stall_count(self, value: int) -> None:
        self._assign(_PORT_INFO_VL_STALL_COUNT, value)

    @property
    def hoq_life(self) -> int:
        """Time that a packet may head a queue: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 42] & 0x1F

    @hoq_life.setter
    def hoq_life(self, value: int) -> None:
        self._assign(_PORT_INFO_HOQ_LIFE, value)

    @property
    def operational_vls(self) -> int:
        """Lanes in use: 1 to 5, for 1, 2, 4, 8 or 15 data lanes."""
        at = self._at
        return self._stack._head[at + 43] >> 4

    @operational_vls.setter
    def operational_vls(self, value: int) -> None:
        self._assign(_PORT_INFO_OPERATIONAL_VLS, value)

    @property
    def partition_enforcement_inbound(self) -> bool:
        """Partitions are enforced on arrival."""
        at = self._at
        return bool(self._stack._head[at + 43] >> 3 & 0x1)

    @partition_enforcement_inbound.setter
    def partition_enforcement_inbound(self, value: int) -> None:
        self._assign(_PORT_INFO_PARTITION_ENFORCEMENT_INBOUND, value)

    @property
    def partition_enforcement_outbound(self) -> bool:
        """Partitions are enforced on departure."""
        at = self._at
        return bool(self._stack._head[at + 43] >> 2 & 0x1)

    @partition_enforcement_outbound.setter
    def partition_enforcement_outbound(self, value: int) -> None:
        self._assign(_PORT_INFO_PARTITION_ENFORCEMENT_OUTBOUND, value)

    @property
    def filter_raw_inbound(self) -> bool:
        """Raw packets are dropped on arrival."""
        at = self._at
        return bool(self._stack._head[at + 43] >> 1 & 0x1)

    @filter_raw_inbound.setter
    def filter_raw_inbound(self, value: int) -> None:
        self._assign(_PORT_INFO_FILTER_RAW_INBOUND, value)

    @property
    def filter_raw_outbound(self) -> bool:
        """Raw packets are dropped on departure."""
        at = self._at
        return bool(self._stack._head[at + 43] & 0x1)

    @filter_raw_outbound.setter
    def filter_raw_outbound(self, value: int) -> None:
        self._assign(_PORT_INFO_FILTER_RAW_OUTBOUND, value)

    @property
    def m_key_violations(self) -> int:
        """SMPs with the wrong management key."""
        at = self._at
        return _number(self._stack._head[at + 44 : at + 46])

    @m_key_violations.setter
    def m_key_violations(self, value: int) -> None:
        self._assign(_PORT_INFO_M_KEY_VIOLATIONS, value)

    @property
    def pkey_violations(self) -> int:
        """Packets with the wrong partition key."""
        at = self._at
        return _number(self._stack._head[at + 46 : at + 48])

    @pkey_violations.setter
    def pkey_violations(self, value: int) -> None:
        self._assign(_PORT_INFO_PKEY_VIOLATIONS, value)

    @property
    def qkey_violations(self) -> int:
        """Packets with the wrong queue key."""
        at = self._at
        return _number(self._stack._head[at + 48 : at + 50])

    @qkey_violations.setter
    def qkey_violations(self, value: int) -> None:
        self._assign(_PORT_INFO_QKEY_VIOLATIONS, value)

    @property
    def guid_cap(self) -> int:
        """GUIDs that the port can have."""
        at = self._at
        return self._stack._head[at + 50]

    @guid_cap.setter
    def guid_cap(self, value: int) -> None:
        self._assign(_PORT_INFO_GUID_CAP, value)

    @property
    def client_reregister(self) -> bool:
        """Clients are to register with the subnet administrator again."""
        at = self._at
        return bool(self._stack._head[at + 51] >> 7)

    @client_reregister.setter
    def client_reregister(self, value: int) -> None:
        self._assign(_PORT_INFO_CLIENT_REREGISTER, value)

    @property
    def multicast_pkey_trap_suppression(self) -> int:
        """Multicast packets with the wrong partition key cause no trap."""
        at = self._at
        return self._stack._head[at + 51] >> 5 & 0x3

    @multicast_pkey_trap_suppression.setter
    def multicast_pkey_trap_suppression(self, value: int) -> None:
        self._assign(_PORT_INFO_MULTICAST_PKEY_TRAP_SUPPRESSION, value)

    @property
    def subnet_timeout(self) -> int:
        """Longest trip through the subnet: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 51] & 0x1F

    @subnet_timeout.setter
    def subnet_timeout(self, value: int) -> None:
        self._assign(_PORT_INFO_SUBNET_TIMEOUT, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 52] >> 5

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_PORT_INFO_RESERVED2, value)

    @property
    def response_time(self) -> int:
        """Longest time to answer an SMP: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 52] & 0x1F

    @response_time.setter
    def response_time(self, value: int) -> None:
        self._assign(_PORT_INFO_RESPONSE_TIME, value)

    @property
    def local_phy_errors(self) -> int:
        """Threshold of physical errors."""
        at = self._at
        return self._stack._head[at + 53] >> 4

    @local_phy_errors.setter
    def local_phy_errors(self, value: int) -> None:
        self._assign(_PORT_INFO_LOCAL_PHY_ERRORS, value)

    @property
    def overrun_errors(self) -> int:
        """Threshold of buffer overruns."""
        at = self._at
        return self._stack._head[at + 53] & 0xF

    @overrun_errors.setter
    def overrun_errors(self, value: int) -> None:
        self._assign(_PORT_INFO_OVERRUN_ERRORS, value)

    @property
    def max_credit_hint(self) -> int:
        """Credits that the port can give."""
        at = self._at
        return _number(self._stack._head[at + 54 : at + 56])

    @max_credit_hint.setter
    def max_credit_hint(self, value: int) -> None:
        self._assign(_PORT_INFO_MAX_CREDIT_HINT, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 56]

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_PORT_INFO_RESERVED3, value)

    @property
    def link_round_trip_latency(self) -> int:
        """Round trip of the link, in 4 nanoseconds."""
        at = self._at
        return _number(self._stack._head[at + 57 : at + 60])

    @link_round_trip_latency.setter
    def link_round_trip_latency(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_ROUND_TRIP_LATENCY, value)

    @property
    def capability_mask2(self) -> int:
        """More of what the port supports."""
        at = self._at
        return _number(self._stack._head[at + 60 : at + 62])

    @capability_mask2.setter
    def capability_mask2(self, value: int) -> None:
        self._assign(_PORT_INFO_CAPABILITY_MASK2, value)

    @property
    def link_speed_ext_active(self) -> int:
        """Extended speed in use: 1 FDR, 2 EDR, 4 HDR, 8 NDR."""
        at = self._at
        return self._stack._head[at + 62] >> 4

    @link_speed_ext_active.setter
    def link_speed_ext_active(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_SPEED_EXT_ACTIVE, value)

    @property
    def link_speed_ext_supported(self) -> int:
        """Extended speeds possible: a mask of 1 FDR, 2 EDR, 4 HDR, 8 NDR."""
        at = self._at
        return self._stack._head[at + 62] & 0xF

    @link_speed_ext_supported.setter
    def link_speed_ext_supported(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_SPEED_EXT_SUPPORTED, value)

    @property
    def reserved4(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 63] >> 5

    @reserved4.setter
    def reserved4(self, value: int) -> None:
        self._assign(_PORT_INFO_RESERVED4, value)

    @property
    def link_speed_ext_enabled(self) -> int:
        """Extended speeds allowed: a mask of 1 FDR, 2 EDR, 4 HDR, 8 NDR."""
        at = self._at
        return self._stack._head[at + 63] & 0x1F

    @link_speed_ext_enabled.setter
    def link_speed_ext_enabled(self, value: int) -> None:
        self._assign(_PORT_INFO_LINK_SPEED_EXT_ENABLED, value)


_PKEY_TABLE_PKEYS = TableRun("pkey_table.pkeys", 0, 64, 0, 16, pairs=False, is_hex=True)
_PKEY_TABLE_PKEYS_ENTRIES = entry_fields(
    Field(
        433, "pkey_table.pkeys", 0, 16, 496, "hex", 0, 0,
        "The keys; the top bit marks a full member",
    ),
    ['pkey'], 32,
)


class PKeyTable(PayloadHeader):
    """A block of partition keys. The modifier is a switch's port << 16 | the block."""

    __slots__ = ()
    _NAME = "pkey_table"
    _KIND = 45
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_PKEY_TABLE_PKEYS,)
    _ENTRIES = (*_PKEY_TABLE_PKEYS_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            pkeys: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            pkeys: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if pkeys.__class__ is not tuple or pkeys:
                bits ^= _PKEY_TABLE_PKEYS.flips(pkeys)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def pkeys(self) -> tuple[int, ...]:
        """The keys; the top bit marks a full member."""
        return _PKEY_TABLE_PKEYS.read(self._stack._head[self._at + 0 : self._at + 64])

    @pkeys.setter
    def pkeys(self, value: Iterable[int]) -> None:
        self._assign_run(_PKEY_TABLE_PKEYS, value)


_SL_TO_VL_VLS = TableRun("sl_to_vl.vls", 0, 8, 0, 4, pairs=False, is_hex=False)
_SL_TO_VL_VLS_ENTRIES = entry_fields(
    Field(
        465, "sl_to_vl.vls", 0, 4, 508, "decimal", 0, 0,
        "The lane of each service level",
    ),
    ['vl'], 16,
)
_SL_TO_VL_RESERVED = Run("sl_to_vl.reserved", 8, 56)


class SLToVLTable(PayloadHeader):
    """Lanes by service level. A switch's modifier is the input port << 8 | the output port."""

    __slots__ = ()
    _NAME = "sl_to_vl"
    _KIND = 46
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_SL_TO_VL_VLS, _SL_TO_VL_RESERVED,)
    _ENTRIES = (*_SL_TO_VL_VLS_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            vls: Iterable[int] = (),
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            vls: Iterable[int] = (),
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if vls.__class__ is not tuple or vls:
                bits ^= _SL_TO_VL_VLS.flips(vls) << 448
            if reserved.__class__ is not bytes or reserved:
                bits ^= _SL_TO_VL_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def vls(self) -> tuple[int, ...]:
        """The lane of each service level."""
        return _SL_TO_VL_VLS.read(self._stack._head[self._at + 0 : self._at + 8])

    @vls.setter
    def vls(self, value: Iterable[int]) -> None:
        self._assign_run(_SL_TO_VL_VLS, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 8 : self._at + 64]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_SL_TO_VL_RESERVED, value)


_VL_ARBITRATION_ENTRIES = TableRun("vl_arbitration.entries", 0, 64, 0, 8, pairs=True, is_hex=False)
_VL_ARBITRATION_ENTRIES_ENTRIES = entry_fields(
    Field(
        481, "vl_arbitration.entries", 0, 8, 504, "decimal", 0, 0,
        "A lane, and its weight in 64 bytes",
    ),
    ['vl', 'weight'], 32,
)


class VLArbitrationTable(PayloadHeader):
    """A block of an arbitration table. The modifier is the block (1, 2 low priority; 3, 4 high) << 16 | the port."""

    __slots__ = ()
    _NAME = "vl_arbitration"
    _KIND = 47
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_VL_ARBITRATION_ENTRIES,)
    _ENTRIES = (*_VL_ARBITRATION_ENTRIES_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            entries: Iterable[tuple[int, int]] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            entries: Iterable[tuple[int, int]] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if entries.__class__ is not tuple or entries:
                bits ^= _VL_ARBITRATION_ENTRIES.flips(entries)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def entries(self) -> tuple[tuple[int, int], ...]:
        """A lane, and its weight in 64 bytes."""
        return _VL_ARBITRATION_ENTRIES.read(self._stack._head[self._at + 0 : self._at + 64])

    @entries.setter
    def entries(self, value: Iterable[tuple[int, int]]) -> None:
        self._assign_run(_VL_ARBITRATION_ENTRIES, value)


_LFT_PORTS = TableRun("lft.ports", 0, 64, 255, 8, pairs=False, is_hex=False)
_LFT_PORTS_ENTRIES = entry_fields(
    Field(
        545, "lft.ports", 0, 8, 504, "decimal", 255, 0,
        "The port for each LID; 255 is no route",
    ),
    ['port'], 64,
)


class LinearForwardingTable(PayloadHeader):
    """Where a switch sends 64 LIDs, from 64 times the modifier."""

    __slots__ = ()
    _NAME = "lft"
    _KIND = 48
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_LFT_PORTS,)
    _ENTRIES = (*_LFT_PORTS_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            ports: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            ports: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
            bits |= 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF << 384
            pins = 0
            if ports.__class__ is not tuple or ports:
                bits ^= _LFT_PORTS.flips(ports)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def ports(self) -> tuple[int, ...]:
        """The port for each LID; 255 is no route."""
        return _LFT_PORTS.read(self._stack._head[self._at + 0 : self._at + 64])

    @ports.setter
    def ports(self, value: Iterable[int]) -> None:
        self._assign_run(_LFT_PORTS, value)


_MFT_MASKS = TableRun("mft.masks", 0, 64, 0, 16, pairs=False, is_hex=True)
_MFT_MASKS_ENTRIES = entry_fields(
    Field(
        609, "mft.masks", 0, 16, 496, "hex", 0, 0,
        "A bit for each port, for each LID from 0xC000 + 32 times the block",
    ),
    ['mask'], 32,
)


class MulticastForwardingTable(PayloadHeader):
    """Where a switch sends 32 multicast LIDs. The modifier is the group of 16 ports << 28 | the block."""

    __slots__ = ()
    _NAME = "mft"
    _KIND = 49
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_MFT_MASKS,)
    _ENTRIES = (*_MFT_MASKS_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            masks: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            masks: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if masks.__class__ is not tuple or masks:
                bits ^= _MFT_MASKS.flips(masks)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def masks(self) -> tuple[int, ...]:
        """A bit for each port, for each LID from 0xC000 + 32 times the block."""
        return _MFT_MASKS.read(self._stack._head[self._at + 0 : self._at + 64])

    @masks.setter
    def masks(self, value: Iterable[int]) -> None:
        self._assign_run(_MFT_MASKS, value)


_SM_INFO_GUID = Field(
    641, "sm_info.guid", 0, 64, 448, "hex", 0x0, 0x00,
    "GUID of the manager's port",
)
_SM_INFO_SM_KEY = Field(
    642, "sm_info.sm_key", 64, 64, 384, "hex", 0x0, 0x00,
    "Key that managers trust each other by",
)
_SM_INFO_ACTIVITY_COUNT = Field(
    643, "sm_info.activity_count", 128, 32, 352, "decimal", 0x0, 0x00,
    "Goes up while the manager works",
)
_SM_INFO_PRIORITY = Field(
    644, "sm_info.priority", 160, 4, 348, "decimal", 0x0, 0x00,
    "The highest becomes master",
)
_SM_INFO_STATE = Field(
    645, "sm_info.state", 164, 4, 344, "decimal", 0x0, 0x00,
    "State of the manager",
)
_SM_INFO_RESERVED = Run("sm_info.reserved", 21, 43)


class SMInfo(PayloadHeader):
    """A subnet manager's state."""

    __slots__ = ()
    _NAME = "sm_info"
    _KIND = 50
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SM_INFO_GUID,
        _SM_INFO_SM_KEY,
        _SM_INFO_ACTIVITY_COUNT,
        _SM_INFO_PRIORITY,
        _SM_INFO_STATE,
    )
    _RUNS = (_SM_INFO_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            guid: int = 0x0,
            sm_key: int = 0x0,
            activity_count: int = 0,
            priority: int = 0,
            state: int = 0,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            guid: int = 0x0,
            sm_key: int = 0x0,
            activity_count: int = 0,
            priority: int = 0,
            state: int = 0,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if guid != 0x0:
                if isinstance(guid, int) and 0 <= guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= guid << 448
                else:
                    bits ^= _SM_INFO_GUID.flips(guid)
            if sm_key != 0x0:
                if isinstance(sm_key, int) and 0 <= sm_key <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= sm_key << 384
                else:
                    bits ^= _SM_INFO_SM_KEY.flips(sm_key)
            if activity_count != 0x0:
                if isinstance(activity_count, int) and 0 <= activity_count <= 0xFFFFFFFF:
                    bits ^= activity_count << 352
                else:
                    bits ^= _SM_INFO_ACTIVITY_COUNT.flips(activity_count)
            if priority != 0x0:
                if isinstance(priority, int) and 0 <= priority <= 0xF:
                    bits ^= priority << 348
                else:
                    bits ^= _SM_INFO_PRIORITY.flips(priority)
            if state != 0x0:
                if isinstance(state, int) and 0 <= state <= 0xF:
                    bits ^= state << 344
                else:
                    bits ^= _SM_INFO_STATE.flips(state)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _SM_INFO_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def guid(self) -> int:
        """GUID of the manager's port."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @guid.setter
    def guid(self, value: int) -> None:
        self._assign(_SM_INFO_GUID, value)

    @property
    def sm_key(self) -> int:
        """Key that managers trust each other by."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @sm_key.setter
    def sm_key(self, value: int) -> None:
        self._assign(_SM_INFO_SM_KEY, value)

    @property
    def activity_count(self) -> int:
        """Goes up while the manager works."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20])

    @activity_count.setter
    def activity_count(self, value: int) -> None:
        self._assign(_SM_INFO_ACTIVITY_COUNT, value)

    @property
    def priority(self) -> int:
        """The highest becomes master."""
        at = self._at
        return self._stack._head[at + 20] >> 4

    @priority.setter
    def priority(self, value: int) -> None:
        self._assign(_SM_INFO_PRIORITY, value)

    @property
    def state(self) -> int:
        """State of the manager."""
        at = self._at
        return self._stack._head[at + 20] & 0xF

    @state.setter
    def state(self, value: int) -> None:
        self._assign(_SM_INFO_STATE, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 21 : self._at + 64]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_SM_INFO_RESERVED, value)


_NOTICE_IS_GENERIC = Field(
    646, "notice.is_generic", 0, 1, 79, "flag", 0x1, 0x00,
    "The standard defines the event, and not a vendor",
)
_NOTICE_TYPE = Field(
    647, "notice.type", 1, 7, 72, "decimal", 0x0, 0x00,
    "0 fatal, 1 urgent, 2 security, 3 subnet management, 4 information",
)
_NOTICE_PRODUCER = Field(
    648, "notice.producer", 8, 24, 48, "decimal", 0x0, 0x00,
    "1 adapter, 2 switch, 3 router, 4 class manager; or the vendor's OUI",
)
_NOTICE_TRAP_NUMBER = Field(
    649, "notice.trap_number", 32, 16, 32, "decimal", 0x0, 0x10,
    "Which event; or the vendor's device",
)
_NOTICE_ISSUER_LID = Field(
    650, "notice.issuer_lid", 48, 16, 16, "decimal", 0x0, 0x00,
    "LID of the port that saw the event",
)
_NOTICE_TOGGLE = Field(
    651, "notice.toggle", 64, 1, 15, "flag", 0x0, 0x00,
    "Alternates as notices are taken from a queue",
)
_NOTICE_COUNT = Field(
    652, "notice.count", 65, 15, 0, "decimal", 0x0, 0x00,
    "Notices in the queue",
)


class Notice(PayloadHeader):
    """An event. Its details follow."""

    __slots__ = ()
    _NAME = "notice"
    _KIND = 51
    _SIZE = 10
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NOTICE_IS_GENERIC,
        _NOTICE_TYPE,
        _NOTICE_PRODUCER,
        _NOTICE_TRAP_NUMBER,
        _NOTICE_ISSUER_LID,
        _NOTICE_TOGGLE,
        _NOTICE_COUNT,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            is_generic: int = True,
            type: int = 0,
            producer: int = 0,
            trap_number: int | None = None,
            issuer_lid: int = 0,
            toggle: int = False,
            count: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            is_generic: int = True,
            type: int = 0,
            producer: int = 0,
            trap_number: int | None = None,
            issuer_lid: int = 0,
            toggle: int = False,
            count: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x80000000000000000000
            pins = 0
            if is_generic != 0x1:
                if isinstance(is_generic, int) and 0 <= is_generic <= 0x1:
                    bits ^= (is_generic ^ 0x1) << 79
                else:
                    bits ^= _NOTICE_IS_GENERIC.flips(is_generic)
            if type != 0x0:
                if isinstance(type, int) and 0 <= type <= 0x7F:
                    bits ^= type << 72
                else:
                    bits ^= _NOTICE_TYPE.flips(type)
            if producer != 0x0:
                if isinstance(producer, int) and 0 <= producer <= 0xFFFFFF:
                    bits ^= producer << 48
                else:
                    bits ^= _NOTICE_PRODUCER.flips(producer)
            if trap_number is not None:
                if isinstance(trap_number, int) and 0 <= trap_number <= 0xFFFF:
                    bits ^= trap_number << 32
                else:
                    bits ^= _NOTICE_TRAP_NUMBER.flips(trap_number)
                pins |= 0x10
            if issuer_lid != 0x0:
                if isinstance(issuer_lid, int) and 0 <= issuer_lid <= 0xFFFF:
                    bits ^= issuer_lid << 16
                else:
                    bits ^= _NOTICE_ISSUER_LID.flips(issuer_lid)
            if toggle != 0x0:
                if isinstance(toggle, int) and 0 <= toggle <= 0x1:
                    bits ^= toggle << 15
                else:
                    bits ^= _NOTICE_TOGGLE.flips(toggle)
            if count != 0x0:
                if isinstance(count, int) and 0 <= count <= 0x7FFF:
                    bits ^= count
                else:
                    bits ^= _NOTICE_COUNT.flips(count)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(10)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def is_generic(self) -> bool:
        """The standard defines the event, and not a vendor."""
        at = self._at
        return bool(self._stack._head[at] >> 7)

    @is_generic.setter
    def is_generic(self, value: int) -> None:
        self._assign(_NOTICE_IS_GENERIC, value)

    @property
    def type(self) -> int:
        """0 fatal, 1 urgent, 2 security, 3 subnet management, 4 information."""
        at = self._at
        return self._stack._head[at] & 0x7F

    @type.setter
    def type(self, value: int) -> None:
        self._assign(_NOTICE_TYPE, value)

    @property
    def producer(self) -> int:
        """1 adapter, 2 switch, 3 router, 4 class manager; or the vendor's OUI."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @producer.setter
    def producer(self, value: int) -> None:
        self._assign(_NOTICE_PRODUCER, value)

    @property
    def trap_number(self) -> int:
        """Which event; or the vendor's device."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_NOTICE_TRAP_NUMBER))[at + 4 : at + 6])

    @trap_number.setter
    def trap_number(self, value: int | None) -> None:
        self._assign(_NOTICE_TRAP_NUMBER, value)

    @property
    def issuer_lid(self) -> int:
        """LID of the port that saw the event."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @issuer_lid.setter
    def issuer_lid(self, value: int) -> None:
        self._assign(_NOTICE_ISSUER_LID, value)

    @property
    def toggle(self) -> bool:
        """Alternates as notices are taken from a queue."""
        at = self._at
        return bool(self._stack._head[at + 8] >> 7)

    @toggle.setter
    def toggle(self, value: int) -> None:
        self._assign(_NOTICE_TOGGLE, value)

    @property
    def count(self) -> int:
        """Notices in the queue."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10]) & 0x7FFF

    @count.setter
    def count(self, value: int) -> None:
        self._assign(_NOTICE_COUNT, value)

    @property
    def details(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @details.setter
    def details(self, value: Bytes) -> None:
        self._replace_rest(value)


_SMP_DATA_DATA = TableRun("smp_data.data", 0, 64, 0, 8, pairs=False, is_hex=False)
_SMP_DATA_DATA_ENTRIES = entry_fields(
    Field(
        653, "smp_data.data", 0, 8, 504, "decimal", 0, 0,
        "The attribute's bytes",
    ),
    ['byte'], 64,
)


class SMPData(PayloadHeader):
    """An attribute of an SMP that has no class of its own."""

    __slots__ = ()
    _NAME = "smp_data"
    _KIND = 52
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_SMP_DATA_DATA,)
    _ENTRIES = (*_SMP_DATA_DATA_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            data: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            data: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if data.__class__ is not tuple or data:
                bits ^= _SMP_DATA_DATA.flips(data)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def data(self) -> tuple[int, ...]:
        """The attribute's bytes."""
        return _SMP_DATA_DATA.read(self._stack._head[self._at + 0 : self._at + 64])

    @data.setter
    def data(self, value: Iterable[int]) -> None:
        self._assign_run(_SMP_DATA_DATA, value)


_SMP_DR_M_KEY = Field(
    717, "smp_dr.m_key", 0, 64, 256, "hex", 0x0, 0x00,
    "Management key",
)
_SMP_DR_SLID = Field(
    718, "smp_dr.slid", 64, 16, 240, "decimal", 0xFFFF, 0x00,
    "LID at which the directed part starts; 0xFFFF if that is the sender",
)
_SMP_DR_DLID = Field(
    719, "smp_dr.dlid", 80, 16, 224, "decimal", 0xFFFF, 0x00,
    "LID to go to after the directed part; 0xFFFF if that ends at the receiver",
)
_SMP_DR_RESERVED = Run("smp_dr.reserved", 12, 28)


class DirectedSMP(PayloadHeader):
    """Header of a directed-route subnet management packet."""

    __slots__ = ()
    _NAME = "smp_dr"
    _KIND = 53
    _SIZE = 40
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SMP_DR_M_KEY,
        _SMP_DR_SLID,
        _SMP_DR_DLID,
    )
    _RUNS = (_SMP_DR_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            m_key: int = 0x0,
            slid: int = 65535,
            dlid: int = 65535,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            m_key: int = 0x0,
            slid: int = 65535,
            dlid: int = 65535,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xFFFFFFFF00000000000000000000000000000000000000000000000000000000
            pins = 0
            if m_key != 0x0:
                if isinstance(m_key, int) and 0 <= m_key <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= m_key << 256
                else:
                    bits ^= _SMP_DR_M_KEY.flips(m_key)
            if slid != 0xFFFF:
                if isinstance(slid, int) and 0 <= slid <= 0xFFFF:
                    bits ^= (slid ^ 0xFFFF) << 240
                else:
                    bits ^= _SMP_DR_SLID.flips(slid)
            if dlid != 0xFFFF:
                if isinstance(dlid, int) and 0 <= dlid <= 0xFFFF:
                    bits ^= (dlid ^ 0xFFFF) << 224
                else:
                    bits ^= _SMP_DR_DLID.flips(dlid)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _SMP_DR_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(40)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def m_key(self) -> int:
        """Management key."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @m_key.setter
    def m_key(self, value: int) -> None:
        self._assign(_SMP_DR_M_KEY, value)

    @property
    def slid(self) -> int:
        """LID at which the directed part starts; 0xFFFF if that is the sender."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @slid.setter
    def slid(self, value: int) -> None:
        self._assign(_SMP_DR_SLID, value)

    @property
    def dlid(self) -> int:
        """LID to go to after the directed part; 0xFFFF if that ends at the receiver."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12])

    @dlid.setter
    def dlid(self, value: int) -> None:
        self._assign(_SMP_DR_DLID, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 12 : self._at + 40]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_SMP_DR_RESERVED, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_SMP_PATHS_INITIAL_PATH = TableRun("smp_paths.initial_path", 0, 64, 0, 8, pairs=False, is_hex=False)
_SMP_PATHS_INITIAL_PATH_ENTRIES = entry_fields(
    Field(
        720, "smp_paths.initial_path", 0, 8, 1016, "decimal", 0, 0,
        "Port to leave by at each hop; entry 0 is unused",
    ),
    ['initial'], 64,
)
_SMP_PATHS_RETURN_PATH = TableRun("smp_paths.return_path", 64, 64, 0, 8, pairs=False, is_hex=False)
_SMP_PATHS_RETURN_PATH_ENTRIES = entry_fields(
    Field(
        784, "smp_paths.return_path", 512, 8, 504, "decimal", 0, 0,
        "Port that each hop was entered by; entry 0 is unused",
    ),
    ['return'], 64,
)


class DirectedPaths(PayloadHeader):
    """The route of a DirectedSMP. It comes after the attribute."""

    __slots__ = ()
    _NAME = "smp_paths"
    _KIND = 54
    _SIZE = 128
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_SMP_PATHS_INITIAL_PATH, _SMP_PATHS_RETURN_PATH,)
    _ENTRIES = (*_SMP_PATHS_INITIAL_PATH_ENTRIES, *_SMP_PATHS_RETURN_PATH_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            initial_path: Iterable[int] = (),
            return_path: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            initial_path: Iterable[int] = (),
            return_path: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if initial_path.__class__ is not tuple or initial_path:
                bits ^= _SMP_PATHS_INITIAL_PATH.flips(initial_path) << 512
            if return_path.__class__ is not tuple or return_path:
                bits ^= _SMP_PATHS_RETURN_PATH.flips(return_path)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(128)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def initial_path(self) -> tuple[int, ...]:
        """Port to leave by at each hop; entry 0 is unused."""
        return _SMP_PATHS_INITIAL_PATH.read(self._stack._head[self._at + 0 : self._at + 64])

    @initial_path.setter
    def initial_path(self, value: Iterable[int]) -> None:
        self._assign_run(_SMP_PATHS_INITIAL_PATH, value)

    @property
    def return_path(self) -> tuple[int, ...]:
        """Port that each hop was entered by; entry 0 is unused."""
        return _SMP_PATHS_RETURN_PATH.read(self._stack._head[self._at + 64 : self._at + 128])

    @return_path.setter
    def return_path(self, value: Iterable[int]) -> None:
        self._assign_run(_SMP_PATHS_RETURN_PATH, value)


_TRAP_GID_RESERVED1 = Field(
    848, "trap_gid.reserved1", 0, 48, 384, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_GID_GID = Field(
    849, "trap_gid.gid", 48, 128, 256, "ipv6", 0x0, 0x00,
    "GID of the port or group",
)
_TRAP_GID_RESERVED = Run("trap_gid.reserved", 22, 32)


class GIDTrap(PayloadHeader):
    """Traps 64 to 67: a port has come or gone, or a multicast group has."""

    __slots__ = ()
    _NAME = "trap_gid"
    _KIND = 55
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _TRAP_GID_RESERVED1,
        _TRAP_GID_GID,
    )
    _RUNS = (_TRAP_GID_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved1: int = 0x0,
            gid: Address | None = None,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved1: int = 0x0,
            gid: Address | None = None,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFFFFFFFF:
                    bits ^= reserved1 << 384
                else:
                    bits ^= _TRAP_GID_RESERVED1.flips(reserved1)
            if gid is not None:
                if isinstance(gid, str):
                    bits ^= _TRAP_GID_GID.flips_for_text[gid]
                else:
                    bits ^= _TRAP_GID_GID.flips(gid)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _TRAP_GID_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 6])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_TRAP_GID_RESERVED1, value)

    @property
    def gid(self) -> str:
        """GID of the port or group."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 6 : at + 22]))

    @gid.setter
    def gid(self, value: Address) -> None:
        self._assign(_TRAP_GID_GID, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 22 : self._at + 54]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_TRAP_GID_RESERVED, value)


_TRAP_LINK_LID = Field(
    850, "trap_link.lid", 0, 16, 416, "decimal", 0x0, 0x00,
    "LID of the switch",
)
_TRAP_LINK_RESERVED = Run("trap_link.reserved", 2, 52)


class LinkStateTrap(PayloadHeader):
    """Trap 128: a port of a switch has gone up or down."""

    __slots__ = ()
    _NAME = "trap_link"
    _KIND = 56
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _TRAP_LINK_LID,
    )
    _RUNS = (_TRAP_LINK_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            lid: int = 0,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            lid: int = 0,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if lid != 0x0:
                if isinstance(lid, int) and 0 <= lid <= 0xFFFF:
                    bits ^= lid << 416
                else:
                    bits ^= _TRAP_LINK_LID.flips(lid)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _TRAP_LINK_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def lid(self) -> int:
        """LID of the switch."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @lid.setter
    def lid(self, value: int) -> None:
        self._assign(_TRAP_LINK_LID, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 2 : self._at + 54]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_TRAP_LINK_RESERVED, value)


_TRAP_PORT_RESERVED1 = Field(
    851, "trap_port.reserved1", 0, 16, 416, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_PORT_LID = Field(
    852, "trap_port.lid", 16, 16, 400, "decimal", 0x0, 0x00,
    "LID of the node",
)
_TRAP_PORT_PORT = Field(
    853, "trap_port.port", 32, 8, 392, "decimal", 0x0, 0x00,
    "The port",
)
_TRAP_PORT_RESERVED = Run("trap_port.reserved", 5, 49)


class PortErrorTrap(PayloadHeader):
    """Traps 129 to 131: link errors, buffer overruns or no flow control."""

    __slots__ = ()
    _NAME = "trap_port"
    _KIND = 57
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _TRAP_PORT_RESERVED1,
        _TRAP_PORT_LID,
        _TRAP_PORT_PORT,
    )
    _RUNS = (_TRAP_PORT_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved1: int = 0x0,
            lid: int = 0,
            port: int = 0,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved1: int = 0x0,
            lid: int = 0,
            port: int = 0,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFF:
                    bits ^= reserved1 << 416
                else:
                    bits ^= _TRAP_PORT_RESERVED1.flips(reserved1)
            if lid != 0x0:
                if isinstance(lid, int) and 0 <= lid <= 0xFFFF:
                    bits ^= lid << 400
                else:
                    bits ^= _TRAP_PORT_LID.flips(lid)
            if port != 0x0:
                if isinstance(port, int) and 0 <= port <= 0xFF:
                    bits ^= port << 392
                else:
                    bits ^= _TRAP_PORT_PORT.flips(port)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _TRAP_PORT_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_TRAP_PORT_RESERVED1, value)

    @property
    def lid(self) -> int:
        """LID of the node."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @lid.setter
    def lid(self, value: int) -> None:
        self._assign(_TRAP_PORT_LID, value)

    @property
    def port(self) -> int:
        """The port."""
        at = self._at
        return self._stack._head[at + 4]

    @port.setter
    def port(self, value: int) -> None:
        self._assign(_TRAP_PORT_PORT, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 5 : self._at + 54]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_TRAP_PORT_RESERVED, value)


_TRAP_CAPABILITY_RESERVED1 = Field(
    854, "trap_capability.reserved1", 0, 16, 416, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_CAPABILITY_LID = Field(
    855, "trap_capability.lid", 16, 16, 400, "decimal", 0x0, 0x00,
    "LID of the port",
)
_TRAP_CAPABILITY_RESERVED2 = Field(
    856, "trap_capability.reserved2", 32, 15, 385, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_CAPABILITY_OTHER_CHANGES = Field(
    857, "trap_capability.other_changes", 47, 1, 384, "flag", 0x0, 0x00,
    "change_flags counts",
)
_TRAP_CAPABILITY_CAPABILITY_MASK = Field(
    858, "trap_capability.capability_mask", 48, 32, 352, "hex", 0x0, 0x00,
    "The new capability mask",
)
_TRAP_CAPABILITY_CHANGE_FLAGS = Field(
    859, "trap_capability.change_flags", 80, 16, 336, "hex", 0x0, 0x00,
    "A mask of 1 node description, 2 widths allowed, 4 speeds allowed, and more",
)
_TRAP_CAPABILITY_CAPABILITY_MASK2 = Field(
    860, "trap_capability.capability_mask2", 96, 16, 320, "hex", 0x0, 0x00,
    "The new second capability mask",
)
_TRAP_CAPABILITY_RESERVED = Run("trap_capability.reserved", 14, 40)


class CapabilityTrap(PayloadHeader):
    """Trap 144: a port's capabilities or settings have changed."""

    __slots__ = ()
    _NAME = "trap_capability"
    _KIND = 58
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _TRAP_CAPABILITY_RESERVED1,
        _TRAP_CAPABILITY_LID,
        _TRAP_CAPABILITY_RESERVED2,
        _TRAP_CAPABILITY_OTHER_CHANGES,
        _TRAP_CAPABILITY_CAPABILITY_MASK,
        _TRAP_CAPABILITY_CHANGE_FLAGS,
        _TRAP_CAPABILITY_CAPABILITY_MASK2,
    )
    _RUNS = (_TRAP_CAPABILITY_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved1: int = 0x0,
            lid: int = 0,
            reserved2: int = 0x0,
            other_changes: int = False,
            capability_mask: int = 0x0,
            change_flags: int = 0x0,
            capability_mask2: int = 0x0,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved1: int = 0x0,
            lid: int = 0,
            reserved2: int = 0x0,
            other_changes: int = False,
            capability_mask: int = 0x0,
            change_flags: int = 0x0,
            capability_mask2: int = 0x0,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFF:
                    bits ^= reserved1 << 416
                else:
                    bits ^= _TRAP_CAPABILITY_RESERVED1.flips(reserved1)
            if lid != 0x0:
                if isinstance(lid, int) and 0 <= lid <= 0xFFFF:
                    bits ^= lid << 400
                else:
                    bits ^= _TRAP_CAPABILITY_LID.flips(lid)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0x7FFF:
                    bits ^= reserved2 << 385
                else:
                    bits ^= _TRAP_CAPABILITY_RESERVED2.flips(reserved2)
            if other_changes != 0x0:
                if isinstance(other_changes, int) and 0 <= other_changes <= 0x1:
                    bits ^= other_changes << 384
                else:
                    bits ^= _TRAP_CAPABILITY_OTHER_CHANGES.flips(other_changes)
            if capability_mask != 0x0:
                if isinstance(capability_mask, int) and 0 <= capability_mask <= 0xFFFFFFFF:
                    bits ^= capability_mask << 352
                else:
                    bits ^= _TRAP_CAPABILITY_CAPABILITY_MASK.flips(capability_mask)
            if change_flags != 0x0:
                if isinstance(change_flags, int) and 0 <= change_flags <= 0xFFFF:
                    bits ^= change_flags << 336
                else:
                    bits ^= _TRAP_CAPABILITY_CHANGE_FLAGS.flips(change_flags)
            if capability_mask2 != 0x0:
                if isinstance(capability_mask2, int) and 0 <= capability_mask2 <= 0xFFFF:
                    bits ^= capability_mask2 << 320
                else:
                    bits ^= _TRAP_CAPABILITY_CAPABILITY_MASK2.flips(capability_mask2)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _TRAP_CAPABILITY_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_TRAP_CAPABILITY_RESERVED1, value)

    @property
    def lid(self) -> int:
        """LID of the port."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @lid.setter
    def lid(self, value: int) -> None:
        self._assign(_TRAP_CAPABILITY_LID, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6]) >> 1

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_TRAP_CAPABILITY_RESERVED2, value)

    @property
    def other_changes(self) -> bool:
        """change_flags counts."""
        at = self._at
        return bool(self._stack._head[at + 5] & 0x1)

    @other_changes.setter
    def other_changes(self, value: int) -> None:
        self._assign(_TRAP_CAPABILITY_OTHER_CHANGES, value)

    @property
    def capability_mask(self) -> int:
        """The new capability mask."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 10])

    @capability_mask.setter
    def capability_mask(self, value: int) -> None:
        self._assign(_TRAP_CAPABILITY_CAPABILITY_MASK, value)

    @property
    def change_flags(self) -> int:
        """A mask of 1 node description, 2 widths allowed, 4 speeds allowed, and more."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12])

    @change_flags.setter
    def change_flags(self, value: int) -> None:
        self._assign(_TRAP_CAPABILITY_CHANGE_FLAGS, value)

    @property
    def capability_mask2(self) -> int:
        """The new second capability mask."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 14])

    @capability_mask2.setter
    def capability_mask2(self, value: int) -> None:
        self._assign(_TRAP_CAPABILITY_CAPABILITY_MASK2, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 14 : self._at + 54]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_TRAP_CAPABILITY_RESERVED, value)


_TRAP_SYSTEM_RESERVED1 = Field(
    861, "trap_system.reserved1", 0, 16, 416, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_SYSTEM_LID = Field(
    862, "trap_system.lid", 16, 16, 400, "decimal", 0x0, 0x00,
    "LID of the node",
)
_TRAP_SYSTEM_RESERVED2 = Field(
    863, "trap_system.reserved2", 32, 16, 384, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_SYSTEM_SYSTEM_IMAGE_GUID = Field(
    864, "trap_system.system_image_guid", 48, 64, 320, "hex", 0x0, 0x00,
    "The new GUID",
)
_TRAP_SYSTEM_RESERVED = Run("trap_system.reserved", 14, 40)


class SystemGUIDTrap(PayloadHeader):
    """Trap 145: a node's system image GUID has changed."""

    __slots__ = ()
    _NAME = "trap_system"
    _KIND = 59
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _TRAP_SYSTEM_RESERVED1,
        _TRAP_SYSTEM_LID,
        _TRAP_SYSTEM_RESERVED2,
        _TRAP_SYSTEM_SYSTEM_IMAGE_GUID,
    )
    _RUNS = (_TRAP_SYSTEM_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved1: int = 0x0,
            lid: int = 0,
            reserved2: int = 0x0,
            system_image_guid: int = 0x0,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved1: int = 0x0,
            lid: int = 0,
            reserved2: int = 0x0,
            system_image_guid: int = 0x0,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFF:
                    bits ^= reserved1 << 416
                else:
                    bits ^= _TRAP_SYSTEM_RESERVED1.flips(reserved1)
            if lid != 0x0:
                if isinstance(lid, int) and 0 <= lid <= 0xFFFF:
                    bits ^= lid << 400
                else:
                    bits ^= _TRAP_SYSTEM_LID.flips(lid)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFF:
                    bits ^= reserved2 << 384
                else:
                    bits ^= _TRAP_SYSTEM_RESERVED2.flips(reserved2)
            if system_image_guid != 0x0:
                if isinstance(system_image_guid, int) and 0 <= system_image_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= system_image_guid << 320
                else:
                    bits ^= _TRAP_SYSTEM_SYSTEM_IMAGE_GUID.flips(system_image_guid)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _TRAP_SYSTEM_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_TRAP_SYSTEM_RESERVED1, value)

    @property
    def lid(self) -> int:
        """LID of the node."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @lid.setter
    def lid(self, value: int) -> None:
        self._assign(_TRAP_SYSTEM_LID, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_TRAP_SYSTEM_RESERVED2, value)

    @property
    def system_image_guid(self) -> int:
        """The new GUID."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 14])

    @system_image_guid.setter
    def system_image_guid(self, value: int) -> None:
        self._assign(_TRAP_SYSTEM_SYSTEM_IMAGE_GUID, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 14 : self._at + 54]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_TRAP_SYSTEM_RESERVED, value)


_TRAP_M_KEY_RESERVED1 = Field(
    865, "trap_m_key.reserved1", 0, 16, 416, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_M_KEY_LID = Field(
    866, "trap_m_key.lid", 16, 16, 400, "decimal", 0x0, 0x00,
    "Source LID of the SMP",
)
_TRAP_M_KEY_DR_SLID = Field(
    867, "trap_m_key.dr_slid", 32, 16, 384, "decimal", 0x0, 0x00,
    "LID at which its directed part started",
)
_TRAP_M_KEY_METHOD = Field(
    868, "trap_m_key.method", 48, 8, 376, "hex", 0x0, 0x00,
    "Its method",
)
_TRAP_M_KEY_RESERVED2 = Field(
    869, "trap_m_key.reserved2", 56, 8, 368, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_M_KEY_ATTR_ID = Field(
    870, "trap_m_key.attr_id", 64, 16, 352, "hex", 0x0, 0x00,
    "Its attribute",
)
_TRAP_M_KEY_ATTR_MOD = Field(
    871, "trap_m_key.attr_mod", 80, 32, 320, "hex", 0x0, 0x00,
    "Its modifier",
)
_TRAP_M_KEY_M_KEY = Field(
    872, "trap_m_key.m_key", 112, 64, 256, "hex", 0x0, 0x00,
    "Its management key",
)
_TRAP_M_KEY_RESERVED3 = Field(
    873, "trap_m_key.reserved3", 176, 8, 248, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_M_KEY_IS_DIRECTED = Field(
    874, "trap_m_key.is_directed", 184, 1, 247, "flag", 0x0, 0x00,
    "It had a directed route",
)
_TRAP_M_KEY_PATH_IS_CUT = Field(
    875, "trap_m_key.path_is_cut", 185, 1, 246, "flag", 0x0, 0x00,
    "Its route was longer than return_path",
)
_TRAP_M_KEY_HOP_COUNT = Field(
    876, "trap_m_key.hop_count", 186, 6, 240, "decimal", 0x0, 0x00,
    "Hops in return_path",
)
_TRAP_M_KEY_RETURN_PATH = TableRun("trap_m_key.return_path", 24, 30, 0, 8, pairs=False, is_hex=False)
_TRAP_M_KEY_RETURN_PATH_ENTRIES = entry_fields(
    Field(
        877, "trap_m_key.return_path", 192, 8, 232, "decimal", 0, 0,
        "The way back to its sender",
    ),
    ['return'], 30,
)


class MKeyTrap(PayloadHeader):
    """Trap 256: an SMP had the wrong management key."""

    __slots__ = ()
    _NAME = "trap_m_key"
    _KIND = 60
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _TRAP_M_KEY_RESERVED1,
        _TRAP_M_KEY_LID,
        _TRAP_M_KEY_DR_SLID,
        _TRAP_M_KEY_METHOD,
        _TRAP_M_KEY_RESERVED2,
        _TRAP_M_KEY_ATTR_ID,
        _TRAP_M_KEY_ATTR_MOD,
        _TRAP_M_KEY_M_KEY,
        _TRAP_M_KEY_RESERVED3,
        _TRAP_M_KEY_IS_DIRECTED,
        _TRAP_M_KEY_PATH_IS_CUT,
        _TRAP_M_KEY_HOP_COUNT,
    )
    _RUNS = (_TRAP_M_KEY_RETURN_PATH,)
    _ENTRIES = (*_TRAP_M_KEY_RETURN_PATH_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved1: int = 0x0,
            lid: int = 0,
            dr_slid: int = 0,
            method: int = 0x0,
            reserved2: int = 0x0,
            attr_id: int = 0x0,
            attr_mod: int = 0x0,
            m_key: int = 0x0,
            reserved3: int = 0x0,
            is_directed: int = False,
            path_is_cut: int = False,
            hop_count: int = 0,
            return_path: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved1: int = 0x0,
            lid: int = 0,
            dr_slid: int = 0,
            method: int = 0x0,
            reserved2: int = 0x0,
            attr_id: int = 0x0,
            attr_mod: int = 0x0,
            m_key: int = 0x0,
            reserved3: int = 0x0,
            is_directed: int = False,
            path_is_cut: int = False,
            hop_count: int = 0,
            return_path: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFF:
                    bits ^= reserved1 << 416
                else:
                    bits ^= _TRAP_M_KEY_RESERVED1.flips(reserved1)
            if lid != 0x0:
                if isinstance(lid, int) and 0 <= lid <= 0xFFFF:
                    bits ^= lid << 400
                else:
                    bits ^= _TRAP_M_KEY_LID.flips(lid)
            if dr_slid != 0x0:
                if isinstance(dr_slid, int) and 0 <= dr_slid <= 0xFFFF:
                    bits ^= dr_slid << 384
                else:
                    bits ^= _TRAP_M_KEY_DR_SLID.flips(dr_slid)
            if method != 0x0:
                if isinstance(method, int) and 0 <= method <= 0xFF:
                    bits ^= method << 376
                else:
                    bits ^= _TRAP_M_KEY_METHOD.flips(method)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFF:
                    bits ^= reserved2 << 368
                else:
                    bits ^= _TRAP_M_KEY_RESERVED2.flips(reserved2)
            if attr_id != 0x0:
                if isinstance(attr_id, int) and 0 <= attr_id <= 0xFFFF:
                    bits ^= attr_id << 352
                else:
                    bits ^= _TRAP_M_KEY_ATTR_ID.flips(attr_id)
            if attr_mod != 0x0:
                if isinstance(attr_mod, int) and 0 <= attr_mod <= 0xFFFFFFFF:
                    bits ^= attr_mod << 320
                else:
                    bits ^= _TRAP_M_KEY_ATTR_MOD.flips(attr_mod)
            if m_key != 0x0:
                if isinstance(m_key, int) and 0 <= m_key <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= m_key << 256
                else:
                    bits ^= _TRAP_M_KEY_M_KEY.flips(m_key)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFF:
                    bits ^= reserved3 << 248
                else:
                    bits ^= _TRAP_M_KEY_RESERVED3.flips(reserved3)
            if is_directed != 0x0:
                if isinstance(is_directed, int) and 0 <= is_directed <= 0x1:
                    bits ^= is_directed << 247
                else:
                    bits ^= _TRAP_M_KEY_IS_DIRECTED.flips(is_directed)
            if path_is_cut != 0x0:
                if isinstance(path_is_cut, int) and 0 <= path_is_cut <= 0x1:
                    bits ^= path_is_cut << 246
                else:
                    bits ^= _TRAP_M_KEY_PATH_IS_CUT.flips(path_is_cut)
            if hop_count != 0x0:
                if isinstance(hop_count, int) and 0 <= hop_count <= 0x3F:
                    bits ^= hop_count << 240
                else:
                    bits ^= _TRAP_M_KEY_HOP_COUNT.flips(hop_count)
            if return_path.__class__ is not tuple or return_path:
                bits ^= _TRAP_M_KEY_RETURN_PATH.flips(return_path)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_RESERVED1, value)

    @property
    def lid(self) -> int:
        """Source LID of the SMP."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @lid.setter
    def lid(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_LID, value)

    @property
    def dr_slid(self) -> int:
        """LID at which its directed part started."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @dr_slid.setter
    def dr_slid(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_DR_SLID, value)

    @property
    def method(self) -> int:
        """Its method."""
        at = self._at
        return self._stack._head[at + 6]

    @method.setter
    def method(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_METHOD, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 7]

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_RESERVED2, value)

    @property
    def attr_id(self) -> int:
        """Its attribute."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @attr_id.setter
    def attr_id(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_ATTR_ID, value)

    @property
    def attr_mod(self) -> int:
        """Its modifier."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 14])

    @attr_mod.setter
    def attr_mod(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_ATTR_MOD, value)

    @property
    def m_key(self) -> int:
        """Its management key."""
        at = self._at
        return _number(self._stack._head[at + 14 : at + 22])

    @m_key.setter
    def m_key(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_M_KEY, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 22]

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_RESERVED3, value)

    @property
    def is_directed(self) -> bool:
        """It had a directed route."""
        at = self._at
        return bool(self._stack._head[at + 23] >> 7)

    @is_directed.setter
    def is_directed(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_IS_DIRECTED, value)

    @property
    def path_is_cut(self) -> bool:
        """Its route was longer than return_path."""
        at = self._at
        return bool(self._stack._head[at + 23] >> 6 & 0x1)

    @path_is_cut.setter
    def path_is_cut(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_PATH_IS_CUT, value)

    @property
    def hop_count(self) -> int:
        """Hops in return_path."""
        at = self._at
        return self._stack._head[at + 23] & 0x3F

    @hop_count.setter
    def hop_count(self, value: int) -> None:
        self._assign(_TRAP_M_KEY_HOP_COUNT, value)

    @property
    def return_path(self) -> tuple[int, ...]:
        """The way back to its sender."""
        return _TRAP_M_KEY_RETURN_PATH.read(self._stack._head[self._at + 24 : self._at + 54])

    @return_path.setter
    def return_path(self, value: Iterable[int]) -> None:
        self._assign_run(_TRAP_M_KEY_RETURN_PATH, value)


_TRAP_KEY_RESERVED1 = Field(
    907, "trap_key.reserved1", 0, 16, 416, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_KEY_SLID = Field(
    908, "trap_key.slid", 16, 16, 400, "decimal", 0x0, 0x00,
    "Source LID of the packet",
)
_TRAP_KEY_DLID = Field(
    909, "trap_key.dlid", 32, 16, 384, "decimal", 0x0, 0x00,
    "Its destination LID",
)
_TRAP_KEY_KEY = Field(
    910, "trap_key.key", 48, 32, 352, "hex", 0x0, 0x00,
    "Its key",
)
_TRAP_KEY_SL = Field(
    911, "trap_key.sl", 80, 4, 348, "decimal", 0x0, 0x00,
    "Its service level",
)
_TRAP_KEY_RESERVED2 = Field(
    912, "trap_key.reserved2", 84, 4, 344, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_KEY_SRC_QP = Field(
    913, "trap_key.src_qp", 88, 24, 320, "hex", 0x0, 0x00,
    "Its source queue pair",
)
_TRAP_KEY_RESERVED3 = Field(
    914, "trap_key.reserved3", 112, 8, 312, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_TRAP_KEY_DEST_QP = Field(
    915, "trap_key.dest_qp", 120, 24, 288, "hex", 0x0, 0x00,
    "Its destination queue pair",
)
_TRAP_KEY_SGID = Field(
    916, "trap_key.sgid", 144, 128, 160, "ipv6", 0x0, 0x00,
    "Its source GID",
)
_TRAP_KEY_DGID = Field(
    917, "trap_key.dgid", 272, 128, 32, "ipv6", 0x0, 0x00,
    "Its destination GID",
)
_TRAP_KEY_RESERVED = Run("trap_key.reserved", 50, 4)


class KeyTrap(PayloadHeader):
    """Traps 257 and 258: a packet had the wrong partition key or queue key."""

    __slots__ = ()
    _NAME = "trap_key"
    _KIND = 61
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _TRAP_KEY_RESERVED1,
        _TRAP_KEY_SLID,
        _TRAP_KEY_DLID,
        _TRAP_KEY_KEY,
        _TRAP_KEY_SL,
        _TRAP_KEY_RESERVED2,
        _TRAP_KEY_SRC_QP,
        _TRAP_KEY_RESERVED3,
        _TRAP_KEY_DEST_QP,
        _TRAP_KEY_SGID,
        _TRAP_KEY_DGID,
    )
    _RUNS = (_TRAP_KEY_RESERVED,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved1: int = 0x0,
            slid: int = 0,
            dlid: int = 0,
            key: int = 0x0,
            sl: int = 0,
            reserved2: int = 0x0,
            src_qp: int = 0x0,
            reserved3: int = 0x0,
            dest_qp: int = 0x0,
            sgid: Address | None = None,
            dgid: Address | None = None,
            reserved: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved1: int = 0x0,
            slid: int = 0,
            dlid: int = 0,
            key: int = 0x0,
            sl: int = 0,
            reserved2: int = 0x0,
            src_qp: int = 0x0,
            reserved3: int = 0x0,
            dest_qp: int = 0x0,
            sgid: Address | None = None,
            dgid: Address | None = None,
            reserved: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFF:
                    bits ^= reserved1 << 416
                else:
                    bits ^= _TRAP_KEY_RESERVED1.flips(reserved1)
            if slid != 0x0:
                if isinstance(slid, int) and 0 <= slid <= 0xFFFF:
                    bits ^= slid << 400
                else:
                    bits ^= _TRAP_KEY_SLID.flips(slid)
            if dlid != 0x0:
                if isinstance(dlid, int) and 0 <= dlid <= 0xFFFF:
                    bits ^= dlid << 384
                else:
                    bits ^= _TRAP_KEY_DLID.flips(dlid)
            if key != 0x0:
                if isinstance(key, int) and 0 <= key <= 0xFFFFFFFF:
                    bits ^= key << 352
                else:
                    bits ^= _TRAP_KEY_KEY.flips(key)
            if sl != 0x0:
                if isinstance(sl, int) and 0 <= sl <= 0xF:
                    bits ^= sl << 348
                else:
                    bits ^= _TRAP_KEY_SL.flips(sl)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xF:
                    bits ^= reserved2 << 344
                else:
                    bits ^= _TRAP_KEY_RESERVED2.flips(reserved2)
            if src_qp != 0x0:
                if isinstance(src_qp, int) and 0 <= src_qp <= 0xFFFFFF:
                    bits ^= src_qp << 320
                else:
                    bits ^= _TRAP_KEY_SRC_QP.flips(src_qp)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFF:
                    bits ^= reserved3 << 312
                else:
                    bits ^= _TRAP_KEY_RESERVED3.flips(reserved3)
            if dest_qp != 0x0:
                if isinstance(dest_qp, int) and 0 <= dest_qp <= 0xFFFFFF:
                    bits ^= dest_qp << 288
                else:
                    bits ^= _TRAP_KEY_DEST_QP.flips(dest_qp)
            if sgid is not None:
                if isinstance(sgid, str):
                    bits ^= _TRAP_KEY_SGID.flips_for_text[sgid]
                else:
                    bits ^= _TRAP_KEY_SGID.flips(sgid)
            if dgid is not None:
                if isinstance(dgid, str):
                    bits ^= _TRAP_KEY_DGID.flips_for_text[dgid]
                else:
                    bits ^= _TRAP_KEY_DGID.flips(dgid)
            if reserved.__class__ is not bytes or reserved:
                bits ^= _TRAP_KEY_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_TRAP_KEY_RESERVED1, value)

    @property
    def slid(self) -> int:
        """Source LID of the packet."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @slid.setter
    def slid(self, value: int) -> None:
        self._assign(_TRAP_KEY_SLID, value)

    @property
    def dlid(self) -> int:
        """Its destination LID."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @dlid.setter
    def dlid(self, value: int) -> None:
        self._assign(_TRAP_KEY_DLID, value)

    @property
    def key(self) -> int:
        """Its key."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 10])

    @key.setter
    def key(self, value: int) -> None:
        self._assign(_TRAP_KEY_KEY, value)

    @property
    def sl(self) -> int:
        """Its service level."""
        at = self._at
        return self._stack._head[at + 10] >> 4

    @sl.setter
    def sl(self, value: int) -> None:
        self._assign(_TRAP_KEY_SL, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 10] & 0xF

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_TRAP_KEY_RESERVED2, value)

    @property
    def src_qp(self) -> int:
        """Its source queue pair."""
        at = self._at
        return _number(self._stack._head[at + 11 : at + 14])

    @src_qp.setter
    def src_qp(self, value: int) -> None:
        self._assign(_TRAP_KEY_SRC_QP, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 14]

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_TRAP_KEY_RESERVED3, value)

    @property
    def dest_qp(self) -> int:
        """Its destination queue pair."""
        at = self._at
        return _number(self._stack._head[at + 15 : at + 18])

    @dest_qp.setter
    def dest_qp(self, value: int) -> None:
        self._assign(_TRAP_KEY_DEST_QP, value)

    @property
    def sgid(self) -> str:
        """Its source GID."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 18 : at + 34]))

    @sgid.setter
    def sgid(self, value: Address) -> None:
        self._assign(_TRAP_KEY_SGID, value)

    @property
    def dgid(self) -> str:
        """Its destination GID."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 34 : at + 50]))

    @dgid.setter
    def dgid(self, value: Address) -> None:
        self._assign(_TRAP_KEY_DGID, value)

    @property
    def reserved(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 50 : self._at + 54]

    @reserved.setter
    def reserved(self, value: Bytes) -> None:
        self._assign_run(_TRAP_KEY_RESERVED, value)


_TRAP_DATA_DATA = TableRun("trap_data.data", 0, 54, 0, 8, pairs=False, is_hex=False)
_TRAP_DATA_DATA_ENTRIES = entry_fields(
    Field(
        918, "trap_data.data", 0, 8, 424, "decimal", 0, 0,
        "The bytes of the details",
    ),
    ['byte'], 54,
)


class TrapData(PayloadHeader):
    """The details of a notice that have no class of their own."""

    __slots__ = ()
    _NAME = "trap_data"
    _KIND = 62
    _SIZE = 54
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
    )
    _RUNS = (_TRAP_DATA_DATA,)
    _ENTRIES = (*_TRAP_DATA_DATA_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            data: Iterable[int] = (),
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            data: Iterable[int] = (),
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if data.__class__ is not tuple or data:
                bits ^= _TRAP_DATA_DATA.flips(data)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(54)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def data(self) -> tuple[int, ...]:
        """The bytes of the details."""
        return _TRAP_DATA_DATA.read(self._stack._head[self._at + 0 : self._at + 54])

    @data.setter
    def data(self, value: Iterable[int]) -> None:
        self._assign_run(_TRAP_DATA_DATA, value)


_RMPP_VERSION = Field(
    972, "rmpp.version", 0, 8, 88, "decimal", 0x0, 0x00,
    "1, where it is in use",
)
_RMPP_TYPE = Field(
    973, "rmpp.type", 8, 8, 80, "decimal", 0x0, 0x00,
    "What this MAD is",
)
_RMPP_RESPONSE_TIME = Field(
    974, "rmpp.response_time", 16, 5, 75, "decimal", 0x0, 0x00,
    "Time to wait for an answer: 4.096 microseconds times 2 to this power; 31 gives none",
)
_RMPP_LAST = Field(
    975, "rmpp.last", 21, 1, 74, "flag", 0x0, 0x00,
    "This is the last segment",
)
_RMPP_FIRST = Field(
    976, "rmpp.first", 22, 1, 73, "flag", 0x0, 0x00,
    "This is the first segment",
)
_RMPP_ACTIVE = Field(
    977, "rmpp.active", 23, 1, 72, "flag", 0x0, 0x00,
    "RMPP is in use",
)
_RMPP_STATUS = Field(
    978, "rmpp.status", 24, 8, 64, "decimal", 0x0, 0x00,
    "Why a transfer is stopped or aborted",
)
_RMPP_SEGMENT = Field(
    979, "rmpp.segment", 32, 32, 32, "decimal", 0x0, 0x00,
    "Number of the segment, from 1; in an ACK, the last one received",
)
_RMPP_LENGTH = Field(
    980, "rmpp.length", 64, 32, 0, "decimal", 0x0, 0x00,
    "Bytes after RMPP: of all segments in the first, its own in the last; in an ACK, the window's end",
)


class RMPP(PayloadHeader):
    """Makes one message of several MADs. All zeros where it is not in use."""

    __slots__ = ()
    _NAME = "rmpp"
    _KIND = 63
    _SIZE = 12
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _RMPP_VERSION,
        _RMPP_TYPE,
        _RMPP_RESPONSE_TIME,
        _RMPP_LAST,
        _RMPP_FIRST,
        _RMPP_ACTIVE,
        _RMPP_STATUS,
        _RMPP_SEGMENT,
        _RMPP_LENGTH,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            version: int = 0,
            type: int = 0,
            response_time: int = 0,
            last: int = False,
            first: int = False,
            active: int = False,
            status: int = 0,
            segment: int = 0,
            length: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            version: int = 0,
            type: int = 0,
            response_time: int = 0,
            last: int = False,
            first: int = False,
            active: int = False,
            status: int = 0,
            segment: int = 0,
            length: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if version != 0x0:
                if isinstance(version, int) and 0 <= version <= 0xFF:
                    bits ^= version << 88
                else:
                    bits ^= _RMPP_VERSION.flips(version)
            if type != 0x0:
                if isinstance(type, int) and 0 <= type <= 0xFF:
                    bits ^= type << 80
                else:
                    bits ^= _RMPP_TYPE.flips(type)
            if response_time != 0x0:
                if isinstance(response_time, int) and 0 <= response_time <= 0x1F:
                    bits ^= response_time << 75
                else:
                    bits ^= _RMPP_RESPONSE_TIME.flips(response_time)
            if last != 0x0:
                if isinstance(last, int) and 0 <= last <= 0x1:
                    bits ^= last << 74
                else:
                    bits ^= _RMPP_LAST.flips(last)
            if first != 0x0:
                if isinstance(first, int) and 0 <= first <= 0x1:
                    bits ^= first << 73
                else:
                    bits ^= _RMPP_FIRST.flips(first)
            if active != 0x0:
                if isinstance(active, int) and 0 <= active <= 0x1:
                    bits ^= active << 72
                else:
                    bits ^= _RMPP_ACTIVE.flips(active)
            if status != 0x0:
                if isinstance(status, int) and 0 <= status <= 0xFF:
                    bits ^= status << 64
                else:
                    bits ^= _RMPP_STATUS.flips(status)
            if segment != 0x0:
                if isinstance(segment, int) and 0 <= segment <= 0xFFFFFFFF:
                    bits ^= segment << 32
                else:
                    bits ^= _RMPP_SEGMENT.flips(segment)
            if length != 0x0:
                if isinstance(length, int) and 0 <= length <= 0xFFFFFFFF:
                    bits ^= length
                else:
                    bits ^= _RMPP_LENGTH.flips(length)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(12)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def version(self) -> int:
        """1, where it is in use."""
        at = self._at
        return self._stack._head[at]

    @version.setter
    def version(self, value: int) -> None:
        self._assign(_RMPP_VERSION, value)

    @property
    def type(self) -> int:
        """What this MAD is."""
        at = self._at
        return self._stack._head[at + 1]

    @type.setter
    def type(self, value: int) -> None:
        self._assign(_RMPP_TYPE, value)

    @property
    def response_time(self) -> int:
        """Time to wait for an answer: 4.096 microseconds times 2 to this power; 31 gives none."""
        at = self._at
        return self._stack._head[at + 2] >> 3

    @response_time.setter
    def response_time(self, value: int) -> None:
        self._assign(_RMPP_RESPONSE_TIME, value)

    @property
    def last(self) -> bool:
        """This is the last segment."""
        at = self._at
        return bool(self._stack._head[at + 2] >> 2 & 0x1)

    @last.setter
    def last(self, value: int) -> None:
        self._assign(_RMPP_LAST, value)

    @property
    def first(self) -> bool:
        """This is the first segment."""
        at = self._at
        return bool(self._stack._head[at + 2] >> 1 & 0x1)

    @first.setter
    def first(self, value: int) -> None:
        self._assign(_RMPP_FIRST, value)

    @property
    def active(self) -> bool:
        """RMPP is in use."""
        at = self._at
        return bool(self._stack._head[at + 2] & 0x1)

    @active.setter
    def active(self, value: int) -> None:
        self._assign(_RMPP_ACTIVE, value)

    @property
    def status(self) -> int:
        """Why a transfer is stopped or aborted."""
        at = self._at
        return self._stack._head[at + 3]

    @status.setter
    def status(self, value: int) -> None:
        self._assign(_RMPP_STATUS, value)

    @property
    def segment(self) -> int:
        """Number of the segment, from 1; in an ACK, the last one received."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @segment.setter
    def segment(self, value: int) -> None:
        self._assign(_RMPP_SEGMENT, value)

    @property
    def length(self) -> int:
        """Bytes after RMPP: of all segments in the first, its own in the last; in an ACK, the window's end."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12])

    @length.setter
    def length(self, value: int) -> None:
        self._assign(_RMPP_LENGTH, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_SA_SM_KEY = Field(
    981, "sa.sm_key", 0, 64, 96, "hex", 0x0, 0x00,
    "Key of a trusted request",
)
_SA_ATTR_OFFSET = Field(
    982, "sa.attr_offset", 64, 16, 80, "decimal", 0x0, 0x00,
    "From one record to the next, in 8 bytes",
)
_SA_RESERVED = Field(
    983, "sa.reserved", 80, 16, 64, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SA_COMPONENT_MASK = Field(
    984, "sa.component_mask", 96, 64, 0, "hex", 0x0, 0x00,
    "The fields of the record that a query gives; bit 0 is the first",
)


class SA(PayloadHeader):
    """Header of subnet administration. It follows RMPP."""

    __slots__ = ()
    _NAME = "sa"
    _KIND = 64
    _SIZE = 20
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SA_SM_KEY,
        _SA_ATTR_OFFSET,
        _SA_RESERVED,
        _SA_COMPONENT_MASK,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            sm_key: int = 0x0,
            attr_offset: int = 0,
            reserved: int = 0x0,
            component_mask: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            sm_key: int = 0x0,
            attr_offset: int = 0,
            reserved: int = 0x0,
            component_mask: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if sm_key != 0x0:
                if isinstance(sm_key, int) and 0 <= sm_key <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= sm_key << 96
                else:
                    bits ^= _SA_SM_KEY.flips(sm_key)
            if attr_offset != 0x0:
                if isinstance(attr_offset, int) and 0 <= attr_offset <= 0xFFFF:
                    bits ^= attr_offset << 80
                else:
                    bits ^= _SA_ATTR_OFFSET.flips(attr_offset)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFFFF:
                    bits ^= reserved << 64
                else:
                    bits ^= _SA_RESERVED.flips(reserved)
            if component_mask != 0x0:
                if isinstance(component_mask, int) and 0 <= component_mask <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= component_mask
                else:
                    bits ^= _SA_COMPONENT_MASK.flips(component_mask)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(20)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def sm_key(self) -> int:
        """Key of a trusted request."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @sm_key.setter
    def sm_key(self, value: int) -> None:
        self._assign(_SA_SM_KEY, value)

    @property
    def attr_offset(self) -> int:
        """From one record to the next, in 8 bytes."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @attr_offset.setter
    def attr_offset(self, value: int) -> None:
        self._assign(_SA_ATTR_OFFSET, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_SA_RESERVED, value)

    @property
    def component_mask(self) -> int:
        """The fields of the record that a query gives; bit 0 is the first."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 20])

    @component_mask.setter
    def component_mask(self, value: int) -> None:
        self._assign(_SA_COMPONENT_MASK, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CLASS_PORT_INFO_BASE_VERSION = Field(
    985, "class_port_info.base_version", 0, 8, 568, "decimal", 0x0, 0x00,
    "Version of the MAD format that the port supports",
)
_CLASS_PORT_INFO_CLASS_VERSION = Field(
    986, "class_port_info.class_version", 8, 8, 560, "decimal", 0x0, 0x00,
    "Version of the class that it supports",
)
_CLASS_PORT_INFO_CAPABILITY_MASK = Field(
    987, "class_port_info.capability_mask", 16, 16, 544, "hex", 0x0, 0x00,
    "What it supports",
)
_CLASS_PORT_INFO_CAPABILITY_MASK2 = Field(
    988, "class_port_info.capability_mask2", 32, 27, 517, "hex", 0x0, 0x00,
    "More of what it supports",
)
_CLASS_PORT_INFO_RESPONSE_TIME = Field(
    989, "class_port_info.response_time", 59, 5, 512, "decimal", 0x0, 0x00,
    "Longest time to answer: 4.096 microseconds times 2 to this power",
)
_CLASS_PORT_INFO_REDIRECT_GID = Field(
    990, "class_port_info.redirect_gid", 64, 128, 384, "ipv6", 0x0, 0x00,
    "GID for redirected requests",
)
_CLASS_PORT_INFO_REDIRECT_TCLASS = Field(
    991, "class_port_info.redirect_tclass", 192, 8, 376, "decimal", 0x0, 0x00,
    "Traffic class for redirected requests",
)
_CLASS_PORT_INFO_REDIRECT_SL = Field(
    992, "class_port_info.redirect_sl", 200, 4, 372, "decimal", 0x0, 0x00,
    "Service level for redirected requests",
)
_CLASS_PORT_INFO_REDIRECT_FLOW_LABEL = Field(
    993, "class_port_info.redirect_flow_label", 204, 20, 352, "hex", 0x0, 0x00,
    "Flow label for redirected requests",
)
_CLASS_PORT_INFO_REDIRECT_LID = Field(
    994, "class_port_info.redirect_lid", 224, 16, 336, "decimal", 0x0, 0x00,
    "LID for redirected requests",
)
_CLASS_PORT_INFO_REDIRECT_PKEY = Field(
    995, "class_port_info.redirect_pkey", 240, 16, 320, "hex", 0x0, 0x00,
    "Partition key for redirected requests",
)
_CLASS_PORT_INFO_RESERVED = Field(
    996, "class_port_info.reserved", 256, 8, 312, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CLASS_PORT_INFO_REDIRECT_QP = Field(
    997, "class_port_info.redirect_qp", 264, 24, 288, "hex", 0x0, 0x00,
    "Queue pair for redirected requests",
)
_CLASS_PORT_INFO_REDIRECT_QKEY = Field(
    998, "class_port_info.redirect_qkey", 288, 32, 256, "hex", 0x0, 0x00,
    "Queue key for redirected requests",
)
_CLASS_PORT_INFO_TRAP_GID = Field(
    999, "class_port_info.trap_gid", 320, 128, 128, "ipv6", 0x0, 0x00,
    "GID for traps",
)
_CLASS_PORT_INFO_TRAP_TCLASS = Field(
    1000, "class_port_info.trap_tclass", 448, 8, 120, "decimal", 0x0, 0x00,
    "Traffic class for traps",
)
_CLASS_PORT_INFO_TRAP_SL = Field(
    1001, "class_port_info.trap_sl", 456, 4, 116, "decimal", 0x0, 0x00,
    "Service level for traps",
)
_CLASS_PORT_INFO_TRAP_FLOW_LABEL = Field(
    1002, "class_port_info.trap_flow_label", 460, 20, 96, "hex", 0x0, 0x00,
    "Flow label for traps",
)
_CLASS_PORT_INFO_TRAP_LID = Field(
    1003, "class_port_info.trap_lid", 480, 16, 80, "decimal", 0x0, 0x00,
    "LID for traps",
)
_CLASS_PORT_INFO_TRAP_PKEY = Field(
    1004, "class_port_info.trap_pkey", 496, 16, 64, "hex", 0x0, 0x00,
    "Partition key for traps",
)
_CLASS_PORT_INFO_TRAP_HOP_LIMIT = Field(
    1005, "class_port_info.trap_hop_limit", 512, 8, 56, "decimal", 0x0, 0x00,
    "Hop limit for traps",
)
_CLASS_PORT_INFO_TRAP_QP = Field(
    1006, "class_port_info.trap_qp", 520, 24, 32, "hex", 0x0, 0x00,
    "Queue pair for traps",
)
_CLASS_PORT_INFO_TRAP_QKEY = Field(
    1007, "class_port_info.trap_qkey", 544, 32, 0, "hex", 0x0, 0x00,
    "Queue key for traps",
)


class ClassPortInfo(PayloadHeader):
    """What a port supports of a class."""

    __slots__ = ()
    _NAME = "class_port_info"
    _KIND = 65
    _SIZE = 72
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CLASS_PORT_INFO_BASE_VERSION,
        _CLASS_PORT_INFO_CLASS_VERSION,
        _CLASS_PORT_INFO_CAPABILITY_MASK,
        _CLASS_PORT_INFO_CAPABILITY_MASK2,
        _CLASS_PORT_INFO_RESPONSE_TIME,
        _CLASS_PORT_INFO_REDIRECT_GID,
        _CLASS_PORT_INFO_REDIRECT_TCLASS,
        _CLASS_PORT_INFO_REDIRECT_SL,
        _CLASS_PORT_INFO_REDIRECT_FLOW_LABEL,
        _CLASS_PORT_INFO_REDIRECT_LID,
        _CLASS_PORT_INFO_REDIRECT_PKEY,
        _CLASS_PORT_INFO_RESERVED,
        _CLASS_PORT_INFO_REDIRECT_QP,
        _CLASS_PORT_INFO_REDIRECT_QKEY,
        _CLASS_PORT_INFO_TRAP_GID,
        _CLASS_PORT_INFO_TRAP_TCLASS,
        _CLASS_PORT_INFO_TRAP_SL,
        _CLASS_PORT_INFO_TRAP_FLOW_LABEL,
        _CLASS_PORT_INFO_TRAP_LID,
        _CLASS_PORT_INFO_TRAP_PKEY,
        _CLASS_PORT_INFO_TRAP_HOP_LIMIT,
        _CLASS_PORT_INFO_TRAP_QP,
        _CLASS_PORT_INFO_TRAP_QKEY,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            base_version: int = 0,
            class_version: int = 0,
            capability_mask: int = 0x0,
            capability_mask2: int = 0x0,
            response_time: int = 0,
            redirect_gid: Address | None = None,
            redirect_tclass: int = 0,
            redirect_sl: int = 0,
            redirect_flow_label: int = 0x0,
            redirect_lid: int = 0,
            redirect_pkey: int = 0x0,
            reserved: int = 0x0,
            redirect_qp: int = 0x0,
            redirect_qkey: int = 0x0,
            trap_gid: Address | None = None,
            trap_tclass: int = 0,
            trap_sl: int = 0,
            trap_flow_label: int = 0x0,
            trap_lid: int = 0,
            trap_pkey: int = 0x0,
            trap_hop_limit: int = 0,
            trap_qp: int = 0x0,
            trap_qkey: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            base_version: int = 0,
            class_version: int = 0,
            capability_mask: int = 0x0,
            capability_mask2: int = 0x0,
            response_time: int = 0,
            redirect_gid: Address | None = None,
            redirect_tclass: int = 0,
            redirect_sl: int = 0,
            redirect_flow_label: int = 0x0,
            redirect_lid: int = 0,
            redirect_pkey: int = 0x0,
            reserved: int = 0x0,
            redirect_qp: int = 0x0,
            redirect_qkey: int = 0x0,
            trap_gid: Address | None = None,
            trap_tclass: int = 0,
            trap_sl: int = 0,
            trap_flow_label: int = 0x0,
            trap_lid: int = 0,
            trap_pkey: int = 0x0,
            trap_hop_limit: int = 0,
            trap_qp: int = 0x0,
            trap_qkey: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if base_version != 0x0:
                if isinstance(base_version, int) and 0 <= base_version <= 0xFF:
                    bits ^= base_version << 568
                else:
                    bits ^= _CLASS_PORT_INFO_BASE_VERSION.flips(base_version)
            if class_version != 0x0:
                if isinstance(class_version, int) and 0 <= class_version <= 0xFF:
                    bits ^= class_version << 560
                else:
                    bits ^= _CLASS_PORT_INFO_CLASS_VERSION.flips(class_version)
            if capability_mask != 0x0:
                if isinstance(capability_mask, int) and 0 <= capability_mask <= 0xFFFF:
                    bits ^= capability_mask << 544
                else:
                    bits ^= _CLASS_PORT_INFO_CAPABILITY_MASK.flips(capability_mask)
            if capability_mask2 != 0x0:
                if isinstance(capability_mask2, int) and 0 <= capability_mask2 <= 0x7FFFFFF:
                    bits ^= capability_mask2 << 517
                else:
                    bits ^= _CLASS_PORT_INFO_CAPABILITY_MASK2.flips(capability_mask2)
            if response_time != 0x0:
                if isinstance(response_time, int) and 0 <= response_time <= 0x1F:
                    bits ^= response_time << 512
                else:
                    bits ^= _CLASS_PORT_INFO_RESPONSE_TIME.flips(response_time)
            if redirect_gid is not None:
                if isinstance(redirect_gid, str):
                    bits ^= _CLASS_PORT_INFO_REDIRECT_GID.flips_for_text[redirect_gid]
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_GID.flips(redirect_gid)
            if redirect_tclass != 0x0:
                if isinstance(redirect_tclass, int) and 0 <= redirect_tclass <= 0xFF:
                    bits ^= redirect_tclass << 376
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_TCLASS.flips(redirect_tclass)
            if redirect_sl != 0x0:
                if isinstance(redirect_sl, int) and 0 <= redirect_sl <= 0xF:
                    bits ^= redirect_sl << 372
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_SL.flips(redirect_sl)
            if redirect_flow_label != 0x0:
                if isinstance(redirect_flow_label, int) and 0 <= redirect_flow_label <= 0xFFFFF:
                    bits ^= redirect_flow_label << 352
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_FLOW_LABEL.flips(redirect_flow_label)
            if redirect_lid != 0x0:
                if isinstance(redirect_lid, int) and 0 <= redirect_lid <= 0xFFFF:
                    bits ^= redirect_lid << 336
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_LID.flips(redirect_lid)
            if redirect_pkey != 0x0:
                if isinstance(redirect_pkey, int) and 0 <= redirect_pkey <= 0xFFFF:
                    bits ^= redirect_pkey << 320
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_PKEY.flips(redirect_pkey)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                    bits ^= reserved << 312
                else:
                    bits ^= _CLASS_PORT_INFO_RESERVED.flips(reserved)
            if redirect_qp != 0x0:
                if isinstance(redirect_qp, int) and 0 <= redirect_qp <= 0xFFFFFF:
                    bits ^= redirect_qp << 288
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_QP.flips(redirect_qp)
            if redirect_qkey != 0x0:
                if isinstance(redirect_qkey, int) and 0 <= redirect_qkey <= 0xFFFFFFFF:
                    bits ^= redirect_qkey << 256
                else:
                    bits ^= _CLASS_PORT_INFO_REDIRECT_QKEY.flips(redirect_qkey)
            if trap_gid is not None:
                if isinstance(trap_gid, str):
                    bits ^= _CLASS_PORT_INFO_TRAP_GID.flips_for_text[trap_gid]
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_GID.flips(trap_gid)
            if trap_tclass != 0x0:
                if isinstance(trap_tclass, int) and 0 <= trap_tclass <= 0xFF:
                    bits ^= trap_tclass << 120
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_TCLASS.flips(trap_tclass)
            if trap_sl != 0x0:
                if isinstance(trap_sl, int) and 0 <= trap_sl <= 0xF:
                    bits ^= trap_sl << 116
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_SL.flips(trap_sl)
            if trap_flow_label != 0x0:
                if isinstance(trap_flow_label, int) and 0 <= trap_flow_label <= 0xFFFFF:
                    bits ^= trap_flow_label << 96
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_FLOW_LABEL.flips(trap_flow_label)
            if trap_lid != 0x0:
                if isinstance(trap_lid, int) and 0 <= trap_lid <= 0xFFFF:
                    bits ^= trap_lid << 80
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_LID.flips(trap_lid)
            if trap_pkey != 0x0:
                if isinstance(trap_pkey, int) and 0 <= trap_pkey <= 0xFFFF:
                    bits ^= trap_pkey << 64
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_PKEY.flips(trap_pkey)
            if trap_hop_limit != 0x0:
                if isinstance(trap_hop_limit, int) and 0 <= trap_hop_limit <= 0xFF:
                    bits ^= trap_hop_limit << 56
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_HOP_LIMIT.flips(trap_hop_limit)
            if trap_qp != 0x0:
                if isinstance(trap_qp, int) and 0 <= trap_qp <= 0xFFFFFF:
                    bits ^= trap_qp << 32
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_QP.flips(trap_qp)
            if trap_qkey != 0x0:
                if isinstance(trap_qkey, int) and 0 <= trap_qkey <= 0xFFFFFFFF:
                    bits ^= trap_qkey
                else:
                    bits ^= _CLASS_PORT_INFO_TRAP_QKEY.flips(trap_qkey)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(72)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def base_version(self) -> int:
        """Version of the MAD format that the port supports."""
        at = self._at
        return self._stack._head[at]

    @base_version.setter
    def base_version(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_BASE_VERSION, value)

    @property
    def class_version(self) -> int:
        """Version of the class that it supports."""
        at = self._at
        return self._stack._head[at + 1]

    @class_version.setter
    def class_version(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_CLASS_VERSION, value)

    @property
    def capability_mask(self) -> int:
        """What it supports."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @capability_mask.setter
    def capability_mask(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_CAPABILITY_MASK, value)

    @property
    def capability_mask2(self) -> int:
        """More of what it supports."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8]) >> 5

    @capability_mask2.setter
    def capability_mask2(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_CAPABILITY_MASK2, value)

    @property
    def response_time(self) -> int:
        """Longest time to answer: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 7] & 0x1F

    @response_time.setter
    def response_time(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_RESPONSE_TIME, value)

    @property
    def redirect_gid(self) -> str:
        """GID for redirected requests."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 8 : at + 24]))

    @redirect_gid.setter
    def redirect_gid(self, value: Address) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_GID, value)

    @property
    def redirect_tclass(self) -> int:
        """Traffic class for redirected requests."""
        at = self._at
        return self._stack._head[at + 24]

    @redirect_tclass.setter
    def redirect_tclass(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_TCLASS, value)

    @property
    def redirect_sl(self) -> int:
        """Service level for redirected requests."""
        at = self._at
        return self._stack._head[at + 25] >> 4

    @redirect_sl.setter
    def redirect_sl(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_SL, value)

    @property
    def redirect_flow_label(self) -> int:
        """Flow label for redirected requests."""
        at = self._at
        return _number(self._stack._head[at + 25 : at + 28]) & 0xFFFFF

    @redirect_flow_label.setter
    def redirect_flow_label(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_FLOW_LABEL, value)

    @property
    def redirect_lid(self) -> int:
        """LID for redirected requests."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 30])

    @redirect_lid.setter
    def redirect_lid(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_LID, value)

    @property
    def redirect_pkey(self) -> int:
        """Partition key for redirected requests."""
        at = self._at
        return _number(self._stack._head[at + 30 : at + 32])

    @redirect_pkey.setter
    def redirect_pkey(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_PKEY, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 32]

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_RESERVED, value)

    @property
    def redirect_qp(self) -> int:
        """Queue pair for redirected requests."""
        at = self._at
        return _number(self._stack._head[at + 33 : at + 36])

    @redirect_qp.setter
    def redirect_qp(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_QP, value)

    @property
    def redirect_qkey(self) -> int:
        """Queue key for redirected requests."""
        at = self._at
        return _number(self._stack._head[at + 36 : at + 40])

    @redirect_qkey.setter
    def redirect_qkey(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_REDIRECT_QKEY, value)

    @property
    def trap_gid(self) -> str:
        """GID for traps."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 40 : at + 56]))

    @trap_gid.setter
    def trap_gid(self, value: Address) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_GID, value)

    @property
    def trap_tclass(self) -> int:
        """Traffic class for traps."""
        at = self._at
        return self._stack._head[at + 56]

    @trap_tclass.setter
    def trap_tclass(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_TCLASS, value)

    @property
    def trap_sl(self) -> int:
        """Service level for traps."""
        at = self._at
        return self._stack._head[at + 57] >> 4

    @trap_sl.setter
    def trap_sl(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_SL, value)

    @property
    def trap_flow_label(self) -> int:
        """Flow label for traps."""
        at = self._at
        return _number(self._stack._head[at + 57 : at + 60]) & 0xFFFFF

    @trap_flow_label.setter
    def trap_flow_label(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_FLOW_LABEL, value)

    @property
    def trap_lid(self) -> int:
        """LID for traps."""
        at = self._at
        return _number(self._stack._head[at + 60 : at + 62])

    @trap_lid.setter
    def trap_lid(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_LID, value)

    @property
    def trap_pkey(self) -> int:
        """Partition key for traps."""
        at = self._at
        return _number(self._stack._head[at + 62 : at + 64])

    @trap_pkey.setter
    def trap_pkey(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_PKEY, value)

    @property
    def trap_hop_limit(self) -> int:
        """Hop limit for traps."""
        at = self._at
        return self._stack._head[at + 64]

    @trap_hop_limit.setter
    def trap_hop_limit(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_HOP_LIMIT, value)

    @property
    def trap_qp(self) -> int:
        """Queue pair for traps."""
        at = self._at
        return _number(self._stack._head[at + 65 : at + 68])

    @trap_qp.setter
    def trap_qp(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_QP, value)

    @property
    def trap_qkey(self) -> int:
        """Queue key for traps."""
        at = self._at
        return _number(self._stack._head[at + 68 : at + 72])

    @trap_qkey.setter
    def trap_qkey(self, value: int) -> None:
        self._assign(_CLASS_PORT_INFO_TRAP_QKEY, value)


_NODE_RECORD_LID = Field(
    1008, "node_record.lid", 0, 16, 848, "decimal", 0x0, 0x00,
    "The port's first LID",
)
_NODE_RECORD_RESERVED = Field(
    1009, "node_record.reserved", 16, 16, 832, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NODE_RECORD_BASE_VERSION = Field(
    1010, "node_record.base_version", 32, 8, 824, "decimal", 0x0, 0x00,
    "Version of the MAD format that the node supports",
)
_NODE_RECORD_CLASS_VERSION = Field(
    1011, "node_record.class_version", 40, 8, 816, "decimal", 0x0, 0x00,
    "Version of subnet management that it supports",
)
_NODE_RECORD_NODE_TYPE = Field(
    1012, "node_record.node_type", 48, 8, 808, "decimal", 0x0, 0x00,
    "1 adapter, 2 switch, 3 router",
)
_NODE_RECORD_NUM_PORTS = Field(
    1013, "node_record.num_ports", 56, 8, 800, "decimal", 0x0, 0x00,
    "Physical ports",
)
_NODE_RECORD_SYSTEM_IMAGE_GUID = Field(
    1014, "node_record.system_image_guid", 64, 64, 736, "hex", 0x0, 0x00,
    "GUID that the nodes of one system share",
)
_NODE_RECORD_NODE_GUID = Field(
    1015, "node_record.node_guid", 128, 64, 672, "hex", 0x0, 0x00,
    "GUID of the node",
)
_NODE_RECORD_PORT_GUID = Field(
    1016, "node_record.port_guid", 192, 64, 608, "hex", 0x0, 0x00,
    "GUID of the port",
)
_NODE_RECORD_PARTITION_CAP = Field(
    1017, "node_record.partition_cap", 256, 16, 592, "decimal", 0x0, 0x00,
    "Entries in the partition table",
)
_NODE_RECORD_DEVICE_ID = Field(
    1018, "node_record.device_id", 272, 16, 576, "hex", 0x0, 0x00,
    "The vendor's number for the device",
)
_NODE_RECORD_REVISION = Field(
    1019, "node_record.revision", 288, 32, 544, "hex", 0x0, 0x00,
    "The vendor's revision of the device",
)
_NODE_RECORD_LOCAL_PORT = Field(
    1020, "node_record.local_port", 320, 8, 536, "decimal", 0x0, 0x00,
    "Port that the request came in by",
)
_NODE_RECORD_VENDOR_ID = Field(
    1021, "node_record.vendor_id", 328, 24, 512, "hex", 0x0, 0x00,
    "The vendor's OUI",
)
_NODE_RECORD_DESCRIPTION = TextRun("node_record.description", 44, 64)
_NODE_RECORD_DESCRIPTION_ENTRIES = entry_fields(
    Field(
        1022, "node_record.description", 352, 8, 504, "decimal", 0, 0,
        "The node's name, in UTF-8",
    ),
    ['char'], 64,
)


class NodeRecord(PayloadHeader):
    """A port's LID, with the NodeInfo and NodeDescription of its node."""

    __slots__ = ()
    _NAME = "node_record"
    _KIND = 66
    _SIZE = 108
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NODE_RECORD_LID,
        _NODE_RECORD_RESERVED,
        _NODE_RECORD_BASE_VERSION,
        _NODE_RECORD_CLASS_VERSION,
        _NODE_RECORD_NODE_TYPE,
        _NODE_RECORD_NUM_PORTS,
        _NODE_RECORD_SYSTEM_IMAGE_GUID,
        _NODE_RECORD_NODE_GUID,
        _NODE_RECORD_PORT_GUID,
        _NODE_RECORD_PARTITION_CAP,
        _NODE_RECORD_DEVICE_ID,
        _NODE_RECORD_REVISION,
        _NODE_RECORD_LOCAL_PORT,
        _NODE_RECORD_VENDOR_ID,
    )
    _RUNS = (_NODE_RECORD_DESCRIPTION,)
    _ENTRIES = (*_NODE_RECORD_DESCRIPTION_ENTRIES,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            lid: int = 0,
            reserved: int = 0x0,
            base_version: int = 0,
            class_version: int = 0,
            node_type: int = 0,
            num_ports: int = 0,
            system_image_guid: int = 0x0,
            node_guid: int = 0x0,
            port_guid: int = 0x0,
            partition_cap: int = 0,
            device_id: int = 0x0,
            revision: int = 0x0,
            local_port: int = 0,
            vendor_id: int = 0x0,
            description: str = "",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            lid: int = 0,
            reserved: int = 0x0,
            base_version: int = 0,
            class_version: int = 0,
            node_type: int = 0,
            num_ports: int = 0,
            system_image_guid: int = 0x0,
            node_guid: int = 0x0,
            port_guid: int = 0x0,
            partition_cap: int = 0,
            device_id: int = 0x0,
            revision: int = 0x0,
            local_port: int = 0,
            vendor_id: int = 0x0,
            description: str = "",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if lid != 0x0:
                if isinstance(lid, int) and 0 <= lid <= 0xFFFF:
                    bits ^= lid << 848
                else:
                    bits ^= _NODE_RECORD_LID.flips(lid)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFFFF:
                    bits ^= reserved << 832
                else:
                    bits ^= _NODE_RECORD_RESERVED.flips(reserved)
            if base_version != 0x0:
                if isinstance(base_version, int) and 0 <= base_version <= 0xFF:
                    bits ^= base_version << 824
                else:
                    bits ^= _NODE_RECORD_BASE_VERSION.flips(base_version)
            if class_version != 0x0:
                if isinstance(class_version, int) and 0 <= class_version <= 0xFF:
                    bits ^= class_version << 816
                else:
                    bits ^= _NODE_RECORD_CLASS_VERSION.flips(class_version)
            if node_type != 0x0:
                if isinstance(node_type, int) and 0 <= node_type <= 0xFF:
                    bits ^= node_type << 808
                else:
                    bits ^= _NODE_RECORD_NODE_TYPE.flips(node_type)
            if num_ports != 0x0:
                if isinstance(num_ports, int) and 0 <= num_ports <= 0xFF:
                    bits ^= num_ports << 800
                else:
                    bits ^= _NODE_RECORD_NUM_PORTS.flips(num_ports)
            if system_image_guid != 0x0:
                if isinstance(system_image_guid, int) and 0 <= system_image_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= system_image_guid << 736
                else:
                    bits ^= _NODE_RECORD_SYSTEM_IMAGE_GUID.flips(system_image_guid)
            if node_guid != 0x0:
                if isinstance(node_guid, int) and 0 <= node_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= node_guid << 672
                else:
                    bits ^= _NODE_RECORD_NODE_GUID.flips(node_guid)
            if port_guid != 0x0:
                if isinstance(port_guid, int) and 0 <= port_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= port_guid << 608
                else:
                    bits ^= _NODE_RECORD_PORT_GUID.flips(port_guid)
            if partition_cap != 0x0:
                if isinstance(partition_cap, int) and 0 <= partition_cap <= 0xFFFF:
                    bits ^= partition_cap << 592
                else:
                    bits ^= _NODE_RECORD_PARTITION_CAP.flips(partition_cap)
            if device_id != 0x0:
                if isinstance(device_id, int) and 0 <= device_id <= 0xFFFF:
                    bits ^= device_id << 576
                else:
                    bits ^= _NODE_RECORD_DEVICE_ID.flips(device_id)
            if revision != 0x0:
                if isinstance(revision, int) and 0 <= revision <= 0xFFFFFFFF:
                    bits ^= revision << 544
                else:
                    bits ^= _NODE_RECORD_REVISION.flips(revision)
            if local_port != 0x0:
                if isinstance(local_port, int) and 0 <= local_port <= 0xFF:
                    bits ^= local_port << 536
                else:
                    bits ^= _NODE_RECORD_LOCAL_PORT.flips(local_port)
            if vendor_id != 0x0:
                if isinstance(vendor_id, int) and 0 <= vendor_id <= 0xFFFFFF:
                    bits ^= vendor_id << 512
                else:
                    bits ^= _NODE_RECORD_VENDOR_ID.flips(vendor_id)
            if description.__class__ is not str or description:
                bits ^= _NODE_RECORD_DESCRIPTION.flips(description)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(108)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def lid(self) -> int:
        """The port's first LID."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @lid.setter
    def lid(self, value: int) -> None:
        self._assign(_NODE_RECORD_LID, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_NODE_RECORD_RESERVED, value)

    @property
    def base_version(self) -> int:
        """Version of the MAD format that the node supports."""
        at = self._at
        return self._stack._head[at + 4]

    @base_version.setter
    def base_version(self, value: int) -> None:
        self._assign(_NODE_RECORD_BASE_VERSION, value)

    @property
    def class_version(self) -> int:
        """Version of subnet management that it supports."""
        at = self._at
        return self._stack._head[at + 5]

    @class_version.setter
    def class_version(self, value: int) -> None:
        self._assign(_NODE_RECORD_CLASS_VERSION, value)

    @property
    def node_type(self) -> int:
        """1 adapter, 2 switch, 3 router."""
        at = self._at
        return self._stack._head[at + 6]

    @node_type.setter
    def node_type(self, value: int) -> None:
        self._assign(_NODE_RECORD_NODE_TYPE, value)

    @property
    def num_ports(self) -> int:
        """Physical ports."""
        at = self._at
        return self._stack._head[at + 7]

    @num_ports.setter
    def num_ports(self, value: int) -> None:
        self._assign(_NODE_RECORD_NUM_PORTS, value)

    @property
    def system_image_guid(self) -> int:
        """GUID that the nodes of one system share."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @system_image_guid.setter
    def system_image_guid(self, value: int) -> None:
        self._assign(_NODE_RECORD_SYSTEM_IMAGE_GUID, value)

    @property
    def node_guid(self) -> int:
        """GUID of the node."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24])

    @node_guid.setter
    def node_guid(self, value: int) -> None:
        self._assign(_NODE_RECORD_NODE_GUID, value)

    @property
    def port_guid(self) -> int:
        """GUID of the port."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 32])

    @port_guid.setter
    def port_guid(self, value: int) -> None:
        self._assign(_NODE_RECORD_PORT_GUID, value)

    @property
    def partition_cap(self) -> int:
        """Entries in the partition table."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 34])

    @partition_cap.setter
    def partition_cap(self, value: int) -> None:
        self._assign(_NODE_RECORD_PARTITION_CAP, value)

    @property
    def device_id(self) -> int:
        """The vendor's number for the device."""
        at = self._at
        return _number(self._stack._head[at + 34 : at + 36])

    @device_id.setter
    def device_id(self, value: int) -> None:
        self._assign(_NODE_RECORD_DEVICE_ID, value)

    @property
    def revision(self) -> int:
        """The vendor's revision of the device."""
        at = self._at
        return _number(self._stack._head[at + 36 : at + 40])

    @revision.setter
    def revision(self, value: int) -> None:
        self._assign(_NODE_RECORD_REVISION, value)

    @property
    def local_port(self) -> int:
        """Port that the request came in by."""
        at = self._at
        return self._stack._head[at + 40]

    @local_port.setter
    def local_port(self, value: int) -> None:
        self._assign(_NODE_RECORD_LOCAL_PORT, value)

    @property
    def vendor_id(self) -> int:
        """The vendor's OUI."""
        at = self._at
        return _number(self._stack._head[at + 41 : at + 44])

    @vendor_id.setter
    def vendor_id(self, value: int) -> None:
        self._assign(_NODE_RECORD_VENDOR_ID, value)

    @property
    def description(self) -> str:
        """The node's name, in UTF-8."""
        return _NODE_RECORD_DESCRIPTION.read(self._stack._head[self._at + 44 : self._at + 108])

    @description.setter
    def description(self, value: str) -> None:
        self._assign_run(_NODE_RECORD_DESCRIPTION, value)


_PATH_RECORD_SERVICE_ID = Field(
    1086, "path_record.service_id", 0, 64, 448, "hex", 0x0, 0x00,
    "The service that the path is for",
)
_PATH_RECORD_DGID = Field(
    1087, "path_record.dgid", 64, 128, 320, "ipv6", 0x0, 0x00,
    "Destination GID",
)
_PATH_RECORD_SGID = Field(
    1088, "path_record.sgid", 192, 128, 192, "ipv6", 0x0, 0x00,
    "Source GID",
)
_PATH_RECORD_DLID = Field(
    1089, "path_record.dlid", 320, 16, 176, "decimal", 0x0, 0x00,
    "Destination LID",
)
_PATH_RECORD_SLID = Field(
    1090, "path_record.slid", 336, 16, 160, "decimal", 0x0, 0x00,
    "Source LID",
)
_PATH_RECORD_RAW_TRAFFIC = Field(
    1091, "path_record.raw_traffic", 352, 1, 159, "flag", 0x0, 0x00,
    "The path is for raw packets",
)
_PATH_RECORD_RESERVED1 = Field(
    1092, "path_record.reserved1", 353, 3, 156, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PATH_RECORD_FLOW_LABEL = Field(
    1093, "path_record.flow_label", 356, 20, 136, "hex", 0x0, 0x00,
    "Flow label",
)
_PATH_RECORD_HOP_LIMIT = Field(
    1094, "path_record.hop_limit", 376, 8, 128, "decimal", 0x0, 0x00,
    "Hop limit",
)
_PATH_RECORD_TCLASS = Field(
    1095, "path_record.tclass", 384, 8, 120, "decimal", 0x0, 0x00,
    "Traffic class",
)
_PATH_RECORD_REVERSIBLE = Field(
    1096, "path_record.reversible", 392, 1, 119, "flag", 0x0, 0x00,
    "The path works in both directions",
)
_PATH_RECORD_NUM_PATHS = Field(
    1097, "path_record.num_paths", 393, 7, 112, "decimal", 0x0, 0x00,
    "Most paths that a query wants",
)
_PATH_RECORD_PKEY = Field(
    1098, "path_record.pkey", 400, 16, 96, "hex", 0x0, 0x00,
    "Partition key",
)
_PATH_RECORD_QOS_CLASS = Field(
    1099, "path_record.qos_class", 416, 12, 84, "decimal", 0x0, 0x00,
    "Quality-of-service class",
)
_PATH_RECORD_SL = Field(
    1100, "path_record.sl", 428, 4, 80, "decimal", 0x0, 0x00,
    "Service level",
)
_PATH_RECORD_MTU_SELECTOR = Field(
    1101, "path_record.mtu_selector", 432, 2, 78, "decimal", 0x0, 0x00,
    "0 more than mtu, 1 less, 2 exactly, 3 the best there is",
)
_PATH_RECORD_MTU = Field(
    1102, "path_record.mtu", 434, 6, 72, "decimal", 0x0, 0x00,
    "1 to 5, for 256 to 4096 bytes",
)
_PATH_RECORD_RATE_SELECTOR = Field(
    1103, "path_record.rate_selector", 440, 2, 70, "decimal", 0x0, 0x00,
    "0 more than rate, 1 less, 2 exactly, 3 the best there is",
)
_PATH_RECORD_RATE = Field(
    1104, "path_record.rate", 442, 6, 64, "decimal", 0x0, 0x00,
    "Rate code, such as 3 for 10 Gb/s and 16 for 100",
)
_PATH_RECORD_LIFE_TIME_SELECTOR = Field(
    1105, "path_record.life_time_selector", 448, 2, 62, "decimal", 0x0, 0x00,
    "0 more than life_time, 1 less, 2 exactly, 3 the best there is",
)
_PATH_RECORD_LIFE_TIME = Field(
    1106, "path_record.life_time", 450, 6, 56, "decimal", 0x0, 0x00,
    "Longest trip of a packet: 4.096 microseconds times 2 to this power",
)
_PATH_RECORD_PREFERENCE = Field(
    1107, "path_record.preference", 456, 8, 48, "decimal", 0x0, 0x00,
    "0 is the best path",
)
_PATH_RECORD_RESERVED2 = Field(
    1108, "path_record.reserved2", 464, 48, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class PathRecord(PayloadHeader):
    """A way from one port to another."""

    __slots__ = ()
    _NAME = "path_record"
    _KIND = 67
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _PATH_RECORD_SERVICE_ID,
        _PATH_RECORD_DGID,
        _PATH_RECORD_SGID,
        _PATH_RECORD_DLID,
        _PATH_RECORD_SLID,
        _PATH_RECORD_RAW_TRAFFIC,
        _PATH_RECORD_RESERVED1,
        _PATH_RECORD_FLOW_LABEL,
        _PATH_RECORD_HOP_LIMIT,
        _PATH_RECORD_TCLASS,
        _PATH_RECORD_REVERSIBLE,
        _PATH_RECORD_NUM_PATHS,
        _PATH_RECORD_PKEY,
        _PATH_RECORD_QOS_CLASS,
        _PATH_RECORD_SL,
        _PATH_RECORD_MTU_SELECTOR,
        _PATH_RECORD_MTU,
        _PATH_RECORD_RATE_SELECTOR,
        _PATH_RECORD_RATE,
        _PATH_RECORD_LIFE_TIME_SELECTOR,
        _PATH_RECORD_LIFE_TIME,
        _PATH_RECORD_PREFERENCE,
        _PATH_RECORD_RESERVED2,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            service_id: int = 0x0,
            dgid: Address | None = None,
            sgid: Address | None = None,
            dlid: int = 0,
            slid: int = 0,
            raw_traffic: int = False,
            reserved1: int = 0x0,
            flow_label: int = 0x0,
            hop_limit: int = 0,
            tclass: int = 0,
            reversible: int = False,
            num_paths: int = 0,
            pkey: int = 0x0,
            qos_class: int = 0,
            sl: int = 0,
            mtu_selector: int = 0,
            mtu: int = 0,
            rate_selector: int = 0,
            rate: int = 0,
            life_time_selector: int = 0,
            life_time: int = 0,
            preference: int = 0,
            reserved2: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            service_id: int = 0x0,
            dgid: Address | None = None,
            sgid: Address | None = None,
            dlid: int = 0,
            slid: int = 0,
            raw_traffic: int = False,
            reserved1: int = 0x0,
            flow_label: int = 0x0,
            hop_limit: int = 0,
            tclass: int = 0,
            reversible: int = False,
            num_paths: int = 0,
            pkey: int = 0x0,
            qos_class: int = 0,
            sl: int = 0,
            mtu_selector: int = 0,
            mtu: int = 0,
            rate_selector: int = 0,
            rate: int = 0,
            life_time_selector: int = 0,
            life_time: int = 0,
            preference: int = 0,
            reserved2: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if service_id != 0x0:
                if isinstance(service_id, int) and 0 <= service_id <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= service_id << 448
                else:
                    bits ^= _PATH_RECORD_SERVICE_ID.flips(service_id)
            if dgid is not None:
                if isinstance(dgid, str):
                    bits ^= _PATH_RECORD_DGID.flips_for_text[dgid]
                else:
                    bits ^= _PATH_RECORD_DGID.flips(dgid)
            if sgid is not None:
                if isinstance(sgid, str):
                    bits ^= _PATH_RECORD_SGID.flips_for_text[sgid]
                else:
                    bits ^= _PATH_RECORD_SGID.flips(sgid)
            if dlid != 0x0:
                if isinstance(dlid, int) and 0 <= dlid <= 0xFFFF:
                    bits ^= dlid << 176
                else:
                    bits ^= _PATH_RECORD_DLID.flips(dlid)
            if slid != 0x0:
                if isinstance(slid, int) and 0 <= slid <= 0xFFFF:
                    bits ^= slid << 160
                else:
                    bits ^= _PATH_RECORD_SLID.flips(slid)
            if raw_traffic != 0x0:
                if isinstance(raw_traffic, int) and 0 <= raw_traffic <= 0x1:
                    bits ^= raw_traffic << 159
                else:
                    bits ^= _PATH_RECORD_RAW_TRAFFIC.flips(raw_traffic)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0x7:
                    bits ^= reserved1 << 156
                else:
                    bits ^= _PATH_RECORD_RESERVED1.flips(reserved1)
            if flow_label != 0x0:
                if isinstance(flow_label, int) and 0 <= flow_label <= 0xFFFFF:
                    bits ^= flow_label << 136
                else:
                    bits ^= _PATH_RECORD_FLOW_LABEL.flips(flow_label)
            if hop_limit != 0x0:
                if isinstance(hop_limit, int) and 0 <= hop_limit <= 0xFF:
                    bits ^= hop_limit << 128
                else:
                    bits ^= _PATH_RECORD_HOP_LIMIT.flips(hop_limit)
            if tclass != 0x0:
                if isinstance(tclass, int) and 0 <= tclass <= 0xFF:
                    bits ^= tclass << 120
                else:
                    bits ^= _PATH_RECORD_TCLASS.flips(tclass)
            if reversible != 0x0:
                if isinstance(reversible, int) and 0 <= reversible <= 0x1:
                    bits ^= reversible << 119
                else:
                    bits ^= _PATH_RECORD_REVERSIBLE.flips(reversible)
            if num_paths != 0x0:
                if isinstance(num_paths, int) and 0 <= num_paths <= 0x7F:
                    bits ^= num_paths << 112
                else:
                    bits ^= _PATH_RECORD_NUM_PATHS.flips(num_paths)
            if pkey != 0x0:
                if isinstance(pkey, int) and 0 <= pkey <= 0xFFFF:
                    bits ^= pkey << 96
                else:
                    bits ^= _PATH_RECORD_PKEY.flips(pkey)
            if qos_class != 0x0:
                if isinstance(qos_class, int) and 0 <= qos_class <= 0xFFF:
                    bits ^= qos_class << 84
                else:
                    bits ^= _PATH_RECORD_QOS_CLASS.flips(qos_class)
            if sl != 0x0:
                if isinstance(sl, int) and 0 <= sl <= 0xF:
                    bits ^= sl << 80
                else:
                    bits ^= _PATH_RECORD_SL.flips(sl)
            if mtu_selector != 0x0:
                if isinstance(mtu_selector, int) and 0 <= mtu_selector <= 0x3:
                    bits ^= mtu_selector << 78
                else:
                    bits ^= _PATH_RECORD_MTU_SELECTOR.flips(mtu_selector)
            if mtu != 0x0:
                if isinstance(mtu, int) and 0 <= mtu <= 0x3F:
                    bits ^= mtu << 72
                else:
                    bits ^= _PATH_RECORD_MTU.flips(mtu)
            if rate_selector != 0x0:
                if isinstance(rate_selector, int) and 0 <= rate_selector <= 0x3:
                    bits ^= rate_selector << 70
                else:
                    bits ^= _PATH_RECORD_RATE_SELECTOR.flips(rate_selector)
            if rate != 0x0:
                if isinstance(rate, int) and 0 <= rate <= 0x3F:
                    bits ^= rate << 64
                else:
                    bits ^= _PATH_RECORD_RATE.flips(rate)
            if life_time_selector != 0x0:
                if isinstance(life_time_selector, int) and 0 <= life_time_selector <= 0x3:
                    bits ^= life_time_selector << 62
                else:
                    bits ^= _PATH_RECORD_LIFE_TIME_SELECTOR.flips(life_time_selector)
            if life_time != 0x0:
                if isinstance(life_time, int) and 0 <= life_time <= 0x3F:
                    bits ^= life_time << 56
                else:
                    bits ^= _PATH_RECORD_LIFE_TIME.flips(life_time)
            if preference != 0x0:
                if isinstance(preference, int) and 0 <= preference <= 0xFF:
                    bits ^= preference << 48
                else:
                    bits ^= _PATH_RECORD_PREFERENCE.flips(preference)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFFFFFF:
                    bits ^= reserved2
                else:
                    bits ^= _PATH_RECORD_RESERVED2.flips(reserved2)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def service_id(self) -> int:
        """The service that the path is for."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @service_id.setter
    def service_id(self, value: int) -> None:
        self._assign(_PATH_RECORD_SERVICE_ID, value)

    @property
    def dgid(self) -> str:
        """Destination GID."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 8 : at + 24]))

    @dgid.setter
    def dgid(self, value: Address) -> None:
        self._assign(_PATH_RECORD_DGID, value)

    @property
    def sgid(self) -> str:
        """Source GID."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 24 : at + 40]))

    @sgid.setter
    def sgid(self, value: Address) -> None:
        self._assign(_PATH_RECORD_SGID, value)

    @property
    def dlid(self) -> int:
        """Destination LID."""
        at = self._at
        return _number(self._stack._head[at + 40 : at + 42])

    @dlid.setter
    def dlid(self, value: int) -> None:
        self._assign(_PATH_RECORD_DLID, value)

    @property
    def slid(self) -> int:
        """Source LID."""
        at = self._at
        return _number(self._stack._head[at + 42 : at + 44])

    @slid.setter
    def slid(self, value: int) -> None:
        self._assign(_PATH_RECORD_SLID, value)

    @property
    def raw_traffic(self) -> bool:
        """The path is for raw packets."""
        at = self._at
        return bool(self._stack._head[at + 44] >> 7)

    @raw_traffic.setter
    def raw_traffic(self, value: int) -> None:
        self._assign(_PATH_RECORD_RAW_TRAFFIC, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 44] >> 4 & 0x7

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_PATH_RECORD_RESERVED1, value)

    @property
    def flow_label(self) -> int:
        """Flow label."""
        at = self._at
        return _number(self._stack._head[at + 44 : at + 47]) & 0xFFFFF

    @flow_label.setter
    def flow_label(self, value: int) -> None:
        self._assign(_PATH_RECORD_FLOW_LABEL, value)

    @property
    def hop_limit(self) -> int:
        """Hop limit."""
        at = self._at
        return self._stack._head[at + 47]

    @hop_limit.setter
    def hop_limit(self, value: int) -> None:
        self._assign(_PATH_RECORD_HOP_LIMIT, value)

    @property
    def tclass(self) -> int:
        """Traffic class."""
        at = self._at
        return self._stack._head[at + 48]

    @tclass.setter
    def tclass(self, value: int) -> None:
        self._assign(_PATH_RECORD_TCLASS, value)

    @property
    def reversible(self) -> bool:
        """The path works in both directions."""
        at = self._at
        return bool(self._stack._head[at + 49] >> 7)

    @reversible.setter
    def reversible(self, value: int) -> None:
        self._assign(_PATH_RECORD_REVERSIBLE, value)

    @property
    def num_paths(self) -> int:
        """Most paths that a query wants."""
        at = self._at
        return self._stack._head[at + 49] & 0x7F

    @num_paths.setter
    def num_paths(self, value: int) -> None:
        self._assign(_PATH_RECORD_NUM_PATHS, value)

    @property
    def pkey(self) -> int:
        """Partition key."""
        at = self._at
        return _number(self._stack._head[at + 50 : at + 52])

    @pkey.setter
    def pkey(self, value: int) -> None:
        self._assign(_PATH_RECORD_PKEY, value)

    @property
    def qos_class(self) -> int:
        """Quality-of-service class."""
        at = self._at
        return _number(self._stack._head[at + 52 : at + 54]) >> 4

    @qos_class.setter
    def qos_class(self, value: int) -> None:
        self._assign(_PATH_RECORD_QOS_CLASS, value)

    @property
    def sl(self) -> int:
        """Service level."""
        at = self._at
        return self._stack._head[at + 53] & 0xF

    @sl.setter
    def sl(self, value: int) -> None:
        self._assign(_PATH_RECORD_SL, value)

    @property
    def mtu_selector(self) -> int:
        """0 more than mtu, 1 less, 2 exactly, 3 the best there is."""
        at = self._at
        return self._stack._head[at + 54] >> 6

    @mtu_selector.setter
    def mtu_selector(self, value: int) -> None:
        self._assign(_PATH_RECORD_MTU_SELECTOR, value)

    @property
    def mtu(self) -> int:
        """1 to 5, for 256 to 4096 bytes."""
        at = self._at
        return self._stack._head[at + 54] & 0x3F

    @mtu.setter
    def mtu(self, value: int) -> None:
        self._assign(_PATH_RECORD_MTU, value)

    @property
    def rate_selector(self) -> int:
        """0 more than rate, 1 less, 2 exactly, 3 the best there is."""
        at = self._at
        return self._stack._head[at + 55] >> 6

    @rate_selector.setter
    def rate_selector(self, value: int) -> None:
        self._assign(_PATH_RECORD_RATE_SELECTOR, value)

    @property
    def rate(self) -> int:
        """Rate code, such as 3 for 10 Gb/s and 16 for 100."""
        at = self._at
        return self._stack._head[at + 55] & 0x3F

    @rate.setter
    def rate(self, value: int) -> None:
        self._assign(_PATH_RECORD_RATE, value)

    @property
    def life_time_selector(self) -> int:
        """0 more than life_time, 1 less, 2 exactly, 3 the best there is."""
        at = self._at
        return self._stack._head[at + 56] >> 6

    @life_time_selector.setter
    def life_time_selector(self, value: int) -> None:
        self._assign(_PATH_RECORD_LIFE_TIME_SELECTOR, value)

    @property
    def life_time(self) -> int:
        """Longest trip of a packet: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 56] & 0x3F

    @life_time.setter
    def life_time(self, value: int) -> None:
        self._assign(_PATH_RECORD_LIFE_TIME, value)

    @property
    def preference(self) -> int:
        """0 is the best path."""
        at = self._at
        return self._stack._head[at + 57]

    @preference.setter
    def preference(self, value: int) -> None:
        self._assign(_PATH_RECORD_PREFERENCE, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 58 : at + 64])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_PATH_RECORD_RESERVED2, value)


_MC_MEMBER_RECORD_MGID = Field(
    1109, "mc_member_record.mgid", 0, 128, 288, "ipv6", 0x0, 0x00,
    "GID of the group",
)
_MC_MEMBER_RECORD_PORT_GID = Field(
    1110, "mc_member_record.port_gid", 128, 128, 160, "ipv6", 0x0, 0x00,
    "GID of the member",
)
_MC_MEMBER_RECORD_QKEY = Field(
    1111, "mc_member_record.qkey", 256, 32, 128, "hex", 0x0, 0x00,
    "Queue key",
)
_MC_MEMBER_RECORD_MLID = Field(
    1112, "mc_member_record.mlid", 288, 16, 112, "hex", 0x0, 0x00,
    "LID of the group",
)
_MC_MEMBER_RECORD_MTU_SELECTOR = Field(
    1113, "mc_member_record.mtu_selector", 304, 2, 110, "decimal", 0x0, 0x00,
    "0 more than mtu, 1 less, 2 exactly, 3 the best there is",
)
_MC_MEMBER_RECORD_MTU = Field(
    1114, "mc_member_record.mtu", 306, 6, 104, "decimal", 0x0, 0x00,
    "1 to 5, for 256 to 4096 bytes",
)
_MC_MEMBER_RECORD_TCLASS = Field(
    1115, "mc_member_record.tclass", 312, 8, 96, "decimal", 0x0, 0x00,
    "Traffic class",
)
_MC_MEMBER_RECORD_PKEY = Field(
    1116, "mc_member_record.pkey", 320, 16, 80, "hex", 0x0, 0x00,
    "Partition key",
)
_MC_MEMBER_RECORD_RATE_SELECTOR = Field(
    1117, "mc_member_record.rate_selector", 336, 2, 78, "decimal", 0x0, 0x00,
    "0 more than rate, 1 less, 2 exactly, 3 the best there is",
)
_MC_MEMBER_RECORD_RATE = Field(
    1118, "mc_member_record.rate", 338, 6, 72, "decimal", 0x0, 0x00,
    "Rate code, such as 3 for 10 Gb/s and 16 for 100",
)
_MC_MEMBER_RECORD_LIFE_TIME_SELECTOR = Field(
    1119, "mc_member_record.life_time_selector", 344, 2, 70, "decimal", 0x0, 0x00,
    "0 more than life_time, 1 less, 2 exactly, 3 the best there is",
)
_MC_MEMBER_RECORD_LIFE_TIME = Field(
    1120, "mc_member_record.life_time", 346, 6, 64, "decimal", 0x0, 0x00,
    "Longest trip of a packet: 4.096 microseconds times 2 to this power",
)
_MC_MEMBER_RECORD_SL = Field(
    1121, "mc_member_record.sl", 352, 4, 60, "decimal", 0x0, 0x00,
    "Service level",
)
_MC_MEMBER_RECORD_FLOW_LABEL = Field(
    1122, "mc_member_record.flow_label", 356, 20, 40, "hex", 0x0, 0x00,
    "Flow label",
)
_MC_MEMBER_RECORD_HOP_LIMIT = Field(
    1123, "mc_member_record.hop_limit", 376, 8, 32, "decimal", 0x0, 0x00,
    "Hop limit",
)
_MC_MEMBER_RECORD_SCOPE = Field(
    1124, "mc_member_record.scope", 384, 4, 28, "decimal", 0x0, 0x00,
    "Scope of the group's GID",
)
_MC_MEMBER_RECORD_JOIN_STATE = Field(
    1125, "mc_member_record.join_state", 388, 4, 24, "decimal", 0x0, 0x00,
    "A mask of 1 full member, 2 non-member, 4 send-only non-member, 8 send-only full member",
)
_MC_MEMBER_RECORD_PROXY_JOIN = Field(
    1126, "mc_member_record.proxy_join", 392, 1, 23, "flag", 0x0, 0x00,
    "Another port asks for the member",
)
_MC_MEMBER_RECORD_RESERVED = Field(
    1127, "mc_member_record.reserved", 393, 23, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class MCMemberRecord(PayloadHeader):
    """A multicast group, or a port's membership of one."""

    __slots__ = ()
    _NAME = "mc_member_record"
    _KIND = 68
    _SIZE = 52
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _MC_MEMBER_RECORD_MGID,
        _MC_MEMBER_RECORD_PORT_GID,
        _MC_MEMBER_RECORD_QKEY,
        _MC_MEMBER_RECORD_MLID,
        _MC_MEMBER_RECORD_MTU_SELECTOR,
        _MC_MEMBER_RECORD_MTU,
        _MC_MEMBER_RECORD_TCLASS,
        _MC_MEMBER_RECORD_PKEY,
        _MC_MEMBER_RECORD_RATE_SELECTOR,
        _MC_MEMBER_RECORD_RATE,
        _MC_MEMBER_RECORD_LIFE_TIME_SELECTOR,
        _MC_MEMBER_RECORD_LIFE_TIME,
        _MC_MEMBER_RECORD_SL,
        _MC_MEMBER_RECORD_FLOW_LABEL,
        _MC_MEMBER_RECORD_HOP_LIMIT,
        _MC_MEMBER_RECORD_SCOPE,
        _MC_MEMBER_RECORD_JOIN_STATE,
        _MC_MEMBER_RECORD_PROXY_JOIN,
        _MC_MEMBER_RECORD_RESERVED,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            mgid: Address | None = None,
            port_gid: Address | None = None,
            qkey: int = 0x0,
            mlid: int = 0x0,
            mtu_selector: int = 0,
            mtu: int = 0,
            tclass: int = 0,
            pkey: int = 0x0,
            rate_selector: int = 0,
            rate: int = 0,
            life_time_selector: int = 0,
            life_time: int = 0,
            sl: int = 0,
            flow_label: int = 0x0,
            hop_limit: int = 0,
            scope: int = 0,
            join_state: int = 0,
            proxy_join: int = False,
            reserved: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            mgid: Address | None = None,
            port_gid: Address | None = None,
            qkey: int = 0x0,
            mlid: int = 0x0,
            mtu_selector: int = 0,
            mtu: int = 0,
            tclass: int = 0,
            pkey: int = 0x0,
            rate_selector: int = 0,
            rate: int = 0,
            life_time_selector: int = 0,
            life_time: int = 0,
            sl: int = 0,
            flow_label: int = 0x0,
            hop_limit: int = 0,
            scope: int = 0,
            join_state: int = 0,
            proxy_join: int = False,
            reserved: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if mgid is not None:
                if isinstance(mgid, str):
                    bits ^= _MC_MEMBER_RECORD_MGID.flips_for_text[mgid]
                else:
                    bits ^= _MC_MEMBER_RECORD_MGID.flips(mgid)
            if port_gid is not None:
                if isinstance(port_gid, str):
                    bits ^= _MC_MEMBER_RECORD_PORT_GID.flips_for_text[port_gid]
                else:
                    bits ^= _MC_MEMBER_RECORD_PORT_GID.flips(port_gid)
            if qkey != 0x0:
                if isinstance(qkey, int) and 0 <= qkey <= 0xFFFFFFFF:
                    bits ^= qkey << 128
                else:
                    bits ^= _MC_MEMBER_RECORD_QKEY.flips(qkey)
            if mlid != 0x0:
                if isinstance(mlid, int) and 0 <= mlid <= 0xFFFF:
                    bits ^= mlid << 112
                else:
                    bits ^= _MC_MEMBER_RECORD_MLID.flips(mlid)
            if mtu_selector != 0x0:
                if isinstance(mtu_selector, int) and 0 <= mtu_selector <= 0x3:
                    bits ^= mtu_selector << 110
                else:
                    bits ^= _MC_MEMBER_RECORD_MTU_SELECTOR.flips(mtu_selector)
            if mtu != 0x0:
                if isinstance(mtu, int) and 0 <= mtu <= 0x3F:
                    bits ^= mtu << 104
                else:
                    bits ^= _MC_MEMBER_RECORD_MTU.flips(mtu)
            if tclass != 0x0:
                if isinstance(tclass, int) and 0 <= tclass <= 0xFF:
                    bits ^= tclass << 96
                else:
                    bits ^= _MC_MEMBER_RECORD_TCLASS.flips(tclass)
            if pkey != 0x0:
                if isinstance(pkey, int) and 0 <= pkey <= 0xFFFF:
                    bits ^= pkey << 80
                else:
                    bits ^= _MC_MEMBER_RECORD_PKEY.flips(pkey)
            if rate_selector != 0x0:
                if isinstance(rate_selector, int) and 0 <= rate_selector <= 0x3:
                    bits ^= rate_selector << 78
                else:
                    bits ^= _MC_MEMBER_RECORD_RATE_SELECTOR.flips(rate_selector)
            if rate != 0x0:
                if isinstance(rate, int) and 0 <= rate <= 0x3F:
                    bits ^= rate << 72
                else:
                    bits ^= _MC_MEMBER_RECORD_RATE.flips(rate)
            if life_time_selector != 0x0:
                if isinstance(life_time_selector, int) and 0 <= life_time_selector <= 0x3:
                    bits ^= life_time_selector << 70
                else:
                    bits ^= _MC_MEMBER_RECORD_LIFE_TIME_SELECTOR.flips(life_time_selector)
            if life_time != 0x0:
                if isinstance(life_time, int) and 0 <= life_time <= 0x3F:
                    bits ^= life_time << 64
                else:
                    bits ^= _MC_MEMBER_RECORD_LIFE_TIME.flips(life_time)
            if sl != 0x0:
                if isinstance(sl, int) and 0 <= sl <= 0xF:
                    bits ^= sl << 60
                else:
                    bits ^= _MC_MEMBER_RECORD_SL.flips(sl)
            if flow_label != 0x0:
                if isinstance(flow_label, int) and 0 <= flow_label <= 0xFFFFF:
                    bits ^= flow_label << 40
                else:
                    bits ^= _MC_MEMBER_RECORD_FLOW_LABEL.flips(flow_label)
            if hop_limit != 0x0:
                if isinstance(hop_limit, int) and 0 <= hop_limit <= 0xFF:
                    bits ^= hop_limit << 32
                else:
                    bits ^= _MC_MEMBER_RECORD_HOP_LIMIT.flips(hop_limit)
            if scope != 0x0:
                if isinstance(scope, int) and 0 <= scope <= 0xF:
                    bits ^= scope << 28
                else:
                    bits ^= _MC_MEMBER_RECORD_SCOPE.flips(scope)
            if join_state != 0x0:
                if isinstance(join_state, int) and 0 <= join_state <= 0xF:
                    bits ^= join_state << 24
                else:
                    bits ^= _MC_MEMBER_RECORD_JOIN_STATE.flips(join_state)
            if proxy_join != 0x0:
                if isinstance(proxy_join, int) and 0 <= proxy_join <= 0x1:
                    bits ^= proxy_join << 23
                else:
                    bits ^= _MC_MEMBER_RECORD_PROXY_JOIN.flips(proxy_join)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0x7FFFFF:
                    bits ^= reserved
                else:
                    bits ^= _MC_MEMBER_RECORD_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(52)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def mgid(self) -> str:
        """GID of the group."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at : at + 16]))

    @mgid.setter
    def mgid(self, value: Address) -> None:
        self._assign(_MC_MEMBER_RECORD_MGID, value)

    @property
    def port_gid(self) -> str:
        """GID of the member."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 16 : at + 32]))

    @port_gid.setter
    def port_gid(self, value: Address) -> None:
        self._assign(_MC_MEMBER_RECORD_PORT_GID, value)

    @property
    def qkey(self) -> int:
        """Queue key."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 36])

    @qkey.setter
    def qkey(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_QKEY, value)

    @property
    def mlid(self) -> int:
        """LID of the group."""
        at = self._at
        return _number(self._stack._head[at + 36 : at + 38])

    @mlid.setter
    def mlid(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_MLID, value)

    @property
    def mtu_selector(self) -> int:
        """0 more than mtu, 1 less, 2 exactly, 3 the best there is."""
        at = self._at
        return self._stack._head[at + 38] >> 6

    @mtu_selector.setter
    def mtu_selector(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_MTU_SELECTOR, value)

    @property
    def mtu(self) -> int:
        """1 to 5, for 256 to 4096 bytes."""
        at = self._at
        return self._stack._head[at + 38] & 0x3F

    @mtu.setter
    def mtu(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_MTU, value)

    @property
    def tclass(self) -> int:
        """Traffic class."""
        at = self._at
        return self._stack._head[at + 39]

    @tclass.setter
    def tclass(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_TCLASS, value)

    @property
    def pkey(self) -> int:
        """Partition key."""
        at = self._at
        return _number(self._stack._head[at + 40 : at + 42])

    @pkey.setter
    def pkey(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_PKEY, value)

    @property
    def rate_selector(self) -> int:
        """0 more than rate, 1 less, 2 exactly, 3 the best there is."""
        at = self._at
        return self._stack._head[at + 42] >> 6

    @rate_selector.setter
    def rate_selector(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_RATE_SELECTOR, value)

    @property
    def rate(self) -> int:
        """Rate code, such as 3 for 10 Gb/s and 16 for 100."""
        at = self._at
        return self._stack._head[at + 42] & 0x3F

    @rate.setter
    def rate(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_RATE, value)

    @property
    def life_time_selector(self) -> int:
        """0 more than life_time, 1 less, 2 exactly, 3 the best there is."""
        at = self._at
        return self._stack._head[at + 43] >> 6

    @life_time_selector.setter
    def life_time_selector(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_LIFE_TIME_SELECTOR, value)

    @property
    def life_time(self) -> int:
        """Longest trip of a packet: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 43] & 0x3F

    @life_time.setter
    def life_time(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_LIFE_TIME, value)

    @property
    def sl(self) -> int:
        """Service level."""
        at = self._at
        return self._stack._head[at + 44] >> 4

    @sl.setter
    def sl(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_SL, value)

    @property
    def flow_label(self) -> int:
        """Flow label."""
        at = self._at
        return _number(self._stack._head[at + 44 : at + 47]) & 0xFFFFF

    @flow_label.setter
    def flow_label(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_FLOW_LABEL, value)

    @property
    def hop_limit(self) -> int:
        """Hop limit."""
        at = self._at
        return self._stack._head[at + 47]

    @hop_limit.setter
    def hop_limit(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_HOP_LIMIT, value)

    @property
    def scope(self) -> int:
        """Scope of the group's GID."""
        at = self._at
        return self._stack._head[at + 48] >> 4

    @scope.setter
    def scope(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_SCOPE, value)

    @property
    def join_state(self) -> int:
        """A mask of 1 full member, 2 non-member, 4 send-only non-member, 8 send-only full member."""
        at = self._at
        return self._stack._head[at + 48] & 0xF

    @join_state.setter
    def join_state(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_JOIN_STATE, value)

    @property
    def proxy_join(self) -> bool:
        """Another port asks for the member."""
        at = self._at
        return bool(self._stack._head[at + 49] >> 7)

    @proxy_join.setter
    def proxy_join(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_PROXY_JOIN, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 49 : at + 52]) & 0x7FFFFF

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_MC_MEMBER_RECORD_RESERVED, value)


_PERFORMANCE_RESERVED1 = Field(
    1128, "performance.reserved1", 0, 64, 256, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PERFORMANCE_RESERVED2 = Run("performance.reserved2", 8, 32)


class Performance(PayloadHeader):
    """Header of performance management, all of it reserved."""

    __slots__ = ()
    _NAME = "performance"
    _KIND = 69
    _SIZE = 40
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _PERFORMANCE_RESERVED1,
    )
    _RUNS = (_PERFORMANCE_RESERVED2,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved1: int = 0x0,
            reserved2: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved1: int = 0x0,
            reserved2: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= reserved1 << 256
                else:
                    bits ^= _PERFORMANCE_RESERVED1.flips(reserved1)
            if reserved2.__class__ is not bytes or reserved2:
                bits ^= _PERFORMANCE_RESERVED2.flips(reserved2)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(40)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_PERFORMANCE_RESERVED1, value)

    @property
    def reserved2(self) -> bytes:
        """Reserved bytes: sent as zero, kept as received."""
        return self._stack._head[self._at + 8 : self._at + 40]

    @reserved2.setter
    def reserved2(self, value: Bytes) -> None:
        self._assign_run(_PERFORMANCE_RESERVED2, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_PORT_COUNTERS_RESERVED = Field(
    1129, "port_counters.reserved", 0, 8, 344, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PORT_COUNTERS_PORT_SELECT = Field(
    1130, "port_counters.port_select", 8, 8, 336, "decimal", 0x0, 0x00,
    "The port; 255 is all of them",
)
_PORT_COUNTERS_COUNTER_SELECT = Field(
    1131, "port_counters.counter_select", 16, 16, 320, "hex", 0x0, 0x00,
    "The counters that a Set clears",
)
_PORT_COUNTERS_SYMBOL_ERRORS = Field(
    1132, "port_counters.symbol_errors", 32, 16, 304, "decimal", 0x0, 0x00,
    "Errors on the physical lanes",
)
_PORT_COUNTERS_LINK_ERROR_RECOVERIES = Field(
    1133, "port_counters.link_error_recoveries", 48, 8, 296, "decimal", 0x0, 0x00,
    "Times that the link recovered from errors",
)
_PORT_COUNTERS_LINK_DOWNED = Field(
    1134, "port_counters.link_downed", 56, 8, 288, "decimal", 0x0, 0x00,
    "Times that it failed to, and went down",
)
_PORT_COUNTERS_RCV_ERRORS = Field(
    1135, "port_counters.rcv_errors", 64, 16, 272, "decimal", 0x0, 0x00,
    "Packets received with errors",
)
_PORT_COUNTERS_RCV_REMOTE_PHYSICAL_ERRORS = Field(
    1136, "port_counters.rcv_remote_physical_errors", 80, 16, 256, "decimal", 0x0, 0x00,
    "Packets received that were marked as bad",
)
_PORT_COUNTERS_RCV_SWITCH_RELAY_ERRORS = Field(
    1137, "port_counters.rcv_switch_relay_errors", 96, 16, 240, "decimal", 0x0, 0x00,
    "Packets received that could not be forwarded",
)
_PORT_COUNTERS_XMIT_DISCARDS = Field(
    1138, "port_counters.xmit_discards", 112, 16, 224, "decimal", 0x0, 0x00,
    "Packets not sent because the port was down or congested",
)
_PORT_COUNTERS_XMIT_CONSTRAINT_ERRORS = Field(
    1139, "port_counters.xmit_constraint_errors", 128, 8, 216, "decimal", 0x0, 0x00,
    "Packets not sent because of a partition or the raw filter",
)
_PORT_COUNTERS_RCV_CONSTRAINT_ERRORS = Field(
    1140, "port_counters.rcv_constraint_errors", 136, 8, 208, "decimal", 0x0, 0x00,
    "Packets dropped on arrival because of a partition or the raw filter",
)
_PORT_COUNTERS_COUNTER_SELECT2 = Field(
    1141, "port_counters.counter_select2", 144, 8, 200, "hex", 0x0, 0x00,
    "More counters that a Set clears",
)
_PORT_COUNTERS_LOCAL_LINK_INTEGRITY_ERRORS = Field(
    1142, "port_counters.local_link_integrity_errors", 152, 4, 196, "decimal", 0x0, 0x00,
    "Times that physical errors passed their threshold",
)
_PORT_COUNTERS_EXCESSIVE_BUFFER_OVERRUNS = Field(
    1143, "port_counters.excessive_buffer_overruns", 156, 4, 192, "decimal", 0x0, 0x00,
    "Times that buffer overruns passed their threshold",
)
_PORT_COUNTERS_QP1_DROPPED = Field(
    1144, "port_counters.qp1_dropped", 160, 16, 176, "decimal", 0x0, 0x00,
    "MADs for queue pair 1 dropped for lack of room",
)
_PORT_COUNTERS_VL15_DROPPED = Field(
    1145, "port_counters.vl15_dropped", 176, 16, 160, "decimal", 0x0, 0x00,
    "SMPs dropped for lack of room",
)
_PORT_COUNTERS_XMIT_DATA = Field(
    1146, "port_counters.xmit_data", 192, 32, 128, "decimal", 0x0, 0x00,
    "4-byte words sent",
)
_PORT_COUNTERS_RCV_DATA = Field(
    1147, "port_counters.rcv_data", 224, 32, 96, "decimal", 0x0, 0x00,
    "4-byte words received",
)
_PORT_COUNTERS_XMIT_PACKETS = Field(
    1148, "port_counters.xmit_packets", 256, 32, 64, "decimal", 0x0, 0x00,
    "Packets sent",
)
_PORT_COUNTERS_RCV_PACKETS = Field(
    1149, "port_counters.rcv_packets", 288, 32, 32, "decimal", 0x0, 0x00,
    "Packets received",
)
_PORT_COUNTERS_XMIT_WAIT = Field(
    1150, "port_counters.xmit_wait", 320, 32, 0, "decimal", 0x0, 0x00,
    "Ticks in which the port had data and sent none",
)


class PortCounters(PayloadHeader):
    """A port's errors and traffic."""

    __slots__ = ()
    _NAME = "port_counters"
    _KIND = 70
    _SIZE = 44
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _PORT_COUNTERS_RESERVED,
        _PORT_COUNTERS_PORT_SELECT,
        _PORT_COUNTERS_COUNTER_SELECT,
        _PORT_COUNTERS_SYMBOL_ERRORS,
        _PORT_COUNTERS_LINK_ERROR_RECOVERIES,
        _PORT_COUNTERS_LINK_DOWNED,
        _PORT_COUNTERS_RCV_ERRORS,
        _PORT_COUNTERS_RCV_REMOTE_PHYSICAL_ERRORS,
        _PORT_COUNTERS_RCV_SWITCH_RELAY_ERRORS,
        _PORT_COUNTERS_XMIT_DISCARDS,
        _PORT_COUNTERS_XMIT_CONSTRAINT_ERRORS,
        _PORT_COUNTERS_RCV_CONSTRAINT_ERRORS,
        _PORT_COUNTERS_COUNTER_SELECT2,
        _PORT_COUNTERS_LOCAL_LINK_INTEGRITY_ERRORS,
        _PORT_COUNTERS_EXCESSIVE_BUFFER_OVERRUNS,
        _PORT_COUNTERS_QP1_DROPPED,
        _PORT_COUNTERS_VL15_DROPPED,
        _PORT_COUNTERS_XMIT_DATA,
        _PORT_COUNTERS_RCV_DATA,
        _PORT_COUNTERS_XMIT_PACKETS,
        _PORT_COUNTERS_RCV_PACKETS,
        _PORT_COUNTERS_XMIT_WAIT,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
            port_select: int = 0,
            counter_select: int = 0x0,
            symbol_errors: int = 0,
            link_error_recoveries: int = 0,
            link_downed: int = 0,
            rcv_errors: int = 0,
            rcv_remote_physical_errors: int = 0,
            rcv_switch_relay_errors: int = 0,
            xmit_discards: int = 0,
            xmit_constraint_errors: int = 0,
            rcv_constraint_errors: int = 0,
            counter_select2: int = 0x0,
            local_link_integrity_errors: int = 0,
            excessive_buffer_overruns: int = 0,
            qp1_dropped: int = 0,
            vl15_dropped: int = 0,
            xmit_data: int = 0,
            rcv_data: int = 0,
            xmit_packets: int = 0,
            rcv_packets: int = 0,
            xmit_wait: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            port_select: int = 0,
            counter_select: int = 0x0,
            symbol_errors: int = 0,
            link_error_recoveries: int = 0,
            link_downed: int = 0,
            rcv_errors: int = 0,
            rcv_remote_physical_errors: int = 0,
            rcv_switch_relay_errors: int = 0,
            xmit_discards: int = 0,
            xmit_constraint_errors: int = 0,
            rcv_constraint_errors: int = 0,
            counter_select2: int = 0x0,
            local_link_integrity_errors: int = 0,
            excessive_buffer_overruns: int = 0,
            qp1_dropped: int = 0,
            vl15_dropped: int = 0,
            xmit_data: int = 0,
            rcv_data: int = 0,
            xmit_packets: int = 0,
            rcv_packets: int = 0,
            xmit_wait: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                    bits ^= reserved << 344
                else:
                    bits ^= _PORT_COUNTERS_RESERVED.flips(reserved)
            if port_select != 0x0:
                if isinstance(port_select, int) and 0 <= port_select <= 0xFF:
                    bits ^= port_select << 336
                else:
                    bits ^= _PORT_COUNTERS_PORT_SELECT.flips(port_select)
            if counter_select != 0x0:
                if isinstance(counter_select, int) and 0 <= counter_select <= 0xFFFF:
                    bits ^= counter_select << 320
                else:
                    bits ^= _PORT_COUNTERS_COUNTER_SELECT.flips(counter_select)
            if symbol_errors != 0x0:
                if isinstance(symbol_errors, int) and 0 <= symbol_errors <= 0xFFFF:
                    bits ^= symbol_errors << 304
                else:
                    bits ^= _PORT_COUNTERS_SYMBOL_ERRORS.flips(symbol_errors)
            if link_error_recoveries != 0x0:
                if isinstance(link_error_recoveries, int) and 0 <= link_error_recoveries <= 0xFF:
                    bits ^= link_error_recoveries << 296
                else:
                    bits ^= _PORT_COUNTERS_LINK_ERROR_RECOVERIES.flips(link_error_recoveries)
            if link_downed != 0x0:
                if isinstance(link_downed, int) and 0 <= link_downed <= 0xFF:
                    bits ^= link_downed << 288
                else:
                    bits ^= _PORT_COUNTERS_LINK_DOWNED.flips(link_downed)
            if rcv_errors != 0x0:
                if isinstance(rcv_errors, int) and 0 <= rcv_errors <= 0xFFFF:
                    bits ^= rcv_errors << 272
                else:
                    bits ^= _PORT_COUNTERS_RCV_ERRORS.flips(rcv_errors)
            if rcv_remote_physical_errors != 0x0:
                if isinstance(rcv_remote_physical_errors, int) and 0 <= rcv_remote_physical_errors <= 0xFFFF:
                    bits ^= rcv_remote_physical_errors << 256
                else:
                    bits ^= _PORT_COUNTERS_RCV_REMOTE_PHYSICAL_ERRORS.flips(rcv_remote_physical_errors)
            if rcv_switch_relay_errors != 0x0:
                if isinstance(rcv_switch_relay_errors, int) and 0 <= rcv_switch_relay_errors <= 0xFFFF:
                    bits ^= rcv_switch_relay_errors << 240
                else:
                    bits ^= _PORT_COUNTERS_RCV_SWITCH_RELAY_ERRORS.flips(rcv_switch_relay_errors)
            if xmit_discards != 0x0:
                if isinstance(xmit_discards, int) and 0 <= xmit_discards <= 0xFFFF:
                    bits ^= xmit_discards << 224
                else:
                    bits ^= _PORT_COUNTERS_XMIT_DISCARDS.flips(xmit_discards)
            if xmit_constraint_errors != 0x0:
                if isinstance(xmit_constraint_errors, int) and 0 <= xmit_constraint_errors <= 0xFF:
                    bits ^= xmit_constraint_errors << 216
                else:
                    bits ^= _PORT_COUNTERS_XMIT_CONSTRAINT_ERRORS.flips(xmit_constraint_errors)
            if rcv_constraint_errors != 0x0:
                if isinstance(rcv_constraint_errors, int) and 0 <= rcv_constraint_errors <= 0xFF:
                    bits ^= rcv_constraint_errors << 208
                else:
                    bits ^= _PORT_COUNTERS_RCV_CONSTRAINT_ERRORS.flips(rcv_constraint_errors)
            if counter_select2 != 0x0:
                if isinstance(counter_select2, int) and 0 <= counter_select2 <= 0xFF:
                    bits ^= counter_select2 << 200
                else:
                    bits ^= _PORT_COUNTERS_COUNTER_SELECT2.flips(counter_select2)
            if local_link_integrity_errors != 0x0:
                if isinstance(local_link_integrity_errors, int) and 0 <= local_link_integrity_errors <= 0xF:
                    bits ^= local_link_integrity_errors << 196
                else:
                    bits ^= _PORT_COUNTERS_LOCAL_LINK_INTEGRITY_ERRORS.flips(local_link_integrity_errors)
            if excessive_buffer_overruns != 0x0:
                if isinstance(excessive_buffer_overruns, int) and 0 <= excessive_buffer_overruns <= 0xF:
                    bits ^= excessive_buffer_overruns << 192
                else:
                    bits ^= _PORT_COUNTERS_EXCESSIVE_BUFFER_OVERRUNS.flips(excessive_buffer_overruns)
            if qp1_dropped != 0x0:
                if isinstance(qp1_dropped, int) and 0 <= qp1_dropped <= 0xFFFF:
                    bits ^= qp1_dropped << 176
                else:
                    bits ^= _PORT_COUNTERS_QP1_DROPPED.flips(qp1_dropped)
            if vl15_dropped != 0x0:
                if isinstance(vl15_dropped, int) and 0 <= vl15_dropped <= 0xFFFF:
                    bits ^= vl15_dropped << 160
                else:
                    bits ^= _PORT_COUNTERS_VL15_DROPPED.flips(vl15_dropped)
            if xmit_data != 0x0:
                if isinstance(xmit_data, int) and 0 <= xmit_data <= 0xFFFFFFFF:
                    bits ^= xmit_data << 128
                else:
                    bits ^= _PORT_COUNTERS_XMIT_DATA.flips(xmit_data)
            if rcv_data != 0x0:
                if isinstance(rcv_data, int) and 0 <= rcv_data <= 0xFFFFFFFF:
                    bits ^= rcv_data << 96
                else:
                    bits ^= _PORT_COUNTERS_RCV_DATA.flips(rcv_data)
            if xmit_packets != 0x0:
                if isinstance(xmit_packets, int) and 0 <= xmit_packets <= 0xFFFFFFFF:
                    bits ^= xmit_packets << 64
                else:
                    bits ^= _PORT_COUNTERS_XMIT_PACKETS.flips(xmit_packets)
            if rcv_packets != 0x0:
                if isinstance(rcv_packets, int) and 0 <= rcv_packets <= 0xFFFFFFFF:
                    bits ^= rcv_packets << 32
                else:
                    bits ^= _PORT_COUNTERS_RCV_PACKETS.flips(rcv_packets)
            if xmit_wait != 0x0:
                if isinstance(xmit_wait, int) and 0 <= xmit_wait <= 0xFFFFFFFF:
                    bits ^= xmit_wait
                else:
                    bits ^= _PORT_COUNTERS_XMIT_WAIT.flips(xmit_wait)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(44)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at]

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_RESERVED, value)

    @property
    def port_select(self) -> int:
        """The port; 255 is all of them."""
        at = self._at
        return self._stack._head[at + 1]

    @port_select.setter
    def port_select(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_PORT_SELECT, value)

    @property
    def counter_select(self) -> int:
        """The counters that a Set clears."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @counter_select.setter
    def counter_select(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_COUNTER_SELECT, value)

    @property
    def symbol_errors(self) -> int:
        """Errors on the physical lanes."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @symbol_errors.setter
    def symbol_errors(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_SYMBOL_ERRORS, value)

    @property
    def link_error_recoveries(self) -> int:
        """Times that the link recovered from errors."""
        at = self._at
        return self._stack._head[at + 6]

    @link_error_recoveries.setter
    def link_error_recoveries(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_LINK_ERROR_RECOVERIES, value)

    @property
    def link_downed(self) -> int:
        """Times that it failed to, and went down."""
        at = self._at
        return self._stack._head[at + 7]

    @link_downed.setter
    def link_downed(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_LINK_DOWNED, value)

    @property
    def rcv_errors(self) -> int:
        """Packets received with errors."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @rcv_errors.setter
    def rcv_errors(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_RCV_ERRORS, value)

    @property
    def rcv_remote_physical_errors(self) -> int:
        """Packets received that were marked as bad."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12])

    @rcv_remote_physical_errors.setter
    def rcv_remote_physical_errors(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_RCV_REMOTE_PHYSICAL_ERRORS, value)

    @property
    def rcv_switch_relay_errors(self) -> int:
        """Packets received that could not be forwarded."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 14])

    @rcv_switch_relay_errors.setter
    def rcv_switch_relay_errors(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_RCV_SWITCH_RELAY_ERRORS, value)

    @property
    def xmit_discards(self) -> int:
        """Packets not sent because the port was down or congested."""
        at = self._at
        return _number(self._stack._head[at + 14 : at + 16])

    @xmit_discards.setter
    def xmit_discards(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_XMIT_DISCARDS, value)

    @property
    def xmit_constraint_errors(self) -> int:
        """Packets not sent because of a partition or the raw filter."""
        at = self._at
        return self._stack._head[at + 16]

    @xmit_constraint_errors.setter
    def xmit_constraint_errors(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_XMIT_CONSTRAINT_ERRORS, value)

    @property
    def rcv_constraint_errors(self) -> int:
        """Packets dropped on arrival because of a partition or the raw filter."""
        at = self._at
        return self._stack._head[at + 17]

    @rcv_constraint_errors.setter
    def rcv_constraint_errors(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_RCV_CONSTRAINT_ERRORS, value)

    @property
    def counter_select2(self) -> int:
        """More counters that a Set clears."""
        at = self._at
        return self._stack._head[at + 18]

    @counter_select2.setter
    def counter_select2(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_COUNTER_SELECT2, value)

    @property
    def local_link_integrity_errors(self) -> int:
        """Times that physical errors passed their threshold."""
        at = self._at
        return self._stack._head[at + 19] >> 4

    @local_link_integrity_errors.setter
    def local_link_integrity_errors(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_LOCAL_LINK_INTEGRITY_ERRORS, value)

    @property
    def excessive_buffer_overruns(self) -> int:
        """Times that buffer overruns passed their threshold."""
        at = self._at
        return self._stack._head[at + 19] & 0xF

    @excessive_buffer_overruns.setter
    def excessive_buffer_overruns(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXCESSIVE_BUFFER_OVERRUNS, value)

    @property
    def qp1_dropped(self) -> int:
        """MADs for queue pair 1 dropped for lack of room."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 22])

    @qp1_dropped.setter
    def qp1_dropped(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_QP1_DROPPED, value)

    @property
    def vl15_dropped(self) -> int:
        """SMPs dropped for lack of room."""
        at = self._at
        return _number(self._stack._head[at + 22 : at + 24])

    @vl15_dropped.setter
    def vl15_dropped(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_VL15_DROPPED, value)

    @property
    def xmit_data(self) -> int:
        """4-byte words sent."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 28])

    @xmit_data.setter
    def xmit_data(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_XMIT_DATA, value)

    @property
    def rcv_data(self) -> int:
        """4-byte words received."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 32])

    @rcv_data.setter
    def rcv_data(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_RCV_DATA, value)

    @property
    def xmit_packets(self) -> int:
        """Packets sent."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 36])

    @xmit_packets.setter
    def xmit_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_XMIT_PACKETS, value)

    @property
    def rcv_packets(self) -> int:
        """Packets received."""
        at = self._at
        return _number(self._stack._head[at + 36 : at + 40])

    @rcv_packets.setter
    def rcv_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_RCV_PACKETS, value)

    @property
    def xmit_wait(self) -> int:
        """Ticks in which the port had data and sent none."""
        at = self._at
        return _number(self._stack._head[at + 40 : at + 44])

    @xmit_wait.setter
    def xmit_wait(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_XMIT_WAIT, value)


_PORT_COUNTERS_EXT_RESERVED = Field(
    1151, "port_counters_ext.reserved", 0, 8, 568, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PORT_COUNTERS_EXT_PORT_SELECT = Field(
    1152, "port_counters_ext.port_select", 8, 8, 560, "decimal", 0x0, 0x00,
    "The port; 255 is all of them",
)
_PORT_COUNTERS_EXT_COUNTER_SELECT = Field(
    1153, "port_counters_ext.counter_select", 16, 16, 544, "hex", 0x0, 0x00,
    "The counters that a Set clears",
)
_PORT_COUNTERS_EXT_RESERVED2 = Field(
    1154, "port_counters_ext.reserved2", 32, 32, 512, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PORT_COUNTERS_EXT_XMIT_DATA = Field(
    1155, "port_counters_ext.xmit_data", 64, 64, 448, "decimal", 0x0, 0x00,
    "4-byte words sent",
)
_PORT_COUNTERS_EXT_RCV_DATA = Field(
    1156, "port_counters_ext.rcv_data", 128, 64, 384, "decimal", 0x0, 0x00,
    "4-byte words received",
)
_PORT_COUNTERS_EXT_XMIT_PACKETS = Field(
    1157, "port_counters_ext.xmit_packets", 192, 64, 320, "decimal", 0x0, 0x00,
    "Packets sent",
)
_PORT_COUNTERS_EXT_RCV_PACKETS = Field(
    1158, "port_counters_ext.rcv_packets", 256, 64, 256, "decimal", 0x0, 0x00,
    "Packets received",
)
_PORT_COUNTERS_EXT_UNICAST_XMIT_PACKETS = Field(
    1159, "port_counters_ext.unicast_xmit_packets", 320, 64, 192, "decimal", 0x0, 0x00,
    "Unicast packets sent",
)
_PORT_COUNTERS_EXT_UNICAST_RCV_PACKETS = Field(
    1160, "port_counters_ext.unicast_rcv_packets", 384, 64, 128, "decimal", 0x0, 0x00,
    "Unicast packets received",
)
_PORT_COUNTERS_EXT_MULTICAST_XMIT_PACKETS = Field(
    1161, "port_counters_ext.multicast_xmit_packets", 448, 64, 64, "decimal", 0x0, 0x00,
    "Multicast packets sent",
)
_PORT_COUNTERS_EXT_MULTICAST_RCV_PACKETS = Field(
    1162, "port_counters_ext.multicast_rcv_packets", 512, 64, 0, "decimal", 0x0, 0x00,
    "Multicast packets received",
)


class PortCountersExtended(PayloadHeader):
    """A port's traffic, in 64 bits."""

    __slots__ = ()
    _NAME = "port_counters_ext"
    _KIND = 71
    _SIZE = 72
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _PORT_COUNTERS_EXT_RESERVED,
        _PORT_COUNTERS_EXT_PORT_SELECT,
        _PORT_COUNTERS_EXT_COUNTER_SELECT,
        _PORT_COUNTERS_EXT_RESERVED2,
        _PORT_COUNTERS_EXT_XMIT_DATA,
        _PORT_COUNTERS_EXT_RCV_DATA,
        _PORT_COUNTERS_EXT_XMIT_PACKETS,
        _PORT_COUNTERS_EXT_RCV_PACKETS,
        _PORT_COUNTERS_EXT_UNICAST_XMIT_PACKETS,
        _PORT_COUNTERS_EXT_UNICAST_RCV_PACKETS,
        _PORT_COUNTERS_EXT_MULTICAST_XMIT_PACKETS,
        _PORT_COUNTERS_EXT_MULTICAST_RCV_PACKETS,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
            port_select: int = 0,
            counter_select: int = 0x0,
            reserved2: int = 0x0,
            xmit_data: int = 0,
            rcv_data: int = 0,
            xmit_packets: int = 0,
            rcv_packets: int = 0,
            unicast_xmit_packets: int = 0,
            unicast_rcv_packets: int = 0,
            multicast_xmit_packets: int = 0,
            multicast_rcv_packets: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            port_select: int = 0,
            counter_select: int = 0x0,
            reserved2: int = 0x0,
            xmit_data: int = 0,
            rcv_data: int = 0,
            xmit_packets: int = 0,
            rcv_packets: int = 0,
            unicast_xmit_packets: int = 0,
            unicast_rcv_packets: int = 0,
            multicast_xmit_packets: int = 0,
            multicast_rcv_packets: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                    bits ^= reserved << 568
                else:
                    bits ^= _PORT_COUNTERS_EXT_RESERVED.flips(reserved)
            if port_select != 0x0:
                if isinstance(port_select, int) and 0 <= port_select <= 0xFF:
                    bits ^= port_select << 560
                else:
                    bits ^= _PORT_COUNTERS_EXT_PORT_SELECT.flips(port_select)
            if counter_select != 0x0:
                if isinstance(counter_select, int) and 0 <= counter_select <= 0xFFFF:
                    bits ^= counter_select << 544
                else:
                    bits ^= _PORT_COUNTERS_EXT_COUNTER_SELECT.flips(counter_select)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFF:
                    bits ^= reserved2 << 512
                else:
                    bits ^= _PORT_COUNTERS_EXT_RESERVED2.flips(reserved2)
            if xmit_data != 0x0:
                if isinstance(xmit_data, int) and 0 <= xmit_data <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= xmit_data << 448
                else:
                    bits ^= _PORT_COUNTERS_EXT_XMIT_DATA.flips(xmit_data)
            if rcv_data != 0x0:
                if isinstance(rcv_data, int) and 0 <= rcv_data <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= rcv_data << 384
                else:
                    bits ^= _PORT_COUNTERS_EXT_RCV_DATA.flips(rcv_data)
            if xmit_packets != 0x0:
                if isinstance(xmit_packets, int) and 0 <= xmit_packets <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= xmit_packets << 320
                else:
                    bits ^= _PORT_COUNTERS_EXT_XMIT_PACKETS.flips(xmit_packets)
            if rcv_packets != 0x0:
                if isinstance(rcv_packets, int) and 0 <= rcv_packets <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= rcv_packets << 256
                else:
                    bits ^= _PORT_COUNTERS_EXT_RCV_PACKETS.flips(rcv_packets)
            if unicast_xmit_packets != 0x0:
                if isinstance(unicast_xmit_packets, int) and 0 <= unicast_xmit_packets <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= unicast_xmit_packets << 192
                else:
                    bits ^= _PORT_COUNTERS_EXT_UNICAST_XMIT_PACKETS.flips(unicast_xmit_packets)
            if unicast_rcv_packets != 0x0:
                if isinstance(unicast_rcv_packets, int) and 0 <= unicast_rcv_packets <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= unicast_rcv_packets << 128
                else:
                    bits ^= _PORT_COUNTERS_EXT_UNICAST_RCV_PACKETS.flips(unicast_rcv_packets)
            if multicast_xmit_packets != 0x0:
                if isinstance(multicast_xmit_packets, int) and 0 <= multicast_xmit_packets <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= multicast_xmit_packets << 64
                else:
                    bits ^= _PORT_COUNTERS_EXT_MULTICAST_XMIT_PACKETS.flips(multicast_xmit_packets)
            if multicast_rcv_packets != 0x0:
                if isinstance(multicast_rcv_packets, int) and 0 <= multicast_rcv_packets <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= multicast_rcv_packets
                else:
                    bits ^= _PORT_COUNTERS_EXT_MULTICAST_RCV_PACKETS.flips(multicast_rcv_packets)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(72)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at]

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_RESERVED, value)

    @property
    def port_select(self) -> int:
        """The port; 255 is all of them."""
        at = self._at
        return self._stack._head[at + 1]

    @port_select.setter
    def port_select(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_PORT_SELECT, value)

    @property
    def counter_select(self) -> int:
        """The counters that a Set clears."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @counter_select.setter
    def counter_select(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_COUNTER_SELECT, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_RESERVED2, value)

    @property
    def xmit_data(self) -> int:
        """4-byte words sent."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @xmit_data.setter
    def xmit_data(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_XMIT_DATA, value)

    @property
    def rcv_data(self) -> int:
        """4-byte words received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24])

    @rcv_data.setter
    def rcv_data(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_RCV_DATA, value)

    @property
    def xmit_packets(self) -> int:
        """Packets sent."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 32])

    @xmit_packets.setter
    def xmit_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_XMIT_PACKETS, value)

    @property
    def rcv_packets(self) -> int:
        """Packets received."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 40])

    @rcv_packets.setter
    def rcv_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_RCV_PACKETS, value)

    @property
    def unicast_xmit_packets(self) -> int:
        """Unicast packets sent."""
        at = self._at
        return _number(self._stack._head[at + 40 : at + 48])

    @unicast_xmit_packets.setter
    def unicast_xmit_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_UNICAST_XMIT_PACKETS, value)

    @property
    def unicast_rcv_packets(self) -> int:
        """Unicast packets received."""
        at = self._at
        return _number(self._stack._head[at + 48 : at + 56])

    @unicast_rcv_packets.setter
    def unicast_rcv_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_UNICAST_RCV_PACKETS, value)

    @property
    def multicast_xmit_packets(self) -> int:
        """Multicast packets sent."""
        at = self._at
        return _number(self._stack._head[at + 56 : at + 64])

    @multicast_xmit_packets.setter
    def multicast_xmit_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_MULTICAST_XMIT_PACKETS, value)

    @property
    def multicast_rcv_packets(self) -> int:
        """Multicast packets received."""
        at = self._at
        return _number(self._stack._head[at + 64 : at + 72])

    @multicast_rcv_packets.setter
    def multicast_rcv_packets(self, value: int) -> None:
        self._assign(_PORT_COUNTERS_EXT_MULTICAST_RCV_PACKETS, value)

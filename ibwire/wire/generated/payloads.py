"""Generated from ibwire.spec by `make generate`. Do not edit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ibwire.wire.carried import PayloadHeader
from ibwire.wire.field import Field
from ibwire.wire.header import ONE_BYTE, Bytes
from ibwire.wire.notation import Address, ipv4_text, ipv6_text
from ibwire.wire.runs import Run
from ibwire.wire.shape import Shape
from ibwire.wire.stack import NO_ORIGIN, Stack

_number = int.from_bytes


_IPOIB_TYPE = Field(
    1163, "ipoib.type", 0, 16, 16, "hex", 0x800, 0x10,
    "EtherType of what follows",
)
_IPOIB_RESERVED = Field(
    1164, "ipoib.reserved", 16, 16, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class IPoIB(PayloadHeader):
    """IP over InfiniBand. An IP packet after it is `data`, and has no fields."""

    __slots__ = ()
    _NAME = "ipoib"
    _KIND = 72
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _IPOIB_TYPE,
        _IPOIB_RESERVED,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            type: int | None = None,
            reserved: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            type: int | None = None,
            reserved: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x8000000
            pins = 0
            if type is not None:
                if isinstance(type, int) and 0 <= type <= 0xFFFF:
                    bits ^= (type ^ 0x800) << 16
                else:
                    bits ^= _IPOIB_TYPE.flips(type)
                pins |= 0x10
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFFFF:
                    bits ^= reserved
                else:
                    bits ^= _IPOIB_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(4)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def type(self) -> int:
        """EtherType of what follows."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_IPOIB_TYPE))[at : at + 2])

    @type.setter
    def type(self, value: int | None) -> None:
        self._assign(_IPOIB_TYPE, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_IPOIB_RESERVED, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_IPOIB_ARP_HW_TYPE = Field(
    1165, "ipoib_arp.hw_type", 0, 16, 432, "decimal", 0x20, 0x00,
    "Kind of link address",
)
_IPOIB_ARP_PROTOCOL = Field(
    1166, "ipoib_arp.protocol", 16, 16, 416, "hex", 0x800, 0x00,
    "EtherType of the address sought",
)
_IPOIB_ARP_HW_LEN = Field(
    1167, "ipoib_arp.hw_len", 32, 8, 408, "decimal", 0x14, 0x00,
    "Bytes in a link address",
)
_IPOIB_ARP_PROTOCOL_LEN = Field(
    1168, "ipoib_arp.protocol_len", 40, 8, 400, "decimal", 0x4, 0x00,
    "Bytes in a protocol address",
)
_IPOIB_ARP_OP = Field(
    1169, "ipoib_arp.op", 48, 16, 384, "decimal", 0x1, 0x00,
    "1 request, 2 reply",
)
_IPOIB_ARP_SENDER_FLAGS = Field(
    1170, "ipoib_arp.sender_flags", 64, 8, 376, "hex", 0x0, 0x00,
    "Connected modes of the sender: 0x80 RC, 0x40 UC",
)
_IPOIB_ARP_SENDER_QPN = Field(
    1171, "ipoib_arp.sender_qpn", 72, 24, 352, "hex", 0x0, 0x00,
    "UD queue pair of the sender",
)
_IPOIB_ARP_SENDER_GID = Field(
    1172, "ipoib_arp.sender_gid", 96, 128, 224, "ipv6", 0xFE800000000000000000000000000001, 0x00,
    "GID of the sender",
)
_IPOIB_ARP_SENDER_IP = Field(
    1173, "ipoib_arp.sender_ip", 224, 32, 192, "ipv4", 0xC0000201, 0x00,
    "IPv4 address of the sender",
)
_IPOIB_ARP_TARGET_FLAGS = Field(
    1174, "ipoib_arp.target_flags", 256, 8, 184, "hex", 0x0, 0x00,
    "Connected modes of the target: 0x80 RC, 0x40 UC",
)
_IPOIB_ARP_TARGET_QPN = Field(
    1175, "ipoib_arp.target_qpn", 264, 24, 160, "hex", 0x0, 0x00,
    "UD queue pair of the target",
)
_IPOIB_ARP_TARGET_GID = Field(
    1176, "ipoib_arp.target_gid", 288, 128, 32, "ipv6", 0xFE800000000000000000000000000002, 0x00,
    "GID of the target",
)
_IPOIB_ARP_TARGET_IP = Field(
    1177, "ipoib_arp.target_ip", 416, 32, 0, "ipv4", 0xC0000202, 0x00,
    "IPv4 address of the target",
)


class IPoIBARP(PayloadHeader):
    """ARP with the 20-byte link addresses of InfiniBand."""

    __slots__ = ()
    _NAME = "ipoib_arp"
    _KIND = 73
    _SIZE = 56
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _IPOIB_ARP_HW_TYPE,
        _IPOIB_ARP_PROTOCOL,
        _IPOIB_ARP_HW_LEN,
        _IPOIB_ARP_PROTOCOL_LEN,
        _IPOIB_ARP_OP,
        _IPOIB_ARP_SENDER_FLAGS,
        _IPOIB_ARP_SENDER_QPN,
        _IPOIB_ARP_SENDER_GID,
        _IPOIB_ARP_SENDER_IP,
        _IPOIB_ARP_TARGET_FLAGS,
        _IPOIB_ARP_TARGET_QPN,
        _IPOIB_ARP_TARGET_GID,
        _IPOIB_ARP_TARGET_IP,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            hw_type: int = 32,
            protocol: int = 0x800,
            hw_len: int = 20,
            protocol_len: int = 4,
            op: int = 1,
            sender_flags: int = 0x0,
            sender_qpn: int = 0x0,
            sender_gid: Address | None = None,
            sender_ip: Address | None = None,
            target_flags: int = 0x0,
            target_qpn: int = 0x0,
            target_gid: Address | None = None,
            target_ip: Address | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            hw_type: int = 32,
            protocol: int = 0x800,
            hw_len: int = 20,
            protocol_len: int = 4,
            op: int = 1,
            sender_flags: int = 0x0,
            sender_qpn: int = 0x0,
            sender_gid: Address | None = None,
            sender_ip: Address | None = None,
            target_flags: int = 0x0,
            target_qpn: int = 0x0,
            target_gid: Address | None = None,
            target_ip: Address | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xFE800000000000000000000000000001C000020100000000FE800000000000000000000000000002C0000202
            bits |= 0x20080014040001 << 384
            pins = 0
            if hw_type != 0x20:
                if isinstance(hw_type, int) and 0 <= hw_type <= 0xFFFF:
                    bits ^= (hw_type ^ 0x20) << 432
                else:
                    bits ^= _IPOIB_ARP_HW_TYPE.flips(hw_type)
            if protocol != 0x800:
                if isinstance(protocol, int) and 0 <= protocol <= 0xFFFF:
                    bits ^= (protocol ^ 0x800) << 416
                else:
                    bits ^= _IPOIB_ARP_PROTOCOL.flips(protocol)
            if hw_len != 0x14:
                if isinstance(hw_len, int) and 0 <= hw_len <= 0xFF:
                    bits ^= (hw_len ^ 0x14) << 408
                else:
                    bits ^= _IPOIB_ARP_HW_LEN.flips(hw_len)
            if protocol_len != 0x4:
                if isinstance(protocol_len, int) and 0 <= protocol_len <= 0xFF:
                    bits ^= (protocol_len ^ 0x4) << 400
                else:
                    bits ^= _IPOIB_ARP_PROTOCOL_LEN.flips(protocol_len)
            if op != 0x1:
                if isinstance(op, int) and 0 <= op <= 0xFFFF:
                    bits ^= (op ^ 0x1) << 384
                else:
                    bits ^= _IPOIB_ARP_OP.flips(op)
            if sender_flags != 0x0:
                if isinstance(sender_flags, int) and 0 <= sender_flags <= 0xFF:
                    bits ^= sender_flags << 376
                else:
                    bits ^= _IPOIB_ARP_SENDER_FLAGS.flips(sender_flags)
            if sender_qpn != 0x0:
                if isinstance(sender_qpn, int) and 0 <= sender_qpn <= 0xFFFFFF:
                    bits ^= sender_qpn << 352
                else:
                    bits ^= _IPOIB_ARP_SENDER_QPN.flips(sender_qpn)
            if sender_gid is not None:
                if isinstance(sender_gid, str):
                    bits ^= _IPOIB_ARP_SENDER_GID.flips_for_text[sender_gid]
                else:
                    bits ^= _IPOIB_ARP_SENDER_GID.flips(sender_gid)
            if sender_ip is not None:
                if isinstance(sender_ip, str):
                    bits ^= _IPOIB_ARP_SENDER_IP.flips_for_text[sender_ip]
                else:
                    bits ^= _IPOIB_ARP_SENDER_IP.flips(sender_ip)
            if target_flags != 0x0:
                if isinstance(target_flags, int) and 0 <= target_flags <= 0xFF:
                    bits ^= target_flags << 184
                else:
                    bits ^= _IPOIB_ARP_TARGET_FLAGS.flips(target_flags)
            if target_qpn != 0x0:
                if isinstance(target_qpn, int) and 0 <= target_qpn <= 0xFFFFFF:
                    bits ^= target_qpn << 160
                else:
                    bits ^= _IPOIB_ARP_TARGET_QPN.flips(target_qpn)
            if target_gid is not None:
                if isinstance(target_gid, str):
                    bits ^= _IPOIB_ARP_TARGET_GID.flips_for_text[target_gid]
                else:
                    bits ^= _IPOIB_ARP_TARGET_GID.flips(target_gid)
            if target_ip is not None:
                if isinstance(target_ip, str):
                    bits ^= _IPOIB_ARP_TARGET_IP.flips_for_text[target_ip]
                else:
                    bits ^= _IPOIB_ARP_TARGET_IP.flips(target_ip)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(56)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def hw_type(self) -> int:
        """Kind of link address."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @hw_type.setter
    def hw_type(self, value: int) -> None:
        self._assign(_IPOIB_ARP_HW_TYPE, value)

    @property
    def protocol(self) -> int:
        """EtherType of the address sought."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @protocol.setter
    def protocol(self, value: int) -> None:
        self._assign(_IPOIB_ARP_PROTOCOL, value)

    @property
    def hw_len(self) -> int:
        """Bytes in a link address."""
        at = self._at
        return self._stack._head[at + 4]

    @hw_len.setter
    def hw_len(self, value: int) -> None:
        self._assign(_IPOIB_ARP_HW_LEN, value)

    @property
    def protocol_len(self) -> int:
        """Bytes in a protocol address."""
        at = self._at
        return self._stack._head[at + 5]

    @protocol_len.setter
    def protocol_len(self, value: int) -> None:
        self._assign(_IPOIB_ARP_PROTOCOL_LEN, value)

    @property
    def op(self) -> int:
        """1 request, 2 reply."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @op.setter
    def op(self, value: int) -> None:
        self._assign(_IPOIB_ARP_OP, value)

    @property
    def sender_flags(self) -> int:
        """Connected modes of the sender: 0x80 RC, 0x40 UC."""
        at = self._at
        return self._stack._head[at + 8]

    @sender_flags.setter
    def sender_flags(self, value: int) -> None:
        self._assign(_IPOIB_ARP_SENDER_FLAGS, value)

    @property
    def sender_qpn(self) -> int:
        """UD queue pair of the sender."""
        at = self._at
        return _number(self._stack._head[at + 9 : at + 12])

    @sender_qpn.setter
    def sender_qpn(self, value: int) -> None:
        self._assign(_IPOIB_ARP_SENDER_QPN, value)

    @property
    def sender_gid(self) -> str:
        """GID of the sender."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 12 : at + 28]))

    @sender_gid.setter
    def sender_gid(self, value: Address) -> None:
        self._assign(_IPOIB_ARP_SENDER_GID, value)

    @property
    def sender_ip(self) -> str:
        """IPv4 address of the sender."""
        at = self._at
        return ipv4_text(_number(self._stack._head[at + 28 : at + 32]))

    @sender_ip.setter
    def sender_ip(self, value: Address) -> None:
        self._assign(_IPOIB_ARP_SENDER_IP, value)

    @property
    def target_flags(self) -> int:
        """Connected modes of the target: 0x80 RC, 0x40 UC."""
        at = self._at
        return self._stack._head[at + 32]

    @target_flags.setter
    def target_flags(self, value: int) -> None:
        self._assign(_IPOIB_ARP_TARGET_FLAGS, value)

    @property
    def target_qpn(self) -> int:
        """UD queue pair of the target."""
        at = self._at
        return _number(self._stack._head[at + 33 : at + 36])

    @target_qpn.setter
    def target_qpn(self, value: int) -> None:
        self._assign(_IPOIB_ARP_TARGET_QPN, value)

    @property
    def target_gid(self) -> str:
        """GID of the target."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 36 : at + 52]))

    @target_gid.setter
    def target_gid(self, value: Address) -> None:
        self._assign(_IPOIB_ARP_TARGET_GID, value)

    @property
    def target_ip(self) -> str:
        """IPv4 address of the target."""
        at = self._at
        return ipv4_text(_number(self._stack._head[at + 52 : at + 56]))

    @target_ip.setter
    def target_ip(self, value: Address) -> None:
        self._assign(_IPOIB_ARP_TARGET_IP, value)


_IPOIB_CM_RESERVED = Field(
    1178, "ipoib_cm.reserved", 0, 8, 56, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_IPOIB_CM_QPN = Field(
    1179, "ipoib_cm.qpn", 8, 24, 32, "hex", 0x0, 0x00,
    "The sender's UD queue pair",
)
_IPOIB_CM_RECEIVE_SIZE = Field(
    1180, "ipoib_cm.receive_size", 32, 32, 0, "decimal", 0xFFF4, 0x00,
    "Longest message that the sender can receive",
)


class IPoIBConnection(PayloadHeader):
    """The private data of a REQ or REP for IPoIB's connected mode."""

    __slots__ = ()
    _NAME = "ipoib_cm"
    _KIND = 74
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _IPOIB_CM_RESERVED,
        _IPOIB_CM_QPN,
        _IPOIB_CM_RECEIVE_SIZE,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
            qpn: int = 0x0,
            receive_size: int = 65524,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            qpn: int = 0x0,
            receive_size: int = 65524,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xFFF4
            pins = 0
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                    bits ^= reserved << 56
                else:
                    bits ^= _IPOIB_CM_RESERVED.flips(reserved)
            if qpn != 0x0:
                if isinstance(qpn, int) and 0 <= qpn <= 0xFFFFFF:
                    bits ^= qpn << 32
                else:
                    bits ^= _IPOIB_CM_QPN.flips(qpn)
            if receive_size != 0xFFF4:
                if isinstance(receive_size, int) and 0 <= receive_size <= 0xFFFFFFFF:
                    bits ^= (receive_size ^ 0xFFF4)
                else:
                    bits ^= _IPOIB_CM_RECEIVE_SIZE.flips(receive_size)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(8)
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
        self._assign(_IPOIB_CM_RESERVED, value)

    @property
    def qpn(self) -> int:
        """The sender's UD queue pair."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @qpn.setter
    def qpn(self, value: int) -> None:
        self._assign(_IPOIB_CM_QPN, value)

    @property
    def receive_size(self) -> int:
        """Longest message that the sender can receive."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @receive_size.setter
    def receive_size(self, value: int) -> None:
        self._assign(_IPOIB_CM_RECEIVE_SIZE, value)


_NVME_FABRICS_OPCODE = Field(
    1181, "nvme_fabrics.opcode", 0, 8, 0, "hex", 0x7F, 0x00,
    "Always 0x7f",
)
_NVME_FABRICS_FUSE = Field(
    1182, "nvme_fabrics.fuse", 8, 2, 8, "decimal", 0x0, 0x00,
    "1 and 2 mark the commands of a fused pair",
)
_NVME_FABRICS_RESERVED = Field(
    1183, "nvme_fabrics.reserved", 10, 4, 10, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_FABRICS_PSDT = Field(
    1184, "nvme_fabrics.psdt", 14, 2, 14, "decimal", 0x1, 0x00,
    "Kind of data pointer; fabrics use 1, an SGL",
)
_NVME_FABRICS_CID = Field(
    1185, "nvme_fabrics.cid", 16, 16, 16, "decimal", 0x0, 0x00,
    "Command identifier, which the response repeats",
)
_NVME_FABRICS_FCTYPE = Field(
    1186, "nvme_fabrics.fctype", 32, 8, 32, "hex", 0x5, 0x10,
    "Operation",
)
_NVME_FABRICS_RESERVED1 = Field(
    1187, "nvme_fabrics.reserved1", 40, 24, 40, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_FABRICS_RESERVED2 = Field(
    1188, "nvme_fabrics.reserved2", 64, 64, 64, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_FABRICS_RESERVED3 = Field(
    1189, "nvme_fabrics.reserved3", 128, 64, 128, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_FABRICS_SGL_ADDRESS = Field(
    1190, "nvme_fabrics.sgl_address", 192, 64, 192, "hex", 0x0, 0x00,
    "Virtual address of the data, or its offset in the capsule",
)
_NVME_FABRICS_SGL_LENGTH = Field(
    1191, "nvme_fabrics.sgl_length", 256, 24, 256, "decimal", 0x0, 0x00,
    "Bytes of data",
)
_NVME_FABRICS_SGL_KEY = Field(
    1192, "nvme_fabrics.sgl_key", 280, 32, 280, "hex", 0x0, 0x00,
    "R_Key of the data; 0 for data in the capsule",
)
_NVME_FABRICS_SGL_SUBTYPE = Field(
    1193, "nvme_fabrics.sgl_subtype", 312, 4, 312, "decimal", 0x0, 0x00,
    "0 address, 1 offset, 15 address whose key the response should invalidate",
)
_NVME_FABRICS_SGL_TYPE = Field(
    1194, "nvme_fabrics.sgl_type", 316, 4, 316, "decimal", 0x4, 0x00,
    "4 keyed data block, 0 data block in the capsule",
)


class NVMeFabrics(PayloadHeader):
    """The first 40 bytes of an NVMe fabrics command, on any queue."""

    __slots__ = ()
    _NAME = "nvme_fabrics"
    _KIND = 75
    _SIZE = 40
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_FABRICS_OPCODE,
        _NVME_FABRICS_FUSE,
        _NVME_FABRICS_RESERVED,
        _NVME_FABRICS_PSDT,
        _NVME_FABRICS_CID,
        _NVME_FABRICS_FCTYPE,
        _NVME_FABRICS_RESERVED1,
        _NVME_FABRICS_RESERVED2,
        _NVME_FABRICS_RESERVED3,
        _NVME_FABRICS_SGL_ADDRESS,
        _NVME_FABRICS_SGL_LENGTH,
        _NVME_FABRICS_SGL_KEY,
        _NVME_FABRICS_SGL_SUBTYPE,
        _NVME_FABRICS_SGL_TYPE,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0x7F,
            fuse: int = 0,
            reserved: int = 0x0,
            psdt: int = 1,
            cid: int = 0,
            fctype: int | None = None,
            reserved1: int = 0x0,
            reserved2: int = 0x0,
            reserved3: int = 0x0,
            sgl_address: int = 0x0,
            sgl_length: int = 0,
            sgl_key: int = 0x0,
            sgl_subtype: int = 0,
            sgl_type: int = 4,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0x7F,
            fuse: int = 0,
            reserved: int = 0x0,
            psdt: int = 1,
            cid: int = 0,
            fctype: int | None = None,
            reserved1: int = 0x0,
            reserved2: int = 0x0,
            reserved3: int = 0x0,
            sgl_address: int = 0x0,
            sgl_length: int = 0,
            sgl_key: int = 0x0,
            sgl_subtype: int = 0,
            sgl_type: int = 4,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x4000000000000000000000000000000000000000000000000000000000000000000000050000407F
            pins = 0
            if opcode != 0x7F:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= (opcode ^ 0x7F)
                else:
                    bits ^= _NVME_FABRICS_OPCODE.flips(opcode)
            if fuse != 0x0:
                if isinstance(fuse, int) and 0 <= fuse <= 0x3:
                    bits ^= fuse << 8
                else:
                    bits ^= _NVME_FABRICS_FUSE.flips(fuse)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xF:
                    bits ^= reserved << 10
                else:
                    bits ^= _NVME_FABRICS_RESERVED.flips(reserved)
            if psdt != 0x1:
                if isinstance(psdt, int) and 0 <= psdt <= 0x3:
                    bits ^= (psdt ^ 0x1) << 14
                else:
                    bits ^= _NVME_FABRICS_PSDT.flips(psdt)
            if cid != 0x0:
                if isinstance(cid, int) and 0 <= cid <= 0xFFFF:
                    bits ^= cid << 16
                else:
                    bits ^= _NVME_FABRICS_CID.flips(cid)
            if fctype is not None:
                if isinstance(fctype, int) and 0 <= fctype <= 0xFF:
                    bits ^= (fctype ^ 0x5) << 32
                else:
                    bits ^= _NVME_FABRICS_FCTYPE.flips(fctype)
                pins |= 0x10
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFF:
                    bits ^= reserved1 << 40
                else:
                    bits ^= _NVME_FABRICS_RESERVED1.flips(reserved1)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= reserved2 << 64
                else:
                    bits ^= _NVME_FABRICS_RESERVED2.flips(reserved2)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= reserved3 << 128
                else:
                    bits ^= _NVME_FABRICS_RESERVED3.flips(reserved3)
            if sgl_address != 0x0:
                if isinstance(sgl_address, int) and 0 <= sgl_address <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= sgl_address << 192
                else:
                    bits ^= _NVME_FABRICS_SGL_ADDRESS.flips(sgl_address)
            if sgl_length != 0x0:
                if isinstance(sgl_length, int) and 0 <= sgl_length <= 0xFFFFFF:
                    bits ^= sgl_length << 256
                else:
                    bits ^= _NVME_FABRICS_SGL_LENGTH.flips(sgl_length)
            if sgl_key != 0x0:
                if isinstance(sgl_key, int) and 0 <= sgl_key <= 0xFFFFFFFF:
                    bits ^= sgl_key << 280
                else:
                    bits ^= _NVME_FABRICS_SGL_KEY.flips(sgl_key)
            if sgl_subtype != 0x0:
                if isinstance(sgl_subtype, int) and 0 <= sgl_subtype <= 0xF:
                    bits ^= sgl_subtype << 312
                else:
                    bits ^= _NVME_FABRICS_SGL_SUBTYPE.flips(sgl_subtype)
            if sgl_type != 0x4:
                if isinstance(sgl_type, int) and 0 <= sgl_type <= 0xF:
                    bits ^= (sgl_type ^ 0x4) << 316
                else:
                    bits ^= _NVME_FABRICS_SGL_TYPE.flips(sgl_type)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(40, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Always 0x7f."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_NVME_FABRICS_OPCODE, value)

    @property
    def fuse(self) -> int:
        """1 and 2 mark the commands of a fused pair."""
        at = self._at
        return self._stack._head[at + 1] & 0x3

    @fuse.setter
    def fuse(self, value: int) -> None:
        self._assign(_NVME_FABRICS_FUSE, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 1] >> 2 & 0xF

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_NVME_FABRICS_RESERVED, value)

    @property
    def psdt(self) -> int:
        """Kind of data pointer; fabrics use 1, an SGL."""
        at = self._at
        return self._stack._head[at + 1] >> 6

    @psdt.setter
    def psdt(self, value: int) -> None:
        self._assign(_NVME_FABRICS_PSDT, value)

    @property
    def cid(self) -> int:
        """Command identifier, which the response repeats."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4], "little")

    @cid.setter
    def cid(self, value: int) -> None:
        self._assign(_NVME_FABRICS_CID, value)

    @property
    def fctype(self) -> int:
        """Operation."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_NVME_FABRICS_FCTYPE))[at + 4]

    @fctype.setter
    def fctype(self, value: int | None) -> None:
        self._assign(_NVME_FABRICS_FCTYPE, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 5 : at + 8], "little")

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_NVME_FABRICS_RESERVED1, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16], "little")

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_NVME_FABRICS_RESERVED2, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24], "little")

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_NVME_FABRICS_RESERVED3, value)

    @property
    def sgl_address(self) -> int:
        """Virtual address of the data, or its offset in the capsule."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 32], "little")

    @sgl_address.setter
    def sgl_address(self, value: int) -> None:
        self._assign(_NVME_FABRICS_SGL_ADDRESS, value)

    @property
    def sgl_length(self) -> int:
        """Bytes of data."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 35], "little")

    @sgl_length.setter
    def sgl_length(self, value: int) -> None:
        self._assign(_NVME_FABRICS_SGL_LENGTH, value)

    @property
    def sgl_key(self) -> int:
        """R_Key of the data; 0 for data in the capsule."""
        at = self._at
        return _number(self._stack._head[at + 35 : at + 39], "little")

    @sgl_key.setter
    def sgl_key(self, value: int) -> None:
        self._assign(_NVME_FABRICS_SGL_KEY, value)

    @property
    def sgl_subtype(self) -> int:
        """0 address, 1 offset, 15 address whose key the response should invalidate."""
        at = self._at
        return self._stack._head[at + 39] & 0xF

    @sgl_subtype.setter
    def sgl_subtype(self, value: int) -> None:
        self._assign(_NVME_FABRICS_SGL_SUBTYPE, value)

    @property
    def sgl_type(self) -> int:
        """4 keyed data block, 0 data block in the capsule."""
        at = self._at
        return self._stack._head[at + 39] >> 4

    @sgl_type.setter
    def sgl_type(self, value: int) -> None:
        self._assign(_NVME_FABRICS_SGL_TYPE, value)


_NVME_OPCODE = Field(
    1195, "nvme.opcode", 0, 8, 0, "hex", 0x0, 0x10,
    "Operation; Read, if NVMeReadWrite follows",
)
_NVME_FUSE = Field(
    1196, "nvme.fuse", 8, 2, 8, "decimal", 0x0, 0x00,
    "1 and 2 mark the commands of a fused pair",
)
_NVME_RESERVED = Field(
    1197, "nvme.reserved", 10, 4, 10, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_PSDT = Field(
    1198, "nvme.psdt", 14, 2, 14, "decimal", 0x1, 0x00,
    "Kind of data pointer; fabrics use 1, an SGL",
)
_NVME_CID = Field(
    1199, "nvme.cid", 16, 16, 16, "decimal", 0x0, 0x00,
    "Command identifier, which the response repeats",
)
_NVME_NSID = Field(
    1200, "nvme.nsid", 32, 32, 32, "decimal", 0x1, 0x00,
    "Namespace",
)
_NVME_CDW2 = Field(
    1201, "nvme.cdw2", 64, 32, 64, "hex", 0x0, 0x00,
    "Command dword 2",
)
_NVME_CDW3 = Field(
    1202, "nvme.cdw3", 96, 32, 96, "hex", 0x0, 0x00,
    "Command dword 3",
)
_NVME_METADATA = Field(
    1203, "nvme.metadata", 128, 64, 128, "hex", 0x0, 0x00,
    "Metadata pointer",
)
_NVME_SGL_ADDRESS = Field(
    1204, "nvme.sgl_address", 192, 64, 192, "hex", 0x0, 0x00,
    "Virtual address of the data, or its offset in the capsule",
)
_NVME_SGL_LENGTH = Field(
    1205, "nvme.sgl_length", 256, 24, 256, "decimal", 0x0, 0x00,
    "Bytes of data",
)
_NVME_SGL_KEY = Field(
    1206, "nvme.sgl_key", 280, 32, 280, "hex", 0x0, 0x00,
    "R_Key of the data; 0 for data in the capsule",
)
_NVME_SGL_SUBTYPE = Field(
    1207, "nvme.sgl_subtype", 312, 4, 312, "decimal", 0x0, 0x00,
    "0 address, 1 offset, 15 address whose key the response should invalidate",
)
_NVME_SGL_TYPE = Field(
    1208, "nvme.sgl_type", 316, 4, 316, "decimal", 0x4, 0x00,
    "4 keyed data block, 0 data block in the capsule",
)


class NVMeCommand(PayloadHeader):
    """The first 40 bytes of an NVMe command on an I/O queue."""

    __slots__ = ()
    _NAME = "nvme"
    _KIND = 76
    _SIZE = 40
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_OPCODE,
        _NVME_FUSE,
        _NVME_RESERVED,
        _NVME_PSDT,
        _NVME_CID,
        _NVME_NSID,
        _NVME_CDW2,
        _NVME_CDW3,
        _NVME_METADATA,
        _NVME_SGL_ADDRESS,
        _NVME_SGL_LENGTH,
        _NVME_SGL_KEY,
        _NVME_SGL_SUBTYPE,
        _NVME_SGL_TYPE,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int | None = None,
            fuse: int = 0,
            reserved: int = 0x0,
            psdt: int = 1,
            cid: int = 0,
            nsid: int = 1,
            cdw2: int = 0x0,
            cdw3: int = 0x0,
            metadata: int = 0x0,
            sgl_address: int = 0x0,
            sgl_length: int = 0,
            sgl_key: int = 0x0,
            sgl_subtype: int = 0,
            sgl_type: int = 4,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int | None = None,
            fuse: int = 0,
            reserved: int = 0x0,
            psdt: int = 1,
            cid: int = 0,
            nsid: int = 1,
            cdw2: int = 0x0,
            cdw3: int = 0x0,
            metadata: int = 0x0,
            sgl_address: int = 0x0,
            sgl_length: int = 0,
            sgl_key: int = 0x0,
            sgl_subtype: int = 0,
            sgl_type: int = 4,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x40000000000000000000000000000000000000000000000000000000000000000000000100004000
            pins = 0
            if opcode is not None:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= opcode
                else:
                    bits ^= _NVME_OPCODE.flips(opcode)
                pins |= 0x10
            if fuse != 0x0:
                if isinstance(fuse, int) and 0 <= fuse <= 0x3:
                    bits ^= fuse << 8
                else:
                    bits ^= _NVME_FUSE.flips(fuse)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xF:
                    bits ^= reserved << 10
                else:
                    bits ^= _NVME_RESERVED.flips(reserved)
            if psdt != 0x1:
                if isinstance(psdt, int) and 0 <= psdt <= 0x3:
                    bits ^= (psdt ^ 0x1) << 14
                else:
                    bits ^= _NVME_PSDT.flips(psdt)
            if cid != 0x0:
                if isinstance(cid, int) and 0 <= cid <= 0xFFFF:
                    bits ^= cid << 16
                else:
                    bits ^= _NVME_CID.flips(cid)
            if nsid != 0x1:
                if isinstance(nsid, int) and 0 <= nsid <= 0xFFFFFFFF:
                    bits ^= (nsid ^ 0x1) << 32
                else:
                    bits ^= _NVME_NSID.flips(nsid)
            if cdw2 != 0x0:
                if isinstance(cdw2, int) and 0 <= cdw2 <= 0xFFFFFFFF:
                    bits ^= cdw2 << 64
                else:
                    bits ^= _NVME_CDW2.flips(cdw2)
            if cdw3 != 0x0:
                if isinstance(cdw3, int) and 0 <= cdw3 <= 0xFFFFFFFF:
                    bits ^= cdw3 << 96
                else:
                    bits ^= _NVME_CDW3.flips(cdw3)
            if metadata != 0x0:
                if isinstance(metadata, int) and 0 <= metadata <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= metadata << 128
                else:
                    bits ^= _NVME_METADATA.flips(metadata)
            if sgl_address != 0x0:
                if isinstance(sgl_address, int) and 0 <= sgl_address <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= sgl_address << 192
                else:
                    bits ^= _NVME_SGL_ADDRESS.flips(sgl_address)
            if sgl_length != 0x0:
                if isinstance(sgl_length, int) and 0 <= sgl_length <= 0xFFFFFF:
                    bits ^= sgl_length << 256
                else:
                    bits ^= _NVME_SGL_LENGTH.flips(sgl_length)
            if sgl_key != 0x0:
                if isinstance(sgl_key, int) and 0 <= sgl_key <= 0xFFFFFFFF:
                    bits ^= sgl_key << 280
                else:
                    bits ^= _NVME_SGL_KEY.flips(sgl_key)
            if sgl_subtype != 0x0:
                if isinstance(sgl_subtype, int) and 0 <= sgl_subtype <= 0xF:
                    bits ^= sgl_subtype << 312
                else:
                    bits ^= _NVME_SGL_SUBTYPE.flips(sgl_subtype)
            if sgl_type != 0x4:
                if isinstance(sgl_type, int) and 0 <= sgl_type <= 0xF:
                    bits ^= (sgl_type ^ 0x4) << 316
                else:
                    bits ^= _NVME_SGL_TYPE.flips(sgl_type)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(40, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Operation; Read, if NVMeReadWrite follows."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_NVME_OPCODE))[at]

    @opcode.setter
    def opcode(self, value: int | None) -> None:
        self._assign(_NVME_OPCODE, value)

    @property
    def fuse(self) -> int:
        """1 and 2 mark the commands of a fused pair."""
        at = self._at
        return self._stack._head[at + 1] & 0x3

    @fuse.setter
    def fuse(self, value: int) -> None:
        self._assign(_NVME_FUSE, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 1] >> 2 & 0xF

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_NVME_RESERVED, value)

    @property
    def psdt(self) -> int:
        """Kind of data pointer; fabrics use 1, an SGL."""
        at = self._at
        return self._stack._head[at + 1] >> 6

    @psdt.setter
    def psdt(self, value: int) -> None:
        self._assign(_NVME_PSDT, value)

    @property
    def cid(self) -> int:
        """Command identifier, which the response repeats."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4], "little")

    @cid.setter
    def cid(self, value: int) -> None:
        self._assign(_NVME_CID, value)

    @property
    def nsid(self) -> int:
        """Namespace."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8], "little")

    @nsid.setter
    def nsid(self, value: int) -> None:
        self._assign(_NVME_NSID, value)

    @property
    def cdw2(self) -> int:
        """Command dword 2."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12], "little")

    @cdw2.setter
    def cdw2(self, value: int) -> None:
        self._assign(_NVME_CDW2, value)

    @property
    def cdw3(self) -> int:
        """Command dword 3."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16], "little")

    @cdw3.setter
    def cdw3(self, value: int) -> None:
        self._assign(_NVME_CDW3, value)

    @property
    def metadata(self) -> int:
        """Metadata pointer."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24], "little")

    @metadata.setter
    def metadata(self, value: int) -> None:
        self._assign(_NVME_METADATA, value)

    @property
    def sgl_address(self) -> int:
        """Virtual address of the data, or its offset in the capsule."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 32], "little")

    @sgl_address.setter
    def sgl_address(self, value: int) -> None:
        self._assign(_NVME_SGL_ADDRESS, value)

    @property
    def sgl_length(self) -> int:
        """Bytes of data."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 35], "little")

    @sgl_length.setter
    def sgl_length(self, value: int) -> None:
        self._assign(_NVME_SGL_LENGTH, value)

    @property
    def sgl_key(self) -> int:
        """R_Key of the data; 0 for data in the capsule."""
        at = self._at
        return _number(self._stack._head[at + 35 : at + 39], "little")

    @sgl_key.setter
    def sgl_key(self, value: int) -> None:
        self._assign(_NVME_SGL_KEY, value)

    @property
    def sgl_subtype(self) -> int:
        """0 address, 1 offset, 15 address whose key the response should invalidate."""
        at = self._at
        return self._stack._head[at + 39] & 0xF

    @sgl_subtype.setter
    def sgl_subtype(self, value: int) -> None:
        self._assign(_NVME_SGL_SUBTYPE, value)

    @property
    def sgl_type(self) -> int:
        """4 keyed data block, 0 data block in the capsule."""
        at = self._at
        return self._stack._head[at + 39] >> 4

    @sgl_type.setter
    def sgl_type(self, value: int) -> None:
        self._assign(_NVME_SGL_TYPE, value)


_NVME_ADMIN_OPCODE = Field(
    1209, "nvme_admin.opcode", 0, 8, 0, "hex", 0x18, 0x00,
    "Operation",
)
_NVME_ADMIN_FUSE = Field(
    1210, "nvme_admin.fuse", 8, 2, 8, "decimal", 0x0, 0x00,
    "1 and 2 mark the commands of a fused pair",
)
_NVME_ADMIN_RESERVED = Field(
    1211, "nvme_admin.reserved", 10, 4, 10, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_ADMIN_PSDT = Field(
    1212, "nvme_admin.psdt", 14, 2, 14, "decimal", 0x1, 0x00,
    "Kind of data pointer; fabrics use 1, an SGL",
)
_NVME_ADMIN_CID = Field(
    1213, "nvme_admin.cid", 16, 16, 16, "decimal", 0x0, 0x00,
    "Command identifier, which the response repeats",
)
_NVME_ADMIN_NSID = Field(
    1214, "nvme_admin.nsid", 32, 32, 32, "decimal", 0x0, 0x00,
    "Namespace",
)
_NVME_ADMIN_CDW2 = Field(
    1215, "nvme_admin.cdw2", 64, 32, 64, "hex", 0x0, 0x00,
    "Command dword 2",
)
_NVME_ADMIN_CDW3 = Field(
    1216, "nvme_admin.cdw3", 96, 32, 96, "hex", 0x0, 0x00,
    "Command dword 3",
)
_NVME_ADMIN_METADATA = Field(
    1217, "nvme_admin.metadata", 128, 64, 128, "hex", 0x0, 0x00,
    "Metadata pointer",
)
_NVME_ADMIN_SGL_ADDRESS = Field(
    1218, "nvme_admin.sgl_address", 192, 64, 192, "hex", 0x0, 0x00,
    "Virtual address of the data, or its offset in the capsule",
)
_NVME_ADMIN_SGL_LENGTH = Field(
    1219, "nvme_admin.sgl_length", 256, 24, 256, "decimal", 0x0, 0x00,
    "Bytes of data",
)
_NVME_ADMIN_SGL_KEY = Field(
    1220, "nvme_admin.sgl_key", 280, 32, 280, "hex", 0x0, 0x00,
    "R_Key of the data; 0 for data in the capsule",
)
_NVME_ADMIN_SGL_SUBTYPE = Field(
    1221, "nvme_admin.sgl_subtype", 312, 4, 312, "decimal", 0x0, 0x00,
    "0 address, 1 offset, 15 address whose key the response should invalidate",
)
_NVME_ADMIN_SGL_TYPE = Field(
    1222, "nvme_admin.sgl_type", 316, 4, 316, "decimal", 0x4, 0x00,
    "4 keyed data block, 0 data block in the capsule",
)


class NVMeAdmin(PayloadHeader):
    """The first 40 bytes of an NVMe command on the admin queue."""

    __slots__ = ()
    _NAME = "nvme_admin"
    _KIND = 77
    _SIZE = 40
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_ADMIN_OPCODE,
        _NVME_ADMIN_FUSE,
        _NVME_ADMIN_RESERVED,
        _NVME_ADMIN_PSDT,
        _NVME_ADMIN_CID,
        _NVME_ADMIN_NSID,
        _NVME_ADMIN_CDW2,
        _NVME_ADMIN_CDW3,
        _NVME_ADMIN_METADATA,
        _NVME_ADMIN_SGL_ADDRESS,
        _NVME_ADMIN_SGL_LENGTH,
        _NVME_ADMIN_SGL_KEY,
        _NVME_ADMIN_SGL_SUBTYPE,
        _NVME_ADMIN_SGL_TYPE,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0x18,
            fuse: int = 0,
            reserved: int = 0x0,
            psdt: int = 1,
            cid: int = 0,
            nsid: int = 0,
            cdw2: int = 0x0,
            cdw3: int = 0x0,
            metadata: int = 0x0,
            sgl_address: int = 0x0,
            sgl_length: int = 0,
            sgl_key: int = 0x0,
            sgl_subtype: int = 0,
            sgl_type: int = 4,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0x18,
            fuse: int = 0,
            reserved: int = 0x0,
            psdt: int = 1,
            cid: int = 0,
            nsid: int = 0,
            cdw2: int = 0x0,
            cdw3: int = 0x0,
            metadata: int = 0x0,
            sgl_address: int = 0x0,
            sgl_length: int = 0,
            sgl_key: int = 0x0,
            sgl_subtype: int = 0,
            sgl_type: int = 4,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x40000000000000000000000000000000000000000000000000000000000000000000000000004018
            pins = 0
            if opcode != 0x18:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= (opcode ^ 0x18)
                else:
                    bits ^= _NVME_ADMIN_OPCODE.flips(opcode)
            if fuse != 0x0:
                if isinstance(fuse, int) and 0 <= fuse <= 0x3:
                    bits ^= fuse << 8
                else:
                    bits ^= _NVME_ADMIN_FUSE.flips(fuse)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xF:
                    bits ^= reserved << 10
                else:
                    bits ^= _NVME_ADMIN_RESERVED.flips(reserved)
            if psdt != 0x1:
                if isinstance(psdt, int) and 0 <= psdt <= 0x3:
                    bits ^= (psdt ^ 0x1) << 14
                else:
                    bits ^= _NVME_ADMIN_PSDT.flips(psdt)
            if cid != 0x0:
                if isinstance(cid, int) and 0 <= cid <= 0xFFFF:
                    bits ^= cid << 16
                else:
                    bits ^= _NVME_ADMIN_CID.flips(cid)
            if nsid != 0x0:
                if isinstance(nsid, int) and 0 <= nsid <= 0xFFFFFFFF:
                    bits ^= nsid << 32
                else:
                    bits ^= _NVME_ADMIN_NSID.flips(nsid)
            if cdw2 != 0x0:
                if isinstance(cdw2, int) and 0 <= cdw2 <= 0xFFFFFFFF:
                    bits ^= cdw2 << 64
                else:
                    bits ^= _NVME_ADMIN_CDW2.flips(cdw2)
            if cdw3 != 0x0:
                if isinstance(cdw3, int) and 0 <= cdw3 <= 0xFFFFFFFF:
                    bits ^= cdw3 << 96
                else:
                    bits ^= _NVME_ADMIN_CDW3.flips(cdw3)
            if metadata != 0x0:
                if isinstance(metadata, int) and 0 <= metadata <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= metadata << 128
                else:
                    bits ^= _NVME_ADMIN_METADATA.flips(metadata)
            if sgl_address != 0x0:
                if isinstance(sgl_address, int) and 0 <= sgl_address <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= sgl_address << 192
                else:
                    bits ^= _NVME_ADMIN_SGL_ADDRESS.flips(sgl_address)
            if sgl_length != 0x0:
                if isinstance(sgl_length, int) and 0 <= sgl_length <= 0xFFFFFF:
                    bits ^= sgl_length << 256
                else:
                    bits ^= _NVME_ADMIN_SGL_LENGTH.flips(sgl_length)
            if sgl_key != 0x0:
                if isinstance(sgl_key, int) and 0 <= sgl_key <= 0xFFFFFFFF:
                    bits ^= sgl_key << 280
                else:
                    bits ^= _NVME_ADMIN_SGL_KEY.flips(sgl_key)
            if sgl_subtype != 0x0:
                if isinstance(sgl_subtype, int) and 0 <= sgl_subtype <= 0xF:
                    bits ^= sgl_subtype << 312
                else:
                    bits ^= _NVME_ADMIN_SGL_SUBTYPE.flips(sgl_subtype)
            if sgl_type != 0x4:
                if isinstance(sgl_type, int) and 0 <= sgl_type <= 0xF:
                    bits ^= (sgl_type ^ 0x4) << 316
                else:
                    bits ^= _NVME_ADMIN_SGL_TYPE.flips(sgl_type)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(40, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Operation."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_NVME_ADMIN_OPCODE, value)

    @property
    def fuse(self) -> int:
        """1 and 2 mark the commands of a fused pair."""
        at = self._at
        return self._stack._head[at + 1] & 0x3

    @fuse.setter
    def fuse(self, value: int) -> None:
        self._assign(_NVME_ADMIN_FUSE, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 1] >> 2 & 0xF

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_NVME_ADMIN_RESERVED, value)

    @property
    def psdt(self) -> int:
        """Kind of data pointer; fabrics use 1, an SGL."""
        at = self._at
        return self._stack._head[at + 1] >> 6

    @psdt.setter
    def psdt(self, value: int) -> None:
        self._assign(_NVME_ADMIN_PSDT, value)

    @property
    def cid(self) -> int:
        """Command identifier, which the response repeats."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4], "little")

    @cid.setter
    def cid(self, value: int) -> None:
        self._assign(_NVME_ADMIN_CID, value)

    @property
    def nsid(self) -> int:
        """Namespace."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8], "little")

    @nsid.setter
    def nsid(self, value: int) -> None:
        self._assign(_NVME_ADMIN_NSID, value)

    @property
    def cdw2(self) -> int:
        """Command dword 2."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12], "little")

    @cdw2.setter
    def cdw2(self, value: int) -> None:
        self._assign(_NVME_ADMIN_CDW2, value)

    @property
    def cdw3(self) -> int:
        """Command dword 3."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16], "little")

    @cdw3.setter
    def cdw3(self, value: int) -> None:
        self._assign(_NVME_ADMIN_CDW3, value)

    @property
    def metadata(self) -> int:
        """Metadata pointer."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24], "little")

    @metadata.setter
    def metadata(self, value: int) -> None:
        self._assign(_NVME_ADMIN_METADATA, value)

    @property
    def sgl_address(self) -> int:
        """Virtual address of the data, or its offset in the capsule."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 32], "little")

    @sgl_address.setter
    def sgl_address(self, value: int) -> None:
        self._assign(_NVME_ADMIN_SGL_ADDRESS, value)

    @property
    def sgl_length(self) -> int:
        """Bytes of data."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 35], "little")

    @sgl_length.setter
    def sgl_length(self, value: int) -> None:
        self._assign(_NVME_ADMIN_SGL_LENGTH, value)

    @property
    def sgl_key(self) -> int:
        """R_Key of the data; 0 for data in the capsule."""
        at = self._at
        return _number(self._stack._head[at + 35 : at + 39], "little")

    @sgl_key.setter
    def sgl_key(self, value: int) -> None:
        self._assign(_NVME_ADMIN_SGL_KEY, value)

    @property
    def sgl_subtype(self) -> int:
        """0 address, 1 offset, 15 address whose key the response should invalidate."""
        at = self._at
        return self._stack._head[at + 39] & 0xF

    @sgl_subtype.setter
    def sgl_subtype(self, value: int) -> None:
        self._assign(_NVME_ADMIN_SGL_SUBTYPE, value)

    @property
    def sgl_type(self) -> int:
        """4 keyed data block, 0 data block in the capsule."""
        at = self._at
        return self._stack._head[at + 39] >> 4

    @sgl_type.setter
    def sgl_type(self, value: int) -> None:
        self._assign(_NVME_ADMIN_SGL_TYPE, value)


_NVME_RSP_RESULT = Field(
    1223, "nvme_rsp.result", 0, 64, 0, "hex", 0x0, 0x00,
    "Depends on the command",
)
_NVME_RSP_SQ_HEAD = Field(
    1224, "nvme_rsp.sq_head", 64, 16, 64, "decimal", 0x0, 0x00,
    "Head of the submission queue",
)
_NVME_RSP_SQ_ID = Field(
    1225, "nvme_rsp.sq_id", 80, 16, 80, "decimal", 0x0, 0x00,
    "Submission queue",
)
_NVME_RSP_CID = Field(
    1226, "nvme_rsp.cid", 96, 16, 96, "decimal", 0x0, 0x00,
    "Identifier of the command",
)
_NVME_RSP_PHASE = Field(
    1227, "nvme_rsp.phase", 112, 1, 112, "flag", 0x0, 0x00,
    "Phase tag, which fabrics do not use",
)
_NVME_RSP_STATUS = Field(
    1228, "nvme_rsp.status", 113, 11, 113, "hex", 0x0, 0x00,
    "The status code's type, times 256, plus the code",
)
_NVME_RSP_RETRY_DELAY = Field(
    1229, "nvme_rsp.retry_delay", 124, 2, 124, "decimal", 0x0, 0x00,
    "Which of the controller's delays to wait before a retry",
)
_NVME_RSP_MORE = Field(
    1230, "nvme_rsp.more", 126, 1, 126, "flag", 0x0, 0x00,
    "The error log has more",
)
_NVME_RSP_DO_NOT_RETRY = Field(
    1231, "nvme_rsp.do_not_retry", 127, 1, 127, "flag", 0x0, 0x00,
    "The same command would fail again",
)


class NVMeResponse(PayloadHeader):
    """An NVMe response capsule."""

    __slots__ = ()
    _NAME = "nvme_rsp"
    _KIND = 78
    _SIZE = 16
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_RSP_RESULT,
        _NVME_RSP_SQ_HEAD,
        _NVME_RSP_SQ_ID,
        _NVME_RSP_CID,
        _NVME_RSP_PHASE,
        _NVME_RSP_STATUS,
        _NVME_RSP_RETRY_DELAY,
        _NVME_RSP_MORE,
        _NVME_RSP_DO_NOT_RETRY,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            result: int = 0x0,
            sq_head: int = 0,
            sq_id: int = 0,
            cid: int = 0,
            phase: int = False,
            status: int = 0x0,
            retry_delay: int = 0,
            more: int = False,
            do_not_retry: int = False,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            result: int = 0x0,
            sq_head: int = 0,
            sq_id: int = 0,
            cid: int = 0,
            phase: int = False,
            status: int = 0x0,
            retry_delay: int = 0,
            more: int = False,
            do_not_retry: int = False,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if result != 0x0:
                if isinstance(result, int) and 0 <= result <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= result
                else:
                    bits ^= _NVME_RSP_RESULT.flips(result)
            if sq_head != 0x0:
                if isinstance(sq_head, int) and 0 <= sq_head <= 0xFFFF:
                    bits ^= sq_head << 64
                else:
                    bits ^= _NVME_RSP_SQ_HEAD.flips(sq_head)
            if sq_id != 0x0:
                if isinstance(sq_id, int) and 0 <= sq_id <= 0xFFFF:
                    bits ^= sq_id << 80
                else:
                    bits ^= _NVME_RSP_SQ_ID.flips(sq_id)
            if cid != 0x0:
                if isinstance(cid, int) and 0 <= cid <= 0xFFFF:
                    bits ^= cid << 96
                else:
                    bits ^= _NVME_RSP_CID.flips(cid)
            if phase != 0x0:
                if isinstance(phase, int) and 0 <= phase <= 0x1:
                    bits ^= phase << 112
                else:
                    bits ^= _NVME_RSP_PHASE.flips(phase)
            if status != 0x0:
                if isinstance(status, int) and 0 <= status <= 0x7FF:
                    bits ^= status << 113
                else:
                    bits ^= _NVME_RSP_STATUS.flips(status)
            if retry_delay != 0x0:
                if isinstance(retry_delay, int) and 0 <= retry_delay <= 0x3:
                    bits ^= retry_delay << 124
                else:
                    bits ^= _NVME_RSP_RETRY_DELAY.flips(retry_delay)
            if more != 0x0:
                if isinstance(more, int) and 0 <= more <= 0x1:
                    bits ^= more << 126
                else:
                    bits ^= _NVME_RSP_MORE.flips(more)
            if do_not_retry != 0x0:
                if isinstance(do_not_retry, int) and 0 <= do_not_retry <= 0x1:
                    bits ^= do_not_retry << 127
                else:
                    bits ^= _NVME_RSP_DO_NOT_RETRY.flips(do_not_retry)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(16, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def result(self) -> int:
        """Depends on the command."""
        at = self._at
        return _number(self._stack._head[at : at + 8], "little")

    @result.setter
    def result(self, value: int) -> None:
        self._assign(_NVME_RSP_RESULT, value)

    @property
    def sq_head(self) -> int:
        """Head of the submission queue."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10], "little")

    @sq_head.setter
    def sq_head(self, value: int) -> None:
        self._assign(_NVME_RSP_SQ_HEAD, value)

    @property
    def sq_id(self) -> int:
        """Submission queue."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12], "little")

    @sq_id.setter
    def sq_id(self, value: int) -> None:
        self._assign(_NVME_RSP_SQ_ID, value)

    @property
    def cid(self) -> int:
        """Identifier of the command."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 14], "little")

    @cid.setter
    def cid(self, value: int) -> None:
        self._assign(_NVME_RSP_CID, value)

    @property
    def phase(self) -> bool:
        """Phase tag, which fabrics do not use."""
        at = self._at
        return bool(self._stack._head[at + 14] & 0x1)

    @phase.setter
    def phase(self, value: int) -> None:
        self._assign(_NVME_RSP_PHASE, value)

    @property
    def status(self) -> int:
        """The status code's type, times 256, plus the code."""
        at = self._at
        return _number(self._stack._head[at + 14 : at + 16], "little") >> 1 & 0x7FF

    @status.setter
    def status(self, value: int) -> None:
        self._assign(_NVME_RSP_STATUS, value)

    @property
    def retry_delay(self) -> int:
        """Which of the controller's delays to wait before a retry."""
        at = self._at
        return self._stack._head[at + 15] >> 4 & 0x3

    @retry_delay.setter
    def retry_delay(self, value: int) -> None:
        self._assign(_NVME_RSP_RETRY_DELAY, value)

    @property
    def more(self) -> bool:
        """The error log has more."""
        at = self._at
        return bool(self._stack._head[at + 15] >> 6 & 0x1)

    @more.setter
    def more(self, value: int) -> None:
        self._assign(_NVME_RSP_MORE, value)

    @property
    def do_not_retry(self) -> bool:
        """The same command would fail again."""
        at = self._at
        return bool(self._stack._head[at + 15] >> 7)

    @do_not_retry.setter
    def do_not_retry(self, value: int) -> None:
        self._assign(_NVME_RSP_DO_NOT_RETRY, value)


_NVME_RW_SLBA = Field(
    1232, "nvme_rw.slba", 0, 64, 0, "decimal", 0x0, 0x00,
    "First block",
)
_NVME_RW_NLB = Field(
    1233, "nvme_rw.nlb", 64, 16, 64, "decimal", 0x0, 0x00,
    "Number of blocks, less one",
)
_NVME_RW_CONTROL = Field(
    1234, "nvme_rw.control", 80, 10, 80, "hex", 0x0, 0x00,
    "Directive type, and other bits that depend on the opcode",
)
_NVME_RW_PROTECTION = Field(
    1235, "nvme_rw.protection", 90, 4, 90, "hex", 0x0, 0x00,
    "Protection information to check or insert",
)
_NVME_RW_FUA = Field(
    1236, "nvme_rw.fua", 94, 1, 94, "flag", 0x0, 0x00,
    "Force unit access",
)
_NVME_RW_LIMITED_RETRY = Field(
    1237, "nvme_rw.limited_retry", 95, 1, 95, "flag", 0x0, 0x00,
    "Limited retry",
)
_NVME_RW_DSM = Field(
    1238, "nvme_rw.dsm", 96, 32, 96, "hex", 0x0, 0x00,
    "Dataset management hints",
)
_NVME_RW_REF_TAG = Field(
    1239, "nvme_rw.ref_tag", 128, 32, 128, "hex", 0x0, 0x00,
    "Reference tag of the first block",
)
_NVME_RW_APP_TAG = Field(
    1240, "nvme_rw.app_tag", 160, 16, 160, "hex", 0x0, 0x00,
    "Application tag",
)
_NVME_RW_APP_MASK = Field(
    1241, "nvme_rw.app_mask", 176, 16, 176, "hex", 0x0, 0x00,
    "Application tag mask",
)


class NVMeReadWrite(PayloadHeader):
    """The last 24 bytes of an NVMe command that names a run of blocks."""

    __slots__ = ()
    _NAME = "nvme_rw"
    _KIND = 79
    _SIZE = 24
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_RW_SLBA,
        _NVME_RW_NLB,
        _NVME_RW_CONTROL,
        _NVME_RW_PROTECTION,
        _NVME_RW_FUA,
        _NVME_RW_LIMITED_RETRY,
        _NVME_RW_DSM,
        _NVME_RW_REF_TAG,
        _NVME_RW_APP_TAG,
        _NVME_RW_APP_MASK,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            slba: int = 0,
            nlb: int = 0,
            control: int = 0x0,
            protection: int = 0x0,
            fua: int = False,
            limited_retry: int = False,
            dsm: int = 0x0,
            ref_tag: int = 0x0,
            app_tag: int = 0x0,
            app_mask: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            slba: int = 0,
            nlb: int = 0,
            control: int = 0x0,
            protection: int = 0x0,
            fua: int = False,
            limited_retry: int = False,
            dsm: int = 0x0,
            ref_tag: int = 0x0,
            app_tag: int = 0x0,
            app_mask: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if slba != 0x0:
                if isinstance(slba, int) and 0 <= slba <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= slba
                else:
                    bits ^= _NVME_RW_SLBA.flips(slba)
            if nlb != 0x0:
                if isinstance(nlb, int) and 0 <= nlb <= 0xFFFF:
                    bits ^= nlb << 64
                else:
                    bits ^= _NVME_RW_NLB.flips(nlb)
            if control != 0x0:
                if isinstance(control, int) and 0 <= control <= 0x3FF:
                    bits ^= control << 80
                else:
                    bits ^= _NVME_RW_CONTROL.flips(control)
            if protection != 0x0:
                if isinstance(protection, int) and 0 <= protection <= 0xF:
                    bits ^= protection << 90
                else:
                    bits ^= _NVME_RW_PROTECTION.flips(protection)
            if fua != 0x0:
                if isinstance(fua, int) and 0 <= fua <= 0x1:
                    bits ^= fua << 94
                else:
                    bits ^= _NVME_RW_FUA.flips(fua)
            if limited_retry != 0x0:
                if isinstance(limited_retry, int) and 0 <= limited_retry <= 0x1:
                    bits ^= limited_retry << 95
                else:
                    bits ^= _NVME_RW_LIMITED_RETRY.flips(limited_retry)
            if dsm != 0x0:
                if isinstance(dsm, int) and 0 <= dsm <= 0xFFFFFFFF:
                    bits ^= dsm << 96
                else:
                    bits ^= _NVME_RW_DSM.flips(dsm)
            if ref_tag != 0x0:
                if isinstance(ref_tag, int) and 0 <= ref_tag <= 0xFFFFFFFF:
                    bits ^= ref_tag << 128
                else:
                    bits ^= _NVME_RW_REF_TAG.flips(ref_tag)
            if app_tag != 0x0:
                if isinstance(app_tag, int) and 0 <= app_tag <= 0xFFFF:
                    bits ^= app_tag << 160
                else:
                    bits ^= _NVME_RW_APP_TAG.flips(app_tag)
            if app_mask != 0x0:
                if isinstance(app_mask, int) and 0 <= app_mask <= 0xFFFF:
                    bits ^= app_mask << 176
                else:
                    bits ^= _NVME_RW_APP_MASK.flips(app_mask)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(24, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def slba(self) -> int:
        """First block."""
        at = self._at
        return _number(self._stack._head[at : at + 8], "little")

    @slba.setter
    def slba(self, value: int) -> None:
        self._assign(_NVME_RW_SLBA, value)

    @property
    def nlb(self) -> int:
        """Number of blocks, less one."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10], "little")

    @nlb.setter
    def nlb(self, value: int) -> None:
        self._assign(_NVME_RW_NLB, value)

    @property
    def control(self) -> int:
        """Directive type, and other bits that depend on the opcode."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12], "little") & 0x3FF

    @control.setter
    def control(self, value: int) -> None:
        self._assign(_NVME_RW_CONTROL, value)

    @property
    def protection(self) -> int:
        """Protection information to check or insert."""
        at = self._at
        return self._stack._head[at + 11] >> 2 & 0xF

    @protection.setter
    def protection(self, value: int) -> None:
        self._assign(_NVME_RW_PROTECTION, value)

    @property
    def fua(self) -> bool:
        """Force unit access."""
        at = self._at
        return bool(self._stack._head[at + 11] >> 6 & 0x1)

    @fua.setter
    def fua(self, value: int) -> None:
        self._assign(_NVME_RW_FUA, value)

    @property
    def limited_retry(self) -> bool:
        """Limited retry."""
        at = self._at
        return bool(self._stack._head[at + 11] >> 7)

    @limited_retry.setter
    def limited_retry(self, value: int) -> None:
        self._assign(_NVME_RW_LIMITED_RETRY, value)

    @property
    def dsm(self) -> int:
        """Dataset management hints."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16], "little")

    @dsm.setter
    def dsm(self, value: int) -> None:
        self._assign(_NVME_RW_DSM, value)

    @property
    def ref_tag(self) -> int:
        """Reference tag of the first block."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20], "little")

    @ref_tag.setter
    def ref_tag(self, value: int) -> None:
        self._assign(_NVME_RW_REF_TAG, value)

    @property
    def app_tag(self) -> int:
        """Application tag."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 22], "little")

    @app_tag.setter
    def app_tag(self, value: int) -> None:
        self._assign(_NVME_RW_APP_TAG, value)

    @property
    def app_mask(self) -> int:
        """Application tag mask."""
        at = self._at
        return _number(self._stack._head[at + 22 : at + 24], "little")

    @app_mask.setter
    def app_mask(self, value: int) -> None:
        self._assign(_NVME_RW_APP_MASK, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_NVME_CONNECT_RECFMT = Field(
    1242, "nvme_connect.recfmt", 0, 16, 0, "decimal", 0x0, 0x00,
    "Record format",
)
_NVME_CONNECT_QID = Field(
    1243, "nvme_connect.qid", 16, 16, 16, "decimal", 0x0, 0x00,
    "Queue; 0 is the admin queue",
)
_NVME_CONNECT_SQSIZE = Field(
    1244, "nvme_connect.sqsize", 32, 16, 32, "decimal", 0x1F, 0x00,
    "Entries in the submission queue, less one",
)
_NVME_CONNECT_CATTR = Field(
    1245, "nvme_connect.cattr", 48, 8, 48, "hex", 0x0, 0x00,
    "Attributes",
)
_NVME_CONNECT_RESERVED1 = Field(
    1246, "nvme_connect.reserved1", 56, 8, 56, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_CONNECT_KATO = Field(
    1247, "nvme_connect.kato", 64, 32, 64, "decimal", 0x0, 0x00,
    "Keep-alive timeout in milliseconds",
)
_NVME_CONNECT_RESERVED2 = Field(
    1248, "nvme_connect.reserved2", 96, 32, 96, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_CONNECT_RESERVED3 = Field(
    1249, "nvme_connect.reserved3", 128, 64, 128, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class NVMeConnect(PayloadHeader):
    """The last 24 bytes of a fabrics Connect."""

    __slots__ = ()
    _NAME = "nvme_connect"
    _KIND = 80
    _SIZE = 24
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_CONNECT_RECFMT,
        _NVME_CONNECT_QID,
        _NVME_CONNECT_SQSIZE,
        _NVME_CONNECT_CATTR,
        _NVME_CONNECT_RESERVED1,
        _NVME_CONNECT_KATO,
        _NVME_CONNECT_RESERVED2,
        _NVME_CONNECT_RESERVED3,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            recfmt: int = 0,
            qid: int = 0,
            sqsize: int = 31,
            cattr: int = 0x0,
            reserved1: int = 0x0,
            kato: int = 0,
            reserved2: int = 0x0,
            reserved3: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            recfmt: int = 0,
            qid: int = 0,
            sqsize: int = 31,
            cattr: int = 0x0,
            reserved1: int = 0x0,
            kato: int = 0,
            reserved2: int = 0x0,
            reserved3: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x1F00000000
            pins = 0
            if recfmt != 0x0:
                if isinstance(recfmt, int) and 0 <= recfmt <= 0xFFFF:
                    bits ^= recfmt
                else:
                    bits ^= _NVME_CONNECT_RECFMT.flips(recfmt)
            if qid != 0x0:
                if isinstance(qid, int) and 0 <= qid <= 0xFFFF:
                    bits ^= qid << 16
                else:
                    bits ^= _NVME_CONNECT_QID.flips(qid)
            if sqsize != 0x1F:
                if isinstance(sqsize, int) and 0 <= sqsize <= 0xFFFF:
                    bits ^= (sqsize ^ 0x1F) << 32
                else:
                    bits ^= _NVME_CONNECT_SQSIZE.flips(sqsize)
            if cattr != 0x0:
                if isinstance(cattr, int) and 0 <= cattr <= 0xFF:
                    bits ^= cattr << 48
                else:
                    bits ^= _NVME_CONNECT_CATTR.flips(cattr)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFF:
                    bits ^= reserved1 << 56
                else:
                    bits ^= _NVME_CONNECT_RESERVED1.flips(reserved1)
            if kato != 0x0:
                if isinstance(kato, int) and 0 <= kato <= 0xFFFFFFFF:
                    bits ^= kato << 64
                else:
                    bits ^= _NVME_CONNECT_KATO.flips(kato)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFF:
                    bits ^= reserved2 << 96
                else:
                    bits ^= _NVME_CONNECT_RESERVED2.flips(reserved2)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= reserved3 << 128
                else:
                    bits ^= _NVME_CONNECT_RESERVED3.flips(reserved3)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(24, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def recfmt(self) -> int:
        """Record format."""
        at = self._at
        return _number(self._stack._head[at : at + 2], "little")

    @recfmt.setter
    def recfmt(self, value: int) -> None:
        self._assign(_NVME_CONNECT_RECFMT, value)

    @property
    def qid(self) -> int:
        """Queue; 0 is the admin queue."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4], "little")

    @qid.setter
    def qid(self, value: int) -> None:
        self._assign(_NVME_CONNECT_QID, value)

    @property
    def sqsize(self) -> int:
        """Entries in the submission queue, less one."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6], "little")

    @sqsize.setter
    def sqsize(self, value: int) -> None:
        self._assign(_NVME_CONNECT_SQSIZE, value)

    @property
    def cattr(self) -> int:
        """Attributes."""
        at = self._at
        return self._stack._head[at + 6]

    @cattr.setter
    def cattr(self, value: int) -> None:
        self._assign(_NVME_CONNECT_CATTR, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 7]

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_NVME_CONNECT_RESERVED1, value)

    @property
    def kato(self) -> int:
        """Keep-alive timeout in milliseconds."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12], "little")

    @kato.setter
    def kato(self, value: int) -> None:
        self._assign(_NVME_CONNECT_KATO, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16], "little")

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_NVME_CONNECT_RESERVED2, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24], "little")

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_NVME_CONNECT_RESERVED3, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_NVME_PROPERTY_SIZE = Field(
    1250, "nvme_property.size", 0, 3, 0, "decimal", 0x0, 0x00,
    "0 four bytes, 1 eight",
)
_NVME_PROPERTY_RESERVED1 = Field(
    1251, "nvme_property.reserved1", 3, 29, 3, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_NVME_PROPERTY_OFFSET = Field(
    1252, "nvme_property.offset", 32, 32, 32, "hex", 0x0, 0x00,
    "Which property",
)
_NVME_PROPERTY_VALUE = Field(
    1253, "nvme_property.value", 64, 64, 64, "hex", 0x0, 0x00,
    "What to set it to",
)
_NVME_PROPERTY_RESERVED2 = Field(
    1254, "nvme_property.reserved2", 128, 64, 128, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class NVMeProperty(PayloadHeader):
    """The last 24 bytes of a fabrics Property Get or Property Set."""

    __slots__ = ()
    _NAME = "nvme_property"
    _KIND = 81
    _SIZE = 24
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_PROPERTY_SIZE,
        _NVME_PROPERTY_RESERVED1,
        _NVME_PROPERTY_OFFSET,
        _NVME_PROPERTY_VALUE,
        _NVME_PROPERTY_RESERVED2,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            size: int = 0,
            reserved1: int = 0x0,
            offset: int = 0x0,
            value: int = 0x0,
            reserved2: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            size: int = 0,
            reserved1: int = 0x0,
            offset: int = 0x0,
            value: int = 0x0,
            reserved2: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if size != 0x0:
                if isinstance(size, int) and 0 <= size <= 0x7:
                    bits ^= size
                else:
                    bits ^= _NVME_PROPERTY_SIZE.flips(size)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0x1FFFFFFF:
                    bits ^= reserved1 << 3
                else:
                    bits ^= _NVME_PROPERTY_RESERVED1.flips(reserved1)
            if offset != 0x0:
                if isinstance(offset, int) and 0 <= offset <= 0xFFFFFFFF:
                    bits ^= offset << 32
                else:
                    bits ^= _NVME_PROPERTY_OFFSET.flips(offset)
            if value != 0x0:
                if isinstance(value, int) and 0 <= value <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= value << 64
                else:
                    bits ^= _NVME_PROPERTY_VALUE.flips(value)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= reserved2 << 128
                else:
                    bits ^= _NVME_PROPERTY_RESERVED2.flips(reserved2)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(24, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def size(self) -> int:
        """0 four bytes, 1 eight."""
        at = self._at
        return self._stack._head[at] & 0x7

    @size.setter
    def size(self, value: int) -> None:
        self._assign(_NVME_PROPERTY_SIZE, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 4], "little") >> 3

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_NVME_PROPERTY_RESERVED1, value)

    @property
    def offset(self) -> int:
        """Which property."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8], "little")

    @offset.setter
    def offset(self, value: int) -> None:
        self._assign(_NVME_PROPERTY_OFFSET, value)

    @property
    def value(self) -> int:
        """What to set it to."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16], "little")

    @value.setter
    def value(self, value: int) -> None:
        self._assign(_NVME_PROPERTY_VALUE, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24], "little")

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_NVME_PROPERTY_RESERVED2, value)


_NVME_DWORDS_CDW10 = Field(
    1255, "nvme_dwords.cdw10", 0, 32, 0, "hex", 0x0, 0x00,
    "Command dword 10",
)
_NVME_DWORDS_CDW11 = Field(
    1256, "nvme_dwords.cdw11", 32, 32, 32, "hex", 0x0, 0x00,
    "Command dword 11",
)
_NVME_DWORDS_CDW12 = Field(
    1257, "nvme_dwords.cdw12", 64, 32, 64, "hex", 0x0, 0x00,
    "Command dword 12",
)
_NVME_DWORDS_CDW13 = Field(
    1258, "nvme_dwords.cdw13", 96, 32, 96, "hex", 0x0, 0x00,
    "Command dword 13",
)
_NVME_DWORDS_CDW14 = Field(
    1259, "nvme_dwords.cdw14", 128, 32, 128, "hex", 0x0, 0x00,
    "Command dword 14",
)
_NVME_DWORDS_CDW15 = Field(
    1260, "nvme_dwords.cdw15", 160, 32, 160, "hex", 0x0, 0x00,
    "Command dword 15",
)


class NVMeDwords(PayloadHeader):
    """The last 24 bytes of any other NVMe command."""

    __slots__ = ()
    _NAME = "nvme_dwords"
    _KIND = 82
    _SIZE = 24
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_DWORDS_CDW10,
        _NVME_DWORDS_CDW11,
        _NVME_DWORDS_CDW12,
        _NVME_DWORDS_CDW13,
        _NVME_DWORDS_CDW14,
        _NVME_DWORDS_CDW15,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            cdw10: int = 0x0,
            cdw11: int = 0x0,
            cdw12: int = 0x0,
            cdw13: int = 0x0,
            cdw14: int = 0x0,
            cdw15: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            cdw10: int = 0x0,
            cdw11: int = 0x0,
            cdw12: int = 0x0,
            cdw13: int = 0x0,
            cdw14: int = 0x0,
            cdw15: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if cdw10 != 0x0:
                if isinstance(cdw10, int) and 0 <= cdw10 <= 0xFFFFFFFF:
                    bits ^= cdw10
                else:
                    bits ^= _NVME_DWORDS_CDW10.flips(cdw10)
            if cdw11 != 0x0:
                if isinstance(cdw11, int) and 0 <= cdw11 <= 0xFFFFFFFF:
                    bits ^= cdw11 << 32
                else:
                    bits ^= _NVME_DWORDS_CDW11.flips(cdw11)
            if cdw12 != 0x0:
                if isinstance(cdw12, int) and 0 <= cdw12 <= 0xFFFFFFFF:
                    bits ^= cdw12 << 64
                else:
                    bits ^= _NVME_DWORDS_CDW12.flips(cdw12)
            if cdw13 != 0x0:
                if isinstance(cdw13, int) and 0 <= cdw13 <= 0xFFFFFFFF:
                    bits ^= cdw13 << 96
                else:
                    bits ^= _NVME_DWORDS_CDW13.flips(cdw13)
            if cdw14 != 0x0:
                if isinstance(cdw14, int) and 0 <= cdw14 <= 0xFFFFFFFF:
                    bits ^= cdw14 << 128
                else:
                    bits ^= _NVME_DWORDS_CDW14.flips(cdw14)
            if cdw15 != 0x0:
                if isinstance(cdw15, int) and 0 <= cdw15 <= 0xFFFFFFFF:
                    bits ^= cdw15 << 160
                else:
                    bits ^= _NVME_DWORDS_CDW15.flips(cdw15)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(24, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def cdw10(self) -> int:
        """Command dword 10."""
        at = self._at
        return _number(self._stack._head[at : at + 4], "little")

    @cdw10.setter
    def cdw10(self, value: int) -> None:
        self._assign(_NVME_DWORDS_CDW10, value)

    @property
    def cdw11(self) -> int:
        """Command dword 11."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8], "little")

    @cdw11.setter
    def cdw11(self, value: int) -> None:
        self._assign(_NVME_DWORDS_CDW11, value)

    @property
    def cdw12(self) -> int:
        """Command dword 12."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12], "little")

    @cdw12.setter
    def cdw12(self, value: int) -> None:
        self._assign(_NVME_DWORDS_CDW12, value)

    @property
    def cdw13(self) -> int:
        """Command dword 13."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16], "little")

    @cdw13.setter
    def cdw13(self, value: int) -> None:
        self._assign(_NVME_DWORDS_CDW13, value)

    @property
    def cdw14(self) -> int:
        """Command dword 14."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20], "little")

    @cdw14.setter
    def cdw14(self, value: int) -> None:
        self._assign(_NVME_DWORDS_CDW14, value)

    @property
    def cdw15(self) -> int:
        """Command dword 15."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 24], "little")

    @cdw15.setter
    def cdw15(self, value: int) -> None:
        self._assign(_NVME_DWORDS_CDW15, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_NVME_CM_REQ_RECFMT = Field(
    1261, "nvme_cm_req.recfmt", 0, 16, 0, "decimal", 0x0, 0x00,
    "Record format",
)
_NVME_CM_REQ_QID = Field(
    1262, "nvme_cm_req.qid", 16, 16, 16, "decimal", 0x0, 0x00,
    "Queue; 0 is the admin queue",
)
_NVME_CM_REQ_HRQSIZE = Field(
    1263, "nvme_cm_req.hrqsize", 32, 16, 32, "decimal", 0x20, 0x00,
    "Entries in the host's receive queue",
)
_NVME_CM_REQ_HSQSIZE = Field(
    1264, "nvme_cm_req.hsqsize", 48, 16, 48, "decimal", 0x1F, 0x00,
    "Entries in the host's send queue, less one",
)


class NVMeQueueRequest(PayloadHeader):
    """NVMe's private data in a REQ, after the RdmaCM."""

    __slots__ = ()
    _NAME = "nvme_cm_req"
    _KIND = 83
    _SIZE = 8
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_CM_REQ_RECFMT,
        _NVME_CM_REQ_QID,
        _NVME_CM_REQ_HRQSIZE,
        _NVME_CM_REQ_HSQSIZE,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            recfmt: int = 0,
            qid: int = 0,
            hrqsize: int = 32,
            hsqsize: int = 31,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            recfmt: int = 0,
            qid: int = 0,
            hrqsize: int = 32,
            hsqsize: int = 31,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x1F002000000000
            pins = 0
            if recfmt != 0x0:
                if isinstance(recfmt, int) and 0 <= recfmt <= 0xFFFF:
                    bits ^= recfmt
                else:
                    bits ^= _NVME_CM_REQ_RECFMT.flips(recfmt)
            if qid != 0x0:
                if isinstance(qid, int) and 0 <= qid <= 0xFFFF:
                    bits ^= qid << 16
                else:
                    bits ^= _NVME_CM_REQ_QID.flips(qid)
            if hrqsize != 0x20:
                if isinstance(hrqsize, int) and 0 <= hrqsize <= 0xFFFF:
                    bits ^= (hrqsize ^ 0x20) << 32
                else:
                    bits ^= _NVME_CM_REQ_HRQSIZE.flips(hrqsize)
            if hsqsize != 0x1F:
                if isinstance(hsqsize, int) and 0 <= hsqsize <= 0xFFFF:
                    bits ^= (hsqsize ^ 0x1F) << 48
                else:
                    bits ^= _NVME_CM_REQ_HSQSIZE.flips(hsqsize)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(8, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def recfmt(self) -> int:
        """Record format."""
        at = self._at
        return _number(self._stack._head[at : at + 2], "little")

    @recfmt.setter
    def recfmt(self, value: int) -> None:
        self._assign(_NVME_CM_REQ_RECFMT, value)

    @property
    def qid(self) -> int:
        """Queue; 0 is the admin queue."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4], "little")

    @qid.setter
    def qid(self, value: int) -> None:
        self._assign(_NVME_CM_REQ_QID, value)

    @property
    def hrqsize(self) -> int:
        """Entries in the host's receive queue."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6], "little")

    @hrqsize.setter
    def hrqsize(self, value: int) -> None:
        self._assign(_NVME_CM_REQ_HRQSIZE, value)

    @property
    def hsqsize(self) -> int:
        """Entries in the host's send queue, less one."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8], "little")

    @hsqsize.setter
    def hsqsize(self, value: int) -> None:
        self._assign(_NVME_CM_REQ_HSQSIZE, value)


_NVME_CM_REP_RECFMT = Field(
    1265, "nvme_cm_rep.recfmt", 0, 16, 0, "decimal", 0x0, 0x00,
    "Record format",
)
_NVME_CM_REP_CRQSIZE = Field(
    1266, "nvme_cm_rep.crqsize", 16, 16, 16, "decimal", 0x20, 0x00,
    "Entries in the controller's receive queue",
)


class NVMeQueueReply(PayloadHeader):
    """NVMe's private data in a REP."""

    __slots__ = ()
    _NAME = "nvme_cm_rep"
    _KIND = 84
    _SIZE = 4
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_CM_REP_RECFMT,
        _NVME_CM_REP_CRQSIZE,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            recfmt: int = 0,
            crqsize: int = 32,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            recfmt: int = 0,
            crqsize: int = 32,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x200000
            pins = 0
            if recfmt != 0x0:
                if isinstance(recfmt, int) and 0 <= recfmt <= 0xFFFF:
                    bits ^= recfmt
                else:
                    bits ^= _NVME_CM_REP_RECFMT.flips(recfmt)
            if crqsize != 0x20:
                if isinstance(crqsize, int) and 0 <= crqsize <= 0xFFFF:
                    bits ^= (crqsize ^ 0x20) << 16
                else:
                    bits ^= _NVME_CM_REP_CRQSIZE.flips(crqsize)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(4, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def recfmt(self) -> int:
        """Record format."""
        at = self._at
        return _number(self._stack._head[at : at + 2], "little")

    @recfmt.setter
    def recfmt(self, value: int) -> None:
        self._assign(_NVME_CM_REP_RECFMT, value)

    @property
    def crqsize(self) -> int:
        """Entries in the controller's receive queue."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4], "little")

    @crqsize.setter
    def crqsize(self, value: int) -> None:
        self._assign(_NVME_CM_REP_CRQSIZE, value)


_NVME_CM_REJ_RECFMT = Field(
    1267, "nvme_cm_rej.recfmt", 0, 16, 0, "decimal", 0x0, 0x00,
    "Record format",
)
_NVME_CM_REJ_STATUS = Field(
    1268, "nvme_cm_rej.status", 16, 16, 16, "decimal", 0x6, 0x00,
    "Why the queue was refused",
)


class NVMeQueueReject(PayloadHeader):
    """NVMe's private data in a REJ."""

    __slots__ = ()
    _NAME = "nvme_cm_rej"
    _KIND = 85
    _SIZE = 4
    _BYTE_ORDER = "little"
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _NVME_CM_REJ_RECFMT,
        _NVME_CM_REJ_STATUS,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            recfmt: int = 0,
            status: int = 6,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            recfmt: int = 0,
            status: int = 6,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x60000
            pins = 0
            if recfmt != 0x0:
                if isinstance(recfmt, int) and 0 <= recfmt <= 0xFFFF:
                    bits ^= recfmt
                else:
                    bits ^= _NVME_CM_REJ_RECFMT.flips(recfmt)
            if status != 0x6:
                if isinstance(status, int) and 0 <= status <= 0xFFFF:
                    bits ^= (status ^ 0x6) << 16
                else:
                    bits ^= _NVME_CM_REJ_STATUS.flips(status)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(4, "little")
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def recfmt(self) -> int:
        """Record format."""
        at = self._at
        return _number(self._stack._head[at : at + 2], "little")

    @recfmt.setter
    def recfmt(self, value: int) -> None:
        self._assign(_NVME_CM_REJ_RECFMT, value)

    @property
    def status(self) -> int:
        """Why the queue was refused."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4], "little")

    @status.setter
    def status(self, value: int) -> None:
        self._assign(_NVME_CM_REJ_STATUS, value)


_SRP_CMD_OPCODE = Field(
    1269, "srp_cmd.opcode", 0, 8, 376, "hex", 0x2, 0x00,
    "Kind of information unit: 0x02",
)
_SRP_CMD_NOTIFY = Field(
    1270, "srp_cmd.notify", 8, 8, 368, "hex", 0x0, 0x00,
    "When the response should be solicited",
)
_SRP_CMD_RESERVED1 = Field(
    1271, "srp_cmd.reserved1", 16, 24, 344, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_CMD_OUT_FORMAT = Field(
    1272, "srp_cmd.out_format", 40, 4, 340, "decimal", 0x0, 0x10,
    "Descriptor of the data for the target: 0 none, 1 direct, 2 indirect, 3 immediate",
)
_SRP_CMD_IN_FORMAT = Field(
    1273, "srp_cmd.in_format", 44, 4, 336, "decimal", 0x0, 0x20,
    "Descriptor of the data for the initiator: 0 none, 1 direct, 2 indirect, 3 immediate",
)
_SRP_CMD_OUT_COUNT = Field(
    1274, "srp_cmd.out_count", 48, 8, 328, "decimal", 0x0, 0x00,
    "Entries listed in an indirect descriptor of data for the target",
)
_SRP_CMD_IN_COUNT = Field(
    1275, "srp_cmd.in_count", 56, 8, 320, "decimal", 0x0, 0x00,
    "Entries listed in an indirect descriptor of data for the initiator",
)
_SRP_CMD_TAG = Field(
    1276, "srp_cmd.tag", 64, 64, 256, "hex", 0x0, 0x00,
    "Chosen by the initiator, and repeated in the answer",
)
_SRP_CMD_RESERVED2 = Field(
    1277, "srp_cmd.reserved2", 128, 32, 224, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_CMD_LUN = Field(
    1278, "srp_cmd.lun", 160, 64, 160, "hex", 0x0, 0x00,
    "Logical unit",
)
_SRP_CMD_RESERVED3 = Field(
    1279, "srp_cmd.reserved3", 224, 13, 147, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_CMD_TASK_ATTRIBUTE = Field(
    1280, "srp_cmd.task_attribute", 237, 3, 144, "decimal", 0x0, 0x00,
    "0 simple, 1 head of queue, 2 ordered, 4 ACA",
)
_SRP_CMD_RESERVED4 = Field(
    1281, "srp_cmd.reserved4", 240, 8, 136, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_CMD_MORE_CDB_WORDS = Field(
    1282, "srp_cmd.more_cdb_words", 248, 6, 130, "decimal", 0x0, 0x00,
    "4-byte words of the SCSI command beyond its first 16 bytes",
)
_SRP_CMD_RESERVED5 = Field(
    1283, "srp_cmd.reserved5", 254, 2, 128, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_CMD_OPERATION = Field(
    1284, "srp_cmd.operation", 256, 8, 120, "hex", 0x0, 0x00,
    "SCSI operation code",
)
_SRP_CMD_PARAMETERS = Run("srp_cmd.parameters", 33, 15)


class SRPCommand(PayloadHeader):
    """SRP_CMD, with the first 16 bytes of its SCSI command."""

    __slots__ = ()
    _NAME = "srp_cmd"
    _KIND = 86
    _SIZE = 48
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_CMD_OPCODE,
        _SRP_CMD_NOTIFY,
        _SRP_CMD_RESERVED1,
        _SRP_CMD_OUT_FORMAT,
        _SRP_CMD_IN_FORMAT,
        _SRP_CMD_OUT_COUNT,
        _SRP_CMD_IN_COUNT,
        _SRP_CMD_TAG,
        _SRP_CMD_RESERVED2,
        _SRP_CMD_LUN,
        _SRP_CMD_RESERVED3,
        _SRP_CMD_TASK_ATTRIBUTE,
        _SRP_CMD_RESERVED4,
        _SRP_CMD_MORE_CDB_WORDS,
        _SRP_CMD_RESERVED5,
        _SRP_CMD_OPERATION,
    )
    _RUNS = (_SRP_CMD_PARAMETERS,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0x2,
            notify: int = 0x0,
            reserved1: int = 0x0,
            out_format: int | None = None,
            in_format: int | None = None,
            out_count: int = 0,
            in_count: int = 0,
            tag: int = 0x0,
            reserved2: int = 0x0,
            lun: int = 0x0,
            reserved3: int = 0x0,
            task_attribute: int = 0,
            reserved4: int = 0x0,
            more_cdb_words: int = 0,
            reserved5: int = 0x0,
            operation: int = 0x0,
            parameters: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0x2,
            notify: int = 0x0,
            reserved1: int = 0x0,
            out_format: int | None = None,
            in_format: int | None = None,
            out_count: int = 0,
            in_count: int = 0,
            tag: int = 0x0,
            reserved2: int = 0x0,
            lun: int = 0x0,
            reserved3: int = 0x0,
            task_attribute: int = 0,
            reserved4: int = 0x0,
            more_cdb_words: int = 0,
            reserved5: int = 0x0,
            operation: int = 0x0,
            parameters: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x20000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
            pins = 0
            if opcode != 0x2:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= (opcode ^ 0x2) << 376
                else:
                    bits ^= _SRP_CMD_OPCODE.flips(opcode)
            if notify != 0x0:
                if isinstance(notify, int) and 0 <= notify <= 0xFF:
                    bits ^= notify << 368
                else:
                    bits ^= _SRP_CMD_NOTIFY.flips(notify)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFF:
                    bits ^= reserved1 << 344
                else:
                    bits ^= _SRP_CMD_RESERVED1.flips(reserved1)
            if out_format is not None:
                if isinstance(out_format, int) and 0 <= out_format <= 0xF:
                    bits ^= out_format << 340
                else:
                    bits ^= _SRP_CMD_OUT_FORMAT.flips(out_format)
                pins |= 0x10
            if in_format is not None:
                if isinstance(in_format, int) and 0 <= in_format <= 0xF:
                    bits ^= in_format << 336
                else:
                    bits ^= _SRP_CMD_IN_FORMAT.flips(in_format)
                pins |= 0x20
            if out_count != 0x0:
                if isinstance(out_count, int) and 0 <= out_count <= 0xFF:
                    bits ^= out_count << 328
                else:
                    bits ^= _SRP_CMD_OUT_COUNT.flips(out_count)
            if in_count != 0x0:
                if isinstance(in_count, int) and 0 <= in_count <= 0xFF:
                    bits ^= in_count << 320
                else:
                    bits ^= _SRP_CMD_IN_COUNT.flips(in_count)
            if tag != 0x0:
                if isinstance(tag, int) and 0 <= tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tag << 256
                else:
                    bits ^= _SRP_CMD_TAG.flips(tag)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFF:
                    bits ^= reserved2 << 224
                else:
                    bits ^= _SRP_CMD_RESERVED2.flips(reserved2)
            if lun != 0x0:
                if isinstance(lun, int) and 0 <= lun <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= lun << 160
                else:
                    bits ^= _SRP_CMD_LUN.flips(lun)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0x1FFF:
                    bits ^= reserved3 << 147
                else:
                    bits ^= _SRP_CMD_RESERVED3.flips(reserved3)
            if task_attribute != 0x0:
                if isinstance(task_attribute, int) and 0 <= task_attribute <= 0x7:
                    bits ^= task_attribute << 144
                else:
                    bits ^= _SRP_CMD_TASK_ATTRIBUTE.flips(task_attribute)
            if reserved4 != 0x0:
                if isinstance(reserved4, int) and 0 <= reserved4 <= 0xFF:
                    bits ^= reserved4 << 136
                else:
                    bits ^= _SRP_CMD_RESERVED4.flips(reserved4)
            if more_cdb_words != 0x0:
                if isinstance(more_cdb_words, int) and 0 <= more_cdb_words <= 0x3F:
                    bits ^= more_cdb_words << 130
                else:
                    bits ^= _SRP_CMD_MORE_CDB_WORDS.flips(more_cdb_words)
            if reserved5 != 0x0:
                if isinstance(reserved5, int) and 0 <= reserved5 <= 0x3:
                    bits ^= reserved5 << 128
                else:
                    bits ^= _SRP_CMD_RESERVED5.flips(reserved5)
            if operation != 0x0:
                if isinstance(operation, int) and 0 <= operation <= 0xFF:
                    bits ^= operation << 120
                else:
                    bits ^= _SRP_CMD_OPERATION.flips(operation)
            if parameters.__class__ is not bytes or parameters:
                bits ^= _SRP_CMD_PARAMETERS.flips(parameters)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(48)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Kind of information unit: 0x02."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_SRP_CMD_OPCODE, value)

    @property
    def notify(self) -> int:
        """When the response should be solicited."""
        at = self._at
        return self._stack._head[at + 1]

    @notify.setter
    def notify(self, value: int) -> None:
        self._assign(_SRP_CMD_NOTIFY, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 5])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_SRP_CMD_RESERVED1, value)

    @property
    def out_format(self) -> int:
        """Descriptor of the data for the target: 0 none, 1 direct, 2 indirect, 3 immediate."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_SRP_CMD_OUT_FORMAT))[at + 5] >> 4

    @out_format.setter
    def out_format(self, value: int | None) -> None:
        self._assign(_SRP_CMD_OUT_FORMAT, value)

    @property
    def in_format(self) -> int:
        """Descriptor of the data for the initiator: 0 none, 1 direct, 2 indirect, 3 immediate."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_SRP_CMD_IN_FORMAT))[at + 5] & 0xF

    @in_format.setter
    def in_format(self, value: int | None) -> None:
        self._assign(_SRP_CMD_IN_FORMAT, value)

    @property
    def out_count(self) -> int:
        """Entries listed in an indirect descriptor of data for the target."""
        at = self._at
        return self._stack._head[at + 6]

    @out_count.setter
    def out_count(self, value: int) -> None:
        self._assign(_SRP_CMD_OUT_COUNT, value)

    @property
    def in_count(self) -> int:
        """Entries listed in an indirect descriptor of data for the initiator."""
        at = self._at
        return self._stack._head[at + 7]

    @in_count.setter
    def in_count(self, value: int) -> None:
        self._assign(_SRP_CMD_IN_COUNT, value)

    @property
    def tag(self) -> int:
        """Chosen by the initiator, and repeated in the answer."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @tag.setter
    def tag(self, value: int) -> None:
        self._assign(_SRP_CMD_TAG, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_SRP_CMD_RESERVED2, value)

    @property
    def lun(self) -> int:
        """Logical unit."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 28])

    @lun.setter
    def lun(self, value: int) -> None:
        self._assign(_SRP_CMD_LUN, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 30]) >> 3

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_SRP_CMD_RESERVED3, value)

    @property
    def task_attribute(self) -> int:
        """0 simple, 1 head of queue, 2 ordered, 4 ACA."""
        at = self._at
        return self._stack._head[at + 29] & 0x7

    @task_attribute.setter
    def task_attribute(self, value: int) -> None:
        self._assign(_SRP_CMD_TASK_ATTRIBUTE, value)

    @property
    def reserved4(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 30]

    @reserved4.setter
    def reserved4(self, value: int) -> None:
        self._assign(_SRP_CMD_RESERVED4, value)

    @property
    def more_cdb_words(self) -> int:
        """4-byte words of the SCSI command beyond its first 16 bytes."""
        at = self._at
        return self._stack._head[at + 31] >> 2

    @more_cdb_words.setter
    def more_cdb_words(self, value: int) -> None:
        self._assign(_SRP_CMD_MORE_CDB_WORDS, value)

    @property
    def reserved5(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 31] & 0x3

    @reserved5.setter
    def reserved5(self, value: int) -> None:
        self._assign(_SRP_CMD_RESERVED5, value)

    @property
    def operation(self) -> int:
        """SCSI operation code."""
        at = self._at
        return self._stack._head[at + 32]

    @operation.setter
    def operation(self, value: int) -> None:
        self._assign(_SRP_CMD_OPERATION, value)

    @property
    def parameters(self) -> bytes:
        """The bytes of the SCSI command after its operation code."""
        return self._stack._head[self._at + 33 : self._at + 48]

    @parameters.setter
    def parameters(self, value: Bytes) -> None:
        self._assign_run(_SRP_CMD_PARAMETERS, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_SRP_RSP_OPCODE = Field(
    1285, "srp_rsp.opcode", 0, 8, 280, "hex", 0xC1, 0x00,
    "Kind of information unit: 0xc1",
)
_SRP_RSP_NOTIFY = Field(
    1286, "srp_rsp.notify", 8, 8, 272, "hex", 0x0, 0x00,
    "Whether it is solicited",
)
_SRP_RSP_RESERVED1 = Field(
    1287, "srp_rsp.reserved1", 16, 16, 256, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_RSP_CREDITS = Field(
    1288, "srp_rsp.credits", 32, 32, 224, "decimal", 0x1, 0x00,
    "Further requests that the initiator may send",
)
_SRP_RSP_TAG = Field(
    1289, "srp_rsp.tag", 64, 64, 160, "hex", 0x0, 0x00,
    "Chosen by the initiator, and repeated in the answer",
)
_SRP_RSP_RESERVED2 = Field(
    1290, "srp_rsp.reserved2", 128, 18, 142, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_RSP_IN_UNDER = Field(
    1291, "srp_rsp.in_under", 146, 1, 141, "flag", 0x0, 0x00,
    "Less data went to the initiator than there was room for",
)
_SRP_RSP_IN_OVER = Field(
    1292, "srp_rsp.in_over", 147, 1, 140, "flag", 0x0, 0x00,
    "There was more data for the initiator than room",
)
_SRP_RSP_OUT_UNDER = Field(
    1293, "srp_rsp.out_under", 148, 1, 139, "flag", 0x0, 0x00,
    "The target took less data than was offered",
)
_SRP_RSP_OUT_OVER = Field(
    1294, "srp_rsp.out_over", 149, 1, 138, "flag", 0x0, 0x00,
    "The target wanted more data than was offered",
)
_SRP_RSP_HAS_SENSE = Field(
    1295, "srp_rsp.has_sense", 150, 1, 137, "flag", 0x0, 0x00,
    "sense_len counts",
)
_SRP_RSP_HAS_RESPONSE = Field(
    1296, "srp_rsp.has_response", 151, 1, 136, "flag", 0x0, 0x00,
    "response_len counts",
)
_SRP_RSP_STATUS = Field(
    1297, "srp_rsp.status", 152, 8, 128, "hex", 0x0, 0x00,
    "SCSI status",
)
_SRP_RSP_OUT_RESIDUAL = Field(
    1298, "srp_rsp.out_residual", 160, 32, 96, "decimal", 0x0, 0x00,
    "Bytes under or over, to the target",
)
_SRP_RSP_IN_RESIDUAL = Field(
    1299, "srp_rsp.in_residual", 192, 32, 64, "decimal", 0x0, 0x00,
    "Bytes under or over, to the initiator",
)
_SRP_RSP_SENSE_LEN = Field(
    1300, "srp_rsp.sense_len", 224, 32, 32, "decimal", 0x0, 0x00,
    "Bytes of sense data",
)
_SRP_RSP_RESPONSE_LEN = Field(
    1301, "srp_rsp.response_len", 256, 32, 0, "decimal", 0x0, 0x00,
    "Bytes of response data",
)


class SRPResponse(PayloadHeader):
    """SRP_RSP. Its `data` is the response data, then the sense data."""

    __slots__ = ()
    _NAME = "srp_rsp"
    _KIND = 87
    _SIZE = 36
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_RSP_OPCODE,
        _SRP_RSP_NOTIFY,
        _SRP_RSP_RESERVED1,
        _SRP_RSP_CREDITS,
        _SRP_RSP_TAG,
        _SRP_RSP_RESERVED2,
        _SRP_RSP_IN_UNDER,
        _SRP_RSP_IN_OVER,
        _SRP_RSP_OUT_UNDER,
        _SRP_RSP_OUT_OVER,
        _SRP_RSP_HAS_SENSE,
        _SRP_RSP_HAS_RESPONSE,
        _SRP_RSP_STATUS,
        _SRP_RSP_OUT_RESIDUAL,
        _SRP_RSP_IN_RESIDUAL,
        _SRP_RSP_SENSE_LEN,
        _SRP_RSP_RESPONSE_LEN,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0xC1,
            notify: int = 0x0,
            reserved1: int = 0x0,
            credits: int = 1,
            tag: int = 0x0,
            reserved2: int = 0x0,
            in_under: int = False,
            in_over: int = False,
            out_under: int = False,
            out_over: int = False,
            has_sense: int = False,
            has_response: int = False,
            status: int = 0x0,
            out_residual: int = 0,
            in_residual: int = 0,
            sense_len: int = 0,
            response_len: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0xC1,
            notify: int = 0x0,
            reserved1: int = 0x0,
            credits: int = 1,
            tag: int = 0x0,
            reserved2: int = 0x0,
            in_under: int = False,
            in_over: int = False,
            out_under: int = False,
            out_over: int = False,
            has_sense: int = False,
            has_response: int = False,
            status: int = 0x0,
            out_residual: int = 0,
            in_residual: int = 0,
            sense_len: int = 0,
            response_len: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xC10000000000000100000000000000000000000000000000000000000000000000000000
            pins = 0
            if opcode != 0xC1:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= (opcode ^ 0xC1) << 280
                else:
                    bits ^= _SRP_RSP_OPCODE.flips(opcode)
            if notify != 0x0:
                if isinstance(notify, int) and 0 <= notify <= 0xFF:
                    bits ^= notify << 272
                else:
                    bits ^= _SRP_RSP_NOTIFY.flips(notify)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFF:
                    bits ^= reserved1 << 256
                else:
                    bits ^= _SRP_RSP_RESERVED1.flips(reserved1)
            if credits != 0x1:
                if isinstance(credits, int) and 0 <= credits <= 0xFFFFFFFF:
                    bits ^= (credits ^ 0x1) << 224
                else:
                    bits ^= _SRP_RSP_CREDITS.flips(credits)
            if tag != 0x0:
                if isinstance(tag, int) and 0 <= tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tag << 160
                else:
                    bits ^= _SRP_RSP_TAG.flips(tag)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0x3FFFF:
                    bits ^= reserved2 << 142
                else:
                    bits ^= _SRP_RSP_RESERVED2.flips(reserved2)
            if in_under != 0x0:
                if isinstance(in_under, int) and 0 <= in_under <= 0x1:
                    bits ^= in_under << 141
                else:
                    bits ^= _SRP_RSP_IN_UNDER.flips(in_under)
            if in_over != 0x0:
                if isinstance(in_over, int) and 0 <= in_over <= 0x1:
                    bits ^= in_over << 140
                else:
                    bits ^= _SRP_RSP_IN_OVER.flips(in_over)
            if out_under != 0x0:
                if isinstance(out_under, int) and 0 <= out_under <= 0x1:
                    bits ^= out_under << 139
                else:
                    bits ^= _SRP_RSP_OUT_UNDER.flips(out_under)
            if out_over != 0x0:
                if isinstance(out_over, int) and 0 <= out_over <= 0x1:
                    bits ^= out_over << 138
                else:
                    bits ^= _SRP_RSP_OUT_OVER.flips(out_over)
            if has_sense != 0x0:
                if isinstance(has_sense, int) and 0 <= has_sense <= 0x1:
                    bits ^= has_sense << 137
                else:
                    bits ^= _SRP_RSP_HAS_SENSE.flips(has_sense)
            if has_response != 0x0:
                if isinstance(has_response, int) and 0 <= has_response <= 0x1:
                    bits ^= has_response << 136
                else:
                    bits ^= _SRP_RSP_HAS_RESPONSE.flips(has_response)
            if status != 0x0:
                if isinstance(status, int) and 0 <= status <= 0xFF:
                    bits ^= status << 128
                else:
                    bits ^= _SRP_RSP_STATUS.flips(status)
            if out_residual != 0x0:
                if isinstance(out_residual, int) and 0 <= out_residual <= 0xFFFFFFFF:
                    bits ^= out_residual << 96
                else:
                    bits ^= _SRP_RSP_OUT_RESIDUAL.flips(out_residual)
            if in_residual != 0x0:
                if isinstance(in_residual, int) and 0 <= in_residual <= 0xFFFFFFFF:
                    bits ^= in_residual << 64
                else:
                    bits ^= _SRP_RSP_IN_RESIDUAL.flips(in_residual)
            if sense_len != 0x0:
                if isinstance(sense_len, int) and 0 <= sense_len <= 0xFFFFFFFF:
                    bits ^= sense_len << 32
                else:
                    bits ^= _SRP_RSP_SENSE_LEN.flips(sense_len)
            if response_len != 0x0:
                if isinstance(response_len, int) and 0 <= response_len <= 0xFFFFFFFF:
                    bits ^= response_len
                else:
                    bits ^= _SRP_RSP_RESPONSE_LEN.flips(response_len)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(36)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Kind of information unit: 0xc1."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_SRP_RSP_OPCODE, value)

    @property
    def notify(self) -> int:
        """Whether it is solicited."""
        at = self._at
        return self._stack._head[at + 1]

    @notify.setter
    def notify(self, value: int) -> None:
        self._assign(_SRP_RSP_NOTIFY, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_SRP_RSP_RESERVED1, value)

    @property
    def credits(self) -> int:
        """Further requests that the initiator may send."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @credits.setter
    def credits(self, value: int) -> None:
        self._assign(_SRP_RSP_CREDITS, value)

    @property
    def tag(self) -> int:
        """Chosen by the initiator, and repeated in the answer."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @tag.setter
    def tag(self, value: int) -> None:
        self._assign(_SRP_RSP_TAG, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 19]) >> 6

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_SRP_RSP_RESERVED2, value)

    @property
    def in_under(self) -> bool:
        """Less data went to the initiator than there was room for."""
        at = self._at
        return bool(self._stack._head[at + 18] >> 5 & 0x1)

    @in_under.setter
    def in_under(self, value: int) -> None:
        self._assign(_SRP_RSP_IN_UNDER, value)

    @property
    def in_over(self) -> bool:
        """There was more data for the initiator than room."""
        at = self._at
        return bool(self._stack._head[at + 18] >> 4 & 0x1)

    @in_over.setter
    def in_over(self, value: int) -> None:
        self._assign(_SRP_RSP_IN_OVER, value)

    @property
    def out_under(self) -> bool:
        """The target took less data than was offered."""
        at = self._at
        return bool(self._stack._head[at + 18] >> 3 & 0x1)

    @out_under.setter
    def out_under(self, value: int) -> None:
        self._assign(_SRP_RSP_OUT_UNDER, value)

    @property
    def out_over(self) -> bool:
        """The target wanted more data than was offered."""
        at = self._at
        return bool(self._stack._head[at + 18] >> 2 & 0x1)

    @out_over.setter
    def out_over(self, value: int) -> None:
        self._assign(_SRP_RSP_OUT_OVER, value)

    @property
    def has_sense(self) -> bool:
        """sense_len counts."""
        at = self._at
        return bool(self._stack._head[at + 18] >> 1 & 0x1)

    @has_sense.setter
    def has_sense(self, value: int) -> None:
        self._assign(_SRP_RSP_HAS_SENSE, value)

    @property
    def has_response(self) -> bool:
        """response_len counts."""
        at = self._at
        return bool(self._stack._head[at + 18] & 0x1)

    @has_response.setter
    def has_response(self, value: int) -> None:
        self._assign(_SRP_RSP_HAS_RESPONSE, value)

    @property
    def status(self) -> int:
        """SCSI status."""
        at = self._at
        return self._stack._head[at + 19]

    @status.setter
    def status(self, value: int) -> None:
        self._assign(_SRP_RSP_STATUS, value)

    @property
    def out_residual(self) -> int:
        """Bytes under or over, to the target."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 24])

    @out_residual.setter
    def out_residual(self, value: int) -> None:
        self._assign(_SRP_RSP_OUT_RESIDUAL, value)

    @property
    def in_residual(self) -> int:
        """Bytes under or over, to the initiator."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 28])

    @in_residual.setter
    def in_residual(self, value: int) -> None:
        self._assign(_SRP_RSP_IN_RESIDUAL, value)

    @property
    def sense_len(self) -> int:
        """Bytes of sense data."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 32])

    @sense_len.setter
    def sense_len(self, value: int) -> None:
        self._assign(_SRP_RSP_SENSE_LEN, value)

    @property
    def response_len(self) -> int:
        """Bytes of response data."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 36])

    @response_len.setter
    def response_len(self, value: int) -> None:
        self._assign(_SRP_RSP_RESPONSE_LEN, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_SRP_TASK_OPCODE = Field(
    1302, "srp_task.opcode", 0, 8, 376, "hex", 0x1, 0x00,
    "Kind of information unit: 0x01",
)
_SRP_TASK_NOTIFY = Field(
    1303, "srp_task.notify", 8, 8, 368, "hex", 0x0, 0x00,
    "When the response should be solicited",
)
_SRP_TASK_RESERVED1 = Field(
    1304, "srp_task.reserved1", 16, 48, 320, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_TASK_TAG = Field(
    1305, "srp_task.tag", 64, 64, 256, "hex", 0x0, 0x00,
    "Chosen by the initiator, and repeated in the answer",
)
_SRP_TASK_RESERVED2 = Field(
    1306, "srp_task.reserved2", 128, 32, 224, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_TASK_LUN = Field(
    1307, "srp_task.lun", 160, 64, 160, "hex", 0x0, 0x00,
    "Logical unit",
)
_SRP_TASK_RESERVED3 = Field(
    1308, "srp_task.reserved3", 224, 16, 144, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_TASK_FUNCTION = Field(
    1309, "srp_task.function", 240, 8, 136, "hex", 0x1, 0x00,
    "What to do",
)
_SRP_TASK_RESERVED4 = Field(
    1310, "srp_task.reserved4", 248, 8, 128, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_TASK_TASK_TAG = Field(
    1311, "srp_task.task_tag", 256, 64, 64, "hex", 0x0, 0x00,
    "Tag of the command to abort",
)
_SRP_TASK_RESERVED5 = Field(
    1312, "srp_task.reserved5", 320, 64, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class SRPTask(PayloadHeader):
    """SRP_TSK_MGMT."""

    __slots__ = ()
    _NAME = "srp_task"
    _KIND = 88
    _SIZE = 48
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_TASK_OPCODE,
        _SRP_TASK_NOTIFY,
        _SRP_TASK_RESERVED1,
        _SRP_TASK_TAG,
        _SRP_TASK_RESERVED2,
        _SRP_TASK_LUN,
        _SRP_TASK_RESERVED3,
        _SRP_TASK_FUNCTION,
        _SRP_TASK_RESERVED4,
        _SRP_TASK_TASK_TAG,
        _SRP_TASK_RESERVED5,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0x1,
            notify: int = 0x0,
            reserved1: int = 0x0,
            tag: int = 0x0,
            reserved2: int = 0x0,
            lun: int = 0x0,
            reserved3: int = 0x0,
            function: int = 0x1,
            reserved4: int = 0x0,
            task_tag: int = 0x0,
            reserved5: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0x1,
            notify: int = 0x0,
            reserved1: int = 0x0,
            tag: int = 0x0,
            reserved2: int = 0x0,
            lun: int = 0x0,
            reserved3: int = 0x0,
            function: int = 0x1,
            reserved4: int = 0x0,
            task_tag: int = 0x0,
            reserved5: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x10000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000
            pins = 0
            if opcode != 0x1:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= (opcode ^ 0x1) << 376
                else:
                    bits ^= _SRP_TASK_OPCODE.flips(opcode)
            if notify != 0x0:
                if isinstance(notify, int) and 0 <= notify <= 0xFF:
                    bits ^= notify << 368
                else:
                    bits ^= _SRP_TASK_NOTIFY.flips(notify)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFFFFFFFF:
                    bits ^= reserved1 << 320
                else:
                    bits ^= _SRP_TASK_RESERVED1.flips(reserved1)
            if tag != 0x0:
                if isinstance(tag, int) and 0 <= tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tag << 256
                else:
                    bits ^= _SRP_TASK_TAG.flips(tag)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFF:
                    bits ^= reserved2 << 224
                else:
                    bits ^= _SRP_TASK_RESERVED2.flips(reserved2)
            if lun != 0x0:
                if isinstance(lun, int) and 0 <= lun <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= lun << 160
                else:
                    bits ^= _SRP_TASK_LUN.flips(lun)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFFFF:
                    bits ^= reserved3 << 144
                else:
                    bits ^= _SRP_TASK_RESERVED3.flips(reserved3)
            if function != 0x1:
                if isinstance(function, int) and 0 <= function <= 0xFF:
                    bits ^= (function ^ 0x1) << 136
                else:
                    bits ^= _SRP_TASK_FUNCTION.flips(function)
            if reserved4 != 0x0:
                if isinstance(reserved4, int) and 0 <= reserved4 <= 0xFF:
                    bits ^= reserved4 << 128
                else:
                    bits ^= _SRP_TASK_RESERVED4.flips(reserved4)
            if task_tag != 0x0:
                if isinstance(task_tag, int) and 0 <= task_tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= task_tag << 64
                else:
                    bits ^= _SRP_TASK_TASK_TAG.flips(task_tag)
            if reserved5 != 0x0:
                if isinstance(reserved5, int) and 0 <= reserved5 <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= reserved5
                else:
                    bits ^= _SRP_TASK_RESERVED5.flips(reserved5)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(48)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Kind of information unit: 0x01."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_SRP_TASK_OPCODE, value)

    @property
    def notify(self) -> int:
        """When the response should be solicited."""
        at = self._at
        return self._stack._head[at + 1]

    @notify.setter
    def notify(self, value: int) -> None:
        self._assign(_SRP_TASK_NOTIFY, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 8])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_SRP_TASK_RESERVED1, value)

    @property
    def tag(self) -> int:
        """Chosen by the initiator, and repeated in the answer."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @tag.setter
    def tag(self, value: int) -> None:
        self._assign(_SRP_TASK_TAG, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_SRP_TASK_RESERVED2, value)

    @property
    def lun(self) -> int:
        """Logical unit."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 28])

    @lun.setter
    def lun(self, value: int) -> None:
        self._assign(_SRP_TASK_LUN, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 30])

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_SRP_TASK_RESERVED3, value)

    @property
    def function(self) -> int:
        """What to do."""
        at = self._at
        return self._stack._head[at + 30]

    @function.setter
    def function(self, value: int) -> None:
        self._assign(_SRP_TASK_FUNCTION, value)

    @property
    def reserved4(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 31]

    @reserved4.setter
    def reserved4(self, value: int) -> None:
        self._assign(_SRP_TASK_RESERVED4, value)

    @property
    def task_tag(self) -> int:
        """Tag of the command to abort."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 40])

    @task_tag.setter
    def task_tag(self, value: int) -> None:
        self._assign(_SRP_TASK_TASK_TAG, value)

    @property
    def reserved5(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 40 : at + 48])

    @reserved5.setter
    def reserved5(self, value: int) -> None:
        self._assign(_SRP_TASK_RESERVED5, value)


_SRP_DIRECT_VA = Field(
    1313, "srp_direct.va", 0, 64, 64, "hex", 0x0, 0x00,
    "Virtual address of the data",
)
_SRP_DIRECT_RKEY = Field(
    1314, "srp_direct.rkey", 64, 32, 32, "hex", 0x0, 0x00,
    "R_Key of the data",
)
_SRP_DIRECT_LENGTH = Field(
    1315, "srp_direct.length", 96, 32, 0, "decimal", 0x0, 0x00,
    "Bytes in the data",
)


class SRPDirect(PayloadHeader):
    """A direct data descriptor."""

    __slots__ = ()
    _NAME = "srp_direct"
    _KIND = 89
    _SIZE = 16
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_DIRECT_VA,
        _SRP_DIRECT_RKEY,
        _SRP_DIRECT_LENGTH,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            va: int = 0x0,
            rkey: int = 0x0,
            length: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            va: int = 0x0,
            rkey: int = 0x0,
            length: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if va != 0x0:
                if isinstance(va, int) and 0 <= va <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= va << 64
                else:
                    bits ^= _SRP_DIRECT_VA.flips(va)
            if rkey != 0x0:
                if isinstance(rkey, int) and 0 <= rkey <= 0xFFFFFFFF:
                    bits ^= rkey << 32
                else:
                    bits ^= _SRP_DIRECT_RKEY.flips(rkey)
            if length != 0x0:
                if isinstance(length, int) and 0 <= length <= 0xFFFFFFFF:
                    bits ^= length
                else:
                    bits ^= _SRP_DIRECT_LENGTH.flips(length)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(16)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def va(self) -> int:
        """Virtual address of the data."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @va.setter
    def va(self, value: int) -> None:
        self._assign(_SRP_DIRECT_VA, value)

    @property
    def rkey(self) -> int:
        """R_Key of the data."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12])

    @rkey.setter
    def rkey(self, value: int) -> None:
        self._assign(_SRP_DIRECT_RKEY, value)

    @property
    def length(self) -> int:
        """Bytes in the data."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16])

    @length.setter
    def length(self, value: int) -> None:
        self._assign(_SRP_DIRECT_LENGTH, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_SRP_INDIRECT_VA = Field(
    1316, "srp_indirect.va", 0, 64, 96, "hex", 0x0, 0x00,
    "Virtual address of a table of direct descriptors",
)
_SRP_INDIRECT_RKEY = Field(
    1317, "srp_indirect.rkey", 64, 32, 64, "hex", 0x0, 0x00,
    "R_Key of a table of direct descriptors",
)
_SRP_INDIRECT_LENGTH = Field(
    1318, "srp_indirect.length", 96, 32, 32, "decimal", 0x0, 0x00,
    "Bytes in a table of direct descriptors",
)
_SRP_INDIRECT_TOTAL_LENGTH = Field(
    1319, "srp_indirect.total_length", 128, 32, 0, "decimal", 0x0, 0x00,
    "Bytes of data",
)


class SRPIndirect(PayloadHeader):
    """An indirect data descriptor. Its `data` lists some of the table's entries."""

    __slots__ = ()
    _NAME = "srp_indirect"
    _KIND = 90
    _SIZE = 20
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_INDIRECT_VA,
        _SRP_INDIRECT_RKEY,
        _SRP_INDIRECT_LENGTH,
        _SRP_INDIRECT_TOTAL_LENGTH,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            va: int = 0x0,
            rkey: int = 0x0,
            length: int = 0,
            total_length: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            va: int = 0x0,
            rkey: int = 0x0,
            length: int = 0,
            total_length: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if va != 0x0:
                if isinstance(va, int) and 0 <= va <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= va << 96
                else:
                    bits ^= _SRP_INDIRECT_VA.flips(va)
            if rkey != 0x0:
                if isinstance(rkey, int) and 0 <= rkey <= 0xFFFFFFFF:
                    bits ^= rkey << 64
                else:
                    bits ^= _SRP_INDIRECT_RKEY.flips(rkey)
            if length != 0x0:
                if isinstance(length, int) and 0 <= length <= 0xFFFFFFFF:
                    bits ^= length << 32
                else:
                    bits ^= _SRP_INDIRECT_LENGTH.flips(length)
            if total_length != 0x0:
                if isinstance(total_length, int) and 0 <= total_length <= 0xFFFFFFFF:
                    bits ^= total_length
                else:
                    bits ^= _SRP_INDIRECT_TOTAL_LENGTH.flips(total_length)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(20)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def va(self) -> int:
        """Virtual address of a table of direct descriptors."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @va.setter
    def va(self, value: int) -> None:
        self._assign(_SRP_INDIRECT_VA, value)

    @property
    def rkey(self) -> int:
        """R_Key of a table of direct descriptors."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12])

    @rkey.setter
    def rkey(self, value: int) -> None:
        self._assign(_SRP_INDIRECT_RKEY, value)

    @property
    def length(self) -> int:
        """Bytes in a table of direct descriptors."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16])

    @length.setter
    def length(self, value: int) -> None:
        self._assign(_SRP_INDIRECT_LENGTH, value)

    @property
    def total_length(self) -> int:
        """Bytes of data."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20])

    @total_length.setter
    def total_length(self, value: int) -> None:
        self._assign(_SRP_INDIRECT_TOTAL_LENGTH, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_SRP_IMMEDIATE_LENGTH = Field(
    1320, "srp_immediate.length", 0, 32, 0, "decimal", 0x0, 0x00,
    "Bytes of data",
)


class SRPImmediate(PayloadHeader):
    """The descriptor of data that comes with the command."""

    __slots__ = ()
    _NAME = "srp_immediate"
    _KIND = 91
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_IMMEDIATE_LENGTH,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            length: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            length: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if length != 0x0:
                if isinstance(length, int) and 0 <= length <= 0xFFFFFFFF:
                    bits ^= length
                else:
                    bits ^= _SRP_IMMEDIATE_LENGTH.flips(length)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(4)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def length(self) -> int:
        """Bytes of data."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @length.setter
    def length(self, value: int) -> None:
        self._assign(_SRP_IMMEDIATE_LENGTH, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_SRP_LOGIN_OPCODE = Field(
    1321, "srp_login.opcode", 0, 8, 504, "hex", 0x0, 0x00,
    "Kind of information unit: 0x00",
)
_SRP_LOGIN_RESERVED1 = Field(
    1322, "srp_login.reserved1", 8, 56, 448, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_LOGIN_TAG = Field(
    1323, "srp_login.tag", 64, 64, 384, "hex", 0x0, 0x00,
    "Chosen by the initiator, and repeated in the answer",
)
_SRP_LOGIN_MAX_IT_LEN = Field(
    1324, "srp_login.max_it_len", 128, 32, 352, "decimal", 0x104, 0x00,
    "Longest unit that the initiator would send",
)
_SRP_LOGIN_RESERVED2 = Field(
    1325, "srp_login.reserved2", 160, 32, 320, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_LOGIN_FORMATS = Field(
    1326, "srp_login.formats", 192, 16, 304, "hex", 0x6, 0x00,
    "Mask of descriptor formats: 2 direct, 4 indirect",
)
_SRP_LOGIN_FLAGS = Field(
    1327, "srp_login.flags", 208, 8, 296, "hex", 0x0, 0x00,
    "1 keeps other channels, 0x80 asks for immediate data",
)
_SRP_LOGIN_RESERVED3 = Field(
    1328, "srp_login.reserved3", 216, 8, 288, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_LOGIN_IMMEDIATE_OFFSET = Field(
    1329, "srp_login.immediate_offset", 224, 16, 272, "decimal", 0x0, 0x00,
    "Where immediate data starts in a command",
)
_SRP_LOGIN_RESERVED4 = Field(
    1330, "srp_login.reserved4", 240, 16, 256, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_LOGIN_INITIATOR_PORT = Field(
    1331, "srp_login.initiator_port", 256, 128, 128, "ipv6", 0x0, 0x00,
    "Port of the initiator",
)
_SRP_LOGIN_TARGET_PORT = Field(
    1332, "srp_login.target_port", 384, 128, 0, "ipv6", 0x0, 0x00,
    "Port of the target",
)


class SRPLogin(PayloadHeader):
    """SRP_LOGIN_REQ, the private data of a REQ."""

    __slots__ = ()
    _NAME = "srp_login"
    _KIND = 92
    _SIZE = 64
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_LOGIN_OPCODE,
        _SRP_LOGIN_RESERVED1,
        _SRP_LOGIN_TAG,
        _SRP_LOGIN_MAX_IT_LEN,
        _SRP_LOGIN_RESERVED2,
        _SRP_LOGIN_FORMATS,
        _SRP_LOGIN_FLAGS,
        _SRP_LOGIN_RESERVED3,
        _SRP_LOGIN_IMMEDIATE_OFFSET,
        _SRP_LOGIN_RESERVED4,
        _SRP_LOGIN_INITIATOR_PORT,
        _SRP_LOGIN_TARGET_PORT,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0x0,
            reserved1: int = 0x0,
            tag: int = 0x0,
            max_it_len: int = 260,
            reserved2: int = 0x0,
            formats: int = 0x6,
            flags: int = 0x0,
            reserved3: int = 0x0,
            immediate_offset: int = 0,
            reserved4: int = 0x0,
            initiator_port: Address | None = None,
            target_port: Address | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0x0,
            reserved1: int = 0x0,
            tag: int = 0x0,
            max_it_len: int = 260,
            reserved2: int = 0x0,
            formats: int = 0x6,
            flags: int = 0x0,
            reserved3: int = 0x0,
            immediate_offset: int = 0,
            reserved4: int = 0x0,
            initiator_port: Address | None = None,
            target_port: Address | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x1040000000000060000000000000000000000000000000000000000000000000000000000000000000000000000
            pins = 0
            if opcode != 0x0:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= opcode << 504
                else:
                    bits ^= _SRP_LOGIN_OPCODE.flips(opcode)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFFFFFFFFFF:
                    bits ^= reserved1 << 448
                else:
                    bits ^= _SRP_LOGIN_RESERVED1.flips(reserved1)
            if tag != 0x0:
                if isinstance(tag, int) and 0 <= tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tag << 384
                else:
                    bits ^= _SRP_LOGIN_TAG.flips(tag)
            if max_it_len != 0x104:
                if isinstance(max_it_len, int) and 0 <= max_it_len <= 0xFFFFFFFF:
                    bits ^= (max_it_len ^ 0x104) << 352
                else:
                    bits ^= _SRP_LOGIN_MAX_IT_LEN.flips(max_it_len)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFF:
                    bits ^= reserved2 << 320
                else:
                    bits ^= _SRP_LOGIN_RESERVED2.flips(reserved2)
            if formats != 0x6:
                if isinstance(formats, int) and 0 <= formats <= 0xFFFF:
                    bits ^= (formats ^ 0x6) << 304
                else:
                    bits ^= _SRP_LOGIN_FORMATS.flips(formats)
            if flags != 0x0:
                if isinstance(flags, int) and 0 <= flags <= 0xFF:
                    bits ^= flags << 296
                else:
                    bits ^= _SRP_LOGIN_FLAGS.flips(flags)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFF:
                    bits ^= reserved3 << 288
                else:
                    bits ^= _SRP_LOGIN_RESERVED3.flips(reserved3)
            if immediate_offset != 0x0:
                if isinstance(immediate_offset, int) and 0 <= immediate_offset <= 0xFFFF:
                    bits ^= immediate_offset << 272
                else:
                    bits ^= _SRP_LOGIN_IMMEDIATE_OFFSET.flips(immediate_offset)
            if reserved4 != 0x0:
                if isinstance(reserved4, int) and 0 <= reserved4 <= 0xFFFF:
                    bits ^= reserved4 << 256
                else:
                    bits ^= _SRP_LOGIN_RESERVED4.flips(reserved4)
            if initiator_port is not None:
                if isinstance(initiator_port, str):
                    bits ^= _SRP_LOGIN_INITIATOR_PORT.flips_for_text[initiator_port]
                else:
                    bits ^= _SRP_LOGIN_INITIATOR_PORT.flips(initiator_port)
            if target_port is not None:
                if isinstance(target_port, str):
                    bits ^= _SRP_LOGIN_TARGET_PORT.flips_for_text[target_port]
                else:
                    bits ^= _SRP_LOGIN_TARGET_PORT.flips(target_port)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(64)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Kind of information unit: 0x00."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_SRP_LOGIN_OPCODE, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 8])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RESERVED1, value)

    @property
    def tag(self) -> int:
        """Chosen by the initiator, and repeated in the answer."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @tag.setter
    def tag(self, value: int) -> None:
        self._assign(_SRP_LOGIN_TAG, value)

    @property
    def max_it_len(self) -> int:
        """Longest unit that the initiator would send."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20])

    @max_it_len.setter
    def max_it_len(self, value: int) -> None:
        self._assign(_SRP_LOGIN_MAX_IT_LEN, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 24])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RESERVED2, value)

    @property
    def formats(self) -> int:
        """Mask of descriptor formats: 2 direct, 4 indirect."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 26])

    @formats.setter
    def formats(self, value: int) -> None:
        self._assign(_SRP_LOGIN_FORMATS, value)

    @property
    def flags(self) -> int:
        """1 keeps other channels, 0x80 asks for immediate data."""
        at = self._at
        return self._stack._head[at + 26]

    @flags.setter
    def flags(self, value: int) -> None:
        self._assign(_SRP_LOGIN_FLAGS, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 27]

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RESERVED3, value)

    @property
    def immediate_offset(self) -> int:
        """Where immediate data starts in a command."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 30])

    @immediate_offset.setter
    def immediate_offset(self, value: int) -> None:
        self._assign(_SRP_LOGIN_IMMEDIATE_OFFSET, value)

    @property
    def reserved4(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 30 : at + 32])

    @reserved4.setter
    def reserved4(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RESERVED4, value)

    @property
    def initiator_port(self) -> str:
        """Port of the initiator."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 32 : at + 48]))

    @initiator_port.setter
    def initiator_port(self, value: Address) -> None:
        self._assign(_SRP_LOGIN_INITIATOR_PORT, value)

    @property
    def target_port(self) -> str:
        """Port of the target."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 48 : at + 64]))

    @target_port.setter
    def target_port(self, value: Address) -> None:
        self._assign(_SRP_LOGIN_TARGET_PORT, value)


_SRP_SHORT_LOGIN_TAG = Field(
    1333, "srp_short_login.tag", 0, 64, 384, "hex", 0x0, 0x00,
    "Chosen by the initiator, and repeated in the answer",
)
_SRP_SHORT_LOGIN_FORMATS = Field(
    1334, "srp_short_login.formats", 64, 16, 368, "hex", 0x6, 0x00,
    "Mask of descriptor formats: 2 direct, 4 indirect",
)
_SRP_SHORT_LOGIN_FLAGS = Field(
    1335, "srp_short_login.flags", 80, 8, 360, "hex", 0x0, 0x00,
    "1 keeps other channels, 0x80 asks for immediate data",
)
_SRP_SHORT_LOGIN_OPCODE = Field(
    1336, "srp_short_login.opcode", 88, 8, 352, "hex", 0x0, 0x00,
    "Kind of information unit: 0x00",
)
_SRP_SHORT_LOGIN_MAX_IT_LEN = Field(
    1337, "srp_short_login.max_it_len", 96, 32, 320, "decimal", 0x104, 0x00,
    "Longest unit that the initiator would send",
)
_SRP_SHORT_LOGIN_INITIATOR_PORT = Field(
    1338, "srp_short_login.initiator_port", 128, 128, 192, "ipv6", 0x0, 0x00,
    "Port of the initiator",
)
_SRP_SHORT_LOGIN_TARGET_PORT = Field(
    1339, "srp_short_login.target_port", 256, 128, 64, "ipv6", 0x0, 0x00,
    "Port of the target",
)
_SRP_SHORT_LOGIN_IMMEDIATE_OFFSET = Field(
    1340, "srp_short_login.immediate_offset", 384, 16, 48, "decimal", 0x0, 0x00,
    "Where immediate data starts in a command",
)
_SRP_SHORT_LOGIN_RESERVED = Field(
    1341, "srp_short_login.reserved", 400, 48, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class SRPShortLogin(PayloadHeader):
    """SRP_LOGIN_REQ in the 56 bytes that an RdmaCM leaves."""

    __slots__ = ()
    _NAME = "srp_short_login"
    _KIND = 93
    _SIZE = 56
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_SHORT_LOGIN_TAG,
        _SRP_SHORT_LOGIN_FORMATS,
        _SRP_SHORT_LOGIN_FLAGS,
        _SRP_SHORT_LOGIN_OPCODE,
        _SRP_SHORT_LOGIN_MAX_IT_LEN,
        _SRP_SHORT_LOGIN_INITIATOR_PORT,
        _SRP_SHORT_LOGIN_TARGET_PORT,
        _SRP_SHORT_LOGIN_IMMEDIATE_OFFSET,
        _SRP_SHORT_LOGIN_RESERVED,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            tag: int = 0x0,
            formats: int = 0x6,
            flags: int = 0x0,
            opcode: int = 0x0,
            max_it_len: int = 260,
            initiator_port: Address | None = None,
            target_port: Address | None = None,
            immediate_offset: int = 0,
            reserved: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            tag: int = 0x0,
            formats: int = 0x6,
            flags: int = 0x0,
            opcode: int = 0x0,
            max_it_len: int = 260,
            initiator_port: Address | None = None,
            target_port: Address | None = None,
            immediate_offset: int = 0,
            reserved: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x600000000010400000000000000000000000000000000000000000000000000000000000000000000000000000000
            pins = 0
            if tag != 0x0:
                if isinstance(tag, int) and 0 <= tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tag << 384
                else:
                    bits ^= _SRP_SHORT_LOGIN_TAG.flips(tag)
            if formats != 0x6:
                if isinstance(formats, int) and 0 <= formats <= 0xFFFF:
                    bits ^= (formats ^ 0x6) << 368
                else:
                    bits ^= _SRP_SHORT_LOGIN_FORMATS.flips(formats)
            if flags != 0x0:
                if isinstance(flags, int) and 0 <= flags <= 0xFF:
                    bits ^= flags << 360
                else:
                    bits ^= _SRP_SHORT_LOGIN_FLAGS.flips(flags)
            if opcode != 0x0:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= opcode << 352
                else:
                    bits ^= _SRP_SHORT_LOGIN_OPCODE.flips(opcode)
            if max_it_len != 0x104:
                if isinstance(max_it_len, int) and 0 <= max_it_len <= 0xFFFFFFFF:
                    bits ^= (max_it_len ^ 0x104) << 320
                else:
                    bits ^= _SRP_SHORT_LOGIN_MAX_IT_LEN.flips(max_it_len)
            if initiator_port is not None:
                if isinstance(initiator_port, str):
                    bits ^= _SRP_SHORT_LOGIN_INITIATOR_PORT.flips_for_text[initiator_port]
                else:
                    bits ^= _SRP_SHORT_LOGIN_INITIATOR_PORT.flips(initiator_port)
            if target_port is not None:
                if isinstance(target_port, str):
                    bits ^= _SRP_SHORT_LOGIN_TARGET_PORT.flips_for_text[target_port]
                else:
                    bits ^= _SRP_SHORT_LOGIN_TARGET_PORT.flips(target_port)
            if immediate_offset != 0x0:
                if isinstance(immediate_offset, int) and 0 <= immediate_offset <= 0xFFFF:
                    bits ^= immediate_offset << 48
                else:
                    bits ^= _SRP_SHORT_LOGIN_IMMEDIATE_OFFSET.flips(immediate_offset)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFFFFFFFFFFFF:
                    bits ^= reserved
                else:
                    bits ^= _SRP_SHORT_LOGIN_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(56)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def tag(self) -> int:
        """Chosen by the initiator, and repeated in the answer."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @tag.setter
    def tag(self, value: int) -> None:
        self._assign(_SRP_SHORT_LOGIN_TAG, value)

    @property
    def formats(self) -> int:
        """Mask of descriptor formats: 2 direct, 4 indirect."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @formats.setter
    def formats(self, value: int) -> None:
        self._assign(_SRP_SHORT_LOGIN_FORMATS, value)

    @property
    def flags(self) -> int:
        """1 keeps other channels, 0x80 asks for immediate data."""
        at = self._at
        return self._stack._head[at + 10]

    @flags.setter
    def flags(self, value: int) -> None:
        self._assign(_SRP_SHORT_LOGIN_FLAGS, value)

    @property
    def opcode(self) -> int:
        """Kind of information unit: 0x00."""
        at = self._at
        return self._stack._head[at + 11]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_SRP_SHORT_LOGIN_OPCODE, value)

    @property
    def max_it_len(self) -> int:
        """Longest unit that the initiator would send."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 16])

    @max_it_len.setter
    def max_it_len(self, value: int) -> None:
        self._assign(_SRP_SHORT_LOGIN_MAX_IT_LEN, value)

    @property
    def initiator_port(self) -> str:
        """Port of the initiator."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 16 : at + 32]))

    @initiator_port.setter
    def initiator_port(self, value: Address) -> None:
        self._assign(_SRP_SHORT_LOGIN_INITIATOR_PORT, value)

    @property
    def target_port(self) -> str:
        """Port of the target."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 32 : at + 48]))

    @target_port.setter
    def target_port(self, value: Address) -> None:
        self._assign(_SRP_SHORT_LOGIN_TARGET_PORT, value)

    @property
    def immediate_offset(self) -> int:
        """Where immediate data starts in a command."""
        at = self._at
        return _number(self._stack._head[at + 48 : at + 50])

    @immediate_offset.setter
    def immediate_offset(self, value: int) -> None:
        self._assign(_SRP_SHORT_LOGIN_IMMEDIATE_OFFSET, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 50 : at + 56])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_SRP_SHORT_LOGIN_RESERVED, value)


_SRP_LOGIN_RSP_OPCODE = Field(
    1342, "srp_login_rsp.opcode", 0, 8, 408, "hex", 0xC0, 0x00,
    "Kind of information unit: 0xc0",
)
_SRP_LOGIN_RSP_RESERVED1 = Field(
    1343, "srp_login_rsp.reserved1", 8, 24, 384, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_LOGIN_RSP_CREDITS = Field(
    1344, "srp_login_rsp.credits", 32, 32, 352, "decimal", 0x1, 0x00,
    "Requests that the initiator may send",
)
_SRP_LOGIN_RSP_TAG = Field(
    1345, "srp_login_rsp.tag", 64, 64, 288, "hex", 0x0, 0x00,
    "Chosen by the initiator, and repeated in the answer",
)
_SRP_LOGIN_RSP_MAX_IT_LEN = Field(
    1346, "srp_login_rsp.max_it_len", 128, 32, 256, "decimal", 0x104, 0x00,
    "Longest unit that the initiator may send",
)
_SRP_LOGIN_RSP_MAX_TI_LEN = Field(
    1347, "srp_login_rsp.max_ti_len", 160, 32, 224, "decimal", 0x104, 0x00,
    "Longest unit that the target will send",
)
_SRP_LOGIN_RSP_FORMATS = Field(
    1348, "srp_login_rsp.formats", 192, 16, 208, "hex", 0x6, 0x00,
    "Mask of descriptor formats: 2 direct, 4 indirect",
)
_SRP_LOGIN_RSP_FLAGS = Field(
    1349, "srp_login_rsp.flags", 208, 8, 200, "hex", 0x0, 0x00,
    "0x80 grants immediate data",
)
_SRP_LOGIN_RSP_RESERVED2 = Run("srp_login_rsp.reserved2", 27, 25)


class SRPLoginResponse(PayloadHeader):
    """SRP_LOGIN_RSP, the private data of a REP."""

    __slots__ = ()
    _NAME = "srp_login_rsp"
    _KIND = 94
    _SIZE = 52
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_LOGIN_RSP_OPCODE,
        _SRP_LOGIN_RSP_RESERVED1,
        _SRP_LOGIN_RSP_CREDITS,
        _SRP_LOGIN_RSP_TAG,
        _SRP_LOGIN_RSP_MAX_IT_LEN,
        _SRP_LOGIN_RSP_MAX_TI_LEN,
        _SRP_LOGIN_RSP_FORMATS,
        _SRP_LOGIN_RSP_FLAGS,
    )
    _RUNS = (_SRP_LOGIN_RSP_RESERVED2,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0xC0,
            reserved1: int = 0x0,
            credits: int = 1,
            tag: int = 0x0,
            max_it_len: int = 260,
            max_ti_len: int = 260,
            formats: int = 0x6,
            flags: int = 0x0,
            reserved2: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0xC0,
            reserved1: int = 0x0,
            credits: int = 1,
            tag: int = 0x0,
            max_it_len: int = 260,
            max_ti_len: int = 260,
            formats: int = 0x6,
            flags: int = 0x0,
            reserved2: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x10000000000000000000001040000010400060000000000000000000000000000000000000000000000000000
            bits |= 0xC0000000 << 384
            pins = 0
            if opcode != 0xC0:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= (opcode ^ 0xC0) << 408
                else:
                    bits ^= _SRP_LOGIN_RSP_OPCODE.flips(opcode)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFF:
                    bits ^= reserved1 << 384
                else:
                    bits ^= _SRP_LOGIN_RSP_RESERVED1.flips(reserved1)
            if credits != 0x1:
                if isinstance(credits, int) and 0 <= credits <= 0xFFFFFFFF:
                    bits ^= (credits ^ 0x1) << 352
                else:
                    bits ^= _SRP_LOGIN_RSP_CREDITS.flips(credits)
            if tag != 0x0:
                if isinstance(tag, int) and 0 <= tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tag << 288
                else:
                    bits ^= _SRP_LOGIN_RSP_TAG.flips(tag)
            if max_it_len != 0x104:
                if isinstance(max_it_len, int) and 0 <= max_it_len <= 0xFFFFFFFF:
                    bits ^= (max_it_len ^ 0x104) << 256
                else:
                    bits ^= _SRP_LOGIN_RSP_MAX_IT_LEN.flips(max_it_len)
            if max_ti_len != 0x104:
                if isinstance(max_ti_len, int) and 0 <= max_ti_len <= 0xFFFFFFFF:
                    bits ^= (max_ti_len ^ 0x104) << 224
                else:
                    bits ^= _SRP_LOGIN_RSP_MAX_TI_LEN.flips(max_ti_len)
            if formats != 0x6:
                if isinstance(formats, int) and 0 <= formats <= 0xFFFF:
                    bits ^= (formats ^ 0x6) << 208
                else:
                    bits ^= _SRP_LOGIN_RSP_FORMATS.flips(formats)
            if flags != 0x0:
                if isinstance(flags, int) and 0 <= flags <= 0xFF:
                    bits ^= flags << 200
                else:
                    bits ^= _SRP_LOGIN_RSP_FLAGS.flips(flags)
            if reserved2.__class__ is not bytes or reserved2:
                bits ^= _SRP_LOGIN_RSP_RESERVED2.flips(reserved2)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(52)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Kind of information unit: 0xc0."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_OPCODE, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_RESERVED1, value)

    @property
    def credits(self) -> int:
        """Requests that the initiator may send."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @credits.setter
    def credits(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_CREDITS, value)

    @property
    def tag(self) -> int:
        """Chosen by the initiator, and repeated in the answer."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @tag.setter
    def tag(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_TAG, value)

    @property
    def max_it_len(self) -> int:
        """Longest unit that the initiator may send."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 20])

    @max_it_len.setter
    def max_it_len(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_MAX_IT_LEN, value)

    @property
    def max_ti_len(self) -> int:
        """Longest unit that the target will send."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 24])

    @max_ti_len.setter
    def max_ti_len(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_MAX_TI_LEN, value)

    @property
    def formats(self) -> int:
        """Mask of descriptor formats: 2 direct, 4 indirect."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 26])

    @formats.setter
    def formats(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_FORMATS, value)

    @property
    def flags(self) -> int:
        """0x80 grants immediate data."""
        at = self._at
        return self._stack._head[at + 26]

    @flags.setter
    def flags(self, value: int) -> None:
        self._assign(_SRP_LOGIN_RSP_FLAGS, value)

    @property
    def reserved2(self) -> bytes:
        """Reserved."""
        return self._stack._head[self._at + 27 : self._at + 52]

    @reserved2.setter
    def reserved2(self, value: Bytes) -> None:
        self._assign_run(_SRP_LOGIN_RSP_RESERVED2, value)


_SRP_LOGIN_REJ_OPCODE = Field(
    1350, "srp_login_rej.opcode", 0, 8, 248, "hex", 0xC2, 0x00,
    "Kind of information unit: 0xc2",
)
_SRP_LOGIN_REJ_RESERVED1 = Field(
    1351, "srp_login_rej.reserved1", 8, 24, 224, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_LOGIN_REJ_REASON_CLASS = Field(
    1352, "srp_login_rej.reason_class", 32, 16, 208, "decimal", 0x1, 0x00,
    "Upper half of the reason code: 1",
)
_SRP_LOGIN_REJ_REASON = Field(
    1353, "srp_login_rej.reason", 48, 16, 192, "decimal", 0x0, 0x00,
    "Lower half of the reason code",
)
_SRP_LOGIN_REJ_TAG = Field(
    1354, "srp_login_rej.tag", 64, 64, 128, "hex", 0x0, 0x00,
    "Chosen by the initiator, and repeated in the answer",
)
_SRP_LOGIN_REJ_RESERVED2 = Field(
    1355, "srp_login_rej.reserved2", 128, 64, 64, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SRP_LOGIN_REJ_FORMATS = Field(
    1356, "srp_login_rej.formats", 192, 16, 48, "hex", 0x6, 0x00,
    "Mask of descriptor formats: 2 direct, 4 indirect",
)
_SRP_LOGIN_REJ_RESERVED3 = Field(
    1357, "srp_login_rej.reserved3", 208, 48, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class SRPLoginReject(PayloadHeader):
    """SRP_LOGIN_REJ, the private data of a REJ."""

    __slots__ = ()
    _NAME = "srp_login_rej"
    _KIND = 95
    _SIZE = 32
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SRP_LOGIN_REJ_OPCODE,
        _SRP_LOGIN_REJ_RESERVED1,
        _SRP_LOGIN_REJ_REASON_CLASS,
        _SRP_LOGIN_REJ_REASON,
        _SRP_LOGIN_REJ_TAG,
        _SRP_LOGIN_REJ_RESERVED2,
        _SRP_LOGIN_REJ_FORMATS,
        _SRP_LOGIN_REJ_RESERVED3,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            opcode: int = 0xC2,
            reserved1: int = 0x0,
            reason_class: int = 1,
            reason: int = 0,
            tag: int = 0x0,
            reserved2: int = 0x0,
            formats: int = 0x6,
            reserved3: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int = 0xC2,
            reserved1: int = 0x0,
            reason_class: int = 1,
            reason: int = 0,
            tag: int = 0x0,
            reserved2: int = 0x0,
            formats: int = 0x6,
            reserved3: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xC200000000010000000000000000000000000000000000000006000000000000
            pins = 0
            if opcode != 0xC2:
                if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                    bits ^= (opcode ^ 0xC2) << 248
                else:
                    bits ^= _SRP_LOGIN_REJ_OPCODE.flips(opcode)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFF:
                    bits ^= reserved1 << 224
                else:
                    bits ^= _SRP_LOGIN_REJ_RESERVED1.flips(reserved1)
            if reason_class != 0x1:
                if isinstance(reason_class, int) and 0 <= reason_class <= 0xFFFF:
                    bits ^= (reason_class ^ 0x1) << 208
                else:
                    bits ^= _SRP_LOGIN_REJ_REASON_CLASS.flips(reason_class)
            if reason != 0x0:
                if isinstance(reason, int) and 0 <= reason <= 0xFFFF:
                    bits ^= reason << 192
                else:
                    bits ^= _SRP_LOGIN_REJ_REASON.flips(reason)
            if tag != 0x0:
                if isinstance(tag, int) and 0 <= tag <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tag << 128
                else:
                    bits ^= _SRP_LOGIN_REJ_TAG.flips(tag)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= reserved2 << 64
                else:
                    bits ^= _SRP_LOGIN_REJ_RESERVED2.flips(reserved2)
            if formats != 0x6:
                if isinstance(formats, int) and 0 <= formats <= 0xFFFF:
                    bits ^= (formats ^ 0x6) << 48
                else:
                    bits ^= _SRP_LOGIN_REJ_FORMATS.flips(formats)
            if reserved3 != 0x0:
                if isinstance(reserved3, int) and 0 <= reserved3 <= 0xFFFFFFFFFFFF:
                    bits ^= reserved3
                else:
                    bits ^= _SRP_LOGIN_REJ_RESERVED3.flips(reserved3)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(32)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Kind of information unit: 0xc2."""
        at = self._at
        return self._stack._head[at]

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_OPCODE, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_RESERVED1, value)

    @property
    def reason_class(self) -> int:
        """Upper half of the reason code: 1."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @reason_class.setter
    def reason_class(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_REASON_CLASS, value)

    @property
    def reason(self) -> int:
        """Lower half of the reason code."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @reason.setter
    def reason(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_REASON, value)

    @property
    def tag(self) -> int:
        """Chosen by the initiator, and repeated in the answer."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @tag.setter
    def tag(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_TAG, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_RESERVED2, value)

    @property
    def formats(self) -> int:
        """Mask of descriptor formats: 2 direct, 4 indirect."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 26])

    @formats.setter
    def formats(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_FORMATS, value)

    @property
    def reserved3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 26 : at + 32])

    @reserved3.setter
    def reserved3(self, value: int) -> None:
        self._assign(_SRP_LOGIN_REJ_RESERVED3, value)

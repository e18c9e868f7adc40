"""Generated from ibwire.spec by `make generate`. Do not edit."""

from __future__ import annotations

from ibwire.wire.field import Field, named_opcode
from ibwire.wire.header import ONE_BYTE, Header
from ibwire.wire.notation import Address, ipv4_text, ipv6_text, mac_text
from ibwire.wire.shape import Shape
from ibwire.wire.stack import NO_ORIGIN, Stack
from ibwire.wire.syndrome import Syndrome

_new = object.__new__
_number = int.from_bytes


_SLL_PACKET_TYPE = Field(
    0, "sll.packet_type", 0, 16, 112, "decimal", 0x0, 0x00,
    "0 to this host, 4 from it",
)
_SLL_HW_TYPE = Field(
    1, "sll.hw_type", 16, 16, 96, "decimal", 0x1, 0x00,
    "Link-layer address type",
)
_SLL_ADDR_LEN = Field(
    2, "sll.addr_len", 32, 16, 80, "decimal", 0x6, 0x00,
    "Bytes in the sender's address",
)
_SLL_ADDR = Field(
    3, "sll.addr", 48, 64, 16, "hex", 0x0, 0x00,
    "Sender's address, left-aligned",
)
_SLL_TYPE = Field(
    4, "sll.type", 112, 16, 0, "hex", 0x0, 0x01,
    "EtherType of what follows",
)


class SLL(Header):
    """Linux cooked capture header, version 1."""

    __slots__ = ()
    _NAME = "sll"
    _KIND = 0
    _SIZE = 16
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SLL_PACKET_TYPE,
        _SLL_HW_TYPE,
        _SLL_ADDR_LEN,
        _SLL_ADDR,
        _SLL_TYPE,
    )

    def __init__(
        self,
        *,
        packet_type: int = 0,
        hw_type: int = 1,
        addr_len: int = 6,
        addr: int = 0x0,
        type: int | None = None,
    ) -> None:
        bits = 0x1000600000000000000000000
        pins = 0
        if packet_type != 0x0:
            if isinstance(packet_type, int) and 0 <= packet_type <= 0xFFFF:
                bits ^= packet_type << 112
            else:
                bits ^= _SLL_PACKET_TYPE.flips(packet_type)
        if hw_type != 0x1:
            if isinstance(hw_type, int) and 0 <= hw_type <= 0xFFFF:
                bits ^= (hw_type ^ 0x1) << 96
            else:
                bits ^= _SLL_HW_TYPE.flips(hw_type)
        if addr_len != 0x6:
            if isinstance(addr_len, int) and 0 <= addr_len <= 0xFFFF:
                bits ^= (addr_len ^ 0x6) << 80
            else:
                bits ^= _SLL_ADDR_LEN.flips(addr_len)
        if addr != 0x0:
            if isinstance(addr, int) and 0 <= addr <= 0xFFFFFFFFFFFFFFFF:
                bits ^= addr << 16
            else:
                bits ^= _SLL_ADDR.flips(addr)
        if type is not None:
            if isinstance(type, int) and 0 <= type <= 0xFFFF:
                bits ^= type
            else:
                bits ^= _SLL_TYPE.flips(type)
            pins |= 0x01
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(16)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def packet_type(self) -> int:
        """0 to this host, 4 from it."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @packet_type.setter
    def packet_type(self, value: int) -> None:
        self._assign(_SLL_PACKET_TYPE, value)

    @property
    def hw_type(self) -> int:
        """Link-layer address type."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @hw_type.setter
    def hw_type(self, value: int) -> None:
        self._assign(_SLL_HW_TYPE, value)

    @property
    def addr_len(self) -> int:
        """Bytes in the sender's address."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @addr_len.setter
    def addr_len(self, value: int) -> None:
        self._assign(_SLL_ADDR_LEN, value)

    @property
    def addr(self) -> int:
        """Sender's address, left-aligned."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 14])

    @addr.setter
    def addr(self, value: int) -> None:
        self._assign(_SLL_ADDR, value)

    @property
    def type(self) -> int:
        """EtherType of what follows."""
        at = self._at
        return _number(self._sealed_for(_SLL_TYPE)[at + 14 : at + 16])

    @type.setter
    def type(self, value: int | None) -> None:
        self._assign(_SLL_TYPE, value)


_SLL2_TYPE = Field(
    5, "sll2.type", 0, 16, 144, "hex", 0x0, 0x01,
    "EtherType of what follows",
)
_SLL2_RESERVED = Field(
    6, "sll2.reserved", 16, 16, 128, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_SLL2_IF_INDEX = Field(
    7, "sll2.if_index", 32, 32, 96, "decimal", 0x0, 0x00,
    "Interface index",
)
_SLL2_HW_TYPE = Field(
    8, "sll2.hw_type", 64, 16, 80, "decimal", 0x1, 0x00,
    "Link-layer address type",
)
_SLL2_PACKET_TYPE = Field(
    9, "sll2.packet_type", 80, 8, 72, "decimal", 0x0, 0x00,
    "0 to this host, 4 from it",
)
_SLL2_ADDR_LEN = Field(
    10, "sll2.addr_len", 88, 8, 64, "decimal", 0x6, 0x00,
    "Bytes in the sender's address",
)
_SLL2_ADDR = Field(
    11, "sll2.addr", 96, 64, 0, "hex", 0x0, 0x00,
    "Sender's address, left-aligned",
)


class SLL2(Header):
    """Linux cooked capture header, version 2."""

    __slots__ = ()
    _NAME = "sll2"
    _KIND = 1
    _SIZE = 20
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _SLL2_TYPE,
        _SLL2_RESERVED,
        _SLL2_IF_INDEX,
        _SLL2_HW_TYPE,
        _SLL2_PACKET_TYPE,
        _SLL2_ADDR_LEN,
        _SLL2_ADDR,
    )

    def __init__(
        self,
        *,
        type: int | None = None,
        reserved: int = 0x0,
        if_index: int = 0,
        hw_type: int = 1,
        packet_type: int = 0,
        addr_len: int = 6,
        addr: int = 0x0,
    ) -> None:
        bits = 0x100060000000000000000
        pins = 0
        if type is not None:
            if isinstance(type, int) and 0 <= type <= 0xFFFF:
                bits ^= type << 144
            else:
                bits ^= _SLL2_TYPE.flips(type)
            pins |= 0x01
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFFFF:
                bits ^= reserved << 128
            else:
                bits ^= _SLL2_RESERVED.flips(reserved)
        if if_index != 0x0:
            if isinstance(if_index, int) and 0 <= if_index <= 0xFFFFFFFF:
                bits ^= if_index << 96
            else:
                bits ^= _SLL2_IF_INDEX.flips(if_index)
        if hw_type != 0x1:
            if isinstance(hw_type, int) and 0 <= hw_type <= 0xFFFF:
                bits ^= (hw_type ^ 0x1) << 80
            else:
                bits ^= _SLL2_HW_TYPE.flips(hw_type)
        if packet_type != 0x0:
            if isinstance(packet_type, int) and 0 <= packet_type <= 0xFF:
                bits ^= packet_type << 72
            else:
                bits ^= _SLL2_PACKET_TYPE.flips(packet_type)
        if addr_len != 0x6:
            if isinstance(addr_len, int) and 0 <= addr_len <= 0xFF:
                bits ^= (addr_len ^ 0x6) << 64
            else:
                bits ^= _SLL2_ADDR_LEN.flips(addr_len)
        if addr != 0x0:
            if isinstance(addr, int) and 0 <= addr <= 0xFFFFFFFFFFFFFFFF:
                bits ^= addr
            else:
                bits ^= _SLL2_ADDR.flips(addr)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(20)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def type(self) -> int:
        """EtherType of what follows."""
        at = self._at
        return _number(self._sealed_for(_SLL2_TYPE)[at : at + 2])

    @type.setter
    def type(self, value: int | None) -> None:
        self._assign(_SLL2_TYPE, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_SLL2_RESERVED, value)

    @property
    def if_index(self) -> int:
        """Interface index."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @if_index.setter
    def if_index(self, value: int) -> None:
        self._assign(_SLL2_IF_INDEX, value)

    @property
    def hw_type(self) -> int:
        """Link-layer address type."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @hw_type.setter
    def hw_type(self, value: int) -> None:
        self._assign(_SLL2_HW_TYPE, value)

    @property
    def packet_type(self) -> int:
        """0 to this host, 4 from it."""
        at = self._at
        return self._stack._head[at + 10]

    @packet_type.setter
    def packet_type(self, value: int) -> None:
        self._assign(_SLL2_PACKET_TYPE, value)

    @property
    def addr_len(self) -> int:
        """Bytes in the sender's address."""
        at = self._at
        return self._stack._head[at + 11]

    @addr_len.setter
    def addr_len(self, value: int) -> None:
        self._assign(_SLL2_ADDR_LEN, value)

    @property
    def addr(self) -> int:
        """Sender's address, left-aligned."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 20])

    @addr.setter
    def addr(self, value: int) -> None:
        self._assign(_SLL2_ADDR, value)


_ETH_DST = Field(
    12, "eth.dst", 0, 48, 64, "mac", 0x20000000002, 0x10,
    "Destination address; the reserved group address on a PFC frame",
)
_ETH_SRC = Field(
    13, "eth.src", 48, 48, 16, "mac", 0x20000000001, 0x00,
    "Source address",
)
_ETH_TYPE = Field(
    14, "eth.type", 96, 16, 0, "hex", 0x0, 0x01,
    "EtherType of what follows",
)


class Ethernet(Header):
    """Ethernet II header."""

    __slots__ = ()
    _NAME = "eth"
    _KIND = 2
    _SIZE = 14
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _ETH_DST,
        _ETH_SRC,
        _ETH_TYPE,
    )

    def __init__(
        self,
        *,
        dst: Address | None = None,
        src: Address | None = None,
        type: int | None = None,
    ) -> None:
        bits = 0x200000000020200000000010000
        pins = 0
        if dst is not None:
            if isinstance(dst, str):
                bits ^= _ETH_DST.flips_for_text[dst]
            else:
                bits ^= _ETH_DST.flips(dst)
            pins |= 0x10
        if src is not None:
            if isinstance(src, str):
                bits ^= _ETH_SRC.flips_for_text[src]
            else:
                bits ^= _ETH_SRC.flips(src)
        if type is not None:
            if isinstance(type, int) and 0 <= type <= 0xFFFF:
                bits ^= type
            else:
                bits ^= _ETH_TYPE.flips(type)
            pins |= 0x01
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(14)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def dst(self) -> str:
        """Destination address; the reserved group address on a PFC frame."""
        at = self._at
        return mac_text(_number(self._sealed_for(_ETH_DST)[at : at + 6]))

    @dst.setter
    def dst(self, value: Address | None) -> None:
        self._assign(_ETH_DST, value)

    @property
    def src(self) -> str:
        """Source address."""
        at = self._at
        return mac_text(_number(self._stack._head[at + 6 : at + 12]))

    @src.setter
    def src(self, value: Address) -> None:
        self._assign(_ETH_SRC, value)

    @property
    def type(self) -> int:
        """EtherType of what follows."""
        at = self._at
        return _number(self._sealed_for(_ETH_TYPE)[at + 12 : at + 14])

    @type.setter
    def type(self, value: int | None) -> None:
        self._assign(_ETH_TYPE, value)


_VLAN_PCP = Field(
    15, "vlan.pcp", 0, 3, 29, "decimal", 0x0, 0x00,
    "Priority",
)
_VLAN_DEI = Field(
    16, "vlan.dei", 3, 1, 28, "flag", 0x0, 0x00,
    "Drop eligible",
)
_VLAN_ID = Field(
    17, "vlan.id", 4, 12, 16, "decimal", 0x0, 0x00,
    "VLAN identifier",
)
_VLAN_TYPE = Field(
    18, "vlan.type", 16, 16, 0, "hex", 0x0, 0x01,
    "EtherType of what follows",
)


class VLAN(Header):
    """802.1Q or 802.1ad tag."""

    __slots__ = ()
    _NAME = "vlan"
    _KIND = 3
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _VLAN_PCP,
        _VLAN_DEI,
        _VLAN_ID,
        _VLAN_TYPE,
    )

    def __init__(
        self,
        *,
        pcp: int = 0,
        dei: int = False,
        id: int = 0,
        type: int | None = None,
    ) -> None:
        bits = 0x0
        pins = 0
        if pcp != 0x0:
            if isinstance(pcp, int) and 0 <= pcp <= 0x7:
                bits ^= pcp << 29
            else:
                bits ^= _VLAN_PCP.flips(pcp)
        if dei != 0x0:
            if isinstance(dei, int) and 0 <= dei <= 0x1:
                bits ^= dei << 28
            else:
                bits ^= _VLAN_DEI.flips(dei)
        if id != 0x0:
            if isinstance(id, int) and 0 <= id <= 0xFFF:
                bits ^= id << 16
            else:
                bits ^= _VLAN_ID.flips(id)
        if type is not None:
            if isinstance(type, int) and 0 <= type <= 0xFFFF:
                bits ^= type
            else:
                bits ^= _VLAN_TYPE.flips(type)
            pins |= 0x01
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def pcp(self) -> int:
        """Priority."""
        at = self._at
        return self._stack._head[at] >> 5

    @pcp.setter
    def pcp(self, value: int) -> None:
        self._assign(_VLAN_PCP, value)

    @property
    def dei(self) -> bool:
        """Drop eligible."""
        at = self._at
        return bool(self._stack._head[at] >> 4 & 0x1)

    @dei.setter
    def dei(self, value: int) -> None:
        self._assign(_VLAN_DEI, value)

    @property
    def id(self) -> int:
        """VLAN identifier."""
        at = self._at
        return _number(self._stack._head[at : at + 2]) & 0xFFF

    @id.setter
    def id(self, value: int) -> None:
        self._assign(_VLAN_ID, value)

    @property
    def type(self) -> int:
        """EtherType of what follows."""
        at = self._at
        return _number(self._sealed_for(_VLAN_TYPE)[at + 2 : at + 4])

    @type.setter
    def type(self, value: int | None) -> None:
        self._assign(_VLAN_TYPE, value)


_PFC_OPCODE = Field(
    19, "pfc.opcode", 0, 16, 144, "hex", 0x101, 0x00,
    "MAC control opcode",
)
_PFC_RESERVED = Field(
    20, "pfc.reserved", 16, 8, 136, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_PFC_ENABLE = Field(
    21, "pfc.enable", 24, 8, 128, "hex", 0x0, 0x10,
    "Mask of the priorities whose times count; by default, those not 0",
)
_PFC_TIME0 = Field(
    22, "pfc.time0", 32, 16, 112, "decimal", 0x0, 0x00,
    "Pause of priority 0 in 512-bit times; 0 resumes",
)
_PFC_TIME1 = Field(
    23, "pfc.time1", 48, 16, 96, "decimal", 0x0, 0x00,
    "Pause of priority 1 in 512-bit times; 0 resumes",
)
_PFC_TIME2 = Field(
    24, "pfc.time2", 64, 16, 80, "decimal", 0x0, 0x00,
    "Pause of priority 2 in 512-bit times; 0 resumes",
)
_PFC_TIME3 = Field(
    25, "pfc.time3", 80, 16, 64, "decimal", 0x0, 0x00,
    "Pause of priority 3 in 512-bit times; 0 resumes",
)
_PFC_TIME4 = Field(
    26, "pfc.time4", 96, 16, 48, "decimal", 0x0, 0x00,
    "Pause of priority 4 in 512-bit times; 0 resumes",
)
_PFC_TIME5 = Field(
    27, "pfc.time5", 112, 16, 32, "decimal", 0x0, 0x00,
    "Pause of priority 5 in 512-bit times; 0 resumes",
)
_PFC_TIME6 = Field(
    28, "pfc.time6", 128, 16, 16, "decimal", 0x0, 0x00,
    "Pause of priority 6 in 512-bit times; 0 resumes",
)
_PFC_TIME7 = Field(
    29, "pfc.time7", 144, 16, 0, "decimal", 0x0, 0x00,
    "Pause of priority 7 in 512-bit times; 0 resumes",
)


class PFC(Header):
    """Priority flow control pause frame."""

    __slots__ = ()
    _NAME = "pfc"
    _KIND = 4
    _SIZE = 20
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _PFC_OPCODE,
        _PFC_RESERVED,
        _PFC_ENABLE,
        _PFC_TIME0,
        _PFC_TIME1,
        _PFC_TIME2,
        _PFC_TIME3,
        _PFC_TIME4,
        _PFC_TIME5,
        _PFC_TIME6,
        _PFC_TIME7,
    )

    def __init__(
        self,
        *,
        opcode: int = 0x101,
        reserved: int = 0x0,
        enable: int | None = None,
        time0: int = 0,
        time1: int = 0,
        time2: int = 0,
        time3: int = 0,
        time4: int = 0,
        time5: int = 0,
        time6: int = 0,
        time7: int = 0,
    ) -> None:
        bits = 0x101000000000000000000000000000000000000
        pins = 0
        if opcode != 0x101:
            if isinstance(opcode, int) and 0 <= opcode <= 0xFFFF:
                bits ^= (opcode ^ 0x101) << 144
            else:
                bits ^= _PFC_OPCODE.flips(opcode)
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                bits ^= reserved << 136
            else:
                bits ^= _PFC_RESERVED.flips(reserved)
        if enable is not None:
            if isinstance(enable, int) and 0 <= enable <= 0xFF:
                bits ^= enable << 128
            else:
                bits ^= _PFC_ENABLE.flips(enable)
            pins |= 0x10
        if time0 != 0x0:
            if isinstance(time0, int) and 0 <= time0 <= 0xFFFF:
                bits ^= time0 << 112
            else:
                bits ^= _PFC_TIME0.flips(time0)
        if time1 != 0x0:
            if isinstance(time1, int) and 0 <= time1 <= 0xFFFF:
                bits ^= time1 << 96
            else:
                bits ^= _PFC_TIME1.flips(time1)
        if time2 != 0x0:
            if isinstance(time2, int) and 0 <= time2 <= 0xFFFF:
                bits ^= time2 << 80
            else:
                bits ^= _PFC_TIME2.flips(time2)
        if time3 != 0x0:
            if isinstance(time3, int) and 0 <= time3 <= 0xFFFF:
                bits ^= time3 << 64
            else:
                bits ^= _PFC_TIME3.flips(time3)
        if time4 != 0x0:
            if isinstance(time4, int) and 0 <= time4 <= 0xFFFF:
                bits ^= time4 << 48
            else:
                bits ^= _PFC_TIME4.flips(time4)
        if time5 != 0x0:
            if isinstance(time5, int) and 0 <= time5 <= 0xFFFF:
                bits ^= time5 << 32
            else:
                bits ^= _PFC_TIME5.flips(time5)
        if time6 != 0x0:
            if isinstance(time6, int) and 0 <= time6 <= 0xFFFF:
                bits ^= time6 << 16
            else:
                bits ^= _PFC_TIME6.flips(time6)
        if time7 != 0x0:
            if isinstance(time7, int) and 0 <= time7 <= 0xFFFF:
                bits ^= time7
            else:
                bits ^= _PFC_TIME7.flips(time7)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(20)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """MAC control opcode."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @opcode.setter
    def opcode(self, value: int) -> None:
        self._assign(_PFC_OPCODE, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 2]

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_PFC_RESERVED, value)

    @property
    def enable(self) -> int:
        """Mask of the priorities whose times count; by default, those not 0."""
        at = self._at
        return self._sealed_for(_PFC_ENABLE)[at + 3]

    @enable.setter
    def enable(self, value: int | None) -> None:
        self._assign(_PFC_ENABLE, value)

    @property
    def time0(self) -> int:
        """Pause of priority 0 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @time0.setter
    def time0(self, value: int) -> None:
        self._assign(_PFC_TIME0, value)

    @property
    def time1(self) -> int:
        """Pause of priority 1 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @time1.setter
    def time1(self, value: int) -> None:
        self._assign(_PFC_TIME1, value)

    @property
    def time2(self) -> int:
        """Pause of priority 2 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @time2.setter
    def time2(self, value: int) -> None:
        self._assign(_PFC_TIME2, value)

    @property
    def time3(self) -> int:
        """Pause of priority 3 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12])

    @time3.setter
    def time3(self, value: int) -> None:
        self._assign(_PFC_TIME3, value)

    @property
    def time4(self) -> int:
        """Pause of priority 4 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 14])

    @time4.setter
    def time4(self, value: int) -> None:
        self._assign(_PFC_TIME4, value)

    @property
    def time5(self) -> int:
        """Pause of priority 5 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 14 : at + 16])

    @time5.setter
    def time5(self, value: int) -> None:
        self._assign(_PFC_TIME5, value)

    @property
    def time6(self) -> int:
        """Pause of priority 6 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 18])

    @time6.setter
    def time6(self, value: int) -> None:
        self._assign(_PFC_TIME6, value)

    @property
    def time7(self) -> int:
        """Pause of priority 7 in 512-bit times; 0 resumes."""
        at = self._at
        return _number(self._stack._head[at + 18 : at + 20])

    @time7.setter
    def time7(self, value: int) -> None:
        self._assign(_PFC_TIME7, value)


_IPV4_VERSION = Field(
    30, "ipv4.version", 0, 4, 156, "decimal", 0x4, 0x00,
    "IP version",
)
_IPV4_IHL = Field(
    31, "ipv4.ihl", 4, 4, 152, "decimal", 0x5, 0x01,
    "4-byte words in the header",
)
_IPV4_DSCP = Field(
    32, "ipv4.dscp", 8, 6, 146, "decimal", 0x0, 0x00,
    "Differentiated services code point",
)
_IPV4_ECN = Field(
    33, "ipv4.ecn", 14, 2, 144, "decimal", 0x0, 0x00,
    "Explicit congestion notification: 3 is congestion experienced",
)
_IPV4_TOTAL_LEN = Field(
    34, "ipv4.total_len", 16, 16, 128, "decimal", 0x0, 0x02,
    "Bytes in the packet, with this header",
)
_IPV4_ID = Field(
    35, "ipv4.id", 32, 16, 112, "hex", 0x0, 0x00,
    "Identification",
)
_IPV4_RESERVED = Field(
    36, "ipv4.reserved", 48, 1, 111, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_IPV4_DF = Field(
    37, "ipv4.df", 49, 1, 110, "flag", 0x1, 0x00,
    "Do not fragment",
)
_IPV4_MF = Field(
    38, "ipv4.mf", 50, 1, 109, "flag", 0x0, 0x00,
    "More fragments",
)
_IPV4_FRAG_OFFSET = Field(
    39, "ipv4.frag_offset", 51, 13, 96, "decimal", 0x0, 0x00,
    "Fragment offset in 8-byte units",
)
_IPV4_TTL = Field(
    40, "ipv4.ttl", 64, 8, 88, "decimal", 0x40, 0x00,
    "Time to live",
)
_IPV4_PROTOCOL = Field(
    41, "ipv4.protocol", 72, 8, 80, "decimal", 0x11, 0x04,
    "Protocol that follows",
)
_IPV4_CHECKSUM = Field(
    42, "ipv4.checksum", 80, 16, 64, "hex", 0x0, 0x08,
    "Header checksum",
)
_IPV4_SRC = Field(
    43, "ipv4.src", 96, 32, 32, "ipv4", 0xC0000201, 0x00,
    "Source address",
)
_IPV4_DST = Field(
    44, "ipv4.dst", 128, 32, 0, "ipv4", 0xC0000202, 0x00,
    "Destination address",
)


class IPv4(Header):
    """IPv4 header. Its `options` are IP options."""

    __slots__ = ()
    _NAME = "ipv4"
    _KIND = 5
    _SIZE = 20
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _IPV4_VERSION,
        _IPV4_IHL,
        _IPV4_DSCP,
        _IPV4_ECN,
        _IPV4_TOTAL_LEN,
        _IPV4_ID,
        _IPV4_RESERVED,
        _IPV4_DF,
        _IPV4_MF,
        _IPV4_FRAG_OFFSET,
        _IPV4_TTL,
        _IPV4_PROTOCOL,
        _IPV4_CHECKSUM,
        _IPV4_SRC,
        _IPV4_DST,
    )

    def __init__(
        self,
        *,
        version: int = 4,
        ihl: int | None = None,
        dscp: int = 0,
        ecn: int = 0,
        total_len: int | None = None,
        id: int = 0x0,
        reserved: int = 0x0,
        df: int = True,
        mf: int = False,
        frag_offset: int = 0,
        ttl: int = 64,
        protocol: int | None = None,
        checksum: int | None = None,
        src: Address | None = None,
        dst: Address | None = None,
        options: bytes = b"",
    ) -> None:
        bits = 0x450000000000400040110000C0000201C0000202
        pins = 0
        if version != 0x4:
            if isinstance(version, int) and 0 <= version <= 0xF:
                bits ^= (version ^ 0x4) << 156
            else:
                bits ^= _IPV4_VERSION.flips(version)
        if ihl is not None:
            if isinstance(ihl, int) and 0 <= ihl <= 0xF:
                bits ^= (ihl ^ 0x5) << 152
            else:
                bits ^= _IPV4_IHL.flips(ihl)
            pins |= 0x01
        if dscp != 0x0:
            if isinstance(dscp, int) and 0 <= dscp <= 0x3F:
                bits ^= dscp << 146
            else:
                bits ^= _IPV4_DSCP.flips(dscp)
        if ecn != 0x0:
            if isinstance(ecn, int) and 0 <= ecn <= 0x3:
                bits ^= ecn << 144
            else:
                bits ^= _IPV4_ECN.flips(ecn)
        if total_len is not None:
            if isinstance(total_len, int) and 0 <= total_len <= 0xFFFF:
                bits ^= total_len << 128
            else:
                bits ^= _IPV4_TOTAL_LEN.flips(total_len)
            pins |= 0x02
        if id != 0x0:
            if isinstance(id, int) and 0 <= id <= 0xFFFF:
                bits ^= id << 112
            else:
                bits ^= _IPV4_ID.flips(id)
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0x1:
                bits ^= reserved << 111
            else:
                bits ^= _IPV4_RESERVED.flips(reserved)
        if df != 0x1:
            if isinstance(df, int) and 0 <= df <= 0x1:
                bits ^= (df ^ 0x1) << 110
            else:
                bits ^= _IPV4_DF.flips(df)
        if mf != 0x0:
            if isinstance(mf, int) and 0 <= mf <= 0x1:
                bits ^= mf << 109
            else:
                bits ^= _IPV4_MF.flips(mf)
        if frag_offset != 0x0:
            if isinstance(frag_offset, int) and 0 <= frag_offset <= 0x1FFF:
                bits ^= frag_offset << 96
            else:
                bits ^= _IPV4_FRAG_OFFSET.flips(frag_offset)
        if ttl != 0x40:
            if isinstance(ttl, int) and 0 <= ttl <= 0xFF:
                bits ^= (ttl ^ 0x40) << 88
            else:
                bits ^= _IPV4_TTL.flips(ttl)
        if protocol is not None:
            if isinstance(protocol, int) and 0 <= protocol <= 0xFF:
                bits ^= (protocol ^ 0x11) << 80
            else:
                bits ^= _IPV4_PROTOCOL.flips(protocol)
            pins |= 0x04
        if checksum is not None:
            if isinstance(checksum, int) and 0 <= checksum <= 0xFFFF:
                bits ^= checksum << 64
            else:
                bits ^= _IPV4_CHECKSUM.flips(checksum)
            pins |= 0x08
        if src is not None:
            if isinstance(src, str):
                bits ^= _IPV4_SRC.flips_for_text[src]
            else:
                bits ^= _IPV4_SRC.flips(src)
        if dst is not None:
            if isinstance(dst, str):
                bits ^= _IPV4_DST.flips_for_text[dst]
            else:
                bits ^= _IPV4_DST.flips(dst)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(20)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN
        if options:
            self._add_options(options)

    @property
    def version(self) -> int:
        """IP version."""
        at = self._at
        return self._stack._head[at] >> 4

    @version.setter
    def version(self, value: int) -> None:
        self._assign(_IPV4_VERSION, value)

    @property
    def ihl(self) -> int:
        """4-byte words in the header."""
        at = self._at
        return self._sealed_for(_IPV4_IHL)[at] & 0xF

    @ihl.setter
    def ihl(self, value: int | None) -> None:
        self._assign(_IPV4_IHL, value)

    @property
    def dscp(self) -> int:
        """Differentiated services code point."""
        at = self._at
        return self._stack._head[at + 1] >> 2

    @dscp.setter
    def dscp(self, value: int) -> None:
        self._assign(_IPV4_DSCP, value)

    @property
    def ecn(self) -> int:
        """Explicit congestion notification: 3 is congestion experienced."""
        at = self._at
        return self._stack._head[at + 1] & 0x3

    @ecn.setter
    def ecn(self, value: int) -> None:
        self._assign(_IPV4_ECN, value)

    @property
    def total_len(self) -> int:
        """Bytes in the packet, with this header."""
        at = self._at
        return _number(self._sealed_for(_IPV4_TOTAL_LEN)[at + 2 : at + 4])

    @total_len.setter
    def total_len(self, value: int | None) -> None:
        self._assign(_IPV4_TOTAL_LEN, value)

    @property
    def id(self) -> int:
        """Identification."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @id.setter
    def id(self, value: int) -> None:
        self._assign(_IPV4_ID, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 6] >> 7

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_IPV4_RESERVED, value)

    @property
    def df(self) -> bool:
        """Do not fragment."""
        at = self._at
        return bool(self._stack._head[at + 6] >> 6 & 0x1)

    @df.setter
    def df(self, value: int) -> None:
        self._assign(_IPV4_DF, value)

    @property
    def mf(self) -> bool:
        """More fragments."""
        at = self._at
        return bool(self._stack._head[at + 6] >> 5 & 0x1)

    @mf.setter
    def mf(self, value: int) -> None:
        self._assign(_IPV4_MF, value)

    @property
    def frag_offset(self) -> int:
        """Fragment offset in 8-byte units."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8]) & 0x1FFF

    @frag_offset.setter
    def frag_offset(self, value: int) -> None:
        self._assign(_IPV4_FRAG_OFFSET, value)

    @property
    def ttl(self) -> int:
        """Time to live."""
        at = self._at
        return self._stack._head[at + 8]

    @ttl.setter
    def ttl(self, value: int) -> None:
        self._assign(_IPV4_TTL, value)

    @property
    def protocol(self) -> int:
        """Protocol that follows."""
        at = self._at
        return self._sealed_for(_IPV4_PROTOCOL)[at + 9]

    @protocol.setter
    def protocol(self, value: int | None) -> None:
        self._assign(_IPV4_PROTOCOL, value)

    @property
    def checksum(self) -> int:
        """Header checksum."""
        at = self._at
        return _number(self._sealed_for(_IPV4_CHECKSUM)[at + 10 : at + 12])

    @checksum.setter
    def checksum(self, value: int | None) -> None:
        self._assign(_IPV4_CHECKSUM, value)

    @property
    def src(self) -> str:
        """Source address."""
        at = self._at
        return ipv4_text(_number(self._stack._head[at + 12 : at + 16]))

    @src.setter
    def src(self, value: Address) -> None:
        self._assign(_IPV4_SRC, value)

    @property
    def dst(self) -> str:
        """Destination address."""
        at = self._at
        return ipv4_text(_number(self._stack._head[at + 16 : at + 20]))

    @dst.setter
    def dst(self, value: Address) -> None:
        self._assign(_IPV4_DST, value)


_IPV6_VERSION = Field(
    45, "ipv6.version", 0, 4, 316, "decimal", 0x6, 0x00,
    "IP version",
)
_IPV6_DSCP = Field(
    46, "ipv6.dscp", 4, 6, 310, "decimal", 0x0, 0x00,
    "Differentiated services code point",
)
_IPV6_ECN = Field(
    47, "ipv6.ecn", 10, 2, 308, "decimal", 0x0, 0x00,
    "Explicit congestion notification: 3 is congestion experienced",
)
_IPV6_FLOW_LABEL = Field(
    48, "ipv6.flow_label", 12, 20, 288, "hex", 0x0, 0x00,
    "Flow label",
)
_IPV6_PAYLOAD_LEN = Field(
    49, "ipv6.payload_len", 32, 16, 272, "decimal", 0x0, 0x01,
    "Bytes after the first 40",
)
_IPV6_NEXT_HEADER = Field(
    50, "ipv6.next_header", 48, 8, 264, "decimal", 0x11, 0x02,
    "Protocol or extension header that follows",
)
_IPV6_HOP_LIMIT = Field(
    51, "ipv6.hop_limit", 56, 8, 256, "decimal", 0x40, 0x00,
    "Hop limit",
)
_IPV6_SRC = Field(
    52, "ipv6.src", 64, 128, 128, "ipv6", 0x20010DB8000000000000000000000001, 0x00,
    "Source address",
)
_IPV6_DST = Field(
    53, "ipv6.dst", 192, 128, 0, "ipv6", 0x20010DB8000000000000000000000002, 0x00,
    "Destination address",
)


class IPv6(Header):
    """IPv6 header. Its `options` are hop-by-hop, routing and destination extension headers."""

    __slots__ = ()
    _NAME = "ipv6"
    _KIND = 6
    _SIZE = 40
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _IPV6_VERSION,
        _IPV6_DSCP,
        _IPV6_ECN,
        _IPV6_FLOW_LABEL,
        _IPV6_PAYLOAD_LEN,
        _IPV6_NEXT_HEADER,
        _IPV6_HOP_LIMIT,
        _IPV6_SRC,
        _IPV6_DST,
    )

    def __init__(
        self,
        *,
        version: int = 6,
        dscp: int = 0,
        ecn: int = 0,
        flow_label: int = 0x0,
        payload_len: int | None = None,
        next_header: int | None = None,
        hop_limit: int = 64,
        src: Address | None = None,
        dst: Address | None = None,
        options: bytes = b"",
    ) -> None:
        bits = 0x600000000000114020010DB800000000000000000000000120010DB8000000000000000000000002
        pins = 0
        if version != 0x6:
            if isinstance(version, int) and 0 <= version <= 0xF:
                bits ^= (version ^ 0x6) << 316
            else:
                bits ^= _IPV6_VERSION.flips(version)
        if dscp != 0x0:
            if isinstance(dscp, int) and 0 <= dscp <= 0x3F:
                bits ^= dscp << 310
            else:
                bits ^= _IPV6_DSCP.flips(dscp)
        if ecn != 0x0:
            if isinstance(ecn, int) and 0 <= ecn <= 0x3:
                bits ^= ecn << 308
            else:
                bits ^= _IPV6_ECN.flips(ecn)
        if flow_label != 0x0:
            if isinstance(flow_label, int) and 0 <= flow_label <= 0xFFFFF:
                bits ^= flow_label << 288
            else:
                bits ^= _IPV6_FLOW_LABEL.flips(flow_label)
        if payload_len is not None:
            if isinstance(payload_len, int) and 0 <= payload_len <= 0xFFFF:
                bits ^= payload_len << 272
            else:
                bits ^= _IPV6_PAYLOAD_LEN.flips(payload_len)
            pins |= 0x01
        if next_header is not None:
            if isinstance(next_header, int) and 0 <= next_header <= 0xFF:
                bits ^= (next_header ^ 0x11) << 264
            else:
                bits ^= _IPV6_NEXT_HEADER.flips(next_header)
            pins |= 0x02
        if hop_limit != 0x40:
            if isinstance(hop_limit, int) and 0 <= hop_limit <= 0xFF:
                bits ^= (hop_limit ^ 0x40) << 256
            else:
                bits ^= _IPV6_HOP_LIMIT.flips(hop_limit)
        if src is not None:
            if isinstance(src, str):
                bits ^= _IPV6_SRC.flips_for_text[src]
            else:
                bits ^= _IPV6_SRC.flips(src)
        if dst is not None:
            if isinstance(dst, str):
                bits ^= _IPV6_DST.flips_for_text[dst]
            else:
                bits ^= _IPV6_DST.flips(dst)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(40)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN
        if options:
            self._add_options(options)

    @property
    def version(self) -> int:
        """IP version."""
        at = self._at
        return self._stack._head[at] >> 4

    @version.setter
    def version(self, value: int) -> None:
        self._assign(_IPV6_VERSION, value)

    @property
    def dscp(self) -> int:
        """Differentiated services code point."""
        at = self._at
        return _number(self._stack._head[at : at + 2]) >> 6 & 0x3F

    @dscp.setter
    def dscp(self, value: int) -> None:
        self._assign(_IPV6_DSCP, value)

    @property
    def ecn(self) -> int:
        """Explicit congestion notification: 3 is congestion experienced."""
        at = self._at
        return self._stack._head[at + 1] >> 4 & 0x3

    @ecn.setter
    def ecn(self, value: int) -> None:
        self._assign(_IPV6_ECN, value)

    @property
    def flow_label(self) -> int:
        """Flow label."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4]) & 0xFFFFF

    @flow_label.setter
    def flow_label(self, value: int) -> None:
        self._assign(_IPV6_FLOW_LABEL, value)

    @property
    def payload_len(self) -> int:
        """Bytes after the first 40."""
        at = self._at
        return _number(self._sealed_for(_IPV6_PAYLOAD_LEN)[at + 4 : at + 6])

    @payload_len.setter
    def payload_len(self, value: int | None) -> None:
        self._assign(_IPV6_PAYLOAD_LEN, value)

    @property
    def next_header(self) -> int:
        """Protocol or extension header that follows."""
        at = self._at
        return self._sealed_for(_IPV6_NEXT_HEADER)[at + 6]

    @next_header.setter
    def next_header(self, value: int | None) -> None:
        self._assign(_IPV6_NEXT_HEADER, value)

    @property
    def hop_limit(self) -> int:
        """Hop limit."""
        at = self._at
        return self._stack._head[at + 7]

    @hop_limit.setter
    def hop_limit(self, value: int) -> None:
        self._assign(_IPV6_HOP_LIMIT, value)

    @property
    def src(self) -> str:
        """Source address."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 8 : at + 24]))

    @src.setter
    def src(self, value: Address) -> None:
        self._assign(_IPV6_SRC, value)

    @property
    def dst(self) -> str:
        """Destination address."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 24 : at + 40]))

    @dst.setter
    def dst(self, value: Address) -> None:
        self._assign(_IPV6_DST, value)


_UDP_SPORT = Field(
    54, "udp.sport", 0, 16, 48, "decimal", 0xC000, 0x00,
    "Source port",
)
_UDP_DPORT = Field(
    55, "udp.dport", 16, 16, 32, "decimal", 0x12B7, 0x01,
    "Destination port: 4791 is RoCEv2",
)
_UDP_LENGTH = Field(
    56, "udp.length", 32, 16, 16, "decimal", 0x0, 0x02,
    "Bytes in the datagram, with this header",
)
_UDP_CHECKSUM = Field(
    57, "udp.checksum", 48, 16, 0, "hex", 0x0, 0x04,
    "Checksum; 0 means none, and stays 0",
)


class UDP(Header):
    """UDP header."""

    __slots__ = ()
    _NAME = "udp"
    _KIND = 7
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _UDP_SPORT,
        _UDP_DPORT,
        _UDP_LENGTH,
        _UDP_CHECKSUM,
    )

    def __init__(
        self,
        *,
        sport: int = 49152,
        dport: int | None = None,
        length: int | None = None,
        checksum: int | None = None,
    ) -> None:
        bits = 0xC00012B700000000
        pins = 0
        if sport != 0xC000:
            if isinstance(sport, int) and 0 <= sport <= 0xFFFF:
                bits ^= (sport ^ 0xC000) << 48
            else:
                bits ^= _UDP_SPORT.flips(sport)
        if dport is not None:
            if isinstance(dport, int) and 0 <= dport <= 0xFFFF:
                bits ^= (dport ^ 0x12B7) << 32
            else:
                bits ^= _UDP_DPORT.flips(dport)
            pins |= 0x01
        if length is not None:
            if isinstance(length, int) and 0 <= length <= 0xFFFF:
                bits ^= length << 16
            else:
                bits ^= _UDP_LENGTH.flips(length)
            pins |= 0x02
        if checksum is not None:
            if isinstance(checksum, int) and 0 <= checksum <= 0xFFFF:
                bits ^= checksum
            else:
                bits ^= _UDP_CHECKSUM.flips(checksum)
            pins |= 0x04
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(8)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def sport(self) -> int:
        """Source port."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @sport.setter
    def sport(self, value: int) -> None:
        self._assign(_UDP_SPORT, value)

    @property
    def dport(self) -> int:
        """Destination port: 4791 is RoCEv2."""
        at = self._at
        return _number(self._sealed_for(_UDP_DPORT)[at + 2 : at + 4])

    @dport.setter
    def dport(self, value: int | None) -> None:
        self._assign(_UDP_DPORT, value)

    @property
    def length(self) -> int:
        """Bytes in the datagram, with this header."""
        at = self._at
        return _number(self._sealed_for(_UDP_LENGTH)[at + 4 : at + 6])

    @length.setter
    def length(self, value: int | None) -> None:
        self._assign(_UDP_LENGTH, value)

    @property
    def checksum(self) -> int:
        """Checksum; 0 means none, and stays 0."""
        at = self._at
        return _number(self._sealed_for(_UDP_CHECKSUM)[at + 6 : at + 8])

    @checksum.setter
    def checksum(self, value: int | None) -> None:
        self._assign(_UDP_CHECKSUM, value)


_GRE_HAS_CHECKSUM = Field(
    58, "gre.has_checksum", 0, 1, 31, "flag", 0x0, 0x00,
    "The options hold a checksum",
)
_GRE_HAS_ROUTING = Field(
    59, "gre.has_routing", 1, 1, 30, "flag", 0x0, 0x00,
    "Source routing follows (obsolete)",
)
_GRE_HAS_KEY = Field(
    60, "gre.has_key", 2, 1, 29, "flag", 0x0, 0x00,
    "The options hold a key",
)
_GRE_HAS_SEQUENCE = Field(
    61, "gre.has_sequence", 3, 1, 28, "flag", 0x0, 0x00,
    "The options hold a sequence number; ERSPAN II needs it",
)
_GRE_RESERVED = Field(
    62, "gre.reserved", 4, 9, 19, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_GRE_VERSION = Field(
    63, "gre.version", 13, 3, 16, "decimal", 0x0, 0x00,
    "GRE version",
)
_GRE_TYPE = Field(
    64, "gre.type", 16, 16, 0, "hex", 0x0, 0x01,
    "EtherType of what follows",
)


class GRE(Header):
    """Generic routing encapsulation. Its `options` are the checksum, key and sequence number that are flagged."""

    __slots__ = ()
    _NAME = "gre"
    _KIND = 8
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _GRE_HAS_CHECKSUM,
        _GRE_HAS_ROUTING,
        _GRE_HAS_KEY,
        _GRE_HAS_SEQUENCE,
        _GRE_RESERVED,
        _GRE_VERSION,
        _GRE_TYPE,
    )

    def __init__(
        self,
        *,
        has_checksum: int = False,
        has_routing: int = False,
        has_key: int = False,
        has_sequence: int = False,
        reserved: int = 0x0,
        version: int = 0,
        type: int | None = None,
        options: bytes = b"",
    ) -> None:
        bits = 0x0
        pins = 0
        if has_checksum != 0x0:
            if isinstance(has_checksum, int) and 0 <= has_checksum <= 0x1:
                bits ^= has_checksum << 31
            else:
                bits ^= _GRE_HAS_CHECKSUM.flips(has_checksum)
        if has_routing != 0x0:
            if isinstance(has_routing, int) and 0 <= has_routing <= 0x1:
                bits ^= has_routing << 30
            else:
                bits ^= _GRE_HAS_ROUTING.flips(has_routing)
        if has_key != 0x0:
            if isinstance(has_key, int) and 0 <= has_key <= 0x1:
                bits ^= has_key << 29
            else:
                bits ^= _GRE_HAS_KEY.flips(has_key)
        if has_sequence != 0x0:
            if isinstance(has_sequence, int) and 0 <= has_sequence <= 0x1:
                bits ^= has_sequence << 28
            else:
                bits ^= _GRE_HAS_SEQUENCE.flips(has_sequence)
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0x1FF:
                bits ^= reserved << 19
            else:
                bits ^= _GRE_RESERVED.flips(reserved)
        if version != 0x0:
            if isinstance(version, int) and 0 <= version <= 0x7:
                bits ^= version << 16
            else:
                bits ^= _GRE_VERSION.flips(version)
        if type is not None:
            if isinstance(type, int) and 0 <= type <= 0xFFFF:
                bits ^= type
            else:
                bits ^= _GRE_TYPE.flips(type)
            pins |= 0x01
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN
        if options:
            self._add_options(options)

    @property
    def has_checksum(self) -> bool:
        """The options hold a checksum."""
        at = self._at
        return bool(self._stack._head[at] >> 7)

    @has_checksum.setter
    def has_checksum(self, value: int) -> None:
        self._assign(_GRE_HAS_CHECKSUM, value)

    @property
    def has_routing(self) -> bool:
        """Source routing follows (obsolete)."""
        at = self._at
        return bool(self._stack._head[at] >> 6 & 0x1)

    @has_routing.setter
    def has_routing(self, value: int) -> None:
        self._assign(_GRE_HAS_ROUTING, value)

    @property
    def has_key(self) -> bool:
        """The options hold a key."""
        at = self._at
        return bool(self._stack._head[at] >> 5 & 0x1)

    @has_key.setter
    def has_key(self, value: int) -> None:
        self._assign(_GRE_HAS_KEY, value)

    @property
    def has_sequence(self) -> bool:
        """The options hold a sequence number; ERSPAN II needs it."""
        at = self._at
        return bool(self._stack._head[at] >> 4 & 0x1)

    @has_sequence.setter
    def has_sequence(self, value: int) -> None:
        self._assign(_GRE_HAS_SEQUENCE, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 2]) >> 3 & 0x1FF

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_GRE_RESERVED, value)

    @property
    def version(self) -> int:
        """GRE version."""
        at = self._at
        return self._stack._head[at + 1] & 0x7

    @version.setter
    def version(self, value: int) -> None:
        self._assign(_GRE_VERSION, value)

    @property
    def type(self) -> int:
        """EtherType of what follows."""
        at = self._at
        return _number(self._sealed_for(_GRE_TYPE)[at + 2 : at + 4])

    @type.setter
    def type(self, value: int | None) -> None:
        self._assign(_GRE_TYPE, value)


_ERSPAN2_VERSION = Field(
    65, "erspan2.version", 0, 4, 60, "decimal", 0x1, 0x00,
    "Version",
)
_ERSPAN2_VLAN = Field(
    66, "erspan2.vlan", 4, 12, 48, "decimal", 0x0, 0x00,
    "VLAN of the mirrored frame",
)
_ERSPAN2_COS = Field(
    67, "erspan2.cos", 16, 3, 45, "decimal", 0x0, 0x00,
    "Class of service of the mirrored frame",
)
_ERSPAN2_ENCAP = Field(
    68, "erspan2.encap", 19, 2, 43, "decimal", 0x0, 0x00,
    "How the mirrored frame was tagged",
)
_ERSPAN2_TRUNCATED = Field(
    69, "erspan2.truncated", 21, 1, 42, "flag", 0x0, 0x00,
    "The mirrored frame was cut",
)
_ERSPAN2_SESSION = Field(
    70, "erspan2.session", 22, 10, 32, "decimal", 0x0, 0x00,
    "Mirror session",
)
_ERSPAN2_RESERVED = Field(
    71, "erspan2.reserved", 32, 12, 20, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_ERSPAN2_INDEX = Field(
    72, "erspan2.index", 44, 20, 0, "decimal", 0x0, 0x00,
    "Port index",
)


class ERSPAN2(Header):
    """ERSPAN type II header."""

    __slots__ = ()
    _NAME = "erspan2"
    _KIND = 9
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _ERSPAN2_VERSION,
        _ERSPAN2_VLAN,
        _ERSPAN2_COS,
        _ERSPAN2_ENCAP,
        _ERSPAN2_TRUNCATED,
        _ERSPAN2_SESSION,
        _ERSPAN2_RESERVED,
        _ERSPAN2_INDEX,
    )

    def __init__(
        self,
        *,
        version: int = 1,
        vlan: int = 0,
        cos: int = 0,
        encap: int = 0,
        truncated: int = False,
        session: int = 0,
        reserved: int = 0x0,
        index: int = 0,
    ) -> None:
        bits = 0x1000000000000000
        pins = 0
        if version != 0x1:
            if isinstance(version, int) and 0 <= version <= 0xF:
                bits ^= (version ^ 0x1) << 60
            else:
                bits ^= _ERSPAN2_VERSION.flips(version)
        if vlan != 0x0:
            if isinstance(vlan, int) and 0 <= vlan <= 0xFFF:
                bits ^= vlan << 48
            else:
                bits ^= _ERSPAN2_VLAN.flips(vlan)
        if cos != 0x0:
            if isinstance(cos, int) and 0 <= cos <= 0x7:
                bits ^= cos << 45
            else:
                bits ^= _ERSPAN2_COS.flips(cos)
        if encap != 0x0:
            if isinstance(encap, int) and 0 <= encap <= 0x3:
                bits ^= encap << 43
            else:
                bits ^= _ERSPAN2_ENCAP.flips(encap)
        if truncated != 0x0:
            if isinstance(truncated, int) and 0 <= truncated <= 0x1:
                bits ^= truncated << 42
            else:
                bits ^= _ERSPAN2_TRUNCATED.flips(truncated)
        if session != 0x0:
            if isinstance(session, int) and 0 <= session <= 0x3FF:
                bits ^= session << 32
            else:
                bits ^= _ERSPAN2_SESSION.flips(session)
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFFF:
                bits ^= reserved << 20
            else:
                bits ^= _ERSPAN2_RESERVED.flips(reserved)
        if index != 0x0:
            if isinstance(index, int) and 0 <= index <= 0xFFFFF:
                bits ^= index
            else:
                bits ^= _ERSPAN2_INDEX.flips(index)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(8)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def version(self) -> int:
        """Version."""
        at = self._at
        return self._stack._head[at] >> 4

    @version.setter
    def version(self, value: int) -> None:
        self._assign(_ERSPAN2_VERSION, value)

    @property
    def vlan(self) -> int:
        """VLAN of the mirrored frame."""
        at = self._at
        return _number(self._stack._head[at : at + 2]) & 0xFFF

    @vlan.setter
    def vlan(self, value: int) -> None:
        self._assign(_ERSPAN2_VLAN, value)

    @property
    def cos(self) -> int:
        """Class of service of the mirrored frame."""
        at = self._at
        return self._stack._head[at + 2] >> 5

    @cos.setter
    def cos(self, value: int) -> None:
        self._assign(_ERSPAN2_COS, value)

    @property
    def encap(self) -> int:
        """How the mirrored frame was tagged."""
        at = self._at
        return self._stack._head[at + 2] >> 3 & 0x3

    @encap.setter
    def encap(self, value: int) -> None:
        self._assign(_ERSPAN2_ENCAP, value)

    @property
    def truncated(self) -> bool:
        """The mirrored frame was cut."""
        at = self._at
        return bool(self._stack._head[at + 2] >> 2 & 0x1)

    @truncated.setter
    def truncated(self, value: int) -> None:
        self._assign(_ERSPAN2_TRUNCATED, value)

    @property
    def session(self) -> int:
        """Mirror session."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4]) & 0x3FF

    @session.setter
    def session(self, value: int) -> None:
        self._assign(_ERSPAN2_SESSION, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6]) >> 4

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_ERSPAN2_RESERVED, value)

    @property
    def index(self) -> int:
        """Port index."""
        at = self._at
        return _number(self._stack._head[at + 5 : at + 8]) & 0xFFFFF

    @index.setter
    def index(self, value: int) -> None:
        self._assign(_ERSPAN2_INDEX, value)


_ERSPAN3_VERSION = Field(
    73, "erspan3.version", 0, 4, 92, "decimal", 0x2, 0x00,
    "Version",
)
_ERSPAN3_VLAN = Field(
    74, "erspan3.vlan", 4, 12, 80, "decimal", 0x0, 0x00,
    "VLAN of the mirrored frame",
)
_ERSPAN3_COS = Field(
    75, "erspan3.cos", 16, 3, 77, "decimal", 0x0, 0x00,
    "Class of service of the mirrored frame",
)
_ERSPAN3_BSO = Field(
    76, "erspan3.bso", 19, 2, 75, "decimal", 0x0, 0x00,
    "Mirrored frame was 0 good, 1 short, 2 oversized, 3 bad",
)
_ERSPAN3_TRUNCATED = Field(
    77, "erspan3.truncated", 21, 1, 74, "flag", 0x0, 0x00,
    "The mirrored frame was cut",
)
_ERSPAN3_SESSION = Field(
    78, "erspan3.session", 22, 10, 64, "decimal", 0x0, 0x00,
    "Mirror session",
)
_ERSPAN3_TIMESTAMP = Field(
    79, "erspan3.timestamp", 32, 32, 32, "decimal", 0x0, 0x00,
    "Switch time, in units of the granularity",
)
_ERSPAN3_SGT = Field(
    80, "erspan3.sgt", 64, 16, 16, "decimal", 0x0, 0x00,
    "Security group tag",
)
_ERSPAN3_PDU = Field(
    81, "erspan3.pdu", 80, 1, 15, "flag", 0x0, 0x00,
    "The mirrored frame is an Ethernet protocol frame",
)
_ERSPAN3_FRAME_TYPE = Field(
    82, "erspan3.frame_type", 81, 5, 10, "decimal", 0x0, 0x00,
    "What follows: 0 Ethernet, 2 IP",
)
_ERSPAN3_HARDWARE_ID = Field(
    83, "erspan3.hardware_id", 86, 6, 4, "decimal", 0x0, 0x00,
    "Mirroring engine",
)
_ERSPAN3_EGRESS = Field(
    84, "erspan3.egress", 92, 1, 3, "flag", 0x0, 0x00,
    "Mirrored on the way out",
)
_ERSPAN3_GRANULARITY = Field(
    85, "erspan3.granularity", 93, 2, 1, "decimal", 0x0, 0x00,
    "Timestamp unit",
)
_ERSPAN3_HAS_SUBHEADER = Field(
    86, "erspan3.has_subheader", 95, 1, 0, "flag", 0x0, 0x00,
    "The options hold a platform subheader",
)


class ERSPAN3(Header):
    """ERSPAN type III header. Its `options` are the 8-byte platform subheader."""

    __slots__ = ()
    _NAME = "erspan3"
    _KIND = 10
    _SIZE = 12
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _ERSPAN3_VERSION,
        _ERSPAN3_VLAN,
        _ERSPAN3_COS,
        _ERSPAN3_BSO,
        _ERSPAN3_TRUNCATED,
        _ERSPAN3_SESSION,
        _ERSPAN3_TIMESTAMP,
        _ERSPAN3_SGT,
        _ERSPAN3_PDU,
        _ERSPAN3_FRAME_TYPE,
        _ERSPAN3_HARDWARE_ID,
        _ERSPAN3_EGRESS,
        _ERSPAN3_GRANULARITY,
        _ERSPAN3_HAS_SUBHEADER,
    )

    def __init__(
        self,
        *,
        version: int = 2,
        vlan: int = 0,
        cos: int = 0,
        bso: int = 0,
        truncated: int = False,
        session: int = 0,
        timestamp: int = 0,
        sgt: int = 0,
        pdu: int = False,
        frame_type: int = 0,
        hardware_id: int = 0,
        egress: int = False,
        granularity: int = 0,
        has_subheader: int = False,
        options: bytes = b"",
    ) -> None:
        bits = 0x200000000000000000000000
        pins = 0
        if version != 0x2:
            if isinstance(version, int) and 0 <= version <= 0xF:
                bits ^= (version ^ 0x2) << 92
            else:
                bits ^= _ERSPAN3_VERSION.flips(version)
        if vlan != 0x0:
            if isinstance(vlan, int) and 0 <= vlan <= 0xFFF:
                bits ^= vlan << 80
            else:
                bits ^= _ERSPAN3_VLAN.flips(vlan)
        if cos != 0x0:
            if isinstance(cos, int) and 0 <= cos <= 0x7:
                bits ^= cos << 77
            else:
                bits ^= _ERSPAN3_COS.flips(cos)
        if bso != 0x0:
            if isinstance(bso, int) and 0 <= bso <= 0x3:
                bits ^= bso << 75
            else:
                bits ^= _ERSPAN3_BSO.flips(bso)
        if truncated != 0x0:
            if isinstance(truncated, int) and 0 <= truncated <= 0x1:
                bits ^= truncated << 74
            else:
                bits ^= _ERSPAN3_TRUNCATED.flips(truncated)
        if session != 0x0:
            if isinstance(session, int) and 0 <= session <= 0x3FF:
                bits ^= session << 64
            else:
                bits ^= _ERSPAN3_SESSION.flips(session)
        if timestamp != 0x0:
            if isinstance(timestamp, int) and 0 <= timestamp <= 0xFFFFFFFF:
                bits ^= timestamp << 32
            else:
                bits ^= _ERSPAN3_TIMESTAMP.flips(timestamp)
        if sgt != 0x0:
            if isinstance(sgt, int) and 0 <= sgt <= 0xFFFF:
                bits ^= sgt << 16
            else:
                bits ^= _ERSPAN3_SGT.flips(sgt)
        if pdu != 0x0:
            if isinstance(pdu, int) and 0 <= pdu <= 0x1:
                bits ^= pdu << 15
            else:
                bits ^= _ERSPAN3_PDU.flips(pdu)
        if frame_type != 0x0:
            if isinstance(frame_type, int) and 0 <= frame_type <= 0x1F:
                bits ^= frame_type << 10
            else:
                bits ^= _ERSPAN3_FRAME_TYPE.flips(frame_type)
        if hardware_id != 0x0:
            if isinstance(hardware_id, int) and 0 <= hardware_id <= 0x3F:
                bits ^= hardware_id << 4
            else:
                bits ^= _ERSPAN3_HARDWARE_ID.flips(hardware_id)
        if egress != 0x0:
            if isinstance(egress, int) and 0 <= egress <= 0x1:
                bits ^= egress << 3
            else:
                bits ^= _ERSPAN3_EGRESS.flips(egress)
        if granularity != 0x0:
            if isinstance(granularity, int) and 0 <= granularity <= 0x3:
                bits ^= granularity << 1
            else:
                bits ^= _ERSPAN3_GRANULARITY.flips(granularity)
        if has_subheader != 0x0:
            if isinstance(has_subheader, int) and 0 <= has_subheader <= 0x1:
                bits ^= has_subheader
            else:
                bits ^= _ERSPAN3_HAS_SUBHEADER.flips(has_subheader)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(12)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN
        if options:
            self._add_options(options)

    @property
    def version(self) -> int:
        """Version."""
        at = self._at
        return self._stack._head[at] >> 4

    @version.setter
    def version(self, value: int) -> None:
        self._assign(_ERSPAN3_VERSION, value)

    @property
    def vlan(self) -> int:
        """VLAN of the mirrored frame."""
        at = self._at
        return _number(self._stack._head[at : at + 2]) & 0xFFF

    @vlan.setter
    def vlan(self, value: int) -> None:
        self._assign(_ERSPAN3_VLAN, value)

    @property
    def cos(self) -> int:
        """Class of service of the mirrored frame."""
        at = self._at
        return self._stack._head[at + 2] >> 5

    @cos.setter
    def cos(self, value: int) -> None:
        self._assign(_ERSPAN3_COS, value)

    @property
    def bso(self) -> int:
        """Mirrored frame was 0 good, 1 short, 2 oversized, 3 bad."""
        at = self._at
        return self._stack._head[at + 2] >> 3 & 0x3

    @bso.setter
    def bso(self, value: int) -> None:
        self._assign(_ERSPAN3_BSO, value)

    @property
    def truncated(self) -> bool:
        """The mirrored frame was cut."""
        at = self._at
        return bool(self._stack._head[at + 2] >> 2 & 0x1)

    @truncated.setter
    def truncated(self, value: int) -> None:
        self._assign(_ERSPAN3_TRUNCATED, value)

    @property
    def session(self) -> int:
        """Mirror session."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4]) & 0x3FF

    @session.setter
    def session(self, value: int) -> None:
        self._assign(_ERSPAN3_SESSION, value)

    @property
    def timestamp(self) -> int:
        """Switch time, in units of the granularity."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @timestamp.setter
    def timestamp(self, value: int) -> None:
        self._assign(_ERSPAN3_TIMESTAMP, value)

    @property
    def sgt(self) -> int:
        """Security group tag."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 10])

    @sgt.setter
    def sgt(self, value: int) -> None:
        self._assign(_ERSPAN3_SGT, value)

    @property
    def pdu(self) -> bool:
        """The mirrored frame is an Ethernet protocol frame."""
        at = self._at
        return bool(self._stack._head[at + 10] >> 7)

    @pdu.setter
    def pdu(self, value: int) -> None:
        self._assign(_ERSPAN3_PDU, value)

    @property
    def frame_type(self) -> int:
        """What follows: 0 Ethernet, 2 IP."""
        at = self._at
        return self._stack._head[at + 10] >> 2 & 0x1F

    @frame_type.setter
    def frame_type(self, value: int) -> None:
        self._assign(_ERSPAN3_FRAME_TYPE, value)

    @property
    def hardware_id(self) -> int:
        """Mirroring engine."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12]) >> 4 & 0x3F

    @hardware_id.setter
    def hardware_id(self, value: int) -> None:
        self._assign(_ERSPAN3_HARDWARE_ID, value)

    @property
    def egress(self) -> bool:
        """Mirrored on the way out."""
        at = self._at
        return bool(self._stack._head[at + 11] >> 3 & 0x1)

    @egress.setter
    def egress(self, value: int) -> None:
        self._assign(_ERSPAN3_EGRESS, value)

    @property
    def granularity(self) -> int:
        """Timestamp unit."""
        at = self._at
        return self._stack._head[at + 11] >> 1 & 0x3

    @granularity.setter
    def granularity(self, value: int) -> None:
        self._assign(_ERSPAN3_GRANULARITY, value)

    @property
    def has_subheader(self) -> bool:
        """The options hold a platform subheader."""
        at = self._at
        return bool(self._stack._head[at + 11] & 0x1)

    @has_subheader.setter
    def has_subheader(self, value: int) -> None:
        self._assign(_ERSPAN3_HAS_SUBHEADER, value)


_VXLAN_FLAGS = Field(
    87, "vxlan.flags", 0, 8, 56, "hex", 0x8, 0x00,
    "Flags: 0x08 marks the VNI as valid",
)
_VXLAN_RESERVED1 = Field(
    88, "vxlan.reserved1", 8, 24, 32, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_VXLAN_VNI = Field(
    89, "vxlan.vni", 32, 24, 8, "decimal", 0x0, 0x00,
    "Network identifier",
)
_VXLAN_RESERVED2 = Field(
    90, "vxlan.reserved2", 56, 8, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class VXLAN(Header):
    """VXLAN header."""

    __slots__ = ()
    _NAME = "vxlan"
    _KIND = 11
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _VXLAN_FLAGS,
        _VXLAN_RESERVED1,
        _VXLAN_VNI,
        _VXLAN_RESERVED2,
    )

    def __init__(
        self,
        *,
        flags: int = 0x8,
        reserved1: int = 0x0,
        vni: int = 0,
        reserved2: int = 0x0,
    ) -> None:
        bits = 0x800000000000000
        pins = 0
        if flags != 0x8:
            if isinstance(flags, int) and 0 <= flags <= 0xFF:
                bits ^= (flags ^ 0x8) << 56
            else:
                bits ^= _VXLAN_FLAGS.flips(flags)
        if reserved1 != 0x0:
            if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFFFFFF:
                bits ^= reserved1 << 32
            else:
                bits ^= _VXLAN_RESERVED1.flips(reserved1)
        if vni != 0x0:
            if isinstance(vni, int) and 0 <= vni <= 0xFFFFFF:
                bits ^= vni << 8
            else:
                bits ^= _VXLAN_VNI.flips(vni)
        if reserved2 != 0x0:
            if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFF:
                bits ^= reserved2
            else:
                bits ^= _VXLAN_RESERVED2.flips(reserved2)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(8)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def flags(self) -> int:
        """Flags: 0x08 marks the VNI as valid."""
        at = self._at
        return self._stack._head[at]

    @flags.setter
    def flags(self, value: int) -> None:
        self._assign(_VXLAN_FLAGS, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_VXLAN_RESERVED1, value)

    @property
    def vni(self) -> int:
        """Network identifier."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 7])

    @vni.setter
    def vni(self, value: int) -> None:
        self._assign(_VXLAN_VNI, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 7]

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_VXLAN_RESERVED2, value)


_LRH_VL = Field(
    91, "lrh.vl", 0, 4, 60, "decimal", 0x0, 0x00,
    "Virtual lane",
)
_LRH_LVER = Field(
    92, "lrh.lver", 4, 4, 56, "decimal", 0x0, 0x00,
    "Link version",
)
_LRH_SL = Field(
    93, "lrh.sl", 8, 4, 52, "decimal", 0x0, 0x00,
    "Service level",
)
_LRH_RESERVED1 = Field(
    94, "lrh.reserved1", 12, 2, 50, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_LRH_LNH = Field(
    95, "lrh.lnh", 14, 2, 48, "decimal", 0x2, 0x01,
    "Next header: 0 RWH, 1 IPv6, 2 BTH, 3 GRH",
)
_LRH_DLID = Field(
    96, "lrh.dlid", 16, 16, 32, "decimal", 0x2, 0x00,
    "Destination LID",
)
_LRH_RESERVED2 = Field(
    97, "lrh.reserved2", 32, 5, 27, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_LRH_PKT_LEN = Field(
    98, "lrh.pkt_len", 37, 11, 16, "decimal", 0x0, 0x02,
    "4-byte words from the LRH through the ICRC",
)
_LRH_SLID = Field(
    99, "lrh.slid", 48, 16, 0, "decimal", 0x1, 0x00,
    "Source LID",
)


class LRH(Header):
    """Local Route Header: the start of every native packet."""

    __slots__ = ()
    _NAME = "lrh"
    _KIND = 12
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _LRH_VL,
        _LRH_LVER,
        _LRH_SL,
        _LRH_RESERVED1,
        _LRH_LNH,
        _LRH_DLID,
        _LRH_RESERVED2,
        _LRH_PKT_LEN,
        _LRH_SLID,
    )

    def __init__(
        self,
        *,
        vl: int = 0,
        lver: int = 0,
        sl: int = 0,
        reserved1: int = 0x0,
        lnh: int | None = None,
        dlid: int = 2,
        reserved2: int = 0x0,
        pkt_len: int | None = None,
        slid: int = 1,
    ) -> None:
        bits = 0x2000200000001
        pins = 0
        if vl != 0x0:
            if isinstance(vl, int) and 0 <= vl <= 0xF:
                bits ^= vl << 60
            else:
                bits ^= _LRH_VL.flips(vl)
        if lver != 0x0:
            if isinstance(lver, int) and 0 <= lver <= 0xF:
                bits ^= lver << 56
            else:
                bits ^= _LRH_LVER.flips(lver)
        if sl != 0x0:
            if isinstance(sl, int) and 0 <= sl <= 0xF:
                bits ^= sl << 52
            else:
                bits ^= _LRH_SL.flips(sl)
        if reserved1 != 0x0:
            if isinstance(reserved1, int) and 0 <= reserved1 <= 0x3:
                bits ^= reserved1 << 50
            else:
                bits ^= _LRH_RESERVED1.flips(reserved1)
        if lnh is not None:
            if isinstance(lnh, int) and 0 <= lnh <= 0x3:
                bits ^= (lnh ^ 0x2) << 48
            else:
                bits ^= _LRH_LNH.flips(lnh)
            pins |= 0x01
        if dlid != 0x2:
            if isinstance(dlid, int) and 0 <= dlid <= 0xFFFF:
                bits ^= (dlid ^ 0x2) << 32
            else:
                bits ^= _LRH_DLID.flips(dlid)
        if reserved2 != 0x0:
            if isinstance(reserved2, int) and 0 <= reserved2 <= 0x1F:
                bits ^= reserved2 << 27
            else:
                bits ^= _LRH_RESERVED2.flips(reserved2)
        if pkt_len is not None:
            if isinstance(pkt_len, int) and 0 <= pkt_len <= 0x7FF:
                bits ^= pkt_len << 16
            else:
                bits ^= _LRH_PKT_LEN.flips(pkt_len)
            pins |= 0x02
        if slid != 0x1:
            if isinstance(slid, int) and 0 <= slid <= 0xFFFF:
                bits ^= (slid ^ 0x1)
            else:
                bits ^= _LRH_SLID.flips(slid)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(8)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def vl(self) -> int:
        """Virtual lane."""
        at = self._at
        return self._stack._head[at] >> 4

    @vl.setter
    def vl(self, value: int) -> None:
        self._assign(_LRH_VL, value)

    @property
    def lver(self) -> int:
        """Link version."""
        at = self._at
        return self._stack._head[at] & 0xF

    @lver.setter
    def lver(self, value: int) -> None:
        self._assign(_LRH_LVER, value)

    @property
    def sl(self) -> int:
        """Service level."""
        at = self._at
        return self._stack._head[at + 1] >> 4

    @sl.setter
    def sl(self, value: int) -> None:
        self._assign(_LRH_SL, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 1] >> 2 & 0x3

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_LRH_RESERVED1, value)

    @property
    def lnh(self) -> int:
        """Next header: 0 RWH, 1 IPv6, 2 BTH, 3 GRH."""
        at = self._at
        return self._sealed_for(_LRH_LNH)[at + 1] & 0x3

    @lnh.setter
    def lnh(self, value: int | None) -> None:
        self._assign(_LRH_LNH, value)

    @property
    def dlid(self) -> int:
        """Destination LID."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @dlid.setter
    def dlid(self, value: int) -> None:
        self._assign(_LRH_DLID, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 4] >> 3

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_LRH_RESERVED2, value)

    @property
    def pkt_len(self) -> int:
        """4-byte words from the LRH through the ICRC."""
        at = self._at
        return _number(self._sealed_for(_LRH_PKT_LEN)[at + 4 : at + 6]) & 0x7FF

    @pkt_len.setter
    def pkt_len(self, value: int | None) -> None:
        self._assign(_LRH_PKT_LEN, value)

    @property
    def slid(self) -> int:
        """Source LID."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @slid.setter
    def slid(self, value: int) -> None:
        self._assign(_LRH_SLID, value)


_GRH_IP_VERSION = Field(
    100, "grh.ip_version", 0, 4, 316, "decimal", 0x6, 0x00,
    "IP version",
)
_GRH_TCLASS = Field(
    101, "grh.tclass", 4, 8, 308, "decimal", 0x0, 0x00,
    "Traffic class",
)
_GRH_FLOW_LABEL = Field(
    102, "grh.flow_label", 12, 20, 288, "hex", 0x0, 0x00,
    "Flow label",
)
_GRH_PAY_LEN = Field(
    103, "grh.pay_len", 32, 16, 272, "decimal", 0x0, 0x01,
    "Bytes from the BTH through the ICRC",
)
_GRH_NEXT_HEADER = Field(
    104, "grh.next_header", 48, 8, 264, "hex", 0x1B, 0x00,
    "Next header: 0x1b is the BTH",
)
_GRH_HOP_LIMIT = Field(
    105, "grh.hop_limit", 56, 8, 256, "decimal", 0x40, 0x00,
    "Hop limit",
)
_GRH_SGID = Field(
    106, "grh.sgid", 64, 128, 128, "ipv6", 0xFE800000000000000000000000000001, 0x00,
    "Source GID",
)
_GRH_DGID = Field(
    107, "grh.dgid", 192, 128, 0, "ipv6", 0xFE800000000000000000000000000002, 0x00,
    "Destination GID",
)


class GRH(Header):
    """Global Route Header."""

    __slots__ = ()
    _NAME = "grh"
    _KIND = 13
    _SIZE = 40
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _GRH_IP_VERSION,
        _GRH_TCLASS,
        _GRH_FLOW_LABEL,
        _GRH_PAY_LEN,
        _GRH_NEXT_HEADER,
        _GRH_HOP_LIMIT,
        _GRH_SGID,
        _GRH_DGID,
    )

    def __init__(
        self,
        *,
        ip_version: int = 6,
        tclass: int = 0,
        flow_label: int = 0x0,
        pay_len: int | None = None,
        next_header: int = 0x1B,
        hop_limit: int = 64,
        sgid: Address | None = None,
        dgid: Address | None = None,
    ) -> None:
        bits = 0x6000000000001B40FE800000000000000000000000000001FE800000000000000000000000000002
        pins = 0
        if ip_version != 0x6:
            if isinstance(ip_version, int) and 0 <= ip_version <= 0xF:
                bits ^= (ip_version ^ 0x6) << 316
            else:
                bits ^= _GRH_IP_VERSION.flips(ip_version)
        if tclass != 0x0:
            if isinstance(tclass, int) and 0 <= tclass <= 0xFF:
                bits ^= tclass << 308
            else:
                bits ^= _GRH_TCLASS.flips(tclass)
        if flow_label != 0x0:
            if isinstance(flow_label, int) and 0 <= flow_label <= 0xFFFFF:
                bits ^= flow_label << 288
            else:
                bits ^= _GRH_FLOW_LABEL.flips(flow_label)
        if pay_len is not None:
            if isinstance(pay_len, int) and 0 <= pay_len <= 0xFFFF:
                bits ^= pay_len << 272
            else:
                bits ^= _GRH_PAY_LEN.flips(pay_len)
            pins |= 0x01
        if next_header != 0x1B:
            if isinstance(next_header, int) and 0 <= next_header <= 0xFF:
                bits ^= (next_header ^ 0x1B) << 264
            else:
                bits ^= _GRH_NEXT_HEADER.flips(next_header)
        if hop_limit != 0x40:
            if isinstance(hop_limit, int) and 0 <= hop_limit <= 0xFF:
                bits ^= (hop_limit ^ 0x40) << 256
            else:
                bits ^= _GRH_HOP_LIMIT.flips(hop_limit)
        if sgid is not None:
            if isinstance(sgid, str):
                bits ^= _GRH_SGID.flips_for_text[sgid]
            else:
                bits ^= _GRH_SGID.flips(sgid)
        if dgid is not None:
            if isinstance(dgid, str):
                bits ^= _GRH_DGID.flips_for_text[dgid]
            else:
                bits ^= _GRH_DGID.flips(dgid)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(40)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def ip_version(self) -> int:
        """IP version."""
        at = self._at
        return self._stack._head[at] >> 4

    @ip_version.setter
    def ip_version(self, value: int) -> None:
        self._assign(_GRH_IP_VERSION, value)

    @property
    def tclass(self) -> int:
        """Traffic class."""
        at = self._at
        return _number(self._stack._head[at : at + 2]) >> 4 & 0xFF

    @tclass.setter
    def tclass(self, value: int) -> None:
        self._assign(_GRH_TCLASS, value)

    @property
    def flow_label(self) -> int:
        """Flow label."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4]) & 0xFFFFF

    @flow_label.setter
    def flow_label(self, value: int) -> None:
        self._assign(_GRH_FLOW_LABEL, value)

    @property
    def pay_len(self) -> int:
        """Bytes from the BTH through the ICRC."""
        at = self._at
        return _number(self._sealed_for(_GRH_PAY_LEN)[at + 4 : at + 6])

    @pay_len.setter
    def pay_len(self, value: int | None) -> None:
        self._assign(_GRH_PAY_LEN, value)

    @property
    def next_header(self) -> int:
        """Next header: 0x1b is the BTH."""
        at = self._at
        return self._stack._head[at + 6]

    @next_header.setter
    def next_header(self, value: int) -> None:
        self._assign(_GRH_NEXT_HEADER, value)

    @property
    def hop_limit(self) -> int:
        """Hop limit."""
        at = self._at
        return self._stack._head[at + 7]

    @hop_limit.setter
    def hop_limit(self, value: int) -> None:
        self._assign(_GRH_HOP_LIMIT, value)

    @property
    def sgid(self) -> str:
        """Source GID."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 8 : at + 24]))

    @sgid.setter
    def sgid(self, value: Address) -> None:
        self._assign(_GRH_SGID, value)

    @property
    def dgid(self) -> str:
        """Destination GID."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 24 : at + 40]))

    @dgid.setter
    def dgid(self, value: Address) -> None:
        self._assign(_GRH_DGID, value)


_RWH_RESERVED = Field(
    108, "rwh.reserved", 0, 16, 16, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_RWH_TYPE = Field(
    109, "rwh.type", 16, 16, 0, "hex", 0x0, 0x01,
    "EtherType of the payload",
)


class RWH(Header):
    """Raw Header: a native packet that carries another protocol, with no ICRC."""

    __slots__ = ()
    _NAME = "rwh"
    _KIND = 14
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _RWH_RESERVED,
        _RWH_TYPE,
    )

    def __init__(
        self,
        *,
        reserved: int = 0x0,
        type: int | None = None,
    ) -> None:
        bits = 0x0
        pins = 0
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFFFF:
                bits ^= reserved << 16
            else:
                bits ^= _RWH_RESERVED.flips(reserved)
        if type is not None:
            if isinstance(type, int) and 0 <= type <= 0xFFFF:
                bits ^= type
            else:
                bits ^= _RWH_TYPE.flips(type)
            pins |= 0x01
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 2])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_RWH_RESERVED, value)

    @property
    def type(self) -> int:
        """EtherType of the payload."""
        at = self._at
        return _number(self._sealed_for(_RWH_TYPE)[at + 2 : at + 4])

    @type.setter
    def type(self, value: int | None) -> None:
        self._assign(_RWH_TYPE, value)


_FLOW_CONTROL_OP = Field(
    110, "flow_control.op", 0, 4, 44, "decimal", 0x0, 0x00,
    "Operand: 0 normal, 1 init",
)
_FLOW_CONTROL_FCTBS = Field(
    111, "flow_control.fctbs", 4, 12, 32, "decimal", 0x0, 0x00,
    "64-byte blocks sent, modulo 4096",
)
_FLOW_CONTROL_VL = Field(
    112, "flow_control.vl", 16, 4, 28, "decimal", 0x0, 0x00,
    "Virtual lane",
)
_FLOW_CONTROL_FCCL = Field(
    113, "flow_control.fccl", 20, 12, 16, "decimal", 0x0, 0x00,
    "Credit limit in 64-byte blocks, modulo 4096",
)
_FLOW_CONTROL_LPCRC = Field(
    114, "flow_control.lpcrc", 32, 16, 0, "hex", 0x0, 0x01,
    "Link packet CRC, its bytes read in wire order",
)


class FlowControl(Header):
    """Link flow-control packet."""

    __slots__ = ()
    _NAME = "flow_control"
    _KIND = 15
    _SIZE = 6
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _FLOW_CONTROL_OP,
        _FLOW_CONTROL_FCTBS,
        _FLOW_CONTROL_VL,
        _FLOW_CONTROL_FCCL,
        _FLOW_CONTROL_LPCRC,
    )

    def __init__(
        self,
        *,
        op: int = 0,
        fctbs: int = 0,
        vl: int = 0,
        fccl: int = 0,
        lpcrc: int | None = None,
    ) -> None:
        bits = 0x0
        pins = 0
        if op != 0x0:
            if isinstance(op, int) and 0 <= op <= 0xF:
                bits ^= op << 44
            else:
                bits ^= _FLOW_CONTROL_OP.flips(op)
        if fctbs != 0x0:
            if isinstance(fctbs, int) and 0 <= fctbs <= 0xFFF:
                bits ^= fctbs << 32
            else:
                bits ^= _FLOW_CONTROL_FCTBS.flips(fctbs)
        if vl != 0x0:
            if isinstance(vl, int) and 0 <= vl <= 0xF:
                bits ^= vl << 28
            else:
                bits ^= _FLOW_CONTROL_VL.flips(vl)
        if fccl != 0x0:
            if isinstance(fccl, int) and 0 <= fccl <= 0xFFF:
                bits ^= fccl << 16
            else:
                bits ^= _FLOW_CONTROL_FCCL.flips(fccl)
        if lpcrc is not None:
            if isinstance(lpcrc, int) and 0 <= lpcrc <= 0xFFFF:
                bits ^= lpcrc
            else:
                bits ^= _FLOW_CONTROL_LPCRC.flips(lpcrc)
            pins |= 0x01
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(6)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def op(self) -> int:
        """Operand: 0 normal, 1 init."""
        at = self._at
        return self._stack._head[at] >> 4

    @op.setter
    def op(self, value: int) -> None:
        self._assign(_FLOW_CONTROL_OP, value)

    @property
    def fctbs(self) -> int:
        """64-byte blocks sent, modulo 4096."""
        at = self._at
        return _number(self._stack._head[at : at + 2]) & 0xFFF

    @fctbs.setter
    def fctbs(self, value: int) -> None:
        self._assign(_FLOW_CONTROL_FCTBS, value)

    @property
    def vl(self) -> int:
        """Virtual lane."""
        at = self._at
        return self._stack._head[at + 2] >> 4

    @vl.setter
    def vl(self, value: int) -> None:
        self._assign(_FLOW_CONTROL_VL, value)

    @property
    def fccl(self) -> int:
        """Credit limit in 64-byte blocks, modulo 4096."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4]) & 0xFFF

    @fccl.setter
    def fccl(self, value: int) -> None:
        self._assign(_FLOW_CONTROL_FCCL, value)

    @property
    def lpcrc(self) -> int:
        """Link packet CRC, its bytes read in wire order."""
        at = self._at
        return _number(self._sealed_for(_FLOW_CONTROL_LPCRC)[at + 4 : at + 6])

    @lpcrc.setter
    def lpcrc(self, value: int | None) -> None:
        self._assign(_FLOW_CONTROL_LPCRC, value)


_BTH_OPCODE = Field(
    115, "bth.opcode", 0, 8, 88, "opcode", 0x4, 0x10,
    "Transport and operation",
)
_BTH_SOLICITED = Field(
    116, "bth.solicited", 8, 1, 87, "flag", 0x0, 0x00,
    "Solicited event",
)
_BTH_MIG_REQ = Field(
    117, "bth.mig_req", 9, 1, 86, "flag", 0x0, 0x00,
    "Migration request",
)
_BTH_PAD_COUNT = Field(
    118, "bth.pad_count", 10, 2, 84, "decimal", 0x0, 0x01,
    "Pad bytes after the payload",
)
_BTH_TVER = Field(
    119, "bth.tver", 12, 4, 80, "decimal", 0x0, 0x00,
    "Transport version",
)
_BTH_PKEY = Field(
    120, "bth.pkey", 16, 16, 64, "hex", 0xFFFF, 0x00,
    "Partition key",
)
_BTH_FECN = Field(
    121, "bth.fecn", 32, 1, 63, "flag", 0x0, 0x00,
    "Forward explicit congestion notification",
)
_BTH_BECN = Field(
    122, "bth.becn", 33, 1, 62, "flag", 0x0, 0x20,
    "Backward explicit congestion notification; set on a CNP",
)
_BTH_RESERVED1 = Field(
    123, "bth.reserved1", 34, 6, 56, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_BTH_DEST_QP = Field(
    124, "bth.dest_qp", 40, 24, 32, "hex", 0x2, 0x00,
    "Destination queue pair",
)
_BTH_ACK_REQ = Field(
    125, "bth.ack_req", 64, 1, 31, "flag", 0x0, 0x00,
    "Acknowledge request",
)
_BTH_RESERVED2 = Field(
    126, "bth.reserved2", 65, 7, 24, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_BTH_PSN = Field(
    127, "bth.psn", 72, 24, 0, "decimal", 0x0, 0x00,
    "Packet sequence number",
)


class BTH(Header):
    """Base Transport Header."""

    __slots__ = ()
    _NAME = "bth"
    _KIND = 16
    _SIZE = 12
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _BTH_OPCODE,
        _BTH_SOLICITED,
        _BTH_MIG_REQ,
        _BTH_PAD_COUNT,
        _BTH_TVER,
        _BTH_PKEY,
        _BTH_FECN,
        _BTH_BECN,
        _BTH_RESERVED1,
        _BTH_DEST_QP,
        _BTH_ACK_REQ,
        _BTH_RESERVED2,
        _BTH_PSN,
    )

    def __init__(
        self,
        *,
        opcode: int | str | None = None,
        solicited: int = False,
        mig_req: int = False,
        pad_count: int | None = None,
        tver: int = 0,
        pkey: int = 0xFFFF,
        fecn: int = False,
        becn: int | None = None,
        reserved1: int = 0x0,
        dest_qp: int = 0x2,
        ack_req: int = False,
        reserved2: int = 0x0,
        psn: int = 0,
    ) -> None:
        bits = 0x400FFFF0000000200000000
        pins = 0
        if opcode is not None:
            if isinstance(opcode, int) and 0 <= opcode <= 0xFF:
                bits ^= (opcode ^ 0x4) << 88
            else:
                bits ^= _BTH_OPCODE.flips(opcode)
            pins |= 0x10
        if solicited != 0x0:
            if isinstance(solicited, int) and 0 <= solicited <= 0x1:
                bits ^= solicited << 87
            else:
                bits ^= _BTH_SOLICITED.flips(solicited)
        if mig_req != 0x0:
            if isinstance(mig_req, int) and 0 <= mig_req <= 0x1:
                bits ^= mig_req << 86
            else:
                bits ^= _BTH_MIG_REQ.flips(mig_req)
        if pad_count is not None:
            if isinstance(pad_count, int) and 0 <= pad_count <= 0x3:
                bits ^= pad_count << 84
            else:
                bits ^= _BTH_PAD_COUNT.flips(pad_count)
            pins |= 0x01
        if tver != 0x0:
            if isinstance(tver, int) and 0 <= tver <= 0xF:
                bits ^= tver << 80
            else:
                bits ^= _BTH_TVER.flips(tver)
        if pkey != 0xFFFF:
            if isinstance(pkey, int) and 0 <= pkey <= 0xFFFF:
                bits ^= (pkey ^ 0xFFFF) << 64
            else:
                bits ^= _BTH_PKEY.flips(pkey)
        if fecn != 0x0:
            if isinstance(fecn, int) and 0 <= fecn <= 0x1:
                bits ^= fecn << 63
            else:
                bits ^= _BTH_FECN.flips(fecn)
        if becn is not None:
            if isinstance(becn, int) and 0 <= becn <= 0x1:
                bits ^= becn << 62
            else:
                bits ^= _BTH_BECN.flips(becn)
            pins |= 0x20
        if reserved1 != 0x0:
            if isinstance(reserved1, int) and 0 <= reserved1 <= 0x3F:
                bits ^= reserved1 << 56
            else:
                bits ^= _BTH_RESERVED1.flips(reserved1)
        if dest_qp != 0x2:
            if isinstance(dest_qp, int) and 0 <= dest_qp <= 0xFFFFFF:
                bits ^= (dest_qp ^ 0x2) << 32
            else:
                bits ^= _BTH_DEST_QP.flips(dest_qp)
        if ack_req != 0x0:
            if isinstance(ack_req, int) and 0 <= ack_req <= 0x1:
                bits ^= ack_req << 31
            else:
                bits ^= _BTH_ACK_REQ.flips(ack_req)
        if reserved2 != 0x0:
            if isinstance(reserved2, int) and 0 <= reserved2 <= 0x7F:
                bits ^= reserved2 << 24
            else:
                bits ^= _BTH_RESERVED2.flips(reserved2)
        if psn != 0x0:
            if isinstance(psn, int) and 0 <= psn <= 0xFFFFFF:
                bits ^= psn
            else:
                bits ^= _BTH_PSN.flips(psn)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(12)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def opcode(self) -> int:
        """Transport and operation."""
        at = self._at
        return named_opcode(self._sealed_for(_BTH_OPCODE)[at])

    @opcode.setter
    def opcode(self, value: int | str | None) -> None:
        self._assign(_BTH_OPCODE, value)

    @property
    def solicited(self) -> bool:
        """Solicited event."""
        at = self._at
        return bool(self._stack._head[at + 1] >> 7)

    @solicited.setter
    def solicited(self, value: int) -> None:
        self._assign(_BTH_SOLICITED, value)

    @property
    def mig_req(self) -> bool:
        """Migration request."""
        at = self._at
        return bool(self._stack._head[at + 1] >> 6 & 0x1)

    @mig_req.setter
    def mig_req(self, value: int) -> None:
        self._assign(_BTH_MIG_REQ, value)

    @property
    def pad_count(self) -> int:
        """Pad bytes after the payload."""
        at = self._at
        return self._sealed_for(_BTH_PAD_COUNT)[at + 1] >> 4 & 0x3

    @pad_count.setter
    def pad_count(self, value: int | None) -> None:
        self._assign(_BTH_PAD_COUNT, value)

    @property
    def tver(self) -> int:
        """Transport version."""
        at = self._at
        return self._stack._head[at + 1] & 0xF

    @tver.setter
    def tver(self, value: int) -> None:
        self._assign(_BTH_TVER, value)

    @property
    def pkey(self) -> int:
        """Partition key."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @pkey.setter
    def pkey(self, value: int) -> None:
        self._assign(_BTH_PKEY, value)

    @property
    def fecn(self) -> bool:
        """Forward explicit congestion notification."""
        at = self._at
        return bool(self._stack._head[at + 4] >> 7)

    @fecn.setter
    def fecn(self, value: int) -> None:
        self._assign(_BTH_FECN, value)

    @property
    def becn(self) -> bool:
        """Backward explicit congestion notification; set on a CNP."""
        at = self._at
        return bool(self._sealed_for(_BTH_BECN)[at + 4] >> 6 & 0x1)

    @becn.setter
    def becn(self, value: int | None) -> None:
        self._assign(_BTH_BECN, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 4] & 0x3F

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_BTH_RESERVED1, value)

    @property
    def dest_qp(self) -> int:
        """Destination queue pair."""
        at = self._at
        return _number(self._stack._head[at + 5 : at + 8])

    @dest_qp.setter
    def dest_qp(self, value: int) -> None:
        self._assign(_BTH_DEST_QP, value)

    @property
    def ack_req(self) -> bool:
        """Acknowledge request."""
        at = self._at
        return bool(self._stack._head[at + 8] >> 7)

    @ack_req.setter
    def ack_req(self, value: int) -> None:
        self._assign(_BTH_ACK_REQ, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 8] & 0x7F

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_BTH_RESERVED2, value)

    @property
    def psn(self) -> int:
        """Packet sequence number."""
        at = self._at
        return _number(self._stack._head[at + 9 : at + 12])

    @psn.setter
    def psn(self, value: int) -> None:
        self._assign(_BTH_PSN, value)


_RDETH_RESERVED = Field(
    128, "rdeth.reserved", 0, 8, 24, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_RDETH_EE_CONTEXT = Field(
    129, "rdeth.ee_context", 8, 24, 0, "hex", 0x0, 0x00,
    "End-to-end context",
)


class RDETH(Header):
    """Reliable Datagram Extended Transport Header."""

    __slots__ = ()
    _NAME = "rdeth"
    _KIND = 17
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _RDETH_RESERVED,
        _RDETH_EE_CONTEXT,
    )

    def __init__(
        self,
        *,
        reserved: int = 0x0,
        ee_context: int = 0x0,
    ) -> None:
        bits = 0x0
        pins = 0
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                bits ^= reserved << 24
            else:
                bits ^= _RDETH_RESERVED.flips(reserved)
        if ee_context != 0x0:
            if isinstance(ee_context, int) and 0 <= ee_context <= 0xFFFFFF:
                bits ^= ee_context
            else:
                bits ^= _RDETH_EE_CONTEXT.flips(ee_context)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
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
        self._assign(_RDETH_RESERVED, value)

    @property
    def ee_context(self) -> int:
        """End-to-end context."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @ee_context.setter
    def ee_context(self, value: int) -> None:
        self._assign(_RDETH_EE_CONTEXT, value)


_DETH_QKEY = Field(
    130, "deth.qkey", 0, 32, 32, "hex", 0x0, 0x00,
    "Queue key",
)
_DETH_RESERVED = Field(
    131, "deth.reserved", 32, 8, 24, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_DETH_SRC_QP = Field(
    132, "deth.src_qp", 40, 24, 0, "hex", 0x2, 0x00,
    "Source queue pair",
)


class DETH(Header):
    """Datagram Extended Transport Header."""

    __slots__ = ()
    _NAME = "deth"
    _KIND = 18
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _DETH_QKEY,
        _DETH_RESERVED,
        _DETH_SRC_QP,
    )

    def __init__(
        self,
        *,
        qkey: int = 0x0,
        reserved: int = 0x0,
        src_qp: int = 0x2,
    ) -> None:
        bits = 0x2
        pins = 0
        if qkey != 0x0:
            if isinstance(qkey, int) and 0 <= qkey <= 0xFFFFFFFF:
                bits ^= qkey << 32
            else:
                bits ^= _DETH_QKEY.flips(qkey)
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                bits ^= reserved << 24
            else:
                bits ^= _DETH_RESERVED.flips(reserved)
        if src_qp != 0x2:
            if isinstance(src_qp, int) and 0 <= src_qp <= 0xFFFFFF:
                bits ^= (src_qp ^ 0x2)
            else:
                bits ^= _DETH_SRC_QP.flips(src_qp)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(8)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def qkey(self) -> int:
        """Queue key."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @qkey.setter
    def qkey(self, value: int) -> None:
        self._assign(_DETH_QKEY, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 4]

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_DETH_RESERVED, value)

    @property
    def src_qp(self) -> int:
        """Source queue pair."""
        at = self._at
        return _number(self._stack._head[at + 5 : at + 8])

    @src_qp.setter
    def src_qp(self, value: int) -> None:
        self._assign(_DETH_SRC_QP, value)


_XRCETH_RESERVED = Field(
    133, "xrceth.reserved", 0, 8, 24, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_XRCETH_SRQ = Field(
    134, "xrceth.srq", 8, 24, 0, "hex", 0x0, 0x00,
    "XRC shared receive queue",
)


class XRCETH(Header):
    """XRC Extended Transport Header."""

    __slots__ = ()
    _NAME = "xrceth"
    _KIND = 19
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _XRCETH_RESERVED,
        _XRCETH_SRQ,
    )

    def __init__(
        self,
        *,
        reserved: int = 0x0,
        srq: int = 0x0,
    ) -> None:
        bits = 0x0
        pins = 0
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                bits ^= reserved << 24
            else:
                bits ^= _XRCETH_RESERVED.flips(reserved)
        if srq != 0x0:
            if isinstance(srq, int) and 0 <= srq <= 0xFFFFFF:
                bits ^= srq
            else:
                bits ^= _XRCETH_SRQ.flips(srq)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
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
        self._assign(_XRCETH_RESERVED, value)

    @property
    def srq(self) -> int:
        """XRC shared receive queue."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @srq.setter
    def srq(self, value: int) -> None:
        self._assign(_XRCETH_SRQ, value)


_FETH_RESERVED = Field(
    135, "feth.reserved", 0, 26, 6, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_FETH_SELECTIVITY = Field(
    136, "feth.selectivity", 26, 2, 4, "decimal", 0x0, 0x00,
    "0 the range in the RETH, 1 the whole region",
)
_FETH_PLACEMENT = Field(
    137, "feth.placement", 28, 4, 0, "decimal", 0x1, 0x00,
    "Mask: 1 global visibility, 2 persistence",
)


class FETH(Header):
    """Flush Extended Transport Header."""

    __slots__ = ()
    _NAME = "feth"
    _KIND = 20
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _FETH_RESERVED,
        _FETH_SELECTIVITY,
        _FETH_PLACEMENT,
    )

    def __init__(
        self,
        *,
        reserved: int = 0x0,
        selectivity: int = 0,
        placement: int = 1,
    ) -> None:
        bits = 0x1
        pins = 0
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0x3FFFFFF:
                bits ^= reserved << 6
            else:
                bits ^= _FETH_RESERVED.flips(reserved)
        if selectivity != 0x0:
            if isinstance(selectivity, int) and 0 <= selectivity <= 0x3:
                bits ^= selectivity << 4
            else:
                bits ^= _FETH_SELECTIVITY.flips(selectivity)
        if placement != 0x1:
            if isinstance(placement, int) and 0 <= placement <= 0xF:
                bits ^= (placement ^ 0x1)
            else:
                bits ^= _FETH_PLACEMENT.flips(placement)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 4]) >> 6

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_FETH_RESERVED, value)

    @property
    def selectivity(self) -> int:
        """0 the range in the RETH, 1 the whole region."""
        at = self._at
        return self._stack._head[at + 3] >> 4 & 0x3

    @selectivity.setter
    def selectivity(self, value: int) -> None:
        self._assign(_FETH_SELECTIVITY, value)

    @property
    def placement(self) -> int:
        """Mask: 1 global visibility, 2 persistence."""
        at = self._at
        return self._stack._head[at + 3] & 0xF

    @placement.setter
    def placement(self, value: int) -> None:
        self._assign(_FETH_PLACEMENT, value)


_RETH_VA = Field(
    138, "reth.va", 0, 64, 64, "hex", 0x0, 0x00,
    "Virtual address",
)
_RETH_RKEY = Field(
    139, "reth.rkey", 64, 32, 32, "hex", 0x0, 0x00,
    "Remote key",
)
_RETH_DMA_LEN = Field(
    140, "reth.dma_len", 96, 32, 0, "decimal", 0x0, 0x01,
    "Bytes in the whole message; derived where that is this packet's payload",
)


class RETH(Header):
    """RDMA Extended Transport Header."""

    __slots__ = ()
    _NAME = "reth"
    _KIND = 21
    _SIZE = 16
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _RETH_VA,
        _RETH_RKEY,
        _RETH_DMA_LEN,
    )

    def __init__(
        self,
        *,
        va: int = 0x0,
        rkey: int = 0x0,
        dma_len: int | None = None,
    ) -> None:
        bits = 0x0
        pins = 0
        if va != 0x0:
            if isinstance(va, int) and 0 <= va <= 0xFFFFFFFFFFFFFFFF:
                bits ^= va << 64
            else:
                bits ^= _RETH_VA.flips(va)
        if rkey != 0x0:
            if isinstance(rkey, int) and 0 <= rkey <= 0xFFFFFFFF:
                bits ^= rkey << 32
            else:
                bits ^= _RETH_RKEY.flips(rkey)
        if dma_len is not None:
            if isinstance(dma_len, int) and 0 <= dma_len <= 0xFFFFFFFF:
                bits ^= dma_len
            else:
                bits ^= _RETH_DMA_LEN.flips(dma_len)
            pins |= 0x01
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(16)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def va(self) -> int:
        """Virtual address."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @va.setter
    def va(self, value: int) -> None:
        self._assign(_RETH_VA, value)

    @property
    def rkey(self) -> int:
        """Remote key."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12])

    @rkey.setter
    def rkey(self, value: int) -> None:
        self._assign(_RETH_RKEY, value)

    @property
    def dma_len(self) -> int:
        """Bytes in the whole message; derived where that is this packet's payload."""
        at = self._at
        return _number(self._sealed_for(_RETH_DMA_LEN)[at + 12 : at + 16])

    @dma_len.setter
    def dma_len(self, value: int | None) -> None:
        self._assign(_RETH_DMA_LEN, value)


_ATOMIC_ETH_VA = Field(
    141, "atomic_eth.va", 0, 64, 160, "hex", 0x0, 0x00,
    "Virtual address",
)
_ATOMIC_ETH_RKEY = Field(
    142, "atomic_eth.rkey", 64, 32, 128, "hex", 0x0, 0x00,
    "Remote key",
)
_ATOMIC_ETH_SWAP_ADD = Field(
    143, "atomic_eth.swap_add", 96, 64, 64, "decimal", 0x0, 0x00,
    "Value to swap in or to add",
)
_ATOMIC_ETH_COMPARE = Field(
    144, "atomic_eth.compare", 160, 64, 0, "decimal", 0x0, 0x00,
    "Value to compare with",
)


class AtomicETH(Header):
    """Atomic Extended Transport Header."""

    __slots__ = ()
    _NAME = "atomic_eth"
    _KIND = 22
    _SIZE = 28
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _ATOMIC_ETH_VA,
        _ATOMIC_ETH_RKEY,
        _ATOMIC_ETH_SWAP_ADD,
        _ATOMIC_ETH_COMPARE,
    )

    def __init__(
        self,
        *,
        va: int = 0x0,
        rkey: int = 0x0,
        swap_add: int = 0,
        compare: int = 0,
    ) -> None:
        bits = 0x0
        pins = 0
        if va != 0x0:
            if isinstance(va, int) and 0 <= va <= 0xFFFFFFFFFFFFFFFF:
                bits ^= va << 160
            else:
                bits ^= _ATOMIC_ETH_VA.flips(va)
        if rkey != 0x0:
            if isinstance(rkey, int) and 0 <= rkey <= 0xFFFFFFFF:
                bits ^= rkey << 128
            else:
                bits ^= _ATOMIC_ETH_RKEY.flips(rkey)
        if swap_add != 0x0:
            if isinstance(swap_add, int) and 0 <= swap_add <= 0xFFFFFFFFFFFFFFFF:
                bits ^= swap_add << 64
            else:
                bits ^= _ATOMIC_ETH_SWAP_ADD.flips(swap_add)
        if compare != 0x0:
            if isinstance(compare, int) and 0 <= compare <= 0xFFFFFFFFFFFFFFFF:
                bits ^= compare
            else:
                bits ^= _ATOMIC_ETH_COMPARE.flips(compare)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(28)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def va(self) -> int:
        """Virtual address."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @va.setter
    def va(self, value: int) -> None:
        self._assign(_ATOMIC_ETH_VA, value)

    @property
    def rkey(self) -> int:
        """Remote key."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12])

    @rkey.setter
    def rkey(self, value: int) -> None:
        self._assign(_ATOMIC_ETH_RKEY, value)

    @property
    def swap_add(self) -> int:
        """Value to swap in or to add."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 20])

    @swap_add.setter
    def swap_add(self, value: int) -> None:
        self._assign(_ATOMIC_ETH_SWAP_ADD, value)

    @property
    def compare(self) -> int:
        """Value to compare with."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 28])

    @compare.setter
    def compare(self, value: int) -> None:
        self._assign(_ATOMIC_ETH_COMPARE, value)


_AETH_SYNDROME = Field(
    145, "aeth.syndrome", 0, 8, 24, "hex", 0x1F, 0x00,
    "ACK, RNR NAK or NAK, with its code",
)
_AETH_MSN = Field(
    146, "aeth.msn", 8, 24, 0, "decimal", 0x0, 0x00,
    "Message sequence number",
)


class AETH(Syndrome):
    """ACK Extended Transport Header."""

    __slots__ = ()
    _NAME = "aeth"
    _KIND = 23
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _AETH_SYNDROME,
        _AETH_MSN,
    )

    def __init__(
        self,
        *,
        syndrome: int = 0x1F,
        msn: int = 0,
    ) -> None:
        bits = 0x1F000000
        pins = 0
        if syndrome != 0x1F:
            if isinstance(syndrome, int) and 0 <= syndrome <= 0xFF:
                bits ^= (syndrome ^ 0x1F) << 24
            else:
                bits ^= _AETH_SYNDROME.flips(syndrome)
        if msn != 0x0:
            if isinstance(msn, int) and 0 <= msn <= 0xFFFFFF:
                bits ^= msn
            else:
                bits ^= _AETH_MSN.flips(msn)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def syndrome(self) -> int:
        """ACK, RNR NAK or NAK, with its code."""
        at = self._at
        return self._stack._head[at]

    @syndrome.setter
    def syndrome(self, value: int) -> None:
        self._assign(_AETH_SYNDROME, value)

    @property
    def msn(self) -> int:
        """Message sequence number."""
        at = self._at
        return _number(self._stack._head[at + 1 : at + 4])

    @msn.setter
    def msn(self, value: int) -> None:
        self._assign(_AETH_MSN, value)


_ATOMIC_ACK_ETH_ORIGINAL = Field(
    147, "atomic_ack_eth.original", 0, 64, 0, "decimal", 0x0, 0x00,
    "Remote data before the operation",
)


class AtomicAckETH(Header):
    """Atomic Acknowledge Extended Transport Header."""

    __slots__ = ()
    _NAME = "atomic_ack_eth"
    _KIND = 24
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _ATOMIC_ACK_ETH_ORIGINAL,
    )

    def __init__(
        self,
        *,
        original: int = 0,
    ) -> None:
        bits = 0x0
        pins = 0
        if original != 0x0:
            if isinstance(original, int) and 0 <= original <= 0xFFFFFFFFFFFFFFFF:
                bits ^= original
            else:
                bits ^= _ATOMIC_ACK_ETH_ORIGINAL.flips(original)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(8)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def original(self) -> int:
        """Remote data before the operation."""
        at = self._at
        return _number(self._stack._head[at : at + 8])

    @original.setter
    def original(self, value: int) -> None:
        self._assign(_ATOMIC_ACK_ETH_ORIGINAL, value)


_IMMDT_VALUE = Field(
    148, "immdt.value", 0, 32, 0, "hex", 0x0, 0x00,
    "The four bytes, read in wire order",
)


class ImmDt(Header):
    """Immediate data."""

    __slots__ = ()
    _NAME = "immdt"
    _KIND = 25
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _IMMDT_VALUE,
    )

    def __init__(
        self,
        *,
        value: int = 0x0,
    ) -> None:
        bits = 0x0
        pins = 0
        if value != 0x0:
            if isinstance(value, int) and 0 <= value <= 0xFFFFFFFF:
                bits ^= value
            else:
                bits ^= _IMMDT_VALUE.flips(value)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def value(self) -> int:
        """The four bytes, read in wire order."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @value.setter
    def value(self, value: int) -> None:
        self._assign(_IMMDT_VALUE, value)


_IETH_RKEY = Field(
    149, "ieth.rkey", 0, 32, 0, "hex", 0x0, 0x00,
    "Remote key to invalidate",
)


class IETH(Header):
    """Invalidate Extended Transport Header."""

    __slots__ = ()
    _NAME = "ieth"
    _KIND = 26
    _SIZE = 4
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _IETH_RKEY,
    )

    def __init__(
        self,
        *,
        rkey: int = 0x0,
    ) -> None:
        bits = 0x0
        pins = 0
        if rkey != 0x0:
            if isinstance(rkey, int) and 0 <= rkey <= 0xFFFFFFFF:
                bits ^= rkey
            else:
                bits ^= _IETH_RKEY.flips(rkey)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(4)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def rkey(self) -> int:
        """Remote key to invalidate."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @rkey.setter
    def rkey(self, value: int) -> None:
        self._assign(_IETH_RKEY, value)


_CNP_RESERVED = Field(
    150, "cnp.reserved", 0, 128, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class CNP(Header):
    """Body of a congestion notification packet."""

    __slots__ = ()
    _NAME = "cnp"
    _KIND = 27
    _SIZE = 16
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CNP_RESERVED,
    )

    def __init__(
        self,
        *,
        reserved: int = 0x0,
    ) -> None:
        bits = 0x0
        pins = 0
        if reserved != 0x0:
            if isinstance(reserved, int) and 0 <= reserved <= 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF:
                bits ^= reserved
            else:
                bits ^= _CNP_RESERVED.flips(reserved)
        self._stack = stack = _new(Stack)
        self._at = 0
        stack._head = bits.to_bytes(16)
        stack._shape = self._SHAPE
        stack._pins = ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at : at + 16])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_CNP_RESERVED, value)


# By kind.
HEADER_CLASSES: tuple[type[Header], ...] = (
    SLL,
    SLL2,
    Ethernet,
    VLAN,
    PFC,
    IPv4,
    IPv6,
    UDP,
    GRE,
    ERSPAN2,
    ERSPAN3,
    VXLAN,
    LRH,
    GRH,
    RWH,
    FlowControl,
    BTH,
    RDETH,
    DETH,
    XRCETH,
    FETH,
    RETH,
    AtomicETH,
    AETH,
    AtomicAckETH,
    ImmDt,
    IETH,
    CNP,
)

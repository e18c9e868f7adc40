"""Generated from ibwire.spec by `make generate`. Do not edit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ibwire.wire.carried import PayloadHeader
from ibwire.wire.field import Field, named_opcode
from ibwire.wire.header import ONE_BYTE, Bytes, Header
from ibwire.wire.notation import Address, ipv4_text, ipv6_text, mac_text, padded_ip_text
from ibwire.wire.runs import Run
from ibwire.wire.shape import Shape
from ibwire.wire.stack import NO_ORIGIN, Stack
from ibwire.wire.syndrome import Syndrome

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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            packet_type: int = 0,
            hw_type: int = 1,
            addr_len: int = 6,
            addr: int = 0x0,
            type: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            packet_type: int = 0,
            hw_type: int = 1,
            addr_len: int = 6,
            addr: int = 0x0,
            type: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_SLL_TYPE))[at + 14 : at + 16])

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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            type: int | None = None,
            reserved: int = 0x0,
            if_index: int = 0,
            hw_type: int = 1,
            packet_type: int = 0,
            addr_len: int = 6,
            addr: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_SLL2_TYPE))[at : at + 2])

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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            dst: Address | None = None,
            src: Address | None = None,
            type: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            dst: Address | None = None,
            src: Address | None = None,
            type: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return mac_text(_number((self._stack._wire or self._sealed_for(_ETH_DST))[at : at + 6]))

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
        return _number((self._stack._wire or self._sealed_for(_ETH_TYPE))[at + 12 : at + 14])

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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            pcp: int = 0,
            dei: int = False,
            id: int = 0,
            type: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            pcp: int = 0,
            dei: int = False,
            id: int = 0,
            type: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_VLAN_TYPE))[at + 2 : at + 4])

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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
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
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return (self._stack._wire or self._sealed_for(_PFC_ENABLE))[at + 3]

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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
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
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return (self._stack._wire or self._sealed_for(_IPV4_IHL))[at] & 0xF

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
        return _number((self._stack._wire or self._sealed_for(_IPV4_TOTAL_LEN))[at + 2 : at + 4])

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
        return (self._stack._wire or self._sealed_for(_IPV4_PROTOCOL))[at + 9]

    @protocol.setter
    def protocol(self, value: int | None) -> None:
        self._assign(_IPV4_PROTOCOL, value)

    @property
    def checksum(self) -> int:
        """Header checksum."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_IPV4_CHECKSUM))[at + 10 : at + 12])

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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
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
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_IPV6_PAYLOAD_LEN))[at + 4 : at + 6])

    @payload_len.setter
    def payload_len(self, value: int | None) -> None:
        self._assign(_IPV6_PAYLOAD_LEN, value)

    @property
    def next_header(self) -> int:
        """Protocol or extension header that follows."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_IPV6_NEXT_HEADER))[at + 6]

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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            sport: int = 49152,
            dport: int | None = None,
            length: int | None = None,
            checksum: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            sport: int = 49152,
            dport: int | None = None,
            length: int | None = None,
            checksum: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_UDP_DPORT))[at + 2 : at + 4])

    @dport.setter
    def dport(self, value: int | None) -> None:
        self._assign(_UDP_DPORT, value)

    @property
    def length(self) -> int:
        """Bytes in the datagram, with this header."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_UDP_LENGTH))[at + 4 : at + 6])

    @length.setter
    def length(self, value: int | None) -> None:
        self._assign(_UDP_LENGTH, value)

    @property
    def checksum(self) -> int:
        """Checksum; 0 means none, and stays 0."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_UDP_CHECKSUM))[at + 6 : at + 8])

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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            has_checksum: int = False,
            has_routing: int = False,
            has_key: int = False,
            has_sequence: int = False,
            reserved: int = 0x0,
            version: int = 0,
            type: int | None = None,
            options: bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_GRE_TYPE))[at + 2 : at + 4])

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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            version: int = 1,
            vlan: int = 0,
            cos: int = 0,
            encap: int = 0,
            truncated: int = False,
            session: int = 0,
            reserved: int = 0x0,
            index: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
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
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            flags: int = 0x8,
            reserved1: int = 0x0,
            vni: int = 0,
            reserved2: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            flags: int = 0x8,
            reserved1: int = 0x0,
            vni: int = 0,
            reserved2: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            vl: int = 0,
            lver: int = 0,
            sl: int = 0,
            reserved1: int = 0x0,
            lnh: int | None = None,
            dlid: int = 2,
            reserved2: int = 0x0,
            pkt_len: int | None = None,
            slid: int = 1,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return (self._stack._wire or self._sealed_for(_LRH_LNH))[at + 1] & 0x3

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
        return _number((self._stack._wire or self._sealed_for(_LRH_PKT_LEN))[at + 4 : at + 6]) & 0x7FF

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

    if TYPE_CHECKING:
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
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            ip_version: int = 6,
            tclass: int = 0,
            flow_label: int = 0x0,
            pay_len: int | None = None,
            next_header: int = 0x1B,
            hop_limit: int = 64,
            sgid: Address | None = None,
            dgid: Address | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_GRH_PAY_LEN))[at + 4 : at + 6])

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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
            type: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            type: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_RWH_TYPE))[at + 2 : at + 4])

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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            op: int = 0,
            fctbs: int = 0,
            vl: int = 0,
            fccl: int = 0,
            lpcrc: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            op: int = 0,
            fctbs: int = 0,
            vl: int = 0,
            fccl: int = 0,
            lpcrc: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_FLOW_CONTROL_LPCRC))[at + 4 : at + 6])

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
    124, "bth.dest_qp", 40, 24, 32, "hex", 0x2, 0x08,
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

    if TYPE_CHECKING:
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
            dest_qp: int | None = None,
            ack_req: int = False,
            reserved2: int = 0x0,
            psn: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            opcode: int | str | None = None,
            solicited: int = False,
            mig_req: int = False,
            pad_count: int | None = None,
            tver: int = 0,
            pkey: int = 0xFFFF,
            fecn: int = False,
            becn: int | None = None,
            reserved1: int = 0x0,
            dest_qp: int | None = None,
            ack_req: int = False,
            reserved2: int = 0x0,
            psn: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            if dest_qp is not None:
                if isinstance(dest_qp, int) and 0 <= dest_qp <= 0xFFFFFF:
                    bits ^= (dest_qp ^ 0x2) << 32
                else:
                    bits ^= _BTH_DEST_QP.flips(dest_qp)
                pins |= 0x08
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
            self._stack = stack = Stack()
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
        return named_opcode((self._stack._wire or self._sealed_for(_BTH_OPCODE))[at])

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
        return (self._stack._wire or self._sealed_for(_BTH_PAD_COUNT))[at + 1] >> 4 & 0x3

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
        return bool((self._stack._wire or self._sealed_for(_BTH_BECN))[at + 4] >> 6 & 0x1)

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
        return _number((self._stack._wire or self._sealed_for(_BTH_DEST_QP))[at + 5 : at + 8])

    @dest_qp.setter
    def dest_qp(self, value: int | None) -> None:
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
            ee_context: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            ee_context: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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
    130, "deth.qkey", 0, 32, 32, "hex", 0x0, 0x10,
    "Queue key",
)
_DETH_RESERVED = Field(
    131, "deth.reserved", 32, 8, 24, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_DETH_SRC_QP = Field(
    132, "deth.src_qp", 40, 24, 0, "hex", 0x2, 0x20,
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            qkey: int | None = None,
            reserved: int = 0x0,
            src_qp: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            qkey: int | None = None,
            reserved: int = 0x0,
            src_qp: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x2
            pins = 0
            if qkey is not None:
                if isinstance(qkey, int) and 0 <= qkey <= 0xFFFFFFFF:
                    bits ^= qkey << 32
                else:
                    bits ^= _DETH_QKEY.flips(qkey)
                pins |= 0x10
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                    bits ^= reserved << 24
                else:
                    bits ^= _DETH_RESERVED.flips(reserved)
            if src_qp is not None:
                if isinstance(src_qp, int) and 0 <= src_qp <= 0xFFFFFF:
                    bits ^= (src_qp ^ 0x2)
                else:
                    bits ^= _DETH_SRC_QP.flips(src_qp)
                pins |= 0x20
            self._stack = stack = Stack()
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
        return _number((self._stack._wire or self._sealed_for(_DETH_QKEY))[at : at + 4])

    @qkey.setter
    def qkey(self, value: int | None) -> None:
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
        return _number((self._stack._wire or self._sealed_for(_DETH_SRC_QP))[at + 5 : at + 8])

    @src_qp.setter
    def src_qp(self, value: int | None) -> None:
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
            srq: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            srq: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
            selectivity: int = 0,
            placement: int = 1,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            selectivity: int = 0,
            placement: int = 1,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            va: int = 0x0,
            rkey: int = 0x0,
            dma_len: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            va: int = 0x0,
            rkey: int = 0x0,
            dma_len: int | None = None,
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
        return _number((self._stack._wire or self._sealed_for(_RETH_DMA_LEN))[at + 12 : at + 16])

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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            va: int = 0x0,
            rkey: int = 0x0,
            swap_add: int = 0,
            compare: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            va: int = 0x0,
            rkey: int = 0x0,
            swap_add: int = 0,
            compare: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            syndrome: int = 0x1F,
            msn: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            syndrome: int = 0x1F,
            msn: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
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
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            original: int = 0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            original: int = 0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if original != 0x0:
                if isinstance(original, int) and 0 <= original <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= original
                else:
                    bits ^= _ATOMIC_ACK_ETH_ORIGINAL.flips(original)
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            value: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            value: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if value != 0x0:
                if isinstance(value, int) and 0 <= value <= 0xFFFFFFFF:
                    bits ^= value
                else:
                    bits ^= _IMMDT_VALUE.flips(value)
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            rkey: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            rkey: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if rkey != 0x0:
                if isinstance(rkey, int) and 0 <= rkey <= 0xFFFFFFFF:
                    bits ^= rkey
                else:
                    bits ^= _IETH_RKEY.flips(rkey)
            self._stack = stack = Stack()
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

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            reserved: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            reserved: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF:
                    bits ^= reserved
                else:
                    bits ^= _CNP_RESERVED.flips(reserved)
            self._stack = stack = Stack()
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


_MAD_BASE_VERSION = Field(
    151, "mad.base_version", 0, 8, 184, "decimal", 0x1, 0x00,
    "Version of the MAD format",
)
_MAD_MGMT_CLASS = Field(
    152, "mad.mgmt_class", 8, 8, 176, "hex", 0x4, 0x01,
    "Management class",
)
_MAD_CLASS_VERSION = Field(
    153, "mad.class_version", 16, 8, 168, "decimal", 0x1, 0x10,
    "Version of the class",
)
_MAD_METHOD = Field(
    154, "mad.method", 24, 8, 160, "hex", 0x1, 0x20,
    "Method; the top bit marks a response",
)
_MAD_RETURNING = Field(
    155, "mad.returning", 32, 1, 159, "flag", 0x0, 0x00,
    "A directed route is on its way back (the D bit); in other classes, the top bit of the status",
)
_MAD_STATUS = Field(
    156, "mad.status", 33, 15, 144, "hex", 0x0, 0x00,
    "Status of a response",
)
_MAD_HOP_POINTER = Field(
    157, "mad.hop_pointer", 48, 8, 136, "decimal", 0x0, 0x00,
    "How far along its directed route it is; other classes have this byte for their own use",
)
_MAD_HOP_COUNT = Field(
    158, "mad.hop_count", 56, 8, 128, "decimal", 0x0, 0x02,
    "Hops of a directed route; other classes have this byte for their own use",
)
_MAD_TID = Field(
    159, "mad.tid", 64, 64, 64, "hex", 0x0, 0x00,
    "Transaction identifier",
)
_MAD_ATTR_ID = Field(
    160, "mad.attr_id", 128, 16, 48, "hex", 0x1, 0x04,
    "Attribute, within the class",
)
_MAD_RESERVED = Field(
    161, "mad.reserved", 144, 16, 32, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_MAD_ATTR_MOD = Field(
    162, "mad.attr_mod", 160, 32, 0, "hex", 0x0, 0x00,
    "Attribute modifier",
)


class MAD(PayloadHeader):
    """Common header of a management datagram."""

    __slots__ = ()
    _NAME = "mad"
    _KIND = 28
    _SIZE = 24
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _MAD_BASE_VERSION,
        _MAD_MGMT_CLASS,
        _MAD_CLASS_VERSION,
        _MAD_METHOD,
        _MAD_RETURNING,
        _MAD_STATUS,
        _MAD_HOP_POINTER,
        _MAD_HOP_COUNT,
        _MAD_TID,
        _MAD_ATTR_ID,
        _MAD_RESERVED,
        _MAD_ATTR_MOD,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            base_version: int = 1,
            mgmt_class: int | None = None,
            class_version: int | None = None,
            method: int | None = None,
            returning: int = False,
            status: int = 0x0,
            hop_pointer: int = 0,
            hop_count: int | None = None,
            tid: int = 0x0,
            attr_id: int | None = None,
            reserved: int = 0x0,
            attr_mod: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            base_version: int = 1,
            mgmt_class: int | None = None,
            class_version: int | None = None,
            method: int | None = None,
            returning: int = False,
            status: int = 0x0,
            hop_pointer: int = 0,
            hop_count: int | None = None,
            tid: int = 0x0,
            attr_id: int | None = None,
            reserved: int = 0x0,
            attr_mod: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x10401010000000000000000000000000001000000000000
            pins = 0
            if base_version != 0x1:
                if isinstance(base_version, int) and 0 <= base_version <= 0xFF:
                    bits ^= (base_version ^ 0x1) << 184
                else:
                    bits ^= _MAD_BASE_VERSION.flips(base_version)
            if mgmt_class is not None:
                if isinstance(mgmt_class, int) and 0 <= mgmt_class <= 0xFF:
                    bits ^= (mgmt_class ^ 0x4) << 176
                else:
                    bits ^= _MAD_MGMT_CLASS.flips(mgmt_class)
                pins |= 0x01
            if class_version is not None:
                if isinstance(class_version, int) and 0 <= class_version <= 0xFF:
                    bits ^= (class_version ^ 0x1) << 168
                else:
                    bits ^= _MAD_CLASS_VERSION.flips(class_version)
                pins |= 0x10
            if method is not None:
                if isinstance(method, int) and 0 <= method <= 0xFF:
                    bits ^= (method ^ 0x1) << 160
                else:
                    bits ^= _MAD_METHOD.flips(method)
                pins |= 0x20
            if returning != 0x0:
                if isinstance(returning, int) and 0 <= returning <= 0x1:
                    bits ^= returning << 159
                else:
                    bits ^= _MAD_RETURNING.flips(returning)
            if status != 0x0:
                if isinstance(status, int) and 0 <= status <= 0x7FFF:
                    bits ^= status << 144
                else:
                    bits ^= _MAD_STATUS.flips(status)
            if hop_pointer != 0x0:
                if isinstance(hop_pointer, int) and 0 <= hop_pointer <= 0xFF:
                    bits ^= hop_pointer << 136
                else:
                    bits ^= _MAD_HOP_POINTER.flips(hop_pointer)
            if hop_count is not None:
                if isinstance(hop_count, int) and 0 <= hop_count <= 0xFF:
                    bits ^= hop_count << 128
                else:
                    bits ^= _MAD_HOP_COUNT.flips(hop_count)
                pins |= 0x02
            if tid != 0x0:
                if isinstance(tid, int) and 0 <= tid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= tid << 64
                else:
                    bits ^= _MAD_TID.flips(tid)
            if attr_id is not None:
                if isinstance(attr_id, int) and 0 <= attr_id <= 0xFFFF:
                    bits ^= (attr_id ^ 0x1) << 48
                else:
                    bits ^= _MAD_ATTR_ID.flips(attr_id)
                pins |= 0x04
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFFFF:
                    bits ^= reserved << 32
                else:
                    bits ^= _MAD_RESERVED.flips(reserved)
            if attr_mod != 0x0:
                if isinstance(attr_mod, int) and 0 <= attr_mod <= 0xFFFFFFFF:
                    bits ^= attr_mod
                else:
                    bits ^= _MAD_ATTR_MOD.flips(attr_mod)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(24)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def base_version(self) -> int:
        """Version of the MAD format."""
        at = self._at
        return self._stack._head[at]

    @base_version.setter
    def base_version(self, value: int) -> None:
        self._assign(_MAD_BASE_VERSION, value)

    @property
    def mgmt_class(self) -> int:
        """Management class."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_MAD_MGMT_CLASS))[at + 1]

    @mgmt_class.setter
    def mgmt_class(self, value: int | None) -> None:
        self._assign(_MAD_MGMT_CLASS, value)

    @property
    def class_version(self) -> int:
        """Version of the class."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_MAD_CLASS_VERSION))[at + 2]

    @class_version.setter
    def class_version(self, value: int | None) -> None:
        self._assign(_MAD_CLASS_VERSION, value)

    @property
    def method(self) -> int:
        """Method; the top bit marks a response."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_MAD_METHOD))[at + 3]

    @method.setter
    def method(self, value: int | None) -> None:
        self._assign(_MAD_METHOD, value)

    @property
    def returning(self) -> bool:
        """A directed route is on its way back (the D bit); in other classes, the top bit of the status."""
        at = self._at
        return bool(self._stack._head[at + 4] >> 7)

    @returning.setter
    def returning(self, value: int) -> None:
        self._assign(_MAD_RETURNING, value)

    @property
    def status(self) -> int:
        """Status of a response."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6]) & 0x7FFF

    @status.setter
    def status(self, value: int) -> None:
        self._assign(_MAD_STATUS, value)

    @property
    def hop_pointer(self) -> int:
        """How far along its directed route it is; other classes have this byte for their own use."""
        at = self._at
        return self._stack._head[at + 6]

    @hop_pointer.setter
    def hop_pointer(self, value: int) -> None:
        self._assign(_MAD_HOP_POINTER, value)

    @property
    def hop_count(self) -> int:
        """Hops of a directed route; other classes have this byte for their own use."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_MAD_HOP_COUNT))[at + 7]

    @hop_count.setter
    def hop_count(self, value: int | None) -> None:
        self._assign(_MAD_HOP_COUNT, value)

    @property
    def tid(self) -> int:
        """Transaction identifier."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 16])

    @tid.setter
    def tid(self, value: int) -> None:
        self._assign(_MAD_TID, value)

    @property
    def attr_id(self) -> int:
        """Attribute, within the class."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_MAD_ATTR_ID))[at + 16 : at + 18])

    @attr_id.setter
    def attr_id(self, value: int | None) -> None:
        self._assign(_MAD_ATTR_ID, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 18 : at + 20])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_MAD_RESERVED, value)

    @property
    def attr_mod(self) -> int:
        """Attribute modifier."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 24])

    @attr_mod.setter
    def attr_mod(self, value: int) -> None:
        self._assign(_MAD_ATTR_MOD, value)

    @property
    def data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @data.setter
    def data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_REQ_LOCAL_COMM_ID = Field(
    163, "cm_req.local_comm_id", 0, 32, 1088, "hex", 0x0, 0x00,
    "The sender's number for the connection",
)
_CM_REQ_RESERVED1 = Field(
    164, "cm_req.reserved1", 32, 8, 1080, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REQ_VENDOR_ID = Field(
    165, "cm_req.vendor_id", 40, 24, 1056, "hex", 0x0, 0x00,
    "Vendor whose options are in use",
)
_CM_REQ_SERVICE_ID = Field(
    166, "cm_req.service_id", 64, 64, 992, "hex", 0x0, 0x10,
    "What to connect to; with rdma_cm, its low 16 bits are the port",
)
_CM_REQ_LOCAL_CA_GUID = Field(
    167, "cm_req.local_ca_guid", 128, 64, 928, "hex", 0x0, 0x00,
    "GUID of the sender's adapter",
)
_CM_REQ_RESERVED2 = Field(
    168, "cm_req.reserved2", 192, 32, 896, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REQ_LOCAL_QKEY = Field(
    169, "cm_req.local_qkey", 224, 32, 864, "hex", 0x0, 0x00,
    "Queue key, for RD",
)
_CM_REQ_LOCAL_QPN = Field(
    170, "cm_req.local_qpn", 256, 24, 840, "hex", 0x0, 0x00,
    "The sender's queue pair",
)
_CM_REQ_RESPONDER_RESOURCES = Field(
    171, "cm_req.responder_resources", 280, 8, 832, "decimal", 0x0, 0x00,
    "READs and atomics that the sender can serve at once",
)
_CM_REQ_LOCAL_EECN = Field(
    172, "cm_req.local_eecn", 288, 24, 808, "hex", 0x0, 0x00,
    "The sender's end-to-end context, for RD",
)
_CM_REQ_INITIATOR_DEPTH = Field(
    173, "cm_req.initiator_depth", 312, 8, 800, "decimal", 0x0, 0x00,
    "READs and atomics that the sender will have outstanding",
)
_CM_REQ_REMOTE_EECN = Field(
    174, "cm_req.remote_eecn", 320, 24, 776, "hex", 0x0, 0x00,
    "The receiver's end-to-end context, for RD",
)
_CM_REQ_REMOTE_CM_TIMEOUT = Field(
    175, "cm_req.remote_cm_timeout", 344, 5, 771, "decimal", 0x14, 0x00,
    "Time in which the receiver must answer: 4.096 microseconds times 2 to this power",
)
_CM_REQ_TRANSPORT = Field(
    176, "cm_req.transport", 349, 2, 769, "decimal", 0x0, 0x00,
    "0 RC, 1 UC, 2 RD, 3 extended",
)
_CM_REQ_FLOW_CONTROL = Field(
    177, "cm_req.flow_control", 351, 1, 768, "flag", 0x0, 0x00,
    "The sender gives end-to-end credits",
)
_CM_REQ_STARTING_PSN = Field(
    178, "cm_req.starting_psn", 352, 24, 744, "decimal", 0x0, 0x00,
    "First PSN that the sender expects to receive",
)
_CM_REQ_LOCAL_CM_TIMEOUT = Field(
    179, "cm_req.local_cm_timeout", 376, 5, 739, "decimal", 0x14, 0x00,
    "Time in which the sender will answer: 4.096 microseconds times 2 to this power",
)
_CM_REQ_RETRY_COUNT = Field(
    180, "cm_req.retry_count", 381, 3, 736, "decimal", 0x7, 0x00,
    "Retries after a timeout or a sequence error",
)
_CM_REQ_PKEY = Field(
    181, "cm_req.pkey", 384, 16, 720, "hex", 0xFFFF, 0x00,
    "Partition key",
)
_CM_REQ_PATH_MTU = Field(
    182, "cm_req.path_mtu", 400, 4, 716, "decimal", 0x3, 0x00,
    "1 to 5, for 256 to 4096 bytes",
)
_CM_REQ_RDC_EXISTS = Field(
    183, "cm_req.rdc_exists", 404, 1, 715, "flag", 0x0, 0x00,
    "The RD channel exists already",
)
_CM_REQ_RNR_RETRY_COUNT = Field(
    184, "cm_req.rnr_retry_count", 405, 3, 712, "decimal", 0x7, 0x00,
    "Retries that the receiver makes after an RNR NAK; 7 has no limit",
)
_CM_REQ_MAX_CM_RETRIES = Field(
    185, "cm_req.max_cm_retries", 408, 4, 708, "decimal", 0xF, 0x00,
    "Times that either side may repeat a REQ, REP or DREQ",
)
_CM_REQ_SRQ = Field(
    186, "cm_req.srq", 412, 1, 707, "flag", 0x0, 0x00,
    "The sender's QP uses a shared receive queue",
)
_CM_REQ_EXTENDED_TRANSPORT = Field(
    187, "cm_req.extended_transport", 413, 3, 704, "decimal", 0x0, 0x00,
    "1 XRC",
)
_CM_REQ_LOCAL_LID = Field(
    188, "cm_req.local_lid", 416, 16, 688, "decimal", 0x0, 0x00,
    "Sender's LID on the primary path",
)
_CM_REQ_REMOTE_LID = Field(
    189, "cm_req.remote_lid", 432, 16, 672, "decimal", 0x0, 0x00,
    "Receiver's LID on the primary path",
)
_CM_REQ_LOCAL_GID = Field(
    190, "cm_req.local_gid", 448, 128, 544, "ipv6", 0x0, 0x00,
    "Sender's GID on the primary path",
)
_CM_REQ_REMOTE_GID = Field(
    191, "cm_req.remote_gid", 576, 128, 416, "ipv6", 0x0, 0x00,
    "Receiver's GID on the primary path",
)
_CM_REQ_FLOW_LABEL = Field(
    192, "cm_req.flow_label", 704, 20, 396, "hex", 0x0, 0x00,
    "Flow label of the primary path",
)
_CM_REQ_RESERVED_PRIMARY1 = Field(
    193, "cm_req.reserved_primary1", 724, 6, 390, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REQ_RATE = Field(
    194, "cm_req.rate", 730, 6, 384, "decimal", 0x0, 0x00,
    "Rate code of the primary path",
)
_CM_REQ_TCLASS = Field(
    195, "cm_req.tclass", 736, 8, 376, "decimal", 0x0, 0x00,
    "Traffic class of the primary path",
)
_CM_REQ_HOP_LIMIT = Field(
    196, "cm_req.hop_limit", 744, 8, 368, "decimal", 0x0, 0x00,
    "Hop limit of the primary path",
)
_CM_REQ_SL = Field(
    197, "cm_req.sl", 752, 4, 364, "decimal", 0x0, 0x00,
    "Service level of the primary path",
)
_CM_REQ_SUBNET_LOCAL = Field(
    198, "cm_req.subnet_local", 756, 1, 363, "flag", 0x0, 0x00,
    "The primary path stays within the subnet",
)
_CM_REQ_RESERVED_PRIMARY2 = Field(
    199, "cm_req.reserved_primary2", 757, 3, 360, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REQ_ACK_TIMEOUT = Field(
    200, "cm_req.ack_timeout", 760, 5, 355, "decimal", 0x0, 0x00,
    "ACK timeout for the receiver's QP on the primary path: 4.096 microseconds times 2 to this power",
)
_CM_REQ_RESERVED_PRIMARY3 = Field(
    201, "cm_req.reserved_primary3", 765, 3, 352, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REQ_ALT_LOCAL_LID = Field(
    202, "cm_req.alt_local_lid", 768, 16, 336, "decimal", 0x0, 0x00,
    "Sender's LID on the alternate path",
)
_CM_REQ_ALT_REMOTE_LID = Field(
    203, "cm_req.alt_remote_lid", 784, 16, 320, "decimal", 0x0, 0x00,
    "Receiver's LID on the alternate path",
)
_CM_REQ_ALT_LOCAL_GID = Field(
    204, "cm_req.alt_local_gid", 800, 128, 192, "ipv6", 0x0, 0x00,
    "Sender's GID on the alternate path",
)
_CM_REQ_ALT_REMOTE_GID = Field(
    205, "cm_req.alt_remote_gid", 928, 128, 64, "ipv6", 0x0, 0x00,
    "Receiver's GID on the alternate path",
)
_CM_REQ_ALT_FLOW_LABEL = Field(
    206, "cm_req.alt_flow_label", 1056, 20, 44, "hex", 0x0, 0x00,
    "Flow label of the alternate path",
)
_CM_REQ_RESERVED_ALTERNATE1 = Field(
    207, "cm_req.reserved_alternate1", 1076, 6, 38, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REQ_ALT_RATE = Field(
    208, "cm_req.alt_rate", 1082, 6, 32, "decimal", 0x0, 0x00,
    "Rate code of the alternate path",
)
_CM_REQ_ALT_TCLASS = Field(
    209, "cm_req.alt_tclass", 1088, 8, 24, "decimal", 0x0, 0x00,
    "Traffic class of the alternate path",
)
_CM_REQ_ALT_HOP_LIMIT = Field(
    210, "cm_req.alt_hop_limit", 1096, 8, 16, "decimal", 0x0, 0x00,
    "Hop limit of the alternate path",
)
_CM_REQ_ALT_SL = Field(
    211, "cm_req.alt_sl", 1104, 4, 12, "decimal", 0x0, 0x00,
    "Service level of the alternate path",
)
_CM_REQ_ALT_SUBNET_LOCAL = Field(
    212, "cm_req.alt_subnet_local", 1108, 1, 11, "flag", 0x0, 0x00,
    "The alternate path stays within the subnet",
)
_CM_REQ_RESERVED_ALTERNATE2 = Field(
    213, "cm_req.reserved_alternate2", 1109, 3, 8, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REQ_ALT_ACK_TIMEOUT = Field(
    214, "cm_req.alt_ack_timeout", 1112, 5, 3, "decimal", 0x0, 0x00,
    "ACK timeout for the receiver's QP on the alternate path: 4.096 microseconds times 2 to this power",
)
_CM_REQ_RESERVED_ALTERNATE3 = Field(
    215, "cm_req.reserved_alternate3", 1117, 3, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class CMRequest(PayloadHeader):
    """CM REQ: asks for a connection."""

    __slots__ = ()
    _NAME = "cm_req"
    _KIND = 29
    _SIZE = 140
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_REQ_LOCAL_COMM_ID,
        _CM_REQ_RESERVED1,
        _CM_REQ_VENDOR_ID,
        _CM_REQ_SERVICE_ID,
        _CM_REQ_LOCAL_CA_GUID,
        _CM_REQ_RESERVED2,
        _CM_REQ_LOCAL_QKEY,
        _CM_REQ_LOCAL_QPN,
        _CM_REQ_RESPONDER_RESOURCES,
        _CM_REQ_LOCAL_EECN,
        _CM_REQ_INITIATOR_DEPTH,
        _CM_REQ_REMOTE_EECN,
        _CM_REQ_REMOTE_CM_TIMEOUT,
        _CM_REQ_TRANSPORT,
        _CM_REQ_FLOW_CONTROL,
        _CM_REQ_STARTING_PSN,
        _CM_REQ_LOCAL_CM_TIMEOUT,
        _CM_REQ_RETRY_COUNT,
        _CM_REQ_PKEY,
        _CM_REQ_PATH_MTU,
        _CM_REQ_RDC_EXISTS,
        _CM_REQ_RNR_RETRY_COUNT,
        _CM_REQ_MAX_CM_RETRIES,
        _CM_REQ_SRQ,
        _CM_REQ_EXTENDED_TRANSPORT,
        _CM_REQ_LOCAL_LID,
        _CM_REQ_REMOTE_LID,
        _CM_REQ_LOCAL_GID,
        _CM_REQ_REMOTE_GID,
        _CM_REQ_FLOW_LABEL,
        _CM_REQ_RESERVED_PRIMARY1,
        _CM_REQ_RATE,
        _CM_REQ_TCLASS,
        _CM_REQ_HOP_LIMIT,
        _CM_REQ_SL,
        _CM_REQ_SUBNET_LOCAL,
        _CM_REQ_RESERVED_PRIMARY2,
        _CM_REQ_ACK_TIMEOUT,
        _CM_REQ_RESERVED_PRIMARY3,
        _CM_REQ_ALT_LOCAL_LID,
        _CM_REQ_ALT_REMOTE_LID,
        _CM_REQ_ALT_LOCAL_GID,
        _CM_REQ_ALT_REMOTE_GID,
        _CM_REQ_ALT_FLOW_LABEL,
        _CM_REQ_RESERVED_ALTERNATE1,
        _CM_REQ_ALT_RATE,
        _CM_REQ_ALT_TCLASS,
        _CM_REQ_ALT_HOP_LIMIT,
        _CM_REQ_ALT_SL,
        _CM_REQ_ALT_SUBNET_LOCAL,
        _CM_REQ_RESERVED_ALTERNATE2,
        _CM_REQ_ALT_ACK_TIMEOUT,
        _CM_REQ_RESERVED_ALTERNATE3,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            local_comm_id: int = 0x0,
            reserved1: int = 0x0,
            vendor_id: int = 0x0,
            service_id: int | None = None,
            local_ca_guid: int = 0x0,
            reserved2: int = 0x0,
            local_qkey: int = 0x0,
            local_qpn: int = 0x0,
            responder_resources: int = 0,
            local_eecn: int = 0x0,
            initiator_depth: int = 0,
            remote_eecn: int = 0x0,
            remote_cm_timeout: int = 20,
            transport: int = 0,
            flow_control: int = False,
            starting_psn: int = 0,
            local_cm_timeout: int = 20,
            retry_count: int = 7,
            pkey: int = 0xFFFF,
            path_mtu: int = 3,
            rdc_exists: int = False,
            rnr_retry_count: int = 7,
            max_cm_retries: int = 15,
            srq: int = False,
            extended_transport: int = 0,
            local_lid: int = 0,
            remote_lid: int = 0,
            local_gid: Address | None = None,
            remote_gid: Address | None = None,
            flow_label: int = 0x0,
            reserved_primary1: int = 0x0,
            rate: int = 0,
            tclass: int = 0,
            hop_limit: int = 0,
            sl: int = 0,
            subnet_local: int = False,
            reserved_primary2: int = 0x0,
            ack_timeout: int = 0,
            reserved_primary3: int = 0x0,
            alt_local_lid: int = 0,
            alt_remote_lid: int = 0,
            alt_local_gid: Address | None = None,
            alt_remote_gid: Address | None = None,
            alt_flow_label: int = 0x0,
            reserved_alternate1: int = 0x0,
            alt_rate: int = 0,
            alt_tclass: int = 0,
            alt_hop_limit: int = 0,
            alt_sl: int = 0,
            alt_subnet_local: int = False,
            reserved_alternate2: int = 0x0,
            alt_ack_timeout: int = 0,
            reserved_alternate3: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            local_comm_id: int = 0x0,
            reserved1: int = 0x0,
            vendor_id: int = 0x0,
            service_id: int | None = None,
            local_ca_guid: int = 0x0,
            reserved2: int = 0x0,
            local_qkey: int = 0x0,
            local_qpn: int = 0x0,
            responder_resources: int = 0,
            local_eecn: int = 0x0,
            initiator_depth: int = 0,
            remote_eecn: int = 0x0,
            remote_cm_timeout: int = 20,
            transport: int = 0,
            flow_control: int = False,
            starting_psn: int = 0,
            local_cm_timeout: int = 20,
            retry_count: int = 7,
            pkey: int = 0xFFFF,
            path_mtu: int = 3,
            rdc_exists: int = False,
            rnr_retry_count: int = 7,
            max_cm_retries: int = 15,
            srq: int = False,
            extended_transport: int = 0,
            local_lid: int = 0,
            remote_lid: int = 0,
            local_gid: Address | None = None,
            remote_gid: Address | None = None,
            flow_label: int = 0x0,
            reserved_primary1: int = 0x0,
            rate: int = 0,
            tclass: int = 0,
            hop_limit: int = 0,
            sl: int = 0,
            subnet_local: int = False,
            reserved_primary2: int = 0x0,
            ack_timeout: int = 0,
            reserved_primary3: int = 0x0,
            alt_local_lid: int = 0,
            alt_remote_lid: int = 0,
            alt_local_gid: Address | None = None,
            alt_remote_gid: Address | None = None,
            alt_flow_label: int = 0x0,
            reserved_alternate1: int = 0x0,
            alt_rate: int = 0,
            alt_tclass: int = 0,
            alt_hop_limit: int = 0,
            alt_sl: int = 0,
            alt_subnet_local: int = False,
            reserved_alternate2: int = 0x0,
            alt_ack_timeout: int = 0,
            reserved_alternate3: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xA7FFFF37F000000000000000000000000000000000000000000000000000000000000000000000000000000000 << 384
            bits |= 0xA0 << 768
            pins = 0
            if local_comm_id != 0x0:
                if isinstance(local_comm_id, int) and 0 <= local_comm_id <= 0xFFFFFFFF:
                    bits ^= local_comm_id << 1088
                else:
                    bits ^= _CM_REQ_LOCAL_COMM_ID.flips(local_comm_id)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0xFF:
                    bits ^= reserved1 << 1080
                else:
                    bits ^= _CM_REQ_RESERVED1.flips(reserved1)
            if vendor_id != 0x0:
                if isinstance(vendor_id, int) and 0 <= vendor_id <= 0xFFFFFF:
                    bits ^= vendor_id << 1056
                else:
                    bits ^= _CM_REQ_VENDOR_ID.flips(vendor_id)
            if service_id is not None:
                if isinstance(service_id, int) and 0 <= service_id <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= service_id << 992
                else:
                    bits ^= _CM_REQ_SERVICE_ID.flips(service_id)
                pins |= 0x10
            if local_ca_guid != 0x0:
                if isinstance(local_ca_guid, int) and 0 <= local_ca_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= local_ca_guid << 928
                else:
                    bits ^= _CM_REQ_LOCAL_CA_GUID.flips(local_ca_guid)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0xFFFFFFFF:
                    bits ^= reserved2 << 896
                else:
                    bits ^= _CM_REQ_RESERVED2.flips(reserved2)
            if local_qkey != 0x0:
                if isinstance(local_qkey, int) and 0 <= local_qkey <= 0xFFFFFFFF:
                    bits ^= local_qkey << 864
                else:
                    bits ^= _CM_REQ_LOCAL_QKEY.flips(local_qkey)
            if local_qpn != 0x0:
                if isinstance(local_qpn, int) and 0 <= local_qpn <= 0xFFFFFF:
                    bits ^= local_qpn << 840
                else:
                    bits ^= _CM_REQ_LOCAL_QPN.flips(local_qpn)
            if responder_resources != 0x0:
                if isinstance(responder_resources, int) and 0 <= responder_resources <= 0xFF:
                    bits ^= responder_resources << 832
                else:
                    bits ^= _CM_REQ_RESPONDER_RESOURCES.flips(responder_resources)
            if local_eecn != 0x0:
                if isinstance(local_eecn, int) and 0 <= local_eecn <= 0xFFFFFF:
                    bits ^= local_eecn << 808
                else:
                    bits ^= _CM_REQ_LOCAL_EECN.flips(local_eecn)
            if initiator_depth != 0x0:
                if isinstance(initiator_depth, int) and 0 <= initiator_depth <= 0xFF:
                    bits ^= initiator_depth << 800
                else:
                    bits ^= _CM_REQ_INITIATOR_DEPTH.flips(initiator_depth)
            if remote_eecn != 0x0:
                if isinstance(remote_eecn, int) and 0 <= remote_eecn <= 0xFFFFFF:
                    bits ^= remote_eecn << 776
                else:
                    bits ^= _CM_REQ_REMOTE_EECN.flips(remote_eecn)
            if remote_cm_timeout != 0x14:
                if isinstance(remote_cm_timeout, int) and 0 <= remote_cm_timeout <= 0x1F:
                    bits ^= (remote_cm_timeout ^ 0x14) << 771
                else:
                    bits ^= _CM_REQ_REMOTE_CM_TIMEOUT.flips(remote_cm_timeout)
            if transport != 0x0:
                if isinstance(transport, int) and 0 <= transport <= 0x3:
                    bits ^= transport << 769
                else:
                    bits ^= _CM_REQ_TRANSPORT.flips(transport)
            if flow_control != 0x0:
                if isinstance(flow_control, int) and 0 <= flow_control <= 0x1:
                    bits ^= flow_control << 768
                else:
                    bits ^= _CM_REQ_FLOW_CONTROL.flips(flow_control)
            if starting_psn != 0x0:
                if isinstance(starting_psn, int) and 0 <= starting_psn <= 0xFFFFFF:
                    bits ^= starting_psn << 744
                else:
                    bits ^= _CM_REQ_STARTING_PSN.flips(starting_psn)
            if local_cm_timeout != 0x14:
                if isinstance(local_cm_timeout, int) and 0 <= local_cm_timeout <= 0x1F:
                    bits ^= (local_cm_timeout ^ 0x14) << 739
                else:
                    bits ^= _CM_REQ_LOCAL_CM_TIMEOUT.flips(local_cm_timeout)
            if retry_count != 0x7:
                if isinstance(retry_count, int) and 0 <= retry_count <= 0x7:
                    bits ^= (retry_count ^ 0x7) << 736
                else:
                    bits ^= _CM_REQ_RETRY_COUNT.flips(retry_count)
            if pkey != 0xFFFF:
                if isinstance(pkey, int) and 0 <= pkey <= 0xFFFF:
                    bits ^= (pkey ^ 0xFFFF) << 720
                else:
                    bits ^= _CM_REQ_PKEY.flips(pkey)
            if path_mtu != 0x3:
                if isinstance(path_mtu, int) and 0 <= path_mtu <= 0xF:
                    bits ^= (path_mtu ^ 0x3) << 716
                else:
                    bits ^= _CM_REQ_PATH_MTU.flips(path_mtu)
            if rdc_exists != 0x0:
                if isinstance(rdc_exists, int) and 0 <= rdc_exists <= 0x1:
                    bits ^= rdc_exists << 715
                else:
                    bits ^= _CM_REQ_RDC_EXISTS.flips(rdc_exists)
            if rnr_retry_count != 0x7:
                if isinstance(rnr_retry_count, int) and 0 <= rnr_retry_count <= 0x7:
                    bits ^= (rnr_retry_count ^ 0x7) << 712
                else:
                    bits ^= _CM_REQ_RNR_RETRY_COUNT.flips(rnr_retry_count)
            if max_cm_retries != 0xF:
                if isinstance(max_cm_retries, int) and 0 <= max_cm_retries <= 0xF:
                    bits ^= (max_cm_retries ^ 0xF) << 708
                else:
                    bits ^= _CM_REQ_MAX_CM_RETRIES.flips(max_cm_retries)
            if srq != 0x0:
                if isinstance(srq, int) and 0 <= srq <= 0x1:
                    bits ^= srq << 707
                else:
                    bits ^= _CM_REQ_SRQ.flips(srq)
            if extended_transport != 0x0:
                if isinstance(extended_transport, int) and 0 <= extended_transport <= 0x7:
                    bits ^= extended_transport << 704
                else:
                    bits ^= _CM_REQ_EXTENDED_TRANSPORT.flips(extended_transport)
            if local_lid != 0x0:
                if isinstance(local_lid, int) and 0 <= local_lid <= 0xFFFF:
                    bits ^= local_lid << 688
                else:
                    bits ^= _CM_REQ_LOCAL_LID.flips(local_lid)
            if remote_lid != 0x0:
                if isinstance(remote_lid, int) and 0 <= remote_lid <= 0xFFFF:
                    bits ^= remote_lid << 672
                else:
                    bits ^= _CM_REQ_REMOTE_LID.flips(remote_lid)
            if local_gid is not None:
                if isinstance(local_gid, str):
                    bits ^= _CM_REQ_LOCAL_GID.flips_for_text[local_gid]
                else:
                    bits ^= _CM_REQ_LOCAL_GID.flips(local_gid)
            if remote_gid is not None:
                if isinstance(remote_gid, str):
                    bits ^= _CM_REQ_REMOTE_GID.flips_for_text[remote_gid]
                else:
                    bits ^= _CM_REQ_REMOTE_GID.flips(remote_gid)
            if flow_label != 0x0:
                if isinstance(flow_label, int) and 0 <= flow_label <= 0xFFFFF:
                    bits ^= flow_label << 396
                else:
                    bits ^= _CM_REQ_FLOW_LABEL.flips(flow_label)
            if reserved_primary1 != 0x0:
                if isinstance(reserved_primary1, int) and 0 <= reserved_primary1 <= 0x3F:
                    bits ^= reserved_primary1 << 390
                else:
                    bits ^= _CM_REQ_RESERVED_PRIMARY1.flips(reserved_primary1)
            if rate != 0x0:
                if isinstance(rate, int) and 0 <= rate <= 0x3F:
                    bits ^= rate << 384
                else:
                    bits ^= _CM_REQ_RATE.flips(rate)
            if tclass != 0x0:
                if isinstance(tclass, int) and 0 <= tclass <= 0xFF:
                    bits ^= tclass << 376
                else:
                    bits ^= _CM_REQ_TCLASS.flips(tclass)
            if hop_limit != 0x0:
                if isinstance(hop_limit, int) and 0 <= hop_limit <= 0xFF:
                    bits ^= hop_limit << 368
                else:
                    bits ^= _CM_REQ_HOP_LIMIT.flips(hop_limit)
            if sl != 0x0:
                if isinstance(sl, int) and 0 <= sl <= 0xF:
                    bits ^= sl << 364
                else:
                    bits ^= _CM_REQ_SL.flips(sl)
            if subnet_local != 0x0:
                if isinstance(subnet_local, int) and 0 <= subnet_local <= 0x1:
                    bits ^= subnet_local << 363
                else:
                    bits ^= _CM_REQ_SUBNET_LOCAL.flips(subnet_local)
            if reserved_primary2 != 0x0:
                if isinstance(reserved_primary2, int) and 0 <= reserved_primary2 <= 0x7:
                    bits ^= reserved_primary2 << 360
                else:
                    bits ^= _CM_REQ_RESERVED_PRIMARY2.flips(reserved_primary2)
            if ack_timeout != 0x0:
                if isinstance(ack_timeout, int) and 0 <= ack_timeout <= 0x1F:
                    bits ^= ack_timeout << 355
                else:
                    bits ^= _CM_REQ_ACK_TIMEOUT.flips(ack_timeout)
            if reserved_primary3 != 0x0:
                if isinstance(reserved_primary3, int) and 0 <= reserved_primary3 <= 0x7:
                    bits ^= reserved_primary3 << 352
                else:
                    bits ^= _CM_REQ_RESERVED_PRIMARY3.flips(reserved_primary3)
            if alt_local_lid != 0x0:
                if isinstance(alt_local_lid, int) and 0 <= alt_local_lid <= 0xFFFF:
                    bits ^= alt_local_lid << 336
                else:
                    bits ^= _CM_REQ_ALT_LOCAL_LID.flips(alt_local_lid)
            if alt_remote_lid != 0x0:
                if isinstance(alt_remote_lid, int) and 0 <= alt_remote_lid <= 0xFFFF:
                    bits ^= alt_remote_lid << 320
                else:
                    bits ^= _CM_REQ_ALT_REMOTE_LID.flips(alt_remote_lid)
            if alt_local_gid is not None:
                if isinstance(alt_local_gid, str):
                    bits ^= _CM_REQ_ALT_LOCAL_GID.flips_for_text[alt_local_gid]
                else:
                    bits ^= _CM_REQ_ALT_LOCAL_GID.flips(alt_local_gid)
            if alt_remote_gid is not None:
                if isinstance(alt_remote_gid, str):
                    bits ^= _CM_REQ_ALT_REMOTE_GID.flips_for_text[alt_remote_gid]
                else:
                    bits ^= _CM_REQ_ALT_REMOTE_GID.flips(alt_remote_gid)
            if alt_flow_label != 0x0:
                if isinstance(alt_flow_label, int) and 0 <= alt_flow_label <= 0xFFFFF:
                    bits ^= alt_flow_label << 44
                else:
                    bits ^= _CM_REQ_ALT_FLOW_LABEL.flips(alt_flow_label)
            if reserved_alternate1 != 0x0:
                if isinstance(reserved_alternate1, int) and 0 <= reserved_alternate1 <= 0x3F:
                    bits ^= reserved_alternate1 << 38
                else:
                    bits ^= _CM_REQ_RESERVED_ALTERNATE1.flips(reserved_alternate1)
            if alt_rate != 0x0:
                if isinstance(alt_rate, int) and 0 <= alt_rate <= 0x3F:
                    bits ^= alt_rate << 32
                else:
                    bits ^= _CM_REQ_ALT_RATE.flips(alt_rate)
            if alt_tclass != 0x0:
                if isinstance(alt_tclass, int) and 0 <= alt_tclass <= 0xFF:
                    bits ^= alt_tclass << 24
                else:
                    bits ^= _CM_REQ_ALT_TCLASS.flips(alt_tclass)
            if alt_hop_limit != 0x0:
                if isinstance(alt_hop_limit, int) and 0 <= alt_hop_limit <= 0xFF:
                    bits ^= alt_hop_limit << 16
                else:
                    bits ^= _CM_REQ_ALT_HOP_LIMIT.flips(alt_hop_limit)
            if alt_sl != 0x0:
                if isinstance(alt_sl, int) and 0 <= alt_sl <= 0xF:
                    bits ^= alt_sl << 12
                else:
                    bits ^= _CM_REQ_ALT_SL.flips(alt_sl)
            if alt_subnet_local != 0x0:
                if isinstance(alt_subnet_local, int) and 0 <= alt_subnet_local <= 0x1:
                    bits ^= alt_subnet_local << 11
                else:
                    bits ^= _CM_REQ_ALT_SUBNET_LOCAL.flips(alt_subnet_local)
            if reserved_alternate2 != 0x0:
                if isinstance(reserved_alternate2, int) and 0 <= reserved_alternate2 <= 0x7:
                    bits ^= reserved_alternate2 << 8
                else:
                    bits ^= _CM_REQ_RESERVED_ALTERNATE2.flips(reserved_alternate2)
            if alt_ack_timeout != 0x0:
                if isinstance(alt_ack_timeout, int) and 0 <= alt_ack_timeout <= 0x1F:
                    bits ^= alt_ack_timeout << 3
                else:
                    bits ^= _CM_REQ_ALT_ACK_TIMEOUT.flips(alt_ack_timeout)
            if reserved_alternate3 != 0x0:
                if isinstance(reserved_alternate3, int) and 0 <= reserved_alternate3 <= 0x7:
                    bits ^= reserved_alternate3
                else:
                    bits ^= _CM_REQ_RESERVED_ALTERNATE3.flips(reserved_alternate3)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(140)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def local_comm_id(self) -> int:
        """The sender's number for the connection."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @local_comm_id.setter
    def local_comm_id(self, value: int) -> None:
        self._assign(_CM_REQ_LOCAL_COMM_ID, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 4]

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED1, value)

    @property
    def vendor_id(self) -> int:
        """Vendor whose options are in use."""
        at = self._at
        return _number(self._stack._head[at + 5 : at + 8])

    @vendor_id.setter
    def vendor_id(self, value: int) -> None:
        self._assign(_CM_REQ_VENDOR_ID, value)

    @property
    def service_id(self) -> int:
        """What to connect to; with rdma_cm, its low 16 bits are the port."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_CM_REQ_SERVICE_ID))[at + 8 : at + 16])

    @service_id.setter
    def service_id(self, value: int | None) -> None:
        self._assign(_CM_REQ_SERVICE_ID, value)

    @property
    def local_ca_guid(self) -> int:
        """GUID of the sender's adapter."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 24])

    @local_ca_guid.setter
    def local_ca_guid(self, value: int) -> None:
        self._assign(_CM_REQ_LOCAL_CA_GUID, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 24 : at + 28])

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED2, value)

    @property
    def local_qkey(self) -> int:
        """Queue key, for RD."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 32])

    @local_qkey.setter
    def local_qkey(self, value: int) -> None:
        self._assign(_CM_REQ_LOCAL_QKEY, value)

    @property
    def local_qpn(self) -> int:
        """The sender's queue pair."""
        at = self._at
        return _number(self._stack._head[at + 32 : at + 35])

    @local_qpn.setter
    def local_qpn(self, value: int) -> None:
        self._assign(_CM_REQ_LOCAL_QPN, value)

    @property
    def responder_resources(self) -> int:
        """READs and atomics that the sender can serve at once."""
        at = self._at
        return self._stack._head[at + 35]

    @responder_resources.setter
    def responder_resources(self, value: int) -> None:
        self._assign(_CM_REQ_RESPONDER_RESOURCES, value)

    @property
    def local_eecn(self) -> int:
        """The sender's end-to-end context, for RD."""
        at = self._at
        return _number(self._stack._head[at + 36 : at + 39])

    @local_eecn.setter
    def local_eecn(self, value: int) -> None:
        self._assign(_CM_REQ_LOCAL_EECN, value)

    @property
    def initiator_depth(self) -> int:
        """READs and atomics that the sender will have outstanding."""
        at = self._at
        return self._stack._head[at + 39]

    @initiator_depth.setter
    def initiator_depth(self, value: int) -> None:
        self._assign(_CM_REQ_INITIATOR_DEPTH, value)

    @property
    def remote_eecn(self) -> int:
        """The receiver's end-to-end context, for RD."""
        at = self._at
        return _number(self._stack._head[at + 40 : at + 43])

    @remote_eecn.setter
    def remote_eecn(self, value: int) -> None:
        self._assign(_CM_REQ_REMOTE_EECN, value)

    @property
    def remote_cm_timeout(self) -> int:
        """Time in which the receiver must answer: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 43] >> 3

    @remote_cm_timeout.setter
    def remote_cm_timeout(self, value: int) -> None:
        self._assign(_CM_REQ_REMOTE_CM_TIMEOUT, value)

    @property
    def transport(self) -> int:
        """0 RC, 1 UC, 2 RD, 3 extended."""
        at = self._at
        return self._stack._head[at + 43] >> 1 & 0x3

    @transport.setter
    def transport(self, value: int) -> None:
        self._assign(_CM_REQ_TRANSPORT, value)

    @property
    def flow_control(self) -> bool:
        """The sender gives end-to-end credits."""
        at = self._at
        return bool(self._stack._head[at + 43] & 0x1)

    @flow_control.setter
    def flow_control(self, value: int) -> None:
        self._assign(_CM_REQ_FLOW_CONTROL, value)

    @property
    def starting_psn(self) -> int:
        """First PSN that the sender expects to receive."""
        at = self._at
        return _number(self._stack._head[at + 44 : at + 47])

    @starting_psn.setter
    def starting_psn(self, value: int) -> None:
        self._assign(_CM_REQ_STARTING_PSN, value)

    @property
    def local_cm_timeout(self) -> int:
        """Time in which the sender will answer: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 47] >> 3

    @local_cm_timeout.setter
    def local_cm_timeout(self, value: int) -> None:
        self._assign(_CM_REQ_LOCAL_CM_TIMEOUT, value)

    @property
    def retry_count(self) -> int:
        """Retries after a timeout or a sequence error."""
        at = self._at
        return self._stack._head[at + 47] & 0x7

    @retry_count.setter
    def retry_count(self, value: int) -> None:
        self._assign(_CM_REQ_RETRY_COUNT, value)

    @property
    def pkey(self) -> int:
        """Partition key."""
        at = self._at
        return _number(self._stack._head[at + 48 : at + 50])

    @pkey.setter
    def pkey(self, value: int) -> None:
        self._assign(_CM_REQ_PKEY, value)

    @property
    def path_mtu(self) -> int:
        """1 to 5, for 256 to 4096 bytes."""
        at = self._at
        return self._stack._head[at + 50] >> 4

    @path_mtu.setter
    def path_mtu(self, value: int) -> None:
        self._assign(_CM_REQ_PATH_MTU, value)

    @property
    def rdc_exists(self) -> bool:
        """The RD channel exists already."""
        at = self._at
        return bool(self._stack._head[at + 50] >> 3 & 0x1)

    @rdc_exists.setter
    def rdc_exists(self, value: int) -> None:
        self._assign(_CM_REQ_RDC_EXISTS, value)

    @property
    def rnr_retry_count(self) -> int:
        """Retries that the receiver makes after an RNR NAK; 7 has no limit."""
        at = self._at
        return self._stack._head[at + 50] & 0x7

    @rnr_retry_count.setter
    def rnr_retry_count(self, value: int) -> None:
        self._assign(_CM_REQ_RNR_RETRY_COUNT, value)

    @property
    def max_cm_retries(self) -> int:
        """Times that either side may repeat a REQ, REP or DREQ."""
        at = self._at
        return self._stack._head[at + 51] >> 4

    @max_cm_retries.setter
    def max_cm_retries(self, value: int) -> None:
        self._assign(_CM_REQ_MAX_CM_RETRIES, value)

    @property
    def srq(self) -> bool:
        """The sender's QP uses a shared receive queue."""
        at = self._at
        return bool(self._stack._head[at + 51] >> 3 & 0x1)

    @srq.setter
    def srq(self, value: int) -> None:
        self._assign(_CM_REQ_SRQ, value)

    @property
    def extended_transport(self) -> int:
        """1 XRC."""
        at = self._at
        return self._stack._head[at + 51] & 0x7

    @extended_transport.setter
    def extended_transport(self, value: int) -> None:
        self._assign(_CM_REQ_EXTENDED_TRANSPORT, value)

    @property
    def local_lid(self) -> int:
        """Sender's LID on the primary path."""
        at = self._at
        return _number(self._stack._head[at + 52 : at + 54])

    @local_lid.setter
    def local_lid(self, value: int) -> None:
        self._assign(_CM_REQ_LOCAL_LID, value)

    @property
    def remote_lid(self) -> int:
        """Receiver's LID on the primary path."""
        at = self._at
        return _number(self._stack._head[at + 54 : at + 56])

    @remote_lid.setter
    def remote_lid(self, value: int) -> None:
        self._assign(_CM_REQ_REMOTE_LID, value)

    @property
    def local_gid(self) -> str:
        """Sender's GID on the primary path."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 56 : at + 72]))

    @local_gid.setter
    def local_gid(self, value: Address) -> None:
        self._assign(_CM_REQ_LOCAL_GID, value)

    @property
    def remote_gid(self) -> str:
        """Receiver's GID on the primary path."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 72 : at + 88]))

    @remote_gid.setter
    def remote_gid(self, value: Address) -> None:
        self._assign(_CM_REQ_REMOTE_GID, value)

    @property
    def flow_label(self) -> int:
        """Flow label of the primary path."""
        at = self._at
        return _number(self._stack._head[at + 88 : at + 91]) >> 4

    @flow_label.setter
    def flow_label(self, value: int) -> None:
        self._assign(_CM_REQ_FLOW_LABEL, value)

    @property
    def reserved_primary1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 90 : at + 92]) >> 6 & 0x3F

    @reserved_primary1.setter
    def reserved_primary1(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED_PRIMARY1, value)

    @property
    def rate(self) -> int:
        """Rate code of the primary path."""
        at = self._at
        return self._stack._head[at + 91] & 0x3F

    @rate.setter
    def rate(self, value: int) -> None:
        self._assign(_CM_REQ_RATE, value)

    @property
    def tclass(self) -> int:
        """Traffic class of the primary path."""
        at = self._at
        return self._stack._head[at + 92]

    @tclass.setter
    def tclass(self, value: int) -> None:
        self._assign(_CM_REQ_TCLASS, value)

    @property
    def hop_limit(self) -> int:
        """Hop limit of the primary path."""
        at = self._at
        return self._stack._head[at + 93]

    @hop_limit.setter
    def hop_limit(self, value: int) -> None:
        self._assign(_CM_REQ_HOP_LIMIT, value)

    @property
    def sl(self) -> int:
        """Service level of the primary path."""
        at = self._at
        return self._stack._head[at + 94] >> 4

    @sl.setter
    def sl(self, value: int) -> None:
        self._assign(_CM_REQ_SL, value)

    @property
    def subnet_local(self) -> bool:
        """The primary path stays within the subnet."""
        at = self._at
        return bool(self._stack._head[at + 94] >> 3 & 0x1)

    @subnet_local.setter
    def subnet_local(self, value: int) -> None:
        self._assign(_CM_REQ_SUBNET_LOCAL, value)

    @property
    def reserved_primary2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 94] & 0x7

    @reserved_primary2.setter
    def reserved_primary2(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED_PRIMARY2, value)

    @property
    def ack_timeout(self) -> int:
        """ACK timeout for the receiver's QP on the primary path: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 95] >> 3

    @ack_timeout.setter
    def ack_timeout(self, value: int) -> None:
        self._assign(_CM_REQ_ACK_TIMEOUT, value)

    @property
    def reserved_primary3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 95] & 0x7

    @reserved_primary3.setter
    def reserved_primary3(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED_PRIMARY3, value)

    @property
    def alt_local_lid(self) -> int:
        """Sender's LID on the alternate path."""
        at = self._at
        return _number(self._stack._head[at + 96 : at + 98])

    @alt_local_lid.setter
    def alt_local_lid(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_LOCAL_LID, value)

    @property
    def alt_remote_lid(self) -> int:
        """Receiver's LID on the alternate path."""
        at = self._at
        return _number(self._stack._head[at + 98 : at + 100])

    @alt_remote_lid.setter
    def alt_remote_lid(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_REMOTE_LID, value)

    @property
    def alt_local_gid(self) -> str:
        """Sender's GID on the alternate path."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 100 : at + 116]))

    @alt_local_gid.setter
    def alt_local_gid(self, value: Address) -> None:
        self._assign(_CM_REQ_ALT_LOCAL_GID, value)

    @property
    def alt_remote_gid(self) -> str:
        """Receiver's GID on the alternate path."""
        at = self._at
        return ipv6_text(_number(self._stack._head[at + 116 : at + 132]))

    @alt_remote_gid.setter
    def alt_remote_gid(self, value: Address) -> None:
        self._assign(_CM_REQ_ALT_REMOTE_GID, value)

    @property
    def alt_flow_label(self) -> int:
        """Flow label of the alternate path."""
        at = self._at
        return _number(self._stack._head[at + 132 : at + 135]) >> 4

    @alt_flow_label.setter
    def alt_flow_label(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_FLOW_LABEL, value)

    @property
    def reserved_alternate1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 134 : at + 136]) >> 6 & 0x3F

    @reserved_alternate1.setter
    def reserved_alternate1(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED_ALTERNATE1, value)

    @property
    def alt_rate(self) -> int:
        """Rate code of the alternate path."""
        at = self._at
        return self._stack._head[at + 135] & 0x3F

    @alt_rate.setter
    def alt_rate(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_RATE, value)

    @property
    def alt_tclass(self) -> int:
        """Traffic class of the alternate path."""
        at = self._at
        return self._stack._head[at + 136]

    @alt_tclass.setter
    def alt_tclass(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_TCLASS, value)

    @property
    def alt_hop_limit(self) -> int:
        """Hop limit of the alternate path."""
        at = self._at
        return self._stack._head[at + 137]

    @alt_hop_limit.setter
    def alt_hop_limit(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_HOP_LIMIT, value)

    @property
    def alt_sl(self) -> int:
        """Service level of the alternate path."""
        at = self._at
        return self._stack._head[at + 138] >> 4

    @alt_sl.setter
    def alt_sl(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_SL, value)

    @property
    def alt_subnet_local(self) -> bool:
        """The alternate path stays within the subnet."""
        at = self._at
        return bool(self._stack._head[at + 138] >> 3 & 0x1)

    @alt_subnet_local.setter
    def alt_subnet_local(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_SUBNET_LOCAL, value)

    @property
    def reserved_alternate2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 138] & 0x7

    @reserved_alternate2.setter
    def reserved_alternate2(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED_ALTERNATE2, value)

    @property
    def alt_ack_timeout(self) -> int:
        """ACK timeout for the receiver's QP on the alternate path: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 139] >> 3

    @alt_ack_timeout.setter
    def alt_ack_timeout(self, value: int) -> None:
        self._assign(_CM_REQ_ALT_ACK_TIMEOUT, value)

    @property
    def reserved_alternate3(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 139] & 0x7

    @reserved_alternate3.setter
    def reserved_alternate3(self, value: int) -> None:
        self._assign(_CM_REQ_RESERVED_ALTERNATE3, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_MRA_LOCAL_COMM_ID = Field(
    216, "cm_mra.local_comm_id", 0, 32, 48, "hex", 0x0, 0x00,
    "The sender's number for the connection",
)
_CM_MRA_REMOTE_COMM_ID = Field(
    217, "cm_mra.remote_comm_id", 32, 32, 16, "hex", 0x0, 0x00,
    "The receiver's number for the connection",
)
_CM_MRA_MESSAGE = Field(
    218, "cm_mra.message", 64, 2, 14, "decimal", 0x0, 0x00,
    "What has arrived: 0 REQ, 1 REP, 2 LAP",
)
_CM_MRA_RESERVED1 = Field(
    219, "cm_mra.reserved1", 66, 6, 8, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_MRA_SERVICE_TIMEOUT = Field(
    220, "cm_mra.service_timeout", 72, 5, 3, "decimal", 0x0, 0x00,
    "Time to wait for the answer: 4.096 microseconds times 2 to this power",
)
_CM_MRA_RESERVED2 = Field(
    221, "cm_mra.reserved2", 77, 3, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class CMReceipt(PayloadHeader):
    """CM MRA: a message has arrived, and its answer will take time."""

    __slots__ = ()
    _NAME = "cm_mra"
    _KIND = 30
    _SIZE = 10
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_MRA_LOCAL_COMM_ID,
        _CM_MRA_REMOTE_COMM_ID,
        _CM_MRA_MESSAGE,
        _CM_MRA_RESERVED1,
        _CM_MRA_SERVICE_TIMEOUT,
        _CM_MRA_RESERVED2,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            message: int = 0,
            reserved1: int = 0x0,
            service_timeout: int = 0,
            reserved2: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            message: int = 0,
            reserved1: int = 0x0,
            service_timeout: int = 0,
            reserved2: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if local_comm_id != 0x0:
                if isinstance(local_comm_id, int) and 0 <= local_comm_id <= 0xFFFFFFFF:
                    bits ^= local_comm_id << 48
                else:
                    bits ^= _CM_MRA_LOCAL_COMM_ID.flips(local_comm_id)
            if remote_comm_id != 0x0:
                if isinstance(remote_comm_id, int) and 0 <= remote_comm_id <= 0xFFFFFFFF:
                    bits ^= remote_comm_id << 16
                else:
                    bits ^= _CM_MRA_REMOTE_COMM_ID.flips(remote_comm_id)
            if message != 0x0:
                if isinstance(message, int) and 0 <= message <= 0x3:
                    bits ^= message << 14
                else:
                    bits ^= _CM_MRA_MESSAGE.flips(message)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0x3F:
                    bits ^= reserved1 << 8
                else:
                    bits ^= _CM_MRA_RESERVED1.flips(reserved1)
            if service_timeout != 0x0:
                if isinstance(service_timeout, int) and 0 <= service_timeout <= 0x1F:
                    bits ^= service_timeout << 3
                else:
                    bits ^= _CM_MRA_SERVICE_TIMEOUT.flips(service_timeout)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0x7:
                    bits ^= reserved2
                else:
                    bits ^= _CM_MRA_RESERVED2.flips(reserved2)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(10)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def local_comm_id(self) -> int:
        """The sender's number for the connection."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @local_comm_id.setter
    def local_comm_id(self, value: int) -> None:
        self._assign(_CM_MRA_LOCAL_COMM_ID, value)

    @property
    def remote_comm_id(self) -> int:
        """The receiver's number for the connection."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @remote_comm_id.setter
    def remote_comm_id(self, value: int) -> None:
        self._assign(_CM_MRA_REMOTE_COMM_ID, value)

    @property
    def message(self) -> int:
        """What has arrived: 0 REQ, 1 REP, 2 LAP."""
        at = self._at
        return self._stack._head[at + 8] >> 6

    @message.setter
    def message(self, value: int) -> None:
        self._assign(_CM_MRA_MESSAGE, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 8] & 0x3F

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_CM_MRA_RESERVED1, value)

    @property
    def service_timeout(self) -> int:
        """Time to wait for the answer: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 9] >> 3

    @service_timeout.setter
    def service_timeout(self, value: int) -> None:
        self._assign(_CM_MRA_SERVICE_TIMEOUT, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 9] & 0x7

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_CM_MRA_RESERVED2, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_REJ_LOCAL_COMM_ID = Field(
    222, "cm_rej.local_comm_id", 0, 32, 640, "hex", 0x0, 0x00,
    "The sender's number for the connection",
)
_CM_REJ_REMOTE_COMM_ID = Field(
    223, "cm_rej.remote_comm_id", 32, 32, 608, "hex", 0x0, 0x00,
    "The receiver's number for the connection",
)
_CM_REJ_MESSAGE = Field(
    224, "cm_rej.message", 64, 2, 606, "decimal", 0x0, 0x00,
    "What is refused: 0 REQ, 1 REP, 2 neither",
)
_CM_REJ_RESERVED1 = Field(
    225, "cm_rej.reserved1", 66, 6, 600, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REJ_INFO_LEN = Field(
    226, "cm_rej.info_len", 72, 7, 593, "decimal", 0x0, 0x00,
    "Bytes of additional information that count",
)
_CM_REJ_RESERVED2 = Field(
    227, "cm_rej.reserved2", 79, 1, 592, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REJ_REASON = Field(
    228, "cm_rej.reason", 80, 16, 576, "decimal", 0x1C, 0x00,
    "Why: 8 is nobody listening, 28 the application",
)
_CM_REJ_INFO = Run("cm_rej.info", 12, 72)


class CMReject(PayloadHeader):
    """CM REJ: refuses a connection."""

    __slots__ = ()
    _NAME = "cm_rej"
    _KIND = 31
    _SIZE = 84
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_REJ_LOCAL_COMM_ID,
        _CM_REJ_REMOTE_COMM_ID,
        _CM_REJ_MESSAGE,
        _CM_REJ_RESERVED1,
        _CM_REJ_INFO_LEN,
        _CM_REJ_RESERVED2,
        _CM_REJ_REASON,
    )
    _RUNS = (_CM_REJ_INFO,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            message: int = 0,
            reserved1: int = 0x0,
            info_len: int = 0,
            reserved2: int = 0x0,
            reason: int = 28,
            info: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            message: int = 0,
            reserved1: int = 0x0,
            info_len: int = 0,
            reserved2: int = 0x0,
            reason: int = 28,
            info: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x1C000000000000000000000000000000000000000000000000 << 384
            pins = 0
            if local_comm_id != 0x0:
                if isinstance(local_comm_id, int) and 0 <= local_comm_id <= 0xFFFFFFFF:
                    bits ^= local_comm_id << 640
                else:
                    bits ^= _CM_REJ_LOCAL_COMM_ID.flips(local_comm_id)
            if remote_comm_id != 0x0:
                if isinstance(remote_comm_id, int) and 0 <= remote_comm_id <= 0xFFFFFFFF:
                    bits ^= remote_comm_id << 608
                else:
                    bits ^= _CM_REJ_REMOTE_COMM_ID.flips(remote_comm_id)
            if message != 0x0:
                if isinstance(message, int) and 0 <= message <= 0x3:
                    bits ^= message << 606
                else:
                    bits ^= _CM_REJ_MESSAGE.flips(message)
            if reserved1 != 0x0:
                if isinstance(reserved1, int) and 0 <= reserved1 <= 0x3F:
                    bits ^= reserved1 << 600
                else:
                    bits ^= _CM_REJ_RESERVED1.flips(reserved1)
            if info_len != 0x0:
                if isinstance(info_len, int) and 0 <= info_len <= 0x7F:
                    bits ^= info_len << 593
                else:
                    bits ^= _CM_REJ_INFO_LEN.flips(info_len)
            if reserved2 != 0x0:
                if isinstance(reserved2, int) and 0 <= reserved2 <= 0x1:
                    bits ^= reserved2 << 592
                else:
                    bits ^= _CM_REJ_RESERVED2.flips(reserved2)
            if reason != 0x1C:
                if isinstance(reason, int) and 0 <= reason <= 0xFFFF:
                    bits ^= (reason ^ 0x1C) << 576
                else:
                    bits ^= _CM_REJ_REASON.flips(reason)
            if info.__class__ is not bytes or info:
                bits ^= _CM_REJ_INFO.flips(info)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(84)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def local_comm_id(self) -> int:
        """The sender's number for the connection."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @local_comm_id.setter
    def local_comm_id(self, value: int) -> None:
        self._assign(_CM_REJ_LOCAL_COMM_ID, value)

    @property
    def remote_comm_id(self) -> int:
        """The receiver's number for the connection."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @remote_comm_id.setter
    def remote_comm_id(self, value: int) -> None:
        self._assign(_CM_REJ_REMOTE_COMM_ID, value)

    @property
    def message(self) -> int:
        """What is refused: 0 REQ, 1 REP, 2 neither."""
        at = self._at
        return self._stack._head[at + 8] >> 6

    @message.setter
    def message(self, value: int) -> None:
        self._assign(_CM_REJ_MESSAGE, value)

    @property
    def reserved1(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 8] & 0x3F

    @reserved1.setter
    def reserved1(self, value: int) -> None:
        self._assign(_CM_REJ_RESERVED1, value)

    @property
    def info_len(self) -> int:
        """Bytes of additional information that count."""
        at = self._at
        return self._stack._head[at + 9] >> 1

    @info_len.setter
    def info_len(self, value: int) -> None:
        self._assign(_CM_REJ_INFO_LEN, value)

    @property
    def reserved2(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 9] & 0x1

    @reserved2.setter
    def reserved2(self, value: int) -> None:
        self._assign(_CM_REJ_RESERVED2, value)

    @property
    def reason(self) -> int:
        """Why: 8 is nobody listening, 28 the application."""
        at = self._at
        return _number(self._stack._head[at + 10 : at + 12])

    @reason.setter
    def reason(self, value: int) -> None:
        self._assign(_CM_REJ_REASON, value)

    @property
    def info(self) -> bytes:
        """Additional information, which depends on the reason."""
        return self._stack._head[self._at + 12 : self._at + 84]

    @info.setter
    def info(self, value: Bytes) -> None:
        self._assign_run(_CM_REJ_INFO, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_REP_LOCAL_COMM_ID = Field(
    229, "cm_rep.local_comm_id", 0, 32, 256, "hex", 0x0, 0x00,
    "The sender's number for the connection",
)
_CM_REP_REMOTE_COMM_ID = Field(
    230, "cm_rep.remote_comm_id", 32, 32, 224, "hex", 0x0, 0x00,
    "The receiver's number for the connection",
)
_CM_REP_LOCAL_QKEY = Field(
    231, "cm_rep.local_qkey", 64, 32, 192, "hex", 0x0, 0x00,
    "Queue key, for RD",
)
_CM_REP_LOCAL_QPN = Field(
    232, "cm_rep.local_qpn", 96, 24, 168, "hex", 0x0, 0x00,
    "The sender's queue pair",
)
_CM_REP_VENDOR_ID_HIGH = Field(
    233, "cm_rep.vendor_id_high", 120, 8, 160, "hex", 0x0, 0x00,
    "First byte of the vendor whose options are in use",
)
_CM_REP_LOCAL_EECN = Field(
    234, "cm_rep.local_eecn", 128, 24, 136, "hex", 0x0, 0x00,
    "The sender's end-to-end context, for RD",
)
_CM_REP_VENDOR_ID_MIDDLE = Field(
    235, "cm_rep.vendor_id_middle", 152, 8, 128, "hex", 0x0, 0x00,
    "Second byte of the vendor",
)
_CM_REP_STARTING_PSN = Field(
    236, "cm_rep.starting_psn", 160, 24, 104, "decimal", 0x0, 0x00,
    "First PSN that the sender expects to receive",
)
_CM_REP_VENDOR_ID_LOW = Field(
    237, "cm_rep.vendor_id_low", 184, 8, 96, "hex", 0x0, 0x00,
    "Third byte of the vendor",
)
_CM_REP_RESPONDER_RESOURCES = Field(
    238, "cm_rep.responder_resources", 192, 8, 88, "decimal", 0x0, 0x00,
    "READs and atomics that the sender can serve at once",
)
_CM_REP_INITIATOR_DEPTH = Field(
    239, "cm_rep.initiator_depth", 200, 8, 80, "decimal", 0x0, 0x00,
    "READs and atomics that the sender will have outstanding",
)
_CM_REP_TARGET_ACK_DELAY = Field(
    240, "cm_rep.target_ack_delay", 208, 5, 75, "decimal", 0x0, 0x00,
    "Longest time that the sender takes to acknowledge: 4.096 microseconds times 2 to this power",
)
_CM_REP_FAILOVER = Field(
    241, "cm_rep.failover", 213, 2, 73, "decimal", 0x0, 0x00,
    "The alternate path is 0 accepted, 1 not supported, 2 refused",
)
_CM_REP_FLOW_CONTROL = Field(
    242, "cm_rep.flow_control", 215, 1, 72, "flag", 0x0, 0x00,
    "The sender gives end-to-end credits",
)
_CM_REP_RNR_RETRY_COUNT = Field(
    243, "cm_rep.rnr_retry_count", 216, 3, 69, "decimal", 0x7, 0x00,
    "Retries that the receiver makes after an RNR NAK; 7 has no limit",
)
_CM_REP_SRQ = Field(
    244, "cm_rep.srq", 219, 1, 68, "flag", 0x0, 0x00,
    "The sender's QP uses a shared receive queue",
)
_CM_REP_RESERVED = Field(
    245, "cm_rep.reserved", 220, 4, 64, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_REP_LOCAL_CA_GUID = Field(
    246, "cm_rep.local_ca_guid", 224, 64, 0, "hex", 0x0, 0x00,
    "GUID of the sender's adapter",
)


class CMReply(PayloadHeader):
    """CM REP: accepts a connection."""

    __slots__ = ()
    _NAME = "cm_rep"
    _KIND = 32
    _SIZE = 36
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_REP_LOCAL_COMM_ID,
        _CM_REP_REMOTE_COMM_ID,
        _CM_REP_LOCAL_QKEY,
        _CM_REP_LOCAL_QPN,
        _CM_REP_VENDOR_ID_HIGH,
        _CM_REP_LOCAL_EECN,
        _CM_REP_VENDOR_ID_MIDDLE,
        _CM_REP_STARTING_PSN,
        _CM_REP_VENDOR_ID_LOW,
        _CM_REP_RESPONDER_RESOURCES,
        _CM_REP_INITIATOR_DEPTH,
        _CM_REP_TARGET_ACK_DELAY,
        _CM_REP_FAILOVER,
        _CM_REP_FLOW_CONTROL,
        _CM_REP_RNR_RETRY_COUNT,
        _CM_REP_SRQ,
        _CM_REP_RESERVED,
        _CM_REP_LOCAL_CA_GUID,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            local_qkey: int = 0x0,
            local_qpn: int = 0x0,
            vendor_id_high: int = 0x0,
            local_eecn: int = 0x0,
            vendor_id_middle: int = 0x0,
            starting_psn: int = 0,
            vendor_id_low: int = 0x0,
            responder_resources: int = 0,
            initiator_depth: int = 0,
            target_ack_delay: int = 0,
            failover: int = 0,
            flow_control: int = False,
            rnr_retry_count: int = 7,
            srq: int = False,
            reserved: int = 0x0,
            local_ca_guid: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            local_qkey: int = 0x0,
            local_qpn: int = 0x0,
            vendor_id_high: int = 0x0,
            local_eecn: int = 0x0,
            vendor_id_middle: int = 0x0,
            starting_psn: int = 0,
            vendor_id_low: int = 0x0,
            responder_resources: int = 0,
            initiator_depth: int = 0,
            target_ack_delay: int = 0,
            failover: int = 0,
            flow_control: int = False,
            rnr_retry_count: int = 7,
            srq: int = False,
            reserved: int = 0x0,
            local_ca_guid: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xE00000000000000000
            pins = 0
            if local_comm_id != 0x0:
                if isinstance(local_comm_id, int) and 0 <= local_comm_id <= 0xFFFFFFFF:
                    bits ^= local_comm_id << 256
                else:
                    bits ^= _CM_REP_LOCAL_COMM_ID.flips(local_comm_id)
            if remote_comm_id != 0x0:
                if isinstance(remote_comm_id, int) and 0 <= remote_comm_id <= 0xFFFFFFFF:
                    bits ^= remote_comm_id << 224
                else:
                    bits ^= _CM_REP_REMOTE_COMM_ID.flips(remote_comm_id)
            if local_qkey != 0x0:
                if isinstance(local_qkey, int) and 0 <= local_qkey <= 0xFFFFFFFF:
                    bits ^= local_qkey << 192
                else:
                    bits ^= _CM_REP_LOCAL_QKEY.flips(local_qkey)
            if local_qpn != 0x0:
                if isinstance(local_qpn, int) and 0 <= local_qpn <= 0xFFFFFF:
                    bits ^= local_qpn << 168
                else:
                    bits ^= _CM_REP_LOCAL_QPN.flips(local_qpn)
            if vendor_id_high != 0x0:
                if isinstance(vendor_id_high, int) and 0 <= vendor_id_high <= 0xFF:
                    bits ^= vendor_id_high << 160
                else:
                    bits ^= _CM_REP_VENDOR_ID_HIGH.flips(vendor_id_high)
            if local_eecn != 0x0:
                if isinstance(local_eecn, int) and 0 <= local_eecn <= 0xFFFFFF:
                    bits ^= local_eecn << 136
                else:
                    bits ^= _CM_REP_LOCAL_EECN.flips(local_eecn)
            if vendor_id_middle != 0x0:
                if isinstance(vendor_id_middle, int) and 0 <= vendor_id_middle <= 0xFF:
                    bits ^= vendor_id_middle << 128
                else:
                    bits ^= _CM_REP_VENDOR_ID_MIDDLE.flips(vendor_id_middle)
            if starting_psn != 0x0:
                if isinstance(starting_psn, int) and 0 <= starting_psn <= 0xFFFFFF:
                    bits ^= starting_psn << 104
                else:
                    bits ^= _CM_REP_STARTING_PSN.flips(starting_psn)
            if vendor_id_low != 0x0:
                if isinstance(vendor_id_low, int) and 0 <= vendor_id_low <= 0xFF:
                    bits ^= vendor_id_low << 96
                else:
                    bits ^= _CM_REP_VENDOR_ID_LOW.flips(vendor_id_low)
            if responder_resources != 0x0:
                if isinstance(responder_resources, int) and 0 <= responder_resources <= 0xFF:
                    bits ^= responder_resources << 88
                else:
                    bits ^= _CM_REP_RESPONDER_RESOURCES.flips(responder_resources)
            if initiator_depth != 0x0:
                if isinstance(initiator_depth, int) and 0 <= initiator_depth <= 0xFF:
                    bits ^= initiator_depth << 80
                else:
                    bits ^= _CM_REP_INITIATOR_DEPTH.flips(initiator_depth)
            if target_ack_delay != 0x0:
                if isinstance(target_ack_delay, int) and 0 <= target_ack_delay <= 0x1F:
                    bits ^= target_ack_delay << 75
                else:
                    bits ^= _CM_REP_TARGET_ACK_DELAY.flips(target_ack_delay)
            if failover != 0x0:
                if isinstance(failover, int) and 0 <= failover <= 0x3:
                    bits ^= failover << 73
                else:
                    bits ^= _CM_REP_FAILOVER.flips(failover)
            if flow_control != 0x0:
                if isinstance(flow_control, int) and 0 <= flow_control <= 0x1:
                    bits ^= flow_control << 72
                else:
                    bits ^= _CM_REP_FLOW_CONTROL.flips(flow_control)
            if rnr_retry_count != 0x7:
                if isinstance(rnr_retry_count, int) and 0 <= rnr_retry_count <= 0x7:
                    bits ^= (rnr_retry_count ^ 0x7) << 69
                else:
                    bits ^= _CM_REP_RNR_RETRY_COUNT.flips(rnr_retry_count)
            if srq != 0x0:
                if isinstance(srq, int) and 0 <= srq <= 0x1:
                    bits ^= srq << 68
                else:
                    bits ^= _CM_REP_SRQ.flips(srq)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xF:
                    bits ^= reserved << 64
                else:
                    bits ^= _CM_REP_RESERVED.flips(reserved)
            if local_ca_guid != 0x0:
                if isinstance(local_ca_guid, int) and 0 <= local_ca_guid <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= local_ca_guid
                else:
                    bits ^= _CM_REP_LOCAL_CA_GUID.flips(local_ca_guid)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(36)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def local_comm_id(self) -> int:
        """The sender's number for the connection."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @local_comm_id.setter
    def local_comm_id(self, value: int) -> None:
        self._assign(_CM_REP_LOCAL_COMM_ID, value)

    @property
    def remote_comm_id(self) -> int:
        """The receiver's number for the connection."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @remote_comm_id.setter
    def remote_comm_id(self, value: int) -> None:
        self._assign(_CM_REP_REMOTE_COMM_ID, value)

    @property
    def local_qkey(self) -> int:
        """Queue key, for RD."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 12])

    @local_qkey.setter
    def local_qkey(self, value: int) -> None:
        self._assign(_CM_REP_LOCAL_QKEY, value)

    @property
    def local_qpn(self) -> int:
        """The sender's queue pair."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 15])

    @local_qpn.setter
    def local_qpn(self, value: int) -> None:
        self._assign(_CM_REP_LOCAL_QPN, value)

    @property
    def vendor_id_high(self) -> int:
        """First byte of the vendor whose options are in use."""
        at = self._at
        return self._stack._head[at + 15]

    @vendor_id_high.setter
    def vendor_id_high(self, value: int) -> None:
        self._assign(_CM_REP_VENDOR_ID_HIGH, value)

    @property
    def local_eecn(self) -> int:
        """The sender's end-to-end context, for RD."""
        at = self._at
        return _number(self._stack._head[at + 16 : at + 19])

    @local_eecn.setter
    def local_eecn(self, value: int) -> None:
        self._assign(_CM_REP_LOCAL_EECN, value)

    @property
    def vendor_id_middle(self) -> int:
        """Second byte of the vendor."""
        at = self._at
        return self._stack._head[at + 19]

    @vendor_id_middle.setter
    def vendor_id_middle(self, value: int) -> None:
        self._assign(_CM_REP_VENDOR_ID_MIDDLE, value)

    @property
    def starting_psn(self) -> int:
        """First PSN that the sender expects to receive."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 23])

    @starting_psn.setter
    def starting_psn(self, value: int) -> None:
        self._assign(_CM_REP_STARTING_PSN, value)

    @property
    def vendor_id_low(self) -> int:
        """Third byte of the vendor."""
        at = self._at
        return self._stack._head[at + 23]

    @vendor_id_low.setter
    def vendor_id_low(self, value: int) -> None:
        self._assign(_CM_REP_VENDOR_ID_LOW, value)

    @property
    def responder_resources(self) -> int:
        """READs and atomics that the sender can serve at once."""
        at = self._at
        return self._stack._head[at + 24]

    @responder_resources.setter
    def responder_resources(self, value: int) -> None:
        self._assign(_CM_REP_RESPONDER_RESOURCES, value)

    @property
    def initiator_depth(self) -> int:
        """READs and atomics that the sender will have outstanding."""
        at = self._at
        return self._stack._head[at + 25]

    @initiator_depth.setter
    def initiator_depth(self, value: int) -> None:
        self._assign(_CM_REP_INITIATOR_DEPTH, value)

    @property
    def target_ack_delay(self) -> int:
        """Longest time that the sender takes to acknowledge: 4.096 microseconds times 2 to this power."""
        at = self._at
        return self._stack._head[at + 26] >> 3

    @target_ack_delay.setter
    def target_ack_delay(self, value: int) -> None:
        self._assign(_CM_REP_TARGET_ACK_DELAY, value)

    @property
    def failover(self) -> int:
        """The alternate path is 0 accepted, 1 not supported, 2 refused."""
        at = self._at
        return self._stack._head[at + 26] >> 1 & 0x3

    @failover.setter
    def failover(self, value: int) -> None:
        self._assign(_CM_REP_FAILOVER, value)

    @property
    def flow_control(self) -> bool:
        """The sender gives end-to-end credits."""
        at = self._at
        return bool(self._stack._head[at + 26] & 0x1)

    @flow_control.setter
    def flow_control(self, value: int) -> None:
        self._assign(_CM_REP_FLOW_CONTROL, value)

    @property
    def rnr_retry_count(self) -> int:
        """Retries that the receiver makes after an RNR NAK; 7 has no limit."""
        at = self._at
        return self._stack._head[at + 27] >> 5

    @rnr_retry_count.setter
    def rnr_retry_count(self, value: int) -> None:
        self._assign(_CM_REP_RNR_RETRY_COUNT, value)

    @property
    def srq(self) -> bool:
        """The sender's QP uses a shared receive queue."""
        at = self._at
        return bool(self._stack._head[at + 27] >> 4 & 0x1)

    @srq.setter
    def srq(self, value: int) -> None:
        self._assign(_CM_REP_SRQ, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 27] & 0xF

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_CM_REP_RESERVED, value)

    @property
    def local_ca_guid(self) -> int:
        """GUID of the sender's adapter."""
        at = self._at
        return _number(self._stack._head[at + 28 : at + 36])

    @local_ca_guid.setter
    def local_ca_guid(self, value: int) -> None:
        self._assign(_CM_REP_LOCAL_CA_GUID, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_RTU_LOCAL_COMM_ID = Field(
    247, "cm_rtu.local_comm_id", 0, 32, 32, "hex", 0x0, 0x00,
    "The sender's number for the connection",
)
_CM_RTU_REMOTE_COMM_ID = Field(
    248, "cm_rtu.remote_comm_id", 32, 32, 0, "hex", 0x0, 0x00,
    "The receiver's number for the connection",
)


class CMReadyToUse(PayloadHeader):
    """CM RTU: confirms a REP."""

    __slots__ = ()
    _NAME = "cm_rtu"
    _KIND = 33
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_RTU_LOCAL_COMM_ID,
        _CM_RTU_REMOTE_COMM_ID,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if local_comm_id != 0x0:
                if isinstance(local_comm_id, int) and 0 <= local_comm_id <= 0xFFFFFFFF:
                    bits ^= local_comm_id << 32
                else:
                    bits ^= _CM_RTU_LOCAL_COMM_ID.flips(local_comm_id)
            if remote_comm_id != 0x0:
                if isinstance(remote_comm_id, int) and 0 <= remote_comm_id <= 0xFFFFFFFF:
                    bits ^= remote_comm_id
                else:
                    bits ^= _CM_RTU_REMOTE_COMM_ID.flips(remote_comm_id)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(8)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def local_comm_id(self) -> int:
        """The sender's number for the connection."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @local_comm_id.setter
    def local_comm_id(self, value: int) -> None:
        self._assign(_CM_RTU_LOCAL_COMM_ID, value)

    @property
    def remote_comm_id(self) -> int:
        """The receiver's number for the connection."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @remote_comm_id.setter
    def remote_comm_id(self, value: int) -> None:
        self._assign(_CM_RTU_REMOTE_COMM_ID, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_DREQ_LOCAL_COMM_ID = Field(
    249, "cm_dreq.local_comm_id", 0, 32, 64, "hex", 0x0, 0x00,
    "The sender's number for the connection",
)
_CM_DREQ_REMOTE_COMM_ID = Field(
    250, "cm_dreq.remote_comm_id", 32, 32, 32, "hex", 0x0, 0x00,
    "The receiver's number for the connection",
)
_CM_DREQ_REMOTE_QPN = Field(
    251, "cm_dreq.remote_qpn", 64, 24, 8, "hex", 0x0, 0x00,
    "The receiver's queue pair",
)
_CM_DREQ_RESERVED = Field(
    252, "cm_dreq.reserved", 88, 8, 0, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)


class CMDisconnectRequest(PayloadHeader):
    """CM DREQ: ends a connection."""

    __slots__ = ()
    _NAME = "cm_dreq"
    _KIND = 34
    _SIZE = 12
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_DREQ_LOCAL_COMM_ID,
        _CM_DREQ_REMOTE_COMM_ID,
        _CM_DREQ_REMOTE_QPN,
        _CM_DREQ_RESERVED,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            remote_qpn: int = 0x0,
            reserved: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            remote_qpn: int = 0x0,
            reserved: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if local_comm_id != 0x0:
                if isinstance(local_comm_id, int) and 0 <= local_comm_id <= 0xFFFFFFFF:
                    bits ^= local_comm_id << 64
                else:
                    bits ^= _CM_DREQ_LOCAL_COMM_ID.flips(local_comm_id)
            if remote_comm_id != 0x0:
                if isinstance(remote_comm_id, int) and 0 <= remote_comm_id <= 0xFFFFFFFF:
                    bits ^= remote_comm_id << 32
                else:
                    bits ^= _CM_DREQ_REMOTE_COMM_ID.flips(remote_comm_id)
            if remote_qpn != 0x0:
                if isinstance(remote_qpn, int) and 0 <= remote_qpn <= 0xFFFFFF:
                    bits ^= remote_qpn << 8
                else:
                    bits ^= _CM_DREQ_REMOTE_QPN.flips(remote_qpn)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFF:
                    bits ^= reserved
                else:
                    bits ^= _CM_DREQ_RESERVED.flips(reserved)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(12)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def local_comm_id(self) -> int:
        """The sender's number for the connection."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @local_comm_id.setter
    def local_comm_id(self, value: int) -> None:
        self._assign(_CM_DREQ_LOCAL_COMM_ID, value)

    @property
    def remote_comm_id(self) -> int:
        """The receiver's number for the connection."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @remote_comm_id.setter
    def remote_comm_id(self, value: int) -> None:
        self._assign(_CM_DREQ_REMOTE_COMM_ID, value)

    @property
    def remote_qpn(self) -> int:
        """The receiver's queue pair."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 11])

    @remote_qpn.setter
    def remote_qpn(self, value: int) -> None:
        self._assign(_CM_DREQ_REMOTE_QPN, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 11]

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_CM_DREQ_RESERVED, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_DREP_LOCAL_COMM_ID = Field(
    253, "cm_drep.local_comm_id", 0, 32, 32, "hex", 0x0, 0x00,
    "The sender's number for the connection",
)
_CM_DREP_REMOTE_COMM_ID = Field(
    254, "cm_drep.remote_comm_id", 32, 32, 0, "hex", 0x0, 0x00,
    "The receiver's number for the connection",
)


class CMDisconnectReply(PayloadHeader):
    """CM DREP: confirms a DREQ."""

    __slots__ = ()
    _NAME = "cm_drep"
    _KIND = 35
    _SIZE = 8
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_DREP_LOCAL_COMM_ID,
        _CM_DREP_REMOTE_COMM_ID,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            local_comm_id: int = 0x0,
            remote_comm_id: int = 0x0,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if local_comm_id != 0x0:
                if isinstance(local_comm_id, int) and 0 <= local_comm_id <= 0xFFFFFFFF:
                    bits ^= local_comm_id << 32
                else:
                    bits ^= _CM_DREP_LOCAL_COMM_ID.flips(local_comm_id)
            if remote_comm_id != 0x0:
                if isinstance(remote_comm_id, int) and 0 <= remote_comm_id <= 0xFFFFFFFF:
                    bits ^= remote_comm_id
                else:
                    bits ^= _CM_DREP_REMOTE_COMM_ID.flips(remote_comm_id)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(8)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def local_comm_id(self) -> int:
        """The sender's number for the connection."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @local_comm_id.setter
    def local_comm_id(self, value: int) -> None:
        self._assign(_CM_DREP_LOCAL_COMM_ID, value)

    @property
    def remote_comm_id(self) -> int:
        """The receiver's number for the connection."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 8])

    @remote_comm_id.setter
    def remote_comm_id(self, value: int) -> None:
        self._assign(_CM_DREP_REMOTE_COMM_ID, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_SIDR_REQ_REQUEST_ID = Field(
    255, "cm_sidr_req.request_id", 0, 32, 96, "hex", 0x0, 0x00,
    "The sender's number for the request",
)
_CM_SIDR_REQ_PKEY = Field(
    256, "cm_sidr_req.pkey", 32, 16, 80, "hex", 0xFFFF, 0x00,
    "Partition key",
)
_CM_SIDR_REQ_RESERVED = Field(
    257, "cm_sidr_req.reserved", 48, 16, 64, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_CM_SIDR_REQ_SERVICE_ID = Field(
    258, "cm_sidr_req.service_id", 64, 64, 0, "hex", 0x0, 0x10,
    "What to look up; with rdma_cm, its low 16 bits are the port",
)


class SIDRRequest(PayloadHeader):
    """CM SIDR_REQ: asks which UD queue pair has a service."""

    __slots__ = ()
    _NAME = "cm_sidr_req"
    _KIND = 36
    _SIZE = 16
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_SIDR_REQ_REQUEST_ID,
        _CM_SIDR_REQ_PKEY,
        _CM_SIDR_REQ_RESERVED,
        _CM_SIDR_REQ_SERVICE_ID,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            request_id: int = 0x0,
            pkey: int = 0xFFFF,
            reserved: int = 0x0,
            service_id: int | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            request_id: int = 0x0,
            pkey: int = 0xFFFF,
            reserved: int = 0x0,
            service_id: int | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0xFFFF00000000000000000000
            pins = 0
            if request_id != 0x0:
                if isinstance(request_id, int) and 0 <= request_id <= 0xFFFFFFFF:
                    bits ^= request_id << 96
                else:
                    bits ^= _CM_SIDR_REQ_REQUEST_ID.flips(request_id)
            if pkey != 0xFFFF:
                if isinstance(pkey, int) and 0 <= pkey <= 0xFFFF:
                    bits ^= (pkey ^ 0xFFFF) << 80
                else:
                    bits ^= _CM_SIDR_REQ_PKEY.flips(pkey)
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xFFFF:
                    bits ^= reserved << 64
                else:
                    bits ^= _CM_SIDR_REQ_RESERVED.flips(reserved)
            if service_id is not None:
                if isinstance(service_id, int) and 0 <= service_id <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= service_id
                else:
                    bits ^= _CM_SIDR_REQ_SERVICE_ID.flips(service_id)
                pins |= 0x10
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(16)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def request_id(self) -> int:
        """The sender's number for the request."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @request_id.setter
    def request_id(self, value: int) -> None:
        self._assign(_CM_SIDR_REQ_REQUEST_ID, value)

    @property
    def pkey(self) -> int:
        """Partition key."""
        at = self._at
        return _number(self._stack._head[at + 4 : at + 6])

    @pkey.setter
    def pkey(self, value: int) -> None:
        self._assign(_CM_SIDR_REQ_PKEY, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_CM_SIDR_REQ_RESERVED, value)

    @property
    def service_id(self) -> int:
        """What to look up; with rdma_cm, its low 16 bits are the port."""
        at = self._at
        return _number((self._stack._wire or self._sealed_for(_CM_SIDR_REQ_SERVICE_ID))[at + 8 : at + 16])

    @service_id.setter
    def service_id(self, value: int | None) -> None:
        self._assign(_CM_SIDR_REQ_SERVICE_ID, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_CM_SIDR_REP_REQUEST_ID = Field(
    259, "cm_sidr_rep.request_id", 0, 32, 736, "hex", 0x0, 0x00,
    "The number of the request",
)
_CM_SIDR_REP_STATUS = Field(
    260, "cm_sidr_rep.status", 32, 8, 728, "decimal", 0x0, 0x00,
    "0 found, 1 no such service, 2 refused, 3 no QP, 4 redirect, 5 bad class version",
)
_CM_SIDR_REP_INFO_LEN = Field(
    261, "cm_sidr_rep.info_len", 40, 8, 720, "decimal", 0x0, 0x00,
    "Bytes of additional information that count",
)
_CM_SIDR_REP_VENDOR_ID_HIGH = Field(
    262, "cm_sidr_rep.vendor_id_high", 48, 16, 704, "hex", 0x0, 0x00,
    "First two bytes of the vendor whose options are in use",
)
_CM_SIDR_REP_QPN = Field(
    263, "cm_sidr_rep.qpn", 64, 24, 680, "hex", 0x0, 0x00,
    "The service's queue pair",
)
_CM_SIDR_REP_VENDOR_ID_LOW = Field(
    264, "cm_sidr_rep.vendor_id_low", 88, 8, 672, "hex", 0x0, 0x00,
    "Third byte of the vendor",
)
_CM_SIDR_REP_SERVICE_ID = Field(
    265, "cm_sidr_rep.service_id", 96, 64, 608, "hex", 0x0, 0x00,
    "What was looked up",
)
_CM_SIDR_REP_QKEY = Field(
    266, "cm_sidr_rep.qkey", 160, 32, 576, "hex", 0x0, 0x00,
    "The service's queue key",
)
_CM_SIDR_REP_INFO = Run("cm_sidr_rep.info", 24, 72)


class SIDRReply(PayloadHeader):
    """CM SIDR_REP: answers a SIDR_REQ."""

    __slots__ = ()
    _NAME = "cm_sidr_rep"
    _KIND = 37
    _SIZE = 96
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _CM_SIDR_REP_REQUEST_ID,
        _CM_SIDR_REP_STATUS,
        _CM_SIDR_REP_INFO_LEN,
        _CM_SIDR_REP_VENDOR_ID_HIGH,
        _CM_SIDR_REP_QPN,
        _CM_SIDR_REP_VENDOR_ID_LOW,
        _CM_SIDR_REP_SERVICE_ID,
        _CM_SIDR_REP_QKEY,
    )
    _RUNS = (_CM_SIDR_REP_INFO,)

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            request_id: int = 0x0,
            status: int = 0,
            info_len: int = 0,
            vendor_id_high: int = 0x0,
            qpn: int = 0x0,
            vendor_id_low: int = 0x0,
            service_id: int = 0x0,
            qkey: int = 0x0,
            info: Bytes = b"",
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            request_id: int = 0x0,
            status: int = 0,
            info_len: int = 0,
            vendor_id_high: int = 0x0,
            qpn: int = 0x0,
            vendor_id_low: int = 0x0,
            service_id: int = 0x0,
            qkey: int = 0x0,
            info: Bytes = b"",
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x0
            pins = 0
            if request_id != 0x0:
                if isinstance(request_id, int) and 0 <= request_id <= 0xFFFFFFFF:
                    bits ^= request_id << 736
                else:
                    bits ^= _CM_SIDR_REP_REQUEST_ID.flips(request_id)
            if status != 0x0:
                if isinstance(status, int) and 0 <= status <= 0xFF:
                    bits ^= status << 728
                else:
                    bits ^= _CM_SIDR_REP_STATUS.flips(status)
            if info_len != 0x0:
                if isinstance(info_len, int) and 0 <= info_len <= 0xFF:
                    bits ^= info_len << 720
                else:
                    bits ^= _CM_SIDR_REP_INFO_LEN.flips(info_len)
            if vendor_id_high != 0x0:
                if isinstance(vendor_id_high, int) and 0 <= vendor_id_high <= 0xFFFF:
                    bits ^= vendor_id_high << 704
                else:
                    bits ^= _CM_SIDR_REP_VENDOR_ID_HIGH.flips(vendor_id_high)
            if qpn != 0x0:
                if isinstance(qpn, int) and 0 <= qpn <= 0xFFFFFF:
                    bits ^= qpn << 680
                else:
                    bits ^= _CM_SIDR_REP_QPN.flips(qpn)
            if vendor_id_low != 0x0:
                if isinstance(vendor_id_low, int) and 0 <= vendor_id_low <= 0xFF:
                    bits ^= vendor_id_low << 672
                else:
                    bits ^= _CM_SIDR_REP_VENDOR_ID_LOW.flips(vendor_id_low)
            if service_id != 0x0:
                if isinstance(service_id, int) and 0 <= service_id <= 0xFFFFFFFFFFFFFFFF:
                    bits ^= service_id << 608
                else:
                    bits ^= _CM_SIDR_REP_SERVICE_ID.flips(service_id)
            if qkey != 0x0:
                if isinstance(qkey, int) and 0 <= qkey <= 0xFFFFFFFF:
                    bits ^= qkey << 576
                else:
                    bits ^= _CM_SIDR_REP_QKEY.flips(qkey)
            if info.__class__ is not bytes or info:
                bits ^= _CM_SIDR_REP_INFO.flips(info)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(96)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def request_id(self) -> int:
        """The number of the request."""
        at = self._at
        return _number(self._stack._head[at : at + 4])

    @request_id.setter
    def request_id(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_REQUEST_ID, value)

    @property
    def status(self) -> int:
        """0 found, 1 no such service, 2 refused, 3 no QP, 4 redirect, 5 bad class version."""
        at = self._at
        return self._stack._head[at + 4]

    @status.setter
    def status(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_STATUS, value)

    @property
    def info_len(self) -> int:
        """Bytes of additional information that count."""
        at = self._at
        return self._stack._head[at + 5]

    @info_len.setter
    def info_len(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_INFO_LEN, value)

    @property
    def vendor_id_high(self) -> int:
        """First two bytes of the vendor whose options are in use."""
        at = self._at
        return _number(self._stack._head[at + 6 : at + 8])

    @vendor_id_high.setter
    def vendor_id_high(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_VENDOR_ID_HIGH, value)

    @property
    def qpn(self) -> int:
        """The service's queue pair."""
        at = self._at
        return _number(self._stack._head[at + 8 : at + 11])

    @qpn.setter
    def qpn(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_QPN, value)

    @property
    def vendor_id_low(self) -> int:
        """Third byte of the vendor."""
        at = self._at
        return self._stack._head[at + 11]

    @vendor_id_low.setter
    def vendor_id_low(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_VENDOR_ID_LOW, value)

    @property
    def service_id(self) -> int:
        """What was looked up."""
        at = self._at
        return _number(self._stack._head[at + 12 : at + 20])

    @service_id.setter
    def service_id(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_SERVICE_ID, value)

    @property
    def qkey(self) -> int:
        """The service's queue key."""
        at = self._at
        return _number(self._stack._head[at + 20 : at + 24])

    @qkey.setter
    def qkey(self, value: int) -> None:
        self._assign(_CM_SIDR_REP_QKEY, value)

    @property
    def info(self) -> bytes:
        """Additional information, which depends on the status."""
        return self._stack._head[self._at + 24 : self._at + 96]

    @info.setter
    def info(self, value: Bytes) -> None:
        self._assign_run(_CM_SIDR_REP_INFO, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


_RDMA_CM_MAJOR_VERSION = Field(
    267, "rdma_cm.major_version", 0, 4, 284, "decimal", 0x0, 0x00,
    "Major version",
)
_RDMA_CM_MINOR_VERSION = Field(
    268, "rdma_cm.minor_version", 4, 4, 280, "decimal", 0x0, 0x00,
    "Minor version",
)
_RDMA_CM_IP_VERSION = Field(
    269, "rdma_cm.ip_version", 8, 4, 276, "decimal", 0x4, 0x10,
    "4 or 6; by default, that of the addresses",
)
_RDMA_CM_RESERVED = Field(
    270, "rdma_cm.reserved", 12, 4, 272, "hex", 0x0, 0x00,
    "Reserved: sent as zero, kept as received",
)
_RDMA_CM_SPORT = Field(
    271, "rdma_cm.sport", 16, 16, 256, "decimal", 0x0, 0x00,
    "Source port; the destination port is in the service ID",
)
_RDMA_CM_SRC = Field(
    272, "rdma_cm.src", 32, 128, 128, "padded_ip", 0xC0000201, 0x00,
    "Source address; IPv4 has 12 zero bytes before it",
)
_RDMA_CM_DST = Field(
    273, "rdma_cm.dst", 160, 128, 0, "padded_ip", 0xC0000202, 0x00,
    "Destination address; IPv4 has 12 zero bytes before it",
)


class RdmaCM(PayloadHeader):
    """The IP addresses that rdma_cm puts first in the private data of a REQ or SIDR_REQ."""

    __slots__ = ()
    _NAME = "rdma_cm"
    _KIND = 38
    _SIZE = 36
    _SHAPE = Shape.single(_KIND, _SIZE)
    _FIELDS = (
        _RDMA_CM_MAJOR_VERSION,
        _RDMA_CM_MINOR_VERSION,
        _RDMA_CM_IP_VERSION,
        _RDMA_CM_RESERVED,
        _RDMA_CM_SPORT,
        _RDMA_CM_SRC,
        _RDMA_CM_DST,
    )

    if TYPE_CHECKING:
        def __init__(
            self,
            *,
            major_version: int = 0,
            minor_version: int = 0,
            ip_version: int | None = None,
            reserved: int = 0x0,
            sport: int = 0,
            src: Address | None = None,
            dst: Address | None = None,
        ) -> None: ...
    else:
        def __init__(
            self,
            _unnamed=None,
            /,
            major_version: int = 0,
            minor_version: int = 0,
            ip_version: int | None = None,
            reserved: int = 0x0,
            sport: int = 0,
            src: Address | None = None,
            dst: Address | None = None,
            **_unknown,
        ) -> None:
            if _unknown or _unnamed is not None:
                raise self._refusal(_unnamed, _unknown)
            bits = 0x400000000000000000000000000000C0000201000000000000000000000000C0000202
            pins = 0
            if major_version != 0x0:
                if isinstance(major_version, int) and 0 <= major_version <= 0xF:
                    bits ^= major_version << 284
                else:
                    bits ^= _RDMA_CM_MAJOR_VERSION.flips(major_version)
            if minor_version != 0x0:
                if isinstance(minor_version, int) and 0 <= minor_version <= 0xF:
                    bits ^= minor_version << 280
                else:
                    bits ^= _RDMA_CM_MINOR_VERSION.flips(minor_version)
            if ip_version is not None:
                if isinstance(ip_version, int) and 0 <= ip_version <= 0xF:
                    bits ^= (ip_version ^ 0x4) << 276
                else:
                    bits ^= _RDMA_CM_IP_VERSION.flips(ip_version)
                pins |= 0x10
            if reserved != 0x0:
                if isinstance(reserved, int) and 0 <= reserved <= 0xF:
                    bits ^= reserved << 272
                else:
                    bits ^= _RDMA_CM_RESERVED.flips(reserved)
            if sport != 0x0:
                if isinstance(sport, int) and 0 <= sport <= 0xFFFF:
                    bits ^= sport << 256
                else:
                    bits ^= _RDMA_CM_SPORT.flips(sport)
            if src is not None:
                if isinstance(src, str):
                    bits ^= _RDMA_CM_SRC.flips_for_text[src]
                else:
                    bits ^= _RDMA_CM_SRC.flips(src)
            if dst is not None:
                if isinstance(dst, str):
                    bits ^= _RDMA_CM_DST.flips_for_text[dst]
                else:
                    bits ^= _RDMA_CM_DST.flips(dst)
            self._stack = stack = Stack()
            self._at = 0
            stack._head = bits.to_bytes(36)
            stack._shape = self._SHAPE
            stack._pins = ONE_BYTE[pins]
            stack._payload = b""
            stack._tail = stack._wire = None
            stack._origin = NO_ORIGIN

    @property
    def major_version(self) -> int:
        """Major version."""
        at = self._at
        return self._stack._head[at] >> 4

    @major_version.setter
    def major_version(self, value: int) -> None:
        self._assign(_RDMA_CM_MAJOR_VERSION, value)

    @property
    def minor_version(self) -> int:
        """Minor version."""
        at = self._at
        return self._stack._head[at] & 0xF

    @minor_version.setter
    def minor_version(self, value: int) -> None:
        self._assign(_RDMA_CM_MINOR_VERSION, value)

    @property
    def ip_version(self) -> int:
        """4 or 6; by default, that of the addresses."""
        at = self._at
        return (self._stack._wire or self._sealed_for(_RDMA_CM_IP_VERSION))[at + 1] >> 4

    @ip_version.setter
    def ip_version(self, value: int | None) -> None:
        self._assign(_RDMA_CM_IP_VERSION, value)

    @property
    def reserved(self) -> int:
        """Reserved: sent as zero, kept as received."""
        at = self._at
        return self._stack._head[at + 1] & 0xF

    @reserved.setter
    def reserved(self, value: int) -> None:
        self._assign(_RDMA_CM_RESERVED, value)

    @property
    def sport(self) -> int:
        """Source port; the destination port is in the service ID."""
        at = self._at
        return _number(self._stack._head[at + 2 : at + 4])

    @sport.setter
    def sport(self, value: int) -> None:
        self._assign(_RDMA_CM_SPORT, value)

    @property
    def src(self) -> str:
        """Source address; IPv4 has 12 zero bytes before it."""
        at = self._at
        return padded_ip_text(_number(self._stack._head[at + 4 : at + 20]))

    @src.setter
    def src(self, value: Address) -> None:
        self._assign(_RDMA_CM_SRC, value)

    @property
    def dst(self) -> str:
        """Destination address; IPv4 has 12 zero bytes before it."""
        at = self._at
        return padded_ip_text(_number(self._stack._head[at + 20 : at + 36]))

    @dst.setter
    def dst(self, value: Address) -> None:
        self._assign(_RDMA_CM_DST, value)

    @property
    def private_data(self) -> bytes:
        """All that follows this header in the payload."""
        return self._rest()

    @private_data.setter
    def private_data(self, value: Bytes) -> None:
        self._replace_rest(value)


if TYPE_CHECKING:
    HEADER_CLASSES: tuple[type[Header], ...]  # By kind.
else:

    def __getattr__(name):
        """Only what needs every class pays for those of management and payloads."""
        if name != "HEADER_CLASSES":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ibwire.wire.generated import management, payloads

        classes = globals()[name] = (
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
            MAD,
            CMRequest,
            CMReceipt,
            CMReject,
            CMReply,
            CMReadyToUse,
            CMDisconnectRequest,
            CMDisconnectReply,
            SIDRRequest,
            SIDRReply,
            RdmaCM,
            management.SMP,
            management.NodeDescription,
            management.NodeInfo,
            management.SwitchInfo,
            management.GUIDInfo,
            management.PortInfo,
            management.PKeyTable,
            management.SLToVLTable,
            management.VLArbitrationTable,
            management.LinearForwardingTable,
            management.MulticastForwardingTable,
            management.SMInfo,
            management.Notice,
            management.SMPData,
            management.DirectedSMP,
            management.DirectedPaths,
            management.GIDTrap,
            management.LinkStateTrap,
            management.PortErrorTrap,
            management.CapabilityTrap,
            management.SystemGUIDTrap,
            management.MKeyTrap,
            management.KeyTrap,
            management.TrapData,
            management.RMPP,
            management.SA,
            management.ClassPortInfo,
            management.NodeRecord,
            management.PathRecord,
            management.MCMemberRecord,
            management.Performance,
            management.PortCounters,
            management.PortCountersExtended,
            payloads.IPoIB,
            payloads.IPoIBARP,
            payloads.IPoIBConnection,
            payloads.NVMeFabrics,
            payloads.NVMeCommand,
            payloads.NVMeAdmin,
            payloads.NVMeResponse,
            payloads.NVMeReadWrite,
            payloads.NVMeConnect,
            payloads.NVMeProperty,
            payloads.NVMeDwords,
            payloads.NVMeQueueRequest,
            payloads.NVMeQueueReply,
            payloads.NVMeQueueReject,
            payloads.SRPCommand,
            payloads.SRPResponse,
            payloads.SRPTask,
            payloads.SRPDirect,
            payloads.SRPIndirect,
            payloads.SRPImmediate,
            payloads.SRPLogin,
            payloads.SRPShortLogin,
            payloads.SRPLoginResponse,
            payloads.SRPLoginReject,
        )
        return classes

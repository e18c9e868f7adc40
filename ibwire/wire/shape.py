"""Which headers a packet has, and where. Packets with the same headers share one Shape."""

import struct
from typing import Any

from ibwire._errors import Error
from ibwire._kernel import ffi, lib

LINK_NAMES = ("unknown", "infiniband", "flow-control", "ethernet", "ip", "sll", "sll2")  # By enum ibw_link.
CARGO_NAMES = (None, "ipoib", "nvme", "nvme-admin", "srp")  # By enum ibw_cargo.

_NVME_COMMANDS, _NVME_COMMAND_SIZE = (lib.IBW_NVME, lib.IBW_NVME_ADMIN, lib.IBW_NVME_FABRICS), 64
_LINK_OF_FIRST_HEADER = {
    lib.IBW_LRH: lib.IBW_LINK_INFINIBAND,
    lib.IBW_FLOW_CONTROL: lib.IBW_LINK_FLOW_CONTROL,
    lib.IBW_ETH: lib.IBW_LINK_ETHERNET,
    lib.IBW_IPV4: lib.IBW_LINK_IP,
    lib.IBW_IPV6: lib.IBW_LINK_IP,
    lib.IBW_SLL: lib.IBW_LINK_SLL,
    lib.IBW_SLL2: lib.IBW_LINK_SLL2,
}
_MOST = lib.IBW_MAX_HEADERS
_C_STACK = struct.Struct(f"=B{_MOST}s{_MOST + 1}H")
_SHORTEST_ETHERNET_FRAME = 60
# Hostile input can have a new shape in every packet, so the caches start afresh at this size.
_CACHE_LIMIT = 2048


class Shape:
    __slots__ = (
        "c_stack", "cargo", "carried", "endings", "filler", "has_icrc", "has_vcrc", "innermost", "joined", "kinds",
        "link", "mad_room", "offsets", "outer_count",
    )  # fmt: skip

    def __init__(self, key: bytes) -> None:
        """`key` is the bytes of an ibw_stack."""
        count, kinds, *offsets = _C_STACK.unpack(key)
        self.kinds: tuple[int, ...] = tuple(kinds[:count])
        self.offsets: tuple[int, ...] = tuple(offsets[: count + 1])  # The last is where the headers end.
        self.innermost: list[int] = [-1] * lib.IBW_KIND_COUNT  # The offset of each kind.
        for kind, at in zip(self.kinds, self.offsets, strict=False):
            self.innermost[kind] = at
        self.link: int = _LINK_OF_FIRST_HEADER.get(kinds[0] if count else -1, lib.IBW_LINK_UNKNOWN)
        self.joined: dict[Shape, Shape] = {}

        # The headers of a MAD come last, and are part of the payload too.
        while count and kinds[count - 1] >= lib.IBW_FIRST_IN_PAYLOAD:
            count -= 1
        self.outer_count: int = count
        self.carried = self.offsets[-1] - self.offsets[count]  # Their bytes.
        self.mad_room: int = lib.IBW_MAD_SIZE - self.carried if lib.IBW_MAD in self.kinds[count:] else 0
        if self.carried and kinds[count] in _NVME_COMMANDS:  # Zeros complete one of these, too.
            self.mad_room = _NVME_COMMAND_SIZE - self.carried

        self.c_stack: Any = ffi.new("ibw_stack *")
        ffi.memmove(self.c_stack, key, len(key))
        self.cargo: int = lib.ibw_cargo_in(self.c_stack)
        ending = ffi.new("ibw_ending *")
        if not lib.ibw_ending_of(self.c_stack, ending):
            raise Error("these headers do not have their proper sizes")
        self.has_icrc: bool = ending.has_icrc
        self.has_vcrc: bool = ending.has_vcrc
        # By the payload's length modulo 4: the pad's length, and zeros for the pad and the CRCs.
        pad_lens = [(ending.pad_from - self.offsets[-1] - n) % 4 if ending.pad_from >= 0 else 0 for n in range(4)]
        self.endings = [(n, bytes(n + 4 * self.has_icrc + 2 * self.has_vcrc)) for n in pad_lens]
        is_pause_frame = self.kinds[:1] == (lib.IBW_ETH,) and self.kinds[-1] == lib.IBW_PFC
        self.filler = max(_SHORTEST_ETHERNET_FRAME - self.offsets[-1], 0) if is_pause_frame else 0

    @staticmethod
    def of(kinds: tuple[int, ...], offsets: tuple[int, ...]) -> "Shape":
        if len(kinds) > _MOST or offsets[-1] > lib.IBW_MAX_HEADER_BYTES:
            raise Error(f"a packet can have at most {_MOST} headers, in {lib.IBW_MAX_HEADER_BYTES} bytes")
        return SHAPES[_C_STACK.pack(len(kinds), bytes(kinds), *offsets, *[0] * (_MOST - len(kinds)))]

    @staticmethod
    def single(kind: int, size: int) -> "Shape":
        return Shape.of((kind,), (0, size))

    def would_lose_crcs_of(self, inner: "Shape") -> bool:
        """A packet has one ICRC, its first BTH's, and a VCRC only if its first header is the LRH."""
        second_icrc = inner.has_icrc and lib.IBW_BTH in self.kinds
        return bool(self.kinds) and len(inner.kinds) > 1 and (inner.has_vcrc or second_icrc)

    def join(self, inner: "Shape") -> "Shape":
        """This shape with another after it. Callers look in `joined` first."""
        size = self.offsets[-1]
        shape = Shape.of(self.kinds + inner.kinds, self.offsets + tuple(size + at for at in inner.offsets[1:]))
        if len(self.joined) >= _CACHE_LIMIT // 32:
            self.joined.clear()
        self.joined[inner] = shape
        return shape

    def needs_gre_sequence(self, inner: "Shape") -> bool:
        """Without a sequence number in the GRE header, ERSPAN II would read as ERSPAN I."""
        is_bare_gre = self.kinds[-1:] == (lib.IBW_GRE,) and self.offsets[-1] - self.offsets[-2] == 4
        return is_bare_gre and inner.kinds[:1] == (lib.IBW_ERSPAN2,)

    def pad_len(self, payload_len: int) -> int:
        return self.endings[payload_len % 4][0]


class _Shapes(dict[bytes, Shape]):
    def __missing__(self, key: bytes) -> Shape:
        if len(self) >= _CACHE_LIMIT:
            for shape in list(self.values()):
                shape.joined.clear()
            self.clear()
        shape = self[key] = Shape(key)
        return shape


SHAPES = _Shapes()

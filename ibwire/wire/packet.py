"""The packet."""

from collections.abc import Callable
from typing import Any, Self, TextIO, TypeVar

from ibwire._errors import Error, MissingHeaderError
from ibwire._kernel import ffi, lib
from ibwire._words import quoted
from ibwire.wire import tree
from ibwire.wire.field import Field
from ibwire.wire.frame import FrameInfo
from ibwire.wire.generated import headers as generated
from ibwire.wire.generated.accessors import HeaderAccessors
from ibwire.wire.header import Bytes, Header, Layer, as_bytes, stack_onto
from ibwire.wire.misspelling import FOREIGN_IN_PACKET, put_signposts, real_names
from ibwire.wire.problem import Problem, find_problems
from ibwire.wire.shape import LINK_NAMES, Shape
from ibwire.wire.stack import NO_ORIGIN, Remnant, Stack, Tail

AnyHeader = TypeVar("AnyHeader", bound=Header)

_CRC_DOC = "{}, its bytes read in wire order"
ICRC_FIELD = Field.computed(lib.IBW_ICRC_VALUE, "icrc.value", 32, "hex", _CRC_DOC.format("Invariant CRC"))
VCRC_FIELD = Field.computed(lib.IBW_VCRC_VALUE, "vcrc.value", 16, "hex", _CRC_DOC.format("Variant CRC"))

_VERDICTS = {lib.IBW_GOOD: True, lib.IBW_BAD: False, lib.IBW_NOT_CAPTURED: None}
_NO_HEADERS = Shape.of((), (0,))
_PICKLE_VERSION = 1
_LONGEST_PAYLOAD_IN_REPR = 32


class Packet(HeaderAccessors):
    """Headers and a payload. Make one with `/`, `decode` or `read`; `bytes(packet)` encodes it.

    `Packet(a, b, c)` is `a / b / c`. Two packets are equal when their bytes and links are.
    """

    __slots__ = ()

    def __init__(self, *layers: Layer) -> None:
        self._head = self._pins = self._payload = b""
        self._shape, self._origin = _NO_HEADERS, NO_ORIGIN
        self._tail = self._wire = None
        for index, layer in enumerate(layers):
            (layer if index == 0 and isinstance(layer, Packet) else self / layer)._copy_into(self)

    # Bound directly: in crafting, a call costs as much as the work.
    __truediv__ = stack_onto
    __dir__ = real_names

    def __bytes__(self) -> bytes:
        return self._wire or self._sealed()

    def __len__(self) -> int:
        return len(self._sealed())

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Packet):
            return NotImplemented
        return self._link() == other._link() and self._sealed() == other._sealed()

    @property
    def link(self) -> str:
        """What the packet starts with, as `decode` takes it."""
        return LINK_NAMES[self._link()]

    @property
    def frame(self) -> FrameInfo:
        """Its number, time and lengths in the capture."""
        return FrameInfo(self)

    @property
    def headers(self) -> tuple[Header, ...]:
        """Every header before the payload, outermost first."""
        return self._headers(slice(self._shape.outer_count))

    @property
    def payload_headers(self) -> tuple[Header, ...]:
        """The headers that the payload starts with: those of a MAD, IPoIB, NVMe-oF or SRP."""
        return self._headers(slice(self._shape.outer_count, None))

    def _headers(self, which: slice) -> tuple[Header, ...]:
        kinds, offsets = self._shape.kinds[which], self._shape.offsets[which]
        classes = generated.HEADER_CLASSES
        return tuple(self._header(classes[kind], at) for kind, at in zip(kinds, offsets, strict=False))

    def _header(self, header_class: type[AnyHeader], at: int) -> AnyHeader:
        header = object.__new__(header_class)
        header._stack, header._at = self, at
        return header

    def __contains__(self, header_class: type[Header]) -> bool:
        try:
            return self._shape.innermost[header_class._KIND] >= 0
        except AttributeError:
            raise _not_a_header_class(header_class) from None

    def __getitem__(self, header_class: type[AnyHeader]) -> AnyHeader:
        """`packet[BTH]` is `packet.bth`, for a class that is known only at run time."""
        if not (isinstance(header_class, type) and issubclass(header_class, Header)):
            # A KeyError also tells numpy that this is one object, and no sequence.
            raise KeyError("index a packet by class, as in packet[BTH], or use packet.headers or bytes(packet)")
        if (header := self.get(header_class)) is None:
            raise self._missing(header_class)
        return header

    def get(self, header_class: type[AnyHeader]) -> AnyHeader | None:
        """The innermost header of this class, or None."""
        try:
            at = self._shape.innermost[header_class._KIND]
        except AttributeError:
            raise _not_a_header_class(header_class) from None
        return self._header(header_class, at) if at >= 0 else None

    def _missing(self, header_class: type[Header]) -> MissingHeaderError:
        present = " / ".join(generated.HEADER_CLASSES[kind].__name__ for kind in self._shape.kinds) or "no headers"
        subject = f"frame {self.frame.number}" if self.frame.number else "the packet"
        name = header_class.__name__
        return MissingHeaderError(f"{subject} has no {name} (it has {present}); ask first with `{name} in packet`")

    @property
    def payload(self) -> bytes:
        """What follows `headers`, without pad or CRCs: all of a MAD. Of a cut packet, as much as was captured."""
        if self._pins is not None and not self._shape.carried:
            return self._payload
        regions = self._regions()
        return self._sealed()[regions.payload_at : regions.payload_at + regions.payload_len]

    @payload.setter
    def payload(self, value: Bytes) -> None:
        payload = as_bytes(value)
        if (shape := self._shape).carried:
            self._keep_headers(shape.outer_count)
            self._append_payload(payload, lib.IBW_MAD in shape.kinds, shape.cargo)
        else:
            self._make_whole()
            self._payload = payload

    @property
    def pad(self) -> bytes:
        """The bytes between payload and ICRC. They are automatic until assigned, and again after None."""
        regions = self._regions()
        return self._sealed()[regions.payload_at + regions.payload_len :][: regions.pad_len]

    @pad.setter
    def pad(self, value: Bytes | None) -> None:
        pad = b"" if value is None else as_bytes(value)
        self._tail = self._whole_tail()._replace(pad=pad, pad_is_pinned=value is not None)

    @property
    def trailer(self) -> bytes:
        """What follows the packet in its frame: Ethernet padding, or an FCS."""
        return self._sealed()[self._regions().packet_end :]

    @trailer.setter
    def trailer(self, value: Bytes) -> None:
        trailer = as_bytes(value)
        self._tail = self._whole_tail()._replace(trailer=trailer, overhang=())
        self._pins = bytes(pins & ~lib.IBW_HAS_FCS for pins in self._thaw())

    def _whole_tail(self) -> Tail:
        self._thaw()
        if isinstance(self._tail, Remnant) and self._tail.was_cut:
            raise Error("the end of this packet was not captured; assign its payload first, to make it whole")
        return self._make_whole() or Tail(trailer=bytes(max(self._shape.filler - len(self._payload), 0)))

    @property
    def icrc(self) -> int | None:
        """The ICRC as Wireshark shows it, or None if there is none. Assign None to make it automatic."""
        return self._crc(self._regions().icrc_at, ICRC_FIELD)

    @icrc.setter
    def icrc(self, value: int | None) -> None:
        self._assign_crc(self._regions().icrc_at, ICRC_FIELD, lib.IBW_BTH, value)

    @property
    def vcrc(self) -> int | None:
        """The VCRC as Wireshark shows it, or None if there is none. Assign None to make it automatic."""
        return self._crc(self._regions().vcrc_at, VCRC_FIELD)

    @vcrc.setter
    def vcrc(self, value: int | None) -> None:
        self._assign_crc(self._regions().vcrc_at, VCRC_FIELD, lib.IBW_LRH, value)

    def _crc(self, at: int, field: Field) -> int | None:
        stored = self._sealed()[at : at + field.width // 8]
        return int.from_bytes(stored) if at and 8 * len(stored) == field.width else None

    def _assign_crc(self, at: int, field: Field, owner: int, value: int | None) -> None:
        name = field.name.partition(".")[0]
        if self._crc(at, field) is None:
            raise MissingHeaderError(f"the packet has no {name.upper()} to assign")
        self._thaw()
        if value is not None:
            stored = field.checked(value).to_bytes(field.width // 8)
            if isinstance(tail := self._tail, Remnant):
                at -= len(self._head)
                self._tail = tail._replace(rest=tail.rest[:at] + stored + tail.rest[at + len(stored) :])
            else:
                whole = self._whole_tail()
                self._tail = whole._replace(icrc=stored) if field is ICRC_FIELD else whole._replace(vcrc=stored)
        self._set_pin(self._shape.kinds.index(owner), lib.IBW_PIN_TRAILING_CRC, value is not None)

    def _verdict(self, crc: int) -> bool | None:
        return _VERDICTS[lib.ibw_check_crc(*self._as_frame(self._sealed()), crc)]

    @property
    def icrc_ok(self) -> bool | None:
        """Whether the ICRC is right. None if it was not captured, or the packet has none."""
        return self._verdict(lib.IBW_ICRC)

    @property
    def vcrc_ok(self) -> bool | None:
        """Whether the VCRC is right. None if it was not captured, or the packet has none."""
        return self._verdict(lib.IBW_VCRC)

    @property
    def lpcrc_ok(self) -> bool | None:
        """Whether the CRC of a flow-control packet is right. None for any other packet."""
        return self._verdict(lib.IBW_LPCRC)

    @property
    def problems(self) -> list[Problem]:
        """What a receiver of these bytes would find wrong. Being cut by a snap length is no problem."""
        return find_problems(*self._as_frame(self._sealed()))

    def recompute(self) -> Self:
        """Makes every length, pad, next-header field, checksum and CRC automatic. Returns the packet."""
        self._pins = bytes(pins & (lib.IBW_PINS_INFERRED | lib.IBW_HAS_FCS) for pins in self._thaw())
        self._wire = None
        if isinstance(tail := self._tail, Tail):
            self._tail = tail._replace(pad_is_pinned=False)
        elif tail is not None and not tail.was_cut:
            self._make_whole()
        return self

    def copy(self) -> Self:
        """An independent packet, in which the same fields are automatic."""
        packet = object.__new__(type(self))
        self._copy_into(packet)
        return packet

    __copy__ = copy

    def __reduce__(self) -> tuple[Callable[..., "Packet"], tuple[Any, ...]]:
        pins = self._thaw()
        names = tuple(generated.HEADER_CLASSES[kind]._NAME for kind in self._shape.kinds)
        origin = self._origin[: len(NO_ORIGIN)]
        state = (names, self._shape.offsets, self._head, pins, self._payload, self._tail, origin)
        return _unpickle, (_PICKLE_VERSION, *state)

    def __repr__(self) -> str:
        layers = [*map(repr, self._headers(slice(None)))]
        payload = self.payload[self._shape.carried :]
        if len(payload) <= self._shape.mad_room:
            payload = payload.rstrip(b"\0")
        if len(payload) > _LONGEST_PAYLOAD_IN_REPR:
            layers.append(f"<{len(payload)} bytes: {payload[:8].hex()}...>")
        elif payload:
            layers.append(repr(payload))
        return " / ".join(layers) if len(layers) > 1 else f"Packet({''.join(layers)})"

    def summary(self) -> str:
        """The line that `ibwire dissect` prints, without the frame's number and time."""
        if self._shape.kinds and not self._shape.link:
            return repr(self)
        chars = ffi.new("char[4096]")
        frame = self._as_frame_with_cargo(self._sealed())
        line: bytes = ffi.unpack(chars, lib.ibw_summarize(*frame, chars, len(chars)))
        return line.decode()

    def show(self, file: TextIO | None = None) -> None:
        """Prints every field, the payload, the CRCs and the problems."""
        print(tree.render(self), end="", file=file)


Stack._packet_class = Packet
put_signposts(Packet, FOREIGN_IN_PACKET)


def _not_a_header_class(value: object) -> TypeError:
    return TypeError(f"expected one of ibwire's header classes, such as ibwire.BTH; not {quoted(value)}")


def as_packet(item: object) -> Packet:
    if isinstance(item, Packet):
        return item
    if isinstance(item, Header):
        return Packet(item)
    raise TypeError(f"expected a Packet, not {type(item).__name__}; ibwire.decode(data, link) makes one from bytes")


def _unpickle(version: int, names: tuple[str, ...], offsets: tuple[int, ...], *state: Any) -> Packet:
    if version != _PICKLE_VERSION:
        raise Error(f"this packet was pickled by a newer ibwire (format {version}); upgrade ibwire")
    kinds = {header_class._NAME: header_class._KIND for header_class in generated.HEADER_CLASSES}
    packet = Packet()
    packet._shape = Shape.of(tuple(kinds[name] for name in names), offsets)
    packet._head, packet._pins, packet._payload, packet._tail, packet._origin = state
    return packet

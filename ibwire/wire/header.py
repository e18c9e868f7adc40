"""The base of every header class."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from ibwire._errors import FieldError
from ibwire._kernel import lib
from ibwire.wire.field import Field
from ibwire.wire.shape import Shape
from ibwire.wire.stack import FIELD_BY_NUMBER, NO_ORIGIN, TRAILING_PINS, Stack

if TYPE_CHECKING:
    from ibwire.wire.packet import Packet

Bytes: TypeAlias = bytes | bytearray | memoryview
Layer: TypeAlias = "Header | Packet | Bytes"

_ONE_BYTE = tuple(bytes([value]) for value in range(256))
# These can be computed only where the header that they name is the next in the stack.
_NAMES_NEXT_HEADER = ("type", "protocol", "next_header", "dport", "lnh")


class Header:
    """A typed window onto one header of a packet, or a header that stands alone.

    `/` stacks copies. A field left out of the constructor gets a default, or is automatic if it
    can be computed; assigning None makes such a field automatic again.
    """

    __slots__ = ("_at", "_stack")
    _NAME: ClassVar[str]
    _KIND: ClassVar[int]
    _SIZE: ClassVar[int]
    _SHAPE: ClassVar[Shape]
    _FIELDS: ClassVar[tuple[Field, ...]]

    _stack: Stack
    _at: int

    def __init_subclass__(cls) -> None:
        FIELD_BY_NUMBER.update((field.number, field) for field in getattr(cls, "_FIELDS", ()))

    def _stand_alone(self, head: bytes, pins: int, options: bytes = b"") -> None:
        self._stack = stack = Stack()
        self._at = 0
        stack._head = head
        stack._shape = self._SHAPE
        stack._pins = _ONE_BYTE[pins]
        stack._payload = b""
        stack._tail = stack._wire = None
        stack._origin = NO_ORIGIN
        if options:
            if len(options := as_bytes(options)) % 4:
                raise FieldError(f"{self._NAME}.options must be whole 4-byte words, not {len(options)} bytes")
            stack._head += options
            stack._shape = Shape.single(self._KIND, len(stack._head))

    def _index(self) -> int:
        return self._stack._shape.offsets.index(self._at)

    def _sealed_for(self, field: Field) -> bytes:
        return self._stack._wire or self._stack._sealed(field)

    def _assign(self, field: Field, value: Any) -> None:
        stack, at, end = self._stack, self._at, self._at + self._SIZE
        if value is not None or not field.pin:
            placed = field.checked(value) << field.shift
            stack._thaw()
            bits = int.from_bytes(stack._head[at:end]) & ~(field.max << field.shift) | placed
            stack._head = stack._head[:at] + bits.to_bytes(self._SIZE) + stack._head[end:]
            stack._wire = None
        if field.pin:
            stack._set_pin(self._index(), field.pin, value is not None)

    def _own_pins(self) -> int:
        """The pins of the fields within the header, which go where the header goes."""
        return self._stack._thaw()[self._index()] & ~TRAILING_PINS

    def _alone(self) -> Stack:
        return self._stack if self._stack.__class__ is Stack else self.__copy__()._stack

    @property
    def options(self) -> bytes:
        """The bytes after the fixed part, for a header whose size varies."""
        return bytes(self)[self._SIZE :]

    def __truediv__(self, inner: Layer) -> "Packet":
        return stack_onto(self._alone(), inner)

    def __bytes__(self) -> bytes:
        return self._sealed_for(self._FIELDS[0])[self._at : self._at + len(self)]

    def __len__(self) -> int:
        return self._stack._shape.offsets[self._index() + 1] - self._at

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Header):
            return NotImplemented
        return self._KIND == other._KIND and bytes(self) == bytes(other)

    def __copy__(self) -> Self:
        return self._restore(bytes(self), self._own_pins())

    def __reduce__(self) -> tuple[Callable[[bytes, int], Self], tuple[bytes, int]]:
        return self._restore, (bytes(self), self._own_pins())

    @classmethod
    def _restore(cls, wire: bytes, pins: int) -> Self:
        header = object.__new__(cls)
        header._stand_alone(wire[: cls._SIZE], pins, wire[cls._SIZE :])
        header._stack._wire = wire  # Automatic fields read as they did, until something changes.
        return header

    def _values(self) -> list[tuple[Field, int]]:
        bits = int.from_bytes(bytes(self)[: self._SIZE])
        return [(field, bits >> field.shift & field.max) for field in self._FIELDS]

    def __repr__(self) -> str:
        """A call that makes this header: it leaves out defaults and what is computed."""
        pins = self._own_pins()
        pair = self._stack._shape.kinds[self._index() :][:2]
        # An IPv6 header with options names the first of them, and GRE has two numbers for Ethernet.
        is_ambiguous = pair == (lib.IBW_GRE, lib.IBW_ETH) or (self._KIND == lib.IBW_IPV6 and self.options)
        next_is_named = len(pair) == 2 and not is_ambiguous
        arguments = []
        for field, value in self._values():
            name, derived = field.name.partition(".")[2], field.pin & ~lib.IBW_PINS_INFERRED
            is_computed = derived and (next_is_named or name not in _NAMES_NEXT_HEADER)
            if pins & derived or field.style == "opcode" or (not is_computed and value != field.default):
                arguments.append(f"{name}={_literal(field, value)}")
        if self.options:
            arguments.append(f"options={self.options!r}")
        return f"{type(self).__name__}({', '.join(arguments)})"


def _literal(field: Field, value: int) -> str:
    text = field.text(value)
    if field.style == "opcode" and not text.startswith("0x"):
        return f"Opcode.{text}"
    return repr(text) if field.is_address else str(bool(value)) if field.style == "flag" else text


def as_bytes(value: Any) -> bytes:
    """A copy of any buffer. Unlike bytes(), it refuses numbers and lists."""
    if value.__class__ is bytes:
        return value
    try:
        return memoryview(value).tobytes()
    except TypeError:
        hint = "; use text.encode() or bytes.fromhex(text)" if isinstance(value, str) else ""
        if isinstance(value, type) and issubclass(value, Header):
            hint = f"; did you mean {value.__name__}()?"
        raise TypeError(f"expected bytes, not {type(value).__name__}{hint}") from None


def stack_onto(outer: Stack, inner: Layer) -> "Packet":
    if isinstance(inner, Header):
        return outer._with_inner(inner._alone())
    if isinstance(inner, Stack):
        return outer._with_inner(inner)
    return outer._with_payload(as_bytes(inner))

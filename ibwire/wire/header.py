"""The base of every header class."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias

from ibwire._errors import FieldError
from ibwire._kernel import lib
from ibwire.wire.field import Field
from ibwire.wire.misspelling import FOREIGN_FIELDS, put_signposts, real_names, wrong_keyword
from ibwire.wire.runs import Run
from ibwire.wire.shape import LINK_NAMES, Shape
from ibwire.wire.stack import FIELD_BY_NUMBER, TRAILING_PINS, Stack

if TYPE_CHECKING:
    from ibwire.wire.packet import Packet

Bytes: TypeAlias = bytes | bytearray | memoryview
Layer: TypeAlias = "Header | Packet | Bytes"

_new = object.__new__
ONE_BYTE = tuple(bytes([value]) for value in range(256))
# These can be computed only where the header that they name is the next in the stack.
NAMES_NEXT_HEADER = ("type", "protocol", "next_header", "dport", "lnh", "mgmt_class", "attr_id")


class Header:
    """A typed window onto one header of a packet, or a header that stands alone.

    `/` stacks copies. A field left out of the constructor gets a default, or is automatic if it
    can be computed; assigning None makes such a field automatic again.
    """

    __slots__ = ("_at", "_stack")
    _NAME: ClassVar[str]
    _KIND: ClassVar[int]
    _SIZE: ClassVar[int]
    _BYTE_ORDER: ClassVar[Literal["big", "little"]] = "big"
    _SHAPE: ClassVar[Shape]
    _FIELDS: ClassVar[tuple[Field, ...]]
    _RUNS: ClassVar[tuple[Run, ...]] = ()
    _ENTRIES: ClassVar[tuple[Field, ...]] = ()  # The numbers in its tables: fields that have no property.

    _stack: Stack
    _at: int

    def __init_subclass__(cls) -> None:
        FIELD_BY_NUMBER.update((field.number, field) for field in getattr(cls, "_FIELDS", ()) + cls._ENTRIES)
        put_signposts(cls, FOREIGN_FIELDS.get(vars(cls).get("_NAME", ""), {}))

    __dir__ = real_names

    def _refusal(self, unnamed: object, unknown: dict[str, object]) -> TypeError:
        """For arguments that the constructor does not take."""
        name = type(self).__name__
        names = [field.name for field in self._FIELDS] + [run.name for run in self._RUNS]
        fields = [one.partition(".")[2] for one in names if "reserved" not in one]
        if unnamed is None:
            return TypeError(wrong_keyword(name, self._NAME, next(iter(unknown)), fields))
        if isinstance(unnamed, Bytes):
            link = LINK_NAMES[self._SHAPE.link] if self._SHAPE.link else "..."
            return TypeError(f"{name}() takes fields by name; to parse bytes, use ibwire.decode(data, {link!r})")
        return TypeError(f"{name}() takes its fields by name: {', '.join(fields)}")

    def _add_options(self, options: Bytes) -> None:
        if len(options := as_bytes(options)) % 4:
            raise FieldError(f"{self._NAME}.options must be whole 4-byte words, not {len(options)} bytes")
        self._stack._head += options
        self._stack._shape = Shape.single(self._KIND, len(self._stack._head))

    def _index(self) -> int:
        return self._stack._shape.offsets.index(self._at)

    def _sealed_for(self, field: Field) -> bytes:
        return self._stack._wire or self._stack._sealed(field)

    def _assign(self, field: Field, value: Any) -> None:
        stack, at, end = self._stack, self._at, self._at + self._SIZE
        if value is not None or not field.pin:
            placed = field.checked(value) << field.shift
            stack._thaw()
            bits = int.from_bytes(stack._head[at:end], self._BYTE_ORDER) & ~(field.max << field.shift) | placed
            stack._head = stack._head[:at] + bits.to_bytes(self._SIZE, self._BYTE_ORDER) + stack._head[end:]
            stack._wire = None
        if field.pin:
            stack._set_pin(self._index(), field.pin, value is not None)

    def _own_pins(self) -> int:
        """The pins of the fields within the header, which go where the header goes."""
        return self._stack._thaw()[self._index()] & ~TRAILING_PINS

    @property
    def options(self) -> bytes:
        """The bytes after the fixed part, for a header whose size varies."""
        return bytes(self)[self._SIZE :]

    def __truediv__(self, inner: Layer) -> "Packet":
        return stack_onto(self._stack if type(self._stack) is Stack else self.__copy__()._stack, inner)

    if not TYPE_CHECKING:

        def __rtruediv__(self, outer):
            if isinstance(outer, type) and issubclass(outer, Header):
                raise TypeError(f"{outer.__name__} is a class; did you mean {outer.__name__}()?")
            return NotImplemented

    def __bytes__(self) -> bytes:
        return self._sealed_for((self._FIELDS or self._ENTRIES)[0])[self._at : self._at + len(self)]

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
        header = cls()
        header._stack._head, header._stack._pins = wire[: cls._SIZE], ONE_BYTE[pins]
        if len(wire) > cls._SIZE:
            header._add_options(wire[cls._SIZE :])
        header._stack._wire = wire  # Automatic fields read as they did, until something changes.
        return header

    def _values(self) -> list[tuple[Field, int]]:
        bits = int.from_bytes(bytes(self)[: self._SIZE], self._BYTE_ORDER)
        return [(field, bits >> field.shift & field.max) for field in self._FIELDS]

    def _runs_in_use(self) -> list[tuple[Run, bytes]]:
        runs = ((run, self._stack._head[self._at + run.start :][: run.size]) for run in self._RUNS)
        return [(run, octets) for run, octets in runs if octets != run.default]

    def __repr__(self) -> str:
        """A call that makes this header: it leaves out defaults and what is computed."""
        pins = self._own_pins()
        pair = self._stack._shape.kinds[self._index() :][:2]
        # An IPv6 header with options names the first of them, and GRE has two numbers for Ethernet.
        is_ambiguous = pair == (lib.IBW_GRE, lib.IBW_ETH) or (self._KIND == lib.IBW_IPV6 and self.options)
        next_is_named = len(pair) == 2 and not is_ambiguous
        arguments, in_mad = [], self._stack._shape.carried
        for field, value in self._values():
            name, derived = field.name.partition(".")[2], field.pin & ~lib.IBW_PINS_INFERRED
            is_computed = derived and name != "dest_qp" and (next_is_named or name not in NAMES_NEXT_HEADER)
            # In a MAD, what would be inferred is not the default.
            is_needed = field.style == "opcode" or (self._KIND >= lib.IBW_DETH and in_mad and pins & field.pin)
            if pins & derived or is_needed or (not is_computed and value != field.default):
                arguments.append(f"{name}={_literal(field, value)}")
        arguments += [f"{run.name.partition('.')[2]}={run.shortest(octets)!a}" for run, octets in self._runs_in_use()]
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
    """`outer / inner`. Plain crafting is done here in one piece; Stack has the general case."""
    pins = outer._pins
    is_plain = pins and outer._tail is None and not outer._payload
    if isinstance(inner, Header):
        # A header that stands alone has a plain Stack to itself; one in a packet must be copied out.
        if type(lone := inner._stack) is not Stack:
            lone = inner.__copy__()._stack
        shape = outer._shape.joined.get(lone._shape)
        if not is_plain or shape is None:
            return outer._with_inner(lone)
        packet = _new(outer._packet_class)
        packet._head = outer._head + lone._head
        packet._shape = shape
        packet._pins = pins + lone._pins  # type: ignore[operator]
        packet._payload = b""
    elif is_plain and type(inner) is bytes:
        packet = _new(outer._packet_class)
        packet._head = outer._head
        packet._shape = outer._shape
        packet._pins = pins
        packet._payload = inner
    else:
        return outer._with_inner(inner) if isinstance(inner, Stack) else outer._with_payload(as_bytes(inner))
    packet._tail = packet._wire = None
    packet._origin = outer._origin
    return packet

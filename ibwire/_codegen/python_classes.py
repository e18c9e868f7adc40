"""The typed header classes, and the packet's accessors for them."""

from collections.abc import Iterable

from ibwire._codegen import python_runs
from ibwire._codegen.placement import FIELDS_OF, KINDS, NOTICE, PlacedField
from ibwire.spec import CARGO_HEADERS, HEADERS, MANAGEMENT_HEADERS, PAYLOAD_HEADERS, HeaderSpec

# Headers whose readable forms are written by hand, in a base class.
_BASES = {"aeth": "Syndrome"} | dict.fromkeys(PAYLOAD_HEADERS, "PayloadHeader")
_READ_TYPES = {"flag": "bool", "mac": "str", "ipv4": "str", "ipv6": "str", "padded_ip": "str"}
_WRITE_TYPES = {"mac": "Address", "ipv4": "Address", "ipv6": "Address", "padded_ip": "Address", "opcode": "int | str"}
_BITS_IN_LINE = 384
_READERS = {
    "flag": "bool({})",
    "opcode": "named_opcode({})",
    "mac": "mac_text({})",
    "ipv4": "ipv4_text({})",
    "ipv6": "ipv6_text({})",
    "padded_ip": "padded_ip_text({})",
}

_HEADERS_PREAMBLE = f'''"""{NOTICE}"""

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
'''

_MANAGEMENT_PREAMBLE = f'''"""{NOTICE}"""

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
'''
_PAYLOADS_PREAMBLE = f'''"""{NOTICE}"""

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
'''
# The module of each class that loads only when it is needed.
_LATE = dict.fromkeys(MANAGEMENT_HEADERS, "management") | dict.fromkeys(CARGO_HEADERS, "payloads")
_EVERYDAY_HEADERS = [spec for spec in HEADERS.values() if spec.name not in _LATE]


def _qualified(spec: HeaderSpec) -> str:
    return f"{_LATE[spec.name]}.{spec.class_name}" if spec.name in _LATE else spec.class_name


def _fields_of(spec: HeaderSpec) -> list[PlacedField]:
    return [field for field in FIELDS_OF[spec.name] if not field.table]


def _shift(field: PlacedField) -> int:
    return field.shift_within(0, field.header.size)


def _order(spec: HeaderSpec) -> str:
    """As a further argument of int.to_bytes and int.from_bytes."""
    return ', "little"' if spec.byte_order == "little" else ""


def _write_type(field: PlacedField) -> str:
    return _WRITE_TYPES.get(field.bits.style, "int")


def _descriptor(field: PlacedField) -> str:
    bits = field.bits
    return (
        f"_{field.constant} = Field(\n"
        f'    {field.number}, "{field.header.name}.{field.name}", {field.start}, {bits.width}, '
        f'{_shift(field)}, "{bits.style}", 0x{bits.default:X}, 0x{field.pin:02X},\n'
        f'    "{bits.docs}",\n)\n'
    )


def _parameter(field: PlacedField) -> str:
    bits = field.bits
    if field.pin or _write_type(field) != "int":
        return f"{field.name}: {_write_type(field)} | None = None"
    default = {"flag": str(bool(bits.default)), "hex": f"0x{bits.default:X}"}.get(bits.style, bits.default)
    return f"{field.name}: int = {default}"


def _placing(field: PlacedField) -> list[str]:
    """Only what differs from its default is placed, and usual values without a call: this is the hot path."""
    optional = _parameter(field).endswith("None")
    test = "is not None" if optional else f"!= 0x{field.bits.default:X}"
    name, descriptor = field.name, f"_{field.constant}"
    if _write_type(field) == "Address":
        usual, is_usual = f"{descriptor}.flips_for_text[{name}]", f"isinstance({name}, str)"
    else:
        usual = f"({name} ^ 0x{field.bits.default:X})" if field.bits.default else name
        usual += f" << {_shift(field)}" if _shift(field) else ""
        is_usual = f"isinstance({name}, int) and 0 <= {name} <= 0x{(1 << field.bits.width) - 1:X}"
    lines = [
        f"if {name} {test}:",
        f"    if {is_usual}:",
        f"        bits ^= {usual}",
        "    else:",
        f"        bits ^= {descriptor}.flips({name})",
    ]
    return [*lines, f"    pins |= 0x{field.pin:02X}"] if field.pin else lines


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _starting_from(defaults: int) -> list[str]:
    """In pieces that fit a line."""
    pieces = [(defaults >> at & (1 << _BITS_IN_LINE) - 1, at) for at in range(0, defaults.bit_length(), _BITS_IN_LINE)]
    terms = [f"0x{piece:X} << {at}" if at else f"0x{piece:X}" for piece, at in pieces if piece] or ["0x0"]
    return [f"bits {'|=' if index else '='} {term}" for index, term in enumerate(terms)]


def _constructor(spec: HeaderSpec) -> list[str]:
    fields, runs = _fields_of(spec), python_runs.runs_of(spec)
    parameters = [*map(_parameter, fields), *(['options: bytes = b""'] if spec.options else [])]
    parameters += [run.parameter() for run in runs]
    defaults = sum(field.bits.default << _shift(field) for field in FIELDS_OF[spec.name])
    body = [
        "if _unknown or _unnamed is not None:",
        "    raise self._refusal(_unnamed, _unknown)",
        *_starting_from(defaults),
        "pins = 0",
        *(line for field in fields for line in _placing(field)),
        *(line for run in runs for line in run.placing()),
        # Written out in each class, since a call would cost as much again.
        "self._stack = stack = Stack()",
        "self._at = 0",
        f"stack._head = bits.to_bytes({spec.size}{_order(spec)})",
        "stack._shape = self._SHAPE",
        "stack._pins = ONE_BYTE[pins]",
        'stack._payload = b""',
        "stack._tail = stack._wire = None",
        "stack._origin = NO_ORIGIN",
        *(["if options:", "    self._add_options(options)"] if spec.options else []),
    ]
    # Type checkers get the plain signature. The real one takes wrong arguments too, to say what was meant.
    # It has no `*`, as the defaults of keyword-only parameters are slower to fill in.
    declared = ["def __init__(", *_indented(f"{p}," for p in ("self", "*", *parameters)), ") -> None: ..."]
    every = ("self", "_unnamed=None", "/", *parameters, "**_unknown")
    real = ["def __init__(", *_indented(f"{p}," for p in every), ") -> None:", *_indented(body)]
    return ["if TYPE_CHECKING:", *_indented(declared), "else:", *_indented(real)]


def _extraction(field: PlacedField) -> str:
    source = f"(self._stack._wire or self._sealed_for(_{field.constant}))" if field.pin else "self._stack._head"
    first, last = field.start // 8, (field.end + 7) // 8
    start = f"at + {first}" if first else "at"
    number = f"_number({source}[{start} : at + {last}]{_order(field.header)})"
    value = f"{source}[{start}]" if last - first == 1 else number
    if shift := field.shift_within(first, last):
        value += f" >> {shift}"
    if shift + field.bits.width < 8 * (last - first):
        value += f" & 0x{(1 << field.bits.width) - 1:X}"
    return _READERS.get(field.bits.style, "{}").format(value)


def _property(field: PlacedField) -> list[str]:
    return [
        "",
        "@property",
        f"def {field.name}(self) -> {_READ_TYPES.get(field.bits.style, 'int')}:",
        f'    """{field.bits.docs}."""',
        "    at = self._at",
        f"    return {_extraction(field)}",
        "",
        f"@{field.name}.setter",
        f"def {field.name}(self, value: {_write_type(field)}{' | None' if field.pin else ''}) -> None:",
        f"    self._assign(_{field.constant}, value)",
    ]


def _header_class(spec: HeaderSpec) -> str:
    fields, runs = _fields_of(spec), python_runs.runs_of(spec)
    entries = ", ".join(f"*{run.constant}_ENTRIES" for run in runs if run.has_entries)
    options = f" Its `options` are {spec.options}." if spec.options else ""
    body = [
        f'"""{spec.doc}.{options}"""',
        "",
        "__slots__ = ()",
        f'_NAME = "{spec.name}"',
        f"_KIND = {KINDS[spec.name]}",
        f"_SIZE = {spec.size}",
        *(['_BYTE_ORDER = "little"'] if spec.byte_order == "little" else []),
        "_SHAPE = Shape.single(_KIND, _SIZE)",
        "_FIELDS = (",
        *(f"    _{field.constant}," for field in fields),
        ")",
        *([f"_RUNS = ({', '.join(run.constant for run in runs)},)"] if runs else []),
        *([f"_ENTRIES = ({entries},)"] if entries else []),
        "",
        *_constructor(spec),
        *(line for field in fields for line in _property(field)),
        *(line for run in runs for line in run.accessors()),
        *python_runs.rest_accessors(spec),
    ]
    return (
        "".join(map(_descriptor, fields))
        + "".join(run.descriptor() for run in runs)
        + f"\n\nclass {spec.class_name}({_BASES.get(spec.name, 'Header')}):\n"
        + "".join(f"    {line}\n" if line else "\n" for line in body)
    )


def _in_import_order(specs: list[HeaderSpec]) -> list[str]:
    return sorted((spec.class_name for spec in specs), key=lambda name: (not name.isupper(), name.lower()))


def headers_module() -> str:
    rows = "".join(f"            {_qualified(spec)},\n" for spec in HEADERS.values())
    table = f'''if TYPE_CHECKING:
    HEADER_CLASSES: tuple[type[Header], ...]  # By kind.
else:

    def __getattr__(name):
        """Only what needs every class pays for those of management and payloads."""
        if name != "HEADER_CLASSES":
            raise AttributeError(f"module {{__name__!r}} has no attribute {{name!r}}")
        from ibwire.wire.generated import management, payloads

        classes = globals()[name] = (
{rows}        )
        return classes
'''
    return "\n\n".join([_HEADERS_PREAMBLE, *map(_header_class, _EVERYDAY_HEADERS), table])


def management_module() -> str:
    return "\n\n".join([_MANAGEMENT_PREAMBLE, *map(_header_class, MANAGEMENT_HEADERS.values())])


def payloads_module() -> str:
    return "\n\n".join([_PAYLOADS_PREAMBLE, *map(_header_class, CARGO_HEADERS.values())])


def _accessor(spec: HeaderSpec) -> str:
    is_late = spec.name in _LATE
    header_class = f'_module("{_LATE[spec.name]}").{spec.class_name}' if is_late else spec.class_name
    return f'''
    @property
    def {spec.name}(self) -> {_qualified(spec)}:
        """The innermost {spec.class_name}. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[{KINDS[spec.name]}]
        if at < 0:
            raise self._missing({header_class})
        header{f": {_qualified(spec)}" * is_late} = _new({header_class})
        header._stack = self
        header._at = at
        return header
'''


def accessors_module() -> str:
    names = "".join(f"    {name},\n" for name in _in_import_order(_EVERYDAY_HEADERS))
    return f'''"""{NOTICE}"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ibwire.wire.generated.headers import (
{names})
from ibwire.wire.header import Header
from ibwire.wire.stack import Stack

if TYPE_CHECKING:
    from ibwire.wire.generated import management, payloads

_new = object.__new__


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"ibwire.wire.generated.{{name}}")


class HeaderAccessors(Stack):
    """One typed property for each kind of header."""

    __slots__ = ()

    def _missing(self, header_class: type[Header]) -> Exception:
        raise NotImplementedError
''' + "".join(map(_accessor, HEADERS.values()))

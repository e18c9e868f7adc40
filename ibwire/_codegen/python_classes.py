"""The typed header classes."""

from ibwire._codegen import python_runs
from ibwire._codegen.placement import KINDS, NOTICE, PlacedField
from ibwire._codegen.python_constructor import constructor
from ibwire._codegen.python_terms import EVERYDAY_HEADERS, byte_order, fields_of, qualified, shift_of, write_type
from ibwire.spec import CARGO_HEADERS, HEADERS, MANAGEMENT_HEADERS, PAYLOAD_HEADERS, HeaderSpec

# Headers whose readable forms are written by hand, in a base class.
_BASES = {"aeth": "Syndrome"} | dict.fromkeys(PAYLOAD_HEADERS, "PayloadHeader")
_READ_TYPES = {"flag": "bool", "mac": "str", "ipv4": "str", "ipv6": "str", "padded_ip": "str"}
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


def _descriptor(field: PlacedField) -> str:
    bits = field.bits
    return (
        f"_{field.constant} = Field(\n"
        f'    {field.number}, "{field.header.name}.{field.name}", {field.start}, {bits.width}, '
        f'{shift_of(field)}, "{bits.style}", 0x{bits.default:X}, 0x{field.pin:02X},\n'
        f'    "{bits.docs}",\n)\n'
    )


def _extraction(field: PlacedField) -> str:
    source = f"(self._stack._wire or self._sealed_for(_{field.constant}))" if field.pin else "self._stack._head"
    first, last = field.start // 8, (field.end + 7) // 8
    start = f"at + {first}" if first else "at"
    number = f"_number({source}[{start} : at + {last}]{byte_order(field.header)})"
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
        f"def {field.name}(self, value: {write_type(field)}{' | None' if field.pin else ''}) -> None:",
        f"    self._assign(_{field.constant}, value)",
    ]


def _header_class(spec: HeaderSpec) -> str:
    fields, runs = fields_of(spec), python_runs.runs_of(spec)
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
        *constructor(spec),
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


def headers_module() -> str:
    rows = "".join(f"            {qualified(spec)},\n" for spec in HEADERS.values())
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
    return "\n\n".join([_HEADERS_PREAMBLE, *map(_header_class, EVERYDAY_HEADERS), table])


def management_module() -> str:
    return "\n\n".join([_MANAGEMENT_PREAMBLE, *map(_header_class, MANAGEMENT_HEADERS.values())])


def payloads_module() -> str:
    return "\n\n".join([_PAYLOADS_PREAMBLE, *map(_header_class, CARGO_HEADERS.values())])

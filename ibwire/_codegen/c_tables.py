"""The kernel's view of the spec."""

from collections.abc import Iterable
from typing import get_args

from ibwire._codegen.placement import FIELDS, FIELDS_OF, NOTICE
from ibwire.spec import HEADERS, OPCODES, HeaderSpec, OpcodeSpec
from ibwire.spec.infiniband import EXTENSION_HEADERS
from ibwire.spec.model import Style
from ibwire.spec.syndromes import CREDITS, NAK_CODES, RNR_TIMERS_US, SYNDROME_KINDS


def _kind(spec: HeaderSpec) -> str:
    return f"IBW_{spec.name.upper()}"


def _block(opening: str, rows: Iterable[object]) -> str:
    return f"{opening} {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def _file(guard: str, *parts: str) -> str:
    return "\n".join([f"/* {NOTICE} */\n#ifndef {guard}\n#define {guard}\n", *parts, "#endif\n"])


def spec_header() -> str:
    longest_chain = max(len(opcode.headers) for opcode in OPCODES.values())
    return _file(
        "IBW_SPEC_H",
        "/* cffi begin */",
        _block("enum ibw_kind", [*map(_kind, HEADERS.values()), "IBW_KIND_COUNT"]),
        _block("enum ibw_style", (f"IBW_STYLE_{style.upper()}" for style in get_args(Style))),
        "/* cffi end */",
        f"#define IBW_FIRST_EXTENSION {_kind(EXTENSION_HEADERS[0])}\n"
        f"#define IBW_LAST_EXTENSION {_kind(EXTENSION_HEADERS[-1])}\n"
        f"#define IBW_LONGEST_CHAIN {longest_chain}\n",
        _block("enum ibw_field_id", [*(f"IBW_{field.constant}" for field in FIELDS), "IBW_FIELD_COUNT"]),
        _block("enum ibw_opcode_value", (f"IBW_OP_{op.name} = 0x{op.value:02x}" for op in OPCODES.values())),
        _block("enum ibw_syndrome_kind", (f"IBW_SYNDROME_{n} = {v}" for v, n in SYNDROME_KINDS.items())),
    )


def _opcode_row(opcode: OpcodeSpec) -> str:
    chain = ", ".join(map(_kind, opcode.headers)) or "0"
    size = sum(spec.size for spec in opcode.headers)
    return (
        f'[0x{opcode.value:02x}] = {{"{opcode.name}", {len(opcode.headers)}, {{{chain}}}, '
        f"{size}, {int(opcode.has_payload)}, {int(opcode.is_whole_message)}, {int(opcode.is_response)}, "
        f"{int(opcode.ends_message)}}}"
    )


def tables_header() -> str:
    field_rows = []
    for field in FIELDS:
        at, size = field.window()
        shift = 8 * (at + size) - field.end
        field_rows.append(
            f'{{"{field.name}", {_kind(field.header)}, {at}, {size}, {shift}, {field.bits.width}, '
            f"IBW_STYLE_{field.bits.style.upper()}, 0x{field.pin:02x}}}"
        )
    header_rows = (
        f'{{"{spec.name}", "{spec.class_name}", {spec.size}, IBW_{FIELDS_OF[spec.name][0].constant}, '
        f"{len(spec.fields)}}}"
        for spec in HEADERS.values()
    )
    nak_reasons = (
        name.lower().replace("_", " ").replace("psn", "PSN").replace(" rd ", " RD ") for name in NAK_CODES.values()
    )
    return _file(
        "IBW_TABLES_H",
        "/* Included by wire/field.h, which declares the row types. The tables are static so that the\n"
        "   compiler folds a look-up by a constant into a load and a shift. */\n",
        _block("static const ibw_header ibw_headers[IBW_KIND_COUNT] =", header_rows),
        _block("static const ibw_field ibw_fields[IBW_FIELD_COUNT] =", field_rows),
        _block("static const ibw_opcode ibw_opcodes[256] =", map(_opcode_row, OPCODES.values())),
        _block("static const char *const ibw_nak_reasons[32] =", (f'"{text}"' for text in nak_reasons)),
        _block(f"static const uint16_t ibw_credits[{len(CREDITS)}] =", CREDITS),
        _block("static const uint32_t ibw_rnr_timers_us[32] =", RNR_TIMERS_US),
    )

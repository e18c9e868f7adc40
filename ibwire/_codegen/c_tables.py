"""The kernel's view of the spec."""

from collections.abc import Iterable
from typing import get_args

from ibwire._codegen.placement import FIELD_NAMED, FIELDS, FIELDS_OF, KINDS, NOTICE
from ibwire.spec import CARGO_HEADERS, HEADERS, OPCODES, PAYLOAD_HEADERS, STEPS, SUCCESSIONS, HeaderSpec, OpcodeSpec
from ibwire.spec.cargo import Cargo, Step
from ibwire.spec.infiniband import EXTENSION_HEADERS
from ibwire.spec.management import CLASSES, MAD, MAD_SIZE, Match, Succession
from ibwire.spec.model import Style
from ibwire.spec.syndromes import CREDITS, NAK_CODES, RNR_TIMERS_US, SYNDROME_KINDS

_INITIALS = ("CM", "EEC", "GID", "ID", "LID", "MTU", "QP", "RDC", "RNR", "SA", "SL", "SNMP")


def _kind(spec: HeaderSpec) -> str:
    return f"IBW_{spec.name.upper()}"


def _cargo(name: str) -> str:
    return f"IBW_CARGO_{name.upper().replace('-', '_')}"


def _block(opening: str, rows: Iterable[object]) -> str:
    return f"{opening} {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def _file(guard: str, *parts: str) -> str:
    return "\n".join([f"/* {NOTICE} */\n#ifndef {guard}\n#define {guard}\n", *parts, "#endif\n"])


def spec_header() -> str:
    longest_chain = max(len(opcode.headers) for opcode in OPCODES.values())
    most_matches = max([len(row.matches) for row in SUCCESSIONS] + [len(row.matches) for row in STEPS])
    first_cargo = next(iter(CARGO_HEADERS))
    return _file(
        "IBW_SPEC_H",
        "/* cffi begin */",
        _block("enum ibw_kind", [*map(_kind, HEADERS.values()), "IBW_KIND_COUNT"]),
        _block("enum ibw_style", (f"IBW_STYLE_{style.upper()}" for style in get_args(Style))),
        f"#define IBW_FIRST_IN_PAYLOAD {KINDS[MAD.name]}\n#define IBW_MAD_SIZE {MAD_SIZE}\n",
        _block("enum ibw_cargo", map(_cargo, ("none", *get_args(Cargo), "count"))),
        f"#define IBW_FIRST_CARGO {KINDS[first_cargo]}\n"
        f"#define IBW_FIRST_CARGO_FIELD {FIELDS_OF[first_cargo][0].number}\n",
        "/* cffi end */",
        f"#define IBW_FIRST_EXTENSION {_kind(EXTENSION_HEADERS[0])}\n"
        f"#define IBW_LAST_EXTENSION {_kind(EXTENSION_HEADERS[-1])}\n"
        f"#define IBW_LONGEST_CHAIN {longest_chain}\n"
        f"#define IBW_MOST_MATCHES {most_matches}\n",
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


def _matches(matches: tuple[Match, ...]) -> str:
    rows = ", ".join(f"{{IBW_{FIELD_NAMED[m.field].constant}, 0x{m.value:x}, 0x{m.mask:x}}}" for m in matches)
    return f"{len(matches)}, {{{rows or '{0}'}}}"


def _succession_row(row: Succession) -> str:
    return f"{{{_kind(row.before)}, {_kind(row.after)}, {_matches(row.matches)}}}"


def _step_row(row: Step) -> str:
    cargoes = " | ".join(f"1 << {_cargo(name)}" for name in row.cargoes)
    before = _kind(row.before) if row.before else "IBW_KIND_COUNT"
    return f"{{{cargoes}, {row.shortest}, 0x{row.longest:x}, {before}, {_kind(row.after)}, {_matches(row.matches)}}}"


def _in_words(name: str) -> str:
    return " ".join(word if word in _INITIALS else word.lower() for word in name.split("_"))


def _management_tables() -> list[str]:
    classes = (f"{{0x{value:02x}, {c.version}, 0x{c.method:02x}, {c.qp}}}" for value, c in CLASSES.items())
    shown = (
        f"{{IBW_{FIELD_NAMED[f'{spec.name}.' + name.rstrip('?')].constant}, {int(name.endswith('?'))}}}"
        for spec in PAYLOAD_HEADERS.values()
        for name in spec.brief.split()
    )
    meanings = (
        f'{{IBW_{field.constant}, 0x{value:x}, "{_in_words(name)}"}}'
        for field in FIELDS
        if field.bits.names
        for value, name in field.bits.names.members.items()
    )
    return [
        _block("static const ibw_succession ibw_successions[] =", map(_succession_row, SUCCESSIONS)),
        _block("static const ibw_mad_class ibw_mad_classes[] =", classes),
        _block("static const ibw_shown ibw_shown_fields[] =", shown),
        _block("static const ibw_meaning ibw_meanings[] =", meanings),
    ]


def tables_header() -> str:
    field_rows = []
    for field in FIELDS:
        at, size = field.window()
        shift = field.shift_within(at, at + size)
        field_rows.append(
            f'{{"{field.name}", {_kind(field.header)}, {at}, {size}, {shift}, {field.bits.width}, '
            f"IBW_STYLE_{field.bits.style.upper()}, 0x{field.pin:02x}, {int(field.is_little)}}}"
        )
    header_rows = (
        f'{{"{spec.name}", "{spec.title or spec.class_name}", {spec.size}, IBW_{FIELDS_OF[spec.name][0].constant}, '
        f"{len(FIELDS_OF[spec.name])}}}"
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
        *_management_tables(),
        _block("static const ibw_step ibw_steps[] =", map(_step_row, STEPS)),
    )

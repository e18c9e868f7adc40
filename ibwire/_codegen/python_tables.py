"""The spec's enumerations and tables, as Python that does not import Construct."""

from collections.abc import Iterable, Mapping

from ibwire._codegen.placement import FIELD_NAMED, NOTICE
from ibwire.spec import OPCODES
from ibwire.spec.syndromes import CREDITS, NAK_CODES, RNR_TIMERS_US, SYNDROME_KINDS


def _enum(name: str, doc: str, members: Mapping[int, str]) -> str:
    rows = "".join(f"    {member} = 0x{value:02X}\n" for value, member in members.items())
    return f'class {name}(IntEnum):\n    """{doc}"""\n\n{rows}'


def _table(name: str, values: Iterable[int]) -> str:
    return f"{name}: tuple[int, ...] = (\n" + "".join(f"    {value},\n" for value in values) + ")\n"


_TRAITS = '''class Traits(NamedTuple):
    """What an opcode says about its packet. `headers` are the names of those after the BTH."""

    headers: tuple[str, ...]
    has_payload: bool
    is_response: bool
    starts_message: bool
    ends_message: bool
'''


def _traits() -> str:
    rows = "".join(
        f"    Opcode.{op.name}: Traits({tuple(header.name for header in op.headers)}, "
        f"{op.has_payload}, {op.is_response}, {op.starts_message}, {op.ends_message}),\n"
        for op in OPCODES.values()
    )
    return f"TRAITS: dict[int, Traits] = {{\n{rows}}}\n"


def _named_values() -> list[str]:
    names_of = {name: field.bits.names for name, field in FIELD_NAMED.items() if field.bits.names}
    enums = {names.class_name: _enum(names.class_name, f"{names.doc}.", names.members) for names in names_of.values()}
    rows = "".join(f'    "{name}": {names.class_name},\n' for name, names in names_of.items())
    return [*enums.values(), f"ENUM_OF_FIELD: dict[str, type[IntEnum]] = {{\n{rows}}}\n"]


def constants_module() -> str:
    opcodes = {value: opcode.name for value, opcode in OPCODES.items()}
    return "\n\n".join(
        [
            f'"""{NOTICE}"""\n\nfrom enum import IntEnum\nfrom typing import NamedTuple\n',
            _enum("Opcode", "The defined values of `bth.opcode`.", opcodes),
            _enum("AckKind", "What an AETH syndrome is.", SYNDROME_KINDS),
            _enum("NakCode", "Why a responder sent a NAK.", NAK_CODES),
            *_named_values(),
            _TRAITS,
            "\n".join([_traits(), _table("CREDITS", CREDITS), _table("RNR_TIMERS_US", RNR_TIMERS_US)]),
        ]
    )

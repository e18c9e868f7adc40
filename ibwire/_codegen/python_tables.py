"""The spec's enumerations and tables, as Python that does not import Construct."""

from collections.abc import Iterable, Mapping

from ibwire._codegen.placement import NOTICE
from ibwire.spec import OPCODES
from ibwire.spec.syndromes import CREDITS, NAK_CODES, RNR_TIMERS_US, SYNDROME_KINDS


def _enum(name: str, doc: str, members: Mapping[int, str]) -> str:
    rows = "".join(f"    {member} = 0x{value:02X}\n" for value, member in members.items())
    return f'class {name}(IntEnum):\n    """{doc}"""\n\n{rows}'


def _table(name: str, values: Iterable[int]) -> str:
    return f"{name}: tuple[int, ...] = (\n" + "".join(f"    {value},\n" for value in values) + ")\n"


def constants_module() -> str:
    opcodes = {value: opcode.name for value, opcode in OPCODES.items()}
    return "\n\n".join(
        [
            f'"""{NOTICE}"""\n\nfrom enum import IntEnum\n',
            _enum("Opcode", "The defined values of `bth.opcode`.", opcodes),
            _enum("AckKind", "What an AETH syndrome is.", SYNDROME_KINDS),
            _enum("NakCode", "Why a responder sent a NAK.", NAK_CODES),
            _table("CREDITS", CREDITS) + "\n" + _table("RNR_TIMERS_US", RNR_TIMERS_US),
        ]
    )

"""The constructor of a header class. It is the hot path of crafting."""

from collections.abc import Iterable

from ibwire._codegen import python_runs
from ibwire._codegen.placement import FIELDS_OF, PlacedField
from ibwire._codegen.python_terms import (
    byte_order,
    fields_of,
    shift_of,
    write_type,
)
from ibwire.spec import HeaderSpec

_BITS_IN_LINE = 384


def _parameter(field: PlacedField) -> str:
    bits = field.bits
    if field.pin or write_type(field) != "int":
        return f"{field.name}: {write_type(field)} | None = None"
    default = {"flag": str(bool(bits.default)), "hex": f"0x{bits.default:X}"}.get(bits.style, bits.default)
    return f"{field.name}: int = {default}"


def _placing(field: PlacedField) -> list[str]:
    """Only what differs from its default is placed, and usual values without a call: this is the hot path."""
    optional = _parameter(field).endswith("None")
    test = "is not None" if optional else f"!= 0x{field.bits.default:X}"
    name, descriptor = field.name, f"_{field.constant}"
    if write_type(field) == "Address":
        usual, is_usual = f"{descriptor}.flips_for_text[{name}]", f"isinstance({name}, str)"
    else:
        usual = f"({name} ^ 0x{field.bits.default:X})" if field.bits.default else name
        usual += f" << {shift_of(field)}" if shift_of(field) else ""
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


def constructor(spec: HeaderSpec) -> list[str]:
    fields, runs = fields_of(spec), python_runs.runs_of(spec)
    parameters = [*map(_parameter, fields), *(['options: bytes = b""'] if spec.options else [])]
    parameters += [run.parameter() for run in runs]
    defaults = sum(field.bits.default << shift_of(field) for field in FIELDS_OF[spec.name])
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
        f"stack._head = bits.to_bytes({spec.size}{byte_order(spec)})",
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

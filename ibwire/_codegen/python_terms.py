"""What the parts of a generated Python class agree on: names, types and places."""

from ibwire._codegen.placement import FIELDS_OF, PlacedField
from ibwire.spec import CARGO_HEADERS, HEADERS, MANAGEMENT_HEADERS, HeaderSpec

_WRITE_TYPES = {"mac": "Address", "ipv4": "Address", "ipv6": "Address", "padded_ip": "Address", "opcode": "int | str"}
# The module of each class that loads only when it is needed.
LATE_MODULES = dict.fromkeys(MANAGEMENT_HEADERS, "management") | dict.fromkeys(CARGO_HEADERS, "payloads")
EVERYDAY_HEADERS = [spec for spec in HEADERS.values() if spec.name not in LATE_MODULES]


def qualified(spec: HeaderSpec) -> str:
    return f"{LATE_MODULES[spec.name]}.{spec.class_name}" if spec.name in LATE_MODULES else spec.class_name


def fields_of(spec: HeaderSpec) -> list[PlacedField]:
    return [field for field in FIELDS_OF[spec.name] if not field.table]


def shift_of(field: PlacedField) -> int:
    return field.shift_within(0, field.header.size)


def byte_order(spec: HeaderSpec) -> str:
    """As a further argument of int.to_bytes and int.from_bytes."""
    return ', "little"' if spec.byte_order == "little" else ""


def write_type(field: PlacedField) -> str:
    return _WRITE_TYPES.get(field.bits.style, "int")

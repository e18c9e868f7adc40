"""How a script names a packet: an opcode, and fields without their headers."""

from collections.abc import Collection, Mapping
from enum import Enum, IntEnum
from functools import cache
from typing import Any, NamedTuple, TypeVar

from ibwire._errors import Error, FieldError
from ibwire._units import whole_number
from ibwire._words import quoted, suggestion
from ibwire.conformance.target import Service
from ibwire.wire.field import named_opcode
from ibwire.wire.generated.constants import TRAITS, AckKind, Opcode
from ibwire.wire.generated.headers import AETH, BTH, HEADER_CLASSES, LRH, IPv4, IPv6
from ibwire.wire.header import Header, as_bytes
from ibwire.wire.internal import field_values, is_pinned
from ibwire.wire.packet import Packet

_Name = TypeVar("_Name", bound=IntEnum)
PSNS = 1 << 24
LARGEST_REGION = 1 << 30
TRANSPORTS = {"RC": 0x00, "UC": 0x20, "UD": 0x60}
PERIOD = 251  # Of the pattern: a prime, so that data that is a whole number of MTUs out of place differs.
_CYCLE = bytes(range(1, PERIOD + 1))
_HEADERS = {header._NAME: header for header in HEADER_CLASSES}
_SYNDROMES = {"ACK": 0x1F, "RNR_NAK": 0x21, "NAK": 0x60}
_HEXADECIMAL = {"va", "rkey", "qkey", "pkey", "syndrome", "imm_data", "dest_qp", "src_qp", "remote_addr"}


class Form(NamedTuple):
    """What a name such as "NAK" stands for. Without a syndrome, any will do."""

    opcode: int
    syndrome: int | None = None

    def __str__(self) -> str:
        if self.opcode == Opcode.RC_ACKNOWLEDGE and self.syndrome is not None:
            return AckKind(self.syndrome >> 5 & 3).name
        opcode = named_opcode(self.opcode)
        return opcode.name if isinstance(opcode, Opcode) else f"{opcode:#x}"

    def fits(self, seen: "Form") -> bool:
        return seen.opcode == self.opcode and (self.syndrome is None or str(self) == str(seen))


def pattern(length: int, start: int = 0) -> bytes:
    """Data to send. It has no zero byte, and `pattern(n, k)` is `pattern(k + n)[k:]`."""
    length = whole_number("length", length, 0, LARGEST_REGION)
    return (_CYCLE * (length // PERIOD + 2))[start % PERIOD :][:length]


def short_name(opcode: Opcode) -> str:
    return opcode.name.partition("_")[2].removeprefix("RDMA_")


@cache
def _forms(service: Service) -> dict[str, Form]:
    own = [opcode for opcode in Opcode if opcode.name.startswith(f"{service}_")]
    forms = {name: Form(opcode) for opcode in own for name in (short_name(opcode), opcode.name[3:])}
    forms |= {name: Form(Opcode.RC_ACKNOWLEDGE, syndrome) for name, syndrome in _SYNDROMES.items()}
    return forms | {opcode.name: Form(opcode) for opcode in Opcode}


def form_named(name: object, service: Service) -> Form:
    forms = _forms(service)
    if isinstance(name, int) and 0 <= name <= 0xFF:
        return Form(name)
    if not isinstance(name, str) or name.upper() not in forms:
        raise Error(f"{service} has no packet called {quoted(name)}{suggestion(str(name).upper(), forms)}")
    return forms[name.upper()]


def form_of(packet: Packet) -> Form:
    return Form(packet.bth.opcode, packet.aeth.syndrome if AETH in packet else None)


def blank(form: Form) -> Packet:
    """The BTH and the headers that its opcode calls for."""
    traits = TRAITS.get(form.opcode)
    packet = Packet(BTH(opcode=form.opcode), *(_HEADERS[name]() for name in (traits.headers if traits else ())))
    if form.syndrome is not None:
        packet.aeth.syndrome = form.syndrome
    return packet


def from_bth_on(packet: Packet) -> tuple[Header, ...]:
    headers = packet.headers
    return headers[[*map(type, headers)].index(BTH) :]


def ends_of(packet: Packet) -> tuple[int | str, int | str]:
    """Its source and destination: LIDs if it has them, or else IP addresses or GIDs."""
    if LRH in packet:
        return packet.lrh.slid, packet.lrh.dlid
    ip = packet.get(IPv4) or packet.get(IPv6)
    return (ip.src, ip.dst) if ip else (packet.grh.sgid, packet.grh.dgid)


@cache
def _names_in(header: str) -> dict[str, str]:
    names = [field.name.partition(".")[2] for field in _HEADERS[header]._FIELDS]
    return {"imm_data" if name == "value" else name: name for name in names}


def places(packet: Packet) -> dict[str, tuple[Any, str]]:
    """For each name that a script may use, the object and the attribute."""
    found: dict[str, tuple[Any, str]] = {"payload": (packet, "payload")}
    for header in from_bth_on(packet):
        found |= {name: (header, attribute) for name, attribute in _names_in(header._NAME).items()}
    return found


def require_known(names: Collection[str], known: Collection[str], packet: object) -> None:
    for name in names:
        if name not in known:
            raise FieldError(f"{packet} has no field {quoted(name)}{suggestion(name, known)}")


def stated_by(packet: Packet) -> dict[str, Any]:
    """A packet cannot tell a default from a value that was given, so it states its PSN and what is no default."""
    stated: dict[str, Any] = {"psn": packet.bth.psn} | ({"payload": packet.payload} if packet.payload else {})
    for header in from_bth_on(packet):
        for name, (field, value) in zip(_names_in(header._NAME), field_values(header), strict=True):
            if name != "opcode" and (is_pinned(header, field) if field.pin else value != field.default):
                stated[name] = value
    return stated


def is_choice(value: object) -> bool:
    return isinstance(value, set | frozenset | tuple | list | range)


def difference(name: str, wanted: Any, seen: Any) -> tuple[str, str, str] | None:
    """The field and both values as text, unless `seen` is the wanted value or among them."""
    if seen in wanted if is_choice(wanted) else seen == wanted:
        return None
    if isinstance(seen, bytes) and not is_choice(wanted):
        wanted = as_bytes(wanted)
        if len(wanted) != len(seen):
            return f"{name}.len", str(len(wanted)), str(len(seen))
        at = first_difference(wanted, seen)
        return f"{name}[{at}:]", wanted[at : at + 8].hex(" "), seen[at : at + 8].hex(" ")
    return name, text_of(name, wanted), text_of(name, seen)


def first_difference(one: bytes | bytearray, other: bytes | bytearray) -> int:
    return next(at for at, (a, b) in enumerate(zip(one, other, strict=True)) if a != b)


def text_of(name: str, value: Any) -> str:
    if isinstance(value, range):
        return f"{text_of(name, value.start)} to {text_of(name, value.stop - 1)}"
    if is_choice(value):
        return " or ".join(text_of(name, choice) for choice in sorted(value))
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, bytes):
        return f"<{len(value)} bytes>"
    is_number = isinstance(value, int) and not isinstance(value, bool)
    return f"{value:#x}" if is_number and (name in _HEXADECIMAL or value >= 1 << 20) else str(value)


def described(subject: str, fields: Mapping[str, Any]) -> str:
    return " ".join([subject, *(f"{name}={text_of(name, value)}" for name, value in fields.items())])


def is_at_or_before(psn: int, other: int) -> bool:
    return (other - psn) % PSNS < PSNS // 2


@cache
def names_for(form: Form) -> frozenset[str]:
    return frozenset(places(blank(form)))


def member(names: type[_Name], given: _Name | str) -> _Name:
    if not isinstance(given, str):
        return names(given)
    if given.upper() not in names.__members__:
        raise Error(f"there is no {names.__name__} {quoted(given)}{suggestion(given.upper(), names.__members__)}")
    return names[given.upper()]

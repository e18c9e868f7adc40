"""What a step says about the next packet."""

from collections.abc import Collection
from typing import Any, NamedTuple, TypeAlias

from ibwire._errors import Error, FieldError
from ibwire._words import quoted
from ibwire.conformance import notation
from ibwire.conformance.notation import PSNS, Form
from ibwire.conformance.target import Service
from ibwire.wire.generated.constants import TRAITS, AckKind, Opcode
from ibwire.wire.generated.headers import BTH
from ibwire.wire.header import Header
from ibwire.wire.internal import is_pinned
from ibwire.wire.packet import Packet

Named: TypeAlias = str | int | Packet | Header
Wanted: TypeAlias = Named | Collection[str | int]


def is_ack(packet: Packet) -> bool:
    return packet.bth.opcode == Opcode.RC_ACKNOWLEDGE and packet.aeth.kind is AckKind.ACK


def is_response(opcode: int) -> bool:
    return opcode in TRAITS and TRAITS[opcode].is_response


def in_service(given: Packet | Header, service: Service) -> Packet:
    """A copy, in which an automatic opcode is that of the service."""
    packet = Packet(given)
    if BTH not in packet:
        raise Error(f"a script's packets have a BTH, and {quoted(given)} has none")
    if (
        not is_pinned(packet.bth, BTH._FIELDS[0])
        and (opcode := packet.bth.opcode | notation.TRANSPORTS[service]) in TRAITS
    ):
        packet.bth.opcode = opcode
    return packet


class Expectation(NamedTuple):
    forms: list[Form]
    fields: dict[str, Any]

    @classmethod
    def of(cls, wanted: Wanted, fields: dict[str, Any], service: Service) -> "Expectation":
        if isinstance(wanted, Packet | Header):
            packet = in_service(wanted, service)
            forms, fields = [notation.form_of(packet)], notation.stated_by(packet) | fields
        else:
            names = [wanted] if isinstance(wanted, str | int) else wanted
            forms = sorted((notation.form_named(name, service) for name in names), key=str)
        if not forms:
            raise Error("the choice of opcodes is empty, so no packet could match")
        if isinstance(fields.get("payload"), str):
            raise FieldError("payload takes bytes, not text")
        known = {name for form in forms for name in notation.names_for(form)}
        notation.require_known(fields, known, " or ".join(map(str, forms)))
        if isinstance(fields.get("psn"), int):
            fields["psn"] %= PSNS
        return cls(forms, fields)

    def __str__(self) -> str:
        return notation.described(" or ".join(map(str, self.forms)), self.fields)

    def difference(self, packet: Packet) -> tuple[str, str, str] | None:
        seen = notation.form_of(packet)
        if not any(form.fits(seen) for form in self.forms):
            detail = f" {seen.syndrome:#x}" if "NAK" in str(seen) else ""
            return "opcode", " or ".join(map(str, self.forms)), f"{seen}{detail}"
        places = notation.places(packet)
        for name, wanted in self.fields.items():
            # With a choice of opcodes, a field may belong to the other.
            if name in places and (found := notation.difference(name, wanted, getattr(*places[name]))):
                return found
        return None

    def comes_after(self, ack: Packet) -> bool:
        """Whether it is a response to a later request than the ACK is."""
        psn = self.fields.get("psn")
        is_answer = isinstance(psn, int) and is_response(self.forms[0].opcode)
        return is_answer and notation.is_at_or_before(ack.bth.psn + 1, self.fields["psn"])

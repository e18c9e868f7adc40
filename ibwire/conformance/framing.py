"""What a script fills in around a packet."""

from typing import Any

from ibwire.conformance import notation
from ibwire.conformance.expectation import Named, in_service
from ibwire.conformance.notation import PSNS
from ibwire.conformance.target import Endpoint, Setup
from ibwire.wire.generated.constants import TRAITS, Opcode
from ibwire.wire.generated.headers import BTH
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet

TESTER_QPN = 0x77


def framed(packet: Named, fields: dict[str, Any], outer: Packet, endpoint: Endpoint, setup: Setup) -> Packet:
    """`fields` come last. A packet that has its own outer headers gets nothing but those."""
    attributes, service = setup.attributes, setup.service
    usual = {"dest_qp": endpoint.qpn, "pkey": attributes.pkey, "va": endpoint.addr, "rkey": endpoint.rkey}
    usual |= {"qkey": attributes.qkey, "src_qp": TESTER_QPN}
    if isinstance(packet, Packet | Header):
        frame = in_service(packet, service)
        is_framed = not isinstance(frame.headers[0], BTH)
        stated = notation.stated_by(frame)
        usual = {name: value for name, value in usual.items() if not is_framed and name not in stated}
        frame = frame if is_framed else outer / frame
    else:
        form = notation.form_named(packet, service)
        frame, traits = outer / notation.blank(form), TRAITS.get(form.opcode)
        if traits and form.opcode < Opcode.UC_SEND_FIRST and not traits.is_response:
            usual["ack_req"] = traits.ends_message
    if "offset" in fields:
        fields["va"] = (endpoint.addr + fields.pop("offset")) % 2**64
    places = notation.places(frame)
    notation.require_known(fields, places, notation.form_of(frame))
    for name, value in (usual | fields).items():
        if name in places:
            setattr(*places[name], value % PSNS if name == "psn" else value)
    return frame

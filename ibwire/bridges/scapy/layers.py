"""A scapy layer for each InfiniBand header in the spec."""

from typing import Any

from scapy.layers.inet import UDP
from scapy.layers.l2 import Ether
from scapy.packet import Packet as ScapyPacket

from ibwire.bridges.scapy import building, dissecting
from ibwire.bridges.scapy.base import LAYER_OF_HEADER, _HeaderLayer
from ibwire.bridges.scapy.fields import HeaderField, RunField, TrailingField
from ibwire.spec import CARGO_HEADERS, HEADERS, HeaderSpec
from ibwire.spec.carriers import CARRIER_HEADERS
from ibwire.wire.generated import headers
from ibwire.wire.generated.constants import AckKind, NakCode
from ibwire.wire.packet import ICRC_FIELD, VCRC_FIELD

_TRAILING_FIELDS = {
    "lrh": [TrailingField("vcrc", VCRC_FIELD)],
    "bth": [TrailingField("pad"), TrailingField("icrc", ICRC_FIELD)],
}
# What summary() says of a header. Of one that is not here, it gives the name.
_SUMMARIES = {
    "lrh": "{slid} > {dlid}",
    "grh": "{sgid} > {dgid}",
    "flow_control": "vl={vl} fctbs={fctbs} fccl={fccl}",
    "bth": "{opcode} qp={dest_qp} psn={psn}",
    "deth": "src_qp={src_qp}",
    "reth": "va={va} rkey={rkey}",
    "atomic_eth": "va={va} rkey={rkey}",
    "aeth": "{syndrome} msn={msn}",
}


class _Layer(_HeaderLayer):
    def do_build(self) -> bytes:
        return building.build(self)

    def dissect(self, s: bytes) -> None:
        if self.header_name in ("lrh", "grh", "bth"):
            dissecting.dissect(self, s)
        else:
            super().dissect(s)

    def extract_padding(self, s: bytes) -> tuple[bytes, bytes | None]:
        return (b"", s) if self.header_name == "flow_control" else (s, None)

    def guess_payload_class(self, payload: bytes) -> type[ScapyPacket]:
        guess = super().guess_payload_class(payload)
        if self.header_name == "rwh" and guess is self.default_payload_class(payload):
            return Ether(type=self.type).guess_payload_class(payload)
        return guess

    def mysummary(self) -> Any:
        shown = {field.name: field.i2repr(self, self.getfieldval(field.name)) for field in self.header_fields}
        if self.header_name == "aeth" and isinstance(self.syndrome, int):
            shown["syndrome"] = _syndrome_in_words(self.syndrome)
        details = _SUMMARIES.get(self.header_name, "").format_map(shown).removeprefix("None ")
        return f"{self.name} {details}".rstrip(), [UDP, *LAYERS.values()]


def _syndrome_in_words(syndrome: int) -> str:
    aeth = headers.AETH(syndrome=syndrome)
    is_named_nak = aeth.kind == AckKind.NAK and isinstance(aeth.nak_code, NakCode)
    return f"NAK {NakCode(syndrome & 31).name}" if is_named_nak else aeth.kind.name


def _layer_for(spec: HeaderSpec) -> type[_Layer]:
    header_class = next(known for known in headers.HEADER_CLASSES if spec.name == known._NAME)
    fields = [
        HeaderField(field, is_derived=bits.fill == "derived")
        for field, bits in zip(header_class._FIELDS, spec.fields.values(), strict=True)
    ]
    by_name: dict[str, Any] = {field.source.name: field for field in fields}
    by_name |= {run.name: RunField(run) for run in header_class._RUNS}
    members = {
        "__doc__": spec.doc,
        "__module__": __package__,
        "header_class": header_class,
        "header_fields": fields,
        "fields_desc": [by_name[f"{spec.name}.{name}"] for name in spec.members] + _TRAILING_FIELDS.get(spec.name, []),
    }
    metaclass: Any = type(_Layer)
    layer: type[_Layer] = metaclass(spec.class_name, (_Layer,), members)
    LAYER_OF_HEADER[header_class] = layer
    return layer


# scapy's bit fields are big-endian, and it has no way to be told what a payload holds.
_LEFT_OUT = (*CARRIER_HEADERS, *CARGO_HEADERS.values())
LAYERS = {spec.class_name: _layer_for(spec) for spec in HEADERS.values() if spec not in _LEFT_OUT}

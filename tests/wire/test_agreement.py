"""Construct, the Python classes and the C field tables agree on every field of every header."""

import io
import ipaddress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ibwire
from ibwire import AETH, BTH, DETH, FETH, IETH, LRH, RETH, XRCETH, AtomicAckETH, Packet, decode
from ibwire.spec import CARGO_HEADERS, HEADERS, PAYLOAD_HEADERS
from tests.wire.samples import FRAMES, cargo_with, class_of, mad_with

CARRIERS = [
    *FRAMES.values(),
    LRH() / BTH() / XRCETH() / IETH(),
    LRH() / BTH() / FETH() / RETH(),
    LRH() / BTH() / AETH() / AtomicAckETH(),
    *(LRH() / BTH() / DETH() / mad_with(name) for name in PAYLOAD_HEADERS if name not in CARGO_HEADERS),
    *(LRH() / cargo_with(name)[0] for name in CARGO_HEADERS),
]
# Tables, and the headers that are nothing else, are compared in tests/management.
WITH_FIELDS = {name: spec for name, spec in HEADERS.items() if spec.fields}
REQUESTS = {"ipoib": "ipoib_cm", "nvme": "nvme_cm_req", "srp": "srp_login"}
every_header = pytest.mark.parametrize("spec", WITH_FIELDS.values(), ids=WITH_FIELDS)
some_examples = settings(max_examples=settings().max_examples // 5)


def carrier_of(spec):
    return next(packet for packet in CARRIERS if class_of(spec) in packet)


def offset_of(spec):
    """Of the innermost such header in its carrier."""
    headers = carrier_of(spec).headers + carrier_of(spec).payload_headers
    index = max(index for index, header in enumerate(headers) if isinstance(header, class_of(spec)))
    return sum(map(len, headers[:index]))


def octets_of(spec):
    """The runs of bytes in its carrier, which columns cannot write."""
    return {name: getattr(carrier_of(spec).get(class_of(spec)), name) for name in spec.members.keys() - spec.fields}


def values_of(spec):
    return st.binary(min_size=spec.size, max_size=spec.size).map(lambda wire: parse(spec, wire))


def parse(spec, wire):
    parsed = spec.struct.parse(wire)
    return {name: parsed[name] for name in spec.fields}


def as_number(value, style):
    if style == "mac":
        return int(value.replace(":", ""), 16)
    return int(ipaddress.ip_address(value)) if style in ("ipv4", "ipv6", "padded_ip") else int(value)


def read_by_class(spec, header):
    return {name: as_number(getattr(header, name), bits.style) for name, bits in spec.fields.items()}


@every_header
@some_examples
@given(data=st.data())
def test_classes_build_and_read_as_construct_does(spec, data):
    values = data.draw(values_of(spec))
    built, assigned = class_of(spec)(**values), class_of(spec)()
    for name, value in values.items():
        setattr(assigned, name, value)
    assert bytes(built) == bytes(assigned) == spec.struct.build(values)
    assert read_by_class(spec, built) == values
    assert eval(repr(built), {spec.class_name: class_of(spec), "Opcode": ibwire.Opcode}) == built


@every_header
def test_defaults_are_those_of_construct(spec):
    given_fields = [name for name, bits in spec.fields.items() if bits.fill == "given"]
    found, expected = read_by_class(spec, class_of(spec)()), parse(spec, spec.struct.build({}))
    assert [found[name] for name in given_fields] == [expected[name] for name in given_fields]


@every_header
@some_examples
@given(data=st.data())
def test_the_kernel_writes_as_construct_does(spec, data):
    values = data.draw(values_of(spec))
    [row] = ibwire.encode_columns(carrier_of(spec), {f"{spec.name}.{name}": [value] for name, value in values.items()})
    assert row.tobytes()[offset_of(spec) :][: spec.size] == spec.struct.build(values | octets_of(spec))


@every_header
@some_examples
@given(data=st.data())
def test_the_kernel_and_decoded_packets_read_as_construct_does(spec, data):
    # Only with these values is there such a header at all.
    recognisable = {"pfc": {"opcode": 0x0101}, "ipv4": {"ihl": 5}, "gre": {"has_routing": 0, "version": 0}}
    recognisable |= {"ipoib_arp": {"hw_len": 20, "protocol_len": 4}, "nvme": {"opcode": 2}, "nvme_admin": {"opcode": 6}}
    values = data.draw(values_of(spec)) | recognisable.get(spec.name, {})
    payload = cargo_with(spec.name)[1] if spec.name in CARGO_HEADERS else None
    if spec.name.startswith(("srp", "nvme_fabrics")) and "opcode" in values:
        values["opcode"] = spec.fields["opcode"].default
    if spec.name in CARGO_HEADERS and ibwire.MAD in carrier_of(spec) and ibwire.CMRequest not in carrier_of(spec):
        before = [LRH(slid=2, dlid=1) / cargo_with(REQUESTS[payload])[0]]  # A reader knows an answer by its request.
    else:
        before = []
    carrier = carrier_of(spec)
    wire = bytes(carrier)[: offset_of(spec)] + spec.struct.build(values) + bytes(12 if spec.options else 0)
    packet = decode(wire, carrier.link, wire_len=len(carrier) + 64, payload=payload)
    capture = io.BytesIO()
    ibwire.write(capture, [*before, packet])
    capture.seek(0)
    columns = ibwire.read_columns(capture, [f"{spec.name}.{name}" for name in values], payload=payload)
    cells = [column[-1].item() for column in columns.values()]
    assert [int.from_bytes(cell) if isinstance(cell, bytes) else cell for cell in cells] == [*values.values()]
    assert read_by_class(spec, getattr(packet, spec.name)) == values


def test_a_cell_of_a_column_goes_back_into_its_field():
    capture = io.BytesIO()
    ibwire.write(capture, [FRAMES["global"]])
    capture.seek(0)
    columns = ibwire.read_columns(capture, "grh.dgid")
    assert Packet(ibwire.GRH(sgid=columns["grh.dgid"][0])).grh.sgid == "fe80::2"

"""The codec never repairs, refuses or forgets, whatever the bytes."""

import copy
import io
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibwire import Packet, decode
from ibwire.spec import HEADERS
from tests.wire.samples import FRAMES, again, any_frames, classes_of

SPECS = {spec.class_name: spec for spec in HEADERS.values()}
many_examples = settings(max_examples=3 * settings().max_examples)


def decoded(frame):
    wire, link, uncaptured = frame
    return decode(wire, link, wire_len=len(wire) + uncaptured)


def observed(packet):
    parts = packet.payload, packet.pad, packet.trailer, packet.icrc, packet.vcrc
    return bytes(packet), packet.link, packet.headers, packet.payload_headers, parts, packet.problems, packet.frame.len


@pytest.mark.parametrize("name", FRAMES)
def test_a_crafted_packet_is_valid_and_decodes_to_its_own_parts(name):
    packet = FRAMES[name]
    assert packet.problems == []
    assert classes_of(again(packet)) == classes_of(packet)
    if name != "raw":  # Nothing on the wire tells a raw packet's pad from its payload.
        assert observed(again(packet)) == observed(packet)
    assert again(packet).recompute() == packet


@many_examples
@given(any_frames)
def test_any_bytes_come_back(frame):
    assert bytes(decoded(frame)) == frame[0]


@many_examples
@given(any_frames, st.data())
def test_any_bytes_come_back_after_a_field_is_given_its_own_value(frame, data):
    packet = decoded(frame)
    if packet.headers:
        header = data.draw(st.sampled_from([h for h in packet.headers + packet.payload_headers if h._FIELDS]))
        name = data.draw(st.sampled_from(list(SPECS[type(header).__name__].fields)))
        setattr(header, name, getattr(header, name))
    assert observed(packet) == observed(decoded(frame))


@many_examples
@given(any_frames, st.data())
def test_any_bytes_come_back_after_an_edit_is_undone(frame, data):
    packet = decoded(frame)
    if packet.headers:
        header = data.draw(st.sampled_from([h for h in packet.headers + packet.payload_headers if h._FIELDS]))
        name, bits = data.draw(st.sampled_from(list(SPECS[type(header).__name__].fields.items())))
        original = getattr(header, name)
        setattr(header, name, data.draw(st.integers(0, (1 << bits.width) - 1)))
        assert len(packet) == len(frame[0])
        setattr(header, name, original)
    assert bytes(packet) == frame[0]


@many_examples
@given(any_frames)
def test_copies_and_pickles_are_the_same_packet(frame):
    for duplicate in (Packet.copy, Packet, copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))):
        assert observed(duplicate(decoded(frame))) == observed(decoded(frame))
    for header in decoded(frame).headers:
        assert copy.copy(header) == pickle.loads(pickle.dumps(header)) == header


@many_examples
@given(any_frames)
def test_any_bytes_can_be_described_in_printable_text(frame):
    packet, tree = decoded(frame), io.StringIO()
    packet.show(tree)
    for text in (repr(packet), packet.summary(), *tree.getvalue().splitlines(), *map(str, packet.problems)):
        assert text and text.isascii() and text.isprintable()
    assert bytes(packet) == frame[0]


@many_examples
@given(any_frames, st.binary(max_size=9))
def test_any_packet_takes_a_new_payload(frame, payload):
    packet = decoded(frame)
    packet.payload = payload
    start = sum(map(len, packet.headers))
    assert bytes(packet)[start : start + len(payload)] == packet.payload == payload
    assert bytes(packet.recompute())[start : start + len(payload)] == payload

"""What a field takes, and what it says when it refuses."""

import ipaddress
import re

import numpy as np
import pytest

from ibwire import BTH, GRH, RETH, Ethernet, FieldError, IPv4, IPv6, Opcode
from ibwire.spec import HEADERS
from tests.wire.samples import FRAMES, class_of


@pytest.mark.parametrize("spec", HEADERS.values(), ids=HEADERS)
def test_a_value_that_does_not_fit_names_its_field_and_changes_nothing(spec):
    header_class = class_of(spec)
    header = header_class()
    for name, bits in spec.fields.items():
        for value in (1 << bits.width, -1, 1.5, [], 1 << 20_000):
            with pytest.raises(FieldError, match=re.escape(f"{spec.name}.{name}")):
                header_class(**{name: value})
            with pytest.raises(FieldError, match=re.escape(f"{spec.name}.{name}")):
                setattr(header, name, value)
    assert repr(header) == repr(header_class())


def test_crcs_and_frame_fields_are_checked_too():
    packet = FRAMES["local"].copy()
    for owner, name, value in [(packet, "icrc", 1 << 32), (packet, "vcrc", 1 << 16), (packet.frame, "time_ns", -1)]:
        with pytest.raises(FieldError, match=name):
            setattr(owner, name, value)
    assert packet == FRAMES["local"]


def test_none_is_only_for_automatic_fields():
    with pytest.raises(FieldError, match=r"bth\.psn takes a whole number"):
        BTH().psn = None


def test_a_mistyped_field_is_not_a_new_attribute():
    with pytest.raises(AttributeError):
        BTH().pns = 1


def test_numpy_numbers():
    assert BTH(psn=np.uint32(5), dest_qp=np.int8(127), ack_req=np.True_) == BTH(psn=5, dest_qp=127, ack_req=True)
    reth = RETH()
    reth.va = np.uint64(2**64 - 1)
    assert reth.va == 2**64 - 1 and type(reth.va) is int


def test_addresses_in_every_form():
    for form in ("10.0.0.1", 0x0A000001, b"\x0a\0\0\1", ipaddress.ip_address("10.0.0.1"), np.str_("10.0.0.1")):
        assert IPv4(src=form).src == "10.0.0.1"
    for form in ("02:00:00:AB:00:01", "02-00-00-ab-00-01", "0200.00ab.0001"):
        assert Ethernet(src=form).src == "02:00:00:ab:00:01"
    assert GRH(sgid="10.0.0.1").sgid == "::ffff:10.0.0.1"


@pytest.mark.parametrize("text", ["::", "::1", "1::", "1:0:0:2::3", "1::2:0:0:3:4", "1:0:2:3:4:5:6:7", "fe80::a:b"])
def test_ipv6_text_is_canonical(text):
    assert IPv6(src=ipaddress.ip_address(text).exploded).src == text


@pytest.mark.parametrize("value", ["10.0.0", "::1", "", b"abc"])
def test_what_is_no_address(value):
    with pytest.raises(FieldError, match=r"ipv4\.src takes an IPv4 address"):
        IPv4(src=value)


def test_opcodes_by_name():
    assert BTH(opcode="ud_send_only").opcode is Opcode.UD_SEND_ONLY
    assert BTH(opcode=0xC1).opcode == 0xC1
    with pytest.raises(FieldError, match="could be any of RC_SEND_ONLY, UC_SEND_ONLY"):
        BTH(opcode="send_only")


def test_options_are_whole_words():
    with pytest.raises(FieldError, match=r"ipv4\.options"):
        IPv4(options=b"abc")
    with pytest.raises(FieldError, match=r"ipv4\.ihl"):
        bytes(IPv4(options=bytes(44)) / b"")

"""What someone who knows scapy or Wireshark types first."""

import inspect
import io
import pickle
import warnings
from functools import partial

import numpy as np
import pytest

import ibwire
from ibwire import AETH, BTH, LRH, UDP, Ethernet, IPv4, IPv6, MissingHeaderError, Packet, analysis, decode
from ibwire.query.fields import FIELDS, find
from ibwire.wire.generated.headers import HEADER_CLASSES
from ibwire.wire.misspelling import FOREIGN_FIELDS


@pytest.fixture
def roce():
    return Ethernet() / IPv4() / UDP() / BTH(psn=7) / b"data"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BTH(qp=3), r"BTH has no field 'qp'; did you mean dest_qp\?"),
        (lambda: BTH(psn=1, dqpn=3), "did you mean dest_qp"),
        (lambda: BTH(PSN=3), "did you mean psn"),
        (lambda: BTH(dets_qp=3), "did you mean dest_qp"),
        (lambda: AETH(zzz=3), "AETH has no field 'zzz'; it has syndrome, msn$"),
        (lambda: IPv4(tos=2), "did you mean dscp or ecn"),
        (lambda: BTH(icrc=0), "assign packet.icrc"),
        (lambda: BTH(payload=b""), r"BTH\(\) / b'data'"),
        (lambda: AETH(0x60), "takes its fields by name: syndrome, msn"),
        (lambda: Ethernet(bytes(60)), r"ibwire.decode\(data, 'ethernet'\)"),
        (lambda: Ethernet / IPv4(), r"did you mean Ethernet\(\)"),
    ],
)
def test_a_wrong_call_says_what_was_meant(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_every_header_refuses_an_unknown_field_by_name():
    for header in HEADER_CLASSES:
        with pytest.raises(TypeError, match=f"^{header.__name__} has no field 'zzz'"):
            header(zzz=1)


def test_foreign_names_lead_to_real_fields_and_hide_none():
    for header, names in FOREIGN_FIELDS.items():
        for foreign, ours in names.items():
            assert f"{header}.{foreign}" not in FIELDS
            assert all(f"{header}.{one}" in FIELDS for one in ours.split(" or "))


def test_reading_or_assigning_a_foreign_name(roce):
    for holder, name, advice in [(roce.bth, "dqpn", "dest_qp"), (roce, "psn", "packet.bth.psn")]:
        with pytest.raises(AttributeError, match=f"no attribute '{name}'; use {advice}$"):
            getattr(holder, name)
        with pytest.raises(AttributeError, match=f"use {advice}$"):
            setattr(holder, name, 1)
        assert name not in dir(holder)
    assert "dest_qp" in dict(inspect.getmembers(roce.bth))


def test_any_other_slip_is_refused_too(roce):
    with pytest.raises(AttributeError, match=r"BTH.*pns"):
        roce.bth.pns = 1


def test_no_catch_all_slows_the_attributes():
    for cls in (BTH, Packet):
        assert not hasattr(cls, "__getattr__")
        assert cls.__setattr__ is object.__setattr__


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("infiniband.reth.dmalen", "reth.dma_len"), ("ip.proto", "ipv4.protocol"), ("dqpn", "bth.dest_qp")],
)
def test_filters_know_the_same_names(typed, meant):
    with pytest.raises(ibwire.FieldError, match=f"did you mean {meant}"):
        find(typed)


def test_a_header_by_its_class(roce):
    roce[BTH].psn += 1
    assert roce.bth.psn == 8
    with pytest.raises(MissingHeaderError, match="no AETH"):
        roce[AETH]
    with pytest.raises(KeyError, match=r"packet\.headers"):
        roce[0]
    assert np.array([roce, roce], dtype=object).shape == (2,)


def test_importing_one_of_scapys_names():
    with pytest.raises(ImportError, match="use Ethernet"):
        from ibwire import Ether  # noqa: F401
    assert not hasattr(ibwire, "Ether")


def test_the_version():
    assert ibwire.__version__.count(".") == 2


@pytest.mark.parametrize(
    ("carrier", "link"), [(Ethernet() / IPv4(), "ethernet"), (Ethernet() / IPv6(), "ethernet"), (IPv4(), "ip")]
)
def test_roce_bytes_with_no_link_draw_a_warning(carrier, link):
    wire = bytes(carrier / UDP() / BTH() / b"data")
    with pytest.warns(UserWarning, match=f'pass link="{link}"') as caught:
        packet = decode(wire)
    assert caught[0].filename == __file__
    assert (packet.link, bytes(packet)) == ("infiniband", wire)


def test_no_warning_if_the_link_was_given_or_the_bytes_are_native(roce):
    with warnings.catch_warnings(action="error"):
        assert decode(bytes(roce), "infiniband").problems
        assert decode(bytes(LRH(pkt_len=99) / BTH())).problems


def test_a_traceback_names_each_error_as_it_is_imported():
    errors = [getattr(ibwire, name) for name in ibwire.__all__ if name.endswith(("Error", "Unsupported"))]
    assert len(errors) > 10 and {error.__module__ for error in errors} == {"ibwire"}
    assert type(pickle.loads(pickle.dumps(ibwire.FieldError("why")))) is ibwire.FieldError


@pytest.mark.parametrize(
    "function", [ibwire.segment, analysis.violations, analysis.explain_icrc, partial(ibwire.write, io.BytesIO())]
)
def test_bytes_in_place_of_a_packet(function, roce):
    with pytest.raises(TypeError, match=r"expected a Packet, not bytes; ibwire\.decode"):
        function(bytes(roce))


@pytest.mark.parametrize("function", [analysis.analyze, analysis.check])
def test_packets_in_place_of_a_capture(function, roce):
    with pytest.raises(TypeError, match=r"ibwire\.write makes a capture"):
        function([roce])


def test_a_name_in_place_of_a_header_class(roce):
    for ask in (roce.get, roce.__contains__):
        with pytest.raises(TypeError, match=r"such as ibwire\.BTH; not 'bth'"):
            ask("bth")


def test_other_wrong_values():
    with pytest.raises(ibwire.Error, match="RoCE starts with ethernet or ip"):
        decode(b"", "RoCEv2")
    for make in (AETH.ack, AETH.rnr_nak):
        with pytest.raises(ibwire.FieldError, match="'1ms'"):
            make("1ms")

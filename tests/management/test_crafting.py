"""Management headers: stacking, tables, text, records, and what the command makes of them."""

import csv
import io
import json
import random
import subprocess
import sys

import numpy as np
import pytest

import ibwire
from ibwire import BTH, DETH, LRH, MAD, Error, FieldError, MadMethod, decode_mad
from ibwire import management as mgmt
from ibwire.fuzz import Mutator
from ibwire.spec import MANAGEMENT_HEADERS
from ibwire.spec.model import Table, Text
from tests.cli.running import output_of, refusal
from tests.wire.samples import FRAMES, ROUTE, TO_QP0, again, class_of, mad_with

TABLES = [
    (spec, name) for spec in MANAGEMENT_HEADERS.values() for name, one in spec.members.items() if isinstance(one, Table)
]
DIRECTED = TO_QP0 / MAD() / mgmt.DirectedSMP()
ANSWER = TO_QP0 / MAD(method=MadMethod.GET_RESPONSE) / mgmt.SMP()


def capture_of(*packets):
    capture = io.BytesIO()
    ibwire.write(capture, packets)
    return capture.getvalue()


def test_the_module_has_every_header_and_loads_only_when_needed():
    assert {spec.class_name for spec in MANAGEMENT_HEADERS.values()} < set(mgmt.__all__)
    script = "import sys, ibwire; bytes(ibwire.LRH() / ibwire.BTH()); print([m for m in sys.modules if 'manage' in m])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize("name", MANAGEMENT_HEADERS)
def test_stacking_makes_a_valid_mad_that_decodes_to_its_headers(name):
    mad = mad_with(name)
    is_smp = mgmt.SMP in mad or mgmt.DirectedSMP in mad
    packet = LRH(vl=15 * is_smp) / BTH() / DETH() / mad
    seen = again(packet)
    assert seen.payload_headers[: len(packet.payload_headers)] == packet.payload_headers
    assert (len(seen.payload), seen.bth.dest_qp, ibwire.analysis.violations(seen)) == (256, int(not is_smp), [])
    assert eval(repr(seen), {n: getattr(m, n) for m in (ibwire, mgmt) for n in m.__all__}) == packet


def test_attribute_ids_and_classes():
    ids = {
        "node_description": (1, 0x10), "node_info": (1, 0x11), "switch_info": (1, 0x12), "guid_info": (1, 0x14),
        "port_info": (1, 0x15), "pkey_table": (1, 0x16), "sl_to_vl": (1, 0x17), "vl_arbitration": (1, 0x18),
        "lft": (1, 0x19), "mft": (1, 0x1B), "sm_info": (1, 0x20), "trap_link": (1, 2), "node_record": (3, 0x11),
        "path_record": (3, 0x35), "mc_member_record": (3, 0x38), "port_counters": (4, 0x12),
        "port_counters_ext": (4, 0x1D), "smp_paths": (0x81, 0x11),
    }  # fmt: skip
    assert {name: (mad_with(name).mad.mgmt_class, mad_with(name).mad.attr_id) for name in ids} == ids


@pytest.mark.parametrize("attribute", [mgmt.PortInfo(), mgmt.SMPData(data=b"x"), mgmt.Notice() / mgmt.KeyTrap()])
def test_the_paths_follow_any_attribute(attribute):
    packet = again(DIRECTED / attribute / ROUTE)
    assert (packet.payload[7], packet.payload[128:132], packet.smp_paths) == (2, b"\0\1\3\0", ROUTE)


def test_the_hop_count_follows_the_path_unless_it_disagreed():
    packet = again(DIRECTED / mgmt.NodeInfo() / ROUTE)
    packet.smp_paths.initial_path = (0, 1, 3, 4)
    assert packet.mad.hop_count == 3
    packet.mad.hop_count = 1
    for seen in (again(packet), decode_mad(packet.payload)):
        seen.mad.hop_pointer = 1
        assert seen.mad.hop_count == 1
    packet.mad.hop_count = 200
    assert f"path=0,1,3,4{',0' * 60} hop_count=200" in packet.summary()
    assert bytes(decode_mad(wire := bytes(MAD(hop_count=9) / b""))) == wire and wire[7] == 9


@pytest.mark.parametrize(("spec", "name"), TABLES, ids=lambda value: getattr(value, "name", value))
def test_construct_python_and_the_kernel_agree_on_a_table(spec, name):
    table, wire = spec.members[name], random.Random(1).randbytes(spec.size)
    mad = mad_with(spec.name)
    at = mad.get(class_of(spec))._at
    packet = again(TO_QP0 / decode_mad(bytes(mad)[:at] + wire + bytes(mad)[at + spec.size :]))
    value, parsed = getattr(packet.get(class_of(spec)), name), spec.struct.parse(wire)[name]
    assert np.array_equal(np.array(value, object), np.array(parsed, object))
    assigned = class_of(spec)()
    assert bytes(assigned) == spec.struct.build({})
    setattr(assigned, name, value)
    assert bytes(assigned) == bytes(class_of(spec)(**{name: value})) == spec.struct.build({name: parsed})

    names = [f"{spec.name}.{entry}{index}" for index in range(table.count) for entry in table.entry_names]
    columns = ibwire.read_columns(io.BytesIO(capture_of(packet)), names)
    numbers = wire[-64:] if isinstance(table, Text) else np.array(value, object).ravel()
    assert [column[0].item() for column in columns.values()] == [*numbers]


def test_tables_take_any_iterable_and_fill_the_rest():
    for ports in ([0, 2], b"\0\2", iter([0, 2]), np.array([0, 2]), range(0, 4, 2)):
        assert mgmt.LinearForwardingTable(ports=ports).ports == (0, 2, *[255] * 62)
    assert bytes(mgmt.SLToVLTable(vls=[1, 2, 15]))[:3] == b"\x12\xf0\0"
    assert repr(mgmt.VLArbitrationTable(entries=[(1, 64)])) == "VLArbitrationTable(entries=((1, 64),))"


@pytest.mark.parametrize(
    ("header", "name", "value", "message"),
    [
        (mgmt.LinearForwardingTable, "ports", [256], "lft.ports takes numbers of 8 bits"),
        (mgmt.LinearForwardingTable, "ports", 5, "lft.ports takes numbers"),
        (mgmt.LinearForwardingTable, "ports", [0] * 65, "has 64 entries, so 65 do not fit"),
        (mgmt.DirectedPaths, "initial_path", "0,1", "takes numbers"),
        (mgmt.SLToVLTable, "vls", [16], "numbers of 4 bits"),
        (mgmt.VLArbitrationTable, "entries", [1, 2], "pairs of numbers"),
        (mgmt.NodeDescription, "text", b"x", "takes text"),
        (mgmt.NodeDescription, "text", "\ud800", "takes text"),
        (mgmt.NodeDescription, "text", "é" * 33, "has 64 bytes, so 66 do not fit"),
    ],
)
def test_what_does_not_fit_a_table(header, name, value, message):
    with pytest.raises(FieldError, match=message):
        header(**{name: value})
    with pytest.raises(FieldError, match=message):
        setattr(header(), name, value)


def test_summaries():
    port_one = TO_QP0 / MAD(attr_mod=1) / mgmt.DirectedSMP() / mgmt.PortInfo()
    lines = {
        "SMP Get PortInfo mod=1 path=0,1,3 tid": port_one / ROUTE,
        "SMP GetResp PortInfo lid=4 state=4 (active) tid": ANSWER / mgmt.PortInfo(lid=4, state=4),
        "LinearForwardingTable routes=1:3,2:0 tid": ANSWER / mgmt.LinearForwardingTable(ports=[255, 3, 0]),
        "SLToVLTable vls=0,1,0,": ANSWER / mgmt.SLToVLTable(vls=[0, 1]),
        "Notice trap_number=128 issuer_lid=0 lid=7": ANSWER / mgmt.Notice() / mgmt.LinkStateTrap(lid=7),
        "SMP Get attr_id=0xff90 status=0xc": TO_QP0 / MAD(attr_id=0xFF90, status=12) / mgmt.SMP(),
        "RMPP type=2 (ack) segment=1 length=9": TO_QP0 / MAD() / mgmt.RMPP(type=2, segment=1, length=9) / mgmt.SA(),
    }  # fmt: skip
    for line, packet in lines.items():
        assert line in packet.summary()


def test_a_nodes_name_stays_text():
    packet = ANSWER / mgmt.NodeDescription(text='=A1,"é"\x1b[2J\n\\\udcff')
    shown, capture = r'=A1,"\xc3\xa9"\x1b[2J\x0a\x5c\xff', capture_of(packet)

    def rows(format):
        return output_of(
            "dissect", "-", "--fields", "node_description.text", "--format", format, stdin=capture
        ).decode()

    assert rows("text").splitlines()[1:] == [shown]
    assert list(csv.reader(io.StringIO(rows("csv"))))[1:] == [["'" + shown]]
    assert json.loads(rows("jsonl")) == {"node_description.text": shown}
    assert '"{}"'.format(shown.replace('"', r"\x22")) in packet.summary()
    assert all(
        line.isprintable() for line in output_of("dissect", "-", "--verbose", stdin=capture).decode().split("\n")
    )
    assert "is text" in refusal("dissect", "-", "--where", "node_description.text == 1", stdin=capture)


def test_entries_can_be_filtered_rewritten_and_mutated():
    capture = capture_of(FRAMES["smp"], FRAMES["smp-directed"])
    options = ["--where", "lft and smp_paths.initial2 == 3", "--map", "lft.port1:2=7"]
    [packet] = ibwire.read(io.BytesIO(output_of("rewrite", "-", "-", *options, stdin=capture)))
    assert (packet.lft.ports[:3], packet.problems) == ((1, 7, 255), [])
    mutator = Mutator([FRAMES["smp-directed"]], seed=1)
    cases = [str(mutator.case(number)) for number in range(600)]
    for name in ("smp_dr.", "lft.port", "smp_paths.initial"):
        assert any(name in case for case in cases)


def transfer(table):
    data = b"".join(bytes(record).ljust(112, b"\0") for record in table)
    pieces = [data[at : at + 200] for at in range(0, len(data), 200)] or [b""]
    for number, piece in enumerate(pieces, 1):
        last = number == len(pieces)
        length = len(piece) + 20 if last else (len(data) + 20 * len(pieces)) * (number == 1)
        rmpp = mgmt.RMPP(version=1, type=1, active=1, first=number == 1, last=last, segment=number, length=length)
        yield decode_mad(bytes(MAD(method=0x92, attr_id=0x11) / rmpp / mgmt.SA(attr_offset=14) / piece))


@pytest.mark.parametrize("count", [0, 1, 2, 9, 25])
def test_records_span_segments(count):
    table = [mgmt.NodeRecord(lid=lid, description=f"host{lid}") for lid in range(count)]
    mads = list(transfer(table))
    assert [mgmt.NodeRecord in mad for mad in mads] == [True] + [False] * (len(mads) - 1)
    ack = MAD() / mgmt.RMPP(type=mgmt.RMPPType.ACK, segment=1) / mgmt.SA()
    assert mgmt.records(mgmt.NodeRecord, [*reversed(mads), ack, mads[0]]) == table
    with pytest.raises(Error, match=f"segment {len(mads)} of the answer is missing"):
        mgmt.records(mgmt.NodeRecord, mads[:-1])
    with pytest.raises(Error, match="has no PathRecord"):
        mgmt.records(mgmt.PathRecord, mads)


def test_a_diff_names_the_entry():
    good, bad = (io.BytesIO(capture_of(ANSWER / mgmt.LinearForwardingTable(ports=[1, port]))) for port in (2, 3))
    assert "lft.port1 is 2 in GOOD and 3 in BAD" in str(ibwire.analysis.diff(good, bad))

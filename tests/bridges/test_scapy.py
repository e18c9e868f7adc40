"""The scapy layers and the conversions. Every address is given, so that scapy never asks the network for one."""

import importlib
import io
import pickle
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from scapy.contrib import roce
from scapy.layers.inet import IP, UDP
from scapy.layers.inet6 import IPv6, IPv6ExtHdrHopByHop
from scapy.layers.l2 import Dot1Q, Ether
from scapy.packet import Packet, Raw, bind_layers, fuzz, split_layers
from scapy.utils import rdpcap, wrpcap, wrpcapng

import ibwire
import ibwire.bridges.scapy as ib
from ibwire import management
from ibwire.spec import CARGO_HEADERS, HEADERS, OPCODES
from ibwire.spec.carriers import CARRIER_HEADERS
from tests.capture import files
from tests.support import ROOT, outside, program
from tests.wire import samples
from tests.wire.samples import FRAMES, FRAMINGS, LINKS, any_frames, kinds_of

ib.unbind_roce()  # Other tests take scapy's own reading of RoCE as their reference.

NAMES = {spec.class_name: spec for spec in HEADERS.values() if spec not in (*CARRIER_HEADERS, *CARGO_HEADERS.values())}
ETHER = Ether(src=ibwire.Ethernet().src, dst=ibwire.Ethernet().dst)
IP4 = IP(src="192.0.2.1", dst="192.0.2.2", tos=26 << 2 | 2, id=7, flags="DF")
IP6 = IPv6(src="2001:db8::1", dst="2001:db8::2", tc=26 << 2 | 2, fl=7)
THEIR_FRAMINGS = {
    "local": ib.LRH(vl=3),
    "global": ib.LRH(vl=3) / ib.GRH(tclass=5, flow_label=6),
    "rocev1": ETHER / ib.GRH(tclass=5, flow_label=6),
    "ipv4": ETHER / IP4 / UDP(),
    "ipv6": ETHER / IP6 / UDP(),
}
SEND = ibwire.BTH() / bytes(16)
WRITE = ib.BTH(dest_qp=0x11, psn=1) / ib.RETH(va=0x1000, rkey=0x1234) / b"hello"


@pytest.fixture(autouse=True)
def bound():
    ib.bind_roce()
    yield
    ib.unbind_roce()


def our_layers(packet):
    return [layer for layer in packet.iterpayloads() if type(layer).__name__ in NAMES]


def assert_same_reading(theirs, ours):
    headers = [header for header in ours.headers if type(header).__name__ in NAMES]
    layers = our_layers(theirs)
    assert [layer.name for layer in layers] == [type(header).__name__ for header in headers]
    for layer, header in zip(layers, headers, strict=True):
        for name in NAMES[layer.name].fields:
            assert getattr(layer, "original_" if name == "original" else name) == getattr(header, name)
    if ours.icrc is not None:
        assert (theirs[ib.BTH].icrc, theirs[ib.BTH].pad) == (ours.icrc, ours.pad)
        assert layers[-1].payload.do_build() == ours.payload
    elif ibwire.BTH in ours:
        assert isinstance(theirs[ib.BTH].icrc, bytes)
    if ours.vcrc is not None:
        assert theirs[ib.LRH].vcrc == ours.vcrc


def assert_same_frame(one, other):
    assert (bytes(one), one.link) == (bytes(other), other.link)
    assert (one.frame.len, one.frame.time_ns) == (other.frame.len, other.frame.time_ns)


@pytest.mark.parametrize("folder", ["public", "soft-roce"])
def test_reference_captures(folder):
    count = 0
    for path in sorted(outside(folder).glob("*.pcap")):
        for theirs, ours in zip(rdpcap(str(path)), ibwire.read(path), strict=True):
            assert_same_reading(theirs, ours)
            assert_same_frame(ib.from_scapy(theirs), ours)
            assert_same_frame(ib.from_scapy(ib.to_scapy(ours)), ours)
            count += ibwire.BTH in ours
    assert count > 500


def test_reference_pcapng_files_convert_both_ways():
    packets = [packet for path in sorted(outside("public").glob("*.pcapng")) for packet in ibwire.read(path)]
    assert len(packets) > 50
    for packet in packets:
        assert_same_frame(ib.from_scapy(ib.to_scapy(packet)), packet)


@pytest.mark.parametrize("name", ["ib-erf-ipoib-cm-sm.pcap", "roce-cnp-and-v1.pcap", "rxe-cm-write-read.pcap"])
def test_what_is_deleted_is_filled_in_as_the_sender_did(name):
    packets = [packet for packet in rdpcap(str(outside("public") / name)) if ib.BTH in packet]
    assert packets
    for packet in packets:
        wire = bytes(packet)
        for layer in our_layers(packet):
            for field in {"pkt_len", "lnh", "pay_len", "pad_count", "icrc", "vcrc"} & set(layer.fields):
                delattr(layer, field)
        assert packet[ib.BTH].icrc is None
        assert bytes(packet) == wire


@pytest.mark.parametrize("framing", FRAMINGS)
def test_every_opcode_builds_and_dissects(framing):
    for value, opcode in OPCODES.items():
        ours, theirs = FRAMINGS[framing] / ibwire.BTH(opcode=value), THEIR_FRAMINGS[framing] / ib.BTH(opcode=value)
        for spec in opcode.headers:
            ours, theirs = ours / getattr(ibwire, spec.class_name)(), theirs / getattr(ib, spec.class_name)()
        payload = b"payload"[: 4 + value % 4] * opcode.has_payload
        assert bytes(theirs / payload) == bytes(ours / payload)
        assert ib.from_scapy(theirs / payload).problems == []
        assert_same_reading(ib.to_scapy(ours / payload), ours / payload)


@pytest.mark.parametrize("name", FRAMES)
def test_every_kind_of_frame_at_every_cut(name):
    wire, link = bytes(FRAMES[name]), FRAMES[name].link
    for size in {*range(len(wire) % 3, len(wire), 3), *range(max(len(wire) - 10, 0), len(wire) + 1)}:
        ours = ibwire.decode(wire[:size], link, wire_len=len(wire))
        theirs = ib.to_scapy(ours)
        assert_same_frame(ib.from_scapy(theirs), ours)
        assert_same_reading(theirs, ours)


@settings(max_examples=2 * settings().max_examples)
@given(any_frames)
def test_malformed_frames_keep_their_bytes(frame):
    wire, link, uncaptured = frame
    ours = ibwire.decode(wire, link, wire_len=len(wire) + uncaptured)
    theirs = ib.to_scapy(ours)
    assert_same_frame(ib.from_scapy(theirs), ours)
    assert bytes(theirs.copy()) == wire
    assert theirs.show(dump=True)
    if link == "infiniband" and not uncaptured:
        assert_same_reading(theirs, ours)


@pytest.mark.parametrize("time_ns", [None, 0, 1, 1_700_000_000_123_456_789, 2**63 - 1])
def test_time_is_kept_to_the_nanosecond(time_ns):
    packet = FRAMES["local"].copy()
    packet.frame.time_ns = time_ns
    assert ib.from_scapy(ib.to_scapy(packet)).frame.time_ns == time_ns


def test_a_wrong_ip_version_does_not_move_the_icrc():
    ours = ibwire.decode(bytes(ibwire.Ethernet() / ibwire.IPv6(version=4) / ibwire.UDP() / SEND)[:-6], "ethernet")
    assert ours.icrc is None
    assert_same_reading(ib.to_scapy(ours), ours)


@pytest.mark.parametrize("link", LINKS)
def test_a_frame_too_short_for_a_layer_keeps_its_link(link):
    theirs = pickle.loads(pickle.dumps(ib.to_scapy(ibwire.decode(b"abc", link))))
    assert ib.from_scapy(theirs) == ibwire.decode(b"abc", link)


def test_a_shorter_payload_is_not_taken_for_a_cut():
    packet = ib.to_scapy(FRAMES["local"])
    packet[Raw].load = b""
    assert ib.from_scapy(packet).frame.len == len(packet)


@pytest.mark.parametrize("ip", [IP4, IP6, IP(src="10.0.0.1", dst="10.0.0.2", options=b"\1\1\1\0", len=99, ttl=3)])
def test_the_icrc_equals_that_of_scapys_own_layer(ip):
    carrier = ETHER / Dot1Q(vlan=5) / ip / UDP(sport=7, chksum=None)
    theirs = carrier / roce.BTH(opcode=0x11, dqpn=2, psn=9) / roce.AETH(syndrome=0x1F, msn=3)
    assert bytes(carrier / ib.BTH(psn=9) / ib.AETH(msn=3)) == bytes(theirs)
    assert ib.from_scapy(theirs).aeth.msn == 3


def test_ipv6_extension_headers():
    assert ib.from_scapy(IP6 / IPv6ExtHdrHopByHop() / UDP() / WRITE).icrc_ok


@pytest.mark.parametrize(
    ("theirs", "name"),
    [
        (ib.LRH() / ib.RWH(type=0x0806) / b"raw bytes", "raw"),
        (ib.LRH() / IPv6(src="2001:db8::1", dst="2001:db8::2") / b"rawbytes", "raw-ipv6"),
        (ib.FlowControl(fctbs=0x10D, vl=5, fccl=0x21B), "flow-control"),
        (ib.LRH() / ib.BTH() / ib.RDETH() / ib.DETH() / ib.RETH() / ib.ImmDt() / b"abc", "rd"),
        (THEIR_FRAMINGS["ipv4"] / ib.BTH() / ib.CNP(), "cnp"),
    ],
)
def test_the_rest_is_filled_in_as_ibwire_does(theirs, name):
    assert ib.from_scapy(theirs) == FRAMES[name]


def test_a_raw_packet_names_and_dissects_what_it_carries():
    packet = ib.LRH(bytes(ib.LRH() / ib.RWH() / IP4 / b"odd"))
    assert (packet.type, packet[IP].id) == (0x0800, 7)
    assert ib.from_scapy(packet).vcrc_ok


@pytest.mark.parametrize(
    ("lrh", "bth", "problems"),
    [
        ({"pkt_len": 99}, {}, ["wrong-length"]),
        ({"vcrc": 1}, {}, ["bad-vcrc"]),
        ({}, {"icrc": 1}, ["bad-icrc"]),
        ({}, {"pad_count": 3}, ["pad-too-long"]),
        ({}, {"pad": b"\xff\xff"}, []),
        ({"vcrc": b""}, {}, []),
    ],
)
def test_what_is_given_stays(lrh, bth, problems):
    wire = bytes(ib.LRH(**lrh) / ib.BTH(**bth) / (b"hi" if "pad" in bth else b""))
    assert kinds_of(ibwire.decode(wire)) == problems
    assert {name: getattr(ib.LRH(wire), name) for name in lrh | bth} == lrh | bth


def test_an_inner_layer_builds_as_it_does_in_its_packet():
    packet = ib.LRH() / ib.GRH() / WRITE
    assert bytes(packet[ib.BTH]) == bytes(packet)[48:-2]
    assert bytes(packet[ib.RETH]) == bytes(packet)[60:-9]
    assert ib.BTH(bytes(packet[ib.BTH])).icrc == ib.from_scapy(packet).icrc
    assert bytes(pickle.loads(pickle.dumps(packet))) == bytes(packet)


def test_ranges_and_lists_make_many_packets():
    many = THEIR_FRAMINGS["ipv4"] / ib.BTH(opcode=["rc_send_only", "uc_send_only"], psn=(1, 2)) / b"x"
    read = {(packet.bth.opcode, packet.bth.psn, packet.icrc_ok) for packet in map(ib.from_scapy, many)}
    assert read == {(opcode, psn, True) for opcode in (0x04, 0x24) for psn in (1, 2)}


@pytest.mark.parametrize("framing", THEIR_FRAMINGS)
def test_fuzz_varies_fields_and_keeps_the_crcs_right(framing):
    random.seed(1)
    carrier = THEIR_FRAMINGS[framing]
    template = (fuzz(carrier) if carrier.name == "LRH" else carrier) / fuzz(ib.BTH(psn=7) / ib.RETH()) / b"abc"
    packets = [ib.from_scapy(template) for _ in range(30)]
    assert all(packet.icrc_ok and packet.vcrc_ok is not False and packet.bth.psn == 7 for packet in packets)
    assert len({packet.bth.opcode for packet in packets}) > 20
    assert "psn=7" in template.summary()
    assert ib.BTH().opcode is None


@pytest.mark.parametrize("name", NAMES)
def test_every_layer_can_be_fuzzed_alone(name):
    random.seed(1)
    layer = fuzz(getattr(ib, name)())
    assert len({bytes(layer) for _ in range(5)}) > 1
    assert len(layer) >= NAMES[name].size


def test_a_payload_can_be_bound_to_a_layer_of_ones_own():
    class Greeting(Raw):
        pass

    bind_layers(ib.DETH, Greeting, qkey=5)
    try:
        assert ib.LRH(bytes(ib.LRH() / ib.BTH() / ib.DETH(qkey=5) / b"hello"))[Greeting].load == b"hello"
    finally:
        split_layers(ib.DETH, Greeting, qkey=5)


def test_summaries():
    nak = FRAMINGS["global"] / ibwire.BTH(psn=4) / ibwire.AETH.nak("invalid_request", msn=2)
    assert ib.to_scapy(nak).summary() == (
        "LRH 1 > 2 / GRH fe80::1 > fe80::2 / BTH RC_ACKNOWLEDGE qp=0x2 psn=4 / AETH NAK INVALID_REQUEST msn=2"
    )


def native_packets():
    wire = bytes(FRAMES["global"])
    packets = [FRAMES["local"].copy(), FRAMES["flow-control"].copy(), ibwire.decode(wire[:70], wire_len=len(wire))]
    for number, packet in enumerate(packets):
        packet.frame.time_ns = 1_700_000_000_123_456_789 + number
    return packets


@pytest.mark.parametrize("write", [wrpcap, wrpcapng])
def test_native_packets_are_written_for_ibwire_and_tshark(write, tmp_path):
    path, again, packets = tmp_path / "native", tmp_path / "again", native_packets()
    write(str(path), [ib.to_scapy(packet) for packet in packets])
    write(str(again), rdpcap(str(path)))
    for written in (path, again):
        for read, packet in zip(ibwire.read(written), packets, strict=True):
            assert_same_frame(read, packet)
    fields = ["-e", "frame.len", "-e", "infiniband.bth.psn"]
    shown = subprocess.run([program("tshark"), "-r", path, "-Tfields", *fields], capture_output=True, check=True)
    assert shown.stdout.split() == [b"50", b"1", b"6", b"90", b"1"]


NATIVE, ROCE = bytes(FRAMES["local"]), bytes(FRAMES["ipv4"])
RECORDS = [files.erf(NATIVE, extensions=2, padding=6), files.erf(ROCE, kind=2), files.erf(b"other", kind=27)]


@pytest.mark.parametrize("container", ["pcap", "pcapng"])
@pytest.mark.parametrize(("link_type", "frames"), [(files.INFINIBAND, [NATIVE]), (files.ERF, RECORDS)])
def test_native_link_types_are_read(container, link_type, frames):
    data = files.pcap(frames, link_type)
    if container == "pcapng":
        data = files.section() + files.interface(link_type) + b"".join(map(files.enhanced, frames))
    for theirs, ours, frame in zip(rdpcap(io.BytesIO(data)), ibwire.read(io.BytesIO(data)), frames, strict=True):
        assert bytes(theirs) == frame
        assert ib.from_scapy(theirs) == ours
        assert_same_reading(theirs, ours)


@pytest.mark.parametrize("name", ["local", "ipv4", "ip", "ipv6-options", "flow-control"])
def test_an_erf_record_is_filled_in(name):
    record = ib.ERF() / ib.to_scapy(FRAMES[name])
    record.time = 12.5
    packet = ib.from_scapy(record)
    assert (packet, packet.frame.time_ns) == (FRAMES[name], 12_500_000_000)


def test_errors():
    with pytest.raises(ibwire.Error, match="no link starts with BTH"):
        ib.from_scapy(WRITE)
    assert ib.from_scapy(Raw(NATIVE), "infiniband") == FRAMES["local"]
    with pytest.raises(ibwire.FieldError, match=r"bth\.psn has 24 bits"):
        ib.BTH(psn=1 << 24)
    with pytest.raises(ibwire.FieldError, match=r"lrh\.pkt_len has 11 bits"):
        bytes(ib.LRH() / ib.BTH() / bytes(9000))
    with pytest.raises(TypeError, match="expected one scapy packet"):
        ib.from_scapy(FRAMES["local"])
    with pytest.raises(TypeError, match="expected an ibwire Packet"):
        ib.to_scapy(Packet())


def run_python(*lines):
    result = subprocess.run([sys.executable, "-c", "\n".join(lines)], cwd=ROOT, capture_output=True, text=True)
    return result.stdout + result.stderr


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_imports_does_not_matter(order):
    frames = [bytes(FRAMES["rocev1"]), bytes(ibwire.Ethernet() / ibwire.IPv4() / ibwire.UDP() / ibwire.BTH())]
    owners = f"print(*[type(roce.Ether(frame)['BTH']).__module__ for frame in {frames}])"
    imports = ["import ibwire.bridges.scapy as ib", "from scapy.contrib import roce"][::order]
    printed = run_python(*imports, owners, "ib.unbind_roce()", owners)
    assert printed.split() == ["ibwire.bridges.scapy"] * 2 + ["scapy.contrib.roce"] * 2


def test_a_source_port_that_scapy_knows_does_not_hide_roce():
    importlib.import_module("scapy.layers.dns")
    assert ib.BTH in IP(bytes(IP4 / UDP(sport=53) / WRITE))


def test_a_mad_with_tables_is_built_as_ibwire_builds_it():
    mad = ib.MAD() / ib.DirectedSMP() / ib.NodeDescription(text="leaf0") / ib.DirectedPaths(initial_path=(0, 1, 3))
    ours = ibwire.MAD() / management.DirectedSMP() / management.NodeDescription(text="leaf0") / samples.ROUTE
    assert bytes(ib.LRH(vl=15) / ib.BTH() / ib.DETH() / mad) == bytes(samples.TO_QP0 / ours)
    assert bytes(ib.LRH() / ib.BTH() / ib.DETH() / ib.MAD() / ib.CMReject(info=b"why")) == bytes(FRAMES["cm-rej"])

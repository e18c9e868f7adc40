"""Captures of real devices and of Soft-RoCE, against tshark and their manifests."""

import csv
import io
import re

import pytest

import ibwire
from ibwire import BTH, Packet
from ibwire.query.fields import FIELDS
from tests.capture import wireshark
from tests.support import outside

NATIVE_CAPTURE = "public/ib-erf-ipoib-cm-sm.pcap"
in_each_folder = pytest.mark.parametrize("folder", ["public", "soft-roce"])


def table(name):
    with outside(name).open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def captures(folder, pattern="*.pcap"):
    paths = sorted(outside(folder).glob(pattern))
    assert len(paths) > 10
    return paths


@pytest.fixture(scope="module")
def seen_by_tshark(tmp_path_factory):
    """tshark starts slowly, so it reads all the files end to end, and its frames are dealt out again."""
    paths = [*captures("public"), *captures("soft-roce")]
    merged = tmp_path_factory.mktemp("merged") / "all.pcapng"
    wireshark.run("mergecap", "-a", "-w", merged, *paths)
    counts = [int(line.split("\t")[1]) for line in wireshark.run("capinfos", "-Trc", *paths).splitlines()]
    frames = iter(wireshark.dissect(merged))
    seen = {}
    for path, count in zip(paths, counts, strict=True):
        seen[path] = [next(frames) | {"frame.number": number} for number in range(1, count + 1)]
        for frame in seen[path]:
            del frame["malformed"]  # Its guesses at what payloads hold.
    return seen


def assert_same(path, ours, theirs):
    for our_frame, their_frame in zip(ours, theirs, strict=True):
        if our_frame.get("bth.opcode") == 0x81 and "icrc.value" not in their_frame:
            del our_frame["icrc.value"]  # Wireshark 4.0 stops at a CNP's BTH.
        assert our_frame == their_frame, path.name


def test_packets_agree_with_tshark(seen_by_tshark):
    for path, theirs in seen_by_tshark.items():
        assert_same(path, map(wireshark.of_packet, ibwire.read(path)), theirs)


def test_columns_agree_with_tshark(seen_by_tshark):
    for path, theirs in seen_by_tshark.items():
        assert_same(path, wireshark.of_columns(ibwire.read_columns(path, wireshark.ALL_NAMES)), theirs)


def test_the_comparison_covers_every_field_that_the_captures_have(seen_by_tshark):
    compared = {name for frames in seen_by_tshark.values() for frame in frames for name in frame}
    assert set(wireshark.ALL_NAMES) - compared <= {"vlan.id", "vlan.pcp", "vxlan.vni", "ieth.rkey"}


def test_public_crcs_agree_with_the_manifest():
    rows = {row["file"]: row for row in table("public/MANIFEST.tsv")}
    for path in captures("public"):
        row, packets = rows[path.name], list(ibwire.read(path))
        good = int(re.search(r"valid on (\d+)/\1", row["ICRC/VCRC"])[1])
        assert len(packets) == int(row["packets"]), path.name
        assert [p.icrc_ok for p in packets if BTH in p] == [True] * good, path.name
        assert {p.vcrc_ok for p in packets} == {None if "no VCRC" in row["ICRC/VCRC"] else True}, path.name
        assert [p.problems for p in packets if BTH in p] == [[]] * good, path.name
        verdicts = ibwire.read_columns(path, "icrc.ok vcrc.ok")
        assert verdicts["icrc.ok"].tolist() == [p.icrc_ok for p in packets], path.name
        assert verdicts["vcrc.ok"].tolist() == [p.vcrc_ok for p in packets], path.name


def test_soft_roce_counts_agree_with_the_manifest():
    rows = {row["file"]: row for row in table("soft-roce/MANIFEST.tsv")}
    for path in captures("soft-roce"):
        expected = [int(rows[path.name][key]) for key in ("frames", "roce_packets", "bad_icrc_in_file", "naks_in_file")]
        verdicts = [packet.icrc_ok for packet in ibwire.read(path)]
        columns = ibwire.read_columns(path, "icrc.ok aeth.kind")
        naks = (columns["aeth.kind"].compressed() != 0).sum()
        assert [len(verdicts), len(verdicts) - verdicts.count(None), verdicts.count(False), naks] == expected, path.name
        assert columns["icrc.ok"].tolist() == verdicts, path.name


def test_pcapng_conformance_files_have_the_packets_of_the_manifest():
    rows = {row["file"]: row for row in table("public/MANIFEST.tsv")}
    for path in captures("public", "*.pcapng"):
        assert len(list(ibwire.read(path))) == int(rows[path.name]["packets"]), path.name


def test_pcapng_conformance_files_agree_with_tshark(tmp_path):
    # Sections can be laid end to end. Wireshark numbers custom blocks as frames, so those files stay out, and
    # it reads a simple packet block by the first section's interface.
    rows = table("public/MANIFEST.tsv")
    names = [row["file"] for row in rows if "EPB" in row["contents"] and not re.search("CB|SPB", row["contents"])]
    joined = tmp_path / "joined.pcapng"
    joined.write_bytes(b"".join(outside(f"public/{name}").read_bytes() for name in names))
    theirs = wireshark.dissect(joined, wireshark.FRAME_NAMES)
    ours = [wireshark.of_packet(packet, wireshark.FRAME_NAMES) for packet in ibwire.read(joined)]
    assert len(ours) > 20
    assert ours == [{name: frame[name] for name in wireshark.FRAME_NAMES} for frame in theirs]


def rebuilt(packet):
    """A new packet from the values of the fields, with no length, next-header field or checksum given."""
    layers = []
    for header in packet.headers:
        names = [field.name.partition(".")[2] for field in header._FIELDS if not is_derived(field.name, packet)]
        layers.append(type(header)(**{name: getattr(header, name) for name in names}))
    return Packet(*layers, packet.payload)


def is_derived(name, packet):
    if name == "reth.dma_len":
        return "WRITE_ONLY" in packet.bth.opcode.name
    inferred = ("eth.dst", "bth.opcode", "bth.becn", "bth.dest_qp", "deth.qkey", "deth.src_qp")
    return bool(FIELDS[name].pin) and name not in inferred


@in_each_folder
def test_every_packet_encodes_to_the_bytes_in_its_file(folder):
    for path in captures(folder):
        data, at = path.read_bytes(), 0
        for packet in ibwire.read(path):
            wire = bytes(packet)
            at = data.index(wire, at) + len(wire)
            outermost = packet.headers[0]
            name = "dlid" if packet.link == "infiniband" else "src"
            setattr(outermost, name, getattr(outermost, name))  # Makes it encode afresh.
            assert bytes(packet) == wire, (path.name, packet.frame.number)
        assert at == len(data) or len(data) == 24


@in_each_folder
def test_every_packet_can_be_rebuilt_from_its_fields(folder):
    count = 0
    for path in captures(folder):
        for packet in ibwire.read(path, where="icrc.ok"):
            assert bytes(rebuilt(packet)) + packet.trailer == bytes(packet), (path.name, packet.frame.number)
            count += 1
    assert count > 700


@pytest.mark.parametrize("format", ["pcap", "pcapng"])
def test_a_native_capture_survives_being_written(format):
    packets, file = list(ibwire.read(outside(NATIVE_CAPTURE))), io.BytesIO()
    ibwire.write(file, packets, format=format)
    again = list(ibwire.read(io.BytesIO(file.getvalue())))
    assert again == packets
    assert [repr(p.frame) for p in again] == [repr(p.frame) for p in packets]


def test_vectors():
    rows = table("public/vectors.tsv")
    assert len(rows) == 7
    for row in rows:
        link = {"Ethernet": "ethernet", "LRH": "infiniband", "link packet": "flow-control"}[row["starts with"]]
        packet = ibwire.decode(bytes.fromhex(row["hex"]), link)
        verdicts = {
            "ethernet": (True, None, None),
            "infiniband": (True, True, None),
            "flow-control": (None, None, True),
        }
        assert (packet.icrc_ok, packet.vcrc_ok, packet.lpcrc_ok) == verdicts[link], row["name"]
        assert bytes(rebuilt(packet)).hex() == row["hex"], row["name"]

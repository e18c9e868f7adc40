"""ibwire rewrite --set and --map, and what becomes of CRCs and checksums."""

import pytest

from ibwire import BTH, GRE, GRH, LRH, UDP, VXLAN, Ethernet, FlowControl, IPv4, IPv6, Packet
from tests.capture import files, wireshark
from tests.capture.samples import ARP, CARRIERS, ROCE, read_bytes, roce, with_fcs
from tests.cli.running import invoke, output_of, refusal


def edited(frames, *options, link_type=1, snap=None):
    return files.frames_in_pcap(output_of("rewrite", "-", "-", *options, stdin=files.pcap(frames, link_type, snap)))


def flipped(frame, at):
    frame = bytearray(bytes(frame))
    frame[at] ^= 0x10
    return bytes(frame)


@pytest.mark.parametrize("carrier", [*CARRIERS.values(), LRH(), LRH() / GRH()], ids=[*CARRIERS, "local", "global"])
def test_set_gives_the_packet_that_crafting_would(carrier):
    link_type = {"ethernet": 1, "ip": 101, "sll": 113, "sll2": 276, "infiniband": 247}[Packet(carrier).link]
    capture = files.pcap([carrier / BTH() / b"hello"], link_type)
    result = output_of("rewrite", "-", "-", "--set", "bth.pkey=0x8001", "--set", "bth.psn = 7", stdin=capture)
    assert read_bytes(result) == [carrier / BTH(pkey=0x8001, psn=7) / b"hello"]


def test_a_link_packet_gets_its_new_crc():
    record = edited([files.erf(bytes(FlowControl()), 25)], "--set", "flow_control.vl=3", link_type=197)
    assert record == [files.erf(bytes(FlowControl(vl=3)), 25)]


def test_maps_swap_and_set_takes_the_rest():
    frames = [roce(dest_qp=qp) for qp in (1, 2, 3)]
    assert edited(frames, "--map", "bth.dest_qp:1=2", "--map", "bth.dest_qp:2=1") == [
        bytes(roce(dest_qp=qp)) for qp in (2, 1, 3)
    ]
    assert edited(frames, "--set", "bth.dest_qp=9", "--map", "bth.dest_qp:1=2,2=3") == [
        bytes(roce(dest_qp=qp)) for qp in (2, 3, 9)
    ]


@pytest.mark.parametrize(
    ("ip", "a", "b", "c"), [(IPv4, "10.0.0.1", "10.0.0.2", "10.9.9.9"), (IPv6, "::a", "::b", "c::")]
)
def test_an_address_is_mapped_in_both_directions(ip, a, b, c):
    def conversation(one, other):
        return [bytes(Ethernet() / ip(src=src, dst=dst) / UDP() / BTH()) for src, dst in ((one, other), (other, one))]

    assert edited(conversation(a, b), "--map", f"ip.addr:{a}={c}") == conversation(c, b)
    assert edited(conversation(a, b), "--map", f"ip.addr:{a}={b},{b}={a}") == conversation(b, a)


def test_other_traffic_is_not_edited():
    dns = bytes(Ethernet() / IPv4() / UDP(dport=53) / b"query")
    options = ["--map", "eth.addr:02:00:00:00:00:01=02:00:00:00:00:09", "--set", "ipv4.ttl=3"]
    expected = Ethernet(src="02:00:00:00:00:09") / IPv4(ttl=3) / UDP() / BTH() / b"hello"
    assert edited([ARP, dns, ROCE], *options) == [ARP, dns, bytes(expected)]


def checksummed(*outer):
    """RoCE with an FCS and every optional checksum right, perhaps in a tunnel."""
    packet = Ethernet() / IPv4() / UDP(checksum=1) / BTH() / b"hello"
    for header in reversed(outer):
        packet = header / packet
    return with_fcs(bytes(packet.recompute()))


_OUTER = IPv4(src="198.51.100.1")
# Frames, and the offsets of the checksums in them.
CHECKSUMMED = [
    (checksummed(), (24, 40)),
    (checksummed(Ethernet(), _OUTER, GRE(has_checksum=1, options=bytes(4))), (24, 38, 66, 82)),
    (checksummed(Ethernet(), _OUTER, UDP(checksum=1), VXLAN()), (24, 40, 74, 90)),
    (checksummed(Ethernet(), IPv6(), UDP(checksum=1), VXLAN()), (60, 94, 110)),
]


def test_tshark_finds_good_checksums_good_and_bad_ones_bad(tmp_path):
    frames = []
    for frame, offsets in CHECKSUMMED:
        frames += [frame, flipped(frame, -1), *(with_fcs(flipped(frame[:-4], at)) for at in (*offsets, -1))]
    results = edited(frames, "--set", "ip.src=10.1.2.3", "--set", "bth.psn=77", "--set", "outer.ipv4.id=5")
    (tmp_path / "both").write_bytes(files.pcap(frames + results))
    names = [f"{name}.status" for name in ("eth.fcs", "ip.checksum", "udp.checksum", "gre.checksum")]
    checks = ("eth.check_fcs", "ip.check_checksum", "udp.check_checksum")
    rows = wireshark.fields(tmp_path / "both", names, *(f"-o{check}:TRUE" for check in checks))
    before, after = rows[: len(frames)], rows[len(frames) :]
    assert after == before
    for name in names:
        assert {"0", "1"} <= {status for row in before for status in row[name].split(",")}, name
    packets = read_bytes(files.pcap(results))
    assert {(packet.ipv4.src, packet.bth.psn) for packet in packets} == {("10.1.2.3", 77)}
    assert [packet.icrc_ok for packet in packets] == [packet.icrc_ok for packet in read_bytes(files.pcap(frames))]


def test_scapy_agrees_on_the_new_icrc():
    scapy = pytest.importorskip("scapy.contrib.roce")
    [frame] = edited([ROCE], "--set", "ip.dst=10.1.2.3", "--map", "bth.dest_qp:2=0xabcdef")
    theirs = scapy.Ether(frame)
    theirs[scapy.BTH].icrc = theirs["IP"].chksum = None
    assert (bytes(theirs), theirs["IP"].dst, theirs[scapy.BTH].dqpn) == (frame, "10.1.2.3", 0xABCDEF)


def test_an_fcs_inside_a_mirror_stays_good():
    def mirrored(psn):
        return with_fcs(bytes(Ethernet() / _OUTER / GRE(type=0x88BE) / with_fcs(bytes(roce(psn=psn)))))

    assert edited([mirrored(1)], "--set", "bth.psn=2") == [mirrored(2)]


def test_bad_crcs_keep_their_bytes():
    bad = flipped(ROCE, -1)
    assert edited([bad], "--set", "bth.psn=1") == [bytes(roce(psn=1))[:-4] + bad[-4:]]


def test_undoing_the_damage_does_not_make_a_bad_crc_good():
    native = bytes(LRH() / BTH())
    [packet] = read_bytes(
        output_of("rewrite", "-", "-", "--set=bth.psn=0", stdin=files.pcap([flipped(native, 19)], 247))
    )
    assert (packet.bth.psn, packet.icrc_ok, packet.vcrc_ok) == (0, False, False)
    [frame] = edited([flipped(ROCE, 22)], "--set", "ipv4.ttl=64")
    assert frame[24:26] != ROCE[24:26] and frame[:24] + frame[26:] == ROCE[:24] + ROCE[26:]
    good = checksummed()[:-4]
    [frame] = edited([flipped(good, 46)], "--set", "bth.reserved1=0")
    assert frame[40:42] not in (good[40:42], bytes(2)) and frame[:40] + frame[42:] == good[:40] + good[42:]


def test_a_crc_can_be_set():
    assert edited([ROCE], "--set", "icrc.value=0x01020304") == [ROCE[:-4] + b"\1\2\3\4"]


@pytest.mark.parametrize("snap", range(54, len(ROCE)))
def test_a_cut_packet_gets_its_headers_edited_and_no_new_crc(snap):
    expected = bytes(Ethernet() / IPv4(src="10.0.0.1") / UDP() / BTH(psn=5) / b"hello")[:-4] + ROCE[-4:]
    capture = files.pcap([ROCE], snap=snap)
    result = output_of("rewrite", "-", "-", "--set", "bth.psn=5", "--set", "ip.src=10.0.0.1", stdin=capture)
    assert result == files.pcap([expected], snap=snap)


@pytest.mark.parametrize("option", ["--set=lrh.vl=1", "--map=bth.psn:8=9", "--set=ip.src=::1"])
def test_an_edit_that_applies_to_nothing_is_remarked(option):
    result = invoke("rewrite", "-", "-", option, stdin=files.pcap([ROCE]))
    assert (result.exit_code, result.stdout_bytes) == (0, files.pcap([ROCE]))
    assert "applied to no packet" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--set bth.psn", "FIELD=VALUE"),
        ("--set bth.psn=0x1000000", "bth.psn has 24 bits"),
        ("--set bth.pns=1", "did you mean bth.psn?"),
        ("--set icrc.ok=1", "cannot be set"),
        ("--set bth.opcode=send_only", "could be any of"),
        ("--set bth.psn=1 --set bth.psn=2", "both 1 and 2"),
        ("--map bth.psn=1", "FIELD:OLD=NEW"),
        ("--map bth.psn:1", "FIELD:OLD=NEW"),
        ("--map bth.psn:1=2,1=3", "both 2 and 3"),
        ("--map ip.addr:10.0.0.1=::1", "IP version"),
    ],
)
def test_bad_edits_are_refused(options, cause, tmp_path):
    assert cause in refusal("rewrite", "-", tmp_path / "out", *options.split(), stdin=files.pcap([ROCE]))
    assert list(tmp_path.iterdir()) == []


def test_undoing_the_damage_does_not_make_a_bad_fcs_good():
    [frame] = edited([flipped(with_fcs(ROCE), 11)], "--set", "eth.src=02:00:00:00:00:01")
    assert frame[:-4] == ROCE and frame != with_fcs(ROCE)

"""One trace against another."""

import json
import random
import tracemalloc
from collections import defaultdict, deque

import numpy
import pytest

import ibwire
from ibwire import AETH, BTH, LRH, RETH, UDP, VLAN, IPv4, IPv6, Opcode
from ibwire.analysis import diff
from ibwire.analysis.diffing import pairs, running
from tests.analysis import made_up
from tests.analysis.traffic import capture, cut, exchange, mangled
from tests.cli.running import invoke, output_of, refusal
from tests.support import SAMPLES, outside
from tests.transport.pairs import HOSTS

MASK = 0xFFFFFF
STEPS = {"dest_qp": 32, "src_qp": 32, "qpn": 32, "local_qpn": 32, "remote_qpn": 32, "va": 4096, "rkey": 5}


def elsewhere(packets):
    """The same traffic on other hosts, with other numbers. Each start PSN moves by its own amount."""
    moved = []
    for packet in map(ibwire.Packet.copy, packets):
        if IPv4 in packet:
            ip = packet.ipv4
            ip.src, ip.dst, ip.id, ip.ttl = (
                "10" + ip.src[ip.src.index(".") :],
                "10" + ip.dst[ip.dst.index(".") :],
                len(moved),
                9,
            )
        if IPv6 in packet:
            packet.ipv6.hop_limit = 3
        if UDP in packet:
            packet.udp.sport, packet.eth.src = 50000, "02:00:00:00:09:09"
        if LRH in packet:
            packet.lrh.slid, packet.lrh.dlid = packet.lrh.slid + 7, packet.lrh.dlid + 7
        for header in packet.headers + packet.payload_headers:
            for name, step in STEPS.items():
                if getattr(header, name, 0) > 1:
                    setattr(header, name, getattr(header, name) + step)
            for name in ("local_comm_id", "remote_comm_id", "tid"):
                if hasattr(header, name):
                    setattr(header, name, getattr(header, name) ^ 0x55)
            for name in ("psn", "starting_psn"):
                if hasattr(header, name):
                    setattr(header, name, (getattr(header, name) - 0x1005) & MASK)
        moved.append(packet)
    return moved


def shuffled(packets, seed):
    """Another interleaving of connections, directions, requests and responses."""
    streams, rng = defaultdict(deque), random.Random(seed)
    keys = [(p.summary().partition("  ")[0], p.bth.dest_qp, 0x0D <= p.bth.opcode <= 0x12) for p in packets]
    for key, packet in zip(keys, packets, strict=True):
        streams[key].append(packet)
    rng.shuffle(keys)
    return [streams[key].popleft() for key in keys]


def compared(good, bad, **options):
    return diff(capture(good), capture(bad), **options)


def verdict(good, bad, **options):
    found = compared(good, bad, **options).difference
    frames = [packet and packet.frame.number for packet in (found.good, found.bad)]
    return (found.fields[0].field if found.fields else found.kind, *frames)


@pytest.fixture(scope="module")
def good():
    return exchange(3, qps=2, psn=0x1000)[0]


def test_every_real_capture_equals_its_moved_copy():
    paths = [*outside("soft-roce").glob("*.pcap"), *outside("public").glob("rxe*.pcap")]
    for path in paths:
        if packets := list(ibwire.read(path, where="bth")):
            result = diff(path, capture(elsewhere(packets)))
            assert (str(result), result.same) == (f"no difference in {len(packets)} packets", True), path.name
    assert len(paths) > 50


@pytest.mark.parametrize(
    ("good", "bad", "expected"),
    [
        ("drop_middle.A", "drop_middle.B", "missing packet: BAD lacks GOOD's frame 4\n"),
        ("duplicate.A", "duplicate.B", "extra packet: GOOD does not have BAD's frame 3\n"),
        ("reorder.A", "reorder.B", "out of order: GOOD's frame 3 is BAD's frame 4,"),
        ("bad_icrc.A", "bad_icrc.B", "frame 3 differ: icrc.ok is right in GOOD and wrong"),
        ("ecn_ce.A", "ecn_ce.B", "ipv4.ecn is 0 in GOOD and 3 in BAD"),
        ("rc_write", "psn_wrap", "reth.dma_len is 5001 in GOOD and 6000 in BAD"),
        ("rc_pingpong", "rc_pingpong_spurious_timeout", "BAD's frame 78, nor the 2 packets after it"),
    ],
)
def test_real_faults_are_named(good, bad, expected):
    assert expected in str(diff(outside(f"soft-roce/{good}.pcap"), outside(f"soft-roce/{bad}.pcap")))


@pytest.mark.parametrize("framing", HOSTS)
@pytest.mark.parametrize("work", [{"qps": 3}, {"qps": 3, "sizes": [0], "operations": ["SEND"]}])
def test_timing_and_numbering_are_no_difference(framing, work):
    packets = exchange(1, framing, psn=0x1000, **work)[0]
    for seed in range(3):
        result = compared(packets, shuffled(elsewhere(packets), seed))
        assert (result.difference, result.packets) == (None, len(packets))


@pytest.mark.parametrize(
    "name",
    [
        "bth.psn", "bth.pkey", "bth.ack_req", "bth.solicited", "bth.reserved2", "bth.dest_qp", "aeth.msn",
        "aeth.syndrome", "reth.dma_len", "ipv4.dscp", "ipv4.checksum", "udp.checksum",
    ],
)  # fmt: skip
def test_a_planted_field_is_named(good, name):
    header, field = name.split(".")
    places = [index for index, packet in enumerate(good) if any(header == h._NAME for h in packet.headers)]
    for index in places[len(places) // 4 :: len(places) // 5]:
        bad = elsewhere(good)
        target = getattr(bad[index], header)
        setattr(target, field, getattr(target, field) ^ (0x100 if field == "dest_qp" else 1))
        assert verdict(good, bad) == (name, index + 1, index + 1)


def test_every_lost_or_repeated_packet_is_found(good):
    for index in range(0, len(good), 5):
        moved = elsewhere(good)
        assert verdict(good, moved[:index] + moved[index + 1 :]) == ("missing", index + 1, None)
        assert verdict(good, moved[: index + 1] + moved[index:]) == ("extra", None, index + 2)


def test_a_symmetric_exchange_is_not_turned_round():
    good = list(ibwire.read(outside("soft-roce/rc_pingpong.pcap"), where="bth"))
    for index in range(0, len(good), 3):
        bad = elsewhere(good)
        bad[index].bth.pkey = 1
        assert verdict(good, bad) == ("bth.pkey", index + 1, index + 1)


def test_payloads_pads_lengths_and_crcs():
    good = [LRH() / BTH(psn=psn) / bytes(range(psn, 41 + psn)) for psn in range(3)]

    def planted(name, value):
        bad = elsewhere(good)
        setattr(bad[1], name, value)
        return compared(good, bad).difference.fields[0]

    assert planted("payload", bytes(range(1, 41)) + b"\xff") == ("payload", "29", "ff", None, 40)
    assert planted("payload", bytes(range(1, 41))) == ("payload.len", "41", "40", None, None)
    assert planted("pad", b"abc")[:3] == ("pad", "000000", "616263")
    assert planted("icrc", 5)[:3] == ("icrc.ok", "right", "wrong (0x5)")
    assert planted("vcrc", 5).field == "vcrc.ok"


def test_addresses_and_keys_must_correspond():
    good = list(ibwire.read(SAMPLES / "rc_read.pcap"))
    for name in ("va", "rkey"):
        bad = elsewhere(good)
        setattr(bad[6].reth, name, getattr(bad[6].reth, name) + 1)
        assert verdict(good, bad) == (f"reth.{name}", 7, 7)
        assert compared(good, bad, ignore=f"reth.{name}").same
    bad = elsewhere(good)
    bad[6].ipv4.dst = "10.9.9.9"
    assert verdict(good, bad) == ("ip.dst", 7, 7)


def test_acknowledgements_that_are_all_off_by_one_differ(good):
    bad = elsewhere(good)
    for packet in bad:
        packet.bth.psn = (packet.bth.psn + (0x0D <= packet.bth.opcode <= 0x12)) & MASK
    assert verdict(good, bad)[0] == "bth.psn"


def test_a_start_psn_must_be_the_one_announced():
    good = list(ibwire.read(SAMPLES / "rping_cm.pcap", where="bth"))
    bad = elsewhere(good)
    assert compared(good, bad).same
    bad[1].cm_rep.starting_psn += 1
    assert verdict(good, bad) == ("bth.psn", 4, 4)


def test_a_reused_queue_pair_may_start_anywhere():
    good, bad = ([LRH() / BTH(psn=psn) for psn in psns] for psns in ([1, 2, 900000, 900001], [7, 8, 55, 56]))
    assert compared(good, bad).same


def test_options_widen_and_narrow(good):
    bad = elsewhere(good)
    for name in ("bth.psn", "ipv4.ttl", "bth.dest_qp", "icrc.value"):
        assert verdict(good, bad, compare=name) == (name, 1, 1)
    tagged = [ibwire.Packet(p.eth, VLAN(id=5), *p.headers[1:], p.payload).recompute() for p in bad]
    assert verdict(good, tagged) == ("headers", 1, 1)
    assert compared(good, tagged, ignore="vlan").same
    six = exchange(3, "ipv6", qps=2)[0]
    assert compared(good, six, ignore=["ip", "vlan"]).same
    assert compared(good, exchange(3, "local", qps=2)[0], ignore="eth,ip,udp,lrh").same
    for packet in bad:
        packet.payload = bytes(len(packet.payload))
    assert compared(good, bad, ignore="payload").same
    assert compared(good, bad, where="payload.len == 0").same


@pytest.mark.parametrize("snap", [60, 100])
def test_a_snap_length_is_no_difference_but_is_mentioned(good, snap):
    result = compared(good, [cut(packet, snap) for packet in elsewhere(good)])
    assert result.same and "only as far as captured" in str(result)


@pytest.mark.parametrize("framing", ["global", "ipv4"])
def test_mangled_frames_are_explained(framing):
    packets = exchange(framing=framing, count=2)[0] + list(ibwire.read(SAMPLES / "rping_cm.pcap")) * (framing == "ipv4")
    for seed in range(6):
        spoilt = list(mangled(packets, seed))
        assert compared(spoilt, spoilt).same
        assert "frame" in str(compared(packets, spoilt).difference)
        assert "frame" in str(compared(spoilt, packets).difference)


@pytest.fixture
def short_rounds(monkeypatch):
    monkeypatch.setattr(running, "_TURN", 256)
    monkeypatch.setattr(pairs, "_SETTLED", 256)


def test_skew_makes_no_false_difference(short_rounds):
    flows = [[LRH() / BTH(dest_qp=qp, psn=psn) / bytes([qp]) for psn in range(1200)] for qp in (2, 3)]
    good, bad = flows[0] + flows[1], elsewhere(flows[1] + flows[0])
    assert compared(good, bad).packets == 2400
    good = flows[0][:900] + flows[1] + flows[0][900:]
    bad = elsewhere(flows[0][:100] + flows[1] + flows[0][100:])
    bad[1000].bth.pkey = 1
    assert verdict(good, bad) == ("bth.pkey", 1801, 1001)


def test_a_fault_in_every_packet_is_found_without_reading_to_the_end(short_rounds, monkeypatch):
    monkeypatch.setattr(pairs, "_OVERDUE", 512)
    good, bad = (capture(LRH() / BTH(psn=psn, pkey=pkey) / bytes(1024) for psn in range(4000)) for pkey in (1, 2))
    assert diff(good, bad).difference.fields[0].field == "bth.pkey"
    assert bad.read()


def test_long_traces_stream(tmp_path, short_rounds):

    def peak(count):
        rows = numpy.arange(count)
        template = LRH() / BTH() / RETH() / bytes(1024)
        ibwire.write_columns(tmp_path / "a", template, {"bth.psn": rows // 4, "bth.dest_qp": 2 + rows % 4})
        columns = {"bth.psn": 9 + rows // 4, "bth.dest_qp": 7 + rows % 4, "bth.solicited": rows == count - 500}
        ibwire.write_columns(tmp_path / "b", template, columns)
        tracemalloc.start()
        assert diff(tmp_path / "a", tmp_path / "b").difference.bad.frame.number == count - 499
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(6000) < 1.3 * peak(2000)


def test_the_command(tmp_path):
    good, bad = (LRH() / BTH(opcode=Opcode.RC_ACKNOWLEDGE, psn=msn) / AETH(msn=msn) for msn in (1, 2))
    path = tmp_path / "good.hex"
    path.write_text(bytes(good).hex())
    assert (
        output_of("diff", path, "-", "--ignore", "aeth.msn", stdin=bytes(bad).hex()) == b"no difference in 1 packet\n"
    )
    result = invoke("diff", path, "-", "--format", "json", stdin=bytes(bad).hex())
    report = json.loads(result.stdout)
    assert (result.exit_code, report["version"], report["same"]) == (1, 1, False)
    assert report["difference"]["fields"] == [
        {"field": "aeth.msn", "good": "1", "bad": "2", "expected": None, "offset": None}
    ]
    assert report["difference"]["bad"] == {"frame": 1, "summary": bad.summary()}
    assert invoke("diff", path, "-", stdin=capture([]).read()).stdout.startswith("missing packet")
    assert "no such file" in refusal("diff", path, tmp_path / "absent")
    assert "did you mean bth.psn" in refusal("diff", path, path, "--ignore", "psn")
    assert "both ignored and compared" in refusal("diff", path, path, "--ignore", "bth", "--compare", "bth.psn")
    assert "no InfiniBand or RoCE packet" in refusal("diff", path, path, "--where", "reth")


def test_credits_and_link_frames_count_only_when_asked():
    good, bad = (
        [ibwire.FlowControl(fccl=code), LRH() / BTH(opcode=Opcode.RC_ACKNOWLEDGE) / AETH(syndrome=code)]
        for code in (3, 4)
    )
    assert verdict(good, bad) == ("aeth.syndrome", 2, 2)
    assert compared(good, bad, ignore="aeth.credits").same
    assert verdict(good, bad, compare="flow_control") == ("flow_control.fccl", 1, 1)


@pytest.mark.parametrize("renumbering", [0, 7, 1000])
@pytest.mark.parametrize("place", [0, 1, 17, 70])
def test_one_fault_among_many_connections_that_are_alike(place, renumbering):
    def trace(shift):
        return [
            packet
            for psn in range(3)
            for qp in range(shift, shift + 20)
            for packet in (made_up.send(psn, 4 * psn, qp=0x100 + qp), made_up.ack(psn, psn + 1, qp=0x500 + qp))
        ]

    good, changed, short = trace(0), trace(renumbering), trace(renumbering)
    changed[place].bth.pkey = 5
    del short[place]
    for bad in (changed, short):
        assert diff(made_up.capture(good), made_up.capture(bad)).difference.good.frame.number == place + 1


@pytest.mark.parametrize(
    ("name", "tunnel"),
    [("erspan2", ibwire.GRE() / ibwire.ERSPAN2()), ("gre", ibwire.GRE(type=0x88BE)), ("vxlan", UDP() / ibwire.VXLAN())],
)
def test_a_mirrors_trace_compares_with_a_direct_one_down_to_its_inner_ip_header(name, tunnel):
    direct = list(ibwire.read(SAMPLES / "rc_read.pcap"))
    mirrored = [ibwire.Ethernet() / IPv6() / tunnel / packet for packet in direct]
    assert not diff(capture(direct), capture(mirrored)).same
    assert diff(capture(direct), capture(mirrored), ignore=name).same
    mirrored[3].ipv4.dscp = 26
    [field] = diff(capture(direct), capture(mirrored), ignore=name).difference.fields
    assert field.field == "ipv4.dscp"

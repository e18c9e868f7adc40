"""The analyzer on real captures, whose faults are known from how they were recorded."""

import csv

import pytest

import ibwire
from ibwire import BTH, IPv4
from ibwire.analysis import analyze, check_sequences
from ibwire.wire.generated.constants import TRAITS
from tests.analysis.made_up import US, at, capture, kinds, real, report_of
from tests.support import outside

# For each file with a fault: its findings, each with words of its message and a frame that it must name.
FINDINGS = {
    "bad_icrc.A": [("packet-lost", "lost or damaged after the tap", 3)],
    "bad_icrc.B": [("bad-icrc", "bad ICRC", 3)],
    "drop_ack.A": [("timeout", "cannot tell", 3)],
    "drop_ack.B": [("ack-lost", "after the tap", 3), ("timeout", "545 ms", 4)],
    "drop_atomic_ack.A": [("timeout", "cannot tell", 4)],
    "drop_atomic_ack.B": [("response-lost", "after the tap", 4), ("timeout", "543.2 ms", 5)],
    "drop_last.A": [("timeout", "cannot tell", 5)],
    "drop_last.B": [("packet-lost", "before the tap", 7), ("timeout", "544.1 ms", 4)],
    "drop_middle.A": [("packet-lost", "after the tap: PSN 4099", 4)],
    "drop_middle.B": [("packet-lost", "before the tap: PSN 4099", 8)],
    "drop_middle_psn_wrap.A": [("packet-lost", "after the tap: PSN 16777215", 4)],
    "drop_middle_psn_wrap.B": [("packet-lost", "before the tap: PSN 16777215", 7)],
    "drop_nak.A": [("timeout", "cannot tell", 7)],
    "drop_nak.B": [("packet-lost", "before the tap: PSN 4097", 6), ("timeout", "NAK in frame 6 was lost", 6)],
    "drop_read_response.A": [("response-lost", "before the tap: PSN 4099", 9), ("timeout", "560 ms", 9)],
    "drop_read_response.B": [("response-lost", "after the tap: PSN 4099", 10), ("timeout", "560 ms", 10)],
    "duplicate.B": [("duplicate", "PSN 4097", 3)],
    "ecn_ce.B": [("ecn-marked", "1 packet", 2)],
    "rc_pingpong_spurious_timeout": [("ack-lost", "or came too late", 74), ("timeout", "answer had passed", 78)],
    "remote_access_error": [("remote-access-error", "PSN 4097", 4)],
    "remote_access_error_read": [("remote-access-error", "PSN 4097", 4)],
    "reorder.A": [("reordered", "after the tap: PSN 4098", 8)],
    "reorder.B": [("reordered", "before the tap: PSN 4098", 4)],
    "retry_exceeded.A": [("retries-exhausted", "twice", 3), ("timeout", "twice", 2)],
    "rnr_nak": [("receiver-not-ready", "4 RNR NAKs", 2)],
    "rnr_retry_exceeded": [("retries-exhausted", "RNR", 6), ("receiver-not-ready", "3 RNR NAKs", 2)],
    "send_too_long": [("remote-operational-error", "too short", 2)],
    "uc_drop_middle.B": [("capture-gap", "cannot tell", 5)],
}
CLEAN = [
    "rc_write",
    "rc_read",
    "rc_pingpong",
    "perftest_read",
    "perftest_write",
    "psn_wrap",
    "rc_fetch_add",
    "rping_cm",
]


def manifest():
    with outside("soft-roce/MANIFEST.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_totals_equal_the_manifest_s():
    columns = ("roce_packets", "bad_icrc_in_file", "naks_in_file", "repeated_requests_in_file")
    for row in manifest():
        totals = analyze(outside(f"soft-roce/{row['file']}")).totals
        ours = [totals.packets, totals.bad_icrc, totals.naks, totals.repeated_requests]
        assert ours == [int(row[column]) for column in columns], row["file"]


@pytest.mark.parametrize("name", FINDINGS)
def test_the_finding_names_the_fault(name):
    [connection] = analyze(outside(f"soft-roce/{name}.pcap")).connections
    assert [finding.kind for finding in connection.findings] == [kind for kind, _, _ in FINDINGS[name]]
    for finding, (_, words, frame) in zip(connection.findings, FINDINGS[name], strict=True):
        assert words in finding.message and frame in finding.frames
        assert finding.certain == ("cannot tell" not in finding.message)


def test_all_others_have_no_finding_and_none_breaks_a_rule():
    paths = [*outside("public").glob("*.pcap*"), *outside("soft-roce").glob("*.pcap")]
    assert len(paths) > 100
    for path in paths:
        assert path.stem in FINDINGS or kinds(analyze(path)) == [], path.name
        assert [verdict for verdict in check_sequences(path).values() if verdict.violations] == [], path.name


def test_figures():
    [connection] = report_of(real("drop_middle.A")).connections
    writes, acks = connection.directions
    assert (str(connection), connection.pairing, connection.mtu) == (
        "192.0.2.1 QP 0x2a <> 192.0.2.2 QP 0x3b",
        "psn",
        1024,
    )
    assert (writes.operations, writes.message_sizes.mean, writes.payload_bytes) == ({"write": 2}, 8192, 16384)
    assert (writes.retransmitted_bytes, acks.naks["sequence"], sum(writes.slice_bytes)) == (5 * 1024, 1, 16384)
    times = [packet.frame.time_ns for packet in real("drop_middle.A")]
    assert (writes.recovery_ns, writes.ack_latency_ns.max) == (times[13] - times[3], times[23] - times[22])


def test_read_figures_and_the_cm_exchange():
    packets = real("rc_read")
    asked, answered = report_of(packets).connections[0].directions
    assert (asked.operations, asked.payload_bytes, answered.payload_bytes) == ({"read": 3}, 0, 15003)
    assert asked.read_latency_ns.max == max(packets[n + 5].frame.time_ns - packets[n].frame.time_ns for n in (0, 6, 12))
    [connection] = report_of(real("rping_cm_ipv6")).connections
    assert (connection.pairing, connection.service, connection.ends[0].address) == ("cm", "port 7174", "2001:db8::1")


@pytest.mark.parametrize("name", CLEAN)
def test_a_frame_missing_from_the_capture_is_no_loss(name):
    packets, seen = real(name), set()
    for missing in range(len(packets)):
        thinned = packets[:missing] + packets[missing + 1 :]
        seen |= set(kinds(report_of(thinned)))
        assert not any(verdict.violations for verdict in check_sequences(capture(thinned)).values())
    assert seen == {"capture-gap"}


@pytest.mark.parametrize("name", CLEAN)
def test_partial_views_of_a_clean_connection_raise_no_alarm(name):
    packets = [packet for packet in real(name) if BTH in packet]
    views = [packets[start:] for start in range(1, 14)] + [packets[:end] for end in range(1, 14)]
    views += [[p for p in packets if p.ipv4.src == source] for source in ("192.0.2.1", "192.0.2.2")]
    views += [[p for p in packets if TRAITS[p.bth.opcode].is_response == which] for which in (True, False)]
    for size in (54, 60, 70, 128):
        cut = (ibwire.decode(bytes(p)[:size], "ethernet", wire_len=len(p)) for p in packets)
        views.append([at(whole.frame.time_ns, part) for whole, part in zip(packets, cut, strict=True)])
    assert [kinds(report_of(view)) for view in views] == [[]] * len(views)


@pytest.mark.parametrize("name", ["rc_pingpong", "rc_read", "rping_cm", "drop_middle.B", "drop_ack.B", "rnr_nak"])
@pytest.mark.parametrize(("lag_ns", "keeps_ids"), [(0, True), (30 * US, True), (2 * US, False), (30 * US, False)])
def test_a_capture_mirrored_twice_says_the_same(name, lag_ns, keeps_ids):
    packets = real(name)
    for packet in packets if not keeps_ids else ():
        if IPv4 in packet:
            packet.ipv4.id = 0
    copies = [at(packet.frame.time_ns + lag_ns, packet) for packet in packets]
    once, twice = report_of(packets), report_of(sorted(packets + copies, key=lambda packet: packet.frame.time_ns))
    assert kinds(twice) == kinds(once) and twice.totals.mirror_copies
    assert (twice.totals.repeated_requests, twice.totals.naks) == (once.totals.repeated_requests, once.totals.naks)


@pytest.mark.parametrize("name", ["rc_write", "rc_pingpong", "rping_cm", "rc_send_imm"])
@pytest.mark.parametrize("later_ns", [-5 * 10**9, 5 * 10**9, 100 * 10**9])
def test_the_same_queue_pairs_used_again_are_another_connection(name, later_ns):
    packets = real(name)
    report = report_of(packets + [at(packet.frame.time_ns + later_ns, packet) for packet in packets])
    assert (kinds(report), len(report.connections), report.totals.repeated_requests) == ([], 2, 0)
    assert report.connections[0].total("payload_bytes") == report.connections[1].total("payload_bytes")

"""What an operator reads first, on captures that were made in a hurry."""

import pytest

import ibwire
from ibwire import AETH, BTH, CNP, PFC, UDP, Ethernet, IPv4
from ibwire.analysis import analyze, analyze_to_html, check_sequences
from ibwire.analysis.connections.text import headline, render
from tests.analysis.made_up import MS, US, A, B, ack, capture, kinds, read, report_of, response, send, timed
from tests.support import SAMPLES, run_ibwire

CLEAN = [packet for psn in range(4) for packet in (send(psn), ack(psn, psn + 1))]
NOTICE = Ethernet() / IPv4(src=B, dst=A) / UDP() / BTH(dest_qp=0x10) / CNP()
PAUSE = Ethernet() / PFC(enable=8, time3=0xFFFF)


@pytest.mark.parametrize("gap_ns", [0, US, 10 * US, MS])
def test_a_flood_of_cnps_is_no_mirror(gap_ns):
    report = report_of(timed(*CLEAN, *[NOTICE] * 500, gap_ns=gap_ns))
    assert (report.totals.cnps, report.totals.mirror_copies, kinds(report)) == (500, 0, [])
    assert "500 CNPs asked senders to slow down" in render(report)


def test_a_mirror_copies_cnps_too():
    report = report_of(timed(*(packet for packet in [*CLEAN, *[NOTICE] * 50] for _ in range(2))))
    assert (report.totals.cnps, report.totals.mirror_copies) == (50, 58)


@pytest.mark.parametrize("gap_ns", [0, US])
def test_one_packet_twenty_times_is_no_mirror(gap_ns):
    report = report_of(timed(*[send(0)] * 20, gap_ns=gap_ns))
    assert (kinds(report), report.totals.repeated_requests, report.totals.mirror_copies) == (["duplicate"], 19, 0)


@pytest.mark.parametrize("gap_ns", [0, US, MS, 1000 * MS])
@pytest.mark.parametrize("first_try", [(0, 1, 3), (0, 1, 2, 3)])
def test_a_nak_that_is_heeded_at_the_pace_of_the_capture_is_no_timeout(first_try, gap_ns):
    steps = [*map(send, first_try), ack(2, 2, 0x60), send(2), send(3), ack(3, 4)]
    assert kinds(report_of(timed(*steps, gap_ns=gap_ns))) == ["packet-lost"]


def test_without_times_no_wait_is_too_short():
    steps = [send(0), ack(0, 0, 0x2E)] * 5 + [send(0), ack(0, 1)]
    verdicts = [check_sequences(capture(timed(*steps, gap_ns=gap)))["rnr-wait"].verdict for gap in (0, US)]
    assert verdicts == ["cannot tell", "violation"]
    assert "no times that differ" in render(report_of(timed(*steps, gap_ns=0)))


def test_a_whole_clean_capture_passes():
    def verdicts(packets):
        found = check_sequences(capture(timed(*packets)))
        return found["opcode-sequence"].verdict, found["msn-step"].verdict

    assert verdicts(CLEAN) == ("pass", "pass")
    assert verdicts(CLEAN[:4] + CLEAN[6:]) == ("cannot tell", "cannot tell")


def test_goodput_over_time_covers_a_stall_at_the_end():
    [way] = report_of(timed(send(0), 500 * MS, send(0), 500 * MS, send(0))).connections[0].directions
    assert way.slice_ns * len(way.slice_bytes) > way.last_ns - way.first_ns and sum(way.slice_bytes) == 8


def test_a_pause_storm_leads_the_headline():
    storm = timed(*[PAUSE] * 101, gap_ns=200 * US)
    assert headline(report_of(storm)).endswith(": 101 frames in 20 ms, 1 pause storm, no connection")
    assert headline(report_of(timed(*CLEAN) + storm)).endswith(", 1 pause storm, 1 connection")


def test_pauses_that_lapse_are_not_said_to_be_kept_up():
    storm = timed(*[PAUSE] * 50, gap_ns=MS)
    assert "paused priority 3 again and again" in report_of(storm).findings[0].message
    assert "kept priority 3 paused" in report_of(storm, rate="25Gb/s").findings[0].message


def test_a_slow_link_needs_few_frames_for_a_storm():
    storm = timed(*[PAUSE] * 50, gap_ns=20 * MS)
    assert (kinds(report_of(storm)), kinds(report_of(storm, rate="1Gb/s"))) == ([], ["pause-storm"])


def test_goodput_has_a_unit_that_suits_it_and_one_frame_is_singular():
    assert " kb/s " in render(analyze(SAMPLES / "rnr_nak.pcap"))
    assert " Frame 3.\n" in render(analyze(SAMPLES / "bad_icrc.B.pcap"))


@pytest.mark.parametrize("gap_ns", [0, US, 10 * US])
def test_a_quick_go_back_with_one_ack_is_no_mirror(gap_ns):
    report = report_of(timed(*map(send, (0, 1, 2, 0, 1, 2)), ack(2, 3), gap_ns=gap_ns))
    assert (report.totals.repeated_requests, report.totals.mirror_copies) == (3, 0) and kinds(report)


def test_a_filter_is_owned_up_to():
    assert "no InfiniBand or RoCE packet that matches" in render(report_of(timed(*CLEAN), where="bth.psn == 9"))
    assert "match the filter were analysed" in render(report_of(timed(*CLEAN), where="bth.psn != 1"))
    assert "filter" not in render(report_of(timed(*CLEAN)))


def test_a_finding_names_its_file_however_many_there_are(tmp_path):
    packets = timed(*map(send, range(30)), ack(29, 29, 0x62))
    for number, packet in enumerate(packets):
        ibwire.write(tmp_path / f"part{number}.pcap", [packet])
    paths = sorted(tmp_path.iterdir())
    text = render(analyze(paths))
    assert f"Frame 30 is frame 1 of {tmp_path / 'part29.pcap'}." in text
    assert "remote-access-error" in text.splitlines()[4]
    assert "part29.pcap at frame 30" in analyze_to_html(paths)


def test_much_trouble_is_summed_up_first():
    steps = [packet for n in range(30) for packet in (send(100 * n, qp=32 + n), ack(100 * n, 0, 0x62, qp=96 + n))]
    assert render(report_of(timed(*steps))).splitlines()[4].split() == ["remote-access-error", "30", "30"]


def test_cases_in_the_other_direction_are_said_to_be():
    packets = timed(*CLEAN)
    for packet in packets:
        packet.icrc ^= 1
    [(_, finding)] = report_of(packets).all_findings()
    assert finding.message.endswith("(and 4 more the other way).")


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [('"drop"', "response-lost", "before the tap: PSN 9 is missing"), ('"corrupt", byte = 100', "bad-icrc", "ICRC")],
)
def test_a_read_response_that_never_passed_whole(fault, kind, words, tmp_path):
    (tmp_path / "read.toml").write_text(f"""
        version = 1
        link = {{length = "200m"}}
        traffic = [
            {{name = "upload", kind = "write", from = "h0", to = "h1", size = "32KiB", count = 10, depth = 2}},
            {{name = "fetch", kind = "read", from = "h0", to = "h1", size = "16KiB", count = 8, depth = 1}},
        ]
        fault = [{{kind = {fault}, traffic = "fetch", role = "response", packet = 10}}]
    """)
    run_ibwire("emulate", tmp_path / "read.toml", "--pcap", tmp_path / "read.pcap").check_returncode()
    [(_, finding)] = analyze(tmp_path / "read.pcap").all_findings()
    assert finding.kind == kind and words in finding.message


def test_a_response_that_is_lost_counts_once_where_the_pairing_is_a_guess():
    def answer(psn, qp):
        return response("RDMA_READ_RESPONSE_ONLY", psn, AETH(msn=psn + 9), bytes(8), qp=qp)

    first, last = (
        response(f"RDMA_READ_RESPONSE_{name}", psn, AETH(msn=10), bytes(1024), qp=0x11)
        for name, psn in (("FIRST", 1), ("LAST", 2))
    )
    alike = [read(0, 8, qp=0x21), read(0, 8, qp=0x22), answer(0, 0x11), answer(0, 0x12)]
    again = [
        read(2, 1024, va=1024, qp=0x21),
        response("RDMA_READ_RESPONSE_ONLY", 2, AETH(msn=10), bytes(1024), qp=0x11),
    ]
    [(connection, finding)] = report_of(timed(*alike, read(1, 2048, qp=0x21), first, last, *again)).all_findings()
    assert (connection.pairing, finding.kind, finding.count) == ("timing", "response-lost", 1)

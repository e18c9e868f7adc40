"""What the HTML page holds. test_page_in_browser.py has what it shows."""

import base64
import gzip
import io
import json
import os
import re
import threading
import zlib

import pytest

import ibwire
from ibwire.analysis import analyze, analyze_to_html
from ibwire.analysis.connections.running import report_on
from ibwire.analysis.page import contents
from ibwire.analysis.page.rendering import page_of
from ibwire.capture.series import Series
from ibwire.query.filter import Filter
from tests.analysis.crowds import write_crowd
from tests.analysis.traffic import capture, exchange, mangled
from tests.support import SAMPLES, outside, run_ibwire
from tests.transport.pairs import HOSTS

NEW, RESPONSE, ACK, REPEAT, NAK, DAMAGED = range(6)
DAMAGED_CAPTURE = SAMPLES / "bad_icrc.B.pcap"


def data_of(page):
    return json.loads(zlib.decompress(base64.b64decode(re.search(r'id="data"[^>]*>([^<]*)', page)[1])))


def seen(connection, role):
    return sum(space[role]["seen"] for space in connection["trace"]["spaces"])


def assert_agrees_with_report(data):
    for connection in data["connections"]:
        assert connection["trace"]["packets"] == sum(way["packets"] for way in connection["directions"])
        assert seen(connection, NAK) == sum(sum(way["naks"].values()) for way in connection["directions"])


def test_every_real_capture_has_its_packets_and_the_frames_of_its_findings():
    paths = [*outside("soft-roce").glob("*.pcap"), *outside("public").glob("*.pcap")]
    proofs = 0
    for path in paths:
        data = data_of(analyze_to_html(path))
        assert_agrees_with_report(data)
        packets = list(ibwire.read(path))
        for finding in data["findings"]:
            steps = {step["frame"]: step for step in data["connections"][finding["connection"]]["trace"]["steps"]}
            assert steps.keys() >= set(finding["frames"]), path
            assert all(step["psn"] % 2**24 == packets[frame - 1].bth.psn for frame, step in steps.items())
            proofs += len(finding["frames"])
        if not data["findings"]:
            assert not any(step["missing"] for c in data["connections"] for step in c["trace"]["steps"]), path
            assert not any(seen(c, REPEAT) for c in data["connections"]), path
    assert proofs > 50


@pytest.mark.parametrize("framing", HOSTS)
def test_clean_traffic_has_no_repeat_or_gap_on_any_framing_even_across_a_wrap(framing):
    data = data_of(analyze_to_html(capture(exchange(framing=framing, psn=2**24 - 5)[0])))
    assert_agrees_with_report(data)
    (connection,) = data["connections"]
    assert not seen(connection, REPEAT)
    assert not any(step["missing"] for step in connection["trace"]["steps"])
    for space in connection["trace"]["spaces"]:
        psns = [psn for _, _, psn in space[NEW]["points"]]
        assert psns == sorted(psns) and psns[0] < 2**24 < psns[-1] < 2**24 + 100


def test_connections_that_use_the_same_queue_pairs_in_turn_keep_their_own_packets():
    first, second = exchange(psn=100)[0], exchange(seed=1, psn=5_000_000)[0]
    data = data_of(analyze_to_html(capture(first + second)))
    assert [c["trace"]["packets"] for c in data["connections"]] == [len(first), len(second)]
    assert data["connections"][1]["trace"]["steps"][0]["frame"] == len(first) + 1


def test_a_mirrors_copies_are_not_drawn_as_repeats():
    packets = list(ibwire.read(SAMPLES / "rc_read.pcap"))
    (connection,) = data_of(analyze_to_html(capture(p for packet in packets for p in (packet, packet))))["connections"]
    assert (connection["trace"]["packets"], seen(connection, REPEAT)) == (len(packets), 0)


def test_thinning_keeps_a_lone_repeat_beside_a_burst_of_them(tmp_path):
    lost = [*range(1000, 31_000, 4), 90_000]
    page = analyze_to_html(write_crowd(tmp_path / "long.pcap", 1, 120_000, lambda _: lost))
    samples = data_of(page)["connections"][0]["trace"]["spaces"][0]
    assert samples[NAK]["seen"] == len(lost) > 3 * len(samples[NAK]["points"])
    assert 90_000 in [psn for _, _, psn in samples[REPEAT]["points"]]
    assert [samples[NEW]["points"][end][2] for end in (0, -1)] == [0, 119_999]
    assert len(page) < 250_000


def test_what_is_left_out_is_said_and_a_rare_finding_is_kept(tmp_path, monkeypatch):
    for name, limit in {"MOST_TRACED": 4, "MOST_WITH_GOODPUT": 6, "MOST_LISTED": 10}.items():
        monkeypatch.setattr(contents, name, limit)
    packets = list(ibwire.read(write_crowd(tmp_path / "crowd.pcap", 30, 8, lambda n: [4] * (n < 29))))
    next(packet for packet in packets if packet.bth.dest_qp == 0x100 + 29).bth.fecn = 1
    page = analyze_to_html(capture(packets))
    data = data_of(page)
    assert "4 of the 30 connections have PSN plots" in page and "20 connections could not be listed" in page
    assert len(data["connections"]) == 10 and sum(bool(c["trace"]) for c in data["connections"]) == 4
    assert data["findings"][-1]["kind"] == "ecn-marked"
    assert data["connections"][data["findings"][-1]["connection"]]["trace"]


def test_the_filter_holds_in_both_passes():
    assert_agrees_with_report(data_of(analyze_to_html(DAMAGED_CAPTURE, where="bth.psn != 4097")))


@pytest.mark.parametrize("seed", range(5))
def test_mangled_packets_still_make_a_page(seed):
    packets = list(mangled(exchange(seed)[0], seed))
    assert len(data_of(analyze_to_html(capture(packets)))["connections"]) == len(analyze(capture(packets)).connections)


def test_pipes_file_objects_and_parts_give_what_the_file_gives(tmp_path):
    expected, content = data_of(analyze_to_html(DAMAGED_CAPTURE)), DAMAGED_CAPTURE.read_bytes()
    assert data_of(analyze_to_html(io.BytesIO(gzip.compress(content)))) == expected

    (spool := tmp_path / "spool").mkdir()
    for name in ("-", "/dev/stdin"):
        done = run_ibwire("analyze", name, "--format", "html", stdin=content, env={"TMPDIR": str(spool)})
        assert (done.returncode, data_of(done.stdout.decode()), os.listdir(spool)) == (0, expected, [])

    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    assert data_of(analyze_to_html(pipe)) == expected

    packets, early, late = list(ibwire.read(DAMAGED_CAPTURE)), tmp_path / "early.pcap", tmp_path / "late.pcap"
    ibwire.write(early, packets[:6])
    ibwire.write(late, packets[6:])
    assert data_of(analyze_to_html([late, early])) == expected


def test_a_capture_that_is_cut_short_makes_a_page_that_says_so(tmp_path):
    (cut := tmp_path / "cut.pcap").write_bytes(DAMAGED_CAPTURE.read_bytes()[:9000])
    done = run_ibwire("analyze", cut, "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert done.returncode == 2 and b"cut short" in done.stderr and "cut short" in page and "changed" not in page
    assert_agrees_with_report(data_of(page))


def test_a_capture_that_shrinks_between_the_passes_is_remarked_on():
    with Series(DAMAGED_CAPTURE) as whole, Series(io.BytesIO(DAMAGED_CAPTURE.read_bytes()[:3000])) as shrunk:
        assert "The capture changed" in page_of(report_on(whole, Filter(None), "100Gb/s"), shrunk, Filter(None))


def test_bad_input_leaves_no_page_and_the_input_is_never_replaced(tmp_path):
    done = run_ibwire("analyze", "-", "-o", tmp_path / "page.html", stdin=b"\xff" * 100)
    assert (done.returncode, os.listdir(tmp_path)) == (2, []) and b"standard input" in done.stderr
    (path := tmp_path / "in.pcap").write_bytes(DAMAGED_CAPTURE.read_bytes())
    assert run_ibwire("analyze", path, "--format", "html", "-o", path).returncode == 2
    assert path.read_bytes() == DAMAGED_CAPTURE.read_bytes()

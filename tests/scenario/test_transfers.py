"""WRITE, READ and SEND traffic, and fault rules that name its packets."""

import io
import math
import random
import tracemalloc

import pytest
from pytest import approx

from ibwire.fabric import SettingError
from ibwire.scenario import page, run, sentences, text
from ibwire.scenario.latencies import Latencies
from ibwire.scenario.running import play, prepare
from ibwire.scenario.source import Source
from ibwire.transport.memory import Window
from tests.scenario.test_running import captured, sampled

KINDS = ["write", "read", "send"]
RECOVERY = ["retransmitted_packets", "timeouts", "sequence_naks", "implicit_naks", "rnr_naks"]


def entry(kind, **keys):
    return {"kind": kind, "from": "h0", "to": "h1", "size": 12288, "count": 1} | keys


def setup(*traffic, faults=(), **keys):
    return {"traffic": list(traffic), "fault": [{"kind": "drop"} | fault for fault in faults], **keys}


def results_of(*traffic, **keys):
    return run("one-nak", setup(*traffic, **keys))


def only(*traffic, **keys):
    [result] = results_of(*traffic, **keys)["traffic"]
    return result


def repairs(result):
    return {key: result[key] for key in RECOVERY if result[key]}


def test_the_capture_of_one_lost_packet():
    packets = captured("one-nak", {})
    assert [(p.bth.opcode.name, p.bth.psn) for p in packets if p.lrh.slid == 1] == [
        ("RC_RDMA_WRITE_FIRST", 0),
        *[("RC_RDMA_WRITE_MIDDLE", 1), ("RC_RDMA_WRITE_LAST", 2)] * 2,
    ]
    assert [(p.aeth.syndrome, p.bth.psn) for p in packets if p.lrh.slid == 2] == [(0x60, 1), (0x1F, 2)]
    assert repairs(run("one-nak")["traffic"][0]) == {"retransmitted_packets": 2, "sequence_naks": 1}


@pytest.mark.parametrize(("kind", "extra"), [("write", 16), ("read", 8), ("send", 0)])
@pytest.mark.parametrize(("size", "mtu"), [(2**20, 4096), (8192, 4096), (65536, 256)])
def test_goodput_is_the_line_rate_less_the_headers(kind, extra, size, mtu):
    """A packet has 28 bytes of overhead. A WRITE adds a RETH, and a READ an AETH at each end."""
    short, long = (only(entry(kind, size=size, mtu=mtu, count=count)) for count in (20, 60))
    gbps = 8 * 40 * size / (long["duration_ns"] - short["duration_ns"])
    # Flow control takes a little: 8 bytes for each packet that comes the other way.
    assert gbps == approx(400 * size / (size + 28 * size // mtu + extra), rel=0.0012)
    assert long["goodput_gbps"] == approx(8 * 60 * size / long["duration_ns"])
    assert (long["sent"], long["delivered"], long["completed"], repairs(long)) == (60, 60, 60, {})


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("size", "count"), [(0, 3), (1, 300), (4097, 3), (64, 0)])
def test_odd_sizes_and_counts(kind, size, count):
    result = only(entry(kind, size=size, count=count))
    assert (result["delivered"], result["corrupted"], result["latency_ns"] is None) == (count, 0, not count)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("depth", [1, 4, 40])
def test_depth_is_how_many_messages_share_a_round_trip(kind, depth):
    result = only(entry(kind, size=64, count=400, depth=depth), link={"length": "1km"})
    assert result["latency_ns"]["p50"] == approx(10_000, rel=0.01)
    assert result["duration_ns"] == approx(10_000 * 400 / depth, rel=0.06)


def test_start_rate_and_service_level():
    scenario = setup(entry("read", size=4096, count=200, start="3us", rate="10Gb/s", sl=1), link={"lanes": 2})
    [result], packets = run("one-nak", scenario)["traffic"], captured("one-nak", scenario)
    assert (result["goodput_gbps"], result["lane"]) == (approx(10, rel=0.01), 1)
    assert (packets[0].frame.time_ns, {(p.lrh.sl, p.lrh.vl) for p in packets}) == (3000, {(1, 1)})


def test_all_kinds_share_a_noisy_link_in_both_directions():
    back = {"from": "h1", "to": "h0"}
    traffic = [entry(kind, count=60, sq_psn=2**24 - 50, **ends) for kind in KINDS for ends in ({}, back)]
    scenario = setup(*traffic, entry("stream", size=4096, count=500), link={"ber": 7e-7})
    plain, watched = io.BytesIO(), io.BytesIO()
    results = run("one-nak", scenario, pcap=plain)
    *transfers, stream = results["traffic"]
    assert results["outcome"] == "finished"
    assert [result["delivered"] for result in transfers] == [60] * 6
    assert all(result["retransmitted_packets"] for result in transfers)
    assert 480 < stream["delivered"] == 500 - stream["dropped"] < 500
    assert (sampled("one-nak", scenario, watched)[0], watched.getvalue()) == (results, plain.getvalue())


@pytest.mark.parametrize("sq_psn", [0, 2**24 - 2])
@pytest.mark.parametrize(
    ("kind", "fault", "expected"),
    [
        ("write", {"packet": 2, "attempt": [1, 2]}, {"retransmitted_packets": 4, "sequence_naks": 1, "timeouts": 1}),
        ("send", {"packet": 3}, {"retransmitted_packets": 3, "timeouts": 1}),
        ("write", {"role": "response", "nth": 1}, {"retransmitted_packets": 3, "timeouts": 1}),
        ("read", {"role": "response", "packet": 2}, {"retransmitted_packets": 3, "implicit_naks": 1}),
    ],
)
def test_a_rule_names_traffic_and_spares_the_rest(kind, fault, expected, sq_psn):
    traffic = [entry(kind, sq_psn=sq_psn, name=name) for name in ("spared", "hit")]
    spared, hit = results_of(*traffic, faults=[fault | {"traffic": "hit"}])["traffic"]
    assert (repairs(spared), repairs(hit), hit["delivered"]) == ({}, expected, 1)


def test_a_rule_names_a_streams_packet():
    results = results_of(*[entry("stream", size=64, count=9)] * 2, faults=[{"traffic": 1, "packet": 4}])
    [drop] = results["drop_records"]
    assert "qp=0x3 psn=3 " in drop["packet"]


@pytest.mark.parametrize(
    ("traffic", "faults", "status", "expected"),
    [
        (entry("write", retry_cnt=2), [{"packet": 4, "attempt": "all"}], "RETRY_EXC_ERR", {"timeouts": 2}),
        (entry("send", rnr_retry=1, receives=1, repost="1s"), [], "RNR_RETRY_EXC_ERR", {"rnr_naks": 2}),
    ],
)
def test_every_report_says_that_a_queue_pair_failed(traffic, faults, status, expected):
    results, timeline = sampled("one-nak", setup(traffic | {"count": 50, "depth": 4, "name": "<b>"}, faults=faults))
    [result] = results["traffic"]
    assert (results["outcome"], result["failure"]["status"], result["failure"]["message"]) == ("failed", status, 2)
    assert (result["sent"], result["delivered"], result["dropped"]) == (5, 1, 4)
    assert expected.items() <= repairs(result).items()
    words = f": the queue pair at h0 failed with {status}"
    assert f"<b>{words}" in text.render(results, False) and f"<b>{words}" in next(sentences.warnings(results))
    assert f"&lt;b&gt;{words}" in page.render(results, timeline, Source("name", ""), [])


def test_without_a_timeout_a_lost_last_packet_stalls_the_run():
    results = results_of(entry("write", timeout=0), faults=[{"packet": 3}])
    assert results["outcome"] == "stalled"
    assert results["waits"] == ["write 0 waits for an answer to message 1, and with timeout 0 never asks again"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_packet_that_is_not_placed_is_noticed(kind, monkeypatch):
    writes, write = iter(range(100)), Window.write
    monkeypatch.setattr(Window, "write", lambda *arguments: next(writes) == 3 or write(*arguments))
    results = results_of(entry(kind, size=8192, count=5))
    [result] = results["traffic"]
    assert (results["outcome"], result["delivered"], result["corrupted"]) == ("failed", 4, 1)
    assert "wrong data" in next(sentences.warnings(results))


@pytest.mark.parametrize(
    ("timers", "expected_us"),
    [
        ({}, (67108.864, 640)),
        ({"timeout": 1, "min_rnr_timer": 0}, (8.192, 655360)),
        ({"timeout": "100us", "min_rnr_timer": "25us"}, (131.072, 30)),
        ({"timeout": "8.192us", "min_rnr_timer": "600ms"}, (8.192, 655360)),
    ],
)
def test_timers_are_codes_or_times_rounded_up(timers, expected_us):
    result = only(entry("write", **timers), faults=[{"packet": 3}])
    assert (result["timeout_ns"] / 1000, result["rnr_timer_ns"] / 1000) == approx(expected_us)
    assert result["latency_ns"]["max"] == approx(result["timeout_ns"], abs=600)


@pytest.mark.parametrize(
    ("scenario", "key", "cause"),
    [
        (setup(entry("write", depth=0)), "traffic[0].depth", "from 1 to"),
        (setup(entry("write", mtu=1000)), "traffic[0].mtu", "power of two"),
        (setup(entry("write", mtu=4096), link={"mtu": 2048}), "traffic[0].mtu", "MTU of 2048"),
        (setup(entry("write", size="3GiB")), "traffic[0].size", "2 GiB"),
        (setup(entry("write", timeout=100)), "traffic[0].timeout", "needs a unit"),
        (setup(entry("send", min_rnr_timer="1s")), "traffic[0].min_rnr_timer", "at most 655.4 ms"),
        (setup(entry("write", retry_cnt=8)), "traffic[0].retry_cnt", "0 to 7"),
        (setup(entry("write", sq_psn=2**24)), "traffic[0].sq_psn", "0 to 16777215"),
        (setup(entry("write", receives=1)), "traffic[0].receives", "kind write has no such key; it is for send"),
        (setup(entry("read"), host={"h0": {"buffer": 4096}}), "host.h0.buffer", "too few"),
        (setup(entry("read"), faults=[{"traffic": "raed 0"}]), "fault[0].traffic", "read 0"),
        (setup(entry("read"), entry("read"), faults=[{"packet": 1}]), "fault[0].traffic", "missing"),
        (setup(*[entry("read", name="a")] * 2, faults=[{"traffic": "a"}]), "fault[0].traffic", "2 entries"),
        (setup(entry("stream", size=1), faults=[{"traffic": 0, "role": "response"}]), "fault[0].role", "only requests"),
    ],
)
def test_refusals_name_the_key(scenario, key, cause):
    with pytest.raises(SettingError, match=cause) as caught:
        run("one-nak", scenario)
    assert caught.value.key == key


def peak_bytes(traffic):
    tracemalloc.start()
    try:
        assert play(prepare(Source("", "version = 1"), [("traffic.0", traffic)]))["outcome"] == "finished"
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", KINDS)
def test_memory_grows_with_neither_count_nor_size_times_depth(kind):
    assert peak_bytes(entry(kind, size=64, count=4500)) < peak_bytes(entry(kind, size=64, count=1500)) + 20_000
    assert peak_bytes(entry(kind, size="4MiB", count=16, depth=16)) < 3 * 4 * 2**20


def test_percentiles_are_within_their_bound_of_the_exact_ones():
    draw, latencies = random.Random(1), Latencies()
    values = [int(2 ** draw.uniform(0, 50)) for _ in range(3000)]
    for value in values:
        latencies.add(value)
    values.sort()
    assert (latencies.percentile_ps(0), latencies.percentile_ps(100)) == (values[0], values[-1])
    for percentile in range(1, 100):
        exact = values[math.ceil(30 * percentile) - 1]
        assert exact <= latencies.percentile_ps(percentile) <= 1.008 * exact

"""Scenarios on RoCE, with congestion control and with adaptive routing."""

import json
import subprocess
from collections import Counter

import pytest

import ibwire
from ibwire.fabric import RateControl, SettingError
from ibwire.scenario import page, plots, run, sentences, sweep, text
from ibwire.scenario.running import play, prepare
from ibwire.scenario.source import open_source
from ibwire.scenario.timeline import Timeline
from tests.support import program, run_ibwire

EXAMPLES = {"parking-lot", "roce-incast", "small-headroom", "adaptive-routing", "bad-cable", "two-topologies"}
ROCE = {"protocol": "roce"}
ENOUGH = {"roce.headroom": "128KiB"}
DDR_GOODPUT = 16 * 2048 / 2076


def with_page(name, keys):
    with open_source(name) as source:
        emulation = prepare(source, keys.items())
        results = play(emulation, None, timeline := Timeline(emulation))
        return results, timeline, page.render(results, timeline, source, [])


def test_one_key_frees_the_victim_and_shares_the_parking_lot():
    victim, lot = (results := run("parking-lot"))["traffic"]
    assert victim["goodput_gbps"] == pytest.approx(DDR_GOODPUT / 6, rel=0.02)
    assert lot["fairness"] == pytest.approx(1 / (4 * (2 / 6**2 + 2 / 3**2)), abs=0.005)
    assert text.render(results, False).count("33.3 %\n") == 2 and results["congestion_control"] is None
    victim, lot = (results := run("parking-lot", {"congestion_control": True}))["traffic"]
    assert victim["goodput_gbps"] > 0.88 * DDR_GOODPUT and lot["fairness"] > 0.98
    assert f"{results['counters']['CongestionMarks']['total']:,} FECN marks" in text.render(results, False)


def test_dcqcn_shares_an_incast_and_needs_no_pause():
    results = run("roce-incast")
    [entry] = results["traffic"]
    assert entry["fairness"] > 0.99 and entry["goodput_gbps"] > 0.93 * 40 * 1024 / 1106
    assert not results["pfc"]["pauses"] and results["congestion_control"]["cnps_received"] > 100
    assert run("roce-incast", {"congestion_control": False, "duration": "2ms"})["pfc"]["pauses"]


def test_the_headroom_that_the_report_asks_for_is_enough():
    results, _, html = with_page("small-headroom", {})
    assert results["outcome"] == "finished" and set(results["drops_by_reason"]) == {"no-headroom"}
    worst = results["pfc"]["headroom_drops"][0]
    cause = f"lack of PFC headroom: {worst['port']} has 16,384 bytes, and {worst['enough_bytes']:,} would be enough"
    assert all(cause in report for report in (html, text.render(results, False), *sentences.warnings(results)))
    cured = run("small-headroom", {"roce.headroom": worst["enough_bytes"]})
    assert cured["pfc"]["pauses"] and not cured["drops"] and not list(sentences.warnings(cured))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"roce.pfc": [3], "roce.shared_buffer": "1MiB"}, "on a priority without PFC"),
        ({"fault": [{"kind": "drop", "frames": "flow-control", "nth": 1}]}, "unless a pause frame is lost"),
    ],
)
def test_other_losses_are_not_blamed_on_a_small_headroom(keys, cause):
    warning, *_ = sentences.warnings(run("small-headroom", ENOUGH | keys))
    assert cause in warning and "would be enough" not in warning


@pytest.mark.parametrize("protocol", ["infiniband", "roce"])
def test_adaptive_routing_lifts_the_slowest_flow(protocol):
    keys = {"protocol": protocol, "topology.radix": 8, "traffic.0.count": 2, "seed": 1}
    static, adaptive = (run("adaptive-routing", keys | {"adaptive_routing": is_on}) for is_on in (False, True))
    slowest = [results["traffic"][0]["per_flow"]["goodput_gbps"]["min"] for results in (static, adaptive)]
    assert slowest[0] < 220 and slowest[1] > 320 and adaptive["adaptive_routing"]["early_packets"]
    assert "Adaptive routing (a model)" in text.render(adaptive, False) and static["adaptive_routing"] is None


@pytest.mark.parametrize(
    "name",
    ["one-nak", "one-replay", "receiver-not-ready", "slow-receiver", "unplug", "noisy-write", "ring-deadlock"],
)
def test_an_example_for_infiniband_ends_alike_on_roce(name, tmp_path):
    native, roce = run(name), run(name, ROCE, pcap=tmp_path / "out.pcap")
    assert roce["outcome"] == native["outcome"]
    assert [bool(fault["uses"]) for fault in roce["faults"]] == [True] * len(native["faults"])
    assert [event["kind"] for event in roce["events"] if event["kind"] != "reroute"] == [
        event["kind"] for event in native["events"]
    ]
    assert {packet.link for packet in ibwire.read(tmp_path / "out.pcap")} == {"ethernet"}
    assert not {"credit", "lid", "lane"} & set(text.render(roce, False).lower().replace(",", " ").split())
    assert (roce["ports"]["h1:1"]["lid"], roce["ports"]["h1:1"]["address"][:7]) == (None, "10.0.0.")


@pytest.mark.parametrize("kind", ["write", "read", "send"])
def test_a_fault_finds_its_packet_on_roce(kind):
    fault = {"kind": "drop", "packet": 2, "role": "response" if kind == "read" else "request"}
    [entry] = run("one-nak", ROCE | {"traffic.0.kind": kind, "fault": [fault]})["traffic"]
    assert entry["delivered"] == 1 and entry["sequence_naks"] + entry["implicit_naks"] == 1


def test_tshark_matches_each_ping_with_its_reply(tmp_path):
    traffic = [{"kind": "ping", "from": "h0", "to": "h7", "count": 3, "size": size} for size in (0, 4000)]
    results = run("ping", ROCE | {"manager": [], "traffic": traffic}, pcap=tmp_path / "h0.pcap")
    assert [entry["delivered"] for entry in results["traffic"]] == [3, 3] and not results["host_drops"]
    where = "icmp.resp_to && icmp.checksum.status == 1 && ip.ttl == 61"
    shown = subprocess.run([program("tshark"), "-r", tmp_path / "h0.pcap", "-Y", where], capture_output=True)
    assert len(shown.stdout.splitlines()) == 6


@pytest.mark.parametrize("table", ["link", "qos"])
def test_lanes_become_priorities_and_keep_their_weights(table, tmp_path):
    lanes = {"sl_to_vl": [1] * 9 + [0], "low_table": [[0, 64], [1, 192]]}
    keys = {"link": {}, table: lanes, "traffic.1.sl": 9, "duration": "100us"}
    heavy, light = run("two-lanes", ROCE | keys, pcap=tmp_path / "out.pcap")["traffic"]
    assert heavy["delivered"] / light["delivered"] == pytest.approx(3, rel=0.02)
    dscps = Counter(packet.ipv4.dscp for packet in ibwire.read(tmp_path / "out.pcap"))
    assert dscps == {8: heavy["delivered"], 0: light["delivered"]}


@pytest.mark.parametrize("table", ["link", "qos"])
def test_weights_leave_room_for_cnps(table):
    control = run("roce-incast", {f"{table}.low_table": [[0, 64]], "duration": "1ms"})["congestion_control"]
    assert control["cnps_received"] > 10


@pytest.mark.parametrize("protocol", ["infiniband", "roce"])
def test_the_analyzer_finds_in_the_taps_what_the_report_says(protocol, tmp_path):
    keys = {
        "protocol": protocol,
        "congestion_control": True,
        "link.buffer": "128KiB",
        "switch.cut_through": False,
        "traffic.0.sl": 3,
        "traffic.0.count": 4,
    }
    results = run("small-headroom", ENOUGH | keys, taps={f"h{n}": tmp_path / f"h{n}.pcap" for n in range(4)})
    receiver, *senders = (
        json.loads(run_ibwire("analyze", tmp_path / f"h{n}.pcap", "--format=json", "--rate=400Gb/s").stdout)
        for n in range(4)
    )
    control = results["congestion_control"]
    assert receiver["totals"]["ecn_marks"] == control["marks"] == control["marked_packets"] > 0
    assert receiver["totals"]["cnps"] == control["cnps_sent"] > 0
    assert sum(sender["totals"]["cnps"] for sender in senders) == control["cnps_received"]
    paused = {row["port"]: row for row in results["pfc"]["by_port"]} if protocol == "roce" else {}
    assert len(paused) == 3 * (protocol == "roce") == sum(len(sender["pauses"]) for sender in senders)
    for number, sender in enumerate(senders if paused else (), 1):
        [seen], row = sender["pauses"], paused[f"h{number}:1"]
        assert (seen["priority"], seen["pauses"]) == (row["priority"], row["count"]) and row["priority"] == 3
        assert seen["paused_ns"] == pytest.approx(row["paused_ns"], abs=row["count"])


def test_totals_count_the_pauses_that_the_list_has_let_go():
    entry = {"kind": "stream", "pattern": "incast", "size": 4096, "count": 3000}
    results = run("small-headroom", ENOUGH | {"link.length": "1m", "traffic": [entry, entry | {"sl": 2}]})
    pfc, counters = results["pfc"], results["counters"]
    assert len(pfc["pause_records"]) == 1000 < pfc["pauses"] == counters["RcvResumes"]["total"]
    assert {(row["port"], row["priority"]) for row in pfc["by_port"]} == {
        (f"h{number}:1", priority) for number in (1, 2, 3) for priority in (0, 2)
    }
    assert sum(row["paused_ns"] for row in pfc["by_port"]) == pytest.approx(counters["PausedPs"]["total"] / 1000)


def test_a_pause_that_is_not_over_counts_so_far():
    keys = {"event": [{"kind": "stall", "at": 0, "host": "h1"}], "duration": "500us"}
    results, _, html = with_page("slow-receiver", ROCE | keys)
    [record], [total] = results["pfc"]["pause_records"], results["pfc"]["by_port"]
    assert record["duration_ns"] is None and "not over" in html
    assert total["paused_ns"] == pytest.approx(results["time_ns"] - record["time_ns"])


def test_the_page_plots_the_queue_that_pfc_allows():
    results, timeline, _ = with_page("roce-incast", {"congestion_control": False, "duration": "2ms"})
    [queue] = (line for line in plots.figure(timeline, results).data if line.name == "of any port")
    assert max(queue.y) == pytest.approx(4 * 512, rel=0.03)
    assert results == run("roce-incast", {"congestion_control": False, "duration": "2ms"})


class Eighth(RateControl):
    def __init__(self, line_rate_gbps):
        super().__init__(line_rate_gbps)
        self.rate_gbps /= 8


@pytest.mark.parametrize(("protocol", "overhead"), [("infiniband", 28), ("roce", 82)])
def test_a_class_from_python_sets_the_pace(protocol, overhead):
    keys = {"protocol": protocol, "fault": [], "traffic.0.size": "4MiB"}
    results = run("one-nak", keys, rate_control=Eighth)
    assert results["traffic"][0]["goodput_gbps"] == pytest.approx(50 * 4096 / (4096 + overhead), rel=0.01)
    assert "Rate control by Eighth" in text.render(results, False)
    with pytest.raises(SettingError, match="rate_control: it must be a subclass"):
        run("one-nak", rate_control=int)


@pytest.mark.parametrize(
    ("keys", "refusal"),
    [
        ({"protocol": "iwarp"}, "protocol: it must be one of infiniband, roce"),
        ({"manager": [{"host": "h0"}]}, "manager: RoCE has no subnet manager"),
        ({"partition": [{"pkey": 5}]}, "partition: RoCE has no partitions"),
        ({"traffic.0.partition": 5}, "traffic[0].partition: RoCE has no partitions"),
        ({"subnet.lmc": 1}, "subnet.lmc: a RoCE host has one address"),
        ({"traffic.0.sl": 8}, "traffic[0].sl: it is 8, and RoCE has priorities 0 to 7"),
        ({"qos.sl_to_vl": [15]}, "traffic[0].sl: sl_to_vl puts it on lane 15"),
        ({"link.sl_to_vl": [-1]}, "link.sl_to_vl[0]: "),
        ({"link.sl_to_vl": [-1], "adaptive.levels": [0]}, "link.sl_to_vl[0]: "),
        ({"host.h1.sl_to_vl": [1]}, "host.h1.sl_to_vl: on RoCE a frame keeps its priority"),
        (
            {"topology": {"kind": "graph", "hosts": "h[0-1]", "routers": "r", "cables": [["h[0-1]", "r"]]}},
            "topology.routers: InfiniBand routers cannot carry RoCE",
        ),
        ({"infiniband_cc.threshold": 16}, "infiniband_cc.threshold: "),
        ({"protocol": "infiniband", "roce.alpha": 0}, "roce.alpha: "),
        ({"dcqcn.cnp_interval": 50}, "dcqcn.cnp_interval: "),
        ({"dcqcn.rai": 4e7}, "dcqcn.rai: "),
        ({"dcqcn.control": "mine.py:Halving"}, "dcqcn.control: there is no such key"),
        ({"adaptive.levels": [16]}, "adaptive.levels: "),
        ({"adaptive": True}, "adaptive: it is a table of settings; adaptive_routing = true turns it on"),
        ({"protocol": "infiniband", "adaptive_routing": True, "manager": [{"host": "h0"}]}, "adaptive_routing: "),
    ],
)
def test_a_refusal_names_the_key(keys, refusal):
    with pytest.raises(SettingError) as caught:
        run("small-headroom", keys)
    assert str(caught.value).startswith(refusal)


MINE = """from ibwire.fabric import RateControl
class Slow(RateControl):
    def on_notification(self, now_ps):
        self.rate_gbps = 1
class Broken(RateControl):
    def on_notification(self, now_ps):
        self.rate_gbps /= 0
"""


def test_a_class_from_the_command_line_sets_the_pace(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    arguments = ["roce-incast", "--set=duration=20ms", "--rate-control=mine.py:Slow", "--format=json"]
    [entry] = json.loads(run_ibwire("emulate", *arguments, cwd=tmp_path).stdout)["traffic"]
    assert 3.5 < entry["goodput_gbps"] < 4.5


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        (["mine.py:Broken"], "mine.py, line 7: ZeroDivisionError"),
        (["mine.py:Fast"], "no subclass of ibwire.fabric.RateControl named Fast"),
        (["mine.py"], "takes FILE:CLASS"),
        (["mine.py:Fast", "--seeds=2"], "named Fast"),
        (["mine.py:Broken", "--seeds=2"], "mine.py, line 7: ZeroDivisionError"),
        (["mine.py:Slow", "-o", "mine.py"], "mine.py"),
    ],
)
def test_the_command_names_what_is_wrong_with_a_class(arguments, refusal, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    done = run_ibwire("emulate", "roce-incast", "--rate-control", *arguments, cwd=tmp_path)
    assert done.returncode and refusal in done.stderr.decode() and b"Traceback" not in done.stderr
    assert (tmp_path / "mine.py").read_text() == MINE


def test_the_sweep_shows_what_a_bad_cable_costs_an_all_reduce():
    keys = {"sweep.seed": [1], "traffic.0.size": "2MiB", "traffic.0.hosts": "h[0-7]"}
    rows = sweep("bad-cable", overrides=keys, jobs=1).rows
    assert len(rows) == 8 and all(row["outcome"] == "finished" and not row["wrong"] for row in rows)
    for good, bad in zip(rows[::2], rows[1::2], strict=True):
        assert good["run.protocol"] == good["protocol"] and 42 < good["busbw"] < 50 and not good["run.drops"]
        assert bad["busbw"] <= good["busbw"]
        assert not bad["adaptive_routing"] or 0.6 * good["busbw"] < bad["busbw"] < good["busbw"]


def test_storage_keeps_its_own_priority_on_roce():
    keys = ROCE | {"traffic.0.size": "1MiB", "traffic.1.count": 10}
    apart, together = (run("storage-beside-training", keys | {"traffic.1.sl": sl}) for sl in (1, 0))
    assert apart["outcome"] == together["outcome"] == "finished"
    assert apart["traffic"][1]["latency_ns"]["max"] < together["traffic"][1]["latency_ns"]["max"] / 1.5


def test_a_sweep_takes_a_class_and_its_record_notices_a_change(tmp_path):
    arguments = ["roce-incast", "--set=duration=20ms", "--rate-control=mine.py:Slow", "--format=json", "--seeds=2"]
    for rate in (1, 2):
        (tmp_path / "mine.py").write_text(MINE.replace("= 1", f"= {rate}"))
        rows = json.loads(run_ibwire("emulate", *arguments, "--record=runs", cwd=tmp_path).stdout)["rows"]
        assert [round(row["goodput_gbps"] / 4) for row in rows] == [rate, rate]


def test_two_topologies_are_alike_until_ranks_are_placed_at_random():
    rows = sweep("two-topologies", {"seed": [1]}, {"traffic.0.size": "1MiB"}, jobs=1).rows
    for listed, scattered in (rows[:2], rows[2:]):
        assert scattered["busbw"] < 0.9 * listed["busbw"] and 40 < listed["busbw"] < 50

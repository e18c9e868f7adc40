"""Scenarios whose subnet is brought up in-band, and the examples on clusters."""

import pytest
from pytest import approx

from ibwire.scenario import examples, run, sentences, text
from ibwire.scenario.results import results_of
from ibwire.subnet.manager import SubnetManager
from tests.scenario.samples import flow, on_cluster, pattern, prepared, tapped
from tests.scenario.test_protocols import EXAMPLES
from tests.scenario.test_running import EXPECTED

MANAGER = [{"host": "h0"}]
ON_CLUSTERS = {"cable-pull", "fat-tree", "partitions", "ping", "ring-deadlock", "stale-lid-map"}
ON_CLUSTERS |= {"all-reduce", "rails", "storage-beside-training"}  # In tests/collectives.


def happened(results, kind):
    return [event for event in results["manager_events"] if event["kind"] == kind]


def test_every_example_has_a_test():
    assert set(examples()) == EXAMPLES | ON_CLUSTERS | set(EXPECTED)


def test_the_fat_tree_loses_nothing_and_some_flows_share_a_link():
    results = run("fat-tree")
    [entry] = results["traffic"]
    assert (results["outcome"], entry["delivered"], entry["data_checked"], results["drops"]) == (
        "finished",
        2048,
        True,
        [],
    )
    assert entry["per_flow"]["goodput_gbps"]["min"] < 200 < 380 < entry["per_flow"]["goodput_gbps"]["max"]


@pytest.mark.parametrize("kind", ["stream", "write"])
def test_the_ring_deadlocks_unless_it_is_routed_up_and_down(kind):
    keys = {"traffic.0.kind": kind} | ({"traffic.0.size": "4MB", "traffic.0.count": 1} if kind == "write" else {})
    results = run("ring-deadlock", keys)
    assert results["outcome"] == "deadlocked"
    assert results["deadlocks"][0]["cycle"] == [{"port": f"s{at}:3", "lane": 0} for at in range(5)]
    assert "s4:3 lane 0 -> s0:3 lane 0" in text.render(results, False)
    cured = run("ring-deadlock", keys | {"subnet.routing": "up-down"})
    assert (cured["outcome"], cured["deadlocks"], cured["drops"]) == ("finished", [], [])


def test_a_lifetime_breaks_the_deadlock_by_dropping():
    results = run("ring-deadlock", {"subnet.hoq_life": "1ms", "traffic.0.count": 200})
    assert results["outcome"] == "finished" and results["drops_by_reason"]["lifetime"]


def test_a_pulled_cable_costs_packets_but_no_messages():
    results = run("cable-pull")
    [entry], [pull], [rerouted] = results["traffic"], results["events"], happened(results, "rerouted")
    assert (results["outcome"], entry["delivered"], pull["time_ns"]) == (
        "finished",
        1600,
        approx(results["start_ns"] + 1e5),
    )
    assert {drop["port"] for drop in results["drops"]} == {"leaf1:3", "spine0:2"} and entry["retransmitted_packets"]
    assert all(pull["time_ns"] <= drop["time_ns"] <= rerouted["time_ns"] for drop in results["drop_records"])


def test_nothing_crosses_a_partition():
    results = run("partitions")
    assert [(entry["delivered"], entry["dropped"]) for entry in results["traffic"]] == [
        (60, 0),
        (70, 0),
        *[(0, 100)] * 3,
    ]
    # A key that the sender lacks is stopped as it enters, and the others as they would leave.
    assert [(drop["port"], drop["reason"]) for drop in results["drops"]] == [
        (port, "bad-pkey") for port in ("leaf0:2", "leaf2:1", "leaf2:2")
    ]
    managed = run("partitions", {"manager": MANAGER})
    assert (managed["drops"], managed["outcome"]) == (results["drops"], "finished")


@pytest.mark.parametrize("keys", [{}, {"manager": []}], ids=["managed", "installed"])
def test_every_ping_is_answered(keys):
    [entry] = run("ping", keys)["traffic"]
    assert (entry["delivered"], entry["dropped"], entry["first_loss"]) == (168, 0, None)
    assert entry["latency_ns"]["min"] == approx(2 * (100 + 2 * 5), abs=15)  # Through one switch and back.


def test_a_lost_ping_says_why():
    traffic = {"kind": "ping", "from": "h0", "to": "h7", "count": 3, "timeout": "100us"}
    results = on_cluster(traffic, event=[{"kind": "unplug", "at": "500us", "cable": "h7"}])
    assert (results["traffic"][0]["delivered"], results["traffic"][0]["dropped"]) == (1, 2)
    assert "2 requests had no answer; h0 > h7: " in next(sentences.warnings(results))


def test_a_stale_lid_map_puts_data_in_the_wrong_memory():
    results = run("stale-lid-map")
    groups = results["strays"]["groups"]
    assert results["outcome"] == "failed" and len(happened(results, "lid-changed")) == 2
    assert {(g["from"], g["meant_for"], g["reached"]) for g in groups} == {("h2", "h4", "h6"), ("h2", "h6", "h4")}
    written = sum(group["count"] for group in groups if (group["outcome"], group["reason"]) == ("accepted", "memory"))
    assert written == sum(entry["corrupted"] for entry in results["traffic"]) > 0
    assert "written to its memory" in text.render(results, False)


def test_other_queue_pair_numbers_make_the_wrong_host_drop_them():
    results = run("stale-lid-map", {"traffic.1.dest_qp": 0x12})
    assert {(group["outcome"], group["reason"]) for group in results["strays"]["groups"]} == {("dropped", "no-such-qp")}
    assert results["strays"]["count"] == sum(d["count"] for d in results["host_drops"] if d["reason"] == "no-such-qp")


def test_synchronised_state_prevents_it():
    results = run("stale-lid-map", {"manager.1.synchronized": True})
    assert [manager["state"] for manager in results["managers"]] == ["killed", "master"]
    assert happened(results, "subnet-up")[-1]["time_ns"] < results["start_ns"] + results["traffic"][0]["duration_ns"]
    assert (results["outcome"], results["strays"]) == ("finished", {"watched": 800, "count": 0, "groups": []})


def test_a_run_waits_for_the_takeover_and_a_restarted_manager_is_handed_the_subnet():
    managers = [{"host": "h0", "priority": 9}, {"host": "spine1"}]
    events = [{"kind": "kill-manager", "at": "1us"}]
    results = on_cluster(manager=managers, event=events)
    assert [(one["state"], one["is_up"]) for one in results["managers"]] == [("killed", False), ("master", True)]
    results = on_cluster(manager=managers, event=[*events, {"kind": "start-manager", "at": "100s", "host": "h0"}])
    assert [one["state"] for one in results["managers"]] == ["killed", "standby", "master"]


@pytest.mark.parametrize(("cable", "within_s"), [("h7", 0.01), ("h0", 11)])
def test_a_cable_that_is_put_back_is_brought_up_by_a_trap_or_else_by_the_next_sweep(cable, within_s):
    events = [{"kind": kind, "at": at, "cable": cable} for kind, at in (("unplug", "1us"), ("plug", "1ms"))]
    results = on_cluster(flow(source=cable, to="h3"), manager=MANAGER, event=events)
    assert (results["outcome"], results["traffic"][0]["sent"]) == ("finished", 100)
    assert results["time_ns"] < within_s * 1e9


def test_a_bring_up_that_fails_is_pointed_out():
    results = on_cluster(manager=MANAGER, fault=[{"kind": "drop"}])
    assert list(sentences.warnings(results)) == ["the manager on h0 did not have its subnet up when the run ended"]


def test_an_event_that_changes_nothing_is_pointed_out():
    results = on_cluster(manager=MANAGER, event=[{"kind": "start-manager", "at": 0, "host": "h0"}])
    assert "changed nothing" in next(sentences.warnings(results))


def test_times_count_from_the_end_of_the_bring_up():
    keys = {"duration": "50us", "fault": [{"kind": "drop", "from": "h0", "start": "10us", "stop": "20us"}]}
    traffic = flow(count=1000, rate="32.768Gb/s", start="5.5us")
    direct, managed = on_cluster(traffic, **keys), on_cluster(traffic, manager=MANAGER, **keys)
    assert managed["time_ns"] - managed["start_ns"] == approx(direct["time_ns"]) and managed["start_ns"] > 0
    assert [(r["traffic"][0]["sent"], r["traffic"][0]["dropped"]) for r in (direct, managed)] == [(45, 10)] * 2


def test_a_tap_has_the_whole_bring_up():
    packets = tapped("h0", flow(count=1), manager=MANAGER)
    assert (packets[0].lrh.dlid, packets[0].lrh.vl, len(packets[-1].payload)) == (0xFFFF, 15, 4096)


def test_a_host_that_the_manager_cannot_reach_is_named():
    results = on_cluster(pattern("shift", "write"), manager=MANAGER, fault=[{"kind": "drop", "from": "h7"}])
    assert (results["outcome"], results["traffic"][0]["delivered"]) == ("stalled", 600)
    assert results["waits"] == ["write 0 cannot start, since no manager has given h7 a LID"]


def test_a_served_scenario_waits_for_a_manager_from_outside():
    events = [{"kind": "kill-manager", "at": 0}]
    emulation = prepared(flow("write"), manager=MANAGER, event=events, is_served=True)
    emulation.cluster.run()
    assert (emulation.cluster.lid("h0"), results_of(emulation)["traffic"][0]["sent"]) == (0, 0)
    emulation.cluster.attach("h3", SubnetManager())
    emulation.cluster.run()
    emulation.start()
    emulation.cluster.run()
    assert results_of(emulation, "finished")["traffic"][0]["delivered"] == 100

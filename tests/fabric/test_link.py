"""Training, states, lanes, receive checks and counters."""

import pytest

from ibwire import BTH, DETH, GRH, LRH, RWH, Error, Ethernet, IPv6
from ibwire.fabric import Drop, Fabric, Link, PortState, SettingError, StalledError

SMP = LRH(vl=15) / BTH(dest_qp=0) / DETH(src_qp=0) / bytes(256)


def send_only(size=0, psn=0, **lrh):
    return LRH(**lrh) / BTH(psn=psn) / bytes(size)


def reasons(link):
    return [(drop.port, drop.reason) for drop in link.fabric.drops]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ({"speed": "NDR", "width": 4}, {"speed": "edr", "width": "12x"}, ("EDR", 4, 100)),
        ({"speed": ["HDR", "QDR"], "width": [1, 4]}, {"speed": "FDR", "width": 2}, ("QDR", 1, 8)),
        ({"speed": "GDR", "width": 12}, {"speed": "GDR", "width": 12}, ("GDR", 12, 4800)),
    ],
)
def test_unlike_ports_train_to_their_best_in_common(a, b, expected):
    link = Link(a=a | {"mtu": 1024, "lanes": 8}, b=b | {"mtu": "2KiB", "lanes": 4})
    assert (link.speed, link.width, link.rate_gbps) == expected
    assert (link.mtu, link.lanes) == (1024, 4)


def test_a_packet_arrives_after_the_first_credit_its_own_length_and_the_cable():
    link = Link(speed="SDR", width=1, length="1km")  # 4 ns a byte, 5 us of cable.
    link.a.send(send_only(100))
    link.run()
    [packet] = link.b.receive()
    assert packet == send_only(100)
    assert packet.frame.time_ns == (8 * 4 + 5000) + (128 * 4 + 5000)


@pytest.mark.parametrize(
    ("settings", "key", "words"),
    [
        ({"sped": "NDR"}, "sped", "did you mean speed"),
        ({"lenght": "1m"}, "lenght", "did you mean length"),
        ({"speed": "ZDR"}, "speed", "SDR, DDR"),
        ({"a": {"speed": ["NDR"]}, "b": {"speed": "EDR"}}, "speed", "none in common"),
        ({"width": 3}, "width", "1, 2, 4, 8, 12"),
        ({"length": "100us"}, "length", "cm, m, km"),
        ({"length": "100"}, "length", "units"),
        ({"length": -1}, "length", "cannot be"),
        ({"length": "1e99km"}, "length", "at most"),
        ({"buffer": "128Kb"}, "buffer", "KiB"),
        ({"buffer": 10}, "buffer", "64-byte block"),
        ({"drain": "10GB/s"}, "drain", "Gb/s"),
        ({"drain": "10gB/s"}, "drain", "Gb/s"),
        ({"drain": 100}, "drain", "bits a second"),
        ({"ber": 2}, "ber", "0 to 1"),
        ({"ber": float("nan")}, "ber", "0 to 1"),
        ({"lanes": 3}, "lanes", "1, 2, 4, 8, 15"),
        ({"mtu": 1500}, "mtu", "256"),
        ({"sl_to_vl": [0, 1]}, "sl_to_vl[1]", "no lane 1"),
        ({"low_table": [(0, 256)]}, "low_table[0] weight", "0 to 255"),
        ({"high_table": [1, 2]}, "high_table", "pairs"),
        ({"retry": "off"}, "retry", "true or false"),
        ({"retry_timeout": "1ns"}, "retry_timeout", "must be from"),
        ({"training": 1e-6}, "training", "give a unit"),
        ({"name": "same"}, "name", "different"),
        ({"seed": 1, "fabric": Fabric()}, "seed", "fabric's seed"),
    ],
)
def test_a_bad_setting_is_named(settings, key, words):
    with pytest.raises(SettingError, match=words) as caught:
        Link(**settings)
    assert caught.value.key == key


@pytest.mark.parametrize("length", ["100m", "100 M", "0.1km", "1e4cm", " 1_00m ", 100, 100.0])
def test_spellings_of_a_quantity(length):
    assert Link(length=length).propagation_ps == 500_000


def test_what_a_link_cannot_carry_is_refused_when_sent():
    link = Link(buffer="1KiB")
    with pytest.raises(SettingError, match="buffer: b has 1024 bytes a lane, too few for a packet of 1050"):
        link.a.send(send_only(1024))
    for wrong in (Ethernet() / IPv6(), BTH(), b"", bytes(20000)):
        with pytest.raises(Error, match="a link"):
            link.a.send(wrong)


def test_each_state_carries_what_it_may():
    link = Link(activate=False)
    link.a.send([SMP, send_only(psn=1)])
    with pytest.raises(StalledError, match="waits for its port to become Active: it is Init"):
        link.run()
    assert link.b.receive() == [SMP]
    with pytest.raises(Error, match="cannot go from INIT to ACTIVE"):
        link.a.state = PortState.ACTIVE

    link.a.state = PortState.ARMED
    link.run("1us")
    assert link.a.lane().queued_packets == 1
    link.a.state = PortState.ACTIVE
    link.run()
    assert reasons(link) == [("b", "port-not-armed")]

    link.b.state = PortState.ARMED
    link.a.send(send_only(psn=2))
    link.run()
    assert link.b.receive() == [send_only(psn=2)] and link.b.state is PortState.ACTIVE


@pytest.mark.parametrize("retry", [False, True])
def test_unplugging_loses_and_counts_what_is_under_way_and_streams_carry_on(retry):
    link = Link(length="100m", retry=retry)
    stream = link.a.stream(send_only(4096), 100)
    link.run("3us")
    link.unplug()
    link.a.send(send_only())
    assert (link.a.state, link.b.state) == (PortState.DOWN, PortState.DOWN)
    with pytest.raises(StalledError, match=f"{100 - stream.sent} packets .* the link, which is unplugged"):
        link.run()
    link.plug()
    link.run()
    assert 0 < stream.dropped == 100 - stream.delivered
    assert reasons(link) == [("a", "link-down")] * (stream.dropped + 1)
    assert link.a.counters()["PortXmitDiscards"] == stream.dropped + 1
    assert link.a.counters()["LinkDownedCounter"] == link.b.counters()["LinkDownedCounter"] == 1


def test_running_out_of_retries_retrains_once_and_then_takes_the_link_down():
    link = Link(retry=True)
    rule = link.inject(Drop())
    link.a.send(send_only())
    link.run()
    counters = link.a.counters()
    assert rule.uses == 16  # The first attempt and seven replays, then the same after retraining.
    assert (counters["LinkErrorRecoveryCounter"], counters["LinkDownedCounter"]) == (1, 1)
    assert reasons(link) == [("a", "link-down")] and link.a.state is PortState.DOWN


def test_service_levels_map_to_lanes_and_the_crcs_stay_right():
    link = Link(lanes=4, sl_to_vl=[2, 15, 0])
    link.a.send([send_only(sl=0), send_only(sl=1), send_only(sl=2), send_only(sl=7), send_only(vl=1), send_only(vl=9)])
    link.run()
    arrived = link.b.receive()
    assert sorted((p.lrh.vl, p.lrh.sl) for p in arrived) == [(0, 2), (1, 0), (2, 0), (3, 7)]
    assert all(p.icrc_ok and p.vcrc_ok for p in arrived)
    assert reasons(link) == [("a", "sl-maps-to-vl15"), ("a", "no-such-lane")]


def with_bad(crc, **lrh):
    packet = send_only(8, **lrh)
    setattr(packet, crc, getattr(packet, crc) ^ 1)
    return packet


@pytest.mark.parametrize(
    ("packet", "reason"),
    [
        (with_bad("vcrc"), "bad-vcrc"),
        (with_bad("icrc"), "bad-icrc"),
        (send_only(lver=1), "bad-version"),
        (send_only(pkt_len=9), "bad-length"),
        (LRH() / GRH(pay_len=400) / BTH() / bytes(8), None),  # The link does not judge the network layer.
        (LRH(lnh=2) / bytes(4), "bad-length"),
        (b"\0", "bad-length"),
        (send_only(vl=5), "no-such-lane"),
        (LRH() / RWH() / b"raw!", None),
    ],
)
def test_receive_checks(packet, reason):
    link = Link()
    link.a.send(packet, lane=0)
    link.run()
    assert reasons(link) == ([("b", reason)] if reason else [])
    assert link.b.counters()["PortRcvErrors"] == bool(reason) != len(link.b.receive())
    assert link.a.lane().credits == 2048  # A dropped packet's credit has come back.


def test_mapping_a_lane_does_not_mend_a_bad_vcrc():
    link = Link(lanes=2)
    link.a.send(with_bad("vcrc", sl=1))
    link.run()
    assert reasons(link) == [("b", "bad-vcrc")]


def test_a_packet_over_the_mtu_is_discarded_by_its_sender():
    link = Link(mtu=256)
    link.a.send(send_only(512))
    assert reasons(link) == [("a", "over-mtu")] and link.a.counters()["PortXmitDiscards"] == 1


def test_vl15_needs_no_credit_and_has_one_packet_of_buffer():
    link = Link()
    link.inject(Drop(), frames="flow-control")
    link.b.stall(15)
    link.a.send([SMP] * 3)
    link.run("1us")
    link.b.resume()
    link.run("1ns")
    assert link.b.receive() == [SMP] and link.b.counters()["VL15Dropped"] == 2


@pytest.mark.parametrize(("pkt_len", "blocks"), [(15, 1), (16, 2), (1030, 65)])
def test_the_cost_of_a_packet_in_blocks(pkt_len, blocks):
    link = Link()
    link.b.stall()
    link.a.send(send_only(4 * pkt_len - 24))
    link.run("1us")
    assert (link.a.lane().fctbs, link.b.lane().abr, link.b.lane().buffered_blocks) == (blocks,) * 3
    assert link.a.lane().credits == 2048 - blocks


def test_a_slow_receiver_sets_the_pace_and_the_sender_counts_its_wait():
    link = Link(b={"drain": "40Gb/s"})
    stream = link.a.stream(send_only(4096), 2000)
    link.run()
    assert stream.goodput_gbps == pytest.approx(40 * 4096 / 4122, rel=1e-3)
    counters = link.a.counters()
    assert counters["CreditStallPs"] == pytest.approx(0.9 * stream.duration_ps, rel=0.02)
    assert counters["PortXmitWait"] == counters["CreditStallPs"] // 80
    assert (counters["PortXmitPkts"], counters["PortXmitData"]) == (2000, 2000 * 1030)
    assert link.b.counters()["PortRcvData"] == 2000 * 1030


def test_counters_can_stick_at_their_standard_widths():
    link = Link(training=0)
    for _ in range(300):
        link.a.state = PortState.DOWN
        link.run()
    assert link.a.counters()["LinkDownedCounter"] == 300
    assert link.a.counters(saturate=True)["LinkDownedCounter"] == 255


def test_a_lane_with_no_weight_is_named_as_the_cause():
    link = Link(lanes=2, low_table=[(1, 64)])
    link.a.send(send_only())
    with pytest.raises(StalledError, match="no weight in either arbitration table"):
        link.run()


def test_thousands_of_ports_share_a_clock_and_do_not_disturb_each_other():
    def durations(lengths):
        fabric = Fabric()
        streams = [Link(length=n, retry=True, fabric=fabric).a.stream(send_only(256), 20) for n in lengths]
        fabric.run()
        return [stream.duration_ps for stream in streams if stream.delivered == 20]

    together = durations(range(1, 1501))
    assert len(together) == 1500
    assert together[::499] == [durations([n])[0] for n in (1, 500, 999, 1498)]


@pytest.mark.parametrize("huge", [1 << 20000, -1 << 20000, 1 << 2000, [1 << 20000]], ids=["+", "-", "less", "list"])
@pytest.mark.parametrize(
    "key",
    [
        *("length", "ber", "burst", "retry", "retry_timeout", "retry_window", "training", "activate", "seed", "name"),
        *("speed", "width", "mtu", "lanes", "buffer", "drain", "sl_to_vl", "high_table", "low_table", "high_limit"),
    ],
)
def test_a_huge_setting_is_named(key, huge):
    with pytest.raises(SettingError) as caught:
        Link(**{key: huge})
    assert caught.value.key.startswith(key) and len(str(caught.value)) < 250


def test_port_names_are_unique_within_a_fabric():
    with pytest.raises(SettingError, match="already has a port named 'b'"):
        Link(fabric=Link().fabric, a={"name": "b"})

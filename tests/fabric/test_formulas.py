"""The emulator against formulas that were derived without it."""

import math

import pytest
from pytest import approx

from benchmarks import emulated, formulas
from ibwire import BTH, LRH
from ibwire.fabric import BitErrors, Link

KIB = 1024
MTUS = (256, 512, 1024, 2048, 4096)
with_and_without_retry = pytest.mark.parametrize("retry", [False, True])


@pytest.mark.parametrize(
    ("grh", "fractions"),
    [(False, [0.90141, 0.94815, 0.97338, 0.98651, 0.99321]), (True, [0.79012, 0.88276, 0.93773, 0.96786, 0.98367])],
)
def test_goodput_formula_gives_the_worked_figures(grh, fractions):
    assert [formulas.goodput(mtu, 1, grh=grh) for mtu in MTUS] == approx(fractions, abs=5e-6)


@with_and_without_retry
@pytest.mark.parametrize("grh", [False, True])
@pytest.mark.parametrize("mtu", MTUS)
def test_goodput_against_mtu(mtu, grh, retry):
    measured = emulated.goodput(mtu, 1000, grh=grh, retry=retry, mtu=mtu)
    assert measured == approx(formulas.goodput(mtu, grh=grh, retry=retry), rel=1e-4)


@pytest.mark.parametrize("speed", formulas.LANE_GBPS)
@pytest.mark.parametrize("width", [1, 2, 4, 8, 12])
def test_every_speed_and_width_has_its_exact_rate(speed, width):
    """The run ends before the first periodic flow-control packet, so only the clock's last picosecond is in doubt."""
    expected = formulas.goodput(1024, formulas.LANE_GBPS[speed] * width)
    measured = emulated.goodput(1024, 25, speed=speed, width=width)
    bits = 8 * 1024 * 25
    assert 1000 * bits / measured == approx(1000 * bits / expected, abs=1)


@with_and_without_retry
@pytest.mark.parametrize("metres", [1, 30, 100, 300, 1000, 10_000])
@pytest.mark.parametrize(
    ("payload", "buffer"),
    [(4096, 8 * KIB), (4096, 32 * KIB), (4096, 128 * KIB), (4096, 1024 * KIB), (256, KIB), (256, 64 * KIB)],
)
def test_credit_limit_against_length_and_buffer(payload, buffer, metres, retry):
    count = 10 * formulas.packets_in_flight(payload, buffer)
    measured = emulated.goodput(payload, count, buffer=buffer, length=f"{metres}m", retry=retry)
    assert measured == approx(formulas.credit_limit(payload, buffer, metres, retry=retry), rel=0.01)


@pytest.mark.parametrize(
    ("speed", "metres", "gbps"),
    [("NDR", 247, 397.28), ("NDR", 1000, 100.75), ("NDR", 10_000, 10.15), ("EDR", 989, 99.32)],
)
def test_credit_limit_gives_the_worked_figures(speed, metres, gbps):
    rate = 4 * formulas.LANE_GBPS[speed]
    assert formulas.credit_limit(4096, 128 * KIB, metres, rate, overheads=False) == approx(gbps, abs=0.005)
    assert emulated.goodput(4096, 310, speed=speed, length=f"{metres}m") == approx(gbps, rel=0.001)


@pytest.mark.parametrize(("speed", "knee_metres"), [("NDR", 247), ("EDR", 990)])
def test_goodput_falls_just_past_the_knee(speed, knee_metres):
    near, past = (emulated.goodput(4096, 310, speed=speed, length=f"{m}m") for m in (1, round(1.02 * knee_metres)))
    assert past / near == approx(0.98, abs=0.005)


@pytest.mark.parametrize(("ber", "efficiency"), [(1e-9, 0.99954), (1e-7, 0.95578), (1e-6, 0.68046)])
def test_go_back_n_formula_gives_the_worked_figures(ber, efficiency):
    assert formulas.frames_to_replay(4096, 100) == 14
    assert formulas.go_back_n(1 - (1 - ber) ** (8 * 4124), 14) == approx(efficiency, abs=5e-6)


def textbook_efficiency(payload, ber, metres):
    return formulas.go_back_n(formulas.loss(payload, ber, retry=True), formulas.frames_to_replay(payload, metres))


@pytest.mark.parametrize(
    ("payload", "metres", "ber"), [(4096, 100, 1e-9), (4096, 100, 1e-7), (4096, 1, 1e-6), (1024, 30, 1e-6)]
)
def test_rare_errors_cost_what_go_back_n_says(payload, metres, ber):
    measured = emulated.retry_efficiency(payload, ber, metres, 30_000)
    assert measured == approx(textbook_efficiency(payload, ber, metres), rel=0.03)


@pytest.mark.parametrize(
    ("payload", "metres", "ber"), [(4096, 100, 1e-6), (4096, 100, 3e-6), (4096, 1, 1e-5), (1024, 30, 1e-5)]
)
def test_frequent_errors_also_cost_timeouts(payload, metres, ber):
    """A frame that is lost again gets no second NAK, so here go-back-N is only an upper bound."""
    measured = emulated.retry_efficiency(payload, ber, metres, 50_000)
    assert measured == approx(formulas.retry_efficiency(payload, ber, metres), rel=0.03)
    assert measured < textbook_efficiency(payload, ber, metres)


@pytest.mark.parametrize("table_name", ["high_table", "low_table"])
@pytest.mark.parametrize(
    ("payload", "table"),
    [
        (36, [(0, 10), (1, 20), (2, 70)]),  # One block a packet: the shares are the weights.
        (256, [(0, 4), (1, 16), (2, 64), (3, 255)]),
        (256, [(0, 10), (1, 10), (0, 10), (2, 0)]),
        (4096, [(0, 1), (1, 64), (2, 66), (3, 255)]),
        (1024, [(lane, 17 * (lane + 1)) for lane in range(15)]),
    ],
)
def test_shares_follow_the_weights(payload, table, table_name):
    expected = formulas.table_shares(payload, table)
    assert emulated.shares(payload, list(expected), 20_000, **{table_name: table}) == approx(expected, rel=0.01)


@pytest.mark.parametrize("payload", [256, 4096])
@pytest.mark.parametrize("limit", [0, 1, 2, 4, 255])
def test_high_limit_leaves_the_low_table_its_share(payload, limit):
    tables = {"high_table": [(0, 4)], "low_table": [(1, 4)], "high_limit": limit}
    high = formulas.high_share(payload, limit)
    assert emulated.shares(payload, [0, 1], 10_000, **tables) == approx({0: high, 1: 1 - high}, rel=0.01)


@pytest.mark.parametrize(
    ("payload", "ber", "burst"),
    [(64, 1e-5, 1), (64, 1e-3, 1), (4096, 1e-6, 1), (4096, 3e-5, 1), (64, 1e-4, 16), (64, 2e-5, 500), (64, 5e-6, 2000)],
)
def test_packets_are_lost_as_the_error_rate_says(payload, ber, burst):
    """Within four standard deviations. A burst takes several packets at once, which widens them."""
    count, link = 20_000 if payload == 4096 else 200_000, Link()
    link.a.inject(BitErrors(ber, burst), frames="data")
    stream = link.a.stream(LRH() / BTH() / bytes(payload), count)
    link.run()
    p, most_per_burst = formulas.loss(payload, ber, burst=burst), 1 + math.ceil((burst - 1) / (8 * (payload + 26)))
    assert stream.dropped == approx(count * p, abs=4 * math.sqrt(most_per_burst * count * p * (1 - p)))
    assert link.b.counters()["PortRcvErrors"] == stream.dropped == count - stream.delivered

import pytest

from ibwire import AdministrationError, Error
from ibwire.subnet.administration.messages import BEST, EXACTLY, LESS_THAN, MORE_THAN, PATH, Status
from ibwire.subnet.mads import GET
from ibwire.subnet.policy import Partition, Policy, QoS
from ibwire.topology import Topology, fat_tree, single_switch
from tests.subnet.administration.bench import Bench

TENANTS = Policy(partitions=[Partition(0x10, ["h0"], ["h1", "h2"], sl=3), Partition(0x20, ["h3", "h4"])])


def chain(**trunk):
    topology = Topology()
    for switch, hosts in (("left", "ab"), ("right", "c")):
        topology.add_switch(switch, 4)
        for host in hosts:
            topology.connect(topology.add_host(host), switch)
    topology.connect("left", "right", **trunk)
    return Bench(topology)


def test_the_narrowest_cable_on_the_route_sets_the_mtu_and_the_rate():
    bench = chain(speed="QDR", mtu=1024)
    near, far = (bench.client("a").path(bench.gid_text(name)).result() for name in "bc")
    assert (near.mtu, near.rate_gbps, near.address.lid) == (4096, 100, bench.lid("b"))
    assert (far.mtu, far.rate_gbps, far.address.lid, far.address.gid) == (1024, 40, bench.lid("c"), None)


@pytest.mark.parametrize(
    ("speed", "width", "gbps"),
    [("SDR", 1, 2.5), ("DDR", 4, 20), ("FDR10", 4, 40), ("FDR", 4, 56), ("HDR", 2, 100), ("XDR", 4, 800)],
)
def test_rates(speed, width, gbps):
    bench = Bench(single_switch(2), link={"speed": speed, "width": width, "mtu": 4096, "lanes": 1})
    assert bench.client("h0").path(bench.lid("h1")).result().rate_gbps == gbps


@pytest.mark.parametrize(
    ("name", "selector", "code", "given"),
    [
        ("mtu", EXACTLY, 2, 2), ("mtu", EXACTLY, 4, None), ("mtu", LESS_THAN, 3, 2), ("mtu", LESS_THAN, 1, None),
        ("mtu", MORE_THAN, 2, 3), ("mtu", MORE_THAN, 3, None), ("mtu", BEST, 1, 3),
        ("rate", MORE_THAN, 15, 7), ("rate", LESS_THAN, 3, 5), ("rate", EXACTLY, 16, None),  # Codes are not in order.
        ("life_time", LESS_THAN, 10, 9),
    ],
)  # fmt: skip
def test_selectors(name, selector, code, given):
    bench = chain(speed="QDR", mtu=1024)
    terms = {name: code, f"{name}_selector": selector}
    _, records = bench.query("a", PATH, slid=bench.lid("a"), dlid=bench.lid("c"), **terms)
    assert [record[name] for record in records] == ([] if given is None else [given])


def test_paths_exist_only_within_a_partition_and_not_between_limited_members():
    bench, hosts = Bench(single_switch(6), TENANTS), [f"h{n}" for n in range(6)]
    found = {}
    for source in hosts:
        for dest in set(hosts) - {source}:
            for path in bench.client(source).paths(bench.lid(dest)).result():
                found[source, dest] = path.pkey, path.address.sl
    assert found == {
        ("h0", "h1"): (0x8010, 3), ("h0", "h2"): (0x8010, 3), ("h1", "h0"): (0x10, 3), ("h2", "h0"): (0x10, 3),
        ("h3", "h4"): (0x8020, 0), ("h4", "h3"): (0x8020, 0),
    }  # fmt: skip
    with pytest.raises(AdministrationError, match="share no such partition") as caught:
        bench.client("h0").path(bench.lid("h1"), pkey=0x8020).result()
    assert caught.value.status == Status.NO_RECORDS
    assert bench.query("h0", PATH, slid=bench.lid("h3"), dlid=bench.lid("h4")) == (0, [])


def test_a_level_that_is_discarded_has_no_path():
    bench = Bench(single_switch(2), Policy(qos=QoS(sl_to_vl=[0, 15, 1])))
    levels = [
        [path.address.sl for path in bench.client("h0").paths(bench.lid("h1"), sl=sl).result()] for sl in range(3)
    ]
    assert levels == [[0], [], [2]]


def test_with_an_lmc_the_first_paths_share_no_lid():
    bench = Bench(fat_tree(4), Policy(lmc=2))
    paths = bench.client("h0").paths(bench.gid_text("h7")).result()
    pairs = [(path.address.path_bits, path.address.lid - bench.lid("h7")) for path in paths]
    assert pairs[:4] == [(n, n) for n in range(4)]
    assert len(set(pairs)) == len(pairs) == 16


def test_another_prefix_is_reached_through_the_router():
    topology = single_switch(2, radix=4)
    topology.connect(topology.add_router("r"), "s0")
    bench = Bench(topology, Policy(prefix="fec0:0:0:1::"))
    address = bench.client("h0").path("fec0:0:0:2::7").result().address
    assert (address.lid, address.gid, address.hop_limit) == (bench.lid("r:1"), "fec0:0:0:2::7", 255)
    with pytest.raises(AdministrationError, match="no such port"):
        Bench(single_switch(2)).client("h0").path("fec0:0:0:2::7").result()


def test_statuses():
    bench = Bench(single_switch(2))
    assert bench.query("h0", PATH, GET, slid=1, dlid=99)[0] == Status.NO_RECORDS
    assert bench.query("h0", PATH, GET, slid=1)[0] == Status.TOO_MANY_RECORDS
    assert bench.query("h0", PATH, mtu=9, mtu_selector=EXACTLY)[0] == Status.INVALID_REQUEST
    assert bench.query("h0", PATH, sm_key=7)[0] == Status.DENIED
    assert Bench(fat_tree(24)).query("h0", PATH)[0] == Status.NO_RESOURCES


@pytest.mark.parametrize(
    ("dest", "terms", "key"),
    [("nowhere", {}, "dest"), (0, {}, "dest"), (None, {}, "dest"), (1, {"sl": 16}, "sl"), (1, {"mtu": 1500}, "MTU")],
)
def test_bad_arguments(dest, terms, key):
    with pytest.raises(Error, match=key):
        Bench(single_switch(2)).client("h0").path(dest, **terms)

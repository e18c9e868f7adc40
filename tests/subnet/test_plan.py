import pytest

from ibwire._errors import SettingError
from ibwire.subnet import Partition, Policy, QoS
from ibwire.subnet.members import by_guid
from ibwire.subnet.plan import plan
from ibwire.topology import End, Topology, fat_tree, ring

TREE = fat_tree(4, 2)
H0, H1, H2, H3 = (End(f"h{number}", 1) for number in range(4))


def test_without_partitions_every_port_is_a_full_member_and_keeps_its_lanes():
    made = plan(TREE)
    assert {made.pkeys(end) for cable in TREE.cables for end in (cable.a, cable.b)} == {(0xFFFF,)}
    assert made.port_tables(H0, 4) == {"pkeys": (0xFFFF,), "enforce_inbound": False, "enforce_outbound": False}


def test_with_partitions_only_the_manager_is_a_full_member_of_the_default_one():
    policy = Policy(partitions=[Partition(1, ["h1"], ["h1", "h2:1"]), Partition(0x8002, TREE.nodes["h2"].guid)])
    made = plan(TREE, policy, manager=H0)
    keys = [(0xFFFF,), (0x7FFF, 0x8001), (0x7FFF, 0x0001, 0x8002), (0x7FFF,)]
    assert [made.pkeys(end) for end in (H0, H1, H2, H3)] == keys
    facing = made.port_tables(TREE.peer(H2), 1)
    assert facing == {"pkeys": keys[2], "enforce_inbound": True, "enforce_outbound": True}
    assert not made.enforces(End("leaf0", 3))


def test_the_default_partition_can_be_opened():
    made = plan(TREE, Policy(partitions=[Partition(5, "h1"), Partition(0x7FFF, full="all")]))
    assert (made.pkeys(H1), made.pkeys(H3)) == ((0xFFFF, 0x8005), (0xFFFF,))


def test_lanes_wrap_round_on_a_link_with_fewer():
    made = plan(TREE, Policy(qos=QoS(sl_to_vl=[3, 15, 2], low_table=[(3, 8), (0, 1)])))
    tables = made.port_tables(H0, 2)
    assert tables["sl_to_vl"][:5] == (1, 15, 0, 1, 0)
    assert (tables["high_table"], tables["low_table"]) == ((), ((1, 8), (0, 1)))


@pytest.mark.parametrize(("life", "code"), [(0, 0), ("4.096us", 0), ("4.097us", 1), ("1ms", 8), ("2.147s", 19)])
def test_a_lifetime_is_rounded_up_and_is_not_for_hosts(life, code):
    made = plan(TREE, Policy(hoq_life=life))
    assert made.port_tables(End("leaf0", 1), 1)["hoq_life"] == code
    assert "hoq_life" not in made.port_tables(H0, 1)


def test_roots_lmc_and_kept_lids_reach_the_router():
    made = plan(ring(5), Policy("updn", roots="s3", lmc=1), keep={H1: 100})
    assert (made.routes.engine, made.routes.roots, made.lids[H1], made.lmc(H1)) == ("up-down", ["s3"], 100, 1)


def test_a_policy_by_guid_holds_under_other_names_and_in_a_part():
    policy = by_guid(Policy(partitions=[Partition(1, ["h1", "h7"])], roots=["spine0"]), TREE)
    other = Topology()
    other.connect(other.add_host("x", guid=TREE.nodes["h1"].guid), other.add_host("h7", guid=5))
    made = plan(other, policy)
    assert (made.pkeys(End("x", 1)), made.pkeys(End("h7", 1))) == ((0x7FFF, 0x8001), (0x7FFF,))


@pytest.mark.parametrize(
    ("make", "key", "cause"),
    [
        (lambda: Policy(routing="dfsssp"), "routing", "one of auto"),
        (lambda: Policy("min-hop", roots=["s0"]), "roots", "for up-down"),
        (lambda: Policy(lmc=8), "lmc", "0 to 7"),
        (lambda: Policy(hoq_life="3s"), "hoq_life", "2.147 s"),
        (lambda: Policy(prefix="fe80::1"), "prefix", "top 64 bits"),
        (lambda: Policy(prefix="ff12::"), "prefix", "multicast"),
        (lambda: Policy(qos={}), "qos", "a QoS"),
        (lambda: Policy(partitions=[1]), "partitions[0]", "a Partition"),
        (lambda: Policy(partitions=[Partition(1), Partition(0x8001)]), "partitions[1].pkey", "partitions.0. already"),
        (lambda: Partition(0x8000), "pkey", "invalid key"),
        (lambda: Partition(1, [1.5]), "full[0]", "a name or a GUID"),
        (lambda: QoS(sl_to_vl=[16]), "sl_to_vl[0]", "0 to 15"),
        (lambda: QoS(sl_to_vl=[0] * 17), "sl_to_vl", "16 service levels"),
        (lambda: QoS(low_table=[(0, 256)]), "low_table[0] weight", "0 to 255"),
        (lambda: QoS(high_table=[]), "low_table", "nothing could be sent"),
        (lambda: plan(TREE, Policy(partitions=[Partition(1, (), "h77")])), "partitions[0].limited[0]", "mean h7"),
        (lambda: plan(TREE, Policy(partitions=[Partition(1, "leaf0")])), "partitions[0].full[0]", "is a switch"),
        (lambda: by_guid(Policy(partitions=[Partition(1, ["all", "x"])]), TREE), "partitions[0].full[1]", "no node"),
        (lambda: plan(TREE, Policy(roots=["h0"])), "roots[0]", "is a host"),
        (lambda: plan(TREE, "min-hop"), "policy", "a Policy"),
    ],
)
def test_a_bad_policy_is_refused_with_its_key_and_the_cause(make, key, cause):
    with pytest.raises(SettingError, match=cause) as refusal:
        make()
    assert refusal.value.key == key

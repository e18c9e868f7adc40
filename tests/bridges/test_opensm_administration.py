"""Our administrator beside OpenSM's, on two copies of one subnet; and our IPoIB hosts under OpenSM."""

import random
from collections import Counter

import pytest

from ibwire.cluster import Cluster
from ibwire.subnet.administration.messages import DELETE, MEMBER, PATH, Message, broadcast_gid
from ibwire.subnet.mads import GET, SET
from ibwire.subnet.manager import SubnetManager
from ibwire.subnet.policy import Partition, Policy, QoS
from ibwire.topology import Topology
from tests.bridges.opensm_support import fields, serving

pytestmark = pytest.mark.slow

HOSTS = [f"h{n}" for n in range(6)]
POLICY = Policy(
    partitions=[Partition(0x10, ["h0", "h3"], ["h1", "h4"]), Partition(0x20, ["h2", "h3"])],
    qos=QoS(sl_to_vl=[0, 1, 1, 15], high_table=[(0, 8)], low_table=[(1, 4), (0, 2)]),
)
GROUPS = [broadcast_gid(pkey) for pkey in (0x10, 0x20, 0xFFFF)]


def new_cluster():
    topology = Topology()
    for switch, hosts in (("left", HOSTS[:3]), ("right", HOSTS[3:])):
        topology.add_switch(switch, 4)
        for host in hosts:
            topology.connect(topology.add_host(host), switch)
    topology.connect("left", "right", speed="QDR", mtu=2048)
    return Cluster(topology, POLICY, link={"speed": "EDR", "lanes": 2}, managed=True)


@pytest.fixture(scope="module")
def servers():
    """OpenSM manages the first one's cluster, and our manager the second's, with the same LIDs."""
    with serving(new_cluster(), "h5") as theirs, serving(new_cluster(), "h5") as ours:
        theirs.start_opensm()
        topology = ours.cluster.topology
        lids = {topology.port_guid(end): theirs.cluster.lid(end) for end in topology.end_ports()}
        ours.cluster.attach("h5", SubnetManager(POLICY, lid_map=lids))
        ours.cluster.run()
        for client in map(theirs.cluster.administration, HOSTS):  # A busy machine must not make it repeat a leave.
            client._timeout_ps = client._patience_ps = 30 * 10**12
        yield theirs, ours


def outcome(server, pending):
    assert server.serve(30, until=lambda: pending.is_done)
    return pending.result()


def answers(servers, host, method, kind, query):
    """Each one's status and record, but for the multicast LID, which is its own choice."""
    for server in servers:
        got, request = [], Message(method, 0, kind.attr_id, kind.mask_of(query), kind.pack(**query))
        server.cluster.administration(host)._ask(request, got.append)
        assert server.cluster.run() if server is servers[1] else server.serve(30, until=lambda got=got: got)
        record = {} if got[0].status else kind.read(got[0].data)
        yield got[0].status, {name: value for name, value in record.items() if "lid" not in name or value < 0xC000}


def gid(cluster, name):
    return 0xFE80 << 112 | cluster.topology.port_guid(cluster.topology.end(name))


def test_path_records_and_refusals_are_opensms(servers):
    cluster, chance, statuses = servers[0].cluster, random.Random(1), Counter()
    for _ in range(200):
        host, dest = chance.choice(HOSTS), chance.choice(list(cluster.nodes))
        source = chance.choice((host, host, chance.choice(HOSTS)))
        query = chance.choice(({"sgid": gid(cluster, source)}, {"slid": cluster.lid(source)}))
        known = [{"dgid": gid(cluster, dest)}, {"dlid": cluster.lid(dest)}]
        query |= chance.choice([*known * 6, {"dlid": 77}, {"dgid": 0xFE80 << 112 | 9}, {"dgid": 0xFEC0 << 112 | 9}])
        terms = [
            {},
            {"reversible": 1},
            {"pkey": chance.choice((0x10, 0x8010, 0x8020, 0xFFFF, 0x7FFF, 9))},
            {"mtu": chance.randrange(1, 7), "mtu_selector": chance.randrange(3)},
            {"rate": chance.choice((2, 3, 7, 16, 21)), "rate_selector": chance.choice((0, 3))},
        ]
        query |= chance.choice(terms)
        theirs, ours = answers(servers, host, GET, PATH, query)
        assert ours == theirs, (host, query)
        statuses[ours[0]] += 1
    assert min(statuses[0], statuses[0x300]) > 50


def test_joins_and_leaves_go_as_with_opensm(servers):
    cluster, chance, outcomes = servers[0].cluster, random.Random(2), Counter()
    for mgid in GROUPS:  # OpenSM empties even a broadcast group when its last full member leaves.
        query = {"mgid": mgid, "port_gid": gid(cluster, "h3"), "join_state": 1}
        assert [status for status, _ in answers(servers, "h3", SET, MEMBER, query)] == [0, 0]
    others = [name for name in HOSTS if name != "h3"]
    for _ in range(200):
        host, method = chance.choice(others), chance.choice((SET, DELETE))
        port = gid(cluster, chance.choice((host, host, chance.choice(others))))
        query = {"mgid": chance.choice([*GROUPS * 3, 0xFF12 << 112 | 1]), "port_gid": port}
        query["join_state"] = chance.choice((1, 1, 1, 2, 3, 4, 8, 0))
        if chance.random() < 0.2:
            query |= {"mtu": chance.randrange(1, 6), "mtu_selector": chance.randrange(4)}
        if chance.random() < 0.05:
            del query[chance.choice(list(query))]
        theirs, ours = answers(servers, host, method, MEMBER, query)
        assert ours == theirs, (host, method, query)
        outcomes[method, ours[0]] += 1
        if not ours[0]:
            theirs, ours = answers(servers, host, GET, PATH, {"sgid": port, "dgid": query["mgid"]})
            assert ours == theirs, (host, query)
    assert min(outcomes[SET, 0], outcomes[DELETE, 0], outcomes[SET, 0x200], outcomes[SET, 0x600]) > 3


@pytest.mark.parametrize(
    "arguments",
    [
        "NR {h0}", "NR {left}", "PIR {left}/0", "-s", "-g", "LR {h0}", "LFTR {left}/0", "GIR {h0}/0", "SL2VL {h0}",
        "SL2VL {left}/1/2", "VLAR {h0}/1/1", "VLAR {left}/2/3", "--smkey 1 PKTR {h3}/1/0", "--smkey 1 PKTR {left}/1/0",
        "--src-to-dst {h0}:{h3}",
    ],
)  # fmt: skip
def test_saquery_prints_the_same_for_both(servers, arguments):
    lids = {name: servers[0].cluster.lid(name) for name in servers[0].cluster.nodes}
    theirs, ours = (server.run(f"saquery {arguments.format(**lids)}") for server in servers)
    assert "dump" in ours
    assert ours == theirs


def test_saquery_lists_our_multicast_tables_and_no_services(servers):
    cluster = (server := servers[1]).cluster
    mlid = cluster.administration("h0").create("ff12::5", pkey=0x10).result().address.lid
    cluster.administration("h3").join("ff12::5").result()
    assert cluster.nodes["left"].multicast(mlid) == 0b10010
    assert f"{mlid:#06x}\t0x0012" in server.run("saquery MFTR")
    assert server.run("saquery SR") == server.run("saquery IIR") == ""


def test_saquery_lists_our_switches_and_managers(servers):
    for command, own in ((f"SWIR {servers[0].cluster.lid('left')}", ["MulticastFDBTop"]), ("SMIR", ["ActCount"])):
        theirs, ours = (fields(server.run(f"saquery {command}")) for server in servers)
        assert len(ours) > 4
        assert {name for name in theirs if ours[name] != theirs[name]} <= {*own}


def test_hosts_ping_under_opensm_within_their_partitions():
    with serving(cluster := new_cluster(), "h5") as server:
        server.start_opensm()
        pairs = [("h0", "h4", 0x10), ("h2", "h3", 0x20), ("h1", "h4", 0x10), ("h2", "h0", 0x10)]
        pings = [cluster.ping(a, b, 2, pkey=pkey) for a, b, pkey in pairs]
        assert [outcome(server, ping).received for ping in pings] == [2, 2, 0, 0]
        path = outcome(server, cluster.administration("h0").path(cluster.gid("h4")))
        assert (path.address.lid, path.pkey, path.mtu, path.rate_gbps) == (cluster.lid("h4"), 0x8010, 2048, 40)
        group = outcome(server, cluster.administration("h0").create(pkey=0x10, mtu=1024))
        assert outcome(server, cluster.administration("h3").join(group.address.gid)) == group
        assert outcome(server, cluster.administration("h3").leave(group.address.gid)) is None


def test_hosts_join_again_when_opensm_restarts():
    with serving(cluster := new_cluster(), "h5") as server:
        first = server.start_opensm()
        for name in ("h0", "h3"):
            outcome(server, cluster.ipoib(name, pkey=0x10).joined)
        first.stop()
        server.start_opensm()
        assert server.serve(30, until=lambda: all(cluster.administration(name).is_idle for name in ("h0", "h3")))
        to_group = cluster.administration("h0").path("ff12:401b:8010::ffff:ffff")  # Only a member is given one.
        assert outcome(server, to_group).pkey == 0x8010
        assert outcome(server, cluster.ping("h0", "h3", pkey=0x10)).received == 1

"""A wrong argument is refused where it is given, by its name, and not deep inside or in the middle of a later run."""

import io

import numpy as np
import pytest

import ibwire
from ibwire import BTH, LRH, analysis, collectives, conformance, fabric, fuzz, routing, scenario, topology
from ibwire.analysis import storage
from ibwire.cluster import Cluster
from tests.support import SAMPLES

CAPTURE, PACKET, TREE = SAMPLES / "rc_read.pcap", LRH() / BTH(), topology.fat_tree(4)


def send_mad(lid=1, **options):
    Cluster(TREE).nodes["h1"].send_mad(1, bytes(256), lid, **options)


def opened(**options):
    (script := conformance.Script(conformance.InProcessTarget())).open(**options)
    return script


CALLS = {
    "a filter must be a str": lambda: ibwire.read_columns(CAPTURE, "bth.psn", where=True),
    "a field's name must be a str": lambda: ibwire.read_columns(CAPTURE, [BTH]),
    "a rule's name must be a str": lambda: list(analysis.check(CAPTURE, ignore=[1])),
    "target must be a path or a binary file": lambda: ibwire.write(None, PACKET),
    "columns must be a mapping": lambda: ibwire.encode_columns(PACKET, [1, 2]),
    "packet must be a Packet, not int": lambda: list(analysis.RULES["bad-icrc"].breakings(2**40)),
    "there is no count 'bytes'": lambda: analysis.analyze(CAPTURE).connections[0].total("bytes"),
    "each command must be a Command": lambda: storage.summarize("nvme.pcap"),
    "executor must be": lambda: fuzz.Campaign(len, executor=4),
    "mutator must be a Mutator": lambda: fuzz.Campaign(len, [PACKET]),
    "PathLike": lambda: fuzz.replay(0, len),
    "queue_pair must be a QueuePair": lambda: Cluster(TREE).flow("h0"),
    "topology must be a Topology, not Cluster": lambda: collectives.by_rail(Cluster(TREE)),
    "topology must be a Topology, not str": lambda: routing.route("fat-tree"),
    "topology must be a Topology, not BytesIO": lambda: topology.write_topology(TREE, io.BytesIO()),
    "routes must be a Routes": lambda: routing.write_routes(io.BytesIO(), TREE),
    "tester must be an Address": lambda: conformance.InProcessTarget(tester="192.0.2.1"),
    "must be a conformance Target, not str": lambda: conformance.explore("ibwire"),
    "must be a conformance Target, not NoneType": lambda: conformance.Script(None),
    "region_access: ": lambda: opened(region_access=-1),
    "each of but must be a range": lambda: opened().expect_rest_unchanged(range(4)),
    "length: ": lambda: conformance.pattern(2**40),
    "action must be a function": lambda: fabric.Fabric().at("1us", None),
    "fabric must be a Fabric": lambda: fabric.Link(fabric=fabric.Link()),
    "lid: ": lambda: send_mad(0x10000),
    "sl: ": lambda: send_mad(sl=16),
    "overrides must be a Mapping": lambda: scenario.run("ping", "seed=1"),
    "a tap's port must be a str": lambda: scenario.run("ping", taps={1: io.BytesIO()}),
    "each multicast tree must be": lambda: routing.route(TREE).check(multicast={"leaf0": [1, 2]}),
    "1 is not a key": lambda: scenario.run("ping", {1: 2}),
    "vary must be a Mapping": lambda: scenario.sweep("ping", ["seed"]),
    "subclass of RateControl": lambda: scenario.sweep("ping", seeds=2, rate_control=fabric.RateControl(100)),
    "a port is an End": lambda: TREE.peer("h0"),
    "h0: vendor_id is a number from 0": lambda: topology.Topology().add_host("h0", vendor_id=1 << 24),
    "h0: description must be a str": lambda: topology.Topology().add_host("h0", description=7),
}


@pytest.mark.parametrize("words", CALLS)
def test_it_is_refused_at_once_and_named(words):
    with pytest.raises((TypeError, ibwire.Error), match=words):
        CALLS[words]()


def test_a_node_s_details_may_come_from_numpy():
    node = topology.Topology().add_host("h0", rail=np.int64(3), server=np.uint8(2))
    assert (node.rail, node.server, type(node.rail)) == (3, 2, int)

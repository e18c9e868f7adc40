"""Each default that a comment of the schema states, and so the manual, is what a run uses.

A case sets the key to that default, which must change nothing, and then to another value, which must.
"""

import copy
import inspect
import io
import json

import pytest

from docs.scenario_keys import stated_defaults
from ibwire.fabric import Link
from ibwire.fabric.design import LINK_DEFAULTS
from ibwire.scenario.running import play, prepare
from ibwire.scenario.source import Source
from ibwire.subnet.manager.settings import Settings
from tests.scenario.samples import TREE, flow, pattern

STATED = stated_defaults()


def on(topology, *traffic, **keys):
    return {"topology": topology, "traffic": list(traffic)} | keys


def paired(kind="stream", count=20, **keys):
    return on({"kind": "pair"}, flow(kind, to="h1", count=count), **keys)


def shape(kind, **keys):
    return on({"kind": kind, **keys}, flow(to="h1", count=1))


def collective(kind, topology=None, **keys):
    return on(topology or STAR, {"kind": kind, "size": 4096, **keys})


def happening(scenario, *events):
    return scenario | {"event": [{"at": f"{at}us", **event} for at, event in enumerate(events, 1)]}


def faulty(kind, **keys):
    return paired("write", fault=[{"kind": kind, **keys}])


STAR = {"kind": "single-switch", "hosts": 4}
RAILS = {"kind": "rail-optimized", "radix": 8, "rails": 2, "servers": 3}
TENANTS = [{"pkey": 5, "full": "h[2-3]"}, {"pkey": 6, "full": "all"}, {"pkey": 7, "full": "all"}]
LANES = on(
    {"kind": "pair"}, *(flow(to="h1", count=12, size=256, sl=level) for level in (0, 1, 2, 3, 15)), link={"lanes": 4}
)
NOISY = paired(count=200, link={"length": "100m", "retry": True}, fault=[{"kind": "drop", "frames": "ack"}]) | {
    "fault.0.stop": "8us"
}
ROUND_TRIP_PS = 2 * 500_000 + (2 * (4222 + 10) + 10) * 20  # The cable, two of the longest frames and an ACK.
INCAST = on(STAR, pattern("incast", "write", size="1MiB", count=2), congestion_control=True, link={"speed": "EDR"})
TABLES = {"lanes": 4, "high_table": [[0, 4]], "low_table": [[1, 4], [2, 4], [3, 4]]}
SPREAD = on(TREE, flow(sl=0), flow(sl=15), adaptive_routing=True)
PULLED = happening(on(TREE, pattern("shift", shift=2, count=60, rate="10Gb/s")), {"kind": "unplug", "cable": "leaf0:3"})
MANAGED = on(STAR, flow(to="h1"), manager=[{"host": "h2"}, {"host": "h3", "priority": 5}], duration="1ms")
MANAGED["event"] = [{"kind": "kill-manager", "at": "1us"}]
T, F = "traffic.0.", "fault.0."


STORAGE = on(STAR, {"kind": "storage", "targets": "h0", "size": 512, "count": 8, "latency": "3us"})

# By the key and its comment's words: a scenario, the key there, the value that the words mean, and another.
# fmt: off
IN_WORDS = {
    ("Traffic.to", "in an incast, the first"): [(on(STAR, pattern("incast")), T + "to", "h0", "h1")],
    ("Traffic.hosts", "all but `targets`"): [(STORAGE, T + "hosts", "h[1-3]", "h1")],
    ("Traffic.partition", "the first in which both ends may talk, with the default partition last unless it is listed"):
        [(on(STAR, flow(to="h1"), partition=TENANTS), T + "partition", 6, 7)],
    ("Traffic.name", 'its kind and index, as in `"stream 0"`'): [(paired(), T + "name", "stream 0", "other")],
    ("DataTraffic.sl", "the partition's, or 0"): [
        (paired(), T + "sl", 0, 1),
        (on(STAR, flow(to="h1"), partition=[{"pkey": 5, "full": "all", "sl": 2}]), T + "sl", 2, 0),
    ],
    ("DataTraffic.rate", "back to back"): [(paired(), T + "rate", "1000Gb/s", "300Gb/s")],
    ("ConnectedTraffic.mtu", "the smallest of any link"):
        [(on(STAR, flow("write", to="h1"), host={"h3": {"mtu": 1024}}), T + "mtu", 1024, 512)],
    ("ReliableTraffic.dest_qp", "as the sender's"): [(paired("write"), T + "dest_qp", 2, 0x99)],
    ("ReliableTraffic.check_data", "`true`, unless the flows' sizes add up to more than 256 MiB"): [
        (on(STAR, pattern("shift", "write", size=2**26, count=0)), T + "check_data", True, False),
        (on(STAR, pattern("shift", "write", size=2**26 + 1, count=0)), T + "check_data", False, True),
    ],
    ("SendTraffic.receives", "`depth`"): [(paired("send", 40) | {T + "repost": "9us"}, T + "receives", 16, 17)],
    ("CollectiveTraffic.algorithm", "ring for all-reduce, tree for broadcast"): [
        (collective("all-reduce"), T + "algorithm", "ring", "tree"),
        (collective("broadcast"), T + "algorithm", "tree", "ring"),
    ],
    ("CollectiveTraffic.piece", "no pipelining"): [(collective("broadcast", size="1MiB"), T + "piece", 2**20, 2**19)],
    ("CollectiveTraffic.placement", "rails, or listed with `hosts`"): [
        (collective("all-reduce", RAILS), T + "placement", "rails", "listed"),
        (collective("all-reduce", RAILS, hosts="h[0-5]"), T + "placement", "listed", "rails"),
    ],
    ("StorageTraffic.write_latency", "`latency`"): [(STORAGE, T + "write_latency", "3us", "4us")],
    ("Fault.frames", "data, or all for bit errors"): [
        (faulty("drop", nth=3), F + "frames", "data", "flow-control"),
        (faulty("bit-errors", ber=1e-5), F + "frames", "all", "flow-control"),
    ],
    ("Fault.role", "requests with `traffic`"): [(faulty("drop", traffic=0, nth=3), F + "role", "request", "response")],
    ("Fault.attempt", "the first, or all with `nth` or `every`"): [
        (faulty("drop", packet=3), F + "attempt", 1, [1, 2]),
        (faulty("drop", packet=3, every=1), F + "attempt", "all", 1),
    ],
    ("Unplug.cable", "the only one"): [(happening(paired(), {"kind": "unplug"}), "event.0.cable", "h0", None)],
    ("Plug.cable", "the only one"):
        [(happening(paired(), {"kind": "unplug"}, {"kind": "plug"}), "event.1.cable", "h0", None)],
    ("KillManager.host", "the master's"): [(MANAGED, "event.0.host", "h3", "h2")],
    ("Capture.host", "the first host"): [(on(STAR, flow(to="h1")), "capture.host", "h0", "h1")],
    ("SingleSwitch.radix", "as many as it needs"): [(shape("single-switch", hosts=3), "topology.radix", 3, 4)],
    ("Ring.radix", "as many as it needs"): [(shape("ring", switches=3), "topology.radix", 3, 4)],
    ("Tree.parallel", "1, or on rails as many as fit"): [
        (shape("fat-tree", radix=8, hosts=8), "topology.parallel", 1, 2),
        (shape(**RAILS), "topology.parallel", 4, 2),
    ],
    ("FatTree.hosts", "a full tree"): [(shape(**TREE), "topology.hosts", 8, 7)],
    ("DragonflyPlus.groups", "as many as fit"): [(shape("dragonfly-plus", radix=4), "topology.groups", 5, 4)],
    ("DragonflyPlus.global_links", "as many as fit"):
        [(shape("dragonfly-plus", radix=4, groups=2), "topology.global_links", 4, 2)],
    ("Lanes.sl_to_vl", "level n on lane n, and 15 on 7, modulo `lanes`"):
        [(LANES, "link.sl_to_vl", [level % 4 for level in (*range(15), 7)], [0, 1, 2, 3] * 3 + [0] * 4)],
    ("Lanes.high_table", "lane 0, of weight 4"): [(LANES, "link", TABLES, TABLES | {"high_table": [[1, 4], [0, 4]]})],
    ("Lanes.low_table", "the other lanes, each of weight 4"):
        [(LANES, "link", TABLES, TABLES | {"low_table": [[1, 9], [2, 4], [3, 4]]})],
    ("PortSettings.buffer", '`"128KiB"`, or with DCQCN `"1MiB"`'): [
        (paired(count=100, link={"length": "1km"}), "link.buffer", "128KiB", "120KiB"),
        (INCAST | {"protocol": "roce"}, "link.buffer", "1MiB", "128KiB"),
    ],
    ("LinkSettings.retry_timeout", "two round trips"): [(NOISY, "link.retry_timeout", f"{2 * ROUND_TRIP_PS}ps", "9us")],
    ("LinkSettings.retry_window", "what is sent in `retry_timeout`"):
        [(NOISY | {"link.retry_timeout": "4us"}, "link.retry_window", 200_000, 190_000)],
    ("InfiniBandCC.hysteresis", "two MTUs"): [(INCAST, "infiniband_cc.hysteresis", 8192, 16384)],
    ("InfiniBandCC.ccti_timer", "150 packet times"): [(INCAST, "infiniband_cc.ccti_timer", 48, 47)],
    ("InfiniBandCC.table", "1.035^index - 1"):
        [(INCAST, "infiniband_cc.table", *([base**index - 1 for index in range(128)] for base in (1.035, 1.036)))],
    ("Adaptive.levels", "all"): [(SPREAD, "adaptive.levels", [*range(16)], [0])],
}
# The value is the comment's own, so these have only the other.
LITERAL = {
    "Traffic.shift": (on(STAR, pattern("shift")), T + "shift", 2),
    "CollectiveTraffic.factor": (collective("gather", max_size="16KiB"), T + "factor", 4),
    "CollectiveTraffic.op": (collective("all-reduce"), T + "op", "max"),
    "CollectiveTraffic.root": (collective("gather"), T + "root", 1),
    "Lanes.high_limit": (LANES, "link.high_limit", 1),
    "PortSettings.speed": (paired(), "link.speed", "HDR"),
    "PortSettings.width": (paired(), "link.width", 8),
    "PortSettings.mtu": (paired("write"), "link.mtu", 2048),
    "PortSettings.lanes": (paired(), "link.lanes", 2),
    "Switches.latency": (on(STAR, flow(to="h1")), "switch.latency", "101ns"),
    "Subnet.prefix": (on(STAR, {"kind": "ping", "from": "h0", "to": "h1"}), "subnet.prefix", "fec0::"),
    "Subnet.reroute_after": (PULLED, "subnet.reroute_after", "99us"),
    "Partition.sl": (on(STAR, flow(to="h1"), partition=[{"pkey": 5, "full": "all"}]), "partition.0.sl", 1),
}
# fmt: on
OF_MANAGERS = {name for name in STATED if name.startswith("Manager.")}
# No one value stands for these, so only their wording is held.
WITHOUT_VALUE = {
    "CorruptFault.byte": "random",
    "CorruptFault.mask": "random",
    "Stall.lane": "all",
    "Resume.lane": "all",
    "Drain.rate": "at once",
    "PortSettings.drain": "at once",
    "Subnet.hoq_life": "for ever",
    "RoCE.headroom": "enough for the cable",
    "Adaptive.reorder_timeout": "it follows the load",
}


def literal(name):
    return json.loads(STATED[name].strip("`"))


def outcome(scenario, **keys):
    run = prepare(Source("test", "version = 1"), copy.deepcopy([*scenario.items(), *keys.items()]))
    results = play(run, capture := io.BytesIO())
    return results, capture.getvalue(), [node.ports for node in run.network.topology.nodes.values()]


def require_default(scenario, key, value, other):
    usual = outcome(scenario)
    assert outcome(scenario, **{key: value}) == usual
    assert other is None or outcome(scenario, **{key: other}) != usual, "this scenario does not depend on the key"


def test_every_stated_default_has_a_case():
    in_words = dict(IN_WORDS.keys()) | WITHOUT_VALUE
    assert {name: words for name, words in STATED.items() if name not in LITERAL.keys() | OF_MANAGERS} == in_words


@pytest.mark.parametrize("name", LITERAL)
def test_a_literal_default(name):
    scenario, key, other = LITERAL[name]
    require_default(scenario, key, literal(name), other)


@pytest.mark.parametrize("cases", IN_WORDS.values(), ids=[name for name, _ in IN_WORDS])
def test_a_default_in_words(cases):
    for case in cases:
        require_default(*case)


def test_the_defaults_of_a_manager():
    assert Settings.of({name.removeprefix("Manager."): literal(name) for name in OF_MANAGERS}) == Settings.of({})


def test_the_cables_of_a_cluster_have_the_defaults_that_the_manual_takes_from_link():
    parameters = inspect.signature(Link).parameters
    assert {key: parameters[key].default for key in LINK_DEFAULTS} == LINK_DEFAULTS

"""ibnetdiscover's and ibsim's files, read and written."""

import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibwire.fabric.settings import LANE_RATES
from ibwire.routing import assign_lids
from ibwire.topology import End, Topology, TopologyError, fat_tree, read_topology, write_topology
from ibwire.topology.records import SPEEDS
from tests.support import outside

GROUPED = """\
[root@head ~]# ibnetdiscover -g
src/query_smp.c:197; umad (DR path slid 0; dlid 0; 0,1,9 Attr 0x11:0) bad status 110; Connection timed out
#
# Topology file: generated on Mon Mar  2 10:00:00 2026
#

Chassis 1 (guid 0xa00)
Hostname: director

# Line Nodes
vendid=0x2c9
devid=0xd2f2
sysimgguid=0xa00\t\t# Chassis 1 (big one)
switchguid=0xa10(a10)\t# ISR9288 Line 1 Chip 1
Switch\t36 "S-0000000000000a10"\t\t# "MF0;sw-1:MQM9700/U1" enhanced port 0 lid 2 lmc 0
[13][ext 6]\t"H-0000000000000b00"[2](b07) \t\t# "node1 mlx5_0" lid 4 4xNDR
[14][ext 5]\t"H-0000000000000c00"[1](c00) \t\t# "MT4123 ConnectX6" lid 6 2xHDR s=1 w=16 v=4
[15]\t"H-0000000000000d00"[1](d01) \t\t# "MT4123 ConnectX6" lid 0 4xEDR
[1]\t"R-0000000000000e00"[1](e01) \t\t# "gateway" lid 8 12xFDR10

Non-Chassis Nodes

caguid=0xb00
Ca\t2 "H-0000000000000b00"\t\t# "node1 mlx5_0"
[2](b07) \t"S-0000000000000a10"[13][ext 6]\t\t# lid 4 lmc 1 "MF0;sw-1:MQM9700/U1" lid 2 4xNDR

caguid=0xc00
Ca\t1 "H-0000000000000c00"\t\t# "MT4123 ConnectX6"
[1](c00) \t"S-0000000000000a10"[14]\t\t# lid 6 lmc 1 "MF0;sw-1:MQM9700/U1" lid 2 2xHDR

Ca\t1 "H-0000000000000d00"\t\t# "MT4123 ConnectX6"
[1](d01) \t"S-0000000000000a10"[15]\t\t# lid 65535 lmc 0 "MF0;sw-1:MQM9700/U1" lid 2 1xNDR

rtguid=0xe00
Rt\t2 "R-0000000000000e00"\t\t# "gateway"
[1](e01) \t"S-0000000000000a10"[1]\t\t# lid 8 lmc 0 "MF0;sw-1:MQM9700/U1" lid 2 12xFDR10
"""


def read(text):
    return read_topology(io.BytesIO(text.encode() if isinstance(text, str) else text))


def written(topology, lids=None, lmc=0):
    out = io.BytesIO()
    write_topology(out, topology, lids=lids, lmc=lmc)
    return out.getvalue().decode()


def cabling(topology):
    """By GUIDs, since names may differ."""
    return {
        frozenset((topology.port_guid(end), end.port) for end in (cable.a, cable.b)): dict(cable.settings)
        for cable in topology.cables
    }


def test_a_real_file_is_written_again_as_it_was():
    path = outside("opensm/ibnetdiscover.txt")
    assert written(read_topology(path)).partition("vendid")[1:] == path.read_text().partition("vendid")[1:]


def test_nodes_get_the_guids_that_ibsim_gave_them():
    given, found = (read_topology(outside(f"opensm/{name}.txt")) for name in ("topology.ibsim", "ibnetdiscover"))
    assert cabling(given).keys() == cabling(found).keys()
    assert {node.name: node.guid for node in given.nodes.values()} == {n.name: n.guid for n in found.nodes.values()}


def test_grouped_output_with_a_router_and_mixed_cables():
    topology = read(GROUPED)
    switch, host, twin, unmanaged, router = topology.nodes.values()
    names = ["MF0;sw-1:MQM9700/U1", "node1 mlx5_0", "H-0000000000000c00", "H-0000000000000d00", "gateway"]
    assert list(topology.nodes) == names
    assert (switch.vendor_id, switch.device_id, switch.system_guid, switch.lids) == (0x2C9, 0xD2F2, 0xA00, {0: 2})
    assert (host.ports, host.port_guid(2), host.lids, host.lmc) == (2, 0xB07, {2: 4}, 1)
    assert (twin.description, twin.port_guid(1)) == ("MT4123 ConnectX6", 0xC00)
    assert (unmanaged.guid, unmanaged.lids, router.kind, router.lids) == (0xD00, {}, "router", {1: 8})
    rates = {cable.a.port: (cable.settings["width"], cable.settings["speed"]) for cable in topology.cables}
    assert rates == {13: (4, "NDR"), 14: (2, "HDR"), 15: (1, "EDR"), 1: (12, "FDR10")}
    assert cabling(read(written(topology))) == cabling(topology)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.encode("utf-8-sig").replace(b"\n", b"\r\n"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\t", " \u00a0 ").replace("\n", " \n\n  "),
        str.upper,
        str.lower,
    ],
)
def test_editors_change_nothing(change):
    assert cabling(read(change(GROUPED))) == cabling(read(GROUPED))


def test_ibsims_dialect():
    topology = read(
        'hcaguids=0x500\nHca 2 "a" # my host\n[2] "the switch" [7] w=1 s=3\n'
        'width=3\nextspeed=3\nHca 1 "b"\nSwitch 8 "the switch"\n[1] "b"\n'
    )
    assert [(node.guid, node.description) for node in topology.hosts] == [(0x500, "my host"), (0x503, "b")]
    assert {str(cable): cable.settings for cable in topology.cables} == {
        "a:2 to the switch:7": {"width": 1, "speed": "DDR"},
        "the switch:1 to b:1": {"width": 4, "speed": "EDR"},
    }


def test_the_speeds_are_the_links():
    assert list(SPEEDS) == list(LANE_RATES)


@pytest.mark.parametrize(
    ("description", "name"),
    [
        ('x" lid 9 lmc 3 1xSDR "', 'x" lid 9 lmc 3 1xSDR "'),
        ("<b>$(reboot)</b> # w=99", "<b>$(reboot)</b> # w=99"),
        ("bell\x07\u202eend", "bell  end"),
        ("rack:2", "H-0000000000000b00"),
        ("S-0000000000000a10", "H-0000000000000b00"),
        ("", "H-0000000000000b00"),
    ],
)
def test_a_description_is_only_text(description, name):
    topology = read(GROUPED.replace("node1 mlx5_0", description))
    assert (topology.hosts[0].name, topology.hosts[0].lids, topology.hosts[0].lmc) == (name, {2: 4}, 1)
    assert cabling(topology) == cabling(read(GROUPED))


@given(st.text())
def test_no_description_can_add_to_a_written_file(description):
    topology = Topology()
    topology.add_switch("s", 2, description=description)
    topology.connect(topology.add_host("h", description=f'{description}"\nCa 1 "x"'), "s", speed="HDR", width=2)
    back = read(written(topology, {End("s", 0): 1, End("h", 1): 4}, 2))
    assert cabling(back) == cabling(topology)
    assert [(node.lids, node.lmc) for node in back.nodes.values()] == [({0: 1}, 0), ({1: 4}, 2)]


def test_a_shape_comes_back_with_its_names_and_lids():
    tree = fat_tree(4, 3)
    back = read(written(tree, lids := assign_lids(tree)))
    assert cabling(back) == cabling(tree)
    assert {End(name, port): lid for name, node in back.nodes.items() for port, lid in node.lids.items()} == lids


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line starts with Switch"),
        ("\0\1\2", "line 1: this is binary data"),
        ("x" * 5000, "line 1: the line is longer"),
        ('[1] "a"[1]', "line 1: a port must come under"),
        ("Switch 8 leaf", "line 1: expected something like Switch"),
        ('Switch 8 "s"\n[1] a[1]', r"line 2: expected something like \[1\]"),
        ('Switch 300 "s"', "line 1: a switch has 1 to 254 ports, not 300"),
        ('Switch 8 "s"\nCa 1 "s"', "line 2: 's' is already described, at line 1"),
        ('Switch 8 "s"\n[1] "a"[1]', "line 2: the file does not describe 'a'"),
        ('Switch 8 "s"\n[9] "a"[1]\nCa 1 "a"', "line 2: s:9: there is no such port"),
        ('Switch 8 "s"\n[1] "a"[1]\nCa 1 "a"\n[1] "s"[2]', "line 4: a:1: the port is used twice: .* to s:1"),
        ('caguid=0x5\nCa 1 "a"\ncaguid=0x5\nCa 1 "b"', "line 4: b: a already has the GUID"),
        ('caguid=beef\nCa 1 "a"', "line 1: caguid must be a number"),
        ('Switch 8 "s" # "s" base port 0 lid 50000 lmc 0', "line 1: a LID is at most 49151"),
        ('Switch 8 "s"\n[1] "s"[2] # "s" lid 1 3xEDR', "line 2: '3xEDR' is no width and speed"),
        ('include "other.txt"', "line 1: ibsim's includes"),
    ],
)
def test_errors_name_the_file_and_the_line(text, message, tmp_path):
    (tmp_path / "net.txt").write_text(text)
    with pytest.raises(TopologyError, match=f"net.txt[,:] {message}"):
        read_topology(tmp_path / "net.txt")


@given(st.integers(0, len(GROUPED)), st.integers(0, 40), st.text('[]()"#=x0129 \n', max_size=4))
def test_a_damaged_file_is_refused_or_can_be_written(start, length, text):
    try:
        topology = read(GROUPED[:start] + text + GROUPED[start + length :])
    except TopologyError as error:
        assert str(error).startswith("the stream")
    else:
        assert cabling(read(written(topology))) == cabling(topology)

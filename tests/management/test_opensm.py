"""Recorded MADs are built again from their values, and the values are those that the real tools printed."""

import re

import pytest

import ibwire
from ibwire import MAD, Packet, decode_mad
from ibwire import management as mgmt
from ibwire.spec import HEADERS
from tests.management.recorded import RECORDINGS, answers, wires
from tests.support import outside

# A tool prints the fields in the order of the wire. These are the ones that it gives in words.
WORDS = {
    "Switch": 2, "Channel Adapter": 1, "4X": 2, "1X or 4X or 8X or 12X or 2X": 31, "2.5 Gbps": 1,
    "2.5 Gbps or 5.0 Gbps or 10.0 Gbps": 7, "Active": 4, "LinkUp": 5, "Polling": 2, "VL0-7": 4, "No Extended Speed": 0,
}  # fmt: skip


def printed(command):
    text = outside("opensm/diags.txt").read_text().split(f"$ {command}\n")[1].split("\n$ ")[0]
    return dict(re.findall(r"^\s*(\w[\w /]*?):?\.+(.*)$", text, re.MULTILINE))


def value_of(label, text):
    if "mtu" in label.lower() and text == "2048":
        return 4
    return WORDS[text] if text in WORDS else int(text, 0) if re.fullmatch(r"0x\w+|\d+", text) else text


def values(header):
    return [getattr(header, name) for name in HEADERS[header._NAME].members if not name.startswith("reserved")]


@pytest.mark.parametrize("name", RECORDINGS)
def test_every_mad_is_built_again_from_its_values(name):
    assert len(wires(name)) >= RECORDINGS[name]
    for wire in wires(name):
        mad = decode_mad(wire)
        headers = mad.payload_headers
        assert len(headers) >= 3 and mgmt.SMPData not in mad and mgmt.TrapData not in mad
        assert (mgmt.DirectedPaths in mad) == (wire[1] == 0x81)
        built = [type(h)(**{name: getattr(h, name) for name in HEADERS[h._NAME].members}) for h in headers]
        # What is left is reserved, or further records. The programs leave rubbish in it.
        rest = wire[sum(map(len, built)) :]
        assert not rest or wire[1] != 0x81
        assert bytes(Packet(*built, rest)) == wire == bytes(mad)
        by_repr = Packet(*(eval(repr(header), vars(mgmt) | {"MAD": MAD}) for header in built), rest)
        assert bytes(by_repr) == wire


@pytest.mark.parametrize(
    ("command", "header_class", "is_meant", "skipped"),
    [
        ("smpquery nodeinfo 2", mgmt.NodeInfo, lambda mad: mad.node_info.node_guid == 0x200000, 0),
        ("smpquery switchinfo 2", mgmt.SwitchInfo, lambda mad: True, 0),
        ("smpquery portinfo 1 1", mgmt.PortInfo, lambda mad: mad.port_info.lid == 1, 1),  # It hides the key.
        ("perfquery 2 1", mgmt.PortCounters, lambda mad: True, 0),
        ("perfquery -x 2 1", mgmt.PortCountersExtended, lambda mad: True, 0),
        ("saquery NR 1", mgmt.NodeRecord, lambda mad: True, 0),
    ],
)
def test_every_field_is_what_the_tool_printed(command, header_class, is_meant, skipped):
    header = next(filter(is_meant, answers("diags", header_class))).get(header_class)
    theirs = [value_of(label, text) for label, text in printed(command).items() if label != "reserved"]
    assert values(header)[skipped:] == theirs[skipped:]


def test_the_other_things_that_the_tools_printed():
    def first(header_class):
        return answers("diags", header_class)[0].get(header_class)

    def shown(command):
        return [value_of("", text) for text in printed(command).values()]

    text, info = outside("opensm/diags.txt").read_text(), first(mgmt.SMInfo)
    assert f"guid {info.guid:#x}, activity count {info.activity_count} priority {info.priority} state 3" in text
    assert info.state == mgmt.SMState.MASTER
    assert shown("smpquery -D nodedesc 0,1") == [first(mgmt.NodeDescription).text]
    assert f"   0: {' '.join(f'{key:#06x}' for key in first(mgmt.PKeyTable).pkeys[:8])}\n" in text
    p, m = first(mgmt.PathRecord), first(mgmt.MCMemberRecord)
    assert shown("saquery --src-to-dst 1:2") == [
        p.service_id, p.dgid, p.sgid, p.dlid, p.slid, p.flow_label << 8 | p.hop_limit, p.tclass,
        p.reversible << 7 | p.num_paths, p.pkey, p.qos_class, p.sl, p.mtu_selector << 6 | p.mtu,
        p.rate_selector << 6 | p.rate, p.life_time_selector << 6 | p.life_time, p.preference, p.reserved2,
    ]  # fmt: skip
    assert shown("saquery -g") == [
        m.mgid, m.mlid, m.mtu_selector << 6 | m.mtu, m.pkey, m.rate_selector << 6 | m.rate, m.sl,
    ]  # fmt: skip
    c = next(mad for mad in answers("diags", mgmt.ClassPortInfo) if mgmt.SA in mad).class_port_info
    assert shown("saquery -c") == [
        c.base_version, c.class_version, c.capability_mask, c.capability_mask2, c.response_time, c.redirect_gid,
        c.redirect_flow_label, c.redirect_lid, c.redirect_pkey, c.redirect_qp, c.redirect_qkey, c.trap_gid,
        c.trap_flow_label, c.trap_lid, c.trap_pkey, c.trap_qp, c.trap_qkey,
    ]  # fmt: skip


def route(mad):
    return mad.smp_paths.initial_path[: mad.mad.hop_count + 1]


def nodes_by_route():
    return {route(mad): mad.node_info for mad in answers("sweep", mgmt.NodeInfo)}


def test_the_sweep_gives_the_fabric_that_ibnetdiscover_printed():
    text, nodes = outside("opensm/ibnetdiscover.txt").read_text(), nodes_by_route()
    theirs, links = set(), set()
    for block in text.split("vendid=")[1:]:
        kind, ports, guid, name = re.search(r'(Switch|Ca)\t(\d+) ".-(\w+)"\s+# "(\w+)"', block).groups()
        lid = re.search(r"(?:port 0|#) lid (\d+)", block)[1]
        theirs.add((int(guid, 16), 1 + (kind == "Switch"), int(ports), name, int(lid)))
        for port, peer, peer_port in re.findall(r'^\[(\d+)\]\S*\s+".-(\w+)"\[(\d+)\]', block, re.MULTILINE):
            links.add(frozenset([(int(guid, 16), int(port)), (int(peer, 16), int(peer_port))]))

    names = {nodes[route(m)].node_guid: m.node_description.text for m in answers("sweep", mgmt.NodeDescription)}
    addressed = [m for m in answers("sweep", mgmt.PortInfo) if m.port_info.lid and route(m) in nodes]
    lids = {nodes[route(m)].node_guid: m.port_info.lid for m in addressed}
    ours = {(n.node_guid, n.node_type, n.num_ports, names[n.node_guid], lids[n.node_guid]) for n in nodes.values()}
    assert ours == theirs and len(ours) == 14
    assert links == {
        frozenset([(nodes[path[:-1]].node_guid, path[-1]), (node.node_guid, node.local_port)])
        for path, node in nodes.items()
        if len(path) > 1
    }


def test_the_forwarding_tables_are_those_that_were_dumped():
    nodes, theirs = nodes_by_route(), {}
    for block in outside("opensm/lft.minhop.txt").read_text().split("Unicast lids")[1:]:
        entries = re.findall(r"^(0x\w+) (\d+) :", block, re.MULTILINE)
        theirs[int(re.search(r"guid (\w+)", block)[1], 16)] = {int(lid, 16): int(port) for lid, port in entries}
    assert len(theirs) == 6
    assert theirs == {
        nodes[route(mad)].node_guid: {lid: port for lid, port in enumerate(mad.lft.ports) if port != 255}
        for mad in answers("sweep", mgmt.LinearForwardingTable)
    }


def test_the_trap_of_a_lost_link():
    trap, repress = (mad for mad in map(decode_mad, wires("linkdown")) if mgmt.Notice in mad)
    assert (trap.mad.method, repress.mad.method) == (ibwire.MadMethod.TRAP, ibwire.MadMethod.TRAP_REPRESS)
    assert (trap.notice.trap_number, trap.notice.producer, trap.trap_link.lid) == (128, mgmt.NodeType.SWITCH, 7)


def test_the_native_capture():
    packets = list(ibwire.read(outside("public/ib-erf-ipoib-cm-sm.pcap")))
    assert " SMP Get SMInfo path=0,2,3 tid=" in packets[0].summary()
    assert (packets[1].mad.returning, packets[1].mad.status, packets[1].sm_info.state) == (True, 0, 3)
    [path], request = mgmt.records(mgmt.PathRecord, packets[32]), packets[33].cm_req
    # The connection that follows takes the path.
    assert (path.slid, path.dlid, path.sgid, path.dgid, path.mtu, path.rate) == (
        request.local_lid, request.remote_lid, request.local_gid, request.remote_gid, request.path_mtu, request.rate,
    )  # fmt: skip

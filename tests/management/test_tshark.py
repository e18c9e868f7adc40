"""Management fields against tshark's, on recorded MADs and on noise in every attribute."""

import ipaddress
import random
import subprocess
from collections import Counter

import ibwire
from ibwire import BTH, DETH, LRH, decode_mad
from ibwire import management as mgmt
from ibwire.spec import HEADERS, MANAGEMENT_HEADERS
from tests.management.recorded import RECORDINGS, wires
from tests.support import outside, program
from tests.wire.samples import class_of, mad_with

_NODE = (
    "nodeinfo.baseversion classversion nodetype numports systemimageguid nodeguid portguid partitioncap deviceid "
    "revision localportnum vendorid"
)
# Wireshark's name for each of our members in turn, reserved ones aside. A prefix holds until the next.
# "-" is a field that it lacks or misreads.
THEIRS = {
    "smp": "smplid.mkey",
    "smp_dr": "smplid.mkey smpdirected.drslid drdlid",
    "smp_paths": "smpdirected.initialpath returnpath",
    "node_info": _NODE,
    "switch_info": "switchinfo.linearfdbcap randomfdbcap multicastfdbcap linearfdbtop defaultport "
    "defaultmulticastprimaryport defaultmulticastnotprimaryport lifetimevalue portstatechange "
    "optimizedsltovlmappingprogramming lidsperport partitionenforcementcap inboundenforcementcap "
    "outboundenforcementcap filterrawinboundcap filterrawoutboundcap enhancedportzero -",
    "port_info": "portinfo.m_key guid lid mastersmlid capabilitymask diagcode m_keyleaseperiod localportnum "
    "linkwidthenabled linkwidthsupported linkwidthactive linkspeedsupported portstate portphysicalstate "
    "linkdowndefaultstate m_keyprotectbits lmc linkspeedactive linkspeedenabled neighbormtu mastersmsl vlcap inittype "
    "vlhighlimit vlarbitrationhighcap vlarbitrationlowcap inittypereply mtucap vlstallcount hoqlife operationalvls "
    "partitionenforcementinbound partitionenforcementoutbound filterrawinbound filterrawoutbound m_keyviolations "
    "p_keyviolations q_keyviolations guidcap clientreregister - subnettimeout resptimevalue localphyerrors "
    "overrunerrors maxcredithint linkroundtriplatency - - - -",
    "guid_info": "switchinfo.guid",
    "lft": "linearforwardingtable.port",
    "sm_info": "sminfo.guid sm_key actcount priority smstate",
    "notice": "notice.isgeneric type producertypevendorid trapnumberdeviceid issuerlid noticetoggle noticecount",
    "trap_gid": "trap.gidaddr",
    "trap_link": "trap.lidaddr",
    "trap_port": "trap.lidaddr portno",
    "trap_capability": "trap.lidaddr otherlocalchanges capabilitymask - -",
    "trap_system": "trap.lidaddr systemimageguid",
    "trap_m_key": "trap.lidaddr drslid method attributeid attributemodifier mkey drnotice drpathtruncated drhopcount "
    "drnoticereturnpath",
    "trap_key": "trap.lidaddr1 lidaddr2 key sl qp1 qp2 gidaddr1 gidaddr2",
    "rmpp": "rmpp.rmppversion rmpptype - - - - rmppstatus segmentnumber payloadlength",
    "sa": "sa.smkey attributeoffset componentmask",
    "node_record": f"sa.lid {_NODE} nodedescription.nodestring",
    "path_record": "- pathrecord.dgid sgid dlid slid rawtraffic flowlabel hoplimit tclass reversible numbpath p_key - "
    "sl mtuselector mtu rateselector rate packetlifetimeselector packetlifetime preference",
    "mc_member_record": "mcmemberrecord.mgid portgid q_key mlid mtuselector mtu tclass p_key rateselector rate "
    "packetlifetimeselector packetlifetime sl flowlabel hoplimit scope joinstate proxyjoin",
    "class_port_info": "classportinfo.baseversion classversion capabilitymask capabilitymask2 resptimevalue "
    "redirectgid redirecttc redirectsl redirectfl redirectlid redirectpkey redirectqp redirectqkey trapgid traptc "
    "trapsl trapfl traplid trappkey - trapqp trapqkey",
    "port_counters": "portcounters.portselect counterselect symbolerrorcounter linkerrorrecoverycounter "
    "linkdownedcounter portrcverrors portrcvremotephysicalerrors portrcvswitchrelayerrors portxmitdiscards "
    "portxmitconstrainterrors portrcvconstrainterrors - locallinkintegrityerrors excessivebufferoverrunerrors - "
    "vl15dropped portxmitdata portrcvdata portxmitpkts portrcvpkts -",
    "port_counters_ext": "portcounters_ext.portselect counterselect portxmitdata portrcvdata portxmitpkts portrcvpkts "
    "portunicastxmitpkts portunicastrcvpkts portmulticastxmitpkts portmulticastrcvpkts",
}
# What Wireshark divides in another way, from our values.
RECAST = [
    ("smp_dr", "smpdirected.hoppointer", lambda p: p.mad.hop_pointer),
    ("smp_dr", "smpdirected.hopcount", lambda p: p.mad.hop_count),
    ("smp_dr", "smpdirected.smpstatus", lambda p: p.mad.returning << 15 | p.mad.status),
    ("smp_dr", "smpdirected.d", lambda p: 0),
    ("rmpp", "rmpp.rresptime", lambda p: p.rmpp.response_time >> 1),
    ("rmpp", "rmpp.rmppflags", lambda p: p.rmpp.response_time % 2 * 8 + rmpp_flags(p.rmpp)),
    ("mft", "multicastforwardingtable.portmask", lambda p: p.mft.masks[:16]),  # It stops halfway.
    ("pkey_table", "p_keytable.p_keybase", lambda p: tuple(key & 0x7FFF for key in p.pkey_table.pkeys)),
    ("pkey_table", "p_keytable.membershiptype", lambda p: tuple(key >> 15 for key in p.pkey_table.pkeys)),
    ("sl_to_vl", "sltovlmappingtable.sltovlhighbits", lambda p: p.sl_to_vl.vls[::2]),
    ("sl_to_vl", "sltovlmappingtable.sltovllowbits", lambda p: p.sl_to_vl.vls[1::2]),
    ("vl_arbitration", "vlarbitrationtable.vl", lambda p: tuple(vl & 15 for vl, _ in p.vl_arbitration.entries)),
    ("vl_arbitration", "vlarbitrationtable.weight", lambda p: tuple(weight for _, weight in p.vl_arbitration.entries)),
    ("node_description", "nodedescription.nodestring", lambda p: p.node_description.text),
]  # fmt: skip


def rmpp_flags(rmpp):
    return rmpp.last * 4 + rmpp.first * 2 + rmpp.active


def pairs():
    for header, names in THEIRS.items():
        members = [name for name in HEADERS[header].members if not name.startswith("reserved")]
        for ours, name in zip(members, names.split(), strict=True):
            if "." in name:
                prefix, name = name.split(".")
            if name != "-":
                yield header, f"{prefix}.{name}", lambda p, h=header, n=ours: getattr(getattr(p, h), n)
    yield from RECAST


def is_same(ours, theirs, name):
    if name.endswith(("initialpath", "returnpath")):
        return bytes(ours).hex() == theirs
    if isinstance(ours, tuple):
        return ours == tuple(int(entry, 0) for entry in theirs.split(","))
    if isinstance(ours, str):
        return ours == theirs or ipaddress.ip_address(ours) == ipaddress.ip_address(theirs)
    return ours == int(theirs.split(",")[0], 0)


def compare(path):
    """Returns how often each field was compared."""
    names = list(dict.fromkeys(name for _, name, _ in pairs()))
    command = [program("tshark"), "-r", path, "-T", "fields", *(f"-einfiniband.{name}" for name in names)]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    compared, different, every_pair = Counter(), {}, list(pairs())
    for packet, row in zip(ibwire.read(path), rows, strict=True):
        theirs, present = dict(zip(names, row.split("\t"), strict=True)), {h._NAME for h in packet.payload_headers}
        for header, name, ours in every_pair:
            if header in present and theirs[name]:
                compared[header, name] += 1
                if not is_same(ours(packet), theirs[name], name):
                    different[header, name] = (ours(packet), theirs[name])
    assert not different
    return compared


def capture_of(mads, path):
    ibwire.write(path, [LRH(vl=15 * (wire[1] & 0x7F == 1)) / BTH() / DETH() / decode_mad(wire) for wire in mads])
    return path


def test_recorded_mads(tmp_path):
    mads = [wire for name in RECORDINGS for wire in wires(name)]
    assert compare(capture_of(mads, tmp_path / "recorded.pcap")).total() > 30_000


def test_the_native_capture():
    compared = compare(outside("public/ib-erf-ipoib-cm-sm.pcap"))
    assert (compared["sm_info", "sminfo.guid"], compared["path_record", "pathrecord.dlid"]) == (6, 2)


def test_noise_in_every_field(tmp_path):
    noise, mads = random.Random(1), []
    for name, spec in [*MANAGEMENT_HEADERS.items()] * 12:
        mad = mad_with(name)
        if name == "class_port_info":  # Wireshark knows it only in this class.
            mad = mad_with("performance") / mgmt.ClassPortInfo()
        wire, at = bytearray(bytes(mad)), mad.get(class_of(spec))._at
        wire[at : at + spec.size] = noise.randbytes(spec.size)
        wire[3:8] = b"\x81" + noise.randbytes(4)
        if name in ("node_description", "node_record"):
            wire[at + spec.size - 64 : at + spec.size] = f"node {noise.random()}".encode().ljust(64, b"\0")
        if name == "rmpp":
            wire[at + 1] = mgmt.RMPPType.DATA
        mads.append(bytes(wire))
    compared = compare(capture_of(mads, tmp_path / "noise.pcap"))
    assert [(header, name) for header, name, _ in pairs() if compared[header, name] < 12] == []

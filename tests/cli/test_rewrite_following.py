"""A map of a queue pair or an address leaves a consistent capture. tshark is the judge."""

import subprocess

import pytest

import ibwire
from ibwire import BTH, DETH, GRH, LRH, MAD, CMRequest, RdmaCM
from ibwire.capture.following import FOLLOWERS
from ibwire.query.fields import FIELDS
from tests.capture.samples import read_bytes
from tests.cli.running import output_of, refusal
from tests.support import outside, program
from tests.wire.samples import FRAMES

CAPTURES = [
    "soft-roce/rping_cm.pcap", "soft-roce/rping_cm_ipv6.pcap", "soft-roce/ud_cm_sidr.pcap", "public/rxe-rping-cm.pcap",
    "public/rxe-cm-write-read.pcap", "public/ib-erf-ipoib-cm-sm.pcap",
]  # fmt: skip
QPS = "bth.destqp deth.srcqp cm.req.localqpn cm.rep.localqpn cm.req.remoteqpneecn"
LIDS = "lrh.slid lrh.dlid cm.req.prim_locallid cm.req.prim_remotelid pathrecord.slid pathrecord.dlid"
GIDS = "grh.sgid grh.dgid cm.req.prim_localgid cm.req.prim_remotegid pathrecord.sgid pathrecord.dgid"
IPS = """cm.req.prim_localgid_ipv4 cm.req.prim_remotegid_ipv4 cm.req.prim_localgid cm.req.prim_remotegid
    cm.req.ip_cm.sip4 cm.req.ip_cm.dip4 cm.req.ip_cm.sip6 cm.req.ip_cm.dip6"""


def seen(path, names, *others):
    """Every value of these fields in the RDMA frames, in order."""
    fields = [f"-e{name}" for name in (*(f"infiniband.{name}" for name in names.split()), *others)]
    command = [program("tshark"), "-r", path, "-Y", "infiniband", "-T", "fields", *fields]
    words = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    return [word if "." in word or ":" in word else int(word, 0) for word in words]


def moved(value):
    if isinstance(value, int):
        return value + 0x100
    return "10.9.8." + value.split(".")[-1] if "." in value else "2001:db8:9::" + value.split(":")[-1]


@pytest.mark.parametrize("name", CAPTURES)
def test_every_mention_is_mapped(name, tmp_path):
    source, out = outside(name), tmp_path / "out.pcap"
    groups = {"bth.dest_qp": (QPS,)}
    if "ib-erf" in name:
        groups |= {"lrh.lid": (LIDS,), "grh.gid": (GIDS,)}
    else:
        groups["ip.addr"] = (IPS, "ip.src", "ip.dst", "ipv6.src", "ipv6.dst")
    before = {field: seen(source, *names) for field, names in groups.items()}
    fixed = (0, 1, 0xFFFF, 0xFFFFFF)
    maps = {field: {old: moved(old) for old in values if old not in fixed} for field, values in before.items()}
    options = [f"--map={field}:{','.join(f'{a}={b}' for a, b in pairs.items())}" for field, pairs in maps.items()]
    output_of("rewrite", source, out, *options)
    for field, names in groups.items():
        assert maps[field] and seen(out, *names) == [maps[field].get(old, old) for old in before[field]]
    assert [p.problems for p in ibwire.read(out)] == [p.problems for p in ibwire.read(source)]


def test_a_service_lookup_still_names_its_queue_pair(tmp_path):
    source, out = outside("soft-roce/ud_cm_sidr.pcap"), tmp_path / "out.pcap"
    request, reply = (packet for packet in ibwire.read(source) if MAD in packet)
    maps = [f"--map=bth.dest_qp:{reply.cm_sidr_rep.qpn}=0x99", f"--map=ip.addr:{request.ipv4.dst}=10.0.0.9"]
    output_of("rewrite", source, out, *maps)
    request, reply, data = list(ibwire.read(out, where="bth"))[:3]
    assert (reply.cm_sidr_rep.qpn, data.bth.dest_qp, request.rdma_cm.dst) == (0x99, 0x99, "10.0.0.9")


def rewritten(packet, *options, tmp_path):
    ibwire.write(tmp_path / "in.pcap", [packet])
    [result] = read_bytes(output_of("rewrite", tmp_path / "in.pcap", "-", *options))
    return result


def test_what_the_user_says_comes_first(tmp_path):
    packet = LRH() / BTH(dest_qp=5) / DETH(src_qp=5)
    for options, src_qp in [
        ([], 9), (["--no-follow"], 5), (["--map", "deth.src_qp:5=7"], 7), (["--set", "deth.src_qp=8"], 8),
    ]:  # fmt: skip
        result = rewritten(packet, "--map", "bth.dest_qp:5=9", *options, tmp_path=tmp_path)
        assert (result.bth.dest_qp, result.deth.src_qp) == (9, src_qp)
    assert rewritten(packet, "--set", "bth.dest_qp=9", tmp_path=tmp_path).deth.src_qp == 5


def test_addresses_swap_in_all_their_forms_and_unused_fields_stay(tmp_path):
    def request(a, b, slid):
        message = CMRequest(local_gid=a, remote_gid=b, local_lid=slid) / RdmaCM(src=a, dst=b)
        return LRH(slid=slid, dlid=0) / GRH(sgid=a, dgid=b) / BTH() / DETH() / MAD() / message

    a, b = "10.0.0.1", "10.0.0.2"
    for name in ("ip.addr", "grh.gid"):
        options = ["--map", f"{name}:{a}={b},{b}={a}", "--map", "lrh.lid:3=4"]
        assert rewritten(request(a, b, 3), *options, tmp_path=tmp_path) == request(b, a, 4)
    result = rewritten(request(a, b, 3), "--map", "lrh.lid:0=7", "--map", f"grh.gid:{a}=fe80::1", tmp_path=tmp_path)
    assert (result.lrh.dlid, result.cm_req.alt_local_lid) == (7, 0)
    assert (result.cm_req.local_gid, result.rdma_cm.src) == ("fe80::1", a)


def test_two_maps_cannot_take_one_address_two_ways(tmp_path):
    ibwire.write(tmp_path / "in.pcap", [FRAMES["cm-req"]])
    maps = ["--map", "ip.addr:192.0.2.1=10.0.0.1", "--map", "grh.gid:192.0.2.1=10.0.0.2"]
    assert "is to become both" in refusal("rewrite", tmp_path / "in.pcap", "-", *maps)


@pytest.mark.parametrize(
    ("name", "endings"), [("bth.dest_qp", ("_qp", "qpn")), ("lrh.lid", ("lid",)), ("grh.gid", ("gid",))]
)
def test_no_field_of_a_kind_is_left_out(name, endings):
    alike = {other for other in FIELDS if other.endswith(endings) and not other.startswith(("bth.", "lrh."))}
    assert alike <= set(FOLLOWERS[name].split())

"""NVMe-oF and IPoIB agree with tshark, which finds the connections by its own means."""

import ipaddress
from collections import Counter
from decimal import Decimal

import ibwire
from ibwire.analysis.storage import commands
from ibwire.payloads import IPoIB, IPoIBARP, NVMeReadWrite
from tests.capture import wireshark
from tests.storage.samples import NVME
from tests.support import outside

_SGL = "sgl_address=sgl1.addr sgl_length=sgl1.len sgl_key=sgl1.key sgl_type=sgl.type sgl_subtype=sgl.subtype"
_COMMON = f"opcode=opc fuse=fuse_op psdt cid nsid metadata=mptr {_SGL}"
NAMES = {
    **wireshark._names("nvme", "nvme.cmd", _COMMON),
    **wireshark._names("nvme_admin", "nvme.cmd", _COMMON),
    **wireshark._names("nvme_fabrics", "nvme.cmd", _SGL),
    **wireshark._names("nvme_fabrics", "nvme.fabrics.cmd", "cid fctype"),
    **wireshark._names("nvme_rw", "nvme.cmd", "slba fua limited_retry=lr ref_tag=eilbrt app_tag=elbat app_mask=elbatm"),
    **wireshark._names("nvme_dwords", "nvme.cmd", "cdw10=identify.dword10 cdw12=dword12 cdw15=dword15"),
    **wireshark._names("nvme_connect", "nvme.fabrics.cmd.connect", "recfmt qid sqsize cattr kato"),
    **wireshark._names("nvme_property", "nvme.fabrics.cmd.prop_get_set", "size=attrib.size offset"),
    **wireshark._names("nvme_rsp", "nvme.cqe", "sq_head=sqhd sq_id=sqid cid retry_delay=status.crd more=status.m"),
    "nvme_rsp.do_not_retry": "nvme.cqe.status.dnr",
    "nvme_property.value": "nvme.fabrics.prop_get_set.cc",
    **wireshark._names("nvme_cm_rep", "nvme-rdma.cm.rsp", "recfmt crqsize"),
}
# tshark 4.0 reads no command in a SEND FIRST, and so no response to it; nor a response that is sent again.
UNREAD = {157, 162, 165}


def test_nvme_fields():
    others = ["nvme.cmd.nlb", "nvme.cqe.status.sc", "nvme.cqe.status.sct"]
    rows, compared = wireshark.fields(NVME, list({*NAMES.values(), *others})), Counter()
    columns = wireshark.of_columns(ibwire.read_columns(NVME, NAMES))
    for packet, theirs, ours in zip(ibwire.read(NVME), rows, columns, strict=True):
        assert wireshark.of_packet(packet, NAMES) == ours
        they_read_it = any(text for name, text in theirs.items() if name.endswith(("cid", "crqsize")))
        assert they_read_it == (bool(ours) and packet.frame.number not in UNREAD), packet.frame.number
        for name, value in ours.items():
            if text := theirs[NAMES[name]]:
                assert value == wireshark._number(text), (packet.frame.number, name)
                compared[name] += 1
        if they_read_it and NVMeReadWrite in packet:
            assert packet.nvme_rw.nlb + 1 == int(theirs["nvme.cmd.nlb"])
        if they_read_it and "nvme_rsp.cid" in ours:
            assert divmod(packet.nvme_rsp.status, 256) == tuple(int(theirs[name], 0) for name in others[:0:-1])
    assert compared.keys() == NAMES.keys()


def test_nvme_queues_responses_latencies_and_transfers():
    links = ["nvme.cmd_pkt", "nvme.fabrics.cmd_pkt", "nvme.cmd_latency", "nvme.fabrics.cmd_latency"]
    rows = dict(enumerate(wireshark.fields(NVME, [*links, "nvme-rdma.cmd.qid", "_ws.col.Info"]), 1))
    answered = [command for command in commands(NVME) if command.response_frame not in (None, *UNREAD)]
    assert len(answered) == sum("CQE" in row["_ws.col.Info"] for row in rows.values()) == 32
    for command in answered:
        row = rows[command.response_frame]
        assert int(row[links[0]] or row[links[1]]) == command.frame
        assert abs(Decimal(row[links[2]] or row[links[3]]) * 10**6 - command.latency_ns) <= 1
        assert int(row["nvme-rdma.cmd.qid"], 0) == command.connection.queue
    ours = {
        frame: command.operation.replace("_", " ")
        for command in answered
        for transfer in command.transfers
        for frame in range(transfer.first_frame, transfer.last_frame + 1)
    }
    theirs = {frame: row["_ws.col.Info"].lower() for frame, row in rows.items() if "Data" in row["_ws.col.Info"]}
    assert theirs.keys() - ours.keys() == {156}  # A WRITE that was sent again, which tshark counts as more data.
    assert [frame for frame, operation in ours.items() if f"for {operation}" not in theirs[frame]] == []


def test_ipoib_and_its_arp():
    path = outside("public/ib-erf-ipoib-cm-sm.pcap")
    arp = "hw.type proto.type hw.size proto.size opcode src.hw dst.hw src.proto_ipv4 dst.proto_ipv4".split()  # noqa: SIM905
    names = ["infiniband.rwh.etype", "ip.src", "ip.dst", "ipv6.src", "ipv6.dst", *(f"arp.{name}" for name in arp)]
    seen = Counter()
    for packet, theirs in zip(ibwire.read(path), wireshark.fields(path, names), strict=True):
        assert (f"{packet.ipoib.type:#06x}" if IPoIB in packet else "") == theirs["infiniband.rwh.etype"]
        if ours := packet.get(IPoIBARP):
            links = [
                (bytes([flags]) + qpn.to_bytes(3) + ipaddress.ip_address(gid).packed).hex()
                for flags, qpn, gid in [
                    (ours.sender_flags, ours.sender_qpn, ours.sender_gid),
                    (ours.target_flags, ours.target_qpn, ours.target_gid),
                ]
            ]
            numbers = [ours.hw_type, f"{ours.protocol:#06x}", ours.hw_len, ours.protocol_len, ours.op]
            expected = [theirs[f"arp.{name}"].replace(":", "") for name in arp]
            assert [*map(str, numbers), *links, ours.sender_ip, ours.target_ip] == expected
        elif IPoIB in packet:
            source, destination = (theirs[f"ip.{end}"] or theirs[f"ipv6.{end}"] for end in ("src", "dst"))
            assert f" IPoIB {source} > {destination} " in packet.summary()
        seen[theirs["infiniband.rwh.etype"]] += 1
    assert seen == {"": 26, "0x0800": 10, "0x0806": 2, "0x86dd": 5}

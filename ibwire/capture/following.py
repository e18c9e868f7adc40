"""Where else a packet names a queue pair or an address, so that mapping one leaves a capture consistent."""

from collections.abc import Iterator

from ibwire.capture.rewrite import Edit
from ibwire.query.fields import FIELDS
from ibwire.wire.notation import IPV4_MAPPED, is_ipv4_mapped

_QUEUE_PAIRS = """deth.src_qp cm_req.local_qpn cm_rep.local_qpn cm_dreq.remote_qpn cm_sidr_rep.qpn
    class_port_info.redirect_qp class_port_info.trap_qp trap_key.src_qp trap_key.dest_qp
    ipoib_cm.qpn ipoib_arp.sender_qpn ipoib_arp.target_qpn"""
_LIDS = """cm_req.local_lid cm_req.remote_lid cm_req.alt_local_lid cm_req.alt_remote_lid path_record.slid
    path_record.dlid mc_member_record.mlid node_record.lid port_info.lid port_info.master_sm_lid smp_dr.slid smp_dr.dlid
    class_port_info.redirect_lid class_port_info.trap_lid notice.issuer_lid trap_link.lid trap_port.lid
    trap_capability.lid trap_system.lid trap_m_key.lid trap_m_key.dr_slid trap_key.slid trap_key.dlid"""
# In RoCE a GID is an IP address, so the two go together.
_ADDRESSES = """ip.src ip.dst grh.sgid grh.dgid cm_req.local_gid cm_req.remote_gid cm_req.alt_local_gid
    cm_req.alt_remote_gid rdma_cm.src rdma_cm.dst path_record.sgid path_record.dgid mc_member_record.mgid
    mc_member_record.port_gid class_port_info.redirect_gid class_port_info.trap_gid trap_gid.gid trap_key.sgid
    trap_key.dgid ipoib_arp.sender_gid ipoib_arp.target_gid"""
_IPOIB_SERVICE = 1 << 60  # Plus the UD queue pair that a connection is asked of.
FOLLOWERS = {"bth.dest_qp": _QUEUE_PAIRS, "lrh.lid": _LIDS, "ip.addr": _ADDRESSES, "grh.gid": _ADDRESSES}


def followers(name: str, old: int, new: int) -> Iterator[Edit]:
    """The edits that go with a map of the field that has this name."""
    for field in (FIELDS[other] for other in FOLLOWERS.get(name.strip().lower(), "").split()):
        if not old and field.name != "deth.src_qp":
            continue  # In a MAD, 0 is a field that is not in use.
        if field.style in ("ip", "padded_ip") and is_ipv4_mapped(old) != is_ipv4_mapped(new):
            continue  # Only a GID can change its IP version.
        prefix = IPV4_MAPPED if field.style == "padded_ip" and is_ipv4_mapped(old) else 0
        yield Edit(field, new ^ prefix, old ^ prefix)
        if field.name == "ipoib_cm.qpn":
            yield Edit(FIELDS["cm_req.service_id"], _IPOIB_SERVICE | new, _IPOIB_SERVICE | old)


def unless_asked_otherwise(following: list[Edit], asked: list[Edit]) -> list[Edit]:
    """What the user says of a field by name comes first."""
    taken = {(edit.field.number, edit.old) for edit in asked}
    return [edit for edit in following if taken.isdisjoint([(edit.field.number, edit.old), (edit.field.number, None)])]

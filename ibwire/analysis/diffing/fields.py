"""How each field takes part in a comparison, and the plan that this gives for each stack of headers."""

from collections.abc import Iterable
from typing import NamedTuple

from ibwire._errors import FieldError
from ibwire._kernel import lib
from ibwire._words import names_in
from ibwire.analysis.frame_rows import address_places
from ibwire.query.fields import EITHER, FIELDS, find
from ibwire.wire.field import Field
from ibwire.wire.generated.headers import HEADER_CLASSES
from ibwire.wire.shape import Shape

HEADERS = {header._NAME: header for header in HEADER_CLASSES}
_OF_PATH = ("local_lid", "remote_lid", "local_gid", "remote_gid", "flow_label", "hop_limit")
_IGNORED = {
    "eth.src", "eth.dst", "sll.addr", "sll.packet_type", "sll2.addr", "sll2.packet_type", "sll2.if_index",
    "ipv4.src", "ipv4.dst", "ipv4.id", "ipv4.ttl", "ipv6.src", "ipv6.dst", "ipv6.hop_limit", "ipv6.flow_label",
    "udp.sport", "lrh.slid", "lrh.dlid", "grh.sgid", "grh.dgid", "grh.hop_limit", "grh.flow_label",
    "erspan2.index", "erspan3.timestamp", "gre.options",
    *(f"cm_req.{path}{name}" for name in _OF_PATH for path in ("", "alt_")),
    "cm_req.local_ca_guid", "cm_rep.local_ca_guid", "rdma_cm.src", "rdma_cm.dst", "rdma_cm.sport",
    "ipv4.checksum", "udp.checksum", "icrc.value", "vcrc.value",
    "pfc", "flow_control",  # Whole frames, whose number and place are a matter of timing.
}  # fmt: skip
# Numbers that a host chooses: what kind each is, and whether that host is the packet's source.
CHOSEN = {
    "bth.dest_qp": ("qp", False), "deth.src_qp": ("qp", True), "xrceth.srq": ("srq", False),
    "rdeth.ee_context": ("ee", False), "reth.rkey": ("rkey", False), "atomic_eth.rkey": ("rkey", False),
    "ieth.rkey": ("rkey", False), "reth.va": ("va", False), "atomic_eth.va": ("va", False),
    "deth.qkey": ("qkey", False), "cm_sidr_rep.qkey": ("qkey", True), "cm_sidr_rep.qpn": ("qp", True),
    "cm_req.local_qpn": ("qp", True), "cm_rep.local_qpn": ("qp", True), "cm_dreq.remote_qpn": ("qp", False),
    "cm_req.starting_psn": ("start", True), "cm_rep.starting_psn": ("start", True),
    "cm_sidr_req.request_id": ("id", True), "cm_sidr_rep.request_id": ("id", False), "mad.tid": ("tid", True),
    **{name: ("id", True) for name in FIELDS if name.endswith(".local_comm_id")},
    **{name: ("id", False) for name in FIELDS if name.endswith(".remote_comm_id")},
}  # fmt: skip
# These change when a header comes or goes.
_FOLLOWERS = (
    "eth.type", "vlan.type", "sll.type", "sll2.type", "gre.type", "lrh.lnh", "lrh.pkt_len", "grh.pay_len",
    "ipv4.total_len", "ipv6.payload_len", "udp.length",
)  # fmt: skip
_LENGTHS = (*_FOLLOWERS[-5:], "bth.pad_count")
_GROUPS = {
    "ip": ("ipv4", "ipv6"),
    **{f"ip.{name}": (f"ipv4.{name}", f"ipv6.{name}") for name in ("src", "dst", "dscp", "ecn")},
    **EITHER,
    **{crc: (f"{crc}.ok",) for crc in ("icrc", "vcrc")},
    **{f"aeth.{name}": ("aeth.syndrome",) for name in ("kind", "nak_code", "rnr_timer_us")},
}
_TUNNELS = {"gre", "erspan2", "erspan3", "vxlan"}  # To ignore one is to ignore the headers that carry it too.
_OTHERS = {"payload", "pad", *(f"{name}.options" for name in HEADERS)}


def _expand(names: Iterable[str] | str) -> set[str]:
    found = set()
    for name in map(str.lower, names_in(names)):
        if name in _GROUPS:
            found |= _expand(_GROUPS[name])
        elif name in HEADERS:
            fields = HEADERS[name]._FIELDS + HEADERS[name]._ENTRIES
            found |= {name, f"{name}.options", *(field.name for field in fields)}
        elif name in _OTHERS:
            found.add(name)
        elif find(name).name.startswith(("frame.", "outer.")):
            raise FieldError(f"{name} cannot be named here: only a packet's fields are compared, wherever they are")
        else:
            found.add(name)
    return found


class Place(NamedTuple):
    field: Field
    start: int  # Of its header.
    stop: int

    def read(self, wire: bytes) -> int:
        return int.from_bytes(wire[self.start : self.stop]) >> self.field.shift & self.field.max


class Policy(dict[Shape, "Plan"]):
    """Also the plans made so far."""

    def __init__(self, ignore: Iterable[str] | str, compare: Iterable[str] | str) -> None:
        self.unwanted, self.exact = _expand(ignore), _expand(compare)
        if both := self.unwanted & self.exact:
            raise FieldError(f"{min(both)} cannot be both ignored and compared")
        self.ignored = _IGNORED - self.exact | self.unwanted
        if self.unwanted & HEADERS.keys():
            self.ignored |= set(_FOLLOWERS) - self.exact
        if "payload.len" in self.unwanted:
            self.ignored |= {"payload", "pad", "reth.dma_len", *_LENGTHS} - self.exact
        self.has_payload, self.has_pad = "payload" not in self.ignored, "pad" not in self.ignored
        self.needs_fields = bool(self.exact & {"icrc.value", "vcrc.value"})

    def is_relative(self, name: str) -> bool:
        return name not in self.ignored and name not in self.exact

    def __missing__(self, shape: Shape) -> "Plan":
        if len(self) > 1024:
            self.clear()
        plan = self[shape] = Plan(shape, self)
        return plan


class Plan:
    """Two packets with equal `names`, and equal `mask`ed headers, agree in all that is compared exactly."""

    def __init__(self, shape: Shape, policy: Policy) -> None:
        self.src, self.dst = address_places(shape)
        self.bth_at = shape.innermost[lib.IBW_BTH]
        self.payload_at, self.head_end = shape.offsets[shape.outer_count], shape.offsets[-1]
        self.headers: list[tuple[str, list[Place], slice]] = []  # Each with its fields, and its options.
        self.chosen: list[Place] = []
        self.spans: list[slice] = []
        self.mask = 0
        names = [HEADER_CLASSES[kind]._NAME for kind in shape.kinds]
        self.is_skipped = bool({"pfc", "flow_control"} & policy.ignored & set(names))
        inside = max((at + 1 for at, name in enumerate(names) if name in _TUNNELS & policy.ignored), default=0)
        for name, start, stop in zip(names[inside:], shape.offsets[inside:], shape.offsets[inside + 1 :], strict=False):
            if name not in policy.ignored:
                self._add(name, start, stop, policy)
        self.names = " / ".join(name for name, _, _ in self.headers)
        # An address belongs to a key, and a start PSN to a QP.
        self.chosen.sort(key=lambda place: CHOSEN[place.field.name][0] in ("va", "start"))
        self.deth_at = shape.innermost[lib.IBW_DETH]
        is_cm = any(name.startswith("cm_") for name in names)
        self.comm_id_at = shape.innermost[lib.IBW_MAD] + HEADERS["mad"]._SIZE if is_cm else -1
        # Within a connected stream the QP cannot change, so it needs no look at each packet.
        self.changing = [place for place in self.chosen if self.deth_at >= 0 or place.field.name != "bth.dest_qp"]

    def _add(self, name: str, start: int, stop: int, policy: Policy) -> None:
        header = HEADERS[name]
        fixed_end, places, mask = start + header._SIZE, [], (1 << 8 * header._SIZE) - 1
        for field in header._FIELDS + header._ENTRIES:
            place = Place(field, start, fixed_end)
            if field.name not in policy.ignored and (field.name not in CHOSEN or field.name in policy.exact):
                places.append(place)
                if field.name != "bth.psn" or field.name in policy.exact:
                    continue
            elif field.name not in policy.ignored:
                self.chosen.append(place)
            mask &= ~(field.max << field.shift)
        stop = fixed_end if f"{name}.options" in policy.ignored else stop
        self.headers.append((name, places, slice(fixed_end, stop)))
        extra = 8 * (stop - fixed_end)
        self.mask = (self.mask << 8 * header._SIZE | mask) << extra | (1 << extra) - 1
        self.spans.append(slice(self.spans.pop().start if self.spans and self.spans[-1].stop == start else start, stop))

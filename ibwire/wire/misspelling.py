"""What to say when a name is scapy's, Wireshark's or a slip. None of it costs a correct program any time."""

from collections.abc import Mapping
from typing import NoReturn

from ibwire._words import quoted, suggestion

# By header: what people who come from scapy, Wireshark or verbs call its fields.
FOREIGN_FIELDS: dict[str, dict[str, str]] = {
    "lrh": {"pktlen": "pkt_len"},
    "grh": {
        "ipver": "ip_version", "flowlabel": "flow_label", "paylen": "pay_len", "nexthdr": "next_header",
        "nxthdr": "next_header", "hoplmt": "hop_limit",
    },
    "bth": {
        "dqpn": "dest_qp", "destqp": "dest_qp", "qp": "dest_qp", "qpn": "dest_qp", "ackreq": "ack_req", "a": "ack_req",
        "migreq": "mig_req", "m": "mig_req", "se": "solicited", "padcount": "pad_count", "padcnt": "pad_count",
        "version": "tver", "p_key": "pkey", "resv6": "reserved1", "resv7": "reserved2",
    },
    "reth": {"addr": "va", "r_key": "rkey", "dmalen": "dma_len", "len": "dma_len", "length": "dma_len"},
    "deth": {"q_key": "qkey", "srcqp": "src_qp", "sqpn": "src_qp"},
    "atomic_eth": {"r_key": "rkey", "swapdt": "swap_add", "cmpdt": "compare"},
    "immdt": {"data": "value", "imm_data": "value"},
    "vlan": {"vlan": "id", "prio": "pcp"},
    "ipv4": {
        "tos": "dscp or ecn", "len": "total_len", "flags": "df or mf", "frag": "frag_offset", "proto": "protocol",
        "chksum": "checksum",
    },
    "ipv6": {"tc": "dscp or ecn", "fl": "flow_label", "plen": "payload_len", "nh": "next_header", "hlim": "hop_limit"},
    "udp": {"srcport": "sport", "dstport": "dport", "len": "length", "chksum": "checksum"},
    "frame": {"time": "time_ns", "time_epoch": "time_ns"},
}  # fmt: skip
FOREIGN_IN_PACKET = {
    "haslayer": "`BTH in packet`", "getlayer": "packet.get(BTH)", "layers": "packet.headers", "build": "bytes(packet)",
    "load": "packet.payload", "show2": "packet.show()", "time": "packet.frame.time_ns",
    "ip": "packet.ipv4 or packet.ipv6", "opcode": "packet.bth.opcode", "psn": "packet.bth.psn",
    "dest_qp": "packet.bth.dest_qp", "dqpn": "packet.bth.dest_qp",
}  # fmt: skip


class Signpost:
    """Stands where a foreign name would, and points to ours.

    `__getattr__` and `__setattr__` would catch every name, but having either slows all attributes of a class.
    """

    def __init__(self, name: str, ours: str) -> None:
        self._name, self._ours = name, ours
        self.__doc__ = f"Not an attribute: use {ours}."

    def __get__(self, instance: object, owner: type) -> NoReturn:
        # With `obj` and no `name`, Python adds no guess of its own.
        raise AttributeError(f"{owner.__name__} has no attribute {self._name!r}; use {self._ours}", obj=owner)

    def __set__(self, instance: object, value: object) -> NoReturn:
        self.__get__(instance, type(instance))


def put_signposts(cls: type, foreign: Mapping[str, str]) -> None:
    for name, ours in foreign.items():
        setattr(cls, name, Signpost(name, ours))


def real_names(instance: object) -> list[str]:
    """For `__dir__`, so that editors and Python's own guesses offer no signpost."""
    signposts = {name for cls in type(instance).__mro__ for name, one in vars(cls).items() if isinstance(one, Signpost)}
    return [name for name in object.__dir__(instance) if name not in signposts]


def wrong_keyword(class_name: str, header: str, keyword: str, fields: list[str]) -> str:
    if keyword in ("icrc", "vcrc"):
        advice = f"; assign packet.{keyword} once the packet is stacked"
    elif keyword in ("payload", "load"):
        advice = f"; stack it, as in {class_name}() / b'data'"
    elif ours := FOREIGN_FIELDS.get(header, {}).get(keyword.lower()):
        advice = f"; did you mean {ours}?"
    else:
        advice = suggestion(keyword.lower(), fields) or f"; it has {', '.join(fields)}"
    return f"{class_name} has no field {quoted(keyword)}{advice}"

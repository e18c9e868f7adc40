"""Management datagrams: the common header, and the table that says which header follows which."""

from dataclasses import dataclass

from ibwire.spec.model import Bits, HeaderSpec, Names, header, reserved

MAD_SIZE = 256


@dataclass(frozen=True)
class ClassSpec:
    """A management class, with what a crafted MAD of that class gets unless told otherwise."""

    name: str
    version: int = 1
    method: int = 0x01
    qp: int = 1


@dataclass(frozen=True)
class Match:
    """A field, as `header.field`, whose bits under `mask` are those of `value`. Crafting writes all of `value`."""

    field: str
    value: int
    mask: int = (1 << 64) - 1


@dataclass(frozen=True)
class Succession:
    """In a MAD, `after` comes straight after `before` if all the matches hold. The first row that fits counts."""

    before: HeaderSpec
    after: HeaderSpec
    matches: tuple[Match, ...]


CLASSES = {
    0x01: ClassSpec("SUBNET", qp=0),
    0x03: ClassSpec("SA", version=2),
    0x04: ClassSpec("PERFORMANCE"),
    0x05: ClassSpec("BASEBOARD"),
    0x06: ClassSpec("DEVICE"),
    0x07: ClassSpec("CM", version=2, method=0x03),
    0x08: ClassSpec("SNMP"),
    0x10: ClassSpec("DEVICE_ADMINISTRATION"),
    0x12: ClassSpec("BOOT"),
    0x21: ClassSpec("CONGESTION", version=2),
    0x81: ClassSpec("SUBNET_DIRECTED", qp=0),
}
_CLASS_NAMES = Names("MadClass", "Values of `mad.mgmt_class`", {value: c.name for value, c in CLASSES.items()})
_METHODS = Names(
    "MadMethod", "Values of `mad.method`",
    {
        0x01: "GET", 0x02: "SET", 0x03: "SEND", 0x05: "TRAP", 0x06: "REPORT", 0x07: "TRAP_REPRESS",
        0x12: "GET_TABLE", 0x13: "GET_TRACE_TABLE", 0x14: "GET_MULTI", 0x15: "DELETE", 0x81: "GET_RESPONSE",
        0x86: "REPORT_RESPONSE", 0x92: "GET_TABLE_RESPONSE", 0x94: "GET_MULTI_RESPONSE", 0x95: "DELETE_RESPONSE",
    },
)  # fmt: skip

MAD = header(
    "MAD", "mad", "Common header of a management datagram",
    rest="data", brief="mgmt_class method attr_id attr_mod? status? tid",
    base_version=Bits(8, "Version of the MAD format", 1),
    mgmt_class=Bits(8, "Management class", 0x04, style="hex", fill="derived", names=_CLASS_NAMES),
    class_version=Bits(8, "Version of the class", 1, fill="inferred"),
    method=Bits(8, "Method; the top bit marks a response", 0x01, style="hex", fill="inferred", names=_METHODS),
    returning=Bits(1, "A directed route is on its way back (the D bit); in other classes, the top bit of the status"),
    status=Bits(15, "Status of a response", style="hex"),
    hop_pointer=Bits(8, "How far along its directed route it is; other classes have this byte for their own use"),
    hop_count=Bits(8, "Hops of a directed route; other classes have this byte for their own use", fill="derived"),
    tid=Bits(64, "Transaction identifier", style="hex"),
    attr_id=Bits(16, "Attribute, within the class", 0x0001, style="hex", fill="derived"),
    reserved=reserved(16),
    attr_mod=Bits(32, "Attribute modifier", style="hex"),
)  # fmt: skip


def attributes(before: HeaderSpec, mgmt_class: int, by_id: dict[int, HeaderSpec]) -> list[Succession]:
    """The rows for a class's attributes, which come after the header `before`."""
    return [
        Succession(before, attribute, (Match("mad.mgmt_class", mgmt_class), Match("mad.attr_id", attr_id)))
        for attr_id, attribute in by_id.items()
    ]

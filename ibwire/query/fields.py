"""Every field that filters, columns and rewriting know, by its one name."""

from collections.abc import Iterable
from copy import copy

from ibwire._arguments import require_kind
from ibwire._errors import FieldError
from ibwire._kernel import lib
from ibwire._words import names_in, quoted, suggestion
from ibwire.wire.field import Field
from ibwire.wire.frame import INTERFACE_FIELD, TIME_FIELD
from ibwire.wire.generated.headers import HEADER_CLASSES
from ibwire.wire.misspelling import FOREIGN_FIELDS
from ibwire.wire.packet import ICRC_FIELD, VCRC_FIELD
from ibwire.wire.syndrome import NAK_CODE_FIELD

_OUTERMOST = "outer."
_VERDICT = "Whether the {} is right; absent if it was not captured"

_COMPUTED = [
    Field.computed(lib.IBW_FRAME_NUMBER, "frame.number", 63, "decimal", "Place in the capture, from 1"),
    TIME_FIELD,
    Field.computed(lib.IBW_FRAME_LEN, "frame.len", 32, "decimal", "Bytes on the wire"),
    Field.computed(lib.IBW_FRAME_CAP_LEN, "frame.cap_len", 32, "decimal", "Bytes captured"),
    INTERFACE_FIELD,
    Field.computed(lib.IBW_FRAME_RDMA, "frame.rdma", 1, "flag", "Whether it is InfiniBand, RoCE or a PFC frame"),
    Field.computed(lib.IBW_FRAME_PROBLEMS, "frame.problems", 8, "decimal", "How many problems, bad CRCs included"),
    Field.computed(lib.IBW_PAYLOAD_LEN, "payload.len", 32, "decimal", "Payload bytes on the wire, without pad"),
    Field.computed(lib.IBW_ICRC_OK, "icrc.ok", 1, "flag", _VERDICT.format("ICRC")),
    Field.computed(lib.IBW_VCRC_OK, "vcrc.ok", 1, "flag", _VERDICT.format("VCRC")),
    Field.computed(lib.IBW_LPCRC_OK, "lpcrc.ok", 1, "flag", _VERDICT.format("LPCRC")),
    Field.computed(lib.IBW_AETH_KIND, "aeth.kind", 2, "ack_kind", "0 ack, 1 rnr_nak, 3 nak"),
    NAK_CODE_FIELD,
    Field.computed(lib.IBW_AETH_CREDITS, "aeth.credits", 16, "decimal", "Receive requests posted, if an ACK says"),
    Field.computed(lib.IBW_AETH_RNR_TIMER_US, "aeth.rnr_timer_us", 32, "decimal", "Wait that an RNR NAK asks for"),
]
_STORED = [
    ICRC_FIELD,
    VCRC_FIELD,
    Field.computed(lib.IBW_IP_SRC, "ip.src", 128, "ip", "Source address, IPv4 or IPv6"),
    Field.computed(lib.IBW_IP_DST, "ip.dst", 128, "ip", "Destination address, IPv4 or IPv6"),
    Field.computed(lib.IBW_IP_DSCP, "ip.dscp", 6, "decimal", "DSCP, IPv4 or IPv6"),
    Field.computed(lib.IBW_IP_ECN, "ip.ecn", 2, "decimal", "ECN, IPv4 or IPv6"),
    *(field for header in HEADER_CLASSES for field in header._FIELDS + header._ENTRIES),
]

FIELDS = {field.name: field for field in (*_COMPUTED, *_STORED)}
# A header is present exactly when its first field is.
HEADERS = {header._NAME: (header._FIELDS or header._ENTRIES)[0] for header in HEADER_CLASSES} | {"ip": FIELDS["ip.src"]}
# Lines of text can have these too. The kernel knows each by its first character.
TEXTS = {
    name: Field.computed(FIELDS[f"{name.partition('.')[0]}.char0"].number, name, 512, "text", "The node's name")
    for name in ("node_description.text", "node_record.description")
}
# Names for "either of these", in filters and in maps.
EITHER = {
    "eth.addr": ("eth.src", "eth.dst"),
    "ip.addr": ("ip.src", "ip.dst"),
    "udp.port": ("udp.sport", "udp.dport"),
    "lrh.lid": ("lrh.slid", "lrh.dlid"),
    "grh.gid": ("grh.sgid", "grh.dgid"),
}


def find(name: str) -> Field:
    """The field of this name, in any letter case. "outer." before a header asks for the outermost."""
    require_kind("a field's name", name, str)
    key = name.strip().lower()
    if key in FIELDS:
        return FIELDS[key]
    inner = FIELDS.get(key.removeprefix(_OUTERMOST))
    if inner is not None and inner.number < lib.IBW_FRAME_NUMBER:
        outer = copy(inner)
        outer.name, outer.number = key, inner.number | lib.IBW_OUTERMOST
        return outer
    if key in TEXTS:
        raise FieldError(f"{key} is text, which only Python and `dissect --fields` as text, CSV or JSON can give")
    if key in EITHER:
        raise FieldError(f"{key} stands for two fields, and only one will do here: {' or '.join(EITHER[key])}")
    raise FieldError(f"there is no field {quoted(name)}{_advice(key) or '; `ibwire fields` lists them'}")


def find_all(names: Iterable[str] | str, *, texts: bool = False) -> dict[str, Field]:
    """Fields by the names that they were asked for by. One string is split at commas."""
    if isinstance(names, str):
        names = names_in(names)
    found = {name: (texts and TEXTS.get(name.strip().lower())) or find(name) for name in names}
    if not found:
        raise FieldError("name at least one field; `ibwire fields` lists them")
    return found


def find_either(name: str) -> list[Field]:
    return [find(one) for one in EITHER.get(name.strip().lower(), (name,))]


def stored(field: Field) -> Field:
    """Refuses a field that is computed, and so cannot be written."""
    if field in _COMPUTED:
        raise FieldError(f"{field.name} is computed from the packet or its capture, so it cannot be set")
    return field


def _advice(key: str) -> str:
    key = key.removeprefix("infiniband.")
    header, _, own = key.rpartition(".")
    if key in HEADERS:
        return f"; that is a header, with fields such as {HEADERS[key].name}"
    if key in FIELDS:
        return f"; did you mean {key}?"
    homes = ("ipv4", "ipv6") if header == "ip" else (header,) if header else FOREIGN_FIELDS
    foreign = [(home, FOREIGN_FIELDS[home][own]) for home in homes if own in FOREIGN_FIELDS.get(home, ())]
    meant = [f"{home}.{field}" for home, ours in foreign for field in ours.split(" or ")]
    same_ending = [] if header else [name for name in FIELDS if name.endswith(f".{own}")]
    if near := same_ending or meant:
        return f"; did you mean {' or '.join(near[:3])}?"
    if key.startswith(_OUTERMOST):
        return suggestion(key, (_OUTERMOST + field.name for header in HEADER_CLASSES for field in header._FIELDS))
    return suggestion(key, FIELDS)

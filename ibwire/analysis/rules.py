"""The table of rules that one packet can break. Their detectors are in csrc/analysis/rules.c."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from types import MappingProxyType
from typing import Literal, NamedTuple

from ibwire._arguments import require_kind
from ibwire._errors import Error
from ibwire._kernel import lib
from ibwire._words import quoted, suggestion
from ibwire.analysis import breakers as by
from ibwire.wire.decode import decode
from ibwire.wire.generated.constants import TRAITS, AckKind, NakCode
from ibwire.wire.generated.headers import BTH
from ibwire.wire.packet import Packet

_RELIABLE_TRANSPORTS = (0x00, 0x40, 0xA0)  # The top bits of RC, RD and XRC opcodes.


class Reaction(NamedTuple):
    """What a receiver should do. With "either", receivers differ, and neither choice is a fault."""

    action: Literal["drop", "nak", "either"]
    nak: NakCode | None = None
    counter: str | None = None

    def __str__(self) -> str:
        if self.nak is not None:
            return f"refuse it with NAK {AckKind.NAK << 5 | self.nak:#x} ({self.nak.name.lower().replace('_', ' ')})"
        if self.action == "either":
            return "either drop it or take it"
        return f"drop it silently and count it in {self.counter}" if self.counter else "drop it silently"


_DROP = Reaction("drop")
_LINK_ERROR = Reaction("drop", counter="PortRcvErrors")
_INVALID_REQUEST = Reaction("nak", NakCode.INVALID_REQUEST)
_EITHER = Reaction("either")


@dataclass(frozen=True)
class Rule:
    """One rule. A note marks something unusual that is not known to be wrong."""

    name: str
    sentence: str
    reaction: Reaction
    _breaker: by.Breaker = field(repr=False, compare=False)
    is_note: bool = False

    def reaction_to(self, packet: Packet) -> Reaction:
        """Only requests on a reliable transport are answered, so for other packets a NAK becomes a drop."""
        require_kind("packet", packet, Packet)
        opcode = packet.bth.opcode if BTH in packet else None
        is_reliable = opcode is not None and opcode & 0xE0 in _RELIABLE_TRANSPORTS
        is_answered = is_reliable and not (opcode in TRAITS and TRAITS[opcode].is_response)
        return _DROP if self.reaction.nak is not None and not is_answered else self.reaction

    def breakings(self, packet: Packet) -> Iterator[Packet]:
        """Copies of a valid packet that break this rule and no other. There are none if it cannot apply."""
        require_kind("packet", packet, Packet)
        original = decode(bytes(packet), packet.link)
        if original.trailer and BTH in original:
            original.trailer = b""  # It would hide where the packet ends from a wrong length.
        for broken in self._breaker(original):
            yield decode(bytes(broken), packet.link)


_TABLE = (
    Rule("truncated-packet", "The frame holds all that the length fields promise, and an ICRC.",
         _LINK_ERROR, by.cutting_frame),
    Rule("wrong-length", "The length fields agree with each other and with the frame.",
         _LINK_ERROR, by.misstating_length),
    Rule("bad-icrc", "The ICRC is right.", _LINK_ERROR, by.flipping_crc("icrc")),
    Rule("bad-vcrc", "The VCRC is right.", _LINK_ERROR, by.flipping_crc("vcrc")),
    Rule("bad-lpcrc", "A flow-control packet's CRC is right.", _LINK_ERROR, by.flipping("flow_control.lpcrc", 1)),
    Rule("bad-ip-checksum", "The IPv4 header checksum is right.", _DROP, by.flipping("ipv4.checksum", 1)),
    Rule("bad-flow-control", "A flow-control packet has operand 0 or 1, and names a data lane.",
         _LINK_ERROR, by.any_of(by.setting("flow_control.op", 2, 15), by.setting("flow_control.vl", 15))),
    Rule("bad-link-version", "The LRH's version is 0.", _LINK_ERROR, by.setting("lrh.lver", 1, 8)),
    Rule("bad-ip-version", "The version is 6 in a GRH or an IPv6 header, and 4 in an IPv4 header.",
         _DROP, by.misstating_ip_version),
    Rule("bad-transport-version", "The BTH's version is 0.", _DROP, by.setting("bth.tver", 1, 8)),
    Rule("bad-dlid", "The DLID is not 0, and is the permissive LID only in subnet management.",
         _DROP, by.any_of(by.setting("lrh.dlid", 0), by.setting("lrh.dlid", 0xFFFF, when=by.is_data))),
    Rule("bad-slid", "The SLID is neither 0 nor multicast, and is the permissive LID only in subnet management.",
         _DROP, by.any_of(by.setting("lrh.slid", 0, 0xC000, 0xFFFE), by.setting("lrh.slid", 0xFFFF, when=by.is_data))),
    Rule("vl15-without-qp0", "VL15 carries packets for QP0 alone.", _DROP, by.setting("lrh.vl", 15, when=by.is_data)),
    Rule("qp0-without-vl15", "Packets for QP0 travel on VL15, which RoCE does not have.", _DROP, by.misplacing_qp0),
    Rule("truncated-header", "Every header that the packet calls for is there, whole.",
         _LINK_ERROR, by.shortening_last_header),
    Rule("invalid-pkey", "A P_Key's low 15 bits are not all zero, but for QP0.",
         Reaction("drop", counter="P_KeyViolations"), by.setting("bth.pkey", 0, 0x8000, when=by.is_data)),
    Rule("management-not-ud", "QP0 and QP1 take only UD packets.",
         _DROP, by.setting("bth.dest_qp", 1, when=by.is_connected)),
    Rule("wrong-qkey", "A packet for QP1 has the Q_Key 0x80010000.",
         Reaction("drop", counter="Q_KeyViolations"), by.misstating_qkey),
    Rule("multicast-not-ud", "Only UD packets go to a multicast address.", _DROP, by.multicasting_connection),
    Rule("multicast-without-grh", "A packet for a multicast LID has a GRH with a multicast GID.",
         _DROP, by.multicasting_by_lid_alone),
    Rule("multicast-wrong-qp", "A multicast address goes with QP 0xFFFFFF, and that QP with no other address.",
         _DROP, by.mismatching_multicast_qp),
    Rule("undefined-syndrome", "A syndrome is an ACK, an RNR NAK, or a NAK with a defined code.",
         _DROP, by.setting("aeth.syndrome", 0x40, 0x65, 0x7F)),
    Rule("nak-in-response", "A READ response or an atomic acknowledgement carries an ACK, never a NAK.",
         _DROP, by.setting("aeth.syndrome", 0x60, 0x21, when=by.returns_data)),
    Rule("undefined-opcode", "The opcode is not a reserved one.", _INVALID_REQUEST, by.reserving_opcode),
    Rule("pad-too-long", "The pad count is no more than the bytes between the headers and the ICRC.",
         _INVALID_REQUEST, by.padding_nothing),
    Rule("payload-too-long", "A payload is at most one MTU, which is at most 4096 bytes.",
         _INVALID_REQUEST, by.resizing(4097, 4100, when=by.has_any_size)),
    Rule("partial-segment", "A FIRST or MIDDLE packet carries exactly one MTU.",
         _INVALID_REQUEST, by.resizing(0, 128, 252, 255, when=by.continues_message)),
    Rule("empty-last", "A LAST packet carries at least one byte.", _INVALID_REQUEST, by.resizing(0, when=by.is_last)),
    Rule("unexpected-payload", "Requests for data, atomics, acknowledgements and CNPs have no payload.",
         _INVALID_REQUEST, by.resizing(1, 4, when=by.has_no_payload)),
    Rule("message-too-long", "A RETH asks for at most 2^31 bytes.",
         _INVALID_REQUEST, by.setting("reth.dma_len", 2**31 + 1, 2**32 - 1, when=by.is_no_atomic_write)),
    Rule("wrong-dma-length", "A WRITE ONLY's RETH gives its payload's length, and a WRITE FIRST's gives more.",
         _INVALID_REQUEST, by.misstating_dma_length),
    Rule("atomic-write-length", "An ATOMIC WRITE carries 8 bytes, and its RETH says so.",
         _INVALID_REQUEST, by.resizing_atomic_write),
    Rule("misaligned-atomic", "An atomic operation's address is a multiple of 8.", _INVALID_REQUEST, by.misaligning),
    # Linux takes such a packet.
    Rule("unpadded-payload", "Payload and pad together are whole 4-byte words.", _EITHER, by.omitting_pad),
    # RoCE has no use for the checksum, but Linux checks one that is given.
    Rule("bad-udp-checksum", "The UDP checksum is 0, or right.", _EITHER, by.misstating_udp_checksum),
    Rule("vendor-opcode", "The opcode is a standard one, not a vendor's own (0xC0 up).",
         _EITHER, by.setting("bth.opcode", 0xC0, 0xFF), is_note=True),
    # The specification's own example of an ICRC has 0 there.
    Rule("odd-next-header", "A GRH before a BTH has the next header 0x1B.",
         _EITHER, by.setting("grh.next_header", 0, 17), is_note=True),
    Rule("ip-options", "RoCEv2 has no IPv4 options and no IPv6 extension headers.",
         _EITHER, by.adding_ip_options, is_note=True),
    Rule("ip-fragment", "RoCEv2 packets are not fragmented.", _EITHER, by.setting("ipv4.mf", 1), is_note=True),
)  # fmt: skip

# A rule's place in the table is its detector's number, and its bit in a mask.
assert [getattr(lib, f"IBW_RULE_{r.name.upper().replace('-', '_')}") for r in _TABLE] == [*range(lib.IBW_RULE_COUNT)]
RULES: Mapping[str, Rule] = MappingProxyType({rule.name: rule for rule in _TABLE})
rule_numbered = _TABLE.__getitem__


def find_rule(name: str, also: Iterable[str] = ()) -> Rule:
    """`also` has other names that the user may have meant."""
    require_kind("a rule's name", name, str)
    key = name.strip().lower().replace("_", "-")
    if key not in RULES:
        raise Error(
            f"there is no rule {quoted(name)}{suggestion(key, [*RULES, *also]) or '; `ibwire rules` lists them'}"
        )
    return RULES[key]


def mask_of(rules: Iterable[Rule]) -> int:
    return sum({1 << _TABLE.index(rule) for rule in rules})


@lru_cache(maxsize=4096)
def names_in(mask: int) -> tuple[str, ...]:
    return tuple(rule.name for number, rule in enumerate(_TABLE) if mask >> number & 1)

"""The messages in a capture."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from ibwire._errors import CaptureError
from ibwire._kernel import lib
from ibwire.analysis.frame_rows import Row, address_places, rows_of
from ibwire.analysis.reassembling.joining import Reassembler
from ibwire.analysis.reassembling.model import Ends, Message, Piece, Reth
from ibwire.capture.series import Series, Sources
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName
from ibwire.wire.generated.constants import TRAITS, Opcode
from ibwire.wire.numbers import PSN_MASK

_BTH, _RETH, _WORD = struct.Struct(">B3xII"), struct.Struct(">QII"), struct.Struct(">I")
# For each opcode that is part of a message: its service, operation, traits, and how many headers follow the BTH.
_ROLES = {
    int(opcode): (opcode.name.partition("_")[0], operation, TRAITS[opcode], len(TRAITS[opcode].headers))
    for opcode in Opcode
    for operation, word in (("SEND", "_SEND_"), ("WRITE", "_RDMA_WRITE_"), ("READ", "_RDMA_READ_"))
    if word in opcode.name
}
_MOST_HANDSHAKES = 1 << 16


def messages(sources: Sources, *, where: str | None = None, link: LinkName | None = None) -> Iterator[Message]:
    """Yields each SEND, WRITE and READ once, as it completes, and an incomplete one when no more of it can come.

    `sources` is one capture, or several files to be read as one. `where` chooses the frames to look at.
    """
    selection = Filter(where, rdma_only=True)
    return messages_of(Series(sources, link), selection)


def messages_of(series: Series, selection: Filter) -> Iterator[Message]:
    """Of a damaged capture, yields all that there is before it raises."""
    reassembler, failure = Reassembler(), None
    handshakes = _Handshakes(reassembler)
    with series:
        try:
            for row in rows_of(series, selection):
                if row.shape.innermost[lib.IBW_BTH] >= 0:
                    _add(row, reassembler, handshakes)
                if reassembler.ready:
                    yield from reassembler.ready
                    reassembler.ready.clear()
        except CaptureError as error:
            failure = error
        reassembler.finish()
        yield from reassembler.ready
    if failure:
        raise failure


def _add(row: Row, reassembler: Reassembler, handshakes: "_Handshakes") -> None:
    wire, shape, size = row.wire, row.shape, row.payload_len
    at = shape.innermost
    opcode, dest_qp, psn = _BTH.unpack_from(wire, at[lib.IBW_BTH])
    if opcode not in _ROLES:
        return
    service, operation, traits, header_count = _ROLES[opcode]
    has_headers = shape.outer_count - shape.kinds.index(lib.IBW_BTH) > header_count
    payload_at = shape.offsets[shape.outer_count]
    data = wire[payload_at : payload_at + size] if has_headers else b""
    # A good ICRC vouches for the payload, whatever else is wrong.
    is_damaged = row.problems > 0 and not (has_headers and row.packet().icrc_ok)
    reth = Reth(*_RETH.unpack_from(wire, at[lib.IBW_RETH])) if at[lib.IBW_RETH] >= 0 else None
    piece = Piece(
        row.number, row.time_ns, operation, traits.starts_message, traits.ends_message, size, data, is_damaged,
        len(data) < size or not has_headers, reth, _word(wire, at[lib.IBW_IMMDT]), _word(wire, at[lib.IBW_IETH]),
    )  # fmt: skip
    src, dst = address_places(shape)
    src_qp = int.from_bytes(wire[at[lib.IBW_DETH] + 5 : at[lib.IBW_DETH] + 8]) if at[lib.IBW_DETH] >= 0 else None
    ends = Ends(service, wire[src], wire[dst], src_qp, dest_qp & PSN_MASK)
    reassembler.add(ends, traits.is_response, psn & PSN_MASK, piece)
    if shape.carried and not is_damaged:
        handshakes.follow(row, ends)


def _word(wire: bytes, at: int) -> int | None:
    return None if at < 0 else _WORD.unpack_from(wire, at)[0]


@dataclass
class _Request:
    qp: int
    psn: int
    is_answered: bool = field(default=False, compare=False)


class _Handshakes:
    def __init__(self, reassembler: Reassembler) -> None:
        self._reassembler = reassembler
        self._asked: dict[tuple[bytes, int], _Request] = {}  # By the client, and its number for the exchange.

    def follow(self, row: Row, ends: Ends) -> None:
        if row.shape.innermost[lib.IBW_CM_REQ] >= 0:
            request = row.packet().cm_req
            key, asked = (ends.src, request.local_comm_id), _Request(request.local_qpn, request.starting_psn)
            if self._asked.get(key) != asked:  # The number is used again, and this is no mere retry.
                self._asked[key] = asked
            if len(self._asked) > _MOST_HANDSHAKES:
                del self._asked[next(iter(self._asked))]
        elif row.shape.innermost[lib.IBW_CM_REP] >= 0:
            reply = row.packet().cm_rep
            if (waiting := self._asked.get((ends.dst, reply.remote_comm_id))) and not waiting.is_answered:
                waiting.is_answered = True
                self._reassembler.connect(ends.dst, waiting.qp, ends.src, reply.local_qpn)
        elif row.shape.innermost[lib.IBW_CM_DREQ] >= 0:
            goodbye = row.packet().cm_dreq
            self._asked.pop((ends.src, goodbye.local_comm_id), None)
            self._asked.pop((ends.dst, goodbye.remote_comm_id), None)

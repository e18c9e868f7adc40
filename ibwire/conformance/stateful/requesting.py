"""The tester as a requester: the moves that try the target's responder."""

from typing import Any

from ibwire.conformance.notation import PSNS, pattern
from ibwire.conformance.stateful.moves import MOST_MTUS, Move
from ibwire.conformance.stateful.oracle import Leeway, Oracle, Outgoing
from ibwire.wire.generated.constants import AckKind
from ibwire.wire.generated.headers import AETH

_ANSWERED = {"read": "READ_REQUEST", "fetch-add": "FETCH_ADD", "compare-swap": "COMPARE_SWAP"}
_OF_EXTENT = ("misaligned-atomic", "message-too-long", "payload-too-long", "wrong-dma-length")
_DISTANCES = (1, 2, PSNS // 2 - 1, PSNS // 2, -1, 1000, -1000)


class Requesting:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle, self._queue_pair = oracle, oracle.queue_pair
        self._next_psn = self._queue_pair.expected_psn
        self._waiting: list[Outgoing] = []
        self._executed: list[Outgoing] = []
        self._resumed: set[int] = set()  # The PSNs of READs that were asked for from their middle.
        self._may_nak = False  # After an RNR NAK, some responders report the gap too.

    def receive(self, move: Move) -> None:
        length = move.extra if move.fault == "small-receive" else MOST_MTUS * self._oracle.mtu
        self._oracle.post("post_recv", offset=self._oracle.offset_of(move, 2, length), length=length)

    def request(self, move: Move) -> None:
        """A new message. Mostly it follows what is still owed, and sometimes it overtakes that."""
        owed, packets = self._waiting[:], []
        for packet in self._message(move):
            packets.append(packet._replace(fields={"psn": self._next_psn} | packet.fields))
            self._next_psn = (self._next_psn + self._psns(packet)) % PSNS
        self._waiting += packets
        if move.operation in ("send", "send-imm", "write-imm") and move.way % 3 != 2:
            self.receive(move)
        self._deliver((owed[:8] if move.way % 4 == 3 else []) + self._oracle.with_mishap(packets, move), move)

    def resend(self, move: Move) -> None:
        self._deliver(self._oracle.with_mishap(self._waiting[:8], move), move)

    def duplicate(self, move: Move) -> None:
        """Only what every responder must still have saved."""
        answered = [packet for packet in self._executed if packet.name in _ANSWERED.values()]
        forgotten = answered[: -self._queue_pair.attributes.max_dest_rd_atomic]
        if not (choices := [packet for packet in self._executed[-8:] if packet not in forgotten]):
            return
        name, fields, _ = packet = choices[-1 - move.pick % len(choices)]
        if skipped := move.way % self._psns(packet):
            done = skipped * self._oracle.mtu
            fields = fields | {"offset": fields["offset"] + done, "dma_len": fields["dma_len"] - done}
            fields["psn"] = (fields["psn"] + skipped) % PSNS
            # A responder may forget the part of a READ that the requester no longer asks for.
            self._executed[self._executed.index(packet)] = Outgoing(name, fields)
            self._resumed.add(fields["psn"])
        self._send(Outgoing(name, fields))

    def stray(self, move: Move) -> None:
        psn = (self._queue_pair.expected_psn + _DISTANCES[move.pick % len(_DISTANCES)]) % PSNS
        if self._latest_but_reads() is not None:  # Before that, a duplicate may have no PSN to be acknowledged with.
            self._send(Outgoing("WRITE_ONLY", {"psn": psn, "offset": 2 * self._oracle.part, "payload": pattern(4)}))

    def _latest_but_reads(self) -> int | None:
        return next((done.fields["psn"] for done in reversed(self._executed) if done.name != "READ_REQUEST"), None)

    def _psns(self, packet: Outgoing) -> int:
        return -(-packet.fields["dma_len"] // self._oracle.mtu) or 1 if packet.name == "READ_REQUEST" else 1

    def _range(self, move: Move, length: int) -> dict[str, int]:
        oracle, step = self._oracle, 8 if length == 8 else 1
        if move.fault == "overflow" and length > 1:
            return {"va": 2**64 - step}
        wrong = {"past-end": oracle.size - length + step, "before-start": -step} if length else {}
        place = {"offset": wrong.get(move.fault, oracle.offset_of(move, 2, length))}
        return place | {"rkey": 0xBAD00BAD} if move.fault == "wrong-rkey" else place

    def _message(self, move: Move) -> list[Outgoing]:
        length, mtu = self._oracle.length_of(move), self._oracle.mtu
        place = self._range(move, length)
        if move.operation in _ANSWERED:
            fields = place | ({"dma_len": length} if move.operation == "read" else {"swap_add": move.way + 1})
            if move.operation == "compare-swap" and move.pick % 3 != 2:
                fields["compare"] = int.from_bytes(self._oracle.target.read(place.get("offset", 0), 8), "little")
            return [Outgoing(_ANSWERED[move.operation], fields)]
        operation, _, immediate = move.operation.upper().partition("-")
        data, packets = pattern(length, 100 + move.way), []
        for at in range(0, length or 1, mtu):
            is_last = at + mtu >= length
            position = (("MIDDLE", "LAST"), ("FIRST", "ONLY"))[not at][is_last]
            own: dict[str, Any] = dict(place) if operation == "WRITE" and not at else {}
            if operation == "WRITE" and position == "FIRST":
                own["dma_len"] = length + (move.fault == "wrong-total") * (1 if move.pick % 2 else -1)
            if is_last and immediate:
                position, own["imm_data"] = f"{position}_WITH_IMMEDIATE", 0x01020300 + move.pick
            if move.way % 5 == 4:
                own["ack_req"] = not is_last
            packets.append(Outgoing(f"{operation}_{position}", own | {"payload": data[at : at + mtu]}))
        cut = {"no-first": packets[1:], "no-last": packets[:-1]}
        return cut.get(move.fault) or packets

    def _deliver(self, packets: list[Outgoing], move: Move) -> None:
        for packet in packets:
            if not self._oracle.has_failed:
                self._send(packet, move.way)

    def _distance(self, packet: Outgoing) -> int:
        return self._queue_pair.psn_distance(packet.fields["psn"], self._queue_pair.expected_psn)

    def _send(self, packet: Outgoing, way: int = 0) -> None:
        oracle, distance, msn = self._oracle, self._distance(packet), self._queue_pair.msn
        # A duplicate that does not ask for an ACK may get one or not.
        is_asking = packet.fields.get("ack_req", not packet.name.endswith(("FIRST", "MIDDLE")))
        asks = {"ack_req": True} if distance < 0 and not is_asking else {}
        rule = oracle.send(Outgoing(packet.name, packet.fields | asks, packet.is_broken and not distance), way)
        leeway = Leeway(may_overrun=rule in _OF_EXTENT)
        if distance < 0:
            leeway = Leeway(True, packet.fields["psn"] in self._resumed, self._latest_but_reads())
        replies = oracle.observe(leeway=leeway)
        if distance > 0 and self._may_nak:
            oracle.expect("maybe", "NAK", psn=self._queue_pair.expected_psn, syndrome=0x60)
            self._may_nak = False
        elif not distance and (replies or self._distance(packet)):
            self._may_nak = any(AETH in reply and reply.aeth.kind is AckKind.RNR_NAK for reply in replies)
        while self._waiting and self._distance(self._waiting[0]) < 0:
            self._executed.append(self._waiting.pop(0))
        if self._queue_pair.msn != msn:
            oracle.check_memory(range(2 * oracle.part, oracle.size))

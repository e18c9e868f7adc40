"""The packets from one queue pair of the target, without the ACKs that it is free to send."""

from ibwire.conformance import notation
from ibwire.conformance.exchange import Exchange
from ibwire.conformance.expectation import Expectation, is_ack, is_response
from ibwire.conformance.target import Setup
from ibwire.wire.generated.constants import AckKind
from ibwire.wire.generated.headers import AETH, DETH
from ibwire.wire.packet import Packet


class Inbox:
    def __init__(self, exchange: Exchange, setup: Setup, qpn: int) -> None:
        self._exchange, self._setup, self._qpn = exchange, setup, qpn
        self.acknowledged = setup.attributes.rq_psn - 1
        self.passed_over: tuple[Packet, int] | None = None  # The last, in the latest wait.

    def has_packet(self, wanted: Expectation | None, until_ps: int) -> bool:
        """Passes over ACKs that a responder is free to send: of what is known to be done, or ahead of a response."""
        exchange, is_late, self.passed_over = self._exchange, False, None
        while exchange.waiting or (not is_late and exchange.listen(until_ps)):
            packet, time_ps = exchange.waiting[0]
            if not is_ack(packet) or self._setup.service != "RC" or (wanted and not wanted.difference(packet)):
                return True
            is_answer = wanted is not None and wanted.fields.get("psn") == packet.bth.psn
            is_old = notation.is_at_or_before(packet.bth.psn, self.acknowledged)
            if wanted and is_answer and any(form.fits(notation.form_of(packet)) for form in wanted.forms):
                return True  # It is the ACK that was asked for, and it is wrong.
            if not is_old and not (wanted and wanted.comes_after(packet)):
                return True
            self.passed_over = exchange.waiting.popleft()
            is_late = time_ps > until_ps
        return False

    def take_packet(self) -> tuple[Packet, int]:
        """The first that waits, which must be addressed as the queue pair was told."""
        exchange, attributes = self._exchange, self._setup.attributes
        packet, time_ps = exchange.waiting.popleft()
        envelope: list[tuple[str, object, object]] = [
            ("dest_qp", attributes.dest_qp, packet.bth.dest_qp),
            ("pkey", attributes.pkey, packet.bth.pkey),
        ]
        envelope += [("src_qp", self._qpn, packet.deth.src_qp)] if DETH in packet else []
        ends = (end.lid or end.ip or end.gid for end in (exchange.target.address, exchange.target.tester))
        envelope += zip(("sender", "receiver"), ends, notation.ends_of(packet), strict=True)
        for name, wanted, seen in envelope:
            if found := notation.difference(name, wanted, seen):
                exchange.fail(*found, time_ps)
        if is_response(packet.bth.opcode):
            done = packet.bth.psn - (AETH in packet and packet.aeth.kind is not AckKind.ACK)
            if notation.is_at_or_before(self.acknowledged, done):
                self.acknowledged = done
        return packet, time_ps

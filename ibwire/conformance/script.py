"""Scripted exchanges: send this, and expect that."""

import linecache
import operator
import os
import sys
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any, Unpack

from ibwire import _units as units
from ibwire._arguments import require_kind, require_member
from ibwire._errors import Error, SettingError
from ibwire._units import Quantity, time_text
from ibwire._words import quoted
from ibwire.analysis.rules import find_rule
from ibwire.capture.packets import write
from ibwire.capture.target import Target as Output
from ibwire.conformance import notation
from ibwire.conformance.exchange import Exchange
from ibwire.conformance.expectation import Expectation, Named, Wanted, is_response
from ibwire.conformance.framing import TESTER_QPN, framed
from ibwire.conformance.inbox import Inbox
from ibwire.conformance.target import Completion, Endpoint, Service, Setup, Target, Work
from ibwire.transport import Access, Attributes, QPState, WcOpcode, WcStatus, WrOpcode
from ibwire.transport.address import outer_headers
from ibwire.transport.attributes import Changes, changed
from ibwire.wire.header import Bytes, as_bytes
from ibwire.wire.packet import Packet

_PEER: dict[str, Any] = {"remote_addr": 0x50000, "rkey": 0x1234}
_OWN_FILES = {os.path.join(os.path.dirname(__file__), name) for name in ("script.py", "exchange.py", "inbox.py")}


class Script:
    """The tester's side of one exchange. A failed step raises Mismatch. See docs/reference/conformance.md."""

    def __init__(self, target: Target) -> None:
        require_member("target", target, "tester", "a conformance Target")
        self.target = target
        self.notes: list[str] = []
        self._exchange = Exchange(target, _source_line)
        self._outer = outer_headers(target.tester, target.address, TESTER_QPN)
        self._opened: Endpoint | None = None

    def open(
        self,
        service: Service = "RC",
        *,
        region_size: int = 65536,
        region_access: Access | int = Access.ALL,
        **attributes: Unpack[Changes],
    ) -> None:
        """Gives the target a new queue pair. Unless told otherwise, its MTU is 1024 and it has no timeout."""
        if service not in notation.TRANSPORTS:
            raise SettingError("service", f"it must be RC, UC or UD, not {quoted(service)}")
        usual = Attributes(dest=self.target.tester, dest_qp=TESTER_QPN, path_mtu=1024, timeout=0, retry_cnt=6)
        size = units.whole_number("region_size", region_size, 1, notation.LARGEST_REGION)
        access = Access(units.whole_number("region_access", region_access, 0, Access.ALL))
        self._setup = Setup(service, changed(usual, QPState.RESET, attributes), region_size=size, region_access=access)
        self._opened = self.target.open(self._setup)
        self._exchange.step += 1
        self._exchange.waiting.clear()
        self._exchange.acted_ps = self.target.now_ps()
        self._exchange.log(notation.described(f"open {service}", attributes))
        self._memory = bytearray(size)  # As the script has written it or expected it.
        self._is_receive: dict[int, bool] = {}  # By wr_id.
        self._completions: list[Completion] = []
        self._inbox = Inbox(self._exchange, self._setup, self._opened.qpn)

    @property
    def endpoint(self) -> Endpoint:
        """The target's QP number, and its region's address and key. A script that has not opened one gets RC."""
        if self._opened is None:
            self.open()
        assert self._opened is not None
        return self._opened

    @property
    def packets(self) -> list[Packet]:
        """All that was sent and received so far, with times."""
        return self._exchange.packets

    def __str__(self) -> str:
        return self._exchange.text()

    def save(self, target: Output) -> None:
        """Writes the exchange as a capture."""
        write(target, self.packets)

    def note(self, text: str) -> None:
        """Records which of several right behaviours was seen."""
        self.notes.append(text)

    def _begin(self) -> Exchange:
        _ = self.endpoint
        self._exchange.step += 1
        return self._exchange

    def _deadline(self, within: Quantity | None, since_ps: int | None = None, key: str = "within") -> int:
        wait_ps = self.target.patience_ps if within is None else units.picoseconds(key, within)
        return (self.target.now_ps() if since_ps is None else since_ps) + wait_ps

    # Packets.

    def frame(self, packet: Named, /, **fields: Any) -> Packet:
        """The whole frame that `send` would send, for a script that wants to edit it first."""
        endpoint = self.endpoint
        return framed(packet, fields, self._outer, endpoint, self._setup)

    def send(self, packet: Named, /, *, breaking: str | None = None, way: int = 0, **fields: Any) -> None:
        """Sends a packet, given by name or from its BTH on. `breaking` names a rule for it to break, in some `way`."""
        exchange, frame = self._begin(), self.frame(packet, **fields)
        if breaking is not None:
            units.whole_number("way", way, 0, 1000)
            if (broken := next(islice(find_rule(breaking).breakings(frame), way, None), None)) is None:
                raise Error(f"{notation.form_of(frame)} has no way {way} to break {breaking} in this framing")
            frame = broken
        exchange.send(bytes(frame))

    def expect(
        self, packet: Wanted, /, *, within: Quantity | None = None, after: Quantity = 0, **fields: Any
    ) -> Packet:
        """The next packet has this opcode and these fields. A set or a range offers a choice.

        It comes `within` this time from now, and no sooner than `after` the script last sent or posted.
        """
        exchange, wanted = self._begin(), Expectation.of(packet, fields, self._setup.service)
        start_ps, earliest_ps = self.target.now_ps(), units.picoseconds("after", after)
        if not self._inbox.has_packet(wanted, until_ps := self._deadline(within, start_ps)):
            # An ACK that was passed over is most likely the one that was meant.
            passed = self._inbox.passed_over
            if passed and is_response(wanted.forms[0].opcode) and (found := wanted.difference(passed[0])):
                exchange.fail(*found, passed[1])
            exchange.fail("packet", str(wanted), f"nothing in {time_text(until_ps - start_ps)}")
        seen, time_ps = self._inbox.take_packet()
        if found := wanted.difference(seen):
            exchange.fail(*found, time_ps)
        if earliest_ps and (waited_ps := max(time_ps - exchange.acted_ps, 0)) < earliest_ps:
            exchange.fail("time", f"at least {time_text(earliest_ps)}", time_text(waited_ps), time_ps)
        return seen

    def maybe(self, packet: Wanted, /, *, within: Quantity | None = None, **fields: Any) -> Packet | None:
        """Takes the next packet if it comes in time and matches. Any other is left for the next step."""
        exchange, wanted = self._begin(), Expectation.of(packet, fields, self._setup.service)
        if self._inbox.has_packet(wanted, self._deadline(within)) and not wanted.difference(exchange.waiting[0][0]):
            return self._inbox.take_packet()[0]
        return None

    def expect_silence(self, duration: Quantity | None = None) -> None:
        """No packet comes for this long, or for the target's patience."""
        exchange = self._begin()
        if self._inbox.has_packet(None, self._deadline(duration, key="duration")):
            seen, time_ps = exchange.waiting[0]
            exchange.fail("packet", "silence", f"{notation.form_of(seen)} psn={seen.bth.psn}", time_ps)

    def allow_acks(self, psn: int) -> None:
        """The target may acknowledge up to this PSN unasked, or not."""
        self._begin()
        self._inbox.acknowledged = operator.index(psn)

    # Work and completions.

    def post_recv(self, wr_id: int, *, offset: int = 0, length: int = 4096) -> None:
        """Has the target post a receive, in its region."""
        self._posting(wr_id, True, offset, length, f"post_recv {wr_id}", {})
        self.target.post_recv(wr_id, offset, length)

    def post_send(self, wr_id: int, opcode: WrOpcode | str, *, offset: int = 0, length: int = 0, **work: Any) -> None:
        """Has the target post a send. `work` is the rest of a Work; `remote_addr` is 0x50000 and `rkey` 0x1234."""
        opcode = notation.member(WrOpcode, opcode)
        notation.require_known(work, Work.__annotations__, "a send")
        if opcode in (WrOpcode.ATOMIC_CMP_AND_SWP, WrOpcode.ATOMIC_FETCH_AND_ADD):
            length = length or 8
        request = Work(wr_id, opcode, offset=offset, length=length, **_PEER | work)
        self._posting(wr_id, False, offset, length, f"post_send {wr_id} {opcode.name}", work)
        self.target.post_send(request)

    def _posting(self, wr_id: int, is_receive: bool, offset: int, length: int, text: str, more: dict[str, Any]) -> None:
        exchange = self._begin()
        self._require_in_region(offset, length)
        if units.whole_number("wr_id", wr_id, 0, 2**64 - 1) in self._is_receive:
            raise SettingError("wr_id", f"{wr_id} is still outstanding")
        self._is_receive[wr_id] = is_receive
        exchange.log(notation.described(text, {"offset": offset, "length": length} | more))
        exchange.acted_ps = self.target.now_ps()

    def _poll(self, is_receive: bool | None = None) -> list[Completion]:
        """Those of one queue, since nothing orders them with the other's."""
        for completion in self.target.poll():
            self._completions.append(completion)
            self._exchange.log(f"completion {completion.wr_id} {completion.status.name}")
        queue_of = self._is_receive.get
        return [c for c in self._completions if is_receive in (None, queue_of(c.wr_id, is_receive))]

    def expect_completion(
        self,
        wr_id: int,
        status: WcStatus | str | Collection[WcStatus | str] = WcStatus.SUCCESS,
        *,
        within: Quantity | None = None,
        **fields: Any,
    ) -> Completion:
        """This is the next of its queue to complete. `fields` are `opcode`, `byte_len` and `imm_data`."""
        exchange = self._begin()
        notation.require_known(fields, Completion._fields[2:], "a completion")
        if wr_id not in self._is_receive:
            raise SettingError("wr_id", f"no work with the id {quoted(wr_id)} is outstanding")
        statuses = [status] if isinstance(status, str | int) else status
        wanted = {"wr_id": wr_id, "status": {notation.member(WcStatus, one) for one in statuses}} | fields
        if "opcode" in fields:
            wanted["opcode"] = notation.member(WcOpcode, fields["opcode"])
        if not (found := exchange.watch(lambda: self._poll(self._is_receive[wr_id]), self._deadline(within))):
            exchange.fail("completion", f"one for {wr_id}", "none")
        for name, value in wanted.items():
            if difference := notation.difference(name, value, getattr(found[0], name)):
                exchange.fail(f"completion.{name}", *difference[1:])
        self._completions.remove(found[0])
        del self._is_receive[wr_id]
        return found[0]

    def expect_no_completion(self) -> None:
        """Nothing completes within the target's patience of the script's last send or post."""
        exchange = self._begin()
        if found := exchange.watch(self._poll, self._deadline(None, exchange.acted_ps)):
            exchange.fail("completion", "none", f"{found[0].status.name} for {found[0].wr_id}")

    # Memory.

    def _require_in_region(self, offset: int, length: int) -> None:
        units.whole_number("offset", offset, 0, len(self._memory))
        units.whole_number("length", length, 0, len(self._memory) - offset)

    def write(self, offset: int, data: Bytes) -> None:
        """Puts data in the target's region, which starts as zeros."""
        self._begin()
        self._require_in_region(offset, len(data := as_bytes(data)))
        self._memory[offset : offset + len(data)] = data
        self.target.write(offset, data)

    def expect_memory(self, offset: int, data: Bytes, *, within: Quantity | None = None) -> None:
        """The region holds this data, now or soon."""
        exchange, wanted = self._begin(), as_bytes(data)
        self._require_in_region(offset, len(wanted))
        self._memory[offset : offset + len(wanted)] = wanted
        if not exchange.watch(lambda: self.target.read(offset, len(wanted)) == wanted, self._deadline(within)):
            self._compare_memory(offset, wanted, self.target.read(offset, len(wanted)))

    def expect_rest_unchanged(self, but: Iterable[range] = ()) -> None:
        """The whole region is as the script wrote it or expected it, but for any ranges of offsets given."""
        self._begin()
        seen = self.target.read(0, len(self._memory))
        for span in but:
            require_kind("each of but", span, range)
            self._memory[span.start : span.stop] = seen[span.start : span.stop]
        self._compare_memory(0, bytes(self._memory), seen)

    def _compare_memory(self, offset: int, wanted: bytes, seen: bytes) -> None:
        if len(seen) != len(wanted):
            raise Error(f"the target's read() gave {len(seen)} bytes when it was asked for {len(wanted)}")
        if seen != wanted:
            at = notation.first_difference(wanted, seen)
            self._exchange.fail(f"memory[{offset + at}:]", wanted[at : at + 8].hex(" "), seen[at : at + 8].hex(" "))


def _source_line() -> str:
    frame = sys._getframe()
    while frame.f_back is not None and frame.f_code.co_filename in _OWN_FILES:
        frame = frame.f_back
    file, number = frame.f_code.co_filename, frame.f_lineno
    return f"{os.path.basename(file)}:{number}: {linecache.getline(file, number).strip()}".rstrip(": ")

"""Our own queue pair, and the script that expects of a target what it does, where the protocol leaves no choice."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ibwire.analysis.rules import RULES
from ibwire.conformance import notation
from ibwire.conformance.expectation import is_response
from ibwire.conformance.in_process import InProcessTarget
from ibwire.conformance.notation import PSNS, pattern
from ibwire.conformance.script import Script
from ibwire.conformance.stateful.listing import Step
from ibwire.conformance.stateful.moves import BREAKABLE, MOST_MTUS, Move, Plan
from ibwire.conformance.target import Completion, Target
from ibwire.conformance.timers import timeout_code, timeout_ps
from ibwire.transport import QPState, RCQueuePair, WcOpcode, WcStatus
from ibwire.wire.decode import decode
from ibwire.wire.generated.constants import TRAITS, Opcode
from ibwire.wire.generated.headers import AETH
from ibwire.wire.packet import Packet

RNR_WAIT_PS = 10_000_000  # Of code 1.
_LONGEST_TIMEOUT_PS = 10**12
_COMPARED = ("va", "rkey", "dma_len", "swap_add", "compare", "imm_data", "original")
# What a receive completes with when its request is refused is up to the implementation.
_REFUSED = {"WR_FLUSH_ERR", "LOC_LEN_ERR", "LOC_QP_OP_ERR", "LOC_PROT_ERR", "REM_INV_REQ_ERR", "REM_ACCESS_ERR"}
_RESUMED = {"READ_RESPONSE_FIRST": "READ_RESPONSE_MIDDLE", "READ_RESPONSE_ONLY": "READ_RESPONSE_LAST"}


class Outgoing(NamedTuple):
    """A packet of the tester's."""

    name: str
    fields: dict[str, Any]
    is_broken: bool = False


class Leeway(NamedTuple):
    """What else may be right in the answer to a request."""

    is_duplicate: bool = False  # A replayed response may have its old MSN.
    is_resumed: bool = False  # A READ's answer may go on where it was, with no FIRST.
    latest_but_reads: int | None = None  # An ACK may leave out the READs after this PSN.
    may_overrun: bool = False  # A wrong length or address may be refused for overrunning the region or the receive.


_NO_LEEWAY = Leeway()


class Oracle:
    """The region has three parts: what the target sends, what it reads into, and what the tester's requests use."""

    def __init__(self, plan: Plan, like: Target, avoid: Collection[str]) -> None:
        self.steps: list[Step] = []
        self.mtu, self.part = plan.mtu, 2 * MOST_MTUS * plan.mtu
        self.size = 3 * self.part
        self.target = InProcessTarget(address=like.address, tester=like.tester)
        self.buffers: dict[int, range] = {}  # By wr_id: where outstanding work may write.
        self._script, self._patience_ps = Script(self.target), like.patience_ps
        self.avoid = avoid
        self._rules = [name for name in BREAKABLE if name not in avoid]
        self._receives: set[int] = set()
        self._wr_id = 0
        self._acknowledged = self._executed = (plan.psn - 1) % PSNS
        self._checked = bytearray(pattern(self.size))  # Memory as the script has expected it so far.
        self._undefined: list[range] = []
        # The timer must not ring until a move waits for it. On a slow target that would take too long, so it is off.
        code = timeout_code(4 * 64 * (like.patience_ps + RNR_WAIT_PS))
        self.timeout_ps = timeout_ps(code) if timeout_ps(code) < _LONGEST_TIMEOUT_PS else 0
        settings = {"rq_psn": plan.psn, "sq_psn": plan.psn} if plan.psn else {}
        settings |= {"timeout": code} if self.timeout_ps and any(move.kind == "timeout" for move in plan.moves) else {}
        settings |= {"retry_cnt": plan.retries, "rnr_retry": plan.retries} if plan.retries != 6 else {}
        settings |= {"max_rd_atomic": plan.reads, "max_dest_rd_atomic": plan.reads}
        self.do("open", "RC", region_size=self.size, path_mtu=plan.mtu, **settings)
        self.do("write", 0, pattern(self.size))
        assert isinstance(self.target.queue_pair, RCQueuePair)
        self.queue_pair = self.target.queue_pair

    @property
    def has_failed(self) -> bool:
        return self.queue_pair.state is QPState.ERR

    def length_of(self, move: Move) -> int:
        return 8 if move.operation in ("fetch-add", "compare-swap") else move.mtus * self.mtu + move.extra

    def offset_of(self, move: Move, part: int, length: int) -> int:
        """A place of -1 is the very end."""
        offset = part * self.part + move.place % (self.part - length + 1)
        return offset & ~7 if length == 8 else offset

    def do(self, method: str, *arguments: Any, **keywords: Any) -> None:
        self.steps.append(Step(method, arguments, keywords))
        getattr(self._script, method)(*arguments, **keywords)

    def expect(self, method: str, *arguments: Any, **keywords: Any) -> None:
        self.steps.append(Step(method, arguments, keywords))

    def post(self, method: str, *opcode: str, offset: int, length: int, **work: Any) -> None:
        self._wr_id += 1
        self._receives |= {self._wr_id} if method == "post_recv" else set()
        self.buffers[self._wr_id] = range(offset, offset + length * (offset >= self.part))
        self.do(method, self._wr_id, *opcode, offset=offset, length=length, **work)
        self.observe()

    def with_mishap(self, packets: Sequence[Outgoing], move: Move) -> list[Outgoing]:
        if not packets:
            return []
        at = move.pick % len(packets)
        before, one, after = packets[:at], packets[at], packets[at + 1 :]
        outcomes: dict[str, Callable[[], list[Outgoing]]] = {
            "": lambda: [*packets],
            "lose": lambda: [*before, *after],
            "repeat": lambda: [*before, one, one, *after],
            "swap": lambda: [*before, *after[:1], one, *after[1:]],
            "pause": lambda: [*before, one],
            "break": lambda: [*before, one._replace(is_broken=True), *after],
        }
        return outcomes[move.mishap]()

    def send(self, packet: Outgoing, way: int = 0) -> str | None:
        """Returns the rule that it broke."""
        breaking = self._breaking(packet, way) if packet.is_broken else {}
        self.do("send", packet.name, **packet.fields, **breaking)
        return breaking.get("breaking")

    def _breaking(self, packet: Outgoing, way: int) -> dict[str, Any]:
        """The first rule from this one on that the packet can break. What a bad response does is not laid down."""
        frame, rules = self._script.frame(packet.name, **packet.fields), self._rules
        for name in (rules[(way + step) % len(rules)] for step in range(len(rules))):
            is_defined = RULES[name].reaction.action == "drop" or not is_response(frame.bth.opcode)
            if is_defined and (ways := len(list(islice(RULES[name].breakings(frame), 8)))):
                return {"breaking": name} | ({"way": way % ways} if way % ways else {})
        return {}

    def observe(self, wait_ps: int = 0, leeway: Leeway = _NO_LEEWAY) -> list[Packet]:
        """Expects what the queue pair has done since the last look, or does within this wait. Returns what it sent."""
        packets: list[Packet] = []
        while arrived := self.target.receive(0 if packets else wait_ps):
            packets.append(decode(arrived[0], self.target.host.link))
        completions = self.target.poll()
        timing = {"within": f"{-(-(4 * wait_ps + self._patience_ps) // 10**6)}us"} if wait_ps else {}
        is_too_long = any(done.status is WcStatus.LOC_LEN_ERR for done in completions)
        for index, packet in enumerate(packets):
            name, fields = self._expectation(packet, leeway.is_duplicate)
            if name == "NAK" and fields["syndrome"] == 0x61 and (is_too_long or leeway.may_overrun):
                fields["syndrome"] = {0x61, 0x62, 0x63} if leeway.may_overrun else {0x61, 0x63}
            if name == "ACK" and leeway.latest_but_reads not in (None, fields["psn"]):
                fields["psn"] = {leeway.latest_but_reads, fields["psn"]}
            names = {name, _RESUMED[name]} if leeway.is_resumed and name in _RESUMED else name
            self.expect("expect", names, **fields, **({} if index else timing))
        self._executed = (self.queue_pair.expected_psn - 1) % PSNS
        is_refusal = bool(packets) and is_response(packets[0].bth.opcode)
        for done in completions:
            self._expect_completion(done, is_refusal, {} if packets else timing)
            is_refusal &= done.wr_id not in self._receives
        return packets

    def allow_acks(self) -> None:
        if self._acknowledged != self._executed:
            self._acknowledged = self._executed
            self.expect("allow_acks", self._executed)

    def _expectation(self, packet: Packet, is_duplicate: bool) -> tuple[str, dict[str, Any]]:
        opcode, psn, places = Opcode(packet.bth.opcode), packet.bth.psn, notation.places(packet)
        name = str(notation.form_of(packet)) if opcode is Opcode.RC_ACKNOWLEDGE else notation.short_name(opcode)
        traits = TRAITS[opcode]
        fields: dict[str, Any] = {"psn": psn} | {key: getattr(*places[key]) for key in _COMPARED if key in places}
        if opcode is Opcode.RC_FETCH_ADD:
            del fields["compare"]
        if not traits.is_response or not notation.is_at_or_before(self._executed, psn):
            self.allow_acks()
        elif name != "ACK" or psn != self._acknowledged:
            self._acknowledged = (psn - ("NAK" in name)) % PSNS
        if "NAK" in name:
            fields["syndrome"] = packet.aeth.syndrome
        if AETH in packet and not self.has_failed and (name == "ACK" or not is_duplicate):
            # A READ may be counted before its responses, or after.
            fields["msn"] = {(packet.aeth.msn - 1) % PSNS, packet.aeth.msn} if "READ" in name else packet.aeth.msn
        if traits.has_payload:
            fields |= {"ack_req": True} if traits.ends_message and not traits.is_response else {}
            fields["payload"] = packet.payload
        return name, fields

    def _expect_completion(self, done: Completion, is_refusal: bool, timing: dict[str, str]) -> None:
        buffer, is_receive = self.buffers.pop(done.wr_id), done.wr_id in self._receives
        if done.status:
            self._undefined.append(buffer)
            status = _REFUSED if is_refusal and is_receive else done.status.name
            self.expect("expect_completion", done.wr_id, status, **timing)
            return
        fields: dict[str, Any] = {"opcode": done.opcode.name}
        fields |= {"byte_len": done.byte_len} if is_receive or done.opcode is WcOpcode.RDMA_READ else {}
        fields |= {"imm_data": done.imm_data} if is_receive else {}
        self.expect("expect_completion", done.wr_id, **fields)
        if not is_receive:
            self.check_memory(buffer)

    def _changed(self, span: range) -> range:
        now = self.target.read(span.start, len(span))
        if not (bits := int.from_bytes(now) ^ int.from_bytes(self._checked[span.start : span.stop])):
            return range(0)
        return range(span.stop - (bits.bit_length() + 7) // 8, span.stop - ((bits & -bits).bit_length() - 1) // 8)

    def check_memory(self, span: range) -> None:
        """Expects what has changed in it. No message may be part of the way in: a target could hold that back."""
        if changed := self._changed(span):
            self._checked[changed.start : changed.stop] = data = self.target.read(changed.start, len(changed))
            self.expect("expect_memory", changed.start, data)

    def finish(self) -> None:
        self.allow_acks()
        self.expect("expect_silence")
        self.expect("expect_no_completion")
        unfinished = [self._changed(range(part * self.part, (part + 1) * self.part)) for part in (1, 2)]
        spans = list(dict.fromkeys(span for span in self._undefined + unfinished if span))
        self.expect("expect_rest_unchanged", **({"but": spans} if spans else {}))

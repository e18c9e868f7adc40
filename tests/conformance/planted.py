"""Queue pairs with one bug each. `fails` names cases of the suite that must catch it."""

from ibwire import AETH, BTH, DETH, IETH, RETH, AtomicETH, ImmDt, Opcode, decode
from ibwire.conformance import InProcessTarget
from ibwire.transport import Access, QPState, RCQueuePair, UCQueuePair, UDQueuePair, WcStatus
from ibwire.transport.connected import PARTS

BUGS = {}  # By name: the class, and the cases.
FOR_THE_FUZZER = []


def fails(names, fuzzer=False):
    def register(bug):
        BUGS[bug.__name__] = bug, names.split()
        FOR_THE_FUZZER.extend([bug] * fuzzer)
        return bug

    return register


def atomic_twice():
    """A target, for the command."""
    return InProcessTarget(AtomicRunsTwice)


@fails("responder-psn-wrap requester-psn-wrap", fuzzer=True)
class CompareIgnoresWrap(RCQueuePair):
    def psn_distance(self, psn, reference):
        return psn - reference


@fails("responder-psn-halves", fuzzer=True)
class HalfWayIsAhead(RCQueuePair):
    def psn_distance(self, psn, reference):
        return -super().psn_distance(reference, psn)


@fails("responder-duplicate-atomic responder-forgotten-atomic", fuzzer=True)
class AtomicRunsTwice(RCQueuePair):
    """The answer is right, so only memory shows it."""

    def on_duplicate(self, request):
        if request.opcode == Opcode.RC_FETCH_ADD:
            word = self._remote_window(request, 8, Access.REMOTE_ATOMIC)
            old = int.from_bytes(word.region.buffer[word.start : word.start + 8], "little")
            word.write(0, self.execute_atomic(request, old).to_bytes(8, "little"))
        super().on_duplicate(request)


@fails("requester-sequence-nak requester-timeout-resumes", fuzzer=True)
class ResendsFromWrongOffset(RCQueuePair):
    """The PSN goes back to the middle of the message, and the data to its start."""

    def outgoing(self, packet):
        work = self._sends[0] if self._sends and AETH not in packet else None
        if work and self._is_retrying and packet.payload and "READ" not in packet.bth.opcode.name:
            index = (packet.bth.psn - self._unacknowledged) % 2**24
            if self._unacknowledged + index < work.end:
                packet.payload = work.buffer.region.buffer[work.buffer.start + index * self._mtu :][
                    : len(packet.payload)
                ]
        return [packet]


@fails("responder-past-the-end", fuzzer=True)
class BoundsOffByOne(RCQueuePair):
    def permits(self, region, va, length, access):
        return super().permits(region, va, length - 1, access)


@fails("responder-address-overflow", fuzzer=True)
class BoundsOverflow(RCQueuePair):
    def permits(self, region, va, length, access):
        return va >= region.addr and (va + length) % 2**64 <= region.addr + region.length


@fails("responder-before-the-start", fuzzer=True)
class NoLowerBound(RCQueuePair):
    def permits(self, region, va, length, access):
        return va + length <= region.addr + region.length


@fails("responder-duplicate-send responder-duplicate-write responder-resumed-read", fuzzer=True)
class MsnCountsDuplicates(RCQueuePair):
    def on_duplicate(self, request):
        self.msn += 1
        super().on_duplicate(request)


@fails("responder-one-nak-per-gap", fuzzer=True)
class NakForEveryPacket(RCQueuePair):
    def on_out_of_sequence(self, request):
        self.acknowledge(self.expected_psn, 0x60)


@fails("responder-gap responder-after-rnr", fuzzer=True)
class NakNamesWhatCame(RCQueuePair):
    def on_out_of_sequence(self, request):
        self.acknowledge(request.psn, 0x60)


@fails("requester-resumed-read requester-resumed-read-middle", fuzzer=True)
class ResumedReadKeepsAddress(RCQueuePair):
    def outgoing(self, packet):
        if packet.bth.opcode == Opcode.RC_RDMA_READ_REQUEST and packet.bth.psn == self._unacknowledged % 2**24:
            packet.reth.va = self._sends[0].va
        return [packet]


@fails("responder-resumed-read", fuzzer=True)
class ResumedReadAnsweredFromStart(RCQueuePair):
    def on_duplicate(self, request):
        for saved in self._answered:
            if saved.original is None and (request.psn - saved.request.psn) % 2**24 < saved.psns:
                request = request._replace(va=saved.request.va)
        super().on_duplicate(request)


@fails("responder-duplicate-write", fuzzer=True)
class DuplicateWriteExecuted(RCQueuePair):
    def on_duplicate(self, request):
        if request.opcode == Opcode.RC_RDMA_WRITE_ONLY:
            self._remote_window(request, request.size, Access.REMOTE_WRITE).write(0, request.payload)
        super().on_duplicate(request)


@fails("requester-coalesced-ack", fuzzer=True)
class AckCompletesWholeMessage(RCQueuePair):
    def _acknowledge_up_to(self, limit):
        ends = [work.end for work in self._sends if work.is_started and not work.operation.is_answered]
        firsts = [work.first for work in self._sends if work.is_started and not work.operation.is_answered]
        return super()._acknowledge_up_to(next((e for f, e in zip(firsts, ends, strict=True) if f < limit < e), limit))


@fails("requester-implicit-nak", fuzzer=True)
class NoImplicitNak(RCQueuePair):
    def _retry_once(self, cause):
        if cause != "implicit-naks":
            super()._retry_once(cause)


@fails("requester-retries-reload", fuzzer=True)
class RetriesNeverReload(RCQueuePair):
    def _progress_to(self, number, time_ps):
        retries = self._retries
        super()._progress_to(number, time_ps)
        self._retries = retries


@fails("requester-timeout requester-timeout-resumes requester-retry-limit requester-retry-seven", fuzzer=True)
class NoTimeout(RCQueuePair):
    def on_timeout(self):
        pass


@fails("responder-bad-icrc", fuzzer=True)
class IcrcNotChecked(RCQueuePair):
    def __init__(self, host):
        super().__init__(host)
        take = host._take

        def repairing(wire):
            packet = decode(wire, host.link)
            take(bytes(packet.recompute()) if packet.icrc_ok is False else wire)

        host._take = repairing


@fails("requester-read-limit", fuzzer=True)
class OneReadTooMany(RCQueuePair):
    def ready(self, **attributes):
        super().ready(**attributes | {"max_rd_atomic": attributes["max_rd_atomic"] + 1})


@fails("responder-compare-swap")
class ComparesLowHalf(RCQueuePair):
    def execute_atomic(self, request, original):
        return super().execute_atomic(request._replace(compare=request.compare % 2**32), original)


@fails("responder-fetch-add")
class AddSaturates(RCQueuePair):
    def execute_atomic(self, request, original):
        return min(original + request.operand, 2**64 - 1)


@fails("responder-duplicate-read")
class DuplicateReadIgnored(RCQueuePair):
    def on_duplicate(self, request):
        if request.opcode in PARTS:
            super().on_duplicate(request)


@fails("responder-region-rights")
class RightsNotChecked(RCQueuePair):
    def permits(self, region, va, length, access):
        return super().permits(region, va, length, 0)


@fails("responder-empty-needs-no-key")
class EmptyNeedsKey(RCQueuePair):
    def _remote_window(self, arrival, length, access):
        return super()._remote_window(arrival, length, access) if arrival.key in self.pd._regions else None


@fails("responder-error-state responder-send-too-long requester-flush")
class NeverFails(RCQueuePair):
    def _enter_error(self):
        pass

    def _fail_receive(self, status, syndrome):
        return syndrome


@fails(
    "responder-missing-first responder-missing-last responder-mixed-message responder-short-first responder-over-mtu "
    "responder-write-length responder-unexpected-payload responder-misaligned-atomic"
)
class InvalidRequestsDropped(RCQueuePair):
    def _refuse(self, request, syndrome):
        if syndrome != 0x61:
            super()._refuse(request, syndrome)


@fails("responder-rnr-send responder-rnr-write-immediate")
class NoRnrNak(RCQueuePair):
    def _refuse(self, request, syndrome):
        if syndrome != 0x20:
            super()._refuse(request, syndrome)


@fails("responder-credits")
class CreditsRoundedUp(RCQueuePair):
    def _credit_code(self):
        return 5


@fails("requester-long-response requester-short-response requester-wrong-response requester-fatal-naks")
class FailuresReportSuccess(RCQueuePair):
    def _fail(self, status):
        super()._fail(WcStatus.SUCCESS)


@fails("requester-stale-responses")
class StaleAckCounts(RCQueuePair):
    def psn_distance(self, psn, reference):
        return max(super().psn_distance(psn, reference), 0)


@fails("requester-response-acknowledges requester-nak-acknowledges")
class OnlyAcksAcknowledge(RCQueuePair):
    def on_response(self, response):
        is_ack = response.opcode == Opcode.RC_ACKNOWLEDGE and response.syndrome < 0x20
        if is_ack or response.psn == self._unacknowledged:
            super().on_response(response)


@fails("requester-rnr-wait")
class RnrWaitHalved(RCQueuePair):
    def _wait_for_receiver(self, wait_ps):
        super()._wait_for_receiver(wait_ps // 2)


@fails("requester-fence")
class FenceIgnored(RCQueuePair):
    def post_send(self, *arguments, **work):
        super().post_send(*arguments, **work | {"fence": False})


@fails("requester-fenced-retry", fuzzer=True)
class FenceWaitsForItself(RCQueuePair):
    """As in Linux 6.1."""

    def _send_requests(self):
        if not (self._sends[self._started].fence and self._awaiting_data):
            super()._send_requests()


@fails("requester-credits")
class CreditsNeverReturn(RCQueuePair):
    def _take_credits(self, code):
        if not code:
            self._resume_ps = 2**60


@fails("uc-lost-packet")
class UcIgnoresGaps(UCQueuePair):
    def psn_distance(self, psn, reference):
        return 0


@fails("uc-no-receive uc-wrong-rkey")
class UcFailsOnDrop(UCQueuePair):
    def _abandon_message(self):
        self.modify(QPState.ERR)


@fails("ud-no-receive")
class UdKeepsDatagrams(UDQueuePair):
    kept = None

    def _accept(self, arrival):
        self.kept = self.kept or arrival
        super()._accept(self.kept)


@fails("ud-send-too-long")
class UdSendsWhatFits(UDQueuePair):
    def post_send(self, opcode, local, **work):
        super().post_send(opcode, local._replace(length=min(local.length, 1024)), **work)


# Simple bugs: a setting that is changed, or packets that are edited.


def _setting(name, cases, **changes):
    def ready(self, **attributes):
        RCQueuePair.ready(self, **attributes | {key: change(attributes[key]) for key, change in changes.items()})

    fails(cases)(type(name, (RCQueuePair,), {"ready": ready}))


_setting("QpRightsIgnored", "responder-qp-rights", access=lambda _: Access.ALL)
_setting("TimeoutHalved", "requester-timeout", timeout=lambda code: max(code - 1, 0))
_setting("OneRetryTooMany", "requester-retry-limit", retry_cnt=lambda count: min(count + 1, 7))
_setting("SevenIsSix", "requester-retry-seven", retry_cnt=lambda count: min(count, 6))
_setting("RnrSevenIsSix", "requester-rnr-endless", rnr_retry=lambda count: min(count, 6))
_setting("RnrAlwaysEndless", "requester-rnr-limit", rnr_retry=lambda _: 7)
_setting("OwnRnrTimer", "responder-rnr-send", min_rnr_timer=lambda _: 1)
_setting("HalfMtu", "requester-boundaries responder-read responder-read-segments", path_mtu=lambda mtu: mtu // 2)


def _editing(name, cases, hook, header, field, change, base=RCQueuePair):
    """The hook "wire" edits a frame before the host has checked it."""

    def edit(self, packet):
        if header in packet and (value := change(getattr(part(packet), field))) is not None:
            setattr(part(packet), field, value)
        return [packet] if hook == "outgoing" else packet

    def part(packet):
        return packet if field == "payload" else packet.get(header)

    def __init__(self, host):
        base.__init__(self, host)
        take = host._take
        host._take = lambda wire: take(bytes(edit(self, decode(wire, host.link))))

    fails(cases)(type(name, (base,), {"__init__": __init__} if hook == "wire" else {hook: edit}))


def _swapped(value):
    return int.from_bytes(value.to_bytes(4), "little")


def _garbled(data):
    return data[::-1]


for _bug in [
    ("VersionIgnored", "responder-bad-version", "wire", BTH, "tver", lambda _: 0),
    ("QpNumberCut", "responder-other-qp", "wire", BTH, "dest_qp", lambda qpn: qpn & 0xFFFF),
    ("ServiceIgnored", "responder-other-service", "incoming", BTH, "opcode", lambda opcode: opcode & 0x1F),
    ("PkeyIgnored", "responder-other-partition", "incoming", BTH, "pkey", lambda _: 0xFFFF),
    ("PkeyMustBeEqual", "responder-limited-member", "incoming", BTH, "pkey", lambda key: key if key >> 15 else 1),
    ("KeyIgnored", "responder-wrong-rkey", "incoming", AtomicETH, "rkey", lambda key: key & ~1),
    ("ImmediateSwappedIn", "responder-send-immediate responder-write-immediate", "incoming", ImmDt, "value", _swapped),
    ("ImmediateSwappedOut", "requester-send-segments requester-write-immediate requester-rnr-write-immediate",
     "outgoing", ImmDt, "value", _swapped),
    ("InvalidateSwapped", "requester-send-invalidate", "outgoing", IETH, "rkey", _swapped),
    ("AddressCut", "requester-write", "outgoing", RETH, "va", lambda va: va % 2**32),
    ("NoCompare", "requester-atomics", "outgoing", AtomicETH, "compare", lambda _: 0),
    ("NoAckReq", "requester-send", "outgoing", BTH, "ack_req", lambda _: False),
    ("MsnFromOne", "responder-send-empty responder-ack-in-message", "outgoing", AETH, "msn", lambda msn: msn + 1),
    ("GarblesIn", "responder-send responder-send-segments responder-write responder-write-segments responder-order "
     "requester-read", "incoming", BTH, "payload", _garbled),
    ("UcGarblesIn", "uc-receive", "incoming", BTH, "payload", _garbled, UCQueuePair),
    ("UcPsnSticks", "uc-send", "outgoing", BTH, "psn", lambda psn: psn or 2**24 - 1, UCQueuePair),
    ("UdGarblesIn", "ud-receive", "incoming", BTH, "payload", _garbled, UDQueuePair),
    ("QkeyIgnored", "ud-wrong-qkey", "incoming", DETH, "qkey", lambda _: 0x1234, UDQueuePair),
    ("NoSourceQp", "ud-send", "outgoing", DETH, "src_qp", lambda _: 2, UDQueuePair),
]:  # fmt: skip
    _editing(*_bug)


def _dropping(name, cases, base, is_dropped):
    fails(cases)(type(name, (base,), {"incoming": lambda self, packet: None if is_dropped(self, packet) else packet}))


_dropping("ReservedBitsChecked", "responder-reserved-bits", RCQueuePair, lambda _, packet: packet.bth.reserved2)
_dropping("UcChecksFirstPsn", "uc-any-first-psn", UCQueuePair, lambda qp, packet: packet.bth.psn != qp.expected_psn)
_dropping("UdChecksPsn", "ud-any-psn", UDQueuePair, lambda _, packet: packet.bth.psn > 100)

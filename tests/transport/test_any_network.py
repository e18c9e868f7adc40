"""RC under any loss, duplication and reordering, against a model that executes each request once, in order."""

import random
from dataclasses import dataclass

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import ibwire
from ibwire.analysis import violations
from ibwire.transport import Access, Host, MemoryRegion, QPState, RCQueuePair, WcOpcode, WcStatus, WrOpcode, connect
from tests.transport.pairs import HOSTS, noise

MTU, SIZE, GUARD, SLOT = 256, 2048, 64, 1024
SIDES = st.sampled_from([0, 0, 0, 1])
MESSAGES = [WrOpcode.SEND, WrOpcode.SEND_WITH_IMM, WrOpcode.RDMA_WRITE, WrOpcode.RDMA_WRITE_WITH_IMM]
ATOMICS = [WrOpcode.ATOMIC_FETCH_AND_ADD, WrOpcode.ATOMIC_CMP_AND_SWP]
FATES = ["lose", "repeat", "overtake", "damage"]
NEEDS_RECEIVE = {WrOpcode.SEND, WrOpcode.SEND_WITH_IMM, WrOpcode.RDMA_WRITE_WITH_IMM}


@dataclass
class Request:
    opcode: WrOpcode
    local: bytearray
    at: int
    refusal: WcStatus | None  # What the responder must answer.
    result: bytes = b""  # What a READ or an atomic must bring back.


class Side:
    def __init__(self, address, seed):
        self.qp = RCQueuePair(Host(**address))
        self.memory = noise(SIZE + 2 * GUARD, seed)
        self.original = bytes(self.memory)
        self.region = MemoryRegion(self.qp.pd, memoryview(self.memory)[GUARD:-GUARD], Access.ALL)
        self.model = bytearray(self.region.buffer)  # As it will be when all of the peer's requests have run.
        self.requests, self.completed = [], []
        self.inboxes, self.received = [], []


class AnyNetwork(RuleBasedStateMachine):
    @initialize(
        framing=st.sampled_from(list(HOSTS)),
        psn=st.sampled_from([0, 2**24 - 3, 2**23 - 2]),
        attributes=st.fixed_dictionaries(
            {
                "retry_cnt": st.sampled_from([7, 7, 7, 1]),
                "rnr_retry": st.sampled_from([7, 7, 2]),
                "max_rd_atomic": st.sampled_from([1, 4]),
                "window": st.sampled_from([1024, 1, 3]),
                "ack_delay_ps": st.sampled_from([0, 10**6]),
                "credits": st.booleans(),
            }
        ),
    )
    def start(self, framing, psn, attributes):
        self.sides = [Side(address, seed) for seed, address in enumerate(HOSTS[framing])]
        depth = attributes["max_rd_atomic"]
        connect(*(side.qp for side in self.sides), path_mtu=MTU, sq_psn=psn, max_dest_rd_atomic=depth, **attributes)
        self.now, self.in_flight, self.was_disturbed = 0, [], False

    def collect(self):
        for side, peer in zip(self.sides, self.sides[::-1], strict=True):
            for frame in side.qp.host.to_send(self.now):
                broken = violations(ibwire.decode(frame, side.qp.host.link), mtu=MTU)
                assert [violation for violation in broken if violation.rule != "misaligned-atomic"] == []
                self.in_flight.append((peer, frame))

    @rule(
        which=SIDES,
        opcode=st.sampled_from([*MESSAGES, WrOpcode.RDMA_READ, WrOpcode.RDMA_READ, *ATOMICS]),
        size=st.sampled_from([700, SLOT, 0, 1, 255, 256, 257, 513]),
        at=st.sampled_from([0, 8, 1000, SIZE - SLOT] * 12 + [-8, SIZE - 4, 3]),
        has_receive=st.sampled_from([True, True, True, False]),
    )
    def post(self, which, opcode, size, at, has_receive):
        side, peer = self.sides[which], self.sides[1 - which]
        size = 8 if opcode in ATOMICS else size
        request = Request(opcode, noise(size, len(side.requests)), at, None)
        if opcode in ATOMICS and at % 8:
            request.refusal = WcStatus.REM_INV_REQ_ERR
        elif "SEND" not in opcode.name and size and not 0 <= at <= SIZE - size:
            request.refusal = WcStatus.REM_ACCESS_ERR
        old = int.from_bytes(peer.model[at : at + 8], "little")
        if not any(earlier.refusal for earlier in (*side.requests, request)):
            request.result = bytes(peer.model[at : at + size])
            if "WRITE" in opcode.name:
                peer.model[at : at + size] = request.local
            elif opcode in ATOMICS:
                peer.model[at : at + 8] = ((old + old if "ADD" in opcode.name else 77) % 2**64).to_bytes(8, "little")
        # Without the fence, a READ that is asked for again may rightly see what a later request did.
        side.qp.post_send(
            opcode, MemoryRegion(side.qp.pd, request.local), wr_id=len(side.requests), imm_data=len(side.requests),
            remote_addr=peer.region.addr + at, rkey=peer.region.rkey, compare_add=old, swap=77,
            fence=opcode is not WrOpcode.RDMA_READ and "SEND" not in opcode.name,
        )  # fmt: skip
        side.requests.append(request)
        if has_receive and opcode in NEEDS_RECEIVE:
            self.post_receive(1 - which)
        self.collect()

    @rule(which=SIDES)
    def post_receive(self, which):
        side = self.sides[which]
        side.inboxes.append(bytearray(SLOT))
        side.qp.post_recv(MemoryRegion(side.qp.pd, side.inboxes[-1]), wr_id=len(side.inboxes) - 1)
        self.collect()

    def deliver(self, index):
        side, frame = self.in_flight.pop(index)
        side.qp.host.receive(frame, self.now)
        self.collect()

    @precondition(lambda self: self.in_flight)
    @rule(count=st.integers(1, 8))
    def carry(self, count):
        while self.in_flight and (count := count - 1) >= 0:
            self.deliver(0)

    @rule(seed=st.integers(0, 2**32))
    def storm(self, seed):
        """Faults in the midst of long messages, which single steps seldom line up."""
        rng = random.Random(seed)
        for _ in range(3):
            self.post(rng.randrange(2), rng.choice([*MESSAGES, *ATOMICS, *[WrOpcode.RDMA_READ] * 3]), 1000, 8, True)
        for _ in range(30):
            if self.in_flight and rng.random() < 0.2:
                self.disturb(rng.randrange(3), rng.choice(FATES))
            elif self.in_flight:
                self.deliver(0)

    @precondition(lambda self: self.in_flight)
    @rule(index=st.integers(0, 7), fate=st.sampled_from(FATES))
    def disturb(self, index, fate):
        index, self.was_disturbed = index % len(self.in_flight), True
        side, frame = self.in_flight[index]
        if fate == "lose":
            del self.in_flight[index]
        elif fate == "repeat":
            self.in_flight.append((side, frame))
        elif fate == "damage":
            self.in_flight[index] = (side, frame[:-9] + bytes([frame[-9] ^ 1]) + frame[-8:])
        else:
            self.deliver(index)

    @rule()
    def wait(self):
        self.was_disturbed = True
        self.pass_time()

    def pass_time(self):
        deadlines = [time for side in self.sides if (time := side.qp.host.next_deadline()) is not None]
        self.now = min(deadlines, default=self.now)
        self.collect()
        return deadlines

    @invariant()
    def completions_are_in_order_and_true(self):
        for side, peer in zip(self.sides, self.sides[::-1], strict=True):
            for completion in side.qp.send_cq.poll():
                if completion.opcode >= WcOpcode.RECV:
                    self.check_receive(side, peer, completion)
                else:
                    self.check_send(side, peer, completion)
            assert (side.memory[:GUARD], side.memory[-GUARD:]) == (side.original[:GUARD], side.original[-GUARD:])

    def check_send(self, side, peer, completion):
        assert completion.wr_id == len(side.completed)
        request, status = side.requests[completion.wr_id], completion.status
        if any(side.completed):
            assert status is WcStatus.WR_FLUSH_ERR
        elif status is WcStatus.SUCCESS:
            assert request.refusal is None
            assert request.opcode in MESSAGES or request.local == request.result
        elif status is WcStatus.WR_FLUSH_ERR:  # Only our own responder's refusal can have done that.
            assert any(theirs.refusal for theirs in peer.requests)
        elif status is WcStatus.RETRY_EXC_ERR:
            assert self.was_disturbed or peer.qp.state is QPState.ERR
        elif status is WcStatus.RNR_RETRY_EXC_ERR:
            assert request.opcode in NEEDS_RECEIVE and side.qp.attributes.rnr_retry < 7
        else:
            assert status is request.refusal
        assert status is WcStatus.SUCCESS or side.qp.state is QPState.ERR
        side.completed.append(status)

    def check_receive(self, side, peer, completion):
        assert completion.wr_id == len(side.received)
        if completion.status is WcStatus.SUCCESS:
            number, request = [(n, r) for n, r in enumerate(peer.requests) if r.opcode in NEEDS_RECEIVE][
                completion.wr_id
            ]
            assert completion.byte_len == len(request.local) and not any(side.received)
            assert completion.imm_data == (number if "IMM" in request.opcode.name else None)
            expected = request.local if "SEND" in request.opcode.name else b""
            assert side.inboxes[completion.wr_id] == expected.ljust(SLOT, b"\0")
        else:
            assert (completion.status, side.qp.state) == (WcStatus.WR_FLUSH_ERR, QPState.ERR)
        side.received.append(completion.status)

    def teardown(self):
        """Once the network behaves, everything finishes."""
        if not hasattr(self, "sides"):
            return
        for which, peer in enumerate(self.sides[::-1]):
            while len(self.sides[which].inboxes) < sum(request.opcode in NEEDS_RECEIVE for request in peer.requests):
                self.post_receive(which)
        for _ in range(5000):
            if self.in_flight:
                self.deliver(0)
            elif not self.pass_time():
                break
        self.completions_are_in_order_and_true()
        for side, peer in zip(self.sides, self.sides[::-1], strict=True):
            assert len(side.completed) == len(side.requests) and side.qp.host.next_deadline() is None
            sent = [r for r, status in zip(side.requests, side.completed, strict=True) if not status]
            assert peer.received.count(WcStatus.SUCCESS) >= sum(request.opcode in NEEDS_RECEIVE for request in sent)
            if not any(side.completed):
                assert peer.region.buffer == peer.model


TestAnyNetwork = AnyNetwork.TestCase
TestAnyNetwork.settings = settings(stateful_step_count=40)

"""A plain model of one link, to hold the engine's event trace against.

It shares no code with ibwire and has no event queue: at every step it works out from the state all
that could happen next, and does the earliest. Counts and sequence numbers are unbounded, but for
the credit counts, whose wrap is part of the protocol. Packets are lengths, not bytes, and a damaged
one is taken to fail its CRC.
"""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction

LANE_GBPS = {
    "SDR": 2, "DDR": 4, "QDR": 8, "FDR10": 10, "FDR": Fraction(150, 11),
    "EDR": 25, "HDR": 50, "NDR": 100, "XDR": 200, "GDR": 400,
}  # fmt: skip
DELIMITERS, ENVELOPE, FLOW_PACKET, MOST_HEADERS = 2, 8, 6, 126
VL15 = 15
# What falls on one instant happens in this order, and then port a before port b.
ARRIVE, DRAIN, TIME_OUT, TRAINED, REFRESH, TRANSMIT = range(6)


@dataclass(frozen=True)
class Frame:
    kind: str
    lane: int | None = None
    length: int | None = None
    sequence: int | None = None
    fctbs: int = 0
    fccl: int = 0
    flipped: frozenset = frozenset()
    sent_at: int = 0

    @property
    def blocks(self):
        return math.ceil(self.length / 64)


@dataclass
class Rule:
    """`amount` is the time of a delay, or the byte whose lowest bit is corrupted."""

    action: str
    amount: int
    senders: str
    kinds: list
    nth: range
    matches: int = 0

    def picks(self, sender, frame):
        if sender not in self.senders or frame.kind not in self.kinds:
            return False
        self.matches += 1
        return self.matches in self.nth


class Table:
    """A weighted round robin."""

    def __init__(self, entries):
        self.entries = list(entries)  # The one whose turn it is comes first.
        self.used = 0

    def serves(self, lanes):
        return any(weight and lane in lanes for lane, weight in self.entries)

    def pick(self, first_packets):
        while True:
            lane, weight = self.entries[0]
            if self.used < weight and lane in first_packets:
                self.used += first_packets[lane].blocks
                return lane
            self.entries.append(self.entries.pop(0))
            self.used = 0


@dataclass
class Lane:
    queue: list = field(default_factory=list)
    fctbs: int = 0
    fccl: int = 0
    abr: int = 0
    advertised: int = 0
    flow_due: bool = False


def next_in_turn(lanes, last):
    return min(lanes, key=lambda lane: (lane <= last, lane))


class Port:
    def __init__(self, link, name, *, buffer, drain, sl_to_vl, high_table, low_table, high_limit):
        self.link, self.name = link, name
        self.capacity, self.drain_bps, self.sl_to_vl = buffer // 64, drain, sl_to_vl
        self.tables, self.high_limit = (high_table, low_table), high_limit
        self.state = "down"
        self.buffers = {lane: [] for lane in [*range(link.lanes), VL15]}
        self.stalled = set()
        self.drained_lane, self.drained_at = 0, None
        self.reset()

    def reset(self):
        self.lanes = {lane: Lane() for lane in range(self.link.lanes)}
        self.management = []
        self.high, self.low = map(Table, self.tables)
        self.high_bytes = 0
        self.last_flow_lane = -1
        self.refresh_at = None
        self.sent_until = Fraction(0)
        self.wire = []  # (Time of arrival, frame), on their way to the peer.
        self.held, self.to_resend = [], []
        self.next_sequence = self.expected = self.replays = 0
        self.answer_due, self.nak_sent, self.has_retrained = None, False, False
        self.timeout_at = None

    @property
    def peer(self):
        return self.link.b if self is self.link.a else self.link.a

    def log(self, what, detail=None, frame=None):
        about = (None,) * 4
        if frame:
            is_numbered = frame.sequence is not None and what != "dropped"
            about = (frame.kind, frame.lane, frame.length, frame.sequence % 2**24 if is_numbered else None)
        self.link.trace.append((self.link.now, self.name, what, detail, *about))

    def enter(self, state):
        self.state = state
        self.log("state", state)

    # Credits

    def credit_limit(self, lane):
        return (self.lanes[lane].abr + min(self.free_blocks(lane), 2048)) % 4096

    def free_blocks(self, lane):
        return self.capacity - sum(frame.blocks for frame in self.buffers[lane])

    def notice_new_limits(self):
        for number, lane in self.lanes.items():
            lane.flow_due |= self.credit_limit(number) != lane.advertised

    def refresh(self):
        self.refresh_at = self.link.now + self.link.refresh_ps
        if self.held and self.link.now - self.held[0].sent_at > self.link.refresh_ps + 2 * self.link.timeout_ps:
            return
        for lane in self.lanes.values():
            lane.flow_due = True

    # Sending

    def send(self, length, level=None):
        """Without a service level, it is a management packet."""
        lane = VL15 if level is None else self.sl_to_vl[level]
        if level is not None and lane == VL15:
            self.log("dropped", "sl-maps-to-vl15", Frame("data", 0, length))
        elif self.state == "down":
            self.log("dropped", "link-down", Frame("data", lane, length))
        else:
            (self.management if lane == VL15 else self.lanes[lane].queue).append(Frame("data", lane, length))

    def packets_with_credit(self):
        return {
            number: lane.queue[0]
            for number, lane in self.lanes.items()
            if lane.queue and (lane.fccl - (lane.fctbs + lane.queue[0].blocks)) % 4096 <= 2048
        }

    def next_source(self):
        """The method that makes the next frame, if there is one that may go."""
        if self.state == "down" or self.link.trained_at is not None:
            return None
        if self.answer_due:
            return self.make_answer
        if self.to_resend:
            return self.take_replay
        if sum(frame.length + ENVELOPE for frame in self.held if frame.kind == "data") >= self.link.window:
            return None
        if self.management:
            return self.take_management
        if any(lane.flow_due for lane in self.lanes.values()):
            return self.make_flow_packet
        ready = self.packets_with_credit()
        if self.state == "active" and (self.high.serves(ready) or self.low.serves(ready)):
            return self.take_data
        return None

    def make_answer(self):
        kind, self.answer_due = self.answer_due, None
        return Frame(kind, sequence=self.expected - 1)

    def take_replay(self):
        return self.to_resend.pop(0)

    def take_management(self):
        return self.management.pop(0)

    def make_flow_packet(self):
        number = next_in_turn([number for number, lane in self.lanes.items() if lane.flow_due], self.last_flow_lane)
        lane, self.last_flow_lane = self.lanes[number], number
        lane.flow_due, lane.advertised = False, self.credit_limit(number)
        return Frame("flow-control", number, FLOW_PACKET, fctbs=lane.fctbs, fccl=lane.advertised)

    def take_data(self):
        ready = self.packets_with_credit()
        allowance = math.inf if self.high_limit == 255 else max(1, 4096 * self.high_limit)
        if self.low.serves(ready) and (self.high_bytes >= allowance or not self.high.serves(ready)):
            number = self.low.pick(ready)
            self.high_bytes = 0
        else:
            number = self.high.pick(ready)
            self.high_bytes += ready[number].length
        lane = self.lanes[number]
        lane.fctbs = (lane.fctbs + ready[number].blocks) % 4096
        return lane.queue.pop(0)

    def transmit(self):
        link, source = self.link, self.next_source()
        frame = source()
        if link.retry and frame.sequence is None:
            frame = replace(frame, sequence=self.next_sequence)
            self.next_sequence += 1
            self.held.append(replace(frame, sent_at=link.now))
        # Back to back, a frame starts exactly where the last ended, though the clock is in whole picoseconds.
        start = max(self.sent_until, link.now)
        self.sent_until = start + ((frame.length or 0) + ENVELOPE * link.retry + DELIMITERS) * link.byte_ps
        end = math.floor(self.sent_until)
        if link.retry and frame.length and self.timeout_at is None:
            self.timeout_at = end + link.timeout_ps
        self.log("resent" if source == self.take_replay else "sent", None, frame)
        self.cross_cable(frame, end + link.propagation_ps)

    def cross_cable(self, frame, arrival):
        copies = 1
        for rule in [rule for rule in self.link.rules if rule.picks(self.name, frame)]:
            self.log("fault", rule.action, frame)
            if rule.action == "drop":
                if frame.kind == "data" and not self.link.retry:
                    self.log("dropped", "fault", frame)
                return
            if rule.action == "corrupt":
                frame = replace(frame, flipped=frame.flipped ^ {rule.amount % (frame.length or ENVELOPE)})
            elif rule.action == "delay":
                arrival += rule.amount
            else:
                copies += 1
        # Nothing passes a flow-control packet, and it passes nothing.
        ahead = [time for time, other in self.wire if "flow-control" in (frame.kind, other.kind)]
        self.wire += [(max([arrival, *ahead]), frame)] * copies
        self.wire.sort(key=lambda item: item[0])

    # Receiving

    def arrive(self):
        _, frame = self.peer.wire.pop(0)
        self.log("arrived", None, frame)
        if self.link.retry and not self.passes_retry(frame):
            return
        if frame.kind == "data":
            self.receive_packet(frame)
        elif frame.flipped:
            self.log("rejected", "bad-lpcrc", frame)
        else:
            self.lanes[frame.lane].fccl, self.lanes[frame.lane].abr = frame.fccl, frame.fctbs

    def receive_packet(self, frame):
        if frame.flipped:
            return self.log("dropped", "bad-vcrc", frame)
        if frame.lane == VL15:
            if self.buffers[VL15]:
                return self.log("dropped", "vl15-overflow", frame)
        else:
            if self.state == "init":
                return self.log("dropped", "port-not-armed", frame)
            if self.state == "armed":
                self.enter("active")
            if frame.blocks > self.free_blocks(frame.lane):
                return self.log("dropped", "buffer-overrun", frame)
            self.lanes[frame.lane].abr = (self.lanes[frame.lane].abr + frame.blocks) % 4096
        if self.drain_bps is None and frame.lane not in self.stalled and not self.buffers[frame.lane]:
            return self.log("delivered", None, frame)
        return self.buffers[frame.lane].append(frame)

    def start_draining(self):
        lanes = [lane for lane, frames in self.buffers.items() if frames and lane not in self.stalled]
        if lanes and self.drained_at is None:
            self.drained_lane = next_in_turn(lanes, self.drained_lane)
            bits = 8 * self.buffers[self.drained_lane][0].length
            takes_ps = math.ceil(Fraction(bits * 10**12, self.drain_bps)) if self.drain_bps else 0
            self.drained_at = self.link.now + takes_ps

    def finish_draining(self):
        self.drained_at = None
        self.log("delivered", None, self.buffers[self.drained_lane].pop(0))

    # Retry

    def passes_retry(self, frame):
        if frame.kind in ("ack", "nak") and not frame.flipped:
            self.take_answer(frame)
        elif frame.flipped or frame.sequence > self.expected:
            self.log("rejected", "bad-frame-crc" if frame.flipped else "out-of-sequence", frame)
            if not self.nak_sent:
                self.answer_due, self.nak_sent = "nak", True
        else:
            self.answer_due = self.answer_due or "ack"
            if frame.sequence == self.expected:
                self.expected += 1
                self.nak_sent = False
                return True
            self.log("rejected", "already-received", frame)
        return False

    def take_answer(self, answer):
        last_acknowledged = self.next_sequence - len(self.held) - 1
        if answer.sequence < last_acknowledged:
            return
        is_training = self.link.trained_at is not None
        if answer.sequence > last_acknowledged:
            self.held = [frame for frame in self.held if frame.sequence > answer.sequence]
            self.to_resend = [frame for frame in self.to_resend if frame.sequence > answer.sequence]
            self.replays, self.has_retrained = 0, False
            self.timeout_at = self.link.now + self.link.timeout_ps if self.held and not is_training else None
        if answer.kind == "nak" and self.held and not is_training:
            self.replay("nak")

    def replay(self, cause="timeout"):
        self.replays += 1
        self.timeout_at = None
        if self.replays < 8:
            self.log("replay", cause)
            self.to_resend = list(self.held)
        elif self.has_retrained:
            self.link.go_down()
        else:
            self.has_retrained = True
            self.link.retrain()

    def undelivered(self):
        if self.link.retry:
            sent = [frame for frame in self.held if frame.sequence >= self.peer.expected]
        else:
            sent = [frame for _, frame in self.wire]
        queued = [frame for lane in self.lanes.values() for frame in lane.queue]
        return [frame for frame in sent + queued + self.management if frame.kind == "data"]

    def possible_events(self):
        if self.peer.wire:
            yield self.peer.wire[0][0], ARRIVE, self.name, self.arrive
        yield self.drained_at, DRAIN, self.name, self.finish_draining
        yield self.timeout_at, TIME_OUT, self.name, self.replay
        yield self.refresh_at, REFRESH, self.name, self.refresh
        if self.next_source():
            yield max(self.link.now, math.floor(self.sent_until)), TRANSMIT, self.name, self.transmit


class Link:
    """`length` is in metres, times in picoseconds and sizes in bytes."""

    def __init__(self, *, speed, width, mtu, lanes, length, retry, retry_window, training, activate, a, b):
        self.lanes, self.retry, self.training_ps, self.activate = lanes, retry, training, activate
        symbol_ps = Fraction(8000) / LANE_GBPS[speed]
        self.byte_ps = symbol_ps / width
        self.refresh_ps = math.floor(60_000 * symbol_ps)
        self.propagation_ps = 5000 * length
        ack = ENVELOPE + DELIMITERS
        self.round_trip_ps = 2 * self.propagation_ps + math.ceil((2 * (mtu + MOST_HEADERS + ack) + ack) * self.byte_ps)
        self.timeout_ps = 2 * self.round_trip_ps
        self.window = retry_window or math.floor(self.timeout_ps / self.byte_ps)
        self.now, self.trace, self.rules = 0, [], []
        self.a, self.b = self.ports = Port(self, "a", **a), Port(self, "b", **b)
        self.finish_training()
        self.trace.clear()

    def go_down(self):
        self.trained_at = None
        for port in self.ports:
            for frame in port.undelivered():
                port.log("dropped", "link-down", frame)
        for port in self.ports:
            port.reset()
            if port.state != "down":
                port.enter("down")

    def plug(self):
        if self.a.state == "down" and self.trained_at is None:
            self.trained_at = self.now + self.training_ps

    def retrain(self):
        self.trained_at = self.now + self.training_ps
        for port in self.ports:
            port.replays, port.timeout_at = 0, None
            port.log("retraining")

    def finish_training(self):
        self.trained_at = None
        for port in self.ports:
            port.to_resend = list(port.held)
            if port.state == "down":
                port.enter("active" if self.activate else "init")
                port.refresh()

    def look_around(self):
        """Follows every event, and every change from outside."""
        for port in self.ports:
            port.notice_new_limits()
            port.start_draining()

    def run(self, duration):
        until = self.now + duration
        while True:
            self.look_around()
            events = [(self.trained_at, TRAINED, "a", self.finish_training)]
            events += [event for port in self.ports for event in port.possible_events()]
            events = [event for event in events if event[0] is not None and event[0] <= until]
            if not events:
                self.now = until
                return
            self.now, _, _, happen = min(events)
            happen()

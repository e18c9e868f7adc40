"""Samples of a run, evenly spaced and bounded in number however long it turns out to be."""

from typing import NamedTuple

from ibwire.scenario.emulation import Emulation

MOST_SAMPLES = 1024
_FIRST_INTERVAL_PS = 1000


class Sample(NamedTuple):
    """Counts are totals so far, so that dropping a sample loses none of them."""

    time_ps: int
    deliveries: list[tuple[int, int]]  # Of each flow: its packets, and its duration up to the last of them.
    credits: list[int]  # Of each of the timeline's lanes, in blocks.
    buffered: list[int]  # At the far end of each, likewise.
    errors: list[int]  # Of each port.
    replays: list[int]
    dropped: int


class Timeline:
    def __init__(self, emulation: Emulation) -> None:
        self.emulation = emulation
        self.lanes = list(dict.fromkeys((flow.sender, flow.stream.lane) for flow in emulation.flows))
        self.interval_ps = _FIRST_INTERVAL_PS
        self.samples: list[Sample] = []
        self.sample()

    def sample(self) -> None:
        """Takes one now. When there are too many, every other one goes and the interval doubles."""
        emulation = self.emulation
        counters = [port.counters() for port in emulation.ports.values()]
        if self.samples and self.samples[-1].time_ps == emulation.fabric.now_ps:
            self.samples.pop()
        self.samples.append(
            Sample(
                emulation.fabric.now_ps,
                [(flow.stream.delivered, flow.stream.duration_ps) for flow in emulation.flows],
                [port.lane(lane).credits for port, lane in self.lanes],
                [port.peer.lane(lane).buffered_blocks for port, lane in self.lanes],
                [counts["PortRcvErrors"] + counts["RetryBadFrames"] for counts in counters],
                [counts["RetryReplays"] for counts in counters],
                sum(flow.stream.dropped for flow in emulation.flows),
            )
        )
        if len(self.samples) > MOST_SAMPLES:  # An odd number, so the first and the last both stay.
            del self.samples[1::2]
            self.interval_ps *= 2

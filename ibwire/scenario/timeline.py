"""Samples of a run, evenly spaced and bounded in number however long it turns out to be."""

from typing import NamedTuple

from ibwire.scenario.emulation import Emulation
from ibwire.scenario.transfers import Transfer

MOST_SAMPLES = 1024
_FIRST_INTERVAL_PS = 1000


class Sample(NamedTuple):
    """Counts are totals so far, so that dropping a sample loses none of them."""

    time_ps: int
    deliveries: list[tuple[int, int]]  # Of each flow: its messages, and its duration up to the last of them.
    credits: list[int]  # Of each of the timeline's lanes, in blocks.
    buffered: list[int]  # At the far end of each, likewise.
    errors: list[int]  # Of each port.
    replays: list[int]
    dropped: int
    naks: int  # Of all queue pairs.
    timeouts: int


class Timeline:
    def __init__(self, emulation: Emulation) -> None:
        self.emulation = emulation
        self.lanes = list(dict.fromkeys((flow.data_sender, flow.messages.lane) for flow in emulation.flows))
        self._transfers = [flow.messages for flow in emulation.flows if isinstance(flow.messages, Transfer)]
        self.interval_ps = _FIRST_INTERVAL_PS
        self.samples: list[Sample] = []
        self.sample()

    def sample(self) -> None:
        """Takes one now. When there are too many, every other one goes and the interval doubles."""
        emulation = self.emulation
        counters = [port.counters() for port in emulation.ports.values()]
        recoveries = [transfer.recovery() for transfer in self._transfers]
        if self.samples and self.samples[-1].time_ps == emulation.fabric.now_ps:
            self.samples.pop()
        self.samples.append(
            Sample(
                emulation.fabric.now_ps,
                [(flow.messages.delivered, flow.messages.duration_ps) for flow in emulation.flows],
                [port.lane(lane).credits for port, lane in self.lanes],
                [port.peer.lane(lane).buffered_blocks for port, lane in self.lanes],
                [counts["PortRcvErrors"] + counts["RetryBadFrames"] for counts in counters],
                [counts["RetryReplays"] for counts in counters],
                sum(emulation.fabric.drop_counts.values()),
                sum(counts["sequence_naks"] + counts["implicit_naks"] + counts["rnr_naks"] for counts in recoveries),
                sum(counts["timeouts"] for counts in recoveries),
            )
        )
        if len(self.samples) > MOST_SAMPLES:  # An odd number, so the first and the last both stay.
            del self.samples[1::2]
            self.interval_ps *= 2

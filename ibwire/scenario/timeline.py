"""Samples of a run, evenly spaced and bounded in number however long it turns out to be."""

from itertools import compress
from operator import add
from typing import NamedTuple

from ibwire._kernel import lib
from ibwire.fabric import Router, Switch
from ibwire.fabric.snapshot import Counters
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.garbage import without_collection
from ibwire.scenario.workload import total_of

MOST_SAMPLES = 1024
_LEAST_SAMPLES = 32
_MOST_READINGS = 2**18  # Of ports and flows, in all the samples that are kept.
_FIRST_INTERVAL_PS = 1000


class Sample(NamedTuple):
    """Counts are totals so far, so that dropping a sample loses none of them."""

    time_ps: int
    deliveries: list[tuple[int, int]]  # Of each entry of traffic: its messages, and its duration up to the last.
    volumes: list[int]  # The bytes of those messages.
    credits: list[int]  # Of each of the timeline's lanes, in blocks.
    buffered: list[int]  # At the far end of each, likewise.
    errors: list[int]  # Of each port of a bare link, or of all a cluster's together.
    replays: list[int]
    dropped: int
    naks: int  # Of all queue pairs.
    timeouts: int
    host_bytes: int  # That have reached hosts, headers and all.
    stall_ps: tuple[int, int]  # Without credit: of all hosts' ports, and of all others.
    longest_queue: int  # In bytes, at any switch's output, at this instant.
    signals: tuple[int, int, int]  # Pause frames, marks and CNPs.


class Timeline:
    """The more there is to read, the fewer samples it keeps."""

    def __init__(self, emulation: Emulation) -> None:
        self.emulation = emulation
        network, workloads = emulation.network, emulation.workloads
        senders = [(one.flows[0][one.kind == "read"], one.lane) for one in workloads if emulation.cluster is None]
        self.lanes = list(dict.fromkeys((network.port(end), lane) for end, lane in senders))
        self._is_host = [not isinstance(port.node, Switch | Router) for port in network.ports]
        affordable = _MOST_READINGS // (len(network.ports) + sum(one.flow_count for one in workloads))
        self._most = min(max(1 << affordable.bit_length(), _LEAST_SAMPLES), MOST_SAMPLES)
        self.interval_ps = _FIRST_INTERVAL_PS * (MOST_SAMPLES // self._most) ** 2
        self.samples: list[Sample] = []

    @without_collection()
    def sample(self) -> None:
        """Takes one now. When there are too many, every other one goes and the interval doubles."""
        emulation = self.emulation
        counters = Counters(emulation.network.ports)
        errors = [*map(add, counters[lib.IBW_RCV_ERRORS], counters[lib.IBW_RETRY_BAD_FRAMES])]
        replays, stalls = counters[lib.IBW_RETRY_REPLAYS], counters[lib.IBW_CREDIT_STALL_PS]
        totals = [total_of(workload.figures()) for workload in emulation.workloads]
        repairs = [workload.repairs() for workload in emulation.workloads]
        if self.samples and self.samples[-1].time_ps == emulation.fabric.now_ps:
            self.samples.pop()
        self.samples.append(
            Sample(
                emulation.fabric.now_ps,
                [(total.delivered, total.duration_ps) for total in totals],
                [total.delivered_bytes(one.size) for total, one in zip(totals, emulation.workloads, strict=True)],
                [port.lane(lane).credits for port, lane in self.lanes],
                [port.peer.lane(lane).buffered_blocks for port, lane in self.lanes],
                [sum(errors)] if emulation.cluster else errors,
                [sum(replays)] if emulation.cluster else replays,
                sum(emulation.fabric.drop_counts.values()),
                sum(naks for naks, _ in repairs),
                sum(timeouts for _, timeouts in repairs),
                sum(compress(counters[lib.IBW_DELIVERED_BYTES], self._is_host)),
                (of_hosts := sum(compress(stalls, self._is_host)), sum(stalls) - of_hosts),
                counters.longest_queue_bytes,
                (sum(counters[lib.IBW_XMIT_PAUSES]), sum(counters[lib.IBW_MARKS]), sum(counters[lib.IBW_XMIT_CNPS])),
            )
        )
        if len(self.samples) > self._most:  # An odd number, so the first and the last both stay.
            del self.samples[1::2]
            self.interval_ps *= 2

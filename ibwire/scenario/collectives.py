"""Collective traffic: one operation after another, over a range of sizes, in one group or several."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import numpy as np

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.collectives import Result, by_rail, rails
from ibwire.collectives.channel import Channel
from ibwire.collectives.exchange import Array
from ibwire.collectives.plan import ALGORITHMS, BYTES_A_CHANNEL, REDUCING, ROOTED, Plan
from ibwire.collectives.runner import Runner
from ibwire.fabric.internal import set_timer
from ibwire.scenario import schema
from ibwire.scenario.collective_data import DTYPES, Data
from ibwire.scenario.keys import choice
from ibwire.scenario.latencies import Latencies
from ibwire.scenario.patterns import Pairs, hosts_of, refuse_keys
from ibwire.scenario.queue_pairs import ConnectedWorkload
from ibwire.scenario.transfers import recovery_of
from ibwire.scenario.workload import Context, Figures, Flow
from ibwire.subnet.pending import Pending
from ibwire.topology import End

_PLACEMENTS = ("rails", "listed", "random")
_WRITE_HEADER_BYTES, _ACK_BYTES = 46, 30
_ARRAYS_TO_CHECK = 3  # The inputs, what is expected, and where the two differ.


@dataclass
class _Row:
    elements: int
    done: int = 0
    time_ps: int = 0  # Of all that are done.
    wrong: int = 0


class Collectives(ConnectedWorkload):
    """A flow is one rank's messages to another. All groups start each operation together."""

    def __init__(self, traffic: schema.CollectiveTraffic, index: int, context: Context) -> None:
        super().__init__(traffic, index, context, None)
        cluster, plan = self.network.cluster, self._plan
        assert cluster is not None
        self._groups = [Runner(cluster, hosts, 0, traffic.channels, traffic.piece, {}) for hosts in self._teams]
        self._ranks = {end: (group, rank) for group in self._groups for rank, end in enumerate(group.hosts)}
        self._dtype = choice("dtype", traffic.dtype, DTYPES)
        self._item = np.dtype(self._dtype).itemsize
        self._rows = [_Row(size // self._item) for size in _sizes(traffic, self.size, self._item)]
        self._data = Data(plan, self._dtype, self._rows[-1].elements, len(self._ranks), self.qpn)

        width, piece, largest = traffic.channels, self._groups[0].piece, self._rows[-1].elements * self._item
        context.reserve("hosts", self.flow_count * width, BYTES_A_CHANNEL, "pairs of queue pairs")
        # A port holds on to the arrays that it last sent from, until it sends again.
        held = plan.memory(largest, width, piece) * len(self._groups) * min(self.count * len(self._rows), 2)
        each = (held + _ARRAYS_TO_CHECK * self._data.length * self._item) // len(self._ranks)
        context.reserve("size" if traffic.max_size is None else "max_size", len(self._ranks), each, "ranks")
        messages = sum(plan.messages(row.elements * self._item, width, piece) for row in self._rows)
        self.message_count = messages * self.count * len(self._groups)

        self._channels: list[list[Channel]] = []  # Of each flow.
        self._latencies = Latencies()
        self._operations = self._running = self._began_ps = 0

    def start(self) -> None:
        super().start()
        if self.count and not self.unreachable:
            set_timer(self.network.fabric, self.network.fabric.now_ps + self._delay_ps, self._begin)

    def figures(self) -> list[Figures]:
        return [self._figures_of(channels) for channels in self._channels]

    def latency_ps(self, percentile: float) -> int | None:
        return self._latencies.percentile_ps(percentile)

    def waits(self) -> Iterator[str]:
        yield from super().waits()
        yield from (f"{self.name}: {wait}" for group in self._groups for wait in group.waits())

    @property
    def has_failed(self) -> bool:
        return any(group.failure for group in self._groups) or any(row.wrong for row in self._rows)

    def _pairs_of(self, traffic: Any, seed: str) -> Pairs:
        why = "a collective's algorithm says who sends to whom; `hosts` lists its ranks"
        refuse_keys(traffic, why, "source", "to", "pattern", "shift")
        refuse_keys(traffic, "a collective sends as fast as it can", "rate")
        if self.kind not in REDUCING:
            refuse_keys(traffic, f"it goes with {' and '.join(REDUCING)}", "op")
        if self.kind not in ROOTED:
            refuse_keys(traffic, f"it goes with {' and '.join(ROOTED)}", "root")
        self._teams = self._place(traffic, seed)
        ways = ALGORITHMS[self.kind]
        algorithm = ways[0] if traffic.algorithm is None else choice("algorithm", traffic.algorithm, ways)
        op = "sum" if traffic.op is None else traffic.op.strip().lower()
        self._plan = plan = Plan(self.kind, len(self._teams[0]), algorithm, op, traffic.root or 0)
        pairs = ((hosts[one], hosts[other]) for hosts in self._teams for one, other in plan.pairs())
        return Pairs(algorithm, plan.pair_count * len(self._teams), pairs)

    def _place(self, traffic: schema.CollectiveTraffic, seed: str) -> list[list[End]]:
        topology, hosts = self.network.topology, hosts_of("hosts", traffic.hosts, self.network.places)
        usual = "rails" if traffic.hosts is None else "listed"
        placement = usual if traffic.placement is None else choice("placement", traffic.placement, _PLACEMENTS)
        if placement == "rails":
            hosts = by_rail(topology, hosts)
        elif placement == "random":
            Random(seed).shuffle(hosts)
        if len(hosts) < 2:
            raise SettingError("hosts", f"{self.kind} needs two hosts or more")
        if isinstance(traffic.groups, str):
            choice("groups", traffic.groups, ["rails"])
            place = {end: at for at, end in enumerate(hosts)}
            teams = [sorted(rail, key=place.__getitem__) for rail in rails(topology, hosts)]
        else:
            each = -(-len(hosts) // units.whole_number("groups", traffic.groups, 1, len(hosts)))
            teams = [hosts[number * each :][:each] for number in range(traffic.groups)]
        if len(lengths := sorted({*map(len, teams)})) > 1 or lengths[0] < 2:
            cause = f"they must be equal, with two ranks or more, and these have {' or '.join(map(str, lengths))}"
            raise SettingError("groups", cause)
        return teams

    def _add(self, flow: Flow, start_ps: int) -> None:
        (group, sender), (_, receiver) = self._ranks[flow.sender], self._ranks[flow.receiver]
        payload = min(self._rows[-1].elements * self._item, group.piece, self._mtu)
        out, back = self._both_ways(flow, _WRITE_HEADER_BYTES + payload + -payload % 4, _ACK_BYTES)
        pairs = [self._connect(flow, out, back) for _ in range(group.width)]
        self._channels.append([group.adopt((sender, receiver), pair) for pair in pairs])
        self.lane = out.lane

    def _begin(self) -> None:
        row = self._rows[self._operations // self.count]
        self._running, self._began_ps = len(self._groups), self.network.fabric.now_ps
        for number, group in enumerate(self._groups):
            inputs = self._data.inputs(number, self._operations, row.elements)
            group.submit(self._plan, inputs).when_done(partial(self._on_done, row, inputs))

    def _on_done(self, row: _Row, inputs: list[Array], done: Pending[Result]) -> None:
        if done.error:
            return
        row.wrong += self._data.wrong(inputs, done.result().arrays)
        self._running -= 1
        if not self._running:
            fabric = self.network.fabric
            self._latencies.add(time_ps := fabric.now_ps - self._began_ps)
            row.done, row.time_ps, self._operations = row.done + 1, row.time_ps + time_ps, self._operations + 1
            if self._operations < self.count * len(self._rows):
                set_timer(fabric, fabric.now_ps, self._begin)  # Not at once, so that these results are freed first.

    def _figures_of(self, channels: list[Channel]) -> Figures:
        sent, delivered = sum(one.sent for one in channels), sum(one.delivered for one in channels)
        first_ps = min((one.first_ps for one in channels if one.sent), default=0)
        lost = sum(one.sent - one.delivered - one.under_way for one in channels)
        last_ps, volume = max(one.last_ps for one in channels), sum(one.delivered_bytes for one in channels)
        return Figures(sent, delivered, lost, first_ps, last_ps, volume)

    def _findings(self) -> dict[str, Any]:
        plan = self._plan
        return {
            "ranks": plan.ranks,
            "groups": len(self._groups),
            "algorithm": plan.algorithm,
            "op": plan.op if self.kind in REDUCING else None,
            "root": plan.root if self.kind in ROOTED else None,
            "wrong": sum(row.wrong for row in self._rows),
            "sizes": [*map(self._result_of, self._rows)],
        }

    def _result_of(self, row: _Row) -> dict[str, Any]:
        size, is_whole = row.elements * self._item, self.kind in ("all-reduce", "broadcast")
        algbw = 1000 * size * row.done / row.time_ps if row.time_ps else None
        return {
            "size": size,
            "count": row.elements if is_whole else -(-row.elements // self._plan.ranks),
            "type": self._dtype,
            "operations": row.done,
            "time_ns": row.time_ps / row.done / 1000 if row.done else None,
            "algbw": algbw,
            "busbw": algbw and algbw * self._plan.bus_factor,
            "wrong": row.wrong,
        }

    def _failures(self) -> list[dict[str, Any]]:
        found = []
        for group in self._groups:
            if error := group.failure:
                ranks = error.sender, error.receiver
                flow = Flow(*(group.hosts[rank] for rank in ranks))
                message = 1 + min(channel.delivered for channel in group.channels[ranks])
                found.append(self._failure(flow, error.status.name, error.time_ps, message) | {"ranks": list(ranks)})
        return found

    def _recoveries(self) -> Iterator[dict[str, int]]:
        return (recovery_of(one.requester, one.responder) for channels in self._channels for one in channels)


def _sizes(traffic: schema.CollectiveTraffic, size: int, item: int) -> list[int]:
    if size < item:
        raise SettingError("size", f"it must hold at least one {traffic.dtype}, of {item} bytes")
    if traffic.max_size is None:
        refuse_keys(traffic, "it goes with `max_size`", "factor")
        return [size]
    if (most := units.byte_count("max_size", traffic.max_size)) < size:
        raise SettingError("max_size", f"{most} bytes are less than the `size` of {size}")
    factor, sizes = units.whole_number("factor", 2 if traffic.factor is None else traffic.factor, 2, 2**32), [size]
    while sizes[-1] * factor <= most:
        sizes.append(sizes[-1] * factor)
    return sizes

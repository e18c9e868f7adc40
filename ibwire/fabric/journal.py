"""Reads what the engine has written down: deliveries to make, and drops, pauses and events to keep."""

import struct
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ibwire._kernel import ffi, lib
from ibwire.fabric.deadlock import Channel
from ibwire.fabric.events import REASONS, Dropped, Event, Pause, event_of
from ibwire.wire.decode import decode

if TYPE_CHECKING:
    from ibwire.fabric.port import Port

_RECORD = struct.Struct("=qIIHH4B")  # An ibw_record.
_DROPPED, _MARK_PASSED, _BAD_PKEY = lib.IBW_DROPPED, lib.IBW_MARK_PASSED, lib.IBW_BAD_PKEY
_MOST_PAUSES = 2**30

Recipient = Callable[[bytes, int], None]


class Journal:
    """It calls nobody: whoever runs the engine empties `deliveries` and `suspects`."""

    def __init__(self, engine: Any, ports: "list[Port]", keep: int | None) -> None:
        self._engine, self._shared, self._ports = engine, lib.ibw_shared_of(engine), ports
        self.deliveries: deque[tuple[Recipient, bytes, int]] = deque()
        self.suspects: list[Channel] = []  # Queues that have not moved for long.
        self.outlets: dict[int, Recipient] = {}
        self.governors: dict[int, Recipient] = {}
        self.drops: deque[tuple[int, Port, str, bytes, int]] = deque(maxlen=keep)
        self.drop_counts: Counter[tuple[str, str]] = Counter()
        self.traces: list[list[Event]] = []
        self._read_to = 0
        lib.ibw_keep_pauses(engine, _MOST_PAUSES if keep is None else min(keep, _MOST_PAUSES))

    def dropped(self) -> list[Dropped]:
        self.read()
        return [
            Dropped(time_ps, port.name, reason, decode(start, port.link._design.packet_link, wire_len=length))
            for time_ps, port, reason, start, length in self.drops
        ]

    def pauses(self) -> list[Pause]:
        records = ffi.new("ibw_pause[]", lib.ibw_list_pauses(self._engine, ffi.NULL, 0))
        lib.ibw_list_pauses(self._engine, records, len(records))
        pauses = sorted(records, key=lambda each: (each.start_ps, each.port, each.lane))
        return [
            Pause(
                each.start_ps,
                self._ports[each.port].name,
                each.lane,
                None if each.end_ps < 0 else each.end_ps - each.start_ps,
            )
            for each in pauses[max(len(pauses) - self.drops.maxlen, 0) if self.drops.maxlen is not None else 0 :]
        ]

    def begin_trace(self) -> list[Event]:
        self.read()
        self.traces.append([])
        self._shared.tracing = True
        return self.traces[-1]

    def end_trace(self, events: list[Event]) -> None:
        self.read()
        self.traces = [trace for trace in self.traces if trace is not events]
        self._shared.tracing = bool(self.traces)

    def forget_marks(self, outlet: Recipient) -> None:
        self.read()
        for delivery in [delivery for delivery in self.deliveries if delivery[0] == outlet]:
            self.deliveries.remove(delivery)

    def read(self) -> None:
        """Keeps its place record by record, so that after Ctrl-C the next call reads the rest."""
        shared = self._shared
        if not (size := shared.journal_len):
            return
        journal = ffi.buffer(shared.journal, size)[:]
        at = self._read_to
        while at < size:
            record = _RECORD.unpack_from(journal, at)
            time_ps, number, sequence, length, kept, what, detail, _, _ = record
            start = at + _RECORD.size
            port, wire = self._ports[number], journal[start : start + kept]
            at = self._read_to = start + kept + -kept % 8
            if what >= _MARK_PASSED:
                if what == _MARK_PASSED:
                    self.deliveries.append((self.outlets[sequence], wire, time_ps))
                elif what == lib.IBW_NOTIFIED:
                    self.deliveries.append((self.governors[sequence], wire, time_ps))
                elif what == lib.IBW_HEAD_STUCK:
                    self.suspects.append((port, detail))
                elif port.node:
                    self.deliveries.append((partial(port.node._link_changed, port), wire, time_ps))
                continue
            if what == _DROPPED:
                self.drop_counts[port.name, REASONS[detail]] += 1
                self.drops.append((time_ps, port, REASONS[detail], wire, length))
                if detail == _BAD_PKEY and port.node:
                    self.deliveries.append((partial(port.node._bad_pkey, port), wire, time_ps))
            elif kept and detail and port.node:
                self.deliveries.append((partial(port.node._take_mad, port), wire, time_ps))
            elif kept:
                self.deliveries.append((port._recipient(), wire, time_ps))
            for trace in self.traces:
                trace.append(event_of(record, port.name, port.link.retry))
        shared.journal_len = self._read_to = 0

"""The handle on the kernel's analyzer."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from ibwire._kernel import ffi, lib
from ibwire.analysis.connections.handshakes import Handshakes
from ibwire.analysis.connections.mirroring import flows_of, is_mirrored, kept, new_analysis
from ibwire.capture.packets import packet_of
from ibwire.capture.reader import Batch
from ibwire.query.filter import Filter

_INCIDENT = struct.Struct("=IIB7xqqq4Q")  # An ibw_incident.
assert _INCIDENT.size == ffi.sizeof("ibw_incident")
_LONGEST_MIRROR_LAG_NS = 1_000_000
_MOST_HELD_FRAMES, _MOST_HELD_BYTES = 2000, 4 << 20


class Incident(NamedTuple):
    flow: int
    psn: int
    cause: int
    time_ns: int
    detail: int
    other: int
    frames: tuple[int, ...]  # 0 where there is none.


class Engine:
    """`event_limit` is how many incidents of each cause it reports for a flow. All are counted."""

    def __init__(self, selection: Filter, event_limit: int, link_bps: int = 100 * 10**9) -> None:
        self.analysis = new_analysis(event_limit=event_limit, link_bps=link_bps)
        self.handshakes = Handshakes(self.analysis)
        self.is_mirrored: bool | None = None  # Until a batch has had RDMA packets.
        self._selection = selection
        self._frames_judged = 0
        self._held: list[Batch] = []  # Until there is enough to tell that by.

    def look_ahead(self, batch: Batch) -> None:
        """For a caller that feeds the kernel itself. A first batch may be too short to show the copies."""
        if self.is_mirrored is None or (not self.is_mirrored and self._frames_judged < _MOST_HELD_FRAMES):
            self._judge_mirroring([batch])

    def _judge_mirroring(self, batches: list[Batch]) -> None:
        self.is_mirrored = is_mirrored(batches, self._selection)
        self.analysis.copy_window_ns = _LONGEST_MIRROR_LAG_NS if self.is_mirrored else 0
        self._frames_judged += sum(batch.length for batch in batches)

    def feed(self, batch: Batch) -> None:
        if not batch.length:
            return
        sample = [*self._held, batch]
        frames, size = sum(part.length for part in sample), sum(len(part.stretch) for part in sample)
        if self.is_mirrored is None and frames < _MOST_HELD_FRAMES and size < _MOST_HELD_BYTES:
            self._held.append(kept(batch))
        else:
            self._release(sample)

    def _release(self, batches: list[Batch]) -> None:
        self._held = []
        if self.is_mirrored is None:
            self._judge_mirroring(batches)
        for batch in batches:
            self._take(batch)

    def _take(self, batch: Batch) -> None:
        done = 0
        while done < batch.length:
            frames, left = batch.frames + done, batch.length - done
            done += lib.ibw_analyze_frames(self.analysis, frames, left, self._selection.c_filter)
            self.attend_to(batch.frames[done - 1])

    def attend_to(self, frame: Any) -> None:
        """Follows each call that has given the kernel frames, with the last that it took."""
        if self.analysis.is_out_of_memory:
            raise MemoryError("the analysis ran out of memory")
        if self.analysis.wants_caller:
            self.handshakes.take(packet_of(frame))

    def incidents(self) -> Iterator[Incident]:
        """Those since the last call."""
        count, self.analysis.event_count = self.analysis.event_count, 0
        records = ffi.buffer(self.analysis.events, count * _INCIDENT.size)[:] if count else b""
        return (Incident(*record[:6], record[6:]) for record in _INCIDENT.iter_unpack(records))  # type: ignore[call-arg]

    def finish(self) -> list[Any]:
        """Returns the flows' reports, which last as long as this does."""
        self._release(self._held)
        lib.ibw_finish_analysis(self.analysis)
        return flows_of(self.analysis)

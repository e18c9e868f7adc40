"""The handle on the kernel's analyzer."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from ibwire._kernel import ffi, lib
from ibwire.analysis.connections.handshakes import Handshakes
from ibwire.capture.packets import packet_of
from ibwire.capture.reader import Batch
from ibwire.query.filter import Filter

_INCIDENT = struct.Struct("=IIB7xqqq4Q")  # An ibw_incident.
assert _INCIDENT.size == ffi.sizeof("ibw_incident")
_LONGEST_MIRROR_LAG_NS = 1_000_000
_AMPLE_SAMPLE = 400


class Incident(NamedTuple):
    flow: int
    psn: int
    cause: int
    time_ns: int
    detail: int
    other: int
    frames: tuple[int, ...]  # 0 where there is none.


def _new_analysis(**settings: int) -> Any:
    if not (analysis := lib.ibw_analysis_new()):
        raise MemoryError("there is no memory for the analysis")
    for name, value in settings.items():
        setattr(analysis, name, value)
    return ffi.gc(analysis, lib.ibw_analysis_free)


def _flows_of(analysis: Any) -> list[Any]:
    return [lib.ibw_flow_numbered(analysis, index) for index in range(analysis.flow_count)]


class Engine:
    """`event_limit` is how many incidents of each cause it reports for a flow. All are counted."""

    def __init__(self, selection: Filter, event_limit: int, link_bps: int = 100 * 10**9) -> None:
        self.analysis = _new_analysis(event_limit=event_limit, link_bps=link_bps)
        self.handshakes = Handshakes(self.analysis)
        self.is_mirrored: bool | None = None  # Until a batch has had RDMA packets.
        self._selection = selection

    def look_ahead(self, batch: Batch) -> None:
        """Finds out whether each packet comes twice, before the first copy can be taken for a retry."""
        if self.is_mirrored is not None:
            return
        # In a short capture, one go-back can repeat nearly everything; but not so closely.
        reach = 32 if batch.length >= _AMPLE_SAMPLE else 3
        trial, done = _new_analysis(copy_window_ns=_LONGEST_MIRROR_LAG_NS // 5, copy_reach=reach), 0
        while done < batch.length:
            done += lib.ibw_analyze_frames(trial, batch.frames + done, batch.length - done, self._selection.c_filter)
        flows = _flows_of(trial)
        if originals := sum(flow.packets for flow in flows):
            copies, repeats = sum(flow.copies for flow in flows), sum(flow.repeated_requests for flow in flows)
            self.is_mirrored = originals > 1 and copies >= 0.8 * originals and repeats < 0.5 * originals
            if self.is_mirrored:
                self.analysis.copy_window_ns, self.analysis.copy_reach = _LONGEST_MIRROR_LAG_NS, 32

    def feed(self, batch: Batch) -> None:
        self.look_ahead(batch)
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
        lib.ibw_finish_analysis(self.analysis)
        return _flows_of(self.analysis)

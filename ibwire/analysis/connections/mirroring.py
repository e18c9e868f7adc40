"""Finding out whether a capture has each packet twice, before the first copy can be taken for a retry."""

from typing import Any, NamedTuple

from ibwire._kernel import ffi, lib
from ibwire.capture.reader import Batch
from ibwire.query.filter import Filter

AMPLE_SAMPLE = 400  # Frames.
MOST_COPIES = 3  # That mirrors make of a packet.
# The lag in nanoseconds, and in packets if that is not 0. In a short capture, one go-back can repeat nearly
# everything; but not so closely.
_QUICK_LAG = 5000, 0  # No timer is so short.
_LAGS_IF_AMPLE, _LAGS_IF_SHORT = [_QUICK_LAG, (200_000, 0)], [_QUICK_LAG, (200_000, 3)]


class _Counts(NamedTuple):
    originals: int
    copies: int
    naks: int
    copied_naks: int
    repeats: int
    answers: int
    copies_among_answers: int


def new_analysis(**settings: int) -> Any:
    if not (analysis := lib.ibw_analysis_new()):
        raise MemoryError("there is no memory for the analysis")
    for name, value in settings.items():
        setattr(analysis, name, value)
    return ffi.gc(analysis, lib.ibw_analysis_free)


def flows_of(analysis: Any) -> list[Any]:
    return [lib.ibw_flow_numbered(analysis, index) for index in range(analysis.flow_count)]


def kept(batch: Batch) -> Batch:
    """A copy that outlasts the reader's next batch."""
    stretch, frames = bytearray(batch.stretch), ffi.new("ibw_frame[]", batch.length)
    start = ffi.from_buffer("uint8_t[]", stretch)
    ffi.memmove(frames, batch.frames, ffi.sizeof(frames))
    for frame in frames:
        frame.bytes = start + (frame.bytes - batch.start)
    return Batch(frames, batch.length, memoryview(stretch), start)


def _count(batches: list[Batch], selection: Filter, lag_ns: int, reach: int) -> _Counts:
    trial = new_analysis(copy_window_ns=lag_ns, copy_reach=reach)
    for batch in batches:
        done = 0
        while done < batch.length:
            done += lib.ibw_analyze_frames(trial, batch.frames + done, batch.length - done, selection.c_filter)
    # CNPs are left out, since each is just like the last.
    rows = [
        _Counts(
            f.packets - f.cnps, f.mirror_copies - f.mirrored_cnps, f.sequence_naks + f.rnr_naks, f.mirrored_naks,
            f.repeated_requests, f.responses, f.mirror_copies if f.responses else 0,
        )
        for f in flows_of(trial)
    ]  # fmt: skip
    return _Counts(*(sum(row[column] for row in rows) for column in range(len(_Counts._fields))))


def is_mirrored(batches: list[Batch], selection: Filter) -> bool | None:
    """None if they have no packet of a connection."""
    is_ample = sum(batch.length for batch in batches) >= AMPLE_SAMPLE
    for lag_ns, reach in _LAGS_IF_AMPLE if is_ample else _LAGS_IF_SHORT:
        total = _count(batches, selection, lag_ns, reach)
        if not total.originals:
            return None
        # A NAK that comes only once shows that what follows it is a retry. Many quick retries pair off like copies.
        may_pair_off = total.repeats > 0.5 * total.originals and (lag_ns, reach) != _QUICK_LAG
        is_retrying = total.copied_naks < 0.6 * total.naks or may_pair_off
        # So do answers that all come once. If one direction alone is mirrored, its flows show that by themselves.
        is_retrying |= not is_ample and total.answers > 0 and not total.copies_among_answers
        if total.originals > 1 and 0.75 <= total.copies / total.originals <= MOST_COPIES and not is_retrying:
            return True
    return False

"""The ways in which a tap's trace is spoiled."""

import struct
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from benchmarks.accuracy.records import Record, Run

FORMS = ("whole", "mirrored", "snapped", "excerpt", "one-sided", "thinned", "all at once")
_NANOSECOND_PCAP, _ETHERNET, _USER0 = 0xA1B23C4D, 1, 147
_EPOCH_NS = 1_700_000_000 * 10**9
_WHOLE = 65535


class Capture(NamedTuple):
    form: str
    tap: int  # The host that it is next to.
    records: list[Record]  # Each once, though a mirror has it twice.
    missed: list[Record]  # By thinning.
    snap_length: int
    mirror_lag_ns: int | None
    is_roce: bool

    def frames(self) -> list[Record]:
        if self.mirror_lag_ns is None:
            return self.records
        copies = [record._replace(time_ns=record.time_ns + self.mirror_lag_ns) for record in self.records]
        return sorted((r for both in zip(self.records, copies, strict=True) for r in both), key=lambda r: r.time_ns)

    def pcap(self) -> bytes:
        parts = [struct.pack("<IHHQII", _NANOSECOND_PCAP, 2, 4, 0, _WHOLE, _ETHERNET if self.is_roce else _USER0)]
        for record in self.frames():
            kept = record.wire[: self.snap_length]
            parts += [struct.pack("<4I", *divmod(_EPOCH_NS + record.time_ns, 10**9), len(kept), len(record.wire)), kept]
        return b"".join(parts)


def _spoiled(run: Run, tap: int, form: str) -> Capture:
    random, records, is_roce = Random(f"{form} {tap} {run.plan.seed}"), run.traces[tap], run.plan.is_roce
    missed: list[Record] = []
    is_all = form == "all at once"
    if form == "excerpt" or is_all:
        records = records[
            random.randint(0, len(records) * 2 // 5) : len(records) - random.randint(0, len(records) // 4)
        ]
    if form == "one-sided" or (is_all and random.random() < 0.5):
        side = random.randrange(2)
        records = [record for record in records if record.sent.sender == side]
    if form == "thinned" or is_all:
        rate = random.choice([0.01, 0.05, 0.2])
        is_missed = [random.random() < rate for _ in records]
        missed = [record for record, is_gone in zip(records, is_missed, strict=True) if is_gone]
        records = [record for record, is_gone in zip(records, is_missed, strict=True) if not is_gone]
    # The shortest keeps an AETH, but cuts a RETH.
    snap_length = random.choice([64, 96, 128] if is_roce else [32, 64, 128]) if form == "snapped" or is_all else _WHOLE
    lag_ns = random.choice([0, 50, 500, 2000]) if form == "mirrored" else None
    return Capture(form, tap, records, missed, snap_length, lag_ns, is_roce)


def captures_of(run: Run, taps: tuple[int, ...] = (0, 1)) -> Iterator[Capture]:
    return (_spoiled(run, tap, form) for tap in taps for form in FORMS)

"""Whole captures and CRCs, beside tshark, libpcap, ISA-L, and merely reading the same bytes."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import ibwire
from benchmarks.measure import (
    IBWIRE,
    ROOT,
    Comparison,
    Unavailable,
    best_of,
    compile_peer,
    held_to,
    installed,
    require,
    timed,
    two_cores,
)
from benchmarks.workload import Setting, Workload
from ibwire.capture.compression import decompressing
from ibwire.capture.target import open_output

FIELDS = ["bth.opcode", "bth.dest_qp", "bth.psn", "icrc.ok"]
_BLOCK_BYTES = 1 << 18
TSHARK_SAMPLE = 50_000
_CRC_PATHS = ("portable", "PCLMULQDQ or PMULL", "VPCLMULQDQ", "AVX-512")


def _run_to_file(command: list[str], output: Path) -> None:
    with output.open("wb") as file:
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)


def _read_through(path: Path) -> None:
    """The least that reading a capture takes: copying it from the page cache, a block at a time."""
    block = bytearray(_BLOCK_BYTES)
    with path.open("rb", buffering=0) as file:
        while file.readinto(block):
            pass


def _lines(path: Path) -> int:
    return path.read_bytes().count(b"\n")


def beside_tshark(load: Workload, arguments: list[str], whole: Path, sample: Path) -> tuple[float, float, Path]:
    """Both rates, and our output. tshark gets a sample, and its start-up time is not counted. Ours is."""
    count, sampled = (len(ibwire.read_columns(path, ["frame.len"])["frame.len"]) for path in (whole, sample))
    ours_out, theirs_out = load.folder / "ibwire.out", load.folder / "tshark.csv"
    tshark = [installed("tshark"), "-n", "-T", "fields", "-E", "separator=,"]
    tshark += [f"-einfiniband.bth.{name}" for name in ("opcode", "destqp", "psn")]
    ours, starts, gross = best_of(
        5,
        timed(count, lambda: _run_to_file([IBWIRE, *arguments], ours_out)),
        timed(1, lambda: _run_to_file([*tshark, "-r", str(load.capture(1))], theirs_out)),
        timed(sampled, lambda: _run_to_file([*tshark, "-r", str(sample)], theirs_out)),
    )
    require(_lines(theirs_out) == sampled, "a row from tshark for each packet")
    if sampled / gross < 1.25 / starts:
        raise Unavailable("tshark's time is nearly all start-up; use a larger --scale")
    return ours, sampled / (sampled / gross - 1 / starts), ours_out


def dissect(load: Workload) -> Iterator[Comparison]:
    arguments = ["dissect", str(load.capture()), "--format", "csv", "--fields", ",".join(FIELDS)]
    ours, theirs, output = beside_tshark(load, arguments, load.capture(), load.capture(TSHARK_SAMPLE))
    require(_lines(output) == load.count + 1, "a row for each packet")
    yield Comparison("dissect --format csv", ours, "tshark", theirs, load.target(100))


def check(load: Workload) -> Iterator[Comparison]:
    ours, theirs, output = beside_tshark(
        load, ["check", str(load.capture())], load.capture(), load.capture(TSHARK_SAMPLE)
    )
    require(f"{load.count:,} packets, no rule broken" in output.read_text(), "every packet is checked")
    yield Comparison("check", ours, "tshark", theirs, load.target(100))


def columns(load: Workload) -> Iterator[Comparison]:
    path = load.capture()
    loop = compile_peer("libpcap_loop.c", load.folder, "libpcap-dev", "-lpcap")
    found = ibwire.read_columns(path, FIELDS)
    require(bool(found["icrc.ok"].all() and (found["bth.psn"] == load.columns["bth.psn"]).all()), "read_columns")

    def libpcap() -> float:
        packets, seconds, _ = subprocess.check_output([loop, path]).split()
        require(int(packets) == load.count, "libpcap's count")
        return load.count / float(seconds)

    reading, theirs, plain, encoding = best_of(
        9,
        timed(load.count, lambda: ibwire.read_columns(path, FIELDS)),
        libpcap,
        timed(load.count, lambda: _read_through(path)),
        timed(load.count, lambda: ibwire.encode_columns(load.template, load.columns)),
    )
    yield Comparison("read_columns", reading, "bare libpcap loop", theirs, load.target(1))
    yield Comparison("read_columns", reading, "reading the file", plain, None)
    yield Comparison("encode_columns", encoding, "read_columns", reading, load.target(0.5))


def compressed(setting: Setting) -> Iterator[Comparison]:
    """The peers are ourselves without the second core, and the same library, decompressing and nothing else."""
    load, cores = setting.small, two_cores()
    for suffix, method in ((".gz", "gzip"), (".zst", "zstd")):
        path = load.folder / f"compressed.pcap{suffix}"
        with load.capture().open("rb") as plain, open_output(path) as file:
            shutil.copyfileobj(plain, file)

        def decode(on: list[int], path: Path = path) -> None:
            with held_to(on):
                verdicts = ibwire.read_columns(path, FIELDS)["icrc.ok"]
            require(np.count_nonzero(verdicts.data) == load.count, "every packet is read")

        def decompress(path: Path = path, method: str = method) -> None:
            with path.open("rb") as file:
                stream, _ = decompressing(method, file)
                while stream.read1(_BLOCK_BYTES):
                    pass

        works = partial(decode, cores), partial(decode, cores[:1]), decompress
        ours, alone, theirs = best_of(5, *(timed(load.count, work) for work in works))
        yield Comparison(f"read_columns, {method}", ours, "one core", alone, None, "64 B payload")
        yield Comparison(f"read_columns, {method}", ours, "decompressing only", theirs, None, "64 B payload")


def crc(load: Workload) -> Iterator[Comparison]:
    kernel = [*ROOT.glob("csrc/crc/*.c"), *ROOT.glob("csrc/wire/*.c")]
    only_what_is_called = "-ffunction-sections", "-Wl,--gc-sections"
    program = compile_peer("crc_rates.c", load.folder, "libisal-dev", *kernel, *only_what_is_called, "-lisal")
    ours, theirs, cached, streamed, plain, path = map(
        int, subprocess.check_output([program], input=bytes(load.template)).split()
    )
    target = 1 if len(load.payload) == 4096 else None
    yield Comparison(f"ICRC ({_CRC_PATHS[path]})", ours, "ISA-L CRC-32", theirs, target)
    yield Comparison("ICRC, in the cache", ours, "reading the bytes", cached, None)
    yield Comparison("ICRC, from memory", streamed, "reading the bytes", plain, None)

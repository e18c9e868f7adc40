"""Memory does not grow with the length of a stream."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.capture import files
from tests.capture.samples import ROCE, roce
from tests.cli.running import started

LIMIT_KIB = 150_000_000 // 1024
MEGABYTE = b"".join(files.record(bytes(roce(bytes(size), psn=size))) for size in range(1400))


def peak_kib(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="there is no /proc")
@pytest.mark.parametrize(
    "arguments",
    ["dissect -", "dissect - --format csv", "rewrite - - --set bth.pkey=1", "rewrite - - --format pcapng"],
)
def test_memory_is_flat(arguments):
    with started(*arguments.split(), stdout=subprocess.DEVNULL) as process:
        process.stdin.write(files.pcap_header())
        peaks = []
        for megabytes in (16, 300):
            for _ in range(megabytes):
                process.stdin.write(MEGABYTE)
            peaks.append(peak_kib(process))
        assert (process.communicate()[1], process.returncode) == (b"", 0)
    assert peaks[1] - peaks[0] < 4096
    assert peaks[1] < LIMIT_KIB or "LD_PRELOAD" in os.environ  # A sanitizer brings its own memory.


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="there is no /proc")
def test_parquet_stays_within_the_same_bound():
    with started("dissect", "-", "--format", "parquet", stdout=subprocess.DEVNULL) as process:
        process.stdin.write(files.pcap_header())
        for _ in range(100):
            process.stdin.write(files.record(ROCE) * 10_000)
        assert peak_kib(process) < LIMIT_KIB or "LD_PRELOAD" in os.environ
        assert (process.communicate()[1], process.returncode) == (b"", 0)

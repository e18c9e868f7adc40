"""The cffi build of ibwire._native. setup.py runs it from the project's root."""

import os
import re
import shlex
import subprocess
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

from cffi import FFI

# In dependency order. Each marks the part that Python sees, so nothing is declared twice.
EXPORTING_HEADERS = [
    "crc/crc.h",
    "generated/spec.h",
    "wire/numbers.h",
    "wire/text.h",
    "wire/layout.h",
    "wire/walk.h",
    "wire/mad.h",
    "wire/cargo.h",
    "wire/seal.h",
    "wire/view.h",
    "wire/problems.h",
    "wire/summary.h",
    "query/value.h",
    "query/filter.h",
    "capture/scan.h",
    "capture/recognise.h",
    "capture/index.h",
    "capture/sink.h",
    "capture/edit.h",
    "columns/gather.h",
    "columns/rows.h",
    "columns/stamp.h",
    "analysis/rules.h",
    "connections/analyzer.h",
    "analysis/check.h",
    "page/trace.h",
    "fuzz/mutator.h",
    "transport/packets.h",
    "routing/routing.h",
    "fabric/engine.h",
    "fabric/nodes.h",
    "fabric/congestion.h",
]
ROOT = Path("csrc")
# Python's own flags have -g, which triples the binary and slows the build. CFLAGS=-g brings it back.
DEBUGGING = [] if "-g" in os.environ.get("CFLAGS", "") else ["-g0"]


def exported(header: str) -> str:
    """The declarations between a header's cffi markers."""
    text = (ROOT / header).read_text(encoding="utf-8")
    return "".join(re.findall(r"/\* cffi begin \*/(.*?)/\* cffi end \*/", text, re.DOTALL))


def optimising_flags() -> list[str]:
    """Inlining across files saves a tenth of the time of `check` and of a link. Not every toolchain can do it."""
    flags, across_files = ["-O3", "-ffp-contract=off"], "-flto=auto"
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    with tempfile.TemporaryDirectory() as folder, suppress(OSError, subprocess.CalledProcessError):
        trial = [*compiler, across_files, "-shared", "-fPIC", "-x", "c", "-", "-o", f"{folder}/trial.so"]
        subprocess.run(trial, input=b"int trial(void) { return 0; }", capture_output=True, check=True)
        flags.append(across_files)
    return flags


OPTIMISING = optimising_flags()
builder = FFI()
builder.cdef("".join(map(exported, EXPORTING_HEADERS)))
builder.set_source(
    "ibwire._native",
    "".join(f'#include "{header}"\n' for header in EXPORTING_HEADERS),
    sources=sorted(map(str, ROOT.glob("*/*.c"))),
    # Without this, setuptools keeps a stale binary when only a header has changed.
    depends=sorted(map(str, ROOT.glob("*/*.h"))),
    libraries=["m"],
    include_dirs=[str(ROOT)],
    extra_compile_args=["-std=gnu11", *OPTIMISING, "-fvisibility=hidden", *DEBUGGING],
    extra_link_args=OPTIMISING,
    py_limited_api=True,
)

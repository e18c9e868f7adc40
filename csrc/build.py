"""The cffi build of ibwire._native. setup.py runs it from the project's root."""

import os
import re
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
    extra_compile_args=["-std=gnu11", "-O3", "-ffp-contract=off", "-fvisibility=hidden", *DEBUGGING],
    py_limited_api=True,
)

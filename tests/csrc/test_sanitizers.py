"""The C kernel, by itself and under Python, with the address and undefined-behaviour sanitizers."""

import os
import struct
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ibwire import BTH, GRH, LRH, IPv6, payloads
from ibwire._kernel import lib
from ibwire.fabric.events import REASONS
from ibwire.spec import CARGO_HEADERS
from tests.csrc.samples import as_sample, small_captures
from tests.support import ROOT, THOROUGH, program
from tests.wire.samples import FRAMES, FRAMINGS, cargo_with

pytestmark = pytest.mark.sanitizers

HERE = Path(__file__).parent
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-O1", "-g1"]
FLAGS = [*SANITIZE, "-std=gnu11", "-fPIC", "-fvisibility=hidden", "-DIBW_EMULATE_VPCLMULQDQ", f"-I{ROOT / 'csrc'}"]
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
# Only the link engine and routing allocate and free. For the rest, the checks for that would only cost time.
ASAN_OPTIONS = "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
ENGINE_ASAN_OPTIONS = "detect_leaks=1:quarantine_size_mb=16"
PROGRAMS = [
    "bad_arguments",
    "crc_paths",
    "engine_calls",
    "mutated_captures",
    "mutated_frames",
    "network_calls",
    "opcode_sweep",
    "routing_calls",
]
PYTHON_TESTS = [  # Each list has a process.
    ["tests/fabric/test_state_machine.py"],
    ["tests/fabric/test_model.py", "tests/cluster/test_random_runs.py", *["-k", "test_model or 0]"] * (not THOROUGH)],
]


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def succeed(*command, stdin=b"", options=ASAN_OPTIONS):
    environment = os.environ | {"ASAN_OPTIONS": options}
    result = subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=600)
    if result.returncode:
        pytest.fail(f"{command[0]} ended with {result.returncode}\n{result.stderr.decode()}", pytrace=False)
    return result.stdout


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """The object files of csrc."""
    cc, folder = program("cc"), tmp_path_factory.mktemp("sanitized")
    probe = [cc, *SANITIZE, "-xc", "-", "-o", folder / "probe"]
    if subprocess.run(
        probe, input=b"#include <sanitizer/asan_interface.h>\nint main(void) { return 0; }", capture_output=True
    ).returncode:
        pytest.skip("cc has no address and undefined-behaviour sanitizers")

    return compiled((ROOT / "csrc").glob("*/*.c"), folder)


def compiled(sources, folder, *flags):
    objects = {source: folder / f"{source.parent.name}-{source.stem}.o" for source in sources}
    in_parallel(lambda source: succeed("cc", *FLAGS, *flags, "-c", source, "-o", objects[source]), objects)
    return list(objects.values())


@pytest.fixture(scope="module")
def run(kernel, tmp_path_factory):
    """Runs one of the programs on (tag, bytes) samples, and returns the numbers that it prints."""
    folder = tmp_path_factory.mktemp("programs")
    shared = kernel + compiled(
        [source for source in HERE.glob("*.c") if source.stem not in PROGRAMS], folder, *WARNINGS
    )
    in_parallel(
        lambda name: succeed("cc", *FLAGS, *WARNINGS, HERE / f"{name}.c", *shared, "-lm", "-o", folder / name), PROGRAMS
    )

    def run(name, samples=(), options=ASAN_OPTIONS):
        stdin = b"".join(struct.pack("=II", tag, len(data)) + data for tag, data in samples)
        return [*map(int, succeed(folder / name, stdin=stdin, options=options).split())]

    return run


def test_every_crc_path_equals_a_bit_at_a_time_crc(run):
    """The program itself insists on the first three paths wherever the CPU has AVX2."""
    assert run("crc_paths")[: lib.ibw_crc_current_path() + 1] == [*range(lib.ibw_crc_current_path() + 1)]


def test_every_opcode_pad_count_and_length_on_every_framing(run):
    counts = in_parallel(lambda framing: run("opcode_sweep", [as_sample(framing / BTH())]), FRAMINGS.values())
    assert counts == [[256 * 4 * 129]] * len(FRAMINGS)


def test_cut_and_mutated_frames(run):
    assert run("mutated_frames", map(as_sample, FRAMES.values())) == [len(FRAMES)]


def test_cut_and_mutated_cargo(run):
    packets = [LRH() / cargo_with(name)[0] for name in CARGO_HEADERS]
    packets += [LRH() / BTH() / payloads.IPoIB() / IPv6(), LRH() / BTH() / payloads.SRPCommand(operation=0x88)]
    assert run("mutated_frames", map(as_sample, packets)) == [len(packets)]


def test_mutated_captures(run):
    samples = small_captures()
    assert run("mutated_captures", samples) == [3] * len(samples)


def test_arguments_that_make_no_sense(run):
    accepted, refused = run("bad_arguments")
    assert min(accepted, refused) > 1000


def test_random_graphs_and_tables_for_routing(run):
    accepted, refused, forwarding_loops, credit_loops, far_groups = run("routing_calls", options=ENGINE_ASAN_OPTIONS)
    assert min(accepted, refused, forwarding_loops, credit_loops, far_groups) > 1000


def test_random_calls_to_the_link_engine(run):
    packets = [
        LRH() / BTH() / bytes(64),
        LRH(sl=1) / BTH() / bytes(4096),
        LRH(sl=2) / GRH() / BTH() / bytes(300),
        LRH(vl=1) / BTH(),
        LRH(vl=15) / BTH() / bytes(256),
    ]
    *happenings, questions, built, placed, named, wraps = run(
        "engine_calls", map(as_sample, packets), ENGINE_ASAN_OPTIONS
    )
    assert len(happenings) == lib.IBW_MARK_PASSED + 1
    assert min(*happenings, questions, built, placed, named) > 50
    assert wraps == 2


def test_random_calls_to_random_networks(run):
    counts = run("network_calls", options=ENGINE_ASAN_OPTIONS)
    drops, others = counts[: len(REASONS)], counts[len(REASONS) :]
    rare = {reason for reason, count in zip(REASONS, drops, strict=True) if count < 5}
    # These reject a frame, and cost no packet.
    assert rare == {"bad-operand", "bad-lpcrc", "bad-frame-crc", "out-of-sequence", "already-received"}
    assert len(others) == 5 + lib.IBW_COUNTER_COUNT - lib.IBW_XMIT_PAUSES
    assert min(others) > 10


def test_the_emulator_s_python_tests_leave_no_leak_in_the_engine(kernel, tmp_path):
    runtime = Path(succeed("cc", "-print-file-name=libasan.so").decode().strip())
    if not runtime.is_absolute():
        pytest.skip("cc has no libasan.so for Python to load")
    glue, extension = tmp_path / "glue.c", tmp_path / "_native.so"
    emit = f"import runpy; runpy.run_path('csrc/build.py')['builder'].emit_c_code({str(glue)!r})"
    subprocess.run([sys.executable, "-c", emit], cwd=ROOT, check=True, capture_output=True)
    includes = [f"-I{ROOT / 'csrc'}", f"-I{sysconfig.get_path('include')}"]
    succeed("cc", "-fPIC", *includes, "-c", glue, "-o", tmp_path / "glue.o")
    succeed("cc", "-shared", *SANITIZE, tmp_path / "glue.o", *kernel, "-lm", "-o", extension)
    # Python never frees all of its own, so the status is not the leak checker's, and its reports are sifted.
    environment = os.environ | {
        "LD_PRELOAD": str(runtime),
        "ASAN_OPTIONS": f"{ENGINE_ASAN_OPTIONS}:malloc_context_size=2",
        "LSAN_OPTIONS": "exitcode=0",
    }

    def run_tests(tests):
        command = [
            sys.executable,
            "-m",
            "tests.csrc.with_kernel",
            extension,
            "-qsx",
            "-n0",
            "-pno:cacheprovider",
            *tests,
        ]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=3600)

    for result in in_parallel(run_tests, PYTHON_TESTS):
        assert result.returncode == 0 and " passed" in result.stdout, result.stdout + result.stderr
        assert "AddressSanitizer:" not in result.stderr.partition("LeakSanitizer")[0], result.stderr
        assert "LeakSanitizer: detected memory leaks" in result.stderr  # Python's own, which show that it looked.
        assert [report for report in result.stderr.split("\n\n") if str(ROOT / "csrc") in report] == []

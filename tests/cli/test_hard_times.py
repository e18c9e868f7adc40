"""Every command's outputs on a full disk and under signals, and what it says without memory."""

import os
import resource
import signal
import time

import pytest

from tests.cli.running import PATIENCE_S, as_in_the_foreground, invoke, refusal, started
from tests.support import SAMPLES

READ = SAMPLES / "rc_read.pcap"
CASE = ("conform", "--target", "ibwire", "uc-lost-packet")
LONG_RUN = ("emulate", "noisy-cable", "--set", "traffic.0.count=1000000000")
MANY_CASES = ("fuzz", "export", "--cases", 10**9)
pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


def each(*commands):
    return pytest.mark.parametrize("arguments", commands, ids=lambda words: f"{words[0]} {words[-1]}"[:30])


@each(
    ("dissect", READ, "-o", "out.csv.gz"),
    ("rewrite", READ, "out.pcapng"),
    ("analyze", READ, "-o", "out.html"),
    ("messages", READ, "-o", "out"),
    ("commands", SAMPLES / "nvme.pcap.gz", "-o", "out"),
    ("emulate", "one-nak", "--pcap", "out.pcap"),
    ("emulate", "one-nak", "-o", "out.json"),
    ("topology", "pair", "-o", "out"),
    ("routes", "ring", "--switches", 3, "-o", "out"),
    ("fuzz", "export", "out"),
    ("fuzz", "export", "out.hex"),
    (*CASE, "--captures", "."),
)
def test_a_disk_that_fills_leaves_nothing_and_the_output_is_named(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40, usual[1]))
    try:
        line = refusal(*arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    name = "uc-lost-packet.pcap" if arguments[0] == "conform" else arguments[-1]
    assert (line, os.listdir()) == (f"ibwire: {name}: file too large", [])


@each(("--help",), ("--version",), ("rules",), CASE)
def test_a_full_standard_output_gets_one_line(arguments):
    with open("/dev/full", "wb") as full, started(*arguments, stdout=full) as process:
        said = process.stderr.read().replace(b" standard output:", b"")
        assert (said, process.wait()) == (b"ibwire: no space left on device\n", 2)


def test_a_full_standard_error_does_not_change_the_status():
    with open("/dev/full", "wb") as full, started("check", "absent", stderr=full) as process:
        assert process.wait(PATIENCE_S) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=lambda number: number.name)
@each((*LONG_RUN, "-o", "results", "--pcap", "out.pcap"), (*MANY_CASES, "corpus"))
def test_a_signal_leaves_nothing_under_an_output_s_name(arguments, number, tmp_path):
    with started(*arguments, cwd=tmp_path, preexec_fn=as_in_the_foreground) as process:
        deadline = time.monotonic() + PATIENCE_S
        while not any(path.is_file() and path.stat().st_size for path in tmp_path.rglob("*")):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(PATIENCE_S) in (128 + number, -signal.SIGKILL)
    left = os.listdir(tmp_path)
    assert all(name.startswith(".ibwire-") for name in left) if number == signal.SIGKILL else not left


def test_no_memory_gets_one_line(monkeypatch):
    monkeypatch.setattr("ibwire.routing.route", lambda *_, **__: bytearray(1 << 62))
    assert refusal("routes", "pair") == "ibwire: there is not enough memory"


def test_so_does_a_library_that_does_not_fit(monkeypatch):
    def load(*_, **__):
        raise ImportError("libgfortran.so.5: failed to map segment from shared object")

    monkeypatch.setattr("ibwire.routing.route", load)
    assert refusal("routes", "pair") == "ibwire: there is not enough memory to load a library"


def test_a_usage_error_does_not_pass_a_file_s_name_to_the_terminal():
    assert r"\x1b]0;title\x07" in invoke("dissect", READ, "\x1b]0;title\x07").stderr

"""What a command says when its standard streams are full, or without memory."""

import os

import pytest

from tests.cli.running import PATIENCE_S, invoke, refusal, started
from tests.support import SAMPLES

READ = SAMPLES / "rc_read.pcap"
CASE = ("conform", "--target", "ibwire", "uc-lost-packet")
pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


def each(*commands):
    return pytest.mark.parametrize("arguments", commands, ids=lambda words: f"{words[0]} {words[-1]}"[:30])


@each(("--help",), ("--version",), ("rules",), CASE)
def test_a_full_standard_output_gets_one_line(arguments):
    with open("/dev/full", "wb") as full, started(*arguments, stdout=full) as process:
        said = process.stderr.read().replace(b" standard output:", b"")
        assert (said, process.wait()) == (b"ibwire: no space left on device\n", 2)


def test_a_full_standard_error_does_not_change_the_status():
    with open("/dev/full", "wb") as full, started("check", "absent", stderr=full) as process:
        assert process.wait(PATIENCE_S) == 2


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

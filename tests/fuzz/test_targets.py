"""Running a target, whatever it does."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

import ibwire
from ibwire.fuzz import Command, Mutator
from ibwire.fuzz.campaign.judging import Judge
from ibwire.fuzz.campaign.targets import Runner
from ibwire.fuzz.campaign.verdicts import Outcome, crash_of, verdict_line
from tests.support import has_ended

PATIENCE_S = 30


def outcomes(target, *packets, timeout=PATIENCE_S):
    with Runner(target, timeout, 0) as runner:
        return [runner.run(packet) for packet in packets]


def shell(script, *arguments, persistent=False):
    return Command(["sh", "-c", script, "sh", *arguments], persistent=persistent)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("accept bth.psn=16, bth.dest_qp=2;bth.pkey=0xFFFF\r", None),
        ("ACCEPT: bth.psn =       16 bth.dest_qp= 2", None),
        ("accept bth.psn=24'h000010 bth.dest_qp='b10 bth.tver=4'D0", None),
        ("accept " + "x" * 60_000, None),
        ("accept bth.psn=000010", "read bth.psn as 10, but it is 16 (hex needs 0x before it)"),
        ("accept bth.psn= bth.dest_qp=2", "read bth.psn as nothing, but it is 16"),
        ("accept bth.psn=24'hxxxxxx", "read bth.psn as 24'hxxxxxx, but it is 16"),
        ("Accepted a connection\nreject: no\x1b[2J", r"rejected: no\x1b[2J"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_verdicts_as_people_and_simulators_print_them(line, fault):
    case = Mutator(framing="local").judge(ibwire.LRH() / ibwire.BTH(psn=16))
    [outcome] = outcomes(shell('printf "%s\\n" "$1"', line), case.data)
    assert outcome.word != "done" and getattr(Judge(None).fault(case, outcome), "message", None) == fault


@pytest.mark.parametrize(
    ("returned", "line"),
    [
        (True, "accept"),
        (False, "reject"),
        (None, "done"),
        (0, "done"),
        ("ignore", "ignore"),
        ("reject bad\nICRC", "reject bad ICRC"),
        ("acceptable", "done"),
        ({"psn": 7}, "done"),
        ({"bth.psn": 7, "bth.ack_req": True, "reth.va": None}, "accept bth.psn=0x7 bth.ack_req=0x1"),
        ({"ip.src": "192.0.2.1", "immdt.value": b"\0\0\1\2"}, "accept ip.src=192.0.2.1 immdt.value=0x00000102"),
    ],
)
def test_what_a_function_returns(returned, line):
    assert verdict_line(returned) == line


@pytest.mark.parametrize(
    ("die", "cause"),
    [
        (lambda: ctypes.string_at(0), "SIGSEGV"),
        (os.abort, "SIGABRT"),
        (lambda: os._exit(0), "exit status 0"),
        (lambda: sys.exit(3), "SystemExit: 3"),
        (lambda: [][1], "IndexError: list index out of range"),
    ],
)
def test_a_function_that_dies_is_given_the_next_packet(die, cause):
    before, crash, after = outcomes(lambda data: die() if data == b"die" else True, b"", b"die", b"x")
    assert (before.word, crash.word, crash.text, after.word) == ("accept", "crash", cause, "accept")


def test_a_loop_in_c_is_a_hang():
    with Runner(lambda data: ctypes.PyDLL(None).pause() if data else True, PATIENCE_S, 0) as runner:
        assert [runner.run(b"x", 0.05).word, runner.run(b"").word] == ["hang", "accept"]


def test_what_a_function_prints_is_no_verdict(capfd):
    assert outcomes(lambda data: print("reject"), b"") == [Outcome("done")]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("script", "word", "text"),
    [
        ('read x; echo hello; printf "reject $x"', "reject", "packet"),
        ("echo reject; exit 2", "reject", ""),
        ("true", "done", ""),
        ("exit 1", "failed", "exit status 1"),
        ("exit 3", "crash", "exit status 3"),
        ("echo accept; kill -SEGV $$", "crash", "SIGSEGV"),
        ("exit 134", "crash", "SIGABRT"),
    ],
)
def test_a_command_for_each_packet(script, word, text):
    assert outcomes(shell(script), b"packet\n")[0][:2] == (word, text)


def test_a_packet_in_a_file_leaves_no_file():
    [outcome] = outcomes(shell('echo accept "$(cat "${1#--in=}")" "${1#--in=}"', "--in=@@"), b"hi")
    content, path = outcome.text.split()
    assert content == "hi" and not Path(path).parent.exists()


def test_a_persistent_command_is_started_once():
    target = shell('while read x; do echo chatter; echo "accept $$ $x"; done', persistent=True)
    first, second = (outcome.text.split() for outcome in outcomes(target, b"\x01\xff", b""))
    assert first == [*second, "01ff"]


@pytest.mark.parametrize("persistent", [False, True])
def test_a_target_that_never_reads_and_never_stops_writing(persistent):
    [outcome] = outcomes(Command(["yes"], persistent=persistent), bytes(1 << 20), timeout=0.1)
    assert outcome.word == "hang" and len(outcome.output) < 1 << 19


@pytest.mark.parametrize("persistent", [False, True])
def test_grandchildren_end_too(persistent):
    [outcome] = outcomes(shell("sleep 600 & echo accept $!", persistent=persistent), b"")
    assert has_ended(int(outcome.text))


def test_grandchildren_of_a_function_end_too():
    [outcome] = outcomes(lambda data: f"accept {subprocess.Popen(['sleep', '600']).pid}", b"")
    assert has_ended(int(outcome.text))


def test_restarts_leave_no_descriptor_open():
    before = os.listdir("/proc/self/fd")
    outcomes(lambda data: os._exit(1), b"", b"")
    outcomes(shell("true"), b"", b"")
    with pytest.raises(ibwire.Error, match=r"cannot start .*no such file"):
        outcomes(Command(["./absent"]), b"")
    assert os.listdir("/proc/self/fd") == before


@pytest.mark.parametrize(
    ("output", "place"),
    [
        (
            "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1\n"
            "    #0 0x7f in __interceptor_memcpy ../src/libsanitizer/common.inc:827\n"
            "    #1 0x55 in parse /src/p.c:12:7\n",
            "p.c:12",
        ),
        ("==1==ERROR: AddressSanitizer: SEGV on\n    #0 0x55  (/bin/p+0x12ab) (BuildId: 12ab)\n", "p+0x12ab"),
        ("src/p.c:40:9: runtime error: shift exponent 40 is too large\n", "p.c:40"),
        ("p: src/p.c:7: parse: Assertion `n > 0' failed.\n", "p.c:7"),
        ("thread 'main' panicked at src/main.rs:4:5:\n", "main.rs:4"),
        (
            'Traceback:\n  File "a.py", line 9, in <module>\n    f()\n  File "b.py", line 2, in f\nKeyError: 1\n',
            "b.py:2",
        ),
    ],
)
def test_the_place_of_a_crash(output, place):
    assert crash_of(1, output).place == place


@pytest.mark.parametrize(
    "make", [lambda: Command("./parser -x"), lambda: Command([]), lambda: Command(["a", "@@"], persistent=True)]
)
def test_bad_commands(make):
    with pytest.raises(ibwire.Error):
        make()

"""The command as a process: pipes, terminals, full disks and signals."""

import os
import select
import signal
import time

import pytest

import ibwire
from tests.capture import files
from tests.capture.samples import ROCE, roce
from tests.cli.running import COMMAND, PATIENCE_S, available, invoke, refusal, started, terminal
from tests.support import SAMPLES

BAD_ICRC = SAMPLES / "bad_icrc.B.pcap"
TO_STANDARD_OUTPUT = pytest.mark.parametrize(
    "arguments",
    [("dissect", BAD_ICRC), ("dissect", BAD_ICRC, "--format", "parquet"), ("rewrite", BAD_ICRC, "-"), ("fields",)],
    ids=["text", "parquet", "rewrite", "fields"],
)
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


@TO_STANDARD_OUTPUT
def test_a_closed_pipe_is_quiet(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe, started(*arguments, stdout=pipe) as process:
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@needs_dev_full
@TO_STANDARD_OUTPUT
def test_a_full_disk_gets_one_line(arguments):
    with open("/dev/full", "wb") as full, started(*arguments, stdout=full) as process:
        [line] = process.stderr.read().splitlines()
        assert line.endswith(b": no space left on device") and process.wait() == 2


@needs_dev_full
def test_the_full_output_is_named():
    assert refusal("rewrite", BAD_ICRC, "/dev/full") == "ibwire: /dev/full: no space left on device"


def in_shell(script):
    return ("sh", "-c", script, "sh", *COMMAND)


def test_a_disk_that_fills_in_the_last_unbuffered_write_is_noticed(tmp_path):
    limited, unbuffered = in_shell('ulimit -f 1; exec "$@"'), {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with (
        (tmp_path / "out").open("wb") as out,
        started("dissect", BAD_ICRC, command=limited, env=unbuffered, stdout=out) as process,
    ):
        assert (process.stderr.read(), process.wait()) == (b"ibwire: standard output: file too large\n", 2)


@pytest.mark.parametrize(("redirection", "source", "name"), [("<&-", "-", "input"), (">&-", BAD_ICRC, "output")])
def test_a_closed_standard_stream_gets_one_line(redirection, source, name):
    with started("dissect", source, command=in_shell(f'exec "$@" {redirection}')) as process:
        assert (process.stderr.read().decode(), process.wait()) == (f"ibwire: standard {name}: it is closed\n", 2)


@pytest.mark.parametrize(
    "arguments", [("dissect", "-"), ("rewrite", "-", "-"), ("rewrite", "-", "-", "--format", "pcapng")], ids=str
)
def test_a_live_pipe_is_answered_packet_by_packet(arguments):
    capture = files.pcap([ROCE])
    expected, seen = invoke(*arguments, stdin=capture).stdout_bytes, b""
    with started(*arguments) as process:
        for byte in capture:
            process.stdin.write(bytes([byte]))
        while len(seen) < len(expected) and (more := available(process.stdout, 15)):
            seen += more
        assert seen == expected
        assert (process.communicate(), process.returncode) == ((b"", b""), 0)


def test_ctrl_c_while_the_command_loads_is_quiet(tmp_path):
    (tmp_path / "click.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    with started("--help", cwd=tmp_path) as process:
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGINT)


@pytest.mark.parametrize("options", ["--verbose", "--format=parquet"])
def test_a_signal_ends_it_though_nobody_reads_the_output(options, tmp_path):
    ibwire.write_columns(tmp_path / "in", roce(), {"bth.psn": range(100_000)})
    reading, writing = os.pipe()
    with open(reading), open(writing) as pipe, started("dissect", tmp_path / "in", options, stdout=pipe) as process:
        deadline = time.monotonic() + PATIENCE_S
        while select.select([], [pipe], [], 0)[1]:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        time.sleep(0.2)  # For it to fill the pipe's last page too.
        process.terminate()
        assert (process.wait(PATIENCE_S), process.stderr.read()) == (128 + signal.SIGTERM, b"")


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_on_a_terminal(env, coloured):
    with terminal() as (screen, device), started("dissect", BAD_ICRC, "--where=!icrc.ok", stdout=device, env=env):
        line = available(screen)
    assert b"BAD ICRC" in line and (b"\x1b[" in line) == coloured


def test_colour_can_be_forced_but_not_into_tables():
    assert "\x1b[" in invoke("dissect", BAD_ICRC, env={"FORCE_COLOR": "1"}).stdout
    assert "\x1b[" not in invoke("dissect", BAD_ICRC, "--format", "csv", env={"FORCE_COLOR": "1"}).stdout


@pytest.mark.parametrize("arguments", [("dissect", BAD_ICRC, "--format", "parquet"), ("rewrite", BAD_ICRC, "-")])
def test_binary_output_is_kept_from_a_terminal(arguments):
    with terminal() as (screen, device), started(*arguments, stdout=device) as process:
        assert b"not for a terminal" in process.stderr.read()
        assert (process.wait(), available(screen, 0)) == (2, b"")


def test_long_work_shows_progress_on_a_terminal(tmp_path):
    with terminal() as (screen, device), started("rewrite", "-", tmp_path / "out", stderr=device) as process:
        process.stdin.write(files.pcap_header())
        seen, sent, deadline = b"", 0, time.monotonic() + PATIENCE_S
        while b"frames" not in seen:
            assert time.monotonic() < deadline
            process.stdin.write(files.record(ROCE))
            seen, sent = seen + available(screen, 0.1), sent + 1
        process.stdin.close()
        assert process.wait(PATIENCE_S) == 0
    assert files.frames_in_pcap((tmp_path / "out").read_bytes()) == [ROCE] * sent


@pytest.mark.parametrize("command", ["dissect", "check", "analyze", "commands"])
def test_a_terminal_that_the_report_is_not_going_to_shows_progress(command, tmp_path):
    arguments = (command, "-", "-o", tmp_path / "out")
    with terminal() as (screen, device), started(*arguments, stdout=device, stderr=device) as process:
        process.stdin.write(files.pcap_header())
        seen, deadline = b"", time.monotonic() + PATIENCE_S
        while b"frames" not in seen:
            assert time.monotonic() < deadline
            process.stdin.write(files.record(ROCE))
            seen += available(screen, 0.1)
        process.terminate()


def test_help_loads_nothing_slow():
    with started("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}) as process:
        text, imports = process.communicate()
    assert b"dissect" in text and b"rewrite" in text
    assert not {line.split()[-1] for line in imports.splitlines()} & {b"numpy", b"construct", b"rich", b"pyarrow"}

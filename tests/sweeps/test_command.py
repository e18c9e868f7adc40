"""A sweep from the command line: its outputs, and the ways that it is interrupted."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ibwire.cli.main import ibwire
from tests.support import ROOT, has_ended, run_ibwire, wait_until

pytestmark = pytest.mark.usefixtures("sweep_cache")
SHORT = ("noisy-cable", "--set", "traffic.0.count=100")


def emulate(*arguments):
    return CliRunner().invoke(ibwire, ["emulate", *map(str, arguments)])


def start(*arguments, **keywords):
    command = [sys.executable, "-m", "ibwire", "emulate", *map(str, arguments)]
    # Under a limit on file sizes, Python would leave truncated bytecode for every later run.
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.Popen(command, stderr=subprocess.PIPE, env=env, **keywords)


def test_a_scenarios_own_sweep_and_one_run_of_it(tmp_path, sweep_cache):
    text = emulate("one-nak", "--show").stdout
    (path := tmp_path / "s.toml").write_text(f'{text}[sweep]\nlink.length = ["1m", "1km"]\n')
    result = emulate(path, "--format", "json", "--plot", tmp_path / "plot.html")
    assert [row["link.length"] for row in json.loads(result.stdout)["rows"]] == ["1m", "1km"]
    assert "2 runs: 2 finished" in (tmp_path / "plot.html").read_text()
    assert list(sweep_cache.iterdir()) == []
    for choice in (["--once"], ["--set", "link.length=1km"]):
        assert "links" in json.loads(emulate(path, *choice, "--format", "json").stdout)


def test_a_refused_run_has_a_row_and_a_warning():
    result = emulate(*SHORT, "--vary", "link.buffer=1KiB,64KiB", "--format", "csv", "--fields", "delivered")
    assert (result.exit_code, result.stdout.splitlines()[2]) == (1, "1,64KiB,1,finished,,stream 0,4096,100")
    assert "run 0 (link.buffer=1KiB): link.buffer:" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--vary link.length", "takes KEY=VALUES"),
        ("--vary link.length=1,2", "needs one of the units"),
        ("--seeds 2 --pcap x.pcap", "a capture is of one run"),
        ("--seeds 2 --once", "neither"),
        ("--seeds 2 --jobs 0", "jobs must be"),
        ("--seeds 2 --fields goodput", "did you mean goodput_gbps"),
        ("--seeds 2 --plot absent/x.html", "no such file"),
        ("--seeds 2 --record out.csv", "a place each"),
        ("--seeds 2 --record out.csv", "a place each"),
        ("--seeds 2 --dask somewhere", "neither an address"),
        ("--plot x.html --format text", "is for a sweep"),
    ],
)
def test_refusals_leave_no_output(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = emulate(*SHORT, "-o", "out.csv", *arguments.split())
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert set(os.listdir()) <= {"cache"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_ends_its_runs_and_resumes(tmp_path, sweep_cache, number):
    def endless_run():
        records = list(sweep_cache.glob("*"))
        is_last = records and records[0].read_bytes().count(b"\n") == 3
        return is_last and Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()

    arguments = ("noisy-cable", "--vary", "traffic.0.count=1,2,1000000000", "-j", 1, "-o", tmp_path / "out.csv")
    for attempt in range(2):
        with start(*arguments) as process:
            try:
                [child] = wait_until(endless_run)
                # The second time, the last run's process is killed, as the kernel would for its memory.
                os.kill(*((int(child), signal.SIGKILL) if attempt else (process.pid, number)))
                warnings = process.communicate(timeout=60)[1].decode()
            finally:
                process.kill()
        assert has_ended(child)
        if not attempt:
            assert (os.listdir(tmp_path), process.returncode in (130, -9)) == (["cache"], True)
    assert (process.returncode, "resuming: 2 of 3 runs" in warnings, "lack of memory" in warnings) == (1, True, True)
    outcomes = [line.split(",")[3] for line in (tmp_path / "out.csv").read_text().splitlines()]
    assert outcomes == ["outcome", "finished", "finished", "crashed"]


def test_a_sweep_that_ran_out_of_room_resumes(tmp_path):
    arguments = (*SHORT, "--seeds", 8, "--format", "csv")
    with start(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))) as process:
        assert b".record: file too large" in process.communicate()[1] and process.returncode == 2
    again = run_ibwire("emulate", *arguments)
    assert b"resuming" in again.stderr
    assert again.stdout.decode() == emulate(*arguments).stdout


def test_a_sweep_runs_without_a_place_for_its_record(tmp_path):
    (tmp_path / "cache").write_text("")
    result = emulate(*SHORT, "--seeds", 2)
    assert (result.exit_code, "cannot be resumed" in result.stderr, len(result.stdout.splitlines())) == (0, True, 4)

"""ibwire fuzz"""

import json
import shlex
import signal
import sys
import time

import pytest

import ibwire
from ibwire.fuzz import Mutator
from ibwire.fuzz.campaign.order import Order
from tests.cli.running import PATIENCE_S, available, invoke, output_of, refusal, started, terminal
from tests.support import has_ended, run_ibwire

TARGETS = """
import os, time; from ibwire.fuzz import Mutator
print("loading"); judge = Mutator(mtu=1024).judge

def sound(data):
    pass

def fragile(data):
    if len(data) > 1000:
        raise ValueError("too \\x1b[2J long")

def connected(data):
    case = judge(data)
    return case.expected == "accept" and case.packet.bth.dest_qp == 2 and case.opcode < 0x20

def stuck(data):
    if len(data) > 1000 and os.path.exists("findings") and os.listdir("findings"):
        with open("pids", "a") as file:
            print(os.getpid(), file=file)
        time.sleep(600)
    fragile(data)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(TARGETS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield tmp_path
    sys.modules.pop("mine", None)


def test_nothing_found(folder):
    result = invoke("fuzz", "run", "--call", "mine:sound", "--cases", 300)
    assert result.exit_code == 0 and result.stdout.endswith("No findings.\n")
    assert "gave no verdicts" in result.stdout and not (folder / "findings").exists()


def test_the_report_gives_a_command_that_replays():
    result = invoke("fuzz", "run", "--call", "mine.py:fragile", "--cases", 1000, "-o", "my findings")
    assert result.exit_code == 1 and "crash: ValueError at mine.py:10" in result.stdout and "\x1b" not in result.stdout
    [line] = [line for line in result.stdout.splitlines() if line.startswith("  replay")]
    words = shlex.split(line)[2:]
    again = invoke(*words)
    assert again.exit_code == 1 and "in fragile" in again.stdout and "\x1b" not in again.stdout
    assert invoke(*words[:-1], "mine:sound").exit_code == 0
    assert "name one target" in refusal(*words[:3])
    assert "cannot start" in refusal(*words[:3], "--", "./absent")


def test_a_likely_false_alarm_names_the_option_that_removes_it():
    run = ("fuzz", "run", "--call", "mine:connected", "--cases", 1500, "-j", 1)
    hints = {line.partition(", give ")[2] for line in invoke(*run).stdout.splitlines() if line.startswith("  hint")}
    assert {"--keep bth.dest_qp", "--mtu 1024", "--mtu and --supported"} <= hints
    assert invoke(*run, "--keep", "bth.dest_qp", "--mtu", 1024, "--supported", "bth.opcode < 0x20").exit_code == 0


def test_json_report_of_a_command():
    result = invoke(
        "fuzz", "run", "--cases", 300, "--format", "json", "--persistent", "--", "sed", "-u", "s/.*/accept/"
    )
    report = json.loads(result.stdout)
    assert (result.exit_code, report["version"], report["cases"], report["outcomes"]) == (1, 1, 300, {"accept": 300})
    assert "bad-icrc" in [finding["group"] for finding in report["findings"]]
    assert report["rules"]["bad-icrc"]["accepted"] and report["opcodes"]["RC_SEND_ONLY"]["sent"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run", "name one target"),
        ("run --call mine:sound -- true", "name one target"),
        ("run --call mine", "MODULE:FUNCTION"),
        ("run --call absent.py:f", "FileNotFoundError"),
        ("run -- ./absent", "cannot start"),
        ("run -- false", "exit status 1"),
        ("run -- echo reject", "handles none of its seeds"),
        ("run --persistent --timeout 0.01 -- cat", "flush"),
        ("run --persistent -- echo accept", "exits after one packet"),
        ("run --time nan -- true", "time must be"),
        ("run --timeout 0 -- true", "timeout must be"),
        ("run --cases 0 -- true", "cases must be"),
        ("run --jobs 9999 -- true", "jobs must be"),
        ("run --keep bth.pns -- true", "bth.psn"),
        ("run --supported bth.pns==1 -- true", "bth.psn"),
        ("run -o mine.py/x -- true", "not a folder"),
        ("replay mine.py -- true", "not a finding"),
        ("export out.txt", "--format"),
        ("export out.pcapng --width 64", "is for vectors"),
    ],
)
def test_bad_usage(arguments, words):
    assert words in refusal("fuzz", *arguments.split())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_findings_and_prints_the_report(folder, number):
    with started("fuzz", "run", "--call", "mine:stuck", "--time", 600, "--timeout", 600) as process:
        deadline = time.monotonic() + PATIENCE_S
        while not (folder / "pids").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        process.send_signal(number)
        report = process.communicate(timeout=PATIENCE_S)[0].decode()
    assert process.returncode == 1 and report.endswith("1 finding, interrupted.\n")
    assert sorted(path.suffix for path in (folder / "findings").iterdir()) == [".json", ".pcapng"]
    assert all(map(has_ended, (folder / "pids").read_text().split()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_finding_that_windows_has_saved_again_is_replayed(folder, encoding):
    invoke("fuzz", "run", "--call", "mine:fragile", "--cases", 300, "-j", 1)
    path = min((folder / "findings").glob("*.json"))
    before = invoke("fuzz", "replay", path, "--call", "mine:fragile")
    path.write_text(path.read_text(), encoding, newline="\r\n")
    after = invoke("fuzz", "replay", path, "--call", "mine:fragile")
    assert (after.exit_code, after.stdout) == (1, before.stdout)


def test_progress_on_a_terminal():
    with (
        terminal() as (screen, device),
        started("fuzz", "run", "--call", "mine:sound", "-j", 1, stderr=device) as process,
    ):
        shown = b""
        while b"0 found" not in shown and (more := available(screen)):
            shown += more
        process.terminate()
        assert b"0 found" in shown and process.wait(PATIENCE_S) == 128 + signal.SIGTERM


def test_export_gives_the_cases_of_a_run(folder):
    order = Order(Mutator(seed=3))
    wanted = [order.case(position).data for position in range(300)]
    for name in ("out.pcapng", "corpus", "out.hex"):
        output_of("fuzz", "export", name, "--seed", 3, "--cases", len(wanted))
    assert list(map(bytes, ibwire.read("out.pcapng"))) == wanted
    assert [path.read_bytes() for path in sorted((folder / "corpus").iterdir())] == wanted
    assert (folder / "out.hex").read_text().count("// #") == len(wanted)
    assert "both the input" in refusal("fuzz", "export", "out.pcapng", "--seed-packets", "out.pcapng")
    with (
        open("out.pcapng") as seeds,
        started("fuzz", "export", "out.pcapng", "--seed-packets", "-", stdin=seeds) as process,
    ):
        assert process.wait(PATIENCE_S) == 2
    assert list(map(bytes, ibwire.read("out.pcapng"))) == wanted


def test_a_time_may_have_a_unit(tmp_path):
    done = run_ibwire("fuzz", "run", "--time", "200ms", "--call", "builtins:len", "-o", tmp_path / "found")
    refused = run_ibwire("fuzz", "run", "--time", "3km", "--call", "builtins:len")
    assert (done.returncode, refused.returncode) == (0, 2) and b"'3km'" in refused.stderr

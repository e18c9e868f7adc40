"""-o and --format work alike in every command."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli.running import PATIENCE_S, invoke, refusal, started, terminal
from tests.support import SAMPLES
from tests.surface.outputs import STORED

# Those whose product is their report, with the status that each run ends with.
REPORTS = {
    "analyze bad.pcap": 0,
    "check bad.pcap": 1,
    "diff good.pcap bad.pcap": 1,
    "conform --target targets.py:Buggy --suite found.py": 1,
    "conform --list": 0,
    "emulate one-nak": 0,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "rc_read.pcap", "good.pcap")
    shutil.copy(SAMPLES / "bad_icrc.B.pcap", "bad.pcap")
    for name in ("targets.py", "found.py"):
        shutil.copy(STORED / name, name)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("command", REPORTS)
@pytest.mark.parametrize(("name", "format"), [("out.txt", "text"), ("OUT.JSON", "json"), ("out", "text")])
def test_a_file_gets_what_would_be_printed_in_the_format_that_its_name_says(command, name, format):
    printed, saved = invoke(*command.split(), "--format", format), invoke(*command.split(), "-o", name)
    assert printed.exit_code == saved.exit_code == REPORTS[command]
    assert printed.stdout and Path(name).read_text() == printed.stdout and not saved.stdout


@pytest.mark.parametrize("options", ["--format json -o out.csv", "-o out.csv --format json"])
def test_format_wins_over_the_name(options):
    invoke("check", "good.pcap", *options.split())
    assert json.loads(Path("out.csv").read_text())["version"] == 1


@pytest.mark.parametrize("command", [*REPORTS, "serve one-nak", "dissect good.pcap", "commands good.pcap"])
def test_a_name_that_says_another_format_is_refused(command):
    assert "out.pcap: the name says pcap, and " in refusal(*command.split(), "-o", "out.pcap")
    assert not Path("out.pcap").exists()


@pytest.mark.parametrize("command", ["topology pair", "routes pair", "messages good.pcap", "fuzz run", "fuzz stateful"])
def test_where_o_is_for_other_files_a_report_s_name_is_refused(command):
    name = "out.jsonl" if command.startswith("messages") else "out.json"
    assert "for the report, redirect standard output" in refusal(*command.split(), "-o", name)


@pytest.mark.parametrize(
    "command",
    [
        "check good.pcap bad.pcap -o bad.pcap",
        "check good.pcap bad.pcap -j2 -o bad.pcap",
        "analyze --separately good.pcap bad.pcap -o bad.pcap",
        "diff good.pcap bad.pcap -o good.pcap",
        "conform --target targets.py:Buggy --suite found.py -o found.py",
        "conform --target targets.py:Buggy --suite found.py -o targets.py",
    ],
)
def test_an_input_is_never_replaced(command):
    before = contents()
    assert "both the input and the output" in refusal(*command.split(), "--format", "text")
    assert contents() == before


def test_nor_is_the_file_behind_standard_input():
    before = contents()
    with (
        open("bad.pcap", "rb") as file,
        started("check", "-", "--format=text", "-o", "bad.pcap", stdin=file) as process,
    ):
        assert process.wait(PATIENCE_S) == 2
    assert contents() == before


@pytest.mark.parametrize("option", ["--pcap out.json", "--tap h0=out.json", "--seeds 2 --plot out.json"])
def test_nor_does_another_output_go_under_a_name_that_misleads(option):
    assert "out.json: the name says json, and --" in refusal("emulate", "one-nak", *option.split())


@pytest.mark.parametrize("command", ["messages good.pcap", "fuzz run --call builtins:len --cases 1"])
def test_a_folder_is_not_standard_output(command):
    result = invoke(*command.split(), "-o", "-")
    assert result.exit_code == 2 and "a folder cannot go to standard output" in result.stderr


def test_a_topology_on_standard_output_has_no_report_mixed_in():
    assert invoke("topology", "pair", "-o", "/dev/stdout").stdout == invoke("topology", "pair", "-o", "-").stdout != ""


def test_a_limit_of_0_lists_all_routes_as_it_does_all_violations():
    ring = ("routes", "ring", "--switches=8", "--pull=s0:2", "--pull=s4:2", "--format=json")
    usual, every = (json.loads(invoke(*ring, *more).stdout) for more in ([], ["--limit=0"]))
    assert len(usual["unreachable"]) == 20 < len(every["unreachable"]) == every["unreachable_count"]


def test_a_page_is_kept_from_a_terminal():
    with terminal() as (_, device), started("analyze", "good.pcap", "--format", "html", stdout=device) as process:
        assert process.wait(PATIENCE_S) == 2 and b"not for a terminal" in process.stderr.read()


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        ("emulate one-nak", "ibwire.scenario.sweeps.running"),
        ("emulate --list", "ibwire.fabric"),
        ("conform --list", "ibwire.fuzz"),
        ("fuzz export out.pcapng --cases 1", "ibwire.fuzz.campaign.running"),
        ("analyze good.pcap", "ibwire.fabric"),
        ("topology pair", "ibwire.routing"),
    ],
)
def test_a_command_loads_only_what_it_runs(command, unneeded):
    with started(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}) as process:
        loaded = {line.split()[-1] for line in process.communicate()[1].decode().splitlines()}
    assert process.returncode == 0 and "click" in loaded
    assert not loaded & {unneeded, "multiprocessing", "rich", "numpy", "jinja2", "construct"}

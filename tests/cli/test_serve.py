"""ibwire serve, with the real OpenSM and diagnostics."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

import ibwire
from ibwire.bridges.opensm._installed import find_program
from tests.bridges.opensm_support import fields, require_tools
from tests.cli.running import PATIENCE_S, refusal, started
from tests.support import run_ibwire
from tests.surface.listing import committed
from tests.surface.outputs import keys_in

pytestmark = pytest.mark.slow

SCENARIO = """
version = 1
topology = {kind = "fat-tree", radix = 4}
traffic = [{kind = "write", from = "h2", to = "h7", size = "40KiB", count = 25}]
"""
WORDS = 25 * (10 * (4096 + 24) + 16) // 4  # That h2 sends, from each LRH to its ICRC.
MAD_WORDS = 72


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    require_tools()
    (tmp_path / "tree.toml").write_text(SCENARIO)
    monkeypatch.chdir(tmp_path)


def results():
    """They have the keys of emulate's."""
    text = Path("out.json").read_text()
    assert {f"emulate json: {key}" for key, _ in keys_in([text])} <= set(committed("outputs"))
    return json.loads(text)


def assert_counts_the_traffic(output):
    counters = fields(output)
    mads = int(counters["PortXmitPkts"]) - 250
    assert mads >= 0 and int(counters["PortXmitData"]) == WORDS + MAD_WORDS * mads


@pytest.mark.parametrize("manager", ["opensm", "scenario"])
def test_perfquery_shows_the_scenarios_traffic(manager):
    result = run_ibwire("serve", "tree.toml", "--host", "h2", "--manager", manager, "-o", "out.json", "--", "perfquery")
    assert (result.returncode, result.stderr) == (0, b"")
    assert_counts_the_traffic(result.stdout.decode())
    assert (results()["outcome"], results()["traffic"][0]["completed"]) == ("finished", 25)
    assert sorted(os.listdir()) == ["out.json", "tree.toml"]


def test_opensm_reroutes_the_example_with_a_pulled_cable():
    files = ("-o", "out.json", "--log", "log", "--pcap", "h0.pcap")
    result = run_ibwire("serve", "cable-pull", *files, "--opensm", "-R updn,minhop", "--", "sminfo")
    assert result.returncode == 0 and b"SMINFO_MASTER" in result.stdout
    assert results()["outcome"] == "finished" and results()["drops_by_reason"]["link-down"]
    with open("log") as file:
        log = file.read()
    assert log.count("SUBNET UP") >= 2 and "num:128" in log and "updn" in log
    assert any(packet.get(ibwire.MAD) for packet in ibwire.read("h0.pcap"))


def test_the_traffic_waits_for_a_manager_that_the_command_starts():
    opensm = f"{find_program('opensm')} --once --config /dev/null -f $OSM_TMP_DIR/log"
    script = f"{opensm} && test -s $OSM_CACHE_DIR/guid2lid; exit $(( $? + 7 ))"
    result = run_ibwire("serve", "tree.toml", "--manager", "none", "-o", "out.json", "--", "sh", "-c", script)
    assert result.returncode == 7 and results()["traffic"][0]["completed"] == 25


def test_without_a_command_it_says_how_and_serves_until_interrupted():
    with started("serve", "tree.toml", "--host", "h2") as process:
        export, *assignments = shlex.split(process.stdout.readline().decode())
        variables = dict(assignment.split("=", 1) for assignment in assignments)
        assert export == "export" and any(b"until Ctrl-C" in line for line in process.stderr)
        tool = subprocess.run([find_program("perfquery")], env=variables, capture_output=True, timeout=PATIENCE_S)
        assert_counts_the_traffic(tool.stdout.decode())
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_S) == 130 and b"write 0" in process.stdout.read()
    assert not os.path.exists(variables["OSM_CACHE_DIR"])


@pytest.mark.parametrize("manager", ["opensm", "scenario"])
def test_a_bare_link_is_served_too(manager):
    result = run_ibwire("serve", "one-nak", "--manager", manager, "--", "ibhosts")
    assert result.returncode == 0 and result.stdout.count(b"Ca\t") == 2


def test_the_log_of_an_opensm_that_fails_is_kept():
    line = run_ibwire("serve", "tree.toml", "--opensm", "--guid 0x5", "--log", "log", "--", "true")
    assert line.returncode == 2 and line.stderr.startswith(b"ibwire: OpenSM has ended") and os.path.getsize("log")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--host h9 true", "no node named 'h9'"),
        ("--host leaf0:1 true", "port 0"),
        ("no-such-tool", "no program 'no-such-tool'"),
        ("--set topology.radix=1 true", "tree.toml: topology.radix"),
        ("--manager none --log log true", "--manager none has none"),
        ("--manager none -o out.json false", "'false' has ended with status 1, and the subnet is not up"),
        ("""--opensm "'" true""", "no closing quotation"),
        ("-o tree.toml true", "tree.toml"),
        ("--log tree.toml true", "tree.toml"),
        ("-o a --log a true", "same place"),
        ("-o a.html true", "writes text or json"),
        ("--pcap - true", "standard output"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(arguments, cause):
    assert cause in refusal("serve", "tree.toml", *shlex.split(arguments))
    with open("tree.toml") as file:
        assert os.listdir() == ["tree.toml"] and file.read() == SCENARIO


def test_a_link_that_comes_back_without_a_switch_to_tell_of_it_is_brought_up_again():
    result = run_ibwire("serve", "unplug", "-o", "out.json", "--", "true")
    assert (result.returncode, results()["outcome"], results()["traffic"][0]["sent"]) == (0, "finished", 2000)


def test_opensm_brings_its_own_cable_up_again():
    events = [
        f'--set=event.{n}={{kind="{kind}", at="{n + 1}us", cable="h2"}}' for n, kind in enumerate(["unplug", "plug"])
    ]
    result = run_ibwire("serve", "tree.toml", "--host", "h2", *events, "-o", "out.json", "--", "true")
    assert (result.returncode, results()["outcome"], results()["traffic"][0]["completed"]) == (0, "finished", 25)

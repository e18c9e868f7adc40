"""What a newcomer tries first either works, or is answered with what to type."""

import json
from pathlib import Path

import pytest

import ibwire
from tests.cli.running import invoke, output_of
from tests.support import SAMPLES

PARSER = "def parse(data):\n    if len(data) < 14:\n        raise ValueError('too short')\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    Path("mine.py").write_text(PARSER)
    Path("a.pcap").touch()
    Path("a.json").touch()
    Path("parser").touch(0o755)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("a.pcap", "ibwire analyze a.pcap"),
        ("fuzz mine.py", "fuzz run --call mine.py:FUNCTION"),
        ("fuzz run mine.py:parse", "give --call mine.py:parse, or -- python mine.py"),
        ("fuzz run parser", "give ./parser"),
        ("fuzz run a.pcap", "a.pcap is not a program"),
        ("fuzz replay a.pcapng -- true", "give a.json"),
        ("dissect a.pcap -Y aeth", "Use --where."),
        ("dissect a.pcap -e bth.psn", "Use --fields."),
        ("dissect -r a.pcap", "with no option before it"),
        ("analyze a.pcap --json", "Use --format json."),
        ("analyze a.pcap --qp 3", "Use --where 'bth.dest_qp == N'."),
        ("emulate noisy-write --set ber=1e-6", "did you mean link.ber"),
        ("emulate noisy-write --set link.loss=0.01", 'kind = "drop" and a probability'),
        ("emulate noisy-write --set link.delay=5us", "give length"),
        ("emulate noisy-write --set count=5", "traffic.0.count"),
        ("emulate noisy-write --set link.ber=0,1e-7", "give --vary link.ber=0,1e-7"),
        ("emulate noisy-write --set link.speed=100G", "100 Gb/s is EDR"),
    ],
)
def test_a_wrong_guess_is_told_what_to_type(typed, advice):
    result = invoke(*typed.split())
    assert result.exit_code == 2 and advice in result.stderr


def test_an_option_that_the_command_lacks_is_not_offered():
    assert "Use" not in invoke("analyze", "a.pcap", "--csv").stderr + invoke("rules", "-Y").stderr


def test_a_failure_at_the_seeds_is_said_once():
    assert invoke("fuzz", "run", "--call=operator:add").stderr.count("TypeError") == 1


def test_a_parser_that_refuses_by_raising_is_told_how_to_reject():
    report = invoke("fuzz", "run", "--cases=1000", "-j1", "--call=mine.py:parse").stdout
    assert "catch it and return False" in " ".join(report.split())


def test_a_long_cable_is_named_as_the_limit():
    short = ("emulate", "noisy-write", "--set=traffic.0.count=20")
    assert b"Credits limit a lane on 5 us of cable to under 104.9 Gb/s" in output_of(*short)
    assert b"Credits limit" not in output_of(*short, "--set=link.length=100m")


def test_the_kind_of_topology_can_be_varied():
    small = ("--set=traffic.0.max_size=1KiB", "--set=topology.radix=6", "--format=json")
    rows = json.loads(output_of("emulate", "all-reduce", *small, "--vary=topology.kind=fat-tree,dragonfly+"))["rows"]
    assert [(row["run.topology.kind"], row["wrong"]) for row in rows] == [("fat-tree", 0), ("dragonfly-plus", 0)]


def test_a_sweep_shows_what_the_seed_alone_does():
    noisy = ("emulate", "noisy-cable", "--set=traffic.0.count=300", "--set=link.ber=1e-6", "--seeds=3")
    rates = [row["goodput_gbps"] for row in json.loads(output_of(*noisy, "--format=json"))["rows"]]
    spread = [f"{rate:.2f}" for rate in (min(rates), sum(rates) / 3, max(rates))]
    assert output_of(*noisy).decode().splitlines()[-1].split() == ["goodput_gbps", "3", *spread]


def test_habits_from_scapy_are_answered():
    with pytest.raises(AttributeError, match="use IPv4"):
        ibwire.IP()
    with pytest.raises(TypeError, match="the file comes first"):
        ibwire.write([ibwire.LRH() / ibwire.BTH()], "out.pcap")


def test_a_seed_is_given_as_to_fuzz():
    assert b"with seed 3" in output_of("emulate", "one-nak", "--seed", "3")


def test_two_taps_of_one_exchange_are_not_passed_off_as_one_capture():
    packets = list(ibwire.read(SAMPLES / "rnr_nak.pcap"))
    for name, part in {"early": packets[:6], "late": packets[6:], "all": packets, "tap": packets[1:]}.items():
        ibwire.write(f"{name}.pcap", part)
    assert b"give --separately" in output_of("analyze", "all.pcap", "tap.pcap")
    assert b"--separately" not in output_of("analyze", "late.pcap", "early.pcap")
    files = json.loads(output_of("analyze", "late.pcap", "early.pcap", "--format=json"))["files"]
    times = [packets[index].frame.time_ns for index in (0, 5, 6, -1)]
    assert [file[key] for file in files for key in ("first_ns", "last_ns")] == times

"""Uses an ibwire that is installed without extras, from an empty folder. check-install runs this."""

import os
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import ibwire

SOURCE = Path(__file__).resolve().parent.parent
COMMAND = Path(sys.executable).with_name("ibwire")
CAPTURE = SOURCE / "captures" / "bad_icrc.B.pcap"
MODULES_OF_EXTRAS = {
    "fuzz.strategies": "hypothesis",
    "bridges.scapy": "scapy",
    "bridges.cocotb": "cocotb cocotbext-axi",
    "bridges.cocotb_target": "cocotb cocotbext-axi",
}


def run(*command, status=0):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300)
    said = done.stdout + done.stderr
    assert done.returncode == status, f"{command} ended with {done.returncode}:\n{said}"
    return said


def every_file_is_installed():
    installed = Path(ibwire.__file__).parent
    assert installed.is_relative_to(sys.prefix), installed
    names = run("git", "-C", SOURCE / "ibwire", "ls-files").splitlines()
    missing = [name for name in names if not (installed / name).exists()]
    assert names and not missing, f"not installed: {missing}"
    assert version("ibwire") in run(COMMAND, "--version")


def a_scenario_runs_and_is_dissected():
    run(COMMAND, "emulate", "one-replay", "--pcap", "link.pcap", "-o", "report.html")
    assert "RetryReplays" in Path("report.html").read_text()
    assert run(COMMAND, "dissect", "link.pcap").count("BAD ICRC") == 1
    assert ibwire.read_columns("link.pcap", ["icrc.ok"])["icrc.ok"].tolist().count(0) == 1


def the_other_parts_run():
    for copy in ("copy.pcap.gz", "copy.pcap.zst"):
        ibwire.write(copy, ibwire.read(CAPTURE))
        assert run(COMMAND, "dissect", copy).count("BAD ICRC") == 1
    run(COMMAND, "check", SOURCE / "captures" / "rc_read.pcap")
    run(COMMAND, "fuzz", "run", "--cases", 300, "--call", "builtins:len")
    run(COMMAND, "emulate", "ping", "-o", "cluster.html")
    run(COMMAND, "conform", "--target", "ibwire")
    run(COMMAND, "interop", "--list")


def a_missing_extra_gives_its_command():
    for module, packages in MODULES_OF_EXTRAS.items():
        assert f"`pip install {packages}`" in run(sys.executable, "-c", f"import ibwire.{module}", status=1)
    assert "`pip install pyarrow`" in run(COMMAND, "dissect", CAPTURE, "-o", "table.parquet", status=2)
    sweep = ["emulate", "one-replay", "--seeds", 2, "--dask", "absent.json"]
    assert '`pip install "dask[distributed]"`' in run(COMMAND, *sweep, status=2)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["XDG_CACHE_HOME"] = folder
    every_file_is_installed()
    a_scenario_runs_and_is_dissected()
    the_other_parts_run()
    a_missing_extra_gives_its_command()

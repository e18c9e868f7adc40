"""Every command gives the same on one core, on several, and on a Dask cluster."""

import json
import os
import shutil
import signal

import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

from ibwire import scenario
from ibwire._parallel.spreading import as_finished
from ibwire.analysis import analyze, analyze_each
from ibwire.capture import parcels
from ibwire.cli.main import ibwire
from tests.support import SAMPLES, run_ibwire

pytestmark = pytest.mark.slow

CAPTURES = ["bad_icrc.B.pcap", "absent.pcap", "rnr_nak.pcap", "cut.pcap", "bad_icrc.B.pcap"]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """The workers stay in this folder, so they cannot find a test's files by their relative names."""
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 0},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def dask(client, tmp_path, monkeypatch, sweep_cache):
    monkeypatch.chdir(tmp_path)
    for name in ("bad_icrc.B.pcap", "rnr_nak.pcap"):
        shutil.copy(SAMPLES / name, name)
    (tmp_path / "cut.pcap").write_bytes((SAMPLES / "rnr_nak.pcap").read_bytes()[:-5])
    return ["--dask", client.scheduler.address]


def invoke(*arguments):
    result = CliRunner().invoke(ibwire, arguments, catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_a_sweep_takes_its_files_along(dask, tmp_path, client):
    def discover(hosts):
        assert invoke("topology", "single-switch", "--hosts", str(hosts), "-o", "net")[0] == 0

    (tmp_path / "s.toml").write_text(
        'version = 1\ntopology = {kind = "ibnetdiscover", file = "net"}\n'
        'traffic = [{kind = "write", pattern = "permutation", size = 9000}]\n'
    )
    discover(4)
    arguments = ["emulate", "s.toml", "--vary", "link.buffer=1KiB,64KiB", "--seeds", "2", "--format", "csv"]
    local = invoke(*arguments, "-j", "1")
    assert local[1].count("finished") == 2
    assert invoke(*arguments, *dask, "--record", "record") == local
    discover(6)
    table = scenario.sweep(
        "s.toml", {"link.buffer": ["64KiB"]}, seeds=2, executor=client.get_executor(), record="record"
    )
    assert [row["flows"] for row in table.rows] == [6, 6]


def test_a_rate_control_s_file_goes_along_too(dask, tmp_path):
    def sweep(statement, *workers):
        (tmp_path / "mine.py").write_text(
            "from ibwire.fabric import RateControl\n"
            f"class Mine(RateControl):\n    def on_notification(self, now_ps):\n        {statement}\n"
        )
        arguments = ["roce-incast", "--set=duration=2ms", "--seeds=2", "--rate-control=mine.py:Mine", "--format=csv"]
        return invoke("emulate", *arguments, *workers)

    slow = sweep("self.rate_gbps = 1", *dask, "--record=record")
    assert slow[0] == 0 and slow == sweep("self.rate_gbps = 1", "-j1")
    faster = sweep("self.rate_gbps = 10", *dask, "--record=record")
    assert faster[0] == 0 and "resuming" not in faster[2] and faster[1] != slow[1]
    assert "mine.py, line 4: ZeroDivisionError" in sweep("1 / 0", *dask)[2]


@pytest.mark.parametrize("command", ["analyze --separately", "check --explain"])
@pytest.mark.parametrize("format", ["text", "json"])
def test_many_files(dask, command, format):
    arguments = [*command.split(), "--format", format, *CAPTURES]
    status, printed, warnings = alone = invoke(*arguments, "-j", "1")
    assert (status, "cut.pcap" in printed, "absent.pcap: no such file" in warnings) == (2, True, True)
    assert invoke(*arguments, "-j", "3") == invoke(*arguments, *dask) == alone


def test_a_large_capture_is_read_where_it_lies(dask, client, monkeypatch):
    monkeypatch.setattr(parcels, "MOST_BYTES", 100)
    assert list(analyze_each(["rnr_nak.pcap"], executor=client.get_executor())) == [analyze("rnr_nak.pcap")]
    parcel = parcels._packed("rnr_nak.pcap")
    os.unlink("rnr_nak.pcap")
    with pytest.raises(ValueError, match="the worker does not have this"):
        parcels._unpacked(analyze, parcel)


def test_a_fuzz_target_travels(dask, tmp_path, client):
    def found(*flags):
        arguments = ["--call", "target.py:parse", "--cases", 400, "--format", "json", *flags]
        result = run_ibwire("fuzz", "run", *arguments)
        assert (result.returncode, result.stderr) == (1, b"")
        saved = {path.name: path.read_bytes() for path in (tmp_path / "findings").iterdir()}
        shutil.rmtree("findings")
        return json.loads(result.stdout)["findings"], saved

    (tmp_path / "target.py").write_text("def parse(data):\n    return 1 / (len(data) < 1000)\n")
    (tmp_path / "scheduler.json").write_text(json.dumps({"address": client.scheduler.address}))
    assert found("--dask", "scheduler.json") == found("-j", 1)


def test_a_worker_that_dies_loses_only_its_own_work(client):
    def work(item):
        return os.kill(os.getppid(), signal.SIGKILL) if item == 1 else item

    outcomes = dict(as_finished(work, range(3), 1, client.get_executor()))
    assert (outcomes[0], outcomes[2], "every worker that took it died" in str(outcomes[1])) == (0, 2, True)

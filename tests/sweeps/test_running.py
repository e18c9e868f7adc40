"""Results, failures and the record."""

import csv
import io
import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pyarrow.parquet
import pytest

from ibwire import Error, scenario
from ibwire.fabric import RateControl
from ibwire.scenario.sweeps import running
from ibwire.scenario.sweeps.charts import charts
from ibwire.scenario.sweeps.rows import columns_of, rows_of
from tests.browser import Browser
from tests.support import program

SHORT = {"traffic.0.count": 200}
VARY = {"link.ber": "1e-6..1e-5:x10"}


def noisy(**keywords):
    return scenario.sweep("noisy-cable", VARY, SHORT, **{"seeds": 2} | keywords)


def written(table, format, **keywords):
    table.write(out := io.BytesIO(), format=format, **keywords)
    return out.getvalue()


def resumed(**keywords):
    """How many runs came from the record, and the table."""
    counts = []
    table = noisy(progress=lambda done, _: counts.append(done), **keywords)
    return counts[0], table.rows


@pytest.fixture(scope="module")
def table():
    return noisy()


def test_each_row_is_what_a_single_run_gives(table):
    assert [(row["link.ber"], row["seed"]) for row in table.rows] == [(1e-6, 1), (1e-6, 2), (1e-5, 1), (1e-5, 2)]
    assert len({row["goodput_gbps"] for row in table.rows}) == 4
    for row in table.rows:
        results = scenario.run("noisy-cable", SHORT | {key: row[key] for key in table.keys})
        [entry] = results["traffic"]
        assert (row["goodput_gbps"], row["latency_ns.p99"]) == (entry["goodput_gbps"], entry["latency_ns"]["p99"])
        assert row["run.time_ns"] == results["time_ns"]


def test_every_executor_gives_the_same_bytes(table):
    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        for keywords in ({"jobs": 1}, {"executor": threads}, {"executor": processes, "jobs": 1}):
            assert written(noisy(**keywords), "csv") == written(table, "csv")


@pytest.mark.parametrize("has_executor", [False, True])
def test_a_failed_run_gets_a_row_and_is_tried_again(monkeypatch, tmp_path, table, has_executor):
    def failing(run):
        seed = dict(run.settings)["seed"]
        if seed in (3, 4):
            os.kill(os.getpid(), signal.SIGKILL if seed == 3 else signal.SIGTERM)
        return bytearray(1 << 60) if seed == 5 else 1 / 0 if seed == 6 else real(run)

    real, record = running._rows_of_run, tmp_path / "record"
    with monkeypatch.context() as patch, ThreadPoolExecutor(2) as pool:
        patch.setattr(running, "_rows_of_run", failing)
        found = noisy(seeds=6, record=record, executor=pool if has_executor else None)
    assert found.rows[:2] == table.rows[:2] and len(found.failures) == 8
    assert [(row["outcome"], row["error"]) for row in found.rows[2:6]] == [
        ("crashed", "its process was killed, perhaps for lack of memory"),
        ("crashed", "its process ended with signal 15 (Terminated)"),
        ("crashed", "there is not enough memory"),
        ("crashed", "ZeroDivisionError: division by zero"),
    ]
    count, rows = resumed(seeds=6, record=record)
    assert (count, {row["outcome"] for row in rows}) == (4, {"finished"})


def test_a_torn_or_damaged_record_loses_only_those_runs(tmp_path, table):
    record = tmp_path / "record"
    assert resumed(record=record) == (0, table.rows)
    whole = record.read_bytes()
    damaged = whole.replace(b'"sent":200', b'"sent":201', 1)
    for content, kept in ((whole, 4), (whole[:-1], 4), (whole[:-30], 3), (whole[:9], 0), (damaged, 3)):
        record.write_bytes(content)
        assert resumed(record=record) == (kept, table.rows)
        assert resumed(record=record) == (4, table.rows)


def test_a_record_is_not_used_for_a_changed_scenario(tmp_path):
    def kept(text, **overrides):
        counts = []
        (tmp_path / "s.toml").write_text(f'{text}\n[[traffic]]\nkind = "stream"\nfrom = "h0"\nto = "h1"\nsize = 1')
        scenario.sweep(
            tmp_path / "s.toml", {}, overrides, record=tmp_path / "r", progress=lambda n, _: counts.append(n)
        )
        return counts[0]

    assert [kept("version = 1"), kept("version = 1 # A comment"), kept("version = 1\nseed = 2")] == [0, 1, 0]
    assert kept("version = 1", duration="1us") == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"my notes", "not a sweep's record"),
        (b'{"format": "ibwire-sweep-record", "version": 2}\n', "is newer"),
        (b'{"format": "ibwire-sweep-record", "version": 1}\r\n', "an editor has changed it"),
    ],
)
def test_another_file_is_left_alone(tmp_path, content, cause):
    (path := tmp_path / "record").write_bytes(content)
    with pytest.raises(Error, match=cause):
        noisy(record=path)
    assert path.read_bytes() == content


def test_rows_follow_the_results():
    sizes = [{"size": 1024, "busbw": 1.5}, {"size": 2048, "busbw": 2.5}]
    traffic = [{"name": "a", "latency": None, "sent": 1}, {"name": "b", "latency": {"p50": 2}, "sizes": sizes}]
    rows = rows_of({"outcome": "finished", "drops_by_reason": {"x": 2, "y": 1}, "traffic": traffic})
    assert [(row["name"], row.get("busbw"), row["run.drops"]) for row in rows] == [
        ("a", None, 3),
        ("b", 1.5, 3),
        ("b", 2.5, 3),
    ]
    assert columns_of(rows)[:8] == [
        "outcome",
        "error",
        "name",
        "latency.p50",
        "size",
        "busbw",
        "sent",
        "run.drops_by_reason.x",
    ]
    [chart] = charts([], [{"run": 0, "seed": 0} | row for row in rows], ["busbw"])
    assert (chart.figure.layout.xaxis.ticktext, chart.figure.data[0].y) == (("1KiB", "2KiB"), (1.5, 2.5))


def test_the_plot_has_the_mean_and_the_spread_of_the_seeds(table):
    [line] = charts(table.keys, table.rows, None)[0].figure.data
    low, high = sorted(row["goodput_gbps"] for row in table.rows[2:])
    assert line.x == (1e-6, 1e-5)
    assert (line.y[1], line.error_y.array[1]) == pytest.approx(((low + high) / 2, (high - low) / 2))


def test_parquet_has_the_rows_with_their_types(table):
    assert pyarrow.parquet.read_table(io.BytesIO(written(table, "parquet"))).to_pylist() == table.rows
    mixed = scenario.sweep("noisy-cable", {"traffic.0.size": [64, "1KiB"], "seed": [2**64 - 1]}, SHORT)
    read = pyarrow.parquet.read_table(io.BytesIO(written(mixed, "parquet", fields=["sent"]))).to_pydict()
    assert (read["traffic.0.size"], read["size"], read["seed"]) == (["64", "1KiB"], [64, 1024], [2**64 - 1] * 2)


@pytest.mark.slow
def test_text_stays_text(tmp_path):
    names = ["=1+1", '<a href="x">b</a>,</script><script>alert(1)</script>', "\x1b[2J\r"]
    found = scenario.sweep("noisy-cable", {"traffic.0.name": names, "link.retry": [True, False]}, SHORT)
    rows = list(csv.DictReader(io.StringIO(written(found, "csv").decode(), newline="")))
    assert [row["traffic.0.name"] for row in rows[::2]] == ["'=1+1", *names[1:]]
    assert [row["link.retry"] for row in rows[:2]] == ["1", "0"]
    assert b"\x1b" not in written(found, "text")
    found.write(page := tmp_path / "page.html")
    browser = Browser(program("chromium"), tmp_path / "profile")
    try:
        browser.open(page)
        assert names[1] in browser.each("#plot0 .xtick text") and names[1] in browser.each("td")
        assert (browser.complaints, browser.requests, browser.each(".xtick a")) == ([], [page.as_uri()], [])
    finally:
        browser.close()


def test_a_rate_control_of_ones_own_is_used(tmp_path):
    class Fails(RateControl):
        def __init__(self, *_, **__):
            raise RuntimeError("mine")

    settings = {"protocol": "roce", "traffic.0.count": 64}
    [row] = scenario.sweep("fat-tree", {}, settings | {"topology.radix": 4}, rate_control=Fails).rows
    assert "mine" in row["error"]
    with pytest.raises(Error, match="has changed"):
        noisy(rate_control=Fails, record=tmp_path / "record")


def test_a_collective_has_a_row_for_each_size():
    settings = {"topology": {"kind": "single-switch", "hosts": 4}}
    settings["traffic"] = [{"kind": "all-reduce", "size": "4KiB", "max_size": "16KiB"}]
    found = scenario.sweep("all-reduce", {"protocol": ["infiniband", "roce"]}, settings)
    sizes = scenario.run("all-reduce", settings | {"protocol": "roce"})["traffic"][0]["sizes"]
    assert [size["size"] for size in sizes] == [4096, 8192, 16384]
    assert [{name: row[name] for name in sizes[0]} for row in found.rows[3:]] == sizes
    assert written(found, "text").split()[:7] == b"run protocol size outcome time_ns algbw busbw".split()


def test_a_collective_that_fails_shows_no_goodput():
    settings = {"sweep": {}, "traffic.0.size": "512KiB", "seed": 1}
    found = scenario.sweep("bad-cable", {"cable.leaf0:5.ber": [0, 1e-3]}, settings)
    assert [row["outcome"] for row in found.rows] == ["finished", "failed"]
    assert written(found, "text").split()[-4:] == [b"failed", b"-", b"-", b"-"]

"""The JSON keys and CSV columns of every command, from runs that between them fill every part of its output."""

import contextlib
import csv
import json
import re
import shlex
import tempfile
from pathlib import Path

import ibwire
from ibwire.topology import Topology, write_topology
from tests.analysis.made_up import US, timed
from tests.analysis.test_analyze_first_screen import PAUSE
from tests.cli.running import invoke
from tests.support import ROOT

STORED = Path(__file__).parent / "stored"
_SHORT = "--set traffic.0.count=4"
_SWEEP = f"emulate noisy-write {_SHORT} --vary link.ber=0,1e-9 --seeds 2 --jobs 1 --record sweep.record"
# Each output's label, its formats, and the commands that give it.
RUNS = [
    ("analyze", "json", ["analyze {captures}/rnr_nak.pcap", "analyze {captures}/rc_read.pcap",
                         "analyze {captures}/bad_icrc.B.pcap", "analyze credits.pcap", "analyze pauses.pcap",
                         "analyze storm.pcap"]),
    ("check", "json", ["check --explain {captures}/bad_icrc.B.pcap", "check twice.pcap"]),
    ("commands", "jsonl csv", ["commands {captures}/nvme.pcap.gz"]),
    ("commands --summary", "jsonl csv", ["commands --summary {captures}/nvme.pcap.gz"]),
    ("conform", "json", ["conform --target ibwire --suite {stored}/found.py",
                         "conform --target {stored}/targets.py:Buggy --suite {stored}/found.py"]),
    ("conform --list", "json", ["conform --list"]),
    ("diff", "json", ["diff {captures}/rc_read.pcap edited.pcap"]),
    ("dissect", "jsonl csv", ["dissect {captures}/rnr_nak.pcap"]),
    ("emulate", "json", [
        "emulate one-nak", "emulate one-replay", "emulate ping", "emulate ring-deadlock", "emulate small-headroom",
        "emulate cable-pull", "emulate stale-lid-map", "emulate partitions", f"emulate receiver-not-ready {_SHORT}",
        "emulate {stored}/scenario.toml", "emulate {stored}/scenario.toml --set protocol=roce",
    ]),
    ("emulate --vary", "json csv", [_SWEEP]),
    ("fuzz run", "json", ["fuzz run --call {stored}/targets.py:fragile --cases 200 --jobs 1"]),
    ("fuzz stateful", "json", ["fuzz stateful --target {stored}/targets.py:Buggy --shrink-time 0.1"]),
    ("messages", "jsonl", ["messages {captures}/rc_read.pcap"]),
    ("routes", "json", ["routes ring --switches 5 --engine min-hop", "routes ring --switches 4 --tables looping.txt"]),
    ("routes --trace", "json", ["routes ring --switches 4 --trace h0 h2"]),
    ("topology", "json", ["topology fat-tree --radix 4", "topology found.txt"]),
]  # fmt: skip
# Files that those runs leave: each one's label, its format, and its name.
FILES = [("fuzz run --output", "json", "findings/*.json"), ("messages --output", "jsonl", "messages/index.jsonl")]
_PREPARATIONS = [
    "messages {captures}/rc_read.pcap -o messages",
    "emulate one-replay --set capture.flow_control=true --pcap credits.pcap",
    "emulate small-headroom --set capture.host=h1 --set capture.flow_control=true --pcap pauses.pcap",
    "rewrite {captures}/rc_read.pcap edited.pcap --set reth.dma_len=1",
    "rewrite {captures}/rc_read.pcap twice.pcap --set bth.opcode=RC_SEND_MIDDLE",
    "routes ring --switches 4 -o looping.txt",
]
# Tables whose keys are data, such as the names of ports.
_KEYED_BY_DATA = re.compile(
    r"ports|drops_by_reason|managers\[\]\.events|lengths|loads|opcodes|rules|files\[\]\.counts"
    r"|outcomes|connections\[\]\.directions\[\]\.operations|nodes\[\]\.lids"
)
# Lists that no run fills. They hold only numbers or text, so they hide no keys.
_PLAIN_LISTS = {"cases[].notes", "damaged", "flaws", "missing", "notes", "opcodes", "roots", "routing.notes"}


def _keys(value, path=""):
    """Each key, and whether it holds an empty list or table."""
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, inner in value.items():
            inner_path = f"{path}.{'*' if _KEYED_BY_DATA.fullmatch(path) else key}".removeprefix(".")
            yield inner_path, inner in ([], {})
            yield from _keys(inner, inner_path)


def _run(command):
    places = {"captures": ROOT / "captures", "stored": STORED}
    result = invoke(*(word.format(**places) for word in shlex.split(command)))
    assert result.exit_code in (0, 1), f"ibwire {command}: {result.stderr}"
    return result.stdout


def _columns(label, texts):
    [names] = {tuple(next(csv.reader(text.splitlines()))) for text in texts}
    # A sweep's columns depend on its scenario, so they have no fixed places.
    return names if "--vary" in label else [f"{name} (column {place})" for place, name in enumerate(names, 1)]


def keys_in(texts, format="json"):
    documents = [line for text in texts for line in text.splitlines()] if format == "jsonl" else texts
    return {entry for document in documents for entry in _keys(json.loads(document))}


def _lines_of(label, format, texts):
    assert texts, f"nothing gave {label}"
    if format == "csv":
        names = _columns(label, texts)
    else:
        entries = keys_in(texts, format)
        names = sorted({key for key, _ in entries})
        unfilled = {key for key in names if (key, False) not in entries} - _PLAIN_LISTS
        assert not unfilled, f"{label}: add a run that fills {unfilled}, or its keys are not pinned"
    return [f"{label} {format}: {name}" for name in names]


def _send_every_packet_onwards(path):
    """Makes a forwarding loop of a ring's tables."""
    path.write_text(re.sub(r"(?m)^(0x[0-9a-f]{4}) \d{3}", r"\1 002", path.read_text()))


def _prepare():
    for command in _PREPARATIONS:
        _run(command)
    _send_every_packet_onwards(Path("looping.txt"))
    ibwire.write("storm.pcap", timed(*[PAUSE] * 101, gap_ns=200 * US))
    found = Topology()
    found.connect(found.add_host("h0", lids={1: 1}), found.add_host("h1", lids={1: 2}), speed="HDR", width=2)
    write_topology("found.txt", found)


def lines():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _prepare()
        for label, formats, commands in RUNS:
            for format in formats.split():
                yield from _lines_of(label, format, [_run(f"{command} --format {format}") for command in commands])
        for label, format, pattern in FILES:
            yield from _lines_of(label, format, [path.read_text() for path in Path().glob(pattern)])

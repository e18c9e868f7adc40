"""Markup, terminal escapes and formulas stay text, wherever they come from and whatever they are written to."""

import csv
import io
import json
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest

import ibwire
from ibwire import BTH, DETH, LRH, MAD, MadMethod, management
from ibwire.topology import read_topology
from tests.bridges.opensm_support import require_tools
from tests.capture import files
from tests.cli.running import invoke
from tests.support import SAMPLES, run_ibwire

MARKUP = "=evil</script></title><evil a='&amp;'>[/b]{0}%s,"
ESCAPES = "=evil\x1b]0;x\x07\x1b[2J\x9b2J\u202e\r\n=evil\udcff"
TEXTS = pytest.mark.parametrize("text", [MARKUP, ESCAPES], ids=["markup", "escapes"])


class Page(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag != "evil" and not any("evil" in name for name, _ in attributes)


def require_text(output):
    assert output.replace("\n", "").replace("\t", "").isprintable()
    assert "\n=evil\\udcff" not in output and "Traceback" not in output


def run(line, name, statuses=(0, 1)):
    """NAME is the hostile word. Returns all that was printed."""
    result = invoke(*(word.replace("NAME", name) for word in line.split()))
    assert result.exit_code in statuses, result.stderr
    output = result.stdout_bytes.decode()  # Strictly, so a stray byte fails.
    require_text(result.stderr)
    if line.endswith("html"):
        assert "\x1b" not in output
        Page().feed(output)
    elif line.endswith("csv"):
        require_text(output)
        cells = [cell for row in csv.reader(io.StringIO(output)) for cell in row]
        assert cells and not any(cell.startswith("=") for cell in cells)
    else:
        require_text(output)
    if line.endswith(("json", "jsonl")):
        has_lines = line.endswith("jsonl") or "--separately" in line
        assert list(map(json.loads, output.splitlines() if has_lines else [output]))
    return output + result.stderr


def raw(text):
    return text.encode(errors="surrogateescape")


@pytest.fixture
def name(text, tmp_path, monkeypatch, sweep_cache):
    """The text as a file's name."""
    monkeypatch.chdir(tmp_path)
    Path(text).parent.mkdir(parents=True, exist_ok=True)
    return text


def write_capture(name, text):
    """It has the text in every option that holds text, and as a node's description."""
    described = LRH(vl=15) / BTH(opcode=0x64) / DETH() / MAD(method=MadMethod.GET_RESPONSE) / management.SMP()
    described /= management.NodeDescription(text=text)
    frames = [
        bytes(packet) for sample in ("bad_icrc.B.pcap", "rnr_nak.pcap") for packet in ibwire.read(SAMPLES / sample)
    ]
    comment = [(1, raw(text))]
    blocks = [
        files.section(options=[(code, raw(text)) for code in (1, 2, 3, 4)]),
        *(
            files.interface(link, options=[(code, raw(text)) for code in (1, 2, 3, 12)])
            for link in (1, files.INFINIBAND)
        ),
        *(files.enhanced(frame, ticks, options=comment) for ticks, frame in enumerate(frames)),
        files.enhanced(bytes(described), len(frames), interface=1, options=comment),
    ]
    Path(name).write_bytes(b"".join(blocks))


@TEXTS
@pytest.mark.parametrize(
    ("line", "is_shown"),
    [
        ("dissect NAME", True),
        ("dissect NAME --verbose --all", True),
        *((f"dissect NAME --fields node_description.text --format {form}", True) for form in ("text", "csv", "jsonl")),
        *((f"check NAME NAME --explain --verbose --format {form}", True) for form in ("text", "json")),
        *((f"analyze NAME --all --format {form}", form != "text") for form in ("text", "json", "html")),
        *((f"analyze --separately NAME plain --format {form}", True) for form in ("text", "json")),
        ("analyze NAME plain", False),
        ("analyze NAME plain --format html", True),
        *((f"diff plain NAME --format {form}", False) for form in ("text", "json")),
        *((f"messages NAME --format {form}", False) for form in ("text", "jsonl")),
        ("commands NAME --payload nvme --format csv", False),
    ],
)
def test_in_a_capture_and_its_name(line, is_shown, text, name):
    write_capture(name, text)
    shutil.copy(SAMPLES / "rc_read.pcap", "plain")
    assert "evil" in run(line, name) or not is_shown


@TEXTS
def test_in_a_description_that_differs(text, name):
    write_capture(name, text)
    write_capture("plain", "plain")
    assert "evil" in run("diff plain NAME", name, [1])


@TEXTS
@pytest.mark.parametrize(
    "line",
    [
        *(f"{command} NAME" for command in ("dissect", "check", "analyze", "messages", "commands", "emulate")),
        *(
            f"{command} NAME"
            for command in ("topology", "routes", "routes pair --tables", "fuzz export out --seed-packets")
        ),
        "analyze --separately NAME NAME",
        "diff NAME NAME",
        "rewrite NAME out.pcap",
        "fuzz replay NAME --call builtins:len",
        "conform --target ibwire --suite NAME",
        "conform --target NAME:Mine",
        "emulate one-nak --rate-control NAME:Mine",
        "emulate one-nak --seeds 2 --record NAME",
        "emulate one-nak -o NAME/absent/out",
        "emulate one-nak --set link.length=NAME",
        "fuzz run -- NAME",
    ],
)
def test_in_a_file_that_is_refused_and_its_name(line, text, name):
    Path(name).write_bytes(raw(text))
    assert "evil" in run(line, name, [2])


@TEXTS
@pytest.mark.parametrize("form", ["text", "json"])
def test_in_the_name_of_a_fuzz_target_and_of_its_findings(form, text, name):
    Path(f"{name}.py").write_text(f"def parse(data):\n    assert len(data) > 50, {text!r}\n")
    assert "evil" in run(f"fuzz run --call NAME.py:parse --cases 500 --jobs 1 -o NAME --format {form}", name, [1])


def write_network(text):
    """A ring with a credit loop, whose every description has the text."""
    invoke("topology", "ring", "--switches", 5, "-o", "net")
    description = raw(text.replace("\r\n", ""))
    network = (
        Path("net").read_bytes().replace(b'# "h', b'# "%sh' % description).replace(b'# "s', b'# "%ss' % description)
    )
    Path("net").write_bytes(network)


def write_scenario(name):
    network, host = json.dumps(str(Path("net").absolute())), json.dumps(read_topology("net").hosts[0].name)
    Path(name).write_text(f"""
# {MARKUP}\u202e\x9b TOML allows no other escapes here.
version = 1
topology = {{kind = "ibnetdiscover", file = {network}}}
manager = [{{host = {host}}}]
traffic = [
    {{kind = "write", pattern = "shift", shift = 2, size = "8KiB", name = "{MARKUP}"}},
    {{kind = "ping", pattern = "shift", shift = 1}},
]
""")


@TEXTS
@pytest.mark.parametrize(
    "line",
    [
        *(f"topology net {options}" for options in ("-o -", "--format json", "")),
        *(f"routes net --engine min-hop {options}" for options in ("", "-o -", "--format json")),
        *(f"emulate NAME --format {form}" for form in ("text", "json", "html", "csv")),
        *(f"emulate NAME --seeds 2 --format {form}" for form in ("text", "json", "html", "csv")),
    ],
)
def test_in_a_topology_and_a_scenario_and_its_name(line, text, name):
    write_network(text)
    write_scenario(name)
    assert "evil" in run(line, name) or (line.startswith("topology") and "-o" not in line)


@pytest.mark.slow
@TEXTS
def test_in_a_served_subnet(text, name):
    require_tools()
    write_network(text)
    write_scenario("s.toml")
    done = run_ibwire("serve", "s.toml", "--manager", "scenario", "-o", "-", "--", "ibnetdiscover")
    assert done.returncode == 0 and b"evil" in done.stdout, done.stderr
    require_text((done.stdout + done.stderr).decode())

"""Each optional dependency, when it is missing and when it is there but broken."""

import sys
import tomllib

import pytest

from ibwire._extras import _EXTRAS
from tests.cli.running import started
from tests.support import ROOT, SAMPLES

# The module that is taken away, what uses it, and pip's arguments.
USES = [
    ("scapy", "ibwire.bridges.scapy", "scapy"),
    ("cocotb", "ibwire.bridges.cocotb", "cocotb cocotbext-axi"),
    ("cocotbext", "ibwire.bridges.cocotb_target", "cocotb cocotbext-axi"),
    ("hypothesis", "ibwire.fuzz.strategies", "hypothesis"),
    ("pyarrow", ["dissect", SAMPLES / "rc_read.pcap", "-o", "out.parquet"], "pyarrow"),
    ("pyarrow", ["emulate", "one-nak", "-o", "out.parquet"], "pyarrow"),
    ("distributed", ["check", SAMPLES / "rc_read.pcap", "--dask", "scheduler.json"], '"dask[distributed]"'),
]
IMPORTING = """
try:
    import {}
except ImportError as error:
    import ibwire
    assert isinstance(error, ibwire.Error)
    print(error, file=sys.stderr)
    sys.exit(2)
"""


def complaint(use, preparation, folder):
    """The one line with which a command fails, or an import."""
    is_module = isinstance(use, str)
    code = f"import sys\n{preparation}\n" + (
        IMPORTING.format(use) if is_module else "from ibwire.__main__ import main; main()"
    )
    with started(*[] if is_module else use, command=(sys.executable, "-Bc", code), cwd=folder) as process:
        [line] = process.communicate()[1].decode().splitlines()
    assert process.returncode == 2 and not (folder / "out.parquet").exists()
    return line


@pytest.mark.parametrize(("module", "use", "packages"), USES)
def test_a_missing_extra_gives_the_command_that_installs_it(module, use, packages, tmp_path):
    assert complaint(use, f"sys.modules[{module!r}] = None", tmp_path).endswith(f"run `pip install {packages}`")


@pytest.mark.parametrize(("module", "use", "packages"), USES)
def test_a_broken_one_gives_the_cause(module, use, packages, tmp_path):
    (tmp_path / f"{module}.py").write_text("import its_own_dependency")  # The working directory comes first.
    line = complaint(use, "", tmp_path)
    assert "installed but does not load (No module named 'its_own_dependency')" in line
    assert line.endswith(f"try `pip install --upgrade {packages}`")


def test_lack_of_memory_is_not_blamed_on_the_extra(tmp_path):
    (tmp_path / "pyarrow.py").write_text("raise ImportError('libarrow.so: failed to map segment from shared object')")
    assert complaint(USES[4][1], "", tmp_path) == "ibwire: there is not enough memory to load a library"


def test_the_commands_install_what_the_extras_do():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for extra in declared.keys() - {"test", "lint", "bench"}:
        assert _EXTRAS[extra][1].replace('"', "").split() == [one.partition(">")[0] for one in declared[extra]]

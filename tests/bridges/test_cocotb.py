import os
import re
import subprocess
import sys

import pytest

from ibwire import BTH, LRH, UDP, Ethernet, IPv4
from tests.support import ROOT, program, thoroughly

pytest.importorskip("cocotbext.axi")

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from ibwire.bridges.cocotb import from_frame, to_frame

LOOP = """`timescale 1ns / 1ps
module loop (
    input clk,
    input [23:0] kept_tdata, input [2:0] kept_tkeep, input kept_tvalid, kept_tready, kept_tlast, kept_tuser,
    input [15:0] bare_tdata, input bare_tvalid, bare_tready, bare_tlast,
    input [63:0] words_tdata, input [1:0] words_tkeep, input words_tvalid, words_tready, words_tlast
);
endmodule
"""


def run_example(*arguments, cwd):
    program("iverilog")
    # cocotb's runner behaves otherwise if it sees that it is under pytest.
    environment = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    command = [sys.executable, ROOT / "examples" / "cocotb" / "run.py", *arguments]
    result = subprocess.run(
        command, cwd=cwd, env=environment | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True, timeout=300
    )
    assert not os.listdir(cwd)
    return result


@pytest.mark.slow
def test_the_design_agrees_with_ibwire(tmp_path):
    result = run_example(cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    counts = re.search(r"(\d+) with a right ICRC, (\d+) with a wrong one, (\d+) not whole", result.stdout).groups()
    assert min(map(int, counts)) > 10


@pytest.mark.parametrize(("bug", "clue"), [("2", "the ECN field was not masked"), *thoroughly(("3", "bth.fecn"))])
@pytest.mark.slow
def test_a_planted_masking_bug_is_caught_and_explained(tmp_path, bug, clue):
    result = run_example("--bug", bug, "--width", "512", "--cases", "0", cwd=tmp_path)
    assert result.returncode == 1
    assert "icrc_ok: the design says 0x0 and should say 0x1" in result.stdout
    assert clue in result.stdout.partition("likely cause")[2]


def test_the_example_refuses_a_width_of_part_bytes(tmp_path):
    result = run_example("--width", "12", cwd=tmp_path)
    assert result.returncode == 2 and "multiple of 8" in result.stderr


@pytest.mark.slow
def test_the_bridge_in_a_simulator(tmp_path):
    program("iverilog")
    (tmp_path / "loop.v").write_text(LOOP)
    runner = get_runner("icarus")
    runner.build(sources=[tmp_path / "loop.v"], hdl_toplevel="loop", build_dir=tmp_path)
    assert get_results(runner.test(test_module="tests.bridges.cocotb_bench", hdl_toplevel="loop")) == (3, 0)


def test_frames_need_no_simulator():
    for packet in (Ethernet() / IPv4() / UDP() / BTH() / b"hi", LRH() / BTH()):
        assert from_frame(to_frame(packet), packet.link) == packet
    assert bytes(from_frame(to_frame(b""))) == b""
    with pytest.raises(TypeError, match="expected bytes, not int"):
        to_frame(5)

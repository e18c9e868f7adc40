"""Builds roce_checker.v with Icarus Verilog and runs bench.py on it. Exits with 1 if the design and ibwire differ."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bug", type=int, choices=range(4), default=0, help="plant a masking bug (see the Verilog)")
    parser.add_argument("--width", type=int, default=64, help="bits of tdata (default: 64)")
    parser.add_argument("--cases", type=int, default=50, help="how many mutated packets (default: 50)")
    parser.add_argument("--seed", type=int, default=0, help="of the mutations, idle cycles and back-pressure")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build here, and keep the waveform")
    options = parser.parse_args()
    if options.width < 8 or options.width % 8:
        parser.error("--width must be a multiple of 8, from 8")
    if options.cases < 0 or options.seed < 0:
        parser.error("--cases and --seed cannot be negative")
    if not shutil.which("iverilog"):
        parser.error("this needs Icarus Verilog: run `apt install iverilog`")

    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        runner = get_runner("icarus")
        common = {"hdl_toplevel": "roce_checker", "build_dir": folder, "waves": bool(options.keep)}
        parameters = {"WIDTH": options.width, "BUG": options.bug}
        runner.build(sources=[HERE / "roce_checker.v"], parameters=parameters, always=True, **common)
        plusargs = [f"+cases={options.cases}", f"+case_seed={options.seed}"]
        quiet = {"GPI_LOG_LEVEL": "ERROR", "PYTHONWARNINGS": "ignore::DeprecationWarning"}  # cocotbext-axi has some.
        results = runner.test(test_module="bench", plusargs=plusargs, seed=options.seed, extra_env=quiet, **common)
        tests, failures = get_results(results)
    return 1 if failures or not tests else 0


if __name__ == "__main__":
    sys.exit(main())

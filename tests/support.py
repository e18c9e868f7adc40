"""What tests in every folder share: outside files and programs, and the command."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "captures"
OUTSIDE_CAPTURES = ROOT.parent / "shared" / "captures"
THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"


def thoroughly(*cases):
    """Cases that repeat what quicker ones show, and that only the thorough profile runs."""
    return cases if THOROUGH else ()


def outside(name):
    """A file or folder of the reference captures, which are not part of the project."""
    path = OUTSIDE_CAPTURES / name
    if not path.exists():
        pytest.skip(f"../shared/captures/{name} is absent")
    return path


def program(name):
    path = shutil.which(name)
    if path is None:
        pytest.skip(f"{name} is not installed")
    return path


def run_ibwire(*arguments, stdin=b"", env=None, cwd=None):
    """Runs the command in a process of its own. Its output is bytes."""
    environment = {key: value for key, value in os.environ.items() if key not in ("FORCE_COLOR", "NO_COLOR")}
    return subprocess.run(
        [sys.executable, "-m", "ibwire", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=environment | {"PYTHONPATH": str(ROOT)} | (env or {}),
        cwd=cwd,
        timeout=120,
    )

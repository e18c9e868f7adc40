"""What tests in every folder share: outside files and programs, and the command."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "captures"
OUTSIDE_CAPTURES = Path(os.environ.get("IBWIRE_REFERENCE_CAPTURES") or ROOT.parent / "shared" / "captures")
THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"


def thoroughly(*cases):
    """Cases that repeat what quicker ones show, and that only the thorough profile runs."""
    return cases if THOROUGH else ()


def outside(name):
    """A file or folder of the reference captures, which are not part of the project."""
    path = OUTSIDE_CAPTURES / name
    if not path.exists():
        pytest.skip(f"the reference capture {name} is absent; IBWIRE_REFERENCE_CAPTURES names their folder")
    return path


def program(name):
    path = shutil.which(name)
    if path is None:
        pytest.skip(f"{name} is not installed")
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def has_ended(pid):
    """Waits for that. An orphan that nobody has reaped yet has ended too."""

    def is_over():
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
        except (FileNotFoundError, ProcessLookupError):
            return True

    return wait_until(is_over)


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

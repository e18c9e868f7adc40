"""Ways to run the command: in this process, in its own, and on a terminal."""

import contextlib
import os
import select
import subprocess
import sys

from click.testing import CliRunner

from ibwire.cli.main import ibwire
from tests.support import ROOT

COMMAND = (sys.executable, "-m", "ibwire")
_UNSET = dict.fromkeys(("FORCE_COLOR", "NO_COLOR", "PYTHONUNBUFFERED"))
PATIENCE_S = 60


def invoke(*arguments, stdin=b"", env=None):
    """In this process. An exception that would be a traceback fails the test."""
    return CliRunner(env=_UNSET | (env or {})).invoke(ibwire, list(map(str, arguments)), stdin, catch_exceptions=False)


def output_of(*arguments, stdin=b""):
    result = invoke(*arguments, stdin=stdin)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout_bytes


def refusal(*arguments, stdin=b""):
    """The one line with which the command fails."""
    result = invoke(*arguments, stdin=stdin)
    assert result.exit_code == 2
    [line] = result.stderr.splitlines()
    return line


@contextlib.contextmanager
def started(*arguments, env=None, command=COMMAND, **streams):
    environment = {key: value for key, value in os.environ.items() if key not in _UNSET}
    environment |= {"PYTHONPATH": str(ROOT), "TERM": "xterm"} | (env or {})
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    with subprocess.Popen([*command, *map(str, arguments)], env=environment, bufsize=0, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def available(file, wait_s=PATIENCE_S):
    """What can be read from a pipe or terminal, or nothing if nothing comes in time."""
    return os.read(file.fileno(), 1 << 16) if select.select([file], [], [], wait_s)[0] else b""


@contextlib.contextmanager
def terminal():
    """The screen to read from, and the device for the command to write to."""
    screen, device = os.openpty()
    with open(screen, "rb", 0) as reading, open(device, "wb", 0) as writing:
        yield reading, writing

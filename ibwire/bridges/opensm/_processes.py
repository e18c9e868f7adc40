"""The outside programs that a server starts: waiting for them, and reading what they wrote."""

import re
import shlex
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ibwire._errors import Error, ToolError
from ibwire._parallel import processes
from ibwire._words import last_lines, quoted
from ibwire.bridges.opensm._installed import find_program

if TYPE_CHECKING:
    from ibwire.bridges.opensm._server import Server

PATIENCE_S = 120.0

_SUBNET_UP = b"SUBNET UP"


def words_of(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise Error(f"{quoted(line)} cannot be split into words: {str(error).lower()}") from None


class Process:
    """A program that `Server.start` has started. It gets answers only while the server is serving."""

    def __init__(
        self, server: "Server", command: Sequence[str], environment: Mapping[str, str], folder: Path | None
    ) -> None:
        """Without a `folder` to work in, it has this process's own folder, terminal and output."""
        self._server, self._folder = server, folder
        self.command = list(command)
        with ExitStack() as files:
            streams: dict[str, Any] = {"in_foreground": True}
            if folder is not None:
                streams = {name: files.enter_context(open(folder / name, "wb")) for name in ("stdout", "stderr")}
                streams |= {"stdin": subprocess.DEVNULL, "cwd": folder}
            arguments = [find_program(command[0]), *command[1:]]
            self._process = processes.Process.of_command(arguments, env=environment, **streams)

    @property
    def status(self) -> int | None:
        """Its exit status, minus the signal that ended it, or None while it runs."""
        return self._process.end() if self._process.has_exited else None

    @property
    def output(self) -> str:
        """What it has written to standard output."""
        return self._read("stdout")

    @property
    def complaints(self) -> str:
        """What it has written to standard error."""
        return self._read("stderr")

    def wait(self, timeout: float | None = PATIENCE_S) -> int:
        """Serves until it ends, and returns its status. One that outlasts the timeout is stopped."""
        if not self._server.serve(timeout, until=lambda: self.status is not None):
            self.stop()
            raise self._failure(f"did not end within {timeout:g} s")
        return self._process.end()

    def stop(self) -> None:
        """Kills it, unless it has ended. To the subnet, it has crashed."""
        self._process.end()
        self._server._notice_deaths()

    def _read(self, name: str) -> str:
        if self._folder is None:
            return ""
        self._server._require_open()
        return (self._folder / name).read_text(errors="replace")

    def _failure(self, what: str) -> ToolError:
        said = last_lines(f"{self.output}\n{self.complaints}")
        return ToolError(f"`{shlex.join(self.command)}` {what}" + (f". Its output ends:{said}" if said else ""))


class OpenSM(Process):
    """An OpenSM that `Server.start_opensm` has started. Its log, cache and dumps are in `folder`."""

    def __init__(self, server: "Server", command: Sequence[str], environment: Mapping[str, str], folder: Path) -> None:
        self.folder = folder
        self._log = folder / "opensm.log"
        self._log.touch()
        self._log_read = 0
        places = {"OSM_CACHE_DIR": str(folder), "OSM_TMP_DIR": str(folder)}
        # -d2 has each line of the log written at once.
        logging = ["-d2", "--log_file", str(self._log), "--dump_files_dir", str(folder)]
        super().__init__(server, [command[0], *logging, *command[1:]], {**environment, **places}, folder)

    @property
    def log(self) -> str:
        return self._read(self._log.name)

    @property
    def errors(self) -> list[str]:
        """The lines of its log that have an error's number."""
        return [line for line in self.log.splitlines() if re.search(r"\bERR [0-9A-F]{4}", line)]

    def wait_until_up(self, timeout: float | None = PATIENCE_S) -> None:
        """Serves until it next reports SUBNET UP, and has fallen quiet. Call it after a change that needs a sweep."""
        self._has_reported()
        is_up = False

        def is_settled() -> bool:
            nonlocal is_up
            is_up |= self._has_reported()
            return self.status is not None or (is_up and self._server._is_quiet)

        if not self._server.serve(timeout, until=is_settled):
            raise self._failure(f"did not report SUBNET UP within {timeout:g} s")
        if self.status is not None:
            raise self._failure(f"has ended with status {self.status}")

    def sweep(self, timeout: float | None = PATIENCE_S) -> None:
        """Makes it read its files again and sweep the whole subnet, and waits for that."""
        self._begin_sweep()
        self.wait_until_up(timeout)

    def _begin_sweep(self) -> None:
        self._process.send_signal(signal.SIGHUP)
        self._server._sockets.thought.begin(self._process.pid)

    def _has_reported(self) -> bool:
        """Whether its log says SUBNET UP in the whole lines that have come since the last call."""
        with self._log.open("rb") as log:
            log.seek(self._log_read)
            lines = log.read().rpartition(b"\n")[0]
        self._log_read += len(lines)
        return _SUBNET_UP in lines

    def _failure(self, what: str) -> ToolError:
        said = last_lines(self.output + self.complaints + self.log)
        return ToolError(f"OpenSM {what}. Its output and its log end:{said}")

"""Where the results and the captures of a run may go."""

import os
import sys
from contextlib import suppress

from ibwire._errors import Error
from ibwire.capture.target import STANDARD_OUTPUT
from ibwire.cli.outputs import goes_to_terminal


def refuse_bad_outputs(output: str, captures: list[str]) -> None:
    if any(map(goes_to_terminal, captures)):
        raise Error("a capture is not for a terminal; give --pcap a file")
    places = [place_of(path) for path in captures if path != os.devnull]
    if place_of(output) in places:
        raise Error("the capture and the results would go to the same place; give --pcap and -o one each")
    if len(set(places)) < len(places):
        raise Error("two captures would go to the same place; give each its own file")


def place_of(path: str) -> object:
    """Equal for two names of one file, whether or not it exists yet."""
    with suppress(AttributeError, OSError, ValueError):
        status = os.fstat(sys.stdout.fileno()) if path in STANDARD_OUTPUT else os.stat(path)
        return status.st_dev, status.st_ino
    return "-" if path in STANDARD_OUTPUT else os.path.realpath(path)

"""Reads the file that `--rate-control` names."""

from collections.abc import Iterator
from contextlib import contextmanager

from ibwire._errors import Error
from ibwire._words import quoted
from ibwire.capture.claims import claim, shown, status_of
from ibwire.scenario.rate_controls import RateControlFile


@contextmanager
def rate_control_file(place: str | None) -> Iterator[RateControlFile | None]:
    """Within it, no output can replace FILE of FILE:CLASS."""
    if place is None:
        yield None
        return
    path, _, name = place.rpartition(":")
    if not path or not name.isidentifier():
        raise Error(f"--rate-control takes FILE:CLASS, such as mine.py:Halving, not {quoted(place)}")
    with open(path, "rb") as file, claim(status_of(file), shown(path), writing=False):
        yield RateControlFile(path, name, file.read())

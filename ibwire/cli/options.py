"""Options that mean the same in every command."""

import os
import sys
from typing import IO

import click

from ibwire._units import picoseconds
from ibwire._words import escaped

LAYOUT = "\n\t"  # What a message may keep of the characters that a terminal acts on.


def _all_of(_context: click.Context, _option: click.Parameter, filters: tuple[str, ...]) -> str | None:
    given = [text for text in filters if text.strip()]
    return " and ".join(f"({text})" for text in given) if len(given) > 1 else next(iter(given), None)


def in_seconds(text: str | float) -> float:
    """A bare number is seconds. A unit may follow it, as in a scenario."""
    try:
        return float(text)
    except ValueError:
        return picoseconds("a time", text) / 1e12


where_option = click.option(
    "--where",
    metavar="EXPR",
    multiple=True,
    callback=_all_of,
    help="Only frames that match, such as 'bth.dest_qp == 0x11 and not icrc.ok'. If repeated, all must match.",
)
link_option = click.option(
    "--link",
    type=click.Choice(["infiniband", "ethernet", "ip", "flow-control", "sll", "sll2"], case_sensitive=False),
    help="What the packets in hex text start with, where that cannot be told.",
)
payload_option = click.option(
    "--payload",
    metavar="KIND[:qp=N,N|:port=N]",
    multiple=True,
    help="What SENDs hold, where the capture does not say: ipoib, nvme, nvme-admin or srp. Can be repeated.",
)
text_or_json_option = click.option(
    "--format", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)
mtu_option = click.option(
    "--mtu",
    type=click.Choice([256, 512, 1024, 2048, 4096]),
    help="The path MTU. Without it, any of these passes.",
)


def is_terminal(stream: IO[str] | None) -> bool:
    """A standard stream is None if the process was started with it closed."""
    return stream is not None and stream.isatty()


def wants_colour(to_terminal: bool) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (to_terminal and os.environ.get("TERM") != "dumb")


def warn(message: str) -> None:
    """A warning that cannot be written changes neither the work nor the exit status."""
    try:
        click.echo(f"ibwire: {escaped(message, LAYOUT)}", err=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

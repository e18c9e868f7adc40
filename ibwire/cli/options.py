"""Options that mean the same in every command."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import click

from ibwire._units import picoseconds
from ibwire._words import escaped

LAYOUT = "\n\t"  # What a message may keep of the characters that a terminal acts on.

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*options: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _all_of(_context: click.Context, _option: click.Parameter, filters: tuple[str, ...]) -> str | None:
    given = [text for text in filters if text.strip()]
    return " and ".join(f"({text})" for text in given) if len(given) > 1 else next(iter(given), None)


def between(least: int, most: int) -> Callable[[Any], int]:
    """Like click's range, but it keeps a huge bound out of the help."""
    return lambda text: click.IntRange(least, most).convert(click.INT(text), None, None)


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
captures_option = click.option(
    "--captures",
    metavar="FOLDER",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Save the packets of each there, as NAME.pcap.",
)
target_option = click.option(
    "--target",
    "target_name",
    metavar="TARGET",
    help="ibwire, soft-roce, or MODULE:FACTORY or FILE.py:FACTORY for a function or class that makes a Target.",
)
set_option = click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    help="Change a key of the scenario, such as link.length=1km or traffic.0.count=10.",
)
pcap_option = click.option(
    "--pcap", metavar="OUT", help="Capture the first host's link, or the one in [capture], as pcap or pcapng."
)
mtu_option = click.option(
    "--mtu",
    type=click.Choice([256, 512, 1024, 2048, 4096]),
    help="The path MTU. Without it, any of these passes.",
)


def is_terminal(stream: IO[str] | None) -> bool:
    """A standard stream is None if the process was started with it closed."""
    return stream is not None and stream.isatty()


def warn(message: str) -> None:
    """A warning that cannot be written changes neither the work nor the exit status."""
    try:
        click.echo(f"ibwire: {escaped(message, LAYOUT)}", err=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

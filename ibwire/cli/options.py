"""Options that mean the same in every command."""

from typing import IO

import click

where_option = click.option(
    "--where",
    metavar="EXPR",
    help="Only frames that match, such as 'bth.dest_qp == 0x11 and not icrc.ok'.",
)
link_option = click.option(
    "--link",
    type=click.Choice(["infiniband", "ethernet", "ip", "flow-control", "sll", "sll2"], case_sensitive=False),
    help="What the packets in hex text start with, where that cannot be told.",
)


def is_terminal(stream: IO[str] | None) -> bool:
    """A standard stream is None if the process was started with it closed."""
    return stream is not None and stream.isatty()


def warn(message: str) -> None:
    click.echo(f"ibwire: {message}", err=True)

"""The `ibwire` command. One thin module for each subcommand."""

from ibwire.cli.main import main

__all__ = ["main"]

"""Emulations described in TOML files. See docs/scenarios.md."""

from ibwire.scenario.running import run
from ibwire.scenario.source import examples

__all__ = ["examples", "run"]

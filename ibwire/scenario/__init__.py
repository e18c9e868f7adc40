"""Emulations described in TOML files. See docs/reference/scenarios.md."""

from typing import TYPE_CHECKING

from ibwire import _lazy

if TYPE_CHECKING:
    from ibwire.scenario.running import run
    from ibwire.scenario.source import examples
    from ibwire.scenario.sweeps.running import sweep
    from ibwire.scenario.sweeps.table import Sweep
else:
    _HOMES = {
        "running": "run",
        "source": "examples",
        "sweeps.running": "sweep",
        "sweeps.table": "Sweep",
    }
    __getattr__, __dir__ = _lazy.hooks(__name__, _HOMES)

__all__ = ["Sweep", "examples", "run", "sweep"]

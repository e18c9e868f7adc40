"""Public names that are imported on first use, so that a command loads only what it runs."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def load(package: str, name: str, homes: Mapping[str, str], elsewhere: str = "") -> object:
    """For a package's `__getattr__`. `homes` has the names in each of its modules, with spaces between."""
    module = sys.modules[package]
    if name not in module.__all__:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    home = next((home for home, names in homes.items() if name in names.split()), elsewhere)
    value = getattr(import_module(f"{package}.{home}"), name)
    setattr(module, name, value)
    return value


def hooks(package: str, homes: Mapping[str, str]) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`."""
    module = sys.modules[package]
    return lambda name: load(package, name, homes), lambda: sorted({*vars(module), *module.__all__})

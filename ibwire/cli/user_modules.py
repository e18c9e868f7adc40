"""The Python modules and files that a command line names."""

import importlib
import os
import sys
from functools import lru_cache
from pathlib import Path
from types import ModuleType


def named_module(where: str) -> ModuleType:
    return imported(*found(where))


def found(where: str) -> tuple[str, bytes | None]:
    return (os.path.abspath(where), Path(where).read_bytes()) if where.endswith(".py") else (where, None)


def imported(where: str, source: bytes | None) -> ModuleType:
    """Its neighbours can be imported, as they could if Python were running it. A file's source travels to workers."""
    if (folder := os.getcwd() if source is None else os.path.dirname(where)) not in sys.path[:1]:
        sys.path.insert(0, folder)
    return importlib.import_module(where) if source is None else _module_of(where, source)


@lru_cache(maxsize=1)  # A worker is given the target again with every chunk.
def _module_of(path: str, source: bytes) -> ModuleType:
    module = sys.modules["_ibwire_target"] = ModuleType("_ibwire_target")
    module.__file__ = path
    exec(compile(source, path, "exec"), vars(module))
    return module

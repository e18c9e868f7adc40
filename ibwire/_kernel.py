"""The compiled kernel, with a helpful error where it has not been built."""

import os

try:
    from ibwire._native import ffi, lib
except ModuleNotFoundError as error:
    if error.name != "ibwire._native":
        raise
    raise ImportError(
        f"ibwire was imported from {os.path.dirname(__file__)}, where its C kernel is not built. "
        "If that is a source checkout, it hides any installed ibwire: start Python in another "
        "directory, or build in place with `make` or `pip install -e .`"
    ) from None

__all__ = ["ffi", "lib"]

"""The handle on the C engine."""

from typing import Any

from ibwire._kernel import ffi, lib


def new_engine() -> Any:
    engine = lib.ibw_engine_new()
    if not engine:
        raise MemoryError("there is no memory for the emulator")
    return ffi.gc(engine, lib.ibw_engine_free)


def checked(result: int) -> int:
    """Arguments are validated before they reach the engine, so a refusal is a bug."""
    if result == lib.IBW_OUT_OF_MEMORY:
        raise MemoryError("the emulator ran out of memory, and this fabric cannot be used any more")
    if result < 0:
        raise RuntimeError("the engine refused its arguments")
    return result

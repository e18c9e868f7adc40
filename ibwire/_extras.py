"""What to say when an optional dependency cannot be imported."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from ibwire._errors import Error
from ibwire._words import printable

NO_MEMORY = "failed to map segment"  # The dynamic loader's words.

# For each extra, the modules that it brings and pip's arguments.
_EXTRAS = {
    "cocotb": (("cocotb", "cocotbext"), "cocotb cocotbext-axi"),
    "dask": (("distributed",), '"dask[distributed]"'),
    "hypothesis": (("hypothesis",), "hypothesis"),
    "parquet": (("pyarrow",), "pyarrow"),
    "scapy": (("scapy",), "scapy"),
}


class MissingExtraError(Error, ModuleNotFoundError):
    pass


class BrokenExtraError(Error, ImportError):
    pass


@contextmanager
def needing(extra: str, user: str) -> Iterator[None]:
    """Goes around the imports of an extra. `user` is the part of ibwire that needs it."""
    modules, packages = _EXTRAS[extra]
    try:
        yield
    except ImportError as error:
        if NO_MEMORY in str(error):
            raise
        needs = f"{user} needs the `{extra}` extra"
        if not all(map(find_spec, modules)):
            raise MissingExtraError(f"{needs}: run `pip install {packages}`") from None
        cause = f"which is installed but does not load ({printable(str(error))})"
        raise BrokenExtraError(f"{needs}, {cause}: try `pip install --upgrade {packages}`") from error

"""Finding the outside programs and their library, or saying how to install them."""

import os
import re
import shutil
import sysconfig

from ibwire._errors import ToolError
from ibwire._words import quoted

_DIAGNOSTICS = re.compile(r"(ib[a-z]+|smp(query|dump)|sminfo|saquery|perfquery|vendstat|dump_fts)")


def _not_installed(what: str, package: str) -> ToolError:
    return ToolError(f"{what} is not installed: run `sudo apt-get install {package}`")


def find_library() -> str:
    folders = (f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}", "/usr/lib64", "/usr/lib", "/usr/local/lib")
    for folder in folders:
        if os.path.exists(path := f"{folder}/umad2sim/libumad2sim.so"):
            return path
    raise _not_installed("libumad2sim, which joins programs to an emulated subnet,", "libumad2sim0")


def find_program(name: str) -> str:
    """Debian keeps these in /usr/sbin, which is not on every user's path."""
    if path := shutil.which(name, path=f"{os.environ.get('PATH', os.defpath)}:/usr/sbin"):
        return os.path.abspath(path)
    if name == "opensm" or (_DIAGNOSTICS.fullmatch(name) and not shutil.which("ibnetdiscover", path="/usr/sbin")):
        raise _not_installed(name, "opensm" if name == "opensm" else "infiniband-diags")
    raise ToolError(f"there is no program {quoted(name)}")

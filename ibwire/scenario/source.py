"""Finds a scenario, by path or by name, and reads its TOML."""

import codecs
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from ibwire._errors import Error
from ibwire._words import quoted, suggestion
from ibwire.capture.claims import claim, naming_errors, shown, standard_stream, status_of

_EXAMPLES = Path(__file__).with_name("examples")
_MOST_BYTES = 16 << 20
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Source(NamedTuple):
    name: str  # Safe to print.
    text: str
    folder: str = os.curdir  # Where the files that it names are.
    inputs: ExitStack | None = None  # Holds those files open, so that no output is written over one.
    files: Mapping[str, bytes] | None = None  # Their contents by their paths, if it has travelled to a worker.

    def parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            hint = _hint(str(error), self.text)
            raise Error(f"{self.name}: this is not valid TOML: {error}{hint}") from None
        except (RecursionError, ValueError):
            raise Error(f"{self.name}: a value is too long or too deeply nested") from None


def _hint(message: str, text: str) -> str:
    if place := re.search(r"at line (\d+), column (\d+)", message):
        line = text.split("\n")[int(place[1]) - 1]
        if not message.startswith(("Invalid value", "Expected newline")):
            return f"; the line is {quoted(line)}"  # That shows a character that an editor does not.
        if line[int(place[2]) - 1 :].lower().startswith(("true", "false")):
            return "; true and false are in lower case"
    return '; text needs straight quotes, as in length = "100m"' * message.startswith(("Invalid value", "Expected new"))


def examples() -> dict[str, str]:
    """The names of the scenarios that come with ibwire, and what each shows."""
    paths = sorted(_EXAMPLES.glob("*.toml"), key=lambda path: path.stem)
    return {path.stem: path.read_text("utf-8").partition("\n")[0].removeprefix("# ") for path in paths}


@contextmanager
def open_source(scenario: str | os.PathLike[str]) -> Iterator[Source]:
    """While it is open, no output can be written over it. "-" is standard input."""
    with ExitStack() as cleanup:
        file: IO[bytes]
        if scenario == "-":
            name, file = standard_stream(writing=False)
        else:
            name, file = shown(scenario), cleanup.enter_context(open(_find(os.fspath(scenario)), "rb"))
        cleanup.enter_context(claim(status_of(file), name, writing=False))
        with naming_errors(name):
            content = file.read(_MOST_BYTES + 1)
        yield Source(name, _decode(name, content), os.path.dirname(scenario) or os.curdir, cleanup)


def _find(name: str) -> str | Path:
    """A file wins over an example of the same name."""
    if not os.path.isfile(name) and name.lower() in examples():
        return _EXAMPLES / f"{name.lower()}.toml"
    if os.sep not in name and not os.path.lexists(name):
        hint = suggestion(name, examples()) or "; `ibwire emulate --list` names the examples"
        raise Error(f"{shown(name)}: there is no such file or example{hint}")
    return name


def _decode(name: str, content: bytes) -> str:
    if len(content) > _MOST_BYTES:
        raise Error(f"{name}: this is too large for a scenario; the limit is {_MOST_BYTES >> 20} MiB")
    encoding = next((encoding for mark, encoding in _MARKS.items() if content.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and content[:2].count(0) == 1:  # UTF-16 without its mark.
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")  # What an older Windows editor makes of a micro sign.
    if "\0" in text:
        raise Error(f"{name}: this is not text, and a scenario is a TOML file")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")

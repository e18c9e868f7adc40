"""-o and --format, which work alike in every command."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress

import click

from ibwire._errors import Error
from ibwire.capture.claims import claim, shown, status_of
from ibwire.capture.suffixes import suggested_format
from ibwire.capture.target import STANDARD_OUTPUT, open_output
from ibwire.cli.exits import show
from ibwire.cli.options import Decorator, is_terminal, together

_NOT_FOR_A_TERMINAL = {"html": "an HTML page", "parquet": "Parquet"}


def report_options(*formats: str, default: str | None = "-", for_captures: str = "") -> Decorator:
    """For a command whose product is its report. `for_captures` is the advice if OUT is named as a capture."""

    def chosen(context: click.Context, _option: click.Parameter, given: str | None) -> str:
        output = context.params["output"] or "-"
        format = given or suggested_format(output) or "text"
        if format not in formats:
            advice = for_captures if for_captures and "pcap" in format else "choose another name, or give --format"
            offered = f"{', '.join(formats[:-1])} or {formats[-1]}"
            raise Error(f"{shown(output)}: the name says {format}, and {context.info_name} writes {offered}; {advice}")
        refuse_a_terminal(output, format)
        return format

    return together(
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            callback=chosen,
            help="By default, what the name of OUT suggests, or else text."
            + " html is one page, with plots." * ("html" in formats),
        ),
        # Eager, so that the format is chosen after it.
        click.option("-o", "--output", metavar="OUT", default=default, is_eager=True, help="Write to this file."),
    )


def product_options(metavar: str, about: str, *formats: str, default: str | None = None) -> Decorator:
    """For a command that makes files, and prints a report beside them."""

    def checked(_context: click.Context, _option: click.Parameter, output: str | None) -> str | None:
        if metavar == "FOLDER" and output in STANDARD_OUTPUT:
            raise click.BadParameter("a folder cannot go to standard output")
        if output is not None and (format := suggested_format(output)) not in (None, "text"):
            advice = "for the report, redirect standard output" if format in formats else "choose another name"
            raise Error(f"{shown(output)}: the name says {format}, which -o does not write here; {advice}")
        return "-" if output in STANDARD_OUTPUT else output

    return together(
        click.option("-o", "--output", metavar=metavar, default=default, callback=checked, help=about),
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            default="text",
            help="Of the report on standard output. By default text.",
        ),
    )


def refuse_a_misnamed(option: str, path: str | None, *formats: str) -> None:
    if path is not None and (format := suggested_format(path)) not in (None, *formats):
        raise Error(f"{shown(path)}: the name says {format}, and {option} writes {' or '.join(formats)}")


def goes_to_terminal(output: str) -> bool:
    return output in STANDARD_OUTPUT and is_terminal(sys.stdout)


def refuse_a_terminal(output: str, format: str) -> None:
    if format in _NOT_FOR_A_TERMINAL and goes_to_terminal(output):
        raise Error(f"{_NOT_FOR_A_TERMINAL[format]} is not for a terminal; name a file")


def wants_colour(output: str) -> bool:
    if output not in STANDARD_OUTPUT or os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (is_terminal(sys.stdout) and os.environ.get("TERM") != "dumb")


def refuse_to_replace(inputs: Iterable[str]) -> None:
    """Once the output is open, for inputs that are read elsewhere or whose faults do not end the command."""
    for name in inputs:
        with suppress(OSError):
            status = status_of(sys.stdin) if name == "-" else os.stat(name)
            with claim(status, "standard input" if name == "-" else shown(name), writing=False):
                pass


@contextmanager
def reporting(output: str) -> Iterator[Callable[[str], None]]:
    """Gives a function like `show`, which still reaches standard output while that is redirected."""
    stream, pieces = sys.stdout, list[str]()

    def print_now(text: str) -> None:
        with redirect_stdout(stream):
            show(text)

    with open_output(output) as out:
        yield print_now if output in STANDARD_OUTPUT else pieces.append
        out.write("".join(f"{text}\n" for text in pieces).encode(errors="backslashreplace"))

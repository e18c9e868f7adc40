"""The command group, and what becomes of errors and signals."""

import gc
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from ibwire._errors import Error
from ibwire._extras import NO_MEMORY
from ibwire._words import escaped
from ibwire.cli.analyze import analyze
from ibwire.cli.check import check
from ibwire.cli.commands import commands
from ibwire.cli.conform import conform
from ibwire.cli.diff import diff
from ibwire.cli.dissect import dissect
from ibwire.cli.emulate import emulate
from ibwire.cli.exits import BAD_INPUT, discard_output, disconnect_output, explain_memory_error, explain_os_error
from ibwire.cli.fields import fields
from ibwire.cli.fuzz import fuzz
from ibwire.cli.guiding import Guiding, redirect
from ibwire.cli.interop import interop
from ibwire.cli.messages import messages
from ibwire.cli.options import LAYOUT, warn
from ibwire.cli.rewrite import rewrite
from ibwire.cli.routes import routes
from ibwire.cli.rules import rules
from ibwire.cli.serve import serve
from ibwire.cli.topology import topology


class _Commands(Guiding):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _ending_plainly():  # --help and --version print from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _ending_plainly():
            return super().invoke(ctx)


@contextmanager
def _ending_plainly() -> Iterator[None]:
    """Below click's own handlers, which would exit with 1: that means "found something"."""
    try:
        yield
    except BrokenPipeError:
        discard_output()
        sys.exit(0)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except click.UsageError as error:
        if isinstance(error, click.NoSuchOption):
            redirect(error)
        error.message = escaped(error.message, LAYOUT)  # type: ignore[misc]  # It may repeat a file's name.
        raise
    except Error as error:
        _fail(str(error))
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # They hold what took the memory.
        _fail(explain_memory_error(error))
    except ImportError as error:
        if NO_MEMORY not in str(error):
            raise
        _fail("there is not enough memory to load a library")
    except OSError as error:
        discard_output()
        _fail(explain_os_error(error))


def _fail(message: str) -> NoReturn:
    warn(message)
    sys.exit(BAD_INPUT)


@click.group(
    cls=_Commands,
    commands=[
        analyze,
        dissect,
        check,
        diff,
        messages,
        commands,
        rewrite,
        emulate,
        serve,
        topology,
        routes,
        fuzz,
        conform,
        interop,
        fields,
        rules,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="ibwire")
def ibwire() -> None:
    """InfiniBand and RoCE at packet level.

    Exit status: 0 done; 1 a check, a comparison or a test found something; 2 bad usage or unreadable input.
    """


def _stop(number: int, _: object) -> NoReturn:
    """Exits by exception, so that a half-written output is removed, and without waiting on a stalled pipe."""
    disconnect_output()
    sys.exit(128 + number)


def main() -> None:
    gc.set_threshold(50_000, 10, 10)  # Commands make many objects and few cycles.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
            signal.signal(number, _stop)
    try:
        ibwire(prog_name="ibwire")
    finally:
        gc.freeze()  # The process is ending, and a large cluster would take a while to collect.

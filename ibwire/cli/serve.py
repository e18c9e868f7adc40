"""ibwire serve"""

import os
import shlex
import sys
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

import click

from ibwire._errors import Error
from ibwire.cli.exits import show
from ibwire.cli.options import pcap_option, set_option, warn
from ibwire.cli.outputs import refuse_a_misnamed, report_options

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ibwire.bridges.opensm import OpenSM, Server
    from ibwire.scenario.emulation import Emulation
    from ibwire.scenario.source import Source


@click.command(short_help="Serve a scenario to the real OpenSM and infiniband-diags.")
@click.argument("scenario")
@click.argument("command", metavar="[-- COMMAND...]", nargs=-1)
@set_option
@click.option("--host", metavar="NAME", help="Where OpenSM and the tools run. By default, the first host.")
@click.option(
    "--manager",
    type=click.Choice(["opensm", "scenario", "none"], case_sensitive=False),
    default="opensm",
    help="Who brings the subnet up: OpenSM (the default); the scenario, as in `emulate`; or a program that you start.",
)
@click.option("--opensm", "arguments", metavar="ARGUMENTS", help="More arguments for OpenSM, as in '-R ftree'.")
@click.option("--log", metavar="OUT", help="Save OpenSM's log.")
@pcap_option
@report_options("text", "json", default=None, for_captures="--pcap writes a capture")
def serve(
    scenario: str,
    command: tuple[str, ...],
    assignments: tuple[str, ...],
    host: str | None,
    manager: str,
    arguments: str | None,
    log: str | None,
    pcap: str | None,
    format: str,
    output: str | None,
) -> None:
    """Bring up the subnet of SCENARIO with the real OpenSM, and run its traffic over OpenSM's tables.

    Then run COMMAND, such as ibnetdiscover, perfquery or a shell, and exit with its status. Without one, print the
    variables that join such tools to the subnet, and serve until interrupted. With a COMMAND, the traffic's
    results are written only if -o is given.

    It needs Debian's opensm, infiniband-diags and libumad2sim0, and no InfiniBand hardware.
    """
    from ibwire._words import quoted
    from ibwire.bridges.opensm import Server
    from ibwire.bridges.opensm._installed import find_library, find_program
    from ibwire.bridges.opensm._processes import words_of
    from ibwire.bridges.opensm._scenario import ServedScenario
    from ibwire.capture.target import open_output
    from ibwire.cli.emulate_outputs import refuse_bad_outputs
    from ibwire.cli.emulate_run import warn_of, write_results
    from ibwire.scenario import running
    from ibwire.scenario.source import open_source

    output = output or (os.devnull if command else "-")
    if manager != "opensm" and (arguments is not None or log):
        raise Error(f"--opensm and --log are for the OpenSM that is started for you, and --manager {manager} has none")
    if "-" in (pcap, log):
        raise Error("standard output is for the tools and the results; give --pcap and --log a file")
    refuse_bad_outputs(output, [path for path in (pcap, log) if path])
    refuse_a_misnamed("--pcap", pcap, "pcap", "pcapng")
    find_library()
    for program in (*command[:1], *["opensm"] * (manager == "opensm")):
        find_program(program)
    opensm_words = words_of(arguments or "")

    with open_source(scenario) as source:
        emulation = _prepare(source, assignments, manager)
        assert emulation.cluster is not None
        with Server(emulation.cluster, host, report=warn) as server:
            served = ServedScenario(server, emulation, command)
            # Without a command only a signal ends it, so the files are finished as soon as the traffic is.
            with _saving_log(served.managers, log), nullcontext() if pcap is None else emulation.tap(pcap):
                with open_output(output) as out:
                    if not command:
                        _show_how(server, manager)
                    if manager == "opensm":
                        served.start_managers(opensm_words)
                    elif manager == "none" and not served.await_manager():
                        status = served.finish_command()
                        raise Error(f"{quoted(command[0])} has ended with status {status}, and the subnet is not up")
                    results = running.play(emulation) if manager == "scenario" else served.play()
                    write_results(results, format, output, out)
                    warn_of(results)
                status = served.finish_command()
            if not command:
                warn("serving until Ctrl-C")
                server.serve()
    sys.exit(status)


def _prepare(source: "Source", assignments: tuple[str, ...], manager: str) -> "Emulation":
    from ibwire.cli.emulate_run import naming
    from ibwire.scenario import running
    from ibwire.scenario.overrides import parse_assignment

    overrides = [parse_assignment(assignment) for assignment in assignments]
    with naming(source):
        emulation = running.prepare(source, overrides, is_served=manager != "scenario")
        return emulation if emulation.cluster else running.prepare(source, [*overrides, ("subnet.lmc", 0)])


def _show_how(server: "Server", manager: str) -> None:
    warn("to use the tools, give another shell these variables:")
    show("export " + " ".join(f"{name}={shlex.quote(text)}" for name, text in server.environment().items()))
    if manager == "none":
        warn("the traffic waits for a manager, such as: opensm -f $OSM_TMP_DIR/opensm.log")


@contextmanager
def _saving_log(managers: "list[OpenSM]", path: str | None) -> "Iterator[None]":
    """Even if OpenSM fails, since that is when it is wanted."""
    from ibwire._words import last_lines
    from ibwire.bridges.opensm import ToolError
    from ibwire.capture.target import open_output

    failure = None
    with open_output(path or os.devnull) as out:
        try:
            yield
        except ToolError as error:
            failure = error
        out.write("".join(opensm.log for opensm in managers).encode())
    if failure:
        raise failure
    if errors := [line for opensm in managers for line in opensm.errors]:
        warn(f"OpenSM has logged errors ({len(errors):,}); --log keeps them all. The first:{last_lines(errors[0])}")

"""ibwire fuzz"""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from ibwire._errors import Error
from ibwire.cli.exits import FOUND_SOMETHING, show
from ibwire.cli.fuzz_stateful import stateful
from ibwire.cli.guiding import Guiding
from ibwire.cli.options import between, in_seconds, mtu_option, together
from ibwire.cli.outputs import goes_to_terminal, product_options
from ibwire.cli.workers import executor_for, worker_options

if TYPE_CHECKING:
    from ibwire.fuzz import Mutator


_case_options = together(
    click.option(
        "--seed-packets", "seeds", metavar="CAPTURE", help="Valid packets to start from. By default, built-in ones."
    ),
    click.option(
        "--framing",
        type=click.Choice(["ipv4", "ipv6", "rocev1", "local", "global"], case_sensitive=False),
        help="Of the built-in seeds: RoCEv2 (ipv4, the default, or ipv6), RoCEv1, or native (local or global).",
    ),
    click.option("--keep", metavar="FIELD,...", multiple=True, help="Fields to leave as the seeds have them."),
    click.option("--seed", type=int, metavar="N", default=0, help="The same number gives the same cases."),
    mtu_option,
)
_target_options = together(
    click.option("--call", metavar="MODULE:FUNCTION", help="A Python function as the target; or FILE.py:FUNCTION."),
    click.option("--persistent", is_flag=True, help="Start COMMAND once. It answers each line of hex with a verdict."),
    click.argument("command", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED),
)


@click.group(cls=Guiding, commands=[stateful], short_help="Find the packets that a parser or a design mishandles.")
def fuzz() -> None:
    """Find the packets that a parser or a design mishandles.

    Exit status: 0 nothing found; 1 something found; 2 bad usage, or a target that does not work.
    """


@fuzz.command(short_help="Fuzz a target, and minimise and save what it mishandles.")
@_case_options
@click.option("--supported", metavar="EXPR", help="A filter, outside which the target may reject a good packet.")
@click.option(
    "--time", "seconds", type=in_seconds, metavar="SECONDS", help="How long to run. By default 30, or --cases."
)
@click.option("--cases", type=int, metavar="N", help="How many packets to try.")
@worker_options("Copies of the target", "one for each core, up to 8; or for each thread of the cluster")
@click.option(
    "--timeout", type=in_seconds, default=1.0, metavar="SECONDS", help="A longer wait is a hang. By default 1."
)
@product_options("FOLDER", "Where findings go. By default, findings.", "text", "json", default="findings")
@_target_options
def run(
    supported: str | None,
    seconds: float | None,
    cases: int | None,
    jobs: int | None,
    dask: str | None,
    timeout: float,
    output: str,
    format: str,
    call: str | None,
    persistent: bool,
    command: tuple[str, ...],
    **case_options: Any,
) -> None:
    """Give a target every opcode, every broken rule and then mutated packets. Report what it mishandles.

    The target is a function (--call) or a COMMAND. A command is run for each packet, which is on its
    standard input or in the file that @@ stands for. Crashes and hangs are always found. If the target
    prints `accept`, `reject` or `ignore`, so are wrong verdicts; and if it prints `accept bth.psn=7 ...`,
    so are misread fields. A function gets bytes, and returns True or False, or a dict such as
    {"bth.psn": 7}. Any exception is a crash.
    """
    from ibwire._parallel.spreading import MOST_JOBS
    from ibwire.cli import fuzz_report
    from ibwire.cli.fuzz_target import named_target
    from ibwire.fuzz import Campaign

    target, target_words = named_target(call, command, persistent)
    mutator = _mutator(**case_options)
    with ExitStack() as cleanup:
        if cluster := cleanup.enter_context(executor_for(dask)):
            jobs = jobs or min(cluster.threads, MOST_JOBS)
        campaign = Campaign(
            target, mutator, supported=supported, timeout=timeout, folder=output, jobs=jobs, executor=cluster
        )
        signals = cleanup.enter_context(_stopping_on_signals(campaign.stop))
        has_ended_well = False
        try:
            with fuzz_report.progress_of_campaign(cases, seconds) as progress:
                campaign.run(cases=cases, seconds=seconds, progress=progress)
            has_ended_well = True
        finally:
            if has_ended_well or campaign.result.findings:
                report = fuzz_report.as_json if format == "json" else fuzz_report.as_text
                show(report(campaign.result, target_words))
    sys.exit(FOUND_SOMETHING if campaign.result.findings else 128 + signals[0] if signals else 0)


@fuzz.command(short_help="Give a finding's packet to a target again.")
@click.argument("finding")
@click.option("--timeout", type=in_seconds, metavar="SECONDS", help="By default, that of the run that found it.")
@_target_options
def replay(finding: str, timeout: float | None, call: str | None, persistent: bool, command: tuple[str, ...]) -> None:
    """Give the minimal packet of FINDING, a .json file that `fuzz run` saved, to a target.

    The exit status is 1 if the target still mishandles it. A finding does not record its target.
    """
    from ibwire._words import printable
    from ibwire.cli.fuzz_target import named_target
    from ibwire.fuzz.campaign import replaying, saving

    stem, suffix = os.path.splitext(finding)
    if suffix == ".pcapng" and os.path.exists(f"{stem}.json"):
        raise Error(f"that capture is for Wireshark; give {printable(stem)}.json")
    saved = saving.load(finding)
    again = replaying.replay(saved, named_target(call, command, persistent)[0], timeout=timeout)
    if again is None:
        show("The target does not mishandle this packet.")
        return
    output = [f"  | {printable(line, 400)}" for line in again.output.splitlines()[:40]]
    show("\n".join([str(again), *output]))
    sys.exit(FOUND_SOMETHING)


@fuzz.command(short_help="Write cases as a capture, a corpus or vectors for an RTL bench.")
@click.argument("target", metavar="OUT")
@_case_options
@click.option("--cases", type=between(1, 1 << 62), default=1000, metavar="N", help="How many. By default 1000.")
@click.option(
    "--format",
    type=click.Choice(["capture", "corpus", "vectors"], case_sensitive=False),
    help="By default: capture for .pcapng, vectors for .hex, .mem or --width, and corpus for a name with no suffix.",
)
@click.option("--width", type=int, metavar="BITS", help="Of the AXI-Stream bus, for vectors. By default 64.")
def export(target: str, cases: int, format: str | None, width: int | None, **case_options: Any) -> None:
    """Write the cases that `fuzz run` would try, in the same order.

    A capture has a comment on each case. A corpus is a folder for libFuzzer or AFL++. Vectors are
    AXI-Stream beats for $readmemh.
    """
    from ibwire.capture.claims import claim, status_of
    from ibwire.capture.target import format_suffix
    from ibwire.fuzz import write_cases, write_corpus, write_vectors
    from ibwire.fuzz.campaign.order import Order

    suffix = format_suffix(target)
    by_name = {"pcapng": "capture", "pcap": "capture", "hex": "vectors", "mem": "vectors", "": "corpus"}.get(suffix)
    format = format or (
        "vectors" if width is not None and by_name != "capture" else "capture" if target == "-" else by_name
    )
    if format is None:
        raise Error("the name of OUT does not say what to write; give --format capture, corpus or vectors")
    if width is not None and format != "vectors":
        raise Error(f"--width is for vectors, and this is a {format}")
    if (target == "-" and format == "corpus") or (format == "capture" and goes_to_terminal(target)):
        raise Error(f"a {format} cannot go there; name a {'folder' if format == 'corpus' else 'file'} as OUT")
    chosen = map(Order(_mutator(**case_options)).case, range(cases))
    # The seeds have been read and closed, but they are still an input.
    seeds = case_options["seeds"]
    with claim(
        status_of(sys.stdin) if seeds == "-" else os.stat(seeds) if seeds else None, "--seed-packets", writing=False
    ):
        if format == "vectors":
            write_vectors(target, chosen, width=64 if width is None else width)
        else:
            (write_cases if format == "capture" else write_corpus)(target, chosen)


def _mutator(seeds: str | None, framing: Any, keep: tuple[str, ...], seed: int, mtu: int | None) -> "Mutator":
    from ibwire.fuzz import Mutator

    return Mutator(seeds, framing=framing, seed=seed, keep=keep, mtu=mtu)


@contextmanager
def _stopping_on_signals(stop: Callable[[], None]) -> Iterator[list[int]]:
    """Gives the signals that have come. Elsewhere they end the command at once, but here the report is due."""
    from ibwire._parallel.processes import STOP_SIGNALS

    received: list[int] = []

    def handle(number: int, _: object) -> None:
        received.append(number)
        stop()

    numbers = [n for n in STOP_SIGNALS if signal.getsignal(n) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

"""ibwire interop"""

import sys
from pathlib import Path

import click

from ibwire._errors import Error
from ibwire._table import heading, line
from ibwire._words import escaped
from ibwire.cli.exits import FOUND_SOMETHING, show
from ibwire.cli.options import between, captures_option, warn

_WIDTHS = {"trial": 24, "sent": 6, "received": 8, "dropped": 7, "seconds": 7, "result": 0}


@click.command(short_help="Run Linux's RDMA test programs against ibwire.")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--seed", type=between(0, 2**64 - 1), metavar="N", default=0, help="Chooses the data and the losses.")
@captures_option
@click.option("--list", "lists", is_flag=True, help="Name the trials, and run nothing.")
def interop(words: tuple[str, ...], seed: int, captures: Path | None, lists: bool) -> None:
    """Boot Linux with Soft-RoCE in QEMU, and be the other end of ibv_rc_pingpong, ibv_ud_pingpong and rping.

    A trial's name has the program, ibwire's role, the IP version, and `lossy` if frames are dropped. WORDs choose the
    trials whose names have them all. The guest is made from Debian's packages, and has no network but ibwire.
    The exit status is 1 if a trial fails.
    """
    from ibwire._words import quoted
    from ibwire.bridges.linux._guest import Guest
    from ibwire.bridges.linux._interop import TRIALS, run_trial

    wanted = {part for word in words for part in word.lower().split("-")}
    trials = [trial for trial in TRIALS if wanted <= set(trial.name.split("-"))]
    if not trials:
        raise Error(f"no trial's name has {quoted(' '.join(words))}; `ibwire interop --list` names them")
    if lists:
        show("\n".join(trial.name for trial in trials))
        return
    if captures is not None:
        captures.mkdir(parents=True, exist_ok=True)

    passed, widths = 0, [*_WIDTHS.values()]
    with Guest(report=warn) as guest:
        show("\n".join(heading([*_WIDTHS], widths, 1)))
        for trial in trials:
            failure, *counts, seconds = run_trial(guest, trial, seed, captures and captures / f"{trial.name}.pcap")
            passed += failure is None
            result = "pass" if failure is None else f"FAIL: {escaped(failure)}"
            show(line([trial.name, *map(str, counts), f"{seconds:.1f}", result], widths, 1))
    show(f"{passed} of {len(trials)} passed against Linux {escaped(guest.release)}")
    sys.exit(0 if passed == len(trials) else FOUND_SOMETHING)

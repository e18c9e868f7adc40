"""Linux's own test programs, with ibwire as the other end."""

import time
from pathlib import Path
from typing import NamedTuple

from ibwire.bridges.linux._bench import Bench, Failure, Losses
from ibwire.bridges.linux._guest import Guest
from ibwire.bridges.linux._pingpong import PingPong
from ibwire.bridges.linux._rping import Rping

_LOSS_PERIODS = {"rc": 16, "ud": 8, "rping": 24}


class Trial(NamedTuple):
    program: str
    role: str  # ibwire's.
    ipv6: bool
    is_lossy: bool

    @property
    def name(self) -> str:
        return f"{self.program}-{self.role}-{'ipv6' if self.ipv6 else 'ipv4'}{'-lossy' * self.is_lossy}"


TRIALS = tuple(
    Trial(program, role, ipv6=(role == "client") != is_lossy, is_lossy=is_lossy)
    for program in ("rc", "ud", "rping")
    for is_lossy in (False, True)
    for role in ("server", "client")
)


class Outcome(NamedTuple):
    """The counts are of RDMA frames."""

    failure: str | None
    sent: int
    received: int
    dropped: int
    seconds: float


def run_trial(guest: Guest, trial: Trial, seed: int = 0, capture: Path | None = None) -> Outcome:
    start, failure, own_seed = time.monotonic(), None, f"{seed} {trial.name}"
    losses = Losses(own_seed, _LOSS_PERIODS[trial.program]) if trial.is_lossy else None
    with Bench(guest, trial.ipv6, own_seed, losses, capture) as bench:
        try:
            if trial.program == "rping":
                Rping(bench, trial.role == "client").run()
            else:
                PingPong(bench, trial.program == "rc", trial.role == "client").run()
            if trial.is_lossy and not bench.dropped:
                raise Failure("no frame was dropped, so this shows nothing")
        except Failure as error:
            failure = str(error)
            if bench.job is not None:
                bench.job.stop()
                if last_lines := bench.job.output.strip().splitlines()[-3:]:
                    failure += f"; Linux said: {' / '.join(line.strip() for line in last_lines)}"
    return Outcome(failure, bench.sent, bench.received, bench.dropped, time.monotonic() - start)

"""Giving a finding's packet to a target again."""

import os
import time
from dataclasses import replace

from ibwire._errors import Error
from ibwire.fuzz.campaign.findings import Finding
from ibwire.fuzz.campaign.judging import Judge
from ibwire.fuzz.campaign.saving import load
from ibwire.fuzz.campaign.targets import FIRST_START, Runner, Target, checked, checked_timeout, refusal_text
from ibwire.fuzz.mutator import Mutator
from ibwire.wire.decode import decode


def replay(
    finding: Finding | str | os.PathLike[str], target: Target, *, timeout: float | None = None
) -> Finding | None:
    """Gives a finding's minimal packet to a target. Returns what is wrong now, or None if nothing is."""
    if not isinstance(finding, Finding):
        finding = load(finding)
    timeout = checked_timeout(finding.timeout if timeout is None else timeout)
    case = Mutator([decode(finding.seed_packet, finding.link)], mtu=finding.mtu).judge(finding.data)
    judge = Judge(finding.supported)
    with Runner(checked(target), timeout, FIRST_START * timeout) as runner:
        # The seed shows how long the target takes to start, and that it runs at all.
        began, control = time.monotonic(), runner.run(finding.seed_packet)
        runner.startup = 0 if control.word == "hang" else 2 * (time.monotonic() - began)
        runner.close()
        outcome = runner.run(case.data)
    if outcome.word == control.word == "failed":
        raise Error(f"the target cannot handle the finding's seed: {refusal_text(control, target)}")
    if (fault := judge.fault(case, outcome)) is None:
        return None
    return replace(finding, kind=fault.kind, happened=fault.message, output=fault.output)

"""What every process of a campaign must know, and the running of one chunk of its cases."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

from ibwire.fuzz.campaign.judging import Fault, Judge, broken_rules
from ibwire.fuzz.campaign.order import Order, order_of
from ibwire.fuzz.campaign.targets import Runner, Target
from ibwire.fuzz.campaign.twins import Twins
from ibwire.fuzz.case import Case
from ibwire.fuzz.differences import Difference, differences
from ibwire.fuzz.mutator import Mutator
from ibwire.wire.packet import Packet

_LONGEST_CHUNK_S, _COSTLY_S = 1.0, 0.02
# Of the cases like one that is known to be fatal, one in this many is still run: it might meet another bug.
_STILL_RUN = {"crash": 16, "hang": 512}


class Traits(NamedTuple):
    """What sets a case apart. As a pattern, None stands for any opcode or any scale."""

    opcode: int | None
    rules: frozenset[str]
    differences: frozenset[tuple[str, int | None]]

    def covers(self, case: "Traits") -> bool:
        return self.opcode in (None, case.opcode) and self.rules <= case.rules and self.differences <= case.differences


@dataclass
class Plan:
    target: Target
    mutator: Mutator
    supported: str | None
    timeout: float
    startup: float = 0.0

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, tuple(getattr(self, member.name) for member in fields(self))

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.supported)

    @cached_property
    def order(self) -> Order:
        return order_of(self.mutator)

    @cached_property
    def twins(self) -> Twins:
        return Twins(self.mutator, self.order.sweep)

    def case(self, position: int) -> Case:
        return self.order.case(position)

    def differences(self, case: Case, seed: Packet) -> list[Difference]:
        return differences(case.packet, self.twins.of(seed, case.opcode), seed)

    def traits(self, case: Case) -> Traits:
        found = self.differences(case, case.original)
        marks = frozenset((one.name, scale) for one in found for scale in (one.scale, None))
        return Traits(case.opcode, frozenset(broken_rules(case)), marks)

    def is_skipped(self, position: int, case: Case, fatal: Iterable[tuple[str, Traits]]) -> bool:
        traits = None
        for kind, pattern in fatal:
            if pattern.opcode in (None, case.opcode) and pattern.rules.issubset(case.rules):
                traits = traits or self.traits(case)
                if position % _STILL_RUN[kind] and pattern.covers(traits):
                    return True
        return False


class Chunk(NamedTuple):
    start: int
    end: int
    fatal: tuple[tuple[str, Traits], ...]


@dataclass
class ChunkResult:
    end: int  # Short of the chunk's, if it was slow.
    seconds: float = 0.0
    suspects: list[tuple[int, Fault, Traits]] = field(default_factory=list)
    tally: Counter[tuple[str, int | None, tuple[str, ...]]] = field(default_factory=Counter)  # Word, opcode, rules.


def run_chunk(plan: Plan, chunk: Chunk, runner: Runner | None = None) -> ChunkResult:
    if runner is None:
        with Runner(plan.target, plan.timeout, plan.startup) as runner:
            return run_chunk(plan, chunk, runner)
    result, began = ChunkResult(chunk.start), time.monotonic()
    while result.end < chunk.end and result.seconds < _LONGEST_CHUNK_S + 4 * plan.startup:
        position, case = result.end, plan.case(result.end)
        result.end += 1
        if plan.is_skipped(position, case, chunk.fatal):
            result.tally["skipped", None, ()] += 1
            continue
        outcome = runner.run(case.data)
        result.tally[outcome.word, case.opcode, tuple(case.rules)] += 1
        took, result.seconds = (elapsed := time.monotonic() - began) - result.seconds, elapsed
        if fault := plan.judge.fault(case, outcome):
            result.suspects.append((position, fault._replace(output=""), plan.traits(case)))
            if outcome.is_fatal and took > _COSTLY_S:  # The rest should wait until more is known of it.
                break
    return result

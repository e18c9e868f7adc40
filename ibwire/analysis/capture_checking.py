"""A whole capture against the rules of one packet and those that span packets, in one pass."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ibwire.analysis.checking import Checker, Violation
from ibwire.analysis.connections.engine import Engine
from ibwire.analysis.connections.spanning import SPANNING_RULES, Verdict, describe, rule_broken_by, verdicts
from ibwire.analysis.rules import find_rule
from ibwire.capture.reader import Reader
from ibwire.capture.source import Source
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName


class SpanningViolation(NamedTuple):
    """A rule that some packets break together. The first frame is the one that showed it."""

    rule: str
    frames: tuple[int, ...]
    message: str


class CaptureChecker(Checker):
    """Applies the rules that span packets too, in the same pass."""

    def __init__(self, mtu: int | None, ignore: Iterable[str], limit: int, selection: Filter) -> None:
        self._ignored = {find_rule_name(name) for name in ignore}
        super().__init__(mtu, self._ignored - SPANNING_RULES.keys(), limit)
        self._engine, self._selection = Engine(selection, limit), selection
        self._listed_so_far: Counter[str] = Counter()
        self.tally.analysis = self._engine.analysis

    def verdicts(self) -> list[Verdict]:
        return [verdict for verdict in verdicts(self._engine) if verdict.rule not in self._ignored]

    @property
    def has_found_something(self) -> bool:
        return bool(self.tally.faulty_packets) or any(verdict.violations for verdict in self.verdicts())

    def _spanning(self) -> Iterator[SpanningViolation]:
        for incident in self._engine.incidents():
            rule = rule_broken_by(incident)
            if rule and rule.name not in self._ignored and self._listed_so_far[rule.name] < self.tally.limit:
                self._listed_so_far[rule.name] += 1
                yield SpanningViolation(rule.name, tuple(filter(None, incident.frames)), describe(incident))

    def everything_in(self, reader: Reader) -> Iterator[Violation | SpanningViolation]:
        for batch in reader.batches(self._selection.fields):
            self._engine.look_ahead(batch)
            for found, last_frame in self._in_batch(batch, self._selection):
                self._engine.attend_to(last_frame)
                yield from found
                yield from self._spanning()
        self._engine.finish()
        yield from self._spanning()


def find_rule_name(name: str) -> str:
    key = name.strip().lower().replace("_", "-")
    return key if key in SPANNING_RULES else find_rule(name, also=SPANNING_RULES).name


def check_sequences(source: Source, *, where: str | None = None, link: LinkName | None = None) -> dict[str, Verdict]:
    """How a capture stands to each rule that spans packets, by the rule's name."""
    checker = CaptureChecker(None, (), 0, Filter(where))
    with Reader(source, link) as reader:
        for _ in checker.everything_in(reader):
            pass
    return {verdict.rule: verdict for verdict in checker.verdicts()}

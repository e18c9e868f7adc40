"""From faulty cases to findings: one for each bug, as nearly as can be told from outside.

Cases are taken strictly in order, and budgets count tries and not seconds, so that the findings depend
neither on the number of workers nor on their speed.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ibwire.analysis import RULES
from ibwire.fuzz.campaign.findings import Finding
from ibwire.fuzz.campaign.judging import Fault, broken_rules
from ibwire.fuzz.campaign.minimising import Minimiser, is_same
from ibwire.fuzz.campaign.plan import Plan, Traits
from ibwire.fuzz.campaign.saving import Folder
from ibwire.fuzz.campaign.targets import Runner
from ibwire.fuzz.case import Case
from ibwire.query.fields import FIELDS

_Key = tuple[str, str]  # A finding's kind and group.

OPCODE_ALONE = "the opcode alone"  # The group of faults that need no difference from a plain packet.
_MOST_FINDINGS = 200
_FIRST_BUDGET = 3000  # Tries, to which every second case adds one.
_COSTS = {"crash": 10, "hang": 100}
_ENOUGH_TO_GENERALISE = 3
_LEAST_TIMEOUT_S = 0.1
_OUTPUT_KEPT = 8000


class Triage:
    """`check_alive` raises if the target no longer handles its seed. Every packet would then seem to be a cause."""

    def __init__(
        self, plan: Plan, runner: Runner, folder: Folder | None, usual_seconds: float, check_alive: Callable[[], None]
    ) -> None:
        self._check_alive = check_alive
        self.findings: dict[_Key, Finding] = {}
        self.unexamined = self.unrepeatable = 0
        self._plan, self._runner, self._folder = plan, runner, folder
        self._patterns: dict[tuple[Traits, str, tuple[str, ...]], _Key] = {}  # With the fault's kind and subjects.
        self._subjects: dict[tuple[str, object], _Key] = {}
        self._alike: defaultdict[tuple[_Key, frozenset[str], frozenset[str]], list[Traits]] = defaultdict(list)
        self._spent = 0
        self._short_timeout = min(plan.timeout, max(_LEAST_TIMEOUT_S, 20 * usual_seconds))
        self.fatal: tuple[tuple[str, Traits], ...] = ()

    def consider(self, position: int, fault: Fault, traits: Traits) -> None:
        if self.fatal and self._plan.is_skipped(position, self._plan.case(position), self.fatal):
            return  # It was run only because its worker had not heard yet.
        is_affordable = self._spent < _FIRST_BUDGET + position // 2
        key = self._named_by(fault)
        explained = next(
            (key for (pattern, *how), key in self._patterns.items() if how == [*fault[:2]] and pattern.covers(traits)),
            None,
        )
        # A known crash is looked at again until its pattern is known, which spares the workers their restarts.
        known = explained or (key if fault.kind != "crash" or not is_affordable else None)
        if known and is_affordable and len(self._plan.case(position).data) < len(self.findings[known].data):
            self._examine(position, fault, traits, is_new=False)
        elif known:
            self._count(self.findings[known], traits.opcode)
        elif key is not None and (pattern := self._with_known_cause(key, traits)):
            self._learn(key, pattern, fault)
            self._count(self.findings[key], traits.opcode)
        elif len(self.findings) < _MOST_FINDINGS and (is_affordable or _speaks_for_itself(fault)):
            self._examine(position, fault, traits, is_new=key is None)
        else:
            self.unexamined += 1

    def _with_known_cause(self, key: _Key, traits: Traits) -> Traits | None:
        """The pattern of a case that has all that has caused this finding before. It needs no search."""
        for known, rules, names in self._alike:
            marks = frozenset(mark for mark in traits.differences if mark[0] in names and mark[1] is not None)
            if known == key and rules and rules <= traits.rules and len(marks) == len(names):
                return Traits(traits.opcode, rules, marks)
        return None

    def _named_by(self, fault: Fault) -> _Key | None:
        if fault.kind == "crash":
            return self._subjects.get((fault.kind, fault.subjects))
        keys = [self._subjects.get((fault.kind, subject)) for subject in fault.subjects]
        return None if fault.kind == "misread" and not all(keys) else next(filter(None, keys), None)

    def _examine(self, position: int, fault: Fault, traits: Traits, *, is_new: bool) -> None:
        case = self._plan.case(position)
        attempt = partial(self._attempt, self._short_timeout if fault.kind == "hang" else None)
        minimiser = Minimiser(self._plan, case, fault, attempt)
        draft = self._finding(position, minimiser)
        draft_key = (fault.kind, "")
        if is_new:  # Kept from the first moment, in case the run ends during the search.
            self._keep(draft_key, draft)
        again = attempt(case)
        if is_new and again is not None and again.kind in _COSTS:
            self._check_alive()
        if again is not None and is_same(again, fault):
            minimiser.find_cause()
            pattern = self._pattern(minimiser, traits.opcode)
            minimiser.try_plainest_opcode()
            key = self._named_by(minimiser.fault) or (fault.kind, _group(minimiser))
            if key not in self.findings or min(len(case.data), len(minimiser.case.data)) < len(self.findings[key].data):
                minimiser.shrink()
                if not self._improve(key, position, minimiser):
                    again = None
            if again is not None:
                self._learn(key, pattern, minimiser.fault)
                self._count(self.findings[key], traits.opcode)
        if again is None or not is_same(again, fault):
            self._note_unrepeatable(draft, fault)
        self.findings.pop(draft_key, None)
        if self._folder is not None and all(finding.path != draft.path for finding in self.findings.values()):
            self._folder.discard(draft.path)

    def _improve(self, key: _Key, position: int, minimiser: Minimiser) -> bool:
        """Keeps the minimal packet, if a new process with the full timeout mishandles it too."""
        earlier = self.findings.get(key)
        if earlier and len(earlier.data) <= len(minimiser.case.data):
            return True
        fault = self._confirmed(minimiser.case, minimiser.fault)
        if fault is None:
            return key in self.findings
        minimiser.fault = fault
        hits, opcodes = (earlier.hits, earlier.opcodes) if earlier else (0, ())
        finding = self._finding(position, minimiser)
        self._keep(key, replace(finding, group=key[1], minimized=True, hits=hits or 1, opcodes=opcodes))
        self.findings[key].hits = hits
        return True

    def _note_unrepeatable(self, draft: Finding, fault: Fault) -> None:
        """A crash is a bug whatever led up to it. A verdict may depend on state, and a hang on the machine's load."""
        if fault.kind != "crash":
            self.unrepeatable += 1
        elif (
            key := self._named_by(fault) or ("crash", f"{' at '.join(fault.subjects)}, after others")
        ) in self.findings:
            self.findings[key].hits += 1
        else:
            self._keep(key, replace(draft, group=key[1], repeatable=False))

    def _confirmed(self, case: Case, known: Fault) -> Fault | None:
        if known.kind in _COSTS:
            self._check_alive()
        self._runner.close()
        fault = self._plan.judge.fault(case, self._runner.run(case.data))
        return fault if fault is not None and is_same(fault, known) else None

    def _attempt(self, timeout: float | None, case: Case) -> Fault | None:
        outcome = self._runner.run(case.data, timeout)
        self._spent += _COSTS.get(outcome.word, 1)
        return self._plan.judge.fault(case, outcome)

    def _pattern(self, minimiser: Minimiser, opcode: int | None) -> Traits:
        marks = frozenset((difference.name, difference.scale) for difference in minimiser.differences())
        return Traits(opcode, frozenset(broken_rules(minimiser.case)), marks)

    def _learn(self, key: _Key, pattern: Traits, fault: Fault) -> None:
        if fault.kind in ("bad-accepted", "misread"):
            self._subjects = {(fault.kind, subject): key for subject in fault.subjects} | self._subjects
            return
        if _speaks_for_itself(fault):
            self._subjects[fault.kind, fault.subjects] = key
        names = frozenset(name for name, _ in pattern.differences)
        alike = self._alike[key, pattern.rules, names]
        alike.append(pattern)
        if (names or pattern.rules) and len({one.opcode for one in alike}) >= _ENOUGH_TO_GENERALISE:
            pattern = pattern._replace(opcode=None)
        if len({one.differences for one in alike}) >= _ENOUGH_TO_GENERALISE and (
            pattern.rules or names != {"payload.len"}
        ):
            pattern = pattern._replace(differences=frozenset((name, None) for name in names))
        if pattern.opcode is not None or pattern.rules or names:
            self._patterns[pattern, fault.kind, fault.subjects] = key
            if fault.kind in _COSTS:
                self.fatal = (*(old for old in self.fatal if not pattern.covers(old[1])), (fault.kind, pattern))

    @staticmethod
    def _count(finding: Finding, opcode: int | None) -> None:
        finding.hits += 1
        if opcode is not None and (name := FIELDS["bth.opcode"].text(opcode)) not in finding.opcodes:
            finding.opcodes += (name,)

    def _keep(self, key: _Key, finding: Finding) -> None:
        earlier = self.findings.get(key)
        self.findings[key] = finding
        if self._folder is not None:
            self._folder.save(finding, earlier.path if earlier else None)

    def _finding(self, position: int, minimiser: Minimiser) -> Finding:
        plan, first, case, fault = self._plan, self._plan.case(position), minimiser.case, minimiser.fault
        return Finding(
            kind=fault.kind,
            group=_group(minimiser),
            happened=fault.message,
            expected=_expectation(case),
            rules=tuple(case.rules),
            differences=tuple(difference.text for difference in minimiser.differences()),
            link=case.link,
            data=case.data,
            original=first.data,
            seed_packet=bytes(first.original),
            seed=plan.mutator.seed,
            case=position if first.number is None else first.number,
            in_sweep=first.number is None,
            changes=tuple(first.changes),
            mtu=plan.mutator.mtu,
            supported=plan.supported,
            timeout=plan.timeout,
            output=fault.output[:_OUTPUT_KEPT],
        )


def _speaks_for_itself(fault: Fault) -> bool:
    """Whether its group can be told without a search: by a rule, a field or the place of a crash."""
    return len(fault.subjects) > (fault.kind == "crash")


def _group(minimiser: Minimiser) -> str:
    fault = minimiser.fault
    if _speaks_for_itself(fault):
        return (" at " if fault.kind == "crash" else ", ").join(fault.subjects)
    names = {re.sub(r"^ipv[46]\.", "ip.", difference.name) for difference in minimiser.differences()}
    cause = ", ".join(broken_rules(minimiser.case) or sorted(names)) or OPCODE_ALONE
    return f"{fault.subjects[0]} with {cause}" if fault.subjects else cause


def _expectation(case: Case) -> str:
    if case.expected == "accept":
        return "accept it, and read its fields as they are"
    if case.expected == "either" or not (rules := broken_rules(case)):
        return "drop it or take it, and carry on"
    return str(RULES[rules[0]].reaction_to(case.packet))

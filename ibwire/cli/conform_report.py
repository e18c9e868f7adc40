"""Results of cases and of stateful fuzzing, as text and as JSON."""

import json
from collections.abc import Iterable
from typing import Any

from ibwire._table import listing
from ibwire._words import counted, printable
from ibwire.conformance import Case, Exploration, Mismatch, Result

VERSION = 1

_LONGEST_LINE = 400


def _safe(text: object, indent: str = "") -> str:
    return "\n".join(indent + printable(line, _LONGEST_LINE) for line in str(text).split("\n"))


def listed(cases: Iterable[Case], format: str) -> str:
    if format == "json":
        described = [{"name": case.name, "sentence": case.sentence} for case in cases]
        return json.dumps({"version": VERSION, "cases": described}, indent=2)
    return _safe("\n".join(listing([(case.name, case.sentence) for case in cases])))


def lines(result: Result) -> str:
    notes = "; ".join(result.script.notes) if result.skipped is None else result.skipped
    head = _safe(f"{result.verdict.replace('fail', 'FAIL')}  {result.case.name}{f' ({notes})' if notes else ''}")
    if result.failure is None:
        return head
    return "\n".join([head, *(_safe(text, " " * 6) for text in (result.case.sentence, result.failure) if text)])


def _failure(error: AssertionError | None) -> dict[str, Any] | None:
    if error is None:
        return None
    if not isinstance(error, Mismatch):
        return {"message": str(error)}
    details = {key: getattr(error, key) for key in ("step", "where", "field", "expected", "seen", "exchange")}
    return {"message": error.cause, "time_ns": error.time_ps / 1000} | details


def entry(result: Result) -> dict[str, Any]:
    return {
        "name": result.case.name,
        "sentence": result.case.sentence,
        "verdict": result.verdict,
        "notes": result.script.notes if result.skipped is None else [result.skipped],
        "failure": _failure(result.failure),
    }


def found(outcome: Exploration) -> dict[str, Any]:
    counts, finding = {"runs": outcome.runs, "steps": outcome.steps}, outcome.finding
    if finding is None:
        return counts | {"finding": None}
    details = {"source": finding.source, "repeatable": finding.repeatable, "failure": _failure(finding.failure)}
    return counts | {"finding": details}


def story(outcome: Exploration) -> str:
    if (finding := outcome.finding) is None:
        return f"Nothing found in {counted(outcome.runs, 'run')}, {counted(outcome.steps, 'step')}."
    doubt = "" if finding.repeatable else "\nIt passed when it was tried again, so the fault comes and goes."
    return f"Run {outcome.runs} failed, and shrank to this:\n\n{finding.source}\n{_safe(finding.failure)}{doubt}"

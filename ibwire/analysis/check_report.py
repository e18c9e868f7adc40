"""What `ibwire check` prints. Violations stream through, so memory stays flat."""

import json
import textwrap
from collections.abc import Iterable
from typing import IO

from ibwire._colours import ALARM, PLAIN, WARNING
from ibwire._words import counted
from ibwire.analysis.capture_checking import CaptureChecker, SpanningViolation
from ibwire.analysis.checking import Violation
from ibwire.analysis.connections.spanning import SPANNING_RULES
from ibwire.analysis.icrc.explanation import explain_icrc
from ibwire.analysis.rules import RULES

_JSON_VERSION = 1
_MOST_DUMPS = 3  # After these in a file, an explanation is only its diagnosis.


class TextReport:
    def __init__(self, out: IO[bytes], explain: bool, colour: bool, verbose: bool) -> None:
        self._out, self._explain, self._colour, self._verbose = out, explain, colour, verbose

    def _print(self, text: str) -> None:
        self._out.write(f"{text}\n".encode(errors="backslashreplace"))

    def _label(self, rule: str) -> str:
        is_note = rule in RULES and RULES[rule].is_note
        label = f"{rule} (a note)" if is_note else rule
        return f"{WARNING if is_note else ALARM}{label}{PLAIN}" if self._colour else label

    def add(self, name: str, violations: Iterable[Violation | SpanningViolation], checker: CaptureChecker) -> None:
        """A damaged file still gets the summary of what could be read."""
        is_read, dumps_left = False, _MOST_DUMPS
        try:
            for violation in violations:
                number = violation.packet.frame.number if isinstance(violation, Violation) else violation.frames[0]
                self._print(f"{name}: frame {number}: {self._label(violation.rule)}: {violation.message}")
                if self._explain and violation.rule == "bad-icrc" and isinstance(violation, Violation):
                    explanation = explain_icrc(violation.packet)
                    dumps_left -= 1
                    text = str(explanation) if dumps_left >= 0 else explanation.diagnosis
                    self._print(textwrap.indent(text, "    "))
            is_read = True
        finally:
            if is_read or checker.tally.packets:
                self._summarise(name, checker)
            self._out.flush()

    def _summarise(self, name: str, checker: CaptureChecker) -> None:
        tally, counts = checker.tally, checker.counts()
        if not tally.packets:
            verdict = "no InfiniBand or RoCE packet to check"
        elif tally.faulty_packets:
            verb = "breaks" if tally.faulty_packets == 1 else "break"
            verdict = f"{tally.faulty_packets:,} of {counted(tally.packets, 'packet')} {verb} a rule"
        elif checker.has_found_something:
            verdict = f"{counted(tally.packets, 'packet')}, each right by itself, break a rule together"
        else:
            verdict = f"{counted(tally.packets, 'packet')}, no rule broken"
        if tally.packets_without_crc:
            verdict += f"; {tally.packets_without_crc:,} had a CRC that was not captured"
        self._print(f"{name}: {verdict}")
        for rule, count in counts.items():
            unlisted = f", the first {tally.limit:,} listed" if count > tally.limit else ""
            self._print(f"  {self._label(rule)}, {counted(count, 'packet')}{unlisted}")
            self._print(f"    Rule: {RULES[rule].sentence}\n    A receiver should {RULES[rule].reaction}.")
        for one in checker.verdicts():
            cases = f"{one.passed:,} passed, {counted(one.violations, 'violation')}, {one.cannot_tell:,} unknown"
            if one.violations:
                self._print(
                    f"  {self._label(one.rule)}: violation ({cases})\n    Rule: {SPANNING_RULES[one.rule].sentence}"
                )
            elif self._verbose:
                self._print(
                    f"  {one.rule}: {one.verdict} ({cases if one.passed or one.cannot_tell else 'never applied'})"
                )
        if "bad-icrc" in counts and not self._explain:
            self._print("  --explain looks for the mistake behind a bad ICRC")

    def open(self) -> None:
        pass

    def paste(self, part: bytes) -> None:
        """Adds what another report, neither opened nor closed, wrote for one file."""
        self._out.write(part)
        self._out.flush()

    def close(self) -> None:
        pass


class JsonReport:
    def __init__(self, out: IO[bytes], explain: bool) -> None:
        self._out, self._explain, self._separator = out, explain, ""

    def open(self) -> None:
        self._write(f'{{"version": {_JSON_VERSION}, "files": [')

    def paste(self, part: bytes) -> None:
        if part:
            self._out.write(self._separator.encode() + part)
            self._separator = ","

    def _write(self, text: str) -> None:
        self._out.write(text.encode())

    def _entry(self, violation: Violation | SpanningViolation) -> dict[str, object]:
        if isinstance(violation, SpanningViolation):
            return {"frame": violation.frames[0], "note": False, **violation._asdict()}
        rule, header, offset, message, packet = violation
        entry = {"frame": packet.frame.number, "rule": rule, "note": RULES[rule].is_note, "header": header}
        entry |= {"offset": offset, "message": message, "reaction": str(RULES[rule].reaction_to(packet))}
        if self._explain and rule == "bad-icrc":
            explanation = explain_icrc(packet)
            return {**entry, "summed": explanation.summed.hex(), "mistakes": explanation.mistakes}
        return dict(entry)

    def add(self, name: str, violations: Iterable[Violation | SpanningViolation], checker: CaptureChecker) -> None:
        self._write(f'{self._separator}\n{{"file": {json.dumps(name)}, "violations": [')
        self._separator, is_read = ",", False
        try:
            for index, violation in enumerate(violations):
                self._write(f"{',' * bool(index)}\n  {json.dumps(self._entry(violation))}")
            is_read = True
        finally:
            totals = {key: getattr(checker.tally, key) for key in ("packets", "faulty_packets", "packets_without_crc")}
            verdicts = [{**verdict._asdict(), "verdict": verdict.verdict} for verdict in checker.verdicts()]
            rest = {**totals, "counts": checker.counts(), "verdicts": verdicts, "complete": is_read}
            self._write(f"\n], {json.dumps(rest)[1:]}")

    def close(self) -> None:
        self._write("\n]}\n")

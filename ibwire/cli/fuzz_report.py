"""A campaign's progress and its report."""

import json
import shlex
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ibwire._words import printable
from ibwire.analysis import RULES
from ibwire.cli.fuzz_hints import options_against
from ibwire.cli.options import is_terminal
from ibwire.cli.progress import late_bar, run_bar
from ibwire.fuzz.campaign import findings, saving
from ibwire.fuzz.campaign.running import DEFAULT_SECONDS, Coverage, Result
from ibwire.query.fields import FIELDS
from ibwire.wire.generated.constants import Opcode

_VERSION = 1
_OUTCOMES = {
    "accept": "accepted", "reject": "rejected", "ignore": "ignored", "done": "without a verdict",
    "failed": "ended with status 1", "crash": "crashed", "hang": "hung", "skipped": "skipped as known to be fatal",
}  # fmt: skip


@contextmanager
def progress_of_campaign(cases: int | None, seconds: float | None) -> Iterator[Callable[[Result], None] | None]:
    if not is_terminal(sys.stderr):
        yield None
        return
    limit, result = seconds or (None if cases else DEFAULT_SECONDS), Result()

    def status() -> dict[str, Any]:
        done = max(result.cases / cases if cases else 0, result.seconds / limit if limit else 0)
        covered = f"{len(_defined(result))} opcodes, {len(result.rules)} rules"
        return {"completed": done, "description": f"{result.cases:,} cases, {covered}, {len(result.findings)} found"}

    def show(latest: Result) -> None:
        nonlocal result
        result = latest
        update()

    with late_bar(run_bar, status) as update:
        yield show


def _replay_command(finding: findings.Finding, target: list[str]) -> str:
    path = str(finding.path)
    return shlex.join(["ibwire", "fuzz", "replay", "./" * path.startswith("-") + path, *target])


def as_json(result: Result, target: list[str]) -> str:
    report = {
        "version": _VERSION,
        **vars(result),
        "findings": [saving.as_json(one) | {"replay": _replay_command(one, target)} for one in result.findings],
        "opcodes": {FIELDS["bth.opcode"].text(opcode): vars(seen) for opcode, seen in sorted(result.opcodes.items())},
        "rules": {name: vars(result.rules.get(name, Coverage())) for name in RULES},
    }
    return json.dumps(report, indent=2)


def _finding_text(finding: findings.Finding, target: list[str]) -> str:
    options = " and ".join(options_against(finding))
    hint = f"  hint       if the target is right to refuse this, give {options}\n" * bool(options)
    return f"{finding}\n{hint}  replay     {printable(_replay_command(finding, target), 10_000)}\n"


def as_text(result: Result, target: list[str]) -> str:
    parts = [f"{number}. {_finding_text(finding, target)}" for number, finding in enumerate(result.findings, 1)]
    outcomes = ", ".join(
        f"{result.outcomes[word]:,} {text}" for word, text in _OUTCOMES.items() if result.outcomes[word]
    )
    lines = [("cases", f"{result.cases:,} in {result.seconds:.1f} s{': ' * bool(outcomes)}{outcomes}")]
    lines += [*_coverage(result), *(("note", note) for note in _notes(result))]
    parts += [textwrap.fill(text, 120, initial_indent=f"{label:<9}", subsequent_indent=" " * 9, break_on_hyphens=False)
              for label, text in lines]  # fmt: skip
    count = len(result.findings)
    return "\n".join([*parts, f"{count or 'No'} finding{'s' * (count != 1)}{', interrupted' * result.interrupted}."])


def _defined(result: Result) -> list[Opcode]:
    return [opcode for opcode in Opcode if opcode in result.opcodes]


def _coverage(result: Result) -> Iterator[tuple[str, str]]:
    sent = _defined(result)
    opcodes = f"{len(sent)} of {len(Opcode)} sent, and {len(result.opcodes) - len(sent)} undefined"
    rules = f"{len(result.rules)} of {len(RULES)} broken"
    if result.outcomes["accept"]:
        accepted = [opcode for opcode in sent if result.opcodes[opcode].accepted]
        opcodes += f"; {len(accepted)} accepted" + _listed("; never accepted", _unaccepted(sent, accepted))
        passed = [name for name, seen in result.rules.items() if seen.accepted]
        allowed = [name for name in passed if RULES[name].reaction.action == "either"]
        rules += _listed("; wrongly accepted", [name for name in passed if name not in allowed])
        rules += _listed("; accepted, as is allowed", allowed)
    yield "opcodes", opcodes
    yield "rules", rules + _listed("; never broken", [name for name in RULES if name not in result.rules])


def _unaccepted(sent: list[Opcode], accepted: list[Opcode]) -> list[str]:
    """A whole transport is named once."""
    partly = {opcode.name.partition("_")[0] for opcode in accepted}
    names = [opcode.name for opcode in sent if opcode not in accepted]
    return [
        *dict.fromkeys(n if n.partition("_")[0] in partly or "CNP" in n else f"{n.partition('_')[0]}_*" for n in names)
    ]


def _listed(title: str, names: list[str]) -> str:
    return f"{title}: {', '.join(names)}" if names else ""


def _notes(result: Result) -> Iterator[str]:
    if result.cases and not any(result.outcomes[word] for word in ("accept", "reject", "ignore")):
        yield "The target gave no verdicts (`accept`, `reject`, `ignore`), so only crashes and hangs could be found."
    if any(finding.kind == "crash" and finding.group.startswith("ValueError") for finding in result.findings):
        yield "Any exception is a crash. If ValueError is how your parser refuses a packet, catch it and return False."
    if any(finding.kind == "good-rejected" for finding in result.findings):
        yield (
            "A good packet is one that breaks no rule by itself. If the target is right to refuse one (another QP, PSN "
            "or key, another MTU, or an opcode that it lacks), have it answer `ignore`, or use --keep, --mtu or "
            "--supported."
        )
    if result.unrepeatable:
        yield f"Wrong verdicts and hangs that did not repeat, as a target with state gives: {result.unrepeatable:,}."
    if result.unexamined:
        yield f"Faulty cases that were not examined, since there were so many: {result.unexamined:,}."

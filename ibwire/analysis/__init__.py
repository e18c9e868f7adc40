"""Checking packets against the protocol's rules, and following, comparing and reassembling connections."""

from typing import TYPE_CHECKING

from ibwire import _lazy

if TYPE_CHECKING:
    from ibwire.analysis.capture_checking import check_sequences
    from ibwire.analysis.checking import Violation, check, violations
    from ibwire.analysis.connections.model import (
        Connection,
        Direction,
        End,
        File,
        Finding,
        Lane,
        Pauses,
        Report,
        Spread,
        Totals,
    )
    from ibwire.analysis.connections.running import analyze, analyze_each
    from ibwire.analysis.connections.spanning import Verdict
    from ibwire.analysis.diffing.judge import FieldDifference
    from ibwire.analysis.diffing.model import Comparison, Difference
    from ibwire.analysis.diffing.running import diff
    from ibwire.analysis.icrc.explanation import IcrcExplanation, explain_icrc
    from ibwire.analysis.page.rendering import analyze_to_html
    from ibwire.analysis.reassembling.model import Message
    from ibwire.analysis.reassembling.running import messages
    from ibwire.analysis.rules import RULES, Reaction, Rule
else:
    _HOMES = {
        "capture_checking": "check_sequences",
        "checking": "Violation check violations",
        "connections.model": "Connection Direction End File Finding Lane Pauses Report Spread Totals",
        "connections.running": "analyze analyze_each",
        "connections.spanning": "Verdict",
        "diffing.judge": "FieldDifference",
        "diffing.model": "Comparison Difference",
        "diffing.running": "diff",
        "icrc.explanation": "IcrcExplanation explain_icrc",
        "page.rendering": "analyze_to_html",
        "reassembling.model": "Message",
        "reassembling.running": "messages",
        "rules": "RULES Reaction Rule",
    }
    __getattr__, __dir__ = _lazy.hooks(__name__, _HOMES)


__all__ = [
    "RULES",
    "Comparison",
    "Connection",
    "Difference",
    "Direction",
    "End",
    "FieldDifference",
    "File",
    "Finding",
    "IcrcExplanation",
    "Lane",
    "Message",
    "Pauses",
    "Reaction",
    "Report",
    "Rule",
    "Spread",
    "Totals",
    "Verdict",
    "Violation",
    "analyze",
    "analyze_each",
    "analyze_to_html",
    "check",
    "check_sequences",
    "diff",
    "explain_icrc",
    "messages",
    "violations",
]

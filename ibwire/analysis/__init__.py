"""The protocol's rules, and checking packets against them."""

from ibwire.analysis.checking import Violation, check, violations
from ibwire.analysis.icrc import IcrcExplanation, explain_icrc
from ibwire.analysis.rules import RULES, Reaction, Rule

__all__ = ["RULES", "IcrcExplanation", "Reaction", "Rule", "Violation", "check", "explain_icrc", "violations"]

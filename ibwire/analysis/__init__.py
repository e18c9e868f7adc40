"""The protocol's rules, and checking packets against them."""

from ibwire.analysis.checking import Violation, check, violations
from ibwire.analysis.comparing import diff
from ibwire.analysis.diff_judge import Mismatch
from ibwire.analysis.difference import Comparison, Difference
from ibwire.analysis.icrc import IcrcExplanation, explain_icrc
from ibwire.analysis.message import Message
from ibwire.analysis.message_reading import messages
from ibwire.analysis.rules import RULES, Reaction, Rule

__all__ = ["RULES", "IcrcExplanation", "Reaction", "Rule", "Violation", "check", "explain_icrc", "violations"]
__all__ += ["Comparison", "Difference", "Message", "Mismatch", "diff", "messages"]

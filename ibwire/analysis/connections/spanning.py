"""The rules that span packets. Each chance to apply one is a pass, a violation, or something that cannot be told."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ibwire._kernel import lib
from ibwire._units import time_text
from ibwire.analysis.connections.causes import fill_in
from ibwire.analysis.connections.engine import Engine, Incident
from ibwire.wire.generated.headers import BTH


class SpanningRule(NamedTuple):
    name: str
    sentence: str
    words: str  # For a violation: {0} is the packet's own frame and {1} an earlier one.


class Verdict(NamedTuple):
    """How a capture stands to one rule that spans packets."""

    rule: str
    passed: int
    violations: int
    cannot_tell: int

    @property
    def verdict(self) -> Literal["pass", "violation", "cannot tell"]:
        """A pass only where the rule applied, and nothing was hidden from it."""
        return "violation" if self.violations else "pass" if self.passed and not self.cannot_tell else "cannot tell"


_TABLE = (
    SpanningRule("psn-sequence", "A new request takes the PSN after the last, counting one for each READ response.",
                 "PSN {psn} belongs to the responses of the READ in frame {1}"),
    SpanningRule("opcode-sequence", "The opcodes at consecutive PSNs make whole messages.",
                 "{opcode} at PSN {psn} cannot follow the packet in frame {1}"),
    SpanningRule("one-mtu", "A connection's FIRST and MIDDLE packets have one size, and no packet has more.",
                 "the payload has {found} bytes, but the connection's MTU is {expected}"),
    SpanningRule("write-length", "The payloads of a WRITE add up to the length in its RETH.",
                 "the WRITE has {found} bytes, but its RETH in frame {1} says {expected}"),
    SpanningRule("same-repeat", "A repeated PSN has the same opcode and length, and a resumed READ asks for the rest.",
                 "PSN {psn} is not as it was in frame {1}"),
    SpanningRule("answers-request", "No response is for a PSN that has not been requested.",
                 "PSN {psn} is answered, but the requests have reached only {found}, in frame {1}"),
    SpanningRule("ack-order", "The MSN does not fall as the PSN rises.",
                 "the MSN is {found}, but it was {expected} by frame {1}"),
    SpanningRule("msn-step", "The MSN grows by the messages completed.",
                 "the MSN has grown by {found} since frame {1}, but {expected} messages were completed"),
    SpanningRule("one-nak", "A gap draws one sequence NAK, not one for each later packet.",
                 "PSN {psn} is NAKed a third time since frame {1}, with no retry between"),
    SpanningRule("nak-heeded", "After a sequence NAK, the requester goes back to its PSN.",
                 "the retries start at PSN {found}, but the NAK in frame {1} asked for {expected}"),
    SpanningRule("read-responses", "Responses suit their READ or atomic in kind, opcode and size.",
                 "the response at PSN {psn}, with {found} bytes, does not suit the request in frame {1}"),
    SpanningRule("same-atomic", "An atomic that is answered again returns the same value.",
                 "it returns {found_u64}, but returned {expected_u64} in frame {1}"),
    SpanningRule("rnr-wait", "After an RNR NAK, the requester waits for as long as it was asked to.",
                 "for the third time it came too soon: {found_time} after frame {1}, which asked for {expected_time}"),
    SpanningRule("ack-req-answered", "A request for an ACK is answered. Loss can hide that, so this is never violated.",
                 ""),
    SpanningRule("silent-after-error", "After a fatal NAK, nothing later is acknowledged.",
                 "PSN {psn} is acknowledged, though frame {1} refused PSN {found}"),
    SpanningRule("retry-limit", "A requester retries no more often than the CM exchange agreed.",
                 "this is retry {found}, but the exchange in frame {1} agreed on {expected}"),
    SpanningRule("credit-limit", "A port sends no more blocks on a lane than its credit limit allows.",
                 "on lane {psn}, FCTBS is {found}, which is past the limit of {expected} that frame {1} still has"),
)  # fmt: skip
_BY_CAUSE = {getattr(lib, f"IBW_SPAN_{rule.name.upper().replace('-', '_')}"): rule for rule in _TABLE}
SPANNING_RULES = {rule.name: rule for rule in _TABLE}


def rule_broken_by(incident: Incident) -> SpanningRule | None:
    return _BY_CAUSE.get(incident.cause)


def describe(incident: Incident) -> str:
    found, expected = incident.detail, incident.other
    values = {"found": found, "found_u64": found % 2**64, "found_time": time_text(1000 * max(found, 0))}
    values |= {"expected": expected, "expected_u64": expected % 2**64, "expected_time": time_text(1000 * abs(expected))}
    opcode = BTH._FIELDS[0].text(found & 0xFF).removeprefix("RC_")
    return fill_in(_BY_CAUSE[incident.cause].words, incident.frames, psn=incident.psn, opcode=opcode, **values)


def verdicts(engine: Engine) -> Iterator[Verdict]:
    analysis = engine.analysis
    for cause, rule in _BY_CAUSE.items():
        yield Verdict(rule.name, analysis.passed[cause], analysis.counts[cause], analysis.unknown[cause])

"""The kernel's causes, as findings in plain sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ibwire._kernel import lib
from ibwire._units import time_text
from ibwire._words import counted
from ibwire.analysis.connections.engine import Incident
from ibwire.analysis.connections.model import Finding
from ibwire.wire.numbers import PSN_MODULUS

_MOST_FRAMES = 12


class _Cause(NamedTuple):
    """In `words`: {a} sent the packets concerned and {b} is its peer; {0} to {3} are the incident's frames, and a
    part in [ ] is left out if one of its frames is unknown; {time} and {detail} are its detail; {n} is the count."""

    kind: str
    noun: str
    words: str
    certain: bool = True


def _table(**causes: _Cause) -> dict[int, _Cause]:
    return {getattr(lib, f"IBW_{name}"): cause for name, cause in causes.items()}


_REQUEST, _RESPONSE = "request packet", "READ or atomic response"
CAUSES = _table(
    LOST_BEFORE_TAP=_Cause("packet-lost", _REQUEST,
        "{n} from {a} {was} lost before the tap: PSN {psn} is missing[ before frame {0}][, was NAKed in frame {1}]"
        "[ and was sent again from frame {2}]"),
    LOST_AFTER_TAP=_Cause("packet-lost", _REQUEST,
        "{n} from {a} {was} lost or damaged after the tap: PSN {psn} passed[ in frame {0}], yet {b} NAKed it in "
        "frame {1}"),
    LOST_SOMEWHERE=_Cause("packet-lost", _REQUEST,
        "{n} from {a} did not arrive in order: {b} NAKed PSN {psn} in frame {1}, and this capture cannot tell where "
        "it was lost, or whether it was only late", False),
    LOST_WITHOUT_NAK=_Cause("packet-lost", _REQUEST,
        "{n} from {a} {was} probably lost: it went back to PSN {psn} in frame {1} as if for a NAK, but the capture has "
        "none, so it cannot tell a loss from lateness or a very short timeout", False),
    LOST_TAIL=_Cause("packet-lost", _REQUEST,
        "{n} from {a} {was} lost before the tap at the end of a message, where no later packet could draw a NAK: PSN "
        "{psn} should have followed frame {0}, and came only in frame {2}"),
    RESPONSE_LOST_BEFORE_TAP=_Cause("response-lost", _RESPONSE,
        "{n} from {b} {was} lost before the tap: PSN {psn} is missing[ near frame {0}], and {a} asked again in "
        "frame {2}"),
    RESPONSE_LOST_AFTER_TAP=_Cause("response-lost", _RESPONSE,
        "{n} from {b} {was} lost or late after the tap: PSN {psn} passed, yet {a} asked for it again in frame {2}"),
    RESPONSE_LOST_SOMEWHERE=_Cause("response-lost", _RESPONSE,
        "{n} from {b} {was} probably lost: PSN {psn} was asked for or sent again[ in frame {2}][ in frame {1}], and "
        "without both directions surely paired the capture cannot tell where", False),
    ACK_LOST=_Cause("ack-lost", "ACK",
        "{n} from {b} {was} lost after the tap, or came too late: frame {1} acknowledged PSN {psn}, yet {a} sent it "
        "again in frame {2}"),
    TIMEOUT_ANSWERED=_Cause("timeout", "time",
        "{a} timed out {times}: after {time} it sent PSN {psn} again in frame {2}, though an answer had passed the tap "
        "in frame {1}"),
    TIMEOUT_UNANSWERED=_Cause("timeout", "time",
        "{a} timed out {times}: after {time} with no answer it sent PSN {psn}[ of frame {0}] again in frame {2}, and "
        "this tap cannot tell a lost request from a lost or slow answer", False),
    TIMEOUT_FOR_RESPONSE=_Cause("timeout", "time",
        "{a} timed out {times}: it waited {time} for a response that was lost, and asked again in frame {2}"),
    TIMEOUT_AFTER_NAK=_Cause("timeout", "time",
        "{a} timed out {times}: the NAK in frame {1} was lost after the tap or ignored, and only after {time} did it "
        "send PSN {psn} again, in frame {2}"),
    TIMEOUT_ONE_SIDED=_Cause("timeout", "time",
        "{a} probably timed out {times}: after {time} it sent PSN {psn} again in frame {2}, and with no answers in "
        "view the capture cannot tell that from a wait for a NAK or a receive", False),
    RETRIES_EXHAUSTED=_Cause("retries-exhausted", "time",
        "{a} {ran} out of retries: it sent PSN {psn} again {detail_times}, from frame {0} to frame {1}, without "
        "getting further{unless}"),
    NOT_READY=_Cause("receiver-not-ready", "RNR NAK",
        "{b} had no receive posted, and sent {n}: the one in frame {1} made PSN {psn} wait {time}"),
    NEVER_READY=_Cause("retries-exhausted", "time",
        "{a} {ran} out of RNR retries: PSN {psn} was refused for want of a receive {detail_times}, from frame {0} to "
        "frame {1}, and was not sent again{unless}"),
    REFUSED_INVALID=_Cause("invalid-request", "request",
        "{b} refused {n} from {a} as invalid (a bad opcode, length or alignment, or an operation that is not enabled): "
        "PSN {psn}[ in frame {0}] drew the NAK in frame {1}, which ends the connection"),
    REFUSED_ACCESS=_Cause("remote-access-error", "request",
        "{b} denied access to {n} from {a} (a wrong R_Key, a range outside the region, or a missing right): PSN {psn}"
        "[ in frame {0}] drew the NAK in frame {1}, which ends the connection"),
    REFUSED_OPERATION=_Cause("remote-operational-error", "request",
        "{b} could not carry out {n} from {a} (a bad receive, or on Linux one that is too short): PSN {psn}[ in frame "
        "{0}] drew the NAK in frame {1}, which ends the connection"),
    DAMAGED=_Cause("bad-icrc", "packet",
        "{n} from {a} had a bad ICRC, so {was} damaged before the tap or summed wrongly: see frame {0}, where "
        "`ibwire check --explain` may say how"),
    DAMAGED_ON_LINK=_Cause("bad-vcrc", "packet", "{n} from {a} had a bad VCRC: frame {0} was damaged on its last link"),
    REORDERED_BEFORE_TAP=_Cause("reordered", "packet",
        "{n} from {a} {was} overtaken before the tap: PSN {psn} came after a later one[, which is in frame {0}]"),
    REORDERED_AFTER_TAP=_Cause("reordered", "packet",
        "{n} from {a} {was} overtaken after the tap: PSN {psn} was NAKed in frame {1}, but frame {3} shows that it "
        "arrived before its repeat could"),
    DUPLICATED=_Cause("duplicate", "packet",
        "{n} from {a} came twice with no retry to explain it: frame {1} repeats PSN {psn}[ of frame {0}], though the "
        "capture cannot tell that from a retry whose other packets it missed", False),
    COPIED=_Cause("duplicate", "packet",
        "{n} from {a} {was} duplicated before the tap: frame {1} is a copy of frame {0}, PSN {psn}"),
    ANSWERED_TWICE=_Cause("duplicate", "response",
        "{n} from {a} came twice, so it or its request was duplicated: frame {1} is a copy of frame {0}, PSN {psn}"),
    MARKED=_Cause("ecn-marked", "packet",
        "A congested switch before the tap marked {n} from {a} with ECN CE or FECN, from frame {0} on"),
    GAP_PROVEN=_Cause("capture-gap", "PSN",
        "The capture misses {n} from {a} that the network did not lose: {psns}[ after frame {0}] never appears, yet "
        "frame {2} acknowledges it"),
    GAP_UNREPAIRED=_Cause("capture-gap", "PSN",
        "The capture misses {n} from {a}: {psns}[ after frame {0}] never appears, and was not sent again as a lost one "
        "would be, unless the capture ends too soon"),
    GAP_UNRELIABLE=_Cause("capture-gap", "PSN",
        "{n} from {a} {is} missing, such as {psns} before frame {1}: UC sends nothing again, so this tap cannot tell "
        "a packet lost before it from one that the capture missed", False),
    WRONG_START=_Cause("wrong-start-psn", "time",
        "{a} began at PSN {detail} in frame {1}, but the CM exchange[ in frame {0}] had agreed on {psn}"),
)  # fmt: skip
# For a finding that has several causes.
_ALSO = {
    lib.IBW_LOST_BEFORE_TAP: "before the tap", lib.IBW_LOST_TAIL: "before the tap", lib.IBW_LOST_AFTER_TAP: "after it",
    lib.IBW_RESPONSE_LOST_BEFORE_TAP: "before the tap", lib.IBW_RESPONSE_LOST_AFTER_TAP: "after it",
}  # fmt: skip


class Seen(NamedTuple):
    """One cause in one flow."""

    cases: int
    incidents: list[Incident]
    sender: str
    receiver: str


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def fill_in(words: str, frames: tuple[int, ...], **values: object) -> str:
    """Leaves out each part in [ ] that names an unknown frame."""
    kept = []
    for index, part in enumerate(words.replace("]", "[").split("[")):
        if not index % 2 or all(frame for place, frame in enumerate(frames) if f"{{{place}}}" in part):
            kept.append(part)
    return "".join(kept).format(*frames, **values)


def _is_certain(incident: Incident) -> bool:
    is_ending = incident.cause in (lib.IBW_RETRIES_EXHAUSTED, lib.IBW_NEVER_READY)
    return bool(incident.other) if is_ending else CAUSES[incident.cause].certain


def _sentence(seen: Seen) -> str:
    first = seen.incidents[0]
    cause, is_ending = CAUSES[first.cause], first.cause in (lib.IBW_RETRIES_EXHAUSTED, lib.IBW_NEVER_READY)
    # With only the responses in view, an incident is reported on their flow.
    a, b = (seen.receiver, seen.sender) if first.other and not is_ending else (seen.sender, seen.receiver)
    last = (first.detail - 1) % PSN_MODULUS
    return fill_in(
        cause.words, first.frames, a=a, b=b, psn=first.psn, detail=first.detail, detail_times=_times(first.detail),
        n=counted(seen.cases, cause.noun), times=_times(seen.cases), time=time_text(1000 * max(first.detail, 0)),
        psns=f"PSN {first.psn}" if last == first.psn else f"the run from PSN {first.psn} to {last}",
        was="was" if seen.cases == 1 else "were", ran="ran" if first.other else "may have run",
        unless="" if first.other else ", though the capture cannot tell whether it would have tried once more",
        **{"is": "is" if seen.cases == 1 else "are"},
    )  # fmt: skip


def findings_of(causes: Iterable[Seen]) -> Iterator[Finding]:
    """One for each kind. It speaks of its commonest cause, and counts the others."""
    by_kind: dict[str, list[Seen]] = defaultdict(list)
    for seen in causes:
        by_kind[CAUSES[seen.incidents[0].cause].kind].append(seen)
    for kind, group in by_kind.items():
        main, *others = sorted(group, key=lambda seen: (-seen.cases, seen.incidents[0].time_ns))
        places: Counter[str] = Counter()
        for seen in others:
            is_opposite = seen.sender != main.sender and seen.incidents[0].cause == main.incidents[0].cause
            places["the other way" if is_opposite else _ALSO.get(seen.incidents[0].cause, "")] += seen.cases
        more = " and ".join(f"{count:,} more {place}".rstrip() for place, count in places.items())
        frames = [
            frame for seen in (main, *others) for incident in seen.incidents for frame in incident.frames if frame
        ]
        yield Finding(
            kind,
            tuple(sorted(list(dict.fromkeys(frames))[:_MOST_FRAMES])),
            f"{_sentence(main)}{f' (and {more})' if more else ''}.",
            sum(seen.cases for seen in group),
            _is_certain(main.incidents[0]),
            main.incidents[0].time_ns,
        )

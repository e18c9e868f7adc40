"""What a run is made of. A move is relative to the state that it finds, so any list of moves is a valid run."""

from collections.abc import Collection, Iterator, Mapping
from random import Random
from typing import NamedTuple

from ibwire.analysis.rules import RULES
from ibwire.conformance.notation import PSNS

# The weights of each choice. The first is the simplest.
RESPONDER_MOVES = {"request": 10, "receive": 3, "resend": 5, "duplicate": 4, "stray": 1}
REQUESTER_MOVES = {"post": 10, "ack": 5, "respond": 7, "nak": 3, "rnr": 2, "timeout": 2, "stale": 1, "fatal-nak": 0.3}
OPERATIONS = {"write": 3, "send": 2, "read": 3, "write-imm": 1, "send-imm": 1, "fetch-add": 1, "compare-swap": 1}
MISHAPS = {"": 10, "lose": 3, "repeat": 2, "swap": 2, "pause": 1, "break": 2}
FAULTS = {"": 100, "wrong-rkey": 1, "past-end": 2, "before-start": 1, "overflow": 2, "no-first": 1, "no-last": 1}
FAULTS |= {"wrong-total": 1, "small-receive": 2}
# Where receivers may choose there is no oracle, and a group address is not the target's alone.
BREAKABLE = [name for name, rule in RULES.items() if rule.reaction.action != "either" and name != "multicast-not-ud"]
AVOIDABLE = {
    *RESPONDER_MOVES,
    *REQUESTER_MOVES,
    *OPERATIONS,
    *MISHAPS,
    *FAULTS,
    *BREAKABLE,
    "fence",
    "response-gap",
} - {""}
MOST_MTUS = 4  # In a message.


class Move(NamedTuple):
    """Each kind uses the members that make sense for it. The defaults are the simplest."""

    kind: str
    operation: str = "write"
    mtus: int = 0  # A message has this many MTUs,
    extra: int = 4  # and this many bytes.
    place: int = 0  # Where in its part of the region.
    fault: str = ""  # What is wrong with a request.
    mishap: str = ""  # What the network does to one of the packets.
    pick: int = 0  # Which packet, or which of whatever else there is to choose from.
    way: int = 0


class Plan(NamedTuple):
    moves: tuple[Move, ...]
    psn: int = 0  # The first, in both directions.
    mtu: int = 256
    retries: int = 6
    reads: int = 4  # Outstanding, in both directions.


def draw(random: Random, length: int, avoid: Collection[str]) -> Plan:
    def allowed(weights: Mapping[str, float]) -> dict[str, float]:
        return {name: weight for name, weight in weights.items() if name not in avoid}

    def one_of(weights: Mapping[str, float]) -> str:
        return random.choices(list(weights), list(weights.values()))[0]

    sides = [allowed(side) for side in (RESPONDER_MOVES, REQUESTER_MOVES, RESPONDER_MOVES | REQUESTER_MOVES)]
    kinds, operations = random.choice([side for side in sides if side]), allowed(OPERATIONS)
    faults, mishaps = allowed(FAULTS), allowed(MISHAPS)
    moves = tuple(
        Move(
            one_of(kinds),
            one_of(operations),
            random.choice([0, 0, 0, 1, 1, 2, 2, MOST_MTUS - 1]),
            random.choice([0, 0, 1, 2, 3, 4, 255, random.randrange(256)]),
            random.choice([0, -1, random.randrange(4096)]),
            one_of(faults),
            one_of(mishaps),
            random.randrange(60),
            random.randrange(1000),
        )
        for _ in range(length)
    )
    psn = random.choice([0, random.randrange(PSNS), PSNS - random.randint(1, 12), PSNS // 2 - random.randint(1, 12)])
    return Plan(moves, psn, random.choice([256, 256, 1024]), random.choice([1, 2, 6, 6]), random.choice([1, 2, 4]))


def shorter(plan: Plan) -> Iterator[Plan]:
    moves, size = plan.moves, len(plan.moves) // 2
    while size:
        yield from (plan._replace(moves=moves[:at] + moves[at + size :]) for at in range(0, len(moves), size))
        size //= 2


def simpler(plan: Plan) -> Iterator[Plan]:
    """Each is less than the plan in some way, so shrinking ends."""
    for name, value in Plan._field_defaults.items():
        if getattr(plan, name) != value:
            yield plan._replace(**{name: value})
    if plan.psn:  # A bug at the wrap needs the moves that lead up to it, unless the start moves with them.
        for index, psn in ((i, psn) for i in range(len(plan.moves)) for psn in (PSNS - 1, PSNS - 2)):
            yield plan._replace(moves=plan.moves[index + 1 :], psn=psn)
            yield plan._replace(moves=plan.moves[: index + 1][-2:], psn=psn) if len(plan.moves) > 2 else plan
    for index, move in enumerate(plan.moves):
        others = [move._replace(**{name: value}) for name, value in Move._field_defaults.items()]
        others += [move._replace(mtus=max(move.mtus - 1, 0)), move._replace(pick=min(move.pick, 1))]
        for other in others:
            yield plan._replace(moves=(*plan.moves[:index], other, *plan.moves[index + 1 :]))

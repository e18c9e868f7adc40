"""Choosing the packets to strike, from those of the same run without faults."""

from collections.abc import Callable
from random import Random

from benchmarks.accuracy.networks import Blow, packet_time_ps
from benchmarks.accuracy.plans import US, Plan
from benchmarks.accuracy.records import Sent

Fault = Callable[[Sent], Blow | None]
_DROP = Blow("drop")
_MOST_RANDOM_LOSSES = 12
_ROCE_BTH_AT = 42
_VARIANT_BYTE = 4  # Of the BTH. No CRC covers it on RoCE.

_TARGETS: dict[str, Callable[[Sent], bool]] = {
    "lost-first": lambda sent: sent.role == "request" and "FIRST" in sent.name,
    "lost-middle": lambda sent: sent.role == "request" and "MIDDLE" in sent.name,
    "lost-last": lambda sent: sent.role == "request" and "LAST" in sent.name,
    "lost-only": lambda sent: sent.role == "request" and not any(s in sent.name for s in ("FIRST", "MIDDLE", "LAST")),
    "lost-twice": lambda sent: sent.role == "request",
    "lost-nak": lambda sent: sent.role == "request",
    "lost-ack": lambda sent: sent.role == "ack",
    "lost-response": lambda sent: sent.role == "data",
    "corrupt": lambda sent: sent.role != "cm",
    "reorder": lambda sent: sent.role in ("request", "data"),
    "duplicate": lambda sent: sent.role in ("request", "data"),
    "exhausted": lambda sent: sent.role == "request",
}
AIMED = tuple(_TARGETS)


def _blow_for(plan: Plan, target: Sent, random: Random) -> Blow:
    if plan.fault == "corrupt":
        start = _ROCE_BTH_AT * plan.is_roce
        places = [at for at in range(start, target.length) if not plan.is_roce or at != start + _VARIANT_BYTE]
        return Blow(
            "corrupt", 8 * random.choice(places[:36] if random.random() < 0.3 else places) + random.randrange(8)
        )
    if plan.fault == "reorder":
        return Blow("delay", int(packet_time_ps(plan) * random.choice([1.5, 2.5, 6])) + random.choice([0, 0, 3 * US]))
    return Blow("duplicate") if plan.fault == "duplicate" else _DROP


def fault_for(plan: Plan, rehearsal: list[Sent]) -> Fault:
    random = Random(f"fault {plan.seed}")
    if plan.fault == "random-loss":
        rate, drops = random.choice([0.01, 0.03, 0.08]), iter([_DROP] * _MOST_RANDOM_LOSSES)
        return lambda sent: next(drops, None) if sent.role != "cm" and random.random() < rate else None
    if not (candidates := [sent for sent in rehearsal if _TARGETS[plan.fault](sent)]):
        return lambda _: None
    # Only the last ACK is sure to be missed.
    target = candidates[-1] if plan.fault == "lost-ack" and random.random() < 0.5 else random.choice(candidates)
    blow = _blow_for(plan, target, random)
    left = {"target": {"lost-twice": 2, "exhausted": 99}.get(plan.fault, 1), "nak": plan.fault == "lost-nak"}
    is_cut_off = plan.fault == "exhausted" and random.random() < 0.5

    def strike(sent: Sent) -> Blow | None:
        if is_cut_off and left["target"] < 99 and (sent.pair, sent.sender) == (target.pair, target.sender):
            return _DROP
        is_target = (sent.stream, sent.role, sent.psn) == (target.stream, target.role, target.psn)
        if left.get(which := "target" if is_target else sent.role):
            left[which] -= 1
            return blow
        return None

    return strike

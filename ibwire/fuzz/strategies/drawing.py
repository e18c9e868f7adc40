"""Hypothesis's choices, made into packets.

A choice means the same whatever was chosen before it, as far as can be. That is what lets each shrink by itself.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from hypothesis import strategies as st

from ibwire.fuzz.strategies.domains import Domain
from ibwire.fuzz.strategies.limits import Domains
from ibwire.fuzz.strategies.plans import PAYLOAD_LEN, Plan, filled
from ibwire.wire.field import Field
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import HEADER_CLASSES, MAD, VLAN
from ibwire.wire.packet import Packet

_FILLINGS = Domain(range(1 << 16))
_HEADER_SLOTS = (*HEADER_CLASSES[: MAD._KIND], VLAN)  # No plan has the headers within a payload.
_NO_CHOICE, _MOSTLY = st.integers(0, 0), st.integers(0, 7)


@lru_cache(maxsize=4096)
def _integers(low: int, high: int) -> st.SearchStrategy[int]:
    return st.integers(low, high)


def _draw_between(draw: st.DrawFn, low: int, high: int, favourites: Sequence[int] = (), odds: int = 1) -> int:
    """A favourite comes once for every `odds` times that any number does."""
    evenly = odds * len(favourites) or 1
    way = draw(_integers(0, evenly + len(favourites) - 1)) - evenly
    # A favourite is still drawn as a number. Shrinking can then swap to the whole range, keep it, and go on down.
    return draw(_integers(low, high) if way < 0 else _integers(favourites[way], favourites[way]))


def draw_value(draw: st.DrawFn, domain: Domain) -> int:
    """Half of the time, an edge."""
    return domain.value_at(_draw_between(draw, 0, domain.size - 1, domain.edges if domain.size > 4 else ()))


def _draw_length(draw: st.DrawFn, lengths: Domain) -> int:
    """The choice is the length and not its index, so it survives a change to an opcode with other lengths."""
    longest, edges = lengths.value_at(lengths.size - 1), [*map(lengths.value_at, lengths.edges)]
    return lengths.within(_draw_between(draw, lengths.simplest, longest, edges), longest).simplest


@st.composite
def _grouped(draw: st.DrawFn, choose: Callable[..., Any], *arguments: Any) -> Any:
    """Choices that the shrinker can take as one."""
    return choose(draw, *arguments)


def by_operation(plans: Iterable[Plan]) -> list[list[Plan]]:
    groups: dict[str, list[Plan]] = {}
    for plan in plans:
        groups.setdefault(plan.operation, []).append(plan)
    return list(groups.values())


def draw_plan(draw: st.DrawFn, groups: Sequence[Sequence[Plan]], suits: Callable[[Plan], object]) -> Plan | None:
    """Takes the result of `by_operation`. Returns None if no plan suits."""
    # UD SEND Only is favoured, or management and multicast would be rare.
    sends = [index for index, group in enumerate(groups) if group[0].operation == "SEND_ONLY"]
    first = _draw_between(draw, 0, len(groups) - 1, sends, odds=5)
    for group in (*groups[first:], *groups[:first]):
        if plans := list(filter(suits, group)):
            for aspect in ("opcode", "audience", "framing", "tags"):
                choices = list(dict.fromkeys(map(attrgetter(aspect), plans)))
                datagrams = [index for index, choice in enumerate(choices) if choice is Opcode.UD_SEND_ONLY]
                chosen = choices[_draw_between(draw, 0, len(choices) - 1, datagrams)]
                plans = [plan for plan in plans if getattr(plan, aspect) == chosen]
            return plans[0]
    return None


def draw_packet(draw: st.DrawFn, plan: Plan, fitted: Domains, payload: bytes | None, *, reserved: bool) -> Packet:
    if payload is None:
        payload = filled(_draw_length(draw, fitted[PAYLOAD_LEN]), draw_value(draw, _FILLINGS))
    fitted = plan.settled(fitted, len(payload))
    values = _simplest_values(plan, fitted)
    undrawn: list[object] = list(plan.headers)
    for header in _HEADER_SLOTS:
        if header in undrawn:
            place = undrawn.index(header)
            undrawn[place] = None
            values[place] |= draw(_grouped(_draw_fields, plan.free_fields(header, fitted, reserved=reserved)))
        else:  # An absent header makes a choice too, so that the others' stay in place when the plan shrinks.
            draw(_NO_CHOICE)
    return plan.build(values, payload)


def _draw_fields(draw: st.DrawFn, fields: Iterable[tuple[Field, Domain]]) -> dict[str, int]:
    """Now and then none, which leaves the header at its simplest."""
    return {field.name.partition(".")[2]: draw_value(draw, domain) for field, domain in fields} if draw(_MOSTLY) else {}


def simplest_packet(plan: Plan, fitted: Domains, length: int) -> Packet:
    return plan.build(_simplest_values(plan, plan.settled(fitted, length)), bytes(length))


def _simplest_values(plan: Plan, fitted: Domains) -> list[dict[str, int]]:
    fields = (plan.free_fields(header, fitted, reserved=True) for header in plan.headers)
    return [{field.name.partition(".")[2]: domain.simplest for field, domain in own} for own in fields]

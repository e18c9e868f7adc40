"""Hypothesis strategies for headers, valid packets, segmented messages, and packets that break one rule.

`fields` pins fields by their `header.field` names, each to a value or a strategy.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Any, NoReturn, TypeAlias, TypeVar

from ibwire._errors import Error, FieldError
from ibwire._extras import needing

with needing("hypothesis", "ibwire.fuzz.strategies"):
    from hypothesis import event, reject
    from hypothesis import strategies as st
    from hypothesis.control import currently_in_test_context

from ibwire._words import quoted, suggestion
from ibwire.analysis import RULES, Rule, violations
from ibwire.fuzz.strategies.drawing import by_operation, draw_packet, draw_plan, draw_value, simplest_packet
from ibwire.fuzz.strategies.limits import Domains, every_value
from ibwire.fuzz.strategies.plans import LENGTH_UNITS, PAYLOAD_LEN, Pins, Plan, holder_of, value_of
from ibwire.fuzz.strategies.wishes import OPCODE, Wishes
from ibwire.query.fields import FIELDS
from ibwire.wire.header import Bytes, Header
from ibwire.wire.numbers import MTUS
from ibwire.wire.packet import Packet
from ibwire.wire.segment import segment

__all__ = ["broken_packets", "headers", "messages", "packets"]

_T = TypeVar("_T")
_AnyHeader = TypeVar("_AnyHeader", bound=Header)
_Fields: TypeAlias = Mapping[str, Any] | None
_Opcodes: TypeAlias = "int | str | Iterable[int | str] | st.SearchStrategy[int | str] | None"
_Framings: TypeAlias = "str | Iterable[str] | st.SearchStrategy[str] | None"
_Mtu: TypeAlias = "int | st.SearchStrategy[int] | None"
_Payload: TypeAlias = "Bytes | st.SearchStrategy[bytes] | None"
_Plainest: TypeAlias = Callable[[Plan], list[Packet]]

_MOST_BREAKINGS = 64


def headers(header: type[_AnyHeader], /, **fields: Any) -> st.SearchStrategy[_AnyHeader]:
    """Headers of one class, with any value in every field, valid or not. A field pinned to None stays automatic."""
    if not (isinstance(header, type) and issubclass(header, Header) and hasattr(header, "_FIELDS")):
        raise Error(f"headers() takes a header class, such as ibwire.BTH; not {quoted(header)}")
    known = {field.name.partition(".")[2]: field for field in header._FIELDS}
    runs = {run.name.partition(".")[2]: run for run in header._RUNS}
    pins = {name.removeprefix(f"{header._NAME}."): value for name, value in fields.items()}
    for name in pins:
        if name not in known | runs and (name != "options" or name not in header.__init__.__annotations__):
            raise FieldError(f"{header.__name__} has no field {quoted(name)}{suggestion(name, known)}")
    header(**{name: value for name, value in pins.items() if not isinstance(value, st.SearchStrategy)})

    @st.composite
    def any_header(draw: st.DrawFn) -> _AnyHeader:
        values = {name: draw(pin) if isinstance(pin, st.SearchStrategy) else pin for name, pin in pins.items()}
        for name, field in known.items():
            if name not in pins and (value := draw_value(draw, every_value(field))) != field.default:
                values[name] = value
        for name, run in runs.items():
            if name not in pins:
                octets = draw(st.binary(max_size=run.size) | st.binary(min_size=run.size, max_size=run.size))
                values[name] = run.read(octets + run.default[len(octets) :])
        return header(**values)

    return any_header()


def packets(
    fields: _Fields = None,
    *,
    opcode: _Opcodes = None,
    framing: _Framings = None,
    mtu: _Mtu = None,
    payload: _Payload = None,
    reserved: bool = True,
) -> st.SearchStrategy[Packet]:
    """Packets that break no rule. With `reserved=False` their reserved bits are zero, as a sender leaves them."""

    def of(framing: Any, mtu: int | None) -> st.SearchStrategy[Packet]:
        wishes = Wishes(fields, opcode, framing, mtu, payload)
        return _valid(wishes, wishes.plans(), reserved, "packet")

    return _for_each(of, framing, mtu)


def messages(
    fields: _Fields = None,
    *,
    opcode: _Opcodes = None,
    framing: _Framings = None,
    mtu: _Mtu = None,
    payload: _Payload = None,
    reserved: bool = True,
    max_packets: int = 8,
) -> st.SearchStrategy[list[Packet]]:
    """The packets of one SEND, RDMA WRITE or READ response, in order.

    Pins describe the message as one ONLY packet, as `ibwire.segment` takes it: `bth.psn` is the first PSN, and
    `payload.len` the whole length. `max_packets` bounds a length that is not pinned.
    """
    if not isinstance(max_packets, int) or max_packets < 1:
        raise Error(f"max_packets must be a whole number from 1, not {quoted(max_packets)}")

    def of(framing: Any, mtu: int) -> st.SearchStrategy[list[Packet]]:
        wishes = Wishes(fields, opcode, framing, mtu, payload)
        for name in (*wishes.fixed, *wishes.drawn):
            if name in LENGTH_UNITS:
                raise FieldError(f"{name} differs between a message's packets; pin {PAYLOAD_LEN}")
        whole = _valid(wishes, wishes.plans(is_message=True), reserved, "segmented message", max_packets * mtu)
        return whole.map(partial(segment, mtu=mtu))

    return _for_each(of, framing, st.sampled_from(MTUS) if mtu is None else mtu, first_mtu=MTUS[0])


def broken_packets(
    rule: str | Rule | None = None,
    fields: _Fields = None,
    *,
    opcode: _Opcodes = None,
    framing: _Framings = None,
    mtu: _Mtu = None,
    payload: _Payload = None,
    reserved: bool = True,
) -> st.SearchStrategy[Packet]:
    """Packets that break this rule and no other; without a rule, any one. The pins hold in the broken packet."""
    name = getattr(rule, "name", rule)
    if name is not None and (not isinstance(name, str) or name not in RULES):
        raise Error(f"there is no rule {quoted(name)}{suggestion(str(name), RULES)}")
    rules = list(RULES.values()) if name is None else [RULES[name]]

    def of(framing: Any, mtu: int | None) -> st.SearchStrategy[Packet]:
        wishes = Wishes(fields, opcode, framing, mtu, payload)
        plans = wishes.plans(link_packets=True)
        plainest = cache(partial(_plainest, wishes))  # The same for every rule.
        possible = [rule.name for rule in rules if any(_breakable(rule, wishes, plans, plainest))]
        if not possible:
            what = "any rule" if name is None else name
            raise Error(f"no way is known to break {what} alone in a packet{wishes.described(wishes.fixed)}")
        return _then(st.sampled_from(possible), lambda name: _broken(RULES[name], wishes, plans, plainest, reserved))

    return _for_each(of, framing, mtu)


def _for_each(
    of: Callable[[Any, Any], st.SearchStrategy[_T]], framing: Any, mtu: Any, first_mtu: int | None = None
) -> st.SearchStrategy[_T]:
    """Either may be a strategy. What can be checked without drawing is checked at once."""
    if isinstance(framing, st.SearchStrategy):
        _for_each(of, None, mtu, first_mtu)
        return _then(framing, lambda one: _for_each(of, one, mtu, first_mtu))
    if isinstance(framing, Iterator):
        framing = list(framing)
    if isinstance(mtu, st.SearchStrategy):
        of(framing, first_mtu)
        return _then(mtu, lambda one: of(framing, one))
    return of(framing, mtu)


def _then(first: st.SearchStrategy[Any], make: Callable[[Any], st.SearchStrategy[_T]]) -> st.SearchStrategy[_T]:
    """`flatmap` that makes each strategy once. Hypothesis cannot print a cached function, so it gets a plain one."""
    made = cache(make)

    def strategy_for(choice: Any) -> st.SearchStrategy[_T]:
        return made(choice)

    return first.flatmap(strategy_for)


def _valid(
    wishes: Wishes, plans: list[Plan], reserved: bool, what: str, longest: int = MTUS[-1]
) -> st.SearchStrategy[Packet]:
    met: dict[str, int] = {}
    left = plans
    for name, value in wishes.fixed.items():
        met[name] = value
        if not (left := [plan for plan in left if plan.fit(met)]):
            culprits = met if any(plan.fit({name: value}) for plan in plans) else {name: value}
            raise Error(f"there is no valid {what}{wishes.described(culprits)}")
    groups = by_operation(left)

    @st.composite
    def valid(draw: st.DrawFn) -> Packet:
        pins, payload = wishes.draw(draw)
        plan = draw_plan(draw, groups, lambda plan: pins == wishes.fixed or plan.fit(pins))
        if plan is None or (fitted := plan.fit(pins)) is None:
            _pass_over(f"there is no valid {what} with the values drawn for {', '.join(pins)}")
        fitted[PAYLOAD_LEN] = fitted[PAYLOAD_LEN].within(0, longest) or fitted[PAYLOAD_LEN]
        return draw_packet(draw, plan, fitted, payload, reserved=reserved)

    return valid()


def _broken(
    rule: Rule, wishes: Wishes, plans: list[Plan], plainest: _Plainest, reserved: bool
) -> st.SearchStrategy[Packet]:
    groups = by_operation(_breakable(rule, wishes, plans, plainest))

    @st.composite
    def broken(draw: st.DrawFn) -> Packet:
        pins, payload = wishes.draw(draw)
        plan = draw_plan(draw, groups, lambda plan: plan.fit(pins)) or draw_plan(draw, groups, bool)
        assert plan is not None
        fitted = _loosely_fitted(plan, pins)
        fits = payload is not None and len(payload) in fitted[PAYLOAD_LEN]
        valid = draw_packet(draw, plan, fitted, payload if fits else None, reserved=reserved)
        if not (choices := list(_breakings(rule, valid, wishes, pins, payload))):
            _pass_over(f"{rule.name} cannot be broken alone in the packet that was drawn")
        return draw(st.sampled_from(choices))

    return broken()


def _plainest(wishes: Wishes, plan: Plan) -> list[Packet]:
    fitted = _loosely_fitted(plan, wishes.fixed)
    lengths = fitted[PAYLOAD_LEN]
    return [simplest_packet(plan, fitted, lengths.value_at(index)) for index in range(min(lengths.size, 2))]


def _breakable(rule: Rule, wishes: Wishes, plans: list[Plan], plainest: _Plainest) -> Iterator[Plan]:
    """The plans in whose plainest packets the rule can be broken. Tags make no difference to that."""
    payload = wishes.payload if isinstance(wishes.payload, bytes) else None
    verdicts: dict[tuple[object, ...], bool] = {}
    for plan in plans:
        if (kind := (plan.opcode, plan.framing, plan.audience)) not in verdicts:
            verdicts[kind] = any(any(_breakings(rule, one, wishes, wishes.fixed, payload)) for one in plainest(plan))
        if verdicts[kind]:
            yield plan


def _loosely_fitted(plan: Plan, pins: Pins) -> Domains:
    """Leaves out the pins that a valid packet cannot meet: they may be what breaks the rule."""
    met: dict[str, int] = {}
    for name, value in pins.items():
        if plan.fit(met | {name: value}):
            met[name] = value
    return plan.fit(met) or {}


def _breakings(rule: Rule, valid: Packet, wishes: Wishes, pins: Pins, payload: bytes | None) -> Iterator[Packet]:
    for packet in islice(rule.breakings(valid), _MOST_BREAKINGS):
        if pins or wishes.mtu:
            _impose(packet, pins, payload)
            if any(value_of(packet, FIELDS[name]) != value for name, value in pins.items()):
                continue
            if [violation.rule for violation in violations(packet, mtu=wishes.mtu)] != [rule.name]:
                continue
        if wishes.opcodes is None or value_of(packet, OPCODE) in wishes.opcodes:
            yield packet


def _impose(packet: Packet, pins: Pins, payload: bytes | None) -> None:
    with suppress(Error, AttributeError):  # Its header is gone, or the field cannot be set.
        if payload is not None and packet.payload != payload:
            packet.payload = payload
        elif (length := pins.get(PAYLOAD_LEN, len(packet.payload))) != len(packet.payload) and length <= 0xFFFF:
            packet.payload = packet.payload[:length].ljust(length, b"\0")
        for name, value in pins.items():
            if value_of(packet, field := FIELDS[name]) != value:
                setattr(
                    holder_of(packet, field), name.partition(".")[2], field.text(value) if field.is_address else value
                )


def _pass_over(reason: str) -> NoReturn:
    if currently_in_test_context():
        event(reason)
    reject()

"""What a caller asks of a strategy, checked: pinned fields, opcodes, framings and a payload."""

from collections.abc import Iterable, Mapping
from typing import Any

from hypothesis import strategies as st

from ibwire._errors import Error, FieldError
from ibwire._words import quoted, suggestion
from ibwire.fuzz.strategies.plans import CARRIERS, FLOW_CONTROL, PAYLOAD_LEN, Pins, Plan, plans_for
from ibwire.query.fields import FIELDS, find
from ibwire.wire.field import Field
from ibwire.wire.header import as_bytes
from ibwire.wire.numbers import MTUS

OPCODE = FIELDS["bth.opcode"]

_CHECKSUMS = ("icrc.", "vcrc.", "lpcrc.", "flow_control.lpcrc", "ipv4.checksum")


class Wishes:
    """`fixed` has the pins that are values, and `drawn` those that are strategies."""

    def __init__(self, fields: Mapping[str, Any] | None, opcode: Any, framing: Any, mtu: Any, payload: Any) -> None:
        if not isinstance(fields, Mapping | None):
            raise Error(f'pins are a mapping such as {{"bth.psn": 5}}, not {quoted(fields)}')
        if mtu is not None and (not isinstance(mtu, int) or mtu not in MTUS):
            raise Error(f"the MTU must be one of {', '.join(map(str, MTUS))}; not {quoted(mtu)}")
        self.mtu: int | None = mtu
        self.fixed: dict[str, int] = {}
        self.drawn: dict[str, st.SearchStrategy[Any]] = {}
        self.opcodes: frozenset[int] | None = None
        self.framings = None if framing is None else _framings(framing)
        self.payload = payload if isinstance(payload, st.SearchStrategy | None) else as_bytes(payload)

        pins = [(_pinnable(name), value) for name, value in (fields or {}).items()]
        pins += [(OPCODE, opcode)] * (opcode is not None)
        names = [field.name for field, _ in pins] + [PAYLOAD_LEN] * (payload is not None)
        if twice := [name for name in names if names.count(name) > 1]:
            raise FieldError(f"{twice[0]} is pinned twice")
        for field, value in pins:
            if isinstance(value, st.SearchStrategy):
                self.drawn[field.name] = value
            elif field is not OPCODE:
                self.fixed[field.name] = number_for(field, value)
            elif len(opcodes := _opcodes(value)) == 1:
                self.fixed[field.name] = min(opcodes)
            else:
                self.opcodes = opcodes
        if isinstance(self.payload, bytes):
            self.fixed[PAYLOAD_LEN] = len(self.payload)

    def plans(self, *, is_message: bool = False, link_packets: bool = False) -> list[Plan]:
        """Those of the right opcodes and framings that have every pinned field. Refuses to return none."""
        names = [*self.fixed, *self.drawn]
        link_packets = link_packets or any(name.startswith("flow_control.") for name in names)
        framings = self.framings or [name for name in CARRIERS if link_packets or name != FLOW_CONTROL]
        plans = [plan for plan in plans_for(self.mtu, is_message=is_message) if plan.framing in framings]
        plans = [plan for plan in plans if self.opcodes is None or plan.opcode in self.opcodes]
        what = "segmented message" if is_message else "packet"
        if not plans:
            raise Error(f"there is no {what}{self.described({})}")
        for count, name in enumerate(names):
            if not (plans := [plan for plan in plans if plan.has(name)]):
                others = "".join(f" as well as {other}" for other in names[:count])
                raise Error(f"no {what}{self.described({})} has a field {name}{others}")
        return plans

    def draw(self, draw: st.DrawFn) -> tuple[Pins, bytes | None]:
        """A value for every pin, and the payload if that is pinned."""
        pins = self.fixed | {name: number_for(FIELDS[name], draw(values)) for name, values in self.drawn.items()}
        if not isinstance(self.payload, st.SearchStrategy):
            return pins, self.payload
        payload = as_bytes(draw(self.payload))
        return pins | {PAYLOAD_LEN: len(payload)}, payload

    def described(self, pins: Pins) -> str:
        """For errors: " with a = 1 and b = 2", or nothing."""
        parts = [f"{name} = {FIELDS[name].text(value)}" for name, value in pins.items()]
        if self.opcodes:
            names = [OPCODE.text(opcode) for opcode in sorted(self.opcodes)]
            parts.append(f"opcode {' or '.join(names[:5])}{' or others' * (len(names) > 5)}")
        if self.framings:
            parts.append(f"framing {' or '.join(self.framings)}")
        if self.mtu and PAYLOAD_LEN in pins:
            parts.append(f"an MTU of {self.mtu}")
        return f" with {' and '.join(parts)}" if parts else ""


def number_for(field: Field, value: Any) -> int:
    """Names are taken too, as in a filter."""
    return field.parse(value) if isinstance(value, str) else field.checked(value)


def _pinnable(name: str) -> Field:
    field = find(str(name))
    if field.name.startswith("outer."):
        raise FieldError(f"{field.name}: a pin holds for every such header, so leave out `outer.`")
    if field.name.startswith(_CHECKSUMS) or (field.name.startswith("frame.") and field.name != "frame.len"):
        raise FieldError(f"{field.name} follows from the rest of the packet or its capture, so it cannot be pinned")
    return field


def _opcodes(wish: Any) -> frozenset[int]:
    if isinstance(wish, str):
        return frozenset(OPCODE.meanings(wish))
    if not isinstance(wish, Iterable):
        return frozenset([OPCODE.checked(wish)])
    if not (opcodes := frozenset(opcode for one in wish for opcode in _opcodes(one))):
        raise Error("name at least one opcode")
    return opcodes


def _framings(wish: Any) -> list[str]:
    names = list(wish) if isinstance(wish, Iterable) and not isinstance(wish, str) else [wish]
    for name in names or [wish]:
        if not isinstance(name, str) or name not in CARRIERS:
            raise Error(f"the framings are {', '.join(CARRIERS)}; not {quoted(name)}{suggestion(str(name), CARRIERS)}")
    return names

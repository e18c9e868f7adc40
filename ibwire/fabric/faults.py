"""What can be done to a frame on the cable, and the rules that choose the frames."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypedDict

from ibwire import _units as units
from ibwire._errors import FilterError, SettingError
from ibwire._kernel import ffi, lib
from ibwire._units import Quantity
from ibwire._words import quoted, suggestion
from ibwire.fabric.engine import checked
from ibwire.fabric.events import FRAME_KINDS
from ibwire.fabric.naming import packet_name
from ibwire.query.filter import Filter
from ibwire.transport.queue_pair import QueuePair
from ibwire.wire.decode import decode
from ibwire.wire.packet import Packet

if TYPE_CHECKING:
    from ibwire.fabric.link import Link

_FOREVER = 2**64 - 1
_KIND_MASKS = {kind: 1 << bit for bit, kind in enumerate(FRAME_KINDS)} | {"retry": 0b1100, "all": 0b1111}


@dataclass(frozen=True)
class Drop:
    """The frame never arrives."""

    def _encode(self) -> dict[str, Any]:
        return {"kind": lib.IBW_DROP}


@dataclass(frozen=True)
class Corrupt:
    """Flips the bits of `mask` in one byte of the packet. Either is random if it is not given.

    A negative `byte` counts from the end, and one beyond the packet wraps round.
    """

    byte: int | None = None
    mask: int | None = None

    def _encode(self) -> dict[str, Any]:
        return {
            "kind": lib.IBW_CORRUPT,
            "any_byte": self.byte is None,
            "byte": units.whole_number("byte", self.byte or 0, -lib.IBW_LONGEST_SEND, lib.IBW_LONGEST_SEND),
            "mask": 0 if self.mask is None else units.whole_number("mask", self.mask, 1, 0xFF),
        }


@dataclass(frozen=True)
class Delay:
    """The frame arrives late. Later packets overtake it, but flow-control packets keep their place."""

    time: Quantity

    def _encode(self) -> dict[str, Any]:
        return {"kind": lib.IBW_DELAY, "delay_ps": units.picoseconds("delay", self.time)}


@dataclass(frozen=True)
class Duplicate:
    """The frame arrives twice, and the copy was never charged any credit."""

    def _encode(self) -> dict[str, Any]:
        return {"kind": lib.IBW_DUPLICATE}


@dataclass(frozen=True)
class BitErrors:
    """Each bit starts an error with probability `ber`. An error is a burst of `burst` bits, of which
    the first and the last are flipped, and each of the others with even odds."""

    ber: float
    burst: int = 1

    def _encode(self) -> dict[str, Any]:
        rate, burst = units.probability("ber", self.ber), units.whole_number("burst", self.burst, 1, 2**24)
        return {"kind": lib.IBW_BIT_ERRORS if rate else lib.IBW_PASS, "error_rate": rate, "burst_bits": burst}


class Frame(NamedTuple):
    """What a Python rule is asked about."""

    time_ps: int
    sender: str
    kind: str  # "data", "flow-control", "ack" or "nak".
    packet: Packet | None  # A copy; None in an ACK or a NAK.
    sequence: int | None  # On a link with retry.
    is_replay: bool


Action: TypeAlias = Drop | Corrupt | Delay | Duplicate
Fault: TypeAlias = Action | BitErrors | Callable[[Frame], Action | None]


class Selection(TypedDict, total=False):
    """Which frames a rule picks. All that are given must hold."""

    frames: str | Iterable[str]
    qp: QueuePair | int
    role: str
    packet: int
    attempt: int | Iterable[int] | str
    where: str
    start: Quantity
    stop: Quantity
    nth: int | range
    every: int
    probability: float


def _kinds(fault: Fault, selection: Selection) -> int:
    names_flow_control = "flow_control" in (selection.get("where") or "").lower()
    default = "all" if isinstance(fault, BitErrors) else ("data", "flow-control") if names_flow_control else "data"
    frames, mask = selection.get("frames", default), 0
    for name in frames if isinstance(frames, Iterable) and not isinstance(frames, str) else [frames]:
        if (bits := _KIND_MASKS.get(units.spelled(name).lower().replace("_", "-"))) is None:
            raise SettingError("frames", f"it must be among {', '.join(_KIND_MASKS)}; not {quoted(name)}")
        mask |= bits
    if not mask:
        raise SettingError("frames", "it is empty, so the rule would never act")
    return mask


def _matches_picked(selection: Selection) -> dict[str, int]:
    nth, every = selection.get("nth"), units.whole_number("every", selection.get("every", 1), 1, _FOREVER)
    if isinstance(nth, range):
        if not nth or nth.start < 1 or nth.step < 1 or "every" in selection:
            raise SettingError("nth", f"{quoted(nth)} must count upwards from 1 or more, and does not go with `every`")
        return {"first": min(nth.start, _FOREVER), "every": min(nth.step, _FOREVER), "last": min(nth[-1], _FOREVER)}
    first = every if nth is None else units.whole_number("nth", nth, 1, _FOREVER)
    return {"first": first, "every": every, "last": first if nth and "every" not in selection else _FOREVER}


class FaultRule:
    """A fault at work on a link. `Link.inject` and `Port.inject` make one."""

    def __init__(self, link: "Link", senders: int, fault: Fault, selection: Selection) -> None:
        for key in selection.keys() - Selection.__annotations__.keys():
            raise SettingError(key, f"a rule has no such setting{suggestion(key, Selection.__annotations__)}")
        if isinstance(fault, type) or not (isinstance(fault, Action | BitErrors) or callable(fault)):
            raise TypeError(
                f"a fault is Drop(), Corrupt(), Delay(...), Duplicate(), BitErrors(...) or a function, not {fault!r}"
            )
        try:
            self._filter = Filter(selection.get("where"))
        except FilterError as error:
            raise SettingError("where", str(error)) from None
        self._link, self._fault = link, fault
        start_ps = units.picoseconds("start", selection.get("start", 0))
        stop_ps = units.picoseconds("stop", selection.get("stop", lib.IBW_END_OF_TIME))
        if stop_ps <= start_ps:
            raise SettingError("stop", "it must be later than `start`")
        # Each rule has its own generator, so that adding one does not change what the others do.
        identity = f"{link.fabric._seed} {link.a._number} {len(link._rules)}".encode()
        rule: dict[str, Any] = {
            "action": fault._encode() if isinstance(fault, Action | BitErrors) else {"kind": lib.IBW_ASK},
            "senders": senders,
            "kinds": _kinds(fault, selection),
            "filter": self._filter.c_filter[0],
            "name": packet_name(selection),
            "start_ps": start_ps,
            "stop_ps": stop_ps,
            "probability": units.probability("probability", selection.get("probability", 1)),
            "seed": int.from_bytes(blake2b(identity, digest_size=8).digest()),
            **_matches_picked(selection),
        }
        if rule["name"] and not rule["kinds"] & _KIND_MASKS["data"]:
            raise SettingError("frames", 'only data frames have a queue pair; role="response" picks its ACKs and NAKs')
        c_rule = ffi.new("ibw_rule *", rule)
        link._rules.append(self)  # First, since the engine reads the filter for as long as it lives.
        self._number = checked(lib.ibw_add_rule(link.fabric._engine, link.a._number, c_rule))
        self._is_removed = False

    @property
    def uses(self) -> int:
        """How many frames it has acted on."""
        return checked(lib.ibw_rule_uses(self._link.fabric._engine, self._link.a._number, self._number))

    def remove(self) -> None:
        """It acts on no more frames."""
        checked(lib.ibw_remove_rule(self._link.fabric._engine, self._link.a._number, self._number))
        self._is_removed = True

    def _answer(self, question: Any) -> None:
        """If the function raises, the frame stays where it is, and the next run asks again."""
        fabric, kind = self._link.fabric, FRAME_KINDS[question.kind]
        wire = ffi.buffer(question.packet, question.len)[:]
        packet = decode(wire, "infiniband" if kind == "data" else kind) if wire else None
        sequence = question.sequence if self._link.retry else None
        frame = Frame(fabric.now_ps, fabric._ports[question.port].name, kind, packet, sequence, question.is_replay)
        action = self._fault(frame) if callable(self._fault) and not self._is_removed else None
        if action is not None and not isinstance(action, Action):
            raise TypeError(f"a rule must return None, Drop(), Corrupt(), Delay(...) or Duplicate(), not {action!r}")
        # Refused, harmlessly, if the function took the link down and the frame with it.
        result = lib.ibw_answer(fabric._engine, ffi.new("ibw_action *", action._encode() if action else {}))
        if result != lib.IBW_REFUSED:
            checked(result)

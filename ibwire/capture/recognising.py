"""Which frames hold IPoIB, NVMe-oF or SRP. The kernel follows the capture, and the user's hints fill the gaps."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from ibwire._errors import Error
from ibwire._kernel import ffi, lib
from ibwire._words import quoted
from ibwire.wire.decode import cargo_number
from ibwire.wire.field import Field, parse_number

Payload: TypeAlias = str | Iterable[str] | None

_MOST_HINTS = 4096
_SCOPES = {"qp": (lib.IBW_HINT_QP, 0xFFFFFF), "port": (lib.IBW_HINT_PORT, 0xFFFF)}
_CARGO_FIELDS = range(lib.IBW_FIRST_CARGO_FIELD, lib.IBW_FRAME_NUMBER)


class Recogniser:
    def __init__(self, payload: Payload) -> None:
        cargo_at: dict[tuple[int, int], int] = {}
        for text in [payload] if isinstance(payload, str) else payload or ():
            cargo, places = _parse(text)
            if any(cargo_at.setdefault(place, cargo) != cargo for place in places):
                raise Error(f"the payload {quoted(text)} contradicts one given before it")
            if len(cargo_at) > _MOST_HINTS:
                raise Error(f"a payload can be given for at most {_MOST_HINTS} queue pairs and ports")
        self._hints = ffi.new("ibw_hint[]", [(cargo, *place) for place, cargo in cargo_at.items()])
        self._state: Any = None  # Large, so made only for those who need it.

    @staticmethod
    def is_needed_for(field: Field) -> bool:
        return field.number & ~lib.IBW_OUTERMOST in _CARGO_FIELDS

    def mark(self, frames: Any, count: int) -> None:
        if self._state is None:
            self._state = ffi.new("ibw_recogniser *", {"hints": self._hints, "hint_count": len(self._hints)})
        lib.ibw_recognise(self._state, frames, count)


def _parse(text: str) -> tuple[int, list[tuple[int, int]]]:
    if not isinstance(text, str):
        raise TypeError(f"a payload is named by text, such as 'nvme', not by {type(text).__name__}")
    name, has_limit, limit = text.lower().partition(":")
    cargo = cargo_number(name.strip())
    if not has_limit:
        return cargo, [(lib.IBW_HINT_ALL, 0)]
    what, _, listed = (part.strip() for part in limit.partition("="))
    if what not in _SCOPES:
        raise Error(f"a payload is limited as in nvme:qp=0x11,0x12 or nvme:port=4421; not {quoted(text)}")
    (scope, most), places = _SCOPES[what], []
    for item in listed.split(","):
        number = parse_number(item.strip())
        if number is None or not 0 <= number <= most:
            raise Error(f"in the payload {quoted(text)}, a {what} is a number from 0 to {most}; not {quoted(item)}")
        places.append((scope, number))
    return cargo, places

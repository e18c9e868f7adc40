"""A queue pair's settings, and the moves between its states."""

from dataclasses import dataclass, fields, replace
from typing import TypedDict

from ibwire import _units as units
from ibwire._errors import Error, SettingError
from ibwire._words import quoted, suggestion
from ibwire.transport.address import Address
from ibwire.transport.verbs import Access, QPState
from ibwire.wire.segment import checked_mtu


@dataclass(frozen=True, kw_only=True)
class Attributes:
    """The names are those of `ibv_qp_attr`, but for `dest`, `dest_qp`, `access`, `pkey` and the last three."""

    access: Access = Access.ALL  # The remote operations that the peer may ask for.
    pkey: int = 0xFFFF
    qkey: int = 0x11111111
    dest: Address | None = None
    dest_qp: int | None = None
    path_mtu: int = 4096
    rq_psn: int = 0
    max_dest_rd_atomic: int = 16
    min_rnr_timer: int = 12  # A code: 0.64 ms.
    sq_psn: int = 0
    timeout: int = 14  # 4.096 us x 2^timeout, or never for 0.
    retry_cnt: int = 7
    rnr_retry: int = 7  # 7 is without end.
    max_rd_atomic: int = 16
    window: int = 1024  # Request packets that may be unacknowledged.
    ack_delay_ps: int = 0  # How long an ACK waits for a later one to replace it.
    credits: bool = False  # Whether ACKs count the receives posted.


class Changes(TypedDict, total=False):
    access: Access
    pkey: int
    qkey: int
    dest: Address
    dest_qp: int
    path_mtu: int
    rq_psn: int
    max_dest_rd_atomic: int
    min_rnr_timer: int
    sq_psn: int
    timeout: int
    retry_cnt: int
    rnr_retry: int
    max_rd_atomic: int
    window: int
    ack_delay_ps: int
    credits: bool


_NAMES = [field.name for field in fields(Attributes)]
_LIMITS = {
    "access": (0, Access.ALL), "pkey": (0, 0xFFFF), "qkey": (0, 2**32 - 1), "dest_qp": (0, 2**24 - 1),
    "rq_psn": (0, 2**24 - 1), "sq_psn": (0, 2**24 - 1), "max_dest_rd_atomic": (0, 255), "max_rd_atomic": (0, 255),
    "min_rnr_timer": (0, 31), "timeout": (0, 31), "retry_cnt": (0, 7), "rnr_retry": (0, 7), "window": (1, 2**23),
    "ack_delay_ps": (0, 10**12),
}  # fmt: skip
_MOVES = {
    QPState.RESET: (QPState.INIT,),
    QPState.INIT: (QPState.INIT, QPState.RTR, QPState.ERR),
    QPState.RTR: (QPState.RTS, QPState.ERR),
    QPState.RTS: (QPState.RTS, QPState.SQD, QPState.ERR),
    QPState.SQD: (QPState.RTS, QPState.SQD, QPState.ERR),
    QPState.SQE: (QPState.RTS, QPState.ERR),
    QPState.ERR: (QPState.ERR,),
}
# The state from which each of these is in use, and can no longer change.
_FIXED_FROM = dict.fromkeys(("pkey", "dest", "dest_qp", "path_mtu", "rq_psn"), QPState.RTR) | {"sq_psn": QPState.RTS}


def require_move(old: QPState, new: QPState) -> None:
    if new is not QPState.RESET and new not in _MOVES[old]:
        allowed = " or ".join(state.name for state in (*_MOVES[old], QPState.RESET))
        raise Error(f"a queue pair cannot go from {old.name} to {new.name}, only to {allowed}")


def changed(attributes: Attributes, state: QPState, changes: Changes) -> Attributes:
    if not changes:
        return attributes
    checked: dict[str, object] = dict(changes)
    for key, value in changes.items():
        if key not in _NAMES:
            raise SettingError(key, f"a queue pair has no such attribute{suggestion(key, _NAMES)}")
        if key in _LIMITS:
            number = units.whole_number(key, value, *_LIMITS[key])
            checked[key] = Access(number) if key == "access" else number
        elif key == "path_mtu":
            checked[key] = checked_mtu(changes["path_mtu"])
        elif not isinstance(value, Address if key == "dest" else bool):
            raise SettingError(key, f"it must be {'an Address' if key == 'dest' else 'a bool'}, not {quoted(value)}")
        if key in _FIXED_FROM and state >= _FIXED_FROM[key] and value != getattr(attributes, key):
            raise SettingError(key, f"it is fixed from {_FIXED_FROM[key].name} on; go through RESET to change it")
    return replace(attributes, **checked)  # type: ignore[arg-type]

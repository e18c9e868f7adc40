"""Names a packet for a fault rule: by its queue pair, its PSN counted from the start, and the attempt."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._kernel import lib
from ibwire._words import quoted
from ibwire.transport.address import source_lid
from ibwire.transport.internal import gid_number, lmc_of
from ibwire.transport.queue_pair import QueuePair
from ibwire.transport.verbs import QPState

_ROLES = {"request": 0b01, "response": 0b10, "any": 0b11}
_MOST_ATTEMPTS = 64
_EVERY_ATTEMPT = 0


def packet_name(selection: Mapping[str, Any]) -> dict[str, Any]:
    """An ibw_packet_name."""
    qp, packet, role = (selection.get(key) for key in ("qp", "packet", "role"))
    if packet is None and selection.get("attempt") is not None:
        raise SettingError("attempt", "it needs `packet`, to say which packet's attempts are counted")
    if qp is None and packet is not None:
        raise SettingError("packet", "it needs `qp`, to say whose packets are counted")
    if qp is None and role is None:
        return {}
    if (roles := _ROLES.get("request" if role is None else units.spelled(role).lower())) is None:
        raise SettingError("role", f"it must be one of {', '.join(_ROLES)}; not {quoted(role)}")
    name = {"roles": roles, "dest_qps": [lib.IBW_ANY_QP] * 2} | ({} if qp is None else _connection(qp))
    if packet is not None:
        if roles != _ROLES["request"] and not isinstance(qp, QueuePair):
            raise SettingError("qp", "responses do not show where PSNs start; give the requester, not a number")
        name |= {"packet": units.whole_number("packet", packet, 1, 2**62), "attempts": _attempts(selection)}
    return name


def _connection(qp: object) -> dict[str, Any]:
    if not isinstance(qp, QueuePair):
        return {"dest_qps": [units.whole_number("qp", qp, 0, 2**24 - 1)] * 2}
    attributes, own, dest = qp.attributes, qp.host.address, qp.attributes.dest
    if qp.state < QPState.RTS or attributes.dest_qp is None or dest is None or not (own.lid or own.ip):
        raise SettingError("qp", f"{qp!r} must be connected first, on a host with a lid; or give a destination number")
    if own.ip:  # On RoCE, the end of an address stands for the LID.
        lids = gid_number(own) & 0xFFFF, gid_number(dest) & 0xFFFF
    else:
        lids = source_lid(own, dest, lmc_of(qp.host)), dest.lid or 0
    name = {"dest_qps": [attributes.dest_qp, qp.qpn], "first_psn": attributes.sq_psn}
    return name | {"requester_lid": lids[0], "responder_lid": lids[1]}


def _attempts(selection: Mapping[str, Any]) -> int:
    attempt = selection.get("attempt")
    if attempt is None:
        return _EVERY_ATTEMPT if "nth" in selection or "every" in selection else 1
    if isinstance(attempt, str):
        if attempt.strip().lower() != "all":
            raise SettingError(
                "attempt", f'it must be a number, a list such as [1, 2], or "all"; not {quoted(attempt)}'
            )
        return _EVERY_ATTEMPT
    numbers = list(islice(attempt, _MOST_ATTEMPTS + 1)) if isinstance(attempt, Iterable) else [attempt]
    bits = {1 << units.whole_number("attempt", number, 1, _MOST_ATTEMPTS) - 1 for number in numbers}
    if not 0 < len(numbers) <= _MOST_ATTEMPTS:
        raise SettingError("attempt", f"it must list 1 to {_MOST_ATTEMPTS} attempts")
    return sum(bits)

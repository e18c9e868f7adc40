"""A port's questions to the subnet administrator, and its memberships of multicast groups."""

from collections.abc import Callable
from typing import Any, TypeVar

from ibwire import _units as units
from ibwire._errors import AdministrationError, FieldError, SettingError
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.query.fields import FIELDS
from ibwire.subnet.administration.asking import Asker, LocalPort
from ibwire.subnet.administration.messages import (
    DELETE,
    EXACTLY,
    FULL,
    GET_TABLE,
    MEMBER,
    NODE,
    PATH,
    SEND_ONLY_FULL,
    Fields,
    Message,
    Record,
    Status,
    gid_text,
    is_multicast,
)
from ibwire.subnet.administration.records import MulticastGroup, NodeEntry, Path
from ibwire.subnet.mads import GET, SET
from ibwire.subnet.pending import Pending, RunUntil
from ibwire.transport.attributes import Attributes
from ibwire.wire.numbers import LAST_UNICAST_LID, MTUS
from ibwire.wire.segment import checked_mtu

T = TypeVar("T")
_LIMITS = {"pkey": (1, 0xFFFF), "sl": (0, 15), "qkey": (0, 2**32 - 1)}
_MOST_PATHS = 127
_HINTS = {
    (PATH.attr_id, Status.NO_RECORDS): "there is no such port, the two share no such partition, or no route fits",
    (MEMBER.attr_id, Status.INVALID_REQUEST): "the port or the terms do not fit the group and its partition",
    (MEMBER.attr_id, Status.INSUFFICIENT_COMPONENTS): "there is no such group",
}


class AdministrationClient(Asker):
    """Each question returns a Pending. `port` is called for the port's present state."""

    def __init__(self, port: Callable[[], LocalPort], *, timeout: Quantity = "250ms", retries: int = 3) -> None:
        super().__init__(port, timeout, retries)
        self.memberships: dict[str, MulticastGroup] = {}  # By GID. After `reregister` a group may have another LID.
        self._on_reregister: list[Callable[[], object]] = []
        self._run_until: RunUntil | None = None
        self._joins: dict[int, Fields] = {}

    def path(
        self, dest: str | int, *, pkey: int | None = None, sl: int | None = None, mtu: int | None = None
    ) -> Pending[Path]:
        """The best path from this port to a GID or a LID."""
        query = self._path_query(dest, pkey, sl, mtu) | {"num_paths": 1}
        return self._request(f"a path to {dest}", GET, PATH, query, lambda records: self._path(records[0]))

    def paths(
        self, dest: str | int, *, pkey: int | None = None, sl: int | None = None, mtu: int | None = None
    ) -> Pending[list[Path]]:
        """With an LMC there are several, and the first ones have no LID in common."""
        query = self._path_query(dest, pkey, sl, mtu) | {"num_paths": _MOST_PATHS}
        return self._request(f"the paths to {dest}", GET_TABLE, PATH, query, lambda all_: [*map(self._path, all_)])

    def nodes(self) -> Pending[list[NodeEntry]]:
        """Every end port that this one shares a partition with."""
        return self._request("the nodes", GET_TABLE, NODE, {}, lambda records: [*map(NodeEntry._read, records)])

    def groups(self) -> Pending[list[MulticastGroup]]:
        """The multicast groups of this port's partitions."""
        return self._request("the groups", GET_TABLE, MEMBER, {}, lambda records: [*map(self._group, records)])

    def join(self, gid: str, *, send_only: bool = False) -> Pending[MulticastGroup]:
        """Joins a group that exists, on its terms."""
        return self._join({"mgid": _multicast_gid(gid), "join_state": SEND_ONLY_FULL if send_only else FULL})

    def create(
        self,
        gid: str | None = None,
        *,
        pkey: int = 0xFFFF,
        qkey: int = Attributes.qkey,
        sl: int = 0,
        mtu: int | None = None,
    ) -> Pending[MulticastGroup]:
        """Joins a group, which is made if it does not exist. Without a `gid`, the administrator chooses one."""
        terms = _terms(mtu, pkey=pkey, qkey=qkey, sl=sl) | {"flow_label": 0, "tclass": 0, "join_state": FULL}
        return self._join(terms | {"mgid": 0 if gid is None else _multicast_gid(gid)})

    def leave(self, gid: str) -> Pending[None]:
        mgid = _multicast_gid(gid)
        if mgid not in self._joins:
            raise SettingError("gid", f"the port has not joined {gid_text(mgid)}")
        query = {"mgid": mgid, "port_gid": self._port().gid, "join_state": self._joins.pop(mgid)["join_state"]}
        self.memberships.pop(gid_text(mgid), None)
        return self._request(f"leaving {gid_text(mgid)}", DELETE, MEMBER, query, lambda _: None)

    def reregister(self) -> None:
        """For when a new master says so: it knows of no membership, and has seen no request."""
        self._ask_all_again()
        for terms in list(self._joins.values()):
            self._join(terms, is_renewal=True)
        for listener in list(self._on_reregister):
            listener()

    def _path_query(self, dest: str | int, pkey: int | None, sl: int | None, mtu: int | None) -> Fields:
        if isinstance(dest, str):
            to = {"dgid": _gid("dest", dest)}
        else:
            to = {"dlid": units.whole_number("dest", dest, 1, LAST_UNICAST_LID)}
        return to | _terms(mtu, pkey=pkey, sl=sl) | {"sgid": self._port().gid, "reversible": 1}

    def _path(self, record: bytes) -> Path:
        port = self._port()
        return Path._read(record, port.lmc, port.pkeys)

    def _group(self, record: bytes) -> MulticastGroup:
        return MulticastGroup._read(record, self._port().pkeys)

    def _join(self, terms: Fields, is_renewal: bool = False) -> Pending[MulticastGroup]:
        def note(records: list[bytes]) -> MulticastGroup:
            group, granted = self._group(records[0]), MEMBER.read(records[0])
            if not is_renewal or granted["mgid"] in self._joins:  # It may have left meanwhile.
                # With all the terms, whichever member comes first can make the group again for a new master.
                names = ("mgid", "qkey", "pkey", "sl", "flow_label", "tclass", "mtu", "mtu_selector", "join_state")
                self._joins[granted["mgid"]] = {name: granted[name] for name in names}
                self.memberships[gid_text(granted["mgid"])] = group
            return group

        what = f"joining {gid_text(terms['mgid']) if terms['mgid'] else 'a new group'}"
        pending = self._request(what, SET, MEMBER, terms | {"port_gid": self._port().gid}, note)
        return pending.when_done(
            lambda _: pending.error and is_renewal and self.memberships.pop(gid_text(terms["mgid"]), None)
        )

    def _request(
        self, what: str, method: int, kind: Record, query: Fields, read: Callable[[list[bytes]], T]
    ) -> Pending[T]:
        pending: Pending[T] = Pending(self._run_until)

        def on_answer(answer: Message | None) -> None:
            if answer is None or answer.status:
                return pending._end(error=self._failure(what, answer))
            try:
                records = answer.records if method == GET_TABLE else [answer.data.ljust(kind.size, b"\0")]
                if any(len(record) < kind.size for record in records):
                    raise ValueError("short record")
                value = read(records)
            except (KeyError, ValueError, SettingError):
                return pending._end(error=AdministrationError(f"{what}: the administrator's answer makes no sense", 0))
            return pending._end(value)

        self._ask(Message(method, 0, kind.attr_id, kind.mask_of(query), kind.pack(**query)), on_answer)
        return pending

    def _failure(self, what: str, answer: Message | None) -> AdministrationError:
        if answer is None:
            port = self._port()
            if port.is_active and port.sm_lid:
                return AdministrationError(f"{what}: no answer from the subnet administrator at LID {port.sm_lid}")
            return AdministrationError(f"{what}: the port is unplugged, or no subnet manager has made it active")
        status = answer.status
        name = next((known.name.lower().replace("_", " ") for known in Status if known == status), f"{status:#06x}")
        hint = next((f" ({text})" for key, text in _HINTS.items() if key == (answer.attr_id, status)), "")
        return AdministrationError(f"{what}: the subnet administrator answers '{name}'{hint}", status)


def _gid(key: str, text: str) -> int:
    try:
        return FIELDS["grh.dgid"].checked(text)
    except FieldError:
        raise SettingError(key, f"it must be a GID, such as 'fe80::1'; not {quoted(text)}") from None


def _multicast_gid(text: str) -> int:
    if not is_multicast(gid := _gid("gid", text)):
        raise SettingError("gid", f"a group's GID starts with ff, unlike {quoted(text)}")
    return gid


def _terms(mtu: int | None, **given: Any) -> Fields:
    terms = {key: units.whole_number(key, value, *_LIMITS[key]) for key, value in given.items() if value is not None}
    return terms if mtu is None else terms | {"mtu_selector": EXACTLY, "mtu": MTUS.index(checked_mtu(mtu)) + 1}

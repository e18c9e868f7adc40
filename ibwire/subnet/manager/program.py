"""The manager as a program on a port: its tasks, and the MADs that it serves."""

from collections.abc import Mapping
from typing import ClassVar, Unpack

from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.subnet import mads
from ibwire.subnet.administration.messages import is_administration
from ibwire.subnet.agent.traps import LINK_STATE
from ibwire.subnet.datagram import Datagram
from ibwire.subnet.mads import CLASS_AT, DATA_AT, DIRECTED, GET, HEADER, METHOD_AT, RESPONSE, ROUTED, SET, TRAP
from ibwire.subnet.manager.election import MASTER
from ibwire.subnet.manager.events import EventKind
from ibwire.subnet.manager.lids import checked_lid_map
from ibwire.subnet.manager.sequencer import Task
from ibwire.subnet.manager.settings import ManagerOptions, Settings
from ibwire.subnet.manager.sweeping import Sweeper
from ibwire.subnet.policy import Policy
from ibwire.wire.generated.constants import MadMethod
from ibwire.wire.numbers import MAD_SIZE

_NODE_CHANGES = (144, 145)


class SubnetManager(Sweeper):
    """A `Client` that discovers and configures its subnet, or stands by for another manager that does.

    `lid_map` has stored LIDs by port GUID. On taking over, a manager that is `synchronized` first replaces them by
    the LIDs that the ports have; any other applies them as they are.
    """

    # Each step is a method.
    _STEPS: ClassVar[Mapping[Task, tuple[str, ...]]] = {
        Task.HEAVY_SWEEP: (
            "_identify",
            "_discover",
            "_review_discovery",
            "_find_managers",
            "_elect",
            "_acknowledge",
            "_make_plan",
            "_write_partitions",
            "_write_addresses",
            "_write_lanes",
            "_arm_ports",
            "_activate_trunks",
            "_write_routes",
            "_activate_end_ports",
            "_publish",
            "_write_multicast",
            "_answer_joins",
            "_reregister_clients",
            "_look_for_changes",
            "_conclude_heavy_sweep",
        ),
        Task.MULTICAST: ("_write_new_branches", "_write_multicast", "_answer_joins"),
        Task.LIGHT_SWEEP: ("_look_for_changes", "_conclude_light_sweep"),
        Task.POLL: ("_poll", "_judge_poll"),
    }

    def __init__(
        self,
        policy: Policy | None = None,
        *,
        priority: int = 0,
        lid_map: Mapping[int, int] | None = None,
        synchronized: bool = True,
        **options: Unpack[ManagerOptions],
    ) -> None:
        if policy is not None and not isinstance(policy, Policy):
            raise SettingError("policy", f"it must be a Policy, not {quoted(policy)}")
        if not isinstance(synchronized, bool):
            raise SettingError("synchronized", f"it must be true or false, not {quoted(synchronized)}")
        super().__init__(Settings.of(options), priority, policy or Policy(), checked_lid_map(lid_map), synchronized)

    def __repr__(self) -> str:
        return f"<SubnetManager {self.guid:#018x}: priority {self.priority}, {self.state.name.lower()}>"

    @property
    def is_up(self) -> bool:
        """Whether it is master, and every node that its last sweep found took all that it was sent."""
        return self._is_up

    def sweep(self) -> None:
        """Asks a master for a heavy sweep, as SIGHUP does OpenSM. A new `policy` takes effect with it."""
        if self.state == MASTER:
            self._schedule(Task.HEAVY_SWEEP)

    def takes(self, mad: bytes, /) -> bool:
        if len(mad) != MAD_SIZE or mad[METHOD_AT] & RESPONSE:
            return False
        _, mgmt_class, _, method, _, _, _, _, attr_id, _ = HEADER.unpack_from(mad)
        if mgmt_class in (ROUTED, DIRECTED):
            return (mgmt_class, method) == (ROUTED, TRAP) or (attr_id == mads.SM_INFO.attr_id and method in (GET, SET))
        return is_administration(mad)

    def receive(self, datagram: Datagram, now_ps: int, /) -> None:
        self.events.now_ps, mad = now_ps, datagram.mad
        if len(mad) == MAD_SIZE and mad[METHOD_AT] & RESPONSE and mad[CLASS_AT] == DIRECTED:
            self._requests.take_answer(mad)
        elif not self.takes(mad):
            return
        elif mad[CLASS_AT] not in (ROUTED, DIRECTED):
            self._administer(datagram, now_ps)
        elif mad[METHOD_AT] != TRAP:
            self._serve_sm_info(datagram)
        elif self.state == MASTER:
            self._take_trap(datagram)

    def to_send(self, now_ps: int, /) -> list[Datagram]:
        out = super().to_send(now_ps)
        return out if self._administrator is None else out + self._administrator.to_send(now_ps)

    def next_deadline(self) -> int | None:
        own, its = super().next_deadline(), None if self._administrator is None else self._administrator.next_deadline()
        return own if its is None else its if own is None else min(own, its)

    @property
    def is_idle(self) -> bool:
        return super().is_idle and (self._administrator is None or self._administrator.is_idle)

    def _administer(self, datagram: Datagram, now_ps: int) -> None:
        if self._administrator is not None:
            self._administrator.receive(datagram, now_ps)
            if datagram.mad[METHOD_AT] in (SET, MadMethod.DELETE) and self.view is not None:
                self._schedule(Task.MULTICAST)

    def _take_trap(self, datagram: Datagram) -> None:
        self._outbox.append(datagram._replace(mad=mads.answer(datagram.mad, b"", method=mads.TRAP_REPRESS)))
        notice = mads.NOTICE.read(datagram.mad, DATA_AT)
        number = notice["trap_number"] if notice["is_generic"] else None
        self.events.add(EventKind.TRAP, f"{number or 'of a vendor'} from LID {notice['issuer_lid']}")
        # A heavy sweep ends by reading each switch's flag, which tells whether it has missed the change.
        is_covered = self._task == Task.HEAVY_SWEEP and "_look_for_changes" in self._steps
        if number in _NODE_CHANGES or (number == LINK_STATE and not is_covered):
            self._schedule(Task.HEAVY_SWEEP)

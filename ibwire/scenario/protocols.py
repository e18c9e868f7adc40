"""Turns `protocol`, `congestion_control`, `adaptive_routing` and their tables into the arguments of a cluster."""

import dataclasses
from typing import TypeVar

from msgspec.structs import replace

from ibwire._errors import SettingError
from ibwire._kernel import lib
from ibwire._words import quoted
from ibwire.cluster import DCQCN, AdaptiveRouting, InfiniBandCC, RoCE
from ibwire.cluster.congestion import is_rate_control
from ibwire.fabric import RateControl
from ibwire.scenario import network_schema as network
from ibwire.scenario import schema
from ibwire.scenario.keys import child, choice, given, under
from ibwire.subnet.policy import QoS

Lanes = TypeVar("Lanes", bound=network.Lanes)

_LEVELS = 16
_NO_PKEYS = "RoCE has no partitions, since Ethernet switches do not look at P_Keys"


def require_rate_control(rate_control: object) -> None:
    if rate_control is not None and not is_rate_control(rate_control):
        raise SettingError("rate_control", f"it must be a subclass of RateControl, not {quoted(rate_control)}")


class Protocol:
    """Every table is checked, used or not, so that a sweep's mistake shows in its first run."""

    def __init__(self, scenario: schema.Scenario, rate_control: type[RateControl] | None = None) -> None:
        self.name = choice("protocol", scenario.protocol, ("infiniband", "roce"))
        require_rate_control(rate_control)
        with under("roce"):
            roce = RoCE(**given(scenario.roce))
        with under("dcqcn"):
            dcqcn = DCQCN(**given(scenario.dcqcn))
        with under("infiniband_cc"):
            native = InfiniBandCC(**given(scenario.infiniband_cc))
        with under("adaptive"):
            adaptive = AdaptiveRouting(**given(scenario.adaptive))
        self.roce = roce if self.name == "roce" else None
        self.control: DCQCN | InfiniBandCC | None = None
        if scenario.congestion_control or rate_control:
            self.control = dataclasses.replace(dcqcn if self.roce else native, control=rate_control)
        with under("link"):
            QoS(sl_to_vl=scenario.link.sl_to_vl or ())
        with under("qos"):
            QoS(**given(scenario.qos or network.Lanes()))
        lanes = (scenario.qos and scenario.qos.sl_to_vl) or scenario.link.sl_to_vl or []
        self._priorities = [*lanes, *range(len(lanes), _LEVELS)]
        if self.roce and adaptive.levels is not None:
            adaptive = dataclasses.replace(adaptive, levels=[self._priorities[sl] for sl in adaptive.levels])
        self.adaptive = adaptive if scenario.adaptive_routing else None

    @property
    def needs_cluster(self) -> bool:
        return bool(self.roce or self.control or self.adaptive)

    def level(self, sl: int) -> int:
        """What a cluster takes for `sl`. On RoCE, the lane that `sl_to_vl` gives it is its priority."""
        if not self.roce:
            return sl
        if (priority := self._priorities[sl]) >= lib.IBW_PRIORITIES:
            cause = f"sl_to_vl puts it on lane {priority}" if priority != sl else f"it is {sl}"
            raise SettingError("sl", f"{cause}, and RoCE has priorities 0 to {lib.IBW_PRIORITIES - 1}")
        return priority

    def adapt(self, scenario: schema.Scenario) -> schema.Scenario:
        """The scenario as its links must see it. What the protocol cannot have is refused."""
        if self.adaptive and scenario.manager:
            raise SettingError("adaptive_routing", "no standard MAD sets it up, so it cannot go with a [[manager]]")
        if not self.roce:
            return scenario
        _refuse_native(scenario)
        qos = scenario.qos or network.Lanes()
        return replace(
            scenario,
            qos=None if qos.high_table is None and qos.low_table is None else _for_ethernet(qos),
            link=replace(_for_ethernet(scenario.link), lanes=lib.IBW_PRIORITIES),
            cable={name: _for_ethernet(table) for name, table in scenario.cable.items()},
            host={name: _for_ethernet(table) for name, table in scenario.host.items()},
            port={name: _for_ethernet(table) for name, table in scenario.port.items()},
        )


def _for_ethernet(table: Lanes) -> Lanes:
    """Weights that leave out the priority of CNPs would keep those from ever being sent."""
    high, low = table.high_table or [], table.low_table or []
    if (high or low) and not any(lane == lib.IBW_NOTIFICATION_PRIORITY and weight for lane, weight in high + low):
        table = replace(table, high_table=[(lib.IBW_NOTIFICATION_PRIORITY, 255), *high])
    if isinstance(table, network.PortSettings):
        return replace(table, sl_to_vl=None, lanes=None)
    return replace(table, sl_to_vl=None)


def _refuse_native(scenario: schema.Scenario) -> None:
    if scenario.manager:
        raise SettingError("manager", "RoCE has no subnet manager")
    if scenario.partition:
        raise SettingError("partition", _NO_PKEYS)
    if isinstance(scenario.topology, network.Graph) and scenario.topology.routers:
        raise SettingError(
            "topology.routers", "InfiniBand routers cannot carry RoCE, whose switches route by themselves"
        )
    for index, traffic in enumerate(scenario.traffic):
        if getattr(traffic, "partition", None) is not None:
            raise SettingError(f"traffic[{index}].partition", _NO_PKEYS)
    for kind in ("cable", "host", "port"):
        for name, table in getattr(scenario, kind).items():
            if table.sl_to_vl is not None:
                cause = "on RoCE a frame keeps its priority from end to end; give it in [qos] or [link]"
                raise SettingError(f"{child(kind, name)}.sl_to_vl", cause)

"""Turns each of a scenario's faults into rules on its links."""

from typing import Any

from ibwire._errors import SettingError
from ibwire._words import quoted, suggestion
from ibwire.fabric import BitErrors, Corrupt, Delay, Drop, Duplicate, FaultRule, Link, Port
from ibwire.fabric.faults import Fault, Selection
from ibwire.scenario import schema
from ibwire.scenario.keys import given, time_ps, with_unit
from ibwire.scenario.networks import Network
from ibwire.scenario.queue_pairs import ConnectedWorkload
from ibwire.scenario.streams import Streams
from ibwire.scenario.workload import Workload
from ibwire.transport.queue_pair import QueuePair

_BYTES_A_RULE = 4_000


def waits_for_traffic(fault: schema.AnyFault) -> bool:
    """The others act on a subnet's bring-up too."""
    return any(key is not None for key in (fault.traffic, fault.packet, fault.start, fault.stop))


def add_rules(fault: schema.AnyFault, network: Network, workloads: list[Workload]) -> list[FaultRule]:
    selection: dict[str, Any] = given(fault, [name for name in Selection.__annotations__ if name != "qp"])
    for key in selection.keys() & {"start", "stop"}:
        selection[key] = network.fabric.now_ps + time_ps(key, selection[key])
    places = _places(fault, network)
    if fault.traffic is None and fault.packet is None:
        everywhere = places or [port.link for port in network.ports[::2]]
        return [place.inject(_effect(fault), **selection) for place in everywhere]
    workload = _workload(fault.traffic, workloads)
    named = _named_flows(fault, workload)
    workload.context.reserve("traffic", len(named) * (len(places) or 1), _BYTES_A_RULE, "rules")
    targets = dict.fromkeys((place, qp) for own, qp in named for place in places or [own])
    return [place.inject(_effect(fault), qp=qp, **selection) for place, qp in targets]


def _named_flows(fault: schema.AnyFault, workload: Workload) -> list[tuple[Link | Port, QueuePair | int]]:
    """Where each flow enters the network, and what its packets are known by."""
    senders, name = [workload.network.port(flow.sender) for flow in workload.flows], quoted(workload.name)
    if isinstance(workload, ConnectedWorkload) and workload.kind != "storage":
        return [(workload.network.port(end).link, requester) for end, requester in workload.requesters]
    if not isinstance(workload, Streams):
        raise SettingError("traffic", f"{name} starts without a queue pair; pick its packets by `from` or `where`")
    if (fault.role or "").strip().lower() in ("response", "any"):
        raise SettingError("role", f"{name} is a stream, which has only requests")
    if workload.pattern and fault.packet is not None:
        raise SettingError("packet", f'the streams of {name} share a queue pair number; use where = "bth.psn == ..."')
    return [(port, workload.qpn) for port in senders]


def _places(fault: schema.AnyFault, network: Network) -> list[Link | Port]:
    if fault.source is not None and fault.cable is not None:
        raise SettingError("cable", "give `from` for one direction of a cable, or `cable` for both")
    if fault.source is not None:
        return [network.port(network.places.port("from", fault.source))]
    if fault.cable is not None:
        return [network.port(cable.a).link for cable in network.places.cables("cable", fault.cable)]
    return []


def _workload(name: str | int | None, workloads: list[Workload]) -> Workload:
    """By its name or its index. An only one needs neither."""
    names = [one.name for one in workloads]
    found = [one for index, one in enumerate(workloads) if name in (None, index, one.name)]
    if isinstance(name, str) and not found:
        found = [one for one in workloads if one.name.strip().casefold() == name.strip().casefold()]
    if len(found) == 1:
        return found[0]
    if name is None:
        raise SettingError("traffic", "it is missing, and `packet` needs to know whose packets to count")
    if found:
        raise SettingError("traffic", f"{len(found)} entries are named {quoted(name)}; give each its own name")
    hint = suggestion(str(name), names) or f"; the names are {quoted(names)}, or give an index from 0"
    raise SettingError("traffic", f"there is no traffic {quoted(name)}{hint}")


def _effect(fault: schema.AnyFault) -> Fault:
    match fault:
        case schema.DropFault():
            return Drop()
        case schema.CorruptFault():
            return Corrupt(fault.byte, fault.mask)
        case schema.DelayFault():
            return Delay(with_unit(fault.delay))
        case schema.DuplicateFault():
            return Duplicate()
        case schema.BitErrorsFault():
            return BitErrors(fault.ber, fault.burst)

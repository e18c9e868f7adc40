"""Reads what ibnetdiscover prints, and the files that people write for ibsim."""

from collections import Counter
from contextlib import ExitStack
from typing import Any

from ibwire._errors import TopologyError
from ibwire._words import quoted
from ibwire.capture.source import Input, Source
from ibwire.topology.graph import Topology, is_name
from ibwire.topology.parts import End
from ibwire.topology.records import SPEEDS, Plug, Record, records_in


def read_topology(source: Source) -> Topology:
    """`source` may be compressed, a binary file, or "-" for standard input.

    A node is named by its description if that is its alone, and otherwise as in the file: "H-0002c90300a1b2c0".
    """
    with ExitStack() as cleanup:
        return topology_in(Input(source, cleanup))


def topology_in(file: Input) -> Topology:
    records = records_in(file)
    names, topology = _names(records), Topology()
    for record in records.values():
        for plug in record.plugs:
            if plug.peer_guid and plug.peer in records and records[plug.peer].kind != "switch":
                records[plug.peer].port_guids.setdefault(plug.peer_port, plug.peer_guid)
    line = 0
    try:
        for record in records.values():
            line, name = record.line, names[record.key]
            details = record.details | {"port_guids": record.port_guids, "lids": record.lids}
            details["description"] = details["description"] or name
            topology._add(record.kind, name, record.ports, record.guid, details)
        for record in records.values():
            for plug in record.plugs:
                line = plug.line
                if plug.peer not in names:
                    raise TopologyError(f"the file does not describe {quoted(plug.peer)}; is it cut short?")
                _connect(topology, End(names[record.key], plug.port), End(names[plug.peer], plug.peer_port), plug)
    except TopologyError as error:
        raise TopologyError(f"{file.name}, line {line}: {error}") from None
    return topology


def _names(records: dict[str, Record]) -> dict[str, str]:
    wishes = {key: record.details["description"] for key, record in records.items() if not record.has_name}
    uses = Counter([*wishes.values(), *records])
    return {key: wish if is_name(wish := wishes.get(key, "")) and uses[wish] == 1 else key for key in records}


def _connect(topology: Topology, near: End, far: End, plug: Plug) -> None:
    """A cable is told of from each end, or from only one. It runs at the lesser of what they say."""
    cable = topology.cable(near)
    settings: dict[str, Any] = {}
    if cable and topology.peer(near) == far:
        settings = dict(cable.settings)
    else:
        cable = topology.connect(near, far)
    if plug.speed:
        settings["speed"] = min(plug.speed, settings.get("speed", plug.speed), key=SPEEDS.index)
    if plug.width:
        settings["width"] = min(plug.width, settings.get("width", plug.width))
    assert isinstance(cable.settings, dict)
    cable.settings.update(settings)

"""Builds the topology that a scenario describes."""

import os
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from ibwire import topology as shapes
from ibwire._errors import Error, SettingError
from ibwire.capture.claims import shown
from ibwire.capture.parcels import MOST_BYTES, named_file
from ibwire.capture.source import Input
from ibwire.cluster.footprint import require_memory
from ibwire.scenario import network_schema as network
from ibwire.scenario.keys import child, given, under
from ibwire.scenario.names import MOST_NAMES, expand, listed
from ibwire.scenario.source import Source
from ibwire.topology import Topology
from ibwire.topology.blueprint import Builder
from ibwire.topology.reading import topology_in
from ibwire.wire.numbers import LAST_UNICAST_LID

BUILDERS: dict[type, Builder[...]] = {
    network.Pair: shapes.pair,
    network.SingleSwitch: shapes.single_switch,
    network.Ring: shapes.ring,
    network.FatTree: shapes.fat_tree,
    network.RailOptimized: shapes.rail_optimized,
    network.DragonflyPlus: shapes.dragonfly_plus,
}


def build_topology(table: network.AnyTopology, source: Source) -> Topology:
    if isinstance(table, network.Graph):
        return _graph(table)
    if isinstance(table, network.Discovered):
        with _opened(os.path.join(source.folder, table.file), source) as file:
            return topology_in(file)
    builder, arguments = BUILDERS[type(table)], given(table)
    with under("topology"):
        if (size := builder.size(**arguments)).hosts + size.switches <= LAST_UNICAST_LID:  # Or that is the cause.
            require_memory(size)
        return builder(**arguments)


def files_named(table: network.AnyTopology, source: Source, known: Container[str]) -> dict[str, bytes]:
    """What must be added to `Source.files` for the topology to be built on another machine."""
    if not isinstance(table, network.Discovered) or (path := os.path.join(source.folder, table.file)) in known:
        return {}
    with _opened(path, source) as file:
        if len(content := file.stream.read_exactly(MOST_BYTES + 1)) > MOST_BYTES:
            raise Error(f"{shown(path)}: a sweep takes a file of at most {MOST_BYTES >> 20} MiB")
        return {path: content}


@contextmanager
def _opened(path: str, source: Source) -> Iterator[Input]:
    try:
        with ExitStack() as own:
            yield Input(path if source.files is None else named_file(path, source.files[path]), source.inputs or own)
    except OSError as error:
        raise SettingError(
            "topology.file", f"{shown(path)}: {(error.strerror or 'it cannot be read').lower()}"
        ) from None
    except (Error, ValueError) as error:
        raise SettingError("topology.file", str(error)) from None


def _graph(table: network.Graph) -> Topology:
    topology = Topology()
    kinds: list[tuple[str, network.Nodes, Any, int]] = [
        ("topology.hosts", table.hosts, topology.add_host, 1),
        ("topology.switches", table.switches, topology.add_switch, table.radix),
        ("topology.routers", table.routers, topology.add_router, 2),
    ]
    for key, nodes, add, usual_ports in kinds:
        if isinstance(nodes, dict):
            groups = [(child(key, names), names, ports) for names, ports in nodes.items()]
        else:
            groups = [(place, name, usual_ports) for place, name in listed(key, nodes)]
        for place, names, ports in groups:
            expanded = expand(place, names)
            with under(place):
                for name in expanded:
                    add(name, ports)
            if len(topology.nodes) > MOST_NAMES:
                raise SettingError(place, f"a graph can have at most {MOST_NAMES:,} nodes")
    for index, ends in enumerate(table.cables):
        key = f"topology.cables[{index}]"
        near, far = (expand(key, end) for end in ends)
        if len(near) != len(far) and 1 not in (len(near), len(far)):
            raise SettingError(key, f"its ends stand for {len(near)} and {len(far)} places; give as many, or one")
        with under(key):
            for at in range(max(len(near), len(far))):
                topology.connect(near[at % len(near)], far[at % len(far)])
    return topology

"""What `ibwire topology` prints."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ibwire._words import counted
from ibwire.topology import Cable, Topology

_VERSION = 1


def report_of(graph: Topology, format: str) -> str:
    return json.dumps(_described(graph)) if format == "json" else "\n".join(_summary(graph))


def size_line(graph: Topology) -> str:
    counts = zip(graph.size, ("host", "switch", "router", "cable"), strict=True)
    return ", ".join(counted(count, noun) for count, noun in counts if count)


def _summary(graph: Topology) -> Iterator[str]:
    yield size_line(graph)
    if (subnets := len(graph.subnets())) > 1:
        yield f"{subnets:,} subnets"
    sorts: Counter[tuple[int, int, int]] = Counter()
    for switch in graph.switches:
        kinds = [graph.nodes[peer.node].kind for peer in graph.peers(switch.name).values()]
        sorts[len(kinds) - kinds.count("switch"), kinds.count("switch"), switch.ports] += 1
    for (down, across, ports), count in sorted(sorts.items(), reverse=True):
        uses = f"{down} to hosts{' or routers' * bool(graph.routers)}, {across} to switches"
        yield f"{counted(count, 'switch')} of {counted(ports, 'port')}: {uses}, {ports - down - across} free"
    rates: dict[str, list[Cable]] = {}
    for cable in graph.cables:
        width = f"{cable.settings['width']}x" if "width" in cable.settings else ""
        rates.setdefault(width + cable.settings.get("speed", ""), []).append(cable)
    for place, (rate, cables) in enumerate(sorted(rates.items(), key=lambda item: -len(item[1]))):
        if rate:  # A cable that is unlike most may have trained badly, so one is named.
            example = f"{', such as' if cables[1:] else ':'} {cables[0]}" if place else ""
            yield f"{counted(len(cables), 'cable')} at {rate}{example}"


def _described(graph: Topology) -> dict[str, Any]:
    nodes = [
        {"name": node.name, "kind": node.kind, "ports": node.ports, "guid": f"{node.guid:#018x}"}
        | {"description": node.description, "lids": dict(node.lids), "lmc": node.lmc}
        for node in graph.nodes.values()
    ]
    cables = [{"a": str(cable.a), "b": str(cable.b), **cable.settings} for cable in graph.cables]
    size = graph.size._asdict() | {"subnets": len(graph.subnets())}
    return {"version": _VERSION, "size": size, "nodes": nodes, "cables": cables}

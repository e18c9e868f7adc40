"""The topology for the page: once coloured by load, and once by the time without credit."""

from collections import defaultdict
from typing import Any, NamedTuple

from ibwire.fabric import Port
from ibwire.fabric.internal import is_plugged
from ibwire.scenario.cluster_results import usage_of
from ibwire.scenario.cluster_tables import share
from ibwire.scenario.congestion_words import words
from ibwire.scenario.emulation import Emulation
from ibwire.scenario.layout import Layout, Spot, lay_out
from ibwire.topology import Topology

_IDLE, _DOWN = "#e2e5ea", "#111827"
_LOAD_COLOURS = ("#d7e3f0", "#9ecae1", "#4292c6", "#08519c", "#08214f")
_STALL_COLOURS = ("#f3e3cf", "#fdbb84", "#fc8d59", "#d7301f", "#7f0000")
_LEAST_STALL_PEAK = 0.1  # So that the wait for a link's first credits is not drawn as congestion.
_MOST_WIRES = 6000  # Beyond them, the quietest are left out.
_LETTER_WIDTH, _BOX_HEIGHT, _LONGEST_LABEL = 6.5, 18, 16


class Wire(NamedTuple):
    """Half a cable, from the port that sends."""

    path: str
    colour: str
    style: str
    tip: str


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    kind: str
    label: str
    tip: str


class Panel(NamedTuple):
    title: str
    meaning: str
    colours: tuple[str, ...]
    peak: str
    wires: list[Wire]


class Drawing(NamedTuple):
    width: int
    height: int
    is_round: bool
    stroke: float
    boxes: list[Box]
    panels: list[Panel]
    caption: str


def draw(emulation: Emulation, results: dict[str, Any]) -> Drawing:
    topology, ports, usage = emulation.network.topology, emulation.network.ports, usage_of(emulation)
    layout = lay_out(topology)
    spot_of = {name: at for at, spot in enumerate(layout.spots) for name in spot.names}
    ends = [spot_of[end.node] for cable in topology.cables for end in (cable.a, cable.b)]  # In the order of the ports.
    bundles: dict[tuple[int, int], list[int]] = defaultdict(list)
    for number, near in enumerate(ends):
        if near != (far := ends[number ^ 1]):
            bundles[near, far].append(number)
    in_cycle = {step["port"] for deadlock in results["deadlocks"] for step in deadlock["cycle"]}

    def panel(title: str, meaning: str, shares: list[float], colours: tuple[str, ...], least_peak: float) -> Panel:
        peak, wires = max(*shares, least_peak), []
        for (near, far), numbers in bundles.items():
            worst = max(numbers, key=shares.__getitem__)
            members = [ports[number] for number in numbers]
            style = _style(members, in_cycle)
            colour = _DOWN if style == "down" else _colour(shares[worst] / peak, colours)
            tip = _tip(ports[worst], shares[worst], members)
            wires.append((bool(style), shares[worst], Wire(_half(layout, near, far), colour, style, tip)))
        return Panel(title, meaning, colours, share(peak), [wire for *_, wire in sorted(wires)[-_MOST_WIRES:]])

    said = words(results)
    panels = [
        panel("Load", "Share of the link's rate", usage.loads, _LOAD_COLOURS, 1e-9),
        panel(said.stalls, f"Share of the time {said.held}", usage.stalls, _STALL_COLOURS, _LEAST_STALL_PEAK),
    ]
    caption = "Each half of a cable has the colour of the port that sends from that end. Point at one for its figure."
    caption += " A line that stands for several cables has the colour of the worst." * (len(bundles) < len(ports))
    caption += f" Only the {_MOST_WIRES:,} worst are drawn." * (len(bundles) > _MOST_WIRES)
    caption += " Dashed cables are unplugged." * any(not is_plugged(port.link) for port in ports)
    caption += " Thick ones are in a deadlock." * bool(in_cycle)
    stroke = 3 if len(bundles) < 100 else 1.8 if len(bundles) < 800 else 0.9
    boxes = [_box(spot, topology, layout.is_round) for spot in layout.spots]
    return Drawing(layout.width, layout.height, layout.is_round, stroke, boxes, panels, caption)


def _style(ports: list[Port], in_cycle: set[str]) -> str:
    if not any(is_plugged(port.link) for port in ports):
        return "down"
    return "cycle" if in_cycle and any(port.name in in_cycle for port in ports) else ""


def _tip(worst: Port, fraction: float, ports: list[Port]) -> str:
    others = f", the worst of {len(ports):,}" * (len(ports) > 1)
    pulled = sum(not is_plugged(port.link) for port in ports)
    return f"{worst.name} to {worst.peer.name}: {share(fraction)}{others}" + f"; {pulled:,} unplugged" * bool(pulled)


def _colour(fraction: float, colours: tuple[str, ...]) -> str:
    if not fraction:
        return _IDLE
    step = min(int(position := fraction * (len(colours) - 1)), len(colours) - 2)
    low, high = (bytes.fromhex(colour[1:]) for colour in colours[step : step + 2])
    return "#" + bytes(round(a + (b - a) * (position - step)) for a, b in zip(low, high, strict=True)).hex()


def _half(layout: Layout, near: int, far: int) -> str:
    a, b = layout.spots[near], layout.spots[far]
    x, y = (a.x + b.x) / 2, (a.y + b.y) / 2
    if layout.is_round or a.y != b.y:
        return f"M{a.x:.0f} {a.y:.0f}L{x:.0f} {y:.0f}"
    y -= layout.arch * (0.25 + 0.75 * abs(a.x - b.x) / layout.width)
    return f"M{a.x:.0f} {a.y:.0f}Q{(a.x + x) / 2:.0f} {y:.0f} {x:.0f} {y:.0f}"


def _box(spot: Spot, topology: Topology, is_round: bool) -> Box:
    first, *others = spot.names
    tip = f"{first} to {others[-1]}: {len(spot.names):,} nodes" if others else first
    label = "" if others else first if len(first) <= _LONGEST_LABEL else f"{first[: _LONGEST_LABEL - 1]}\u2026"
    width, height = _LETTER_WIDTH * len(label) + 8, float(_BOX_HEIGHT)
    if not label or width > spot.room - 1:
        label, width = "", min(spot.room * 0.75, _BOX_HEIGHT)
        height = width if is_round else _BOX_HEIGHT * 0.6
    x, y = round(spot.x - width / 2, 1), round(spot.y - height / 2, 1)
    return Box(x, y, round(width, 1), round(height, 1), topology.nodes[first].kind, label, tip)

"""Writes the switches' forwarding tables."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ibwire.subnet.mads import LINEAR_TABLE, MASKS_IN_BLOCK, MULTICAST_TABLE, PORTS_IN_MASK, SET, SWITCH_INFO
from ibwire.subnet.manager.discovery import PORT_STATE_CHANGE
from ibwire.subnet.manager.found import FoundNode, capabilities_of
from ibwire.subnet.manager.requests import Request
from ibwire.subnet.manager.writer import Writer
from ibwire.wire.numbers import FIRST_MLID, NO_PORT

Tree = Mapping[str, set[int]]  # The ports of each switch that a multicast group uses.

_MASKS = struct.Struct(f">{MASKS_IN_BLOCK}H")
_HAS_MULTICAST_TOP = 1 << 30  # In the capability mask of port 0.


def unicast(writer: Writer) -> Iterator[Request]:
    plan, size = writer.plan, LINEAR_TABLE.size
    needed = max(lid + (1 << plan.lmc(end)) for end, lid in plan.lids.items())
    for node in writer.switches:
        port, count = node.ports[0], min(needed, SWITCH_INFO.get(node.switch_info, "linear_fdb_cap"))
        if count < needed:
            writer.unmet(port, f"its forwarding table has room for {count} LIDs, and needs {needed}")
        table = plan.routes.tables[node.name]
        for block, start in enumerate(range(0, count, size)):
            for request in writer.block(port, LINEAR_TABLE, block, table[start : start + size].ljust(size, NO_PORT)):
                writer.route_blocks[node.name] += 1
                yield request
        yield from _top(writer, node, "linear_fdb_top", max(count - 1, 0))


def multicast(writer: Writer, trees: Mapping[int, Tree]) -> Iterator[Request]:
    highest = max(trees, default=FIRST_MLID)
    for node in writer.switches:
        port = node.ports[0]
        end = FIRST_MLID + SWITCH_INFO.get(node.switch_info, "multicast_fdb_cap")
        blocks: dict[int, list[int]] = defaultdict(lambda: [0] * MASKS_IN_BLOCK)
        for modifier in _multicast_blocks_to_clear(writer, node, highest):
            blocks[modifier] = blocks[modifier]
        for mlid, tree in trees.items():
            if mlid >= end and tree.get(node.name):
                writer.unmet(port, f"its multicast table has no room for LID {mlid:#x}")
                continue
            block, entry = divmod(mlid - FIRST_MLID, MASKS_IN_BLOCK)
            for number in tree.get(node.name, ()):
                blocks[number // PORTS_IN_MASK << 28 | block][entry] |= 1 << number % PORTS_IN_MASK
        for modifier, masks in blocks.items():
            yield from writer.block(port, MULTICAST_TABLE, modifier, _MASKS.pack(*masks))
        if trees and capabilities_of(port.info) & _HAS_MULTICAST_TOP:
            yield from _top(writer, node, "multicast_fdb_top", min(highest, end - 1))
        writer.memory.multicast_blocks[node.ports[0].guid] = set(blocks)


def _multicast_blocks_to_clear(writer: Writer, node: FoundNode, highest: int) -> set[int]:
    """Those that this master has used, and those in which another may have left ports.

    Few switches can say how far their table is in use, so the rest of it is cleared only as far as the `highest` group.
    """
    used = writer.memory.multicast_blocks.get(node.ports[0].guid, set())
    if node.ports[0].guid in writer.memory.first_managed:
        return used
    top = max(SWITCH_INFO.get(node.switch_info, "multicast_fdb_top"), highest)
    count = min(top + 1 - FIRST_MLID, SWITCH_INFO.get(node.switch_info, "multicast_fdb_cap"))
    blocks, positions = range(-(-count // MASKS_IN_BLOCK)), range(node.port_count // PORTS_IN_MASK + 1)
    return used | {position << 28 | block for block in blocks for position in positions}


def _top(writer: Writer, node: FoundNode, name: str, lid: int) -> Iterator[Request]:
    def on_answer(wanted: int, status: int, _: bytes) -> None:
        if status:
            writer.fail(node.ports[0], status, "SwitchInfo")
        else:
            node.switch_info = wanted

    if SWITCH_INFO.get(node.switch_info, name) != lid:
        wanted = node.switch_info & ~(SWITCH_INFO.mask(name) | PORT_STATE_CHANGE) | SWITCH_INFO.bits(**{name: lid})
        yield node.path, SET, SWITCH_INFO, 0, wanted.to_bytes(SWITCH_INFO.size), on_answer, wanted

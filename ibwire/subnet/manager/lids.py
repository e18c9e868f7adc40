"""Which LID each port keeps: the stored one, then the one that it has, then one that no absent port is owed."""

from collections.abc import Mapping

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.routing.lids import is_base_lid, lid_count
from ibwire.subnet.manager.found import FoundPort, lid_of
from ibwire.topology import End
from ibwire.wire.numbers import LAST_UNICAST_LID


def checked_lid_map(lid_map: Mapping[int, int] | None) -> dict[int, int]:
    if lid_map is not None and not isinstance(lid_map, Mapping):
        raise SettingError("lid_map", f"it must map port GUIDs to LIDs, not be {quoted(lid_map)}")
    owners: dict[int, int] = {}
    for given, lid in (lid_map or {}).items():
        guid = units.whole_number("a port GUID in lid_map", given, 1, 2**64 - 1)
        key = f"lid_map[{guid:#x}]"
        if (owner := owners.setdefault(units.whole_number(key, lid, 1, LAST_UNICAST_LID), guid)) != guid:
            raise SettingError(key, f"{owner:#x} already has LID {lid}")
    return {guid: lid for lid, guid in owners.items()}


def lids_to_keep(ports: Mapping[int, FoundPort], stored: Mapping[int, int], lmc: int) -> dict[End, int]:
    """For `assign_lids`. `ports` and `stored` are by GUID."""
    kept: dict[End, int] = {}
    taken: set[int] = set()
    for wishes in (stored, {guid: lid_of(port.info) for guid, port in ports.items()}):
        for guid in sorted(wishes.keys() & ports.keys()):
            lid, count = wishes[guid], lid_count(end := ports[guid].end, lmc)
            if end not in kept and is_base_lid(lid, count) and taken.isdisjoint(block := range(lid, lid + count)):
                kept[end] = lid
                taken.update(block)
    # Were a newcomer to get the LID of a host that is unplugged, it would get that host's packets too. No node has
    # such a name, and only a switch's LID can be out of line.
    absent = {End(f" {guid}", not lid % (1 << lmc)): lid for guid, lid in stored.items() if guid not in ports}
    return absent | kept

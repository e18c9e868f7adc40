"""A policy in the words of OpenSM's own files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.routing import route
from ibwire.subnet.internal import hoq_life_code, qos_on_lanes
from ibwire.subnet.members import by_guid
from ibwire.subnet.policy import DEFAULT_PARTITION, EVERYONE, Member, Policy
from ibwire.topology import Topology

# This machine's own files of these kinds are for a real subnet.
_OTHER_FILES = ("qos_policy_file", "prefix_routes_file", "per_module_logging_file", "torus_config")


def write_options(
    folder: Path, topology: Topology, policy: Policy, options: Mapping[str, object], partitions: str | None
) -> Path:
    """Returns the file for `opensm --config`. `options` override what the policy says, as do `partitions`."""
    policy = by_guid(policy, topology)
    (folder / "partitions.conf").write_text(_partitions(policy) if partitions is None else partitions)
    settings: dict[str, object] = {name: name for name in _OTHER_FILES}
    settings |= {"partition_config_file": "partitions.conf", "subnet_prefix": hex(policy.gid_prefix), "lmc": policy.lmc}
    if roots := _roots(topology, policy):
        (folder / "roots").write_text("".join(f"{guid:#018x}\n" for guid in roots))
        settings |= {"routing_engine": "updn", "root_guid_file": "roots"}
    elif policy.routing == "fat-tree":
        settings["routing_engine"] = "ftree"
    settings |= dict.fromkeys(("head_of_queue_lifetime", "leaf_head_of_queue_lifetime"), hoq_life_code(policy))
    if policy.qos is not None:
        levels = "".join(f"any, pkey {one.pkey:#06x} : {one.sl}\n" for one in policy.partitions if one.sl)
        (folder / "qos_policy_file").write_text(f"qos-ulps\ndefault : 0\n{levels}end-qos-ulps\n")
        qos = qos_on_lanes(policy.qos, 15)  # OpenSM folds the lanes onto those that a port has.
        settings |= {"qos": True, "use_optimized_slvl": True, "qos_high_limit": qos.high_limit}
        settings["qos_sl2vl"] = ",".join(map(str, qos.sl_to_vl))
        for name, table in (("high", qos.high_table), ("low", qos.low_table)):
            settings[f"qos_vlarb_{name}"] = ",".join(f"{lane}:{weight}" for lane, weight in table or [(0, 0)])
    path = folder / "opensm.conf"
    path.write_text("".join(_line(*setting) for setting in (settings | dict(options)).items()))
    return path


def _roots(topology: Topology, policy: Policy) -> list[int]:
    """For up-down routing, if that is wanted. Left to find roots itself, OpenSM often settles for min-hop."""
    if policy.roots:
        return [int(guid) for guid in policy.roots]
    if policy.routing not in ("auto", "up-down") or (routes := route(topology, policy.routing)).engine != "up-down":
        return []
    return [topology.nodes[name].guid for name in routes.roots]


def _line(name: str, value: object) -> str:
    text = str(value).upper() if isinstance(value, bool) else str(value)
    if not isinstance(name, str) or not re.fullmatch(r"\w+", name) or not text.isprintable():
        raise SettingError("options", f"{quoted(name)} = {quoted(value)} cannot be a line of OpenSM's options")
    return f"{name} {text}\n"


def _partitions(policy: Policy) -> str:
    """Of two entries for one port, the later counts."""
    entries = {DEFAULT_PARTITION: (0, [f"ALL={'limited' if policy.partitions else 'full'}"])}
    for one in policy.partitions:
        earlier = entries.get(one.pkey, (0, []))[1]
        entries[one.pkey] = (one.sl, [*earlier, *_members(one.limited, "limited"), *_members(one.full, "full")])
    entries[DEFAULT_PARTITION][1].extend(("ALL_SWITCHES=full", "SELF=full"))
    return "".join(
        f"{'Default' if pkey == DEFAULT_PARTITION else f'p{pkey:04x}'}={pkey:#06x}, ipoib, sl={sl} :\n  "
        + ",\n  ".join(members)
        + " ;\n"
        for pkey, (sl, members) in entries.items()
        if members
    )


def _members(members: Sequence[Member], membership: str) -> list[str]:
    names = ("ALL_CAS", "ALL_ROUTERS") if EVERYONE in members else [f"{int(guid):#018x}" for guid in members]
    return [f"{name}={membership}" for name in names]

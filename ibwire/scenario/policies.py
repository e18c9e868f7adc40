"""Turns [subnet], [[partition]] and [qos] into the policy that is installed, or that the managers apply."""

from typing import Any

from ibwire._errors import SettingError
from ibwire._words import quoted
from ibwire.scenario import network_schema as network
from ibwire.scenario import schema
from ibwire.scenario.keys import given, under
from ibwire.scenario.names import Places, listed
from ibwire.subnet.members import Directory
from ibwire.subnet.policy import EVERYONE, Member, Partition, Policy, QoS
from ibwire.topology import Topology


def policy_of(scenario: schema.Scenario, topology: Topology, places: Places) -> Policy:
    directory = Directory(topology)

    def members(key: str, value: network.Members, are_switches: bool = False) -> list[Member]:
        """The library would name a member by its place in the list with the ranges expanded."""
        found: list[Member] = []
        for place, member in listed(key, value):
            if isinstance(member, str) and not directory.has(member):
                is_everyone = member.strip().lower() == EVERYONE and not are_switches
                end = None if is_everyone else places.end(place, member)
                member = EVERYONE if end is None else str(end) if ":" in member and end.port else end.node
            try:
                directory.roots([member]) if are_switches else directory.members(key, [member])
            except SettingError as error:
                raise SettingError(place, error.cause) from None
            found.append(member)
        return found

    partitions: list[Partition] = []
    for index, table in enumerate(scenario.partition):
        with under(f"partition[{index}]"):
            lists: dict[str, Any] = {kind: members(kind, getattr(table, kind)) for kind in ("full", "limited")}
            partitions.append(_distinct(Partition(**(given(table) | lists)), partitions))
    with under("qos"):
        qos = None if scenario.qos is None else QoS(**given(scenario.qos))
    subnet = scenario.subnet or network.Subnet()
    with under("subnet"):
        roots = None if subnet.roots is None else members("roots", subnet.roots, are_switches=True)
        settings = given(subnet, ("routing", "lmc", "hoq_life", "prefix"))
        return Policy(**settings, roots=roots, partitions=partitions, qos=qos)


def _distinct(partition: Partition, earlier: list[Partition]) -> Partition:
    if not partition.name.isprintable():
        raise SettingError("name", f"it must be printable, not {quoted(partition.name)}")
    for index, other in enumerate(earlier):
        if other.pkey == partition.pkey:
            raise SettingError("pkey", f"partition[{index}] already has {partition.pkey:#06x}")
        if partition.name and other.name.casefold() == partition.name.casefold():
            raise SettingError("name", f"partition[{index}] is already named {quoted(other.name)}")
    return partition

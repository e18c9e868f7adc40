"""Watches for packets that reach a host other than the one that had their LID when the traffic began."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from ibwire.scenario.networks import Network
from ibwire.topology import End
from ibwire.transport.fate import Fate
from ibwire.transport.internal import observe_arrivals
from ibwire.wire.decode import decode
from ibwire.wire.generated.headers import DETH

_DLID, _SLID = slice(2, 4), slice(6, 8)


@dataclass
class _Group:
    sender: End | None
    first: Fate
    count: int = 0


class Strays:
    """Every packet then goes the slow way through its host."""

    def __init__(self, network: Network) -> None:
        self._network, self._lmc = network, network.policy.lmc
        topology = network.topology
        self._ends = [end for end in topology.end_ports() if topology.nodes[end.node].kind == "host"]
        self._owners = self._present_owners()
        self._groups: dict[tuple[End, End, bytes, str, str], _Group] = {}
        self._seen = 0
        for end in self._ends:
            observe_arrivals(network.host(end), partial(self._note, end))

    def results(self, most: int) -> dict[str, Any]:
        label, groups = self._network.label, list(self._groups.items())
        return {
            "watched": self._seen,
            "count": sum(group.count for _, group in groups),
            "groups": [
                {
                    "from": group.sender and label(group.sender),
                    "meant_for": label(meant),
                    "reached": label(reached),
                    "outcome": outcome,
                    "reason": reason,
                    "count": group.count,
                    "time_ns": group.first.time_ps / 1000,
                    "packet": decode(group.first.packet).summary(),
                }
                for (meant, reached, _, outcome, reason), group in groups[:most]
            ],
        }

    def _present_owners(self) -> dict[tuple[int, int], End]:
        return {self._key(end, lid): end for end in self._ends if (lid := self._network.lid(self._network.port(end)))}

    def _key(self, end: End, lid: int) -> tuple[int, int]:
        """Of a LID in that port's subnet."""
        node = self._network.port(end).node
        return node.address(end.port).prefix if node else 0, lid >> self._lmc

    def _note(self, reached: End, fate: Fate) -> None:
        self._seen += 1
        meant = self._owners.get(self._key(reached, int.from_bytes(fate.packet[_DLID])), reached)
        # Datagrams follow a LID when it moves, since their senders ask for the path again.
        if meant == reached or DETH in decode(fate.packet):
            return
        key = (meant, reached, slid := fate.packet[_SLID], fate.outcome, fate.reason)
        if key not in self._groups:
            self._groups[key] = _Group(self._present_owners().get(self._key(reached, int.from_bytes(slid))), fate)
        self._groups[key].count += 1

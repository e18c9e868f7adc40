"""Gives a cluster's switches and adapters their congestion control, their shared buffers and their choice of ports."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from ibwire._errors import SettingError
from ibwire._kernel import ffi
from ibwire.cluster.congestion import DCQCN, AdaptiveRouting, InfiniBandCC
from ibwire.cluster.roce import RoCE
from ibwire.fabric import Adapter, EmulatedNode, Switch
from ibwire.fabric.internal import buffer_bytes_of, set_adapter_policy, set_spread, set_switch_policy
from ibwire.routing import Routes
from ibwire.routing.spreading import has_detours, spreads
from ibwire.topology import Topology


class Steering:
    def __init__(
        self,
        topology: Topology,
        roce: RoCE | None,
        control: InfiniBandCC | DCQCN | None,
        adaptive: AdaptiveRouting | None,
    ) -> None:
        self._roce, self._control, self._adaptive = roce, control, adaptive
        # A detour needs a second lane, and an Ethernet frame has no field to say that it has turned.
        self.takes_detours = bool(adaptive and adaptive.detours and not roce and has_detours(topology))

    @property
    def link_defaults(self) -> dict[str, object]:
        if self._roce and self._control:  # DCQCN works only if marks come before pauses.
            return {"buffer": "1MiB"}
        return {"lanes": 2} if self.takes_detours else {}

    def configure(self, nodes: Iterable[EmulatedNode], seed: int) -> None:
        if not (self._roce or self._control or self._adaptive):
            return
        switch_policy, adapter_policy = cache(self._switch_policy), cache(self._adapter_policy)
        for node in nodes:
            ports = node.ports.values()
            if isinstance(node, Switch) and ports:
                if self.takes_detours and (narrow := [port for port in ports if port.link.lanes not in (2, 4, 8)]):
                    cause = f"detours need 2, 4 or 8 lanes, and the link of {narrow[0].name} has {narrow[0].link.lanes}"
                    raise SettingError("lanes", cause)
                least_buffer = min(map(buffer_bytes_of, ports))
                policy = switch_policy(least_buffer, min(port.link.mtu for port in ports))
                policy.seed = int.from_bytes(hashlib.sha256(f"{seed} {node.name}".encode()).digest()[:8])
                set_switch_policy(node, policy)
            elif isinstance(node, Adapter) and ports and (self._control or self._adaptive):
                link = next(iter(ports)).link
                policy = adapter_policy(link.rate_gbps, link.mtu)
                set_adapter_policy(node, policy, self._control.control if self._control else None)

    def follow(self, routes: Routes, nodes: Mapping[str, EmulatedNode]) -> None:
        """The groups of ports go with the tables that have just been installed."""
        if not (self._roce or self._adaptive):
            return
        for name, (index, groups, slopes) in spreads(routes, self.takes_detours).items():
            set_spread(nodes[name], index, groups, slopes)

    def _switch_policy(self, buffer_bytes: int, mtu: int) -> Any:
        fields = self._control._switch_policy(buffer_bytes, mtu) if self._control else {}
        for part in (self._roce, self._adaptive):
            fields |= part._switch_policy() if part else {}
        return ffi.new("ibw_switch_policy *", fields)

    def _adapter_policy(self, rate_gbps: float, mtu: int) -> Any:
        fields = self._control._adapter_policy(rate_gbps, mtu) if self._control else {}
        return ffi.new("ibw_adapter_policy *", fields | (self._adaptive._adapter_policy() if self._adaptive else {}))

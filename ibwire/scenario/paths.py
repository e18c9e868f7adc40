"""The way that the packets of a stream or a queue pair take: their addresses, partition and lane."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire.fabric.internal import arbitrated_lanes, buffer_bytes_of
from ibwire.scenario import schema
from ibwire.scenario.keys import choice, with_unit
from ibwire.scenario.workload import Context, Flow, Workload
from ibwire.subnet.policy import FULL_MEMBER
from ibwire.topology import End
from ibwire.transport import Address
from ibwire.wire.generated.headers import GRH

_GRH_BYTES = len(bytes(GRH()))


class Path(NamedTuple):
    """One direction of a flow."""

    source: Address
    dest: Address
    pkey: int
    lane: int


class BufferTooSmall(SettingError):
    """Its key is that of the port's buffer, not one of the traffic's."""


class DataWorkload(Workload):
    def __init__(self, traffic: schema.DataTraffic, index: int, context: Context) -> None:
        super().__init__(traffic, index, context)
        self._sl, policy = traffic.sl, self.network.policy
        self._levels = {partition.pkey: partition.sl for partition in policy.partitions}
        self._paths = range(1 << policy.lmc)
        if isinstance(traffic.path_bits, str):
            choice("path_bits", traffic.path_bits, ["spread"])
        elif traffic.path_bits in self._paths:
            self._paths = range(traffic.path_bits, traffic.path_bits + 1)
        else:
            cause = f"with subnet.lmc = {policy.lmc} it can be 0 to {self._paths[-1]}, not {traffic.path_bits}"
            raise SettingError("path_bits", cause)
        self._rate = None if traffic.rate is None else with_unit(traffic.rate)
        self._interval_ps = 0
        if self._rate is not None:
            self._interval_ps = round(Fraction(8 * 10**12 * self.size, units.bits_per_second("rate", self._rate)))
            if not self.size:
                raise SettingError("rate", "it counts payload bits, and these messages have none")

    def _link_mtu(self, flow: Flow) -> int:
        return min(self.network.port(end).link.mtu for end in flow)

    def _path(self, sender: End, receiver: End, pkey: int, longest: int) -> Path:
        """Refuses one on which a packet of `longest` bytes, less any GRH, could never leave or arrive."""
        network, sl = self.network, self._levels.get(pkey & ~FULL_MEMBER, 0) if self._sl is None else self._sl
        sl = network.protocol.level(sl)
        port, (source, dest) = network.port(sender), network.addresses(sender, receiver, sl)
        if (lane := port.tables.sl_to_vl[sl]) >= port.link.lanes:
            raise SettingError("sl", f"{port.name} has no data lane for service level {sl}")
        if lane not in arbitrated_lanes(port):
            raise SettingError(
                "sl", f"it goes on lane {lane}, which has no weight in {port.name}'s high_table or low_table"
            )
        longest += _GRH_BYTES * (dest.gid is not None)
        for end in (network.topology.peer(sender), receiver):
            if end and (room := buffer_bytes_of(network.port(end))) < longest:
                cause = f"{network.port(end).name} has {room} bytes a lane, too few for a packet of {longest}"
                raise BufferTooSmall(network.cabling.key_of("buffer", [end]), cause)
        if (bits := self._paths[len(self.flows) % len(self._paths)]) and dest.gid is None:
            dest = replace(dest, lid=(dest.lid or 0) + bits, path_bits=bits)
        return Path(source, dest, pkey, lane)

"""A link's settings, checked and worked out. The many like links of a cluster share one design."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ibwire import _units as units
from ibwire._errors import SettingError
from ibwire._kernel import ffi, lib
from ibwire._units import Quantity
from ibwire._words import quoted
from ibwire.fabric.faults import BitErrors
from ibwire.fabric.settings import PortOptions, refuse_unknown, train
from ibwire.fabric.tables import BLOCK_BYTES, PortTables, changed_tables, checked_switch, default_tables, port_settings

LINK_DEFAULTS: Mapping[str, Any] = {
    "length": "1m", "ber": 0.0, "burst": 1, "retry": False, "retry_timeout": None, "retry_window": None,
    "training": "10us", "activate": True, "a": None, "b": None,
}  # fmt: skip

_PS_PER_METRE = 5000
_LONGEST_CABLE_M = 10_000_000
_MOST_HEADER_BYTES = 126  # All that a packet may have besides its payload.
_FRAME_OVERHEAD = 10  # The retry envelope and the delimiters. An ACK is nothing more.
# Under the required 65,536 by enough for a longest packet, and every lane's turn, to come between.
_REFRESH_SYMBOLS = 60_000
_ETHERNET_OVERHEAD, _PAUSE_BYTES = 24, 60
_HALF_A_PAUSE_BYTES = 0x8000 * 64
_MOST_CELL_BYTES_A_BYTE = 1.5  # A frame of 65 bytes takes 89 on the wire, and two cells.
_ETHERNET_TABLES = default_tables(lib.IBW_PRIORITIES)._replace(
    high_table=((lib.IBW_NOTIFICATION_PRIORITY, 255),),
    low_table=tuple((lane, 4) for lane in range(lib.IBW_PRIORITIES) if lane != lib.IBW_NOTIFICATION_PRIORITY),
    high_limit=255,
)


class Ethernet(NamedTuple):
    lossless_priorities: int  # A mask.
    headroom_bytes: int | None  # None is enough for the cable.


class EndDesign(NamedTuple):
    name: str | None
    tables: PortTables
    buffer_bytes: int
    drain_bps: int
    c_settings: Any


class Design:
    """`options` are the keywords of Link. `latency_ps` is what the nodes at its ends add to a round trip.

    A link that `rests` sends periodic flow control only while that tells the other end something new.
    """

    def __init__(
        self, options: Mapping[str, Any], *, latency_ps: int = 0, rests: bool = False, ethernet: Ethernet | None = None
    ) -> None:
        own = {key: options.get(key, default) for key, default in LINK_DEFAULTS.items()}
        both = {key: value for key, value in options.items() if key not in own}
        ends = [_end_options(both, key, own[key]) for key in "ab"]
        refuse_unknown([*ends[0], *ends[1]], own)
        self.packet_link = "ethernet" if ethernet else "infiniband"
        for end in ends if ethernet else ():
            end["lanes"] = lib.IBW_PRIORITIES
            if "sl_to_vl" in end:
                raise SettingError("sl_to_vl", "on RoCE each priority has a queue of its own")
        self.retry = checked_switch("retry", own["retry"])
        self.trained = train(ends)
        self.longest_packet = self.trained.mtu + _MOST_HEADER_BYTES
        self.propagation_ps = _propagation_ps(own["length"])
        self.c_settings = self._timing(own["training"], own["retry_timeout"], own["retry_window"], latency_ps)
        self.c_settings.retry, self.c_settings.rests = self.retry, rests
        self.c_settings.activate = checked_switch("activate", own["activate"])
        tables = _ETHERNET_TABLES if ethernet else default_tables(self.trained.lanes)
        self.ends = [_end_design(end, tables, self.trained.lanes) for end in ends]
        if ethernet:
            self._make_ethernet(ethernet, latency_ps)
        noise = BitErrors(own["ber"], own["burst"])
        noise._encode()
        self.noise = noise if own["ber"] else None

    def _make_ethernet(self, ethernet: Ethernet, latency_ps: int) -> None:
        """Enough headroom holds the frame that causes a pause, and all that is sent until the pause takes effect."""
        byte_ps, settings = 8 * 10**12 / self.trained.rate_bps, self.c_settings
        frames = 3 * (self.longest_packet + _ETHERNET_OVERHEAD) + _PAUSE_BYTES + _ETHERNET_OVERHEAD
        delay_ps = 2 * self.propagation_ps + latency_ps + self.retry * settings.timeout_ps
        enough = min(math.ceil(_MOST_CELL_BYTES_A_BYTE * (frames + delay_ps / byte_ps)), 2**36)
        self.headroom_bytes = enough if ethernet.headroom_bytes is None else ethernet.headroom_bytes
        self.enough_headroom_bytes = enough
        settings.is_ethernet, settings.lossless_lanes = True, ethernet.lossless_priorities
        settings.headroom_blocks = self.headroom_bytes // BLOCK_BYTES
        settings.refresh_ps = int(_HALF_A_PAUSE_BYTES * byte_ps)

    def _timing(self, training: Quantity, timeout: Quantity | None, window: Quantity | None, latency_ps: int) -> Any:
        byte_ps = 8 * 10**12 / self.trained.rate_bps
        overhead = _FRAME_OVERHEAD + (self.packet_link == "ethernet") * (_ETHERNET_OVERHEAD + _PAUSE_BYTES)
        frames_ps = math.ceil((2 * (self.longest_packet + overhead) + overhead) * byte_ps)
        round_trip_ps = 2 * self.propagation_ps + frames_ps + latency_ps
        timeout_ps = 2 * round_trip_ps if timeout is None else units.span("retry_timeout", timeout, round_trip_ps)
        window_bytes = timeout_ps // byte_ps if window is None else units.byte_count("retry_window", window)
        if not 1 <= window_bytes <= 2**60:
            raise SettingError("retry_window", f"it cannot be {window_bytes} bytes")
        return ffi.new(
            "ibw_link_settings *",
            {
                "ps_per_bytes": byte_ps.numerator,
                "bytes_per_ps": byte_ps.denominator,
                "propagation_ps": self.propagation_ps,
                "refresh_ps": int(_REFRESH_SYMBOLS * self.trained.symbol_ps),
                "training_ps": units.span("training", training, 0),
                "timeout_ps": timeout_ps,
                "window_bytes": window_bytes,
                "longest_packet": self.longest_packet,
                "lanes": self.trained.lanes,
            },
        )


def _end_options(both: Mapping[str, Any], key: str, own: object) -> PortOptions:
    if own is not None and not isinstance(own, Mapping):
        raise SettingError(key, f"it must be a mapping of a port's settings, not {quoted(own)}")
    options: Any = {**both, **(own or {})}
    return options  # type: ignore[no-any-return]


def _propagation_ps(length: Quantity) -> int:
    length_m = units.metres("length", length)
    if length_m > _LONGEST_CABLE_M:
        raise SettingError("length", f"it can be at most {_LONGEST_CABLE_M // 1000} km")
    return round(length_m * _PS_PER_METRE)


def _end_design(options: PortOptions, tables: PortTables, lanes: int) -> EndDesign:
    buffer = units.byte_count("buffer", options.get("buffer", "128KiB"))
    if not BLOCK_BYTES <= buffer <= 2**30:
        raise SettingError("buffer", f"it must be from one {BLOCK_BYTES}-byte block to 1 GiB, not {buffer} bytes")
    changes = {key: value for key, value in options.items() if key in PortTables._fields}
    if "high_table" in changes or "low_table" in changes:  # Lane 0 would otherwise stay ahead of the one given.
        changes = {"high_table": (), "low_table": ()} | changes
    tables, buffer = changed_tables(tables, lanes, changes), buffer - buffer % BLOCK_BYTES
    drain_bps = 0 if (rate := options.get("drain")) is None else units.bits_per_second("drain", rate)
    return EndDesign(options.get("name"), tables, buffer, drain_bps, port_settings(tables, buffer))

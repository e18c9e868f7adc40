"""Packets on cocotbext-axi's AXI-Stream source, sink and monitor."""

from itertools import chain, compress, repeat
from typing import Any

from ibwire._errors import Error
from ibwire._extras import needing
from ibwire.fuzz.case import Case
from ibwire.wire.decode import LinkName, decode, link_number
from ibwire.wire.header import Bytes, Header, as_bytes
from ibwire.wire.packet import Packet

with needing("cocotb", "the cocotb bridge"):
    from cocotb.utils import get_time_from_sim_steps
    from cocotbext.axi import AxiStreamFrame, AxiStreamMonitor, AxiStreamSource  # type: ignore[import-untyped]

__all__ = ["from_frame", "receive", "send", "to_frame"]


def to_frame(packet: Packet | Header | Case | Bytes, **signals: Any) -> AxiStreamFrame:
    """A packet, a case or bytes as a frame. `signals` are the frame's own: `tuser`, `tid`, `tdest`, `tx_complete`."""
    data = bytes(packet) if isinstance(packet, Packet | Header | Case) else as_bytes(packet)
    if not data:  # A source would drop a frame of no bytes without a word.
        return AxiStreamFrame(b"\0", tkeep=[0], **signals)
    return AxiStreamFrame(data, **signals)


def from_frame(frame: AxiStreamFrame, link: LinkName | str = "ethernet") -> Packet:
    """Decodes a frame's kept bytes. If it crossed a bus, `frame.time_ns` is the simulated time of its first beat."""
    tkeep = frame.tkeep or [1]
    packet = decode(bytes(compress(frame.tdata, chain(tkeep, repeat(tkeep[-1])))), link)
    if frame.sim_time_start is not None:
        packet.frame.time_ns = round(get_time_from_sim_steps(frame.sim_time_start, "ns"))
    return packet


async def send(source: AxiStreamSource, packet: Packet | Header | Case | Bytes, **signals: Any) -> None:
    """Queues a packet, a case or bytes on the source. `await source.wait()` returns when all have gone."""
    _require_byte_lanes(source)
    frame = to_frame(packet, **signals)
    length = len(frame) if frame.tkeep is None else 0
    if not hasattr(source.bus, "tkeep") and (not length or length % source.byte_lanes):
        raise Error(f"a bus of {source.width} bits with no tkeep cannot carry a packet of {length} bytes")
    await source.send(frame)


async def receive(sink: AxiStreamMonitor, link: LinkName | str = "ethernet") -> Packet:
    """Waits for the next frame of a sink or monitor, and decodes it. `link` says what it starts with."""
    _require_byte_lanes(sink)
    link_number(link)  # A wrong name must not cost a frame.
    return from_frame(await sink.recv(), link)


def _require_byte_lanes(end: AxiStreamSource | AxiStreamMonitor) -> None:
    if end.byte_size != 8:
        raise Error(f"packets need one bit of tkeep for each byte, and this bus has one for {end.byte_size} bits")

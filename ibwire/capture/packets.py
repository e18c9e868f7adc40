"""Captures as Packet objects, in and out."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ibwire._errors import CaptureError
from ibwire._kernel import ffi, lib
from ibwire.capture.reader import BATCH_FRAMES, Reader
from ibwire.capture.recognising import Payload
from ibwire.capture.series import Series
from ibwire.capture.source import Source
from ibwire.capture.target import Target
from ibwire.capture.writer import Format, open_writer
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName, decode
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet, as_packet
from ibwire.wire.shape import LINK_NAMES, SHAPES
from ibwire.wire.stack import INTERFACE, LINK, LINK_TYPE, NUMBER, TIME_NS

ENTRY = struct.Struct(f"=Qq6I{ffi.sizeof('ibw_stack')}s")  # An ibw_entry.
_NATIVE_LINKS = {lib.IBW_LINK_INFINIBAND, lib.IBW_LINK_FLOW_CONTROL}


def read(
    source: Source, *, where: str | None = None, link: LinkName | None = None, payload: Payload = None
) -> Iterator[Packet]:
    """Yields every frame of a capture, RDMA or not, or those that match `where`.

    `source` is a path, "-" for standard input, or a binary file. Its content says what it is: pcap,
    pcapng, ERF or hex text, perhaps in gzip or zstd. `link` says what packets in hex text start with,
    where that cannot be told. A damaged capture yields its whole packets, then raises CaptureError.

    `payload` says what SENDs hold where the capture does not: "ipoib", "nvme", "nvme-admin" or "srp",
    perhaps limited as in "nvme:qp=0x11,0x12" or "nvme:port=4421"; or a list of such.
    """
    selection = Filter(where)
    return packets_of(Reader(source, link, payload), selection)


def packets_of(reader: Reader | Series, selection: Filter) -> Iterator[Packet]:
    entries = ffi.new("ibw_entry[]", BATCH_FRAMES)
    new, shapes = object.__new__, SHAPES
    with reader:
        for batch in reader.batches():
            count = lib.ibw_index(batch.frames, batch.length, selection.c_filter, batch.start, entries)
            stretch = bytes(batch.stretch) if count else b""
            for entry in ENTRY.iter_unpack(ffi.buffer(entries, count * ENTRY.size)):
                packet = new(Packet)
                packet._head = packet._wire = stretch[entry[6] : entry[7]]
                packet._shape = shapes[entry[8]]
                packet._pins = None
                packet._origin = entry
                yield packet


def packet_of(frame: Any) -> Packet:
    """One ibw_frame of a batch."""
    wire_len = min(max(frame.wire_len, frame.cap_len), lib.IBW_MAX_PACKET_BYTES)
    packet = decode(ffi.buffer(frame.bytes, frame.cap_len)[:], LINK_NAMES[frame.link], wire_len=wire_len)
    packet._origin = (frame.number, frame.time_ns, frame.interface, frame.link_type, *packet._origin[LINK:])
    return packet


def write(target: Target, packets: Iterable[Packet | Header] | Packet | Header, *, format: Format | None = None) -> int:
    """Writes a capture that Wireshark opens with no settings, and returns the number of packets.

    `target` is a path, "-" for standard output, or a binary file. The format is pcapng if the name
    says so, and otherwise pcap; a further .gz or .zst compresses. A path gets the whole capture or
    is left as it was.
    """
    if isinstance(target, Packet | Header | list):
        raise TypeError("the file comes first, as in write('out.pcap', packets)")
    if isinstance(packets, Packet | Header | bytes | bytearray):
        packets = [as_packet(packets)]
    count = 0
    with open_writer(target, format) as writer:
        if isinstance(packets, Sequence) and any(as_packet(p)._link() in _NATIVE_LINKS for p in packets):
            writer.begin(lib.IBW_TYPE_ERF)
        for count, item in enumerate(packets, 1):
            packet = as_packet(item)
            origin = packet._origin
            frame = packet._as_frame(packet._sealed())
            if not frame[-1] and not origin[NUMBER]:
                headers = packet.headers or packet.payload_headers
                start = type(headers[0]).__name__ if headers else "no header"
                raise CaptureError(f"packet {count} starts with {start}; a capture needs LRH, Ethernet or IP first")
            writer.packet(count, *frame, origin[LINK_TYPE], origin[TIME_NS], origin[INTERFACE])
    return count

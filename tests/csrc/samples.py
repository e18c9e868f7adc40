"""Frames and captures, in the form that the C programs take."""

import io
import struct

import ibwire
from ibwire._kernel import lib
from ibwire.wire.decode import link_number
from tests.wire.samples import FRAMES


def as_sample(packet):
    return link_number(packet.link) | packet._shape.cargo << lib.IBW_CARGO_SHIFT, bytes(packet)


def block(kind, body):
    body += bytes(-len(body) % 4)
    return struct.pack("<II", kind, len(body) + 12) + body + struct.pack("<I", len(body) + 12)


def written(packets, format):
    file = io.BytesIO()
    ibwire.write(file, packets, format=format)
    return file.getvalue()


def small_captures():
    """(tag, records) of three frames each. The tag is the container, plus the link type times 256."""
    ethernet = [FRAMES[name] for name in ("ipv4", "erspan3", "pfc")]
    native = [FRAMES[name] for name in ("local", "global", "flow-control")]
    wire = bytes(native[0])
    lengths = struct.pack("<II", len(wire), len(wire))
    padded = wire + bytes(-len(wire) % 4)
    every_packet_block = b"".join(
        [
            block(6, bytes(12) + lengths + padded + struct.pack("<HH4sI", 1, 4, b"note", 0)),
            block(0xBAD, b"unknown"),
            block(3, lengths[4:] + wire),
            block(2, bytes(12) + lengths + wire),
        ]
    )
    bare_erf = b"".join(
        bytes(8) + struct.pack(">BBHHH", kind, 4, 16 + len(extra + wire), 0, len(wire)) + extra + wire
        for kind, extra in [(21, b""), (0x80 | 21, b"\x81" + bytes(15)), (48, b""), (2, bytes(2))]
    )
    return [
        (lib.IBW_PCAP | lib.IBW_TYPE_ETHERNET << 8, written(ethernet, "pcap")[24:]),
        (lib.IBW_PCAP | lib.IBW_TYPE_ERF << 8, written(native, "pcap")[24:]),
        (lib.IBW_PCAPNG | lib.IBW_TYPE_ETHERNET << 8, written(ethernet, "pcapng")),
        (lib.IBW_PCAPNG | lib.IBW_TYPE_ERF << 8, written(native, "pcapng")),
        (lib.IBW_PCAPNG | lib.IBW_TYPE_INFINIBAND << 8, every_packet_block),
        (lib.IBW_BARE_ERF, bare_erf),
    ]

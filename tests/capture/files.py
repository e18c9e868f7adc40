"""Capture files put together with struct, from the formats' descriptions and with nothing of ibwire's."""

import io
import struct

ETHERNET, USER0, ERF, INFINIBAND = 1, 147, 197, 247


def pcap_header(link_type=ETHERNET, order="<", nanoseconds=False):
    return struct.pack(f"{order}IHHiIII", 0xA1B23C4D if nanoseconds else 0xA1B2C3D4, 2, 4, 0, 0, 65535, link_type)


def record(frame, seconds=0, fraction=0, order="<", wire_len=None):
    return struct.pack(f"{order}4I", seconds, fraction, len(frame), wire_len or len(frame)) + frame


def pcap(frames, link_type=ETHERNET, snap=None):
    records = (record(frame[:snap], 100, index, wire_len=len(frame)) for index, frame in enumerate(map(bytes, frames)))
    return pcap_header(link_type) + b"".join(records)


def frames_in_pcap(data):
    frames, at = [], 24
    while at < len(data):
        [length] = struct.unpack_from("<I", data, at + 8)
        frames.append(data[at + 16 : at + 16 + length])
        at += 16 + length
    return frames


def _padded(data):
    return data + bytes(-len(data) % 4)


def _options(options, order):
    encoded = b"".join(struct.pack(f"{order}HH", code, len(value)) + _padded(value) for code, value in options)
    return encoded and encoded + bytes(4)


def block(kind, body, order="<"):
    length = struct.pack(f"{order}I", len(_padded(body)) + 12)
    return struct.pack(f"{order}I", kind) + length + _padded(body) + length


def section(order="<", options=(), length=-1, major=1):
    body = struct.pack(f"{order}IHHq", 0x1A2B3C4D, major, 0, length)
    return block(0x0A0D0D0A, body + _options(options, order), order)


def interface(link_type=ETHERNET, order="<", options=(), snap=0):
    return block(1, struct.pack(f"{order}HHI", link_type, 0, snap) + _options(options, order), order)


def enhanced(frame, ticks=0, interface=0, order="<", options=()):
    body = struct.pack(f"{order}5I", interface, *divmod(ticks, 1 << 32), len(frame), len(frame))
    return block(6, body + _padded(frame) + _options(options, order), order)


def simple(frame, order="<", snap=None):
    return block(3, struct.pack(f"{order}I", len(frame)) + frame[:snap], order)


def obsolete(frame, ticks=0, interface=0, order="<"):
    body = struct.pack(f"{order}HH4I", interface, 7, *divmod(ticks, 1 << 32), len(frame), len(frame))
    return block(2, body + frame, order)


def erf(frame, kind=21, seconds=0, fraction=0, flags=4, extensions=0, padding=0, wire_len=None):
    chain = b"".join(bytes([0x81 if left else 0x01]) + b"\xee" * 7 for left in reversed(range(extensions)))
    body = chain + bytes(2 if kind == 2 else 0) + frame + b"\xdd" * padding
    lengths = struct.pack(">BBHHH", kind | 0x80 * bool(extensions), flags, 16 + len(body), 0, wire_len or len(frame))
    return struct.pack("<II", fraction, seconds) + lengths + body


class Trickle(io.RawIOBase):
    """A pipe at its worst: one byte for each read."""

    def __init__(self, data):
        self._data = io.BytesIO(data)

    def readinto(self, buffer):
        return self._data.readinto(memoryview(buffer)[:1])

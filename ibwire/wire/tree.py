"""A packet as an indented tree of its fields."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ibwire._colours import ALARM, BOLD, PLAIN
from ibwire.wire.header import Header
from ibwire.wire.syndrome import Syndrome

if TYPE_CHECKING:
    from ibwire.wire.packet import Packet

_NAME_WIDTH = 24
# Packet bytes reach a terminal only as printable ASCII.
_PRINTABLE = bytes(byte if 0x20 <= byte < 0x7F else ord(".") for byte in range(256))


def render(packet: "Packet", colour: bool = False) -> str:
    bold, alarm, plain = (BOLD, ALARM, PLAIN) if colour else ("", "", "")
    lines = [f"{bold}{_title(packet)}{plain}"]
    for header in (*packet.headers, *packet.payload_headers):
        lines.append(f"  {bold}{type(header).__name__}{plain}, {len(header)} bytes at {header._at}")
        lines.extend(_fields(header))
    for name, content in (("Payload", packet.payload), ("Pad", packet.pad)):
        lines.extend(_dump(f"{bold}{name}{plain}", content))
    for name, value, digits, ok in (("ICRC", packet.icrc, 8, packet.icrc_ok), ("VCRC", packet.vcrc, 4, packet.vcrc_ok)):
        if value is not None:
            verdict = {True: " ok", False: f" {alarm}BAD{plain}", None: ""}[ok]
            lines.append(f"  {bold}{name}{plain} 0x{value:0{digits}x}{verdict}")
        elif packet._shape.has_icrc if name == "ICRC" else packet._shape.has_vcrc:
            lines.append(f"  {bold}{name}{plain} not captured")
    if packet.lpcrc_ok:
        lines.append(f"  {bold}LPCRC{plain} ok")
    lines.extend(_dump(f"{bold}Trailer{plain}", packet.trailer))
    lines.extend(f"  {alarm}Problem: {problem}{plain}" for problem in packet.problems)
    return "\n".join(lines) + "\n"


def _title(packet: "Packet") -> str:
    frame = packet.frame
    title = f"{f'Frame {frame.number}' if frame.number else 'Packet'}: {frame.len} bytes"
    if frame.cap_len < frame.len:
        title += f", {frame.cap_len} captured"
    if frame.time_ns is not None:
        title += ", time {}.{:09}".format(*divmod(frame.time_ns, 10**9))
    return f"{title}, interface {frame.interface}" if frame.interface else title


def _fields(header: Header) -> Iterator[str]:
    names = [field.name for field in header._FIELDS] + [run.name for run in header._RUNS]
    width = max(_NAME_WIDTH, *(len(name) + 1 for name in names))
    for field, value in header._values():
        if not value and ".reserved" in field.name:
            continue
        text = field.text(value)
        if field.style == "opcode" and not text.startswith("0x"):
            text += f" ({value:#04x})"
        elif isinstance(header, Syndrome) and field.start == 0:
            text += f" ({header._meaning()})"
        elif name := field.name_of(value):
            text += f" ({name})"
        yield f"    {field.name:<{width}}{text}"
    for run, octets in header._runs_in_use():
        yield f"    {run.name:<{width}}{run.text(octets)}"
    if len(header) > header._SIZE:
        yield f"    {'options':<{width}}{header.options.hex()}"


def _dump(name: str, content: bytes) -> Iterator[str]:
    if content:
        yield f"  {name}, {len(content)} byte{'s' * (len(content) > 1)}"
    for at in range(0, len(content), 16):
        row = content[at : at + 16]
        yield f"    {at:04x}  {row.hex(' '):<47}  {row.translate(_PRINTABLE).decode()}"

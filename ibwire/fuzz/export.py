"""Cases for other tools: a commented capture, a corpus folder, and vectors for an RTL bench."""

import os
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from ibwire._errors import CaptureError
from ibwire._words import escaped
from ibwire.capture.claims import naming_errors, shown
from ibwire.capture.folder import open_folder
from ibwire.capture.target import Target, open_output
from ibwire.capture.writer import format_named_by, open_writer
from ibwire.fuzz.axi import Bus
from ibwire.fuzz.case import Case
from ibwire.wire.packet import Packet
from ibwire.wire.stack import INTERFACE, LINK_TYPE, NUMBER, TIME_NS

_Cases: TypeAlias = Iterable[Case | Packet] | Case | Packet


def write_cases(target: Target, cases: _Cases) -> int:
    """Writes pcapng with `str(case)` as the comment of each packet, and returns the number of cases.

    `target` is a path, "-" for standard output, or a binary file. A path gets all of it or is left as it was.
    """
    if format_named_by(target) == "pcap":
        name = shown(target if isinstance(target, str | os.PathLike) else getattr(target, "name", None))
        raise CaptureError(f"{name}: pcap cannot hold the comment that says what each case is; name a .pcapng")
    count = 0
    with open_writer(target, "pcapng") as writer:
        for count, case in _numbered(cases):
            packet = case if isinstance(case, Packet) else case.packet
            origin, frame = packet._origin, packet._as_frame(bytes(packet))
            if not frame[-1] and not origin[NUMBER]:
                raise CaptureError(f"packet {count} does not start with LRH, Ethernet or IP, which a capture needs")
            writer.commented(count, escaped(str(case)), *frame, origin[LINK_TYPE], origin[TIME_NS], origin[INTERFACE])
    return count


def write_vectors(target: Target, cases: _Cases, *, width: int = 64) -> int:
    """Writes AXI-Stream beats for `$readmemh`, and returns the number of cases.

    `width` is that of tdata, in bits. Each word is {tvalid, tlast, tkeep, tdata}, and the last has tvalid 0.
    """
    bus = Bus(width)
    count = beats = 0
    with open_output(target) as file:
        file.write(bus.preamble().encode())
        for count, case in _numbered(cases):
            data = bytes(case)
            words = list(bus.words(data))
            title = f"// #{count}, word {beats}, {len(data)} bytes: {escaped(str(case))}\n"
            file.write("".join([title, *words]).encode("ascii", "backslashreplace"))
            beats += len(words)
        file.write(bus.ending(count, beats).encode())
    return count


def write_corpus(folder: str | os.PathLike[str], cases: _Cases) -> int:
    """Writes each case's bytes to a file of its own, for libFuzzer or AFL++, and returns the number of cases.

    The folder must be new or empty. It gets every case, or is left as it was.
    """
    count = 0
    with naming_errors(os.fspath(folder)), open_folder(os.fspath(folder)) as draft:
        for count, case in _numbered(cases):
            with open(os.path.join(draft, f"{count:06}.bin"), "xb") as file:
                file.write(bytes(case))
    return count


def _numbered(cases: _Cases) -> Iterator[tuple[int, Case | Packet]]:
    for number, case in enumerate(cases if isinstance(cases, Iterable) else [cases], 1):
        if not isinstance(case, Case | Packet):
            raise TypeError(f"expected a Case or a Packet, not {type(case).__name__}; ibwire.decode() takes bytes")
        yield number, case

"""What the stages hand to one another."""

from typing import NamedTuple

from ibwire._kernel import lib

MAX_PACKET_BYTES: int = lib.IBW_MAX_FRAME_BYTES
TOO_LONG = f"the packet is longer than the limit of {MAX_PACKET_BYTES} bytes"


class Unreadable(Exception):
    """The file's name is added on the way out."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


class Row(NamedTuple):
    """The hex of one line, or of a whole dump with offsets. A row with no words and no fault is a boundary."""

    line: int
    data: bytes = b""
    reversed: bytes = b""  # The same, with the bytes of each word in the other order.
    word: int = 0  # Bytes in every word, or 0 if they differ.
    label: str = ""  # The words before the hex, without their numbers.
    among_words: bool = False  # The line has other text, so its hex may be no packet at all.
    time_ns: int | None = None
    fault: str = ""  # Raised only if the row turns out to belong to a packet.
    has_typo: bool = False  # The fault is a wrong letter, as opposed to an x or z from a simulator.
    is_dump: bool = False
    is_sniffed: bool = False  # A dump from tcpdump or Wireshark: any traffic, perhaps cut by a snap length.
    start: str = ""  # The first offset of a dump, if that is not zero.

    @property
    def is_boundary(self) -> bool:
        return not self.data and not self.fault


class Found(NamedTuple):
    data: bytes
    link: str
    wire_len: int
    time_ns: int | None

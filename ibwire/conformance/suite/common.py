"""What the cases share."""

from ibwire.conformance.notation import pattern
from ibwire.transport import WcStatus

MTU = 1024  # A script's own.
LAST_PSN = 0xFFFFFF
SEQUENCE_ERROR, INVALID_REQUEST, ACCESS_ERROR, OPERATIONAL_ERROR = 0x60, 0x61, 0x62, 0x63
ANY_ERROR = frozenset(WcStatus) - {WcStatus.SUCCESS}

# A message of three packets, and its payloads.
DATA = pattern(2 * MTU + 101)
FIRST, MIDDLE, LAST = DATA[:MTU], DATA[MTU : 2 * MTU], DATA[2 * MTU :]


def word(value: int) -> bytes:
    """An atomic's operand as a little-endian host stores it."""
    return value.to_bytes(8, "little")

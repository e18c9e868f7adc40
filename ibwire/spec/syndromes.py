"""What an AETH syndrome means: its kind is bits 6 and 5, its code the low five."""

SYNDROME_KINDS = {0: "ACK", 1: "RNR_NAK", 2: "RESERVED", 3: "NAK"}

NAK_CODES = {
    0: "PSN_SEQUENCE_ERROR",
    1: "INVALID_REQUEST",
    2: "REMOTE_ACCESS_ERROR",
    3: "REMOTE_OPERATIONAL_ERROR",
    4: "INVALID_RD_REQUEST",
}

# From code 2 up, both scales run 2, 3, 4, 6, 8, 12, ...
_SCALE = [0, 1, *((2 + code % 2) << (code // 2 - 1) for code in range(2, 33))]

# Receive requests posted, by ACK code. Code 31 carries no count.
CREDITS = tuple(_SCALE[:31])

# Microseconds to wait, by RNR NAK code. Code 0 is the longest.
RNR_TIMERS_US = tuple(10 * step for step in (_SCALE[32], *_SCALE[1:32]))

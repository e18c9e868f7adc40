"""What a link should do, from first principles. Nothing here comes from ibwire, and nothing is fitted.

Sizes are bytes, rates Gb/s and lengths metres. Traffic goes one way, to a receiver that is never slow.
"""

import math
from collections import Counter
from collections.abc import Sequence

# A lane's signalling rate times its coding. From HDR on, transcoding and FEC together leave 16/17.
LANE_GBPS = {
    "SDR": 2.5 * 8 / 10,
    "DDR": 5 * 8 / 10,
    "QDR": 10 * 8 / 10,
    "FDR10": 10.3125 * 64 / 66,
    "FDR": 14.0625 * 64 / 66,
    "EDR": 25.78125 * 64 / 66,
    "HDR": 53.125 * 16 / 17,
    "NDR": 106.25 * 16 / 17,
    "XDR": 212.5 * 16 / 17,
    "GDR": 400.0,
}
NDR_4X = 400.0

_DELIMITERS = 2
_HEADERS = 8 + 12 + 4 + 2  # LRH, BTH, ICRC and VCRC.
_GRH = 40
_ENVELOPE = 1 + 3 + 4  # A retry frame's type, sequence number and CRC.
_ACK = _ENVELOPE + _DELIMITERS
_FLOW_PACKET = 6 + _DELIMITERS
_LONGEST_FRAME = 4096 + 126 + _ENVELOPE + _DELIMITERS
_BLOCK, _MOST_CREDITS = 64, 2048
_NS_PER_METRE = 5

Weights = Sequence[tuple[int, int]]


def _blocks(payload: int) -> int:
    return math.ceil((payload + _HEADERS) / _BLOCK)


def _frame(payload: int, retry: bool) -> int:
    return payload + _HEADERS + _DELIMITERS + _ENVELOPE * retry


def _there_and_back(metres: float, rate: float) -> float:
    """Twice the cable's delay, in byte times."""
    return 2 * metres * _NS_PER_METRE * rate / 8


def goodput(payload: int, rate: float = NDR_4X, *, grh: bool = False, retry: bool = False) -> float:
    """R P / W. With retry each packet's credit comes back in a frame, which the sender must acknowledge."""
    return rate * payload / (_frame(payload, retry) + _GRH * grh + _ACK * retry)


def credit_return(retry: bool) -> int:
    """Byte times besides the cable's. With retry an ACK precedes the flow-control frame, and another answers it."""
    return _FLOW_PACKET + (_ACK + _ENVELOPE + _ACK) * retry


def packets_in_flight(payload: int, buffer: int) -> int:
    return min(buffer // _BLOCK, _MOST_CREDITS) // _blocks(payload)


def credit_limit(
    payload: int, buffer: int, metres: float, rate: float = NDR_4X, *, retry: bool = False, overheads: bool = True
) -> float:
    """k packets leave in each round trip of a credit, unless the wire is full first."""
    round_trip = _frame(payload, retry) + _there_and_back(metres, rate) + credit_return(retry) * overheads
    return min(goodput(payload, rate, retry=retry), rate * packets_in_flight(payload, buffer) * payload / round_trip)


def loss(payload: int, ber: float, *, burst: int = 1, retry: bool = False) -> float:
    """Errors spare the delimiters. A burst also hits a packet if it starts under `burst` bits before it."""
    return 1 - (1 - ber) ** (8 * (_frame(payload, retry) - _DELIMITERS) + burst - 1)


def frames_to_replay(payload: int, metres: float, rate: float = NDR_4X) -> int:
    """N: the bad frame, the cable both ways and the NAK, and then the end of the frame being sent."""
    frame = _frame(payload, True)
    return math.ceil((frame + _there_and_back(metres, rate) + _ACK) / frame)


def go_back_n(p: float, n: int) -> float:
    """The textbook efficiency. It has every loss answered by a NAK, so it is an upper bound."""
    return (1 - p) / (1 + (n - 1) * p)


def retry_efficiency(payload: int, ber: float, metres: float, rate: float = NDR_4X) -> float:
    """Goodput over that of the same link without errors, while credits last.

    A gap gets one NAK. So a frame's first loss costs N frames, but each further one, of which there are
    p^2 / (1 - p), costs the frame and the replay timer. Errors in the short frames are left out.
    """
    p, frame = loss(payload, ber, retry=True), _frame(payload, True)
    timer = 2 * (_there_and_back(metres, rate) + 2 * _LONGEST_FRAME + _ACK)
    wasted = p * frames_to_replay(payload, metres, rate) * frame + p * p / (1 - p) * (frame + timer)
    return (frame + _ACK) / (frame + _ACK + wasted)


def table_shares(payload: int, table: Weights) -> dict[int, float]:
    """Each lane's part of the packets. An entry's last packet may overshoot its weight, at no cost later."""
    packets: Counter[int] = Counter()
    for lane, weight in table:
        packets[lane] += math.ceil(weight / _blocks(payload))
    return {lane: count / packets.total() for lane, count in packets.items()}


def high_share(payload: int, limit: int) -> float:
    """The high table's part: `limit` times 4,096 bytes, and at least one packet, to each low packet."""
    packets = max(1, math.ceil(limit * 4096 / (payload + _HEADERS)))
    return 1.0 if limit == 255 else packets / (packets + 1)

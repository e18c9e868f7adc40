"""The emulator's answers to the questions in `formulas`."""

from collections.abc import Sequence
from typing import Any

from ibwire import BTH, GRH, LRH
from ibwire.fabric import Link


def _duration_ps(payload: int, count: int, grh: bool, settings: dict[str, Any]) -> int:
    link = Link(**settings)
    stream = link.a.stream((LRH() / GRH() if grh else LRH()) / BTH() / bytes(payload), count)
    link.run()
    if stream.delivered != count:
        raise RuntimeError(f"packets were lost: {stream}")
    return stream.duration_ps


def goodput(payload: int, count: int, *, grh: bool = False, **settings: Any) -> float:
    """Gb/s in the steady state: the time that `count` more packets add to a stream of `count`."""
    short, long = (_duration_ps(payload, packets, grh, settings) for packets in (count, 2 * count))
    return 8000 * payload * count / (long - short)


def retry_efficiency(payload: int, ber: float, metres: float, count: int) -> float:
    """Goodput over that of the same link without errors."""
    settings = {"retry": True, "length": f"{metres}m"}
    noisy = 8000 * payload * count / _duration_ps(payload, count, False, settings | {"ber": ber})
    return noisy / goodput(payload, 200, grh=False, **settings)


def shares(payload: int, lanes: Sequence[int], count: int, **settings: Any) -> dict[int, float]:
    """Each lane's part of about `count` packets, while all of `lanes` have more to send."""
    link = Link(lanes=15, **settings)
    streams = {lane: link.a.stream(LRH(sl=lane) / BTH() / bytes(payload), 2 * count) for lane in lanes}
    link.run("1us")  # The lanes get their first credits one after another.
    before = {lane: stream.sent for lane, stream in streams.items()}
    link.run(f"{round(8 * payload * count / link.rate_gbps)}ns")
    sent = {lane: stream.sent - before[lane] for lane, stream in streams.items()}
    return {lane: packets / sum(sent.values()) for lane, packets in sent.items()}

"""How busy each port was."""

from heapq import nlargest
from operator import sub
from typing import NamedTuple

from ibwire._kernel import lib
from ibwire.fabric import Port
from ibwire.fabric.internal import design_of
from ibwire.fabric.snapshot import Counters

_BITS_PER_WORD = 32
_TROUBLES = (
    lib.IBW_RCV_ERRORS, lib.IBW_XMIT_DISCARDS, lib.IBW_LINK_DOWNS, lib.IBW_RETRY_BAD_FRAMES, lib.IBW_RELAY_ERRORS,
    lib.IBW_REMOTE_PHYSICAL_ERRORS, lib.IBW_XMIT_CONSTRAINT_ERRORS, lib.IBW_RCV_CONSTRAINT_ERRORS,
    lib.IBW_PKEY_VIOLATIONS, lib.IBW_VL15_DROPS,
)  # fmt: skip


class Usage(NamedTuple):
    """Each list is in the order of the fabric's ports. The shares are of the time since the traffic began."""

    counters: Counters
    loads: list[float]  # Of the link's rate.
    stalls: list[float]  # Without credit. Lanes that wait together count together, up to 1.

    @classmethod
    def of(cls, ports: list[Port], span_ps: int, at_origin: Counters | None) -> "Usage":
        counters = Counters(ports)

        def since_origin(counter: int) -> list[int]:
            return counters[counter] if at_origin is None else [*map(sub, counters[counter], at_origin[counter])]

        span_ps = max(span_ps, 1)
        # By identity: like links share these, and hashing them is slow.
        links = {id(design_of(port.link).trained): port.link for port in ports[::2]}
        capacities = {key: link.rate_gbps * span_ps / 1000 / _BITS_PER_WORD for key, link in links.items()}
        words = zip(since_origin(lib.IBW_XMIT_WORDS), ports, strict=True)
        loads = [min(count / capacities[id(design_of(port.link).trained)], 1) for count, port in words]
        return cls(counters, loads, [min(time_ps / span_ps, 1) for time_ps in since_origin(lib.IBW_CREDIT_STALL_PS)])

    def notable(self, most: int) -> list[int]:
        """All ports if they are few; or else the `most` busiest, most stalled and most troubled."""
        numbers = range(len(self.loads))
        if len(numbers) <= 3 * most:
            return list(numbers)
        troubles = [*map(sum, zip(*(self.counters[counter] for counter in _TROUBLES), strict=True))]
        measures: tuple[list[float] | list[int], ...] = (self.loads, self.stalls, troubles)
        return sorted({at for of in measures for at in nlargest(most, numbers, key=of.__getitem__) if of[at]})

"""Why a run can make no more progress."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ibwire._errors import Error
from ibwire._kernel import lib
from ibwire._units import time_text
from ibwire._words import counted
from ibwire.fabric.deadlock import Deadlock

if TYPE_CHECKING:
    from ibwire.fabric.port import Port

_MOST_WAITS_SHOWN = 20


class StalledError(Error):
    """Packets are waiting for something that will not come. `waits` has a sentence for each wait.

    The fabric is unharmed: remove the cause and run it again.
    """

    __module__ = "ibwire"

    def __init__(self, time_ps: int, waits: list[str]) -> None:
        super().__init__(time_ps, waits)
        self.time_ps, self.waits = time_ps, waits

    def __str__(self) -> str:
        shown = self.waits[:_MOST_WAITS_SHOWN]
        shown += [f"and {len(self.waits) - len(shown)} more"] if len(self.waits) > len(shown) else []
        return "\n  ".join([f"no more progress is possible after {time_text(self.time_ps)}:", *shown])


class DeadlockError(StalledError):
    """Switches wait for each other's credits. `cycle` has each port and lane of one such loop."""

    __module__ = "ibwire"

    def __init__(self, time_ps: int, waits: list[str], deadlock: Deadlock) -> None:
        super().__init__(time_ps, waits)
        self.args = (time_ps, waits, deadlock)
        self.cycle, self._deadlock = deadlock.cycle, deadlock

    def __str__(self) -> str:
        return f"{self._deadlock}\n{super().__str__()}"


def waits_of(port: "Port") -> Iterator[str]:
    status, noun = port._status(), "priority" if port.link._design.packet_link == "ethernet" else "lane"
    for number in (*range(port.link.lanes), lib.IBW_MANAGEMENT_LANE):
        lane = status.lanes[number]
        unsent = [stream.count - stream.sent for stream in port._streams if stream.lane == number]
        # While the link is up, one packet of each unfinished stream is in the queue.
        waiting = lane.queued_packets + sum(unsent) - (status.state != lib.IBW_DOWN) * sum(map(bool, unsent))
        if waiting:
            cause = _cause(port, number, lane.next_packet_blocks)
            yield f"{port.name} has {counted(waiting, 'packet')} to send on {noun} {number}, and waits for {cause}"
        if lane.buffered_packets:
            yield f"{port.name} holds {counted(lane.buffered_packets, 'packet')} on {noun} {number}, which is stalled"


def _cause(port: "Port", number: int, blocks: int) -> str:
    peer = port.peer
    if port.state == lib.IBW_DOWN:
        if port.link._is_connected:
            return "the link, which went down when its retries ran out"
        return f"the link, which is {'disabled' if port.link._is_plugged else 'unplugged'}"
    if port.state != lib.IBW_ACTIVE:
        return f"its port to become Active: it is {port.state.name.title()}"
    if number not in port._arbitrated_lanes:
        return "a turn, but the lane has no weight in either arbitration table"
    if port.lane(number).is_paused:
        cause = (
            f"the packets that {peer.name} holds cannot leave"
            if peer.lane(number).buffered_blocks
            else "it was told to"
        )
        return f"the end of a PFC pause, because {cause}"
    credits = f"credit: it needs {counted(blocks, 'block')} and has {port.lane(number).credits}"
    if peer.lane(number).buffered_packets:
        return f"{credits}, because {peer.name} has stalled that lane"
    if peer.node is not None and peer.lane(number).buffered_blocks:
        return f"{credits}, because the packets that {peer.name} holds cannot leave {peer.node.name}"
    return f"{credits}, because flow-control packets are not getting through"

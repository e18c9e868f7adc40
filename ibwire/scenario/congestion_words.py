"""What the reports say about RoCE, congestion control and adaptive routing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ibwire._units import time_text
from ibwire._words import counted, escaped


class Words(NamedTuple):
    """For the way in which a protocol holds a sender back."""

    lane: str
    held: str
    stalls: str
    waiting: str
    deadlock: str


_CREDITS = Words(
    "lane", "without credit", "Credit stalls", "Ports waiting for credit", "Switches waited for each other's credits"
)
_PAUSES = Words("priority", "held by pauses", "Pauses", "Ports held by pauses", "Switches paused each other")
_CONTROLS = {"dcqcn": "DCQCN", "infiniband": "InfiniBand congestion control (a model)"}
_SIGNALS = {"dcqcn": "ECN", "infiniband": "FECN"}
_PRIORITIES = 8


def words(results: dict[str, Any]) -> Words:
    return _PAUSES if results["protocol"] == "roce" else _CREDITS


def mechanisms(results: dict[str, Any]) -> Iterator[str]:
    """A line for each that is on."""
    if pfc := results["pfc"]:
        lossless = pfc["lossless_priorities"]
        which = "every priority" if len(lossless) == _PRIORITIES else f"priority {', '.join(map(str, lossless))}"
        time = f", {time_text(pfc['paused_ns'] * 1000)} in all" * bool(pfc["pauses"])
        yield (
            f"PFC on {which}: {counted(pfc['pauses'], 'pause')}{time}"
            if lossless
            else "No PFC: every priority is lossy"
        )
    if control := results["congestion_control"]:
        own = control["rate_control"]
        name = f"Rate control by {escaped(own)}" if own else _CONTROLS[control["kind"]]
        marks = counted(control["marks"], f"{_SIGNALS[control['kind']]} mark")
        yield f"{name}: {marks}, {counted(control['cnps_sent'], 'CNP')} sent, {control['cnps_received']:,} received"
    if adaptive := results["adaptive_routing"]:
        early, detours = counted(adaptive["early_packets"], "early packet"), counted(adaptive["detours"], "detour")
        yield f"Adaptive routing (a model): {early}, {detours}"


def losses(results: dict[str, Any]) -> Iterator[str]:
    """Why Ethernet's buffers dropped frames. The port that is named is the one that needs most."""
    if not (pfc := results["pfc"]):
        return
    reasons = results["drops_by_reason"]
    if ports := pfc["headroom_drops"]:
        worst = ports[0]
        has = f"{worst['port']} has {worst['headroom_bytes']:,} bytes"
        if worst["headroom_bytes"] < worst["enough_bytes"]:
            cure = f", and {worst['enough_bytes']:,} would be enough for its cable (roce.headroom)"
        else:
            cure = f", and {worst['enough_bytes']:,} are enough unless a pause frame is lost or late"
        yield f"{counted(reasons['no-headroom'], 'frame')} dropped for lack of PFC headroom: {has}{cure}"
    if count := reasons.get("buffer-full"):
        yield f"{counted(count, 'frame')} dropped at a full queue, on a priority without PFC (roce.pfc)"

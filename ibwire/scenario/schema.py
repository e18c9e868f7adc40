"""The keys of a scenario and their types. The fabric judges the values, and has the link's defaults."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, field

VERSION = 1

# A time, length or rate. Numbers pass here so that they can be refused with the units that fit.
Measure: TypeAlias = str | int | float
Size: TypeAlias = str | int
Timer: TypeAlias = str | int  # A time, or its code.


def with_unit(measure: Measure) -> Measure:
    """The fabric takes a bare 5 for picoseconds, which no file means. As text, it is refused for lack of a unit."""
    return measure if measure == 0 else str(measure)


class Table(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Kind(Table, kw_only=True, tag_field="kind"):
    """One of several tables that the key `kind` chooses among."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Pair(Kind, tag="pair"):
    pass


class PortSettings(Table, kw_only=True):
    speed: str | list[str] | None = None
    width: int | str | list[int | str] | None = None
    mtu: Size | None = None
    lanes: int | None = None
    buffer: Size | None = None
    drain: Measure | None = None
    sl_to_vl: list[int] | None = None
    high_table: list[tuple[int, int]] | None = None
    low_table: list[tuple[int, int]] | None = None
    high_limit: int | None = None


class LinkSettings(PortSettings, kw_only=True):
    length: Measure | None = None
    ber: float | None = None
    burst: int | None = None
    retry: bool | None = None
    retry_timeout: Measure | None = None
    retry_window: Size | None = None
    training: Measure | None = None


class Traffic(Kind, kw_only=True):
    source: str = field(name="from")
    to: str
    size: Size
    count: int
    sl: Annotated[int, Meta(ge=0, le=15)] = 0
    rate: Measure | None = None
    start: Measure = 0
    name: Annotated[str, Meta(min_length=1, max_length=60)] | None = None


class StreamTraffic(Traffic, tag="stream"):
    pass


class ReliableTraffic(Traffic, kw_only=True):
    depth: int = 16
    mtu: Size | None = None
    sq_psn: int = 0
    timeout: Timer = 14
    retry_cnt: int = 7
    rnr_retry: int = 7
    min_rnr_timer: Timer = 12


class WriteTraffic(ReliableTraffic, tag="write"):
    pass


class ReadTraffic(ReliableTraffic, tag="read"):
    pass


class SendTraffic(ReliableTraffic, kw_only=True, tag="send"):
    receives: int | None = None
    repost: Measure = 0


class Fault(Kind, kw_only=True):
    source: str | None = field(name="from", default=None)
    frames: str | Annotated[list[str], Meta(min_length=1)] | None = None
    traffic: str | int | None = None
    role: str | None = None
    packet: int | None = None
    attempt: int | list[int] | str | None = None
    where: str | None = None
    start: Measure | None = None
    stop: Measure | None = None
    nth: int | None = None
    every: int | None = None
    probability: float | None = None


class DropFault(Fault, tag="drop"):
    pass


class CorruptFault(Fault, kw_only=True, tag="corrupt"):
    byte: int | None = None
    mask: int | None = None


class DelayFault(Fault, kw_only=True, tag="delay"):
    delay: Measure


class DuplicateFault(Fault, tag="duplicate"):
    pass


class BitErrorsFault(Fault, kw_only=True, tag="bit-errors"):
    ber: float
    burst: int = 1


class Event(Kind, kw_only=True):
    at: Measure


class Unplug(Event, tag="unplug"):
    pass


class Plug(Event, tag="plug"):
    pass


class Stall(Event, kw_only=True, tag="stall"):
    host: str
    lane: int | None = None


class Resume(Event, kw_only=True, tag="resume"):
    host: str
    lane: int | None = None


class Drain(Event, kw_only=True, tag="drain"):
    host: str
    rate: Measure | None = None


class Capture(Table, kw_only=True):
    host: str = "h0"
    direction: str = "both"
    faults: str = "after"
    flow_control: bool = False
    replays: bool = False


AnyTraffic: TypeAlias = StreamTraffic | WriteTraffic | ReadTraffic | SendTraffic
AnyFault: TypeAlias = DropFault | CorruptFault | DelayFault | DuplicateFault | BitErrorsFault
AnyEvent: TypeAlias = Unplug | Plug | Stall | Resume | Drain


class Scenario(Table, kw_only=True):
    version: int
    seed: int = 0
    duration: Measure | None = None
    topology: Pair = field(default_factory=Pair)
    link: LinkSettings = field(default_factory=LinkSettings)
    host: dict[str, PortSettings] = field(default_factory=dict)
    traffic: Annotated[list[AnyTraffic], Meta(min_length=1)]
    fault: list[AnyFault] = field(default_factory=list)
    event: list[AnyEvent] = field(default_factory=list)
    capture: Capture = field(default_factory=Capture)

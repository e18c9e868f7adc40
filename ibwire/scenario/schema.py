"""The keys of a scenario and their types. The fabric judges the values, and has the link's defaults.

The comment above or after a key is its row in the manual, which `make generate` writes.
"""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, field

from ibwire.scenario import congestion_schema as congestion
from ibwire.scenario import network_schema as network
from ibwire.scenario.keys import Kind, Measure, Names, Size, Table, Timer

VERSION = 1

Cable: TypeAlias = str | tuple[str, str]  # By the port at one end, or by the nodes at both.


class Traffic(Kind, kw_only=True):
    # The host that posts the work, so the data of a READ flows towards it.
    source: str | None = field(name="from", default=None)
    to: str | None = None  # The other host. In an incast, the one that all send to. Default: in an incast, the first.
    # Many flows, in place of `from` and `to`: `"permutation"`, `"shift"`, `"incast"` or `"all-to-all"`.
    pattern: str | None = None
    # Those in a pattern, in order; a collective's ranks; storage's initiators. Default: all but `targets`.
    hosts: Names | None = None
    shift: int | None = None  # How many places on each host of a shift sends. Default: `1`.
    count: int = 1  # Messages or pings in each flow, operations of each size, or commands on each queue.
    start: Measure = 0  # When it begins.
    # A name or a P_Key. A flow that may not use it still starts, and its packets are dropped. Default: the first in
    # which both ends may talk, with the default partition last unless it is listed.
    partition: str | int | None = None
    # For the results, and for faults. Default: its kind and index, as in `"stream 0"`.
    name: Annotated[str, Meta(min_length=1, max_length=60)] | None = None


class PingTraffic(Traffic, kw_only=True, tag="ping"):
    size: Size = 56  # Bytes of data.
    interval: Measure = "1ms"  # Between requests.
    timeout: Measure = "2s"  # For each reply.


class DataTraffic(Traffic, kw_only=True):
    # Payload bytes in a message. A stream's is at most the MTU, and the other entries' add up to at most 2 GiB. For a
    # collective: each rank's array, or the whole that is gathered, rounded down to whole elements. For storage: a
    # multiple of 512, up to 8 MiB.
    size: Size
    # The service level, which chooses the lane. That lane needs a weight. Default: the partition's, or 0.
    sl: Annotated[int, Meta(ge=0, le=15)] | None = None
    rate: Measure | None = None  # Of each flow's payload. Traffic that was held up catches up. Default: back to back.
    path_bits: int | str = 0  # With an LMC, which of the receiver's LIDs to use. `"spread"` gives each flow the next.


class StreamTraffic(DataTraffic, tag="stream"):
    pass


class ConnectedTraffic(DataTraffic, kw_only=True):
    mtu: Size | None = None  # The path MTU. Default: the smallest of any link.
    sq_psn: int = 0  # The first PSN.
    timeout: Timer = 14  # The wait for an answer. Code n is 4.096 us x 2^n, so 14 is 67 ms; 0 is for ever.
    retry_cnt: int = 7  # Retries without progress before the queue pair fails.
    rnr_retry: int = 7  # Retries when the peer has no receive. 7 is without end.
    min_rnr_timer: Timer = 12  # The wait that an RNR NAK asks for. Code 12 is 0.64 ms.


class ReliableTraffic(ConnectedTraffic, kw_only=True):
    # Messages posted and not yet complete, up to 65,536. At most 255 READs are under way, and new ones wait while 1,024
    # packets are unanswered.
    depth: int = 16
    dest_qp: int | None = None  # The number of the receiver's queue pair. Default: as the sender's.
    # With `false`, all flows write to one buffer and their data are not compared. CRCs are checked either way. Default:
    # `true`, unless the flows' sizes add up to more than 256 MiB.
    check_data: bool | None = None


class WriteTraffic(ReliableTraffic, tag="write"):
    pass


class ReadTraffic(ReliableTraffic, tag="read"):
    pass


class SendTraffic(ReliableTraffic, kw_only=True, tag="send"):
    receives: int | None = None  # How many receives the peer posts. Default: `depth`.
    repost: Measure = 0  # How long the peer takes to replace each.


class CollectiveTraffic(ConnectedTraffic, kw_only=True):
    max_size: Size | None = None  # Further sizes are run, up to this one.
    factor: int | None = None  # Each size is this many times the last. Default: `2`.
    dtype: str = "float32"  # `int8` to `uint64`, or `float16` to `float64`.
    op: str | None = None  # Of a reduction: `"sum"`, `"prod"`, `"min"` or `"max"`. Default: `"sum"`.
    root: int | None = None  # The rank that broadcasts or gathers. Default: `0`.
    # `"ring"` or `"tree"`, and for all-reduce `"double-tree"`. Default: ring for all-reduce, tree for broadcast.
    algorithm: str | None = None
    channels: int = 1  # Queue pairs between two ranks, among which the data is divided.
    # The longest message. Each piece is passed on as soon as it arrives. Default: no pipelining.
    piece: Size | None = None
    # The order of the ranks: `"rails"`, `"listed"` or `"random"`. Default: rails, or listed with `hosts`.
    placement: str | None = None
    # Cuts the ranks into equal groups; `"rails"` makes one of each rail. All start each operation together.
    groups: int | str = 1


class AllReduce(CollectiveTraffic, tag="all-reduce"):
    pass


class ReduceScatter(CollectiveTraffic, tag="reduce-scatter"):
    pass


class AllGather(CollectiveTraffic, tag="all-gather"):
    pass


class Broadcast(CollectiveTraffic, tag="broadcast"):
    pass


class Gather(CollectiveTraffic, tag="gather"):
    pass


class AllToAll(CollectiveTraffic, tag="all-to-all"):
    pass


class StorageTraffic(ConnectedTraffic, kw_only=True, tag="storage"):
    targets: Names  # Each initiator gets an I/O queue to each of these hosts.
    depth: int = 16  # Commands at once on each queue, up to 1,024.
    read_share: float = 0.5  # The chance that a command is a read.
    latency: Measure = 0  # The device's time for a command.
    write_latency: Measure | None = None  # Its time for a write. Default: `latency`.


class Fault(Kind, kw_only=True):
    source: str | None = field(name="from", default=None)  # Picks what this host or port sends.
    cable: Cable | None = None  # Picks what crosses this cable, either way.
    # `"data"`, `"flow-control"`, `"ack"`, `"nak"`, `"retry"` (both) or `"all"`. Default: data, or all for bit errors.
    frames: str | Annotated[list[str], Meta(min_length=1)] | None = None
    traffic: str | int | None = None  # Picks the packets of the entry with this name, or this index from 0.
    role: str | None = None  # `"request"`, `"response"` or `"any"`. Default: requests with `traffic`.
    packet: int | None = None  # Picks by PSN, with 1 for the first. It needs `traffic` if there is more than one entry.
    # Which times that packet is sent, or `"all"`. Default: the first, or all with `nth` or `every`.
    attempt: int | list[int] | str | None = None
    where: str | None = None  # Picks by a filter, as `--where` does.
    start: Measure | None = None  # Picks frames sent from this time on.
    stop: Measure | None = None  # Picks frames sent before this time.
    nth: int | None = None  # Picks this match, counting from 1.
    every: int | None = None  # Picks one match in this many.
    probability: float | None = None  # Picks each match with this chance.


class DropFault(Fault, tag="drop"):
    pass


class CorruptFault(Fault, kw_only=True, tag="corrupt"):
    byte: int | None = None  # Which byte of the packet. Default: random.
    mask: int | None = None  # Which bits of it. Default: random.


class DelayFault(Fault, kw_only=True, tag="delay"):
    delay: Measure  # How much later the frame arrives.


class DuplicateFault(Fault, tag="duplicate"):
    pass


class BitErrorsFault(Fault, kw_only=True, tag="bit-errors"):
    ber: float  # The bit error rate.
    burst: int = 1  # The bits in each error.


class Event(Kind, kw_only=True):
    at: Measure  # When it happens.


class Unplug(Event, kw_only=True, tag="unplug"):
    cable: Cable | None = None  # The cable to pull. Default: the only one.


class Plug(Event, kw_only=True, tag="plug"):
    cable: Cable | None = None  # The cable to put back. Default: the only one.


class KillManager(Event, kw_only=True, tag="kill-manager"):
    host: str | None = None  # Its manager ends without warning. Default: the master's.


class StartManager(Event, kw_only=True, tag="start-manager"):
    host: str  # A new manager starts here.


class Stall(Event, kw_only=True, tag="stall"):
    host: str  # It stops emptying its receive buffers.
    lane: int | None = None  # The lane that stops. Default: all.


class Resume(Event, kw_only=True, tag="resume"):
    host: str  # It empties its receive buffers again.
    lane: int | None = None  # The lane that goes on. Default: all.


class Drain(Event, kw_only=True, tag="drain"):
    host: str  # It empties its receive buffers at `rate` from now on.
    rate: Measure | None = None  # The new rate. Default: at once.


class Capture(Table, kw_only=True):
    host: str | None = None  # Whose packets. Default: the first host.
    port: str | None = None  # A port such as `"leaf0:9"`, in place of `host`.
    direction: str = "both"  # `"both"`, `"sent"` or `"received"`.
    faults: str = "after"  # `"after"` has packets as they arrive, and `"before"` as they leave.
    flow_control: bool = False  # Flow-control packets too.
    replays: bool = False  # With retry, every attempt, damaged ones too.


class Report(Table, kw_only=True):
    rows: Annotated[int, Meta(ge=1)] = 64  # The length of the results' lists of flows, ports, drops and waits.


AnyCollective: TypeAlias = AllReduce | ReduceScatter | AllGather | Broadcast | Gather | AllToAll
AnyTraffic: TypeAlias = (
    StreamTraffic | WriteTraffic | ReadTraffic | SendTraffic | PingTraffic | AnyCollective | StorageTraffic
)
AnyFault: TypeAlias = DropFault | CorruptFault | DelayFault | DuplicateFault | BitErrorsFault
AnyEvent: TypeAlias = Unplug | Plug | Stall | Resume | Drain | KillManager | StartManager


class Scenario(Table, kw_only=True):
    version: int  # Of this format: 1.
    seed: int = 0  # For bit errors, random faults and permutations.
    duration: Measure | None = None  # The run stops at this time, if it has not finished.
    protocol: str = "infiniband"  # `"infiniband"` or `"roce"`.
    congestion_control: bool = False  # The protocol's own: `[infiniband_cc]`, or on RoCE `[dcqcn]`.
    adaptive_routing: bool = False  # Each packet takes the least loaded port. It cannot go with a `[[manager]]`.
    # The buffers and PFC of RoCE switches. The keys are the arguments of `RoCE`.
    roce: congestion.RoCE = field(default_factory=congestion.RoCE)
    # Congestion control on RoCE. The keys are the arguments of `DCQCN`.
    dcqcn: congestion.DCQCN = field(default_factory=congestion.DCQCN)
    # Congestion control on InfiniBand. The keys are the arguments of `InfiniBandCC`.
    infiniband_cc: congestion.InfiniBandCC = field(default_factory=congestion.InfiniBandCC)
    # Adaptive routing. The keys are the arguments of `AdaptiveRouting`.
    adaptive: congestion.Adaptive = field(default_factory=congestion.Adaptive)
    # What is cabled to what. Without it, a `"pair"`: `h0` and `h1`, with LIDs 1 and 2, on one cable.
    topology: network.AnyTopology = field(default_factory=network.Pair)
    # Every link and its ports. The keys are the arguments of `Link`.
    link: network.LinkSettings = field(default_factory=network.LinkSettings)
    # One cable, such as `[cable."leaf0:9"]`. It overrides `[link]`.
    cable: dict[str, network.LinkSettings] = field(default_factory=dict)
    # The ports of one host, such as `[host.h3]`. It overrides `[link]` and `[cable]`.
    host: dict[str, network.PortSettings] = field(default_factory=dict)
    # One port, such as `[port."leaf0:9"]`. It overrides `[link]`, `[cable]` and `[host]`.
    port: dict[str, network.PortSettings] = field(default_factory=dict)
    switch: network.Switches | None = None  # Every switch and router.
    # What the subnet should be. The keys but `reroute_after` are arguments of `Policy`.
    subnet: network.Subnet | None = None
    # A full member may talk to any member, and a limited one only to full ones.
    partition: list[network.Partition] = field(default_factory=list)
    qos: network.Lanes | None = None  # Lanes for every port. Without `link.lanes`, links get enough lanes for them.
    # A subnet manager. The keys but `host` and `running` are arguments of `SubnetManager`.
    manager: list[network.Manager] = field(default_factory=list)
    traffic: list[AnyTraffic] = field(default_factory=list)  # What the hosts send.
    # A rule that damages frames. A frame must meet all the keys that pick.
    fault: list[AnyFault] = field(default_factory=list)
    event: list[AnyEvent] = field(default_factory=list)  # Something that happens at a set time.
    capture: Capture = field(default_factory=Capture)  # What `--pcap` writes.
    report: Report = field(default_factory=Report)  # The size of the results.
    sweep: Any = None  # Keys to vary, with their values, for a sweep. A single run ignores it.

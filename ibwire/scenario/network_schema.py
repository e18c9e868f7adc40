"""The keys that describe a scenario's network. The library judges the values, and has the defaults.

The comment above or after a key is its row in the manual, which `make generate` writes.
"""

from typing import Annotated, TypeAlias

from msgspec import Meta, field

from ibwire.scenario.keys import Kind, Measure, Names, Size, Table

Members: TypeAlias = str | int | list[str | int]  # Names, with ranges, or GUIDs.
Nodes: TypeAlias = Names | dict[str, int]  # With how many ports each has.


class Pair(Kind, tag="pair"):
    pass


class SingleSwitch(Kind, kw_only=True, tag="single-switch"):
    hosts: int  # The hosts on the switch.
    radix: int | None = None  # Its ports. Default: as many as it needs.


class Ring(Kind, kw_only=True, tag="ring"):
    switches: int  # The switches in the ring.
    hosts_per_switch: int | None = None  # The hosts on each.
    radix: int | None = None  # The ports of each. Default: as many as it needs.


class Tree(Kind, kw_only=True):
    radix: int  # The ports of each switch.
    levels: int | None = None  # 2 or 3.
    # A leaf's ports down to its ports up, such as `2` or `"3:2"`. The ratio is exact, so some ports may stay free.
    oversubscription: int | float | str | None = None
    # The cables from a top switch to each switch under it. Default: 1, or on rails as many as fit.
    parallel: int | None = None


class FatTree(Tree, kw_only=True, tag="fat-tree"):
    hosts: int | None = None  # Only the leaves and pods that they fill are built. Default: a full tree.


class RailOptimized(Tree, kw_only=True, tag="rail-optimized"):
    # The adapters in a server. Adapter i of server s is the host `h(s * rails + i)`, on leaf i of the server's unit.
    rails: int
    servers: int  # The servers, each with `rails` adapters.


class DragonflyPlus(Kind, kw_only=True, tag="dragonfly-plus"):
    radix: int  # The ports of each switch.
    groups: int | None = None  # Groups of leaves and spines. Default: as many as fit.
    global_links: int | None = None  # The cables between each two groups. Default: as many as fit.


class Graph(Kind, kw_only=True, tag="graph"):
    hosts: Nodes  # Names, or a table of names and port counts. Without a count, each has 1 port.
    # Names, or names and port counts. Without a count, each has `radix` ports.
    switches: Nodes = field(default_factory=list)
    # Names, or names and port counts (2). They split the graph into subnets.
    routers: Nodes = field(default_factory=list)
    radix: int = 64  # The ports of a switch that has no count.
    # Each end is a port, or a node, which takes its lowest free port.
    cables: Annotated[list[tuple[str, str]], Meta(min_length=1)]


class Discovered(Kind, kw_only=True, tag="ibnetdiscover"):
    file: str  # Relative to the scenario. Its speeds and widths hold unless the scenario gives others.


AnyTopology: TypeAlias = Pair | SingleSwitch | Ring | FatTree | RailOptimized | DragonflyPlus | Graph | Discovered


class Lanes(Table, kw_only=True):
    # The lane of each service level. Lane 15 drops the level. Default: level n on lane n, and 15 on 7, modulo `lanes`.
    sl_to_vl: list[int] | None = None
    # Up to 64 pairs of lane and weight. Giving either table replaces both defaults. Default: lane 0, of weight 4.
    high_table: list[tuple[int, int]] | None = None
    # As `high_table`, at low priority. Default: the other lanes, each of weight 4.
    low_table: list[tuple[int, int]] | None = None
    # Times 4,096 bytes of high traffic before a low packet. 0 is one packet, 255 no limit. Default: `0`.
    high_limit: int | None = None


class PortSettings(Lanes, kw_only=True):
    # The most that the port can do, or a list of all: SDR, DDR, QDR, FDR10, FDR, EDR, HDR, NDR, XDR, GDR. Default:
    # `"NDR"`.
    speed: str | list[str] | None = None
    width: int | str | list[int | str] | None = None  # The most, or a list of all: 1, 2, 4, 8, 12. Default: `4`.
    mtu: Size | None = None  # 256 to 4096. Default: `4096`.
    lanes: int | None = None  # Data lanes: 1, 2, 4, 8 or 15. Default: `1`.
    # The receive buffer of each data lane. A packet that can never fit is refused.
    # Default: `"128KiB"`, or with DCQCN `"1MiB"`.
    buffer: Size | None = None
    drain: Measure | None = None  # The rate at which the receiver empties its buffers. Default: at once.


class LinkSettings(PortSettings, kw_only=True):
    length: Measure | None = None  # 5 ns a metre, up to 10,000 km.
    ber: float | None = None  # The bit error rate after FEC.
    burst: int | None = None  # The bits in each error.
    retry: bool | None = None  # Link-level retry.
    retry_timeout: Measure | None = None  # At least one round trip. Default: two round trips.
    # Data and VL15 bytes unacknowledged; the last frame may overshoot. Default: what is sent in `retry_timeout`.
    retry_window: Size | None = None
    training: Measure | None = None  # How long it takes to come up again, or to retrain.


class Switches(Table, kw_only=True):
    latency: Measure | None = None  # Of each. Default: `"100ns"`.
    cut_through: bool | None = None  # `false` is store-and-forward.


class Subnet(Table, kw_only=True):
    routing: str | None = None  # The engine: `"auto"`, `"min-hop"`, `"up-down"` or `"fat-tree"`.
    roots: Members | None = None  # Switches, for up-down.
    lmc: int | None = None  # Each port of a host or router has 2^`lmc` LIDs. A switch has one.
    # How long a packet may head a switch's queue, rounded up to 4.096 us times a power of two. At most 2.147 s.
    # Default: for ever.
    hoq_life: Measure | None = None
    prefix: str | int | None = None  # The top 64 bits of every GID. Default: `"fe80::"`.
    # Without a manager, the tables are installed again this long after a cable is pulled, or has trained after being
    # put back; or `"never"`. Default: `"100us"`.
    reroute_after: Measure | None = None


class Partition(Table, kw_only=True):
    pkey: int  # Its P_Key.
    name: Annotated[str, Meta(min_length=1, max_length=60)] | None = None  # For `partition` in traffic.
    full: Members = field(default_factory=list)  # Full members: names, GUIDs or `"all"`.
    limited: Members = field(default_factory=list)  # Limited members, written in the same way.
    sl: int | None = None  # The service level of its paths. Default: `0`.


class Manager(Table, kw_only=True):
    host: str  # The host or switch that it runs on. Flows in a subnet without a manager do not start.
    running: bool = True  # With `false`, it waits for a `"start-manager"` event.
    priority: int | None = None  # 0 to 15. The highest is master, and the others stand by.
    lid_map: dict[str, int] = field(default_factory=dict)  # Stored LIDs by name, as in `{h4 = 40}`.
    synchronized: bool | None = None  # Whether it learns the present LIDs before it takes over.
    window: int | None = None  # SMPs outstanding. Default: `4`.
    timeout: Measure | None = None  # For each SMP. Default: `"200ms"`.
    retries: int | None = None  # Of each SMP. Default: `3`.
    sweep_interval: Measure | None = None  # Between light sweeps, or `"never"`. Default: `"10s"`.
    poll_interval: Measure | None = None  # Between a standby's polls of the master. Default: `"10s"`.
    poll_retries: int | None = None  # Of an unanswered poll. Default: `4`.
    sm_key: int | None = None  # It obeys only managers with the same key. Default: `1`.

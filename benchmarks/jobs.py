"""Work of any size for each command. A job writes its inputs in the current folder, and returns the arguments."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ibwire
from ibwire import BTH, RETH, UDP, Ethernet, IPv4, Opcode, scenario, topology

Arguments = Callable[[int], list[str]]


class Job(NamedTuple):
    command: str
    size: int
    unit: str
    arguments: Arguments


_WRITE = Ethernet() / IPv4() / UDP() / BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY) / RETH(rkey=0x1234) / bytes(64)


def _capture(count: int, queue_pairs: int, psn_step: int = 1, name: str = "in.pcap", first: int = 0) -> str:
    row = np.arange(first, first + count)
    columns = {"bth.dest_qp": 2 + row % queue_pairs, "bth.psn": row // queue_pairs * psn_step % 2**24}
    ibwire.write_columns(name, _WRITE, columns | {"frame.time_ns": row * 1000})
    return name


def _packets(count: int) -> list[str]:
    return [_capture(count, 64)]


def _connections(count: int) -> list[str]:
    return [_capture(4 * count, count)]


def _gaps(count: int) -> list[str]:
    return [_capture(count, 1, psn_step=2)]


def _files(count: int) -> list[str]:
    return [_capture(20, 1, name=f"{n}.pcap", first=20 * n) for n in range(count)]


def _storage(count: int) -> list[str]:
    source = 'version = 1\ntraffic = [{kind = "storage", hosts = "h0", targets = "h1", size = 512, count = %d}]'
    Path("storage.toml").write_text(source % count)
    scenario.run("storage.toml", pcap="in.pcap")
    return ["in.pcap"]


def _hex(count: int) -> list[str]:
    Path("in.hex").write_text(f"{bytes(_WRITE).hex()}\n\n" * count)
    return ["in.hex"]


def _twice(arguments: Arguments) -> Arguments:
    return lambda size: [name := arguments(size)[0], shutil.copy(name, "copy.pcap")]


def _scenario(**lists: Callable[[int], str] | str) -> Arguments:
    """A list is given as text, or as a function that makes its nth entry."""

    def arguments(size: int) -> list[str]:
        texts = {
            key: entry.replace("SIZE", str(size))
            if isinstance(entry, str)
            else f"[{','.join(map(entry, range(size)))}]"
            for key, entry in lists.items()
        }
        Path("in.toml").write_text("version = 1\n" + "".join(f"{key} = {text}\n" for key, text in texts.items()))
        return ["in.toml"]

    return arguments


def _traffic(kind: str, count: int | str) -> str:
    return f'{{kind = "{kind}", from = "h0", to = "h1", size = 1024, count = {count}}}'


def _tree_file(hosts: int) -> list[str]:
    topology.write_topology("in.net", topology.fat_tree(radix=40, levels=3, hosts=hosts))
    return ["in.net"]


def _routes(count: int) -> list[str]:
    return _tree_file(round(count**0.5))


def _suite(count: int) -> list[str]:
    """The shipped cases, over and over."""
    Path("many.py").write_text(
        "import dataclasses, itertools, ibwire.conformance\n"
        f"for n, one in zip(range({count}), itertools.cycle(ibwire.conformance.CASES.values())):\n"
        "    globals()[f'case{n}'] = dataclasses.replace(one, name=f'{one.name}-{n}')\n"
    )
    return ["--suite", "many.py"]


def _trials(count: int) -> list[str]:
    """There are twelve, and ten cannot be chosen. The larger job is all of them."""
    return ["rc-server-ipv4"] if count < 10 else []


def _served(arguments: Arguments) -> Arguments:
    return lambda size: [*arguments(size), "-o", "out.json", "--", "ibnetdiscover"]


def _number(size: int) -> list[str]:
    return [str(size)]


_TREE = '{kind = "fat-tree", radix = 32, levels = 3, hosts = SIZE}'
_PERMUTATION = '[{kind = "write", pattern = "permutation", size = "16KiB"}]'
_LONG_RUN = _scenario(link="{ber = 1e-7, retry = true}", traffic=f"[{_traffic('write', 'SIZE')}]")
_FAULTS = _scenario(traffic=f"[{_traffic('stream', 1000)}]", fault=lambda n: f'{{kind = "drop", nth = {2 * n + 1}}}')
_EVENTS = _scenario(
    traffic=f"[{_traffic('stream', 1000)}]",
    event=lambda n: f'{{kind = "{("stall", "resume")[n % 2]}", host = "h1", at = "{n + 1}us"}}',
)
_ROWS = ["one-nak", "--jobs=1", "--record=record", "-o", "out.csv", "--plot=out.html", "--seeds"]

JOBS = [
    Job("dissect", 500_000, "packets", _packets),
    Job("dissect", 2_000, "packets in hex", _hex),
    Job("rewrite --map bth.dest_qp:2=99", 500_000, "packets", lambda size: [*_packets(size), "/dev/null"]),
    Job("check", 500_000, "packets", _packets),
    Job("check", 5_000, "connections", _connections),
    Job("check --jobs 1", 200, "files", _files),
    Job("analyze", 500_000, "packets", _packets),
    Job("analyze --all", 2_000, "connections", _connections),
    Job("analyze", 20_000, "gaps in PSNs", _gaps),
    Job("analyze", 200, "files", _files),
    Job("analyze --format html", 1_000, "connections", _connections),
    Job("messages", 10_000, "messages", _packets),
    Job("messages", 1_000, "connections", _connections),
    Job("messages", 3_000, "gaps in PSNs", _gaps),
    Job("commands", 500, "commands", _storage),
    Job("diff", 10_000, "packets", _twice(_packets)),
    Job("diff", 500, "connections", _twice(_connections)),
    Job("emulate", 10_000, "messages", _LONG_RUN),
    Job("emulate", 200, "streams", _scenario(traffic=lambda _: _traffic("stream", 10))),
    Job("emulate", 200, "queue pairs on a host", _scenario(traffic=lambda _: _traffic("write", 10))),
    Job("emulate", 200, "faults", _FAULTS),
    Job("emulate", 500, "events", _EVENTS),
    Job("emulate", 600, "hosts", _scenario(topology=_TREE, traffic=_PERMUTATION)),
    Job("emulate", 30, "runs of a sweep", lambda size: [*_ROWS, str(size)]),
    Job("topology", 1_500, "hosts", _tree_file),
    Job("routes", 4_000_000, "routes", _routes),
    Job("fuzz export -", 5_000, "cases", lambda size: ["--cases", str(size)]),
    Job("fuzz run --jobs 1 --call zlib:crc32 --cases", 3_000, "cases", _number),
    Job("fuzz stateful --target ibwire --runs", 10, "exchanges", _number),
    Job("conform --target ibwire --format json --captures out", 100, "cases", _suite),
    Job("interop --captures out", 1, "trial, then all 12", _trials),
    Job("serve", 150, "hosts", _served(_scenario(topology=_TREE, traffic=_PERMUTATION))),
    Job("serve --pcap /dev/null", 20_000, "messages", _served(_LONG_RUN)),
]

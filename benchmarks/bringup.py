"""Our manager bringing up 1,024 hosts in-band, beside the real OpenSM over ibsim."""

import os
import secrets
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import Comparison, Unavailable, require
from benchmarks.workload import Setting
from ibwire import ToolError
from ibwire.bridges.opensm._installed import find_library, find_program
from ibwire.cluster import Cluster
from ibwire.fabric import PortState
from ibwire.subnet import Policy, SubnetManager
from ibwire.topology import Topology, fat_tree, write_topology

_TREES = {"two levels, radix 64": (64, 2), "three levels, radix 16": (16, 3)}
_HOSTS, _TURNS, _TARGET = 1024, 3, 1 / 3
_PATIENCE_S = 120


def ours(topology: Topology) -> float:
    """Seconds from attaching the manager until it is idle. The cluster is built before, as ibsim is loaded before."""
    cluster = Cluster(topology, managed=True)
    start = time.perf_counter()
    cluster.attach("h0", manager := SubnetManager(Policy(routing="min-hop")))
    cluster.run()
    seconds = time.perf_counter() - start
    states = {port.state for node in cluster.nodes.values() for port in node.ports.values()}
    require(manager.is_up and states == {PortState.ACTIVE}, "a port is not active")
    routes = cluster.routes
    require(len(routes.lids) == len(topology.nodes) and not routes.check().unreachable_count, "a route is missing")
    return seconds


def opensm(topology: Topology) -> float:
    """Seconds from starting OpenSM, with its defaults and no cache, until its log says SUBNET UP."""
    try:
        simulator, manager, library = find_program("ibsim"), find_program("opensm"), find_library()
    except ToolError as error:
        raise Unavailable(str(error)) from None
    with tempfile.TemporaryDirectory() as name:
        folder, sockets = Path(name), {"IBSIM_SOCKNAME": f"ibwire-bench-{secrets.token_hex(8)}"}
        write_topology(folder / "topology.txt", topology)
        sizes = ["-N", "4096", "-S", "512", "-P", "32768"]
        places = {"OSM_CACHE_DIR": name, "OSM_TMP_DIR": name, "SIM_HOST": f"H-{topology.node('h0').guid:016x}"}
        log = folder / "opensm.log"
        log.touch()
        with _running([simulator, "-s", *sizes, "topology.txt"], folder, sockets):
            _wait_for("ibsim to load", lambda: f"{sockets['IBSIM_SOCKNAME']}:ctl" in Path("/proc/net/unix").read_text())
            start = time.perf_counter()
            command = [manager, "-d2", "--log_file", os.fspath(log), "--dump_files_dir", name]
            with _running(command, folder, sockets | places | {"LD_PRELOAD": library}):
                _wait_for("SUBNET UP", lambda: b"SUBNET UP" in log.read_bytes())
                seconds = time.perf_counter() - start
        require(b" ERR " not in log.read_bytes(), "OpenSM logged an error")
        return seconds


@contextmanager
def _running(command: list[str], folder: Path, environment: dict[str, str]) -> Iterator[None]:
    quiet = subprocess.DEVNULL
    # ibsim ends when its console does.
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    ) as it:
        try:
            yield
        finally:
            it.kill()


def _wait_for(what: str, has_come: Callable[[], bool]) -> None:
    end = time.monotonic() + _PATIENCE_S
    while not has_come():
        require(time.monotonic() < end, f"no end of waiting for {what}")
        time.sleep(0.005)


def beside_opensm(_: Setting) -> Iterator[Comparison]:
    for name, shape in _TREES.items():
        topology = fat_tree(*shape, hosts=_HOSTS)
        theirs, own = map(min, zip(*((opensm(topology), ours(topology)) for _ in range(_TURNS)), strict=True))
        yield Comparison.of_times("bring up 1,024 hosts", name, own, "OpenSM over ibsim", theirs, _TARGET)

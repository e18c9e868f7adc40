"""The real ibsim loads our files, the real OpenSM routes them, and we read what the real diagnostics print."""

import io
import os
import subprocess
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest

from ibwire.routing import read_routes, route, write_routes
from ibwire.topology import fat_tree, read_topology, write_topology
from tests.support import program
from tests.topology.test_files import cabling

pytestmark = pytest.mark.slow


@contextmanager
def simulated(topology, folder, lids=None):
    """Gives a function that runs a program on h0, and returns its output as a file."""
    library = next(Path("/usr/lib").glob("*/umad2sim/libumad2sim.so"), None) or pytest.skip("libumad2sim is absent")
    write_topology(folder / "net.txt", topology, lids=lids)
    environment = os.environ | {"IBSIM_SOCKNAME": uuid.uuid4().hex[:16], "OSM_CACHE_DIR": ".", "OSM_TMP_DIR": "."}
    environment.pop("IBSIM_SERVER_NAME", None)  # It would leave Unix sockets for the network.
    attached = environment | {"LD_PRELOAD": str(library), "SIM_HOST": f"H-{topology.node('h0').guid:016x}"}

    def run(name, *arguments):
        done = subprocess.run([program(name), *arguments], env=attached, cwd=folder, capture_output=True, timeout=60)
        assert done.returncode == 0, done.stderr.decode()
        return io.BytesIO(done.stdout)

    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = ["stdbuf", "-oL", program("ibsim"), "-s", "net.txt"]
    with subprocess.Popen(command, env=environment, cwd=folder, **streams) as ibsim:
        try:
            assert any(b"simulator ready" in line for line in ibsim.stdout)
            yield run
        finally:
            ibsim.kill()


def opensm(run, *arguments):
    run("opensm", "--once", "-f", "osm.log", "--dump_files_dir", ".", "-D", "0x43", *arguments)


def test_ibnetdiscover_finds_what_we_wrote(tmp_path):
    tree = fat_tree(6, hosts=14)
    tree.connect(tree.add_router("gateway"), "leaf4", speed="QDR", width=12)
    tree.connect(tree.add_host("odd", 2, description='w=99 "@#\n'), "spine0", speed="DDR", width=1)
    tree.connect("odd", "spine1", speed="EDR")
    with simulated(tree, tmp_path) as run:
        for options in ([], ["--grouping"], ["--full"]):
            found = read_topology(run("ibnetdiscover", *options))
            assert cabling(found).keys() == cabling(tree).keys()
            assert found.nodes.keys() ^ tree.nodes.keys() == {"odd", "w=99 '@#"}
            assert found.node("gateway").kind == "router"
            assert found.cable(("spine0", 6)).settings == {"speed": "DDR", "width": 1}


@pytest.mark.parametrize(("engine", "lmc"), [("minhop", 0), ("minhop", 2), ("ftree", 0)])
def test_three_levels_are_routed_as_well_as_opensm_routes_them(engine, lmc, tmp_path):
    with simulated(fat_tree(6, 3), tmp_path) as run:
        opensm(run, "-R", engine, "--lmc", str(lmc))
        found = read_topology(run("ibnetdiscover"))
        dumps = [
            run("dump_fts"),
            run("dump_fts", "--all"),
            run("dump_fts", "--no_dests"),
            tmp_path / "opensm-lfts.dump",
        ]
    first, *others = (read_routes(dump, found) for dump in dumps)
    theirs, ours = first.check(), route(found, engine, lmc=lmc).check()
    assert [(other.lids, other.lmc, other.check()) for other in others] == [(first.lids, lmc, theirs)] * 3
    assert ours.ok and ours.lengths == theirs.lengths
    assert max(ours.loads.values()) <= max(theirs.loads.values())


def test_opensm_installs_our_tables(tmp_path):
    routes = route(fat_tree(4, 3))
    write_routes(tmp_path / "ours.txt", routes)
    with simulated(routes.topology, tmp_path, routes.lids) as run:
        opensm(run, "-R", "file", "-U", "ours.txt")
        installed = read_routes(run("dump_fts"), routes.topology)
    assert (installed.lids, installed.tables) == (routes.lids, routes.tables)

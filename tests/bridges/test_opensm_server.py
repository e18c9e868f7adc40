"""The server: what it does with programs that fail, wait or are mistaken, and what it leaves behind."""

import os
import random
import socket
import struct
import time

import pytest

from ibwire import Error
from ibwire.bridges.opensm import Server, ToolError, _installed
from ibwire.cluster import Cluster
from ibwire.fabric import Drop
from ibwire.topology import Topology, fat_tree, single_switch
from tests.bridges.opensm_support import fields, serving

pytestmark = pytest.mark.slow


@pytest.fixture
def server():
    with serving(Cluster(fat_tree(4))) as server:
        yield server


def test_the_diagnostics_work_on_tables_that_were_installed_directly(server):
    cluster = server.cluster
    output = server.run("ibtracert", cluster.lid("h0"), cluster.lid("h7"))
    assert all(f'"{hop.switch}"' in output for hop in cluster.routes.trace("h0", "h7").hops)
    assert f"Base lid: {cluster.lid('h3')}\n" in server.run("ibstat", host="h3")
    assert server.run("iblinkinfo").count("Active/  LinkUp") == 32


def test_a_script_and_many_programs_at_once(server):
    assert server.run("ibswitches").count("Switch") == 6
    programs = {name: server.start("smpquery -D nodedesc 0", host=name) for name in server.cluster.nodes}
    for name, program in programs.items():
        assert program.wait() == 0 and program.output.endswith(f".{name}\n")


def test_a_request_that_nobody_answers_times_out(server):
    with pytest.raises(ToolError, match=r"(?s)`smpquery nodeinfo 999` failed with status 255.*query failed"):
        server.run("smpquery nodeinfo 999")
    assert {reason for _, reason in server.cluster.fabric.drop_counts} == {"no-route"}


def test_a_lost_request_is_sent_again(server):
    rule = server.cluster.port("leaf0:2").inject(Drop(), nth=range(1, 3))
    assert server.run("smpquery", "nodedesc", server.cluster.lid("h1")).endswith("h1\n") and rule.uses == 2


@pytest.mark.filterwarnings("ignore:a table from the SA")
def test_a_program_that_sends_noise_harms_no_other(server):
    name, noise = server.environment()["IBSIM_SOCKNAME"], random.Random(1)
    with (
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as control,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as mads,
    ):
        control.bind(f"\0{name}:ctl1\0")
        mads.bind(f"\0{name}:in1\0")
        control.settimeout(10)
        for message in (b"", noise.randbytes(79), noise.randbytes(80), struct.pack("=5I60x", 0xDEADBEEF, 0, 1, 44, 1)):
            control.sendto(message, f"\0{name}:ctl\0")
            server.serve(0.01)
        assert struct.unpack_from("=5I", control.recv(80))[2::2] == (1, 0)  # Connected, as program 0.
        for _ in range(300):
            message = bytearray(noise.randbytes(288))
            message[:2] = noise.choice([1, 2, 9, 0xFFFF, 0]).to_bytes(2)
            message[32:36] = 1, noise.choice([0x01, 0x81, 0x03, 0x04, 0x07]), 1, noise.choice([1, 2, 5, 0x81])
            mads.sendto(message[: noise.choice([288, 288, 288, 100])], f"\0{name}:out0\0")
            server.serve(0.0005)
        assert server.cluster.port("h0").counters()["PortXmitPkts"] > 30
    assert server.run("ibhosts").count("Ca") == 8


def test_two_servers_do_not_meet(server):
    with serving(Cluster(single_switch(2))) as other:
        assert other.environment()["IBSIM_SOCKNAME"] != server.environment()["IBSIM_SOCKNAME"]
        assert [each.run("ibhosts").count("Ca") for each in (server, other)] == [8, 2]


def test_a_second_port_and_a_long_name():
    topology, name = Topology(), "a host with a name of more than 31 bytes"
    topology.add_switch("s", 4)
    topology.add_host(name, ports=2, port_guids={1: 0x500, 2: 0x300})
    for port in (1, 2):
        topology.connect(f"{name}:{port}", "s")
    cluster = Cluster(topology, managed=True)
    with serving(cluster, f"{name}:2") as server:
        assert server.start_opensm().errors == []
        assert "sm guid 0x300," in server.run("sminfo", host=name)
        assert fields(server.run("smpquery -D nodeinfo 0,2"))["LocalPort"] == "2"


def test_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serving(Cluster(single_switch(2), managed=True)) as server:
        opensm = server.start_opensm()
        assert {"guid2lid", "opensm.log"} <= set(os.listdir(opensm.folder))
    assert opensm.status == -9 and not opensm.folder.parent.exists() and not os.listdir(tmp_path)
    with pytest.raises(Error, match="closed"):
        server.run("sminfo")


def test_emulated_time_is_no_faster_than_the_wall_clock(server):
    start_s = time.monotonic()
    assert not server.serve(0.1)
    assert 0 < server.cluster.fabric.now_ps <= (time.monotonic() - start_s) * 1e12


def test_mistakes_are_named(server, monkeypatch):
    with pytest.raises(ToolError, match="no program 'no-such-tool'"):
        server.run("no-such-tool")
    with pytest.raises(Error, match="no node named 'h9'"):
        server.run("sminfo", host="h9")
    with pytest.raises(ToolError), pytest.warns(RuntimeWarning, match="SIM_HOST: there is no node named 'h9'"):
        server.run(f"env SIM_HOST=h9 {_installed.find_program('sminfo')}")
    with pytest.raises(Error, match="no closing quotation"):
        server.run("sminfo '")
    with pytest.raises(ToolError, match=r"did not end within 0\.05 s"):
        server.run("sleep 60", timeout=0.05)
    with pytest.raises(Error, match="cannot be a line"):
        server.start_opensm(options={"lmc": "1\nqos TRUE"})
    with pytest.raises(ToolError, match="OpenSM has ended with status"):
        server.start_opensm("--version")
    monkeypatch.setattr(_installed.os.path, "exists", lambda _: False)
    with pytest.raises(ToolError, match="apt-get install libumad2sim0"):
        Server(server.cluster)

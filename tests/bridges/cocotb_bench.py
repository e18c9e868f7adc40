"""Runs inside the simulator, on the wires of `loop.v`."""

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import Timer
from cocotbext.axi import AxiStreamBus, AxiStreamMonitor, AxiStreamSink, AxiStreamSource

import ibwire
from ibwire import BTH, LRH, UDP, Ethernet, IPv4
from ibwire.bridges.cocotb import from_frame, receive, send
from ibwire.fuzz import Mutator

ROCE = Ethernet() / IPv4() / UDP() / BTH(psn=5) / b"hello"


def ends(dut, prefix):
    Clock(dut.clk, 4, unit="ns").start(start_high=False)
    bus = AxiStreamBus.from_prefix(dut, prefix)
    return AxiStreamSource(bus, dut.clk), AxiStreamSink(bus, dut.clk)


@cocotb.test(timeout_time=100, timeout_unit="us")
async def packets_cases_and_bytes_cross(dut):
    source, sink = ends(dut, "kept")
    monitor = AxiStreamMonitor(source.bus, dut.clk)
    (case,) = Mutator([ROCE]).cases(1)
    await Timer(1, "us")
    for item in (ROCE, case, b"", b"abcd", LRH() / BTH()):
        await send(source, item)
    with pytest.raises(ibwire.Error, match="link must be one of"):
        await receive(sink, "token-ring")
    first = await receive(sink)
    assert first == ROCE and first.icrc_ok
    assert 1000 <= first.frame.time_ns <= 1010 < get_sim_time("ns")
    assert [bytes(await receive(sink)) for _ in range(3)] == [case.data, b"", b"abcd"]
    assert await receive(sink, "infiniband") == LRH() / BTH()
    assert from_frame(monitor.recv_nowait(compact=False)) == ROCE

    await send(source, ROCE, tuser=1)
    assert (await sink.recv()).tuser == 1


@cocotb.test(timeout_time=100, timeout_unit="us")
async def a_bus_without_tkeep_takes_whole_beats(dut):
    source, sink = ends(dut, "bare")
    for data in (b"", b"abc"):
        with pytest.raises(ibwire.Error, match=f"no tkeep cannot carry a packet of {len(data)} bytes"):
            await send(source, data)
    await send(source, b"abcd")
    assert bytes(await receive(sink)) == b"abcd"


@cocotb.test(timeout_time=100, timeout_unit="us")
async def lanes_must_be_bytes(dut):
    source, sink = ends(dut, "words")
    for attempt in (send(source, ROCE), receive(sink)):
        with pytest.raises(ibwire.Error, match="has one for 32 bits"):
            await attempt

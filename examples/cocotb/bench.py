"""Sends valid, rule-breaking and mutated packets through roce_checker, and holds what it says to what ibwire says."""

import logging
import random
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import cocotb
from cocotb.clock import Clock
from cocotb.queue import Queue
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

from ibwire import BTH, RETH, UDP, VLAN, Ethernet, IPv4, IPv6, Packet, decode
from ibwire.analysis import explain_icrc
from ibwire.bridges.cocotb import receive, send
from ibwire.fuzz import Mutator

PERIOD_NS = 4
BTH_OUTPUTS = ("opcode", "pad_count", "pkey", "dest_qp", "psn")
Outputs = dict[str, Any]


class Stimulus(NamedTuple):
    title: str
    data: bytes


def valid_packets() -> Iterator[Packet]:
    """Every alignment of the ICRC on the bus, and the bits that a switch may change."""
    for ip in (IPv4, IPv6):
        for length in range(0, 64, 5):
            yield Ethernet() / ip() / UDP() / BTH(psn=length) / bytes(range(length))
        for marks in (BTH(fecn=True), BTH(becn=True), BTH(reserved1=0x3F), BTH(reserved2=0x7F)):
            yield Ethernet() / ip() / UDP() / marks
        yield Ethernet() / VLAN(pcp=3) / ip(dscp=26, ecn=3) / UDP() / BTH() / RETH(rkey=7) / b"marked"
        with_trailer = Ethernet() / VLAN() / VLAN() / ip() / UDP() / BTH()
        with_trailer.trailer = b"\xaa" * 6
        yield with_trailer


def damaged_packets(dice: random.Random) -> Iterator[Stimulus]:
    """A flipped bit in each byte from the IP header on: the ICRC must notice just those that are not masked."""
    for ip in (IPv4, IPv6):
        data = bytes(Ethernet() / ip() / UDP() / BTH() / b"x")
        for at in range(len(Ethernet()), len(data)):
            bit = dice.randrange(8)
            yield Stimulus(f"bit {bit} of byte {at} flipped", data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :])


def stimuli(mutations: int, seed: int) -> list[Stimulus]:
    found = [Stimulus("valid", bytes(packet)) for packet in valid_packets()]
    found += damaged_packets(random.Random(seed))
    mutator = Mutator(list(valid_packets()), seed=seed)
    # The whole sweep has thousands of cases. This keeps the shortest for each opcode and for each rule.
    sweep = sorted(Mutator(framing="ipv4").sweep(), key=lambda case: -len(case.data))
    chosen = {case.rules or case.opcode: case for case in sweep}.values()
    return found + [Stimulus(str(case), case.data) for case in (*chosen, *mutator.cases(mutations))]


def expected_of(packet: Packet) -> Outputs:
    """The outputs of a right design."""
    stack = [type(header) for header in packet.headers if not isinstance(header, VLAN)]
    if stack[:4] not in ([Ethernet, IPv4, UDP, BTH], [Ethernet, IPv6, UDP, BTH]):
        return {"whole": 0}
    is_out_of_scope = packet.ipv4.mf if IPv4 in packet else packet.ipv6.options
    bad_length = any(problem.kind in ("wrong-length", "truncated-packet") for problem in packet.problems)
    if is_out_of_scope or bad_length or packet.icrc_ok is None:
        return {"whole": 0}
    return {
        "whole": 1,
        **{name: int(getattr(packet.bth, name)) for name in BTH_OUTPUTS},
        "icrc_ok": int(packet.icrc_ok),
    }


async def watch(dut: Any, results: Queue[Outputs]) -> None:
    while True:
        await RisingEdge(dut.clk)
        if dut.m_axis_tvalid.value and dut.m_axis_tready.value and dut.m_axis_tlast.value:
            signals = {name: getattr(dut, name).value for name in ("whole", *BTH_OUTPUTS, "icrc", "icrc_ok")}
            results.put_nowait({name: int(bits) if bits.is_resolvable else str(bits) for name, bits in signals.items()})


def differences(sent: Packet, returned: Packet, outputs: Outputs) -> list[str]:
    found = [
        f"{name}: the design says {outputs[name] if isinstance(outputs[name], str) else hex(outputs[name])}"
        f" and should say {value:#x}"
        for name, value in expected_of(sent).items()
        if outputs[name] != value
    ]
    return found if returned == sent else [*found, f"the frame came out changed: {bytes(returned).hex()}"]


def report(stimulus: Stimulus, returned: Packet, outputs: Outputs, lanes: int) -> str:
    sent = decode(stimulus.data, "ethernet")
    lines = [f"case: {stimulus.title}", f"packet: {sent!r}", *differences(sent, returned, outputs)]
    lines.append(f"Its beats (tdata, tkeep), the first of which is on m_axis at {returned.frame.time_ns} ns:")
    for at in range(0, len(stimulus.data), lanes):
        beat = stimulus.data[at : at + lanes]
        lines.append(f"  {beat[::-1].hex():>{2 * lanes}} {(1 << len(beat)) - 1:x}")
    if expected_of(sent).get("icrc_ok") and outputs["whole"] == 1 and isinstance(outputs["icrc"], int):
        sent.icrc = outputs["icrc"]  # Had the design sent this packet, what would its mistake have been?
        if not sent.icrc_ok:
            lines += ["The ICRC that the design computed, explained:", str(explain_icrc(sent))]
    return "\n".join(lines)


@cocotb.test()
async def agrees_with_ibwire(dut: Any) -> None:
    seed = int(cocotb.plusargs.get("case_seed", 0))
    cases = stimuli(int(cocotb.plusargs.get("cases", 50)), seed)

    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)  # Or every frame is logged.
    dut.rst.value = 1
    Clock(dut.clk, PERIOD_NS, unit="ns").start(start_high=False)
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
    dice = random.Random(seed)
    for end in (source, sink):  # Idle cycles, and back-pressure.
        end.set_pause_generator(dice.random() < 0.15 for _ in count())
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0
    results: Queue[Outputs] = Queue()
    cocotb.start_soon(watch(dut, results))

    for case in cases:
        await send(source, case.data)
    wrong, verdicts = [], []
    for case in cases:
        returned = await with_timeout(receive(sink), (100 + 10 * len(case.data)) * PERIOD_NS, "ns")
        outputs, sent = await results.get(), decode(case.data, "ethernet")
        verdicts.append(expected_of(sent).get("icrc_ok"))
        if differences(sent, returned, outputs):
            wrong.append((case, returned, outputs))

    good, bad, other = map(verdicts.count, (1, 0, None))
    cocotb.log.info(f"{len(cases)} frames: {good} with a right ICRC, {bad} with a wrong one, {other} not whole RoCEv2")
    if wrong:
        smallest = min(wrong, key=lambda mishap: (mishap[0].title != "valid", len(mishap[0].data)))
        print(f"\nThe design mishandles {len(wrong)} of {len(cases)} frames. The simplest of them:")
        print(report(*smallest, source.byte_lanes), end="\n\n", flush=True)
        raise AssertionError("the design and ibwire differ")

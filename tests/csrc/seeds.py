"""First inputs for the libFuzzer targets, laid out as targets/*.c take them apart."""

import itertools
import struct

import ibwire
from ibwire import BTH, GRE, VLAN, Ethernet, IPv4, Packet
from ibwire._kernel import lib
from ibwire.capture.containers import PCAP_HEADER_SIZE, parse_pcap_header
from ibwire.query.filter import Filter
from ibwire.spec import CARGO_HEADERS, OPCODES
from tests.capture import files
from tests.csrc.samples import as_sample, small_captures
from tests.query.test_filters import CASES
from tests.support import SAMPLES
from tests.wire.samples import FRAMES, FRAMINGS, WRITE, cargo_with

IS_CUT, RESEAL, CARGO_SHIFT = 1, 2, 5
CAPTURES = sorted(SAMPLES.glob("*.pcap"))


def _packets():
    yield from FRAMES.values()
    yield from (FRAMINGS["local"] / cargo_with(name)[0] for name in CARGO_HEADERS)
    for opcode, framing in zip(OPCODES, itertools.cycle(FRAMINGS.values())):
        yield framing / BTH(opcode=opcode) / bytes(48)
    for depth in (26, 31):  # Either side of the most headers that are walked.
        yield ibwire.decode(bytes(12) + b"\x81\0\0\0" * depth + bytes(FRAMES["ipv4"])[12:], "ethernet")
    yield Packet(Ethernet(), VLAN(), *[IPv4(), GRE()] * 8) / FRAMINGS["ipv6"] / WRITE
    for path in CAPTURES:
        yield from {packet.bth.opcode: packet for packet in ibwire.read(path, where="bth")}.values()


def _frame(packet, flags=0):
    link, wire = as_sample(packet)
    flags |= link >> lib.IBW_CARGO_SHIFT << CARGO_SHIFT
    return struct.pack("<BBI", link & 0xFF, flags, len(wire)) + (wire[: len(wire) * 2 // 3] if flags & IS_CUT else wire)


def _frames():
    return [_frame(packet, flags) for packet in _packets() for flags in (0, IS_CUT, RESEAL)]


def _capture(container, link_type, records, big_endian=False):
    return struct.pack("<BBB IIQQBq", container, big_endian, 1, link_type, 0, 1, 1, 0, 0) + records


def _captures():
    for tag, records in small_captures():
        yield _capture(tag & 0xFF, tag >> 8, records)
    for path in CAPTURES:
        data = path.read_bytes()
        big_endian, interface = parse_pcap_header(data[:PCAP_HEADER_SIZE])
        yield _capture(lib.IBW_PCAP, interface.link_type, data[PCAP_HEADER_SIZE:][:2000], big_endian)
    native = bytes(FRAMES["local"])
    yield _capture(lib.IBW_PCAP, files.USER0, files.record(native, order=">") * 20, big_endian=True)
    blocks = (block(native, order=">") for block in (files.enhanced, files.simple, files.obsolete))
    yield _capture(lib.IBW_PCAPNG, files.INFINIBAND, files.section(">") + b"".join(blocks), big_endian=True)
    for size in range(16, 41, 4):  # Records that end among their own headers.
        yield _capture(lib.IBW_PCAP, files.ERF, files.record(files.erf(native, kind=2, extensions=2)[:size]))
    for link_type, name in [(lib.IBW_TYPE_SLL, "sll"), (lib.IBW_TYPE_SLL2, "sll2"), (lib.IBW_TYPE_RAW_IP, "ip")]:
        yield _capture(lib.IBW_PCAP, link_type, files.record(bytes(FRAMES[name])))


def _test(test):
    numbers = test.id, test.other_id, test.orders, test.outside, test.if_passed, test.if_failed
    return struct.pack("<HHBBII6Q", *numbers, *test.mask, *test.lowest, *test.highest)


def _filters():
    for expression, packet in zip(itertools.cycle(CASES), _packets()):
        owner = Filter(expression)
        compiled = owner.c_filter
        tests = b"".join(_test(compiled.tests[i]) for i in range(compiled.count))
        yield bytes([0, compiled.count]) + tests + _frame(packet)


def _originals():
    longest = FRAMINGS["local"] / BTH() / bytes(lib.IBW_LONGEST_ORIGINAL - 28)
    psn = next(field for field in BTH._FIELDS if field.name == "bth.psn")
    for packet in [*_packets(), longest]:
        yield struct.pack("<HHBH", 0xFFFF, 0, 1, psn.number) + _frame(packet)


def _conversations():
    """Each sample capture, as the steps of a conversation."""
    for path, mirrored in itertools.product(CAPTURES, (0, 1)):
        steps, psn, ns, first = [bytes([mirrored])], 0, None, None
        for packet in itertools.islice(ibwire.read(path, where="bth.dest_qp > 1"), 60):
            bth, aeth, reth = packet.bth, packet.get(ibwire.AETH), packet.get(ibwire.RETH)
            first = first or bytes(packet)[:12]
            flags = (bytes(packet)[:12] != first) | 8 * bth.ack_req | 64 * mirrored
            wait = max(packet.frame.time_ns - (ns or packet.frame.time_ns), 1).bit_length()
            answer = (aeth.syndrome, aeth.msn & 255) if aeth else (0, 0)
            size, length = max(len(packet.payload).bit_length() - 2, 0), reth.dma_len.bit_length() - 1 if reth else 0
            steps.append(
                bytes([flags, bth.opcode, bth.psn - psn & 255, 0, 1, wait, size, *answer, 0, 0, 1, length % 64])
            )
            psn, ns = bth.psn, packet.frame.time_ns
        yield b"".join(steps)
        yield steps[0] + bytes([130, *[0, 0, 0, 1, 20, 3] * 2, 0, 1, 10]) + b"".join(steps[1:])


SEEDS = {
    "walker": _frames,
    "captures": _captures,
    "filter": _filters,
    "mutator": _originals,
    "analyzer": _conversations,
}


def seeds_of(target):
    return [struct.pack("<I", number) + seed for number, seed in enumerate(SEEDS[target]())]

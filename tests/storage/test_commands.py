"""Commands, with their responses and transfers."""

import csv
import gc
import gzip
import io
import json
import sys
from itertools import islice

import pytest

import ibwire
from ibwire import AETH, RETH
from ibwire.analysis.storage import commands, summarize
from ibwire.analysis.storage.report import command_line, summary_line
from ibwire.fuzz import Mutator
from ibwire.payloads import (
    NVMeCommand,
    NVMeQueueRequest,
    NVMeReadWrite,
    NVMeResponse,
    SRPCommand,
    SRPDirect,
    SRPIndirect,
    SRPResponse,
    SRPTask,
)
from tests.storage.samples import NVME, SRP, capture, disconnected, exchange, to_host, to_target
from tests.support import SAMPLES, run_ibwire

recorded = pytest.mark.parametrize(("path", "payload"), [(NVME, "nvme"), (SRP, "srp")])


def ask(psn, cid, *, rkey=7, length=8192, opcode=2, **options):
    command = NVMeCommand(opcode=opcode, cid=cid, sgl_address=0x1000, sgl_key=rkey, sgl_length=length)
    return to_target(psn, command / NVMeReadWrite(), **options)


def answer(psn, cid, status=0, **options):
    return to_host(psn, NVMeResponse(cid=cid, status=status), **options)


def write(psn, va=0x1000, rkey=7, **options):
    return to_host(psn, RETH(va=va, rkey=rkey) / bytes(256), **options)


def frames(packets, **options):
    return [
        (command.frame, [(t.first_frame, t.last_frame) for t in command.transfers], command.response_frame)
        for command in commands(capture(packets), **options)
    ]


def essence(found):
    return [(c.id, c.operation, c.block, c.outcome, [(t.kind, t.va, t.length) for t in c.transfers]) for c in found]


@pytest.mark.parametrize(("path", "inline"), [(NVME, "write"), (SRP, "write_10")])
def test_the_recorded_work_is_what_the_script_asked_for(path, inline):
    found = [command for command in commands(path) if command.blocks][-6:]
    assert [(c.operation.removesuffix("_10"), c.block, c.blocks, c.length, c.ok) for c in found] == [
        (operation, block, size // 512, size, True)
        for block, size in [(8, 512), (64, 4096), (256, 32768)]
        for operation in ("write", "read")
    ]
    for command in found:
        kind = "read" if command.operation == inline else "write"
        is_inline = kind == "read" and command.length <= 4096
        assert [(t.kind, t.length) for t in command.transfers] == ([] if is_inline else [(kind, command.length)])


@recorded
def test_a_capture_that_has_everything_twice_or_lacks_the_cm_or_is_cut(path, payload):
    packets, expected = list(ibwire.read(path)), essence(commands(path))
    assert essence(commands(capture(copy for packet in packets for copy in (packet, packet)))) == expected
    assert essence(commands(capture(ibwire.read(path, where="not mad")), payload=payload)) == expected
    for size in (160, 256):
        cut = (ibwire.decode(bytes(p)[:size], "ethernet", wire_len=len(p)) for p in packets)
        assert essence(commands(capture(cut), payload=None if (path, size) == (NVME, 256) else payload)) == expected


@recorded
def test_a_capture_of_the_host_alone(path, payload):
    found = list(commands(capture(ibwire.read(path, where="ip.src == 192.0.2.1")), payload=payload))
    assert len(found) == len(list(commands(path)))
    assert {(command.ok, command.connection.host_qp) for command in found} == {(None, None)}


def test_a_connection_made_in_one_file_is_known_in_the_next():
    packets = list(ibwire.read(NVME))
    assert essence(commands([capture(packets[:100]), capture(packets[100:])])) == essence(commands(NVME))


def test_transfers_go_by_key_and_address():
    strays = [write(1, rkey=9), write(2, va=0xFFF), write(3, va=0x2F01), write(4, qp=0x22)]
    packets = [*exchange(), ask(1, 1), ask(2, 2, rkey=8), *strays, write(5, rkey=8), write(6, va=0x2F00), write(7)]
    assert frames([*packets, answer(8, 2), answer(9, 1)]) == [(4, [(9, 9)], 12), (3, [(10, 10), (11, 11)], 13)]


def test_commands_that_share_a_buffer_take_turns():
    packets = [*exchange(), ask(1, 1, length=256), ask(2, 2, length=256), write(1), write(2)]
    assert frames(packets) == [(3, [(5, 5)], None), (4, [(6, 6)], None)]


def test_late_repeats_do_not_join_the_next_command_with_that_identifier():
    first = [ask(0xFFFFFF, 1), write(0xFFFFFF), answer(0, 1)]
    packets = [*exchange(), *first, ask(0, 1), *first, write(1), answer(2, 1)]
    assert frames(packets) == [(3, [(4, 4)], 5), (6, [(10, 10)], 11)]


def test_a_command_lost_before_the_tap_is_new_when_it_is_sent_again():
    assert frames([*exchange(), ask(2, 2), ask(1, 1), ask(2, 2), answer(1, 1), answer(2, 2)]) == [
        (4, [], 6),
        (3, [], 7),
    ]


def test_a_psn_comes_round_again():
    packets = [one for n in range(9) for one in (ask(n << 22 & 0xFFFFFF, 1), answer(n << 22 & 0xFFFFFF, 1))]
    assert [command.ok for command in commands(capture([*exchange(), *packets]))] == [True] * 9


def test_a_read_that_is_resumed_is_one_transfer():
    packets = [
        *exchange(),
        ask(1, 1, opcode=1),
        to_host(10, RETH(va=0x1000, rkey=7, dma_len=4096)),
        to_host(14, RETH(va=0x2000, rkey=7, dma_len=4096)),
        to_host(12, RETH(va=0x1800, rkey=7, dma_len=2048)),
        *(to_target(psn, AETH() / bytes(1024), opcode="rc_rdma_read_response_last") for psn in (13, 17)),
    ]
    assert frames(packets) == [(3, [(4, 7), (5, 8)], None)]


def test_a_corrupt_packet_does_not_count():
    corrupt = answer(1, 1, status=6)
    corrupt.icrc ^= 1
    [command] = commands(capture([*exchange(), ask(1, 1), corrupt, answer(1, 1)]))
    assert (command.ok, command.latency_ns) == (True, 2000)


def test_a_new_connection_on_the_same_queue_pairs_starts_afresh():
    for ending in ([], [disconnected()]):
        found = list(
            commands(capture([*exchange(), ask(1, 1), *ending, *exchange(comm_id=2), ask(1, 1), answer(1, 1)]))
        )
        assert [(command.connection.number, command.ok) for command in found] == [(1, None), (2, True)]


def test_a_repeated_exchange_is_one_connection_and_a_reused_identifier_is_not():
    assert frames([*exchange(), ask(1, 1), *exchange(), answer(1, 1)]) == [(3, [], 6)]
    packets = [*exchange(), *exchange(NVMeQueueRequest(qid=2), host_qp=5, target_qp=6), ask(1, 1, qp=6)]
    assert [(c.connection.queue, c.connection.host_qp) for c in commands(capture(packets))] == [(2, 5)]


@recorded
def test_mutated_packets_make_no_trouble(path, payload):
    packets = list(ibwire.read(path, payload=payload))
    cases = Mutator(packets, keep="ip").cases()
    mixed = [one for packet in packets for one in (packet, *(case.packet for case in islice(cases, 20)))]
    for hint in (None, payload):
        found = list(commands(capture(mixed), payload=hint))
        assert found and all(map(command_line, found)) and all(map(summary_line, summarize(found)))


def test_without_the_cm_queues_with_the_same_identifiers_are_told_apart():
    both = [ask(10, 1, qp=2), ask(20, 1, qp=3)]
    assert frames([*both, answer(1, 1, qp=5)], payload="nvme") == [(1, [], None), (2, [], None)]
    assert frames([*both, to_host(20, AETH(), qp=5), answer(1, 1, qp=5)], payload="nvme") == [(2, [], 4), (1, [], None)]


def test_srp_descriptors_task_management_and_sense():
    entries = bytes(SRPDirect(va=0x1000, rkey=7, length=256)) + bytes(SRPDirect(va=0x9000, rkey=8, length=256))
    read = SRPCommand(tag=1, operation=0x88, parameters=bytes([0, 1, *[0] * 7, 0, 0, 0, 2]))
    packets = [
        to_target(1, read / SRPIndirect(va=0x50, rkey=6, length=32, total_length=512) / entries),
        write(1),
        write(2, va=0x9000, rkey=8),
        to_host(3, SRPResponse(tag=1, status=2, has_sense=True, sense_len=8) / b"\x72\x03\x11\x04\0\0\0\0"),
        to_target(2, SRPTask(tag=2, function=8)),
        to_host(4, SRPResponse(tag=2, has_response=True, response_len=4) / b"\0\0\0\5"),
    ]
    found = commands(capture(packets), payload="srp")
    assert [(c.operation, c.block, c.blocks, c.length, len(c.transfers), c.ok, c.outcome) for c in found] == [
        ("read_16", 1 << 56, 2, 512, 2, False, "check_condition 3/11/04"),
        ("logical_unit_reset", None, None, 0, 0, False, "response_code_5"),
    ]


def test_summary():
    packets = [*exchange(), ask(1, 1), ask(2, 2), answer(1, 2, status=0x281), ask(3, 3), ask(4, 4), answer(2, 1)]
    [summary] = summarize(commands(capture(packets)))
    assert (summary.commands, summary.errors, summary.first_error_frame, summary.unanswered) == (4, 1, 5, 2)
    assert (summary.min_latency_ns, summary.mean_latency_ns, summary.max_latency_ns) == (1000, 3000, 5000)
    assert [(s.commands, s.errors, s.unanswered) for s in summarize(commands(NVME))] == [
        (1, 1, 0),
        (23, 0, 0),
        (10, 0, 0),
    ]


def test_memory_does_not_grow_with_commands():
    turns = [(ask(n, n, rkey=n), write(2 * n, rkey=n), answer(2 * n + 1, n)) for n in range(7000)]
    held = []
    for command in commands(capture([*exchange(), *(packet for turn in turns for packet in turn)])):
        if command.id in (4999, 6999):  # By the first, the PSNs remembered have reached their limit.
            gc.collect()
            held.append(sys.getallocatedblocks())
    assert held[1] - held[0] < 200


def test_a_damaged_capture_gives_its_commands_first():
    found = []
    with pytest.raises(ibwire.CaptureError, match="cut short"):
        found.extend(commands(io.BytesIO(capture([*exchange(), ask(1, 1), answer(1, 1)]).read()[:-3])))
    assert [command.ok for command in found] == [None]


def test_the_tables_agree(tmp_path):
    for options, count in (([], 34), (["--summary"], 3)):
        assert run_ibwire("commands", NVME, *options, "-o", tmp_path / "out.csv.gz").returncode == 0
        rows = list(csv.DictReader(gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode().splitlines()))
        records = [*map(json.loads, run_ibwire("commands", NVME, *options, "--format", "jsonl").stdout.splitlines())]
        assert len(rows) == count
        for row, record in zip(rows, records, strict=True):
            assert record.pop("version") == 1
            assert len(row.pop("transfers", "").split()) == len(record.pop("transfers", []))
            assert row == {k: "" if v is None else str(v if isinstance(v, str) else int(v)) for k, v in record.items()}


def test_a_capture_without_commands_says_what_to_try():
    result = run_ibwire("commands", SAMPLES / "rping_cm.pcap")
    assert (result.returncode, result.stdout) == (0, b"") and b"--payload nvme" in result.stderr

"""Messages out of captures."""

import csv
import json
import random
import tracemalloc
from collections import Counter

import pytest

import ibwire
from ibwire import AETH, BTH, DETH, LRH, RETH, Opcode
from ibwire.analysis import messages
from ibwire.analysis.reassembling import joining
from ibwire.fabric import Delay, Drop, Duplicate, Link
from ibwire.transport import Host
from tests.analysis.traffic import capture, cut, exchange, mangled, post_work
from tests.cli.running import invoke, output_of, refusal, started
from tests.support import SAMPLES, outside
from tests.transport.pairs import HOSTS, noise

DATA = bytes(noise(5000))


def found_in(packets):
    return list(messages(capture(packets)))


def contents(found):
    return Counter((message.operation, message.data, message.rkey) for message in found)


def send(psn=0, data=DATA, qp=0x11, slid=1):
    return list(ibwire.segment(LRH(slid=slid) / BTH(psn=psn, dest_qp=qp) / data, mtu=1024))


def write(psn=0):
    return list(ibwire.segment(LRH() / BTH(psn=psn, dest_qp=0x11) / RETH(va=64, rkey=7) / DATA, mtu=1024))


def damaged(packet):
    wire = bytearray(bytes(packet))
    wire[-20] ^= 1
    return ibwire.decode(wire)


def test_every_soft_roce_transfer_is_the_known_pattern():
    folder = outside("soft-roce")
    incomplete = {"uc_drop_middle.B.pcap": [((1024, 2048),)], "remote_access_error_read.pcap": [((0, 512),)]}
    stopped = {"remote_access_error.pcap": 2, "remote_access_error_read.pcap": 2, "retry_exceeded.B.pcap": 0}
    checked = 0
    for row in csv.DictReader((folder / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t"):
        found = list(messages(folder / row["file"]))
        assert [m.missing for m in found if not m.complete] == incomplete.get(row["file"], []), row["file"]
        if "pingpong" in row["program"]:
            words = row["program"].replace(";", "").split()
            assert len(found) == 2 * int(words[words.index("-n") + 1]), row["file"]
        if not row["program"].startswith("verbs driver"):
            continue
        run = dict(word.split("=") for word in row["program"].split()[2:])
        size, count = int(run["size"]), 0 if run["op"] in ("fadd", "cswap") else int(run["n"])
        assert len(found) == stopped.get(row["file"], count), row["file"]
        found.sort(key=lambda message: message.frames[0])
        for index, message in enumerate(found):
            pattern = bytes((index * size + at) % 251 for at in range(size))
            assert (message.length, message.operation) == (size, run["op"].removesuffix("_imm").upper())
            assert (message.imm_data is not None) == run["op"].endswith("_imm")
            assert all(pattern[at : at + len(part)] == part for at, part in message.parts), row["file"]
            assert not message.complete or message.data == pattern
            checked += 1
    assert checked > 70


@pytest.mark.parametrize("seed", range(30))
def test_what_was_posted_comes_out_of_a_faulty_link_at_either_tap(seed, tmp_path):
    link, hosts = Link(), [Host(lid=1), Host(lid=2)]
    link.a.attach(hosts[0])
    link.b.attach(hosts[1])
    posted = post_work(hosts, seed, qps=1 + seed % 3, psn=0xFFFFF0, count=10)
    for fault in (Drop(), Duplicate(), Delay("300ns")):
        link.inject(fault, probability=0.03)
    with link.a.tap(tmp_path / "a.pcap"), link.b.tap(tmp_path / "b.pcap"):
        link.run()
    for tap in ("a.pcap", "b.pcap"):
        found = list(messages(tmp_path / tap))
        assert Counter((m.operation, m.data) for m in found) == Counter(entry[:2] for entry in posted)
        assert not contents(m for m in found if not m.request_is_guessed) - Counter(posted)


@pytest.mark.parametrize("framing", HOSTS)
def test_a_capture_mirrored_twice_has_each_message_once(framing):
    packets, posted = exchange(framing=framing)
    twice = [packet for at in range(0, len(packets), 5) for packet in packets[at : at + 5] * 2]
    assert contents(found_in(twice)) == Counter(posted)


def test_a_poor_capture_passes_nothing_off_as_whole():
    verdicts = Counter()
    for seed in range(60):
        rng = random.Random(seed)
        packets, posted = exchange(seed, fault=lambda p, rng=rng: [p] * (rng.random() > 0.03), qps=1 + seed % 2)
        kept = [cut(p, 100) if rng.random() < 0.05 else p for p in packets[rng.randrange(9) :] if rng.random() > 0.1]
        for message in found_in(kept):
            verdicts[message.complete] += 1
            assert all(any(part in data for _, data, _ in posted) for _, part in message.parts)
            if message.complete and (message.operation, message.data) not in [entry[:2] for entry in posted]:
                # Only the resumed request was captured, and that is a READ in its own right.
                assert message.operation == "READ" and any(data.endswith(message.data) for _, data, _ in posted)
                verdicts["resumed"] += 1
    assert min(verdicts[True], verdicts[False]) > 100 and verdicts["resumed"] < 10


@pytest.mark.parametrize("kept", [[0, 1, 2, 4, 5], [1, 2, 4, 5], [0, 1, 2, 3, 5]])
def test_a_resumed_read_is_one_message_whichever_request_was_captured(kept):
    def read(psn, at):
        request = LRH() / BTH(opcode=Opcode.RC_RDMA_READ_REQUEST, psn=psn) / RETH(va=at, dma_len=3000 - at)
        response = LRH(slid=2, dlid=1) / BTH(opcode=Opcode.RC_RDMA_READ_RESPONSE_ONLY, psn=psn) / AETH()
        return [request, *ibwire.segment(response / DATA[at:3000], mtu=1024)]

    packets = read(0, 0) + read(2, 2048)
    assert [message.data for message in found_in(packets[index] for index in kept)] == [DATA[:3000]]


def test_mangled_frames_never_spoil_a_whole_message():
    packets, posted = exchange(framing="local", qps=2)
    for seed in range(20):
        pairs = zip(mangled(packets, seed), packets, strict=True)
        # A frame that has lost exactly its CRCs cannot be known to be wrong.
        found = found_in(copy for pair in pairs for copy in pair if copy.problems or copy.icrc_ok)
        assert Counter((m.operation, m.data) for m in found if m.complete) == Counter(entry[:2] for entry in posted)
        assert all(str(message) for message in found_in(mangled(packets, seed)))


def test_reads_in_step_keep_their_data_and_admit_to_guessing():
    packets, posted = exchange(qps=4, operations=["RDMA_READ"], sizes=[3000])
    found = found_in(packets)
    assert contents(found) == Counter(posted)
    assert all(message.request_is_guessed for message in found)


def test_responses_alone_make_a_read_without_an_address():
    found = list(messages(SAMPLES / "rc_read.pcap", where="not reth"))
    assert [(m.complete, m.length, m.remote_addr, m.src) for m in found] == [(True, 5001, None, "192.0.2.1")] * 3


@pytest.mark.parametrize(
    ("make", "kept", "length", "missing", "offsets"),
    [
        (write, [0, 1, 3, 4], 5000, ((2048, 3072),), [0, 3072]),
        (write, [0, 1], 5000, ((2048, 5000),), [0]),
        (send, [0, 2], None, ((1024, 2048), (3072, None)), [0, 2048]),
        (send, [0, 4], 5000, ((1024, 4096),), [0, 4096]),
        (send, [3, 4], None, (), [0]),
    ],
)
def test_an_incomplete_message_says_what_it_lacks(make, kept, length, missing, offsets):
    [message] = found_in(make()[index] for index in kept)
    assert (message.complete, message.length, message.missing) == (False, length, missing)
    assert [at for at, _ in message.parts] == offsets
    assert "INCOMPLETE" in str(message)
    with pytest.raises(ibwire.Error, match="incomplete"):
        message.data  # noqa: B018


def test_a_write_of_the_wrong_length_is_not_whole():
    packets = write()
    packets[0].reth.dma_len = 4999
    assert found_in(packets)[0].flaws == ("its packets hold 5000 bytes, and its RETH says 4999",)


def test_a_cut_packet_gives_way_to_a_whole_copy():
    first, last = send(data=DATA[:1500])
    assert found_in([cut(first, 120), cut(last, 120)])[0].missing == ((100, 1024), (1124, 1500))
    assert [m.data for m in found_in([cut(first, 120), cut(last, 120), first, last])] == [DATA[:1500]]


def test_a_damaged_packet_is_used_only_for_want_of_a_good_one():
    packets = send()
    spoilt = [packets[0], damaged(packets[1]), *packets[2:]]
    [message] = found_in([*spoilt, packets[1]])
    assert (message.data, message.frames) == (DATA, (1, 6, 3, 4, 5))
    [message] = found_in(spoilt)
    assert (message.complete, message.damaged, message.missing) == (False, ((1024, 2048),), ())


def test_hosts_and_reused_queue_pairs_are_told_apart():
    other = DATA[::-1]
    mixed = [packet for pair in zip(send(), send(data=other, slid=3), strict=True) for packet in pair]
    assert [(m.src, m.data) for m in found_in(mixed)] == [("lid 1", DATA), ("lid 3", other)]
    assert [m.data for m in found_in(send() + send(data=other) + send(psn=0xF00000))] == [DATA, other, DATA]
    assert [m.complete for m in found_in(send()[:2] + send(data=other))] == [False, True]


def test_the_connection_manager_marks_a_new_connection_with_the_same_numbers():
    packets = list(ibwire.read(SAMPLES / "rping_cm.pcap"))
    once, twice = ([m.data for m in found_in(packets * times) if m.transport == "RC"] for times in (1, 2))
    assert once and twice == once * 2


def test_a_request_with_the_number_of_an_earlier_one_is_new_if_it_asks_for_something_else():
    packets = [packet for packet in ibwire.read(SAMPLES / "rping_cm.pcap") if ibwire.CMDisconnectRequest not in packet]
    again = [packet.copy() for packet in packets]
    next(packet for packet in again if ibwire.CMRequest in packet).cm_req.starting_psn ^= 1
    once, twice = ([m.data for m in found_in(each) if m.transport == "RC"] for each in (packets, packets + again))
    assert once and twice == once * 2


def test_datagrams_with_one_psn_are_messages_unless_they_are_copies():
    one, two = (LRH() / BTH(opcode=Opcode.UD_SEND_ONLY) / DETH(src_qp=9) / data for data in (b"one", b"two"))
    assert [(m.src_qp, m.data) for m in found_in([one, one, two])] == [(9, b"one"), (9, b"two")]


def test_memory_does_not_grow_with_gaps(monkeypatch):
    monkeypatch.setattr(joining, "PATIENCE", 256)

    def peak(count):
        file = capture(p for n in range(count) for p in send(psn=5 * n)[: 4 + n % 2])
        tracemalloc.start()
        assert Counter(message.complete for message in messages(file)) == {True: count // 2, False: count // 2}
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1500) < 1.2 * peak(500)


@pytest.mark.parametrize("exists", [False, True])
def test_the_command_stores_messages_and_an_index(tmp_path, exists):
    folder = tmp_path / "out"
    if exists:
        folder.mkdir()
    result = invoke("messages", "-", "-o", folder, stdin=capture(send() + write(5)[::2]).read())
    assert (result.exit_code, result.stderr) == (0, "ibwire: incomplete messages: 1 of 2\n")
    index = [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]
    assert [(e["version"], e["file"], e["missing"]) for e in index] == [
        (1, "000001-send.bin", []),
        (1, "000002-write.incomplete", [[1024, 2048], [3072, 4096]]),
    ]
    assert (folder / index[0]["file"]).read_bytes() == DATA
    assert (folder / index[1]["file"]).read_bytes()[1024:3072] == bytes(1024) + DATA[2048:3072]
    assert "new or empty" in refusal("messages", SAMPLES / "rc_read.pcap", "-o", folder)
    assert len(list(folder.iterdir())) == 3


def test_a_damaged_capture_is_listed_but_leaves_no_folder(tmp_path):
    result = invoke("messages", "-", "-o", tmp_path / "out", stdin=capture(send() + send(5)).read()[:-1])
    assert (result.exit_code, len(result.stdout.splitlines()), list(tmp_path.iterdir())) == (2, 2, [])
    assert "no such file" in refusal("messages", SAMPLES / "rc_read.pcap", "-o", tmp_path / "a" / "b")


@pytest.mark.parametrize("count", [1, 400])
def test_the_folder_is_written_though_nobody_reads_the_listing(tmp_path, count):
    ibwire.write(tmp_path / "in", [LRH() / BTH(psn=psn) / b"x" for psn in range(count)])
    with started("messages", tmp_path / "in", "-o", tmp_path / "out") as process:
        process.stdout.close()
        assert process.wait(60) == 0
    assert len(list((tmp_path / "out").iterdir())) == count + 1


def test_a_message_may_span_files(tmp_path):
    ibwire.write(tmp_path / "a", send()[:2])
    ibwire.write(tmp_path / "b", send()[2:])
    entry = json.loads(output_of("messages", tmp_path / "a", tmp_path / "b", "--format", "jsonl"))
    assert (entry["complete"], entry["frames"]) == (True, [1, 2, 3, 4, 5])


def test_reads_on_a_reused_queue_pair_start_afresh():
    (first, posted), (second, more) = (exchange(seed, operations=["RDMA_READ"], sizes=[3000, 10]) for seed in (1, 2))
    for packet in second:
        if RETH in packet:
            packet.reth.va += 64
    assert contents(found_in(first + second)) == Counter(posted + more)


def test_a_capture_with_no_good_icrc_still_streams(monkeypatch):
    monkeypatch.setattr(joining, "_MOST_SUSPECTS", 16)
    packets = [packet for n in range(400) for packet in send(psn=5 * n)]
    for packet in packets:
        packet.icrc = 0
    file = capture(packets)
    found = messages(file)
    first = next(found)
    assert file.tell() < len(file.getvalue())
    assert [(m.complete, m.parts, m.damaged) for m in (first, *found)] == [(False, ((0, DATA),), ((0, 5000),))] * 400

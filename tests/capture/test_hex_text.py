"""Hex as people type, paste and log it."""

import gzip
import io
import random
import re
import textwrap
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ibwire
from ibwire import AETH, BTH, GRH, LRH, RETH, UDP, CaptureError, Ethernet, IPv4, IPv6, Opcode
from tests.support import ROOT, outside, run_ibwire

WRITE = BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY, dest_qp=0x11, psn=1) / RETH(va=0x1000, rkey=7) / (b"deadbeef" * 9)
NATIVE = bytes(LRH(dlid=2, slid=1) / WRITE)
ACK = bytes(LRH(dlid=1, slid=2) / BTH(opcode=Opcode.RC_ACKNOWLEDGE, psn=1) / AETH())
GLOBAL = bytes(LRH(dlid=2, slid=1) / GRH() / WRITE)
ROCE = bytes(Ethernet() / IPv4(src="192.0.2.1", dst="192.0.2.2") / UDP() / WRITE)
ROCE6 = bytes(Ethernet() / IPv6() / UDP() / WRITE)
FLOW = bytes.fromhex("010d521bf9c9")


def damaged(data):
    return data[:-7] + bytes([data[-7] ^ 1]) + data[-6:]


GOOD = [NATIVE, ACK, ROCE, GLOBAL, ROCE6, ACK]
BAD = [*map(damaged, GOOD)]


def read(text, **options):
    return list(ibwire.read(io.BytesIO(text.encode() if isinstance(text, str) else text), **options))


def frames(text, **options):
    return [bytes(packet) for packet in read(text, **options)]


def chunks(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def words(data, size, form="{}", step=1):
    return "\n".join(form.format(word.ljust(size, b"\0")[::step].hex()) for word in chunks(data, size))


def picture(data):
    return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in data)


def dump(data, form="{:04x}  {:48}  {}"):
    return "\n".join(form.format(16 * n, row.hex(" "), picture(row)) for n, row in enumerate(chunks(data, 16)))


def c_array(data):
    rows = (f"{''.join(f'0x{byte:02x}, ' for byte in row)}/* {picture(row)} */" for row in chunks(data, 8))
    return (
        f"/* Frame ({len(data)} bytes) */\nstatic const unsigned char pkt1[{len(data)}] = {{\n"
        + "\n".join(rows)
        + "\n};"
    )


def escapes(data):
    return "".join(f"\\x{byte:02x}" for byte in data)


FORMS = {
    "plain": bytes.hex,
    "upper": lambda d: d.hex().upper(),
    "0x": lambda d: f"0x{d.hex()}",
    "spaces": lambda d: d.hex(" "),
    "tabs": lambda d: d.hex("\t"),
    "no-break spaces": lambda d: d.hex(" ").replace(" ", "\xa0"),
    "colons": lambda d: d.hex(":"),
    "dashes": lambda d: d.hex("-"),
    "commas": lambda d: d.hex(","),
    "groups": lambda d: d.hex(" ", -4),
    "by header": lambda d: f"{d[:8].hex()} {d[8:20].hex()} {d[20:].hex()}",
    "list": lambda d: f"[{', '.join(map(hex, d))}]",
    "quoted": lambda d: f'"{d.hex()}",',
    "escapes": escapes,
    "repr": repr,
    "escaped string": lambda d: " \\\n".join(f'"{escapes(row)}"' for row in chunks(d, 16)),
    "C array": c_array,
    "wrapped": lambda d: textwrap.fill(d.hex(), 60),
    "wrapped bytes": lambda d: textwrap.fill(d.hex(" "), 48),
    "bytes": lambda d: words(d, 1),
    "32-bit bus": lambda d: words(d, 4),
    "64-bit bus": lambda d: words(d, 8, "{} // beat 12"),
    "256-bit bus": lambda d: words(d, 32),
    "unsized Verilog": lambda d: words(d, 8, "'h{}"),
    "Verilog": lambda d: "\n".join(f"mem[3] = 64'h{int.from_bytes(w.ljust(8, bytes(1))):_x};" for w in chunks(d, 8)),
    "simulator": lambda d: words(d, 8, "# 1250 ns: tdata={} tkeep=ff"),
    "time and word": lambda d: words(d, 8, "1250 {}"),
    "Wireshark": dump,
    "Wireshark, no ASCII": lambda d: dump(d, "{:04x}   {}"),
    "Wireshark, gaps lost": lambda d: dump(d, "{:04x} {} {}"),
    "no offsets": lambda d: dump(d, "{1:48}  {2}"),
    "kernel": lambda d: dump(
        d, "[  12.345678] mlx5_core 0000:03:00.0: rx: {:08x}: {:48} {}\n[  12.4] guid 0002c90300a1b2c3"
    ),
    "log": lambda d: (
        f"Dec 25 10:00:01 node1 tb[12]: link up, qp 0x11\n2024-05-01 10:00:02,123 INFO rx len {len(d)} {d.hex(' ')}"
    ),
    "remark after": lambda d: (
        f"pkt 12: {d.hex()} ({len(d)} bytes)\ncommit {'3f2a' * 10}\n4 packets captured\n10 of 20 done\nsent 10 of 20"
    ),
}


@pytest.mark.parametrize("packets", [GOOD, BAD], ids=["good", "bad"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("form", FORMS)
def test_forms(form, gap, packets):
    assert frames(gap.join(map(FORMS[form], packets))) == packets


@pytest.mark.parametrize("form", FORMS)
def test_forms_with_any_payload(form):
    generator = random.Random(form)
    for _ in range(12):
        payload = bytes(
            generator.choices(generator.choice([range(256), b"3a \0", b"/*#|{};'\"\\"]), k=generator.randrange(90))
        )
        packets = [bytes(LRH(dlid=2, slid=1) / BTH(opcode=4, psn=generator.getrandbits(24)) / payload), ACK]
        assert frames("\n".join(map(FORMS[form], packets))) == packets


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings(encoding, newline):
    text = "\n".join(map(dump, GOOD)).replace("  ", "\xa0 ").replace("\n", newline)
    assert frames(text.encode(encoding)) == GOOD


def test_compressed():
    assert frames(gzip.compress(ACK.hex().encode())) == [ACK]


def test_links_are_told_apart():
    cooked = bytes.fromhex("0000 0001 0006 020000000001 0000 0800") + ROCE[14:]
    cooked2 = bytes.fromhex("0800 0000 00000002 0001 00 06 020000000001 0000") + ROCE[14:]
    packets = [NATIVE, FLOW, ROCE, ROCE[14:], ROCE6[14:], cooked, cooked2]
    links = ["infiniband", "flow-control", "ethernet", "ip", "ip", "sll", "sll2"]
    for variant in (packets, [p[:-3] + b"\x55" + p[-2:] for p in packets]):
        found = read("\n".join(map(bytes.hex, variant)))
        assert [(bytes(p), p.link) for p in found] == list(zip(variant, links, strict=True))


def test_public_vectors():
    rows = [line.split("\t") for line in outside("public/vectors.tsv").read_text().splitlines()[1:]]
    packets = read("\n".join(row[2] for row in rows))
    assert [bytes(packet).hex() for packet in packets] == [row[2] for row in rows]
    assert all(packet.icrc_ok or packet.lpcrc_ok for packet in packets)


@pytest.mark.parametrize("size", [4, 8, 64])
def test_reversed_words(size):
    packets = [NATIVE, ROCE, damaged(NATIVE), ACK]
    assert frames("\n".join(words(p, size, step=-1) for p in packets)) == packets


def test_idle_bus_and_short_last_word():
    idle = "tdata=0000000000000000 tlast=0\n"
    beats = "".join(f"tdata={word.hex()} tlast=0\n" for word in chunks(NATIVE, 8))
    assert frames(idle + beats + 2 * idle + beats) == [NATIVE, NATIVE]


def test_interleaved_directions():
    both = zip(words(NATIVE, 8, "tx {}").split("\n"), words(damaged(NATIVE), 8, "rx {}").split("\n"), strict=True)
    assert frames("\n".join(line for pair in both for line in pair)) == [NATIVE, damaged(NATIVE)]


@pytest.mark.parametrize("form", ["plain", "wrapped", "C array", "Wireshark"])
def test_odd_packets(form):
    too_long = bytes(LRH(dlid=2, slid=1, pkt_len=99) / WRITE)
    too_short = bytes(LRH(dlid=2, slid=1, pkt_len=12) / WRITE)
    with_fcs = ROCE + zlib.crc32(ROCE).to_bytes(4, "little")
    packets = [NATIVE[:-2], NATIVE[:-6], ACK, NATIVE[:57], NATIVE[:57], too_long, too_short, with_fcs, ROCE[:64], ACK]
    assert frames("\n".join(map(FORMS[form], packets))) == packets


def test_packets_back_to_back():
    assert frames(textwrap.fill(b"".join(GOOD).hex(), 60)) == frames(dump(b"".join(GOOD))) == GOOD


def test_short_packet_is_a_problem_unless_a_sniffer_cut_it():
    (typed,), (sniffed,) = read(ROCE[:80].hex()), read(dump(ROCE[:80]))
    assert "truncated-packet" in [problem.kind for problem in typed.problems]
    assert (sniffed.problems, sniffed.frame.len, sniffed.icrc_ok) == ([], len(ROCE), None)


def test_edited_byte_beside_its_old_picture():
    assert frames(dump(NATIVE).replace("64 65 61 64", "64 65 61 65", 1)) == [NATIVE.replace(b"dead", b"deae", 1)]


def test_reassembled_data_is_no_frame():
    text = f"Frame (30 bytes):\n{dump(ACK)}\nReassembled TCP (40 bytes):\n{dump(bytes(40))}\n\n{dump(NATIVE)}"
    assert frames(text) == [ACK, NATIVE]


@pytest.mark.parametrize("form", ["plain", "spaces", "escapes", "Wireshark"])
def test_hex_straight_after_a_tree_of_fields(form):
    tree = f"Frame 1: 30 bytes on wire (240 bits)\nInfiniBand\n    Data: {NATIVE.hex()}\n"
    assert frames(tree + FORMS[form](ACK)) == [ACK]


def test_comments():
    assert frames(f"# {NATIVE.hex()}\n// {NATIVE.hex()}\n/*\n{NATIVE.hex()}\n*/\n@00\n{ACK.hex()}  # an ACK") == [ACK]


def test_link_reads_what_cannot_be_told():
    junk = bytes(range(0x90, 0xC0))
    with pytest.raises(CaptureError, match=r"line 1: .*--link"):
        read(junk.hex())
    assert frames(f"{junk.hex()}\n{ACK.hex()}\n{words(junk, 8)}", link="infiniband") == [junk, ACK, junk]
    with pytest.raises(CaptureError, match=r"line 1: .*blank lines"):
        read(f"{junk.hex()}\n{junk.hex()}", link="infiniband")


@pytest.mark.parametrize(
    ("prefix", "time_ns"),
    [
        ("", None),
        ("00:00:01.5 ", 1_500_000_000),
        ("[   12.000034] rx ", 12_000_034_000),
        ("1700000000.123456789 ", 1_700_000_000_123_456_789),
        ("2023-11-14T23:13:20+01:00 rx: ", 1_700_000_000 * 10**9),
    ],
)
def test_times(prefix, time_ns):
    assert [packet.frame.time_ns for packet in read(prefix + ACK.hex(" "))] == [time_ns]


def test_midnight():
    packets = read(f"23:59:59 {ACK.hex()}\n00:00:01 {ACK.hex()}")
    assert [packet.frame.time_ns // 10**9 for packet in packets] == [86399, 86401]


def without_line(text, index):
    return "\n".join(line for n, line in enumerate(text.split("\n")) if n != index)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NATIVE.hex()[:-1], "line 3: .*odd number"),
        (f"rx: {NATIVE.hex()[:-1]}", "line 3: .*odd number"),
        (NATIVE.hex().replace("64", "6g", 1), "line 3: 'g' .*no hex digit"),
        (NATIVE.hex(" ").replace("64", "6g", 1), "line 3: 'g' in '6g'"),
        (words(NATIVE, 8).replace("1000", "xxxx", 1), r"line 5: .*unknown \(x\)"),
        ("64'hzzzz_0000", r"line 3: .*floating \(z\)"),
        ("8'h123", "line 3: .*width"),
        (without_line(dump(NATIVE), 1), "line 4: offset '0020'"),
        (without_line(dump(NATIVE), 0), "line 3: .*starts at offset '0010'"),
        (dump(NATIVE).replace(" 64 ", " 6 ", 1), "line 5: '6' is not whole bytes"),
        ("00000000  00 02\n*\nfffffff0  00", "line 5: .*limit of 262144"),
        ("00" * 262145, "line 3: .*limit of 262144"),
        ("0" * (2**21 + 1), "line 3: .*limit of 2097152"),
        (dump(bytes.fromhex("d4c3b2a1") + bytes(40), "{:08x}: {}"), "line 3: .*dump of a capture file"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_come_after_the_whole_packets(text, message):
    packets = ibwire.read(io.BytesIO(f"{ACK.hex()}\n\n{text}".encode()))
    assert bytes(next(packets)) == ACK
    with pytest.raises(CaptureError, match=message):
        next(packets)


@pytest.mark.parametrize(
    "form", ["tabs", "colons", "list", "C array", "wrapped bytes", "bytes", "32-bit bus", "no offsets"]
)
def test_a_mistyped_digit_is_never_passed_over(form):
    for digit in re.finditer("9", text := FORMS[form](ACK[:8] + b"\x99" * 22)):
        with pytest.raises(CaptureError, match="line"):
            read(f"{ACK.hex()}\n{text[: digit.start()]}g{text[digit.end() :]}")


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        (FORMS["list"](ACK), "0x"),
        (FORMS["C array"](ACK), "0x"),
        (" ".join(f"0x{byte:02x}" for byte in ACK), "0x"),
        (words(ACK, 1, "0x{},"), "^0x"),
        (words(ACK, 8, "0x{}"), "0x"),
        (words(ACK, 8, "tdata=0x{} tlast=0"), "0x.."),
        (words(ACK, 8, "64'h{}"), "64'h"),
        (words(ACK, 4, "32'h{},").replace("\n", " "), "32|h"),
        (FORMS["Verilog"](ACK), "64|h"),
        (FORMS["simulator"](ACK), "(?<=tdata=)..."),
        (FORMS["groups"](ACK), r"\w+ \w+$"),
        (FORMS["by header"](ACK), r"\b\w\w"),
        (escapes(ACK), "^...."),
        (dump(ACK), "^0010|(?<=0010  ).."),
    ],
    ids=lambda value: value[:20],
)
def test_a_typo_in_a_prefix_or_at_an_edge_is_an_error_on_its_line(text, pattern):
    places = [at for match in re.finditer(pattern, text, re.M) for at in range(*match.span()) if text[at] != " "]
    assert places
    for at in places:
        line = 3 + text.count("\n", 0, at)
        with pytest.raises(CaptureError, match=f"line {line}:"):
            read(f"{ACK.hex()}\n\n{text[:at]}g{text[at + 1 :]}")


@pytest.mark.parametrize(
    "remark", ["width 4x4", "link is 4x EDR", "rx0 up", "tx1", "cx5: 0x11 is up", "mode 2'b01, 8'd12", "dev0 0x11"]
)
def test_words_that_resemble_typos_are_passed_over(remark):
    assert frames(f"{ACK.hex()}\n{remark}\ntx0 {NATIVE.hex(' ')}\nrx1 {FORMS['list'](ACK)[1:-1]}") == [ACK, NATIVE, ACK]


NO_CAPTURES = {
    "junk": random.Random(1).randbytes(5000),
    "zeros": bytes(5000),
    "blank": b" \n\n",
    "prose": (ROOT / "LICENSE").read_bytes(),
    "C": (ROOT / "csrc/crc/x86.c").read_bytes(),
    "Python": (ROOT / "ibwire/capture/containers.py").read_bytes(),
    "CSV": b"id,size,port\n" + b"10,20,30\n11,64,80\n" * 500,
    "PDF": b"%PDF-1.4\n1 0 obj\n<< /Length 44 >>\nxref\n0000000000 65535 f\n0000000009 00000 n\n",
    "digests": b"".join(b"%064x  file\n" % random.Random(n).getrandbits(256) for n in range(99)),
}


@pytest.mark.parametrize("kind", NO_CAPTURES)
def test_no_capture_is_refused_on_opening(kind):
    with pytest.raises(CaptureError, match="it is no capture") as caught:
        ibwire.read(io.BytesIO(NO_CAPTURES[kind]))
    assert str(caught.value).isprintable()


class Endless:
    def __init__(self, text):
        self.text, self.reads = text.encode(), 0

    def read(self, _):
        self.reads += 1
        return self.text


@pytest.mark.parametrize(
    ("text", "most_reads"),
    [("\n" * 4000, 3), ("GET /items/12 took 0.25 s; " * 2000 + "\n", 3), (NO_CAPTURES["digests"].decode(), 30)],
    ids=["lines", "characters", "digests"],
)
def test_endless_other_text_is_soon_refused(text, most_reads):
    source = Endless(text)
    with pytest.raises(CaptureError, match=r"it is no capture.*give --link"):
        ibwire.read(source)
    assert source.reads <= most_reads


def test_link_lifts_the_limit_on_other_text():
    assert frames("\n" * 10_001 + ACK.hex(), link="infiniband") == [ACK]


def test_a_long_first_packet_is_not_other_text():
    packet = bytes(Ethernet() / IPv4() / UDP() / BTH() / bytes(30_000))
    assert frames(", ".join(f"0x{byte:02x}" for byte in packet)) == [packet]


def test_a_line_is_read_without_waiting_for_the_next():
    source = Endless(f"{ROCE.hex()}\n")
    assert bytes(next(ibwire.read(source))) == ROCE
    assert source.reads == 1


PIECES = [
    *"0123456789abcdefx:*#{}'\"\\/@|,. \n",
    "0000  ",
    "0000000 ",
    "00000010: ",
    "\\x",
    "8'h",
    "\n*\n",
    ACK.hex(" "),
]


@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=40), st.sampled_from([None, "infiniband", "flow-control"])
)
def test_any_text_gives_packets_or_one_line(pieces, link):
    try:
        outcome = frames("".join(pieces), link=link)
    except CaptureError as error:
        outcome = [str(error).isprintable()]
    assert outcome
    assert all(outcome)


def test_command():
    result = run_ibwire("dissect", "-", "--format", "csv", "--fields", "bth.psn,icrc.ok", stdin=dump(NATIVE).encode())
    assert result.stdout.split() == [b"bth.psn,icrc.ok", b"1,1"]

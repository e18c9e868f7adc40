"""Hex as the real programs print it."""

import io
import os
import subprocess

import pytest

import ibwire
from ibwire import BTH, LRH, UDP, Ethernet, IPv4
from tests.support import SAMPLES, outside, program, run_ibwire

SEND = BTH(opcode=4, psn=5) / (bytes(80) + b"3" * 40 + b"cafe f00d 12 34 " * 3 + bytes(range(256)))
NATIVE = bytes(LRH(dlid=2, slid=1) / SEND)
ROCE = bytes(Ethernet() / IPv4() / UDP() / SEND)
PACKETS = [NATIVE[:-8] + b"deadbeef", ROCE, NATIVE, ROCE + b"\x07", NATIVE[:94] + b"ab12"]


def output(command, *arguments, stdin=b""):
    name, *options = command.split()
    line = [program(name), *options, *map(str, arguments)]
    return subprocess.run(line, input=stdin, capture_output=True, check=True, env=os.environ | {"TZ": "UTC"}).stdout


def read(text):
    return list(ibwire.read(io.BytesIO(text)))


@pytest.mark.parametrize(
    "command",
    [
        *(f"xxd {options}" for options in ["", "-g1", "-g4", "-g0", "-c8", "-c32", "-u", "-a", "-d", "-p", "-i"]),
        *(f"hexdump {options}" for options in ["", "-C", "-Cv", "-x"]),
        *(f"od {options}" for options in ["-tx1", "-Ax -tx1z", "-Ad -tx1", "-An -v -tx1", "-x", "-tx4"]),
    ],
)
def test_dumpers(command):
    text = b"".join(output(command, stdin=packet) for packet in PACKETS)
    assert [bytes(packet) for packet in read(text)] == PACKETS


def test_little_endian_xxd():
    assert [bytes(packet) for packet in read(output("xxd -e", stdin=NATIVE))] == [NATIVE]


@pytest.mark.parametrize("command", ["od", "od -An -tx1"])
def test_dumps_that_lose_or_disguise_bytes_are_refused(command):
    with pytest.raises(ibwire.CaptureError, match="line"):
        read(output(command, stdin=NATIVE))


@pytest.mark.parametrize("options", ["-xx", "-XX", "-e -vv -XX", "-tt -xx", "-tttt --nano -xx", "-t -xx", "-x", "-X"])
def test_tcpdump(options):
    path = SAMPLES / "rping_cm.pcap"
    expected, found = list(ibwire.read(path)), read(output(f"tcpdump -n {options} -r -", stdin=path.read_bytes()))
    skipped = 14 if options in ("-x", "-X") else 0
    assert [bytes(packet) for packet in found] == [bytes(packet)[skipped:] for packet in expected]
    times = [packet.frame.time_ns for packet in expected]
    if "-tt" not in options:
        times = [None if "-t" in options else time % (86400 * 10**9) for time in times]
    assert [packet.frame.time_ns for packet in found] == times


@pytest.mark.parametrize("options", ["-x", "-x -P", "--hexdump noascii", "--hexdump delimit"])
def test_tshark(options):
    path = SAMPLES / "rping_cm.pcap"
    assert read(output(f"tshark {options} -r", path)) == list(ibwire.read(path))


@pytest.mark.parametrize("name", ["ib-erf-ipoib-cm-sm.pcap", "roce-cnp-and-v1.pcap"])
def test_tshark_with_its_tree_of_fields(name):
    path = outside(f"public/{name}")
    expected, found = list(ibwire.read(path)), read(output("tshark -V -x -r", path))
    assert found == expected
    assert [packet.frame.time_ns for packet in found] == [packet.frame.time_ns for packet in expected]


def test_tcpdump_with_other_traffic():
    paths = sorted(outside("public").glob("rxe-*.pcap"))
    assert paths
    for path in paths:
        assert read(output("tcpdump -n -e -XX -r -", stdin=path.read_bytes())) == list(ibwire.read(path))


def test_tshark_reads_rewritten_hex(tmp_path):
    text = f"{ROCE.hex()}\n{NATIVE.hex()}\n010d521bf9c9\n{ROCE.hex()}".encode()
    assert run_ibwire("rewrite", "-", tmp_path / "out.pcapng", stdin=text).returncode == 0
    lengths = output("tshark -T fields -e frame.len -r", tmp_path / "out.pcapng")
    assert [*map(int, lengths.split())] == [len(ROCE), len(NATIVE), 6, len(ROCE)]

"""The packet as a Python object."""

import copy
import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import ibwire
from ibwire import AETH, BTH, LRH, RETH, UDP, VLAN, Ethernet, IPv4, MissingHeaderError, Opcode, Packet, decode
from tests.support import ROOT
from tests.wire.samples import FRAMES, again


def test_the_library_in_ten_lines(tmp_path):
    write = BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY, dest_qp=0x11, psn=1) / RETH(va=0x1000, rkey=0x1234) / b"hello"
    native = LRH(dlid=2, slid=1) / write
    roce = Ethernet() / IPv4(src="192.0.2.1", dst="192.0.2.2") / UDP() / write

    packet = ibwire.decode(bytes(roce), link="ethernet")
    assert (packet.bth.psn, packet.payload, packet.problems, packet.icrc_ok) == (1, b"hello", [], True)
    packet.bth.psn += 1
    assert again(packet).icrc_ok and packet.icrc != roce.icrc

    path = tmp_path / "out.pcap"
    ibwire.write(path, [native])
    assert list(ibwire.read(path)) == [native]
    columns = ibwire.read_columns(path, ["bth.psn", "icrc.ok"], where="bth.dest_qp == 0x11")
    assert (columns["bth.psn"].tolist(), columns["icrc.ok"].tolist()) == ([1], [True])


def test_importing_and_crafting_load_neither_numpy_nor_construct():
    script = "import sys, ibwire; ibwire.decode(bytes(ibwire.LRH() / ibwire.BTH())).show(); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True).stdout.split()
    assert b"ibwire" in words and not {b"numpy", b"construct"} & set(words)


def test_asking_for_headers():
    packet = again(FRAMES["vxlan"])
    assert RETH in packet and packet.get(RETH) == packet.reth
    assert AETH not in packet and packet.get(AETH) is None and not hasattr(packet, "aeth")
    assert (packet.ipv4.src, packet.headers[1].src) == ("192.0.2.1", "198.51.100.1")
    with pytest.raises(MissingHeaderError, match=r"no AETH \(it has Ethernet / IPv4"):
        _ = packet.aeth


def test_a_header_is_a_window_onto_its_packet():
    packet = again(FRAMES["local"])
    bth, alone = packet.bth, copy.copy(packet.bth)
    packet.payload = b"four"
    bth.psn = 9
    assert (packet.bth.psn, bth.pad_count, alone.psn, alone.pad_count) == (9, 0, 1, 3)


def test_equality_is_of_bytes_and_link():
    packet = FRAMES["ipv4"]
    assert packet == again(packet) != decode(bytes(packet), "sll")
    assert packet != bytes(packet) and packet != packet / b"x"
    assert ibwire.ImmDt(value=1) == ibwire.ImmDt(value=1) != ibwire.IETH(rkey=1)
    assert Packet() and len(Packet()) == 0
    with pytest.raises(TypeError, match="unhashable"):
        hash(packet)


@pytest.mark.parametrize("duplicate", [Packet.copy, copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))])
def test_a_duplicate_is_independent_and_keeps_what_was_assigned(duplicate):
    original = LRH(pkt_len=99) / BTH() / b"x"
    original.frame.time_ns = 123
    other = duplicate(original)
    other.payload, other.bth.psn = b"longer", 7
    assert (other.lrh.pkt_len, other.bth.pad_count, other.frame.time_ns) == (99, 2, 123)
    assert original == LRH(pkt_len=99) / BTH() / b"x"


def test_decode_copies_any_buffer():
    buffer = bytearray(bytes(FRAMES["local"]))
    packet = decode(memoryview(buffer))
    buffer[3] ^= 1
    assert packet == FRAMES["local"]


def test_decode_refuses_bad_arguments():
    with pytest.raises(ibwire.Error, match="link must be one of"):
        decode(b"", "token-ring")
    with pytest.raises(ibwire.Error, match="not 1"):
        decode(b"abc", wire_len=1)
    with pytest.raises(TypeError, match="fromhex"):
        decode("0002")


def test_repr():
    assert repr(FRAMES["local"]) == (
        "LRH(vl=3) / BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY, dest_qp=0x11, psn=1) / RETH(va=0x1000, rkey=0x1234)"
        " / b'hello'"
    )


@pytest.mark.parametrize(
    "packet",
    [
        *(FRAMES[name] for name in ("global", "ipv6", "cnp", "raw", "raw-ipv6", "pfc", "qinq", "erspan1", "tcp")),
        Ethernet() / VLAN(type=0x0806) / b"arp",
        Ethernet() / IPv4() / UDP(dport=53) / b"dns",
        LRH() / BTH(opcode=Opcode.RC_RDMA_READ_REQUEST) / RETH(dma_len=4096),
    ],
)
def test_the_repr_of_a_decoded_packet_makes_it_again(packet):
    assert eval(repr(again(packet)), vars(ibwire).copy()) == packet


def test_show_and_summary():
    packet, tree = LRH() / BTH(psn=7) / AETH.nak(ibwire.NakCode.REMOTE_ACCESS_ERROR), io.StringIO()
    packet.vcrc = 0
    packet.show(tree)
    lines = [" ".join(line.split()) for line in tree.getvalue().splitlines()]
    assert {"bth.psn 7", "aeth.syndrome 0x62 (NAK, REMOTE_ACCESS_ERROR)", "VCRC 0x0000 BAD"} <= set(lines)
    assert packet.summary() == (
        "lid 1 > lid 2  RC_ACKNOWLEDGE qp=0x2 psn=7 NAK (remote access error) msn=0 icrc=ok BAD VCRC"
    )


def test_two_threads_decode_at_once():
    def work(name):
        template, seen = FRAMES[name] / bytes(2000), []
        for psn in range(1500):
            template.bth.psn = psn
            packet = again(template)
            seen.append((packet.bth.psn, packet.icrc_ok, packet.problems, len(packet.payload), len(packet.headers)))
        return seen

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            native, tunnelled = pool.map(work, ["global", "erspan3"])
    finally:
        sys.setswitchinterval(interval)
    assert native == [(psn, True, [], 2005, 4) for psn in range(1500)]
    assert tunnelled == [(psn, True, [], 2005, 9) for psn in range(1500)]

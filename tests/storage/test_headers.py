"""Crafting, decoding, editing, rewriting and mutating the headers of IPoIB, NVMe-oF and SRP."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ibwire
from ibwire import BTH, DETH, LRH, RETH, UDP, IPv4, IPv6, decode, decode_mad, payloads
from ibwire.analysis import violations
from ibwire.fuzz import Mutator
from ibwire.payloads import (
    IPoIB,
    IPoIBARP,
    NVMeAdmin,
    NVMeCommand,
    NVMeFabrics,
    NVMeProperty,
    NVMeReadWrite,
    NVMeResponse,
    SRPCommand,
    SRPDirect,
    SRPTask,
)
from ibwire.spec import CARGO_HEADERS
from ibwire.wire.shape import CARGO_NAMES
from tests.storage.samples import NVME, SRP, TO_TARGET, capture
from tests.support import outside, run_ibwire
from tests.wire.samples import cargo_with

NAMES = vars(payloads) | {name: getattr(ibwire, name) for name in ibwire.__all__}
every_header = pytest.mark.parametrize("name", CARGO_HEADERS)


def test_sizes_are_those_of_linux():
    assert {name: spec.size for name, spec in CARGO_HEADERS.items()} == {
        "ipoib": 4, "ipoib_arp": 56, "ipoib_cm": 8, "nvme": 40, "nvme_admin": 40, "nvme_fabrics": 40, "nvme_rw": 24,
        "nvme_connect": 24, "nvme_property": 24, "nvme_dwords": 24, "nvme_rsp": 16, "nvme_cm_req": 8, "nvme_cm_rep": 4,
        "nvme_cm_rej": 4, "srp_login": 64, "srp_short_login": 56, "srp_login_rsp": 52, "srp_login_rej": 32,
        "srp_cmd": 48, "srp_direct": 16, "srp_indirect": 20, "srp_immediate": 4, "srp_task": 48, "srp_rsp": 36,
    }  # fmt: skip


@every_header
def test_what_is_crafted_decodes_only_when_told(name):
    inner, payload = cargo_with(name)
    packet = LRH() / inner
    seen = decode(bytes(packet), payload=payload)
    assert seen.payload_headers[: len(packet.payload_headers)] == packet.payload_headers
    assert (seen.payload, seen.summary(), violations(seen)) == (packet.payload, packet.summary(), [])
    assert getattr(decode(bytes(packet)), name, None) is None
    assert eval(repr(seen), NAMES) == packet
    assert pickle.loads(pickle.dumps(seen)).payload_headers == seen.payload_headers


@every_header
def test_a_cut_packet_has_the_headers_that_were_captured(name):
    inner, payload = cargo_with(name)
    wire = bytes(LRH() / inner)
    whole = decode(wire, payload=payload).payload_headers
    for size in range(len(wire)):
        packet = decode(wire[:size], wire_len=len(wire), payload=payload)
        assert packet.payload_headers == tuple(header for header in whole if header._at + len(header) <= size)
        if packet.headers:
            packet.lrh.dlid = packet.lrh.dlid
        assert bytes(packet) == wire[:size] and packet.summary()


@given(st.sampled_from(list(CARGO_HEADERS)), st.sampled_from(CARGO_NAMES[1:]), st.data())
def test_any_payload_comes_back_after_an_edit(name, payload, data):
    wire = bytearray(bytes(LRH() / cargo_with(name)[0]))
    for _ in range(data.draw(st.integers(0, 4))):
        wire[data.draw(st.integers(8, len(wire) - 1))] = data.draw(st.integers(0, 255))
    packet = decode(wire, payload=payload)
    for header in packet.payload_headers:
        for field, value in header._values():
            setattr(header, field.name.partition(".")[2], value)
    assert bytes(packet) == wire


@pytest.mark.parametrize("path", [NVME, SRP])
def test_what_linux_sent_is_crafted_again_from_its_fields(path):
    packets = [packet for packet in ibwire.read(path, payload="srp:port=5555") if packet._shape.cargo]
    assert len(packets) > 50
    for packet in packets:
        made = ibwire.Packet(*(eval(repr(header), NAMES) for header in packet.payload_headers))
        assert (made / packet.payload[packet._shape.carried :]).payload == packet.payload
        assert violations(packet) == []


def test_srp_logins_hold_what_linux_logged():
    refused, refusal, _, accepted = ibwire.read(SRP, where="frame.number <= 4", payload="srp:port=5555")
    login = refused.srp_short_login
    assert (login.initiator_port, login.target_port, login.max_it_len) == ("::ff:fe00:1", "::1:0:0:0:1", 8260)
    assert (refusal.srp_login_rej.reason_class, refusal.srp_login_rej.reason) == (1, 3)
    assert accepted.srp_login_rsp.max_it_len >= 8192


@pytest.mark.parametrize(
    ("inner", "words"),
    [
        (NVMeCommand(cid=5) / NVMeReadWrite(slba=8, nlb=7), "len=64 NVMe Read cid=5 nsid=1 slba=8 blocks=8"),
        (NVMeCommand(opcode=0x90, sgl_type=0, sgl_length=4), "len=64 NVMe opcode=0x90 cid=0 nsid=1 in_capsule=4"),
        (NVMeAdmin(opcode=2), "NVMe Get log page cid=0"),
        (NVMeFabrics() / NVMeProperty(offset=8), "NVMe Property get cid=0 offset=0x8"),
        (NVMeResponse(status=0x281, do_not_retry=True), "NVMe response cid=0 status=0x281 (read error)"),
        (SRPCommand(operation=0x08, parameters=b"\xe1\0\2\0"), "SRP Read 6 tag=0x0 lba=65538 blocks=256"),
        (SRPCommand(operation=0xAA, parameters=b"\0\0\0\0\3\0\0\0\4"), "SRP Write 12 tag=0x0 lba=3 blocks=4"),
        (SRPCommand(operation=0x12) / SRPDirect(length=9), "SRP Inquiry tag=0x0 va=0x0 rkey=0x0 length=9"),
        (SRPTask(tag=2, task_tag=1), "SRP Abort task tag=0x2 task_tag=0x1"),
        (DETH() / IPoIB() / IPoIBARP(), "IPoIB ARP request for 192.0.2.2 from 192.0.2.1 qpn=0x0"),
        (IPoIB() / IPv6() / UDP(), "IPoIB 2001:db8::1 > 2001:db8::2 UDP"),
        (IPoIB() / b"short", "IPoIB type=0x800"),
    ],
)
def test_summaries(inner, words):
    assert (LRH() / BTH() / inner).summary().endswith(f"{words} icrc=ok vcrc=ok")


def test_a_little_endian_field_may_straddle_bytes():
    assert bytes(NVMeResponse(cid=0x1234, status=0x182, do_not_retry=True))[12:].hex() == "34120483"


def test_only_the_start_of_a_send_has_headers():
    command = bytes(NVMeCommand() / NVMeReadWrite())
    for outer in (BTH(opcode="rc_send_middle"), BTH(opcode="rc_send_last"), BTH() / RETH(), BTH() / DETH()):
        assert decode(bytes(LRH() / outer / command), payload="nvme").payload_headers == ()
    for size in (0, 15, 17, 63):
        assert decode(bytes(LRH() / BTH() / command[:size]), payload="nvme").payload_headers == ()


def test_assigning_the_payload_reads_it_the_same_way():
    packet = LRH() / BTH() / NVMeCommand()
    packet.payload = bytes(NVMeResponse(cid=9))
    assert (packet.nvme_rsp.cid, len(packet.payload), NVMeCommand in packet) == (9, 16, False)
    request = LRH() / cargo_with("nvme_cm_req")[0]
    request.payload = request.payload
    assert request.nvme_cm_req == decode_mad(request.payload, payload="nvme").nvme_cm_req


def test_ip_inside_ipoib_is_not_the_carriers():
    inner = IPv4(src="10.0.0.1", checksum=1) / UDP() / BTH(psn=9, tver=3)
    packet = TO_TARGET / BTH(psn=1) / IPoIB() / bytes(inner)
    [seen] = ibwire.read(capture([packet]), payload="ipoib", where="ipoib and ip.src == 192.0.2.1 and bth.psn == 1")
    assert (seen.ipv4.src, seen.icrc_ok, violations(seen)) == ("192.0.2.1", True, [])
    assert seen.ipoib.data == bytes(inner) and seen.summary().startswith("192.0.2.1 > 192.0.2.2")


def test_rewriting(tmp_path):
    out = tmp_path / "out.pcap"
    assert not run_ibwire("rewrite", NVME, out, "--map", "nvme_rw.slba:256=0x10203", "--set", "nvme_rsp.more=1").stderr
    for old, new in zip(ibwire.read(NVME), ibwire.read(out), strict=True):
        if NVMeReadWrite in old and old.nvme_rw.slba == 256:
            old.nvme_rw.slba = 0x10203
        if NVMeResponse in old:
            old.nvme_rsp.more = True
        assert new == old and new.icrc_ok
    assert len(list(ibwire.read(out, where="nvme_rw.slba == 0x10203 and nvme.opcode in {read, write}"))) == 2


def test_a_map_of_queue_pairs_follows_into_ipoib(tmp_path):
    path, out = outside("public/ib-erf-ipoib-cm-sm.pcap"), tmp_path / "out.pcap"
    assert not run_ibwire("rewrite", path, out, "--map", "bth.dest_qp:0x405=0x777").stderr
    for old, new in zip(ibwire.read(path), ibwire.read(out), strict=True):
        assert new.summary() == old.summary().replace("=0x405", "=0x777").replace("00000405", "00000777")


def test_the_mutator_changes_and_keeps_fields_of_a_command():
    seeds = list(ibwire.read(NVME, where="nvme_rw and payload.len == 64"))
    mutator = Mutator(seeds, mutations="field", keep="bth,nvme.cid")
    cases = list(mutator.cases(500))
    changed = {change.split()[0] for case in cases for change in case.changes}
    assert {"nvme_rw.slba", "nvme.sgl_key", "nvme.opcode"} <= changed and "nvme.cid" not in changed
    assert all(case.packet.nvme.cid == case.original.nvme.cid for case in cases if NVMeCommand in case.packet)
    assert [case.data for case in pickle.loads(pickle.dumps(mutator)).cases(500)] == [case.data for case in cases]

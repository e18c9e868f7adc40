import pickle

import pytest

import ibwire
from ibwire import AETH, BTH, RETH, Error, IPv4, Opcode
from ibwire.conformance import InProcessTarget, Mismatch, Script, pattern
from ibwire.transport import RCQueuePair, UDQueuePair


@pytest.fixture
def s():
    return Script(InProcessTarget())


def mismatch(step, *arguments, **keywords):
    with pytest.raises(Mismatch) as caught:
        step(*arguments, **keywords)
    return caught.value.field, caught.value.expected, caught.value.seen


def editing(edit, base=RCQueuePair):
    class Edited(base):
        def outgoing(self, packet):
            return edit(packet) or [packet]

    return Script(InProcessTarget(Edited))


def test_a_mismatch_names_the_step_the_line_the_field_the_values_and_the_time(s):
    s.open(timeout=1)
    s.post_send(1, "SEND")
    s.expect("SEND_ONLY")
    with pytest.raises(Mismatch) as caught:
        s.expect("SEND_ONLY", psn=1, within="1ms")
    first, where, *exchange = str(pickle.loads(pickle.dumps(caught.value))).splitlines()
    assert first == "step 4, at 8.192 us: psn: expected 1, got 0"
    assert where.startswith("  test_script.py:") and where.endswith(': s.expect("SEND_ONLY", psn=1, within="1ms")')
    assert exchange[-1].split()[:4] == ["8.192", "us", "<", "RC_SEND_ONLY"] and len(exchange) == 4


def test_ordinary_packets_get_framing_numbers_and_keys(s):
    packet = BTH(ack_req=True) / RETH() / b"hello"
    before = repr(packet)
    s.send(packet, offset=3)
    s.expect(BTH() / AETH(msn=1))
    s.expect_memory(3, b"hello")
    assert repr(packet) == before and s.packets[0].reth.rkey == s.endpoint.rkey
    s.send(BTH(psn=1, ack_req=True) / RETH(rkey=5) / b"hello")
    assert mismatch(s.expect, BTH(psn=1) / AETH()) == ("opcode", "ACK", "NAK 0x62")


def test_a_packet_states_its_psn_and_what_is_no_default(s):
    for psn in range(3):
        s.send("WRITE_ONLY", psn=psn)
    s.expect(BTH(psn=0) / AETH())
    assert mismatch(s.expect, BTH(psn=1) / AETH(msn=7)) == ("msn", "7", "2")
    assert mismatch(s.expect, BTH(psn=2) / AETH(), msn=0) == ("msn", "0", "3")


def test_an_automatic_opcode_is_of_the_service(s):
    s.open("UC")
    assert s.frame(BTH() / RETH() / b"data").bth.opcode is Opcode.UC_RDMA_WRITE_ONLY
    assert s.frame(BTH(opcode="RC_SEND_ONLY")).bth.opcode is Opcode.RC_SEND_ONLY


def test_a_whole_frame_goes_as_it_is(s):
    frame = s.frame("WRITE_ONLY", psn=-1, rkey=0)
    frame.ipv4.src = "192.0.2.9"
    s.send(frame)
    s.expect_silence()
    assert s.packets == [frame] and (frame.bth.psn, frame.reth.rkey) == (0xFFFFFF, 0)


def test_data_is_compared_from_its_first_difference(s):
    s.write(0, pattern(20))
    for wr_id in range(2):
        s.post_send(wr_id, "SEND", length=20)
    assert mismatch(s.expect, "SEND_ONLY", payload=pattern(18) + b"ab") == ("payload[18:]", "61 62", "13 14")
    assert mismatch(s.expect, "SEND_ONLY", payload=b"") == ("payload.len", "0", "20")
    assert mismatch(s.expect_memory, 18, b"\x13\x00") == ("memory[19:]", "00", "14")


def test_a_stray_write_is_seen(s):
    s.send("WRITE_ONLY", offset=65535, payload=b"x")
    assert mismatch(s.expect_rest_unchanged, but=[range(65535)]) == ("memory[65535:]", "00", "78")
    s.expect_rest_unchanged(but=[range(65535, 65536)])


def test_bounds_in_time(s):
    s.open(timeout=1)
    s.post_send(1, "SEND")
    s.expect("SEND_ONLY")
    assert mismatch(s.expect, "SEND_ONLY", within="5us") == ("packet", "RC_SEND_ONLY", "nothing in 5 us")
    assert mismatch(s.expect, "SEND_ONLY", within="5us", after="9us") == ("time", "at least 9 us", "8.192 us")
    s.expect_silence("8us")
    assert mismatch(s.expect_silence) == ("packet", "silence", "RC_SEND_ONLY psn=0")


def test_free_acks_are_passed_over_and_no_others(s):
    s.send("WRITE_ONLY", psn=0)
    s.send("WRITE_ONLY", psn=1)
    s.expect("ACK", psn=1)
    s.send("WRITE_ONLY", psn=0)
    s.expect_silence()
    s.send("WRITE_ONLY", psn=2)
    assert mismatch(s.expect_silence)[2] == "ACK psn=2"
    s.allow_acks(2)
    s.expect_silence()
    s.send("WRITE_ONLY", psn=3)
    assert mismatch(s.expect, "ACK", psn=4) == ("psn", "4", "3")


def test_maybe_leaves_what_does_not_match(s):
    s.send("SEND_ONLY")
    assert s.maybe("NAK") is None and s.maybe({"NAK", "RNR_NAK"}).aeth.syndrome == 0x2C
    assert s.maybe("RNR_NAK") is None


def test_completions_are_ordered_within_a_queue_only(s):
    s.post_recv(1)
    s.post_recv(2)
    s.post_send(3, "SEND")
    assert mismatch(s.expect_completion, 1) == ("completion", "one for 1", "none")
    for psn in range(2):
        s.send("SEND_ONLY", psn=psn)
    s.send("ACK")
    s.expect_completion(3)
    assert mismatch(s.expect_completion, 2) == ("completion.wr_id", "2", "1")
    assert mismatch(s.expect_completion, 1, "WR_FLUSH_ERR") == ("completion.status", "WR_FLUSH_ERR", "SUCCESS")
    assert mismatch(s.expect_no_completion) == ("completion", "none", "SUCCESS for 1")


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        (lambda packet: setattr(packet, "icrc", packet.icrc ^ 1), "packet"),
        (lambda packet: setattr(packet.bth, "dest_qp", 5), "dest_qp"),
        (lambda packet: setattr(packet.bth, "pkey", 5), "pkey"),
        (lambda packet: setattr(packet.deth, "src_qp", 5), "src_qp"),
        (lambda packet: setattr(packet.get(IPv4), "src", "192.0.2.9"), "sender"),
        (lambda packet: setattr(packet.get(IPv4), "dst", "192.0.2.9"), "receiver"),
        (lambda packet: [b"junk"], "packet"),
    ],
)
def test_every_packet_keeps_the_rules_and_is_for_the_tester(edit, field):
    s = editing(edit, UDQueuePair)
    s.open("UD")
    s.post_send(1, "SEND")
    assert mismatch(s.expect, "SEND_ONLY")[0] == field


def test_an_exchange_is_saved_with_its_times(s, tmp_path):
    s.expect_silence("3us")
    s.send("WRITE_ONLY")
    s.expect("ACK")
    s.save(tmp_path / "out.pcap")
    saved = list(ibwire.read(tmp_path / "out.pcap"))
    assert saved == s.packets and [packet.frame.time_ns for packet in saved] == [3000, 3000]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda s: s.send("SEND_ONYL"), "did you mean SEND_ONLY"),
        (lambda s: s.send("SEND_ONLY", msn=1), "RC_SEND_ONLY has no field 'msn'"),
        (lambda s: s.expect("ACK", pns=1), "ACK has no field 'pns'"),
        (lambda s: s.expect([]), "no packet"),
        (lambda s: s.expect(RETH()), "has none"),
        (lambda s: s.expect("SEND_ONLY", payload="text"), "payload"),
        (lambda s: s.send(RETH()), "has none"),
        (lambda s: s.send("ACK", breaking="bad-vcrc"), "no way 0 to break bad-vcrc"),
        (lambda s: s.send("ACK", breaking="bad-icrc", way=-1), "^way"),
        (lambda s: s.send("ACK", msn=1 << 24), "24 bits"),
        (lambda s: s.open("XRC"), "RC, UC or UD"),
        (lambda s: s.open(path_mut=256), "did you mean path_mtu"),
        (lambda s: s.post_recv(1, offset=65000), "^length"),
        (lambda s: s.post_send(1, "WRIT"), "no WrOpcode"),
        (lambda s: s.post_send(1, "SEND", imm=1), "no field 'imm'"),
        (lambda s: (s.post_recv(1), s.post_recv(1)), "still outstanding"),
        (lambda s: s.expect_completion(1), "no work"),
        (lambda s: s.write(65535, b"ab"), "^length"),
        (lambda s: s.expect_silence("1 week"), "^duration"),
        (lambda s: InProcessTarget(int), "not a subclass"),
    ],
)
def test_a_mistake_in_the_script_is_no_mismatch(s, step, message):
    with pytest.raises(Error, match=message):
        step(s)

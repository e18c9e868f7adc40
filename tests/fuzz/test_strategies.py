import subprocess
import sys
from random import Random

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import ibwire
from ibwire import AETH, BTH, DETH, LRH, RETH, UDP, VLAN, Ethernet, IPv4, IPv6, Opcode, Packet
from ibwire.analysis import RULES, violations
from ibwire.fuzz.strategies import broken_packets, headers, messages, packets
from ibwire.fuzz.strategies.domains import Domain
from ibwire.fuzz.strategies.drawing import simplest_packet
from ibwire.fuzz.strategies.plans import CARRIERS, FLOW_CONTROL, plans_for, value_of
from ibwire.query.fields import FIELDS
from ibwire.wire.generated.headers import HEADER_CLASSES
from tests.support import ROOT, THOROUGH, thoroughly

FRAMINGS = [name for name in CARRIERS if name != FLOW_CONTROL]


def examples(strategy, count):
    """As many as the profile asks for, if `count` is 100."""
    found = []

    @settings(max_examples=max(count * settings().max_examples // 100, count))
    @given(strategy)
    def collect(example):
        found.append(example)

    collect()
    assert found
    return found


def smallest(strategy, condition=lambda _: True):
    return find(
        strategy,
        condition,
        settings=settings(max_examples=2000, phases=[Phase.generate, Phase.shrink]),
        random=Random(1),
    )


def broken_by(packet, **options):
    return [violation.rule for violation in violations(ibwire.decode(bytes(packet), packet.link), **options)]


def shape(packet):
    return tuple(type(header) for header in packet.headers)


@pytest.fixture(scope="module")
def valid():
    return examples(packets(), 800)


@given(st.lists(st.integers(0, 60), min_size=2, max_size=6, unique=True), *[st.integers(0, 60)] * 4)
def test_a_domain_is_like_the_list_of_its_values(ends, simplest, low, high, residue):
    ends.sort()
    spans = [range(start, stop) for start, stop in zip(ends[::2], ends[1::2], strict=False)]
    values = [value for span in spans for value in span if low <= value <= high and (value - residue) % 4 == 0]
    whole = Domain(*spans, simplest=simplest)
    for domain in (whole.within(low, high).congruent(residue, 4), whole.congruent(residue, 4).within(low, high)):
        listed = [domain.value_at(index) for index in range(domain.size)]
        assert sorted(listed) == values
        assert not values or {values[0], values[-1]} <= {listed[index] for index in domain.edges}
        assert simplest not in values or listed[0] == simplest


@pytest.mark.parametrize("header", HEADER_CLASSES)
def test_every_header_varies_in_every_field_and_shrinks_to_its_defaults(header):
    drawn = [dict(one._values()) for one in examples(headers(header), 20)]
    assert all(len({values[field] for values in drawn}) > 1 for field in header._FIELDS)
    assert repr(smallest(headers(header))) == repr(header())


@given(headers(BTH, psn=5, dest_qp=st.integers(7, 9), pad_count=None), headers(IPv4, options=bytes(4), src="10.0.0.1"))
def test_a_headers_fields_can_be_pinned(bth, ip):
    assert bth.psn == 5 and 7 <= bth.dest_qp <= 9 and (LRH() / bth / b"x").bth.pad_count == 3
    assert ip.options == bytes(4) and ip.src == "10.0.0.1"


def test_valid_packets_break_no_rule(valid):
    assert [packet for packet in valid if broken_by(packet) or packet.problems] == []


def test_valid_packets_are_of_every_kind(valid):
    assert {0, 1, 0xFFFFFF} <= {packet.bth.dest_qp for packet in valid}
    assert {shape(packet).count(VLAN) for packet in valid} == {0, 1, 2}
    assert len({packet.bth.opcode for packet in valid}) > len(Opcode) // 3
    assert {packet.bth.pad_count for packet in valid} == {0, 1, 2, 3}
    assert any(packet.bth.reserved1 for packet in valid)
    assert {bool(packet.udp.checksum) for packet in valid if UDP in packet} == {False, True}


def test_boundary_values_are_common(valid):
    assert sum(packet.bth.psn == 0xFFFFFF for packet in valid) > len(valid) / 100
    assert sum(packet.bth.pkey in (0x7FFF, 0x8001) for packet in valid) > len(valid) / 100
    assert {1, 256, 4096} <= {len(packet.payload) for packet in valid}


def test_the_shortest_and_longest_packet_of_every_plan_is_valid():
    for plan in plans_for(None):
        fitted = plan.fit({})
        lengths = fitted["payload.len"]
        for length in (lengths.simplest, lengths.value_at(lengths.size - 1)):
            assert broken_by(simplest_packet(plan, fitted, length)) == [], plan


@pytest.mark.parametrize("framing", FRAMINGS)
def test_every_opcode_comes_in_every_framing(framing):
    # Quickly, each opcode gets one framing.
    for opcode in Opcode if THOROUGH else [*Opcode][FRAMINGS.index(framing) :: len(FRAMINGS)]:
        packet = examples(packets(opcode=opcode, framing=framing), 1)[0]
        assert shape(packet)[: len(CARRIERS[framing]) + 1] == (*CARRIERS[framing], BTH)
        assert packet.bth.opcode == opcode and broken_by(packet) == []


def test_options_hold():
    for packet in examples(packets(mtu=512, reserved=False, framing=st.sampled_from(["ipv6", "local"])), 40):
        assert broken_by(packet, mtu=512) == [] and (IPv6 in packet or shape(packet)[:2] == (LRH, BTH))
        assert not any(v for header in packet.headers for f, v in header._values() if ".reserved" in f.name)
        assert AETH not in packet or packet.aeth.syndrome < 0x80
    drawn = examples(packets(opcode=["send_only", Opcode.RC_RDMA_WRITE_ONLY], payload=st.sampled_from([b"a", b""])), 60)
    assert {0x04, 0x64, 0x0A} <= {packet.bth.opcode for packet in drawn} <= {0x04, 0x24, 0x44, 0x64, 0xA4, 0x0A}
    assert {packet.payload for packet in drawn} == {b"a", b""}
    assert {packet.link for packet in examples(packets(framing="flow-control"), 5)} == {"flow-control"}


@pytest.mark.parametrize(
    "pins",
    [
        {"bth.psn": 5, "bth.pkey": 0x8001, "eth.dst": "02:00:00:00:00:09"},
        {"reth.rkey": 7, "immdt.value": 9},
        {"reth.dma_len": 300},
        {"reth.va": 3, "bth.pad_count": 1},
        {"bth.dest_qp": 0},
        {"bth.dest_qp": 0xFFFFFF, "vlan.id": 5},
        {"lrh.vl": 15, "lrh.dlid": 0xFFFF},
        {"lrh.pkt_len": 20, "lrh.lnh": 3},
        {"udp.length": 292, "udp.checksum": 0, "eth.type": 0x86DD},
        {"frame.len": 74, "ipv4.df": 0},
        {"ip.dst": "239.1.1.1", "ip.ecn": 3},
        {"ip.src": "2001:db8::7", "payload.len": 4096},
        {"aeth.nak_code": 2},
        {"aeth.kind": 1, "aeth.rnr_timer_us": 10},
        {"flow_control.fccl": 9},
    ],
    ids=lambda pins: ",".join(pins),
)
def test_pins_hold_in_valid_packets(pins):
    for packet in examples(packets(pins), 8):
        assert broken_by(packet) == []
        assert all(value_of(packet, FIELDS[name]) == FIELDS[name].checked(value) for name, value in pins.items())


def test_any_field_can_be_pinned_to_what_a_valid_packet_has(valid):
    samples = {field.name: value for p in valid[:300] for header in p.headers for field, value in header._values()}
    assert len(samples) > 70
    for name in samples.keys() - {"ipv4.checksum", "udp.checksum"}:
        for packet in examples(packets({name: samples[name]}), 2):
            outermost = next(v for header in packet.headers for f, v in header._values() if f.name == name)
            assert samples[name] in (value_of(packet, FIELDS[name]), outermost) and broken_by(packet) == []


@settings(max_examples=settings().max_examples // 3)
@given(packets({"bth.dest_qp": st.integers(0, 3), "deth.src_qp": st.just(9), "payload.len": st.sampled_from([256, 1])}))
def test_pins_can_be_strategies(packet):
    assert packet.bth.dest_qp <= 3 and packet.deth.src_qp == 9 and len(packet.payload) in (1, 256)
    assert broken_by(packet) == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: packets({"bth.pns": 1}), "no field 'bth.pns'; did you mean bth.psn"),
        (lambda: packets({"bth.psn": 1 << 24}), "bth.psn has 24 bits"),
        (lambda: packets({"bth.psn": 1, "bth.tver": 1}), "no valid packet with bth.tver = 1$"),
        (lambda: packets({"bth.dest_qp": 0, "lrh.vl": 3}), "no valid packet with bth.dest_qp = 0x0 and lrh.vl = 3"),
        (lambda: packets({"bth.dest_qp": 0}, framing="ipv4"), "bth.dest_qp = 0x0 and framing ipv4"),
        (lambda: packets({"reth.va": 0}, opcode="send_only"), "opcode RC_SEND_ONLY or .* has a field reth.va"),
        (lambda: packets({"reth.va": 0, "aeth.msn": st.just(0)}), "has a field aeth.msn as well as reth.va"),
        (lambda: packets({"icrc.value": 0}), "follows from the rest"),
        (lambda: packets({"bth.opcode": 4}, opcode=4), "pinned twice"),
        (lambda: packets(opcode=0x18), "no valid packet with bth.opcode = 0x18"),
        (lambda: packets(opcode=[]), "at least one opcode"),
        (lambda: packets(payload=bytes(257), mtu=256), "no valid packet with payload.len = 257 and an MTU of 256"),
        (lambda: packets(framing="token-ring"), "the framings are"),
        (lambda: packets(mtu=1500), "the MTU must be one of"),
        (lambda: packets("send_only"), "pins are a mapping"),
        (lambda: headers(BTH, pns=1), "BTH has no field 'pns'; did you mean psn"),
        (lambda: headers(BTH, psn=-1), "bth.psn has 24 bits"),
        (lambda: headers(BTH()), "takes a header class"),
        (lambda: messages(opcode="RC_ACKNOWLEDGE"), "no valid segmented message with bth.opcode = RC_ACKNOWLEDGE"),
        (lambda: messages({"udp.length": 24}), "differs between a message's packets"),
        (lambda: messages(max_packets=0), "max_packets must be"),
        (lambda: broken_packets("bad-icrk"), "no rule 'bad-icrk'; did you mean bad-icrc"),
        (lambda: broken_packets("bad-vcrc", framing="ipv4"), "break bad-vcrc alone in a packet with framing ipv4"),
        (lambda: broken_packets("bad-transport-version", {"bth.tver": 0}), "alone in a packet with bth.tver = 0"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused_at_once(make, message):
    with pytest.raises(ibwire.Error, match=message):
        make()


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (lambda p: True, LRH() / BTH()),
        (lambda p: p.bth.psn >= 1000, LRH() / BTH(psn=1000)),
        (lambda p: len(p.payload) > 300, LRH() / BTH() / bytes(301)),
        (lambda p: VLAN in p and IPv4 in p and p.ipv4.ecn == 3, Ethernet() / VLAN() / IPv4(ecn=3) / UDP() / BTH()),
        *thoroughly(
            (lambda p: p.bth.pad_count == 3 and p.bth.fecn, LRH() / BTH(fecn=True) / b"\0"),
            (lambda p: RETH in p and p.reth.rkey, LRH() / BTH(opcode=Opcode.RC_RDMA_WRITE_ONLY) / RETH(rkey=1)),
            (lambda p: p.bth.dest_qp == 0, LRH(vl=15) / BTH(dest_qp=0) / DETH(src_qp=0) / bytes(256)),
        ),
    ],
)
def test_packets_shrink_to_the_least_that_shows_a_fault(condition, expected):
    assert smallest(packets(), condition) == expected


def test_messages_are_whole():
    drawn = examples(messages(), 120)
    for message in drawn:
        first, mtu = message[0], len(message[0].payload) if len(message) > 1 else 4096
        positions = ["FIRST", *["MIDDLE"] * (len(message) - 2), "LAST"] if len(message) > 1 else ["ONLY"]
        assert all(position in p.bth.opcode.name for position, p in zip(positions, message, strict=True))
        assert [p.bth.psn for p in message] == [(first.bth.psn + n) % 2**24 for n in range(len(message))]
        assert [p for p in message if broken_by(p, mtu=mtu) or p.bth.dest_qp != first.bth.dest_qp] == []
        assert RETH not in first or first.reth.dma_len == sum(len(p.payload) for p in message)
    assert max(map(len, drawn)) in range(4, 9)
    assert sum(message[0].bth.psn > message[-1].bth.psn for message in drawn) > len(drawn) / 50
    names = " ".join(message[0].bth.opcode.name for message in drawn)
    assert all(f"{operation}_FIRST" in names for operation in ("SEND", "WRITE", "READ_RESPONSE"))


@settings(max_examples=20)
@given(messages({"immdt.value": 7, "bth.psn": 0xFFFFFF}, mtu=256, payload=bytes(range(200)) * 20))
def test_pins_are_of_the_whole_message(message):
    assert b"".join(packet.payload for packet in message) == bytes(range(200)) * 20
    assert (len(message), message[1].bth.psn, message[-1].immdt.value) == (16, 0, 7)


def test_messages_shrink():
    assert smallest(messages()) == [LRH() / BTH()]
    assert smallest(messages(), lambda m: len(m) > 1) == ibwire.segment(LRH() / BTH() / bytes(257), 256)


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_is_broken_alone(rule):
    assert [
        packet for packet in examples(broken_packets(rule), 15 if THOROUGH else 4) if broken_by(packet) != [rule]
    ] == []


@pytest.mark.parametrize("rule", RULES)
def test_every_way_to_break_a_rule_in_any_valid_packet_breaks_no_other(rule, valid):
    for packet in valid[:: 1 if THOROUGH else 4]:
        before = bytes(packet)
        for broken in RULES[rule].breakings(packet):
            assert broken_by(broken) == [rule], (packet, broken)
        assert bytes(packet) == before


def test_without_a_name_any_rule_is_broken():
    found = [broken_by(packet) for packet in examples(broken_packets(), 60)]
    assert {len(rules) for rules in found} == {1}
    assert len({rules[0] for rules in found}) > len(RULES) // 4


@pytest.mark.parametrize(
    ("rule", "pins"),
    [
        ("bad-icrc", {"bth.psn": 5, "reth.rkey": 7, "ipv4.ttl": 1}),
        ("misaligned-atomic", {"atomic_eth.va": 0x1001}),
        ("undefined-opcode", {"bth.opcode": 0x18}),
        ("payload-too-long", {"payload.len": 5000}),
        (None, {"bth.dest_qp": 0x11, "bth.pkey": 0x8001, "udp.sport": 9}),
    ],
)
def test_pins_hold_in_broken_packets(rule, pins):
    for packet in examples(broken_packets(rule, pins), 8):
        (broken,) = broken_by(packet)
        assert rule in (None, broken)
        assert {name: value_of(packet, FIELDS[name]) for name in pins} == pins


@pytest.mark.parametrize("rule", ["partial-segment", "payload-too-long"])
def test_a_rule_is_broken_alone_at_the_mtu_given(rule):
    assert [p for p in examples(broken_packets(rule, mtu=256), 10) if broken_by(p, mtu=256) != [rule]] == []


def test_drawn_values_that_do_not_break_the_rule_are_passed_over():
    drawn = examples(broken_packets("misaligned-atomic", {"atomic_eth.va": st.integers(0, 16)}), 20)
    assert all(packet.atomic_eth.va % 8 and packet.atomic_eth.va < 16 for packet in drawn)


def test_hypothesis_can_print_the_strategies():
    for strategy in (broken_packets("bad-icrc"), messages(), packets(framing=st.just("ipv4"))):
        assert "flatmap" in repr(strategy)


def test_broken_packets_shrink():
    assert smallest(broken_packets("bad-transport-version")) == LRH() / BTH(tver=1)
    found = smallest(broken_packets("bad-icrc"), lambda packet: packet.bth.psn > 9)
    assert found.recompute() == Packet(LRH(), BTH(psn=10))


def test_hypothesis_is_an_extra():
    code = (
        "import sys; sys.modules['hypothesis'] = None; import ibwire.fuzz; print('core'); import ibwire.fuzz.strategies"
    )
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert result.stdout == "core\n" and "pip install hypothesis" in result.stderr

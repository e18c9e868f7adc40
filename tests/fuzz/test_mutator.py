import pickle
import subprocess
import sys
from collections import Counter

import pytest
from scapy.contrib import roce
from scapy.layers.l2 import Ether

import ibwire
from ibwire import BTH, LRH, RETH, UDP, Ethernet, FlowControl, IPv4, Opcode, Packet, decode
from ibwire.analysis import RULES, violations
from ibwire.fuzz import Mutator
from ibwire.fuzz.framings import FRAMINGS
from ibwire.fuzz.mutator import MUTATIONS
from tests.support import ROOT, SAMPLES, outside

RESEALED = [name for name in MUTATIONS if name not in ("crc", "cut")]


def wires(mutator, count=300, start=0):
    return [case.data for case in mutator.cases(count, start)]


def test_a_case_depends_only_on_the_seed_and_its_number():
    mutator = Mutator(SAMPLES / "rping_cm.pcap", seed=5, keep=["bth.psn"], mtu=1024)
    cases = wires(mutator)
    assert cases[100:] == wires(pickle.loads(pickle.dumps(mutator)), 200, 100)
    assert cases[7] == mutator.case(7).data and len(set(cases)) > 280
    assert len(set(cases) & set(wires(Mutator(SAMPLES / "rping_cm.pcap", seed=6)))) < 30


@pytest.mark.parametrize("framing", FRAMINGS)
def test_crcs_are_right_unless_they_were_the_target(framing):
    for case in Mutator(framing=framing).cases(5000):
        is_bad = bool({"bad-icrc", "bad-vcrc", "bad-ip-checksum"} & set(case.rules))
        assert not is_bad or any(word in str(case.changes) for word in ("CRC", "checksum", "not resealed")), case
        assert case.changes and case.data != bytes(case.original)


def test_scapy_agrees_with_the_resealed_icrcs():
    cases = Mutator(mutations=RESEALED, keep=["eth", "ipv4", "udp"]).cases(400)
    whole = [case for case in cases if case.packet.icrc_ok and not case.packet.trailer and not case.packet.problems]
    assert len(whole) > 250
    for case in whole:
        theirs = Ether(case.data)
        if not case.packet.ipv4.options:
            theirs[roce.BTH].icrc = None
            assert bytes(theirs) == case.data, case


@pytest.mark.parametrize("name", ["soft-roce/rc_write.pcap", "public/ib-erf-ipoib-cm-sm.pcap"])
def test_kept_fields_never_change(name):
    mutator = Mutator(outside(name), keep="bth.dest_qp, bth.psn bth.pkey reth.rkey")
    seen = 0
    for case in (*mutator.cases(4000), *mutator.sweep()):
        packet, original = case.packet, case.original
        if BTH in packet:
            seen += 1
            assert [getattr(packet.bth, f) for f in ("dest_qp", "psn", "pkey")] == [
                getattr(original.bth, f) for f in ("dest_qp", "psn", "pkey")
            ], case
        if RETH in packet and RETH in original:
            assert packet.reth.rkey == original.reth.rkey, case
    assert seen > 5000


def test_most_cases_get_past_a_device_s_first_checks():
    def passes(packet):
        return BTH in packet and packet.icrc_ok and not packet.bth.tver and isinstance(packet.bth.opcode, Opcode)

    cases = Mutator(keep=["bth.dest_qp", "bth.psn", "bth.pkey"]).cases(1000)
    assert sum(bool(passes(case.packet)) for case in cases) > 750


@pytest.mark.parametrize(
    ("mutation", "words"),
    {
        "field": " -> ", "opcode": "bth.opcode", "add-header": "added", "remove-header": "removed",
        "resize": "payload", "truncate": "truncated", "splice": "taken from seed", "pad": "pad", "trailer": "trailer",
        "payload": "payload byte", "crc": " -> 0x", "cut": "frame cut",
    }.items(),
)  # fmt: skip
def test_each_mutation_alone(mutation, words):
    for case in Mutator(mutations=[mutation]).cases(200):
        assert all(words in change for change in case.changes)


def test_a_field_change_says_what_it_did():
    single = [case for case in Mutator(mutations=["field"]).cases(3000) if len(case.changes) == 1]
    about_psn = [case for case in single if case.changes[0].startswith("bth.psn")]
    assert {0xFFFFFF, 0x800000, 1} <= {case.packet.bth.psn for case in about_psn}
    assert all(case.changes == (f"bth.psn 0 -> {case.packet.bth.psn}",) for case in about_psn)


def test_a_case_knows_the_rules_that_it_breaks():
    expectations = Counter()
    for case in Mutator(framing="global", mtu=1024).cases(2000):
        assert case.rules == tuple(violation.rule for violation in violations(case.packet, mtu=1024))
        expectations[case.expected] += 1
    assert expectations.keys() == {"accept", "reject", "either"}
    assert Mutator().judge(b"junk").expected == "either"


def test_the_sweep_has_every_opcode_and_every_rule():
    mutators = [Mutator(framing="ipv4"), Mutator(framing="global"), Mutator(Packet(FlowControl()))]
    cases = [case for mutator in mutators for case in mutator.sweep()]
    assert {case.opcode for case in cases if case.expected == "accept"} == {*Opcode, None}
    assert {case.rules for case in cases} == {(), *((name,) for name in RULES)}


@pytest.mark.parametrize("framing", ["ipv4", "global"])
def test_a_swept_case_says_what_was_broken_and_not_what_follows(framing):
    said = {}
    for case in Mutator([FRAMINGS[framing]() / BTH() / RETH() / b"hello"], keep="bth.opcode").sweep():
        said.setdefault(case.rules, case.changes)
    assert said.pop(()) == () and all(said.values())
    assert said["bad-transport-version",] == ("bth.tver is 1, not 0",)
    assert said["truncated-header",] == ("it has no whole RETH",)
    assert len(said["wrong-length",]) == len(said["truncated-packet",]) == 1


def test_an_added_header_has_the_capture_s_own_values():
    seeds = [LRH() / BTH() / b"send", LRH() / BTH() / RETH(va=0x7000, rkey=0xABC) / b"write"]
    writes = [case.packet for case in Mutator(seeds, mutations=["opcode"]).cases(300) if "with its" in str(case)]
    assert {(packet.reth.va, packet.reth.rkey) for packet in writes if RETH in packet} == {(0x7000, 0xABC)}


def test_seeds_are_few_however_long_the_capture():
    assert len(Mutator(LRH() / BTH(psn=psn) for psn in range(2000)).seeds) == 4
    [completed] = Mutator(decode(bytes(LRH() / BTH())[:-6])).seeds
    assert completed == LRH() / BTH()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"seeds": []}, "no whole InfiniBand or RoCE packet"),
        ({"seeds": [Ethernet() / IPv4() / UDP(dport=53)]}, "no whole InfiniBand or RoCE packet"),
        ({"seeds": [LRH() / BTH(), Ethernet() / IPv4() / UDP() / BTH()]}, "mix ethernet and infiniband"),
        ({"keep": ["bth.qp"]}, "did you mean bth.dest_qp"),
        ({"keep": ["icrc.value"]}, "cannot be kept"),
        ({"mutations": ["feild"]}, "did you mean field"),
        ({"mutations": []}, "at least one"),
        ({"framing": "token-ring"}, "must be one of"),
        ({"seed": -1}, "seed must be"),
        ({"mutations": ["opcode"], "keep": ["bth.opcode"]}, "nothing to change"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(ibwire.Error, match=words):
        Mutator(**arguments).case(0)


def test_mutate_takes_any_bytes_and_any_limit():
    mutator, data = Mutator(mutations=RESEALED), b""
    for seed in range(3000):
        limit = 4096 if seed % 50 else seed // 50
        data = mutator.mutate(data, limit, seed)
        assert len(data) <= limit
    assert decode(mutator.mutate(b"junk", 4096, 1), "ethernet").icrc_ok


ATHERIS = """
import sys, zlib, atheris
from ibwire.fuzz import Mutator

@atheris.instrument_func
def parse(frame):
    data = bytearray(frame[14:-4])
    if len(data) < 56:
        return
    for at in (1, 8, 10, 11, 26, 27, 32):
        data[at] = 0xFF
    if zlib.crc32(b"\\xff" * 8 + data).to_bytes(4, "little") == frame[-4:] and data[28] == 0x13 and data[47] & 7:
        raise RuntimeError("a misaligned compare-and-swap")

atheris.Setup(sys.argv[:-1], parse, **({"custom_mutator": Mutator().mutate} if sys.argv[-1] == "ours" else {}))
atheris.Fuzz()
"""


@pytest.mark.parametrize(("mutator", "is_found"), [("ours", True), ("its own", False)])
def test_atheris_gets_past_the_icrc(mutator, is_found, tmp_path):
    pytest.importorskip("atheris")
    command = [sys.executable, "-c", ATHERIS, "-seed=1", "-runs=100000", mutator]
    result = subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}, capture_output=True, timeout=120)
    assert (b"a misaligned compare-and-swap" in result.stdout + result.stderr, bool(result.returncode)) == (
        is_found,
    ) * 2

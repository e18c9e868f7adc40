"""Campaigns against Python functions, each with one known fault."""

import json
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import ibwire
from ibwire import AETH, BTH, LRH, RETH, UDP, VLAN, Ethernet, IPv4, Opcode
from ibwire.analysis import RULES
from ibwire.fuzz import Campaign, Mutator, replay
from ibwire.fuzz.campaign.order import order_of
from ibwire.fuzz.campaign.plan import Plan

SEED = Ethernet() / VLAN(id=5) / IPv4() / UDP() / BTH(dest_qp=0x11, psn=77) / RETH(va=64, rkey=9) / bytes(range(200))
MUTATOR = Mutator([SEED])


def perfect(data):
    return MUTATOR.judge(data).expected == "accept"


def faulty(data):
    case = MUTATOR.judge(data)
    if case.expected != "accept":
        return set(case.rules) == {"misaligned-atomic"}
    packet = case.packet
    if packet.bth.solicited and len(packet.payload) > 40:
        os.abort()
    return not packet.bth.reserved2 and {"bth.psn": packet.bth.psn & 0x7FFFFF, "payload.len": len(packet.payload)}


def findings_of(target, cases=1000, mutator=MUTATOR, **options):
    return Campaign(target, mutator, **{"jobs": 1, "timeout": 10} | options).run(cases=cases).findings


def essence(findings):
    return [(finding.kind, finding.group, finding.case, finding.data) for finding in findings]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return findings_of(faulty, folder=tmp_path_factory.mktemp("findings"))


def test_every_kind_of_case_comes_early_and_none_is_lost():
    order = order_of(MUTATOR)
    cases = [order.case(position) for position in range(2 * len(order.sweep) + 10)]
    assert [case for case in cases if case.number is None] == order.sweep
    assert [case.number for case in cases if case.number is not None] == [*range(len(order.sweep) + 10)]
    assert {case.rules for case in cases[:200]} >= {case.rules for case in order.sweep}
    assert sum(case.number is not None for case in cases[:200]) > 30


def test_a_perfect_target_has_no_finding_and_full_coverage():
    result = Campaign(perfect, MUTATOR, jobs=2).run(cases=2000)
    assert (result.findings, result.cases, result.outcomes.total()) == ([], 2000, 2000)
    assert all(result.opcodes[opcode].accepted for opcode in Opcode if opcode.name.startswith("RC_"))
    assert result.rules["bad-icrc"].sent and not result.rules["bad-icrc"].accepted


def test_each_bug_is_one_finding(found):
    assert sorted((finding.kind, finding.group) for finding in found) == [
        ("bad-accepted", "misaligned-atomic"),
        ("crash", "SIGABRT with bth.solicited, payload.len"),
        ("good-rejected", "bth.reserved2"),
        ("misread", "bth.psn"),
    ]


def test_findings_are_minimal_sealed_and_explained(found):
    by_kind = {finding.kind: finding for finding in found}
    assert all(finding.minimized and finding.packet.icrc_ok and VLAN not in finding.packet for finding in found)
    crash = by_kind["crash"].packet
    assert (crash.bth.opcode, crash.payload) == (Opcode.RC_SEND_ONLY, bytes(41))
    assert (
        len(by_kind["good-rejected"].data) == len(by_kind["misread"].data) == len(Ethernet() / IPv4() / UDP() / BTH())
    )
    assert by_kind["good-rejected"].packet.bth.reserved2.bit_count() == 1
    assert by_kind["misread"].happened == f"read bth.psn as 77, but it is {77 + 0x800000}"
    rule = RULES["misaligned-atomic"]
    assert rule.sentence in str(by_kind["bad-accepted"]) and by_kind["bad-accepted"].expected == str(rule.reaction)


def test_saved_findings_replay_and_name_their_case(found):
    assert len(os.listdir(os.path.dirname(found[0].path))) == 2 * len(found)
    for finding in found:
        assert replay(finding.path, faulty).happened == finding.happened
        assert replay(finding.path, perfect) is None
        with open(finding.path) as file:
            saved = json.load(file)
        case = order_of(MUTATOR).case(saved["case"]) if saved["in_sweep"] else MUTATOR.case(saved["case"])
        assert (saved["version"], saved["seed"], saved["original"]) == (1, 0, case.data.hex())
        assert list(map(bytes, ibwire.read(finding.path.replace(".json", ".pcapng")))) == [finding.data, case.data]


def test_findings_do_not_depend_on_who_runs_the_cases(found):
    assert essence(findings_of(faulty, jobs=3)) == essence(found)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert essence(findings_of(faulty, executor=executor)) == essence(found)


def test_threads_can_run_a_closure():
    with ThreadPoolExecutor(2) as executor:
        [finding] = findings_of(lambda data: 1 / (len(data) < 1000), executor=executor)
    assert finding.group.startswith("ZeroDivisionError at test_campaign.py:")


def test_a_rerun_loses_nothing(tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    findings_of(faulty, 200, folder=tmp_path)
    before = contents()
    findings_of(faulty, 300, folder=tmp_path, mutator=Mutator([SEED], seed=1))
    assert before and before.items() <= contents().items()


def test_missing_opcodes_are_one_finding_or_none():
    def only_rc(data, refusal=False):
        return perfect(data) and (MUTATOR.judge(data).opcode < 0x20 or refusal)

    [finding] = findings_of(only_rc)
    assert finding.group == "the opcode alone" and "UD_SEND_ONLY" in finding.opcodes
    assert findings_of(only_rc, supported="bth.opcode < 0x20") == []
    assert findings_of(lambda data: only_rc(data, "ignore")) == []


def test_a_frequent_hang_does_not_starve_the_search():
    def target(data):
        while perfect(data) and MUTATOR.judge(data).opcode == Opcode.RC_SEND_ONLY:
            pass

    result = Campaign(target, MUTATOR, jobs=1, timeout=0.1).run(cases=2000)
    assert [(finding.kind, finding.packet.bth.opcode) for finding in result.findings] == [("hang", Opcode.RC_SEND_ONLY)]
    assert result.outcomes["hang"] < 8 < result.outcomes["skipped"]


def test_kept_fields_survive_minimising():
    def target(data):
        packet = ibwire.decode(data, "ethernet")
        assert not (BTH in packet and packet.bth.solicited)

    [finding] = findings_of(target, mutator=Mutator([SEED], keep=["bth.opcode"]))
    assert finding.packet.bth.opcode == Opcode.RC_RDMA_WRITE_ONLY


def test_a_crash_that_needs_earlier_packets_is_kept_and_marked():
    seen = []

    def target(data):
        seen.append(data)
        assert len(seen) < 100

    [finding] = findings_of(target, 300)
    assert not finding.repeatable and "earlier ones" in str(finding)


def test_a_target_that_dies_for_good_ends_the_run_and_its_last_packet_is_kept(tmp_path):
    def target(data):
        if len(data) > 1000:
            (tmp_path / "wedged").touch()
        assert not (tmp_path / "wedged").exists()

    campaign = Campaign(target, MUTATOR, jobs=1)
    with pytest.raises(ibwire.Error, match="stopped working"):
        campaign.run(cases=1000)
    [finding] = campaign.result.findings
    assert len(finding.data) > 1000 and not finding.minimized


def test_an_exception_in_the_middle_keeps_the_findings(tmp_path):
    def progress(result):
        if result.findings:
            raise KeyboardInterrupt

    campaign = Campaign(faulty, MUTATOR, folder=tmp_path)
    with pytest.raises(KeyboardInterrupt):
        campaign.run(seconds=60, progress=progress)
    assert campaign.result.interrupted and replay(campaign.result.findings[0].path, faulty)


def test_what_follows_from_a_difference_is_no_difference():
    plan = Plan(perfect, MUTATOR, None, 1)
    padded = Ethernet() / VLAN(id=5) / IPv4() / UDP() / BTH(opcode=Opcode.RC_ACKNOWLEDGE, dest_qp=0x11, psn=77) / AETH()
    padded.pad = b"\0"
    long = plan.twins.of(SEED, SEED.bth.opcode).copy()
    long.ipv4.total_len += 4
    for packet, names in ((padded, {"pad"}), (long, {"ipv4.total_len"})):
        assert {one.name for one in plan.differences(MUTATOR.judge(packet), SEED)} == names


def test_native_packets():
    mutator = Mutator([LRH() / BTH() / b"hello"])
    [finding] = findings_of(lambda data: set(mutator.judge(data).rules) <= {"bad-vcrc"}, mutator=mutator)
    assert (finding.rules, finding.differences, len(finding.data)) == (("bad-vcrc",), ("its VCRC is wrong",), 26)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (lambda data: False, 'answers "reject"'),
        (lambda: None, "TypeError"),
        (lambda data: "accept bth.pns=1", "did you mean bth.psn"),
        (lambda data: "reject \x1b[2J", r"\\x1b"),
        ("./parser", "Command"),
    ],
)
def test_a_target_that_does_not_work(target, words):
    with pytest.raises(ibwire.Error, match=words):
        findings_of(target)


def test_a_saved_finding_has_the_final_tallies(found):
    assert max(finding.hits for finding in found) > 1
    for finding in found:
        with open(finding.path) as file:
            saved = json.load(file)
        assert (saved["hits"], tuple(saved["opcodes"])) == (finding.hits, finding.opcodes)


def test_the_shortest_run_tries_some_cases():
    assert Campaign(perfect, MUTATOR, jobs=1).run(seconds=1e-9).cases > 0


def test_a_run_that_finishes_no_case_is_no_clean_result(monkeypatch):
    monkeypatch.setattr("ibwire.fuzz.campaign.running._GRACE_S", 0.1)
    campaign = Campaign(lambda data: data == bytes(SEED) or time.sleep(60), MUTATOR, jobs=1, timeout=60)
    with pytest.raises(ibwire.Error, match="before the first cases"):
        campaign.run(seconds=0.01)

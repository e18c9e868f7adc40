import re

import pytest

from ibwire.conformance import CASES, InProcessTarget, Unsupported
from ibwire.transport import Address
from tests.conformance.planted import BUGS

FRAMINGS = {
    "ipv4": (Address(ip="192.0.2.1"), Address(ip="192.0.2.2")),
    "ipv6-vlan": (Address(ip="2001:db8::1", vlan=5), Address(ip="2001:db8::2", vlan=5)),
    "rocev1": (Address(gid="fe80::1"), Address(gid="fe80::2")),
    "local": (Address(lid=1), Address(lid=2)),
    "global": (Address(lid=1, gid="fe80::1"), Address(lid=2, gid="fe80::2")),
}


@pytest.mark.parametrize("case", CASES.values(), ids=str)
@pytest.mark.parametrize("framing", FRAMINGS)
def test_ours_passes(case, framing):
    address, tester = FRAMINGS[framing]
    assert case(InProcessTarget(address=address, tester=tester)).packets or case.name == "ud-send-too-long"


@pytest.mark.parametrize("attributes", [{"credits": True}, {"ack_delay_ps": 3_000_000}], ids=str)
def test_other_right_behaviours_pass(attributes):
    target = InProcessTarget(attributes=attributes)
    assert {name: str(failure) for name, case in CASES.items() if (failure := case.run(target).failure)} == {}


def test_a_slow_target_passes():
    target = InProcessTarget()
    target.patience_ps = 10**12
    assert {case.run(target).verdict for case in CASES.values()} == {"pass"}


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_fails_its_cases(name):
    bug, cases = BUGS[name]
    assert [case for case in cases if CASES[case].run(InProcessTarget(bug)).verdict != "fail"] == []


def test_every_case_has_a_bug_that_fails_it():
    assert {case for _, cases in BUGS.values() for case in cases} == set(CASES)


def test_names_and_sentences():
    assert len(CASES) >= 50
    for name, case in CASES.items():
        assert re.fullmatch(r"(responder|requester|uc|ud)(-[a-z]+)+", name)
        assert case.sentence.endswith(".") and ". " not in case.sentence


def test_what_a_target_lacks_is_skipped():
    class OnlyRc(InProcessTarget):
        def open(self, setup):
            if setup.service != "RC":
                raise Unsupported("RC only")
            return super().open(setup)

    result = CASES["ud-send"].run(OnlyRc())
    assert (result.verdict, result.skipped) == ("skip", "RC only")

import json

import pytest

import ibwire
from ibwire import BTH, GRH, LRH
from ibwire.analysis import RULES
from ibwire.analysis.connections.spanning import SPANNING_RULES
from tests.cli.running import PATIENCE_S, invoke, output_of, refusal, started
from tests.support import SAMPLES

GOOD, BAD = SAMPLES / "rc_read.pcap", SAMPLES / "bad_icrc.B.pcap"


@pytest.fixture
def many(tmp_path):
    ibwire.write(tmp_path / "many.pcap", (LRH() / BTH(psn=psn, tver=1) for psn in range(5000)))
    return tmp_path / "many.pcap"


def test_a_clean_capture():
    assert output_of("check", GOOD).decode().endswith("packets, no rule broken\n")


def test_a_bad_icrc_is_found_and_explained():
    result = invoke("check", "--explain", GOOD, BAD)
    assert result.exit_code == 1
    assert f"{BAD}: frame 3: bad-icrc: " in result.stdout
    assert "one bit of the ICRC itself is flipped" in result.stdout and " 45 [ff] 04 " in result.stdout


def test_pasted_hex():
    result = invoke("check", "-", stdin=bytes(LRH(vl=15) / BTH() / b"hello").hex(" ").encode())
    assert (result.exit_code, "standard input: frame 1: vl15-without-qp0" in result.stdout) == (1, True)


def test_a_note_is_no_failure():
    text = output_of("check", "-", stdin=bytes(LRH() / GRH(next_header=0) / BTH()).hex().encode()).decode()
    assert "odd-next-header (a note)" in text and "no rule broken" in text


@pytest.mark.parametrize(("options", "lines"), [((), 100), (("--limit", 3), 3), (("--limit", 0), 5000)])
def test_all_are_counted_however_few_are_listed(many, options, lines):
    text = invoke("check", many, *options).stdout
    assert (text.count(": frame "), "5,000 of 5,000 packets break a rule" in text) == (lines, True)


def test_options_narrow_the_check(many):
    assert b"no rule broken" in output_of("check", many, "--ignore", "Bad-Transport-Version,bad-icrc")
    assert "2 of 2 packets" in invoke("check", many, "--where", "bth.psn < 2").stdout
    assert "partial-segment" in invoke("check", GOOD, "--mtu", 2048).stdout
    assert "did you mean bad-icrc?" in refusal("check", many, "--ignore", "bad-irc")


def test_an_unreadable_file_does_not_hide_the_others(tmp_path):
    (tmp_path / "cut.pcap").write_bytes(BAD.read_bytes()[:-5])
    result = invoke("check", "--format", "json", "--explain", tmp_path / "absent", tmp_path / "cut.pcap", GOOD)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 2)
    report = json.loads(result.stdout)
    cut, good = report["files"]
    assert (report["version"], cut["complete"], good["complete"], cut["counts"]) == (1, False, True, {"bad-icrc": 1})
    [violation] = cut["violations"]
    assert (violation["frame"], violation["mistakes"]) == (3, ["one bit of the ICRC itself is flipped"])


def test_crcs_that_were_not_captured_are_owned_up_to():
    text = output_of("check", "-", "--link", "infiniband", stdin=bytes(LRH() / BTH())[:-6].hex().encode())
    assert b"1 had a CRC that was not captured" in text


def test_a_closed_pipe_keeps_the_verdict(many):
    with started("check", many, "--limit", 0) as process:
        process.stdout.close()
        assert (process.wait(PATIENCE_S), process.stderr.read()) == (1, b"")


def test_rules_lists_them_all():
    assert [line.split()[0] for line in output_of("rules").decode().splitlines()[::3]] == [*RULES, *SPANNING_RULES]
    assert "did you mean" in refusal("rules", "bad-irc")

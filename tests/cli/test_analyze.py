import json

import ibwire
from tests.analysis.made_up import ack, request, send, timed
from tests.cli.running import invoke, output_of, refusal
from tests.support import SAMPLES

BAD = SAMPLES / "bad_icrc.B.pcap"


def test_json_has_the_promised_keys():
    report = json.loads(output_of("analyze", BAD, "--format", "json"))
    totals = {key: report["totals"][key] for key in ("packets", "bad_icrc", "naks", "repeated_requests")}
    assert (report["version"], totals) == (1, {"packets": 19, "bad_icrc": 1, "naks": 1, "repeated_requests": 4})
    [finding] = report["connections"][0]["findings"]
    assert (finding["kind"], finding["frames"], "bad ICRC" in finding["message"]) == ("bad-icrc", [3], True)


def test_the_first_screen_has_the_worst(tmp_path):
    steps = [
        packet for n in range(40) for packet in (send(0, qp=n + 2), ack(0, 1, 0x62 if n == 33 else 0x20, qp=n + 99))
    ]
    ibwire.write(tmp_path / "many.pcap", timed(*steps))
    lines = output_of("analyze", tmp_path / "many.pcap").decode().splitlines()
    assert (
        lines[0].endswith("40 connections, 40 in trouble")
        and lines[4].split() == ["remote-access-error", "1", "1"]
        and "QP 0x23" in lines[9]
        and "remote-access-error" in lines[10]
    )
    assert output_of("analyze", tmp_path / "many.pcap", "--all").decode().count("receiver-not-ready:") == 39


def test_a_rotated_set_is_one_capture(tmp_path):
    packets = list(ibwire.read(BAD))
    for index, name in enumerate(["cap", *(f"cap{n}" for n in range(1, 19))]):
        ibwire.write(tmp_path / name, packets[index])
    whole, parts = (
        json.loads(output_of("analyze", "--format", "json", *files)) for files in ([BAD], sorted(tmp_path.iterdir()))
    )
    assert (parts["connections"], parts["totals"], len(parts["files"])) == (whole["connections"], whole["totals"], 19)


def test_independent_files():
    lines = output_of("analyze", "--separately", "--format", "json", BAD, SAMPLES / "rnr_nak.pcap").splitlines()
    assert [json.loads(line)["totals"]["packets"] for line in lines] == [19, 12]


def test_a_damaged_capture_is_analysed_as_far_as_it_goes():
    result = invoke("analyze", "-", stdin=BAD.read_bytes()[:-5])
    assert (result.exit_code, "bad-icrc" in result.stdout, "cut short" in result.stderr) == (2, True, True)


def test_refusals(tmp_path):
    (tmp_path / "in.pcap").write_bytes(BAD.read_bytes())
    assert "both the input and the output" in refusal(
        "analyze", tmp_path / "in.pcap", "--format=text", "-o", tmp_path / "in.pcap"
    )
    assert "rate:" in refusal("analyze", BAD, "--rate", "fast")
    assert "no such file" in refusal("analyze", tmp_path / "absent", "-o", tmp_path / "out.json")
    assert not (tmp_path / "out.json").exists()


def test_check_applies_the_rules_that_span_packets(tmp_path):
    ibwire.write(tmp_path / "odd.pcap", timed(request("SEND_FIRST", 0, bytes(256)), send(1)))
    result = invoke("check", tmp_path / "odd.pcap")
    assert result.exit_code == 1
    assert "frame 2: opcode-sequence: SEND_ONLY at PSN 1 cannot follow the packet in frame 1" in result.stdout
    [file] = json.loads(invoke("check", "--format", "json", tmp_path / "odd.pcap").stdout)["files"]
    assert {v["rule"]: v["verdict"] for v in file["verdicts"]}["opcode-sequence"] == "violation"
    assert b"one-mtu: pass" in output_of("check", "-v", tmp_path / "odd.pcap", "--ignore", "opcode-sequence")

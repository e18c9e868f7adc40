"""Linux's own programs against ibwire."""

from contextlib import nullcontext

import pytest
from click.testing import CliRunner

import ibwire
from ibwire import AETH, BTH, UDP, Ethernet, IPv4, Opcode
from ibwire.bridges.linux import _guest, _pingpong, _rping
from ibwire.bridges.linux._bench import Losses
from ibwire.bridges.linux._interop import TRIALS, run_trial
from ibwire.cli.main import ibwire as command
from ibwire.transport import RCQueuePair, UDQueuePair
from tests.support import run_ibwire

NAMED = {trial.name: trial for trial in TRIALS}
OURS = "eth.src == 02:00:00:00:00:02"


@pytest.fixture
def interop(guest, monkeypatch):
    """The command, with the guest that is running already."""
    monkeypatch.setattr(_guest, "Guest", lambda report: nullcontext(guest))
    return lambda *arguments: CliRunner().invoke(command, ["interop", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.linux
@pytest.mark.parametrize("trial", TRIALS, ids=list(NAMED))
def test_trial(guest, trial, tmp_path):
    capture = tmp_path / "trial.pcap"
    outcome = run_trial(guest, trial, capture=capture)
    assert outcome.failure is None
    assert bool(outcome.dropped) == trial.is_lossy
    ours = [packet for packet in ibwire.read(capture, where=OURS) if BTH in packet]
    assert 40 <= outcome.sent <= len(ours) <= outcome.sent + outcome.dropped
    assert {IPv4 in packet for packet in ours} == {not trial.ipv6}
    assert CliRunner().invoke(command, ["check", str(capture), "--where", OURS]).exit_code == 0
    if trial.is_lossy and trial.program != "ud":
        sent = [(packet.bth.opcode, packet.bth.psn) for packet in ours if AETH not in packet]
        assert len(set(sent)) < len(sent)


def damaging(base, damage):
    class Damaging(base):
        def outgoing(self, packet):
            if len(packet.payload) > 16:
                damage(packet)
            return [packet]

    return Damaging


def flip(offset):
    def damage(packet):
        payload = bytearray(packet.payload)
        payload[offset] ^= 0x80
        packet.payload = bytes(payload)

    return damage


@pytest.mark.linux
@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("rc-server-ipv4", flip(9), "message 2 from Linux is not the one that it was sent"),
        ("ud-client-ipv6", flip(9), "message 1 from Linux is not the one that it was sent"),
        ("rping-server-ipv4", flip(99), "data mismatch!"),
        ("rping-client-ipv6", flip(99), "ping 0 came back changed"),
        ("rc-client-ipv6", lambda packet: setattr(packet, "icrc", packet.icrc ^ 1), "breaks a rule: bad-icrc"),
    ],
)
def test_a_planted_fault_fails_its_trial(guest, monkeypatch, name, damage, cause):
    monkeypatch.setattr(_pingpong, "UDQueuePair", damaging(UDQueuePair, damage))
    for module in (_pingpong, _rping):
        monkeypatch.setattr(module, "RCQueuePair", damaging(RCQueuePair, damage))
    assert cause in run_trial(guest, NAMED[name]).failure
    assert guest.run("pidof rping ibv_rc_pingpong ibv_ud_pingpong").output == ""


@pytest.mark.linux
def test_the_command_passes_and_saves_captures(interop, guest, tmp_path):
    result = interop("ud-server", "IPv4", "--captures", tmp_path / "new")
    assert result.exit_code == 0
    _heading, _rule, row, total = result.stdout.splitlines()
    assert row.split()[:4] == ["ud-server-ipv4", "40", "40", "0"] and row.endswith("pass")
    assert total == f"1 of 1 passed against Linux {guest.release}"
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["ud-server-ipv4.pcap"]


@pytest.mark.linux
def test_the_command_fails_when_the_check_of_linux_does(interop, monkeypatch):
    monkeypatch.setattr(_pingpong, "_marked", lambda data: b"\1" + data[1:])
    result = interop("ud-client-ipv6")
    assert result.exit_code == 1
    assert "FAIL: " in result.stdout and "invalid data in page 0\n0 of 1 passed" in result.stdout


def test_choosing_trials():
    assert run_ibwire("interop", "--list", "rping", "lossy").stdout.split() == [
        b"rping-server-ipv6-lossy",
        b"rping-client-ipv4-lossy",
    ]
    result = run_ibwire("interop", "ping")
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"no trial's name has 'ping'" in result.stderr


def test_losses_are_seeded_evenly_spread_and_never_repeated():
    packets = [Ethernet() / IPv4() / UDP() / BTH(opcode=Opcode.RC_SEND_ONLY, dest_qp=17, psn=psn) for psn in range(80)]

    def lost(losses):
        return [packet.bth.psn for packet in packets if losses(packet, True)]

    losses = Losses("a", 8)
    first = lost(losses)
    assert [psn // 8 for psn in first] == list(range(10))
    assert lost(losses) == []
    assert first == lost(Losses("a", 8)) != lost(Losses("b", 8))

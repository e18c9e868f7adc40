"""Every kind of target answers ARP and neighbour discovery. Those of cocotb and Linux have their own tests."""

from itertools import repeat

import pytest

import ibwire
from ibwire import BTH, UDP, Ethernet, IPv4
from ibwire.bridges.carrier_target import CarrierTarget
from ibwire.conformance import CASES, InProcessTarget, Script
from ibwire.transport import Address, Host
from tests.bridges.test_station import OURS, THEIRS, Fake, replies, solicitation, who_has

QUESTIONS = pytest.mark.parametrize(
    ("ip", "question"), [("192.0.2.2", who_has), ("2001:db8::2", solicitation)], ids=["arp", "nd"]
)
DEVICE = Address(ip="192.0.2.1", mac=THEIRS)


class Device(CarrierTarget):
    """Our queue pair is at the other end of the carrier."""

    def __init__(self, tester=Address(ip="192.0.2.2", mac=OURS), *arriving):  # noqa: B008
        super().__init__(Fake(*arriving), address=DEVICE, tester=tester, patience="1ms")
        self.inner = InProcessTarget(address=DEVICE, tester=tester)

    def open(self, setup):
        self.discard_frames()
        return self.inner.open(setup)

    def send(self, frame):
        super().send(frame)
        self.inner.send(self.carrier.sent.pop())
        self.carrier.arriving.extend(frame for frame, _ in iter(lambda: self.inner.receive(0), None))

    def read(self, offset, length):
        return self.inner.read(offset, length)


@QUESTIONS
@pytest.mark.parametrize("vlan", [None, 7])
def test_a_host_answers_as_a_station_does(ip, question, vlan):
    host, asked = Host(ip=ip, mac=OURS, vlan=vlan), bytes(question(vlan=vlan))
    host.receive(asked, 0)
    host.receive(bytes(question(ip[:-1] + "3", vlan)), 0)
    assert host.next_deadline() == 0
    assert [host.to_send(0)] == [[answer] for answer in replies(asked, vlan=vlan)]
    assert host.counters == {"not-rdma": 1}


@QUESTIONS
def test_targets_answer(ip, question):
    address, asked = Address(ip=ip, mac=OURS), bytes(question())
    target = InProcessTarget(address=address, tester=Address(ip=ip[:-1] + "1"))
    Script(target).open()
    target.send(asked)
    assert [target.receive(0)[0]] == replies(asked)

    device = Device(address, asked)
    assert (device.receive(0), device.carrier.sent) == (None, replies(asked))


def test_cases_run_over_a_carrier_and_what_is_missing_is_skipped():
    stale = Ethernet(src=THEIRS, dst=OURS) / IPv4() / UDP() / BTH()
    device = Device(Address(ip="192.0.2.2", mac=OURS), stale)
    assert CASES["responder-gap"].run(device).verdict == "pass"
    assert CASES["responder-send"].run(device).skipped == "the target has no post_recv"


def test_the_traffic_of_others_is_passed_over_and_ends_no_wait():
    device = Device()
    others = repeat(bytes(Ethernet(src=THEIRS, dst="02:00:00:00:00:09") / IPv4() / UDP() / BTH()))
    device.carrier.receive = lambda timeout: next(others)
    assert device.receive(10**6) is None


def test_a_carrier_is_ethernet():
    with pytest.raises(ibwire.Error, match="RoCE addresses"):
        Device(Address(lid=1))

"""Two connected queue pairs, and faults for the wire between them."""

import random
from collections import Counter

from ibwire import AETH
from ibwire.transport import Access, Host, MemoryRegion, RCQueuePair, Wire, WrOpcode, connect

HOSTS = {
    "local": ({"lid": 1}, {"lid": 2}),
    "global": ({"lid": 1, "gid": "fe80::1"}, {"lid": 2, "gid": "fe80::2"}),
    "rocev1": ({"gid": "fe80::1"}, {"gid": "fe80::2"}),
    "ipv4": ({"ip": "192.0.2.1"}, {"ip": "192.0.2.2"}),
    "ipv6": ({"ip": "2001:db8::1", "vlan": 7}, {"ip": "2001:db8::2", "vlan": 7}),
}
US, MS = 10**6, 10**9


def noise(size, seed=0):
    return bytearray(random.Random(seed).randbytes(size))


class Pair:
    """`near` is a's region, full of noise, and `far` is b's, of zeros."""

    def __init__(self, kind=RCQueuePair, framing="local", fault=None, size=16384, far_kind=None, **attributes):
        hosts = [Host(**address) for address in HOSTS[framing]]
        self.a, self.b = kind(hosts[0]), (far_kind or kind)(hosts[1])
        connect(self.a, self.b, **({"path_mtu": 1024} | attributes))
        self.near = MemoryRegion(self.a.pd, noise(size), Access.ALL)
        self.far = MemoryRegion(self.b.pd, bytearray(size), Access.ALL)
        self.wire = Wire(*hosts, fault=fault, record=True)

    def post(self, opcode, size=0, at=0, **options):
        remote = {"remote_addr": self.far.addr + at, "rkey": self.far.rkey}
        self.a.post_send(WrOpcode[opcode], self.near[at : at + size], **(remote | options))

    def run(self, duration=None):
        self.wire.run(duration)
        return statuses(self.a), statuses(self.b)

    def trace(self):
        return [brief(packet) for packet in self.wire.packets]


def statuses(queue_pair):
    return [completion.status.name for completion in queue_pair.send_cq.poll()]


def brief(packet):
    """Such as "WRITE_MIDDLE 1" or "ACKNOWLEDGE 1 0x60"."""
    name = packet.bth.opcode.name.partition("_")[2].removeprefix("RDMA_")
    syndrome = f" {packet.aeth.syndrome:#x}" if AETH in packet and packet.aeth.syndrome != 0x1F else ""
    return f"{name} {packet.bth.psn}{syndrome}"


def dropping(*briefs):
    """Each packet is dropped as often as it is named."""
    left = Counter(briefs)

    def fault(packet):
        left[brief(packet)] -= 1
        return [] if left[brief(packet)] >= 0 else [packet]

    return fault

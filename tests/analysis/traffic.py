"""Captures made by our own queue pairs, with what was posted."""

import io
import random

import ibwire
from ibwire.transport import Access, Host, MemoryRegion, RCQueuePair, Wire, WrOpcode, connect
from tests.transport.pairs import HOSTS

ROOM = 8192


def capture(packets):
    file = io.BytesIO()
    ibwire.write(file, list(packets))
    file.seek(0)
    return file


def post_work(hosts, seed, *, qps=1, count=6, psn=0, operations=("SEND", "RDMA_WRITE", "RDMA_READ"), sizes=None):
    """Both ends post. Returns the operation and the data of each message, and for a WRITE or READ its key."""
    rng, posted = random.Random(seed), []
    for _ in range(qps):
        ends = [RCQueuePair(host) for host in hosts]
        connect(*ends, path_mtu=1024, sq_psn=psn, timeout=8)
        for near, far in (ends, ends[::-1]):
            for _ in range(count):
                operation = rng.choice(operations)
                data = rng.randbytes(rng.choice(sizes or [0, 1, 1024, 2048, rng.randrange(ROOM), rng.randrange(ROOM)]))
                is_read = operation == "RDMA_READ"
                local = MemoryRegion(near.pd, bytearray(b"" if is_read else data).ljust(ROOM), Access.ALL)
                remote = MemoryRegion(far.pd, bytearray(data if is_read else b"").ljust(ROOM), Access.ALL)
                if operation == "SEND":
                    far.post_recv(remote)
                near.post_send(WrOpcode[operation], local[: len(data)], remote_addr=remote.addr, rkey=remote.rkey)
                posted.append((operation.removeprefix("RDMA_"), data, None if operation == "SEND" else remote.rkey))
    return posted


def exchange(seed=0, framing="ipv4", fault=None, **work):
    hosts = [Host(**address) for address in HOSTS[framing]]
    posted = post_work(hosts, seed, **work)
    wire = Wire(*hosts, fault=fault, record=True)
    assert wire.run()
    return list(wire.packets), posted


def cut(packet, snap):
    return ibwire.decode(bytes(packet)[:snap], packet.link, wire_len=len(packet))


def mangled(packets, seed):
    """Each with one bit flipped near its start, and some of them shortened too."""
    rng = random.Random(seed)
    for packet in packets:
        wire = bytearray(bytes(packet))
        wire[rng.randrange(min(len(wire), 80))] ^= 1 << rng.randrange(8)
        end = rng.randrange(1, len(wire)) if rng.random() < 0.1 else len(wire)
        yield ibwire.decode(wire[:end], packet.link)

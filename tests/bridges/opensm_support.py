"""What the tests with the real OpenSM and its diagnostics share."""

import re

import pytest

from ibwire.bridges.opensm import Server, ToolError
from ibwire.bridges.opensm._installed import find_library, find_program
from ibwire.transport import Access, MemoryRegion, WrOpcode


def require_tools():
    try:
        find_library()
        find_program("opensm")
        find_program("ibnetdiscover")
    except ToolError as error:
        pytest.skip(str(error))


def serving(cluster, host=None):
    require_tools()
    return Server(cluster, host)


def fields(output):
    """The lines "Name:.....value" of smpquery, perfquery and saquery."""
    return dict(re.findall(r"^\s*(\w+):?\.{2,}(.*)$", output, re.MULTILINE))


class Writer:
    """A reliable connection, over which one host writes into another's memory."""

    def __init__(self, cluster, source, destination, **attributes):
        self.qp, other = cluster.connect(source, destination, **attributes)
        self._pd = other.pd

    def post(self, data):
        self.target = MemoryRegion(self._pd, bytearray(len(data)), Access.REMOTE_WRITE)
        self.qp.post_send(WrOpcode.RDMA_WRITE, data, remote_addr=self.target.addr, rkey=self.target.rkey)

    def write(self, server, data):
        """The completion's status, and what the other host's memory holds."""
        self.post(data)
        completions = []
        assert server.serve(60, until=lambda: completions.extend(self.qp.send_cq.poll()) or completions)
        return completions[0].status, bytes(self.target.buffer)

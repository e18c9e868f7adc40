"""The NVMe-oF and SRP commands in a capture, each with its response, its latency and its RDMA transfers."""

from ibwire.analysis.storage.running import Summary, commands, summarize
from ibwire.analysis.storage.units import Command, Connection, Transfer

__all__ = ["Command", "Connection", "Summary", "Transfer", "commands", "summarize"]

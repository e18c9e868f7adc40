"""Making odd packets, and finding those that an implementation mishandles."""

from ibwire.fuzz.campaign import Campaign, Result, replay
from ibwire.fuzz.case import Case
from ibwire.fuzz.export import write_cases, write_corpus, write_vectors
from ibwire.fuzz.findings import Finding
from ibwire.fuzz.mutator import Mutator
from ibwire.fuzz.targets import Command

__all__ = [
    "Campaign",
    "Case",
    "Command",
    "Finding",
    "Mutator",
    "Result",
    "replay",
    "write_cases",
    "write_corpus",
    "write_vectors",
]

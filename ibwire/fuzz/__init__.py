"""Making odd packets, and finding those that an implementation mishandles."""

from typing import TYPE_CHECKING

from ibwire import _lazy

if TYPE_CHECKING:
    from ibwire.fuzz.campaign.findings import Finding
    from ibwire.fuzz.campaign.replaying import replay
    from ibwire.fuzz.campaign.running import Campaign, Coverage, Result
    from ibwire.fuzz.campaign.targets import Command
    from ibwire.fuzz.case import Case
    from ibwire.fuzz.export import write_cases, write_corpus, write_vectors
    from ibwire.fuzz.mutator import Mutator
else:
    _HOMES = {
        "campaign.findings": "Finding",
        "campaign.replaying": "replay",
        "campaign.running": "Campaign Coverage Result",
        "campaign.targets": "Command",
        "case": "Case",
        "export": "write_cases write_corpus write_vectors",
        "mutator": "Mutator",
    }
    __getattr__, __dir__ = _lazy.hooks(__name__, _HOMES)

__all__ = [
    "Campaign",
    "Case",
    "Command",
    "Coverage",
    "Finding",
    "Mutator",
    "Result",
    "replay",
    "write_cases",
    "write_corpus",
    "write_vectors",
]

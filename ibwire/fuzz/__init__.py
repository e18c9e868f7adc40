"""Making odd packets, and finding those that an implementation mishandles."""

from ibwire.fuzz.case import Case
from ibwire.fuzz.mutator import Mutator

__all__ = ["Case", "Mutator"]

"""Cargo: what a payload holds, where no header says so. The walker is told which, and then follows these rows."""

from dataclasses import dataclass
from typing import Literal

from ibwire.spec.management import Match
from ibwire.spec.model import HeaderSpec

# An NVMe opcode means one thing on the admin queue and another on the rest.
Cargo = Literal["ipoib", "nvme", "nvme-admin", "srp"]
# Only then does a REJ have private data.
BY_APPLICATION = Match("cm_rej.reason", 28)


@dataclass(frozen=True)
class Step:
    """With one of these cargoes, `after` follows `before` if all the matches hold. The first row that fits counts.

    A `before` of None is the start of a SEND's payload. A match may name a field of `after` itself.
    """

    cargoes: tuple[Cargo, ...]
    before: HeaderSpec | None
    after: HeaderSpec
    matches: tuple[Match, ...] = ()
    shortest: int = 0  # Of the whole payload.
    longest: int = 0xFFFFFFFF

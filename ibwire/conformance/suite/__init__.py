"""The conformance suite. A case's name is kept for good."""

from collections.abc import Mapping
from types import MappingProxyType

from ibwire.conformance.cases import Case, cases_in
from ibwire.conformance.suite import refusals, requester, responder, retries, sequence, unreliable

CASES: Mapping[str, Case] = MappingProxyType(
    {
        name: case
        for module in (responder, sequence, refusals, requester, retries, unreliable)
        for name, case in cases_in(vars(module)).items()
    }
)

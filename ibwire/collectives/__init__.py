"""All-reduce and its relatives on numpy arrays, over a cluster's queue pairs. See docs/reference/collectives.md."""

from ibwire._errors import CollectiveError
from ibwire.collectives.group import Group
from ibwire.collectives.placement import by_rail, rails
from ibwire.collectives.runner import Result

__all__ = ["CollectiveError", "Group", "Result", "by_rail", "rails"]

"""Compiles a parsed filter into the kernel's tests."""

from typing import Any

from ibwire._arguments import require_optional
from ibwire._kernel import ffi
from ibwire.query import syntax
from ibwire.wire.field import Field
from ibwire.wire.notation import halves

_ACCEPT, _REJECT = -1, -2


class Filter:
    """A compiled filter. None, or a blank expression, matches every frame."""

    def __init__(self, expression: str | None, *, rdma_only: bool = False) -> None:
        # Tests are emitted last to first, so that each one's targets are already known.
        require_optional("a filter", expression, str)
        self._emitted: list[dict[str, Any]] = []
        self.fields: list[Field] = []  # Those that it reads.
        self.text = expression if expression and expression.strip() else None
        if self.text:
            self._emit(syntax.parse(self.text), _ACCEPT, _REJECT)
        count = len(self._emitted)
        for test in self._emitted:
            test["if_passed"], test["if_failed"] = count - 1 - test["if_passed"], count - 1 - test["if_failed"]
        self._tests = ffi.new("ibw_test[]", self._emitted[::-1])
        self.c_filter: Any = ffi.new("ibw_filter *", {"tests": self._tests, "count": count, "rdma_only": rdma_only})

    def _emit(self, node: syntax.Node, if_passed: int, if_failed: int) -> int:
        """Returns the index of the test that this node starts with."""
        if isinstance(node, syntax.Not):
            return self._emit(node.operand, if_failed, if_passed)
        if isinstance(node, syntax.Junction):
            for operand in reversed(node.operands):
                start = self._emit(operand, if_passed, if_failed)
                if_passed, if_failed = (start, if_failed) if node.needs_all else (if_passed, start)
            return start
        test = {"id": node.field.number, "mask": halves(node.mask), "if_passed": if_passed, "if_failed": if_failed}
        self.fields.append(node.field)
        if isinstance(node, syntax.Ordered):
            self.fields.append(node.other)
            test |= {"other_id": node.other.number, "orders": node.orders}
        else:
            test |= {"lowest": halves(node.lowest), "highest": halves(node.highest), "outside": node.outside}
        self._emitted.append(test)
        return len(self._emitted) - 1

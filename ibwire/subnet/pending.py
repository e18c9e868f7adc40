"""An outcome that takes packets, and so time, to arrive."""

from collections.abc import Callable
from typing import Any, Generic, TypeAlias, TypeVar, cast

from ibwire._arguments import require_function
from ibwire._errors import Error

T = TypeVar("T")
RunUntil: TypeAlias = Callable[["Pending[Any]"], object]


class Pending(Generic[T]):
    """Wait for its `result()`, or have a function called `when_done`. It ends with a value or with an `error`."""

    def __init__(self, run_until: RunUntil | None = None) -> None:
        self.is_done = False
        self.error: Error | None = None
        self._value: T | None = None
        self._run_until = run_until
        self._listeners: list[Callable[[Pending[T]], object]] = []

    def __repr__(self) -> str:
        return f"<Pending: {(self.error or self._value)!r}>" if self.is_done else "<Pending>"

    def result(self) -> T:
        """On a cluster, this runs it until the outcome is known."""
        if not self.is_done and self._run_until is not None:
            self._run_until(self)
        if not self.is_done:
            raise Error("there is no result yet; run the network until `is_done`")
        if self.error is not None:
            raise self.error
        return cast(T, self._value)

    def when_done(self, listener: Callable[["Pending[T]"], object]) -> "Pending[T]":
        """Calls `listener` with this object: at once, if it is done already."""
        require_function("listener", listener)
        if self.is_done:
            listener(self)
        else:
            self._listeners.append(listener)
        return self

    def _end(self, value: T | None = None, error: Error | None = None) -> None:
        self.is_done, self._value, self.error = True, value, error
        listeners, self._listeners = self._listeners, []
        for listener in listeners:
            listener(self)

"""The readable forms of an AETH syndrome."""

from bisect import bisect_left, bisect_right
from numbers import Real
from typing import TYPE_CHECKING, Self

from ibwire._errors import FieldError
from ibwire._kernel import lib
from ibwire._words import quoted
from ibwire.wire.field import Field
from ibwire.wire.generated.constants import CREDITS, RNR_TIMERS_US, AckKind, NakCode
from ibwire.wire.header import Header
from ibwire.wire.numbers import NO_CREDIT_COUNT

NAK_CODE_FIELD = Field.computed(
    lib.IBW_AETH_NAK_CODE, "aeth.nak_code", 5, "nak_code", "Reason for a NAK, such as invalid_request"
)


class Syndrome(Header):
    __slots__ = ()

    if TYPE_CHECKING:

        def __init__(self, *, syndrome: int, msn: int) -> None: ...

    @classmethod
    def ack(cls, credits: int | None = None, *, msn: int = 0) -> Self:
        """An ACK. `credits` is rounded down to a count that has a code; None gives no count."""
        if credits is not None and not (isinstance(credits, Real) and credits >= 0):
            raise FieldError(f"aeth.credits cannot be {quoted(credits)}")
        return cls(syndrome=NO_CREDIT_COUNT if credits is None else bisect_right(CREDITS, credits) - 1, msn=msn)

    @classmethod
    def nak(cls, code: NakCode | int | str, *, msn: int = 0) -> Self:
        """A NAK for this reason, which may be named as in a filter."""
        if isinstance(code, str):
            code = NAK_CODE_FIELD.parse(code)
        if not 0 <= code < 32:
            raise FieldError(f"aeth.nak_code has 5 bits, so {code} does not fit")
        return cls(syndrome=AckKind.NAK << 5 | code, msn=msn)

    @classmethod
    def rnr_nak(cls, timer_us: int, *, msn: int = 0) -> Self:
        """A receiver-not-ready NAK. `timer_us` is rounded up to a wait that has a code."""
        if not (isinstance(timer_us, Real) and 0 <= timer_us <= RNR_TIMERS_US[0]):
            raise FieldError(f"aeth.rnr_timer_us can be 0 to {RNR_TIMERS_US[0]}, not {quoted(timer_us)}")
        code = bisect_left(RNR_TIMERS_US, timer_us, lo=1) % 32  # Code 0 is the longest wait.
        return cls(syndrome=AckKind.RNR_NAK << 5 | code, msn=msn)

    @property
    def kind(self) -> AckKind:
        """Whether this is an ACK, an RNR NAK or a NAK."""
        return AckKind(self._stack._head[self._at] >> 5 & 3)

    @property
    def _code(self) -> int:
        return self._stack._head[self._at] & 31

    @property
    def credits(self) -> int | None:
        """Receive requests posted at the responder. None unless this is an ACK with a count."""
        return CREDITS[self._code] if self.kind is AckKind.ACK and self._code != NO_CREDIT_COUNT else None

    @property
    def nak_code(self) -> int | None:
        """A NakCode, or a plain number for a reserved code. None unless this is a NAK."""
        if self.kind is not AckKind.NAK:
            return None
        return NakCode(self._code) if self._code < len(NakCode) else self._code

    @property
    def rnr_timer_us(self) -> int | None:
        """Microseconds to wait before trying again. None unless this is an RNR NAK."""
        return RNR_TIMERS_US[self._code] if self.kind is AckKind.RNR_NAK else None

    def _meaning(self) -> str:
        if self.kind is AckKind.ACK:
            return "ACK, no credit count" if self.credits is None else f"ACK, {self.credits} credits"
        if self.kind is AckKind.RNR_NAK:
            return f"RNR NAK, wait {RNR_TIMERS_US[self._code] / 1000:g} ms"
        if isinstance(code := self.nak_code, NakCode):
            return f"NAK, {code.name}"
        return "reserved" if code is None else "NAK, reserved code"

"""The base of the headers that lie within the payload, as those of a management datagram do."""

from ibwire._errors import Error
from ibwire.wire.header import Bytes, Header, as_bytes
from ibwire.wire.runs import Run
from ibwire.wire.stack import Stack


class PayloadHeader(Header):
    __slots__ = ()

    def _rest(self) -> bytes:
        regions = self._stack._regions()
        return self._stack._sealed()[self._at + self._SIZE : regions.payload_at + regions.payload_len]

    def _replace_rest(self, value: Bytes) -> None:
        rest, stack = as_bytes(value), self._stack
        if stack.__class__ is Stack:
            raise Error(f"this header is in no packet; put the bytes after it: {type(self).__name__}() / data")
        stack._keep_headers(self._index() + 1)
        stack._payload = rest

    def _assign_run(self, run: Run, value: object) -> None:
        octets, stack, at = run.checked(value), self._stack, self._at + run.start
        stack._thaw()
        stack._head = stack._head[:at] + octets + stack._head[at + run.size :]
        stack._wire = None

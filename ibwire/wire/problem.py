"""What is wrong with a packet."""

from typing import NamedTuple

from ibwire._kernel import ffi, lib


class Problem(NamedTuple):
    """One fault. `kind` is a stable name for scripts, and `message` is for people."""

    kind: str
    header: str  # As in a field's name: "reth".
    offset: int  # Bytes from the start of the frame.
    message: str

    def __str__(self) -> str:
        return self.message


def find_problems(wire: bytes, cap_len: int, wire_len: int, link: int) -> list[Problem]:
    found = ffi.new("ibw_problem[]", lib.IBW_MAX_PROBLEMS)
    count = lib.ibw_list_problems(wire, cap_len, wire_len, link, found, len(found))
    return [
        Problem(ffi.string(p.kind).decode(), ffi.string(p.header).decode(), p.offset, ffi.string(p.message).decode())
        for p in found[0:count]
    ]

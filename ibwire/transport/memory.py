"""Protection domains, memory regions, and the stretches of them that work requests name."""

from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from ibwire import _units as units
from ibwire._errors import Error
from ibwire._kernel import ffi
from ibwire.transport.verbs import Access
from ibwire.wire.header import Bytes, as_bytes

if TYPE_CHECKING:
    from ibwire.transport.host import Host

_PAGE = 4096
_FIXED = frozenset({"pd", "buffer", "length", "access", "addr", "lkey", "rkey"})
_WRITES = Access.LOCAL_WRITE | Access.REMOTE_WRITE | Access.REMOTE_ATOMIC


class ProtectionDomain:
    """A queue pair reaches only the regions of its own domain. Every host has one to start with, `host.pd`."""

    def __init__(self, host: "Host") -> None:
        if not hasattr(host, "_claim_key"):  # Host is built on this module, so its class is out of reach.
            raise TypeError(f"host must be a Host, not {type(host).__name__}")
        self.host = host
        self._regions: dict[int, MemoryRegion] = {}


class _Stretch(NamedTuple):
    addr: int
    length: int
    lkey: int


class Sge(_Stretch):
    """Part of a region, as `region[start:stop]` gives it."""

    __slots__ = ()

    def __new__(cls, addr: int, length: int, lkey: int) -> Self:
        return tuple.__new__(cls, (index(addr), index(length), index(lkey)))


class MemoryRegion:
    """Any contiguous buffer, such as a bytearray or a numpy array, used in place.

    Without `access`, it may be written locally if the buffer is writable. Remote writing implies local.
    The host chooses `addr` and the key, which is both `lkey` and `rkey`, unless they are given.
    """

    def __init__(
        self,
        pd: ProtectionDomain,
        buffer: Any,
        access: Access | int | None = None,
        *,
        addr: int | None = None,
        key: int | None = None,
    ) -> None:
        if not isinstance(pd, ProtectionDomain):
            raise TypeError(f"a region needs a ProtectionDomain, such as host.pd; not {type(pd).__name__}")
        view = memoryview(buffer)
        if not view.c_contiguous:
            raise Error("a region's buffer must be contiguous; numpy.ascontiguousarray() makes such a copy")
        rights = Access(0 if view.readonly else Access.LOCAL_WRITE)
        if access is not None:
            rights = Access(units.whole_number("access", access, 0, Access.ALL))
        if rights & _WRITES and view.readonly:
            raise Error(f"{type(buffer).__name__} is read-only here, so it cannot have write access; use a bytearray")
        host = pd.host
        self.pd, self.buffer, self.length = pd, buffer, view.nbytes
        self.access = rights | Access.LOCAL_WRITE if rights & _WRITES else rights
        self.addr = host._next_addr if addr is None else units.whole_number("addr", addr, 0, 2**64 - self.length)
        self.lkey = self.rkey = host._claim_key(key)
        host._next_addr += (self.length // _PAGE + 2) * _PAGE  # With a gap, so that an overrun lands in no region.
        self._rights, self._is_valid = int(self.access), True
        self._view = view.cast("B") if self.length else memoryview(bytearray())
        # The view keeps the memory in place. The cffi object goes at once: CPython crashes if it collects
        # the two in a reference cycle.
        with ffi.from_buffer(self._view) as start:
            self._pointer: Any = ffi.cast("uint8_t *", start)
        pd._regions[self.lkey] = self

    def __repr__(self) -> str:
        return f"<MemoryRegion of {self.length} bytes at {self.addr:#x}, key {self.rkey:#x}>"

    def __setattr__(self, name: str, value: object) -> None:
        """The kernel trusts a region's bounds."""
        if name in _FIXED and hasattr(self, name):
            raise AttributeError(f"a region's {name} cannot change; register another")
        object.__setattr__(self, name, value)

    def __getitem__(self, part: slice) -> Sge:
        """Offsets are in bytes. Unlike a list's, a slice past the end is an error."""
        if not isinstance(part, slice) or part.step not in (None, 1):
            raise TypeError("a region takes a plain slice, as in region[0:64]")
        start, stop, _ = part.indices(self.length)
        if (part.stop or 0) > self.length or (part.start or 0) > stop or start > stop:
            raise Error(f"[{part.start or 0}:{part.stop}] is not within a region of {self.length} bytes")
        return Sge(self.addr + start, stop - start, self.lkey)

    def deregister(self) -> None:
        """Its keys stop working, for messages that are being placed in it too."""
        if self._is_valid:
            self.pd.host._settle()
            self._is_valid = False
            del self.pd._regions[self.lkey]
            self.pd.host._keys.remove(self.lkey)


Local: TypeAlias = "MemoryRegion | Sge | Sequence[MemoryRegion | Sge] | Bytes"


class Window:
    """One stretch of one region. It was checked to lie within it."""

    __slots__ = ("region", "size", "start")

    def __init__(self, region: MemoryRegion, start: int, size: int) -> None:
        self.region, self.start, self.size = region, start, size

    def pointer(self, offset: int, size: int) -> Any:
        """For the kernel, which is never given an address outside the region, whatever a subclass permits."""
        at = self.start + offset
        if not 0 <= at <= at + size <= self.region.length:
            raise Error(f"{size} bytes at offset {at} are outside {self.region!r}")
        return self.region._pointer + at

    read = pointer

    def write(self, offset: int, data: bytes) -> bool:
        """False if the region has gone."""
        if self.region._is_valid:
            at = self.start + offset
            self.region._view[at : at + len(data)] = data
        return self.region._is_valid


class Scatter:
    """Any number of windows, end to end."""

    __slots__ = ("size", "windows")

    def __init__(self, windows: list[Window]) -> None:
        self.windows, self.size = windows, sum(window.size for window in windows)

    def _parts(self, offset: int, size: int) -> list[tuple[Window, int, int]]:
        parts = []
        for window in self.windows:
            if size and offset < window.size:
                parts.append((window, offset, taken := min(size, window.size - offset)))
                size -= taken
            offset = max(offset - window.size, 0)
        return parts

    def read(self, offset: int, size: int) -> bytes:
        return b"".join(w.region._view[w.start + at : w.start + at + n] for w, at, n in self._parts(offset, size))

    def write(self, offset: int, data: bytes) -> bool:
        for window, at, size in self._parts(offset, len(data)):
            if not window.write(at, data[:size]):
                return False
            data = data[size:]
        return True


class Inline:
    """Data that was copied when it was posted."""

    __slots__ = ("data", "size")

    def __init__(self, data: bytes) -> None:
        self.data, self.size = data, len(data)

    def pointer(self, offset: int, size: int) -> Any:
        return ffi.from_buffer("uint8_t[]", self.data)[offset : offset + size]

    def read(self, offset: int, size: int) -> bytes:
        return self.data[offset : offset + size]

    def write(self, offset: int, data: bytes) -> bool:
        return not data


Buffer: TypeAlias = Window | Scatter | Inline
Named: TypeAlias = Sge | tuple[Sge, ...] | Inline  # What a work request names, before its keys are checked.
NOTHING = Inline(b"")


def named_by(local: Local, is_written: bool) -> Named:
    if isinstance(local, Sge):
        return local
    if isinstance(local, MemoryRegion):
        return Sge(local.addr, local.length, local.lkey)
    if isinstance(local, list | tuple):
        if not all(isinstance(part, Sge | MemoryRegion) for part in local):
            raise TypeError("a scatter list holds regions and slices of them")
        parts = tuple(part if isinstance(part, Sge) else part[:] for part in local)
        return parts[0] if len(parts) == 1 else parts
    data = as_bytes(local)
    if is_written and data:
        raise TypeError("data can arrive only in a MemoryRegion, or a slice of one")
    return Inline(data)


def resolve(pd: ProtectionDomain, named: Named, rights: int) -> Buffer | None:
    """None if a key is wrong, or does not cover its range with these rights."""
    if isinstance(named, Sge):
        addr, length, lkey = named
        region = pd._regions.get(lkey)
        if region is None or rights & ~region._rights or not 0 <= (at := addr - region.addr) <= region.length - length:
            return None if length else NOTHING
        return Window(region, at, length) if length >= 0 else None
    if isinstance(named, Inline):
        return named
    parts = [resolve(pd, part, rights) for part in named]
    return None if None in parts else Scatter([part for part in parts if isinstance(part, Window)])

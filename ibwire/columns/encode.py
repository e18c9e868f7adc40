"""A template packet and numpy columns, to encoded packets."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ibwire._arguments import require_member
from ibwire._errors import CaptureError, Error, FieldError
from ibwire._kernel import ffi, lib
from ibwire.capture.target import Target
from ibwire.capture.writer import Format, open_writer
from ibwire.columns.arrays import dtype_of
from ibwire.query import fields
from ibwire.wire.field import Field
from ibwire.wire.frame import TIME_FIELD
from ibwire.wire.header import Header
from ibwire.wire.packet import Packet
from ibwire.wire.stack import Remnant

_PAYLOAD = "payload"
_CHUNK_BYTES = 1 << 18


class _Stamper:
    """A checked template and columns, from which any run of rows can be encoded."""

    def __init__(self, template: Packet | Header, columns: Mapping[str, ArrayLike]) -> None:
        self.template = Packet(template)
        self.template._thaw()
        if isinstance(self.template._tail, Remnant):
            raise Error("the template is not a whole packet, so it has no CRCs to compute")
        self._payloads: NDArray[np.uint8] | None = None
        self._sources: list[tuple[Field, NDArray[Any]]] = []
        self.times_ns: NDArray[Any] | None = None
        require_member("columns", columns, "items", "a mapping from fields to arrays")
        lengths = {name: self._adopt(name, column) for name, column in columns.items()}
        if len(set(lengths.values())) != 1:
            listed = ", ".join(f"{name} has {length}" for name, length in lengths.items())
            raise Error(f"the columns must have one length, but {listed}" if lengths else "give at least one column")
        self.count = next(iter(lengths.values()))
        self._wire = ffi.from_buffer("uint8_t[]", bytes(self.template))
        self.size = len(self._wire)
        self.stamp(0, np.empty((0, self.size), np.uint8))  # Refuses a field that the template lacks.

    def _adopt(self, name: str, column: ArrayLike) -> int:
        if name == _PAYLOAD:
            self._payloads = payloads = _checked_payloads(column)
            self.template.payload = bytes(payloads.shape[1])
            return len(payloads)
        field = fields.find(name)
        values = _checked(field, column)
        if field is TIME_FIELD:
            self.times_ns = values.astype(np.int64, copy=False)
        else:
            _refuse_other_ip_version(fields.stored(field), self.template, values)
            self._sources.append((field, values))
        return len(values)

    def stamp(self, first: int, out: NDArray[np.uint8]) -> None:
        packet, pins = self.template, ffi.from_buffer("uint8_t[]", self.template._thaw())
        overhang = packet._overhang()
        model = ffi.new(
            "ibw_template *",
            (
                packet._shape.c_stack,
                pins,
                len(pins),
                overhang,
                len(packet.payload),
                len(packet.pad),
                self._wire,
                self.size,
            ),
        )
        sources = ffi.new("ibw_source[]", [(f.number, v.itemsize, _address(v[first:])) for f, v in self._sources])
        payloads = ffi.NULL if self._payloads is None else _address(self._payloads[first:])
        result = lib.ibw_stamp(model, sources, len(sources), payloads, len(out), _address(out), out.size)
        if result >= 0:
            raise FieldError(f"the template has no {self._sources[result][0].name}")
        if result != lib.IBW_STAMPED:
            raise Error("the template is empty")


def _address(array: NDArray[Any]) -> Any:
    return ffi.cast("void *", array.ctypes.data)


def _refuse_other_ip_version(field: Field, template: Packet, values: NDArray[Any]) -> None:
    if field.style == "ip":
        offsets = template._shape.innermost
        halves = values.view(">u8").reshape(-1, 2)
        is_ipv4 = (halves[:, 0] == 0) & (halves[:, 1] >> np.uint64(32) == 0xFFFF)
        wrong = is_ipv4 != (offsets[lib.IBW_IPV4] > offsets[lib.IBW_IPV6])
        if wrong.any() and max(offsets[lib.IBW_IPV4], offsets[lib.IBW_IPV6]) >= 0:
            raise FieldError(f"row {wrong.argmax()}: {field.name} is not of the template's IP version")


def _refuse_masked(name: str, column: ArrayLike) -> None:
    if np.ma.is_masked(column):
        raise FieldError(f"the {name} column has masked rows; fill them or leave them out")


def _checked_payloads(column: ArrayLike) -> NDArray[np.uint8]:
    _refuse_masked(_PAYLOAD, column)
    with suppress(ValueError):  # Rows of different lengths.
        payloads = np.asarray(column)
        if payloads.ndim == 2 and payloads.dtype == np.uint8:
            return np.ascontiguousarray(payloads)
    raise FieldError("the payload column must be a two-dimensional uint8 array, one row a packet")


def _checked(field: Field, column: ArrayLike) -> NDArray[Any]:
    """A contiguous array in the machine's byte order, of values that all fit the field."""
    _refuse_masked(field.name, column)
    # numpy would turn a list that mixes small and 64-bit numbers into floats.
    values = np.asarray(column, dtype=None if hasattr(column, "dtype") or isinstance(column, range) else object)
    if values.ndim != 1:
        raise FieldError(f"the {field.name} column must have one dimension; put a constant in the template")
    if values.dtype.kind in "Mm":
        if field is not TIME_FIELD:
            raise FieldError(f"the {field.name} column holds times")
        values = _nanoseconds(values)
    dtype = dtype_of(field)
    if values.dtype.kind in "iub" and dtype.kind != "V":
        if len(values) and (int(values.max()) > field.max or (values.dtype.kind == "i" and values.min() < 0)):
            row = next(row for row in (values.argmax(), values.argmin()) if not 0 <= int(values[row]) <= field.max)
            _checked_value(field, int(row), int(values[row]))
        return np.require(values, values.dtype.newbyteorder("="), ["C", "A"])
    if values.dtype == dtype:
        return np.ascontiguousarray(values)
    numbers = [_checked_value(field, row, value) for row, value in enumerate(values.tolist())]
    return np.array([number.to_bytes(16) for number in numbers] if dtype.kind == "V" else numbers, dtype)


def _nanoseconds(times: NDArray[Any]) -> NDArray[np.int64]:
    """Of datetime64 or timedelta64 in any unit. What is finer than a nanosecond is dropped."""
    converted = times.astype(f"{times.dtype.kind}8[ns]")
    is_lost = np.isnat(times)
    if np.can_cast(times.dtype, converted.dtype):  # A coarser unit, which overflows silently.
        is_lost |= converted.astype(times.dtype) != times
    if is_lost.any():
        raise FieldError(f"row {is_lost.argmax()}: {TIME_FIELD.name} cannot hold {times[is_lost.argmax()]}")
    return converted.view(np.int64)


def _checked_value(field: Field, row: int, value: object) -> int:
    try:
        return field.checked(value)
    except FieldError as error:
        raise FieldError(f"row {row}: {error}") from None


def encode_columns(template: Packet | Header, columns: Mapping[str, ArrayLike]) -> NDArray[np.uint8]:
    """Encodes one packet for each row: the template, with that row's values and the right CRCs.

    `columns` maps field names to values, and may have a two-dimensional "payload". The result has
    one row of bytes for each packet.
    """
    stamper = _Stamper(template, columns)
    packets = np.empty((stamper.count, stamper.size), np.uint8)
    stamper.stamp(0, packets)
    return packets


def write_columns(
    target: Target, template: Packet | Header, columns: Mapping[str, ArrayLike], *, format: Format | None = None
) -> int:
    """Like `encode_columns`, but streams the packets to a capture, as `write` does, and counts them.

    A "frame.time_ns" column gives their times.
    """
    stamper = _Stamper(template, columns)
    link = stamper.template._link()
    if not link:
        raise CaptureError("the template must start with LRH, Ethernet or IP to go into a capture")
    chunk = np.empty((_CHUNK_BYTES // stamper.size + 1, stamper.size), np.uint8)
    frame = stamper.template.frame
    same_times = np.full(len(chunk), frame.time_ns or 0, np.int64)
    with open_writer(target, format) as writer:
        for first in range(0, stamper.count, len(chunk)):
            packets = chunk[: stamper.count - first]
            stamper.stamp(first, packets)
            times = same_times if stamper.times_ns is None else stamper.times_ns[first:]
            rows, times_ns = ffi.from_buffer("uint8_t[]", packets), ffi.from_buffer("int64_t[]", times)
            writer.rows(first + 1, rows, len(packets), stamper.size, link, frame.interface, times_ns)
    return stamper.count

"""A capture as numpy columns."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from ibwire._errors import Error
from ibwire._kernel import ffi, lib
from ibwire.capture.reader import Reader
from ibwire.capture.recognising import Payload
from ibwire.capture.source import Source
from ibwire.query.fields import find_all
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName
from ibwire.wire.field import Field

Columns: TypeAlias = dict[str, np.ma.MaskedArray[Any, np.dtype[Any]]]

_FIRST_CAPACITY = 1 << 14


def dtype_of(field: Field) -> np.dtype[Any]:
    if field.style == "flag":
        return np.dtype(np.bool_)
    if field.width == 63:  # Times and frame numbers, whose differences should have a sign.
        return np.dtype(np.int64)
    if field.width > 64:
        return np.dtype("V16")
    return np.min_scalar_type(field.max)


class _Table:
    """Columns that the kernel appends to, and that grow as far as `limit` rows."""

    def __init__(self, fields: dict[str, Field], limit: int | None) -> None:
        self._fields = fields
        self._limit = limit
        self._rows = ffi.new("size_t *")
        self._columns = ffi.new("ibw_column[]", [(f.number, dtype_of(f).itemsize) for f in fields.values()])
        self._values = [np.empty(0, dtype_of(field)) for field in fields.values()]
        self._absent = [np.empty(0, np.bool_) for _ in fields]
        self._capacity = 0
        self.reserve(_FIRST_CAPACITY)

    def __len__(self) -> int:
        return int(self._rows[0])

    def reserve(self, capacity: int) -> None:
        """Pages that are never written cost no memory, so a generous guess is cheap."""
        self._capacity = min(capacity, self._limit or capacity)
        for arrays, member in ((self._values, "values"), (self._absent, "absent")):
            for index, old in enumerate(arrays):
                arrays[index] = new = np.zeros(self._capacity, old.dtype)
                new[: len(self)] = old[: len(self)]
                setattr(self._columns[index], member, ffi.cast("void *", new.ctypes.data))

    def append(self, frames: Any, count: int, selection: Filter) -> int:
        """Returns how many frames it got through before the columns were full."""
        columns = self._columns
        return int(lib.ibw_gather(frames, count, selection.c_filter, columns, len(columns), self._rows, self._capacity))

    def finish(self) -> Columns:
        for array in (*self._values, *self._absent):
            array.resize(len(self), refcheck=False)
        return {
            name: np.ma.MaskedArray(values, absent, shrink=False)
            for name, values, absent in zip(self._fields, self._values, self._absent, strict=True)
        }


def _likely_rows(reader: Reader, rows_so_far: int) -> int:
    """Guesses from the share of the file read so far, so that columns are seldom copied."""
    size, read = reader.input.size, reader.input.bytes_read
    guess = int(1.5 * rows_so_far * size / read) if size and read else 0
    return max(2 * rows_so_far, min(guess, 1024 * rows_so_far))


def chunks_of(reader: Reader, fields: dict[str, Field], selection: Filter, rows: int | None) -> Iterator[Columns]:
    """With `rows` of None, yields exactly one chunk, even an empty one."""
    with reader:
        table = _Table(fields, rows)
        try:
            for batch in reader.batches([*selection.fields, *fields.values()]):
                done = 0
                while done < batch.length:
                    done += table.append(batch.frames + done, batch.length - done, selection)
                    if len(table) == rows:
                        yield table.finish()
                        table = _Table(fields, rows)
                        table.reserve(rows)
                    elif done < batch.length:
                        table.reserve(_likely_rows(reader, len(table)))
        except Error:
            if rows is not None and len(table):
                yield table.finish()
            raise
        if rows is None or len(table):
            yield table.finish()


def read_columns(
    source: Source,
    fields: Iterable[str] | str,
    *,
    where: str | None = None,
    link: LinkName | None = None,
    payload: Payload = None,
) -> Columns:
    """Reads fields of every frame, or of those that match `where`, into numpy arrays by field name.

    Each array is masked where a frame lacks the field. The other arguments are those of `read`.
    """
    named, selection = find_all(fields), Filter(where)
    [columns] = chunks_of(Reader(source, link, payload), named, selection, None)
    return columns


def iter_columns(
    source: Source,
    fields: Iterable[str] | str,
    *,
    where: str | None = None,
    link: LinkName | None = None,
    payload: Payload = None,
    rows: int = 1_000_000,
) -> Iterator[Columns]:
    """Like `read_columns`, but yields `rows` rows at a time, and the remainder last."""
    if not isinstance(rows, int | np.integer) or rows < 1:
        raise Error(f"rows must be a whole number from 1 up, not {rows!r}")
    named, selection = find_all(fields), Filter(where)
    return chunks_of(Reader(source, link, payload), named, selection, int(rows))

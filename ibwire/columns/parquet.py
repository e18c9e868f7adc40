"""A capture, or a table, as a Parquet file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, Any

from ibwire._extras import needing
from ibwire.capture.reader import Reader
from ibwire.columns.arrays import chunks_of, dtype_of
from ibwire.query.filter import Filter
from ibwire.wire.field import Field
from ibwire.wire.notation import ADDRESS_TEXT

with needing("parquet", "Parquet"):
    import pyarrow
    import pyarrow.parquet

# Bounds the memory that one row group takes, however many fields there are.
_CELLS_IN_ROW_GROUP = 1 << 20


def _arrow_type(field: Field) -> Any:
    if field.is_address:
        return pyarrow.string()
    return pyarrow.binary(16) if field.width > 64 else pyarrow.from_numpy_dtype(dtype_of(field))


def _to_arrow(field: Field, column: Any) -> Any:
    values, absent = column.data, column.mask
    if not field.is_address:
        return pyarrow.array(values.view("S16") if field.width > 64 else values, _arrow_type(field), mask=absent)
    # Addresses repeat, and mostly in runs, so only the distinct ones are put into words.
    raw = (
        pyarrow.array(values.view("S16"), pyarrow.binary(16), mask=absent)
        if field.width > 64
        else pyarrow.array(values, mask=absent)
    )
    encoded = raw.dictionary_encode()
    numbers = (int.from_bytes(one) if isinstance(one, bytes) else one for one in encoded.dictionary.to_pylist())
    return pyarrow.array(map(ADDRESS_TEXT[field.style], numbers), pyarrow.string()).take(encoded.indices)


def write_parquet(reader: Reader, selection: Filter, out: IO[bytes], fields: Sequence[Field]) -> int:
    """Absent values are null, and addresses are text. Returns the number of rows."""
    named = {field.name: field for field in fields}
    schema = pyarrow.schema([(name, _arrow_type(field)) for name, field in named.items()])
    count = 0
    with pyarrow.parquet.ParquetWriter(out, schema) as writer:
        for chunk in chunks_of(reader, named, selection, _CELLS_IN_ROW_GROUP // max(len(named), 8)):
            table = pyarrow.table([_to_arrow(named[name], column) for name, column in chunk.items()], schema=schema)
            writer.write_table(table)
            count += table.num_rows
    return count


def write_cells(columns: Mapping[str, Sequence[object]], out: IO[bytes]) -> None:
    """A table of plain values. A column of mixed types is text."""
    pyarrow.parquet.write_table(pyarrow.table({name: _array_of(cells) for name, cells in columns.items()}), out)


def _array_of(cells: Sequence[Any]) -> Any:
    types = {type(cell) for cell in cells if cell is not None}
    if types in ({bool}, {int}, {float}, {int, float}):
        for arrow_type in (None, pyarrow.uint64()):
            with suppress(OverflowError, pyarrow.ArrowInvalid):
                return pyarrow.array(cells, arrow_type)
    texts = [None if cell is None else str(cell).encode(errors="replace") for cell in cells]
    return pyarrow.array(texts, pyarrow.string())
